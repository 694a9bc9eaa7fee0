//! What a computer player has seen of the enemy's armies in a battle, and what follows from it.

use super::counters::{Fighter, Force};
use crate::math::{Fx, Vec2, fx, ratio};
use crate::rules::Team;
use crate::sim::{SquadId, SquadView, View};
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
struct Sighting {
    team: Team,
    fighter: Fighter,
    strength: u32,
    at: Vec2,
    tick: u32,
    /// Whether it is armed and on the ground, and so worth marching on.
    holds_ground: bool,
}

/// The enemy squads that have been seen of late, and not seen to die.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Intelligence(BTreeMap<SquadId, Sighting>);

impl Intelligence {
    /// Takes in what is in sight.
    pub fn gather(&mut self, view: &View, enemies: &[SquadView]) {
        let tick = view.tick();
        for foe in enemies {
            let armed = foe.model().is_none_or(|model| model.figures.is_armed());
            let sighting = Sighting {
                team: foe.team(),
                fighter: Fighter::of(foe, view.rules()),
                strength: foe.strength(),
                at: foe.centre(),
                tick,
                holds_ground: armed && !foe.flies(),
            };
            self.0.insert(foe.id(), sighting);
        }
        self.0.retain(|&id, seen| {
            let out = view.sides().get(usize::from(id.seat.0)).is_none_or(|side| side.resigned);
            !out && tick < seen.tick + FRESH && view.squad(id).is_none_or(|squad| squad.alive() > 0)
        });
    }

    /// The middle of the nearest body of enemies. Scouts and fliers do not draw an army off.
    pub fn main_body(&self, own: &[SquadView]) -> Option<Vec2> {
        let army = Vec2::mean(own.iter().map(SquadView::centre))?;
        let latest =
            self.0.values().filter(|seen| seen.holds_ground).map(|seen| seen.tick).max()?;
        let places = self
            .0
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
        let left = own.iter().fold(0, |sum: u32, squad| sum.saturating_add(squad.strength()));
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
        for seen in self.0.values() {
            teams.entry(seen.team.0).or_default().add(seen.fighter, seen.strength);
        }
        let ours = Force::of(own, rules);
        let odds: Fx = ratio(1, HOPELESS);
        teams.values().any(|theirs| {
            ours.odds_against(theirs, rules) < odds && theirs.can_harm_all(&ours, rules)
        })
    }
}
