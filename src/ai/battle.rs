//! How a computer player runs a whole battle, from placing its army to the end.

use super::general::General;
use super::intelligence::Intelligence;
use super::scouting::{self, Scouting};
use super::skill::Skill;
use super::{Force, Level, mechanic, muster, order, task};
use crate::math::{Vec2, fx, ratio};
use crate::rules::Team;
use crate::sim::{Command, Goal, Order, SquadView, View};
use serde::{Deserialize, Serialize};

/// A fight is lost at odds of less than so many in a hundred.
const LOST: i32 = 55;

/// Those within so many metres of the enemy's main body are in the fight.
const FIGHT: i32 = 150;

/// It falls back no more often than once in so many ticks.
const RALLIED: u32 = 1800;

/// What it remembers of a battle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Battle {
    /// Whether it has given its robots their programs.
    programmed: bool,
    /// The tick before which it does not retreat again.
    stands_until: u32,
    intelligence: Intelligence,
    scouting: Scouting,
    general: General,
}

impl Battle {
    /// Adds its orders for the placement phase, which end with its being ready.
    pub fn place(&mut self, view: &View, level: Level, orders: &mut Vec<Order>) {
        if Skill::of(level).musters {
            muster::improve(view, orders);
        }
        orders.push(Order::Ready);
    }

    /// Adds this batch's orders.
    pub fn command(&mut self, view: &View, level: Level, orders: &mut Vec<Order>) {
        let own: Vec<_> = view.own().collect();
        if level != Level::Rush && self.intelligence.is_hopeless(view, &own) {
            return orders.push(Order::Resign);
        }
        if Skill::of(level).programs && !std::mem::replace(&mut self.programmed, true) {
            mechanic::program(&own, orders);
        }
        self.lead(view, level, &own, orders, |_, _, _, _| false);
    }

    /// Takes the field with any of a seat's squads. `instead` is given the objective, the troops
    /// and the enemies in sight, and says whether it has found the troops other work.
    pub fn lead(
        &mut self,
        view: &View,
        level: Level,
        own: &[SquadView],
        orders: &mut Vec<Order>,
        instead: impl FnOnce(Vec2, &[SquadView], &[SquadView], &mut Vec<Order>) -> bool,
    ) {
        let Some(team) = own.first().map(SquadView::team) else { return };
        let (enemies, skill): (Vec<_>, _) = (view.enemies().collect(), Skill::of(level));
        if level != Level::Rush {
            self.intelligence.gather(view, &enemies);
        }
        let lead = self.scouting.objective(view, team, own, &enemies);
        let body = self.intelligence.main_body(own);
        let objective = body.unwrap_or(lead);
        let troops = mechanic::command(own, &enemies, self.programmed, orders);
        if instead(objective, &troops, &enemies, orders) {
            return;
        }
        if self.scouting.sweeping && body.is_none() {
            scouting::sweep(view, &troops, orders);
        } else if level == Level::Rush {
            rush(&troops, &enemies, objective, orders);
        } else if skill.retreats
            && view.tick() >= self.stands_until
            && self.general.is_worsted(&troops)
            && is_lost(view, team, objective)
            && self.general.retreat(view, skill, &troops, objective, orders)
        {
            self.stands_until = view.tick() + RALLIED;
        } else {
            self.general.command(view, level, &troops, &enemies, objective, orders);
        }
    }
}

/// Whether a team will lose the fight round a place.
fn is_lost(view: &View, team: Team, at: Vec2) -> bool {
    let there = view.squads().filter(|squad| squad.centre().within(at, fx(FIGHT)));
    let (ours, theirs): (Vec<_>, Vec<_>) = there.partition(|squad| squad.team() == team);
    let [ours, theirs] = [ours, theirs].map(|squads| Force::of(&squads, view.rules()));
    ours.odds_against(&theirs, view.rules()) < ratio(LOST, 100)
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
