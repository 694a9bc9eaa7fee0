//! Whole sectors from one number. Every cell is a pure function of the recipe and its own place,
//! so any chunk can be made alone, in any order, on any machine.
//!
//! Four layers, each overruling the next: the deposits ([`lodes`]), the [`home`] grounds round the
//! starts, the [`ways`] that keep everything connected, and the wild [`relief`]. Points in all are
//! counted from the middle of the sector, so that negating one mirrors it exactly.
//!
//! Saves and map files hold only the recipe: a change to any figure here changes their ground.

mod cache;
mod home;
mod land;
mod lodes;
mod relief;
mod ways;

use super::Region;
use crate::math::Rng;
use crate::rules::SEAT_LIMIT;
pub(super) use cache::Generated;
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

/// All that a generated sector depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub number: u64,
    pub size: u16,
    pub seats: u8,
    pub region: Region,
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

    /// The region of a number when none is asked for. Half of all numbers are temperate.
    pub fn usual_region(number: u64) -> Region {
        [Region::Temperate, Region::Temperate, Region::Desert, Region::Snow]
            [Rng::new(number).below(4) as usize]
    }
}
