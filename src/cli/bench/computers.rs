//! What computer players cost, against the simulation of the match that they play.

use super::battles::{figures, head_count, mean, percentile, timed};
use super::rounded;
use crate::ai::{Computer, Level};
use crate::cli::Failure;
use crate::map::Sector;
use crate::rules::{Rulebook, SEAT_LIMIT};
use crate::setup::{Mode, Plan, Player};
use crate::sim::{Phase, Seat, Terms};
use serde_json::{Value, json};

/// The level that thinks most, and most often.
const LEVEL: Level = Level::Hard;

/// The modes that are played, by name.
pub const MODES: [&str; 3] = ["battle", "siege", "conquest"];

/// A full match in each mode or `only` one, to its end or for so many ticks. The usual figures are
/// of all together.
pub fn computers(only: Option<&str>, army: u32, ticks: u32, seed: u64) -> Result<Value, Failure> {
    let modes =
        MODES.into_iter().zip([Mode::Battle, Mode::Siege, Mode::Conquest(Terms::default())]);
    let (mut each, mut times, mut units) = (json!({}), Vec::new(), 0);
    for (name, mode) in modes.filter(|mode| only.is_none_or(|only| only == mode.0)) {
        let rules = Rulebook::standard();
        let sector = Sector::open_with(
            &format!("sector:{seed}"),
            mode == Mode::Siege,
            None,
            SEAT_LIMIT,
            &rules,
        )?;
        let players = vec![Player::Computer(LEVEL); SEAT_LIMIT.into()];
        let plan = Plan { seed, budget: army, ..Plan::new(sector, rules, players) };
        let played = play(&plan.in_mode(mode), ticks)?;
        times.extend(played.whole());
        units = played.units.max(units);
        each[name] = played.figures();
    }
    Ok(figures(units, &times, each))
}

/// The milliseconds of each tick of a match.
#[derive(Default)]
struct Played {
    /// The most soldiers, robots and buildings that there were.
    units: u32,
    thinking: Vec<f64>,
    simulation: Vec<f64>,
}

/// The first seat stands for a person, so its thinking is not counted. Nor is placing.
fn play(plan: &Plan, ticks: u32) -> Result<Played, Failure> {
    let (mut world, mut played) = (plan.build()?, Played::default());
    let mut computers = vec![Computer::new(LEVEL); plan.players.len()];
    while world.outcome().is_none() && played.thinking.len() < ticks as usize {
        let (mut orders, placing) = (Vec::new(), world.view_all().phase() == Phase::Placement);
        let mut think = |seat: u8| {
            let batch = computers[usize::from(seat)].think(&world.view(Seat(seat)));
            orders.extend(batch.into_iter().map(|order| (Seat(seat), order)));
        };
        think(0);
        let thinking = timed(|| (1..SEAT_LIMIT).for_each(think));
        let simulation = timed(|| world.step(&orders));
        if !placing {
            played.thinking.push(thinking);
            played.simulation.push(simulation);
        }
        played.units = played.units.max(head_count(&world));
    }
    Ok(played)
}

impl Played {
    fn whole(&self) -> impl Iterator<Item = f64> {
        self.thinking
            .iter()
            .zip(&self.simulation)
            .map(|(thinking, simulation)| thinking + simulation)
    }

    fn figures(&self) -> Value {
        let spread = |times: &[f64]| {
            json!({
                "mean_ms": rounded(mean(times)),
                "p99_ms": rounded(percentile(times, 99)),
                "worst_ms": rounded(percentile(times, 100)),
            })
        };
        json!({
            "units": self.units,
            "ticks": self.thinking.len(),
            "computers": spread(&self.thinking),
            "simulation": spread(&self.simulation),
            "ratio": rounded(mean(&self.thinking) / mean(&self.simulation)),
        })
    }
}
