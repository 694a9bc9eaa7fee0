//! Directions as whole numbers, with tables built in integers when the game is compiled.

use super::{Fx, UNIT, Vec2};
use serde::{Deserialize, Serialize};
use std::ops::{Add, Sub};

/// A direction in 1/65,536 of a turn. 0 is east, and it grows clockwise on screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Angle(pub u16);

/// Table entries to a quarter turn.
const STEPS: usize = 1024;

/// Sines over a quarter turn, from the Taylor series in 30 binary places.
const SINES: [i16; STEPS + 1] = {
    const HALF_PI: i64 = 1_686_629_713;
    let mut table = [0; STEPS + 1];
    let mut step = 0;
    while step <= STEPS {
        let x = HALF_PI * step as i64 / STEPS as i64;
        let (mut sum, mut term, mut power) = (0, x, 1);
        while power < 16 {
            sum += term;
            term = -((((term * x) >> 30) * x) >> 30) / ((power + 1) * (power + 2));
            power += 2;
        }
        table[step] = ((sum * UNIT as i64 + (1 << 29)) >> 30) as i16;
        step += 1;
    }
    table
};

/// For each slope from 0 to 1, the step of [`SINES`] that is nearest to it.
const ARCTANGENTS: [u16; STEPS + 1] = {
    const fn miss(step: usize, slope: usize) -> i64 {
        (SINES[step] as i64 * STEPS as i64 - SINES[STEPS - step] as i64 * slope as i64).abs()
    }
    let mut table = [0; STEPS + 1];
    let (mut slope, mut step) = (0, 0);
    while slope <= STEPS {
        while miss(step + 1, slope) < miss(step, slope) {
            step += 1;
        }
        table[slope] = step as u16;
        slope += 1;
    }
    table
};

impl Angle {
    /// A quarter turn.
    pub const QUARTER: Self = Self(1 << 14);
    /// A half turn.
    pub const HALF: Self = Self(1 << 15);

    /// From whole degrees, clockwise from east.
    #[inline]
    pub const fn degrees(degrees: i32) -> Self {
        Self((degrees as i64 * 65_536 / 360) as u16)
    }

    /// One of `parts` equal parts of an angle in degrees, and at most a half turn.
    pub fn from_degrees(degrees: Fx, parts: u32) -> Self {
        let steps =
            i64::from(degrees.to_bits()) * 65_536 / (360 * i64::from(UNIT) * i64::from(parts));
        Self(steps.clamp(0, Self::HALF.0.into()) as u16)
    }

    /// The direction of an offset, to a tenth of a degree. East for no offset.
    #[inline]
    pub fn of(offset: Vec2) -> Self {
        let (x, y) = offset.wide();
        let (short, long) = (x.abs().min(y.abs()), x.abs().max(y.abs()).max(1));
        let octant = ARCTANGENTS[(short * STEPS as i64 / long) as usize] << 4;
        let quadrant = if y.abs() > x.abs() { Self::QUARTER.0 - octant } else { octant };
        let half = if x < 0 { Self::HALF.0 - quadrant } else { quadrant };
        Self(if y < 0 { half.wrapping_neg() } else { half })
    }

    /// The vector of length 1 in this direction.
    #[inline]
    pub fn unit(self) -> Vec2 {
        let step = usize::from(self.0 >> 4) % STEPS;
        let (sin, cos) = (i32::from(SINES[step]), i32::from(SINES[STEPS - step]));
        let (x, y) = if self.0 & Self::QUARTER.0 == 0 { (cos, sin) } else { (-sin, cos) };
        if self.0 & Self::HALF.0 == 0 { Vec2::from_bits(x, y) } else { Vec2::from_bits(-x, -y) }
    }

    /// The shortest turn to another direction, in 1/65,536 of a turn; clockwise is positive.
    #[inline]
    pub fn turn_to(self, other: Self) -> i32 {
        i32::from((other - self).0 as i16)
    }

    /// Whether another direction is at most `arc` away on either side.
    #[inline]
    pub fn within(self, other: Self, arc: Self) -> bool {
        self.turn_to(other).abs() <= i32::from(arc.0)
    }

    /// Turned towards another direction by at most `limit`.
    #[inline]
    pub fn towards(self, other: Self, limit: Self) -> Self {
        let limit = i32::from(limit.0);
        self + Self(self.turn_to(other).clamp(-limit, limit) as u16)
    }
}

impl Add for Angle {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_directions_have_their_vectors() {
        assert_eq!(Angle(0).unit(), Vec2::metres(1, 0));
        assert_eq!(Angle::QUARTER.unit(), Vec2::metres(0, 1));
        assert_eq!(Angle::degrees(45).unit(), Vec2::from_bits(2896, 2896));
        assert_eq!(Angle::of(Vec2::metres(-7, -7)), Angle::degrees(225));
    }

    #[test]
    fn a_direction_survives_the_trip_through_its_vector() {
        for angle in (0..=u16::MAX).step_by(7).map(Angle) {
            assert!(Angle::of(angle.unit()).within(angle, Angle(40)), "{angle:?}");
        }
    }

    #[test]
    fn turning_takes_the_short_way_and_stops_at_the_goal() {
        let (from, to) = (Angle(65_000), Angle(500));
        assert_eq!(from.towards(to, Angle(100)), Angle(65_100));
        assert_eq!(from.towards(to, Angle::QUARTER), to);
    }
}
