//! An epoch's snapshot on its way to a peer: compressed, in pieces, and trusted by nobody.

use super::epoch::Charter;
use super::message::Message;
use super::state::State;
use crate::codec;

/// The bytes in a piece. WebRTC loses a message of over 64 KiB without a word.
const PIECE: usize = 16 << 10;

/// The largest snapshot, in bytes, whether compressed or not.
pub const SNAPSHOT_LIMIT: usize = 128 << 20;

/// The messages that start an epoch on another peer.
pub fn pack(charter: &Charter, state: &State) -> Vec<Message> {
    let packed = lz4_flex::compress_prepend_size(&codec::encode(state));
    let bytes = u32::try_from(packed.len()).unwrap_or(u32::MAX);
    let pieces = packed.chunks(PIECE).map(|piece| Message::Piece(piece.to_vec()));
    std::iter::once(Message::Epoch { charter: charter.clone(), bytes }).chain(pieces).collect()
}

/// A snapshot that is arriving. Its errors complete the words "the host sent".
pub struct Parcel {
    charter: Charter,
    expected: usize,
    packed: Vec<u8>,
}

fn within_limit(bytes: usize) -> Result<usize, String> {
    let too_large = || format!("a match larger than the limit of {} MiB", SNAPSHOT_LIMIT >> 20);
    Some(bytes).filter(|&bytes| bytes <= SNAPSHOT_LIMIT).ok_or_else(too_large)
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("a match that cannot be played: {cause}")
}

impl Parcel {
    pub fn new(charter: Charter, bytes: u32) -> Result<Self, String> {
        Ok(Self { charter, expected: within_limit(bytes as usize)?, packed: Vec::new() })
    }

    /// How much has come, from 0 to 99.
    pub fn percent(&self) -> u8 {
        (self.packed.len() as u64 * 100 / (self.expected as u64 + 1)) as u8
    }

    /// Adds a piece. After the last, gives an epoch that is safe to start.
    pub fn add(&mut self, piece: &[u8]) -> Result<Option<(Charter, State)>, String> {
        self.packed.extend(piece);
        if self.packed.len() < self.expected {
            return Ok(None);
        }
        let (size, body) = lz4_flex::block::uncompressed_size(&self.packed).map_err(damaged)?;
        let plain = lz4_flex::decompress(body, within_limit(size)?).map_err(damaged)?;
        let state: State = codec::decode(&plain).map_err(damaged)?;
        state.validate().map_err(damaged)?;
        if self.charter.roster.keys().any(|seat| usize::from(seat.0) >= state.stand_ins.len()) {
            return Err(damaged("its roster names a seat that it does not have"));
        }
        Ok(Some((self.charter.clone(), state)))
    }
}
