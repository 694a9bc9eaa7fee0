//! This process's part in a match, which outlasts every epoch.

use super::epoch::Charter;
use super::freight::Freight;
use super::herald::Herald;
use super::state::{Entry, State};
use super::stream::{Outbox, Slice};
use crate::ai::{Computer, Level};
use crate::codec;
use crate::sim::{Order, Seat};
use std::collections::BTreeMap;

/// Our seat, our stream of orders, and the computer players that add to it.
pub struct Local {
    pub seat: Seat,
    outbox: Outbox,
    freight: Freight,
    pub herald: Herald,
    pub rollbacks: u32,
    pub desyncs: u32,
    /// The computer that plays our own seat, if a person does not.
    pilot: Option<Level>,
    computers: BTreeMap<Seat, Computer>,
    /// The last tick that the computers saw. A new epoch may confirm it again.
    seen: u32,
}

impl Local {
    pub fn new(seat: Seat, pilot: Option<Level>) -> Self {
        Self {
            seat,
            outbox: Outbox::default(),
            freight: Freight::default(),
            herald: Herald::default(),
            rollbacks: 0,
            desyncs: 0,
            pilot,
            computers: BTreeMap::new(),
            seen: 0,
        }
    }

    pub fn send(&mut self, entry: &Entry) {
        match entry {
            // Those that end a program go the same way, so that they keep their order.
            Entry::Order(_, Order::Program { .. }) => self.freight.push(entry),
            _ => self.outbox.push(&codec::encode(entry)),
        }
    }

    /// Hands out the next frame's input.
    pub fn next_slice(&mut self) -> Slice {
        self.freight.top_up(&mut self.outbox);
        self.outbox.next_slice()
    }

    /// Goes back to an epoch's snapshot, and takes up or lays down the seats that it says to.
    pub fn resume(&mut self, charter: &Charter, state: &State) -> Option<()> {
        self.outbox.resume(state.inlet(self.seat))?;
        self.herald.rewind(state.frames);
        for (seat, &stand_in) in (0..).map(Seat).zip(&state.stand_ins) {
            let level = if seat == self.seat { self.pilot } else { Some(stand_in) };
            match level.filter(|_| charter.commander(seat) == self.seat) {
                Some(level) => {
                    _ = self.computers.entry(seat).or_insert_with(|| Computer::new(level))
                }
                None => _ = self.computers.remove(&seat),
            }
        }
        Some(())
    }

    /// Takes note of each confirmed frame in turn. Computers see no other kind.
    pub fn confirm(&mut self, state: &State) {
        self.outbox.confirm(state.inlet(self.seat));
        if state.world.tick() <= self.seen || state.is_over() {
            return;
        }
        self.seen = state.world.tick();
        let mut entries = Vec::new();
        for (&seat, computer) in &mut self.computers {
            entries.extend(
                computer
                    .think(&state.world.view(seat))
                    .into_iter()
                    .map(|order| Entry::Order(seat, order)),
            );
        }
        entries.iter().for_each(|entry| self.send(entry));
    }
}
