//! Soldier kinds, and the figures that all soldiers fight by.

use super::figure::{count, hundredths, positive, up_to};
use super::kinds::{Kind, Kinds, numbers_kinds};
use crate::math::Fx;
use serde::{Deserialize, Serialize};

/// The most soldiers in one squad.
pub const SQUAD_LIMIT: u16 = 200;

/// Names a soldier kind within one rulebook.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KindId(pub u8);

/// What a kind is for. Squads judge each other by it, and it picks the picture; how a soldier
/// fights comes from its figures alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// All-round infantry.
    Sword,
    /// Holds cavalry off.
    Spear,
    /// Screens friends from arrows.
    Shield,
    /// Shock infantry.
    Berserker,
    /// Shoots soldiers.
    Archer,
    /// Charges.
    Cavalry,
    /// Breaks walls from close by.
    Ram,
    /// Breaks walls and crowds from afar.
    Catapult,
    /// Not a soldier: a squad of robots.
    Robot,
}

impl Role {
    /// Whether this is a siege engine.
    pub fn is_engine(self) -> bool {
        matches!(self, Self::Ram | Self::Catapult)
    }

    /// Whether it fights from a distance.
    pub fn shoots(self) -> bool {
        matches!(self, Self::Archer | Self::Catapult)
    }

    /// Whether it needs guarding: archers and siege engines.
    pub fn is_soft(self) -> bool {
        self.is_engine() || self.shoots()
    }
}

/// The peoples of the land.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each is named for what it is")]
pub enum People {
    Orcs,
    Goblins,
    Dwarves,
    #[default]
    Humans,
    Halflings,
    Elves,
}

/// The figures of one kind of soldier.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SoldierKind {
    /// What players call a squad of them.
    pub title: String,
    /// One line on what they are good for.
    pub about: String,
    /// What they are for.
    pub role: Role,
    /// The only people that fields them, if not all do.
    #[serde(default)]
    pub people: Option<People>,
    /// The price of one, in tonnes of resource.
    #[serde(deserialize_with = "count::<_, 1, 10_000>")]
    pub cost: u16,
    /// The usual size of a squad.
    #[serde(deserialize_with = "count::<_, 1, SQUAD_LIMIT>")]
    pub squad: u16,
    /// Health when whole.
    #[serde(deserialize_with = "positive::<_, 100_000>")]
    pub health: Fx,
    /// Skill at landing a blow.
    #[serde(deserialize_with = "up_to::<_, 100>")]
    pub attack: Fx,
    /// Skill at stopping a blow.
    #[serde(deserialize_with = "up_to::<_, 100>")]
    pub defence: Fx,
    /// Skill at stopping an arrow that comes from the front.
    #[serde(deserialize_with = "up_to::<_, 100>")]
    pub missile_defence: Fx,
    /// Taken off the damage of each hit, less the hit's penetration.
    #[serde(deserialize_with = "up_to::<_, 1000>")]
    pub armour: Fx,
    /// Whether it drops its swing to block a blow.
    pub blocks: bool,
    /// Marching speed, in m/s.
    #[serde(deserialize_with = "positive::<_, 8>")]
    pub speed: Fx,
    /// The room it takes, in metres.
    #[serde(deserialize_with = "hundredths::<_, 20, 1>")]
    pub radius: Fx,
    /// How hard it is to shove; a man on foot is 1.
    #[serde(deserialize_with = "positive::<_, 50>")]
    pub weight: Fx,
    /// How far it sees, in metres.
    #[serde(deserialize_with = "positive::<_, 250>")]
    pub sight: Fx,
    /// What it fights with hand to hand.
    pub melee: Weapon,
    /// How much further than the two bodies a blow reaches, in metres.
    #[serde(deserialize_with = "positive::<_, 3>")]
    pub reach: Fx,
    /// How its weapon keeps enemies off, if it does.
    #[serde(default)]
    pub spear: Option<Spear>,
    /// How it gathers speed, if it does.
    #[serde(default)]
    pub charge: Option<Charge>,
    /// What it shoots, if it does.
    #[serde(default)]
    pub missile: Option<MissileWeapon>,
}

/// What any weapon delivers, and how often.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    /// The mean health that a hit takes before armour.
    #[serde(deserialize_with = "up_to::<_, 2000>")]
    pub damage: Fx,
    /// What it is worth against armour.
    #[serde(deserialize_with = "count::<_, 0, 1000>")]
    pub penetration: u16,
    /// Seconds from one attack to the next.
    #[serde(deserialize_with = "positive::<_, 60>")]
    pub interval: Fx,
}

/// A weapon that is strong at its full length and weak close in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spear {
    /// An enemy whose body is nearer than this many metres has closed in.
    #[serde(deserialize_with = "up_to::<_, 3>")]
    pub closed_in: Fx,
    /// Multiplies attack and damage against one who has closed in.
    #[serde(deserialize_with = "up_to::<_, 1>")]
    pub weakness: Fx,
    /// How far a thrust drives back a man on foot, in metres.
    #[serde(deserialize_with = "up_to::<_, 1>")]
    pub push: Fx,
    /// Damage added for each m/s at which a rider runs onto the point.
    #[serde(deserialize_with = "up_to::<_, 200>")]
    pub brace: Fx,
}

/// How a rider gathers speed and spends it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Charge {
    /// In m/s each second.
    #[serde(deserialize_with = "positive::<_, 20>")]
    pub acceleration: Fx,
    /// Damage added for each m/s.
    #[serde(deserialize_with = "up_to::<_, 200>")]
    pub damage: Fx,
}

/// A bow or a throwing arm.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MissileWeapon {
    /// What it delivers.
    pub weapon: Weapon,
    /// In metres.
    #[serde(deserialize_with = "positive::<_, 200>")]
    pub range: Fx,
    /// In m/s over the ground.
    #[serde(deserialize_with = "hundredths::<_, 500, 200>")]
    pub speed: Fx,
    /// How far a shot may stray, as a share of its distance.
    #[serde(deserialize_with = "up_to::<_, 1>")]
    pub scatter: Fx,
    /// Skill against missile defence. No shield stops a missile with a blast.
    #[serde(deserialize_with = "up_to::<_, 100>")]
    pub attack: Fx,
    /// Everything within this many metres is hit; with 0, only the one it lands on.
    #[serde(deserialize_with = "up_to::<_, 8>")]
    pub blast: Fx,
    /// The share of its damage that soldiers in the blast take.
    #[serde(deserialize_with = "up_to::<_, 1>")]
    pub splash: Fx,
    /// Whether it flies over walls.
    pub lobbed: bool,
}

/// Every soldier kind of a rulebook, in order of role.
pub type SoldierKinds = Kinds<SoldierKind>;

numbers_kinds!(KindId);

impl SoldierKind {
    /// Whether a people fields it.
    pub fn serves(&self, people: People) -> bool {
        self.people.is_none_or(|only| only == people)
    }
}

impl SoldierKinds {
    /// Those that a people fields.
    pub fn fielded(&self, people: People) -> impl Iterator<Item = (KindId, &SoldierKind)> {
        self.iter().filter(move |(_, kind)| kind.serves(people))
    }
}

impl Kind for SoldierKind {
    type Id = KindId;

    fn rank(&self) -> u8 {
        self.role as u8
    }

    fn fault(&self) -> Option<&'static str> {
        (self.role == Role::Robot).then_some("a soldier's role cannot be `robot`")
    }
}
