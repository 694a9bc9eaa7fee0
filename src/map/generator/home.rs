//! The middle of a sector: starts on a ring, each with the same clearing and ways.

use super::Recipe;
use super::castle::Castle;
use super::ways::{Grade, Lattice, Way};
use crate::map::{CellPos, Start};
use crate::math::{Angle, Fx, Rng, Vec2, fx, ratio};

/// The radius of a clearing where there is room, in metres.
const CLEARING: i32 = 60;
/// Metres between neighbouring starts where there is room, give or take ten.
const APART: i32 = 350;

/// Where one seat starts.
pub(super) struct Camp {
    /// The middle of a cell, so that every seat's clearing covers the same number of cells.
    pub at: Vec2,
    /// Away from the middle.
    pub outward: Angle,
}

/// The grounds of all the seats.
pub(super) struct Home {
    pub camps: Vec<Camp>,
    clearing: Fx,
    /// From the middle to each side of the map.
    pub edge: Fx,
    /// From each start to its neighbours.
    pub apart: Fx,
    /// From the middle to each start.
    pub ring: Fx,
    /// From the middle to the gap between the first two starts.
    pub gap: Angle,
    pub castle: Option<Castle>,
    pub starts: Vec<Start>,
    pub ways: Vec<Way>,
    /// Spots for ruins, one to a seat, all with the same luck.
    pub sites: Vec<(Vec2, Rng)>,
}

impl Home {
    /// `middle` is the middle of the sector, counted from its corner.
    pub fn new(recipe: Recipe, middle: Vec2, lattice: &mut Lattice, mut rng: Rng) -> Self {
        let (size, seats) = (i32::from(recipe.size), i32::from(recipe.seats));
        let share = |parts: i32, of: i32| Angle((65_536 * parts / (of * seats)) as u16);
        // Neighbours on a ring of radius 1 are this far apart.
        let chord = share(1, 2).unit().y * 2;
        let apart = fx(APART) + rng.spread(fx(10));
        let clearing = fx(CLEARING.min(size / 6));
        // Besiegers start out of bowshot.
        let siege = recipe.rings.map_or(0, |rings| Castle::reach(rings) + 110);
        let ring = (apart / chord).max(fx(siege)).min(fx(size / 2 - 4) - clearing);
        let (apart, first) = (ring * chord, Angle(rng.bits() as u16));
        let clearing = clearing.min(apart / 2 - fx(2)).floor();
        let flank = ring * (ratio(17, 20) + rng.spread(ratio(1, 10)));

        let (mut camps, mut starts, mut sites) = (Vec::new(), Vec::<Start>::new(), Vec::new());
        for seat in 0..seats {
            let outward = first + share(seat, 1);
            let cell = match starts[..] {
                [rival] if seats == 2 => CellPos::new(size - 1 - rival.at.x, size - 1 - rival.at.y),
                _ => CellPos::of(middle + outward.unit() * ring),
            };
            let at = cell.centre() - middle;
            camps.push(Camp { at, outward });
            starts.push(Start { at: cell, facing: Angle::of(-at) });
            sites.push(((outward + share(1, 4)).unit() * (ring * 3 / 5), rng.fork(4)));
        }
        let mut ways = Vec::new();
        for (seat, camp) in camps.iter().enumerate() {
            let next = camps[(seat + 1) % camps.len()].at;
            let between = (first + share(seat as i32, 1) + share(1, 2)).unit() * flank;
            let behind = lattice.open_gateway(camp.at, middle.x);
            // Each winds in its own way, unless the sector is mirrored.
            let rng = rng.fork(if seats == 2 { 0 } else { seat as u64 });
            ways.extend([
                Way::new(Vec2::ZERO, camp.at, Grade::Road, rng.fork(0)),
                Way::new(camp.at, behind, Grade::Road, rng.fork(1)),
                Way::new(camp.at, between, Grade::Trail, rng.fork(2)),
                Way::new(between, next, Grade::Trail, rng.fork(3)),
            ]);
        }
        let (edge, gap) = (middle.x, first + share(1, 2));
        let castle = recipe.rings.map(|rings| Castle::new(CellPos::of(middle), rings, rng.fork(5)));
        Self { camps, clearing, edge, apart, ring, gap, castle, starts, ways, sites }
    }

    /// How far a point is outside the nearest clearing; negative inside.
    pub fn distance(&self, point: Vec2) -> Fx {
        let offsets = self.camps.iter().map(|camp| point - camp.at);
        let camp = offsets.min_by_key(|offset| offset.norm()).map_or(Fx::MAX, Vec2::length);
        (camp - self.clearing).min(self.distance_to_castle(point))
    }

    /// How far a point is outside the open ground round the castle.
    pub fn distance_to_castle(&self, point: Vec2) -> Fx {
        self.castle.as_ref().map_or(Fx::MAX, |castle| castle.distance(point))
    }

    /// Whether a point is in a clearing.
    pub fn is_cleared(&self, point: Vec2) -> bool {
        self.camps.iter().any(|camp| camp.at.within(point, self.clearing))
            || self.distance_to_castle(point) <= Fx::ZERO
    }
}
