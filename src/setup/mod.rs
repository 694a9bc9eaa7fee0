//! Starting positions: turns the options of a match into a [`World`].

mod army;
mod conquest;
mod duel;
mod machines;
mod player;
mod programs;
mod range;
mod scenario;
mod siege;

pub use duel::{Force, duel};
pub use player::Player;
pub use programs::{ProgramError, open_bot, open_program};
pub use range::{Opponents, Range};
pub use scenario::Scenario;

use crate::codec::Shared;
use crate::map::{Ground, Sector, Start};
use crate::math::{Fx, fx};
use crate::rules::{NORMAL_SPEED, People, Rulebook, SEAT_LIMIT, Team};
use crate::sim::{Allowance, Refusal, Seat, Side, Terms, World};

/// Why a match cannot be set up.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each is described by its message")]
pub enum SetupError {
    #[error("a battle takes 2 to {SEAT_LIMIT} players, not {0}")]
    Seats(usize),
    #[error("the map {name} has starts for {starts} players, not {seats}")]
    Starts { name: String, starts: usize, seats: usize },
    #[error("start {seat} of the map {name} has no open ground to put an army on")]
    Blocked { name: String, seat: usize },
    #[error("start {seat} of the map {name} has no room for a command centre")]
    Cramped { name: String, seat: usize },
    #[error("the rulebook starts a conquest with `{name}`, and there is no such {what}")]
    Start { what: &'static str, name: String },
    #[error("there are {seats} players but {teams} team numbers; give one for each player")]
    Teams { seats: usize, teams: usize },
    #[error("teams are numbered 1 to {SEAT_LIMIT}, and a battle takes at least two")]
    OneTeam,
    #[error("a siege has two teams: that of the first seat attacks, and the other defends")]
    TwoSides,
    #[error("the map {name} has no castle; any generated sector has one in a siege")]
    NoCastle { name: String },
    #[error("the keep of the map {name} is not walled off from its first start")]
    Unwalled { name: String },
    #[error("the map {name} has starts outside its castle for {camps} attackers, not {attackers}")]
    Camps { name: String, camps: usize, attackers: usize },
    #[error("an army must cost from {least} to {most} t", most = Plan::BUDGET_LIMIT)]
    Budget { least: u32 },
    #[error("the armies cannot be mustered: {0}")]
    Muster(#[from] Refusal),
}

/// The kind of match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Ready armies meet in the field.
    #[default]
    Battle,
    /// The first seat's team storms a castle that the other holds.
    Siege,
    /// Each side builds a base, and the last with a command centre wins.
    Conquest(Terms),
}

impl Mode {
    /// The usual time limit on a sector, in minutes at normal speed.
    pub fn minutes(self, sector: &Sector) -> u32 {
        match (self, &sector.castle) {
            (Self::Conquest(_), _) => 90,
            (Self::Siege, Some(castle)) => castle.minutes,
            _ => Plan::MINUTES,
        }
    }
}

/// The options of a match.
#[derive(Clone, Debug)]
pub struct Plan {
    /// What is played.
    pub mode: Mode,
    /// Where it is fought. Its map must have been read with `rules`.
    pub sector: Sector,
    /// The figures that it is played by.
    pub rules: Shared<Rulebook>,
    /// Who plays each seat.
    pub players: Vec<Player>,
    /// Each seat's team. If empty, everyone fights for themselves, or in a siege every other seat attacks.
    pub teams: Vec<Team>,
    /// The same seed and orders give the same battle.
    pub seed: u64,
    /// What each army may cost, in tonnes of resource. Besiegers have twice what defenders have.
    pub budget: u32,
    /// Ticks of fighting after which it is drawn, or a siege is won by the defenders.
    pub time_limit: u32,
    /// What programs may spend in a tick.
    pub allowance: Allowance,
}

impl Plan {
    /// The usual budget: about a dozen squads of soldiers, and eight of robots.
    pub const BUDGET: u32 = 4200;
    /// The largest budget.
    pub const BUDGET_LIMIT: u32 = crate::rules::BUDGET_LIMIT;
    /// Ticks in a real minute at normal speed.
    pub const MINUTE: u32 = 60 * NORMAL_SPEED;
    /// The usual time limit, in such minutes.
    pub const MINUTES: u32 = 20;

    /// A battle with the usual options.
    pub fn new(sector: Sector, rules: Shared<Rulebook>, players: Vec<Player>) -> Self {
        let time_limit = Self::MINUTES * Self::MINUTE;
        Self {
            mode: Mode::Battle,
            sector,
            rules,
            players,
            teams: Vec::new(),
            seed: 1,
            budget: Self::BUDGET,
            time_limit,
            allowance: Allowance::default(),
        }
    }

    /// The same in another mode, with that mode's usual time limit.
    pub fn in_mode(self, mode: Mode) -> Self {
        Self { mode, time_limit: mode.minutes(&self.sector) * Self::MINUTE, ..self }
    }

    /// The world as the match begins: a battle in its placement phase, with every army picked and
    /// placed, or a conquest with its first bases.
    pub fn build(&self) -> Result<World, SetupError> {
        let least = army::cheapest(&self.rules);
        if !(least..=Self::BUDGET_LIMIT).contains(&self.budget) {
            return Err(SetupError::Budget { least });
        }
        let mut world = if self.mode == Mode::Siege {
            siege::build(self)?
        } else {
            World::new(&self.sector, self.rules.clone(), self.sides()?, self.seed, self.time_limit)
        };
        world.set_allowance(self.allowance);
        match self.mode {
            Mode::Battle => self.deploy(&mut world)?,
            Mode::Siege => {}
            Mode::Conquest(terms) => {
                world.begin_conquest(terms);
                (0..self.players.len() as u8)
                    .try_for_each(|seat| conquest::settle(&mut world, Seat(seat)))?;
            }
        }
        world.warm_caches();
        Ok(world)
    }

    fn deploy(&self, world: &mut World) -> Result<(), Refusal> {
        let robots = machines::pick(&self.rules, self.budget);
        let left = self.budget - robots.iter().map(machines::price).sum::<u32>();
        let squads = army::pick(&self.rules, People::default(), left);
        for seat in 0..self.players.len() {
            army::deploy(world, Seat(seat as u8), &squads)?;
            machines::deploy(world, Seat(seat as u8), &robots);
        }
        Ok(())
    }

    /// Each seat's team.
    fn teams(&self) -> Result<Vec<Team>, SetupError> {
        let seats = self.players.len();
        if !(2..=SEAT_LIMIT.into()).contains(&seats) {
            return Err(SetupError::Seats(seats));
        }
        let usual = if self.mode == Mode::Siege { 2 } else { SEAT_LIMIT };
        let teams = match self.teams.len() {
            0 => (0..seats as u8).map(|seat| Team(seat % usual)).collect(),
            teams if teams == seats => self.teams.clone(),
            teams => return Err(SetupError::Teams { seats, teams }),
        };
        if teams.iter().all(|&team| team == teams[0])
            || teams.iter().any(|team| team.0 >= SEAT_LIMIT)
        {
            return Err(SetupError::OneTeam);
        }
        Ok(teams)
    }

    fn check_start(&self, seat: usize, start: Start, team: Team) -> Result<(), SetupError> {
        match Ground::new(&self.sector.map, team).is_open(start.at) {
            true => Ok(()),
            false => Err(SetupError::Blocked { name: self.sector.name.clone(), seat: seat + 1 }),
        }
    }

    /// The radius of the ground on which an army is placed, in metres.
    fn room_for(budget: u32) -> Fx {
        fx((budget.isqrt() as i32 * 6 / 5).max(60))
    }

    fn sides(&self) -> Result<Vec<Side>, SetupError> {
        let teams = self.teams()?;
        let starts = self.sector.starts.get(..teams.len());
        let starts = starts.ok_or_else(|| SetupError::Starts {
            name: self.sector.name.clone(),
            starts: self.sector.starts.len(),
            seats: teams.len(),
        })?;
        let side = |(seat, (&start, &team)): (usize, (&Start, &Team))| {
            self.check_start(seat, start, team)?;
            // Room for the army, but never so much that enemies' zones meet.
            let enemies = starts.iter().zip(&teams).filter(|(_, other)| **other != team);
            let apart =
                enemies.map(|(other, _)| other.at.centre().distance(start.at.centre())).min();
            let zone = Self::room_for(self.budget).min(apart.unwrap_or(Fx::MAX) * 2 / 5);
            Ok(Side::new(team, People::default(), start, zone.max(fx(4)), self.budget))
        };
        starts.iter().zip(&teams).enumerate().map(side).collect()
    }
}
