//! `redlamp scenario`: plays a scenario file, and says what became of its squads.

use super::play::{Opening, open};
use super::{Done, Output};
use crate::codec::text;
use crate::driver::Report;
use crate::rules::Rulebook;
use crate::setup::{Scenario, open_program};
use crate::sim::{Action, Event, SquadView, Status, World};
use clap::Args;
use serde::Serialize;
use std::fmt;
use std::path::PathBuf;

/// The largest scenario file, in MiB.
const FILE_LIMIT: u64 = 1;

#[derive(Args)]
pub struct Play {
    /// The scenario
    file: PathBuf,
    /// Picks the luck, and the arrangement if the scenario has jitter
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The rulebook
    #[arg(long, value_name = "standard|classic|FILE", default_value = "standard")]
    rules: String,
    /// Once its claims have held, play on to this tick or to the end of the battle
    #[arg(long, value_name = "N", default_value_t = 6000)]
    ticks: u32,
    /// Start a program, from a file or a stock one, in each robot or squad of soldiers of a name
    #[arg(long, value_name = "SQUAD=FILE")]
    program: Vec<String>,
    /// The same, with one copy in command of each squad of robots
    #[arg(long, value_name = "SQUAD=FILE")]
    squad_program: Vec<String>,
    /// Show what programs print and throw, with tick and line
    #[arg(long)]
    log: bool,
    /// Watch it in the window instead
    #[arg(long)]
    watch: bool,
}

#[derive(Serialize)]
struct Fate {
    name: String,
    seat: u8,
    mustered: u16,
    alive: u16,
    /// What is left of its cost, in tonnes.
    strength: u32,
    /// Where each living soldier stands, in metres.
    soldiers: Vec<[f32; 2]>,
    /// The same for each robot.
    robots: Vec<[f32; 2]>,
}

#[derive(Serialize)]
struct Ending {
    #[serde(flatten)]
    report: Report,
    squads: Vec<Fate>,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Fate { name, seat, mustered, alive, .. } in &self.squads {
            writeln!(f, "{name} (seat {seat}): {alive} of {mustered} alive")?;
        }
        self.report.fmt(f)
    }
}

fn fate(name: &str, squad: SquadView) -> Fate {
    let living = squad.soldiers().filter(|soldier| soldier.action != Action::Dead);
    let robots = squad.robots().filter(|robot| robot.status != Status::Lost);
    Fate {
        name: name.into(),
        seat: squad.id().seat.0,
        mustered: squad.mustered(),
        alive: squad.alive(),
        strength: squad.strength(),
        soldiers: living.map(|soldier| [soldier.at.x.to_num(), soldier.at.y.to_num()]).collect(),
        robots: robots.map(|robot| [robot.at.x.to_num(), robot.at.y.to_num()]).collect(),
    }
}

impl Play {
    pub(super) fn run(self, output: Output) -> Done {
        let (name, text) = (self.file.display().to_string(), text::read(&self.file, FILE_LIMIT)?);
        let mut scenario = Scenario::parse(&name, &text, &Rulebook::open(&self.rules)?, self.seed)?;
        let programs = self.program.iter().map(|given| (given, false));
        for (given, whole) in programs.chain(self.squad_program.iter().map(|given| (given, true))) {
            let (squad, file) =
                given.split_once('=').ok_or_else(|| format!("`{given}` is not SQUAD=FILE"))?;
            let program = open_program(file.as_ref(), file)?;
            scenario
                .program(squad, program.source(), whole)
                .ok_or_else(|| format!("{name}: no squad is named `{squad}`"))?;
        }
        if self.watch {
            return open(Opening::Scenario(Box::new(scenario)));
        }
        let step = |world: &mut World| {
            let orders = scenario.cue(world);
            let tick = world.tick();
            let events = world.step(&orders);
            if self.log {
                super::log::show(world, &events);
            }
            for event in events {
                if let Event::Refused { seat, why } = event {
                    eprintln!(
                        "{name}: at tick {tick}, an order of seat {} was refused: {why}",
                        seat.0
                    );
                }
            }
        };
        let mut world = scenario.check(step)?;
        while world.outcome().is_none() && world.tick() < self.ticks {
            step(&mut world);
        }
        let view = world.view_all();
        let named = scenario
            .names()
            .flat_map(|name| scenario.squads(name).iter().map(move |&id| (name, id)));
        let squads = named.filter_map(|(name, id)| Some(fate(name, view.squad(id)?))).collect();
        output.print(&Ending { report: Report::of(&world), squads })
    }
}
