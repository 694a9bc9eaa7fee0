//! Gives squads programs, and reads what comes of them.

use super::*;

/// A Warden is selected and the panel is open, over a folder with one program.
fn programming(folder: &std::path::Path, text: &str) -> Desk<Battle> {
    std::fs::write(folder.join("mine.rhai"), text).unwrap();
    let mut desk =
        Desk::drill("squad a seat 0 1 warden at 80,80\nsquad b seat 1 4 swordsman at 195,5");
    desk.game.programs.folder = Some(folder.into());
    [Key::F2, Key::P, Key::O].into_iter().for_each(|key| desk.press(key));
    desk.wait(3);
    desk
}

fn running(desk: &Desk<Battle>) -> Option<&str> {
    super::super::programs::name_of(desk.squad(desk.selected()[0]))
}

#[test]
fn a_program_is_started_by_a_click_and_what_it_prints_and_draws_is_shown() {
    let home = tempfile::tempdir().unwrap();
    let mut desk =
        programming(home.path(), "print(6 * 7); draw_text(position(), `I am ${1 + 1}`);");
    desk.choose("mine.rhai");
    desk.wait(3);
    assert!(
        desk.reads("#0 42") && desk.find("I am 2").contains(desk.ground(80, 80) - vec2(4.0, 4.0))
    );
    desk.choose("kite");
    assert!(running(&desk) == Some("kite") && !desk.reads("I am 2"));
    desk.choose("None");
    assert_eq!(running(&desk), None);
    desk.press(Key::Escape);
    desk.wait(2);
    assert!(!desk.reads("kite") && !desk.reads("Resume"));
}

#[test]
fn a_program_that_is_mended_between_clicks_is_refused_then_crashes_then_lights_the_lamp() {
    let home = tempfile::tempdir().unwrap();
    let mut desk = programming(home.path(), "let a = 1;\nlet b = ;");
    desk.choose("mine.rhai");
    assert!(desk.reads("mine.rhai, line 2") && running(&desk).is_none());

    let rewrite = |desk: &mut Desk<Battle>, text| {
        std::fs::write(home.path().join("mine.rhai"), text).unwrap();
        desk.choose("mine.rhai");
        desk.wait(3);
    };
    rewrite(&mut desk, "\n\nthrow \"out of ideas\";");
    assert!(desk.was_told("Warden stopped at mine.rhai, line 3") && desk.reads("out of ideas"));
    let unlit = desk.scene.driving.len();
    rewrite(&mut desk, "loop {}");
    assert!(desk.reads("Red lamp: 1 of 1") && desk.scene.driving.len() == unlit + 1);
}

#[test]
fn a_right_click_copies_a_stock_program_and_never_over_an_earlier_copy() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("my_kite.rhai"), "// edited").unwrap();
    let mut desk = programming(home.path(), "");
    desk.click(RIGHT, desk.find("kite").center());
    desk.wait(4);
    let read = |name| std::fs::read_to_string(home.path().join(name)).unwrap();
    assert_eq!(read("my_kite.rhai"), "// edited");
    assert_eq!(Some(&*read("my_kite-2.rhai")), crate::sim::stock_program("kite"));
    desk.choose("my_kite-2.rhai");
    assert_eq!(running(&desk), Some("my_kite-2.rhai"));
}
