//! The maps that come with the game.

use super::deposits::assert_fit_for_conquest;
use super::{assert_point_symmetric, cells, is_clear_round, slides};
use redlamp::map::{Region, Sector};
use redlamp::rules::{CellKindId, Rulebook, Team};

fn open(name: &str) -> Sector {
    Sector::open(name, None, 2, &Rulebook::standard()).unwrap()
}

#[test]
fn every_shipped_map_is_sound_and_has_room_for_its_armies() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("maps");
    assert_eq!(Sector::shipped_names().len(), folder.read_dir().unwrap().count());
    for name in Sector::shipped_names() {
        let sector = open(name);
        assert_eq!((sector.map.validate(), sector.problems()), (Ok(()), vec![]), "{name}");
        for start in &sector.starts {
            assert!(is_clear_round(&sector.map, start.at, 58), "{name}: {start:?}");
            assert!(
                slides(&sector.map, sector.starts[0].at, start.at, 5, 150),
                "{name}: {start:?}"
            );
        }
        let file = std::fs::read_to_string(folder.join(format!("{name}.sector"))).unwrap();
        assert!(sector.to_text().lines().eq(file.lines()), "{name} is not as the game writes it");
        assert_eq!(open(&sector.name).name, sector.name, "its title opens it too");
    }
}

#[test]
fn every_start_of_a_shipped_map_has_the_same_four_deposits() {
    for name in Sector::shipped_names() {
        assert!(assert_fit_for_conquest(&open(name))[3] > 75, "{name}");
    }
}

#[test]
fn they_cover_every_climate_and_two_to_eight_seats() {
    let sectors: Vec<_> = Sector::shipped_names().into_iter().map(open).collect();
    assert_eq!((Sector::shipped_names()[0], sectors[0].starts.len()), (Sector::DEFAULT, 2));
    for region in [Region::Temperate, Region::Desert, Region::Snow] {
        assert!(sectors.iter().any(|sector| sector.region == region), "{region:?}");
    }
    for seats in [4, 8] {
        assert!(sectors.iter().any(|sector| sector.starts.len() == seats), "{seats}");
    }
}

#[test]
fn mirror_field_is_its_own_mirror_image() {
    assert_point_symmetric(&open("mirror_field"));
}

#[test]
fn each_of_the_twin_keeps_owns_its_gates() {
    let map = open("twin_keeps").map;
    let gates: Vec<_> =
        cells(&map).filter(|&at| map.cell(at).unwrap().kind == CellKindId::GATE).collect();
    assert!(gates.len() > 100);
    for at in gates {
        assert_eq!(map.cell(at).unwrap().detail.owner, Some(Team((at.x > map.width() / 2).into())));
    }
}

#[test]
fn a_picture_keeps_the_maps_shape_and_shows_its_ground() {
    let sector = open(Sector::DEFAULT);
    let (width, height, rgba) = sector.picture(sector.map.width() as u32);
    assert_eq!((height as i32, rgba.len() as u32), (sector.map.height(), width * height * 4));
    for (at, pixel) in cells(&sector.map).zip(rgba.chunks(4)) {
        match sector.map.cell(at).unwrap().kind {
            _ if sector.starts.iter().any(|start| start.at == at) => {
                assert!(pixel[0] / 2 > pixel[1])
            }
            CellKindId::WATER => assert!(pixel[2] > pixel[0], "{at:?}"),
            CellKindId::BRIDGE => assert!(pixel[0] > pixel[2], "{at:?}"),
            _ => assert_eq!(pixel[3], u8::MAX),
        }
    }
    assert_eq!(sector.picture(0).2.len(), 4);
}
