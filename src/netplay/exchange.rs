//! Turns links into seats: hellos, claims, heartbeats and the arrival of snapshots.
//!
//! Above it, a message comes from a seat and goes to a seat. It knows nothing of frames.

use super::epoch::Charter;
use super::error::{Dismissal, NetError};
use super::key::{Challenge, Key, Owner, Proof, random};
use super::message::{BUILD, Message, read_hello};
use super::parcel::Parcel;
use super::state::{Life, State};
use super::transport::{Arrival, Channel, Link, Transport};
use crate::codec;
use crate::sim::Seat;
use std::collections::BTreeMap;
use std::time::Duration;

const HEARTBEAT: Duration = Duration::from_millis(200);

/// The most time that one update counts. While this process is held up it hears nothing, and
/// must not blame others for that.
const LONGEST_STEP: Duration = Duration::from_millis(250);

/// Which end of its links a process is.
pub enum Role {
    /// Holds a seat, and gives out the open ones. Each belongs to the first key to claim it.
    Host { seat: Seat, open: BTreeMap<Seat, Option<Owner>> },
    /// Claims a seat with its key.
    Guest(Box<Key>),
}

/// How far a link has got.
#[derive(Clone, Copy)]
enum Stage {
    Opened,
    /// The builds match, and a host has sent this challenge.
    Greeted(Challenge),
    /// The other end holds this seat. A guest does not learn the life of its host here.
    Seated(Seat, Life),
}

struct Line {
    stage: Stage,
    heard: Duration,
}

/// What the exchange has to tell.
pub enum News {
    /// A seat's peer sent inputs or a checksum.
    Said(Seat, Message),
    /// The coordinator has started an epoch, in which we hold this seat.
    Epoch(Seat, Charter, Box<State>),
    /// A guest was turned away, for this reason.
    TurnedAway(String),
    /// We can play with others no more.
    Failed(NetError),
}

/// All of a process's links.
pub struct Exchange {
    transport: Box<dyn Transport>,
    role: Role,
    pub life: Life,
    lines: BTreeMap<Link, Line>,
    pub parcel: Option<Parcel>,
    /// The time that this process has been awake.
    pub clock: Duration,
    last_now: Option<Duration>,
    last_beat: Duration,
    failed: bool,
}

impl Exchange {
    pub fn new(transport: Box<dyn Transport>, role: Role) -> Self {
        Self {
            transport,
            role,
            life: Life::from_le_bytes(random()),
            lines: BTreeMap::new(),
            parcel: None,
            clock: Duration::ZERO,
            last_now: None,
            last_beat: Duration::ZERO,
            failed: false,
        }
    }

    /// Moves the clock on, and deals with everything that has come.
    pub fn poll(&mut self, now: Duration) -> Vec<News> {
        let before = self.last_now.replace(now).unwrap_or(now);
        self.clock += now.saturating_sub(before).min(LONGEST_STEP);
        let mut news = Vec::new();
        match self.transport.poll(self.clock) {
            _ if self.failed => {}
            Ok(arrivals) => news.extend(arrivals.into_iter().filter_map(|it| self.receive(it))),
            Err(error) => news.push(News::Failed(error)),
        }
        if news.iter().any(|news| matches!(news, News::Failed(_))) {
            self.close();
        }
        if self.clock >= self.last_beat + HEARTBEAT {
            self.last_beat = self.clock;
            self.broadcast(&Message::Heartbeat);
        }
        news
    }

    /// Every other seat that has a link, with its life and how long it has been silent.
    pub fn seated(&self) -> impl Iterator<Item = (Seat, Life, Duration)> {
        self.lines.values().filter_map(|line| match line.stage {
            Stage::Seated(seat, life) => Some((seat, life, self.clock - line.heard)),
            Stage::Opened | Stage::Greeted(_) => None,
        })
    }

    /// Whether this is a host with a guest in every open seat.
    pub fn is_full(&self) -> bool {
        matches!(&self.role, Role::Host { open, .. } if open.len() == self.seated().count())
    }

    /// How long every link has been silent, if there is one.
    pub fn silence(&self) -> Option<Duration> {
        self.lines.values().map(|line| self.clock - line.heard).min()
    }

    pub fn send(&mut self, seat: Seat, message: &Message) {
        if let Some(link) = self.link_to(seat) {
            self.post(link, message);
        }
    }

    /// Parts with a seat's peer, and tells it why.
    pub fn dismiss(&mut self, seat: Seat, why: Dismissal) -> Option<News> {
        self.link_to(seat).map(|link| self.hang_up(link, why))
    }

    /// Parts with everyone for good.
    pub fn close(&mut self) {
        self.broadcast(&Message::Farewell);
        self.lines.clear();
        (self.parcel, self.failed) = (None, true);
    }

    fn link_to(&self, seat: Seat) -> Option<Link> {
        let holds = |line: &Line| matches!(line.stage, Stage::Seated(held, _) if held == seat);
        self.lines.iter().find(|(_, line)| holds(line)).map(|(&link, _)| link)
    }

    fn post(&mut self, link: Link, message: &Message) {
        self.transport.send(link, message.channel(), codec::encode(message));
    }

    fn broadcast(&mut self, message: &Message) {
        let seats: Vec<Seat> = self.seated().map(|(seat, ..)| seat).collect();
        seats.into_iter().for_each(|seat| self.send(seat, message));
    }

    fn hang_up(&mut self, link: Link, why: Dismissal) -> News {
        if let Role::Guest(_) = self.role {
            return News::Failed(NetError::BadHost("a packet that makes no sense".into()));
        }
        self.post(link, &Message::Dismissed(why));
        self.lines.remove(&link);
        News::TurnedAway(why.to_string())
    }

    fn receive(&mut self, arrival: Arrival) -> Option<News> {
        let (link, channel, packet) = match arrival {
            Arrival::Opened(link) => {
                self.lines.insert(link, Line { stage: Stage::Opened, heard: self.clock });
                self.transport.send(link, Channel::Reliable, BUILD.into());
                return None;
            }
            Arrival::Packet(link, channel, packet) => (link, channel, packet),
        };
        let line = self.lines.get_mut(&link)?;
        line.heard = self.clock;
        match (line.stage, channel) {
            // A heartbeat can overtake the reliable packet that seats its sender.
            (Stage::Opened | Stage::Greeted(_), Channel::Unreliable) => None,
            (Stage::Opened, Channel::Reliable) => self.greet(link, &packet),
            (stage, _) => match codec::decode::<Message>(&packet) {
                Ok(message) if message.channel() == channel => self.read(link, stage, message),
                _ => Some(self.hang_up(link, Dismissal::Garbled)),
            },
        }
    }

    fn greet(&mut self, link: Link, hello: &[u8]) -> Option<News> {
        if hello != BUILD.as_bytes() {
            self.lines.remove(&link);
            let error = NetError::Version { ours: BUILD.into(), theirs: read_hello(hello) };
            return Some(match self.role {
                Role::Host { .. } => News::TurnedAway(error.to_string()),
                Role::Guest(_) => News::Failed(error),
            });
        }
        let challenge = random();
        self.lines.get_mut(&link)?.stage = Stage::Greeted(challenge);
        if let Role::Host { seat, .. } = self.role {
            self.post(link, &Message::Challenge { host: seat, challenge });
        }
        None
    }

    fn read(&mut self, link: Link, stage: Stage, message: Message) -> Option<News> {
        let unusable = |cause| Some(News::Failed(NetError::BadHost(cause)));
        match (&self.role, stage, message) {
            (_, _, Message::Heartbeat) => None,
            (_, _, Message::Farewell) => {
                self.lines.remove(&link);
                None
            }
            (Role::Host { .. }, Stage::Greeted(challenge), Message::Claim { proof, life }) => {
                self.grant(link, &proof, challenge, life)
            }
            (Role::Guest(key), Stage::Greeted(_), Message::Challenge { host, challenge }) => {
                let claim = Message::Claim { proof: key.answer(challenge), life: self.life };
                self.post(link, &claim);
                self.lines.get_mut(&link)?.stage = Stage::Seated(host, 0);
                None
            }
            (Role::Guest(_), _, Message::Dismissed(why)) => {
                Some(News::Failed(NetError::Dismissed(why)))
            }
            (Role::Guest(_), Stage::Seated(..), Message::Epoch { charter, bytes }) => {
                let parcel = Parcel::new(charter, bytes);
                parcel.map(|parcel| self.parcel = Some(parcel)).err().and_then(unusable)
            }
            (Role::Guest(_), Stage::Seated(host, _), Message::Piece(piece)) => {
                self.unpack(host, &piece).unwrap_or_else(unusable)
            }
            (
                _,
                Stage::Seated(seat, _),
                message @ (Message::Inputs { .. } | Message::Checksum { .. }),
            ) => Some(News::Said(seat, message)),
            _ => Some(self.hang_up(link, Dismissal::Garbled)),
        }
    }

    /// Gives a guest the seat that its key owns, or else one that nobody's does.
    fn grant(
        &mut self,
        link: Link,
        proof: &Proof,
        challenge: Challenge,
        life: Life,
    ) -> Option<News> {
        let (Some(owner), Role::Host { open, .. }) = (proof.check(challenge), &mut self.role)
        else {
            return Some(self.hang_up(link, Dismissal::Garbled));
        };
        let owned_by = |by| open.iter().find(|(_, held)| **held == by).map(|(&seat, _)| seat);
        let Some(seat) = owned_by(Some(owner)).or(owned_by(None)) else {
            return Some(self.hang_up(link, Dismissal::Full));
        };
        open.insert(seat, Some(owner));
        // The old link may be a crashed process that has not been missed yet.
        self.dismiss(seat, Dismissal::Replaced);
        self.lines.get_mut(&link)?.stage = Stage::Seated(seat, life);
        None
    }

    fn unpack(&mut self, host: Seat, piece: &[u8]) -> Result<Option<News>, String> {
        let parcel = self.parcel.as_mut().ok_or("a piece of no snapshot")?;
        let Some((charter, mut state)) = parcel.add(piece)? else { return Ok(None) };
        self.parcel = None;
        state.world.warm_caches();
        let ours = charter.roster.iter().find(|&(&seat, &life)| seat != host && life == self.life);
        match ours {
            Some((&seat, _))
                if charter.coordinator == host && charter.roster.contains_key(&host) =>
            {
                Ok(Some(News::Epoch(seat, charter, Box::new(state))))
            }
            _ => Err("a roster that leaves one of us out".into()),
        }
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        self.close();
    }
}
