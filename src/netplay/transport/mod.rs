//! Carrying packets between processes. Knows nothing of what is in them.

#[cfg(test)]
pub(super) mod memory;
#[cfg(feature = "webrtc")]
pub(super) mod signalling;
mod weather;
#[cfg(feature = "webrtc")]
pub(super) mod webrtc;

pub use weather::Weather;
pub(super) use weather::Weathered;

use super::NetError;
use std::time::Duration;

/// A connection to one other process. Its number means nothing elsewhere and is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link(pub u32);

/// The two ways to send over a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Every packet arrives, once and in order, unless the link dies.
    Reliable,
    /// Packets may be lost or overtake each other, and none waits for another.
    Unreliable,
}

/// What a transport has to tell. It never tells of a link's death: heartbeats find that out.
#[derive(Clone, Debug)]
pub enum Arrival {
    /// A new link works. This comes before any of its packets.
    Opened(Link),
    /// A packet came.
    Packet(Link, Channel, Vec<u8>),
}

/// A network, as one process sees it. No call blocks.
pub trait Transport {
    /// Sends a packet of less than 64 KiB. One for a dead link is lost.
    fn send(&mut self, link: Link, channel: Channel, packet: Vec<u8>);

    /// What came since the last call, or why nothing ever will again.
    fn poll(&mut self, now: Duration) -> Result<Vec<Arrival>, NetError>;
}
