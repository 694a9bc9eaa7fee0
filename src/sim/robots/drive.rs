//! Where each robot's errand makes it want to be on this tick.

use super::power::TOUCH;
use super::traffic::Wish;
use super::{BERTH, Ending, Errand, Outline, Robot, Target, turn_per_tick};
use crate::map::{CellPos, Mark};
use crate::math::{Angle, Fx, Vec2, fx, ratio};
use crate::rules::{HullType, Model};
use crate::sim::squads::{Field, STEP_LIMIT};
use crate::sim::{Event, World, per_tick, ticks};

/// Within this many metres a robot is at its place.
const THERE: Fx = ratio(1, 1024);

/// One that stands puts up with being this far from its place, in metres.
const EASY: Fx = ratio(3, 2);

/// Ticks at the end of a route that falls short after which an errand is given up.
const THWARTED: u32 = 40;

/// Ticks against a hull that will not yield, with no way round, after which a place is given up.
const FOILED: u32 = 400;

/// Ticks of getting nowhere after which a robot tries another place at a building.
const ANOTHER_BERTH: u32 = 30;

/// Ticks between the marks that a hull leaves.
const RUT: u32 = 3;

/// What an errand asks of the hull.
enum Want {
    /// To stay, and turn to a heading if one is given.
    Stay(Option<Angle>),
    /// To come within so many metres of a point, by the built-in movement.
    Reach(Vec2, Fx),
    /// To drive this way at this share of its speed, whatever is there.
    Force(Angle, Fx),
}

impl World {
    /// Robots move: first those with the built-in movement, and then those who drive by hand.
    #[inline(never)]
    pub(in crate::sim) fn drive(&mut self, field: &mut Field) {
        let (mut wishes, mut by_hand) = (Vec::new(), Vec::new());
        let turn = turn_per_tick(self.rules.robots.turn);
        for index in 0..self.squads.len() {
            let squad = &self.squads[index];
            let Some(model) = squad.model.as_ref().filter(|_| squad.alive > 0).cloned() else {
                continue;
            };
            let (haste, marching) = (squad.in_step().unwrap_or(Fx::ONE), squad.is_marching());
            // Those that cannot move are not waited for, unless that is all of them.
            let mut arrived = self.robots[squad.robots()].iter().any(Robot::works);
            let mut hopeless =
                arrived && (squad.task.squad().is_some() || squad.task.cell().is_some());
            for i in squad.robots() {
                (self.robots[i].moving, self.robots[i].manners.course) = (false, None);
                if !self.robots[i].works() {
                    continue;
                }
                let programmed = !self.robots[i].follows_squad();
                if programmed {
                    self.mind_errand(i);
                }
                let want = self.want(i, field.events);
                if programmed && matches!(self.robots[i].errand, Errand::Stand(..)) {
                    self.end_errand(i, Ending::Done);
                }
                let robot = &self.robots[i];
                let thwarted = robot.manners.stuck_for(self.tick) > THWARTED && robot.is_cut_off();
                if programmed && thwarted {
                    self.end_errand(i, Ending::NoRoute);
                    continue;
                }
                hopeless &= thwarted && !programmed;
                arrived &= !matches!(robot.errand, Errand::Go(..)) || !robot.follows_squad();
                let shoved = robot.manners.is_shoved(self.tick);
                match want {
                    _ if robot.is_rooted() => {}
                    Want::Stay(_) if shoved => {
                        wishes.push(Wish { robot: i, to: None, speed: self.pace(robot, &model) })
                    }
                    Want::Stay(facing) => {
                        let robot = &mut self.robots[i];
                        robot.heading =
                            robot.heading.towards(facing.unwrap_or(robot.heading), turn);
                    }
                    Want::Reach(goal, short) => {
                        // Those who have been held up make up the time.
                        let dawdles =
                            !shoved && !robot.manners.was_held_up && robot.follows_squad();
                        let speed =
                            self.pace(robot, &model) * if dawdles { haste } else { Fx::ONE };
                        let to = Some(self.steer_for(i, goal, short));
                        wishes.push(Wish { robot: i, to, speed: speed.max(Fx::DELTA * 16) });
                    }
                    Want::Force(heading, throttle) => {
                        let speed = self.pace(robot, &model) * throttle;
                        let robot = &mut self.robots[i];
                        robot.heading = robot.heading.towards(heading, turn);
                        robot.manners.course = (speed > 0).then_some(robot.heading);
                        by_hand.extend((speed != 0).then(|| (i, robot.heading.unit() * speed)));
                    }
                }
            }
            if marching && arrived {
                self.squads[index].way.waypoints.clear();
                self.arrive(index as u32, field.events);
            } else if hopeless {
                self.finish(index as u32);
                let squad = &mut self.squads[index];
                squad.way.cut_off = true;
                field.events.push(Event::Unreachable(squad.id));
            }
        }
        self.direct_traffic(&mut wishes, turn, field);
        self.collide(&by_hand, field);
        if self.tick.is_multiple_of(RUT) {
            wishes.iter().for_each(|wish| self.leave_ruts(wish.robot));
            by_hand.iter().for_each(|&(i, _)| self.leave_ruts(i));
        }
    }

    /// How far a robot can go on this tick, in metres. It is less than half of any hull.
    fn pace(&self, robot: &Robot, model: &Model) -> Fx {
        let (rules, hull) = (&self.rules.robots, &self.rules.robots.hulls[robot.hull]);
        // Where the hull type makes no odds of the ground, it is not looked at.
        let footing = if hull.worst_going == hull.best_going {
            Fx::ONE
        } else {
            robot.ground(&self.map).passability(CellPos::of(robot.at))
        };
        let footing =
            if footing == 0 { Fx::ONE } else { footing.clamp(hull.worst_going, hull.best_going) };
        let shaken = rules.recoil > 0
            && robot.fired.is_some_and(|fired| self.tick < fired + ticks(rules.recoil));
        let recoil = if shaken { rules.recoil_speed } else { Fx::ONE };
        per_tick(model.figures.speed * footing * recoil).min(STEP_LIMIT)
    }

    /// What a robot's errand asks now. An errand that is done, or cannot be, ends.
    #[inline]
    fn want(&mut self, i: usize, events: &mut Vec<Event>) -> Want {
        let (robot, now) = (&self.robots[i], self.tick);
        let facing = |there: Vec2| Some(Angle::of(there - robot.at));
        let approach = |there: Option<Outline>, gap: Fx| {
            let there = there?;
            Some(match robot.outline().is_within(there, gap) {
                true => Want::Stay(facing(there.at)),
                false => Want::Reach(there.at, robot.radius + there.radius + gap),
            })
        };
        let alongside = (TOUCH + BERTH) / 2 + ratio(1, 8);
        let want = match robot.errand {
            Errand::Stand(at, facing) => {
                let slack = if robot.way.goal.is_some() { THERE } else { EASY };
                let there = robot.at.within(at, slack);
                if there && robot.way.goal.is_none() {
                    return Want::Stay(Some(facing));
                }
                return self.go_on(i, at, facing, there, events);
            }
            Errand::Go(at, facing) => {
                return self.go_on(i, at, facing, robot.at.within(at, THERE), events);
            }
            Errand::Close(target) => self.close_on(robot, target),
            Errand::Ram(target) => self.run_at(robot, target),
            Errand::Mine(_) if robot.manners.waits_turn => {
                let place = robot.manners.berth.filter(|place| !place.within(robot.at, fx(3)));
                return place.map_or(Want::Stay(None), |place| Want::Reach(place, Fx::ZERO));
            }
            Errand::Mine(cell) => {
                let stand =
                    cell.centre() - (cell.centre() - robot.at).with_length(robot.nose_length());
                let under = robot.at == cell.centre();
                let stand = if under { robot.at - robot.heading.unit() } else { stand };
                Some(if robot.at.within(stand, ratio(1, 4)) {
                    Want::Stay(facing(cell.centre()))
                } else {
                    Want::Reach(stand, Fx::ZERO)
                })
            }
            Errand::Salvage(cell) => {
                approach(self.wreck_on(cell).map(|wreck| wreck.outline), alongside)
            }
            Errand::Lift(j) | Errand::Dock(j) if self.robots[j as usize].is_rooted() => {
                self.berth(i, j as usize)
            }
            Errand::Lift(j) | Errand::Dock(j) => approach(self.locate(Target::Robot(j)), alongside),
            Errand::Unload => Some(Want::Stay(None)),
            Errand::Drive(heading, throttle) => Some(Want::Force(heading, throttle)),
        };
        let robot = &mut self.robots[i];
        match want {
            Some(Want::Reach(..)) if robot.is_cut_off() && now < robot.way.looks => {
                Want::Stay(None)
            }
            Some(Want::Stay(facing)) => {
                robot.manners.set_out(robot.at, now);
                robot.manners.is_under_way = false;
                Want::Stay(facing)
            }
            Some(want) => {
                robot.manners.is_under_way = true;
                want
            }
            None => {
                robot.stop(now);
                Want::Stay(None)
            }
        }
    }

    /// To a place of its own at a building's walls, and to another if it gets nowhere.
    fn berth(&mut self, i: usize, j: usize) -> Option<Want> {
        let (robot, building) =
            (&self.robots[i], Some(&self.robots[j]).filter(|it| it.is_present())?);
        if robot.outline().is_within(building.outline_from(robot.at), TOUCH - ratio(1, 4)) {
            return Some(Want::Stay(Some(Angle::of(
                building.outline_from(robot.at).at - robot.at,
            ))));
        }
        let (had, stuck) = (robot.manners.berth, robot.manners.stuck_for(self.tick));
        let kept = had.filter(|_| stuck % ANOTHER_BERTH != ANOTHER_BERTH - 1);
        let berth = kept.or_else(|| self.berth_at(i, building.squad, had)).unwrap_or(building.at);
        self.robots[i].manners.berth = Some(berth);
        Some(Want::Reach(berth, Fx::ZERO))
    }

    /// On to a place, or to a stand if it is there or will get no nearer.
    fn go_on(
        &mut self,
        i: usize,
        at: Vec2,
        facing: Angle,
        there: bool,
        events: &mut Vec<Event>,
    ) -> Want {
        let (robot, now) = (&mut self.robots[i], self.tick);
        let patience = match robot.errand {
            _ if robot.manners.is_ousted => 0,

            _ if robot.is_all_but_at(at) => 150,
            _ => u32::MAX,
        };
        if robot.manners.foil.is_some_and(|foil| foil.1 > FOILED) {
            let squad = &mut self.squads[robot.squad as usize];
            if robot.follows_squad() && !std::mem::replace(&mut squad.way.cut_off, true) {
                events.push(Event::Unreachable(squad.id));
            }
            self.robots[i].stop(now);
            self.end_errand(i, Ending::NoRoute);
            return Want::Stay(None);
        }
        let ends = robot.manners.stuck_for(now) > 20 && robot.is_cut_off();
        if there || ends || robot.manners.stuck_for(now) > patience {
            robot.send(Errand::Stand(robot.at, facing), now);
            robot.way.goal = None;
            return Want::Stay(Some(facing));
        }
        Want::Reach(at, Fx::ZERO)
    }

    /// Until its main weapon has something to hit: the target, or one as good.
    fn close_on(&self, robot: &Robot, target: Target) -> Option<Want> {
        let (there, squad) =
            (self.locate_from(target, robot.at)?, &self.squads[robot.squad as usize]);
        let (range, facing) = (squad.build.range, Some(Angle::of(there.at - robot.at)));
        if !squad.build.stands_off {
            let gap = if matches!(target, Target::Robot(_)) { BERTH + ratio(1, 4) } else { TOUCH };
            let near = robot.outline().is_within(there, gap);
            return Some(if near {
                Want::Stay(facing)
            } else {
                Want::Reach(there.at, robot.radius + there.radius + gap)
            });
        }
        let aimed = robot.targets[usize::from(squad.build.lobs)]
            .filter(|&aimed| self.will_do_for(robot, target, aimed));
        // It comes well inside its range, so that a step back does not set it going again.
        let range = if robot.manners.is_under_way && robot.manners.stuck_for(self.tick) < 10 {
            // A deep squad comes further, so that its rear ranks are in range too.
            range * ratio(9, 10) - squad.depth_to_spare(&self.rules).min(range / 2)
        } else {
            range
        };
        let fights = aimed
            .and_then(|aimed| self.locate(aimed))
            .is_some_and(|aimed| robot.outline().is_within(aimed, range));
        Some(if fights {
            Want::Stay(None)
        } else {
            Want::Reach(there.at, robot.radius + there.radius + TOUCH)
        })
    }

    /// By the built-in movement until the last metre, and then straight in.
    fn run_at(&self, robot: &Robot, target: Target) -> Option<Want> {
        let there = match target {
            Target::Cell(cell) => self.wreck_on(cell)?.outline,
            _ => self.locate_from(target, robot.at)?,
        };
        let bearing = Angle::of(there.at - robot.at);
        let gap = BERTH + Fx::ONE;
        Some(if !robot.outline().is_within(there, gap) {
            Want::Reach(there.at, robot.radius + there.radius + gap)
        } else if robot.heading.within(bearing, Angle::degrees(30)) {
            Want::Force(bearing, Fx::ONE)
        } else {
            Want::Stay(Some(bearing))
        })
    }

    /// Wheels and tracks mark the open ground under them.
    fn leave_ruts(&mut self, i: usize) {
        let robot = &self.robots[i];
        if !robot.moving || !matches!(robot.hull, HullType::Tracked | HullType::Wheeled) {
            return;
        }
        let side = robot.heading.unit().right() * (robot.radius * 3 / 5);
        for cell in [robot.at - side, robot.at + side].map(CellPos::of) {
            self.change_cell(cell, |cell, rules| {
                if rules.cells[cell.kind].soft {
                    cell.detail.mark.get_or_insert(Mark::Rut);
                }
            });
        }
    }
}
