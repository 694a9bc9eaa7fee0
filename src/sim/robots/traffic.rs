//! The built-in movement: robots steer round each other, queue, and yield, and never collide.
//!
//! Robots move one after another, and none takes a step that would bring it within a berth of
//! where another is or was. So no two ever hold one cell, whatever the rest of this file decides.
//!
//! The rest is about not getting stuck. An older order outranks a newer, and under one order
//! whoever is in front goes first. One that is held up by a friend whom it outranks shoves it, and
//! the friend shoves in turn those who are further from the spot, so a shove only ever spreads
//! outwards. Streams that meet in a narrow place take turns (`claims`).
//!
//! Its weak points: the junior stream waits for the whole of the senior one, however long; and
//! enemies never yield, so they are only felt round.

use super::{BERTH, Errand, Outline, Robot};
use crate::map::CellPos;
use crate::math::{Angle, Fx, Vec2, fx, ratio};
use crate::sim::World;
use crate::sim::squads::Field;

/// The directions that a robot tries are this far apart.
const NOTCH: i32 = 1 << 12;

/// Ticks of getting nowhere after which a robot shoves a friend who is going its own way.
const PATIENCE: u32 = 12;

/// Ticks of getting nowhere after which a robot backs off at random, and for which it keeps to one way.
const WEDGED: u32 = 100;
const BOUT: u32 = 20;

/// The rank of a robot that is taking a load in by itself. Any order outranks it.
const LOADED: u32 = 3;

/// A robot that is still within this many metres of a spot has got nowhere since it was there.
const NOWHERE: Fx = fx(2);

/// A robot that wants to move.
pub struct Wish {
    pub robot: usize,
    /// The point that it steers for, unless it only makes room.
    pub to: Option<Vec2>,
    /// In metres a tick.
    pub speed: Fx,
}

/// All that could bar one robot's step.
#[derive(Default)]
struct Surroundings {
    /// Each with its index and with where it was when the tick began.
    hulls: Vec<(usize, Outline, Vec2)>,
    /// Cells that are not open or have a soldier on them, and that it does not touch yet.
    cells: Vec<CellPos>,
}

/// What bars a step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bar {
    Hull(usize),
    Ground,
}

/// Whether a move would crowd another hull. From inside its berth, only moving off will do.
#[inline]
fn crowds(from: Outline, to: Vec2, other: Outline) -> bool {
    let then = from.moved_to(to);
    then.is_within(other, BERTH)
        && ((to - other.at).norm() <= (from.at - other.at).norm() || then.shares_a_cell(other))
}

impl Surroundings {
    #[inline]
    fn hulls_barring(&self, from: Outline, to: Vec2) -> impl Iterator<Item = usize> {
        let bars = move |&&(_, other, was): &&(usize, Outline, Vec2)| {
            crowds(from, to, other) || (was != other.at && crowds(from, to, other.moved_to(was)))
        };
        self.hulls.iter().filter(bars).map(|hull| hull.0)
    }

    #[inline]
    fn bar(&self, from: Outline, to: Vec2) -> Option<Bar> {
        let ground = || self.cells.iter().any(|&cell| from.moved_to(to).touches(cell));
        self.hulls_barring(from, to)
            .next()
            .map(Bar::Hull)
            .or_else(|| ground().then_some(Bar::Ground))
    }
}

impl World {
    /// Moves each robot that wants to, as far as it can without touching anything.
    #[inline(never)]
    pub(super) fn direct_traffic(&mut self, wishes: &mut [Wish], turn: Angle, field: &Field) {
        for wish in wishes.iter_mut() {
            self.robots[wish.robot].manners.rank = self.seniority(wish.robot);
            self.heed_claims(wish);
            let robot = &mut self.robots[wish.robot];
            robot.manners.course = wish.to.map(|to| Angle::of(to - robot.at));
            self.back_off(wish.robot);
        }
        self.claims.retain(|claim| self.tick < claim.until);
        // Whoever moves first gets the room, so that goes by turns.
        if self.tick.is_multiple_of(2) {
            wishes.reverse();
        }
        let mut around = Surroundings::default();
        for wish in wishes.iter() {
            self.look_round(wish, field, &mut around);
            self.take_step(wish, turn, &around);
        }
    }

    /// Friends can wedge each other so that no shove parts them, and a hull can catch on a corner. Then
    /// they back off at random, until by luck one is out. One that is all but there gives up instead.
    fn back_off(&mut self, i: usize) {
        let (now, robot @ Robot { manners, at, .. }) = (self.tick, &self.robots[i]);
        let wedged = manners.stuck_for(now) > WEDGED
            && (manners.was_held_up || manners.walled)
            && manners.foil.is_none()
            && !matches!(robot.errand, Errand::Go(goal, _) | Errand::Stand(goal, _) if robot.is_all_but_at(goal));
        let Some(course) = manners.course.filter(|_| wedged) else { return };
        let mut dice = self.luck.fork(u64::from(now / BOUT) << 32 | i as u64);
        if dice.below(2) == 0 {
            let (way, at) = (course + Angle::degrees(90 + dice.below(181) as i32), *at);
            let manners = &mut self.robots[i].manners;
            manners.give_way(way, at - way.unit(), manners.rank, now);
        }
    }

    fn look_round(&self, wish: &Wish, field: &Field, around: &mut Surroundings) {
        let robot = &self.robots[wish.robot];
        let (outline, reach) = (robot.outline(), wish.speed + Fx::DELTA * 4);
        around.hulls.clear();
        around.cells.clear();
        self.each_hull_near(outline, BERTH + reach + Fx::ONE, field, |j, other| {
            if j != wish.robot && other.is_level_with(robot) && !other.is_rooted() {
                around.hulls.push((j, other.outline(), field.starts[j]));
            }
        });
        if !robot.hull.flies() {
            let swept = Outline { radius: robot.radius + reach, ..outline };
            let mut note =
                |cell: CellPos| around.cells.extend((!outline.touches(cell)).then_some(cell));
            swept.each_barrier(&mut robot.ground(&self.map), &mut note);
            self.each_soldier_near(robot.at, swept.radius + BERTH, field, |_, at| {
                note(CellPos::of(at))
            });
        }
    }

    fn take_step(&mut self, wish: &Wish, turn: Angle, around: &Surroundings) {
        let (i, now) = (wish.robot, self.tick);
        let robot = &self.robots[i];
        let (from, manners) = (robot.outline(), robot.manners);
        let own = manners.course.zip(wish.to);
        let shoved = manners.is_shoved(now).then_some(manners.shove.way);
        let yields =
            shoved.filter(|&way| own.is_none_or(|own| !own.0.within(way, Angle::degrees(60))));
        let (course, mut length) = match (yields, own) {
            (Some(way), _) => (way, wish.speed),
            (None, Some(_)) if shoved.is_none() && now < manners.defers => return,
            (None, Some((course, to))) => (course, wish.speed.min((to - from.at).rough_length())),
            (None, None) => return,
        };
        // A hull swings round before it sets off, but backs out of the way at once.
        if yields.is_none()
            && !robot.heading.within(
                course + Angle((i32::from(manners.swerve) * NOTCH) as u16),
                Angle::degrees(70),
            )
            && shoved.is_none()
        {
            length /= 4;
        }
        let way = |notches: i32| course + Angle((notches * NOTCH) as u16);
        let place = |notches: i32| match own {
            Some((_, to))
                if notches == 0
                    && yields.is_none()
                    && from.at.within(to, length + Fx::DELTA * 4) =>
            {
                to
            }
            _ => self.map.clamp(from.at + way(notches).unit() * length),
        };
        let ahead = place(0);
        let bar = around.bar(from, ahead);
        let free = |&notches: &i32| around.bar(from, place(notches)).is_none();
        let notches = match bar {
            None if manners.swerve.abs() <= 4 || yields.is_some() => Some(0),
            _ => self.swerves(robot, course, bar, shoved.is_some()).find(free),
        };
        // Of two who step aside the same way, one waits, or they would go on abreast for ever.
        let mirrors = |j: usize, notches: i32| {
            let other = &self.robots[j];
            let against = other
                .manners
                .course
                .is_some_and(|theirs| !theirs.within(course, Angle::degrees(100)));
            i > j
                && against
                && other.manners.swerve.signum() == -(notches.signum() as i8)
                && notches.abs() > 1
        };
        let notches = notches.filter(|&notches| {
            yields.is_some() || !matches!(bar, Some(Bar::Hull(j)) if mirrors(j, notches))
        });
        let to = notches.map(place);
        let heading = notches.map_or(course, way);

        if bar.is_some() {
            let hard = yields.is_some() || manners.stuck_for(now) > PATIENCE;
            let turned_aside = notches.is_none_or(|notches| notches.abs() > 2);
            // Against a wall, those who keep it from sliding along are as much in the way.
            let tries: &[i32] = if notches.is_none() && hard { &[0, 2, -2] } else { &[0] };
            let barring: Vec<_> =
                tries.iter().flat_map(|&n| around.hulls_barring(from, place(n))).collect();
            for j in barring {
                self.ask_way(i, j, course, yields.is_some(), hard, turned_aside);
            }
        }
        let robot = &mut self.robots[i];
        let manners = &mut robot.manners;
        (manners.walled, manners.swerve) = (bar == Some(Bar::Ground), notches.unwrap_or(0) as i8);
        manners.queues =
            to.is_none() && matches!(bar, Some(Bar::Hull(_))) && around.cells.is_empty();
        manners.was_held_up |= matches!(bar, Some(Bar::Hull(_)));
        let backs = yields.is_some() && !robot.heading.within(heading, Angle::QUARTER);
        if to.is_some() || yields.is_none() {
            robot.heading =
                robot.heading.towards(if backs { heading + Angle::HALF } else { heading }, turn);
        }
        if let Some(to) = to {
            (robot.at, robot.moving) = (to, true);
        }
        if !robot.at.within(manners.anchor.0, NOWHERE) {
            manners.anchor = (robot.at, now);
        }
    }

    /// The notches to either side of its course that a robot tries, in order.
    fn swerves(
        &self,
        robot: &Robot,
        course: Angle,
        bar: Option<Bar>,
        shoved: bool,
    ) -> impl Iterator<Item = i32> + use<> {
        let last = i32::from(robot.manners.swerve);
        let other = match bar {
            Some(Bar::Hull(j)) => Some(&self.robots[j]),
            _ => None,
        };
        let friend = other.filter(|other| other.team == robot.team && other.works());
        let leads = friend
            .and_then(|friend| friend.manners.course)
            .is_some_and(|way| way.within(course, Angle::QUARTER));
        // Round the side that it is nearer to, and in doubt to the right.
        let side = match other {
            _ if last != 0 => last.signum(),
            Some(other) if (other.at - robot.at).along(course.unit().right()) > ratio(1, 4) => -1,
            _ => 1,
        };
        // It queues behind a friend, and feels its way right round what will never yield.
        let feels = !shoved && friend.is_none() && (other.is_some() || last.abs() > 4);
        let (first, most) = if feels {
            ((last.abs() - 1).max(1), 7)
        } else if shoved && robot.manners.stuck_for(self.tick) > 2 * PATIENCE {
            // Shoved against a wall, it slides along it.
            (1, 7)
        } else {
            (1, if leads && !shoved { 3 } else { 4 })
        };
        let own_side = (first..=most).map(move |notches| notches * side);
        let keeps_side = feels || (last != 0 && other.is_some());
        let both = (1..=most).flat_map(move |notches| [notches * side, -notches * side]);
        own_side.take(if keeps_side { 8 } else { 0 }).chain(both).chain([0])
    }

    /// Robot `i`, whose course robot `j` bars, shoves it if it may and must.
    fn ask_way(
        &mut self,
        i: usize,
        j: usize,
        course: Angle,
        yields: bool,
        hard: bool,
        turned_aside: bool,
    ) {
        let (robot, other, now) = (&self.robots[i], &self.robots[j], self.tick);
        if other.team != robot.team || !other.works() {
            let (outline, foil) = (other.outline(), &mut self.robots[i].manners.foil);
            let ticks =
                foil.filter(|old| old.0.at.within(outline.at, fx(20))).map_or(0, |old| old.1);
            *foil = Some((outline, ticks.saturating_add(1)));
            return;
        }
        if let (Errand::Go(goal, _) | Errand::Stand(goal, _), Errand::Stand(theirs, _)) =
            (robot.errand, other.errand)
            && robot.outline().moved_to(goal).is_within(other.outline().moved_to(theirs), BERTH)
            && !robot.manners.is_shoved(now)
        {
            self.robots[i].manners.is_ousted = true;
            return;
        }
        // A drill that is turning is left be by those who want its place.
        if other.cargo.mining && matches!(robot.errand, Errand::Mine(_)) && !yields {
            return;
        }
        let (own, theirs) = (&robot.manners, &other.manners);
        let against = theirs.course.is_some_and(|way| !way.within(course, Angle::degrees(100)));
        let idle = theirs.course.is_none()
            && (theirs.waits_turn || matches!(other.errand, Errand::Stand(..) | Errand::Go(..)));
        let (from, rank) =
            if yields { (own.shove.from, own.shove.rank) } else { (robot.at, own.rank) };
        let their_own = theirs.rank * u32::from(theirs.course.is_some());
        let their_rank =
            if theirs.is_shoved(now) { their_own.max(theirs.shove.rank) } else { their_own };
        let first = match theirs.course {
            _ if yields => {
                !other.at.within(from, (robot.at.distance(from) - robot.radius).max(robot.radius))
            }
            _ if theirs.is_shoved(now)
                && theirs.shove.rank == rank
                && !theirs.shove.from.within(from, robot.radius) =>
            {
                false
            }

            Some(_) if against => i < j,
            Some(way) => {
                ((other.at - robot.at).along(way.unit() + course.unit()), i) < (Fx::ZERO, j)
            }
            None => true,
        };
        if (rank, first) <= (their_rank, false) || !(hard || ((against || idle) && turned_aside)) {
            return;
        }
        let (away, right) = ((other.at - robot.at).with_length(Fx::ONE), course.unit().right());
        let aside = if away.along(right) > ratio(1, 10) { right } else { -right };

        self.robots[j].manners.give_way(Angle::of(away + aside), from, rank, now);
        // Chores come and go for ever, so taking turns would halve their pace, and they claim nothing.
        if against
            && !yields
            && rank > their_own.max(LOADED)
            && their_own > 1
            && rank <= self.seniority(i)
        {
            self.claim(i, course, rank);
        }
    }

    /// The rank that a robot's orders give it.
    fn seniority(&self, i: usize) -> u32 {
        let robot = &self.robots[i];
        match robot.errand {
            Errand::Stand(..) => 1,
            _ if robot.manners.waits_turn => 1,
            // Chores give way to orders, and those who come to dig give way to those who are loaded.
            Errand::Mine(_) if !robot.follows_squad() => LOADED - 1,
            Errand::Dock(_) if !robot.follows_squad() => LOADED,
            _ => (u32::MAX - 1)
                .saturating_sub(self.squads[robot.squad as usize].ordered)
                .max(LOADED + 1),
        }
    }
}
