//! Computer players, and whole matches between them.

use super::*;
use redlamp::driver::Table;
use redlamp::rules::Team;

fn winner(plan: &Plan) -> Option<Seat> {
    let mut table = Table::new(plan).unwrap();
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

#[test]
fn normal_beats_rush() {
    let won = (0..10).into_par_iter().filter(|&seed| {
        let (mut levels, seat) = ([Level::Rush; 2], seed as usize % 2);
        levels[seat] = Level::Normal;
        winner(&Plan { seed, ..plan(Sector::DEFAULT, &levels) }) == Some(Seat(seat as u8))
    });
    assert!(won.count() >= 7);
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
