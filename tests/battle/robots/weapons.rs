//! Cannon and dischargers, and what their hits leave.

use super::{CLASSIC, assert_near, classic, shield, tank};
use crate::{Battle, check_with};
use redlamp::map::{CellPos, Ground};
use redlamp::rules::Team;
use redlamp::sim::{Event, Status, Weapon};

/// Each barrel draws 3 MW: 45 m, 1.8 MJ, and 0.09 MJ/s, which is 20 s a shot. It sees 75 m.
const GUN: &str = "radar = { mass = 0.5 }; \
    cannon = { barrels = 2, barrel_mass = 5, split = { range = 0.5, shot = 0.3, reload = 0.2 } }";

/// A gun at 20,64 that faces east and holds, and a target with a shield.
fn range(capacity: u32, at: &str, more: &str) -> String {
    let designs = tank("gun", GUN) + tank("mark", &shield(capacity)).as_str();
    format!(
        "{designs}squad a seat 0 1 gun at 20,64\nsquad b seat 1 1 mark at {at}\nat 0 a hold\n{more}"
    )
}

fn shots(battle: &Battle) -> Vec<Weapon> {
    let weapon =
        |event: &Event| if let Event::Beam { weapon, .. } = *event { Some(weapon) } else { None };
    battle.events.iter().filter_map(weapon).collect()
}

#[test]
fn a_shot_lands_on_the_tick_it_is_fired_and_each_barrel_reloads_by_itself() {
    let battle = classic(&range(20, "60,64", "")).wait_for(30, |battle| !shots(battle).is_empty());
    assert_near(battle.robot("b").shield, 20.0 - 1.8);
    let first = battle.world.tick();
    let battle = battle.until(first + 199);
    assert_eq!(shots(&battle), [Weapon::Barrel(0), Weapon::Barrel(1)]);
    let battle = battle.until(first + 200);
    assert_eq!(shots(&battle).len(), 3);
    assert_near(battle.robot("b").shield, 20.0 - 3.0 * 1.8);
}

#[test]
fn a_cannon_reaches_its_range_from_outline_to_outline_and_no_further() {
    // The two radii are 2.6 m and 2.66 m.
    classic(&range(20, "70,64", "by 30 b not unhurt"));
    classic(&range(20, "70.5,64", "until 300 b unhurt"));
}

#[test]
fn the_mount_turns_3_degrees_a_second_and_fires_when_within_10() {
    let battle =
        classic(&range(20, "20,104", "")).wait_for(30, |battle| battle.robot("a").cannon.0 > 0);
    let began = battle.world.tick();
    let fired = battle.wait_for(400, |battle| !shots(battle).is_empty()).world.tick();
    // 80 degrees take 26.7 s.
    assert!((266..=271).contains(&(fired - began)), "{}", fired - began);
}

#[test]
fn cells_with_armour_stop_a_shot_and_water_does_not() {
    classic(&range(20, "60,64", "fill rock 40,50 to 40,80\nuntil 300 b unhurt"));
    classic(&range(20, "60,64", "fill water 35,50 to 45,80\nby 30 b not unhurt"));
}

#[test]
fn a_hit_that_the_shield_cannot_absorb_leaves_a_wreck_of_the_mass_less_a_tenth_of_the_hit() {
    let battle = classic(&range(3, "60,64", "squad c seat 1 1 mark at 120,120\nby 30 b dead"));
    assert_eq!((battle.robot("b").status, shots(&battle).len()), (Status::Lost, 2));
    assert_near(battle.wrecks()[0].mass, 133.0 - 0.18);
    let mut ground = Ground::new(battle.world.view_all().map(), Team(0));
    assert!(battle.wrecks()[0].outline.cells().all(|cell| !ground.is_open(cell)));
    assert!(ground.is_open(CellPos::new(64, 64)));
}

#[test]
fn a_wreck_is_shot_away_at_a_tenth_of_a_tonne_a_megajoule_or_burns_if_the_rules_say_so() {
    let text = range(3, "60,64", "squad c seat 1 1 mark at 120,120\nat 50 a breach 60,64");
    let battle = classic(&text).until(1000);
    assert_eq!(shots(&battle).len(), 10);
    assert_near(battle.wrecks()[0].mass, 133.0 - 9.0 * 0.18);
    let burning = check_with(&text, &format!("{CLASSIC}\nhits.wreck_burns = 30"), 1).until(290);
    assert_eq!(burning.wrecks().len(), 1);
    let burnt = burning.until(330);
    assert!(burnt.wrecks().is_empty());
    assert!(Ground::new(burnt.world.view_all().map(), Team(0)).is_open(CellPos::new(60, 64)));
}

#[test]
fn a_radar_shows_enemies_to_its_range() {
    let seen = |at| {
        classic(&range(20, at, "")).until(20).world.view(redlamp::sim::Seat(0)).enemies().count()
    };
    assert_eq!([seen("99,64"), seen("102,64")], [1, 0]);
}

#[test]
fn a_discharger_shocks_what_is_within_2_metres_and_reloads_at_its_rate() {
    // 3 MW: 6 MJ, and 1.2 MJ/s, which is 5 s a shock.
    let designs = tank("eel", "discharger = { mass = 5, split = { shock = 0.2, reload = 0.8 } }")
        + tank("mark", &shield(20)).as_str();
    let text = |at| {
        format!(
            "{designs}squad a seat 0 1 eel at 20,64\nsquad b seat 1 1 mark at {at},64\nat 0 a hold"
        )
    };
    assert_near(classic(&text(27.4)).until(200).robot("b").shield, 20.0);
    let battle = classic(&text(27.1)).wait_for(20, |battle| !shots(battle).is_empty());
    let first = battle.world.tick();
    let battle = battle.until(first + 49);
    assert_near(battle.robot("b").shield, 14.0);
    assert_near(battle.until(first + 50).robot("b").shield, 8.0);
}

#[test]
fn under_standard_weapons_start_empty_and_fire_at_most_once_in_2_seconds() {
    let quick = "radar = { mass = 0.5 }; cannon = { barrels = 1, barrel_mass = 10, split = { range = 0.5, shot = 0.05, reload = 0.45 } }";
    let text =
        tank("gun", quick) + "squad a seat 0 1 gun at 20,64\nsquad b seat 1 1 hauler at 60,64";
    let battle = crate::check(&text).until(20);
    assert_eq!(shots(&battle).len(), 0);
    assert_eq!(shots(&battle.until(205)).len(), 10);
}
