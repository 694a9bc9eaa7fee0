//! The figures of `classic`, each as play shows it.

use crate::*;
use redlamp::rules::{Form, Levels, Purpose, Technology};
use redlamp::setup::{Mode, Plan, Player};
use redlamp::sim::{Condition, Goal, Stall};

/// 100 t, with a hold of 100 t.
const CARRIER: &str =
    "hull = { type = 'tracked', mass = 70 }\nbattery = { mass = 10 }\nhold = { mass = 20 }";

/// 150 t, with a shot of 6 MJ that starts charged.
const GUN: &str = "hull = { type = 'tracked', mass = 100 }\nreactor = { mass = 30 }\n\
    shield = { mass = 10, split = { capacity = 0.5, recovery = 0.5 } }\n\
    cannon = { barrels = 1, barrel_mass = 10, split = { range = 0.25, shot = 0.5, reload = 0.25 } }";

#[test]
fn a_side_starts_with_1000_t_and_a_command_centre_that_carries_an_embryo_of_each_kind() {
    let rules = Rulebook::classic();
    let plan = Plan::new(
        Sector::open("sector:1", None, 2, &rules).unwrap(),
        rules.clone(),
        vec![Player::Human; 2],
    );
    let world = plan.in_mode(Mode::Conquest(Terms::default())).build().unwrap();
    let view = world.view(THEM);
    let [centre] = view.base().collect::<Vec<_>>()[..] else { panic!("one building") };
    assert_eq!((view.own().count(), centre.kind().purpose), (1, Purpose::Command));
    assert_eq!(centre.embryos(), rules.buildings.iter().map(|(kind, _)| kind).collect::<Vec<_>>());
    assert_eq!(view.economy().unwrap().resource, 1000);
}

#[test]
fn losing_the_last_command_centre_loses_the_game() {
    let mut yard = classic();
    let (first, second) = (yard.centres[0], yard.erect(US, "command_centre", 100, 100));
    yard.erect(US, "factory", 20, 20);
    yard.burn(first, 2000.0);
    yard.play(2);
    assert_eq!(yard.world.outcome(), None);
    yard.burn(second, 2000.0);
    yard.play(1);
    assert_eq!(yard.world.winning_seat(), Some(THEM));
    assert!(yard.events.contains(&Event::Defeated(US)));
}

/// The metres that a squad covers in a second, once it is under way.
fn speed(yard: &mut Yard, id: SquadId) -> f64 {
    yard.play(40);
    let from = yard.robot(id).at;
    yard.play(100);
    from.distance(yard.robot(id).at).to_num::<f64>() / 10.0
}

#[test]
fn an_embryo_travels_at_1_5_m_s_and_is_used_up_in_20_s() {
    let mut yard = classic();
    let (centre, kind, corner) = (yard.centres[0], yard.kind("factory"), CellPos::new(110, 90));
    yard.gift(centre, Work::Embryo { kind, site: None });
    yard.order(US, Order::Found { kind, corner }).unwrap();
    let embryo = yard.newest();
    assert_eq!(yard.building(centre).embryos(), []);
    assert!((speed(&mut yard, embryo) - 1.5).abs() < 0.02);
    yard.until(500, |yard| yard.building(embryo).condition() == Condition::BeingBuilt);
    assert_eq!(
        yard.until(300, |yard| yard.building(embryo).condition() == Condition::Working),
        200
    );
    let plot = yard.building(embryo).plot().unwrap();
    assert_eq!((plot.corner, plot.size, yard.view().own().count()), (corner, [14, 14], 2));
    assert_eq!(yard.economy().resource, 1000);
}

#[test]
fn a_building_packs_in_20_s_does_no_work_and_moves_at_1_m_s() {
    let mut yard = classic();
    let factory = yard.powered("factory");
    yard.start(factory, Work::Worm);
    yard.play(100);
    let far = Command::Move(Goal::Point(Vec2::metres(200, 87)));
    assert_eq!(yard.command(factory, far), Err(Refusal::Rooted));
    yard.command(factory, Command::Pack).unwrap();
    assert_eq!(yard.until(300, |yard| yard.building(factory).form() == Form::Packed), 201);
    assert_eq!(yard.view().map().cell(CellPos::new(76, 80)).unwrap().detail.holder, None);
    yard.command(factory, far).unwrap();
    assert!((speed(&mut yard, factory) - 1.0).abs() < 0.02);
    about(yard.building(factory).jobs().next().unwrap().done, 10.0);
    assert_eq!(yard.economy().demand, 0);
    yard.command(factory, Command::Unfold(CellPos::new(100, 80))).unwrap();
    yard.until(600, |yard| yard.building(factory).operates());
    assert_eq!(yard.finish(factory), 700);
}

#[test]
fn a_hit_burns_a_tenth_of_a_tonne_for_each_mj() {
    let mut yard = classic();
    let (gun, target) =
        (yard.gift(yard.centres[0], design(GUN)), yard.erect(THEM, "power_plant", 110, 56));
    yard.until(600, |yard| yard.building(target).mass() < 300);
    assert!(yard.robot(gun).fired.is_some());
    about(yard.building(target).mass(), 300.0 - 0.6);
}

#[test]
fn a_building_works_at_half_its_mass_shuts_down_for_good_below_and_is_destroyed_at_none() {
    let mut yard = classic();
    let factory = yard.powered("factory");
    yard.start(factory, Work::Worm);
    yard.burn(factory, 300.0);
    yard.play(10);
    about(yard.building(factory).job().unwrap().done, 1.0);
    yard.burn(factory, 0.1);
    assert!(yard.events.contains(&Event::ShutDown(factory)));
    assert_eq!(yard.tell(factory, WorkOrder::Start(Work::Repair)), Err(Refusal::ShutDown));
    yard.gift(factory, Work::Worm);
    yard.play(100);
    assert!(yard.building(factory).mass() > 300);
    assert_eq!(yard.building(factory).condition(), Condition::ShutDown);
    about(yard.building(factory).jobs().next().unwrap().done, 1.0);
    yard.burn(factory, 300.0);
    assert_eq!(yard.squad(factory).alive(), 1);
    yard.burn(factory, 1.0);
    assert_eq!((yard.squad(factory).alive(), yard.building(factory).worms()), (0, 0));
    assert_eq!(yard.view().map().cell(CellPos::new(80, 84)).unwrap().detail.holder, None);
}

#[test]
fn a_command_centre_makes_embryos_at_4_t_s_and_needs_10_mw_only_then() {
    let mut yard = classic();
    let (centre, kind) = (yard.centres[0], yard.kind("factory"));
    yard.play(1);
    assert_eq!((yard.economy().demand, yard.building(centre).operates()), (Fine::ZERO, true));
    yard.start(centre, Work::Embryo { kind, site: None });
    yard.play(50);
    assert_eq!(yard.building(centre).stall(), Some(Stall::Power));
    assert_eq!(yard.economy().demand, 10);
    yard.erect(US, "power_plant", 20, 20);
    assert_eq!(yard.finish(centre), 600 / 4 * 10);
    assert_eq!(
        (yard.building(centre).embryos(), yard.economy().resource),
        (&[kind][..], 600.into())
    );
}

#[test]
fn a_100_t_robot_takes_200_s_and_costs_200_t() {
    let mut yard = classic();
    let factory = yard.powered("factory");
    yard.start(factory, design(CARRIER));
    assert_eq!(yard.finish(factory), 2000);
    assert_eq!(yard.economy().resource, 800);
    assert_eq!(yard.squad(yard.newest()).model().unwrap().figures.mass, 100);
}

#[test]
fn a_plant_gives_up_to_50_mw_for_nothing_and_a_shortage_slows_all_in_proportion() {
    let mut yard = classic();
    let mut factories = vec![yard.powered("factory")];
    yard.play(100);
    assert_eq!(
        [yard.economy().supply, yard.economy().demand, yard.economy().resource],
        [50, 0, 1000]
    );
    factories.extend((0..4).map(|n| yard.erect(US, "factory", 120 + 20 * n, 80)));
    factories.iter().for_each(|&factory| _ = yard.start(factory, Work::Worm));
    yard.play(100);
    assert_eq!(yard.economy().demand, 100);
    assert!(yard.events.contains(&Event::PowerShort(US)));
    factories.iter().for_each(|&factory| about(yard.building(factory).job().unwrap().done, 5.0));
}

/// A robot with a hold of so many tonnes, full of ore, that has come to a refinery.
fn bring_ore(yard: &mut Yard, refinery: SquadId, tonnes: u32) -> SquadId {
    let parts = format!(
        "hull = {{ type = 'tracked', mass = 800 }}\nreactor = {{ mass = 70 }}\ndrill = {{ mass = 50 }}\nhold = {{ mass = {} }}",
        tonnes / 5
    );
    let miner = yard.gift(refinery, design(&parts));
    yard.command(miner, Command::Mine(CellPos::new(100, 60))).unwrap();
    yard.until(3000, |yard| yard.robot(miner).cargo.ore == tonnes);
    yard.command(miner, Command::Dock(refinery)).unwrap();
    yard.until(1000, |yard| yard.robot(miner).cargo.ore < tonnes);
    miner
}

#[test]
fn a_refinery_takes_ore_at_5_t_s_and_makes_1_t_a_second_from_4() {
    let mut yard = classic().without_chores();
    let refinery = yard.powered("refinery");
    let miner = bring_ore(&mut yard, refinery, 100);
    yard.play(99);
    about(yard.robot(miner).cargo.ore, 50.0);
    about(yard.economy().resource, 1009.9);
    yard.play(200);
    about(yard.economy().resource, 1025.0);
    assert_eq!(yard.building(refinery).ore(), 0);
}

#[test]
fn a_refinery_stores_1000_t() {
    let mut yard = classic().without_chores();
    let refinery = yard.erect(US, "refinery", 76, 80);
    let miner = bring_ore(&mut yard, refinery, 1200);
    yard.play(2100);
    about(yard.building(refinery).ore(), 1000.0);
    about(yard.robot(miner).cargo.ore, 200.0);
}

#[test]
fn a_refinery_makes_1_t_a_second_from_2_of_wreck() {
    let mut yard = classic().without_chores();
    let (refinery, at) = (yard.powered("refinery"), CellPos::new(110, 84));
    let mut wreck = Cell::of(CellKindId::GRASS);
    wreck.detail.holder = Some(redlamp::map::Holder::Wreck);
    yard.author().set_cell(at, wreck);
    let carrier = yard.gift(refinery, design(CARRIER));
    yard.command(carrier, Command::Salvage(at)).unwrap();
    yard.until(500, |yard| yard.view().wreck_on(at).is_none());
    about(yard.robot(carrier).cargo.scrap, 10.0);
    yard.command(carrier, Command::Dock(refinery)).unwrap();
    yard.until(500, |yard| yard.building(refinery).scrap() > 0);
    yard.play(30);
    about(yard.economy().resource, 1003.0);
    yard.play(30);
    about(yard.economy().resource, 1005.0);
}

#[test]
fn a_level_takes_100_t_and_300_s_and_reaches_robots_at_once() {
    let mut yard = classic();
    let centre = yard.powered("research_centre");
    let robot = yard.gift(centre, design(GUN));
    let recovery = |yard: &Yard| yard.squad(robot).model().unwrap().figures.shield_recovery;
    about(recovery(&yard), 0.1);
    yard.start(centre, Work::Research(Technology::ShieldRecovery));
    assert_eq!((yard.finish(centre), yard.economy().resource), (3000, 900.into()));
    about(recovery(&yard), 0.11);
    yard.gift(centre, Work::Research(Technology::ShieldRecovery));
    about(recovery(&yard), 0.1167);
    assert_eq!(
        yard.tell(centre, WorkOrder::Start(Work::Research(Technology::Arms))),
        Err(Refusal::NoSuchWork)
    );
}

#[test]
fn levels_multiply_by_1_1_and_1_1667_or_by_0_9_and_0_8333() {
    for (level, more, less) in [(0, 1.0, 1.0), (1, 1.1, 0.9), (2, 1.1667, 0.8333), (96, 1.48, 0.52)]
    {
        about(Technology::Reactor.factor(level), more);
        about(Technology::HullDraw.factor(level), less);
    }
}

#[test]
fn each_technology_for_robots_changes_its_own_figure_and_no_other() {
    use Technology as T;
    let Work::Robot(all) = design(&format!(
        "{GUN}\nbattery = {{ mass = 1 }}\nradar = {{ mass = 1 }}\ndrill = {{ mass = 1 }}\nhold = {{ mass = 1 }}\n\
        missiles = {{ rails = 1, rail_mass = 1, split = {{ warhead = 0.5, reload = 0.5 }} }}\n\
        discharger = {{ mass = 1, split = {{ shock = 0.5, reload = 0.5 }} }}"
    )) else {
        unreachable!()
    };
    let figures = |levels: &Levels| {
        let it = all.figures(&Rulebook::classic().researched(levels));
        [
            (T::Mining, it.drill_rate),
            (T::Hold, it.hold_capacity),
            (T::Speed, it.speed.into()),
            (T::Payload, it.payload),
            (T::HullDraw, it.hull_draw),
            (T::PartDraw, it.parts_draw + it.drill_draw),
            (T::Reactor, it.output),
            (T::Battery, it.battery_capacity),
            (T::Radar, it.radar_range),
            (T::ShieldCapacity, it.shield_capacity),
            (T::ShieldRecovery, it.shield_recovery),
            (T::CannonRange, it.cannon.range),
            (T::CannonShot, it.cannon.shot),
            (T::CannonReload, it.cannon.reload),
            (T::Warhead, it.missiles.shot),
            (T::MissileReload, it.missiles.reload),
            (T::Shock, it.discharger.shot),
            (T::DischargerReload, it.discharger.reload),
        ]
    };
    for raised in T::ALL {
        let mut levels = Levels::default();
        levels.raise(raised);
        for ((technology, before), (_, after)) in
            figures(&Levels::default()).into_iter().zip(figures(&levels))
        {
            about(after / before, levels.factor(technology).to_num());
        }
    }
}

#[test]
fn existing_buildings_gain_a_technology_in_the_middle_of_their_work() {
    let mut yard = classic().without_chores();
    let (refinery, factory) = (yard.powered("refinery"), yard.erect(US, "factory", 20, 100));
    bring_ore(&mut yard, refinery, 200);
    yard.start(factory, Work::Worm);
    yard.play(100);
    let earned = yard.economy().ledger.earned;
    yard.gift(factory, Work::Research(Technology::Building));
    yard.gift(factory, Work::Research(Technology::Refining));
    yard.play(100);
    about(yard.building(factory).job().unwrap().done, 21.0);
    about(yard.economy().ledger.earned - earned, 11.0);
}

#[test]
fn a_worm_weighs_40_t_and_sits_on_its_factory_which_takes_ten() {
    let mut yard = classic();
    let factory = yard.powered("factory");
    yard.start(factory, Work::Worm);
    assert_eq!((yard.finish(factory), yard.building(factory).worms()), (800, 1));
    assert_eq!(yard.economy().resource, 920);
    (1..10).for_each(|_| _ = yard.gift(factory, Work::Worm));
    yard.start(factory, Work::Worm);
    yard.play(5);
    assert_eq!(
        (yard.building(factory).stall(), yard.economy().resource),
        (Some(Stall::Worms), 920.into())
    );
}

#[test]
fn a_worm_draws_0_1_mw_idle_and_1_mw_to_restore_0_1_t_a_second_for_0_2_t() {
    let mut yard = classic();
    let factory = yard.powered("factory");
    yard.gift(factory, Work::Worm);
    yard.play(1);
    about(yard.economy().demand, 0.1);
    yard.burn(factory, 50.0);
    yard.play(100);
    about(yard.economy().demand, 1.0);
    about(yard.building(factory).mass(), 551.0);
    about(yard.economy().resource, 998.0);
}

#[test]
fn a_hold_carries_worms_to_another_building_at_5_t_s() {
    let mut yard = classic().without_chores();
    let (factory, centre) = (yard.powered("factory"), yard.centres[0]);
    let carrier = yard.gift(factory, design(CARRIER));
    assert_eq!(yard.command(carrier, Command::Lift(factory)), Err(Refusal::NoWorm));
    (0..3).for_each(|_| _ = yard.gift(factory, Work::Worm));
    yard.command(carrier, Command::Lift(factory)).unwrap();
    assert_eq!(yard.until(200, |yard| yard.building(factory).worms() == 2), 80);
    yard.play(200);
    assert_eq!((yard.robot(carrier).cargo.worms, yard.building(factory).worms()), (80.into(), 1));
    yard.command(carrier, Command::Dock(centre)).unwrap();
    yard.until(500, |yard| yard.building(centre).worms() == 1);
    assert_eq!(yard.until(200, |yard| yard.building(centre).worms() == 2), 80);
    assert_eq!(yard.robot(carrier).cargo.mass(), 0);
}

#[test]
fn mined_ore_regrows_at_0_001_t_s_a_cell_up_to_what_was_there_if_the_match_says_so() {
    for regrows in [false, true] {
        let mut yard = Yard::new(Rulebook::classic(), Terms { regrows, ..Terms::default() }, 2)
            .without_chores();
        let miner = yard.gift(yard.centres[0], stock("Mole"));
        let (cell, ore) =
            (CellPos::new(96, 60), |yard: &Yard, at| yard.view().map().cell(at).unwrap().ore);
        yard.command(miner, Command::Mine(cell)).unwrap();
        yard.until(500, |yard| ore(yard, cell) == 198);
        yard.command(miner, Command::Stop).unwrap();
        let regrown = [9900, 100, 10_000, 10_000].map(|ticks| {
            (0..ticks).for_each(|_| _ = yard.author().step(&[]));
            ore(&yard, cell)
        });
        assert_eq!(regrown, if regrows { [198, 199, 200, 200] } else { [198; 4] });
        assert_eq!(ore(&yard, cell.offset(2, 0)), 200);
    }
}
