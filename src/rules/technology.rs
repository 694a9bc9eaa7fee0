//! Technologies, and the rulebook as it is for a side that has researched some.

use super::{HullType, Rulebook};
use crate::math::{Fine, Fx};
use serde::{Deserialize, Serialize};

macro_rules! technologies {
    ($($variant:ident $name:literal $title:literal $about:literal;)*) => {
        /// A figure that research improves.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Technology { $(#[doc = $about] $variant),* }

        impl Technology {
            /// Every technology, like ones together.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// Its name in programs.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// What players call it.
            pub fn title(self) -> &'static str {
                [$($title),*][self as usize]
            }

            /// The figure that it multiplies.
            pub fn about(self) -> &'static str {
                [$($about),*][self as usize]
            }
        }
    };
}

technologies! {
    Mining "mining" "Drills" "The ore that a drill digs.";
    Refining "refining" "Refining" "The rate of refineries.";
    Building "building" "Assembly" "The rate of factories, command centres and muster halls.";
    Hold "hold" "Holds" "The cargo that a hold lifts, for the same power.";
    Speed "speed" "Engines" "The top speed of every hull.";
    Payload "payload" "Frames" "The mass of parts that a hull carries, in new designs.";
    HullDraw "hull_draw" "Bearings" "The power that a hull draws.";
    PartDraw "part_draw" "Wiring" "The power that shields, radars, weapons and drills draw.";
    Reactor "reactor" "Reactors" "The power that a robot's reactor gives.";
    Battery "battery" "Batteries" "The energy that a battery stores.";
    Radar "radar" "Radar" "The range of radars.";
    ShieldCapacity "shield_capacity" "Shield capacity" "The energy that a generator's shield holds.";
    ShieldRecovery "shield_recovery" "Shield recovery" "The rate at which shields recover.";
    CannonRange "cannon_range" "Cannon range" "The range of cannon, towers' too.";
    CannonShot "cannon_shot" "Cannon shot" "The energy of a cannon's shot.";
    CannonReload "cannon_reload" "Cannon reload" "The rate at which barrels charge.";
    Warhead "warhead" "Warheads" "The energy of a missile.";
    MissileReload "missile_reload" "Missile reload" "The rate at which rails charge.";
    Shock "shock" "Discharger shock" "The energy of a shock.";
    DischargerReload "discharger_reload" "Discharger reload" "The rate at which dischargers charge.";
    Arms "arms" "Arms" "The damage that soldiers deal.";
    Armour "armour" "Armour" "The damage that soldiers take.";
}

impl Technology {
    /// The highest level.
    pub const LIMIT: u8 = 99;

    /// Whether a rulebook has it.
    pub fn is_in(self, rules: &Rulebook) -> bool {
        rules.economy.research.soldiers || !matches!(self, Self::Arms | Self::Armour)
    }

    /// What it multiplies its figure by at a level: towards 1.5, or towards 0.5 where less is better.
    pub fn factor(self, level: u8) -> Fine {
        let gain = Fine::ONE / 2 - Fine::from(2) / (i64::from(level) + 4);
        let less = matches!(self, Self::HullDraw | Self::PartDraw | Self::Armour);
        Fine::ONE + if less { -gain } else { gain }
    }
}

/// How far a side has taken each technology.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Levels([u8; Technology::ALL.len()]);

impl Levels {
    /// From 0.
    pub fn of(&self, technology: Technology) -> u8 {
        self.0[technology as usize]
    }

    /// What a technology multiplies its figure by.
    pub fn factor(&self, technology: Technology) -> Fine {
        technology.factor(self.of(technology))
    }

    /// Raises a technology by one level.
    pub fn raise(&mut self, technology: Technology) {
        self.0[technology as usize] = self.of(technology).saturating_add(1).min(Technology::LIMIT);
    }
}

impl Rulebook {
    /// The figures that a side's robots are designed and run by. They may be out of a file's
    /// ranges by half, so this is worked out where it is needed, and never stored or sent.
    pub fn researched(&self, levels: &Levels) -> Self {
        use Technology as T;
        let mut book = self.clone();
        let parts = &mut book.robots;
        // A part's effect is bought with its power, so thrift leaves more effect for each MW.
        let thrift = levels.factor(T::PartDraw);
        for (figure, technology) in [
            (&mut parts.shield.capacity, T::ShieldCapacity),
            (&mut parts.shield.recovery, T::ShieldRecovery),
            (&mut parts.radar.range, T::Radar),
            (&mut parts.cannon.range, T::CannonRange),
            (&mut parts.cannon.shot, T::CannonShot),
            (&mut parts.cannon.reload, T::CannonReload),
            (&mut parts.missiles.warhead, T::Warhead),
            (&mut parts.missiles.reload, T::MissileReload),
            (&mut parts.discharger.shock, T::Shock),
            (&mut parts.discharger.reload, T::DischargerReload),
        ] {
            *figure = *figure * levels.factor(technology) / thrift;
        }
        for (figure, technology) in [
            (&mut parts.shield.draw, T::PartDraw),
            (&mut parts.radar.draw, T::PartDraw),
            (&mut parts.cannon.draw, T::PartDraw),
            (&mut parts.missiles.draw, T::PartDraw),
            (&mut parts.discharger.draw, T::PartDraw),
            (&mut parts.drill.draw, T::PartDraw),
            (&mut parts.cannon.max_range, T::CannonRange),
            (&mut parts.reactor.output, T::Reactor),
            (&mut parts.battery.capacity, T::Battery),
            (&mut parts.drill.rate, T::Mining),
            (&mut parts.hold.lift, T::Hold),
        ] {
            *figure *= levels.factor(technology);
        }
        parts.hold.draw /= levels.factor(T::Hold);
        for hull in HullType::ALL {
            let hull = &mut parts.hulls[hull];
            hull.speed = Fx::from_num(Fine::from(hull.speed) * levels.factor(T::Speed));
            hull.payload *= levels.factor(T::Payload);
            hull.draw *= levels.factor(T::HullDraw);
        }
        book
    }
}
