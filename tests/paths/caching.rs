//! Nothing that is cached, and no slicing of the work, changes a route.

use crate::field::*;
use redlamp::codec::{checksum, decode, encode};
use redlamp::map::{Cell, CellPos, Map};
use redlamp::math::{Rng, fx};
use redlamp::path::{Ending, Hull, Influence, Nav, Request, Search};
use redlamp::rules::{CellKindId as Kind, Team};

const KINDS: &[Kind] = &[WALL, WALL, Kind::GRASS, Kind::SWAMP, Kind::ROAD, Kind::GATE];

fn random_request(rng: &mut Rng, map: &Map) -> Request {
    let hull = Hull { radius: fx(1 + rng.below(5) as i32), floats: rng.below(2) == 0 };
    let hull = (rng.below(3) == 0).then_some(hull);
    let influences = (0..rng.below(3)).map(|_| Influence {
        at: random_point(rng, map),
        radius: fx(rng.below(30) as i32),
        cost: rng.spread(fx(2)),
    });
    Request {
        climbs: true,
        hull,
        influences: influences.collect(),
        team: Team(rng.below(2) as u8),
        ..trip(random_point(rng, map), random_point(rng, map), rng.below(30) as i32)
    }
}

/// Builds or razes a short wall, road or gate.
fn disturb(rng: &mut Rng, map: &mut Map) {
    let (at, mut cell) = (CellPos::of(random_point(rng, map)), Cell::default());
    cell.kind = KINDS[rng.below(KINDS.len() as u32) as usize];
    cell.detail.owner = Some(Team(rng.below(2) as u8));
    let across = rng.below(2) as i32;
    for n in 0..=rng.below(8) as i32 {
        map.change(at.offset(n * across, n * (1 - across)), |old| *old = cell);
    }
}

#[test]
fn a_repaired_cache_gives_the_routes_and_work_of_a_new_one_even_after_rollbacks() {
    let mut nav = Nav::default();
    for seed in 0..12 {
        let rng = &mut Rng::new(seed);
        let mut history = vec![random_field(rng, KINDS)];
        for _ in 0..30 {
            let back = if rng.below(4) == 0 { rng.below(history.len() as u32) } else { 0 };
            let mut map = history[history.len() - 1 - back as usize].clone();
            disturb(rng, &mut map);
            nav.prepare(&map);
            let request = random_request(rng, &map);
            let cold = solve_with(&mut Nav::default(), &map, &request);
            assert_eq!(solve_with(&mut nav.clone(), &map, &request), cold, "seed {seed}");
            history.push(map);
        }
    }
}

#[test]
fn a_search_saved_and_restored_between_any_steps_gives_the_same_route() {
    let mut pauses = 0;
    for seed in 0..60 {
        let (rng, nav) = (&mut Rng::new(seed), &mut Nav::default());
        let map = random_field(rng, KINDS);
        let request = random_request(rng, &map);
        let mut search = Search::new(request.clone());
        assert_eq!(search.advance(nav, &map, &mut 0), None);
        let route = loop {
            if let Some(route) = search.advance(nav, &map, &mut (1 + rng.below(40))) {
                break route;
            }
            let restored: Search = decode(&encode(&search)).unwrap();
            assert_eq!((checksum(&restored), restored.validate(&map)), (checksum(&search), Ok(())));
            (search, pauses) = (restored, pauses + 1);
        };
        assert_eq!(route, solve_with(nav, &map, &request).0, "seed {seed}");
    }
    assert!(pauses > 200, "{pauses}");
}

#[test]
fn a_search_ends_on_open_ground_though_the_map_changes_at_every_step() {
    for seed in 0..60 {
        let (rng, nav) = (&mut Rng::new(seed), &mut Nav::default());
        let mut map = random_field(rng, KINDS);
        let request = random_request(rng, &map);
        let mut search = Search::new(request.clone());
        let route = (0..2000).find_map(|_| {
            disturb(rng, &mut map);
            // The traveller stays where it fits, which for a hull at the map's edge is a little way in.
            let room = request.hull.map_or(0, |hull| 2 * hull.radius.to_num::<i32>() + 2);
            for (x, y) in (-room..=room).flat_map(|y| (-room..=room).map(move |x| (x, y))) {
                map.change(CellPos::of(request.from).offset(x, y), |cell| {
                    *cell = Cell::of(Kind::GRASS)
                });
            }
            search.advance(nav, &map, &mut 1)
        });
        assert_walkable(&map, &request, &route.expect("the search starved"));
    }
}

/// A wall with a near gap at row 40 and a far one at row 110, and a search that is about to end.
fn nearly_through() -> (Map, Request, Search) {
    let gaps = [40, 110].map(|row| (Kind::GRASS, [70, row, 1, 1]));
    let map = field(200, 128, &[(WALL, [70, 0, 1, 128]), gaps[0], gaps[1]]);
    let (request, nav) = (trip(at(10, 20), at(190, 20), 0), &mut Nav::default());
    let mut search = Search::new(request.clone());
    while search.clone().advance(nav, &map, &mut 1).is_none() {
        search.advance(nav, &map, &mut 1);
    }
    (map, request, search)
}

#[test]
fn a_gap_that_closes_behind_a_search_is_not_used() {
    let (mut map, request, mut search) = nearly_through();
    map.change(CellPos::new(70, 40), |cell| cell.kind = WALL);
    let route = search.advance(&mut Nav::default(), &map, &mut 1_000_000).unwrap();
    assert_walkable(&map, &request, &route);
    assert_eq!(route.ending, Ending::Goal);
}

#[test]
fn a_damaged_search_is_refused_or_runs_without_panic() {
    let ((map, _, search), nav) = (nearly_through(), &mut Nav::default());
    let (bytes, rng, mut verdicts) = (encode(&search), &mut Rng::new(1), [0, 0]);
    for _ in 0..3000 {
        let mut bytes = bytes.clone();
        let at = rng.below(bytes.len() as u32) as usize;
        bytes[at] = rng.bits() as u8;
        let Ok(mut search) = decode::<Search>(&bytes) else { continue };
        let sound = search.validate(&map).is_ok();
        assert!(!sound || search.advance(nav, &map, &mut 1_000_000).is_some());
        verdicts[usize::from(sound)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
}
