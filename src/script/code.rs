//! A compiled program: the operations of a register machine, and the tables they refer to.
//!
//! A function's frame starts with `this`, then its parameters, then the cells it captured, then
//! its variables and temporaries. A caller puts the arguments at the top of its own frame, where
//! they become the start of the callee's.

use super::access::Part;
use super::library::Overloads;
use super::operators::Binary;
use super::value::{Kind, Value};
use super::{Error, SystemCall};
use std::collections::BTreeMap;
use std::ops::Range;

/// A register of the running function.
pub type Reg = u16;

/// The register that holds `this`.
pub const THIS: Reg = 0;

/// The file that holds the standard functions written in the language itself.
pub const PRELUDE: u16 = 0;

/// The file that the player named.
pub const MAIN_FILE: u16 = 1;

/// The literal `len`, which is every program's first.
pub const LEN: u32 = 0;

/// One operation. Where there is a `share`, it says that the value is going to a second holder.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Op {
    Load { to: Reg, kind: Kind, bits: i64 },
    Move { share: bool, to: Reg, from: Reg },
    This { to: Reg, share: bool },
    Global { to: Reg, global: u32 },
    SetGlobal { global: u32, from: Reg },
    /// Jumps if a global is set, and sets it.
    Once { global: u32, target: u32 },
    Cell { to: Reg, cell: Reg, share: bool },

    Add { op: Binary, to: Reg, a: Reg, b: Reg },
    Sub { op: Binary, to: Reg, a: Reg, b: Reg },
    Mul { op: Binary, to: Reg, a: Reg, b: Reg },
    Binary { op: Binary, to: Reg, a: Reg, b: Reg },
    AddInt { op: Binary, to: Reg, a: Reg, int: i64 },
    SubInt { op: Binary, to: Reg, a: Reg, int: i64 },
    MulInt { op: Binary, to: Reg, a: Reg, int: i64 },
    DivInt { op: Binary, to: Reg, a: Reg, int: i64 },
    RemInt { op: Binary, to: Reg, a: Reg, int: i64 },
    BinaryConst { op: Binary, kind: Kind, to: Reg, a: Reg, bits: i64 },
    Not { to: Reg, a: Reg },
    Negate { to: Reg, a: Reg },

    Jump { target: u32 },
    Test { a: Reg, when: bool, target: u32 },
    /// Jumps if `a op b` is `when`. For numbers, that is on one of the `outcomes`.
    Branch { op: Binary, when: bool, outcomes: u8, a: Reg, b: Reg, target: u32 },
    BranchInt { op: Binary, when: bool, outcomes: u8, a: Reg, int: i32, target: u32 },
    /// Jumps if `a` being this constant, by `Same` or `Equal`, is `when`.
    Case { op: Binary, kind: Kind, when: bool, a: Reg, bits: i32, target: u32 },
    /// A loop keeps a cursor in `state`, and what it goes over, or its last number, in the next.
    Begin { state: Reg },
    /// Begins a loop over a range, from its two ends.
    Count { op: Binary, state: Reg },
    /// Jumps back into a loop if there is another item.
    Next { share: bool, state: Reg, to: Reg, target: u32 },

    Make { kind: Kind, to: Reg, from: Reg, count: u16 },
    Map { to: Reg, from: Reg, layout: u32 },
    Join { to: Reg, from: Reg, count: u16 },
    Field { share: bool, to: Reg, of: Reg, symbol: u32 },
    Index { share: bool, to: Reg, of: Reg, key: Reg },
    /// An index that is a constant.
    Item { share: bool, to: Reg, of: Reg, index: i64 },
    /// Two reads in a row, which is how Rhai reaches into anything, having no references.
    FieldField { share: bool, to: Reg, of: Reg, first: u32, second: u32 },
    FieldIndex { share: bool, to: Reg, of: Reg, first: u32, second: Reg },
    IndexField { share: bool, to: Reg, of: Reg, first: Reg, second: u32 },
    IndexIndex { share: bool, to: Reg, of: Reg, first: Reg, second: Reg },
    SetField { share: bool, of: Reg, from: Reg, symbol: u32 },
    SetIndex { share: bool, of: Reg, key: Reg, from: Reg },
    Update { share: bool, op: Binary, of: Reg, from: Reg, symbol: u32 },
    Assign { share: bool, op: Option<Binary>, from: Reg, site: u32 },

    /// Until the program is linked, `entry` is the function's number.
    Call { to: Reg, base: Reg, size: u16, entry: u32 },
    CallOn { to: Reg, base: Reg, size: u16, receiver: Reg, entry: u32 },
    /// Calls a pointer with as few as `least` of the arguments, if that is all it takes; the next
    /// one is then `this`. If it is no pointer, this is `object.call(pointer)` on the site's place.
    Pointer { count: u8, least: u8, to: Reg, base: Reg, pointer: Reg, site: u32 },
    /// A method that is chosen as it runs.
    Method { count: u8, to: Reg, base: Reg, site: u32 },
    /// A standard function that changes none of its arguments.
    Native { count: u8, to: Reg, overloads: Overloads, arguments: [Reg; 4] },
    /// A standard function that changes the site's place.
    Change { count: u8, to: Reg, site: u32, arguments: [Reg; 3] },
    Len { to: Reg, of: Reg, overloads: Overloads },
    /// `max` if `greater`, and otherwise `min`.
    Extreme { greater: bool, to: Reg, a: Reg, b: Reg, overloads: Overloads },
    Abs { to: Reg, of: Reg, overloads: Overloads },
    Push { share: bool, from: Reg, onto: Reg },
    PushAt { share: bool, from: Reg, site: u32 },
    System { count: u8, to: Reg, from: Reg, call: u16 },
    Return { share: bool, from: Reg },
    Throw { from: Reg },
    /// Raises the system exception in `failures`.
    Fail { failure: u32 },
    /// The top-level statements are done, so handlers may run.
    Open,
    End { from: Reg },
}

impl Op {
    /// Where it may jump.
    pub fn target(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump { target }
            | Self::Once { target, .. }
            | Self::Test { target, .. }
            | Self::Branch { target, .. }
            | Self::BranchInt { target, .. }
            | Self::Case { target, .. }
            | Self::Next { target, .. } => Some(target),
            _ => None,
        }
    }
}

/// A place in the source.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    pub file: u16,
    pub line: u16,
    pub column: u16,
}

/// One step of a path, whose key is in a register unless it is a constant.
#[derive(Clone, Copy)]
pub struct Step {
    pub part: Part,
    pub from: Option<Reg>,
}

impl Step {
    #[inline]
    pub fn resolve(&self, registers: &[Value]) -> Part {
        Part {
            key: self.from.map_or(self.part.key, |from| registers[usize::from(from)]),
            ..self.part
        }
    }
}

/// A place that is assigned to or has a method called on it, such as `this.rows[i]`.
#[derive(Default)]
pub struct Site {
    pub root: Reg,
    /// The root register holds a cell.
    pub cell: bool,
    pub constant: bool,
    pub steps: Vec<Step>,
    /// The method's name.
    pub callee: u32,
    pub overloads: Overloads,
    /// The name as a key, if a map might hold a pointer under it.
    pub field: Option<u32>,
    /// Written as `f(place)`, so that the program's own methods are out of the question.
    pub standard: bool,
}

/// What a call needs to know of a function.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub pc: u32,
    /// Registers in its frame.
    pub size: u16,
    pub parameters: u16,
    pub captures: u16,
}

#[derive(Default)]
pub struct Function {
    pub entry: Entry,
    /// The type that it is a method of, if it says.
    pub receiver: Option<String>,
    pub private: bool,
    pub sites: Range<u32>,
    /// Innermost first.
    pub catches: Vec<Catch>,
}

/// A `try` and its `catch`.
pub struct Catch {
    pub guarded: Range<u32>,
    pub rescue: Range<u32>,
    /// Takes the exception. The registers above it are dead.
    pub to: Reg,
}

#[derive(Clone, Copy, Default)]
pub struct Cover {
    pub guarded: bool,
    pub rescuing: bool,
}

/// Everything that one name may mean when it is called.
#[derive(Default)]
pub struct Callee {
    pub name: String,
    pub functions: Vec<u32>,
    pub overloads: Overloads,
    pub calls: Vec<u16>,
    /// The entry of its function, if it has just one, for any receiver.
    pub only: Option<Entry>,
}

/// A string in the source, or the name of a field.
pub struct Literal {
    pub text: Box<str>,
    pub hash: u32,
    pub ascii: bool,
    /// The standard properties of this name.
    pub getters: Overloads,
}

/// A map literal: its table with the keys in place, and the slot for each value.
pub struct Layout {
    pub table: Vec<Value>,
    pub slots: Vec<u32>,
}

/// A compiled program. It is a pure function of the source and the host's tables.
#[derive(Default)]
pub struct Code {
    pub(super) ops: Vec<Op>,
    /// Where each operation came from.
    pub(super) spots: Vec<Spot>,
    /// For each operation, whether it is in any `try`, and whether it is in any `catch`.
    pub(super) cover: Vec<Cover>,
    pub(super) files: Vec<String>,
    /// In the order of their code. The first starts the program.
    pub(super) functions: Vec<Function>,
    /// The size of the largest frame.
    pub(super) widest: u16,
    pub(super) callees: Vec<Callee>,
    /// For each file, the names of its own functions. The prelude's are the names that all share.
    pub(super) names: Vec<BTreeMap<String, u32>>,
    /// The prelude's functions, by their number among the standard overloads.
    pub(super) prelude: BTreeMap<u16, Entry>,
    pub(super) sites: Vec<Site>,
    pub(super) layouts: Vec<Layout>,
    pub(super) literals: Vec<Literal>,
    /// Literals by the low bits of their hashes.
    pub(super) buckets: Vec<Vec<u32>>,
    /// The name of each global, for the error if it is read before it is set.
    pub(super) globals: Vec<String>,
    pub(super) failures: Vec<(&'static str, String)>,
    pub(super) calls: &'static [SystemCall],
    /// The function for each of the host's handlers.
    pub(super) handlers: Vec<Option<Entry>>,
}

impl Code {
    /// Whether the program has a function for the handler at this place in the host's table.
    pub fn handles(&self, handler: usize) -> bool {
        self.handlers.get(handler).is_some_and(Option::is_some)
    }

    /// Every string and name that is spelt out in its source.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.literals.iter().map(|literal| &*literal.text)
    }

    #[inline]
    pub(super) fn literal(&self, text: Value) -> &Literal {
        &self.literals[!text.bits as usize]
    }

    /// The literal that is this string, and how many were tried.
    #[inline]
    pub(super) fn symbol(&self, bytes: &[u8], hash: u32) -> (Option<u32>, u64) {
        let bucket = &self.buckets[hash as usize & (self.buckets.len() - 1)];
        let found = bucket.iter().find(|&&symbol| {
            let literal = &self.literals[symbol as usize];
            literal.hash == hash && literal.text.as_bytes() == bytes
        });
        (found.copied(), bucket.len() as u64)
    }

    /// What the first slot of a pointer names.
    #[inline]
    pub(super) fn callee(&self, slot: Value) -> Option<&Callee> {
        self.callees.get(usize::try_from(slot.bits).ok()?).filter(|_| slot.is(Kind::INT))
    }

    /// The callee that a name means in a file.
    pub(super) fn named(&self, file: u16, name: &str) -> Option<u32> {
        [file, PRELUDE].iter().find_map(|&file| self.names[usize::from(file)].get(name)).copied()
    }

    /// A callee's functions that take so many arguments.
    pub(super) fn taking<'a>(
        &'a self,
        callee: &'a Callee,
        count: usize,
    ) -> impl Iterator<Item = (u32, &'a Function)> {
        let all = callee.functions.iter().map(|&id| (id, &self.functions[id as usize]));
        all.filter(move |(_, function)| usize::from(function.entry.parameters) == count)
    }

    /// A callee's system call that takes so many arguments.
    pub(super) fn system_call(&self, callee: &Callee, count: usize) -> Option<u16> {
        callee
            .calls
            .iter()
            .copied()
            .find(|&call| self.calls[usize::from(call)].parameters.len() == count)
    }

    pub(super) fn function_at(&self, pc: u32) -> &Function {
        &self.functions[self.functions.partition_point(|function| function.entry.pc <= pc) - 1]
    }

    pub(super) fn error(&self, spot: Spot, kind: &str, message: impl ToString) -> Error {
        Error {
            kind: kind.into(),
            message: message.to_string(),
            file: self.files[usize::from(spot.file)].clone(),
            line: spot.line.into(),
            column: spot.column.into(),
        }
    }
}
