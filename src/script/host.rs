//! What the world around a program supplies, and how it reads and makes the program's values.

use super::error::{Exception, Result};
use super::memory::{Style, Work};
use super::value::{Kind, Value};
use super::{Plain, Task};

/// A function that the host supplies. One name may have a row for each number of parameters.
#[derive(Clone, Copy, Debug)]
pub struct SystemCall {
    /// What the program calls it.
    pub name: &'static str,
    /// The names of its parameters.
    pub parameters: &'static [&'static str],
    /// What calling it costs. Making and reading values is charged on top.
    pub cost: u32,
    /// One line for the reference.
    pub doc: &'static str,
}

/// A function that a program may define, to be told of an event.
#[derive(Clone, Copy, Debug)]
pub struct Handler {
    /// What the program calls it.
    pub name: &'static str,
    /// The names of its parameters, at most four. The program may take only the first few.
    pub parameters: &'static [&'static str],
    /// One line for the reference.
    pub doc: &'static str,
}

/// The tables that one kind of program is compiled against.
pub trait Interface {
    /// The system calls. [`Host::call`] is given a place in this table.
    const CALLS: &'static [SystemCall];
    /// The handlers. An [`Event`] names a place in this table.
    const HANDLERS: &'static [Handler] = &[];
}

/// No world at all: no system calls and no handlers.
impl Interface for () {
    const CALLS: &'static [SystemCall] = &[];
}

/// How a system call ends, unless it raises an exception.
#[derive(Clone, Copy, Debug)]
pub enum Reply {
    /// At once, with this result.
    Value(Value),
    /// Later, by [`Machine::resume`](super::Machine::resume). The machine keeps the number for the
    /// host, which may use it to remember what the call waits for.
    Block(u64),
}

impl<T: Into<Value>> From<T> for Reply {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

/// A reason to run a handler.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub(super) handler: usize,
    pub(super) arguments: [Value; 4],
}

impl Event {
    /// For the handler at this place in [`Interface::HANDLERS`]. A program without it ignores this.
    pub fn new(handler: usize, arguments: &[Value]) -> Self {
        Self { handler, arguments: std::array::from_fn(|at| arguments.get(at).copied().into()) }
    }
}

/// The world, as one machine sees it during one run.
pub trait Host {
    /// Carries out the system call at this place in [`Interface::CALLS`]. There are as many
    /// arguments as it has parameters, and its cost has been charged.
    fn call(&mut self, call: usize, arguments: &[Value], values: &mut Values) -> Result<Reply>;

    /// Gives up the next event that waits for this machine. It is asked whenever a handler could
    /// start: as a run begins, after each handler, and when `main` blocks or ends.
    fn event(&mut self, _values: &mut Values) -> Result<Option<Event>> {
        Ok(None)
    }

    /// Takes what the program gave to `print` or `debug`.
    fn print(&mut self, _text: String, _file: &str, _line: u32) {}
}

/// No world at all. What is printed is dropped.
impl Host for () {
    fn call(&mut self, _: usize, _: &[Value], _: &mut Values) -> Result<Reply> {
        Err(Exception::damaged())
    }
}

/// A host's access to the strings, arrays and maps of a machine. All of it is charged to the
/// program, and a wrong type or a lack of memory is an exception to pass on with `?`.
pub struct Values<'a, 'b> {
    pub(super) work: &'a mut Work<'b>,
    pub(super) task: Task,
}

impl Values<'_, '_> {
    /// Who is calling.
    pub fn task(&self) -> Task {
        self.task
    }

    /// Charges for work that grows with data, such as a path.
    pub fn charge(&mut self, cost: u32) {
        self.work.charge(cost.into());
    }

    /// Makes a string.
    pub fn string(&mut self, text: &str) -> Result<Value> {
        self.work.string(text)
    }

    /// Makes an array.
    pub fn array(&mut self, items: &[Value]) -> Result<Value> {
        self.work.array_sharing(items)
    }

    /// Makes a map.
    pub fn map(&mut self, fields: &[(&str, Value)]) -> Result<Value> {
        let map = self.work.new_map(fields.len())?;
        for &(name, value) in fields {
            let (key, value) = (self.work.key_named(name)?, self.work.heap.share(value));
            self.work.insert(map, key, value)?;
        }
        Ok(map)
    }

    /// An item or a field that was read, made fit to be given back as a result.
    pub fn share(&mut self, value: Value) -> Value {
        self.work.heap.share(value)
    }

    /// Makes a copy of a plain value.
    pub fn import(&mut self, plain: &Plain) -> Result<Value> {
        self.work.import(plain)
    }

    /// Reads a string.
    pub fn text(&mut self, value: Value) -> Result<&str> {
        self.work.scan(value.expect(Kind::TEXT)?);
        Ok(self.work.str(value))
    }

    /// Reads an array.
    pub fn items(&mut self, value: Value) -> Result<Vec<Value>> {
        self.work.charge_values(self.work.len(value.expect(Kind::ARRAY)?));
        Ok(self.work.items(value).to_vec())
    }

    /// Reads a field of a map, which is `()` if it is missing.
    pub fn field(&mut self, map: Value, name: &str) -> Result<Value> {
        let key = self.work.key_named(name)?;
        Ok(self.work.lookup(map.expect(Kind::MAP)?, key))
    }

    /// Copies a value out of the machine, unless its [`Plain::size`] is over `limit` bytes.
    pub fn export(&mut self, value: Value, limit: u32) -> Result<Plain> {
        self.work.export(value, &mut limit.into(), 0)
    }

    /// Any value as `print` shows it.
    pub fn show(&mut self, value: Value) -> Result<String> {
        self.work.show(value, Style::Plain)
    }
}
