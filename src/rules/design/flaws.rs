//! Why a design cannot be built, and by how much it misses.

use super::{Design, Fitted, MOUNT_LIMIT};
use crate::math::{Fine, SLIVER, decimal};
use crate::rules::Rulebook;

/// The most characters in a design's name.
pub const NAME_LIMIT: usize = 32;

/// The most characters in the line about it.
pub const ABOUT_LIMIT: usize = 200;

/// The widest hull that routes are found for, in metres.
pub const WIDTH_LIMIT: i32 = 11;

/// How far a split may be from 1, so that three shares of 0.333 will do.
const SPLIT_SLACK: Fine = Fine::lit("0.0011");

/// One thing that is wrong with a design.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Flaw {
    /// The key, in a design file, of the part that is at fault.
    pub key: &'static str,
    /// What is wrong, and by how much.
    pub cause: String,
}

impl Design {
    /// Everything that keeps it from being built.
    pub fn flaws(&self, rules: &Rulebook) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        let mut flaw = |key, cause: String| flaws.push(Flaw { key, cause });
        let tonnes = |mass: Fine| format!("{} t", decimal(mass));
        for (key, text, least, most) in
            [("name", &self.name, 1, NAME_LIMIT), ("about", &self.about, 0, ABOUT_LIMIT)]
        {
            let fits = text.trim().chars().count() >= least && text.chars().count() <= most;
            if !fits || text.contains(char::is_control) {
                flaw(key, format!("`{key}` must be one line of {least} to {most} characters"));
            }
        }

        let (kind, mass) = (self.hull.kind, self.hull.mass);
        let (hull, figures) = (&rules.robots.hulls[kind], self.figures(rules));
        let miss = hull.min_mass.saturating_sub(mass).max(mass.saturating_sub(hull.max_mass));
        if miss > SLIVER || mass <= 0 {
            let (least, most) = (decimal(hull.min_mass), tonnes(hull.max_mass));
            let way = if mass > hull.max_mass { "heavy" } else { "light" };
            let by = tonnes(miss);
            flaw(
                "hull",
                format!("a {} hull is {least} to {most}: this is {by} too {way}", kind.name()),
            );
        }
        for part in self.parts() {
            part.fault().into_iter().for_each(|cause| flaw(part.key, cause));
        }
        let lightest = [
            (
                "reactor",
                "reactor",
                rules.robots.reactor.min_mass,
                self.reactor.map(|part| part.mass),
            ),
            (
                "cannon",
                "barrel",
                rules.robots.cannon.min_mass,
                self.cannon.map(|part| part.barrel_mass),
            ),
            (
                "missiles",
                "rail",
                rules.robots.missiles.min_mass,
                self.missiles.map(|part| part.rail_mass),
            ),
        ];
        for (key, what, least, mass) in lightest {
            if let Some(mass) = mass.filter(|&mass| mass > 0 && mass < least) {
                let (least, by) = (tonnes(least), tonnes(least - mass));
                flaw(key, format!("a {what} is {least} or more: this is {by} too light"));
            }
        }
        if figures.cannon.range - rules.robots.cannon.max_range > SLIVER {
            let (range, most) = (figures.cannon.range, rules.robots.cannon.max_range);
            let [range, most, by] = [range, most, range - most].map(decimal);
            flaw(
                "cannon",
                format!("it reaches {range} m and a cannon may reach {most}: {by} m too far"),
            );
        }
        if figures.load - figures.payload > SLIVER {
            let [load, payload, by] =
                [figures.load, figures.payload, figures.load - figures.payload].map(tonnes);
            flaw(
                "hull",
                format!("the parts weigh {load} and the hull carries {payload}: {by} too much"),
            );
        }
        if figures.radius * 2 > WIDTH_LIMIT {
            let width = decimal((figures.radius * 2).into());
            flaw("hull", format!("the robot is {width} m wide, and the limit is {WIDTH_LIMIT} m"));
        }

        let [draw, output, short] =
            [figures.full_draw, figures.output, figures.full_draw - figures.output].map(decimal);
        if self.reactor.is_none() && self.battery.is_none() {
            flaw("hull", format!("it draws {draw} MW, and needs a reactor, a battery or both"));
        } else if self.battery.is_none() && figures.endurance().is_some() {
            let cause =
                format!("it draws {draw} MW and the reactor gives {output}: {short} MW short");
            flaw("reactor", cause + ", with no battery to make that up");
        }
        flaws
    }
}

impl Fitted {
    fn fault(&self) -> Option<String> {
        let key = self.key;
        let shares = || self.split.iter().map(|share| share.1);
        let total = shares().fold(Fine::ZERO, Fine::saturating_add);
        if let Some((unit, _)) = self.units.filter(|units| !(1..=MOUNT_LIMIT).contains(&units.1)) {
            Some(format!("there must be 1 to {MOUNT_LIMIT} {unit}s"))
        } else if self.mass <= 0 {
            Some(format!("`{key}` must have a mass above 0; leave it out to do without"))
        } else if shares().any(|share| !(Fine::ZERO..=Fine::ONE).contains(&share)) {
            Some(format!("each share of the split of `{key}` must be from 0 to 1"))
        } else if !self.split.is_empty() && total.dist(Fine::ONE) > SPLIT_SLACK {
            let way = if total > 1 { "much" } else { "little" };
            let (sum, by) = (decimal(total), decimal(total.dist(Fine::ONE)));
            Some(format!("the split of `{key}` adds up to {sum}, not 1: {by} too {way}"))
        } else {
            None
        }
    }
}
