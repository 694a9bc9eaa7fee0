//! What peers say to each other.
//!
//! ```text
//! guest                              host
//!   |-- hello ------------------------>|    text, the same in every version
//!   |<------------- hello, Challenge --|
//!   |-- Claim ------------------------>|
//!   |<------ Epoch, Piece, Piece ... --|    again whenever the roster changes
//!   |<--- Inputs, Heartbeat, Checksum ->|
//! ```

use super::epoch::Charter;
use super::error::Dismissal;
use super::gate::Inputs;
use super::key::{Challenge, Proof};
use super::state::Life;
use super::transport::Channel;
use crate::sim::Seat;
use serde::{Deserialize, Serialize};

/// The version and fingerprint of this build. It is also the hello: the first reliable packet
/// each way, as bare text, which must stay so for different versions to name each other.
pub const BUILD: &str =
    concat!("redlamp ", env!("CARGO_PKG_VERSION"), " (", env!("REDLAMP_FINGERPRINT"), ")");

/// Another build's hello, made fit to print.
pub fn read_hello(packet: &[u8]) -> String {
    let printable = |&byte: &u8| if (b' '..=b'~').contains(&byte) { byte.into() } else { '?' };
    packet.iter().take(80).map(printable).collect()
}

/// Any packet after the hello.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Message {
    /// The host names its seat, and asks who is there.
    Challenge { host: Seat, challenge: Challenge },
    /// A guest asks for its seat, or for any open one.
    Claim { proof: Proof, life: Life },
    /// The host will say no more to this guest.
    Dismissed(Dismissal),
    /// The sender is leaving for good.
    Farewell,
    /// The sender is still there.
    Heartbeat,
    /// An epoch begins. Its snapshot follows in pieces that add up to `bytes`.
    Epoch { charter: Charter, bytes: u32 },
    /// The next piece of the snapshot.
    Piece(Vec<u8>),
    /// The sender's slices of its stream of orders.
    Inputs { epoch: u32, inputs: Inputs },
    /// The sender's next checksum of a confirmed frame.
    Checksum { epoch: u32, checksum: u64 },
}

impl Message {
    pub fn channel(&self) -> Channel {
        match self {
            Self::Heartbeat | Self::Inputs { .. } => Channel::Unreliable,
            _ => Channel::Reliable,
        }
    }
}
