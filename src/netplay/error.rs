//! What can go wrong between players, in words for them.

use crate::codec::text::FileError;
use serde::{Deserialize, Serialize};

/// Why a match cannot be hosted, joined or played on. An address is as the user gave it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each is described by its message")]
pub enum NetError {
    #[error("cannot listen on {0}: the port is already in use; choose another, or 0 for any")]
    PortTaken(String),
    #[error("cannot listen on {0}: write it as ADDRESS:PORT, such as {example}", example = super::DEFAULT_LISTEN)]
    BadAddress(String),
    #[error("cannot listen on {0}: {1}")]
    CannotListen(String, String),
    #[error("\"{0}\" cannot be a room's secret: use 1 to 64 of a-z, A-Z, 0-9, '-', '_' and '.'")]
    BadSecret(String),
    #[error("\"{0}\" is not an invite: {1} (it looks like 192.168.1.20:7460/k3v9x2m7q4tb)")]
    BadInvite(String, &'static str),
    #[error("cannot reach the host at {0}: {1}")]
    Unreachable(String, String),
    #[error("the host at {0} does not answer; check the address, and any firewall on the way")]
    Silent(String),
    #[error("the host at {0} refused the invite: its secret is wrong")]
    WrongSecret(String),
    #[error("the host at {0} answered, but no direct link could be made; UDP may be blocked")]
    NoLink(String),
    #[error("the host stopped answering before the match had arrived")]
    HostGone,
    #[error("versions differ: this is {ours}, and the other player has {theirs}")]
    Version { ours: String, theirs: String },
    #[error("the host sent {0}")]
    BadHost(String),
    #[error("turned away by the host: {0}")]
    Dismissed(Dismissal),
    #[error("cannot host this match: {0}")]
    BadMatch(String),
    #[error("there is no data folder to keep a seat's key in; set REDLAMP_HOME")]
    NoHome,
    #[error(transparent)]
    Key(#[from] FileError),
}

/// Why a host will not play with a guest, or not any more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[expect(missing_docs, reason = "each is described by its message")]
pub enum Dismissal {
    #[error("every seat is taken, and only the key that took a seat can have it back")]
    Full,
    #[error("the seat was claimed again, with the same key, from elsewhere")]
    Replaced,
    #[error("packets were damaged or out of turn")]
    Garbled,
    #[error("the match was held up for too long")]
    Stalled,
}
