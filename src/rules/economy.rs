//! The figures that bases work by.

use super::Purpose;
use super::figure::{count, fine, positive, up_to};
use crate::math::{Fine, Fx};
use serde::{Deserialize, Serialize};

/// Every figure of conquest but those of each kind of building.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EconomyRules {
    /// The MW that a robot takes from a base that it touches. With 0 it is charged for nothing, as
    /// fast as its battery allows.
    #[serde(deserialize_with = "fine::<_, 10_000>")]
    pub charging: Fine,
    /// The tonnes of ore that a mined cell regains in a second, in a match where ore regrows.
    #[serde(deserialize_with = "fine::<_, 1>")]
    pub regrowth: Fine,
    /// What a side begins with.
    pub start: StartRules,
    /// Command centres.
    pub command: CommandRules,
    /// Embryos and packed buildings.
    pub travel: TravelRules,
    /// Refineries.
    pub refinery: RefineryRules,
    /// Research centres.
    pub research: ResearchRules,
    /// Muster halls.
    pub muster: MusterRules,
    /// Repair worms.
    pub worms: WormRules,
    /// What a building does for itself when told to.
    pub repair: RepairRules,
    /// Raising a building's level.
    pub upgrade: UpgradeRules,
    /// Walls and gates.
    pub walls: WallRules,
}

/// What a side begins with, besides a command centre that carries an embryo of every other kind.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StartRules {
    /// In tonnes.
    #[serde(deserialize_with = "fine::<_, 1_000_000>")]
    pub resource: Fine,
    /// The embryos that have already unfolded.
    pub unfolded: Vec<Purpose>,
    /// The names of stock designs, one for each robot.
    pub robots: Vec<String>,
    /// The names of kinds of soldier, one for each squad.
    pub squads: Vec<String>,
}

/// The figures of command centres.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandRules {
    /// Tonnes of embryo that one makes in a second.
    #[serde(deserialize_with = "fine::<_, 10_000>")]
    pub rate: Fine,
    /// Tonnes of resource that one yields in a second, from nothing.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub income: Fine,
    /// Whether it cannot be copied or carried, and everyone sees it while it is packed.
    pub unique: bool,
}

impl CommandRules {
    /// Whether a side has just the one building for a purpose.
    pub fn is_unique(&self, purpose: Purpose) -> bool {
        self.unique && purpose == Purpose::Command
    }
}

/// How buildings get about.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TravelRules {
    /// An embryo's speed, in m/s.
    #[serde(deserialize_with = "positive::<_, 9>")]
    pub embryo: Fx,
    /// A packed building's.
    #[serde(deserialize_with = "positive::<_, 9>")]
    pub packed: Fx,
    /// Seconds to unfold or to pack.
    #[serde(deserialize_with = "positive::<_, 3600>")]
    pub switch: Fx,
}

/// The figures of refineries.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RefineryRules {
    /// Tonnes of resource that one makes in a second.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub rate: Fine,
    /// Tonnes of ore for one of resource.
    #[serde(deserialize_with = "positive::<_, 100>")]
    pub ore: Fx,
    /// Tonnes of wreck for one of resource.
    #[serde(deserialize_with = "positive::<_, 100>")]
    pub scrap: Fx,
    /// The tonnes of ore that it stores, and as many of wreck.
    #[serde(deserialize_with = "fine::<_, 100_000>")]
    pub store: Fine,
}

/// The figures of research.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResearchRules {
    /// Of one level, in tonnes.
    #[serde(deserialize_with = "fine::<_, 100_000>")]
    pub price: Fine,
    /// For one level.
    #[serde(deserialize_with = "fine::<_, 100_000>")]
    pub seconds: Fine,
    /// Whether there are technologies for soldiers.
    pub soldiers: bool,
}

/// The figures of muster halls.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MusterRules {
    /// The tonnes' worth of soldiers that one trains in a second.
    #[serde(deserialize_with = "fine::<_, 10_000>")]
    pub rate: Fine,
    /// How near a squad must be for new soldiers to join it, in metres.
    #[serde(deserialize_with = "positive::<_, 250>")]
    pub reach: Fx,
}

/// The figures of repair worms. A factory makes one as it would a robot of that mass.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WormRules {
    /// Of one, in tonnes.
    #[serde(deserialize_with = "count::<_, 1, 1000>")]
    pub mass: u16,
    /// The most on one building.
    #[serde(deserialize_with = "count::<_, 1, 100>")]
    pub limit: u16,
    /// The MW that one draws while its building is whole.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub idle_draw: Fine,
    /// The same while it works.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub draw: Fine,
    /// The tonnes that one restores in a second.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub rate: Fine,
    /// Tonnes of resource for each of those.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub cost: Fine,
}

/// The figures of repairs that are ordered.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RepairRules {
    /// The tonnes restored in a second.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub rate: Fine,
    /// Tonnes of resource for each of those.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub cost: Fine,
    /// Whether a building that has shut down starts again at half of its mass.
    pub restarts: bool,
}

/// The figures of upgrades.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UpgradeRules {
    /// How many a building can have.
    #[serde(deserialize_with = "count::<_, 0, 10>")]
    pub levels: u16,
    /// The share of its first rate and mass that each adds.
    #[serde(deserialize_with = "fine::<_, 2>")]
    pub gain: Fine,
    /// The price of each, as a share of the building's.
    #[serde(deserialize_with = "fine::<_, 10>")]
    pub price: Fine,
    /// For each. The building does nothing else meanwhile but give power.
    #[serde(deserialize_with = "fine::<_, 100_000>")]
    pub seconds: Fine,
}

/// The figures of walls and gates.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WallRules {
    /// Of a cell of wall, in tonnes.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub price: Fine,
    /// Of a cell of gate.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub gate_price: Fine,
    /// In cells.
    #[serde(deserialize_with = "count::<_, 1, 24>")]
    pub gate_width: u16,
    /// Seconds that a side takes over each cell.
    #[serde(deserialize_with = "positive::<_, 600>")]
    pub seconds: Fx,
    /// How far from one of its standing buildings a side can lay them, in metres.
    #[serde(deserialize_with = "up_to::<_, 1000>")]
    pub reach: Fx,
}
