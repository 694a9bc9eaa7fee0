//! Standard functions on numbers and bits.

use super::{Given, Row, becomes, changes, reads, start_and_count};
use crate::script::access::{checked, get_bits, set_bits};
use crate::script::error::{Exception, Result};
use crate::script::memory::{Work, part};
use crate::script::number::{PLACES, SCALE};
use crate::script::operators::negate;
use crate::script::value::{Kind, Value};
use crate::script::{Num, cost};
use std::cmp::Ordering;
use std::ops::Range;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    reads("abs(number)", 1, "Without its sign.", abs),
    reads("sign(number)", 2, "-1, 0 or 1.", |_, a| Ok(a[0].bits.signum().into())),
    reads("min(number, number); min(string, string); min(char, char)", 1, "The lesser.", |w, a| extreme(w, a, Ordering::Greater)),
    reads("max(number, number); max(string, string); max(char, char)", 1, "The greater.", |w, a| extreme(w, a, Ordering::Less)),
    reads(".is_zero(number)", 2, "Whether it is 0.", |_, a| Ok((a[0].bits == 0).into())),
    reads(".is_odd(int)", 2, "Whether it is odd.", |_, a| Ok((a[0].bits % 2 != 0).into())),
    reads(".is_even(int)", 2, "Whether it is even.", |_, a| Ok((a[0].bits % 2 == 0).into())),
    reads(".is_finite(number)", 2, "Always true.", |_, _| Ok(true.into())),
    reads(".is_nan(number); .is_infinite(number)", 2, "Always false.", |_, _| Ok(false.into())),
    reads("to_int(number|char)", 2, "The whole part, or a character's code.", |_, a| Ok((if a[0].is(Kind::NUM) { a[0].bits / SCALE } else { a[0].bits }).into())),
    reads("to_float(number); to_decimal(number)", 2, "With a point.", |_, a| Ok(a[0].num()?.into())),
    reads(".floor(number)", 3, "Rounded down.", |_, a| cut(a, |_, _| a[0].bits < 0)),
    reads(".ceiling(number)", 3, "Rounded up.", |_, a| cut(a, |_, _| a[0].bits > 0)),
    reads(".round(number); round(number, int); round_half_up(number, int)", 3, "To the nearest, halves away from zero, keeping so many digits.", |_, a| cut(a, |twice, step| twice >= step)),
    reads("round_half_down(number, int)", 3, "The same, halves towards zero.", |_, a| cut(a, |twice, step| twice > step)),
    reads("round_up(number, int)", 3, "Away from zero, keeping so many digits.", |_, a| cut(a, |_, _| true)),
    reads(".int(number); round_down(number, int)", 3, "Towards zero, keeping so many digits.", |_, a| cut(a, |_, _| false)),
    reads(".fraction(number)", 3, "What follows the point.", |_, a| Ok(Num(a[0].num()?.0 % SCALE).into())),
    reads("PI()", 2, "3.141592654.", |_, _| Ok(Num::PI.into())),
    reads("E()", 2, "2.718281828.", |_, _| Ok(Num::E.into())),
    reads("sqrt(number)", 6, "The square root.", |_, a| of(a, Num::sqrt)),
    reads("hypot(number, number)", 8, "The length of an offset.", |_, a| of_two(a, Num::hypot)),
    reads("exp(number)", 12, "`e` to that power.", |_, a| of(a, Num::exp)),
    reads("ln(number)", 12, "The natural logarithm.", |_, a| of(a, Num::ln)),
    reads("log(number)", 24, "The logarithm in base 10.", |_, a| of(a, |x| x.log(Num(10 * SCALE)))),
    reads("log(number, number)", 24, "The logarithm in a base.", |_, a| of_two(a, Num::log)),
    reads("sin(number)", 8, "The sine of so many radians.", |_, a| of(a, Num::sin)),
    reads("cos(number)", 8, "The cosine.", |_, a| of(a, Num::cos)),
    reads("tan(number)", 16, "The tangent.", |_, a| of(a, Num::tan)),
    reads("asin(number)", 24, "The angle with that sine.", |_, a| of(a, |x| Some(x.asin_acos()?.0))),
    reads("acos(number)", 24, "The angle with that cosine.", |_, a| of(a, |x| Some(x.asin_acos()?.1))),
    reads("atan(number)", 12, "The angle with that tangent.", |_, a| of(a, |x| x.atan2(Num::ONE))),
    reads("atan(number, number)", 12, "The direction of an offset, `y` first.", |_, a| of_two(a, Num::atan2)),
    reads("sinh(number)", 24, "The hyperbolic sine.", |_, a| of(a, Num::sinh)),
    reads("cosh(number)", 24, "The hyperbolic cosine.", |_, a| of(a, Num::cosh)),
    reads("tanh(number)", 24, "The hyperbolic tangent.", |_, a| of(a, Num::tanh)),
    reads("asinh(number)", 24, "The inverse of `sinh`.", |_, a| of(a, Num::asinh)),
    reads("acosh(number)", 24, "The inverse of `cosh`.", |_, a| of(a, Num::acosh)),
    reads("atanh(number)", 24, "The inverse of `tanh`.", |_, a| of(a, Num::atanh)),
    reads("to_radians(number)", 5, "So many degrees, in radians.", |_, a| of(a, Num::to_radians)),
    reads("to_degrees(number)", 5, "So many radians, in degrees.", |_, a| of(a, Num::to_degrees)),
    reads("parse_int(string); parse_int(string, int)", 5, "Reads an integer, in base 10 or another.", parse_int),
    reads("parse_float(string); parse_decimal(string)", 10, "Reads a number with a point.", parse_float),
    reads("to_hex(int)", 12, "In base 16.", |w, a| w.string(&format!("{:x}", a[0].bits))),
    reads("to_octal(int)", 12, "In base 8.", |w, a| w.string(&format!("{:o}", a[0].bits))),
    reads("to_binary(int)", 16, "In base 2.", |w, a| w.string(&format!("{:b}", a[0].bits))),
    reads("get_bit(int, int)", 3, "Also written `n[bit]`.", |_, a| Ok((get_bits(a[0], bit(a)?).bits != 0).into())),
    changes("set_bit(int, int, bool)", 5, "Also written `n[bit] = on`.", |_, a| becomes(set_bits(a[0], bit(a)?, a[2].bits), a)),
    reads("get_bits(int, range); get_bits(int, int, int)", 4, "Some bits as a number: a range, or a start and a count.", |w, a| Ok(get_bits(a[0], bits(w, a)?))),
    changes("set_bits(int, range, int); set_bits(int, int, int, int)", 6, "Replaces some bits.", |w, a| becomes(set_bits(a[0], bits(w, a)?, a[if a[3].is_unit() { 2 } else { 3 }].bits), a)),
    reads(".bits(int); bits(int, int|range); bits(int, int, int)", 10, "Its bits to loop over, lowest first.", each_bit),
];

fn answer(result: Option<Num>) -> Result {
    result
        .map(Value::from)
        .ok_or_else(|| Exception::arithmetic("The result is undefined or too large"))
}

fn of(given: &Given, function: impl Fn(Num) -> Option<Num>) -> Result {
    answer(function(given[0].num()?))
}

fn of_two(given: &Given, function: impl Fn(Num, Num) -> Option<Num>) -> Result {
    answer(function(given[0].num()?, given[1].num()?))
}

fn abs(work: &mut Work, given: &mut Given) -> Result {
    work.charge(cost::LOOK_UP);
    if given[0].bits < 0 { negate(given[0]) } else { Ok(given[0]) }
}

/// The first argument, unless it is on the `losing` side of the second.
fn extreme(work: &mut Work, given: &Given, losing: Ordering) -> Result {
    work.charge(cost::LOOK_UP);
    let best = given[usize::from(work.order(given[0], given[1])? == Some(losing))];
    if given[0].kind() == given[1].kind() { Ok(best) } else { Ok(best.num()?.into()) }
}

fn cut(given: &Given, away: impl Fn(u64, u64) -> bool) -> Result {
    match given[1].bits {
        digits @ ..0 => Err(Exception::arithmetic(format_args!(
            "Invalid number of digits for rounding: {digits}"
        ))),
        _ if given[0].is(Kind::INT) => Ok(given[0]),
        digits => answer(Num(given[0].bits).cut(digits.min(PLACES.into()) as u32, away)),
    }
}

fn parse_int(work: &mut Work, given: &mut Given) -> Result {
    let radix = if given[1].is_unit() { 10 } else { given[1].bits };
    if !(2..=36).contains(&radix) {
        return Err(Exception::arithmetic(format_args!("Invalid radix: '{radix}'")));
    }
    work.scan(given[0]);
    let text = work.str(given[0]);
    i64::from_str_radix(text.trim(), radix as u32).map(Value::from).map_err(|error| {
        Exception::arithmetic(format_args!("Error parsing integer number '{text:.80}': {error}"))
    })
}

fn parse_float(work: &mut Work, given: &mut Given) -> Result {
    work.scan(given[0]);
    let text = work.str(given[0]);
    Num::parse(text.trim())
        .map(Value::from)
        .ok_or_else(|| Exception::arithmetic(format_args!("Error parsing number '{text:.80}'")))
}

fn bit(given: &Given) -> Result<Range<usize>> {
    checked(Kind::INT, 64, given[1].bits).map(|bit| bit..bit + 1)
}

fn bits(work: &Work, given: &Given) -> Result<Range<usize>> {
    let (start, count) = start_and_count(work, given);
    if given[1].is(Kind::INCLUSIVE) && count > 0 {
        checked(Kind::INT, 64, work.items(given[1])[1].bits)?;
    }
    Ok(if count <= 0 { 0..0 } else { part(64, checked(Kind::INT, 64, start)? as i64, count) })
}

fn each_bit(work: &mut Work, given: &mut Given) -> Result {
    let (start, count) = start_and_count(work, given);
    let bits = part(64, checked(Kind::INT, 64, start)? as i64, count);
    let items: Vec<Value> = bits.map(|bit| (given[0].bits >> bit & 1 != 0).into()).collect();
    work.make(Kind::SERIES, &items)
}
