//! Reading and writing a part of a value: an item, a field, a character, or some bits.

use super::error::{Exception, Result, kind};
use super::memory::{Key, Work, position};
use super::operators::Binary;
use super::value::{Kind, Value};
use super::{cost, library};
use std::ops::Range;

/// One step into a value.
#[derive(Clone, Copy)]
pub struct Part {
    /// An index, or the name of a property.
    pub key: Value,
    /// Written with a dot.
    pub dotted: bool,
    /// Written with `?.` or `?[`.
    pub optional: bool,
}

impl Part {
    pub fn index(key: Value) -> Self {
        Self { key, dotted: false, optional: false }
    }

    pub fn field(symbol: u32) -> Self {
        Self { key: Value::literal(symbol), dotted: true, optional: false }
    }
}

#[cold]
fn out_of_bounds(holder: Kind, len: usize, index: i64) -> Exception {
    let (kind, what, units) = match holder {
        Kind::ARRAY => (kind::ARRAY_BOUNDS, "Array", "elements in array"),
        Kind::TEXT => (kind::STRING_BOUNDS, "String", "characters in string"),
        _ => (kind::BIT_BOUNDS, "Bit-field", "bits in bit-field"),
    };
    Exception::new(kind, format_args!("{what} index {index} out of bounds: only {len} {units}"))
}

/// The position of an index in an array, a string or the bits of an integer.
pub fn checked(holder: Kind, len: usize, index: i64) -> Result<usize> {
    position(len, index).ok_or_else(|| out_of_bounds(holder, len, index))
}

fn mask(bits: &Range<usize>) -> u64 {
    u64::MAX.unbounded_shr(64 - bits.len() as u32).unbounded_shl(bits.start as u32)
}

pub fn get_bits(value: Value, bits: Range<usize>) -> Value {
    ((value.bits as u64 & mask(&bits)).unbounded_shr(bits.start as u32) as i64).into()
}

pub fn set_bits(value: Value, bits: Range<usize>, new: i64) -> Value {
    let mask = mask(&bits) as i64;
    Value { bits: value.bits & !mask | new.unbounded_shl(bits.start as u32) & mask, ..value }
}

impl Work<'_> {
    /// The bits that an index or a range picks out of an integer.
    fn bit_field(&self, key: Value) -> Result<Range<usize>> {
        if !key.is_range() {
            return checked(Kind::INT, 64, key.int()?).map(|bit| bit..bit + 1);
        }
        let (start, end) = self.bounds(key);
        let end = if self.items(key)[1].bits == i64::MAX { 64 } else { end };
        if !(0..64).contains(&start) {
            return Err(out_of_bounds(Kind::INT, 64, start));
        } else if !(key.is(Kind::INCLUSIVE).into()..=64).contains(&end) {
            return Err(out_of_bounds(Kind::INT, 64, self.items(key)[1].bits));
        }
        Ok(start as usize..end.max(start) as usize)
    }

    /// The characters that an index or a range picks out of a string.
    fn letter_field(&mut self, text: Value, key: Value) -> Result<Range<usize>> {
        let len = self.letters(text);
        if !key.is_range() {
            return checked(Kind::TEXT, len, key.int()?).map(|at| at..at + 1);
        }
        let (start, end, past) =
            (self.items(key)[0].bits, self.items(key)[1].bits, key.is(Kind::INCLUSIVE));
        let start = match start {
            ..0 if len > 0 => checked(Kind::TEXT, len, start)?,
            _ => start.clamp(0, len as i64) as usize,
        };
        let end =
            if end < 0 { position(len, end).unwrap_or(0) } else { end.min(len as i64) as usize };
        Ok(start..(end + usize::from(past)).clamp(start, len))
    }

    #[cold]
    fn no_part(&self, holder: Value, part: Part) -> Exception {
        let (holder, key) = (holder.type_name(), part.key);
        if part.dotted {
            let name: String = self.code.literal(key).text.chars().take(80).collect();
            return Exception::new(
                kind::PROPERTY,
                format_args!("Unknown property '{name}' of {holder}"),
            );
        }
        let key = key.type_name();
        Exception::new(kind::INDEXING, format_args!("Indexer unavailable: {holder} [{key}]"))
    }

    /// Reads a part, which its holder may still hold.
    pub fn get(&mut self, holder: Value, part: Part) -> Result {
        let key = part.key;
        self.charge(cost::LOOK_UP);
        match holder.kind() {
            Kind::MAP => {
                let key = self.key(key.expect(Kind::TEXT)?);
                Ok(self.lookup(holder, key))
            }
            Kind::ABSENT => Err(Exception::unbound_this()),
            _ if part.dotted => match library::choose(self.code.literal(key).getters, &[holder]) {
                Some(getter) => {
                    getter.run(self, &mut [holder, Value::UNIT, Value::UNIT, Value::UNIT])
                }
                None => Err(self.no_part(holder, part)),
            },
            Kind::ARRAY => {
                Ok(self.items(holder)[checked(Kind::ARRAY, self.len(holder), key.int()?)?])
            }
            Kind::TEXT => {
                let letters = self.letter_field(holder, key)?;
                if !key.is_range() {
                    return Ok(self.letter(holder, key.bits).into());
                }
                let bytes = self.locate(holder, letters);
                self.substring(holder, bytes)
            }
            Kind::INT => {
                let bits = get_bits(holder, self.bit_field(key)?);
                Ok(if key.is_range() { bits } else { (bits.bits != 0).into() })
            }
            _ => Err(self.no_part(holder, part)),
        }
    }

    /// Writes a tag, some characters or some bits, and gives the holder as it then is.
    fn set(&mut self, holder: Value, part: Part, new: Value) -> Result {
        let key = part.key;
        match holder.kind() {
            _ if part.dotted && self.bytes(key) == b"tag" => library::with_tag(holder, new),
            _ if part.dotted => Err(self.no_part(holder, part)),
            Kind::TEXT => {
                let letters = self.letter_field(holder, key)?;
                self.replace_letters(
                    holder,
                    letters,
                    if key.is_range() { new } else { new.expect(Kind::CHAR)? },
                )
            }
            Kind::INT => {
                let bits = self.bit_field(key)?;
                Ok(set_bits(
                    holder,
                    bits,
                    if key.is_range() { new.int()? } else { new.bool()?.into() },
                ))
            }
            _ => Err(self.no_part(holder, part)),
        }
    }

    /// Assigns at the end of a path, with an operator or without, copying whatever is shared on
    /// the way. Gives the holder as it then is.
    #[inline]
    pub fn assign(
        &mut self,
        holder: Value,
        path: &mut impl ExactSizeIterator<Item = Part>,
        op: Option<Binary>,
        new: Value,
    ) -> Result {
        // `slot` is where `value` is kept, unless that is still the root.
        let (mut root, mut value, mut slot) = (holder, holder, None);
        loop {
            let Some(part) = path.next() else {
                value = op.map_or(Ok(new), |op| self.binary(op, value, new))?;
                break;
            };
            if part.optional && value.is_unit() {
                return Ok(root);
            }
            self.charge(cost::CHANGE);
            if !(value.is_map() || value.is_array() && !part.dotted) {
                value = self.assign_within(value, part, path, op, new)?;
                break;
            }
            value = self.own(value)?;
            *slot.map_or(&mut root, |slot| &mut self.heap.slots[slot]) = value;
            let found = if value.is_map() {
                let key = self.key(part.key.expect(Kind::TEXT)?);
                let Some(found) = self.find(value, key) else {
                    return self.assign_missing(value, key, path, op, new).map(|()| root);
                };
                found
            } else {
                self.heap.object(value).start as usize
                    + checked(Kind::ARRAY, self.len(value), part.key.int()?)?
            };
            (value, slot) = (self.heap.slots[found], Some(found));
        }
        *slot.map_or(&mut root, |slot| &mut self.heap.slots[slot]) = value;
        Ok(root)
    }

    /// Assigns under a key that a map lacks. Only the last step of a path adds one.
    fn assign_missing(
        &mut self,
        map: Value,
        key: Key,
        path: &mut impl ExactSizeIterator<Item = Part>,
        op: Option<Binary>,
        new: Value,
    ) -> Result<()> {
        let last = path.len() == 0;
        let new = if last && op.is_none() { new } else { self.assign(Value::UNIT, path, op, new)? };
        if last { self.insert(map, key, new) } else { Ok(()) }
    }

    /// Assigns to a part that has no slot of its own, by reading it and writing it back.
    fn assign_within(
        &mut self,
        holder: Value,
        part: Part,
        path: &mut impl ExactSizeIterator<Item = Part>,
        op: Option<Binary>,
        new: Value,
    ) -> Result {
        if path.len() == 0 && op.is_none() {
            return self.set(holder, part, new);
        }
        let old = self.get(holder, part)?;
        let new = self.assign(old, path, op, new)?;
        self.set(holder, part, new)
    }
}
