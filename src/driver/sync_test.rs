//! Plays a world the way a bad network would, and checks that this changes nothing.

use crate::codec::{decode, encode};
use crate::sim::{Event, Order, Seat, World};

/// Ticks between trips through bytes, and between losses of the caches. Both are prime, so that
/// they fall on every phase of whatever else is periodic.
const RESTORE: u32 = 61;
const FORGET: u32 = 97;

/// A rolled-back world came out differently.
#[derive(Debug, thiserror::Error)]
#[error("the sync test failed at tick {tick}: {cause}")]
pub struct Desync {
    tick: u32,
    cause: String,
}

/// A twin of a world that is rolled back on every tick.
pub struct SyncTest {
    twin: World,
}

impl SyncTest {
    /// Starts from a world. The twin shares none of its caches.
    pub fn new(world: &World) -> Self {
        let mut twin = world.clone();
        twin.drop_caches();
        Self { twin }
    }

    /// The twin, for making a change from outside play to both worlds.
    pub fn twin(&mut self) -> &mut World {
        &mut self.twin
    }

    /// Steps `world` plainly. The twin first runs ahead on the guess that no orders come, and is
    /// then restored and given them.
    pub fn step(
        &mut self,
        world: &mut World,
        orders: &[(Seat, Order)],
    ) -> Result<Vec<Event>, Desync> {
        let tick = world.tick();
        let desync = |cause: String| Desync { tick, cause };
        let mut guess = self.twin.clone();
        for _ in 0..if orders.is_empty() { 1 } else { 8 } {
            guess.step(&[]);
        }
        if tick.is_multiple_of(RESTORE) {
            self.twin = decode(&encode(&self.twin)).map_err(|error| desync(error.to_string()))?;
            self.twin
                .validate()
                .map_err(|fault| desync(format!("a peer would refuse it: {fault}")))?;
        } else if tick.is_multiple_of(FORGET) {
            self.twin.drop_caches();
        }
        let events = world.step(orders);
        if self.twin.step(orders) != events || self.twin.checksum() != world.checksum() {
            return Err(desync("the rolled-back world differs".into()));
        }
        Ok(events)
    }
}
