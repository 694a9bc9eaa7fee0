//! A square of cells: the unit in which the map is made, shared, copied and hashed.

use super::{Cell, CellPos, Detail};
use crate::rules::CellKindId;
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
    /// By row and column; only those that differ from the default.
    details: BTreeMap<(u8, u8), Detail>,
}

#[inline]
fn place(cell: CellPos) -> (usize, usize) {
    (cell.y as usize % SIDE, cell.x as usize % SIDE)
}

impl Chunk {
    /// A chunk all of one kind, with no ore.
    pub fn filled(kind: CellKindId) -> Self {
        Self { kinds: [[kind; SIDE]; SIDE], ore: [[0; SIDE]; SIDE], details: BTreeMap::new() }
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
        if self.details.is_empty() {
            return Detail::default();
        }
        let (row, column) = place(cell);
        self.details.get(&(row as u8, column as u8)).copied().unwrap_or_default()
    }

    /// Whether any cell is damaged, marked, owned or held.
    pub fn has_details(&self) -> bool {
        !self.details.is_empty()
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
        if to.detail != Detail::default() {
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
