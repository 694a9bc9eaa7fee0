//! Places such as `this.rows[i]`: reading them, assigning to them, and lending them to a method.
//!
//! A method works on its receiver in register 0, and the receiver is put back when it returns.
//! While it is lent, a cell is marked read-only, and touching it is Rhai's "data race".

use super::{Frame, Link, Run};
use crate::script::code::{Site, Step};
use crate::script::cost;
use crate::script::error::{Exception, Result, kind};
use crate::script::memory::Heap;
use crate::script::operators::Binary;
use crate::script::value::{Kind, Value};

/// The slot of an item or a field that is there and is found at once, and whether its holder is
/// shared.
#[inline(always)]
pub fn slot_of(heap: &Heap, holder: Value, key: Value) -> Option<(usize, bool)> {
    if holder.is_array() && key.is(Kind::INT) {
        let array = heap.object(holder);
        ((key.bits as u64) < u64::from(array.len))
            .then(|| (array.start as usize + key.bits as usize, array.shared))
    } else {
        std::hint::cold_path();
        (key.is(Kind::TEXT) && key.bits < 0).then(|| field_slot(heap, holder, !key.bits as u32))?
    }
}

/// The same for a field that is named in the source.
#[inline(always)]
pub fn field_slot(heap: &Heap, holder: Value, symbol: u32) -> Option<(usize, bool)> {
    let map = holder.is_map().then(|| heap.object(holder))?;
    Some((heap.near(map, symbol)?, map.shared))
}

#[inline(always)]
fn step_slot(
    heap: &Heap,
    holder: Value,
    step: &Step,
    registers: &[Value],
) -> Option<(usize, bool)> {
    if step.part.dotted {
        field_slot(heap, holder, !step.part.key.bits as u32)
    } else {
        slot_of(heap, holder, step.resolve(registers).key)
    }
}

/// The slot of a place in the heap, if it is found at once and nothing on the way is shared.
#[inline(always)]
pub fn writable_slot(heap: &Heap, registers: &[Value], site: &Site) -> Option<usize> {
    let (mut value, mut slot) = (registers[usize::from(site.root)], None);
    if site.cell {
        let held = value.is(Kind::CELL).then(|| heap.object(value).start as usize)?;
        (value, slot) = (heap.slots[held], Some(held));
    }
    if value.is_read_only() {
        return None;
    }
    for step in &site.steps {
        let (next, false) = step_slot(heap, value, step, registers)? else { return None };
        (value, slot) = (heap.slots[next], Some(next));
    }
    slot
}

#[cold]
pub fn race() -> Exception {
    Exception::new(
        kind::RACE,
        "Data race detected: a closure used the variable that it was called on",
    )
}

impl Run<'_> {
    /// Where a place's root is kept.
    #[inline(always)]
    fn root(&mut self, base: u32, site: &Site) -> Result<&mut Value> {
        let register = &mut self.thread.stack[base as usize + usize::from(site.root)];
        match (site.cell, register.is(Kind::CELL)) {
            (false, _) => Ok(register),
            (true, true) => Ok(&mut self.work.items_mut(*register)[0]),
            (true, false) => Err(Exception::damaged()),
        }
    }

    /// The root of a place, if it may be used.
    #[inline]
    fn free_root(&mut self, base: u32, site: &Site) -> Result {
        match *self.root(base, site)? {
            root if root.is(Kind::ABSENT) => Err(Exception::unbound_this()),
            root if site.cell && root.is_read_only() => Err(race()),
            root => Ok(root),
        }
    }

    /// What is in a place. It is shared if anything on the way is, and read-only if the root is.
    #[inline(always)]
    pub(super) fn fetch(&mut self, base: u32, site: &Site) -> Result {
        let mut value = self.free_root(base, site)?;
        let constant = site.constant || value.is_read_only();
        let mut shared = constant;
        for step in &site.steps {
            let registers = &self.thread.stack[base as usize..];
            shared |= value.in_heap() && self.work.heap.object(value).shared;
            self.work.charge(cost::STEP);
            value = match step_slot(self.work.heap, value, step, registers) {
                Some((slot, _)) => self.work.heap.slots[slot],
                None => self.work.get(value.read_only(false), step.resolve(registers))?,
            };
        }
        Ok(if shared { self.work.heap.share(value).read_only(constant) } else { value })
    }

    pub(super) fn assign(
        &mut self,
        base: u32,
        site: &Site,
        op: Option<Binary>,
        value: Value,
    ) -> Result<()> {
        let root = self.free_root(base, site)?;
        if root.is_read_only() {
            return Err(Exception::new(kind::CONSTANT, "Cannot modify a constant"));
        }
        let registers = &self.thread.stack[base as usize..];
        let mut path = site.steps.iter().map(|step| step.resolve(registers));
        *self.root(base, site)? = self.work.assign(root, &mut path, op, value)?;
        Ok(())
    }

    /// Marks a cell as lent to a method, or as free again.
    pub(super) fn lock(&mut self, base: u32, site: &Site, locked: bool) {
        if let (true, Ok(root)) = (site.cell, self.root(base, site)) {
            *root = root.read_only(locked);
        }
    }

    /// Puts a receiver back. As in Rhai, a change to what cannot be set, such as `a.len`, is lost.
    pub(super) fn put_back(&mut self, base: u32, site: &Site, value: Value) {
        if !value.is_read_only() && self.fetch(base, site).is_ok_and(|old| old != value) {
            _ = self.assign(base, site, None, value);
        }
    }

    /// Gives a callee's `this` back to its caller.
    pub(super) fn give_back(&mut self, caller: Frame, this: Value) {
        match caller.link {
            Link::None => {}
            Link::Register(register) => {
                self.thread.stack[caller.base as usize + usize::from(register)] = this
            }
            Link::Site(site) => {
                let site = &self.work.code.sites[site as usize];
                self.lock(caller.base, site, false);
                self.put_back(caller.base, site, this);
            }
            Link::Handler => self.thread.stack[0] = this,
        }
    }

    /// Where the `this` is of the function that the frame at this depth called.
    fn callee_base(&self, depth: usize) -> usize {
        self.thread.frames.get(depth + 1).map_or(self.thread.base, |frame| frame.base) as usize
    }

    /// Brings the lasting memory up to date with the methods in progress, for a handler to see.
    pub(super) fn publish(&mut self) {
        for depth in (0..self.thread.frames.len()).rev() {
            let caller = self.thread.frames[depth];
            self.work.charge(cost::STEP);
            self.give_back(caller, self.thread.stack[self.callee_base(depth)]);
            if caller.link == Link::Handler {
                break;
            }
        }
    }

    /// Brings the methods in progress up to date with what a handler did to the lasting memory.
    pub(super) fn refresh(&mut self) {
        for depth in 0..self.thread.frames.len() {
            let (caller, this) = (self.thread.frames[depth], self.callee_base(depth));
            self.work.charge(cost::STEP);
            match caller.link {
                Link::Register(register) => {
                    self.thread.stack[this] =
                        self.thread.stack[caller.base as usize + usize::from(register)];
                }
                Link::Site(site) => {
                    let site = &self.work.code.sites[site as usize];
                    // If the handler took the place away, the method carries on with its own copy.
                    self.thread.stack[this] = match self.fetch(caller.base, site) {
                        Ok(value) if !value.is_unit() => value,
                        _ => self.work.heap.share(self.thread.stack[this]),
                    };
                    self.lock(caller.base, site, true);
                }
                Link::None | Link::Handler => {}
            }
        }
    }
}
