//! Far from home on the widest sector: armies arrive, and memory stays bounded.

use super::generate;
use redlamp::codec::{checksum, decode, encode};
use redlamp::driver::Journey;
use redlamp::map::{ChunkPos, SIDE_LIMIT};
use redlamp::math::{Vec2, fx};
use redlamp::sim::{Seat, World};

/// Two full generations of chunks, and what one tick may add to each.
const CHUNK_LIMIT: usize = 4600;

fn check(number: u64, metres: u16) {
    let mut journey = Journey::new(generate(number, SIDE_LIMIT, 2), metres).unwrap();
    let (before, goal) = (journey.places(), journey.goal);
    assert!(journey.squads().any(|squad| squad.model().is_some()), "it has robots");
    assert!(journey.squads().any(|squad| squad.model().is_none()), "it has soldiers");
    // A hull may have to turn before it moves, which takes up to a real second.
    (0..30).for_each(|_| journey.step());
    assert!(journey.places().iter().zip(&before).all(|(now, was)| now != was));
    while journey.stragglers().next().is_some() {
        (0..100).for_each(|_| journey.step());
        assert!(journey.world.view_all().map().cached_chunks() < CHUNK_LIMIT);
        let late = journey
            .stragglers()
            .map(|squad| (squad.id(), squad.model().is_some(), goal - squad.centre()));
        let on_time = journey.world.tick() < 25 * u32::from(metres);
        assert!(on_time, "sector {number}: {:?}", late.collect::<Vec<_>>());
    }
    assert_eq!(journey.places().concat().len(), before.concat().len());

    let view = journey.world.view(Seat(0));
    assert!(view.has_explored(goal) && view.has_explored(before[0][0]));
    assert!(!view.has_explored(goal + (goal - before[0][0]).with_length(fx(1500))));
    assert!(!view.has_explored(Vec2::ZERO));
    let bytes = encode(&journey.world);
    assert!(bytes.len() < 100_000 + 600 * usize::from(metres), "{}", bytes.len());
    let mut restored: World = decode(&bytes).unwrap();
    restored.validate().unwrap();
    for _ in 0..200 {
        restored.step(&[]);
        journey.step();
    }
    assert_eq!(restored.checksum(), journey.world.checksum());
}

/// A ridge lies across the way on this sector, and each way round it favours another stage.
#[test]
fn an_army_sent_far_sets_off_at_once_arrives_and_can_be_restored_there() {
    check(3, 2000);
}

#[test]
#[ignore = "a soak: takes minutes"]
fn armies_march_twenty_kilometres_on_many_sectors() {
    use rayon::prelude::*;
    (1..=12).into_par_iter().for_each(|number| check(number, 20_000));
}

#[test]
fn chunks_that_are_left_behind_are_forgotten_and_those_in_use_are_kept() {
    let mut map = generate(2, SIDE_LIMIT, 2).map;
    let (home, behind, sum) =
        (ChunkPos { x: 9, y: 900 }, ChunkPos { x: 5, y: 900 }, checksum(&map));
    let [kept, forgotten] = [home, behind].map(|at| map.chunk(at).clone());
    for y in 0..100 {
        (0..100).for_each(|x| _ = map.chunk(ChunkPos { x, y }));
        assert!(map.chunk(home).same(&kept));
        map.trim();
        assert!(map.cached_chunks() < CHUNK_LIMIT);
    }
    assert!(!map.chunk(behind).same(&forgotten) && **map.chunk(behind) == *forgotten);
    assert_eq!(checksum(&map), sum);
}
