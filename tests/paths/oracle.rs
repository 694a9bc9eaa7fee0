//! Seeded random maps, against plain Dijkstra.

use crate::field::*;
use redlamp::map::{CellPos, Ground, Map};
use redlamp::math::{Rng, fx};
use redlamp::path::{Ending, Nav, Request, Route};
use redlamp::rules::{CellKindId as Kind, Team};
use std::collections::BTreeMap;

const MIXED: &[Kind] = &[WALL, WALL, Kind::SWAMP, Kind::ROAD, Kind::FOREST];

/// Hands `check` 20 requests on each of 80 maps, with their routes and the oracle's times.
fn for_each_route(
    kinds: &[Kind],
    widths: &[i32],
    mut check: impl FnMut(&Map, &Request, &Route, &BTreeMap<CellPos, f64>),
) {
    let mut nav = Nav::default();
    for seed in 0..80 {
        let rng = &mut Rng::new(seed);
        let map = random_field(rng, kinds);
        let mut points = std::iter::repeat_with(|| random_point(rng, &map));
        let open = |&point: &_| Ground::new(&map, Team(0)).is_open(CellPos::of(point));
        let Some(from) = points.by_ref().take(100).find(open) else { continue };
        let times = dijkstra(&map, CellPos::of(from));
        for (to, &width) in points.zip(widths.iter().cycle()).take(20) {
            let request = trip(from, to, width);
            let route = solve_with(&mut nav, &map, &request).0;
            assert_walkable(&map, &request, &route);
            check(&map, &request, &route, &times);
        }
    }
}

#[test]
fn every_width_reaches_the_goal_or_else_the_very_nearest_cell() {
    let mut cut_off = 0;
    for_each_route(MIXED, &[0, 6, 10, 16, 25], |_, request, route, times| {
        let end = *route.waypoints.last().unwrap();
        if times.contains_key(&CellPos::of(request.to)) {
            assert_eq!((end, route.ending), (request.to, Ending::Goal));
        } else {
            let least = times.keys().map(|cell| (cell.centre() - request.to).norm()).min();
            assert_eq!((Some((end - request.to).norm()), route.ending), (least, Ending::Nearest));
            cut_off += 1;
        }
    });
    assert!((200..1200).contains(&cut_off), "{cut_off}");
}

/// The routes' total time over the oracle's, and the share that are over by a tenth and a metre.
fn against_the_oracle(kinds: &[Kind]) -> (f64, f64) {
    let (mut ours, mut best, mut long, mut all) = (0.0, 0.0, 0.0, 0.0);
    for_each_route(kinds, &[0], |map, request, route, times| {
        if let Some(&optimum) = times.get(&CellPos::of(request.to)) {
            let time = duration(map, request.from, route);
            (ours, best, all) = (ours + time, best + optimum, all + 1.0);
            long += f64::from(time > optimum * 1.1 + 1.0);
        }
    });
    (ours / best, long / all)
}

#[test]
fn routes_among_walls_are_no_longer_than_the_grid_optimum() {
    let (ratio, long) = against_the_oracle(&[WALL]);
    assert!(ratio <= 1.0 && long <= 0.01, "{ratio} {long}");
}

#[test]
fn routes_over_roads_and_swamps_are_nearly_the_quickest() {
    let (ratio, long) = against_the_oracle(MIXED);
    assert!(ratio <= 1.02 && long <= 0.05, "{ratio} {long}");
}

#[test]
fn no_waypoint_can_be_removed() {
    let mut bends = 0;
    for_each_route(&[WALL], &[0], |map, request, route, _| {
        let mut ground = Ground::new(map, Team(0));
        for ((from, _), &to) in legs(request.from, route).zip(&route.waypoints[1..]) {
            // A leg may not graze a corner, so the short cut has to have a little room.
            let aside = (to - from).right().with_length(fx(1) / 100);
            let clear = [aside, -aside].iter().all(|&by| {
                ground.is_open(CellPos::of(from + by)) && ground.is_clear(from + by, to + by)
            });
            assert!(!clear, "{request:?} gave {route:?}");
            bends += 1;
        }
    });
    assert!(bends > 1000, "{bends}");
}
