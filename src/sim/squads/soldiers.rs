//! Every soldier of a world, as flat columns: a snapshot copies each with one `memcpy`.

use crate::codec::Shared;
use crate::math::{Angle, Fx, Vec2};
use crate::rules::{KindId, Rulebook};
use crate::sim::Company;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// In place of a soldier's index: no one.
pub const NOBODY: u32 = u32::MAX;

/// What a soldier is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// Nothing.
    #[default]
    Stand,
    /// Moving.
    Walk,
    /// Winding up a blow, which lands when the action ends.
    Swing,
    /// Guarding against a blow.
    Block,
    /// Loosing a missile, which left when the action began.
    Shoot,
    /// Lying where it was ridden down.
    Down,
    /// Lying where it fell.
    Dead,
}

/// An action and its timing. A soldier is busy while `until` is in the future.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Deed {
    pub action: Action,
    pub since: u32,
    pub until: u32,
    /// Whom a swing is at, or [`NOBODY`] for a swing at a hull or a wall.
    pub victim: u32,
}

impl Deed {
    /// An action that is aimed at no one.
    pub fn new(action: Action, since: u32, until: u32) -> Self {
        Self { action, since, until, victim: NOBODY }
    }
}

/// A soldier's place in its squad.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Slot {
    /// From 0 at the front.
    pub rank: u8,
    /// Half files to the right of the rank's middle.
    pub side: i16,
}

macro_rules! columns {
    (
        changing { $($(#[$doc:meta])* $name:ident: $type:ty = $fresh:expr,)* }
        steady { $($(#[$steady_doc:meta])* $steady:ident: $steady_type:ty = $steady_fresh:expr,)* }
    ) => {
        /// One column for each thing that is known of a soldier. Snapshots share the steady ones.
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        pub struct Soldiers {
            $($(#[$doc])* pub $name: Vec<$type>,)*
            $($(#[$steady_doc])* pub $steady: Shared<Vec<$steady_type>>,)*
        }

        impl Soldiers {
            fn grow(&mut self, by: usize) {
                $(self.$name.extend(std::iter::repeat_n($fresh, by));)*
                $(self.$steady.edit().extend(std::iter::repeat_n($steady_fresh, by));)*
            }

            /// Removes soldiers; those after them move down.
            pub fn remove(&mut self, range: Range<usize>) {
                $(self.$name.drain(range.clone());)*
                $(self.$steady.edit().drain(range.clone());)*
            }

            /// Whether every column is as long as the others.
            pub fn is_even(&self) -> bool {
                [$(self.$name.len(),)* $(self.$steady.len(),)*].iter().all(|&len| len == self.len())
            }
        }
    };
}

columns! {
    changing {
        at: Vec2 = Vec2::ZERO,
        facing: Angle = Angle(0),
        /// 0 once it is dead.
        health: Fx = Fx::ZERO,
        deed: Deed = Deed::default(),
        /// The tick from which it can attack again.
        ready: u32 = 0,
        /// The soldier that it means to fight.
        target: u32 = NOBODY,
        /// A rider's speed, in metres a tick.
        pace: Fx = Fx::ZERO,
        /// Ticks for which it has tried to march and got nowhere.
        stuck: u8 = 0,
    }
    steady {
        kind: KindId = KindId(0),
        /// The index of its squad.
        squad: u32 = 0,
        slot: Slot = Slot::default(),
        /// Where it heads while something is between it and its slot.
        via: Option<Vec2> = None,
        /// The robot that it means to fight, if it has no soldier to.
hull: u32 = NOBODY,
/// A bit for each team that saw it die.
        witnesses: u8 = 0,
    }
}

impl Soldiers {
    /// How many there are, living and dead.
    pub fn len(&self) -> usize {
        self.at.len()
    }

    /// Adds the soldiers of a new squad.
    pub fn enlist(&mut self, squad: u32, companies: &[Company], rules: &Rulebook) {
        for company in companies {
            let first = self.len();
            self.grow(company.count.into());
            self.kind.edit()[first..].fill(company.kind);
            self.squad.edit()[first..].fill(squad);
            self.health[first..].fill(rules.soldiers[company.kind].health);
        }
    }

    /// Puts a new soldier in a dead one's place among them.
    pub fn raise(&mut self, i: usize, at: Vec2, rules: &Rulebook) {
        (self.at[i], self.health[i]) = (at, rules.soldiers[self.kind[i]].health);
        (self.deed[i], self.pace[i], self.stuck[i]) = Default::default();
        self.witnesses.edit()[i] = 0;
        self.head_via(i, None);
        self.go_for_hull(i, NOBODY);
    }

    /// Sets where a soldier heads, leaving the column shared if that is no change.
    #[inline]
    pub fn head_via(&mut self, index: usize, via: Option<Vec2>) {
        if self.via[index] != via {
            self.via.edit()[index] = via;
        }
    }

    /// Sets the robot that a soldier is after, likewise.
    #[inline]
    pub fn go_for_hull(&mut self, index: usize, robot: u32) {
        if self.hull[index] != robot {
            self.hull.edit()[index] = robot;
        }
    }

    /// Whether an index, which may be [`NOBODY`], is that of a living soldier.
    #[inline]
    pub fn lives(&self, index: u32) -> bool {
        self.health.get(index as usize).is_some_and(|&health| health > Fx::ZERO)
    }

    /// The living among a range.
    #[inline]
    pub fn living(&self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        range.filter(|&index| self.health[index] > Fx::ZERO)
    }

    /// The living soldier of a range who is nearest to a point.
    pub fn nearest(&self, range: Range<usize>, to: Vec2) -> Option<usize> {
        self.living(range).min_by_key(|&index| (self.at[index] - to).norm())
    }
}
