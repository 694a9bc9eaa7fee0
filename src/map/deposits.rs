//! Where the deposits lay before play.

use super::{CellPos, ChunkPos, Map, PLAIN_ORE};
use crate::math::{Fx, Vec2};

/// Whether a cell with so many tonnes of ore counts as part of a deposit.
pub const fn is_rich(ore: u16) -> bool {
    ore > 4 * PLAIN_ORE
}

impl Map {
    /// A rich cell near the middle of each deposit that lay within `reach` before play, nearest
    /// first. It may have been dug out since. No chunk is made, and on a generated sector the
    /// cost follows the area within `reach`.
    pub fn deposits_near(&self, at: Vec2, reach: Fx) -> Vec<CellPos> {
        let (at, reach) = (
            self.clamp(at),
            reach.clamp(Fx::ZERO, Fx::from_num(2 * self.width().max(self.height()))),
        );
        let mut found = match self.land() {
            Some(land) => land.deposits(at, reach),
            None => self.drawn_deposits().to_vec(),
        };
        found.retain(|cell| cell.centre().within(at, reach));
        found.sort_by_key(|&cell| ((cell.centre() - at).norm(), cell));
        found
    }
}

/// The cell nearest to the middle of each connected patch of rich, open ground on a drawn map.
pub(super) fn prospect(map: &Map) -> Vec<CellPos> {
    let mut seen = vec![false; map.width() as usize * map.height() as usize];
    let mut claim = |at: CellPos| {
        map.contains(at) && {
            let cell = map.base_chunk(ChunkPos::of(at)).cell(at);
            let index = at.y as usize * map.width() as usize + at.x as usize;
            is_rich(cell.ore)
                && map.kinds().passability(cell.kind) > Fx::ZERO
                && !std::mem::replace(&mut seen[index], true)
        }
    };
    let mut found = Vec::new();
    for first in map.places().flat_map(ChunkPos::cells) {
        if claim(first) {
            let (mut patch, mut next) = (vec![first], 0);
            while let Some(&at) = patch.get(next) {
                let around = (0..9).map(|n| at.offset(n % 3 - 1, n / 3 - 1));
                patch.extend(around.filter(|&at| claim(at)));
                next += 1;
            }
            let middle = Vec2::mean(patch.iter().map(|at| at.centre())).unwrap_or_default();
            found.extend(patch.into_iter().min_by_key(|at| (at.centre() - middle).norm()));
        }
    }
    found
}
