//! Routes over a map. Knows nothing of units: a traveller is a width and a team.

use crate::map::Map;
use crate::math::{Fx, Vec2};
use crate::rules::Team;
use serde::{Deserialize, Serialize};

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

/// A route that is wanted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// Where the traveller is.
    pub from: Vec2,
    /// Where it wants to be.
    pub to: Vec2,
    /// The front that it would like to keep, in metres; 0 for one soldier.
    pub width: Fx,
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
/// right for any version of the map.
#[derive(Clone, Debug, Default)]
pub struct Nav {}

impl Nav {
    /// Works out ahead of time what searches on this map will need, as far as that is bounded.
    pub fn prepare(&mut self, _map: &Map) {}
}

/// A search that can stop and go on later. It is state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {
    request: Request,
}

impl Search {
    /// The work that all searches together may do in one tick.
    pub const WORK_PER_TICK: u32 = 4000;

    /// A search that has done nothing yet.
    pub fn new(request: Request) -> Self {
        Self { request }
    }

    /// Searches until it has the route or has used up `work`.
    pub fn advance(&mut self, _nav: &mut Nav, _map: &Map, work: &mut u32) -> Option<Route> {
        *work = work.saturating_sub(1);
        Some(Route { waypoints: vec![self.request.to], ending: Ending::Goal })
    }

    /// Checks a search that came from a peer, so that going on with it cannot panic.
    pub fn validate(&self, _map: &Map) -> Result<(), &'static str> {
        Ok(())
    }
}
