//! A chunk as searches see it: rates, portals, and the costs between them. A tile is a function of
//! its rates alone, and does not know where on the map it lies.

use super::cost::{Cost, Rate, straightened};
use super::flood::Flood;
use super::survey::{Plot, SIDE, cell_at, inner};
use crate::map::{CHUNK, CellPos};
use serde::{Deserialize, Serialize};

/// The longest stretch of open border that one portal serves, in cells. Less would follow the
/// ground more closely, at the square of the cost.
const PORTAL_SPACING: usize = 16;

/// An edge of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    North,
    East,
    South,
    West,
}

impl Side {
    /// The cell across this side from one that is on it.
    #[inline]
    pub fn beyond(self, cell: CellPos) -> CellPos {
        let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize];
        cell.offset(dx, dy)
    }

    #[inline]
    fn opposite(self) -> Self {
        [Self::South, Self::West, Self::North, Self::East][self as usize]
    }

    /// The places of the `n`th cell along this side, and of the one beyond it.
    fn pair(self, n: usize) -> [usize; 2] {
        match self {
            Self::North => [1, 0].map(|row| row * SIDE + n + 1),
            Self::South => [SIDE - 2, SIDE - 1].map(|row| row * SIDE + n + 1),
            Self::West => [1, 0].map(|column| (n + 1) * SIDE + column),
            Self::East => [SIDE - 2, SIDE - 1].map(|column| (n + 1) * SIDE + column),
        }
    }
}

/// A cell by which routes leave a tile. The next tile has its twin in the cell beyond.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Portal {
    /// Where it is in the plot.
    pub place: u16,
    /// The side that it leads through.
    pub side: Side,
}

/// The cells of a tile that can be walked between without leaving it, named by their first portal.
pub type Room = u8;

/// The room of a cell that is blocked, or from which no portal can be reached.
pub const SEALED: Room = Room::MAX;

/// What is kept of a tile's flood for good.
pub struct Links {
    /// From each portal to each, row by row; `Cost::MAX` where there is no way.
    pub costs: Vec<Cost>,
    /// The room of each cell.
    pub rooms: Plot<Room>,
}

/// See the module.
pub struct Tile {
    /// Names its content.
    pub digest: u64,
    /// Its least rate, or the greatest there is if it is all blocked.
    pub cheapest: Rate,
    /// Its portals.
    pub portals: Vec<Portal>,
    /// Made when a search first crosses it.
    pub links: Option<Box<Links>>,
    /// From each portal. Large, so it is dropped first when memory runs short.
    pub flood: Option<Flood>,
    /// The rate of each cell.
    pub rates: Plot<Rate>,
    /// How many cells one can go in any direction from each cell and meet no other rate in the
    /// plot. It lets a leg stride over open ground.
    pub even: Plot<u8>,
}

impl Tile {
    /// A tile that is not yet flooded.
    pub fn new(rates: &Plot<Rate>, digest: u64) -> Self {
        let sides = [Side::North, Side::East, Side::South, Side::West];
        Self {
            digest,
            cheapest: rates.iter().copied().filter(|&rate| rate != 0).min().unwrap_or(Rate::MAX),
            portals: sides.into_iter().flat_map(|side| portals(rates, side)).collect(),
            links: None,
            flood: None,
            rates: *rates,
            even: evenness(rates),
        }
    }

    /// The portal at a place by which one comes in, having left the last tile through `side`.
    #[inline]
    pub fn entrance(&self, place: usize, side: Side) -> Option<usize> {
        self.portal(place, side.opposite())
    }

    /// The portal at a place that leads through a side.
    #[inline]
    pub fn portal(&self, place: usize, side: Side) -> Option<usize> {
        self.portals.iter().position(|&portal| portal == Portal { place: place as u16, side })
    }

    /// Floods it from every portal, and links them if that is still to do.
    pub fn fill(&mut self) -> &Flood {
        let places: Vec<usize> = self.portals.iter().map(|portal| portal.place.into()).collect();
        let flood = Flood::new(&self.rates, &places);
        self.links.get_or_insert_with(|| Box::new(Links::new(&flood, &places)));
        self.flood.insert(flood)
    }
}

impl Links {
    fn new(flood: &Flood, places: &[usize]) -> Self {
        let cell = |place| cell_at(CellPos::default(), place);
        let (mut costs, mut rooms) = (Vec::with_capacity(places.len().pow(2)), [SEALED; _]);
        for (portal, &from) in places.iter().enumerate() {
            costs.extend(places.iter().enumerate().map(|(other, &to)| {
                flood.cost(other, from).map_or(Cost::MAX, |c| straightened(c, cell(from), cell(to)))
            }));
            if rooms[from] == SEALED {
                let reached = inner().filter(|&at| flood.cost(portal, at).is_some());
                reached.for_each(|at| rooms[at] = portal as Room);
            }
        }
        Self { costs, rooms }
    }
}

/// A portal for each stretch of a side that is open on both banks, at its cheapest crossing: on
/// the road, or in the middle of the gap. The tile beyond sees the same cells and chooses alike.
fn portals(rates: &Plot<Rate>, side: Side) -> Vec<Portal> {
    let banks = |n: usize| side.pair(n).map(|place| u16::from(rates[place]));
    let along: [usize; CHUNK as usize] = std::array::from_fn(|n| n);
    let runs = along.split(|&n| banks(n).contains(&0)).filter(|run| !run.is_empty());
    let stretches =
        runs.flat_map(|run| run.chunks(run.len().div_ceil(run.len().div_ceil(PORTAL_SPACING))));
    let crossings = stretches.filter_map(|stretch| {
        let off_middle = |n: usize| (2 * n).abs_diff(2 * stretch[0] + stretch.len() - 1);
        stretch.iter().min_by_key(|&&n| (banks(n).iter().sum::<u16>(), off_middle(n)))
    });
    crossings.map(|&n| Portal { place: side.pair(n)[0] as u16, side }).collect()
}

fn evenness(rates: &Plot<Rate>) -> Plot<u8> {
    const BEFORE: [usize; 4] = [1, SIDE - 1, SIDE, SIDE + 1];
    let mut even = [SIDE as u8; SIDE * SIDE];
    inner().for_each(|at| {
        let unlike = |gap: usize| (rates[at - gap] ^ rates[at]) | (rates[at + gap] ^ rates[at]);
        let amid = rates[at] != 0 && BEFORE.iter().fold(0, |any, &gap| any | unlike(gap)) == 0;
        let nearest = BEFORE.iter().fold(SIDE as u8, |least, gap| least.min(even[at - gap]));
        even[at] = if amid { nearest + 1 } else { 0 };
    });
    inner().rev().for_each(|at| {
        even[at] = BEFORE.iter().fold(even[at], |least, gap| least.min(1 + even[at + gap]));
    });
    even
}
