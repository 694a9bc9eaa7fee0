//! Picks starts for a map that has none: roomy, alike, connected and a good march apart.
//!
//! It weighs a spread of spots, not every pair of cells, and it knows nothing of chokes or cover:
//! two starts with equal room may still differ in how well they can be held.

use super::grid::{Grid, UNREACHED};
use super::{CellPos, Map, Start};
use crate::math::{Angle, Vec2};
use crate::rules::SEAT_LIMIT;
use std::cmp::Reverse;

/// The best walk between rivals, in metres.
const MARCH: i64 = 220;
/// Rivals nearer than this as the arrow flies begin the battle already fighting.
const STAND_OFF: i64 = 150;
/// Room is counted this far from a start along each axis.
const CAMP: i32 = 40;
/// Spots that are tried as the first start.
const TRIES: usize = 20;
/// A start faces the point this many steps along the way to its enemy.
const LOOK_AHEAD: u32 = 40;

/// A cell that might be a start.
#[derive(Clone, Copy)]
struct Spot {
    index: usize,
    at: CellPos,
    /// From 1 to about 1000: half for open ground near by, half for the distance to a wall.
    room: i64,
}

impl Spot {
    fn distance(self, other: Self) -> i64 {
        self.at.centre().distance(other.at.centre()).to_num()
    }
}

/// Up to eight starts, of which the first two make the best duel.
pub(super) fn pick(map: &Map) -> Vec<Start> {
    let grid = Grid::new(map, CellPos::default(), map.width().max(map.height()));
    let spots = spots(&grid, map);
    let Some(duel) = duel(&grid, &spots) else { return Vec::new() };
    let spacing = (duel[0].distance(duel[1]) * 3 / 5).clamp(24, 100);
    let fair_room = duel[0].room.min(duel[1].room);
    let mut chosen = duel.map(|spot| (spot, grid.walk(spot.index, UNREACHED))).to_vec();
    while chosen.len() < usize::from(SEAT_LIMIT) {
        let worth = |spot: &Spot| {
            let walk = chosen.iter().map(|(_, walk)| walk[spot.index]).min()?;
            let distance = chosen.iter().map(|(other, _)| other.distance(*spot)).min()?;
            (distance >= spacing && spot.room * 2 >= fair_room)
                .then(|| alike(spot.room, fair_room) * fit(walk, distance))
        };
        let best =
            spots.iter().filter_map(|spot| Some((worth(spot)?, *spot))).max_by_key(|best| best.0);
        let Some((_, spot)) = best else { break };
        chosen.push((spot, grid.walk(spot.index, UNREACHED)));
    }
    let start = |seat: usize| {
        let spot = chosen[seat].0;
        let rivals = chosen[..seat.max(2)].iter().filter(|(other, _)| other.index != spot.index);
        let (enemy, walk) = rivals.min_by_key(|(_, walk)| walk[spot.index])?;
        Some(Start { at: spot.at, facing: facing(&grid, spot, *enemy, walk) })
    };
    (0..chosen.len()).filter_map(start).collect()
}

/// The steps from one cell of the largest connected piece of land to each of the others.
fn mainland(grid: &Grid) -> Option<Vec<u32>> {
    let mut seen = vec![UNREACHED; grid.open.len()];
    let mut largest = None;
    for index in 0..seen.len() {
        if grid.open[index] && seen[index] == UNREACHED {
            largest = largest.max(Some((grid.flood(vec![index], UNREACHED, &mut seen), index)));
        }
    }
    largest.map(|(_, index)| grid.walk(index, UNREACHED))
}

/// The roomiest cell of the mainland in each square of a coarse lattice, best first.
fn spots(grid: &Grid, map: &Map) -> Vec<Spot> {
    let Some(mainland) = mainland(grid) else { return Vec::new() };
    let cells = || (0..mainland.len()).filter(|&index| mainland[index] != UNREACHED);
    let beside_a_wall = |&index: &usize| {
        let mut exits = 0;
        grid.steps(index, true, |_| exits += 1);
        exits < 8
    };
    let mut clearance = vec![UNREACHED; mainland.len()];
    grid.flood(cells().filter(beside_a_wall).collect(), UNREACHED, &mut clearance);

    // A summed-area table: the mainland cells north and west of each cell, itself included.
    let (stride, mut sums) = (grid.stride, vec![0; mainland.len()]);
    for index in (stride..sums.len()).filter(|index| index % stride > 0) {
        let own = i32::from(mainland[index] != UNREACHED);
        sums[index] = own + sums[index - 1] + sums[index - stride] - sums[index - stride - 1];
    }
    let sum = |cell: CellPos| {
        let cell = CellPos::new(cell.x.clamp(-1, map.width()), cell.y.clamp(-1, map.height()));
        grid.index(cell).map_or(0, |index| i64::from(sums[index]))
    };

    // On a small map the camp shrinks too, or only the very middle would count as roomy.
    let camp = CAMP.min(map.width().max(map.height()) / 8).max(1);
    let square = (map.width().max(map.height()) / 64).max(1);
    let across = map.width() / square + 1;
    let mut best = vec![None::<Spot>; (across * (map.height() / square + 1)) as usize];
    for index in cells() {
        let at = grid.cell(index);
        let corner = |x: i32, y: i32| sum(at.offset(x * camp + x.min(0), y * camp + y.min(0)));
        let near = corner(1, 1) + corner(-1, -1) - corner(1, -1) - corner(-1, 1);
        let clear = i64::from(clearance[index]).min(camp.into());
        let room = 1 + 500 * near / i64::from(2 * camp + 1).pow(2) + 500 * clear / i64::from(camp);
        let best = &mut best[(at.y / square * across + at.x / square) as usize];
        if best.is_none_or(|best| best.room < room) {
            *best = Some(Spot { index, at, room });
        }
    }
    let mut spots: Vec<_> = best.into_iter().flatten().collect();
    spots.sort_by_key(|spot| Reverse(spot.room));
    spots
}

/// The best pair of spots, if there are two.
fn duel(grid: &Grid, spots: &[Spot]) -> Option<[Spot; 2]> {
    let spread = (grid.stride as i64 / 6).min(STAND_OFF / 2);
    let mut tried = Vec::<Spot>::new();
    for &spot in spots {
        if tried.len() < TRIES && tried.iter().all(|other| other.distance(spot) >= spread) {
            tried.push(spot);
        }
    }
    let middle = Vec2::mean(spots.iter().map(|spot| spot.at.centre()))?;
    let outlying = |spot: Spot| spot.at.centre().distance(middle).to_num::<i64>();
    let pairs = tried.into_iter().filter_map(|first| {
        let walk = grid.walk(first.index, 4 * MARCH as u32);
        let rivals = spots.iter().filter(|spot| (1..UNREACHED).contains(&walk[spot.index]));
        let pairs = rivals.map(|&second| {
            let fit = fit(walk[second.index], first.distance(second));
            // One start in the open middle and one with its back to the edge is no fair duel.
            let lopsided = (outlying(first) - outlying(second)).abs();
            (alike(first.room, second.room) * fit * MARCH / (MARCH + lopsided), [first, second])
        });
        pairs.max_by_key(|pair| pair.0)
    });
    pairs.max_by_key(|pair| pair.0).map(|(_, pair)| pair)
}

/// Grows with the lesser of two rooms, and falls as they differ.
fn alike(one: i64, other: i64) -> i64 {
    one.min(other).pow(3) / one.max(other)
}

/// Grows as a walk nears [`MARCH`] from either side, and as a distance nears [`STAND_OFF`].
fn fit(walk: u32, distance: i64) -> i64 {
    let walk = i64::from(walk);
    1000 * walk.min(MARCH) / walk.max(MARCH) * distance.min(STAND_OFF)
}

/// The way that a spot's army sets out. `walk` holds the steps from the enemy.
fn facing(grid: &Grid, spot: Spot, enemy: Spot, walk: &[u32]) -> Angle {
    let (from, to) = (spot.at.centre(), enemy.at.centre());
    let mut index = spot.index;
    for _ in 0..LOOK_AHEAD {
        // Of the steps that get nearer, the one that keeps closest to the straight line.
        let mut nearer = Vec::new();
        grid.steps(index, true, |next| nearer.extend((walk[next] < walk[index]).then_some(next)));
        let off_line = |&next: &usize| {
            let point = grid.cell(next).centre();
            (point - point.nearest_on(from, to)).norm()
        };
        index = nearer.into_iter().min_by_key(off_line).unwrap_or(index);
    }
    // Whole degrees read better in a map file.
    let exact = Angle::of(grid.cell(index).centre() - from);
    Angle::degrees((i32::from(exact.0) * 360 + 32_768) / 65_536)
}
