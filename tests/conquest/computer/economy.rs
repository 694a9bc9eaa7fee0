//! What the computer builds.

use super::*;
use redlamp::ai::{Fighter, Force};
use redlamp::map::Ground;
use redlamp::rules::Technology;

fn alone(level: Level) -> Table {
    let world = plan("sector:1", Rulebook::standard(), &[level; 2]).build().unwrap();
    Table::round(world, &[Player::Computer(level)])
}

fn buildings(world: &World, purpose: Purpose) -> Vec<BuildingView<'_>> {
    world.view(US).base().filter(|it| it.kind().purpose == purpose && it.operates()).collect()
}

#[test]
fn every_level_scouts_expands_and_researches() {
    [Level::Easy, Level::Normal, Level::Hard].par_iter().for_each(|&level| {
        let mut table = alone(level);
        until(&mut table, 2700, |world| world.view(US).landmarks().next().is_some());
        until(&mut table, 3600, |world| buildings(world, Purpose::Refinery).len() > 1);
        until(&mut table, 7200, |world| {
            let levels = world.view(US).economy().unwrap().levels;
            Technology::ALL.into_iter().any(|it| levels.of(it) > 0)
        });
    });
}

#[test]
fn what_it_makes_counters_what_it_has_seen() {
    // Each enemy is made, and stands, where the scout will see it.
    let answer = |level: Level, (name, count): (&str, usize)| {
        let mut table = alone(level);
        let enemy = gift(&mut table.world, THEM, name, count);
        table.play_until(9000);
        let (view, world) = (table.world.view_all(), &table.world);
        let mut foes = Force::default();
        foes.add(Fighter::of(&view.squad(enemy[0]).unwrap(), view.rules()), 1000);
        let (made, mut own) = (army(world, US), Force::default());
        let whole: u32 = made.iter().map(SquadView::cost).sum();
        made.iter().for_each(|it| own.add(Fighter::of(it, view.rules()), it.cost() * 1000 / whole));
        (own, foes)
    };
    [Level::Easy, Level::Normal, Level::Hard].par_iter().for_each(|&level| {
        let [air, ground] = [("Gunship", 8), ("Mauler", 5)].map(|enemy| answer(level, enemy));
        let rules = &Rulebook::standard();
        for (right, wrong) in [(&air, &ground), (&ground, &air)] {
            let [with, without] = [right, wrong].map(|it| it.0.odds_against(&right.1, rules));
            assert!(with > without, "{level:?}: {with} against {without}");
        }
    });
}

#[test]
fn with_no_deposit_left_hard_still_keeps_a_refinery_busy() {
    let mut yard = standard();
    for cell in [(100, 60), (60, 130)].into_iter().flat_map(|(x, y)| CellPos::new(x, y).square(6)) {
        yard.author().set_cell(cell, Cell { ore: PLAIN_ORE, ..Cell::of(CellKindId::GRASS) });
    }
    let mut table = seated(yard, &[Level::Hard]);
    let refined = |table: &Table| table.world.view(US).economy().unwrap().ledger.ore_refined;
    table.play_until(12_000);
    let before = refined(&table);
    table.play_until(14_000);
    // It takes 8 t a game second.
    assert!(refined(&table) - before > 1200, "{}", refined(&table) - before);
}

#[test]
fn it_walls_its_command_centre_in_and_embryos_leave_by_the_gate() {
    let mut table = alone(Level::Hard);

    let sealed = |world: &World, team: Team| {
        let plot = buildings(world, Purpose::Command)[0].plot().unwrap();
        let (mut ground, inside) = (Ground::new(world.view_all().map(), team), plot.grown(2));
        plot.grown(3).cells().all(|cell| inside.contains(cell) || !ground.is_open(cell))
    };
    until(&mut table, 14_000, |world| sealed(world, Team(1)));
    assert!(!sealed(&table.world, Team(0)));

    let lost = buildings(&table.world, Purpose::Research)[0].id();
    table.world.strike_building(lost, Fine::from_num(10_000));
    assert!(buildings(&table.world, Purpose::Research).is_empty());
    until(&mut table, 3000, |world| !buildings(world, Purpose::Research).is_empty());
}

#[test]
fn it_tries_another_site_when_one_is_refused() {
    let (yard, mut barred) = (standard(), None);
    let refinery = yard.kind("refinery");
    let mut table = seated(yard, &[Level::Normal]);
    while buildings(&table.world, Purpose::Refinery).is_empty() {
        let mut orders = table.orders();
        orders.retain(|(_, order)| match *order {
            Order::Found { kind, corner } if kind == refinery => {
                *barred.get_or_insert(corner) != corner
            }
            _ => true,
        });
        table.world.step(&orders);
        assert!(table.world.tick() < 5000, "it kept to {barred:?}");
    }
    assert!(barred.is_some());
}
