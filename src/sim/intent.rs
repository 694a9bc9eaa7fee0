//! Squads that a player has handed to the computer, and what the computer means squads to do.
//! The simulation only keeps these: nothing that a squad does depends on them.

use super::{Command, Refusal, Seat, SquadId, World};
use crate::math::Vec2;
use serde::{Deserialize, Serialize};

/// What the computer means a squad to do, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Intent {
    /// What.
    pub aim: Aim,
    /// Where.
    pub at: Vec2,
}

/// A part in a siege.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is described by its words")]
pub enum Aim {
    Breach,

    Gather,
    Scale,
    Storm,
    Cover,
    Follow,
    Range,
    Withdraw,
    Man,
    Hold,
    Plug,
    FallBack,
    Retake,
    Rally,
}

impl Aim {
    /// A few words for a player.
    pub fn words(self) -> &'static str {
        match self {
            Self::Breach => "Breaching",

            Self::Gather => "Gathering",
            Self::Scale => "Scaling the wall",
            Self::Storm => "Storming",
            Self::Cover => "Giving cover",
            Self::Follow => "Following up",
            Self::Range => "Holding the field",
            Self::Withdraw => "Withdrawing",
            Self::Man => "Manning the wall",
            Self::Hold => "Holding",
            Self::Plug => "Barring the breach",
            Self::FallBack => "Falling back",
            Self::Retake => "Retaking",
            Self::Rally => "Rallying to the keep",
        }
    }
}

impl World {
    /// Hands squads to the computer, or takes them back. They go on with what they are doing.
    pub(super) fn delegate(&mut self, squads: &[u32], handed: bool) -> Result<(), Refusal> {
        let mut troops = squads.to_vec();
        troops.retain(|&index| self.squads[index as usize].building.is_none());
        for &index in &troops {
            let squad = &mut self.squads[index as usize];
            if std::mem::replace(&mut squad.delegated, handed) != handed {
                squad.intent = None;
            }
        }
        if troops.is_empty() { Err(Refusal::NoTroops) } else { Ok(()) }
    }

    /// The computer commands those of some squads that are still handed to it. It acts on an older
    /// world than the player does, so what has become impossible is dropped with no complaint.
    pub(super) fn command_by_proxy(
        &mut self,
        seat: Seat,
        ids: &[SquadId],
        command: Command,
        queue: bool,
    ) {
        let mut squads = self.addressed(seat, ids).unwrap_or_default();
        squads.retain(|&index| self.squads[index as usize].delegated);
        if !squads.is_empty() {
            self.command(&squads, command, queue, Self::overrule).ok();
        }
    }

    /// Notes what squads are meant to do: by `proxy`, only for those that are still handed over.
    pub(super) fn intend(
        &mut self,
        seat: Seat,
        ids: &[SquadId],
        intent: Option<Intent>,
        proxy: bool,
    ) {
        let intent = intent.map(|it| Intent { at: self.map.clamp(it.at), ..it });
        for index in self.addressed(seat, ids).unwrap_or_default() {
            let squad = &mut self.squads[index as usize];
            if squad.delegated || !proxy {
                squad.intent = intent;
            }
        }
    }
}
