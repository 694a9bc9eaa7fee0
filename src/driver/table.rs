//! A world with the computer players who sit at it.

use crate::ai::Computer;
use crate::setup::{Plan, Player, SetupError};
use crate::sim::{Order, Seat, World};

/// A match on one machine, with no clock.
#[derive(Clone, Debug)]
pub struct Table {
    /// The match as it stands.
    pub world: World,
    computers: Vec<(Seat, Computer)>,
}

impl Table {
    /// Sets a match up.
    pub fn new(plan: &Plan) -> Result<Self, SetupError> {
        Ok(Self::round(plan.build()?, &plan.players))
    }

    /// Seats players round a world that is already made.
    pub fn round(world: World, players: &[Player]) -> Self {
        let computers = players.iter().zip(0..).filter_map(|(player, seat)| match player {
            Player::Computer(level) => Some((Seat(seat), Computer::new(*level))),
            Player::Human | Player::Open => None,
        });
        Self { world, computers: computers.collect() }
    }

    /// What the computer players want of the next tick.
    pub fn orders(&mut self) -> Vec<(Seat, Order)> {
        let world = &self.world;
        let batches = self
            .computers
            .iter_mut()
            .map(|(seat, computer)| (*seat, computer.think(&world.view(*seat))));
        batches
            .flat_map(|(seat, orders)| orders.into_iter().map(move |order| (seat, order)))
            .collect()
    }

    /// Plays at full speed until the match ends or reaches a tick.
    pub fn play_until(&mut self, tick: u32) {
        while self.world.outcome().is_none() && self.world.tick() < tick {
            let orders = self.orders();
            self.world.step(&orders);
        }
    }
}
