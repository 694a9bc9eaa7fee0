//! How a computer player runs a battle: it advances as one body, and once the enemy is in sight
//! it lets each squad use its own judgement.

use super::{Level, nearest, order, rush, task};
use crate::map::Ground;
use crate::math::{Vec2, fx};
use crate::rules::Role;
use crate::sim::{Command, Goal, Order, SquadView, Task, View};
use serde::{Deserialize, Serialize};

/// Ticks with no blood drawn after which it stops manoeuvring, and forces a fight.
const STALEMATE: u32 = 900;

/// Metres between the armies at which it stops advancing as one body.
const CONTACT: i32 = 85;

/// What it remembers of the battle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct General {
    /// The strength of all in sight when that last changed, and the tick.
    strength: (u32, u32),
    /// Where it last sent the army.
    sent: Option<Vec2>,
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
        let strength = own
            .iter()
            .chain(enemies)
            .fold(0, |sum: u32, squad| sum.saturating_add(squad.strength()));
        if strength != self.strength.0 || enemies.is_empty() {
            self.strength = (strength, view.tick());
        }
        let troops = batter_walls(view, own, objective, orders);
        if view.tick() > self.strength.1 + STALEMATE {
            return rush(&troops, enemies, objective, orders);
        }
        let (riders, foot): (Vec<_>, Vec<_>) =
            troops.iter().partition(|squad| squad.role() == Role::Cavalry);
        // A radar shows the enemy long before there is anything to decide.
        let close = |foe: &SquadView| {
            foot.iter().any(|squad: &SquadView| squad.centre().within(foe.centre(), fx(CONTACT)))
        };
        let fights = level != Level::Easy && enemies.iter().any(|foe| !foe.flies() && close(foe));
        let busy = |squad: &SquadView| squad.is_engaged() || (!fights && squad.foe().is_some());
        let moved = self.sent.is_none_or(|sent| !sent.within(objective, fx(30)));
        if moved {
            self.sent = Some(objective);
        }
        let (command, needs): (_, fn(Task) -> bool) = if fights {
            (Command::AttackArea(objective), |task| !matches!(task, Task::AttackArea(_)))
        } else {
            (Command::AttackMove(Goal::Point(objective)), |task| {
                !matches!(task, Task::AttackMove(_))
            })
        };
        let wanting = |squad: &SquadView| !busy(squad) && (moved || needs(task(squad)));
        order(foot.iter().copied().filter(wanting), command, orders);

        // Riders who arrive alone die alone: they stay with the foot until the lines meet.
        let line: Vec<_> = foot.iter().copied().filter(|squad| !squad.role().is_soft()).collect();
        let joined = line.iter().any(SquadView::is_engaged);
        for squad in riders.into_iter().filter(|squad| !busy(squad)) {
            let pressed = nearest(enemies, squad.centre())
                .is_some_and(|foe| foe.centre().within(squad.centre(), fx(35)));
            let loosed = joined || pressed || (fights && !needs(task(&squad)));
            match nearest(&line, squad.centre()).filter(|_| !loosed) {
                Some(_) if matches!(task(&squad), Task::Guard(_)) => {}
                Some(escort) => order([squad], Command::Guard(escort.id()), orders),
                None if wanting(&squad) => order([squad], command, orders),
                None => {}
            }
        }
    }
}

/// Sets engines on the wall between the army and an objective that it cannot reach. Gives the
/// squads that are left for other work.
fn batter_walls<'w>(
    view: &View,
    own: &[SquadView<'w>],
    objective: Vec2,
    orders: &mut Vec<Order>,
) -> Vec<SquadView<'w>> {
    let barred = own.iter().any(SquadView::is_cut_off);
    let mut troops = own.to_vec();
    troops.retain(|squad| {
        if matches!(task(squad), Task::Breach(_)) {
            return false;
        }
        let breakable = |ground: &mut Ground, cell| {
            let pierced =
                ground.kind(cell).is_some_and(|kind| kind.is_harmed_by(squad.penetration()));
            pierced && !ground.is_open(cell)
        };
        let wall = (barred
            && (squad.role().is_engine() || (squad.model().is_some() && squad.is_cut_off())))
        .then(|| Ground::new(view.map(), squad.team()).first(squad.centre(), objective, breakable));
        wall.flatten().map(|wall| order([*squad], Command::Breach(wall), orders)).is_none()
    });
    troops
}
