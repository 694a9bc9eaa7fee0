//! A flat copy of which cells are open in part of a map, for walking over all of them at once.

use super::{CellPos, Map};
use crate::math::Fx;

/// The number of steps to a cell that cannot be reached.
pub(super) const UNREACHED: u32 = u32::MAX;

/// Open cells by index, row by row, inside a blocked border one cell thick.
pub(super) struct Grid {
    /// The cell of index 0.
    corner: CellPos,
    /// Indices in a row.
    pub stride: usize,
    /// Gates count as open, whoever owns them.
    pub open: Vec<bool>,
}

impl Grid {
    /// The part of a map that is at most `reach` cells from `middle` along each axis.
    pub fn new(map: &Map, middle: CellPos, reach: i32) -> Self {
        let span = |at: i32, side: i32| (at - reach).max(0)..(at + reach + 1).min(side);
        let (columns, rows) = (span(middle.x, map.width()), span(middle.y, map.height()));
        let (corner, stride) = (CellPos::new(columns.start - 1, rows.start - 1), columns.len() + 2);
        let mut open = vec![false; stride * (rows.len() + 2)];
        for (row, y) in rows.enumerate() {
            for (column, x) in columns.clone().enumerate() {
                open[(row + 1) * stride + column + 1] =
                    map.cell(CellPos::new(x, y)).is_some_and(|cell| {
                        map.kinds()[cell.kind].passability > Fx::ZERO
                            && cell.detail.holder.is_none()
                    });
            }
        }
        Self { corner, stride, open }
    }

    pub fn cell(&self, index: usize) -> CellPos {
        self.corner.offset((index % self.stride) as i32, (index / self.stride) as i32)
    }

    pub fn index(&self, cell: CellPos) -> Option<usize> {
        let column = usize::try_from(cell.x - self.corner.x).ok().filter(|&x| x < self.stride)?;
        let index = usize::try_from(cell.y - self.corner.y).ok()? * self.stride + column;
        (index < self.open.len()).then_some(index)
    }

    /// Calls `visit` with each open cell that is one step from an open one. No step cuts a corner.
    #[inline]
    pub fn steps(&self, from: usize, diagonals: bool, mut visit: impl FnMut(usize)) {
        let sides = [from + 1, from + self.stride, from - 1, from - self.stride];
        for (turn, &side) in sides.iter().enumerate().filter(|&(_, &side)| self.open[side]) {
            visit(side);
            let next = sides[(turn + 1) % 4];
            if diagonals && self.open[next] && self.open[side + next - from] {
                visit(side + next - from);
            }
        }
    }

    /// Walks up to `limit` steps from some open cells, and notes in `walk` the steps to each cell
    /// that was [`UNREACHED`]. Gives their number. Every other step may be diagonal, which makes
    /// a step a metre to within about a tenth.
    pub fn flood(&self, mut front: Vec<usize>, limit: u32, walk: &mut [u32]) -> usize {
        front.iter().for_each(|&index| walk[index] = 0);
        let (mut reached, mut next) = (front.len(), Vec::new());
        for step in 1..=limit {
            for index in front.drain(..) {
                self.steps(index, step % 2 == 0, |to| {
                    if walk[to] == UNREACHED {
                        walk[to] = step;
                        next.push(to);
                    }
                });
            }
            if next.is_empty() {
                break;
            }
            reached += next.len();
            std::mem::swap(&mut front, &mut next);
        }
        reached
    }

    /// The steps from one open cell to every cell, up to `limit`.
    pub fn walk(&self, from: usize, limit: u32) -> Vec<u32> {
        let mut walk = vec![UNREACHED; self.open.len()];
        self.flood(vec![from], limit, &mut walk);
        walk
    }
}
