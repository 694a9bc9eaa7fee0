//! Reads a chunk of the map as rates for one width of front. The only reader of cells here.

use super::cost::{PLAIN, Rate, rate};
use crate::map::{CHUNK, CellPos, Chunk, ChunkPos, Ground, Map};
use crate::math::{Fx, fx};
use crate::rules::Team;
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
const ELBOW_ROOM: [usize; Front::COUNT] = [0, 3, 5, 8, 12];

/// What is added to the rate of a cell where a squad would have to narrow to nothing.
const SQUEEZE: usize = 5 * PLAIN as usize;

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
    /// How many there are.
    pub const COUNT: usize = 5;

    /// The narrowest class that holds a width, or else the widest. Up to a cell is one soldier.
    pub fn of(width: Fx) -> Self {
        let holds = |&room: &usize| width <= fx(2 * room as i32).max(Fx::ONE);
        Self(ELBOW_ROOM.iter().position(holds).unwrap_or(Self::COUNT - 1))
    }

    /// How far outside a chunk a cell can be and still change its rates.
    pub fn reach(self) -> i32 {
        let room = ELBOW_ROOM[self.0];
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
    let mut by_kind = [0; 256];
    for (_, kind) in map.kinds().iter() {
        by_kind[usize::from(kind.id.0)] = rate(kind.passability);
    }
    let (mut ground, mut gated) = (Ground::new(map, team), false);
    let (mut window, corner) = ([[0; 64]; 64], origin.offset(-(MARGIN as i32), -(MARGIN as i32)));
    for (at, columns, rows) in overlaps(map, origin, front.reach()) {
        let chunk: &Chunk = map.chunk(at);
        for y in rows {
            let row = &mut window[(y - corner.y) as usize][(columns.start - corner.x) as usize..];
            for (found, cell) in row.iter_mut().zip(columns.clone().map(|x| CellPos::new(x, y))) {
                let detail = chunk.detail(cell);
                *found = if detail.owner.is_none() && detail.holder.is_none() {
                    by_kind[usize::from(chunk.kind(cell).0)]
                } else {
                    gated |= detail.owner.is_some() && map.kinds()[chunk.kind(cell)].owners_only;
                    rate(ground.passability(cell))
                };
            }
        }
    }
    let mut rates = [0; SIDE * SIDE];
    for (row, found) in rates.chunks_exact_mut(SIDE).zip(&window[MARGIN - 1..]) {
        row.copy_from_slice(&found[MARGIN - 1..][..SIDE]);
    }
    if let room @ 1.. = ELBOW_ROOM[front.0] {
        squeeze(&mut rates, &window.map(blocked), room);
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

/// Makes each cell dearer by the share of `room` that the nearest wall takes away.
fn squeeze(rates: &mut Plot<Rate>, blocked: &Bits, room: usize) {
    let mut near = walls(blocked);
    for ring in 0..room {
        // Growing by squares and diamonds in turn makes an octagon, which is nearly round.
        let grown: Bits = from_fn(|y| {
            let column = thick(&near, y);
            column | broad(if ring % 2 == 0 { column } else { near[y] })
        });
        let extra = (SQUEEZE * (2 * (room - ring) - 1) / (2 * room)) as Rate;
        for (row, y) in rates.chunks_exact_mut(SIDE).zip(MARGIN - 1..) {
            let mut fresh = (grown[y] & !near[y] & !blocked[y]) >> (MARGIN - 1) & ((1 << SIDE) - 1);
            while fresh != 0 {
                let rate = &mut row[fresh.trailing_zeros() as usize];
                *rate = rate.saturating_add(extra);
                fresh &= fresh - 1;
            }
        }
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
