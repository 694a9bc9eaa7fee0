//! The ground: chunks of cells, the generator, map files and importers. Knows nothing of units.

mod cell;
mod chunk;
mod ground;
mod terrain;

pub use cell::{Cell, CellPos, Detail, Holder, Mark};
pub use chunk::{CHUNK, Chunk, ChunkPos};
pub use ground::Ground;
pub use terrain::{Map, SIDE_LIMIT};

use crate::math::Angle;
use serde::{Deserialize, Serialize};

/// The climate of a sector, which picks its tile set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Region {
    /// Green fields and broad-leaved woods.
    #[default]
    Temperate,
    /// Sand and scrub.
    Desert,
    /// Snowfields and firs.
    Snow,
}

/// Where a seat's army begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    /// The middle of its ground.
    pub at: CellPos,
    /// The way it faces.
    pub facing: Angle,
}

/// A map with all that is placed on it: what a map file holds, and what the generator makes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sector {
    /// What players call it.
    pub name: String,
    /// Its climate.
    pub region: Region,
    /// Its cells.
    pub map: Map,
    /// A start for each seat that it has room for.
    pub starts: Vec<Start>,
}
