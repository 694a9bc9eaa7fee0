//! Where to start from and what to aim for, when the cells that were asked for will not do.

use super::atlas::extent;
use super::flood::Flood;
use super::scout::{FLOOD_WORK, Scout};
use super::survey::{cell_at, inner, place};
use super::tile::{Room, SEALED};
use crate::map::{CHUNK, CellPos, ChunkPos};
use crate::math::{UNIT, Vec2};
use std::collections::BTreeSet;

/// Rooms, each with its chunk.
pub type Rooms = BTreeSet<(ChunkPos, Room)>;

/// How many chunks away open ground is looked for, for a traveller who stands on none.
const FOOTING_REACH: i32 = 8;

/// The work of looking through a tile's cells.
const SCAN_WORK: u32 = 150;

/// The work of following every portal of a room.
const ROOM_WORK: u32 = 40;

/// The open cell nearest to a point on the map, if one is anywhere near.
pub fn footing(scout: &mut Scout, point: Vec2) -> Option<CellPos> {
    if scout.rate(CellPos::of(point)) != 0 {
        return Some(CellPos::of(point));
    }
    nearest(scout, point, None, FOOTING_REACH, |_| true, |_| true)
}

/// The cell nearest to `goal` that is not proved to be cut off from `start`, by a proof that may
/// look through `effort` rooms.
pub fn target(scout: &mut Scout, start: CellPos, goal: Vec2, mut effort: u32) -> CellPos {
    let home = scout.room(start);
    if home.1 == SEALED {
        return nearest_in_tile(scout, start, goal);
    }
    let mut cut_off = Rooms::new();
    loop {
        let hopeful = |room: (ChunkPos, Room)| room.1 != SEALED && !cut_off.contains(&room);
        let cell = if hopeful(scout.room(CellPos::of(goal))) {
            CellPos::of(goal)
        } else {
            nearest(scout, goal, Some(start), i32::MAX, |_| true, hopeful).unwrap_or(start)
        };
        match pocket(scout, cell, home, &mut effort) {
            Some(rooms) => cut_off.extend(rooms),
            None => return cell,
        }
    }
}

/// The cell nearest to `goal` in some rooms that `start` leads to.
pub fn nearest_among(scout: &mut Scout, start: CellPos, goal: Vec2, rooms: &Rooms) -> CellPos {
    let entered = |at| rooms.range((at, 0)..(at, SEALED)).next().is_some();
    nearest(scout, goal, Some(start), i32::MAX, entered, |room| rooms.contains(&room))
        .unwrap_or(start)
}

/// The cell nearest to `goal` that can be walked to without leaving the tile of `start`.
fn nearest_in_tile(scout: &mut Scout, start: CellPos, goal: Vec2) -> CellPos {
    scout.charge(FLOOD_WORK);
    let at = ChunkPos::of(start);
    let flood = Flood::new(&scout.tile(at).rates, &[place(at.origin(), start)]);
    let reached = inner().filter(|&place| flood.cost(0, place).is_some());
    let cells = reached.map(|place| cell_at(at.origin(), place));
    cells.min_by_key(|&cell| remoteness(cell, goal, Some(start))).unwrap_or(start)
}

/// Orders cells: the one under `point`, then by distance from it, then by distance from `start`.
fn remoteness(cell: CellPos, point: Vec2, start: Option<CellPos>) -> (i64, i64) {
    let gap = if cell == CellPos::of(point) { 0 } else { (cell.centre() - point).norm() };
    (gap, start.map_or(0, |start| (cell.centre() - start.centre()).norm()))
}

/// Every room that a cell leads to, if `home` is not among them and `effort` lasts.
fn pocket(
    scout: &mut Scout,
    cell: CellPos,
    home: (ChunkPos, Room),
    effort: &mut u32,
) -> Option<Rooms> {
    (*effort > 0).then_some(())?;
    let mut waiting = vec![scout.room(cell)];
    let mut rooms = Rooms::from([waiting[0]]);
    while let Some((at, room)) = waiting.pop() {
        *effort = effort.checked_sub(1).filter(|_| !rooms.contains(&home))?;
        scout.charge(ROOM_WORK);
        let (tile, links) = scout.linked(at);
        let exits = tile.portals.iter().filter(|exit| links.rooms[usize::from(exit.place)] == room);
        let beyond: Vec<_> =
            exits.map(|exit| exit.side.beyond(cell_at(at.origin(), exit.place.into()))).collect();
        let next = beyond.into_iter().map(|cell| scout.room(cell));
        waiting.extend(next.filter(|&room| rooms.insert(room)));
    }
    Some(rooms)
}

/// The open cell nearest to a point, in a chunk and a room that pass their tests, or else `start`.
/// Looks in rings of chunks, and no further than the best so far or `rings`.
fn nearest(
    scout: &mut Scout,
    point: Vec2,
    start: Option<CellPos>,
    rings: i32,
    chunk_will_do: impl Fn(ChunkPos) -> bool,
    room_will_do: impl Fn((ChunkPos, Room)) -> bool,
) -> Option<CellPos> {
    let ((across, down), under) = (extent(scout.map), CellPos::of(point));
    let mut best = start.map(|cell| (remoteness(cell, point, start), cell));
    let beaten = |best: Option<((i64, i64), CellPos)>, dx: i32, dy: i32| {
        let [dx, dy] = [dx, dy].map(|cells| i64::from(cells.max(0)) * i64::from(UNIT));
        best.is_some_and(|((gap, _), _)| gap < dx * dx + dy * dy)
    };
    for ring in 0..=rings.min(across.max(down)) {
        if beaten(best, (ring - 1) * CHUNK, 0) {
            break;
        }
        scout.charge(4 * ring as u32);
        let sides = (-ring..ring).flat_map(|n| [(n, -ring), (ring, n), (-n, ring), (-ring, -n)]);
        for (dx, dy) in sides.chain((ring == 0).then_some((0, 0))) {
            let (x, y) = (under.x / CHUNK + dx, under.y / CHUNK + dy);
            let outside =
                |chunk: i32, at: i32| (chunk * CHUNK - at - 1).max(at - (chunk + 1) * CHUNK);
            let at = ChunkPos { x: x as u16, y: y as u16 };
            if !((0..across).contains(&x) && (0..down).contains(&y))
                || beaten(best, outside(x, under.x), outside(y, under.y))
                || !chunk_will_do(at)
            {
                continue;
            }
            let (tile, links) = scout.linked(at);
            if tile.rates == [0; _] {
                continue;
            }
            inner().filter(|&place| tile.rates[place] != 0).for_each(|place| {
                let cell = cell_at(at.origin(), place);
                let rank = remoteness(cell, point, start);
                if best.is_none_or(|best| rank < best.0) && room_will_do((at, links.rooms[place])) {
                    best = Some((rank, cell));
                }
            });
            scout.charge(SCAN_WORK);
        }
    }
    best.map(|(_, cell)| cell)
}
