//! All that sets one level apart from another in a conquest, besides how often it gives orders and
//! how its general fights. Each has the same income from the same work, and the same eyes.

use super::catalogue;
use crate::ai::Level;

/// How well a level runs its base and picks its fights. Troops are counted in tonnes of their price.
#[derive(Clone, Copy)]
pub struct Policy {
    /// How many refineries it runs at once.
    pub refineries: usize,
    /// Whether it digs plain ground at home, sooner than hold a deposit that is half way to an enemy.
    pub dredges: bool,
    /// The most miners of one refinery.
    pub crew: usize,
    /// The designs that it mines with, the best first.
    pub miners: &'static [&'static str],
    /// The highest level to which it takes a technology.
    pub studies: u8,
    /// The army comes before growth until it is worth so many game seconds of income.
    pub guard: i64,
    /// It also does until it is worth so many hundredths of the largest that it has seen.
    pub parity: u32,
    /// Beyond those it recruits no more than so many tonnes for each real minute of the game.
    pub levy: u32,
    /// How keenly it prefers troops that beat those that it has seen. At 0 it has a fixed mix.
    pub insight: u32,
    /// Ticks for which it reckons with an enemy that is out of sight.
    pub memory: u32,
    /// How many scouts it keeps, and the ticks from the loss of one to the next.
    pub scouts: (usize, u32),
    /// The tick before which no wave sets out.
    pub truce: u32,
    /// Until this tick it builds up, and attacks only an enemy who has left itself wide open.
    pub build_up: u32,
    /// The least in a wave.
    pub wave: u32,
    /// A wave sets out with so many hundredths of what it expects to meet.
    pub margin: u32,
    /// It turns back from so many hundredths of its own strength.
    pub nerve: u32,
    /// The tick of its first raid, and the ticks from the end of one to the next.
    pub raids: (u32, u32),
    /// Whether miners run from raiders, and guards go in no greater numbers than a raid calls for.
    pub wary: bool,
    /// Whether it keeps a hauler and worms. They seldom repay their price.
    pub hauls: bool,
    /// Whether it walls its command centre in.
    pub walls: bool,
}

/// Ticks after its build-up for each hundredth by which it grows bolder, so that equals do not stall.
const BOLDER: u32 = 400;

impl Policy {
    /// That of a level at a tick.
    pub fn at(level: Level, tick: u32) -> Self {
        let first = Self::of(level);
        let bolder = (tick.saturating_sub(first.build_up) / BOLDER).min(first.margin / 3);
        Self { margin: first.margin - bolder, nerve: first.nerve + bolder, ..first }
    }

    /// The same as the game begins.
    pub fn of(level: Level) -> Self {
        let normal = Self {
            refineries: 3,
            dredges: false,
            crew: 4,
            miners: catalogue::MINERS,
            studies: 2,
            guard: 90,
            parity: 70,
            levy: u32::MAX,
            insight: 2,
            memory: 6000,
            scouts: (1, 1800),
            truce: 9000,
            build_up: 32_400,
            wave: 2000,
            margin: 130,
            nerve: 150,
            raids: (2700, 7200),
            wary: true,
            hauls: true,
            walls: true,
        };
        match level {
            Level::Easy => Self {
                refineries: 2,
                crew: 2,
                levy: 160,
                studies: 1,
                insight: 1,
                memory: 2400,
                scouts: (1, 4500),
                truce: 21_600,
                build_up: 28_800,
                wave: 1200,
                margin: 100,
                nerve: 200,
                raids: (9000, 5400),
                wary: false,
                walls: false,
                ..normal
            },
            Level::Normal => normal,
            Level::Hard => Self {
                refineries: 4,
                dredges: true,
                crew: 6,
                miners: catalogue::DREDGERS,
                studies: 3,
                parity: 90,
                insight: 4,
                memory: 9000,
                scouts: (2, 900),
                truce: 5400,
                build_up: 18_000,
                margin: 150,
                hauls: false,
                nerve: 120,
                raids: (2700, 2700),
                ..normal
            },
            Level::Rush => Self {
                refineries: 2,
                studies: 0,
                guard: 270,
                parity: 0,
                hauls: false,
                insight: 0,
                scouts: (1, 4500),
                truce: 0,
                build_up: 0,
                wave: 1,
                margin: 0,
                nerve: u32::MAX,
                raids: (u32::MAX, u32::MAX),
                wary: false,
                walls: false,
                ..normal
            },
        }
    }
}
