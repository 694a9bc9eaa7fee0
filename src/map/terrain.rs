//! The grid of cells: a base that never changes, under the chunks that play has changed.

use super::{CHUNK, Cell, CellPos, Chunk, ChunkPos};
use crate::codec::Shared;
use crate::math::{Fx, Vec2, fx};
use crate::rules::{CellKindId, CellKinds};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The longest side of a sector, in cells.
pub const SIDE_LIMIT: u16 = u16::MAX;

/// The map as it was before play.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum Base {
    /// Every chunk, row by row.
    Drawn(Vec<Shared<Chunk>>),
}

/// A rectangle of 1 m cells. Cloning one copies no cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Map {
    width: u16,
    height: u16,
    kinds: Shared<CellKinds>,
    base: Shared<Base>,
    changed: Shared<BTreeMap<ChunkPos, Shared<Chunk>>>,
}

impl Map {
    /// A map whose cells are given one by one.
    pub fn drawn(
        width: u16,
        height: u16,
        kinds: Shared<CellKinds>,
        mut cell: impl FnMut(CellPos) -> Cell,
    ) -> Self {
        let (across, down) = (width.div_ceil(CHUNK as u16), height.div_ceil(CHUNK as u16));
        let places = (0..down).flat_map(|y| (0..across).map(move |x| ChunkPos { x, y }));
        let chunks = places.map(|place| {
            let (mut chunk, origin) = (Chunk::filled(CellKindId::CHASM), place.origin());
            for y in origin.y..(origin.y + CHUNK).min(height.into()) {
                for x in origin.x..(origin.x + CHUNK).min(width.into()) {
                    chunk.set(CellPos::new(x, y), cell(CellPos::new(x, y)));
                }
            }
            Shared::new(chunk)
        });
        let base = Shared::new(Base::Drawn(chunks.collect()));
        Self { width, height, kinds, base, changed: Shared::default() }
    }

    /// Cells from west to east.
    pub fn width(&self) -> i32 {
        self.width.into()
    }

    /// Cells from north to south.
    pub fn height(&self) -> i32 {
        self.height.into()
    }

    /// How its cells behave.
    pub fn kinds(&self) -> &Shared<CellKinds> {
        &self.kinds
    }

    /// Whether a cell is on the map.
    #[inline]
    pub fn contains(&self, cell: CellPos) -> bool {
        (0..self.width()).contains(&cell.x) && (0..self.height()).contains(&cell.y)
    }

    /// The nearest point that is on the map.
    pub fn clamp(&self, point: Vec2) -> Vec2 {
        let inside = |value: Fx, side: i32| value.clamp(Fx::ZERO, fx(side) - Fx::DELTA);
        Vec2::new(inside(point.x, self.width()), inside(point.y, self.height()))
    }

    /// A chunk that is on the map, as it is now.
    pub fn chunk(&self, at: ChunkPos) -> &Shared<Chunk> {
        self.changed.get(&at).unwrap_or_else(|| self.base_chunk(at))
    }

    /// A chunk that is on the map, as it was before play.
    pub fn base_chunk(&self, at: ChunkPos) -> &Shared<Chunk> {
        match &*self.base {
            Base::Drawn(chunks) => {
                let across = usize::from(self.width.div_ceil(CHUNK as u16));
                &chunks[usize::from(at.y) * across + usize::from(at.x)]
            }
        }
    }

    /// The chunks that play has changed.
    pub fn changed(&self) -> &Shared<BTreeMap<ChunkPos, Shared<Chunk>>> {
        &self.changed
    }

    /// A cell, or `None` off the map.
    pub fn cell(&self, at: CellPos) -> Option<Cell> {
        self.contains(at).then(|| self.chunk(ChunkPos::of(at)).cell(at))
    }

    /// Changes a cell, copying its chunk if a snapshot shares it. Does nothing off the map.
    pub fn change(&mut self, at: CellPos, change: impl FnOnce(&mut Cell)) {
        let Some(before) = self.cell(at) else { return };
        let mut after = before;
        change(&mut after);
        if after != before {
            let place = ChunkPos::of(at);
            let base = self.base_chunk(place).clone();
            self.changed.edit().entry(place).or_insert(base).edit().set(at, after);
        }
    }

    /// Forgets every chunk that can be made again. Nothing that play can see changes.
    pub fn drop_caches(&mut self) {}

    /// Checks a map that came from a peer, so that nothing done with it can panic.
    pub fn validate(&self) -> Result<(), &'static str> {
        let (across, down) =
            (self.width.div_ceil(CHUNK as u16), self.height.div_ceil(CHUNK as u16));
        let Base::Drawn(chunks) = &*self.base;
        if chunks.is_empty() || chunks.len() != usize::from(across) * usize::from(down) {
            return Err("the map's chunks do not match its size");
        }
        if self.changed.keys().any(|at| at.x >= across || at.y >= down) {
            return Err("a changed chunk is off the map");
        }
        let mut kinds =
            chunks.iter().chain(self.changed.values()).flat_map(|c| c.kinds().as_flattened());
        if kinds.any(|&kind| !self.kinds.contains(kind)) {
            return Err("a cell is of an unknown kind");
        }
        Ok(())
    }
}
