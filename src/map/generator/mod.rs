//! Whole sectors from one number. Every cell is a pure function of the recipe and its own place,
//! so any chunk can be made alone, in any order, on any machine.
//!
//! Three layers, each overruling the next: the [`home`] grounds round the starts, the [`ways`]
//! that keep everything connected, and the wild [`relief`]. Points in all three are counted from
//! the middle of the sector, so that negating one mirrors it exactly.
//!
//! Saves and map files hold only the recipe: a change to any figure here changes their ground.

mod home;
mod land;
mod relief;
mod ways;

use super::{CHUNK, Chunk, ChunkPos, Region};
use crate::codec::Shared;
use crate::math::Rng;
use crate::rules::SEAT_LIMIT;
pub(super) use land::Land;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::OnceLock;

/// The shortest side of a generated sector, in cells.
pub const SMALLEST_SECTOR: u16 = 128;

/// The side of a generated sector when none is asked for, in cells.
pub const USUAL_SECTOR: u16 = 512;

/// All that a generated sector depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub number: u64,
    pub size: u16,
    pub seats: u8,
}

impl Recipe {
    /// Checks that there is such a sector.
    pub fn validate(self) -> Result<(), &'static str> {
        if self.size < SMALLEST_SECTOR {
            return Err("a generated sector is from 128 to 65535 cells a side");
        }
        if !(2..=SEAT_LIMIT).contains(&self.seats) {
            return Err("a generated sector has from 2 to 8 starts");
        }
        Ok(())
    }

    /// Half of all numbers are temperate.
    pub fn region(self) -> Region {
        [Region::Temperate, Region::Temperate, Region::Desert, Region::Snow]
            [Rng::new(self.number).below(4) as usize]
    }
}

/// Chunks along the side of a page of the cache.
const PAGE: usize = 32;

type Page = Box<[OnceLock<Shared<Chunk>>]>;

/// A recipe, and the chunks that have been made from it. Only the recipe is state.
#[derive(Serialize, Deserialize)]
pub(super) struct Generated {
    pub recipe: Recipe,
    #[serde(skip)]
    land: OnceLock<Box<Land>>,
    #[serde(skip)]
    pages: OnceLock<Box<[OnceLock<Page>]>>,
}

impl Generated {
    pub fn new(recipe: Recipe) -> Self {
        Self { recipe, land: OnceLock::new(), pages: OnceLock::new() }
    }

    pub fn land(&self) -> &Land {
        self.land.get_or_init(|| Box::new(Land::new(self.recipe)))
    }

    /// A chunk that is on the map, made now if nobody has asked for it before.
    pub fn chunk(&self, at: ChunkPos) -> &Shared<Chunk> {
        fn empty<T>(side: usize) -> Box<[OnceLock<T>]> {
            (0..side * side).map(|_| OnceLock::new()).collect()
        }
        let across = usize::from(self.recipe.size).div_ceil(PAGE * CHUNK as usize);
        let (x, y) = (usize::from(at.x), usize::from(at.y));
        let pages = self.pages.get_or_init(|| empty(across));
        let page = pages[y / PAGE * across + x / PAGE].get_or_init(|| empty(PAGE));
        page[y % PAGE * PAGE + x % PAGE].get_or_init(|| Shared::new(self.land().chunk(at)))
    }
}

impl fmt::Debug for Generated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.recipe.fmt(f)
    }
}
