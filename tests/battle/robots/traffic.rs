//! The built-in movement, under `standard`.

use crate::{Battle, arrangements, check, check_with, rules, step};
use redlamp::driver::{SyncTest, traffic};
use redlamp::map::{CellPos, Mark};
use redlamp::setup::Scenario;
use redlamp::sim::{Event, Task};

const MAMMOTH: &str = "design mammoth hull = { type = 'tracked', mass = 300 }; reactor = { mass = 40 }; hold = { mass = 60 }\n";

fn two_hundred_meet_at_a_gap(seed: u64) {
    let text = traffic::scenarios().find(|(name, _)| *name == "robots").unwrap().1;
    let scenario = Scenario::parse("robots", text, &rules(""), seed).unwrap();
    let mut test = SyncTest::new(scenario.world());
    let robots = scenario.world().view_all().squads().map(|squad| squad.alive()).sum::<u16>();
    let marches = traffic::measure(&scenario, |world| {
        let events = step(&scenario, &mut test, world, &[]);
        assert!(
            events.iter().all(|event| matches!(event, Event::Arrived(_))),
            "seed {seed}: {events:?}"
        );
        if world.tick() % 10 == 0 {
            super::properties::assert_nothing_overlaps(world);
        }
    });
    assert!(robots == 200 && marches.iter().all(|march| march.arrived.is_some()), "seed {seed}");
}

#[test]
fn a_hundred_robots_pass_a_gap_against_a_hundred_friends() {
    two_hundred_meet_at_a_gap(1);
}

#[test]
#[ignore = "a soak: takes minutes"]
fn they_do_in_every_arrangement() {
    arrangements(two_hundred_meet_at_a_gap);
}

#[test]
fn a_large_hull_goes_round_by_the_wide_gap_and_a_small_one_through_the_narrow() {
    let text = format!(
        "{MAMMOTH}fill stone_wall 60,0 to 61,127\nfill grass 60,28 to 61,33\nfill grass 60,100 to 61,110\n\
         squad big seat 0 1 mammoth at 20,31\nsquad small seat 0 1 scout at 35,31\nat 0 big move 100,31\nat 0 small move 115,31"
    );
    let mut furthest = [0.0f64; 2];
    let battle = check(&text).watch(1000, |battle| {
        for (name, furthest) in ["big", "small"].into_iter().zip(&mut furthest) {
            *furthest = furthest.max(battle.robot(name).at.y.to_num());
        }
        // It was never routed to the narrow one.
        assert!(
            battle.robot("big").at.x < 45
                || battle.robot("big").at.y > 40
                || battle.robot("big").at.x > 70
        );
    });
    assert!(furthest[0] > 100.0 && furthest[1] < 36.0, "{furthest:?}");
    assert!(battle.robot("big").at.x > 99 && battle.robot("small").at.x > 114);
}

#[test]
fn with_only_a_gap_too_small_it_goes_as_near_as_it_can_and_says_so() {
    let battle = check(&format!(
        "{MAMMOTH}fill stone_wall 60,0 to 61,127\nfill grass 60,28 to 61,33\nsquad big seat 0 1 mammoth at 20,31\n\
         at 0 big move 100,31\nby 300 big near 55,31 within 5\nby 300 big cut-off"
    )).until(400);
    assert!(battle.events.contains(&Event::Unreachable(battle.id("big"))));
    assert!(battle.squad("big").tasks().eq([Task::Idle]));
}

#[test]
fn hover_hulls_cross_water_and_helicopters_everything_but_tracks_neither() {
    check(
        "fill water 50,0 to 70,127\nfill rock 100,0 to 102,127\nsquad tank seat 0 1 warden at 20,20\n\
         squad hover seat 0 1 skimmer at 20,60\nsquad air seat 0 1 gunship at 20,60\n\
         at 0 tank move 85,20\nat 0 hover move 85,60\nat 0 air move 120,60\n\
         by 200 hover near 85,60\nby 180 air near 120,60\nby 200 tank cut-off\nuntil 300 tank not near 85,20 within 35",
    );
}

#[test]
fn each_hull_type_keeps_its_speed_and_takes_bad_ground_in_its_own_way() {
    let travelled = |design: &str, ground: &str| {
        let text = format!(
            "map 300 40\nfill {ground} 0,0 to 299,39\nsquad a seat 0 1 {design} at 20,20\nat 0 a move 290,20"
        );
        (check(&text).until(200).robot("a").at.x.to_num::<f64>() - 20.0).round() as i32
    };
    let designs = ["reaper", "warden", "skimmer", "scout", "gunship"];
    assert_eq!(designs.map(|design| travelled(design, "grass")), [40, 50, 70, 80, 120]);
    assert_eq!(designs.map(|design| travelled(design, "swamp")), [40, 38, 70, 40, 120]);
    assert_eq!(designs.map(|design| travelled(design, "road")), [40, 63, 70, 160, 120]);
}

#[test]
fn a_squad_keeps_its_formation_on_the_way_and_takes_another_when_told() {
    let places = |battle: &Battle| {
        battle.squad("a").robots().map(|robot| crate::metres(robot.at)).collect::<Vec<_>>()
    };
    let battle = check(
        "map 200 128\nsquad a seat 0 6 warden at 30,64 in wedge\nat 0 a move 150,64\nat 600 a formation column",
    );
    let shape = |battle: &Battle| {
        places(battle)
            .iter()
            .map(|at| ((at.0 - places(battle)[0].0).round(), at.1.round()))
            .collect::<Vec<_>>()
    };
    let wedge = shape(&battle);
    let battle = battle.watch(590, |battle| assert_eq!(shape(battle), wedge));
    assert!(places(&battle)[0].0 > 150.0);
    assert!(places(&battle.until(900)).iter().all(|at| (at.1 - 64.0).abs() < 5.0));
}

#[test]
fn a_parked_friend_makes_room_in_a_lane_and_goes_back() {
    check(
        "fill rock 50,0 to 60,58\nfill rock 50,68 to 60,127\nsquad parked seat 0 1 warden at 55,63.5\n\
         squad a seat 0 2 warden at 20,64\nat 0 a move 100,64\nby 600 a near 100,64\nby 100 parked near 55,63.5",
    )
    .until(600)
    .wait_for(400, |battle| battle.robot("parked").at.x < 57);
}

#[test]
fn robots_and_soldiers_pass_through_each_other_and_through_one_gate() {
    arrangements(|seed| {
        check_with(
            "map 200 128\njitter 4\nfill stone_wall 100,0 to 101,57\nfill stone_wall 100,70 to 101,127\n\
             squad men seat 0 40 swordsman at 60,50 times 2 by 0,25\nsquad tanks seat 0 4 warden at 35,64\n\
             squad back seat 0 3 reaper at 140,64 facing 180\nsquad idle seat 0 40 spearman at 120,64\n\
             at 0 men move 170,64\nat 0 tanks move 185,64\nat 0 back move 30,64\n\
             by 2000 men near 170,64 within 25\nby 2000 tanks near 185,64 within 8\nby 2000 back near 30,64 within 8",
            "",
            seed,
        );
    });
}

#[test]
fn tracks_leave_ruts_in_soft_ground_and_walkers_none() {
    let battle = check("squad a seat 0 1 warden at 20,20\nsquad b seat 0 1 reaper at 20,60\nat 0 a move 60,20\nat 0 b move 60,60").until(250);
    let ruts = |rows: std::ops::Range<i32>| {
        let cells = rows.flat_map(|y| (25..55).map(move |x| CellPos::new(x, y)));
        cells
            .filter(|&cell| {
                battle.world.view_all().map().cell(cell).unwrap().detail.mark == Some(Mark::Rut)
            })
            .count()
    };
    assert_eq!([ruts(10..30), ruts(50..70)], [60, 0]);
}

const TWO_GAPS: &str = "fill stone_wall 64,0 to 65,127\nfill grass 64,56 to 65,63\nsquad a seat 0 2 miner at 30,60\n\
    squad b seat 1 1 hauler at 65,60\nat 0 a move 100,60\n";

#[test]
fn with_an_enemy_parked_in_a_gap_they_take_another_or_else_say_so() {
    check(&format!("{TWO_GAPS}fill grass 64,100 to 65,108\nby 1500 a near 100,60"));
    let battle = check(&format!("{TWO_GAPS}by 2500 a cut-off"));
    assert!(battle.events.contains(&Event::Unreachable(battle.id("a"))));
}

#[test]
fn on_attack_move_they_shoot_away_a_wreck_that_cuts_them_off() {
    check(
        "map 300 128\nfill stone_wall 64,0 to 65,127\nfill grass 64,56 to 65,63\nsquad a seat 0 2 warden at 30,60\nsquad b seat 1 1 miner at 65,60\n\
         squad spare seat 1 1 miner at 295,5\nat 200 a attack-move 100,60\nby 190 b dead\nby 1200 a near 100,60",
    );
}
