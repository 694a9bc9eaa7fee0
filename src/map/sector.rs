//! A map with its name, climate and starts, and the ways of getting one.

use super::generator::Recipe;
use super::{CellPos, Map, file, usual_size};
use crate::codec::text::{self, FileError};
use crate::math::Angle;
use crate::rules::Rulebook;
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The climate of a sector, which picks its tile set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Region {
    /// Green fields and broad-leaved woods.
    #[default]
    Temperate,
    /// Sand and scrub.
    Desert,
    /// Snowfields and firs.
    Snow,
}

impl Region {
    /// Each with the word for it.
    pub const ALL: [(&'static str, Self); 3] =
        [("temperate", Self::Temperate), ("desert", Self::Desert), ("snow", Self::Snow)];
}

/// Where a seat's army begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    /// The middle of its ground.
    pub at: CellPos,
    /// The way it faces.
    pub facing: Angle,
}

/// A map with all that is placed on it: what a map file holds, and what the generator makes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sector {
    /// What players call it.
    pub name: String,
    /// Its climate.
    pub region: Region,
    /// Its cells.
    pub map: Map,
    /// A start for each seat that it has room for.
    pub starts: Vec<Start>,
}

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/maps");

/// The name and text of each shipped map.
fn shipped() -> impl Iterator<Item = (&'static str, &'static str)> {
    SHIPPED.files().filter_map(|file| {
        Some((file.path().to_str()?.strip_suffix(".sector")?, file.contents_utf8()?))
    })
}

impl Sector {
    /// The shipped map that is played when none is named.
    pub const DEFAULT: &'static str = "willow_ford";

    /// What [`Self::open`] calls the shipped maps: the default, then the rest in order.
    pub fn shipped_names() -> Vec<&'static str> {
        let mut names: Vec<_> = shipped().map(|(name, _)| name).collect();
        names.sort_by_key(|&name| (name != Self::DEFAULT, name));
        names
    }

    /// The sector that a player means by `NAME`, `FILE` or `sector:NUMBER[:REGION]`. Only the
    /// last has a choice of `size`, and it gets a start for each of the `seats`, or two if that is
    /// more.
    pub fn open(
        spec: &str,
        size: Option<u16>,
        seats: u8,
        rules: &Rulebook,
    ) -> Result<Self, FileError> {
        let fault = |cause: &str| FileError::new(spec, cause);
        let name = spec.trim().to_lowercase();
        if let Some(rest) = name.strip_prefix("sector:") {
            let (number, region) = rest.split_once(':').map_or((rest, None), |(n, r)| (n, Some(r)));
            let region = region.map(|word| {
                let known = Region::ALL.iter().find(|(name, _)| *name == word.trim());
                known
                    .map(|known| known.1)
                    .ok_or_else(|| fault("a region is temperate, desert or snow"))
            });
            let number = number.trim().parse().map_err(|_| {
                fault(&format!("a sector's number is a whole number from 0 to {}", u64::MAX))
            })?;
            let size = size.unwrap_or(usual_size(seats));
            return Self::generate_in(number, region.transpose()?, size, seats.max(2), rules);
        }
        if size.is_some() {
            return Err(fault("has its own size; only `sector:NUMBER` can be given one"));
        }
        let name = name.replace([' ', '-'], "_");
        if let Some((_, text)) = shipped().find(|&(known, _)| known == name) {
            return Self::parse(spec, text, rules);
        }
        let text = text::read(Path::new(spec), file::SIZE_LIMIT_MIB).map_err(|error| {
            if spec.contains(['.', '/', '\\']) {
                return error;
            }
            let names = Self::shipped_names().join(", ");
            fault(&format!(
                "is not a shipped map ({names}) or `sector:NUMBER`, and as a file it {}",
                error.cause
            ))
        })?;
        Self::parse(spec, &text, rules)
    }

    /// The square sector that a number stands for, the same on every machine. It fails for a
    /// side under [`SMALLEST_SECTOR`](super::SMALLEST_SECTOR), or for seats outside 2 to 8.
    pub fn generate(
        number: u64,
        size: u16,
        seats: u8,
        rules: &Rulebook,
    ) -> Result<Self, FileError> {
        Self::generate_in(number, None, size, seats, rules)
    }

    /// The same in a region of one's choice, in place of the one that the number picks.
    pub fn generate_in(
        number: u64,
        region: Option<Region>,
        size: u16,
        seats: u8,
        rules: &Rulebook,
    ) -> Result<Self, FileError> {
        let region = region.unwrap_or(Recipe::usual_region(number));
        let recipe = Recipe { number, size, seats, region };
        recipe.validate().map_err(|cause| FileError::new(format!("sector:{number}"), cause))?;
        let map = Map::generated(recipe, rules.cells.clone());
        let starts = map.land().map_or_else(Vec::new, |land| land.starts().to_vec());
        Ok(Self { name: format!("Sector {number}"), region, map, starts })
    }
}
