//! Matches between peers: a chain of epochs, each one GGRS session from an agreed snapshot.
//!
//! Starting, dropping a peer and taking it back are the same act: the coordinator names a roster
//! and sends its confirmed state. Only `transport` and `key` do I/O; the rest is handed packets
//! and the time. Nothing here knows how a match is shown. docs/netplay.md has the whole design.
//!
//! From the top: `lobby` and `peer` decide when epochs begin; `epoch` plays one, with `timeline`,
//! `gate` and `audit`; `state` and `stream` say what a frame does; `exchange` turns links into seats.

mod audit;
mod epoch;
mod error;
mod exchange;
mod freight;
mod gate;
mod herald;
mod invite;
mod key;
mod lobby;
mod local;
mod message;
mod parcel;
mod peer;
mod state;
mod stream;
#[cfg(test)]
mod tests;
mod timeline;
mod transport;

pub use error::{Dismissal, NetError};
pub use invite::{Invite, Secret};
pub use key::Key;
pub use lobby::{Lobby, Options, Progress};
pub use peer::{Peer, PeerReport};
pub use state::SPEED_RANGE;
pub use transport::{Arrival, Channel, Link, Transport, Weather};

/// Where a host listens unless told otherwise: on every address of the machine.
pub const DEFAULT_LISTEN: &str = "0.0.0.0:7460";

/// Opens a room for a match over WebRTC. With no secret, it gets a random one.
#[cfg(feature = "webrtc")]
pub fn host(
    plan: &crate::setup::Plan,
    listen: &str,
    secret: Option<&str>,
    options: Options,
) -> Result<(Lobby, Invite), NetError> {
    let secret = secret.map_or_else(|| Ok(Secret::random()), str::parse)?;
    let signalling = transport::signalling::Signalling::start(listen, secret)?;
    let invite = signalling.invite.clone();
    Ok((Lobby::host(transport::webrtc::WebRtc::host(signalling), plan, options)?, invite))
}

/// Asks a host for a seat over WebRTC, with the key in the player's data folder.
#[cfg(feature = "webrtc")]
pub fn join(invite: &Invite, options: Options) -> Result<Lobby, NetError> {
    let key = Key::kept_in(&crate::codec::home::data().ok_or(NetError::NoHome)?)?;
    Ok(Lobby::join(transport::webrtc::WebRtc::join(invite), key, options))
}
