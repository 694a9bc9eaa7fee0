//! One running bot: its machine, what it waits for, and what it has yet to be told.

use super::Bot;
use super::api::On;
use super::turn::{Turn, Wait};
use super::{facts, news};
use crate::math::Rng;
use crate::script::measures::refused;
use crate::script::{Error, Exception, Machine, Plain, Status, Task};
use crate::sim::{Event, Line, Order, Phase, Refusal, View};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The bytes that a bot may use.
const MEMORY_LIMIT: u32 = 16 << 20;

/// The tick at which a bot that is still placing its army is made ready: half a real minute.
pub const PLACING_LIMIT: u32 = 900;

/// The most events that wait for its handlers.
const NEWS_LIMIT: usize = 256;

/// A bot at a seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Runner {
    bot: Bot,
    machine: Machine,
    desk: Desk,
    /// The tick at which it was stopped by an exception.
    stopped: Option<u32>,
    /// Why the squad that it waits for was not hired.
    unhired: Option<String>,
}

/// What is kept for a bot between its turns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Desk {
    pub luck: Rng,
    /// Each event that waits for a handler, with its arguments.
    pub news: VecDeque<(On, Vec<Plain>)>,
    /// What it printed on its last turn.
    pub lines: Vec<Line>,
    /// Whether `main` queues its orders, and whether the handler does.
    pub queues: [bool; 2],
    /// Whether it has said that it is ready. Over a network, the view shows that later.
    pub ready: bool,
}

impl Runner {
    pub fn new(bot: Bot, luck: Rng) -> Self {
        let desk = Desk {
            luck,
            news: VecDeque::new(),
            lines: Vec::new(),
            queues: [false; 2],
            ready: false,
        };
        let machine = Machine::new(&bot.program, MEMORY_LIMIT);
        Self { bot, machine, desk, stopped: None, unhired: None }
    }

    /// Spends one tick's budget, and gives the orders that came of it.
    pub fn think(&mut self, view: &View) -> Vec<Order> {
        self.desk.lines.clear();
        let playing = |seat: &crate::sim::Seat| !view.sides()[usize::from(seat.0)].resigned;
        let Some(seat) = view.seat().filter(playing) else { return Vec::new() };
        if matches!(view.phase(), Phase::Over(_)) {
            return Vec::new();
        }
        for task in [Task::Main, Task::Handler] {
            let wait = self.machine.blocked(task).map(Wait::of);
            if let Some(outcome) = wait.and_then(|wait| self.outcome(wait, view)) {
                self.machine.resume(&self.bot.program, task, outcome);
            }
        }
        let mut turn = Turn::new(*view, seat, &self.bot, &mut self.desk);
        self.machine.run(&self.bot.program, &mut turn, view.allowance().budget);
        let status = self.machine.status();
        if matches!(status, Status::Crashed(_)) {
            self.stopped.get_or_insert(view.tick());
        }
        if matches!(status, Status::Crashed(_) | Status::Ended) || view.tick() >= PLACING_LIMIT {
            turn.get_ready();
        }
        turn.orders
    }

    /// How a wait ends, if it does now.
    fn outcome(&mut self, wait: Wait, view: &View) -> Option<Result<Plain, Exception>> {
        let begun = view.phase() != Phase::Placement;
        match wait {
            Wait::Until(tick) => (view.tick() >= tick).then_some(Ok(Plain::Unit)),
            Wait::Battle => begun.then_some(Ok(Plain::Unit)),
            Wait::Dismissed(number) => {
                let gone = view.own().all(|squad| u32::from(squad.id().number) != number);
                (gone || begun).then_some(Ok(true.into()))
            }
            Wait::Hired(number) => {
                let hired = view.own().find(|squad| u32::from(squad.id().number) >= number);
                let late = begun.then(|| Refusal::AlreadyPlaced.to_string());
                let failed = || self.unhired.take().or(late).map(|why| Err(refused(why)));
                hired.map(|squad| Ok(facts::squad(view, squad))).or_else(failed)
            }
        }
    }

    /// Keeps an event for its handler, if it has one and its seat may know.
    pub fn hear(&mut self, view: &View, event: &Event) {
        let hiring =
            |task| matches!(self.machine.blocked(task).map(Wait::of), Some(Wait::Hired(_)));
        if let Event::Refused { seat, why } = *event
            && Some(seat) == view.seat()
            && [Task::Main, Task::Handler].into_iter().any(hiring)
        {
            self.unhired = Some(why.to_string());
        } else if self.stopped.is_none() && self.desk.news.len() < NEWS_LIMIT {
            let news = news::of(view, event);
            self.desk.news.extend(news.filter(|(on, _)| self.bot.program.handles(*on as usize)));
        }
    }

    pub fn lines(&self) -> &[Line] {
        &self.desk.lines
    }

    pub fn fault(&self) -> Option<(u32, &Error)> {
        let Status::Crashed(error) = self.machine.status() else { return None };
        Some((self.stopped?, error))
    }
}
