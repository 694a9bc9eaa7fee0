//! Routes over a map. Knows nothing of units: a traveller is a width and a team.
//!
//! # How a route is found
//!
//! Everything that a traveller cares about is first turned into one number, the *rate* of a cell:
//! slow ground raises it, a road lowers it, and a wall too near for a squad's front raises it
//! (`survey`). So there is one search and one smoother, and neither has a case for gaps or corners:
//! a squad stands off a wall, and passes through the middle of a gate, because that is cheapest.
//!
//! Each chunk's rates make a *tile*, with a few *portals* on its borders and the cost from every
//! cell to each of them (`tile`, `flood`). A tile depends only on the cells in and near its chunk,
//! so a changed cell spoils at most four of them, and making them again is the whole of repair
//! (`atlas`). A request tries the straight line, then runs A* from portal to portal (`frontier`),
//! and pulls the result taut (`tighten`). A search that stalls looks round its goal for proof that
//! it is walled in, and if so aims for the nearest cell outside (`aim`).
//!
//! # Weak points
//!
//! Routes are good, not optimal. Portals are up to 16 m apart and the estimate overrates the
//! distance left, so a route may take the worse side of an obstacle, which tightening cannot mend;
//! a road far from the straight line goes unnoticed. Widths are rounded up to five classes. Between
//! portals an influence is priced as if the walk were straight. Work is counted as if every tile
//! were cached, so on ground that nobody has searched a tick's work takes many times longer.
//! Tightening and choosing a target are single steps, and can overrun the budget.

mod aim;
mod atlas;
mod cost;
mod flood;
mod frontier;
mod scout;
mod search;
mod survey;
mod tighten;
mod tile;

pub use search::Search;

use crate::map::Map;
use crate::math::{Fx, Vec2};
use crate::rules::Team;
use atlas::Atlas;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use survey::Front;

/// A disc in which each metre costs more or less than usual.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Influence {
    /// Its middle.
    pub at: Vec2,
    /// Its radius, in metres.
    pub radius: Fx,
    /// Added to the cost of a metre, which is 1 on plain ground. Negative draws the route in.
    pub cost: Fx,
}

/// A traveller that cannot narrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hull {
    /// In metres, up to 5.5.
    pub radius: Fx,
    /// Whether it crosses liquid.
    pub floats: bool,
}

/// A route that is wanted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// Where the traveller is.
    pub from: Vec2,
    /// Where it wants to be.
    pub to: Vec2,
    /// The front that it would like to keep, in metres; 0 for one soldier.
    pub width: Fx,
    /// Whether it takes stairs, ladders and ramparts.
    pub climbs: bool,
    /// In place of those, a hull: no gap that is too small for it is used.
    pub hull: Option<Hull>,
    /// Whose gates are open.
    pub team: Team,
    /// Places to shun or to seek.
    pub influences: Vec<Influence>,
}

/// Where a route ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// At the goal.
    Goal,
    /// As near as can be to a goal that cannot be reached.
    Nearest,
    /// On the way to a distant goal: ask again from there.
    Stage,
}

/// Straight legs over open ground.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    /// The end of each leg. The starting point is not among them.
    pub waypoints: Vec<Vec2>,
    /// Where the last leg ends.
    pub ending: Ending,
}

/// What searches have worked out about the map. It is a cache: cheap to clone, safe to drop, and
/// right for any version of the map. Clones share what they learn.
#[derive(Clone, Default)]
pub struct Nav(Arc<Mutex<Atlas>>);

impl Nav {
    /// Works out ahead of time what searches on this map will need, as far as that is bounded.
    /// After a change to the map it works out only what that spoilt.
    pub fn prepare(&mut self, map: &Map) {
        // One soldier's tiles come last, so that theirs are the floods kept if not all fit.
        for front in (0..Front::OF_SQUADS).rev() {
            self.atlas().prepare(map, Front(front));
        }
    }

    /// As [`Nav::prepare`], for travellers of one width. Says whether it covered the whole map.
    pub fn prepare_for(&mut self, map: &Map, width: Fx) -> bool {
        self.atlas().prepare(map, Front::of(width, true))
    }

    fn atlas(&self) -> MutexGuard<'_, Atlas> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::fmt::Debug for Nav {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Nav")
    }
}
