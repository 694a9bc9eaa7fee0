//! The figures that squads march, fight and judge by.

use super::figure::{fine, hundredths, positive, up_to};
use crate::math::{Fine, Fx};
use serde::{Deserialize, Serialize};

/// How a hit's energy turns into harm, and what it leaves behind.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hits {
    /// A soldier's health that one MJ takes.
    #[serde(deserialize_with = "hundredths::<_, 1000, 1000>")]
    pub health_per_mj: Fx,
    /// A cell's hit points that one MJ takes.
    #[serde(deserialize_with = "up_to::<_, 1000>")]
    pub cell_points_per_mj: Fx,
    /// A wreck's tonnes that one MJ takes.
    #[serde(deserialize_with = "fine::<_, 100>")]
    pub tonnes_per_mj: Fine,
    /// Multiplies the energy of a soldier's blow or shot against a robot or a wreck.
    #[serde(deserialize_with = "up_to::<_, 100>")]
    pub blows_on_machines: Fx,
    /// Seconds until a wreck has burnt away; with 0 it stays.
    #[serde(deserialize_with = "up_to::<_, 3600>")]
    pub wreck_burns: Fx,
}

/// How blows land.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Melee {
    /// The chance to hit when attack equals defence.
    #[serde(deserialize_with = "up_to::<_, 1>")]
    pub even_chance: Fx,
    /// The chance gained for each point of attack over defence.
    #[serde(deserialize_with = "up_to::<_, 1>")]
    pub chance_per_point: Fx,
    /// The share of its defence left to a soldier who is not blocking.
    #[serde(deserialize_with = "up_to::<_, 1>")]
    pub unguarded: Fx,
    /// Attack added against a soldier's side.
    #[serde(deserialize_with = "up_to::<_, 100>")]
    pub side_bonus: Fx,
    /// Attack added against a soldier's back.
    #[serde(deserialize_with = "up_to::<_, 100>")]
    pub back_bonus: Fx,
    /// Seconds from the start of a swing to the blow.
    #[serde(deserialize_with = "positive::<_, 5>")]
    pub swing: Fx,
    /// How far damage strays from its mean, as a share of it.
    #[serde(deserialize_with = "up_to::<_, 1>")]
    pub luck: Fx,
    /// Multiplies the weight of one who stands in a rider's way.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub footing: Fx,
    /// Seconds that a soldier lies after being ridden down.
    #[serde(deserialize_with = "positive::<_, 10>")]
    pub knocked_down: Fx,
}

/// How squads move.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct March {
    /// Multiplies the speed of a soldier who is behind its slot.
    #[serde(deserialize_with = "hundredths::<_, 110, 2>")]
    pub hurry: Fx,
    /// Metres between neighbours' bodies in close order.
    #[serde(deserialize_with = "positive::<_, 2>")]
    pub gap: Fx,
    /// Metres between neighbours' bodies in loose order.
    #[serde(deserialize_with = "positive::<_, 4>")]
    pub loose_gap: Fx,
    /// Metres between robots' outlines in close order; loose order doubles it.
    #[serde(deserialize_with = "hundredths::<_, 200, 8>")]
    pub hull_gap: Fx,
    /// Metres that a fighter may stray from its slot at low aggression.
    #[serde(deserialize_with = "up_to::<_, 50>")]
    pub stray_low: Fx,
    /// The same at normal aggression.
    #[serde(deserialize_with = "up_to::<_, 50>")]
    pub stray_normal: Fx,
    /// The same at high aggression.
    #[serde(deserialize_with = "up_to::<_, 50>")]
    pub stray_high: Fx,
    /// Mean seconds after which a marching squad plans its route again.
    #[serde(deserialize_with = "hundredths::<_, 100, 600>")]
    pub replan: Fx,
}

/// How much each consideration counts with a squad that acts by itself. 0 turns one off.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Values {
    /// Enemies in a crowd put melee troops off and draw shooters.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub crowd: Fx,
    /// Places that enemy archers reach are worth less.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub arrows: Fx,
    /// Cavalry hunts small, lone squads and archers, and shuns spears.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub hunt: Fx,
    /// Spears screen friends from cavalry, and others stay behind them.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub spear_screen: Fx,
    /// Shields screen friends from archers.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub shield_screen: Fx,
    /// Melee troops guard their own archers and engines, and go for the enemy's.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub escort: Fx,
    /// Archers and engines keep away from enemies.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub distance: Fx,
    /// Uneven fights attract: finish weak enemies, relieve weak friends.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub lopsided: Fx,
}
