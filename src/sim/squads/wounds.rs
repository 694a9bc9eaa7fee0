//! Soldiers suffer the hits that were dealt to them, and die.

use super::soldiers::Deed;
use super::{Action, Field, NOBODY, Squad, Task};
use crate::map::CellPos;
use crate::math::{Fx, Vec2, fx};
use crate::sim::programs::{Happening, Who};
use crate::sim::{Event, Hit, Outline, World};

/// Ticks of peace after which a hit raises the alarm again.
const CALM: u32 = 300;

/// Ticks for which a squad goes after whoever shot at it.
const RANKLES: u32 = 120;

/// How far a call for aid is heard, in metres.
const AID: Fx = fx(70);

/// A hit on a soldier.
pub struct Wound {
    pub victim: usize,
    pub hit: Hit,
}

impl Squad {
    /// One of it was hit, which is news if it had been left in peace.
    pub fn take_alarm(&mut self, at: Vec2, now: u32, events: &mut Vec<Event>) {
        if std::mem::replace(&mut self.wary_until, now + CALM) <= now {
            events.push(Event::UnderAttack { squad: self.id, at });
        }
    }

    /// One of it fell.
    pub fn lose_one(&mut self, at: Vec2, events: &mut Vec<Event>) {
        self.alive -= 1;
        if self.alive == 0 {
            self.strength = 0;
            self.halt();
            events.push(Event::SquadLost { squad: self.id, at });
        }
    }
}

impl World {
    /// Makes a squad go after an enemy that has struck it from afar.
    pub(in crate::sim) fn provoke(&mut self, squad: u32, by: u32) {
        let (victim, grudge) = (&self.squads[squad as usize], Some((by, self.tick + RANKLES)));
        let (team, at) = (victim.team, victim.centre);
        if team == self.squads[by as usize].team {
            return;
        }
        // In conquest, what cannot fight back calls idle friends to its aid, now and then.
        let helpless = self.bases.terms.is_some()
            && victim.model.as_ref().is_some_and(|model| !model.figures.is_armed());
        if helpless && victim.shot_by.is_some_and(|shot| self.tick + RANKLES / 2 < shot.1) {
            return;
        }
        self.squads[squad as usize].shot_by = grudge;
        for friend in self.squads.iter_mut().take_while(|_| helpless) {
            if friend.team == team
                && friend.task == Task::Idle
                && friend.foe.is_none()
                && friend.centre.within(at, AID)
            {
                friend.shot_by = grudge;
            }
        }
    }

    /// Takes the field's wounds off their victims' health.
    #[inline(never)]
    pub(in crate::sim) fn suffer(&mut self, field: &mut Field) {
        let (all, rules, now) = (&mut self.soldiers, &*self.rules, self.tick);
        let (mut engines, mut told) = (Vec::new(), Vec::new());
        for Wound { victim, hit } in field.wounds.drain(..) {
            if !all.lives(victim as u32) {
                continue;
            }
            let (kind, at) = (&rules.soldiers[all.kind[victim]], all.at[victim]);
            let squad = &mut self.squads[all.squad[victim] as usize];
            squad.take_alarm(at, now, field.events);
            told.extend(squad.crew.is_some().then_some((all.squad[victim], hit.energy)));
            all.health[victim] = (all.health[victim]
                - hit.wound(kind, &rules.hits).saturating_mul(squad.armour))
            .max(Fx::ZERO);
            if all.health[victim] > Fx::ZERO {
                continue;
            }
            all.deed[victim] = Deed::new(Action::Dead, now, u32::MAX);
            (all.target[victim], all.witnesses.edit()[victim]) = (NOBODY, squad.seen_by);
            self.planner.detours.remove(&(victim as u32));
            squad.lose_one(at, field.events);
            engines.extend(kind.role.is_engine().then_some((CellPos::of(at), kind.weight)));
        }
        for (squad, energy) in told {
            self.tell(Some(Who { squad, slot: 0 }), Happening::Hit(energy));
            if self.squads[squad as usize].alive == 0 {
                self.rouse(squad);
            }
        }
        for (cell, weight) in engines {
            self.leave_wreck(Outline::point(cell.centre()), weight.into(), field);
        }
    }
}
