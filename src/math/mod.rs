//! Fixed-point numbers, vectors, angles and seeded random numbers. Knows nothing of the game.
//!
//! Everything here rounds towards zero, so a mirrored battle gets mirrored numbers.

mod angle;
mod fine;
mod rng;
mod vec2;

pub use angle::Angle;
pub use fine::{Fine, SLIVER, cube_root, decimal};
pub use rng::Rng;
pub use vec2::Vec2;

/// The game's number: steps of 1/4096, up to 524,287 either way.
pub type Fx = fixed::types::I20F12;

/// The raw value of `Fx::ONE`.
pub const UNIT: i32 = 1 << Fx::FRAC_NBITS;

/// A whole number as an [`Fx`].
#[inline]
pub const fn fx(whole: i32) -> Fx {
    Fx::from_bits(whole * UNIT)
}

/// The fraction `above / below` as an [`Fx`].
#[inline]
pub const fn ratio(above: i32, below: i32) -> Fx {
    Fx::from_bits((above as i64 * UNIT as i64 / below as i64) as i32)
}

/// `value * above / below` with no overflow on the way, saturating at the ends. Zero if `below` is.
#[inline]
pub fn scale(value: Fx, above: Fx, below: Fx) -> Fx {
    let product = i64::from(value.to_bits()) * i64::from(above.to_bits());
    let bits = product.checked_div(below.to_bits().into()).unwrap_or(0);
    Fx::from_bits(bits.clamp((-i32::MAX).into(), i32::MAX.into()) as i32)
}
