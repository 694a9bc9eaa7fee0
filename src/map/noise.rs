//! Smooth random fields in integers (gradient noise).

use crate::math::{Rng, UNIT, Vec2};

/// The standard deviation of a [`Noise`], roughly. Its mean is 0.
pub(super) const SIGMA: i32 = 1000;

/// Binary places of a position within one square of the lattice.
const PLACES: u32 = 10;
const ONE: i32 = 1 << PLACES;

/// One octave. Each has its own slant and shift, so that no lattice shows through their sum.
#[derive(Clone, Copy, Debug)]
pub(super) struct Noise {
    seed: u32,
    /// Lattice squares to a metre along the slant, in 24 binary places.
    slant: (i64, i64),
    shift: (i32, i32),
}

impl Noise {
    /// A field whose hills are about `width` metres across.
    pub fn new(rng: &mut Rng, width: i32) -> Self {
        let (x, y) = crate::math::Angle(rng.bits() as u16).unit().wide();
        let per_metre = |part: i64| part * i64::from(UNIT) / i64::from(width);
        let shift = (rng.below(ONE as u32) as i32, rng.below(ONE as u32) as i32);
        Self { seed: rng.bits() as u32, slant: (per_metre(x), per_metre(y)), shift }
    }

    /// Its value at a point.
    #[inline]
    pub fn at(&self, point: Vec2) -> i32 {
        let ((x, y), (cos, sin)) = (point.wide(), self.slant);
        let u = ((x * cos + y * sin) >> (36 - PLACES)) as i32 + self.shift.0;
        let v = ((y * cos - x * sin) >> (36 - PLACES)) as i32 + self.shift.1;
        let (column, row, u, v) = (u >> PLACES, v >> PLACES, u & (ONE - 1), v & (ONE - 1));
        let slope = |right: i32, down: i32| {
            let hash = scramble(self.seed, column + right, row + down);
            i32::from((hash >> 24) as i8) * (u - right * ONE)
                + i32::from((hash >> 16) as i8) * (v - down * ONE)
        };
        let ease = |t: i32| (t * t * (3 * ONE - 2 * t)) >> (2 * PLACES);
        let mix = |from: i32, to: i32, t: i32| from + (((to - from) * t) >> PLACES);
        let north = mix(slope(0, 0), slope(1, 0), ease(u));
        let south = mix(slope(0, 1), slope(1, 1), ease(u));
        mix(north, south, ease(v)) / (23_000 / SIGMA)
    }
}

/// Random bits for a point of a lattice. The high ones are the best.
#[inline]
pub(super) fn scramble(seed: u32, x: i32, y: i32) -> u32 {
    let mixed = seed ^ (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77);
    (mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d)
}
