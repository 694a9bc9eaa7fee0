//! Programs are too long to go in a stream as they are: every order behind one would wait for it.
//! So each is compressed, and sent in pieces that fill what room a frame has left.

use super::state::Entry;
use super::stream::{Outbox, SLICE};
use crate::codec;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The most bytes of one entry, packed or not. The longest program that compiles is half of that.
const LIMIT: usize = 512 << 10;

/// The bytes that a piece takes in a stream besides its own.
const WRAPPING: usize = 7;

/// The entries that have yet to be sent whole, each as the bytes that are left of it.
#[derive(Default)]
pub struct Freight(VecDeque<VecDeque<u8>>);

impl Freight {
    pub fn push(&mut self, entry: &Entry) {
        self.0.push_back(lz4_flex::compress_prepend_size(&codec::encode(entry)).into());
    }

    /// How many bytes have yet to be sent.
    pub fn unsent(&self) -> usize {
        self.0.iter().map(VecDeque::len).sum()
    }

    /// Adds a piece to an outbox, if its next slice has room.
    pub fn top_up(&mut self, outbox: &mut Outbox) {
        let room = SLICE.saturating_sub(outbox.unsent() + WRAPPING);
        if let Some(rest) = self.0.front_mut().filter(|_| room > 0) {
            let bytes = rest.drain(..room.min(rest.len())).collect();
            let last = self.0.pop_front_if(|rest| rest.is_empty()).is_some();
            outbox.push(&codec::encode(&Entry::Piece { bytes, last }));
        }
    }
}

/// The pieces of an entry whose last has yet to come.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Landing(Vec<u8>);

impl Landing {
    /// Takes a piece, and with the last gives the entry, unless that is too long or damaged.
    pub fn take(&mut self, bytes: &[u8], last: bool) -> Option<Entry> {
        self.0.extend(bytes.iter().take(LIMIT.saturating_sub(self.0.len())));
        let packed = last.then(|| std::mem::take(&mut self.0))?;
        let (size, packed) = packed.split_first_chunk()?;
        let size = Some(u32::from_le_bytes(*size) as usize).filter(|&size| size <= LIMIT)?;
        codec::decode(&lz4_flex::decompress(packed, size).ok()?).ok()
    }
}
