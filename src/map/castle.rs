//! What a map says of its castle, besides the walls: where the keep is, and the terms of a siege.

use super::{CellPos, Map, Paint, Zones};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// A map's castle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Castle {
    /// A cell in the keep.
    pub keep: CellPos,
    /// How long the defenders must hold out, in minutes at normal speed.
    pub minutes: u32,
    /// What each attacker's army may cost, and each defender's, in tonnes. With none, the match's
    /// options say.
    pub budgets: Option<[u32; 2]>,
    /// The names of the kinds of soldier and of hull that nobody may bring.
    pub banned: Vec<String>,
    /// Zones that the author has repainted, the last on top.
    pub paint: Vec<Paint>,
}

impl Castle {
    /// What the clock may be set to.
    pub const MINUTES: RangeInclusive<u32> = 1..=1000;

    /// The most repainted rectangles.
    pub const PAINT_LIMIT: usize = 200;

    /// A castle on the usual terms: a quarter of an hour, and no helicopters.
    pub fn round(keep: CellPos) -> Self {
        let banned = vec!["helicopter".into()];
        Self { keep, minutes: 15, budgets: None, banned, paint: Vec::new() }
    }

    /// Whether a kind of soldier or of hull is banned.
    pub fn bans(&self, name: &str) -> bool {
        self.banned.iter().any(|banned| banned.eq_ignore_ascii_case(name))
    }

    /// Its zones on a map, if walls part the keep from where the attack starts.
    pub fn zones(&self, map: &Map, attack: CellPos) -> Option<Zones> {
        Zones::derive(map, self.keep, attack, Zones::REACH, &self.paint)
    }
}
