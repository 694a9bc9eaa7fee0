//! The cost from every cell of a plot to each of a few sources. Knows nothing of the map.
//!
//! Sweeping the plot down and up until nothing improves gives what Dijkstra's algorithm gives.
//! It has no queue, so eight sources share each vector instruction.

use super::cost::{Cost, Rate, STEPS};
use super::survey::{Plot, SIDE, inner};
use wide::i16x8;

const LANES: usize = 8;

/// Not reached.
const FAR: i16 = i16::MAX;

/// Any value above this may have a neighbour that saturated.
const SAFE: i16 = FAR - 512;

const ROW: isize = SIDE as isize;

/// Each move as its parts along the row and the column.
const MOVES: [(isize, isize); 8] =
    [(1, 0), (-1, 0), (0, ROW), (0, -ROW), (1, ROW), (-1, ROW), (1, -ROW), (-1, -ROW)];

/// A cost for each source and cell. Walks stay off the rim and cut no corner.
pub struct Flood {
    sheets: Vec<Box<Plot<i16x8>>>,
    /// Bits dropped from each rate so that the dearest walk fits in a lane.
    coarseness: u32,
}

/// The cost of a straight and of a diagonal move out of a cell.
#[inline]
fn fares(rate: Rate, coarseness: u32) -> [i16; 2] {
    let rate = i16::from(rate);
    [rate, (rate * 17 + 6) / 12].map(|fare| (fare >> coarseness).max(1))
}

impl Flood {
    /// Floods from each of some places.
    pub fn new(rates: &Plot<Rate>, sources: &[usize]) -> Self {
        let attempt = |coarseness| {
            let sheets = sources.chunks(LANES).map(|sources| sheet(rates, sources, coarseness));
            Some(Self { sheets: sheets.collect::<Option<_>>()?, coarseness })
        };
        (0..8).find_map(attempt).expect("1,024 moves at the coarsest fare fit in a lane")
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.sheets.len() * size_of::<Plot<i16x8>>()
    }

    #[inline]
    fn value(&self, source: usize, place: usize) -> i16 {
        self.sheets[source / LANES][place].as_array()[source % LANES]
    }

    /// The cost of the cheapest walk between a place and a source.
    #[inline]
    pub fn cost(&self, source: usize, place: usize) -> Option<Cost> {
        let value = self.value(source, place);
        (value != FAR).then(|| (value as u32 * STEPS) << self.coarseness)
    }

    /// The corners and both ends of the cheapest walk from a place to a source. It turns only
    /// where going straight on would cost more.
    pub fn trace(&self, rates: &Plot<Rate>, source: usize, mut at: usize) -> Option<Vec<usize>> {
        self.cost(source, at)?;
        let (mut corners, mut heading) = (Vec::with_capacity(8), None);
        while let left @ 1.. = self.value(source, at) {
            let fares = fares(rates[at], self.coarseness);
            let descends = |&(across, down): &(isize, isize)| {
                let fare = fares[usize::from(across != 0 && down != 0)];
                self.value(source, at.wrapping_add_signed(across + down)) == left - fare
                    && [across, down].iter().all(|&side| rates[at.wrapping_add_signed(side)] != 0)
            };
            let (across, down) = heading.filter(descends).or_else(|| {
                corners.push(at);
                MOVES.into_iter().find(descends)
            })?;
            heading = Some((across, down));
            at = at.wrapping_add_signed(across + down);
        }
        corners.push(at);
        Some(corners)
    }
}

/// The costs to as many sources as there are lanes, unless they do not fit.
fn sheet(rates: &Plot<Rate>, sources: &[usize], coarseness: u32) -> Option<Box<Plot<i16x8>>> {
    let mut sheet = Box::new([i16x8::splat(FAR); SIDE * SIDE]);
    for (lane, &source) in sources.iter().enumerate() {
        sheet[source].as_mut_array()[lane] = 0;
    }
    let fares = std::array::from_fn(|rate| fares(rate as Rate, coarseness).map(i16x8::splat));
    sweep::<1>(&mut sheet, rates, &fares);
    while sweep::<-1>(&mut sheet, rates, &fares) && sweep::<1>(&mut sheet, rates, &fares) {}
    // Adding 1 wraps FAR round to the least value.
    let dearest = inner().fold(i16x8::ZERO, |most, at| most.max(sheet[at] + i16x8::ONE));
    dearest.as_array().iter().all(|&cost| cost <= SAFE).then_some(sheet)
}

/// Improves each cell from the four neighbours that come before it, reading forwards if `WAY` is 1
/// and backwards if it is -1. Says whether any improved.
fn sweep<const WAY: isize>(
    sheet: &mut Plot<i16x8>,
    rates: &Plot<Rate>,
    fares: &[[i16x8; 2]; 256],
) -> bool {
    let (far, mut changes) = (i16x8::splat(FAR), i16x8::ZERO);
    let turned = |n: usize| if WAY > 0 { n } else { SIDE * SIDE - 1 - n };
    for row in 1..SIDE - 1 {
        let mut behind = far;
        for column in 1..SIDE - 1 {
            let n = row * SIDE + column;
            let rate = rates[turned(n)];
            if rate == 0 {
                behind = far;
                continue;
            }
            let [straight, diagonal] = fares[usize::from(rate)];
            let old = sheet[turned(n)];
            let mut best = old;
            if rates[turned(n - SIDE)] != 0 {
                let slant = |side: usize| {
                    if rates[turned(side)] == 0 { far } else { sheet[turned(side - SIDE)] }
                };
                best = best
                    .min(sheet[turned(n - SIDE)].saturating_add(straight))
                    .min(slant(n - 1).min(slant(n + 1)).saturating_add(diagonal));
            }
            behind = best.min(behind.saturating_add(straight));
            changes |= behind ^ old;
            sheet[turned(n)] = behind;
        }
    }
    changes != i16x8::ZERO
}
