//! What each task makes a squad do, and when it is done.

use super::{Choice, Field, Post, Squad};
use crate::map::CellPos;
use crate::math::{Angle, Fx, fx};
use crate::sim::{Climb, Event, SquadId, World};
use serde::{Deserialize, Serialize};

/// Ticks after giving up a chase for which a squad starts no other.
const WINDED: u32 = 100;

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
    /// Raise ladders, and go up them.
    Scale(Climb),
    /// Stay with a friend.
    Guard(SquadId),
    /// Fight round a post by its own judgement.
    AttackArea(Post),
    /// Drive into a squad.
    Ram(SquadId),
    /// Mine a cell, and then those round it.
    Mine(CellPos),
    /// Take in the wreck on a cell.
    Salvage(CellPos),
    /// Take in the robots of a squad.
    Lift(SquadId),
    /// Stay in touch with the robots of a squad.
    Dock(SquadId),
    /// Set down the robots in its holds.
    Unload,
    /// Pack up.
    Pack,
    /// Go to the plot with this north-west cell, and unfold.
    Unfold(CellPos),
}

impl Task {
    /// Where it leads, if to a fixed place.
    pub fn post(mut self) -> Option<Post> {
        self.post_mut().copied()
    }

    /// The squad that it names.
    pub fn squad(self) -> Option<SquadId> {
        match self {
            Self::Attack(id)
            | Self::Guard(id)
            | Self::Ram(id)
            | Self::Lift(id)
            | Self::Dock(id) => Some(id),
            _ => None,
        }
    }

    /// The cell that it names.
    pub fn cell(self) -> Option<CellPos> {
        match self {
            Self::Breach(cell) | Self::Mine(cell) | Self::Salvage(cell) | Self::Unfold(cell) => {
                Some(cell)
            }
            Self::Scale(climb) => Some(climb.foot),
            _ => None,
        }
    }

    /// Whether the player chose what is to be shot at.
    pub(in crate::sim) fn is_aimed(self) -> bool {
        matches!(self, Self::Attack(_) | Self::Breach(_))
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
}

impl World {
    /// Gives a squad a task, now or after those that it has.
    pub(in crate::sim) fn assign(&mut self, index: u32, task: Task, queue: bool) {
        let squad = &mut self.squads[index as usize];
        if queue && !matches!(squad.task, Task::Idle | Task::Hold) {
            return squad.queue.push_back(task);
        }
        squad.queue.clear();
        self.survey(index);
        self.take_up(index, task);
    }

    /// Begins a task at once, so that the squad moves on this very tick.
    pub(in crate::sim) fn take_up(&mut self, index: u32, task: Task) {
        if task.post().is_none() {
            self.stop_robots(index);
        }
        if task == Task::Idle {
            self.squads[index as usize].self_willed = false;
            self.rouse(index);
        }
        let squad = &mut self.squads[index as usize];
        squad.halt();
        (squad.task, squad.foe, squad.wall, squad.choice) = (task, None, None, None);
        (squad.home, squad.haste) = (squad.last_post(false), None);
        squad.files = task.post().map_or(squad.files, |post| post.files);
        self.pursue(index, None, None);
    }

    /// Ends the present task, and begins the next.
    pub(in crate::sim) fn finish(&mut self, index: u32) {
        let queue = &mut self.squads[index as usize].queue;
        // A hold would never end, so it counts only as the last.
        while queue.len() > 1 && queue[0] == Task::Hold {
            queue.pop_front();
        }
        let next = queue.pop_front();
        self.take_up(index, next.unwrap_or(Task::Idle));
    }

    /// The front has reached the end of its route.
    pub(in crate::sim) fn arrive(&mut self, index: u32, events: &mut Vec<Event>) {
        let squad = &mut self.squads[index as usize];
        if let (Some(_), Some(at), Some(facing)) = (&squad.model, squad.way.goal, squad.way.facing)
        {
            // Robots that stopped short are at home where they are.
            let at =
                if at.within(squad.centre, squad.extent * 2) { at } else { squad.ranks.head.at };
            squad.take_post(Post { at, facing, files: squad.files }, &self.rules);
        }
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
        // Each leg of a patrol goes to the back of the queue, so its posts are visited for ever.
        if let Task::Patrol { to, back } = squad.task
            && squad.queue.iter().all(|task| matches!(task, Task::Patrol { .. }))
        {
            squad.queue.push_back(Task::Patrol { to: back, back: to });
        }
        if (!done || squad.queue.is_empty()) && squad.model.is_none() {
            let (post, mut ground) =
                (Post { at, facing, files: squad.files }, squad.ground(&self.map));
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
            Task::Pack | Task::Unfold(_) => return self.pursue_as_building(index),
            _ if squad.plot().is_some() => return self.pursue_as_building(index),
            Task::Move(post) => return self.go_to(index, post),
            Task::Attack(id) => return self.attack(index, id, opponent),
            Task::Breach(cell) => return self.breach(index, cell),
            Task::Scale(climb) => return self.scale(index, climb, opponent),
            Task::AttackArea(post) => return self.use_judgement(index, post, opponent, field),
            Task::Ram(_)
            | Task::Mine(_)
            | Task::Salvage(_)
            | Task::Lift(_)
            | Task::Dock(_)
            | Task::Unload => return self.run_errands(index, field),
            Task::Idle | Task::Hold => squad.home,
            Task::AttackMove(post) | Task::Patrol { to: post, .. } => post,
            Task::Guard(id) => match self.living(id) {
                Some(ward) => self.post_beside(squad, &self.squads[ward as usize]),
                None => return self.finish(index),
            },
        };
        let advancing = matches!(squad.task, Task::AttackMove(_) | Task::Patrol { .. });
        // On the move, a chase is measured from where it began.
        let tether = match (advancing, squad.foe) {
            (true, Some(_)) => squad.home.at,
            (true, None) => squad.centre,
            (false, _) => post.at,
        };
        let foe = opponent.or_else(|| self.pick_foe(squad, tether, field?));
        let escaped = squad.foe.is_some_and(|foe| self.squads[foe as usize].alive > 0);
        // The few archers of a melee squad shoot from wherever it happens to stand.
        let idle_bows = foe.is_none()
            && squad.model.is_none()
            && squad.build.shoots()
            && !squad.build.stands_off
            && !squad.is_marching();
        let mark = field
            .filter(|_| idle_bows && !advancing)
            .and_then(|field| self.pick_mark(squad, field));
        let squad = &mut self.squads[index as usize];
        if advancing && (squad.foe.is_none() || opponent.is_some()) {
            squad.home.at = squad.centre;
        }
        if let Some(foe) = foe {
            return self.engage(index, foe);
        }
        if advancing && escaped {
            squad.winded_until = self.tick + WINDED;
        }
        if squad.foe.is_some() {
            self.stop_robots(index);
        }
        let squad = &mut self.squads[index as usize];
        (squad.foe, squad.way.charging) = (mark, false);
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

    fn attack(&mut self, index: u32, id: SquadId, opponent: Option<u32>) {
        let squad = &self.squads[index as usize];
        let foe = self.living(id).filter(|&foe| squad.can_harm(&self.squads[foe as usize]));
        let Some(foe) = foe else { return self.finish(index) };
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
}
