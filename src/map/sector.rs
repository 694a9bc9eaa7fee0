//! A map with its name, climate and starts, and the ways of getting one.

use super::generator::Recipe;
use super::{Castle, CellPos, Map, RING_LIMIT, file, usual_siege_size, usual_size};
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
    /// Its castle, if it can be besieged.
    pub castle: Option<Castle>,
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

    /// The sector that a player means by `NAME`, `FILE` or `sector:NUMBER[:REGION][:castle[RINGS]]`.
    /// Only the last has a choice of `size`, and it gets a start for each of the `seats`, or two if
    /// that is more.
    pub fn open(
        spec: &str,
        size: Option<u16>,
        seats: u8,
        rules: &Rulebook,
    ) -> Result<Self, FileError> {
        Self::open_with(spec, false, size, seats, rules)
    }

    /// The same, but with `castle` a generated sector has one without saying so.
    pub fn open_with(
        spec: &str,
        mut castle: bool,
        size: Option<u16>,
        seats: u8,
        rules: &Rulebook,
    ) -> Result<Self, FileError> {
        let fault = |cause: &str| FileError::new(spec, cause);
        let name = spec.trim().to_lowercase();
        if let Some(rest) = name.strip_prefix("sector:") {
            let (mut words, mut region, mut rings) = (rest.split(':').map(str::trim), None, None);
            let number = words.next().and_then(|word| word.parse().ok()).ok_or_else(|| {
                fault(&format!("a sector's number is a whole number from 0 to {}", u64::MAX))
            })?;
            for word in words {
                let known = Region::ALL.iter().find(|(name, _)| *name == word);
                match word.strip_prefix("castle").map(|it| (it.is_empty(), it.trim().parse())) {
                    Some((true, _)) => castle = true,
                    Some((_, Ok(count @ 1..=RING_LIMIT))) => (castle, rings) = (true, Some(count)),
                    Some(_) => {
                        return Err(fault("a castle has from 1 to 3 rings, as in `castle2`"));
                    }
                    None if known.is_some() && region.is_none() => region = known.map(|it| it.1),
                    None => {
                        return Err(fault(
                            "a region is temperate, desert or snow, and `castle` adds a castle",
                        ));
                    }
                }
            }
            let seats = seats.max(2);
            return match castle {
                true => Self::generate_castle(
                    number,
                    region,
                    rings,
                    size.unwrap_or(usual_siege_size(seats)),
                    seats,
                    rules,
                ),
                false => Self::generate_in(
                    number,
                    region,
                    size.unwrap_or(usual_size(seats)),
                    seats,
                    rules,
                ),
            };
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
        Self::of_recipe(Recipe { number, size, seats, region, rings: None }, rules)
    }

    /// The same with a castle in the middle: of so many `rings`, or of as many as the number picks.
    pub fn generate_castle(
        number: u64,
        region: Option<Region>,
        rings: Option<u8>,
        size: u16,
        seats: u8,
        rules: &Rulebook,
    ) -> Result<Self, FileError> {
        let region = region.unwrap_or(Recipe::usual_region(number));
        let rings = Some(rings.unwrap_or(Recipe::usual_rings(number, size)));
        Self::of_recipe(Recipe { number, size, seats, region, rings }, rules)
    }

    fn of_recipe(recipe: Recipe, rules: &Rulebook) -> Result<Self, FileError> {
        let Recipe { number, region, .. } = recipe;
        recipe.validate().map_err(|cause| FileError::new(format!("sector:{number}"), cause))?;
        let map = Map::generated(recipe, rules.cells.clone());
        let starts = map.land().map_or_else(Vec::new, |land| land.starts().to_vec());
        let castle = recipe.keep().map(Castle::round);
        Ok(Self { name: format!("Sector {number}"), region, map, starts, castle })
    }
}
