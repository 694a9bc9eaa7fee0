//! The kinds of building, and the model of each as the rest of the game meets it.

use super::design::{Cannon, Hull};
use super::figure::{count, fine, positive};
use super::kinds::{Kind, Kinds, numbers_kinds};
use super::{Design, Figures, HullType, Model, Rulebook};
use crate::math::{Fine, Fx, fx, ratio};
use serde::{Deserialize, Serialize};

/// A kind of building, by its place in the rulebook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BuildingId(pub u8);

numbers_kinds!(BuildingId);

/// What a building is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// Makes embryos. A side with none has lost.
    Command,
    /// Gives the base power.
    Power,
    /// Turns ore and wrecks into resource.
    Refinery,
    /// Makes robots and worms.
    Factory,
    /// Recruits and refills squads.
    Muster,
    /// Raises technologies.
    Research,
    /// Only shoots.
    Tower,
}

impl Purpose {
    /// Its name in files and programs.
    pub fn name(self) -> &'static str {
        ["command", "power", "refinery", "factory", "muster", "research", "tower"][self as usize]
    }
}

/// The figures of one kind of building.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuildingKind {
    /// What players call it.
    pub title: String,
    /// One line on what it does.
    pub about: String,
    /// What it is for.
    pub purpose: Purpose,
    /// Of its embryo, in tonnes of resource.
    #[serde(deserialize_with = "count::<_, 1, 60_000>")]
    pub price: u16,
    /// When whole, in tonnes. Its embryo weighs the same.
    #[serde(deserialize_with = "count::<_, 1, 60_000>")]
    pub mass: u16,
    /// Cells from west to east.
    #[serde(deserialize_with = "count::<_, 4, 24>")]
    pub width: u16,
    /// Cells from north to south.
    #[serde(deserialize_with = "count::<_, 4, 24>")]
    pub height: u16,
    /// The MW that it takes from the base while it works.
    #[serde(deserialize_with = "fine::<_, 10_000>")]
    pub draw: Fine,
    /// The MW that it can give the base.
    #[serde(deserialize_with = "fine::<_, 10_000>")]
    pub output: Fine,
    /// How far it sees from its walls, in metres.
    #[serde(deserialize_with = "positive::<_, 250>")]
    pub sight: Fx,
    /// Its gun, as in a robot's design.
    #[serde(default)]
    pub cannon: Option<Cannon>,
}

impl Kind for BuildingKind {
    type Id = BuildingId;

    fn rank(&self) -> u8 {
        self.purpose as u8
    }

    fn fault(&self) -> Option<&'static str> {
        let unarmed = self.purpose == Purpose::Tower && self.cannon.is_none();
        unarmed.then_some("a tower needs a `cannon`")
    }
}

/// Every kind of building of a rulebook, in order of purpose.
pub type BuildingKinds = Kinds<BuildingKind>;

impl BuildingKinds {
    /// The first kind with a purpose.
    pub fn for_purpose(&self, purpose: Purpose) -> Option<BuildingId> {
        self.iter().find(|(_, kind)| kind.purpose == purpose).map(|(id, _)| id)
    }
}

/// The shapes that a building takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// It has yet to unfold for the first time.
    Embryo,
    /// It holds its plot, and stands at this tick.
    Unfolding(u32),
    /// It holds its plot, and can work.
    Standing,
    /// It holds its plot until this tick.
    Packing(u32),
    /// It travels.
    Packed,
}

impl Form {
    /// Whether it holds a plot.
    pub fn is_rooted(self) -> bool {
        !matches!(self, Self::Embryo | Self::Packed)
    }
}

impl BuildingKind {
    /// What it is as a hull. It has no shield and no power of its own: its mass is its armour, and
    /// the base feeds its gun.
    pub fn model(&self, form: Form, rules: &Rulebook) -> Model {
        let design = Design {
            name: self.title.clone(),
            about: self.about.clone(),
            hull: Hull { kind: HullType::Tracked, mass: self.mass.into() },
            cannon: self.cannon.filter(|_| form == Form::Standing),
            reactor: None,
            battery: None,
            radar: None,
            shield: None,
            missiles: None,
            discharger: None,
            drill: None,
            hold: None,
        };
        let (travel, side) = (&rules.economy.travel, fx(self.width.min(self.height).into()));
        let figures = Figures {
            mass: self.mass.into(),
            cost: self.price.into(),
            // Folded up, the largest fits an 8 m gate.
            radius: if form.is_rooted() { side / 2 } else { (side / 4).min(ratio(3, 1)) },
            speed: if form == Form::Embryo { travel.embryo } else { travel.packed },
            radar_range: if form.is_rooted() { self.sight.into() } else { Fine::ZERO },
            hull_draw: Fine::ZERO,
            parts_draw: Fine::ZERO,
            full_draw: Fine::ZERO,
            shield_capacity: Fine::ZERO,
            hull_shield: Fine::ZERO,
            ..design.figures(rules)
        };
        Model { design, figures }
    }
}
