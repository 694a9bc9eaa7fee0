//! A worse network than the real one, on purpose.

use super::{Arrival, Channel, Link, Transport};
use crate::math::Rng;
use crate::netplay::NetError;
use std::collections::VecDeque;
use std::time::Duration;

/// Delay and loss to add to every packet that a process sends. The default adds none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weather {
    /// The least that a packet is held back.
    pub delay: Duration,
    /// The most that is added to the delay, at random.
    pub jitter: Duration,
    /// The share of unreliable packets that are lost, in percent.
    pub loss: u32,
    /// Decides which packets suffer.
    pub seed: u64,
}

/// A transport in bad weather.
pub struct Weathered<T: Transport> {
    transport: T,
    weather: Weather,
    luck: Rng,
    now: Duration,
    /// Packets with the time each is due, soonest first.
    held: VecDeque<(Duration, Link, Channel, Vec<u8>)>,
    /// When the last reliable packet is due: the next may not overtake it.
    reliable_due: Duration,
}

impl<T: Transport> Weathered<T> {
    pub fn new(transport: T, weather: Weather) -> Self {
        let (luck, now) = (Rng::new(weather.seed), Duration::ZERO);
        Self { transport, weather, luck, now, held: VecDeque::new(), reliable_due: now }
    }

    fn release(&mut self, until: Duration) {
        while let Some((_, link, channel, packet)) = self.held.pop_front_if(|held| held.0 <= until)
        {
            self.transport.send(link, channel, packet);
        }
    }
}

impl<T: Transport> Transport for Weathered<T> {
    fn send(&mut self, link: Link, channel: Channel, packet: Vec<u8>) {
        let jitter = self.weather.jitter * self.luck.below(1001) / 1000;
        let mut due = self.now + self.weather.delay + jitter;
        if channel == Channel::Reliable {
            due = due.max(self.reliable_due);
            self.reliable_due = due;
        } else if self.luck.below(100) < self.weather.loss {
            return;
        }
        let place = self.held.partition_point(|held| held.0 <= due);
        self.held.insert(place, (due, link, channel, packet));
        self.release(self.now);
    }

    fn poll(&mut self, now: Duration) -> Result<Vec<Arrival>, NetError> {
        self.now = now;
        self.release(now);
        self.transport.poll(now)
    }
}

impl<T: Transport> Drop for Weathered<T> {
    /// Packets on their way outlive their sender.
    fn drop(&mut self) {
        self.release(Duration::MAX);
    }
}
