//! The inner loop: the common cases of the common operations, none of which can fail.

use super::place::{field_slot, slot_of, writable_slot};
use super::{Frame, Link, Thread};
use crate::script::code::{Code, Entry, LEN, Op};
use crate::script::cost;
use crate::script::memory::{Heap, making};
use crate::script::operators::{Binary, holds};
use crate::script::value::{Kind, Value};
use std::hint::cold_path;
use std::ops::Range;

/// The one function that a pointer can mean and the slots of its cells, unless it is curried.
#[inline(always)]
fn closure(heap: &Heap, code: &Code, pointer: Value) -> Option<(Entry, Range<usize>)> {
    let held = pointer.is(Kind::POINTER).then(|| heap.object(pointer).span())?;
    let entry = code.callee(heap.slots[held.start])?.only?;
    (held.len() == 1 + usize::from(entry.captures)).then_some((entry, held.start + 1..held.end))
}

/// Runs until the fuel is gone or an operation needs `step`, and gives the fuel that is left. It
/// stops before that operation, having changed nothing but marks of sharing.
#[inline(never)]
#[rustfmt::skip]
pub fn sprint(thread: &mut Thread, heap: &mut Heap, code: &Code, fuel: i64) -> i64 {
    // Only what every operation needs is kept in locals, so that it all fits in CPU registers.
    let mut ahead = code.ops[thread.pc as usize..].iter();
    let mut registers = &mut thread.stack[thread.base as usize..];
    // One less than the fuel, so that running out shows in the sign of a subtraction.
    let mut spare = fuel - 1;

    'sprint: loop {
        macro_rules! r {
            ($register:expr) => { registers[usize::from($register)] };
        }
        macro_rules! stop {
            () => {{ cold_path(); break 'sprint }};
        }
        macro_rules! some {
            ($option:expr) => { match $option { Some(it) => it, None => stop!() } };
        }
        macro_rules! require {
            ($condition:expr) => { if !$condition { stop!() } };
        }
        macro_rules! jump {
            ($target:expr) => { ahead = code.ops[$target as usize..].iter() };
        }
        macro_rules! shared {
            ($share:expr, $value:expr) => {{
                let value = $value;
                if $share { heap.share(value) } else { value }
            }};
        }
        macro_rules! apply {
            ($op:expr, $to:expr, $a:expr, $b:expr) => {{
                let (a, b) = ($a, $b);
                if a.is(Kind::INT) && b.is(Kind::INT) {
                    $to = some!($op.on_ints(a.bits, b.bits))
                } else {
                    cold_path();
                    $to = some!($op.on_points(a, b))
                }
            }};
        }
        macro_rules! update {
            ($op:expr, $slot:expr, $value:expr) => {{
                let slot = &mut heap.slots[$slot];
                if $op == Binary::Extend { apply!(Binary::Add, *slot, *slot, $value) } else { apply!($op, *slot, *slot, $value) }
            }};
        }
        macro_rules! field {
            ($of:expr, $symbol:expr) => { heap.slots[some!(field_slot(heap, $of, $symbol)).0] };
        }
        macro_rules! item {
            ($of:expr, $key:expr) => { heap.slots[some!(slot_of(heap, $of, $key)).0] };
        }
        macro_rules! two_steps {
            ($to:expr, $share:expr, $value:expr) => {{
                r!($to) = shared!($share, $value);
                spare -= cost::STEP as i64;
            }};
        }
        // Checks that a frame fits, and moves into it.
        macro_rules! enter {
            ($entry:expr, $size:expr, $to:expr, $at:expr, $this:expr, $link:expr) => {{
                require!(usize::from($at) + usize::from($size) <= registers.len());
                require!(thread.frames.len() < cost::CALLS as usize);
                let pc = (code.ops.len() - ahead.len()) as u32;
                thread.frames.push(Frame { pc, base: thread.base, to: $to, link: $link });
                thread.base += u32::from($at);
                registers = &mut registers[usize::from($at)..];
                registers[0] = $this;
                spare -= (cost::CALL - cost::STEP) as i64;
                jump!($entry);
            }};
        }
        macro_rules! enter_closure {
            ($entry:expr, $cells:expr, $to:expr, $at:expr, $this:expr, $link:expr) => {{
                enter!($entry.pc, $entry.size, $to, $at, $this, $link);
                for (register, cell) in (1 + $entry.parameters..).zip($cells) {
                    r!(register) = Value::new(heap.slots[cell].kind(), heap.slots[cell].bits);
                }
                spare -= i64::from($entry.captures) / cost::VALUES as i64;
            }};
        }

        let Some(op) = ahead.next() else { unreachable!("every function ends by returning") };
        match *op {
            Op::Load { to, kind, bits } => r!(to) = Value::new(kind, bits),
            Op::Move { share, to, from } => r!(to) = shared!(share, r!(from)),
            Op::This { to, share } => {
                require!(!registers[0].is(Kind::ABSENT));
                r!(to) = shared!(share, registers[0].read_only(false));
            }
            Op::Global { to, global } => {
                let value = thread.globals[global as usize];
                require!(!value.is(Kind::ABSENT));
                r!(to) = value;
            }
            Op::Cell { to, cell, share } => {
                require!(r!(cell).is(Kind::CELL));
                let value = heap.slots[heap.object(r!(cell)).start as usize];
                require!(!value.is_read_only());
                r!(to) = shared!(share, value);
            }

            Op::Add { to, a, b, .. } => apply!(Binary::Add, r!(to), r!(a), r!(b)),
            Op::Sub { to, a, b, .. } => apply!(Binary::Sub, r!(to), r!(a), r!(b)),
            Op::Mul { to, a, b, .. } => apply!(Binary::Mul, r!(to), r!(a), r!(b)),
            Op::Binary { op, to, a, b } => apply!(op, r!(to), r!(a), r!(b)),
            Op::AddInt { to, a, int, .. } => apply!(Binary::Add, r!(to), r!(a), Value::from(int)),
            Op::SubInt { to, a, int, .. } => apply!(Binary::Sub, r!(to), r!(a), Value::from(int)),
            Op::MulInt { to, a, int, .. } => apply!(Binary::Mul, r!(to), r!(a), Value::from(int)),
            Op::DivInt { to, a, int, .. } => apply!(Binary::Div, r!(to), r!(a), Value::from(int)),
            Op::RemInt { to, a, int, .. } => apply!(Binary::Rem, r!(to), r!(a), Value::from(int)),
            Op::BinaryConst { op, to, a, kind, bits } => apply!(op, r!(to), r!(a), Value::new(kind, bits)),
            Op::Not { to, a } => {
                require!(r!(a).is(Kind::BOOL));
                r!(to) = (r!(a).bits == 0).into();
            }
            Op::Negate { to, a } => apply!(Binary::Sub, r!(to), Value::from(0), r!(a)),

            Op::Jump { target } => jump!(target),
            Op::Test { a, when, target } => {
                require!(r!(a).is(Kind::BOOL));
                if (r!(a).bits != 0) == when { jump!(target) }
            }
            Op::Branch { outcomes, a, b, target, .. } => {
                let (mut a, mut b) = (r!(a), r!(b));
                if a.kind() != b.kind() || !(Kind::BOOL..=Kind::CHAR).contains(&a.kind()) {
                    cold_path();
                    require!(!matches!(op, Op::Branch { op: Binary::Same, .. }));
                    (a.bits, b.bits) = (some!(a.point()).0, some!(b.point()).0);
                }
                if holds(outcomes, a.bits, b.bits) { jump!(target) }
            }
            Op::BranchInt { op, when, outcomes, a, int, target } => {
                let a = r!(a);
                let taken = if a.is(Kind::INT) { holds(outcomes, a.bits, int.into()) } else {
                    cold_path();
                    match a.kind() {
                        Kind::NUM => holds(outcomes, a.bits, some!(Value::from(int).point()).0),
                        _ => (op == Binary::Unequal) == when,
                    }
                };
                if taken { jump!(target) }
            }
            Op::Case { kind, when, a, bits, target, .. } => {
                let a = r!(a);
                require!(kind != Kind::TEXT || a.bits < 0 || a.is_unit());
                if (a.is(kind) && a.bits == i64::from(bits)) == when { jump!(target) }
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
                let (over, cursor) = (registers[usize::from(state) + 1], r!(state).bits);
                if over.is(Kind::INT) {
                    if cursor <= over.bits {
                        r!(state) = some!(cursor.checked_add(1)).into();
                        r!(to) = cursor.into();
                        jump!(target);
                    }
                } else {
                    require!(over.is_array() || over.is(Kind::SERIES));
                    let array = heap.object(over);
                    if (cursor as u64) < u64::from(array.len) {
                        r!(to) = shared!(share, heap.slots[array.start as usize + cursor as usize]);
                        r!(state) = (cursor + 1).into();
                        jump!(target);
                    }
                }
            }

            Op::Make { kind, to, from, count } => {
                require!(heap.has_room(count.into()));
                r!(to) = heap.make(kind, &registers[from.into()..][..count.into()]);
                spare -= making(count.into()) as i64;
            }
            Op::Map { to, from, layout } => {
                let layout = &code.layouts[layout as usize];
                require!(heap.has_room(layout.table.len()));
                r!(to) = heap.make_map(layout, &registers[from.into()..]);
                spare -= making(layout.table.len() as u64) as i64;
            }
            Op::Field { share, to, of, symbol } => {
                let of = r!(of);
                if of.is_map() {
                    r!(to) = shared!(share, field!(of, symbol));
                } else {
                    require!(symbol == LEN && heap.knows_len(of));
                    r!(to) = heap.object(of).len.into();
                }
            }
            Op::Index { share, to, of, key } => {
                let (of, key) = (r!(of), r!(key));
                r!(to) = match slot_of(heap, of, key) {
                    Some((slot, _)) => shared!(share, heap.slots[slot]),
                    None => { cold_path(); some!(heap.ascii_at(of, key)).into() }
                };
            }
            Op::Item { share, to, of, index } => r!(to) = shared!(share, item!(r!(of), index.into())),
            Op::FieldField { share, to, of, first, second } => two_steps!(to, share, field!(field!(r!(of), first), second)),
            Op::FieldIndex { share, to, of, first, second } => two_steps!(to, share, item!(field!(r!(of), first), r!(second))),
            Op::IndexField { share, to, of, first, second } => two_steps!(to, share, field!(item!(r!(of), r!(first)), second)),
            Op::IndexIndex { share, to, of, first, second } => two_steps!(to, share, item!(item!(r!(of), r!(first)), r!(second))),
            Op::SetField { share, of, from, symbol } => {
                let value = shared!(share, r!(from));
                let Some((slot, false)) = field_slot(heap, r!(of), symbol) else { stop!() };
                heap.slots[slot] = value;
            }
            Op::SetIndex { share, of, key, from } => {
                let value = shared!(share, r!(from));
                let Some((slot, false)) = slot_of(heap, r!(of), r!(key)) else { stop!() };
                heap.slots[slot] = value;
            }
            Op::Update { share, op, of, from, symbol } => {
                let value = shared!(share, r!(from));
                let Some((slot, false)) = field_slot(heap, r!(of), symbol) else { stop!() };
                update!(op, slot, value);
                spare -= cost::STEP as i64;
            }
            Op::Assign { share, op, from, site } => {
                let (value, site) = (shared!(share, r!(from)), &code.sites[site as usize]);
                let slot = some!(writable_slot(heap, registers, site));
                match op {
                    Some(op) => update!(op, slot, value),
                    None => heap.slots[slot] = value,
                }
                spare -= site.steps.len() as i64;
            }
            Op::Len { to, of, .. } => {
                require!(r!(of).is_map() || heap.knows_len(r!(of)));
                r!(to) = heap.object(r!(of)).len.into();
            }
            Op::Extreme { greater, to, a, b, .. } => {
                let (a, b) = (r!(a), r!(b));
                require!(a.kind() == b.kind() && (a.is(Kind::INT) || a.is(Kind::NUM)));
                r!(to) = Value::new(a.kind(), if greater { a.bits.max(b.bits) } else { a.bits.min(b.bits) });
            }
            Op::Abs { to, of, .. } => {
                let of = r!(of);
                require!(of.is(Kind::INT) || of.is(Kind::NUM));
                r!(to) = Value::new(of.kind(), some!(of.bits.checked_abs()));
            }
            Op::Push { share, from, onto } => {
                let value = shared!(share, r!(from));
                some!(heap.push(r!(onto), value));
            }
            Op::PushAt { share, from, site } => {
                let (value, site) = (shared!(share, r!(from)), &code.sites[site as usize]);
                some!(heap.push(heap.slots[some!(writable_slot(heap, registers, site))], value));
                spare -= site.steps.len() as i64;
            }

            Op::Call { to, base, size, entry } => enter!(entry, size, to, base, Value::ABSENT, Link::None),
            Op::CallOn { to, base, size, receiver, entry } => {
                let this = r!(receiver);
                require!(!this.is(Kind::ABSENT));
                enter!(entry, size, to, base, this, Link::Register(receiver));
            }
            Op::Pointer { count, least, to, base, pointer, .. } => {
                let (entry, cells) = some!(closure(heap, code, r!(pointer)));
                let mut this = Value::ABSENT;
                if entry.parameters != u16::from(count) {
                    require!((u16::from(least)..u16::from(count)).contains(&entry.parameters));
                    if entry.parameters == u16::from(least) {
                        this = shared!(true, r!(base + 1 + entry.parameters));
                    }
                }
                enter_closure!(entry, cells, to, base, this, Link::None);
            }
            Op::Method { count, to, base, site: id } => {
                let site = &code.sites[id as usize];
                require!(!site.cell && !site.constant && !site.standard);
                let (this, link) = match site.steps.is_empty() {
                    true => (r!(site.root), Link::Register(site.root)),
                    false => (heap.slots[some!(writable_slot(heap, registers, site))], Link::Site(id)),
                };
                let (entry, cells) = match site.field.filter(|_| this.is_map()) {
                    Some(field) => some!(closure(heap, code, field!(this, field))),
                    None => (some!(code.callees[site.callee as usize].only), 0..0),
                };
                require!(entry.parameters == u16::from(count) && !this.is(Kind::ABSENT));
                enter_closure!(entry, cells, to, base, this, link);
                spare -= (cost::LOOK_UP + 2 * site.steps.len() as u64) as i64;
            }
            Op::Return { share, from } => {
                let (value, this) = (shared!(share, r!(from)), registers[0]);
                let Frame { pc, base, to, link } = *some!(thread.frames.last());
                registers = &mut thread.stack[base as usize..];
                match link {
                    Link::None => {}
                    Link::Register(receiver) => r!(receiver) = this,
                    Link::Site(site) => {
                        let slot = some!(writable_slot(heap, registers, &code.sites[site as usize]));
                        require!(!this.is_read_only());
                        heap.slots[slot] = this;
                    }
                    Link::Handler => stop!(),
                }
                thread.frames.pop();
                thread.base = base;
                r!(to) = value;
                jump!(pc);
            }

            Op::SetGlobal { .. } | Op::Once { .. } | Op::Join { .. }
            | Op::Native { .. } | Op::Change { .. } | Op::System { .. } | Op::Throw { .. }
            | Op::Fail { .. } | Op::Open | Op::End { .. } => break,
        }
        spare -= cost::STEP as i64;
        if spare < 0 {
            cold_path();
            break;
        }
    }
    // With fuel left, it stopped at an operation that it has read but not done.
    thread.pc = (code.ops.len() - ahead.len() - usize::from(spare >= 0)) as u32;
    spare + 1
}
