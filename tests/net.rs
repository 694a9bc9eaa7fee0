//! Real processes over real WebRTC. Run them with `.ci/netns cargo test --test net -- --ignored`.
#![cfg(all(feature = "webrtc", target_os = "linux"))]

use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;
use tempfile::{TempDir, tempdir};

/// Only a hung process takes this long between two lines.
const HUNG: Duration = Duration::from_secs(180);

/// Many small squads that are slow to die, so that a match lasts and orders keep coming. Only the
/// host is told of the file.
fn long_match(home: &TempDir) -> &'static str {
    let kinds = ["swordsman", "spearman", "shield_bearer", "berserker", "archer", "cavalry"];
    let figures = kinds.map(|kind| format!("soldiers.{kind} = {{ squad = 3, health = 800 }}\n"));
    std::fs::write(home.path().join("long.toml"), format!("version = 1\n{}", figures.concat()))
        .unwrap();
    "--map willow_ford --rules long.toml --as ai:rush"
}

/// Fails the test unless nothing can leave this network: WebRTC speaks on every interface.
fn require_private_network() {
    let links = Command::new("ip").args(["-oneline", "link"]).output().expect("ip is installed");
    let links = String::from_utf8(links.stdout).unwrap();
    // `ip` shows a cable as `NAME@OTHER_END`, and names the other end only if that is here too.
    let goes_nowhere = |link: &str| {
        let cable = link.split(':').nth(1).is_some_and(|name| name.contains('@'));
        link.contains("LOOPBACK")
            || link.contains("state DOWN")
            || cable && !link.contains("link-netns")
    };
    assert!(!links.is_empty() && links.lines().all(goes_nowhere), "run this under .ci/netns");
}

/// A headless `redlamp`, which is killed when this is dropped.
struct Redlamp {
    child: Child,
    lines: Receiver<String>,
    log: String,
}

impl Redlamp {
    fn start(home: &TempDir, arguments: &str) -> Self {
        require_private_network();
        let mut child = Command::new(env!("CARGO_BIN_EXE_redlamp"))
            .args(arguments.split(' ').chain(["--headless", "--json"]))
            .env("REDLAMP_HOME", home.path())
            .current_dir(home)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (stderr, (sender, lines)) = (BufReader::new(child.stderr.take().unwrap()), channel());
        std::thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { child, lines, log: String::new() }
    }

    /// Starts a host on any port, and gives its invite.
    fn host(home: &TempDir, arguments: &str) -> (Self, String) {
        let mut host = Self::start(home, &format!("host --listen 0.0.0.0:0 {arguments}"));
        let invite = host.await_line("Invite: ").replace("Invite: ", "");
        (host, invite)
    }

    fn next_line(&mut self) -> Option<String> {
        let line = self.lines.recv_timeout(HUNG);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "it hangs after:\n{}", self.log);
        line.ok().inspect(|line| self.log += &format!("{line}\n"))
    }

    fn await_line(&mut self, words: &str) -> String {
        let line = std::iter::from_fn(|| self.next_line()).find(|line| line.contains(words));
        line.unwrap_or_else(|| panic!("it ended without saying \"{words}\":\n{}", self.log))
    }

    /// Waits for the process to exit with a code, and gives its standard output.
    fn exit(&mut self, code: i32) -> String {
        while self.next_line().is_some() {}
        assert_eq!(self.child.wait().unwrap().code(), Some(code), "{}", self.log);
        assert!(!self.log.contains("panicked"), "{}", self.log);
        let mut printed = String::new();
        self.child.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
        printed
    }

    fn report(mut self) -> Value {
        serde_json::from_str(&self.exit(0)).unwrap()
    }

    fn fails_saying(mut self, words: &str) {
        self.await_line(words);
        assert_eq!(self.exit(1), "");
    }
}

impl Drop for Redlamp {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// Waits for both to finish, and checks that they agree.
fn agreed(host: Redlamp, guest: Redlamp) -> [Value; 2] {
    let reports = [host.report(), guest.report()];
    for field in ["ticks", "winner", "checksum", "orders"] {
        assert_eq!(reports[0].get(field).unwrap(), &reports[1][field], "{reports:?}");
    }
    assert!(reports.iter().all(|report| report["desyncs"] == 0), "{reports:?}");
    reports
}

#[test]
#[ignore = "needs a private network"]
fn two_processes_with_one_home_agree_on_3000_ticks_through_rollbacks() {
    let (home, weather) = (tempdir().unwrap(), "--delay 25 --jitter 10 --loss 5");
    let (host, invite) =
        Redlamp::host(&home, &format!("{} --ticks 3000 --speed 200 {weather}", long_match(&home)));
    let guest = Redlamp::start(&home, &format!("join {invite} --as ai:rush {weather}"));
    for report in agreed(host, guest) {
        assert_eq!(report["ticks"], 3000);
        assert!(report["rollbacks"].as_u64() > Some(0), "{report}");
        assert!((0..2).all(|seat| report["orders"][seat].as_u64() > Some(20)), "{report}");
    }
}

#[test]
#[ignore = "needs a private network"]
fn a_killed_guest_gets_its_seat_back_and_a_stranger_does_not() {
    let [home, guest_home, stranger_home] = [(); 3].map(|()| tempdir().unwrap());
    let (mut host, invite) =
        Redlamp::host(&home, &format!("{} --ticks 1500 --speed 60", long_match(&home)));
    let join = format!("join {invite}");
    Redlamp::start(&guest_home, &join).await_line("playing seat 1");
    host.await_line("the computer holds the seat");
    Redlamp::start(&stranger_home, &join).fails_saying("every seat is taken");
    let mut guest = Redlamp::start(&guest_home, &join);
    assert!(!guest.await_line("playing seat 1").starts_with("Tick 0:"));
    assert_eq!(agreed(host, guest)[0]["ticks"], 1500);
}

#[test]
#[ignore = "needs a private network"]
fn a_guest_finishes_against_the_computer_when_the_host_is_killed() {
    let home = tempdir().unwrap();
    let (host, invite) =
        Redlamp::host(&home, &format!("{} --ticks 400 --speed 100", long_match(&home)));
    let mut guest = Redlamp::start(&home, &format!("join {invite}"));
    guest.await_line("playing seat 1");
    drop(host);
    guest.await_line("the computer holds");
    assert_eq!(guest.report()["ticks"], 400);
}

#[test]
#[ignore = "needs a private network"]
fn a_wrong_secret_is_refused_and_the_right_one_still_works() {
    let home = tempdir().unwrap();
    let (host, invite) = Redlamp::host(&home, "--room oak --ticks 10");
    Redlamp::start(&home, &format!("join {invite}s")).fails_saying("its secret is wrong");
    assert!(invite.ends_with("/oak") && !invite.starts_with("0.0.0.0"), "{invite}");
    agreed(host, Redlamp::start(&home, &format!("join {invite}")));
}

/// Enters a room by hand, and answers the host's WebRTC offer with nonsense. Fails if the room is
/// not open yet.
fn botch_handshake(invite: &str) -> Option<()> {
    let (address, secret) = invite.split_once('/').unwrap();
    let mut socket = TcpStream::connect(address).unwrap();
    socket.set_read_timeout(Some(HUNG)).unwrap();
    let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13";
    let key = "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    write!(socket, "GET /{secret} HTTP/1.1\r\nHost: {address}\r\n{upgrade}\r\n{key}\r\n\r\n")
        .unwrap();
    let mut reply = BufReader::new(&socket);
    reply.by_ref().lines().next()?.ok().filter(|status| status.contains("101"))?;
    let mut words = reply.split(b'"').map(Result::unwrap);
    let host = words.by_ref().skip_while(|word| word != b"sender").nth(2).unwrap();
    let host = String::from_utf8(host).unwrap();
    let answer = serde_json::json!({ "Signal": { "receiver": host, "data": { "Answer": "?" } } })
        .to_string();
    // One short text frame, with a mask of zeros.
    let frame = [&[0x81, 0x80 | answer.len() as u8, 0, 0, 0, 0], answer.as_bytes()].concat();
    (&socket).write_all(&frame).unwrap();
    words.find(|word| word == b"PeerLeft").map(drop)
}

#[test]
#[ignore = "needs a private network"]
fn a_room_outlives_a_malformed_handshake() {
    let home = tempdir().unwrap();
    let (_host, invite) = Redlamp::host(&home, "--ticks 10");
    while botch_handshake(&invite).is_none() {
        std::thread::sleep(Duration::from_millis(100));
    }
    assert_eq!(Redlamp::start(&home, &format!("join {invite}")).report()["ticks"], 10);
}

/// A port that is taken by something that never answers, and its address.
fn deaf_listener() -> (TcpListener, String) {
    require_private_network();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    (listener, address)
}

#[test]
#[ignore = "needs a private network"]
fn a_taken_port_is_named() {
    let (_listener, address) = deaf_listener();
    Redlamp::start(&tempdir().unwrap(), &format!("host --listen {address}"))
        .fails_saying(&format!("cannot listen on {address}: the port is already in use"));
}

#[test]
#[ignore = "needs a private network"]
fn a_silent_host_and_an_unreachable_one_are_told_apart() {
    let (home, (listener, address)) = (tempdir().unwrap(), deaf_listener());
    let join = format!("join {address}/oak");
    Redlamp::start(&home, &join).fails_saying(&format!("the host at {address} does not answer"));
    drop(listener);
    Redlamp::start(&home, &join).fails_saying(&format!("cannot reach the host at {address}"));
}

#[test]
#[ignore = "needs a private network"]
fn what_cannot_be_done_is_refused_in_plain_words() {
    for (arguments, words) in [
        ("join 127.0.0.1:7460", "is not an invite: it has no secret"),
        ("join 127.0.0.1:7460/oak --spectate", "no spectators"),
        ("host --listen 127.0.0.1:0 --players human,open,open", "only one seat can be open"),
        ("host --listen 7460", "write it as ADDRESS:PORT"),
    ] {
        Redlamp::start(&tempdir().unwrap(), arguments).fails_saying(words);
    }
}
