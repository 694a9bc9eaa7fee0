//! TOML that a person typed: keys in any case, a version, and faults that name their line.

use crate::codec::text::FileError;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

/// A file's text, and its name in messages.
pub struct Source<'text> {
    pub file: &'text str,
    pub text: &'text str,
}

impl<'text> Source<'text> {
    /// A fault at a byte of the text, or of the file as a whole.
    pub fn fault(&self, at: Option<usize>, cause: &str) -> FileError {
        let Some(before) = at.and_then(|at| self.text.get(..at)) else {
            return FileError::new(self.file, cause);
        };
        let line = before.matches('\n').count();
        let quoted = self.text.lines().nth(line).unwrap_or_default().trim();
        let (quoted, cause) = match quoted.split_once('\r') {
            Some((first, _)) => (first, "lines end in a bare CR; save the file with LF or CRLF"),
            None => (quoted, cause),
        };
        FileError::at(self.file, line as u32 + 1, format!("{cause} (in `{quoted:.100}`)"))
    }

    fn toml_fault(&self, error: toml::de::Error) -> FileError {
        self.fault(error.span().filter(|span| span.end > 0).map(|s| s.start), error.message())
    }

    /// Its keys in lower case, less the version, which must be `known`. `format` says what it is.
    pub fn table(&self, format: &str, known: u64) -> Result<DeTable<'text>, FileError> {
        let top = DeTable::parse(self.text).map_err(|error| self.toml_fault(error))?.into_inner();
        let mut top =
            lower_case(top).map_err(|at| self.fault(Some(at), "this key is given twice"))?;
        let version = top.remove("version");
        let version =
            version.ok_or_else(|| self.fault(None, &format!("needs `version = {known}`")))?;
        let cause =
            match version.get_ref().as_integer().and_then(|n| n.as_str().parse::<u64>().ok()) {
                Some(given) if given == known => return Ok(top),
                Some(newer) if newer > known => {
                    format!("{format} version {newer} needs a newer release of Redlamp")
                }
                _ => format!("the version must be {known}"),
            };
        Err(self.fault(Some(version.span().start), &cause))
    }

    /// Reads a table of it as a value.
    pub fn read<T: DeserializeOwned>(&self, table: DeTable<'text>) -> Result<T, FileError> {
        T::deserialize(Deserializer::from(Spanned::new(0..0, table)))
            .map_err(|error| self.toml_fault(error))
    }
}

/// The keys whose values are words from a fixed list, and not free text.
const CHOICES: [&str; 5] = ["type", "role", "people", "purpose", "unfolded"];

fn lower_words(value: &mut DeValue<'_>) {
    match value {
        DeValue::String(word) => *word = word.trim().to_lowercase().into(),
        DeValue::Array(words) => words.iter_mut().for_each(|word| lower_words(word.get_mut())),
        _ => {}
    }
}

/// Lowers the case of every key and choice, or gives the place of a key that then repeats another.
fn lower_case(table: DeTable<'_>) -> Result<DeTable<'_>, usize> {
    let mut lowered = DeTable::new();
    for (mut key, mut value) in table {
        *key.get_mut() = key.get_ref().to_lowercase().into();
        if let DeValue::Table(inner) = value.get_mut() {
            *inner = lower_case(std::mem::take(inner))?;
        }
        if CHOICES.contains(&&**key.get_ref()) {
            lower_words(value.get_mut());
        }
        let at = key.span().start;
        if lowered.insert(key, value).is_some() {
            return Err(at);
        }
    }
    Ok(lowered)
}
