//! The map as one request sees it: what a straight walk costs, and how much work asking has been.

use super::Request;
use super::atlas::{Atlas, Traveller};
use super::cost::{Cost, Disc, PLAIN, Rate, STEPS, discs_over, influenced, span, with_tolls};
use super::flood::Flood;
use super::survey::{Front, SIDE, cell_at, inner, overlaps, place};
use super::tile::{Links, Room, Tile};
use crate::map::{CHUNK, CellPos, ChunkPos, Map};
use crate::math::{UNIT, Vec2, fx};

/// The most influences that a request is heeded for.
const INFLUENCE_LIMIT: usize = 16;

/// A leg that passes nearer than this to the corner of a cell touches it: 1/512 m, in 32.32 form.
const GRAZE: i64 = 1 << 23;

/// The side of a tile, in 32.32 form.
const TILE: i64 = (CHUNK as i64) << 32;

/// How far beside the straight line cheaper ground is looked for, in metres.
const LOOKOUT: i32 = 2 * CHUNK;

/// The work of flooding a plot for one request.
pub const FLOOD_WORK: u32 = 1500;

/// See the module.
pub struct Scout<'a> {
    atlas: &'a mut Atlas,
    who: Traveller,
    /// The map.
    pub map: &'a Map,
    /// The request's influences.
    pub discs: &'a [Disc],
    /// Logical work, in units of about 15 ns. Making tiles is never counted.
    pub work: u32,
}

/// The influences of a request that count.
pub fn discs(request: &Request) -> Vec<Disc> {
    request.influences.iter().filter_map(Disc::new).take(INFLUENCE_LIMIT).collect()
}

impl<'a> Scout<'a> {
    /// A scout that has done no work.
    pub fn new(atlas: &'a mut Atlas, map: &'a Map, request: &Request, discs: &'a [Disc]) -> Self {
        atlas.follow(map);
        let who = Traveller {
            front: request
                .hull
                .map_or_else(|| Front::of(request.width, request.climbs), Front::of_hull),
            team: request.team,
        };
        Self { atlas, who, map, discs, work: 0 }
    }

    /// Counts some work.
    #[inline]
    pub fn charge(&mut self, work: u32) {
        self.work = self.work.saturating_add(work);
    }

    /// Ends a step of the search, and gives the work that it took.
    pub fn rest(&mut self) -> u32 {
        self.atlas.trim(self.map);
        std::mem::take(&mut self.work).max(1)
    }

    /// The tile of a chunk on the map.
    #[inline(always)]
    pub fn tile(&mut self, at: ChunkPos) -> &Tile {
        self.atlas.tile(self.map, at, self.who)
    }

    /// The same, with its links.
    #[inline]
    pub fn linked(&mut self, at: ChunkPos) -> (&Tile, &Links) {
        self.atlas.linked(self.map, at, self.who)
    }

    /// The same, with its flood.
    #[inline]
    pub fn flooded(&mut self, at: ChunkPos) -> (&Tile, &Flood) {
        self.atlas.flooded(self.map, at, self.who)
    }

    /// The rate of any cell.
    #[inline(always)]
    pub fn rate(&mut self, cell: CellPos) -> Rate {
        if !self.map.contains(cell) {
            return 0;
        }
        let at = ChunkPos::of(cell);
        self.tile(at).rates[place(at.origin(), cell)]
    }

    /// The room of a cell on the map.
    pub fn room(&mut self, cell: CellPos) -> (ChunkPos, Room) {
        let at = ChunkPos::of(cell);
        (at, self.linked(at).1.rooms[place(at.origin(), cell)])
    }

    /// The cost of a straight walk, unless it touches a blocked cell, even at a corner.
    pub fn leg(&mut self, from: Vec2, to: Vec2) -> Option<Cost> {
        self.charge(4 + self.discs.len() as u32);
        let ends = [self.rate(CellPos::of(from)), self.rate(CellPos::of(to))].map(u64::from);
        if ends.contains(&0) {
            return None;
        }
        let ((x0, y0), (x1, y1)) = (from.wide(), to.wide());
        let (rates, borders) = if (x1 - x0).abs() >= (y1 - y0).abs() {
            self.cross::<false>((x0, y0), (x1, y1))?
        } else {
            self.cross::<true>((y0, x0), (y1, x1))?
        };
        let length = from.distance(to).to_bits() as u64;
        let shares = 2 * (borders + 1) * u64::from(UNIT as u32 / STEPS);
        let ground = ((rates + ends[0] + ends[1]) * length / shares) as Cost;
        Some(influenced(ground, self.discs, from, to, length as u32 / (UNIT as u32 / STEPS)))
    }

    /// Follows a line whose first coordinate changes most: `y` if `STEEP`. Gives the sum of the
    /// rates on both sides of each border that it crosses in that coordinate, and their number.
    fn cross<const STEEP: bool>(&mut self, a: (i64, i64), b: (i64, i64)) -> Option<(u64, u64)> {
        let (((u0, v0), (u1, v1)), unit) = ((a.min(b), a.max(b)), i64::from(UNIT));
        let (first, last) = ((u0 / unit) as i32 + 1, (u1 / unit) as i32);
        if first > last {
            // Only the two ends' cells are touched.
            return Some((0, 0));
        }
        let slope = ((v1 - v0) << 32) / (u1 - u0);
        let graze = if slope < 0 { -GRAZE } else { GRAZE };
        let (mut u, mut sum, mut strides) = (first, 0, 0);
        let mut v = (v0 << 32) / unit + slope * (i64::from(first) * unit - u0) / unit;
        let cell = |u, v: i64| {
            let v = (v >> 32) as i32;
            if STEEP { CellPos::new(v, u) } else { CellPos::new(u, v) }
        };
        let (low, high) = ((v0.min(v1) << 32) / unit, (v0.max(v1) << 32) / unit);
        let back = if STEEP { SIDE } else { 1 };
        let mut open = true;
        while open && u <= last {
            let at = ChunkPos::of(cell(u, v));
            let (tile, origin) = (self.tile(at), at.origin());
            let into = v & (TILE - 1);
            let headroom = if slope < 0 { into } else { TILE - 1 - into };
            let sideways =
                headroom.checked_div(slope.abs()).map_or(CHUNK, |n| n.min(CHUNK.into()) as i32);
            let end = last.min(u | (CHUNK - 1)).min(u + sideways);
            while open && u <= end {
                let here = place(origin, cell(u, v));
                let stride = i32::from(tile.even[here]).min(end + 1 - u);
                if stride > 0 {
                    sum += 2 * stride as u64 * u64::from(tile.rates[here]);
                    (u, v) = (u + stride, v + slope * i64::from(stride));
                } else {
                    let before = place(origin, cell(u, (v - graze).max(low).min(high)));
                    let after = place(origin, cell(u, (v + graze).max(low).min(high)));
                    let (left, entered) = (tile.rates[before - back], tile.rates[after]);
                    open =
                        left.min(entered).min(tile.rates[before]).min(tile.rates[after - back]) > 0;
                    sum += u64::from(left) + u64::from(entered);
                    (u, v) = (u + 1, v + slope);
                }
                strides += 1;
            }
            strides += 2;
        }
        self.charge(strides / 2);
        open.then_some((sum, (last + 1 - first) as u64))
    }

    /// The least rate on or beside the straight line between two cells, attractions included.
    pub fn cheapest(&mut self, from: CellPos, to: CellPos) -> Rate {
        let metres = (span(from, to) / STEPS) as i32;
        let (way, lookout) = (to.centre() - from.centre(), (metres / 3).min(LOOKOUT));
        let (aside, stops) = (way.right().scaled(fx(lookout), fx(metres)), metres / CHUNK + 1);
        let (mut least, stride) = (Rate::MAX, way / stops);
        for stop in 0..=stops {
            let on_line = from.centre() + stride * fx(stop);
            for point in [-aside, -aside / 2, Vec2::ZERO, aside / 2, aside].map(|by| on_line + by) {
                let at = ChunkPos::of(CellPos::of(self.map.clamp(point)));
                least = least.min(self.tile(at).cheapest);
            }
        }
        self.charge(2 * stops as u32);
        let middle = from.centre() + way / 2;
        let near = self.discs.iter().filter(|disc| disc.is_near(middle, metres as u32));
        let pull = near.map(Disc::rate).fold(0, i32::min);
        with_tolls(least.min(PLAIN).into(), pull.into()) as Rate
    }

    /// The cheapest walk that stays in the chunk-sized square at `origin`, which holds both its
    /// ends: its cost and its corners.
    pub fn walk_within(
        &mut self,
        origin: CellPos,
        from: CellPos,
        to: CellPos,
    ) -> Option<(Cost, Vec<CellPos>)> {
        self.charge(FLOOD_WORK + 100 * self.discs.len() as u32);
        let mut rates = [0; SIDE * SIDE];
        for (at, columns, rows) in overlaps(self.map, origin, 0) {
            let tile = self.tile(at);
            for first in rows.map(|y| CellPos::new(columns.start, y)) {
                let row = &tile.rates[place(at.origin(), first)..][..columns.len()];
                rates[place(origin, first)..][..row.len()].copy_from_slice(row);
            }
        }
        let discs = discs_over(self.discs, origin);
        for at in inner().take_while(|_| !discs.is_empty()) {
            let over = discs.iter().filter(|disc| disc.is_near(cell_at(origin, at).centre(), 0));
            let tolls = over.map(Disc::rate).sum::<i32>() * i32::from(rates[at] != 0);
            rates[at] = with_tolls(rates[at].into(), tolls.into()).min(Rate::MAX.into()) as Rate;
        }
        let (flood, start) = (Flood::new(&rates, &[place(origin, to)]), place(origin, from));
        let corners = flood.trace(&rates, 0, start)?.into_iter().map(|at| cell_at(origin, at));
        Some((flood.cost(0, start)?, corners.collect()))
    }
}
