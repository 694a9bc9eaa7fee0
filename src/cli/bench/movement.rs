//! The movement benchmark: each traffic scenario, in many arrangements.

use super::rounded;
use crate::cli::Failure;
use crate::driver::traffic;
use crate::rules::Rulebook;
use crate::setup::Scenario;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

const ARRANGEMENTS: u64 = 20;

pub fn movement(seed: u64) -> Result<Value, Failure> {
    let mut figures = Map::new();
    for (name, text) in traffic::scenarios() {
        let play = |arrangement: u64| {
            let scenario =
                Scenario::parse(name, text, &Rulebook::standard(), seed.wrapping_add(arrangement))?;
            Ok(traffic::measure(&scenario, |world| {
                let orders = scenario.cue(world);
                world.step(&orders);
            }))
        };
        let marches = (0..ARRANGEMENTS)
            .into_par_iter()
            .map(play)
            .collect::<Result<Vec<_>, Failure>>()?
            .concat();
        let times = marches
            .iter()
            .filter_map(|march| Some(f64::from(march.arrived?) / f64::from(march.free)));
        let (arrived, total) = (times.clone().count() as f64, times.clone().sum::<f64>());
        let scores = json!({
            "marches": marches.len(),
            "arrived": rounded(arrived / marches.len() as f64),
            "mean_time_over_free": rounded(total / arrived),
            "worst_time_over_free": rounded(times.fold(0.0, f64::max)),
        });
        figures.insert(name.into(), scores);
    }
    Ok(figures.into())
}
