//! Fills scenes from a conquest, with no window.

use super::*;
use crate::client::art::Picture;
use crate::client::gfx::Sprite;
use crate::driver::{Solo, Table};
use crate::map::{Cell, CellPos, Map, Sector, Start};
use crate::math::Fine;
use crate::rules::{CellKindId, Design, Purpose, Rulebook};
use crate::setup::{Mode, Plan, Player};
use crate::sim::{Command, Goal, Order, SquadId, Terms, Work, WorkOrder};

const OWN: Seat = Seat(0);

/// Two bases on an open field, out of each other's sight.
fn conquest() -> World {
    let rules = Rulebook::standard();
    let map = Map::drawn(420, 160, rules.cells.clone(), |_| Cell::of(CellKindId::GRASS));
    let start = |x, degrees| Start { at: CellPos::new(x, 80), facing: Angle::degrees(degrees) };
    let starts = vec![start(70, 0), start(350, 180)];
    let sector =
        Sector { name: "Field".into(), region: Default::default(), map, starts, castle: None };
    let plan = Plan::new(sector, rules, vec![Player::Human; 2]);
    plan.in_mode(Mode::Conquest(Terms::default())).build().unwrap()
}

fn building(world: &World, seat: Seat, purpose: Purpose) -> (SquadId, Vec2) {
    let found = world.view(seat).base().find(|building| building.kind().purpose == purpose);
    found.map(|building| (building.id(), building.at())).unwrap()
}

/// A match, and a stage that looks closely at one place of it.
struct Watch(Solo, Stage);

impl Watch {
    fn new(world: World, at: Vec2) -> Self {
        let solo = Self::seated(world);
        let mut stage = Stage::new(&solo);
        stage.camera.set_scale(60.0);
        stage.camera.look_at(metres(at));
        Self(solo, stage)
    }

    fn seated(world: World) -> Solo {
        Solo::at(Table::round(world, &[]), Some(OWN))
    }

    fn wait(&mut self, ticks: u32) {
        let until = self.0.world().tick() + ticks;
        self.1.skip(&mut self.0, |view| view.tick() >= until);
    }

    fn sprites(&mut self) -> Vec<Sprite> {
        let mut scene = Scene::default();
        self.1.draw(&self.0, 0.03, &[], &mut scene);
        [scene.lying, scene.standing, scene.driving, scene.flying, scene.aloft].concat()
    }

    fn all(&mut self, name: &str) -> Vec<Sprite> {
        self.sprites().into_iter().filter(|s| s.picture() == Picture::named(name)).collect()
    }

    fn shows(&mut self, name: &str) -> bool {
        !self.all(name).is_empty()
    }

    /// Whether the sprites of a picture change in a while.
    fn moves(&mut self, name: &str) -> bool {
        let before = self.all(name);
        self.wait(30);
        before != self.all(name)
    }
}

/// Burns hundredths of a building's full mass.
fn strike(world: &mut World, id: SquadId, hundredths: i64) -> Vec<Event> {
    let full = world.view_all().squad(id).unwrap().building().unwrap().full_mass();
    let energy: Fine = full * hundredths / 100 / world.view_all().rules().hits.tonnes_per_mj;
    world.strike_building(id, energy)
}

#[test]
fn a_building_is_no_robot_and_far_out_is_a_token() {
    let world = conquest();
    let (factory, at) = building(&world, OWN, Purpose::Factory);
    let mut watch = Watch::new(world, at);
    assert!(watch.shows("factory") && watch.shows("foundation") && !watch.shows("treads"));
    assert!(watch.1.banners().iter().any(|banner| banner.squad == factory && !banner.hung));
    watch.1.camera.set_scale(1.5);
    assert!(watch.shows("factory-emblem") && !watch.shows("factory"));
}

#[test]
fn a_factory_runs_only_while_it_works_and_shows_what_it_makes() {
    let world = conquest();
    let (building, at) = building(&world, OWN, Purpose::Factory);
    let mut watch = Watch::new(world, at);
    assert!(!watch.moves("fan") && !watch.shows("turret"));
    let warden = Work::Robot(Design::named("warden").unwrap().clone().into());
    watch.0.send(Order::Work { building, order: WorkOrder::Start(warden) });
    assert!(watch.moves("fan") && watch.shows("turret") && watch.shows("cloud"));
    let job = view_of(&watch.0).squad(building).unwrap().building().unwrap().job().unwrap().number;
    watch.0.send(Order::Work { building, order: WorkOrder::Pause(job) });
    watch.wait(30);
    watch.sprites();
    assert!(!watch.moves("fan") && watch.shows("turret") && !watch.shows("cloud"));
}

#[test]
fn a_building_packs_into_a_crawler() {
    let world = conquest();
    let (factory, at) = building(&world, OWN, Purpose::Factory);
    let mut watch = Watch::new(world, at);
    watch.0.send(Order::Command { squads: vec![factory], command: Command::Pack, queue: false });
    watch.wait(40);
    assert!(watch.shows("gantry") && !watch.shows("crawler"));
    watch.wait(200);
    assert!(watch.shows("crawler") && watch.shows("factory") && !watch.shows("gantry"));
}

#[test]
fn harm_shows_as_holes_then_fire_then_a_ruin_that_a_rollback_takes_away() {
    let mut world = conquest();
    let (factory, at) = building(&world, OWN, Purpose::Factory);
    let harm =
        |world: &World| ["scorch", "fire"].map(|name| Watch::new(world.clone(), at).shows(name));
    assert_eq!(harm(&world), [false, false]);
    strike(&mut world, factory, 20);
    assert_eq!(harm(&world), [true, false]);
    strike(&mut world, factory, 50);
    assert_eq!(harm(&world), [true, true]);

    let standing = world.clone();
    let events = strike(&mut world, factory, 50);
    let mut watch = Watch::new(world, at);
    watch.1.ruins.note(&events, view_of(&watch.0));
    assert!(watch.shows("ruin") && !watch.shows("factory"));
    watch.0 = Watch::seated(standing);
    watch.wait(1);
    assert!(!watch.shows("ruin") && watch.shows("factory"));
}

#[test]
fn an_enemy_building_shows_only_once_seen_and_then_stays_dimmed() {
    let mut world = conquest();
    let (_, at) = building(&world, Seat(1), Purpose::Factory);
    let (factory, home) = building(&world, OWN, Purpose::Factory);
    let scout = Work::Robot(Design::named("scout").unwrap().clone().into());
    world.turn_out(factory, &scout).unwrap();
    let scout = world.view(OWN).own().last().unwrap().id();
    let mut watch = Watch::new(world, at);
    assert!(!watch.shows("factory"));
    let mut roofs = |goal: Vec2, seen: bool| {
        let command = Command::Move(Goal::Point(goal));
        watch.0.send(Order::Command { squads: vec![scout], command, queue: false });
        let there = |view: View| view.buildings().any(|building| building.at() == at) == seen;
        watch.1.skip(&mut watch.0, there);
        watch.all("factory").pop().unwrap()
    };
    let (seen, remembered) = (roofs(at, true), roofs(home, false));
    assert!(seen.at == remembered.at && seen != remembered);
}

#[test]
fn a_robot_made_in_mid_match_is_drawn_and_one_that_takes_its_index_does_not_slide() {
    let before = conquest();
    let with_robot_from = |purpose| {
        let (mut world, warden) = (before.clone(), Design::named("warden").unwrap());
        let (maker, _) = building(&world, OWN, purpose);
        world.turn_out(maker, &Work::Robot(warden.clone().into())).unwrap();
        let at = world.view(OWN).own().last().unwrap().centre();
        (world, at)
    };
    let mut watch = Watch::new(before.clone(), building(&before, OWN, Purpose::Command).1);
    watch.1.camera.set_scale(6.0);
    assert!(!watch.shows("turret"));
    for purpose in [Purpose::Factory, Purpose::Power] {
        let (world, at) = with_robot_from(purpose);
        watch.0 = Watch::seated(world);
        let turrets = watch.all("turret");
        assert!(turrets.len() == 1 && turrets[0].at.distance(watch.1.camera.to_screen(at)) < 18.0);
    }
    watch.0 = Watch::seated(before);
    assert!(!watch.shows("turret"));
}
