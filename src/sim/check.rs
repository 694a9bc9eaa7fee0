//! Checks a world that came from a peer. Nobody vouches for it, so everything that the simulation
//! takes for granted is tested here: that indices point at something, and that numbers are small
//! enough not to overflow.

use super::obey::QUEUE_LIMIT;
use super::squads::{Build, EXTENT_LIMIT, NOBODY, Squad, Traveller};
use super::{Action, Choice, Company, LAST_TICK, Phase, SOLDIER_LIMIT, Task, Timer, World};
use crate::map::CellPos;
use crate::math::{Fx, Vec2, fx};
use crate::rules::{SEAT_LIMIT, SQUAD_LIMIT};

pub type Checked = Result<(), &'static str>;

pub fn ensure(holds: bool, fault: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(fault) }
}

fn up_to(value: Fx, most: i32) -> bool {
    (Fx::ZERO..=fx(most)).contains(&value)
}

impl World {
    /// Says what is wrong with a world, if playing on from it might panic.
    pub fn validate(&self) -> Checked {
        self.map.validate()?;
        ensure(
            self.map.kinds().digest() == self.rules.cells.digest(),
            "the map has another rulebook",
        )?;
        let began = if let Phase::Fighting { since } = self.phase { since } else { 0 };
        ensure(began <= self.tick && self.tick <= LAST_TICK, "the clock is wrong")?;
        self.check_sides()?;
        self.check_charts()?;
        self.check_economies()?;
        self.check_soldiers()?;
        // The next soldier, and the next robot.
        let (mut next, all) = ([0; 2], [self.soldiers.len(), self.robots.len()]);
        for (squad, index) in self.squads.iter().zip(0..) {
            let kind = usize::from(squad.model.is_some());
            ensure(squad.first as usize == next[kind], "squads overlap")?;
            next[kind] += usize::from(squad.count);
            ensure(next[kind] <= all[kind], "squads overlap")?;
            ensure((1..=SQUAD_LIMIT).contains(&squad.count), "a squad has the wrong size")?;
            ensure(self.index_of(squad.id) == Some(index), "a squad is on no roll")?;
            if let Some(building) = &squad.building {
                self.check_building(squad, building)?;
            }
            match &squad.model {
                Some(model) => self.check_robot_squad(squad, model, index)?,
                None => self.check_members(squad, index)?,
            }
            self.check_measures(squad)?;
            self.check_plans(squad)?;
        }
        ensure(next == all, "a soldier or a robot has no squad")?;
        self.check_bases()?;
        self.check_siege()?;
        self.check_ordnance()?;
        self.check_programs()?;
        self.check_pending()
    }

    pub(super) fn on_map(&self, at: Vec2) -> bool {
        self.map.contains(CellPos::of(at))
    }

    fn is_squad(&self, index: u32) -> bool {
        (index as usize) < self.squads.len()
    }

    fn check_sides(&self) -> Checked {
        let seats = usize::from(SEAT_LIMIT);
        ensure(
            (1..=seats).contains(&self.sides.len()) && self.explored.len() == seats,
            "the seats are wrong",
        )?;
        for (side, seat) in self.sides.iter().zip(0..) {
            let sound = side.team.0 < SEAT_LIMIT
                && self.map.contains(side.start.at)
                && up_to(side.zone, 2000);
            ensure(sound, "a side is out of range")?;
            let listed = side.roll.iter().enumerate().all(|(number, index)| {
                let named = |squad: &Squad| {
                    (squad.id.seat.0, usize::from(squad.id.number), squad.team)
                        == (seat, number, side.team)
                };
                index.is_none_or(|index| self.squads.get(index as usize).is_some_and(named))
            });
            ensure(listed, "a side lists a squad that is not its own")?;
        }
        Ok(())
    }

    fn check_soldiers(&self) -> Checked {
        let all = &self.soldiers;
        ensure(all.is_even() && all.len() <= SOLDIER_LIMIT, "the soldiers' columns are uneven")?;
        let placing = self.phase == Phase::Placement;
        let someone = |index: u32| index == NOBODY || (!placing && (index as usize) < all.len());
        let sound = (0..all.len()).all(|i| {
            let (deed, dead) = (all.deed[i], all.health[i] == Fx::ZERO);
            self.rules
                .soldiers
                .get(all.kind[i])
                .is_some_and(|kind| (Fx::ZERO..=kind.health).contains(&all.health[i]))
                && self.on_map(all.at[i])
                && all.via[i].is_none_or(|via| self.on_map(via))
                && someone(all.target[i])
                && (deed.action != Action::Swing || someone(deed.victim))
                && dead == (deed.action == Action::Dead)
                && (!dead || (deed.until == u32::MAX && !placing))
                && all.slot[i].side.unsigned_abs() <= SQUAD_LIMIT
                && up_to(all.pace[i], 2)
        });
        ensure(sound, "a soldier is out of range")
    }

    fn check_members(&self, squad: &Squad, index: u32) -> Checked {
        let all = &self.soldiers;
        let runs = all.kind[squad.soldiers()].chunk_by(|a, b| a == b);
        let companies: Vec<_> =
            runs.map(|run| Company { kind: run[0], count: run.len() as u16 }).collect();
        let sound = all.squad[squad.soldiers()].iter().all(|&own| own == index)
            && all.living(squad.soldiers()).count() == usize::from(squad.alive)
            && squad.build == Build::of(&companies, &self.rules)
            && squad.cost == companies.iter().map(|company| company.cost(&self.rules)).sum::<u32>();
        ensure(sound, "a squad does not match its soldiers")
    }

    fn check_measures(&self, squad: &Squad) -> Checked {
        let sound = up_to(squad.arms, 2)
            && up_to(squad.armour, 2)
            && squad.strength <= squad.cost
            && squad.engaged <= squad.count
            && self.on_map(squad.centre)
            && squad.spots().len() <= usize::from(squad.count)
            && squad.spots().iter().all(|&spot| self.on_map(spot))
            && (Fx::ZERO..=EXTENT_LIMIT).contains(&squad.spot_radius())
            && (Fx::ZERO..=EXTENT_LIMIT).contains(&squad.extent)
            && [squad.drift.x, squad.drift.y].iter().all(|part| up_to(part.saturating_abs(), 2))
            && squad.haste.is_none_or(|haste| up_to(haste, 1))
            && up_to(squad.lag, 10)
            && up_to(squad.footing, 2);
        ensure(sound, "a squad is out of range")
    }

    fn check_plans(&self, squad: &Squad) -> Checked {
        let (way, ranks) = (&squad.way, &squad.ranks);
        let tasks = || squad.queue.iter().chain([&squad.task]);
        let cells = tasks().filter_map(|task| task.cell());
        let backs = tasks().filter_map(|task| {
            if let Task::Patrol { back, .. } = task { Some(*back) } else { None }
        });
        let chosen = squad
            .choice
            .and_then(|(choice, _)| if let Choice::Stand(at) = choice { Some(at) } else { None });
        let crumbs = || ranks.trail.iter().chain([&ranks.head]);
        let mut points = (squad.posts().chain(backs).chain([squad.home]).map(|post| post.at))
            .chain(crumbs().map(|crumb| crumb.at))
            .chain(way.waypoints.iter().copied().chain(way.goal).chain([way.from]).chain(chosen));
        let room = |value: Fx| up_to(value.saturating_abs(), 2000);
        let sound = squad.queue.len() <= QUEUE_LIMIT
            && points.all(|at| self.on_map(at))
            && squad.intent.is_none_or(|intent| self.on_map(intent.at))
            && tasks().all(|task| !matches!(task, Task::Scale(climb) if !self.is_climb(*climb)))
            && cells.chain(squad.wall).all(|cell| self.map.contains(cell))
            && squad
                .foe
                .into_iter()
                .chain(way.behind)
                .chain(squad.shot_by.map(|shot| shot.0))
                .all(|other| self.is_squad(other) && self.phase != Phase::Placement)
            && crumbs().all(|crumb| {
                room(crumb.low) && room(crumb.high) && crumb.low <= crumb.high && crumb.files > 0
            })
            && ranks.pitch == squad.pitch(&self.rules)
            && (1..=SQUAD_LIMIT).contains(&ranks.files)
            && ranks.manned >= squad.alive;
        ensure(sound, "a squad's plans are out of range")
    }

    fn check_pending(&self) -> Checked {
        let (planner, is_soldier) =
            (&self.planner, |index: u32| (index as usize) < self.soldiers.len());
        let missiles = self.missiles.iter().all(|missile| {
            self.rules.soldiers.get(missile.kind).is_some()
                && [missile.from, missile.to].iter().all(|&at| self.on_map(at))
                && missile.squads.iter().all(|&squad| self.is_squad(squad))
                && missile.launched < missile.lands
        });
        let timers = self.timers.iter().all(|timer| match *timer {
            Timer::Think(squad) => self.is_squad(squad),
            Timer::Burnt(_) => true,
            Timer::Regrow(chunk) => self.map.contains(chunk.origin()),
        });
        let on_foot =
            |index: u32| self.squads.get(index as usize).is_some_and(|squad| squad.model.is_none());
        let searches = planner.queues.iter().all(|queue| {
            queue.squads.iter().all(|&squad| on_foot(squad))
                && queue.soldiers.iter().all(|&soldier| is_soldier(soldier))
        }) && planner.detours.values().flatten().all(|&at| self.on_map(at))
            && planner.current.as_ref().is_none_or(|(who, _)| match *who {
                Traveller::Squad(squad) => on_foot(squad),
                Traveller::Soldier(soldier) => is_soldier(soldier),
                Traveller::Robot(robot) => (robot as usize) < self.robots.len(),
            });
        ensure(missiles && timers && searches, "something pending refers to nothing")?;
        // Dismissing a squad before the battle renumbers the rest, so nothing may refer to them.
        let idle = self.missiles.iter().next().is_none()
            && self.timers.iter().next().is_none()
            && planner.current.is_none()
            && planner
                .queues
                .iter()
                .all(|queue| queue.squads.is_empty() && queue.soldiers.is_empty());
        ensure(idle || self.phase != Phase::Placement, "something is pending before the battle")?;
        planner.current.as_ref().map_or(Ok(()), |(_, search)| search.validate(&self.map))
    }
}
