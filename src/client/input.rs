//! Turns the window's mouse and keys into egui's events, which everything else reads.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use macroquad::miniquad::{KeyCode, KeyMods, MouseButton};

/// The smallest screen that the interface is laid out for, in points.
const SMALLEST: [f32; 2] = [1280.0, 720.0];

/// Pixels a point: the system's, or more on a large window, but never so many that panels collide.
pub fn density(pixels: [f32; 2], system: f32) -> f32 {
    let fit = (pixels[0] / SMALLEST[0]).min(pixels[1] / SMALLEST[1]);
    // In eighths, so that dragging the window's corner does not rasterise the font at every size.
    (system.max(fit * 0.85).min(fit) * 8.0).floor().max(2.0) / 8.0
}

fn key_of(code: KeyCode) -> Option<Key> {
    let name = format!("{code:?}");
    Key::from_name(match code {
        KeyCode::Apostrophe => "Quote",
        KeyCode::Equal => "Equals",
        KeyCode::LeftBracket => "OpenBracket",
        KeyCode::RightBracket => "CloseBracket",
        KeyCode::GraveAccent => "Backtick",
        KeyCode::KpAdd => "Equals",
        KeyCode::KpSubtract => "Minus",
        _ => name.trim_start_matches("Key").trim_start_matches("Kp"),
    })
}

/// What has happened since the last frame.
pub struct Input {
    events: Vec<Event>,
    modifiers: Modifiers,
    /// Pixels a point.
    density: f32,
}

impl Input {
    /// Nothing yet.
    pub fn new() -> Self {
        Self { events: Vec::new(), modifiers: Modifiers::NONE, density: 1.0 }
    }

    /// Hands over a frame's input, for a window of so many pixels.
    pub fn take(&mut self, pixels: [f32; 2], system_density: f32, time: f64) -> egui::RawInput {
        self.density = density(pixels, system_density);
        let mut input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(
                Pos2::ZERO,
                egui::Vec2::from(pixels) / self.density,
            )),
            time: Some(time),
            events: std::mem::take(&mut self.events),
            ..Default::default()
        };
        let viewport = input.viewports.entry(input.viewport_id).or_default();
        viewport.native_pixels_per_point = Some(self.density);
        input
    }

    /// The pointer is at a pixel.
    pub fn moved(&mut self, x: f32, y: f32) {
        self.events.push(Event::PointerMoved(Pos2::new(x, y) / self.density));
    }

    /// The window has gained or lost the keyboard. Keys let go elsewhere are never reported.
    pub fn focused(&mut self, focused: bool) {
        self.modifiers = Modifiers::NONE;
        self.events.extend((!focused).then_some(Event::PointerGone));
        self.events
            .extend([Event::ModifiersChanged(self.modifiers), Event::WindowFocused(focused)]);
    }

    /// The wheel has turned.
    pub fn wheel(&mut self, x: f32, y: f32) {
        // A notch is 1 under X11, 120 on Windows and 10 on macOS.
        let notch = if cfg!(windows) {
            120.0
        } else if cfg!(target_os = "macos") {
            10.0
        } else {
            1.0
        };
        self.events.push(Event::MouseWheel {
            unit: egui::MouseWheelUnit::Line,
            delta: vec2(x, y) / notch,
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers: self.modifiers,
        });
    }

    /// A button has gone down or up at a pixel.
    pub fn button(&mut self, button: MouseButton, x: f32, y: f32, pressed: bool) {
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle => PointerButton::Middle,
            MouseButton::Unknown => return,
        };
        let pos = Pos2::new(x, y) / self.density;
        self.events.push(Event::PointerButton { pos, button, pressed, modifiers: self.modifiers });
    }

    /// A character has been typed.
    pub fn typed(&mut self, character: char) {
        // macOS reports its function keys as characters of a private block.
        let printable = !character.is_control() && !('\u{f700}'..='\u{f8ff}').contains(&character);
        if printable && (!self.modifiers.command || self.modifiers.alt) {
            self.events.push(Event::Text(character.into()));
        }
    }

    /// A key has gone down or up. `clipboard` is asked only for a paste.
    pub fn key(
        &mut self,
        code: KeyCode,
        held: KeyMods,
        pressed: bool,
        clipboard: impl FnOnce() -> Option<String>,
    ) {
        // X11 reports the modifiers as they were before the key, which would leave Shift stuck.
        let now =
            |keys: [KeyCode; 2], before: bool| if keys.contains(&code) { pressed } else { before };
        let ctrl = now([KeyCode::LeftControl, KeyCode::RightControl], held.ctrl);
        let mac_cmd =
            cfg!(target_os = "macos") && now([KeyCode::LeftSuper, KeyCode::RightSuper], held.logo);
        let modifiers = Modifiers {
            alt: now([KeyCode::LeftAlt, KeyCode::RightAlt], held.alt),
            shift: now([KeyCode::LeftShift, KeyCode::RightShift], held.shift),
            command: ctrl || mac_cmd,
            ctrl,
            mac_cmd,
        };
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            self.events.push(Event::ModifiersChanged(modifiers));
        }
        let Some(key) = key_of(code) else { return };
        if pressed && modifiers.command {
            self.events.extend(match key {
                Key::C => Some(Event::Copy),
                Key::X => Some(Event::Cut),
                Key::V => clipboard().map(Event::Paste),
                _ => None,
            });
        }
        self.events.push(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_screen_from_720p_to_4k_has_room_for_the_panels_and_text_grows_with_it() {
        let sizes = [
            [1280.0, 720.0],
            [1366.0, 768.0],
            [1920.0, 1080.0],
            [3440.0, 1440.0],
            [3840.0, 2160.0],
        ];
        for (size, system) in sizes.into_iter().flat_map(|size| [(size, 1.0), (size, 2.0)]) {
            let height = size[1] / density(size, system);
            assert!((720.0..=900.0).contains(&height), "{size:?} at {system}: {height}");
        }
    }

    #[test]
    fn shift_comes_up_though_x11_says_it_was_down() {
        let mut input = Input::new();
        input.key(KeyCode::LeftShift, KeyMods::default(), true, || None);
        assert!(input.modifiers.shift);
        input
            .key(KeyCode::LeftShift, KeyMods { shift: true, ..KeyMods::default() }, false, || None);
        assert!(!input.modifiers.shift);
    }

    #[test]
    fn ctrl_v_pastes_and_types_no_v() {
        let mut input = Input::new();
        let ctrl = KeyMods { ctrl: true, ..KeyMods::default() };
        input.key(KeyCode::LeftControl, KeyMods::default(), true, || None);
        input.typed('v');
        input.key(KeyCode::V, ctrl, true, || Some("invite".into()));
        assert!(input.events.contains(&Event::Paste("invite".into())));
        assert!(!input.events.contains(&Event::Text("v".into())));
    }

    #[test]
    fn keys_keep_their_meaning() {
        use KeyCode::*;
        let keys = [Key7, Kp7, K, Left, F3, Equal, Minus, KpEnter, PageUp, Space].map(key_of);
        let expected = ["7", "7", "K", "ArrowLeft", "F3", "=", "-", "Enter", "PageUp", "Space"];
        assert_eq!(
            keys.map(Option::unwrap),
            expected.map(|name| egui::Key::from_name(name).unwrap())
        );
    }
}
