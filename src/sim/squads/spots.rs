//! Where a squad is. Soldiers keep together, so one circle does for them. Programs, holds and flat
//! batteries part robots by any distance, so those may take several.

use super::Squad;
use crate::math::{Fx, Vec2, fx};
use serde::{Deserialize, Serialize};

/// Robots within this many metres of a spot are counted as there.
const GATHERED: Fx = fx(30);

/// The circles that hold a scattered squad.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Spots {
    /// None while it is together.
    pub middles: Vec<Vec2>,
    /// Of the largest, in metres.
    pub radius: Fx,
}

impl Squad {
    /// Finds the circles that hold its robots, once it has been measured.
    pub fn find_spots(&mut self, places: impl Iterator<Item = Vec2>) {
        let (together, spots) = (self.extent <= GATHERED, &mut self.spots);
        spots.middles.clear();
        let mut furthest = Vec2::ZERO;
        for at in places.take_while(|_| !together) {
            match spots.middles.iter().find(|middle| middle.within(at, GATHERED)) {
                Some(&middle) if (at - middle).norm() > furthest.norm() => furthest = at - middle,
                Some(_) => {}
                None => spots.middles.push(at),
            }
        }
        spots.radius = furthest.length() + self.build.radius;
    }

    /// Whether it takes circles other than that round its centre.
    #[inline]
    pub fn is_scattered(&self) -> bool {
        !self.spots.middles.is_empty()
    }

    /// The middles of the circles that hold it.
    #[inline]
    pub fn spots(&self) -> &[Vec2] {
        if self.is_scattered() { &self.spots.middles } else { std::slice::from_ref(&self.centre) }
    }

    /// The radius of those circles, in metres.
    #[inline]
    pub fn spot_radius(&self) -> Fx {
        if self.is_scattered() { self.spots.radius } else { self.extent }
    }

    /// The middle of the one that is nearest to a point.
    #[inline]
    pub fn spot_near(&self, at: Vec2) -> Vec2 {
        self.spots().iter().copied().min_by_key(|&spot| (spot - at).norm()).unwrap_or(self.centre)
    }
}
