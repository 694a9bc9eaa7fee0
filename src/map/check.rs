//! What keeps a sector from being played, and how much of it can be walked on.

use super::grid::{Grid, UNREACHED};
use super::{CellPos, Chunk, ChunkPos, DRAWN_LIMIT, Map, Sector};
use crate::math::{Fx, Rng};

/// A start needs [`LEAST_ROOM`] cells within this many metres.
const ROOM_RADIUS: i32 = 24;
/// Connected open cells: a sixth of the disc, and about what ten small squads stand on.
const LEAST_ROOM: usize = 300;
/// Starts must be this many metres apart.
const LEAST_APART: i32 = 10;
/// On a generated sector, land is followed this far from the first start, in metres.
const SURVEY: i32 = 1000;
/// The most chunks that are made in order to count their cells: those of 4,096 cells a side.
const COUNTED_CHUNKS: usize = 128 * 128;
/// Cells that are drawn at random for an estimate, whose standard error is then under 0.2%.
const SAMPLES: u64 = 100_000;

/// Something that keeps a sector from being played. Starts are counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// It has no start, or only one.
    #[error("a battle needs 2 starts, and it has {0}")]
    TooFewStarts(usize),
    /// Nobody can stand on a start.
    #[error("start {0} is not on open ground")]
    Blocked(usize),
    /// A start has too little ground round it.
    #[error(
        "start {0} is cramped: it has {1} open cells within {ROOM_RADIUS} m, and needs {LEAST_ROOM}"
    )]
    Cramped(usize, usize),
    /// Two starts share their ground.
    #[error("starts {0} and {1} are within {LEAST_APART} m of each other")]
    Crowded(usize, usize),
    /// There is no way by land between two starts, even through gates.
    #[error("start {1} cannot be reached by land from start {0}")]
    Unconnected(usize, usize),
    /// Two starts of a generated sector are too far apart for the land between to be followed.
    #[error("start {1} is over {SURVEY} m from start {0}, too far to check on a generated sector")]
    Remote(usize, usize),
    /// It has a keep, which cannot be besieged.
    #[error(
        "the keep is not on ground that walls part from start 1, and that a breach could reach"
    )]
    Unwalled,
}

/// How many cells are of a kind that can be walked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passable {
    /// Every cell was looked at.
    Counted(u64),
    /// Scaled up from a sample, because there are too many to look at.
    Estimated(u64),
}

impl Sector {
    /// Everything that keeps it from being played. The cost is bounded whatever its size.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        let attack = self.castle.as_ref().zip(self.starts.first());
        if attack.is_some_and(|(castle, start)| castle.zones(&self.map, start.at).is_none()) {
            problems.push(Problem::Unwalled);
        }
        if self.starts.len() < 2 && attack.is_none() {
            problems.push(Problem::TooFewStarts(self.starts.len()));
        }
        let mut standing = Vec::<(usize, CellPos)>::new();
        for (number, at) in (1..).zip(self.starts.iter().map(|start| start.at)) {
            let Some(room) = room(&self.map, at) else {
                problems.push(Problem::Blocked(number));
                continue;
            };
            if room < LEAST_ROOM {
                problems.push(Problem::Cramped(number, room));
            }
            let crowding = standing.iter().filter(|(_, other)| near(at, *other, LEAST_APART));
            problems.extend(crowding.map(|&(other, _)| Problem::Crowded(other, number)));
            standing.push((number, at));
        }
        if let [(first, from), ref others @ ..] = standing[..] {
            let reach = if self.map.is_generated() { SURVEY } else { DRAWN_LIMIT.into() };
            let (grid, walk) = explore(&self.map, from, reach);
            problems.extend(others.iter().filter_map(|&(number, at)| match grid.index(at) {
                Some(index) if walk[index] != UNREACHED => None,
                Some(_) => Some(Problem::Unconnected(first, number)),
                None => Some(Problem::Remote(first, number)),
            }));
        }
        problems
    }
}

fn near(one: CellPos, other: CellPos, metres: i32) -> bool {
    one.centre().within(other.centre(), Fx::from_num(metres))
}

/// The map within `reach` of a cell, and the steps from it to each cell there.
fn explore(map: &Map, from: CellPos, reach: i32) -> (Grid, Vec<u32>) {
    let grid = Grid::new(map, from, reach);
    let mut walk = vec![UNREACHED; grid.open.len()];
    let origin = grid.index(from).filter(|&index| grid.open[index]);
    grid.flood(origin.into_iter().collect(), UNREACHED, &mut walk);
    (grid, walk)
}

/// The cells near a start that can be reached from it, or `None` if it is blocked. In a maze the
/// way to them may lead far afield.
fn room(map: &Map, start: CellPos) -> Option<usize> {
    let (grid, walk) = map.contains(start).then(|| explore(map, start, 8 * ROOM_RADIUS))?;
    let reached = (0..walk.len()).filter(|&index| walk[index] != UNREACHED);
    let room = reached.filter(|&index| near(start, grid.cell(index), ROOM_RADIUS)).count();
    (room > 0).then_some(room)
}

impl Map {
    /// Counts the cells that can be walked on, or estimates them if the sector is huge.
    pub fn passable(&self) -> Passable {
        let open = |kind| self.kinds()[kind].passability > Fx::ZERO;
        let (width, height) = (self.width() as u32, self.height() as u32);
        if self.is_generated() && self.places().len() > COUNTED_CHUNKS {
            let mut rng = Rng::new(0);
            let cells = (0..SAMPLES)
                .map(|_| CellPos::new(rng.below(width) as i32, rng.below(height) as i32));
            let hits = cells.filter_map(|at| self.sample(at)).filter(|&(kind, _)| open(kind));
            return Passable::Estimated(hits.count() as u64 * u64::from(width * height) / SAMPLES);
        }
        let count = |place: ChunkPos, chunk: &Chunk| {
            place.cells().filter(|&at| self.contains(at) && open(chunk.kind(at))).count() as u64
        };
        let counts = self.places().map(|place| count(place, &self.glance(place)));
        Passable::Counted(counts.sum())
    }
}
