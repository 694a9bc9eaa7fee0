//! Asking for routes, and sharing a fixed amount of search a tick among those who wait for one.

use super::formation::locate;
use super::march::starts_clear;
use super::{Dice, Field, Post, Squad, Task};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fx, Vec2, fx, ratio};
use crate::path::{Ending, Influence, Request, Route, Search};
use crate::rules::{Rulebook, SEAT_LIMIT};
use crate::sim::{Aggression, Event, Seat, World, ticks};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// Within this many metres over open ground a squad walks straight, with no search.
const STRAIGHT: Fx = fx(30);

/// Ticks for which a squad remembers that it found no way to its foe.
const THWARTED: u32 = 900;

/// What forming a squad up costs, in the units of search work.
const FORMING_WORK: u32 = 200;

/// The most influences on one route.
const INFLUENCE_LIMIT: usize = 8;

/// Where a squad is going.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Way {
    /// It stays set on arrival, so that asking for the same place again does nothing.
    pub goal: Option<Vec2>,
    /// The way to face at the goal, if it is to form up there.
    pub facing: Option<Angle>,
    pub waypoints: VecDeque<Vec2>,
    /// Where the route began.
    pub from: Vec2,
    /// Whether the waypoints end on the way to a distant goal.
    pub staged: bool,
    /// Whether they end short of a goal that cannot be reached.
    pub cut_off: bool,
    /// Whether it is waiting for the planner. Meanwhile it walks on.
    pub searching: bool,
    /// Whether that is only for a better route to the same goal.
    pub again: bool,
    /// Whether it has yet to turn to the route.
    pub fresh: bool,
    /// Whether it is riding through its foe, and will not change its aim until it is out.
    pub charging: bool,
    /// The tick from which it plans again.
    pub replan_at: u32,
    /// The index of the friend that it is dropping behind.
    pub behind: Option<u32>,
    /// Whether it stands and waits for that friend.
    pub queued: bool,
    /// Whether it leaves half of a passage to friends who come the other way.
    pub keep_right: bool,
}

/// Whom a search is for, by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Traveller {
    Squad(u32),
    Soldier(u32),
    Robot(u32),
}

/// The search in hand, and those who wait for theirs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Planner {
    pub current: Option<(Traveller, Search)>,
    /// For each seat. Seats take turns, so that none can keep another waiting.
    pub queues: [Queue; SEAT_LIMIT as usize],
    /// The seat whose turn was last.
    pub served: u8,
    /// The waypoints of each soldier who has a path of its own; none while it waits for them.
    pub detours: BTreeMap<u32, VecDeque<Vec2>>,
}

/// The indices of those of one seat who wait for a search.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Queue {
    pub squads: VecDeque<u32>,
    pub robots: VecDeque<u32>,
    pub soldiers: VecDeque<u32>,
}

impl Planner {
    pub fn queue(&mut self, seat: Seat) -> &mut Queue {
        &mut self.queues[usize::from(seat.0)]
    }
}

/// The point itself if it is open, or the nearest open cell within `reach` cells of it.
pub fn open_near(ground: &mut Ground, at: Vec2, reach: i32) -> Option<Vec2> {
    let cell = ground.nearest_open(at, reach)?;
    Some(if cell == CellPos::of(at) { at } else { cell.centre() })
}

impl Squad {
    /// Drops each waypoint that the whole front could cut past over plain ground.
    fn leave_roads(&mut self, ground: &mut Ground, rules: &Rulebook) {
        let (half, mut from) = (self.size(self.files, rules).0 / 2, self.way.from);
        let mut ahead = std::mem::take(&mut self.way.waypoints).into_iter().peekable();
        while let Some(waypoint) = ahead.next() {
            let needless = ahead.peek().is_some_and(|&to| {
                let side = (to - from).right().with_length(half);
                let slow = |ground: &mut Ground, cell| ground.passability(cell) < Fx::ONE;
                [Vec2::ZERO, side, -side]
                    .iter()
                    .all(|&side| ground.first(from + side, to + side, slow).is_none())
            });
            if !needless {
                self.way.waypoints.push_back(waypoint);
                from = waypoint;
            }
        }
    }

    /// Stops where it is. A search that it waits for is dropped when its turn comes.
    pub fn halt(&mut self) {
        self.way.waypoints.clear();
        self.way = Way { waypoints: std::mem::take(&mut self.way.waypoints), ..Way::default() };
    }
}

impl World {
    /// Sends a squad to a goal, unless it is already going to much the same place.
    pub(in crate::sim) fn go(&mut self, index: u32, goal: Vec2, facing: Option<Angle>) {
        let goal = self.map.clamp(goal);
        let mut dice = self.dice(Dice::Replan).fork(index.into());
        let squad = &mut self.squads[index as usize];
        let slack =
            if facing.is_some() { Fx::ZERO } else { squad.centre.distance(goal) / 8 + Fx::ONE };
        let (marching, way) = (squad.is_marching(), &squad.way);
        let moved = way.goal.is_none_or(|old| !old.within(goal, slack)) || way.facing != facing;
        if squad.model.is_some() {
            if moved {
                (squad.way.goal, squad.way.facing) = (Some(goal), facing);
                let post = Post {
                    at: goal,
                    facing: facing.unwrap_or_else(|| Angle::of(goal - squad.centre)),
                    files: squad.files,
                };
                self.send_robots(index, post);
            }
            return;
        }
        let way = &mut squad.way;
        let stale = self.tick >= way.replan_at && !way.searching && (marching || way.cut_off);
        if !moved && !stale {
            return;
        }
        let period = ticks(self.rules.march.replan);
        way.replan_at = self.tick + period / 2 + dice.below(period);
        (way.goal, way.facing, way.again) = (Some(goal), facing, !moved);
        let mut ground = squad.ground(&self.map);
        if moved && !marching {
            squad.way.fresh = true;
        }
        let from = squad.departure(&self.soldiers, &mut ground);
        let (way, straight) =
            (&mut squad.way, from.within(goal, STRAIGHT) && ground.is_clear(from, goal));
        if straight || (moved && !marching) {
            (way.from, way.staged, way.cut_off) = (from, false, false);
            way.waypoints.clear();
            way.waypoints.push_back(goal);
        }
        let asked = std::mem::replace(&mut way.searching, !straight);
        let overtaken = self.planner.current.take_if(|(who, _)| *who == Traveller::Squad(index));
        if !straight && (!asked || overtaken.is_some()) {
            self.planner.queue(squad.id.seat).squads.push_back(index);
        }
    }

    /// Spends this tick's search, for each seat on squads first, then on robots, then on soldiers who have lost their way.
    #[inline(never)]
    pub(in crate::sim) fn plan_routes(&mut self, field: &mut Field) {
        // Squads that are about to form up for a new order have spent part of the tick already.
        let forming =
            self.squads.iter().filter(|squad| squad.way.fresh && squad.is_marching()).count()
                as u32;
        let mut work = Search::WORK_PER_TICK.saturating_sub(forming * FORMING_WORK).max(1);
        while work > 0 {
            let Some((who, mut search)) =
                self.planner.current.take().or_else(|| self.next_search(field))
            else {
                return;
            };
            let Some(route) = search.advance(&mut self.nav, &self.map, &mut work) else {
                self.planner.current = Some((who, search));
                return;
            };
            match who {
                Traveller::Squad(index) => self.follow(index, route, field.events),
                Traveller::Robot(index) => self.take_route(
                    index as usize,
                    self.map.clamp(search.destination()),
                    route,
                    field.events,
                ),
                Traveller::Soldier(index) => {
                    if let Some(detour) = self.planner.detours.get_mut(&index) {
                        *detour = route.waypoints.into();
                        if detour.is_empty() {
                            detour.push_back(self.soldiers.at[index as usize]);
                        }
                    }
                }
            }
        }
    }

    fn next_search(&mut self, field: &mut Field) -> Option<(Traveller, Search)> {
        (1..=SEAT_LIMIT).find_map(|n| {
            let seat = (self.planner.served % SEAT_LIMIT + n) % SEAT_LIMIT;
            self.next_search_of(Seat(seat), field).inspect(|_| self.planner.served = seat)
        })
    }

    fn next_search_of(&mut self, seat: Seat, field: &mut Field) -> Option<(Traveller, Search)> {
        while let Some(index) = self.planner.queue(seat).squads.pop_front() {
            let squad = &self.squads[index as usize];
            let Some(to) = squad.way.goal.filter(|_| squad.way.searching && squad.alive > 0) else {
                continue;
            };
            let from = squad.departure(&self.soldiers, &mut squad.ground(&self.map));
            let width = squad.size(squad.files, &self.rules).0 + squad.pitch(&self.rules);
            let influences = self.influences(squad, field);
            let request = Request {
                from,
                to,
                width,
                climbs: squad.build.climbs,
                hull: None,
                team: squad.team,
                influences,
            };
            let way = &mut self.squads[index as usize].way;
            way.from = from;
            let search = match way.waypoints.back().filter(|_| way.again) {
                Some(&end) => Search::again(request, end, way.staged),
                None => Search::new(request),
            };
            return Some((Traveller::Squad(index), search));
        }
        while let Some(index) = self.planner.queue(seat).robots.pop_front() {
            if let Some(request) = self.request_of(index as usize) {
                return Some((Traveller::Robot(index), Search::new(request)));
            }
        }
        while let Some(index) = self.planner.queue(seat).soldiers.pop_front() {
            if !self.soldiers.lives(index) || !self.planner.detours.contains_key(&index) {
                continue;
            }
            let squad = &self.squads[self.soldiers.squad[index as usize] as usize];
            squad.ranks.lines(&mut field.lines);
            let slot = locate(&field.lines, self.soldiers.slot[index as usize]).0;
            let reachable = squad.ground(&self.map).is_clear(squad.ranks.head.at, slot);
            let to = if reachable { slot } else { squad.ranks.head.at };
            let from = self.soldiers.at[index as usize];
            let request = Request {
                from,
                to,
                width: Fx::ZERO,
                climbs: squad.build.climbs,
                hull: None,
                team: squad.team,
                influences: Vec::new(),
            };
            return Some((Traveller::Soldier(index), Search::new(request)));
        }
        None
    }

    /// How the enemies in sight bend a squad's route.
    fn influences(&self, squad: &Squad, field: &Field) -> Vec<Influence> {
        let judging = matches!(squad.task, Task::AttackArea(_));
        if squad.aggression == Aggression::Normal && !judging {
            return Vec::new();
        }
        let mut influences = Vec::new();
        for foe in self.enemies_near(squad, fx(150), field) {
            if squad.foe == Some(foe) {
                continue;
            }
            let foe = &self.squads[foe as usize];
            let near = |cost| Influence { at: foe.centre, radius: foe.extent + fx(20), cost };
            influences.extend(match squad.aggression {
                Aggression::Low => Some(near(fx(4))),
                Aggression::Normal => None,
                Aggression::High => Some(near(-ratio(7, 10))),
            });
            if judging {
                influences.extend(super::values::danger(squad, foe, &self.rules.values));
            }
        }
        influences.truncate(INFLUENCE_LIMIT);
        influences
    }

    /// Puts a squad on the route that was found for it.
    fn follow(&mut self, index: u32, route: Route, events: &mut Vec<Event>) {
        let squad = &mut self.squads[index as usize];
        let (way, head) = (&squad.way, squad.ranks.head.at);
        let Some(goal) = way.goal.filter(|_| way.searching) else { return };
        let end = route.waypoints.last().copied().unwrap_or(way.from);
        let cut_off = route.ending == Ending::Nearest && !end.within(goal, fx(3));
        let mut ground = squad.ground(&self.map);
        let will_do = matches!(squad.task, Task::Breach(wall) if (squad.build.lobs && end.within(goal, squad.siege_range())) || squad.outer_wall(&mut ground, end, wall).is_some());
        if cut_off && !way.cut_off && !will_do {
            events.push(Event::Unreachable(squad.id));
        }
        if cut_off && squad.foe.is_some() {
            squad.thwarted_until = self.tick + THWARTED;
        }
        let way = &mut squad.way;
        (way.searching, way.cut_off, way.staged) = (false, cut_off, route.ending == Ending::Stage);
        if way.waypoints.is_empty() && cut_off && end.within(head, fx(3)) {
            return;
        }
        way.waypoints = if route.waypoints.is_empty() { vec![end] } else { route.waypoints }.into();
        // The front has walked on while the search ran.
        let passed = way.waypoints[0].within(head, fx(2));
        if passed
            && !way.fresh
            && way.waypoints.get(1).is_some_and(|&next| starts_clear(&mut ground, head, next))
        {
            way.waypoints.pop_front();
        }
        way.fresh = way.fresh || !starts_clear(&mut ground, head, way.waypoints[0]);
        let unbent =
            squad.aggression == Aggression::Normal && !matches!(squad.task, Task::AttackArea(_));
        if squad.in_step().is_some() && unbent {
            squad.leave_roads(&mut ground, &self.rules);
        }
    }
}
