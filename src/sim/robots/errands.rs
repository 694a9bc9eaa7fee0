//! How a squad's task to fight or to work becomes an errand for each of its robots.

use super::power::TOUCH;
use super::{Errand, Target};
use crate::map::{CellPos, Ground};
use crate::math::{Fx, Vec2, fx};
use crate::rules::Figures;
use crate::sim::obey::QUEUE_LIMIT;
use crate::sim::squads::{Field, Squad, Task};
use crate::sim::{Command, Refusal, SquadId, World};

/// How far a ram that has destroyed its foe goes on to another, in metres.
const RAMPAGE: Fx = fx(50);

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
                self.chart(team).cell(cell).filter(|cell| cell.ore > 0).ok_or(Refusal::NoOre)?;
                those(Task::Mine(cell), Refusal::NoDrill, &|_, figures| figures.drill_rate > 0)
            }
            Command::Salvage(cell) => {
                self.charted_wreck_on(team, cell).ok_or(Refusal::NoWreck)?;
                those(Task::Salvage(cell), Refusal::NoHold, &|_, figures| figures.hold_capacity > 0)
            }
            Command::Lift(id) => {
                let load = robots(id).ok_or(Refusal::NoRobot)?;
                let fits = |squad: &Squad| {
                    squad.robots().any(|i| load.robots().any(|j| self.can_lift(i, j)))
                };
                let why = if load.plot().is_some() { Refusal::NoWorm } else { Refusal::CannotLift };
                those(Task::Lift(id), why, &|squad, _| squad.id != id && fits(squad))
            }
            Command::Dock(id) => {
                robots(id).filter(|other| other.team == team).ok_or(Refusal::NoRobot)?;
                those(Task::Dock(id), Refusal::NoRobot, &|squad, _| squad.id != id)
            }
            _ => those(Task::Unload, Refusal::NoHold, &|_, figures| figures.hold_capacity > 0),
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

    /// The robot of a squad that one docks with: if it can, one that it has business with and that
    /// no squad-mate has taken. With no business left it stays, unless it `leaves` once it has touched.
    fn berth_for(&self, i: usize, squad: u32, leaves: bool) -> Option<u32> {
        let robot = &self.robots[i];
        let mates = self.squads[robot.squad as usize].robots().filter(|&mate| mate != i);
        let free = |j: u32| mates.clone().all(|mate| self.robots[mate].errand != Errand::Dock(j));
        let pick = |will_do: &dyn Fn(u32) -> bool| match self.quarry(
            i,
            squad,
            |target| matches!(target, Target::Robot(j) if will_do(j)),
        )? {
            Target::Robot(j) => Some(j),
            _ => None,
        };
        let busy = |j: u32| self.has_business(i, j as usize);
        let touched = |j: u32| {
            robot.outline().is_within(self.robots[j as usize].outline_from(robot.at), TOUCH * 4)
        };
        let idle = || {
            pick(&free).or_else(|| pick(&|_| true)).filter(|_| !leaves || pick(&touched).is_none())
        };
        pick(&|j| busy(j) && free(j)).or_else(|| pick(&busy)).or_else(idle)
    }

    /// Sets a squad's robots on a foe, unless they are `rooted` and only shoot from where they are.
    pub(in crate::sim) fn engage_with_robots(&mut self, index: u32, foe: u32, rooted: bool) {
        let at = self.squads[foe as usize].spot_near(self.squads[index as usize].centre);
        let squad = &mut self.squads[index as usize];
        squad.foe = Some(foe);
        if !rooted {
            squad.halt();
            squad.way.goal = Some(at);
            self.send_each(index, |world, i| world.quarry(i, foe, |_| true).map(Errand::Close));
        }
    }

    /// Has a squad that is to fight its way somewhere, and whose route ends short beside a wreck,
    /// shoot that away first. Says whether it does.
    pub(super) fn clear_the_way(&mut self, index: u32, end: Vec2) -> bool {
        let squad = &mut self.squads[index as usize];
        let fights =
            matches!(squad.task, Task::AttackMove(_) | Task::AttackArea(_) | Task::Patrol { .. });

        let wreck = Ground::new(&self.map, squad.team).nearest(end, 10, Ground::is_held);
        let Some(cell) =
            wreck.filter(|_| fights && squad.build.stands_off && squad.queue.len() < QUEUE_LIMIT)
        else {
            return false;
        };
        squad.queue.push_front(squad.task);
        self.take_up(index, Task::Breach(cell));
        true
    }

    /// Shoots a cell or a wreck away. A robot with nothing to shoot rams a wreck.
    pub(in crate::sim) fn breach_with_robots(&mut self, index: u32, cell: CellPos) {
        let (build, wreck) = (self.squads[index as usize].build, self.wreck_on(cell).is_some());
        let pierced = self
            .map
            .cell(cell)
            .is_some_and(|cell| self.rules.cells[cell.kind].is_harmed_by(build.penetration));
        let errand = Errand::breach(cell, build.stands_off);
        if !self.send_each(index, |_, _| (wreck || pierced).then_some(errand)) {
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
        // In conquest a program takes over from there, with a full hold or an empty one.
        let unloads = other.is_none_or(|other| self.squads[other as usize].plot().is_some());
        let waits = waits
            || (squad.crew.is_some()
                && self.bases.terms.is_some()
                && unloads
                && !matches!(task, Task::Ram(_)));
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
                Task::Dock(_) => world.berth_for(i, other?, waits).map(Errand::Dock),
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
