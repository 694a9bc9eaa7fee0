//! The simulation: a pure function from a world and orders to the next world and its events.
//!
//! It knows nothing of who gave an order, of real time, or of how anything looks. Everything in
//! [`World`] is state, saved and hashed by one derived description, unless it is marked as a cache.

mod author;
mod base;
mod chart;
mod check;
mod event;
mod fog;
mod grid;
mod hit;
mod intent;
mod muster;
mod obey;
mod order;
mod programs;
mod robots;
mod side;
mod siege;
mod squads;
mod view;
mod wheel;
mod wrecks;

pub use base::{
    BUILDING_LIMIT, Chore, Economy, Job, Landmark, Ledger, Piece, Plot, Product, Quote, Site,
    Stall, Terms, Work, WorkOrder,
};
pub use event::{Event, Refusal};
pub use fog::{FOG_CELL, Sight};
pub(crate) use grid::Grid;
pub use hit::Hit;
pub use intent::{Aim, Intent};
pub use muster::{Company, SOLDIER_LIMIT};
pub use order::{Aggression, Command, Formation, Goal, ORDER_SQUAD_LIMIT, Order};
pub use programs::{
    Allowance, Api, Drawing, Line, Programmed, Shape, stock_program, stock_programs, stock_source,
};
pub use programs::{text_named, texts_in};
pub use robots::{
    BERTH, Cargo, Errand, Fuse, Outline, ROBOT_LIMIT, ROBOT_SQUAD_LIMIT, Rocket, Status, Target,
    Weapon,
};
pub use side::{Outcome, Phase, Seat, Side, SquadId};
pub use siege::{Climb, Ladder, Siege};
pub use squads::{
    Action, Choice, Missile, Post, Task, Term, Valued, chance_to_hit, in_line_of_fire,
};
pub use view::{
    BuildingView, Condition, Posting, ProgramView, RobotView, SoldierView, SquadView, View,
};
pub use wrecks::Wreck;

use crate::codec::{self, Shared};
use crate::map::{CellPos, Map, Region, Sector};
use crate::math::{Fx, Rng, UNIT};
use crate::path::Nav;
use crate::rules::{Rulebook, TICKS_PER_SECOND};
use robots::{Claim, Robot, Shot};
use serde::{Deserialize, Serialize};
use squads::{Field, Planner, Soldiers, Squad};
use std::collections::{BTreeMap, BTreeSet};
use wheel::Wheel;

/// The latest tick that a world may reach; a match that gets there is drawn.
pub const LAST_TICK: u32 = 1 << 30;

/// The whole state of a match. A clone is a snapshot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct World {
    tick: u32,
    luck: Rng,
    phase: Phase,
    /// Ticks of fighting after which the match is drawn.
    time_limit: u32,
    rules: Shared<Rulebook>,
    name: Shared<String>,
    region: Region,
    map: Map,
    sides: Vec<Side>,
    explored: Vec<fog::Explored>,
    charts: chart::Charts,
    squads: Vec<Squad>,
    soldiers: Soldiers,
    missiles: Wheel<Missile>,
    robots: Vec<Robot>,
    /// The indices of each carrier and a robot in its hold.
    passengers: BTreeSet<(u32, u32)>,
    claims: Vec<Claim>,
    shots: Vec<Shot>,
    rockets: Vec<Rocket>,
    /// How many missiles robots have launched.
    launches: u32,
    /// By the cell under the middle of each.
    wrecks: Shared<BTreeMap<CellPos, Wreck>>,
    /// How many commands have been given.
    commands: u32,
    programs: programs::Programs,
    bases: base::Bases,
    siege: Option<Siege>,
    ladders: Vec<Ladder>,
    timers: Wheel<Timer>,
    planner: Planner,
    /// A cache.
    #[serde(skip)]
    nav: Nav,
}

/// Work that is put off until a later tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Timer {
    /// The squad at this index looks about and decides what to do.
    Think(u32),
    /// The wreck with its middle on this cell has burnt away.
    Burnt(CellPos),
    /// The ore of this chunk grows back by a tonne a cell.
    Regrow(crate::map::ChunkPos),
}

/// Game seconds as a whole number of ticks, at least one.
fn ticks(seconds: Fx) -> u32 {
    ((seconds.to_bits() as u32 * TICKS_PER_SECOND + UNIT as u32 / 2) / UNIT as u32).max(1)
}

/// A rate for each game second as a rate for each tick.
pub fn per_tick(rate: Fx) -> Fx {
    rate / TICKS_PER_SECOND as i32
}

impl World {
    /// A world with no armies yet, in the placement phase. `time_limit` is in ticks of fighting.
    pub fn new(
        sector: &Sector,
        rules: Shared<Rulebook>,
        sides: Vec<Side>,
        seed: u64,
        time_limit: u32,
    ) -> Self {
        let mut world = Self {
            tick: 0,
            luck: Rng::new(seed).fork(0),
            phase: Phase::Placement,
            time_limit,
            rules,
            name: Shared::new(sector.name.clone()),
            region: sector.region,
            map: sector.map.clone(),
            charts: chart::Charts::of(&sector.map, sides.iter().map(|side| side.team)),
            sides,
            explored: vec![fog::Explored::default(); crate::rules::SEAT_LIMIT.into()],
            squads: Vec::new(),
            soldiers: Soldiers::default(),
            missiles: Wheel::default(),
            robots: Vec::new(),
            passengers: BTreeSet::new(),
            claims: Vec::new(),
            shots: Vec::new(),
            rockets: Vec::new(),
            launches: 0,
            wrecks: Shared::default(),
            commands: 0,
            programs: Default::default(),
            bases: Default::default(),
            siege: None,
            ladders: Vec::new(),
            timers: Wheel::default(),
            planner: Planner::default(),
            nav: Nav::default(),
        };
        world.explore_zones();
        world
    }

    /// Applies the orders, then plays one tick.
    pub fn step(&mut self, orders: &[(Seat, Order)]) -> Vec<Event> {
        let mut events = self.apply(orders);
        if matches!(self.phase, Phase::Fighting { .. }) {
            self.fight(&mut events);
            self.judge(&mut events);
        }
        self.map.trim();
        self.charts.drop_caches();
        self.tick = (self.tick + 1).min(LAST_TICK);
        events
    }

    /// Applies orders with no time passing, as in a pause. The next [`World::step`] gives the
    /// same world as if it had been handed them first.
    pub fn apply(&mut self, orders: &[(Seat, Order)]) -> Vec<Event> {
        let mut events = Vec::new();
        for (seat, order) in orders {
            if let Err(why) = self.obey(*seat, order, &mut events) {
                events.push(Event::Refused { seat: *seat, why });
            }
        }
        self.chart_news();
        events
    }

    /// The stages of a tick, in their order. None is inlined, so that a profile names them.
    fn fight(&mut self, events: &mut Vec<Event>) {
        let mut field = Field::new(self, events);
        // Missiles detonate, guns fire and blows land. All are dealt before any is suffered.
        self.rout_the_beaten(&mut field);
        self.land_missiles(&mut field);
        self.detonate(&mut field);
        self.fire(&mut field);
        self.land_blows(&mut field);
        self.suffer(&mut field);
        self.absorb(&mut field);
        self.clear_rockets();
        // Shields and charges grow.
        let charging = self.spend_power(&mut field);
        self.run_bases(&charging, field.events);
        // Everyone works out where they want to be, and collisions are resolved.
        self.plan_routes(&mut field);
        self.fly_rockets();
        self.drive(&mut field);
        self.march(&mut field);
        self.steer(&mut field);
        self.jostle(&mut field);
        self.keep_off_hulls(&field);
        self.suffer(&mut field);
        // Decisions are made for the next tick.
        for timer in self.timers.take(self.tick) {
            match timer {
                Timer::Think(squad) => self.think(squad, &mut field),
                Timer::Burnt(cell) => self.burn_wreck(cell),
                Timer::Regrow(chunk) => self.regrow(chunk),
            }
        }
        self.run_programs(&mut field);
        self.take_aim(&mut field);
        self.aim_robots(&field);
        self.work(&mut field);
        self.tend_ladders(&mut field);
        self.grow_bases(&mut field);
        self.chart_news();
        self.glance();
    }

    /// The random numbers of this tick for one purpose.
    fn dice(&self, purpose: squads::Dice) -> Rng {
        self.luck.fork(u64::from(self.tick) << 8 | purpose as u64)
    }

    /// Ticks played so far.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.phase {
            Phase::Over(outcome) => Some(outcome),
            _ => None,
        }
    }

    /// Every seat's side, in order of seat.
    pub fn sides(&self) -> &[Side] {
        &self.sides
    }

    /// A hash of all the state.
    pub fn checksum(&self) -> u64 {
        codec::checksum(self)
    }

    /// What one seat knows.
    pub fn view(&self, seat: Seat) -> View<'_> {
        View::new(self, Some(seat))
    }

    /// Everything, with no fog, for an onlooker.
    pub fn view_all(&self) -> View<'_> {
        View::new(self, None)
    }

    /// Fills the caches that the first orders would otherwise wait for.
    pub fn warm_caches(&mut self) {
        self.nav.prepare(&self.map);
    }

    /// Forgets everything that can be worked out again. Play goes on exactly as it would have.
    pub fn drop_caches(&mut self) {
        self.nav = Nav::default();
        self.map.drop_caches();
        self.siege.iter_mut().for_each(Siege::drop_caches);
        self.charts.drop_caches();
    }
}
