//! Drills and holds. Mass only ever moves: from a cell, a wreck or a hold into a hold.

use super::outline::spiral;
use super::power::{TOUCH, each_tick};
use super::{BERTH, Ending, Errand, Outline, Robot, Status};
use crate::map::{CellPos, PLAIN_ORE};
use crate::math::{Angle, Fine, Fx, SLIVER, Vec2, fx, ratio};
use crate::sim::squads::Field;
use crate::sim::{Event, Refusal, World};
use serde::{Deserialize, Serialize};

/// How many cells from an emptied one a miner looks for the next.
const PROSPECT: i32 = 6;

/// How many miners work side by side. The rest wait their turn this many metres from their cells.
const ABREAST: usize = 3;
const QUEUE: Fx = fx(24);

/// Whether two cells are of one working.
pub(super) fn is_beside(one: CellPos, other: CellPos) -> bool {
    one.centre().within(other.centre(), fx(2 * PROSPECT))
}

/// What a hold carries, in tonnes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cargo {
    /// Ore.
    pub ore: Fine,
    /// Pieces of wrecks.
    pub scrap: Fine,
    /// Other robots.
    pub robots: Fine,
    /// Repair worms.
    pub worms: Fine,
    /// Work done towards the next tonne of ore, or towards lifting or setting down a robot.
    pub progress: Fine,
    /// Whether the drill turned on the last tick.
    pub mining: bool,
}

impl Cargo {
    /// All of it.
    #[inline]
    pub fn mass(&self) -> Fine {
        self.ore + self.scrap + self.robots + self.worms
    }
}

impl Robot {
    /// How far ahead of its middle its drill is, in metres.
    pub(super) fn nose_length(&self) -> Fx {
        self.radius - ratio(1, 4)
    }

    /// The cell under its nose.
    pub fn nose(&self) -> CellPos {
        CellPos::of(self.at + self.heading.unit() * self.nose_length())
    }
}

impl World {
    /// The tonnes more that a robot's hold would take.
    pub(in crate::sim) fn room(&self, i: usize) -> Fine {
        (self.model(i).figures.hold_capacity - self.robots[i].cargo.mass()).max(Fine::ZERO)
    }

    /// The indices of the robots that one carries.
    pub(super) fn passengers(&self, i: usize) -> impl Iterator<Item = usize> {
        let aboard = self.passengers.range((i as u32, 0)..=(i as u32, u32::MAX));
        aboard
            .map(|&(_, j)| j as usize)
            .filter(move |&j| self.robots[j].status == Status::Carried(i as u32))
    }

    /// What a robot weighs as cargo. What is lifted from a rooted building is a worm.
    fn burden(&self, j: usize) -> Fine {
        match &self.squads[self.robots[j].squad as usize].building {
            Some(_) if self.robots[j].is_rooted() => self.worm_mass(),
            Some(building) => building.mass,
            None => self.model(j).figures.mass + self.robots[j].cargo.mass(),
        }
    }

    /// Whether one robot could take another into its hold. One with passengers cannot be lifted.
    pub(in crate::sim) fn can_lift(&self, i: usize, j: usize) -> bool {
        let (lifter, load) = (&self.robots[i], &self.robots[j]);
        let [own, theirs] = [lifter, load].map(|robot| &self.squads[robot.squad as usize]);
        let yields = theirs.building.as_ref().is_none_or(|building| match building.plot {
            Some(_) => building.worms > 0 && own.id.seat == theirs.id.seat,
            None => !self.is_unique(load.squad),
        });
        i != j
            && yields
            && load.is_present()
            && load.cargo.robots == 0
            && (load.team == lifter.team || self.rules.robots.hold.lifts_enemies)
            && self.burden(j) <= self.room(i) + SLIVER
    }

    /// Drills turn, cargo moves, and passengers follow their carriers.
    #[inline(never)]
    pub(in crate::sim) fn work(&mut self, field: &mut Field) {
        let mut set_down = Vec::new();
        for i in 0..self.robots.len() {
            self.robots[i].cargo.mining = false;
            match self.robots[i].errand {
                _ if !self.robots[i].works() => {}
                Errand::Mine(cell) => self.mine(i, cell, field),
                Errand::Salvage(cell) => self.salvage(i, cell),
                Errand::Lift(j) => self.lift(i, j as usize),
                Errand::Dock(j) => self.pass_cargo(i, j as usize),
                Errand::Unload => self.unload(i, field, &mut set_down),
                _ => {}
            }
        }
        let robots = &mut self.robots;
        self.passengers.retain(|&(i, j)| robots[j as usize].status == Status::Carried(i));
        let (mut last, mut behind) = (None, Fx::ZERO);
        for &(i, j) in &self.passengers {
            let Robot { at, heading, radius, .. } = robots[i as usize];
            let load = &mut robots[j as usize];
            behind = if last.replace(i) == Some(i) { behind } else { radius } + load.radius;
            (load.at, load.heading) = (self.map.clamp(at - heading.unit() * behind), heading);
            behind = (behind + load.radius).min(fx(100));
        }
    }

    /// The tonnes that pass in or out of a hold in a tick.
    fn flow(&self) -> Fine {
        each_tick(self.rules.robots.hold.transfer)
    }

    /// Miners take their turns at a working in the order in which they came near it.
    fn take_turn_at(&mut self, i: usize, site: CellPos, field: &Field) {
        let robot = &self.robots[i];
        let near = robot.at.within(site.centre(), QUEUE) || robot.manners.waits_turn;
        let (ticket, mut ahead) = (robot.manners.ticket.or(near.then_some(self.tick)), 0);
        if near {
            self.each_hull_near(Outline::point(site.centre()), QUEUE * 2, field, |j, other| {
                let there = matches!(other.errand, Errand::Mine(theirs) if is_beside(theirs, site));
                let senior =
                    other.manners.ticket.is_some() && (other.manners.ticket, j) < (ticket, i);
                ahead += usize::from(there && senior && other.team == robot.team && other.works());
            });
        }
        // Plain ground is everywhere, and nobody queues for it.
        let waits =
            ahead >= ABREAST && self.map.cell(site).is_some_and(|cell| cell.ore > PLAIN_ORE);
        let place =
            robot.manners.berth.or_else(|| self.waiting_place(i, Some(site).filter(|_| waits)?));
        let manners = &mut self.robots[i].manners;
        (manners.ticket, manners.waits_turn, manners.berth) =
            (ticket, waits, place.filter(|_| waits));
    }

    /// The nearest place round a working that is clear of walls, and of the others who wait.
    fn waiting_place(&self, i: usize, site: CellPos) -> Option<Vec2> {
        let robot = &self.robots[i];
        let (mut ground, bearing) = (robot.ground(&self.map), Angle::of(robot.at - site.centre()));
        let mates = self.robots_of_seat(self.squads[robot.squad as usize].id.seat);
        let taken: Vec<_> = mates.filter_map(|j| self.robots[j].manners.berth).collect();
        let ring = (1..=10)
            .flat_map(|n| [n, -n])
            .map(|n| site.centre() + (bearing + Angle::degrees(18 * n)).unit() * (QUEUE * 3 / 4));
        ring.into_iter().find(|&at| {
            !taken.iter().any(|other| other.within(at, robot.radius * 2 + BERTH * 2))
                && Outline { at, radius: robot.radius * 3 }.fits(&mut ground)
                && self.on_map(at)
        })
    }

    fn mine(&mut self, i: usize, site: CellPos, field: &Field) {
        if (self.tick + i as u32).is_multiple_of(4) {
            self.take_turn_at(i, site, field);
        }
        let ore = |cell: CellPos| self.map.cell(cell).map_or(0, |cell| cell.ore);
        let (robot, nose) = (&self.robots[i], self.robots[i].nose());
        // Where lean ground is slow to dig, it looks now and then for a richer cell.
        let lean = self.rules.robots.drill.lean;
        let restless =
            lean < 1 && ore(site) <= PLAIN_ORE && (self.tick + i as u32).is_multiple_of(4);
        if ore(site) == 0 || restless {
            let mut ground = robot.ground(&self.map);
            let next = site.square(PROSPECT).filter(|&cell| ore(cell) > 0 && ground.is_open(cell));
            let next = next.min_by_key(|&cell| {
                (ore(cell) <= PLAIN_ORE, (cell.centre() - nose.centre()).norm())
            });
            match next {
                Some(next) if ore(site) > 0 && ore(next) <= PLAIN_ORE => {}
                Some(next) => return self.robots[i].send(Errand::Mine(next), self.tick),
                None => return self.robots[i].stop(self.tick),
            }
        }
        // Among others, any rich cell will do.
        if nose != site
            && robot.manners.was_held_up
            && ore(nose) > PLAIN_ORE
            && is_beside(nose, site)
        {
            return self.robots[i].send(Errand::Mine(nose), self.tick);
        }
        // One that cannot get its nose over the very cell makes do with what is under it.
        if robot.moving || (nose != site && robot.manners.stuck_for(self.tick) < 50) {
            return;
        }
        let mut holds = vec![i];
        if self.room(i) < 1 {
            self.each_friend_in_touch(i, field, |j| holds.push(j));
        }
        let Some(hold) = holds.into_iter().find(|&j| self.room(j) + SLIVER >= 1 && ore(nose) > 0)
        else {
            return;
        };
        let pace = if ore(nose) > PLAIN_ORE { Fine::ONE } else { lean };
        let dug = robot.cargo.progress + each_tick(self.model(i).figures.drill_rate * pace);
        let whole =
            (dug + SLIVER).min(self.room(hold) + SLIVER).saturating_to_num::<u16>().min(ore(nose));

        self.change_cell(nose, |cell, _| cell.ore -= whole);
        self.sow(nose);
        self.robots[hold].cargo.ore += Fine::from(whole);
        let cargo = &mut self.robots[i].cargo;
        (cargo.progress, cargo.mining) =
            ((dug - Fine::from(whole)).clamp(Fine::ZERO, Fine::ONE), true);
    }

    fn salvage(&mut self, i: usize, cell: CellPos) {
        let (outline, room) = (self.robots[i].outline(), self.room(i));
        match self.wreck_on(cell) {
            Some(wreck) if room > SLIVER && !outline.is_within(wreck.outline, TOUCH) => {}
            Some(wreck) if room > SLIVER => {
                let taken = self.flow().min(room).min(wreck.mass);
                self.wear_wreck(cell, taken);
                self.robots[i].cargo.scrap += taken;
            }
            _ => self.robots[i].stop(self.tick),
        }
    }

    /// Works at moving a robot in or out of a hold, and says whether that is done.
    fn has_moved(&mut self, i: usize, j: usize) -> bool {
        let (flow, burden) = (self.flow(), self.burden(j));
        let progress = &mut self.robots[i].cargo.progress;
        *progress = (*progress + flow).min(burden);
        *progress + SLIVER >= burden
    }

    fn lift(&mut self, i: usize, j: usize) {
        if !self.can_lift(i, j) {
            self.robots[i].stop(self.tick);
        } else if !self.robots[i].touches(&self.robots[j]) {
            self.robots[i].cargo.progress = Fine::ZERO;
        } else if self.has_moved(i, j) {
            if self.robots[j].is_rooted() {
                self.take_worm(i, self.robots[j].squad);
                return self.robots[i].stop(self.tick);
            }
            let burden = self.burden(j);
            self.robots[i].cargo.robots += burden;
            self.robots[i].stop(self.tick);
            let load = &mut self.robots[j];
            (load.status, load.moving, load.targets) =
                (Status::Carried(i as u32), false, [None; 2]);
            self.passengers.insert((i as u32, j as u32));
        }
    }

    /// Whether power or cargo has still to pass between two robots.
    pub(super) fn has_business(&self, i: usize, j: usize) -> bool {
        if self.robots[j].is_rooted() {
            return self.has_business_at(i, self.robots[j].squad);
        }
        let figures = |n: usize| &self.model(n).figures;
        let (from, to) = self.giver_and_taker(i, j);
        let charges = |giver: usize, taker: usize| {
            let spare = |n: usize| {
                figures(n).output
                    - figures(n).parts_draw
                    - figures(n).hull_draw * i64::from(self.robots[n].hull.flies())
            };
            spare(giver) > SLIVER
                && spare(giver) + spare(taker) > SLIVER
                && self.robots[taker].battery * 100 < figures(taker).battery_capacity * 98
        };
        let Cargo { ore, scrap, .. } = self.robots[from].cargo;
        (ore + scrap).min(self.room(to)) > SLIVER || charges(i, j) || charges(j, i)
    }

    fn giver_and_taker(&self, i: usize, j: usize) -> (usize, usize) {
        let capacity = |n: usize| self.model(n).figures.hold_capacity;
        if capacity(i) > capacity(j) { (j, i) } else { (i, j) }
    }

    /// Ore and scrap flow into the larger of two holds that touch, or into a building.
    fn pass_cargo(&mut self, i: usize, j: usize) {
        let (a, b) = (&self.robots[i], &self.robots[j]);
        if i == j || !b.is_present() || a.team != b.team {
            return self.robots[i].stop(self.tick);
        }
        if a.touches(b) && b.is_rooted() {
            self.unload_at(i, b.squad, self.flow());
        } else if a.touches(b) {
            let (from, to) = self.giver_and_taker(i, j);
            let (most, source) = (self.flow().min(self.room(to)), &mut self.robots[from].cargo);
            let ore = most.min(source.ore);
            let scrap = (most - ore).min(source.scrap);
            (source.ore, source.scrap) = (source.ore - ore, source.scrap - scrap);
            self.robots[to].cargo.ore += ore;
            self.robots[to].cargo.scrap += scrap;
        }
    }

    /// `set_down` has the robots that were put on the map this tick, which the grid does not.
    fn unload(&mut self, i: usize, field: &mut Field, set_down: &mut Vec<Outline>) {
        let Some(j) = self.passengers(i).next() else { return self.robots[i].stop(self.tick) };
        if !self.has_moved(i, j) {
            return;
        }
        let Some(at) = self.room_beside(i, j, field, set_down) else {
            let seat = self.squads[self.robots[i].squad as usize].id.seat;
            field.events.extend(
                self.robots[i]
                    .follows_squad()
                    .then_some(Event::Refused { seat, why: Refusal::NoRoom }),
            );
            return self.end_errand(i, Ending::Lost);
        };
        let load = &mut self.robots[j];
        (load.status, load.at) = (Status::Working, at);
        if load.follows_squad() || matches!(load.errand, Errand::Stand(..)) {
            load.stop(self.tick);
        } else {
            load.set_out(self.tick);
        }
        set_down.push(load.outline());
        let squad = load.squad;
        let left = self.passengers(i).map(|j| self.burden(j)).sum();
        let cargo = &mut self.robots[i].cargo;
        (cargo.robots, cargo.progress) = (left, Fine::ZERO);
        self.settle_here(squad);
    }

    /// The free place nearest to where a passenger floats, with no wall between it and its carrier.
    fn room_beside(&self, i: usize, j: usize, field: &Field, set_down: &[Outline]) -> Option<Vec2> {
        let (carrier, load) = (&self.robots[i], &self.robots[j]);
        let mut ground = load.ground(&self.map);
        let astern = carrier.at - carrier.heading.unit() * (carrier.radius + load.radius + TOUCH);
        spiral(astern, fx(2), 10).find(|&at| {
            let (outline, mut free) = (load.outline().moved_to(at), self.map.clamp(at) == at);
            free &= !set_down.iter().any(|other| other.is_within(outline, BERTH));
            self.each_hull_near(outline, BERTH, field, |_, other| {
                free &= !other.is_level_with(load) || other.is_rooted()
            });
            if free && !load.hull.flies() {
                self.each_soldier_near(at, load.radius + BERTH * 2, field, |_, _| free = false);
                free &= outline.fits(&mut ground)
                    && (carrier.hull.flies() || carrier.ground(&self.map).is_clear(carrier.at, at));
            }
            free
        })
    }
}
