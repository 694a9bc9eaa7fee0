//! A design's figures as a list for people to read and compare.

use super::{Design, Figures, Fitted};
use crate::math::Fine;
use crate::rules::Rulebook;
use std::cmp::Ordering;

/// One figure, with its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its name in JSON.
    pub key: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// What it is counted in.
    pub unit: &'static str,
    /// 0 for a part that is absent, and `None` for a time that never ends.
    pub value: Option<Fine>,
    /// How a better figure compares with a worse one; `Equal` if neither is better.
    pub better: Ordering,
}

impl Design {
    /// What it is made of, such as `tracked hull, reactor, 2 barrels`.
    pub fn summary(&self) -> String {
        let name = |part: Fitted| match part.units {
            Some((unit, 1)) => format!("1 {unit}"),
            Some((unit, count)) => format!("{count} {unit}s"),
            None => part.key.into(),
        };
        let hull = format!("{} hull", self.hull.kind.name());
        [hull].into_iter().chain(self.parts().map(name)).collect::<Vec<_>>().join(", ")
    }
}

impl Figures {
    /// Every figure, in the same order for every design. A weapon's are for one barrel or rail.
    #[rustfmt::skip]
    pub fn sheet(&self, rules: &Rulebook) -> Vec<Entry> {
        use Ordering::{Equal as Neither, Greater as More, Less};
        let entry = |key, title, unit, better, value| Entry { key, title, unit, better, value: Some(value) };
        let [cannon, missiles, discharger] = self.guns();
        let [cannon_wait, missile_wait, discharger_wait] =
            self.guns().map(|gun| if gun.count == 0 { Fine::ZERO } else { gun.interval(rules) });
        vec![
            entry("cost", "Cost", "t", Less, self.cost),
            entry("build_seconds", "Build time", "s", Less, self.build_seconds),
            entry("mass", "Mass", "t", Neither, self.mass),
            entry("width", "Width", "m", Neither, (self.radius * 2).into()),
            entry("speed", "Speed", "m/s", More, self.speed.into()),
            Entry { value: self.endurance(), ..entry("endurance", "Endurance", "s", More, Fine::ZERO) },
            entry("damage_rate", "Damage a second", "MJ/s", More, self.damage_rate(rules)),
            entry("shield_capacity", "Shield", "MJ", More, self.shield_capacity),
            entry("shield_recovery", "Shield recovery", "MJ/s", More, self.shield_recovery),
            entry("radar_range", "Radar range", "m", More, self.radar_range),
            entry("battery_capacity", "Battery", "MJ", More, self.battery_capacity),
            entry("cannon_range", "Cannon range", "m", More, cannon.range),
            entry("cannon_shot", "Cannon shot", "MJ", More, cannon.shot),
            entry("cannon_reload", "Barrel reload", "MJ/s", More, cannon.reload),
            entry("cannon_interval", "A barrel fires every", "s", Less, cannon_wait),
            entry("missile_range", "Missile range", "m", More, missiles.range),
            entry("missile_warhead", "Warhead", "MJ", More, missiles.shot),
            entry("missile_reload", "Rail reload", "MJ/s", More, missiles.reload),
            entry("missile_interval", "A rail fires every", "s", Less, missile_wait),
            entry("discharger_shock", "Shock", "MJ", More, discharger.shot),
            entry("discharger_reload", "Discharger reload", "MJ/s", More, discharger.reload),
            entry("discharger_interval", "Shocks every", "s", Less, discharger_wait),
            entry("drill_rate", "Mining", "t/s", More, self.drill_rate),
            entry("hold_capacity", "Cargo", "t", More, self.hold_capacity),
            entry("load", "Parts weigh", "t", Neither, self.load),
            entry("payload", "Hull carries", "t", Neither, self.payload),
            entry("reactor_output", "Reactor gives", "MW", Neither, self.output),
            entry("full_draw", "Full draw", "MW", Neither, self.full_draw),
            entry("hull_draw", "Hull draws", "MW", Neither, self.hull_draw),
        ]
    }
}

impl Entry {
    /// Whether it is the figure of a part that the design does without.
    pub fn is_absent(&self) -> bool {
        self.value == Some(Fine::ZERO)
    }

    /// Its value to three or four digits, with no unit.
    pub fn rounded(&self) -> String {
        let Some(value) = self.value else { return "for ever".into() };
        let places = [1000, 10, 1].iter().take_while(|&&limit| value < limit).count();
        let digits = format!("{value:.places$}");
        if places == 0 { digits } else { digits.trim_end_matches('0').trim_end_matches('.').into() }
    }

    /// The same with its unit.
    pub fn written(&self) -> String {
        self.value.map_or_else(|| self.rounded(), |_| format!("{} {}", self.rounded(), self.unit))
    }

    /// `Greater` if it is better than the same figure of another design, and `Less` if worse.
    pub fn against(&self, other: &Self) -> Ordering {
        if self.better == Ordering::Equal || self.rounded() == other.rounded() {
            Ordering::Equal
        } else if self.is_absent() || other.is_absent() {
            other.is_absent().cmp(&self.is_absent())
        } else {
            let [ours, theirs] = [self, other].map(|entry| entry.value.unwrap_or(Fine::MAX));
            if ours.cmp(&theirs) == self.better { Ordering::Greater } else { Ordering::Less }
        }
    }
}
