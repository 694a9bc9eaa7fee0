//! The widest sector against a small one. docs/maps.md gives the method.

use super::battles::{mean, peak_mib, percentile, timed};
use super::rounded;
use crate::ai::Level;
use crate::cli::Failure;
use crate::codec::encode;
use crate::driver::{Journey, Table};
use crate::map::{SIDE_LIMIT, Sector};
use crate::math::fx;
use crate::rules::Rulebook;
use crate::setup::{Plan, Player};
use serde_json::{Value, json};

/// Sectors that are played at each size.
const SECTORS: u64 = 8;
/// Ticks of each battle: the approach, and most of the fight.
const TICKS: u32 = 2000;
/// The length of the march, in metres.
const MARCH: u16 = 20_000;
/// Ticks after which the march is given up.
const PATIENCE: usize = 500_000;

pub fn sectors(seed: u64) -> Result<Value, Failure> {
    Ok(json!({
        "two_seats": battles(seed, 2)?,
        "eight_seats": battles(seed, 8)?,
        "march": march(seed)?,
    }))
}

/// Computers fight on the same sectors at both sizes, by turns.
fn battles(seed: u64, seats: u8) -> Result<Value, Failure> {
    let (rules, players) =
        (Rulebook::standard(), vec![Player::Computer(Level::Rush); seats.into()]);
    // The smallest size that does not draw the starts together, so that the battle is the same.
    let sizes = [512, crate::map::usual_size(seats), SIDE_LIMIT];
    let [mut starts, mut ticks, mut bytes] = [(); 3].map(|()| sizes.map(|_| Vec::new()));
    for number in (0..SECTORS).map(|n| seed.wrapping_add(n)) {
        for (n, size) in sizes.into_iter().enumerate() {
            let mut table = None;
            let set_up = || -> Result<Table, Failure> {
                let sector = Sector::generate(number, size, seats, &rules)?;
                Ok(Table::new(&Plan::new(sector, rules.clone(), players.clone()))?)
            };
            starts[n].push(timed(|| table = Some(set_up())));
            if let Some(mut table) = table.transpose()?.filter(|_| n > 0) {
                let time = timed(|| table.play_until(TICKS));
                ticks[n].push(time / f64::from(table.world.tick()));
                bytes[n].push(encode(&table.world).len() as f64 / 1024.0);
            }
        }
    }
    let pair = |small: &[f64], wide: &[f64]| {
        let [small, wide] = [small, wide].map(mean);
        json!({ "small": rounded(small), "widest": rounded(wide), "ratio": rounded(wide / small) })
    };
    Ok(json!({
        "start_ms": pair(&starts[0], &starts[2]),
        "tick_ms": pair(&ticks[1], &ticks[2]),
        "snapshot_kib": pair(&bytes[1], &bytes[2]),
        "peak_mib": peak_mib(),
    }))
}

fn march(seed: u64) -> Result<Value, Failure> {
    let sector = Sector::generate(seed, SIDE_LIMIT, 2, &Rulebook::standard())?;
    let (map, home) = (sector.map.clone(), sector.starts[0].at.centre());
    let mut journey = Journey::new(sector, MARCH)?;
    let before = journey.places();
    let mut times = vec![timed(|| journey.step())];
    let started = journey.places().iter().zip(&before).filter(|(now, was)| now != was).count();
    while journey.stragglers().next().is_some() && times.len() < PATIENCE {
        times.push(timed(|| journey.step()));
    }
    let peak = peak_mib();
    let listing: Vec<_> =
        (0..100).map(|_| timed(|| map.deposits_near(journey.goal, fx(1000)))).collect();
    Ok(json!({
        "metres": home.distance(journey.goal).to_num::<u32>(),
        "squads": before.len(),
        "started_next_tick": started,
        "arrived": before.len() - journey.stragglers().count(),
        "ticks": times.len(),
        "order_tick_ms": rounded(times[0]),
        "cpu_ms_per_tick": rounded(mean(&times)),
        "worst_ms": rounded(percentile(&times, 100)),
        "snapshot_kib": encode(&journey.world).len() / 1024,
        "peak_mib": peak,
        "deposits_within_a_km_ms": rounded(mean(&listing)),
    }))
}
