//! Moving AI maps, and the starts that are picked for them.

use super::{is_clear_round, parse};
use redlamp::map::{CellPos, Ground, Problem, Sector};
use redlamp::math::{Angle, fx};
use redlamp::rules::Team;

fn import(width: i32, height: i32, open: impl Fn(i32, i32) -> bool) -> Sector {
    let row = |y| (0..width).map(|x| if open(x, y) { '.' } else { '@' }).collect::<String>();
    let rows: Vec<_> = (0..height).map(row).collect();
    parse(&format!("type octile\nheight {height}\nwidth {width}\nmap\n{}", rows.join("\n")))
        .unwrap()
}

fn apart(sector: &Sector) -> i32 {
    sector.starts[0].at.centre().distance(sector.starts[1].at.centre()).to_num()
}

#[test]
fn their_ground_is_plain_and_everything_else_blocks() {
    let map =
        parse("\u{feff}Type Octile\r\nwidth 7\r\nheight 1\r\nMAP\r\n.GS@OTW \r\n\r\n").unwrap().map;
    let found = (0..7).map(|x| Ground::new(&map, Team(0)).passability(CellPos::new(x, 0)));
    assert_eq!(found.collect::<Vec<_>>(), [1, 1, 1, 0, 0, 0, 0].map(fx));
}

#[test]
fn a_wide_plain_seats_eight_and_the_first_two_face_each_other() {
    let sector = import(400, 400, |_, _| true);
    assert_eq!((sector.starts.len(), sector.problems()), (8, vec![]));
    assert!(sector.starts.iter().all(|start| is_clear_round(&sector.map, start.at, 30)));
    assert!((190..250).contains(&apart(&sector)), "{}", apart(&sector));
    let (first, second) = (sector.starts[0], sector.starts[1]);
    let line = Angle::of(second.at.centre() - first.at.centre());
    assert!(first.facing.within(line, Angle::degrees(15)), "{first:?} {line:?}");
    assert!(second.facing.within(line + Angle::HALF, Angle::degrees(15)), "{second:?} {line:?}");
}

#[test]
fn starts_lie_in_connected_rooms_and_face_the_door() {
    // Two halls joined by a passage to their south, and a bigger one that nothing joins.
    let hall =
        |x: i32, y: i32, at: i32, half: i32| (x - at).abs() <= half && (y - 50).abs() <= half;
    let passage = |x: i32, y: i32| {
        (40..=220).contains(&x) && (50..=120).contains(&y) && (y > 114 || !(46..215).contains(&x))
    };
    let sector = import(400, 130, |x, y| {
        hall(x, y, 42, 35) || hall(x, y, 218, 35) || passage(x, y) || hall(x, y, 330, 48)
    });
    assert_eq!((sector.starts.len(), sector.problems()), (2, vec![]));
    for start in &sector.starts {
        assert!(start.at.x < 260 && is_clear_round(&sector.map, start.at, 25), "{start:?}");
        assert!(start.facing.within(Angle::QUARTER, Angle::degrees(25)), "{start:?}");
    }
}

#[test]
fn a_maze_and_a_tiny_map_get_starts_too() {
    let winding =
        import(120, 120, |x, y| x % 5 != 4 || if x / 5 % 2 == 0 { y < 4 } else { y > 115 });
    let tiny = import(32, 32, |x, y| x % 11 != 0 || y % 11 != 0);
    for sector in [winding, tiny] {
        assert_eq!(sector.problems(), []);
        assert!(apart(&sector) >= sector.map.width() / 2, "{}", apart(&sector));
    }
    assert_eq!(import(2, 1, |_, _| true).starts.len(), 2);
    for open in [0, 1] {
        assert_eq!(import(3, 3, |x, y| x + y < open).problems(), [Problem::TooFewStarts(0)]);
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (rest, line, cause) in [
        ("height 2\nwidth 2", 3, "cut off"),
        ("height 2\nwidth 2\nmap\n..\n", 5, "cut off: it has 1 of 2 rows"),
        ("height 2\nwidth 2\nmap\n...\n..", 5, "row 1 has 3 cells"),
        ("height 2\nwidth 2\nmap\n..\n.x", 6, "`x` stands for no kind of cell (column 2)"),
        ("height 1\nwidth 2\nmap\n..\n..", 6, "more rows than the height of 1"),
        ("height 1\nmap\n..", 3, "must come before `map`"),
        ("height 1\nheight 1", 3, "given twice"),
        ("height 4000000000", 2, "from 1 to 2048"),
    ] {
        let error = parse(&format!("type octile\n{rest}")).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{cause}: {error}");
    }
}
