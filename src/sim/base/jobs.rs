//! A building's queue: what each job costs, and how it gets on.
//!
//! A job takes its whole price when it begins, and uses that up as it goes. So it never stalls half
//! done for want of resource, and cancelling gives back just what is left.

use super::{Building, add};
use crate::map::CellPos;
use crate::math::{Fine, SLIVER};
use crate::rules::design::quotient;
use crate::rules::{BuildingId, Design, Form, Model, Purpose, Technology};
use crate::sim::robots::each_tick;
use crate::sim::{Company, Event, Refusal, SquadId, World};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The least that is put into a repair that cannot be paid for whole, in tonnes.
const INSTALMENT: Fine = Fine::const_from_int(10);

/// Something for a building to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Work {
    /// A command centre makes an embryo.
    Embryo {
        /// Of what.
        kind: BuildingId,
        /// The corner of the plot that it then goes to. With none, it is carried until wanted.
        site: Option<CellPos>,
    },
    /// A factory makes a robot.
    Robot(Arc<Design>),
    /// A factory makes a repair worm, which sits on it.
    Worm,
    /// A muster hall recruits a squad, from the front ranks to the rear.
    Recruit(Vec<Company>),
    /// A muster hall replaces a squad's dead.
    Refill(SquadId),
    /// A research centre raises a technology by a level.
    Research(Technology),
    /// Any building restores its mass.
    Repair,
    /// Any building raises its own rate and mass.
    Upgrade,
}

impl Work {
    /// The kind of building that does it, unless any does.
    pub fn purpose(&self) -> Option<Purpose> {
        match self {
            Self::Embryo { .. } => Some(Purpose::Command),
            Self::Robot(_) | Self::Worm => Some(Purpose::Factory),
            Self::Recruit(_) | Self::Refill(_) => Some(Purpose::Muster),
            Self::Research(_) => Some(Purpose::Research),
            Self::Repair | Self::Upgrade => None,
        }
    }
}

/// What a job has made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// An embryo.
    Embryo(BuildingId),
    /// A robot, which is a squad by itself.
    Robot(SquadId),
    /// A worm.
    Worm,
    /// A squad of soldiers.
    Squad(SquadId),
    /// New soldiers for an old squad.
    Refill(SquadId),
    /// A level of a technology.
    Research(Technology),
    /// Its own mass.
    Repair,
    /// Its own next level.
    Upgrade,
}

/// What a job takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quote {
    /// In tonnes of resource.
    pub price: Fine,
    /// Game seconds, at full power and with no upgrade or technology.
    pub seconds: Fine,
}

/// One entry of a queue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    /// Names it within its building.
    pub number: u32,
    /// What it is.
    pub work: Work,
    /// What it takes. That of a repair or a refill is settled when it begins.
    pub quote: Quote,
    /// The seconds of that which are done.
    pub done: Fine,
    /// What is left of its price, once it has begun.
    pub purse: Option<Fine>,
    /// Whether the jobs behind it go first.
    pub paused: bool,
}

impl Job {
    /// How far it has got, from 0 to 1.
    pub fn progress(&self) -> Fine {
        if self.is_done() {
            Fine::ONE
        } else {
            quotient(self.done, self.quote.seconds).min(Fine::ONE)
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.purse.is_some() && self.done >= self.quote.seconds - SLIVER
    }
}

/// What holds a building up, in words for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[expect(missing_docs, reason = "each is described by its message")]
pub enum Stall {
    #[error("Waiting for resource")]
    Resource,
    #[error("No power")]
    Power,
    #[error("You have as many of those as the match allows")]
    Cap,
    #[error("Something is in the way")]
    Blocked,
    #[error("It has no room for another worm")]
    Worms,
    #[error("The squad is too far away")]
    SquadAway,
}

impl Building {
    /// The place in its queue of the job that it is at, if it can work at that now.
    pub fn job_in_hand(&self) -> Option<usize> {
        let can = |job: &Job| !job.paused && (!self.shut_down || job.work == Work::Repair);
        self.jobs.iter().position(can).filter(|_| self.form == Form::Standing)
    }
}

impl World {
    /// What a job would take a building, if it is one that it can do.
    pub(in crate::sim) fn quote(&self, index: u32, work: &Work) -> Result<Quote, Refusal> {
        let (building, kind, seat) =
            (self.building(index), self.kind_of(index), self.id_of(index).seat);
        let (rules, economy) = (&*self.rules, &self.rules.economy);
        if work.purpose().is_some_and(|purpose| purpose != kind.purpose) {
            return Err(Refusal::NoSuchWork);
        }
        let made = |mass: Fine| (mass * rules.robots.cost, quotient(mass, rules.robots.build_rate));
        let trained =
            |cost: u32| (Fine::from_num(cost), quotient(Fine::from_num(cost), economy.muster.rate));
        let (price, seconds) = match work {
            Work::Embryo { kind, .. } => {
                let kind = rules.buildings.get(*kind).ok_or(Refusal::NoSuchWork)?;
                if economy.command.is_unique(kind.purpose) {
                    return Err(Refusal::OneCommand);
                }
                (kind.price.into(), quotient(kind.mass.into(), economy.command.rate))
            }
            Work::Robot(design) => made(self.model_for(index, design)?.figures.mass),
            Work::Worm => made(economy.worms.mass.into()),
            Work::Recruit(companies) => trained(self.check_companies(seat, companies)?),
            Work::Refill(id) => {
                let squad = self.addressed(seat, &[*id])?[0];
                let cost = self.fallen(squad).map(|(_, cost)| cost).sum();
                trained(Some(cost).filter(|&cost| cost > 0).ok_or(Refusal::NoneFallen)?)
            }
            Work::Research(technology) if !technology.is_in(rules) => {
                return Err(Refusal::NoSuchWork);
            }
            Work::Research(technology)
                if self.economy(seat).levels.of(*technology) >= Technology::LIMIT =>
            {
                return Err(Refusal::TopLevel);
            }
            Work::Research(_) => (economy.research.price, economy.research.seconds),
            Work::Repair if building.shut_down && !economy.repair.restarts => {
                return Err(Refusal::ShutDown);
            }
            Work::Repair => {
                let missing =
                    Some(building.full_mass(rules) - building.mass).filter(|&t| t > SLIVER);
                let missing = missing.ok_or(Refusal::Whole)?;
                (missing * economy.repair.cost, quotient(missing, economy.repair.rate))
            }
            Work::Upgrade if building.level >= economy.upgrade.levels => {
                return Err(Refusal::TopLevel);
            }
            Work::Upgrade => {
                (economy.upgrade.price * i64::from(kind.price), economy.upgrade.seconds)
            }
        };
        Ok(Quote { price, seconds })
    }

    /// A design as a building's owner would make it now.
    pub(super) fn model_for(&self, index: u32, design: &Design) -> Result<Model, Refusal> {
        Model::new(design.clone(), &self.rules_of(self.id_of(index).seat))
            .map_err(|_| Refusal::BadDesign)
    }

    /// Takes a job out of a queue, and gives back what it has not used.
    pub(super) fn drop_job(&mut self, index: u32, place: usize) -> Option<Job> {
        let job = self.building_mut(index).jobs.remove(place)?;
        add(&mut self.economy_mut(index).resource, job.purse.unwrap_or_default());
        Some(job)
    }

    /// Begins the jobs of a seat's buildings that it can pay for. The one that has waited longest
    /// goes first, and is saved up for, so that cheap jobs cannot starve a dear one. Repairs go before all,
    /// and as far as there is resource for them.
    pub(super) fn begin_jobs(&mut self, base: &[u32], events: &mut Vec<Event>) {
        let waits = |&index: &u32| {
            let building = self.building(index);
            let place = building.job_in_hand().filter(|&n| building.jobs[n].purse.is_none())?;
            let since = building.stall.map_or(u32::MAX, |stall| stall.1);
            Some(((building.jobs[place].work != Work::Repair, since), index, place))
        };
        let mut waiting: Vec<_> = base.iter().filter_map(waits).collect();
        waiting.sort_unstable();
        let mut saving = false;
        for (_, index, place) in waiting {
            let job = &self.building(index).jobs[place];
            let stall = self.obstacle(index, &job.work);
            let left = self.economy(self.id_of(index).seat).resource;
            // Checking a design is dear, and its price does not change.
            let fixed = matches!(job.work, Work::Robot(_));
            let Ok(quote) = (if fixed { Ok(job.quote) } else { self.quote(index, &job.work) })
            else {
                self.drop_job(index, place);
                continue;
            };
            let part = job.work == Work::Repair && (INSTALMENT..quote.price).contains(&left);
            let quote = if part {
                Quote { price: left, seconds: quote.seconds * (left / quote.price) }
            } else {
                quote
            };
            let short = stall.is_none() && (saving || quote.price > left);
            let stall = stall.or(short.then_some(Stall::Resource));
            saving |= short;
            let job = &mut self.building_mut(index).jobs[place];
            (job.quote, job.purse) = (quote, stall.is_none().then_some(quote.price));
            if stall.is_none() {
                self.economy_mut(index).resource -= quote.price;
            }
            self.note_stall(index, stall, events);
        }
    }

    /// What multiplies the speed of a building's work, power apart.
    pub(in crate::sim) fn pace_of(&self, index: u32, work: &Work) -> Fine {
        let grade = self.building(index).grade(&self.rules);
        match work {
            Work::Repair | Work::Upgrade => Fine::ONE,
            Work::Research(_) => grade,
            _ => grade * self.economy(self.id_of(index).seat).levels.factor(Technology::Building),
        }
    }

    /// Takes a job that has begun on by a tick, with a share of the power that it needs.
    pub(super) fn advance_job(&mut self, index: u32, place: usize, power: Fine) {
        let pace = self.pace_of(index, &self.building(index).jobs[place].work) * power;
        let (rules, building) = (self.rules.clone(), self.building_mut(index));
        let missing = building.full_mass(&rules) - building.mass;
        let job = &mut building.jobs[place];
        let mut seconds = each_tick(pace).min(job.quote.seconds - job.done);
        let repairs = job.work == Work::Repair;
        if repairs {
            seconds = seconds.min(quotient(missing, rules.economy.repair.rate));
        }
        job.done += seconds;
        let left = job.quote.price * (Fine::ONE - job.progress());
        let used = job.purse.replace(left).unwrap_or_default() - left;
        add(&mut self.economy_mut(index).ledger.spent, used);
        if repairs {
            self.mend(index, seconds * rules.economy.repair.rate);
        }
    }

    /// Records what holds a building up, and tells its owner if that is news.
    pub(super) fn note_stall(&mut self, index: u32, stall: Option<Stall>, events: &mut Vec<Event>) {
        let (building, now) = (self.id_of(index), self.tick);
        let known = &mut self.building_mut(index).stall;
        if known.map(|known| known.0) != stall {
            *known = stall.map(|why| (why, now));
            events.extend(stall.map(|why| Event::Stalled { building, why }));
        }
    }
}
