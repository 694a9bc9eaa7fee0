//! What a computer player has seen of the enemy's armies, and what follows from it.

use super::counters::{Fighter, Force};
use crate::math::{Fx, Vec2, fx, ratio};
use crate::rules::Team;
use crate::sim::{Chore, Seat, SquadId, SquadView, View};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Ticks for which a squad that has gone out of sight is taken to be where it was, and as it was.
const FRESH: u32 = 600;

/// Squads within so many metres of the nearest are one body with it.
const BODY: i32 = 70;

/// It gives up at odds of one to so many, once it has less than one part in so many of its army.
const HOPELESS: i32 = 5;
const REMNANT: u32 = 5;

/// An enemy squad as it was last seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sighting {
    pub seat: Seat,
    team: Team,
    pub fighter: Fighter,
    pub strength: u32,
    pub at: Vec2,
    /// How far it shoots, in metres.
    pub range: Fx,
    tick: u32,
    pub is_building: bool,
    is_miner: bool,
    is_dangerous: bool,
    /// Whether it is armed and on the ground, and so worth marching on.
    holds_ground: bool,
}

/// The enemy squads that have been seen of late, and not seen to die.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Intelligence {
    seen: BTreeMap<SquadId, Sighting>,
    /// The tick at which it last looked.
    now: u32,
}

/// Whether a squad can fight, as towers and rams can and miners cannot.
pub fn is_dangerous(squad: &SquadView) -> bool {
    let works = squad.building().is_none_or(|building| building.operates());
    works && super::fights(squad)
}

/// Some sightings as one force.
pub fn force<'a>(sightings: impl IntoIterator<Item = &'a Sighting>) -> Force {
    let mut force = Force::default();
    sightings.into_iter().for_each(|it| force.add(it.fighter, it.strength));
    force
}

impl Intelligence {
    /// Takes in what is in sight, and forgets what is no longer fresh.
    pub fn gather(&mut self, view: &View, enemies: &[SquadView]) {
        self.gather_for(FRESH, view, enemies);
    }

    /// The same, but troops are remembered for so many ticks. A building is for as long as it is a
    /// landmark, and a miner only until its place is seen to be empty.
    pub fn gather_for(&mut self, memory: u32, view: &View, enemies: &[SquadView]) {
        let tick = view.tick();
        for foe in enemies {
            let sighting = Sighting {
                seat: foe.id().seat,
                team: foe.team(),
                fighter: Fighter::of(foe, view.rules()),
                strength: foe.strength(),
                at: foe.centre(),
                range: foe.range(),
                tick,
                is_building: foe.building().is_some(),
                is_miner: view.terms().is_some() && foe.chore() == Some(Chore::Miner),
                is_dangerous: is_dangerous(foe),
                holds_ground: foe.is_armed() && !foe.flies(),
            };
            self.seen.insert(foe.id(), sighting);
        }
        self.now = tick;
        self.seen.retain(|&id, seen| {
            let out = view.sides().get(usize::from(id.seat.0)).is_none_or(|side| side.resigned);
            let kept = || match seen.is_building {
                true => seen.is_dangerous && view.landmarks().any(|it| it.id == id),
                false => {
                    tick.saturating_sub(seen.tick) < memory
                        && !(seen.is_miner && view.sees(seen.at))
                }
            };
            !out && view.squad(id).map_or_else(kept, |squad| squad.alive() > 0)
        });
    }

    /// Every enemy that it knows of who can fight.
    pub fn all(&self) -> impl Iterator<Item = &Sighting> + Clone {
        self.seen.values().filter(|it| it.is_dangerous)
    }

    /// Those of them whose place it knows: towers, and troops that were seen lately.
    pub fn placed(&self) -> impl Iterator<Item = &Sighting> + Clone {
        self.all().filter(|it| it.is_building || self.now.saturating_sub(it.tick) < FRESH)
    }

    /// Where enemy miners were last seen.
    pub fn miners(&self) -> impl Iterator<Item = Vec2> {
        self.seen.values().filter(|it| it.is_miner).map(|it| it.at)
    }

    /// The middle of the nearest body of enemies. Scouts and fliers do not draw an army off.
    pub fn main_body(&self, own: &[SquadView]) -> Option<Vec2> {
        let army = Vec2::mean(own.iter().map(SquadView::centre))?;
        let latest =
            self.seen.values().filter(|seen| seen.holds_ground).map(|seen| seen.tick).max()?;
        let places = self
            .seen
            .values()
            .filter(|seen| seen.holds_ground && seen.tick == latest)
            .map(|seen| seen.at);
        let first = places.clone().min_by_key(|&at| (at - army).norm())?;
        let body = places.filter(|at| at.within(first, fx(BODY)));
        // The middle itself may be in a lake.
        let middle = Vec2::mean(body.clone())?;
        body.min_by_key(|&at| (at - middle).norm())
    }

    /// Whether it cannot win: no ally fights on, and one team has been seen to have many times the
    /// strength of what little is left, with the means to get at all of it.
    pub fn is_hopeless(&self, view: &View, own: &[SquadView]) -> bool {
        let (Some(first), rules) = (own.first(), view.rules()) else { return false };
        let side = &view.sides()[usize::from(first.id().seat.0)];
        let left = super::strength(own);
        let mustered = side.budget - view.budget_left();
        let ally = |squad: SquadView| {
            let seat = squad.id().seat;
            squad.team() == side.team
                && seat != first.id().seat
                && !view.sides()[usize::from(seat.0)].resigned
        };
        if left >= mustered / REMNANT || view.squads().any(ally) {
            return false;
        }
        let mut teams: BTreeMap<_, Force> = BTreeMap::new();
        for seen in self.seen.values() {
            teams.entry(seen.team.0).or_default().add(seen.fighter, seen.strength);
        }
        let ours = Force::of(own, rules);
        let odds: Fx = ratio(1, HOPELESS);
        teams.values().any(|theirs| {
            ours.odds_against(theirs, rules) < odds && theirs.can_harm_all(&ours, rules)
        })
    }
}
