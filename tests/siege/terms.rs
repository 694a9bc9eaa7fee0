//! Who wins a siege, and what its map allows.

use super::*;
use redlamp::rules::{Design, Team};
use redlamp::sim::Goal;

const OUTSIDE: Troop = (DEFENDER, "archer", 1, (250, 10));

#[test]
fn attackers_win_after_sixty_seconds_alone_in_the_keep() {
    let siege = Siege::new(&fort(), "", [IDLE, IDLE], &[(ATTACKER, "swordsman", 1, KEEP), OUTSIDE])
        .play(700);
    assert_eq!((siege.world().winning_seat(), siege.world().tick()), (Some(ATTACKER), 601));
}

#[test]
fn one_defender_in_the_keep_stops_the_count_and_it_begins_again() {
    let troops =
        [(ATTACKER, "swordsman", 10, (143, 106)), (DEFENDER, "swordsman", 1, (175, 93)), OUTSIDE];
    let mut siege = Siege::new(&fort(), "", [IDLE, IDLE], &troops).play(300);
    siege.command(1, Command::Attack(siege.ids[0]));
    assert!(siege.until(280, |it| it.world().view(DEFENDER).keep_falls_in().is_none()));
    assert!(siege.until(900, |it| it.squad(1).alive() == 0));
    let fell = siege.world().tick();
    let siege = siege.play(700);
    assert_eq!(siege.world().winning_seat(), Some(ATTACKER));
    assert!((600..610).contains(&(siege.world().tick() - fell)));
}

#[test]
fn defenders_win_by_outlasting_the_clock_of_the_map_or_by_destroying_the_attack() {
    let troops = [(ATTACKER, "swordsman", 1, FIELD), (DEFENDER, "swordsman", 20, (60, 100))];
    let siege = || Siege::new(&(fort() + "clock 1"), "", [IDLE, IDLE], &troops);
    let waited = siege().play(2000);
    assert_eq!(
        (waited.world().winning_seat(), waited.world().tick()),
        (Some(DEFENDER), Plan::MINUTE)
    );
    let mut sallied = siege().play(10);
    sallied.command(1, Command::Attack(sallied.ids[0]));
    assert_eq!(sallied.play(1000).world().winning_seat(), Some(DEFENDER));
}

fn build(more: &str, players: usize) -> World {
    plan(
        sector(&(fort() + more), &Rulebook::standard()),
        Rulebook::standard(),
        &vec![IDLE; players],
    )
    .build()
    .unwrap()
}

#[test]
fn attackers_have_twice_the_budget_unless_the_map_says_otherwise() {
    let budgets = |world: World| world.sides().iter().map(|side| side.budget).collect::<Vec<_>>();
    assert_eq!(budgets(build("", 2)), [2 * Plan::BUDGET, Plan::BUDGET]);
    assert_eq!(budgets(build("start 20,30 facing east", 3)), [Plan::BUDGET; 3]);
    assert_eq!(budgets(build("budgets attack 900 defence 1000", 2)), [900, 1000]);
}

#[test]
fn helicopters_are_banned_unless_the_map_bans_something_else() {
    let hire = |more, order: Order| {
        let mut world = build(more, 2);
        let squads = world.view(ATTACKER).own().map(|it| it.id()).collect();
        refusal(&world.apply(&[(ATTACKER, Order::Dismiss { squads }), (ATTACKER, order)]))
    };
    let gunship = Order::MusterRobots {
        design: Box::new(Design::named("Gunship").unwrap().clone()),
        count: 1,
    };
    let kind = Rulebook::standard().soldiers.named("catapult").unwrap();
    let catapult = Order::Muster { companies: vec![Company { kind, count: 1 }] };
    assert_eq!(
        [hire("", gunship.clone()), hire("", catapult.clone())],
        [Some(Refusal::Banned), None]
    );
    assert_eq!(
        [hire("ban catapult", gunship), hire("ban catapult", catapult)],
        [None, Some(Refusal::Banned)]
    );
    assert!(build("ban catapult", 2).view_all().squads().all(|it| it.kind() != Some(kind)));
}

#[test]
fn defenders_are_placed_in_the_castle_and_attackers_round_their_start() {
    let mut world = build("", 2);
    let mut place = |seat, to| {
        let squads = vec![world.view(seat).own().next().unwrap().id()];
        refusal(&world.apply(&[(seat, Order::Place { squads, goal: Goal::Point(at(to)) })]))
    };
    let outside = Some(Refusal::OutsideZone);
    assert_eq!([KEEP, SOUTH, (95, 100)].map(|to| place(DEFENDER, to)), [None, None, outside]);
    assert_eq!([FIELD, (100, 100), NORTH].map(|to| place(ATTACKER, to)), [None, outside, outside]);
}

#[test]
fn a_siege_that_cannot_be_set_up_says_why() {
    let rules = Rulebook::standard();
    let fault = |sector, teams: &[u8]| {
        let plan = plan(sector, rules.clone(), &vec![IDLE; teams.len()]);
        Plan { teams: teams.iter().copied().map(Team).collect(), ..plan }
            .build()
            .unwrap_err()
            .to_string()
    };
    assert!(
        fault(Sector::open("willow_ford", None, 2, &rules).unwrap(), &[0, 1])
            .contains("has no castle")
    );
    assert!(fault(sector("", &rules), &[0, 1]).contains("not walled off"));
    assert!(fault(sector(&fort(), &rules), &[0, 1, 2]).contains("two teams"));
    assert!(fault(sector(&fort(), &rules), &[0, 0, 1]).contains("for 1 attackers, not 2"));
}

#[test]
fn the_rear_ranks_of_robots_are_not_put_inside_the_castle() {
    let mut world = build("", 2);
    let squads = world.view(ATTACKER).own().map(|it| it.id()).collect();
    let design = Box::new(Design::named("Warden").unwrap().clone());
    world.apply(&[
        (ATTACKER, Order::Dismiss { squads }),
        (ATTACKER, Order::MusterRobots { design, count: 26 }),
    ]);
    let squads = vec![world.view(ATTACKER).own().next().unwrap().id()];
    let place = |goal| (ATTACKER, Order::Place { squads: squads.clone(), goal });
    let formation = redlamp::sim::Formation::Loose;
    world.apply(&[
        (ATTACKER, Order::SetFormation { squads: squads.clone(), formation }),
        place(Goal::Point(at((60, 100)))),
    ]);
    let faces_away = Goal::Line(at((40, 99)), at((40, 101)));
    assert_eq!(refusal(&world.apply(&[place(faces_away)])), None);
    assert!(world.view(ATTACKER).own().flat_map(|it| it.robots()).any(|it| it.at.x > 100));
    let (view, zones) = (world.view(ATTACKER), world.view_all().zones().unwrap());
    assert!(view.own().flat_map(|it| it.robots()).all(|it| zones.at(it.at) == zones.field()));
}
