//! The design that is being worked on, and the changes to it that take some arithmetic.

use crate::math::{Fine, SLIVER};
use crate::rules::design::{Cannon, CannonSplit, Discharger, DischargerSplit, Hull, Launcher};
use crate::rules::design::{LauncherSplit, Part, Shield, ShieldSplit};
use crate::rules::{Design, HullType, Rulebook};

/// The most changes that can be undone.
const UNDO_LIMIT: usize = 200;

/// A number to two places, exactly as a file with those digits would give it.
pub fn figure(number: f64) -> Fine {
    Fine::saturating_from_num((number * 100.0).round() / 100.0)
}

/// A design on the drawing board.
pub struct Draft {
    /// As it is now.
    pub design: Design,
    /// As it was opened or last saved.
    pub opened: Design,
    /// Its states after each change, the latest last.
    history: Vec<Design>,
}

impl Draft {
    /// A design with no changes yet.
    pub fn new(design: Design) -> Self {
        Self { opened: design.clone(), history: vec![design.clone()], design }
    }

    /// Whether closing it would lose work.
    pub fn is_changed(&self) -> bool {
        self.design != self.opened
    }

    /// Ends a change, so that it is undone as one.
    pub fn settle(&mut self) {
        if self.history.last() != Some(&self.design) {
            self.history.push(self.design.clone());
            self.history.drain(..self.history.len().saturating_sub(UNDO_LIMIT));
        }
    }

    /// Whether there is a change to take back.
    pub fn can_undo(&self) -> bool {
        self.history.len() > 1
    }

    /// Takes the latest change back.
    pub fn undo(&mut self) {
        self.settle();
        self.history.truncate((self.history.len() - 1).max(1));
        self.design.clone_from(&self.history[self.history.len() - 1]);
    }
}

/// A design with a usual one of every part. Those that are switched on are copied from it.
pub fn catalogue(name: String) -> Design {
    let part = |mass| Some(Part { mass: figure(mass) });
    Design {
        name,
        about: String::new(),
        hull: Hull { kind: HullType::Tracked, mass: figure(60.0) },
        reactor: part(10.0),
        battery: part(3.0),
        radar: part(0.4),
        shield: Some(Shield {
            mass: figure(6.0),
            split: ShieldSplit { capacity: figure(0.8), recovery: figure(0.2) },
        }),
        cannon: Some(Cannon {
            barrels: 1,
            barrel_mass: figure(6.0),
            split: CannonSplit { range: figure(0.5), shot: figure(0.22), reload: figure(0.28) },
        }),
        missiles: Some(Launcher {
            rails: 2,
            rail_mass: figure(4.0),
            split: LauncherSplit { warhead: figure(0.25), reload: figure(0.75) },
        }),
        discharger: Some(Discharger {
            mass: figure(4.0),
            split: DischargerSplit { shock: figure(0.3), reload: figure(0.7) },
        }),
        drill: part(2.0),
        hold: part(10.0),
    }
}

/// A hull with a reactor and nothing else, to start from.
pub fn blank(name: String, rules: &Rulebook) -> Design {
    let Design { name, about, hull, reactor, .. } = catalogue(name);
    let bare = Design {
        name,
        about,
        hull,
        reactor,
        battery: None,
        radar: None,
        shield: None,
        cannon: None,
        missiles: None,
        discharger: None,
        drill: None,
        hold: None,
    };
    if bare.flaws(rules).is_empty() { bare } else { fitted(&bare, rules).unwrap_or(bare) }
}

/// The design on the lightest hull of its type that carries it, with the lightest reactor that
/// powers it; beside a battery, any reactor will do. `None` if no such hull is large enough.
pub fn fitted(design: &Design, rules: &Rulebook) -> Option<Design> {
    let (hull, reactor) = (&rules.robots.hulls[design.hull.kind], &rules.robots.reactor);
    let enough = |need: Fine, each: Fine, least: Fine| {
        let mass = (need - SLIVER / 2).to_num::<f64>() / each.to_num::<f64>().max(1e-6);
        figure(((mass * 10.0).ceil() / 10.0).clamp(0.1, 10_000.0)).max(least)
    };
    let mut design = design.clone();
    design.hull.mass = hull.min_mass;
    design.reactor = match design.battery {
        Some(_) => design.reactor.map(|part| Part { mass: part.mass.max(reactor.min_mass) }),
        None => Some(Part { mass: reactor.min_mass }),
    };
    // Each makes the other heavier, by less each time round.
    while design.hull.mass <= hull.max_mass {
        let (before, figures) = ((design.hull, design.reactor), design.figures(rules));
        design.hull.mass = enough(figures.load, hull.payload, hull.min_mass);
        if design.battery.is_none() {
            let mass = enough(figures.full_draw, reactor.output, reactor.min_mass);
            design.reactor = Some(Part { mass });
        }
        if before == (design.hull, design.reactor) {
            let sound = |flaw: &crate::rules::Flaw| !["hull", "reactor"].contains(&flaw.key);
            return design.flaws(rules).iter().all(sound).then_some(design);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fitted_design_can_be_built_and_is_no_heavier_than_it_need_be() {
        for rules in ["standard", "classic"].map(|name| Rulebook::named(name).unwrap()) {
            assert_eq!(blank("New".into(), &rules).flaws(&rules), []);
            for design in Design::stock().iter().cloned().chain([catalogue("All".into())]) {
                let mut fit = fitted(&design, &rules).expect(&design.name);
                assert_eq!(fit.flaws(&rules), []);
                assert_eq!(Design::parse("saved", &fit.to_toml()).unwrap(), fit);
                fit.hull.mass -= figure(0.2);
                assert_ne!(fit.flaws(&rules), []);
            }
        }
        let laden = Design { hold: Some(Part { mass: figure(900.0) }), ..catalogue("Ark".into()) };
        assert_eq!(fitted(&laden, &Rulebook::standard()), None);
    }
}
