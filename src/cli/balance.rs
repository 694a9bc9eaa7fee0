//! `redlamp balance`: a round robin of forces at equal cost, and a search for a design that beats
//! them all.

use super::{Done, Failure, Output};
use crate::codec::Shared;
use crate::driver::ladder;
use crate::math::{Fine, Rng};
use crate::rules::design::{
    Cannon, CannonSplit, Discharger, DischargerSplit, Hull, Launcher, LauncherSplit, Part, Shield,
    ShieldSplit,
};
use crate::rules::{Design, HullType, Model, Rulebook};
use crate::setup::Force;
use clap::{Args, value_parser};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;
use std::fmt;
use std::path::PathBuf;

/// Designs that are tried side by side, and the best that are kept for each hull type to breed.
const BROOD: usize = 20;
const KEPT: usize = 3;

#[derive(Args)]
pub struct Balance {
    /// Design files that join the stock forces
    designs: Vec<PathBuf>,
    /// The rulebook
    #[arg(long, value_name = "standard|classic|FILE", default_value = "standard")]
    rules: String,
    /// Duels for each pair
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u64).range(1..=1000))]
    games: u64,
    /// Also try this many designs, bred to beat every force
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=1_000_000))]
    search: u32,
    /// The seed of the duels and of the search
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u64).range(..1 << 32))]
    seed: u64,
}

/// A force and its mean margin against each, from -1 to 1.
#[derive(Serialize)]
struct Row {
    name: String,
    margins: Vec<f64>,
    /// For one that the search found, its design file.
    #[serde(skip_serializing_if = "Option::is_none")]
    design: Option<String>,
}

#[derive(Serialize)]
struct Report {
    forces: Vec<Row>,
    /// The best design that was found for each hull type.
    found: Vec<Row>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<18}", "% ahead of")?;
        self.forces.iter().try_for_each(|row| write!(f, "{:>8.7}", row.name))?;
        for row in self.forces.iter().chain(&self.found) {
            write!(f, "\n{:<18.17}", row.name)?;
            row.margins
                .iter()
                .try_for_each(|margin| write!(f, "{:>8}", (margin * 100.0).round() as i32))?;
        }
        self.found
            .iter()
            .flat_map(|row| &row.design)
            .try_for_each(|text| write!(f, "\n\n{}", text.trim_end()))
    }
}

/// A design as numbers from 0 to 1, any of which gives one that fills its hull.
#[derive(Clone, Copy)]
struct Genes {
    hull: HullType,
    all: [f64; 15],
}

impl Genes {
    /// Changes a few, or with `fresh` all of them.
    fn mutated(mut self, fresh: bool, rng: &mut Rng) -> Self {
        let mut unit = || f64::from(rng.below(1001)) / 1000.0;
        for gene in &mut self.all {
            *gene = match unit() {
                luck if fresh || luck < 0.06 => unit(),
                luck if luck < 0.4 => (*gene + (unit() - unit()) / 5.0).clamp(0.0, 1.0),
                _ => *gene,
            };
        }
        self
    }

    /// With `load` tonnes of parts besides its power.
    fn design(&self, load: f64, rules: &Rulebook) -> Design {
        let [
            size,
            radar,
            shield,
            cannon,
            missiles,
            discharger,
            capacity,
            range,
            shot,
            warhead,
            shock,
            barrels,
            rails,
            reactor,
            stamina,
        ] = self.all;
        let fine = |value: f64| Fine::from_num((value * 1000.0).floor() / 1000.0);
        let rest = |shares: Fine| Fine::ONE - shares;
        // The lower part of a gene's range leaves the part out.
        let weights = [(shield, 0.1), (cannon, 0.3), (missiles, 0.6), (discharger, 0.6)]
            .map(|(gene, cut)| (gene - cut).max(0.0) / (1.0 - cut));
        let radar = (radar * 1.5).min(load / 2.0);
        let masses =
            weights.map(|weight| (load - radar) * weight / weights.iter().sum::<f64>().max(1e-9));
        let part = |mass: f64| Some(fine(mass)).filter(|&mass| mass > 0);
        let [barrels, rails] = [barrels, rails].map(|gene| 1 + (gene * 2.99) as u16);
        let limits = &rules.robots.hulls[self.hull];
        let (least, most): (f64, f64) = (limits.min_mass.to_num(), limits.max_mass.to_num());
        let mut design = Design {
            name: format!("Best {}", self.hull.name()),
            about: String::new(),
            hull: Hull {
                kind: self.hull,
                mass: fine((least.max(1.0) * (most / least.max(1.0)).powf(size)).round()),
            },
            radar: part(radar).map(|mass| Part { mass }),
            shield: part(masses[0]).map(|mass| Shield {
                mass,
                split: ShieldSplit { capacity: fine(capacity), recovery: rest(fine(capacity)) },
            }),
            cannon: part(masses[1] / f64::from(barrels))
                .filter(|&mass| mass >= rules.robots.cannon.min_mass)
                .map(|barrel_mass| {
                    let cannon = &rules.robots.cannon;
                    let furthest = cannon.max_range.to_num::<f64>()
                        / (barrel_mass * cannon.draw).saturating_mul(cannon.range).to_num::<f64>();
                    let range = range.min(furthest);
                    let (range, shot) = (fine(range), fine((1.0 - range) * shot));
                    Cannon {
                        barrels,
                        barrel_mass,
                        split: CannonSplit { range, shot, reload: rest(range + shot) },
                    }
                }),
            missiles: part(masses[2] / f64::from(rails))
                .filter(|&mass| mass >= rules.robots.missiles.min_mass)
                .map(|rail_mass| Launcher {
                    rails,
                    rail_mass,
                    split: LauncherSplit { warhead: fine(warhead), reload: rest(fine(warhead)) },
                }),
            discharger: part(masses[3]).map(|mass| Discharger {
                mass,
                split: DischargerSplit { shock: fine(shock), reload: rest(fine(shock)) },
            }),
            reactor: None,
            battery: None,
            drill: None,
            hold: None,
        };
        // A reactor gives from none to all of the draw, and a battery the rest for up to 400 s.
        let figures = design.figures(rules);
        let draw = (figures.parts_draw + (design.hull.mass + figures.payload) * limits.draw)
            .to_num::<f64>()
            + 0.01;
        let (share, output) =
            ((reactor * 2.0 - 0.4).clamp(0.0, 1.0), rules.robots.reactor.output.to_num::<f64>());
        let reactor = (draw * share / output).max(rules.robots.reactor.min_mass.to_num())
            * f64::from(share > 0.0);
        let stored = (draw - reactor * output).max(0.0) * (20.0 + 380.0 * stamina);
        design.reactor = part(reactor.min(1e4)).map(|mass| Part { mass });
        design.battery = part((stored / rules.robots.battery.capacity.to_num::<f64>()).min(1e4))
            .map(|mass| Part { mass });
        design
    }

    /// With as many parts as its hull carries, if it can carry its own power.
    fn model(&self, rules: &Rulebook) -> Option<Model> {
        let (mut fits, mut too_much) =
            (0.0, self.design(0.0, rules).figures(rules).payload.to_num::<f64>());
        for _ in 0..16 {
            let load = (fits + too_much) / 2.0;
            let figures = self.design(load, rules).figures(rules);
            *(if figures.load <= figures.payload { &mut fits } else { &mut too_much }) = load;
        }
        Model::new(self.design(fits, rules), rules).ok()
    }
}

/// Breeds designs for the best worst margin, each hull type by itself.
fn search(
    forces: &[Force],
    rules: &Shared<Rulebook>,
    tries: u32,
    seed: u64,
) -> Result<Vec<Model>, Failure> {
    let (mut rng, progress) = (Rng::new(seed), ProgressBar::new(tries.into()));
    // For each hull type, the best so far, and the forces in the order that they are met.
    let mut kept: [Vec<(f64, Genes)>; 5] = Default::default();
    let mut orders: [Vec<usize>; 5] = std::array::from_fn(|_| (0..forces.len()).collect());
    for done in (0..tries).step_by(BROOD) {
        let child = |n: usize| {
            let (hull, elders) = (HullType::ALL[n % 5], &kept[n % 5]);
            let parent = elders.get(rng.below(KEPT as u32) as usize).map(|elder| elder.1);
            let fresh = parent.is_none() || done < tries / 5;
            parent.unwrap_or(Genes { hull, all: [0.0; 15] }).mutated(fresh, &mut rng)
        };
        let brood: Vec<_> = (0..BROOD).map(child).collect();
        let trial = |genes: &Genes| {
            let Some(model) = genes.model(rules) else { return Ok(None) };
            let (force, mut worst) = (Force::Robots(model.into()), (f64::MAX, 0));
            let to_beat = kept[genes.hull as usize].get(KEPT - 1).map_or(f64::MIN, |last| last.0);
            for &foe in &orders[genes.hull as usize] {
                let margin = ladder::margin(
                    &force,
                    &forces[foe],
                    rules,
                    seed + u64::from(done) / BROOD as u64,
                )?;
                worst = if margin < worst.0 { (margin, foe) } else { worst };
                if margin <= to_beat {
                    break;
                }
            }
            Ok(Some((*genes, worst)))
        };
        let results = brood.par_iter().map(trial).collect::<Result<Vec<_>, Failure>>()?;
        for (genes, (margin, foe)) in results.into_iter().flatten() {
            // Whoever stopped this one is likely to stop the next, and sooner is cheaper.
            orders[genes.hull as usize].sort_by_key(|&other| other != foe);
            let kept = &mut kept[genes.hull as usize];
            kept.insert(kept.partition_point(|elder| elder.0 >= margin), (margin, genes));
            kept.truncate(KEPT);
        }
        progress.inc(BROOD as u64);
    }
    progress.finish_and_clear();
    Ok(kept.iter().filter_map(|best| best.first()?.1.model(rules)).collect())
}

impl Balance {
    pub(super) fn run(self, output: Output) -> Done {
        let (rules, seeds) = (Rulebook::open(&self.rules)?, self.seed..self.seed + self.games);
        let mut forces = Force::stock(&rules);
        for path in &self.designs {
            forces.push(Force::Robots(Model::open(path, &rules)?.into()));
        }
        let table = ladder::round_robin(&forces, &rules, seeds.clone())?;
        let row = |(force, margins): (&Force, _)| Row {
            name: force.title(&rules).into(),
            margins,
            design: None,
        };
        let mut report =
            Report { forces: forces.iter().zip(table).map(row).collect(), found: Vec::new() };
        for model in search(&forces, &rules, self.search, self.seed)? {
            let (design, found) = (Some(model.design.to_toml()), Force::Robots(model.into()));
            let margins =
                forces.iter().map(|foe| ladder::mean_margin(&found, foe, &rules, seeds.clone()));
            report.found.push(Row { design, ..row((&found, margins.collect::<Result<_, _>>()?)) });
        }
        output.print(&report)
    }
}
