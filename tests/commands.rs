//! The headless commands, run as a user would.

use serde_json::Value;
use std::process::Command;

/// Gives the exit code, standard output and standard error. `FILE` stands for a file of `text`.
fn run(arguments: &str, text: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("FILE"), text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_redlamp"));
    let ended = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    let [out, err] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (ended.status.code().unwrap(), out, err)
}

fn json(arguments: &str, text: &str) -> Value {
    let (code, out, err) = run(&format!("{arguments} --json"), text);
    assert_eq!(code, 0, "{err}");
    serde_json::from_str(&out).unwrap()
}

/// The first block of a page that is fenced as `language`.
fn example(page: &str, language: &str) -> String {
    let page =
        std::fs::read_to_string(format!("{}/docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    page.split_once(&format!("```{language}")).unwrap().1.split_once("```").unwrap().0.into()
}

#[test]
fn a_match_is_the_same_each_time_and_under_the_sync_test_but_not_with_another_seed() {
    let play = |more: &str| json(&format!("match --army 500 --ticks 900{more}"), "");
    let plain = play("");
    assert_eq!((&plain["ticks"], &plain["winner"]), (&900.into(), &Value::Null));
    assert_eq!(plain, play(" --sync-test"));
    assert_ne!(plain["checksum"], play(" --seed 2")["checksum"]);
}

#[test]
fn a_match_is_played_to_its_end() {
    let ended = json("match --army 500 --players AI:Rush,ai:normal --rules classic", "");
    assert!(ended["winner"].as_u64().is_some_and(|seat| seat < 2), "{ended}");
}

#[test]
fn a_tour_plays_each_pair_of_games_on_the_next_sector() {
    let results =
        json("tournament --army 100 --games 3 --tour --map sector:7:snow --time-limit 3", "");
    let games = results["games"].as_array().unwrap();
    let sectors: Vec<_> = games.iter().map(|game| game["sector"].as_str().unwrap()).collect();
    assert_eq!(sectors, ["Sector 7", "Sector 7", "Sector 8"]);
    let mut lengths: Vec<_> = games.iter().map(|game| game["ticks"].as_u64()).collect();
    lengths.sort_unstable();
    assert_eq!(results["median_ticks"].as_u64(), lengths[1]);
}

#[test]
fn a_tournament_shared_by_game_number_plays_the_same_games() {
    let play = |more: &str| {
        json(
            &format!("tournament --army 300 --players ai:rush,ai:normal,ai:easy --games 2{more}"),
            "",
        )
    };
    let games = |results: &Value| results["games"].as_array().unwrap().clone();
    let whole = play("");
    assert_eq!(games(&whole), [games(&play(" --only 0-1")), games(&play(" --only 2-5"))].concat());
    let seats: Vec<_> = games(&whole).iter().map(|game| game["seats"].to_string()).collect();
    assert_eq!(seats, ["[0,1]", "[1,0]", "[0,2]", "[2,0]", "[1,2]", "[2,1]"]);
    for standing in whole["standings"].as_array().unwrap() {
        let played: u64 =
            ["wins", "losses", "draws"].map(|key| standing[key].as_u64().unwrap()).iter().sum();
        assert_eq!(played, 4);
    }
}

#[test]
fn the_soldiers_benchmark_keeps_its_count_and_nearly_everyone_attacking() {
    let figures = json("bench soldiers --units 601", "");
    assert_eq!(figures["units"], 601);
    assert!(figures["attacking"].as_f64().unwrap() >= 0.9);
    assert_eq!(json("bench rollback --units 300", "")["units"], 300);
}

#[test]
fn the_computers_benchmark_plays_every_mode() {
    let figures = json("bench computers --army 300 --ticks 40", "");
    assert_eq!(figures["ticks"], 120);
    for mode in ["battle", "siege", "conquest"] {
        assert!(figures[mode]["units"].as_u64() > Some(8), "{figures}");
        assert!(
            figures[mode]["computers"]["worst_ms"].is_number()
                && figures[mode]["ratio"].is_number()
        );
    }
}

#[test]
fn the_examples_in_the_docs_work_however_they_are_saved() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (rulebook, scenario) = (example("rules.md", "toml"), example("scenarios.md", "text"));
    let play = |text: &str| json("match --ticks 5 --rules FILE", text);
    assert_eq!(play(&rulebook), play(&windows(&rulebook)));
    assert_ne!(play(&rulebook), play("version = 1"));
    let play = |text: &str| json("scenario FILE --ticks 1", text);
    assert_eq!(play(&scenario), play(&windows(&scenario.to_uppercase())));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (arguments, text, cause) in [
        ("match --map nowhere", "", "willow_ford"),
        ("match --rules lost.toml", "", "lost.toml: cannot be read"),
        ("match --rules FILE", "version = 1\n[march]\ngap = 9", "FILE, line 3: must be from"),
        ("match --players ai:rush", "", "2 to 8 players"),
        ("match --players human,ai:rush", "", "use `play` or `host`"),
        ("match --players ai:clever,ai:rush", "", "ai:normal"),
        ("match --map mirror_field --players ai:rush,ai:rush,ai:rush", "", "starts for 2 players"),
        ("match --teams 1,1", "", "at least two"),
        ("match --teams 1,2,3", "", "one for each player"),
        ("match --army 1", "", "an army must cost from 5"),
        ("match --mode arena", "", "only the modes battle, siege and conquest"),
        ("match --mode siege --map willow_ford", "", "has no castle"),
        ("tournament --games 2 --only 1-2", "", "numbered 0 to 1"),
        ("tournament --games 2 --tour --map willow_ford", "", "--map sector:NUMBER"),
        (
            "scenario FILE",
            "\nsquad a seat 0 4 ogre at 1,1",
            "FILE, line 2: `ogre` is not a soldier kind",
        ),
        (
            "scenario FILE",
            "squad a seat 0 4 archer at 9,9\nby 5 a dead",
            "line 2: this does not hold",
        ),
    ] {
        let (code, out, err) = run(arguments, text);
        assert!(
            matches!(code, 1 | 2) && out.is_empty() && err.contains(cause),
            "{arguments}: {err}"
        );
    }
}
