//! The figures that sieges are fought and judged by.

use super::figure::{positive, up_to};
use crate::math::Fx;
use serde::{Deserialize, Serialize};

/// How castles are stormed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiegeRules {
    /// Seconds for which attackers must have the keep to themselves.
    #[serde(deserialize_with = "positive::<_, 3600>")]
    pub hold: Fx,
    /// Seconds that it takes to raise ladders.
    #[serde(deserialize_with = "positive::<_, 600>")]
    pub ladders: Fx,
    /// Attack and defence lost by a soldier who fights from rubble or a ladder.
    #[serde(deserialize_with = "up_to::<_, 100>")]
    pub scramble: Fx,
    /// What the computer values.
    pub values: SiegeValues,
}

/// How much each consideration counts with the computer in a siege. 0 turns one off.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiegeValues {
    /// To attackers, defenders make a zone worth less, and a breach or a siege that has begun more.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub weakness: Fx,
    /// Archers and engines keep out of a zone until infantry has cleared it.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub infantry_first: Fx,
    /// Cavalry prefers the open field.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub open_field: Fx,
    /// Engines prefer a wall with a low number behind it and few enemies near.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub best_wall: Fx,
    /// Engines leave the walls between two zones once there is a breach in one.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub one_breach: Fx,
    /// To defenders, enemies near a zone make it worth more.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub threat: Fx,
    /// A besieged zone is worth much more to them, and those beside and behind it somewhat more.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub besieged: Fx,
    /// They give up a zone that is overrun, for those beside and behind it.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub fall_back: Fx,
    /// They retake a lost zone when they can.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub retake: Fx,
    /// They all make for the keep once a zone next to it is lost.
    #[serde(deserialize_with = "up_to::<_, 10>")]
    pub rally: Fx,
}
