//! A base's tick: power is shared out, and every building does what its share allows.

use super::{Stall, Work, add};
use crate::math::{Fine, SLIVER};
use crate::rules::design::quotient;
use crate::rules::{Form, Purpose, TICKS_PER_SECOND, Technology};
use crate::sim::robots::each_tick;
use crate::sim::{Event, Seat, Weapon, World};

/// About how many ticks the rates of income and outlay are averaged over.
const LATELY: i64 = 100;

/// What a building would do on this tick.
#[derive(Clone, Copy, Default)]
struct Shift {
    /// The place in its queue of the job that it would take on.
    job: Option<usize>,
    /// Whether that job needs power.
    powered: bool,
    refines: bool,
    reloads: bool,
    mends: bool,
}

impl World {
    /// `charging` has each robot that touches a building, with that one's owner and the MJ that its
    /// battery would take.
    #[inline(never)]
    pub(in crate::sim) fn run_bases(
        &mut self,
        charging: &[(usize, Seat, Fine)],
        events: &mut Vec<Event>,
    ) {
        for seat in (0..self.bases.economies.len() as u8).map(Seat) {
            let base: Vec<_> = self.base(seat).collect();
            self.begin_jobs(&base, events);
            let shifts: Vec<_> = base.iter().map(|&index| (index, self.shift(index))).collect();
            let most = each_tick(self.rules.economy.charging);
            let charging = charging.iter().filter(|robot| robot.1 == seat);
            let charged: Fine = charging
                .clone()
                .map(|robot| robot.2.min(most))
                .fold(Fine::ZERO, Fine::saturating_add);
            let demand =
                shifts.iter().map(|&(index, shift)| self.demand(index, shift)).sum::<Fine>();
            let supply = base.iter().filter(|&&index| self.building(index).operates());
            let supply = supply
                .map(|&index| self.kind_of(index).output * self.building(index).grade(&self.rules))
                .sum();

            let economy = &mut self.bases.economies[usize::from(seat.0)];
            let was_short = economy.power() < 1;
            (economy.supply, economy.demand) = (
                supply,
                demand.saturating_add(charged.saturating_mul_int(TICKS_PER_SECOND.into())),
            );
            let power = economy.power();
            events.extend((power < 1 && !was_short).then_some(Event::PowerShort(seat)));
            for &(i, _, room) in charging {
                self.robots[i].battery += if most == 0 { room } else { room.min(most) * power };
            }
            for (index, shift) in shifts {
                self.work_shift(index, shift, power, events);
            }

            let economy = &mut self.bases.economies[usize::from(seat.0)];
            let totals = [economy.ledger.earned, economy.ledger.spent];
            let before = std::mem::replace(&mut economy.reckoned, totals);
            for (n, rate) in [&mut economy.income, &mut economy.outlay].into_iter().enumerate() {
                let more = totals[n].saturating_sub(before[n]).max(Fine::ZERO);
                *rate += (more.saturating_mul_int(TICKS_PER_SECOND.into()) - *rate) / LATELY;
            }
        }
    }

    fn shift(&self, index: u32) -> Shift {
        let (building, squad) = (self.building(index), &self.squads[index as usize]);
        let job = building
            .job_in_hand()
            .filter(|&n| building.jobs[n].purse.is_some() && !building.jobs[n].is_done());
        let work = job.map(|n| &building.jobs[n].work);
        let free = building.operates() && work != Some(&Work::Upgrade);
        let (robot, figures) =
            (&self.robots[squad.first as usize], &self.model(squad.first as usize).figures);
        let uncharged = |barrel: Weapon| barrel.is_on(figures) && !robot.is_ready(barrel, figures);
        Shift {
            job,
            powered: work.is_some_and(|work| work.purpose().is_some()),
            refines: free && building.ore + building.scrap > 0,
            reloads: free && (0..3).map(Weapon::Barrel).any(uncharged),
            mends: building.form == Form::Standing
                && building.worms > 0
                && building.mass < building.full_mass(&self.rules)
                && self.economy(squad.id.seat).resource > SLIVER,
        }
    }

    /// The MW that a building and its worms ask for.
    fn demand(&self, index: u32, shift: Shift) -> Fine {
        let (building, worms) = (self.building(index), &self.rules.economy.worms);
        let works = shift.powered || shift.refines || shift.reloads;
        let each = if shift.mends { worms.draw } else { worms.idle_draw };
        self.kind_of(index).draw * i64::from(works)
            + each * i64::from(building.worms) * i64::from(building.form == Form::Standing)
    }

    fn work_shift(&mut self, index: u32, shift: Shift, power: Fine, events: &mut Vec<Event>) {
        let (building, kind) = (self.building(index), self.kind_of(index));
        let (grade, own) =
            (building.grade(&self.rules), if kind.draw == 0 { Fine::ONE } else { power });
        let idle = building.job_in_hand().is_none() && building.form.is_rooted();
        if kind.purpose == Purpose::Command && building.operates() {
            let income = each_tick(self.rules.economy.command.income * grade);
            self.economy_mut(index).earn(income);
        }
        if let Some(place) = shift.job {
            self.advance_job(index, place, if shift.powered { own } else { Fine::ONE });
        }
        if shift.refines {
            self.refine(index, grade * own);
        }
        if shift.reloads {
            let i = self.squads[index as usize].first as usize;
            let gun = self.model(i).figures.cannon;
            for charge in &mut self.robots[i].charges[..gun.count.into()] {
                *charge = charge.saturating_add(gun.gain * grade * own).min(gun.shot);
            }
        }
        if shift.mends {
            self.work_worms(index, power);
        }
        let needs = shift.powered || shift.refines || shift.reloads;
        let building = self.building_mut(index);
        building.busy = (needs && own > 0) || (shift.job.is_some() && !shift.powered);
        building.mending = shift.mends && power > 0;
        if shift.job.is_some() || idle {
            self.note_stall(index, (needs && own == 0).then_some(Stall::Power), events);
        }
    }

    /// Wreck goes first, being the richer.
    fn refine(&mut self, index: u32, pace: Fine) {
        let (rules, seat) = (self.rules.economy.refinery.clone(), self.id_of(index).seat);
        let mut left =
            each_tick(rules.rate * pace * self.economy(seat).levels.factor(Technology::Refining));
        let (building, mut made) = (self.building_mut(index), Fine::ZERO);
        let [scrap, ore] = [(&mut building.scrap, rules.scrap), (&mut building.ore, rules.ore)]
            .map(|(store, per)| {
                let used = (left * Fine::from(per)).min(*store);
                let resource = used / Fine::from(per);
                (*store, left, made) = (*store - used, left - resource, made + resource);
                used
            });
        let economy = self.economy_mut(index);
        economy.earn(made);
        add(&mut economy.ledger.scrap_refined, scrap);
        add(&mut economy.ledger.ore_refined, ore);
    }

    fn work_worms(&mut self, index: u32, power: Fine) {
        let (building, worms) = (self.building(index), &self.rules.economy.worms);
        let resource = self.economy(self.id_of(index).seat).resource;
        let restored = (each_tick(worms.rate * power) * i64::from(building.worms))
            .min(building.full_mass(&self.rules) - building.mass)
            .min(quotient(resource, worms.cost));
        let cost = (restored * worms.cost).min(resource);
        self.economy_mut(index).spend(cost);
        self.mend(index, restored);
    }
}
