//! The ways out of a battle: its menu, and its result.

use super::hud::clock;
use super::{Battle, Exit, Game, Origin};
use crate::client::art::{Picture, seat_colour, seat_name};
use crate::client::keys::Bindings;
use crate::client::theme::{ALARM, FAINT, GOLD, TEXT};
use crate::client::widgets::{back, button, dialog, forward, gauge, icon};
use crate::rules::Technology;
use crate::sim::{Order, Outcome, Seat, SquadView, View};
use egui::{Context, RichText, Sense, Ui, vec2};

/// Seconds from the last blow to the result, for the player to see how it ended.
const LAST_LOOK: f64 = 1.2;

/// What stands in front of the battlefield.
#[derive(Clone, Copy, PartialEq)]
pub enum Menu {
    /// Nothing.
    Shut,
    /// The menu, with the speed to go back to if it paused the game.
    Open(Option<u32>),
    /// The result, from this time on.
    Result(f64),
    /// The news that the player's side is out, while others fight on.
    Out,
    /// Nothing: the result was put aside to look at the field.
    Aftermath,
}

impl Menu {
    /// Opens the menu. That pauses a battle on this machine, but never one with peers.
    pub(super) fn open(game: &mut Game) -> Self {
        if game.session().world().outcome().is_some() {
            return Self::Result(0.0);
        }
        let speed = matches!(game, Game::Solo(..)).then(|| game.session().speed());
        if speed.is_some() {
            game.session_mut().set_speed(0);
        }
        Self::Open(speed)
    }

    /// Whether the battlefield gets the mouse and keys.
    pub fn is_out_of_the_way(self) -> bool {
        matches!(self, Self::Shut | Self::Aftermath)
    }
}

fn losses(ui: &mut Ui, view: View) {
    for heading in ["", "Team", "Soldiers lost", "Robots lost", "Squads lost", "Strength left"] {
        ui.colored_label(FAINT, heading);
    }
    ui.end_row();
    for (side, seat) in view.sides().iter().zip((0..).map(Seat)) {
        let army = || view.squads_and_fallen().filter(|squad| squad.id().seat == seat);
        let total = |of: fn(SquadView) -> u32| -> u32 { army().map(of).sum() };
        banner(ui, view, seat, ", resigned");
        ui.label((side.team.0 + 1).to_string());
        for robots in [false, true] {
            let count = |of: fn(SquadView) -> u16| -> u32 {
                let squads = army().filter(|squad| squad.model().is_some() == robots);
                squads.map(|squad| u32::from(of(squad))).sum()
            };
            let (all, alive) = (count(|squad| squad.mustered()), count(|squad| squad.alive()));
            ui.label(if all == 0 { "–".into() } else { format!("{} of {all}", all - alive) });
        }
        ui.label(format!("{} of {}", total(|squad| (squad.alive() == 0).into()), total(|_| 1)));
        let share =
            total(|squad| squad.strength()) as f32 / total(|squad| squad.cost()).max(1) as f32;
        let (bar, _) = ui.allocate_exact_size(vec2(110.0, 10.0), Sense::hover());
        gauge(ui.painter(), bar, share, seat_colour(seat));
        ui.end_row();
    }
}

fn banner(ui: &mut Ui, view: View, seat: Seat, fate: &str) {
    ui.horizontal(|ui| {
        icon(ui, Picture::named("banner"), 22.0, seat_colour(seat));
        let you = if view.seat() == Some(seat) { " (you)" } else { "" };
        let out = view.sides()[usize::from(seat.0)].resigned;
        ui.label(format!("{}{you}{}", seat_name(seat), if out { fate } else { "" }));
    });
}

/// What each side of a conquest earned, learnt and fielded.
fn achievements(ui: &mut Ui, view: View) {
    for heading in ["", "Team", "Earned", "Research", "Buildings", "Robots", "Soldiers"] {
        ui.colored_label(FAINT, heading);
    }
    ui.end_row();
    for (side, seat) in view.sides().iter().zip((0..).map(Seat)) {
        let Some(economy) = view.economy_of(seat) else { continue };
        banner(ui, view, seat, ", defeated");
        ui.label((side.team.0 + 1).to_string());
        ui.label(format!("{:.0} t", economy.ledger.earned));
        let levels: u32 =
            Technology::ALL.map(|each| u32::from(economy.levels.of(each))).iter().sum();
        ui.label(format!("{levels} level{}", if levels == 1 { "" } else { "s" }));
        let mut counts = [[0u32; 2]; 3];
        for squad in view.squads_and_fallen().filter(|squad| squad.id().seat == seat) {
            let [left, all] = &mut counts
                [usize::from(squad.building().is_none()) + usize::from(squad.model().is_none())];
            (*left, *all) = (*left + u32::from(squad.alive()), *all + u32::from(squad.mustered()));
        }
        for [left, all] in counts {
            ui.label(format!("{left} left of {all}"));
        }
        ui.end_row();
    }
}

impl Battle {
    /// Shows the menu or the result, if either is due.
    pub(super) fn dialogs(&mut self, ctx: &Context, keys: &Bindings) -> Option<Exit> {
        match (self.menu, self.game.session().world().outcome()) {
            (Menu::Shut | Menu::Open(_) | Menu::Out, Some(_)) => {
                self.menu = Menu::Result(self.time + LAST_LOOK)
            }
            (Menu::Result(from), Some(outcome)) if self.time >= from => {
                return self.result(ctx, keys, outcome);
            }
            // A rollback can take an ending back.
            (Menu::Result(_) | Menu::Aftermath, None) => self.menu = Menu::Shut,
            (Menu::Shut, None) if self.is_out() && !self.told_out => {
                (self.menu, self.told_out) = (Menu::Out, true)
            }
            (Menu::Out, None) => return self.knocked_out(ctx, keys),
            (Menu::Open(speed), None) => {
                return dialog(ctx, "Battle", 280.0, |ui| self.choices(ui, keys, speed));
            }
            _ => {}
        }
        None
    }

    /// Whether the player's side is out of a conquest, and at least two teams are not.
    fn is_out(&self) -> bool {
        let view = self.view();
        let teams: Vec<_> =
            view.sides().iter().filter(|side| !side.resigned).map(|side| side.team).collect();
        let out = view.seat().is_some_and(|seat| view.sides()[usize::from(seat.0)].resigned);
        out && view.terms().is_some() && teams.iter().any(|&team| team != teams[0])
    }

    fn knocked_out(&mut self, ctx: &Context, keys: &Bindings) -> Option<Exit> {
        // A rollback can take a defeat back.
        let mut watching = !self.is_out();
        self.told_out = !watching;
        let exit = dialog(ctx, RichText::new("You are out").color(ALARM), 440.0, |ui| {
            ui.label("Your side has fallen, and the others fight on.");
            ui.add_space(8.0);
            ui.columns_const(|[stay, leave]| {
                watching |= back(stay, "Watch", keys);
                button(leave, "Leave for the menu").then_some(Exit::Menu)
            })
        });
        if watching {
            self.menu = Menu::Shut;
        }
        exit
    }

    fn choices(&mut self, ui: &mut Ui, keys: &Bindings, speed: Option<u32>) -> Option<Exit> {
        let resumed = back(ui, "Resume", keys);
        let exit = button(ui, "Keys").then_some(Exit::Keys);
        let resigned = self.view().seat().is_some() && button(ui, "Resign");
        if resigned {
            self.send(Order::Resign);
        }
        if resumed || resigned {
            self.menu = Menu::Shut;
            if let Some(speed) = speed {
                self.game.session_mut().set_speed(if resigned {
                    speed.max(self.unpaused)
                } else {
                    speed
                });
            }
        }
        let leave = if self.is_on_range() { "Back to the designer" } else { "Leave for the menu" };
        let exit = exit.or(button(ui, leave).then_some(Exit::Menu));
        exit.or(button(ui, "Quit the game").then_some(Exit::Quit))
    }

    fn result(&mut self, ctx: &Context, keys: &Bindings, outcome: Outcome) -> Option<Exit> {
        let view = self.game.view();
        let ours = view.seat().map(|seat| view.sides()[usize::from(seat.0)].team);
        let (verdict, colour) = match outcome.winner {
            None => ("Drawn".into(), TEXT),
            Some(team) if ours.is_none() => (format!("Team {} wins", team.0 + 1), GOLD),
            winner if winner == ours => ("Victory".into(), GOLD),
            Some(_) => ("Defeat".into(), ALARM),
        };
        dialog(ctx, RichText::new(verdict).size(34.0).color(colour), 720.0, |ui| {
            if let Some(why) = super::siege::verdict(view, outcome) {
                ui.label(RichText::new(why).size(18.0));
            }
            ui.colored_label(FAINT, format!("{}, after {}", view.name(), clock(outcome.lasted)));
            let table = if view.terms().is_some() { achievements } else { losses };
            egui::Grid::new("losses").spacing([24.0, 6.0]).show(ui, |ui| table(ui, view));
            ui.add_space(12.0);
            ui.columns_const(|[look, leave, again]| {
                if back(look, "See the field", keys) {
                    self.menu = Menu::Aftermath;
                }
                match &self.game {
                    Game::Solo(_, origin @ Origin::Range(_)) => {
                        let exit = forward(again, "To the designer", keys).then_some(Exit::Menu);
                        if button(leave, "Start over") { origin.again() } else { exit }
                    }
                    Game::Solo(_, origin @ Origin::Plan(_))
                        if forward(again, "Play again", keys) =>
                    {
                        origin.again()
                    }
                    _ => button(leave, "Menu").then_some(Exit::Menu),
                }
            })
        })
    }
}
