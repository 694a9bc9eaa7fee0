//! The figures of hulls and parts, from which a [`Design`](super::Design)'s own are worked out.

use super::Gait;
use super::figure::{count, fine, hundredths, positive, up_to};
use crate::math::{Fine, Fx};
use serde::{Deserialize, Serialize};

/// How a robot gets about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HullType {
    /// Slow, and carries a lot.
    Tracked,
    /// Fast on firm ground, and faster on roads.
    Wheeled,
    /// Slowed by no ground.
    Walker,
    /// Crosses water.
    Hover,
    /// Flies over everything.
    Helicopter,
}

impl HullType {
    /// Every type.
    pub const ALL: [Self; 5] =
        [Self::Tracked, Self::Wheeled, Self::Walker, Self::Hover, Self::Helicopter];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        ["tracked", "wheeled", "walker", "hover", "helicopter"][self as usize]
    }

    /// Whether it is in the air layer.
    pub fn flies(self) -> bool {
        self == Self::Helicopter
    }

    /// Whether it crosses water in the ground layer.
    pub fn floats(self) -> bool {
        self == Self::Hover
    }

    /// What ground it can cross.
    pub fn gait(self) -> Gait {
        Gait::of_hull(self.floats())
    }
}

/// Every figure that robots are built and run by.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Robots {
    /// Tonnes of resource for a tonne of robot.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub cost: Fine,
    /// Tonnes of robot that a factory makes in a second.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub build_rate: Fine,
    /// A hull's width in metres, as a multiple of the cube root of the robot's mass.
    #[serde(deserialize_with = "fine::<_, 3>")]
    pub width: Fine,
    /// How far a robot sees with no radar, in metres.
    #[serde(deserialize_with = "positive::<_, 250>")]
    pub sight: Fx,
    /// How fast a hull turns, in degrees a second.
    #[serde(deserialize_with = "positive::<_, 900>")]
    pub turn: Fx,
    /// MJ of shield that each tonne of hull adds.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub hull_shield: Fine,
    /// The fewest seconds between two shots of one weapon, or two rams by one robot.
    #[serde(deserialize_with = "up_to::<_, 60>")]
    pub interval: Fx,
    /// Whether weapons are charged when a robot is made.
    pub start_charged: bool,
    /// Seconds for which firing a cannon or a missile slows a robot.
    #[serde(deserialize_with = "up_to::<_, 60>")]
    pub recoil: Fx,
    /// Multiplies its speed meanwhile.
    #[serde(deserialize_with = "positive::<_, 1>")]
    pub recoil_speed: Fx,
    /// Tonnes that each MJ of the last hit takes off a robot's wreck.
    #[serde(deserialize_with = "fine::<_, 10>")]
    pub wreck_loss: Fine,
    /// The five hull types.
    pub hulls: Hulls,
    /// Gives power for ever.
    pub reactor: ReactorRules,
    /// Stores energy.
    pub battery: BatteryRules,
    /// Absorbs hits.
    pub shield: ShieldRules,
    /// Sees, and guides missiles.
    pub radar: RadarRules,
    /// Hits at once, along a clear line.
    pub cannon: CannonRules,
    /// Fly far, over anything.
    pub missiles: MissileRules,
    /// Shocks what is next to the hull.
    pub discharger: DischargerRules,
    /// Mines ore.
    pub drill: DrillRules,
    /// Carries cargo.
    pub hold: HoldRules,
    /// What collisions cost.
    pub ramming: RammingRules,
}

/// The figures of each hull type.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hulls {
    tracked: HullRules,
    wheeled: HullRules,
    walker: HullRules,
    hover: HullRules,
    helicopter: HullRules,
}

impl std::ops::Index<HullType> for Hulls {
    type Output = HullRules;
    fn index(&self, hull: HullType) -> &HullRules {
        [&self.tracked, &self.wheeled, &self.walker, &self.hover, &self.helicopter][hull as usize]
    }
}

impl std::ops::IndexMut<HullType> for Hulls {
    fn index_mut(&mut self, hull: HullType) -> &mut HullRules {
        let Self { tracked, wheeled, walker, hover, helicopter } = self;
        match hull {
            HullType::Tracked => tracked,
            HullType::Wheeled => wheeled,
            HullType::Walker => walker,
            HullType::Hover => hover,
            HullType::Helicopter => helicopter,
        }
    }
}

/// The figures of one hull type.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HullRules {
    /// The lightest hull, in tonnes.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub min_mass: Fine,
    /// The heaviest hull, in tonnes.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub max_mass: Fine,
    /// The mass of parts that it carries, as a multiple of its own.
    #[serde(deserialize_with = "fine::<_, 5>")]
    pub payload: Fine,
    /// In m/s on plain ground.
    #[serde(deserialize_with = "positive::<_, 9>")]
    pub speed: Fx,
    /// MW for each tonne of the whole robot, while it moves or flies.
    #[serde(deserialize_with = "fine::<_, 10>")]
    pub draw: Fine,
    /// The least that open ground multiplies its speed by.
    #[serde(deserialize_with = "up_to::<_, 1>")]
    pub worst_going: Fx,
    /// The most that a road multiplies its speed by.
    #[serde(deserialize_with = "hundredths::<_, 100, 2>")]
    pub best_going: Fx,
}

/// The figures of reactors.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReactorRules {
    /// The lightest, in tonnes.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub min_mass: Fine,
    /// MW for each tonne.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub output: Fine,
}

/// The figures of batteries.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BatteryRules {
    /// MJ for each tonne.
    #[serde(deserialize_with = "fine::<_, 10_000>")]
    pub capacity: Fine,
    /// The most of its capacity that it takes in a second.
    #[serde(deserialize_with = "fine::<_, 10>")]
    pub charge_rate: Fine,
}

/// The figures of shield generators.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShieldRules {
    /// MW for each tonne.
    #[serde(deserialize_with = "fine::<_, 10>")]
    pub draw: Fine,
    /// MJ for each MW.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub capacity: Fine,
    /// MJ/s for each MW.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub recovery: Fine,
}

/// The figures of radars.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RadarRules {
    /// MW for each tonne.
    #[serde(deserialize_with = "fine::<_, 10>")]
    pub draw: Fine,
    /// Metres for each MW.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub range: Fine,
}

/// The figures of cannon.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CannonRules {
    /// The lightest barrel, in tonnes.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub min_mass: Fine,
    /// MW for each tonne of barrel.
    #[serde(deserialize_with = "fine::<_, 10>")]
    pub draw: Fine,
    /// The furthest that a barrel may reach, in metres.
    #[serde(deserialize_with = "fine::<_, 100_000>")]
    pub max_range: Fine,
    /// Metres from the hull for each MW.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub range: Fine,
    /// MJ for each MW.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub shot: Fine,
    /// MJ/s for each MW.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub reload: Fine,
    /// How fast the mount turns, in degrees a second.
    #[serde(deserialize_with = "positive::<_, 900>")]
    pub turn: Fx,
    /// How far to either side of the mount a shot may go, in degrees.
    #[serde(deserialize_with = "positive::<_, 180>")]
    pub arc: Fx,
    /// What a shot is worth against armour.
    #[serde(deserialize_with = "count::<_, 0, 1000>")]
    pub penetration: u16,
}

/// The figures of missiles and their rails.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MissileRules {
    /// The lightest rail, in tonnes.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub min_mass: Fine,
    /// MW for each tonne of rail.
    #[serde(deserialize_with = "fine::<_, 10>")]
    pub draw: Fine,
    /// MJ for each MW.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub warhead: Fine,
    /// MJ/s for each MW.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub reload: Fine,
    /// How fast the mount turns, in degrees a second.
    #[serde(deserialize_with = "positive::<_, 900>")]
    pub turn: Fx,
    /// In m/s.
    #[serde(deserialize_with = "hundredths::<_, 100, 60>")]
    pub speed: Fx,
    /// The m/s towards its target that a homing missile gains in each tick.
    #[serde(deserialize_with = "up_to::<_, 60>")]
    pub steering: Fx,
    /// Seconds after which it vanishes.
    #[serde(deserialize_with = "positive::<_, 120>")]
    pub life: Fx,
    /// The least cannon shot that brings one down, in MJ.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub toughness: Fine,
    /// The radius in which its blast hits soldiers and cells, in metres.
    #[serde(deserialize_with = "up_to::<_, 8>")]
    pub blast: Fx,
    /// The share of the warhead that each soldier in the blast takes.
    #[serde(deserialize_with = "fine::<_, 1>")]
    pub splash: Fine,
    /// What a warhead is worth against armour.
    #[serde(deserialize_with = "count::<_, 0, 1000>")]
    pub penetration: u16,
}

/// The figures of dischargers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DischargerRules {
    /// MW for each tonne.
    #[serde(deserialize_with = "fine::<_, 10>")]
    pub draw: Fine,
    /// MJ for each MW.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub shock: Fine,
    /// MJ/s for each MW.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub reload: Fine,
    /// Metres from outline to outline. Hulls on different cells may be 1.5 m apart.
    #[serde(deserialize_with = "hundredths::<_, 180, 4>")]
    pub reach: Fx,
    /// The most soldiers that one shock is shared among.
    #[serde(deserialize_with = "count::<_, 1, 32>")]
    pub forks: u16,
}

/// The figures of drills.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DrillRules {
    /// MW for each tonne, while it mines.
    #[serde(deserialize_with = "fine::<_, 10>")]
    pub draw: Fine,
    /// Tonnes of ore a second for each tonne.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub rate: Fine,
    /// Multiplies that in a cell that is no richer than plain ground.
    #[serde(deserialize_with = "fine::<_, 1>")]
    pub lean: Fine,
}

/// The figures of holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HoldRules {
    /// Tonnes of cargo for each tonne.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub lift: Fine,
    /// MW for each tonne of cargo.
    #[serde(deserialize_with = "fine::<_, 1>")]
    pub draw: Fine,
    /// Tonnes of cargo that move in or out in a second.
    #[serde(deserialize_with = "fine::<_, 1000>")]
    pub transfer: Fine,
    /// Whether it may lift an enemy robot.
    pub lifts_enemies: bool,
}

/// What collisions cost.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RammingRules {
    /// The share of the smaller shield capacity that both robots lose.
    #[serde(deserialize_with = "fine::<_, 1>")]
    pub robots: Fine,
    /// The share of its shield that a robot loses against a wreck.
    #[serde(deserialize_with = "fine::<_, 1>")]
    pub obstacles: Fine,
    /// The MJ that an enemy soldier in the way takes, and the robot loses.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub soldiers: Fine,
}
