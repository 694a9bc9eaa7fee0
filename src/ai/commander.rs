//! Whatever plays a seat in place of a person.

use super::bot::Runner;
use super::captain::Captain;
use super::{Bot, Computer, Level};
use crate::math::Rng;
use crate::script::Error;
use crate::sim::{Event, Line, Order, View};
use serde::{Deserialize, Serialize};

/// The computer or a bot, with all that it remembers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commander(Mind);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Mind {
    Computer(Box<Computer>),
    Bot(Box<Runner>),
    Captain(Box<Captain>),
}

impl Commander {
    /// The computer, at a level.
    pub fn computer(level: Level) -> Self {
        Self(Mind::Computer(Box::new(Computer::new(level))))
    }

    /// The computer for a person's seat, where it leads only the squads that are handed to it.
    pub fn captain() -> Self {
        Self(Mind::Captain(Box::default()))
    }

    /// A bot at the start of its program, with its random numbers.
    pub fn bot(bot: Bot, luck: Rng) -> Self {
        Self(Mind::Bot(Box::new(Runner::new(bot, luck))))
    }

    /// Its orders, given its seat's view of a confirmed tick.
    pub fn think(&mut self, view: &View) -> Vec<Order> {
        match &mut self.0 {
            Mind::Computer(computer) => computer.think(view),
            Mind::Bot(runner) => runner.think(view),
            Mind::Captain(captain) => captain.think(view),
        }
    }

    /// Takes in the events that led to a view, as far as its seat may know of them.
    pub fn hear(&mut self, view: &View, events: &[Event]) {
        if let Mind::Bot(runner) = &mut self.0 {
            events.iter().for_each(|event| runner.hear(view, event));
        }
    }

    /// What a bot printed when it last thought.
    pub fn lines(&self) -> &[Line] {
        match &self.0 {
            Mind::Computer(_) | Mind::Captain(_) => &[],
            Mind::Bot(runner) => runner.lines(),
        }
    }

    /// The tick at which a bot was stopped, and the exception that did it.
    pub fn fault(&self) -> Option<(u32, &Error)> {
        match &self.0 {
            Mind::Computer(_) | Mind::Captain(_) => None,
            Mind::Bot(runner) => runner.fault(),
        }
    }
}
