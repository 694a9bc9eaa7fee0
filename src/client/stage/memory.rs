//! The ground of a conquest as the player last saw it. Were it drawn as it is, ruts, diggings and
//! walls would give away all that an enemy does under the fog.

use crate::codec::Shared;
use crate::map::{CHUNK, CellPos, Chunk, ChunkPos, Map};
use crate::sim::{Sight, View};
use std::collections::{BTreeMap, BTreeSet};

/// What the player knows of the changes that play has made to the map.
pub(super) struct Memory {
    changed: Shared<BTreeMap<ChunkPos, Shared<Chunk>>>,
    /// Where the player had walls on order at the last look. They can be laid out of sight.
    works: BTreeSet<ChunkPos>,
}

fn reaches(sight: &Sight, chunk: ChunkPos) -> bool {
    let (eye, CellPos { x, y }) = (CellPos::of(sight.at), chunk.origin());
    let nearest = CellPos::new(eye.x.clamp(x, x + CHUNK - 1), eye.y.clamp(y, y + CHUNK - 1));
    sight.at.within(nearest.centre(), sight.radius)
}

impl Memory {
    /// Knows the ground as it is in a view.
    pub(super) fn new(view: View) -> Self {
        Self { changed: view.map().changed().clone(), works: BTreeSet::new() }
    }

    /// Learns the chunks that are in sight. A rollback can take a change back.
    pub(super) fn look(&mut self, view: View) {
        let Some((economy, sights)) = view.economy().zip(view.sights()) else {
            return *self = Self::new(view);
        };
        let (sights, actual): (Vec<_>, _) = (sights.collect(), view.map().changed());
        let works = economy.walls.iter().map(|&(cell, _)| ChunkPos::of(cell)).collect();
        let worked = std::mem::replace(&mut self.works, works);
        let outdated = actual
            .iter()
            .filter(|(at, chunk)| !self.changed.get(at).is_some_and(|known| known.same(chunk)))
            .map(|(at, _)| at)
            .chain(self.changed.keys().filter(|at| !actual.contains_key(at)));
        let seen = |at: &ChunkPos| worked.contains(at) || sights.iter().any(|s| reaches(s, *at));
        for at in outdated.copied().filter(seen).collect::<Vec<_>>() {
            match actual.get(&at) {
                Some(chunk) => self.changed.edit().insert(at, chunk.clone()),
                None => self.changed.edit().remove(&at),
            };
        }
    }

    /// The map to draw.
    pub(super) fn map(&self, view: View) -> Map {
        view.map().with_changed(self.changed.clone())
    }
}
