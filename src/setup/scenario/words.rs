//! Reads the words of one line of a scenario.

use super::{Fill, SIDE_LIMIT};
use crate::map::{Cell, CellPos};
use crate::math::{Fx, Vec2};
use crate::rules::{CellKindId, Rulebook, SEAT_LIMIT, Team};
use crate::sim::{Goal, Seat};
use std::str::FromStr;

/// The words of a line that are still to be read.
pub struct Words<'text>(pub std::iter::Peekable<std::str::SplitWhitespace<'text>>);

/// Something read, or why it could not be.
pub type Read<T> = Result<T, String>;

impl<'text> Words<'text> {
    pub fn word(&mut self, what: &str) -> Read<&'text str> {
        self.0.next().ok_or_else(|| format!("{what} is missing"))
    }

    /// Whether the next word is this one, which is then passed over.
    pub fn has(&mut self, word: &str) -> bool {
        self.0.next_if_eq(&word).is_some()
    }

    pub fn number<T: FromStr + PartialOrd + std::fmt::Display>(
        &mut self,
        what: &str,
        least: T,
        most: T,
    ) -> Read<T> {
        let word = self.word(what)?;
        let number = word.parse().ok().filter(|number| *number >= least && *number <= most);
        number
            .ok_or_else(|| format!("{what} must be a number from {least} to {most}, not `{word}`"))
    }

    pub fn point(&mut self) -> Read<Vec2> {
        let word = self.word("a point such as 10,20")?;
        let part =
            |text: &str| text.parse::<Fx>().ok().filter(|part| (0..=SIDE_LIMIT).contains(part));
        let point = word.split_once(',').and_then(|(x, y)| Some(Vec2::new(part(x)?, part(y)?)));
        point.ok_or_else(|| format!("`{word}` is not a point such as 10,20"))
    }

    pub fn goal(&mut self) -> Read<Goal> {
        let first = self.point()?;
        Ok(if self.has("to") { Goal::Line(first, self.point()?) } else { Goal::Point(first) })
    }

    /// One of some values, by the lower-case form of its name.
    pub fn choice<T: Copy + std::fmt::Debug>(&mut self, what: &str, all: &[T]) -> Read<T> {
        let word = self.word(what)?;
        let found = all.iter().find(|value| format!("{value:?}").eq_ignore_ascii_case(word));
        found.copied().ok_or_else(|| format!("`{word}` is not {what}"))
    }

    pub fn seat(&mut self) -> Read<Seat> {
        self.number("the seat", 0, SEAT_LIMIT - 1).map(Seat)
    }

    pub fn cell_kind(&mut self, rules: &Rulebook) -> Read<CellKindId> {
        let name = self.word("a cell kind")?;
        rules.cells.named(name).ok_or_else(|| format!("`{name}` is not a cell kind"))
    }

    pub fn fill(&mut self, rules: &Rulebook) -> Read<Fill> {
        let mut cell = Cell::of(self.cell_kind(rules)?);
        let from = CellPos::of(self.point()?);
        let to = if self.has("to") { CellPos::of(self.point()?) } else { from };
        if self.has("ore") {
            cell.ore = self.number("the ore", 0, u16::MAX)?;
        }
        if self.has("owner") {
            cell.detail.owner = Some(Team(self.seat()?.0));
        }
        let corner =
            |pick: fn(i32, i32) -> i32| CellPos::new(pick(from.x, to.x), pick(from.y, to.y));
        Ok(Fill(corner(i32::min), corner(i32::max), cell))
    }
}
