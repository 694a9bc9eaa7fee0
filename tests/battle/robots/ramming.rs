//! Collisions.

use super::{assert_near, classic, shield};
use crate::Battle;
use redlamp::sim::{Event, Status};

/// A design with a shield of so many MJ, which weighs that and 430 t more.
fn ram(name: &str, capacity: u32) -> String {
    format!(
        "design {name} hull = {{ type = 'tracked', mass = 400 }}; reactor = {{ mass = 30 }}; {}\n",
        shield(capacity)
    )
}

/// `b`, with a capacity of 80, rams `a`, with 100. Plays to the first collision.
fn crash(shields: [u32; 2], more: &str) -> Battle {
    let text = format!(
        "{}{}squad a seat 0 1 big at 40,64 shield {}\nsquad b seat 1 1 small at 60,64 facing 180 shield {}\n\
         squad spare seat 0 1 big at 120,10\nsquad spare seat 1 1 big at 120,120\nat 10 b ram a\n{more}",
        ram("big", 100),
        ram("small", 80),
        shields[0],
        shields[1]
    );
    classic(&text).wait_for(200, |battle| {
        battle.events.iter().any(|event| matches!(event, Event::Collision { .. }))
    })
}

#[test]
fn capacities_of_100_and_80_with_shields_at_30_and_70_go_as_the_rules_example_says() {
    let battle = crash([30, 70], "");
    assert_eq!(battle.robot("a").status, Status::Lost);
    assert_near(battle.robot("b").shield, 30.0);
    // 530 t, less a tenth of the loss of 40, less the 10 MJ by which the shield fell short.
    assert_near(battle.wrecks()[0].mass, 530.0 - 4.0 - 10.0);
    let (mut battle, back) = (battle, |battle: &Battle| battle.robot("b").at);
    let place = back(&battle);
    battle.order(
        1,
        redlamp::sim::Order::Command {
            squads: vec![battle.id("b")],
            command: redlamp::sim::Command::Breach(redlamp::map::CellPos::new(40, 64)),
            queue: false,
        },
    );
    assert_near(battle.robot("b").shield, 27.0);
    assert_near(battle.wrecks()[0].mass, 516.0 - 3.0);
    assert_eq!(back(&battle), place);
}

#[test]
fn if_both_survive_both_go_back_and_a_shield_at_exactly_0_survives() {
    let battle = crash([40, 70], "");
    assert_eq!([battle.robot("a").status, battle.robot("b").status], [Status::Working; 2]);
    assert_near(battle.robot("a").shield, 0.0);
    assert_near(battle.robot("b").shield, 30.0);
    let gap = battle.robot("a").at.distance(battle.robot("b").at);
    assert!(battle.robot("a").at.x == 40 && gap > 8 && gap < 9.5, "{gap}");
}

#[test]
fn if_both_die_each_wreck_pays_its_own_shortfall() {
    let battle = crash([30, 15], "");
    assert_near(battle.wrecks()[0].mass, 530.0 - 4.0 - 10.0);
    assert_near(battle.wrecks()[1].mass, 510.0 - 4.0 - 25.0);
    assert!(!battle.wrecks()[0].outline.shares_a_cell(battle.wrecks()[1].outline));
}

#[test]
fn with_no_wreck_left_the_survivor_takes_the_place_that_it_wanted() {
    let text = "squad a seat 0 1 bull at 40,64 shield 0\nsquad b seat 1 1 bull at 60,64 facing 180\n\
        squad spare seat 0 1 bull at 120,10\nat 10 b ram a";
    let mut battle = crate::check_with(text, "robots.ramming.robots = 0.5", 1);
    let mut was = battle.robot("b").at;
    while battle.robot("a").status != Status::Lost {
        was = battle.robot("b").at;
        battle.step();
    }
    assert!(battle.wrecks().is_empty() && battle.robot("b").at.x < was.x);
}

#[test]
fn a_robot_that_wears_a_wreck_away_moves_in() {
    let text = "squad a seat 0 1 scout at 40,64 shield 0\nsquad b seat 1 1 bull at 60,64 facing 180\n\
        squad spare seat 0 1 scout at 120,10\nat 10 b ram a\nat 100 b breach 40,64\nby 90 a dead";
    let battle = crate::check_with(text, "hits.wreck_burns = 0", 1);
    let wreck = battle.wrecks()[0].outline;
    let battle = battle.wait_for(600, |battle| battle.wrecks().is_empty());
    let hull = redlamp::sim::Outline {
        at: battle.robot("b").at,
        radius: battle.squad("b").model().unwrap().figures.radius,
    };
    assert!(hull.shares_a_cell(wreck));
}

#[test]
fn under_standard_a_robot_rams_at_most_once_in_2_seconds() {
    let battle = crate::check("squad a seat 0 1 warden at 40,64\nsquad b seat 1 1 bull at 50,64 facing 180\nat 10 b ram a").until(115);
    assert_eq!(
        battle.events.iter().filter(|event| matches!(event, Event::Collision { .. })).count(),
        5
    );
}

#[test]
fn enemies_who_are_sent_through_each_other_do_not_collide() {
    let battle = classic(&format!(
        "{}squad a seat 0 3 big at 30,64\nsquad b seat 1 3 big at 90,64 facing 180\nat 0 a move 110,64\nat 0 b move 15,64\n\
         until 700 a unhurt\nby 700 a near 110,64\nby 700 b near 15,64",
        ram("big", 100)
    ));
    assert!(!battle.events.iter().any(|event| matches!(event, Event::Collision { .. })));
}
