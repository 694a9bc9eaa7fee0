//! Finding the units that are near a program's robot or squad, and that its side sees.

use super::Who;
use super::contacts::{ANYWHERE, Unit};
use super::host::Turn;
use crate::math::{Fx, Vec2, fx};
use crate::script::Values;
use crate::sim::World;
use crate::sim::squads::{Field, Squad};

/// The most contacts in one list.
const LIST_LIMIT: usize = 100;

impl World {
    /// Where a program's robot or squad is.
    pub(super) fn place_of(&self, who: Who) -> Vec2 {
        self.body(who).map_or(self.squads[who.squad as usize].centre, |i| self.robots[i].at)
    }

    /// How far a squad looks for enemies: as far as it sees or shoots.
    pub(super) fn horizon(&self, squad: u32) -> Fx {
        let build = &self.squads[squad as usize].build;
        build.sight.max(build.range) + build.radius
    }

    /// Visits the units of the chosen squads that are within `reach` of a point, each with its
    /// squared distance. Gives the work that it took.
    fn each_unit(
        &self,
        at: Vec2,
        reach: Fx,
        field: &Field,
        chosen: impl Fn(&Squad) -> bool,
        mut visit: impl FnMut(i64, Unit),
    ) -> u32 {
        let (reach, mut work) = (reach.clamp(Fx::ZERO, ANYWHERE), 0);
        // A squad's centre is as old as its last thought.
        let (slack, mut scattered) = (field.widest + fx(8), Vec::new());
        field.squads.runs(at, reach + slack, |run| {
            work += 1 + run.len() as u32 / 2;
            for &(centre, index) in &field.squads.points[run] {
                let squad = &self.squads[index as usize];
                if !centre.within(at, reach + slack) || squad.alive == 0 || !chosen(squad) {
                    continue;
                }
                if squad.is_scattered() {
                    work += scattered.len() as u32 / 8;
                    if scattered.contains(&index) {
                        continue;
                    }
                    scattered.push(index);
                }
                work += 1 + squad.robots().len() as u32 / 2;
                let robots = squad
                    .robots()
                    .filter(|&i| self.robots[i].is_present())
                    .map(|i| (self.robots[i].at, Unit::Robot(i as u32)));
                let soldiers = squad.model.is_none().then_some((squad.centre, Unit::Squad(index)));
                robots
                    .chain(soldiers)
                    .filter(|unit| unit.0.within(at, reach))
                    .for_each(|unit| visit((unit.0 - at).norm(), unit.1));
            }
        });
        work
    }

    /// The nearest such unit, found by looking close by first.
    fn nearest_unit(
        &self,
        at: Vec2,
        reach: Fx,
        field: &Field,
        chosen: impl Fn(&Squad) -> bool,
        but: Option<Unit>,
    ) -> (Option<Unit>, u32) {
        let (mut best, mut work, mut ring) = (None::<(i64, Unit)>, 0, fx(16));
        loop {
            work += self.each_unit(at, ring.min(reach), field, &chosen, |far, unit| {
                best = best
                    .filter(|best| *best <= (far, unit) || Some(unit) == but)
                    .or((Some(unit) != but).then_some((far, unit)));
            });
            if best.is_some() || ring >= reach {
                return (best.map(|best| best.1), work);
            }
            ring = if ring > 200 { reach } else { ring * 4 };
        }
    }

    /// Whether any member of a squad could have an enemy within its horizon.
    pub(super) fn might_see_an_enemy(&self, squad: u32, field: &Field) -> bool {
        let own = &self.squads[squad as usize];
        !self
            .enemies_near(
                own,
                self.horizon(squad) + own.spot_radius() + field.widest + fx(8),
                field,
            )
            .is_empty()
    }

    pub(super) fn sees_an_enemy(&self, who: Who, field: &Field) -> bool {
        self.nearest_foe(who, self.horizon(who.squad), field).0.is_some()
    }

    fn nearest_foe(&self, who: Who, reach: Fx, field: &Field) -> (Option<Unit>, u32) {
        let own = &self.squads[who.squad as usize];
        let quarry = |other: &Squad| {
            other.team != own.team && other.is_seen_by(own.team) && own.can_harm(other)
        };
        self.nearest_unit(self.place_of(who), reach, field, quarry, None)
    }
}

impl Turn<'_, '_> {
    /// Within a distance or else its horizon, with the work that it took.
    pub fn nearest_enemy(&self, reach: Option<Fx>) -> (Option<Unit>, u32) {
        self.world.nearest_foe(
            self.who,
            reach.unwrap_or(self.world.horizon(self.who.squad)),
            self.field,
        )
    }

    pub fn nearest_threat(&self) -> (Option<Unit>, u32) {
        let (team, reach) = (self.squad().team, self.world.horizon(self.who.squad));
        self.world.nearest_unit(
            self.at(),
            reach,
            self.field,
            |other| other.team != team && other.is_seen_by(team),
            None,
        )
    }

    pub fn nearest_friend(&self) -> (Option<Unit>, u32) {
        let own = self.squad();
        let other =
            |other: &Squad| other.team == own.team && (self.body.is_some() || other.id != own.id);
        self.world.nearest_unit(self.at(), ANYWHERE, self.field, other, Some(self.own_unit()))
    }

    /// The other units of the chosen squads that its side sees within a distance, nearest first.
    pub fn units_within(
        &self,
        reach: Fx,
        chosen: impl Fn(&Squad) -> bool,
        values: &mut Values,
    ) -> Vec<Unit> {
        let (mut found, team, own) = (Vec::new(), self.squad().team, self.own_unit());
        let seen = |squad: &Squad| squad.is_seen_by(team) && chosen(squad);
        values.charge(self.world.each_unit(self.at(), reach, self.field, seen, |far, unit| {
            found.extend((unit != own).then_some((far, unit)))
        }));
        nearest_first(found, values)
    }

    pub fn friends_within(&self, reach: Fx, values: &mut Values) -> Vec<Unit> {
        self.units_within(reach, |other| other.team == self.squad().team, values)
    }
}

/// The nearest of some things that each come with their distance, in order and up to a limit.
pub fn nearest_first<T: Ord>(mut found: Vec<(i64, T)>, values: &mut Values) -> Vec<T> {
    values.charge(2 * found.len() as u32);
    if found.len() > LIST_LIMIT {
        found.select_nth_unstable(LIST_LIMIT);
        found.truncate(LIST_LIMIT);
    }
    found.sort_unstable();
    found.into_iter().map(|found| found.1).collect()
}
