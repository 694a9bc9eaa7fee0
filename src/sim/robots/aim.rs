//! How a robot fights with no program: it turns its mounts, fires what is ready,
//! and shoots down the missiles that are worth a shot.

use super::{Errand, Fuse, Gunner, Outline, Robot, Shot, Target, Weapon, turn_per_tick};
use crate::math::{Angle, Fx, SLIVER, Vec2, fx, scale};
use crate::rules::{Figures, Gun};
use crate::sim::grid::Grid;
use crate::sim::squads::Field;
use crate::sim::{Aggression, Task, World};

/// The mounts, by their place in a robot's arrays.
pub const CANNON: usize = 0;
pub const LAUNCHER: usize = 1;

/// A launcher fires when it points this near to its target: with homing to help, and without.
const GUIDED_ARC: Angle = Angle::degrees(20);
const BLIND_ARC: Angle = Angle::degrees(1);

/// The missiles in flight, for cannon to pick from.
struct Sky {
    grid: Grid,
    /// For each missile, whether a shot is already meant for it.
    claimed: Vec<bool>,
}

impl World {
    /// Mounts turn, missiles leave, and cannon shots and shocks are decided on for the next tick.
    #[inline(never)]
    pub(in crate::sim) fn aim_robots(&mut self, field: &Field) {
        let places: Vec<_> =
            self.rockets.iter().zip(0..).map(|(rocket, n)| (rocket.at, n)).collect();
        let mut sky = (!places.is_empty())
            .then(|| Sky { grid: Grid::new(4, &places), claimed: vec![false; places.len()] });
        let rules = &self.rules.robots;
        let turns = [rules.cannon.turn, rules.missiles.turn].map(turn_per_tick);
        for index in 0..self.squads.len() {
            let squad = &self.squads[index];
            let armed = |model: &&crate::codec::Shared<crate::rules::Model>| {
                squad.alive > 0 && model.figures.is_armed()
            };
            let Some(model) = squad.model.as_ref().filter(armed).cloned() else { continue };
            let (figures, alert) = (&model.figures, squad.alert);
            for i in squad.robots() {
                if !self.robots[i].works() {
                    continue;
                }
                let Gunner { aims, holds, .. } = self.robots[i].gunner;
                let quiet = holds || self.presses_on(&self.robots[i]);
                for (mount, aim) in
                    aims.into_iter().enumerate().filter_map(|(mount, aim)| Some((mount, aim?)))
                {
                    let mount_now = &mut self.robots[i].mounts[mount];
                    *mount_now = mount_now.towards(aim, turns[mount]);
                }
                if figures.cannon.count > 0 && aims[CANNON].is_none() {
                    self.aim_cannon(i, figures, turns[CANNON], quiet, sky.as_mut());
                }
                if figures.missiles.count > 0 && aims[LAUNCHER].is_none() {
                    self.aim_launcher(i, figures, turns[LAUNCHER], quiet);
                }
                let robot = &self.robots[i];
                if !holds
                    && robot.is_ready(Weapon::Discharger, figures)
                    && (alert || matches!(robot.errand, Errand::Close(_)))
                {
                    self.aim_discharger(i, &figures.discharger, field);
                }
            }
        }
    }

    /// Whether a robot would rather keep its speed than fire, where firing slows it: when it has been
    /// told to move, or to attack something that it has yet to come within range of.
    #[inline]
    fn presses_on(&self, robot: &Robot) -> bool {
        robot.moving && self.rules.robots.recoil > 0 && {
            let squad = &self.squads[robot.squad as usize];
            let off_target = |ordered| {
                !robot
                    .targets
                    .iter()
                    .flatten()
                    .any(|&target| self.will_do_for(robot, ordered, target))
            };
            let told = (robot.follows_squad() && matches!(squad.task, Task::Move(_)))
                || self.ordered_target(robot).is_some_and(off_target);
            told && squad.aggression != Aggression::High
        }
    }

    /// A mount's target and its place. In place of one that has fallen it takes a squad-mate.
    #[inline]
    fn follow_target(&mut self, i: usize, mount: usize, gun: &Gun) -> Option<(Target, Outline)> {
        let target = self.robots[i].targets[mount]?;
        if let Some(there) = self.locate(target) {
            return Some((target, there));
        }
        let next =
            self.squad_of(target).and_then(|squad| self.best_target(i, mount, gun, &[squad]));
        self.robots[i].targets[mount] = next;
        Some((next?, self.locate(next?)?))
    }

    /// Turns a mount towards a place, or with none the way that the hull faces.
    #[inline]
    fn turn_mount(&mut self, i: usize, mount: usize, to: Option<Vec2>, turn: Angle) -> Angle {
        let robot = &mut self.robots[i];
        let bearing = to.map_or(robot.heading, |to| Angle::of(to - robot.at));
        robot.mounts[mount] = robot.mounts[mount].towards(bearing, turn);
        bearing
    }

    fn aim_cannon(
        &mut self,
        i: usize,
        figures: &Figures,
        turn: Angle,
        quiet: bool,
        mut sky: Option<&mut Sky>,
    ) {
        let (gun, robot) = (&figures.cannon, &self.robots[i]);
        let barrel =
            (0..3).map(Weapon::Barrel).find(|&barrel| robot.is_ready(barrel, figures) && !quiet);
        let own = self.follow_target(i, CANNON, gun);
        let threat = sky
            .as_deref()
            .filter(|_| barrel.is_some())
            .and_then(|sky| self.threat(i, gun, own.is_some(), sky));
        let rocket = threat
            .map(|n| (Target::Rocket(self.rockets[n].number), Outline::point(self.rockets[n].at)));
        let aim = rocket.or(own);
        self.turn_mount(i, CANNON, aim.map(|aim| aim.1.at), turn);
        let (robot, Some(weapon), Some((target, there))) = (&self.robots[i], barrel, aim) else {
            return;
        };
        if robot.reaches(gun, there) && self.bears_on(robot, there.at) {
            self.shots.push(Shot { robot: i as u32, weapon, target });
            if let (Some(n), Some(sky)) = (threat, sky.as_mut()) {
                sky.claimed[n] = true;
            }
        }
    }

    /// The enemy missile that a cannon can bear on soonest, among those that are coming its way.
    /// A cannon that is `busy` leaves its target only for one that is near its line and that
    /// carries more than the shot would deal.
    fn threat(&self, i: usize, gun: &Gun, busy: bool, sky: &Sky) -> Option<usize> {
        let (robot, mut best) = (&self.robots[i], None::<(i32, usize)>);
        if gun.shot + SLIVER < self.rules.robots.missiles.toughness {
            return None;
        }
        sky.grid.near(robot.at, Fx::from_num(gun.range) + robot.radius, |n, at| {
            let (n, rocket) = (n as usize, &self.rockets[n as usize]);
            if rocket.team == robot.team || sky.claimed[n] || (busy && rocket.warhead <= gun.shot) {
                return;
            }
            let turn = robot.mounts[CANNON].turn_to(Angle::of(at - robot.at)).abs();
            let coming = (robot.at - at).along(rocket.step()) > 0;
            if coming && (!busy || turn < i32::from(Angle::degrees(45).0)) {
                best = Some(best.map_or((turn, n), |best| best.min((turn, n))));
            }
        });
        best.map(|best| best.1)
    }

    fn aim_launcher(&mut self, i: usize, figures: &Figures, turn: Angle, quiet: bool) {
        let aim = self.follow_target(i, LAUNCHER, &figures.missiles);
        let Some((target, there)) = aim else {
            self.turn_mount(i, LAUNCHER, None, turn);
            return;
        };
        // Past the radar a missile flies straight, so it is aimed where its target will be.
        let at = self.robots[i].at;
        let guided = at.within(there.at, Fx::from_num(figures.radar_range));
        let drift = self
            .squad_of(target)
            .filter(|_| !guided)
            .map(|squad| self.squads[squad as usize].drift);
        let to = drift.map_or(there.at, |drift| {
            let flight = scale(fx(10), at.distance(there.at), self.rules.robots.missiles.speed);
            there.at + drift * flight
        });
        let (bearing, robot) = (self.turn_mount(i, LAUNCHER, Some(to), turn), &self.robots[i]);
        if !quiet
            && robot.mounts[LAUNCHER].within(bearing, if guided { GUIDED_ARC } else { BLIND_ARC })
            && let Some(rail) = (0..3).find(|&rail| robot.is_ready(Weapon::Rail(rail), figures))
        {
            // It would not go off over soldiers or cells by itself, unguided or with its man dead.
            let slack = if guided { fx(3) } else { Fx::ZERO };
            let fuse = Fuse { distance: at.distance(to) + slack, blast: true };
            let fused = matches!(target, Target::Soldier(_))
                || (!guided && matches!(target, Target::Cell(_)));
            self.launch(i, rail, Some(target), fused.then_some(fuse));
        }
    }

    fn aim_discharger(&mut self, i: usize, gun: &Gun, field: &Field) {
        let robot = &self.robots[i];
        let mut best = match robot.errand {
            Errand::Close(target) => {
                Some(target).filter(|&target| self.can_shock(robot, gun, target))
            }
            _ => None,
        };
        if best.is_none() {
            self.each_enemy_in_shock(robot, gun, field, |target| best = best.or(Some(target)));
        }
        self.shots.extend(best.map(|target| Shot {
            robot: i as u32,
            weapon: Weapon::Discharger,
            target,
        }));
    }
}
