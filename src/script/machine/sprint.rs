//! The inner loop: the common cases of the common operations, none of which can fail or allocate.

use super::place::{slot_of, writable_slot};
use super::{Frame, Link, Thread};
use crate::script::code::{Code, LEN, Op};
use crate::script::cost;
use crate::script::memory::Heap;
use crate::script::operators::{Binary, holds};
use crate::script::value::{Kind, Value};

/// Runs until the fuel is gone or an operation needs `step`, and gives the fuel that is left. It
/// stops before that operation, having changed nothing but marks of sharing.
#[inline(never)]
pub fn sprint(thread: &mut Thread, heap: &mut Heap, code: &Code, mut fuel: i64) -> i64 {
    let Thread { stack, frames, globals, .. } = thread;
    let (ops, stack) = (&code.ops[..], &mut stack[..]);
    let (mut pc, mut base) = (thread.pc as usize, thread.base as usize);
    let mut registers = &mut stack[base..];

    'sprint: loop {
        macro_rules! r {
            ($register:expr) => {
                registers[usize::from($register)]
            };
        }
        macro_rules! some {
            ($option:expr) => {
                match $option {
                    Some(it) => it,
                    None => break 'sprint,
                }
            };
        }
        macro_rules! require {
            ($condition:expr) => {
                if !$condition {
                    break 'sprint;
                }
            };
        }
        macro_rules! go {
            ($target:expr) => {{
                pc = $target as usize;
                fuel -= cost::STEP as i64;
                require!(fuel > 0);
                continue 'sprint;
            }};
        }
        macro_rules! shared {
            ($share:expr, $value:expr) => {{
                let value = $value;
                if value.kind() >= Kind::TEXT && $share { heap.share(value) } else { value }
            }};
        }
        macro_rules! apply {
            ($op:expr, $to:expr, $a:expr, $b:expr) => {
                r!($to) = some!($op.quickly(r!($a), $b))
            };
        }
        // Checks that a frame fits, and moves into it. The caller then fills in `this`.
        macro_rules! enter {
            ($to:expr, $at:expr, $size:expr, $link:expr) => {{
                let fits = usize::from($at) + usize::from($size) <= registers.len();
                require!(fits && frames.len() < cost::CALLS as usize);
                frames.push(Frame { pc: pc as u32 + 1, base: base as u32, to: $to, link: $link });
                base += usize::from($at);
                registers = &mut stack[base..];
                fuel -= (cost::CALL - cost::STEP) as i64;
            }};
        }

        match *some!(ops.get(pc)) {
            Op::Load { to, kind, bits } => r!(to) = Value::new(kind, bits),
            Op::Move { to, from } => r!(to) = r!(from),
            Op::Copy { to, from } => r!(to) = shared!(true, r!(from)),
            Op::This { to, share } => {
                require!(!registers[0].is(Kind::ABSENT));
                r!(to) = shared!(share, registers[0].read_only(false));
            }
            Op::Global { to, global } => {
                let value = globals[global as usize];
                require!(!value.is(Kind::ABSENT));
                r!(to) = value;
            }
            Op::Cell { to, cell, share } => {
                let cell = r!(cell);
                require!(cell.is(Kind::CELL));
                let value = heap.slots[heap.object(cell).start as usize];
                require!(!value.is_read_only());
                r!(to) = shared!(share, value);
            }

            Op::Add { to, a, b, .. } => apply!(Binary::Add, to, a, r!(b)),
            Op::Sub { to, a, b, .. } => apply!(Binary::Sub, to, a, r!(b)),
            Op::Mul { to, a, b, .. } => apply!(Binary::Mul, to, a, r!(b)),
            Op::Binary { op, to, a, b } => apply!(op, to, a, r!(b)),
            Op::AddConst { to, a, kind, bits, .. } => {
                apply!(Binary::Add, to, a, Value::new(kind, bits))
            }
            Op::SubConst { to, a, kind, bits, .. } => {
                apply!(Binary::Sub, to, a, Value::new(kind, bits))
            }
            Op::MulConst { to, a, kind, bits, .. } => {
                apply!(Binary::Mul, to, a, Value::new(kind, bits))
            }
            Op::RemConst { to, a, kind, bits, .. } => {
                apply!(Binary::Rem, to, a, Value::new(kind, bits))
            }
            Op::BinaryConst { op, to, a, kind, bits } => apply!(op, to, a, Value::new(kind, bits)),
            Op::Not { to, a } => {
                require!(r!(a).is(Kind::BOOL));
                r!(to) = (r!(a).bits == 0).into();
            }
            Op::Negate { to, a } => apply!(Binary::Mul, to, a, Value::from(-1)),

            Op::Jump { target } => go!(target),
            Op::Test { a, when, target } => {
                require!(r!(a).is(Kind::BOOL));
                if (r!(a).bits != 0) == when {
                    go!(target)
                }
            }
            Op::Branch { op, when, outcomes, a, b, target } => {
                let (a, b) = (r!(a), r!(b));
                if a.kind() == b.kind() && (Kind::BOOL..=Kind::CHAR).contains(&a.kind()) {
                    if holds(outcomes, a.bits, b.bits) {
                        go!(target)
                    }
                } else if (some!(op.quickly(a, b)).bits != 0) == when {
                    go!(target)
                }
            }
            Op::BranchInt { op, when, outcomes, a, int, target } => {
                let a = r!(a);
                if a.is(Kind::INT) {
                    if holds(outcomes, a.bits, int.into()) {
                        go!(target)
                    }
                } else if (some!(op.quickly(a, int.into())).bits != 0) == when {
                    go!(target)
                }
            }
            Op::Case { kind, when, a, bits, target } => {
                let a = r!(a);
                require!(!(a.is(Kind::TEXT) && a.bits >= 0 && kind == Kind::TEXT));
                if (a.is(kind) && a.bits == i64::from(bits)) == when {
                    go!(target)
                }
            }
            Op::Begin { state } => {
                require!(r!(state + 1).is_array());
                r!(state) = 0.into();
            }
            Op::Count { op, state } => {
                let (start, end) = (r!(state), r!(state + 1));
                require!(start.is(Kind::INT) && end.is(Kind::INT));
                r!(state + 1) = some!(end.bits.checked_sub((op == Binary::Range).into())).into();
            }
            Op::Next { share, state, to, target } => {
                let (cursor, over) = (r!(state).bits, r!(state + 1));
                if over.is(Kind::INT) {
                    if cursor <= over.bits {
                        r!(state) = some!(cursor.checked_add(1)).into();
                        r!(to) = cursor.into();
                        go!(target)
                    }
                } else {
                    require!(over.is_array() || over.is(Kind::SERIES));
                    let array = heap.object(over);
                    if (cursor as u64) < u64::from(array.len) {
                        r!(to) = shared!(share, heap.slots[array.start as usize + cursor as usize]);
                        r!(state) = (cursor + 1).into();
                        go!(target)
                    }
                }
            }

            Op::Field { share, to, of, symbol } => {
                let of = r!(of);
                r!(to) = if of.is_map() {
                    shared!(share, heap.slots[some!(heap.near(heap.object(of), symbol))])
                } else {
                    require!(symbol == LEN && of.is_array());
                    heap.object(of).len.into()
                };
            }
            Op::Index { share, to, of, key } => {
                r!(to) = shared!(share, heap.slots[some!(slot_of(heap, r!(of), r!(key))).0]);
            }
            Op::SetField { share, of, from, symbol } => {
                let (value, of) = (shared!(share, r!(from)), r!(of));
                require!(of.is_map() && !heap.object(of).shared);
                let slot = some!(heap.near(heap.object(of), symbol));
                heap.slots[slot] = value;
            }
            Op::SetIndex { share, of, key, from } => {
                let value = shared!(share, r!(from));
                let (slot, shared) = some!(slot_of(heap, r!(of), r!(key)));
                require!(!shared);
                heap.slots[slot] = value;
            }
            Op::Assign { share, op, from, site } => {
                let (value, site) = (shared!(share, r!(from)), &code.sites[site as usize]);
                let slot = some!(writable_slot(heap, registers, site));
                heap.slots[slot] = match op {
                    None => value,
                    Some(op) => some!(op.quickly(heap.slots[slot], value)),
                };
                fuel -= site.steps.len() as i64;
            }
            Op::Len { to, of, .. } => {
                let of = r!(of);
                require!(of.is_array() || of.is_map());
                r!(to) = heap.object(of).len.into();
            }
            Op::Push { share, from, onto, site } => {
                let (value, mut onto) = (shared!(share, r!(from)), r!(onto));
                let site = &code.sites[site as usize];
                if site.cell || !site.steps.is_empty() {
                    onto = heap.slots[some!(writable_slot(heap, registers, site))];
                }
                require!(onto.is_array());
                let array = heap.object_mut(onto);
                require!(!array.shared && array.len < array.room);
                let slot = (array.start + array.len) as usize;
                array.len += 1;
                heap.slots[slot] = value;
                fuel -= site.steps.len() as i64;
            }

            Op::Call { to, base: at, size, entry } => {
                enter!(to, at, size, Link::None);
                registers[0] = Value::ABSENT;
                go!(entry)
            }
            Op::CallOn { to, base: at, size, receiver, entry } => {
                let this = r!(receiver);
                require!(!this.is(Kind::ABSENT));
                enter!(to, at, size, Link::Register(receiver));
                registers[0] = this;
                go!(entry)
            }
            Op::Pointer { count, least, to, base: at, pointer, .. } => {
                require!(r!(pointer).is(Kind::POINTER));
                let held = &heap.slots[heap.object(r!(pointer)).span()];
                let entry = some!(some!(code.callee(held[0])).only);
                let (given, cells) = (usize::from(entry.parameters), &held[1..]);
                require!(
                    cells.len() == usize::from(entry.captures)
                        && (usize::from(least)..=usize::from(count)).contains(&given)
                );
                enter!(to, at, entry.size, Link::None);
                let spare = given == usize::from(least) && least < count;
                let this = if spare { registers[1 + given] } else { Value::ABSENT };
                for (register, &cell) in registers[1 + given..].iter_mut().zip(cells) {
                    *register = Value::new(cell.kind(), cell.bits);
                }
                fuel -= cells.len() as i64 / cost::VALUES as i64;
                registers[0] = shared!(true, this);
                go!(entry.pc)
            }
            Op::Return { share, from } => {
                let (value, this, frame) =
                    (shared!(share, r!(from)), registers[0], *some!(frames.last()));
                require!(matches!(frame.link, Link::None | Link::Register(_)));
                frames.pop();
                base = frame.base as usize;
                registers = &mut stack[base..];
                if let Link::Register(receiver) = frame.link {
                    r!(receiver) = this;
                }
                r!(frame.to) = value;
                go!(frame.pc)
            }
            _ => break,
        }
        go!(pc + 1)
    }
    (thread.pc, thread.base) = (pc as u32, base as u32);
    fuel
}
