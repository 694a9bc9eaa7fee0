//! Each stock program does what it says.

use crate::{Battle, arrangements, check, check_with};
use redlamp::ai::Level;
use redlamp::driver::Table;
use redlamp::sim::{Event, Status};

/// Plays a scenario, in which no program of `a` may crash.
#[track_caller]
fn play(text: &str, ticks: u32) -> Battle {
    let battle = check(text).until(ticks);
    assert_eq!((battle.said("a"), battle.programs("a").is_empty()), (String::new(), false));
    battle
}

#[test]
fn guard_fights_what_comes_but_is_not_lured_away_and_soldiers_can_run_it_too() {
    for kind in ["2 warden", "30 swordsman"] {
        play(&format!(
            "map 300 128\nsquad a seat 0 {kind} at 20,20\nsquad b seat 1 1 miner at 200,64\nsquad lure seat 1 1 hauler at 290,100\n\
             at 0 a program guard\nat 5 a move 30,64\nat 300 b move 60,64\nby 1500 b dead\n\
             at 1500 lure move 80,64\nat 2000 lure move 290,64\nuntil 2900 a not near 190,64 within 100"
        ), 2900).wait_for(300, |battle| battle.squad("a").centre().x < 36);
    }
}

#[test]
fn patrol_goes_round_the_places_that_it_was_sent_to() {
    let mut visits = Vec::new();
    play("squad a seat 0 1 scout at 20,20\nat 0 a program patrol\nat 5 a move 100,20\nat 250 a move 100,100", 500).watch(2000, |battle| {
        let at = crate::metres(battle.robot("a").at);
        let corner = [(20.0, 20.0), (100.0, 20.0), (100.0, 100.0)].iter().position(|to| (to.0 - at.0).hypot(to.1 - at.1) < 1.0);
        visits.extend(corner);
    });
    visits.dedup();
    assert!(
        visits.len() >= 5 && visits.windows(2).all(|two| two[1] == (two[0] + 1) % 3),
        "{visits:?}"
    );
}

#[test]
fn kite_kills_more_infantry_than_standing_does() {
    let left = |program: &str| {
        let text = format!(
            "map 500 128\nsquad a seat 0 1 skimmer at 400,64\nsquad b seat 1 60 swordsman at 450,64 facing 180\n\
            at 0 a program {program}\nat 10 b attack a"
        );
        check(&text).until(1500).squad("b").alive()
    };
    assert!(left("kite") + 5 < left("none"), "{} {}", left("kite"), left("none"));
}

#[test]
fn scout_finds_the_enemy_and_keeps_it_in_sight_unharmed() {
    let battle = play(
        "map 600 300\nsquad a seat 0 1 scout at 20,20\nsquad b seat 1 2 warden at 500,250\nat 0 a program scout\n\
        at 1300 b move 300,250\nuntil 2000 a unhurt",
        2000,
    );
    assert_eq!(battle.world.view(redlamp::sim::Seat(0)).enemies().count(), 1);
}

#[test]
fn escort_stays_with_its_ward_and_kills_what_threatens_it() {
    play(
        "map 300 128\nsquad ward seat 0 1 miner at 20,64\nsquad a seat 0 2 warden at 20,100\nsquad b seat 1 1 hauler at 150,40\n\
        squad spare seat 1 1 miner at 295,5\nat 0 a program escort\nat 5 a guard ward\nat 10 ward move 170,64\nby 900 b dead\nby 1300 a near 170,64 within 22",
        1300,
    );
}

#[test]
fn focus_fire_puts_a_whole_squads_shots_on_one_enemy() {
    let dented = |program: &str, seed| {
        let text = format!(
            "map 200 128\njitter 3\nsquad a seat 0 4 warden at 76,64 files 4\nsquad b seat 1 4 hauler at 100,64 files 4\n\
            at 0 a program {program}"
        );
        let battle = check_with(&text, "robots.hull_shield = 10", seed).until(100);
        let before: Vec<_> = battle.squad("b").robots().map(|robot| robot.shield).collect();
        let battle = battle.until(200);
        battle
            .squad("b")
            .robots()
            .zip(before)
            .filter(|(robot, before)| robot.shield < *before)
            .count()
    };
    arrangements(|seed| {
        assert!(dented("focus_fire", seed) == 1 && dented("none", seed) > 1, "seed {seed}")
    });
    let battle = play(
        "map 200 128\nsquad a seat 0 6 warden at 76,64 files 6\nsquad b seat 1 6 warden at 115,64 facing 180 files 6\nat 0 a program focus_fire",
        3000,
    );
    assert!(battle.squad("b").alive() < battle.squad("a").alive());
}

#[test]
fn missile_defence_shoots_down_what_a_busy_gun_would_let_through() {
    let downed = |program: &str| {
        let battle = check(&format!(
            "map 200 200\nsquad a seat 0 1 reaper at 50,100\nsquad bait seat 1 3 hauler at 50,130\n\
            squad b seat 1 1 howler at 150,100 facing 180\nat 0 a hold\nat 0 a program {program}"
        ))
        .until(500);
        let downed =
            battle.events.iter().filter(|event| matches!(event, Event::ShotDown { .. })).count();
        (downed, battle.robot("a").status)
    };
    let (with, without) = (downed("missile_defence"), downed("none"));
    assert!(with.0 >= without.0 + 5 && with.1 == Status::Working, "{with:?} {without:?}");
}

#[test]
fn the_computer_runs_stock_programs_and_none_crashes() {
    let plan =
        redlamp::setup::Plan { budget: 16_000, ..crate::plan("mirror_field", &[Level::Normal; 2]) };
    let mut table = Table::new(&plan).unwrap();
    table.play_until(1500);
    let programs: Vec<_> =
        table.world.view_all().squads_and_fallen().flat_map(|squad| squad.programs()).collect();
    assert_eq!(programs.iter().find_map(|program| program.fault()), None);
    assert!(
        ["scout", "focus_fire"]
            .iter()
            .all(|name| programs.iter().any(|program| program.source.name == *name))
    );
}
