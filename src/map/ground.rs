//! The map as one team's feet find it.

use super::{CHUNK, CellPos, Chunk, ChunkPos, Holder, Map, Mark};
use crate::math::{Fx, UNIT, Vec2};
use crate::rules::{CellKind, CellKindId, CellKinds, Gait, Team};

/// Reads many nearby cells quickly, by remembering the last chunk it was in.
#[derive(Clone)]
pub struct Ground<'map> {
    map: &'map Map,
    kinds: &'map CellKinds,
    going: &'map [Fx; 256],
    team: Team,
    last: Option<Patch<'map>>,
}

/// A chunk, and the part of it that is on the map.
#[derive(Clone, Copy)]
struct Patch<'map> {
    chunk: &'map Chunk,
    origin: CellPos,
    size: (u32, u32),
}

impl<'map> Ground<'map> {
    /// The ground for a team's soldiers on foot. Its own gates are open.
    pub fn new(map: &'map Map, team: Team) -> Self {
        Self { map, kinds: map.kinds(), going: map.kinds().going(Gait::Foot), team, last: None }
    }

    /// The same for another gait.
    pub fn at_gait(self, gait: Gait) -> Self {
        Self { going: self.kinds.going(gait), ..self }
    }

    #[inline(always)]
    fn patch(&mut self, cell: CellPos) -> Option<&Patch<'map>> {
        let holds = |Patch { origin, size, .. }: &Patch| {
            let (x, y) =
                (cell.x.wrapping_sub(origin.x) as u32, cell.y.wrapping_sub(origin.y) as u32);
            (x < size.0) & (y < size.1)
        };
        if !self.last.as_ref().is_some_and(holds) {
            self.enter(cell);
        }
        self.last.as_ref()
    }

    #[inline(never)]
    fn enter(&mut self, cell: CellPos) {
        self.last = self.map.contains(cell).then(|| {
            let (chunk, origin) =
                (&**self.map.chunk(ChunkPos::of(cell)), ChunkPos::of(cell).origin());
            let side = |left: i32| left.min(CHUNK) as u32;
            let size = (side(self.map.width() - origin.x), side(self.map.height() - origin.y));
            Patch { chunk, origin, size }
        });
    }

    /// The kind of a cell, or `None` off the map.
    #[inline]
    pub fn kind(&mut self, cell: CellPos) -> Option<&'map CellKind> {
        let kinds = self.kinds;
        self.patch(cell).map(|patch| &kinds[patch.chunk.kind(cell)])
    }

    /// What a cell multiplies speed by: 0 for one that is held, shut to this team or off the map.
    #[inline(always)]
    pub fn passability(&mut self, cell: CellPos) -> Fx {
        let Some(&Patch { chunk, .. }) = self.patch(cell) else { return Fx::ZERO };
        if chunk.is_claimed(cell) && self.is_barred(chunk, cell) {
            Fx::ZERO
        } else {
            self.going[usize::from(chunk.kind(cell).0)]
        }
    }

    #[inline(never)]
    fn is_barred(&self, chunk: &Chunk, cell: CellPos) -> bool {
        let detail = chunk.detail(cell);
        let foreign = detail.owner.is_some_and(|owner| owner != self.team);
        detail.holder.is_some() || (foreign && self.kinds[chunk.kind(cell)].owners_only)
    }

    /// The ore in a cell, in tonnes.
    pub fn ore(&mut self, cell: CellPos) -> u16 {
        self.patch(cell).map_or(0, |patch| patch.chunk.cell(cell).ore)
    }

    /// Whether a cell has been harmed, or is the rubble of one that was broken.
    pub fn is_scarred(&mut self, cell: CellPos) -> bool {
        let detail = self.patch(cell).map(|patch| patch.chunk.detail(cell));
        detail.is_some_and(|it| it.damage > 0 || it.mark == Some(Mark::Rubble))
    }

    /// Whether a cell is rubble or a ladder, on which nobody fights well.
    pub fn is_treacherous(&mut self, cell: CellPos) -> bool {
        self.patch(cell).is_some_and(|Patch { chunk, .. }| {
            chunk.kind(cell) == CellKindId::LADDER || chunk.detail(cell).mark == Some(Mark::Rubble)
        })
    }

    fn holder(&mut self, cell: CellPos) -> Option<Holder> {
        self.patch(cell)?.chunk.detail(cell).holder
    }

    /// Whether a wreck holds a cell.
    pub fn is_held(&mut self, cell: CellPos) -> bool {
        self.holder(cell) == Some(Holder::Wreck)
    }

    /// Whether a building holds a cell.
    pub fn is_built_on(&mut self, cell: CellPos) -> bool {
        self.holder(cell) == Some(Holder::Building)
    }

    /// Whether a soldier can stand on a cell.
    #[inline(always)]
    pub fn is_open(&mut self, cell: CellPos) -> bool {
        self.passability(cell) > Fx::ZERO
    }

    /// Visits the cells of a rectangle, from corner to corner inclusive, that are not open. It goes
    /// chunk by chunk, which is several times faster than asking about each.
    #[inline]
    pub fn each_shut(&mut self, low: CellPos, high: CellPos, mut visit: impl FnMut(CellPos)) {
        let (width, height) = (self.map.width(), self.map.height());
        // Where a stretch that is all in one chunk, or all off the map, ends.
        let end = |from: i32, last: i32, side: i32| {
            let edge = if from < side { side } else { i32::MAX };
            ((from | (CHUNK - 1)) + 1).min(last + 1).min(edge)
        };
        let mut top = low.y;
        while top <= high.y {
            let (bottom, mut left) = (end(top, high.y, height), low.x);
            while left <= high.x {
                let (right, going) = (end(left, high.x, width), self.going);
                let chunk = self.patch(CellPos::new(left, top)).map(|patch| patch.chunk);
                for y in top..bottom {
                    let plain = chunk
                        .and_then(|chunk| chunk.unclaimed_run(CellPos::new(left, y), right - left));
                    if !plain.is_some_and(|kinds| {
                        kinds.iter().all(|kind| going[usize::from(kind.0)] > 0)
                    }) {
                        (left..right)
                            .map(|x| CellPos::new(x, y))
                            .filter(|&cell| !self.is_open(cell))
                            .for_each(&mut visit);
                    }
                }
                left = right;
            }
            top = bottom;
        }
    }

    /// Whether a straight walk between two points stays on open cells. The first cell is not asked.
    pub fn is_clear(&mut self, from: Vec2, to: Vec2) -> bool {
        self.first(from, to, |ground, cell| !ground.is_open(cell)).is_none()
    }

    /// The same, but for buildings, which can be gone round.
    pub fn is_unwalled(&mut self, from: Vec2, to: Vec2) -> bool {
        self.first(from, to, |ground, cell| !ground.is_open(cell) && !ground.is_built_on(cell))
            .is_none()
    }

    /// The first cell after `from`'s own, on the straight line to `to`, for which `stops` holds.
    /// A line through the very corner of four cells is stopped only by the one it enters, or by
    /// both that it passes between.
    pub fn first(
        &mut self,
        from: Vec2,
        to: Vec2,
        mut stops: impl FnMut(&mut Self, CellPos) -> bool,
    ) -> Option<CellPos> {
        let (mut cell, end) = (CellPos::of(from), CellPos::of(to));
        let ((x, y), (dx, dy), unit) = (from.wide(), (to - from).wide(), i64::from(UNIT));
        let (step_x, step_y) = (dx.signum() as i32, dy.signum() as i32);
        let to_border = |at: i64, way: i64| {
            if way > 0 { unit - at.rem_euclid(unit) } else { at.rem_euclid(unit) }
        };
        // Negative while the line meets the next column before the next row.
        let mut lead = to_border(x, dx) * dy.abs() - to_border(y, dy) * dx.abs();
        while cell != end {
            let across = (cell.x != end.x) & ((lead <= 0) | (cell.y == end.y));
            let down = (cell.y != end.y) & ((lead >= 0) | (cell.x == end.x));
            if across & down {
                let beside = cell.offset(step_x, 0);
                if stops(self, beside) && stops(self, cell.offset(0, step_y)) {
                    return Some(beside);
                }
            }
            // No branch here: which way a slanting line goes next cannot be predicted.
            cell = cell.offset(step_x * i32::from(across), step_y * i32::from(down));
            lead += unit * (dy.abs() * i64::from(across) - dx.abs() * i64::from(down));
            if stops(self, cell) {
                return Some(cell);
            }
        }
        None
    }

    /// The open cell nearest to a point, no more than `reach` cells away in either direction.
    pub fn nearest_open(&mut self, point: Vec2, reach: i32) -> Option<CellPos> {
        self.nearest(point, reach, Self::is_open)
    }

    /// The same for any test.
    pub fn nearest(
        &mut self,
        point: Vec2,
        reach: i32,
        mut will_do: impl FnMut(&mut Self, CellPos) -> bool,
    ) -> Option<CellPos> {
        let middle = CellPos::of(point);
        (0..=reach).find_map(|ring| {
            let sides =
                (-ring..=ring).flat_map(|n| [(n, -ring), (ring, n), (-n, ring), (-ring, -n)]);
            let open =
                sides.map(|(dx, dy)| middle.offset(dx, dy)).filter(|&cell| will_do(self, cell));
            open.min_by_key(|cell| (cell.centre() - point).norm())
        })
    }
}
