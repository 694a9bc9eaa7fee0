//! The line of battle. It moves by bounds: each is ordered when the troops have made the last.

use super::front::{Unit, tonnes};
use super::is_impassable;
use crate::ai::skill::Skill;
use crate::ai::{order, task};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fx, Vec2, fx, scale};
use crate::sim::{Command, Goal, Order, Task};
use serde::{Deserialize, Serialize};

/// Metres of front for a squad of soldiers, and for one robot.
const FRONTAGE: i32 = 9;
const HULL_FRONTAGE: i32 = 7;

/// The most squads in one row, and the metres from each row to the next.
const ROW: usize = 32;
const ROW_DEPTH: i32 = 30;

/// Robots stand so many metres before the front of their row, or behind it if they are screened.
const HULLS_BEFORE: i32 = 6;
const HULLS_BEHIND: i32 = 20;

/// A squad within so many metres of its post is as good as there.
const AT_POST: i32 = 10;

/// One that is further than this from the line has strayed.
const STRAYED: i32 = 18;

/// Where the troops have been told to stand.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Line {
    /// The middle of its front.
    pub at: Vec2,
    facing: Angle,
    half_width: Fx,
    depth: Fx,
    /// The tick after which nobody is waited for.
    due: u32,
}

/// The metres of front that troops want.
fn frontage(units: &[Unit]) -> Fx {
    let width = |unit: &Unit| match unit.is_robot() {
        true => HULL_FRONTAGE * i32::from(unit.squad.alive().min(6)),
        false => FRONTAGE,
    };
    let (mut hulls, mut foot, mut soft) = (0, 0, 0);
    for unit in units.iter().take(ROW) {
        let rank = if unit.squad.role().is_soft() { &mut soft } else { &mut foot };
        *(if unit.is_robot() { &mut hulls } else { rank }) += width(unit);
    }
    fx(hulls.max(foot).max(soft))
}

impl Line {
    /// The line that troops can form at a place: as wide as they want, or as far as its wings can
    /// be reached from a point on the way there.
    pub fn fitted(
        units: &[Unit],
        from: Vec2,
        at: Vec2,
        facing: Angle,
        ground: &mut Ground,
    ) -> Self {
        const STEPS: i32 = 6;
        let (right, wanted) = (facing.unit().right(), frontage(units));
        let [on_left, on_right] = [-right, right].map(|side| {
            let widths = (1..=STEPS).map(|step| wanted * 3 / 4 * step / STEPS);
            let open = |&width: &Fx| ground.first(from, at + side * width, is_impassable).is_none();
            widths.take_while(open).last().unwrap_or(fx(3))
        });
        let half_width = wanted.min(on_left + on_right) / 2;
        let shift = (half_width - on_left).max(Fx::ZERO) - (half_width - on_right).max(Fx::ZERO);
        let depth = fx(ROW_DEPTH) * units.len().div_ceil(ROW).max(1) as i32;
        Self { at: at + right * shift, facing, half_width, depth, due: 0 }
    }

    /// Whether it is no defile: it has half the front that the troops want, and ground behind it.
    pub fn has_room(&self, units: &[Unit], ground: &mut Ground) -> bool {
        let (ahead, wing) = (self.facing.unit(), self.facing.unit().right() * self.half_width / 2);
        let rear =
            [-wing, wing].map(|wing| CellPos::of(self.at + wing - ahead * fx(ROW_DEPTH / 2)));
        self.half_width * 4 >= frontage(units).min(fx(120))
            && rear.into_iter().all(|cell| !is_impassable(ground, cell))
    }

    /// Sends troops to it.
    pub fn form(mut self, units: &[Unit], skill: Skill, now: u32, orders: &mut Vec<Order>) -> Self {
        let (ahead, mut units) = (self.facing.unit(), units.to_vec());
        // Those who keep their heads are told when to fight, and stop for nobody until then.
        let command = if skill.gathers { Command::Move } else { Command::AttackMove };
        units.sort_by_key(|unit| -(unit.at - self.at).along(ahead));
        for (row, depth) in units.chunks(ROW).zip(0..) {
            let (hulls, foot): (Vec<_>, Vec<_>) =
                row.iter().partition(|unit| unit.is_robot() || unit.squad.role().is_engine());
            let hulls_behind = if skill.screens { HULLS_BEHIND } else { -HULLS_BEFORE };
            let behind = if foot.is_empty() { 0 } else { hulls_behind };
            for (rank, behind) in [(foot, 0), (hulls, behind)] {
                self.man(&rank, fx(ROW_DEPTH * depth + behind), command, orders);
            }
        }
        let ticks = |unit: &Unit| scale(fx(15), self.off(unit), unit.speed).to_num::<u32>();
        self.due = now + units.iter().map(ticks).max().unwrap_or(0).min(900) + 60;
        self
    }

    /// Sends one rank to its place, so many metres behind the front.
    fn man(&self, row: &[Unit], behind: Fx, command: fn(Goal) -> Command, orders: &mut Vec<Order>) {
        let ahead = self.facing.unit();
        let (at, wing) =
            (self.at - ahead * behind, ahead.right() * self.half_width.min(frontage(row) / 2));
        let along = |at: Vec2| command(Goal::Line(at - wing, at + wing));
        let squads = row.iter().map(|unit| unit.squad);
        let Some(from) = Vec2::mean(row.iter().map(|unit| unit.at)) else { return };
        if (at - from).along(ahead) > 1 {
            order(squads, along(at), orders);
        } else {
            // Squads face the way that they came, so these go past and step up again.
            order(squads.clone(), along(at - ahead * fx(6)), orders);
            let squads = squads.map(|squad| squad.id()).collect();
            orders.push(Order::Command { squads, command: along(at + ahead * fx(4)), queue: true });
        }
    }

    /// The nearest place to a squad on the ground that the line covers.
    fn place_for(&self, unit: &Unit) -> Vec2 {
        let (ahead, offset) = (self.facing.unit(), unit.at - self.at);
        let front = if unit.squad.role().is_soft() { fx(-10) } else { fx(-2) };
        self.at
            + ahead * offset.along(ahead).clamp(-self.depth, front)
            + ahead.right() * offset.along(ahead.right()).clamp(-self.half_width, self.half_width)
    }

    /// The metres by which a squad stands before it.
    pub fn lead(&self, unit: &Unit) -> Fx {
        (unit.at - self.at).along(self.facing.unit())
    }

    fn off(&self, unit: &Unit) -> Fx {
        unit.at.distance(self.place_for(unit))
    }

    /// Whether the troops have come up, or have had their time. With `engines`, those too.
    pub fn is_formed(&self, units: &[Unit], engines: bool, now: u32) -> bool {
        let late = |unit: &&Unit| {
            let slack = if unit.squad.role().is_engine() { 2 * AT_POST } else { AT_POST };
            task(&unit.squad).post().is_some_and(|post| !post.at.within(unit.at, fx(slack)))
        };
        let (slow, rest): (Vec<_>, Vec<_>) =
            units.iter().filter(late).partition(|unit| unit.squad.role().is_engine());
        now > self.due
            || (tonnes(rest) <= tonnes(units) / 6 && (!engines || slow.len() <= units.len() / ROW))
    }

    /// Brings back a squad that has nothing to do and has strayed. With `firm`, one that has not
    /// stands fast, so that no shot can lure it out.
    pub fn keep(&self, unit: &Unit, firm: bool, orders: &mut Vec<Order>) {
        let command = match task(&unit.squad) {
            Task::Move(_) => return,
            Task::AttackMove(_) if !firm => return,
            _ if self.off(unit) > STRAYED && !unit.squad.is_cut_off() => {
                Command::Move(Goal::Point(self.place_for(unit)))
            }
            Task::Hold if firm => return,
            _ if firm => Command::Hold,
            Task::Idle => return,
            _ => Command::Stop,
        };
        order([unit.squad], command, orders);
    }
}
