//! Generated castles, and what a map file says of a castle.

use super::*;
use redlamp::map::{Castle, Ground};
use redlamp::rules::{Gait, Team};
use std::collections::BTreeSet;

/// The cells that defenders of a gait can walk to from the keep without leaving the castle.
fn reached(sector: &Sector, zones: &Zones, gait: Gait) -> BTreeSet<CellPos> {
    let (mut ground, keep) =
        (Ground::new(&sector.map, Team(1)).at_gait(gait), sector.castle.as_ref().unwrap().keep);
    let (mut found, mut waiting) = (BTreeSet::from([keep]), vec![keep]);
    while let Some(cell) = waiting.pop() {
        let next = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(dx, dy)| cell.offset(dx, dy));
        waiting.extend(
            next.into_iter().filter(|&it| {
                zones.of(it) != zones.field() && ground.is_open(it) && found.insert(it)
            }),
        );
    }
    found
}

#[test]
fn every_number_has_a_sound_castle_of_one_to_three_rings() {
    let mut rings = BTreeSet::new();
    for number in (0..22).chain([1 << 40, u64::MAX]) {
        let seats = 2 + (number % 7) as u8;
        let sector =
            Sector::open(&format!("sector:{number}:castle"), None, seats, &Rulebook::standard())
                .unwrap();
        let zones =
            sector.castle.as_ref().unwrap().zones(&sector.map, sector.starts[0].at).unwrap();
        rings.insert(zones[zones.field()].number - 1);
        let (on_foot, riding) =
            (reached(&sector, &zones, Gait::Foot), reached(&sector, &zones, Gait::Level));
        for (id, zone) in zones.iter().filter(|it| it.0 != zones.field()) {
            assert!(
                riding.contains(&CellPos::of(zone.middle)),
                "sector {number}: no gate to {id:?}"
            );
        }
        let mut ramparts = zones.stretches().iter().filter_map(|it| it.rampart);
        assert!(
            ramparts.all(|it| on_foot.contains(&it) && !riding.contains(&it)),
            "sector {number}"
        );
        let walls = || zones.stretches().iter().map(|it| it.middle);
        assert!(
            sector.starts.iter().all(|it| walls().all(|wall| wall.distance(it.at.centre()) > 70)),
            "sector {number}"
        );
        if number % 4 == 0 {
            assert_eq!(sector.problems(), [], "sector {number}");
        }
    }
    assert_eq!(rings, BTreeSet::from([1, 2, 3]));
}

#[test]
fn a_siege_fits_a_sector_of_any_size_and_any_number_of_seats() {
    let rules = Rulebook::standard();
    for (size, seats) in [(128, 2), (128, 8), (200, 3), (320, 2), (448, 5), (576, 2), (65_535, 4)] {
        for number in 1..=3 {
            let sector =
                Sector::open_with(&format!("sector:{number}"), true, Some(size), seats, &rules)
                    .unwrap();
            let world = plan(sector, rules.clone(), &vec![NORMAL; seats.into()]).build().unwrap();
            assert_eq!(world.validate(), Ok(()));
            let (view, zones) = (world.view_all(), world.view_all().zones().unwrap());
            let sorted = view
                .squads()
                .all(|it| (zones.at(it.front().at) == zones.field()) == (it.team() == Team(0)));
            assert!(sorted, "sector {number} at {size} for {seats}");
        }
    }
}

#[test]
fn rings_can_be_asked_for_and_too_many_are_refused() {
    let open = |spec, size| Sector::open(spec, size, 2, &Rulebook::standard());
    let sector = open("Sector:4:Castle2:snow", None).unwrap();
    let zones = sector.castle.as_ref().unwrap().zones(&sector.map, sector.starts[0].at).unwrap();
    assert_eq!(zones[zones.field()].number, 3);
    assert!(open("sector:4:castle3", Some(400)).unwrap_err().to_string().contains("576 for three"));
    assert!(open("sector:4:castle4", None).unwrap_err().to_string().contains("1 to 3 rings"));
    assert!(open("sector:4", None).unwrap().castle.is_none());
}

#[test]
fn a_castle_and_its_terms_are_written_and_read_back() {
    let rules = Rulebook::standard();
    let terms = "CLOCK 9 minutes\nBudgets attack 3000 defense 900\nban Cavalry, hover\nzone b 130,80 to 110,60 number 4\n";
    let drawn = sector(&(fort() + terms), &rules);
    let Castle { minutes, budgets, banned, paint, .. } = drawn.castle.clone().unwrap();
    assert_eq!(
        (minutes, budgets, banned),
        (9, Some([3000, 900]), vec!["cavalry".into(), "hover".into()])
    );
    assert_eq!(
        (paint[0].letter, paint[0].from, paint[0].number),
        ('B', CellPos::new(110, 60), Some(4))
    );
    let unbanned = sector(&(fort() + "ban none"), &rules);
    for sector in [drawn, unbanned, Sector::open("sector:9:castle1", None, 2, &rules).unwrap()] {
        let again = Sector::parse("again", &sector.to_text(), &rules).unwrap();
        assert_eq!((&again.castle, again.to_text()), (&sector.castle, sector.to_text()));
    }
}

#[test]
fn a_faulty_line_about_a_castle_is_named() {
    for (lines, cause) in [
        ("clock 5", "need a `keep` line"),
        ("keep 1,1\nkeep 2,2", "the keep is given twice"),
        ("keep 900,1", "a column of the map"),
        ("keep 1,1\nclock 0", "from 1 to 1000"),
        ("keep 1,1\nban dragons", "one of"),
        ("keep 1,1\nbudgets 5 6", "attack"),
        ("keep 1,1\nzone AB 1,1", "from A to Z"),
        ("keep 1,1\nzone A 1,1 number 2\nzone A 2,2 number 3", "two numbers"),
        (&"zone A 1,1\n".repeat(201), "at most 200"),
    ] {
        let error =
            Sector::parse("fort", &plain(lines), &Rulebook::standard()).unwrap_err().to_string();
        assert!(error.contains(cause), "{lines}: {error}");
    }
}
