//! Collisions: soldiers keep apart by radius, and stay out of walls.
//!
//! Every pair is pushed once, from where both wanted to be, so the order of soldiers does not
//! matter. Enemies are solid. Friends on the march are soft, and never block each other for good.

use super::field::{Body, Gait};
use super::march::STEP_LIMIT;
use super::soldiers::Deed;
use super::steer::slide;
use super::{Action, Field};
use crate::map::Ground;
use crate::math::{Angle, Fx, Vec2, ratio, scale};
use crate::sim::World;

/// Two bodies up to this radius can touch only from neighbouring squares of the grid.
const SMALL: Fx = ratio(1, 2);

/// The share of their room that friends keep while one squad marches through another.
const PASSING: Fx = ratio(7, 10);

/// The share of an overlap that is undone in a tick, between friends and between enemies.
const FRIENDLY: Fx = ratio(3, 10);
const HOSTILE: Fx = ratio(4, 5);

/// A charging rider has run into someone.
pub struct Clash {
    pub rider: usize,
    pub other: usize,
    /// From the rider to the other, of length 1.
    pub way: Vec2,
}

/// What the bodies that touch do to each other.
struct Contacts {
    /// For each soldier.
    pushes: Vec<Vec2>,
    /// For each soldier, whether an enemy touches it. A horse gathers no speed among enemies.
    hemmed_in: Vec<bool>,
    clashes: Vec<Clash>,
}

impl World {
    /// Turns the steps that soldiers want into the steps that they take.
    pub(in crate::sim) fn jostle(&mut self, field: &mut Field) {
        let all = &self.soldiers;
        let teams: Vec<_> = self.squads.iter().map(|squad| squad.team).collect();
        field.bodies.extend(field.soldiers.points.iter().map(|&(at, i)| {
            let i = i as usize;
            let (radius, team) =
                (self.rules.soldiers[all.kind[i]].radius, teams[all.squad[i] as usize]);
            Body { at: at + field.steps[i], radius, team, gait: field.gaits[i] }
        }));
        let (pushes, hemmed_in) = (vec![Vec2::ZERO; all.len()], vec![false; all.len()]);
        let mut contacts = Contacts { pushes, hemmed_in, clashes: Vec::new() };
        for (a, b) in touching(field) {
            self.push_apart([a as usize, b as usize], field, &mut contacts);
        }
        self.take_steps(field, &contacts);
        self.clash(&contacts.clashes, field);
    }

    /// Adds the pushes between two bodies that overlap, given by their places in the grid.
    #[inline]
    fn push_apart(&self, pair: [usize; 2], field: &Field, contacts: &mut Contacts) {
        let Contacts { pushes, hemmed_in, clashes } = contacts;
        let all = &self.soldiers;
        let ([a, b], [i, j]) =
            (pair.map(|n| field.bodies[n]), pair.map(|n| field.soldiers.points[n].1 as usize));
        let hostile = a.team != b.team;
        let either = |gait: Gait| a.gait == gait || b.gait == gait;
        hemmed_in[i] |= hostile;
        hemmed_in[j] |= hostile;
        if hostile && either(Gait::Lying) {
            return;
        }
        let passing = !hostile
            && all.squad[i] != all.squad[j]
            && (either(Gait::Marching) || either(Gait::Charging));
        let room = if passing { (a.radius + b.radius) * PASSING } else { a.radius + b.radius };
        let distance = a.at.distance(b.at);
        let overlap = room - distance;
        if overlap <= Fx::ZERO {
            return;
        }
        let way = if distance > Fx::ZERO {
            (b.at - a.at).scaled(Fx::ONE, distance)
        } else {
            Angle((i + j) as u16 ^ 0x5bd1).unit()
        };
        // One who walks into something solid loses that much of its step, and shoves nobody.
        let mut walked = |body: Body, rider: usize, other: usize, way: Vec2| {
            let closing = field.steps[rider].along(way).max(Fx::ZERO);
            if body.gait == Gait::Charging && closing > Fx::ZERO {
                clashes.push(Clash { rider, other, way });
            }
            let held = body.gait == Gait::Closing || (hostile && body.gait == Gait::Marching);
            if held { closing } else { Fx::ZERO }
        };
        let (mut back_a, mut back_b) = (walked(a, i, j, way), walked(b, j, i, -way));
        let walked = back_a + back_b;
        if walked > overlap {
            (back_a, back_b) = (scale(overlap, back_a, walked), scale(overlap, back_b, walked));
        }
        let rest = (overlap - back_a - back_b) * if hostile { HOSTILE } else { FRIENDLY };
        let [weight_a, weight_b] = [i, j].map(|n| self.rules.soldiers[all.kind[n]].weight);
        let (share_a, share_b) = if weight_a == weight_b {
            (rest / 2, rest / 2)
        } else {
            (scale(rest, weight_b, weight_a + weight_b), scale(rest, weight_a, weight_a + weight_b))
        };
        pushes[i] -= way * (back_a + share_a);
        pushes[j] += way * (back_b + share_b);
    }

    fn take_steps(&mut self, field: &Field, contacts: &Contacts) {
        let (all, now) = (&mut self.soldiers, self.tick);
        for squad in self.squads.iter().filter(|squad| squad.alive > 0) {
            let mut ground = Ground::new(&self.map, squad.team);
            for i in squad.soldiers() {
                if all.health[i] == Fx::ZERO {
                    continue;
                }
                let (from, wanted, gait) = (all.at[i], field.steps[i], field.gaits[i]);
                all.at[i] =
                    slide(&mut ground, from, (wanted + contacts.pushes[i]).at_most(STEP_LIMIT));
                let ((x, y), (wanted_x, wanted_y)) = ((all.at[i] - from).wide(), wanted.wide());
                let got_on = 4 * (x * wanted_x + y * wanted_y) > wanted.norm();
                let marching = gait == Gait::Marching && wanted != Vec2::ZERO;
                all.stuck[i] = if marching && !got_on { all.stuck[i].saturating_add(1) } else { 0 };
                if squad.build.rides {
                    let rides_on = got_on && matches!(gait, Gait::Marching | Gait::Charging);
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

/// Every pair of bodies that overlap, by their places in the grid.
fn touching(field: &Field) -> Vec<(u32, u32)> {
    /// The most of a square's crowd that one body is held against, which bounds the cost of a pile.
    const CROWD: usize = 24;
    let (grid, bodies) = (&field.soldiers, &field.bodies[..]);
    let (mut pairs, mut count) = (vec![(0, 0); bodies.len() + CROWD], 0);
    let largest = bodies.iter().map(|body| body.radius).max().unwrap_or_default();
    for (a, body) in bodies.iter().enumerate() {
        let large = body.radius > SMALL;
        // Written without a branch on the outcome, which nothing could predict.
        let mut test = |run: std::ops::Range<usize>| {
            if pairs.len() < count + CROWD {
                pairs.resize(2 * pairs.len(), (0, 0));
            }
            let first = run.start;
            for (b, other) in (first..).zip(bodies[run].iter().take(CROWD)) {
                let ours = (other.radius <= SMALL) | (large & (b > a));
                pairs[count] = (a as u32, b as u32);
                count += usize::from(ours & body.at.within(other.at, body.radius + other.radius));
            }
        };
        if large {
            grid.runs(body.at, body.radius + largest, &mut test);
        } else {
            grid.runs_after(a, &mut test);
        }
    }
    pairs.truncate(count);
    pairs
}
