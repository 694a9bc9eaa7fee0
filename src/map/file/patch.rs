//! `set` lines: all that the rows of symbols, or a sector's number, do not say about some cells.

use super::lines::Line;
use super::{DRAWN_LIMIT, HOLDERS, MARKS};
use crate::codec::text::FileError;
use crate::map::{CHUNK, Cell, CellPos, Holder, Map, Mark};
use crate::rules::{CellKindId, CellKinds, SEAT_LIMIT, Team};

/// The most cells that the `set` lines of a file may cover, counting overlaps each time.
const CELL_LIMIT: u64 = 2 * (DRAWN_LIMIT as u64).pow(2);

/// The most chunks that they may change: as many as the largest drawn map has.
const CHUNK_LIMIT: usize = (DRAWN_LIMIT as usize / CHUNK as usize).pow(2);

/// A new value for one part of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Kind(CellKindId),
    Ore(u16),
    Damage(u16),
    Mark(Option<Mark>),
    Owner(Option<Team>),
    Holder(Option<Holder>),
}

type PartReader = fn(&mut Line<'_>, &CellKinds) -> Result<Part, FileError>;

const PARTS: [(&str, PartReader); 6] = [
    ("kind", |line, kinds| kind(line, kinds).map(Part::Kind)),
    ("ore", |line, _| ore(line).map(Part::Ore)),
    ("damage", |line, _| line.number("the hit points lost", 0..=u16::MAX).map(Part::Damage)),
    ("mark", |line, _| line.choice(&MARKS).map(Part::Mark)),
    ("owner", |line, _| match line.accept("none") {
        true => Ok(Part::Owner(None)),
        false => {
            line.number("a team", 1..=SEAT_LIMIT).map(|team| Part::Owner(Some(Team(team - 1))))
        }
    }),
    ("holder", |line, _| line.choice(&HOLDERS).map(Part::Holder)),
];

impl Part {
    /// The parts in which `cell` differs from `base`.
    pub fn between(base: Cell, cell: Cell) -> impl Iterator<Item = Self> {
        let parts = |Cell { kind, ore, detail }| {
            [
                Self::Kind(kind),
                Self::Ore(ore),
                Self::Damage(detail.damage),
                Self::Mark(detail.mark),
                Self::Owner(detail.owner),
                Self::Holder(detail.holder),
            ]
        };
        parts(cell)
            .into_iter()
            .zip(parts(base))
            .filter_map(|(new, old)| (new != old).then_some(new))
    }

    /// As a `set` line spells it.
    pub fn words(self, kinds: &CellKinds) -> String {
        match self {
            Self::Kind(kind) => format!("kind {}", kinds.name(kind)),
            Self::Ore(tonnes) => format!("ore {tonnes}"),
            Self::Damage(lost) => format!("damage {lost}"),
            Self::Mark(mark) => format!("mark {}", word_for(&MARKS, mark)),
            Self::Owner(Some(team)) => format!("owner {}", u16::from(team.0) + 1),
            Self::Owner(None) => "owner none".into(),
            Self::Holder(holder) => format!("holder {}", word_for(&HOLDERS, holder)),
        }
    }

    fn apply(self, cell: &mut Cell) {
        match self {
            Self::Kind(kind) => cell.kind = kind,
            Self::Ore(tonnes) => cell.ore = tonnes,
            Self::Damage(lost) => cell.detail.damage = lost,
            Self::Mark(mark) => cell.detail.mark = mark,
            Self::Owner(owner) => cell.detail.owner = owner,
            Self::Holder(holder) => cell.detail.holder = holder,
        }
    }
}

/// The word for a value, from a table that has them all.
pub(super) fn word_for<T: PartialEq>(table: &[(&'static str, T)], value: T) -> &'static str {
    table.iter().find(|(_, known)| *known == value).map_or("", |(word, _)| word)
}

/// Reads the name of a kind of cell.
pub(super) fn kind(line: &mut Line<'_>, kinds: &CellKinds) -> Result<CellKindId, FileError> {
    line.choice(&kinds.iter().map(|(name, kind)| (name, kind.id)).collect::<Vec<_>>())
}

/// Reads an amount of ore.
pub(super) fn ore(line: &mut Line<'_>) -> Result<u16, FileError> {
    line.number("tonnes of ore", 0..=u16::MAX)
}

/// Reads a cell of a map with these sides.
pub(super) fn place(
    line: &mut Line<'_>,
    (width, height): (u16, u16),
) -> Result<CellPos, FileError> {
    let x = line.number("a column of the map", 0..=i32::from(width) - 1)?;
    Ok(CellPos::new(x, line.number("a row of the map", 0..=i32::from(height) - 1)?))
}

/// Reads a cell, or two opposite corners. Gives the north-west one and the south-east.
pub(super) fn rectangle(
    line: &mut Line<'_>,
    sides: (u16, u16),
) -> Result<(CellPos, CellPos), FileError> {
    let a = place(line, sides)?;
    let b = if line.accept("to") { place(line, sides)? } else { a };
    Ok((CellPos::new(a.x.min(b.x), a.y.min(b.y)), CellPos::new(a.x.max(b.x), a.y.max(b.y))))
}

/// Carries out the rest of a `set` line. `covered` counts the cells of all such lines.
pub(super) fn set(line: &mut Line<'_>, map: &mut Map, covered: &mut u64) -> Result<(), FileError> {
    let sides = (map.width() as u16, map.height() as u16);
    let (from, to) = rectangle(line, sides)?;
    let mut parts = Vec::new();
    while parts.is_empty() || (!line.is_done() && parts.len() < PARTS.len()) {
        parts.push(line.choice(&PARTS)?(line, map.kinds())?);
    }
    *covered += u64::from(from.x.abs_diff(to.x) + 1) * u64::from(from.y.abs_diff(to.y) + 1);
    if *covered > CELL_LIMIT {
        return Err(
            line.fault(format!("the `set` lines cover more than the limit of {CELL_LIMIT} cells"))
        );
    }
    for y in from.y..=to.y {
        for x in from.x..=to.x {
            map.change(CellPos::new(x, y), |cell| parts.iter().for_each(|part| part.apply(cell)));
        }
        if map.changed().len() > CHUNK_LIMIT {
            return Err(line.fault(format!(
                "the `set` lines change more than the limit of {CHUNK_LIMIT} squares of {CHUNK} m"
            )));
        }
    }
    Ok(())
}
