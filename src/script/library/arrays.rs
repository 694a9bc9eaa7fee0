//! Standard functions on arrays.

use super::{Given, Row, becomes, changes, edits, picked, reads, visits};
use crate::script::cost;
use crate::script::error::{Exception, Result, kind};
use crate::script::memory::{Work, part, position};
use crate::script::operators::Binary;
use crate::script::value::{Kind, Value};
use std::ops::Range;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    reads(".len(array)", 1, "How many items it has.", |w, a| Ok(Value::count(w.len(a[0])))),
    reads(".is_empty(array)", 2, "Whether it has none.", |w, a| Ok((w.len(a[0]) == 0).into())),
    reads("get(array, int)", 3, "An item, or `()`. A negative position counts from the end.", |w, a| Ok(at(w, a).map(|at| w.items(a[0])[at]).into())),
    changes("set(array, int, any)", 4, "Replaces an item, if there is one.", |w, a| { if let Some(at) = at(w, a) { w.items_mut(a[0])[at] = a[2]; } Ok(Value::UNIT) }),
    changes("push(array, any)", 1, "Adds an item at the end.", |w, a| { w.charge(cost::LOOK_UP); w.push(a[0], a[1]).map(Value::from) }),
    changes("append(array, array)", 5, "Adds another's items at the end.", |w, a| w.append(a[0], a[1]).map(Value::from)),
    changes("insert(array, int, any)", 5, "Adds an item at a position.", insert),
    changes("pad(array, int, any)", 5, "Repeats an item at the end until it is that long.", pad),
    changes("pop(array)", 3, "Takes out the last item and gives it, or `()`.", |w, a| take(w, a[0], -1)),
    changes("shift(array)", 3, "The same for the first, and as cheap.", |w, a| take(w, a[0], 0)),
    changes("remove(array, int)", 4, "The same for any position.", |w, a| take(w, a[0], a[1].bits)),
    changes("clear(array)", 3, "Empties it.", |w, a| keep(w, a[0], 0)),
    changes("truncate(array, int)", 4, "Keeps the first so many.", |w, a| keep(w, a[0], a[1].bits)),
    changes("chop(array, int)", 4, "Keeps the last so many.", |w, a| w.open(a[0], 0..w.len(a[0]) - part(w.len(a[0]), 0, a[1].bits).end, 0).map(|_| Value::UNIT)),
    changes("reverse(array)", 4, "Turns it round.", |w, a| { w.charge_values(w.len(a[0])); w.items_mut(a[0]).reverse(); Ok(Value::UNIT) }),
    reads("extract(array, int|range); extract(array, int, int)", 4, "A copy of a part: from a position, a range, or a start and a count.", |w, a| w.slice(a[0], span(w, a))),
    changes("drain(array, range); drain(array, int, int); split(array, int)", 6, "Takes out that part and gives it.", |w, a| cut_out(w, a[0], span(w, a))),
    changes("retain(array, range); retain(array, int, int)", 8, "Keeps that part and gives the rest.", retain),
    changes("splice(array, range, array); splice(array, int, int, array)", 6, "Replaces that part with another's items.", |w, a| w.splice(a[0], span(w, a), a[if a[3].is_unit() { 2 } else { 3 }]).map(Value::from)),
    reads("contains(array, any)", 3, "Also written `item in list`.", |w, a| Ok((index_of(w, a)?.bits >= 0).into())),
    visits("index_of(array, Fn); index_of(array, Fn, int)", "Where the first item is that passes a test, from a position on, or -1.", "index_where"),
    reads("index_of(array, any); index_of(array, any, int)", 3, "Where the first equal item is, from a position on, or -1.", index_of),
    changes("dedup(array)", 5, "Takes out each item that equals the one before.", dedup),
    edits("dedup(array, Fn|string)", "The same, by a test of two items.", "dedup_by"),
    changes("sort(array)", 6, "Sorts numbers, strings, characters or truth values.", |w, a| sort(w, a[0], false).map(|_| Value::UNIT)),
    changes("sort_desc(array)", 6, "The same, greatest first.", |w, a| sort(w, a[0], true).map(|_| Value::UNIT)),
    edits("sort(array, Fn|string); sort_by(array, Fn)", "Sorts by a function of two items that is negative or true if the first comes first. Ties keep their order.", "sort_with"),
    reads("order(array)", 6, "A sorted copy.", |w, a| { let copy = w.copy(a[0])?; sort(w, copy, false) }),
    reads("order_desc(array)", 6, "The same, greatest first.", |w, a| { let copy = w.copy(a[0])?; sort(w, copy, true) }),
    visits("order(array, Fn); order_by(array, Fn)", "The same, by a function.", "ordered"),
    edits("for_each(array, Fn)", "Calls a function with each item as `this`.", "each"),
    visits("map(array, Fn|string)", "What a function gives for each item. It may take the item and its position, or use `this`.", "mapped"),
    visits("filter(array, Fn|string)", "The items that pass a test.", "filtered"),
    visits("find(array, Fn); find(array, Fn, int)", "The first that passes, or `()`.", "first_where"),
    visits("find_map(array, Fn); find_map(array, Fn, int)", "The first result that is not `()`.", "first_result"),
    visits("some(array, Fn|string)", "Whether any passes.", "any_passes"),
    visits("all(array, Fn|string)", "Whether every one passes.", "all_pass"),
    visits("reduce(array, Fn|string); reduce(array, Fn|string, any)", "Folds the items into one value, from `()` or a given start.", "fold"),
    visits("reduce_rev(array, Fn|string); reduce_rev(array, Fn|string, any)", "The same, from the end.", "fold_back"),
    visits("zip(array, array, Fn)", "What a function gives for each pair.", "zipped"),
    edits("drain(array, Fn|string)", "Takes out the items that pass, and gives them.", "drain_where"),
    edits("retain(array, Fn|string)", "Keeps the items that pass, and gives the rest.", "retain_where"),
];

fn at(work: &Work, given: &Given) -> Option<usize> {
    position(work.len(given[0]), given[1].bits)
}

fn span(work: &Work, given: &Given) -> Range<usize> {
    picked(work, work.len(given[0]), given)
}

fn keep(work: &mut Work, array: Value, count: i64) -> Result {
    work.heap.object_mut(array).len = part(work.len(array), 0, count).end as u32;
    Ok(Value::UNIT)
}

fn insert(work: &mut Work, given: &mut Given) -> Result {
    let slot = work.open(given[0], part(work.len(given[0]), given[1].bits, 0), 1)?;
    work.heap.slots[slot] = given[2];
    Ok(Value::UNIT)
}

fn pad(work: &mut Work, given: &mut Given) -> Result {
    let len = work.len(given[0]);
    if given[1].bits > len as i64 {
        work.reserve(given[0], given[1].bits as u64)?;
        let more = given[1].bits as usize - len;
        let (slot, item) = (work.open(given[0], len..len, more)?, work.heap.share(given[2]));
        work.charge_values(more);
        work.heap.slots[slot..slot + more].fill(item);
    }
    Ok(Value::UNIT)
}

#[inline]
fn take(work: &mut Work, array: Value, index: i64) -> Result {
    let Some(at) = position(work.len(array), index) else { return Ok(Value::UNIT) };
    let item = work.items(array)[at];
    if index == -1 {
        work.heap.object_mut(array).len -= 1;
    } else {
        work.open(array, at..at + 1, 0)?;
    }
    Ok(item)
}

fn cut_out(work: &mut Work, array: Value, part: Range<usize>) -> Result {
    let taken = work.slice(array, part.clone())?;
    work.open(array, part, 0).map(|_| taken)
}

fn retain(work: &mut Work, given: &mut Given) -> Result {
    let rest = given[0];
    given[0] = cut_out(work, rest, span(work, given))?;
    Ok(rest)
}

fn index_of(work: &mut Work, given: &mut Given) -> Result {
    for at in part(work.len(given[0]), given[2].bits, i64::MAX) {
        if work.compare(Binary::Equal, work.items(given[0])[at], given[1], 0)? {
            return Ok(Value::count(at));
        }
    }
    Ok((-1).into())
}

fn dedup(work: &mut Work, given: &mut Given) -> Result {
    let mut kept: Vec<Value> = Vec::new();
    for at in 0..work.len(given[0]) {
        let item = work.items(given[0])[at];
        work.spend(cost::STEP)?;
        let comparable = |last: &&Value| last.kind() < Kind::POINTER || last.is_range();
        if !kept
            .last()
            .filter(comparable)
            .map_or(Ok(false), |&last| work.compare(Binary::Equal, last, item, 0))?
        {
            kept.push(item);
        }
    }
    becomes(work.make(Kind::ARRAY, &kept)?, given)
}

/// Sorts an array of one's own, and gives it.
fn sort(work: &mut Work, array: Value, descending: bool) -> Result {
    let mut items = work.items(array).to_vec();
    work.charge(items.len() as u64);
    let [first, _, ..] = items[..] else { return Ok(array) };
    if first.kind() > Kind::TEXT || items.iter().any(|item| item.kind() != first.kind()) {
        return Err(Exception::new(
            kind::FUNCTION,
            "Only numbers, strings, characters or truth values of one type can be sorted",
        ));
    } else if first.is(Kind::TEXT) {
        work.sort_texts(&mut items, |&text| text)?;
    } else {
        work.charge(items.len() as u64 * u64::from(items.len().ilog2()) / cost::VALUES);
        items.sort_by_key(|item| item.bits);
    }
    if descending {
        items.reverse();
    }
    work.items_mut(array).copy_from_slice(&items);
    Ok(array)
}
