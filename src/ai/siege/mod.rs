//! How the computer storms and holds castles.
//!
//! Each batch begins with an [`Appraisal`]: the facts of every zone and wall, and from those their
//! values. `attack` and `defence` then give squads their parts by those values. What a squad is
//! meant to do is noted in the world, so there is little to remember, and a fresh computer carries
//! on where another left off.

mod appraisal;
mod assault;
mod attack;
mod batch;
mod camp;

mod defence;
mod engines;
mod storm;
mod troops;
mod values;

pub use appraisal::{Appraisal, WallState, ZoneState};
pub(super) use storm::Storm;

use super::battle::rush;
use super::skill::Skill;
use super::{Level, mechanic, order, strength, task};
use crate::map::{CellPos, Ground};
use crate::math::Vec2;
use crate::rules::{Gait, Role};
use crate::sim::{Command, Company, Goal, Order, SquadView, Task, View};
use attack::{Attack, Prospect};
use defence::Defence;
use serde::{Deserialize, Serialize};
use troops::Arm;

/// What the computer remembers of a siege, on either side of the walls.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Castellan {
    attack: Attack,
    defence: Defence,
}

impl Castellan {
    /// Adds its orders for the placement phase, which end with its being ready.
    pub fn place(&self, view: &View, level: Level, orders: &mut Vec<Order>) {
        if Skill::of(level).gunner {
            buy_catapults(view, orders);
        }
        orders.push(Order::Ready);
    }

    /// Adds this batch's orders for some squads. Says whether their side could still win.
    pub fn command<'w>(
        &mut self,
        view: &View<'w>,
        level: Level,
        own: &[SquadView<'w>],
        orders: &mut Vec<Order>,
    ) -> bool {
        let (Some(siege), Some(zones), Some(first)) = (view.siege(), view.zones(), own.first())
        else {
            return true;
        };
        let (attacks, skill) = (first.team() == siege.attackers, Skill::of(level));
        let (scouts, own): (Vec<_>, Vec<_>) = own.iter().partition(|it| mechanic::is_scout(it));
        let mut enemies: Vec<_> = view.enemies().collect();
        let troops = [mechanic::command(&own, &enemies, false, orders), scouts].concat();
        enemies.retain(SquadView::is_armed);
        match (attacks, level) {
            (true, Level::Rush) => rush_in(view, &troops, siege.castle().keep.centre(), orders),
            (false, Level::Rush) => {
                rush(&troops, &enemies, view.sides()[0].start.at.centre(), orders)
            }
            // Defenders may yet be saved by the clock.
            (false, _) => self.defence.command(view, zones, skill, [&troops, &enemies], orders),
            (true, _) => {
                let prospect = self.attack.command(view, zones, skill, [&troops, &enemies], orders);
                let team: Vec<_> =
                    view.squads().filter(|it| it.team() == siege.attackers).collect();
                let allied = team.iter().any(|it| it.id().seat != first.id().seat);
                let spent =
                    strength(&team) < strength(&enemies) / 3 && view.keep_falls_in().is_none();
                return !spent && (allied || prospect != Prospect::Hopeless);
            }
        }
        true
    }
}

/// Trades for catapults those who are of little use at a wall: riders, and of defenders all but
/// archers and steady infantry.
fn buy_catapults(view: &View, orders: &mut Vec<Order>) {
    let Some((seat, siege)) = view.seat().zip(view.siege()) else { return };
    let (rules, side) = (view.rules(), &view.sides()[usize::from(seat.0)]);
    let mut kinds = rules
        .soldiers
        .fielded(side.people)
        .filter(|it| !siege.castle().bans(rules.soldiers.name(it.0)));
    let Some((kind, _)) = kinds.find(|it| it.1.role == Role::Catapult) else { return };
    let idle = |it: &SquadView| match it.role() {
        Role::Cavalry => true,
        Role::Berserker | Role::Spear | Role::Robot => side.team != siege.attackers,
        _ => false,
    };
    let sold: Vec<_> = view.own().filter(idle).take(crate::sim::ORDER_SQUAD_LIMIT).collect();
    let (squad, tonnes) = (
        Company::usual(kind, rules),
        view.budget_left() + sold.iter().map(SquadView::cost).sum::<u32>(),
    );
    let count = tonnes / squad.cost(rules).max(1);
    if count > 0 && !sold.is_empty() {
        orders.push(Order::Dismiss { squads: sold.iter().map(SquadView::id).collect() });
        orders.extend((0..count).map(|_| Order::Muster { companies: vec![squad] }));
    }
}

/// The first cell of wall on the straight way from a squad to a place.
pub(super) fn wall_before(view: &View, squad: &SquadView, goal: Vec2) -> Option<CellPos> {
    let mut ground = Ground::new(view.map(), squad.team()).at_gait(Gait::Level);
    ground.first(squad.centre(), goal, |ground, cell| {
        ground.kind(cell).is_some_and(|kind| kind.hit_points > 0) && !ground.is_open(cell)
    })
}

/// Engines break whatever is in their way, and everyone else makes straight for the keep.
fn rush_in(view: &View, troops: &[SquadView], keep: Vec2, orders: &mut Vec<Order>) {
    for squad in troops.iter().filter(|it| task(it) == Task::Idle && it.foe().is_none()) {
        let breaks = Arm::of(squad) == Arm::Engine || squad.model().is_some();
        match wall_before(view, squad, keep).filter(|_| breaks && squad.penetration() > 0) {
            Some(wall) => order([*squad], Command::Breach(wall), orders),
            None => order([*squad], Command::AttackMove(Goal::Point(keep)), orders),
        }
    }
}
