//! Whole sectors from one number. Every cell is a pure function of the recipe and its own place,
//! so any chunk can be made alone, in any order, on any machine.
//!
//! Five layers, each overruling the next: the [`castle`], the deposits ([`lodes`]), the [`home`] grounds round the
//! starts, the [`ways`] that keep everything connected, and the wild [`relief`]. Points in all are
//! counted from the middle of the sector, so that negating one mirrors it exactly.
//!
//! Saves and map files hold only the recipe: a change to any figure here changes their ground.

mod cache;
mod castle;
mod home;
mod land;
mod lodes;
mod relief;
mod ways;

use super::{CellPos, Region};
use crate::math::Rng;
use crate::rules::SEAT_LIMIT;
pub(super) use cache::Generated;
pub use castle::RING_LIMIT;
pub(super) use land::Land;
use serde::{Deserialize, Serialize};

/// The shortest side of a generated sector, in cells.
pub const SMALLEST_SECTOR: u16 = 128;

/// The side of a generated sector when none is asked for, in cells.
pub const fn usual_size(seats: u8) -> u16 {
    match seats {
        ..=2 => 512,
        3..=4 => 768,
        5.. => 1024,
    }
}

/// The same for a sector with a castle, which has room for the largest.
pub const fn usual_siege_size(seats: u8) -> u16 {
    if seats <= 2 { 640 } else { usual_size(seats) }
}

/// All that a generated sector depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub number: u64,
    pub size: u16,
    pub seats: u8,
    pub region: Region,
    /// If it has a castle, the rings of wall round the keep.
    pub rings: Option<u8>,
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
        match self.rings {
            Some(rings) if rings > RING_LIMIT => Err("a castle has from 1 to 3 rings"),
            Some(rings) if rings > Self::most_rings(self.size) => Err(
                "a castle takes a sector of 320 cells a side for one ring, 448 for two and 576 for three",
            ),
            _ => Ok(()),
        }
    }

    /// The rings of a number's castle when none are asked for: one to three, as there is room.
    pub fn usual_rings(number: u64, size: u16) -> u8 {
        (1 + Rng::new(number).fork(7).below(RING_LIMIT.into()) as u8).min(Self::most_rings(size))
    }

    /// The middle of its castle, if it has one.
    pub fn keep(self) -> Option<CellPos> {
        self.rings.map(|_| CellPos::new(i32::from(self.size) / 2, i32::from(self.size) / 2))
    }

    /// The smallest sectors have room only for a keep.
    fn most_rings(size: u16) -> u8 {
        [320, 448, 576].iter().filter(|&&least| size >= least).count() as u8
    }

    /// The region of a number when none is asked for. Half of all numbers are temperate.
    pub fn usual_region(number: u64) -> Region {
        [Region::Temperate, Region::Temperate, Region::Desert, Region::Snow]
            [Rng::new(number).below(4) as usize]
    }
}
