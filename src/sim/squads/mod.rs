//! Squads and their soldiers. Decisions and routes are made once a squad; soldiers only steer to
//! their slots and fight whoever is in front of them.

mod aim;
mod bodies;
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
mod steer;
mod tasks;
mod think;
mod values;
mod wounds;

pub use field::{Dice, Field};
pub use formation::Post;
pub use missiles::Missile;
pub use routes::{Planner, Traveller, open_near};
pub use soldiers::{Action, NOBODY, Soldiers};
pub use tasks::Task;
pub use think::{EXTENT_LIMIT, THINK};
pub use values::{Choice, Term, Valued};

use super::{Aggression, Company, Formation, SquadId, per_tick};
use crate::map::{CellPos, Ground, Map};
use crate::math::{Fx, Vec2};
use crate::rules::{KindId, Role, Rulebook, Team};
use formation::Ranks;
use routes::Way;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::ops::Range;

/// Soldiers who are commanded as one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Squad {
    pub id: SquadId,
    pub team: Team,
    /// Its soldiers are the `count` from this index on. The dead keep their places.
    pub first: u32,
    pub count: u16,
    pub alive: u16,
    /// In tonnes of resource.
    pub cost: u32,
    pub build: Build,

    pub formation: Formation,
    pub aggression: Aggression,
    /// The front it was given, in soldiers abreast; 0 for the usual one of its formation.
    pub files: u16,
    pub task: Task,
    pub queue: VecDeque<Task>,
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

    /// The mean place of its soldiers.
    pub centre: Vec2,
    /// How far they are spread from the centre, in metres.
    pub extent: Fx,
    /// How far the centre moves in a tick.
    pub drift: Vec2,
    /// The tick at which those three were measured.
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

/// What a squad's mix of kinds adds up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// The most numerous kind.
    pub kind: KindId,
    /// That kind's role.
    pub role: Role,
    /// Of its largest soldier, in metres.
    pub radius: Fx,
    /// Of its slowest soldier, in metres a tick.
    pub speed: Fx,
    /// The best, in metres.
    pub sight: Fx,
    /// The longest of its missiles, in metres; 0 with none.
    pub range: Fx,
    /// Whether it fights from that range: at least half of it has missiles.
    pub stands_off: bool,
    /// Whether its missiles fly over walls.
    pub lobs: bool,
    /// The best among its weapons.
    pub penetration: u16,
    /// Whether it charges.
    pub rides: bool,
}

impl Build {
    /// For at least one company, of known kinds.
    pub fn of(companies: &[Company], rules: &Rulebook) -> Self {
        let count = |which: &dyn Fn(&Company) -> bool| -> u16 {
            companies.iter().filter(|company| which(company)).map(|company| company.count).sum()
        };
        let most =
            companies.iter().rev().max_by_key(|this| count(&|other| other.kind == this.kind));
        let kind = most.expect("a squad has soldiers").kind;
        let kinds = || companies.iter().map(|company| &rules.soldiers[company.kind]);
        let missiles = || kinds().filter_map(|kind| kind.missile);
        let weapons =
            kinds().map(|kind| kind.melee).chain(missiles().map(|missile| missile.weapon));
        Self {
            kind,
            role: rules.soldiers[kind].role,
            radius: kinds().map(|kind| kind.radius).max().unwrap_or_default(),
            speed: per_tick(kinds().map(|kind| kind.speed).min().unwrap_or_default()),
            sight: kinds().map(|kind| kind.sight).max().unwrap_or_default(),
            range: missiles().map(|missile| missile.range).max().unwrap_or_default(),
            stands_off: 2 * count(&|company| rules.soldiers[company.kind].missile.is_some())
                >= count(&|_| true),
            lobs: missiles().any(|missile| missile.lobbed),
            penetration: weapons.map(|weapon| weapon.penetration).max().unwrap_or_default(),
            rides: kinds().any(|kind| kind.charge.is_some()),
        }
    }

    /// The distance that it means to fight at, in metres.
    pub fn stand_off(&self) -> Fx {
        if self.stands_off { self.range } else { Fx::ZERO }
    }

    /// Whether it has missiles.
    pub fn shoots(&self) -> bool {
        self.range > Fx::ZERO
    }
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
        Self {
            id,
            team,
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
    pub fn soldiers(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }

    /// Whether a team has it in sight.
    pub fn is_seen_by(&self, team: Team) -> bool {
        self.seen_by >> team.0 & 1 == 1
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

    /// Whether `open` holds for a line to another squad: between their middles, or beside that.
    pub fn has_line_to(&self, other: &Self, mut open: impl FnMut(Vec2, Vec2) -> bool) -> bool {
        let side =
            (other.centre - self.centre).right().with_length(self.extent.min(other.extent) * 2 / 3);
        [Vec2::ZERO, side, -side].iter().any(|&side| open(self.centre + side, other.centre + side))
    }

    /// Whether it could walk straight at another squad.
    pub fn has_way_to(&self, other: &Self, map: &Map) -> bool {
        let mut ground = Ground::new(map, self.team);
        self.has_line_to(other, |from, to| {
            ground.is_open(CellPos::of(from)) && ground.is_clear(from, to)
        })
    }

    /// The open ground between it and another squad, were both round, in metres.
    pub fn gap_to(&self, other: &Self) -> Fx {
        self.centre.distance(other.centre) - self.extent - other.extent
    }
}
