//! What a seat knows of a siege, and of the squads that the computer commands.

use super::{SquadView, View};
use crate::map::Zones;
use crate::math::Vec2;
use crate::rules::Gait;
use crate::sim::{Intent, Ladder, Siege, ticks};

impl<'w> View<'w> {
    /// The siege, if the match is one.
    pub fn siege(&self) -> Option<&'w Siege> {
        self.world.siege.as_ref()
    }

    /// The zones of its castle.
    pub fn zones(&self) -> Option<&'w Zones> {
        self.siege()?.zones(&self.world.map)
    }

    /// The ticks for which the attackers must have the keep to themselves.
    pub fn keep_hold(&self) -> u32 {
        ticks(self.world.rules.siege.hold)
    }

    /// The ticks until the attackers win, while they have the keep to themselves.
    pub fn keep_falls_in(&self) -> Option<u32> {
        let held = self.world.tick - self.siege()?.held_since?;
        Some(self.keep_hold().saturating_sub(held))
    }

    /// The ladders that friends have, or that are in sight: standing, or being raised.
    pub fn ladders(&self) -> impl Iterator<Item = &'w Ladder> + use<'w> {
        let view = *self;
        let known =
            move |it: &&Ladder| view.fog == Some(it.team) || view.sees(it.climb.top.centre());
        self.world.ladders.iter().filter(known)
    }

    /// Whether this seat may put a squad at a point before the battle.
    pub fn may_place(&self, at: Vec2) -> bool {
        let side = self.seat.map(|seat| &self.world.sides[usize::from(seat.0)]);
        side.is_some_and(|side| self.world.may_place(side, at))
    }
}

impl SquadView<'_> {
    /// What ground it can cross.
    pub fn gait(&self) -> Gait {
        self.squad.gait()
    }

    /// Whether it is a friend that has been handed to the computer.
    pub fn is_delegated(&self) -> bool {
        self.known().is_some_and(|squad| squad.delegated)
    }

    /// What the computer means a friend to do.
    pub fn intent(&self) -> Option<Intent> {
        self.known()?.intent
    }
}
