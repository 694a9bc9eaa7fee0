//! Exceptions on their way to a `catch`, and running out of memory.

use super::{Link, Run, State, Task, Thread};
use crate::script::code::{Code, Cover, Op, PRELUDE};
use crate::script::error::{Exception, Raised, Result, kind};
use crate::script::memory::Style;
use crate::script::value::Value;
use crate::script::{Error, Plain, Values, cost};

/// How much of a thrown value an error quotes, in characters.
const QUOTED: usize = 500;

/// The operation that a task is at, when `pc` is its next one.
fn point(code: &Code, mut pc: u32, state: State) -> u32 {
    if matches!(state, State::Blocked { .. } | State::Throwing { blocked: true, .. }) {
        return pc.saturating_sub(1);
    }
    // Between two turns of `loop { try { .. } }` there are only jumps, so that counts as inside.
    for _ in 0..4 {
        match code.ops[pc as usize] {
            Op::Jump { target } if !code.cover[pc as usize].guarded => pc = target,
            _ => break,
        }
    }
    pc
}

impl Thread {
    /// The frames of `main`, and its next operation.
    fn main_frames(&self) -> (&[super::Frame], u32) {
        match self.frames.iter().position(|frame| frame.link == Link::Handler) {
            Some(depth) => (&self.frames[..depth], self.frames[depth].pc),
            None => (&self.frames, self.pc),
        }
    }

    /// Whether `main`, or any function that it is in, is in a `try`, and in a `catch`.
    pub(super) fn main_cover(&self, code: &Code) -> Cover {
        let (frames, pc) = self.main_frames();
        let callers = frames.iter().map(|frame| code.cover[frame.pc.saturating_sub(1) as usize]);
        callers.fold(code.cover[point(code, pc, self.main) as usize], |a, b| Cover {
            guarded: a.guarded | b.guarded,
            rescuing: a.rescuing | b.rescuing,
        })
    }
}

impl Run<'_> {
    /// The nearest operation to this one, going outwards, that the player wrote.
    pub(super) fn origin(&self, pc: u32) -> u32 {
        let callers = self.thread.frames.iter().rev().map(|frame| frame.pc.saturating_sub(1));
        [pc].into_iter()
            .chain(callers)
            .find(|&at| self.work.code.spots[at as usize].file != PRELUDE)
            .unwrap_or(pc)
    }

    /// An exception as `catch` sees it.
    fn embody(&mut self, exception: &Exception, origin: u32) -> Result {
        let spot = self.work.code.spots[origin as usize];
        let mut values = Values { work: &mut self.work, task: Task::Main };
        match &*exception.0 {
            Raised::Value(value) => Ok(*value),
            Raised::Plain(plain) => values.import(plain),
            Raised::System { kind, message } => {
                let (kind, message) = (values.string(kind)?, values.string(message)?);
                let (line, column) = (u32::from(spot.line).into(), u32::from(spot.column).into());
                values.map(&[
                    ("error", kind),
                    ("message", message),
                    ("line", line),
                    ("position", column),
                ])
            }
        }
    }

    /// The kind and message of a value that `catch` would take for a system exception.
    fn system_fields(&mut self, value: Value) -> Option<(String, String)> {
        let mut values = Values { work: &mut self.work, task: Task::Main };
        let mut text =
            |name| values.field(value, name).and_then(|it| values.text(it).map(String::from)).ok();
        text("error").zip(text("message"))
    }

    /// An exception as the program's owner sees it.
    pub(super) fn explain(&mut self, exception: Exception, origin: u32) -> Error {
        let (kind, message) = match *exception.0 {
            Raised::System { kind, message } => (kind.into(), message),
            _ => {
                let value = self.embody(&exception, origin).unwrap_or(Value::UNIT);
                self.system_fields(value).unwrap_or_else(|| {
                    let text = self.work.show(value, Style::Plain).unwrap_or_default();
                    let colon = if text.is_empty() { "" } else { ": " };
                    (kind::THROWN.into(), format!("Runtime error{colon}{text}"))
                })
            }
        };
        let cut = |text: String| text.chars().take(QUOTED).collect::<String>();
        self.work.code.error(self.work.code.spots[origin as usize], &cut(kind), cut(message))
    }

    fn crash(&mut self, exception: Exception, origin: u32) {
        self.thread.crash = Some(Box::new(self.explain(exception, origin)));
    }

    /// Throws from the operation `at` of the running function.
    #[cold]
    pub(super) fn raise(&mut self, exception: Exception, mut at: u32) {
        let (code, origin) = (self.work.code, self.origin(at));
        self.work.charge(cost::THROW);
        loop {
            let function = code.function_at(self.thread.pc);
            self.work.charge(cost::LOOK_UP + function.catches.len() as u64 / cost::VALUES);
            if let Some(catch) = function.catches.iter().find(|it| it.guarded.contains(&at)) {
                // What the abandoned code held must not count against the memory limit.
                let dead = self.span(catch.to, usize::from(function.entry.size - catch.to));
                self.work.charge_values(dead.len());
                self.thread.stack[dead].fill(Value::UNIT);
                if !matches!(*exception.0, Raised::Value(_))
                    && self.work.heap.size() > u64::from(self.work.heap.due)
                {
                    self.sweep();
                }
                match self.embody(&exception, origin) {
                    Ok(value) => self.set(catch.to, value),
                    Err(exception) => return self.crash(exception, origin),
                }
                (self.thread.pc, *self.thread.state()) = (catch.rescue.start, State::Running);
                return;
            }
            let Some(caller) = self.leave() else { return self.crash(exception, origin) };
            at = caller.pc.saturating_sub(1);
            if caller.link == Link::Handler {
                if matches!(self.thread.main, State::Ended { .. }) {
                    return self.crash(exception, origin);
                } else if self.is_spared(&exception) {
                    return;
                }
                at = point(code, caller.pc, self.thread.main);
            }
        }
    }

    /// Whether what a handler threw is dropped, because `main` is still dealing with another.
    fn is_spared(&mut self, exception: &Exception) -> bool {
        self.work.charge(self.thread.frames.len() as u64);
        let cover = self.thread.main_cover(self.work.code);
        matches!(*exception.0, Raised::Value(_)) && cover.rescuing && !cover.guarded
    }

    /// Takes a result or an exception from the host, for a task to find when it next runs.
    pub(super) fn deliver(&mut self, task: Task, outcome: Result<Plain>) {
        let (state, pc) = match task {
            Task::Main => (self.thread.main, self.thread.main_frames().1),
            Task::Handler => (*self.thread.state(), self.thread.pc),
        };
        let origin = self.origin(point(self.work.code, pc, state));
        let next = match (outcome.and_then(|plain| self.work.import(&plain)), state) {
            (Ok(value), State::Blocked { slot, .. }) => {
                self.thread.stack.get_mut(slot as usize).into_iter().for_each(|slot| *slot = value);
                State::Running
            }
            (Err(exception), State::Ended { .. }) => return self.crash(exception, origin),
            (Err(exception), State::Running | State::Blocked { .. }) => {
                match self.embody(&exception, origin) {
                    Ok(value) => State::Throwing { value, blocked: state != State::Running },
                    Err(exception) => return self.crash(exception, origin),
                }
            }
            _ => state,
        };
        *if task == Task::Main { &mut self.thread.main } else { self.thread.state() } = next;
    }

    pub(super) fn throw_delivered(&mut self, value: Value) {
        let at = point(self.work.code, self.thread.pc, *self.thread.state());
        self.raise(Exception(Box::new(Raised::Value(value))), at);
    }

    /// Collects garbage, and raises an exception if what is left is over the limit.
    #[cold]
    pub(super) fn collect(&mut self) {
        self.sweep();
        let (size, limit) = (self.work.heap.size(), u64::from(self.work.heap.limit));
        let (pc, running) = (self.thread.pc, *self.thread.state() == State::Running);
        if self.thread.crash.is_some() || size <= limit {
            return;
        }
        if size > limit * 5 / 2 {
            // It has caught the exception, and taken still more.
            self.crash(Exception::out_of_memory(), self.origin(pc));
        } else if running && !self.has_just_caught() {
            self.raise(Exception::out_of_memory(), pc);
        }
    }

    fn has_just_caught(&self) -> bool {
        let pc = self.thread.pc;
        self.work.code.function_at(pc).catches.iter().any(|catch| catch.rescue.start == pc)
    }

    fn sweep(&mut self) {
        let (code, thread) = (self.work.code, &mut *self.thread);
        let top = thread.base as usize + usize::from(code.function_at(thread.pc).entry.size);
        // Above the running function there are only its callers' dead temporaries.
        thread.stack.truncate(thread.base as usize + usize::from(code.widest));
        thread.stack[top..].fill(Value::UNIT);
        let [main, handler] =
            [Some(&mut thread.main), thread.handler.as_mut()].map(|state| match state {
                Some(State::Throwing { value, .. } | State::Ended { value }) => {
                    std::slice::from_mut(value)
                }
                _ => &mut [],
            });
        self.work.collect(&mut [&mut thread.stack, &mut thread.globals, main, handler]);
    }
}
