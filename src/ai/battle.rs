//! How a computer player runs a whole battle, from placing its army to the end.

use super::general::General;
use super::scouting::{self, Scouting};
use super::{Level, mechanic, order, task};
use crate::math::Vec2;
use crate::sim::{Command, Goal, Order, SquadView, View};
use serde::{Deserialize, Serialize};

/// What it remembers of a battle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Battle {
    /// Whether it has given its robots their programs.
    programmed: bool,
    scouting: Scouting,
    general: General,
}

impl Battle {
    /// Adds its orders for the placement phase, which end with its being ready.
    pub fn place(&mut self, _view: &View, _level: Level, orders: &mut Vec<Order>) {
        orders.push(Order::Ready);
    }

    /// Adds this batch's orders.
    pub fn command(&mut self, view: &View, level: Level, orders: &mut Vec<Order>) {
        let (own, enemies): (Vec<_>, Vec<_>) = (view.own().collect(), view.enemies().collect());
        let Some(team) = own.first().map(SquadView::team) else { return };
        let objective = self.scouting.objective(view, team, &own, &enemies);
        let programs = matches!(level, Level::Normal | Level::Hard);
        if programs && !std::mem::replace(&mut self.programmed, true) {
            mechanic::program(&own, orders);
        }
        let own = mechanic::command(&own, &enemies, programs, orders);
        if self.scouting.sweeping {
            scouting::sweep(view, &own, orders);
        } else if level == Level::Rush {
            rush(&own, &enemies, objective, orders);
        } else {
            self.general.command(view, level, &own, &enemies, objective, orders);
        }
    }
}

/// Every squad that has no enemy goes for the nearest in sight, or else for the objective.
pub fn rush(own: &[SquadView], enemies: &[SquadView], objective: Vec2, orders: &mut Vec<Order>) {
    let free = own.iter().copied().filter(|squad| squad.foe().is_none());
    if enemies.is_empty() {
        let idle: Vec<_> = free.filter(|squad| task(squad).post().is_none()).collect();
        return order(idle, Command::AttackMove(Goal::Point(objective)), orders);
    }
    for squad in free {
        let foes = enemies.iter().filter(|foe| squad.can_harm(foe));
        if let Some(foe) = foes.min_by_key(|foe| (foe.centre() - squad.centre()).norm()) {
            order([squad], Command::Attack(foe.id()), orders);
        }
    }
}
