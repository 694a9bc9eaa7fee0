//! Design files: a few lines of TOML.

use super::{Design, Fitted, Flaw, Model};
use crate::codec::text::{self, FileError};
use crate::math::decimal;
use crate::rules::Rulebook;
use crate::rules::source::Source;
use std::path::Path;

/// The version of the design format that this release writes and reads.
const VERSION: u64 = 1;

/// The largest file, in MiB.
const SIZE_LIMIT: u64 = 1;

impl Design {
    /// Reads a design, which a rulebook may yet find impossible. `file` names it in messages.
    pub fn parse(file: &str, text: &str) -> Result<Self, FileError> {
        let source = Source { file, text };
        let top = source.table("design", VERSION)?;
        source.read(top)
    }

    /// Reads a design from a file.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::parse(&path.display().to_string(), &text::read(path, SIZE_LIMIT)?)
    }

    /// The text of its file.
    pub fn to_toml(&self) -> String {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let mut lines =
            vec![format!("version = {VERSION}"), format!("name = {}", quoted(&self.name))];
        lines.extend((!self.about.is_empty()).then(|| format!("about = {}", quoted(&self.about))));
        let (kind, mass) = (self.hull.kind.name(), decimal(self.hull.mass));
        lines.push(format!("hull = {{ type = \"{kind}\", mass = {mass} }}"));
        lines.extend(self.parts().map(|part| part.line()));
        lines.join("\n") + "\n"
    }
}

impl Fitted {
    fn line(&self) -> String {
        let mass = match self.units {
            Some((unit, count)) => format!("{unit}s = {count}, {unit}_mass"),
            None => "mass".into(),
        };
        let shares: Vec<_> =
            self.split.iter().map(|(key, share)| format!("{key} = {}", decimal(*share))).collect();
        let split = match shares.join(", ") {
            shares if shares.is_empty() => shares,
            shares => format!(", split = {{ {shares} }}"),
        };
        format!("{} = {{ {mass} = {}{split} }}", self.key, decimal(self.mass))
    }
}

impl Model {
    /// Reads a design that must be possible. Each flaw is reported on the line of its part.
    pub fn parse(file: &str, text: &str, rules: &Rulebook) -> Result<Self, FileError> {
        let (design, source) = (Design::parse(file, text)?, Source { file, text });
        let top = source.table("design", VERSION)?;
        let placed = |flaw: Flaw| {
            let key = top.keys().find(|key| key.get_ref() == flaw.key);
            source.fault(key.map(|key| key.span().start), &flaw.cause)
        };
        let joined = |first: FileError, next| FileError {
            cause: format!("{}\nand {next}", first.cause),
            ..first
        };
        match design.flaws(rules).into_iter().map(placed).reduce(joined) {
            Some(faults) => Err(faults),
            None => Self::new(design, rules).map_err(placed),
        }
    }

    /// The same from a file.
    pub fn open(path: &Path, rules: &Rulebook) -> Result<Self, FileError> {
        Self::parse(&path.display().to_string(), &text::read(path, SIZE_LIMIT)?, rules)
    }
}
