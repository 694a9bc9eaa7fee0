//! Drills and holds.

use super::{assert_near, classic, shield, tank};
use crate::{Battle, check};
use redlamp::map::CellPos;
use redlamp::sim::{Event, Refusal, Status};

fn ore_at(battle: &Battle, x: i32) -> u16 {
    battle.world.view_all().map().cell(CellPos::new(x, 20)).unwrap().ore
}

#[test]
fn a_drill_mines_half_a_tonne_a_second_for_each_of_its_own_from_the_cell_under_the_nose() {
    let text = tank("m", "drill = { mass = 4 }; hold = { mass = 6 }")
        + "fill earth 40,20 to 41,20 ore 25\nsquad a seat 0 1 m at 20,20.5\nat 0 a mine 40,20";
    let battle = classic(&text).wait_for(200, |battle| battle.robot("a").cargo.mining);
    let began = battle.world.tick() - 1;
    let battle = battle.until(began + 100);
    assert_near(battle.robot("a").cargo.ore, 20.0);
    assert_eq!([ore_at(&battle, 40), ore_at(&battle, 41)], [5, 25]);
    // It goes on to the next cell, until the hold has its 30 t.
    let battle = battle.until(began + 400);
    assert_near(battle.robot("a").cargo.ore, 30.0);
    assert_eq!([ore_at(&battle, 40), ore_at(&battle, 41)], [0, 20]);
}

#[test]
fn a_drill_stores_nothing_but_fills_the_hold_of_a_robot_that_it_touches() {
    let text = tank("m", "drill = { mass = 4 }")
        + tank("cart", "hold = { mass = 2 }").as_str()
        + "fill earth 40,20 ore 200\nsquad a seat 0 1 m at 20,20.5\nsquad b seat 0 1 cart at 20,60\nat 0 a mine 40,20\nat 200 b dock a";
    let battle = classic(&text).until(300);
    assert_eq!(ore_at(&battle, 40), 200);
    let battle = battle.until(600);
    assert_near(battle.robot("b").cargo.ore, 10.0);
    assert_eq!((ore_at(&battle, 40), battle.robot("a").cargo.ore.to_num::<i32>()), (190, 0));
}

#[test]
fn cargo_moves_between_holds_at_5_tonnes_a_second_and_draws_a_hundredth_of_a_megawatt_a_tonne() {
    let text = tank("m", "drill = { mass = 10 }; hold = { mass = 6 }")
        + "design cart hull = { type = 'tracked', mass = 100 }; battery = { mass = 10 }; hold = { mass = 20 }\n\
        fill earth 40,20 ore 30\nsquad a seat 0 1 m at 20,20.5\nsquad b seat 0 1 cart at 20,60\nat 0 a mine 40,20\n\
        at 200 b dock a\nat 200 b then move 100,60";
    let battle = classic(&text).wait_for(600, |battle| battle.robot("b").cargo.ore > 0);
    let began = battle.world.tick() - 1;
    let battle = battle.until(began + 40);
    assert_near(battle.robot("b").cargo.ore, 20.0);
    assert_near(battle.robot("a").cargo.ore, 10.0);
    let battle = battle.until(1000);
    let before = battle.robot("b").battery;
    assert_near(before - battle.until(1100).robot("b").battery, 0.3 * 10.0);
}

/// A carrier whose hold lifts 100 t, and a robot of 25 t that runs on a battery.
fn ferry(seat: u8, more: &str) -> String {
    tank("carrier", "hold = { mass = 20 }")
        + "design pup hull = { type = 'tracked', mass = 20 }; battery = { mass = 5 }\n"
        + format!(
            "squad a seat 0 1 carrier at 20,20\nsquad b seat {seat} 1 pup at 40,20\nat 10 a lift b\n{more}"
        ).as_str()
}

#[test]
fn a_hold_carries_a_robot_behind_it_and_sets_it_down_where_it_then_stays() {
    let battle = classic(&ferry(0, "at 10 a then move 100,100\nat 10 a then unload"));
    let battle = battle.wait_for(200, |battle| battle.robot("a").cargo.progress > 0);
    let began = battle.world.tick() - 1;
    let battle = battle.wait_for(200, |battle| battle.robot("b").status == Status::Carried(0));
    assert_eq!(battle.world.tick() - began, 50);
    assert_near(battle.robot("a").cargo.mass(), 25.0);
    let battle =
        battle.wait_for(800, |battle| battle.robot("b").status == Status::Working).until(1200);
    assert!(
        battle.robot("b").at.within(battle.robot("a").at, redlamp::math::fx(10))
            && battle.robot("b").at.x > 85
    );
    assert_near(battle.robot("a").cargo.mass(), 0.0);
}

#[test]
fn cargo_is_lost_with_its_carrier() {
    let gun = tank(
        "gun",
        &format!(
            "{}; cannon = {{ barrels = 1, barrel_mass = 5, split = {{ range = 0.3, shot = 0.5, reload = 0.2 }} }}",
            shield(1)
        ),
    );
    let battle = classic(&ferry(
        0,
        &format!(
            "{gun}squad c seat 1 1 gun at 110,20 facing 180\nat 10 a then move 100,20\nby 600 a dead"
        ),
    ));
    assert_eq!((battle.robot("b").status, battle.wrecks().len()), (Status::Lost, 1));
}

#[test]
fn a_hold_lifts_an_enemy_under_classic_and_not_under_standard() {
    classic(&ferry(1, "")).wait_for(200, |battle| battle.robot("b").status == Status::Carried(0));
    assert!(
        check(&ferry(1, ""))
            .until(20)
            .events
            .iter()
            .any(|event| matches!(event, Event::Refused { why: Refusal::CannotLift, .. }))
    );
}

#[test]
fn a_hold_takes_in_a_wreck_and_so_clears_the_ground() {
    let battle = check(
        "squad a seat 0 1 warden at 20,20\nsquad h seat 0 1 hauler at 20,40\nsquad b seat 1 1 scout at 60,20\n\
         squad spare seat 1 1 scout at 125,125\nat 400 h salvage 60,20\nby 399 b dead",
    );
    let mass = battle.wrecks()[0].mass;
    let battle = battle.wait_for(900, |battle| battle.wrecks().is_empty());
    assert_eq!(battle.robot("h").cargo.scrap, mass);
}

#[test]
fn docking_robots_spread_over_the_friends_who_can_charge_them_and_then_go_on() {
    let field = |design| {
        format!(
            "map 200 128\nsquad a seat 0 4 skimmer at 20,64 battery 300\nsquad b seat 0 4 {design} at 50,64\nat 0 a dock b\nat 0 a then move 150,64\n"
        )
    };
    let battle = check(&format!(
        "{}until 300 a not near 150,64 within 50\nby 1500 a near 150,64",
        field("hauler")
    ));
    assert!(battle.squad("a").robots().all(|robot| robot.battery > 330));
    // These have too little to spare.
    check(&format!("{}by 600 a near 150,64", field("hornet")));
}

#[test]
fn with_no_room_to_set_a_robot_down_it_says_so() {
    let battle = check(
        "design crane hull = { type = 'helicopter', mass = 100 }; reactor = { mass = 8 }; hold = { mass = 20 }\nfill water 40,0 to 127,127\n\
         squad a seat 0 1 crane at 20,64\nsquad b seat 0 1 scout at 20,64\nat 0 a lift b\nat 0 a then move 90,64\nat 0 a then unload",
    ).until(300);
    assert!(
        battle
            .events
            .iter()
            .any(|event| matches!(event, Event::Refused { why: Refusal::NoRoom, .. }))
    );
}
