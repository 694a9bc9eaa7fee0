//! Hires, sees and commands robots.

use super::*;
use crate::client::library::Library;
use crate::rules::Design;
use crate::setup::Scenario;
use crate::sim::{Command, Status};

const ORE: CellPos = CellPos::new(70, 80);

impl Desk<Battle> {
    /// A paused scenario, played from seat 0, with a rich cell of ore.
    pub(super) fn drill(squads: &str) -> Self {
        let scenario =
            Scenario::parse("drill", &format!("map 200 160\n{squads}"), &Rulebook::standard(), 1);
        let mut world = scenario.unwrap().world().clone();
        world.set_cell(ORE, Cell { ore: crate::map::RICH_ORE, ..Cell::of(CellKindId::EARTH) });
        let solo = Solo::at(Table::round(world, &[]), Some(Seat(0)));
        let mut desk =
            Self::at(Battle::of(Game::Solo(Box::new(solo), Origin::Scenario)), 9.0, [90.0, 80.0]);
        desk.wait(10);
        desk.press(Key::P);
        desk
    }

    pub(super) fn named(&self, title: &str) -> SquadId {
        self.game.view().squads().find(|squad| squad.title() == title).expect(title).id()
    }

    /// Where the hull of a squad's first robot is.
    pub(super) fn hull(&self, title: &str) -> Pos2 {
        let robot = self.squad(self.named(title)).robots().next().unwrap();
        self.game.stage.camera.to_screen(robot.at)
    }

    /// Selects robots by their hull, and right-clicks a place. Gives the task that this sets.
    pub(super) fn point(&mut self, title: &str, at: Pos2) -> Task {
        self.click(LEFT, self.hull(title));
        self.click(RIGHT, at);
        self.wait(9);
        self.tasks(self.named(title))[0]
    }

    /// Plays on until something holds, and pauses again.
    pub(super) fn play_until(&mut self, enough: impl Fn(View) -> bool) {
        self.press(Key::P);
        self.game.skip(|view| enough(view) || view.tick() > 6000);
        self.press(Key::P);
        assert!(enough(self.game.view()));
    }
}

const YARD: &str = "squad a seat 0 1 hauler at 80,70\nsquad b seat 0 1 miner at 80,82
squad c seat 0 1 bull at 80,94\nsquad d seat 0 1 warden at 60,94\nsquad e seat 1 1 scout at 108,100";

#[test]
fn a_right_click_asks_of_each_robot_what_it_is_made_for() {
    let mut desk = Desk::drill(YARD);
    let [hauler, miner, foe] = ["Hauler", "Miner", "Scout"].map(|title| desk.named(title));
    let ore = desk.ground(ORE.x, ORE.y);
    assert_eq!(desk.point("Warden", desk.hull("Scout")), Task::Attack(foe));
    assert_eq!(desk.point("Bull", desk.hull("Scout")), Task::Ram(foe));
    assert_eq!(desk.point("Warden", desk.hull("Miner")), Task::Guard(miner));
    assert!(matches!(desk.point("Hauler", ore), Task::Move(_)));
    assert_eq!(desk.point("Hauler", desk.hull("Miner")), Task::Lift(miner));
    desk.press(Key::S);
    assert!(matches!(desk.point("Miner", desk.ground(100, 60)), Task::Move(_)));
    assert_eq!(desk.point("Miner", ore), Task::Mine(ORE));

    desk.game.send(Order::Command {
        squads: vec![desk.named("Bull")],
        command: Command::Stop,
        queue: false,
    });
    desk.play_until(|view| view.squad(miner).unwrap().robots().all(|robot| robot.cargo.ore > 0));
    assert_eq!(desk.point("Miner", desk.hull("Hauler")), Task::Dock(hauler));
}

#[test]
fn keys_lift_and_unload_and_an_order_that_cannot_be_carried_out_says_why() {
    let mut desk = Desk::drill(YARD);
    let miner = desk.named("Miner");
    let is = |status: fn(Status) -> bool| {
        move |view: View| view.squad(miner).unwrap().robots().all(|r| status(r.status))
    };
    desk.click(LEFT, desk.hull("Hauler"));
    for (key, refusal) in
        [(Key::M, "with a drill"), (Key::Y, "no wreck"), (Key::D, "No such enemy")]
    {
        desk.press(key);
        desk.click(LEFT, desk.ground(ORE.x, ORE.y));
        assert!(desk.was_told(refusal), "{refusal}");
    }
    desk.press(Key::L);
    desk.click(LEFT, desk.hull("Miner"));
    desk.play_until(is(|status| matches!(status, Status::Carried(_))));
    assert!(!desk.scene.aloft.is_empty());
    desk.press(Key::U);
    desk.play_until(is(|status| status == Status::Working));
    assert!(desk.scene.aloft.is_empty());
}

#[test]
fn a_destroyed_robot_is_announced_salvaged_and_counted_in_the_result() {
    let far = "squad f seat 1 4 swordsman at 190,10\nsquad g seat 0 1 longbow at 70,110";
    let mut desk = Desk::drill(&format!("{YARD}\n{far}"));
    desk.point("Longbow", desk.hull("Scout"));
    desk.press(Key::P);
    while !desk.was_told("Enemy Scout destroyed") {
        desk.wait(1);
        assert!(desk.time < 200.0);
    }
    desk.press(Key::P);
    let wreck = desk.game.view().wrecks().next().unwrap().outline.at;
    let task = desk.point("Hauler", desk.game.stage.camera.to_screen(wreck));
    assert!(matches!(task, Task::Salvage(_)), "{task:?}");
    desk.game.send(Order::Resign);
    desk.press(Key::P);
    desk.wait(40);
    let column = desk.find("Robots lost").x_range();
    assert!(desk.find("1 of 1").x_range().intersects(column) && desk.reads("Defeat"));
}

#[test]
fn the_picker_hires_the_players_own_design_and_not_a_flawed_one() {
    let home = tempfile::tempdir().unwrap();
    let (mut library, scout) = (Library::open(home.path().into()), Design::named("scout").unwrap());
    let mine = Design { name: "Ferret".into(), ..scout.clone() };
    for design in
        [&mine, &Design { name: "Dud".into(), reactor: None, battery: None, ..scout.clone() }]
    {
        library.save(design, None).unwrap();
    }
    let mut desk = Desk::placing();
    desk.game.picker.library = Some(library);
    desk.press(Key::F2);
    desk.press(Key::Delete);
    for text in ["Robots", "3", "Dud", "Ferret"] {
        desk.choose(text);
    }
    let [hired] = desk.game.view().own().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((&hired.model().unwrap().design, hired.alive()), (&mine, 3));
    assert_eq!(desk.selected(), [hired.id()]);
}

#[test]
fn a_robot_takes_fewer_sprites_the_further_out_it_is_seen() {
    let mut desk =
        Desk::drill("squad a seat 0 6 warden at 90,80\nsquad b seat 0 2 gunship at 70,80");
    let sprites = [20.0, 3.0].map(|scale| {
        desk.game.stage.camera.set_scale(scale);
        desk.wait(1);
        assert!(desk.game.stage.robots_drawn() == 8 && !desk.scene.aloft.is_empty());
        desk.scene.driving.len()
    });
    assert!(sprites[0] > sprites[1] && sprites[1] >= 6, "{sprites:?}");
}
