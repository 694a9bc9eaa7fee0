//! The screens that lead to a battle.

mod backdrop;
mod custom;
mod ground;
mod keys;
mod menu;
mod network;

pub use backdrop::Backdrop;
pub use custom::{Custom, capitalised};
pub use menu::{conquest_plan, quick_plan, siege_plan};
pub use network::{Join, Waiting};

use super::battle::Battle;
use super::designer::Designer;
use super::settings::Settings;

/// A screen, with what has been entered on it.
pub enum Screen {
    /// The main menu.
    Menu,
    /// The options of a battle.
    Custom(Box<Custom>),
    /// The designer of robots.
    Designer(Box<Designer>),
    /// The invite to a friend's battle.
    Join(Join),
    /// The wait for the other player.
    Waiting(Box<Waiting>),
    /// The keys.
    Keys(keys::Keys),
}

/// Where a screen leads.
pub enum Next {
    /// To the battle behind it, or else to the menu.
    Back,
    /// To another screen.
    Screen(Screen),
    /// Into a battle.
    Battle(Box<Battle>),
    /// To the test range, and back to this screen afterwards.
    Range(Box<Battle>),
    /// Out of the game.
    Quit,
}

impl Screen {
    /// Shows the screen for a frame.
    pub fn show(&mut self, ctx: &egui::Context, settings: &mut Settings) -> Option<Next> {
        match self {
            Self::Menu => menu::show(ctx, &settings.keys),
            Self::Custom(custom) => custom.show(ctx, &settings.keys),
            Self::Designer(designer) => designer.show(ctx, &settings.keys),
            Self::Join(join) => join.show(ctx, &settings.keys),
            Self::Waiting(waiting) => waiting.show(ctx, &settings.keys),
            Self::Keys(screen) => keys::show(ctx, settings, screen),
        }
    }
}

/// A seed that differs from battle to battle.
pub fn fresh_seed() -> u64 {
    getrandom::u64().unwrap_or_default()
}
