//! Which enemy each of a robot's mounts is after.

use super::aim::{CANNON, LAUNCHER};
use super::{Errand, Robot, Target, turn_per_tick};
use crate::math::{Angle, Fx, Vec2, fx, scale};
use crate::rules::Gun;
use crate::sim::World;
use crate::sim::squads::{Dice, Field};

/// The most candidates whose line of fire is looked along at one time.
const LINES: usize = 4;

/// A robot that has a target looks for a better one on one thought in this many.
const RECONSIDER: u32 = 6;

impl World {
    /// Gives each robot of a squad targets among the enemy squads near it.
    pub(in crate::sim) fn pick_targets(&mut self, index: u32, field: &Field) {
        let squad = &self.squads[index as usize];
        let Some(model) = squad.model.clone() else { return };
        let guns = [&model.figures.cannon, &model.figures.missiles];
        let reach =
            Fx::from_num(guns[0].range.max(guns[1].range)) + squad.spot_radius() + field.widest;
        let (mut near, mut dice) = (None, self.dice(Dice::Target).fork(index.into()));
        for i in squad.robots() {
            for mount in [CANNON, LAUNCHER].into_iter().filter(|&mount| guns[mount].count > 0) {
                let (robot, gun) = (&self.robots[i], guns[mount]);
                let fits = |&target: &Target| self.can_hit(robot, mount, gun, target);
                let ordered = self.ordered_target(robot);
                // A program names the very robot, and an order a cell or else only the squad.
                let named = ordered.filter(|&target| {
                    matches!(target, Target::Cell(_))
                        || (matches!(target, Target::Robot(_)) && !robot.follows_squad())
                });
                let focus = self.focus(robot);
                let preferred = focus.or(ordered).and_then(|target| self.squad_of(target));
                let kept = robot.targets[mount].filter(|&target| {
                    let squad = self.squad_of(target);
                    squad.is_some()
                        && preferred.is_none_or(|preferred| squad == Some(preferred))
                        && dice.below(RECONSIDER) > 0
                });
                let mut best = |squads: Option<u32>| match squads {
                    Some(squad) => self.best_target(i, mount, gun, &[squad]),
                    None => {
                        let squad = &self.squads[index as usize];
                        let spot = squad.spot_near(robot.at);
                        near.take_if(|near: &mut (Vec2, _)| near.0 != spot);
                        let near = near.get_or_insert_with(|| {
                            (spot, self.enemies_round(squad, &[spot], reach, field))
                        });
                        self.best_target(i, mount, gun, &near.1)
                    }
                };
                let chosen = [focus, named, kept].into_iter().flatten().find(fits);
                self.robots[i].targets[mount] =
                    chosen.or_else(|| best(Some(preferred?))).or_else(|| best(None));
            }
        }
    }

    /// What a robot was told to attack, by its owner or its program.
    pub(super) fn ordered_target(&self, robot: &Robot) -> Option<Target> {
        let told = !robot.follows_squad() || self.squads[robot.squad as usize].task.is_aimed();
        if let Errand::Close(target) = robot.errand { told.then_some(target) } else { None }
    }

    /// The enemy that its program prefers, unless it has been told to attack another.
    fn focus(&self, robot: &Robot) -> Option<Target> {
        let allowed = |&focus: &Target| {
            self.ordered_target(robot).is_none_or(|ordered| self.will_do_for(robot, ordered, focus))
        };
        robot.gunner.focus.filter(allowed)
    }

    /// Whether a robot that is closing on a target may stop, having another in its sights.
    pub(super) fn will_do_for(&self, robot: &Robot, target: Target, other: Target) -> bool {
        match target {
            _ if self.ordered_target(robot).is_none() => true,
            Target::Robot(_) if !robot.follows_squad() => other == target,
            _ => self.squad_of(other) == self.squad_of(target),
        }
    }

    /// Turns a robot's weapons on the enemy that its program has just named, if they can hit it.
    pub(in crate::sim) fn take_up_focus(&mut self, i: usize) {
        for mount in [CANNON, LAUNCHER] {
            let (robot, gun) = (&self.robots[i], self.model(i).figures.guns()[mount]);
            let focus = self
                .focus(robot)
                .filter(|&focus| gun.count > 0 && self.can_hit(robot, mount, gun, focus));
            self.robots[i].targets[mount] = focus.or(robot.targets[mount]);
        }
    }

    /// Whether a target is there, in sight, in range, and for a cannon behind no wall.
    fn can_hit(&self, robot: &Robot, mount: usize, gun: &Gun, target: Target) -> bool {
        let seen = |squad: u32| self.squads[squad as usize].is_seen_by(robot.team);
        self.locate(target).is_some_and(|there| {
            robot.reaches(&useful(mount, gun), there)
                && self.squad_of(target).is_none_or(seen)
                && (mount == LAUNCHER
                    || matches!(target, Target::Cell(_))
                    || self.cover(robot, target, there.at).is_none())
        })
    }

    /// The member of some squads that a mount does best to shoot at: near, needing little turning,
    /// with little shield left, and the one that it already has.
    pub(super) fn best_target(
        &self,
        i: usize,
        mount: usize,
        gun: &Gun,
        squads: &[u32],
    ) -> Option<Target> {
        let (robot, dice) = (&self.robots[i], self.dice(Dice::Target).fork(!(i as u64)));
        let range = Fx::from_num(gun.range) + robot.radius;
        let turn_rate = [self.rules.robots.cannon.turn, self.rules.robots.missiles.turn][mount];
        let turn_rate = i32::from(turn_per_tick(turn_rate).0).max(1);
        let mut best: Vec<(Fx, Target)> = Vec::with_capacity(LINES + 1);
        let in_range = |&&squad: &&u32| {
            let squad = &self.squads[squad as usize];
            squad.spot_near(robot.at).within(robot.at, range + squad.spot_radius() + fx(5))
        };
        for (target, at) in
            squads.iter().filter(in_range).take(LINES).flat_map(|&squad| self.members(squad))
        {
            if !at.within(robot.at, range + fx(6)) {
                continue;
            }
            let offset = at - robot.at;
            let turning = robot.mounts[mount].turn_to(Angle::of(offset)).abs() / turn_rate;
            let effort = match target {
                Target::Robot(j)
                    if self.squads[self.robots[j as usize].squad as usize].is_passive() =>
                {
                    fx(100)
                }
                Target::Robot(j) => {
                    let shots =
                        self.robots[j as usize].shield.to_bits() / gun.shot.to_bits().max(1);
                    let harmless = !self.model(j as usize).figures.is_armed();
                    fx(shots.min(40) as i32 + 10 * i32::from(harmless))
                }
                // Luck spreads a squad's fire, as one shot is enough for a soldier.
                Target::Soldier(j) => fx(dice.fork(j.into()).below(8) as i32 + 10),
                _ => Fx::ZERO,
            };
            let loyalty = if robot.targets[mount] == Some(target) { fx(8) } else { Fx::ZERO };
            let score = scale(fx(40), offset.x.abs().max(offset.y.abs()), range)
                + fx(turning) * 3 / 4
                + effort
                - loyalty;
            let place = best.partition_point(|other| other.0 <= score);
            if place < LINES
                && self
                    .locate(target)
                    .is_some_and(|there| robot.reaches(&useful(mount, gun), there))
            {
                best.insert(place, (score, target));
                best.truncate(LINES);
            }
        }
        best.into_iter().map(|best| best.1).find(|&target| self.can_hit(robot, mount, gun, target))
    }
}

/// A gun with the range at which it is worth firing. A missile needs some of its flight to steer.
#[inline]
fn useful(mount: usize, gun: &Gun) -> Gun {
    Gun { range: if mount == LAUNCHER { gun.range * 9 / 10 } else { gun.range }, ..*gun }
}
