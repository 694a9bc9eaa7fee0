//! Whole matches on the in-memory network, by a clock of our own.

mod faults;
mod play;
mod seats;
mod siege;

use super::message::Message;
use super::transport::memory::{Network, Plug};
use super::*;
use crate::ai::Level;
use crate::codec;
use crate::driver::Session;
use crate::map::{Cell, CellPos, Map, Region, Sector, Start};
use crate::math::Angle;
use crate::rules::{CellKindId, Rulebook};
use crate::setup::{Plan, Player};
use crate::sim::{Event, Seat};
use std::time::Duration;

const STEP: Duration = Duration::from_millis(10);
const HOST: usize = 0;
const GUEST: usize = 1;

/// Small armies in an open field, too far apart to finish each other in 500 ticks.
fn plan(players: &[Player]) -> Plan {
    let rules = Rulebook::standard();
    let map = Map::drawn(192, 192, rules.cells.clone(), |_| Cell::of(CellKindId::GRASS));
    let start = |(x, y)| Start { at: CellPos::new(x, y), facing: Angle::default() };
    let starts = [(30, 30), (160, 160), (30, 160)].map(start).into();
    let sector =
        Sector { name: "Field".into(), region: Region::default(), map, starts, castle: None };
    Plan { budget: 800, ..Plan::new(sector, rules, players.into()) }
}

/// A bad connection: 120 to 200 ms there and back, and one packet in ten lost.
fn stormy(seed: u64) -> Options {
    let (delay, jitter) = (Duration::from_millis(60), Duration::from_millis(40));
    Options { weather: Weather { delay, jitter, loss: 10, seed }, ..Options::default() }
}

fn piloted(options: Options) -> Options {
    Options { unattended: true, ..options }
}

/// Turns each packet that a process sends into any others.
type Meddling = Box<dyn FnMut(Vec<u8>) -> Vec<Vec<u8>>>;

fn honest() -> Meddling {
    Box::new(|packet| vec![packet])
}

/// Meddles with every packet but the hello.
fn rewriting(mut rewrite: impl FnMut(Message) -> Vec<Message> + 'static) -> Meddling {
    Box::new(move |packet| match codec::decode(&packet) {
        Ok(message) => rewrite(message).iter().map(codec::encode).collect(),
        Err(_) => vec![packet],
    })
}

struct Meddler(Plug, Meddling);

impl Transport for Meddler {
    fn send(&mut self, link: Link, channel: Channel, packet: Vec<u8>) {
        self.1(packet).into_iter().for_each(|packet| self.0.send(link, channel, packet));
    }

    fn poll(&mut self, now: Duration) -> Result<Vec<Arrival>, NetError> {
        self.0.poll(now)
    }
}

struct Process {
    plug: Plug,
    lobby: Option<Lobby>,
    peer: Option<Peer>,
    /// Why it never got to play.
    error: Option<NetError>,
    events: Vec<Event>,
}

/// A host, and the guests in order of coming.
#[derive(Default)]
struct Table {
    network: Network,
    now: Duration,
    processes: Vec<Process>,
}

impl Table {
    fn hosted(players: &[Player], options: Options, meddling: Meddling) -> Self {
        let mut table = Self::default();
        table.add(meddling, |transport| Lobby::host(transport, &plan(players), options).unwrap());
        table
    }

    /// A host and a guest who have just begun to play, and the guest's key.
    fn of_two(host: Options, guest: Options) -> (Self, Key) {
        let mut table = Self::hosted(&[Player::Human, Player::Open], host, honest());
        let key = Key::random();
        table.join(&key, guest, honest());
        (table, key)
    }

    fn add(&mut self, meddling: Meddling, lobby: impl FnOnce(Meddler) -> Lobby) {
        let plug = self.network.plug();
        let lobby = Some(lobby(Meddler(plug.clone(), meddling)));
        self.processes.push(Process { plug, lobby, peer: None, error: None, events: Vec::new() });
    }

    /// Brings in a guest, and runs until it plays or has failed.
    fn join(&mut self, key: &Key, options: Options, meddling: Meddling) -> usize {
        let guest = self.processes.len();
        self.add(meddling, |transport| Lobby::join(transport, key.clone(), options));
        self.run_until(|table| table.processes[guest].lobby.is_none());
        guest
    }

    /// Ends a process with no farewell.
    fn kill(&mut self, who: usize) {
        self.processes[who].plug.cut(true);
        self.processes[who].peer = None;
    }

    fn peer(&mut self, who: usize) -> &mut Peer {
        let process = &mut self.processes[who];
        process.peer.as_mut().unwrap_or_else(|| panic!("not playing: {:?}", process.error))
    }

    fn notice(&mut self, who: usize) -> String {
        self.peer(who).notice().unwrap_or_default()
    }

    fn step(&mut self) {
        self.now += STEP;
        for process in &mut self.processes {
            if let Some(peer) = &mut process.peer {
                process.events.extend(peer.update(self.now));
            } else if let Some(mut lobby) = process.lobby.take() {
                match lobby.poll(self.now) {
                    Ok(None) => process.lobby = Some(lobby),
                    Ok(peer) => process.peer = peer,
                    Err(error) => process.error = Some(error),
                }
            }
        }
    }

    fn run(&mut self, millis: u64) {
        let end = self.now + Duration::from_millis(millis);
        self.run_until(|table| table.now >= end);
    }

    fn run_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let limit = self.now + Duration::from_secs(120);
        while !done(self) {
            assert!(self.now < limit, "the match hangs");
            self.step();
        }
    }

    /// Plays to the end, checks that a guest and the host agree on it, and gives their reports.
    fn finish(&mut self, guest: usize) -> [PeerReport; 2] {
        self.run_until(|table| table.peer(HOST).is_finished() && table.peer(guest).is_finished());
        let reports = [HOST, guest].map(|who| self.peer(who).report());
        let [host, guest] = &reports;
        assert_eq!((&host.report, &host.orders), (&guest.report, &guest.orders));
        assert_eq!((host.desyncs, guest.desyncs), (0, 0));
        reports
    }
}

fn until(last_tick: u32, options: Options) -> Options {
    Options { last_tick: Some(last_tick), ..options }
}
