//! What peers must agree on, and how one frame's inputs change it. A pure function, like the
//! simulation that it wraps.

use super::epoch::Charter;
use super::freight::Landing;
use super::stream::{Inlet, Slice};
use crate::ai::Level;
use crate::codec;
use crate::sim::{Event, Order, Seat, World};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The speeds at which a match can run, in ticks a real second.
pub const SPEED_RANGE: RangeInclusive<u32> = 1..=1000;

/// Tells one run of the program from another: a new one starts a new stream of orders.
pub type Life = u64;

/// An entry in a peer's stream.
#[derive(Serialize, Deserialize)]
pub enum Entry {
    /// An order for the peer's own seat or, from the coordinator, for one that no peer holds.
    Order(Seat, Order),
    /// Ticks a real second, or 0 to pause.
    Speed(u32),
    /// Part of a long entry.
    Piece { bytes: Vec<u8>, last: bool },
}

/// The match between two frames. A clone is a snapshot.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub world: World,
    /// Frames played in all epochs. Each is one tick, except in a pause and after the end.
    pub frames: u64,
    /// The tick at which the match stops, if it has not ended before.
    pub last_tick: Option<u32>,
    /// Ticks a real second when not paused.
    pub speed: u32,
    /// Who has paused the match. The pause ends if they leave.
    pub paused_by: Option<Seat>,
    /// For each seat, the computer that plays it when no peer does.
    pub stand_ins: Vec<Level>,
    /// For each seat, how many of its orders have been applied.
    pub orders: Vec<u64>,
    /// Each peer's stream. It is kept while the peer is away, in case the same life returns.
    streams: BTreeMap<Seat, (Life, Inlet, Landing)>,
}

impl State {
    pub fn new(world: World, stand_ins: Vec<Level>, speed: u32, last_tick: Option<u32>) -> Self {
        let (orders, streams) = (vec![0; stand_ins.len()], BTreeMap::new());
        Self { world, frames: 0, last_tick, speed, paused_by: None, stand_ins, orders, streams }
    }

    /// Checks a state that came from a peer.
    pub fn validate(&self) -> Result<(), &'static str> {
        let seats = self.world.sides().len();
        if self.stand_ins.len() != seats || self.orders.len() != seats {
            return Err("its seats do not match its world");
        }
        if !SPEED_RANGE.contains(&self.speed) || self.frames > u64::MAX / 2 {
            return Err("its clock is out of range");
        }
        self.world.validate()
    }

    /// Whether two states have the same seats, rulebook and size of map. The window and the
    /// computers count on these never changing in a match.
    pub fn has_setting_of(&self, other: &Self) -> bool {
        let setting = |state: &Self| {
            let view = state.world.view_all();
            codec::checksum(&(
                &state.stand_ins,
                view.rules(),
                view.map().width(),
                view.map().height(),
                view.siege().map(|siege| (siege.attackers, siege.castle())),
            ))
        };
        setting(self) == setting(other)
    }

    /// Makes ready for an epoch's first frame.
    pub fn open(&mut self, charter: &Charter) {
        self.paused_by.take_if(|seat| !charter.roster.contains_key(seat));
        for (&seat, &life) in &charter.roster {
            if self.streams.get(&seat).is_none_or(|stream| stream.0 != life) {
                self.streams.insert(seat, (life, Inlet::default(), Landing::default()));
            }
        }
    }

    /// How far the stream of a member of the roster has been read.
    pub fn inlet(&self, seat: Seat) -> &Inlet {
        &self.streams[&seat].1
    }

    /// Whether the world will change no more.
    pub fn is_over(&self) -> bool {
        self.world.outcome().is_some()
            || self.last_tick.is_some_and(|last| self.world.tick() >= last)
    }

    /// Plays one frame, given a slice from each member of the roster in turn.
    pub fn advance(
        &mut self,
        charter: &Charter,
        slices: impl Iterator<Item = Slice>,
    ) -> Vec<Event> {
        self.frames += 1;
        let mut orders = Vec::new();
        for (&sender, slice) in charter.roster.keys().zip(slices) {
            let (_, inlet, landing) = self.streams.get_mut(&sender).expect("the epoch was opened");
            for entry in inlet.read(&slice) {
                // Every peer passes over the same bad entries, so they do no harm.
                let entry = match codec::decode(&entry) {
                    Ok(Entry::Piece { bytes, last }) => landing.take(&bytes, last),
                    entry => entry.ok(),
                };
                match entry {
                    Some(Entry::Order(seat, order)) if charter.commander(seat) == sender => {
                        orders.push((seat, order));
                    }
                    Some(Entry::Speed(0)) => self.paused_by = Some(sender),
                    Some(Entry::Speed(speed)) if SPEED_RANGE.contains(&speed) => {
                        (self.speed, self.paused_by) = (speed, None);
                    }
                    _ => {}
                }
            }
        }
        if self.is_over() {
            return Vec::new();
        }
        for (seat, _) in &orders {
            if let Some(count) = self.orders.get_mut(usize::from(seat.0)) {
                *count = count.saturating_add(1);
            }
        }
        if self.paused_by.is_some() { self.world.apply(&orders) } else { self.world.step(&orders) }
    }
}
