//! What makes walls a castle: battlements, spires, ladders, the way that stairs run, and rubble.

use super::Sprite;
use super::survey::Survey;
use crate::client::art::Picture;
use crate::map::{Cell, CellPos, Mark};
use crate::rules::CellKindId as Kind;
use egui::{Color32, Pos2, Vec2, vec2};
use std::f32::consts::TAU;

const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
/// The most cells of stairs or of ladder that are looked along for a rampart.
const FLIGHT: i32 = 4;
/// A block of wall that reaches this many cells each way from its middle is a turret.
const TURRET: i32 = 2;
const TILES: Color32 = Color32::from_rgb(214, 104, 70);

/// Whether a kind is drawn as a wall. Ladders lean on one.
pub fn is_wall(kind: Kind) -> bool {
    matches!(kind, Kind::BRICK | Kind::STONE_WALL | Kind::STEEL | Kind::GATE | Kind::LADDER)
}

/// Whether it is drawn as a floor above the ground.
pub fn is_deck(kind: Kind) -> bool {
    matches!(kind, Kind::BRIDGE | Kind::RAMPART | Kind::STAIRS)
}

/// A ladder from a point on the ground to one on a wall, with so many points to a metre.
pub fn ladder(ends: [Pos2; 2], scale: f32) -> Sprite {
    Sprite::between(Picture::named("ladder"), ends, 1.05 * scale, Color32::WHITE)
}

impl Survey<'_> {
    /// The step that leads from a sample of stairs or ladder to a rampart, and how many it takes.
    pub(super) fn way_up(&self, sample: usize) -> Option<((i32, i32), i32)> {
        let own = self.kind_by(sample, 0, 0);
        let flight = |(dx, dy): (i32, i32)| {
            let end = (1..=FLIGHT).find(|n| self.kind_by(sample, n * dx, n * dy) != own)?;
            (self.kind_by(sample, end * dx, end * dy) == Some(Kind::RAMPART))
                .then_some(((dx, dy), end))
        };
        STEPS.into_iter().find_map(flight)
    }

    /// Whether a sample of wall looks out over the ground, and is not the low kerb of a rampart.
    fn is_battlement(&self, sample: usize) -> bool {
        let kind = |dx, dy| self.kind_by(sample, dx, dy);
        let mut round = CellPos::default().square(1).filter_map(|at| kind(at.x, at.y));
        round.any(|kind| !is_wall(kind) && !is_deck(kind))
            && STEPS.iter().all(|&(dx, dy)| kind(dx, dy).is_none_or(|kind| !is_deck(kind)))
    }

    /// Whether a sample is the very middle of a solid square of stone.
    fn is_turret(&self, sample: usize) -> bool {
        let solid = |(dx, dy): (i32, i32)| {
            let mut block = CellPos::new(dx, dy).square(TURRET);
            block.all(|at| self.kind_by(sample, at.x, at.y) == Some(Kind::STONE_WALL))
        };
        solid((0, 0)) && !STEPS.into_iter().any(solid)
    }

    /// Adds what is built or has fallen on a sample, which is `at` a place in a tile with `scale`
    /// pixels to a metre. `luck` holds numbers from 0 to 1 that belong to its cell.
    pub(super) fn masonry(
        &self,
        (sample, cell): (usize, Cell),
        (at, scale): (Pos2, f32),
        luck: [f32; 4],
        stone: Color32,
        [lying, standing]: [&mut Vec<Sprite>; 2],
    ) {
        let block =
            |at, metres: f32| Sprite::new(Picture::named("merlon"), at, metres * scale, stone);
        match cell.kind {
            Kind::STONE_WALL if self.is_turret(sample) => {
                standing.push(Sprite::new(Picture::named("spire"), at, 8.4 * scale, TILES));
            }
            Kind::STONE_WALL if self.is_battlement(sample) => {
                let CellPos { x, y } = self.position(sample);
                // They are the first to fall.
                let stands = cell.detail.damage < self.map.kinds()[cell.kind].hit_points / 2;
                if stands && (x + y) % 2 == 0 {
                    lying.push(block(at + vec2(0.25, 0.33) * scale, 1.35).lit(0.0).faded(0.4));
                    lying.push(block(at, 1.3).lit(1.0 + luck[0] * 0.1));
                }
            }
            Kind::LADDER if let Some(((dx, dy), far)) = self.way_up(sample) => {
                let up = vec2(dx as f32, dy as f32) * scale;
                let outermost = self.kind_by(sample, -dx, -dy) != Some(Kind::LADDER);
                let ends = [at - up * (2.6 + luck[0] * 0.6), at + up * (far as f32 - 0.2)];
                standing.extend(outermost.then(|| ladder(ends, scale)));
            }
            _ if cell.detail.mark == Some(Mark::Rubble) && luck[0] < 0.4 => {
                let thrown = at + Vec2::angled(luck[1] * TAU) * luck[2] * 1.8 * scale;
                lying.push(
                    block(thrown, 0.5 + luck[3] * 0.6)
                        .turned(luck[1] * 9.0)
                        .narrowed(0.7)
                        .lit(0.88),
                );
            }
            _ => {}
        }
    }
}
