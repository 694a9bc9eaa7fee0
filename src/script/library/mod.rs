//! Rhai's standard functions, as rows that give each one's signatures, cost, description and body.
//!
//! Those that call back into the program are written in the language, in `prelude.rhai`, so that
//! they can be suspended anywhere like any other code.

mod arrays;
mod general;
mod maps;
mod numbers;
mod strings;

pub use general::{fewest, is_defined, pointer_to, takes, with_tag};

use super::cost;
use super::error::{Exception, Result};
use super::memory::{Work, part};
use super::value::{Kind, Value};
use std::ops::Range;
use std::sync::LazyLock;

pub const PRELUDE: &str = include_str!("prelude.rhai");

/// The rows, under the headings of the reference.
pub const SECTIONS: [(&str, &[Row]); 5] = [
    ("Any value, functions and ranges", general::ROWS),
    ("Numbers", numbers::ROWS),
    ("Strings and characters", strings::ROWS),
    ("Arrays", arrays::ROWS),
    ("Maps", maps::ROWS),
];

/// Arguments, padded with `()`.
type Given = [Value; 4];

type Native = fn(&mut Work, &mut Given) -> Result;

/// What only the machine itself can do.
#[derive(Clone, Copy)]
pub enum Service {
    Print,
    Debug,
    Exit,
    Pointer,
    Defined,
}

#[derive(Clone, Copy)]
pub enum Body {
    Native(Native),
    /// The method of this name in the prelude.
    Script(&'static str),
    Service(Service),
}

pub struct Row {
    /// Such as `.len(array); count(array, int|char)`. A dot means that it is also a property.
    pub signatures: &'static str,
    /// Before any work that grows with the data.
    pub cost: u64,
    /// Empty for one that only the prelude may call.
    pub doc: &'static str,
    /// It changes its first argument, which it is given unshared if that is an array or a map.
    changes: bool,
    body: Body,
}

const fn row(signatures: &'static str, cost: u64, doc: &'static str, body: Body) -> Row {
    Row { signatures, cost, doc, changes: false, body }
}

const fn reads(signatures: &'static str, cost: u64, doc: &'static str, body: Native) -> Row {
    row(signatures, cost, doc, Body::Native(body))
}

const fn changes(signatures: &'static str, cost: u64, doc: &'static str, body: Native) -> Row {
    Row { changes: true, ..reads(signatures, cost, doc, body) }
}

const fn visits(signatures: &'static str, doc: &'static str, method: &'static str) -> Row {
    row(signatures, 10, doc, Body::Script(method))
}

const fn edits(signatures: &'static str, doc: &'static str, method: &'static str) -> Row {
    Row { changes: true, ..visits(signatures, doc, method) }
}

/// One signature of a row.
pub struct Overload {
    pub name: &'static str,
    /// Its place in the table of all of them.
    pub number: u16,
    pub count: usize,
    /// Sixteen bits for each parameter: one for each kind that it takes.
    kinds: u64,
    pub property: bool,
    pub hidden: bool,
    pub changes: bool,
    /// The cost, less that of the operation that calls it.
    pub extra: u64,
    pub body: Body,
}

impl Overload {
    #[inline]
    pub fn run(&self, work: &mut Work, arguments: &mut Given) -> Result {
        work.charge(self.extra);
        match self.body {
            Body::Native(body) => body(work, arguments),
            _ => Err(Exception::damaged()),
        }
    }
}

/// Sorted by name, then with properties first, then by number of parameters.
static TABLE: LazyLock<Vec<Overload>> = LazyLock::new(|| {
    let rows = SECTIONS.iter().flat_map(|(_, rows)| *rows);
    let mut table: Vec<_> =
        rows.flat_map(|row| row.signatures.split("; ").map(|it| overload(row, it))).collect();
    table.sort_by_key(|it| (it.name, it.count, !it.property));
    table.iter_mut().zip(0..).for_each(|(it, number)| it.number = number);
    table
});

fn overload(row: &Row, signature: &'static str) -> Overload {
    let (name, parameters) = signature.trim_end_matches(')').split_once('(').expect("a signature");
    let (mut kinds, mut count) = (0, 0);
    for parameter in parameters.split(", ").filter(|it| !it.is_empty()) {
        kinds |= u64::from(parameter.split('|').map(kinds_named).sum::<u16>()) << (16 * count);
        count += 1;
    }
    Overload {
        name: name.trim_start_matches('.'),
        number: 0,
        count,
        kinds,
        property: name.starts_with('.'),
        hidden: row.doc.is_empty(),
        changes: row.changes,
        extra: row.cost - cost::STEP,
        body: row.body,
    }
}

fn kinds_named(name: &str) -> u16 {
    let kinds: &[Kind] = match name {
        "any" => return u16::MAX,
        "bool" => &[Kind::BOOL],
        "int" => &[Kind::INT],
        "number" => &[Kind::INT, Kind::NUM],
        "char" => &[Kind::CHAR],
        "string" => &[Kind::TEXT],
        "array" => &[Kind::ARRAY],
        "map" => &[Kind::MAP],
        "Fn" => &[Kind::POINTER],
        "range" => &[Kind::RANGE, Kind::INCLUSIVE],
        _ => panic!("{name} is not a type"),
    };
    kinds.iter().map(|kind| 1 << kind.0).sum()
}

/// A run of overloads with one name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overloads {
    start: u16,
    end: u16,
}

impl Overloads {
    pub fn named(name: &str) -> Self {
        let (start, end) = (
            TABLE.partition_point(|it| it.name < name),
            TABLE.partition_point(|it| it.name <= name),
        );
        Self { start: start as u16, end: end as u16 }
    }

    #[inline]
    pub fn all(self) -> &'static [Overload] {
        &TABLE[self.start.into()..self.end.into()]
    }

    fn only(self, keep: impl Fn(&Overload) -> bool) -> Self {
        let mut kept = self.all().iter().filter(|it| keep(it)).map(|it| it.number);
        kept.next().map_or_else(Self::default, |start| Self {
            start,
            end: kept.next_back().unwrap_or(start) + 1,
        })
    }

    pub fn taking(self, count: usize) -> Self {
        self.only(|it| it.count == count)
    }

    pub fn properties(self) -> Self {
        self.only(|it| it.property)
    }
}

/// The overloads of `push`, which has an operation of its own.
pub fn push() -> Overloads {
    static PUSH: LazyLock<Overloads> = LazyLock::new(|| Overloads::named("push"));
    *PUSH
}

pub fn all() -> &'static [Overload] {
    &TABLE
}

/// The first overload that takes these arguments.
#[inline(always)]
pub fn choose(overloads: Overloads, arguments: &[Value]) -> Option<&'static Overload> {
    let kinds = (0..4)
        .zip(arguments)
        .fold(0u64, |kinds, (at, value)| kinds | 1 << (16 * at + (value.kind().0 & 15)));
    overloads.all().iter().find(|it| it.count == arguments.len() && kinds & !it.kinds == 0)
}

#[inline(always)]
pub fn require(overloads: Overloads, arguments: &[Value]) -> Result<&'static Overload> {
    let name = || overloads.all().first().map_or("?", |it| it.name);
    choose(overloads, arguments).ok_or_else(|| Exception::no_function(name(), arguments))
}

/// The start and count that the second and third arguments give: a range, a start, or both.
fn start_and_count(work: &Work, given: &Given) -> (i64, i64) {
    if given[1].is_range() {
        let (start, end) = work.bounds(given[1]);
        return (start.max(0), end.saturating_sub(start.max(0)));
    }
    (given[1].bits, if given[2].is(Kind::INT) { given[2].bits } else { i64::MAX })
}

/// The positions that the second and third arguments pick out of so many.
fn picked(work: &Work, len: usize, given: &Given) -> Range<usize> {
    let (start, count) = start_and_count(work, given);
    part(len, start, count)
}

/// Ends a function that replaces its first argument.
fn becomes(new: Value, given: &mut Given) -> Result {
    given[0] = new;
    Ok(Value::UNIT)
}
