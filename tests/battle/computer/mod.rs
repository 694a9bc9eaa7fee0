//! Computer players, and whole matches between them.

mod tactics;

use super::*;
use redlamp::ai::Computer;
use redlamp::driver::Table;
use redlamp::rules::{Design, Team};
use redlamp::sim::Company;
use std::collections::BTreeSet;

fn winner(plan: &Plan) -> Option<Seat> {
    play_out(&mut Table::new(plan).unwrap())
}

fn play_out(table: &mut Table) -> Option<Seat> {
    while table.world.outcome().is_none() {
        let orders = table.orders();
        let events = table.world.step(&orders);
        assert!(!events.iter().any(|event| matches!(event, Event::Refused { .. })), "{events:?}");
    }
    table.world.winning_seat()
}

#[test]
fn the_computer_finds_and_beats_an_idle_army_on_every_map() {
    let maps: Vec<_> = Sector::shipped_names().into_iter().chain(["sector:2"]).collect();
    maps.par_iter().for_each(|map| {
        for level in [Level::Normal, Level::Rush] {
            let mut table = Table::new(&plan(map, &[level, Level::Rush])).unwrap();
            // The other seat keeps one squad, and never gives it an order.
            let squads = table.world.view(Seat(1)).own().skip(1).map(|squad| squad.id()).collect();
            table.world.apply(&[(Seat(1), Order::Dismiss { squads }), (Seat(1), Order::Ready)]);
            let mut table = Table::round(table.world, &[Player::Computer(level)]);
            table.play_until(12_000);
            assert_eq!(table.world.winning_seat(), Some(Seat(0)), "{level:?} on {map}");
        }
    });
}

/// How many games a level wins, two on each sector from the first, with sides swapped. `arm` may
/// change its enemy's army.
fn wins(levels: [Level; 2], games: u64, arm: impl Fn(&mut World, Seat) + Sync) -> usize {
    let won = |&game: &u64| {
        let (mut levels, seat) = (levels, game as u8 % 2);
        levels.rotate_left(seat.into());
        let plan = Plan {
            seed: game,
            time_limit: 40 * Plan::MINUTE,
            ..plan(&format!("sector:{}", 1 + game / 2), &levels)
        };
        let mut table = Table::new(&plan).unwrap();
        arm(&mut table.world, Seat(1 - seat));
        play_out(&mut table) == Some(Seat(seat))
    };
    (0..games).into_par_iter().filter(won).count()
}

#[test]
fn each_level_beats_the_one_below() {
    for levels in
        [[Level::Hard, Level::Normal], [Level::Normal, Level::Easy], [Level::Normal, Level::Rush]]
    {
        assert!(wins(levels, 4, |_, _| {}) >= 3, "{levels:?}");
    }
}

/// The games that the usual army wins against its price in one kind of squad.
fn mixed_wins(squad: &Order, games: u64) -> usize {
    wins([Level::Hard; 2], games, |world, seat| {
        let squads = world.view(seat).own().map(|squad| squad.id()).collect();
        world.apply(&[(seat, Order::Dismiss { squads })]);
        while world.apply(&[(seat, squad.clone())]).is_empty() {}
        // Neither is left time to change its army.
        world.apply(&[(Seat(0), Order::Ready), (Seat(1), Order::Ready)]);
    })
}

fn each_kind_of_soldier() -> Vec<(String, Order)> {
    let rules = Rulebook::standard();
    let squad = |kind| Order::Muster { companies: vec![Company::usual(kind, &rules)] };
    rules.soldiers.iter().map(|(kind, its)| (its.title.clone(), squad(kind))).collect()
}

#[test]
fn a_mixed_army_beats_each_pure_one() {
    for (title, squad) in each_kind_of_soldier() {
        assert_eq!(mixed_wins(&squad, 1), 1, "{title}");
    }
}

#[test]
#[ignore = "a soak: takes minutes"]
fn a_mixed_army_wins_most_games_against_each_pure_one() {
    let armed = Design::stock().iter().filter(|it| it.figures(&Rulebook::standard()).is_armed());
    for design in armed {
        let squad = Order::MusterRobots { design: Box::new(design.clone()), count: 1 };
        println!("{}: {} of 10", design.name, mixed_wins(&squad, 10));
    }
    for (title, squad) in each_kind_of_soldier() {
        let won = mixed_wins(&squad, 10);
        println!("{title}: {won} of 10");
        assert!(won > 5);
    }
}

#[test]
fn hard_changes_its_army_within_the_budget_and_keeps_every_kind() {
    let mut table = Table::new(&plan("sector:1", &[Level::Hard, Level::Normal])).unwrap();
    table.play_until(2);
    let [hard, usual] = [0, 1].map(|seat| table.world.view(Seat(seat)).own().collect::<Vec<_>>());
    let titles =
        |army: &[SquadView]| army.iter().map(|it| it.title().to_owned()).collect::<Vec<_>>();
    let kinds = |army: &[SquadView]| BTreeSet::from_iter(titles(army));
    assert!(titles(&hard) != titles(&usual) && kinds(&hard).is_superset(&kinds(&usual)));
    assert!(hard.iter().map(SquadView::cost).sum::<u32>() <= Plan::BUDGET);
}

#[test]
fn its_scout_finds_the_enemy_long_before_the_army_could() {
    let mut table = Table::new(&plan("sector:3", &[Level::Normal; 2])).unwrap();
    let found = |world: &World| {
        world.view(Seat(0)).enemies().find(|it| it.kind().is_some()).map(|it| it.centre())
    };
    while found(&table.world).is_none() {
        table.step();
    }
    let (enemy, view) = (found(&table.world).unwrap(), table.world.view(Seat(0)));
    assert!(
        view.own().filter(|it| it.title() != "Scout").all(|it| it.centre().distance(enemy) > 160)
    );
}

#[test]
fn a_fresh_computer_takes_over_a_battle_in_progress_and_wins_it() {
    let plan = plan("sector:2", &[Level::Hard, Level::Rush]);
    let mut table = Table::new(&plan).unwrap();
    // On the march, and in the thick of it.
    for tick in [400, 1500] {
        table.play_until(tick);
        assert!(table.world.outcome().is_none());
        assert_eq!(play_out(&mut Table::round(table.world.clone(), &plan.players)), Some(Seat(0)));
    }
}

#[test]
fn it_does_not_resign_while_an_ally_fights_on() {
    let teams = [0, 1, 0].map(Team).to_vec();
    let plan = Plan { teams, budget: 1000, ..plan("sector:2", &[Level::Easy; 3]) };
    let mut world = plan.build().unwrap();
    // Its ally keeps one squad, and never gives it an order. Its enemy has a host.
    let squads = world.view(Seat(2)).own().skip(1).map(|squad| squad.id()).collect();
    world.apply(&[(Seat(2), Order::Dismiss { squads }), (Seat(2), Order::Ready)]);
    let squads = world.view(Seat(0)).own().skip(2).map(|squad| squad.id()).collect();
    world.apply(&[(Seat(0), Order::Dismiss { squads })]);
    let mut table = Table::round(world, &plan.players[..2]);
    let lives = |world: &World, seat| world.view(Seat(seat)).own().next().is_some();
    while lives(&table.world, 0) {
        assert!(lives(&table.world, 2) && !table.world.sides()[0].resigned);
        table.step();
    }
}

#[test]
fn the_computer_breaches_a_wall_that_it_cannot_get_round() {
    let scenario = check(
        "map 200 100
         fill stone_wall 120,0 to 120,99
         squad army seat 0 40 swordsman at 60,40
         squad engines seat 0 2 ram at 60,60
         squad foe seat 1 5 swordsman at 180,50 facing 180",
    );
    let mut table = Table::round(scenario.world, &[Player::Computer(Level::Normal)]);
    table.play_until(6000);
    assert_eq!(table.world.winning_seat(), Some(Seat(0)));
}

#[test]
fn a_match_of_two_teams_of_two_ends_with_a_team_winning() {
    let teams = [0, 1, 0, 1].map(Team).to_vec();
    let plan = Plan {
        teams,
        budget: 900,
        ..plan("sector:4", &[Level::Normal, Level::Easy, Level::Hard, Level::Rush])
    };
    assert!(winner(&plan).is_some_and(|seat| seat.0 < 2));
}

#[test]
#[ignore = "a soak: takes minutes"]
fn mirrored_armies_on_a_mirrored_map_win_equally_often_under_rollback() {
    let plan = plan("mirror_field", &[Level::Normal; 2]);
    let play = |seed| {
        let mut table = Table::new(&Plan { seed, ..plan.clone() }).unwrap();
        let mut test = SyncTest::new(&table.world);
        while table.world.outcome().is_none() {
            let orders = table.orders();
            test.step(&mut table.world, &orders).unwrap();
        }
        table.world.winning_seat()
    };
    let winners: Vec<_> = (1..=400).into_par_iter().map(play).collect();
    let wins =
        [0, 1].map(|seat| winners.iter().filter(|winner| **winner == Some(Seat(seat))).count());
    println!("{wins:?} of 400");
    assert!(wins.iter().all(|wins| (172..=228).contains(wins)), "{wins:?}");
}
