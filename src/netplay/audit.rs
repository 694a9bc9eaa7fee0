//! Finding out that two peers' states differ.

use std::collections::VecDeque;

/// The most checksums that one side may be ahead of the other.
const BACKLOG: usize = 1000;

/// Compares our checksums with one other peer's. Both take theirs at the same frames of an
/// epoch and send them reliably, so they pair up in order.
#[derive(Default)]
pub struct Audit {
    /// Each with whether the match was over by then.
    ours: VecDeque<(u64, bool)>,
    theirs: VecDeque<u64>,
    /// Whether the last pair differed.
    pub differs: bool,
    /// Whether a pair from after the end has been compared: both then know how it ended.
    pub closed: bool,
}

impl Audit {
    pub fn add_ours(&mut self, checksum: u64, over: bool) {
        self.ours.push_back((checksum, over));
    }

    pub fn add_theirs(&mut self, checksum: u64) {
        self.theirs.push_back(checksum);
    }

    /// Whether the other peer withholds its checksums, or invents them.
    pub fn is_overrun(&self) -> bool {
        self.ours.len().abs_diff(self.theirs.len()) > BACKLOG
    }

    /// Compares every pair there is, and counts the times that the states parted.
    pub fn compare(&mut self) -> u32 {
        let (pairs, mut partings) = (self.ours.len().min(self.theirs.len()), 0);
        for ((ours, over), theirs) in self.ours.drain(..pairs).zip(self.theirs.drain(..pairs)) {
            partings += u32::from(ours != theirs && !self.differs);
            (self.differs, self.closed) = (ours != theirs, over);
        }
        partings
    }
}
