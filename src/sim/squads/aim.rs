//! Soldiers who are free pick an enemy and begin an attack, and their victims answer it.

use super::formation::locate;
use super::melee::{Aspect, reach, reload};
use super::soldiers::Deed;
use super::{Action, Dice, Field, NOBODY, Squad, Task};

use crate::map::CellPos;
use crate::math::{Angle, Fx, Rng, ratio};
use crate::sim::{Aggression, Hit, World, ticks};

/// Ticks between looks for an enemy, and for a better one while one is within reach.
const SEEK: usize = 6;
const RECONSIDER: usize = 24;

/// How much further than its reach a soldier looks for an enemy, in metres.
const NOTICE: Fx = ratio(3, 2);

impl World {
    /// Soldiers who are free pick their enemies, and begin swings and shots.
    #[inline(never)]
    pub(in crate::sim) fn take_aim(&mut self, field: &mut Field) {
        let (now, dice, mut swings) = (self.tick, self.dice(Dice::Aim), Vec::new());
        for index in 0..self.squads.len() {
            let squad = &self.squads[index];
            let shooting = squad.build.shoots() && !squad.is_marching() && squad.foe.is_some();
            if !squad.has_soldiers() || !(squad.alert || shooting || squad.wall.is_some()) {
                continue;
            }
            field.lines.clear();
            let (alert, presses_on, soldiers) = (squad.alert, squad.presses_on(), squad.soldiers());
            let at_wall = squad.wall.is_some();
            let hulls = alert && squad.stops_for_hulls() && !field.hulls.points.is_empty();
            for (number, i) in soldiers.enumerate() {
                let all = &self.soldiers;
                let bereft = (all.target[i] != NOBODY) & !all.lives(all.target[i]);
                let turn = number + now as usize;
                let wakes = (all.ready[i] <= now) | turn.is_multiple_of(SEEK) | bereft | presses_on;
                if (all.deed[i].until > now) | !wakes {
                    continue;
                }
                let mut close = all.can_strike(i, all.target[i], &self.rules);
                let due = turn.is_multiple_of(SEEK) && (!close || turn.is_multiple_of(RECONSIDER));
                if presses_on && all.stuck[i] == 0 {
                    (self.soldiers.target[i], close) = (NOBODY, false);
                } else if alert && (due || bereft) {
                    self.soldiers.target[i] = self.pick_enemy(&self.squads[index], i, field);
                    close = self.soldiers.can_strike(i, self.soldiers.target[i], &self.rules);
                }
                if due || !hulls {
                    let free = hulls && self.soldiers.target[i] == NOBODY;
                    let hull = if free {
                        self.pick_hull(i, self.stray_for_hulls(index, i), field)
                    } else {
                        NOBODY
                    };
                    self.soldiers.go_for_hull(i, hull);
                }
                if self.soldiers.ready[i] > now {
                    continue;
                }
                if close {
                    swings.extend(self.begin_swing(i, presses_on, &mut dice.fork(i as u64)));
                } else if self.hull_in_reach(i, Fx::ZERO).is_some()
                    && self.rules.soldiers[self.soldiers.kind[i]].missile.is_none()
                {
                    self.swing_at_nobody(i, &mut dice.fork(i as u64));
                } else if self.soldiers.target[i] == NOBODY && (shooting || at_wall) {
                    self.attack_from_afar(i, &mut dice.fork(i as u64));
                }
            }
        }
        // Of two who swing at each other at once, chance says which must block.
        if self.dice(Dice::Precedence).below(2) == 0 {
            swings.reverse();
        }
        for attacker in swings {
            self.threaten(attacker);
        }
    }

    /// How many metres a soldier goes to strike a hull. It takes a crowd to surround one.
    fn stray_for_hulls(&self, squad: usize, i: usize) -> Fx {
        let (squad, kind) = (&self.squads[squad], &self.rules.soldiers[self.soldiers.kind[i]]);
        let rooted = squad.task == Task::Hold || squad.aggression == Aggression::Low;
        if kind.missile.is_some() {
            -Fx::ONE
        } else if rooted {
            NOTICE
        } else {
            self.rules.march.stray_normal * 2
        }
    }

    /// The best enemy for a soldier: near, and better still with its side or back turned.
    fn pick_enemy(&self, squad: &Squad, i: usize, field: &mut Field) -> u32 {
        let (all, rules) = (&self.soldiers, &*self.rules);
        let (at, kind) = (all.at[i], &rules.soldiers[all.kind[i]]);
        let range = reach(kind, kind.radius) + NOTICE;
        let (mut best, mut least) = (NOBODY, i64::MAX);
        field.bodies.each_enemy(&field.soldiers, squad.team, at, range, |body| {
            let other = body.soldier;
            let turned = match Aspect::of(all.facing[other as usize], at - body.at) {
                Aspect::Front => 6,
                Aspect::Side => 3,
                Aspect::Back => 2,
            };
            let loyalty = if other == all.target[i] { 3 } else { 4 };
            let walk = if at.within(body.at, reach(kind, body.radius)) { 1 } else { 2 };
            let score = (body.at - at).norm() * turned * loyalty * walk;
            if (score < least) & all.lives(other) {
                (best, least) = (other, score);
            }
        });
        let stray = match squad.aggression {
            _ if kind.missile.is_some() || kind.role.is_engine() || squad.presses_on() => Fx::ZERO,

            Aggression::Low => rules.march.stray_low,
            Aggression::Normal => rules.march.stray_normal,
            Aggression::High => rules.march.stray_high,
        };
        if best == NOBODY && squad.engaged > 0 && stray > NOTICE {
            let nearest =
                squad.foe.and_then(|foe| all.nearest(self.squads[foe as usize].soldiers(), at));
            best = nearest.map_or(NOBODY, |enemy| enemy as u32);
        }
        let Some(&there) = all.at.get(best as usize) else { return NOBODY };
        if !all.can_strike(i, best, rules) {
            if field.lines.is_empty() {
                squad.ranks.lines(&mut field.lines);
            }
            let slot = locate(&field.lines, all.slot[i]).0;
            if stray == Fx::ZERO || !slot.within(there, stray + reach(kind, kind.radius)) {
                return NOBODY;
            }
        }
        // One who is within reach is struck even in a gateway or on stairs, where others cannot go.
        let struck = all.can_strike(i, best, rules).then_some(CellPos::of(there));
        let barrier =
            squad.ground(&self.map).first(at, there, |ground, cell| !ground.is_open(cell));
        if barrier.is_none() || barrier == struck { best } else { NOBODY }
    }

    /// Begins a swing at a target within reach, if the soldier faces it. Gives the soldier back.
    fn begin_swing(&mut self, i: usize, presses_on: bool, dice: &mut Rng) -> Option<usize> {
        let (all, now) = (&mut self.soldiers, self.tick);
        let (victim, offset) = (all.target[i], all.at[all.target[i] as usize] - all.at[i]);
        if presses_on {
            all.facing[i] = Angle::of(offset);
        }
        (Aspect::of(all.facing[i], offset) == Aspect::Front).then(|| {
            let until = now + ticks(self.rules.melee.swing);
            all.deed[i] = Deed { action: Action::Swing, since: now, until, victim };
            all.ready[i] = reload(self.rules.soldiers[all.kind[i]].melee, now, dice);
            i
        })
    }

    /// The victim of a new swing drops its own to block, and turns on an enemy at its side or back.
    fn threaten(&mut self, attacker: usize) {
        let (all, rules, now) = (&mut self.soldiers, &*self.rules, self.tick);
        let swing = all.deed[attacker];
        if swing.action != Action::Swing {
            return;
        }
        let victim = swing.victim as usize;
        let (kind, squad) =
            (&rules.soldiers[all.kind[victim]], &mut self.squads[all.squad[victim] as usize]);
        squad.alert = true;
        if squad.presses_on() && all.stuck[victim] == 0 {
            return;
        }
        let aspect = Aspect::of(all.facing[victim], all.at[attacker] - all.at[victim]);
        let answerable = kind.missile.is_none() || all.can_strike(victim, attacker as u32, rules);
        if answerable && (aspect != Aspect::Front || !all.lives(all.target[victim])) {
            all.target[victim] = attacker as u32;
        }
        let weapon = rules.soldiers[all.kind[attacker]].melee;
        let worst =
            Hit::of(weapon.damage * (Fx::ONE + rules.melee.luck), weapon.penetration, &rules.hits);
        let (deed, harmless) = (all.deed[victim], worst.wound(kind, &rules.hits) == Fx::ZERO);
        let lying = deed.until > now && deed.action == Action::Down;
        if !kind.blocks || harmless || lying || aspect == Aspect::Back {
            return;
        }
        if deed.action == Action::Swing && deed.until > now {
            all.ready[victim] = now;
        }
        let since = if deed.action == Action::Block { deed.since } else { now };
        all.deed[victim] = Deed::new(Action::Block, since, swing.until);
    }

    /// A soldier with no enemy at hand shoots, or swings at the wall that its squad is breaching.
    fn attack_from_afar(&mut self, i: usize, dice: &mut Rng) {
        let all = &self.soldiers;
        let (kind, squad) =
            (&self.rules.soldiers[all.kind[i]], &self.squads[all.squad[i] as usize]);
        if kind.missile.is_some() {
            self.shoot(i, dice);
        } else if squad.wall.is_some() && all.deed[i].action != Action::Walk {
            self.swing_at_nobody(i, dice);
        }
    }

    /// Begins a swing at a hull or a wall, which does not answer it.
    fn swing_at_nobody(&mut self, i: usize, dice: &mut Rng) {
        let (all, now) = (&mut self.soldiers, self.tick);
        all.deed[i] = Deed::new(Action::Swing, now, now + ticks(self.rules.melee.swing));
        all.ready[i] = reload(self.rules.soldiers[all.kind[i]].melee, now, dice);
    }
}
