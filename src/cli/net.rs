//! `redlamp host` and `redlamp join`.

use super::options::MatchOptions;
use super::{Done, Output};
use crate::driver::Session;
use crate::netplay::{self, Invite, Lobby, NetError, Options, Peer, SPEED_RANGE, Weather};
use crate::rules::NORMAL_SPEED;
use crate::setup::Player;
use crate::sim::Seat;
use clap::{Args, value_parser};
use std::io::Write;
use std::time::{Duration, Instant};

/// How long a peer with no window sleeps between looks at the network.
const NAP: Duration = Duration::from_millis(1);

/// The options of `redlamp host`.
#[derive(Args)]
pub struct Host {
    #[command(flatten)]
    setup: MatchOptions,
    /// Where to wait for the other player; port 0 is any free one
    #[arg(long, value_name = "ADDR", default_value = netplay::DEFAULT_LISTEN)]
    listen: String,
    /// The secret in the invite [default: a random one]
    #[arg(long, value_name = "SECRET")]
    room: Option<String>,
    /// Stop every peer at this tick
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    /// Ticks a real second at the start
    #[arg(long, value_name = "N", default_value_t = NORMAL_SPEED)]
    #[arg(value_parser = value_parser!(u32).range(i64::from(*SPEED_RANGE.start())..=i64::from(*SPEED_RANGE.end())))]
    speed: u32,
    #[command(flatten)]
    part: Part,
}

/// The options of `redlamp join`.
#[derive(Args)]
pub struct Join {
    /// What the host printed: ADDR/SECRET
    invite: String,
    /// Watch without a seat (not in this version)
    #[arg(long)]
    spectate: bool,
    #[command(flatten)]
    part: Part,
}

/// How this process takes part.
#[derive(Args)]
struct Part {
    /// Who plays this seat: human, a computer such as ai:hard, or a bot
    #[arg(long = "as", value_name = "SEAT")]
    player: Option<Player>,
    /// Play with no window. The computer plays a human seat, as ai:normal
    #[arg(long)]
    headless: bool,
    /// Hold back every packet that is sent, to try a slow network
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u64).range(..=1000))]
    delay: u64,
    /// Hold back each packet by up to this much more, at random
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u64).range(..=1000))]
    jitter: u64,
    /// Lose this share of the inputs and heartbeats that are sent
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = value_parser!(u32).range(..=90))]
    loss: u32,
}

impl Part {
    fn options(&self) -> Result<Options, &'static str> {
        if self.player == Some(Player::Open) {
            return Err("--as takes human, a computer such as ai:normal, or a bot");
        }
        let (delay, jitter) =
            (Duration::from_millis(self.delay), Duration::from_millis(self.jitter));
        let weather = Weather { delay, jitter, loss: self.loss, seed: 0 };

        Ok(Options { unattended: self.headless, weather, ..Options::default() })
    }

    fn play(&self, lobby: Lobby, invite: Option<Invite>, output: Output) -> Done {
        let lobby = lobby.piloted_by(self.player.clone());
        if self.headless { play_headless(lobby, output) } else { open_window(lobby, invite) }
    }
}

impl Host {
    pub(super) fn run(self, output: Output) -> Done {
        let options = Options { speed: self.speed, last_tick: self.ticks, ..self.part.options()? };
        let plan = self.setup.plan(&[Player::Human, Player::Open])?;
        let (lobby, invite) = netplay::host(&plan, &self.listen, self.room.as_deref(), options)?;
        if output.json {
            eprintln!("Invite: {invite}");
        } else {
            writeln!(std::io::stdout(), "Invite: {invite}")?;
        }
        self.part.play(lobby, Some(invite), output)
    }
}

impl Join {
    pub(super) fn run(self, output: Output) -> Done {
        if self.spectate {
            return Err(
                "this version has no spectators; leave out --spectate to take a seat".into()
            );
        }
        let lobby = netplay::join(&self.invite.parse()?, self.part.options()?)?;
        self.part.play(lobby, None, output)
    }
}

#[cfg(feature = "window")]
fn open_window(lobby: Lobby, invite: Option<Invite>) -> Done {
    Ok(crate::client::run(crate::client::Start::Lobby(Box::new(lobby), invite))?)
}

#[cfg(not(feature = "window"))]
fn open_window(_: Lobby, _: Option<Invite>) -> Done {
    Err("this build has no window; add --headless".into())
}

/// Prints a line of status each time that it changes.
#[derive(Default)]
struct Status(Option<String>);

impl Status {
    fn show(&mut self, prefix: impl std::fmt::Display, line: Option<String>) {
        if let Some(line) = line.as_ref().filter(|_| line != self.0) {
            eprintln!("{prefix}{line}");
        }
        self.0 = line;
    }
}

fn play_headless(mut lobby: Lobby, output: Output) -> Done {
    let (clock, mut status) = (Instant::now(), Status::default());
    let mut peer: Peer = loop {
        if let Some(peer) = lobby.poll(clock.elapsed())? {
            break peer;
        }
        status.show("", Some(lobby.progress().to_string()));
        std::thread::sleep(10 * NAP);
    };
    if let Some(Seat(seat)) = peer.seat() {
        eprintln!("Tick {}: playing seat {seat}", peer.world().tick());
    }
    while !peer.is_finished() {
        peer.update(clock.elapsed());
        // A lost network leaves a match to play; being turned away or lied to does not.
        if let Some(error @ (NetError::Dismissed(_) | NetError::BadHost(_))) = peer.failure() {
            return Err(error.clone().into());
        }
        status.show(format_args!("Tick {}: ", peer.world().tick()), peer.notice());
        std::thread::sleep(NAP);
    }
    output.print(&peer.report())
}
