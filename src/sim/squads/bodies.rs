//! Soldiers' bodies in the order of the grid, tested for nearness eight at a time.
//!
//! The vector lanes hold places in 1/64 m, which wrap every 1,024 m. So a match is only likely,
//! and callers check the true distance.

use super::field::Gait;
use crate::math::{Fx, Vec2, ratio};
use crate::rules::Team;
use crate::sim::grid::Grid;
use std::ops::Range;
use wide::i16x8;

/// Two bodies up to this radius can touch only from neighbouring squares of the grid.
const SMALL: Fx = ratio(1, 2);

/// The most of one run of the grid that a body is held against, which bounds the cost of a pile.
const CROWD: usize = 32;

const LANES: usize = 8;

/// What is asked of every neighbour.
#[derive(Clone, Copy)]
pub struct Body {
    /// Where it wants to be.
    pub at: Vec2,
    /// The step that takes it there.
    pub step: Vec2,
    pub radius: Fx,
    pub weight: Fx,
    /// The indices of the soldier and of its squad.
    pub soldier: u32,
    pub squad: u32,
    pub team: Team,
    pub gait: Gait,
}

/// A body for each point of the soldiers' grid.
#[derive(Default)]
pub struct Bodies {
    pub all: Vec<Body>,
    /// Each has [`LANES`] spare entries, so that a load never runs off the end.
    x: Vec<i16>,
    y: Vec<i16>,
    radius: Vec<i16>,
    team: Vec<i16>,
}

/// A length in the lanes' unit.
#[inline]
fn narrow(length: Fx) -> i16 {
    (length.to_bits() >> (Fx::FRAC_NBITS - 6)) as i16
}

#[inline]
fn load(lane: &[i16], first: usize) -> i16x8 {
    i16x8::from_slice_unaligned(&lane[first..first + LANES])
}

/// The offsets of the set bits of a mask.
#[inline]
fn ones(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// A bit for each of the first [`CROWD`] of a run; `test` answers for eight from an index on.
#[inline(always)]
fn scan(run: Range<usize>, test: impl Fn(usize) -> i16x8) -> u32 {
    let count = run.len().min(CROWD);
    let mut mask = test(run.start).to_bitmask();
    for done in (LANES..count).step_by(LANES) {
        mask |= test(run.start + done).to_bitmask() << done;
    }
    mask & ((1u64 << count) - 1) as u32
}

impl Bodies {
    pub fn new(all: Vec<Body>) -> Self {
        fn lane(all: &[Body], part: impl Fn(&Body) -> i16) -> Vec<i16> {
            all.iter().map(part).chain([0; LANES]).collect()
        }
        Self {
            x: lane(&all, |body| narrow(body.at.x)),
            y: lane(&all, |body| narrow(body.at.y)),
            radius: lane(&all, |body| narrow(body.radius)),
            team: lane(&all, |body| body.team.0.into()),
            all,
        }
    }

    /// Squared distances from a point to eight bodies, in units `1 << coarser` times the lanes'.
    #[inline(always)]
    fn distances(&self, first: usize, (x, y): (i16, i16), coarser: u32) -> i16x8 {
        // The most whose square, twice over, fits a lane.
        let most = i16x8::splat(127);
        let apart = |lane: &[i16], own: i16| {
            let apart = ((load(lane, first) - i16x8::splat(own)) >> coarser).min(most).max(-most);
            apart * apart
        };
        apart(&self.x, x) + apart(&self.y, y)
    }

    /// Visits every pair that overlaps by more than a few centimetres. A crowd that has settled
    /// to within that costs nothing, and does not shiver.
    #[inline]
    pub fn each_overlap(&self, grid: &Grid, mut visit: impl FnMut(usize, usize)) {
        const SLACK: i16 = 2;
        let largest = self.all.iter().map(|body| body.radius).max().unwrap_or_default();
        // Found first and visited afterwards, so that finding has no branch on the outcome.
        let (mut found, mut count) = (vec![(0, 0, 0); self.all.len() + 1], 0);
        for (a, body) in self.all.iter().enumerate() {
            let (own, radius) = ((self.x[a], self.y[a]), i16x8::splat(self.radius[a] - SLACK));
            let test = |first: usize| {
                let room = load(&self.radius, first) + radius;
                self.distances(first, own, 0).simd_lt(room * room)
            };
            let note = |run: Range<usize>| {
                if count == found.len() {
                    found.resize(2 * count, (0, 0, 0));
                }
                found[count] = (a as u32, run.start as u32, scan(run, test));
                count += usize::from(found[count].2 != 0);
            };
            if body.radius > SMALL {
                grid.runs(body.at, body.radius + largest, note);
            } else {
                grid.runs_after(a, note);
            }
        }
        for &(a, first, mask) in &found[..count] {
            let a = a as usize;
            for b in ones(mask).map(|offset| first as usize + offset) {
                // A large body finds all its own neighbours; of two large ones, the first counts.
                if self.all[b].radius <= SMALL || (self.all[a].radius > SMALL && b > a) {
                    visit(a, b);
                }
            }
        }
    }

    /// Visits the bodies of other teams within `reach` of a point, which must be under 7 m.
    #[inline]
    pub fn each_enemy(
        &self,
        grid: &Grid,
        team: Team,
        at: Vec2,
        reach: Fx,
        mut visit: impl FnMut(&Body),
    ) {
        const COARSER: u32 = 2;
        let (own, team) = ((narrow(at.x), narrow(at.y)), i16x8::splat(team.0.into()));
        let limit = i16x8::splat(((narrow(reach) >> COARSER) + 2).pow(2));
        let test = |first: usize| {
            self.distances(first, own, COARSER).simd_lt(limit)
                & !load(&self.team, first).simd_eq(team)
        };
        grid.runs(at, reach, |run| {
            let near = ones(scan(run.clone(), test)).map(|offset| &self.all[run.start + offset]);
            near.filter(|body| at.within(body.at, reach)).for_each(&mut visit);
        });
    }
}
