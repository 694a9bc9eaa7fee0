//! Works the designer through the mouse and keys, with no window.

use super::*;
use crate::client::Start;
use crate::client::app::App;
use crate::client::desk::{Desk, LEFT};
use crate::client::screens::{Screen, quick_plan};
use crate::rules::HullType;
use crate::sim::Phase;
use egui::Event;
use std::path::Path;

impl Desk<App> {
    /// The game, with none of this machine's settings.
    fn with(open: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new(Start::Screenshots(Default::default())).unwrap();
        open(&mut app);
        let mut desk = Self::new(app, |app, ctx, _, scene| app.frame(ctx, scene));
        desk.wait(4);
        desk
    }

    fn designing(folder: &Path) -> Self {
        let designer = Designer::new(Library::open(folder.into()), None, Color32::BLUE);
        Self::with(|app| app.screen = Some(Screen::Designer(designer)))
    }

    fn design(&self) -> Design {
        let Some(Screen::Designer(designer)) = &self.game.screen else { panic!("not designing") };
        designer.draft.design.clone()
    }

    fn rename(&mut self, name: &str) {
        self.click(LEFT, self.find("Tracked").center() - vec2(0.0, 112.0));
        self.held = Modifiers::COMMAND;
        self.press(Key::A);
        self.held = Modifiers::NONE;
        self.press(Key::Backspace);
        self.frame(vec![Event::Text(name.into())]);
        self.press(Key::Enter);
        self.wait(2);
        assert_eq!(self.design().name, name);
    }
}

fn saved(folder: &Path) -> Vec<Design> {
    Library::open(folder.into()).kept.into_iter().map(|kept| kept.design).collect()
}

#[test]
fn an_overloaded_design_says_by_how_much_and_one_click_mends_it() {
    let home = tempfile::tempdir().unwrap();
    let mut desk = Desk::designing(home.path());
    desk.choose("Hold");
    let figures = desk.design().figures(&Rulebook::standard());
    let excess = crate::math::decimal(figures.load - figures.payload);
    assert!(desk.reads(&format!("{excess}\u{a0}t too much")) && desk.reads("Cargo"));
    desk.choose("Test range");
    assert!(desk.game.battle.is_none());
    desk.choose("Fit the hull and reactor to the parts");
    assert!(desk.reads("It can be built") && desk.design().hold.is_some());
    desk.choose("Undo");
    desk.choose("Undo");
    assert_eq!(Some(&desk.design()), Design::named("warden"));
}

#[test]
fn sliders_change_masses_and_splits_and_the_figures_follow_beside_a_rivals() {
    let home = tempfile::tempdir().unwrap();
    let (mut desk, rules) = (Desk::designing(home.path()), Rulebook::standard());
    let before = desk.design();
    desk.click(LEFT, desk.find("Radar").left_center() + vec2(190.0, 0.0));
    let share = before.cannon.unwrap().split.range.to_num::<f32>();
    let bar = desk.find(&format!("range {:.0}%", share * 100.0)).left_bottom() + vec2(0.0, 9.0);
    desk.drag(LEFT, bar + vec2(260.0 * share, 0.0), bar + vec2(240.0, 0.0));
    let (after, split) = (desk.design(), desk.design().cannon.unwrap().split);
    assert!(after.radar.unwrap().mass > before.radar.unwrap().mass && split.range > 0.85);
    assert!(after.flaws(&rules).iter().all(|flaw| flaw.key != "cannon"));

    desk.choose("Before changes");
    desk.choose("Longbow");
    let range = |design: &Design| {
        design.figures(&rules).sheet(&rules).into_iter().find(|e| e.key == "cannon_range").unwrap()
    };
    let row = desk.find("Cannon range").y_range();
    for text in [range(&after).written(), range(Design::named("longbow").unwrap()).rounded()] {
        assert!(desk.find(&text).y_range().intersects(row), "{text}");
    }
}

#[test]
fn unsaved_work_is_lost_only_when_the_player_says_so() {
    let home = tempfile::tempdir().unwrap();
    let mut desk = Desk::designing(home.path());
    desk.choose("Walker");
    let changed = desk.design();
    for leave in [
        |d: &mut Desk<App>| d.choose("Scout"),
        |d: &mut Desk<App>| d.press(Key::Escape),
        |d: &mut Desk<App>| d.game.ask_to_quit(),
    ] {
        leave(&mut desk);
        desk.wait(3);
        assert!(desk.reads("Save your changes?") && !desk.game.quitting);
        desk.press(Key::Escape);
        desk.wait(3);
        assert!(desk.design() == changed && !desk.reads("Save your changes?"));
    }
    desk.choose("Scout");
    desk.choose("Save");
    assert_eq!(saved(home.path()), [Design { name: "Warden 2".into(), ..changed }]);
    desk.choose("Hover");
    desk.choose("Miner");
    desk.choose("Discard");
    assert_eq!((&*desk.design().name, saved(home.path()).len()), ("Miner", 1));

    desk.choose("Hover");
    desk.game.ask_to_quit();
    desk.wait(3);
    desk.press(Key::Enter);
    assert!(desk.game.quitting && saved(home.path()).len() == 2);
}

#[test]
fn saving_replaces_the_design_that_was_opened_and_asks_about_any_other() {
    let home = tempfile::tempdir().unwrap();
    let hulls = || saved(home.path()).iter().map(|design| design.hull.kind).collect::<Vec<_>>();
    let mut desk = Desk::designing(home.path());
    desk.rename("Anvil");
    desk.choose("Save");
    desk.choose("Walker");
    desk.choose("Save");
    assert_eq!(hulls(), [HullType::Walker]);

    desk.choose("Scout");
    desk.rename("ANVIL");
    desk.choose("Save");
    assert_eq!(hulls(), [HullType::Walker]);
    desk.choose("Keep both");
    assert_eq!(hulls(), [HullType::Walker, HullType::Wheeled]);

    // Someone edits the file while it is open.
    let file = home.path().join("anvil-2.toml");
    std::fs::write(&file, desk.design().to_toml().replace("wheeled", "tracked")).unwrap();
    desk.choose("Hover");
    desk.choose("Save");
    assert_eq!(hulls(), [HullType::Walker, HullType::Tracked]);
    desk.choose("Replace");
    assert_eq!(hulls(), [HullType::Walker, HullType::Hover]);
    desk.choose("Delete");
    desk.choose("Delete");
    assert_eq!(hulls(), [HullType::Walker]);
}

#[test]
fn a_broken_file_and_a_failed_save_are_shown_with_their_causes() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("odd.toml");
    std::fs::write(&file, "version = 1\ncolour = 3").unwrap();
    assert!(Desk::designing(home.path()).reads("odd.toml, line 2: unknown field `colour`"));

    let mut desk = Desk::designing(&file.join("designs"));
    desk.choose("Walker");
    desk.choose("Back");
    desk.choose("Save");
    assert!(desk.reads("cannot be made") && desk.design().hull.kind == HullType::Walker);
}

#[test]
fn the_range_is_one_click_away_and_leads_back_to_the_design_and_the_army() {
    let mut desk = Desk::with(|app| app.fight(Box::new(quick_plan(1))).unwrap());
    desk.choose("Design robots");
    desk.choose("Walker");
    desk.choose("Fit the hull and reactor to the parts");
    desk.choose("A mixed army");
    desk.choose("Unarmed targets");
    let design = desk.design();
    desk.choose("Test range");
    desk.choose("Start over");
    desk.press(Key::O);
    desk.wait(3);
    desk.choose("guard");
    desk.choose("Start over");
    let view = desk.game.battle.as_ref().unwrap().view();
    assert!(view.own().map(|squad| &squad.model().unwrap().design).eq([&design]));
    assert!(view.own().all(|squad| squad.programs().count() == 3));
    assert!(matches!(view.phase(), Phase::Fighting { .. }) && !desk.scene.driving.is_empty());

    desk.choose("Back to the designer");
    assert_eq!(desk.design(), design);
    desk.choose("Back");
    desk.choose("Discard");
    assert_eq!(desk.game.battle.as_ref().unwrap().view().phase(), Phase::Placement);
    assert!(desk.reads("A squad of"));
}
