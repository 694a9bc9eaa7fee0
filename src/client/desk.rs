//! A player at a 1280x720 window, for tests: a mouse, keys, and eyes that read text.

use super::gfx::Scene;
use super::settings::Settings;
use super::theme;
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, Rect, Shape, vec2};

pub const LEFT: PointerButton = PointerButton::Primary;
pub const RIGHT: PointerButton = PointerButton::Secondary;

/// The window, with a game or a part of one in it.
pub struct Desk<T> {
    pub game: T,
    pub settings: Settings,
    pub scene: Scene,
    pub held: Modifiers,
    pub time: f64,
    play: fn(&mut T, &Context, &Settings, &mut Scene),
    ctx: Context,
    /// What the last frame showed, from the back to the front.
    texts: Vec<(String, Rect)>,
}

impl<T> Desk<T> {
    /// `play` plays one frame of the game.
    pub fn new(game: T, play: fn(&mut T, &Context, &Settings, &mut Scene)) -> Self {
        let (ctx, settings, scene, texts) = Default::default();
        theme::apply(&ctx);
        Self { game, play, ctx, settings, scene, texts, held: Modifiers::NONE, time: 0.0 }
    }

    pub fn frame(&mut self, events: Vec<Event>) {
        self.time += 0.05;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)));
        let events = [vec![Event::ModifiersChanged(self.held)], events].concat();
        let input =
            egui::RawInput { screen_rect, time: Some(self.time), events, ..Default::default() };
        let pass =
            |ctx: &Context| (self.play)(&mut self.game, ctx, &self.settings, &mut self.scene);
        let output = self.ctx.run_pass(input, pass);
        let texts = output.shapes.iter().filter_map(|clipped| {
            let Shape::Text(text) = &clipped.shape else { return None };
            let rect = text.visual_bounding_rect();
            clipped.clip_rect.contains(rect.center()).then(|| (text.galley.text().to_owned(), rect))
        });
        self.texts = texts.collect();
        output.drop_without_applying_deltas();
    }

    pub fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.frame(Vec::new()));
    }

    pub fn press(&mut self, key: Key) {
        let modifiers = self.held;
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true), event(false)]);
    }

    pub fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let modifiers = self.held;
        for (pos, pressed) in [(from, true), (to, false)] {
            self.frame(vec![Event::PointerMoved(pos)]);
            self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        }
    }

    pub fn click(&mut self, button: PointerButton, at: Pos2) {
        self.drag(button, at, at);
    }

    /// Whether some text on the screen has these words in it.
    pub fn reads(&self, words: &str) -> bool {
        self.texts.iter().any(|(text, _)| text.contains(words))
    }

    /// Where the frontmost text that is just this is.
    pub fn find(&self, wanted: &str) -> Rect {
        let found = self.texts.iter().rfind(|(text, _)| text == wanted);
        found.unwrap_or_else(|| panic!("no `{wanted}` among {:?}", self.texts)).1
    }

    /// Clicks a text, and lets the screen settle.
    pub fn choose(&mut self, text: &str) {
        self.click(LEFT, self.find(text).center());
        self.wait(3);
    }
}
