//! Any one operation in full, with all that may allocate or fail.

use super::place::race;
use super::{Link, Run, State};
use crate::script::access::Part;
use crate::script::code::{Entry, Op, Reg, Site};
use crate::script::error::{Exception, Raised, Result, kind};
use crate::script::memory::Style;
use crate::script::operators::{Binary, negate};
use crate::script::value::{Kind, Value};
use crate::script::{cost, library};

impl Run<'_> {
    /// Does the operation that `sprint` stopped at.
    #[inline]
    pub(super) fn step(&mut self) {
        let pc = self.thread.pc;
        self.thread.pc += 1;
        self.work.charge(cost::STEP);
        if let Err(exception) = self.execute(&self.work.code.ops[pc as usize]) {
            self.thread.pc = pc;
            self.raise(exception, pc);
        }
    }

    #[inline(always)]
    fn execute(&mut self, op: &Op) -> Result<()> {
        let (code, base) = (self.work.code, self.thread.base);
        let (to, value) = match *op {
            Op::This { .. } => return Err(Exception::unbound_this()),
            Op::Global { global, .. } => {
                let name = &code.globals[global as usize];
                return Err(Exception::new(
                    kind::VARIABLE,
                    format_args!("Variable not found: {name}"),
                ));
            }
            Op::SetGlobal { global, from } => {
                self.thread.globals[global as usize] = self.work.heap.share(self.get(from));
                return Ok(());
            }
            Op::Once { global, target } => {
                if std::mem::replace(&mut self.thread.globals[global as usize], Value::UNIT)
                    .is_unit()
                {
                    self.thread.pc = target;
                }
                return Ok(());
            }
            Op::Cell { .. } => return Err(race()),

            Op::Add { op, to, a, b }
            | Op::Sub { op, to, a, b }
            | Op::Mul { op, to, a, b }
            | Op::Binary { op, to, a, b } => (to, self.work.binary(op, self.get(a), self.get(b))?),
            Op::AddInt { op, to, a, int }
            | Op::SubInt { op, to, a, int }
            | Op::MulInt { op, to, a, int }
            | Op::DivInt { op, to, a, int }
            | Op::RemInt { op, to, a, int } => (to, self.work.binary(op, self.get(a), int.into())?),
            Op::BinaryConst { op, kind, to, a, bits } => {
                (to, self.work.binary(op, self.get(a), Value::new(kind, bits))?)
            }
            Op::Not { a, .. } => return Err(Exception::no_function("!", &[self.get(a)])),
            Op::Negate { to, a } => (to, negate(self.get(a))?),

            Op::Test { a, .. } => return Err(Exception::mismatch("bool", self.get(a))),
            Op::Branch { op, when, a, b, target, .. } => {
                return self.branch(op, a, self.get(b), when, target);
            }
            Op::BranchInt { op, when, a, int, target, .. } => {
                return self.branch(op, a, int.into(), when, target);
            }
            Op::Case { op, kind, when, a, bits, target } => {
                return self.branch(op, a, Value::new(kind, bits.into()), when, target);
            }
            Op::Begin { state } => return self.begin(state, self.get(state + 1)),
            Op::Count { op, state } => {
                let range = self.work.binary(op, self.get(state), self.get(state + 1))?;
                return self.begin(state, range);
            }
            Op::Next { state, to, target, .. } => {
                let Some(item) = self.next(state) else { return Ok(()) };
                self.thread.pc = target;
                (to, item)
            }

            Op::Make { kind, to, from, count } => {
                (to, self.work.make(kind, &self.thread.stack[self.span(from, count.into())])?)
            }
            Op::Map { to, from, layout } => {
                let layout = &code.layouts[layout as usize];
                self.work.claim(layout.table.len() as u64)?;
                (
                    to,
                    self.work
                        .heap
                        .make_map(layout, &self.thread.stack[self.span(from, layout.slots.len())]),
                )
            }
            Op::Join { to, from, count } => {
                self.work.charge(count.into());
                (to, self.work.join(&self.thread.stack[self.span(from, count.into())])?)
            }
            Op::Field { share, to, of, symbol } => {
                (to, self.read(of, [Part::field(symbol)], share)?)
            }
            Op::Index { share, to, of, key } => (to, self.read(of, [self.index(key)], share)?),
            Op::Item { share, to, of, index } => {
                (to, self.read(of, [Part::index(index.into())], share)?)
            }
            Op::FieldField { share, to, of, first, second } => {
                (to, self.read(of, [Part::field(first), Part::field(second)], share)?)
            }
            Op::FieldIndex { share, to, of, first, second } => {
                (to, self.read(of, [Part::field(first), self.index(second)], share)?)
            }
            Op::IndexField { share, to, of, first, second } => {
                (to, self.read(of, [self.index(first), Part::field(second)], share)?)
            }
            Op::IndexIndex { share, to, of, first, second } => {
                (to, self.read(of, [self.index(first), self.index(second)], share)?)
            }
            Op::SetField { of, from, symbol, .. } => {
                (of, self.write(of, Part::field(symbol), None, from)?)
            }
            Op::SetIndex { of, key, from, .. } => {
                (of, self.write(of, self.index(key), None, from)?)
            }
            Op::Update { op, of, from, symbol, .. } => {
                (of, self.write(of, Part::field(symbol), Some(op), from)?)
            }
            Op::Assign { op, from, site, .. } => {
                return self.assign(base, &code.sites[site as usize], op, self.get(from));
            }

            Op::Call { to, base, size, entry } => {
                return self.enter(
                    Entry { pc: entry, size, ..Entry::default() },
                    to,
                    base,
                    Value::ABSENT,
                    Link::None,
                );
            }
            Op::CallOn { to, base, size, receiver, entry } => {
                let (this, link) = (self.bound(receiver)?, Link::Register(receiver));
                return self.enter(
                    Entry { pc: entry, size, ..Entry::default() },
                    to,
                    base,
                    this,
                    link,
                );
            }
            Op::Pointer { count, least, to, base, pointer, site } => {
                return self.call_pointer(
                    self.get(pointer),
                    site,
                    to,
                    base,
                    least.into()..=count.into(),
                );
            }
            Op::Method { count, to, base, site } => {
                return self.call_method(site, to, base, count.into());
            }
            Op::Native { count, to, overloads, arguments } => {
                let given = |at: usize| {
                    if at < usize::from(count) { self.get(arguments[at]) } else { Value::UNIT }
                };
                return self.call_native(
                    overloads,
                    to,
                    &mut [given(0), given(1), given(2), given(3)],
                    count.into(),
                );
            }
            Op::Len { to, of, overloads } | Op::Abs { to, of, overloads } => {
                return self.call_native(
                    overloads,
                    to,
                    &mut [self.get(of), Value::UNIT, Value::UNIT, Value::UNIT],
                    1,
                );
            }
            Op::Extreme { to, a, b, overloads, .. } => {
                return self.call_native(
                    overloads,
                    to,
                    &mut [self.get(a), self.get(b), Value::UNIT, Value::UNIT],
                    2,
                );
            }
            Op::Change { count, to, site, arguments } => {
                let given = |at: usize| {
                    if at < usize::from(count) { self.get(arguments[at]) } else { Value::UNIT }
                };
                (
                    to,
                    self.change(
                        &code.sites[site as usize],
                        &mut [Value::UNIT, given(0), given(1), given(2)],
                        1 + usize::from(count),
                    )?,
                )
            }
            Op::Push { from, onto, .. } => {
                let overloads = library::push();
                return self.push(&Site { root: onto, overloads, ..Site::default() }, from);
            }
            Op::PushAt { from, site, .. } => return self.push(&code.sites[site as usize], from),
            Op::System { count, to, from, call } => {
                return self.call_system(call, to, self.span(from, count.into()), None);
            }
            Op::Return { from, .. } => return self.finish_call(self.get(from)),
            Op::Throw { from } => return Err(Exception(Box::new(Raised::Value(self.get(from))))),
            Op::Fail { failure } => {
                let (kind, message) = &code.failures[failure as usize];
                return Err(Exception::new(kind, message));
            }
            Op::Open => {
                // Events wait until `main` has had a turn, in which it can set up its memory.
                self.poll &= self.thread.open;
                self.thread.open = true;
                return Ok(());
            }
            Op::End { from } => {
                self.thread.pc -= 1;
                self.thread.main = State::Ended { value: self.get(from) };
                self.thread.handler = None;
                self.poll = true;
                return Ok(());
            }
            Op::Load { .. } | Op::Move { .. } | Op::Jump { .. } => {
                return Err(Exception::damaged());
            }
        };
        self.set(to, value);
        Ok(())
    }

    fn push(&mut self, site: &Site, from: Reg) -> Result<()> {
        self.change(site, &mut [Value::UNIT, self.get(from), Value::UNIT, Value::UNIT], 2).map(drop)
    }

    /// What is in a register that may be `this`.
    fn bound(&self, register: Reg) -> Result {
        Some(self.get(register))
            .filter(|value| !value.is(Kind::ABSENT))
            .ok_or_else(Exception::unbound_this)
    }

    fn branch(&mut self, op: Binary, a: Reg, b: Value, when: bool, target: u32) -> Result<()> {
        if self.work.compare(op, self.get(a), b, 0)? == when {
            self.thread.pc = target;
        }
        Ok(())
    }

    fn index(&self, key: Reg) -> Part {
        Part::index(self.get(key))
    }

    #[inline]
    fn read<const N: usize>(&mut self, of: Reg, path: [Part; N], share: bool) -> Result {
        let holder = self.get(of).read_only(false);
        let value =
            path.into_iter().try_fold(holder, |holder, part| self.work.get(holder, part))?;
        Ok(if share { self.work.heap.share(value) } else { value })
    }

    fn write(&mut self, of: Reg, part: Part, op: Option<Binary>, from: Reg) -> Result {
        let holder = self.bound(of)?;
        if holder.is_read_only() {
            return Err(Exception::new(kind::CONSTANT, "Cannot modify a constant"));
        }
        self.work.assign(holder, &mut [part].into_iter(), op, self.get(from))
    }

    /// Sets a loop's cursor and what it goes over. That is `()` once there is nothing left.
    fn begin(&mut self, state: Reg, over: Value) -> Result<()> {
        self.work.charge(cost::LOOK_UP);
        let (cursor, over) = match over.kind() {
            Kind::TEXT | Kind::SERIES => (0.into(), over),
            Kind::STEPS => (self.work.items(over)[0], over),
            Kind::RANGE | Kind::INCLUSIVE => {
                let ends = self.work.items(over);
                (ends[0], ends[1].bits.checked_sub(over.is(Kind::RANGE).into()).into())
            }
            _ => return Err(Exception::new(kind::FOR, "For loop expects iterable type")),
        };
        self.set(state, cursor);
        self.set(state + 1, over);
        Ok(())
    }

    fn next(&mut self, state: Reg) -> Option<Value> {
        let (cursor, over) = (self.get(state), self.get(state + 1));
        self.work.charge(cost::STEP);
        let (item, next) = match over.kind() {
            Kind::INT => (cursor, None),
            Kind::TEXT => {
                let rest = self.work.bytes(over).get(usize::try_from(cursor.bits).ok()?..)?;
                let width = rest.first()?.leading_ones().max(1) as usize;
                let letter = str::from_utf8(rest.get(..width)?).ok()?.chars().next()?;
                (letter.into(), Some(cursor.bits + width as i64))
            }
            Kind::STEPS => {
                let (end, step) = (self.work.items(over)[1].bits, self.work.items(over)[2].bits);
                (end.cmp(&cursor.bits) == step.cmp(&0)).then_some(())?;
                (cursor, cursor.bits.checked_add(step))
            }
            _ => return None,
        };
        match next {
            Some(bits) if cursor.kind() < Kind::TEXT => self.set(state, Value { bits, ..cursor }),
            _ => self.set(state + 1, Value::UNIT),
        }
        Some(item)
    }

    /// Hands a value's text to the host.
    pub(super) fn print(&mut self, value: Value, style: Style) -> Result<()> {
        let text = self.work.show(value, style)?;
        let spot = self.work.code.spots[self.origin(self.thread.pc - 1) as usize];
        self.host.print(text, &self.work.code.files[usize::from(spot.file)], spot.line.into());
        Ok(())
    }
}
