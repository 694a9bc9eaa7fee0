//! What each command does, and what is refused.

use super::*;
use redlamp::map::CellPos;
use redlamp::sim::{Command, Goal, Refusal, Task};

const FOE_BESIDE_THE_WAY: &str = "map 200 100
    squad army seat 0 40 swordsman at 20,50
    squad foe seat 1 5 swordsman at 90,70 facing 180
    squad rest seat 1 1 ram at 5,95
    at 0 foe hold";

#[test]
fn a_move_stops_for_nobody() {
    check(&format!(
        "{FOE_BESIDE_THE_WAY}\nat 0 army move 180,50\nuntil 1100 foe unhurt\nby 1100 army near 180,50"
    ));
}

#[test]
fn an_attack_move_fights_whoever_is_met_and_goes_on() {
    check(&format!(
        "{FOE_BESIDE_THE_WAY}\nat 0 army attack-move 180,50\nby 1200 foe dead\nby 2000 army near 180,50"
    ));
}

#[test]
fn an_attack_follows_its_target_round_a_wall() {
    check(
        "fill stone_wall 64,30 to 64,100
         squad army seat 0 16 cavalry at 40,64
         squad foe seat 1 10 swordsman at 80,64
         at 10 army attack foe
         at 10 foe move 110,20
         by 1500 foe dead",
    );
}

#[test]
fn archers_told_to_attack_stop_at_their_range() {
    check(
        "map 200 100
         squad bows seat 0 30 archer at 40,50
         squad foe seat 1 20 swordsman at 120,50 facing 180
         at 0 foe hold
         at 10 bows attack foe
         by 1200 foe dead
         until 400 bows not near 120,50 within 48",
    );
}

#[test]
fn a_patrol_goes_to_and_fro() {
    let mut turns = Vec::new();
    check("squad army seat 0 40 swordsman at 20,64\nat 0 army patrol 60,64").watch(
        1200,
        |battle| {
            let x = battle.squad("army").centre().x;
            turns.extend((!(24..=58).contains(&x)).then_some(x > 58));
        },
    );
    turns.dedup();
    assert_eq!(turns[..5], [false, true, false, true, false]);
}

#[test]
fn a_guard_follows_its_ward_and_fights_for_it() {
    check(
        "map 240 100
         squad ward seat 0 2 ram at 30,50
         squad guard seat 0 40 swordsman at 20,30
         squad raider seat 1 10 swordsman at 200,70 facing 180
         squad rest seat 1 1 ram at 235,5
         at 0 ward move 120,50
         at 0 guard guard ward
         at 900 raider attack-move 120,50
         by 1000 guard near 128,50 within 8
         by 2200 raider dead
         until 2200 ward unhurt",
    );
}

#[test]
fn an_idle_squad_meets_an_enemy_and_returns_but_one_that_holds_stays_put() {
    let text = "squad army seat 0 40 swordsman at 40,64
        squad foe seat 1 3 swordsman at 54,64 facing 180
        squad rest seat 1 1 ram at 120,5
        at 0 foe hold";
    let battle = check(&format!("{text}\nby 700 foe dead")).until(1000);
    assert!(battle.squad("army").front().at.within(Vec2::metres(40, 64), redlamp::math::fx(1)));
    check(&format!("{text}\nat 0 army hold\nuntil 300 foe unhurt"));
}

#[test]
fn stop_drops_the_queue() {
    let text = "squad army seat 0 40 swordsman at 20,64
        at 0 army move 100,64
        at 0 army then move 100,100
        at 100 army stop
        until 400 army not near 45,64 within 5";
    assert!(check(text).squad("army").tasks().eq([Task::Idle]));
}

#[test]
fn a_refused_order_says_why_and_changes_nothing() {
    let battle =
        check("squad own seat 0 5 swordsman at 20,64\nsquad foe seat 1 5 swordsman at 60,64")
            .until(10);
    let (own, foe, unknown) =
        (battle.id("own"), battle.id("foe"), SquadId { seat: Seat(0), number: 9 });
    let command = |squads: &[SquadId], command| Order::Command {
        squads: squads.to_vec(),
        command,
        queue: false,
    };
    for (seat, order, why) in [
        (0, command(&[own, foe], Command::Stop), Refusal::NotYours),
        (0, command(&[unknown], Command::Stop), Refusal::Nobody),
        (0, command(&[own; 1001], Command::Stop), Refusal::TooManySquads),
        (0, command(&[own], Command::Attack(own)), Refusal::NoEnemy),
        (0, command(&[own], Command::Guard(foe)), Refusal::NoFriend),
        (0, command(&[own], Command::Guard(own)), Refusal::NoFriend),
        (0, command(&[own], Command::Breach(CellPos::new(3, 3))), Refusal::Unbreakable),
        (
            0,
            Order::Place { squads: vec![own], goal: Goal::Point(Vec2::ZERO) },
            Refusal::AlreadyPlaced,
        ),
        (5, Order::Resign, Refusal::NotPlaying),
    ] {
        let mut world = battle.world.clone();
        assert_eq!(world.apply(&[(Seat(seat), order)]), [Event::Refused { seat: Seat(seat), why }]);
        assert_eq!(world.checksum(), battle.world.checksum());
    }
}

#[test]
fn orders_given_in_a_pause_are_the_same_as_orders_given_with_the_next_tick() {
    let battle = check("squad own seat 0 40 swordsman at 20,64").until(10);
    let order = |x, queue| {
        let command = Command::Move(Goal::Point(Vec2::metres(x, 90)));
        (Seat(0), Order::Command { squads: vec![battle.id("own")], command, queue })
    };
    let (mut paused, mut running) = (battle.world.clone(), battle.world.clone());
    paused.apply(&[order(60, false)]);
    paused.apply(&[order(90, true)]);
    paused.step(&[]);
    running.step(&[order(60, false), order(90, true)]);
    assert_eq!(paused.checksum(), running.checksum());
}

#[test]
fn a_few_archers_do_not_keep_a_melee_squad_at_a_distance_but_do_shoot_while_it_stands() {
    let text = "squad army seat 0 30 swordsman 10 archer at 40,64
        squad foe seat 1 20 swordsman at 95,64 facing 180
        at 0 foe hold";
    check(&format!("{text}\nat 10 army attack foe\nby 500 army near 93,64 within 6"));
    check(&format!("{text}\nby 200 foe not unhurt\nuntil 200 army near 38,64"));
}

#[test]
fn a_squad_under_arrows_goes_for_the_archers_unless_it_holds() {
    let text = "squad army seat 0 40 shield_bearer at 60,64\nsquad bows seat 1 20 archer at 110,64 facing 180";
    check(&format!("{text}\nby 1200 bows dead"));
    check(&format!("{text}\nat 0 army hold\nuntil 400 army near 58,64"));
}

#[test]
fn a_pillar_between_two_squads_does_not_keep_the_peace() {
    for own in ["40 swordsman at 58,64.5", "30 archer at 30,64.5"] {
        check(&format!(
            "fill stone_wall 60,64
             squad own seat 0 {own}
             squad foe seat 1 20 swordsman at 66,64.5 facing 180
             at 0 foe hold
             by 300 foe not unhurt"
        ));
    }
}

#[test]
fn a_squad_attacking_an_area_leaves_an_enemy_it_cannot_reach_for_one_it_can() {
    check(
        "fill water 100,0 to 104,127
         squad beyond seat 1 10 swordsman at 112,64 facing 180
         squad near seat 1 20 swordsman at 60,90
         squad army seat 0 40 swordsman at 80,64
         at 0 near hold
         at 10 army attack-area 80,70
         by 700 near not unhurt",
    );
}

#[test]
fn rams_break_the_walls_that_stand_before_the_one_they_were_sent_to() {
    for walls in ["64,0 to 70,127", "64,0 to 64,127\nfill stone_wall 70,0 to 70,127"] {
        check(&format!(
            "fill stone_wall {walls}
             squad rams seat 0 2 ram at 50,64.5
             at 0 rams breach 70,64
             by 4000 cell 70,64 earth"
        ));
    }
}

#[test]
fn rams_that_cannot_get_at_a_wall_say_so_and_go_on_to_their_next_order() {
    let battle = check(
        "fill water 50,0 to 63,127
         fill stone_wall 64,0 to 64,127
         squad rams seat 0 2 ram at 40,58
         at 0 rams breach 64,56
         at 0 rams then move 20,20
         by 900 rams near 20,20",
    );
    assert!(battle.events.contains(&Event::Unreachable(battle.id("rams"))));
}

#[test]
fn an_attack_move_gives_up_a_hopeless_chase() {
    check(
        "map 600 128
         squad army seat 0 40 swordsman at 60,64
         squad foe seat 1 10 swordsman at 75,64
         at 10 army attack-move 100,20
         at 10 foe move 590,64
         by 1000 army near 100,20 within 5",
    );
}

#[test]
fn a_hold_does_not_block_the_orders_queued_behind_it() {
    check(
        "squad army seat 0 20 swordsman at 20,20
         at 0 army move 60,20
         at 1 army then hold
         at 2 army then move 60,60
         by 700 army near 60,60",
    );
}

#[test]
fn a_patrol_of_several_legs_keeps_visiting_every_post() {
    let (posts, mut visits) = ([(20, 20), (60, 20), (60, 60)], Vec::new());
    let text = "squad army seat 0 20 swordsman at 20,20\nat 0 army patrol 60,20\nat 1 army then patrol 60,60";
    check(text).watch(2100, |battle| {
        let at = battle.squad("army").centre();
        visits.extend(
            posts.iter().position(|&(x, y)| at.within(Vec2::metres(x, y), redlamp::math::fx(5))),
        );
    });
    visits.dedup();
    assert_eq!(visits[..7], [0, 1, 2, 0, 1, 2, 0]);
}

#[test]
fn a_second_squad_goes_round_a_friend_to_the_flank_or_waits_behind_it_in_a_lane() {
    let text = "squad first seat 0 40 shield_bearer at 62,64
        squad second seat 0 40 swordsman at 35,65
        squad foe seat 1 40 shield_bearer at 64,64 facing 180
        at 10 second attack foe";
    let off_line =
        |battle: &Battle| battle.squad("second").centre().y.dist(battle.squad("foe").centre().y);
    let open = check(text).until(350);
    assert!(open.squad("second").is_engaged() && off_line(&open) > 4);

    let lane =
        check(&format!("fill rock 0,0 to 127,57\nfill rock 0,70 to 127,127\n{text}")).until(350);
    assert!(
        lane.soldiers("second")
            .iter()
            .all(|soldier| soldier.at.x < lane.squad("first").centre().x - redlamp::math::fx(2))
    );
    assert!(lane.until(4000).won_by(0));
}
