//! One batch of orders in the making, on either side of the walls. An order is given only if it
//! is news to the squad, so the same plan can be made again and again at no cost to its march.

use super::appraisal::{Appraisal, WallState};
use super::troops::Arm;
use crate::ai::skill::Skill;
use crate::ai::{Fighter, nearest, order, task};
use crate::map::{CellPos, Stretch, ZoneId, Zones};
use crate::math::{Fine, Fx, Vec2, fx};
use crate::rules::{CellKind, Gait};
use crate::sim::{Aim, Command, Goal, Intent, Order, SquadView, Task, View};

/// A squad within so many metres of its place is there.
const THERE: Fx = fx(7);

/// Two squads are given no places nearer than this, in metres.
const ELBOW_ROOM: Fx = fx(10);

/// What a batch is made from, and its orders.
pub struct Batch<'a, 'w> {
    pub view: &'a View<'w>,
    pub zones: &'a Zones,
    pub appraisal: &'a Appraisal,
    pub skill: Skill,
    /// The armed enemies in sight.
    pub enemies: &'a [SquadView<'w>],
    pub orders: &'a mut Vec<Order>,
    /// The places that it has given out.
    pub taken: Vec<Vec2>,
}

impl<'a, 'w> Batch<'a, 'w> {
    /// One that has given out no places yet.
    pub fn new(
        view: &'a View<'w>,
        zones: &'a Zones,
        appraisal: &'a Appraisal,
        skill: Skill,
        enemies: &'a [SquadView<'w>],
        orders: &'a mut Vec<Order>,
    ) -> Self {
        Self { view, zones, appraisal, skill, enemies, orders, taken: Vec::new() }
    }

    /// A zone's spots, from the nearest that keeps `clear` of a point.
    pub fn spots_by(&self, zone: ZoneId, point: Vec2, clear: Fx) -> Vec<Vec2> {
        let mut spots = self.zones[zone].spots.clone();
        spots.sort_by_key(|&at| (at.within(point, clear), (at - point).norm()));
        spots
    }

    /// The zone that a squad is in.
    pub fn zone_of(&self, squad: &SquadView) -> ZoneId {
        self.zones.at(squad.centre())
    }

    /// Every stretch of wall, and how it stands.
    pub fn walls(&self) -> impl Iterator<Item = (&'a Stretch, &'a WallState)> + use<'a> {
        self.zones.stretches().iter().zip(&self.appraisal.walls)
    }

    /// The kind of cell at a place.
    pub fn kind_at(&self, at: Vec2) -> Option<&'w CellKind> {
        Some(&self.view.rules().cells[self.view.map().cell(CellPos::of(at))?.kind])
    }

    /// The enemies in a zone that a squad could fight: only those on foot get at ramparts.
    pub fn foes_in(&self, zone: ZoneId, squad: &SquadView) -> Vec<SquadView<'w>> {
        let aloft = |foe: &SquadView| self.kind_at(foe.centre()).is_some_and(|kind| kind.elevated);
        let reaches =
            |foe: &SquadView| squad.gait() == Gait::Foot || squad.range() > 0 || !aloft(foe);
        let there = self.enemies.iter().filter(|foe| self.zone_of(foe) == zone);
        there.filter(|foe| squad.can_harm(foe) && reaches(foe)).copied().collect()
    }

    /// Whether enemy shooters that are in sight reach a squad that stands at a place.
    pub fn is_under_fire(&self, at: Vec2) -> bool {
        let reaches = |foe: &SquadView| foe.centre().within(at, foe.range() + fx(10));
        self.enemies.iter().any(|foe| reaches(foe) && Arm::of(foe) == Arm::Shooter)
    }

    /// The place that a squad was last given, if it is among some.
    pub fn kept(squad: &SquadView, mut places: impl Iterator<Item = Vec2>) -> Option<Vec2> {
        squad.intent().map(|it| it.at).filter(|&at| places.any(|it| it == at))
    }

    /// The first of some places that nobody has been given, or else the first.
    pub fn claim(&mut self, places: impl IntoIterator<Item = Vec2>) -> Option<Vec2> {
        let mut places = places.into_iter().peekable();
        let first = places.peek().copied();
        let place = places.find(|&at| self.taken.iter().all(|it| !it.within(at, ELBOW_ROOM)));
        self.taken.extend(place);
        place.or(first)
    }

    /// Says what a squad is meant to do.
    pub fn intend(&mut self, squad: &SquadView, aim: Aim, at: Vec2) {
        if squad.intent().is_none_or(|old| old.aim != aim || !old.at.within(at, fx(3))) {
            let intent = Some(Intent { aim, at });
            self.orders.push(Order::Intend { squads: vec![squad.id()], intent, proxy: false });
        }
    }

    /// Sends a squad to a place.
    pub fn send(&mut self, squad: &SquadView, aim: Aim, goal: Goal) {
        let at = match goal {
            Goal::Point(at) => at,
            Goal::Line(a, b) => a + (b - a) / 2,
        };
        // Those who turn their backs in a melee are cut down.
        if squad.is_engaged() {
            return;
        }
        let advances = matches!(aim, Aim::Storm | Aim::Gather | Aim::Range | Aim::Retake);
        let fights = advances && Arm::of(squad).is_melee();
        let bound = match task(squad) {
            Task::Move(_) => true,
            Task::AttackMove(_) => fights,
            Task::Idle | Task::Hold => squad.centre().within(at, THERE + squad.extent() / 2),
            _ => false,
        };
        self.intend(squad, aim, at);
        if bound && squad.intent().is_some_and(|old| old.at.within(at, fx(3))) {
            return;
        }
        let detour =
            self.detour(squad.centre(), at).into_iter().map(Goal::Point).map(Command::Move);
        let last = if fights { Command::AttackMove(goal) } else { Command::Move(goal) };
        // Whoever bars a breach is not to be drawn out of it.
        let legs = detour.chain([last]).chain((aim == Aim::Plug).then_some(Command::Hold));
        let leg = |(n, command)| Order::Command { squads: vec![squad.id()], command, queue: n > 0 };
        self.orders.extend(legs.enumerate().map(leg));
    }

    /// Waypoints that keep a journey in the field out of bowshot of the castle. They are so close
    /// together that no road draws the squad under the walls.
    fn detour(&self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        const LEG: i32 = 27;
        let (low, high) = self.zones.bounds();
        let (low, high) = (low.centre(), high.centre());
        let wall = |at: Vec2| Vec2::new(at.x.clamp(low.x, high.x), at.y.clamp(low.y, high.y));
        let berth = from.distance(wall(from)).max(to.distance(wall(to))).min(fx(80));
        if !self.skill.wary || berth < fx(50) || wall(from).within(wall(to), fx(30)) {
            return Vec::new();
        }
        let legs = (from.distance(to).to_num::<i32>() / LEG).min(12) + 1;
        let waypoint = |n: i32| {
            let at = from + (to - from) / legs * fx(n);
            let out = at - wall(at);
            (out != Vec2::ZERO).then(|| wall(at) + out.with_length(out.length().max(berth)))
        };
        let needed = |at: &Vec2| !at.within(from, fx(12)) && !at.within(to, fx(12));
        (0..=legs).filter_map(waypoint).filter(needed).collect()
    }

    /// Sets a squad on the nearest of some foes, unless it has one of them. False if there are none.
    pub fn set_on(&mut self, squad: &SquadView, aim: Aim, foes: &[SquadView]) -> bool {
        let Some(first) = nearest(foes, squad.centre()) else { return false };
        let far = |foe: &SquadView| foe.centre().distance(squad.centre());
        let kept = foes
            .iter()
            .find(|foe| task(squad) == Task::Attack(foe.id()) && far(foe) < far(&first) + fx(10));
        self.intend(squad, aim, kept.unwrap_or(&first).centre());
        if kept.is_none() && !squad.is_engaged() {
            order([*squad], Command::Attack(first.id()), self.orders);
        }
        true
    }

    /// Puts a shooter at the first free one of some `ramparts`, or else of some places on the ground.
    pub fn post_shooter(
        &mut self,
        squad: &SquadView,
        aim: Aim,
        ramparts: &[&Stretch],
        ground: Vec<Vec2>,
    ) -> bool {
        /// It stays on a rampart that is among so many of the best.
        const NEARLY_BEST: usize = 14;
        let ramparts = if squad.gait() == Gait::Foot { ramparts } else { &[] };
        let tops = || ramparts.iter().filter_map(|it| Some(it.rampart?.centre()));
        let kept =
            Self::kept(squad, tops().take(NEARLY_BEST).chain(ground.iter().copied().take(4)));
        let Some(at) = self.claim(kept.into_iter().chain(tops()).chain(ground)) else {
            return false;
        };
        let rampart = ramparts.iter().find(|it| it.rampart == Some(CellPos::of(at)));
        if !(self.skill.gunner && kept == Some(at) && self.pick_mark(squad, at)) {
            let wing = rampart.map(|it| it.inward().right() * fx(7));
            let aim = if aim == Aim::Man && rampart.is_none() { Aim::Hold } else { aim };
            self.send(
                squad,
                aim,
                wing.map_or(Goal::Point(at), |wing| Goal::Line(at - wing, at + wing)),
            );
        }
        true
    }

    /// Has shooters who stand at their post shoot whoever they harm most, of those that no wall
    /// hides. Left alone, they would shoot the nearest, who carry shields.
    fn pick_mark(&mut self, squad: &SquadView, post: Vec2) -> bool {
        let (rules, cover) =
            (self.view.rules(), |at| self.kind_at(at).map_or(Fx::ZERO, |it| it.cover));
        let (own, above) = (Fighter::of(squad, rules), cover(squad.centre()));
        let worth = |foe: &SquadView| {
            let (shelter, kept) = (cover(foe.centre()), task(squad) == Task::Attack(foe.id()));
            let menace = 2 + 2 * i32::from(foe.range() > 0) + i32::from(kept);
            // Arrows find few of a squad that is nearly gone.
            let bulk = if foe.role().is_engine() { 10 } else { foe.alive().min(20) };
            let share = (Fx::ONE - (shelter - above).max(Fx::ZERO)) * menace * i32::from(bulk);
            let harm = own.harm_to(&Fighter::of(foe, rules), rules);
            (above > 0 || shelter > 0).then(|| harm.saturating_mul(Fine::from(share)))
        };
        let posted = post.within(squad.centre(), fx(12))
            && matches!(task(squad), Task::Idle | Task::Attack(_));
        let reached = |foe: &&SquadView| {
            posted
                && foe.centre().within(squad.centre(), squad.range() * 9 / 10)
                && squad.can_harm(foe)
        };
        let marks =
            self.enemies.iter().filter(reached).filter_map(|foe| Some((worth(foe)?, foe.id())));
        let Some((_, mark)) = marks.max() else { return false };
        if task(squad) != Task::Attack(mark) {
            order([*squad], Command::Attack(mark), self.orders);
        }
        true
    }

    /// Has an engine throw at the best of the enemies round a place that it can reach with few
    /// steps. False if there are none.
    pub fn bombard(&mut self, engine: &SquadView, round: Vec2) -> bool {
        let reaches = |foe: &&SquadView| {
            let steps = (foe.centre() - engine.centre()).length() - engine.range() * 9 / 10;
            let stand =
                engine.centre() + (foe.centre() - engine.centre()).with_length(steps.max(Fx::ZERO));
            engine.range() > Fx::ZERO
                && engine.can_harm(foe)
                && (steps <= fx(8) || (steps < fx(22) && !self.is_under_fire(stand)))
        };
        let worth = |foe: &&SquadView| {
            let kept = 2 + u32::from(task(engine) == Task::Attack(foe.id()));
            let shoots =
                1 + u32::from(foe.range() > Fx::ZERO) + 4 * u32::from(foe.role().is_engine());
            let metres = foe.centre().distance(round).to_num::<u32>();
            u64::from(foe.strength()) * u64::from(100 * kept * shoots) / u64::from(30 + metres)
        };
        let best = self.enemies.iter().filter(reaches).max_by_key(worth).copied();
        self.set_on(engine, Aim::Cover, best.as_slice())
    }
}
