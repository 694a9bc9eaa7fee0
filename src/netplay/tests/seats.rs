//! Who gets a seat, and what becomes of it when its peer goes.

use super::*;
use crate::math::{Rng, Vec2};
use crate::sim::{Command, Goal, Order};

fn battle() -> (Table, Key) {
    let (mut table, key) = Table::of_two(until(500, piloted(stormy(1))), piloted(stormy(2)));
    table.run(2000);
    (table, key)
}

#[test]
fn the_computer_holds_a_dropped_seat_until_its_key_returns() {
    let (mut table, key) = Table::of_two(until(400, piloted(stormy(1))), stormy(2));
    table.run(2000);
    table.kill(GUEST);
    table.run_until(|table| table.notice(HOST).contains("the computer holds the seat"));
    assert_eq!(table.peer(HOST).report().orders[1], 0);
    table.run(3000);
    assert!(table.processes[HOST].events.contains(&Event::Began));

    let stranger = table.join(&Key::random(), stormy(3), honest());
    assert_eq!(table.processes[stranger].error, Some(NetError::Dismissed(Dismissal::Full)));

    let returned = table.join(&key, stormy(4), honest());
    let held = table.peer(returned).report().orders[1];
    assert_eq!(table.peer(returned).seat(), Some(Seat(1)));
    table.peer(returned).send(Order::Ready);
    assert_eq!(table.finish(returned)[0].orders[1], held + 1);
}

/// Sends one of a peer's squads to fight somewhere in the middle of the field.
fn meddle_in_battle(peer: &mut Peer, luck: &mut Rng) {
    let view = peer.world().view(peer.seat().unwrap());
    let squads = view.own().skip(luck.below(4) as usize).take(1).map(|it| it.id()).collect();
    let at = Vec2::metres(80 + luck.below(30) as i32, 80 + luck.below(30) as i32);
    peer.send(Order::Command {
        squads,
        command: Command::AttackMove(Goal::Point(at)),
        queue: false,
    });
}

#[test]
fn a_busy_battle_survives_cuts_kills_and_rejoins_at_any_moment() {
    for seed in 0..4 {
        let (mut table, key) = Table::of_two(until(900, piloted(stormy(seed))), stormy(!seed));
        let (mut luck, mut guest) = (Rng::new(seed), GUEST);
        while table.peer(HOST).world().tick() < 750 && !table.peer(HOST).report().report.over {
            meddle_in_battle(table.peer([HOST, guest][luck.below(2) as usize]), &mut luck);
            table.run(luck.below(150).into());
            match luck.below(60) {
                0 => {
                    table.kill(guest);
                    table.run(luck.below(6000).into());
                    guest = table.join(&key, stormy(luck.bits()), honest());
                }
                1 | 2 => {
                    table.processes[guest].plug.cut(true);
                    table.run(luck.below(6000).into());
                    table.processes[guest].plug.cut(false);
                }
                3 => table.peer(guest).send(Order::Ready),
                _ => {}
            }
        }
        assert!(table.finish(guest)[0].rollbacks > 20, "seed {seed}");
    }
}

#[test]
fn a_key_takes_its_seat_from_a_process_that_still_holds_it() {
    let (mut table, key) = battle();
    let second = table.join(&key, piloted(stormy(3)), honest());
    table.finish(second);
    assert_eq!(table.peer(GUEST).failure(), Some(&NetError::Dismissed(Dismissal::Replaced)));
}

#[test]
fn a_claim_overheard_on_another_link_wins_no_seat() {
    let mut table = Table::hosted(&[Player::Human, Player::Open], Options::default(), honest());
    let overheard = std::rc::Rc::new(std::cell::OnceCell::new());
    for _ in 0..2 {
        let overheard = overheard.clone();
        let repeating = rewriting(move |message| match message {
            Message::Claim { .. } => vec![overheard.get_or_init(|| message).clone()],
            other => vec![other],
        });
        table.join(&Key::random(), Options::default(), repeating);
    }
    assert_eq!(table.peer(GUEST).failure(), None);
    assert_eq!(table.processes[2].error, Some(NetError::Dismissed(Dismissal::Garbled)));
}

#[test]
fn a_guest_whose_line_comes_back_is_let_in_again() {
    let (mut table, _) = battle();
    table.processes[GUEST].plug.cut(true);
    table.run(6000);
    assert!(table.peer(GUEST).stranded() && table.notice(HOST).contains("has gone"));
    table.processes[GUEST].plug.cut(false);
    table.finish(GUEST);
}

#[test]
fn a_guest_with_no_host_goes_on_against_the_computer_when_its_patience_ends() {
    let (mut table, _) = battle();
    table.kill(HOST);
    table.run(9000);
    let stopped = table.peer(GUEST).report();
    assert!(stopped.report.ticks < 80 && table.notice(GUEST).contains("not answering"));
    table.run_until(|table| table.peer(GUEST).is_finished());
    let ended = table.peer(GUEST).report();
    assert!(ended.report.ticks == 500 && ended.orders[0] > stopped.orders[0]);
}

#[test]
fn a_person_may_wait_for_the_host_and_its_pause_ends_with_it() {
    let (mut table, _) = Table::of_two(stormy(1), stormy(2));
    table.peer(HOST).set_speed(0);
    table.run(2000);
    table.kill(HOST);
    table.run(100_000);
    let waited_at = table.peer(GUEST).world().tick();
    assert!(table.peer(GUEST).stranded());
    table.peer(GUEST).go_on_alone();
    table.run(1000);
    assert!(!table.peer(GUEST).stranded() && table.peer(GUEST).world().tick() > waited_at + 20);
}

#[test]
fn a_farewell_hands_the_seat_over_at_once() {
    for (leaver, stayer) in [(HOST, GUEST), (GUEST, HOST)] {
        let (mut table, _) = battle();
        table.processes[leaver].peer = None;
        table.run(100);
        assert!(table.notice(stayer).contains("the computer holds the seat"));
    }
}

#[test]
fn seatings_that_cannot_be_hosted_are_refused_with_the_reason() {
    use Player::{Human, Open};
    for (players, reason) in [
        (&[Human, Human][..], "no open seat"),
        (&[Human, Open, Open], "only one seat can be open"),
        (&[Human, Human, Open], "one human seat"),
    ] {
        let lobby = Lobby::host(Network::default().plug(), &plan(players), Options::default());
        assert!(lobby.err().unwrap().to_string().contains(reason), "{reason}");
    }
}
