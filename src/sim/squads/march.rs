//! Moves the front of each squad along its route, narrowing and widening to fit the ground.

use super::formation::Crumb;
use super::steer::slide;
use super::{Field, Post, Soldiers, Squad};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fx, Vec2, fx, ratio, scale};
use crate::rules::Rulebook;
use crate::sim::World;
use std::sync::Arc;

/// A front further off its bearing than this stops to turn.
const SHARP: Angle = Angle::degrees(40);

/// Past this, changing places is quicker than wheeling.
const ABOUT: Angle = Angle::degrees(100);

/// A squad on the move takes a new order within this of its heading in its stride.
const STRIDE: Angle = Angle::degrees(25);

/// Within this many metres of a post, soldiers walk straight to their slots there.
const STEP_ACROSS: Fx = fx(8);

/// Crumbs kept beyond the last rank, for stragglers to steer by.
const SPARE_CRUMBS: usize = 12;

/// The most that anything moves in a tick, in metres: less than a cell, so nothing tunnels.
pub const STEP_LIMIT: Fx = ratio(9, 10);

/// Whether the first stretch of a leg is open. A front that starts a little off its route has
/// rejoined it by the end; if a corner is in the way after all, it plans again when it sees it.
pub fn starts_clear(ground: &mut Ground, from: Vec2, to: Vec2) -> bool {
    ground.is_clear(from, from + (to - from).at_most(fx(24)))
}

impl World {
    /// Moves every marching front by one tick.
    #[inline(never)]
    pub(in crate::sim) fn march(&mut self, field: &mut Field) {
        for index in 0..self.squads.len() {
            let squad = &mut self.squads[index];
            if !squad.has_soldiers() || !squad.is_marching() {
                continue;
            }
            let mut ground = squad.ground(&self.map);
            squad.advance(&mut self.soldiers, &mut ground, &self.rules);
            if !squad.is_marching() {
                self.arrive(index as u32, field.events);
            }
        }
    }
}

impl Squad {
    /// Where a route for it should begin: at the front, or among its soldiers if it has yet to turn.
    pub fn departure(&self, soldiers: &Soldiers, ground: &mut Ground) -> Vec2 {
        if self.way.fresh { self.midst(soldiers, ground) } else { self.ranks.head.at }
    }

    /// Its centre, unless a wall is between that and its soldiers.
    pub fn midst(&self, soldiers: &Soldiers, ground: &mut Ground) -> Vec2 {
        let nearest = soldiers.nearest(self.soldiers(), self.centre).map(|i| soldiers.at[i]);
        nearest.filter(|&at| !ground.is_clear(at, self.centre)).unwrap_or(self.centre)
    }

    /// Whether the ground has made it drop files.
    pub fn is_narrowed(&self) -> bool {
        self.ranks.files < self.front(self.files)
    }

    fn advance(&mut self, soldiers: &mut Soldiers, ground: &mut Ground, rules: &Rulebook) {
        let next = self.way.waypoints[0];
        let forms_up =
            self.way.facing.is_some() && self.way.waypoints.len() == 1 && self.queue.is_empty();
        if self.way.fresh
            && forms_up
            && !self.way.searching
            && self.way.from.within(next, STEP_ACROSS)
        {
            self.way.waypoints.clear();
            self.ranks.head.at = next;
            return;
        }
        let head = self.ranks.head;
        let bearing = if head.at == next { head.heading } else { Angle::of(next - head.at) };
        let about = !head.heading.within(bearing, ABOUT) && !head.at.within(next, fx(2));
        let turns = std::mem::take(&mut self.way.fresh) && !self.is_in_stride(bearing, ground);
        if turns || (about && !self.is_narrowed()) {
            self.set_out(soldiers, ground, rules);
        }

        let head = self.ranks.head;
        let bearing = if head.at.within(next, ratio(1, 2)) {
            head.heading
        } else {
            Angle::of(next - head.at)
        };
        let wheel = self.wheel_rate();
        self.ranks.head.heading = self.ranks.head.heading.towards(bearing, wheel);
        if !self.ranks.head.heading.within(bearing, SHARP) || self.way.queued {
            return;
        }
        let (from, step) = (self.ranks.head.at, (next - self.ranks.head.at).at_most(self.pace()));
        self.ranks.head.at = slide(ground, from, step);
        if self.ranks.head.at == next {
            self.way.waypoints.pop_front();
        } else if self.ranks.head.at != from + step {
            self.way.replan_at = 0;
        }
        if self
            .ranks
            .trail
            .front()
            .is_none_or(|last| !last.at.within(self.ranks.head.at, self.ranks.pitch))
        {
            self.drop_crumb(soldiers, ground);
        }
    }

    /// Whether it is in good order and can take a new route without forming anew.
    fn is_in_stride(&self, bearing: Angle, ground: &mut Ground) -> bool {
        let (head, newest) = (self.ranks.head, self.ranks.trail.front());
        head.heading.within(bearing, STRIDE)
            && self.lag < fx(3)
            && newest.is_some_and(|crumb| crumb.at.within(head.at, self.ranks.pitch * 2))
            && head.at.within(self.centre, self.extent + fx(3))
            && starts_clear(ground, head.at, self.way.waypoints[0])
    }

    /// How far the front may turn in a tick, for its outer files to keep up.
    fn wheel_rate(&self) -> Angle {
        const RADIAN: i32 = 10_430;
        let rate =
            scale(fx(RADIAN), self.build.speed * 3 / 2, self.ranks.half_width().max(Fx::ONE));
        Angle(rate.to_num::<i32>().clamp(200, 3000) as u16)
    }

    /// The front's step this tick. It slows for soldiers who lag, but never stops for them, so
    /// that a few who cannot follow do not hold up the rest.
    fn pace(&self) -> Fx {
        let patience = (Fx::ONE - (self.lag - ratio(3, 2)) / 3).clamp(ratio(1, 8), Fx::ONE);
        let patience = if self.way.charging { Fx::ONE } else { patience };
        let going = self.in_step().map_or(self.footing, |haste| self.footing.min(Fx::ONE) * haste);
        let yielding = if self.way.behind.is_some() { 3 } else { 1 };
        (self.build.speed * going * patience / yielding).clamp(Fx::DELTA * 8, STEP_LIMIT)
    }

    /// Turns to the route where the squad stands: soldiers change places rather than wheel.
    fn set_out(&mut self, soldiers: &mut Soldiers, ground: &mut Ground, rules: &Rulebook) {
        let next = self.way.waypoints[0];
        let starts = [self.midst(soldiers, ground), self.ranks.head.at];
        // While it waits for a route, the straight line that it sets out on may well be blocked.
        let start =
            starts.into_iter().find(|&at| self.way.searching || starts_clear(ground, at, next));
        let from = start.unwrap_or(self.way.from);
        let facing = if from == next { self.ranks.head.heading } else { Angle::of(next - from) };
        let ahead = from + (next - from).at_most(self.size(self.files, rules).1 / 2);
        let at = if ground.is_clear(from, ahead) { ahead } else { from };
        self.form(Post { at, facing, files: self.files }, soldiers, ground, rules);
    }

    /// Adds a crumb to the trail, and fits the front to the room ahead and behind.
    fn drop_crumb(&mut self, soldiers: &mut Soldiers, ground: &mut Ground) {
        let (head, pitch) = (self.ranks.head, self.ranks.pitch);
        let last = self.ranks.trail.front().map_or(head.at, |last| last.at);
        self.ranks.head = self.look_ahead(ground);
        // Exactly a rank on from the last, or the ranks would drift apart.
        let exact = last + (head.at - last).at_most(pitch);
        let at = if exact.within(head.at, pitch) { exact } else { head.at };
        let (depth, trail) = (usize::from(self.ranks.depth), Arc::make_mut(&mut self.ranks.trail));
        trail.truncate(depth + SPARE_CRUMBS);
        trail.push_front(Crumb { at, ..self.ranks.head });
        let tightest = self.ranks.trail.iter().take(depth + 1).map(|crumb| crumb.files).min();
        let files = self.front(self.files).min(tightest.unwrap_or(1));
        if files != self.ranks.files {
            self.refile(files, soldiers);
        }
    }

    /// The room at the front, allowing for what the next few metres of the route hold.
    fn look_ahead(&mut self, ground: &mut Ground) -> Crumb {
        /// Ranks begin to slide this many metres before they must.
        const SLIDE: i32 = 3;
        let (head, pitch, wanted) = (self.ranks.head, self.ranks.pitch, self.front(self.files));
        let mut crumb = self.probe(ground, head.at, head.heading, wanted, pitch);
        let reach = (pitch * i32::from(wanted) / 2).to_num::<i32>().min(10) + 2;
        let (mut at, mut legs) = (head.at, self.way.waypoints.iter().peekable());
        for metre in 1..=reach {
            while legs.next_if(|&&end| end == at).is_some() {}
            let Some(&&end) = legs.peek() else { break };
            let heading = Angle::of(end - at);
            at += (end - at).at_most(Fx::ONE);
            if !ground.is_open(CellPos::of(at)) {
                self.way.replan_at = 0;
                break;
            }
            let ahead = self.probe(ground, at, heading, wanted, pitch);
            crumb.files = crumb.files.min(ahead.files);
            let (low, high) = (crumb.low.max(ahead.low), crumb.high.min(ahead.high));
            let roomy = high - low >= pitch * (i32::from(crumb.files.min(wanted)) - 1) / 2;
            if metre <= SLIDE && roomy && heading.within(head.heading, SHARP) {
                (crumb.low, crumb.high) = (low, high);
            }
        }
        crumb
    }
}
