//! The map as one team's feet find it.

use super::{CellPos, Chunk, ChunkPos, Map};
use crate::math::{Fx, UNIT, Vec2};
use crate::rules::{CellKind, CellKinds, Team};

/// Reads many nearby cells quickly, by remembering the last chunk it was in.
#[derive(Clone)]
pub struct Ground<'map> {
    map: &'map Map,
    kinds: &'map CellKinds,
    team: Team,
    last: Option<(ChunkPos, &'map Chunk)>,
}

impl<'map> Ground<'map> {
    /// The ground for a team, whose own gates are open.
    pub fn new(map: &'map Map, team: Team) -> Self {
        Self { map, kinds: map.kinds(), team, last: None }
    }

    #[inline]
    fn chunk(&mut self, cell: CellPos) -> Option<&'map Chunk> {
        if !self.map.contains(cell) {
            return None;
        }
        let place = ChunkPos::of(cell);
        match self.last {
            Some((last, chunk)) if last == place => Some(chunk),
            _ => Some(self.last.insert((place, self.map.chunk(place))).1),
        }
    }

    /// The kind of a cell, or `None` off the map.
    #[inline]
    pub fn kind(&mut self, cell: CellPos) -> Option<&'map CellKind> {
        let kinds = self.kinds;
        self.chunk(cell).map(|chunk| &kinds[chunk.kind(cell)])
    }

    /// What a cell multiplies speed by: 0 for one that is held, shut to this team or off the map.
    #[inline]
    pub fn passability(&mut self, cell: CellPos) -> Fx {
        let Some(chunk) = self.chunk(cell) else { return Fx::ZERO };
        let (kind, detail) = (&self.kinds[chunk.kind(cell)], chunk.detail(cell));
        let shut = kind.owners_only && detail.owner.is_some_and(|owner| owner != self.team);
        if shut || detail.holder.is_some() { Fx::ZERO } else { kind.passability }
    }

    /// Whether a soldier can stand on a cell.
    #[inline]
    pub fn is_open(&mut self, cell: CellPos) -> bool {
        self.passability(cell) > Fx::ZERO
    }

    /// Whether a straight walk between two points stays on open cells. The first cell is not asked.
    pub fn is_clear(&mut self, from: Vec2, to: Vec2) -> bool {
        self.first(from, to, |ground, cell| !ground.is_open(cell)).is_none()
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
            let across = cell.x != end.x && (lead <= 0 || cell.y == end.y);
            let down = cell.y != end.y && (lead >= 0 || cell.x == end.x);
            if across && down {
                let beside = cell.offset(step_x, 0);
                if stops(self, beside) && stops(self, cell.offset(0, step_y)) {
                    return Some(beside);
                }
            }
            if across {
                cell.x += step_x;
                lead += unit * dy.abs();
            }
            if down {
                cell.y += step_y;
                lead -= unit * dx.abs();
            }
            if stops(self, cell) {
                return Some(cell);
            }
        }
        None
    }

    /// The open cell nearest to a point, no more than `reach` cells away in either direction.
    pub fn nearest_open(&mut self, point: Vec2, reach: i32) -> Option<CellPos> {
        let middle = CellPos::of(point);
        (0..=reach).find_map(|ring| {
            let sides =
                (-ring..=ring).flat_map(|n| [(n, -ring), (ring, n), (-n, ring), (-ring, -n)]);
            let open =
                sides.map(|(dx, dy)| middle.offset(dx, dy)).filter(|&cell| self.is_open(cell));
            open.min_by_key(|cell| (cell.centre() - point).norm())
        })
    }
}
