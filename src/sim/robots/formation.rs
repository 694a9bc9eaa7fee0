//! Squads of robots in formation: their slots, measuring them, and sending them to a post.

use super::outline::spiral;
use super::{Errand, Robot, Status};
use crate::map::Map;
use crate::math::{Fine, Fx, Vec2, ratio};
use crate::rules::Rulebook;
use crate::sim::World;
use crate::sim::squads::{Exposure, Post, Squad, Task};

impl Squad {
    /// Where its robots would stand at a post on open ground, rank by rank from the left.
    pub fn hull_slots(&self, post: Post, rules: &Rulebook) -> Vec<Vec2> {
        let (pitch, ahead) = (self.pitch(rules), post.facing.unit());
        let ranks = self.rank_sizes(self.front(post.files)).zip(0..);
        let rank = |(size, rank): (u16, i32)| {
            let across = (0..i32::from(size)).map(move |file| 2 * file + 1 - i32::from(size));
            across.map(move |side| {
                post.at + ahead.right() * (pitch * side / 2) - ahead * (pitch * rank)
            })
        };
        ranks.flat_map(rank).collect()
    }

    /// How far behind its front rank its rear would be, were it packed into a half circle.
    pub fn depth_to_spare(&self, rules: &Rulebook) -> Fx {
        self.pitch(rules) * i32::from((self.alive / 4).isqrt().saturating_sub(1))
    }

    /// Takes a post as its front. Robots leave no trail, as each finds its own way.
    pub fn take_post(&mut self, post: Post, rules: &Rulebook) {
        let (files, pitch) = (self.front(post.files), self.pitch(rules));
        let ranks = &mut self.ranks;
        (ranks.head.at, ranks.head.heading, ranks.head.files) = (post.at, post.facing, 1);
        (ranks.files, ranks.pitch, ranks.manned) = (files, pitch, self.alive);
    }
}

impl Robot {
    /// A place itself if its hull fits there, or else the nearest within a few metres where it does.
    pub(in crate::sim) fn room_near(&self, at: Vec2, map: &Map) -> Vec2 {
        let (mut ground, at) = (self.ground(map), map.clamp(at));
        let fits = |&at: &Vec2| self.hull.flies() || self.outline().moved_to(at).fits(&mut ground);
        spiral(at, ratio(3, 2), 4).find(fits).unwrap_or(at)
    }
}

impl World {
    /// Measures a squad of robots, and keeps its front with them while they move or fight.
    pub(in crate::sim) fn survey_robots(&mut self, index: u32) {
        let squad = &mut self.squads[index as usize];
        let (Some(model), robots) = (squad.model.clone(), &self.robots[squad.robots()]) else {
            return;
        };
        let living = robots.iter().filter(|robot| robot.status != Status::Lost);
        // Passengers are not where the squad is, unless all of it is carried.
        let any = robots.iter().any(Robot::is_present);
        let places =
            living.clone().filter(move |robot| robot.is_present() || !any).map(|robot| robot.at);
        squad.measure(places.clone(), self.tick);
        squad.find_spots(places);
        let building = squad.building.as_deref();
        let whole = building
            .map_or(model.figures.shield_capacity, |it| it.full_mass(&self.rules))
            .to_bits()
            .max(1);
        // Half of a robot's worth is that it can still shoot.
        let worth =
            |shield: Fine| 50 + (i128::from(shield.to_bits()) * 50 / i128::from(whole)) as u64;
        let percent: u64 =
            living.map(|robot| worth(building.map_or(robot.shield, |it| it.mass))).sum();
        squad.strength =
            (u64::from(squad.cost) * percent / (100 * u64::from(squad.count))).max(1) as u32;
        let lit = robots.iter().any(|robot| robot.works());
        squad.build.sight =
            if lit { model.figures.sight(&self.rules) } else { self.rules.robots.sight };
        squad.exposure = match any {
            false => Exposure::Stowed,
            true if squad.build.flies => Exposure::Air,
            true => Exposure::Ground,
        };
        squad.engaged =
            robots.iter().filter(|robot| robot.works() && robot.targets != [None; 2]).count()
                as u16;
        let roams = |robot: &&Robot| {
            robot.status != Status::Lost
                && !(robot.works() && matches!(robot.errand, Errand::Stand(..)))
        };
        if let Some(facing) = robots.iter().find(roams).map(|robot| robot.heading) {
            let front = squad.centre + facing.unit() * (squad.size(squad.files, &self.rules).1 / 2);
            squad.take_post(
                Post { at: self.map.clamp(front), facing, files: squad.files },
                &self.rules,
            );
        }
    }

    /// Makes the place where a squad of robots now is its home, if it has nothing else to do.
    pub(in crate::sim) fn settle_here(&mut self, index: u32) {
        let squad = &self.squads[index as usize];
        if matches!(squad.task, Task::Idle | Task::Hold) {
            self.survey_robots(index);
            let squad = &mut self.squads[index as usize];
            squad.home = Post { at: squad.centre, ..squad.home };
            squad.take_post(squad.home, &self.rules);
        }
        self.squads[index as usize].halt();
    }

    /// Ends the errands of a squad's robots, but for those of standing at a place.
    pub(in crate::sim) fn stop_robots(&mut self, index: u32) {
        for robot in &mut self.robots[self.squads[index as usize].robots()] {
            // One that went dark on its way follows the others when it can.
            let straggles = robot.status == Status::Dark && matches!(robot.errand, Errand::Go(..));
            if robot.follows_squad() && !straggles && !matches!(robot.errand, Errand::Stand(..)) {
                robot.stop(self.tick);
            }
        }
    }

    /// Where a squad's robots would stand at a post: each slot, or the nearest ground that fits.
    pub(in crate::sim) fn hull_places(&self, squad: &Squad, post: Post, map: &Map) -> Vec<Vec2> {
        let robot = &self.robots[squad.first as usize];
        squad
            .hull_slots(post, &self.rules)
            .into_iter()
            .map(|slot| robot.room_near(slot, map))
            .collect()
    }

    /// Sends each robot to the slot at a post that keeps it from crossing the others.
    pub(in crate::sim) fn send_robots(&mut self, index: u32, post: Post) {
        let squad = &self.squads[index as usize];
        let (places, ahead) = (self.hull_places(squad, post, &self.map), post.facing.unit());
        let mut queue: Vec<_> =
            squad.robots().filter(|&i| self.robots[i].status != Status::Lost).collect();
        let offset = |i: usize| self.robots[i].at - squad.centre;
        queue.sort_by_key(|&i| -offset(i).along(ahead));
        let mut rest = &mut queue[..];
        for size in squad.rank_sizes(squad.front(post.files)) {
            let Some(rank) = rest.split_off_mut(..size.into()) else { break };
            rank.sort_by_key(|&i| offset(i).along(ahead.right()));
        }
        for (i, place) in queue.into_iter().zip(places) {
            if self.robots[i].follows_squad() {
                self.robots[i].send(Errand::Go(place, post.facing), self.tick);
            }
        }
        let way = &mut self.squads[index as usize].way;
        (way.waypoints, way.cut_off) = ([post.at].into(), false);
    }

    /// Has a squad's robots take up a new formation, at their goal or behind their `front`.
    pub(in crate::sim) fn reform_robots(&mut self, index: u32, front: Post, placing: bool) {
        let squad = &mut self.squads[index as usize];
        if placing {
            // With no room for the new shape, they keep the places that they have.
            self.stand_robots(index, front, &[]).unwrap_or_default();
        } else if squad.foe.is_none()
            && squad.plot().is_none()
            && matches!(squad.task, Task::Idle | Task::Hold)
        {
            (squad.way.goal, squad.way.facing) = (Some(squad.home.at), Some(squad.home.facing));
            let home = squad.home;
            self.send_robots(index, home);
        } else if squad.is_marching() {
            squad.way.goal = None;
        }
    }
}
