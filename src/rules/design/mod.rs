//! Robot designs: a hull and its parts, as a player chose them. A design means nothing until a
//! rulebook turns it into a [`Model`].

mod figures;
mod file;
mod flaws;
mod sheet;
mod stock;

pub use figures::{Figures, Gun, Model, product, quotient};
pub use flaws::{ABOUT_LIMIT, Flaw, NAME_LIMIT, WIDTH_LIMIT};
pub use sheet::Entry;

use super::HullType;
use super::figure::{count, fine};
use crate::math::Fine;
use serde::{Deserialize, Serialize};

/// The most barrels of a cannon, and the most rails of a launcher.
pub const MOUNT_LIMIT: u16 = 3;

/// A robot as it was designed. Masses are in tonnes; the shares of a split add up to 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    /// What players call it.
    pub name: String,
    /// One line on what it is good for.
    #[serde(default)]
    pub about: String,
    /// What carries the parts.
    pub hull: Hull,
    /// Gives power for ever.
    #[serde(default)]
    pub reactor: Option<Part>,
    /// Stores energy.
    #[serde(default)]
    pub battery: Option<Part>,
    /// Sees, and guides missiles.
    #[serde(default)]
    pub radar: Option<Part>,
    /// Absorbs hits.
    #[serde(default)]
    pub shield: Option<Shield>,
    /// Hits at once, along a clear line.
    #[serde(default)]
    pub cannon: Option<Cannon>,
    /// Fly far, over anything.
    #[serde(default)]
    pub missiles: Option<Launcher>,
    /// Shocks what is next to the hull.
    #[serde(default)]
    pub discharger: Option<Discharger>,
    /// Mines ore.
    #[serde(default)]
    pub drill: Option<Part>,
    /// Carries cargo.
    #[serde(default)]
    pub hold: Option<Part>,
}

/// A hull.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hull {
    /// How it gets about.
    #[serde(rename = "type")]
    pub kind: HullType,
    /// Without its parts.
    #[serde(deserialize_with = "fine::<_, 10_000>")]
    pub mass: Fine,
}

/// A part with nothing to choose but its mass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// In tonnes.
    #[serde(deserialize_with = "fine::<_, 10_000>")]
    pub mass: Fine,
}

/// Declares how a part's power is split.
macro_rules! split {
    ($(#[$doc:meta])* $name:ident { $($share:ident),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $(
                #[doc = concat!("The share that buys ", stringify!($share), ".")]
                #[serde(deserialize_with = "fine::<_, 1>")]
                pub $share: Fine,
            )*
        }

        impl $name {
            /// Each share, with its key.
            pub fn shares(&self) -> Vec<(&'static str, Fine)> {
                vec![$((stringify!($share), self.$share)),*]
            }

            /// The same, for changing.
            pub fn shares_mut(&mut self) -> Vec<(&'static str, &mut Fine)> {
                vec![$((stringify!($share), &mut self.$share)),*]
            }
        }
    };
}

split! {
    /// How a shield generator's power is split.
    ShieldSplit { capacity, recovery }
}

split! {
    /// How each barrel's power is split.
    CannonSplit { range, shot, reload }
}

split! {
    /// How each rail's power is split.
    LauncherSplit { warhead, reload }
}

split! {
    /// How a discharger's power is split.
    DischargerSplit { shock, reload }
}

/// A shield generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shield {
    /// In tonnes.
    #[serde(deserialize_with = "fine::<_, 10_000>")]
    pub mass: Fine,
    /// What its power buys.
    pub split: ShieldSplit,
}

/// Like barrels on one mount.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cannon {
    /// How many.
    #[serde(deserialize_with = "count::<_, 1, MOUNT_LIMIT>")]
    pub barrels: u16,
    /// Of each.
    #[serde(deserialize_with = "fine::<_, 10_000>")]
    pub barrel_mass: Fine,
    /// What the power of each buys.
    pub split: CannonSplit,
}

/// Like missile rails on one mount.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Launcher {
    /// How many.
    #[serde(deserialize_with = "count::<_, 1, MOUNT_LIMIT>")]
    pub rails: u16,
    /// Of each.
    #[serde(deserialize_with = "fine::<_, 10_000>")]
    pub rail_mass: Fine,
    /// What the power of each buys.
    pub split: LauncherSplit,
}

/// A discharger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Discharger {
    /// In tonnes.
    #[serde(deserialize_with = "fine::<_, 10_000>")]
    pub mass: Fine,
    /// What its power buys.
    pub split: DischargerSplit,
}

/// Any part of a design, in the terms that all parts share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fitted {
    /// Its key in a design file.
    pub key: &'static str,
    /// For a mount, what it has several of (`barrel` or `rail`), and how many.
    pub units: Option<(&'static str, u16)>,
    /// Of the part, or of each of those.
    pub mass: Fine,
    /// How its power is split, if it is.
    pub split: Vec<(&'static str, Fine)>,
}

impl Fitted {
    /// With all its barrels or rails.
    pub fn total_mass(&self) -> Fine {
        self.mass.saturating_mul_int(self.units.map_or(1, |units| units.1.into()))
    }
}

impl Design {
    /// The parts that it has, in the order of a file.
    pub fn parts(&self) -> impl Iterator<Item = Fitted> {
        let part = |key, mass, split| Fitted { key, units: None, mass, split };
        let plain = |key, plain: Option<Part>| plain.map(|p| part(key, p.mass, Vec::new()));
        let mount = |units, part: Fitted| Fitted { units: Some(units), ..part };
        [
            plain("reactor", self.reactor),
            plain("battery", self.battery),
            plain("radar", self.radar),
            self.shield.map(|s| part("shield", s.mass, s.split.shares())),
            self.cannon.map(|c| {
                mount(("barrel", c.barrels), part("cannon", c.barrel_mass, c.split.shares()))
            }),
            self.missiles
                .map(|m| mount(("rail", m.rails), part("missiles", m.rail_mass, m.split.shares()))),
            self.discharger.map(|d| part("discharger", d.mass, d.split.shares())),
            plain("drill", self.drill),
            plain("hold", self.hold),
        ]
        .into_iter()
        .flatten()
    }
}
