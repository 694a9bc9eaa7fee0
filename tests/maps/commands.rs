//! `redlamp map`, as a user runs it.

use serde_json::{Value, json};
use std::process::Command;
use tempfile::TempDir;

/// The exit code, the JSON result if there is one, and standard error.
fn map(folder: &TempDir, words: &str) -> (i32, Value, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_redlamp"));
    let output = command
        .current_dir(folder)
        .args(["--json", "map"])
        .args(words.split(' '))
        .output()
        .unwrap();
    let result = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (output.status.code().unwrap(), result, String::from_utf8(output.stderr).unwrap())
}

fn folder_with(name: &str, text: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    folder
}

#[test]
fn an_imported_map_checks_and_renders_like_its_source() {
    let rows = format!("{}TT\n", ".".repeat(62)).repeat(40);
    let folder =
        folder_with("field.map", &format!("type octile\nheight 40\nwidth 64\nmap\n{rows}"));
    assert_eq!(map(&folder, "import field.map -o out.sector").0, 0);
    let (code, checked, _) = map(&folder, "check out.sector");
    assert_eq!((code, &checked), (0, &map(&folder, "check field.map").1));
    let fields = ["width", "height", "passable", "problems"].map(|field| &checked[field]);
    assert_eq!(json!(fields), json!([64, 40, 62 * 40, []]));

    assert_eq!(map(&folder, "render out.sector -o out.png --pixels 128").0, 0);
    let file = std::fs::File::open(folder.path().join("out.png")).unwrap();
    let mut picture = png::Decoder::new(file).read_info().unwrap();
    let frame = picture.next_frame(&mut vec![0; picture.output_buffer_size()]).unwrap();
    assert_eq!((frame.width, frame.height), (128, 80));
}

#[test]
fn a_map_with_problems_is_reported_and_exits_with_one() {
    let folder = folder_with("pond.sector", "redlamp sector 1\nsize 2 x 1\ncells\n.~\nend");
    let (code, checked, errors) = map(&folder, "check pond.sector");
    assert_eq!((code, checked["problems"].as_array().unwrap().len()), (1, 1));
    assert!(errors.contains("pond.sector") && errors.contains("needs 2 starts"), "{errors}");
}

#[test]
fn an_estimate_is_never_given_as_a_count() {
    let (code, checked, _) = map(&TempDir::new().unwrap(), "check sector:1 --size 65535 --seats 8");
    assert_eq!(json!([code, checked["width"], checked["passable"]]), json!([0, 65_535, null]));
    assert!(checked["passable_estimate"].is_u64());
}

#[test]
fn what_cannot_be_opened_or_written_is_named() {
    let folder = folder_with("big.map", &" ".repeat((16 << 20) + 1));
    for (words, expected) in [
        ("check gone.sector", "gone.sector: cannot be read"),
        ("check big.map", "big.map: is larger than the limit of 16 MiB"),
        ("check nowhere", "nowhere: is not a shipped map (willow_ford, "),
        ("check sector:-4", "sector:-4: a sector's number is a whole number"),
        ("check sector:4 --size 12", "sector:4: a generated sector is from 128"),
        ("check mirror_field --size 300", "mirror_field: has its own size"),
        ("import mirror_field -o no/such.sector", "no/such.sector: cannot be written"),
    ] {
        let (code, result, errors) = map(&folder, words);
        assert!(code == 1 && result.is_null() && errors.contains(expected), "{words}: {errors}");
    }
}
