//! A match with other processes in it. Decides when one epoch ends and the next begins.

use super::epoch::{Charter, Epoch};
use super::error::{Dismissal, NetError};
use super::exchange::{Exchange, News};
use super::lobby::Options;
use super::local::Local;
use super::parcel;
use super::state::{Entry, Life, State};
use crate::driver::{Crash, Report, Session};
use crate::sim::{Event, Order, Seat, World};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

/// How long a peer may be silent before it counts as lost.
const SILENCE: Duration = Duration::from_secs(4);

/// The same, for a peer that is loading an epoch's snapshot.
const LOADING_SILENCE: Duration = Duration::from_secs(12);

/// How long an unattended guest waits for a lost coordinator.
const PATIENCE: Duration = Duration::from_secs(10);

/// How long a peer whose heart beats may keep every frame from being confirmed.
const STALL: Duration = Duration::from_secs(60);

/// How long a stall must last to be mentioned.
const NOTICEABLE: Duration = Duration::from_secs(1);

/// How long a passing notice is shown.
const NOTICE: Duration = Duration::from_secs(6);

/// One process's seat in a match over the network. Dropping it leaves the match.
pub struct Peer {
    exchange: Exchange,
    epoch: Epoch,
    local: Local,
    unattended: bool,
    /// When a frame was last confirmed, by the exchange's clock.
    progressed: Duration,
    /// The latest thing worth telling, and when it happened.
    bulletin: Option<(String, Duration)>,
    failure: Option<NetError>,
}

/// How a match stands at the last confirmed tick.
#[derive(Serialize)]
pub struct PeerReport {
    /// What a match with no network would report.
    #[serde(flatten)]
    pub report: Report,
    /// For each seat, how many of its orders were applied.
    pub orders: Vec<u64>,
    /// How many times this process took back a wrong guess.
    pub rollbacks: u32,
    /// How many times its state was found to have parted from another peer's.
    pub desyncs: u32,
    /// The bots of this process that were stopped by an exception.
    pub crashes: Vec<Crash>,
}

impl fmt::Display for PeerReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{} rollbacks, {} desyncs", self.report, self.rollbacks, self.desyncs)?;
        self.crashes.iter().try_for_each(|crash| write!(f, "\n{crash}"))
    }
}

fn unplayable() -> NetError {
    NetError::BadHost("a snapshot that does not fit what we have played".into())
}

impl Peer {
    /// Starts as the coordinator, alone. The first update lets in whoever is seated.
    pub(super) fn host(exchange: Exchange, local: Local, state: State, options: Options) -> Self {
        let seat = local.seat;
        let charter =
            Charter { number: 0, coordinator: seat, roster: [(seat, exchange.life)].into() };
        Self::new(exchange, local, charter, state, options).expect("a new match has no orders")
    }

    /// Starts from the coordinator's snapshot, with what was `said` just after it.
    pub(super) fn guest(
        exchange: Exchange,
        local: Local,
        charter: Charter,
        state: State,
        said: Vec<News>,
        options: Options,
    ) -> Result<Self, NetError> {
        let mut peer =
            Self::new(exchange, local, charter, state, options).ok_or_else(unplayable)?;
        said.into_iter().for_each(|news| peer.heed(news));
        Ok(peer)
    }

    fn new(
        exchange: Exchange,
        mut local: Local,
        charter: Charter,
        state: State,
        options: Options,
    ) -> Option<Self> {
        let epoch = Epoch::start(charter, state, &mut local)?;
        let (unattended, progressed) = (options.unattended, exchange.clock);
        Some(Self { exchange, epoch, local, unattended, progressed, bulletin: None, failure: None })
    }

    /// How the match stands at the last confirmed tick.
    pub fn report(&self) -> PeerReport {
        let (state, Local { rollbacks, desyncs, .. }) =
            (self.epoch.timeline.confirmed(), &self.local);
        let (report, orders) = (Report::of(&state.world), state.orders.clone());
        let crashes = self.local.crashes().collect();
        PeerReport { report, orders, rollbacks: *rollbacks, desyncs: *desyncs, crashes }
    }

    /// Whether the match is over, and every peer that can be reached knows how it ended.
    pub fn is_finished(&self) -> bool {
        let agreed = self.epoch.audits().all(|(_, audit)| audit.closed);
        self.epoch.timeline.confirmed().is_over() && (agreed || self.stranded())
    }

    /// Why this process plays on alone, if it was turned away or its network failed.
    pub fn failure(&self) -> Option<&NetError> {
        self.failure.as_ref()
    }

    /// Whether the coordinator is lost, so that the match stands still until it is back or
    /// [`Peer::go_on_alone`] is called.
    pub fn stranded(&self) -> bool {
        self.lost_for() >= SILENCE
    }

    /// Leaves the others for good, and has the computer take their seats.
    pub fn go_on_alone(&mut self) {
        self.exchange.close();
        self.coordinate();
    }

    /// How long the coordinator has been silent, or of no use. It is never lost to itself.
    fn lost_for(&self) -> Duration {
        if self.epoch.charter.coordinator == self.local.seat {
            return Duration::ZERO;
        }
        self.exchange.silence().unwrap_or_default().max(self.stalled_for().saturating_sub(STALL))
    }

    fn stalled_for(&self) -> Duration {
        self.exchange.clock - self.progressed
    }

    fn announce(&mut self, text: String) {
        self.bulletin = Some((text, self.exchange.clock));
    }

    fn heed(&mut self, news: News) {
        let sequel = match news {
            News::Said(seat, message) => match self.epoch.hear(seat, message) {
                Some(()) => None,
                None => self.exchange.dismiss(seat, Dismissal::Garbled),
            },
            News::Epoch(seat, charter, state) => {
                let fits = seat == self.local.seat
                    && state.has_setting_of(self.epoch.timeline.confirmed());
                let begun = fits && self.begin(charter, *state).is_some();
                (!begun).then(|| News::Failed(unplayable()))
            }
            News::TurnedAway(why) => {
                return self.announce(format!("A player was turned away: {why}"));
            }
            News::Failed(error) => {
                self.go_on_alone();
                self.announce(format!("The computer holds the other seats: {error}"));
                return self.failure = Some(error);
            }
        };
        sequel.into_iter().for_each(|news| self.heed(news));
    }

    fn begin(&mut self, charter: Charter, state: State) -> Option<()> {
        self.epoch = Epoch::start(charter, state, &mut self.local)?;
        self.progressed = self.exchange.clock;
        Some(())
    }

    /// Does whatever the others' silence or return calls for.
    fn watch(&mut self) {
        let coordinator = self.epoch.charter.coordinator;
        if coordinator == self.local.seat {
            let laggard = self.epoch.laggard().filter(|_| self.stalled_for() > STALL);
            let overrun = self.epoch.audits().find(|(_, audit)| audit.is_overrun());
            if let Some(seat) = laggard.or(overrun.map(|(seat, _)| seat))
                && let Some(news) = self.exchange.dismiss(seat, Dismissal::Stalled)
            {
                self.heed(news);
            }
            self.coordinate();
        } else if self.exchange.seated().all(|(seat, ..)| seat != coordinator)
            || (self.unattended && self.lost_for() > PATIENCE)
        {
            self.go_on_alone();
        }
    }

    /// Starts the next epoch from our confirmed state, if the live peers are not the roster.
    fn coordinate(&mut self) {
        let limit = if self.epoch.is_under_way() { SILENCE } else { LOADING_SILENCE };
        let old = &self.epoch.charter;
        let live = self.exchange.seated().filter(|(seat, _, silence)| {
            *silence < if old.roster.contains_key(seat) { limit } else { SILENCE }
        });
        let own = (self.local.seat, self.exchange.life);
        let roster: BTreeMap<Seat, Life> =
            live.map(|(seat, life, _)| (seat, life)).chain([own]).collect();
        if roster == old.roster {
            return;
        }
        let state = self.epoch.timeline.confirmed().clone();
        let gone = old.roster.keys().find(|seat| !roster.contains_key(seat));
        let come = roster.iter().find(|(seat, life)| old.roster.get(seat) != Some(life));
        let change = match (gone, come) {
            (Some(Seat(seat)), _) => {
                Some(format!("Seat {seat} has gone, and the computer holds the seat"))
            }
            (None, come) => come.map(|(Seat(seat), _)| format!("Seat {seat} has joined")),
        };
        let charter = Charter { number: old.number.wrapping_add(1), coordinator: own.0, roster };
        if let Some(change) = change.filter(|_| !state.is_over()) {
            self.announce(change);
        }
        if charter.roster.len() > 1 {
            for message in parcel::pack(&charter, &state) {
                charter.roster.keys().for_each(|&seat| self.exchange.send(seat, &message));
            }
        }
        self.begin(charter, state).expect("our own confirmed state fits our stream");
    }
}

impl Session for Peer {
    fn update(&mut self, now: Duration) -> Vec<Event> {
        let before = self.exchange.clock;
        for news in self.exchange.poll(now) {
            self.heed(news);
        }
        self.watch();
        let confirmed = self.epoch.timeline.confirmed_frames();
        for (seat, message) in self.epoch.run(self.exchange.clock - before, &mut self.local) {
            self.exchange.send(seat, &message);
        }
        if self.epoch.timeline.confirmed_frames() > confirmed {
            self.progressed = self.exchange.clock;
        }
        self.local.herald.tell()
    }

    fn world(&self) -> &World {
        &self.epoch.timeline.shown().1.world
    }

    fn previous(&self) -> &World {
        &self.epoch.timeline.shown().0.world
    }

    fn blend(&self) -> f32 {
        self.epoch.blend()
    }

    fn seat(&self) -> Option<Seat> {
        Some(self.local.seat)
    }

    fn send(&mut self, order: Order) {
        self.local.send(&Entry::Order(self.local.seat, order));
    }

    fn speed(&self) -> u32 {
        let state = self.epoch.timeline.latest();
        if state.paused_by.is_some() { 0 } else { state.speed }
    }

    fn set_speed(&mut self, speed: u32) {
        self.local.send(&Entry::Speed(speed));
    }

    fn notice(&self) -> Option<String> {
        let recent = self.bulletin.as_ref().filter(|(_, at)| self.exchange.clock < *at + NOTICE);
        if self.stranded() {
            Some("The host is not answering".into())
        } else if let Some((Seat(seat), _)) = self.epoch.audits().find(|(_, audit)| audit.differs) {
            Some(format!("Desync: seat {seat} sees a different battle. Joining again mends it"))
        } else if let Some(Seat(seat)) =
            self.epoch.laggard().filter(|_| self.stalled_for() > NOTICEABLE)
        {
            Some(format!("Waiting for seat {seat}"))
        } else {
            let pause = self
                .epoch
                .timeline
                .latest()
                .paused_by
                .map(|Seat(seat)| format!("Seat {seat} has paused"));
            let crash = || self.local.crashes().next().map(|crash| crash.to_string());
            recent.map(|(text, _)| text.clone()).or(pause).or_else(crash)
        }
    }
}
