//! Fog of war. Each squad sees a circle, and each team remembers the coarse cells it has seen.

use super::squads::Squad;
use super::{Phase, Side, World};
use crate::codec::Shared;
use crate::map::CellPos;
use crate::math::{Fx, Vec2};
use crate::rules::Team;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The side of a fog cell, in metres.
pub const FOG_CELL: i32 = 8;

/// A radar shows enemies at any range, but explores ground only to this many metres.
const SURVEYED: i32 = 1000;

/// Fog cells along the side of a tile, which is one `u64`.
const TILE: i32 = 8;

/// A circle of ground that is in sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sight {
    /// Its middle.
    pub at: Vec2,
    /// Its radius, in metres.
    pub radius: Fx,
}

impl Sight {
    /// The part of it in which the ground can be made out.
    pub(super) fn of_ground(self) -> Self {
        Self { radius: self.radius.min(Fx::from_num(SURVEYED)), ..self }
    }
}

impl Squad {
    /// How far it sees from each of its spots, in metres.
    pub(super) fn sight(&self) -> Fx {
        self.build.sight + self.spot_radius()
    }

    /// What it sees.
    pub(super) fn sights(&self) -> impl Iterator<Item = Sight> {
        self.spots().iter().map(|&at| Sight { at, radius: self.sight() })
    }
}

/// The fog cells that a team has ever seen, in tiles that exist only where it has been.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Explored(Shared<BTreeMap<(i32, i32), u64>>);

/// The fog cell under a point.
fn fog_cell(at: Vec2) -> (i32, i32) {
    let cell = CellPos::of(at);
    (cell.x.div_euclid(FOG_CELL), cell.y.div_euclid(FOG_CELL))
}

impl Explored {
    /// Whether the fog cell under a point has been seen.
    pub fn contains(&self, at: Vec2) -> bool {
        let (x, y) = fog_cell(at);
        let tile = self.0.get(&(x.div_euclid(TILE), y.div_euclid(TILE)));
        tile.is_some_and(|bits| bits >> (y.rem_euclid(TILE) * TILE + x.rem_euclid(TILE)) & 1 == 1)
    }

    /// Marks a circle as seen. The tiles are copied only if that is news.
    pub fn add(&mut self, sight: Sight) {
        let (x, y) = fog_cell(sight.at);
        let radius = sight.of_ground().radius.to_num::<i32>() / FOG_CELL;
        let tiles =
            |middle: i32| (middle - radius).div_euclid(TILE)..=(middle + radius).div_euclid(TILE);
        for tile_y in tiles(y) {
            // For each row of the tile, how far the circle reaches either side of its middle.
            let reach: [Option<i32>; TILE as usize] = std::array::from_fn(|row| {
                (radius * (radius + 1) - (tile_y * TILE + row as i32 - y).pow(2)).checked_isqrt()
            });
            for tile_x in tiles(x) {
                let before = |column: i32| (1u64 << (column - tile_x * TILE).clamp(0, TILE)) - 1;
                let rows = reach
                    .iter()
                    .map(|reach| reach.map_or(0, |r| before(x + r + 1) - before(x - r)));
                let bits = rows.rev().fold(0, |bits, row| bits << TILE | row);
                if bits & !self.0.get(&(tile_x, tile_y)).unwrap_or(&0) != 0 {
                    *self.0.edit().entry((tile_x, tile_y)).or_default() |= bits;
                }
            }
        }
    }
}

impl World {
    /// The circles of ground that a team has in sight.
    pub(super) fn sights(&self, team: Team) -> impl Iterator<Item = Sight> {
        let placing = self.phase == Phase::Placement;
        let zones = self.sides.iter().filter(move |side| side.team == team && placing);
        let eyes = self
            .squads
            .iter()
            .filter(move |squad| squad.team == team && squad.alive > 0 && !placing);
        zones.map(Side::zone_sight).chain(eyes.flat_map(Squad::sights))
    }

    /// Marks what a squad sees as explored, if it has moved on by a fog cell.
    pub(super) fn explore(&mut self, squad: u32) {
        let squad = &mut self.squads[squad as usize];
        let cells = squad.spots().iter().map(|&spot| fog_cell(spot));
        let sum = Some(cells.fold((0, 0), |sum, cell| (sum.0 + cell.0, sum.1 + cell.1)));
        if std::mem::replace(&mut squad.explored_from, sum) != sum {
            squad.sights().for_each(|sight| self.explored[usize::from(squad.team.0)].add(sight));
        }
    }

    /// Each side knows the ground on which it places its army.
    pub(super) fn explore_zones(&mut self) {
        for side in &self.sides {
            self.explored[usize::from(side.team.0)].add(side.zone_sight());
        }
    }
}

impl Side {
    /// The placement zone, which is in sight until the battle begins.
    pub(super) fn zone_sight(&self) -> Sight {
        Sight { at: self.start.at.centre(), radius: self.zone + Fx::from_num(FOG_CELL) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::fx;

    #[test]
    fn a_sight_explores_its_circle_to_within_a_fog_cell_or_two() {
        let (mut explored, at) = (Explored::default(), Vec2::metres(61, 190));
        explored.add(Sight { at, radius: fx(80) });
        for point in (0..300).flat_map(|y| (0..200).map(move |x| Vec2::metres(x, y))) {
            if at.within(point, fx(80 - FOG_CELL)) {
                assert!(explored.contains(point), "{point:?}");
            } else if !at.within(point, fx(80 + 2 * FOG_CELL)) {
                assert!(!explored.contains(point), "{point:?}");
            }
        }
    }
}
