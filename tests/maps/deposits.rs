//! Deposits: what each start is given, what lies in the wide land, and how they are found.

use super::{cells, disc, drawn, generate, slides};
use redlamp::map::{CellPos, Map, PLAIN_ORE, RICH_ORE, Sector, usual_size};
use redlamp::math::{Fx, Rng, Vec2, fx};
use redlamp::rules::CellKindId;

/// The rich cells that are joined to one.
fn patch(map: &Map, middle: CellPos) -> Vec<CellPos> {
    let is_rich = |at| map.cell(at).is_some_and(|cell| cell.ore == RICH_ORE);
    assert!(is_rich(middle), "{middle:?}");
    let (mut patch, mut next) = (vec![middle], 0);
    while let Some(&at) = patch.get(next) {
        let new: Vec<_> = disc(at, 1).filter(|&at| is_rich(at) && !patch.contains(&at)).collect();
        patch.extend(new);
        next += 1;
    }
    patch
}

/// Checks that every start has a yard free of ore, and four equal deposits that are nearer to it
/// than to any other, on open land that a 7 m hull reaches. Gives their distances from the first.
pub fn assert_fit_for_conquest(Sector { name, map, starts, .. }: &Sector) -> Vec<Fx> {
    let shares = starts.iter().map(|start| {
        let from = start.at.centre();
        assert!(disc(start.at, 24).all(|at| map.cell(at).unwrap().ore == PLAIN_ORE), "{name}");
        let is_own = |at: &CellPos| {
            let mut rivals = starts.iter().filter(|other| *other != start);
            let lead = from.distance(at.centre()) + fx(3);
            rivals.all(|other| !other.at.centre().within(at.centre(), lead))
        };
        let own = map.deposits_near(from, fx(215)).into_iter().filter(is_own);
        let share = own.map(|middle| {
            let patch = patch(map, middle);
            let kinds = patch.iter().map(|&at| map.cell(at).unwrap().kind);
            assert!(kinds.clone().all(|kind| kind != CellKindId::ROAD), "{name}: {middle:?}");
            assert!(kinds.clone().all(|kind| map.kinds().passability(kind) >= 1), "{name}");
            assert!(slides(map, start.at, middle, 3, 100), "{name}: {middle:?}");
            (from.distance(middle.centre()), patch.len() as u32 * u32::from(RICH_ORE))
        });
        share.collect::<Vec<_>>()
    });
    let shares: Vec<_> = shares.collect();
    for share in &shares {
        assert!(share.len() == 4 && (fx(30)..=fx(45)).contains(&share[0].0), "{name}: {share:?}");
        for (&(distance, tonnes), first) in share.iter().zip(&shares[0]) {
            assert!((11_000..=13_000).contains(&tonnes), "{name}: {share:?}");
            assert!(tonnes == first.1 && distance.dist(first.0) < 3, "{name}: {shares:?}");
        }
    }
    shares[0].iter().map(|&(distance, _)| distance).collect()
}

#[test]
fn every_start_has_four_deposits_from_its_yard_out_to_contested_ground() {
    check_seats(0..200);
}

pub fn check_seats(numbers: std::ops::Range<u64>) {
    for number in numbers {
        let seats = 2 + (number % 7) as u8;
        let size = if number % 4 == 3 { 65_535 } else { usual_size(seats) };
        let distances = assert_fit_for_conquest(&generate(number, size, seats));
        assert!(distances[1] > 55 && distances[3] > 135, "sector {number}: {distances:?}");
    }
}

#[test]
fn the_deposits_that_are_listed_are_all_the_rich_ground_and_can_be_reached() {
    for (number, size, seats) in [(4, 1400, 2), (5, 1701, 5), (6, 768, 3), (7, 128, 8)] {
        let Sector { map, starts, .. } = generate(number, size, seats);
        let listed = map.deposits_near(Vec2::ZERO, Fx::MAX);
        assert!(size < 1000 || listed.len() > 4 * starts.len() + 10, "{}", listed.len());
        let mut rich: Vec<_> = listed.iter().flat_map(|&middle| patch(&map, middle)).collect();
        rich.sort_by_key(|at| (at.y, at.x));
        assert!(cells(&map).filter(|&at| map.cell(at).unwrap().ore != PLAIN_ORE).eq(rich));
        for &middle in listed.iter().step_by(4) {
            assert!(slides(&map, starts[0].at, middle, 3, 400), "sector {number}: {middle:?}");
        }
    }
}

#[test]
fn listing_deposits_makes_no_chunk_and_ignores_play() {
    let (mut map, mut rng) = (generate(9, 65_535, 4).map, Rng::new(1));
    for _ in 0..50 {
        let at = Vec2::metres(rng.below(65_535) as i32, rng.below(65_535) as i32);
        let (wide, near) = (map.deposits_near(at, fx(1000)), map.deposits_near(at, fx(400)));
        assert!(wide.len() > 5 && wide.is_sorted_by_key(|cell| (cell.centre() - at).norm()));
        assert!(wide.iter().take_while(|cell| cell.centre().within(at, fx(400))).eq(&near));
        assert!(wide.iter().all(|&cell| map.sample(cell).unwrap().1 == RICH_ORE));
    }
    assert_eq!(map.cached_chunks(), 0);
    let before = map.deposits_near(Vec2::ZERO, fx(1000));
    map.change(before[0], |cell| cell.ore = 0);
    assert_eq!(map.deposits_near(Vec2::ZERO, fx(1000)), before);
}

#[test]
fn on_a_drawn_map_each_patch_of_rich_open_ground_is_a_deposit() {
    let patches = "set 1,0 to 3,2 ore 200\nset 8,1 ore 150\nset 6,0 ore 200\nset 6,2 ore 40";
    let mut map = drawn(&["......^...", "..........", ".........."], patches).map;
    map.change(CellPos::new(2, 1), |cell| cell.ore = 0);
    let near = |reach| map.deposits_near(CellPos::new(9, 1).centre(), reach);
    assert_eq!(near(fx(7)), [CellPos::new(8, 1), CellPos::new(2, 1)]);
    assert_eq!((near(fx(6)).len(), near(Fx::MIN).len()), (1, 0));
}
