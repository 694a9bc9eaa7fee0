//! Points and offsets on the ground. `x` grows to the east and `y` to the south.

use super::{Angle, Fx, UNIT, fx, scale};
use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// A point or an offset, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vec2 {
    /// Eastwards.
    pub x: Fx,
    /// Southwards.
    pub y: Fx,
}

impl Vec2 {
    /// The north-west corner of a sector, or no offset.
    pub const ZERO: Self = Self::from_bits(0, 0);

    /// From its two parts.
    #[inline]
    pub const fn new(x: Fx, y: Fx) -> Self {
        Self { x, y }
    }

    /// From whole metres.
    #[inline]
    pub const fn metres(x: i32, y: i32) -> Self {
        Self::new(fx(x), fx(y))
    }

    /// From raw parts, in steps of 1/[`UNIT`] m.
    #[inline]
    pub const fn from_bits(x: i32, y: i32) -> Self {
        Self::new(Fx::from_bits(x), Fx::from_bits(y))
    }

    /// The raw parts, widened so that their products cannot overflow.
    #[inline]
    pub const fn wide(self) -> (i64, i64) {
        (self.x.to_bits() as i64, self.y.to_bits() as i64)
    }

    /// The squared length in raw steps: exact, and cheap to compare.
    #[inline]
    pub const fn norm(self) -> i64 {
        let (x, y) = self.wide();
        x * x + y * y
    }

    /// The length.
    #[inline]
    pub fn length(self) -> Fx {
        let norm = self.norm() as u64;
        // The narrow root is several times faster, and serves every length under 16 m.
        let root = u32::try_from(norm).map_or_else(|_| norm.isqrt(), |n| n.isqrt().into());
        Fx::from_bits(root as i32)
    }

    /// The length to a part in a thousand: under 8 m, at a third of the cost of the exact one.
    #[inline]
    pub fn rough_length(self) -> Fx {
        let (x, y) = (self.x.to_bits().abs(), self.y.to_bits().abs());
        let (short, long) = (x.min(y), x.max(y));
        if long >= 8 * UNIT {
            return self.length();
        }
        // An octagon is within 3% of the circle, and one step of Newton's method squares that.
        let guess = long.max(long - long / 8 + short / 2);
        Fx::from_bits((guess + (x * x + y * y) / guess.max(1)) / 2)
    }

    /// The rough direction and length of an offset under 100 m; `None` for no offset.
    #[inline]
    pub fn split(self) -> Option<(Self, Fx)> {
        let length = self.rough_length();
        let part = |value: Fx| (value.to_bits() * UNIT).checked_div(length.to_bits());
        Some((Self::from_bits(part(self.x)?, part(self.y)?), length))
    }

    /// The distance to another point.
    #[inline]
    pub fn distance(self, other: Self) -> Fx {
        (other - self).length()
    }

    /// Whether another point is at most `range` away. Takes no root.
    #[inline]
    pub fn within(self, other: Self, range: Fx) -> bool {
        (other - self).norm() <= i64::from(range.to_bits()).pow(2)
    }

    /// How far this offset reaches in the direction of the unit vector `unit`.
    #[inline]
    pub fn along(self, unit: Self) -> Fx {
        let ((x, y), (ux, uy)) = (self.wide(), unit.wide());
        Fx::from_bits(((x * ux + y * uy) / i64::from(UNIT)) as i32)
    }

    /// Turned a quarter clockwise on screen: the right hand of one who faces this way.
    #[inline]
    pub fn right(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Turned clockwise on screen by an angle.
    pub fn turned(self, angle: Angle) -> Self {
        let unit = angle.unit();
        unit * self.x + unit.right() * self.y
    }

    /// Multiplied by `above / below`; zero if `below` is.
    #[inline]
    pub fn scaled(self, above: Fx, below: Fx) -> Self {
        Self::new(scale(self.x, above, below), scale(self.y, above, below))
    }

    /// The same direction at another length. Zero stays zero.
    #[inline]
    pub fn with_length(self, length: Fx) -> Self {
        self.scaled(length, self.length())
    }

    /// Shortened to `limit` if it is longer.
    #[inline]
    pub fn at_most(self, limit: Fx) -> Self {
        if Self::ZERO.within(self, limit) { self } else { self.with_length(limit) }
    }

    /// The same, with neither part further from 0 than that of `half`.
    #[inline]
    pub fn boxed(self, half: Self) -> Self {
        Self::new(self.x.clamp(-half.x, half.x), self.y.clamp(-half.y, half.y))
    }

    /// The point of the segment from `a` to `b` that is nearest to this one.
    pub fn nearest_on(self, a: Self, b: Self) -> Self {
        let length = a.distance(b);
        let reach = (self - a).along((b - a).scaled(Fx::ONE, length));
        a + (b - a).scaled(reach.clamp(Fx::ZERO, length), length)
    }

    /// The mean of some points, if there are any.
    pub fn mean(points: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut points = points.into_iter();
        let first = points.next()?;
        let (mut x, mut y, mut count) = (0, 0, 1);
        for point in points {
            let (dx, dy) = (point - first).wide();
            (x, y, count) = (x + dx, y + dy, count + 1);
        }
        Some(first + Self::from_bits((x / count) as i32, (y / count) as i32))
    }
}

impl Add for Vec2 {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl AddAssign for Vec2 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Neg for Vec2 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<Fx> for Vec2 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: Fx) -> Self {
        let ((x, y), factor) = (self.wide(), i64::from(factor.to_bits()));
        Self::from_bits((x * factor / UNIT as i64) as i32, (y * factor / UNIT as i64) as i32)
    }
}

impl Div<i32> for Vec2 {
    type Output = Self;
    #[inline]
    fn div(self, parts: i32) -> Self {
        Self::from_bits(self.x.to_bits() / parts, self.y.to_bits() / parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    #[test]
    fn the_diagonal_of_the_largest_sector_does_not_overflow() {
        assert_eq!(Vec2::metres(65_535, 65_535).length().to_num::<i32>(), 92_680);
        assert_eq!(Vec2::metres(3, -4).length(), fx(5));
    }

    #[test]
    fn mirrored_vectors_give_mirrored_results() {
        let mut rng = Rng::new(1);
        for _ in 0..1000 {
            let v = Vec2::new(rng.spread(fx(300)), rng.spread(fx(300)));
            let (factor, angle) = (rng.spread(fx(3)), Angle(rng.below(65_536) as u16));
            assert_eq!(-v * factor, -(v * factor));
            assert_eq!((-v).with_length(factor), -v.with_length(factor));
            assert_eq!((-v).turned(angle), -v.turned(angle));
        }
    }

    #[test]
    fn a_split_offset_is_close_to_the_exact_one() {
        let mut rng = Rng::new(2);
        for _ in 0..1000 {
            let v = Vec2::new(rng.spread(fx(5)), rng.spread(fx(5)));
            let (way, length) = v.split().unwrap();
            assert!(length.dist(v.length()) <= length / 1000 + Fx::DELTA, "{v:?}");
            assert!((way * length).within(v, length / 500 + Fx::DELTA * 2), "{v:?}");
        }
        assert_eq!(Vec2::ZERO.split(), None);
    }

    #[test]
    fn the_nearest_point_stays_on_the_segment() {
        let (a, b) = (Vec2::metres(0, 0), Vec2::metres(10, 0));
        assert_eq!(Vec2::metres(4, 7).nearest_on(a, b), Vec2::metres(4, 0));
        assert_eq!(Vec2::metres(14, 7).nearest_on(a, b), b);
        assert_eq!(Vec2::metres(14, 7).nearest_on(a, a), a);
    }
}
