//! A timing wheel: things that are due later cost nothing until their spoke comes round.

use serde::{Deserialize, Serialize};

const SPOKES: usize = 32;

/// Items, each with the tick at which it is due.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wheel<T>([Vec<(u32, T)>; SPOKES]);

impl<T> Default for Wheel<T> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Vec::new()))
    }
}

impl<T> Wheel<T> {
    /// Adds an item for a tick that has not yet been taken.
    pub fn add(&mut self, due: u32, item: T) {
        self.0[due as usize % SPOKES].push((due, item));
    }

    /// Removes the items due at a tick, in the order they were added.
    pub fn take(&mut self, now: u32) -> Vec<T> {
        let spoke = &mut self.0[now as usize % SPOKES];
        spoke.extract_if(.., |(due, _)| *due <= now).map(|(_, item)| item).collect()
    }

    /// Every waiting item.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten().map(|(_, item)| item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_comes_due_once_at_its_own_tick_however_far_off() {
        let mut wheel = Wheel::default();
        for due in [3, 3 + SPOKES as u32, 1000, 3] {
            wheel.add(due, due);
        }
        let fired: Vec<_> = (0..1100)
            .flat_map(|now| wheel.take(now).into_iter().map(move |due| (now, due)))
            .collect();
        assert_eq!(fired, [(3, 3), (3, 3), (35, 35), (1000, 1000)]);
    }
}
