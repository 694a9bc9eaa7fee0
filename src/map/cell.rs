//! One square metre of the map, and where it is.

use crate::math::{Fx, UNIT, Vec2};
use crate::rules::{CellKindId, Team};
use serde::{Deserialize, Serialize};

/// The ore in an ordinary cell, in tonnes.
pub const PLAIN_ORE: u16 = 20;

/// The ore in a cell of a deposit, in tonnes.
pub const RICH_ORE: u16 = 10 * PLAIN_ORE;

/// Which cell, counted from the north-west corner. It may lie off the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CellPos {
    /// Eastwards.
    pub x: i32,
    /// Southwards.
    pub y: i32,
}

impl CellPos {
    /// From its column and row.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell under a point.
    #[inline]
    pub const fn of(point: Vec2) -> Self {
        Self::new(point.x.to_bits() >> Fx::FRAC_NBITS, point.y.to_bits() >> Fx::FRAC_NBITS)
    }

    /// The middle of the cell.
    #[inline]
    pub const fn centre(self) -> Vec2 {
        Vec2::from_bits(self.x * UNIT + UNIT / 2, self.y * UNIT + UNIT / 2)
    }

    /// The cell so many columns and rows away.
    #[inline]
    pub const fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    /// The rectangle of cells from this one to another to its south-east, row by row.
    #[inline]
    pub fn through(self, last: Self) -> impl Iterator<Item = Self> {
        (self.y..=last.y).flat_map(move |y| (self.x..=last.x).map(move |x| Self::new(x, y)))
    }

    /// The square of cells up to `reach` columns and rows away, row by row from the north-west.
    #[inline]
    pub fn square(self, reach: i32) -> impl Iterator<Item = Self> {
        self.offset(-reach, -reach).through(self.offset(reach, reach))
    }
}

/// A trace that stays on the ground and changes only its look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// Left by a blast.
    Crater,
    /// Left by wheels.
    Rut,
    /// Left by a broken wall.
    Rubble,
}

/// Something that stands still on a cell and keeps everything else on the ground out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Holder {
    /// What is left of a robot or a siege engine.
    Wreck,
    /// A building that stands, unfolds or packs.
    Building,
}

/// The parts of a cell that most cells do without.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail {
    /// Hit points lost, out of its kind's maximum.
    pub damage: u16,
    /// Its mark, if any.
    pub mark: Option<Mark>,
    /// The team that a gate opens for. With none it stands open to all.
    pub owner: Option<Team>,
    /// What holds it, if anything.
    pub holder: Option<Holder>,
}

/// Everything about one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// What it is made of.
    pub kind: CellKindId,
    /// The ore in it, in tonnes.
    pub ore: u16,
    /// The rest.
    pub detail: Detail,
}

impl Cell {
    /// A whole, unmarked cell of a kind, with no ore.
    pub fn of(kind: CellKindId) -> Self {
        Self { kind, ..Self::default() }
    }
}
