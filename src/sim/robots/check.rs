//! Checks the robots of a world that came from a peer.

use super::claims::CLAIM_LIMIT;
use super::{Errand, ROBOT_LIMIT, ROBOT_SQUAD_LIMIT, Robot, Status, Target, Weapon};
use crate::math::{Fine, Fx, SLIVER, Vec2, fx};
use crate::rules::Model;
use crate::rules::design::WIDTH_LIMIT;
use crate::sim::check::{Checked, ensure};
use crate::sim::squads::{Build, Squad};
use crate::sim::{Phase, World};

impl World {
    /// Whether a squad of robots matches its model and its robots.
    pub(in crate::sim) fn check_robot_squad(
        &self,
        squad: &Squad,
        model: &Model,
        index: u32,
    ) -> Checked {
        let rules = self.rules_of(squad.id.seat);

        let built = match &squad.building {
            Some(building) => Ok(rules.buildings[building.kind].model(building.form, &rules)),
            None => Model::new(model.design.clone(), &rules),
        };
        ensure(built.is_ok_and(|built| built == *model), "a design is impossible")?;
        let (robots, build) = (&self.robots[squad.robots()], Build::of_robots(model, &rules));
        let sound = squad.count <= ROBOT_SQUAD_LIMIT
            && squad.build == Build { sight: squad.build.sight, ..build }
            && (Fx::ZERO..=build.sight).contains(&squad.build.sight)
            && squad.cost == model.figures.price().saturating_mul(squad.count.into())
            && robots.iter().filter(|robot| robot.status != Status::Lost).count()
                == usize::from(squad.alive)
            && robots.iter().all(|robot| {
                (robot.squad, robot.team) == (index, squad.team) && self.is_sound(robot, model)
            });
        ensure(sound, "a squad does not match its robots")
    }

    fn is_target(&self, target: Target) -> bool {
        self.phase != Phase::Placement
            && match target {
                Target::Robot(i) => (i as usize) < self.robots.len(),
                Target::Soldier(i) => (i as usize) < self.soldiers.len(),
                Target::Rocket(_) => true,
                Target::Cell(cell) => self.map.contains(cell),
            }
    }

    fn is_sound(&self, robot: &Robot, model: &Model) -> bool {
        let (figures, way, cargo) = (&model.figures, &robot.way, &robot.cargo);
        let up_to = |value: Fine, most: Fine| (Fine::ZERO..=most + SLIVER * 100).contains(&value);
        let errand = match robot.errand {
            Errand::Stand(at, _) | Errand::Go(at, _) => self.on_map(at),
            Errand::Close(target) | Errand::Ram(target) => self.is_target(target),
            Errand::Mine(cell) | Errand::Salvage(cell) => self.is_target(Target::Cell(cell)),
            Errand::Lift(j) | Errand::Dock(j) => self.is_target(Target::Robot(j)),
            Errand::Unload => true,
            Errand::Drive(_, throttle) => throttle.saturating_abs() <= 1,
        };
        // A goal beside a cell at the edge may lie a hull's length off the map.
        let near_map =
            |at: Vec2| [at.x, at.y].iter().all(|part| (fx(-20)..fx(66_000)).contains(part));
        let route = way.route.as_ref().is_none_or(|route| {
            usize::from(way.leg) < route.waypoints.len()
                && route.waypoints.len() < usize::from(u16::MAX)
                && route.waypoints.iter().all(|&at| near_map(at))
        });
        errand
            && route
            && (robot.hull, robot.radius) == (model.design.hull.kind, figures.radius)
            && self.on_map(robot.at)
            && way
                .via
                .into_iter()
                .chain(way.goal)
                .chain(robot.manners.berth)
                .chain([robot.manners.anchor.0, robot.manners.shove.from])
                .all(near_map)
            && [way.offset.x, way.offset.y].iter().all(|part| part.saturating_abs() < 1000)
            && robot.manners.foil.is_none_or(|(foil, _)| {
                self.on_map(foil.at) && (Fx::ZERO..=fx(WIDTH_LIMIT)).contains(&foil.radius)
            })
            && robot.manners.swerve.unsigned_abs() <= 8
            && up_to(robot.shield, figures.shield_capacity)
            && up_to(robot.battery, figures.battery_capacity)
            && Weapon::ALL
                .iter()
                .all(|weapon| up_to(robot.charges[weapon.index()], weapon.gun(figures).shot))
            && [cargo.ore, cargo.scrap, cargo.robots, cargo.worms]
                .iter()
                .all(|&mass| up_to(mass, figures.hold_capacity))
            && up_to(cargo.progress, figures.hold_capacity + Fine::ONE)
            && robot
                .targets
                .iter()
                .chain([&robot.gunner.focus])
                .flatten()
                .all(|&target| self.is_target(target))
            && [robot.hit, robot.fired, robot.rammed]
                .iter()
                .flatten()
                .all(|&tick| tick <= self.tick)
            && !matches!(robot.status, Status::Carried(i) if !self.is_target(Target::Robot(i)))
    }

    /// Whether the missiles, shots, passengers and wrecks refer to things that exist.
    pub(in crate::sim) fn check_ordnance(&self) -> Checked {
        let is_robot = |i: u32| self.is_target(Target::Robot(i));
        let rockets = self.rockets.iter().all(|rocket| {
            is_robot(rocket.robot)
                && self.on_map(rocket.at)
                && [rocket.velocity.x, rocket.velocity.y]
                    .iter()
                    .all(|part| part.saturating_abs() <= 61)
                && (Fine::ZERO
                    ..=self.model(rocket.robot as usize).figures.missiles.shot + SLIVER * 100)
                    .contains(&rocket.warhead)
                && rocket.target.is_none_or(|target| self.is_target(target))
                && rocket.fuse.is_none_or(|fuse| fuse.distance > -100)
                && rocket.launched <= self.tick
        });
        let shots =
            self.shots.iter().all(|shot| is_robot(shot.robot) && self.is_target(shot.target));
        let waiting =
            self.planner.queues.iter().flat_map(|queue| &queue.robots).all(|&i| is_robot(i));
        let aboard = self.passengers.iter().all(|&(i, j)| is_robot(i) && is_robot(j));
        let claims = self.claims.len() <= CLAIM_LIMIT
            && self.claims.iter().all(|claim| {
                self.on_map(claim.at) && (Fx::ZERO..fx(1000)).contains(&claim.clearing)
            });
        ensure(
            self.robots.len() <= ROBOT_LIMIT
                && rockets
                && shots
                && waiting
                && aboard
                && claims
                && self.are_wrecks(&self.wrecks),
            "a robot's work refers to nothing",
        )
    }
}
