//! Rulebook files: TOML that overrides a shipped rulebook, figure by figure.

use super::Rulebook;
use super::source::Source;
use crate::codec::Shared;
use crate::codec::text::{self, FileError};
use std::sync::LazyLock;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const CLASSIC: &str = include_str!("../../assets/rules/classic.toml");
const STANDARD: &str = include_str!("../../assets/rules/standard.toml");

/// The version of the rulebook format that this release writes and reads.
const VERSION: u64 = 1;

/// The largest rulebook file, in MiB.
const SIZE_LIMIT: u64 = 1;

impl Rulebook {
    /// The original figures.
    pub fn classic() -> Shared<Self> {
        static BOOK: LazyLock<Shared<Rulebook>> = LazyLock::new(|| shipped(CLASSIC));
        BOOK.clone()
    }

    /// The default: brisk and balanced.
    pub fn standard() -> Shared<Self> {
        static BOOK: LazyLock<Shared<Rulebook>> = LazyLock::new(|| shipped(STANDARD));
        BOOK.clone()
    }

    /// A shipped rulebook by name.
    pub fn named(name: &str) -> Option<Shared<Self>> {
        match name.to_lowercase().as_str() {
            "classic" => Some(Self::classic()),
            "standard" => Some(Self::standard()),
            _ => None,
        }
    }

    /// A shipped rulebook by name, or a player's from a file.
    pub fn open(name: &str) -> Result<Shared<Self>, FileError> {
        Self::named(name)
            .map_or_else(|| Self::parse(name, &text::read(name.as_ref(), SIZE_LIMIT)?), Ok)
    }

    /// A rulebook under which wrecks burn away, in its own time or else in `standard`'s, or stay.
    pub fn with_burning(mut book: Shared<Self>, burn: bool) -> Shared<Self> {
        let seconds = &mut book.edit().hits.wreck_burns;
        if burn != (*seconds > 0) {
            *seconds = Self::standard().hits.wreck_burns * i32::from(burn);
        }
        book
    }

    /// Reads a player's rulebook. `file` names it in messages.
    pub fn parse(file: &str, text: &str) -> Result<Shared<Self>, FileError> {
        let source = Source { file, text };
        let mut top = source.table("rulebook", VERSION)?;
        let base = top.remove("base");
        let name = base.as_ref().map_or(Some("standard"), |base| base.get_ref().as_str());
        let layers = match name.map(str::to_lowercase).as_deref() {
            Some("standard") => &[CLASSIC, STANDARD][..],
            Some("classic") => &[CLASSIC],
            _ => {
                let at = base.map(|base| base.span().start);
                return Err(source.fault(at, "the base must be \"standard\" or \"classic\""));
            }
        };
        let mut merged = DeTable::new();
        for layer in layers {
            overlay(&mut merged, DeTable::parse(layer).expect("shipped").into_inner());
        }
        merged.remove("version");
        merged.remove("base");
        overlay(&mut merged, top);
        source.read(merged).map(Shared::new)
    }
}

fn shipped(text: &str) -> Shared<Rulebook> {
    Rulebook::parse("a shipped rulebook", text).expect("a test loads every shipped rulebook")
}

/// Lays `top` over `base`. A table that both have takes its place in the text from `top`, so that
/// a fault in it is reported in the file that caused it.
fn overlay<'text>(base: &mut DeTable<'text>, top: DeTable<'text>) {
    for (key, mut value) in top {
        if let Some(DeValue::Table(mut under)) = base.remove(&key).map(Spanned::into_inner)
            && let DeValue::Table(over) = value.get_mut()
        {
            overlay(&mut under, std::mem::take(over));
            *over = under;
        }
        base.insert(key, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::{checksum, decode, encode};
    use crate::math::{fx, ratio};
    use crate::rules::CellKindId;

    fn refusal(text: &str) -> String {
        Rulebook::parse("mine.toml", text).unwrap_err().to_string()
    }

    #[test]
    fn shipped_rulebooks_load_and_survive_the_wire() {
        for book in [Rulebook::classic(), Rulebook::standard()] {
            assert_eq!(book.cells.named("stone_wall"), Some(CellKindId::STONE_WALL));
            assert_eq!(checksum(&decode::<Rulebook>(&encode(&book)).unwrap()), book.digest());
        }
    }

    #[test]
    fn an_override_changes_only_what_it_names() {
        let text = "Version = 1\r\n\r\n[Soldiers.Archer]\r\nSPEED = 2.5\r\ncost = 7.0\r\n";
        let book = Rulebook::parse("mine.toml", text).unwrap();
        let id = book.soldiers.named("archer").unwrap();
        assert_eq!((book.soldiers[id].speed, book.soldiers[id].cost), (ratio(5, 2), 7));
        assert_eq!(book.soldiers[id].health, fx(60));
    }

    #[test]
    fn a_choice_is_read_in_any_case() {
        let text =
            "version = 1\nsoldiers.archer.role = 'Archer'\neconomy.start.unfolded = ['POWER']";
        let book = Rulebook::parse("mine.toml", text).unwrap();
        assert_eq!(book.economy.start.unfolded, [crate::rules::Purpose::Power]);
    }

    #[test]
    fn a_new_cell_kind_is_only_data() {
        let text =
            "version = 1\n[cells.ice]\nid = 17\nsymbol = 'i'\ncolour = [1, 2, 3]\npassability = 2";
        let book = Rulebook::parse("mine.toml", text).unwrap();
        assert_eq!(book.cells[book.cells.named("ice").unwrap()].passability, fx(2));
    }

    #[test]
    fn faults_name_the_file_the_line_and_the_cause() {
        for (text, expected) in [
            ("version = 1\n[march]\nhury = 2", "mine.toml, line 3: unknown field `hury`"),
            ("version = 1\n\n[cells.road]\npassability = -1", "line 4: must be from 0.00 to 2"),
            ("version = 1\n[march]\ngap = inf", "line 3: must be from 0.10 to 2"),
            ("version = 1\n[march]\ngap = nan", "line 3: expected a number"),
            ("version = 1\n[soldiers.ogre]\ncost = 3", "line 2: missing field"),
            ("version = 1\n[cells.road]\nid = 2", "line 2: cell kind `road` has id 2"),
            ("version = 1\n[march]\ngap = 1\nGap = 2", "this key is given twice"),
            ("version = 2", "version 2 needs a newer release"),
            ("version = 1\nbase = 'fast'", "line 2: the base must be"),
            ("[march]", "needs `version = 1`"),
        ] {
            assert!(refusal(text).contains(expected), "{}", refusal(text));
        }
    }
}
