//! The zones of a castle, and the stretches of wall between them. They are derived once, from the
//! walls as they stood: a breach joins two zones, and does not make them one.

mod derive;
mod stretch;

pub use stretch::{Gap, Stretch};

use super::CellPos;
use crate::math::Vec2;
use serde::{Deserialize, Serialize};

/// Names a zone of one castle. Ids rise with the zones' numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ZoneId(pub u8);

impl ZoneId {
    /// The keep.
    pub const KEEP: Self = Self(0);
}

/// A rectangle that a map's author has given to a zone, whatever the walls say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Paint {
    /// Rectangles with one letter make one zone.
    pub letter: char,
    /// Its north-west cell.
    pub from: CellPos,
    /// Its south-east cell.
    pub to: CellPos,
    /// The zone's number, in place of the one that its neighbours would give it.
    pub number: Option<u8>,
}

/// Ground that walls part from the rest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Zone {
    /// 0 for the keep, and more the further out it is.
    pub number: u8,
    /// A place in it near its middle.
    pub middle: Vec2,
    /// Places spread over it, each with room for a squad. The field has none.
    pub spots: Vec<Vec2>,
    /// The zones that one wall parts it from.
    pub neighbours: Vec<ZoneId>,
}

/// A castle's zones.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Zones {
    /// The north-west cell of the castle's rectangle, and its width. All outside it is field.
    corner: CellPos,
    width: i32,
    /// Row by row. A rampart is in the zone that its stairs lead to, and a wall in the nearest.
    cells: Vec<ZoneId>,
    /// The keep first, and the field last.
    zones: Vec<Zone>,
    stretches: Vec<Stretch>,
}

impl Zones {
    /// How far from its keep a map's castle may reach, in metres east, west, north or south.
    pub const REACH: i32 = 200;

    /// The same for the walls round a base.
    pub const BASE_REACH: i32 = 110;

    /// The open ground outside, which has the highest number.
    pub fn field(&self) -> ZoneId {
        ZoneId(self.zones.len().saturating_sub(1) as u8)
    }

    /// Every zone, from the keep outwards.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (ZoneId, &Zone)> + ExactSizeIterator {
        self.zones.iter().enumerate().map(|(id, zone)| (ZoneId(id as u8), zone))
    }

    /// The zone of a cell.
    #[inline]
    pub fn of(&self, cell: CellPos) -> ZoneId {
        let (x, y) = (cell.x - self.corner.x, cell.y - self.corner.y);
        let inside = (0..self.width).contains(&x) && y >= 0;
        let known = inside.then(|| self.cells.get(y as usize * self.width as usize + x as usize));
        known.flatten().copied().unwrap_or(self.field())
    }

    /// The zone under a point.
    #[inline]
    pub fn at(&self, point: Vec2) -> ZoneId {
        self.of(CellPos::of(point))
    }

    /// The north-west and south-east cells of a rectangle that holds every zone but the field.
    pub fn bounds(&self) -> (CellPos, CellPos) {
        let height = self.cells.len() as i32 / self.width.max(1);
        (self.corner, self.corner.offset(self.width - 1, height - 1))
    }

    /// The pieces of wall that part one zone from another. Walls that part nothing have none.
    pub fn stretches(&self) -> &[Stretch] {
        &self.stretches
    }
}

impl std::ops::Index<ZoneId> for Zones {
    type Output = Zone;
    fn index(&self, id: ZoneId) -> &Zone {
        &self.zones[usize::from(id.0)]
    }
}
