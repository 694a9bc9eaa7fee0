//! How much is left of a deposit.

use crate::map::{CellPos, Ground, is_rich};
use serde::{Deserialize, Serialize};

/// The cells from its middle that a deposit may reach.
pub const SPREAD: i32 = 10;

/// A deposit that still has ore.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Deposit {
    /// Names it.
    pub middle: CellPos,
    /// A cell that is still rich.
    pub face: CellPos,
    /// In tonnes.
    pub ore: u32,
}

/// The deposit round a cell, unless it has been dug out.
pub fn assay(ground: &mut Ground, middle: CellPos) -> Option<Deposit> {
    let rich: Vec<_> = middle
        .square(SPREAD)
        .map(|cell| (cell, ground.ore(cell)))
        .filter(|it| is_rich(it.1))
        .collect();
    let face = rich.iter().min_by_key(|it| (it.0.centre() - middle.centre()).norm())?.0;
    Some(Deposit { middle, face, ore: rich.iter().map(|it| u32::from(it.1)).sum() })
}
