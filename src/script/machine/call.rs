//! Calls of every kind: functions, pointers, methods, standard functions, the host, and handlers.

use super::{Frame, Link, Run, State, Task};
use crate::script::code::{Callee, Entry, Reg, Site};
use crate::script::error::{Exception, Result, kind};
use crate::script::library::{self, Body, Overload, Overloads, Service};
use crate::script::memory::{Key, SLOT, Style};
use crate::script::value::{Kind, Value};
use crate::script::{Reply, Values, cost};
use std::ops::{Range, RangeInclusive};

/// A call whose function is chosen as it runs.
struct Call<'a> {
    to: Reg,
    /// Where the callee's frame starts. The arguments are in the registers after it.
    base: Reg,
    count: usize,
    /// The receiver, and the place that it came from.
    this: Option<(Value, Option<u32>)>,
    /// The cells and curried arguments of the pointer that is being called.
    held: Range<usize>,
    callee: &'a Callee,
}

impl<'a> Run<'a> {
    /// Makes sure that the stack has so many slots.
    #[inline]
    fn stretch(&mut self, slots: usize) -> Result<()> {
        if self.thread.frames.len() >= cost::CALLS as usize
            || slots as u64 * SLOT > u64::from(self.work.heap.limit)
        {
            return Err(Exception::new(kind::STACK, "Stack overflow"));
        }
        if let Some(more @ 1..) = slots.checked_sub(self.thread.stack.len()) {
            self.work.charge_values(more);
            self.thread.stack.resize(slots, Value::UNIT);
        }
        Ok(())
    }

    /// Moves into a function whose arguments are in place.
    #[inline]
    pub(super) fn enter(
        &mut self,
        entry: Entry,
        to: Reg,
        at: Reg,
        this: Value,
        link: Link,
    ) -> Result<()> {
        let base = self.thread.base + u32::from(at);
        self.stretch(base as usize + usize::from(entry.size))?;
        self.work.charge(cost::CALL - cost::STEP);
        self.thread.frames.push(Frame { pc: self.thread.pc, base: self.thread.base, to, link });
        (self.thread.pc, self.thread.base) = (entry.pc, base);
        self.set(0, this);
        Ok(())
    }

    /// Moves out of the running function, and gives the frame of its caller.
    pub(super) fn leave(&mut self) -> Option<Frame> {
        let (this, caller) = (self.get(0), self.thread.frames.pop()?);
        (self.thread.pc, self.thread.base) = (caller.pc, caller.base);
        self.work.charge(cost::LOOK_UP);
        self.give_back(caller, this);
        if caller.link == Link::Handler {
            self.refresh();
            (self.thread.handler, self.poll) = (None, true);
        }
        Some(caller)
    }

    pub(super) fn finish_call(&mut self, result: Value) -> Result<()> {
        let caller = self.leave().ok_or_else(Exception::damaged)?;
        if caller.link != Link::Handler {
            self.set(caller.to, result);
        }
        Ok(())
    }

    /// Asks the host for an event, and starts its handler.
    pub(super) fn take_event(&mut self) {
        if let Err(exception) = self.start_handler() {
            self.poll = false;
            self.deliver(Task::Main, Err(exception));
        }
    }

    fn start_handler(&mut self) -> Result<()> {
        let code = self.work.code;
        let Some(event) =
            self.host.event(&mut Values { work: &mut self.work, task: Task::Handler })?
        else {
            self.poll = false;
            return Ok(());
        };
        self.work.charge(cost::HANDLER);
        let Some(&Some(entry)) = code.handlers.get(event.handler) else { return Ok(()) };
        let at = code.function_at(self.thread.pc).entry.size;
        self.stretch(self.span(at, entry.size.into()).end)?;
        self.publish();
        self.enter(entry, 0, at, self.thread.stack[0], Link::Handler)?;
        for (register, argument) in (1..=entry.parameters).zip(event.arguments) {
            self.set(register, argument);
        }
        self.thread.handler = Some(State::Running);
        Ok(())
    }

    /// Runs a system call on part of the stack, or on a list of arguments.
    pub(super) fn call_system(
        &mut self,
        call: u16,
        to: Reg,
        span: Range<usize>,
        list: Option<&[Value]>,
    ) -> Result<()> {
        let (call, fresh, task) =
            (usize::from(call), self.work.heap.objects.len(), self.thread.task());
        self.work.charge(u64::from(self.work.code.calls[call].cost).saturating_sub(cost::STEP));
        let arguments = list.unwrap_or(&self.thread.stack[span]);
        match self.host.call(call, arguments, &mut Values { work: &mut self.work, task })? {
            Reply::Value(value) => self.set_result(to, value, fresh),
            Reply::Block(token) => {
                *self.thread.state() =
                    State::Blocked { token, slot: self.thread.base + u32::from(to) };
                (self.thread.open, self.poll) = (true, true);
            }
        }
        Ok(())
    }

    /// Keeps a result, which is shared unless it is one of the objects made since `fresh`.
    #[inline]
    fn set_result(&mut self, to: Reg, value: Value, fresh: usize) {
        if value.bits < fresh as i64 {
            self.work.heap.share(value);
        }
        self.set(to, value);
    }

    /// Runs a standard function that changes none of its arguments.
    #[inline(always)]
    pub(super) fn call_native(
        &mut self,
        overloads: Overloads,
        to: Reg,
        arguments: &mut [Value; 4],
        count: usize,
    ) -> Result<()> {
        let overload = library::require(overloads, &arguments[..count])?;
        let fresh = self.work.heap.objects.len();
        let Body::Service(service) = overload.body else {
            let result = overload.run(&mut self.work, arguments)?;
            self.set_result(to, result, fresh);
            return Ok(());
        };
        self.work.charge(overload.extra);
        let result = self.serve(service, arguments, count)?;
        if !matches!(service, Service::Exit) {
            self.set(to, result);
        }
        Ok(())
    }

    fn serve(&mut self, service: Service, given: &[Value; 4], count: usize) -> Result {
        let file = self.work.code.spots[self.thread.pc as usize - 1].file;
        match service {
            Service::Print => self.print(given[0], Style::Plain)?,
            Service::Debug => {
                self.print(given[0], if count > 0 { Style::Debug } else { Style::Plain })?
            }
            Service::Pointer => return library::pointer_to(&mut self.work, file, given[0]),
            Service::Defined => {
                return Ok(library::is_defined(&mut self.work, file, &given[..count]).into());
            }
            Service::Exit => {
                while self.leave().is_some() {}
                self.thread.main = State::Ended { value: self.work.heap.share(given[0]) };
                (self.thread.pc, self.thread.base, self.thread.open) = (0, 0, false);
            }
        }
        Ok(Value::UNIT)
    }

    /// Runs a standard function that changes a place, whose value becomes the first argument.
    #[inline]
    pub(super) fn change(
        &mut self,
        site: &Site,
        arguments: &mut [Value; 4],
        count: usize,
    ) -> Result {
        arguments[0] = self.fetch(self.thread.base, site)?;
        let overload = library::require(site.overloads, &arguments[..count])?;
        self.run_changing(overload, Some(site), arguments)
    }

    #[inline(always)]
    fn run_changing(
        &mut self,
        overload: &Overload,
        site: Option<&Site>,
        arguments: &mut [Value; 4],
    ) -> Result {
        let before = arguments[0];
        if overload.changes {
            arguments[0] = self.work.own(writable(overload, before)?)?;
        }
        arguments[0] = arguments[0].read_only(false);
        let result = overload.run(&mut self.work, arguments);
        if let Some(site) = site.filter(|_| overload.changes && arguments[0] != before) {
            _ = self.assign(self.thread.base, site, None, arguments[0]);
        }
        result
    }

    pub(super) fn call_method(&mut self, id: u32, to: Reg, base: Reg, count: usize) -> Result<()> {
        let code = self.work.code;
        let site = &code.sites[id as usize];
        let this = self.fetch(self.thread.base, site)?;
        let mut call = Call {
            to,
            base,
            count,
            this: Some((this, Some(id))),
            held: 0..0,
            callee: &code.callees[site.callee as usize],
        };
        if let Some(field) = site.field.filter(|_| this.is_map()) {
            let held = self.work.lookup(this, Key::literal(field));
            if held.is(Kind::POINTER) {
                (call.callee, call.held) = self.open_pointer(held)?;
            }
        }
        self.dispatch(call, !site.standard)
    }

    /// The callee of a pointer, and the slots of what else it holds.
    #[inline]
    fn open_pointer(&mut self, pointer: Value) -> Result<(&'a Callee, Range<usize>)> {
        let span = self.work.heap.object(pointer.expect(Kind::POINTER)?).span();
        match self.work.code.callee(self.work.heap.slots[span.start]) {
            Some(callee) => Ok((callee, span.start + 1..span.end)),
            None => Err(Exception::no_function(self.work.pointer_name(pointer), &[])),
        }
    }

    pub(super) fn call_pointer(
        &mut self,
        mut pointer: Value,
        site: u32,
        to: Reg,
        mut base: Reg,
        counts: RangeInclusive<usize>,
    ) -> Result<()> {
        let (least, mut count, mut this) = (*counts.start(), *counts.end(), None);
        if least < count {
            count = library::fewest(&mut self.work, pointer, counts);
            this = (count == least && library::takes(&mut self.work, pointer, count, false))
                .then(|| (self.work.heap.share(self.get(base + 1 + least as Reg)), None));
        } else if let (false, 1.., Some(place)) =
            (pointer.is(Kind::POINTER), count, self.work.code.sites.get(site as usize))
        {
            this = Some((self.fetch(self.thread.base, place)?, Some(site)));
            (base, count) = (base + 1, count - 1);
            pointer = self.get(base);
        }
        let (callee, held) = self.open_pointer(pointer)?;
        self.dispatch(Call { to, base, count, this, held, callee }, true)
    }

    /// Chooses among the program's functions if `own`, then the standard ones, then the host's.
    #[inline]
    fn dispatch(&mut self, call: Call, own: bool) -> Result<()> {
        let code = self.work.code;
        self.work.charge(
            cost::DISPATCH
                + (call.callee.functions.len() + call.held.len() + call.count) as u64
                    / cost::VALUES,
        );
        // A function for one type of receiver comes before one for any.
        let receiver = call.this.map(|(this, _)| this.type_name());
        let mut functions = call.callee.functions.iter().map(|&id| &code.functions[id as usize]);
        let found = functions.find(|it| {
            let Entry { parameters, captures, .. } = it.entry;
            usize::from(parameters + captures) == call.held.len() + call.count
                && usize::from(captures) <= call.held.len()
                && (it.receiver.is_none() || it.receiver.as_deref() == receiver)
        });
        match found.filter(|_| own) {
            Some(function) => self.call_function(function.entry, call),
            None => self.call_outside(call),
        }
    }

    #[inline]
    fn call_function(&mut self, entry: Entry, call: Call) -> Result<()> {
        let (this, site) = call.this.unwrap_or((Value::ABSENT, None));
        let (caller, given) = (self.thread.base, self.span(call.base + 1, call.count));
        self.enter(entry, call.to, call.base, this, site.map_or(Link::None, Link::Site))?;
        if let Some(site) = site {
            self.lock(caller, &self.work.code.sites[site as usize], true);
        }
        if !call.held.is_empty() {
            let (cells, curried) = self.work.heap.slots[call.held].split_at(entry.captures.into());
            let (stack, start) = (&mut self.thread.stack, given.start);
            stack.copy_within(given, start + curried.len());
            stack[start..][..curried.len()].copy_from_slice(curried);
            stack[start + usize::from(entry.parameters)..][..cells.len()].copy_from_slice(cells);
        }
        Ok(())
    }

    /// Calls a standard function or the host, with any receiver as the first argument.
    fn call_outside(&mut self, call: Call) -> Result<()> {
        let (code, site) = (self.work.code, call.this.and_then(|(_, site)| site));
        let mut list = Vec::with_capacity(4);
        list.extend(call.this.map(|(this, _)| this));
        list.extend(&self.work.heap.slots[call.held.clone()]);
        list.extend(&self.thread.stack[self.span(call.base + 1, call.count)]);
        let Some(overload) = library::choose(call.callee.overloads, &list) else {
            list.iter_mut().for_each(|value| *value = value.read_only(false));
            return match code.system_call(call.callee, list.len()) {
                Some(system) => self.call_system(system, call.to, 0..0, Some(&list)),
                None => Err(Exception::no_function(&call.callee.name, &list)),
            };
        };
        if overload.changes {
            // The arguments were only lent, and this may keep them or change the first.
            list[usize::from(site.is_some())..]
                .iter()
                .for_each(|&value| _ = self.work.heap.share(value));
            writable(overload, list[0])?;
        }
        let mut arguments: [Value; 4] = std::array::from_fn(|at| list.get(at).copied().into());
        if let Some(&entry) = code.prelude.get(&overload.number) {
            self.work.charge(overload.extra);
            if arguments[1].is(Kind::TEXT) {
                arguments[1] = self.serve(Service::Pointer, &[arguments[1]; 4], 1)?;
            }
            let this = Some((list[0], site.filter(|_| overload.changes)));
            self.call_function(entry, Call { this, held: 0..0, ..call })?;
            (1..=entry.parameters).for_each(|at| self.set(at, arguments[usize::from(at)]));
        } else if overload.changes {
            let result = self.run_changing(
                overload,
                site.map(|site| &code.sites[site as usize]),
                &mut arguments,
            )?;
            self.set(call.to, result);
        } else {
            arguments[0] = arguments[0].read_only(false);
            self.call_native(call.callee.overloads, call.to, &mut arguments, list.len())?;
        }
        Ok(())
    }
}

/// The receiver of a function that changes it, unless it is a constant.
#[inline]
fn writable(overload: &Overload, receiver: Value) -> Result {
    if receiver.is_read_only() {
        let message =
            format_args!("Non-pure method '{}' cannot be called on constant", overload.name);
        return Err(Exception::new(kind::CONSTANT_METHOD, message));
    }
    Ok(receiver)
}
