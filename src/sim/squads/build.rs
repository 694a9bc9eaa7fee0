//! What a squad's soldiers or robots add up to, which is all that its decisions need to know.

use crate::math::{Fx, fx};
use crate::rules::{KindId, Model, Role, Rulebook};
use crate::sim::{Company, per_tick};
use serde::{Deserialize, Serialize};

/// Where a squad can be got at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exposure {
    Ground,
    Air,
    /// Nowhere: all of it is in holds.
    Stowed,
}

/// What a squad's mix of kinds adds up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// The most numerous kind of soldier.
    pub kind: Option<KindId>,
    /// That kind's role.
    pub role: Role,
    /// Of its largest soldier, in metres.
    pub radius: Fx,
    /// Of its slowest soldier, in metres a tick.
    pub speed: Fx,
    /// The best, in metres.
    pub sight: Fx,
    /// The longest of its missiles, in metres; 0 with none.
    pub range: Fx,
    /// Whether it fights from that range: at least half of it has missiles.
    pub stands_off: bool,
    /// Whether its missiles fly over walls.
    pub lobs: bool,
    /// The best among its weapons.
    pub penetration: u16,
    /// Whether it charges.
    pub rides: bool,
    /// Whether it goes on foot, and so takes stairs and ladders.
    pub climbs: bool,
    /// Whether it is in the air layer.
    pub flies: bool,
    /// Whether it can harm what is in the other layer.
    pub crosses: bool,
}

impl Build {
    /// For at least one company, of known kinds.
    pub fn of(companies: &[Company], rules: &Rulebook) -> Self {
        let count = |which: &dyn Fn(&Company) -> bool| -> u16 {
            companies.iter().filter(|company| which(company)).map(|company| company.count).sum()
        };
        let most =
            companies.iter().rev().max_by_key(|this| count(&|other| other.kind == this.kind));
        let kind = most.expect("a squad has soldiers").kind;
        let kinds = || companies.iter().map(|company| &rules.soldiers[company.kind]);
        let missiles = || kinds().filter_map(|kind| kind.missile);
        let weapons =
            kinds().map(|kind| kind.melee).chain(missiles().map(|missile| missile.weapon));
        let stands_off = 2 * count(&|company| rules.soldiers[company.kind].missile.is_some())
            >= count(&|_| true);
        Self {
            kind: Some(kind),
            flies: false,
            crosses: stands_off && missiles().any(|missile| !missile.lobbed),
            role: rules.soldiers[kind].role,
            radius: kinds().map(|kind| kind.radius).max().unwrap_or_default(),
            speed: per_tick(kinds().map(|kind| kind.speed).min().unwrap_or_default()),
            sight: kinds().map(|kind| kind.sight).max().unwrap_or_default(),
            range: missiles().map(|missile| missile.range).max().unwrap_or_default(),
            stands_off,
            lobs: missiles().any(|missile| missile.lobbed),
            penetration: weapons.map(|weapon| weapon.penetration).max().unwrap_or_default(),
            rides: kinds().any(|kind| kind.charge.is_some()),
            climbs: kinds().all(|kind| kind.charge.is_none() && !kind.role.is_engine()),
        }
    }

    /// For robots. They fight from the range of whichever weapon deals the most.
    pub fn of_robots(model: &Model, rules: &Rulebook) -> Self {
        let (figures, parts) = (&model.figures, &rules.robots);
        let [cannon, missiles, discharger] = figures.guns().map(|gun| gun.damage_rate(rules));
        let (lobs, shoots) = (missiles > cannon, figures.cannon.count + figures.missiles.count > 0);
        let flight = Fx::from_num(figures.missiles.range) * 4 / 5;
        let range = if lobs {
            (Fx::from_num(figures.radar_range) - fx(10)).max(fx(40)).min(flight)
        } else {
            Fx::from_num(figures.cannon.range)
        };
        Self {
            kind: None,
            role: Role::Robot,
            radius: figures.radius,
            speed: per_tick(figures.speed),
            sight: figures.sight(rules),
            range,
            stands_off: range > Fx::ZERO && cannon.max(missiles) >= discharger,
            lobs,
            penetration: if lobs {
                parts.missiles.penetration
            } else {
                parts.cannon.penetration * u16::from(shoots)
            },
            rides: false,
            climbs: false,
            flies: model.design.hull.kind.flies(),
            crosses: shoots,
        }
    }

    /// The distance that it means to fight at, in metres.
    pub fn stand_off(&self) -> Fx {
        if self.stands_off { self.range } else { Fx::ZERO }
    }

    /// Whether it has missiles.
    pub fn shoots(&self) -> bool {
        self.range > Fx::ZERO
    }
}
