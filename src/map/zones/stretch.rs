//! A piece of wall between two zones, about as wide as a gate, and the ways through it.

use super::ZoneId;
use crate::map::{CellPos, Ground};
use crate::math::{Fx, Vec2, fx};
use serde::{Deserialize, Serialize};

/// A row or column of cells through a wall, from the outer zone's ground to the inner one's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Lane {
    /// The cell next to the outer zone's ground.
    pub first: CellPos,
    /// How many cells it has: none where an author has parted two zones with no wall.
    pub depth: u8,
}

/// A piece of wall between two zones.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stretch {
    /// The zone with the higher number, or either if they have the same.
    pub outer: ZoneId,
    /// The zone behind it.
    pub inner: ZoneId,
    /// Whether it is a gate.
    pub gate: bool,
    /// The cell of its rampart that is next to the parapet, if it has one.
    pub rampart: Option<CellPos>,
    /// Its middle, half way through.
    pub middle: Vec2,
    /// One cell's step from the outer zone towards the inner.
    pub(super) step: (i32, i32),
    /// Side by side; at least one.
    pub(super) lanes: Vec<Lane>,
}

/// The widest way straight through a stretch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    /// Its middle.
    pub at: Vec2,
    /// In metres.
    pub width: u8,
}

impl Stretch {
    /// The most lanes in one.
    pub(super) const WIDTH: usize = 8;

    /// The way from the outer zone to the inner, one metre long.
    pub fn inward(&self) -> Vec2 {
        Vec2::metres(self.step.0, self.step.1)
    }

    /// In metres.
    pub fn width(&self) -> u8 {
        self.lanes.len() as u8
    }

    /// In metres.
    pub fn thickness(&self) -> Fx {
        fx(self.lanes[self.lanes.len() / 2].depth.into())
    }

    /// The zone on the other side from one of its two.
    pub fn beyond(&self, zone: ZoneId) -> ZoneId {
        if zone == self.outer { self.inner } else { self.outer }
    }

    /// The place so many metres before its face, in one of its two zones.
    pub fn before(&self, zone: ZoneId, metres: Fx) -> Vec2 {
        let away = self.inward() * (self.thickness() / 2 + metres);
        if zone == self.outer { self.middle - away } else { self.middle + away }
    }

    pub(super) fn middle_of(&self, lanes: &[Lane]) -> Vec2 {
        let middle =
            |lane: &Lane| lane.first.centre() + self.inward() * (fx(i32::from(lane.depth) - 1) / 2);
        Vec2::mean(lanes.iter().map(middle)).unwrap_or_default()
    }

    pub(super) fn cells_of(&self, lane: Lane) -> impl DoubleEndedIterator<Item = CellPos> + use<> {
        let (dx, dy) = self.step;
        (0..i32::from(lane.depth)).map(move |n| lane.first.offset(dx * n, dy * n))
    }

    /// All its cells.
    pub fn cells(&self) -> impl Iterator<Item = CellPos> {
        self.lanes.iter().flat_map(|&lane| self.cells_of(lane))
    }

    /// The first and last cell of each lane.
    pub fn faces(&self) -> impl Iterator<Item = CellPos> {
        let ends = |&lane: &Lane| [self.cells_of(lane).next(), self.cells_of(lane).next_back()];
        self.lanes.iter().flat_map(ends).flatten()
    }

    /// The widest way through it, on some ground. Wrecks, which burn away, do not count.
    pub fn gap(&self, ground: &mut Ground) -> Option<Gap> {
        let mut open =
            |lane: &Lane| self.cells_of(*lane).all(|it| ground.is_open(it) || ground.is_held(it));
        let widest = self.lanes.split(|lane| !open(lane)).max_by_key(|run| run.len())?;
        (!widest.is_empty()).then(|| Gap { at: self.middle_of(widest), width: widest.len() as u8 })
    }

    /// The cell to break next, for someone in one of its zones who wants a gap `width` metres wide
    /// through its middle: the shallowest that is still shut, and of those the most central.
    pub fn next_to_break(&self, ground: &mut Ground, from: ZoneId, width: u8) -> Option<CellPos> {
        let spare = self.lanes.len().saturating_sub(width.into());
        let lanes = &self.lanes[spare / 2..self.lanes.len() - spare.div_ceil(2)];
        let mut shut = |lane: Lane| {
            let mut cells: Vec<_> = self.cells_of(lane).collect();
            if from != self.outer {
                cells.reverse();
            }
            cells
                .into_iter()
                .enumerate()
                .find(|(_, it)| !ground.is_open(*it) && !ground.is_held(*it))
        };
        let found = lanes.iter().enumerate().filter_map(|(n, &lane)| {
            shut(lane).map(|(depth, cell)| ((depth, (2 * n + 1).abs_diff(lanes.len())), cell))
        });
        found.min_by_key(|it| it.0).map(|it| it.1)
    }
}
