//! Maps: open-addressed tables of a key and a value in neighbouring slots.
//!
//! A key that the program spells out anywhere is always stored as that literal, and its hash is
//! the literal's number. So `a.x` is found with one comparison, and the fields of one object
//! seldom collide. The layout never shows: everything that lists a map sorts it first.

use super::{Heap, Object, Work};
use crate::script::cost;
use crate::script::error::Result;
use crate::script::value::{Kind, Value};

/// Tables of up to this many entries may be full, and are searched for no extra cost.
const SMALL: usize = 8;

/// A string as a map stores it, with its hash as its tag.
#[derive(Clone, Copy)]
pub struct Key(Value);

impl Key {
    #[inline]
    pub fn literal(symbol: u32) -> Self {
        Self(Value::literal(symbol).tagged(symbol))
    }

    pub fn text(self) -> Value {
        self.0.tagged(0)
    }
}

#[inline(always)]
pub fn hash(bytes: &[u8]) -> u32 {
    xxhash_rust::xxh3::xxh3_64(bytes) as u32
}

/// The slots that a table of so many entries takes.
fn room_for(entries: usize) -> usize {
    match entries {
        0 => 0,
        1..=SMALL => 2 * entries.next_power_of_two(),
        _ => 2 * (entries + entries * 3 / 4).next_power_of_two(),
    }
}

/// Puts a key in the first free place from its own, in a table that has one. Gives its slot, and
/// how many places it passed.
fn place(table: &mut [Value], key: Key) -> (usize, u64) {
    let (mask, mut passed) = (table.len() - 1, 0);
    let mut slot = (key.0.tag() as usize).wrapping_mul(2) & mask;
    while !table[slot].is_unit() {
        (slot, passed) = ((slot + 2) & mask, passed + 1);
    }
    table[slot] = key.0;
    (slot, passed)
}

/// The table for a map literal, and the slot of each key's value.
pub fn lay_out(symbols: &[u32]) -> (Vec<Value>, Vec<u32>) {
    let mut table = vec![Value::UNIT; room_for(symbols.len())];
    let slots =
        symbols.iter().map(|&it| place(&mut table, Key::literal(it)).0 as u32 + 1).collect();
    (table, slots)
}

impl Heap {
    /// The slot of a field's value, if it is in the map and near its own place.
    #[inline(always)]
    pub fn near(&self, map: &Object, symbol: u32) -> Option<usize> {
        let (mask, wanted) = (map.room.checked_sub(1)?, Value::literal(symbol).bits);
        let mut place = symbol as usize;
        loop {
            let slot = map.start as usize + ((2 * place) & mask as usize);
            if self.slots.get(slot)?.bits == wanted {
                return Some(slot + 1);
            }
            std::hint::cold_path();
            place += 1;
            if place == symbol as usize + SMALL {
                return None;
            }
        }
    }
}

impl Work<'_> {
    /// The key for a string.
    #[inline(always)]
    pub fn key(&mut self, text: Value) -> Key {
        if text.bits < 0 {
            return Key::literal(!text.bits as u32);
        }
        let (_, key, cost) = match self.recent {
            Some(recent) if recent.0 == text.bits => recent,
            _ => self.computed_key(text),
        };
        self.charge(cost);
        key
    }

    fn computed_key(&mut self, text: Value) -> (i64, Key, u64) {
        let bytes = self.bytes(text);
        let (hash, len) = (hash(bytes), bytes.len() as u64);
        let (symbol, tried) = self.code.symbol(bytes, hash);
        let key = symbol.map_or(Key(Value::new(Kind::TEXT, text.bits).tagged(hash)), Key::literal);
        *self.recent.insert((
            text.bits,
            key,
            cost::LOOK_UP + tried + (1 + tried) * len / cost::BYTES,
        ))
    }

    /// The key for a name that comes from outside the program.
    pub fn key_named(&mut self, name: &str) -> Result<Key> {
        let hash = hash(name.as_bytes());
        let (symbol, tried) = self.code.symbol(name.as_bytes(), hash);
        self.charge(cost::LOOK_UP + tried);
        Ok(match symbol {
            Some(symbol) => Key::literal(symbol),
            None => Key(self.string(name)?.tagged(hash)),
        })
    }

    /// The slot of a key's value.
    #[inline(always)]
    pub fn find(&mut self, map: Value, key: Key) -> Option<usize> {
        let (object, key) = (*self.heap.object(map), key.0);
        for passed in 0..object.room / 2 {
            let offset = key.tag().wrapping_add(passed).wrapping_mul(2) & (object.room - 1);
            let slot = (object.start + offset) as usize;
            let held = self.heap.slots[slot];
            if held.is_unit() {
                break;
            } else if held.head == key.head && (held == key || self.same_texts(held, key)) {
                return Some(slot + 1);
            }
            self.charge(u64::from(passed) & 1);
        }
        None
    }

    /// The value under a key, which the map still holds, or `()`.
    #[inline]
    pub fn lookup(&mut self, map: Value, key: Key) -> Value {
        self.find(map, key).map(|slot| self.heap.slots[slot]).into()
    }

    /// An empty map with room for so many entries.
    pub fn new_map(&mut self, entries: usize) -> Result {
        let start = self.claim(room_for(entries) as u64)?;
        self.heap.slots.resize(start + room_for(entries), Value::UNIT);
        Ok(self.heap.seal(Kind::MAP, start, 0))
    }

    /// Sets a key in a map of one's own.
    pub fn insert(&mut self, map: Value, key: Key, value: Value) -> Result<()> {
        let slot = match self.find(map, key) {
            Some(slot) => slot,
            None => self.add_key(map, key)?,
        };
        self.heap.slots[slot] = value;
        Ok(())
    }

    fn add_key(&mut self, map: Value, key: Key) -> Result<usize> {
        let old = *self.heap.object(map);
        let room = room_for(old.len as usize + 1);
        if room > old.room as usize {
            let room = room.max(SMALL);
            let start = self.claim(room as u64)?;
            self.heap.slots.resize(start + room, Value::UNIT);
            let (before, table) = self.heap.slots.split_at_mut(start);
            for entry in before[old.span()].chunks(2).filter(|entry| !entry[0].is_unit()) {
                let (slot, passed) = place(table, Key(entry[0]));
                table[slot + 1] = entry[1];
                self.cost += cost::LOOK_UP + passed / 2;
            }
            *self.heap.object_mut(map) = Object { start: start as u32, room: room as u32, ..old };
        }
        self.heap.share(key.0);
        self.heap.object_mut(map).len += 1;
        let (slot, passed) = place(self.items_mut(map), key);
        self.charge(cost::STEP + passed / 2);
        Ok(self.heap.object(map).start as usize + slot + 1)
    }

    /// Takes a key out of a map of one's own, and gives its value.
    pub fn remove(&mut self, map: Value, key: Key) -> Option<Value> {
        let slot = self.find(map, key)?;
        let object = self.heap.object_mut(map);
        object.len -= 1;
        let (mut gap, span) = (slot - 1 - object.start as usize, object.span());
        let table = &mut self.heap.slots[span];
        let (value, mask, mut next) = (table[gap + 1], table.len() - 1, gap);
        // Entries that passed the gap on the way to their places move back into it.
        for _ in 1..table.len() / 2 {
            next = (next + 2) & mask;
            if table[next].is_unit() {
                break;
            }
            let home = (table[next].tag() as usize).wrapping_mul(2);
            if next.wrapping_sub(home) & mask >= next.wrapping_sub(gap) & mask {
                table.copy_within(next..next + 2, gap);
                gap = next;
            }
            self.cost += cost::STEP;
        }
        table[gap..gap + 2].fill(Value::UNIT);
        Some(value)
    }

    /// A map's entries in the order of its table, which must not show.
    pub fn entries(&mut self, map: Value) -> Vec<(Key, Value)> {
        self.charge(cost::MAKE + self.items(map).len() as u64 / cost::VALUES);
        let mut entries = Vec::with_capacity(self.len(map));
        let held = self.items(map).chunks(2).filter(|entry| !entry[0].is_unit());
        entries.extend(held.map(|entry| (Key(entry[0]), entry[1])));
        entries
    }

    /// A map's entries in the order of their keys.
    pub fn sorted_entries(&mut self, map: Value) -> Result<Vec<(Key, Value)>> {
        let mut entries = self.entries(map);
        self.sort_texts(&mut entries, |entry| entry.0.0)?;
        Ok(entries)
    }

    /// Copies the entries of `other` into a map of one's own, over those it has if `replace`.
    pub fn mix(&mut self, map: Value, other: Value, replace: bool) -> Result<()> {
        for (key, value) in self.entries(other) {
            self.charge(cost::LOOK_UP);
            if replace || self.find(map, key).is_none() {
                self.heap.share(value);
                self.insert(map, key, value)?;
            }
        }
        Ok(())
    }
}
