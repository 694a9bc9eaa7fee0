//! Generated sectors: the same everywhere, fair, and connected.

use super::{assert_point_symmetric, cells, disc, drawn, generate, is_clear_round, parse, slides};
use redlamp::codec::checksum;
use redlamp::map::{
    CellPos, Chunk, ChunkPos, Ground, PLAIN_ORE, Passable, Region, SMALLEST_SECTOR, Sector,
    usual_size,
};
use redlamp::math::{Angle, Rng, fx};
use redlamp::rules::{CellKindId, Rulebook, Team};
use std::array::from_fn;
use std::collections::BTreeSet;

/// A hash of what a chunk's cells are, however it keeps them.
fn sum_of_cells(chunk: &Chunk) -> u64 {
    let cells: [[_; 32]; 32] =
        from_fn(|y| from_fn(|x| chunk.cell(CellPos::new(x as i32, y as i32))));
    let places = (0..32u8).flat_map(|y| (0..32u8).map(move |x| (y, x)));
    let details = places.map(|(y, x)| ((y, x), cells[usize::from(y)][usize::from(x)].detail));
    let details: Vec<_> = details.filter(|detail| detail.1 != Default::default()).collect();
    checksum(&(
        cells.map(|row| row.map(|cell| cell.kind)),
        cells.map(|row| row.map(|cell| cell.ore)),
        details,
    ))
}

/// Files and saves hold only the number, so a new figure here calls for a new format version.
#[test]
fn a_number_gives_the_same_ground_on_every_machine() {
    let sums = [(1, 256, 2), (2, 301, 5), (u64::MAX, 65_535, 8)].map(|(number, size, seats)| {
        let sector = generate(number, size, seats);
        let diagonal = (0..8).map(|n| (size / 32) / 7 * n).map(|n| ChunkPos { x: n, y: n });
        let chunks: Vec<_> = diagonal.map(|at| sum_of_cells(sector.map.chunk(at))).collect();
        checksum(&(chunks, sector.starts, sector.region))
    });
    assert_eq!(sums, [13811710674403592659, 17436957547438443082, 3241399470610767581]);
}

#[test]
fn a_sample_is_the_cell_that_its_chunk_holds() {
    let mut rng = Rng::new(2);
    for (size, seats) in [(128, 2), (513, 3), (1402, 2), (1500, 8), (65_535, 2)] {
        let map = generate(rng.bits(), size, seats).map;
        for _ in 0..1000 {
            let at = CellPos::new(rng.below(size.into()) as i32, rng.below(size.into()) as i32);
            assert_eq!(map.sample(at), map.cell(at).map(|cell| (cell.kind, cell.ore)), "{at:?}");
        }
        assert_eq!(
            map.sample(CellPos::new(-1, 0)).or(map.sample(CellPos::new(0, size.into()))),
            None
        );
    }
}

#[test]
fn two_seats_get_mirror_images() {
    for (number, size) in (0..).zip([128, 129, 250, 333, 512, 512, 515, 1100]) {
        assert_point_symmetric(&generate(number, size, 2));
    }
}

#[test]
fn in_two_hundred_sectors_starts_are_joined_by_wide_land_and_have_equal_room_and_ore() {
    check_starts(0..200);
}

#[test]
#[ignore = "a soak: takes minutes"]
fn thousands_more_sectors_are_as_fair() {
    check_starts(200..3000);
    super::deposits::check_seats(200..3000);
}

fn check_starts(numbers: std::ops::Range<u64>) {
    for number in numbers {
        let seats = 2 + (number % 7) as u8;
        let size = if number % 4 == 3 { 65_535 } else { usual_size(seats) };
        let sector = generate(number, size, seats);
        let (map, starts) = (&sector.map, &sector.starts);
        assert_eq!(starts.len(), usize::from(seats));
        let middle = CellPos::new(map.width() / 2, map.height() / 2).centre();
        for (start, next) in starts.iter().zip(starts.iter().cycle().skip(1)) {
            assert!(is_clear_round(map, start.at, 60), "sector {number}");
            assert!(slides(map, start.at, next.at, 5, 180), "sector {number}");
            assert!(start.facing.within(Angle::of(middle - start.at.centre()), Angle::degrees(2)));
            let apart = start.at.centre().distance(next.at.centre());
            assert!((fx(335)..fx(365)).contains(&apart), "sector {number}: {apart}");
        }
        // Plain ore would drown any difference, so only what deposits add to it is counted.
        let mut ground = Ground::new(map, Team(0));
        let ores = starts.iter().map(|start| {
            let near = disc(start.at, 138).map(|at| ground.ore(at).saturating_sub(PLAIN_ORE));
            near.map(u32::from).sum::<u32>()
        });
        let ores: BTreeSet<_> = ores.collect();
        let (least, most) = (ores.first().unwrap(), ores.last().unwrap());
        assert!(*least > 29_000 && most * 10 <= least * 11, "sector {number}: {ores:?}");
    }
}

#[test]
fn a_sector_grows_with_its_seats_and_may_be_asked_for_in_any_region() {
    let open = |spec: &str, seats| Sector::open(spec, None, seats, &Rulebook::standard());
    let sizes = [2, 3, 4, 5, 8].map(|seats| open("sector:42", seats).unwrap().map.width());
    assert_eq!(sizes, [512, 768, 768, 1024, 1024]);
    let grounds = Region::ALL.map(|(name, region)| {
        let sector = open(&format!("Sector:42:{name}"), 2).unwrap();
        let again = parse(&sector.to_text()).unwrap();
        assert_eq!((sector.region, checksum(&sector)), (region, checksum(&again)));
        checksum(
            &cells(&sector.map).map(|at| sector.map.cell(at).unwrap().kind).collect::<Vec<_>>(),
        )
    });
    assert_eq!(BTreeSet::from(grounds).len(), 3);
    assert!(open("sector:42:moon", 2).unwrap_err().to_string().contains("desert or snow"));
}

#[test]
fn even_the_smallest_sectors_can_be_played() {
    for number in 0..140 {
        let sector =
            generate(number, SMALLEST_SECTOR + (number as u16 / 7).pow(2), 2 + (number % 7) as u8);
        assert_eq!(sector.problems(), [], "sector {number}");
        let deposits = sector.map.deposits_near(sector.starts[0].at.centre(), fx(1000)).len();
        assert!(deposits > 0 && deposits.is_multiple_of(sector.starts.len()), "sector {number}");
    }
    for (size, seats) in [(SMALLEST_SECTOR - 1, 2), (512, 1), (512, 9)] {
        assert!(Sector::generate(1, size, seats, &Rulebook::standard()).is_err());
    }
}

#[test]
fn sectors_have_every_climate_and_feature() {
    let sectors: Vec<_> = (0..12).map(|number| generate(number, 384, 2)).collect();
    for region in [Region::Temperate, Region::Desert, Region::Snow] {
        assert!(sectors.iter().any(|sector| sector.region == region), "{region:?}");
    }
    let mut everywhere = BTreeSet::new();
    for sector in sectors {
        let kinds: BTreeSet<_> =
            cells(&sector.map).map(|at| sector.map.cell(at).unwrap().kind).collect();
        let always = [CellKindId::WATER, CellKindId::BRIDGE, CellKindId::SWAMP, CellKindId::ROAD];
        assert!(always.iter().all(|kind| kinds.contains(kind)), "{}", sector.name);
        everywhere.extend(kinds);
    }
    let often = [CellKindId::ROCK, CellKindId::FOREST, CellKindId::BRICK, CellKindId::STONE_WALL];
    assert!(often.iter().all(|kind| everywhere.contains(kind)));
}

#[test]
fn stages_lead_twenty_kilometres_over_wide_land() {
    for (number, seats, degrees) in [(1, 2, 40), (2, 5, 185), (3, 8, 290)] {
        let sector = generate(number, 65_535, seats);
        let mut at = sector.starts[0].at.centre();
        let (goal, mut stages) = (at + Angle::degrees(degrees).unit() * fx(20_000), 0);
        while let Some(next) = sector.map.stage(at, goal) {
            assert!(at.within(next, fx(420)) && next.distance(goal) < at.distance(goal) - fx(60));
            assert!(
                slides(&sector.map, CellPos::of(at), CellPos::of(next), 3, 150),
                "{at:?} to {next:?}"
            );
            (at, stages) = (next, stages + 1);
        }
        assert!(at.within(goal, fx(420)) && stages < 100, "{stages} stages to {at:?}");
    }
}

#[test]
fn stages_are_open_and_end_near_any_goal() {
    let mut rng = Rng::new(5);
    for size in [512, 651, 652, 1163, 1164, 3000, 65_535] {
        let map = generate(rng.bits(), size, 2 + rng.below(7) as u8).map;
        let side = i32::from(size);
        // A quarter of the points lie off the map.
        let mut point = || [0; 2].map(|_| rng.below(side as u32 * 8 / 7) as i32 - side / 14);
        for _ in 0..30 {
            let [mut at, goal] = [point(), point()].map(|[x, y]| CellPos::new(x, y).centre());
            while let Some(next) = map.stage(at, goal) {
                let (kind, _) = map.sample(CellPos::of(next)).unwrap();
                assert!(map.kinds()[kind].passability > fx(0), "{next:?} in {size}");
                at = next;
            }
            assert!(map.clamp(at).within(map.clamp(goal), fx(600)), "{at:?} {goal:?} in {size}");
        }
    }
    let far = CellPos::new(9000, 0).centre();
    assert_eq!(drawn(&[&".".repeat(2000)], "").map.stage(-far, far), None);
}

#[test]
fn passable_cells_are_counted_unless_there_are_too_many() {
    let mut map = generate(6, 301, 3).map;
    map.change(CellPos::new(150, 150), |cell| cell.kind = CellKindId::STEEL);
    let open =
        cells(&map).filter(|&at| map.kinds()[map.cell(at).unwrap().kind].passability > fx(0));
    assert_eq!(map.passable(), Passable::Counted(open.count() as u64));
    let huge = generate(6, 65_535, 3).map.passable();
    assert!(matches!(huge, Passable::Estimated(3_000_000_000..4_100_000_000)), "{huge:?}");
}
