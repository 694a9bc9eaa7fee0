//! Each peer's orders as one stream of bytes, cut into a slice for each frame.
//!
//! ```text
//! stream:  | length: 2 | entry ............ | length: 2 | entry .. |
//! frames:  |--- slice ---|--- slice ---|--- slice ---|- slice -|  (empty)  (empty)
//! ```
//!
//! How far a stream has been read is part of the snapshot, and a sender resumes from there in each
//! epoch. That is what applies an order exactly once. Knows nothing of what an entry means.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The most bytes that a peer sends in one frame. More would finish long orders sooner, but each
/// packet repeats every slice that has not been acknowledged.
pub const SLICE: usize = 256;

/// Bytes kept behind the confirmed position. An epoch can start from another peer's confirmed
/// frame, which is never more than a few dozen slices behind ours.
const KEPT: u64 = 64 * SLICE as u64;

/// A peer's input for one frame. The default is empty, which is also what is predicted.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub struct Slice {
    length: usize,
    bytes: [u8; SLICE],
}

impl Default for Slice {
    fn default() -> Self {
        Self { length: 0, bytes: [0; SLICE] }
    }
}

impl From<Slice> for Vec<u8> {
    fn from(slice: Slice) -> Self {
        slice.bytes[..slice.length].to_vec()
    }
}

impl TryFrom<Vec<u8>> for Slice {
    type Error = &'static str;

    fn try_from(bytes: Vec<u8>) -> Result<Self, Self::Error> {
        let mut slice = Self { length: bytes.len(), ..Self::default() };
        slice.bytes.get_mut(..bytes.len()).ok_or("too long a slice")?.copy_from_slice(&bytes);
        Ok(slice)
    }
}

/// The sending end of a stream.
#[derive(Default)]
pub struct Outbox {
    /// The position in the stream of the first byte still kept.
    start: u64,
    bytes: VecDeque<u8>,
    /// How many of the kept bytes have been handed out in this epoch.
    sent: usize,
}

impl Outbox {
    /// Adds an entry. One of 64 KiB or more, which is far beyond any valid order but
    /// a program, is left out.
    pub fn push(&mut self, entry: &[u8]) {
        if let Ok(length) = u16::try_from(entry.len()) {
            self.bytes.extend(length.to_le_bytes().iter().chain(entry));
        }
    }

    /// How many bytes have yet to be handed out.
    pub fn unsent(&self) -> usize {
        self.bytes.len() - self.sent
    }

    /// Hands out the next frame's bytes.
    pub fn next_slice(&mut self) -> Slice {
        let mut slice = Slice::default();
        for (place, byte) in slice.bytes.iter_mut().zip(self.bytes.range(self.sent..)) {
            *place = *byte;
            slice.length += 1;
        }
        self.sent += slice.length;
        slice
    }

    /// Goes back to where a snapshot has read to. Fails if it cannot have read to there.
    pub fn resume(&mut self, inlet: &Inlet) -> Option<()> {
        let sent = usize::try_from(inlet.position.checked_sub(self.start)?).ok()?;
        (sent <= self.bytes.len()).then(|| self.sent = sent)
    }

    /// Lets go of what no epoch can ask for again, given a confirmed frame's inlet.
    pub fn confirm(&mut self, inlet: &Inlet) {
        let spent = inlet.position.saturating_sub(self.start + KEPT) as usize;
        self.bytes.drain(..spent);
        self.start += spent as u64;
        self.sent -= spent;
    }
}

/// The receiving end of a stream.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inlet {
    /// How many bytes have been read.
    position: u64,
    /// The start of an entry whose end has yet to come.
    partial: Vec<u8>,
}

impl Inlet {
    /// Reads a slice, and gives the entries that it completes.
    pub fn read(&mut self, slice: &Slice) -> Vec<Vec<u8>> {
        self.position = self.position.saturating_add(slice.length as u64);
        self.partial.extend(&slice.bytes[..slice.length]);
        let (mut entries, mut rest) = (Vec::new(), self.partial.as_slice());
        while let Some((length, body)) = rest.split_first_chunk()
            && let Some((entry, after)) = body.split_at_checked(u16::from_le_bytes(*length).into())
        {
            entries.push(entry.to_vec());
            rest = after;
        }
        self.partial.drain(..self.partial.len() - rest.len());
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    #[test]
    fn entries_of_any_length_arrive_once_and_in_order_however_often_the_stream_is_rewound() {
        let mut luck = Rng::new(1);
        let entries: Vec<_> = (0..200).map(|n| vec![n; luck.below(900) as usize]).collect();
        let mut outbox = Outbox::default();
        entries.iter().for_each(|entry| outbox.push(entry));
        let (mut inlet, mut read) = (Inlet::default(), Vec::new());
        for _ in 0..200 {
            for _ in 0..luck.below(8) {
                read.extend(inlet.read(&outbox.next_slice()));
            }
            // The sender confirms more than the next epoch's snapshot has read.
            let mut ahead = inlet.clone();
            for _ in 0..luck.below(20) {
                ahead.read(&outbox.next_slice());
            }
            outbox.confirm(&ahead);
            outbox.resume(&inlet).unwrap();
        }
        assert_eq!(read, entries);
        assert!(outbox.bytes.len() as u64 <= KEPT);
    }

    #[test]
    fn a_stream_cannot_resume_beyond_its_end() {
        assert_eq!(Outbox::default().resume(&Inlet { position: 1, partial: Vec::new() }), None);
    }
}
