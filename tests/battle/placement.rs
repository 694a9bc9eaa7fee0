//! Picking and placing an army.

use super::*;
use redlamp::map::{CellPos, Ground};
use redlamp::math::fx;
use redlamp::rules::Team;
use redlamp::sim::{Command, Company, Goal, Phase, Refusal};

fn placing() -> World {
    plan("mirror_field", &[Level::Normal; 2]).build().unwrap()
}

fn muster(world: &World, companies: &[(&str, u16)]) -> Order {
    let kind = |name| world.view_all().rules().soldiers.named(name).unwrap();
    Order::Muster {
        companies: companies
            .iter()
            .map(|&(name, count)| Company { kind: kind(name), count })
            .collect(),
    }
}

fn refusal(world: &mut World, order: Order) -> Option<Refusal> {
    let events = world.step(&[(Seat(0), order)]);
    world.validate().unwrap();
    events
        .iter()
        .find_map(|event| if let Event::Refused { why, .. } = event { Some(*why) } else { None })
}

fn own(world: &World) -> Vec<SquadId> {
    world.view(Seat(0)).own().map(|squad| squad.id()).collect()
}

#[test]
fn armies_come_picked_and_placed_on_every_map_and_for_any_budget() {
    for map in Sector::shipped_names().into_iter().chain(["sector:5"]) {
        for budget in [5, 300, Plan::BUDGET, 12_000] {
            let world = Plan { budget, ..plan(map, &[Level::Normal; 2]) }.build().unwrap();
            world.validate().unwrap();
            for seat in [0, 1] {
                let (view, side) = (world.view(Seat(seat)), &world.sides()[usize::from(seat)]);
                assert!(view.budget_left() < 250.min(budget), "{map}, {budget}");
                assert_eq!(view.enemies().count(), 0);
                let mut ground = Ground::new(view.map(), Team(seat));
                for squad in view.own() {
                    assert!(
                        squad.front().at.within(side.start.at.centre(), side.zone + fx(4)),
                        "{map}, {budget}"
                    );
                    assert!(
                        squad.soldiers().all(|soldier| ground.is_open(CellPos::of(soldier.at)))
                    );
                }
            }
        }
    }
}

#[test]
fn dismissing_refunds_and_mustering_spends() {
    let mut world = placing();
    let (left, foes) = (
        world.view(Seat(0)).budget_left(),
        world
            .view(Seat(1))
            .own()
            .flat_map(|squad| squad.soldiers())
            .map(|s| s.at)
            .collect::<Vec<_>>(),
    );
    let order = muster(&world, &[("swordsman", 100)]);
    assert_eq!(refusal(&mut world, order.clone()), Some(Refusal::OverBudget { short: 500 - left }));

    let squads = own(&world);
    assert_eq!(refusal(&mut world, Order::Dismiss { squads: squads.clone() }), None);
    assert_eq!(world.view(Seat(0)).budget_left(), Plan::BUDGET);
    assert_eq!((refusal(&mut world, order.clone()), refusal(&mut world, order)), (None, None));
    let view = world.view(Seat(0));
    let new: Vec<_> = view.own().collect();
    assert_eq!(view.budget_left(), Plan::BUDGET - 1000);
    assert!(!squads.contains(&new[0].id()) && !new[0].centre().within(new[1].centre(), fx(7)));
    assert!(world.view(Seat(1)).own().flat_map(|squad| squad.soldiers()).map(|s| s.at).eq(foes));
}

#[test]
fn impossible_squads_are_refused() {
    let mut world = placing();
    for (companies, why) in [
        (&[][..], Refusal::BadSquad),
        (&[("swordsman", 0)], Refusal::BadSquad),
        (&[("swordsman", 150), ("spearman", 51)], Refusal::BadSquad),
        (&[("swordsman", 1), ("cavalry", 1)], Refusal::BadMix),
    ] {
        let order = muster(&world, companies);
        assert_eq!(refusal(&mut world, order), Some(why));
    }
}

#[test]
fn only_humans_field_berserkers() {
    let plan = plan("mirror_field", &[Level::Normal; 2]);
    for (people, expected) in [
        (redlamp::rules::People::Humans, None),
        (redlamp::rules::People::Elves, Some(Refusal::WrongPeople)),
    ] {
        let side = redlamp::sim::Side::new(Team(0), people, plan.sector.starts[0], fx(60), 1000);
        let mut world = World::new(&plan.sector, plan.rules.clone(), vec![side], 1, 1000);
        let order = muster(&world, &[("berserker", 20)]);
        assert_eq!(refusal(&mut world, order), expected);
    }
}

#[test]
fn squads_are_placed_at_once_within_the_zone_and_nothing_moves_until_all_are_ready() {
    let mut world = placing();
    let (squads, start) = (own(&world)[..1].to_vec(), world.sides()[0].start.at.centre());
    let place = |at| Order::Place { squads: squads.clone(), goal: Goal::Point(at) };
    assert_eq!(refusal(&mut world, place(start + Vec2::metres(0, 30))), None);
    assert!(
        world
            .view(Seat(0))
            .squad(squads[0])
            .unwrap()
            .centre()
            .within(start + Vec2::metres(0, 30), fx(1))
    );
    let enemy = world.sides()[1].start.at.centre();
    assert_eq!(refusal(&mut world, place(enemy)), Some(Refusal::OutsideZone));
    let hold = Order::Command { squads: squads.clone(), command: Command::Hold, queue: false };
    assert_eq!(refusal(&mut world, hold), Some(Refusal::NotBegun));

    world.step(&[(Seat(0), Order::Ready)]);
    assert_eq!(
        (world.view_all().phase(), refusal(&mut world, place(start))),
        (Phase::Placement, Some(Refusal::AlreadyPlaced))
    );
    assert_eq!(world.step(&[(Seat(1), Order::Ready)]), [Event::Began]);
}
