//! Batteries, reactors and shields in play.

use super::{CLASSIC, assert_near, classic, tank};
use crate::check_with;
use redlamp::sim::{Event, Status};

/// Stands drawing 5 MW from 5,000 MJ.
const WATCHER: &str = "design watcher hull = { type = 'tracked', mass = 100 }; battery = { mass = 10 }; \
    radar = { mass = 1.5 }; shield = { mass = 5, split = { capacity = 0.5, recovery = 0.5 } }\n";

#[test]
fn a_battery_lasts_its_capacity_over_the_draw_and_then_the_robot_goes_dark() {
    let battle = classic(&format!("{WATCHER}squad a seat 0 1 watcher at 20,20")).until(10_000);
    assert_eq!(battle.robot("a").status, Status::Working);
    assert_near(battle.robot("a").battery, 0.0);
    let battle = battle.until(10_001);
    assert_eq!(battle.robot("a").status, Status::Dark);
    assert_near(battle.robot("a").shield, 0.0);
    assert!(matches!(battle.events[..], [Event::PowerLost { .. }]));
}

#[test]
fn a_dark_robot_stands_until_a_friend_recharges_it_and_then_obeys() {
    let battle = classic(&format!(
        "{WATCHER}{}squad a seat 0 1 watcher at 20,20 battery 10\nsquad b seat 0 1 plant at 20,80\n\
         at 0 a move 60,20\nat 300 b dock a\nuntil 400 a near 20,20 within 5\nby 2000 a near 60,20",
        tank("plant", "")
    ));
    assert_eq!(battle.robot("a").status, Status::Working);
}

#[test]
fn a_reactor_charges_its_own_battery_first_and_then_that_of_a_robot_it_touches() {
    let designs = format!("{WATCHER}{}", tank("plant", "battery = { mass = 1 }"));
    let battle = classic(&format!(
        "{designs}squad a seat 0 1 watcher at 20,20 battery 1000\nsquad b seat 0 1 plant at 26.5,20 battery 200\n\
         squad far seat 0 1 watcher at 20,40 battery 1000"
    ));
    // 30 MW fill the 300 MJ in 10 s, and go to the neighbour for the next 10.
    let battle = battle.until(100);
    assert_near(battle.robot("b").battery, 500.0);
    assert_near(battle.robot("a").battery, 1000.0 - 50.0);
    let battle = battle.until(200);
    assert_near(battle.robot("a").battery, 1000.0 - 100.0 + 300.0);
    assert_near(battle.robot("far").battery, 1000.0 - 100.0);
}

#[test]
fn a_battery_takes_at_most_a_fifth_of_its_capacity_a_second_so_5_seconds_to_fill() {
    let text = format!(
        "{}squad a seat 0 1 plant at 20,20 battery 0",
        tank("plant", "battery = { mass = 10 }")
    );
    let battle = check_with(&text, &format!("{CLASSIC}\nrobots.reactor.output = 100"), 1).until(25);
    assert_near(battle.robot("a").battery, 2500.0);
    assert_near(battle.until(50).robot("a").battery, 5000.0);
}

#[test]
fn a_hull_draws_only_while_it_moves() {
    let cart = "design cart hull = { type = 'tracked', mass = 100 }; battery = { mass = 50 }\nsquad a seat 0 1 cart at 20,20";
    let battle = classic(&format!("{cart}\nat 100 a move 120,20")).until(101);
    assert_near(battle.robot("a").battery, 25_000.0);
    assert_near(battle.until(201).robot("a").battery, 25_000.0 - 3.0 * 10.0);
}

#[test]
fn a_shield_recovers_at_its_rate_up_to_its_capacity() {
    // 2 MW: 10 MJ, and 0.2 MJ/s.
    let design = tank("t", "shield = { mass = 20, split = { capacity = 0.5, recovery = 0.5 } }");
    let battle = classic(&format!("{design}squad a seat 0 1 t at 20,20 shield 4")).until(100);
    assert_near(battle.robot("a").shield, 6.0);
    assert_near(battle.until(400).robot("a").shield, 10.0);
}
