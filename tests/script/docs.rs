//! docs/language.md is true: its examples run, and its reference is the one that the tables give.

use crate::run;
use redlamp::script::reference;

const PAGE: &str = "docs/language.md";
const MARKER: &str =
    "<!-- Generated from src/script: UPDATE_DOCS=1 cargo test --test script docs -->\n\n";

fn page() -> String {
    std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n")
}

#[test]
fn every_example_gives_what_its_last_line_says() {
    let page = page();
    let examples: Vec<_> =
        page.split("```rhai\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert!(examples.len() >= 5);
    for example in examples {
        assert_eq!(
            run(example).as_deref(),
            Ok(example.rsplit_once("// ").unwrap().1.trim()),
            "{example}"
        );
    }
}

#[test]
fn the_reference_is_up_to_date() {
    let page = page();
    let fresh = [page.split_once(MARKER).unwrap().0, MARKER, &reference::language()].concat();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return redlamp::codec::text::write(PAGE.as_ref(), fresh.as_bytes()).unwrap();
    }
    assert!(page == fresh, "run the command above the reference in {PAGE}");
}
