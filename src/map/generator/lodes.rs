//! Deposits: the same four for every seat, and wild ones beside the ways of the wide land.
//!
//! Each is a point and an outline, so that they can be listed with no chunk made, and each
//! touches a way, so that it can be reached.

use super::home::Home;
use super::relief::{Lie, Relief};
use super::ways::{Grade, INFLUENCE, Lattice, Way};
use crate::math::{Angle, Fx, Rng, Vec2, fx, ratio};

/// The radius of a seat's deposit: about 60 cells, which hold 12,000 t.
const RADIUS: Fx = ratio(433, 100);
/// The least and the most metres from a start to the middle of each of its own three deposits.
const RANGES: [(i32, i32); 3] = [(34, 41), (62, 84), (100, 130)];
/// The same for the contested one, in hundredths of the distance between neighbours.
const CONTESTED: (i32, i32) = (42, 58);
/// No ore lies this near to a start, so that a base has room.
const YARD: Fx = fx(25);
/// Open ground between a deposit and a road, a river or the edge of the map.
const MARGIN: Fx = fx(5);
/// Places that are tried for a deposit on each of [`Terms`].
const TRIES: u32 = 200;

/// A patch of rich ground.
#[derive(Clone, Copy)]
pub(super) struct Lode {
    pub at: Vec2,
    radius: Fx,
    /// Turns its lobes.
    lobes: Angle,
}

impl Lode {
    /// The farthest that any reaches from its middle.
    pub const REACH: Fx = fx(10);

    /// The wild deposit beside a way, if it has one. It overlaps the open strip but not the road.
    pub fn beside(way: &Way, mut rng: Rng) -> Option<Self> {
        let side = *[1, -1, 1, -1].get(rng.below(5) as usize)?;
        let (radius, lobes) = (fx(6) + rng.spread(Fx::ONE), Angle(rng.bits() as u16));
        let lode = Self { at: Vec2::ZERO, radius, lobes };
        let along = ratio(1, 2) + rng.spread(ratio(1, 4));
        Some(Self { at: way.beside(along, (lode.reach() + MARGIN) * side), ..lode })
    }

    fn reach(&self) -> Fx {
        self.radius * 13 / 10
    }

    /// Whether a point is in it, if it were wider by `rim`.
    #[inline]
    pub fn covers(&self, point: Vec2, rim: Fx) -> bool {
        self.at.within(point, self.reach() + rim) && {
            // Even waves, so that the outline is its own mirror image.
            let twice = Angle::of(point - self.at) + Angle::of(point - self.at);
            let swell = (twice + self.lobes).unit().x / 5 + (twice + twice).unit().y / 10;
            self.at.within(point, self.radius + self.radius * swell + rim)
        }
    }

    /// Whether it is on the map, and clear of the roads of the middle.
    pub fn has_room(&self, home: &Home) -> bool {
        self.at.x.abs().max(self.at.y.abs()) + self.reach() + MARGIN <= home.edge
            && home.distance_to_castle(self.at) > self.reach()
            && !home.ways.iter().any(|way| self.is_on(way))
    }

    /// Whether a way is a road that passes too near.
    fn is_on(&self, way: &Way) -> bool {
        let room = self.reach() + MARGIN;
        way.grade == Grade::Road && way.passes(self.at, room) && way.distance(self.at) < room
    }

    /// Whether it is clear of the rivers.
    pub fn is_dry(&self, home: &Home, relief: &Relief) -> bool {
        self.lie(home, relief).bank() > 100 * (self.reach() + 2 * MARGIN).to_num::<i32>()
    }

    /// Whether it would be clear of lakes and rock even with no way beside it.
    pub fn is_in_the_open(&self, home: &Home, relief: &Relief) -> bool {
        let lie = self.lie(home, relief);
        lie.lake < -400 && lie.rock < 0
    }

    fn lie(&self, home: &Home, relief: &Relief) -> Lie {
        relief.lie(self.at, INFLUENCE, INFLUENCE, home.distance(self.at))
    }
}

/// What is asked of the place of a seat's deposit. A small sector cannot give the best.
#[derive(Clone, Copy, PartialEq)]
enum Terms {
    /// At its proper distance, and away from the others.
    Best,
    /// Anywhere between the yard and that distance.
    Nearer,
    /// Even in the yard, or in a river's bed.
    Cramped,
}

/// Up to four deposits for each seat, alike in shape and in their place round its start, with the
/// start that each belongs to. The middle of each is that of a cell, so all cover as many cells.
pub(super) fn of_seats(
    home: &Home,
    lattice: &Lattice,
    relief: &Relief,
    mut rng: Rng,
) -> Vec<(Vec2, Lode)> {
    let contested =
        [CONTESTED.0, CONTESTED.1].map(|share| home.apart.to_num::<i32>() * share / 100);
    let mut found = Vec::<(Vec2, Lode)>::new();
    for (rank, (least, most)) in RANGES.into_iter().chain([contested.into()]).enumerate() {
        let shape = Lode { at: Vec2::ZERO, radius: RADIUS, lobes: Angle(rng.bits() as u16) };
        let attempt = |terms: Terms| {
            let yard = shape.reach() + if terms == Terms::Cramped { MARGIN } else { YARD };
            let least = if terms == Terms::Best { least } else { yard.to_num() };
            let distance = fx(least + rng.below((most - least).max(0) as u32 + 1) as i32);
            // The first lies behind the base or beside it, out of the enemy's way.
            let arc = if rank == 0 && terms == Terms::Best { 200 } else { 360 };
            let turn = Angle::degrees(rng.below(arc) as i32 - arc as i32 / 2);
            let gap = if terms == Terms::Best { fx(45) } else { 2 * shape.reach() + fx(2) };
            let mut all = found.clone();
            for camp in &home.camps {
                let aside = (camp.outward + turn).unit() * distance;
                let at = camp.at + Vec2::new(aside.x.round_to_zero(), aside.y.round_to_zero());
                let rivals = home.camps.iter().filter(|other| other.at != camp.at);
                let rival = rivals.map(|other| other.at.distance(at)).min()?;
                let lode = Lode { at, ..shape };
                let fits = rival >= distance * 11 / 10
                    && (rank < RANGES.len() || terms != Terms::Best || rival <= distance * 3 / 2)
                    && all.iter().all(|(_, other)| !other.at.within(at, gap))
                    && lode.has_room(home)
                    && !lattice.ways_near(at, INFLUENCE).any(|(way, _)| lode.is_on(&way))
                    && (terms == Terms::Cramped || lode.is_dry(home, relief));
                all.push(fits.then_some((camp.at, lode))?);
            }
            Some(all)
        };
        // Only the first is worth a base's room.
        let terms = [Terms::Best, Terms::Nearer].into_iter();
        let terms = terms.chain(found.is_empty().then_some(Terms::Cramped));
        let all = terms.flat_map(|terms| (0..TRIES).map(move |_| terms)).find_map(attempt);
        found = all.unwrap_or(found);
    }
    found
}
