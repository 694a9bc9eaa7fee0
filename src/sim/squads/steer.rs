//! Each soldier works out the step that it wants: to its target, or else to its slot.

use super::field::Gait;
use super::formation::{RankLine, locate};
use super::march::STEP_LIMIT;
use super::melee::reach;
use super::{Action, Field, NOBODY, Planner, Soldiers, Squad, open_near};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fx, Vec2, fx, ratio};
use crate::rules::{Rulebook, SoldierKind};
use crate::sim::robots::Robot;
use crate::sim::{Formation, World, per_tick};
use std::collections::VecDeque;

/// How far a soldier turns in a tick.
const TURN: Angle = Angle::degrees(18);

/// Ticks between a soldier's looks at whether its way is clear.
const GLANCE: usize = 4;

/// Ticks of getting nowhere after which a soldier asks for a real path.
const PATIENCE: u8 = 12;

/// The share of its top speed from which a rider is charging.
pub const CHARGE: Fx = ratio(2, 5);

/// Where a step ends: sliding along a wall if it would enter one.
#[inline]
pub fn slide(ground: &mut Ground, from: Vec2, step: Vec2) -> Vec2 {
    let (to, here) = (from + step, CellPos::of(from));
    let there = CellPos::of(to);
    if there == here {
        return to;
    }
    let across = there.x == here.x || ground.is_open(CellPos::new(there.x, here.y));
    let down = there.y == here.y || ground.is_open(CellPos::new(here.x, there.y));
    let straight = there.x == here.x || there.y == here.y;
    if (across && down && straight) || (!straight && (across || down) && ground.is_open(there)) {
        to
    } else if across && (!down || step.x.abs() >= step.y.abs()) {
        Vec2::new(to.x, from.y)
    } else if down {
        Vec2::new(from.x, to.y)
    } else {
        from
    }
}

/// One squad's soldiers, being steered.
struct Drill<'a, 'map> {
    squad: &'a Squad,
    soldiers: &'a mut Soldiers,
    robots: &'a [Robot],
    planner: &'a mut Planner,
    ground: Ground<'map>,
    rules: &'a Rulebook,
    lines: &'a [RankLine],
    now: u32,
    /// Sums over those who are making for their slots, and how many they are.
    lag: Fx,
    footing: Fx,
    marchers: i32,
}

impl World {
    /// Fills in every soldier's step and gait.
    #[inline(never)]
    pub(in crate::sim) fn steer(&mut self, field: &mut Field) {
        for squad in self.squads.iter_mut().filter(|squad| squad.has_soldiers()) {
            squad.ranks.lines(&mut field.lines);
            let mut drill = Drill {
                squad,
                soldiers: &mut self.soldiers,
                robots: &self.robots,
                planner: &mut self.planner,
                ground: squad.ground(&self.map),
                rules: &self.rules,
                lines: &field.lines,
                now: self.tick,
                lag: Fx::ZERO,
                footing: Fx::ZERO,
                marchers: 0,
            };
            let presses_on = squad.presses_on();
            for i in squad.soldiers() {
                let (step, gait) = drill.steer(i, presses_on);
                field.steps[i] += step;
                field.gaits[i] = gait;
            }
            let Drill { lag, footing, marchers, .. } = drill;
            squad.lag = lag / i32::from(squad.alive);
            squad.footing = if marchers > 0 { footing / marchers } else { Fx::ONE };
        }
    }
}

impl Drill<'_, '_> {
    #[inline]
    fn steer(&mut self, i: usize, presses_on: bool) -> (Vec2, Gait) {
        const STILL: (Vec2, Gait) = (Vec2::ZERO, Gait::Still);
        let deed = self.soldiers.deed[i];
        let busy = deed.until > self.now;
        if busy && deed.action != Action::Block {
            let lying = matches!(deed.action, Action::Down | Action::Dead);
            return (Vec2::ZERO, if lying { Gait::Lying } else { Gait::Still });
        }
        let (kind, at) = (&self.rules.soldiers[self.soldiers.kind[i]], self.soldiers.at[i]);
        let target = self.soldiers.target[i];
        let hull =
            self.robots.get(self.soldiers.hull[i] as usize).filter(|robot| robot.is_present());
        let (offset, reach) = if !presses_on && self.soldiers.lives(target) {
            let victim = &self.rules.soldiers[self.soldiers.kind[target as usize]];
            (self.soldiers.at[target as usize] - at, reach(kind, victim.radius))
        } else if busy {
            return STILL;
        } else if let Some(robot) = hull {
            let (there, reach) = robot.exposure_to(kind, at);
            (there - at, reach)
        } else if let Some(wall) = self.squad.wall.filter(|_| kind.missile.is_none()) {
            (wall.centre() - at, reach(kind, ratio(1, 2)))
        } else {
            return self.make_for_slot(i, kind);
        };
        if !busy {
            self.turn(i, Angle::of(offset));
        }
        if Vec2::ZERO.within(offset, reach - kind.reach / 5) {
            return STILL;
        }
        // One who is blocking edges forward behind its guard; a rider in a melee only walks.
        let slow = busy || (kind.charge.is_some() && hull.is_none());
        let speed = per_tick(kind.speed) * self.ground.passability(CellPos::of(at)).min(Fx::ONE);
        // Friends make way for a ram on its way to a wall.
        let gait = if self.soldiers.lives(target) { Gait::Closing } else { Gait::Marching };
        (offset.with_length(if slow { speed / 3 } else { speed }), gait)
    }

    #[inline]
    fn turn(&mut self, i: usize, to: Angle) {
        self.soldiers.facing[i] = self.soldiers.facing[i].towards(to, TURN);
    }

    fn make_for_slot(&mut self, i: usize, kind: &SoldierKind) -> (Vec2, Gait) {
        let (at, marching) = (self.soldiers.at[i], self.squad.is_marching());
        let (slot, heading) = locate(self.lines, self.soldiers.slot[i]);
        let footing = self.ground.passability(CellPos::of(at));
        if footing == Fx::ZERO {
            // The cell has been built on or shut under it.
            self.soldiers.at[i] = open_near(&mut self.ground, at, 4).unwrap_or(at);
            return (Vec2::ZERO, Gait::Still);
        }
        // One who has come to rest puts up with a nudge, or two with crowded slots would never settle.
        let resting = self.soldiers.deed[i].action == Action::Stand;
        if !marching && at.within(slot, if resting { ratio(9, 20) } else { ratio(1, 8) }) {
            let outward = self.squad.formation == Formation::Square && self.squad.foe.is_none();
            self.turn(i, if outward { Angle::of(slot - self.squad.centre) } else { heading });
            self.soldiers.head_via(i, None);
            return (Vec2::ZERO, Gait::Still);
        }
        let astray = !at.within(slot, Fx::ONE) || self.soldiers.stuck[i] > 0;
        if !astray {
            self.soldiers.head_via(i, None);
        } else if (i - self.squad.first as usize + self.now as usize).is_multiple_of(GLANCE) {
            let via = self.find_way(i, slot);
            self.soldiers.head_via(i, via);
        }
        let via = self.soldiers.via[i];
        let offset = via.unwrap_or(slot) - at;
        // Nobody walks back to a slot that is on its way here: that is how a wide front funnels.
        let early = marching && via.is_none() && at.within(slot, fx(40));
        if early && astray && offset.along(heading.unit()) < -ratio(1, 2) {
            self.turn(i, heading);
            return (Vec2::ZERO, Gait::Still);
        }
        let distance = offset.rough_length();
        if self.soldiers.target[i] == NOBODY {
            self.lag += if via.is_some() { fx(6) } else { distance.min(fx(10)) };
        }
        (self.footing, self.marchers) = (self.footing + footing, self.marchers + 1);

        let bearing = if astray { Angle::of(offset) } else { heading };
        let top = per_tick(kind.speed);
        let mut limit = (top * footing * self.rules.march.hurry).min(STEP_LIMIT);
        let mut gait = if self.squad.alert && marching && kind.charge.is_none() {
            Gait::Pressing
        } else {
            Gait::Marching
        };
        if let Some(charge) = kind.charge {
            let swerving = !self.soldiers.facing[i].within(bearing, Angle::degrees(60));
            let pace = if swerving { self.soldiers.pace[i] / 2 } else { self.soldiers.pace[i] };
            let gain = per_tick(per_tick(charge.acceleration)).max(Fx::DELTA * 8);
            limit = (pace + gain).min((limit + top * footing) / 2).min(STEP_LIMIT);
            if limit.min(distance) >= top * CHARGE {
                gait = Gait::Charging;
            }
        }
        self.turn(i, bearing);
        (if distance <= limit { offset } else { offset.scaled(limit, distance) }, gait)
    }

    /// Where to head for if the slot is behind something: along the squad's trail, or failing
    /// that along a path of the soldier's own.
    fn find_way(&mut self, i: usize, slot: Vec2) -> Option<Vec2> {
        /// A soldier steers by nothing further off than this many metres.
        const FAR: Fx = fx(40);
        let (at, index) = (self.soldiers.at[i], i as u32);
        let ground = &mut self.ground;
        let mut sees = |to: Vec2| at.within(to, FAR) && ground.is_clear(at, to);
        if self.soldiers.stuck[i] < PATIENCE || self.planner.detours.contains_key(&index) {
            if sees(slot) {
                self.planner.detours.remove(&index);
                return None;
            }
            if let Some(detour) = self.planner.detours.get_mut(&index) {
                if detour
                    .get(1)
                    .is_some_and(|&next| sees(next) || at.within(detour[0], ratio(1, 4)))
                {
                    detour.pop_front();
                }
                let next = *detour.front()?;
                let done = detour.len() == 1 && at.within(next, ratio(1, 2));
                if !done && self.soldiers.stuck[i] < 4 * PATIENCE {
                    return Some(next);
                }
                // A path that ended short of the slot is tried again only now and then.
                if (self.now as usize / GLANCE).is_multiple_of(8) {
                    self.planner.detours.remove(&index);
                    self.soldiers.stuck[i] = 0;
                }
                return Some(next);
            }
            let trail = &self.squad.ranks.trail;
            let rank = usize::from(self.soldiers.slot[i].rank).min(trail.len().saturating_sub(1));
            let guide = trail.range(rank..).map(|crumb| crumb.at).find(|&crumb| sees(crumb));
            if guide.is_some() {
                return guide;
            }
        } else if sees(slot) {
            // Only other soldiers are in the way, and a path would not help with that.
            return None;
        }
        self.planner.detours.insert(index, VecDeque::new());
        self.planner.queue(self.squad.id.seat).soldiers.push_back(index);
        self.soldiers.stuck[i] = 0;
        None
    }
}
