//! The designs that come with the game. They are made for `standard`.

use super::Design;
use include_dir::{Dir, include_dir};
use std::sync::LazyLock;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/designs");

impl Design {
    /// Every stock design, in order of name.
    pub fn stock() -> &'static [Self] {
        static STOCK: LazyLock<Vec<Design>> = LazyLock::new(|| {
            let read = |text| Design::parse("a stock design", text).expect("a test loads them all");
            let mut all: Vec<_> =
                FILES.files().filter_map(|f| f.contents_utf8()).map(read).collect();
            all.sort_by(|a, b| a.name.cmp(&b.name));
            all
        });
        &STOCK
    }

    /// The stock design with a name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::stock().iter().find(|design| design.name.eq_ignore_ascii_case(name))
    }
}
