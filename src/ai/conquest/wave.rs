//! One body of troops on its way to destroy a command centre. The general fights its battles.

use super::estate::{Estate, is_dangerous, strength};
use crate::ai::general::General;
use crate::ai::{Level, mechanic, nearest, order, rush, scouting, task};
use crate::math::{Vec2, fx};
use crate::rules::Purpose;
use crate::sim::{Command, Goal, Order, SquadId, SquadView, Task};
use serde::{Deserialize, Serialize};

/// It takes notice of enemies within so many metres of any of its squads.
const HORIZON: i32 = 90;

/// Waves whose middles come this near become one.
const TOGETHER: i32 = 60;

/// Batches after which one that has no way on is barred, and not just short of room.
const HALTED: u32 = 20;

/// Troops that attack together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wave {
    squads: Vec<SquadId>,
    general: General,
    /// Where it has been halted with no way on, and for how many batches.
    halt: Option<(Vec2, u32)>,
}

/// Makes one of any two waves that have met.
pub fn merge(waves: &mut Vec<Wave>, estate: &Estate) {
    waves.dedup_by(|later, earlier| {
        let middles = later.middle(estate).zip(earlier.middle(estate));
        let met = middles.is_some_and(|(one, other)| one.within(other, fx(TOGETHER)));
        earlier.squads.extend(later.squads.iter().filter(|_| met));
        met
    });
}

fn is_command(squad: &SquadView) -> bool {
    squad.building().is_some_and(|it| it.kind().purpose == Purpose::Command)
}

/// The nearest place where the enemy may be hurt: a building that it has seen, or a start that it
/// has not. Those that have shut down are left for last.
fn lead(estate: &Estate, from: Vec2) -> Option<Vec2> {
    let view = &estate.view;
    let seen = estate.enemies.iter().filter(|it| is_command(it)).map(|it| (0, it.centre()));
    let remembered = view.landmarks().filter(|it| estate.is_rival(it.id.seat)).map(|it| {
        let command = view.rules().buildings[it.kind].purpose == Purpose::Command;
        (u8::from(!command && it.health < 50), it.plot.outside(from, fx(6)))
    });
    let starts = estate.enemy_starts().filter(|&at| !view.has_explored(at)).map(|at| (0, at));
    let best = seen.chain(remembered).chain(starts).min_by_key(|it| (it.0, (it.1 - from).norm()));
    best.map(|it| it.1)
}

impl Wave {
    pub fn of(squads: &[SquadView]) -> Self {
        Self {
            squads: squads.iter().map(SquadView::id).collect(),
            general: General::default(),
            halt: None,
        }
    }

    pub fn has(&self, squad: &SquadView) -> bool {
        self.squads.contains(&squad.id())
    }

    fn troops<'w>(&self, estate: &Estate<'w>) -> impl Iterator<Item = SquadView<'w>> {
        estate.army.iter().copied().filter(|squad| self.has(squad))
    }

    fn middle(&self, estate: &Estate) -> Option<Vec2> {
        Vec2::mean(self.troops(estate).map(|squad| squad.centre()))
    }

    /// Whether something lies between it and the enemy that it cannot get round.
    pub fn is_barred(&self) -> bool {
        self.halt.is_some_and(|halt| halt.1 > HALTED)
    }

    /// Whether it is nearer to home than to where it is going.
    pub fn is_nearer_home(&self, estate: &Estate) -> bool {
        let Some(at) = self.middle(estate) else { return true };
        lead(estate, at).is_none_or(|goal| (at - estate.home).norm() < (at - goal).norm())
    }

    /// Adds its orders, and says whether it goes on. If not, it is gone or on its way to the camp.
    pub fn command(&mut self, estate: &Estate, camp: Vec2, orders: &mut Vec<Order>) -> bool {
        let troops: Vec<_> = self.troops(estate).collect();
        let Some(middle) = self.middle(estate) else { return false };
        let cut_off =
            troops.iter().any(SquadView::is_cut_off) && !troops.iter().any(SquadView::is_engaged);
        let halt = self.halt.filter(|halt| halt.0.within(middle, fx(6))).unwrap_or((middle, 0));
        self.halt = cut_off.then_some((halt.0, halt.1.saturating_add(1)));
        let near = |foe: &SquadView| {
            troops
                .iter()
                .any(|it| it.centre().within(foe.centre(), fx(HORIZON)) && it.can_harm(foe))
        };
        let (foes, prey): (Vec<_>, Vec<_>) =
            estate.enemies.iter().copied().filter(near).partition(is_dangerous);
        let judges = matches!(estate.level, Level::Normal | Level::Hard);
        // Those who turn their backs in a melee are cut down.
        if judges
            && strength(&foes) > strength(&troops) * 7 / 4
            && !troops.iter().any(SquadView::is_engaged)
        {
            order(troops, Command::Move(Goal::Point(camp)), orders);
            return false;
        }
        let troops = mechanic::command(&troops, &foes, false, orders);
        // It razes what still works, nearest first. A command centre counts as twice as near.
        let worth =
            |it: &&SquadView| it.building().is_some_and(|it| !it.is_shut_down()) || is_command(it);
        let target = prey
            .iter()
            .filter(worth)
            .min_by_key(|it| (it.centre() - middle).norm() / if is_command(it) { 4 } else { 1 });
        let foe = nearest(&foes, middle).map(|foe| foe.centre());
        match (foe.or_else(|| lead(estate, middle)), target) {
            (_, Some(target)) if foes.is_empty() && !self.is_barred() => {
                let due =
                    |it: &SquadView| it.can_harm(target) && task(it) != Task::Attack(target.id());
                order(troops.into_iter().filter(due), Command::Attack(target.id()), orders);
            }
            (Some(objective), _) if estate.level == Level::Rush => {
                rush(&troops, &foes, objective, orders)
            }
            (Some(objective), _) => {
                // The general leaves alone whoever has a foe, and a building is none to stay with.
                let razing = |it: &SquadView| {
                    task(it).squad().is_some_and(|id| prey.iter().any(|it| it.id() == id))
                };
                let (razers, troops): (Vec<_>, Vec<_>) =
                    troops.into_iter().partition(|it| !foes.is_empty() && razing(it));
                order(razers, Command::AttackArea(objective), orders);
                self.general.command(&estate.view, estate.level, &troops, &foes, objective, orders);
            }
            (None, _) => scouting::sweep(&estate.view, &troops, orders),
        }
        true
    }
}
