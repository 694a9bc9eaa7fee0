//! A hull's outline, and the cells that it holds. It is round, so a robot can always turn where
//! it stands, and traffic never locks for want of room to swing.

use crate::map::{CellPos, Ground};
use crate::math::{Fx, UNIT, Vec2, fx, ratio};
use serde::{Deserialize, Serialize};

/// Outlines this many metres apart share no cell: a little over a cell's diagonal.
pub const BERTH: Fx = ratio(142, 100);

/// A circle on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// Its middle.
    pub at: Vec2,
    /// In metres.
    pub radius: Fx,
}

impl Outline {
    /// The least outline that touches a cell.
    pub const fn point(at: Vec2) -> Self {
        Self { at, radius: Fx::DELTA }
    }

    /// The same outline somewhere else.
    #[inline]
    pub fn moved_to(self, at: Vec2) -> Self {
        Self { at, ..self }
    }

    /// Whether no more than `gap` metres lie between two outlines.
    #[inline]
    pub fn is_within(self, other: Self, gap: Fx) -> bool {
        self.at.within(other.at, self.radius + other.radius + gap)
    }

    /// Whether any of a cell is inside it.
    #[inline]
    pub fn touches(self, cell: CellPos) -> bool {
        let (x, y) = (cell.centre() - self.at).wide();
        let outside = |part: i64| (part.abs() - i64::from(UNIT / 2)).max(0).pow(2);
        outside(x) + outside(y) < i64::from(self.radius.to_bits()).pow(2)
    }

    /// The corners of the square of cells round it.
    #[inline]
    fn square(self) -> (CellPos, CellPos) {
        let corner = Vec2::new(self.radius, self.radius);
        (CellPos::of(self.at - corner), CellPos::of(self.at + corner))
    }

    /// The cells that it touches.
    pub fn cells(self) -> impl Iterator<Item = CellPos> {
        let (low, high) = self.square();
        let row = move |y| (low.x..high.x + 1).map(move |x| CellPos::new(x, y));
        (low.y..high.y + 1).flat_map(row).filter(move |&cell| self.touches(cell))
    }

    /// Whether the two touch one cell.
    pub fn shares_a_cell(self, other: Self) -> bool {
        self.is_within(other, BERTH) && self.cells().any(|cell| other.touches(cell))
    }

    /// Visits the cells that it touches and that are not open.
    #[inline]
    pub fn each_barrier(self, ground: &mut Ground, mut visit: impl FnMut(CellPos)) {
        let (low, high) = self.square();
        ground.each_shut(low, high, |cell| {
            if self.touches(cell) {
                visit(cell);
            }
        });
    }

    /// Whether every cell that it touches is open.
    pub fn fits(self, ground: &mut Ground) -> bool {
        let mut fits = true;
        self.each_barrier(ground, |_| fits = false);
        fits
    }

    /// Whether it could slide straight to a point and touch no new cell that is not open.
    pub fn clears(self, ground: &mut Ground, to: Vec2) -> bool {
        /// It is swept in stretches of this many metres, so that their boxes hold few other cells.
        const STRETCH: i32 = 12;
        let (from, mut clear) = (self.at, true);
        let stretches = from.distance(to).to_num::<i32>() / STRETCH + 1;
        let square =
            |n: i32| self.moved_to(from + (to - from).scaled(fx(n), fx(stretches))).square();
        (0..stretches).all(|n| {
            let (a, b) = (square(n), square(n + 1));
            let low = CellPos::new(a.0.x.min(b.0.x), a.0.y.min(b.0.y));
            let high = CellPos::new(a.1.x.max(b.1.x), a.1.y.max(b.1.y));
            ground.each_shut(low, high, |cell| {
                clear = clear
                    && (self.touches(cell)
                        || !self.moved_to(cell.centre().nearest_on(from, to)).touches(cell));
            });
            clear
        })
    }
}

/// Points in rings round one, nearest first, `pitch` metres apart and up to `rings` of those away.
pub fn spiral(middle: Vec2, pitch: Fx, rings: i32) -> impl Iterator<Item = Vec2> {
    (0..=rings).flat_map(move |ring| {
        let count = (6 * ring).max(1);
        (0..count).map(move |n| {
            middle + crate::math::Angle((n * 65_536 / count) as u16).unit() * (pitch * ring)
        })
    })
}
