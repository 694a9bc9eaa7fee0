//! The computer in whole sieges.

use super::*;
use redlamp::math::fx;
use redlamp::rules::Role;
use redlamp::sim::{Aim, Phase};
use std::collections::{BTreeMap, BTreeSet};

const HARD: Player = Player::Computer(Level::Hard);

/// The tick at which each thing was first seen in a siege.
fn chronicle(plan: &Plan) -> BTreeMap<String, u32> {
    let (mut table, mut seen) = (Table::new(plan).unwrap(), BTreeMap::new());
    let (mut fleeing, mut abandoned) = (BTreeMap::new(), BTreeSet::new());
    while table.world.outcome().is_none() {
        let breaks = table.step().iter().any(|it| matches!(it, Event::CellBroken(_)));
        let (view, zones) = (table.world.view_all(), table.world.view_all().zones().unwrap());
        let mut note = |what: String| _ = seen.entry(what).or_insert(view.tick());
        if breaks {
            note("breach".into());
        }
        for squad in view.squads().filter(|_| view.tick() % 10 == 0) {
            let (zone, aim) = (zones.at(squad.centre()), squad.intent().map(|it| it.aim));
            let number = zones[zone].number;
            if squad.id().seat == ATTACKER && zone != zones.field() && squad.kind().is_some() {
                note(if squad.role().is_soft() { "archers in" } else { "infantry in" }.into());
            }
            if let Some(from) =
                fleeing.get(&squad.id()).copied().filter(|&it| zones[it].number > number)
            {
                note(format!("fell back from {}", zones[from].number));
                abandoned.insert(from);
            }
            match aim {
                Some(Aim::FallBack | Aim::Rally) => _ = fleeing.insert(squad.id(), zone),
                _ => _ = fleeing.remove(&squad.id()),
            }
            if aim == Some(Aim::Retake)
                && squad.intent().is_some_and(|it| zones.at(it.at) == zone)
                && abandoned.contains(&zone)
            {
                note("retook".into());
            }
            if aim == Some(Aim::Rally) {
                note("rally".into());
            }
        }
    }
    seen
}

#[test]
fn a_whole_siege_has_a_breach_an_assault_a_retreat_ring_by_ring_a_retaking_and_a_last_stand() {
    let acts = ["breach", "infantry in", "fell back from 2", "fell back from 1"];
    let whole = (1..=6)
        .map(|number| chronicle(&generated(&format!("sector:{number}:castle2"), &[NORMAL, NORMAL])))
        .any(|seen| {
            println!("{seen:?}");
            assert!(seen.get("archers in").is_none_or(|&tick| tick > seen["infantry in"]));
            let ticks: Option<Vec<_>> = acts.iter().map(|&act| seen.get(act)).collect();
            ticks.is_some_and(|it| it.is_sorted())
                && seen.contains_key("retook")
                && seen.contains_key("rally")
        });
    assert!(whole);
}

const ARMY: [Troop; 3] = [
    (ATTACKER, "catapult", 4, (30, 100)),
    (ATTACKER, "swordsman", 40, (35, 85)),
    (ATTACKER, "swordsman", 40, (35, 115)),
];

#[test]
fn a_keep_with_no_gate_is_breached_and_decoy_walls_are_left_alone() {
    let decoys = "set 60,70 to 61,130 kind stone_wall\nset 75,20 to 100,45 kind brick\nset 77,22 to 98,43 kind grass\n";
    for level in [Level::Easy, Level::Normal, Level::Hard] {
        let troops =
            [&ARMY[..], &[(DEFENDER, "swordsman", 10, KEEP), (DEFENDER, "archer", 1, (255, 195))]]
                .concat();
        let siege = Siege::new(&(ring(12) + decoys), "", [Player::Computer(level), IDLE], &troops)
            .play(6000);
        assert_eq!(siege.world().winning_seat(), Some(ATTACKER), "{level:?}");
        assert!(siege.broken().all(|cell| cell.x > 130), "{level:?}");
    }
}

#[test]
fn an_assault_that_fails_is_broken_off_and_tried_through_another_breach() {
    let rubble = "set 108,74 to 109,83 kind earth mark rubble\n";
    let mut troops = ARMY.to_vec();
    troops.extend([(DEFENDER, "shield_bearer", 60, (111, 79)), (DEFENDER, "archer", 1, KEEP)]);
    let tough = "soldiers.shield_bearer.armour = 90\nsoldiers.shield_bearer.health = 5000\nsoldiers.shield_bearer.melee.damage = 40\ncells.stone_wall.hit_points = 3000";
    let mut siege = Siege::new(&(ring(42) + ring(12).as_str()), tough, [NORMAL, IDLE], &troops);
    siege.breach(&(ring(42) + ring(12).as_str() + rubble));
    siege.command(3, Command::Hold);
    let aims =
        |it: &Siege, aim| (1..3).any(|n| it.squad(n).intent().is_some_and(|it| it.aim == aim));
    assert!(siege.until(900, |it| aims(it, Aim::Storm)));
    assert!(siege.until(3000, |it| aims(it, Aim::Withdraw)));
    let elsewhere = |cell: CellPos| {
        !cell.centre().within(at((108, 79)), fx(12)) && !cell.centre().within(at(KEEP), fx(30))
    };
    assert!(siege.until(4000, |it| it.broken().any(elsewhere)));
    assert!(siege.until(6000, |it| aims(it, Aim::Storm)));
}

#[test]
fn with_no_engines_it_scales_the_walls_of_a_generated_castle() {
    let mut plan = generated("sector:2:castle1", &[NORMAL, IDLE]);
    let castle = plan.sector.castle.as_mut().unwrap();
    castle
        .banned
        .extend(["ram", "catapult", "tracked", "wheeled", "walker", "hover"].map(String::from));
    castle.budgets = Some([2000, 40]);
    let mut table = Table::new(&plan).unwrap();
    table.world.apply(&[(DEFENDER, Order::Ready)]);
    table.play_until(u32::MAX);
    assert_eq!(table.world.winning_seat(), Some(ATTACKER));
    assert!(table.world.view_all().ladders().count() > 0);
}

#[test]
fn an_attacker_with_no_way_in_resigns() {
    let siege =
        Siege::new(&fort(), "", [HARD, IDLE], &[ARMY[1], (DEFENDER, "archer", 5, KEEP)]).play(900);
    assert!(siege.world().sides()[0].resigned);
}

#[test]
fn hard_trades_its_riders_for_catapults_within_its_budget() {
    let mut table = Table::new(&generated("sector:1", &[HARD, HARD])).unwrap();
    let count = |table: &Table, role| {
        [ATTACKER, DEFENDER]
            .map(|it| table.world.view(it).own().filter(|it| it.role() == role).count())
    };
    let before = count(&table, Role::Catapult);
    while table.world.view_all().phase() == Phase::Placement {
        assert_eq!(refusal(&table.step()), None);
    }
    let after = count(&table, Role::Catapult);
    assert!(after[0] > before[0] && after[1] > before[1] && count(&table, Role::Cavalry) == [0, 0]);
}

#[test]
fn fresh_computers_take_over_a_siege_of_four_at_any_moment_and_finish_it() {
    let players = [HARD, NORMAL, NORMAL, Player::Computer(Level::Easy)];
    let mut table =
        Table::new(&Plan { budget: 1000, ..generated("sector:3:castle2", &players) }).unwrap();
    while table.world.outcome().is_none() {
        table.play_until(table.world.tick() + 700);
        assert_eq!(table.world.validate(), Ok(()));
        table = Table::round(table.world, &players);
    }
    assert!(table.world.tick() < 15 * Plan::MINUTE, "it ran out the clock");
}

#[test]
fn a_generated_siege_is_the_same_under_rollback() {
    let mut table =
        Table::new(&Plan { budget: 900, ..generated("sector:5:castle1", &[HARD, HARD]) }).unwrap();
    let mut test = SyncTest::new(&table.world);
    let mut broken = false;
    while table.world.outcome().is_none() && table.world.tick() < 3000 {
        let orders = table.orders();
        broken |= test
            .step(&mut table.world, &orders)
            .unwrap()
            .iter()
            .any(|it| matches!(it, Event::CellBroken(_)));
    }
    assert!(broken);
}
