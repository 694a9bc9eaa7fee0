//! What each task makes a squad do: where it goes, and whom it takes on.

use super::missiles::{in_line_of_fire, stops_shots};
use super::{Choice, Field, Post, Squad};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fx, Vec2, fx, ratio};
use crate::sim::{Aggression, Event, SquadId, World};
use serde::{Deserialize, Serialize};

/// From this many metres riders pick their line through a foe, and keep to it.
const CHARGE_FROM: Fx = fx(35);

/// How far beyond a foe they ride before turning, in metres.
const CHARGE_PAST: Fx = fx(16);

/// What a squad has been told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    /// Nothing: it meets enemies that come near, as its aggression allows, and returns.
    Idle,
    /// Stand, whatever comes.
    Hold,
    /// Go to a post, and stop for nobody.
    Move(Post),
    /// Go to a post, and fight whoever is met.
    AttackMove(Post),
    /// Go to and fro, and fight whoever is met.
    Patrol {
        /// The end that it is heading for.
        to: Post,
        /// The other end.
        back: Post,
    },
    /// Destroy a squad.
    Attack(SquadId),
    /// Break a cell, and any that stand behind it in the same wall.
    Breach(CellPos),
    /// Stay with a friend.
    Guard(SquadId),
    /// Fight round a post by its own judgement.
    AttackArea(Post),
}

impl Task {
    /// Where it leads, if to a fixed place.
    pub fn post(mut self) -> Option<Post> {
        self.post_mut().copied()
    }

    fn post_mut(&mut self) -> Option<&mut Post> {
        match self {
            Self::Move(post) | Self::AttackMove(post) | Self::AttackArea(post) => Some(post),
            Self::Patrol { to, .. } => Some(to),
            _ => None,
        }
    }

    /// Goes back to the formation's usual front.
    pub(super) fn forget_front(&mut self) {
        if let Self::Patrol { back, .. } = self {
            back.files = 0;
        }
        if let Some(post) = self.post_mut() {
            post.files = 0;
        }
    }
}

impl Squad {
    /// The posts of its present and queued tasks, the last first.
    pub fn posts(&self) -> impl Iterator<Item = Post> {
        self.queue.iter().rev().chain([&self.task]).filter_map(|task| task.post())
    }

    /// Where it stands now or, with `queue`, where its tasks will leave it.
    pub fn last_post(&self, queue: bool) -> Post {
        let queued = self.posts().next().filter(|_| queue);
        queued.unwrap_or(Post { files: self.files, ..self.ranks.post() })
    }

    /// The widest gap across which it takes on an enemy unbidden, in metres.
    fn notice(&self) -> Option<Fx> {
        let [low, normal, high] = match self.task {
            Task::Idle => [None, Some(12), Some(50)],
            Task::AttackMove(_) | Task::Patrol { .. } | Task::Guard(_) => {
                [Some(3), Some(25), Some(50)]
            }
            _ => [None; 3],
        };
        let gap = match self.aggression {
            Aggression::Low => low,
            Aggression::Normal => normal,
            Aggression::High => high,
        };
        gap.filter(|_| !self.build.role.is_engine()).map(fx)
    }
}

impl World {
    /// Gives a squad a task, now or after those that it has.
    pub(in crate::sim) fn assign(&mut self, index: u32, task: Task, queue: bool) {
        let squad = &mut self.squads[index as usize];
        if queue && !matches!(squad.task, Task::Idle | Task::Hold) {
            return squad.queue.push_back(task);
        }
        squad.queue.clear();
        squad.survey(&self.soldiers, &self.rules, self.tick);
        self.take_up(index, task);
    }

    /// Begins a task at once, so that the squad moves on this very tick.
    fn take_up(&mut self, index: u32, task: Task) {
        let squad = &mut self.squads[index as usize];
        squad.halt();
        (squad.task, squad.foe, squad.wall, squad.choice) = (task, None, None, None);
        (squad.home, squad.haste) = (squad.last_post(false), None);
        squad.files = task.post().map_or(squad.files, |post| post.files);
        self.pursue(index, None, None);
    }

    /// Ends the present task, and begins the next.
    fn finish(&mut self, index: u32) {
        let next = self.squads[index as usize].queue.pop_front();
        self.take_up(index, next.unwrap_or(Task::Idle));
    }

    /// The front has reached the end of its route.
    pub(super) fn arrive(&mut self, index: u32, events: &mut Vec<Event>) {
        let squad = &mut self.squads[index as usize];
        let (way, at) = (&mut squad.way, squad.ranks.head.at);
        (way.searching, way.charging) = (false, false);
        (way.behind, way.queued, way.keep_right) = (None, false, false);
        let Some(goal) = way.goal else { return };
        if way.staged {
            let facing = way.facing;
            squad.halt();
            return self.go(index, goal, facing);
        }
        let Some(facing) = way.facing else { return };
        let done = matches!(squad.task, Task::Move(_) | Task::AttackMove(_) | Task::Patrol { .. });
        if let (Task::Patrol { to, back }, true) = (squad.task, squad.queue.is_empty()) {
            return self.take_up(index, Task::Patrol { to: back, back: to });
        }
        if !done || squad.queue.is_empty() {
            let (post, mut ground) =
                (Post { at, facing, files: squad.files }, Ground::new(&self.map, squad.team));
            squad.form(post, &mut self.soldiers, &mut ground, &self.rules);
        }
        if done {
            let cut_off = squad.way.cut_off;
            events.extend(squad.queue.is_empty().then_some(Event::Arrived(squad.id)));
            self.finish(index);
            let squad = &mut self.squads[index as usize];
            squad.way.cut_off = cut_off && squad.task == Task::Idle;
        }
    }

    /// Does what the task asks now. `opponent` is the squad that it is fighting hand to hand.
    /// With no field it cannot look for enemies, and only sets off.
    pub(super) fn pursue(&mut self, index: u32, opponent: Option<u32>, field: Option<&Field>) {
        let squad = &self.squads[index as usize];
        let post = match squad.task {
            Task::Move(post) => return self.go_to(index, post),
            Task::Attack(id) => return self.attack(index, id, opponent),
            Task::Breach(cell) => return self.breach(index, cell),
            Task::AttackArea(post) => return self.use_judgement(index, post, opponent, field),
            Task::Idle | Task::Hold => squad.home,
            Task::AttackMove(post) | Task::Patrol { to: post, .. } => post,
            Task::Guard(id) => match self.living(id) {
                Some(ward) => self.post_beside(squad, &self.squads[ward as usize]),
                None => return self.finish(index),
            },
        };
        if let Some(foe) = opponent.or_else(|| self.pick_foe(squad, post, field?)) {
            return self.engage(index, foe);
        }
        let squad = &mut self.squads[index as usize];
        (squad.foe, squad.way.charging) = (None, false);
        let settled = |slack: i32| squad.ranks.head.at.within(post.at, fx(slack));
        match squad.task {
            Task::Idle | Task::Hold if settled(1) && !squad.is_marching() => {}
            Task::Guard(_) if settled(4) && !squad.is_marching() => {}
            Task::Guard(_) if squad.way.goal.is_some_and(|goal| goal.within(post.at, fx(4))) => {}
            _ => self.go_to(index, post),
        }
    }

    fn go_to(&mut self, index: u32, post: Post) {
        self.go(index, post.at, Some(post.facing));
    }

    /// Where a guard stands: before a ward that needs cover, behind one that gives it, or else
    /// at its side, on whichever is nearer.
    fn post_beside(&self, guard: &Squad, ward: &Squad) -> Post {
        let (front, (width, depth)) = (ward.ranks.post(), guard.size(guard.files, &self.rules));
        let (ahead, gap) = (front.facing.unit(), fx(4));
        let offset = match (guard.build.role.is_soft(), ward.build.role.is_soft()) {
            (false, true) => ahead * (depth + gap),
            (true, false) => -ahead * (ward.size(ward.files, &self.rules).1 + gap),
            _ => {
                let right = ahead.right() * (ward.ranks.half_width() + width / 2 + gap);
                if (guard.centre - ward.centre).along(ahead.right()) < Fx::ZERO {
                    -right
                } else {
                    right
                }
            }
        };
        Post { at: self.map.clamp(front.at + offset), facing: front.facing, files: guard.files }
    }

    /// The enemy that a squad takes on unbidden: the one it has, or the nearest it can get at.
    fn pick_foe(&self, squad: &Squad, post: Post, field: &Field) -> Option<u32> {
        let tethered = matches!(squad.task, Task::Idle | Task::Guard(_));
        let reach = if squad.build.shoots() { squad.build.range } else { squad.notice()? };
        let fits = |&foe: &u32| {
            let foe = &self.squads[foe as usize];
            let from = if tethered { post.at } else { squad.centre };
            let near = from.within(foe.centre, reach + squad.extent + foe.extent);
            let open = || Ground::new(&self.map, squad.team).is_clear(squad.centre, foe.centre);
            let within = if squad.build.shoots() {
                self.can_shoot(squad, foe, reach)
            } else {
                near && open()
            };
            foe.alive > 0 && foe.is_seen_by(squad.team) && within
        };
        let kept = squad.foe.filter(|foe| {
            fits(foe) || (squad.way.charging && self.squads[*foe as usize].alive > 0)
        });
        kept.or_else(|| {
            self.enemies_near(squad, reach + squad.extent + field.widest, field)
                .into_iter()
                .find(fits)
        })
    }

    /// Whether a foe is within `range` of a squad, with no wall to stop the shots.
    pub(super) fn can_shoot(&self, squad: &Squad, foe: &Squad, range: Fx) -> bool {
        let mut ground = Ground::new(&self.map, squad.team);
        let mut clear = |from: Vec2| in_line_of_fire(&mut ground, from, foe.centre).is_none();
        squad.centre.within(foe.centre, range)
            && (squad.build.lobs || clear(squad.centre) || clear(squad.ranks.head.at))
    }

    fn attack(&mut self, index: u32, id: SquadId, opponent: Option<u32>) {
        let squad = &self.squads[index as usize];
        let Some(foe) = self.living(id) else { return self.finish(index) };
        if self.squads[foe as usize].is_seen_by(squad.team) {
            // A squad that is caught on its way fights where it stands.
            let caught = opponent.filter(|_| squad.engaged * 4 >= squad.alive);
            return self.engage(index, caught.unwrap_or(foe));
        }
        // It has gone out of sight: look for it where it was last heading.
        match squad.way.goal.filter(|&goal| goal != squad.centre) {
            Some(at) => {
                let post = Post { at, facing: Angle::of(at - squad.centre), files: squad.files };
                self.take_up(index, Task::AttackMove(post));
            }
            None => self.finish(index),
        }
    }

    fn use_judgement(
        &mut self,
        index: u32,
        post: Post,
        opponent: Option<u32>,
        field: Option<&Field>,
    ) {
        /// Ticks for which a squad stands by a choice.
        const RESOLVE: u32 = 20;
        let squad = &self.squads[index as usize];
        if let Some(foe) = opponent.filter(|_| squad.engaged * 8 >= squad.alive) {
            return self.engage(index, foe);
        }
        let stands = |&(choice, until): &(Choice, u32)| match choice {
            Choice::Attack(id) => {
                let foe =
                    self.living(id).filter(|&foe| self.squads[foe as usize].is_seen_by(squad.team));
                foe.is_some() && (self.tick < until || squad.way.charging)
            }
            // Archers who have turned to run get somewhere before they think again.
            Choice::Stand(_) if squad.build.role.is_soft() && squad.is_marching() => {
                self.tick < until.saturating_add(4 * RESOLVE)
            }
            Choice::Stand(_) => self.tick < until,
        };
        let choice = squad.choice.filter(stands).or_else(|| {
            let best = self.choices(squad, post.at, field?).into_iter().next()?;
            Some((best.choice, self.tick + RESOLVE))
        });
        let squad = &mut self.squads[index as usize];
        squad.choice = choice;
        match choice.map(|(choice, _)| choice) {
            Some(Choice::Attack(id)) => {
                if let Some(foe) = self.living(id) {
                    self.engage(index, foe);
                }
            }
            Some(Choice::Stand(at)) => {
                (squad.foe, squad.way.charging) = (None, false);
                if squad.is_marching() || !squad.centre.within(at, fx(4)) {
                    let lead =
                        (at - squad.centre).with_length(squad.size(squad.files, &self.rules).1 / 2);
                    self.go(index, at + lead, None);
                } else if let Some(field) = field {
                    let squad = &self.squads[index as usize];
                    if let Some(&foe) = self.enemies_near(squad, fx(100), field).first() {
                        self.face(index, self.squads[foe as usize].centre);
                    }
                }
            }
            None if !squad.queue.is_empty()
                && squad.way.goal == Some(post.at)
                && !squad.is_marching() =>
            {
                self.finish(index);
            }
            None => {
                (squad.foe, squad.way.charging) = (None, false);
                self.go_to(index, post);
            }
        }
    }

    /// Brings a squad to bear on a foe: into range, into contact, or through it.
    fn engage(&mut self, index: u32, foe_index: u32) {
        let (squad, foe) = (&self.squads[index as usize], &self.squads[foe_index as usize]);
        let (target, rooted) = (
            foe.centre,
            squad.task == Task::Hold || (squad.task == Task::Idle && squad.notice().is_none()),
        );
        let stays = if squad.build.shoots() {
            // It comes well inside its range, so that a step back does not set it marching again.
            let range =
                squad.build.range * if squad.is_marching() { ratio(9, 10) } else { Fx::ONE };
            squad.engaged > 0 || self.can_shoot(squad, foe, range)
        } else if squad.build.rides {
            // Those who are still free turn and charge again, unless they are in the press too.
            let in_press = squad.ranks.head.at.within(target, foe.extent + fx(3));
            in_press && squad.engaged * if squad.is_marching() { 2 } else { 6 } >= squad.alive
        } else {
            squad.engaged * 2 >= squad.ranks.files.min(squad.alive).min(foe.alive * 2)
        };
        let beyond = target + (target - squad.centre).with_length(foe.extent + CHARGE_PAST);
        let charges = squad.build.rides
            && (squad.lag < fx(2) || squad.ranks.head.at.within(target, foe.extent + fx(6)))
            && squad.centre.within(target, CHARGE_FROM)
            && Ground::new(&self.map, squad.team).is_clear(squad.centre, target);
        let lead = foe.drift
            * (squad.gap_to(foe) / squad.build.speed.max(ratio(1, 10))).clamp(Fx::ZERO, fx(30));
        let squad = &mut self.squads[index as usize];
        let same = squad.foe.replace(foe_index) == Some(foe_index);
        if stays || rooted {
            squad.halt();
            if squad.engaged == 0 {
                self.face(index, target);
            }
        } else if charges && !(squad.way.charging && same) {
            let clear = Ground::new(&self.map, squad.team).is_clear(target, beyond + lead);
            self.go(index, if clear { beyond + lead } else { target }, None);
            let squad = &mut self.squads[index as usize];
            squad.way.charging = squad.is_marching();
        } else if !(squad.way.charging && same) {
            squad.way.charging = false;
            self.go(index, target, None);
        }
    }

    /// Turns a standing squad about its centre, if a point is well off its front.
    fn face(&mut self, index: u32, point: Vec2) {
        let squad = &mut self.squads[index as usize];
        let facing = Angle::of(point - squad.centre);
        if squad.task != Task::Hold && !squad.ranks.head.heading.within(facing, Angle::degrees(45))
        {
            let mut ground = Ground::new(&self.map, squad.team);
            let midst = squad.midst(&self.soldiers, &mut ground);
            let front = midst + facing.unit() * (squad.size(squad.files, &self.rules).1 / 2);
            let at = if ground.is_clear(midst, front) { front } else { midst };
            squad.form(
                Post { at, facing, files: squad.files },
                &mut self.soldiers,
                &mut ground,
                &self.rules,
            );
        }
    }

    fn breach(&mut self, index: u32, cell: CellPos) {
        let squad = &mut self.squads[index as usize];
        let (mut ground, at) = (Ground::new(&self.map, squad.team), cell.centre());
        let breakable = |ground: &mut Ground, cell| {
            ground.kind(cell).is_some_and(|k| k.is_harmed_by(squad.build.penetration))
        };
        if !breakable(&mut ground, cell) {
            let deeper =
                ground.first(at, at + (at - squad.ranks.head.at).with_length(fx(2)), stops_shots);
            return match deeper.filter(|&deeper| breakable(&mut ground, deeper)) {
                Some(deeper) => self.take_up(index, Task::Breach(deeper)),
                None => self.finish(index),
            };
        }
        let reach = if squad.build.shoots() { squad.build.range * ratio(17, 20) } else { fx(6) };
        if squad.ranks.head.at.within(at, reach) {
            squad.wall = Some(cell);
            squad.halt();
            self.face(index, at);
        } else {
            self.go(index, at, None);
        }
    }
}
