//! Small maps, and an oracle that shares no code with the pathfinder.

use redlamp::map::{Cell, CellPos, Ground, Map};
use redlamp::math::{Fx, Rng, Vec2, fx};
use redlamp::path::{Nav, Request, Route, Search};
use redlamp::rules::{CellKindId as Kind, Rulebook, Team};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// West, north, width and height.
pub type Rect = [i32; 4];

pub const WALL: Kind = Kind::STONE_WALL;

/// Grass, under rectangles of other kinds of which the last lies on top.
pub fn field(width: u16, height: u16, patches: &[(Kind, Rect)]) -> Map {
    Map::drawn(width, height, Rulebook::classic().cells.clone(), |at| {
        let covers = |&&(_, [x, y, w, h]): &&(Kind, Rect)| {
            (x..x + w).contains(&at.x) && (y..y + h).contains(&at.y)
        };
        Cell::of(patches.iter().rev().find(covers).map_or(Kind::GRASS, |patch| patch.0))
    })
}

/// Walls, blocks and loose stones of the given kinds, from a few to a thicket.
pub fn random_field(rng: &mut Rng, kinds: &[Kind]) -> Map {
    let (width, height) = (5 + rng.below(110), 5 + rng.below(110));
    let stones = Fx::from_bits(rng.below(3).pow(2) as i32 * 400);
    let patches: Vec<_> = (0..rng.below(30))
        .map(|_| {
            let [w, h] =
                [[70, 2], [2, 70], [16, 16]][rng.below(3) as usize].map(|n| 1 + rng.below(n));
            let rect = [rng.below(width), rng.below(height), w, h].map(|n| n as i32);
            (kinds[rng.below(kinds.len() as u32) as usize], rect)
        })
        .collect();
    let bare = field(width as u16, height as u16, &patches);
    Map::drawn(width as u16, height as u16, bare.kinds().clone(), |at| {
        if rng.chance(stones) { Cell::of(Kind::ROCK) } else { bare.cell(at).unwrap() }
    })
}

/// A point on the map: the middle of a cell, its very corner, or anywhere.
pub fn random_point(rng: &mut Rng, map: &Map) -> Vec2 {
    let [x, y] = [map.width(), map.height()].map(|side| rng.below(side as u32) as i32);
    let inside = [[2048; 2], [0; 2], [rng.below(4096), rng.below(4096)]][rng.below(3) as usize];
    Vec2::metres(x, y) + Vec2::from_bits(inside[0] as i32, inside[1] as i32)
}

pub fn at(x: i32, y: i32) -> Vec2 {
    CellPos::new(x, y).centre()
}

pub fn trip(from: Vec2, to: Vec2, width: i32) -> Request {
    Request {
        from,
        to,
        width: fx(width),
        climbs: true,
        hull: None,
        team: Team(0),
        influences: Vec::new(),
    }
}

/// The route, and the work that it took.
pub fn solve_with(nav: &mut Nav, map: &Map, request: &Request) -> (Route, u32) {
    const PLENTY: u32 = 1000 * Search::WORK_PER_TICK;
    let mut work = PLENTY;
    let route = Search::new(request.clone()).advance(nav, map, &mut work);
    (route.unwrap_or_else(|| panic!("no end to {request:?}")), PLENTY - work)
}

/// The route of a request that starts on open ground, checked to stay on it.
pub fn solve(map: &Map, request: &Request) -> Route {
    let route = solve_with(&mut Nav::default(), map, request).0;
    assert_walkable(map, request, &route);
    route
}

pub fn legs(from: Vec2, route: &Route) -> impl Iterator<Item = (Vec2, Vec2)> {
    let ends = route.waypoints.iter().copied();
    [from].into_iter().chain(ends.clone()).zip(ends)
}

pub fn assert_walkable(map: &Map, request: &Request, route: &Route) {
    let mut ground = Ground::new(map, request.team);
    let clear = legs(request.from, route).all(|(from, to)| ground.is_clear(from, to));
    assert!(clear && !route.waypoints.is_empty(), "{request:?} gave {route:?}");
}

/// Points along a route, a tenth of a metre apart.
pub fn footprints(from: Vec2, route: &Route) -> impl Iterator<Item = Vec2> {
    legs(from, route).flat_map(|(from, to)| {
        let count = (from.distance(to) * 10).round().to_num();
        (0..count).map(move |n| from + (to - from).scaled(fx(2 * n + 1), fx(2 * count)))
    })
}

/// How near a route comes to a point, in metres.
pub fn berth(from: Vec2, route: &Route, point: Vec2) -> f64 {
    footprints(from, route).map(|at| at.distance(point)).min().unwrap().to_num()
}

/// The time that a route takes, in metres of plain ground.
pub fn duration(map: &Map, from: Vec2, route: &Route) -> f64 {
    let mut ground = Ground::new(map, Team(0));
    let speeds = footprints(from, route).map(|at| ground.passability(CellPos::of(at)));
    speeds.map(|speed| 0.1 / speed.to_num::<f64>()).sum()
}

/// The least time to every cell that can be reached in eight directions without cutting a corner.
pub fn dijkstra(map: &Map, start: CellPos) -> BTreeMap<CellPos, f64> {
    let mut ground = Ground::new(map, Team(0));
    let mut speed = |cell| ground.passability(cell).to_num::<f64>();
    let (mut times, mut open) = (BTreeMap::new(), BinaryHeap::from([Reverse((0u64, start))]));
    while let Some(Reverse((micros, cell))) = open.pop() {
        if times.contains_key(&cell) {
            continue;
        }
        times.insert(cell, micros as f64 / 1e6);
        for (dx, dy) in (0..9).map(|n| (n % 3 - 1, n / 3 - 1)) {
            let next = cell.offset(dx, dy);
            if [next, cell.offset(dx, 0), cell.offset(0, dy)].iter().all(|&c| speed(c) > 0.0) {
                let time = f64::from(dx).hypot(dy.into()) * (0.5 / speed(cell) + 0.5 / speed(next));
                open.push(Reverse((micros + (time * 1e6) as u64, next)));
            }
        }
    }
    times
}
