//! Seats, their sides, and who has won.

use super::{Event, LAST_TICK, World};
use crate::map::Start;
use crate::math::Fx;
use crate::rules::{People, Team};
use serde::{Deserialize, Serialize};

/// A player's place in a match, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seat(pub u8);

/// Names a squad. Each seat counts its own, so a rollback cannot turn an order on another's squad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SquadId {
    /// Its owner.
    pub seat: Seat,
    /// How many squads that seat had mustered before it.
    pub number: u16,
}

/// What a seat has besides its squads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Side {
    /// Whom it fights with.
    pub team: Team,
    /// Whose soldiers it hires.
    pub people: People,
    /// Where its army begins.
    pub start: Start,
    /// How far from the start its army may be placed, in metres.
    pub zone: Fx,
    /// What its army may cost, in tonnes of resource.
    pub budget: u32,
    /// Whether it has finished placing.
    pub ready: bool,
    /// Whether it has given up, or has lost its last command centre.
    pub resigned: bool,
    /// For each squad number, that squad's index in the world, unless it was dismissed.
    pub(super) roll: Vec<Option<u32>>,
}

impl Side {
    /// A side with no army yet.
    pub fn new(team: Team, people: People, start: Start, zone: Fx, budget: u32) -> Self {
        Self { team, people, start, zone, budget, ready: false, resigned: false, roll: Vec::new() }
    }
}

/// How far a match has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// Armies are being picked and placed, out of each other's sight.
    Placement,
    /// The battle is on.
    Fighting {
        /// The tick at which it began.
        since: u32,
    },
    /// It has ended.
    Over(Outcome),
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// The team that was left, or `None` for a draw.
    pub winner: Option<Team>,
    /// The ticks of fighting that it took.
    pub lasted: u32,
}

impl World {
    /// The index of a squad, if there is one with this id.
    pub(super) fn index_of(&self, id: SquadId) -> Option<u32> {
        *self.sides.get(usize::from(id.seat.0))?.roll.get(usize::from(id.number))?
    }

    /// Ends the match if at most one team still fights, a keep has fallen, or time is up.
    pub(super) fn judge(&mut self, events: &mut Vec<Event>) {
        let Phase::Fighting { since } = self.phase else { return };
        let conquerors = self.judge_keep(events);
        let fights = |index: &u32| self.squads[*index as usize].alive > 0;
        let mut teams = (self.sides.iter())
            .filter(|side| !side.resigned && side.roll.iter().flatten().any(fights))
            .map(|side| side.team);
        let (first, lasted) = (teams.next(), self.tick + 1 - since);
        // A lone side, as in a drill, has nobody to beat.
        let winner = if self.sides.len() > 1 && teams.all(|team| Some(team) == first) {
            first
        } else if conquerors.is_some() {
            conquerors
        } else if lasted >= self.time_limit || self.tick + 1 >= LAST_TICK {
            self.defenders()
        } else {
            return;
        };
        self.phase = Phase::Over(Outcome { winner, lasted });
        events.push(Event::Ended);
    }

    /// The first seat of the winning team, once there is one.
    pub fn winning_seat(&self) -> Option<Seat> {
        let winner = self.outcome()?.winner?;
        self.sides.iter().position(|side| side.team == winner).map(|seat| Seat(seat as u8))
    }
}
