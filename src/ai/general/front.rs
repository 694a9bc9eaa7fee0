//! Both sides as the general sees them in one batch: who is near whom, and who harms whom.

use crate::ai::counters::Fighter;
use crate::math::{Fine, Fx, Vec2, fx};
use crate::rules::{Role, Rulebook, TICKS_PER_SECOND};
use crate::sim::{Grid, SquadView};
use std::cell::OnceCell;

/// No squad heeds an enemy beyond so many metres.
pub const HORIZON: i32 = 170;

/// Nor more enemies than this, so that cost grows only as fast as the army.
const HEEDED: usize = 14;

/// A squad, with what decisions about it need.
#[derive(Clone, Copy)]
pub struct Unit<'w> {
    pub squad: SquadView<'w>,
    pub at: Vec2,
    /// The distance that it fights from, in metres; 0 if that is hand to hand.
    pub range: Fx,
    /// In m/s.
    pub speed: Fx,
    /// Its place among the kinds of fighter that are present.
    kind: usize,
}

/// An enemy as one squad sees it.
#[derive(Clone, Copy)]
pub struct Contact {
    /// Its place among the foes.
    pub foe: usize,
    /// Metres between the middles.
    pub distance: Fx,
}

/// The general's troops, and the enemies in sight.
pub struct Front<'w> {
    pub own: Vec<Unit<'w>>,
    pub foes: Vec<Unit<'w>>,
    /// For each of `own`, the foes that it heeds, nearest first.
    pub contacts: Vec<Vec<Contact>>,
    /// Each kind of fighter that is present.
    kinds: Vec<Fighter>,
    /// What each kind does to each, worked out when first asked for.
    harms: Vec<OnceCell<Fx>>,
    rules: &'w Rulebook,
}

impl Unit<'_> {
    pub fn shoots(&self) -> bool {
        self.range > 0
    }

    pub fn is_robot(&self) -> bool {
        self.squad.role() == Role::Robot
    }

    /// Whether it is in a melee. Those who turn their backs on one are cut down.
    pub fn is_locked(&self) -> bool {
        !self.is_robot() && self.squad.is_engaged()
    }

    /// Whether it can do harm, if only by ramming.
    pub fn fights(&self) -> bool {
        crate::ai::fights(&self.squad)
    }

    /// How far it must go to strike an enemy whose middle is so far from its own.
    pub fn walk_to(&self, foe: &Self, distance: Fx) -> Fx {
        let hulls = if self.is_robot() { foe.squad.extent() / 2 + fx(2) } else { Fx::ZERO };
        let bodies = (self.squad.extent() + foe.squad.extent()) / 2;
        (distance - if self.shoots() { self.range + hulls } else { bodies }).max(Fx::ZERO)
    }
}

impl<'w> Front<'w> {
    pub fn new(own: &[SquadView<'w>], enemies: &[SquadView<'w>], rules: &'w Rulebook) -> Self {
        let mut kinds = Vec::new();
        let mut unit = |squad: &SquadView<'w>| {
            let fighter = Fighter::of(squad, rules);
            let kind = kinds.iter().position(|kind| *kind == fighter).unwrap_or_else(|| {
                kinds.push(fighter);
                kinds.len() - 1
            });

            let stands_off = squad.role().shoots() || squad.role() == Role::Robot;
            Unit {
                squad: *squad,
                at: squad.centre(),
                range: if stands_off { squad.range() } else { Fx::ZERO },
                speed: squad.speed() * TICKS_PER_SECOND as i32,
                kind,
            }
        };
        let own: Vec<_> = own.iter().map(&mut unit).collect();
        let foes: Vec<_> = enemies.iter().map(unit).collect();
        let harms = vec![OnceCell::new(); kinds.len().pow(2)];
        Self { contacts: contacts(&own, &foes), own, foes, kinds, harms, rules }
    }

    /// The percentage of its own price that one unit destroys of another in a second.
    pub fn harm(&self, by: &Unit, to: &Unit) -> Fx {
        *self.harms[by.kind * self.kinds.len() + to.kind].get_or_init(|| {
            let harm = self.kinds[by.kind].harm_to(&self.kinds[to.kind], self.rules);
            Fx::from_num(harm.min(Fine::ONE) * 100)
        })
    }

    /// The tonnes of fighting foes that are within so many metres of any of the troops.
    pub fn foes_within(&self, metres: i32) -> u32 {
        let mut near = vec![false; self.foes.len()];
        for contact in self.contacts.iter().flatten().filter(|it| it.distance < metres) {
            near[contact.foe] = true;
        }
        tonnes(self.foes.iter().zip(near).filter(|it| it.1 && it.0.fights()).map(|it| it.0))
    }

    /// The tonnes of the troops that are within so many metres of any foe.
    pub fn troops_within(&self, metres: i32) -> u32 {
        let near = |contacts: &[Contact]| contacts.first().is_some_and(|it| it.distance < metres);
        tonnes(self.own.iter().zip(&self.contacts).filter(|it| near(it.1)).map(|it| it.0))
    }

    /// The squad in the midst of the troops, for choice one that goes on foot.
    pub fn core(&self) -> Option<&Unit<'w>> {
        let middle = Vec2::mean(self.own.iter().map(|unit| unit.at))?;
        self.own.iter().min_by_key(|unit| {
            let apart = unit.is_robot() || unit.squad.role().is_engine();
            (unit.squad.flies(), apart, (unit.at - middle).norm())
        })
    }
}

/// What is left of some units.
pub fn tonnes<'a, 'w: 'a>(units: impl IntoIterator<Item = &'a Unit<'w>>) -> u32 {
    crate::ai::strength(units.into_iter().map(|unit| &unit.squad))
}

fn contacts(own: &[Unit], foes: &[Unit]) -> Vec<Vec<Contact>> {
    if foes.is_empty() {
        return vec![Vec::new(); own.len()];
    }
    let grid = Grid::new(6, &foes.iter().map(|foe| foe.at).zip(0..).collect::<Vec<_>>());
    let mut near = Vec::new();
    let heeded = |unit: &Unit| {
        for reach in [HORIZON / 3, HORIZON] {
            near.clear();
            grid.near(unit.at, fx(reach), |foe, at| near.push(((at - unit.at).norm(), foe)));
            if near.len() >= HEEDED {
                near.select_nth_unstable(HEEDED - 1);
                near.truncate(HEEDED);
                break;
            }
        }
        near.sort_unstable();
        let contact = |foe: usize| Contact { foe, distance: unit.at.distance(foes[foe].at) };
        near.iter().map(|near| contact(near.1 as usize)).collect()
    };
    own.iter().map(heeded).collect()
}
