//! Cells, chunks that are copied on write, and the ground underfoot.

use super::{drawn, generate};
use redlamp::codec::{checksum, decode, encode};
use redlamp::map::{Cell, CellPos, ChunkPos, Ground, Map};
use redlamp::math::{Fx, Rng, Vec2, fx, ratio};
use redlamp::rules::{CellKindId, Rulebook, Team};

#[test]
fn each_kind_of_cell_has_the_rulebooks_passability() {
    let map = drawn(&[",:.^~%_B#SGR=HT/L"], "").map;
    let mut ground = Ground::new(&map, Team(0));
    let found: Vec<_> = (0..18).map(|x| ground.passability(CellPos::new(x, 0))).collect();
    let mut expected: Vec<_> = map.kinds().iter().map(|(_, kind)| kind.passability).collect();
    expected.push(Fx::ZERO);
    assert_eq!(found, expected);
    assert_eq!([found[4], found[5], found[2]], [Fx::ZERO, ratio(1, 2), fx(1)]);
    assert!(found[12] > fx(1), "a road is quicker than grass");
}

#[test]
fn a_gate_opens_for_its_owner_and_a_held_cell_for_nobody() {
    let map = drawn(&["GG."], "set 0,0 owner 2\nset 2,0 holder wreck").map;
    let open = |team| [0, 1, 2].map(|x| Ground::new(&map, Team(team)).is_open(CellPos::new(x, 0)));
    assert_eq!(open(0), [false, true, false]);
    assert_eq!(open(1), [true, true, false]);
}

#[test]
fn a_change_copies_one_chunk_and_spares_the_snapshot() {
    let kinds = Rulebook::standard().cells.clone();
    let plain = Map::drawn(100, 100, kinds, |_| Cell::of(CellKindId::GRASS));
    for mut map in [plain, generate(1, 128, 2).map] {
        let (at, elsewhere) = (CellPos::new(40, 40), ChunkPos { x: 0, y: 0 });
        map.change(at, |cell| cell.ore = 1);
        let (snapshot, before) = (map.clone(), checksum(&map));
        map.change(at, |cell| cell.ore = 2);
        assert_eq!([&snapshot, &map].map(|map| map.cell(at).unwrap().ore), [1, 2]);
        assert_eq!(map.sample(at).unwrap().1, 2);
        assert_eq!((checksum(&snapshot), map.changed().len()), (before, 1));
        assert_ne!(checksum(&map), before);
        assert!(map.chunk(elsewhere).same(snapshot.chunk(elsewhere)));
    }
}

#[test]
fn untouched_chunks_are_neither_stored_nor_hashed() {
    let (mut map, fresh) = (generate(7, 65_535, 2).map, generate(7, 65_535, 2).map);
    let far_apart = || (0..=100).map(|n| CellPos::new(65_534 * n / 100, 65_534 - 600 * n));
    let seen: Vec<_> = far_apart().map(|at| map.cell(at).unwrap()).collect();
    map.change(CellPos::new(5, 5), |_| {});
    assert_eq!((encode(&map), checksum(&map)), (encode(&fresh), checksum(&fresh)));
    assert!(encode(&map).len() < encode(map.kinds()).len() + 32);

    let made = map.chunk(ChunkPos { x: 0, y: 0 }).clone();
    map.drop_caches();
    assert!(!map.chunk(ChunkPos { x: 0, y: 0 }).same(&made));
    assert_eq!(checksum(&map), checksum(&fresh));
    let received: Map = decode(&encode(&map)).unwrap();
    assert_eq!(received.validate(), Ok(()));
    for map in [map, received] {
        assert!(far_apart().map(|at| map.cell(at).unwrap()).eq(seen.iter().copied()));
    }
}

#[test]
fn a_damaged_map_from_a_peer_is_refused_or_harmless() {
    let (mut rng, mut refused) = (Rng::new(3), 0);
    for map in [generate(3, 300, 4).map, drawn(&["..#", "~.."], "").map] {
        let (bytes, kinds_end) = (encode(&map), encode(map.kinds()).len());
        for _ in 0..1500 {
            // The sides come before the kinds, and the recipe or the first cells after them.
            let mut bytes = bytes.clone();
            let place = [0, kinds_end][rng.below(2) as usize] + rng.below(13) as usize;
            bytes[place] = rng.bits() as u8;
            let Ok(map) = decode::<Map>(&bytes) else { continue };
            if map.validate().is_err() {
                refused += 1;
                continue;
            }
            let corner = CellPos::new(map.width() - 1, map.height() - 1);
            assert!(Ground::new(&map, Team(0)).kind(corner).is_some());
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn a_line_walk_visits_every_cell_under_the_line_in_order() {
    let (map, mut rng) = (generate(1, 128, 2).map, Rng::new(1));
    let mut point = || Vec2::metres(64, 64) + Vec2::new(rng.spread(fx(20)), rng.spread(fx(20)));
    for _ in 0..500 {
        let (from, to) = (point(), point());
        let mut visited = vec![CellPos::of(from)];
        Ground::new(&map, Team(0)).first(from, to, |_, cell| {
            visited.push(cell);
            false
        });
        assert_eq!(visited.last(), Some(&CellPos::of(to)));
        assert!(
            visited
                .windows(2)
                .all(|two| two[0].x.abs_diff(two[1].x) + two[0].y.abs_diff(two[1].y) == 1)
        );
        let on_the_line =
            |cell: &CellPos| cell.centre().within(cell.centre().nearest_on(from, to), ratio(3, 4));
        assert!(visited.iter().all(on_the_line), "{from:?} {to:?}");
    }
}

#[test]
fn a_line_may_graze_one_corner_but_not_slip_between_two() {
    let clear = |rows| {
        let (from, to) = (CellPos::new(0, 0).centre(), CellPos::new(1, 1).centre());
        Ground::new(&drawn(rows, "").map, Team(0)).is_clear(from, to)
    };
    assert!(clear(&[".#", ".."]) && clear(&["..", "#."]));
    assert!(!clear(&[".#", "#."]) && !clear(&["..", ".#"]));
}

#[test]
fn the_nearest_open_cell_is_sought_only_within_reach() {
    let map = drawn(&["~~~~.", "~~~~~"], "").map;
    let nearest = |reach| Ground::new(&map, Team(0)).nearest_open(Vec2::metres(1, 1), reach);
    assert_eq!([nearest(2), nearest(3)], [None, Some(CellPos::new(4, 0))]);
}
