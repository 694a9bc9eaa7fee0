//! Where soldiers meet hulls: they stay out of the cells that a hull holds, make way for a
//! friendly one, and strike at an enemy's.

use super::outline::spiral;
use super::{BERTH, Dent, Outline, Robot};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fx, Vec2, fx, ratio};
use crate::rules::{SoldierKind, Team};
use crate::sim::squads::{Field, NOBODY, slide};
use crate::sim::{Hit, World};

/// How far from an outline a soldier's middle is kept, in metres: by any hull, and by a friend's
/// that wants to move.
const ARMS_LENGTH: Fx = Fx::ONE;
const GANGWAY: Fx = ratio(11, 5);

/// How far a soldier is moved aside in a tick, in metres.
const SIDESTEP: Fx = ratio(1, 2);

/// Which 16 m squares have a soldier, folded onto a small table. Most hulls are near none, and
/// learn that from a few bits.
pub struct Throng(Vec<u64>);

impl Throng {
    pub fn new(soldiers: &[(Vec2, u32)]) -> Self {
        let mut rows = vec![0; if soldiers.is_empty() { 0 } else { 64 }];
        for (at, _) in soldiers {
            rows[Self::square(at.y) as usize & 63] |= 1 << (Self::square(at.x) & 63);
        }
        Self(rows)
    }

    #[inline]
    fn square(part: Fx) -> i32 {
        part.to_bits() >> (Fx::FRAC_NBITS + 4)
    }

    #[inline]
    fn may_reach(&self, at: Vec2, reach: Fx) -> bool {
        let squares = |part: Fx| Self::square(part - reach)..Self::square(part + reach) + 1;
        !self.0.is_empty() && {
            let columns = squares(at.x).fold(0, |bits: u64, x| bits | 1 << (x & 63));
            squares(at.y).any(|y| self.0[y as usize & 63] & columns != 0)
        }
    }
}

impl Robot {
    /// The point that a soldier at a place strikes at, and from how far off it can.
    #[inline]
    pub fn exposure_to(&self, kind: &SoldierKind, from: Vec2) -> (Vec2, Fx) {
        let Outline { at, radius } = self.outline_from(from);
        (at, radius + ARMS_LENGTH + kind.reach.max(ratio(3, 5)) + kind.radius - ratio(2, 5))
    }
}

impl World {
    #[inline]
    pub(in crate::sim) fn soldier_team(&self, i: usize) -> Team {
        self.squads[self.soldiers.squad[i] as usize].team
    }

    /// Visits the living soldiers who were within `reach` of a point when the tick began, each
    /// with the place where it was.
    #[inline]
    pub(super) fn each_soldier_near(
        &self,
        at: Vec2,
        reach: Fx,
        field: &Field,
        mut visit: impl FnMut(usize, Vec2),
    ) {
        if field.throng.may_reach(at, reach) {
            field.soldiers.near(at, reach, |j, at| {
                if self.soldiers.lives(j) {
                    visit(j as usize, at);
                }
            });
        }
    }

    /// Moves soldiers off hulls. One who would still be on a held cell does not take its step.
    #[inline(never)]
    pub(in crate::sim) fn keep_off_hulls(&mut self, field: &Field) {
        let mut near = Vec::new();
        for &(_, i) in &field.hulls.points {
            let robot = &self.robots[i as usize];
            if robot.is_present() && !robot.hull.flies() && !robot.is_rooted() {
                let reach = robot.radius + GANGWAY + fx(2);
                self.each_soldier_near(robot.at, reach, field, |j, was| {
                    near.push((i as usize, j, was))
                });
            }
        }
        for &(i, j, _) in &near {
            let (robot, at, team) = (&self.robots[i], self.soldiers.at[j], self.soldier_team(j));
            let ahead = |course: &Angle| {
                team == robot.team && (at - robot.at).along(course.unit()) > -robot.radius / 3
            };
            let course = robot.manners.thrust(self.tick).filter(ahead);
            let room = robot.radius + if course.is_some() { GANGWAY } else { ARMS_LENGTH };
            if let Some((away, distance)) = (at - robot.at).split().filter(|split| split.1 < room) {
                // Out of its path, and not only ahead of it.
                let aside = course.map_or(Vec2::ZERO, |course| {
                    let right = course.unit().right();
                    let ahead = away.along(course.unit()).max(Fx::ZERO);
                    (if away.along(right) < 0 { -right } else { right }) * ahead
                });
                let step = ((away + aside) * (room - distance)).at_most(SIDESTEP);
                self.soldiers.at[j] = slide(&mut self.ground_of(j), at, step);
            }
            if team == robot.team
                && self.soldiers.stuck[j] > 20
                && robot.at.within(at, robot.radius + GANGWAY)
            {
                let away = robot.at - at;
                self.robots[i].manners.make_room_for_soldier(away, at, self.tick);
            }
        }
        for (i, j, was) in near {
            if self.robots[i].outline().touches(CellPos::of(self.soldiers.at[j])) {
                let mut ground = self.ground_of(j);
                let free = spiral(was, Fx::ONE, 20).find(|&at| {
                    let (cell, mut held) = (CellPos::of(at), false);
                    self.each_hull_near(Outline::point(at), BERTH, field, |_, other| {
                        held |= !other.hull.flies() && other.outline().touches(cell);
                    });
                    !held && ground.is_open(cell)
                });
                self.soldiers.at[j] = free.unwrap_or(was);
                self.soldiers.stuck[j] = self.soldiers.stuck[j].saturating_add(2);
            }
        }
    }

    /// The nearest enemy hull on the ground that a soldier would go `stray` metres to strike.
    pub(in crate::sim) fn pick_hull(&self, i: usize, stray: Fx, field: &Field) -> u32 {
        let (at, team) = (self.soldiers.at[i], self.soldier_team(i));
        let (kind, mut best) = (&self.rules.soldiers[self.soldiers.kind[i]], None::<(i64, usize)>);
        self.each_hull_near(Outline::point(at), stray + kind.reach + fx(2), field, |j, robot| {
            let (there, reach) = robot.exposure_to(kind, at);
            if robot.team != team && !robot.hull.flies() && at.within(there, reach + stray) {
                let this = ((there - at).norm(), j);
                best = Some(best.map_or(this, |best| best.min(this)));
            }
        });
        let open = |&(_, j): &(i64, usize)| {
            let robot = &self.robots[j];
            // A building's own cells are shut, so its rim is taken to be just outside them.
            let (outline, wall) =
                (robot.outline_from(at), ratio(3, 4) * i32::from(robot.is_rooted()));
            let rim = outline.at + (at - outline.at).at_most(outline.radius + wall);
            Ground::new(&self.map, team).is_clear(at, rim)
        };
        best.filter(open).map_or(NOBODY, |(_, j)| j as u32)
    }

    /// The hull that a soldier is after, if it is still there and within `slack` of its reach.
    #[inline]
    pub(in crate::sim) fn hull_in_reach(&self, i: usize, slack: Fx) -> Option<&Robot> {
        let robot =
            self.robots.get(self.soldiers.hull[i] as usize).filter(|robot| robot.is_present())?;
        let at = self.soldiers.at[i];
        let (there, reach) = robot.exposure_to(&self.rules.soldiers[self.soldiers.kind[i]], at);
        there.within(at, reach + slack).then_some(robot)
    }

    /// Deals a soldier's blow or shot to a robot. Nobody misses something so large.
    pub(in crate::sim) fn dent(&self, victim: usize, hit: Hit, field: &mut Field) {
        field.dents.push(Dent { victim, energy: hit.on_machines(&self.rules.hits).energy });
    }
}
