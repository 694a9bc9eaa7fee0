//! Checking the orders that only conquest has, and carrying them out.

use super::{Job, Work};
use crate::map::CellPos;
use crate::math::{Fine, Vec2};
use crate::rules::{BuildingId, Form, Purpose};
use crate::sim::obey::QUEUE_LIMIT;
use crate::sim::{Refusal, Seat, SquadId, World};
use serde::{Deserialize, Serialize};

/// What a building can be told about its work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WorkOrder {
    /// Puts a job at the back of its queue, or a repair at the front.
    Start(Work),
    /// Lets the jobs behind the one with this number go first. It keeps what it has done.
    Pause(u32),
    /// Undoes that.
    Resume(u32),
    /// Drops the job with this number, and gives back what it has not used.
    Cancel(u32),
    /// Sets whether finished jobs go to the back of the queue.
    Repeat(bool),
    /// Sets where what it makes is sent; with none, out in front of it.
    Rally(Option<Vec2>),
}

impl World {
    pub(super) fn check_conquest(&self, seat: Seat) -> Result<(), Refusal> {
        let playing = usize::from(seat.0) < self.bases.economies.len();
        playing.then_some(()).ok_or(Refusal::NoBases)
    }

    /// The index of a seat's living building.
    pub(in crate::sim) fn own_building(&self, seat: Seat, id: SquadId) -> Result<u32, Refusal> {
        let index = self.addressed(seat, &[id])?[0];
        self.squads[index as usize].building.as_ref().map(|_| index).ok_or(Refusal::NoBuilding)
    }

    pub(in crate::sim) fn order_work(
        &mut self,
        seat: Seat,
        id: SquadId,
        order: &WorkOrder,
    ) -> Result<(), Refusal> {
        let index = self.own_building(seat, id)?;
        let place = |number: u32| {
            self.building(index)
                .jobs
                .iter()
                .position(|job| job.number == number)
                .ok_or(Refusal::NoJob)
        };
        match *order {
            WorkOrder::Start(ref work) => self.start_job(index, work.clone())?,
            WorkOrder::Pause(number) | WorkOrder::Resume(number) => {
                let place = place(number)?;
                self.building_mut(index).jobs[place].paused = matches!(order, WorkOrder::Pause(_));
            }
            WorkOrder::Cancel(number) => drop(self.drop_job(index, place(number)?)),
            WorkOrder::Repeat(repeats) => self.building_mut(index).repeats = repeats,
            WorkOrder::Rally(at) => {
                self.building_mut(index).rally = at.map(|at| self.map.clamp(at))
            }
        }
        Ok(())
    }

    /// What a job would take, if a building would take it on now.
    pub(in crate::sim) fn check_job(
        &self,
        index: u32,
        work: &Work,
    ) -> Result<super::Quote, Refusal> {
        let (building, quote) = (self.building(index), self.quote(index, work)?);
        let like = building.jobs.iter().filter(|job| job.work == *work).count();
        match *work {
            _ if building.form == Form::Embryo => Err(Refusal::NotUnfolded),
            _ if building.jobs.len() >= QUEUE_LIMIT => Err(Refusal::QueueFull),
            Work::Repair | Work::Refill(_) if like > 0 => Err(Refusal::Queued),
            Work::Repair => Ok(quote),
            _ if building.shut_down => Err(Refusal::ShutDown),
            Work::Upgrade if building.level + like as u16 >= self.rules.economy.upgrade.levels => {
                Err(Refusal::TopLevel)
            }
            Work::Embryo { kind, site: Some(corner) } => {
                self.check_site(self.id_of(index).seat, kind, corner, None).map(|_| quote)
            }
            _ => Ok(quote),
        }
    }

    pub(super) fn start_job(&mut self, index: u32, work: Work) -> Result<(), Refusal> {
        let quote = self.check_job(index, &work)?;
        let building = self.building_mut(index);
        let (number, place) =
            (building.numbered, if work == Work::Repair { 0 } else { building.jobs.len() });
        building.numbered = number.wrapping_add(1);
        building.jobs.insert(
            place,
            Job { number, work, quote, done: Fine::ZERO, purse: None, paused: false },
        );
        Ok(())
    }

    /// The command centre that would found a building, and whether it carries the embryo already.
    pub(in crate::sim) fn founder(
        &self,
        seat: Seat,
        kind: BuildingId,
        corner: CellPos,
    ) -> Result<(u32, bool), Refusal> {
        self.check_conquest(seat)?;
        let plot = self.check_site(seat, kind, corner, None)?;
        if !self.has_room_for_building(seat) {
            return Err(Refusal::TooManyBuildings);
        }
        let centres = self.base(seat).filter(|&index| {
            self.kind_of(index).purpose == Purpose::Command && self.building(index).operates()
        });
        let carries = |index: u32| self.building(index).embryos.contains(&kind);
        let best = centres.min_by_key(|&index| {
            let far = (self.squads[index as usize].centre - plot.centre()).norm();
            (!carries(index), self.building(index).jobs.len(), far)
        });
        let index = best.ok_or(Refusal::NoCommand)?;
        if !carries(index) {
            self.check_job(index, &Work::Embryo { kind, site: None })?;
        }
        Ok((index, carries(index)))
    }

    /// Sends a carried embryo to a site, or has one made for it.
    pub(in crate::sim) fn found(
        &mut self,
        seat: Seat,
        kind: BuildingId,
        corner: CellPos,
    ) -> Result<(), Refusal> {
        let (index, carries) = self.founder(seat, kind, corner)?;
        if !carries {
            return self.start_job(index, Work::Embryo { kind, site: Some(corner) });
        }
        if !self.send_embryo(index, kind, corner)? {
            return Err(Refusal::NoRoom);
        }
        let embryos = &mut self.building_mut(index).embryos;
        embryos.iter().position(|&carried| carried == kind).map(|place| embryos.remove(place));
        Ok(())
    }
}
