//! Standard functions on maps, and JSON.

use super::general::styled;
use super::{Given, Row, becomes, changes, edits, reads, visits};
use crate::script::error::{Exception, Result, kind};
use crate::script::memory::{Key, Style, Work};
use crate::script::value::Value;
use crate::script::{Num, Plain, cost};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    reads("len(map)", 1, "How many keys it has.", |w, a| Ok(Value::count(w.len(a[0])))),
    reads("is_empty(map)", 2, "Whether it has none.", |w, a| Ok((w.len(a[0]) == 0).into())),
    reads("contains(map, string)", 3, "Also written `key in map`.", |w, a| { let key = w.key(a[1]); Ok(w.find(a[0], key).is_some().into()) }),
    reads("get(map, string)", 3, "The value under a key, or `()`.", |w, a| { let key = w.key(a[1]); Ok(w.lookup(a[0], key)) }),
    changes("set(map, string, any)", 5, "Sets a key.", |w, a| { let key = w.key(a[1]); w.insert(a[0], key, a[2]).map(Value::from) }),
    changes("remove(map, string)", 5, "Takes out a key and gives its value, or `()`.", |w, a| { let key = w.key(a[1]); Ok(w.remove(a[0], key).into()) }),
    changes("clear(map)", 4, "Empties it.", |w, a| becomes(w.new_map(0)?, a)),
    changes("mixin(map, map)", 5, "Copies in another's entries, as `+=` does.", |w, a| w.mix(a[0], a[1], true).map(Value::from)),
    changes("fill_with(map, map)", 5, "Copies in only those that it lacks.", |w, a| w.mix(a[0], a[1], false).map(Value::from)),
    reads("keys(map)", 8, "Its keys, sorted.", |w, a| list(w, a[0], |(key, _)| key.text())),
    reads("values(map)", 8, "Its values, in the order of their keys.", |w, a| list(w, a[0], |(_, value)| value)),
    visits("map(map, Fn)", "A map of what a function gives for each key and value.", "mapped_entries"),
    visits("filter(map, Fn)", "The entries that pass a test.", "filtered_entries"),
    edits("drain(map, Fn)", "Takes out the entries that pass, and gives them.", "drain_entries"),
    edits("retain(map, Fn)", "Keeps the entries that pass, and gives the rest.", "retain_entries"),
    reads("to_json(map)", 8, "As JSON.", |w, a| styled(w, a[0], Style::Json)),
    reads("parse_json(string)", 30, "The value that some JSON describes.", parse_json),
];

fn list(work: &mut Work, map: Value, pick: fn((Key, Value)) -> Value) -> Result {
    let items: Vec<_> = work.sorted_entries(map)?.into_iter().map(pick).collect();
    work.array_sharing(&items)
}

fn parse_json(work: &mut Work, given: &mut Given) -> Result {
    let bytes = work.bytes(given[0]).len() as u64;
    // The tree that the parser builds is much larger than its text.
    work.afford(8 * bytes)?;
    work.charge(3 * cost::FORMAT * bytes);
    let json = serde_json::from_str(work.str(given[0]))
        .map_err(|error| Exception::new(kind::PARSING, error))?;
    work.import(&plain(json)?)
}

fn plain(json: serde_json::Value) -> Result<Plain> {
    use serde_json::Value as Json;
    Ok(match json {
        Json::Null => Plain::Unit,
        Json::Bool(truth) => truth.into(),
        Json::String(text) => text.into(),
        Json::Number(number) => (number.as_i64().map(Plain::Int))
            .or_else(|| Num::parse(&number.to_string()).map(Plain::Num))
            .ok_or_else(|| Exception::arithmetic(format_args!("Too large: {number}")))?,
        Json::Array(items) => Plain::Array(items.into_iter().map(plain).collect::<Result<_>>()?),
        Json::Object(map) => Plain::Map(
            map.into_iter().map(|(key, it)| Ok((key, plain(it)?))).collect::<Result<_>>()?,
        ),
    })
}
