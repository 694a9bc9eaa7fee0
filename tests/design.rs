//! `redlamp design`, run as a user would.

use redlamp::rules::Design;
use serde_json::Value;
use std::process::Command;

const WARDEN: &str = r#"version = 1
name = "Warden"
hull = { type = "tracked", mass = 100 }
reactor = { mass = 30 }
battery = { mass = 1 }
radar = { mass = 0.5 }
shield = { mass = 8.5, split = { capacity = 0.6, recovery = 0.4 } }
cannon = { barrels = 2, barrel_mass = 5, split = { range = 0.5, shot = 0.3, reload = 0.2 } }
"#;

/// Runs the command beside a file `robot.toml`. Gives what it printed, or else its complaint.
fn design(arguments: &str, text: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("robot.toml"), text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_redlamp"));
    let ended =
        command.arg("design").args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    let [out, err] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    match ended.status.code() {
        Some(0) => Ok(out),
        Some(1) if out.is_empty() => Err(err),
        code => panic!("ended with {code:?}: {err}"),
    }
}

fn classic(text: &str) -> Value {
    serde_json::from_str(&design("robot.toml --rules classic --json", text).unwrap()).unwrap()
}

#[test]
fn the_figures_are_those_that_the_classic_rules_give_on_paper() {
    let figures = classic(WARDEN);
    // The generator draws 0.85 MW, the radar 1.5 and each barrel 3.
    for (key, expected) in [
        ("mass", 150.0),
        ("cost", 300.0),
        ("build_seconds", 300.0),
        ("hull_draw", 3.0),
        ("battery_capacity", 500.0),
        ("radar_range", 75.0),
        ("shield_capacity", 5.1),
        ("shield_recovery", 0.068),
        ("cannon_range", 45.0),
        ("cannon_shot", 1.8),
        ("cannon_reload", 0.09),
        ("damage_rate", 0.18),
        ("full_draw", 11.35),
    ] {
        assert_eq!(figures[key].as_f64(), Some(expected), "{key}");
    }
    assert!(figures["endurance"].is_null());
}

#[test]
fn an_absent_part_counts_as_zero_and_a_battery_runs_out() {
    let text =
        "version = 1\nname = 'Cart'\n[hull]\ntype = 'tracked'\nmass = 90\n[battery]\nmass = 10";
    let figures = classic(text);
    for key in ["radar_range", "shield_capacity", "cannon_range", "cannon_shot", "cannon_reload"] {
        assert_eq!(figures[key].as_f64(), Some(0.0), "{key}");
    }
    assert!((figures["endurance"].as_f64().unwrap() - 5000.0 / 2.0).abs() < 0.001);
    let sheet = design("robot.toml --rules classic", text).unwrap();
    assert!(sheet.starts_with("Cart: tracked hull, battery\n") && sheet.contains("2500 s"));
    assert!(!sheet.contains("Cannon"), "{sheet}");
}

#[test]
fn a_fault_is_refused_with_its_file_line_and_cause() {
    for (good, bad, line, cause) in [
        ("battery =", "batery =", 5, "unknown field `batery`"),
        ("barrel_mass", "barel_mass", 8, "unknown field `barel_mass`"),
        ("mass = 0.5", "mass = -0.5", 6, "must not be negative"),
        ("mass = 0.5", "mass = 0", 6, "above 0"),
        ("mass = 0.5", "mass = nan", 6, "expected a number"),
        ("mass = 0.5", "mass = 1e30", 6, "from 0 to 10000"),
        ("recovery = 0.4", "recovery = 0.5", 7, "adds up to 1.1, not 1: 0.1 too much"),
        ("shot = 0.3", "shot = 0.1", 8, "adds up to 0.8, not 1: 0.2 too little"),
        ("barrels = 2", "barrels = 4", 8, "from 1 to 3"),
        ("tracked", "legged", 3, "`walker`"),
        ("mass = 30", "mass = 42.5", 3, "12.5 t too much"),
        ("mass = 30", "mass = 20", 4, "10 t too light"),
        ("version = 1", "version = 2", 1, "newer release"),
    ] {
        let said = design("robot.toml --rules classic", &WARDEN.replace(good, bad)).unwrap_err();
        assert!(said.contains(&format!("robot.toml, line {line}: ")), "{said}");
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn every_flaw_is_listed_at_once() {
    let text = WARDEN.replace("mass = 30", "mass = 20").replace("0.4", "0.3");
    let said = design("robot.toml --rules classic", &text).unwrap_err();
    assert!(said.contains("line 4") && said.contains("line 7"), "{said}");
}

#[test]
fn a_byte_order_mark_windows_line_ends_and_capitals_change_nothing() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', " \r\n"));
    let capitals = WARDEN.replace("hull", "Hull").replace("tracked", "TRACKED");
    for text in [windows(WARDEN), capitals] {
        assert_eq!(classic(&text), classic(WARDEN));
    }
    let faulty = WARDEN.replace("0.4", "0.5");
    assert_eq!(design("robot.toml", &windows(&faulty)), design("robot.toml", &faulty));
}

#[test]
fn a_stock_design_is_known_by_name_and_its_file_reads_back_equal() {
    for stock in Design::stock() {
        let name = stock.name.to_uppercase();
        let file = design(&format!("{name} --toml"), "").unwrap();
        assert_eq!(&Design::parse("written", &file).unwrap(), stock);
        assert_eq!(design("robot.toml --json", &file), design(&format!("{name} --json"), ""));
    }
    assert!(design("wardn", "").unwrap_err().contains("Warden"));
    assert!(design("missing.toml", "").unwrap_err().contains("missing.toml: cannot be read"));
}
