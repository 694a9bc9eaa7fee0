//! The rectangle of cells that a building holds.

use crate::map::CellPos;
use crate::math::{Fx, Vec2, fx};
use crate::rules::BuildingKind;
use crate::sim::Outline;
use serde::{Deserialize, Serialize};

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plot {
    /// Its north-west cell.
    pub corner: CellPos,
    /// Cells from west to east, and from north to south.
    pub size: [u8; 2],
}

impl Plot {
    /// That of a kind of building.
    pub fn of(kind: &BuildingKind, corner: CellPos) -> Self {
        Self { corner, size: [kind.width as u8, kind.height as u8] }
    }

    /// The same, with its middle as near as can be to a point.
    pub fn round(kind: &BuildingKind, at: Vec2) -> Self {
        let half = Self::of(kind, CellPos::default()).half();
        Self::of(kind, CellPos::of(at - half + Vec2::metres(1, 1) / 2))
    }

    /// From its middle to its south-east corner.
    pub fn half(self) -> Vec2 {
        Vec2::metres(self.size[0].into(), self.size[1].into()) / 2
    }

    /// Its middle.
    pub fn centre(self) -> Vec2 {
        Vec2::metres(self.corner.x, self.corner.y) + self.half()
    }

    /// The same with so many more cells on every side, up to 100.
    pub fn grown(self, by: u8) -> Self {
        let corner = self.corner.offset(-i32::from(by), -i32::from(by));
        Self { corner, size: self.size.map(|side| side + 2 * by) }
    }

    /// Its cells, row by row.
    pub fn cells(self) -> impl Iterator<Item = CellPos> {
        let [width, height] = self.size.map(i32::from);
        (0..width * height).map(move |n| self.corner.offset(n % width, n / width))
    }

    /// Whether a cell is one of them.
    pub fn contains(self, cell: CellPos) -> bool {
        self.overlaps(Self { corner: cell, size: [1; 2] })
    }

    /// Whether the two share a cell.
    pub fn overlaps(self, other: Self) -> bool {
        let meet = |a: i32, b: i32, n: usize| {
            let (a, b) = (i64::from(a), i64::from(b));
            a < b + i64::from(other.size[n]) && b < a + i64::from(self.size[n])
        };
        meet(self.corner.x, other.corner.x, 0) && meet(self.corner.y, other.corner.y, 1)
    }

    /// The point of it that is nearest to another.
    pub fn nearest(self, to: Vec2) -> Vec2 {
        self.centre() + (to - self.centre()).boxed(self.half())
    }

    /// Whether no more than `gap` metres lie between it and an outline.
    pub fn is_within(self, outline: Outline, gap: Fx) -> bool {
        self.nearest(outline.at).within(outline.at, outline.radius + gap)
    }

    /// The place `gap` metres outside its walls that is on the way to a point.
    pub fn outside(self, towards: Vec2, gap: Fx) -> Vec2 {
        let offset = Some(towards - self.centre()).filter(|&offset| offset != Vec2::ZERO);
        let far = self.centre() + offset.unwrap_or(Vec2::metres(0, 1)).with_length(fx(100));
        let from = if self.nearest(towards) == towards { far } else { towards };
        self.nearest(from) + (from - self.nearest(from)).with_length(gap)
    }

    /// Places about 2 m apart, `gap` metres outside its four walls, nearest to a point first.
    pub fn berths(self, gap: Fx, near: Vec2) -> Vec<Vec2> {
        let half = self.half();
        let along =
            |half: Fx| (-half.to_num::<i32>() / 2..=half.to_num::<i32>() / 2).map(|n| fx(2 * n));
        let north = along(half.x).map(|x| Vec2::new(x, -half.y - gap));
        let west = along(half.y).map(|y| Vec2::new(-half.x - gap, y));
        let offsets = north.chain(west).flat_map(|offset| [offset, -offset]);
        let mut places: Vec<_> = offsets.map(|offset| self.centre() + offset).collect();
        places.sort_by_key(|&at| (at - near).norm());
        places
    }
}
