//! Reading a rulebook's figures. Each has a range, and the ranges are what keep the simulation
//! from overflowing, so they are checked for a rulebook from a peer as for one from a file.

use crate::math::{Fine, Fx, decimal, fx, ratio};
use serde::de::{Deserialize, Deserializer, Error, Visitor};

/// A figure from 0 to `MAX`.
pub fn up_to<'de, D: Deserializer<'de>, const MAX: i32>(from: D) -> Result<Fx, D::Error> {
    hundredths::<D, 0, MAX>(from)
}

/// A figure from 0.1 to `MAX`.
pub fn positive<'de, D: Deserializer<'de>, const MAX: i32>(from: D) -> Result<Fx, D::Error> {
    hundredths::<D, 10, MAX>(from)
}

/// A figure from `MIN` hundredths to `MAX`.
pub fn hundredths<'de, D: Deserializer<'de>, const MIN: i32, const MAX: i32>(
    from: D,
) -> Result<Fx, D::Error> {
    let figure = if from.is_human_readable() {
        // Rounded to the nearest step.
        Fx::saturating_from_num(
            from.deserialize_any(Decimal)?.saturating_add(Fine::from(Fx::DELTA) / 2),
        )
    } else {
        Fx::deserialize(from)?
    };
    if (ratio(MIN, 100)..=fx(MAX)).contains(&figure) {
        return Ok(figure);
    }
    Err(D::Error::custom(format!("must be from {:.2} to {MAX}", ratio(MIN, 100))))
}

/// A figure from 0 to `MAX` that needs more places than the others.
pub fn fine<'de, D: Deserializer<'de>, const MAX: i32>(from: D) -> Result<Fine, D::Error> {
    let figure = if from.is_human_readable() {
        from.deserialize_any(Decimal)?
    } else {
        Fine::deserialize(from)?
    };
    if figure < 0 {
        Err(D::Error::custom(format!("must not be negative, but is {}", decimal(figure))))
    } else if figure > MAX {
        Err(D::Error::custom(format!("must be from 0 to {MAX}")))
    } else {
        Ok(figure)
    }
}

/// A whole number from `MIN` to `MAX`.
pub fn count<'de, D: Deserializer<'de>, const MIN: u16, const MAX: u16>(
    from: D,
) -> Result<u16, D::Error> {
    let figure = if from.is_human_readable() {
        from.deserialize_any(Decimal)?
    } else {
        u16::deserialize(from)?.into()
    };
    let whole = figure.checked_to_num::<u16>().filter(|_| figure.frac() == 0);
    whole
        .filter(|whole| (MIN..=MAX).contains(whole))
        .ok_or_else(|| D::Error::custom(format!("must be a whole number from {MIN} to {MAX}")))
}

/// A number as people write it, with a point or without.
struct Decimal;

impl Visitor<'_> for Decimal {
    type Value = Fine;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a number")
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Fine, E> {
        Ok(Fine::saturating_from_num(number))
    }

    #[expect(
        clippy::disallowed_types,
        reason = "parsing and rounding a float are exact everywhere"
    )]
    fn visit_f64<E: Error>(self, number: f64) -> Result<Fine, E> {
        if number.is_nan() {
            return Err(E::custom("expected a number"));
        }
        Ok(Fine::checked_from_num(number).unwrap_or(if number < 0.0 {
            Fine::MIN
        } else {
            Fine::MAX
        }))
    }
}
