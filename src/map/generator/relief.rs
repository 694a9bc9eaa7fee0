//! The wild land: smooth fields that say where rivers, lakes, ridges and woods lie.

use super::home::Home;
use super::ways::VERGE;
use crate::map::Region;
use crate::map::noise::{Noise, SIGMA};
use crate::math::{Angle, Fx, Rng, UNIT, Vec2, fx};

/// Centimetres between one river and the next, before they wander.
const BASIN: i32 = 90_000;

/// The fields at one point. Lengths are in centimetres. The others are in the units of [`Noise`],
/// and their feature lies where they are positive.
#[derive(Clone, Copy, Default)]
pub(super) struct Lie {
    /// Rises steadily across the rivers, which run where it is a multiple of [`BASIN`].
    flow: i32,
    /// Half the width of a river here.
    river: i32,
    /// How far to each side the river's two arms run, where it forks round the island.
    fork: i32,
    /// The distance to the nearest way.
    pub way: i32,
    /// The distance outside the nearest clearing.
    pub home: i32,
    pub lake: i32,
    pub rock: i32,
    pub wood: i32,
    pub bare: i32,
    /// Changes every few metres, to roughen edges.
    pub grain: i32,
}

impl Lie {
    /// The weighted mean of two, where `other` has `share` parts out of `PARTS`. It is left
    /// multiplied by `PARTS`, because rounding would favour one half of a mirrored sector.
    #[inline]
    pub fn blend<const PARTS: i32>(&self, other: &Self, share: i32) -> Self {
        self.zip(other, |own, other| own * (PARTS - share) + other * share)
    }

    /// Every field divided by `PARTS`.
    #[inline]
    pub fn divided<const PARTS: i32>(&self) -> Self {
        self.zip(self, |own, _| own / PARTS)
    }

    #[inline(always)]
    fn zip(&self, other: &Self, join: impl Fn(i32, i32) -> i32) -> Self {
        Self {
            flow: join(self.flow, other.flow),
            river: join(self.river, other.river),
            fork: join(self.fork, other.fork),
            way: join(self.way, other.way),
            home: join(self.home, other.home),
            lake: join(self.lake, other.lake),
            rock: join(self.rock, other.rock),
            wood: join(self.wood, other.wood),
            bare: join(self.bare, other.bare),
            grain: join(self.grain, other.grain),
        }
    }

    /// The distance to the middle line of the nearest river.
    #[inline]
    fn river_distance(&self) -> i32 {
        let within = self.flow.abs() % BASIN;
        (within.min(BASIN - within) - self.fork).abs()
    }

    /// The distance to the water's edge of the nearest river, and negative in the water.
    #[inline]
    pub fn bank(&self) -> i32 {
        // A river that has dried up leaves its banks ever farther behind.
        self.river_distance() - self.river - 8 * self.river.min(0)
    }
}

fn centimetres(length: Fx) -> i32 {
    (i64::from(length.to_bits()) * 100 / i64::from(UNIT)) as i32
}

/// The noises of one sector.
pub(super) struct Relief {
    mirrored: bool,
    /// The way in which [`Lie::flow`] rises.
    across: Vec2,
    /// With an odd number of seats the river turns in the middle, to leave by a gap between starts.
    /// This is how far it is set aside for each metre of its length.
    turn: Fx,
    /// Half the width of the island where the roads of three or more seats meet, in metres.
    island: i32,
    /// From the middle to the starts, in metres.
    ring: i32,
    /// How much more than usual there is of water, rock and wood.
    plenty: [i32; 3],
    /// The most that the country may add to that.
    ceiling: [i32; 3],
    meander: [Noise; 3],
    height: [Noise; 3],
    ridge: [Noise; 2],
    wood: [Noise; 2],
    /// Lake districts, mountain ranges and great forests: [`Self::plenty`] over kilometres.
    country: [Noise; 4],
    grain: Noise,
}

impl Relief {
    pub fn new(region: Region, home: &Home, mut rng: Rng) -> Self {
        let seats = home.starts.len() as u32;
        let (mirrored, ring) = (seats == 2, home.ring.to_num::<i32>());
        let skew = Angle((seats % 2 * 16_384 / seats) as u16);
        let (climate, ceiling) = match region {
            Region::Temperate => ([0, 0, 0], [200, 700, 2000]),
            Region::Desert => ([-350, 250, -1000], [-250, 700, -400]),
            Region::Snow => ([-100, 200, 0], [100, 700, 2000]),
        };
        let plenty = climate.map(|usual| usual + rng.below(400) as i32 - 200);
        let mut noise = |width| Noise::new(&mut rng, width);
        Self {
            mirrored,
            across: (home.gap + skew).unit().right(),
            turn: skew.unit().y / skew.unit().x,
            island: if mirrored { 0 } else { ring / 8 + 16 },
            ring,
            plenty,
            ceiling,
            meander: [2400, 260, 90].map(&mut noise),
            height: [190, 75, 30].map(&mut noise),
            ridge: [230, 60].map(&mut noise),
            wood: [95, 34].map(&mut noise),
            country: [17_000, 5200, 3400, 1100].map(&mut noise),
            grain: noise(13),
        }
    }

    /// A noise, made alike (`SIGN` 1) or opposite (-1) at mirrored points if the sector is.
    #[inline]
    fn read<const SIGN: i32>(&self, noise: &Noise, point: Vec2) -> i32 {
        // Five sevenths is the root of a half, which keeps the spread of the sum.
        if self.mirrored {
            (noise.at(point) + SIGN * noise.at(-point)) * 5 / 7
        } else {
            noise.at(point)
        }
    }

    /// The fields at a point that is `way` from the nearest road or trail, `track` from the
    /// nearest track, and `home` outside a clearing.
    pub fn lie(&self, point: Vec2, way: Fx, track: Fx, home: Fx) -> Lie {
        let even = |noise| self.read::<1>(noise, point);
        let [far, wide, near] = self.meander.each_ref().map(|noise| self.read::<-1>(noise, point));
        let [hills, knolls, bumps] = self.height.each_ref().map(even);
        let [crest, spurs] = self.ridge.each_ref().map(even);
        let [woods, copses] = self.wood.each_ref().map(even);
        let [uplands, lakes, ranges, forests] = self.country.each_ref().map(even);
        let grain = even(&self.grain);
        let (from_middle, home) = (point.length().to_num::<i32>(), centimetres(home.min(fx(3000))));
        // The country changes only beyond the starts, so that none is in worse land than another.
        let abroad = (from_middle - self.ring).clamp(0, 800);
        let country = [
            (lakes - uplands - ranges / 2) / 3 - 500,
            (ranges + uplands) / 2 + forests / 6 - 450,
            forests + lakes * 2 / 3 - uplands * 2 / 3 - 200,
        ];
        let [more_water, more_rock, more_wood] =
            [0, 1, 2].map(|n| self.plenty[n] + country[n].min(self.ceiling[n]) * abroad / 800);

        // Near the starts and the island a river wanders less, so that it keeps to the gaps.
        let freedom = (home / 100 + 10).clamp(0, 70).min(70 + from_middle / 3 - self.island);
        let wander = far * (from_middle - self.ring - 100).clamp(0, 2000) / 60
            + (wide * 3 + near * 3 / 2) * freedom / 70;
        let downstream = point.along(self.across.right()).abs().min(fx(self.ring + 200));
        // A bell, so that the arms part and meet gently.
        let bell = (100 - (from_middle.min(1000) * 30 / self.island.max(1)).pow(2) / 100).max(0);
        let mut lie = Lie {
            flow: centimetres(point.along(self.across) + downstream * self.turn) + wander,
            river: (650 + more_water / 3 + knolls / 10 + grain / 25).max(480).min(home - 100),
            fork: self.island * bell * bell / 80,
            way: centimetres(way.min(track)),
            home,
            bare: copses / 2 - bumps / 2 + hills / 3 + grain / 5 - SIGMA,
            grain,
            ..Lie::default()
        };
        // Grows from nothing, `reach` centimetres from something, to 2.5 sigmas beside it.
        let shun = |distance: i32, reach: i32| (50 - distance.clamp(0, reach) * 50 / reach).pow(2);
        let tame = shun(home.min(centimetres(way - VERGE)), 2800);
        // A pass is wide here and narrow there.
        let pass = shun(centimetres(track - VERGE / 2), (1700 + copses / 2).clamp(900, 3000));
        let height = hills + knolls / 2 + bumps / 5 + grain / 16;
        let valley = shun(lie.river_distance(), 4000);
        lie.lake = more_water - height - 1250 - tame - pass / 5;
        let spine = 350 - (crest + spurs / 3).abs() * 2 + (height + more_rock).min(500) * 2 / 3;
        let crag = height + more_rock - 2000;
        lie.rock = spine.max(crag) + bumps / 8 + grain / 9 - tame.max(pass) / 2 - valley / 2;
        let glade = shun(home, 2000) + shun(centimetres(way), 1800);
        lie.wood = woods + copses / 2 + grain / 4 + more_wood - 600 + valley / 6 - glade;
        lie
    }
}
