//! Ramparts, stairs, ladders, gates and rubble.

use super::*;
use redlamp::map::Mark;
use redlamp::rules::CellKindId;
use redlamp::sim::{Action, Goal};

/// A rampart along the west wall of the north ward, with stairs at its south end.
fn walls() -> String {
    fort()
        + "set 110,60 to 114,98 kind stone_wall\nset 110,60 to 113,97 kind rampart\nset 114,92 to 115,95 kind stairs\n"
}

const RAMPART: (i32, i32) = (111, 72);
const BYSTANDER: Troop = (DEFENDER, "archer", 1, (185, 135));

fn kind(siege: &Siege, cell: CellPos) -> CellKindId {
    siege.world().view_all().map().cell(cell).unwrap().kind
}

/// How many of a squad stand on a kind of cell.
fn on(siege: &Siege, n: usize, wanted: CellKindId) -> usize {
    let living = siege.squad(n).soldiers().filter(|it| it.action != Action::Dead);
    living.filter(|it| kind(siege, CellPos::of(it.at)) == wanted).count()
}

#[test]
fn foot_reach_a_rampart_by_its_stairs_and_riders_and_engines_never_do() {
    let troops = [
        (DEFENDER, "archer", 12, (125, 70)),
        (DEFENDER, "cavalry", 4, (130, 80)),
        (DEFENDER, "catapult", 1, (122, 90)),
        (ATTACKER, "swordsman", 1, (3, 3)),
    ];
    let mut siege = Siege::new(&walls(), "", [IDLE, IDLE], &troops);
    for n in 0..3 {
        siege.command(n, Command::Move(Goal::Point(at(RAMPART))));
    }
    let mut stairs = false;
    let climbed = siege.until(900, |it| {
        stairs |= on(it, 0, CellKindId::STAIRS) > 0;
        assert!(
            [1, 2]
                .iter()
                .all(|&n| on(it, n, CellKindId::STAIRS) + on(it, n, CellKindId::RAMPART) == 0)
        );
        on(it, 0, CellKindId::RAMPART) == 12
    });
    assert!(climbed && stairs);
}

#[test]
fn battlements_win_an_even_duel_of_archers() {
    let troops = [(ATTACKER, "archer", 20, (70, 72)), (DEFENDER, "archer", 20, (110, 72))];
    let left = |overrides| {
        Siege::new(&walls(), overrides, [IDLE, IDLE], &troops).play(1500).squad(1).strength()
    };
    let (covered, bare) = (left(""), left("cells.rampart.cover = 0"));
    assert!(covered > 70 && bare < 50, "{covered} t and {bare} t of 120");
}

#[test]
fn attackers_raise_ladders_climb_them_and_go_down_the_stairs() {
    let mut siege =
        Siege::new(&walls(), "", [IDLE, IDLE], &[(ATTACKER, "swordsman", 20, (90, 72)), BYSTANDER]);
    assert_eq!(siege.command(0, Command::Scale(CellPos::new(108, 72))), None);
    assert!(
        !siege.until(200, |it| kind(it, CellPos::new(108, 72)) == CellKindId::LADDER),
        "it takes 20 s"
    );
    assert!(
        siege.until(900, |it| on(it, 0, CellKindId::RAMPART) == 20),
        "{}",
        on(&siege, 0, CellKindId::RAMPART)
    );
    siege.command(0, Command::Move(Goal::Point(at((135, 75)))));
    assert!(siege.until(900, |it| on(it, 0, CellKindId::GRASS) == 20 && it.is_in(0, NORTH)));
    assert_eq!(siege.broken().count(), 0);
}

#[test]
fn defenders_throw_down_ladders_that_nobody_holds_and_the_wall_is_as_it_was() {
    let troops = [
        (ATTACKER, "swordsman", 3, (100, 72)),
        (DEFENDER, "swordsman", 20, (110, 72)),
        (ATTACKER, "archer", 1, (3, 3)),
    ];
    let mut siege = Siege::new(&(walls() + "set 108,72 damage 77"), "", [IDLE, IDLE], &troops);
    siege.command(0, Command::Scale(CellPos::new(111, 72)));
    let fell =
        |it: &Siege| it.events.iter().any(|it| matches!(it, Event::Ladders { up: false, .. }));
    assert!(siege.until(2500, fell));
    let cell = siege.world().view_all().map().cell(CellPos::new(108, 72)).unwrap();
    assert_eq!(
        (cell.kind, cell.detail.damage, siege.squad(0).alive()),
        (CellKindId::STONE_WALL, 77, 0)
    );
}

#[test]
fn ladders_take_soldiers_on_foot_and_a_rampart() {
    let troops =
        [(ATTACKER, "swordsman", 5, (90, 72)), (ATTACKER, "cavalry", 2, (90, 90)), BYSTANDER];
    let mut siege = Siege::new(&walls(), "", [IDLE, IDLE], &troops);
    assert_eq!(siege.command(1, Command::Scale(CellPos::new(108, 72))), Some(Refusal::CannotClimb));
    for cell in [(108, 120), (50, 50), (-1, 0), (i32::MAX, i32::MIN)] {
        assert_eq!(
            siege.command(0, Command::Scale(CellPos::new(cell.0, cell.1))),
            Some(Refusal::NoRampart)
        );
    }
}

#[test]
fn rams_and_catapults_go_through_parapet_and_rampart_and_leave_rubble() {
    for (engine, from) in [("ram", 100), ("catapult", 40)] {
        let mut siege = Siege::new(
            &walls(),
            "",
            [IDLE, IDLE],
            &[(ATTACKER, engine, 4, (from, 76)), (DEFENDER, "archer", 1, KEEP)],
        );
        let rubble = |it: &Siege, x| {
            let map = it.world().view_all().map();
            (60..98)
                .any(|y| map.cell(CellPos::new(x, y)).unwrap().detail.mark == Some(Mark::Rubble))
        };

        for x in 108..=114 {
            siege.command(0, Command::Breach(CellPos::new(x, 76)));
            assert!(siege.until(900, |it| rubble(it, x)), "{engine} at {x}");
        }
    }
}

#[test]
fn those_who_fight_from_rubble_lose_an_even_fight() {
    let rubble = "set 40,60 to 60,140 mark rubble\n";
    let troops = [(ATTACKER, "swordsman", 20, (60, 100)), (DEFENDER, "swordsman", 20, (61, 100))];
    let lead = |overrides| {
        let mut siege = Siege::new(&(fort() + rubble), overrides, [IDLE, IDLE], &troops);
        for n in 0..2 {
            siege.command(n, Command::Hold);
        }
        let siege = siege.play(600);
        siege.squad(1).strength() as i32 - siege.squad(0).strength() as i32
    };
    let (scrambling, level) = (lead(""), lead("siege.scramble = 0"));
    assert!(scrambling > level + 10, "{scrambling} t against {level} t");
}

#[test]
fn a_gate_opens_only_for_defenders_and_they_do_not_leave_by_it_unbidden() {
    let gate = "set 108,76 to 109,83 kind gate\n";
    let troops = [(ATTACKER, "swordsman", 10, (100, 80)), (DEFENDER, "swordsman", 40, (113, 80))];
    let mut siege = Siege::new(&(fort() + gate), "", [IDLE, IDLE], &troops);
    siege.command(0, Command::AttackMove(Goal::Point(at(NORTH))));
    let mut siege = siege.play(400);
    assert!(siege.is_in(0, FIELD) && siege.is_in(1, NORTH));
    assert_eq!(siege.squad(0).strength(), siege.squad(0).cost());
    siege.command(1, Command::Attack(siege.ids[0]));
    assert!(siege.until(1500, |it| it.squad(0).alive() == 0));
}

#[test]
fn ladders_that_are_left_are_not_raised() {
    let mut siege =
        Siege::new(&walls(), "", [IDLE, IDLE], &[(ATTACKER, "swordsman", 5, (104, 72)), BYSTANDER]);
    siege.command(0, Command::Scale(CellPos::new(108, 72)));
    assert!(siege.until(50, |it| it.world().view_all().ladders().count() == 1));
    siege.command(0, Command::Move(Goal::Point(at((60, 72)))));
    assert!(siege.until(150, |it| it.world().view_all().ladders().count() == 0));
    assert_eq!(kind(&siege, CellPos::new(108, 72)), CellKindId::STONE_WALL);
}
