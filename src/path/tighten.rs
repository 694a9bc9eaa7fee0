//! Turns a walk from cell to cell into few legs at any angle. Knows nothing of portals.
//!
//! Every change lowers the cost of the route, counting [`TURN`] for each waypoint. So it ends, and
//! never trades a waypoint for dear ground, an influence or a squad's elbow room.

use super::cost::{Cost, Disc, METRE, TURN};
use super::scout::Scout;
use crate::map::CellPos;
use crate::math::{Fx, UNIT, Vec2, fx, ratio, scale};

/// How many times the waypoints are gone over. Later rounds gain almost nothing.
const ROUNDS: u32 = 2;

/// The least saving, in metres, that a stride of sliding is tried for.
const WORTHWHILE: Fx = ratio(1, 4);

/// A point of the route.
#[derive(Clone, Copy)]
struct Stop {
    at: Vec2,
    /// Of the leg that ends here.
    cost: Cost,
    /// Whether it has been adjusted, and neither neighbour has moved since.
    settled: bool,
}

/// Legs that are known to be clear, and what they cost.
pub struct Walk(Vec<Stop>);

impl Walk {
    /// A walk that has not left its start.
    pub fn new(from: Vec2) -> Self {
        let mut stops = Vec::with_capacity(64);
        stops.push(Stop { at: from, cost: 0, settled: true });
        Self(stops)
    }

    /// Adds a leg, unless it is blocked or costs a turn more than `fare`.
    pub fn go(&mut self, scout: &mut Scout, to: Vec2, fare: Cost) -> Option<()> {
        let cost = scout.leg(self.0.last()?.at, to)?;
        let stop = Stop { at: to, cost, settled: false };
        (cost.saturating_sub(TURN) <= fare).then(|| self.0.push(stop))
    }

    /// Adds a leg to each of some cells, unless one is blocked.
    pub fn pass(
        &mut self,
        scout: &mut Scout,
        cells: impl IntoIterator<Item = CellPos>,
    ) -> Option<()> {
        cells.into_iter().try_for_each(|cell| self.go(scout, cell.centre(), Cost::MAX))
    }

    /// The waypoints that are worth keeping, less the start.
    pub fn tighten(&self, scout: &mut Scout) -> Vec<Vec2> {
        let pulled = pull(scout, &self.0);
        let mut stops = settle(scout, pulled);
        for lure in scout.discs.iter().filter_map(Disc::lure) {
            if divert(scout, &mut stops, centred(scout.map.clamp(lure))).is_some() {
                stops = settle(scout, stops);
            }
        }
        stops[1..].iter().map(|stop| stop.at).collect()
    }
}

/// Goes over the waypoints until all are settled.
fn settle(scout: &mut Scout, mut stops: Vec<Stop>) -> Vec<Stop> {
    let mut round = 0;
    while stops[1..stops.len() - 1].iter().any(|stop| !stop.settled) {
        // After the last round waypoints are only removed, until none can be.
        (stops, round) = (go_over(scout, stops, round < ROUNDS), round + 1);
    }
    stops
}

/// Bends through `lure` the leg that saves most by it, if any does. Portals are too coarse to
/// find a saving of a few metres.
fn divert(scout: &mut Scout, stops: &mut Vec<Stop>, lure: Vec2) -> Option<()> {
    let savings = stops.windows(2).zip(1..).filter_map(|(leg, end)| {
        let costs = [scout.leg(leg[0].at, lure)?, scout.leg(lure, leg[1].at)?];
        Some((leg[1].cost.checked_sub(costs[0] + costs[1] + TURN + 1)?, end, costs))
    });
    let (_, end, [there, onward]) = savings.max()?;
    (stops[end - 1].settled, stops[end].settled, stops[end].cost) = (false, false, onward);
    stops.insert(end, Stop { at: lure, cost: there, settled: false });
    Some(())
}

/// From each stop that is kept, goes straight to a far one that costs no more that way.
fn pull(scout: &mut Scout, stops: &[Stop]) -> Vec<Stop> {
    let (mut kept, mut anchor) = (Vec::with_capacity(stops.len()), 0);
    kept.push(stops[0]);
    while anchor + 1 < stops.len() {
        let (mut reached, mut cost) = (anchor + 1, stops[anchor + 1].cost);
        let (mut leap, mut growing, mut allowance) = (2, true, cost);
        while leap > 0 && reached + 1 < stops.len() {
            let next = (reached + leap).min(stops.len() - 1);
            let skipped = stops[reached + 1..=next].iter().map(|stop| stop.cost);
            let round_about = skipped.fold(allowance, Cost::saturating_add);
            leap = next - reached;
            match scout.leg(stops[anchor].at, stops[next].at) {
                Some(straight) if straight.saturating_sub(TURN) <= round_about => {
                    (reached, cost, allowance) = (next, straight, round_about.min(straight));
                }
                _ => growing = false,
            }
            leap = if growing { leap * 2 } else { leap / 2 };
        }
        kept.push(Stop { cost, ..stops[reached] });
        anchor = reached;
    }
    kept
}

/// Removes, moves, merges or splits each waypoint that is not settled.
fn go_over(scout: &mut Scout, mut ahead: Vec<Stop>, adjusting: bool) -> Vec<Stop> {
    let mut done = Vec::with_capacity(ahead.len() + 4);
    ahead.reverse();
    done.extend(ahead.pop());
    while let Some(stop) = ahead.pop() {
        let mut behind = done.iter_mut().rev();
        let (before, mut earlier) = (behind.next(), behind.next());
        let (Some(before), Some(after), false) = (before, ahead.last_mut(), stop.settled) else {
            done.push(stop);
            continue;
        };
        let mut bend =
            Bend { from: before.at, at: stop.at, to: after.at, costs: [stop.cost, after.cost] };
        let straight = scout.leg(bend.from, bend.to);
        let needless = |bend: &Bend| straight.filter(|&c| c.saturating_sub(TURN) <= bend.cost());
        if adjusting && needless(&bend).is_none() {
            bend.adjust(scout);
        }
        if let Some(cost) = needless(&bend) {
            (before.settled, after.settled, after.cost) = (false, false, cost);
        } else if let Some(earlier) = earlier.as_mut().filter(|_| adjusting)
            && let Some(merged) = bend.merge(scout, earlier.at, before.cost)
        {
            (earlier.settled, [*before, *after]) = (false, merged);
        } else if adjusting && let Some([first, second, last]) = bend.cut(scout) {
            (before.settled, *after) = (false, last);
            ahead.push(second);
            done.push(first);
        } else {
            if bend.at != stop.at {
                (before.settled, after.settled, after.cost) = (false, false, bend.costs[1]);
            }
            done.push(Stop { at: bend.at, cost: bend.costs[0], settled: true });
        }
    }
    done
}

/// A waypoint between its two neighbours.
struct Bend {
    from: Vec2,
    at: Vec2,
    to: Vec2,
    costs: [Cost; 2],
}

/// The middle of the cell under a point, where there is most room to turn.
fn centred(point: Vec2) -> Vec2 {
    CellPos::of(point).centre()
}

impl Bend {
    fn cost(&self) -> Cost {
        self.costs[0].saturating_add(self.costs[1])
    }

    /// Moves the waypoint if that is cheaper. The leg likelier to be blocked is tried first.
    fn try_at(&mut self, scout: &mut Scout, at: Vec2, first_leg: usize) -> Option<()> {
        let (ends, mut costs) = ([self.from, self.to], [0; 2]);
        (at != self.at).then_some(())?;
        for leg in [first_leg, 1 - first_leg] {
            costs[leg] = scout.leg(ends[leg], at)?;
        }
        (costs[0].saturating_add(costs[1]) < self.cost())
            .then(|| (self.at, self.costs) = (at, costs))
    }

    /// Moves the waypoint to a cheaper place nearby.
    fn adjust(&mut self, scout: &mut Scout) {
        let (arriving, leaving) = (self.at - self.from, self.to - self.at);
        let lengths = [arriving.length(), leaving.length()];
        let plain = (lengths[0] + lengths[1]).to_bits() as u64 * u64::from(METRE) / UNIT as u64;
        let is_plain = plain.abs_diff(self.cost().into()) <= 2;
        // A metre of sliding saves 1 - cos(turn) metres, so a slight bend need not be exact.
        let cosine =
            scale(Fx::ONE, arriving.along(leaving.scaled(Fx::ONE, lengths[1])), lengths[0]);
        let finest = if is_plain { scale(Fx::ONE, WORTHWHILE, Fx::ONE - cosine) } else { Fx::ONE };
        for end in [self.to, self.from] {
            self.slide(scout, end, finest.clamp(Fx::ONE, fx(4)));
        }
        if !is_plain {
            // Onto a road, or out from a wall.
            let aside = (self.to - self.from).right().with_length(Fx::ONE);
            for by in [aside * fx(3), aside] {
                self.try_at(scout, centred(self.at + by), 0)
                    .or_else(|| self.try_at(scout, centred(self.at - by), 0));
            }
        }
    }

    /// Slides the waypoint along its leg to `end` until the other leg meets a corner, in strides
    /// that grow while they pay and then shrink. One that is at its corner costs a single try.
    fn slide(&mut self, scout: &mut Scout, end: Vec2, finest: Fx) {
        let (mut stride, mut growing) = ((end - self.at).at_most(finest * 3 / 2), true);
        while !stride.within(Vec2::ZERO, finest) {
            let fits = stride.norm() < (end - self.at).norm();
            let first_leg = usize::from(end == self.from);
            let moved = fits && self.try_at(scout, centred(self.at + stride), first_leg).is_some();
            growing &= moved;
            stride = if growing { stride * fx(3) } else { stride / 2 };
        }
    }

    /// One waypoint in place of this and the last, where their outer legs would meet, and the next
    /// stop. The leg from `earlier` to the last waypoint costs `paid`.
    fn merge(&self, scout: &mut Scout, earlier: Vec2, paid: Cost) -> Option<[Stop; 2]> {
        let cross = |a: Vec2, b: Vec2| a.wide().0 * b.wide().1 - a.wide().1 * b.wide().0;
        let (arriving, across, leaving) =
            (self.from - earlier, self.at - self.from, self.to - self.at);
        let (turn, reach) = (cross(arriving, leaving) / i64::from(UNIT), cross(across, leaving));
        let share =
            reach.checked_div(turn).filter(|share| (1..=i64::from(UNIT)).contains(share))?;
        let meeting = self.from + arriving * Fx::from_bits(share as i32);
        let length = across.length();
        let detour = self.from.distance(meeting) + meeting.distance(self.at) - length;
        (detour < Fx::ONE).then_some(())?;
        // Half a cell outwards, so that centring does not put it behind the corner.
        let outwards = across.right().scaled(ratio(-turn.signum() as i32, 2), length);
        let at = centred(meeting + outwards);
        let legs = [(at, scout.leg(earlier, at)?), (self.to, scout.leg(at, self.to)?)];
        (legs[0].1 + legs[1].1 <= self.cost().saturating_add(paid + TURN))
            .then(|| legs.map(|(at, cost)| Stop { at, cost, settled: false }))
    }

    /// Two waypoints that go round a blunt obstacle more cheaply than this one, and the next stop.
    fn cut(&self, scout: &mut Scout) -> Option<[Stop; 3]> {
        let (back, on) = (self.from - self.at, self.to - self.at);
        let lengths = [back.length(), on.length()];
        let mut depth = lengths[0].min(lengths[1]) / 2;
        loop {
            let (p, q) = (back.scaled(depth, lengths[0]), on.scaled(depth, lengths[1]));
            if depth * 2 - p.distance(q) < fx(1) {
                return None;
            }
            let (p, q) = (centred(self.at + p), centred(self.at + q));
            if let Some(across) = scout.leg(p, q)
                && let Some(first) = scout.leg(self.from, p)
                && let Some(last) = scout.leg(q, self.to)
                && [across, first, last].into_iter().fold(TURN, Cost::saturating_add) < self.cost()
            {
                let legs = [(p, first), (q, across), (self.to, last)];
                return Some(legs.map(|(at, cost)| Stop { at, cost, settled: false }));
            }
            depth /= 2;
        }
    }
}
