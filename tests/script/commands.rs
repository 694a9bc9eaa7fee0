//! `redlamp script`, run as a user would.

use serde_json::{Value, json};
use std::process::Command;
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// Gives the JSON and what went to standard error, or else only the latter.
fn script(folder: &TempDir, arguments: &str) -> Result<(Value, String), String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_redlamp"));
    let ended = command
        .args(["--json", "script"])
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    let said = String::from_utf8(ended.stderr).unwrap();
    match ended.status.code().unwrap() {
        0 => Ok((serde_json::from_slice(&ended.stdout).unwrap(), said)),
        1 | 2 => Err(said),
        code => panic!("{code}: {said}"),
    }
}

#[test]
fn run_gives_the_value_and_a_cost_that_depends_on_neither_the_budget_nor_the_process() {
    let text = "fn b() { || 1 } fn a(x) { switch x { 1 | 5 | \"k\" | 'c' | 9 => 1, 2 | [1] | 7 => 2, _ => 3 } }
        print(\"hello\"); let list = []; list.pad(500, 9); [b(), [7, 9, 'c', 0].map(a), 0.1 + 0.2]";
    let folder = folder(&[("p.rhai", text)]);
    let (first, printed) = script(&folder, "run p.rhai").unwrap();
    assert!(
        first["value"].as_str().unwrap().ends_with("[2, 1, 1, 3], 0.3]") && printed == "hello\n",
        "{first}"
    );
    for budget in [1, 7, 100, 100_000] {
        let ticks = first["cost"].as_u64().unwrap().div_ceil(budget);
        let again = script(&folder, &format!("run p.rhai --budget {budget}")).unwrap().0;
        assert_eq!(again, json!({"value": first["value"], "cost": first["cost"], "ticks": ticks}));
    }
}

#[test]
fn mistakes_and_limits_end_in_a_message() {
    let folder = folder(&[
        ("typo.rhai", "let a = [];\na.puhs(1);"),
        ("zero.rhai", "1 / 0"),
        ("loop.rhai", "loop {}"),
        ("big.rhai", "let a = []; a.pad(100000, 0); a.len"),
    ]);
    assert_eq!(script(&folder, "run big.rhai").unwrap().0["value"], "100000");
    assert!(script(&folder, "check zero.rhai").is_ok());
    for (arguments, message) in [
        (
            "check typo.rhai",
            "typo.rhai, line 2, position 3: Function not found: puhs. Did you mean `push`?",
        ),
        ("run zero.rhai", "zero.rhai, line 1, position 3: Division by zero"),
        ("run loop.rhai --ticks 50", "still running after 50 ticks"),
        ("run big.rhai --memory 1", "Out of memory"),
        ("run big.rhai --budget 0", "--budget"),
        ("check absent.rhai", "absent.rhai: cannot be read"),
    ] {
        let said = script(&folder, arguments).unwrap_err();
        assert!(said.contains(message), "{arguments}: {said}");
    }
}

#[test]
fn imports_come_from_the_programs_folder_and_nowhere_else() {
    let folder = folder(&[
        ("secret.rhai", "export const N = 0;"),
        ("bot/lib/maths.rhai", "export const N = 42;"),
        ("bot/good.rhai", "import \"lib/maths\" as m; m::N"),
        ("bot/up.rhai", "import \"../secret\" as m; m::N"),
        ("bot/linked.rhai", "import \"link\" as m; m::N"),
    ]);
    let secret = folder.path().join("secret.rhai");
    std::fs::write(folder.path().join("bot/root.rhai"), format!("import {secret:?} as m; m::N"))
        .unwrap();
    assert_eq!(script(&folder, "run bot/good.rhai").unwrap().0["value"], "42");
    let mut escapes = vec!["up", "root"];
    #[cfg(unix)]
    escapes.extend(
        std::os::unix::fs::symlink(&secret, folder.path().join("bot/link.rhai")).map(|()| "linked"),
    );
    for name in escapes {
        let said = script(&folder, &format!("run bot/{name}.rhai")).unwrap_err();
        assert!(said.contains("only from its own folder"), "{name}: {said}");
    }
}
