//! Checking a machine that came from a peer.
//!
//! A register may hold any well-formed value, because every operation checks types as it runs. So
//! it is enough that each handle, frame and position lies inside what it points into.

use super::{Frame, Link, Machine, State};
use crate::codec::Damaged;
use crate::script::code::Code;
use crate::script::cost;
use crate::script::memory::SLOT;
use crate::script::value::Value;

/// Above any honest total, and far from overflow.
const MOST_COST: u64 = 1 << 60;

impl Machine {
    /// Checks that this machine can run this program, in at most `limit` bytes, with no panic.
    pub fn validate(&self, code: &Code, limit: u32) -> Result<(), Damaged> {
        let (thread, literals) = (&self.thread, code.literals.len());
        let check = |sound: bool, what: &str| {
            sound.then_some(()).ok_or_else(|| Damaged(format!("a program's {what}")))
        };
        let allowed = crate::script::memory::Heap::new(limit).limit;
        check(self.heap.limit <= allowed && self.heap.is_sound(literals), "memory")?;
        check(self.debt < MOST_COST && self.cost < MOST_COST, "costs")?;

        let held = [Some(thread.main), thread.handler].map(|state| match state {
            Some(State::Throwing { value, .. } | State::Ended { value }) => value,
            _ => Value::UNIT,
        });
        let mut values = thread.stack.iter().chain(&thread.globals).chain(&held);
        check(values.all(|&value| self.heap.knows(value, literals)), "variables")?;
        check(thread.globals.len() == code.globals.len(), "constants")?;

        let running = Frame { pc: thread.pc, base: thread.base, to: 0, link: Link::None };
        let frames = || thread.frames.iter().chain([&running]);
        let handlers = frames().filter(|frame| frame.link == Link::Handler).count();
        check(
            thread.frames.len() <= cost::CALLS as usize
                && thread.stack.len() as u64 * SLOT <= u64::from(allowed)
                && (thread.crash.is_some() || handlers == usize::from(thread.handler.is_some()))
                && thread.stack.len() >= usize::from(code.functions[0].entry.size)
                && frames().is_sorted_by_key(|frame| frame.base)
                && frames().all(|frame| fits(code, frame, thread.stack.len())),
            "calls",
        )
    }
}

fn fits(code: &Code, frame: &Frame, stack: usize) -> bool {
    let function = code.function_at(frame.pc);
    let size = function.entry.size;
    (frame.pc as usize) < code.ops.len()
        && u64::from(frame.base) + u64::from(size) <= stack as u64
        && frame.to < size
        && match frame.link {
            Link::Register(register) => register < size,
            Link::Site(site) => function.sites.contains(&site),
            Link::None | Link::Handler => true,
        }
}
