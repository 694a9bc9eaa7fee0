//! How a squad picks an enemy or a wall to take on, and brings itself to bear.

use super::missiles::{in_line_of_fire, stops_shots};
use super::{Field, Post, Squad, Task};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fx, Vec2, fx, ratio};
use crate::sim::{Aggression, World};

/// From this many metres riders pick their line through a foe, and keep to it.
const CHARGE_FROM: Fx = fx(35);

/// How far beyond a foe they ride before turning, in metres.
const CHARGE_PAST: Fx = fx(16);

impl Squad {
    /// The widest gap across which it takes on an enemy unbidden, in metres.
    fn notice(&self) -> Option<Fx> {
        let [low, normal, high] = match self.task {
            Task::Idle => [None, Some(12), Some(50)],
            Task::AttackMove(_) | Task::Patrol { .. } | Task::Guard(_) => {
                [Some(3), Some(25), Some(50)]
            }
            _ => [None; 3],
        };
        let gap = match self.aggression {
            Aggression::Low => low,
            Aggression::Normal => normal,
            Aggression::High => high,
        };
        gap.filter(|_| !self.build.role.is_engine()).map(fx)
    }
}

impl World {
    /// The enemy that a squad takes on unbidden: the one it has, or the nearest it can get at.
    pub(super) fn pick_foe(&self, squad: &Squad, post: Post, field: &Field) -> Option<u32> {
        let tethered = matches!(squad.task, Task::Idle | Task::Guard(_));
        let reach = if squad.build.shoots() { squad.build.range } else { squad.notice()? };
        let fits = |&foe: &u32| {
            let foe = &self.squads[foe as usize];
            let from = if tethered { post.at } else { squad.centre };
            let near = from.within(foe.centre, reach + squad.extent + foe.extent);
            let open = || Ground::new(&self.map, squad.team).is_clear(squad.centre, foe.centre);
            let within = if squad.build.shoots() {
                self.can_shoot(squad, foe, reach)
            } else {
                near && open()
            };
            foe.alive > 0 && foe.is_seen_by(squad.team) && within
        };
        let kept = squad.foe.filter(|foe| {
            fits(foe) || (squad.way.charging && self.squads[*foe as usize].alive > 0)
        });
        kept.or_else(|| {
            self.enemies_near(squad, reach + squad.extent + field.widest, field)
                .into_iter()
                .find(fits)
        })
    }

    /// Whether a foe is within `range` of a squad, with no wall to stop the shots.
    fn can_shoot(&self, squad: &Squad, foe: &Squad, range: Fx) -> bool {
        let mut ground = Ground::new(&self.map, squad.team);
        let mut clear = |from: Vec2| in_line_of_fire(&mut ground, from, foe.centre).is_none();
        squad.centre.within(foe.centre, range)
            && (squad.build.lobs || clear(squad.centre) || clear(squad.ranks.head.at))
    }

    /// Brings a squad to bear on a foe: into range, into contact, or through it.
    pub(super) fn engage(&mut self, index: u32, foe_index: u32) {
        let (squad, foe) = (&self.squads[index as usize], &self.squads[foe_index as usize]);
        let (target, rooted) = (
            foe.centre,
            squad.task == Task::Hold || (squad.task == Task::Idle && squad.notice().is_none()),
        );
        let stays = if squad.build.shoots() {
            // It comes well inside its range, so that a step back does not set it marching again.
            let range =
                squad.build.range * if squad.is_marching() { ratio(9, 10) } else { Fx::ONE };
            squad.engaged > 0 || self.can_shoot(squad, foe, range)
        } else if squad.build.rides {
            // Those who are still free turn and charge again, unless they are in the press too.
            let in_press = squad.ranks.head.at.within(target, foe.extent + fx(3));
            in_press && squad.engaged * if squad.is_marching() { 2 } else { 6 } >= squad.alive
        } else {
            squad.engaged * 2 >= squad.ranks.files.min(squad.alive).min(foe.alive * 2)
        };
        let beyond = target + (target - squad.centre).with_length(foe.extent + CHARGE_PAST);
        let charges = squad.build.rides
            && (squad.lag < fx(2) || squad.ranks.head.at.within(target, foe.extent + fx(6)))
            && squad.centre.within(target, CHARGE_FROM)
            && Ground::new(&self.map, squad.team).is_clear(squad.centre, target);
        let lead = foe.drift
            * (squad.gap_to(foe) / squad.build.speed.max(ratio(1, 10))).clamp(Fx::ZERO, fx(30));
        let squad = &mut self.squads[index as usize];
        let same = squad.foe.replace(foe_index) == Some(foe_index);
        if stays || rooted {
            squad.halt();
            if squad.engaged == 0 {
                self.face(index, target);
            }
        } else if charges && !(squad.way.charging && same) {
            let clear = Ground::new(&self.map, squad.team).is_clear(target, beyond + lead);
            self.go(index, if clear { beyond + lead } else { target }, None);
            let squad = &mut self.squads[index as usize];
            squad.way.charging = squad.is_marching();
        } else if !(squad.way.charging && same) {
            squad.way.charging = false;
            self.go(index, target, None);
        }
    }

    /// Turns a standing squad about its centre, if a point is well off its front.
    pub(super) fn face(&mut self, index: u32, point: Vec2) {
        let squad = &mut self.squads[index as usize];
        let facing = Angle::of(point - squad.centre);
        if squad.task != Task::Hold && !squad.ranks.head.heading.within(facing, Angle::degrees(45))
        {
            let mut ground = Ground::new(&self.map, squad.team);
            let midst = squad.midst(&self.soldiers, &mut ground);
            let front = midst + facing.unit() * (squad.size(squad.files, &self.rules).1 / 2);
            let at = if ground.is_clear(midst, front) { front } else { midst };
            squad.form(
                Post { at, facing, files: squad.files },
                &mut self.soldiers,
                &mut ground,
                &self.rules,
            );
        }
    }

    pub(super) fn breach(&mut self, index: u32, cell: CellPos) {
        let squad = &mut self.squads[index as usize];
        let (mut ground, at) = (Ground::new(&self.map, squad.team), cell.centre());
        let breakable = |ground: &mut Ground, cell| {
            ground.kind(cell).is_some_and(|k| k.is_harmed_by(squad.build.penetration))
        };
        if !breakable(&mut ground, cell) {
            let deeper =
                ground.first(at, at + (at - squad.ranks.head.at).with_length(fx(2)), stops_shots);
            return match deeper.filter(|&deeper| breakable(&mut ground, deeper)) {
                Some(deeper) => self.take_up(index, Task::Breach(deeper)),
                None => self.finish(index),
            };
        }
        let reach = if squad.build.shoots() { squad.build.range * ratio(17, 20) } else { fx(6) };
        if squad.ranks.head.at.within(at, reach) {
            squad.wall = Some(cell);
            squad.halt();
            self.face(index, at);
        } else {
            self.go(index, at, None);
        }
    }
}
