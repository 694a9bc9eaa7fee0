//! The `.sector` format.

use super::{cells, drawn, generate, parse};
use redlamp::codec::checksum;
use redlamp::map::{Cell, CellPos, Detail, Holder, Map, Mark, Problem, Region, Sector, Start};
use redlamp::math::{Angle, Rng};
use redlamp::rules::{CellKindId, Rulebook, Team};

const YARD: &str = "\
redlamp sector 1
name Yard #2
region snow
size 6 x 3
start 0,0 facing south-east
start 5,2 facing 190
ore 35
legend . grass
legend ~ water
legend # stone_wall
legend G gate
cells
..#...
..G.~~
..#...
set 2,0 damage 250 mark crater
set 2,1 owner 2
set 3,2 to 5,2 ore 400
end
";

const NUMBERED: &str =
    "redlamp sector 1\nsize 128 x 128\ngenerate 9 seats 3\nset 1,2 kind steel\nend";

fn any_cell(rng: &mut Rng) -> Cell {
    let mut pick = |choices: u32| rng.below(choices) as usize;
    let detail = Detail {
        damage: [0, 0, 7, u16::MAX][pick(4)],
        mark: [None, Some(Mark::Crater), Some(Mark::Rut), Some(Mark::Rubble)][pick(4)],
        owner: [None, Some(Team(0)), Some(Team(7))][pick(3)],
        holder: [None, Some(Holder::Wreck)][pick(2)],
    };
    Cell { kind: CellKindId(pick(15) as u8), ore: [0, 20, u16::MAX][pick(3)], detail }
}

#[test]
fn a_file_says_what_it_means_and_is_written_back_as_typed() {
    let sector = parse(YARD).unwrap();
    assert_eq!((sector.name.as_str(), sector.region), ("Yard #2", Region::Snow));
    assert_eq!(sector.starts[0], Start { at: CellPos::new(0, 0), facing: Angle::degrees(45) });
    assert_eq!(sector.starts[1], Start { at: CellPos::new(5, 2), facing: Angle::degrees(190) });
    let cell = |x, y| sector.map.cell(CellPos::new(x, y)).unwrap();
    let cracked = Detail { damage: 250, mark: Some(Mark::Crater), ..Detail::default() };
    assert_eq!(cell(2, 0), Cell { kind: CellKindId::STONE_WALL, ore: 35, detail: cracked });
    assert_eq!((cell(2, 1).detail.owner, cell(4, 2).ore), (Some(Team(1)), 400));
    assert!(sector.map.changed().is_empty());
    assert_eq!(sector.to_text(), YARD);
}

#[test]
fn any_drawn_sector_survives_the_trip_through_text() {
    let mut rng = Rng::new(1);
    for _ in 0..60 {
        let (width, height) = (1 + rng.below(40) as u16, 1 + rng.below(40) as u16);
        let map =
            Map::drawn(width, height, Rulebook::standard().cells.clone(), |_| any_cell(&mut rng));
        let start = |_| Start {
            at: CellPos::new(i32::from(width) - 1, 0),
            facing: Angle(rng.bits() as u16),
        };
        let starts = (0..width % 9).map(start).collect();
        let sector = Sector {
            name: ": Ørn, the #1 «map»".into(),
            region: Region::Desert,
            map,
            starts,
            castle: None,
        };
        assert_eq!(checksum(&parse(&sector.to_text()).unwrap()), checksum(&sector));
    }
}

#[test]
fn a_generated_sector_is_kept_as_its_number_and_its_changes() {
    let (mut sector, mut rng) = (generate(77, 65_535, 4), Rng::new(2));
    assert_eq!(sector.to_text().lines().count(), 6);
    assert_eq!(checksum(&parse(&sector.to_text()).unwrap()), checksum(&sector));
    for n in 0..40 {
        sector.map.change(CellPos::new(65_534 - n * n * n, n), |cell| *cell = any_cell(&mut rng));
    }
    sector.starts.swap(0, 3);
    assert_eq!(sector.to_text().lines().count(), 6 + 40 + 4);
    assert_eq!(checksum(&parse(&sector.to_text()).unwrap()), checksum(&sector));
}

#[test]
fn a_file_as_people_type_it_reads_like_a_clean_one() {
    let typed = "\u{feff}# My yard\r\n\r\nRedlamp  Sector 1\r\nName: Yard #2  \r\nREGION\tSnow # cold\r\n\
        size 6x3\r\nstart 0, 0 SouthEast\r\nStart 5 2 facing 190.0\r\nore 35\r\nlegend x Stone_Wall\r\n\
        Cells:\r\n  ..x...  \r\n\r\n  ..G.~~\r\n  ..#...\r\nset 2,0 Mark CRATER, damage 250\r\n\
        set 2,1 owner 2\r\nset 5,2 to 3,2 ore 400\r\nEnd\r\n\r\n# the end";
    assert_eq!(parse(typed).unwrap().to_text(), YARD);
    assert_eq!(parse(&YARD.replace('\n', "\r")).unwrap().to_text(), YARD);
}

#[test]
fn a_rulebooks_own_kind_of_cell_can_be_drawn() {
    let book =
        "version = 1\n[cells.ice]\nid = 17\nsymbol = 'e'\ncolour = [1, 2, 3]\npassability = 2";
    let rules = Rulebook::parse("ice.toml", book).unwrap();
    let sector =
        Sector::parse("pond", "redlamp sector 1\nsize 2 1\ncells\n.e\nend", &rules).unwrap();
    assert_eq!(sector.map.cell(CellPos::new(1, 0)).unwrap().kind, CellKindId(17));
    assert!(parse(&sector.to_text()).unwrap_err().cause.contains("found `ice`"));
}

#[test]
fn a_fault_is_named_with_its_line() {
    let nine_starts = "start 0,0 east\n".repeat(8) + "ore";
    for (file, from, to, line, cause) in [
        (YARD, "sector 1", "sector 2", 1, "version 2 needs a newer release"),
        (YARD, "redlamp", "<html>", 1, "not a map"),
        (YARD, "Yard #2", &"y".repeat(61), 2, "a name is 1 to 60"),
        (YARD, "snow", "moon", 3, "one of temperate, desert, snow, found `moon` (column 8)"),
        (YARD, "6 x 3", "6 x 0", 4, "the height (a whole number from 1 to 65535), found `0`"),
        (YARD, "6 x 3", "3000 x 3", 12, "the limit for a drawn map is 2048"),
        (YARD, "6 x 3", "6 x 3 x 1", 4, "expected the end of the line"),
        (YARD, "size 6 x 3", "", 5, "`size` must come before"),
        (YARD, "ore 35", "size 7 x 7", 7, "the size is given twice"),
        (YARD, "start 5,2", "start 6,2", 6, "from 0 to 5), found `6`"),
        (YARD, "190", "1e9", 6, "expected a facing"),
        (YARD, "ore", &nine_starts, 13, "at most 8 starts"),
        (YARD, "legend ~ water", "legend é water", 9, "one ASCII symbol"),
        (YARD, "legend ~ water", "tower 1,1", 9, "found `tower`"),
        (YARD, "..G.~~", "..G.?~", 14, "`?` stands for no kind of cell (column 5)"),
        (YARD, "..G.~~", "..G.~", 14, "row 2 has 5 cells, but the map is 6 wide"),
        (YARD, "..G.~~", "..G.~~\n......", 16, "more rows than the height of 3"),
        (YARD, "owner 2", "owner 0", 17, "a team (a whole number from 1 to 8)"),
        (YARD, "owner 2", "", 17, "found the end of the line"),
        (YARD, "end\n", "end\nset 0,0 ore 1", 20, "may follow `end`"),
        (NUMBERED, "128 x 128", "128 x 200", 3, "is square"),
        (NUMBERED, "128 x 128", "64 x 64", 3, "from 128 to 65535"),
        (NUMBERED, "generate 9 seats 3\nset 1,2 kind steel", "", 4, "no `cells` or `generate`"),
        (
            &NUMBERED.replace("128", "65535"),
            "1,2",
            "0,0 to 65534,65534",
            4,
            "limit of 8388608 cells",
        ),
        (&NUMBERED.replace("128", "65535"), "1,2", "0,0 to 65534,64", 4, "limit of 4096 squares"),
    ] {
        let error = parse(&file.replacen(from, to, 1)).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    for length in 0..YARD.trim_end().len() {
        assert!(parse(&YARD[..length]).is_err(), "{length}");
    }
    for last in ["..G", "..G.~~\n", "ore 400\n"] {
        let error = parse(&YARD[..YARD.find(last).unwrap() + last.len()]).unwrap_err();
        assert!(error.cause.contains("cut off") && error.line.is_some(), "{error}");
    }
}

#[test]
fn a_mangled_file_is_refused_or_read_whole() {
    let grid = "type octile\nheight 3\nwidth 5\nmap\n..@..\n.GTS.\n..W.O\n";
    let scraps =
        ["", "\n", " ", "-1", "0", "9", "65535", "99999999999999999999", "é", "#", ".", "\0", "x"];
    let (mut rng, mut read) = (Rng::new(4), 0);
    for round in 0..6000 {
        let mut text: Vec<_> = [YARD, NUMBERED, grid][round % 3].chars().collect();
        for _ in 0..=rng.below(3) {
            let at = rng.below(text.len() as u32) as usize;
            let end = (at + rng.below(3) as usize).min(text.len());
            text.splice(at..end, scraps[rng.below(scraps.len() as u32) as usize].chars());
        }
        let Ok(sector) = parse(&String::from_iter(text)) else { continue };
        read += 1;
        assert_eq!(sector.map.validate(), Ok(()));
        assert_eq!(checksum(&parse(&sector.to_text()).unwrap()), checksum(&sector));
        if !sector.map.is_generated() {
            assert!(!sector.problems().is_empty() && !sector.picture(8).2.is_empty());
            assert!(cells(&sector.map).all(|at| sector.map.sample(at).is_some()));
        }
    }
    assert!((100..3000).contains(&read), "{read}");
}

#[test]
fn problems_name_the_starts_that_cannot_be_played() {
    let row = format!("{}~{}~.", ".".repeat(60), ".".repeat(30));
    let problems = |more: &str| drawn(&[row.as_str(); 30], more).problems();
    let with = |second: &str| problems(&format!("start 10,15 east\n{second}"));
    assert_eq!(problems(""), [Problem::TooFewStarts(0)]);
    assert_eq!(with("start 50,15 west"), []);
    assert_eq!(with("start 60,15 west"), [Problem::Blocked(2)]);
    assert_eq!(with("start 14,15 west"), [Problem::Crowded(1, 2)]);
    assert_eq!(with("start 75,15 west"), [Problem::Unconnected(1, 2)]);
    assert_eq!(with("start 75,15 west\nset 60,0 kind gate owner 1"), []);
    assert_eq!(with("start 92,15 west"), [Problem::Cramped(2, 30), Problem::Unconnected(1, 2)]);

    let mut sector = generate(1, 9000, 2);
    let far = sector.map.stage(CellPos::default().centre(), sector.starts[0].at.centre());
    sector.starts[1].at = CellPos::of(far.unwrap());
    assert_eq!(sector.problems(), [Problem::Remote(1, 2)]);
}
