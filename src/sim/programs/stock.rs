//! The programs that come with the game.

use crate::script::Source;
use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/programs");

/// The name and text of every stock program, in order of name.
pub fn stock_programs() -> impl Iterator<Item = (&'static str, &'static str)> {
    texts_in(&FILES)
}

/// The name and text of each file of an embedded folder.
pub fn texts_in(folder: &'static Dir) -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = folder.files();
    files.filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
}

/// The one of those texts that has a name, in any case, which may end in `.rhai`.
pub fn text_named<'a>(
    texts: impl IntoIterator<Item = (&'a str, &'a str)>,
    name: &str,
) -> Option<&'a str> {
    let name = name.strip_suffix(".rhai").unwrap_or(name);
    texts.into_iter().find(|text| text.0.eq_ignore_ascii_case(name)).map(|text| text.1)
}

/// The source of the stock program with a name, ready for an order. None has imports.
pub fn stock_source(name: &str) -> Option<Box<Source>> {
    Some(
        Source { name: name.into(), text: stock_program(name)?.into(), ..Source::default() }.into(),
    )
}

/// The text of the stock program with a name, which may end in `.rhai`.
pub fn stock_program(name: &str) -> Option<&'static str> {
    text_named(stock_programs(), name)
}
