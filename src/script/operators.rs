//! What each operator does to each type.

use super::error::{Exception, Result};
use super::memory::{Style, Work};
use super::number::{SCALE, quotient};
use super::value::{Kind, Value};
use super::{Num, cost};
use std::cmp::Ordering;

macro_rules! operators {
    ($($name:ident $symbol:literal,)*) => {
        /// An operator with two operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Binary { $($name,)* }

        impl Binary {
            pub fn named(symbol: &str) -> Option<Self> {
                match symbol { $($symbol => Some(Self::$name),)* _ => None }
            }

            fn symbol(self) -> &'static str {
                match self { $(Self::$name => $symbol,)* }
            }
        }
    };
}

operators! {
    Add "+", Sub "-", Mul "*", Div "/", Rem "%", Pow "**", And "&", Or "|", Xor "^", Left "<<",
    Right ">>", Equal "==", Unequal "!=", Less "<", AtMost "<=", Greater ">", AtLeast ">=",
    Range "..", Inclusive "..=",
    // `+=` differs from `+` on strings, arrays and maps.
    Extend "+=",
    // A `switch` case, which only matches its own type.
    Same "switch",
}

use Binary::*;

impl Binary {
    /// For a comparison, one bit each for whether it holds on less, equal and greater.
    #[inline]
    pub fn outcomes(self) -> Option<u8> {
        Some(match self {
            Less => 0b001,
            Equal | Same => 0b010,
            AtMost => 0b011,
            Greater => 0b100,
            Unequal => 0b101,
            AtLeast => 0b110,
            _ => return None,
        })
    }

    /// The result for two numbers of which one has a point, unless it is an exception or takes long.
    #[inline(always)]
    pub fn on_points(self, a: Value, b: Value) -> Option<Value> {
        let (a, b) = (a.point()?, b.point()?);
        Some(match self {
            Add | Extend => Num(a.0.checked_add(b.0)?).into(),
            Sub => Num(a.0.checked_sub(b.0)?).into(),
            Mul => a.times(b)?.into(),
            Div => a.over(b)?.into(),
            Rem => Num(a.0.checked_rem(b.0)?).into(),
            Same => return None,
            _ => holds(self.outcomes()?, a.0, b.0).into(),
        })
    }

    #[inline(always)]
    pub fn on_ints(self, a: i64, b: i64) -> Option<Value> {
        let shift = |left: bool, by: u64| {
            if left { a.unbounded_shl(by.min(64) as u32) } else { a >> by.min(63) }
        };
        Some(Value::from(match self {
            Add | Extend => a.checked_add(b)?,
            Sub => a.checked_sub(b)?,
            Mul => a.checked_mul(b)?,
            Div => a.checked_div(b)?,
            Rem => a.checked_rem(b)?,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Left => shift(b >= 0, b.unsigned_abs()),
            Right => shift(b < 0, b.unsigned_abs()),
            _ => return Some(holds(self.outcomes()?, a, b).into()),
        }))
    }
}

/// Whether two numbers compare in one of the ways that `outcomes` lists.
#[inline(always)]
pub fn holds(outcomes: u8, a: i64, b: i64) -> bool {
    outcomes >> (u8::from(a >= b) + u8::from(a > b)) & 1 != 0
}

/// Any number in billionths.
pub fn wide(value: Value) -> Option<i128> {
    match value.kind() {
        Kind::INT => Some(i128::from(value.bits) * i128::from(SCALE)),
        Kind::NUM => Some(value.bits.into()),
        _ => None,
    }
}

pub fn negate(value: Value) -> Result {
    if wide(value).is_none() {
        return Err(Exception::no_function("-", &[value]));
    }
    let bits =
        value.bits.checked_neg().ok_or_else(|| Exception::arithmetic("Negation overflow"))?;
    Ok(Value::new(value.kind(), bits))
}

impl Work<'_> {
    /// Applies an operator. Only `Extend` changes its left operand, or gives it back.
    #[inline]
    pub fn binary(&mut self, op: Binary, a: Value, b: Value) -> Result {
        let ints = (a.is(Kind::INT) && b.is(Kind::INT)).then(|| op.on_ints(a.bits, b.bits));
        ints.flatten().map_or_else(|| self.binary_in_full(op, a, b), Ok)
    }

    fn binary_in_full(&mut self, op: Binary, a: Value, b: Value) -> Result {
        if matches!(op, Add | Extend)
            && (a.is(Kind::TEXT) || b.is(Kind::TEXT))
            && !(a.is_array() && op == Extend)
        {
            self.charge(cost::JOIN - cost::STEP);
            return match (op, a.kind()) {
                (Extend, Kind::TEXT) => self.extend_text(a, b),
                (Extend, Kind::CHAR) if self.bytes(b).is_empty() => Ok(a),
                _ => self.join(&[a, b]),
            };
        }
        self.charge(cost::LOOK_UP);
        if op.outcomes().is_some() {
            return self.compare(op, a, b, 0).map(Value::from);
        }
        match (op, a.kind(), b.kind()) {
            (Range | Inclusive, Kind::INT | Kind::UNIT, Kind::INT)
            | (Range | Inclusive, Kind::INT, Kind::UNIT) => {
                let end = if b.is_unit() { i64::MAX } else { b.bits };
                let kind = if op == Range { Kind::RANGE } else { Kind::INCLUSIVE };
                self.make(kind, &[a.bits.into(), end.into()])
            }
            (
                Add | Extend | Sub | Mul | Div | Rem | Pow,
                Kind::INT | Kind::NUM,
                Kind::INT | Kind::NUM,
            ) => self.arithmetic(op, a, b),

            (And | Or | Xor, Kind::BOOL, Kind::BOOL) => {
                Ok(op.on_ints(a.bits, b.bits).is_some_and(|bit| bit.bits != 0).into())
            }
            (Add | Extend, Kind::CHAR, Kind::CHAR) => self.join(&[a, b]),
            (Sub, Kind::TEXT, Kind::TEXT | Kind::CHAR) => self.replace_all(a, b, Value::UNIT),
            (Add | Extend, Kind::ARRAY, Kind::ARRAY) | (Add | Extend, Kind::MAP, Kind::MAP) => {
                let sum = if op == Add { self.copy(a)? } else { self.own(a)? };
                if a.is_map() {
                    self.mix(sum, b, true)?
                } else {
                    self.append(sum, b)?
                }
                Ok(sum)
            }
            (Extend, Kind::ARRAY, _) => {
                let (item, array) = (self.heap.share(b), self.own(a)?);
                self.push(array, item).map(|()| array)
            }
            _ => Err(Exception::no_function(op.symbol(), &[a, b])),
        }
    }

    /// Powers, numbers with a point, and the exception for anything that has no result.
    fn arithmetic(&mut self, op: Binary, a: Value, b: Value) -> Result {
        let ints = a.is(Kind::INT) && b.is(Kind::INT);
        let (x, y, one) = (wide(a).unwrap_or(0), wide(b).unwrap_or(0), i128::from(SCALE));
        self.charge(if op == Pow { cost::POWER } else { cost::LOOK_UP });
        let result = match op {
            Pow if ints => {
                u32::try_from(b.bits).ok().and_then(|by| a.bits.checked_pow(by)).map(Value::from)
            }
            Pow => a.num()?.pow(b.num()?).map(Value::from),
            _ if ints => None,
            // An integer too large to be given a point may still lead to a result in range.
            _ => match op {
                Sub => quotient(x - y, 1),
                Mul => x.checked_mul(y).and_then(|product| quotient(product, one)),
                Div => quotient(x * one, y),
                Rem => x.checked_rem(y).and_then(|rest| quotient(rest, 1)),
                _ => quotient(x + y, 1),
            }
            .map(Value::from),
        };
        if let Some(result) = result {
            return Ok(result);
        }
        let (what, op) = match op {
            Sub => ("Subtraction overflow", op),
            Mul => ("Multiplication overflow", op),
            Div if y == 0 => ("Division by zero", op),
            Div => ("Division overflow", op),
            Rem => ("Modulo division by zero or overflow", op),
            Pow if ints && y < 0 => ("Integer raised to a negative power", op),
            Pow => ("Exponential overflow", op),
            _ => ("Addition overflow", Add),
        };
        let (a, b) = (self.show(a, Style::Plain)?, self.show(b, Style::Plain)?);
        Err(Exception::arithmetic(format_args!("{what}: {a} {} {b}", op.symbol())))
    }

    /// How two values compare, if they are of types that have an order.
    pub fn order(&mut self, a: Value, b: Value) -> Result<Option<Ordering>> {
        Ok(Some(match (a.kind(), b.kind()) {
            (Kind::TEXT, Kind::TEXT) => self.order_texts(a, b),
            (Kind::BOOL, Kind::BOOL) | (Kind::CHAR, Kind::CHAR) | (Kind::INT, Kind::INT) => {
                a.bits.cmp(&b.bits)
            }
            (Kind::CHAR, Kind::TEXT) => {
                a.letter().encode_utf8(&mut [0; 4]).as_bytes().cmp(self.bytes(b))
            }
            (Kind::TEXT, Kind::CHAR) => return Ok(self.order(b, a)?.map(Ordering::reverse)),
            _ => return Ok(wide(a).zip(wide(b)).map(|(a, b)| a.cmp(&b))),
        }))
    }

    /// Whether a comparison holds. Values of unrelated types are unequal, and no more.
    pub fn compare(&mut self, op: Binary, a: Value, b: Value, depth: u32) -> Result<bool> {
        self.spend(cost::STEP)?;
        if op == Same && a.kind() != b.kind() {
            return Ok(false);
        } else if let Some(order) = self.order(a, b)? {
            return Ok(holds(op.outcomes().unwrap_or(0), order as i64, 0));
        }
        let equality = matches!(op, Equal | Unequal | Same);
        let equal = match a.kind() {
            kind if kind != b.kind() && (equality || !(a.is_range() && b.is_range())) => false,
            Kind::UNIT => equality,
            Kind::ARRAY | Kind::MAP | Kind::RANGE | Kind::INCLUSIVE if equality => {
                self.same_items(if op == Same { Same } else { Equal }, a, b, depth)?
            }
            _ => return Err(Exception::no_function(op.symbol(), &[a, b])),
        };
        Ok(equal != (op == Unequal))
    }

    fn same_items(&mut self, op: Binary, a: Value, b: Value, depth: u32) -> Result<bool> {
        let depth = self.descend(depth)?;
        if self.len(a) != self.len(b) {
            return Ok(false);
        }
        let entries = if a.is_map() { self.entries(a) } else { Vec::new() };
        for index in 0..self.len(a) {
            self.charge(cost::STEP);
            let (ours, theirs) = match entries.get(index) {
                Some(&(key, ours)) => {
                    (ours, self.find(b, key).map_or(Value::ABSENT, |at| self.heap.slots[at]))
                }
                None => (self.items(a)[index], self.items(b)[index]),
            };
            if !self.compare(op, ours, theirs, depth)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
