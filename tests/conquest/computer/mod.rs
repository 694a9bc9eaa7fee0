//! Computer players in a conquest.

mod economy;
mod war;

use super::*;
use rayon::prelude::*;
use redlamp::ai::Level;
use redlamp::driver::Table;
use redlamp::rules::Purpose;
use redlamp::setup::{Mode, Plan, Player};
use redlamp::sim::Goal;
use std::collections::BTreeSet;

const NORMAL: Player = Player::Computer(Level::Normal);

/// Two-player maps.
const MAPS: [&str; 8] = [
    "sector:1",
    "sector:2",
    "sector:3",
    "sector:4",
    "sector:5",
    "sector:6",
    "willow_ford",
    "twin_keeps",
];

fn plan(map: &str, rules: Shared<Rulebook>, levels: &[Level]) -> Plan {
    let sector = Sector::open(map, None, levels.len() as u8, &rules).unwrap();
    let players = levels.iter().copied().map(Player::Computer).collect();
    Plan::new(sector, rules, players).in_mode(Mode::Conquest(Terms::default()))
}

fn table(map: &str, levels: [Level; 2]) -> Table {
    Table::new(&plan(map, Rulebook::standard(), &levels)).unwrap()
}

/// The computer against a seat that gives no orders.
fn unopposed(rules: Shared<Rulebook>) -> Table {
    Table::round(plan("sector:1", rules, &[Level::Normal; 2]).build().unwrap(), &[NORMAL])
}

fn working(table: &Table) -> BTreeSet<Purpose> {
    table.world.view(US).base().filter(BuildingView::operates).map(|it| it.kind().purpose).collect()
}

/// A yard whose first seats are the computer's, from now on.
fn seated(yard: Yard, levels: &[Level]) -> Table {
    Table::round(yard.world, &levels.iter().copied().map(Player::Computer).collect::<Vec<_>>())
}

/// Plays until something holds.
#[track_caller]
fn until(table: &mut Table, limit: u32, mut holds: impl FnMut(&World) -> bool) {
    let end = table.world.tick() + limit;
    while !holds(&table.world) {
        assert!(table.world.tick() < end, "not within {limit} ticks");
        assert_eq!(table.world.outcome(), None);
        table.step();
    }
}

/// Has a seat's command centre turn out so many of a stock design or a kind of soldier, for nothing.
fn gift(world: &mut World, seat: Seat, name: &str, count: usize) -> Vec<SquadId> {
    let view = world.view(seat);
    let (centre, rules) = (view.base().next().unwrap().id(), view.rules());
    let soldiers = rules.soldiers.named(name).map(|kind| vec![Company::usual(kind, rules)]);
    let work = soldiers.map_or_else(|| stock(name), Work::Recruit);
    let mut made = Vec::new();
    while made.len() < count {
        match world.turn_out(centre, &work) {
            Ok(Product::Robot(id) | Product::Squad(id)) => made.push(id),
            // Those before it are still at the doors.
            Err(Refusal::NoRoom) => drop(world.step(&[])),
            other => panic!("{other:?}"),
        }
    }
    made
}

fn tell(world: &mut World, squads: &[SquadId], command: Command) {
    let order = Order::Command { squads: squads.to_vec(), command, queue: false };
    assert_eq!(world.apply(&[(squads[0].seat, order)]), []);
}

/// A seat's soldiers and armed robots.
fn army(world: &World, seat: Seat) -> Vec<SquadView<'_>> {
    let armed = |it: &SquadView| it.model().is_none_or(|model| model.figures.is_armed());
    world.view(seat).own().filter(|it| it.building().is_none() && armed(it)).collect()
}

/// How many of some squads are alive.
fn living(world: &World, squads: &[SquadId]) -> usize {
    squads.iter().filter(|&&id| world.view_all().squad(id).unwrap().alive() > 0).count()
}

#[test]
fn the_first_robot_is_out_within_a_minute_and_first_contact_comes_within_four() {
    MAPS.par_iter().for_each(|map| {
        let mut table = table(map, [Level::Normal; 2]);
        // For each seat, the tick of its first new robot, of its first sight of an enemy, and of
        // the first hit that it takes.
        let mut firsts = [[u32::MAX; 3]; 2];
        while firsts.as_flattened().contains(&u32::MAX) && table.world.tick() < 4 * Plan::MINUTE {
            let (events, now) = (table.step(), table.world.tick());
            let mut note = |seat: Seat, n: usize| {
                let first = &mut firsts[usize::from(seat.0)][n];
                *first = now.min(*first);
            };
            for event in events {
                match event {
                    Event::Finished { product: Product::Robot(id), .. } => note(id.seat, 0),
                    Event::UnderAttack { squad, .. } => note(squad.seat, 2),
                    _ => {}
                }
            }
            let sees = |seat: &Seat| table.world.view(*seat).enemies().next().is_some();
            [US, THEM].into_iter().filter(sees).for_each(|seat| note(seat, 1));
        }
        println!("{map}: robot, sight and hit at {firsts:?}");
        assert!(firsts.iter().all(|[robot, sight, hit]| {
            *robot <= Plan::MINUTE && *sight.max(hit) <= 4 * Plan::MINUTE
        }));
    });
}

#[test]
fn the_computer_beats_a_base_that_is_left_alone() {
    let mut table = unopposed(Rulebook::standard());
    table.play_until(20_000);
    assert_eq!(table.world.winning_seat(), Some(US));
}

#[test]
fn it_hunts_down_a_command_centre_that_has_fled() {
    let mut table = unopposed(Rulebook::standard());
    let view = table.world.view(THEM);
    let (centre, middle) = (view.base().next().unwrap(), Vec2::metres(256, 256));
    let (squads, start) = (vec![centre.id()], centre.at());
    let hideout = Goal::Point(middle + (start - middle).right());
    let flight = [(Command::Pack, false), (Command::Move(hideout), true)];
    table.world.apply(
        &flight.map(|(command, queue)| {
            (THEM, Order::Command { squads: squads.clone(), command, queue })
        }),
    );
    table.play_until(2700);
    assert!(!table.world.view(THEM).squad(squads[0]).unwrap().centre().within(start, fx(120)));
    table.play_until(25_000);
    assert_eq!(table.world.winning_seat(), Some(US));
}

#[test]
fn under_classic_it_builds_a_base_from_embryos_and_mines() {
    let mut table = unopposed(Rulebook::classic());
    table.play_until(9000);
    let needed = [Purpose::Power, Purpose::Refinery, Purpose::Factory, Purpose::Muster];
    assert!(working(&table).is_superset(&needed.into()), "{:?}", working(&table));
    let view = table.world.view(US);
    assert!(view.economy().unwrap().ledger.ore_refined > 500);
    assert!(view.head_count()[1] > 0);
}

#[test]
fn a_game_uses_every_system_and_ends_with_a_winner() {
    let mut table = table("sector:1", [Level::Normal, Level::Easy]);
    let (mut made, mut refused, mut short, mut walled) = (BTreeSet::new(), 0, 0, false);
    while table.world.outcome().is_none() {
        for event in table.step() {
            match event {
                Event::Finished { product, .. } => {
                    made.insert(format!("{product:?}").split('(').next().unwrap().to_owned());
                }
                Event::Refused { .. } => refused += 1,
                Event::Crashed(of) => panic!("{of:?} crashed"),
                _ => {}
            }
        }
        walled |= !table.world.view(US).economy().unwrap().walls.is_empty();
        if table.world.tick() == 9000 {
            assert_eq!(working(&table).len(), 7, "{:?}", working(&table));
        }
        short += u32::from(
            table.world.tick() < 9000 && table.world.view(US).economy().unwrap().power() < 1,
        );
    }
    assert!(table.world.winning_seat().is_some());
    assert!(walled, "it laid no wall");
    for product in ["Embryo", "Robot", "Squad", "Research", "Worm"] {
        assert!(made.contains(product), "no {product} among {made:?}");
    }
    assert!(refused < 10 && short < 90, "{refused} orders refused, {short} ticks short of power");
}

#[test]
fn it_takes_over_a_base_that_is_packed_up_with_its_miners_stopped() {
    let mut world = unopposed(Rulebook::standard()).world;
    let squads: Vec<_> = world.view(US).own().map(|squad| squad.id()).collect();
    let all = |command| (US, Order::Command { squads: squads.clone(), command, queue: false });
    world.step(&[
        all(Command::Hold),
        all(Command::Pack),
        (US, Order::Program { squads: squads.clone(), source: None, whole: false }),
    ]);
    let mut table = Table::round(world, &[]);
    table.play_until(300);
    assert!(working(&table).is_empty());
    let mut table = Table::round(table.world, &[NORMAL]);
    table.play_until(3000);
    assert!(working(&table).len() >= 5, "{:?}", working(&table));
    assert!(table.world.view(US).economy().unwrap().ledger.ore_refined > 500);
}

#[test]
fn a_fresh_computer_takes_over_again_and_again_and_wins() {
    let mut table = table("sector:2", [Level::Hard, Level::Rush]);
    let players = [Level::Hard, Level::Rush].map(Player::Computer);
    for tick in [1, 150, 2000, 5003, 9000, 13_500, 15_000, 17_000] {
        table.play_until(tick);
        table = Table::round(table.world, &players);
    }
    table.play_until(40_000);
    assert_eq!(table.world.winning_seat(), Some(US));
}

#[test]
fn no_two_seats_give_orders_on_the_same_tick() {
    let levels = [Level::ALL, Level::ALL].concat();
    let mut table = Table::new(&plan("sector:1", Rulebook::standard(), &levels)).unwrap();
    let mut heard = BTreeSet::new();
    while table.world.tick() < 400 {
        let orders = table.orders();
        assert!(orders.iter().all(|order| order.0 == orders[0].0), "{orders:?}");
        heard.extend(orders.first().map(|order| order.0));
        table.world.step(&orders);
    }
    assert_eq!(heard.len(), levels.len());
}

#[test]
fn it_repairs_a_building_that_was_raided() {
    let mut table = Table::round(unopposed(Rulebook::standard()).world, &[]);
    let centre = |table: &Table, seat| table.world.view(seat).base().next().unwrap().id();
    let (target, raiders) = (centre(&table, US), centre(&table, THEM));
    let own =
        table.world.view(US).own().filter(|it| it.kind().is_some()).map(|it| it.id()).collect();
    let away = Command::Move(Goal::Point(Vec2::ZERO));
    table.world.apply(&[(US, Order::Command { squads: own, command: away, queue: false })]);
    let Ok(Product::Robot(raider)) = table.world.turn_out(raiders, &stock("Gunship")) else {
        panic!()
    };
    let tell = |table: &mut Table, command| {
        table.world.apply(&[(THEM, Order::Command { squads: vec![raider], command, queue: false })])
    };
    let mass =
        |table: &Table| table.world.view(US).squad(target).unwrap().building().unwrap().mass();
    let home = table.world.view(US).squad(target).unwrap().centre();
    tell(&mut table, Command::Move(Goal::Point(home)));
    table.play_until(800);
    tell(&mut table, Command::Attack(target));
    while mass(&table) > 1550 && table.world.tick() < 9000 {
        table.step();
    }
    tell(&mut table, Command::Move(Goal::Point(Vec2::ZERO)));
    table.play_until(table.world.tick() + 300);
    assert!(mass(&table) <= 1550);
    let mut table = Table::round(table.world, &[NORMAL]);
    table.play_until(table.world.tick() + 3000);
    assert!(mass(&table) > 1990, "{}", mass(&table));
}

#[test]
fn a_stretch_is_the_same_under_rollback() {
    let mut table = table("sector:2", [Level::Hard, Level::Rush]);
    table.play_until(1800);
    let mut test = SyncTest::new(&table.world);
    let mut hit = false;
    while table.world.tick() < 3300 {
        let orders = table.orders();
        let events = test.step(&mut table.world, &orders).unwrap();
        hit |= events.iter().any(|event| matches!(event, Event::UnderAttack { .. }));
    }
    assert!(hit);
}

#[test]
#[ignore = "a soak: takes minutes"]
fn games_between_computers_end_with_a_winner() {
    let pairs = Level::ALL.map(|level| [Level::Normal, level]);
    let games: Vec<_> = pairs.iter().flat_map(|&pair| MAPS.map(|map| (pair, map))).collect();
    let play = |&(pair, map): &([Level; 2], &str)| {
        let mut table = table(map, pair);
        table.play_until(u32::MAX);
        println!(
            "{pair:?} on {map}: {:?} after {}",
            table.world.winning_seat(),
            table.world.tick()
        );
        table.world.winning_seat()
    };
    let winners: Vec<_> = games.par_iter().map(play).collect();
    assert!(winners.iter().all(Option::is_some));
}

#[test]
#[ignore = "a soak: takes minutes"]
fn under_classic_it_beats_a_base_that_is_left_alone() {
    let mut table = unopposed(Rulebook::classic());
    table.play_until(u32::MAX);
    println!("{} ticks", table.world.tick());
    assert_eq!(table.world.winning_seat(), Some(US));
}
