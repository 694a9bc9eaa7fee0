//! Standard functions on any value, on function pointers and on ranges.

use super::{Body, Given, Row, Service, becomes, changes, reads, row};
use crate::script::cost;
use crate::script::error::{Exception, Result, kind};
use crate::script::memory::{Style, Work};
use crate::script::value::{Kind, Value};
use std::ops::RangeInclusive;

/// The most bytes in a computed name, which errors and `name` go through again.
const LONGEST_NAME: usize = 128;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("print(); print(any)", 20, "Shows a value to the program's owner.", Body::Service(Service::Print)),
    row("debug(); debug(any)", 20, "The same, with strings in quotes.", Body::Service(Service::Debug)),
    row("exit(); exit(any)", 5, "Ends the program, handlers and all.", Body::Service(Service::Exit)),
    reads("type_of(any)", 4, "The name of its type.", |w, a| w.string(a[0].type_name())),
    reads("to_string(any)", 3, "As `print` shows it.", |w, a| w.as_text(a[0])),
    reads("to_debug(any)", 3, "As `debug` shows it.", |w, a| styled(w, a[0], Style::Debug)),
    changes("take(any)", 4, "Gives the value, and leaves `()` in its place.", |_, a| Ok(std::mem::replace(&mut a[0], Value::UNIT))),
    reads(".tag(any)", 3, "A 32-bit number that travels with a value.", |_, a| Ok((a[0].tag() as i32).into())),
    changes("set_tag(any, int)", 4, "Sets that number.", |_, a| becomes(with_tag(a[0], a[1])?, a)),
    row("Fn(string)", 50, "A pointer to the function of that name.", Body::Service(Service::Pointer)),
    row("is_def_fn(string, int); is_def_fn(string, string, int)", 50, "Whether the program has such a function, or such a method for a type.", Body::Service(Service::Defined)),
    reads("curry(Fn, any)", 5, "A pointer with its first argument filled in. Several may be given.", curry),
    reads(".name(Fn)", 8, "The name that it points to.", |w, a| { let name = w.pointer_name(a[0]).to_owned(); w.charge(name.len() as u64); w.string(&name) }),
    reads(".is_anonymous(Fn)", 3, "Whether it is a closure.", |w, a| Ok(w.code.callee(w.items(a[0])[0]).is_some_and(|it| it.name.starts_with("anon$")).into())),
    reads("takes(Fn, int)", 4, "", |w, a| Ok(takes(w, a[0], a[1].bits as usize, false).into())),
    reads("range(int, int)", 3, "The same as `a..b`.", |w, a| w.make(Kind::RANGE, &a[..2])),
    reads("range(number, number, number); range(range, int)", 4, "A range to loop over in steps, up or down.", steps),
    reads(".start(range)", 3, "Its first number.", |w, a| Ok(w.items(a[0])[0])),
    reads(".end(range)", 3, "Its end, as written.", |w, a| Ok(w.items(a[0])[1])),
    reads(".is_inclusive(range)", 3, "Whether it was written `..=`.", |_, a| Ok(a[0].is(Kind::INCLUSIVE).into())),
    reads(".is_exclusive(range)", 3, "Whether it was written `..`.", |_, a| Ok(a[0].is(Kind::RANGE).into())),
    reads(".is_empty(range)", 3, "Whether it holds no number.", |w, a| Ok((!within(w, a[0], w.items(a[0])[0])).into())),
    reads("contains(range, int)", 3, "Also written `n in a..b`.", |w, a| Ok(within(w, a[0], a[1]).into())),
];

pub(super) fn styled(work: &mut Work, value: Value, style: Style) -> Result {
    let start = work.begin();
    work.write(value, style)?;
    work.finish(start)
}

pub fn with_tag(value: Value, tag: Value) -> Result {
    let tag = i32::try_from(tag.int()?)
        .map_err(|_| Exception::arithmetic(format_args!("{} does not fit in a tag", tag.bits)))?;
    Ok(value.tagged(tag as u32))
}

fn within(work: &Work, range: Value, number: Value) -> bool {
    let (start, end) = (work.items(range)[0].bits, work.items(range)[1].bits);
    (start..end).contains(&number.bits)
        || range.is(Kind::INCLUSIVE) && start <= end && number.bits == end
}

fn steps(work: &mut Work, given: &mut Given) -> Result {
    let mut parts = [given[0], given[1], given[2]];
    if given[2].is_unit() {
        let (start, end) = work.bounds(given[0]);
        parts = [start.into(), end.into(), given[1]];
    } else if parts.iter().any(|part| part.is(Kind::NUM)) {
        parts = [parts[0].num()?.into(), parts[1].num()?.into(), parts[2].num()?.into()];
    }
    if parts[2].bits == 0 {
        return Err(Exception::arithmetic("step value cannot be zero"));
    }
    work.make(Kind::STEPS, &parts)
}

fn curry(work: &mut Work, given: &mut Given) -> Result {
    let (argument, pointer) = (work.heap.share(given[1]), work.copy(given[0])?);
    work.push(pointer, argument).map(|()| pointer)
}

/// A pointer to whatever a name means in a file. If that is nothing, calling it is the error.
pub fn pointer_to(work: &mut Work, file: u16, name: Value) -> Result {
    work.scan(name);
    let text = work.str(name);
    if text.len() > LONGEST_NAME || !rhai::is_valid_function_name(text) {
        return Err(Exception::new(kind::FUNCTION, format_args!("Function not found: {text:.80}")));
    }
    let slot = work.code.named(file, text).map_or(name, Value::from);
    work.heap.share(slot);
    work.make(Kind::POINTER, &[slot])
}

pub fn is_defined(work: &mut Work, file: u16, given: &[Value]) -> bool {
    let (receiver, [name, count]) =
        given.split_last_chunk().map_or((given, [Value::UNIT; 2]), |(rest, last)| (rest, *last));
    given.iter().filter(|it| it.is(Kind::TEXT)).for_each(|&text| work.scan(text));
    let Some(callee) = work.code.named(file, work.str(name)) else { return false };
    let (code, callee) = (work.code, &work.code.callees[callee as usize]);
    work.charge_values(callee.functions.len());
    let receiver = receiver.first().map(|&it| work.str(it));
    usize::try_from(count.bits).is_ok_and(|count| {
        code.taking(callee, count).any(|(_, it)| it.receiver.as_deref() == receiver)
    })
}

/// Whether a pointer can be called with so many more arguments: as one of the program's own
/// functions, or if `outside` as a standard function or a system call.
pub fn takes(work: &mut Work, pointer: Value, count: usize, outside: bool) -> bool {
    let Some((&first, held)) =
        pointer.is(Kind::POINTER).then(|| work.items(pointer).split_first()).flatten()
    else {
        return false;
    };
    let (code, count) = (work.code, held.len().saturating_add(count));
    let callee = code.callee(first).inspect(|callee| work.charge_values(callee.functions.len()));
    callee.is_some_and(|callee| match outside {
        true => {
            callee.overloads.all().iter().any(|it| it.count == count)
                || code.system_call(callee, count).is_some()
        }
        false => callee
            .functions
            .iter()
            .map(|&id| code.functions[id as usize].entry)
            .any(|it| usize::from(it.parameters + it.captures) == count),
    })
}

/// The fewest of so many arguments that a callback takes. If it takes none of them, the usual one.
pub fn fewest(work: &mut Work, pointer: Value, counts: RangeInclusive<usize>) -> usize {
    work.charge(cost::DISPATCH);
    let usual = counts.start() + 1;
    let fits = |&count: &usize| {
        takes(work, pointer, count, false) || count >= usual && takes(work, pointer, count, true)
    };
    { counts }.find(fits).unwrap_or(usual)
}
