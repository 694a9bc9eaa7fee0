//! The commands that open the window: `redlamp` itself, `play` and `screenshots`.

use super::Done;
use super::options::MatchOptions;
use std::path::PathBuf;

/// What a command asks the window for.
#[cfg_attr(not(feature = "window"), expect(dead_code, reason = "there is no window to read it"))]
pub enum Opening {
    /// The menu.
    Menu,
    /// A match.
    Play(MatchOptions),
    /// A scenario, to be watched.
    Scenario(Box<crate::setup::Scenario>),
    /// Pictures of each screen, in a folder.
    Screenshots(PathBuf),
}

/// Opens the window, and returns when it is closed.
#[cfg(feature = "window")]
pub fn open(opening: Opening) -> Done {
    use crate::ai::Level;
    use crate::client::{self, Start};
    use crate::setup::Player;

    let start = match opening {
        Opening::Menu => Start::Menu,
        Opening::Scenario(scenario) => Start::Scenario(scenario),
        Opening::Screenshots(folder) => Start::Screenshots(folder),
        Opening::Play(options) => {
            let plan = options.plan(&[Player::Human, Player::Computer(Level::Normal)])?;
            let people = plan.players.iter().filter(|&player| *player == Player::Human).count();
            if people > 1 || plan.players.contains(&Player::Open) {
                return Err("`play` seats one `human` at most, and no `open`; use `redlamp host` to play with others".into());
            }
            Start::Battle(Box::new(plan))
        }
    };
    Ok(client::run(start)?)
}

/// Says that this build has no window.
#[cfg(not(feature = "window"))]
pub fn open(_: Opening) -> Done {
    Err("this build has no window: build with the `window` feature, or play with `redlamp match`"
        .into())
}
