//! Budgets, the pool and the red lamp.

use super::{FIELD, run};
use crate::{Battle, check};
use redlamp::codec::{decode, encode};
use redlamp::sim::{Allowance, Seat};

fn allowed(scenario: &str, budget: u32, pool: u32) -> Battle {
    let mut battle = check(scenario);
    for world in [&mut battle.world, battle.test.twin()] {
        world.set_allowance(Allowance { budget, pool });
    }
    battle
}

fn costs(battle: &Battle, name: &str) -> Vec<u64> {
    battle.programs(name).iter().map(|program| program.cost()).collect()
}

#[test]
fn a_program_spends_its_budget_each_tick_and_the_lamp_is_lit_until_it_is_done() {
    for (_, budget) in Allowance::BUDGETS {
        let text = "let sum = 0; for n in 0..100000 { sum += n; } print(sum);";
        let battle = allowed(FIELD, budget, 1_000_000).load("a", text, false).until(3);
        assert!(
            battle.robot("a").lamp && costs(&battle, "a")[0].abs_diff(3 * u64::from(budget)) < 5
        );
        let battle = battle.wait_for(1000, |battle| !battle.robot("a").lamp);
        assert_eq!(battle.said("a"), "4999950000");
        assert_eq!(u64::from(battle.world.tick()), costs(&battle, "a")[0].div_ceil(budget.into()));
    }
}

#[test]
fn an_enemy_sees_the_lamp_and_nothing_else_of_a_program() {
    let battle =
        run(&format!("{FIELD}squad b seat 1 1 scout at 120,64"), "print(1); loop {}").until(20);
    let seen = battle.world.view(Seat(1)).squad(battle.id("a")).unwrap();
    assert!(seen.robots().all(|robot| robot.lamp) && seen.programs().count() == 0);
}

#[test]
fn the_result_and_the_cost_are_the_same_at_any_budget_and_when_restored_at_every_stop() {
    let text = "fn main() {
        let stops = [place(60, 64), place(40, 70), place(30, 64)];
        stops.sort(|a, b| { wait(); (a.x - b.x).to_int() });
        for stop in stops { try { move_to(stop); throw stop.x; } catch (x) { move_to(x, 60); print(position()); } }
    }";
    let results = [10_000, 37, 1].map(|budget| {
        let mut battle = allowed(FIELD, budget, 200_000).load("a", text, false);
        while battle.programs("a")[0].lines().count() < 3 {
            battle.step();
            battle.world = decode(&encode(&battle.world)).unwrap();
            assert!(
                battle.world.tick() < 6000 && battle.world.validate().is_ok(),
                "{}",
                battle.said("a")
            );
        }
        let battle = battle.wait_for(200, |battle| !battle.robot("a").lamp);
        (battle.said("a"), costs(&battle, "a"))
    });
    assert_eq!(
        results[0].0,
        [30, 40, 60].map(|x| format!("#{{\"x\": {x}.0, \"y\": 60.0}}")).join(" | ")
    );
    assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
}

#[test]
fn waiting_costs_nothing_and_changes_nothing_that_a_snapshot_would_copy() {
    let battle = run(FIELD, "wait(500); print(now());").until(10);
    let (spent, snapshot) = (costs(&battle, "a"), battle.world.clone());
    let battle = battle.until(499);
    assert_eq!((costs(&battle, "a"), battle.robot("a").lamp), (spent, false));
    let source = |world: &redlamp::sim::World| {
        world.view_all().squads().next().unwrap().programs().next().unwrap().cost()
    };
    assert_eq!(source(&snapshot), source(&battle.world));
    assert_eq!(battle.until(502).said("a"), "500");
}

#[test]
fn a_pool_that_runs_short_is_shared_evenly_and_spares_the_other_side() {
    let field = "map 300 200\nsquad a seat 0 10 scout at 40,100\nsquad thrifty seat 0 1 scout at 10,10\nsquad b seat 1 1 scout at 280,100";
    let battle =
        allowed(field, 10_000, 20_000).load("a", "loop {}", false).load("b", "loop {}", false);
    let before = [costs(&battle, "a"), costs(&battle, "b")];
    let battle =
        battle.load("thrifty", "for n in 0..50 { wait(); } print(now());", false).until(102);
    let spent: Vec<_> =
        costs(&battle, "a").iter().zip(&before[0]).map(|(now, then)| now - then).collect();
    assert!(spent.iter().all(|cost| (185_000..=200_000).contains(cost)), "{spent:?}");
    assert_eq!(costs(&battle, "b")[0] - before[1][0], 100 * 10_000);
    assert_eq!(battle.said("thrifty"), "52");
}

#[test]
fn with_a_pool_too_small_for_a_turn_each_they_take_turns() {
    let battle = allowed("map 300 200\nsquad a seat 0 40 scout at 80,100", 10_000, 1000)
        .load("a", "loop {}", false)
        .until(300);
    let spent = costs(&battle, "a");
    let (least, most) = (spent.iter().min().unwrap(), spent.iter().max().unwrap());
    assert!(
        most - least <= 200 && spent.iter().sum::<u64>() <= 300 * 1000 && *least > 4000,
        "{spent:?}"
    );
}
