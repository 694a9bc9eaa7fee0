//! The ground: chunks of cells, the generator, map files and importers. Knows nothing of units.

mod castle;
mod cell;
mod check;
mod chunk;
mod deposits;
mod file;
mod generator;
mod grid;
mod ground;
mod noise;
mod picture;
mod sector;
mod starts;
mod terrain;
mod zones;

pub use castle::Castle;
pub use cell::{Cell, CellPos, Detail, Holder, Mark, PLAIN_ORE, RICH_ORE};
pub use check::{Passable, Problem};
pub use chunk::{CHUNK, Chunk, ChunkPos};
pub use deposits::is_rich;
pub use file::DRAWN_LIMIT;
pub use generator::{RING_LIMIT, SMALLEST_SECTOR, usual_siege_size, usual_size};
pub use ground::Ground;
pub use sector::{Region, Sector, Start};
pub use terrain::{Map, SIDE_LIMIT};
pub use zones::{Gap, Paint, Stretch, Zone, ZoneId, Zones};
