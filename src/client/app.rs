//! Which screen is up, and what lies behind it.

use super::Start;
use super::art::seat_colour;
use super::battle::{Battle, Exit};
use super::designer::{Designer, Wish};
use super::gfx::Scene;
use super::keys::Action;
use super::library::Library;
use super::screens::{Backdrop, Next, Screen, Waiting};
use super::settings::Settings;
use super::theme::GOLD;
use super::widgets::{floating, strip};
use crate::codec::home;
use crate::setup::{Plan, SetupError};
use crate::sim::Seat;
use egui::{Align2, Context};
use std::path::PathBuf;

/// Seconds for which a message shows.
const MESSAGE: f64 = 8.0;

/// The whole game, above the window and the graphics card.
pub struct App {
    /// The screen in front, unless the battle is.
    pub screen: Option<Screen>,
    /// The battle being played.
    pub battle: Option<Battle>,
    /// While the test range is up: the designer, and the battle that that was opened from.
    parked: Option<(Option<Screen>, Option<Battle>)>,
    backdrop: Option<Backdrop>,
    /// The player's preferences.
    pub settings: Settings,
    /// Where they are kept. A file that could not be read is left for the player to mend.
    settings_file: Option<PathBuf>,
    /// What the player was last told, and until when.
    message: (String, f64),
    time: f64,
    /// Where the window is to save a picture of this frame.
    pub picture_wanted: Option<PathBuf>,
    /// Whether the window is to close.
    pub quitting: bool,
}

/// The first free name for a screenshot in the player's folder.
fn next_picture() -> Option<PathBuf> {
    let folder = home::data()?.join("screenshots");
    (1..).map(|number| folder.join(format!("{number:04}.png"))).find(|path| !path.exists())
}

impl App {
    /// Reads the settings, and sets up what the window opens on.
    pub fn new(start: Start) -> Result<Self, SetupError> {
        let mut app = Self {
            screen: Some(Screen::Menu),
            battle: None,
            parked: None,
            backdrop: None,
            settings: Settings::default(),
            settings_file: None,
            message: (String::new(), 0.0),
            time: 0.0,
            picture_wanted: None,
            quitting: false,
        };
        match start {
            // Pictures show the usual keys, at the usual size.
            Start::Screenshots(_) => return Ok(app),
            Start::Menu => {}
            Start::Battle(plan) => app.fight(plan)?,
            Start::Scenario(scenario) => {
                app.go(Next::Battle(Box::new(Battle::watching(*scenario))))
            }
            Start::Lobby(lobby, invite) => {
                app.screen = Some(Screen::Waiting(Waiting::new(*lobby, invite)))
            }
        }
        if let Some(file) = home::settings().map(|folder| folder.join("settings.toml")) {
            match Settings::load(&file) {
                Ok(settings) => (app.settings, app.settings_file) = (settings, Some(file)),
                Err(error) => {
                    eprintln!("redlamp: {error}");
                    app.tell(format!(
                        "{error}. The usual settings apply, and changes are not saved"
                    ));
                }
            }
        }
        Ok(app)
    }

    /// Starts a battle on this machine.
    pub fn fight(&mut self, plan: Box<Plan>) -> Result<(), SetupError> {
        self.go(Next::Battle(Box::new(Battle::solo(plan)?)));
        Ok(())
    }

    /// Shows a message for a few seconds, whatever the screen.
    pub fn tell(&mut self, message: String) {
        self.message = (message, self.time + MESSAGE);
    }

    /// Quits, once the player has said what becomes of a design that is not saved.
    pub fn ask_to_quit(&mut self) {
        self.unpark();
        self.quitting = match &mut self.screen {
            Some(Screen::Designer(designer)) => designer.wish(Wish::Quit).is_some(),
            _ => true,
        };
    }

    /// Leaves the test range, and says whether it was up.
    fn unpark(&mut self) -> bool {
        self.parked.take().map(|parked| (self.screen, self.battle) = parked).is_some()
    }

    /// Goes where a battle leads.
    fn leave(&mut self, exit: Exit) {
        match exit {
            Exit::Again(Ok(battle)) => self.go(Next::Battle(battle)),
            Exit::Again(Err(error)) => self.tell(error.to_string()),
            Exit::Keys => self.go(Next::Screen(Screen::Keys(Default::default()))),
            Exit::Designer => {
                let view = self.battle.as_ref().map(Battle::view);
                let rules = view.map(|view| view.researched_rules());
                let colour = seat_colour(view.and_then(|view| view.seat()).unwrap_or(Seat(0)));
                let designer = Designer::new(Library::of_player(), rules, colour);
                self.go(Next::Screen(Screen::Designer(designer)));
            }
            Exit::Menu => {
                if !self.unpark() {
                    (self.screen, self.battle) = (Some(Screen::Menu), None);
                }
            }
            Exit::Quit => self.ask_to_quit(),
        }
    }

    /// Goes where a screen leads.
    pub fn go(&mut self, next: Next) {
        match next {
            Next::Back => self.screen = self.battle.is_none().then_some(Screen::Menu),
            Next::Screen(screen) => self.screen = Some(screen),
            Next::Battle(battle) => {
                (self.screen, self.battle, self.backdrop) = (None, Some(*battle), None)
            }
            Next::Range(range) => {
                self.parked = Some((self.screen.take(), self.battle.replace(*range)));
            }
            Next::Quit => self.quitting = true,
        }
    }

    /// Plays a frame, laying out its interface and filling its scene.
    pub fn frame(&mut self, ctx: &Context, scene: &mut Scene) {
        self.time = ctx.time();
        let settings = self.settings.clone();
        if let Some(next) =
            self.screen.as_mut().and_then(|screen| screen.show(ctx, &mut self.settings))
        {
            self.go(next);
        }
        // Peers do not wait for a player who is designing.
        if let Some((_, Some(hidden))) = &mut self.parked {
            hidden.keep_up(ctx);
        }
        match (&mut self.battle, &self.screen) {
            (hidden, Some(Screen::Designer(_))) => {
                hidden.iter_mut().for_each(|battle| battle.keep_up(ctx));
                scene.clear();
            }
            (None, _) => self.backdrop.get_or_insert_with(|| Backdrop::new(0)).draw(ctx, scene),
            (Some(battle), screen) => {
                if let Some(exit) = battle.frame(ctx, &self.settings, screen.is_none(), scene) {
                    self.leave(exit);
                }
            }
        }

        self.settings.fullscreen ^= self.settings.keys.was_pressed(ctx, Action::Fullscreen);
        if self.settings.keys.was_pressed(ctx, Action::Screenshot) {
            self.picture_wanted = next_picture();
        }
        if self.settings != settings
            && let Some(Err(error)) =
                self.settings_file.as_ref().map(|file| self.settings.save(file))
        {
            self.tell(error.to_string());
        }
        if self.time < self.message.1 && self.picture_wanted.is_none() {
            let area = floating("message", Align2::CENTER_BOTTOM, [0.0, 160.0])
                .order(egui::Order::Tooltip);
            area.interactable(false).show(ctx, |ui| strip(ui, &self.message.0, GOLD));
        }
    }
}
