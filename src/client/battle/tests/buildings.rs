//! Builds a base and sets it to work.

use super::conquest::{building_of, erect};
use super::*;
use crate::client::library::Library;
use crate::math::Fine;
use crate::rules::{Design, Form, Purpose, Technology};
use crate::sim::{Piece, Work};
use egui::Event;

impl Desk<Battle> {
    fn hover(&mut self, at: Pos2) {
        self.frame(vec![Event::PointerMoved(at)]);
        self.wait(20);
    }

    fn queue(&self, purpose: Purpose) -> Vec<String> {
        let name = |job: &crate::sim::Job| match &job.work {
            Work::Robot(design) => design.name.clone(),
            other => format!("{other:?}"),
        };
        self.building(purpose).jobs().map(name).collect()
    }

    fn planned(&self, piece: Piece) -> Vec<CellPos> {
        let walls = self.game.view().economy().unwrap().walls.iter();
        walls.filter(|planned| planned.1 == piece).map(|planned| planned.0).collect()
    }
}

#[test]
fn a_building_is_placed_where_it_may_stand_and_shift_places_several() {
    let mut desk = Desk::conquest(|_| {});
    desk.choose("Gun tower");
    desk.hover(desk.plot(Purpose::Factory));
    assert!(desk.reads("Something stands there"));
    desk.click(LEFT, desk.plot(Purpose::Factory));
    assert!(desk.was_told("Something stands there") && desk.game.view().sites().count() == 0);
    desk.held = Modifiers::SHIFT;
    desk.click(LEFT, desk.ground(60, 65));
    desk.held = Modifiers::NONE;
    desk.hover(desk.ground(80, 65));
    assert!(desk.reads("Gun tower, 200 t"), "the carried one is gone");
    desk.click(LEFT, desk.ground(80, 65));
    desk.click(LEFT, desk.ground(100, 65));
    assert_eq!(desk.game.view().sites().count(), 2);
    desk.press(Key::F6);
    desk.click(LEFT, desk.ground(100, 65));
    assert_eq!(desk.queue(Purpose::Command).len(), 2);
    desk.click(RIGHT, desk.find("Factory").center());
    assert_eq!(desk.game.view().sites().count(), 2);
    let stands = |view: View, x| {
        view.base().any(|b| b.operates() && b.at().within(Vec2::metres(x, 65), fx(2)))
    };
    desk.play_until(|view| stands(view, 60) && stands(view, 80));
}

#[test]
fn a_drag_lays_a_straight_wall_a_click_near_it_a_gate_and_another_drag_clears() {
    let mut desk = Desk::conquest(|_| {});
    desk.press(Key::OpenBracket);
    let (pos, modifiers) = (desk.ground(130, 70), desk.held);
    desk.frame(vec![Event::PointerButton { pos, button: LEFT, pressed: true, modifiers }]);
    desk.hover(desk.ground(132, 99));
    assert!(desk.reads("30 m of wall, 90 t"));
    desk.frame(vec![Event::PointerButton {
        pos: desk.ground(132, 99),
        button: LEFT,
        pressed: false,
        modifiers,
    }]);
    let column =
        |rows: std::ops::Range<i32>| rows.map(|y| CellPos::new(130, y)).collect::<Vec<_>>();
    assert_eq!(desk.planned(Piece::Wall), column(70..100));

    desk.play_until(|view| view.economy().unwrap().walls.is_empty());
    desk.press(Key::CloseBracket);
    desk.click(LEFT, desk.ground(131, 98));
    assert_eq!(desk.planned(Piece::Gate), column(92..100));
    desk.press(Key::Backslash);
    desk.drag(LEFT, desk.ground(130, 70), desk.ground(130, 79));
    let walled =
        |at: &CellPos| desk.game.view().map().cell(*at).unwrap().kind == CellKindId::STONE_WALL;
    assert_eq!(column(70..100).into_iter().filter(walled).collect::<Vec<_>>(), column(80..100));
    desk.click(RIGHT, desk.ground(120, 80));
    assert_eq!(desk.game.pointer.tool, None);
}

#[test]
fn jobs_are_queued_paused_resumed_cancelled_and_repeated() {
    let mut desk = Desk::conquest(|_| {});
    desk.enter(Purpose::Factory);
    let warden = desk.find("Warden").center();
    desk.hover(warden);
    assert!(desk.reads("300 t, 25 s"), "75 game seconds");
    desk.click(LEFT, warden);
    desk.held = Modifiers::SHIFT;
    desk.press(Key::Q);
    desk.held = Modifiers::NONE;
    desk.press(Key::Backspace);
    let first = &*Design::stock()[0].name;
    assert_eq!(desk.queue(Purpose::Factory), ["Warden", first, first, first, first]);

    desk.press(Key::J);
    desk.wait(3);
    assert!(desk.building(Purpose::Factory).jobs().next().unwrap().paused);
    let row = desk.find("Paused").center().y - 6.0;
    desk.click(LEFT, pos2(1213.0, row));
    assert!(desk.building(Purpose::Factory).jobs().all(|job| !job.paused));
    desk.click(LEFT, pos2(1245.0, row));
    assert_eq!(desk.queue(Purpose::Factory), [first; 4]);

    desk.press(Key::L);
    desk.play_until(|view| building_of(view, Purpose::Factory).stall().is_some());
    desk.wait(2);
    assert!(desk.reads("Waiting for resource") && desk.queue(Purpose::Factory).len() == 4);
}

#[test]
fn a_right_click_sets_the_rally_point_and_one_on_the_building_clears_it() {
    let mut desk = Desk::conquest(|_| {});
    desk.enter(Purpose::Factory);
    desk.click(RIGHT, desk.ground(120, 70));
    let rally = desk.building(Purpose::Factory).rally().unwrap();
    assert!(CellPos::of(rally) == CellPos::new(120, 70) && desk.reads("rally"));
    desk.click(RIGHT, desk.plot(Purpose::Factory));
    assert_eq!(desk.building(Purpose::Factory).rally(), None);
    desk.enter(Purpose::Power);
    desk.click(RIGHT, desk.ground(120, 70));
    assert!(desk.was_told("must pack before it can move"));
}

#[test]
fn a_building_is_repaired_upgraded_packed_driven_and_unfolded() {
    let mut desk = Desk::conquest(|world| {
        let plant = building_of(world.view(Seat(0)), Purpose::Power).id();
        world.strike_building(plant, Fine::from(100));
    });
    fn plant(view: View<'_>) -> crate::sim::BuildingView<'_> {
        building_of(view, Purpose::Power)
    }
    desk.enter(Purpose::Power);
    assert!(desk.reads("250 / 300 t"));
    [Key::U, Key::M].into_iter().for_each(|key| desk.press(key));
    assert_eq!(desk.queue(Purpose::Power), ["Repair", "Upgrade"]);
    desk.play_until(|view| plant(view).level() == 1);
    desk.press(Key::M);
    assert!(desk.reads("Power plant +1") && desk.was_told("That building is whole"));

    desk.press(Key::K);
    desk.play_until(|view| plant(view).form() == Form::Packed);
    desk.click(RIGHT, desk.ground(50, 80));
    desk.play_until(|view| plant(view).at().within(Vec2::metres(50, 80), fx(3)));
    desk.press(Key::I);
    desk.click(LEFT, desk.ground(100, 65));
    desk.press(Key::Delete);
    assert_eq!(desk.game.view().sites().count(), 0);
    desk.press(Key::I);
    desk.click(LEFT, desk.ground(60, 65));
    desk.play_until(|view| plant(view).operates());
    assert!(plant(desk.game.view()).at().within(Vec2::metres(60, 65), fx(2)));
}

#[test]
fn a_shortage_of_power_is_plain() {
    let mut desk = Desk::conquest(|world| {
        let plant = building_of(world.view(Seat(0)), Purpose::Power).id();
        world.strike_building(plant, Fine::from(400));
    });
    desk.enter(Purpose::Factory);
    desk.choose("Warden");
    desk.press(Key::P);
    desk.wait(5);
    assert!(desk.reads("20 / 5 MW") && desk.reads("Short: 25% speed"));
    assert!(desk.reads("short of power") && desk.was_told("Power is short"));
}

#[test]
fn research_is_queued_by_click_or_key_and_makes_a_heavier_design_buildable() {
    let mut desk = Desk::conquest(|world| _ = erect(world, Seat(0), Purpose::Research, 60, 60));
    let (home, mut design) =
        (tempfile::tempdir().unwrap(), Design::named("warden").unwrap().clone());
    design.hull.mass = Fine::from(96);
    design.name = "Packhorse".into();
    let mut library = Library::open(home.path().into());
    library.save(&design, None).unwrap();
    desk.game.base.library = Some(library);
    desk.enter(Purpose::Factory);
    desk.choose("Packhorse");
    assert!(desk.reads("flawed") && desk.was_told("cannot be built"));

    desk.press(Key::F1);
    desk.wait(3);
    desk.choose("Frames");
    let view = desk.ground(0, 0);
    [Key::ArrowUp, Key::Enter, Key::ArrowLeft, Key::Enter]
        .into_iter()
        .for_each(|key| desk.press(key));
    assert_eq!(desk.ground(0, 0), view, "the arrows do not pan");
    desk.click(RIGHT, desk.find("Assembly").center());
    assert_eq!(desk.queue(Purpose::Research), ["Research(Payload)", "Research(Refining)"]);
    desk.play_until(|view| view.economy().unwrap().levels.of(Technology::Payload) == 1);
    desk.wait(2);
    assert!(desk.reads("×1.10, next ×1.17") && desk.reads("s left"));

    desk.press(Key::Escape);
    desk.choose("Packhorse");
    assert_eq!(desk.queue(Purpose::Factory), ["Packhorse"]);
}

#[test]
fn the_designer_is_a_key_away_and_a_lone_player_loses_no_time_there() {
    use crate::client::{Start, app::App, screens::Next};
    let mut app = App::new(Start::Screenshots(Default::default())).unwrap();
    app.go(Next::Battle(Box::new(Desk::conquest(|_| {}).game)));
    let mut desk = Desk::new(app, |app, ctx, _, scene| app.frame(ctx, scene));
    let tick = |desk: &Desk<App>| desk.game.battle.as_ref().unwrap().view().tick();
    [Key::P, Key::Slash].into_iter().for_each(|key| desk.press(key));
    let left = tick(&desk);
    desk.wait(10);
    assert!(desk.reads("Designer") && tick(&desk) == left);
    desk.press(Key::Escape);
    desk.wait(10);
    assert!(desk.reads("Technology") && tick(&desk) > left);
}
