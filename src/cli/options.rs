//! The options that describe a match, which several commands share.

use super::Failure;
use crate::map::Sector;
use crate::rules::{Rulebook, SEAT_LIMIT, Team};
use crate::setup::{self, Plan, Player};
use crate::sim::{Allowance, Terms};
use clap::{Args, ValueEnum, value_parser};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Mode {
    /// Ready armies meet in the field
    Battle,
    /// The first seat storms a castle that the second holds
    Siege,
    /// Mine, build, research, and destroy the enemy command centre
    Conquest,
    #[value(hide = true)]
    Arena,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Wrecks {
    Burn,
    Stay,
}

/// What is played, where, and by whom.
#[derive(Args, Clone)]
pub struct MatchOptions {
    /// The kind of match
    #[arg(long, value_enum, ignore_case = true, default_value = "battle")]
    mode: Mode,
    /// A shipped map, a map file, or a generated sector, which may end in :temperate, :desert or :snow, and in :castle or :castle1 to :castle3
    #[arg(long, value_name = "NAME|FILE|sector:NUMBER")]
    map: Option<String>,
    /// The side of a generated sector [default: 512 to 1024, by the seats; at least 640 with a castle]
    #[arg(long, value_name = "CELLS")]
    size: Option<u16>,
    /// Who plays each seat: human, open, ai:easy, ai:normal, ai:hard, ai:rush, or a bot's .rhai file or name
    #[arg(long, value_name = "SEAT,SEAT,...", value_delimiter = ',')]
    players: Vec<Player>,
    /// The same seed gives the same luck
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The rulebook
    #[arg(long, value_name = "standard|classic|FILE", default_value = "standard")]
    rules: String,
    /// What each army may cost, in tonnes; besiegers have twice that [default: 4200, or as the map says]
    #[arg(long, value_name = "TONNES")]
    army: Option<u32>,
    /// What each program may spend in a tick: a number, or blitz (1000), normal or deep (50000)
    #[arg(long, value_name = "N", default_value_t = Allowance::default().budget, value_parser = allowance)]
    budget: u32,
    /// What all of a side's programs may spend in a tick
    #[arg(long, value_name = "N", default_value_t = Allowance::default().pool, value_parser = allowance)]
    pool: u32,
    /// Whether wrecks burn away [default: as the rulebook says]
    #[arg(long, value_enum, ignore_case = true)]
    wrecks: Option<Wrecks>,
    /// Each seat's team [default: everyone for themselves, or in a siege 1,2,1,2]
    #[arg(long, value_name = "1,1,2,2", value_delimiter = ',', value_parser = value_parser!(u8).range(1..=i64::from(SEAT_LIMIT)))]
    teams: Vec<u8>,
    /// In conquest, the most robots that a side has
    #[arg(long, value_name = "N", default_value_t = Terms::default().robots)]
    robot_cap: u16,
    /// In conquest, the most soldiers that a side has
    #[arg(long, value_name = "N", default_value_t = Terms::default().soldiers)]
    soldier_cap: u16,
    /// In conquest, mined ore slowly grows back
    #[arg(long)]
    ore_regrows: bool,
    /// Minutes at normal speed after which the match is drawn, or a castle has held out [default: 20; 90 in conquest; a siege's map says]
    #[arg(long, value_name = "MINUTES", value_parser = value_parser!(u32).range(1..=100_000))]
    time_limit: Option<u32>,
    #[arg(long, hide = true)]
    council: bool,
}

/// A budget or a pool, as a number or by name.
pub fn allowance(text: &str) -> Result<u32, String> {
    let named = Allowance::BUDGETS.iter().find(|named| named.0.eq_ignore_ascii_case(text));
    let figure = named.map(|named| named.1).or_else(|| text.parse().ok());
    figure.filter(|figure| (1..=Allowance::LIMIT).contains(figure)).ok_or_else(|| {
        format!("give blitz, normal, deep, or a whole number from 1 to {}", Allowance::LIMIT)
    })
}

impl MatchOptions {
    /// The players that were named, or else the command's usual ones.
    pub fn players(&self, usual: &[Player]) -> Vec<Player> {
        if self.players.is_empty() { usual } else { &self.players }.to_vec()
    }

    /// The same options on the generated sector so many numbers after the one that is named.
    pub fn sectors_on(&self, steps: u32) -> Result<Self, Failure> {
        let name = self.map.as_deref().unwrap_or_default().trim().to_lowercase();
        let rest = name.strip_prefix("sector:").unwrap_or_default();
        let (number, region) = rest.split_at(rest.find(':').unwrap_or(rest.len()));
        let first: u64 = number.trim().parse().map_err(
            |_| "a tour goes from one generated sector to the next: give `--map sector:NUMBER`",
        )?;
        Ok(Self {
            map: Some(format!("sector:{}{region}", first.wrapping_add(steps.into()))),
            ..self.clone()
        })
    }

    /// Reads the map and rulebook. `usual` plays if no players were named.
    pub fn plan(&self, usual: &[Player]) -> Result<Plan, Failure> {
        self.plan_for(self.players(usual))
    }

    /// The same for these players, whoever was named.
    pub fn plan_for(&self, players: Vec<Player>) -> Result<Plan, Failure> {
        let terms =
            Terms { robots: self.robot_cap, soldiers: self.soldier_cap, regrows: self.ore_regrows };
        let mode =
            match self.mode {
                Mode::Battle if !self.council => setup::Mode::Battle,
                Mode::Siege if !self.council => setup::Mode::Siege,
                Mode::Conquest if !self.council => setup::Mode::Conquest(terms),
                _ => return Err(
                    "this release plays only the modes battle, siege and conquest, with no council"
                        .into(),
                ),
            };
        let seats = players.len().clamp(2, SEAT_LIMIT.into()) as u8;
        let rules = Rulebook::open(&self.rules)?;
        let rules = self
            .wrecks
            .map_or(rules.clone(), |wrecks| Rulebook::with_burning(rules, wrecks == Wrecks::Burn));
        // With no map named, a size, a crowd or another mode gets a generated sector.
        let usual = if self.size.is_some() || seats > 2 || mode != setup::Mode::Battle {
            "sector:1"
        } else {
            Sector::DEFAULT
        };
        let (map, siege) = (self.map.as_deref().unwrap_or(usual), mode == setup::Mode::Siege);
        let mut sector = Sector::open_with(map, siege, self.size, seats, &rules)?;
        if let Some(castle) = sector.castle.as_mut().filter(|_| self.army.is_some()) {
            castle.budgets = None;
        }
        Ok(Plan {
            teams: self.teams.iter().map(|team| Team(team - 1)).collect(),
            seed: self.seed,
            budget: self.army.unwrap_or(Plan::BUDGET),
            allowance: Allowance { budget: self.budget, pool: self.pool },
            mode,
            time_limit: self.time_limit.unwrap_or(mode.minutes(&sector)) * Plan::MINUTE,
            ..Plan::new(sector, rules, players)
        })
    }
}
