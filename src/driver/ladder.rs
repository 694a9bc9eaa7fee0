//! Scores forces against each other, so that "balanced" is a number.

use super::Table;
use crate::ai::Level;
use crate::codec::Shared;
use crate::rules::Rulebook;
use crate::setup::{Force, Player, SetupError, duel};
use crate::sim::Seat;
use rayon::prelude::*;

/// How far the first force comes out ahead, from -1 to 1: the share of itself that it has left,
/// less the other's share. Both are sent straight at each other. Odd seeds swap their sides.
pub fn margin(
    first: &Force,
    second: &Force,
    rules: &Shared<Rulebook>,
    seed: u64,
) -> Result<f64, SetupError> {
    let (swapped, mut forces) = (seed % 2 == 1, [first, second]);
    forces.rotate_left(swapped.into());
    let mut table =
        Table::round(duel(forces, rules, seed)?, &[Level::Rush; 2].map(Player::Computer));
    table.play_until(u32::MAX);
    let left = |seat: bool| {
        let own = table
            .world
            .view_all()
            .squads_and_fallen()
            .filter(|squad| squad.id().seat == Seat(seat.into()));
        let (strength, cost) =
            own.fold((0, 0), |sum, squad| (sum.0 + squad.strength(), sum.1 + squad.cost()));
        f64::from(strength) / f64::from(cost.max(1))
    };
    Ok(left(swapped) - left(!swapped))
}

/// The mean margin over some seeds.
pub fn mean_margin(
    first: &Force,
    second: &Force,
    rules: &Shared<Rulebook>,
    seeds: std::ops::Range<u64>,
) -> Result<f64, SetupError> {
    let margins = seeds.into_par_iter().map(|seed| margin(first, second, rules, seed));
    let margins = margins.collect::<Result<Vec<_>, _>>()?;
    Ok(margins.iter().sum::<f64>() / margins.len() as f64)
}

/// For each force, its mean margin against each.
pub fn round_robin(
    forces: &[Force],
    rules: &Shared<Rulebook>,
    seeds: std::ops::Range<u64>,
) -> Result<Vec<Vec<f64>>, SetupError> {
    let mut table = vec![vec![0.0; forces.len()]; forces.len()];
    for (a, b) in (0..forces.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        table[a][b] = mean_margin(&forces[a], &forces[b], rules, seeds.clone())?;
        table[b][a] = -table[a][b];
    }
    Ok(table)
}
