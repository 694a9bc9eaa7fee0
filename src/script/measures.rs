//! Places, angles, amounts, times and chance, as every host passes them to and from programs.

use super::error::{Exception, Result};
use super::{Num, Value, Values};
use crate::math::{Angle, Fine, Fx, Rng, Vec2, fx, scale};

/// Nothing is further apart than this, in metres.
pub const ANYWHERE: Fx = fx(100_000);

/// An amount as a program's number.
pub fn number(amount: Fine) -> Value {
    Num::from(amount).into()
}

impl From<Fine> for Num {
    /// To six places.
    fn from(amount: Fine) -> Self {
        let millionths = (i128::from(amount.to_bits()) * 1_000_000 + (1 << 31)) >> 32;
        Self(millionths as i64 * 1000)
    }
}

/// A direction in degrees, from 0 up to 360.
pub fn degrees(angle: Angle) -> Fx {
    Fx::from_bits(i32::from(angle.0) * 45 / 2)
}

/// The opposite, for any number of degrees.
pub fn angle(degrees: Value) -> Result<Angle> {
    let turn = Num::whole(360).map_or(1, |turn| turn.0);
    Ok(Angle(((degrees.num()?.0.rem_euclid(turn) * 65_536 + turn / 2) / turn) as u16))
}

/// A point as a map with `x` and `y`.
pub fn place_value(at: Vec2, values: &mut Values) -> Result<Value> {
    values.map(&[("x", at.x.into()), ("y", at.y.into())])
}

/// A point from two numbers, brought within reach of any map so that no sum overflows.
pub fn point(x: Value, y: Value) -> Result<Vec2> {
    Ok(Vec2::new(metres(x)?, metres(y)?))
}

/// A map with `x` and `y`, such as a contact.
pub fn place(value: Value, values: &mut Values) -> Result<Vec2> {
    let wrong = || Exception::mismatch("a place: a map with numbers `x` and `y`", value);
    let [x, y] = ["x", "y"].map(|name| values.field(value, name));
    x.and_then(|x| point(x, y?)).map_err(|_| wrong())
}

/// A distance, likewise brought within reach.
pub fn metres(value: Value) -> Result<Fx> {
    Ok(value.num()?.fx().clamp(-ANYWHERE, ANYWHERE))
}

/// The point so far from one towards another; away, if that is negative.
pub fn towards(from: Vec2, to: Vec2, far: Fx) -> Vec2 {
    let way = to - from;
    let part = |part: Fx| scale(part, far, way.length());
    from + Vec2::new(part(way.x), part(way.y))
}

/// A time to wait: whole ticks, from 1 to `most`.
pub fn ticks(value: Value, most: u32) -> Result<u32> {
    let rounded = |_| value.num().map(|ticks| ticks.fx().saturating_ceil().to_num());
    Ok(value.int().or_else(rounded)?.clamp(1, most.into()) as u32)
}

/// An integer from 0 up to a count, or with no count a number from 0 up to 1.
pub fn random(luck: &mut Rng, count: Option<&Value>) -> Result<Value> {
    match count.map(|count| count.int()).transpose()? {
        None => Ok(Num(luck.below(Num::ONE.0 as u32).into()).into()),
        Some(..=0) => Err(Exception::arithmetic("`random` needs a count above 0")),
        Some(count) => Ok((((u128::from(luck.bits()) * count as u128) >> 64) as i64).into()),
    }
}

/// The exception for what a player's order would be refused too.
pub fn refused(why: impl std::fmt::Display) -> Exception {
    Exception::new("ErrorRefused", why)
}

/// One of some values, by its name in any case.
pub fn named<T: Copy + std::fmt::Debug>(name: &str, all: &[T]) -> Result<T> {
    let found = all.iter().find(|value| format!("{value:?}").eq_ignore_ascii_case(name));
    let names = || format!("{all:?}").to_lowercase();
    found.copied().ok_or_else(|| refused(format!("`{name:.40}` is not one of {}", names())))
}

/// The same among values that are given with their names.
pub fn among<'a, T>(name: &str, all: impl IntoIterator<Item = (&'a str, T)>) -> Result<T> {
    let mut names = Vec::new();
    for (known, value) in all {
        if known.eq_ignore_ascii_case(name) {
            return Ok(value);
        }
        names.extend(Some(known).filter(|known| !names.contains(known)));
    }
    Err(refused(format!("`{name:.40}` is not one of {}", names.join(", "))))
}
