//! The grid of cells: a base that never changes, under the chunks that play has changed.

use super::generator::{Generated, Land, Recipe};
use super::{CHUNK, Cell, CellPos, Chunk, ChunkPos, deposits};
use crate::codec::Shared;
use crate::math::{Fx, Vec2, fx};
use crate::rules::{CellKindId, CellKinds};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// The longest side of a sector, in cells.
pub const SIDE_LIMIT: u16 = u16::MAX;

/// The map as it was before play.
#[derive(Debug, Serialize, Deserialize)]
enum Base {
    /// Every chunk, row by row, and a cache of where the deposits are.
    Drawn(Vec<Shared<Chunk>>, #[serde(skip)] OnceLock<Vec<CellPos>>),
    /// Chunks are made when they are first asked for.
    Generated(Generated),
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

fn places(width: u16, height: u16) -> impl ExactSizeIterator<Item = ChunkPos> {
    let [across, down] = [width, height].map(|side| u32::from(side).div_ceil(CHUNK as u32));
    (0..across * down).map(move |n| ChunkPos { x: (n % across) as u16, y: (n / across) as u16 })
}

impl Map {
    /// A map whose cells are given one by one.
    pub fn drawn(
        width: u16,
        height: u16,
        kinds: Shared<CellKinds>,
        mut cell: impl FnMut(CellPos) -> Cell,
    ) -> Self {
        let chunks = places(width, height).map(|place| {
            let (mut chunk, origin) = (Chunk::filled(CellKindId::CHASM), place.origin());
            for y in origin.y..(origin.y + CHUNK).min(height.into()) {
                for x in origin.x..(origin.x + CHUNK).min(width.into()) {
                    chunk.set(CellPos::new(x, y), cell(CellPos::new(x, y)));
                }
            }
            Shared::new(chunk)
        });
        let base = Shared::new(Base::Drawn(chunks.collect(), OnceLock::new()));
        Self { width, height, kinds, base, changed: Shared::default() }
    }

    /// The map of a valid recipe.
    pub(super) fn generated(recipe: Recipe, kinds: Shared<CellKinds>) -> Self {
        let base = Shared::new(Base::Generated(Generated::new(recipe)));
        Self { width: recipe.size, height: recipe.size, kinds, base, changed: Shared::default() }
    }

    fn generator(&self) -> Option<&Generated> {
        match &*self.base {
            Base::Drawn(..) => None,
            Base::Generated(generated) => Some(generated),
        }
    }

    pub(super) fn recipe(&self) -> Option<Recipe> {
        self.generator().map(|generated| generated.recipe)
    }

    pub(super) fn land(&self) -> Option<&Land> {
        self.generator().map(Generated::land)
    }

    /// The middle of each deposit, if the map is drawn.
    pub(super) fn drawn_deposits(&self) -> &[CellPos] {
        match &*self.base {
            Base::Drawn(_, found) => found.get_or_init(|| deposits::prospect(self)),
            Base::Generated(_) => &[],
        }
    }

    /// Whether two maps are known to have been the same before play.
    pub fn has_base_of(&self, other: &Self) -> bool {
        self.base.same(&other.base)
            || (self.is_generated()
                && self.recipe() == other.recipe()
                && self.kinds.same(&other.kinds))
    }

    /// Whether its chunks are made on demand. If so, nothing may visit them all.
    pub fn is_generated(&self) -> bool {
        self.generator().is_some()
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

    /// The same for whoever only looks, and may wander far: it adds nothing to the cache.
    pub fn glance(&self, at: ChunkPos) -> Shared<Chunk> {
        match self.generator() {
            Some(generated) if !self.changed.contains_key(&at) => generated.glance(at),
            _ => self.chunk(at).clone(),
        }
    }

    /// A chunk that is on the map, as it was before play.
    pub fn base_chunk(&self, at: ChunkPos) -> &Shared<Chunk> {
        match &*self.base {
            Base::Drawn(chunks, _) => {
                let across = usize::from(self.width.div_ceil(CHUNK as u16));
                &chunks[usize::from(at.y) * across + usize::from(at.x)]
            }
            Base::Generated(generated) => generated.chunk(at),
        }
    }

    /// The chunks that play has changed.
    pub fn changed(&self) -> &Shared<BTreeMap<ChunkPos, Shared<Chunk>>> {
        &self.changed
    }

    /// The same map with other changes, which are those of its chunks at other times.
    pub fn with_changed(&self, changed: Shared<BTreeMap<ChunkPos, Shared<Chunk>>>) -> Self {
        Self { changed, ..self.clone() }
    }

    /// A cell, or `None` off the map.
    pub fn cell(&self, at: CellPos) -> Option<Cell> {
        self.contains(at).then(|| self.chunk(ChunkPos::of(at)).cell(at))
    }

    /// The kind and ore of a cell as it is now, or `None` off the map. It makes no chunk, so it
    /// suits cells that lie far apart; for neighbouring ones [`Self::cell`] is many times faster.
    pub fn sample(&self, at: CellPos) -> Option<(CellKindId, u16)> {
        let untouched = self.contains(at) && !self.changed.contains_key(&ChunkPos::of(at));
        let cell = match self.land() {
            Some(land) if untouched => land.cell(at),
            _ => self.cell(at)?,
        };
        Some((cell.kind, cell.ore))
    }

    /// Where play is likely to begin: the generator's starts, or else the middle.
    pub fn homes(&self) -> Vec<CellPos> {
        match self.land() {
            Some(land) => land.starts().iter().map(|start| start.at).collect(),
            None => vec![CellPos::new(self.width() / 2, self.height() / 2)],
        }
    }

    /// Where to head first on a long journey: a junction of the generator's route graph, a few
    /// hundred metres from `from` and nearer to `to`. It was open before play. `None` on a drawn
    /// map, and when `to` is within 420 m or no junction is much nearer to it.
    pub fn stage(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        self.land()?.stage(self.clamp(from), self.clamp(to))
    }

    /// Changes a cell, copying its chunk if a snapshot shares it. Does nothing off the map.
    pub fn change(&mut self, at: CellPos, change: impl FnOnce(&mut Cell)) {
        let Some(before) = self.cell(at) else { return };
        let mut after = before;
        change(&mut after);
        if after != before {
            let place = ChunkPos::of(at);
            if let Some(chunk) = self.changed.edit().get_mut(&place) {
                return chunk.edit().set(at, after);
            }
            let mut chunk = self.base_chunk(place).clone();
            chunk.edit().set(at, after);
            self.changed.edit().insert(place, chunk);
        }
    }

    /// Makes the changes to a drawn map part of what it was before play.
    pub(super) fn settle(&mut self) {
        if let Base::Drawn(..) = *self.base {
            let chunks = self.places().map(|place| self.chunk(place).clone()).collect();
            self.base = Shared::new(Base::Drawn(chunks, OnceLock::new()));
            self.changed = Shared::default();
        }
    }

    /// Every chunk's place, row by row. A generated sector may have millions.
    pub fn places(&self) -> impl ExactSizeIterator<Item = ChunkPos> + use<> {
        places(self.width, self.height)
    }

    /// How many generated chunks it is holding, at most.
    pub fn cached_chunks(&self) -> usize {
        self.generator().map_or(0, Generated::held)
    }

    /// Forgets the generated chunks that have not been read lately, if there are many. Calling it
    /// now and then bounds their memory. Nothing that play can see changes.
    pub fn trim(&mut self) {
        if let Some(aged) = self.generator().and_then(Generated::aged) {
            self.base = Shared::new(Base::Generated(aged));
        }
    }

    /// Forgets every chunk that can be made again. Nothing that play can see changes.
    pub fn drop_caches(&mut self) {
        if let Some(recipe) = self.recipe() {
            self.base = Shared::new(Base::Generated(Generated::new(recipe)));
        }
    }

    /// Checks a map that came from a peer, so that nothing done with it can panic.
    pub fn validate(&self) -> Result<(), &'static str> {
        let (chunks, fits) = match &*self.base {
            Base::Drawn(chunks, _) => (&chunks[..], chunks.len() == self.places().len()),
            Base::Generated(Generated { recipe, .. }) => {
                recipe.validate()?;
                (&[][..], (self.width, self.height) == (recipe.size, recipe.size))
            }
        };
        if !fits || self.width.min(self.height) == 0 {
            return Err("the map's chunks do not match its size");
        }
        if self.changed.keys().any(|at| !self.contains(at.origin())) {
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
