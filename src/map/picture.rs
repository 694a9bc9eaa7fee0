//! A small picture of a sector, drawn in integers and with no display.

use super::noise::{Noise, scramble};
use super::{CellPos, Map, Region, Sector, Start, is_rich};
use crate::math::{Rng, Vec2};
use crate::rules::CellKindId as Kind;

type Colour = [i32; 3];

const WHITE: Colour = [250, 248, 240];
const SHADOW: Colour = [14, 18, 34];
const SHALLOWS: Colour = [112, 176, 184];
const GOLD: Colour = [244, 196, 72];
const LAMP: Colour = [226, 52, 44];

/// `from`, moved so many hundredths of the way to `to`.
fn mix(from: Colour, to: Colour, percent: i32) -> Colour {
    [0, 1, 2].map(|n| from[n] + (to[n] - from[n]) * percent.clamp(0, 100) / 100)
}

/// Lighter, or darker if `percent` is negative.
fn lit(colour: Colour, percent: i32) -> Colour {
    mix(colour, if percent < 0 { SHADOW } else { WHITE }, percent.abs())
}

/// The rulebook's colour, unless the climate has its own.
fn colour(map: &Map, region: Region, kind: Kind) -> Colour {
    match (region, kind) {
        (_, Kind::STONE_WALL) => lit(map.kinds()[kind].colour.map(i32::from), 30),
        (Region::Temperate, Kind::EARTH) => [134, 126, 78],
        (Region::Temperate, Kind::SWAMP) => [84, 124, 106],
        (Region::Desert, Kind::EARTH) => [194, 158, 104],
        (Region::Desert, Kind::GRASS) => [140, 152, 82],
        (Region::Desert, Kind::ROCK) => [158, 106, 72],
        (Region::Desert, Kind::ROAD) => [160, 132, 98],
        (Region::Desert, Kind::SWAMP) => [104, 140, 116],
        (Region::Snow, Kind::GRASS) => [224, 232, 238],
        (Region::Snow, Kind::EARTH) => [186, 190, 194],
        (Region::Snow, Kind::DESERT) => [196, 204, 206],
        (Region::Snow, Kind::SWAMP) => [150, 184, 196],
        (Region::Snow, Kind::FOREST) => [58, 98, 90],
        (Region::Snow, Kind::ROCK) => [116, 122, 136],
        (Region::Snow, Kind::ROAD) => [156, 146, 136],
        _ => map.kinds()[kind].colour.map(i32::from),
    }
}

/// How far a kind stands above the ground, for the shadow that it casts.
fn height(kind: Kind) -> i32 {
    match kind {
        Kind::ROCK | Kind::BRICK | Kind::STONE_WALL | Kind::STEEL => 3,
        Kind::FOREST | Kind::RAMPART | Kind::GATE | Kind::LADDER => 2,
        Kind::STAIRS => 1,
        Kind::WATER | Kind::CHASM => -1,
        _ => 0,
    }
}

/// The kind and ore under each pixel.
struct Canvas {
    width: i32,
    height: i32,
    cells: Vec<(Kind, u16)>,
    /// Pixels to a metre, or 1 if that is more: the scale of shadows and textures.
    zoom: i32,
    /// From the broadest to the finest, over pixels.
    textures: [Noise; 3],
}

impl Canvas {
    fn new(map: &Map, side: i32) -> Self {
        let longest = map.width().max(map.height());
        let [width, height] =
            [map.width(), map.height()].map(|cells| (cells * side / longest).max(1));
        // Whole chunks are cheaper when most of their cells are wanted; a copy keeps them to itself.
        let (mut map, dense) = (map.clone(), longest <= 3 * side && longest <= 4096);
        map.drop_caches();
        let under = |pixel: i32, pixels: i32, cells: i32| (2 * pixel + 1) * cells / (2 * pixels);
        let cells = (0..width * height).map(|n| {
            let at = CellPos::new(
                under(n % width, width, map.width()),
                under(n / width, height, map.height()),
            );
            let cell =
                if dense { map.cell(at).map(|cell| (cell.kind, cell.ore)) } else { map.sample(at) };
            cell.unwrap_or_default()
        });
        let (zoom, mut rng) = ((side / longest).max(1), Rng::new(0));
        let textures = [40, 9, 3].map(|metres| Noise::new(&mut rng, metres * zoom));
        Self { width, height, cells: cells.collect(), zoom, textures }
    }

    fn cell(&self, x: i32, y: i32) -> (Kind, u16) {
        self.cells[(y.clamp(0, self.height - 1) * self.width + x.clamp(0, self.width - 1)) as usize]
    }

    /// A pixel whose kind has this colour, with light from the north-west.
    fn shade(&self, x: i32, y: i32, colour: Colour) -> Colour {
        let ((kind, ore), here) = (self.cell(x, y), Vec2::metres(x, y));
        let beside = |dx: i32, dy: i32| self.cell(x + dx * self.zoom, y + dy * self.zoom).0;
        let [broad, middling, fine] = &self.textures;
        let slope = |noise: &Noise| {
            let step = Vec2::metres(self.zoom, self.zoom) / 2;
            noise.at(here + step) - noise.at(here - step)
        };
        let mut colour = match kind {
            Kind::WATER => {
                let rays = (1..=4).flat_map(|n| [(n, 0), (-n, 0), (0, n), (0, -n)]);
                let shore = rays.filter(|&(dx, dy)| height(beside(dx, dy)) >= 0).count() as i32;
                lit(mix(colour, SHALLOWS, shore * 9), broad.at(here) / 400)
            }
            Kind::ROCK => lit(colour, slope(middling) / 45 + slope(fine) / 250),
            Kind::FOREST => lit(colour, slope(fine) / 160 + fine.at(here) / 200 - 4),
            Kind::SWAMP => mix(colour, SHALLOWS, fine.at(here) / 50),
            // Battlements, where it looks out over the ground.
            Kind::STONE_WALL
                if CellPos::default().square(1).any(|by| height(beside(by.x, by.y)) <= 0) =>
            {
                lit(colour, if (x / self.zoom + y / self.zoom) % 2 == 0 { 45 } else { -22 })
            }
            Kind::STAIRS => {
                let across =
                    (1..=3).any(|n| [n, -n].iter().any(|&n| beside(n, 0) == Kind::RAMPART));
                lit(colour, if if across { x } else { y } % 2 == 0 { 20 } else { -20 })
            }
            _ => lit(colour, (broad.at(here) + middling.at(here) / 2 + fine.at(here) / 3) / 380),
        };
        if is_rich(ore) {
            let glint = scramble(1, x / self.zoom, y / self.zoom) >> 30 == 0;
            colour = if glint { mix(colour, GOLD, 85) } else { mix(colour, [120, 84, 40], 45) };
        }
        let rise = |n: i32| height(beside(-n, -n)) - height(kind);
        if height(kind) <= 0 && (1..=4).any(|n| beside(-n, -n) == Kind::STONE_WALL) {
            return lit(colour, -42);
        }
        lit(
            colour,
            if rise(1) < 0 { -5 * rise(1) } else { -9 * rise(1) - 5 * (rise(2) - 1).max(0) },
        )
    }
}

/// The colour of a pixel so far from the middle of a flag, if it is on it.
fn flag(dx: i32, dy: i32, radius: i32) -> Option<Colour> {
    let (fly, pole) = (dx + radius * 2 / 3, (radius / 5).max(1));
    match fly {
        _ if dy.abs() > radius || fly < -pole => None,
        ..0 => Some(WHITE),
        _ => (3 * (dy + radius / 3).abs() + fly <= 2 * radius).then_some(LAMP),
    }
}

impl Sector {
    /// Width, height and RGBA bytes of a picture whose longer side is `max_side` pixels, from 1
    /// to 4,096. Each start is a red dot, and a keep flies a red flag.
    pub fn picture(&self, max_side: u32) -> (u32, u32, Vec<u8>) {
        let side = max_side.clamp(1, 4096) as i32;
        let canvas = Canvas::new(&self.map, side);
        let longest = self.map.width().max(self.map.height());
        let starts = self.starts.iter().filter(|start| self.map.contains(start.at));
        let dots: Vec<_> =
            starts.map(|Start { at, .. }| (at.x * side / longest, at.y * side / longest)).collect();
        let radius = (side / 90).max(2);
        let keep = self.castle.as_ref().map(|it| it.keep).filter(|&at| self.map.contains(at));
        let keep = keep.map(|at| (at.x * side / longest, at.y * side / longest));
        let pixels = (0..canvas.width * canvas.height).flat_map(|n| {
            let (x, y) = (n % canvas.width, n / canvas.width);
            let nearest = dots.iter().map(|dot| (x - dot.0).pow(2) + (y - dot.1).pow(2)).min();
            let [red, green, blue] = match nearest {
                _ if let Some(colour) = keep.and_then(|at| flag(x - at.0, y - at.1, radius)) => {
                    colour
                }
                Some(norm) if norm <= radius.pow(2) => LAMP,
                Some(norm) if norm <= (radius + 1 + radius / 4).pow(2) => WHITE,
                _ => canvas.shade(x, y, colour(&self.map, self.region, canvas.cell(x, y).0)),
            };
            [red as u8, green as u8, blue as u8, u8::MAX]
        });
        (canvas.width as u32, canvas.height as u32, pixels.collect())
    }
}
