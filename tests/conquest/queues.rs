//! Starting, pausing, resuming and cancelling work, and where it comes out.

use crate::*;
use redlamp::rules::Technology;
use redlamp::sim::{Condition, Goal, Stall};

#[test]
fn a_paused_job_keeps_its_progress_and_lets_the_next_go_first() {
    let mut yard = classic();
    let factory = yard.powered("factory");
    let [first, second] = [(); 2].map(|()| yard.start(factory, Work::Worm));
    let done = |yard: &Yard| {
        yard.building(factory).jobs().map(|job| job.done.round().to_num()).collect::<Vec<u32>>()
    };
    yard.play(100);
    yard.tell(factory, WorkOrder::Pause(first)).unwrap();
    yard.play(200);
    assert_eq!(done(&yard), [10, 20]);
    yard.tell(factory, WorkOrder::Pause(second)).unwrap();
    yard.play(50);
    assert_eq!((done(&yard), yard.economy().demand), (vec![10, 20], Fine::ZERO));
    yard.tell(factory, WorkOrder::Resume(first)).unwrap();
    yard.play(100);
    assert_eq!(done(&yard), [20, 20]);
}

#[test]
fn cancelling_gives_back_what_was_not_yet_spent() {
    let mut yard = classic();
    let factory = yard.powered("factory");
    let [first, second] = [(); 2].map(|()| yard.start(factory, Work::Worm));
    yard.play(200);
    assert_eq!(yard.economy().resource, 920);
    yard.tell(factory, WorkOrder::Cancel(second)).unwrap();
    assert_eq!(yard.economy().resource, 920);
    yard.tell(factory, WorkOrder::Cancel(first)).unwrap();
    about(yard.economy().resource, 980.0);
    assert_eq!(yard.tell(factory, WorkOrder::Cancel(first)), Err(Refusal::NoJob));
}

#[test]
fn a_repair_goes_first_and_can_be_paused_and_cancelled() {
    let mut yard = classic();
    let factory = yard.powered("factory");
    assert_eq!(yard.tell(factory, WorkOrder::Start(Work::Repair)), Err(Refusal::Whole));
    yard.start(factory, Work::Worm);
    yard.burn(factory, 20.0);
    let repair = yard.start(factory, Work::Repair);
    yard.play(100);
    assert_eq!(yard.building(factory).condition(), Condition::BeingRepaired);
    yard.tell(factory, WorkOrder::Pause(repair)).unwrap();
    yard.play(100);
    assert_eq!(yard.building(factory).condition(), Condition::Working);
    about(yard.building(factory).mass(), 585.0);
    yard.tell(factory, WorkOrder::Cancel(repair)).unwrap();
    about(yard.economy().resource, 1000.0 - 80.0 - 10.0);
    yard.start(factory, Work::Repair);
    assert_eq!(yard.until(500, |yard| yard.building(factory).mass() == 600), 300);
}

#[test]
fn under_standard_repair_back_to_half_restarts_a_building() {
    let mut yard = standard();
    let plant = yard.erect(US, "power_plant", 20, 20);
    yard.burn(plant, 160.0);
    yard.play(1);
    assert_eq!(yard.economy().supply, 5);
    yard.start(plant, Work::Repair);
    assert_eq!(yard.until(500, |yard| yard.building(plant).operates()), 50);
    yard.play(1);
    assert_eq!(yard.economy().supply, 55);
}

#[test]
fn an_upgrade_raises_a_buildings_rate_and_mass() {
    let mut yard = classic();
    let factory = yard.powered("factory");
    yard.start(factory, Work::Upgrade);
    yard.play(1);
    assert_eq!(yard.building(factory).condition(), Condition::BeingUpgraded);
    yard.finish(factory);
    let building = yard.building(factory);
    assert_eq!([building.mass(), building.full_mass(), yard.economy().resource], [900, 900, 700]);
    yard.start(factory, Work::Worm);
    assert_eq!(yard.finish(factory), 534);
    yard.start(factory, Work::Upgrade);
    assert_eq!(yard.tell(factory, WorkOrder::Start(Work::Upgrade)), Err(Refusal::TopLevel));
}

#[test]
fn a_dear_job_is_saved_up_for_and_cheap_ones_do_not_starve_it() {
    let mut yard = Yard::new(
        rules("standard", "economy.start.resource = 0\neconomy.command.income = 3"),
        Terms::default(),
        2,
    );
    let [cheap, dear] = [yard.powered("factory"), yard.erect(US, "factory", 20, 100)];
    yard.tell(cheap, WorkOrder::Repeat(true)).unwrap();
    yard.start(cheap, stock("Scout"));
    yard.start(dear, stock("Warden"));
    yard.play(2);
    assert_eq!(yard.building(dear).stall(), Some(Stall::Resource));
    yard.until(3000, |yard| yard.building(dear).jobs().next().is_none());
    assert!(yard.view().head_count()[0] >= 3);
}

#[test]
fn a_repeating_factory_fills_its_rally_point_up_to_the_cap_and_is_never_blocked() {
    for rally in [None, Some(Vec2::metres(160, 150)), Some(Vec2::metres(83, 87))] {
        let book = rules("standard", "economy.start.resource = 100000\nrobots.build_rate = 40");
        let mut yard = Yard::new(book, Terms { robots: 40, ..Terms::default() }, 2);
        let factory = yard.powered("factory");
        yard.tell(factory, WorkOrder::Repeat(true)).unwrap();
        yard.tell(factory, WorkOrder::Rally(rally)).unwrap();
        ["Warden", "Hauler", "Scout", "Gunship"]
            .into_iter()
            .for_each(|name| _ = yard.start(factory, stock(name)));
        (0..3000).for_each(|_| {
            let events = yard.world.step(&[]);
            yard.events.extend(events)
        });
        let stalls = yard.events.iter().filter_map(|event| {
            if let Event::Stalled { why, .. } = event { Some(*why) } else { None }
        });
        assert_eq!(stalls.collect::<Vec<_>>(), [Stall::Cap], "{rally:?}");
        assert_eq!(yard.view().head_count(), [40, 0]);
        let plot = yard.building(factory).plot().unwrap();
        for robot in yard
            .view()
            .own()
            .filter(|squad| squad.building().is_none())
            .flat_map(|squad| squad.robots())
        {
            // One that was sent to the factory itself need only leave room for the next.
            let apron = fx(if rally == Some(plot.centre()) { 2 } else { 5 });
            assert!(
                !plot.nearest(robot.at).within(robot.at, apron),
                "{rally:?}: {:?} is at the door",
                robot.at
            );
            assert!(
                rally.is_none_or(|rally| rally.within(robot.at, fx(45))),
                "{rally:?}: {:?}",
                robot.at
            );
        }
    }
}

#[test]
fn a_hall_recruits_a_squad_and_refills_it_when_it_is_near() {
    let mut yard = standard();
    let hall = yard.powered("muster_hall");
    yard.start(hall, yard.recruits("swordsman"));
    assert_eq!(yard.finish(hall), 500);
    let squad = yard.newest();
    assert_eq!((yard.squad(squad).alive(), yard.economy().ledger.spent), (40, 200.into()));
    assert_eq!(yard.tell(hall, WorkOrder::Start(Work::Refill(squad))), Err(Refusal::NoneFallen));

    let tower = yard.erect(THEM, "gun_tower", 200, 90);
    yard.erect(THEM, "power_plant", 300, 300);
    yard.command(squad, Command::Move(Goal::Point(Vec2::metres(175, 94)))).unwrap();
    yard.until(2000, |yard| yard.squad(squad).alive() < 30);
    yard.burn(tower, 300.0);
    yard.start(hall, Work::Refill(squad));
    yard.play(5);
    assert_eq!(yard.building(hall).stall(), Some(Stall::SquadAway));
    let fallen = 40 - yard.squad(squad).alive();
    yard.command(squad, Command::Move(Goal::Point(Vec2::metres(110, 100)))).unwrap();
    // A second hall sets about the same dead, and gives their price back.
    let second = yard.erect(US, "muster_hall", 76, 100);
    yard.start(second, Work::Refill(squad));
    yard.finish(hall);
    yard.finish(second);
    let ledger = yard.economy().ledger;
    assert!(ledger.refunded > 0);
    assert_eq!(
        (yard.squad(squad).alive(), ledger.spent - ledger.refunded),
        (40, (200 + 5 * fallen).into())
    );
    yard.play(900);
    assert!(yard.squad(squad).extent() < 10, "they fall in");
}

#[test]
fn soldiers_stop_at_their_cap_and_work_goes_only_to_a_building_that_does_it() {
    let mut yard = Yard::new(Rulebook::standard(), Terms { soldiers: 50, ..Terms::default() }, 2);
    let (hall, theirs) = (yard.powered("muster_hall"), yard.centres[1]);
    let squad = yard.gift(hall, yard.recruits("swordsman"));
    yard.start(hall, yard.recruits("archer"));
    yard.play(2);
    assert_eq!(yard.building(hall).stall(), Some(Stall::Cap));
    let research = WorkOrder::Start(Work::Research(Technology::Arms));
    assert_eq!(yard.tell(hall, research.clone()), Err(Refusal::NoSuchWork));
    assert_eq!(yard.tell(squad, research.clone()), Err(Refusal::NoBuilding));
    assert_eq!(
        yard.order(US, Order::Work { building: theirs, order: research }),
        Err(Refusal::NotYours)
    );
}

#[test]
fn a_design_that_is_too_heavy_can_be_built_once_frames_are_researched() {
    let mut yard = standard();
    let factory = yard.powered("factory");
    let heavy = design("hull = { type = 'tracked', mass = 100 }\nreactor = { mass = 54 }");
    assert_eq!(yard.view().quote(factory, &heavy), Err(Refusal::BadDesign));
    yard.gift(factory, Work::Research(Technology::Payload));
    yard.start(factory, heavy);
    yard.finish(factory);
    assert_eq!(yard.view().head_count(), [1, 0]);
}

#[test]
fn a_repair_goes_as_far_as_there_is_resource_and_on_as_more_comes() {
    let mut yard = Yard::new(rules("standard", "economy.start.resource = 30"), Terms::default(), 2);
    let centre = yard.centres[0];
    yard.burn(centre, 100.0);
    yard.start(centre, Work::Repair);
    yard.play(200);
    about(yard.building(centre).mass(), 1940.0);
    yard.finish(centre);
    about(yard.building(centre).mass(), 2000.0);
    about(yard.economy().ledger.spent, 75.0);
}

#[test]
fn new_robots_park_on_the_rally_points_side_of_a_wall() {
    let mut yard = standard();
    let factory = yard.powered("factory");
    (0..200).for_each(|y| {
        yard.author().set_cell(CellPos::new(120, y), Cell::of(CellKindId::STONE_WALL))
    });
    yard.tell(factory, WorkOrder::Rally(Some(Vec2::metres(115, 100)))).unwrap();
    for _ in 0..8 {
        let robot = yard.gift(factory, stock("Scout"));
        let post = yard.squad(robot).tasks().next().unwrap().post().unwrap();
        assert!(post.at.x < 120, "{post:?}");
        yard.play(30);
    }
}
