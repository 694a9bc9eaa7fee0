//! A running program, as plain data, and the loop that spends its budget.
//!
//! `sprint` does the common cases of the common operations, and stops at anything else, which
//! `step` then does in full. Which of them does an operation depends only on the state, never on
//! the budget, so neither results nor costs show where a program was suspended.

mod call;
mod place;
mod sprint;
mod step;
mod unwind;
mod validate;

use super::code::{Code, Reg};
use super::error::{Exception, Result};
use super::memory::{Heap, Style, Work};
use super::value::Value;
use super::{Error, Host, Plain};
use serde::{Deserialize, Serialize};

/// One of the two things that a machine can have under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    /// The top-level statements, and then `main`.
    Main,
    /// A handler. `Main` stands still until it is done.
    Handler,
}

/// What a machine needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status<'a> {
    /// More budget. Straight after a run, this is the red lamp.
    Ready,
    /// To be resumed from the system call that blocked with this number.
    Blocked(Task, u64),
    /// Nothing, though it still runs handlers.
    Ended,
    /// Nothing, ever again: an exception was not caught.
    Crashed(&'a Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum State {
    Running,
    /// The result is to go in this slot of the stack.
    Blocked {
        token: u64,
        slot: u32,
    },
    /// The host has thrown this, at a task that was blocked or was running.
    Throwing {
        value: Value,
        blocked: bool,
    },
    Ended {
        value: Value,
    },
}

/// Where `this` came from, and so where it goes back to when the call returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Link {
    None,
    Register(Reg),
    Site(u32),
    /// The callee is a handler, and `this` is the lasting memory.
    Handler,
}

/// A function that waits for one that it called.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Frame {
    pc: u32,
    base: u32,
    to: Reg,
    link: Link,
}

/// All of a machine but its heap.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Thread {
    /// The registers of every frame. The first is the lasting memory.
    stack: Vec<Value>,
    globals: Vec<Value>,
    frames: Vec<Frame>,
    /// The next operation, and where its frame starts.
    pc: u32,
    base: u32,
    main: State,
    handler: Option<State>,
    /// Handlers may start.
    open: bool,
    crash: Option<Box<Error>>,
}

impl Thread {
    fn task(&self) -> Task {
        if self.handler.is_some() { Task::Handler } else { Task::Main }
    }

    /// The state of the task on top.
    fn state(&mut self) -> &mut State {
        self.handler.as_mut().unwrap_or(&mut self.main)
    }
}

/// One running copy of a program. Every method must be given the program it was made for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    thread: Thread,
    heap: Heap,
    debt: u64,
    cost: u64,
}

/// A machine while it runs.
struct Run<'a> {
    thread: &'a mut Thread,
    work: Work<'a>,
    host: &'a mut dyn Host,
    /// The host may have an event that it has not been asked for.
    poll: bool,
}

impl Machine {
    /// At the start of a program, with an empty map as its memory, and allowed so many bytes.
    pub fn new(code: &Code, limit: u32) -> Self {
        Self::with_memory(code, limit, &Plain::map([]))
    }

    /// At the start of a program, with the [`memory`](Self::memory) of an earlier one. If that
    /// does not fit, it has crashed.
    pub fn with_memory(code: &Code, limit: u32, memory: &Plain) -> Self {
        let thread = Thread {
            stack: vec![Value::UNIT; code.functions[0].entry.size.into()],
            globals: vec![Value::ABSENT; code.globals.len()],
            frames: Vec::new(),
            pc: 0,
            base: 0,
            main: State::Running,
            handler: None,
            open: false,
            crash: None,
        };
        let mut machine = Self { thread, heap: Heap::new(limit), debt: 0, cost: 0 };
        machine.visit(code, |run| match run.work.import(memory) {
            Ok(memory) => run.thread.stack[0] = memory,
            Err(exception) => run.raise(exception, 0),
        });
        machine
    }

    /// Works on the machine between runs, and gives the cost too.
    fn visit<T>(&mut self, code: &Code, task: impl FnOnce(&mut Run) -> T) -> (T, u64) {
        let work = Work::new(&mut self.heap, code);
        let mut run = Run { thread: &mut self.thread, work, host: &mut (), poll: false };
        (task(&mut run), run.work.cost)
    }

    /// Repays any debt, and then runs until the budget is spent or there is nothing to do. An
    /// operation that costs more than is left runs on debt. Gives how much of the budget was used.
    pub fn run(&mut self, code: &Code, host: &mut dyn Host, budget: u32) -> u32 {
        let start = i64::from(budget) - self.debt as i64;
        let work = Work::new(&mut self.heap, code);
        let left = Run { thread: &mut self.thread, work, host, poll: true }.spend(start);
        self.cost += (start - left) as u64;
        self.debt = (-left).max(0) as u64;
        budget - left.max(0) as u32
    }

    /// What it needs next.
    pub fn status(&self) -> Status<'_> {
        match (&self.thread.crash, self.thread.handler.unwrap_or(self.thread.main)) {
            (Some(error), _) => Status::Crashed(error),
            (_, State::Blocked { token, .. }) => Status::Blocked(self.thread.task(), token),
            (_, State::Ended { .. }) => Status::Ended,
            _ => Status::Ready,
        }
    }

    /// The number that a task blocked with, if it is blocked. `Main` can be, under a handler.
    pub fn blocked(&self, task: Task) -> Option<u64> {
        match if task == Task::Main { self.thread.main } else { self.thread.handler? } {
            State::Blocked { token, .. } if self.thread.crash.is_none() => Some(token),
            _ => None,
        }
    }

    /// Whether a run would begin by asking the host for events.
    pub fn listens(&self) -> bool {
        self.thread.open && self.thread.handler.is_none() && self.thread.crash.is_none()
    }

    /// Ends the system call that a task is blocked in, with a result or an exception. It goes on
    /// in the next run. Does nothing if the task is not blocked.
    pub fn resume(&mut self, code: &Code, task: Task, outcome: Result<Plain>) {
        if self.blocked(task).is_some() {
            self.deliver(code, task, outcome);
        }
    }

    /// Whether `main` is inside a `try`, with no other exception on its way there.
    pub fn catches(&self, code: &Code) -> bool {
        self.can_throw() && self.thread.main_cover(code).guarded
    }

    /// Throws in `main`, giving up any system call that it is blocked in. It takes effect when
    /// `main` next runs. Does nothing if `main` has ended, or has yet to take the last one.
    pub fn throw(&mut self, code: &Code, exception: Exception) {
        if self.can_throw() {
            self.deliver(code, Task::Main, Err(exception));
        }
    }

    fn can_throw(&self) -> bool {
        matches!(self.thread.main, State::Running | State::Blocked { .. })
            && self.thread.crash.is_none()
    }

    fn deliver(&mut self, code: &Code, task: Task, outcome: Result<Plain>) {
        let ((), cost) = self.visit(code, |run| run.deliver(task, outcome));
        self.debt += cost;
        self.cost += cost;
    }

    /// A copy of the lasting memory, or an empty map if it is too deep or too large to copy.
    pub fn memory(&self, code: &Code) -> Plain {
        let copy = self.clone().visit(code, |run| {
            run.publish();
            run.work.export(run.thread.stack[0], &mut run.work.heap.ceiling(), 0)
        });
        copy.0.unwrap_or_else(|_| Plain::map([]))
    }

    /// What the program ended with, as `print` shows it. None if it has not ended.
    pub fn result(&self, code: &Code) -> Option<std::result::Result<String, Error>> {
        let State::Ended { value } = self.thread.main else { return None };
        let shown = self.clone().visit(code, |run| {
            run.work
                .show(value, Style::Plain)
                .map_err(|exception| run.explain(exception, run.thread.pc))
        });
        Some(shown.0)
    }

    /// Everything that it has been charged, debt included.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// What it must repay before it can run on.
    pub fn debt(&self) -> u64 {
        self.debt
    }

    /// Repays debt out of the budget of ticks in which it was not run.
    pub fn repay(&mut self, budget: u64) {
        self.debt = self.debt.saturating_sub(budget);
    }

    /// About how many bytes a clone copies.
    pub fn size(&self) -> u64 {
        let Thread { stack, globals, frames, .. } = &self.thread;
        self.heap.size() + (stack.len() + globals.len() + frames.len()) as u64 * super::memory::SLOT
    }
}

impl Run<'_> {
    /// Runs while there is fuel and something to do, and gives what is left.
    fn spend(&mut self, mut fuel: i64) -> i64 {
        while fuel > 0 && self.thread.crash.is_none() {
            if self.poll && self.thread.open && self.thread.handler.is_none() {
                self.take_event();
            } else {
                match *self.thread.state() {
                    State::Running => {
                        fuel = sprint::sprint(self.thread, self.work.heap, self.work.code, fuel);
                        if fuel > 0 {
                            self.step();
                        }
                    }
                    State::Throwing { value, .. } => self.throw_delivered(value),
                    State::Blocked { .. } | State::Ended { .. } => break,
                }
            }
            if self.work.heap.size() > u64::from(self.work.heap.due) {
                self.collect();
            }
            fuel -= std::mem::take(&mut self.work.cost) as i64;
        }
        fuel
    }

    #[inline]
    fn get(&self, register: Reg) -> Value {
        self.thread.stack[self.thread.base as usize + usize::from(register)]
    }

    #[inline]
    fn set(&mut self, register: Reg, value: Value) {
        self.thread.stack[self.thread.base as usize + usize::from(register)] = value;
    }

    /// Where some registers are in the stack.
    #[inline]
    fn span(&self, from: Reg, count: usize) -> std::ops::Range<usize> {
        let start = self.thread.base as usize + usize::from(from);
        start..start + count
    }
}
