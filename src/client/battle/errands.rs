//! The obvious order for robots that are pointed at something, where it is not a soldier's.

use super::pointer::{Field, Target};
use crate::map::{CellPos, PLAIN_ORE};
use crate::math::Fine;
use crate::rules::Figures;
use crate::sim::{Command, Goal, RobotView, SquadView, Status};

/// Whether a squad has a robot on the map of which something holds.
fn has(squad: &SquadView, holds: impl Fn(&RobotView, &Figures) -> bool) -> bool {
    let mut present = squad.robots().filter(|r| matches!(r.status, Status::Working | Status::Dark));
    squad.model().is_some_and(|model| present.any(|robot| holds(&robot, &model.figures)))
}

/// Whether one squad could recharge another, or take its ore and scrap.
fn serves(server: &SquadView, served: &SquadView) -> bool {
    let Some(ours) = server.model().map(|model| &model.figures) else { return false };
    has(served, |robot, theirs| {
        let drained = robot.battery * 10 < theirs.battery_capacity * 9;
        let laden = robot.cargo.ore + robot.cargo.scrap > 0;
        (drained && ours.endurance().is_none())
            || (laden && ours.hold_capacity > theirs.hold_capacity)
    })
}

/// What a right-click asks of a selection, if all of it is robots that are made for that.
pub fn obvious(field: Field, selected: &[SquadView], target: Target) -> Option<Command> {
    let all = |holds: &dyn Fn(&SquadView, &Figures) -> bool| {
        selected.iter().all(|squad| squad.model().is_some_and(|model| holds(squad, &model.figures)))
    };
    let Goal::Point(at) = target.goal else { return None };
    if selected.iter().any(|squad| squad.building().is_some()) {
        return None;
    }
    match target.squad.filter(|other| selected.iter().all(|squad| squad.id() != other.id())) {
        Some(foe) if !field.is_friend(foe) => {
            let rams = all(&|squad, figures| !figures.is_armed() && squad.flies() == foe.flies());
            rams.then_some(Command::Ram(foe.id()))
        }
        Some(friend) if let Some(building) = friend.building() => {
            let worm = Fine::from(field.view.rules().economy.worms.mass);
            let fetches = |squad: &SquadView, figures: &Figures| {
                let empty = |robot: &RobotView, _: &Figures| robot.cargo.mass() == 0;
                figures.drill_rate == 0 && figures.hold_capacity >= worm && has(squad, empty)
            };
            let docks = |_: &SquadView, figures: &Figures| {
                figures.hold_capacity > 0 || figures.battery_capacity > 0
            };
            if building.worms() > 0 && all(&fetches) {
                Some(Command::Lift(friend.id()))
            } else {
                (building.plot().is_some() && all(&docks)).then_some(Command::Dock(friend.id()))
            }
        }
        Some(friend) => {
            let fits = |robot: &RobotView, lifter: &Figures| {
                let room: Fine = lifter.hold_capacity - robot.cargo.mass();
                has(&friend, |load, figures| figures.mass + load.cargo.mass() <= room)
            };
            let docks = |squad: &SquadView, figures: &Figures| {
                serves(&friend, squad) || (!figures.is_armed() && serves(squad, &friend))
            };
            if all(&docks) {
                Some(Command::Dock(friend.id()))
            } else {
                all(&|squad, _| has(squad, fits)).then_some(Command::Lift(friend.id()))
            }
        }
        None if field.view.wreck_on(CellPos::of(at)).is_some() => {
            if all(&|_, figures| figures.hold_capacity > 0) {
                Some(Command::Salvage(CellPos::of(at)))
            } else {
                all(&|squad, _| !squad.flies()).then_some(Command::Breach(CellPos::of(at)))
            }
        }
        None => {
            let rich = field.view.map().cell(CellPos::of(at))?.ore > PLAIN_ORE;
            (rich && all(&|_, figures| figures.drill_rate > 0))
                .then_some(Command::Mine(CellPos::of(at)))
        }
    }
}
