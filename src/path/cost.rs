//! What walking costs: the units, and the discs that add to them. Knows nothing of tiles.

use super::Influence;
use crate::map::{CHUNK, CellPos};
use crate::math::{Fx, UNIT, Vec2};

/// What a metre of a cell costs; 0 for a cell that cannot be entered.
pub type Rate = u8;

/// A [`Rate`] times a length in steps.
pub type Cost = u32;

/// The rate at passability 1. Twelve halves twice, and a diagonal of 17 is right to 0.2%.
pub const PLAIN: Rate = 12;

/// Steps in a metre, for lengths that are multiplied by a rate.
pub const STEPS: u32 = 16;

/// The cost of a metre of plain ground.
pub const METRE: Cost = PLAIN as u32 * STEPS;

/// What a waypoint must save to be kept. More would let legs cut into dear ground.
pub const TURN: Cost = METRE;

/// The rate of ground with a passability.
pub fn rate(passability: Fx) -> Rate {
    let speed = passability.to_bits();
    if speed <= 0 { 0 } else { ((i32::from(PLAIN) * UNIT + speed / 2) / speed).clamp(1, 255) as u8 }
}

/// The distance between two cells in steps, at most 1% short. Takes no root.
#[inline]
pub fn span(from: CellPos, to: CellPos) -> u32 {
    let (long, short) = sides(from, to);
    let slants = [256 * long, 247 * long + 66 * short, 222 * long + 128 * short];
    slants.into_iter().fold(181 * (long + short), u32::max) / (256 / STEPS)
}

/// The longer and the shorter side of the rectangle between two cells.
#[inline]
pub fn sides(from: CellPos, to: CellPos) -> (u32, u32) {
    let (dx, dy) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    (dx.max(dy), dx.min(dy))
}

/// Takes out of the cost of a walk in eight directions what a walk at any angle would save.
#[inline]
pub fn straightened(cost: Cost, from: CellPos, to: CellPos) -> Cost {
    let (long, short) = sides(from, to);
    let on_grid = (256 * long + 106 * short) / (256 / STEPS);
    let direct = u64::from(cost) * u64::from(span(from, to));
    direct.checked_div(on_grid.into()).map_or(cost, |cost| cost as u32)
}

fn in_steps(value: Fx) -> i64 {
    i64::from(value.to_bits()) / (i64::from(UNIT) / i64::from(STEPS))
}

/// An [`Influence`] in steps, with figures that cannot overflow.
#[derive(Clone, Copy)]
pub struct Disc {
    x: i64,
    y: i64,
    radius: i64,
    /// Added to the rate, in steps of 1/[`UNIT`].
    rate: i64,
}

impl Disc {
    /// The disc of an influence, unless it does nothing.
    pub fn new(influence: &Influence) -> Option<Self> {
        let cost = influence.cost.to_bits().clamp(-UNIT, 64 * UNIT);
        let disc = Self {
            x: in_steps(influence.at.x),
            y: in_steps(influence.at.y),
            radius: in_steps(influence.radius),
            rate: i64::from(cost) * i64::from(PLAIN),
        };
        (disc.radius > 0 && cost != 0).then_some(disc)
    }

    /// What it adds to the rate of the ground.
    pub fn rate(&self) -> i32 {
        (self.rate / i64::from(UNIT)) as i32
    }

    /// Its middle, if it draws routes in.
    pub fn lure(&self) -> Option<Vec2> {
        let bits = |steps: i64| steps as i32 * (UNIT / STEPS as i32);
        (self.rate < 0).then(|| Vec2::from_bits(bits(self.x), bits(self.y)))
    }

    /// Whether it comes within so many metres of a point.
    #[inline]
    pub fn is_near(&self, point: Vec2, metres: u32) -> bool {
        let (dx, dy) = (in_steps(point.x) - self.x, in_steps(point.y) - self.y);
        dx * dx + dy * dy <= (self.radius + i64::from(metres * STEPS)).pow(2)
    }

    /// What it adds to a straight walk.
    fn toll(&self, from: Vec2, to: Vec2, length: i64) -> i64 {
        let (x, y) = (self.x - in_steps(from.x), self.y - in_steps(from.y));
        let (dx, dy) = (in_steps(to.x - from.x), in_steps(to.y - from.y));
        let aside = (x * dy - y * dx).abs();
        if aside >= self.radius * length {
            return 0;
        }
        let half_chord = (self.radius.pow(2) - (aside / length).pow(2)).isqrt();
        let middle = (x * dx + y * dy) / length;
        let inside = (middle + half_chord).min(length) - (middle - half_chord).max(0);
        inside.max(0) * self.rate / i64::from(UNIT)
    }
}

/// The discs that may overlap the chunk-sized square whose north-west cell is `origin`.
#[inline]
pub fn discs_over(discs: &[Disc], origin: CellPos) -> Vec<Disc> {
    let middle = origin.offset(CHUNK / 2, CHUNK / 2).centre();
    discs.iter().copied().filter(|disc| disc.is_near(middle, CHUNK as u32 * 3 / 4)).collect()
}

/// The cost of a straight walk of `length` steps, given what the ground alone costs.
#[inline]
pub fn influenced(ground: Cost, discs: &[Disc], from: Vec2, to: Vec2, length: u32) -> Cost {
    if discs.is_empty() {
        return ground;
    }
    with_tolls(ground, discs.iter().map(|disc| disc.toll(from, to, length.into())).sum())
}

/// Adds tolls to a cost or a rate. No attraction takes off more than three quarters.
pub fn with_tolls(ground: u32, tolls: i64) -> u32 {
    (i64::from(ground) + tolls).clamp(ground.div_ceil(4).into(), (u32::MAX / 4).into()) as u32
}
