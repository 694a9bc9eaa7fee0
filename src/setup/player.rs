//! Who plays a seat.

use super::open_bot;
use crate::ai::{Bot, Commander, Level, shipped_bot, shipped_bots};
use crate::math::Rng;
use crate::sim::{Seat, World};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::Path;
use std::str::FromStr;

/// Who plays a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Player {
    /// The person at this machine.
    Human,
    /// Whoever joins.
    Open,
    /// The computer.
    Computer(Level),
    /// A program.
    Bot(Bot),
}

impl Player {
    /// Whether the seat takes a person.
    pub fn is_person(&self) -> bool {
        matches!(self, Self::Human | Self::Open)
    }

    /// What plays a seat from this world on, unless a person does.
    pub fn commander(&self, world: &World, seat: Seat) -> Option<Commander> {
        match self {
            Self::Human | Self::Open => None,
            Self::Computer(level) => Some(Commander::computer(*level)),
            Self::Bot(bot) => {
                Some(Commander::bot(bot.clone(), Rng::new(world.checksum()).fork(seat.0.into())))
            }
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.pad("human"),
            Self::Open => f.pad("open"),
            Self::Computer(level) => f.pad(&format!("ai:{}", level.name())),
            Self::Bot(bot) => f.pad(bot.name()),
        }
    }
}

impl FromStr for Player {
    type Err = String;

    /// A bot's files are read and compiled.
    fn from_str(text: &str) -> Result<Self, String> {
        let (text, file) = (text.trim(), Path::new(text.trim()));
        let all = || [Self::Human, Self::Open].into_iter().chain(Level::ALL.map(Self::Computer));
        if let Some(player) = all().find(|player| player.to_string().eq_ignore_ascii_case(text)) {
            return Ok(player);
        }
        let program = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rhai"));
        if program || file.is_file() || shipped_bot(text).is_some() {
            return open_bot(file).map(Self::Bot).map_err(|error| error.to_string());
        }
        let names = all().map(|player| player.to_string());
        let names: Vec<_> = names.chain(shipped_bots().map(|bot| bot.0.into())).collect();
        Err(format!("a seat is one of {}, or a bot's .rhai file", names.join(", ")))
    }
}
