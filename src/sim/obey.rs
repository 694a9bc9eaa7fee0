//! Checking orders, and carrying them out.

use super::Timer;
use super::squads::{Post, Squad, Task};
use super::{
    Aggression, Command, Event, Goal, ORDER_SQUAD_LIMIT, Order, Phase, Refusal, Seat, SquadId,
    World,
};

/// The most tasks that may wait behind a squad's present one.
pub const QUEUE_LIMIT: usize = 32;

impl World {
    /// Carries out an order, or changes nothing and says why.
    pub(super) fn obey(
        &mut self,
        seat: Seat,
        order: &Order,
        events: &mut Vec<Event>,
    ) -> Result<(), Refusal> {
        let side = self.sides.get(usize::from(seat.0)).filter(|side| !side.resigned);
        let placed = side.ok_or(Refusal::NotPlaying)?.ready;
        match (order, self.phase) {
            (_, Phase::Over(_)) => return Err(Refusal::Over),
            (Order::Command { .. } | Order::Proxy { .. }, Phase::Placement) => {
                return Err(Refusal::NotBegun);
            }
            (
                Order::Muster { .. }
                | Order::MusterRobots { .. }
                | Order::Dismiss { .. }
                | Order::Place { .. },
                _,
            ) if placed => {
                return Err(Refusal::AlreadyPlaced);
            }
            (Order::Command { squads, command, queue }, _) => {
                let squads = self.addressed(seat, squads)?;
                // What a program set going may never end, so an order does not wait behind it.
                let queue =
                    *queue && squads.iter().all(|&squad| !self.squads[squad as usize].self_willed);
                self.command(&squads, *command, queue, Self::overrule)?;
                self.delegate(&squads, false).ok();
            }
            (Order::Delegate { squads, handed }, _) => {
                self.delegate(&self.addressed(seat, squads)?, *handed)?
            }
            (Order::Proxy { squads, command, queue }, _) => {
                self.command_by_proxy(seat, squads, *command, *queue)
            }
            (Order::Intend { squads, intent, proxy }, _) => {
                self.intend(seat, squads, *intent, *proxy)
            }
            (Order::SetFormation { squads, formation }, _) => {
                for squad in self.addressed(seat, squads)? {
                    self.set_formation(squad, *formation);
                }
            }
            (Order::SetAggression { squads, aggression }, _) => {
                for squad in self.addressed(seat, squads)? {
                    self.set_aggression(squad, *aggression);
                }
            }
            (Order::Program { squads, source, whole }, _) => {
                let squads = self.addressed(seat, squads)?;
                match source {
                    Some(source) => self.load_program(seat, &squads, source, *whole)?,
                    None => self.unload_programs(&squads),
                }
            }
            (Order::Found { kind, corner }, _) => self.found(seat, *kind, *corner)?,
            (Order::Work { building, order }, _) => self.order_work(seat, *building, order)?,
            (Order::Wall { from, to, piece }, _) => self.plan_wall(seat, *from, *to, *piece)?,
            (Order::Chore { chore, source }, _) => {
                self.replace_chore(seat, *chore, source.as_deref())?
            }
            (Order::Muster { companies }, _) => self.muster(seat, companies)?,
            (Order::MusterRobots { design, count }, _) => {
                self.muster_robots(seat, design, *count)?
            }
            (Order::Dismiss { squads }, _) => self.dismiss(&self.addressed(seat, squads)?),
            (Order::Place { squads, goal }, _) => {
                self.place(seat, &self.addressed(seat, squads)?, *goal)?;
            }
            (Order::Ready | Order::Resign, _) => {
                let side = &mut self.sides[usize::from(seat.0)];
                (side.ready, side.resigned) = (true, *order == Order::Resign);
                self.begin_if_ready(events);
            }
        }
        Ok(())
    }

    pub(super) fn begin_if_ready(&mut self, events: &mut Vec<Event>) {
        if self.phase == Phase::Placement && self.sides.iter().all(|side| side.ready) {
            self.phase = Phase::Fighting { since: self.tick };
            let mut dice = self.dice(super::squads::Dice::Begin);
            for squad in 0..self.squads.len() as u32 {
                self.timers.add(self.tick + dice.below(super::squads::THINK), Timer::Think(squad));
                self.explore(squad);
                self.start_programs(squad);
            }
            events.push(Event::Began);
        }
    }

    /// The indices of the named squads that are still alive, each once and in order.
    pub(super) fn addressed(&self, seat: Seat, ids: &[SquadId]) -> Result<Vec<u32>, Refusal> {
        if ids.len() > ORDER_SQUAD_LIMIT {
            return Err(Refusal::TooManySquads);
        }
        if ids.iter().any(|id| id.seat != seat) {
            return Err(Refusal::NotYours);
        }
        let mut squads: Vec<u32> = ids.iter().filter_map(|&id| self.living(id)).collect();
        squads.sort_unstable();
        squads.dedup();
        if squads.is_empty() { Err(Refusal::Nobody) } else { Ok(squads) }
    }

    /// The index of a squad that has soldiers left.
    pub(super) fn living(&self, id: SquadId) -> Option<u32> {
        self.index_of(id).filter(|&index| self.squads[index as usize].alive > 0)
    }

    pub(super) fn set_aggression(&mut self, squad: u32, aggression: Aggression) {
        let squad = &mut self.squads[squad as usize];
        if std::mem::replace(&mut squad.aggression, aggression) != aggression {
            squad.way.replan_at = 0;
        }
    }

    /// `first` is done for each squad that takes the command up.
    pub(super) fn command(
        &mut self,
        squads: &[u32],
        command: Command,
        queue: bool,
        first: fn(&mut Self, u32, Command),
    ) -> Result<(), Refusal> {
        if queue && squads.iter().any(|&s| self.squads[s as usize].queue.len() >= QUEUE_LIMIT) {
            return Err(Refusal::QueueFull);
        }
        let tasks = self.tasks(squads, command, queue)?;
        self.commands = self.commands.saturating_add(1);
        for (squad, task) in tasks {
            first(self, squad, command);
            if !queue || self.squads[squad as usize].task == Task::Idle {
                self.squads[squad as usize].ordered = self.commands;
            }
            self.assign(squad, task, queue && command != Command::Stop);
        }
        if !queue {
            self.keep_step(squads);
        }
        Ok(())
    }

    /// What a command asks of each squad that can do it.
    pub(super) fn tasks(
        &self,
        squads: &[u32],
        command: Command,
        queue: bool,
    ) -> Result<Vec<(u32, Task)>, Refusal> {
        let team = self.squads[squads[0] as usize].team;
        let heeds = |&index: &u32| self.squads[index as usize].heeds(command, queue);
        let squads = &squads.iter().copied().filter(heeds).collect::<Vec<_>>()[..];
        if squads.is_empty() {
            return Err(match command {
                Command::Pack | Command::Unfold(_) => Refusal::NoBuilding,
                Command::Attack(_) | Command::Ram(_) => Refusal::OutOfReach,
                _ => Refusal::Rooted,
            });
        }
        let all = |task: Task| squads.iter().map(|&squad| (squad, task)).collect::<Vec<_>>();
        let posted = |goal: Goal, task: &dyn Fn(u32, Post) -> Task| {
            let posts = self.posts(squads, goal, queue);
            squads.iter().zip(posts).map(|(&squad, post)| (squad, task(squad, post))).collect()
        };
        Ok(match command {
            Command::Move(goal) => posted(goal, &|_, post| Task::Move(post)),
            Command::AttackMove(goal) => posted(goal, &|_, post| Task::AttackMove(post)),
            Command::AttackArea(at) => posted(Goal::Point(at), &|_, post| Task::AttackArea(post)),
            Command::Patrol(at) => posted(Goal::Point(at), &|squad, to| Task::Patrol {
                to,
                back: self.squads[squad as usize].last_post(queue),
            }),
            Command::Attack(id) => {
                let foe = self.living(id).map(|foe| &self.squads[foe as usize]);
                let Some(foe) = foe.filter(|foe| foe.team != team && foe.is_seen_by(team)) else {
                    // A building that is only remembered is looked for where it stood.
                    let known = self.landmarks(team).find(|landmark| landmark.id == id);
                    let at = known
                        .ok_or(Refusal::NoEnemy)?
                        .plot
                        .outside(self.squads[squads[0] as usize].centre, crate::math::fx(4));
                    return self.tasks(squads, Command::AttackMove(Goal::Point(at)), queue);
                };
                // Ramming is the only attack that a robot with no weapon has.
                let task = |squad: &Squad| match &squad.model {
                    Some(model) if !model.figures.is_armed() => Task::Ram(id),
                    _ => Task::Attack(id),
                };
                let able = squads.iter().map(|&index| (index, &self.squads[index as usize]));
                let able: Vec<_> = able
                    .filter(|(_, squad)| squad.can_harm(foe))
                    .map(|(index, squad)| (index, task(squad)))
                    .collect();
                Some(able).filter(|able| !able.is_empty()).ok_or(Refusal::OutOfReach)?
            }
            Command::Guard(id) => {
                let ward = self.living(id).filter(|&ward| self.squads[ward as usize].team == team);
                let mut guards = all(Task::Guard(id));
                guards.retain(|(guard, _)| ward.is_some_and(|ward| ward != *guard));
                Some(guards).filter(|guards| !guards.is_empty()).ok_or(Refusal::NoFriend)?
            }
            Command::Breach(at) if self.charted_wreck_on(team, at).is_some() => {
                all(Task::Breach(at))
            }
            Command::Breach(at) => {
                let kind = self.chart(team).cell(at).map(|cell| &self.rules.cells[cell.kind]);
                let kind = kind.filter(|kind| kind.hit_points > 0).ok_or(Refusal::Unbreakable)?;
                let mut able = all(Task::Breach(at));
                able.retain(|(s, _)| kind.is_harmed_by(self.squads[*s as usize].build.penetration));
                Some(able).filter(|able| !able.is_empty()).ok_or(Refusal::TooWeak)?
            }
            Command::Ram(_)
            | Command::Mine(_)
            | Command::Salvage(_)
            | Command::Lift(_)
            | Command::Dock(_)
            | Command::Unload => self.robot_tasks(squads, command)?,
            Command::Scale(wall) => self.scaling_tasks(squads, wall)?,
            Command::Pack | Command::Unfold(_) => self.form_tasks(squads, command)?,
            Command::Hold => all(Task::Hold),
            Command::Stop => all(Task::Idle),
        })
    }
}
