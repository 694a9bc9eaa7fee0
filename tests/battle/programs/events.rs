//! Handlers, messages, exceptions, orders and reloading.

use super::{FIELD, run, source};
use crate::check;
use redlamp::ai::Level;
use redlamp::script::Source;
use redlamp::sim::{Event, Order, Programmed, Refusal, Seat};

#[test]
fn top_level_statements_run_once_and_handlers_run_before_main_goes_on() {
    let text = "print(\"top\");
        fn main() { set_timer(\"once\", 5); every(\"often\", 4); wait(5); print(`main ${now()}`); }
        fn on_timer(name) { print(`${name} ${now()}`); if now() > 7 { cancel_timer(name); } }";
    assert_eq!(run(FIELD, text).until(40).said("a"), "top | often 4 | once 5 | main 5 | often 8");
}

#[test]
fn a_robot_is_told_of_enemies_missiles_hits_and_losses() {
    let field = "map 300 128\nsquad a seat 0 2 scout at 20,64\nsquad b seat 1 1 howler at 230,64 facing 180\nat 0 b attack-move 20,64";
    let text = "fn say(what) { if this[what] == () { this[what] = true; print(what); } }
        fn on_enemy_seen(foe) { this.say(`seen ${foe.name()}`); }
        fn on_missile(missile) { this.say(missile.kind); }
        fn on_hit(hit) { this.say(`hit ${hit.energy > 5} ${attacker().name()}`); }
        fn on_friend_lost(id) { this.say(`lost ${contact(id)}`); }";
    let battle = run(field, text).wait_for(2000, |battle| battle.squad("a").alive() == 1);
    assert!(
        battle.said("a").starts_with("seen Howler") && battle.said("a").ends_with("lost "),
        "{}",
        battle.said("a")
    );
    let battle = run(field, text).wait_for(2000, |battle| battle.said("a").contains("hit"));
    assert!(
        battle.said("a").contains("seen Howler | missile | hit true Howler"),
        "{}",
        battle.said("a")
    );
}

#[test]
fn a_message_arrives_on_the_next_tick_at_on_message() {
    let text = "fn main() { if position().y < 64 { wait(3); print(broadcast(#{ at: now(), list: [1, 2.5] })); } }
        fn on_message(message, sender) { print([message, now(), contact(sender).friend]); }";
    let battle = run("squad a seat 0 2 scout at 20,64", text).until(10);
    assert_eq!(battle.said("a"), "1 | [#{\"at\": 3, \"list\": [1, 2.5]}, 4, true]");
}

#[test]
fn with_no_handler_a_message_is_thrown_in_main_if_that_is_in_a_try_and_is_otherwise_dropped() {
    let battle = run(
        &format!("{FIELD}squad b seat 0 5 archer at 40,64"),
        "wait(10); print(\"undisturbed\"); try { wait(100); } catch (m) { print([m, now()]); }",
    );
    let battle = battle
        .load("b", "send(nearest_friend(), 1); wait(20); send(nearest_friend(), 2);", false)
        .until(50);
    assert_eq!(battle.said("a"), "undisturbed | [2, 22]");
}

#[test]
fn the_fall_back_example_fights_until_its_handler_throws_it_home() {
    let text = r#"fn main() {
            this.post = position();
            loop {
                try {
                    let foe = nearest_enemy();
                    if foe == () { wait(); } else { attack(foe); }
                } catch {
                    move_to(this.post);
                }
            }
        }
        fn on_hit(hit) { if shield() < 0.3 * shield_capacity() { throw "fall back"; } }"#;
    let battle = run(
        "map 200 128\nsquad a seat 0 1 warden at 20,64 shield 90\nsquad b seat 1 1 warden at 95,64 facing 180\nat 0 b hold",
        text,
    );
    let battle = battle.wait_for(300, |battle| battle.robot("a").at.x > 35);
    assert_eq!(battle.wait_for(900, |battle| battle.robot("a").at.x < 21).said("a"), "");
}

#[test]
fn an_uncaught_exception_stops_that_program_alone_and_the_robot_obeys_orders() {
    let text = "hold_fire(true); drive(90, 1); wait(5);\nif position().y < 64 { print(1 / (now() - now())); } stop();";
    let battle = run("squad a seat 0 2 warden at 20,64\nat 50 a move 80,64", text).until(400);
    assert!(
        battle.said("a").starts_with("ErrorArithmetic: test, line 2")
            && battle.programs("a")[1].fault().is_none()
    );
    let crashed = Event::Crashed(Programmed { squad: battle.id("a"), robot: Some(0) });
    assert!(
        battle.events.contains(&crashed) && battle.squad("a").robots().all(|robot| robot.at.x > 75)
    );
}

#[test]
fn an_order_comes_before_the_program_which_is_told_and_may_take_command_back() {
    let text = "fn main() { print(move_to(190, 64)); print([move_to(20, 20), position().y.round()]); }
        fn on_order(order) { print([order.kind, order.x, has_orders()]); if order.kind == \"hold\" { take_command(); print(move_to(20, 20)); } }";
    let battle = run(&format!("{FIELD}at 20 a move 20,100\nat 400 a hold"), text).until(900);
    assert_eq!(
        battle.said("a"),
        "[\"move\", 20.0, true] | false | [false, 100.0] | [\"hold\", (), true] | true"
    );
}

#[test]
fn a_new_program_keeps_the_memory_and_none_ends_it() {
    let battle = run(FIELD, "fn main() { this.seen = [1, #{ deep: \"yes\" }]; throw 0; }").until(5);
    let mut battle = battle.load("a", "fn main() { print(this); drive(0, 1); }", false).until(20);
    assert_eq!(battle.said("a"), "#{\"seen\": [1, #{\"deep\": \"yes\"}]}");
    battle.order(0, Order::Program { squads: vec![battle.id("a")], source: None, whole: false });
    let battle = battle.until(60);
    assert!(battle.programs("a").is_empty() && !battle.robot("a").moving);
}

#[test]
fn a_program_is_compiled_again_by_the_simulation_and_only_its_owner_may_load_it() {
    let mut battle = check(&format!("{FIELD}squad b seat 1 1 miner at 190,120"));
    let mut load = |seat, source| {
        let squads = vec![battle.id("a")];
        battle.order(seat, Order::Program { squads, source: Some(source), whole: false })
    };
    let broken =
        Source { name: "broken".into(), text: "mvoe_to(1, 2);".into(), ..Source::default() };
    assert_eq!(
        load(0, broken.into()),
        [Event::Refused { seat: Seat(0), why: Refusal::BadProgram }]
    );
    assert_eq!(load(1, source("1")), [Event::Refused { seat: Seat(1), why: Refusal::NotYours }]);
}

#[test]
fn one_loaded_before_the_battle_starts_with_it_whoever_is_dismissed_meanwhile() {
    let mut world = crate::plan("mirror_field", &[Level::Rush; 2]).build().unwrap();
    let squads: Vec<_> = world.view(Seat(0)).own().map(|squad| squad.id()).collect();
    let load = Order::Program {
        squads: squads.clone(),
        source: Some(source("print(me().kind);")),
        whole: false,
    };
    world.step(&[
        (Seat(0), load),
        (Seat(0), Order::Dismiss { squads: squads[..squads.len() - 1].to_vec() }),
    ]);
    assert_eq!(world.validate(), Ok(()));
    let said = |world: &redlamp::sim::World| {
        world.view(Seat(0)).own().flat_map(|squad| squad.programs()).flat_map(|p| p.lines()).count()
    };
    assert_eq!(said(&world), 0);
    world.step(&[(Seat(0), Order::Ready), (Seat(1), Order::Ready)]);
    assert_eq!((said(&world), world.validate()), (1, Ok(())));
}

#[test]
fn several_messages_of_one_tick_are_each_thrown_in_turn() {
    let battle = run(
        &format!("{FIELD}squad b seat 0 5 archer at 40,64"),
        "loop { try { wait(100); } catch (m) { print(m); } }",
    );
    assert_eq!(
        battle.load("b", "for n in 0..3 { send(nearest_friend(), n); }", false).until(10).said("a"),
        "0 | 1 | 2"
    );
}

#[test]
fn an_attack_order_outranks_the_programs_choice_of_target() {
    let field =
        "squad near seat 1 1 hauler at 40,90\nsquad b seat 1 1 hauler at 90,64\nat 10 a attack b";
    let battle = run(&format!("{FIELD}{field}"), "set_target(wait_for_enemy());").until(300);
    assert!(battle.robot("a").at.x < 50 && battle.robot("b").hit.is_some());
}

#[test]
fn a_robot_far_from_its_squad_mates_sees_and_is_seen_and_the_ground_between_them_is_not() {
    let field = "map 700 200\nsquad a seat 0 2 miner at 350,20\nsquad between seat 1 1 scout at 350,150\n\
        squad b seat 1 1 longbow at 690,150 facing 270\nsquad men seat 1 20 swordsman at 20,36\nat 0 b hold";
    let battle = run(
        field,
        "if id() == 1 { move_to(20, 20); } else { move_to(600, 20); wait(600); move_to(690, 60); }",
    )
    .until(1200);
    assert!(battle.world.view(Seat(0)).squad(battle.id("between")).is_none());
    battle.wait_for(1500, |battle| battle.squad("a").robots().all(|robot| robot.hit.is_some()));
}
