//! Zones, as walls make them and as an author repaints them.

use super::*;
use redlamp::map::Problem;
use redlamp::math::Rng;

fn zones(walls: &str) -> Option<Zones> {
    let Sector { map, starts, castle, .. } = sector(walls, &Rulebook::standard());
    castle.unwrap().zones(&map, starts[0].at)
}

fn numbers<const N: usize>(zones: &Zones, places: [(i32, i32); N]) -> [u8; N] {
    places.map(|place| zones[zones.at(at(place))].number)
}

#[test]
fn the_keep_is_0_each_zone_one_more_than_its_lowest_neighbour_and_the_field_highest() {
    let zones = zones(&(ring(72) + fort().as_str())).unwrap();
    assert_eq!(numbers(&zones, [KEEP, NORTH, SOUTH, (90, 100), FIELD]), [0, 1, 1, 2, 3]);
    assert_ne!(zones.at(at(NORTH)), zones.at(at(SOUTH)));
    assert_eq!(zones.iter().len(), 5);
}

#[test]
fn the_field_is_highest_even_where_it_touches_the_keep() {
    let yards = "set 162,88 to 220,112 kind stone_wall\nset 163,90 to 190,110 kind grass\nset 193,90 to 218,110 kind grass\n";
    let zones = zones(&(ring(12) + yards)).unwrap();
    assert_eq!(numbers(&zones, [KEEP, (175, 100), (205, 100), FIELD]), [0, 1, 2, 3]);
}

#[test]
fn walls_and_yards_that_stand_apart_in_the_field_make_no_zones() {
    let decoys = "set 60,40 to 61,160 kind stone_wall\nset 20,20 to 50,50 kind brick\nset 22,22 to 48,48 kind grass\n";
    let (bare, decoyed) = (zones(&fort()).unwrap(), zones(&(fort() + decoys)).unwrap());
    assert_eq!(decoyed.at(at((35, 35))), decoyed.field());
    assert_eq!(decoyed.stretches().len(), bare.stretches().len());
}

#[test]
fn water_and_the_edge_of_the_map_close_a_castle_too() {
    let walls = "set 120,0 to 121,199 kind stone_wall\nset 122,130 to 259,135 kind water\n";
    let zones = zones(walls).unwrap();
    assert_eq!(numbers(&zones, [KEEP, FIELD, (200, 180)]), [0, 1, 1]);
}

#[test]
fn a_keep_that_is_open_or_sealed_in_rock_is_a_problem() {
    for walls in
        [ring(12) + "set 138,100 to 139,100 kind grass", ring(12).replace("stone_wall", "rock")]
    {
        assert_eq!(sector(&walls, &Rulebook::standard()).problems(), [Problem::Unwalled]);
    }
    assert_eq!(sector(&fort(), &Rulebook::standard()).problems(), []);
}

#[test]
fn an_author_may_join_part_and_renumber_zones() {
    let joined = zones(&(fort() + "zone a 108,58 to 192,87\nzone A 108,113 to 192,142")).unwrap();
    assert_eq!(joined.at(at(NORTH)), joined.at(at(SOUTH)));

    let parted = zones(&(fort() + "zone B 110,60 to 130,80")).unwrap();
    assert_eq!(numbers(&parted, [NORTH, (150, 75), FIELD]), [2, 1, 3]);

    let renumbered = zones(&(fort() + "zone C 110,60 to 190,85 number 5")).unwrap();
    assert_eq!(numbers(&renumbered, [NORTH, SOUTH, FIELD]), [5, 1, 6]);
}

#[test]
fn a_breach_leaves_the_zones_as_they_were() {
    let troops = [(ATTACKER, "ram", 2, (100, 80)), (DEFENDER, "archer", 1, (180, 130))];
    let mut siege = Siege::new(&fort(), "", [IDLE, IDLE], &troops);
    siege.command(0, Command::Breach(CellPos::new(108, 80)));
    assert!(siege.until(1200, |it| it.broken().any(|cell| cell.x == 109)));
    siege.table.world.drop_caches();
    assert_eq!(numbers(siege.zones(), [NORTH, FIELD]), [1, 2]);
}

#[test]
fn any_scribble_of_walls_gives_zones_that_keep_the_rule_or_none() {
    let mut castles = 0;
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let mut scribble = |_| {
            let kind = ["stone_wall", "stone_wall", "gate", "rampart", "water", "grass"]
                [rng.below(6) as usize];
            let (x, y, long, thick) =
                (60 + rng.below(120), 10 + rng.below(110), rng.below(80), rng.below(4));
            let (w, h) = if rng.below(2) == 0 { (long, thick) } else { (thick, long) };
            format!("set {x},{y} to {},{} kind {kind}\n", x + w, y + h)
        };
        let Some(zones) = zones(
            &(ring(72) + fort().as_str() + (0..30).map(&mut scribble).collect::<String>().as_str()),
        ) else {
            continue;
        };
        castles += 1;
        for (id, zone) in zones.iter().filter(|it| it.0 != zones.field()) {
            let lowest = zone.neighbours.iter().map(|&it| zones[it].number).min().unwrap();
            assert_eq!(zone.number, if id == ZoneId::KEEP { 0 } else { lowest + 1 }, "seed {seed}");
            assert!(zone.number < zones[zones.field()].number);
            assert!(zone.spots.iter().all(|&spot| zones.at(spot) == id));
        }
    }
    assert!(castles > 30, "{castles}");
}
