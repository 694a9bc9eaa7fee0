//! Sieges, and squads that people hand to their captains.

use super::*;
use crate::setup::Mode;
use crate::sim::Order;

/// The host defends, and the guest attacks.
fn besieged(host: Options, guest: Options) -> Table {
    let (mut table, rules) = (Table::default(), Rulebook::standard());
    let sector = Sector::open("sector:4:castle1", None, 2, &rules).unwrap();
    let plan = Plan { budget: 1000, ..Plan::new(sector, rules, vec![Player::Open, Player::Human]) };
    let plan = plan.in_mode(Mode::Siege);
    table.add(honest(), |transport| Lobby::host(transport, &plan, host).unwrap());
    table.join(&Key::random(), guest, honest());
    table
}

#[test]
fn peers_agree_on_a_siege_between_computers() {
    let mut table = besieged(until(600, piloted(stormy(1))), piloted(stormy(2)));
    for report in table.finish(GUEST) {
        assert_eq!(report.report.ticks, 600);
        assert!(report.rollbacks > 0 && report.orders.iter().all(|&count| count > 1));
    }
    assert!(table.peer(GUEST).world().view_all().zones().is_some());
}

#[test]
fn each_peers_captain_leads_the_squads_that_its_person_hands_over_and_no_others() {
    let mut table = besieged(until(400, stormy(1)), stormy(2));
    let kept = [HOST, GUEST].map(|who| {
        let peer = table.peer(who);
        let own = peer.world().view(peer.seat().unwrap()).own();
        let mut squads: Vec<_> = own.map(|squad| squad.id()).collect();
        let kept = squads.remove(0);
        peer.send(Order::Delegate { squads, handed: true });
        peer.send(Order::Ready);
        kept
    });
    let reports = table.finish(GUEST);
    assert!(reports[0].orders.iter().all(|&count| count > 4), "{:?}", reports[0].orders);
    for (who, kept) in [HOST, GUEST].into_iter().flat_map(|who| kept.map(|id| (who, id))) {
        let view = table.peer(who).world().view(kept.seat);
        assert!(view.own().any(|squad| squad.intent().is_some()));
        let kept = view.squad(kept).unwrap();
        assert!(kept.intent().is_none() && kept.tasks().eq([crate::sim::Task::Idle]));
    }
}
