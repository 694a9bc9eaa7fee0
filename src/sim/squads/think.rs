//! What a squad does every few ticks: take stock of itself, look about, and get on with its task.

use super::{Dice, Field, NOBODY, Squad};
use crate::math::{Angle, Fx, Vec2, fx};

use crate::sim::{Timer, World};

/// Mean ticks between a squad's thoughts.
pub const THINK: u32 = 5;

/// The most that a squad's extent counts for, in metres; a straggler does not stretch it further.
pub const EXTENT_LIMIT: Fx = fx(60);

/// Soldiers look for enemies once the gap to an enemy squad is under this many metres.
const ALERT: Fx = fx(10);

impl Squad {
    /// Measures where its living members are.
    pub fn measure(&mut self, places: impl Iterator<Item = Vec2> + Clone, now: u32) {
        let Some(centre) = Vec2::mean(places.clone()) else { return };
        if now > self.surveyed {
            let drift = (centre - self.centre) / (now - self.surveyed) as i32;
            self.drift = drift.at_most(self.build.speed * 2);
        }
        let furthest = places.map(|at| at - centre).max_by_key(|offset| offset.norm());
        (self.centre, self.surveyed) = (centre, now);
        self.extent = (furthest.unwrap_or_default().length() + self.build.radius).min(EXTENT_LIMIT);
    }
}

impl World {
    /// Measures where a squad is and what it is worth.
    pub(in crate::sim) fn survey(&mut self, index: u32) {
        let (squad, all) = (&mut self.squads[index as usize], &self.soldiers);
        if squad.model.is_some() {
            return self.survey_robots(index);
        }
        squad.measure(all.living(squad.soldiers()).map(|i| all.at[i]), self.tick);
        let (mut health, mut whole) = (0, 0);
        for i in squad.soldiers() {
            health += i64::from(all.health[i].to_bits());
            whole += i64::from(self.rules.soldiers[all.kind[i]].health.to_bits());
        }
        squad.strength = (i64::from(squad.cost) * health / whole).max(1) as u32;
    }

    /// One thought of a squad. The next is put at a random distance, so thinking spreads evenly.
    #[inline(never)]
    pub(in crate::sim) fn think(&mut self, index: u32, field: &mut Field) {
        let pause = THINK - 2 + self.dice(Dice::Think).fork(index.into()).below(5);
        if self.squads[index as usize].alive == 0 {
            return;
        }
        self.timers.add(self.tick + pause, Timer::Think(index));
        self.survey(index);
        self.explore(index);
        let squad = &mut self.squads[index as usize];
        if squad.model.is_some() {
            self.look_about(index, field);
            if self.squads[index as usize].building.is_some() {
                self.note_landmark(index);
            }
            self.keep_watch(index, field);
            self.pursue(index, None, Some(field));
            return self.pick_targets(index, field);
        }
        if squad.ranks.manned - squad.alive > squad.ranks.manned / 10 {
            squad.refile(squad.ranks.files.min(squad.alive), &mut self.soldiers);
        }
        self.look_about(index, field);
        self.keep_watch(index, field);
        let opponent = self.count_engaged(index);
        self.pursue(index, opponent, Some(field));
        self.give_way(index, field);
    }

    /// Works out who sees a squad, and whether it must be on its guard.
    fn look_about(&mut self, index: u32, field: &Field) {
        let squad = &self.squads[index as usize];
        let everyone = self.sides.iter().fold(0, |teams, side| teams | 1 << side.team.0);
        let mut seen_by = if self.is_conspicuous(index) { everyone } else { 1 << squad.team.0 };
        let mut alert = false;
        // In the thick of a battle the near look settles both questions.
        let own = squad.spot_radius();
        for reach in [ALERT + field.widest, field.keenest] {
            for &spot in squad.spots() {
                field.squads.near(spot, reach + own, |other, at| {
                    let other = &self.squads[other as usize];
                    if other.team != squad.team && other.alive > 0 {
                        seen_by |= u8::from(at.within(spot, other.sight() + own)) << other.team.0;
                        alert |= at.within(spot, other.spot_radius() + own + ALERT);
                    }
                });
            }
            if seen_by == everyone {
                break;
            }
        }
        let squad = &mut self.squads[index as usize];
        if squad.alert && !alert {
            self.soldiers.target[squad.soldiers()].fill(NOBODY);
            squad.soldiers().for_each(|i| self.soldiers.go_for_hull(i, NOBODY));
        }
        (squad.seen_by, squad.alert) = (seen_by, alert);
    }

    /// Counts the soldiers with an enemy in reach. Gives the squad that they are fighting.
    fn count_engaged(&mut self, index: u32) -> Option<u32> {
        let (all, squad) = (&self.soldiers, &self.squads[index as usize]);
        let (mut opponent, mut lead, mut engaged) = (None, 0, 0);
        for i in squad.soldiers().filter(|_| squad.alert) {
            let theirs = match all.can_strike(i, all.target[i], &self.rules) {
                true => Some(all.squad[all.target[i] as usize]),
                false => self.hull_in_reach(i, Fx::ZERO).map(|robot| robot.squad),
            };
            if theirs.is_some() {
                // A running vote, which finds the squad that most are fighting.
                opponent = if lead == 0 { theirs } else { opponent };
                lead += if opponent == theirs { 1 } else { -1 };
                engaged += 1;
            }
        }
        self.squads[index as usize].engaged = engaged;
        opponent
    }

    /// The indices of the enemy squads in sight that it could harm, with their centres within
    /// `reach`, nearest first. Buildings that cannot shoot back come last.
    pub(in crate::sim) fn enemies_near(&self, squad: &Squad, reach: Fx, field: &Field) -> Vec<u32> {
        self.enemies_round(squad, squad.spots(), reach, field)
    }

    /// The same, round some places.
    pub(in crate::sim) fn enemies_round(
        &self,
        squad: &Squad,
        places: &[Vec2],
        reach: Fx,
        field: &Field,
    ) -> Vec<u32> {
        /// No decision weighs more than this many.
        const LIMIT: usize = 12;
        let mut near = Vec::new();
        let mut repeats = places.len() > 1;
        for &place in places {
            field.squads.near(place, reach, |index, at| {
                let other = &self.squads[index as usize];
                if other.team != squad.team
                    && other.alive > 0
                    && other.is_seen_by(squad.team)
                    && squad.can_harm(other)
                {
                    near.push(((other.is_passive(), (at - place).norm()), index));
                    repeats |= other.is_scattered();
                }
            });
        }
        if repeats {
            near.sort_unstable_by_key(|&(far, index)| (index, far));
            near.dedup_by_key(|near| near.1);
        }
        if near.len() > LIMIT {
            near.select_nth_unstable(LIMIT);
            near.truncate(LIMIT);
        }
        near.sort_unstable();
        near.into_iter().map(|(_, index)| index).collect()
    }

    /// A squad drops behind a friend whom it would walk into, waits while that friend is in a
    /// narrow place, and there keeps to the right of one who is coming back.
    /// A queue never closes into a ring, so someone always moves.
    fn give_way(&mut self, index: u32, field: &Field) {
        let squad = &self.squads[index as usize];
        let (mut behind, mut queued, mut keep_right) = (None, false, false);
        if squad.is_marching() && !squad.way.charging {
            let head = squad.ranks.head;
            let nose = head.at + head.heading.unit() * (squad.ranks.pitch / 2);
            let wing = head.heading.unit().right() * (squad.ranks.half_width() / 2);
            field.squads.near(head.at, field.widest + fx(20), |other_index, _| {
                let other = &self.squads[other_index as usize];
                if other.team != squad.team
                    || other_index == index
                    || !other.is_marching()
                    || other.model.is_some()
                {
                    return;
                }
                if !other.ranks.head.heading.within(head.heading, Angle::degrees(120)) {
                    keep_right |= other.centre.within(head.at, other.extent + fx(15))
                        && (squad.way.keep_right
                            || (other.centre - head.at).along(head.heading.unit()) > Fx::ZERO);
                    return;
                }
                let held_up = other.is_narrowed() || other.way.queued;
                let overtakes = !held_up && squad.build.speed > other.build.speed * 5 / 4;
                let meets =
                    || [nose, nose - wing, nose + wing].iter().any(|&point| other.covers(point));
                let near = other.centre.within(nose, other.extent + squad.extent + fx(3));
                if !queued && !overtakes && near && meets() && !self.waits_for(other_index, index) {
                    (behind, queued) = (Some(other_index), held_up);
                }
            });
        }
        let squad = &mut self.squads[index as usize];
        if queued {
            // Its place in the line is lost anyway, and dawdling would hold up those behind.
            squad.haste = squad.haste.and(Some(Fx::ONE));
        }
        let way = &mut squad.way;
        (way.behind, way.queued, way.keep_right) = (behind, queued, keep_right);
    }

    /// Whether one squad queues behind another, however many are between them.
    fn waits_for(&self, waiter: u32, leader: u32) -> bool {
        let queue =
            std::iter::successors(Some(waiter), |&squad| self.squads[squad as usize].way.behind);
        queue.take(self.squads.len()).any(|squad| squad == leader)
    }
}

impl Squad {
    /// Whether a point lies within its ranks.
    fn covers(&self, point: Vec2) -> bool {
        let (half, pitch) = (self.ranks.half_width() + self.ranks.pitch, self.ranks.pitch);
        self.ranks.trail.iter().take(self.ranks.depth.into()).any(|crumb| {
            let (offset, ahead) = (point - crumb.at, crumb.heading.unit());
            offset.along(ahead).abs() <= pitch && offset.along(ahead.right()).abs() <= half
        })
    }
}
