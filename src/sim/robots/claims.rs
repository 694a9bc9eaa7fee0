//! Narrow places are used by one stream at a time.
//!
//! A robot that meets a junior friend head on beside a wall claims the place. While robots of its
//! order keep coming, juniors who are near back off, those further away wait where they are, and
//! those who are already through have the right of way. So the far side never packs solid.

use super::traffic::Wish;
use super::{Outline, Robot};
use crate::math::{Angle, Fx, Vec2, fx, ratio};
use crate::rules::Team;
use crate::sim::World;
use serde::{Deserialize, Serialize};

/// Juniors back off to this many metres from a claim, and wait within this many.
const CLEARING: Fx = fx(26);
const QUEUE: Fx = fx(130);

/// A senior who is making for a claim from within this many metres keeps it up.
const APPROACH: Fx = fx(60);

/// Ticks for which a claim outlasts the last such senior.
const LAPSE: u32 = 20;

/// Ticks of getting nowhere after which a senior keeps up no claim.
const HOPELESS: u32 = 400;

/// Metres by which a clearing grows in a tick, for each senior who is held up in it.
const GROWTH: Fx = ratio(1, 16);

/// A place is narrow if a wall is within this many metres of a robot's outline.
const NARROW: Fx = fx(7);

/// The most claims at one time. Every moving robot is held against each.
pub const CLAIM_LIMIT: usize = 32;

/// A narrow place that one stream has to itself.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Claim {
    pub at: Vec2,
    /// The way that the stream goes.
    pub heading: Angle,
    pub team: Team,
    pub rank: u32,
    /// How far juniors back off, in metres. It grows while the stream is held up.
    pub clearing: Fx,
    pub until: u32,
}

impl World {
    /// Claims the place where a robot is, if it is narrow and not claimed yet.
    pub(super) fn claim(&mut self, i: usize, heading: Angle, rank: u32) {
        let Robot { at, team, radius, hull, .. } = self.robots[i];
        let known = |claim: &Claim| {
            claim.team == team && claim.rank >= rank && claim.at.within(at, CLEARING / 2)
        };
        // Buildings are soon gone round, and a claim among them would stop a whole base.
        let narrow = || {
            let (mut ground, mut walled) = (self.robots[i].ground(&self.map), false);
            let mut plots = ground.clone();
            Outline { at, radius: radius + NARROW }
                .each_barrier(&mut ground, |cell| walled = walled || !plots.is_built_on(cell));
            walled
        };
        if self.claims.len() < CLAIM_LIMIT
            && !hull.flies()
            && !self.claims.iter().any(known)
            && narrow()
        {
            self.claims.push(Claim {
                at,
                heading,
                team,
                rank,
                clearing: CLEARING,
                until: self.tick + LAPSE,
            });
        }
    }

    /// Changes what a robot wants to suit the claims near it, and keeps up those of its own stream.
    pub(super) fn heed_claims(&mut self, wish: &mut Wish) {
        let (robot, now) = (&mut self.robots[wish.robot], self.tick);
        let Some(course) =
            wish.to.map(|to| Angle::of(to - robot.at)).filter(|_| !robot.hull.flies())
        else {
            return;
        };
        let rank = robot.manners.rank;
        for claim in self
            .claims
            .iter_mut()
            .filter(|claim| claim.team == robot.team && claim.at.within(robot.at, QUEUE))
        {
            let (offset, ahead) = (robot.at - claim.at, claim.heading.unit());
            let (near, towards) = (
                claim.at.within(robot.at, CLEARING),
                course.within(Angle::of(-offset), Angle::degrees(45)),
            );
            let beyond = offset.along(ahead) > -robot.radius;
            let in_the_way = claim.at.within(robot.at, claim.clearing);
            let against = !course.within(claim.heading, Angle::QUARTER);
            if rank >= claim.rank {
                let coming = !beyond && (near || (towards && claim.at.within(robot.at, APPROACH)));
                let stuck = robot.manners.stuck_for(now);
                if (coming || (near && !against)) && stuck < HOPELESS {
                    claim.until = now + LAPSE;
                }
                if stuck > LAPSE && offset.along(ahead) > -CLEARING / 4 && near && !against {
                    claim.clearing = (claim.clearing + GROWTH).min(QUEUE);
                }
            } else if !beyond {
                if against && claim.at.within(robot.at, APPROACH) {
                    robot.manners.rank = robot.manners.rank.max(claim.rank.saturating_add(1));
                }
            } else if towards
                || (in_the_way && !course.within(Angle::of(offset), Angle::degrees(60)))
            {
                let right = ahead.right();
                let aside = if offset.along(right) < 0 { -right } else { right };
                if in_the_way && !robot.ground(&self.map).is_clear(robot.at, claim.at) && !towards {
                    // It is behind the wall, and may as well be on its way.
                    continue;
                }
                if in_the_way && !robot.manners.is_shoved(now) {
                    robot.manners.give_way(
                        Angle::of(offset.with_length(Fx::ONE) + ahead + aside / 2),
                        claim.at,
                        claim.rank,
                        now,
                    );
                }
                (wish.to, robot.manners.anchor) = (None, (robot.at, now));
            }
        }
    }
}
