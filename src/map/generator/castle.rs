//! The castle in the middle of a sector: a keep in rings of wall, which cross walls part into wards.
//!
//! Each side is built in its own frame, by metres `out` from the keep's middle and `along` the wall.

use crate::map::CellPos;
use crate::math::{Fx, Rng, Vec2, fx};
use crate::rules::CellKindId as Kind;
use std::ops::Range;

/// The most rings round a keep.
pub const RING_LIMIT: u8 = 3;

/// From the middle of the keep to its outer face.
const KEEP: i32 = 20;
/// The thickness of cross walls and of gates.
const PLAIN_WALL: i32 = 3;
/// A ring's wall, from outside: the parapet, the rampart, and one cell that holds the stairs.
const PARAPET: i32 = 2;
const WALL: i32 = PARAPET + 4 + 1;
/// The least from one ring's face to the next, and the most that luck adds.
const WARD: (i32, i32) = (28, 4);
/// How far towers stand out from a wall.
const JUT: i32 = 3;
/// Half the width of a gate.
const GATE: i32 = 4;
/// Open ground round the outer wall, and where on it a track runs. A road would
/// draw every route under the walls.
const APRON: i32 = 24;
const TRACK: Range<i32> = 13..17;

/// How far each side of a ring is from the keep's middle: east, south, west and north.
type Faces = [i32; 4];

/// The cells of a castle.
pub(super) struct Castle {
    /// The middle of the keep, which is the corner of a cell.
    middle: CellPos,
    outer: Faces,
    /// Row by row, for a square that reaches [`Self::span`] each way. `None` is plain ground.
    kinds: Vec<Option<Kind>>,
    span: i32,
}

impl Castle {
    /// The furthest from its middle that a castle of so many rings may reach, in metres.
    pub const fn reach(rings: u8) -> i32 {
        (KEEP + rings as i32 * (WARD.0 + WARD.1 / 2) + JUT) * 10 / 7
    }

    pub fn new(middle: CellPos, rings: u8, mut rng: Rng) -> Self {
        let span = KEEP + i32::from(rings) * (WARD.0 + WARD.1) + TRACK.end;
        let kinds = vec![None; (4 * span * span) as usize];
        let mut castle = Self { middle, outer: [KEEP; 4], kinds, span };
        let door = rng.below(4) as usize;
        castle.fill(0, -KEEP..KEEP, -KEEP..KEEP, Kind::EARTH);
        castle.ring([KEEP; 4], &[door], &[]);
        for ring in 1..=usize::from(rings) {
            let inner = castle.outer;
            castle.outer = inner.map(|face| face + WARD.0 + rng.below(WARD.1 as u32 + 1) as i32);
            // No two gates are in line, so that the way in winds.
            let gates = [0, 2].map(|turn| (door + ring + turn) % 4);
            let (skipped, wards) = (rng.below(4) as usize, 2 + rng.below(ring as u32) as usize);
            let crossed = [0, 2, 1, 3].map(|turn| (skipped + turn) % 4);
            castle.ring(inner, &gates, &crossed[..wards]);
        }
        for side in 0..4 {
            let (face, ends) = (castle.outer[side], castle.ends(side));
            let along = ends.start - TRACK.end..ends.end + TRACK.end;
            castle.fill(side, face + TRACK.start..face + TRACK.end, along, Kind::EARTH);
        }
        castle
    }

    /// What is built on a cell, if it is the castle's: `Some(None)` for the ground of a ward.
    #[inline]
    pub fn kind(&self, at: CellPos) -> Option<Option<Kind>> {
        let (x, y) = (at.x - self.middle.x, at.y - self.middle.y);
        let ([east, south, west, north], out) = (self.outer, TRACK.end);
        let inside =
            (-west - out..east + out).contains(&x) && (-north - out..south + out).contains(&y);
        inside.then(|| self.kinds[self.index(x, y)])
    }

    /// How far a point, counted from the middle, is outside the open ground round the walls.
    pub fn distance(&self, point: Vec2) -> Fx {
        let [east, south, west, north] = self.outer.map(fx);
        let beyond = |at: Fx, low: Fx, high: Fx| (at - high).max(-low - at).max(Fx::ZERO);
        Vec2::new(beyond(point.x, west, east), beyond(point.y, north, south)).length() - fx(APRON)
    }

    fn index(&self, x: i32, y: i32) -> usize {
        ((y + self.span) * 2 * self.span + x + self.span) as usize
    }

    /// Where a side of the outermost ring so far begins and ends.
    fn ends(&self, side: usize) -> Range<i32> {
        -self.outer[(side + 3) % 4]..self.outer[(side + 1) % 4]
    }

    fn fill(&mut self, side: usize, out: Range<i32>, along: Range<i32>, kind: Kind) {
        for cell in out.flat_map(|out| along.clone().map(move |along| (out, along))) {
            let (x, y) = (0..side).fold(cell, |(x, y), _| (-1 - y, x));
            let index = self.index(x, y);
            self.kinds[index] = Some(kind);
        }
    }

    /// Builds the ring whose faces are [`Self::outer`]. Stone comes first, and is then hollowed.
    fn ring(&mut self, inner: Faces, gates: &[usize], crossed: &[usize]) {
        for (kind, outside, inside) in [(Kind::STONE_WALL, 0, 0), (Kind::RAMPART, PARAPET, 1)] {
            for side in 0..4 {
                let (face, ends) = (self.outer[side], self.ends(side));
                let (walk, tower) = (face - WALL + inside..face - outside, JUT - outside);
                self.fill(side, walk.clone(), ends.start + outside..ends.end - outside, kind);
                let corner = ends.end - WALL + inside..ends.end + tower;
                self.fill(side, walk.start..face + tower, corner, kind);
                if gates.contains(&side) {
                    let half = GATE + 9 - outside;
                    self.fill(side, walk.start..face + tower, -half..half, kind);
                }
            }
        }
        for side in 0..4 {
            let (face, ends) = (self.outer[side], self.ends(side));
            let cross = crossed.contains(&side).then(|| inner[(side + 1) % 4] - PLAIN_WALL);
            // Gates and cross walls cut the rampart, and every piece of it has stairs.
            let mut stairs = vec![ends.start + WALL + 3, ends.end - WALL - 7];
            if gates.contains(&side) {
                self.gate(side, inner[side]);
                stairs.extend([-GATE - 7, GATE + 3]);
            } else {
                stairs.push(-2);
            }
            if let Some(from) = cross {
                let (along, door) = (from..from + PLAIN_WALL, (inner[side] + face - WALL) / 2);
                self.fill(side, inner[side]..face, along.clone(), Kind::STONE_WALL);
                self.fill(side, door - GATE + 1..door + GATE + 1, along, Kind::GATE);
            }
            for from in stairs {
                self.fill(side, face - WALL - 2..face - WALL + 1, from..from + 4, Kind::STAIRS);
            }
        }
    }

    fn gate(&mut self, side: usize, inner: i32) {
        let face = self.outer[side];
        self.fill(side, face - WALL..face + JUT, -GATE - 1..GATE + 1, Kind::STONE_WALL);
        self.fill(side, face - WALL..face + JUT, -GATE..GATE, Kind::ROAD);
        self.fill(side, (inner + face) / 2 - JUT..face + TRACK.start, -2..2, Kind::ROAD);
        self.fill(side, face - PLAIN_WALL..face, -GATE..GATE, Kind::GATE);
    }
}
