//! A request on its way to a route: chooses the ends, drives the frontier and counts the work.

use super::cost::{Cost, METRE, PLAIN, STEPS, TURN};
use super::frontier::{Frontier, Progress};
use super::scout::{Scout, discs};
use super::tighten::Walk;
use super::{Ending, Nav, Request, Route, aim};
use crate::codec::Shared;
use crate::map::{CellPos, Map};
use crate::math::{Fx, UNIT, Vec2, fx};
use serde::{Deserialize, Serialize};

/// A trip of at most this many metres goes straight if the ground on the way is no worse than at
/// its ends. It does not look for a road.
const ERRAND: u64 = 40;

/// A straight walk that costs at most this many metres is taken whatever the ground.
const STROLL: u64 = 8;

/// Steps without progress after which the search first asks whether its target is cut off.
const PATIENCE: u32 = 128;

/// Steps without progress for each room that the answer may look through.
const STEPS_PER_ROOM: u32 = 8;

/// The most rooms that it may look through, which bounds the work of one step.
const POCKET_LIMIT: u32 = 512;

/// Steps after which a search on a generated sector settles for the nearest point found.
const SECTOR_STEPS: u32 = 6000;

/// Changed tiles after which a frontier is too stale to go on with.
const UPSETS: u8 = 8;

/// Fresh starts after which a search ignores its budget, so that a restless map cannot starve it.
const RESTARTS: u8 = 4;

/// Within this many metres of the end of its stage, a traveller may be given the next.
const STAGE_DONE: Fx = fx(30);

/// A route that led to the goal is not broken into stages again within this many metres of it.
const HOME_STRETCH: Fx = fx(1000);

/// A search that can stop and go on later. It is state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {
    request: Request,
    /// The stage that it keeps to, which may be the goal itself, in place of choosing one.
    kept: Option<Vec2>,
    /// Steps without progress after which it next doubts its target.
    patience: u32,
    /// Whether it has run out of ground to search, and aims for the best that it saw.
    resigned: bool,
    /// How often changes to the map have sent it back to the beginning.
    restarts: u8,
    frontier: Option<Shared<Frontier>>,
}

impl Search {
    /// The work that all searches together may do in one tick: about 0.3 ms.
    pub const WORK_PER_TICK: u32 = 20_000;

    /// A search that has done nothing yet.
    pub fn new(request: Request) -> Self {
        Self {
            request,
            kept: None,
            patience: PATIENCE,
            resigned: false,
            restarts: 0,
            frontier: None,
        }
    }

    /// A search for one who is on a route to the same goal, which ends at `end` and may be
    /// `staged`. It keeps that stage: a traveller whose detour brought another into favour would
    /// otherwise turn back and forth for ever.
    pub fn again(request: Request, end: Vec2, staged: bool) -> Self {
        let Request { from, to, .. } = request;
        let kept = match staged {
            true => (!from.within(end, STAGE_DONE)).then_some(end),
            false => from.within(to, HOME_STRETCH).then_some(to),
        };
        Self { kept, ..Self::new(request) }
    }

    /// Where it was asked to go.
    pub fn destination(&self) -> Vec2 {
        self.request.to
    }

    /// Searches until it has the route or has used up `work`. With any work at all it takes a
    /// step, and a step that costs more than is left leaves 0. The route has at least one waypoint.
    pub fn advance(&mut self, nav: &mut Nav, map: &Map, work: &mut u32) -> Option<Route> {
        (*work > 0).then_some(())?;
        let (mut atlas, discs) = (nav.atlas(), discs(&self.request));
        let scout = &mut Scout::new(&mut atlas, map, &self.request, &discs);
        let mut frontier = self.frontier.take().map(|shared| Frontier::clone(&shared));
        let mut route = None;
        while route.is_none() && (*work > 0 || self.restarts >= RESTARTS) {
            route = self.step(scout, &mut frontier);
            *work = work.saturating_sub(scout.rest());
        }
        self.frontier = frontier.filter(|_| route.is_none()).map(Shared::new);
        route
    }

    /// Checks a search that came from a peer, so that going on with it cannot panic.
    pub fn validate(&self, map: &Map) -> Result<(), &'static str> {
        let sound = self.frontier.as_ref().is_none_or(|frontier| frontier.is_sound(map));
        sound.then_some(()).ok_or("a path search refers to a place that does not exist")
    }

    fn step(&mut self, scout: &mut Scout, slot: &mut Option<Frontier>) -> Option<Route> {
        let Some(frontier) = slot else { return self.begin(scout, slot) };
        let (start, target) = (frontier.start, frontier.target);
        let progress = frontier.step(scout);
        let weary = frontier.steps >= SECTOR_STEPS && scout.map.is_generated() && !self.resigned;
        match progress {
            Progress::Found => self.finish(scout, frontier).or_else(|| self.restart(slot)),
            _ if frontier.upsets >= UPSETS => self.restart(slot),
            Progress::Searching if !weary => {
                let effort = self.patience / STEPS_PER_ROOM;
                if frontier.stalled < self.patience || effort > POCKET_LIMIT || self.resigned {
                    return None;
                }
                self.patience = self.patience.saturating_mul(2).max(PATIENCE);
                let better = aim::target(scout, start, self.goal(scout.map).0, effort);
                (better != target).then(|| self.set_out(scout, start, better, slot))?
            }
            // What it settled for has been cut off since.
            _ if self.resigned => self.restart(slot),
            _ => {
                let (goal, rooms) = (self.goal(scout.map).0, frontier.rooms(scout));
                let nearest = aim::nearest_among(scout, start, goal, &rooms);
                self.resigned = true;
                self.set_out(scout, start, nearest, slot)
            }
        }
    }

    fn restart(&mut self, slot: &mut Option<Frontier>) -> Option<Route> {
        (*slot, self.restarts) = (None, self.restarts.saturating_add(1));
        None
    }

    /// The point on the map that this search is for, and what reaching it would mean.
    fn goal(&self, map: &Map) -> (Vec2, Ending) {
        let to = map.clamp(self.request.to);
        let stage = self.kept.or_else(|| map.stage(self.request.from, to));
        match stage.filter(|&stage| stage != self.request.to) {
            Some(stage) => (map.clamp(stage), Ending::Stage),
            None if to == self.request.to => (to, Ending::Goal),
            None => (CellPos::of(to).centre(), Ending::Nearest),
        }
    }

    fn begin(&mut self, scout: &mut Scout, slot: &mut Option<Frontier>) -> Option<Route> {
        (self.patience, self.resigned) = (PATIENCE, false);
        let from = scout.map.clamp(self.request.from);
        let Some(start) = aim::footing(scout, from) else {
            return Some(Route { waypoints: vec![from], ending: Ending::Nearest });
        };
        let goal = self.goal(scout.map).0;
        self.go_straight(scout, start, CellPos::of(goal)).or_else(|| {
            let target = aim::target(scout, start, goal, 0);
            self.set_out(scout, start, target, slot)
        })
    }

    fn set_out(
        &self,
        scout: &mut Scout,
        start: CellPos,
        target: CellPos,
        slot: &mut Option<Frontier>,
    ) -> Option<Route> {
        let tried = target == CellPos::of(self.goal(scout.map).0);
        let route = if tried { None } else { self.go_straight(scout, start, target) };
        *slot = route.is_none().then(|| {
            let cheapest = scout.cheapest(start, target);
            Frontier::new(scout, start, target, cheapest)
        });
        route
    }

    /// The route of one leg, if nothing nearby could beat it.
    fn go_straight(&self, scout: &mut Scout, start: CellPos, target: CellPos) -> Option<Route> {
        let (from, to, ending) = self.ends(scout.map, start, target);
        let cost = u64::from(scout.leg(from, to)?.saturating_sub(TURN));
        let steps = from.distance(to).to_bits() as u64 * u64::from(STEPS) / UNIT as u64;
        let unbeaten = if steps <= ERRAND * u64::from(STEPS) {
            let ends = u64::from(scout.rate(start)) + u64::from(scout.rate(target));
            cost <= steps * ends.div_ceil(2).max(PLAIN.into())
        } else {
            cost <= steps * u64::from(scout.cheapest(start, target))
        };
        (unbeaten || cost <= STROLL * u64::from(METRE) || start == target)
            .then(|| self.route(from, vec![to], ending))
    }

    fn finish(&self, scout: &mut Scout, frontier: &Frontier) -> Option<Route> {
        let (from, to, ending) = self.ends(scout.map, frontier.start, frontier.target);
        let mut walk = Walk::new(from);
        walk.pass(scout, [frontier.start])?;
        frontier.retrace(scout, &mut walk)?;
        walk.go(scout, to, Cost::MAX)?;
        Some(self.route(from, walk.tighten(scout), ending))
    }

    /// The points in two cells between which the route runs, and how it ends.
    fn ends(&self, map: &Map, start: CellPos, target: CellPos) -> (Vec2, Vec2, Ending) {
        let within =
            |cell: CellPos, point| if CellPos::of(point) == cell { point } else { cell.centre() };
        let ending = match self.goal(map) {
            (goal, ending) if CellPos::of(goal) == target => (goal, ending),
            (_, Ending::Stage) if !self.resigned && target != start => {
                (target.centre(), Ending::Stage)
            }
            _ => (target.centre(), Ending::Nearest),
        };
        (within(start, self.request.from), ending.0, ending.1)
    }

    /// A traveller who stands on no open cell first walks to `from`.
    fn route(&self, from: Vec2, mut waypoints: Vec<Vec2>, ending: Ending) -> Route {
        if from != self.request.from && waypoints != [from] {
            waypoints.insert(0, from);
        }
        Route { waypoints, ending }
    }
}
