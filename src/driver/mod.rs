//! Runs a match from its seats, a clock and a source of orders. Knows nothing of windows or
//! networks.

mod journey;
pub mod ladder;
mod solo;
mod sync_test;
mod table;
pub mod traffic;

pub use journey::Journey;
pub use solo::Solo;
pub use sync_test::{Desync, SyncTest};
pub use table::Table;

use crate::ai::Commander;
use crate::sim::{Event, Order, Seat, World};
use serde::Serialize;
use std::fmt;
use std::time::Duration;

/// The speeds that a player can pick, in ticks a real second.
pub const SPEEDS: [u32; 6] = [10, 20, 30, 45, 60, 120];

/// A match in progress, as the window sees it.
pub trait Session {
    /// Plays whatever is due at `now`, counted from any fixed moment. Gives each event once.
    fn update(&mut self, now: Duration) -> Vec<Event>;

    /// The newest world. Over a network it may be a prediction.
    fn world(&self) -> &World;

    /// The world one tick before that.
    fn previous(&self) -> &World;

    /// How far the present moment is from `previous` to `world`, from 0 to 1.
    fn blend(&self) -> f32;

    /// The seat that is played here; `None` for an onlooker.
    fn seat(&self) -> Option<Seat>;

    /// Gives an order for that seat.
    fn send(&mut self, order: Order);

    /// Ticks a real second; 0 in a pause.
    fn speed(&self) -> u32;

    /// Asks for another speed.
    fn set_speed(&mut self, speed: u32);

    /// Something that the player should be told for as long as it holds.
    fn notice(&self) -> Option<String> {
        None
    }
}

/// A bot was stopped by an exception.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Crash {
    /// Its seat.
    pub seat: u8,
    /// When.
    pub tick: u32,
    /// The file, the line and the message, on one line.
    pub cause: String,
}

impl Crash {
    /// For whatever plays a seat, if it is a bot that has been stopped.
    pub fn of(Seat(seat): Seat, commander: &Commander) -> Option<Self> {
        let (tick, fault) = commander.fault()?;
        Some(Self { seat, tick, cause: fault.to_string().replace(char::is_control, " ") })
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Seat {}'s bot stopped at tick {}: {:.400}", self.seat, self.tick, self.cause)
    }
}

/// Where a match stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Report {
    /// Ticks played.
    pub ticks: u32,
    /// The first seat of the winning team, counted from 0.
    pub winner: Option<u8>,
    /// Whether it has ended, won or drawn.
    pub over: bool,
    /// The world's checksum. In JSON it is hexadecimal text, which no reader rounds.
    #[serde(serialize_with = "hexadecimal")]
    pub checksum: u64,
}

fn hexadecimal<S: serde::Serializer>(checksum: &u64, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&format_args!("{checksum:016x}"))
}

impl Report {
    /// For a world as it is.
    pub fn of(world: &World) -> Self {
        let winner = world.winning_seat().map(|seat| seat.0);
        Self {
            ticks: world.tick(),
            winner,
            over: world.outcome().is_some(),
            checksum: world.checksum(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.winner, self.over) {
            (Some(seat), _) => write!(f, "Seat {seat} won")?,
            (None, true) => write!(f, "Drawn")?,
            (None, false) => write!(f, "Undecided")?,
        }
        write!(f, " after {} ticks; checksum {:016x}", self.ticks, self.checksum)
    }
}
