//! Squads and their soldiers. Decisions and routes are made once a squad; soldiers only steer to
//! their slots and fight whoever is in front of them.

mod aim;
mod bodies;
mod build;
mod charge;
mod crowd;
mod engage;
mod field;
mod formation;
mod march;
mod melee;
mod missiles;
mod posting;
mod routes;
mod soldiers;
mod spots;
mod steer;
mod tasks;
mod think;
mod values;
mod wounds;

pub use build::{Build, Exposure};
pub use field::{Dice, Field};
pub use formation::Post;
pub use march::STEP_LIMIT;
pub use melee::chance_to_hit;
pub use missiles::{Missile, in_line_of_fire};
pub use routes::{Planner, Traveller, open_near};
pub use soldiers::{Action, NOBODY, Soldiers};
pub use steer::slide;
pub use tasks::Task;
pub use think::{EXTENT_LIMIT, THINK};
pub use values::{Choice, Term, Valued};
pub use wounds::Wound;

use super::programs::Crew;
use super::{Aggression, Company, Formation, Intent, SquadId};
use crate::codec::Shared;
use crate::map::{CellPos, Ground, Map};
use crate::math::{Fx, Vec2};
use crate::rules::{Gait, Model, Rulebook, Team};
use formation::Ranks;
use routes::Way;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::ops::Range;

/// Soldiers, or robots of one model, who are commanded as one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Squad {
    pub id: SquadId,
    pub team: Team,
    /// What its robots are, if it is of robots.
    pub model: Option<Shared<Model>>,
    /// What it is as a building, if it is one.
    pub building: Option<Box<super::base::Building>>,
    /// Its soldiers or robots are the `count` from this index on. The dead keep their places.
    pub first: u32,
    pub count: u16,
    pub alive: u16,
    /// In tonnes of resource.
    pub cost: u32,
    pub build: Build,
    /// What its side's technologies multiply the damage that its soldiers deal by, and that they take.
    pub arms: Fx,
    pub armour: Fx,

    /// Its program, if it has one.
    pub crew: Option<Shared<Crew>>,
    /// Whether its task is its program's, and not its owner's.
    pub self_willed: bool,
    /// Whether its owner has handed it to the computer.
    pub delegated: bool,
    /// What the computer means it to do.
    pub intent: Option<Intent>,

    pub formation: Formation,
    pub aggression: Aggression,
    /// The front it was given, in soldiers abreast; 0 for the usual one of its formation.
    pub files: u16,
    pub task: Task,
    pub queue: VecDeque<Task>,
    /// The number of the command that it is under. The lower has the right of way.
    pub ordered: u32,
    /// If it was sent off with others, the share of its speed at which it arrives with them.
    pub haste: Option<Fx>,
    /// Where it returns to when idle.
    pub home: Post,
    /// The index of the squad that it is attacking.
    pub foe: Option<u32>,
    /// The index of the squad whose missile last struck it, and the tick until which that rankles.
    pub shot_by: Option<(u32, u32)>,
    /// The tick until which it starts no chase, having just given one up.
    pub winded_until: u32,
    /// The tick until which it prefers enemies in the open, having found no way to one.
    pub thwarted_until: u32,
    /// The cell that it is near enough to batter.
    pub wall: Option<CellPos>,
    /// What it last chose by its own judgement, and the tick at which it will choose again.
    pub choice: Option<(Choice, u32)>,
    pub way: Way,
    pub ranks: Ranks,

    pub exposure: Exposure,
    /// The mean place of its soldiers.
    pub centre: Vec2,
    /// How far they are spread from the centre, in metres.
    pub extent: Fx,
    pub spots: spots::Spots,
    /// How far the centre moves in a tick.
    pub drift: Vec2,
    /// The tick at which those were measured.
    pub surveyed: u32,
    /// What is left of its cost, counting wounds.
    pub strength: u32,
    /// How many have an enemy within reach.
    pub engaged: u16,
    /// The mean distance of marchers from their slots, in metres.
    pub lag: Fx,
    /// The mean passability under their feet.
    pub footing: Fx,
    /// Whether enemies are so near that its soldiers look for them.
    pub alert: bool,
    /// A bit for each team that sees it.
    pub seen_by: u8,
    /// The fog cell from which it last explored.
    pub explored_from: Option<(i32, i32)>,
    /// The tick until which being hit is no news.
    pub wary_until: u32,
}

impl Squad {
    /// A squad that has yet to be given a place.
    pub fn new(
        id: SquadId,
        team: Team,
        companies: &[Company],
        rules: &Rulebook,
        first: u32,
    ) -> Self {
        let (build, count) = (Build::of(companies, rules), companies.iter().map(|c| c.count).sum());
        let cost = companies.iter().map(|company| company.cost(rules)).sum();
        Self::unplaced(id, team, first, count, cost, build)
    }

    /// The same, of robots.
    pub fn of_robots(
        id: SquadId,
        team: Team,
        model: Shared<Model>,
        count: u16,
        rules: &Rulebook,
        first: u32,
    ) -> Self {
        let (cost, build) =
            (model.figures.price().saturating_mul(count.into()), Build::of_robots(&model, rules));
        Self { model: Some(model), ..Self::unplaced(id, team, first, count, cost, build) }
    }

    fn unplaced(id: SquadId, team: Team, first: u32, count: u16, cost: u32, build: Build) -> Self {
        Self {
            id,
            team,
            model: None,
            building: None,
            arms: Fx::ONE,
            armour: Fx::ONE,
            crew: None,
            self_willed: false,
            delegated: false,
            intent: None,
            ordered: 0,
            exposure: Exposure::Ground,
            first,
            count,
            alive: count,
            cost,
            build,
            formation: if build.rides { Formation::Wedge } else { Formation::Line },
            aggression: Aggression::Normal,
            files: 0,
            task: Task::Idle,
            queue: VecDeque::new(),
            haste: None,
            home: Post::default(),
            foe: None,
            shot_by: None,
            winded_until: 0,
            thwarted_until: 0,
            wall: None,
            choice: None,
            way: Way::default(),
            ranks: Ranks::default(),
            centre: Vec2::ZERO,
            extent: Fx::ZERO,
            spots: Default::default(),
            drift: Vec2::ZERO,
            surveyed: 0,
            strength: cost,
            engaged: 0,
            lag: Fx::ZERO,
            footing: Fx::ONE,
            alert: false,
            seen_by: 1 << team.0,
            explored_from: None,
            wary_until: 0,
        }
    }

    /// The indices of its soldiers, living and dead.
    #[inline]
    pub fn soldiers(&self) -> Range<usize> {
        if self.model.is_none() { self.members() } else { 0..0 }
    }

    /// The indices of its robots, the lost ones too.
    #[inline]
    pub fn robots(&self) -> Range<usize> {
        if self.model.is_some() { self.members() } else { 0..0 }
    }

    #[inline]
    fn members(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }

    /// Whether it is of soldiers, and has any left.
    #[inline]
    pub fn has_soldiers(&self) -> bool {
        self.alive > 0 && self.model.is_none()
    }

    /// Whether it could harm another squad, were it near enough.
    #[inline]
    pub fn can_harm(&self, other: &Self) -> bool {
        other.exposure != Exposure::Stowed
            && (self.build.crosses || self.build.flies == other.build.flies)
    }

    /// Whether a team has it in sight.
    pub fn is_seen_by(&self, team: Team) -> bool {
        self.seen_by >> team.0 & 1 == 1
    }

    /// Whether its place is in the second row: it needs guarding, or shoots over the first.
    pub fn stands_behind(&self) -> bool {
        self.build.role.is_soft() || self.build.lobs
    }

    /// Whether it is on its way somewhere.
    pub fn is_marching(&self) -> bool {
        !self.way.waypoints.is_empty()
    }

    /// Its haste, while it keeps its place among others. It then gives roads no thought, or a
    /// whole army would leave its line to crowd onto one. A column is for roads, and does.
    pub fn in_step(&self) -> Option<Fx> {
        self.haste.filter(|_| self.way.facing.is_some() && self.formation != Formation::Column)
    }

    /// Whether its soldiers keep going rather than stop to fight.
    pub fn presses_on(&self) -> bool {
        self.is_marching() && (self.build.rides || matches!(self.task, Task::Move(_)))
    }

    /// Whether they stop for a hull. Nobody rides through one.
    pub fn stops_for_hulls(&self) -> bool {
        !matches!(self.task, Task::Move(_))
    }

    /// Whether `open` holds for a line to another squad: between their middles, or beside that.
    pub fn has_line_to(&self, other: &Self, mut open: impl FnMut(Vec2, Vec2) -> bool) -> bool {
        let to = other.edge_near(self.centre);
        let from = self.spot_near(to);
        let side =
            (to - from).right().with_length(self.spot_radius().min(other.spot_radius()) * 2 / 3);
        [Vec2::ZERO, side, -side].iter().any(|&side| open(from + side, to + side))
    }

    /// What ground it can cross.
    #[inline]
    pub fn gait(&self) -> Gait {
        match &self.model {
            Some(model) => model.design.hull.kind.gait(),
            None if self.build.climbs => Gait::Foot,
            None => Gait::Level,
        }
    }

    /// The ground as it can cross it, with its team's gates open.
    #[inline]
    pub fn ground<'m>(&self, map: &'m Map) -> Ground<'m> {
        Ground::new(map, self.team).at_gait(self.gait())
    }

    /// Whether it could walk straight at another squad, but for buildings, which it can go round.
    pub fn has_way_to(&self, other: &Self, map: &Map) -> bool {
        let mut ground = self.ground(map);
        self.build.flies
            || self.has_line_to(other, |from, to| {
                let start = CellPos::of(from);
                (ground.is_open(start) || ground.is_built_on(start)) && ground.is_unwalled(from, to)
            })
    }

    /// The open ground between it and another squad, were both round, in metres.
    pub fn gap_to(&self, other: &Self) -> Fx {
        self.centre.distance(other.spot_near(self.centre)) - self.extent - other.spot_radius()
    }
}

impl super::World {
    /// The ground as a soldier can cross it.
    pub(super) fn ground_of(&self, soldier: usize) -> Ground<'_> {
        self.squads[self.soldiers.squad[soldier] as usize].ground(&self.map)
    }
}
