//! Two honest peers on a bad network.

use super::*;
use crate::math::Rng;
use crate::rules::KindId;
use crate::setup::Mode;
use crate::sim::{Company, Order, SquadId, Terms};

/// An order that is refused, and that takes about ten frames to send.
fn long_order() -> Order {
    Order::Dismiss {
        squads: (1000..1600).map(|number| SquadId { seat: Seat(7), number }).collect(),
    }
}

fn squad_sizes(peer: &Peer, seat: Seat) -> Vec<usize> {
    let view = peer.world().view_all();
    view.squads()
        .filter(|squad| squad.id().seat == seat)
        .map(|squad| squad.soldiers().count())
        .collect()
}

#[test]
fn peers_agree_on_a_battle_through_delay_jitter_and_loss() {
    for seed in 0..3 {
        let (mut table, _) =
            Table::of_two(until(400, piloted(stormy(seed))), piloted(stormy(seed + 9)));
        for report in table.finish(GUEST) {
            assert_eq!(report.report.ticks, 400);
            assert!(report.rollbacks > 0 && report.orders.iter().all(|&count| count > 1));
        }
        assert!(table.now < Duration::from_secs(16), "400 ticks took {:?}", table.now);
    }
}

#[test]
fn the_same_seed_plays_the_same_match() {
    let play = || {
        let (mut table, _) = Table::of_two(until(150, piloted(stormy(1))), piloted(stormy(2)));
        table.finish(GUEST).map(|report| (report.report, report.rollbacks))
    };
    assert_eq!(play(), play());
}

#[test]
fn both_stop_where_the_match_ends_and_show_no_victory_before_it_is_sure() {
    let (mut table, _) = Table::of_two(piloted(stormy(1)), piloted(stormy(2)));
    table.run(2000);
    table.peer(HOST).send(Order::Resign);
    table.run_until(|table| table.peer(HOST).world().outcome().is_some());
    assert!(table.peer(HOST).report().report.winner.is_some());
    assert_eq!(table.finish(GUEST)[0].report.winner, Some(1));
}

#[test]
fn the_host_runs_the_computer_seats_wherever_it_sits() {
    let players = [Player::Open, Player::Computer(Level::Rush), Player::Computer(Level::Normal)];
    let mut table = Table::hosted(&players, until(150, stormy(1)), honest());
    table.join(&Key::random(), piloted(stormy(2)), honest());
    assert_eq!([HOST, GUEST].map(|who| table.peer(who).seat()), [Some(Seat(1)), Some(Seat(0))]);
    assert!(table.finish(GUEST)[0].orders.iter().all(|&count| count > 1));
}

fn bot(text: &str) -> Player {
    let program = crate::script::Program::compile("bot", text, |_| Err(String::new())).unwrap();
    Player::Bot(crate::ai::Bot::new(program, |_, _| Err(())).unwrap())
}

/// The host's bot floods its stream with orders, and the guest's throws at the first event.
#[test]
fn bots_hire_and_hear_of_events_through_delay_and_loss() {
    let hire = r#"dismiss(squads()); for n in 1..4 { hire("archer", n); } ready();"#;
    let host = bot(&format!("{hire} let all = squads(); loop {{ hold(all); }}"));
    let guest =
        bot(&format!("{hire} move_to(squads(), me()); fn on_arrived() {{ throw `here`; }}"));
    let mut table = Table::hosted(&[host, Player::Open], until(400, stormy(1)), honest());
    table.add(honest(), |plug| Lobby::join(plug, Key::random(), stormy(2)).piloted_by(Some(guest)));
    table.run_until(|table| table.processes.iter().all(|process| process.peer.is_some()));
    let [host, guest] = table.finish(GUEST);
    assert!(host.crashes.is_empty() && guest.crashes[0].cause.contains("here"));
    for seat in [Seat(0), Seat(1)] {
        assert_eq!(squad_sizes(table.peer(HOST), seat), [1, 2, 3]);
    }
}

/// Both seats muster squads of 1, 2, 3... soldiers while the guest's line is cut again and again.
/// A pause keeps the computer from giving orders of its own for a dropped guest.
#[test]
fn every_order_is_applied_once_and_in_order_across_stalls_and_epochs() {
    for seed in 0..10 {
        let (mut table, _) = Table::of_two(stormy(seed), stormy(seed + 99));
        table.peer(HOST).set_speed(0);
        table.run(1000);
        let mut expected = [0, 1].map(|seat| squad_sizes(table.peer(HOST), Seat(seat)));
        for (who, sizes) in expected.iter_mut().enumerate() {
            let squads =
                (0..sizes.len() as u16).map(|number| SquadId { seat: Seat(who as u8), number });
            table.peer(who).send(Order::Dismiss { squads: squads.collect() });
            sizes.clear();
        }
        let mut luck = Rng::new(seed);
        for count in 1..=12 {
            for who in [HOST, GUEST] {
                table.peer(who).send(long_order());
                let companies = vec![Company { kind: KindId(0), count }];
                table.peer(who).send(Order::Muster { companies });
                expected[who].push(usize::from(count));
            }
            table.run(luck.below(600).into());
            table.processes[GUEST].plug.cut(true);
            table.run(luck.below(1500).into());
            if count % 3 == 0 {
                table.run_until(|table| table.notice(HOST).contains("has gone"));
            }
            table.processes[GUEST].plug.cut(false);
        }
        table.run(8000);
        for who in [HOST, GUEST] {
            let peer = table.peer(who);
            assert_eq!([0, 1].map(|seat| squad_sizes(peer, Seat(seat))), expected, "seed {seed}");
            assert_eq!((peer.report().orders, peer.report().desyncs), (vec![25, 25], 0));
        }
    }
}

#[test]
fn an_event_is_told_once_though_its_frame_is_played_again() {
    let (mut table, _) = Table::of_two(stormy(1), stormy(2));
    for _ in 0..40 {
        for who in [HOST, GUEST] {
            table.peer(who).send(Order::Dismiss { squads: Vec::new() });
            table.run(40);
        }
    }
    table.run(2000);
    assert!(table.peer(GUEST).report().rollbacks > 10);
    for who in [HOST, GUEST] {
        let own =
            |event: &&Event| matches!(event, Event::Refused { seat, .. } if seat.0 == who as u8);
        assert_eq!(table.processes[who].events.iter().filter(own).count(), 40);
    }
}

#[test]
fn an_order_takes_effect_on_the_third_tick_whatever_the_ping() {
    let (mut table, _) = Table::of_two(stormy(1), stormy(2));
    table.run(3000);
    let given = table.peer(GUEST).world().tick();
    table.peer(GUEST).send(Order::Ready);
    table.run_until(|table| table.peer(GUEST).world().sides()[1].ready);
    assert_eq!(table.peer(GUEST).world().tick(), given + 3);
}

#[test]
fn either_peer_can_pause_and_change_speed_for_both() {
    let (mut table, _) = Table::of_two(stormy(1), stormy(2));
    table.peer(GUEST).set_speed(0);
    table.run(1000);
    let paused_at = table.peer(HOST).world().tick();
    table.run(8000);
    for who in [HOST, GUEST] {
        assert_eq!((table.peer(who).world().tick(), table.peer(who).speed()), (paused_at, 0));
        assert!(table.notice(who).contains("paused"));
    }
    table.peer(HOST).set_speed(10);
    table.run(5000);
    assert_eq!(table.peer(GUEST).speed(), 10);
    assert!((45..=56).contains(&(table.peer(GUEST).world().tick() - paused_at)));
}

#[test]
fn the_peer_that_starts_first_slows_until_the_other_has_caught_up() {
    let weather = Weather { delay: Duration::from_millis(100), ..Weather::default() };
    let options = Options { weather, ..Options::default() };
    let (mut table, _) = Table::of_two(options, options);
    let lead = |table: &mut Table| {
        table.peer(HOST).world().tick().abs_diff(table.peer(GUEST).world().tick())
    };
    assert!(lead(&mut table) >= 3);
    table.run(5000);
    assert!(lead(&mut table) <= 1);
}

#[test]
fn a_round_trip_of_half_a_second_costs_no_speed_and_under_2_kb_a_second() {
    let weather = Weather { delay: Duration::from_millis(250), ..Weather::default() };
    let options = piloted(Options { weather, ..Options::default() });
    let mut table = Table::hosted(&[Player::Human, Player::Open], options, honest());
    let sent = std::rc::Rc::new(std::cell::Cell::new(0));
    let meter = sent.clone();
    let metered = Box::new(move |packet: Vec<u8>| {
        meter.update(|bytes| bytes + packet.len());
        vec![packet]
    });
    table.join(&Key::random(), options, metered);
    table.run(5000);
    let before = table.peer(GUEST).world().tick();
    table.run(10_000);
    assert!(table.peer(GUEST).world().tick() - before >= 299);
    assert!(sent.get() < 15 * 2000, "{} bytes in 15 s", sent.get());
}

#[test]
fn a_long_program_crosses_a_bad_network_whole_and_holds_up_no_other_order() {
    let (mut table, _) = Table::of_two(stormy(1), stormy(2));
    let mut luck = crate::math::Rng::new(1);
    let noise: Vec<_> = (0..5000).map(|_| format!("// {:x}", luck.bits())).collect();
    let text = noise.join("\n") + "\nprint(6 * 7);";
    let squads: Vec<_> =
        table.peer(GUEST).world().view(Seat(1)).own().take(1).map(|squad| squad.id()).collect();
    let source =
        Some(crate::script::Source { name: "long".into(), text, ..Default::default() }.into());
    table.peer(GUEST).send(Order::Program { squads: squads.clone(), source, whole: true });
    [HOST, GUEST].into_iter().for_each(|who| table.peer(who).send(Order::Ready));
    table.run(1500);
    assert_eq!(table.peer(HOST).report().orders, [1, 1]);
    // A drop in the middle of it loses nothing.
    table.processes[GUEST].plug.cut(true);
    table.run(900);
    table.processes[GUEST].plug.cut(false);
    table.run(20_000);
    let view = table.peer(GUEST).world().view(Seat(1));
    let said: Vec<_> = view
        .squad(squads[0])
        .unwrap()
        .programs()
        .flat_map(|p| p.lines())
        .map(|line| line.text.to_string())
        .collect();
    assert_eq!(said, ["42"]);
    assert_eq!(
        (table.peer(HOST).report().orders, table.peer(HOST).report().desyncs),
        (vec![1, 2], 0)
    );
}

#[test]
fn peers_agree_on_a_conquest_in_which_both_build() {
    let sector = Sector::generate(1, 512, 2, &Rulebook::standard()).unwrap();
    let plan = Plan { sector, ..plan(&[Player::Human, Player::Open]) }
        .in_mode(Mode::Conquest(Terms::default()));
    let (mut table, options) = (Table::default(), until(900, piloted(stormy(1))));
    table.add(honest(), |transport| Lobby::host(transport, &plan, options).unwrap());
    table.join(&Key::random(), piloted(stormy(2)), honest());
    assert!(table.finish(GUEST).iter().all(|report| report.rollbacks > 0));
    for seat in [Seat(0), Seat(1)] {
        let view = table.peer(GUEST).world().view(seat);
        assert!(view.head_count()[0] > 2 && view.economy().unwrap().ledger.ore_refined > 0);
    }
}
