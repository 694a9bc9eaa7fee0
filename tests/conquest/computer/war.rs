//! How the computer uses its army, and when it gives up.

use super::*;
use redlamp::map::Ground;

const HOME: Vec2 = Vec2::metres(60, 60);
const THEIRS: Vec2 = Vec2::metres(340, 340);

/// A tick by which every level is ready for war.
const LATE: u32 = 32_400;

/// A yard at that tick. Nobody has an income, so each has only what it is given.
fn late(seats: usize) -> Yard {
    let still = rules("standard", "[economy]\nstart.resource = 0\ncommand.income = 0");
    let mut yard = Yard::new(still, Terms::default(), seats);
    while yard.world.tick() < LATE {
        yard.world.step(&[]);
    }
    yard
}

/// Troops of every speed.
fn host(world: &mut World) -> Vec<SquadId> {
    let kinds = [("swordsman", 3), ("archer", 2), ("cavalry", 1), ("Warden", 3), ("Hornet", 3)];
    kinds.into_iter().flat_map(|(name, count)| gift(world, US, name, count)).collect()
}

fn tonnes_within(world: &World, at: Vec2, metres: i32) -> u32 {
    let near = |it: &&SquadView| it.centre().within(at, fx(metres));
    army(world, US).iter().filter(near).map(SquadView::strength).sum()
}

fn tonnes(world: &World) -> u32 {
    tonnes_within(world, HOME, 1000)
}

#[test]
fn it_waits_for_a_wave_and_the_wave_arrives_as_one() {
    for level in [Level::Easy, Level::Normal, Level::Hard] {
        let mut table = seated(late(2), &[level]);
        gift(&mut table.world, US, "swordsman", 2);
        table.play_until(LATE + 1500);
        assert_eq!(tonnes_within(&table.world, HOME, 100), 400, "{level:?} did not wait");
        host(&mut table.world);
        until(&mut table, 6000, |world| tonnes_within(world, THEIRS, 90) > 0);
        let there = tonnes_within(&table.world, THEIRS, 160);
        assert!(there > tonnes(&table.world) * 2 / 3, "{level:?} came with {there}");
    }
}

#[test]
fn a_wave_turns_back_from_a_lost_fight_and_rush_does_not() {
    let left = |level: Level| {
        let mut table = seated(late(2), &[level]);
        host(&mut table.world);
        let (whole, guns) = (tonnes(&table.world), gift(&mut table.world, THEM, "Bastion", 12));
        tell(&mut table.world, &guns, Command::Hold);
        until(&mut table, 5000, |world| tonnes_within(world, THEIRS, 140) > 0);
        table.play_until(table.world.tick() + 2400);
        tonnes_within(&table.world, HOME, 150) * 100 / whole
    };
    let left = Level::ALL.map(left);
    assert!(left[..3].iter().all(|&it| it > 25) && left[3] < 10, "{left:?}");
}

/// The computer at work, and raiders of some design on their way to its miners.
fn raided(level: Level, name: &str, count: usize) -> (Table, Vec<SquadId>, Vec<SquadId>) {
    let mut yard = late(2);
    yard.erect(US, "power_plant", 20, 20);
    yard.erect(US, "refinery", 70, 132);
    let workers = gift(&mut yard.world, US, "Miner", 3);
    let raiders = gift(&mut yard.world, THEM, name, count);
    tell(&mut yard.world, &raiders, Command::Move(Goal::Point(Vec2::metres(60, 300))));
    let mut table = seated(yard, &[level]);
    table.play_until(LATE + 2000);
    tell(&mut table.world, &raiders, Command::AttackMove(Goal::Point(Vec2::metres(60, 135))));
    (table, workers, raiders)
}

#[test]
fn guards_come_to_the_miners_when_they_are_raided() {
    for level in [Level::Easy, Level::Normal, Level::Hard] {
        let (mut table, workers, raiders) = raided(level, "swordsman", 1);
        gift(&mut table.world, US, "Reaper", 3);
        until(&mut table, 3000, |world| living(world, &raiders) == 0);
        assert_eq!(living(&table.world, &workers), 3, "{level:?}");
    }
}

#[test]
fn a_squad_that_has_bled_is_refilled() {
    let (mut table, _, raiders) = raided(Level::Normal, "spearman", 1);
    let (world, rules) = (&mut table.world, Rulebook::standard());
    let guard = gift(world, US, "swordsman", 2);
    until(&mut table, 4000, |world| living(world, &raiders) == 0);
    let hall = rules.buildings.for_purpose(Purpose::Muster).unwrap();
    table.world.erect(US, hall, CellPos::new(80, 40)).unwrap();
    table.world.grant(US, 3000);
    let men = |world: &World| -> u16 {
        guard.iter().map(|&id| world.view(US).squad(id).unwrap().alive()).sum()
    };
    let left = men(&table.world);
    until(&mut table, 3000, |world| men(world) > left);
}

#[test]
fn miners_run_from_a_raid_that_nobody_can_stop() {
    let left = [Level::Hard, Level::Normal, Level::Rush].map(|level| {
        let (mut table, workers, _) = raided(level, "swordsman", 2);
        table.play_until(LATE + 4500);
        living(&table.world, &workers)
    });
    assert!(left[..2] == [3, 3] && left[2] < 3, "{left:?}");
}

#[test]
fn it_raids_miners_that_are_unguarded_and_leaves_those_that_are_not() {
    for guarded in [false, true] {
        let mut yard = late(2);
        let refinery = yard.erect(THEM, "refinery", 230, 350);
        let workers = [0, 1].map(|_| yard.gift(refinery, stock("Miner")));
        tell(&mut yard.world, &workers, Command::Hold);
        for _ in 0..4 * u32::from(guarded) {
            let guard = yard.gift(refinery, stock("Warden"));
            tell(&mut yard.world, &[guard], Command::Hold);
        }
        gift(&mut yard.world, US, "Scout", 1);
        let party = gift(&mut yard.world, US, "Hornet", 2);
        let mut table = seated(yard, &[Level::Hard]);
        table.play_until(LATE + 5000);
        assert_eq!(living(&table.world, &workers), 2 * usize::from(guarded));
        assert_eq!(living(&table.world, &party), 2);
    }
}

#[test]
fn a_base_in_a_ring_with_no_gate_is_taken_and_walls_in_the_field_are_left() {
    [Level::Easy, Level::Normal, Level::Hard].into_par_iter().for_each(besiege);
}

fn besiege(level: Level) {
    let mut yard = late(2);
    let ring = CellPos::of(THEIRS)
        .square(30)
        .filter(|it| (it.x - 340).abs().max((it.y - 340).abs()) == 30);
    let decoys: Vec<_> = (170..230).map(|x| CellPos::new(x, 200)).collect();
    for cell in ring.chain(decoys.iter().copied()) {
        let mut wall = Cell::of(CellKindId::STONE_WALL);
        wall.detail.owner = Some(Team(1));
        yard.author().set_cell(cell, wall);
    }
    // Only soldiers, and the means to recruit engines.
    let world = &mut yard.world;
    gift(world, US, "swordsman", 11);
    for (name, x, y) in [("power_plant", 20, 20), ("muster_hall", 30, 80), ("refinery", 108, 55)] {
        yard.erect(US, name, x, y);
    }
    gift(&mut yard.world, US, "Miner", 3);
    let mut table = seated(yard, &[level]);
    let mut engines = false;
    until(&mut table, 20_000, |world| {
        engines |= army(world, US).iter().any(|it| it.role().is_engine());
        world.outcome().is_some()
    });
    assert_eq!((table.world.winning_seat(), engines), (Some(US), true), "{level:?}");
    let mut ground = Ground::new(table.world.view_all().map(), Team(0));
    assert!(decoys.into_iter().all(|cell| !ground.is_open(cell)));
}

/// Whether the first seat resigns, with tanks standing in its base that hold their fire.
fn resigns(mut yard: Yard) -> bool {
    let tanks = gift(&mut yard.world, THEM, "Mauler", 4);
    tell(&mut yard.world, &tanks, Command::Move(Goal::Point(HOME + Vec2::metres(45, 45))));
    let mut table = seated(yard, &[Level::Easy]);
    table.play_until(LATE + 2000);
    let view = table.world.view_all();
    assert!(view.buildings().any(|it| it.id().seat == US) || view.sides()[0].resigned);
    view.sides()[0].resigned
}

#[test]
fn a_beaten_computer_resigns() {
    assert!(resigns(late(2)));
}

#[test]
fn it_fights_on_while_it_has_a_working_base_or_an_ally_has() {
    let settle = |yard: &mut Yard, seat: Seat, x: i32| {
        yard.erect(seat, "refinery", x, 10);
        yard.erect(seat, "muster_hall", x + 20, 10);
    };
    let mut yard = late(2);
    settle(&mut yard, US, 10);
    assert!(!resigns(yard));

    let mut plan = plan("four_winds", Rulebook::standard(), &[Level::Easy; 3]);
    plan.teams = [0, 1, 0].map(Team).into();
    let mut world = plan.build().unwrap();
    let ruins: Vec<_> = world.view(US).base().skip(1).map(|it| it.id()).collect();
    ruins.into_iter().for_each(|id| drop(world.strike_building(id, Fine::from_num(10_000))));
    let (tanks, home) = (gift(&mut world, THEM, "Gunship", 12), world.sides()[0].start.at.centre());
    tell(&mut world, &tanks, Command::Move(Goal::Point(home + Vec2::metres(55, 0))));
    let mut table = Table::round(world, &[]);
    table.play_until(1200);
    for quits in [false, true] {
        let mut table = Table::round(table.world.clone(), &[NORMAL]);
        table.world.apply(&Vec::from_iter(quits.then_some((Seat(2), Order::Resign))));
        table.play_until(1700);
        assert_eq!(table.world.sides()[0].resigned, quits);
    }
}
