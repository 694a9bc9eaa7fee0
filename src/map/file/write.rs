//! Writes a `.sector` file.

use super::patch::{Part, word_for};
use super::{COMPASS, VERSION, as_name, read, siege};
use crate::map::generator::Recipe;
use crate::map::{Cell, CellPos, ChunkPos, Map, Region, Sector};
use crate::math::Angle;
use std::collections::{BTreeMap, BTreeSet};

/// Cells in a row that differ in the same way from what the file has said of them.
struct Run {
    from: CellPos,
    to: CellPos,
    parts: Vec<Part>,
}

impl Sector {
    /// The text of its `.sector` file. A generated sector is its number and what was changed.
    pub fn to_text(&self) -> String {
        let map = &self.map;
        let mut lines = vec![
            format!("redlamp sector {VERSION}"),
            format!("name {}", as_name(&self.name)),
            format!("region {}", word_for(&Region::ALL, self.region)),
            format!("size {} x {}", map.width(), map.height()),
        ];
        if map.land().is_none_or(|land| land.starts() != self.starts) {
            lines.extend(self.starts.iter().map(|start| {
                format!("start {},{} facing {}", start.at.x, start.at.y, facing(start.facing))
            }));
        }
        let keep = map.recipe().and_then(Recipe::keep);
        lines.extend(self.castle.iter().flat_map(|castle| siege::lines(castle, keep)));
        let runs = match map.recipe() {
            Some(Recipe { number, seats, region, rings, .. }) => {
                let region = if region == Recipe::usual_region(number) {
                    String::new()
                } else {
                    format!(":{}", word_for(&Region::ALL, region))
                };
                let rings = rings.map(|rings| format!(" rings {rings}")).unwrap_or_default();
                lines.push(format!("generate {number}{region} seats {seats}{rings}"));
                let cells = map.changed().keys().flat_map(|place| place.cells());
                runs(map, cells, |at, _| map.base_chunk(ChunkPos::of(at)).cell(at))
            }
            None => draw(map, &mut lines),
        };
        lines.extend(runs.into_iter().map(|Run { from, to, parts }| {
            let span = if from == to { String::new() } else { format!(" to {},{}", to.x, to.y) };
            let parts: Vec<_> = parts.iter().map(|part| part.words(map.kinds())).collect();
            format!("set {},{}{span} {}", from.x, from.y, parts.join(" "))
        }));
        lines.push("end\n".into());
        lines.join("\n")
    }
}

/// Adds the lines that give every cell's kind, and returns what they leave unsaid.
fn draw(map: &Map, lines: &mut Vec<String>) -> Vec<Run> {
    let row = |y| (0..map.width()).map(move |x| CellPos::new(x, y));
    let places = || (0..map.height()).flat_map(row);
    let (mut used, mut ores) = (BTreeSet::new(), BTreeMap::new());
    for cell in places().filter_map(|at| map.cell(at)) {
        used.insert(cell.kind);
        *ores.entry(cell.ore).or_insert(0u32) += 1;
    }
    let ore = ores.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(ore, _)| ore);
    let kinds = map.kinds();
    lines.push(format!("ore {ore}"));
    lines.extend(used.iter().map(|&id| format!("legend {} {}", kinds[id].symbol, kinds.name(id))));
    lines.push("cells".into());
    lines.extend((0..map.height()).map(|y| {
        row(y).filter_map(|at| map.cell(at)).map(|cell| kinds[cell.kind].symbol).collect::<String>()
    }));
    runs(map, places(), |_, cell| Cell { ore, ..Cell::of(cell.kind) })
}

/// How some cells differ from what has been `said` of them.
fn runs(
    map: &Map,
    places: impl Iterator<Item = CellPos>,
    said: impl Fn(CellPos, Cell) -> Cell,
) -> Vec<Run> {
    let mut runs = Vec::<Run>::new();
    for (at, cell) in places.filter_map(|at| Some((at, map.cell(at)?))) {
        let parts: Vec<_> = Part::between(said(at, cell), cell).collect();
        match runs.last_mut() {
            _ if parts.is_empty() => {}
            Some(run) if run.to.offset(1, 0) == at && run.parts == parts => run.to = at,
            _ => runs.push(Run { from: at, to: at, parts }),
        }
    }
    runs
}

/// The shortest word that reads back as exactly this facing.
fn facing(angle: Angle) -> String {
    let least = (u64::from(angle.0) * 360_000).div_ceil(65_536);
    let decimal = |places: u32| {
        let (value, unit) = (least.div_ceil(10u64.pow(3 - places)), 10u64.pow(places));
        format!("{}.{:02$}", value / unit, value % unit, places as usize)
    };
    let words = COMPASS.map(String::from).into_iter().chain([least.div_ceil(1000).to_string()]);
    let mut words = words.chain([1, 2].map(decimal));
    words.find(|word| read::facing(word) == Some(angle)).unwrap_or_else(|| decimal(3))
}
