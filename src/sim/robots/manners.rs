//! What a robot remembers of the traffic from one tick to the next.

use super::Outline;
use crate::math::{Angle, Vec2};
use serde::{Deserialize, Serialize};

/// Ticks for which a shove lasts.
const SHOVE: u32 = 4;

/// Ticks for which one who was shoved against its will then waits.
const DEFERENCE: u32 = 15;

/// What a robot remembers of the traffic.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Manners {
    /// The way that it is trying to go on this tick.
    pub course: Option<Angle>,
    /// Notches to the right of its course that it last steered.
    pub swerve: i8,
    /// The spot from which it has got nowhere, and the tick at which it was there.
    pub anchor: (Vec2, u32),
    /// Whether the ground, and not another robot, last barred its course.
    pub walled: bool,
    /// Whether another robot did, and it could not get round.
    pub queues: bool,
    /// Whether another robot has on this errand.
    pub was_held_up: bool,
    /// The last hull to bar it that will never yield, and for how many ticks that one has.
    pub foil: Option<(Outline, u32)>,
    /// Whether it had yet to get there on the last tick.
    pub is_under_way: bool,
    /// Whether a friend has come to rest on its goal.
    pub is_ousted: bool,
    /// How much right it has on this tick to the room that it wants.
    pub rank: u32,
    /// The last that it was given.
    pub shove: Shove,
    /// The tick until which it waits for the one who shoved it to pass.
    pub defers: u32,
    /// The place at a building's walls that it is making for.
    pub berth: Option<Vec2>,
    /// The tick at which it came near the deposit that it is to mine, and whether it waits for its turn.
    pub ticket: Option<u32>,
    pub waits_turn: bool,
}

/// A demand to make room.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Shove {
    pub way: Angle,
    /// Where the robot is that wants the room, and its rank.
    pub from: Vec2,
    pub rank: u32,
    /// The tick at which it lapses.
    pub until: u32,
}

impl Manners {
    /// Begins an errand.
    pub fn set_out(&mut self, at: Vec2, now: u32) {
        (self.anchor, self.swerve, self.foil, self.berth) = ((at, now), 0, None, None);
        (self.walled, self.queues, self.was_held_up, self.is_ousted) = Default::default();
    }

    /// Ticks for which it has got nowhere.
    #[inline]
    pub fn stuck_for(&self, now: u32) -> u32 {
        now.saturating_sub(self.anchor.1)
    }

    #[inline]
    pub fn is_shoved(&self, now: u32) -> bool {
        now < self.shove.until
    }

    /// The way that it is trying to go, by its own will or not, unless another hull bars that.
    pub fn thrust(&self, now: u32) -> Option<Angle> {
        let own = self.course.filter(|_| now >= self.defers);
        self.is_shoved(now).then_some(self.shove.way).or(own).filter(|_| !self.queues)
    }

    /// Takes a shove. If that is against its will, it then waits for the other to pass.
    pub fn give_way(&mut self, way: Angle, from: Vec2, rank: u32, now: u32) {
        self.shove = Shove { way, from, rank, until: now + SHOVE };
        if self.course.is_none_or(|own| !own.within(way, Angle::degrees(100))) {
            self.defers = now + SHOVE + DEFERENCE;
        }
    }

    /// A robot with nothing better to do moves off from a soldier who cannot get past it.
    pub fn make_room_for_soldier(&mut self, away: Vec2, from: Vec2, now: u32) {
        if self.course.is_none() && !self.is_shoved(now) {
            self.give_way(Angle::of(away), from, 1, now);
            self.defers = now + 4 * DEFERENCE;
        }
    }
}
