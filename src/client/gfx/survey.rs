//! Reads the cells under one tile of ground into what its shader and its scenery need.

use super::Sprite;
use super::masonry::{is_deck, is_wall};
use crate::client::art::{Foliage, Picture, ground_tones};
use crate::map::{Cell, CellPos, ChunkPos, Holder, Map, Mark, PLAIN_ORE, RICH_ORE, Region};
use crate::map::{ZoneId, Zones};
use crate::rules::CellKindId as Kind;
use egui::{Color32, pos2};
use std::collections::BTreeMap;
use std::f32::consts::TAU;

/// Samples that a survey takes beyond each side of its tile, for what reaches in from there.
pub const MARGIN: i32 = 8;
/// The most samples along a tile. A wider tile skips cells.
const SAMPLES: i32 = 128;
/// What the shader is told is built on the floor of a keep.
const PAVING: u8 = 255;

/// A square of the map whose side is a power of two, and which lies on a multiple of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    /// The side is 2 to this power, in metres.
    pub level: u8,
    /// Its column and row among the tiles of its level.
    pub place: [i32; 2],
}

impl Tile {
    /// Its side, in metres.
    pub fn side(self) -> i32 {
        1 << self.level
    }

    /// Its north-west corner, in metres.
    pub fn corner(self) -> [i32; 2] {
        self.place.map(|n| n << self.level)
    }

    /// The tile that holds it, so many levels up.
    pub fn above(self, levels: u8) -> Self {
        Self { level: self.level + levels, place: self.place.map(|n| n >> levels) }
    }

    /// Cells from one sample to the next.
    pub fn step(self) -> i32 {
        (self.side() / SAMPLES).max(1)
    }

    /// Samples along its side, without the margin.
    pub fn samples(self) -> i32 {
        self.side() / self.step()
    }
}

/// The samples under a tile and its margin, row by row.
pub struct Survey<'map> {
    pub(super) map: &'map Map,
    tile: Tile,
    /// Samples in a row.
    pub width: usize,
    cells: Vec<Cell>,
}

/// Averages each value with those up to `reach` away, along rows of `width` and then down columns.
pub fn blur(values: &mut [f32], width: usize, reach: usize) {
    let mut line = Vec::new();
    let height = values.len() / width;
    for (lines, between, length, along) in [(height, width, width, 1), (width, 1, height, width)] {
        for start in (0..lines).map(|n| n * between) {
            let padded = (0..length + 2 * reach).map(|n| n.saturating_sub(reach).min(length - 1));
            line.clear();
            line.extend(padded.map(|n| values[start + n * along]));
            for (n, near) in line.windows(2 * reach + 1).enumerate() {
                values[start + n * along] = near.iter().sum::<f32>() / near.len() as f32;
            }
        }
    }
}

/// How much richer than plain ground a cell is, from 0 to 1.
fn richness(cell: Cell) -> f32 {
    (f32::from(cell.ore.saturating_sub(PLAIN_ORE)) / f32::from(RICH_ORE - PLAIN_ORE)).min(1.0)
}

impl<'map> Survey<'map> {
    /// Reads the map. Beyond its edge, the edge is repeated.
    pub fn new(map: &'map Map, tile: Tile) -> Self {
        let width = (tile.samples() + 2 * MARGIN) as usize;
        let mut survey = Self { map, tile, width, cells: Vec::new() };
        let mut chunks = BTreeMap::new();
        let mut read = |n| {
            let at = survey.position(n);
            let at = CellPos::new(at.x.clamp(0, map.width() - 1), at.y.clamp(0, map.height() - 1));
            match tile.step() {
                1 => {
                    let chunk = chunks.entry(ChunkPos::of(at));
                    Some(chunk.or_insert_with_key(|&place| map.glance(place)).cell(at))
                }
                _ => map.sample(at).map(|(kind, ore)| Cell { ore, ..Cell::of(kind) }),
            }
        };
        survey.cells = (0..width * width).map(|n| read(n).unwrap_or_default()).collect();
        survey
    }

    pub(super) fn position(&self, sample: usize) -> CellPos {
        let [x, y] = self.tile.corner();
        let offset = |n: usize| (n as i32 - MARGIN) * self.tile.step();
        CellPos::new(x + offset(sample % self.width), y + offset(sample / self.width))
    }

    /// The kind so many samples to the east and south of one.
    pub(super) fn kind_by(&self, sample: usize, dx: i32, dy: i32) -> Option<Kind> {
        let beside = sample.checked_add_signed((dx + dy * self.width as i32) as isize)?;
        Some(self.cells.get(beside)?.kind)
    }

    /// How many cells in a row, up to 40 each way, are of the same kind as a sample. It asks the
    /// map, so that all the tiles under a long bridge agree.
    fn span(&self, sample: usize, dx: i32, dy: i32) -> usize {
        let (from, kind) = (self.position(sample), self.cells[sample].kind);
        let same =
            |n: &i32| self.map.sample(from.offset(n * dx, n * dy)).is_some_and(|(k, _)| k == kind);
        (1..=40).take_while(same).count() + (-40..0).rev().take_while(same).count()
    }

    /// The kinds so many samples away from one, in four directions.
    fn beside(&self, sample: usize, far: usize) -> impl Iterator<Item = Kind> {
        let around = [far, far * self.width]
            .into_iter()
            .flat_map(move |by| [sample + by, sample.wrapping_sub(by)]);
        around.filter_map(|n| Some(self.cells.get(n)?.kind))
    }

    /// The ground shader's `cells`, `relief` and `works`. A castle's keep is paved.
    pub fn layers(&self, castle: Option<&Zones>) -> [Vec<[u8; 4]>; 3] {
        let byte = |share: f32| (share * 255.0 + 0.5) as u8;
        let describe = |(sample, cell): (usize, &Cell)| {
            let in_keep = castle.is_some_and(|it| it.of(self.position(sample)) == ZoneId::KEEP);
            let ground = match cell.kind {
                Kind::EARTH if in_keep && cell.detail.mark != Some(Mark::Rubble) => {
                    return [cell.kind.0, PAVING, 0, 0];
                }
                Kind::LADDER => return [Kind::EARTH.0, Kind::STONE_WALL.0, 0, 0],
                Kind::BRIDGE
                    if self.beside(sample, 1).all(|k| k == Kind::BRIDGE || k == Kind::WATER) =>
                {
                    Kind::WATER
                }
                Kind::BRIDGE => Kind::DESERT,
                kind if is_wall(kind) || is_deck(kind) => Kind::EARTH,
                kind => return [kind.0, 0, 0, 0],
            };
            let whole = self.map.kinds()[cell.kind].hit_points.max(1);
            let harm = byte(f32::from(cell.detail.damage) / f32::from(whole));
            let timber = matches!(cell.kind, Kind::BRIDGE | Kind::GATE);
            let crosswise = timber && self.span(sample, 1, 0) > self.span(sample, 0, 1);
            let stairs = (cell.kind == Kind::STAIRS).then(|| self.way_up(sample)).flatten();
            let lie = stairs.map_or(crosswise.into(), |((dx, _), far)| (dx.abs() + 2 * far) as u8);
            [ground.0, cell.kind.0, harm, lie]
        };
        let cells: Vec<[u8; 4]> = self.cells.iter().enumerate().map(describe).collect();

        let mut relief = vec![[0; 4]; cells.len()];
        let blurred = [(Kind::WATER, 2), (Kind::ROCK, 2), (Kind::FOREST, 1), (Kind::CHASM, 1)];
        for (channel, (kind, reach)) in blurred.into_iter().enumerate() {
            let mut field: Vec<f32> = cells.iter().map(|c| f32::from(c[0] == kind.0)).collect();
            if field.contains(&1.0) {
                // From far out a sample is wider than any beach or slope.
                let reach = if self.tile.step() > 2 { 0 } else { reach };
                blur(&mut field, self.width, reach);
                blur(&mut field, self.width, reach / self.tile.step() as usize);
                relief
                    .iter_mut()
                    .zip(field)
                    .for_each(|(pixel, share)| pixel[channel] = byte(share));
            }
        }

        let works = self.cells.iter().zip(&cells).map(|(&cell, described)| {
            let (rutted, deck) =
                (cell.detail.mark == Some(Mark::Rut), is_deck(cell.kind) || described[1] == PAVING);
            [is_wall(cell.kind).into(), deck.into(), richness(cell), rutted.into()].map(byte)
        });
        let works = works.collect();
        [cells, relief, works]
    }

    /// What lies on the ground and what stands on it, for a tile that is `pixels` wide.
    pub fn scenery(&self, region: Region, pixels: f32) -> [Vec<Sprite>; 2] {
        let (mut lying, mut standing) = (Vec::new(), Vec::new());
        if self.tile.step() > 2 {
            return [lying, standing];
        }
        let [boulder, rubble, ore, tuft, crater, wreck, shard] =
            ["boulder", "rubble", "ore", "tuft", "crater", "wreck", "shard"].map(Picture::named);
        let tones = |kind| ground_tones(self.map.kinds(), kind, region);
        let (foliage, stone) = (Foliage::of(region), tones(Kind::ROCK)[1]);
        let ashlar = tones(Kind::STONE_WALL)[1].lerp_to_gamma(Color32::WHITE, 0.3);
        let (scale, [left, top]) = (pixels / self.tile.side() as f32, self.tile.corner());
        for (sample, &cell) in self.cells.iter().enumerate() {
            let at = self.position(sample);
            let key = [at.x.to_le_bytes(), at.y.to_le_bytes()];
            let dice = xxhash_rust::xxh3::xxh3_64(key.as_flattened()).to_le_bytes();
            let [chance, dx, dy, size, turn, shade, ..] = dice.map(|byte| f32::from(byte) / 256.0);
            // `stray` is how far from the cell's middle it may be.
            let put = |picture, stray: f32, side: f32, colour| {
                let x = (at.x - left) as f32 + 0.5 + (dx - 0.5) * stray;
                let y = (at.y - top) as f32 + 0.5 + (dy - 0.5) * stray;
                Sprite::new(picture, pos2(x, y) * scale, side * (0.8 + size * 0.4) * scale, colour)
            };
            match cell.detail.mark {
                Some(Mark::Crater) => lying.push(put(crater, 0.4, 2.6, stone)),
                Some(Mark::Rubble) => lying.push(put(rubble, 0.9, 2.0, ashlar).turned(turn * TAU)),
                Some(Mark::Rut) | None => {}
            }
            if cell.detail.holder == Some(Holder::Wreck) {
                // A wreck on several cells is drawn whole over them, and they show its litter.
                let held = |[x, y]: [i32; 2]| {
                    let beside = sample.checked_add_signed((x + y * self.width as i32) as isize);
                    beside
                        .and_then(|n| self.cells.get(n))
                        .is_some_and(|c| c.detail.holder.is_some())
                };
                let alone = ![[1, 0], [-1, 0], [0, 1], [0, -1]].into_iter().any(held);
                let sprite =
                    if alone { put(wreck, 0.0, 2.4, stone) } else { put(shard, 0.7, 0.6, stone) };
                lying.push(sprite.turned(turn * TAU));
            }
            if self.tile.step() == 1 {
                let middle = pos2((at.x - left) as f32 + 0.5, (at.y - top) as f32 + 0.5) * scale;
                let layers = [&mut lying, &mut standing];
                self.masonry(
                    (sample, cell),
                    (middle, scale),
                    [chance, turn, size, shade],
                    ashlar,
                    layers,
                );
            }
            let near = scale > 6.0;
            match cell.kind {
                Kind::FOREST if (at.x | at.y) & 1 == 0 && chance < 0.82 => {
                    let leaves = foliage.leaves[0].lerp_to_gamma(foliage.leaves[1], shade);
                    let tree = foliage.trees[usize::from(dice[6]) % foliage.trees.len()];
                    standing.push(put(tree, 1.5, 3.9, leaves).turned(turn - 0.5));
                }
                Kind::ROCK
                    if chance < 0.1 && self.beside(sample, 2).any(|kind| kind != Kind::ROCK) =>
                {
                    lying.push(put(boulder, 0.6, 1.9, stone).turned(turn - 0.5));
                }
                Kind::ROCK | Kind::WATER | Kind::CHASM => {}
                _ if chance < richness(cell) * 0.85 => lying.push(
                    put(ore, 0.8, 0.8 + shade * 1.3 * richness(cell), stone).turned(turn - 0.5),
                ),
                Kind::GRASS if near && chance > 0.992 => {
                    lying.push(put(foliage.bloom, 1.0, 0.8, stone))
                }
                Kind::GRASS | Kind::SWAMP if near && chance < 0.09 => {
                    let blades = tones(cell.kind)[0].lerp_to_gamma(Color32::BLACK, 0.16);
                    lying.push(put(tuft, 1.0, 0.75, blades).turned(turn - 0.5).faded(0.75));
                }
                Kind::EARTH | Kind::DESERT if near && chance < 0.015 => {
                    lying.push(put(boulder, 1.0, 0.4, tones(cell.kind)[1]));
                }
                _ => {}
            }
        }
        [lying, standing]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Sector;
    use crate::rules::Rulebook;

    #[test]
    fn the_whole_of_the_widest_sector_takes_no_more_samples_than_a_field() {
        let map = Sector::generate(3, u16::MAX, 2, &Rulebook::standard()).unwrap().map;
        let samples = |level| Survey::new(&map, Tile { level, place: [0, 0] }).cells.len();
        assert_eq!(samples(16), samples(7));
        assert_eq!(map.cached_chunks(), 0, "the camera may roam for ever in a pause");
    }

    #[test]
    fn a_tree_on_a_border_stands_in_the_same_place_in_both_tiles() {
        let map =
            Map::drawn(32, 16, Rulebook::standard().cells.clone(), |_| Cell::of(Kind::FOREST));
        let trees = |column: i32| -> Vec<(i32, i32)> {
            let survey = Survey::new(&map, Tile { level: 4, place: [column, 0] });
            let [_, trees] = survey.scenery(Region::Temperate, 256.0);
            let places = trees
                .into_iter()
                .map(|tree| (tree.at.x.floor() as i32 + 256 * column, tree.at.y as i32));
            places.filter(|(x, _)| (200..312).contains(x)).collect()
        };
        assert!(trees(0).len() > 10);
        assert_eq!(trees(0), trees(1));
    }

    #[test]
    fn damage_to_a_wall_reaches_the_shader_as_a_share_of_its_hit_points() {
        let kinds = Rulebook::classic().cells.clone();
        let mut map = Map::drawn(4, 4, kinds, |_| Cell::of(Kind::STONE_WALL));
        map.change(CellPos::new(1, 0), |cell| cell.detail.damage = 300);
        let survey = Survey::new(&map, Tile { level: 2, place: [0, 0] });
        let first = MARGIN as usize * (survey.width + 1);
        let [cells, ..] = survey.layers(None);
        assert_eq!([cells[first][2], cells[first + 1][2]], [0, 128]);
    }
}
