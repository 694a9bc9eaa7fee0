//! Maps as text: our own `.sector` format, and Moving AI's `.map`. docs/maps.md describes both.

mod lines;
mod moving_ai;
mod patch;
mod read;
mod siege;
mod write;

use super::{Holder, Mark, Sector};
use crate::codec::text::FileError;
use crate::rules::Rulebook;
use lines::Lines;

/// The longest side of a map whose file gives every cell.
pub const DRAWN_LIMIT: u16 = 2048;

/// The largest map file, in MiB.
pub(super) const SIZE_LIMIT_MIB: u64 = 16;

/// The version of the format that this release writes and reads.
const VERSION: u64 = 1;

/// The most characters in a sector's name.
const NAME_LIMIT: usize = 60;

const MARKS: [(&str, Option<Mark>); 4] = [
    ("none", None),
    ("crater", Some(Mark::Crater)),
    ("rut", Some(Mark::Rut)),
    ("rubble", Some(Mark::Rubble)),
];

const HOLDERS: [(&str, Option<Holder>); 2] = [("none", None), ("wreck", Some(Holder::Wreck))];

/// Facings that have names, an eighth of a turn apart.
const COMPASS: [&str; 8] =
    ["east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east"];

impl Sector {
    /// Reads a map in either format, told apart by its first line. `file` names it in messages.
    pub fn parse(file: &str, text: &str, rules: &Rulebook) -> Result<Self, FileError> {
        let mut lines = Lines::new(file, text);
        let Some(mut first) = lines.statement() else {
            return Err(FileError::new(file, "is empty"));
        };
        if first.accept("type") {
            moving_ai::read(lines, rules)
        } else if first.accept("redlamp") && first.accept("sector") {
            match first.number("the version", 1..=u64::MAX)? {
                VERSION => first.finish().and_then(|()| read::read(lines, rules)),
                newer => {
                    Err(first
                        .fault(format!("map version {newer} needs a newer release of Redlamp")))
                }
            }
        } else {
            Err(first.fault(
                "not a map: it should begin `redlamp sector 1`, or `type octile` if it is Moving AI's",
            ))
        }
    }
}

/// Text cut down to what a name may hold.
fn as_name(text: &str) -> String {
    let name: String = text.trim().chars().filter(|c| !c.is_control()).take(NAME_LIMIT).collect();
    if name.trim().is_empty() { "Unnamed".into() } else { name.trim().into() }
}

/// The name of a map that has none of its own.
fn name_of_file(file: &str) -> String {
    as_name(&std::path::Path::new(file).file_stem().unwrap_or_default().to_string_lossy())
}
