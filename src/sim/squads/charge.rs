//! The shock of a charge. Nothing here knows of formations: a wedge gets through because its
//! riders are behind each other.

use super::field::Gait;
use super::melee::{Aspect, reload};
use super::soldiers::Deed;
use super::steer::slide;
use super::wounds::Wound;
use super::{Action, Dice, Field};

use crate::math::{Fx, Vec2, scale};
use crate::rules::{TICKS_PER_SECOND, Weapon};
use crate::sim::{Event, Hit, World, per_tick, ticks};

/// A charging rider has run into someone.
pub struct Clash {
    pub rider: usize,
    pub other: usize,
    /// From the rider to the other, of length 1.
    pub way: Vec2,
}

impl World {
    /// Riders spend their speed on whoever they run into: they lend it to a friend, and lose it
    /// to an enemy by weight, less for a glancing touch, and all of it to a levelled spear.
    pub(super) fn clash(&mut self, clashes: &[Clash], field: &mut Field) {
        let (dice, now) = (self.dice(Dice::Clash), self.tick);
        let (all, rules) = (&mut self.soldiers, &*self.rules);
        for &Clash { rider, other, way } in clashes {
            let [kind, foe] = [rider, other].map(|n| &rules.soldiers[all.kind[n]]);
            let (Some(charge), step) = (kind.charge, field.steps[rider]) else { continue };
            let pace = step.length().min(per_tick(kind.speed));
            let square = scale(Fx::ONE, step.along(way), step.length());
            let [own, theirs] = [rider, other].map(|n| all.squad[n] as usize);
            if self.squads[own].team == self.squads[theirs].team {
                let lent = (all.pace[rider] - all.pace[other]).max(Fx::ZERO) * square / 2;
                if own == theirs {
                    all.pace[rider] -= lent;
                    all.pace[other] += lent;
                }
                continue;
            }
            let speed = pace * TICKS_PER_SECOND as i32;
            let mut deal = |victim: usize, damage: Fx, weapon: Weapon| {
                field
                    .wounds
                    .push(Wound { victim, hit: Hit::of(damage, weapon.penetration, &rules.hits) });
            };
            let levelled = field.gaits[other] != Gait::Lying
                && Aspect::of(all.facing[other], -way) == Aspect::Front;
            if let Some(spear) = foe.spear.filter(|_| levelled) {
                deal(rider, spear.brace * speed, foe.melee);
                all.pace[rider] = Fx::ZERO;
                continue;
            }
            let mut damage = charge.damage * speed * square;
            if all.ready[rider] <= now {
                let dice = &mut dice.fork(rider as u64);
                damage += self.squads[own].roll(kind.melee, &rules.melee, dice);
                all.ready[rider] = reload(kind.melee, now, dice);
            }
            deal(other, damage, kind.melee);
            let resistance = foe.weight * rules.melee.footing * square * square;
            all.pace[rider] = scale(all.pace[rider], kind.weight, kind.weight + resistance);
            if foe.weight * 2 <= kind.weight && all.lives(other as u32) {
                all.deed[other] =
                    Deed::new(Action::Down, now, now + ticks(rules.melee.knocked_down));
                let mut ground = self.squads[theirs].ground(&self.map);
                all.at[other] = slide(&mut ground, all.at[other], way * (pace * square));
            }
            field.events.push(Event::Impact { at: all.at[other], radius: kind.radius });
        }
    }
}
