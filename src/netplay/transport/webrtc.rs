//! The real network: WebRTC data channels, by way of matchbox.

use super::signalling::Signalling;
use super::{Arrival, Channel, Link, Transport};
use crate::netplay::{Invite, NetError};
use futures::future::{AbortHandle, abortable};
use matchbox_socket::{PeerId, PeerState, RtcIceServerConfig, WebRtcSocket};
use std::error::Error;
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// In the order of matchbox's channel numbers.
const CHANNELS: [Channel; 2] = [Channel::Reliable, Channel::Unreliable];

/// How long a closed port is tried, and how often, in case the host is only just starting.
const REDIAL_FOR: Duration = Duration::from_secs(2);
const REDIAL_AFTER: Duration = Duration::from_millis(250);

/// How long the host's signalling server may take to answer.
const ANSWER_WITHIN: Duration = Duration::from_secs(5);

/// How long it may take, from the start, to open a direct link.
const LINK_WITHIN: Duration = Duration::from_secs(15);

/// How long a farewell is given to leave the process.
const LINGER: Duration = Duration::from_millis(150);

/// A matchbox socket, with the signalling server if this process is the host.
pub struct WebRtc {
    invite: Invite,
    call: Call,
    /// When to replace a call that has ended.
    redial: Option<Duration>,
    /// Whether the signalling server has ever let us in.
    answered: bool,
    /// The other ends, each at the number of its link.
    peers: Vec<PeerId>,
    /// Packets that came just before the news of their link.
    early: Vec<(PeerId, Channel, Vec<u8>)>,
    signalling: Option<Signalling>,
}

/// One attempt to connect, with the thread that works the socket.
struct Call {
    socket: WebRtcSocket,
    stop: AbortHandle,
    /// Ends with the cause of the failure, if matchbox gave one.
    thread: Option<JoinHandle<Option<String>>>,
}

impl Call {
    fn dial(invite: &Invite) -> Self {
        // Left to itself, matchbox would ask public STUN servers.
        let no_servers = RtcIceServerConfig { urls: Vec::new(), username: None, credential: None };
        let (socket, work) = WebRtcSocket::builder(format!("ws://{invite}"))
            .ice_server(no_servers)
            .reconnect_attempts(Some(1))
            .add_reliable_channel()
            .add_unreliable_channel()
            .build();
        let (work, stop) = abortable(work);
        let thread = thread::spawn(move || {
            let (matchbox_socket::Error::ConnectionFailed(error)
            | matchbox_socket::Error::Disconnected(error)) =
                futures::executor::block_on(work).ok()?.err()?;
            let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
            causes.last().map(ToString::to_string)
        });
        Self { socket, stop, thread: Some(thread) }
    }

    /// Why the call has ended, if it has. Says so only once.
    fn ended(&mut self) -> Option<String> {
        let cause = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(cause.ok().flatten().unwrap_or_else(|| "the connection was closed".into()))
    }
}

impl WebRtc {
    pub fn host(signalling: Signalling) -> Self {
        let mut host = Self::join(&signalling.back_door);
        host.signalling = Some(signalling);
        host
    }

    pub fn join(invite: &Invite) -> Self {
        Self {
            invite: invite.clone(),
            call: Call::dial(invite),
            redial: None,
            answered: false,
            peers: Vec::new(),
            early: Vec::new(),
            signalling: None,
        }
    }

    /// Dials again or gives up, as the time and the state of the call demand.
    fn mind_call(&mut self, now: Duration) -> Result<(), NetError> {
        let address = || self.invite.address().to_owned();
        let hosting = self.signalling.is_some();
        self.answered |= self.call.socket.id().is_some();
        match self.call.ended() {
            // matchbox does not export the type that holds the HTTP status.
            Some(cause) if cause.contains("401 Unauthorized") => {
                return Err(NetError::WrongSecret(address()));
            }
            // matchbox's thread panics on a malformed handshake. The room must outlive that.
            Some(_) if hosting && self.answered => self.redial = Some(now + REDIAL_AFTER),
            Some(_) if !self.answered && now < REDIAL_FOR => self.redial = Some(now + REDIAL_AFTER),
            Some(cause) => return Err(NetError::Unreachable(address(), cause)),
            None if !self.answered && now > ANSWER_WITHIN => {
                return Err(NetError::Silent(address()));
            }
            None if !hosting && self.peers.is_empty() && now > LINK_WITHIN => {
                return Err(NetError::NoLink(address()));
            }
            None => {}
        }
        if self.redial.take_if(|due| now >= *due).is_some() {
            self.call = Call::dial(&self.invite);
        }
        Ok(())
    }
}

impl Transport for WebRtc {
    fn send(&mut self, link: Link, channel: Channel, packet: Vec<u8>) {
        let channel = self.call.socket.channel_mut(channel as usize);
        // This fails only when the call has ended, which `poll` reports.
        channel.try_send(packet.into(), self.peers[link.0 as usize]).ok();
    }

    fn poll(&mut self, now: Duration) -> Result<Vec<Arrival>, NetError> {
        let mut arrivals = Vec::new();
        // matchbox calls a peer disconnected when it leaves signalling, though its link may work.
        for (peer, state) in self.call.socket.try_update_peers().unwrap_or_default() {
            if state == PeerState::Connected {
                arrivals.push(Arrival::Opened(Link(self.peers.len() as u32)));
                self.peers.push(peer);
            }
        }
        let mut packets = std::mem::take(&mut self.early);
        for channel in CHANNELS {
            let received = self.call.socket.channel_mut(channel as usize).receive();
            packets.extend(received.into_iter().map(|(peer, bytes)| (peer, channel, bytes.into())));
        }
        for (peer, channel, packet) in packets {
            match self.peers.iter().position(|&known| known == peer) {
                Some(link) => arrivals.push(Arrival::Packet(Link(link as u32), channel, packet)),
                // An honest peer sends only its hello unanswered.
                None if self.early.iter().all(|early| early.0 != peer) => {
                    self.early.push((peer, channel, packet));
                }
                None => {}
            }
        }
        if arrivals.is_empty() {
            self.mind_call(now)?;
        }
        Ok(arrivals)
    }
}

impl Drop for WebRtc {
    fn drop(&mut self) {
        if !self.peers.is_empty() {
            thread::sleep(LINGER);
        }
        self.call.stop.abort();
    }
}
