//! Missiles. Those that no default aim would launch are tested with programs.

use super::{assert_near, classic, shield, tank};
use crate::Battle;
use redlamp::map::{CellPos, Mark};
use redlamp::sim::{Event, Rocket};

/// A launcher at 20,64 that faces east and holds. Its rail draws 9 MW: a warhead of 9 MJ, and
/// 0.36 MJ/s, which is 25 s a missile. Its radar reaches 150 m for each tonne.
fn range(radar: f64, more: &str) -> String {
    let parts = format!(
        "radar = {{ mass = {radar} }}; missiles = {{ rails = 1, rail_mass = 10, split = {{ warhead = 0.2, reload = 0.8 }} }}"
    );
    let designs = tank("launcher", &parts) + tank("mark", &shield(20)).as_str();
    format!("map 600 200\n{designs}squad a seat 0 1 launcher at 20,64\nat 0 a hold\n{more}")
}

fn rockets(battle: &Battle) -> Vec<Rocket> {
    battle.world.view_all().rockets().map(|(_, rocket)| *rocket).collect()
}

fn launched(battle: Battle) -> Battle {
    battle.wait_for(1000, |battle| !rockets(battle).is_empty())
}

#[test]
fn a_missile_flies_8_metres_a_second_over_walls_and_delivers_its_warhead() {
    let battle = launched(classic(&range(
        1.0,
        "fill rock 50,0 to 52,199\nsquad b seat 1 1 mark at 102.6,64",
    )));
    let left = battle.world.tick();
    let battle = battle.wait_for(200, |battle| battle.robot("b").hit.is_some());
    // 80 m to the outline.
    assert!((100..=102).contains(&(battle.world.tick() - left)));
    assert_near(battle.robot("b").shield, 11.0);
    assert_eq!(launched(battle).world.tick() - left, 250);
}

#[test]
fn the_launcher_turns_1_degree_a_second() {
    let battle = classic(&range(1.0, "squad b seat 1 1 mark at 20,164")).until(310);
    let degrees = f64::from(battle.robot("a").launcher.0) * 360.0 / 65_536.0;
    assert!((29.0..31.0).contains(&degrees) && rockets(&battle).is_empty(), "{degrees}");
}

#[test]
fn inside_radar_range_it_gains_2_metres_a_second_towards_its_target_and_is_rescaled_to_8() {
    let mut battle =
        launched(classic(&range(1.0, "squad b seat 1 1 mark at 120,94\nat 0 b move 120,190")));
    for _ in 0..40 {
        let (before, target) = (rockets(&battle)[0], crate::metres(battle.robot("b").at));
        battle.step();
        let (at, velocity) = (crate::metres(before.at), crate::metres(before.velocity));
        let (x, y) = (target.0 - at.0, target.1 - at.1);
        let (x, y) = (velocity.0 + 2.0 * x / x.hypot(y), velocity.1 + 2.0 * y / x.hypot(y));
        let got = crate::metres(rockets(&battle)[0].velocity);
        assert!((got.0 - 8.0 * x / x.hypot(y)).hypot(got.1 - 8.0 * y / x.hypot(y)) < 0.01);
    }
    battle.wait_for(200, |battle| battle.robot("b").hit.is_some());
}

/// The launcher's own radar reaches 30 m, and a friend sees for it.
fn blind(more: &str) -> Battle {
    let eye = tank("eye", "radar = { mass = 3 }");
    launched(classic(&range(0.2, &format!("{eye}squad eye seat 0 1 eye at 20,20\n{more}"))))
}

#[test]
fn outside_radar_range_it_flies_straight_and_goes_off_over_any_enemy() {
    let battle = blind(
        "squad b seat 1 1 mark at 100,64\nsquad c seat 1 1 mark at 200,64\nat 40 b move 100,120",
    );
    let battle = battle.wait_for(300, |battle| battle.robot("c").hit.is_some());
    assert_eq!(battle.robot("b").hit, None);
}

#[test]
fn after_60_seconds_it_vanishes_with_no_blast() {
    let battle =
        blind("squad b seat 1 1 mark at 100,64\nat 40 b move 100,120\nat 100 eye move 20,30");
    let (left, number) = (battle.world.tick(), rockets(&battle)[0].number);
    let flies = |battle: &Battle| rockets(battle).iter().any(|rocket| rocket.number == number);
    let mut battle = battle.until(left + 600);
    assert!(flies(&battle));
    battle.events.clear();
    battle.step();
    assert!(!flies(&battle) && battle.events.is_empty());
}

#[test]
fn a_missile_whose_robot_has_died_flies_straight() {
    let gun = tank(
        "gun",
        "radar = { mass = 0.5 }; cannon = { barrels = 1, barrel_mass = 5, split = { range = 0.8, shot = 0.1, reload = 0.1 } }",
    );
    let battle = classic(&range(
        1.0,
        &format!(
            "{gun}squad b seat 1 1 mark at 160,64\nat 0 b move 160,190\n\
        squad c seat 1 1 gun at 20,134 facing 230\nsquad far seat 0 1 mark at 500,20\nat 0 c hold\nby 130 a dead"
        ),
    ));
    let velocity = rockets(&battle)[0].velocity;
    let battle = battle.until(250);
    assert_eq!((rockets(&battle)[0].velocity, battle.robot("b").hit), (velocity, None));
}

#[test]
fn a_cannon_shot_of_1_megajoule_or_more_shoots_it_down_with_no_order_given() {
    let outcome = |shot: f64| {
        // 5 MW, so a tenth of it buys 1 MJ.
        let split = format!("split = {{ range = 0.2, shot = {shot}, reload = {} }}", 0.8 - shot);
        let gun = tank(
            "gun",
            &format!(
                "{}; cannon = {{ barrels = 1, barrel_mass = 8.3333334, {split} }}",
                shield(10)
            ),
        );
        let battle = classic(&range(
            1.0,
            &format!("{gun}squad b seat 1 1 gun at 120,64 facing 180\nat 0 b hold"),
        ))
        .until(200);
        (
            battle.events.iter().any(|event| matches!(event, Event::ShotDown { .. })),
            battle.robot("b").hit.is_some(),
        )
    };
    assert_eq!([outcome(0.1), outcome(0.09)], [(true, false), (false, true)]);
}

#[test]
fn a_blast_among_soldiers_wounds_several_and_leaves_a_crater() {
    let battle = classic(&range(
        1.0,
        "squad b seat 1 40 swordsman at 110,64\nat 0 b hold\nby 200 b not unhurt",
    ));
    let hurt = battle.squad("b").soldiers().filter(|soldier| soldier.health < 100).count();
    let map = battle.world.view_all().map();
    let mut cells = (100..115).flat_map(|x| (55..75).map(move |y| CellPos::new(x, y)));
    assert!(
        hurt > 3 && cells.any(|cell| map.cell(cell).unwrap().detail.mark == Some(Mark::Crater))
    );
}
