//! A world with the computer players and bots who sit at it.

use super::Crash;
use crate::ai::Commander;
use crate::setup::{Plan, Player, SetupError};
use crate::sim::{Event, Line, Order, Seat, World};

/// A match on one machine, with no clock.
#[derive(Clone, Debug)]
pub struct Table {
    /// The match as it stands.
    pub world: World,
    commanders: Vec<(Seat, Commander)>,
}

impl Table {
    /// Sets a match up.
    pub fn new(plan: &Plan) -> Result<Self, SetupError> {
        Ok(Self::round(plan.build()?, &plan.players))
    }

    /// Seats players round a world that is already made. A person has a captain for squads handed over.
    pub fn round(world: World, players: &[Player]) -> Self {
        let seats = players.iter().zip((0..).map(Seat));
        let commanders = seats.map(|(player, seat)| {
            (seat, player.commander(&world, seat).unwrap_or_else(Commander::captain))
        });
        Self { commanders: commanders.collect(), world }
    }

    /// What the computer players and bots want of the next tick.
    pub fn orders(&mut self) -> Vec<(Seat, Order)> {
        let mut orders = Vec::new();
        for (seat, commander) in &mut self.commanders {
            let batch = commander.think(&self.world.view(*seat));
            orders.extend(batch.into_iter().map(|order| (*seat, order)));
        }
        orders
    }

    /// Tells them of the events that the world has just given.
    pub fn hear(&mut self, events: &[Event]) {
        for (seat, commander) in &mut self.commanders {
            commander.hear(&self.world.view(*seat), events);
        }
    }

    /// Plays one tick.
    pub fn step(&mut self) -> Vec<Event> {
        let orders = self.orders();
        let events = self.world.step(&orders);
        self.hear(&events);
        events
    }

    /// Plays at full speed until the match ends or reaches a tick.
    pub fn play_until(&mut self, tick: u32) {
        while self.world.outcome().is_none() && self.world.tick() < tick {
            self.step();
        }
    }

    /// What bots printed while they last gave orders.
    pub fn lines(&self) -> impl Iterator<Item = (Seat, &Line)> {
        self.commanders.iter().flat_map(|(seat, it)| it.lines().iter().map(|line| (*seat, line)))
    }

    /// The bots that have been stopped.
    pub fn crashes(&self) -> impl Iterator<Item = Crash> {
        self.commanders.iter().filter_map(|(seat, commander)| Crash::of(*seat, commander))
    }
}
