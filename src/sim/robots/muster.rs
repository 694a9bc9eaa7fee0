//! Hiring robots, and finding them room to stand.

use super::outline::spiral;
use super::{BERTH, Errand, Outline, Robot};
use crate::codec::Shared;
use crate::math::{Fine, Vec2, fx};
use crate::rules::{Design, Model};
use crate::sim::squads::{Post, Squad};
use crate::sim::{Refusal, Seat, SquadId, World};

/// The most robots in a world.
pub const ROBOT_LIMIT: usize = 50_000;

/// The most robots in one squad.
pub const ROBOT_SQUAD_LIMIT: u16 = 50;

/// How far from its slot a robot is put if there is no room there, in metres.
const SEARCH: i32 = 60;

impl World {
    /// Puts a squad of robots on the map before the battle, whatever the seat's zone. Each stands
    /// in its slot behind `post`, or in the nearest room that there is.
    pub fn enlist_robots(
        &mut self,
        seat: Seat,
        design: &Design,
        count: u16,
        post: Post,
    ) -> Result<SquadId, Refusal> {
        let model = self.check_robots(seat, design, count)?;
        let (id, team, index) = self.next_squad(seat)?;
        let first = self.robots.len();
        let robot = Robot::new(index, team, &model, &self.rules);
        self.robots.extend(std::iter::repeat_n(robot, count.into()));
        self.squads.push(Squad::of_robots(id, team, model, count, &self.rules, first as u32));
        if let Err(why) = self.stand_robots(index, post, &[]) {
            self.squads.pop();
            self.robots.truncate(first);
            return Err(why);
        }
        self.sides[usize::from(seat.0)].roll.push(Some(index));
        Ok(id)
    }

    /// Puts a robot, as a squad by itself, on a place that is free. Gives the index of that squad.
    pub(in crate::sim) fn add_robot(
        &mut self,
        seat: Seat,
        model: Shared<Model>,
        at: Vec2,
        facing: crate::math::Angle,
    ) -> Result<u32, Refusal> {
        let (id, team, index) = self.next_squad(seat)?;
        let first = Some(self.robots.len())
            .filter(|&count| count < ROBOT_LIMIT)
            .ok_or(Refusal::TooManyRobots)?;
        self.robots.push(Robot::new(index, team, &model, &self.rules));
        self.squads.push(Squad::of_robots(id, team, model, 1, &self.rules, first as u32));
        self.sides[usize::from(seat.0)].roll.push(Some(index));
        self.put_robots(index, Post { at, facing, files: 0 }, [at]);
        Ok(index)
    }

    /// Leaves a squad's robots no more than so many MJ of shield and of battery, from outside play,
    /// as a scenario's author does.
    pub fn drain_robots(&mut self, id: SquadId, shield: Fine, battery: Fine) {
        let robots = self.index_of(id).map_or(0..0, |index| self.squads[index as usize].robots());
        for robot in &mut self.robots[robots] {
            robot.shield = shield.clamp(Fine::ZERO, robot.shield);
            robot.battery = battery.clamp(Fine::ZERO, robot.battery);
        }
    }

    /// Whether the design can be built, and the seat may have and can pay for so many.
    pub(in crate::sim) fn check_robots(
        &self,
        seat: Seat,
        design: &Design,
        count: u16,
    ) -> Result<Shared<Model>, Refusal> {
        self.check_placing(seat)?;
        self.check_allowed(design.hull.kind.name())?;
        if !(1..=ROBOT_SQUAD_LIMIT).contains(&count) {
            return Err(Refusal::BadRobotSquad);
        }
        if self.robots.len() + usize::from(count) > ROBOT_LIMIT {
            return Err(Refusal::TooManyRobots);
        }
        let recent = self.squads.iter().rev().take(64).filter_map(|squad| squad.model.as_ref());
        let model = match recent.into_iter().find(|model| model.design == *design) {
            Some(model) => model.clone(),
            None => Shared::new(
                Model::new(design.clone(), &self.rules).map_err(|_| Refusal::BadDesign)?,
            ),
        };
        self.check_price(seat, model.figures.price().saturating_mul(count.into()))?;
        Ok(model)
    }

    /// Puts a squad of robots at a post before the battle, or changes nothing. The `leaving`
    /// squads are about to be put elsewhere, and take no room.
    pub(in crate::sim) fn stand_robots(
        &mut self,
        index: u32,
        post: Post,
        leaving: &[u32],
    ) -> Result<(), Refusal> {
        let squad = &self.squads[index as usize];
        let (robot, post) =
            (&self.robots[squad.first as usize], Post { at: self.map.clamp(post.at), ..post });
        let (width, depth) = squad.size(post.files, &self.rules);
        let reach = width + depth + fx(SEARCH + 20);
        let mut taken: Vec<Outline> = Vec::new();
        for (other, number) in self.squads.iter().zip(0..) {
            let level = other.build.flies == squad.build.flies;
            if other.spot_near(post.at).within(post.at, reach + other.spot_radius())
                && level
                && number != index
                && leaving.binary_search(&number).is_err()
            {
                taken.extend(self.members(number).filter_map(|(member, _)| self.locate(member)));
            }
        }
        let (mut ground, others) = (robot.ground(&self.map), taken.len());
        for slot in squad.hull_slots(post, &self.rules) {
            let free = |outline: &Outline| {
                self.map.clamp(outline.at) == outline.at
                    && self.is_in_castle(post.at) == self.is_in_castle(outline.at)
                    && !taken.iter().rev().any(|other| other.is_within(*outline, BERTH))
                    && (robot.hull.flies() || outline.fits(&mut ground))
            };
            let spots = spiral(slot, fx(2), SEARCH / 2).map(|at| robot.outline().moved_to(at));
            let spot = spots.into_iter().find(free).ok_or(Refusal::NoRoom)?;
            taken.push(spot);
        }
        self.put_robots(index, post, taken[others..].iter().map(|spot| spot.at));
        Ok(())
    }

    fn put_robots(&mut self, index: u32, post: Post, places: impl IntoIterator<Item = Vec2>) {
        let squad = &mut self.squads[index as usize];
        for (robot, at) in self.robots[squad.robots()].iter_mut().zip(places) {
            (robot.at, robot.heading, robot.mounts) = (at, post.facing, [post.facing; 2]);
            robot.send(Errand::Stand(at, post.facing), self.tick);
        }
        (squad.files, squad.home) = (post.files, post);
        squad.take_post(post, &self.rules);
        self.survey(index);
        self.squads[index as usize].drift = Vec2::ZERO;
    }
}
