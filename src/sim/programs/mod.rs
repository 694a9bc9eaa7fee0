//! Programs in robots and squads. The language is `script`'s; this is the world that it sees.
//!
//! A program that waits is touched by nothing, and snapshots share it. Whatever might end its
//! wait only puts it on a list, to have a look on the next turn: what it waits for is then read
//! from the state, so a needless wake changes nothing.

mod api;
mod base;
mod check;
mod commands;
mod contacts;
mod gunnery;
mod host;
mod load;
mod nearby;
mod notes;
mod post;
mod schedule;
mod senses;
mod stock;

pub use api::Api;
pub use notes::{Drawing, Line, Shape};
pub use stock::{stock_program, stock_programs, stock_source, text_named, texts_in};

use super::wheel::Wheel;
use super::{Command, Seat, SquadId, World};
use crate::codec::Shared;
use crate::math::{Fine, Rng};
use crate::rules::SEAT_LIMIT;
use crate::script::{Error, Machine, Plain, Program};
use notes::Notes;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// The bytes that one program may use, and all of a seat's together.
pub const MEMORY_LIMIT: u32 = 256 << 10;
pub const SEAT_MEMORY_LIMIT: u64 = 64 << 20;

/// The most different programs that a seat runs at one time.
pub const PROGRAM_LIMIT: usize = 64;

/// What programs may spend in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allowance {
    /// Each of them.
    pub budget: u32,
    /// All of a seat's together.
    pub pool: u32,
}

impl Allowance {
    /// The usual budgets, by name.
    pub const BUDGETS: [(&str, u32); 3] = [("blitz", 1000), ("normal", 10_000), ("deep", 50_000)];
    /// The most that either figure may be.
    pub const LIMIT: u32 = 10_000_000;
}

impl Default for Allowance {
    fn default() -> Self {
        Self { budget: Self::BUDGETS[1].1, pool: 200_000 }
    }
}

/// Names a running program: its squad's index, and its place in that squad's crew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Who {
    pub squad: u32,
    pub slot: u16,
}

/// The running copies of a squad's program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crew {
    /// The digest of its source.
    pub program: u64,
    /// Whether one copy commands the whole squad. If not, each robot has its own.
    pub whole: bool,
    /// A bit for each handler that the program has.
    pub handlers: u16,
    pub minds: Vec<Mind>,
}

impl Crew {
    /// Which of its minds runs the robot at this place in the squad.
    #[inline]
    pub fn slot(&self, member: usize) -> usize {
        if self.whole { 0 } else { member }
    }
}

/// One running copy of a program, and what the world keeps for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mind {
    /// Gone when its robot or squad is, or when it outgrew its seat's memory.
    pub machine: Option<Shared<Machine>>,
    /// Why it has stopped, if by an exception.
    pub fault: Option<Shared<Error>>,
    pub luck: Rng,
    /// Whether it wanted more than it could spend on its last turn.
    pub lamp: bool,
    /// The tick of that turn.
    pub ran: u32,
    /// The tick at which the wheel will wake it, if that is in the future.
    pub alarm: u32,
    /// Counts the errands that it has given, so that a call can tell that its own was replaced.
    pub errands: u32,
    /// The squad that it last told its own to destroy.
    pub quarry: Option<SquadId>,
    /// Whether it waits for an enemy to come into sight.
    pub watching: bool,
    /// Whether one was in sight when its squad last looked about.
    pub sees: bool,
    pub happenings: VecDeque<Happening>,
    pub mail: VecDeque<Letter>,
    pub timers: Vec<Reminder>,
    pub notes: Option<Shared<Notes>>,
}

/// Something that a handler is to be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Happening {
    /// So many MJ of hits were taken.
    Hit(Fine),
    /// An enemy came into sight.
    EnemySeen,
    /// The player gave an order.
    Ordered(Command),
    /// The missile with this number was launched at it.
    Missile(u32),
    /// It rammed something, or was rammed.
    Collision,
    /// Its battery ran out.
    PowerLost,
    /// The squad-mate with this index was destroyed.
    FriendLost(u32),
}

/// A message on its way to a handler.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Letter {
    /// The tick at which it was sent. It arrives on the next.
    pub sent: u32,
    /// The sender's id.
    pub from: i64,
    pub body: Shared<Plain>,
}

/// A program's timer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reminder {
    pub name: std::sync::Arc<str>,
    pub due: u32,
    /// Ticks until it is due again, or 0 if it is not.
    pub period: u32,
}

/// What a seat's programs have used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Account {
    /// What they have spent beyond their pool, which the next ticks repay.
    pub debt: u64,
    /// In bytes.
    pub memory: u64,
}

/// Every program of a match, and the turns that they are waiting for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Programs {
    pub allowance: Allowance,
    /// By owner and by digest. Only those in use are kept.
    pub library: Shared<BTreeMap<(Seat, u64), Program<Api>>>,
    pub accounts: [Account; SEAT_LIMIT as usize],
    /// Those that are to have a look on the next turn.
    pub awake: Vec<Who>,
    pub alarms: Wheel<Who>,
}

/// A robot or a squad that has a program, as its owner knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Programmed {
    /// The squad.
    pub squad: SquadId,
    /// The index of the robot, unless the program commands the whole squad.
    pub robot: Option<u32>,
}

impl World {
    pub(super) fn crew(&self, squad: u32) -> Option<&Crew> {
        self.squads[squad as usize].crew.as_deref()
    }

    fn mind(&self, who: Who) -> Option<&Mind> {
        self.crew(who.squad)?.minds.get(usize::from(who.slot))
    }

    /// For one that exists.
    fn mind_mut(&mut self, who: Who) -> &mut Mind {
        let crew = self.squads[who.squad as usize].crew.as_mut().expect("it has a program");
        &mut crew.edit().minds[usize::from(who.slot)]
    }

    /// The index of the robot that a program runs, unless it commands a squad.
    fn body(&self, who: Who) -> Option<usize> {
        let squad = &self.squads[who.squad as usize];
        squad
            .crew
            .as_ref()
            .filter(|crew| !crew.whole)
            .map(|_| squad.first as usize + usize::from(who.slot))
    }

    /// The program that runs a robot or commands its squad.
    #[inline]
    pub(super) fn pilot_of(&self, robot: usize) -> Option<Who> {
        let index = self.robots[robot].squad;
        let squad = &self.squads[index as usize];
        let slot = squad.crew.as_ref()?.slot(robot - squad.first as usize);
        Some(Who { squad: index, slot: slot as u16 })
    }

    /// Every running copy of a squad's program.
    fn crew_of(&self, squad: u32) -> impl Iterator<Item = Who> + use<> {
        (0..self.crew(squad).map_or(0, |crew| crew.minds.len() as u16))
            .map(move |slot| Who { squad, slot })
    }
}
