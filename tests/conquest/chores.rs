//! What robots do by themselves.

use crate::*;
use rayon::prelude::*;
use redlamp::setup::{Mode, Plan, Player};
use redlamp::sim::{Chore, Errand, Goal, Piece, Status};

/// Ticks in 30 minutes at normal speed.
const HALF_AN_HOUR: u32 = 30 * Plan::MINUTE;

/// Leaves 20 miners alone, and gives the ore that they refined, the share of the time for which
/// refineries worked, and the most ticks for which any miner neither dug, unloaded nor stood
/// waiting for refineries that were all at work.
fn leave_alone(number: u64, refineries: usize, ticks: u32) -> (Fine, f64, u32) {
    let rules = Rulebook::standard();
    let sector = Sector::generate(number, 512, 2, &rules).unwrap();
    let plan = Plan::new(sector, rules.clone(), vec![Player::Human; 2]);
    let mut world = plan.in_mode(Mode::Conquest(Terms::default())).build().unwrap();
    let (centre, start) =
        (world.view(US).base().next().unwrap().id(), world.sides()[0].start.at.centre());
    for name in std::iter::repeat_n("refinery", refineries - 1).chain(["power_plant"]) {
        let kind = rules.buildings.named(name).unwrap();
        let plot = world.view(US).find_site(kind, start, 8).unwrap();
        world.erect(US, kind, plot.corner).unwrap();
    }
    // Every third base is walled in, with a gate in each side.
    let corner = |(x, y)| CellPos::of(start).offset(x, y);
    for side in [(-50, -50), (50, -50), (50, 50), (-50, 50), (-50, -50)]
        .windows(2)
        .filter(|_| number % 3 == 1)
    {
        let middle = corner(((side[0].0 + side[1].0) / 2, (side[0].1 + side[1].1) / 2));
        for (from, piece) in [(corner(side[0]), Piece::Wall), (middle, Piece::Gate)] {
            world.apply(&[(US, Order::Wall { from, to: corner(side[1]), piece })]);
        }
    }
    let (mut loads, mut longest, mut worked) = (std::collections::BTreeMap::new(), 0, 0);
    for now in 0..ticks {
        if world.view(US).head_count()[0] < 20 {
            _ = world.turn_out(centre, &stock("Miner"));
        }
        assert!(!world.step(&[]).iter().any(|event| matches!(event, Event::Crashed(_))));
        let view = world.view(US);
        let busy = view.base().filter(|building| building.is_busy()).count();
        worked += busy;
        for robot in
            view.own().filter(|squad| squad.chore().is_some()).flat_map(|squad| squad.robots())
        {
            let (ore, since) = loads.entry(robot.index).or_insert((Fine::ZERO, now));
            let waits = busy == refineries && matches!(robot.errand, Some(Errand::Stand(..)));
            if robot.cargo.ore != std::mem::replace(ore, robot.cargo.ore) || waits {
                *since = now;
            }
            longest = longest.max(now - *since);
        }
    }
    world.validate().unwrap();
    assert_eq!(loads.len(), 20);
    let refined = world.view(US).economy().unwrap().ledger.ore_refined;
    (refined, worked as f64 / f64::from(ticks) / refineries as f64, longest)
}

fn never_jams(sectors: std::ops::Range<u64>) {
    sectors.into_par_iter().for_each(|number| {
        let refineries = [1, 3][number as usize % 2];
        let (refined, busy, longest) = leave_alone(number, refineries, HALF_AN_HOUR);
        println!("sector {number}, {refineries} refineries: {refined:.0} t, busy {busy:.2}, longest gap {longest}");
        // The furthest deposit is itself most of a minute away.
assert!( longest < 2 * Plan::MINUTE, "sector {number}: a miner did nothing for {longest} ticks");
        assert!(refined > 30_000, "sector {number}: {refined} t");
    });
}

#[test]
fn twenty_miners_that_are_left_alone_for_half_an_hour_never_jam() {
    never_jams(0..2);
}

#[test]
#[ignore = "a soak"]
fn nor_do_they_on_twenty_more_sectors() {
    never_jams(2..22);
}

fn at(id: SquadId, x: i32, y: i32, within: i32) -> impl Fn(&Yard) -> bool {
    move |yard| yard.robot(id).at.within(Vec2::metres(x, y), fx(within))
}

#[test]
fn a_miner_keeps_to_the_deposit_that_it_is_given_and_rests_when_told_to_stop() {
    let mut yard = standard();
    let refinery = yard.powered("refinery");
    let miner = yard.gift(refinery, stock("Miner"));
    yard.until(300, at(miner, 100, 60, 8));
    yard.command(miner, Command::Mine(CellPos::new(60, 127))).unwrap();
    for _ in 0..3 {
        yard.until(600, at(miner, 60, 130, 8));
        yard.until(600, |yard| yard.robot(miner).cargo.ore > 58);
        yard.until(600, |yard| yard.robot(miner).cargo.ore == 0);
    }
    yard.play(50);
    yard.command(miner, Command::Stop).unwrap();
    let rests = yard.robot(miner).at;
    yard.play(600);
    assert!(rests.within(yard.robot(miner).at, fx(2)));
    yard.command(miner, Command::Dock(refinery)).unwrap();
    yard.until(900, |yard| yard.robot(miner).cargo.ore > 0);
}

#[test]
fn a_miner_on_a_battery_keeps_going_under_classic() {
    let mut yard = classic();
    let refinery = yard.powered("refinery");
    let mole = yard.gift(refinery, stock("Mole"));
    (0..20_000).for_each(|_| _ = yard.world.step(&[]));
    assert_eq!(yard.robot(mole).status, Status::Working);
    assert!(yard.economy().ledger.ore_refined > 1000, "{:?}", yard.economy().ledger);
}

#[test]
fn a_hauler_brings_in_wrecks_and_takes_worms_where_they_are_needed() {
    let mut yard = standard();
    let (refinery, factory) = (yard.powered("refinery"), yard.erect(US, "factory", 20, 90));
    let (tower, post) =
        (yard.erect(US, "gun_tower", 120, 100), yard.erect(THEM, "factory", 150, 110));
    let (hauler, victim) = (yard.gift(factory, stock("Hauler")), yard.gift(post, stock("Miner")));
    yard.command(victim, Command::Hold).unwrap();
    yard.burn(post, 600.0);
    yard.until(600, |yard| yard.squad(victim).alive() == 0);
    yard.until(1500, |yard| yard.economy().ledger.scrap_refined > 55);
    yard.burn(tower, 100.0);
    (0..3).for_each(|_| _ = yard.gift(factory, Work::Worm));
    yard.until(4000, |yard| {
        yard.building(factory).worms() == 0 && yard.robot(hauler).cargo.worms == 0
    });
    let worms = [tower, yard.centres[0], refinery].map(|id| yard.building(id).worms());
    assert_eq!(worms, [2, 1, 0]);
}

#[test]
fn a_robot_on_a_battery_goes_to_recharge_from_the_bases_power_and_comes_back() {
    let mut yard = standard();
    let factory = yard.powered("factory");
    let sentry = yard.gift(
        factory,
        design(
            "hull = { type = 'wheeled', mass = 40 }\nbattery = { mass = 6 }\nradar = { mass = 1 }",
        ),
    );
    yard.command(sentry, Command::Move(Goal::Point(Vec2::metres(200, 90)))).unwrap();
    for _ in 0..2 {
        yard.until(900, at(sentry, 200, 90, 3));
        yard.until(3000, |yard| yard.economy().demand > 24);
        yard.until(900, |yard| yard.robot(sentry).battery > 850);
    }
    assert!(!yard.events.iter().any(|event| matches!(event, Event::PowerLost { .. })));
}

#[test]
fn a_players_own_program_for_a_chore_goes_into_old_robots_and_new() {
    let mut yard = standard();
    let factory = yard.powered("factory");
    let old = yard.gift(factory, stock("Miner"));
    let source = |text: &str| {
        Some(Box::new(redlamp::script::Source {
            name: "mine".into(),
            text: text.into(),
            ..Default::default()
        }))
    };
    let mut replace =
        |text| yard.order(US, Order::Chore { chore: Chore::Miner, source: source(text) });
    assert_eq!(replace("fn main( {"), Err(Refusal::BadProgram));
    replace("print(buildings().len());").unwrap();
    let new = yard.gift(factory, stock("Miner"));
    yard.play(2);
    for id in [old, new] {
        assert_eq!(&*yard.squad(id).programs().next().unwrap().lines().next().unwrap().text, "3");
    }
}

#[test]
fn a_miner_follows_its_waypoints_before_an_order_to_mine_that_is_queued() {
    let mut yard = standard();
    let refinery = yard.powered("refinery");
    let miner = yard.gift(refinery, stock("Miner"));
    yard.command(miner, Command::Move(Goal::Point(Vec2::metres(130, 130)))).unwrap();
    let command = Command::Mine(CellPos::new(60, 127));
    yard.order(US, Order::Command { squads: vec![miner], command, queue: true }).unwrap();
    yard.until(400, at(miner, 130, 130, 3));
    yard.until(400, at(miner, 60, 130, 8));
    yard.until(600, |yard| yard.economy().ledger.ore_refined > 0);
}

#[test]
fn a_miner_gives_up_a_deposit_and_a_refinery_that_it_has_no_way_to() {
    let mut yard = standard();
    let (walled, open) = (yard.powered("refinery"), yard.erect(US, "refinery", 10, 150));
    let moat = |at: &CellPos| {
        let ring = |x: i32, y: i32, half: i32| (at.x - x).abs().max((at.y - y).abs()) == half;
        ring(100, 60, 9) || ring(81, 85, 9)
    };
    for at in (0..120 * 120).map(|n| CellPos::new(n % 120, n / 120)).filter(moat) {
        yard.author().set_cell(at, Cell::of(CellKindId::WATER));
    }
    yard.gift(yard.centres[0], stock("Miner"));
    yard.until(4000, |yard| yard.building(open).ore() > 0);
    assert!(
        yard.building(walled).ore() == 0
            && yard.view().map().cell(CellPos::new(96, 60)).unwrap().ore == 200
    );
}
