//! Numbers with a point: whole billionths in 64 bits.
//!
//! The scale is decimal so that what a player types is what the program holds: `0.1 + 0.2 == 0.3`.
//! Results round to the nearest step, halves away from zero, so they mirror.

mod series;

use crate::math::{Fx, UNIT};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A number in steps of 0.000000001, up to about 9.2 billion either way. That holds the square of
/// any distance on the largest map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Num(pub i64);

/// Digits after the point.
pub(super) const PLACES: u32 = 9;

/// Steps in one.
pub(super) const SCALE: i64 = 10i64.pow(PLACES);

/// `above / below`, rounded. None if `below` is zero or the result is too large.
#[inline]
pub(super) fn quotient(above: i128, below: i128) -> Option<Num> {
    let size = (above.unsigned_abs() + below.unsigned_abs() / 2).checked_div(below.unsigned_abs());
    signed(size?.try_into().ok()?, (above < 0) != (below < 0))
}

#[inline]
fn signed(size: u64, negative: bool) -> Option<Num> {
    let size = i64::try_from(size).ok()?;
    Some(Num(if negative { -size } else { size }))
}

impl Num {
    /// 1.0.
    pub const ONE: Self = Self(SCALE);

    /// A whole number, if it is in range.
    #[inline]
    pub fn whole(whole: i64) -> Option<Self> {
        whole.checked_mul(SCALE).map(Self)
    }

    /// The nearest of the game's numbers, or the largest one. An [`Fx`] survives the round trip.
    pub fn fx(self) -> Fx {
        let bits = quotient(i128::from(self.0) * i128::from(UNIT), SCALE.into()).unwrap_or(self).0;
        Fx::from_bits(bits.clamp((-i32::MAX).into(), i32::MAX.into()) as i32)
    }

    /// The product, if it is in range.
    #[inline]
    pub fn times(self, other: Self) -> Option<Self> {
        // Dividing 128 bits is slow, so this estimates by the reciprocal and then corrects.
        const ONE: u64 = SCALE as u64;
        const RECIPROCAL: u128 = (1 << 93) / ONE as u128;
        let product =
            (i128::from(self.0) * i128::from(other.0)).unsigned_abs() + u128::from(ONE / 2);
        let estimate = ((u128::from(u64::try_from(product >> 29).ok()?) * RECIPROCAL) >> 64) as u64;
        let rest = (product as u64).wrapping_sub(estimate.wrapping_mul(ONE));
        signed(estimate + rest / ONE, (self.0 ^ other.0) < 0)
    }

    /// The quotient, if there is one in range.
    #[inline]
    pub fn over(self, other: Self) -> Option<Self> {
        quotient(i128::from(self.0) * i128::from(SCALE), other.0.into())
    }

    /// Cut to some digits after the point. `away` is given twice the part cut off and the size of
    /// the last digit kept, and says whether to round away from zero.
    #[inline]
    pub(super) fn cut(self, digits: u32, away: impl Fn(u64, u64) -> bool) -> Option<Self> {
        let (size, step) = (self.0.unsigned_abs(), 10u64.pow(PLACES.saturating_sub(digits)));
        let rest = size % step;
        signed(size - rest + if rest > 0 && away(2 * rest, step) { step } else { 0 }, self.0 < 0)
    }

    /// Reads `-12.5` or `1.25e-3`. None if it is anything else, or too large.
    pub fn parse(text: &str) -> Option<Self> {
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = digits.strip_prefix(['-', '+']).unwrap_or(digits);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let kept =
            i64::from(exponent.parse::<i16>().ok()?) + i64::from(PLACES) + whole.len() as i64;
        let (mut size, mut read) = (0u64, 0);
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = u64::from(digit.to_digit(10)?);
            if read < kept {
                size = size.checked_mul(10)?.checked_add(digit)?;
            } else if read == kept {
                size = size.checked_add(digit / 5)?;
            }
            read += 1;
        }
        if size > 0 && read < kept {
            size = size.checked_mul(10u64.checked_pow((kept - read) as u32)?)?;
        }
        signed(size, digits.starts_with('-')).filter(|_| read > 0)
    }

    /// Appends the shortest text with a point that reads back as this number.
    pub(super) fn write(self, out: &mut Vec<u8>) {
        let (whole, fraction) = ((self.0 / SCALE).abs(), (self.0 % SCALE).abs());
        out.extend((self.0 < 0).then_some(b'-'));
        out.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
        out.push(b'.');
        let mut digits = itoa::Buffer::new();
        let digits = &digits.format(SCALE + fraction).as_bytes()[1..];
        let last = digits.iter().rposition(|&digit| digit != b'0').unwrap_or(0);
        out.extend_from_slice(&digits[..=last]);
    }
}

impl From<Fx> for Num {
    #[inline]
    fn from(number: Fx) -> Self {
        let steps = i64::from(number.to_bits()) * SCALE;
        Self((steps + steps.signum() * i64::from(UNIT / 2)) / i64::from(UNIT))
    }
}

impl fmt::Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut text);
        f.pad(&String::from_utf8_lossy(&text))
    }
}
