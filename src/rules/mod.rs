//! The rulebook: every figure that the simulation plays by, as data. Knows nothing of maps or
//! matches.
//!
//! `classic` is a complete rulebook. `standard` overrides it, and a player's own overrides either.

mod buildings;
mod cells;
pub mod design;
mod economy;
mod figure;
mod file;
mod kinds;
mod robots;
mod siege;
mod soldiers;
mod source;
mod tactics;
mod technology;

pub use buildings::{BuildingId, BuildingKind, BuildingKinds, Form, Purpose};
pub use cells::{CellKind, CellKindId, CellKinds, Gait};
pub use design::{Design, Figures, Flaw, Gun, Model, product, quotient};
pub use economy::EconomyRules;
pub use robots::{HullRules, HullType, Robots};
pub use siege::{SiegeRules, SiegeValues};
pub use soldiers::{
    Charge, KindId, MissileWeapon, People, Role, SQUAD_LIMIT, SoldierKind, SoldierKinds, Spear,
    Weapon,
};
pub use tactics::{Hits, March, Melee, Values};
pub use technology::{Levels, Technology};

use crate::codec::Shared;
use serde::{Deserialize, Serialize};

/// Ticks in a game second.
pub const TICKS_PER_SECOND: u32 = 10;

/// Ticks in a real second at normal speed.
pub const NORMAL_SPEED: u32 = 30;

/// The most seats in a match.
pub const SEAT_LIMIT: u8 = 8;

/// The most that a seat's army may cost, in tonnes: some 25,000 soldiers and 600 robots.
pub const BUDGET_LIMIT: u32 = 250_000;

/// Seats that fight together, see for each other and share gates. Counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Team(pub u8);

/// Every figure of the game. Seconds are game seconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rulebook {
    /// What the map is made of.
    pub cells: Shared<CellKinds>,
    /// What armies are made of.
    pub soldiers: SoldierKinds,
    /// What robots are made of.
    pub robots: Robots,
    /// What bases are made of.
    pub buildings: BuildingKinds,
    /// How bases work.
    pub economy: EconomyRules,
    /// How hits turn into harm.
    pub hits: Hits,
    /// How blows land.
    pub melee: Melee,
    /// How squads move.
    pub march: March,
    /// What squads value.
    pub values: Values,
    /// How castles are stormed.
    pub siege: SiegeRules,
}
