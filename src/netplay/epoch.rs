//! One epoch: a GGRS session with a fixed roster, played from an agreed snapshot.
//!
//! It is given messages and the time, and gives messages back. It knows nothing of links, and
//! nothing of why epochs begin or end.

use super::audit::Audit;
use super::gate::{Gate, INPUT_DELAY, Inputs, PREDICTION, Standing};
use super::local::Local;
use super::message::Message;
use super::state::{Life, State};
use super::timeline::{Rollback, Timeline};
use crate::codec;
use crate::rules::NORMAL_SPEED;
use crate::sim::Seat;
use ggrs::{Frame, GgrsError, P2PSession, PlayerType, SessionBuilder, SessionState};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

/// Frames between checksums: a second at normal speed.
const CHECK_EVERY: Frame = NORMAL_SPEED as Frame;

/// How long a stalled peer waits before it sends its inputs again.
const RESEND_AFTER: Duration = Duration::from_millis(40);

/// The most new frames in one update, so that a slow machine still draws and listens.
const BURST: u32 = 8;

/// Leads are averaged, in this fraction of a frame.
const FINE: Frame = 256;

/// The terms of an epoch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Charter {
    /// One more than the last epoch's.
    pub number: u32,
    /// The peer that names the next epoch, and runs the computer players.
    pub coordinator: Seat,
    /// The seats that peers hold.
    pub roster: BTreeMap<Seat, Life>,
}

impl Charter {
    /// The one peer that may give orders for a seat.
    pub fn commander(&self, seat: Seat) -> Seat {
        if self.roster.contains_key(&seat) { seat } else { self.coordinator }
    }
}

/// Another member of the roster.
struct Remote {
    handle: usize,
    standing: Standing,
    /// Our latest packet for it.
    packet: Option<Inputs>,
    audit: Audit,
}

/// An epoch under way.
pub struct Epoch {
    pub charter: Charter,
    pub timeline: Timeline,
    session: P2PSession<Rollback>,
    gate: Gate,
    handle: usize,
    remotes: BTreeMap<Seat, Remote>,
    /// The last frame for which we have given our input.
    given: Frame,
    /// Real time that has passed and not yet been played.
    owed: Duration,
    since_sent: Duration,
    /// How far we run ahead of the slowest peer, in [`FINE`]ths of a frame.
    lead: Frame,
}

fn start_session(
    gate: &Gate,
    players: usize,
    own: usize,
) -> Result<P2PSession<Rollback>, GgrsError> {
    // GGRS can panic when it drops a player, so it must never see a reason to.
    let never = Duration::from_secs(1 << 25);
    let mut builder = SessionBuilder::new()
        .with_num_players(players)?
        .with_input_delay(INPUT_DELAY as usize)
        .with_max_prediction_window(PREDICTION as usize)
        .with_disconnect_timeout(never);
    for handle in 0..players {
        let player = if handle == own { PlayerType::Local } else { PlayerType::Remote(handle) };
        builder = builder.add_player(player, handle)?;
    }
    let mut session = builder.start_p2p_session(gate.clone())?;
    (0..players).filter(|&handle| handle != own).for_each(|handle| gate.prime(handle));
    while session.current_state() != SessionState::Running {
        session.poll_remote_clients();
    }
    Ok(session)
}

impl Epoch {
    /// Starts an epoch whose roster has our seat. Fails if the snapshot has read orders from us
    /// that we never gave.
    pub fn start(charter: Charter, mut state: State, local: &mut Local) -> Option<Self> {
        state.open(&charter);
        local.resume(&charter, &state)?;
        let remote = |handle| Remote {
            handle,
            standing: Standing::START,
            packet: None,
            audit: Audit::default(),
        };
        let mut remotes: BTreeMap<_, _> =
            charter.roster.keys().copied().zip((0..).map(remote)).collect();
        let gate = Gate::new(remotes.len());
        let handle = remotes.remove(&local.seat)?.handle;
        let session =
            start_session(&gate, charter.roster.len(), handle).expect("handles are in range");
        Some(Self {
            charter,
            timeline: Timeline::new(state),
            session,
            gate,
            handle,
            remotes,
            given: Standing::START.given,
            owed: Duration::ZERO,
            since_sent: Duration::ZERO,
            lead: 0,
        })
    }

    /// Takes in a peer's message. Fails if no honest peer could have sent it.
    pub fn hear(&mut self, from: Seat, message: Message) -> Option<()> {
        let current = |epoch| epoch == self.charter.number;
        match (message, self.remotes.get_mut(&from)) {
            (Message::Inputs { epoch, inputs }, Some(remote)) if current(epoch) => {
                let standing = self.gate.admit(remote.handle, inputs, self.given)?;
                if standing.given > remote.standing.given {
                    remote.standing = standing;
                }
                Some(())
            }
            (Message::Checksum { epoch, checksum }, Some(remote)) if current(epoch) => {
                remote.audit.add_theirs(checksum);
                (!remote.audit.is_overrun()).then_some(())
            }
            // These were overtaken by a change of epoch, or have overtaken it.
            (Message::Inputs { .. } | Message::Checksum { .. }, _) => Some(()),
            _ => None,
        }
    }

    /// Plays the frames that are due, and gives the messages to send.
    pub fn run(&mut self, elapsed: Duration, local: &mut Local) -> Vec<(Seat, Message)> {
        let (mut mail, given) = (Vec::new(), self.given);
        self.owed += elapsed;
        self.since_sent += elapsed;
        for _ in 0..BURST {
            let period = self.period();
            if self.owed < period || !self.play_frame(local, &mut mail) {
                break;
            }
            self.owed -= period;
        }
        // Time lost in a stall is not made up: that would only cause the next one.
        self.owed = self.owed.min(self.period());
        let send = self.given > given || self.since_sent >= RESEND_AFTER;
        for (&seat, remote) in &mut self.remotes {
            local.desyncs += remote.audit.compare();
            if let Some(inputs) = remote.packet.as_ref().filter(|_| send).cloned() {
                mail.push((seat, Message::Inputs { epoch: self.charter.number, inputs }));
                self.since_sent = Duration::ZERO;
            }
        }
        mail
    }

    /// How long a frame lasts. The peer that is ahead would do all the rolling back, so it slows.
    fn period(&self) -> Duration {
        let state = self.timeline.latest();
        let idle = state.paused_by.is_some() || state.is_over();
        let period = Duration::from_secs(1) / if idle { NORMAL_SPEED } else { state.speed };
        if self.lead > FINE { period * 9 / 8 } else { period }
    }

    /// Rolls back if need be and plays one new frame, unless that would be too far a guess.
    fn play_frame(&mut self, local: &mut Local, mail: &mut Vec<(Seat, Message)>) -> bool {
        let frame = self.session.current_frame();
        // In a stall GGRS keeps the first input for a frame, and would lose any other.
        let fresh = self.given < frame + INPUT_DELAY;
        if fresh {
            self.given += 1;
            let slice = local.next_slice();
            self.session.add_local_input(self.handle, slice).expect("the handle is ours");
        }
        let requests = self.session.advance_frame().expect("the session runs and has our input");
        if fresh {
            for remote in self.remotes.values_mut() {
                remote.packet = self.gate.packet_for(remote.handle);
            }
            self.measure_lead();
        }
        local.rollbacks +=
            u32::from(self.timeline.obey(requests, &self.charter, &mut local.herald));
        while let Some(events) = self.timeline.confirm(self.session.confirmed_frame()) {
            local.confirm(self.timeline.confirmed(), &events);
            if self.timeline.confirmed_frames() % CHECK_EVERY == 0 && !self.remotes.is_empty() {
                self.check(mail);
            }
        }
        self.session.current_frame() > frame
    }

    /// Each side seems ahead by the time that a packet takes, so the true lead is half the
    /// difference between how far ahead we seem to us and they seem to them.
    fn measure_lead(&mut self) {
        let leads = self.remotes.values().map(|Remote { standing, .. }| {
            (self.given - standing.given) - (standing.given - standing.received)
        });
        self.lead += (leads.max().unwrap_or(0) * FINE / 2 - self.lead) / 8;
    }

    fn check(&mut self, mail: &mut Vec<(Seat, Message)>) {
        let state = self.timeline.confirmed();
        let checksum = codec::checksum(state);
        for (&seat, remote) in &mut self.remotes {
            remote.audit.add_ours(checksum, state.is_over());
            mail.push((seat, Message::Checksum { epoch: self.charter.number, checksum }));
        }
    }

    /// How far the present is from the last frame to the next, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.owed.div_duration_f32(self.period()).min(1.0)
    }

    /// Whether everyone has had time to load the snapshot and play its first, slow ticks.
    pub fn is_under_way(&self) -> bool {
        self.timeline.confirmed_frames() >= CHECK_EVERY
    }

    /// The other peer whose inputs are furthest behind.
    pub fn laggard(&self) -> Option<Seat> {
        self.remotes.iter().min_by_key(|(_, remote)| remote.standing.given).map(|(&seat, _)| seat)
    }

    /// Our comparison with each other peer.
    pub fn audits(&self) -> impl Iterator<Item = (Seat, &Audit)> {
        self.remotes.iter().map(|(&seat, remote)| (seat, &remote.audit))
    }
}
