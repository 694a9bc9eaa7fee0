//! What a program has taken over of a robot: where it goes, and what it shoots at.

use super::{Errand, Robot, Target};
use crate::math::{Angle, SLIVER};
use crate::sim::World;
use serde::{Deserialize, Serialize};

/// Who gives a robot its errands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Helm {
    /// Its squad.
    #[default]
    Squad,
    /// Its program.
    Program,
    /// The same, and the program waits for this errand to end.
    Awaited,
    /// The same, and it has.
    Ended(Ending),
}

/// How an errand ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Done,
    /// What it was after went out of sight, or there was no room.
    Lost,
    NoRoute,
}

/// What a program has asked of a robot's weapons.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Gunner {
    /// Where it points the cannon and the launcher. A mount that it points does not fire by itself.
    pub aims: [Option<Angle>; 2],
    /// The enemy that weapons take whenever they can.
    pub focus: Option<Target>,
    /// Whether nothing fires by itself.
    pub holds: bool,
}

impl Robot {
    /// Whether it goes where its squad sends it.
    #[inline]
    pub fn follows_squad(&self) -> bool {
        self.helm == Helm::Squad
    }
}

impl World {
    /// Hands a robot back to its squad.
    pub(in crate::sim) fn release_helm(&mut self, i: usize) {
        let robot = &mut self.robots[i];
        if std::mem::take(&mut robot.helm) != Helm::Squad {
            robot.stop(self.tick);
            // So that the squad sends its robots anew.
            self.squads[robot.squad as usize].way.goal = None;
        }
    }

    /// Ends an errand that a program gave, and wakes the program if it waits for that.
    pub(super) fn end_errand(&mut self, i: usize, ending: Ending) {
        let robot = &mut self.robots[i];
        if !matches!(robot.errand, Errand::Stand(..)) {
            robot.stop(self.tick);
        }
        if robot.helm == Helm::Awaited {
            robot.helm = Helm::Ended(ending);
            self.programs.awake.extend(self.pilot_of(i));
        }
    }

    /// Sees whether a program's errand is over. A squad sees to that for its own.
    #[inline]
    pub(super) fn mind_errand(&mut self, i: usize) {
        let robot = &self.robots[i];
        let unseen = |target| {
            self.squad_of(target)
                .is_some_and(|squad| !self.squads[squad as usize].is_seen_by(robot.team))
        };
        let ending = match robot.errand {
            Errand::Close(Target::Cell(cell))
                if self.wreck_on(cell).is_none()
                    && self
                        .map
                        .cell(cell)
                        .is_none_or(|cell| self.rules.cells[cell.kind].hit_points == 0) =>
            {
                Ending::Done
            }
            Errand::Close(target) | Errand::Ram(target) if unseen(target) => Ending::Lost,
            // A squad of soldiers is one enemy, however many of them have to be shot.
            Errand::Close(target @ Target::Soldier(_))
            | Errand::Ram(target @ Target::Soldier(_))
                if self.locate(target).is_none() =>
            {
                let next = self.squad_of(target).and_then(|squad| self.quarry(i, squad, |_| true));
                let errand = if matches!(robot.errand, Errand::Ram(_)) {
                    Errand::Ram
                } else {
                    Errand::Close
                };
                return next
                    .into_iter()
                    .for_each(|next| self.robots[i].send(errand(next), self.tick));
            }
            Errand::Lift(j) if unseen(Target::Robot(j)) => Ending::Lost,
            Errand::Mine(_)
                if self.room(i) + SLIVER < 1 && self.model(i).figures.hold_capacity > 0 =>
            {
                Ending::Done
            }
            Errand::Dock(j)
                if robot.touches(&self.robots[j as usize]) && !self.has_business(i, j as usize) =>
            {
                Ending::Done
            }
            _ => return,
        };
        self.end_errand(i, ending);
    }
}
