//! What keys can do, and which key does what.

use crate::rules::Figures;
use crate::sim::{Aggression, Formation};
use egui::Key;

/// An order that waits for a click to say where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Attack what is clicked, or fight the way there.
    AttackMove,
    /// Go to and fro.
    Patrol,
    /// Stay with a friend.
    Guard,
    /// Fight round a place.
    AttackArea,
    /// Drive into an enemy.
    Ram,
    /// Dig for ore.
    Mine,
    /// Take a wreck into a hold.
    Salvage,
    /// Take robots into a hold.
    Lift,
    /// Stay in touch with friendly robots.
    Dock,
}

/// Something that a key, or its button, does. [`ACTIONS`] describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Aim(Aim),
    Hold,
    Stop,
    Unload,
    Program,
    Form(Formation),
    Temper(Aggression),
    /// By columns and rows.
    Pan(i8, i8),
    /// Inwards if positive.
    Zoom(i8),
    Centre,
    Alert,
    SelectAll,
    Group(u8),
    Begin,
    Dismiss,
    Pause,
    /// Faster if positive.
    Speed(i8),
    Menu,
    Overlay,
    Fullscreen,
    Screenshot,
}

/// An action, as players meet it.
pub struct Listing {
    /// Which.
    pub action: Action,
    /// Its usual key.
    pub key: Key,
    /// What it is called. In lower case and with hyphens, this names it in the settings file.
    pub title: &'static str,
    /// What it does, for its button's tooltip.
    pub hint: &'static str,
}

const fn list(action: Action, key: Key, title: &'static str, hint: &'static str) -> Listing {
    Listing { action, key, title, hint }
}

/// Control groups, each with a key.
pub const GROUPS: usize = 10;

/// Every action.
#[rustfmt::skip]
pub static ACTIONS: [Listing; 49] = [
    list(Action::Aim(Aim::AttackMove), Key::A, "Attack move", "Click or drag: go there and fight whoever is met. Click an enemy or a wall to attack it."),
    list(Action::Aim(Aim::AttackArea), Key::R, "Attack area", "Click a place: squads fight round it by their own judgement."),
    list(Action::Aim(Aim::Patrol), Key::T, "Patrol", "Click a place: go to and fro, and fight whoever is met."),
    list(Action::Aim(Aim::Guard), Key::G, "Guard", "Click a friend: stay with it, and fight whoever comes near."),
    list(Action::Hold, Key::H, "Hold", "Stand here, whatever comes."),
    list(Action::Stop, Key::S, "Stop", "Drop every order."),
    list(Action::Aim(Aim::Ram), Key::D, "Ram", "Click an enemy: robots drive into it. Both lose shield, so the larger shield wins."),
    list(Action::Aim(Aim::Mine), Key::M, "Mine", "Click ground with ore: robots with drills dig there."),
    list(Action::Aim(Aim::Salvage), Key::Y, "Salvage", "Click a wreck: robots with holds take it in."),
    list(Action::Aim(Aim::Lift), Key::L, "Lift", "Click robots: robots with holds carry as many as fit."),
    list(Action::Aim(Aim::Dock), Key::K, "Dock", "Click friendly robots: stay in touch, so that batteries charge and cargo passes to the larger hold."),
    list(Action::Unload, Key::U, "Unload", "Set down the robots in the holds."),
    list(Action::Form(Formation::Line), Key::Z, "Line", "Wide, in close order."),
    list(Action::Form(Formation::Wedge), Key::X, "Wedge", "Riders in a wedge go through a squad where a line stalls."),
    list(Action::Form(Formation::Column), Key::C, "Column", "Narrow and deep, for roads and gates."),
    list(Action::Form(Formation::Square), Key::V, "Square", "Faces outwards on every side."),
    list(Action::Form(Formation::Loose), Key::B, "Loose", "Leaves room for arrows to miss in."),
    list(Action::Program, Key::O, "Program", "Give the selected squads a program, and read what it prints."),
    list(Action::Temper(Aggression::Low), Key::Q, "Low aggression", "Give enemies a wide berth, and keep ranks."),
    list(Action::Temper(Aggression::Normal), Key::W, "Normal aggression", "Meet enemies that come close."),
    list(Action::Temper(Aggression::High), Key::E, "High aggression", "Seek enemies out, and break ranks to get at them."),
    list(Action::Pan(-1, 0), Key::ArrowLeft, "Pan left", ""),
    list(Action::Pan(1, 0), Key::ArrowRight, "Pan right", ""),
    list(Action::Pan(0, -1), Key::ArrowUp, "Pan up", ""),
    list(Action::Pan(0, 1), Key::ArrowDown, "Pan down", ""),
    list(Action::Zoom(1), Key::PageUp, "Zoom in", ""),
    list(Action::Zoom(-1), Key::PageDown, "Zoom out", ""),
    list(Action::Centre, Key::F, "Find selection", ""),
    list(Action::Alert, Key::Space, "Go to alert", ""),
    list(Action::Pause, Key::P, "Pause", "Orders can still be given."),
    list(Action::Speed(-1), Key::Minus, "Slower", ""),
    list(Action::Speed(1), Key::Equals, "Faster", ""),
    list(Action::Begin, Key::Enter, "Begin", "The battle starts when every player is ready."),
    list(Action::Dismiss, Key::Delete, "Dismiss", "Send the selected squads home, and get their price back."),
    list(Action::Menu, Key::Escape, "Menu", ""),
    list(Action::SelectAll, Key::F2, "Select all", ""),
    list(Action::Group(1), Key::Num1, "Group 1", ""),
    list(Action::Group(2), Key::Num2, "Group 2", ""),
    list(Action::Group(3), Key::Num3, "Group 3", ""),
    list(Action::Group(4), Key::Num4, "Group 4", ""),
    list(Action::Group(5), Key::Num5, "Group 5", ""),
    list(Action::Group(6), Key::Num6, "Group 6", ""),
    list(Action::Group(7), Key::Num7, "Group 7", ""),
    list(Action::Group(8), Key::Num8, "Group 8", ""),
    list(Action::Group(9), Key::Num9, "Group 9", ""),
    list(Action::Group(0), Key::Num0, "Group 0", ""),
    list(Action::Overlay, Key::F3, "Debug overlay", ""),
    list(Action::Fullscreen, Key::F11, "Full screen", ""),
    list(Action::Screenshot, Key::F12, "Screenshot", ""),
];

impl Action {
    fn place(self) -> usize {
        ACTIONS.iter().position(|listing| listing.action == self).expect("every action is listed")
    }

    /// For an order that only robots take, whether a design can carry it out.
    pub fn suits(self) -> Option<fn(&Figures) -> bool> {
        match self {
            Self::Aim(Aim::Ram | Aim::Dock) => Some(|_| true),
            Self::Aim(Aim::Mine) => Some(|figures| figures.drill_rate > 0),
            Self::Aim(Aim::Salvage | Aim::Lift) | Self::Unload => {
                Some(|figures| figures.hold_capacity > 0)
            }
            _ => None,
        }
    }

    /// How players meet it.
    pub fn listing(self) -> &'static Listing {
        &ACTIONS[self.place()]
    }
}

impl Listing {
    /// The name of its icon, if it has a button among the commands.
    pub fn icon(&self) -> String {
        let robots = if self.action == Action::Aim(Aim::Ram) { "-robot" } else { "" };
        self.name().replace("-aggression", "") + robots
    }

    /// Its name in the settings file.
    pub fn name(&self) -> String {
        self.title.to_lowercase().replace(' ', "-")
    }
}

/// A key for each action, and never one key for two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings([Key; ACTIONS.len()]);

impl Default for Bindings {
    fn default() -> Self {
        Self(ACTIONS.each_ref().map(|listing| listing.key))
    }
}

impl Bindings {
    /// The key for an action.
    pub fn key(&self, action: Action) -> Key {
        self.0[action.place()]
    }

    /// That key, as it is printed on a button.
    pub fn label(&self, action: Action) -> &'static str {
        match self.key(action) {
            Key::Escape => "Esc",
            Key::Delete => "Del",
            key @ (Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown) => key.name(),
            key => key.symbol_or_name(),
        }
    }

    /// What a key does.
    pub fn action(&self, key: Key) -> Option<Action> {
        self.0.iter().position(|&bound| bound == key).map(|place| ACTIONS[place].action)
    }

    /// The action that an event sets off, if it is a fresh press of a bound key.
    pub fn pressed(&self, event: &egui::Event) -> Option<Action> {
        match *event {
            egui::Event::Key { key, pressed: true, repeat: false, .. } => self.action(key),
            _ => None,
        }
    }

    /// Whether an action's key went down in this frame.
    pub fn was_pressed(&self, ctx: &egui::Context, action: Action) -> bool {
        ctx.input(|input| input.events.iter().any(|event| self.pressed(event) == Some(action)))
    }

    /// Gives an action a key. The action that had the key, if any, gets this one's old key.
    pub fn bind(&mut self, action: Action, key: Key) {
        match self.action(key) {
            Some(other) => self.0.swap(action.place(), other.place()),
            None => self.0[action.place()] = key,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_one_key_each(keys: &Bindings) {
        for listing in &ACTIONS {
            assert_eq!(keys.action(keys.key(listing.action)), Some(listing.action));
        }
    }

    #[test]
    fn taking_a_key_that_is_in_use_swaps_the_two() {
        let mut keys = Bindings::default();
        assert_one_key_each(&keys);
        keys.bind(Action::Pan(0, 1), Key::S);
        assert_eq!(keys.action(Key::S), Some(Action::Pan(0, 1)));
        assert_eq!(keys.key(Action::Stop), Key::ArrowDown);
        keys.bind(Action::Stop, Key::J);
        assert_eq!(keys.action(Key::ArrowDown), None);
        assert_one_key_each(&keys);
    }
}
