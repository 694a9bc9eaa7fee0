//! The ground, baked into a pyramid of tiles round the camera.
//!
//! The ground shader is far too dear to run on every pixel of every frame without a graphics card,
//! so it runs once for each tile, and a frame only adds waves and fog. A few tiles are baked each
//! frame; until its turn comes, a tile is stood in for by a coarser one.

use super::card::{self, Canvas, Card, Program, Quad};
use super::sprites::Sprites;
use super::survey::{MARGIN, Survey, Tile};
use super::{Fog, Land};
use crate::client::art::ground_tones;
use crate::map::{CHUNK, ChunkPos, Map};
use crate::rules::{CellKindId, CellKinds};
use egui::Rect;
use macroquad::miniquad::{
    FilterMode, PassAction, Pipeline, RenderPass, ShaderError, TextureId, UniformType,
};
use std::collections::HashMap;

/// Pixels along a tile.
const PIXELS: u32 = 256;
/// How many levels above the tiles in view their stand-ins are.
const STAND_IN: u8 = 2;
/// Tiles baked in a frame, besides stand-ins, while frames take less than so many seconds; else one.
const BAKES: (usize, f64) = (6, 0.025);
/// Tiles kept beyond those in view.
const SPARE: usize = 64;
/// Frames before a changed tile is baked again, so that a siege does not do it on every one.
const REST: u64 = 12;
/// The shader's noise repeats after this many samples.
const PERIOD: i32 = 1024;
/// The waves repeat after this many metres, and this many seconds.
const WAVES: (f64, f64) = (64.0, 14.0);

struct Baked {
    texture: TextureId,
    pass: RenderPass,
    /// The frame in which it was baked, and the last in which it was wanted.
    made: u64,
    wanted: u64,
    stale: bool,
}

/// Bakes, keeps and draws the tiles.
pub struct Tiles {
    ground: Pipeline,
    screen: Pipeline,
    quad: Quad,
    /// `cells`, `relief`, `works` and `palette`.
    inputs: [TextureId; 4],
    fog: TextureId,
    /// The map as the tiles show it.
    shown: Option<(Map, u64)>,
    baked: HashMap<Tile, Baked>,
    in_view: Vec<Tile>,
    frame: u64,
    /// When the last frame was drawn, and how long after the one before, in seconds.
    pace: (f64, f64),
}

/// The tiles on the screen, from its middle outwards, at about one of their pixels to one of its.
fn in_view(land: &Land, density: f32) -> Vec<Tile> {
    let metres = PIXELS as f32 / (land.camera.scale() * density * 0.85);
    let level = metres.log2().clamp(1.0, 17.0) as u8;
    let [least, most] = land.camera.shown().map(|corner| corner.map(|at| at as i32 >> level));
    let row = |y| (least[0]..=most[0]).map(move |x| Tile { level, place: [x, y] });
    let mut tiles: Vec<Tile> = (least[1]..=most[1]).flat_map(row).collect();
    let off_centre =
        |tile: &Tile, axis: usize| (2 * tile.place[axis] - least[axis] - most[axis]).pow(2);
    tiles.sort_by_key(|tile| off_centre(tile, 0) + off_centre(tile, 1));
    tiles
}

/// The chunks that differ between two states of one map. A rollback can take a change back.
fn differences(old: &Map, new: &Map) -> Vec<ChunkPos> {
    if old.changed().same(new.changed()) {
        return Vec::new();
    }
    let differs =
        |&at: &ChunkPos| !old.chunk(at).same(new.chunk(at)) && **old.chunk(at) != **new.chunk(at);
    old.changed().keys().chain(new.changed().keys()).copied().filter(differs).collect()
}

/// Whether a change in a chunk can show in a tile.
fn touches(chunk: ChunkPos, tile: Tile) -> bool {
    let (origin, reach) = (chunk.origin(), MARGIN / 2 * tile.step());
    let near = |(chunk, tile_at): (i32, i32)| {
        chunk < tile_at + tile.side() + reach && tile_at - reach < chunk + CHUNK
    };
    [origin.x, origin.y].into_iter().zip(tile.corner()).all(near)
}

impl Tiles {
    /// Compiles the shaders.
    pub fn new(card: &mut Card) -> Result<Self, ShaderError> {
        use UniformType::{Float2, Float3, Float4};
        let ground = Program {
            source: [
                include_str!("../../../assets/shaders/ground.vert"),
                include_str!("../../../assets/shaders/ground.frag"),
            ],
            attributes: &[Quad::CORNER],
            uniforms: &[("span", Float2), ("origin", Float2), ("grain", Float3)],
            images: &["cells", "relief", "works", "palette"],
            blends: false,
        };
        let screen = Program {
            source: [
                include_str!("../../../assets/shaders/tile.vert"),
                include_str!("../../../assets/shaders/tile.frag"),
            ],
            uniforms: &[
                ("screen", Float4),
                ("part", Float4),
                ("mist", Float4),
                ("waves", Float4),
                ("tide", Float2),
            ],
            images: &["tile", "fog"],
            ..ground
        };
        let smooth = FilterMode::Linear;
        Ok(Self {
            ground: ground.build(card)?,
            screen: screen.build(card)?,
            quad: Quad::new(card),
            inputs: [FilterMode::Nearest, smooth, smooth, smooth]
                .map(|filter| card::blank(card, filter)),
            fog: card::blank(card, smooth),
            shown: None,
            baked: HashMap::new(),
            in_view: Vec::new(),
            frame: 0,
            pace: (0.0, 0.0),
        })
    }

    /// Marks the tiles that the map has changed under, or drops them all if it is another map.
    fn follow(&mut self, card: &mut Card, land: &Land) {
        match self.shown.replace((land.map.clone(), land.serial)) {
            Some((old, serial)) if serial == land.serial => {
                for chunk in differences(&old, &land.map) {
                    self.baked
                        .iter_mut()
                        .for_each(|(&tile, baked)| baked.stale |= touches(chunk, tile));
                }
            }
            _ => {
                self.baked.drain().for_each(|(_, baked)| card.delete_render_pass(baked.pass));
                let mut palette = [[[0; 4]; CellKinds::LIMIT]; 2];
                for (_, kind) in land.map.kinds().iter() {
                    let CellKindId(id) = kind.id;
                    let tones = ground_tones(land.map.kinds(), kind.id, land.region);
                    for (row, tone) in palette.iter_mut().zip(tones) {
                        row[usize::from(id)] = tone.to_array();
                    }
                }
                card::replace(card, self.inputs[3], CellKinds::LIMIT, palette.as_flattened());
            }
        }
    }

    /// Bakes this frame's share of the tiles in view, or all of them if `patient`.
    pub fn bake(
        &mut self,
        card: &mut Card,
        sprites: &mut Sprites,
        land: &Land,
        density: f32,
        patient: bool,
    ) {
        self.follow(card, land);
        self.frame += 1;
        let tiles = in_view(land, density);
        for tile in &tiles {
            if let Some((_, baked)) = self.best_for(*tile) {
                let frame = self.frame;
                self.baked.entry(baked).and_modify(|baked| baked.wanted = frame);
            }
        }
        let due = |tile: &&Tile| {
            self.baked
                .get(tile)
                .is_none_or(|baked| baked.stale && (patient || baked.made + REST < self.frame))
        };
        let share = if patient {
            usize::MAX
        } else if self.pace.1 < BAKES.1 {
            BAKES.0
        } else {
            1
        };
        let due: Vec<Tile> = tiles.iter().filter(due).take(share).copied().collect();
        for tile in due {
            self.bake_one(card, sprites, land, tile);
        }
        for &tile in &tiles {
            if self.best_for(tile).is_none() {
                self.bake_one(card, sprites, land, tile.above(STAND_IN));
            }
        }
        self.in_view = tiles;
    }

    /// The texture of a tile, or else of the nearest baked one above it, and which tile that is.
    fn best_for(&self, tile: Tile) -> Option<(TextureId, Tile)> {
        let mut above = (0..=STAND_IN + 1).map(|levels| tile.above(levels));
        above.find_map(|tile| Some((self.baked.get(&tile)?.texture, tile)))
    }

    /// Somewhere to bake a tile: its old place, that of the longest unwanted, or a new one.
    fn room_for(&mut self, card: &mut Card, tile: Tile) -> (TextureId, RenderPass) {
        let unwanted = || self.baked.iter().filter(|(_, baked)| baked.wanted < self.frame);
        let oldest = unwanted().min_by_key(|(_, baked)| baked.wanted).map(|(&tile, _)| tile);
        let oldest = oldest.filter(|_| unwanted().count() > SPARE);
        match self.baked.remove(&tile).or_else(|| self.baked.remove(&oldest?)) {
            Some(baked) => (baked.texture, baked.pass),
            None => card::target(card, [PIXELS; 2]),
        }
    }

    fn bake_one(&mut self, card: &mut Card, sprites: &mut Sprites, land: &Land, tile: Tile) {
        let survey = Survey::new(&land.map, tile);
        for (texture, layer) in self.inputs.into_iter().zip(survey.layers(land.castle.as_deref())) {
            card::replace(card, texture, survey.width, &layer);
        }
        let (texture, pass) = self.room_for(card, tile);
        let (samples, pixels) = (tile.samples() as f32, PIXELS as f32);
        let [x, y] = tile.corner().map(|at| (at / tile.step() - MARGIN).rem_euclid(PERIOD) as f32);
        let uniforms = [
            MARGIN as f32,
            samples,
            x,
            y,
            survey.width as f32,
            samples / pixels,
            tile.step() as f32,
        ];
        card.begin_pass(Some(pass), PassAction::Nothing);
        card.apply_pipeline(&self.ground);
        self.quad.draw(card, &self.inputs, &uniforms);
        let ([lying, standing], canvas) =
            (survey.scenery(land.region, pixels), Canvas([2.0 / pixels; 2]));
        sprites.draw(card, canvas, &lying, 0.0);
        sprites.draw(card, canvas, &standing, 1.1 * pixels / tile.side() as f32);
        card.end_render_pass();
        self.baked.insert(
            tile,
            Baked { texture, pass, made: self.frame, wanted: self.frame, stale: false },
        );
    }

    /// Draws the tiles that [`Self::bake`] found in view.
    pub fn draw(&mut self, card: &mut Card, canvas: Canvas, land: &Land, fog: &Fog, time: f64) {
        self.pace = (time, time - self.pace.0);
        let (width, pixels) = fog.pixels();
        card::replace(card, self.fog, width, &pixels);
        card.apply_pipeline(&self.screen);
        let size = [land.map.width(), land.map.height()];
        let tide = [
            (time / WAVES.1).fract() as f32,
            (land.camera.scale() / 3.0 - 0.5).clamp(0.0, 1.0),
            0.0,
            0.0,
        ];
        for &tile in &self.in_view {
            let Some((texture, source)) = self.best_for(tile) else { continue };
            let least = tile.corner();
            let most = [0, 1].map(|axis| (least[axis] + tile.side()).min(size[axis]));
            let [least, most] = [least, most].map(|corner| corner.map(f64::from));
            let both = |place: &dyn Fn([f64; 2]) -> [f32; 2]| {
                let ([left, top], [right, bottom]) = (place(least), place(most));
                [left, top, right, bottom]
            };
            let from = |origin: [f64; 2], unit: f64| {
                both(&|at| [0, 1].map(|axis| ((at[axis] - origin[axis]) / unit) as f32))
            };
            let uniforms = [
                canvas.corners(Rect::from_min_max(
                    land.camera.project(least),
                    land.camera.project(most),
                )),
                from(source.corner().map(f64::from), source.side().into()),
                both(&|at| fog.uv(at)),
                from(least.map(|at| at - at % WAVES.0), WAVES.0),
                tide,
            ];
            self.quad.draw(card, &[texture, self.fog], &uniforms);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::camera::Camera;
    use crate::map::{CellPos, Mark, Sector};
    use crate::rules::Rulebook;

    fn widest() -> Map {
        Sector::generate(5, u16::MAX, 2, &Rulebook::standard()).unwrap().map
    }

    #[test]
    fn a_screen_takes_a_few_dozen_tiles_at_any_zoom() {
        let (map, screen) =
            (widest(), Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        let mut land = Land {
            camera: Camera::new(&map, screen),
            map,
            region: Default::default(),
            serial: 0,
            castle: None,
        };
        for notch in 0..60 {
            land.camera.set_scale(0.005 * 1.2f32.powi(notch));
            assert!((1..=60).contains(&in_view(&land, 1.0).len()));
        }
    }

    #[test]
    fn a_change_and_its_rollback_spoil_only_the_tiles_beside_it() {
        let before = widest();
        let mut after = before.clone();
        after.change(CellPos::new(100, 100), |cell| cell.detail.mark = Some(Mark::Crater));
        let chunk = ChunkPos { x: 3, y: 3 };
        assert_eq!(differences(&before, &after), [chunk]);
        assert_eq!(differences(&after, &before), [chunk]);
        let spoilt = (0..9).filter(|&column| touches(chunk, Tile { level: 5, place: [column, 3] }));
        assert!(spoilt.eq(2..=4));
    }
}
