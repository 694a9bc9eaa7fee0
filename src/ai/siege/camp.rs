//! Where attackers wait, while engines work or others go in.

use super::batch::Batch;
use super::troops::{Arm, aims};
use crate::map::{Stretch, ZoneId};
use crate::math::{Vec2, fx};
use crate::rules::Gait;
use crate::sim::{Aim, Goal, SquadView};

/// Rows of places before the castle begin so many metres from its wall, and are so many apart.
const ROWS: (i32, i32) = (16, 12);

/// A rampart that has not been breached is taken to be manned, and to reach so many rows.
const OVERLOOKED: i32 = 5;

/// Places to wait in for an attack, in the field and in the zones that have been cleared.
pub struct Camp {
    /// The nearest to the attack first.
    pub near: Vec<Vec2>,
    /// The same, but with those in bowshot last.
    pub safe: Vec<Vec2>,
}

impl Batch<'_, '_> {
    /// The camp for an attack at `front`, by an army of so many `squads` in the zone `from`, whose
    /// engines are at a `wall`.
    pub fn camp(&self, front: Vec2, wall: Option<&Stretch>, from: ZoneId, squads: usize) -> Camp {
        let (field, appraisal) = (self.zones.field(), self.appraisal);
        let marked = |middle| wall.is_some_and(|wall| wall.middle == middle);
        let outer = self.walls().filter(|it| it.0.outer == field);
        let way_in = outer.min_by_key(|(it, state)| {
            (!state.breached && !marked(it.middle), (it.middle - front).norm())
        });
        let wing = (squads.isqrt() as i32 * 2 / 3).clamp(4, 16);
        let outside = way_in.into_iter().flat_map(|(wall, state)| {
            let grid = (0..OVERLOOKED + 1 + wing)
                .flat_map(move |row| (-wing..=wing).map(move |file| (row, file)));
            grid.map(move |(row, file)| {
                let at = wall.before(field, fx(ROWS.0 + ROWS.1 * row))
                    + wall.inward().right() * fx(18 * file);
                (at, row < OVERLOOKED && wall.rampart.is_some() && !state.breached)
            })
        });
        let cleared =
            |id: ZoneId| appraisal[id].enemies == 0 && appraisal.joins(from, id, Gait::Foot);
        let wards = self.zones.iter().filter(|it| cleared(it.0)).flat_map(|it| &it.1.spots);
        let level = |at| self.kind_at(at).is_some_and(|it| it.passability > 0 && !it.elevated);
        let outside = outside.filter(|it| self.zones.at(it.0) == field && level(it.0));
        let mut places: Vec<_> = outside.chain(wards.map(|&at| (at, false))).collect();
        places.sort_by_key(|it| (it.0.within(front, fx(12)), (it.0 - front).norm()));
        let near = places.iter().map(|it| it.0).collect();
        places.sort_by_cached_key(|&(at, overlooked)| overlooked || self.is_under_fire(at));
        Camp { near, safe: places.into_iter().map(|it| it.0).collect() }
    }

    /// Has a squad wait at the best place that is free. `beaten` is whether an assault has failed.
    pub fn wait(&mut self, squad: &SquadView, camp: &Camp, beaten: bool) {
        let (zones, arm) = (self.zones, Arm::of(squad));
        let ranges = arm == Arm::Cavalry && self.view.rules().siege.values.open_field > 0;
        let admits = |id| self.admits(id, squad) && (!ranges || id == zones.field());
        let open: Vec<_> = zones.iter().map(|it| admits(it.0)).collect();
        let fits = |&at: &Vec2| open[usize::from(zones.at(at).0)];
        let places = if arm.is_melee() && !self.skill.wary { &camp.near } else { &camp.safe };
        let kept = Self::kept(squad, places.iter().copied().take(self.taken.len() + 24));
        let Some(at) = self.claim(kept.into_iter().chain(places.iter().copied()).filter(fits))
        else {
            return;
        };
        let leaves = beaten
            && (aims(squad, Aim::Storm) || aims(squad, Aim::Withdraw))
            && !squad.centre().within(at, fx(25));
        let aim = match () {
            () if ranges => Aim::Range,
            () if leaves => Aim::Withdraw,
            () if arm.is_melee() => Aim::Gather,
            () => Aim::Follow,
        };
        self.send(squad, aim, Goal::Point(at));
    }
}
