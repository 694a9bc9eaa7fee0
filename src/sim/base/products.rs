//! What a finished job puts into the world.

use super::{Chore, Product, Stall, Work, add};
use crate::codec::Shared;
use crate::map::{CellPos, Ground, PLAIN_ORE};
use crate::math::{Angle, Fine, Fx, SLIVER, fx};
use crate::rules::{BuildingId, Form, Model, Technology};
use crate::sim::squads::{Build, Post};
use crate::sim::{Command, Company, Event, Goal, Refusal, Seat, SquadId, Task, World};

/// Ticks between tries to deliver work that is held up.
const RETRY: u32 = 10;

impl World {
    /// Has a building finish some work at once and for nothing, from outside play, as the author
    /// of a start does. Any building will do for any work.
    pub fn turn_out(&mut self, building: SquadId, work: &Work) -> Result<Product, Refusal> {
        let index = self.own_building(building.seat, building)?;
        if let Work::Recruit(companies) = work {
            self.check_companies(building.seat, companies)?;
        }
        self.produce(index, work, None)?.map_err(|_| Refusal::NoRoom)
    }

    /// The dead of a squad of soldiers, each with its price.
    pub(super) fn fallen(&self, squad: u32) -> impl Iterator<Item = (usize, u32)> {
        let dead =
            self.squads[squad as usize].soldiers().filter(|&i| !self.soldiers.lives(i as u32));
        dead.map(|i| (i, self.rules.soldiers[self.soldiers.kind[i]].cost.into()))
    }

    /// What would keep a building from delivering some work now, room at its doors apart.
    pub(super) fn obstacle(&self, index: u32, work: &Work) -> Option<Stall> {
        let (seat, terms) = (self.id_of(index).seat, self.bases.terms?);
        let over = |n: usize, more: u32| {
            let cap = [terms.robots, terms.soldiers][n];
            (self.head_count(seat)[n] + more > u32::from(cap)).then_some(Stall::Cap)
        };
        match work {
            Work::Embryo { site: Some(_), .. } => {
                (!self.has_room_for_building(seat)).then_some(Stall::Cap)
            }
            Work::Embryo { .. } => {
                (self.building(index).embryos.len() >= super::BUILDING_LIMIT).then_some(Stall::Cap)
            }
            Work::Robot(_) => over(0, 1),
            Work::Worm => (self.building(index).worms >= self.rules.economy.worms.limit)
                .then_some(Stall::Worms),
            Work::Recruit(companies) => over(1, companies.iter().map(|c| u32::from(c.count)).sum()),
            Work::Refill(id) => {
                let squad = self.living(*id)?;
                let (here, there) =
                    (self.squads[index as usize].centre, self.squads[squad as usize].centre);
                let away = !here.within(there, self.rules.economy.muster.reach);
                away.then_some(Stall::SquadAway)
                    .or_else(|| over(1, self.fallen(squad).count() as u32))
            }
            Work::Research(_) | Work::Repair | Work::Upgrade => None,
        }
    }

    /// Delivers a building's job if it is done, and nothing is in the way.
    pub(super) fn deliver_work(&mut self, index: u32, events: &mut Vec<Event>) {
        let building = self.building(index);
        let Some(place) = building.job_in_hand() else { return };
        let job = &building.jobs[place];
        // Worms may have done part of a repair.
        let whole =
            job.work == Work::Repair && building.full_mass(&self.rules) - building.mass <= SLIVER;
        let resting = building
            .stall
            .is_some_and(|stall| !self.tick.wrapping_sub(stall.1).is_multiple_of(RETRY));
        let moot = matches!(job.work, Work::Refill(id) if self.living(id).is_none());
        if moot {
            return drop(self.drop_job(index, place));
        } else if !(job.is_done() || whole) || resting {
            return;
        } else if job.work == Work::Repair && !whole {
            // It was paid for in part, or has been hit since.
            let job = &mut self.building_mut(index).jobs[place];
            (job.done, job.purse) = (Fine::ZERO, None);
            return;
        }
        let (work, price) = (job.work.clone(), job.quote.price);
        let made = self
            .obstacle(index, &work)
            .map_or_else(|| self.produce(index, &work, Some(price)), |stall| Ok(Err(stall)));
        if let Ok(Err(stall)) = made {
            return self.note_stall(index, Some(stall), events);
        }
        self.drop_job(index, place);
        self.note_stall(index, None, events);
        let building = self.id_of(index);
        events.push(match made {
            Ok(Ok(product)) => Event::Finished { building, product },
            made => {
                Event::Refused { seat: building.seat, why: made.err().unwrap_or(Refusal::NoRoom) }
            }
        });
        let once = matches!(
            work,
            Work::Embryo { site: Some(_), .. } | Work::Refill(_) | Work::Repair | Work::Upgrade
        );
        if self.building(index).repeats && !once {
            self.start_job(index, work).unwrap_or_default();
        }
    }

    /// Puts some work into the world. It may have to wait, or be past doing.
    fn produce(
        &mut self,
        index: u32,
        work: &Work,
        paid: Option<Fine>,
    ) -> Result<Result<Product, Stall>, Refusal> {
        let rules = self.rules.clone();
        let made = match work {
            Work::Embryo { kind, site } => {
                rules.buildings.get(*kind).ok_or(Refusal::NoSuchWork)?;
                let sent = match site {
                    Some(corner) => self.send_embryo(index, *kind, *corner)?,
                    None => {
                        self.building_mut(index).embryos.push(*kind);
                        true
                    }
                };
                sent.then_some(Product::Embryo(*kind))
            }
            Work::Robot(design) => {
                self.roll_out(index, self.model_for(index, design)?)?.map(Product::Robot)
            }
            Work::Worm => {
                let worms = &mut self.building_mut(index).worms;
                *worms = (*worms + 1).min(rules.economy.worms.limit);
                Some(Product::Worm)
            }
            Work::Recruit(companies) => self.march_out(index, companies)?.map(Product::Squad),
            Work::Refill(id) => {
                let squad = self.addressed(self.id_of(index).seat, &[*id])?[0];
                self.refill(index, squad, paid).then_some(Product::Refill(*id))
            }
            Work::Research(technology) => {
                self.economy_mut(index).levels.raise(*technology);
                self.modernise(self.id_of(index).seat);
                Some(Product::Research(*technology))
            }
            Work::Repair => Some(Product::Repair),
            Work::Upgrade => {
                let building = self.building_mut(index);
                let before = building.full_mass(&rules);
                building.level = (building.level + 1).min(rules.economy.upgrade.levels);
                building.mass += building.full_mass(&rules) - before;
                Some(Product::Upgrade)
            }
        };
        Ok(made.ok_or(Stall::Blocked))
    }

    /// Sets an embryo down beside a command centre, bound for a site. Says whether there was room.
    pub(super) fn send_embryo(
        &mut self,
        index: u32,
        kind: BuildingId,
        corner: CellPos,
    ) -> Result<bool, Refusal> {
        let figures = &self.rules.buildings[kind];
        let goal = super::Plot::of(figures, corner).centre();
        let Some(at) = self.door_for_hull(index, &figures.model(Form::Embryo, &self.rules), goal)
        else {
            return Ok(false);
        };
        let embryo = self.hatch(self.id_of(index).seat, kind, at, Angle::of(goal - at))?;
        self.assign(embryo, Task::Unfold(corner), false);
        Ok(true)
    }

    /// Puts a new robot beside a building, if there is room, and sends it on its way.
    fn roll_out(&mut self, index: u32, model: Model) -> Result<Option<SquadId>, Refusal> {
        let Some(rally) = self.rally_point(index) else { return Ok(None) };
        let Some(at) = self.door_for_hull(index, &model, rally) else { return Ok(None) };
        let (seat, chore) = (self.id_of(index).seat, Chore::of(&model.figures));
        let facing = Angle::of(at - self.squads[index as usize].centre);
        let robot = self.add_robot(seat, Shared::new(model), at, facing)?;
        self.commission(robot);
        let at_work =
            chore.is_some_and(|chore| self.set_to_chore(robot, chore) && chore == Chore::Miner);
        let mut ground = Ground::new(&self.map, self.squads[index as usize].team);
        let rich = ground.nearest(rally, 6, |ground, cell| ground.ore(cell) > PLAIN_ORE);
        match (rich.filter(|_| chore == Some(Chore::Miner)), self.building(index).rally) {
            (Some(cell), Some(_)) => self.send_off(robot, Command::Mine(cell)),
            (_, None) if at_work => {}
            _ => self.send_off(robot, Command::Move(Goal::Point(self.parking(robot, rally)))),
        }
        Ok(Some(self.id_of(robot)))
    }

    /// Gives a new squad the order that its owner left for it.
    fn send_off(&mut self, squad: u32, command: Command) {
        self.command(&[squad], command, false, Self::overrule).unwrap_or_default();
    }

    /// Draws a new squad up beside a building, if there is room, and sends it to the rally point.
    fn march_out(&mut self, index: u32, companies: &[Company]) -> Result<Option<SquadId>, Refusal> {
        let Some(rally) = self.rally_point(index) else { return Ok(None) };
        let door = [7, 1].into_iter().find_map(|gap| self.door_for_soldiers(index, fx(gap), rally));
        let Some(at) = door else { return Ok(None) };
        let facing = Angle::of(at - self.squads[index as usize].centre);
        let id =
            self.add_soldiers(self.id_of(index).seat, companies, Post { at, facing, files: 0 })?;
        let squad = self.squads.len() as u32 - 1;
        self.rearm(squad);
        self.commission(squad);
        self.send_off(squad, Command::AttackMove(Goal::Point(self.parking(squad, rally))));
        Ok(Some(id))
    }

    /// Replaces as many of a squad's dead as were paid for, and gives back any more. They come out of
    /// the hall and fall in. Says whether there was room.
    fn refill(&mut self, index: u32, squad: u32, paid: Option<Fine>) -> bool {
        let goal = self.squads[squad as usize].centre;
        let Some(door) = self.door_for_soldiers(index, Fx::ONE, goal) else { return false };
        let mut left = paid.map_or(u32::MAX, Fine::saturating_to_num);
        let affordable = |&(_, cost): &(usize, u32)| {
            left.checked_sub(cost).inspect(|&rest| left = rest).is_some()
        };
        let raised: Vec<_> = self.fallen(squad).filter(affordable).collect();
        if paid.is_some() {
            let (economy, left) = (self.economy_mut(index), Fine::saturating_from_num(left));
            add(&mut economy.resource, left);
            add(&mut economy.ledger.refunded, left);
        }
        let mut ground = Ground::new(&self.map, self.squads[index as usize].team);
        let places = crate::sim::robots::spiral(door, Fx::ONE, 12);
        let places = places.filter(|&at| ground.is_clear(door, at)).chain(std::iter::repeat(door));
        for (&(i, _), at) in raised.iter().zip(places) {
            self.soldiers.raise(i, at, &self.rules);
        }
        let refilled = &mut self.squads[squad as usize];
        refilled.alive += raised.len() as u16;
        let post = Post { files: refilled.files, ..refilled.ranks.post() };
        refilled.form(post, &mut self.soldiers, &mut ground, &self.rules);
        self.survey(squad);
        true
    }

    /// Gives all that a seat has the figures of its technologies.
    fn modernise(&mut self, seat: Seat) {
        let rules = self.rules_of(seat);
        let army: Vec<_> = self.sides[usize::from(seat.0)].roll.iter().flatten().copied().collect();
        for index in army {
            let squad = &mut self.squads[index as usize];
            match (&squad.building, &squad.model) {
                (Some(building), _) => {
                    let form = building.form;
                    self.reshape(index, form);
                }
                (None, Some(model)) => {
                    let model = Model {
                        figures: model.design.figures(&rules),
                        design: model.design.clone(),
                    };
                    squad.build = Build::of_robots(&model, &rules);
                    squad.model = Some(Shared::new(model));
                }
                (None, None) => self.rearm(index),
            }
        }
    }

    fn rearm(&mut self, index: u32) {
        let levels = self.economy_mut(index).levels;
        let squad = &mut self.squads[index as usize];
        [squad.arms, squad.armour] = [Technology::Arms, Technology::Armour]
            .map(|technology| Fx::from_num(levels.factor(technology)));
    }
}
