//! A value as the machine holds it: two words, copied freely.

use super::Num;
use super::error::{Exception, Result};
use serde::{Deserialize, Serialize};

/// The type of a [`Value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Kind(pub u8);

impl Kind {
    pub const UNIT: Self = Self(0);
    pub const BOOL: Self = Self(1);
    pub const INT: Self = Self(2);
    pub const NUM: Self = Self(3);
    pub const CHAR: Self = Self(4);
    /// No value: an unbound `this`, a global not yet set, or a cell that is lent to a method.
    pub const ABSENT: Self = Self(5);
    /// From here on the bits are a handle into the heap. A negative one is a literal string.
    pub const TEXT: Self = Self(6);
    pub const ARRAY: Self = Self(7);
    pub const MAP: Self = Self(8);
    /// Its callee (or its name, if there is none), then captured cells, then curried arguments.
    pub const POINTER: Self = Self(9);
    /// Start and end.
    pub const RANGE: Self = Self(10);
    /// Start and last.
    pub const INCLUSIVE: Self = Self(11);
    /// Start, end and step.
    pub const STEPS: Self = Self(12);
    /// What `chars` and `bits` give: items that can only be looped over.
    pub const SERIES: Self = Self(13);
    /// A variable that closures share.
    pub const CELL: Self = Self(14);

    /// As `type_of` gives it.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 14] = [
            "()", "bool", "i64", "f64", "char", "?", "string", "array", "map", "Fn", "range",
            "range=", "range", "range",
        ];
        NAMES.get(usize::from(self.0)).unwrap_or(&"?")
    }
}

/// A value in a running program. A string, array or map is a handle that is good only during the
/// system call that got or made it; [`Plain`](super::Plain) is the form to keep.
// A struct of two integers travels in two registers, where an enum would go through memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Value {
    /// The kind in the low byte, then the read-only bit. The high half is Rhai's `tag`, or the
    /// hash of a map's key.
    pub(super) head: u64,
    pub(super) bits: i64,
}

/// Set on `this` while it stands for a constant.
const READ_ONLY: u64 = 1 << 8;

impl Value {
    /// `()`.
    pub const UNIT: Self = Self::new(Kind::UNIT, 0);
    pub(super) const ABSENT: Self = Self::new(Kind::ABSENT, 0);

    #[inline]
    pub(super) const fn new(kind: Kind, bits: i64) -> Self {
        Self { head: kind.0 as u64, bits }
    }

    /// The string literal with this number.
    #[inline]
    pub(super) const fn literal(symbol: u32) -> Self {
        Self::new(Kind::TEXT, !(symbol as i64))
    }

    /// A length or a position.
    #[inline]
    pub(super) const fn count(count: usize) -> Self {
        Self::new(Kind::INT, count as i64)
    }

    #[inline]
    pub(super) const fn kind(self) -> Kind {
        Kind(self.head as u8)
    }

    #[inline]
    pub(super) fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    #[inline]
    pub(super) fn in_heap(self) -> bool {
        self.kind() >= Kind::TEXT && self.bits >= 0
    }

    #[inline]
    pub(super) fn tag(self) -> u32 {
        (self.head >> 32) as u32
    }

    #[inline]
    pub(super) fn tagged(self, tag: u32) -> Self {
        Self { head: u64::from(self.head as u32) | u64::from(tag) << 32, ..self }
    }

    #[inline]
    pub(super) fn is_read_only(self) -> bool {
        self.head & READ_ONLY != 0
    }

    #[inline]
    pub(super) fn read_only(self, on: bool) -> Self {
        Self { head: self.head & !READ_ONLY | if on { READ_ONLY } else { 0 }, ..self }
    }

    #[inline]
    pub(super) fn is_range(self) -> bool {
        self.is(Kind::RANGE) || self.is(Kind::INCLUSIVE)
    }

    /// The character, of a value known to be one.
    pub(super) fn letter(self) -> char {
        char::from_u32(self.bits as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    #[inline]
    pub(super) fn expect(self, kind: Kind) -> Result<Self> {
        if self.is(kind) { Ok(self) } else { Err(Exception::mismatch(kind.name(), self)) }
    }

    /// The type, as `type_of` gives it.
    pub fn type_name(self) -> &'static str {
        self.kind().name()
    }

    /// Whether this is `()`.
    pub fn is_unit(self) -> bool {
        self.is(Kind::UNIT)
    }

    /// Whether this is a map.
    pub fn is_map(self) -> bool {
        self.is(Kind::MAP)
    }

    /// Whether this is an array.
    pub fn is_array(self) -> bool {
        self.is(Kind::ARRAY)
    }

    /// The integer, or an exception for any other type.
    #[inline]
    pub fn int(self) -> Result<i64> {
        Ok(self.expect(Kind::INT)?.bits)
    }

    /// The truth value, or an exception for any other type.
    #[inline]
    pub fn bool(self) -> Result<bool> {
        Ok(self.expect(Kind::BOOL)?.bits != 0)
    }

    /// The number, with or without a point, or an exception for any other type.
    #[inline]
    pub fn num(self) -> Result<Num> {
        self.point().ok_or_else(|| match self.kind() {
            Kind::INT => Exception::arithmetic(format_args!("Too large: {}", self.bits)),
            _ => Exception::mismatch("a number", self),
        })
    }

    #[inline(always)]
    pub(super) fn point(self) -> Option<Num> {
        match self.kind() {
            Kind::NUM => Some(Num(self.bits)),
            Kind::INT => Num::whole(self.bits),
            _ => None,
        }
    }
}

impl From<()> for Value {
    #[inline]
    fn from((): ()) -> Self {
        Self::UNIT
    }
}

impl From<Num> for Value {
    #[inline]
    fn from(number: Num) -> Self {
        Self::new(Kind::NUM, number.0)
    }
}

impl From<crate::math::Fx> for Value {
    #[inline]
    fn from(number: crate::math::Fx) -> Self {
        Num::from(number).into()
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::UNIT, Into::into)
    }
}

macro_rules! from_bits {
    ($($type:ty => $kind:ident),*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from(value: $type) -> Self {
                Self::new(Kind::$kind, value as i64)
            }
        }
    )*};
}

from_bits!(bool => BOOL, char => CHAR, i64 => INT, i32 => INT, u32 => INT);
