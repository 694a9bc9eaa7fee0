//! Strings: UTF-8 in the heap or among the program's literals, indexed by character.

use super::{Object, SLOT, Style, Work};
use crate::script::cost;
use crate::script::error::{Exception, Result};
use crate::script::value::{Kind, Value};
use std::cmp::Ordering;
use std::ops::Range;

impl Work<'_> {
    #[inline]
    pub fn bytes(&self, text: Value) -> &[u8] {
        match text.bits {
            ..0 => self.code.literal(text).text.as_bytes(),
            _ => &self.heap.bytes[self.heap.object(text).span()],
        }
    }

    /// The string. This checks its encoding, so the caller must have paid to scan it.
    pub fn str(&self, text: Value) -> &str {
        str::from_utf8(self.bytes(text)).unwrap_or_default()
    }

    /// Pays to go through a string letter by letter.
    #[inline]
    pub fn scan(&mut self, text: Value) {
        self.charge(self.bytes(text).len() as u64 / cost::LETTERS);
    }

    #[inline]
    pub fn is_ascii(&self, text: Value) -> bool {
        if text.bits < 0 { self.code.literal(text).ascii } else { self.heap.object(text).ascii }
    }

    /// How many characters a string has.
    #[inline]
    pub fn letters(&mut self, text: Value) -> usize {
        if self.is_ascii(text) {
            return self.bytes(text).len();
        }
        self.scan(text);
        self.str(text).chars().count()
    }

    /// The bytes that hold some characters, which the string must have.
    #[inline]
    pub fn locate(&mut self, text: Value, letters: Range<usize>) -> Range<usize> {
        if self.is_ascii(text) {
            return letters;
        }
        self.scan(text);
        let text = self.str(text);
        let byte = |letter| text.char_indices().nth(letter).map_or(text.len(), |(byte, _)| byte);
        byte(letters.start)..byte(letters.end)
    }

    /// The character at an index, which counts from the end if it is negative.
    pub fn letter(&mut self, text: Value, index: i64) -> Option<char> {
        let at = super::position(self.letters(text), index)?;
        if self.is_ascii(text) {
            Some(self.bytes(text)[at].into())
        } else {
            self.str(text).chars().nth(at)
        }
    }

    #[inline]
    pub fn order_texts(&mut self, a: Value, b: Value) -> Ordering {
        let (a, b) = (self.bytes(a), self.bytes(b));
        let shorter = a.len().min(b.len());
        // For a few bytes a loop is quicker than the library's call.
        let order = if shorter < 8 { a.iter().cmp(b) } else { a.cmp(b) };
        self.charge(shorter as u64 / cost::BYTES);
        order
    }

    #[inline(always)]
    pub fn same_texts(&mut self, a: Value, b: Value) -> bool {
        self.charge(self.bytes(a).len() as u64 / cost::BYTES);
        let (a, b) = (self.bytes(a), self.bytes(b));
        a.len() == b.len() && (a.is_empty() || a == b)
    }

    /// Sorts things by a string that each has, and pays for it first.
    pub fn sort_texts<T: Copy>(
        &mut self,
        items: &mut [T],
        text: impl Fn(&T) -> Value,
    ) -> Result<()> {
        let bytes: u64 = items.iter().map(|item| self.bytes(text(item)).len() as u64).sum();
        let rounds = u64::from(items.len().max(1).ilog2()) + 1;
        self.spend(rounds * (cost::LOOK_UP * items.len() as u64 + bytes / cost::BYTES))?;
        // The first eight bytes settle most comparisons.
        let start = |bytes: &[u8]| {
            (0..8).fold(0u64, |start, at| start << 8 | bytes.get(at).map_or(0, |&it| it.into()))
        };
        let keyed = items.iter().map(|item| (start(self.bytes(text(item))), *item));
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| self.bytes(text(&a.1)).cmp(self.bytes(text(&b.1))))
        });
        items.iter_mut().zip(keyed).for_each(|(item, (_, sorted))| *item = sorted);
        Ok(())
    }

    /// Where a new string starts. Write its bytes, and then [`Self::finish`] it.
    #[inline]
    pub fn begin(&self) -> usize {
        self.heap.bytes.len()
    }

    #[inline]
    pub fn finish(&mut self, start: usize) -> Result {
        let bytes = &self.heap.bytes[start..];
        let (len, ascii) = (bytes.len() as u32, bytes.is_ascii());
        if len > self.heap.limit {
            return Err(Exception::out_of_memory());
        }
        let (start, kind) = (start as u32, Kind::TEXT);
        Ok(self.heap.add(Object { start, len, room: len, kind, shared: false, ascii }))
    }

    #[inline]
    fn claim_bytes(&mut self, count: usize) -> Result<()> {
        self.afford(count as u64)?;
        self.charge(count as u64 / cost::BYTES);
        Ok(())
    }

    #[inline]
    pub fn write_str(&mut self, text: &str) -> Result<()> {
        self.claim_bytes(text.len())?;
        self.heap.bytes.extend_from_slice(text.as_bytes());
        Ok(())
    }

    /// Writes some of the bytes of a string.
    #[inline]
    pub fn write_part(&mut self, text: Value, part: Range<usize>) -> Result<()> {
        self.claim_bytes(part.len())?;
        if text.bits < 0 {
            self.heap.bytes.extend_from_slice(&self.code.literal(text).text.as_bytes()[part]);
        } else {
            let start = self.heap.object(text).start as usize;
            self.heap.bytes.extend_from_within(start + part.start..start + part.end);
        }
        Ok(())
    }

    pub fn string(&mut self, text: &str) -> Result {
        let start = self.begin();
        self.write_str(text)?;
        self.finish(start)
    }

    /// A new string of some of the bytes of another.
    pub fn substring(&mut self, text: Value, part: Range<usize>) -> Result {
        let start = self.begin();
        self.write_part(text, part)?;
        self.finish(start)
    }

    /// A new string with some characters replaced by a value's text.
    pub fn replace_letters(&mut self, text: Value, letters: Range<usize>, new: Value) -> Result {
        let (part, start) = (self.locate(text, letters), self.begin());
        self.write_part(text, 0..part.start)?;
        self.write(new, Style::Plain)?;
        self.write_part(text, part.end..self.bytes(text).len())?;
        self.finish(start)
    }

    /// The texts of some values, one after another.
    #[inline]
    pub fn join(&mut self, parts: &[Value]) -> Result {
        let start = self.begin();
        parts.iter().try_for_each(|&part| self.write(part, Style::Plain))?;
        self.finish(start)
    }

    /// A string with a value's text added, in place if no other holds it.
    pub fn extend_text(&mut self, text: Value, more: Value) -> Result {
        if text.bits < 0 || self.heap.object(text).shared {
            return self.join(&[text, more]);
        }
        self.recent = None;
        let (mut object, tail) = (*self.heap.object(text), self.begin());
        self.write(more, Style::Plain)?;
        let (added, end) = (tail..self.heap.bytes.len(), object.span().end);
        let len = object.len as usize + added.len();
        object.ascii &= self.heap.bytes[tail..].is_ascii();
        if len <= object.room as usize {
            self.heap.bytes.copy_within(added, end);
            self.heap.bytes.truncate(tail);
        } else {
            let room = len + len / 2 + 16;
            self.claim_bytes(room)?;
            self.charge(cost::MAKE);
            self.heap.bytes.resize(tail + room, 0);
            self.heap.bytes.copy_within(added, tail + object.len as usize);
            self.heap.bytes.copy_within(object.span(), tail);
            (object.start, object.room) = (tail as u32, room as u32);
        }
        *self.heap.object_mut(text) = Object { len: len as u32, ..object };
        Ok(text)
    }

    /// A string as it is, or a character as a string.
    pub fn as_text(&mut self, value: Value) -> Result {
        if value.is(Kind::TEXT) { Ok(value) } else { self.join(&[value]) }
    }

    /// Where a string or character occurs in a string, at most `most` times, from either end.
    pub fn matches(
        &mut self,
        text: Value,
        pattern: Value,
        most: usize,
        backwards: bool,
    ) -> Result<Vec<Range<usize>>> {
        let pattern = self.as_text(pattern)?;
        self.scan(text);
        self.scan(pattern);
        let most = most.min(self.heap.limit as usize / SLOT as usize + 1);
        let (text, pattern) = (self.str(text), self.str(pattern));
        let span = |(at, found): (usize, &str)| at..at + found.len();
        let found: Vec<_> = match (backwards, pattern.as_bytes()) {
            (true, _) => text.rmatch_indices(pattern).take(most).map(span).collect(),
            (false, &[byte]) => text.match_indices(char::from(byte)).take(most).map(span).collect(),
            (false, _) => text.match_indices(pattern).take(most).map(span).collect(),
        };
        self.charge(cost::MAKE * (1 + found.len() as u64));
        self.afford(found.len() as u64 * SLOT).map(|()| found)
    }

    /// A new string with every occurrence of a string or character replaced by a value's text.
    pub fn replace_all(&mut self, text: Value, pattern: Value, new: Value) -> Result {
        let found = self.matches(text, pattern, usize::MAX, false)?;
        let (start, mut done) = (self.begin(), 0);
        for part in found {
            self.write_part(text, done..part.start)?;
            self.write(new, Style::Plain)?;
            done = part.end;
        }
        self.write_part(text, done..self.bytes(text).len())?;
        self.finish(start)
    }
}
