//! Values that stand on their own, outside any machine.

use super::error::{Exception, Result};
use super::memory::{SLOT, Work};
use super::value::{Kind, Value};
use super::{Num, cost};
use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::collections::BTreeMap;

/// A value that belongs to no machine: a message, an event, or memory on its way to a new program.
/// Function pointers and iterators mean nothing outside their program, and become `Unit`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Plain {
    /// `()`.
    #[default]
    Unit,
    /// `true` or `false`.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// A number with a point.
    Num(Num),
    /// A character.
    Char(char),
    /// A string.
    Text(String),
    /// `start..end`, or `start..=end` if the flag is set.
    Range(i64, i64, bool),
    /// An array.
    Array(#[serde(deserialize_with = "nested")] Vec<Plain>),
    /// A map.
    Map(#[serde(deserialize_with = "nested")] BTreeMap<String, Plain>),
}

/// Reads one level further in, so that bytes from a peer cannot overflow the stack.
fn nested<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> std::result::Result<T, D::Error> {
    thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });
    let depth = DEPTH.get();
    // The host may wrap a program's deepest value in a few levels of its own.
    if depth >= 2 * cost::DEPTH {
        return Err(D::Error::custom("a value is nested too deeply"));
    }
    DEPTH.set(depth + 1);
    let items = T::deserialize(from);
    DEPTH.set(depth);
    items
}

impl Plain {
    /// A map of these fields.
    pub fn map<'a>(fields: impl IntoIterator<Item = (&'a str, Plain)>) -> Self {
        Self::Map(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// About how many bytes it takes, for limits on mailboxes.
    pub fn size(&self) -> u64 {
        SLOT + match self {
            Self::Text(text) => text.len() as u64,
            Self::Array(items) => items.iter().map(Self::size).sum(),
            Self::Map(map) => map.iter().map(|(key, it)| SLOT + key.len() as u64 + it.size()).sum(),
            _ => 0,
        }
    }
}

macro_rules! plain_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Plain {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

plain_from!(bool => Bool, i64 => Int, i32 => Int, u32 => Int, Num => Num, crate::math::Fx => Num);
plain_from!(u8 => Int, u16 => Int, crate::math::Fine => Num);
plain_from!(&str => Text, String => Text, Vec<Plain> => Array);

impl<T: Into<Plain>> From<Option<T>> for Plain {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unit, T::into)
    }
}

impl<T: Into<Plain>> FromIterator<T> for Plain {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Array(items.into_iter().map(T::into).collect())
    }
}

impl Work<'_> {
    /// Copies a value out of the heap, unless that takes more than `room` bytes.
    pub fn export(&mut self, value: Value, room: &mut u64, depth: u32) -> Result<Plain> {
        let bytes = if value.is(Kind::TEXT) { self.bytes(value).len() as u64 } else { 0 };
        *room = room.checked_sub(SLOT + bytes).ok_or_else(Exception::out_of_memory)?;
        self.charge(if value.kind() < Kind::TEXT { cost::LOOK_UP } else { 3 * cost::MAKE });
        Ok(match value.kind() {
            Kind::BOOL => Plain::Bool(value.bits != 0),
            Kind::INT => Plain::Int(value.bits),
            Kind::NUM => Plain::Num(Num(value.bits)),
            Kind::CHAR => Plain::Char(value.letter()),
            Kind::TEXT => {
                self.scan(value);
                self.str(value).into()
            }
            Kind::RANGE | Kind::INCLUSIVE => {
                let ends = self.items(value);
                Plain::Range(ends[0].bits, ends[1].bits, value.is(Kind::INCLUSIVE))
            }
            Kind::ARRAY => {
                let depth = self.descend(depth)?;
                let items =
                    (0..self.len(value)).map(|at| self.export(self.items(value)[at], room, depth));
                Plain::Array(items.collect::<Result<_>>()?)
            }
            Kind::MAP => {
                let (depth, mut map) = (self.descend(depth)?, BTreeMap::new());
                for (key, item) in self.sorted_entries(value)? {
                    if let Plain::Text(key) = self.export(key.text(), room, depth)? {
                        map.insert(key, self.export(item, room, depth)?);
                    }
                }
                Plain::Map(map)
            }
            _ => Plain::Unit,
        })
    }

    /// Copies a value into the heap.
    pub fn import(&mut self, plain: &Plain) -> Result {
        self.charge(cost::STEP);
        Ok(match *plain {
            Plain::Unit => Value::UNIT,
            Plain::Bool(truth) => truth.into(),
            Plain::Int(int) => int.into(),
            Plain::Num(number) => number.into(),
            Plain::Char(letter) => letter.into(),
            Plain::Text(ref text) => self.string(text)?,
            Plain::Range(start, end, inclusive) => {
                let kind = if inclusive { Kind::INCLUSIVE } else { Kind::RANGE };
                self.make(kind, &[start.into(), end.into()])?
            }
            Plain::Array(ref items) => {
                let items: Result<Vec<_>> = items.iter().map(|item| self.import(item)).collect();
                self.make(Kind::ARRAY, &items?)?
            }
            Plain::Map(ref entries) => {
                let map = self.new_map(entries.len())?;
                for (key, item) in entries {
                    let (key, item) = (self.key_named(key)?, self.import(item)?);
                    self.insert(map, key, item)?;
                }
                map
            }
        })
    }
}
