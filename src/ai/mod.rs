//! Computer players: a [`View`] in, [`Order`]s out. They stand outside the simulation and see
//! only what their seat sees, so they cannot cheat, and one can take over any seat at any moment.

mod battle;
mod bot;
mod captain;
mod commander;
mod conquest;
mod counters;
mod deposits;
mod general;
mod intelligence;
mod mechanic;
mod muster;
mod scouting;
pub mod siege;
mod skill;

pub use bot::{Bot, BotApi, Brought, shipped_bot, shipped_bots};
pub use commander::Commander;
pub use counters::{Fighter, Force};

use crate::math::Vec2;
use crate::sim::{Command, ORDER_SQUAD_LIMIT, Order, Phase, SquadView, Task, View};
use battle::{Battle, rush};
use conquest::Conqueror;
use serde::{Deserialize, Serialize};
use siege::Castellan;

/// How well a computer plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    /// Keeps its line, but is slow, and lets each squad fight whatever is nearest.
    Easy,
    /// Scouts, gathers, sends squads against what they counter, and falls back from a lost fight.
    Normal,
    /// Also picks its army, bombards, flanks, focuses its fire and spares its shooters.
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
    /// Whether it has seen the fighting begin.
    begun: bool,
    battle: Battle,
    castellan: Castellan,
    conqueror: Conqueror,
}

impl Computer {
    /// A player that remembers nothing yet.
    pub fn new(level: Level) -> Self {
        Self {
            level,
            wakes: 0,
            begun: false,
            battle: Battle::default(),
            castellan: Castellan::default(),
            conqueror: Conqueror::default(),
        }
    }

    /// Its orders, given its seat's view of a confirmed tick. On most ticks there are none.
    pub fn think(&mut self, view: &View) -> Vec<Order> {
        let Some(seat) = view.seat().filter(|_| view.tick() >= self.wakes) else {
            return Vec::new();
        };
        let side = &view.sides()[usize::from(seat.0)];

        let mut orders = Vec::new();
        match view.phase() {
            // Seats start a little apart, so that no tick has all of their batches.
            Phase::Fighting { .. }
                if !self.begun && (self.level != Level::Rush || view.terms().is_some()) =>
            {
                // In a duel that would only hand one of them the first move.
                let apart = if view.sides().len() > 2 { 2 * u32::from(seat.0) } else { 0 };
                (self.begun, self.wakes) = (true, view.tick() + 1 + apart);
                return orders;
            }
            Phase::Placement if !side.ready && view.siege().is_some() => {
                self.castellan.place(view, self.level, &mut orders)
            }
            Phase::Fighting { .. } if !side.resigned && view.siege().is_some() => {
                let hopeful = self.castellan.command(
                    view,
                    self.level,
                    &view.own().collect::<Vec<_>>(),
                    &mut orders,
                );
                orders.extend((!hopeful).then_some(Order::Resign));
            }
            Phase::Placement if !side.ready => self.battle.place(view, self.level, &mut orders),
            Phase::Fighting { .. } if !side.resigned && view.terms().is_some() => {
                self.conqueror.command(view, self.level, &mut orders);
            }
            Phase::Fighting { .. } if !side.resigned => {
                self.battle.command(view, self.level, &mut orders)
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

/// What is left of some squads, in tonnes.
fn strength<'a, 'w: 'a>(squads: impl IntoIterator<Item = &'a SquadView<'w>>) -> u32 {
    squads.into_iter().fold(0, |sum, squad| sum.saturating_add(squad.strength()))
}

/// Whether a squad can do harm, if only by ramming.
fn fights(squad: &SquadView) -> bool {
    squad.is_armed() || squad.model().is_some_and(|model| model.figures.is_ram())
}
