//! Strings, arrays and maps, and the bill for working on them.
//!
//! Rhai's arrays and maps are values: assigning one copies it. Here assigning only marks the
//! object as shared, and the copy is made, one level deep, by the first write to a shared object.
//! The mark is never taken off, so there are no counts to keep. The weak point is one needless
//! copy after the other holder has gone; the compiler avoids most of those by lending values that
//! are only read.

mod format;
mod heap;
mod table;
mod text;

pub(super) use format::Style;
pub(super) use heap::{Heap, Object, SLOT};
pub(super) use table::{Key, hash, lay_out};

use super::code::Code;
use super::cost;
use super::error::{Exception, Result, kind};
use super::value::{Kind, Value};
use std::ops::Range;

/// The heap while one operation works on it, and what that has cost so far.
pub(super) struct Work<'a> {
    pub heap: &'a mut Heap,
    pub code: &'a Code,
    pub cost: u64,
    /// The handle of the string that was last used as a key, that key, and the cost of working it
    /// out. It is only a cache, so using it costs the same.
    recent: Option<(i64, Key, u64)>,
}

impl<'a> Work<'a> {
    pub fn new(heap: &'a mut Heap, code: &'a Code) -> Self {
        Self { heap, code, cost: 0, recent: None }
    }

    /// Keeps only what the roots reach.
    pub fn collect(&mut self, roots: &mut [&mut [Value]]) {
        self.recent = None;
        self.cost += self.heap.collect(roots);
    }

    #[inline]
    pub fn charge(&mut self, cost: u64) {
        self.cost += cost;
    }

    #[inline]
    pub fn charge_values(&mut self, count: usize) {
        self.charge(count as u64 / cost::VALUES);
    }

    /// Charges for work that memory does not bound: an array can hold one large value many times.
    #[inline]
    pub fn spend(&mut self, cost: u64) -> Result<()> {
        if self.cost + cost > u64::from(self.heap.limit) {
            return Err(Exception::new(kind::TOO_LARGE, "The value is too large to work on"));
        }
        self.charge(cost);
        Ok(())
    }

    /// Guards one step down into a nested value.
    pub fn descend(&mut self, depth: u32) -> Result<u32> {
        if depth >= cost::DEPTH {
            return Err(Exception::new(kind::TOO_LARGE, "The value is nested too deeply"));
        }
        self.spend(cost::LOOK_UP).map(|()| depth + 1)
    }

    /// Checks that there is memory for so many more bytes.
    #[inline]
    pub fn afford(&self, bytes: u64) -> Result<()> {
        if bytes > u64::from(self.heap.limit) || self.heap.size() + bytes > self.heap.ceiling() {
            return Err(Exception::out_of_memory());
        }
        Ok(())
    }

    /// Pays for so many new slots, and gives where they will start.
    #[inline]
    pub fn claim(&mut self, slots: u64) -> Result<usize> {
        self.afford(slots.saturating_mul(SLOT))?;
        self.charge(making(slots));
        Ok(self.heap.slots.len())
    }

    /// A new object that takes over these values.
    #[inline]
    pub fn make(&mut self, kind: Kind, items: &[Value]) -> Result {
        self.claim(items.len() as u64)?;
        Ok(self.heap.make(kind, items))
    }

    /// A new array of values that other places still hold.
    pub fn array_sharing(&mut self, items: &[Value]) -> Result {
        items.iter().for_each(|&item| _ = self.heap.share(item));
        self.make(Kind::ARRAY, items)
    }

    #[inline]
    pub fn len(&self, object: Value) -> usize {
        self.heap.object(object).len as usize
    }

    #[inline]
    pub fn items(&self, object: Value) -> &[Value] {
        &self.heap.slots[self.heap.object(object).span()]
    }

    #[inline]
    pub fn items_mut(&mut self, object: Value) -> &mut [Value] {
        let span = self.heap.object(object).span();
        &mut self.heap.slots[span]
    }

    fn share_slots(&mut self, span: Range<usize>) {
        for slot in span {
            self.heap.share(self.heap.slots[slot]);
        }
    }

    /// A copy of some of an object's slots, as an object of the same kind.
    pub fn slice(&mut self, object: Value, part: Range<usize>) -> Result {
        let (from, start) =
            (self.heap.object(object).start as usize, self.claim(part.len() as u64)?);
        self.heap.slots.extend_from_within(from + part.start..from + part.end);
        self.share_slots(start..start + part.len());
        Ok(self.heap.seal(object.kind(), start, part.len()))
    }

    /// A copy of an array, a map or a pointer, one level deep.
    pub fn copy(&mut self, value: Value) -> Result {
        let old = *self.heap.object(value);
        let copy = self.slice(value, 0..old.span().len())?;
        self.heap.object_mut(copy).len = old.len;
        Ok(Value { bits: copy.bits, ..value })
    }

    /// The value in a form that may be changed in place, if it is an array or a map.
    #[inline]
    pub fn own(&mut self, value: Value) -> Result {
        let shared = (value.is_array() || value.is_map()) && self.heap.object(value).shared;
        if shared { self.copy(value) } else { Ok(value) }
    }

    /// Makes room in an array of one's own for `len` items in all.
    #[inline]
    pub fn reserve(&mut self, array: Value, len: u64) -> Result<()> {
        if len <= u64::from(self.heap.object(array).room) { Ok(()) } else { self.grow(array, len) }
    }

    fn grow(&mut self, array: Value, len: u64) -> Result<()> {
        let old = *self.heap.object(array);
        let room = len.max(u64::from(old.len) * 3 / 2 + 4);
        let mut start = self.claim(room)?;
        if old.end() == start {
            // Growing where it stands leaves no garbage, so it brings no collection nearer.
            let (due, added) = (self.heap.due, (room as u32 - old.room) * SLOT as u32);
            self.heap.due = (due + added).min(self.heap.limit).max(due);
            start = old.start as usize;
        } else {
            self.heap.slots.extend_from_within(old.span());
        }
        self.heap.slots.resize(start + room as usize, Value::UNIT);
        *self.heap.object_mut(array) = Object { start: start as u32, room: room as u32, ..old };
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, array: Value, item: Value) -> Result<()> {
        self.reserve(array, self.len(array) as u64 + 1)?;
        let object = self.heap.object_mut(array);
        let slot = (object.start + object.len) as usize;
        object.len += 1;
        self.heap.slots[slot] = item;
        Ok(())
    }

    /// Turns part of an array of one's own into `count` slots to fill, and gives where they start.
    pub fn open(&mut self, array: Value, part: Range<usize>, count: usize) -> Result<usize> {
        let len = self.len(array);
        if part.start == 0 && count <= part.end {
            // Taking from the front moves nothing, which makes an array a queue.
            let (object, gone) = (self.heap.object_mut(array), (part.end - count) as u32);
            (object.start, object.len, object.room) =
                (object.start + gone, object.len - gone, object.room - gone);
            return Ok(object.start as usize);
        }
        self.reserve(array, (len - part.len()) as u64 + count as u64)?;
        self.charge_values(len - part.end);
        let object = self.heap.object_mut(array);
        object.len = (len - part.len() + count) as u32;
        let start = object.start as usize;
        self.heap.slots.copy_within(start + part.end..start + len, start + part.start + count);
        Ok(start + part.start)
    }

    /// Replaces part of an array of one's own with the items of another, or of itself at its end.
    pub fn splice(&mut self, array: Value, part: Range<usize>, other: Value) -> Result<()> {
        let count = self.len(other);
        let to = self.open(array, part, count)?;
        let from = self.heap.object(other).start as usize;
        self.heap.slots.copy_within(from..from + count, to);
        self.share_slots(to..to + count);
        self.charge_values(count);
        Ok(())
    }

    pub fn append(&mut self, array: Value, other: Value) -> Result<()> {
        self.splice(array, self.len(array)..self.len(array), other)
    }

    /// The start of a range, and its end, which is just past its last number.
    pub fn bounds(&self, range: Value) -> (i64, i64) {
        let ends = self.items(range);
        (ends[0].bits, ends[1].bits.saturating_add(range.is(Kind::INCLUSIVE).into()))
    }
}

/// The cost of an object of so many slots.
#[inline]
pub(super) fn making(slots: u64) -> u64 {
    cost::MAKE + slots / cost::VALUES
}

/// The position that an index means, counting from the end if it is negative.
#[inline]
pub(super) fn position(len: usize, index: i64) -> Option<usize> {
    let from_start = if index < 0 { index + len as i64 } else { index };
    ((from_start as u64) < len as u64).then_some(from_start as usize)
}

/// The positions that a start and a count mean, cut to fit.
#[inline]
pub(super) fn part(len: usize, start: i64, count: i64) -> Range<usize> {
    let len = len as i64;
    let start = if start < 0 { (start + len).max(0) } else { start.min(len) };
    start as usize..(start + count.clamp(0, len - start)) as usize
}
