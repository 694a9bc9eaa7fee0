//! Cell kinds: what a square metre of the map is made of.

use super::figure::{count, up_to};
use crate::math::Fx;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Names a cell kind, and picks its picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CellKindId(pub u8);

/// The kinds that the game has pictures of. Every rulebook has them, since an override cannot
/// remove one; how they behave is up to the rulebook.
#[expect(missing_docs, reason = "each is named for what it is")]
impl CellKindId {
    pub const EARTH: Self = Self(0);
    pub const DESERT: Self = Self(1);
    pub const GRASS: Self = Self(2);
    pub const ROCK: Self = Self(3);
    pub const WATER: Self = Self(4);
    pub const SWAMP: Self = Self(5);
    pub const CHASM: Self = Self(6);
    pub const BRICK: Self = Self(7);
    pub const STONE_WALL: Self = Self(8);
    pub const STEEL: Self = Self(9);
    pub const GATE: Self = Self(10);
    pub const RAMPART: Self = Self(11);
    pub const ROAD: Self = Self(12);
    pub const BRIDGE: Self = Self(13);
    pub const FOREST: Self = Self(14);
    pub const STAIRS: Self = Self(15);
    pub const LADDER: Self = Self(16);
}

/// What sort of ground something can cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    /// Soldiers on foot, who alone climb to what is elevated.
    Foot,
    /// Riders, engines and most hulls.
    Level,
    /// Hover hulls, to which liquid is plain ground.
    Afloat,
}

impl Gait {
    /// That of a hull.
    pub fn of_hull(floats: bool) -> Self {
        if floats { Self::Afloat } else { Self::Level }
    }
}

/// How cells of one kind behave.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CellKind {
    /// What a map stores. Ids run from 0 with no gaps.
    pub id: CellKindId,
    /// Stands for this kind in the map files that the game writes.
    pub symbol: char,
    /// Red, green and blue, for the minimap and for a kind with no picture of its own.
    pub colour: [u8; 3],
    /// Multiplies speed; 0 blocks.
    #[serde(deserialize_with = "up_to::<_, 2>")]
    pub passability: Fx,
    /// A hit with less penetration does nothing. Shots pass through armour 0.
    #[serde(default, deserialize_with = "count::<_, 0, 1000>")]
    pub armour: u16,
    /// Hit points when whole; 0 for ground that nothing can break.
    #[serde(default, deserialize_with = "count::<_, 0, 60_000>")]
    pub hit_points: u16,
    /// Whether only its owner's team may pass, as through a gate.
    #[serde(default)]
    pub owners_only: bool,
    /// Whether only soldiers on foot stand here, and shoot and are shot at over walls.
    #[serde(default)]
    pub elevated: bool,
    /// The share of arrows, splinters of stones and cannon shots from lower ground that miss whoever stands here.
    #[serde(default, deserialize_with = "up_to::<_, 1>")]
    pub cover: Fx,
    /// Whether hover hulls cross it, whatever its passability.
    #[serde(default)]
    pub liquid: bool,
    /// Whether wheels and tracks leave ruts in it.
    #[serde(default)]
    pub soft: bool,
}

impl CellKind {
    /// Whether a hit with this penetration takes hit points off it. Armour is a threshold.
    pub fn is_harmed_by(&self, penetration: u16) -> bool {
        self.hit_points > 0 && penetration >= self.armour
    }
}

/// Every cell kind of a rulebook.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, CellKind>", into = "BTreeMap<String, CellKind>")]
pub struct CellKinds {
    /// Each with its name, in order of id.
    all: Vec<(String, CellKind)>,
    /// The figure that is read most, again for each [`Gait`], where any id finds it with no check.
    going: [[Fx; 256]; 3],
}

impl CellKinds {
    /// The most kinds that a rulebook may have.
    pub const LIMIT: usize = 64;

    /// The kind with a name, such as `stone_wall`.
    pub fn named(&self, name: &str) -> Option<CellKindId> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, kind)| kind.id)
    }

    /// The name of a kind.
    pub fn name(&self, id: CellKindId) -> &str {
        &self.all[usize::from(id.0)].0
    }

    /// What a kind multiplies speed by.
    #[inline]
    pub fn passability(&self, id: CellKindId) -> Fx {
        self.going(Gait::Foot)[usize::from(id.0)]
    }

    /// What every kind multiplies speed by.
    #[inline]
    pub fn going(&self, gait: Gait) -> &[Fx; 256] {
        &self.going[gait as usize]
    }

    /// Whether there is a kind with this id.
    pub fn contains(&self, id: CellKindId) -> bool {
        usize::from(id.0) < self.all.len()
    }

    /// Names and kinds, in order of id.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &CellKind)> {
        self.all.iter().map(|(name, kind)| (name.as_str(), kind))
    }
}

impl std::ops::Index<CellKindId> for CellKinds {
    type Output = CellKind;
    #[inline]
    fn index(&self, id: CellKindId) -> &CellKind {
        &self.all[usize::from(id.0)].1
    }
}

impl TryFrom<BTreeMap<String, CellKind>> for CellKinds {
    type Error = String;

    fn try_from(named: BTreeMap<String, CellKind>) -> Result<Self, String> {
        let mut kinds: Vec<_> = named.into_iter().collect();
        let least = usize::from(CellKindId::LADDER.0) + 1;
        if !(least..=Self::LIMIT).contains(&kinds.len()) {
            return Err(format!("there must be from {least} to {} cell kinds", Self::LIMIT));
        }
        kinds.sort_by_key(|(_, kind)| kind.id);
        for (place, (name, kind)) in kinds.iter().enumerate() {
            if usize::from(kind.id.0) != place {
                return Err(format!(
                    "cell kind `{name}` has id {}, but ids must run from 0 with no gap or repeat, \
                     and the next is {place}",
                    kind.id.0
                ));
            }
            if !kind.symbol.is_ascii_graphic() {
                return Err(format!("cell kind `{name}` needs a visible ASCII symbol"));
            }
            if let Some((twin, _)) = kinds[..place].iter().find(|(_, k)| k.symbol == kind.symbol) {
                return Err(format!("cell kinds `{twin}` and `{name}` have the same symbol"));
            }
        }
        let going = [Gait::Foot, Gait::Level, Gait::Afloat].map(|gait| {
            let going = |kind: &CellKind| match gait {
                Gait::Level | Gait::Afloat if kind.elevated => Fx::ZERO,
                Gait::Afloat if kind.liquid => Fx::ONE,
                _ => kind.passability,
            };
            std::array::from_fn(|id| kinds.get(id).map_or(Fx::ZERO, |kind| going(&kind.1)))
        });
        Ok(Self { all: kinds, going })
    }
}

impl From<CellKinds> for BTreeMap<String, CellKind> {
    fn from(kinds: CellKinds) -> Self {
        kinds.all.into_iter().collect()
    }
}
