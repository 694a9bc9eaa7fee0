//! How a squad's task becomes an errand for each of its robots.

use super::outline::spiral;
use super::{Errand, Robot, Status, Target};
use crate::map::CellPos;
use crate::math::{Fine, Fx, Vec2, fx, ratio};
use crate::rules::{Figures, Rulebook};
use crate::sim::squads::{Exposure, Field, Post, Squad, Task};
use crate::sim::{Command, Refusal, SquadId, World};

/// How far a ram that has destroyed its foe goes on to another, in metres.
const RAMPAGE: Fx = fx(50);

impl Squad {
    /// Where its robots would stand at a post on open ground, rank by rank from the left.
    pub fn hull_slots(&self, post: Post, rules: &Rulebook) -> Vec<Vec2> {
        let (pitch, ahead) = (self.pitch(rules), post.facing.unit());
        let ranks = self.rank_sizes(self.front(post.files)).zip(0..);
        let rank = |(size, rank): (u16, i32)| {
            let across = (0..i32::from(size)).map(move |file| 2 * file + 1 - i32::from(size));
            across.map(move |side| {
                post.at + ahead.right() * (pitch * side / 2) - ahead * (pitch * rank)
            })
        };
        ranks.flat_map(rank).collect()
    }

    /// How far behind its front rank its rear would be, were it packed into a half circle.
    pub fn depth_to_spare(&self, rules: &Rulebook) -> Fx {
        self.pitch(rules) * i32::from((self.alive / 4).isqrt().saturating_sub(1))
    }

    /// Takes a post as its front. Robots leave no trail, as each finds its own way.
    pub fn take_post(&mut self, post: Post, rules: &Rulebook) {
        let (files, pitch) = (self.front(post.files), self.pitch(rules));
        let ranks = &mut self.ranks;
        (ranks.head.at, ranks.head.heading, ranks.head.files) = (post.at, post.facing, 1);
        (ranks.files, ranks.pitch, ranks.manned) = (files, pitch, self.alive);
    }
}

impl World {
    /// What a command that only robots can carry out asks of each squad that can.
    pub(in crate::sim) fn robot_tasks(
        &self,
        squads: &[u32],
        command: Command,
    ) -> Result<Vec<(u32, Task)>, Refusal> {
        let team = self.squads[squads[0] as usize].team;
        let seen = |id: SquadId| {
            self.living(id)
                .map(|other| &self.squads[other as usize])
                .filter(|other| other.is_seen_by(team))
        };
        let robots = |id: SquadId| seen(id).filter(|other| other.model.is_some());
        let those = |task: Task, why: Refusal, can: &dyn Fn(&Squad, &Figures) -> bool| {
            let able = squads.iter().filter(|&&index| {
                let squad = &self.squads[index as usize];
                squad.model.as_ref().is_some_and(|model| can(squad, &model.figures))
            });
            Some(able.map(|&index| (index, task)).collect::<Vec<_>>())
                .filter(|able| !able.is_empty())
                .ok_or(why)
        };
        match command {
            Command::Ram(id) => {
                let foe = seen(id).filter(|foe| foe.team != team).ok_or(Refusal::NoEnemy)?;
                those(Task::Ram(id), Refusal::CannotRam, &|squad, _| {
                    squad.build.flies == foe.build.flies
                })
            }
            Command::Mine(cell) => {
                self.map.cell(cell).filter(|cell| cell.ore > 0).ok_or(Refusal::NoOre)?;
                those(Task::Mine(cell), Refusal::NoDrill, &|_, figures| figures.drill_rate > 0)
            }
            Command::Salvage(cell) => {
                self.wreck_on(cell).ok_or(Refusal::NoWreck)?;
                those(Task::Salvage(cell), Refusal::NoHold, &|_, figures| figures.hold_capacity > 0)
            }
            Command::Lift(id) => {
                let load = robots(id).ok_or(Refusal::NoRobot)?;
                let fits = |squad: &Squad| {
                    squad.robots().any(|i| load.robots().any(|j| self.can_lift(i, j)))
                };
                those(Task::Lift(id), Refusal::CannotLift, &|squad, _| {
                    squad.id != id && fits(squad)
                })
            }
            Command::Dock(id) => {
                robots(id).filter(|other| other.team == team).ok_or(Refusal::NoRobot)?;
                those(Task::Dock(id), Refusal::NoRobot, &|squad, _| squad.id != id)
            }
            _ => those(Task::Unload, Refusal::NoHold, &|_, figures| figures.hold_capacity > 0),
        }
    }

    /// Measures a squad of robots, and keeps its front with them while they move or fight.
    pub(in crate::sim) fn survey_robots(&mut self, index: u32) {
        let squad = &mut self.squads[index as usize];
        let (Some(model), robots) = (squad.model.clone(), &self.robots[squad.robots()]) else {
            return;
        };
        let living = robots.iter().filter(|robot| robot.status != Status::Lost);
        squad.measure(living.clone().map(|robot| robot.at), self.tick);
        let whole = model.figures.shield_capacity.to_bits().max(1);
        // Half of a robot's worth is that it can still shoot.
        let worth =
            |shield: Fine| 50 + (i128::from(shield.to_bits()) * 50 / i128::from(whole)) as u64;
        let percent: u64 = living.map(|robot| worth(robot.shield)).sum();
        squad.strength =
            (u64::from(squad.cost) * percent / (100 * u64::from(squad.count))).max(1) as u32;
        let lit = robots.iter().any(|robot| robot.works());
        squad.build.sight =
            if lit { model.figures.sight(&self.rules) } else { self.rules.robots.sight };
        squad.exposure = match robots.iter().any(|robot| robot.is_present()) {
            false => Exposure::Stowed,
            true if squad.build.flies => Exposure::Air,
            true => Exposure::Ground,
        };
        squad.engaged =
            robots.iter().filter(|robot| robot.works() && robot.targets != [None; 2]).count()
                as u16;
        let roams = |robot: &&Robot| {
            robot.status != Status::Lost
                && !(robot.works() && matches!(robot.errand, Errand::Stand(..)))
        };
        if let Some(facing) = robots.iter().find(roams).map(|robot| robot.heading) {
            let front = squad.centre + facing.unit() * (squad.size(squad.files, &self.rules).1 / 2);
            squad.take_post(
                Post { at: self.map.clamp(front), facing, files: squad.files },
                &self.rules,
            );
        }
    }

    /// Makes the place where a squad of robots now is its home, if it has nothing else to do.
    pub(super) fn settle_here(&mut self, index: u32) {
        let squad = &self.squads[index as usize];
        if matches!(squad.task, Task::Idle | Task::Hold) {
            self.survey_robots(index);
            let squad = &mut self.squads[index as usize];
            squad.home = Post { at: squad.centre, ..squad.home };
            squad.take_post(squad.home, &self.rules);
        }
        self.squads[index as usize].halt();
    }

    /// Ends the errands of a squad's robots, but for those of standing at a place.
    pub(in crate::sim) fn stop_robots(&mut self, index: u32) {
        for robot in &mut self.robots[self.squads[index as usize].robots()] {
            // One that went dark on its way follows the others when it can.
            let straggles = robot.status == Status::Dark && matches!(robot.errand, Errand::Go(..));
            if robot.follows_squad() && !straggles && !matches!(robot.errand, Errand::Stand(..)) {
                robot.stop(self.tick);
            }
        }
    }

    /// Where a squad's robots would stand at a post: each slot, or the nearest ground that fits.
    pub(in crate::sim) fn hull_places(&self, squad: &Squad, post: Post) -> Vec<Vec2> {
        let robot = &self.robots[squad.first as usize];
        squad
            .hull_slots(post, &self.rules)
            .into_iter()
            .map(|slot| self.room_for(robot, slot))
            .collect()
    }

    /// A place itself if a hull fits there, or else the nearest within a few metres where it does.
    pub(in crate::sim) fn room_for(&self, robot: &Robot, at: Vec2) -> Vec2 {
        let (mut ground, at) = (robot.ground(&self.map), self.map.clamp(at));
        let fits =
            |&at: &Vec2| robot.hull.flies() || robot.outline().moved_to(at).fits(&mut ground);
        spiral(at, ratio(3, 2), 4).find(fits).unwrap_or(at)
    }

    /// Sends each robot to the slot at a post that keeps it from crossing the others.
    pub(in crate::sim) fn send_robots(&mut self, index: u32, post: Post) {
        let squad = &self.squads[index as usize];
        let (places, ahead) = (self.hull_places(squad, post), post.facing.unit());
        let mut queue: Vec<_> =
            squad.robots().filter(|&i| self.robots[i].status != Status::Lost).collect();
        let offset = |i: usize| self.robots[i].at - squad.centre;
        queue.sort_by_key(|&i| -offset(i).along(ahead));
        let mut rest = &mut queue[..];
        for size in squad.rank_sizes(squad.front(post.files)) {
            let Some(rank) = rest.split_off_mut(..size.into()) else { break };
            rank.sort_by_key(|&i| offset(i).along(ahead.right()));
        }
        for (i, place) in queue.into_iter().zip(places) {
            if self.robots[i].follows_squad() {
                self.robots[i].send(Errand::Go(place, post.facing), self.tick);
            }
        }
        let way = &mut self.squads[index as usize].way;
        (way.waypoints, way.cut_off) = ([post.at].into(), false);
    }

    /// Has a squad's robots take up a new formation, at their goal or behind their `front`.
    pub(in crate::sim) fn reform_robots(&mut self, index: u32, front: Post, placing: bool) {
        let squad = &mut self.squads[index as usize];
        if placing {
            // With no room for the new shape, they keep the places that they have.
            self.stand_robots(index, front, &[]).unwrap_or_default();
        } else if squad.foe.is_none() && matches!(squad.task, Task::Idle | Task::Hold) {
            (squad.way.goal, squad.way.facing) = (Some(squad.home.at), Some(squad.home.facing));
            let home = squad.home;
            self.send_robots(index, home);
        } else if squad.is_marching() {
            squad.way.goal = None;
        }
    }

    /// Gives each working robot of a squad an errand, or ends its own for `None`. Says whether any
    /// has one.
    fn send_each(&mut self, index: u32, errand: impl Fn(&Self, usize) -> Option<Errand>) -> bool {
        let mut busy = false;
        for i in self.squads[index as usize].robots() {
            if !self.robots[i].follows_squad() {
                continue;
            }
            let errand = errand(self, i).filter(|_| self.robots[i].is_present());
            busy |= errand.is_some();
            let robot = &mut self.robots[i];
            match errand {
                Some(errand) => robot.send(errand, self.tick),
                None if matches!(robot.errand, Errand::Stand(..)) => {}
                None => robot.stop(self.tick),
            }
        }
        busy
    }

    /// The member of a squad that a robot is after: the one that it has, unless another is much
    /// nearer.
    pub(super) fn quarry(
        &self,
        i: usize,
        squad: u32,
        will_do: impl Fn(Target) -> bool,
    ) -> Option<Target> {
        let robot = &self.robots[i];
        let had = match robot.errand {
            Errand::Close(target) | Errand::Ram(target) => Some(target),
            Errand::Lift(j) | Errand::Dock(j) => Some(Target::Robot(j)),
            _ => None,
        };
        let remoteness = |&(target, at): &(Target, Vec2)| {
            (at - robot.at).norm() / if Some(target) == had { 3 } else { 1 }
        };
        self.members(squad)
            .filter(|member| will_do(member.0))
            .min_by_key(remoteness)
            .map(|member| member.0)
    }

    /// Sets a squad's robots on a foe, unless they are `rooted` and only shoot from where they are.
    pub(in crate::sim) fn engage_with_robots(&mut self, index: u32, foe: u32, rooted: bool) {
        let at = self.squads[foe as usize].centre;
        let squad = &mut self.squads[index as usize];
        squad.foe = Some(foe);
        if !rooted {
            squad.halt();
            squad.way.goal = Some(at);
            self.send_each(index, |world, i| world.quarry(i, foe, |_| true).map(Errand::Close));
        }
    }

    /// Shoots a cell or a wreck away. A robot with nothing to shoot rams a wreck.
    pub(in crate::sim) fn breach_with_robots(&mut self, index: u32, cell: CellPos) {
        let (build, wreck) = (self.squads[index as usize].build, self.wreck_on(cell).is_some());
        let pierced = self
            .map
            .cell(cell)
            .is_some_and(|cell| self.rules.cells[cell.kind].is_harmed_by(build.penetration));
        let errand = if build.stands_off { Errand::Close } else { Errand::Ram };
        if !self.send_each(index, |_, _| (wreck || pierced).then_some(errand(Target::Cell(cell)))) {
            self.finish(index);
        }
    }

    /// Does what a task that only robots have asks now.
    pub(in crate::sim) fn run_errands(&mut self, index: u32, field: Option<&Field>) {
        let squad = &self.squads[index as usize];
        // With something else to do next, a task that could go on for ever ends when it is of no use.
        let (task, team, waits) =
            (squad.task, squad.team, !squad.queue.is_empty() || squad.self_willed);
        let other = task.squad().and_then(|id| self.living(id));
        let other = other.filter(|&other| self.squads[other as usize].is_seen_by(team));
        let robot_of = |target| if let Target::Robot(j) = target { Some(j) } else { None };
        let busy = self.send_each(index, |world, i| {
            let robot = &world.robots[i];
            match task {
                Task::Ram(_) => world.quarry(i, other?, |_| true).map(Errand::Ram),
                Task::Mine(_) if waits && world.room(i) < 1 => None,
                Task::Mine(_) if matches!(robot.errand, Errand::Mine(_)) => Some(robot.errand),
                Task::Mine(cell) => field.is_none().then_some(Errand::Mine(cell)),
                Task::Salvage(cell) => (world.room(i) > crate::math::SLIVER
                    && world.wreck_on(cell).is_some())
                .then_some(Errand::Salvage(cell)),
                Task::Lift(_) => {
                    let fits =
                        |target| robot_of(target).is_some_and(|j| world.can_lift(i, j as usize));
                    world.quarry(i, other?, fits).and_then(robot_of).map(Errand::Lift)
                }
                Task::Dock(_) => {
                    let j = world.quarry(i, other?, |_| true).and_then(robot_of)?;
                    (!waits || world.has_business(i, j as usize)).then_some(Errand::Dock(j))
                }
                _ => {
                    let tried = field.is_some() && robot.errand != Errand::Unload;
                    (!tried && world.passengers(i).next().is_some()).then_some(Errand::Unload)
                }
            }
        });
        if matches!(task, Task::Ram(_)) {
            self.squads[index as usize].foe = other;
        }
        if busy {
            return;
        }
        let squad = &self.squads[index as usize];
        let level = |&foe: &u32| self.squads[foe as usize].build.flies == squad.build.flies;
        let rampage = field.filter(|_| matches!(task, Task::Ram(_)) && !waits);
        match rampage
            .and_then(|field| self.enemies_near(squad, RAMPAGE, field).into_iter().find(level))
        {
            Some(foe) => self.take_up(index, Task::Ram(self.squads[foe as usize].id)),
            None => self.finish(index),
        }
    }
}
