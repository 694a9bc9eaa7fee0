//! Conquest: buildings, what they make, and what pays for it.
//!
//! A building is a squad of one robot, so it is seen, shot at, selected, moved and carried like any
//! other. While it is rooted it also holds the cells of its plot, and routes and traffic go by those.

mod check;
mod chores;
mod docks;
mod doors;
mod forms;
mod harm;
mod jobs;
mod landmarks;
mod orders;
mod plot;
mod products;
mod regrowth;
mod sites;
mod upkeep;
mod walls;

pub use chores::Chore;
pub use jobs::{Job, Product, Quote, Stall, Work};
pub use landmarks::Landmark;
pub use orders::WorkOrder;
pub use plot::Plot;
pub use sites::Site;
pub use walls::Piece;

use super::squads::Field;
use super::{Event, Phase, Seat, SquadId, World};
use crate::codec::Shared;
use crate::map::{CellPos, ChunkPos};
use crate::math::{Fine, Vec2};
use crate::rules::{BuildingId, BuildingKind, Form, Levels, Rulebook, Team};
use crate::script::Source;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// The most buildings that a side has, embryos among them.
pub const BUILDING_LIMIT: usize = 100;

/// The options of a conquest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    /// The most robots that a side has.
    pub robots: u16,
    /// The most soldiers.
    pub soldiers: u16,
    /// Whether mined ore grows back.
    pub regrows: bool,
}

impl Default for Terms {
    fn default() -> Self {
        Self { robots: 60, soldiers: 600, regrows: false }
    }
}

/// All that a world has for conquest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bases {
    /// None in any other mode.
    pub terms: Option<Terms>,
    /// For each seat, in a conquest.
    pub economies: Vec<Economy>,
    /// The indices of the squads that are living buildings, in rising order.
    pub buildings: Vec<u32>,
    /// By the team that remembers, and the index of the building's squad.
    pub landmarks: Shared<BTreeMap<(Team, u32), Landmark>>,
    /// The chunks whose ore is growing back.
    pub regrowing: Shared<BTreeSet<ChunkPos>>,
}

/// What a side has in conquest besides its units.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Economy {
    /// The tonnes that it can spend.
    pub resource: Fine,
    /// The tonnes that it has lately earned in a game second.
    pub income: Fine,
    /// The tonnes that it has lately spent in one.
    pub outlay: Fine,
    /// The MW that its buildings can give.
    pub supply: Fine,
    /// The MW that were asked of them on the last tick.
    pub demand: Fine,
    /// Its technologies.
    pub levels: Levels,
    /// Where all that it ever had came from and went.
    pub ledger: Ledger,
    /// The cells that it has still to lay, in order.
    pub walls: Shared<VecDeque<(CellPos, Piece)>>,
    /// What it had earned and spent when its rates were last reckoned.
    pub(super) reckoned: [Fine; 2],
    /// For each [`Chore`], the program that new robots get.
    pub(super) chores: [Option<Shared<Source>>; Chore::ALL.len()],
    /// Whether it is out, and all that it had is gone.
    pub(super) routed: bool,
}

/// A side's running totals, in tonnes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    /// Resource that refineries made and command centres yielded.
    pub earned: Fine,
    /// Resource that went into work. What a job has taken and not yet used is not counted.
    pub spent: Fine,
    /// What came back of that, for new soldiers who had no place in their squad.
    pub refunded: Fine,
    /// Ore that was refined.
    pub ore_refined: Fine,
    /// Pieces of wrecks that were.
    pub scrap_refined: Fine,
    /// Ore that was destroyed in a hold or a refinery.
    pub ore_lost: Fine,
    /// Pieces of wrecks that were.
    pub scrap_lost: Fine,
}

impl Economy {
    /// The share of what they ask for that consumers get, from 0 to 1.
    pub fn power(&self) -> Fine {
        if self.demand <= self.supply { Fine::ONE } else { self.supply / self.demand }
    }

    pub(super) fn earn(&mut self, tonnes: Fine) {
        add(&mut self.resource, tonnes);
        add(&mut self.ledger.earned, tonnes);
    }

    /// For no more than it has.
    fn spend(&mut self, tonnes: Fine) {
        self.resource -= tonnes;
        add(&mut self.ledger.spent, tonnes);
    }
}

/// Adds to a total that may run for ever.
fn add(total: &mut Fine, more: Fine) {
    *total = total.saturating_add(more);
}

/// What a squad has for being a building.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Building {
    pub kind: BuildingId,
    pub form: Form,
    /// The cells that it holds while it is rooted.
    pub plot: Option<Plot>,
    /// What is left of it, in tonnes.
    pub mass: Fine,
    /// How many upgrades it has had.
    pub level: u16,
    /// Whether it has fallen below half of its mass, and not been restarted.
    pub shut_down: bool,
    pub worms: u16,
    /// In a refinery, in tonnes.
    pub ore: Fine,
    pub scrap: Fine,
    /// The embryos that a command centre carries.
    pub embryos: Vec<BuildingId>,
    /// It works at the first that is not paused.
    pub jobs: VecDeque<Job>,
    /// How many jobs it has been given.
    pub numbered: u32,
    /// Whether a finished job goes to the back of the queue.
    pub repeats: bool,
    pub rally: Option<Vec2>,
    /// What holds it up, and the tick since which that has.
    pub stall: Option<(Stall, u32)>,
    /// Whether it, and whether its worms, got anything done on the last tick.
    pub busy: bool,
    pub mending: bool,
}

impl Building {
    fn new(kind: BuildingId, rules: &Rulebook) -> Self {
        Self {
            kind,
            form: Form::Embryo,
            plot: None,
            mass: rules.buildings[kind].mass.into(),
            level: 0,
            shut_down: false,
            worms: 0,
            ore: Fine::ZERO,
            scrap: Fine::ZERO,
            embryos: Vec::new(),
            jobs: VecDeque::new(),
            numbered: 0,
            repeats: false,
            rally: None,
            stall: None,
            busy: false,
            mending: false,
        }
    }

    /// What its upgrades multiply its rate and mass by.
    pub fn grade(&self, rules: &Rulebook) -> Fine {
        Fine::ONE + rules.economy.upgrade.gain * i64::from(self.level)
    }

    /// Its mass when whole.
    pub fn full_mass(&self, rules: &Rulebook) -> Fine {
        self.grade(rules) * i64::from(rules.buildings[self.kind].mass)
    }

    /// Whether it stands and has not shut down.
    pub fn operates(&self) -> bool {
        self.form == Form::Standing && !self.shut_down
    }
}

impl World {
    /// Makes a new world a conquest, which has no placement. Each side gets its resource, and needs
    /// a command centre before the first tick.
    pub fn begin_conquest(&mut self, terms: Terms) {
        let economy = Economy {
            resource: self.rules.economy.start.resource,
            chores: Chore::ALL.map(Chore::stock),
            ..Economy::default()
        };
        (self.bases.terms, self.bases.economies) = (Some(terms), vec![economy; self.sides.len()]);
        self.sides.iter_mut().for_each(|side| side.ready = true);
        self.begin_if_ready(&mut Vec::new());
    }

    /// For a squad that is one.
    pub(super) fn building(&self, index: u32) -> &Building {
        self.squads[index as usize].building.as_ref().expect("it is a building")
    }

    fn building_mut(&mut self, index: u32) -> &mut Building {
        self.squads[index as usize].building.as_mut().expect("it is a building")
    }

    pub(super) fn kind_of(&self, index: u32) -> &BuildingKind {
        &self.rules.buildings[self.building(index).kind]
    }

    fn id_of(&self, index: u32) -> SquadId {
        self.squads[index as usize].id
    }

    /// For a seat of a conquest.
    pub(super) fn economy(&self, seat: Seat) -> &Economy {
        &self.bases.economies[usize::from(seat.0)]
    }

    /// That of a squad's owner.
    fn economy_mut(&mut self, index: u32) -> &mut Economy {
        let seat = self.id_of(index).seat;
        &mut self.bases.economies[usize::from(seat.0)]
    }

    /// The indices of a seat's living buildings.
    pub(super) fn base(&self, seat: Seat) -> impl Iterator<Item = u32> + Clone {
        self.bases.buildings.iter().copied().filter(move |&index| self.id_of(index).seat == seat)
    }

    /// The rulebook with a seat's technologies.
    pub(super) fn rules_of(&self, seat: Seat) -> Shared<Rulebook> {
        match self.bases.economies.get(usize::from(seat.0)) {
            Some(economy) if economy.levels != Levels::default() => {
                Shared::new(self.rules.researched(&economy.levels))
            }
            _ => self.rules.clone(),
        }
    }

    /// The living robots and soldiers of a seat. Buildings are neither.
    pub(super) fn head_count(&self, seat: Seat) -> [u32; 2] {
        self.army(seat).filter(|squad| squad.building.is_none()).fold([0; 2], |mut count, squad| {
            count[usize::from(squad.model.is_none())] += u32::from(squad.alive);
            count
        })
    }

    /// The last stage of a tick. What it adds to the world is in none of the field's grids.
    #[inline(never)]
    pub(super) fn grow_bases(&mut self, field: &mut Field) {
        if self.bases.terms.is_none() {
            return;
        }
        for index in self.bases.buildings.clone() {
            self.change_form(index, field.events);
            self.deliver_work(index, field.events);
        }
        self.lay_walls();
        self.forget_landmarks();
        self.count_out(field.events);
    }

    /// A side with no command centre is out.
    fn count_out(&mut self, events: &mut Vec<Event>) {
        for seat in (0..self.sides.len() as u8).map(Seat) {
            let commands = |index: u32| {
                self.kind_of(index).purpose == crate::rules::Purpose::Command
                    && self.building(index).form != Form::Embryo
            };
            if !self.sides[usize::from(seat.0)].resigned && !self.base(seat).any(commands) {
                self.sides[usize::from(seat.0)].resigned = true;
                events.push(Event::Defeated(seat));
            }
        }
    }

    /// Lets a squad that is new in mid-match think, see and be seen.
    pub(super) fn commission(&mut self, index: u32) {
        if self.phase != Phase::Placement {
            self.timers.add(self.tick + 1, super::Timer::Think(index));
            self.explore(index);
        }
    }
}
