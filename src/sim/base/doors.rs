//! Finding room beside a building for what it has made, and at its rally point.
//!
//! It asks the world and not a tick's grids, as orders come before those are made, and things that
//! are new on this tick are not in them.

use super::Plot;
use crate::map::{CellPos, Ground};
use crate::math::{Fx, Vec2, fx, ratio};
use crate::rules::Model;
use crate::sim::robots::spiral;
use crate::sim::{BERTH, Errand, Outline, World};

/// Nothing is left to stand within this many metres of a building, so that all can get to it.
const APRON: Fx = fx(8);

/// How far beyond its walls a building's own rally point is, in metres.
const RALLY: Fx = fx(22);

impl World {
    /// The indices of the robots on the ground, less rooted buildings, within a gap of a plot.
    pub(super) fn hulls_on(&self, plot: Plot, gap: Fx) -> Vec<usize> {
        let on = |&i: &usize| {
            let robot = &self.robots[i];
            robot.is_present()
                && !robot.hull.flies()
                && !robot.is_rooted()
                && plot.is_within(robot.outline(), gap)
        };
        (0..self.robots.len()).filter(on).collect()
    }

    /// The indices of the living soldiers on a plot.
    pub(super) fn soldiers_on(&self, plot: Plot) -> Vec<usize> {
        let living = self.soldiers.living(0..self.soldiers.len());
        living.filter(|&i| plot.contains(CellPos::of(self.soldiers.at[i]))).collect()
    }

    /// Where a rooted building sends what it makes: its rally point, or else out in front of it.
    pub(in crate::sim) fn rally_point(&self, index: u32) -> Option<Vec2> {
        let (building, seat) = (self.building(index), self.id_of(index).seat);
        let front = self.sides[usize::from(seat.0)].start.facing.unit() * fx(100);
        let usual = |plot: Plot| self.map.clamp(plot.outside(plot.centre() + front, RALLY));
        building.rally.or(building.plot.map(usual))
    }

    /// The free place beside a building where a new robot starts for a goal. One from which it can
    /// drive straight off is better than a nearer one in a gap between walls.
    pub(super) fn door_for_hull(&self, index: u32, model: &Model, goal: Vec2) -> Option<Vec2> {
        let (plot, team) = (self.building(index).plot?, self.squads[index as usize].team);
        let (hull, radius) = (model.design.hull.kind, model.figures.radius);
        let yard = plot.grown(radius.to_num::<u8>() * 2 + 5);
        let level = self.robots.iter().filter(|other| {
            other.is_present()
                && !other.is_rooted()
                && other.hull.flies() == hull.flies()
                && yard.is_within(other.outline(), Fx::ZERO)
        });
        let soldiers = self.soldiers_on(yard).into_iter().filter(|_| !hull.flies());
        let crowd: Vec<_> = (level.map(|other| other.outline()))
            .chain(soldiers.map(|i| Outline::point(self.soldiers.at[i])))
            .collect();
        let mut ground = Ground::new(&self.map, team).at_gait(hull.gait());
        let mut doors = plot.berths(radius + ratio(1, 2), goal);
        doors.retain(|&at| {
            let outline = Outline { at, radius };
            self.on_map(at)
                && !crowd.iter().any(|other| other.is_within(outline, BERTH))
                && (hull.flies() || outline.fits(&mut ground))
        });
        let open = |&at: &Vec2| {
            Outline { at, radius }.clears(&mut ground, plot.outside(at, radius * 3 + APRON))
        };
        doors.iter().copied().find(open).or(doors.first().copied())
    }

    /// The open place beside a building where soldiers come out for a goal, `gap` metres from it.
    pub(super) fn door_for_soldiers(&self, index: u32, gap: Fx, goal: Vec2) -> Option<Vec2> {
        let plot = self.building(index).plot?;
        let mut ground = Ground::new(&self.map, self.squads[index as usize].team);
        let hulls = self.hulls_on(plot, gap + fx(2));
        plot.berths(gap, goal).into_iter().find(|&at| {
            let beside = plot.outside(at, ratio(1, 2));
            ground.is_open(CellPos::of(beside))
                && ground.is_clear(beside, at)
                && !hulls
                    .iter()
                    .any(|&j| self.robots[j].outline().is_within(Outline::point(at), BERTH))
        })
    }

    /// The place nearest to a rally point where a new squad is in nobody's way, and on the same side
    /// of any wall.
    pub(super) fn parking(&self, index: u32, rally: Vec2) -> Vec2 {
        let squad = &self.squads[index as usize];
        let others = self.army(squad.id.seat).filter(|other| {
            other.alive > 0
                && other.id != squad.id
                && other.plot().is_none()
                && other.build.flies == squad.build.flies
        });
        let resting = |other: &crate::sim::squads::Squad| {
            let bound = other.robots().find_map(|i| match self.robots[i].errand {
                Errand::Go(at, _) => Some(at),
                _ => None,
            });
            let at = bound.or(other.task.post().map(|post| post.at)).unwrap_or(other.centre);
            Outline { at, radius: other.extent }
        };
        let (taken, plots): (Vec<_>, _) =
            (others.map(resting).collect(), self.known_plots(squad.team, None));
        let mut ground = squad.ground(&self.map);
        let free = |&at: &Vec2| {
            let own = Outline { at, radius: squad.extent };
            !taken.iter().any(|other| other.is_within(own, self.rules.march.hull_gap))
                && !plots.iter().any(|plot| plot.is_within(own, APRON))
                && self.on_map(at)
                && ground.ore(CellPos::of(at)) <= crate::map::PLAIN_ORE
                && (squad.build.flies || (own.fits(&mut ground) && ground.is_unwalled(rally, at)))
        };
        spiral(rally, fx(3), 30).find(free).unwrap_or(rally)
    }
}
