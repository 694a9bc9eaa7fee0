//! The wait before a match: a host's for its guest, and a guest's for its first snapshot.

use super::error::NetError;
use super::exchange::{Exchange, News, Role};
use super::key::Key;
use super::local::Local;
use super::peer::Peer;
use super::state::{SPEED_RANGE, State};
use super::transport::{Transport, Weather, Weathered};
use crate::ai::Level;
use crate::rules::NORMAL_SPEED;
use crate::setup::{Plan, Player};
use crate::sim::Seat;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

/// How long a guest waits for a host that has fallen silent.
const HOST_SILENCE: Duration = Duration::from_secs(8);

/// How this process takes part. The default suits a person at a window.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether no person is there. A computer then plays our seat in any case, and a guest that
    /// loses its host does not wait for [`Peer::go_on_alone`].
    pub unattended: bool,
    /// Delay and loss to add to the network's own.
    pub weather: Weather,
    /// For a host: the speed at the start, in ticks a real second.
    pub speed: u32,
    /// For a host: the tick at which everyone stops.
    pub last_tick: Option<u32>,
}

impl Default for Options {
    fn default() -> Self {
        let weather = Weather::default();
        Self { unattended: false, weather, speed: NORMAL_SPEED, last_tick: None }
    }
}

/// What a lobby is waiting for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The host waits for a guest.
    Hosting,
    /// The host waits still, having refused a guest for this reason.
    TurnedAway(String),
    /// The guest has no link to the host yet.
    Calling,
    /// The guest has asked for a seat.
    Claiming,
    /// The guest has this share of the match, in percent.
    Receiving(u8),
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hosting => write!(f, "Waiting for a player to join"),
            Self::TurnedAway(why) => write!(f, "Still waiting. A player was turned away: {why}"),
            Self::Calling => write!(f, "Calling the host"),
            Self::Claiming => write!(f, "Asking for a seat"),
            Self::Receiving(percent) => write!(f, "Receiving the match: {percent}%"),
        }
    }
}

/// A match that has yet to start. Dropping it leaves the room.
pub struct Lobby {
    /// Handed to the peer when the match starts.
    exchange: Option<Exchange>,
    /// A host's seat, and the match that it offers.
    offer: Option<(Seat, Box<State>)>,
    /// Who plays our seat, if that was chosen.
    pilot: Option<Player>,
    /// A host's computers and bots.
    players: BTreeMap<Seat, Player>,
    options: Options,
    progress: Progress,
}

/// The host's seat and the open ones. A host with no human seat takes the first computer's.
fn seating(players: &[Player]) -> Result<(Seat, Vec<Seat>), &'static str> {
    let seats = |wanted: fn(&Player) -> bool| -> Vec<Seat> {
        (0..)
            .zip(players)
            .filter(|(_, player)| wanted(player))
            .map(|(seat, _)| Seat(seat))
            .collect()
    };
    let open = seats(|player| matches!(player, Player::Open));
    let humans = seats(|player| matches!(player, Player::Human));
    let computers = seats(|player| !player.is_person());
    match (open.len(), humans.len(), humans.first().or(computers.first())) {
        (0, ..) => Err("it has no open seat for another player; try the seats human,open"),
        (2.., ..) => Err("only one seat can be open in this version; the rest can be computers"),
        (_, 0 | 1, Some(&host)) => Ok((host, open)),
        _ => Err("the host plays one human seat, and another player's seat is an open one"),
    }
}

impl Lobby {
    /// Offers a match to whoever comes over a transport.
    pub fn host(
        transport: impl Transport + 'static,
        plan: &Plan,
        options: Options,
    ) -> Result<Self, NetError> {
        let (seat, open) = seating(&plan.players).map_err(|why| NetError::BadMatch(why.into()))?;
        let world = plan.build().map_err(|error| NetError::BadMatch(error.to_string()))?;
        let stand_in = |player: &Player| match *player {
            Player::Computer(level) => level,
            _ => Level::Normal,
        };
        let stand_ins = plan.players.iter().map(stand_in).collect();
        let players = (0..).map(Seat).zip(plan.players.clone());
        let players = players.filter(|(_, player)| !player.is_person()).collect();
        let speed = options.speed.clamp(*SPEED_RANGE.start(), *SPEED_RANGE.end());
        let state = State::new(world, stand_ins, speed, options.last_tick);
        let role = Role::Host { seat, open: open.into_iter().map(|seat| (seat, None)).collect() };
        let offer = Some((seat, Box::new(state)));
        Ok(Self {
            offer,
            players,
            progress: Progress::Hosting,
            ..Self::new(transport, role, options)
        })
    }

    /// Claims a seat from the host at the other end of a transport.
    pub fn join(transport: impl Transport + 'static, key: Key, options: Options) -> Self {
        Self::new(transport, Role::Guest(Box::new(key)), options)
    }

    fn new(transport: impl Transport + 'static, role: Role, options: Options) -> Self {
        let exchange = Exchange::new(Box::new(Weathered::new(transport, options.weather)), role);
        Self {
            exchange: Some(exchange),
            offer: None,
            pilot: None,
            players: BTreeMap::new(),
            options,
            progress: Progress::Calling,
        }
    }

    /// Has a computer or a bot play our seat.
    pub fn piloted_by(self, pilot: Option<Player>) -> Self {
        Self { pilot: pilot.filter(|pilot| !pilot.is_person()), ..self }
    }

    /// This process's part in the match, from a seat.
    fn local(&mut self, seat: Seat) -> Local {
        let mut players = std::mem::take(&mut self.players);
        let usual =
            if self.options.unattended { Player::Computer(Level::Normal) } else { Player::Human };
        let own = self.pilot.take().or(players.remove(&seat)).unwrap_or(usual);
        players.insert(seat, own);
        Local::new(seat, players)
    }

    /// What the lobby is waiting for.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Does what is due by `now`, on any clock. Gives the match, once, when it starts.
    pub fn poll(&mut self, now: Duration) -> Result<Option<Peer>, NetError> {
        let Some(mut exchange) = self.exchange.take() else { return Ok(None) };
        let mut start = None;
        let mut said = Vec::new();
        for news in exchange.poll(now) {
            match news {
                News::Failed(error) => return Err(error),
                News::TurnedAway(why) => self.progress = Progress::TurnedAway(why),
                News::Epoch(seat, charter, state) => start = Some((seat, charter, state)),
                News::Said(..) => said.push(news),
            }
        }
        if let Some((seat, charter, state)) = start {
            return Peer::guest(exchange, self.local(seat), charter, *state, said, self.options)
                .map(Some);
        }
        if let Some((seat, state)) = self.offer.take_if(|_| exchange.is_full()) {
            return Ok(Some(Peer::host(exchange, self.local(seat), *state, self.options)));
        }
        if self.offer.is_none() {
            self.progress = match (exchange.silence(), &exchange.parcel) {
                (None, _) if self.progress == Progress::Calling => Progress::Calling,
                (Some(silence), None) if silence < HOST_SILENCE => Progress::Claiming,
                (Some(silence), Some(parcel)) if silence < HOST_SILENCE => {
                    Progress::Receiving(parcel.percent())
                }
                _ => return Err(NetError::HostGone),
            };
        }
        self.exchange = Some(exchange);
        Ok(None)
    }
}
