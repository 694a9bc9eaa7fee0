//! Standard functions on strings and characters.

use super::{Given, Row, becomes, changes, picked, reads};
use crate::script::cost;
use crate::script::error::Result;
use crate::script::memory::{Style, Work, part, position};
use crate::script::value::{Kind, Value};
use std::ops::Range;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    reads(".len(string)", 2, "How many characters it has.", |w, a| Ok(Value::count(w.letters(a[0])))),
    reads(".bytes(string)", 2, "How many bytes it has in UTF-8.", |w, a| Ok(Value::count(w.bytes(a[0]).len()))),
    reads(".is_empty(string)", 2, "Whether it is `\"\"`.", |w, a| Ok(w.bytes(a[0]).is_empty().into())),
    reads("get(string, int)", 3, "A character, or `()`. A negative position counts from the end.", |w, a| Ok(w.letter(a[0], a[1].bits).into())),
    changes("set(string, int, char)", 8, "Replaces a character, if there is one.", set),
    reads("contains(string, string|char)", 4, "Also written `part in text`.", |w, a| Ok((!w.matches(a[0], a[1], 1, false)?.is_empty()).into())),
    reads("starts_with(string, string|char)", 4, "Whether it begins so.", |w, a| has_end(w, a, <[u8]>::starts_with)),
    reads("ends_with(string, string|char)", 4, "Whether it ends so.", |w, a| has_end(w, a, <[u8]>::ends_with)),
    reads("index_of(string, string|char); index_of(string, string|char, int)", 6, "Where it first occurs, from a position on, or -1.", index_of),
    reads("sub_string(string, int|range); sub_string(string, int, int)", 5, "A part: from a position, a range, or a start and a count.", sub_string),
    changes("crop(string, int|range); crop(string, int, int)", 8, "Keeps only that part.", |w, a| becomes(sub_string(w, a)?, a)),
    changes("truncate(string, int)", 8, "Keeps the first so many characters.", |w, a| becomes(sub_string(w, &mut [a[0], 0.into(), a[1], a[2]])?, a)),
    changes("clear(string)", 6, "Empties it.", |w, a| becomes(w.string("")?, a)),
    changes("trim(string)", 8, "Takes the white space off both ends.", trim),
    changes("pop(string); pop(string, int)", 8, "Takes off the last character, or the last so many, and gives them.", pop),
    changes("append(string, any)", 4, "The same as `+=`.", |w, a| becomes(w.extend_text(a[0], a[1])?, a)),
    changes("remove(string, string|char)", 8, "Takes out every occurrence.", |w, a| becomes(w.replace_all(a[0], a[1], Value::UNIT)?, a)),
    changes("replace(string, string|char, string|char)", 8, "Replaces every occurrence.", replace),
    changes("pad(string, int, string|char)", 8, "Repeats something at the end until it is that long.", pad),
    reads("to_upper(string|char)", 6, "In capitals.", |w, a| recase(w, a[0], true)),
    reads("to_lower(string|char)", 6, "In small letters.", |w, a| recase(w, a[0], false)),
    changes("make_upper(string|char)", 8, "Changes it to capitals.", |w, a| becomes(recase(w, a[0], true)?, a)),
    changes("make_lower(string|char)", 8, "Changes it to small letters.", |w, a| becomes(recase(w, a[0], false)?, a)),
    reads("split(string)", 8, "Its words, as an array.", words),
    reads("split(string, int)", 8, "The parts before and after a position.", halves),
    reads("split(string, string|char); split(string, string|char, int)", 8, "The parts between separators, at most so many.", |w, a| split(w, a, false)),
    reads("split_rev(string, string|char); split_rev(string, string|char, int)", 8, "The same, from the end.", |w, a| split(w, a, true)),
    reads("to_chars(string)", 6, "Its characters, as an array.", |w, a| letters(w, a, Kind::ARRAY)),
    reads(".chars(string); chars(string, int|range); chars(string, int, int)", 6, "Its characters, or a part of them, to loop over.", |w, a| letters(w, a, Kind::SERIES)),
];

fn set(work: &mut Work, given: &mut Given) -> Result {
    if let Some(at) = position(work.letters(given[0]), given[1].bits) {
        given[0] = work.replace_letters(given[0], at..at + 1, given[2])?;
    }
    Ok(Value::UNIT)
}

fn has_end(work: &mut Work, given: &Given, test: fn(&[u8], &[u8]) -> bool) -> Result {
    let end = work.as_text(given[1])?;
    work.charge(work.bytes(end).len() as u64 / cost::BYTES);
    Ok((work.bytes(end).is_empty() || test(work.bytes(given[0]), work.bytes(end))).into())
}

fn index_of(work: &mut Work, given: &mut Given) -> Result {
    let (text, pattern) = (given[0], work.as_text(given[1])?);
    let letters = part(work.letters(text), given[2].bits, i64::MAX);
    let from = work.locate(text, letters.clone()).start;
    work.scan(text);
    work.scan(pattern);
    let rest = work.str(text).get(from..).unwrap_or_default();
    let found = rest.find(work.str(pattern)).filter(|_| !letters.is_empty());
    Ok(found.map_or((-1).into(), |at| Value::count(letters.start + rest[..at].chars().count())))
}

fn sub_string(work: &mut Work, given: &mut Given) -> Result {
    let len = work.letters(given[0]);
    let bytes = work.locate(given[0], picked(work, len, given));
    work.substring(given[0], bytes)
}

fn trim(work: &mut Work, given: &mut Given) -> Result {
    work.scan(given[0]);
    let text = work.str(given[0]);
    let start = text.len() - text.trim_start().len();
    becomes(work.substring(given[0], start..start + text.trim().len())?, given)
}

fn pop(work: &mut Work, given: &mut Given) -> Result {
    let (text, one) = (given[0], given[1].is_unit());
    let len = work.letters(text);
    let count = if one { 1 } else { given[1].bits }.clamp(0, len as i64) as usize;
    let end = work.locate(text, len - count..len);
    let taken = if one { work.letter(text, -1).into() } else { work.substring(text, end.clone())? };
    given[0] = work.substring(text, 0..end.start)?;
    Ok(taken)
}

fn replace(work: &mut Work, given: &mut Given) -> Result {
    if !work.bytes(given[0]).is_empty() {
        given[0] = work.replace_all(given[0], given[1], given[2])?;
    }
    Ok(Value::UNIT)
}

fn pad(work: &mut Work, given: &mut Given) -> Result {
    let padding = work.as_text(given[2])?;
    let missing = given[1].bits.saturating_sub(work.letters(given[0]) as i64).max(0) as u64;
    work.scan(padding);
    if !work.bytes(padding).is_empty() {
        work.afford(missing)?;
        let more: String = work.str(padding).chars().cycle().take(missing as usize).collect();
        work.charge(more.len() as u64 / cost::LETTERS);
        let start = work.begin();
        work.write(given[0], Style::Plain)?;
        work.write_str(&more)?;
        given[0] = work.finish(start)?;
    }
    Ok(Value::UNIT)
}

fn recase(work: &mut Work, value: Value, upper: bool) -> Result {
    let convert = if upper { str::to_uppercase } else { str::to_lowercase };
    if value.is(Kind::CHAR) {
        let text = convert(value.letter().encode_utf8(&mut [0; 4]));
        return Ok(text.parse::<char>().map_or(value, Value::from));
    }
    work.scan(value);
    if work.is_ascii(value) {
        let (start, copy) = (work.begin(), work.join(&[value])?);
        let bytes = &mut work.heap.bytes[start..];
        if upper {
            bytes.make_ascii_uppercase()
        } else {
            bytes.make_ascii_lowercase()
        }
        return Ok(copy);
    }
    // Outside ASCII, each letter is looked up in a table.
    work.charge(3 * work.bytes(value).len() as u64 / cost::LETTERS);
    work.string(&convert(work.str(value)))
}

/// An array of some parts of a string.
fn pieces(work: &mut Work, text: Value, parts: Vec<Range<usize>>) -> Result {
    work.charge(cost::MAKE * parts.len() as u64);
    let pieces: Result<Vec<_>> = parts.into_iter().map(|part| work.substring(text, part)).collect();
    work.make(Kind::ARRAY, &pieces?)
}

fn words(work: &mut Work, given: &mut Given) -> Result {
    work.scan(given[0]);
    let text = work.str(given[0]);
    let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let words = text.split_whitespace().map(|word| start(word)..start(word) + word.len());
    pieces(work, given[0], words.chain(text.is_empty().then_some(0..0)).collect())
}

fn halves(work: &mut Work, given: &mut Given) -> Result {
    let letters = part(work.letters(given[0]), given[1].bits, i64::MAX);
    let tail = work.locate(given[0], letters);
    pieces(work, given[0], vec![0..tail.start, tail])
}

fn split(work: &mut Work, given: &mut Given, backwards: bool) -> Result {
    let mut rest = 0..work.bytes(given[0]).len();
    let most = if given[2].is_unit() { i64::MAX } else { given[2].bits };
    let most = if rest.is_empty() { 0 } else { most.clamp(1, i32::MAX.into()) as usize - 1 };
    let mut parts = work.matches(given[0], given[1], most, backwards)?;
    for part in &mut parts {
        let (before, after) = (rest.start..part.start, part.end..rest.end);
        (*part, rest) = if backwards { (after, before) } else { (before, after) };
    }
    parts.push(rest);
    pieces(work, given[0], parts)
}

fn letters(work: &mut Work, given: &mut Given, kind: Kind) -> Result {
    let len = work.letters(given[0]);
    let wanted = picked(work, len, given);
    work.claim(wanted.len() as u64)?;
    work.scan(given[0]);
    let letters = work.str(given[0]).chars().skip(wanted.start).take(wanted.len());
    work.make(kind, &letters.map(Value::from).collect::<Vec<_>>())
}
