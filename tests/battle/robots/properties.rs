//! What holds after every tick of a brawl under arbitrary orders, on cluttered ground.

use crate::{Battle, arrangements, check_with};
use redlamp::map::{CellPos, Ground};
use redlamp::math::{Fine, Rng, Vec2};
use redlamp::rules::{Design, Model};
use redlamp::sim::{Action, Command, Event, Goal, Order, Outline, RobotView, Seat, Status, World};
use std::collections::BTreeSet;
use std::fmt::Write;

fn robots(world: &World) -> Vec<(RobotView, &Model, redlamp::rules::Team)> {
    let squads = world.view_all().squads_and_fallen();
    squads
        .flat_map(|squad| {
            squad.robots().map(move |robot| (robot, squad.model().unwrap(), squad.team()))
        })
        .collect()
}

fn is_present(robot: &RobotView) -> bool {
    matches!(robot.status, Status::Working | Status::Dark)
}

/// No two hulls of a layer hold one cell, none holds a cell that is shut to it, and no soldier is
/// on a held cell.
pub fn assert_nothing_overlaps(world: &World) {
    let (view, mut held) = (world.view_all(), BTreeSet::new());
    for (robot, model, team) in robots(world).into_iter().filter(|robot| is_present(&robot.0)) {
        let hull = model.design.hull.kind;
        let mut ground = Ground::new(view.map(), team).at_gait(hull.gait());
        for cell in (Outline { at: robot.at, radius: model.figures.radius }).cells() {
            assert!(held.insert((hull.flies(), cell)), "tick {}: two hold {cell:?}", world.tick());
            assert!(
                hull.flies() || ground.is_open(cell),
                "tick {}: {robot:?} is in {cell:?}",
                world.tick()
            );
        }
    }
    for soldier in view
        .squads()
        .flat_map(|squad| squad.soldiers())
        .filter(|soldier| soldier.action != Action::Dead)
    {
        assert!(
            !held.contains(&(false, CellPos::of(soldier.at))),
            "tick {}: {soldier:?} is under a hull",
            world.tick()
        );
    }
}

/// The ore in the ground and in holds, the scrap in holds, and the mass of wrecks.
fn masses(world: &World) -> [Fine; 3] {
    let (view, robots) = (world.view_all(), robots(world));
    let cells = (40..56).flat_map(|y| (40..56).map(move |x| CellPos::new(x, y)));
    let unmined: Fine = cells.map(|cell| Fine::from(view.map().cell(cell).unwrap().ore)).sum();
    let carried =
        |part: fn(&RobotView) -> Fine| robots.iter().map(|robot| part(&robot.0)).sum::<Fine>();
    [
        unmined + carried(|robot| robot.cargo.ore),
        carried(|robot| robot.cargo.scrap),
        view.wrecks().map(|wreck| wreck.mass).sum(),
    ]
}

fn assert_a_sound_tick(before: &World, after: &World, events: &[Event]) {
    assert_nothing_overlaps(after);
    let (mut stored, mut generated, mut destroyed) = (Fine::ZERO, Fine::ZERO, Fine::ZERO);
    for ((was, model, _), (is, ..)) in robots(before).into_iter().zip(robots(after)) {
        let figures = &model.figures;
        // Less than a cell, and every wall is at least that thick.
        let step = if is_present(&was) && is_present(&is) {
            was.at.distance(is.at)
        } else {
            Default::default()
        };
        assert!(step < 1 && step <= figures.radius, "{was:?} jumped to {is:?}");
        assert!(
            is.battery <= figures.battery_capacity
                && is.cargo.mass() <= figures.hold_capacity + Fine::from_num(0.001)
        );
        assert!(
            is.shield <= was.shield + figures.shield_recovery / 10
                && is.shield <= figures.shield_capacity
        );
        stored += is.battery - was.battery;
        generated += figures.output / 10 * i64::from(is_present(&was));
        destroyed += figures.mass * i64::from(is_present(&was) && is.status == Status::Lost);
    }
    assert!(stored <= generated, "{stored} MJ were stored from {generated}");
    let ([ore, scrap, wrecks], now) = (masses(before), masses(after));
    let lost = events.iter().any(|event| matches!(event, Event::Blast { .. }));
    assert!(now[0] == ore || (lost && now[0] < ore), "{ore} t of ore became {}", now[0]);
    assert!(now[1] + now[2] <= scrap + wrecks + destroyed);
}

fn brawl(rules: &str, seed: u64) -> Battle {
    let (mut rng, mut text) =
        (Rng::new(seed), "map 96 96\njitter 6\nfill earth 40,40 to 55,55 ore 9\n".to_owned());
    for _ in 0..14 {
        let (x, y, kind) = (
            rng.below(96),
            rng.below(96),
            ["stone_wall", "water", "rock", "road"][rng.below(4) as usize],
        );
        let (x, y) = (if (34..58).contains(&x) && (34..58).contains(&y) { x + 26 } else { x }, y);
        writeln!(text, "fill {kind} {x},{y} to {},{}", x + rng.below(6), y + rng.below(6)).unwrap();
    }
    for (n, design) in Design::stock().iter().enumerate() {
        for seat in 0..2 {
            let (x, y, count) = (12 + 24 * (n % 2) + 48 * seat, 8 + 8 * n, 1 + rng.below(2));
            writeln!(
                text,
                "squad all seat {seat} {count} {} at {x},{y} battery {}",
                design.name,
                rng.below(400)
            )
            .unwrap();
        }
    }
    text += "squad men seat 0 20 swordsman at 48,20\nsquad men seat 1 8 cavalry at 48,76\nsquad men seat 1 12 archer at 90,48";
    let mut battle = check_with(&text, rules, seed).until(1);
    while battle.world.tick() < 900 && battle.world.outcome().is_none() {
        let before = battle.world.clone();
        let view = before.view_all();
        let all: Vec<_> = view.squads().map(|squad| squad.id()).collect();
        let [who, whom] = [0; 2].map(|_| all[rng.below(all.len() as u32) as usize]);
        let spot = Vec2::metres(rng.below(96) as i32, rng.below(96) as i32);
        let wreck = view.wrecks().next().map_or(spot, |wreck| wreck.outline.at);
        let command = match rng.below(14) {
            0 | 1 => Command::Move(Goal::Point(spot)),
            2..6 => Command::Ram(whom),
            6 => Command::Mine(CellPos::new(48, 48)),
            7 => Command::Salvage(CellPos::of(wreck)),
            8 => Command::Breach(CellPos::of(wreck)),
            9 | 10 => Command::Lift(whom),
            11 => Command::Dock(whom),
            12 => Command::Unload,
            _ => Command::Attack(whom),
        };
        let own = view.squads().filter(|squad| squad.id().seat == who.seat);
        let squads = if rng.below(8) == 0 {
            own.map(|squad| squad.id()).filter(|_| rng.below(2) == 0).collect()
        } else {
            vec![who]
        };
        let events = if rng.below(4) == 0 {
            battle.order(who.seat.0, Order::Command { squads, command, queue: rng.below(4) == 0 })
        } else {
            battle.order(Seat(7).0, Order::Ready)
        };
        assert_a_sound_tick(&before, &battle.world, &events);
        battle.events.extend(events);
    }
    battle
}

#[test]
fn nothing_overlaps_tunnels_or_is_created_and_every_collision_is_resolved() {
    // Weak guns make a long brawl, and the classic rules for ramming make pileups.
    const PILEUPS: &str = "robots = { interval = 0, cannon.reload = 0.1, missiles.reload = 0.05, discharger.reload = 0.1, \
        ramming.robots = 0.3, hold.lifts_enemies = true }";
    let collisions = arrangements(|seed| {
        let battle = brawl(if seed % 2 == 0 { "" } else { PILEUPS }, seed);
        battle.events.iter().filter(|event| matches!(event, Event::Collision { .. })).count()
    });
    assert!(collisions.iter().sum::<usize>() > 200, "{collisions:?}");
}
