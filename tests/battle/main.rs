//! Battles, played from scenarios. Every one runs under forced rollback.

mod computer;
mod determinism;
mod fighting;
mod movement;
mod orders;
mod placement;
mod programs;
mod robots;
mod tactics;
mod values;
mod world;

use rayon::prelude::*;
use redlamp::ai::Level;
use redlamp::codec::Shared;
use redlamp::driver::SyncTest;
use redlamp::map::Sector;
use redlamp::math::Vec2;
use redlamp::rules::Rulebook;
use redlamp::setup::{Plan, Player, Scenario};
use redlamp::sim::{Action, Event, Order, Seat, SoldierView, SquadId, SquadView, World};

/// A scenario being played, beside a twin that is rolled back on every tick.
struct Battle {
    scenario: Scenario,
    world: World,
    test: SyncTest,
    events: Vec<Event>,
}

/// `standard`, with some lines of overrides.
fn rules(overrides: &str) -> Shared<Rulebook> {
    if overrides.is_empty() {
        return Rulebook::standard();
    }
    Rulebook::parse("overrides", &format!("version = 1\n{overrides}")).unwrap()
}

/// Takes a scenario's world on by one tick.
fn step(
    scenario: &Scenario,
    test: &mut SyncTest,
    world: &mut World,
    more: &[(Seat, Order)],
) -> Vec<Event> {
    scenario.cue(test.twin());
    let orders = [scenario.cue(world), more.to_vec()].concat();
    test.step(world, &orders).unwrap()
}

/// Plays a scenario until all that it claims has held.
#[track_caller]
fn check(text: &str) -> Battle {
    check_with(text, "", 1)
}

#[track_caller]
fn check_with(text: &str, overrides: &str, seed: u64) -> Battle {
    let scenario = Scenario::parse("scenario", text, &rules(overrides), seed).unwrap();
    let (mut test, mut events) = (SyncTest::new(scenario.world()), Vec::new());
    match scenario.check(|world| events.extend(step(&scenario, &mut test, world, &[]))) {
        Ok(world) => Battle { scenario, world, test, events },
        Err(failed) => panic!("seed {seed}: {failed}"),
    }
}

/// The results of twenty seeded arrangements.
fn arrangements<T: Send>(play: impl Fn(u64) -> T + Send + Sync) -> Vec<T> {
    (0..20).into_par_iter().map(play).collect()
}

/// A battle between computers on a shipped map or a sector.
fn plan(map: &str, levels: &[Level]) -> Plan {
    let sector = Sector::open(map, None, levels.len() as u8, &Rulebook::standard()).unwrap();
    Plan::new(sector, Rulebook::standard(), levels.iter().copied().map(Player::Computer).collect())
}

/// A point's parts in metres.
fn metres(at: Vec2) -> (f64, f64) {
    (at.x.to_num(), at.y.to_num())
}

impl Battle {
    /// Plays one tick with an order, and gives its events.
    fn order(&mut self, seat: u8, order: Order) -> Vec<Event> {
        step(&self.scenario, &mut self.test, &mut self.world, &[(Seat(seat), order)])
    }

    fn step(&mut self) {
        self.events.extend(step(&self.scenario, &mut self.test, &mut self.world, &[]));
    }

    /// Plays to a tick, showing `watch` each one on the way.
    fn watch(mut self, tick: u32, mut watch: impl FnMut(&Self)) -> Self {
        while self.world.tick() < tick && self.world.outcome().is_none() {
            self.step();
            watch(&self);
        }
        self
    }

    fn until(self, tick: u32) -> Self {
        self.watch(tick, |_| {})
    }

    fn id(&self, name: &str) -> SquadId {
        self.scenario.squads(name)[0]
    }

    fn squad(&self, name: &str) -> SquadView<'_> {
        self.world.view_all().squad(self.id(name)).unwrap()
    }

    /// The living soldiers of every squad with a name.
    fn soldiers(&self, name: &str) -> Vec<SoldierView> {
        let squads =
            self.scenario.squads(name).iter().map(|&id| self.world.view_all().squad(id).unwrap());
        squads
            .flat_map(|squad| squad.soldiers())
            .filter(|soldier| soldier.action != Action::Dead)
            .collect()
    }

    fn health(&self, name: &str) -> f64 {
        self.soldiers(name).iter().map(|soldier| soldier.health.to_num::<f64>()).sum()
    }

    fn won_by(&self, seat: u8) -> bool {
        self.world.winning_seat() == Some(Seat(seat))
    }
}
