//! Buildings in a fight, under fog, and at a side's end.

use crate::*;
use redlamp::rules::Technology;
use redlamp::sim::{Goal, Task};

fn advance(yard: &mut Yard, id: SquadId, x: i32, y: i32) {
    yard.command(id, Command::AttackMove(Goal::Point(Vec2::metres(x, y)))).unwrap();
}

#[test]
fn every_kind_of_force_brings_down_a_building_that_it_meets_from_any_side() {
    let forces = [
        "swordsman",
        "spearman",
        "archer",
        "cavalry",
        "ram",
        "catapult",
        "Warden",
        "Hornet",
        "Howler",
        "Gunship",
        "Bull",
    ];
    for (name, n) in forces.into_iter().zip(0..) {
        let mut yard =
            Yard::new(rules("standard", "buildings.factory.mass = 60"), Terms::default(), 2);
        let work = Design::named(name).map_or_else(|| yard.recruits(name), |_| stock(name));
        let force = yard.gift(yard.centres[0], work);
        let target = yard.erect(THEM, "factory", 110, [53, 100][n % 2]);
        yard.play(10);
        // Engines and rams attack only what they are told to.
        match name {
            "ram" | "Bull" => yard.command(force, Command::Attack(target)).unwrap(),
            _ => advance(&mut yard, force, 140, [60, 130][n % 2]),
        }
        (0..4000)
            .take_while(|_| {
                yard.world.step(&[]).iter().all(|event| !matches!(event, Event::SquadLost { .. }))
            })
            .count();
        assert_eq!(yard.squad(target).alive(), 0, "{name} left {} t", yard.building(target).mass());
    }
}

#[test]
fn ramming_costs_a_tenth_of_the_shield_and_the_building_a_tonne_for_each_mj() {
    let mut yard = classic();
    let ram = design(
        "hull = { type = 'tracked', mass = 200 }\nreactor = { mass = 30 }\nshield = { mass = 70, split = { capacity = 1, recovery = 0 } }",
    );
    let (ram, target) = (yard.gift(yard.centres[0], ram), yard.erect(THEM, "refinery", 110, 55));
    yard.play(10);
    yard.command(ram, Command::Ram(target)).unwrap();
    yard.until(600, |yard| yard.building(target).mass() < 400);
    about(yard.building(target).mass(), 393.0);
    about(yard.robot(ram).shield, 63.0);
}

#[test]
fn idle_friends_come_to_a_buildings_aid_and_the_attacker_turns_on_them() {
    let mut yard = standard();
    let (warden, factory) =
        (yard.gift(yard.centres[0], stock("Warden")), yard.erect(THEM, "factory", 140, 53));
    advance(&mut yard, warden, 200, 60);
    yard.until(600, |yard| yard.building(factory).mass() < 600);
    let defender = yard.gift(factory, stock("Warden"));
    yard.until(600, |yard| yard.squad(defender).foe() == Some(warden));
    yard.until(600, |yard| {
        yard.squad(warden).foe() == Some(defender) && yard.robot(defender).hit.is_some()
    });
    assert!(yard.building(factory).mass() > 300);
}

#[test]
fn a_tower_shoots_only_while_the_base_powers_it() {
    let mut yard =
        Yard::new(rules("standard", "buildings.command_centre.output = 0"), Terms::default(), 2);
    let (tower, post) =
        (yard.erect(US, "gun_tower", 100, 100), yard.erect(THEM, "factory", 135, 135));
    let victim = yard.gift(post, stock("Hauler"));
    yard.command(victim, Command::Move(Goal::Point(Vec2::metres(140, 120)))).unwrap();

    yard.play(300);
    assert_eq!(yard.robot(tower).fired, None);
    yard.erect(US, "power_plant", 20, 20);
    yard.until(600, |yard| yard.squad(victim).alive() == 0);
    assert_eq!(yard.building(post).mass(), 600, "what moves comes first");
    yard.command(tower, Command::Attack(post)).unwrap();
    yard.until(100, |yard| yard.building(post).mass() < 600);
}

#[test]
fn an_enemy_building_is_remembered_as_it_was_until_its_place_is_seen_again() {
    let mut yard = standard();
    let (scout, factory) =
        (yard.gift(yard.centres[0], stock("Scout")), yard.erect(THEM, "factory", 300, 150));
    let go = |yard: &mut Yard, x| {
        yard.command(scout, Command::Move(Goal::Point(Vec2::metres(x, 150)))).unwrap();
        yard.until(900, |yard| yard.squad(scout).tasks().eq([Task::Idle]));
        yard.play(20);
    };
    let known = |yard: &Yard| {
        yard.view().landmarks().map(|landmark| (landmark.id, landmark.health)).collect::<Vec<_>>()
    };
    yard.play(20);
    assert_eq!(known(&yard), []);
    go(&mut yard, 180);
    assert_eq!(known(&yard), [(factory, 100)]);
    assert_eq!(yard.view().squad(factory).unwrap().building().unwrap().jobs().count(), 0);
    assert!(yard.view().economy_of(THEM).is_none());
    go(&mut yard, 60);
    yard.burn(factory, 600.0);
    yard.play(20);
    assert_eq!(known(&yard), [(factory, 100)]);
    assert!(yard.view().squad(factory).is_none());
    // An order to attack it goes to look, and gives nothing away.
    yard.command(scout, Command::Attack(factory)).unwrap();
    yard.until(900, |yard| known(yard).is_empty());
}

#[test]
fn soldiers_technologies_win_an_even_fight() {
    for technology in [Technology::Arms, Technology::Armour] {
        let mut yard = standard();
        let hall = yard.erect(THEM, "muster_hall", 150, 56);
        let [ours, theirs] =
            [yard.centres[0], hall].map(|at| yard.gift(at, yard.recruits("swordsman")));
        (0..8).for_each(|_| _ = yard.gift(hall, Work::Research(technology)));
        yard.burn(hall, 300.0);
        advance(&mut yard, ours, 170, 60);
        advance(&mut yard, theirs, 90, 60);
        (0..4000)
            .take_while(|_| {
                yard.world.step(&[]).iter().all(|event| !matches!(event, Event::SquadLost { .. }))
            })
            .count();
        assert!(
            yard.squad(ours).alive() == 0 && yard.squad(theirs).alive() > 12,
            "{technology:?}: {}",
            yard.squad(theirs).alive()
        );
    }
}

#[test]
fn all_that_a_beaten_side_had_falls_while_the_others_fight_on() {
    let mut yard = Yard::new(Rulebook::standard(), Terms::default(), 3);
    let factory = yard.powered("factory");
    yard.gift(factory, stock("Miner"));
    yard.gift(factory, yard.recruits("cavalry"));
    yard.burn(yard.centres[0], 2000.0);
    yard.play(2);
    assert_eq!((yard.view().own().count(), yard.world.outcome()), (0, None));
    assert_eq!(yard.tell(factory, WorkOrder::Repeat(true)), Err(Refusal::NotPlaying));
    yard.order(THEM, Order::Resign).unwrap();
    yard.play(1);
    assert_eq!(yard.world.winning_seat(), Some(Seat(2)));
}

#[test]
fn a_world_is_sound_when_research_ends_with_a_missile_in_flight() {
    let mut yard = standard();
    yard.gift(yard.centres[0], stock("Howler"));
    yard.erect(THEM, "factory", 140, 53);
    for technology in Technology::ALL {
        yard.until(900, |yard| yard.view().rockets().count() > 0);
        yard.gift(yard.centres[0], Work::Research(technology));
        assert_eq!(yard.world.validate(), Ok(()), "{technology:?}");
    }
}
