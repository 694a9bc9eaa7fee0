//! A square of cells: the unit in which the map is made, shared, copied and hashed.

use super::{Cell, CellPos, Detail, Holder, Mark};
use crate::rules::{CellKindId, Team};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Cells along the side of a chunk.
pub const CHUNK: i32 = 32;

const SIDE: usize = CHUNK as usize;

/// Which chunk, counted from the north-west corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ChunkPos {
    /// Eastwards.
    pub x: u16,
    /// Southwards.
    pub y: u16,
}

impl ChunkPos {
    /// The chunk of a cell that is on the map.
    #[inline]
    pub const fn of(cell: CellPos) -> Self {
        Self { x: (cell.x as u32 / CHUNK as u32) as u16, y: (cell.y as u32 / CHUNK as u32) as u16 }
    }

    /// Its north-west cell.
    #[inline]
    pub const fn origin(self) -> CellPos {
        CellPos::new(self.x as i32 * CHUNK, self.y as i32 * CHUNK)
    }

    /// Its cells, row by row. At the edge of the map, some lie off it.
    pub fn cells(self) -> impl Iterator<Item = CellPos> {
        (0..CHUNK * CHUNK).map(move |n| self.origin().offset(n % CHUNK, n / CHUNK))
    }
}

/// The cells of one chunk. Its methods take a position on the map and use its place in the chunk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chunk {
    kinds: [[CellKindId; SIDE]; SIDE],
    ore: [[u16; SIDE]; SIDE],
    /// For each row, a bit for each cell whose only detail is a rut. Those come by the thousand.
    rutted: [u32; SIDE],
    /// For each row, a bit for each cell that is held or owned.
    claimed: [u32; SIDE],
    /// By row and column; only the others that differ from the default.
    details: BTreeMap<(u8, u8), Detail>,
}

const RUT: Detail = Detail { damage: 0, mark: Some(Mark::Rut), owner: None, holder: None };

#[inline]
fn place(cell: CellPos) -> (usize, usize) {
    (cell.y as usize % SIDE, cell.x as usize % SIDE)
}

impl Chunk {
    /// A chunk all of one kind, with no ore.
    pub fn filled(kind: CellKindId) -> Self {
        let (kinds, ore) = ([[kind; SIDE]; SIDE], [[0; SIDE]; SIDE]);
        Self { kinds, ore, rutted: [0; SIDE], claimed: [0; SIDE], details: BTreeMap::new() }
    }

    /// The kind of a cell.
    #[inline]
    pub fn kind(&self, cell: CellPos) -> CellKindId {
        let (row, column) = place(cell);
        self.kinds[row][column]
    }

    /// The rarer parts of a cell.
    #[inline]
    pub fn detail(&self, cell: CellPos) -> Detail {
        let (row, column) = place(cell);
        if self.rutted[row] >> column & 1 == 1 {
            return RUT;
        }
        self.details.get(&(row as u8, column as u8)).copied().unwrap_or_default()
    }

    /// Whether a cell is held or owned, so that its kind does not say who can stand there.
    #[inline]
    pub fn is_claimed(&self, cell: CellPos) -> bool {
        let (row, column) = place(cell);
        self.claimed[row] >> column & 1 == 1
    }

    /// The kinds of so many cells of a row, from one on, if no cell of that row is held or owned.
    #[inline]
    pub fn unclaimed_run(&self, first: CellPos, count: i32) -> Option<&[CellKindId]> {
        let (row, column) = place(first);
        self.kinds[row].get(column..column + count as usize).filter(|_| self.claimed[row] == 0)
    }

    /// Whether two versions are sure to differ only in damage, marks and ore.
    pub fn is_alike_underfoot(&self, other: &Self) -> bool {
        self.kinds == other.kinds
            && self.claimed == other.claimed
            && self.claims().eq(other.claims())
    }

    fn claims(&self) -> impl Iterator<Item = (Option<Team>, Option<Holder>)> {
        let all = self.details.values().map(|detail| (detail.owner, detail.holder));
        all.filter(|&claim| claim != (None, None))
    }

    /// A whole cell.
    pub fn cell(&self, cell: CellPos) -> Cell {
        let (row, column) = place(cell);
        Cell { kind: self.kind(cell), ore: self.ore[row][column], detail: self.detail(cell) }
    }

    /// Replaces a cell.
    #[inline]
    pub fn set(&mut self, cell: CellPos, to: Cell) {
        let (row, column) = place(cell);
        (self.kinds[row][column], self.ore[row][column]) = (to.kind, to.ore);
        let claimed = to.detail.owner.is_some() || to.detail.holder.is_some();
        for (bits, set) in [(&mut self.rutted, to.detail == RUT), (&mut self.claimed, claimed)] {
            bits[row] = bits[row] & !(1 << column) | u32::from(set) << column;
        }
        if to.detail != Detail::default() && to.detail != RUT {
            self.details.insert((row as u8, column as u8), to.detail);
        } else if !self.details.is_empty() {
            self.details.remove(&(row as u8, column as u8));
        }
    }

    /// The kinds of its cells, row by row.
    pub fn kinds(&self) -> &[[CellKindId; SIDE]; SIDE] {
        &self.kinds
    }
}
