//! Where a program's strings, arrays and maps live, and how garbage is collected.
//!
//! The heap is three flat vectors, so cloning a machine copies three blocks however many objects
//! it has. Objects are added at the end, and the collector copies the living ones to new vectors.
//! It runs only between operations, when the registers hold every handle.

use crate::script::code::Layout;
use crate::script::cost;
use crate::script::value::{Kind, Value};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// What a value or an object counts for against the limit, in bytes.
pub const SLOT: u64 = 16;

/// Where an object's contents are: in `bytes` for a string, and in `slots` for anything else.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Object {
    pub start: u32,
    /// Items, bytes, or a map's entries.
    pub len: u32,
    /// How much is set aside for it.
    pub room: u32,
    /// `ABSENT` once the collector has moved it, and then `start` is its new handle.
    pub kind: Kind,
    /// More than one place may hold it, so it is copied before it is changed.
    pub shared: bool,
    /// A string in which every character is one byte.
    pub ascii: bool,
}

impl Object {
    /// The part that is in use. A map's entries are spread over all its room.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        let used = if self.kind == Kind::MAP { self.room } else { self.len };
        self.start as usize..self.start as usize + used as usize
    }

    #[inline]
    pub fn end(&self) -> usize {
        self.start as usize + self.room as usize
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Heap {
    pub objects: Vec<Object>,
    pub slots: Vec<Value>,
    pub bytes: Vec<u8>,
    /// The most that may be in use after a collection, in bytes.
    pub limit: u32,
    /// The size at which the next collection is due.
    pub due: u32,
}

impl Heap {
    pub fn new(limit: u32) -> Self {
        let mut heap = Self { limit: limit.clamp(1 << 10, cost::MEMORY), ..Self::default() };
        heap.schedule(0);
        heap
    }

    /// The size, garbage included.
    #[inline]
    pub fn size(&self) -> u64 {
        (self.objects.len() + self.slots.len()) as u64 * SLOT + self.bytes.len() as u64
    }

    /// The size that no operation may take the heap past.
    #[inline]
    pub fn ceiling(&self) -> u64 {
        3 * u64::from(self.limit)
    }

    /// Garbage is cloned with every snapshot, so a small machine is allowed little of it.
    fn schedule(&mut self, roots: u64) {
        let (size, limit) = (self.size(), u64::from(self.limit));
        let slack = (limit / 64).min(128 << 10);
        self.due = (2 * size + roots + slack).min(limit.max(size + limit / 8)) as u32;
    }

    #[inline]
    pub fn object(&self, value: Value) -> &Object {
        &self.objects[value.bits as usize]
    }

    #[inline]
    pub fn object_mut(&mut self, value: Value) -> &mut Object {
        &mut self.objects[value.bits as usize]
    }

    /// Notes that a second place is about to hold a value.
    #[inline]
    pub fn share(&mut self, value: Value) -> Value {
        if value.in_heap() {
            self.object_mut(value).shared = true;
        }
        value
    }

    /// Whether a value is an array, or a string in the heap whose length in bytes is its length.
    #[inline(always)]
    pub fn knows_len(&self, value: Value) -> bool {
        value.is_array() || value.is(Kind::TEXT) && value.bits >= 0 && self.object(value).ascii
    }

    /// The character at an index, if this is such a string and has one there.
    #[inline(always)]
    pub fn ascii_at(&self, text: Value, index: Value) -> Option<char> {
        let quick = text.is(Kind::TEXT) && index.is(Kind::INT) && self.knows_len(text);
        let bytes = &self.bytes[quick.then(|| self.object(text).span())?];
        bytes.get(usize::try_from(index.bits).ok()?).map(|&byte| byte.into())
    }

    /// Adds an item to an array, if that is unshared and has room.
    #[inline(always)]
    pub fn push(&mut self, array: Value, item: Value) -> Option<()> {
        let array = array.is_array().then(|| &mut self.objects[array.bits as usize])?;
        (!array.shared && array.len < array.room).then(|| {
            self.slots[(array.start + array.len) as usize] = item;
            array.len += 1;
        })
    }

    /// Whether an object of so many slots can be added with no collection falling due.
    #[inline(always)]
    pub fn has_room(&self, slots: usize) -> bool {
        self.size() + (1 + slots as u64) * SLOT <= u64::from(self.due)
    }

    /// Makes an object that takes over these values.
    #[inline]
    pub fn make(&mut self, kind: Kind, items: &[Value]) -> Value {
        let start = self.slots.len();
        self.slots.extend(items.iter().map(|item| item.read_only(false)));
        self.seal(kind, start, items.len())
    }

    /// Makes a map that takes over the first of these values.
    #[inline]
    pub fn make_map(&mut self, layout: &Layout, values: &[Value]) -> Value {
        let start = self.slots.len();
        self.slots.extend_from_slice(&layout.table);
        let table = &mut self.slots[start..];
        for (&slot, value) in layout.slots.iter().zip(values) {
            table[slot as usize] = value.read_only(false);
        }
        self.seal(Kind::MAP, start, layout.slots.len())
    }

    /// Makes an object of the slots from `start` to the end.
    #[inline]
    pub fn seal(&mut self, kind: Kind, start: usize, len: usize) -> Value {
        let room = (self.slots.len() - start) as u32;
        let (start, len) = (start as u32, len as u32);
        self.add(Object { start, len, room, kind, shared: false, ascii: false })
    }

    #[inline]
    pub fn add(&mut self, object: Object) -> Value {
        self.objects.push(object);
        Value::new(object.kind, self.objects.len() as i64 - 1)
    }

    /// Keeps only what the roots reach, and gives the cost of that.
    pub fn collect(&mut self, roots: &mut [&mut [Value]]) -> u64 {
        let mut new = Self {
            objects: Vec::with_capacity(self.objects.len()),
            slots: Vec::with_capacity(self.slots.len()),
            bytes: Vec::with_capacity(self.bytes.len()),
            ..*self
        };
        let mut count = 0;
        for root in roots.iter_mut().flat_map(|roots| roots.iter_mut()) {
            if root.in_heap() {
                root.bits = self.move_to(&mut new, *root);
            }
            count += 1;
        }
        let mut scanned = 0;
        while let Some(&value) = new.slots.get(scanned) {
            if value.in_heap() {
                new.slots[scanned].bits = self.move_to(&mut new, value);
            }
            scanned += 1;
        }
        *self = new;
        self.schedule(count * SLOT);
        let (values, bytes) = (count + self.slots.len() as u64, self.bytes.len() as u64);
        cost::COLLECT
            + cost::MAKE * self.objects.len() as u64
            + values / cost::VALUES
            + bytes / cost::BYTES
    }

    fn move_to(&mut self, new: &mut Self, value: Value) -> i64 {
        let old = *self.object(value);
        if old.kind == Kind::ABSENT {
            return old.start.into();
        }
        // Some spare room is kept, or growing and collecting would undo each other.
        let used = old.span().len();
        let room = (old.room as usize).min(2 * used);
        let start = match old.kind {
            Kind::TEXT => copy_out(&self.bytes[old.span()], room, 0, &mut new.bytes),
            _ => copy_out(&self.slots[old.span()], room, Value::UNIT, &mut new.slots),
        };
        let handle = new.add(Object { start, room: room as u32, ..old }).bits;
        *self.object_mut(value) = Object { kind: Kind::ABSENT, start: handle as u32, ..old };
        handle
    }

    /// Whether a value from a snapshot names something of its own kind.
    pub fn knows(&self, value: Value, literals: usize) -> bool {
        match usize::try_from(value.bits) {
            _ if value.kind() < Kind::TEXT => true,
            Ok(handle) => self.objects.get(handle).is_some_and(|it| it.kind == value.kind()),
            Err(_) => value.is(Kind::TEXT) && (!value.bits as u64) < literals as u64,
        }
    }

    /// Whether a heap from a snapshot is one that no operation can trip over.
    pub fn is_sound(&self, literals: usize) -> bool {
        let mut claims: Vec<_> = (self.objects.iter().filter(|it| it.room > 0))
            .map(|it| (it.kind == Kind::TEXT, u64::from(it.start), u64::from(it.room)))
            .collect();
        claims.sort_unstable();
        self.limit <= cost::MEMORY
            && self.size() <= self.ceiling() + (1 << 12)
            && u64::from(self.due) <= self.ceiling() + u64::from(self.limit)
            && claims.windows(2).all(|two| two[0].0 != two[1].0 || two[0].1 + two[0].2 <= two[1].1)
            && self.slots.iter().all(|&value| self.knows(value, literals))
            && self.objects.iter().all(|object| self.is_well_formed(object))
    }

    fn is_well_formed(&self, object: &Object) -> bool {
        let space = if object.kind == Kind::TEXT { self.bytes.len() } else { self.slots.len() };
        if object.len > object.room
            || u64::from(object.start) + u64::from(object.room) > space as u64
        {
            return false;
        }
        match object.kind {
            Kind::TEXT => str::from_utf8(&self.bytes[object.span()])
                .is_ok_and(|text| text.is_ascii() || !object.ascii),
            Kind::MAP => {
                let keys = self.slots[object.span()].iter().step_by(2);
                let mut keys = keys.filter(|&&key| key != Value::UNIT);
                (object.room == 0 || object.room > 1 && object.room.is_power_of_two())
                    && keys.clone().count() == object.len as usize
                    && keys.all(|key| key.is(Kind::TEXT))
            }
            Kind::ARRAY | Kind::SERIES => true,
            Kind::POINTER => object.len > 0,
            Kind::RANGE | Kind::INCLUSIVE => object.len == 2,
            Kind::STEPS => object.len == 3,
            Kind::CELL => object.len == 1,
            _ => false,
        }
    }
}

/// Appends items and pads them to `room`. Gives where they start.
#[inline]
fn copy_out<T: Copy>(items: &[T], room: usize, padding: T, out: &mut Vec<T>) -> u32 {
    let start = out.len();
    out.extend_from_slice(items);
    out.resize(start + room, padding);
    start as u32
}
