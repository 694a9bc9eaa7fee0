//! Reactors and batteries, and the shields and weapons that they charge.

use super::{Outline, Robot, Status, Weapon};
use crate::math::{Fine, Fx, SLIVER, fx};
use crate::rules::{Figures, TICKS_PER_SECOND};
use crate::sim::programs::Happening;
use crate::sim::squads::Field;
use crate::sim::{Event, Seat, World};

/// Robots touch when no more than this many metres are between their outlines.
pub const TOUCH: Fx = fx(2);

/// A dark robot wakes when its battery is this many parts in a hundred full.
const WAKING: i64 = 10;

/// A rate for each second as the amount for one tick.
pub fn each_tick(rate: Fine) -> Fine {
    rate / i64::from(TICKS_PER_SECOND)
}

impl Robot {
    /// What it draws now, in MW.
    pub fn draw(&self, figures: &Figures) -> Fine {
        let when = |on: bool, draw: Fine| draw * i64::from(on);
        let parts = figures.parts_draw
            + when(self.moving || self.hull.flies(), figures.hull_draw)
            + when(self.cargo.mining, figures.drill_draw)
            + self.cargo.mass() * figures.cargo_draw;
        when(self.works(), parts)
    }

    /// Whether power and cargo can pass between it and another.
    pub fn touches(&self, other: &Self) -> bool {
        self.outline().is_within(other.outline_from(self.at), TOUCH)
    }

    /// What its shield holds when whole. With no power that is only the hull's share.
    pub fn shield_capacity(&self, figures: &Figures) -> Fine {
        if self.status == Status::Dark { figures.hull_shield } else { figures.shield_capacity }
    }
}

impl World {
    /// Power flows, and the shields and weapons of robots that have it grow. Gives the robots
    /// that would charge from a building, each with its owner and the MJ that they would take.
    #[inline(never)]
    pub(in crate::sim) fn spend_power(&mut self, field: &mut Field) -> Vec<(usize, Seat, Fine)> {
        let rules = &self.rules.robots;
        // The MJ that each reactor has left over, and the MJ more that some batteries would take.
        let (mut spare, mut wanting) = (vec![Fine::ZERO; self.robots.len()], Vec::new());
        let mut darkened = Vec::new();
        for squad in self.squads.iter().filter(|squad| squad.alive > 0 && squad.building.is_none())
        {
            let Some(figures) = squad.model.as_ref().map(|model| &model.figures) else { continue };
            let intake = each_tick(figures.battery_capacity * rules.battery.charge_rate);
            let recovery = each_tick(figures.shield_recovery);
            for i in squad.robots() {
                let robot = &mut self.robots[i];
                if !robot.is_present() {
                    continue;
                }
                if !robot.works() && robot.battery * 100 >= figures.battery_capacity * WAKING {
                    robot.status = Status::Working;
                }
                let mut net = each_tick(figures.output - robot.draw(figures));
                if robot.battery + net < -SLIVER {
                    (robot.status, robot.moving, robot.cargo.mining) = (Status::Dark, false, false);
                    robot.shield = robot.shield.min(figures.hull_shield);
                    net = each_tick(figures.output);
                    // One with too small a reactor goes dark again and again, which is news only once.
                    if !std::mem::replace(&mut robot.flagging, true) {
                        field.events.push(Event::PowerLost { squad: squad.id, at: robot.at });
                        darkened.push(i);
                    }
                }
                let stored = net.min(intake).min(figures.battery_capacity - robot.battery);
                robot.battery = (robot.battery + stored).max(Fine::ZERO);
                spare[i] = net - stored;
                robot.flagging = robot.flagging && robot.battery * 2 < figures.battery_capacity;
                let room =
                    (intake - stored.max(Fine::ZERO)).min(figures.battery_capacity - robot.battery);
                if room > 0 {
                    wanting.push((i, room));
                }
                if robot.works() {
                    robot.shield = (robot.shield + recovery).min(figures.shield_capacity);
                    for weapon in Weapon::ALL.into_iter().filter(|weapon| weapon.is_on(figures)) {
                        let (gun, charge) =
                            (weapon.gun(figures), &mut robot.charges[weapon.index()]);
                        *charge = (*charge + gun.gain).min(gun.shot);
                    }
                }
            }
        }
        for i in darkened {
            self.tell(self.pilot_of(i), Happening::PowerLost);
        }
        let mut charging = Vec::new();
        for (i, room) in wanting {
            let (mut taken, mut base) = (Fine::ZERO, None);
            self.each_friend_in_touch(i, field, |donor| {
                let squad = &self.squads[self.robots[donor].squad as usize];
                base = base.or(squad
                    .building
                    .as_ref()
                    .filter(|building| building.operates())
                    .map(|_| squad.id.seat));
                let given = spare[donor].min(room - taken);
                (spare[donor], taken) = (spare[donor] - given, taken + given);
            });
            self.robots[i].battery += taken;
            charging.extend(base.map(|seat| (i, seat, room - taken)));
        }
        charging
    }

    /// Visits the robots of its own team that a robot touches.
    pub(super) fn each_friend_in_touch(
        &self,
        i: usize,
        field: &Field,
        mut visit: impl FnMut(usize),
    ) {
        let robot = &self.robots[i];
        self.each_hull_near(robot.outline(), TOUCH, field, |j, other| {
            if j != i && other.team == robot.team {
                visit(j);
            }
        });
    }

    /// Visits the robots, of either layer, that are within `gap` metres of an outline.
    #[inline]
    pub(in crate::sim) fn each_hull_near(
        &self,
        outline: Outline,
        gap: Fx,
        field: &Field,
        mut visit: impl FnMut(usize, &Robot),
    ) {
        // The grid has them where they were when the tick began, less than a metre away.
        field.hulls.near(outline.at, outline.radius + gap + field.stoutest + Fx::ONE, |j, _| {
            let other = &self.robots[j as usize];
            if other.is_present() && other.outline_from(outline.at).is_within(outline, gap) {
                visit(j as usize, other);
            }
        });
    }
}
