//! Robots' missiles. They have a layer to themselves, and pass over and under everything else.

use super::{Outline, Status, Target, Weapon};
use crate::map::CellPos;
use crate::math::{Fine, Fx, SLIVER, Vec2, ratio};
use crate::rules::Team;
use crate::sim::programs::Happening;
use crate::sim::squads::Field;
use crate::sim::{Event, Hit, World, per_tick, ticks};
use serde::{Deserialize, Serialize};

/// How near a missile must pass to a soldier or a cell's middle to be over it, in metres.
const OVER: Fx = ratio(3, 4);

/// Where a missile destroys itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fuse {
    /// Metres of flight that are left.
    pub distance: Fx,
    /// Whether its warhead goes off.
    pub blast: bool,
}

/// A missile in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rocket {
    /// Names it. Numbers rise in order of launch.
    pub number: u32,
    /// The index of the robot that launched it.
    pub robot: u32,
    /// That robot's team.
    pub team: Team,
    /// Where it is.
    pub at: Vec2,
    /// In m/s.
    pub velocity: Vec2,
    /// In MJ.
    pub warhead: Fine,
    /// What it homes on while its robot's radar reaches it.
    pub target: Option<Target>,
    /// Where it destroys itself, if it was told to.
    pub fuse: Option<Fuse>,
    /// The tick at which it left.
    pub launched: u32,
    /// Whether its target's program has been told of it.
    pub(super) noticed: bool,
}

impl Rocket {
    /// How far it flies in a tick.
    pub fn step(&self) -> Vec2 {
        Vec2::new(per_tick(self.velocity.x), per_tick(self.velocity.y))
    }

    /// The point of its last step that was over an outline, if one was. So it skips nothing.
    fn passed_over(&self, outline: Outline) -> Option<Vec2> {
        let (step, radius) = (self.step(), outline.radius.max(OVER));
        let near = self.at.within(outline.at, radius + step.x.abs() + step.y.abs());
        let nearest = near.then(|| outline.at.nearest_on(self.at - step, self.at));
        nearest.filter(|at| at.within(outline.at, radius))
    }
}

impl World {
    /// Where a missile is among those in flight.
    pub(in crate::sim) fn rocket(&self, number: u32) -> Option<usize> {
        let found = self.rockets.binary_search_by_key(&number, |rocket| rocket.number);
        found.ok().filter(|&n| self.rockets[n].warhead > 0)
    }

    /// Launches a missile the way that the launcher points, if the rail is ready.
    pub(in crate::sim) fn launch(
        &mut self,
        i: usize,
        rail: u8,
        target: Option<Target>,
        fuse: Option<Fuse>,
    ) -> bool {
        let (figures, weapon) = (&self.model(i).figures, Weapon::Rail(rail));
        let (robot, warhead) = (&self.robots[i], figures.missiles.shot);
        let Some(next) = self.launches.checked_add(1) else { return false };
        if !robot.works() || !robot.is_ready(weapon, figures) {
            return false;
        }
        let (number, robot) = (std::mem::replace(&mut self.launches, next), &mut self.robots[i]);
        (robot.charges[weapon.index()], robot.fired) = (Fine::ZERO, Some(self.tick));
        self.rockets.push(Rocket {
            number,
            robot: i as u32,
            team: robot.team,
            at: robot.at,
            velocity: robot.mounts[1].unit() * self.rules.robots.missiles.speed,
            warhead,
            target,
            fuse,
            launched: self.tick,
            noticed: false,
        });

        true
    }

    /// The target that a missile homes on, while it is within its robot's radar range.
    fn guidance(&self, rocket: &Rocket) -> Option<(Target, Outline)> {
        let (robot, target) = (&self.robots[rocket.robot as usize], rocket.target?);
        let range = Fx::from_num(self.model(rocket.robot as usize).figures.radar_range);
        let guided =
            robot.status == Status::Working && range > 0 && robot.at.within(rocket.at, range);
        Some((target, self.locate(target).filter(|_| guided)?))
    }

    /// Tells a robot's program of a missile that is meant for it, once that or its launcher is seen.
    fn warn_target(&mut self, n: usize) {
        let Rocket { target: Some(Target::Robot(j)), noticed: false, number, robot, at, .. } =
            self.rockets[n]
        else {
            return;
        };
        let Some(who) = self.pilot_of(j as usize) else { return };
        let (own, theirs) = (
            &self.squads[who.squad as usize],
            &self.squads[self.robots[robot as usize].squad as usize],
        );
        if theirs.is_seen_by(own.team) || at.within(self.robots[j as usize].at, own.build.sight) {
            self.rockets[n].noticed = true;
            self.tell(Some(who), Happening::Missile(number));
        }
    }

    /// Missiles steer, and fly on by a tick.
    #[inline(never)]
    pub(in crate::sim) fn fly_rockets(&mut self) {
        for n in 0..self.rockets.len() {
            self.warn_target(n);
            let (mut rocket, rules) = (self.rockets[n], &self.rules.robots.missiles);
            if let Some((_, target)) = self.guidance(&rocket) {
                let ahead = rocket.velocity.with_length(Fx::ONE);
                let mut pull = (target.at - rocket.at).with_length(rules.steering);
                let astern =
                    pull.along(ahead) < 0 && pull.along(ahead.right()).abs() * 16 <= rules.steering;
                if astern {
                    pull = ahead.right() * rules.steering;
                }
                if rocket.velocity + pull != Vec2::ZERO {
                    rocket.velocity = (rocket.velocity + pull).with_length(rules.speed);
                }
            }
            rocket.at += rocket.step();
            if let Some(fuse) = &mut rocket.fuse {
                fuse.distance -= per_tick(rules.speed);
            }
            self.rockets[n] = rocket;
        }
        self.rockets.retain(|rocket| self.map.contains(CellPos::of(rocket.at)));
    }

    /// Missiles that are over something detonate, and those that have flown far enough end.
    #[inline(never)]
    pub(in crate::sim) fn detonate(&mut self, field: &mut Field) {
        let life = ticks(self.rules.robots.missiles.life);
        for n in 0..self.rockets.len() {
            let rocket = self.rockets[n];
            // One that has only just left has not flown yet.
            if rocket.warhead == 0 || self.tick <= rocket.launched + 1 {
                continue;
            }
            let struck = match self.guidance(&rocket) {
                Some((target, there)) => rocket.passed_over(there).map(|at| (target, at)),
                None => self.enemy_under(&rocket, field),
            };
            let fuse = rocket.fuse.filter(|fuse| fuse.distance <= ratio(1, 100));
            if let Some((target, at)) = struck {
                self.explode(&rocket, Some(target), at, field);
            } else if fuse.is_some_and(|fuse| fuse.blast) {
                let target = self.enemy_under(&rocket, field).map(|under| under.0);
                self.explode(&rocket, target, rocket.at, field);
            } else if fuse.is_none() && self.tick <= rocket.launched + life {
                continue;
            }
            self.rockets[n].warhead = Fine::ZERO;
        }
    }

    /// Forgets the missiles that have ended.
    pub(in crate::sim) fn clear_rockets(&mut self) {
        self.rockets.retain(|rocket| rocket.warhead > 0);
    }

    /// The first enemy hull that a missile has just passed over or under, and where.
    fn enemy_under(&self, rocket: &Rocket, field: &Field) -> Option<(Target, Vec2)> {
        let (step, mut first) = (rocket.step(), None::<(i64, usize, Vec2)>);
        self.each_hull_near(Outline::point(rocket.at), step.rough_length(), field, |j, other| {
            if other.team != rocket.team
                && let Some(at) = rocket.passed_over(other.outline())
            {
                let along = (other.at - rocket.at + step).norm();
                first = first.filter(|first| first.0 <= along).or(Some((along, j, at)));
            }
        });
        first.map(|(_, j, at)| (Target::Robot(j as u32), at))
    }

    /// The warhead hits what was struck. On the ground it also hits the cells round about, and a
    /// share of it hits each enemy soldier there.
    fn explode(&mut self, rocket: &Rocket, struck: Option<Target>, at: Vec2, field: &mut Field) {
        let (rules, by) = (&self.rules.robots.missiles, self.robots[rocket.robot as usize].squad);
        let (hit, blast) =
            (Hit { penetration: rules.penetration, energy: rocket.warhead }, rules.blast);
        let (splash, at) = (Hit { energy: hit.energy * rules.splash, ..hit }, self.map.clamp(at));
        field.events.push(Event::Blast { at, radius: blast });
        if let Some(target) = struck.filter(|target| !matches!(target, Target::Cell(_))) {
            self.strike(target, hit, by, field);
        }
        if struck.is_some_and(|target| self.is_aloft(target)) {
            return;
        }
        let mut near = Vec::new();
        self.each_soldier_near(at, blast, field, |j, _| {
            near.extend((self.soldier_team(j) != rocket.team).then_some(Target::Soldier(j as u32)));
        });
        for soldier in near.into_iter().filter(|&soldier| Some(soldier) != struck) {
            self.strike(soldier, splash, by, field);
        }
        // A hull takes the blast, and spares the ground under it.
        match struck {
            Some(Target::Robot(_)) => {}
            Some(Target::Cell(cell)) => self.shake_ground(cell.centre(), blast, hit, field.events),
            _ => self.shake_ground(at, blast, hit, field.events),
        }
    }

    /// A shot that is strong enough brings a missile down, with no blast.
    pub(super) fn shoot_down(&mut self, number: u32, energy: Fine, events: &mut Vec<Event>) {
        if let Some(n) = self.rocket(number)
            && energy + SLIVER >= self.rules.robots.missiles.toughness
        {
            self.rockets[n].warhead = Fine::ZERO;
            events.push(Event::ShotDown { at: self.rockets[n].at });
        }
    }
}
