//! The invariants: the same bits whatever happens to the world on the way, and no panic whatever
//! it is given.

use super::*;
use redlamp::codec::{decode, encode};
use redlamp::driver::Table;
use redlamp::map::CellPos;
use redlamp::math::{Fx, Rng, fx};
use redlamp::rules::Design;
use redlamp::rules::KindId;
use redlamp::sim::{Aggression, Command, Company, Formation, Goal};
use redlamp::sim::{stock_programs, stock_source};

#[test]
fn five_thousand_ticks_survive_a_rollback_on_every_one() {
    let plan = Plan { budget: 1800, ..plan(Sector::DEFAULT, &[Level::Normal; 2]) };
    let (mut played, mut seed) = (0, 0);
    while played < 5000 {
        seed += 1;
        let mut table = Table::new(&Plan { seed, ..plan.clone() }).unwrap();
        let mut test = SyncTest::new(&table.world);
        while played < 5000 && table.world.outcome().is_none() {
            let orders = table.orders();
            test.step(&mut table.world, &orders).unwrap();
            played += 1;
        }
    }
}

#[test]
fn a_world_that_is_restored_from_bytes_before_every_tick_goes_on_identically() {
    let mut battle = check(
        "map 96 64
         fill stone_wall 48,0 to 48,49
         squad west seat 0 12 swordsman 8 archer at 25,20
         squad engines seat 0 1 catapult at 10,30
         squad east seat 1 6 cavalry at 70,20 facing 180
         at 0 west attack-area 70,20
         at 0 engines breach 48,20
         at 0 east attack-move 20,20",
    );
    let mut restored = battle.world.clone();
    for _ in 0..600 {
        restored = decode(&encode(&restored)).unwrap();
        restored.validate().unwrap();
        let orders = battle.scenario.cue(&mut restored);
        restored.step(&orders);
        battle.step();
        assert_eq!(restored.checksum(), battle.world.checksum());
    }
    assert!(battle.health("west") < 12.0 * 100.0 + 8.0 * 60.0);
}

#[test]
fn a_battle_on_the_largest_sector_is_no_more_state_than_on_a_small_one() {
    let bytes = |size| {
        let sector = Sector::generate(7, size, 2, &rules("")).unwrap();
        let mut table =
            Table::new(&Plan { sector, ..plan("mirror_field", &[Level::Rush; 2]) }).unwrap();
        table.play_until(1500);
        assert!(table.world.view_all().dead().count() > 0);
        encode(&table.world).len()
    };
    assert!(bytes(u16::MAX) < 2 * bytes(512));
}

fn pick<T: Copy>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.below(all.len() as u32) as usize]
}

/// Mostly sensible, and now and then as far out as the type allows.
fn any_order(rng: &mut Rng, seat: Seat) -> Order {
    let number = |rng: &mut Rng| match rng.below(12) {
        0 => pick(rng, &[Fx::MIN, Fx::MAX, Fx::ZERO, fx(96)]),
        _ => fx(48) + rng.spread(fx(50)),
    };
    let point = |rng: &mut Rng| Vec2::new(number(rng), number(rng));
    let goal = |rng: &mut Rng| {
        if rng.below(2) == 0 { Goal::Point(point(rng)) } else { Goal::Line(point(rng), point(rng)) }
    };
    let anyone =
        |rng: &mut Rng| SquadId { seat: Seat(rng.below(3) as u8), number: rng.below(12) as u16 };
    let squads = (0..rng.below(5)).map(|_| SquadId { seat, ..anyone(rng) }).collect();
    let cell = |rng: &mut Rng| CellPos::of(point(rng));
    let command = match rng.below(36) {
        24..=27 => {
            let design =
                Design::stock()[rng.below(Design::stock().len() as u32) as usize].clone().into();
            return Order::MusterRobots { design, count: pick(rng, &[0, 1, 1, 2, 50, u16::MAX]) };
        }
        28 | 29 => {
            let names: Vec<_> = stock_programs().map(|stock| stock.0).chain([""]).collect();
            return Order::Program {
                squads,
                source: stock_source(pick(rng, &names)),
                whole: rng.below(3) == 0,
            };
        }
        30 => Command::Ram(anyone(rng)),
        31 => Command::Mine(cell(rng)),
        32 => Command::Salvage(cell(rng)),
        33 => Command::Lift(anyone(rng)),
        34 => Command::Dock(anyone(rng)),
        35 => Command::Unload,
        0 => return Order::SetFormation { squads, formation: pick(rng, &Formation::ALL) },
        1 => return Order::SetAggression { squads, aggression: pick(rng, &Aggression::ALL) },
        2..=5 => {
            let company = |rng: &mut Rng| Company {
                kind: KindId(rng.below(9) as u8),
                count: pick(rng, &[0, 1, 2, 7, 30, 200, u16::MAX]),
            };
            return Order::Muster { companies: (0..rng.below(3)).map(|_| company(rng)).collect() };
        }
        6 => return Order::Dismiss { squads },
        7 | 8 => return Order::Place { squads, goal: goal(rng) },
        9..=11 => Command::Move(goal(rng)),
        12..=14 => Command::AttackMove(goal(rng)),
        15 => Command::Patrol(point(rng)),
        16 | 17 => Command::Attack(anyone(rng)),
        18 => Command::Breach(CellPos::new(
            pick(rng, &[48, i32::MIN, i32::MAX]),
            rng.below(96) as i32,
        )),
        19 => Command::Guard(anyone(rng)),
        20 | 21 => Command::AttackArea(point(rng)),
        22 => Command::Hold,
        _ => Command::Stop,
    };
    Order::Command { squads, command, queue: rng.below(3) == 0 }
}

/// A small, cluttered field on which armies have yet to be placed.
fn cluttered(rules: &Shared<Rulebook>, seed: u64) -> World {
    use redlamp::map::{Cell, Map, Start};
    let mut rng = Rng::new(seed);
    let starts =
        [20, 76].map(|x| Start { at: CellPos::new(x, 48), facing: Default::default() }).to_vec();
    let map = Map::drawn(96, 96, rules.cells.clone(), |at| {
        let kind = if at.x == 48 && at.y % 30 > 3 {
            8
        } else if rng.below(25) == 0 && at.y != 48 {
            rng.below(15)
        } else {
            2
        };
        Cell::of(redlamp::rules::CellKindId(kind as u8))
    });
    let sector =
        Sector { name: "Clutter".into(), region: Default::default(), map, starts, castle: None };
    Plan { seed, budget: 2100, ..Plan::new(sector, rules.clone(), vec![Player::Human; 2]) }
        .build()
        .unwrap()
}

/// Plays arbitrary orders under rollback, showing `watch` each tick.
fn storm(mut world: World, seed: u64, ticks: u32, mut watch: impl FnMut(&World)) {
    let (mut rng, mut test) = (Rng::new(seed), SyncTest::new(&world));
    for tick in 0..ticks {
        let seat = Seat(rng.below(2) as u8);
        let mut orders: Vec<_> = (tick < 30 || rng.below(8) == 0)
            .then(|| (seat, any_order(&mut rng, seat)))
            .into_iter()
            .collect();
        orders.extend(
            [0, 1].map(|seat| (Seat(seat), Order::Ready)).into_iter().filter(|_| tick == 30),
        );
        test.step(&mut world, &orders).unwrap();
        watch(&world);
    }
}

#[test]
fn no_sequence_of_orders_breaks_a_world() {
    arrangements(|seed| {
        storm(cluttered(&rules(""), seed), seed, 700, |world| world.validate().unwrap())
    });
}

#[test]
fn no_rulebook_breaks_a_world() {
    // Every figure at one end of its range or the other.
    let book = [
        ("hits.health_per_mj", "10 1000"),
        ("hits.cell_points_per_mj", "0 1000"),
        ("hits.wreck_burns", "0.01 3600"),
        ("melee.even_chance", "0 1"),
        ("melee.chance_per_point", "0 1"),
        ("melee.side_bonus", "0 100"),
        ("melee.swing", "0.1 5"),
        ("melee.luck", "0 1"),
        ("melee.footing", "0 10"),
        ("melee.knocked_down", "0.1 10"),
        ("march.hurry", "1.1 2"),
        ("march.gap", "0.1 2"),
        ("march.loose_gap", "0.1 4"),
        ("march.stray_normal", "0 50"),
        ("march.replan", "1 600"),
        ("values.crowd", "0 10"),
        ("values.arrows", "0 10"),
        ("values.hunt", "0 10"),
        ("values.distance", "0 10"),
        ("cells.grass.passability", "0.001 2"),
        ("hits.tonnes_per_mj", "0 100"),
        ("hits.blows_on_machines", "0 100"),
        ("march.hull_gap", "2 8"),
        ("robots.width", "0 2"),
        ("robots.sight", "0.1 250"),
        ("robots.turn", "0.1 900"),
        ("robots.hull_shield", "0 100"),
        ("robots.interval", "0 60"),
        ("robots.recoil", "0 60"),
        ("robots.wreck_loss", "0 10"),
        ("robots.reactor.output", "1 100"),
        ("robots.shield.capacity", "0 1000"),
        ("robots.radar.range", "0 1000"),
        ("robots.cannon.range", "0 1000"),
        ("robots.cannon.shot", "0 100"),
        ("robots.cannon.reload", "0 100"),
        ("robots.cannon.turn", "0.1 900"),
        ("robots.cannon.arc", "0.1 180"),
        ("robots.missiles.warhead", "0 100"),
        ("robots.missiles.reload", "0 100"),
        ("robots.missiles.speed", "1 60"),
        ("robots.missiles.steering", "0 60"),
        ("robots.missiles.life", "0.1 120"),
        ("robots.missiles.blast", "0 8"),
        ("robots.discharger.shock", "0 100"),
        ("robots.ramming.robots", "0 1"),
        ("robots.ramming.obstacles", "0 1"),
        ("robots.hulls.wheeled.speed", "0.1 9"),
        ("robots.hulls.tracked.speed", "0.1 9"),
        ("robots.hulls.helicopter.speed", "0.1 9"),
    ];
    let kind = [
        ("health", "0.1 100000"),
        ("attack", "0 100"),
        ("defence", "0 100"),
        ("armour", "0 1000"),
        ("speed", "0.1 8"),
        ("radius", "0.2 1"),
        ("weight", "0.1 50"),
        ("sight", "0.1 250"),
        ("reach", "0.1 3"),
        ("melee.damage", "0 2000"),
        ("melee.interval", "0.1 60"),
        ("spear.closed_in", "0 3"),
        ("spear.weakness", "0 1"),
        ("spear.push", "0 1"),
        ("spear.brace", "0 200"),
    ];
    let missile = [
        ("range", "0.1 200"),
        ("speed", "5 200"),
        ("scatter", "0 1"),
        ("blast", "0 8"),
        ("splash", "0 1"),
        ("weapon.damage", "0 2000"),
        ("weapon.interval", "0.1 60"),
    ];
    let charge = [("acceleration", "0.1 20"), ("damage", "0 200")];
    arrangements(|seed| {
        let (mut rng, mut text) = (Rng::new(seed), String::new());
        let mut set = |path: &str, figures: &[(&str, &str)]| {
            for (key, ends) in figures {
                text += &format!(
                    "{path}{key} = {}\n",
                    pick(&mut rng, &ends.split(' ').collect::<Vec<_>>())
                );
            }
        };
        set("", &book);
        for name in ["swordsman", "spearman", "archer", "cavalry", "catapult"] {
            set(&format!("soldiers.{name}."), &kind);
        }
        set("soldiers.archer.missile.", &missile);
        set("soldiers.catapult.missile.", &missile);
        set("soldiers.cavalry.charge.", &charge);
        storm(cluttered(&rules(&text), seed), seed, 250, |world| world.validate().unwrap());
    });
}

#[test]
fn a_damaged_snapshot_is_refused_or_plays_on_without_a_panic() {
    let mut snapshots = Vec::new();
    storm(cluttered(&rules(""), 1), 1, 400, |world| {
        snapshots.extend((world.tick() % 99 == 10).then(|| encode(world)))
    });
    let accepted = arrangements(|seed| {
        let mut rng = Rng::new(seed);
        let survivors = (0..150).filter(|_| {
            let mut bytes = snapshots[rng.below(snapshots.len() as u32) as usize].clone();
            // Most of a snapshot is its cells, so half of the damage is aimed at what follows them.
            let span = pick(&mut rng, &[bytes.len(), 20_000]) as u32;
            let at = bytes.len() - 1 - rng.below(span) as usize;
            bytes[at] = pick(&mut rng, &[0, 1, 127, 250, 255, bytes[at] ^ 1, bytes[at] ^ 64]);
            let Some(mut world) =
                decode::<World>(&bytes).ok().filter(|world| world.validate().is_ok())
            else {
                return false;
            };
            for _ in 0..12 {
                world.step(&[(Seat(0), any_order(&mut rng, Seat(0)))]);
            }
            true
        });
        survivors.count()
    });
    assert!(accepted.iter().sum::<usize>() > 100);
}
