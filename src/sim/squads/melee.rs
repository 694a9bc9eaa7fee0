//! Blows: their reach, their chance, and what they do when they land.

use super::missiles::stops_shots;
use super::wounds::Wound;
use super::{Action, Dice, Field, NOBODY, Soldiers, Squad};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fx, Rng, Vec2, ratio};
use crate::rules::{Melee, Rulebook, SoldierKind, Spear, Team, Weapon};
use crate::sim::{Event, Hit, World, ticks};

/// The side of a soldier that something comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Front,
    Side,
    Back,
}

impl Aspect {
    /// For one who faces a way, and something at an offset from it.
    #[inline]
    pub fn of(facing: Angle, offset: Vec2) -> Self {
        let ahead = facing.unit();
        let (along, across) = (offset.along(ahead), offset.along(ahead.right()).abs());
        if along * 2 >= across {
            Self::Front
        } else if -along > across {
            Self::Back
        } else {
            Self::Side
        }
    }
}

/// The furthest that a kind can strike a body of some radius, from centre to centre.
#[inline]
pub fn reach(kind: &SoldierKind, radius: Fx) -> Fx {
    kind.radius + kind.reach + radius
}

/// The chance that an attack gets past a defence. There is always some, either way.
pub fn chance_to_hit(attack: Fx, defence: Fx, rules: &Melee) -> Fx {
    (rules.even_chance + (attack - defence) * rules.chance_per_point)
        .clamp(ratio(1, 20), ratio(19, 20))
}

impl Squad {
    /// The damage of a weapon in its soldiers' hands, with this blow's luck.
    pub(super) fn roll(&self, weapon: Weapon, rules: &Melee, dice: &mut Rng) -> Fx {
        weapon.damage * self.arms * (Fx::ONE + dice.spread(rules.luck))
    }
}

/// The tick at which a weapon that is used now is ready again; a little uneven, or all would
/// keep time.
pub fn reload(weapon: Weapon, now: u32, dice: &mut Rng) -> u32 {
    let interval = ticks(weapon.interval);
    now + interval - interval / 10 + dice.below(interval / 10 * 2 + 1)
}

impl Soldiers {
    /// Whether `target`, who may be dead or [`NOBODY`], can be struck by soldier `i`.
    #[inline]
    pub fn can_strike(&self, i: usize, target: u32, rules: &Rulebook) -> bool {
        self.lives(target) && {
            let [kind, victim] = [i, target as usize].map(|n| &rules.soldiers[self.kind[n]]);
            self.at[i].within(self.at[target as usize], reach(kind, victim.radius))
        }
    }
}

impl World {
    /// Swings that end now land.
    #[inline(never)]
    pub(in crate::sim) fn land_blows(&mut self, field: &mut Field) {
        let dice = self.dice(Dice::Blow);
        for i in 0..self.soldiers.len() {
            let deed = self.soldiers.deed[i];
            if (deed.until == self.tick) & (deed.action == Action::Swing) {
                match deed.victim {
                    NOBODY if self.soldiers.hull[i] != NOBODY => {
                        self.strike_hull(i, &mut dice.fork(i as u64), field)
                    }
                    NOBODY => self.batter(i, &mut dice.fork(i as u64), field.events),
                    victim => self.land_blow(i, victim as usize, &mut dice.fork(i as u64), field),
                }
            }
        }
    }

    fn land_blow(&self, i: usize, victim: usize, dice: &mut Rng, field: &mut Field) {
        let (all, rules) = (&self.soldiers, &*self.rules);
        let [kind, foe] = [i, victim].map(|n| &rules.soldiers[all.kind[n]]);
        let offset = all.at[victim] - all.at[i];
        let gap = offset.length() - kind.radius - foe.radius;
        if !all.lives(victim as u32) || gap > kind.reach + ratio(1, 2) {
            return;
        }
        let cramped = |spear: Option<Spear>| {
            spear.filter(|s| gap < s.closed_in).map_or(Fx::ONE, |s| s.weakness)
        };
        let bonus = match Aspect::of(all.facing[victim], -offset) {
            Aspect::Front => Fx::ZERO,
            Aspect::Side => rules.melee.side_bonus,
            Aspect::Back => rules.melee.back_bonus,
        };
        let guard =
            if all.deed[victim].action == Action::Block { Fx::ONE } else { rules.melee.unguarded };
        let (attack, defence) =
            (kind.attack * cramped(kind.spear) + bonus, foe.defence * guard * cramped(foe.spear));
        let mut ground = Ground::new(&self.map, Team(0));
        let mut stumbles = |n: usize| i32::from(ground.is_treacherous(CellPos::of(all.at[n])));
        let attack = attack + rules.siege.scramble * (stumbles(victim) - stumbles(i));
        if !dice.chance(chance_to_hit(attack, defence, &rules.melee)) {
            return;
        }
        let damage = self.squads[all.squad[i] as usize].roll(kind.melee, &rules.melee, dice)
            * cramped(kind.spear);
        field
            .wounds
            .push(Wound { victim, hit: Hit::of(damage, kind.melee.penetration, &rules.hits) });
        if let Some(spear) = kind.spear.filter(|spear| gap >= spear.closed_in) {
            field.steps[victim] += offset.with_length(spear.push / foe.weight.max(Fx::ONE));
        }
    }

    fn strike_hull(&self, i: usize, dice: &mut Rng, field: &mut Field) {
        if self.hull_in_reach(i, ratio(1, 2)).is_some() {
            let weapon = self.rules.soldiers[self.soldiers.kind[i]].melee;
            let hit = Hit::of(
                self.squads[self.soldiers.squad[i] as usize].roll(weapon, &self.rules.melee, dice),
                weapon.penetration,
                &self.rules.hits,
            );
            self.dent(self.soldiers.hull[i] as usize, hit, field);
        }
    }

    /// A blow at a wall hits the first cell in the way, and those beside it as wide as the striker.
    fn batter(&mut self, i: usize, dice: &mut Rng, events: &mut Vec<Event>) {
        let (at, kind) = (self.soldiers.at[i], &self.rules.soldiers[self.soldiers.kind[i]]);
        let squad = &self.squads[self.soldiers.squad[i] as usize];
        let Some(wall) = squad.wall else { return };
        let tip = at + (wall.centre() - at).with_length(reach(kind, Fx::ONE));
        let solid =
            |ground: &mut Ground, cell| stops_shots(ground, cell) || self.wreck_on(cell).is_some();
        let Some(cell) = squad.ground(&self.map).first(at, tip, solid) else {
            return;
        };
        let hit = Hit::of(
            squad.roll(kind.melee, &self.rules.melee, dice),
            kind.melee.penetration,
            &self.rules.hits,
        );
        let hit =
            if self.wreck_on(cell).is_some() { hit.on_machines(&self.rules.hits) } else { hit };
        let across = Angle::of(tip - at).unit().right() * kind.radius;
        let mut cells =
            [-across, Vec2::ZERO, across].map(|side| CellPos::of(cell.centre() + side)).to_vec();
        cells.dedup();
        events.push(Event::Impact { at: cell.centre(), radius: kind.radius });
        for cell in cells {
            self.strike_cell(cell, hit, events);
        }
    }
}
