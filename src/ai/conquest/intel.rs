//! What it remembers of enemies who have gone out of sight, and what it makes of them.

use super::estate::is_dangerous;
use crate::ai::counters::{Fighter, Force};
use crate::math::{Fx, Vec2};
use crate::sim::{Chore, Seat, SquadId, View};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Ticks for which troops are taken to be about where they were last seen.
const FRESH: u32 = 450;

/// An armed enemy, as it was last seen.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sighting {
    pub seat: Seat,
    pub fighter: Fighter,
    pub tonnes: u32,
    pub at: Vec2,
    /// How far it shoots, in metres.
    pub range: Fx,
    pub tick: u32,
    pub is_tower: bool,
}

/// All that it has seen of the enemy, and not seen the end of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Intel {
    armed: BTreeMap<SquadId, Sighting>,
    /// Where each miner was, and when.
    miners: BTreeMap<SquadId, (Vec2, u32)>,
    now: u32,
}

/// Some sightings as one force.
pub fn force<'a>(sightings: impl IntoIterator<Item = &'a Sighting>) -> Force {
    let mut force = Force::default();
    sightings.into_iter().for_each(|it| force.add(it.fighter, it.tonnes));
    force
}

impl Intel {
    /// Takes in what is in sight, and forgets troops that have not been for `memory` ticks.
    pub fn observe(&mut self, view: &View, memory: u32) {
        let now = view.tick();
        self.now = now;
        for foe in view.enemies() {
            let (id, at) = (foe.id(), foe.centre());
            if is_dangerous(&foe) {
                let sighting = Sighting {
                    seat: id.seat,
                    fighter: Fighter::of(&foe, view.rules()),
                    tonnes: foe.strength(),
                    at,
                    range: foe.range(),
                    tick: now,
                    is_tower: foe.building().is_some(),
                };
                self.armed.insert(id, sighting);
            } else if foe.chore() == Some(Chore::Miner) {
                self.miners.insert(id, (at, now));
            } else {
                self.armed.remove(&id);
            }
        }
        let lives = |id: SquadId| {
            !view.sides()[usize::from(id.seat.0)].resigned
                && view.squad(id).is_none_or(|it| it.alive() > 0)
        };
        let recent = |tick: u32| now.saturating_sub(tick) < memory;
        let stands = |id: SquadId| view.landmarks().any(|it| it.id == id);
        self.armed
            .retain(|&id, it| lives(id) && if it.is_tower { stands(id) } else { recent(it.tick) });
        self.miners.retain(|&id, it| lives(id) && recent(it.1));
    }

    /// Every armed enemy that it knows of.
    pub fn all(&self) -> impl Iterator<Item = &Sighting> + Clone {
        self.armed.values()
    }

    /// Those whose place it knows: towers, and troops that were seen lately.
    pub fn placed(&self) -> impl Iterator<Item = &Sighting> + Clone {
        self.all().filter(|it| it.is_tower || self.now.saturating_sub(it.tick) < FRESH)
    }

    /// Where enemy miners were last seen.
    pub fn miners(&self) -> impl Iterator<Item = Vec2> {
        self.miners.values().map(|it| it.0)
    }

    /// Forgets the miners that are no longer near a place that it has come to.
    pub fn strike_off(&mut self, view: &View) {
        self.miners.retain(|&id, it| view.squad(id).is_some() || !view.sees(it.0));
    }
}
