//! Collisions: soldiers keep apart by radius, and stay out of walls.
//!
//! Every pair is pushed once, from where both wanted to be, so the order of soldiers does not
//! matter. Enemies are solid. Friends on the march are soft, and never block each other for good.

use super::bodies::{Bodies, Body};
use super::charge::Clash;
use super::field::Gait;
use super::march::STEP_LIMIT;
use super::soldiers::Deed;
use super::steer::slide;
use super::{Action, Field};

use crate::math::{Angle, Fx, Vec2, ratio, scale};
use crate::sim::World;

/// The share of their room that friends keep while one squad marches through another.
const PASSING: Fx = ratio(7, 10);

/// The share of an overlap that is undone in a tick, between friends and between enemies.
const FRIENDLY: Fx = ratio(3, 10);
const HOSTILE: Fx = ratio(4, 5);

/// What the bodies that touch do to each other.
struct Contacts {
    /// For each soldier.
    pushes: Vec<Vec2>,
    /// For each soldier, whether an enemy touches it. A horse gathers no speed among enemies.
    hemmed_in: Vec<bool>,
    /// For each soldier, whether it marched into an enemy. A horse may shoulder past; a man stops.
    barred: Vec<bool>,
    clashes: Vec<Clash>,
}

impl Contacts {
    /// Adds the pushes between two bodies that may overlap.
    #[inline]
    fn push_apart(&mut self, a: &Body, b: &Body) {
        let (i, j, hostile) = (a.soldier as usize, b.soldier as usize, a.team != b.team);
        let either = |gait: Gait| (a.gait == gait) | (b.gait == gait);
        let passing = !hostile & (a.squad != b.squad) & (a.gait.marches() | b.gait.marches());
        let room = (a.radius + b.radius) * if passing { PASSING } else { Fx::ONE };
        if !a.at.within(b.at, room) {
            return;
        }
        self.hemmed_in[i] |= hostile;
        self.hemmed_in[j] |= hostile;
        if hostile & either(Gait::Lying) {
            return;
        }
        let (way, distance) = (b.at - a.at)
            .split()
            .unwrap_or_else(|| (Angle((i + j) as u16 ^ 0x5bd1).unit(), Fx::ZERO));
        let overlap = (room - distance).max(Fx::ZERO);
        // One who walks into something solid loses that much of its step, and shoves nobody.
        let mut walked = |body: &Body, other: usize, way: Vec2| {
            let closing = body.step.along(way).max(Fx::ZERO);
            if body.gait == Gait::Charging && closing > Fx::ZERO {
                self.clashes.push(Clash { rider: body.soldier as usize, other, way });
            }
            let barred = hostile & body.gait.marches() & (body.gait != Gait::Charging);
            self.barred[body.soldier as usize] |= barred & (closing > Fx::ZERO);
            let files_in =
                (body.gait == Gait::Pressing) & (a.squad == b.squad) & either(Gait::Still);
            closing * i32::from(barred | files_in | (body.gait == Gait::Closing))
        };
        let (mut back_a, mut back_b) = (walked(a, j, way), walked(b, i, -way));
        let walked = back_a + back_b;
        if walked > overlap {
            (back_a, back_b) = (scale(overlap, back_a, walked), scale(overlap, back_b, walked));
        }
        let rest = (overlap - back_a - back_b) * if hostile { HOSTILE } else { FRIENDLY };
        let share = |other: &Body| {
            if a.weight == b.weight {
                rest / 2
            } else {
                scale(rest, other.weight, a.weight + b.weight)
            }
        };
        self.pushes[i] -= way * (back_a + share(b));
        self.pushes[j] += way * (back_b + share(a));
    }
}

impl World {
    /// Turns the steps that soldiers want into the steps that they take.
    #[inline(never)]
    pub(in crate::sim) fn jostle(&mut self, field: &mut Field) {
        let all = &self.soldiers;
        let teams: Vec<_> = self.squads.iter().map(|squad| squad.team).collect();
        let body = |&(at, soldier): &(Vec2, u32)| {
            let i = soldier as usize;
            let (kind, squad, step) =
                (&self.rules.soldiers[all.kind[i]], all.squad[i], field.steps[i]);
            let (radius, weight, team) = (kind.radius, kind.weight, teams[squad as usize]);
            Body { at: at + step, step, radius, weight, soldier, squad, team, gait: field.gaits[i] }
        };
        let bodies = Bodies::new(field.soldiers.points.iter().map(body).collect());
        let (pushes, hemmed_in) = (vec![Vec2::ZERO; all.len()], vec![false; all.len()]);
        let mut contacts =
            Contacts { pushes, barred: hemmed_in.clone(), hemmed_in, clashes: Vec::new() };
        bodies.each_overlap(&field.soldiers, |a, b| {
            contacts.push_apart(&bodies.all[a], &bodies.all[b])
        });
        field.bodies = bodies;
        self.take_steps(field, &contacts);
        self.clash(&contacts.clashes, field);
    }

    #[inline(never)]
    fn take_steps(&mut self, field: &Field, contacts: &Contacts) {
        let (all, now) = (&mut self.soldiers, self.tick);
        for squad in self.squads.iter().filter(|squad| squad.has_soldiers()) {
            let mut ground = squad.ground(&self.map);
            for i in squad.soldiers() {
                if all.health[i] == Fx::ZERO {
                    continue;
                }
                let (from, wanted, gait) = (all.at[i], field.steps[i], field.gaits[i]);
                if !contacts.barred[i] || squad.build.rides {
                    all.at[i] =
                        slide(&mut ground, from, (wanted + contacts.pushes[i]).at_most(STEP_LIMIT));
                }
                let ((x, y), (wanted_x, wanted_y)) = ((all.at[i] - from).wide(), wanted.wide());
                let got_on = 4 * (x * wanted_x + y * wanted_y) > wanted.norm();
                let marching = gait.marches() & (wanted != Vec2::ZERO);
                all.stuck[i] = if marching && !got_on { all.stuck[i].saturating_add(1) } else { 0 };
                if squad.build.rides {
                    let rides_on = got_on && gait.marches();
                    let most = if contacts.hemmed_in[i] { all.pace[i] } else { STEP_LIMIT };
                    all.pace[i] =
                        if rides_on { wanted.length().min(most) } else { all.pace[i] / 4 };
                }
                let action =
                    if got_on && gait != Gait::Still { Action::Walk } else { Action::Stand };
                if all.deed[i].until <= now && all.deed[i].action != action {
                    all.deed[i] = Deed::new(action, now, now);
                }
            }
        }
    }
}
