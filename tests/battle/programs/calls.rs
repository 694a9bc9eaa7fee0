//! What the system calls do.

use super::{FIELD, run};
use crate::robots::{classic, shield, tank};
use crate::{Battle, check};
use redlamp::script::Interface;
use redlamp::sim::{Api, Event, Formation, Rocket, Shape, Status};

#[track_caller]
fn assert_says(more: &str, text: &str, ticks: u32, expected: &str) -> Battle {
    let battle = run(&format!("{FIELD}{more}"), &format!("wait(10); {text}")).until(ticks);
    assert_eq!(battle.said("a"), expected);
    battle
}

#[test]
fn a_robot_knows_itself_and_its_parts() {
    let text = "print([position().x, heading(), speed(), sight(), has_power(), is_moving(), strength(), budget()]);
        print([shield() == shield_capacity(), battery(), barrels().len(), rails(), discharger(), cargo().room, me().name()]);
        print(figures().cannon_range == weapon_range().round() || (figures().cannon_range - weapon_range()).abs() < 0.001);";
    assert_says(
        "",
        text,
        20,
        "[20.0, 0.0, 2.5, 75.0, true, false, 1.0, 10000] | [true, 0.0, 2, [], (), 0.0, \"Warden\"] | true",
    );
}

#[test]
fn it_knows_what_its_side_sees_and_no_more() {
    let field = "squad f seat 0 20 archer at 20,30\nsquad b seat 1 1 miner at 90,64\nsquad hidden seat 1 1 miner at 190,120\nat 0 a hold\nat 0 f hold";
    let text = "print(visible_units().map(|it| `${it.kind} ${it.name()} ${it.friend} ${it.count()}`));
        print([nearest_enemy().distance, enemies(60).len(), friends().len(), nearest_friend().kind, nearest_enemy().flies()]);
        let known = 0; for id in -10..100 { if contact(id) != () { known += 1; } } print(known);";

    assert_says(
        field,
        text,
        20,
        "[\"squad archer true 20\", \"robot Miner false 1\"] | [70.0, 0, 1, \"squad\", false] | 3",
    );
}

#[test]
fn it_reads_the_ground_near_it() {
    let field = "fill stone_wall 30,60 to 30,70\nfill earth 25,90 ore 200";
    let text = "print(terrain(place(30, 64))); print([terrain(place(115, 64)), find_ore(10), find_ore(40)]);
        print([is_clear(place(40, 64)), is_clear(place(20, 100)), map_size().x, is_explored(place(190, 5))]);
        print([bearing(place(20, 100)), distance(towards(place(20, 0), -7), place(20, 100)), offset(position(), 180, 5).x]);";
    let expected = "#{\"armour\": 20, \"kind\": \"stone_wall\", \"ore\": 0, \"passable\": false, \"wreck\": false} | \
        [(), (), #{\"x\": 25.5, \"y\": 90.5}] | [false, true, 200.0, false] | [90.0, 29.0, 15.0]";
    assert_says(field, text, 20, expected);
}

#[test]
fn random_numbers_differ_between_robots_and_not_between_runs() {
    let numbers = || {
        run("squad a seat 0 2 scout at 20,64", "print([random(1000000), random() < 1]);").said("a")
    };
    let said = numbers();
    assert!(
        said == numbers()
            && said.split_once(" | ").is_some_and(|two| two.0 != two.1 && two.0.ends_with("true]"))
    );
}

#[test]
fn move_to_blocks_until_it_is_there_and_throws_if_there_is_no_route() {
    let text =
        "print([move_to(70, 64), now()]); try { move_to(150, 64); } catch (e) { print(e.error); }";
    assert_says("fill water 100,0 to 110,127", text, 300, "[true, 211] | ErrorNoRoute");
}

#[test]
fn driving_by_hand_is_stopped_unharmed_by_a_wall_and_collides_even_with_a_friend() {
    let battle = assert_says(
        "fill rock 40,0 to 40,127",
        "drive(0, 1); wait(200); print(position().x > 37); drive(0, -0.5); wait(40); print(position().x.floor());",
        300,
        "true | 32.0",
    );
    assert_eq!(battle.robot("a").hit, None);
    let text = "drive(0, 1); } fn on_collision() { stop(); print(\"bump\");";
    let battle = run(
        &format!("{FIELD}squad b seat 0 1 hauler at 40,64"),
        &format!("fn main() {{ {text} }}"),
    )
    .until(200);
    assert!(battle.said("a") == "bump" && battle.robot("b").hit.is_some());
}

#[test]
fn a_robot_that_is_pushed_back_is_checked_again_where_it_was() {
    // The first stops dead against the enemy, and the second is by then where the first was.
    let field = "squad a seat 0 1 bull at 20,64\nsquad a seat 0 1 bull at 26,64\nsquad b seat 1 1 hauler at 60,64";
    let battle = run(field, "fn main() { drive(0, 1); } fn on_collision() { print(now()); }")
        .watch(110, |battle| {
            crate::robots::properties::assert_nothing_overlaps(&battle.world);
        });
    assert!(battle.programs("a").iter().all(|program| program.lines().count() > 0));
}

#[test]
fn attack_fights_the_very_robot_and_says_whether_it_is_gone() {
    let field = "squad near seat 1 1 hauler at 60,30\nsquad b seat 1 1 miner at 90,64\nsquad spare seat 1 1 miner at 195,5";
    let text = "print(attack(enemies().find(|foe| foe.name() == \"Miner\")));";
    let battle = run(&format!("{FIELD}{field}"), &format!("wait(10); {text}"))
        .wait_for(400, |battle| battle.said("a") == "true");
    assert_eq!(
        [battle.robot("b").status, battle.robot("near").status],
        [Status::Lost, Status::Working]
    );
    assert_says(
        "squad b seat 1 1 scout at 90,64\nat 5 b move 195,64",
        "print(attack(nearest_enemy()));",
        200,
        "false",
    );
}

#[test]
fn a_program_aims_and_fires_each_barrel_by_hand() {
    let text = "hold_fire(true); aim_cannon(90); wait(40); let foe = nearest_enemy();
        print([cannon_heading(), barrels(), can_hit(foe), fire(foe)]);
        aim_cannon(foe); wait(30); print([fire(1, foe), fire(1, foe)]); wait(); print(barrels()[0] == 1 && barrels()[1] < 1);
        try { fire(2, foe); } catch (e) { print(e.message); }";
    let field = "squad b seat 1 1 hauler at 50,64";
    let battle = run(&format!("{FIELD}{field}"), text).until(200);
    assert_eq!(
        battle.said("a"),
        "[90.0, [1.0, 1.0], true, false] | [true, false] | true | There is no barrel 2: it has 2, counted from 0"
    );
    assert_eq!(battle.events.iter().filter(|event| matches!(event, Event::Beam { .. })).count(), 1);
}

/// A launcher at 20,64 that faces east, with a program, under `classic`.
fn launcher(more: &str, text: &str) -> Battle {
    let parts = "radar = { mass = 1 }; missiles = { rails = 2, rail_mass = 5, split = { warhead = 0.5, reload = 0.5 } }";
    let designs = [tank("launcher", parts), tank("mark", &shield(20))].concat();
    classic(&format!(
        "map 200 128\n{designs}squad a seat 0 1 launcher at 50,64\nat 0 a hold\n{more}"
    ))
    .load("a", text, false)
}

#[test]
fn a_launch_may_name_a_distance_at_which_it_ends_with_or_without_a_blast() {
    let battle = launcher("", "launch(0, (), 40, true); launch(1, (), 20, false);");
    let count = |battle: &Battle| battle.world.view_all().rockets().count();
    let battle = battle.until(26);
    assert_eq!(count(&battle), 2);
    let battle = battle.until(27);
    assert!(count(&battle) == 1 && battle.events.is_empty());
    let battle = battle.until(60);
    assert!(
        matches!(battle.events[..], [Event::Blast { at, .. }] if (at.x.to_num::<f64>() - 90.0).abs() < 0.1)
    );
}

#[test]
fn a_target_dead_astern_forces_a_turn_and_a_missile_homes_on_a_cell_too() {
    let battle = launcher(
        "squad b seat 1 1 mark at 10,64",
        "hold_fire(true); aim_launcher(0); wait(10); launch(nearest_enemy());",
    )
    .until(13);
    let rocket: Rocket = *battle.world.view_all().rockets().next().unwrap().1;
    assert!(rocket.velocity.y > 0);
    battle.wait_for(100, |battle| battle.robot("b").hit.is_some());
    let battle =
        launcher("fill brick 50,100", "launch(place(50, 100)); launch(place(50, 100));").until(100);
    assert!(
        battle
            .events
            .iter()
            .any(|event| matches!(event, Event::CellBroken(cell) if (cell.x, cell.y) == (50, 100)))
    );
}

#[test]
fn a_miner_and_a_hauler_are_run_by_programs() {
    let field = "fill earth 40,60 to 44,64 ore 200\nsquad a seat 0 1 miner at 20,64\nsquad h seat 0 1 hauler at 20,20";
    let miner = "mine(find_ore(40)); print(cargo().ore); send(nearest_friend(), \"full\");";
    let hauler = "fn on_message(what, from) { dock(from); print(cargo().ore); lift(from); move_to(100, 100); unload(); print(contact(from).distance < 12); }";
    let battle = run(field, miner).load("h", hauler, false).until(1000);
    assert_eq!([battle.said("a"), battle.said("h")], ["59.0", "59.0 | true"]);
}

#[test]
fn a_squads_program_gives_the_orders_that_a_player_could() {
    let field = "map 200 128\nsquad a seat 0 16 cavalry at 20,64\nsquad b seat 1 10 archer at 150,64\nsquad spare seat 1 1 miner at 195,5\nat 0 b hold";
    let text = "formation(\"Column\"); move_to(90, 100); print(distance(place(90, 100)) < 8); formation(\"wedge\"); aggression(\"high\");
        attack(wait_for_enemy()); print(enemies(30).len());
        try { shield(); } catch (e) { print(e.error); } try { formation(\"ring\"); } catch (e) { print(e.message); } hold();";
    let battle = run(field, text).until(1200);
    assert_eq!(
        battle.said("a"),
        "true | 0 | ErrorNotARobot | `ring` is not one of [line, wedge, column, square, loose]"
    );
    assert_eq!((battle.squad("b").alive(), battle.squad("a").formation()), (0, Formation::Wedge));
    let robots = check("squad a seat 0 3 warden at 20,64").load(
        "a",
        "attack_move(place(60, 64)); wait(10); print(position().x.round());",
        true,
    );
    assert_eq!(robots.until(300).said("a"), "60.0");
}

#[test]
fn it_draws_for_its_owner_and_only_the_last_32_are_kept() {
    let text = "draw_line(position(), place(1, 2)); clear_drawings(); pen(255, 0, 9); for n in 0..40 { draw_circle(position(), n); } draw_text(position(), [1, \"a\\nb\"]);";
    let battle = run(FIELD, text);
    let drawings: Vec<_> = battle.programs("a")[0]
        .drawings()
        .map(|drawing| (drawing.shape.clone(), drawing.colour))
        .collect();
    assert_eq!(
        (drawings.len(), &drawings[0]),
        (32, &(Shape::Circle(redlamp::math::fx(9)), Some([255, 0, 9])))
    );
    assert!(
        matches!(&drawings[31].0, Shape::Text(text) if text.starts_with("[1, ") && !text.contains('\n'))
    );
}

#[test]
fn the_reference_is_that_of_the_table_and_no_call_hides_a_standard_function() {
    assert!(
        include_str!("../../../docs/programming.md").replace('\r', "").contains(&Api::reference()),
        "update it from `redlamp script reference`"
    );
    let standard = redlamp::script::reference::language();
    for call in Api::CALLS {
        assert!(!standard.contains(&format!("`{}(", call.name)), "{}", call.name);
    }
    let cost = |name| Api::CALLS.iter().find(|call| call.name == name).unwrap().cost;
    assert_eq!(cost("visible_units"), 100);
}

#[test]
fn every_call_that_needs_a_way_throws_when_there_is_none_and_a_players_order_says_so() {
    let field = "fill water 60,0 to 75,127\nfill earth 90,64 ore 200\nsquad a seat 0 1 miner at 20,64\n\
        squad f seat 0 1 scout at 100,20\nsquad b seat 1 1 hauler at 100,100";
    for call in ["mine(place(90, 64))", "dock(nearest_friend())", "ram(nearest_enemy(200))"] {
        for whole in [false, true] {
            let text = format!("wait(10); try {{ {call}; }} catch (e) {{ print(e.error); }}");
            assert_eq!(
                check(field).load("a", &text, whole).until(400).said("a"),
                "ErrorNoRoute",
                "{call} {whole}"
            );
        }
    }
    let battle = check(&format!("{field}\nat 0 a mine 90,64\nby 400 a cut-off"));
    assert!(battle.events.contains(&Event::Unreachable(battle.id("a"))));
}

#[test]
fn a_goal_that_is_renewed_on_every_tick_is_still_reached_round_a_wall() {
    for whole in [false, true] {
        let battle = check(&format!("{FIELD}fill rock 60,30 to 62,100"));
        let battle =
            battle.load("a", "loop { head_for(place(100 + random(), 64)); wait(); }", whole);
        battle.wait_for(700, |battle| battle.robot("a").at.x > 99);
    }
}

#[test]
fn a_squads_calls_end_as_a_robots_do() {
    let battle = check("fill earth 40,64 ore 200\nsquad a seat 0 1 miner at 20,64").load(
        "a",
        "print(mine(place(40, 64)));",
        true,
    );
    assert_eq!(battle.until(300).said("a"), "true");
    let battle = check(
        "map 400 128\nsquad a seat 0 1 warden at 20,64\nsquad b seat 1 1 scout at 90,64\nat 5 b move 395,64",
    );
    assert_eq!(
        battle.load("a", "print(attack(wait_for_enemy()));", true).until(900).said("a"),
        "false"
    );
}

#[test]
fn a_robot_that_was_carried_goes_on_to_where_its_program_sent_it() {
    let field = "squad a seat 0 1 scout at 20,20\nsquad h seat 0 1 hauler at 20,30\nat 0 h lift a\nat 0 h then move 100,100\nat 0 h then unload";
    let battle =
        run(field, "while has_power() { wait(); } print([move_to(20, 20), position().x]);");
    assert_eq!(battle.until(900).said("a"), "[true, 20.0]");
}
