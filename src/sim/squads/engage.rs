//! How a squad picks an enemy or a wall to take on, and brings itself to bear.

use super::missiles::{in_line_of_fire, stops_shots};
use super::values::is_between;
use super::{Field, Post, Squad, Task};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fx, Vec2, fx, ratio};
use crate::sim::{Aggression, World};

/// From this many metres riders pick their line through a foe, and keep to it.
const CHARGE_FROM: Fx = fx(35);

/// How far beyond a foe they ride before turning, in metres.
const CHARGE_PAST: Fx = fx(16);

/// How much further than it would have gone for a foe a squad follows it, in metres.
const CHASE: Fx = fx(15);

impl Squad {
    /// The first cell that bars the way from a point to a wall, if this squad could break it.
    pub(super) fn outer_wall(
        &self,
        ground: &mut Ground,
        from: Vec2,
        wall: CellPos,
    ) -> Option<CellPos> {
        let barrier = ground.first(from, wall.centre(), |ground, cell| !ground.is_open(cell));
        barrier.filter(|&cell| self.can_break(ground, cell))
    }

    fn can_break(&self, ground: &mut Ground, cell: CellPos) -> bool {
        ground.is_held(cell)
            || ground.kind(cell).is_some_and(|kind| kind.is_harmed_by(self.build.penetration))
    }

    /// How near its front must be to a wall to batter it, in metres.
    pub(super) fn siege_range(&self) -> Fx {
        (self.build.stand_off() * ratio(17, 20)).max(fx(6))
    }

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
        let unarmed = self.model.as_ref().is_some_and(|model| !model.figures.is_armed());
        gap.filter(|_| !self.build.role.is_engine() && !unarmed).map(fx)
    }
}

impl World {
    /// The enemy that a squad takes on unbidden: the one it has, the nearest that it can get at,
    /// or the one that is shooting at it. It leaves `tether` only so far for any but the last.
    pub(super) fn pick_foe(&self, squad: &Squad, tether: Vec2, field: &Field) -> Option<u32> {
        if squad.build.stands_off && squad.model.is_none() {
            return self.pick_mark(squad, field);
        }
        let reach = squad.notice()? + squad.extent + squad.build.stand_off();
        let at_hand = |&foe: &u32| {
            let foe = &self.squads[foe as usize];
            let in_range = || {
                squad.build.stands_off
                    && self.can_shoot(squad, foe, squad.build.range + foe.extent + squad.extent)
            };
            foe.alive > 0
                && foe.is_seen_by(squad.team)
                && squad.can_harm(foe)
                && (in_range() || (squad.has_way_to(foe, &self.map) && !self.is_gated(squad, foe)))
        };
        let within = |foe: u32, slack: Fx| {
            let foe = &self.squads[foe as usize];
            tether.within(foe.spot_near(tether), reach + foe.spot_radius() + slack)
        };
        let charging = |foe: u32| squad.way.charging && self.squads[foe as usize].alive > 0;
        let kept = squad.foe.filter(|&foe| charging(foe) || (within(foe, CHASE) && at_hand(&foe)));
        let nearest = || {
            let near = (self.tick >= squad.winded_until)
                .then(|| self.enemies_near(squad, reach + field.widest, field));
            near?.into_iter().find(|foe| within(*foe, Fx::ZERO) && at_hand(foe))
        };
        let tormentor =
            squad.shot_by.filter(|shot| self.tick < shot.1 && squad.aggression != Aggression::Low);
        self.foe_among(kept, || [nearest(), tormentor.map(|shot| shot.0).filter(at_hand)])
    }

    /// Whether a gate is shut between a squad and a foe. Nobody opens one unbidden.
    fn is_gated(&self, squad: &Squad, foe: &Squad) -> bool {
        let shut = |ground: &mut Ground, cell| {
            !ground.is_open(cell) && ground.kind(cell).is_some_and(|kind| kind.owners_only)
        };
        Ground::new(&self.map, foe.team)
            .first(squad.centre, foe.spot_near(squad.centre), shut)
            .is_some()
    }

    /// The foe that a squad has, or else the first of some others. A building that cannot shoot
    /// back is left for any that can.
    fn foe_among<const N: usize>(
        &self,
        kept: Option<u32>,
        others: impl FnOnce() -> [Option<u32>; N],
    ) -> Option<u32> {
        let passive = |&foe: &u32| self.squads[foe as usize].is_passive();
        kept.filter(|foe| !passive(foe))
            .or_else(|| kept.into_iter().chain(others().into_iter().flatten()).min_by_key(passive))
    }

    /// The enemy that a squad shoots at unbidden: the one it has, or the nearest in its line of fire.
    pub(super) fn pick_mark(&self, squad: &Squad, field: &Field) -> Option<u32> {
        let fits = |&foe: &u32| {
            let foe = &self.squads[foe as usize];
            foe.alive > 0
                && foe.is_seen_by(squad.team)
                && self.can_shoot(squad, foe, squad.build.range)
        };
        self.foe_among(squad.foe.filter(fits), || {
            [self.enemies_near(squad, squad.build.range, field).into_iter().find(fits)]
        })
    }

    /// Whether a foe is within `range` of a squad, with no wall to stop all the shots.
    fn can_shoot(&self, squad: &Squad, foe: &Squad, range: Fx) -> bool {
        let mut ground = Ground::new(&self.map, squad.team);
        let mut clear = |from: Vec2, to: Vec2| in_line_of_fire(&mut ground, from, to).is_none();
        let there = foe.spot_near(squad.centre);
        squad.centre.within(there, range)
            && (squad.build.lobs
                || squad.build.flies
                || foe.build.flies
                || clear(squad.ranks.head.at, there)
                || squad.has_line_to(foe, clear))
    }

    /// Brings a squad to bear on a foe: into range, into contact, or through it.
    pub(in crate::sim) fn engage(&mut self, index: u32, foe_index: u32) {
        let (squad, foe) = (&self.squads[index as usize], &self.squads[foe_index as usize]);
        let (target, rooted) = (
            foe.edge_near(squad.centre),
            squad.task == Task::Hold || (squad.task == Task::Idle && squad.notice().is_none()),
        );
        if squad.model.is_some() {
            return self.engage_with_robots(index, foe_index, rooted);
        }
        let riding = squad.build.rides && foe.model.is_none();
        let stays = if squad.build.stands_off {
            // It comes well inside its range, so that a step back does not set it marching again.
            let range =
                squad.build.range * if squad.is_marching() { ratio(9, 10) } else { Fx::ONE };
            squad.engaged > 0 || self.can_shoot(squad, foe, range)
        } else if riding {
            // Those who are still free turn and charge again, unless they are in the press too.
            let in_press = squad.ranks.head.at.within(target, foe.extent + fx(3));
            in_press && squad.engaged * if squad.is_marching() { 2 } else { 6 } >= squad.alive
        } else {
            let room = foe.alive * if foe.model.is_some() { 12 } else { 2 };
            squad.engaged * 2 >= squad.ranks.files.min(squad.alive).min(room)
        };
        let beyond = target + (target - squad.centre).with_length(foe.extent + CHARGE_PAST);
        let charges = riding
            && (squad.lag < fx(2) || squad.ranks.head.at.within(target, foe.extent + fx(6)))
            && squad.centre.within(target, CHARGE_FROM)
            && squad.ground(&self.map).is_clear(squad.centre, target);
        let lead = foe.drift
            * (squad.gap_to(foe) / squad.build.speed.max(ratio(1, 10))).clamp(Fx::ZERO, fx(30));
        let approach = if squad.build.stands_off
            || squad.build.rides
            || foe.is_scattered()
            || foe.plot().is_some()
        {
            Some(target)
        } else {
            self.approach(squad, foe)
        };
        let squad = &mut self.squads[index as usize];
        let same = squad.foe.replace(foe_index) == Some(foe_index);
        if stays || rooted || approach.is_none() {
            squad.halt();
            if squad.engaged == 0 {
                self.face(index, target);
            }
        } else if charges && !(squad.way.charging && same) {
            let clear = squad.ground(&self.map).is_clear(target, beyond + lead);
            self.go(index, if clear { beyond + lead } else { target }, None);
            let squad = &mut self.squads[index as usize];
            squad.way.charging = squad.is_marching();
        } else if !(squad.way.charging && same) {
            squad.way.charging = false;
            self.go(index, approach.unwrap_or(target), None);
        }
    }

    /// Where foot soldiers make for to get at a foe. If a friend is fighting it from this side
    /// they go round to a flank; with no room for that they wait behind, and `None` is given.
    fn approach(&self, squad: &Squad, foe: &Squad) -> Option<Vec2> {
        let in_the_way = |friend: &&Squad| {
            let fights = friend.team == squad.team
                && friend.id != squad.id
                && friend.alive > 0
                && friend.engaged > 0;
            fights
                && squad.engaged == 0
                && is_between(friend.centre, friend.extent * 2 / 3, squad.centre, foe.centre)
        };
        let Some(friend) = foe.foe.map(|index| &self.squads[index as usize]).filter(in_the_way)
        else {
            return Some(foe.centre);
        };
        let across = (foe.centre - friend.centre).right().with_length(Fx::ONE);
        let nearer =
            if (squad.centre - foe.centre).along(across) < Fx::ZERO { -across } else { across };
        let mut ground = squad.ground(&self.map);
        let flanks = [nearer, -nearer].map(|side| foe.centre + side * (foe.extent + squad.extent));
        let flank = flanks
            .into_iter()
            .find(|&at| ground.is_clear(foe.centre, at) && ground.is_clear(squad.centre, at));
        flank.or((squad.gap_to(friend) > Fx::ZERO).then_some(foe.centre))
    }

    /// Turns a standing squad about its centre, if a point is well off its front.
    pub(super) fn face(&mut self, index: u32, point: Vec2) {
        let squad = &mut self.squads[index as usize];
        let facing = Angle::of(point - squad.centre);
        if squad.task != Task::Hold
            && squad.model.is_none()
            && !squad.ranks.head.heading.within(facing, Angle::degrees(45))
        {
            let mut ground = squad.ground(&self.map);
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

    /// Takes a squad to a wall and through it, breaking first any other that is in the way.
    pub(super) fn breach(&mut self, index: u32, cell: CellPos) {
        if self.squads[index as usize].model.is_some() {
            return self.breach_with_robots(index, cell);
        }
        let squad = &mut self.squads[index as usize];
        let (mut ground, at, head) = (squad.ground(&self.map), cell.centre(), squad.ranks.head.at);
        if !squad.can_break(&mut ground, cell) {
            let deeper = ground.first(at, at + (at - head).with_length(fx(2)), stops_shots);
            return match deeper.filter(|&deeper| squad.can_break(&mut ground, deeper)) {
                Some(deeper) => self.take_up(index, Task::Breach(deeper)),
                None => self.finish(index),
            };
        }
        let outer = squad.outer_wall(&mut ground, head, cell);
        let stopped = squad.way.goal.is_some() && !squad.is_marching() && !squad.way.searching;
        let wall = if squad.build.lobs {
            Some(cell)
        } else {
            outer.filter(|&outer| outer == cell || stopped)
        };
        match wall.filter(|wall| head.within(wall.centre(), squad.siege_range())) {
            Some(wall) => {
                // The goal stays set, so that it knows it has come as near as it can.
                squad.way.waypoints.clear();
                (squad.wall, squad.way.goal, squad.way.searching) = (Some(wall), Some(at), false);
                self.face(index, wall.centre());
            }
            None if squad.wall.take().is_some() => squad.halt(),
            None if stopped => self.finish(index),
            None => self.go(index, at, None),
        }
    }
}
