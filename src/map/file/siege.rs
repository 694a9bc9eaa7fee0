//! The lines that make a map's castle one that can be besieged.

use super::lines::Line;
use super::patch;
use crate::codec::text::FileError;
use crate::map::{Castle, CellPos, Paint};
use crate::rules::{BUDGET_LIMIT, HullType, Rulebook};

/// The terms that a file has given so far.
#[derive(Default)]
pub(super) struct Terms {
    pub keep: Option<CellPos>,
    pub minutes: Option<u32>,
    pub budgets: Option<[u32; 2]>,
    pub banned: Option<Vec<String>>,
    paint: Vec<Paint>,
}

impl Terms {
    /// The castle that they describe, given the one that the generator made, if it made any.
    pub fn castle(self, generated: Option<Castle>) -> Result<Option<Castle>, &'static str> {
        let Some(usual) = self.keep.map(Castle::round).or(generated) else {
            let said = self.minutes.is_some() || self.budgets.is_some() || self.banned.is_some();
            return match said || !self.paint.is_empty() {
                true => Err("`clock`, `budgets`, `ban` and `zone` lines need a `keep` line"),
                false => Ok(None),
            };
        };
        Ok(Some(Castle {
            keep: usual.keep,
            minutes: self.minutes.unwrap_or(usual.minutes),
            budgets: self.budgets,
            banned: self.banned.unwrap_or(usual.banned),
            paint: self.paint,
        }))
    }

    /// Reads the rest of a `zone` line.
    pub fn zone(&mut self, line: &mut Line<'_>, size: (u16, u16)) -> Result<(), FileError> {
        if self.paint.len() == Castle::PAINT_LIMIT {
            return Err(
                line.fault(format!("a map has at most {} `zone` lines", Castle::PAINT_LIMIT))
            );
        }
        let letter = |word: &str| word.parse().ok().filter(char::is_ascii_alphabetic);
        let letter = line.take("the zone's letter, from A to Z", letter)?.to_ascii_uppercase();
        let (from, to) = patch::rectangle(line, size)?;
        let number = line.accept("number").then(|| line.number("the zone's number", 1..=99));
        let number = number.transpose()?;
        let mut earlier =
            self.paint.iter().filter(|it| it.letter == letter).filter_map(|it| it.number);
        if earlier.any(|earlier| number.is_some_and(|number| number != earlier)) {
            return Err(line.fault(format!("zone {letter} is given two numbers")));
        }
        self.paint.push(Paint { letter, from, to, number });
        Ok(())
    }
}

/// Reads the rest of a `clock` line.
pub(super) fn clock(line: &mut Line<'_>) -> Result<u32, FileError> {
    let minutes = line.number("the minutes", Castle::MINUTES)?;
    let _ = line.accept("minutes") || line.accept("minute");
    Ok(minutes)
}

/// Reads the rest of a `budgets` line.
pub(super) fn budgets(line: &mut Line<'_>) -> Result<[u32; 2], FileError> {
    line.choice(&[("attack", ())])?;
    let attack = line.number("the attacker's tonnes", 1..=BUDGET_LIMIT)?;
    line.take("`defence`", |word| {
        ["defence", "defense"].iter().any(|it| it.eq_ignore_ascii_case(word)).then_some(())
    })?;
    Ok([attack, line.number("the defender's tonnes", 1..=BUDGET_LIMIT)?])
}

/// Reads the rest of a `ban` line.
pub(super) fn bans(line: &mut Line<'_>, rules: &Rulebook) -> Result<Vec<String>, FileError> {
    let soldiers = rules.soldiers.iter().map(|(id, _)| rules.soldiers.name(id));
    let names = soldiers.chain(HullType::ALL.map(HullType::name));
    let (names, mut banned): (Vec<_>, Vec<String>) =
        (names.map(|it| (it, it)).collect(), Vec::new());
    if line.accept("none") {
        return Ok(banned);
    }
    while banned.is_empty() || !line.is_done() {
        let name = line.choice(&names)?;
        banned.retain(|it| it != name);
        banned.push(name.into());
    }
    Ok(banned)
}

/// The lines that say what `generated` does not.
pub(super) fn lines(castle: &Castle, generated: Option<CellPos>) -> Vec<String> {
    let (usual, CellPos { x, y }) = (Castle::round(castle.keep), castle.keep);
    let banned = if castle.banned.is_empty() { "none".into() } else { castle.banned.join(" ") };
    let terms = [
        (generated != Some(castle.keep)).then(|| format!("keep {x},{y}")),
        (castle.minutes != usual.minutes).then(|| format!("clock {}", castle.minutes)),
        castle
            .budgets
            .map(|[attack, defence]| format!("budgets attack {attack} defence {defence}")),
        (castle.banned != usual.banned).then(|| format!("ban {banned}")),
    ];
    let zone = |&Paint { letter, from, to, number }: &Paint| {
        let number = number.map_or_else(String::new, |number| format!(" number {number}"));
        format!("zone {letter} {},{} to {},{}{number}", from.x, from.y, to.x, to.y)
    };
    terms.into_iter().flatten().chain(castle.paint.iter().map(zone)).collect()
}
