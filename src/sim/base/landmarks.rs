//! What a team remembers of enemy buildings under fog.

use super::Plot;
use crate::rules::{BuildingId, SEAT_LIMIT, Team};
use crate::sim::{SquadId, World};
use serde::{Deserialize, Serialize};

/// Ticks between looks at where buildings that are gone used to stand.
const GLANCE: u32 = 8;

/// An enemy building as it was last seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Landmark {
    /// Names it, and its owner.
    pub id: SquadId,
    /// What it is.
    pub kind: BuildingId,
    /// Where it stood.
    pub plot: Plot,
    /// The hundredths of its mass that it had.
    pub health: u8,
    /// How many upgrades it had.
    pub level: u16,
}

impl World {
    /// The enemy buildings that a team has seen, and has not since seen to be gone.
    pub(in crate::sim) fn landmarks(&self, team: Team) -> impl Iterator<Item = &Landmark> {
        self.bases.landmarks.range((team, 0)..=(team, u32::MAX)).map(|(_, landmark)| landmark)
    }

    /// Has every enemy who sees a building remember it as it is now.
    pub(in crate::sim) fn note_landmark(&mut self, index: u32) {
        let (squad, building) = (&self.squads[index as usize], self.building(index));
        let landmark = building.plot.map(|plot| Landmark {
            id: squad.id,
            kind: building.kind,
            plot,
            health: (building.mass * 100 / building.full_mass(&self.rules)).ceil().to_num(),
            level: building.level,
        });
        for team in
            (0..SEAT_LIMIT).map(Team).filter(|&team| team != squad.team && squad.is_seen_by(team))
        {
            let known = &mut self.bases.landmarks;
            if known.get(&(team, index)) != landmark.as_ref() {
                match landmark {
                    Some(landmark) => known.edit().insert((team, index), landmark),
                    None => known.edit().remove(&(team, index)),
                };
            }
        }
    }

    /// A team that sees where a building stood, and sees that it is gone, forgets it.
    pub(super) fn forget_landmarks(&mut self) {
        if !self.tick.is_multiple_of(GLANCE) {
            return;
        }
        let belied = |&(&(team, index), landmark): &(&(Team, u32), &Landmark)| {
            self.building(index).plot != Some(landmark.plot)
                && self
                    .sights(team)
                    .any(|sight| landmark.plot.nearest(sight.at).within(sight.at, sight.radius))
        };
        let gone: Vec<_> =
            self.bases.landmarks.iter().filter(belied).map(|(&key, _)| key).collect();
        for key in gone {
            self.bases.landmarks.edit().remove(&key);
        }
    }
}
