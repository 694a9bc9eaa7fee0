//! The squads that the computer commands in a siege, sorted by what they are good for.

use crate::math::Fx;
use crate::rules::Role;
use crate::sim::{Aim, SquadView};

/// What a squad is good for in a siege.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arm {
    /// Whatever fights hand to hand, robots too.
    Infantry,
    Cavalry,
    Shooter,
    Engine,
    /// Whatever has no weapon.
    Follower,
}

impl Arm {
    pub fn of(squad: &SquadView) -> Self {
        match squad.role() {
            Role::Ram | Role::Catapult => Self::Engine,
            Role::Cavalry => Self::Cavalry,
            Role::Archer => Self::Shooter,
            Role::Robot if !squad.is_armed() => Self::Follower,
            Role::Robot if squad.range() > Fx::ZERO => Self::Shooter,
            _ => Self::Infantry,
        }
    }

    pub fn is_melee(self) -> bool {
        matches!(self, Self::Infantry | Self::Cavalry)
    }
}

/// Whether the computer last gave a squad some part.
pub fn aims(squad: &SquadView, aim: Aim) -> bool {
    squad.intent().is_some_and(|intent| intent.aim == aim)
}
