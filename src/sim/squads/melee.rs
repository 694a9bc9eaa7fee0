//! Hand-to-hand fighting: picking an enemy, swinging, blocking, and the shock of a charge.

use super::crowd::Clash;
use super::field::Gait;
use super::formation::locate;
use super::missiles::stops_shots;
use super::soldiers::Deed;
use super::steer::slide;
use super::wounds::Wound;
use super::{Action, Dice, Field, NOBODY, Soldiers, Squad};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fx, Rng, Vec2, fx, ratio, scale};
use crate::rules::{Melee, Rulebook, SoldierKind, Spear, TICKS_PER_SECOND, Weapon};
use crate::sim::{Aggression, Event, Hit, World, per_tick, ticks};

/// Ticks between looks for an enemy, and for a better one while one is within reach.
const SEEK: usize = 6;
const RECONSIDER: usize = 24;

/// How much further than its reach a soldier looks for an enemy, in metres.
const NOTICE: Fx = ratio(3, 2);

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

/// A weapon's damage, with this blow's luck.
pub fn roll(weapon: Weapon, rules: &Melee, dice: &mut Rng) -> Fx {
    weapon.damage * (Fx::ONE + dice.spread(rules.luck))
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
    /// Soldiers who are free pick their enemies, and begin swings and shots.
    #[inline(never)]
    pub(in crate::sim) fn take_aim(&mut self, field: &mut Field) {
        let (now, dice, mut swings) = (self.tick, self.dice(Dice::Aim), Vec::new());
        for index in 0..self.squads.len() {
            let squad = &self.squads[index];
            let shooting = squad.build.shoots() && !squad.is_marching() && squad.foe.is_some();
            if squad.alive == 0 || !(squad.alert || shooting || squad.wall.is_some()) {
                continue;
            }
            field.lines.clear();
            let (alert, presses_on, soldiers) = (squad.alert, squad.presses_on(), squad.soldiers());
            let at_wall = squad.wall.is_some();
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
                if self.soldiers.ready[i] > now {
                    continue;
                }
                if close {
                    swings.extend(self.begin_swing(i, presses_on, &mut dice.fork(i as u64)));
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
        if Ground::new(&self.map, squad.team).is_clear(at, there) { best } else { NOBODY }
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
        let (all, now) = (&mut self.soldiers, self.tick);
        let (kind, squad) =
            (&self.rules.soldiers[all.kind[i]], &self.squads[all.squad[i] as usize]);
        if kind.missile.is_some() {
            self.shoot(i, dice);
        } else if squad.wall.is_some() && all.deed[i].action != Action::Walk {
            all.deed[i] = Deed::new(Action::Swing, now, now + ticks(self.rules.melee.swing));
            all.ready[i] = reload(kind.melee, now, dice);
        }
    }

    /// Swings that end now land.
    #[inline(never)]
    pub(in crate::sim) fn land_blows(&mut self, field: &mut Field) {
        let dice = self.dice(Dice::Blow);
        for i in 0..self.soldiers.len() {
            let deed = self.soldiers.deed[i];
            if (deed.until == self.tick) & (deed.action == Action::Swing) {
                match deed.victim {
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
        if !dice.chance(chance_to_hit(attack, defence, &rules.melee)) {
            return;
        }
        let damage = roll(kind.melee, &rules.melee, dice) * cramped(kind.spear);
        field
            .wounds
            .push(Wound { victim, hit: Hit::of(damage, kind.melee.penetration, &rules.hits) });
        if let Some(spear) = kind.spear.filter(|spear| gap >= spear.closed_in) {
            field.steps[victim] += offset.with_length(spear.push / foe.weight.max(Fx::ONE));
        }
    }

    /// A blow at a wall hits the first cell in the way, and those beside it as wide as the striker.
    fn batter(&mut self, i: usize, dice: &mut Rng, events: &mut Vec<Event>) {
        let (at, kind) = (self.soldiers.at[i], &self.rules.soldiers[self.soldiers.kind[i]]);
        let squad = &self.squads[self.soldiers.squad[i] as usize];
        let Some(wall) = squad.wall else { return };
        let tip = at + (wall.centre() - at).with_length(reach(kind, Fx::ONE));
        let Some(cell) = Ground::new(&self.map, squad.team).first(at, tip, stops_shots) else {
            return;
        };
        let hit = Hit::of(
            roll(kind.melee, &self.rules.melee, dice),
            kind.melee.penetration,
            &self.rules.hits,
        );
        let across = Angle::of(tip - at).unit().right() * kind.radius;
        let mut cells =
            [-across, Vec2::ZERO, across].map(|side| CellPos::of(cell.centre() + side)).to_vec();
        cells.dedup();
        events.push(Event::Impact { at: cell.centre(), radius: kind.radius });
        for cell in cells {
            self.strike_cell(cell, hit, events);
        }
    }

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
                damage += roll(kind.melee, &rules.melee, dice);
                all.ready[rider] = reload(kind.melee, now, dice);
            }
            deal(other, damage, kind.melee);
            let resistance = foe.weight * rules.melee.footing * square * square;
            all.pace[rider] = scale(all.pace[rider], kind.weight, kind.weight + resistance);
            if foe.weight * 2 <= kind.weight && all.lives(other as u32) {
                all.deed[other] =
                    Deed::new(Action::Down, now, now + ticks(rules.melee.knocked_down));
                let mut ground = Ground::new(&self.map, self.squads[theirs].team);
                all.at[other] = slide(&mut ground, all.at[other], way * (pace * square));
            }
            field.events.push(Event::Impact { at: all.at[other], radius: kind.radius.min(fx(1)) });
        }
    }
}
