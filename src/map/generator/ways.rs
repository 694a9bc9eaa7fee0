//! The route graph: strips of land that nothing blocks.
//!
//! Junctions stand on a jittered square lattice, and each is joined to its four neighbours. The
//! middle one is joined to the starts instead, and each start's road goes on outwards, across the
//! ring of junctions round the middle. So the graph is connected by construction, and any part of
//! it can be worked out alone.

use super::Recipe;
use crate::math::{Angle, Fx, Rng, UNIT, Vec2, fx, ratio};

/// Metres between junctions, before jitter.
const SPACING: i32 = 256;
/// The most that a junction strays from the lattice along each axis.
const JITTER: Fx = fx(84);
/// The most that a way strays from the straight line.
const BEND: Fx = fx(30);
/// Ways shape the land this far to each side.
pub(super) const INFLUENCE: Fx = fx(40);
/// Half the width of the open strip.
pub(super) const VERGE: Fx = fx(10);
/// A goal nearer than this needs no stage, and no stage is longer if it can be helped.
const STAGE: Fx = fx(420);
/// A way has one more set of bends for each time that it is this long.
const STRETCH: Fx = fx(330);

/// How much a way has been worked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grade {
    /// Paved, with bridges.
    Road,
    /// A strip of plain ground, with fords.
    Trail,
    /// Only sure not to be blocked: it goes through woods and shallows, and so is hardly seen.
    Track,
}

/// A winding line between two points.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    from: Vec2,
    unit: Vec2,
    length: Fx,
    /// The turn of the slowest wave over the length, in 32 binary places: it spares each cell a division.
    pitch: i64,
    /// How far each of [`Self::WAVES`] swings to the right.
    swings: [Fx; 3],
    pub grade: Grade,
}

impl Way {
    /// Half waves in a stretch of a way, and the share of the bend that each may take.
    const WAVES: [(i32, Fx); 3] = [(1, ratio(5, 10)), (2, ratio(4, 10)), (5, ratio(1, 10))];

    /// The same `rng` gives the same shape, whichever way it points.
    pub fn new(from: Vec2, to: Vec2, grade: Grade, mut rng: Rng) -> Self {
        let length = from.distance(to).max(Fx::ONE);
        let stretches = 1 + (length / STRETCH).to_num::<i32>();
        let bend = BEND.min(length / stretches / 7);
        let swings = Self::WAVES.map(|(_, share)| {
            (bend * share * 3 / 2 * rng.spread(Fx::ONE)).clamp(-bend * share, bend * share)
        });
        let pitch =
            ((i64::from(Angle::HALF.0) * i64::from(stretches)) << 32) / i64::from(length.to_bits());
        Self { from, pitch, unit: (to - from).scaled(Fx::ONE, length), length, swings, grade }
    }

    /// A point's place along the straight line, and to the right of it.
    #[inline]
    fn place(&self, point: Vec2) -> (Fx, Fx) {
        ((point - self.from).along(self.unit), (point - self.from).along(self.unit.right()))
    }

    /// Whether it may come within `range` of a point.
    pub fn passes(&self, point: Vec2, range: Fx) -> bool {
        let (along, aside) = self.place(point);
        aside.abs() < range + BEND && along > -range && along < self.length + range
    }

    /// How far a point is from its middle line, measured square to the straight line.
    #[inline]
    pub fn distance(&self, point: Vec2) -> Fx {
        let (along, aside) = self.place(point);
        let within = along.clamp(Fx::ZERO, self.length);
        if within != along {
            return Vec2::new(along - within, aside).length();
        }
        (aside - self.swing(along)).abs()
    }

    /// The point that is `aside` to the right of its middle line, a `share` of the way along.
    pub fn beside(&self, share: Fx, aside: Fx) -> Vec2 {
        let along = self.length * share;
        self.from + self.unit * along + self.unit.right() * (self.swing(along) + aside)
    }

    /// How far its middle line is to the right of the straight one.
    #[inline]
    fn swing(&self, along: Fx) -> Fx {
        let phase = (i64::from(along.to_bits()) * self.pitch) >> 32;
        let waves = Self::WAVES.iter().zip(self.swings);
        waves
            .map(|(&(halves, _), swing)| swing * Angle((phase as i32 * halves) as u16).unit().y)
            .sum()
    }
}

/// A junction's column and row, counted from the middle one.
pub(super) type Junction = (i32, i32);

/// Which ring round the middle a junction is on.
fn rank((x, y): Junction) -> i32 {
    x.abs().max(y.abs())
}

/// The lattice of junctions.
pub(super) struct Lattice {
    rng: Rng,
    mirrored: bool,
    /// The last column whose junctions and ways are wholly on the map.
    last: i32,
    /// The junctions where the seats' roads join it, and go on along a row or a column.
    gateways: Vec<Junction>,
}

impl Lattice {
    pub fn new(recipe: Recipe, rng: Rng) -> Self {
        let margin = (JITTER + BEND + VERGE).to_num::<i32>();
        let last = (i32::from(recipe.size) / 2 - margin).max(0) / SPACING;
        Self { rng, mirrored: recipe.seats == 2, last, gateways: Vec::new() }
    }

    /// The junction whose square holds a point. It may be off the map.
    pub fn junction(point: Vec2) -> Junction {
        let round = |part: Fx| {
            (part.to_bits() + part.to_bits().signum() * SPACING * UNIT / 2) / (SPACING * UNIT)
        };
        (round(point.x), round(point.y))
    }

    /// The luck of a place, which its mirror image shares, and -1 if it is that image.
    fn luck(&self, (x, y): Junction, purpose: u64) -> (Rng, i32) {
        let sign = if self.mirrored && (y, x) < (0, 0) { -1 } else { 1 };
        (self.rng.fork(purpose).fork((x * sign) as u64).fork((y * sign) as u64), sign)
    }

    /// A point up to `reach` from a junction's place on the lattice.
    fn stray(&self, junction: Junction, purpose: u64, reach: Fx) -> (Vec2, Rng) {
        let (mut rng, sign) = self.luck(junction, purpose);
        let stray = Vec2::new(rng.spread(reach), rng.spread(reach)) * fx(sign);
        (Vec2::metres(junction.0 * SPACING, junction.1 * SPACING) + stray, rng)
    }

    /// Where a junction stands.
    fn point(&self, junction: Junction) -> Vec2 {
        if junction == (0, 0) { Vec2::ZERO } else { self.stray(junction, 0, JITTER).0 }
    }

    /// A spot well inside a junction's square where something may be built, and its luck.
    pub fn site(&self, junction: Junction) -> Option<(Vec2, Rng)> {
        (junction != (0, 0)).then(|| self.stray(junction, 1, fx(SPACING / 2 - 48)))
    }

    /// The ways that may come within `reach` of a point, each with the luck of what lies beside it
    /// if it can be reached without leaving the map.
    pub fn ways_near(&self, point: Vec2, reach: Fx) -> impl Iterator<Item = (Way, Option<Rng>)> {
        let reach = (reach + JITTER + BEND).to_num::<i32>() + 2;
        let span = move |at: Fx, back: i32| {
            let [low, high] =
                [-reach, reach].map(|by| (at.to_num::<i32>() + by).div_euclid(SPACING));
            (low + 1 - back).max(-self.last - 2)..=high.min(self.last + 2)
        };
        [(1, 0), (0, 1)].into_iter().flat_map(move |(east, south)| {
            let row = move |y| span(point.x, east).map(move |x| (x, y));
            let ends = span(point.y, south).flat_map(row);
            ends.filter_map(move |(x, y)| self.way((x, y), (x + east, y + south)))
        })
    }

    fn way(&self, here: Junction, there: Junction) -> Option<(Way, Option<Rng>)> {
        if here == (0, 0) || there == (0, 0) {
            return None;
        }
        let (rng, sign) = self.luck((here.0 + there.0, here.1 + there.1), 2);
        let (from, to) = if (here < there) == (sign > 0) { (here, there) } else { (there, here) };
        let grade = if self.is_paved(from, to) { Grade::Road } else { Grade::Track };
        let way = Way::new(self.point(from), self.point(to), grade, rng);
        let reached = self.last > 0 && rank(from).min(rank(to)) <= self.last;
        Some((way, reached.then(|| rng.fork(0))))
    }

    /// Roads run the whole length of a row or a column, or outwards from a gateway, so that none
    /// ends in the middle of nowhere.
    fn is_paved(&self, from: Junction, to: Junction) -> bool {
        let leads_out = |&(x, y): &Junction| {
            [from, to].iter().all(|end| match x.abs() >= y.abs() {
                true => end.1 == y && end.0 * x >= x * x,
                false => end.0 == x && end.1 * y >= y * y,
            })
        };
        let line = if from.1 == to.1 { (0, from.1) } else { (from.0, 0) };
        // A road past one start and not another would be unfair.
        let remote = self.gateways.iter().all(|&gateway| rank(line) > rank(gateway));
        self.gateways.iter().any(leads_out)
            || (remote && rank(line) > 2 && self.luck(line, 3).0.below(6) == 0)
    }

    /// Where the road behind a start leads: to a junction farther out, or past the `edge` of a small
    /// sector.
    pub fn open_gateway(&mut self, start: Vec2, edge: Fx) -> Vec2 {
        let junction = Self::junction(start.with_length(start.length() + fx(SPACING)));
        if rank(junction) > self.last {
            return start.with_length(edge * 3 / 2);
        }
        self.gateways.push(junction);
        self.point(junction)
    }

    /// The next junction on the way to a distant point. Each stage ends nearer to the goal than
    /// it began, so a journey cannot go round in circles.
    pub fn stage(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        if from.within(to, STAGE) {
            return None;
        }
        let (x, y) = Self::junction(from);
        let on_map = |part: i32| part.clamp(-self.last, self.last);
        let around = (0..25).map(|n| self.point((on_map(x + n % 5 - 2), on_map(y + n / 5 - 2))));
        let nearer = from.distance(to) - fx(SPACING / 4);
        around
            .filter(|point| point.within(to, nearer))
            .min_by_key(|&point| (from.distance(point).max(STAGE), (to - point).norm()))
    }
}
