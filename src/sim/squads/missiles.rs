//! Arrows and stones. A missile's flight is fixed when it leaves, so it costs nothing until it
//! lands, on whoever is there by then.

use super::melee::{Aspect, chance_to_hit, reload};
use super::soldiers::Deed;
use super::wounds::Wound;
use super::{Action, Dice, Field, Squad};
use crate::map::{CellPos, Ground, Mark};
use crate::math::{Angle, Fx, Rng, Vec2, fx, ratio};
use crate::rules::{KindId, Team};
use crate::sim::{Event, Hit, Outline, World, ticks};
use serde::{Deserialize, Serialize};

/// How far outside a body an arrow still hits it, in metres: it comes in at a slant.
const GRAZE: Fx = ratio(1, 5);

/// An arrow or a stone in the air.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missile {
    /// The kind of soldier that shot it.
    pub kind: KindId,
    /// Where it left.
    pub from: Vec2,
    /// Where it will land.
    pub to: Vec2,
    /// The tick at which it left.
    pub launched: u32,
    /// The tick at which it will land.
    pub lands: u32,
    /// The indices of the squad that shot it, and of the one that it was shot at.
    pub(in crate::sim) squads: [u32; 2],
}

impl Missile {
    /// Whether a team sees either end of its flight.
    #[inline(never)]
    pub(in crate::sim) fn is_seen_by(&self, team: Team, squads: &[Squad]) -> bool {
        self.squads.iter().any(|&squad| squads[squad as usize].is_seen_by(team))
    }
}

/// Shots pass through armour 0, and through a gate that stands open to the shooter.
#[inline]
pub fn stops_shots(ground: &mut Ground, cell: CellPos) -> bool {
    ground.kind(cell).is_some_and(|kind| kind.armour > 0) && !ground.is_open(cell)
}

/// The cell that stops a flat shot between two points. None does if either end is on a rampart.
pub fn in_line_of_fire(ground: &mut Ground, from: Vec2, to: Vec2) -> Option<CellPos> {
    let high =
        [from, to].iter().any(|&at| ground.kind(CellPos::of(at)).is_some_and(|kind| kind.elevated));
    if high { None } else { ground.first(from, to, stops_shots) }
}

impl World {
    /// A soldier shoots at its squad's wall or foe, if that is in range and it stands still.
    pub(super) fn shoot(&mut self, i: usize, dice: &mut Rng) {
        let (all, now) = (&self.soldiers, self.tick);
        let (from, index) = (all.at[i], all.squad[i]);
        let squad = &self.squads[index as usize];
        let Some(missile) = self.rules.soldiers[all.kind[i]].missile else { return };
        let flight = |distance: Fx| ticks(distance / missile.speed).max(2);
        let (aim, scatter) = match (squad.wall, squad.foe) {
            // A wall stays put, so the range to it is soon found.
            (Some(wall), _) => (wall.centre(), missile.scatter / 2),
            (None, Some(foe)) => {
                let (mut members, foe) = (self.members(foe), &self.squads[foe as usize]);
                let pick = dice.below(foe.alive.into()) as usize;
                let Some((_, victim)) = members.nth(pick) else { return };
                let lead = flight(from.distance(victim).min(missile.range));
                (victim + foe.drift * fx(lead as i32), missile.scatter)
            }
            (None, None) => return,
        };
        let (distance, all) = (from.distance(aim), &mut self.soldiers);
        if distance > missile.range || all.deed[i].action == Action::Walk {
            // It looks again in a moment, not on every tick.
            all.ready[i] = now + 3;
            return;
        }
        let stray = (dice.spread(scatter * distance) + dice.spread(scatter * distance)).abs();
        let mut to = self.map.clamp(aim + Angle(dice.bits() as u16).unit() * stray);
        let aloft = squad.foe.is_some_and(|foe| self.squads[foe as usize].build.flies);
        if !missile.lobbed && !aloft {
            let wall = in_line_of_fire(&mut Ground::new(&self.map, squad.team), from, to);
            to = wall.map_or(to, CellPos::centre);
        }
        let (lands, squads) =
            (now + flight(from.distance(to)), [index, squad.foe.unwrap_or(index)]);
        self.missiles
            .add(lands, Missile { kind: all.kind[i], from, to, launched: now, lands, squads });
        all.facing[i] = Angle::of(aim - from);
        all.deed[i] = Deed::new(Action::Shoot, now, now + ticks(self.rules.melee.swing));
        all.ready[i] = reload(missile.weapon, now, dice);
    }

    /// Missiles that are due come down. They harm only enemies, but anyone's walls.
    #[inline(never)]
    pub(in crate::sim) fn land_missiles(&mut self, field: &mut Field) {
        let (rules, mut dice) = (self.rules.clone(), self.dice(Dice::Landing));
        for landed in self.missiles.take(self.tick) {
            let kind = &rules.soldiers[landed.kind];
            let Some(missile) = kind.missile else { continue };
            let (all, team) = (&self.soldiers, self.squads[landed.squads[0] as usize].team);
            let damage = self.squads[landed.squads[0] as usize].roll(
                missile.weapon,
                &rules.melee,
                &mut dice,
            );
            let hit = |share: Fx| Hit::of(damage * share, missile.weapon.penetration, &rules.hits);
            let (aloft, mut hulls) =
                (self.squads[landed.squads[1] as usize].build.flies, Vec::new());
            self.each_hull_near(
                Outline::point(landed.to),
                missile.blast.max(GRAZE),
                field,
                |j, robot| {
                    hulls.extend((robot.team != team && robot.hull.flies() == aloft).then_some(j));
                },
            );
            if let Some(&victim) = hulls.first() {
                self.dent(victim, hit(Fx::ONE), field);
                self.provoke(self.robots[victim].squad, landed.squads[0]);
                continue;
            }
            let mut struck: Option<(i64, usize)> = None;
            field.soldiers.near(landed.to, missile.blast.max(Fx::ONE + GRAZE), |victim, at| {
                let victim = victim as usize;
                if self.squads[all.squad[victim] as usize].team == team {
                    return;
                }
                if at.within(landed.to, missile.blast)
                    && !self.is_sheltered(landed.from, at, &mut dice)
                {
                    field.wounds.push(Wound { victim, hit: hit(missile.splash) });
                }
                if at.within(landed.to, rules.soldiers[all.kind[victim]].radius + GRAZE) {
                    let this = ((at - landed.to).norm(), victim);
                    struck = Some(struck.map_or(this, |nearest| nearest.min(this)));
                }
            });
            if let Some((_, victim)) = struck {
                self.provoke(self.soldiers.squad[victim], landed.squads[0]);
                let all = &self.soldiers;
                let covered =
                    Aspect::of(all.facing[victim], landed.from - landed.to) == Aspect::Front;
                let cover = if covered {
                    rules.soldiers[all.kind[victim]].missile_defence
                } else {
                    Fx::ZERO
                };
                if missile.blast > Fx::ZERO
                    || (dice.chance(chance_to_hit(missile.attack, cover, &rules.melee))
                        && !self.is_sheltered(landed.from, all.at[victim], &mut dice))
                {
                    field.wounds.push(Wound { victim, hit: hit(Fx::ONE) });
                }
            }
            self.shake_ground(landed.to, missile.blast, hit(Fx::ONE), field.events);
            field.events.extend(
                (missile.blast > Fx::ZERO)
                    .then_some(Event::Impact { at: landed.to, radius: missile.blast }),
            );
        }
    }

    /// Whether battlements take a shot at someone who stands at `to`.
    pub(in crate::sim) fn is_sheltered(&self, from: Vec2, to: Vec2, dice: &mut Rng) -> bool {
        let mut ground = Ground::new(&self.map, Team(0));
        let mut cover = |at| ground.kind(CellPos::of(at)).map_or(Fx::ZERO, |kind| kind.cover);
        let shelter = cover(to);
        shelter > Fx::ZERO && dice.chance(shelter - cover(from))
    }

    /// Hits the cells under a blast. A blast on open ground leaves a crater.
    pub(in crate::sim) fn shake_ground(
        &mut self,
        at: Vec2,
        blast: Fx,
        hit: Hit,
        events: &mut Vec<Event>,
    ) {
        let (middle, reach) = (CellPos::of(at), blast.ceil().to_num::<i32>());
        let cells = middle.square(reach);
        // A wreck takes the hit once, however many of its cells are under the blast.
        let mut wrecks = Vec::new();
        for cell in cells.filter(|&cell| cell == middle || cell.centre().within(at, blast)) {
            let wreck = self.wreck_on(cell).map(|wreck| wreck.outline);
            if wreck.is_none_or(|wreck| !wrecks.contains(&wreck)) {
                self.strike_cell(cell, hit, events);
                wrecks.extend(wreck);
            }
        }
        if blast > Fx::ZERO {
            self.change_cell(middle, |cell, rules| {
                let kind = &rules.cells[cell.kind];
                if kind.armour == 0 && kind.passability > Fx::ZERO {
                    cell.detail.mark.get_or_insert(Mark::Crater);
                }
            });
        }
    }
}
