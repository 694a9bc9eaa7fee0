//! How a computer player fights with one body of troops.
//!
//! The troops advance in a `line`, which `march` takes on by bounds and halts short of the enemy.
//! They wait there a while, longer if the `toll` is in their favour, and then close.
//! At close quarters the line is let go. In the `fray` each squad has a target of its own, from
//! what `front` says of who is near it and who harms whom.

mod fray;
mod front;
mod line;
mod march;
mod toll;
mod walls;

use super::skill::Skill;
use super::{Level, order, rush, task};
use crate::map::{CellPos, Ground};
use crate::math::Vec2;
use crate::rules::Role;
use crate::sim::{
    Command, Formation, Goal, ORDER_SQUAD_LIMIT, Order, SquadId, SquadView, Task, View,
};
use fray::Fray;
use front::{Contact, Front, HORIZON, Unit, tonnes};
use line::Line;
use serde::{Deserialize, Serialize};
use toll::Toll;

/// It lets the line go at so many metres from the enemy.
const CLOSE_QUARTERS: i32 = 55;

/// More squads than this fill any field, and go forward as they stand rather than in line.
const HOST: usize = 96;

/// It forms the line again when the enemy has got so many metres away.
const PURSUIT: i32 = 75;

/// Ticks for which it waits while it gains nothing by that: as a rule, and if it bombards.
const PATIENCE: i32 = 300;
const LONG_PATIENCE: i32 = 900;

/// Likewise, the percentage of its troops whose loss ends the wait, unless the enemy loses more.
const GALLING: i32 = 2;
const LONG_GALLING: i32 = 5;

/// Ticks with no blood drawn after which it stops manoeuvring, and forces a fight.
const STALEMATE: u32 = 1800;

/// What the troops are about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Stance {
    /// Coming up to the enemy.
    #[default]
    Advancing,
    /// Drawn up before it, and gaining nothing by that since a tick.
    Standing(u32),
    /// Going in, still in line.
    Closing,
    /// Each squad for itself.
    Loosed,
    /// With no way to the objective, pressing as near as they can until a tick.
    Barred(u32),
    /// Falling back, until they have formed again.
    Retreating,
}

/// What it remembers of the battle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct General {
    stance: Stance,
    line: Option<Line>,
    /// The squad that has been sent towards the objective, so that its route shows the way.
    guide: Option<SquadId>,
    toll: Toll,
}

impl General {
    /// Adds this batch's orders.
    pub fn command(
        &mut self,
        view: &View,
        level: Level,
        own: &[SquadView],
        enemies: &[SquadView],
        objective: Vec2,
        orders: &mut Vec<Order>,
    ) {
        // A place in the line may be out of reach, though the objective is not.
        let troops = match self.line {
            Some(_) => {
                own.iter().copied().filter(|it| !matches!(task(it), Task::Breach(_))).collect()
            }
            None => walls::batter(view, own, objective, orders),
        };
        let (front, skill) = (&Front::new(&troops, enemies, view.rules()), Skill::of(level));
        self.toll.count(view, front);
        if view.tick() > self.toll.blood + STALEMATE {
            self.line = None;
            return rush(&troops, enemies, objective, orders);
        }
        self.stance = self.next_stance(front, skill, view.tick());
        if skill.spreads {
            spread_out(front, orders);
        }
        let free =
            Fray::new(front, view, skill, self.stance == Stance::Loosed, self.line).command(orders);
        if matches!(self.stance, Stance::Loosed | Stance::Barred(_)) {
            self.line = None;
            let idle = free.iter().map(|unit| unit.squad);
            let idle = idle.filter(|squad| !matches!(task(squad), Task::AttackMove(_)));
            return order(idle, Command::AttackMove(Goal::Point(objective)), orders);
        }
        let halted = matches!(self.stance, Stance::Standing(_) | Stance::Retreating);
        let engines = skill.gathers && self.stance != Stance::Closing;
        let due =
            self.line.is_none_or(|line| !halted && line.is_formed(&free, engines, view.tick()));
        let moved = due && self.advance(view, skill, front, &free, objective, orders);
        if let Some(line) = self.line.filter(|_| !moved) {
            let firm = skill.gathers && front.contacts.iter().any(|near| !near.is_empty());
            free.iter().for_each(|unit| line.keep(unit, firm, orders));
        }
    }

    /// Whether troops are at close quarters, and losing more than the enemy and more than a few.
    pub fn is_worsted(&self, own: &[SquadView]) -> bool {
        let few = own.iter().map(|squad| squad.strength() / 12).fold(0, u32::saturating_add);
        self.stance == Stance::Loosed && self.toll.suffered > self.toll.dealt.max(few)
    }

    /// What the troops should be about, now that the toll has been counted.
    fn next_stance(&self, front: &Front, skill: Skill, now: u32) -> Stance {
        let (ours, about) = (tonnes(&front.own), front.foes_within(HORIZON));
        // A lone raider on either side does not break the line up.
        let met = front.foes_within(CLOSE_QUARTERS) > about.min(ours) / 4
            && front.troops_within(CLOSE_QUARTERS) > about.min(ours) / 5;
        let (suffered, dealt) = (self.toll.suffered, self.toll.dealt);
        let (patience, galling) =
            if skill.bombards { (LONG_PATIENCE, LONG_GALLING) } else { (PATIENCE, GALLING) };
        let galled = suffered > dealt && suffered > ours / 100 * galling as u32;
        let gaining = skill.bombards && dealt > suffered.saturating_mul(2) && dealt > 10;
        let formed = || self.line.is_none_or(|line| line.is_formed(&front.own, false, now));
        match self.stance {
            Stance::Retreating if !formed() => Stance::Retreating,
            Stance::Retreating => Stance::Standing(now),
            _ if met || front.own.len() > HOST => Stance::Loosed,
            Stance::Barred(until) if now < until => self.stance,
            Stance::Loosed if front.foes_within(PURSUIT) > 0 => Stance::Loosed,
            Stance::Loosed | Stance::Barred(_) => Stance::Advancing,
            _ if galled => Stance::Closing,
            Stance::Standing(_) if gaining => Stance::Standing(now),
            Stance::Standing(since) if now < since + patience as u32 => self.stance,
            _ if about == 0 => Stance::Advancing,
            Stance::Standing(_) | Stance::Closing => Stance::Closing,
            Stance::Advancing if skill.gathers => Stance::Advancing,
            Stance::Advancing => Stance::Closing,
        }
    }
}

/// Puts archers in loose order while an enemy that shoots is about, so that less falls on them.
fn spread_out(front: &Front, orders: &mut Vec<Order>) {
    let exposed = |(unit, contacts): &(&Unit, &Vec<Contact>)| {
        unit.squad.role() == Role::Archer
            && unit.squad.formation() == Formation::Line
            && !unit.is_locked()
            && contacts.iter().any(|it| front.foes[it.foe].shoots())
    };
    let exposed = front.own.iter().zip(&front.contacts).filter(exposed);
    let squads: Vec<_> = exposed.map(|it| it.0.squad.id()).take(ORDER_SQUAD_LIMIT).collect();
    if !squads.is_empty() {
        orders.push(Order::SetFormation { squads, formation: Formation::Loose });
    }
}

/// Whether a cell is water, rock or wall. A wreck or a building is soon gone round.
fn is_impassable(ground: &mut Ground, cell: CellPos) -> bool {
    !ground.is_open(cell) && !ground.is_held(cell)
}
