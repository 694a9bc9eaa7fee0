//! `redlamp map paths`.

use serde_json::{Value, json};
use std::process::Command;

const MAP: &str = "type octile\nheight 3\nwidth 7\nmap\n..@..@.\n..@..@.\n.....@.\n";

/// The JSON that the command prints for a scenario, or its complaint.
fn run(scenario: &str) -> Result<Value, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.map"), MAP).unwrap();
    std::fs::write(folder.path().join("a.scen"), scenario).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_redlamp"));
    command.current_dir(&folder).args(["map", "paths", "a.map", "a.scen", "--json"]);
    let output = command.output().unwrap();
    match output.status.code() {
        Some(0) => Ok(serde_json::from_slice(&output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

#[test]
fn each_query_gets_its_path_or_null_however_the_file_was_typed() {
    let clean = "version 1\n0\ta.map\t7\t3\t0\t2\t4\t2\t4\n1\ta.map\t7\t3\t0\t0\t6\t0\t0\n";
    let typed = "\u{feff}Version 1.0 \r\n\r\n0 my a.map 7 3 0 2 4 2 4.0 \r\n 1 a 7 3  0 0 6 0 0";
    for scenario in [clean, typed, &clean.replace('\n', "\r")] {
        let report = run(scenario).unwrap();
        assert_eq!(report["paths"], json!([[[0.5, 2.5], [4.5, 2.5]], null]));
        assert_eq!((&report["solved"], &report["length_ratio"]), (&json!(1), &json!(1.0)));
        assert!(["prepare_ms", "mean_us", "repair_us"].iter().all(|key| report[key].is_f64()));
    }
}

#[test]
fn a_bad_scenario_is_refused_with_its_line_and_cause() {
    for (scenario, complaint) in [
        ("version 1\n", "a.scen: holds no queries"),
        ("version 2\n", "a.scen, line 1: version `2`"),
        ("version 1\n0 a.map 7 3 0 2", "line 2: expected 9 columns"),
        ("version 1\n\n0 a.map 7 3 0 x 4 2 4", "line 3: start y `x` is not a whole number"),
        ("0 a.map 7 3 0 2 7 2 4", "line 1: the goal (7, 2) is off the map"),
        ("0 a.map 9 9 0 2 4 2 4", "for a map of 9 x 9 cells, but this one is 7 x 3"),
        ("0 a.map 7 3 0 2 4 2 NaN", "optimal length `NaN`"),
    ] {
        let said = run(scenario).unwrap_err();
        assert!(said.contains(complaint), "{said}");
    }
}
