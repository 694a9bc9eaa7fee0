//! Tells the player of each event once, though a rollback plays its frame again.

use crate::sim::Event;

/// How many frames an event may move in a rollback and still be the same event.
const DRIFT: u64 = 16;

/// How many frames an event is remembered: more than a rollback or a new epoch can go back.
const MEMORY: u64 = 64;

/// The events of recent frames.
#[derive(Default)]
pub struct Herald {
    /// Those that stand, oldest first, with their frames.
    standing: Vec<(u64, Event)>,
    /// Those that were told, but whose frames were then taken back.
    undone: Vec<(u64, Event)>,
    untold: Vec<Event>,
}

impl Herald {
    /// Notes that every frame after this one is to be played again.
    pub fn rewind(&mut self, frame: u64) {
        let kept = self.standing.partition_point(|told| told.0 <= frame);
        self.undone.extend(self.standing.drain(kept..));
    }

    /// Notes what a frame brought.
    pub fn hear(&mut self, frame: u64, events: Vec<Event>) {
        for event in events {
            let same = |told: &(u64, Event)| told.1 == event && told.0.abs_diff(frame) <= DRIFT;
            match self.undone.iter().position(same) {
                Some(told) => _ = self.undone.remove(told),
                None => self.untold.push(event),
            }
            self.standing.push((frame, event));
        }
        for told in [&mut self.standing, &mut self.undone] {
            told.retain(|told| told.0 + MEMORY >= frame);
        }
    }

    /// The events that are news.
    pub fn tell(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.untold)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rollback_tells_only_what_is_new_even_if_an_event_has_moved() {
        let mut herald = Herald::default();
        herald.hear(5, vec![Event::Began]);
        assert_eq!(herald.tell(), [Event::Began]);
        herald.rewind(3);
        herald.hear(4, vec![Event::Ended]);
        herald.hear(6, vec![Event::Began]);
        assert_eq!(herald.tell(), [Event::Ended]);
    }

    #[test]
    fn an_event_that_really_happens_again_is_told_again() {
        let mut herald = Herald::default();
        herald.hear(5, vec![Event::Began]);
        herald.rewind(4);
        herald.hear(5, vec![Event::Began, Event::Began]);
        herald.hear(6, vec![Event::Began]);
        assert_eq!(herald.tell(), [Event::Began; 3]);
    }
}
