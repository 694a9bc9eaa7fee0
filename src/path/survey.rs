//! Reads a chunk of the map as rates for one width of front. The only reader of cells here.

use super::Hull;
use super::cost::{PLAIN, Rate, rate};
use crate::map::{CHUNK, CellPos, Chunk, ChunkPos, Ground, Map};
use crate::math::{Fx, fx, ratio};
use crate::rules::{Gait, Team};
use std::array::from_fn;
use std::ops::Range;
use wide::u8x16;

/// Cells along the side of a [`Plot`].
pub const SIDE: usize = CHUNK as usize + 2;

/// Something for each cell of a chunk-sized square and of the rim round it, row by row.
pub type Plot<T> = [T; SIDE * SIDE];

/// Where a cell is in the plot of the square whose north-west cell is `origin`.
#[inline]
pub fn place(origin: CellPos, cell: CellPos) -> usize {
    (cell.y - origin.y + 1) as usize * SIDE + (cell.x - origin.x + 1) as usize
}

/// The opposite of [`place`].
#[inline]
pub fn cell_at(origin: CellPos, place: usize) -> CellPos {
    origin.offset((place % SIDE) as i32 - 1, (place / SIDE) as i32 - 1)
}

/// The places of a plot that are not on its rim.
pub fn inner() -> impl DoubleEndedIterator<Item = usize> {
    (1..SIDE - 1).flat_map(|row| row * SIDE + 1..(row + 1) * SIDE - 1)
}

/// The room that each [`Front`] wants on either side, in cells. Each costs a layer of tiles.
const ELBOW_ROOM: [usize; Front::OF_SQUADS] = [0, 3, 5, 8, 12];

/// Hulls come in this many sizes, of 3, 5, 7 and more cells across.
const HULL_SIZES: usize = 5;

/// The rings of cells beside a wall, past those that a hull cannot be on, that it would rather
/// not be on. Legs cut across cells, so this is what keeps it from scraping corners.
const HULL_MARGIN: usize = 2;

/// What is added to the rate of a cell where a squad would have to narrow to nothing.
const SQUEEZE: usize = 5 * PLAIN as usize;

/// The same for a hull at the very edge of where it fits.
const HULL_SQUEEZE: usize = 2 * PLAIN as usize;

/// A squad flows round an obstacle that is no longer than this either way, in cells.
const BOULDER: usize = 3;

/// Cells read beyond the chunk: the rim, the most elbow room, and a boulder.
const MARGIN: usize = 16;

/// A bit for each cell of a chunk and its margin.
type Bits = [u64; 64];

/// A class of widths that share navigation data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Front(pub usize);

impl Front {
    /// How many there are for squads on foot. They come first, and then as many for other squads.
    pub const OF_SQUADS: usize = 5;

    const FIRST_HULL: usize = 2 * Self::OF_SQUADS;

    /// How many there are, with each size of hull on land and afloat.
    pub const COUNT: usize = Self::FIRST_HULL + 2 * HULL_SIZES;

    /// The smallest class that holds a hull, or else the largest.
    pub fn of_hull(hull: Hull) -> Self {
        let size = hull
            .radius
            .saturating_sub(ratio(3, 2))
            .saturating_ceil()
            .to_num::<i32>()
            .clamp(0, HULL_SIZES as i32 - 1);
        Self(Self::FIRST_HULL + 2 * size as usize + usize::from(hull.floats))
    }

    /// For a class of hulls, the whole cells on either side of the middle one.
    fn hull(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_HULL).map(|class| class / 2 + 1)
    }

    fn gait(self) -> Gait {
        match self.hull() {
            Some(_) => Gait::of_hull(self.0 % 2 == 1),
            None if self.0 < Self::OF_SQUADS => Gait::Foot,
            None => Gait::Level,
        }
    }

    /// The narrowest class that holds a width, or else the widest. Up to a cell is one soldier.
    pub fn of(width: Fx, climbs: bool) -> Self {
        let holds = |&room: &usize| width <= fx(2 * room as i32).max(Fx::ONE);
        let class = ELBOW_ROOM.iter().position(holds).unwrap_or(Self::OF_SQUADS - 1);
        Self(if climbs { class } else { Self::OF_SQUADS + class })
    }

    /// How far outside a chunk a cell can be and still change its rates.
    pub fn reach(self) -> i32 {
        if let Some(cells) = self.hull() {
            return (1 + cells + HULL_MARGIN) as i32;
        }
        let room = ELBOW_ROOM[self.0 % Self::OF_SQUADS];
        (if room == 0 { 1 } else { 1 + room + BOULDER }) as i32
    }
}

/// The chunks under the chunk-sized square at `origin` and a margin round it, each with the columns
/// and rows of it that are on the map.
pub fn overlaps(
    map: &Map,
    origin: CellPos,
    margin: i32,
) -> impl Iterator<Item = (ChunkPos, Range<i32>, Range<i32>)> + use<> {
    let pieces = move |from: i32, side: i32| {
        let (low, high) = ((from - margin).max(0), (from + CHUNK + margin).min(side));
        (low / CHUNK..=(high - 1) / CHUNK)
            .map(move |n| (n as u16, low.max(n * CHUNK)..high.min((n + 1) * CHUNK)))
    };
    let width = map.width();
    pieces(origin.y, map.height()).flat_map(move |(y, rows)| {
        pieces(origin.x, width).map(move |(x, columns)| (ChunkPos { x, y }, columns, rows.clone()))
    })
}

/// The rates of the chunk at `origin`, and whether a gate makes them depend on the team.
pub fn survey(map: &Map, team: Team, origin: CellPos, front: Front) -> (Plot<Rate>, bool) {
    let (mut by_kind, gait) = ([0; 256], front.gait());
    for id in map.kinds().iter().map(|(_, kind)| usize::from(kind.id.0)) {
        by_kind[id] = rate(map.kinds().going(gait)[id]);
    }
    let (mut ground, mut gated) = (Ground::new(map, team).at_gait(gait), false);
    let (mut window, corner) = ([[0; 64]; 64], origin.offset(-(MARGIN as i32), -(MARGIN as i32)));
    for (at, columns, rows) in overlaps(map, origin, front.reach()) {
        let chunk: &Chunk = map.chunk(at);
        for y in rows {
            let row = &mut window[(y - corner.y) as usize][(columns.start - corner.x) as usize..];
            for (found, cell) in row.iter_mut().zip(columns.clone().map(|x| CellPos::new(x, y))) {
                *found = if !chunk.is_claimed(cell) {
                    by_kind[usize::from(chunk.kind(cell).0)]
                } else {
                    gated |= chunk.detail(cell).owner.is_some()
                        && map.kinds()[chunk.kind(cell)].owners_only;
                    rate(ground.passability(cell))
                };
            }
        }
    }
    let mut rates = [0; SIDE * SIDE];
    for (row, found) in rates.chunks_exact_mut(SIDE).zip(&window[MARGIN - 1..]) {
        row.copy_from_slice(&found[MARGIN - 1..][..SIDE]);
    }
    if let Some(cells) = front.hull() {
        let closed = too_near(&window.map(blocked), cells);
        each_set(&mut rates, |y| closed[y], |rate| *rate = 0);
        squeeze(&mut rates, &closed, closed, HULL_MARGIN, HULL_SQUEEZE);
    } else if let room @ 1.. = ELBOW_ROOM[front.0 % Front::OF_SQUADS] {
        let blocked = window.map(blocked);
        squeeze(&mut rates, &blocked, walls(&blocked), room, SQUEEZE);
    }
    (rates, gated)
}

/// A bit for each rate of a row that is 0.
fn blocked(row: [Rate; 64]) -> u64 {
    let masks = row
        .as_chunks()
        .0
        .iter()
        .map(|&part| u8x16::from_array(part).simd_eq(u8x16::ZERO).to_bitmask());
    masks.rev().fold(0, |bits, mask| bits << 16 | u64::from(mask))
}

/// The cells from whose middles a disc `2 * cells + 1` across would touch a blocked one.
fn too_near(blocked: &Bits, cells: usize) -> Bits {
    // In half cells, from the middle of one cell to the near side of another so many away.
    let gap = |away: usize| (2 * away).saturating_sub(1).pow(2);
    let spans: Vec<_> = (0..=cells)
        .map(|dy| (1..=cells).take_while(|&dx| gap(dx) + gap(dy) < gap(cells + 1)).count())
        .collect();
    from_fn(|y| {
        spans.iter().enumerate().fold(0, |near, (dy, &span)| {
            let rows = row(blocked, y.wrapping_sub(dy)) | row(blocked, y + dy);
            near | (0..span).fold(rows, |rows, _| broad(rows))
        })
    })
}

/// Changes the rates of a plot whose bits are set in a row of the window round it.
fn each_set(rates: &mut Plot<Rate>, bits: impl Fn(usize) -> u64, change: impl Fn(&mut Rate)) {
    for (row, y) in rates.chunks_exact_mut(SIDE).zip(MARGIN - 1..) {
        let mut set = bits(y) >> (MARGIN - 1) & ((1 << SIDE) - 1);
        while set != 0 {
            change(&mut row[set.trailing_zeros() as usize]);
            set &= set - 1;
        }
    }
}

/// Makes each cell dearer by the share of `room` that the nearest of the walls `near` takes away.
fn squeeze(rates: &mut Plot<Rate>, blocked: &Bits, mut near: Bits, room: usize, most: usize) {
    for ring in 0..room {
        // Growing by squares and diamonds in turn makes an octagon, which is nearly round.
        let grown: Bits = from_fn(|y| {
            let column = thick(&near, y);
            column | broad(if ring % 2 == 0 { column } else { near[y] })
        });
        let extra = (most * (2 * (room - ring) - 1) / (2 * room)) as Rate;
        each_set(
            rates,
            |y| grown[y] & !near[y] & !blocked[y],
            |rate| *rate = rate.saturating_add(extra),
        );
        near = grown;
    }
}

/// The blocked cells that lie on a chain longer than a boulder, running across or down the map.
fn walls(blocked: &Bits) -> Bits {
    let chains = |follow: fn(&Bits, usize) -> u64| {
        let mut chains = [*blocked; BOULDER + 1];
        for links in 1..=BOULDER {
            chains[links] = from_fn(|y| blocked[y] & follow(&chains[links - 1], y));
        }
        chains
    };
    let (east, west) = (chains(|b, y| thick(b, y) >> 1), chains(|b, y| thick(b, y) << 1));
    let north = chains(|b, y| broad(row(b, y.wrapping_sub(1))));
    let south = chains(|b, y| broad(row(b, y + 1)));
    from_fn(|y| {
        let through =
            |n: usize| (east[n][y] & west[BOULDER - n][y]) | (north[n][y] & south[BOULDER - n][y]);
        (0..=BOULDER).fold(0, |all, links| all | through(links))
    })
}

fn row(bits: &Bits, y: usize) -> u64 {
    bits.get(y).copied().unwrap_or(0)
}

/// A row with those above and below it.
fn thick(bits: &Bits, y: usize) -> u64 {
    row(bits, y.wrapping_sub(1)) | bits[y] | row(bits, y + 1)
}

/// A row grown by a cell each way.
fn broad(row: u64) -> u64 {
    row << 1 | row | row >> 1
}
