//! Squads that a person hands to the computer, and takes back.

use super::*;
use redlamp::sim::{Aim, Goal, Task};

fn siege() -> Siege {
    let troops = [
        (ATTACKER, "catapult", 2, (40, 80)),
        (ATTACKER, "catapult", 2, (40, 120)),
        (DEFENDER, "archer", 1, (255, 195)),
    ];
    Siege::new(&fort(), "", [IDLE, IDLE], &troops)
}

fn hand(siege: &mut Siege, seat: Seat, n: usize, handed: bool) -> Option<Refusal> {
    siege.step(&[(seat, Order::Delegate { squads: vec![siege.ids[n]], handed })])
}

#[test]
fn the_computer_leads_the_squads_that_it_is_handed_and_no_others() {
    let mut siege = siege();
    hand(&mut siege, ATTACKER, 0, true);
    assert!(siege.until(1500, |it| it.broken().next().is_some()));
    assert_eq!(siege.squad(0).intent().map(|it| it.aim), Some(Aim::Breach));
    assert!(siege.squad(1).intent().is_none() && siege.squad(1).tasks().eq([Task::Idle]));
    assert_eq!(refusal(&siege.events), None);
}

#[test]
fn any_command_takes_a_squad_back_even_from_an_order_that_is_on_its_way() {
    let mut siege = siege();
    hand(&mut siege, ATTACKER, 0, true);
    let mut siege = siege.play(100);
    siege.command(0, Command::Hold);
    let late = Order::Proxy {
        squads: vec![siege.ids[0]],
        command: Command::Move(Goal::Point(at(FIELD))),
        queue: false,
    };
    let intent = Some(redlamp::sim::Intent { aim: Aim::Storm, at: at(FIELD) });
    let note = Order::Intend { squads: vec![siege.ids[0]], intent, proxy: true };
    assert_eq!(siege.step(&[(ATTACKER, late), (ATTACKER, note)]), None);
    let siege = siege.play(100);
    assert!(
        !siege.squad(0).is_delegated()
            && siege.squad(0).intent().is_none()
            && siege.squad(0).tasks().eq([Task::Hold])
    );
}

#[test]
fn only_its_owner_hands_a_squad_over_and_only_friends_know_of_it() {
    let troops = [(ATTACKER, "swordsman", 5, (95, 80)), (DEFENDER, "swordsman", 5, NORTH)];
    let mut siege = Siege::new(&fort(), "", [IDLE, IDLE], &troops);
    assert_eq!(hand(&mut siege, ATTACKER, 1, true), Some(Refusal::NotYours));
    hand(&mut siege, DEFENDER, 1, true);
    assert!(siege.until(100, |it| it.squad(1).intent().is_some()));
    let seen = siege.world().view(ATTACKER).squad(siege.ids[1]).unwrap();
    assert!(!seen.is_delegated() && seen.intent().is_none());
    hand(&mut siege, DEFENDER, 1, false);
    assert!(!siege.squad(1).is_delegated());
}
