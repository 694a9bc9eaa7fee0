//! Finds what is near a point, at a cost that does not depend on the size of the map.
//!
//! Squares of ground are numbered row by row and folded onto a table that is sized by the number
//! of points, which are then counted into order. A row of squares is one run of that order. Far
//! apart squares may fold together, so callers still check distances.

use crate::math::{Fx, Vec2};
use std::ops::Range;

/// A search may span this many squares each way without meeting the same place twice.
const SPAN: u32 = 32;

/// Points sorted by square. Made anew each tick.
pub struct Grid {
    /// Squares are `1 << shift` raw steps wide.
    shift: u32,
    /// The square that is numbered 0.
    origin: (i32, i32),
    stride: u32,
    mask: u32,
    /// Where each place of the table begins in `points`, and where the last ends.
    starts: Vec<u32>,
    /// Each point with the number that it was given.
    pub points: Vec<(Vec2, u32)>,
}

impl Grid {
    /// Sorts numbered points into squares of `1 << scale` metres.
    pub fn new(scale: u32, unsorted: &[(Vec2, u32)]) -> Self {
        let shift = Fx::FRAC_NBITS + scale;
        let (mut west, mut east, mut north) = (i32::MAX, 0, i32::MAX);
        for (at, _) in unsorted {
            let (x, y) = (at.x.to_bits(), at.y.to_bits());
            (west, east, north) = (west.min(x), east.max(x), north.min(y));
        }
        let size = (2 * unsorted.len() as u32).next_power_of_two().max(SPAN * SPAN);
        let stride = (((east - west) >> shift) + 3).clamp(SPAN as i32, (size / SPAN) as i32) as u32;
        let origin = ((west >> shift) - 1, north >> shift);
        let (starts, points) = (Vec::new(), Vec::new());
        let mut grid = Self { shift, origin, stride, mask: size - 1, starts, points };

        let places: Vec<u32> = unsorted.iter().map(|(at, _)| grid.place(*at)).collect();
        let mut starts = vec![0; size as usize + 1];
        for &place in &places {
            starts[place as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        grid.points = vec![(Vec2::ZERO, 0); unsorted.len()];
        for (&place, &point) in places.iter().zip(unsorted).rev() {
            starts[place as usize] -= 1;
            grid.points[starts[place as usize] as usize] = point;
        }
        grid.starts = starts;
        grid
    }

    #[inline]
    fn place(&self, at: Vec2) -> u32 {
        let column = (at.x.to_bits() >> self.shift) - self.origin.0;
        let row = (at.y.to_bits() >> self.shift) - self.origin.1;
        (row as u32).wrapping_mul(self.stride).wrapping_add(column as u32) & self.mask
    }

    /// Visits the points of `count` places from `first` on, as one run or, at the fold, two.
    #[inline]
    fn run(&self, first: u32, count: u32, visit: &mut impl FnMut(Range<usize>)) {
        let start = |place: u32| self.starts[place as usize] as usize;
        let (first, size) = (first & self.mask, self.mask + 1);
        visit(start(first)..start((first + count).min(size)));
        if first + count > size {
            visit(0..start(first + count - size));
        }
    }

    /// Visits runs of [`Grid::points`] that hold everything within `reach` of `at`, each once.
    #[inline]
    pub fn runs(&self, at: Vec2, reach: Fx, mut visit: impl FnMut(Range<usize>)) {
        let squares = |middle: Fx| {
            let square = |value: Fx| value.to_bits() >> self.shift;
            (square(middle + reach) - square(middle - reach) + 1) as u32
        };
        if reach.to_bits() >> self.shift >= SPAN as i32 / 2 - 1 {
            return visit(0..self.points.len());
        }
        let (first, columns) = (self.place(at - Vec2::new(reach, reach)), squares(at.x));
        for row in 0..squares(at.y) {
            self.run(first + row * self.stride, columns, &mut visit);
        }
    }

    /// Visits the number and place of every point within `reach` of `at`.
    #[inline]
    pub fn near(&self, at: Vec2, reach: Fx, mut visit: impl FnMut(u32, Vec2)) {
        self.runs(at, reach, |run| {
            for &(point, number) in &self.points[run] {
                if at.within(point, reach) {
                    visit(number, point);
                }
            }
        });
    }

    /// Visits the runs of points that follow point `index` in its own and the touching squares.
    /// Over all points, that is each pair of neighbours once.
    #[inline]
    pub fn runs_after(&self, index: usize, mut visit: impl FnMut(Range<usize>)) {
        let place = self.place(self.points[index].0);
        let mut skip = index + 1;
        self.run(place, 2, &mut |run| visit(std::mem::take(&mut skip)..run.end));
        self.run(place + self.stride - 1, 3, &mut visit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Rng, fx};

    /// Clumps of points, far enough apart to fold onto each other.
    fn clumps(rng: &mut Rng) -> Vec<(Vec2, u32)> {
        let spread = [30, 500, 65_000][rng.below(3) as usize];
        let mut spot =
            || Vec2::metres(20 + rng.below(spread) as i32, 20 + rng.below(spread) as i32);
        let middles = [spot(), spot(), spot()];
        let mut point =
            |n| middles[n as usize % 3] + Vec2::new(rng.spread(fx(9)), rng.spread(fx(9)));
        (0..300).map(|n| (point(n), n)).collect()
    }

    #[test]
    fn a_search_finds_each_near_point_once() {
        for seed in 0..50 {
            let points = clumps(&mut Rng::new(seed));
            let (grid, at, mut found) = (Grid::new(0, &points), points[0].0, Vec::new());
            grid.near(at, fx(14), |number, _| found.push(number));
            found.sort_unstable();
            let near = points.iter().filter(|(point, _)| at.within(*point, fx(14)));
            assert_eq!(found, near.map(|point| point.1).collect::<Vec<_>>());
        }
    }

    #[test]
    fn each_pair_of_neighbours_is_met_once() {
        for seed in 0..50 {
            let grid = Grid::new(0, &clumps(&mut Rng::new(seed)));
            let touch = |a: usize, b: usize| grid.points[a].0.within(grid.points[b].0, fx(1));
            let (mut met, mut expected) = (0, 0);
            for a in 0..grid.points.len() {
                grid.runs_after(a, |run| met += run.filter(|&b| touch(a, b)).count());
                expected += (0..a).filter(|&b| touch(a, b)).count();
            }
            assert_eq!(met, expected);
        }
    }
}
