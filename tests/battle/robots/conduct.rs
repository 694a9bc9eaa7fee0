//! What robots do with no program, beside and against soldiers, under `standard`.

use crate::check;
use redlamp::ai::Level;
use redlamp::codec::{decode, encode};
use redlamp::driver::Table;
use redlamp::math::Fine;
use redlamp::rules::Design;
use redlamp::sim::{Event, Order, Refusal, Seat, Task};

#[test]
fn swordsmen_surround_a_robot_and_drain_its_shield() {
    check(
        "squad men seat 0 40 swordsman at 40,64\nsquad a seat 1 1 hauler at 70,64\nat 10 men attack a\nby 500 a dead",
    );
}

#[test]
fn cavalry_catches_a_tank_and_archers_bring_down_a_helicopter() {
    check(
        "squad men seat 0 16 cavalry at 30,64\nsquad a seat 1 1 miner at 80,64\nat 10 men attack a\nat 0 a move 120,120\nby 400 a dead",
    );
    check(
        "squad men seat 0 30 archer at 30,64\nsquad a seat 1 1 gunship at 80,64 facing 180\nat 0 a hold\nby 900 a dead",
    );
}

#[test]
fn swords_cannot_reach_a_helicopter_and_the_order_says_so() {
    let battle = check(
        "squad men seat 0 20 swordsman at 30,64\nsquad a seat 1 1 gunship at 32,64\nat 10 men attack a\nuntil 400 a unhurt\nby 400 men not unhurt",
    );
    assert!(battle.events.contains(&Event::Refused { seat: Seat(0), why: Refusal::OutOfReach }));
}

#[test]
fn one_that_is_told_to_move_keeps_its_speed_unless_it_is_eager_and_fires_on_the_way() {
    let reached = |aggression: &str| {
        let battle = check(&format!("map 300 128\nsquad a seat 0 1 warden at 20,64\nsquad b seat 1 1 hauler at 50,84\nat 0 a aggression {aggression}\nat 0 a move 280,64")).until(200);
        (battle.robot("a").at.x.to_num::<i32>(), battle.robot("b").hit.is_some())
    };
    let (free, firing) = (reached("normal"), reached("high"));
    assert!(free == (70, false) && firing.0 < 45 && firing.1, "{free:?} {firing:?}");
}

#[test]
fn one_that_is_outranged_goes_for_its_tormentor_and_then_home() {
    check(
        "map 220 128\nsquad a seat 0 3 warden at 20,64\nsquad eye seat 0 1 scout at 10,20\nsquad b seat 1 1 longbow at 108,64 facing 180\n\
         squad spare seat 1 1 miner at 215,125\nat 0 b hold\nby 900 b dead\nuntil 2 a near 20,64",
    )
    .wait_for(500, |battle| battle.squad("a").centre().x < 23);
}

#[test]
fn an_attack_order_picks_the_target_and_goes_round_a_wall_to_it() {
    let battle = check(
        "fill rock 60,40 to 61,80\nsquad a seat 0 2 warden at 40,64\nsquad near seat 1 1 hauler at 40,20\n\
         squad far seat 1 1 miner at 80,64\nat 10 a attack far\nby 1200 far dead",
    );
    assert!(
        battle.robot("a").at.y < 40 || battle.robot("a").at.y > 80 || battle.robot("a").at.x > 60
    );
}

#[test]
fn cannon_and_missiles_breach_a_stone_wall() {
    for design in ["warden", "howler"] {
        check(&format!(
            "fill stone_wall 100,0 to 100,127\nsquad a seat 0 1 {design} at 20,64\nat 0 a breach 100,64\nby 700 cell 100,64 earth"
        ));
    }
}

#[test]
fn a_shock_forks_among_soldiers_and_a_ram_runs_them_down() {
    let battle = check(
        "squad a seat 0 1 hornet at 20,64\nsquad men seat 1 20 archer at 50,64\nat 0 men hold\nat 10 a attack men\nby 300 men not unhurt",
    );
    assert!(battle.squad("men").alive() <= 18);
    check(
        "squad a seat 0 1 bull at 20,64\nsquad men seat 1 3 swordsman at 50,64\nat 10 a attack men\nby 400 men dead",
    );
}

#[test]
fn a_design_travels_as_an_order_and_is_checked_again_by_the_simulation() {
    let mut world = crate::plan("mirror_field", &[Level::Rush; 2]).build().unwrap();
    let squads: Vec<_> = world.view(Seat(0)).own().map(|squad| squad.id()).collect();
    world.apply(&[(Seat(0), Order::Dismiss { squads: squads[3..].to_vec() })]);
    let mut hire = |design: Design, count| {
        let order = decode(&encode(&Order::MusterRobots { design: design.into(), count })).unwrap();
        world
            .apply(&[(Seat(0), order)])
            .first()
            .map(|event| if let Event::Refused { why, .. } = event { *why } else { panic!() })
    };
    let mine = Design { name: "Mine".into(), ..Design::named("warden").unwrap().clone() };
    let mut cheat = mine.clone();
    cheat.shield.as_mut().unwrap().mass += Fine::ONE;
    assert_eq!(hire(cheat, 1), Some(Refusal::BadDesign));
    assert_eq!(hire(mine.clone(), 0), Some(Refusal::BadRobotSquad));
    assert!(matches!(hire(mine.clone(), 50), Some(Refusal::OverBudget { .. })));
    assert_eq!(hire(mine, 2), None);
    assert_eq!(
        world.view(Seat(0)).own().last().map(|squad| (squad.title(), squad.alive())),
        Some(("Mine", 2))
    );
    assert_eq!(world.validate(), Ok(()));
}

#[test]
fn the_computer_fights_with_its_robots_and_rams_with_its_ram() {
    let mut table = Table::new(&crate::plan("mirror_field", &[Level::Normal; 2])).unwrap();
    let mut rammed = false;
    while table.world.outcome().is_none() {
        table.play_until(table.world.tick() + 20);
        rammed |= table
            .world
            .view_all()
            .squads()
            .any(|squad| matches!(squad.tasks().next(), Some(Task::Ram(_))));
    }
    let armed = table
        .world
        .view_all()
        .squads_and_fallen()
        .filter(|squad| squad.range() > 0 && squad.model().is_some());
    // One may fall before it has come within range.
    let fired: Vec<_> = armed.flat_map(|squad| squad.robots()).map(|robot| robot.fired).collect();
    assert!(rammed && fired.iter().flatten().count() * 4 >= fired.len() * 3, "{rammed} {fired:?}");
    assert!(table.world.winning_seat().is_some());
}
