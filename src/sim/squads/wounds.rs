//! Soldiers suffer the hits that were dealt to them, and die.

use super::soldiers::Deed;
use super::{Action, Field, NOBODY};
use crate::map::{CellPos, Holder};
use crate::math::Fx;
use crate::sim::{Event, Hit, Timer, World, ticks};

/// Ticks of peace after which a hit raises the alarm again.
const CALM: u32 = 300;

/// A hit on a soldier.
pub struct Wound {
    pub victim: usize,
    pub hit: Hit,
}

impl World {
    /// Takes the field's wounds off their victims' health.
    #[inline(never)]
    pub(in crate::sim) fn suffer(&mut self, field: &mut Field) {
        let (all, rules, now) = (&mut self.soldiers, &*self.rules, self.tick);
        for Wound { victim, hit } in field.wounds.drain(..) {
            if !all.lives(victim as u32) {
                continue;
            }
            let (kind, at) = (&rules.soldiers[all.kind[victim]], all.at[victim]);
            let squad = &mut self.squads[all.squad[victim] as usize];
            if std::mem::replace(&mut squad.wary_until, now + CALM) <= now {
                field.events.push(Event::UnderAttack { squad: squad.id, at });
            }
            all.health[victim] = (all.health[victim] - hit.wound(kind, &rules.hits)).max(Fx::ZERO);
            if all.health[victim] > Fx::ZERO {
                continue;
            }
            all.deed[victim] = Deed::new(Action::Dead, now, u32::MAX);
            (all.target[victim], all.witnesses.edit()[victim]) = (NOBODY, squad.seen_by);
            self.planner.detours.remove(&(victim as u32));
            squad.alive -= 1;
            if squad.alive == 0 {
                squad.strength = 0;
                squad.halt();
                field.events.push(Event::SquadLost { squad: squad.id, at });
            }
            if kind.role.is_engine() {
                self.map.change(CellPos::of(at), |cell| cell.detail.holder = Some(Holder::Wreck));
                if rules.hits.wreck_burns > Fx::ZERO {
                    self.timers
                        .add(now + ticks(rules.hits.wreck_burns), Timer::Burnt(CellPos::of(at)));
                }
            }
        }
    }
}
