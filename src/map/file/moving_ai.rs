//! The grid maps of the Moving AI benchmarks.

use super::lines::{Legend, Lines};
use super::{DRAWN_LIMIT, name_of_file};
use crate::codec::text::FileError;
use crate::map::noise::{Noise, SIGMA};
use crate::map::{Cell, CellPos, Map, PLAIN_ORE, Region, Sector, starts};
use crate::math::Rng;
use crate::rules::{CellKindId as Kind, Rulebook};

/// Their swamp is as quick as their ground and their trees block, so neither is ours.
const SYMBOLS: [(u8, Kind); 7] = [
    (b'.', Kind::GRASS),
    (b'G', Kind::EARTH),
    (b'S', Kind::DESERT),
    (b'@', Kind::ROCK),
    (b'O', Kind::CHASM),
    (b'T', Kind::ROCK),
    (b'W', Kind::WATER),
];

/// Reads what follows the `type` line.
pub(super) fn read(mut lines: Lines<'_>, rules: &Rulebook) -> Result<Sector, FileError> {
    let mut sides = [None; 2];
    let (width, height) = loop {
        let mut line = lines.statement().ok_or_else(|| lines.cut_off("it has no `map` line"))?;
        let side = line.choice(&[("width", Some(0)), ("height", Some(1)), ("map", None)])?;
        if let Some(side) = side
            && sides[side].replace(line.number("a side", 1..=DRAWN_LIMIT)?).is_some()
        {
            return Err(line.fault("this side is given twice"));
        }
        line.finish()?;
        match (side, sides) {
            (Some(_), _) => {}
            (None, [Some(width), Some(height)]) => break (width, height),
            (None, _) => return Err(line.fault("`width` and `height` must come before `map`")),
        }
    };
    let mut legend: Legend = [None; 128];
    for (symbol, kind) in SYMBOLS {
        legend[usize::from(symbol)] = Some(kind);
        legend[usize::from(symbol.to_ascii_lowercase())] = Some(kind);
    }
    let kinds = lines.rows((width, height), &legend)?;
    if let Some(extra) = lines.statement() {
        return Err(extra.fault("nothing may follow the last row"));
    }

    // Patches of bare earth change nothing but the look, which would be one flat green.
    let mut rng = Rng::new(0);
    let [broad, fine] = [40, 11].map(|width| Noise::new(&mut rng, width));
    let bare = |at: CellPos| broad.at(at.centre()) + fine.at(at.centre()) / 3 > SIGMA * 5 / 4;
    let map = Map::drawn(width, height, rules.cells.clone(), |at| {
        let kind = match kinds[at.y as usize * usize::from(width) + at.x as usize] {
            Kind::GRASS if bare(at) => Kind::EARTH,
            kind => kind,
        };
        Cell { ore: PLAIN_ORE, ..Cell::of(kind) }
    });
    let starts = starts::pick(&map);
    Ok(Sector {
        name: name_of_file(lines.file),
        region: Region::Temperate,
        map,
        starts,
        castle: None,
    })
}
