//! `redlamp bench`: what players wait for, measured. docs/performance.md gives the method.

mod battles;
mod computers;
mod movement;
mod sectors;

use super::{Done, Output};
use crate::setup::Plan;
use clap::{Args, ValueEnum, value_parser};
use serde::Serialize;
use std::fmt;

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    /// Ticks of a battle in which nearly every soldier fights and none dies
    Soldiers,
    /// The same with robots
    Robots,
    /// The same with stock programs in the robots, against the same with none
    Programs,
    /// Restoring the soldiers' battle and playing 8 ticks again, with their snapshots
    Rollback,
    /// Ticks after every squad of an army is given one order at once
    Orders,
    /// The share of squads that get through traffic, and how long they take
    Movement,
    /// The widest sector against one of 512 m, and an army's march of 20 km across it
    Sectors,
    /// Seven computer players against the simulation of their match, in each mode
    Computers,
}

#[derive(Args)]
pub struct Bench {
    /// Which benchmark [default: all of them]
    #[arg(value_enum, ignore_case = true)]
    name: Option<Name>,
    /// How many soldiers or robots [default: 10000; 2000 for `programs` and 8000 for `orders`]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(200..=150_000))]
    units: Option<u32>,
    /// For `computers`: the only mode to play
    #[arg(long, value_parser = computers::MODES)]
    mode: Option<String>,
    /// For `computers`: what each army may cost, in tonnes
    #[arg(long, value_name = "TONNES", default_value_t = Plan::BUDGET)]
    army: u32,
    /// For `computers`: the most ticks of each match
    #[arg(long, value_name = "N", default_value_t = 30_000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    ticks: u32,
    /// The seed of the luck and of the arrangements
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

/// One benchmark's figures, by name.
#[derive(Serialize)]
#[serde(transparent)]
struct Figures(serde_json::Value);

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn lines(path: &str, value: &serde_json::Value, out: &mut Vec<String>) {
            match value.as_object() {
                Some(fields) => fields
                    .iter()
                    .for_each(|(name, value)| lines(&format!("{path}{name} "), value, out)),
                None => out.push(format!("{path:<44}{value}")),
            }
        }
        let mut out = Vec::new();
        lines("", &self.0, &mut out);
        f.write_str(&out.join("\n"))
    }
}

/// A figure to four decimal places.
fn rounded(figure: f64) -> f64 {
    (figure * 1e4).round() / 1e4
}

impl Bench {
    pub(super) fn run(self, output: Output) -> Done {
        let run = |name: Name| match name {
            Name::Soldiers => battles::soldiers(self.units.unwrap_or(10_000), self.seed),
            Name::Robots => battles::robots(self.units.unwrap_or(10_000), self.seed),
            Name::Programs => battles::programs(self.units.unwrap_or(2000), self.seed),
            Name::Rollback => battles::rollback(self.units.unwrap_or(10_000), self.seed),
            Name::Orders => battles::orders(self.units.unwrap_or(8000), self.seed),
            Name::Sectors => sectors::sectors(self.seed),
            Name::Computers => {
                computers::computers(self.mode.as_deref(), self.army, self.ticks, self.seed)
            }
            Name::Movement => movement::movement(self.seed),
        };
        let Some(name) = self.name else {
            let mut all = serde_json::Map::new();
            for name in Name::value_variants() {
                let title = name.to_possible_value().map(|value| value.get_name().to_owned());
                all.insert(title.unwrap_or_default(), run(*name)?);
            }
            return output.print(&Figures(all.into()));
        };
        output.print(&Figures(run(name)?))
    }
}
