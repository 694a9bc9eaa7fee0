//! Lines, words and rows of cells, each knowing where in its file it is.

use crate::codec::text::FileError;
use crate::rules::CellKindId;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// The kind that each ASCII character stands for.
pub(super) type Legend = [Option<CellKindId>; 128];

/// The lines of a file that are not blank.
#[derive(Clone)]
pub(super) struct Lines<'text> {
    pub file: &'text str,
    rest: &'text str,
    number: u32,
}

impl<'text> Lines<'text> {
    pub fn new(file: &'text str, text: &'text str) -> Self {
        Self { file, rest: text.trim_start_matches('\u{feff}'), number: 0 }
    }

    fn next(&mut self) -> Option<Line<'text>> {
        while !self.rest.is_empty() {
            let (text, rest) =
                self.rest.split_at(self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()));
            self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
            self.number += 1;
            if !text.trim().is_empty() {
                return Some(Line {
                    file: self.file,
                    number: self.number,
                    text,
                    rest: text.trim(),
                });
            }
        }
        None
    }

    /// The next line that is not a comment.
    pub fn statement(&mut self) -> Option<Line<'text>> {
        std::iter::from_fn(|| self.next()).find(|line| !line.is_done())
    }

    /// The fault of a file that ends before it should.
    pub fn cut_off(&self, missing: impl Display) -> FileError {
        FileError::at(self.file, self.number, format!("the file is cut off: {missing}"))
    }

    /// The kinds of `height` rows of `width` symbols.
    pub fn rows(
        &mut self,
        (width, height): (u16, u16),
        legend: &Legend,
    ) -> Result<Vec<CellKindId>, FileError> {
        let mut kinds = Vec::new();
        for row in 0..height {
            let short = format_args!("it has {row} of {height} rows of cells");
            let line = self.next().ok_or_else(|| self.cut_off(short))?;
            if line.is_end() {
                return Err(line.fault(format!("the map ends too soon: {short}")));
            }
            let length = line.rest.chars().count();
            if length != usize::from(width) {
                let cause =
                    format!("row {} has {length} cells, but the map is {width} wide", row + 1);
                let last = length < usize::from(width) && self.rest.trim().is_empty();
                return Err(if last { self.cut_off(cause) } else { line.fault(cause) });
            }
            for (at, symbol) in line.rest.char_indices() {
                let kind = legend.get(symbol as usize).copied().flatten().ok_or_else(|| {
                    let cause = format!("`{}` stands for no kind of cell", symbol.escape_debug());
                    line.fault_at(&line.rest[at..], cause)
                })?;
                kinds.push(kind);
            }
        }
        let is_row = |line: &Line<'_>| {
            let known = |symbol: u8| legend.get(usize::from(symbol)).is_some_and(Option::is_some);
            line.rest.len() == usize::from(width) && line.rest.bytes().all(known) && !line.is_end()
        };
        match self.clone().next().filter(is_row) {
            Some(extra) => {
                Err(extra.fault(format!("there are more rows than the height of {height}")))
            }
            None => Ok(kinds),
        }
    }
}

/// One line, read word by word. Commas and colons count as spaces, and case is ignored.
pub(super) struct Line<'text> {
    file: &'text str,
    number: u32,
    text: &'text str,
    /// What has not been read. It ends where the trimmed text does.
    rest: &'text str,
}

fn is_gap(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ':')
}

impl<'text> Line<'text> {
    /// A fault of the whole line.
    pub fn fault(&self, cause: impl Display) -> FileError {
        FileError::at(self.file, self.number, cause)
    }

    /// A fault that begins where `rest` is left of the line.
    fn fault_at(&self, rest: &str, cause: impl Display) -> FileError {
        let column = self.text.trim_end().chars().count() - rest.chars().count() + 1;
        self.fault(format!("{cause} (column {column})"))
    }

    fn is_end(&self) -> bool {
        self.rest.eq_ignore_ascii_case("end")
    }

    /// Whether nothing is left but a comment.
    pub fn is_done(&self) -> bool {
        self.split().0.is_empty()
    }

    /// The next word, which is empty at the end or at a comment, and what follows it.
    fn split(&self) -> (&'text str, &'text str) {
        let rest = self.rest.trim_start_matches(is_gap);
        rest.split_at(rest.find(|c| is_gap(c) || c == '#').unwrap_or(rest.len()))
    }

    /// Reads the next word, if `meaning` can make something of it.
    pub fn take<T>(
        &mut self,
        wanted: impl Display,
        meaning: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, FileError> {
        let (word, rest) = self.split();
        let Some(value) = meaning(word) else {
            let found = match word {
                "" => "the end of the line".into(),
                _ => format!("`{:.24}`", word.escape_debug().to_string()),
            };
            let cause = format!("expected {wanted}, found {found}");
            return Err(self.fault_at(self.rest.trim_start_matches(is_gap), cause));
        };
        self.rest = rest;
        Ok(value)
    }

    /// Reads the next word if it is this one.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let (word, rest) = self.split();
        let found = word.eq_ignore_ascii_case(keyword);
        if found {
            self.rest = rest;
        }
        found
    }

    /// Reads one of some words.
    pub fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T, FileError> {
        if let Some(&(_, value)) = choices.iter().find(|(name, _)| self.accept(name)) {
            return Ok(value);
        }
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        self.take(format_args!("one of {}", names.join(", ")), |_| None)
    }

    /// Reads a whole number.
    pub fn number<T: FromStr + PartialOrd + Display>(
        &mut self,
        what: &str,
        range: RangeInclusive<T>,
    ) -> Result<T, FileError> {
        let wanted =
            format_args!("{what} (a whole number from {} to {})", range.start(), range.end());
        self.take(wanted, |word| word.parse().ok().filter(|number| range.contains(number)))
    }

    /// Reads a width and a height, with or without an `x` between them.
    pub fn sides(&mut self) -> Result<(u16, u16), FileError> {
        let (word, rest) = self.split();
        let glued = word
            .split_once(['x', 'X'])
            .and_then(|(width, height)| Some((width.parse().ok()?, height.parse().ok()?)));
        if let Some(sides @ (1.., 1..)) = glued {
            self.rest = rest;
            return Ok(sides);
        }
        let width = self.number("the width", 1..=u16::MAX)?;
        self.accept("x");
        Ok((width, self.number("the height", 1..=u16::MAX)?))
    }

    /// Reads one visible ASCII character, even one that elsewhere parts words or opens a comment.
    pub fn symbol(&mut self) -> Result<u8, FileError> {
        let rest = self.rest.trim_start();
        match *rest.as_bytes() {
            [symbol, gap, ..] if symbol.is_ascii_graphic() && gap.is_ascii_whitespace() => {
                self.rest = &rest[1..];
                Ok(symbol)
            }
            _ => Err(self.fault_at(rest, "expected one ASCII symbol, a space and a kind of cell")),
        }
    }

    /// Reads all that is left, as it was typed.
    pub fn remainder(&mut self) -> &'text str {
        let rest = std::mem::take(&mut self.rest);
        rest.strip_prefix(':').unwrap_or(rest).trim()
    }

    /// Checks that nothing is left.
    pub fn finish(&mut self) -> Result<(), FileError> {
        self.take("the end of the line", |word| word.is_empty().then_some(()))
    }
}
