//! What routes look like.

use crate::field::*;
use redlamp::map::{Cell, CellPos, Holder, Map, Sector};
use redlamp::math::{Fx, Vec2, fx, ratio};
use redlamp::path::{Ending, Influence, Nav, Request, Route, Search};
use redlamp::rules::{CellKindId as Kind, Rulebook, Team};

/// The row in which a route first crosses a column.
fn crossing(request: &Request, route: &Route, column: i32) -> i32 {
    footprints(request.from, route).map(CellPos::of).find(|cell| cell.x == column).unwrap().y
}

/// A field split by a wall down column 80, with gaps given by their first row and their width.
fn walled(gaps: &[(i32, i32)]) -> Map {
    let gaps = gaps.iter().map(|&(row, width)| (Kind::GRASS, [80, row, 2, width]));
    field(160, 400, &[(WALL, [80, 0, 2, 400])].into_iter().chain(gaps).collect::<Vec<_>>())
}

fn sector(size: u16) -> Sector {
    Sector::open("sector:7", Some(size), 2, &Rulebook::classic()).unwrap()
}

#[test]
fn open_ground_is_crossed_in_one_leg_for_next_to_no_work() {
    let map = field(200, 200, &[]);
    for width in [0, 20] {
        let request = trip(at(30, 41), at(117, 70), width);
        let (route, work) = solve_with(&mut Nav::default(), &map, &request);
        assert_eq!(route, Route { waypoints: vec![request.to], ending: Ending::Goal });
        assert!(work * 200 < Search::WORK_PER_TICK, "{work}");
    }
}

#[test]
fn a_corner_is_rounded_with_one_turn() {
    let map = field(200, 200, &[(WALL, [70, 70, 130, 130])]);
    let route = solve(&map, &trip(at(30, 180), at(180, 45), 0));
    assert_eq!(route.waypoints.len(), 2, "{route:?}");
    assert!(route.waypoints[0].within(Vec2::metres(70, 70), fx(2)), "{route:?}");
}

#[test]
fn nobody_squeezes_between_diagonal_cells() {
    let stones: Vec<_> = (0..64).map(|n| (Kind::ROCK, [n, 63 - n, 1, 1])).collect();
    let route = solve(&field(64, 64, &stones), &trip(at(20, 20), at(40, 40), 0));
    assert_eq!(route.ending, Ending::Nearest);
}

#[test]
fn roads_attract_and_swamps_and_forests_repel() {
    let request = trip(at(10, 60), at(190, 60), 0);
    let route = solve(&field(200, 120, &[(Kind::ROAD, [0, 80, 200, 3])]), &request);
    assert!((80..83).contains(&crossing(&request, &route, 100)), "{route:?}");
    for kind in [Kind::SWAMP, Kind::FOREST] {
        let route = solve(&field(200, 120, &[(kind, [80, 45, 40, 40])]), &request);
        assert!((40..45).contains(&crossing(&request, &route, 100)), "{route:?}");
        let route = solve(&field(200, 120, &[(kind, [98, 5, 4, 110])]), &request);
        assert_eq!(route.waypoints.len(), 1, "a thin belt is not worth going round");
    }
}

#[test]
fn a_gate_opens_only_for_its_owners_and_not_while_a_wreck_holds_it() {
    let (mut map, mut nav) = (walled(&[(50, 1), (120, 1)]), Nav::default());
    let gate = CellPos::new(80, 50);
    map.change(gate, |cell| (cell.kind, cell.detail.owner) = (Kind::GATE, Some(Team(1))));
    let mut row = |map: &Map, team| {
        let request = Request { team: Team(team), ..trip(at(40, 50), at(120, 50), 0) };
        crossing(&request, &solve_with(&mut nav, map, &request).0, 80)
    };
    assert_eq!([0, 1, 0, 2].map(|team| row(&map, team)), [120, 50, 120, 120]);
    map.change(gate, |cell| cell.detail.holder = Some(Holder::Wreck));
    assert_eq!(row(&map, 1), 120);
}

#[test]
fn influences_push_and_pull() {
    let map = field(240, 200, &[]);
    let berth = |from, to, at, radius, cost| {
        let influences = vec![Influence { at, radius: fx(radius), cost }];
        berth(from, &solve(&map, &Request { influences, ..trip(from, to, 10) }), at)
    };
    for radius in [6, 15, 40] {
        let kept = berth(at(20, 100), at(220, 100), at(120, 102), radius, fx(3));
        assert!((-1.0..6.0).contains(&(kept - f64::from(radius))), "{radius}: {kept}");
    }
    assert!(berth(at(100, 100), at(120, 100), at(110, 100), 4, fx(3)) > 3.0);
    assert!(berth(at(20, 100), at(220, 100), at(120, 135), 30, ratio(-1, 2)) < 25.0);
    assert!(berth(at(20, 70), at(180, 70), at(100, 88), 26, ratio(-1, 2)) < 10.0);
}

#[test]
fn a_squad_takes_a_wide_gap_nearby_but_not_one_far_off() {
    let row = |gaps: &[_], width| {
        let request = trip(at(20, 60), at(140, 60), width);
        crossing(&request, &solve(&walled(gaps), &request), 80)
    };
    assert_eq!(row(&[(60, 2), (85, 24)], 0), 60);
    assert!((90..104).contains(&row(&[(60, 2), (85, 24)], 16)));
    assert!((60..62).contains(&row(&[(60, 2), (300, 24)], 16)));
    assert_eq!(row(&[(60, 1)], 25), 60);
}

#[test]
fn of_two_narrow_gaps_a_squad_takes_the_one_that_narrows_it_less() {
    let request = trip(at(20, 100), at(140, 100), 20);
    for (gaps, wider) in [([(76, 9), (119, 3)], 76..85), ([(79, 3), (116, 9)], 116..125)] {
        assert!(wider.contains(&crossing(&request, &solve(&walled(&gaps), &request), 80)));
    }
}

#[test]
fn a_squad_goes_through_the_middle_of_a_narrow_gap() {
    for (first, gap, width) in [(60, 5, 12), (93, 7, 16), (100, 9, 24), (125, 3, 6)] {
        let request = trip(at(30, 20), at(130, 40), width);
        let route = solve(&walled(&[(first, gap)]), &request);
        assert!((crossing(&request, &route, 80) - first - gap / 2).abs() <= gap / 7, "{route:?}");
    }
}

#[test]
fn a_squad_stands_off_a_corner_by_half_its_width() {
    for (corner, width) in [(70, 6), (64, 10), (75, 16), (90, 24)] {
        let map = field(220, 220, &[(WALL, [corner, corner, 200, 200])]);
        let request = trip(at(30, 190), at(190, 35), width);
        let route = solve(&map, &request);
        let kept = berth(request.from, &route, Vec2::metres(corner, corner));
        assert!((-1.0..3.0).contains(&(kept - f64::from(width) / 2.0)), "{width}: {kept}");
        assert!(route.waypoints.len() <= 3, "{route:?}");
    }
}

#[test]
fn a_boulder_causes_no_detour() {
    let map = field(200, 100, &[(Kind::ROCK, [99, 49, 3, 3]), (Kind::ROCK, [60, 53, 1, 1])]);
    let request = trip(at(20, 50), at(180, 50), 24);
    let route = solve(&map, &request);
    assert!(duration(&map, request.from, &route) < 161.0, "{route:?}");
    assert!(berth(request.from, &route, at(100, 50)) < 5.0, "{route:?}");
}

#[test]
fn a_long_dear_maze_in_one_chunk_is_solved() {
    let baffles = (0..15).map(|n| (WALL, [n % 2, 2 * n + 1, 31, 1]));
    let patches: Vec<_> = [(Kind::SWAMP, [0, 0, 32, 32])].into_iter().chain(baffles).collect();
    let route = solve(&field(32, 40, &patches), &trip(at(0, 0), at(5, 38), 24));
    assert_eq!(route.ending, Ending::Goal);
}

#[test]
fn a_start_in_a_wall_or_off_the_map_first_steps_onto_open_ground() {
    let map = field(100, 100, &[(WALL, [40, 40, 9, 20])]);
    for (from, footing) in [(at(42, 50), at(39, 50)), (at(-30, 20), at(0, 20))] {
        let mut route = solve_with(&mut Nav::default(), &map, &trip(from, at(90, 50), 0)).0;
        assert_eq!((route.waypoints.remove(0), route.ending), (footing, Ending::Goal));
        assert_walkable(&map, &trip(footing, at(90, 50), 0), &route);
    }
}

#[test]
fn absurd_requests_end_on_the_map() {
    let (low, high) = (Vec2::new(Fx::MIN, Fx::MIN), Vec2::new(Fx::MAX, Fx::MAX));
    let maps = [walled(&[(9, 1)]), field(1, 1, &[(WALL, [0, 0, 1, 1])]), sector(65_535).map];
    for (map, extreme) in maps.iter().flat_map(|map| [(map, Fx::MIN), (map, Fx::MAX)]) {
        let disc = |at| Influence { at, radius: Fx::MAX, cost: extreme };
        let influences = [low, high, at(5, 5)].map(disc).repeat(40);
        let request = Request {
            from: low,
            to: high,
            width: extreme,
            climbs: true,
            hull: None,
            team: Team(255),
            influences,
        };
        let route = solve_with(&mut Nav::default(), map, &request).0;
        assert_ne!(route.ending, Ending::Goal);
        assert!(route.waypoints.iter().all(|&point| map.contains(CellPos::of(point))));
    }
}

#[test]
fn a_walled_in_goal_costs_the_same_on_a_small_map_and_a_large_one() {
    let [small, large] = [900, 1800].map(|side| {
        let map =
            field(side, side, &[(WALL, [300, 300, 61, 61]), (Kind::GRASS, [302, 302, 57, 57])]);
        solve_with(&mut Nav::default(), &map, &trip(at(250, 330), at(350, 330), 0))
    });
    assert_eq!((small.0.waypoints.last(), small.0.ending), (Some(&at(361, 330)), Ending::Nearest));
    assert!(small.1 < Search::WORK_PER_TICK, "{}", small.1);
    assert_eq!(small, large);
}

#[test]
fn the_largest_sector_is_crossed_in_stages_of_bounded_work() {
    let (Sector { map, starts, .. }, mut nav) = (sector(65_535), Nav::default());
    let from = starts[0].at.centre();
    let mut request = trip(from, from + Vec2::metres(2500, -1700), 12);
    for stages in 0.. {
        let (route, work) = solve_with(&mut nav, &map, &request);
        assert_walkable(&map, &request, &route);
        assert!(work < 4 * Search::WORK_PER_TICK && stages < 20, "{work} {stages}");
        request.from = *route.waypoints.last().unwrap();
        if route.ending != Ending::Stage {
            assert!(stages > 5 && request.from.within(request.to, fx(40)), "{route:?}");
            break;
        }
    }
}

#[test]
fn a_search_along_an_endless_wall_gives_up_at_the_nearest_point() {
    let Sector { mut map, starts, .. } = sector(65_535);
    let home = starts[0].at;
    for dy in -4000..4000 {
        map.change(home.offset(5, dy), |cell| *cell = Cell::of(WALL));
    }
    let request = trip(home.centre(), home.offset(8, 0).centre(), 0);
    let (route, work) = solve_with(&mut Nav::default(), &map, &request);
    let waypoints = vec![home.offset(4, 0).centre()];
    assert_eq!(route, Route { waypoints, ending: Ending::Nearest });
    assert!(work < 18 * Search::WORK_PER_TICK, "{work}");
}

#[test]
fn a_prisoner_with_a_distant_goal_is_told_that_it_cannot_be_reached() {
    let Sector { mut map, starts, .. } = sector(65_535);
    let home = starts[0].at;
    for (dx, dy) in (-20..=20).flat_map(|n| [(n, -20), (n, 20), (-20, n), (20, n)]) {
        map.change(home.offset(dx, dy), |cell| *cell = Cell::of(WALL));
    }
    assert_eq!(solve(&map, &trip(home.centre(), at(100, 100), 0)).ending, Ending::Nearest);
}
