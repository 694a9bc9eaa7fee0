//! Selects, commands and hears of what a conquest has.

use super::*;
use crate::math::Fine;
use crate::rules::{Design, Purpose};
use crate::setup::Mode;
use crate::sim::{BuildingView, Chore, Command, Company, Event, Stall, Terms, Work, World};

pub const HOME: CellPos = CellPos::new(80, 100);
const ORE: CellPos = CellPos::new(50, 118);
const ME: Seat = Seat(0);

pub fn building_of(view: View<'_>, purpose: Purpose) -> BuildingView<'_> {
    view.base().find(|building| building.kind().purpose == purpose).unwrap()
}

pub fn erect(world: &mut World, seat: Seat, purpose: Purpose, x: i32, y: i32) -> SquadId {
    let kind = world.view(seat).rules().buildings.for_purpose(purpose).unwrap();
    world.erect(seat, kind, CellPos::new(x, y)).unwrap()
}

fn turn_out(world: &mut World, purpose: Purpose, work: Work) {
    let building = building_of(world.view(ME), purpose).id();
    world.turn_out(building, &work).unwrap();
}

fn robot(name: &str) -> Work {
    Work::Robot(Design::named(name).unwrap().clone().into())
}

impl Desk<Battle> {
    /// A paused conquest on an open field, against two sides that do nothing.
    pub(super) fn conquest(prepare: impl FnOnce(&mut World)) -> Self {
        let rules = Rulebook::standard();
        let map = Map::drawn(420, 400, rules.cells.clone(), |at| {
            let grass = Cell::of(CellKindId::GRASS);
            if at.centre().within(ORE.centre(), fx(4)) {
                Cell { ore: crate::map::RICH_ORE, ..grass }
            } else {
                grass
            }
        });
        let starts = [HOME, CellPos::new(340, 100), CellPos::new(200, 330)]
            .map(|at| Start { at, facing: Angle(0) });
        let sector = Sector {
            name: "Field".into(),
            region: Default::default(),
            map,
            starts: starts.into(),
            castle: None,
        };
        let plan = Plan::new(sector, rules, vec![Player::Human; 3]);
        let mut world = plan.in_mode(Mode::Conquest(Terms::default())).build().unwrap();
        prepare(&mut world);
        let solo = Solo::at(Table::round(world, &[]), Some(ME));
        let mut battle = Battle::of(Game::Solo(Box::new(solo), Origin::Scenario));
        (battle.base.library, battle.programs.folder) = (Some(Default::default()), None);
        let mut desk = Self::at(battle, 5.0, metres(HOME.centre()));
        desk.wait(4);
        desk.press(Key::P);
        desk
    }

    pub(super) fn building(&self, purpose: Purpose) -> BuildingView<'_> {
        building_of(self.game.view(), purpose)
    }

    pub(super) fn plot(&self, purpose: Purpose) -> Pos2 {
        self.game.stage.camera.to_screen(self.building(purpose).at())
    }

    /// Clicks a building, and lets its panel settle.
    pub(super) fn enter(&mut self, purpose: Purpose) {
        self.click(LEFT, self.plot(purpose));
        self.wait(9);
    }

    fn titles(&self) -> Vec<&str> {
        self.selected().iter().map(|&id| self.squad(id).title()).collect()
    }
}

#[test]
fn the_army_is_selected_without_its_workers_and_buildings() {
    let mut desk = Desk::conquest(|world| turn_out(world, Purpose::Factory, robot("warden")));
    desk.press(Key::F2);
    assert_eq!(desk.titles(), ["Swordsmen", "Warden"]);
    desk.press(Key::Home);
    assert_eq!(desk.titles(), ["Command centre"]);
    desk.drag(LEFT, pos2(230.0, 140.0), pos2(940.0, 600.0));
    assert_eq!(desk.titles(), ["Swordsmen", "Warden"]);
    let yard = desk.plot(Purpose::Refinery);
    desk.drag(LEFT, yard - vec2(65.0, 65.0), yard + vec2(65.0, 65.0));
    assert!(!desk.titles().is_empty() && desk.titles().iter().all(|&title| title != "Refinery"));
    desk.click(LEFT, desk.plot(Purpose::Factory) + vec2(32.0, 32.0));
    assert_eq!(desk.titles(), ["Factory"], "the corner of its plot is its own");
}

#[test]
fn robots_of_one_design_share_a_card() {
    let mut desk = Desk::conquest(|world| {
        for _ in 0..58 {
            turn_out(world, Purpose::Factory, robot("scout"));
            (0..25).for_each(|_| drop(world.step(&[])));
        }
    });
    assert!(desk.reads("60 / 60"));
    let card = desk.find("58").center();
    desk.click(LEFT, card);
    assert_eq!(desk.titles(), ["Scout"; 58]);
    let all = desk.selected().to_vec();
    for scout in &all[..2] {
        desk.wait(12);
        desk.click(RIGHT, card);
        assert_eq!(desk.selected(), [*scout]);
    }
}

#[test]
fn a_right_click_mines_docks_and_fetches_worms() {
    let mut desk = Desk::conquest(|world| {
        // With a chore to go back to, an empty robot beside a building has docked as soon as it is told to.
        world
            .apply(&crate::sim::Chore::ALL.map(|chore| (ME, Order::Chore { chore, source: None })));
        turn_out(world, Purpose::Command, robot("mole"));
        turn_out(world, Purpose::Power, robot("hauler"));
        turn_out(world, Purpose::Factory, Work::Worm);
    });
    let [refinery, factory] = [Purpose::Refinery, Purpose::Factory].map(|p| desk.building(p).id());
    assert_eq!(desk.point("Miner", desk.ground(ORE.x, ORE.y)), Task::Mine(ORE));
    assert_eq!(desk.point("Miner", desk.plot(Purpose::Refinery)), Task::Dock(refinery));
    assert_eq!(desk.point("Hauler", desk.plot(Purpose::Refinery)), Task::Dock(refinery));
    assert_eq!(desk.point("Hauler", desk.plot(Purpose::Factory)), Task::Lift(factory));
    assert_eq!(desk.point("Mole", desk.plot(Purpose::Factory)), Task::Dock(factory));
}

#[test]
fn a_remembered_building_is_named_and_attacked() {
    let mut desk = Desk::conquest(|world| {
        let eyes = erect(world, ME, Purpose::Power, 220, 96);
        erect(world, Seat(1), Purpose::Power, 240, 96);
        (0..30).for_each(|_| drop(world.step(&[])));
        world.strike_building(eyes, Fine::from(10_000));
        (0..100).for_each(|_| drop(world.step(&[])));
    });
    assert_eq!(desk.game.view().enemies().count(), 0);
    desk.press(Key::F2);
    desk.game.stage.camera.look_at([244.0, 100.0]);
    desk.click(RIGHT, desk.ground(244, 100));
    desk.wait(3);
    assert!(desk.reads("Red power plant, 100% whole when last seen"));
    assert!(matches!(desk.tasks(desk.selected()[0])[..], [Task::AttackMove(_)]));
}

#[test]
fn a_squad_that_has_bled_marches_to_a_hall_and_is_refilled() {
    let mut desk = Desk::conquest(|world| {
        erect(world, ME, Purpose::Muster, 60, 60);
        let tower = erect(world, Seat(1), Purpose::Tower, 240, 96);
        let swords = world.view(ME).own().find(|squad| squad.model().is_none()).unwrap().id();
        let command = Command::Move(crate::sim::Goal::Point(Vec2::metres(205, 100)));
        world.apply(&[(ME, Order::Command { squads: vec![swords], command, queue: false })]);
        while !base::has_bled(&world.view(ME).squad(swords).unwrap()) && world.tick() < 3000 {
            world.step(&[]);
        }
        world.strike_building(tower, Fine::from(10_000));
    });
    desk.press(Key::F2);
    let swords = desk.selected()[0];
    assert!(base::has_bled(&desk.squad(swords)));
    desk.press(Key::N);
    desk.play_until(|view| !base::has_bled(&view.squad(swords).unwrap()));
    assert!(desk.game.view().tick() < 6000);
}

#[test]
fn a_hall_recruits_the_kind_that_is_clicked() {
    let mut desk = Desk::conquest(|world| _ = erect(world, ME, Purpose::Muster, 60, 60));
    desk.enter(Purpose::Muster);
    desk.choose("Archers");
    let rules = desk.game.view().rules();
    let archers = Company::usual(rules.soldiers.named("archer").unwrap(), rules);
    assert_eq!(desk.building(Purpose::Muster).job().unwrap().work, Work::Recruit(vec![archers]));
    desk.play_until(|view| view.own().any(|squad| squad.role() == Role::Archer));
}

#[test]
fn a_miner_that_is_left_standing_is_found_by_its_key() {
    let mut desk = Desk::conquest(|_| {});
    let miner = desk.named("Miner");
    desk.game.select(vec![miner]);
    desk.press(Key::H);
    desk.click(LEFT, desk.ground(80, 60));
    desk.press(Key::Period);
    assert_eq!(desk.selected(), []);
    desk.press(Key::P);
    desk.wait(90);
    desk.press(Key::Period);
    assert_eq!(desk.selected(), [miner]);
}

#[test]
fn a_file_named_after_a_chore_takes_its_place_and_the_panel_changes_it_for_all() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("miner.rhai"), "loop { wait(10); }").unwrap();
    std::fs::write(home.path().join("hauler.rhai"), "\nlet = ;").unwrap();
    let mut desk = Desk::conquest(|_| {});
    let running = |desk: &Desk<Battle>| -> Vec<String> {
        let miners = desk.game.view().own().filter(|squad| squad.chore() == Some(Chore::Miner));
        miners.map(|squad| super::super::programs::name_of(squad).unwrap().into()).collect()
    };
    assert_eq!(running(&desk), ["miner"; 2]);
    desk.game.programs = Default::default();
    desk.game.programs.folder = Some(home.path().into());
    desk.wait(2);
    assert_eq!(running(&desk), ["miner.rhai"; 2]);
    assert!(desk.was_told("hauler.rhai, line 2"));

    desk.game.select(vec![desk.named("Miner")]);
    desk.press(Key::O);
    desk.wait(4);
    desk.choose("guard");
    assert_eq!(running(&desk), ["guard", "miner.rhai"]);
    desk.choose("every miner");
    desk.choose("escort");
    assert_eq!(running(&desk), ["escort"; 2]);
}

#[test]
fn a_trouble_that_goes_on_is_told_once_and_an_attack_keeps_the_key() {
    let desk = Desk::conquest(|_| {});
    let (view, mut alerts) = (desk.game.view(), alerts::Alerts::default());
    let [factory, plant] = [Purpose::Factory, Purpose::Power].map(|purpose| desk.building(purpose));
    let troubles = [
        Event::UnderAttack { squad: plant.id(), at: plant.at() },
        Event::PowerShort(ME),
        Event::Stalled { building: factory.id(), why: Stall::Resource },
    ];
    troubles.into_iter().for_each(|event| alerts.note(event, view, 0.0));
    alerts.note(Event::Unfolded(factory.id()), view, 1.0);
    assert_eq!((alerts.shown(2.0).count(), alerts.latest), (4, Some(plant.at())));
    troubles.into_iter().for_each(|event| alerts.note(event, view, 10.0));
    assert_eq!(alerts.shown(10.0).count(), 0);
    troubles.into_iter().for_each(|event| alerts.note(event, view, 60.0));
    assert_eq!(alerts.shown(60.0).count(), 3);
}

#[test]
fn a_siege_is_told_of_for_as_long_as_it_lasts() {
    let mut desk = Desk::conquest(|world| {
        let centre = building_of(world.view(ME), Purpose::Command).id();
        world.strike_building(centre, Fine::ONE);
    });
    assert!(desk.game.alerts.latest.is_some(), "though the first blow was unseen");
    let (view, alerts) = (desk.game.game.view(), &mut desk.game.alerts);
    alerts.watch(view, 100.0);
    for news in ["a", "b", "c", "d"] {
        alerts.tell(news.into(), egui::Color32::WHITE, None, 101.0);
    }
    assert!(alerts.shown(101.0).any(|(alert, _)| alert.text.contains("command centre")));
    alerts.watch(view, 110.0);
    assert_eq!(alerts.shown(110.0).count(), 0);
}

#[test]
fn a_side_that_is_knocked_out_is_told_so_and_can_watch() {
    let mut desk = Desk::conquest(|world| {
        let centre = building_of(world.view(ME), Purpose::Command).id();
        world.strike_building(centre, Fine::from(100_000));
    });
    assert!(desk.reads("You are out") && !desk.reads("Technology"));
    desk.choose("Watch");
    let tick = desk.game.view().tick();
    desk.wait(10);
    assert!(!desk.reads("You are out") && desk.game.view().tick() > tick);
    assert!(desk.game.view().buildings().any(|building| building.id().seat == Seat(1)));
}
