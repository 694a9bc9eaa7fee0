//! This process's part in a match, which outlasts every epoch.

use super::epoch::Charter;
use super::freight::Freight;
use super::herald::Herald;
use super::state::{Entry, State};
use super::stream::{Outbox, SLICE, Slice};
use crate::ai::Commander;
use crate::codec;
use crate::driver::Crash;
use crate::setup::Player;
use crate::sim::{Event, Order, Seat};
use std::collections::BTreeMap;

/// While more bytes than this wait to be sent, computers and bots lose their turns, so that one
/// that gives orders faster than the stream carries them delays nobody's by long.
const BACKLOG: usize = 8 * SLICE;

/// Our seat, our stream of orders, and the computer players and bots that add to it.
pub struct Local {
    pub seat: Seat,
    outbox: Outbox,
    freight: Freight,
    pub herald: Herald,
    pub rollbacks: u32,
    pub desyncs: u32,
    /// Who plays our own seat, and any others that are not left to their stand-ins. Bots never
    /// leave the process that read them.
    players: BTreeMap<Seat, Player>,
    commanders: BTreeMap<Seat, Commander>,
    /// The last frame whose events they heard.
    heard: u64,
    /// The last tick that the computers saw. A new epoch may confirm it again.
    seen: u32,
}

impl Local {
    pub fn new(seat: Seat, players: BTreeMap<Seat, Player>) -> Self {
        Self {
            seat,
            outbox: Outbox::default(),
            freight: Freight::default(),
            herald: Herald::default(),
            rollbacks: 0,
            desyncs: 0,
            players,
            commanders: BTreeMap::new(),
            heard: 0,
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
            let player = self.players.get(&seat).cloned().unwrap_or(Player::Computer(stand_in));
            if charter.commander(seat) != self.seat {
                self.commanders.remove(&seat);
            } else {
                // A person's captain leads the squads that are handed to it.
                let commander =
                    || player.commander(&state.world, seat).unwrap_or_else(Commander::captain);
                self.commanders.entry(seat).or_insert_with(commander);
            }
        }
        Some(())
    }

    /// Takes note of each confirmed frame in turn, with its events. Computers see no other kind.
    pub fn confirm(&mut self, state: &State, events: &[Event]) {
        self.outbox.confirm(state.inlet(self.seat));
        if state.frames > self.heard {
            self.heard = state.frames;
            for (&seat, commander) in &mut self.commanders {
                commander.hear(&state.world.view(seat), events);
            }
        }
        if state.world.tick() <= self.seen || state.is_over() {
            return;
        }
        self.seen = state.world.tick();
        if self.outbox.unsent() + self.freight.unsent() > BACKLOG {
            return;
        }
        let mut entries = Vec::new();
        for (&seat, commander) in &mut self.commanders {
            let orders = commander.think(&state.world.view(seat));
            entries.extend(orders.into_iter().map(|order| Entry::Order(seat, order)));
        }
        entries.iter().for_each(|entry| self.send(entry));
    }

    /// The bots of this process that have been stopped.
    pub fn crashes(&self) -> impl Iterator<Item = Crash> {
        self.commanders.iter().filter_map(|(&seat, commander)| Crash::of(seat, commander))
    }
}
