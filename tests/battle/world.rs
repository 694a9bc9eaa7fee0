//! The ground, hits on it, fog, and the end of a match.

use super::*;
use redlamp::map::{CellPos, Holder, Mark};
use redlamp::math::fx;
use redlamp::sim::{Command, Refusal};

#[test]
fn passability_multiplies_speed() {
    let covered = |kind: &str| {
        let text = format!(
            "fill {kind} 0,0 to 127,127\nsquad army seat 0 40 swordsman at 10,64\nat 0 army move 125,64"
        );
        metres(check(&text).until(200).squad("army").front().at).0 - 10.0
    };
    for (kind, metres) in [("swamp", 15.0), ("grass", 30.0), ("road", 60.0)] {
        assert!((covered(kind) - metres).abs() < 1.0, "{kind}: {}", covered(kind));
    }
}

#[test]
fn a_gate_opens_for_its_owner_alone() {
    check(
        "map 128 300
         fill stone_wall 64,0 to 64,299
         fill gate 64,20 to 64,27 owner 0
         fill stone_wall 0,150 to 127,150
         fill gate 64,270 to 64,277 owner 0
         squad owner seat 0 40 swordsman at 40,24
         squad stranger seat 1 40 swordsman at 40,274
         at 0 owner move 100,24
         at 0 stranger move 100,274
         by 500 owner near 100,24
         by 500 stranger cut-off
         until 500 stranger not near 100,274 within 34",
    );
}

#[test]
fn a_wall_stops_arrows_unless_they_are_shot_from_a_rampart() {
    let text = "fill stone_wall 64,0 to 64,127
        squad bows seat 0 20 archer at 62.5,64
        squad foe seat 1 40 swordsman at 100,64 facing 180
        at 0 bows hold
        at 0 foe hold";
    check(&format!("{text}\nuntil 300 foe unhurt"));
    check(&format!("fill rampart 58,50 to 63,78\n{text}\nby 100 foe not unhurt"));
}

#[test]
fn a_spear_does_not_reach_through_a_wall() {
    check(
        "fill stone_wall 64,0 to 64,127
         squad spears seat 0 20 spearman at 63.5,64
         squad foe seat 1 20 swordsman at 65.5,64 facing 180
         until 200 foe unhurt",
    );
}

#[test]
fn a_ram_breaks_through_a_thick_wall_and_the_army_follows() {
    let battle = check(
        "fill stone_wall 64,0 to 65,127
         squad rams seat 0 2 ram at 50,64.5
         squad army seat 0 40 swordsman at 30,64
         at 0 rams breach 64,64
         at 1100 army move 100,64
         by 1100 cell 64,64 earth
         by 1100 cell 65,64 earth
         by 1900 army near 100,64",
    );
    assert!(battle.events.contains(&Event::CellBroken(CellPos::new(64, 64))));
    let cell = battle.world.view_all().map().cell(CellPos::new(64, 64)).unwrap();
    assert_eq!(cell.detail.mark, Some(Mark::Rubble));
}

#[test]
fn a_catapult_breaks_a_wall_from_afar_and_leaves_craters() {
    let battle = check(
        "fill stone_wall 100,0 to 100,127
         squad engines seat 0 2 catapult at 20,64
         at 0 engines breach 100,64
         by 3000 cell 100,64 earth
         until 300 engines near 20,64",
    );
    let (map, cells) = (
        battle.world.view_all().map(),
        (90..110).flat_map(|x| (54..74).map(move |y| CellPos::new(x, y))),
    );
    assert!(cells.into_iter().any(|at| map.cell(at).unwrap().detail.mark == Some(Mark::Crater)));
}

#[test]
fn armour_on_a_cell_is_a_threshold() {
    // A ram's blow is 6 MJ, which is 60 hit points, at penetration 30.
    let damage = |armour: u32| {
        let text = "fill stone_wall 64,0 to 64,127\nsquad rams seat 0 1 ram at 62,64.5";
        let mut battle =
            check_with(text, &format!("melee.luck = 0\ncells.stone_wall.armour = {armour}"), 1);
        let (squads, wall) = (vec![battle.id("rams")], CellPos::new(64, 64));
        let events = battle
            .order(0, Order::Command { squads, command: Command::Breach(wall), queue: false });
        (battle.until(35).world.view_all().map().cell(wall).unwrap().detail.damage, events)
    };
    assert_eq!((damage(29).0, damage(30).0), (60, 60));
    assert_eq!(damage(31), (0, vec![Event::Refused { seat: Seat(0), why: Refusal::TooWeak }]));
}

#[test]
fn a_wreck_holds_its_cell_until_it_has_burnt_away() {
    let text = "squad ram seat 1 1 ram at 64.5,64.5
        squad rest seat 1 1 ram at 5,5
        squad army seat 0 40 berserker at 58,64
        at 10 army attack ram
        by 600 ram dead";
    let battle = check_with(text, "hits.wreck_burns = 20", 1);
    let wreck = CellPos::of(battle.squad("ram").soldiers().next().unwrap().at);
    let holder = |battle: &Battle| battle.world.view_all().map().cell(wreck).unwrap().detail.holder;
    let died = battle.world.tick();
    let battle = battle.watch(died + 199, |battle| {
        assert_eq!(holder(battle), Some(Holder::Wreck));
        assert!(
            battle.world.tick() < died + 10
                || battle.soldiers("army").iter().all(|soldier| CellPos::of(soldier.at) != wreck)
        );
    });
    assert_eq!(holder(&battle.until(died + 201)), None);
}

#[test]
fn a_side_sees_only_what_its_soldiers_see() {
    let battle = check(
        "map 400 100
         squad own seat 0 40 swordsman at 20,50
         squad foe seat 1 40 swordsman at 200,50 facing 180
         at 0 foe hold
         at 20 own move 135,50
         at 900 own move 20,50",
    );
    let seen = |battle: &Battle| battle.world.view(Seat(0)).squad(battle.id("foe")).is_some();
    let there = Vec2::metres(190, 50);
    let mut battle = battle.until(10);
    assert!(!seen(&battle) && !battle.world.view(Seat(0)).has_explored(there));
    let attack = Order::Command {
        squads: vec![battle.id("own")],
        command: Command::Attack(battle.id("foe")),
        queue: false,
    };
    assert_eq!(battle.order(0, attack), [Event::Refused { seat: Seat(0), why: Refusal::NoEnemy }]);

    let battle = battle.until(850);
    let (view, foe) = (battle.world.view(Seat(0)), battle.id("foe"));
    assert!(
        view.sees(there)
            && view
                .squad(foe)
                .is_some_and(|foe| foe.tasks().count() == 0 && foe.slots().is_empty())
    );

    let battle = battle.until(1300);
    let view = battle.world.view(Seat(0));
    assert!(!seen(&battle) && !view.sees(there) && view.has_explored(there));
}

#[test]
fn an_order_moves_soldiers_in_its_own_tick_and_a_blow_lands_before_its_victim_steps() {
    let battle = check("squad army seat 0 1 swordsman at 20,64\nat 5 army move 100,64").until(5);
    assert_eq!(battle.soldiers("army")[0].at, Vec2::metres(20, 64));
    assert!(battle.until(6).soldiers("army")[0].at.x > fx(20));

    let text = "squad killer seat 0 1 swordsman at 20,64
        squad victim seat 1 1 archer at 21.2,64 facing 180
        squad rest seat 1 1 swordsman at 120,120";
    let deadly = "soldiers.swordsman = { attack = 100, melee = { damage = 500 } }\nsoldiers.archer.melee.interval = 60";
    let mut battle = check_with(text, deadly, 1);
    while battle.soldiers("killer")[0].action != Action::Swing
        || battle.soldiers("killer")[0].until != battle.world.tick()
    {
        battle.step();
    }
    let (stood, squads) = (battle.soldiers("victim")[0].at, vec![battle.id("victim")]);
    let flee = Command::Move(redlamp::sim::Goal::Point(Vec2::metres(100, 64)));
    battle.order(1, Order::Command { squads, command: flee, queue: false });
    let victim = battle.squad("victim").soldiers().next().unwrap();
    assert_eq!((victim.action, victim.at), (Action::Dead, stood));
}

#[test]
fn the_last_team_standing_wins_and_the_events_say_what_happened() {
    let battle = check(
        "squad many seat 0 40 swordsman at 50,64
         squad few seat 1 3 swordsman at 60,64 facing 180
         by 900 few dead",
    );
    assert!(battle.won_by(0));
    let few = battle.id("few");
    let alarms = battle
        .events
        .iter()
        .filter(|event| matches!(event, Event::UnderAttack { squad, .. } if *squad == few));
    assert_eq!(alarms.count(), 1);
    assert!(
        matches!(battle.events[..], [.., Event::SquadLost { squad, .. }, Event::Ended] if squad == few)
    );
}

#[test]
fn a_match_is_drawn_at_its_time_limit_and_lost_by_resigning() {
    let mut world =
        Plan { time_limit: 50, ..plan("mirror_field", &[Level::Rush; 2]) }.build().unwrap();
    world.step(&[(Seat(0), Order::Ready), (Seat(1), Order::Ready)]);
    let mut resigned = world.clone();
    (0..60).for_each(|_| drop(world.step(&[])));
    assert_eq!(world.outcome().map(|outcome| (outcome.winner, outcome.lasted)), Some((None, 50)));
    resigned.step(&[(Seat(0), Order::Resign)]);
    assert_eq!(resigned.winning_seat(), Some(Seat(1)));
}
