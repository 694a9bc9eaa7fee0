//! The squads that the computer commands in a siege, and the orders that give each its part.

use super::appraisal::Appraisal;
use crate::ai::{nearest, order, task};
use crate::map::{Stretch, ZoneId, Zones};
use crate::math::{Fx, Vec2, fx};
use crate::rules::{Gait, Role};
use crate::sim::{Aim, Command, Formation, Goal, Intent, Order, SquadView, Task, View};

/// A squad within so many metres of its place is there.
const THERE: Fx = fx(7);

/// What a squad is good for in a siege.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arm {
    /// Whatever fights hand to hand, robots too.
    Infantry,
    Cavalry,
    Shooter,
    Engine,
}

impl Arm {
    pub fn of(squad: &SquadView) -> Self {
        match squad.role() {
            Role::Ram | Role::Catapult => Self::Engine,
            Role::Cavalry => Self::Cavalry,
            Role::Archer => Self::Shooter,
            Role::Robot if squad.range() > Fx::ZERO => Self::Shooter,
            _ => Self::Infantry,
        }
    }
}

/// Whether a squad has weapons.
pub fn is_armed(squad: &SquadView) -> bool {
    squad.model().is_none_or(|model| model.figures.is_armed())
}

/// What some squads are worth, in tonnes.
pub fn strength<'a, 'w: 'a>(squads: impl IntoIterator<Item = &'a SquadView<'w>>) -> u32 {
    squads.into_iter().fold(0, |sum, squad| sum.saturating_add(squad.strength()))
}

/// Whether the computer last gave a squad some part.
pub fn aims(squad: &SquadView, aim: Aim) -> bool {
    squad.intent().is_some_and(|intent| intent.aim == aim)
}

/// One batch of orders in the making.
pub struct Batch<'a, 'w> {
    pub view: &'a View<'w>,
    pub zones: &'a Zones,
    pub appraisal: &'a Appraisal,
    /// The armed enemies in sight.
    pub enemies: &'a [SquadView<'w>],
    pub orders: &'a mut Vec<Order>,
    /// The places that it has given out.
    pub taken: Vec<Vec2>,
}

impl<'w> Batch<'_, 'w> {
    /// The zone that a squad is in.
    pub fn zone_of(&self, squad: &SquadView) -> ZoneId {
        self.zones.at(squad.centre())
    }

    /// The enemies in a zone that a squad could fight: only those on foot get at ramparts.
    pub fn foes_in(&self, zone: ZoneId, squad: &SquadView) -> Vec<SquadView<'w>> {
        let aloft = |foe: &SquadView| {
            let cell = self.view.map().cell(crate::map::CellPos::of(foe.centre()));
            cell.is_some_and(|cell| self.view.rules().cells[cell.kind].elevated)
        };
        let reaches =
            |foe: &SquadView| squad.gait() == Gait::Foot || squad.range() > 0 || !aloft(foe);
        let there = self.enemies.iter().filter(|foe| self.zone_of(foe) == zone);
        there.filter(|foe| squad.can_harm(foe) && reaches(foe)).copied().collect()
    }

    /// The first of some places that nobody has been given, or else the first.
    pub fn claim(&mut self, places: impl IntoIterator<Item = Vec2>) -> Option<Vec2> {
        let mut places = places.into_iter().peekable();
        let first = places.peek().copied();
        let place = places.find(|at| self.taken.iter().all(|it| !it.within(*at, fx(10))));
        self.taken.extend(place);
        place.or(first)
    }

    /// Says what a squad is meant to do, if that is news.
    pub fn intend(&mut self, squad: &SquadView, aim: Aim, at: Vec2) {
        if squad.intent().is_none_or(|old| old.aim != aim || !old.at.within(at, fx(3))) {
            let intent = Some(Intent { aim, at });
            self.orders.push(Order::Intend { squads: vec![squad.id()], intent });
        }
    }

    /// Sends a squad to a place, unless it is there or on its way.
    pub fn send(&mut self, squad: &SquadView, aim: Aim, goal: Goal) {
        let at = match goal {
            Goal::Point(at) => at,
            Goal::Line(a, b) => a + (b - a) / 2,
        };
        let hurries = matches!(aim, Aim::FallBack | Aim::Rally | Aim::Withdraw | Aim::Man);
        // Those who turn their backs in a melee are cut down.
        if squad.is_engaged() && self.foe_at_hand(squad) {
            return;
        }
        let same = squad.intent().is_some_and(|old| old.at.within(at, fx(3)));
        let bound = match task(squad) {
            Task::Move(_) => same,
            Task::AttackMove(_) => same && !hurries,
            Task::Idle => squad.centre().within(at, THERE + squad.extent() / 2) && same,
            _ => false,
        };
        self.intend(squad, aim, at);
        if !bound {
            let stops_to_fight = !hurries && Arm::of(squad) != Arm::Shooter;
            let command =
                if stops_to_fight { Command::AttackMove(goal) } else { Command::Move(goal) };
            order([*squad], command, self.orders);
        }
    }

    fn foe_at_hand(&self, squad: &SquadView) -> bool {
        let near = |foe: SquadView| {
            foe.centre().within(squad.centre(), foe.extent() + squad.extent() + fx(3))
        };
        nearest(self.enemies, squad.centre()).is_some_and(near)
    }

    /// Sets a squad on the nearest of some foes, unless it has one of them. False if there are none.
    pub fn set_on(&mut self, squad: &SquadView, aim: Aim, foes: &[SquadView]) -> bool {
        let Some(first) = nearest(foes, squad.centre()) else { return false };
        let far = |foe: &SquadView| foe.centre().distance(squad.centre());
        let kept = foes
            .iter()
            .find(|foe| task(squad) == Task::Attack(foe.id()) && far(foe) < far(&first) + fx(10));
        self.intend(squad, aim, kept.unwrap_or(&first).centre());
        if kept.is_none() && !squad.is_engaged() {
            order([*squad], Command::Attack(first.id()), self.orders);
        }
        true
    }

    /// Puts a squad on the rampart of a stretch, along its parapet.
    pub fn man(&mut self, squad: &SquadView, aim: Aim, stretch: &Stretch) {
        let (Some(cell), wing) = (stretch.rampart, stretch.inward().right() * fx(7)) else {
            return;
        };
        self.send(squad, aim, Goal::Line(cell.centre() - wing, cell.centre() + wing));
    }

    /// Has soldiers on foot stand loose or close, if they do not.
    pub fn spread(&mut self, squad: &SquadView, loose: bool) {
        let formation = if loose { Formation::Loose } else { Formation::Line };
        if squad.gait() == Gait::Foot && squad.formation() != formation {
            self.orders.push(Order::SetFormation { squads: vec![squad.id()], formation });
        }
    }
}
