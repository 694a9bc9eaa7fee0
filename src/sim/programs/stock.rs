//! The programs that come with the game.

use crate::script::Source;
use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/programs");

/// The name and text of every stock program, in order of name.
pub fn stock_programs() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES
        .files()
        .filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
}

/// The source of the stock program with a name, ready for an order. None has imports.
pub fn stock_source(name: &str) -> Option<Box<Source>> {
    Some(
        Source { name: name.into(), text: stock_program(name)?.into(), ..Source::default() }.into(),
    )
}

/// The text of the stock program with a name, which may end in `.rhai`.
pub fn stock_program(name: &str) -> Option<&'static str> {
    let name = name.strip_suffix(".rhai").unwrap_or(name);
    stock_programs().find(|stock| stock.0.eq_ignore_ascii_case(name)).map(|stock| stock.1)
}
