//! Which point a robot steers for on the way to its goal.
//!
//! It goes straight while its outline clears the ground ahead, and otherwise asks for a route.
//! Squad-mates who set out together share one search, and each keeps to its own side of it.

use super::{BERTH, Errand, Helm, Outline, Robot};
use crate::codec::Shared;
use crate::math::{Fx, Vec2, fx, ratio};
use crate::path::{Ending, Hull, Influence, Request, Route};
use crate::sim::{Event, World};
use serde::{Deserialize, Serialize};

/// How far ahead a robot checks that its outline clears the ground, in metres.
const LOOK: Fx = fx(24);

/// Ticks between those looks.
const GLANCE: u32 = 16;

/// A route may pass this much nearer to a wall than the hull fits, in metres; it then slides.
const GRAZE: Fx = ratio(3, 4);

/// Ticks of getting nowhere after which it stops trusting its eyes, and asks for a route.
const DOUBT: u32 = 60;

/// How a robot is getting to its goal.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Way {
    /// The point that it steers for, if that is not the goal itself.
    pub via: Option<Vec2>,
    pub route: Option<Shared<Route>>,
    /// The waypoint that it is heading for.
    pub leg: u16,
    /// Where its goal was when the route was found, less where the route was asked to.
    pub offset: Vec2,
    /// The goal that it last looked along, unless it has yet to set out.
    pub goal: Option<Vec2>,
    /// Whether it is in the planner's queue.
    pub asked: bool,
    /// Whether it would take a squad-mate's route.
    pub fresh: bool,
    /// The tick from which it may look, and may ask, again.
    pub looks: u32,
    pub asks: u32,
}

impl Way {
    /// Whether, from a place, it would do as well for another goal.
    pub fn leads_near(&self, at: Vec2, goal: Vec2) -> bool {
        self.goal.is_some_and(|old| old.within(goal, at.distance(goal) / 4 + fx(2)))
    }
}

impl Robot {
    /// The waypoints that it has still to pass.
    pub fn waypoints(&self) -> &[Vec2] {
        let all = self.way.route.as_ref().map(|route| &route.waypoints[..]);
        all.and_then(|all| all.get(self.way.leg.into()..)).unwrap_or_default()
    }

    /// Whether it is within about its own length of a place.
    pub fn is_all_but_at(&self, place: Vec2) -> bool {
        self.at.within(place, self.radius * 2 + fx(4))
    }

    /// Whether it has come as near as it can to a goal that it has no way to.
    #[inline]
    pub fn is_cut_off(&self) -> bool {
        let short = |route: &Shared<Route>| route.ending == Ending::Nearest;
        let slack = || self.radius + self.way.offset.rough_length();
        self.way.via.is_some()
            && self.way.route.as_ref().is_some_and(short)
            && matches!(self.waypoints(), [end] if end.within(self.at, slack()))
    }
}

impl World {
    /// The point that a robot should steer for, to come within `short` metres of a goal.
    #[inline]
    pub(super) fn steer_for(&mut self, i: usize, goal: Vec2, short: Fx) -> Vec2 {
        let robot = &self.robots[i];
        if robot.hull.flies() {
            self.robots[i].way.goal = Some(goal);
            return goal;
        }
        let there = robot.way.via.is_some_and(|via| via.within(robot.at, Fx::ONE));
        if self.tick >= robot.way.looks || (there && !robot.is_cut_off()) {
            self.look_ahead(i, goal, short);
        }
        self.robots[i].way.via.unwrap_or(goal)
    }

    #[inline(never)]
    fn look_ahead(&mut self, i: usize, goal: Vec2, short: Fx) {
        let (now, robot) = (self.tick, &mut self.robots[i]);
        let (outline, at, mut ground) = (robot.outline(), robot.at, robot.ground(&self.map));
        let stuck = robot.manners.stuck_for(now);
        // What has barred its way for long, and will not yield.
        let foil = robot.manners.foil.filter(|foil| foil.1 > DOUBT).map(|foil| foil.0);
        let doubts = stuck > DOUBT && robot.manners.walled;
        // In a crowd it cannot get to the very waypoint, and may have been carried past it.
        let pressed = robot.manners.was_held_up;
        let way = &mut robot.way;
        way.looks = now + GLANCE - (now + i as u32) % GLANCE;
        let first = way.goal.is_none();
        let moved = !first && !way.leads_near(at, goal);
        if first || moved {
            way.goal = Some(goal);
        }
        let mut clears = |outline: Outline, to: Vec2| {
            let to = outline.at + (to - outline.at).at_most(LOOK);
            let foiled = |foil: Outline| {
                outline.moved_to(foil.at.nearest_on(outline.at, to)).is_within(foil, Fx::ZERO)
            };
            !foil.is_some_and(foiled) && outline.clears(&mut ground, to)
        };
        let end = at + (goal - at).at_most((at.distance(goal) - short).max(Fx::ZERO));
        if at.within(end, LOOK) && !doubts && clears(outline, end) {
            (way.route, way.via) = (None, None);
            return;
        }
        let mut lost = first || moved || doubts || (stuck > DOUBT && stuck % (2 * DOUBT) < GLANCE);
        if let Some(route) = &way.route {
            let points = &route.waypoints;
            let slim = Outline { radius: outline.radius - GRAZE, ..outline };
            let near = way.offset.rough_length() + outline.radius * 3;
            while let [this, next, ..] = points[usize::from(way.leg)..]
                && (this.within(at, Fx::ONE)
                    || (this.within(at, near)
                        && !doubts
                        && clears(if pressed { slim } else { outline }, next)))
            {
                way.leg += 1;
            }
            let (point, last) =
                (points[usize::from(way.leg)], usize::from(way.leg) + 1 == points.len());
            let beside = if last && route.ending == Ending::Goal {
                end
            } else {
                self.map.clamp(point + way.offset)
            };

            // A place beside the route is of use only if the route can be rejoined from there.
            let onward = points.get(usize::from(way.leg) + 1);
            let abreast = beside != point
                && !beside.within(at, fx(2))
                && !doubts
                && clears(outline, beside)
                && onward.map_or(route.ending != Ending::Nearest, |&next| {
                    clears(outline.moved_to(beside), next)
                });
            way.via = Some(if abreast { beside } else { point });
            lost |= !abreast && !clears(slim, point);
            // The end of a stage, or of a squad-mate's route, is not the end of its own.
            lost |= last && route.ending == Ending::Goal && !abreast && point.within(at, fx(2));
            lost |= last && route.ending == Ending::Stage && point.within(at, near);
        } else {
            lost |= !clears(outline, end);
        }
        if lost && !way.asked && now >= way.asks {
            (way.asked, way.fresh, way.asks) = (true, first, now + 2 * GLANCE);
            let seat = self.squads[robot.squad as usize].id.seat;
            self.planner.queue(seat).robots.push_back(i as u32);
        } else if first {
            way.fresh = true;
        }
    }

    /// The search that a robot is waiting for, if it still is.
    pub(in crate::sim) fn request_of(&mut self, i: usize) -> Option<Request> {
        let robot = &mut self.robots[i];
        let wanted = robot.way.asked && robot.is_present();
        robot.way.asked = wanted && robot.way.goal.is_some();
        let hull = Some(Hull { radius: robot.radius, floats: robot.hull.floats() });
        let (from, to, team) = (robot.at, robot.way.goal.filter(|_| wanted)?, robot.team);
        let shun = |(foil, _): (Outline, u32)| Influence {
            at: foil.at,
            radius: foil.radius + robot.radius + BERTH,
            cost: fx(64),
        };
        Some(Request {
            from,
            to,
            width: Fx::ZERO,
            climbs: false,
            hull,
            team,
            influences: robot.manners.foil.map(shun).into_iter().collect(),
        })
    }

    /// Puts a robot on the route that was found to a place, and with it the squad-mates who set
    /// out from near it at the same time.
    pub(in crate::sim) fn take_route(
        &mut self,
        i: usize,
        to: Vec2,
        route: Route,
        events: &mut Vec<Event>,
    ) {
        let robot = &mut self.robots[i];
        robot.way.asked = false;
        if robot.way.goal.is_none_or(|goal| !goal.within(to, goal.distance(robot.at) / 2 + fx(2))) {
            // It has been sent elsewhere meanwhile.
            (robot.way.goal, robot.way.looks, robot.way.asks) = (None, 0, 0);
            return;
        }
        let (from, shares) = (robot.at, robot.way.fresh && robot.follows_squad());
        let near = |end: &Vec2| end.within(to, robot.radius * 2 + fx(8));
        let cut_off = route.ending == Ending::Nearest && !route.waypoints.last().is_some_and(near);
        let travels = matches!(robot.errand, Errand::Go(..));
        if travels && cut_off && robot.helm == Helm::Awaited {
            return self.end_errand(i, super::Ending::NoRoute);
        }
        let (index, reports) = (robot.squad, travels && cut_off && robot.follows_squad());
        if reports && route.waypoints.last().is_some_and(|&end| self.clear_the_way(index, end)) {
            return;
        }
        let squad = &mut self.squads[index as usize];
        if reports && !std::mem::replace(&mut squad.way.cut_off, true) {
            events.push(Event::Unreachable(squad.id));
        }
        let (route, reach) = (Shared::new(route), squad.extent * 2);
        for (j, mate) in squad.robots().zip(&mut self.robots[squad.robots()]) {
            let (shares, way) = (shares && mate.follows_squad(), &mut mate.way);
            let with_it = |goal: &Vec2| {
                j == i
                    || (shares
                        && way.fresh
                        && way.asked
                        && goal.within(to, reach * 2)
                        && mate.at.within(from, reach))
            };
            if let Some(goal) = way.goal.filter(with_it) {
                let offset = if j == i { Vec2::ZERO } else { goal - to };
                *way = Way {
                    route: Some(route.clone()),
                    offset,
                    goal: Some(goal),
                    asks: way.asks,
                    ..Way::default()
                };
            }
        }
    }
}
