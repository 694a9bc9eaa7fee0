//! What a design's masses and splits come to under a rulebook.

use super::{Design, Flaw, Part};
use crate::math::{Fine, Fx, SLIVER, cube_root};
use crate::rules::{Rulebook, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

/// No figure is larger, so that a few of them can be added with no overflow.
const MOST: Fine = Fine::const_from_int(100_000_000);

/// Nothing reaches further than across the largest sector, in metres.
const FURTHEST: Fine = Fine::const_from_int(100_000);

/// A design that can be built, with its figures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    /// As the player made it.
    pub design: Design,
    /// What it comes to.
    pub figures: Figures,
}

/// Like weapons that charge and fire each by itself. With none, every figure is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gun {
    /// How many barrels or rails.
    pub count: u16,
    /// From the outline, in metres. For missiles, how far they fly.
    pub range: Fine,
    /// The energy of one shot, in MJ.
    pub shot: Fine,
    /// How fast each charges, in MJ/s.
    pub reload: Fine,
    /// What each gains in a tick: that, but no more than lets it fire as often as the rules allow.
    pub gain: Fine,
}

/// The figures of a design. Power is in MW, energy in MJ, mass in tonnes and time in game seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures {
    /// Hull and parts.
    pub mass: Fine,
    /// The parts alone.
    pub load: Fine,
    /// The most that the parts may weigh.
    pub payload: Fine,
    /// In tonnes of resource.
    pub cost: Fine,
    /// In a factory.
    pub build_seconds: Fine,
    /// Of its outline, which is round, in metres.
    pub radius: Fx,
    /// In m/s on plain ground.
    pub speed: Fx,
    /// What the reactor gives.
    pub output: Fine,
    /// What the hull draws while it moves or flies.
    pub hull_draw: Fine,
    /// What shield, radar and weapons always draw.
    pub parts_draw: Fine,
    /// What the drill draws while it mines.
    pub drill_draw: Fine,
    /// What each tonne of cargo draws.
    pub cargo_draw: Fine,
    /// The most that it can draw: all of those, with a full hold.
    pub full_draw: Fine,
    /// Of the battery.
    pub battery_capacity: Fine,
    /// In metres.
    pub radar_range: Fine,
    /// With the hull's own share.
    pub shield_capacity: Fine,
    /// The hull's own share, which needs no power.
    pub hull_shield: Fine,
    /// In MJ/s.
    pub shield_recovery: Fine,
    /// Its barrels.
    pub cannon: Gun,
    /// Its rails.
    pub missiles: Gun,
    /// Its discharger.
    pub discharger: Gun,
    /// Tonnes of ore a second.
    pub drill_rate: Fine,
    /// The cargo that it lifts.
    pub hold_capacity: Fine,
}

/// The product of some figures, or the largest figure if that is more.
pub fn product<const N: usize>(factors: [Fine; N]) -> Fine {
    factors.into_iter().fold(Fine::ONE, Fine::saturating_mul).clamp(Fine::ZERO, MOST)
}

fn sum(terms: impl IntoIterator<Item = Fine>) -> Fine {
    terms.into_iter().fold(Fine::ZERO, Fine::saturating_add).clamp(Fine::ZERO, MOST)
}

/// `above / below`, or the largest figure if that is more.
pub fn quotient(above: Fine, below: Fine) -> Fine {
    above.checked_div(below).map_or(MOST, |quotient| quotient.min(MOST))
}

impl Model {
    /// Checks a design, and gives its first flaw if it cannot be built.
    pub fn new(design: Design, rules: &Rulebook) -> Result<Self, Flaw> {
        match design.flaws(rules).into_iter().next() {
            Some(flaw) => Err(flaw),
            None => Ok(Self { figures: design.figures(rules), design }),
        }
    }
}

impl Design {
    /// Its figures, whether or not it can be built.
    pub fn figures(&self, rules: &Rulebook) -> Figures {
        let (book, rules, none) = (rules, &rules.robots, Fine::ZERO);
        let hull = &rules.hulls[self.hull.kind];
        let of = |part: Option<Part>, rate| product([part.map_or(none, |part| part.mass), rate]);
        let load = sum(self.parts().map(|part| part.total_mass()));
        let mass = sum([self.hull.mass, load]);

        let radar = of(self.radar, rules.radar.draw);
        let shield = self.shield.map_or(none, |part| product([part.mass, rules.shield.draw]));
        let [capacity, recovery] =
            self.shield.map_or([none; 2], |part| [part.split.capacity, part.split.recovery]);
        let (barrel, cannon) = self.cannon.map_or_else(Default::default, |part| {
            let power = product([part.barrel_mass, rules.cannon.draw]);
            let gun = Gun {
                count: part.barrels,
                range: product([power, rules.cannon.range, part.split.range]).min(FURTHEST),
                shot: product([power, rules.cannon.shot, part.split.shot]),
                reload: product([power, rules.cannon.reload, part.split.reload]),
                gain: none,
            };
            (power, gun.paced(book))
        });
        let (rail, missiles) = self.missiles.map_or_else(Default::default, |part| {
            let power = product([part.rail_mass, rules.missiles.draw]);
            let gun = Gun {
                count: part.rails,
                range: Fine::from(rules.missiles.speed * rules.missiles.life),
                shot: product([power, rules.missiles.warhead, part.split.warhead]),
                reload: product([power, rules.missiles.reload, part.split.reload]),
                gain: none,
            };
            (power, gun.paced(book))
        });
        let (coil, discharger) = self.discharger.map_or_else(Default::default, |part| {
            let power = product([part.mass, rules.discharger.draw]);
            let gun = Gun {
                count: 1,
                range: rules.discharger.reach.into(),
                shot: product([power, rules.discharger.shock, part.split.shock]),
                reload: product([power, rules.discharger.reload, part.split.reload]),
                gain: none,
            };
            (power, gun.paced(book))
        });

        let all = |each, gun: Gun| product([each, gun.count.into()]);
        let parts_draw = sum([radar, shield, all(barrel, cannon), all(rail, missiles), coil]);
        let (hull_draw, drill_draw) =
            (product([mass, hull.draw]), of(self.drill, rules.drill.draw));
        let hold_capacity = of(self.hold, rules.hold.lift);
        let cargo_draw = product([hold_capacity, rules.hold.draw]);
        let hull_shield = product([self.hull.mass, rules.hull_shield]);
        Figures {
            mass,
            load,
            payload: product([self.hull.mass, hull.payload]),
            cost: product([mass, rules.cost]),
            build_seconds: quotient(mass, rules.build_rate),
            radius: Fx::saturating_from_num(product([cube_root(mass), rules.width]) / 2)
                .max(Fx::ONE),
            speed: hull.speed,
            output: of(self.reactor, rules.reactor.output),
            hull_draw,
            parts_draw,
            drill_draw,
            cargo_draw: rules.hold.draw,
            full_draw: sum([hull_draw, parts_draw, drill_draw, cargo_draw]),
            battery_capacity: of(self.battery, rules.battery.capacity),
            radar_range: product([radar, rules.radar.range]).min(FURTHEST),
            shield_capacity: sum([hull_shield, product([shield, rules.shield.capacity, capacity])]),
            hull_shield,
            shield_recovery: product([shield, rules.shield.recovery, recovery]),
            cannon,
            missiles,
            discharger,
            drill_rate: of(self.drill, rules.drill.rate),
            hold_capacity,
        }
    }
}

impl Gun {
    fn paced(self, rules: &Rulebook) -> Self {
        let fastest = quotient(self.shot, rules.robots.interval.into());
        Self { gain: self.reload.min(fastest) / i64::from(TICKS_PER_SECOND), ..self }
    }
    /// Seconds from one shot of a barrel or rail to its next.
    pub fn interval(&self, rules: &Rulebook) -> Fine {
        quotient(self.shot, self.reload).max(rules.robots.interval.into()).max(Fine::ONE / 10)
    }

    /// The MJ that all of them deal in a second, when they fire without pause.
    pub fn damage_rate(&self, rules: &Rulebook) -> Fine {
        product([quotient(self.shot, self.interval(rules)), self.count.into()])
    }
}

impl Figures {
    /// What it takes from an army's budget: its cost in whole tonnes.
    pub fn price(&self) -> u32 {
        (self.cost - SLIVER).ceil().max(Fine::ONE).to_num()
    }

    /// Seconds that a full battery lasts at full draw; `None` if the reactor covers that.
    pub fn endurance(&self) -> Option<Fine> {
        let deficit = self.full_draw - self.output;
        (deficit > SLIVER).then(|| quotient(self.battery_capacity, deficit))
    }

    /// Its cannon, its missiles and its discharger.
    pub fn guns(&self) -> [&Gun; 3] {
        [&self.cannon, &self.missiles, &self.discharger]
    }

    /// The MJ that all its weapons deal in a second.
    pub fn damage_rate(&self, rules: &Rulebook) -> Fine {
        sum(self.guns().map(|gun| gun.damage_rate(rules)))
    }

    /// Whether it has a weapon.
    pub fn is_armed(&self) -> bool {
        self.guns().iter().any(|gun| gun.count > 0)
    }

    /// Whether it has no weapon, but shield enough to be one: 3 MJ for each tonne.
    pub fn is_ram(&self) -> bool {
        !self.is_armed() && self.shield_capacity >= self.mass * 3
    }

    /// How far it sees while it has power, in metres.
    pub fn sight(&self, rules: &Rulebook) -> Fx {
        Fx::from_num(self.radar_range).max(rules.robots.sight)
    }
}
