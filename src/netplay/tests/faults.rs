//! Peers that are of another build, broken or lying.

use super::*;
use crate::math::Rng;
use crate::netplay::epoch::Charter;
use crate::netplay::message::BUILD;
use crate::netplay::parcel::{self, Parcel};
use crate::netplay::state::{Entry, State};
use crate::netplay::stream::Outbox;
use crate::sim::Order;

const TWO: [Player; 2] = [Player::Human, Player::Open];

/// Changes each snapshot that a host sends.
fn forging(forge: impl Fn(&mut Charter, &mut State) + 'static) -> Meddling {
    let mut parcel = None;
    rewriting(move |message| match message {
        Message::Epoch { charter, bytes } => {
            parcel = Parcel::new(charter, bytes).ok();
            Vec::new()
        }
        Message::Piece(piece) => {
            let whole = parcel.as_mut().unwrap().add(&piece).unwrap();
            whole.map_or_else(Vec::new, |(mut charter, mut state)| {
                forge(&mut charter, &mut state);
                parcel::pack(&charter, &state)
            })
        }
        other => vec![other],
    })
}

/// Why a guest of a meddling host does not get to play.
fn refusal_of(meddling: Meddling) -> String {
    let mut table = Table::hosted(&TWO, Options::default(), meddling);
    table.join(&Key::random(), Options::default(), honest());
    table.processes[GUEST].error.as_ref().expect("the guest should refuse").to_string()
}

/// Damages about one packet in `rarity`, after the first `spared`.
fn garbling(seed: u64, mut spared: u32, rarity: u32) -> Meddling {
    let mut luck = Rng::new(seed);
    Box::new(move |mut packet| {
        spared = spared.saturating_sub(1);
        if spared == 0 && luck.below(rarity) == 0 {
            let at = luck.below(packet.len() as u32) as usize;
            match luck.below(4) {
                0 => packet.truncate(at),
                1 => packet.extend((0..luck.below(5000)).map(|_| luck.bits() as u8)),
                2 => packet[at] = luck.bits() as u8,
                _ => packet[at] ^= 1 << luck.below(8),
            }
        }
        vec![packet]
    })
}

#[test]
fn different_builds_refuse_each_other_by_name() {
    let other = || -> Meddling { Box::new(|_| vec![b"redlamp 9.1.0 (f00d)\x1b".to_vec()]) };
    let names_both = |text: &str| text.contains(BUILD) && text.contains("redlamp 9.1.0 (f00d)?");
    assert!(names_both(&refusal_of(other())));

    let mut table = Table::hosted(&TWO, Options::default(), honest());
    table.join(&Key::random(), Options::default(), other());
    assert!(names_both(&table.processes[HOST].lobby.as_ref().unwrap().progress().to_string()));
    let welcome = table.join(&Key::random(), Options::default(), honest());
    assert_eq!(table.peer(welcome).seat(), Some(Seat(1)));
}

#[test]
fn a_desync_is_counted_once_and_shown_to_both() {
    let one_cell_off =
        forging(|_, state| state.world.set_cell(CellPos::new(99, 3), Cell::of(CellKindId::CHASM)));
    let mut table = Table::hosted(&TWO, until(200, stormy(1)), one_cell_off);
    table.join(&Key::random(), stormy(2), honest());
    table.run(2000);
    assert!(table.notice(HOST).contains("Desync") && table.notice(GUEST).contains("Desync"));
    table.run_until(|table| table.peer(HOST).is_finished() && table.peer(GUEST).is_finished());
    assert_eq!([HOST, GUEST].map(|who| table.peer(who).report().desyncs), [1, 1]);
}

#[test]
fn a_snapshot_that_cannot_be_played_is_refused() {
    let forgeries: [fn(&mut Charter, &mut State); 5] = [
        |_, state| state.speed = 0,
        |_, state| state.stand_ins.clear(),
        |charter, _| _ = charter.roster.insert(Seat(5), 0),
        |charter, _| _ = charter.roster.remove(&Seat(1)),
        |charter, _| charter.coordinator = Seat(1),
    ];
    for forgery in forgeries {
        assert!(refusal_of(forging(forgery)).starts_with("the host sent"));
    }
}

#[test]
fn a_later_epoch_cannot_swap_in_another_match() {
    let swapping = forging(|charter, state| {
        if charter.number > 1 {
            let world = plan(&[const { Player::Human }; 3]).build().unwrap();
            *state = State::new(world, vec![Level::Normal; 3], 30, None);
        }
    });
    let mut table = Table::hosted(&TWO, Options::default(), swapping);
    table.join(&Key::random(), Options::default(), honest());
    table.processes[GUEST].plug.cut(true);
    table.run_until(|table| table.notice(HOST).contains("has gone"));
    table.processes[GUEST].plug.cut(false);
    table.run(1000);
    assert!(matches!(table.peer(GUEST).failure(), Some(NetError::BadHost(_))));
    assert_eq!(table.peer(GUEST).world().sides().len(), 2);
}

#[test]
fn a_snapshot_past_the_limit_is_refused_before_it_is_unpacked() {
    let too_long = rewriting(|message| match message {
        Message::Epoch { charter, .. } => vec![Message::Epoch { charter, bytes: u32::MAX }],
        other => vec![other],
    });
    let bomb = rewriting(|message| match message {
        Message::Epoch { charter, .. } => {
            vec![Message::Epoch { charter, bytes: 8 }, Message::Piece(vec![255; 8])]
        }
        other => vec![other],
    });
    for meddling in [too_long, bomb] {
        assert!(refusal_of(meddling).contains("larger than the limit"));
    }
}

#[test]
fn a_host_that_falls_silent_before_the_match_is_given_up() {
    assert_eq!(refusal_of(Box::new(|_| Vec::new())), NetError::HostGone.to_string());
}

#[test]
fn a_guest_that_sends_garbage_is_dropped_and_the_host_plays_on() {
    for seed in 0..20 {
        let mut table = Table::hosted(&TWO, until(300, Options::default()), honest());
        table.join(&Key::random(), Options::default(), garbling(seed, 5, 4));
        table.run_until(|table| table.peer(HOST).is_finished());
        assert_eq!(table.peer(GUEST).failure(), Some(&NetError::Dismissed(Dismissal::Garbled)));
    }
}

#[test]
fn a_guest_outlives_a_host_that_sends_garbage() {
    for seed in 0..40 {
        let mut table = Table::hosted(&TWO, Options::default(), garbling(seed, 3, 2));
        table.join(&Key::random(), piloted(Options::default()), honest());
        table.run_until(|table| {
            let guest = &table.processes[GUEST];
            let failure = guest.error.as_ref().or(guest.peer.as_ref().and_then(Peer::failure));
            failure.is_some() || guest.peer.as_ref().is_some_and(|peer| peer.world().tick() > 60)
        });
    }
}

#[test]
fn a_guest_that_only_breathes_cannot_hold_up_the_match_for_ever() {
    let mut table = Table::hosted(&TWO, until(100, Options::default()), honest());
    let no_inputs = rewriting(|message| match message {
        Message::Inputs { .. } => Vec::new(),
        other => vec![other],
    });
    table.join(&Key::random(), Options::default(), no_inputs);
    table.run(5000);
    assert!(table.notice(HOST).starts_with("Waiting for"));
    table.run_until(|table| table.peer(HOST).is_finished());
    assert_eq!(table.peer(GUEST).failure(), Some(&NetError::Dismissed(Dismissal::Stalled)));
}

#[test]
fn a_peer_commands_its_own_seat_and_only_the_coordinator_commands_the_computers() {
    let world =
        plan(&[Player::Human, Player::Open, Player::Computer(Level::Rush)]).build().unwrap();
    let roster = [(Seat(0), 0), (Seat(1), 0)].into();
    let charter = Charter { number: 1, coordinator: Seat(0), roster };
    for (sender, obeyed) in [(0, [true, false, true]), (1, [false, true, false])] {
        let mut outboxes = [Outbox::default(), Outbox::default()];
        outboxes[sender].push(b"\xff not an entry");
        for seat in [0, 1, 2, 200] {
            outboxes[sender].push(&codec::encode(&Entry::Order(Seat(seat), Order::Ready)));
        }
        let mut state = State::new(world.clone(), vec![Level::Normal; 3], 30, None);
        state.open(&charter);
        state.advance(&charter, outboxes.iter_mut().map(Outbox::next_slice));
        assert!(state.world.sides().iter().map(|side| side.ready).eq(obeyed));
    }
}
