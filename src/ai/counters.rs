//! Who beats whom, worked out from the rulebook and from designs' figures, never from names.
//!
//! Everything rests on one estimate: how fast a tonne of one fighter destroys tonnes of another.
//! Forces are then compared by the square law. It knows nothing of ground, walls, research into
//! soldiers or skill, so it tells a lost fight from a won one, but not who wins a close one.

use crate::math::{Fine, Fx, fx};
use crate::rules::{Gun, KindId, Model, Rulebook, SoldierKind, Weapon, product, quotient};
use crate::sim::{SquadView, chance_to_hit};
use serde::{Deserialize, Serialize};

/// The longest odds that are given, either way.
const OVERWHELMING: Fine = Fine::lit("16");

/// The share of a squad that has an enemy within a sword's reach, and within a spear's.
const AT_THE_FRONT: [Fine; 2] = [Fine::lit("0.35"), Fine::lit("0.45")];

/// The share of arrows and stones that come down on someone.
const ON_TARGET: Fine = Fine::lit("0.7");

/// Soldiers on a square metre under a blast.
const THRONG: Fine = Fine::lit("0.5");

/// Seconds from one charge of a rider, or ram of a robot, to its next.
const CHARGES_EVERY: Fine = Fine::lit("12");

/// One soldier, robot or tower, as far as fighting goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fighter {
    /// What it is, if it is a soldier.
    kind: Option<KindId>,
    /// In tonnes of resource.
    price: Fine,
    /// What it takes to put it out of the fight: a soldier's health, or else MJ.
    life: Fine,
    /// In m/s.
    speed: Fine,
    /// In metres.
    range: Fine,
    flies: bool,
    /// Whether it is a robot that fights by ramming.
    rams: bool,
    /// A robot's cannon, missiles and discharger.
    guns: [Gun; 3],
}

/// So many tonnes of each kind of fighter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Force(Vec<(Fighter, u32)>);

impl Fighter {
    /// A soldier of a kind.
    pub fn soldier(kind: KindId, rules: &Rulebook) -> Self {
        let its = &rules.soldiers[kind];
        Self {
            kind: Some(kind),
            price: its.cost.into(),
            life: its.health.into(),
            speed: its.speed.into(),
            range: its.missile.map_or(Fine::ZERO, |missile| missile.range.into()),
            flies: false,
            rams: false,
            guns: Default::default(),
        }
    }

    /// A robot of a design.
    pub fn robot(model: &Model) -> Self {
        let its = &model.figures;
        Self {
            kind: None,
            price: Fine::saturating_from_num(its.price()),
            life: its.shield_capacity,
            speed: its.speed.into(),
            // A missile seldom has eyes for the whole of its flight.
            range: its.cannon.range.max(its.missiles.range * 3 / 4),
            flies: model.design.hull.kind.flies(),
            rams: its.is_ram(),
            guns: its.guns().map(|gun| *gun),
        }
    }

    /// One of a squad, or a building.
    pub fn of(squad: &SquadView, rules: &Rulebook) -> Self {
        match squad.model() {
            // A building shuts down when half of it has burnt.
            Some(model) if squad.building().is_some() => Self {
                life: quotient(model.figures.mass / 2, rules.hits.tonnes_per_mj),
                speed: Fine::ZERO,
                ..Self::robot(model)
            },
            Some(model) => Self::robot(model),
            None => Self::soldier(squad.kind().unwrap_or_default(), rules),
        }
    }

    /// The tonnes of a foe that a tonne of this destroys in a second, once it is within reach.
    pub fn harm_to(&self, foe: &Self, rules: &Rulebook) -> Fine {
        let victim = foe.kind.map(|kind| &rules.soldiers[kind]);
        let harm = match self.kind {
            Some(kind) => foe.harm_from_soldier(&rules.soldiers[kind], victim, rules),
            None => self.robot_harm(foe, victim, rules),
        };
        quotient(product([quotient(harm, foe.life), foe.price]), self.price)
    }

    /// The same over a whole fight. It counts for more if it shoots while the foe closes in.
    fn prowess(&self, foe: &Self, rules: &Rulebook) -> Fine {
        let harm = self.harm_to(foe, rules);
        let free = quotient((self.range - foe.range).max(Fine::ZERO), foe.speed);
        let head_start = Fine::ONE + product([harm, free]).min(Fine::ONE);
        product([harm, head_start, head_start])
    }

    /// How well it does against a force of its own price: 1 is even, and 2 is a match for twice
    /// its price. Against nothing, everything is even.
    pub fn odds_against(&self, enemy: &Force, rules: &Rulebook) -> Fx {
        Force(vec![(*self, enemy.tonnes())]).odds_against(enemy, rules)
    }

    /// The life that it loses in a second to a soldier. `body` is its own kind, if it has one.
    fn harm_from_soldier(
        &self,
        its: &SoldierKind,
        body: Option<&SoldierKind>,
        rules: &Rulebook,
    ) -> Fine {
        let hit = |damage: Fx, weapon: Weapon| match body {
            Some(body) => wound(damage.into(), weapon.penetration, body),
            None => {
                let energy = quotient(damage.into(), rules.hits.health_per_mj.into());
                product([energy, rules.hits.blows_on_machines.into()]).min(self.life)
            }
        };
        let chance = |attack, defence: fn(&SoldierKind) -> Fx| {
            body.map_or(Fine::ONE, |it| chance_to_hit(attack, defence(it), &rules.melee).into())
        };
        if let Some(missile) = its.missile.filter(|missile| !(missile.lobbed && self.flies)) {
            let weapon = missile.weapon;
            let shot = match body {
                Some(_) if missile.blast > 0 => {
                    product([hit(weapon.damage * missile.splash, weapon), under(missile.blast)])
                }
                _ => hit(weapon.damage, weapon) * chance(missile.attack, |it| it.missile_defence),
            };
            return quotient(product([shot, ON_TARGET]), weapon.interval.into());
        }
        if self.flies {
            return Fine::ZERO;
        }
        // An engine swings at walls, and seldom catches anything that moves.
        let caught = if its.role.is_engine() && self.speed > 0 { 10 } else { 1 };
        let blow = hit(its.melee.damage, its.melee) * chance(its.attack, |it| it.defence);
        let blows = quotient(blow, its.melee.interval.into()) / caught;
        let shock = match (its.charge, its.spear, body) {
            (Some(charge), _, Some(body)) if body.spear.is_none() => charge.damage * its.speed,
            (_, Some(spear), Some(body)) if body.charge.is_some() => spear.brace * body.speed,
            _ => Fx::ZERO,
        };
        let share = AT_THE_FRONT[usize::from(its.spear.is_some())];
        product([blows, share]) + hit(shock, its.melee) / CHARGES_EVERY
    }

    /// The life that this robot takes from a foe in a second. `body` is the foe's kind, if any.
    fn robot_harm(&self, foe: &Self, body: Option<&SoldierKind>, rules: &Rulebook) -> Fine {
        let (parts, level) = (&rules.robots, self.flies == foe.flies);
        let hit = |energy: Fine, penetration| match body {
            Some(body) => {
                wound(product([energy, rules.hits.health_per_mj.into()]), penetration, body)
            }
            None => energy.min(foe.life),
        };
        let [cannon, missiles, discharger] = self.guns;
        let splash = hit(product([missiles.shot, parts.missiles.splash]), 0);
        let splash = body.map_or(Fine::ZERO, |_| product([splash, under(parts.missiles.blast)]));
        let forks = i64::from(body.map_or(1, |_| parts.discharger.forks.max(1)));
        let shots = [
            hit(cannon.shot, parts.cannon.penetration),
            hit(missiles.shot, parts.missiles.penetration) + splash,
            product([hit(discharger.shot / forks, 0), Fine::from_num(forks * i64::from(level))]),
        ];
        let rate = |(gun, shot): (&Gun, Fine)| {
            product([quotient(shot, gun.interval(rules)), gun.count.into()])
        };
        // A ram spends its own shield on its quarry's.
        let rams = self.rams && level && body.is_none();
        let ramming = if rams { self.life.min(foe.life) / 4 / CHARGES_EVERY } else { Fine::ZERO };
        self.guns.iter().zip(shots).map(rate).sum::<Fine>() + ramming
    }
}

/// The health that a hit takes from a soldier, who can lose no more than it has.
fn wound(damage: Fine, penetration: u16, victim: &SoldierKind) -> Fine {
    let armour = (victim.armour - fx(penetration.into())).max(Fx::ZERO);
    (damage - Fine::from(armour)).clamp(Fine::ZERO, victim.health.into())
}

/// How many soldiers a blast of some radius catches.
fn under(blast: Fx) -> Fine {
    product([blast.into(), blast.into(), Fine::PI, THRONG])
}

impl Force {
    /// What is left of some squads.
    pub fn of<'a, 'w: 'a>(
        squads: impl IntoIterator<Item = &'a SquadView<'w>>,
        rules: &Rulebook,
    ) -> Self {
        let mut force = Self::default();
        squads.into_iter().for_each(|it| force.add(Fighter::of(it, rules), it.strength()));
        force
    }

    /// Adds so many tonnes of a fighter.
    pub fn add(&mut self, fighter: Fighter, tonnes: u32) {
        match self.0.iter_mut().find(|part| part.0 == fighter) {
            Some(part) => part.1 = part.1.saturating_add(tonnes),
            None => self.0.push((fighter, tonnes)),
        }
    }

    /// What it is worth in all.
    pub fn tonnes(&self) -> u32 {
        self.0.iter().fold(0, |sum, part| sum.saturating_add(part.1))
    }

    /// How many times its enemy's strength it has, counting who counters whom: from 1/16 to 16,
    /// with 1 for an even fight.
    pub fn odds_against(&self, enemy: &Self, rules: &Rulebook) -> Fx {
        let (ours, theirs) = (self.tonnes(), enemy.tonnes());
        let tonnes = |tonnes: u32| Fine::saturating_from_num(tonnes);
        let [our_time, their_time] =
            [self.time_to_destroy(enemy, rules), enemy.time_to_destroy(self, rules)];
        let odds = match (ours, theirs) {
            (0, 0) => Fine::ONE,
            (0, _) | (_, 0) => quotient(tonnes(ours), tonnes(theirs)),
            _ => product([
                quotient(their_time, our_time).sqrt(),
                quotient(tonnes(ours), tonnes(theirs)),
            ]),
        };
        Fx::from_num(odds.clamp(OVERWHELMING.recip(), OVERWHELMING))
    }

    /// Whether it has something that can harm each kind of fighter in another force.
    pub fn can_harm_all(&self, enemy: &Self, rules: &Rulebook) -> bool {
        enemy.0.iter().all(|foe| self.0.iter().any(|own| own.0.harm_to(&foe.0, rules) > 0))
    }

    /// The seconds in which it would destroy as many tonnes of an enemy's mix as it has itself.
    fn time_to_destroy(&self, enemy: &Self, rules: &Rulebook) -> Fine {
        /// What cannot be harmed at all counts as taking so many seconds.
        const FOR_EVER: Fine = Fine::lit("1000");
        let time = |(foe, share): (&Fighter, Fine)| {
            let each = self.shares().map(|(own, part)| product([own.prowess(foe, rules), part]));
            quotient(Fine::ONE, each.fold(Fine::ZERO, Fine::saturating_add)).min(FOR_EVER) * share
        };
        enemy.shares().map(time).sum()
    }

    fn shares(&self) -> impl Iterator<Item = (&Fighter, Fine)> {
        let whole = i64::from(self.tonnes().max(1));
        self.0.iter().map(move |(it, tonnes)| (it, Fine::saturating_from_num(*tonnes) / whole))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Design;

    fn fighter(name: &str, rules: &Rulebook) -> Fighter {
        let soldier = rules.soldiers.iter().find(|(_, kind)| kind.title == name);
        soldier.map(|(kind, _)| Fighter::soldier(kind, rules)).unwrap_or_else(|| {
            Fighter::robot(&Model::new(Design::named(name).unwrap().clone(), rules).unwrap())
        })
    }

    fn force(name: &str, tonnes: u32, rules: &Rulebook) -> Force {
        Force(vec![(fighter(name, rules), tonnes)])
    }

    #[test]
    fn the_figures_foretell_the_counters_that_play_shows() {
        let rules = &Rulebook::standard();
        let wrong: Vec<_> = [
            ("Spearmen", "Cavalry"),
            ("Cavalry", "Archers"),
            ("Archers", "Swordsmen"),
            ("Shield-bearers", "Archers"),
            ("Reaper", "Swordsmen"),
            ("Warden", "Reaper"),
            ("Warden", "Cavalry"),
            ("Archers", "Gunship"),
            ("Gunship", "Mauler"),
            ("Mauler", "Warden"),
            ("Bastion", "Howler"),
            ("Hornet", "Swordsmen"),
            ("Longbow", "Reaper"),
        ]
        .into_iter()
        .map(|(a, b)| (a, b, fighter(a, rules).odds_against(&force(b, 1000, rules), rules)))
        .filter(|it| it.2 <= 1)
        .collect();
        assert_eq!(wrong, []);
    }

    #[test]
    fn like_forces_are_matched_by_their_size_and_anything_beats_nothing() {
        let rules = &Rulebook::standard();
        let [small, large] = [500, 1000].map(|tonnes| force("Swordsmen", tonnes, rules));
        assert_eq!(large.odds_against(&small, rules), 2);
        assert_eq!(small.odds_against(&Force::default(), rules), 16);
        assert_eq!(force("Bastion", u32::MAX, rules).odds_against(&small, rules), 16);
    }
}
