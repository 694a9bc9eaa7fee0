//! Checks the bases of a world that came from a peer.

use super::walls::PLAN_LIMIT;
use super::{BUILDING_LIMIT, Building, Job, Plot, Work};
use crate::math::Fine;
use crate::rules::{Form, Technology};
use crate::sim::check::{Checked, ensure};
use crate::sim::obey::QUEUE_LIMIT;
use crate::sim::squads::Squad;
use crate::sim::{Phase, Task, World};

fn up_to(value: Fine, most: Fine) -> bool {
    (Fine::ZERO..=most).contains(&value)
}

impl World {
    /// Before the squads are checked, as their models depend on this.
    pub(in crate::sim) fn check_economies(&self) -> Checked {
        let bases = &self.bases;
        let seats = if bases.terms.is_some() { self.sides.len() } else { 0 };
        let sound = bases.economies.len() == seats
            && (seats == 0
                || (self.phase != Phase::Placement && self.sides.iter().all(|side| side.ready)))
            && bases.economies.iter().all(|economy| {
                let ledger = economy.ledger;
                [
                    economy.resource,
                    economy.income,
                    economy.outlay,
                    economy.supply,
                    economy.demand,
                    ledger.earned,
                    ledger.spent,
                ]
                .iter()
                .all(|&figure| figure >= 0)
                    && Technology::ALL
                        .iter()
                        .all(|&technology| economy.levels.of(technology) <= Technology::LIMIT)
                    && economy.walls.len() <= PLAN_LIMIT
                    && economy.walls.iter().all(|planned| self.map.contains(planned.0))
            })
            && bases.regrowing.iter().all(|chunk| self.map.contains(chunk.origin()));
        ensure(sound, "an economy is out of range")
    }

    /// Whether a squad's building is of a known kind, and its figures are in range.
    pub(in crate::sim) fn check_building(&self, squad: &Squad, building: &Building) -> Checked {
        let (rules, economy) = (&*self.rules, &self.rules.economy);
        let kind = rules.buildings.get(building.kind).ok_or("a building is of an unknown kind")?;
        let robot = self.robots[squad.robots()].first().ok_or("a building has no hull")?;
        let rooted = building.form.is_rooted() && squad.alive > 0;
        let stands = |plot: Plot| {
            self.map.contains(plot.corner)
                && plot == Plot::of(kind, plot.corner)
                && (robot.at, robot.plot) == (plot.centre(), plot.size)
        };
        let sound = self.bases.terms.is_some()
            && squad.count == 1
            && building.level <= economy.upgrade.levels
            && up_to(building.mass, building.full_mass(rules))
            && building.worms <= economy.worms.limit
            && [building.ore, building.scrap]
                .iter()
                .all(|&held| up_to(held, economy.refinery.store))
            && building.plot.is_some() == rooted
            && building.plot.map_or(!robot.is_rooted() || squad.alive == 0, stands)
            && building.embryos.len() <= BUILDING_LIMIT
            && building.embryos.iter().all(|&kind| rules.buildings.get(kind).is_some())
            && building.rally.is_none_or(|at| self.on_map(at))
            && building.jobs.len() <= QUEUE_LIMIT
            && (building.form != Form::Embryo || building.jobs.is_empty())
            && building.jobs.iter().all(|job| self.is_job(squad, job));
        ensure(sound, "a building is out of range")
    }

    fn is_job(&self, squad: &Squad, job: &Job) -> bool {
        let work = match &job.work {
            Work::Embryo { kind, site } => {
                self.rules.buildings.get(*kind).is_some()
                    && site.is_none_or(|corner| self.map.contains(corner))
            }
            Work::Recruit(companies) => self.check_companies(squad.id.seat, companies).is_ok(),
            _ => true,
        };
        work && up_to(job.quote.price, Fine::MAX)
            && up_to(job.quote.seconds, Fine::MAX)
            && up_to(job.done, job.quote.seconds)
            && job.purse.is_none_or(|purse| {
                purse == job.quote.price * (Fine::ONE - job.progress())
                    || (job.done == 0 && purse == job.quote.price)
            })
    }

    /// After the squads: whether the lists of buildings name buildings.
    pub(in crate::sim) fn check_bases(&self) -> Checked {
        let living = self
            .squads
            .iter()
            .zip(0..)
            .filter(|(squad, _)| squad.building.is_some() && squad.alive > 0);
        let is_building = |index: u32| {
            self.squads.get(index as usize).is_some_and(|squad| squad.building.is_some())
        };
        let plain = self.squads.iter().filter(|squad| squad.building.is_none()).all(|squad| {
            !self.robots[squad.robots()].iter().any(|robot| robot.is_rooted())
                && !squad
                    .queue
                    .iter()
                    .chain([&squad.task])
                    .any(|task| matches!(task, Task::Pack | Task::Unfold(_)))
        });
        let sound = living.map(|(_, index)| index).eq(self.bases.buildings.iter().copied())
            && self.bases.buildings.len() <= 2 * BUILDING_LIMIT * self.sides.len()
            && plain
            && self.bases.landmarks.iter().all(|(&(_, index), landmark)| {
                let kind = self.rules.buildings.get(landmark.kind);
                is_building(index)
                    && landmark.id == self.id_of(index)
                    && self.map.contains(landmark.plot.corner)
                    && kind
                        .is_some_and(|kind| landmark.plot == Plot::of(kind, landmark.plot.corner))
            });
        ensure(sound, "a base refers to nothing")
    }
}
