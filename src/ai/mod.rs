//! Computer players: a [`View`] in, [`Order`]s out. They stand outside the simulation and see
//! only what their seat sees, so they cannot cheat, and one can take over any seat at any moment.

mod bot;
mod commander;
mod conquest;
mod deposits;
mod general;
mod mechanic;
mod scouting;

pub use bot::{Bot, BotApi, Brought, shipped_bot, shipped_bots};
pub use commander::Commander;

use crate::math::Vec2;
use crate::sim::{Command, Goal, ORDER_SQUAD_LIMIT, Order, Phase, SquadView, Task, View};
use conquest::Conqueror;
use general::General;
use scouting::Scouting;
use serde::{Deserialize, Serialize};

/// How well a computer plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    /// Keeps its line, but is slow, and lets each squad fight whatever is nearest.
    Easy,
    /// Keeps its line, holds its cavalry back, and lets squads use their judgement.
    Normal,
    /// The same, with quicker reactions.
    Hard,
    /// A baseline: sends everything straight at the enemy.
    Rush,
}

impl Level {
    /// Every level.
    pub const ALL: [Self; 4] = [Self::Easy, Self::Normal, Self::Hard, Self::Rush];

    /// Its name on the command line, after `ai:`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
            Self::Rush => "rush",
        }
    }

    /// Ticks between its batches of orders.
    fn reaction(self) -> u32 {
        match self {
            Self::Easy => 90,
            Self::Normal | Self::Rush => 30,
            Self::Hard => 15,
        }
    }
}

/// One computer player and all that it remembers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Computer {
    level: Level,
    /// The tick of its next batch.
    wakes: u32,
    /// Whether it has given its robots their programs.
    programmed: bool,
    scouting: Scouting,
    general: General,
    conqueror: Conqueror,
}

impl Computer {
    /// A player that remembers nothing yet.
    pub fn new(level: Level) -> Self {
        Self {
            level,
            wakes: 0,
            programmed: false,
            scouting: Scouting::default(),
            general: General::default(),
            conqueror: Conqueror::default(),
        }
    }

    /// Its orders, given its seat's view of a confirmed tick. On most ticks there are none.
    pub fn think(&mut self, view: &View) -> Vec<Order> {
        let Some(seat) = view.seat().filter(|_| view.tick() >= self.wakes) else {
            return Vec::new();
        };
        let side = &view.sides()[usize::from(seat.0)];
        let own: Vec<_> = view.own().collect();
        let mut orders = Vec::new();
        match view.phase() {
            Phase::Placement if !side.ready => orders.push(Order::Ready),
            Phase::Fighting { .. } if !side.resigned && view.terms().is_some() => {
                self.conqueror.command(view, self.level, &mut orders);
            }
            Phase::Fighting { .. } if !side.resigned && !own.is_empty() => {
                let enemies: Vec<_> = view.enemies().collect();
                let objective = self.scouting.objective(view, side.team, &own, &enemies);
                let programs = matches!(self.level, Level::Normal | Level::Hard);
                if programs && !std::mem::replace(&mut self.programmed, true) {
                    mechanic::program(&own, &mut orders);
                }
                let own = mechanic::command(&own, &enemies, programs, &mut orders);
                if self.scouting.sweeping {
                    scouting::sweep(view, &own, &mut orders);
                } else if self.level == Level::Rush {
                    rush(&own, &enemies, objective, &mut orders);
                } else {
                    self.general.command(view, self.level, &own, &enemies, objective, &mut orders);
                }
            }
            _ => return orders,
        }
        self.wakes = view.tick() + self.level.reaction();
        orders
    }
}

/// Gives squads a command that replaces what they are doing.
fn order<'w>(
    squads: impl IntoIterator<Item = SquadView<'w>>,
    command: Command,
    orders: &mut Vec<Order>,
) {
    let ids: Vec<_> = squads.into_iter().map(|squad| squad.id()).collect();
    let batches = ids.chunks(ORDER_SQUAD_LIMIT);
    orders.extend(batches.map(|squads| Order::Command {
        squads: squads.to_vec(),
        command,
        queue: false,
    }));
}

fn task(squad: &SquadView) -> Task {
    squad.tasks().next().unwrap_or(Task::Idle)
}

fn nearest<'w>(squads: &[SquadView<'w>], to: Vec2) -> Option<SquadView<'w>> {
    squads.iter().copied().min_by_key(|squad| (squad.centre() - to).norm())
}

/// Every squad that has no enemy goes for the nearest in sight, or else for the objective.
fn rush(own: &[SquadView], enemies: &[SquadView], objective: Vec2, orders: &mut Vec<Order>) {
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
