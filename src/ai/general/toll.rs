//! Who has been having the better of it, from the losses that the general has seen.

use super::front::Front;
use crate::sim::{SquadId, View};
use serde::{Deserialize, Serialize};

/// Losses fade from memory over about so many ticks.
const MEMORY: u32 = 200;

/// Both sides' recent losses.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Toll {
    /// Each squad's strength at the last batch, and whether it is one of the troops.
    strengths: Vec<(SquadId, u32, bool)>,
    counted: u32,
    /// The tonnes that the troops have lost of late.
    pub suffered: u32,
    /// The same for the enemy.
    pub dealt: u32,
    /// The tick at which anyone last lost anything, or no enemy was in sight.
    pub blood: u32,
}

impl Toll {
    /// Takes in what has been lost since the last batch.
    pub fn count(&mut self, view: &View, front: &Front) {
        let passed = view.tick().saturating_sub(self.counted).min(MEMORY);
        for total in [&mut self.suffered, &mut self.dealt] {
            *total -= total.saturating_mul(passed).div_ceil(MEMORY);
        }
        for &(id, before, ours) in &self.strengths {
            let lost = view.squad(id).map_or(0, |squad| before.saturating_sub(squad.strength()));
            let total = if ours { &mut self.suffered } else { &mut self.dealt };
            *total = total.saturating_add(lost);
            self.blood = if lost > 0 { view.tick() } else { self.blood };
        }
        if front.foes.is_empty() || passed == MEMORY {
            self.blood = view.tick();
        }
        let sides =
            front.own.iter().map(|it| (it, true)).chain(front.foes.iter().map(|it| (it, false)));
        self.strengths =
            sides.map(|(it, ours)| (it.squad.id(), it.squad.strength(), ours)).collect();
        self.counted = view.tick();
    }
}
