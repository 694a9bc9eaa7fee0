//! The middle of a sector: starts on a ring, each with the same clearing, deposit and ways.

use super::Recipe;
use super::ways::{Lattice, Way};
use crate::map::{CellPos, PLAIN_ORE, RICH_ORE, Start};
use crate::math::{Angle, Fx, Rng, Vec2, fx, ratio};

/// The radius of a clearing where there is room, in metres.
const CLEARING: i32 = 60;

/// What one seat is given. Both points are the middles of cells, so that every seat's clearing
/// and deposit cover the same number of cells.
struct Camp {
    at: Vec2,
    deposit: Vec2,
}

/// The grounds of all the seats.
pub(super) struct Home {
    camps: Vec<Camp>,
    clearing: Fx,
    /// Turns the lobes of the deposits.
    lobes: Angle,
    /// From the middle to each start.
    pub ring: Fx,
    /// From the middle to the gap between the first two starts.
    pub gap: Angle,
    pub starts: Vec<Start>,
    pub ways: Vec<Way>,
    /// Spots for ruins, one to a seat, all with the same luck.
    pub sites: Vec<(Vec2, Rng)>,
}

impl Home {
    /// `middle` is the middle of the sector, counted from its corner.
    pub fn new(recipe: Recipe, middle: Vec2, lattice: &Lattice, mut rng: Rng) -> Self {
        let (size, seats) = (i32::from(recipe.size), i32::from(recipe.seats));
        let share = |parts: i32, of: i32| Angle((65_536 * parts / (of * seats)) as u16);
        // Neighbours on a ring of radius 1 are this far apart.
        let chord = share(1, 2).unit().y * 2;
        let apart = if seats == 2 { 240 + rng.below(50) } else { 205 + rng.below(20) };
        let clearing = fx(CLEARING.min(size / 6));
        let ring = (fx(apart as i32) / chord).min(fx(size / 2 - 4) - clearing);
        let clearing = clearing.min(ring * chord / 2 - fx(2)).floor();
        let (first, lobes) = (Angle(rng.bits() as u16), Angle(rng.bits() as u16));
        let deposit_side = Angle::degrees(30 + rng.below(40) as i32);
        let flank = ring * (ratio(9, 10) + rng.spread(ratio(1, 10)));

        let (mut camps, mut starts, mut sites) = (Vec::new(), Vec::<Start>::new(), Vec::new());
        for seat in 0..seats {
            let outward = first + share(seat, 1);
            let cell = match starts[..] {
                [rival] if seats == 2 => CellPos::new(size - 1 - rival.at.x, size - 1 - rival.at.y),
                _ => CellPos::of(middle + outward.unit() * ring),
            };
            let (at, aside) =
                (cell.centre() - middle, (outward + deposit_side).unit() * (clearing * 2 / 3));
            let deposit = at + Vec2::new(aside.x.round_to_zero(), aside.y.round_to_zero());
            camps.push(Camp { at, deposit });
            starts.push(Start { at: cell, facing: Angle::of(-at) });
            sites.push(((outward + share(1, 4)).unit() * (ring * 3 / 5), rng.fork(4)));
        }
        let mut ways = Vec::new();
        for (seat, camp) in camps.iter().enumerate() {
            let next = camps[(seat + 1) % camps.len()].at;
            let between = (first + share(seat as i32, 1) + share(1, 2)).unit() * flank;
            let behind = lattice.gateway(camp.at);
            ways.extend([
                Way::new(Vec2::ZERO, camp.at, true, rng.fork(0)),
                Way::new(camp.at, behind, true, rng.fork(1)),
                Way::new(camp.at, between, false, rng.fork(2)),
                Way::new(between, next, false, rng.fork(3)),
            ]);
        }
        Self { camps, clearing, lobes, ring, gap: first + share(1, 2), starts, ways, sites }
    }

    /// How far a point is outside the nearest clearing; negative inside.
    pub fn distance(&self, point: Vec2) -> Fx {
        let offsets = self.camps.iter().map(|camp| point - camp.at);
        offsets.min_by_key(|offset| offset.norm()).map_or(Fx::MAX, Vec2::length) - self.clearing
    }

    /// The ore at a point, if it is in a clearing.
    pub fn ore(&self, point: Vec2) -> Option<u16> {
        let camp = self.camps.iter().find(|camp| camp.at.within(point, self.clearing))?;
        let (offset, radius) = (point - camp.deposit, self.clearing / 6);
        let rich = Vec2::ZERO.within(offset, radius * 2) && {
            // Even waves, so that the outline is its own mirror image.
            let twice = Angle::of(offset) + Angle::of(offset);
            let swell = (twice + self.lobes).unit().x / 5 + (twice + twice).unit().y / 10;
            Vec2::ZERO.within(offset, radius + radius * swell)
        };
        Some(if rich { RICH_ORE } else { PLAIN_ORE })
    }
}
