//! Nothing comes from nowhere, whatever is ordered, cancelled or destroyed.

use crate::*;
use rayon::prelude::*;
use redlamp::codec::{decode, encode};
use redlamp::math::Rng;
use redlamp::rules::Technology;
use redlamp::sim::{Chore, Goal, Piece, Status};

/// Brisk enough for much to happen in a few thousand ticks.
const BRISK: &str = "
robots.build_rate = 30
robots.hold.transfer = 50
hits.wreck_burns = 0
[economy]
start.resource = 6000
command.rate = 100
travel = { embryo = 5, packed = 4, switch = 3 }
research.seconds = 10
muster.rate = 40
upgrade.seconds = 8
repair.rate = 10";

fn pick<T: Clone>(dice: &mut Rng, all: &[T]) -> T {
    all[dice.below(all.len() as u32) as usize].clone()
}

/// Any order of conquest. Most are sound, and some name what is not there.
fn any_order(yard: &Yard, seat: Seat, dice: &mut Rng) -> Order {
    let view = yard.world.view_all();
    let all: Vec<_> = view.squads_and_fallen().map(|squad| squad.id()).collect();
    let own = |dice: &mut Rng, building: bool| {
        let squads = view
            .squads()
            .filter(|squad| squad.id().seat == seat && squad.building().is_some() == building);
        let ids: Vec<_> = squads.map(|squad| squad.id()).chain([pick(dice, &all)]).collect();
        pick(dice, &ids)
    };
    let cell = |dice: &mut Rng| match dice.below(30) {
        0 => CellPos::new(dice.bits() as i32, dice.bits() as i32),
        _ => CellPos::new(10 + dice.below(150) as i32, 10 + dice.below(150) as i32),
    };
    let (kind, at, other) = (BuildingId(dice.below(8) as u8), cell(dice), pick(dice, &all));
    let point = Vec2::metres(at.x % 1000, at.y % 1000);
    let (building, unit) = (own(dice, true), own(dice, false));
    let work = match dice.below(12) {
        0 => Work::Embryo { kind, site: None },
        1 => Work::Worm,
        2 => yard.recruits(pick(dice, &["swordsman", "archer", "catapult"])),
        3 => Work::Refill(unit),
        4 => Work::Research(pick(dice, &Technology::ALL)),
        5 | 6 => Work::Repair,
        7 => Work::Upgrade,
        _ => stock(pick(dice, &["Miner", "Mole", "Hauler", "Warden", "Bull", "Howler", "Gunship"])),
    };
    let able = view
        .buildings()
        .filter(|it| it.id().seat == seat && Some(it.kind().purpose) == work.purpose());
    let able = able.map(|it| it.id()).next().unwrap_or(building);
    let jobs =
        view.squad(able).and_then(|squad| squad.building()).into_iter().flat_map(|it| it.jobs());
    let job = pick(dice, &jobs.map(|job| job.number).chain([7]).collect::<Vec<_>>());
    let wreck = view.wrecks().next().map_or(at, |wreck| CellPos::of(wreck.outline.at));
    let tell = |order| Order::Work { building: able, order };
    let command = |id, command| Order::Command { squads: vec![id], command, queue: at.x % 5 == 0 };
    match dice.below(40) {
        0..14 => tell(WorkOrder::Start(work)),
        14 => tell(WorkOrder::Pause(job)),
        15..18 => tell(WorkOrder::Resume(job)),
        18..21 => tell(WorkOrder::Cancel(job)),
        21 => tell(WorkOrder::Repeat(at.x % 2 == 0)),
        22 => tell(WorkOrder::Rally(Some(point))),
        23..26 => Order::Found { kind, corner: at },
        26 => Order::Wall {
            from: at,
            to: CellPos::new(at.x.wrapping_add(9), at.y / 8 * 8),
            piece: pick(dice, &[Piece::Wall, Piece::Gate, Piece::Clear]),
        },
        27 => command(building, Command::Unfold(at)),
        28 if at.y % 3 == 0 => command(building, Command::Pack),
        28 => command(
            building,
            pick(
                dice,
                &[
                    Command::Move(Goal::Point(point)),
                    Command::Stop,
                    Command::Attack(other),
                    Command::Guard(other),
                ],
            ),
        ),
        29 | 30 => command(unit, Command::Lift(building)),
        31 => command(unit, Command::Lift(other)),
        32 | 33 => command(unit, Command::Dock(building)),
        34 => command(unit, Command::Salvage(wreck)),
        35 => command(unit, Command::Ram(other)),
        36 => command(unit, Command::Unload),
        37 if at.x % 20 == 0 => Order::Chore { chore: pick(dice, &Chore::ALL), source: None },
        _ => command(unit, Command::AttackMove(Goal::Point(point))),
    }
}

/// Where everything is, in tonnes, counted from the world and not from its ledgers.
#[derive(Clone, Copy, Debug, Default)]
struct Census {
    /// In hand, and in the purses of jobs.
    resource: [Fine; 2],
    /// In the ground, in holds and in refineries.
    ore: Fine,
    /// In holds and in refineries.
    scrap: Fine,
    wrecks: Fine,
    /// Of living robots and engines, which may become wrecks.
    machines: Fine,
    /// Of buildings, embryos and worms, wherever they are.
    bases: Fine,
}

fn census(view: View) -> Census {
    let (rules, mut count) = (view.rules(), Census::default());
    for (&place, chunk) in view.map().changed().iter() {
        let first = view.map().base_chunk(place);
        count.ore += place
            .cells()
            .map(|at| Fine::from(chunk.cell(at).ore) - Fine::from(first.cell(at).ore))
            .sum::<Fine>();
    }
    count.wrecks = view.wrecks().map(|wreck| wreck.mass).sum();
    count.resource = [US, THEM].map(|seat| view.economy_of(seat).unwrap().resource);
    for squad in view.squads() {
        if let Some(it) = squad.building() {
            count.resource[usize::from(squad.id().seat.0)] +=
                it.jobs().filter_map(|job| job.purse).sum::<Fine>();
            (count.ore, count.scrap) = (count.ore + it.ore(), count.scrap + it.scrap());
            let embryos = it.embryos().iter().map(|&kind| Fine::from(rules.buildings[kind].mass));
            count.bases += it.mass()
                + Fine::from(it.worms() * rules.economy.worms.mass)
                + embryos.sum::<Fine>();
            continue;
        }
        for robot in squad.robots().filter(|robot| robot.status != Status::Lost) {
            (count.ore, count.scrap) =
                (count.ore + robot.cargo.ore, count.scrap + robot.cargo.scrap);
            count.machines += squad.model().unwrap().figures.mass;
            count.bases += robot.cargo.worms;
        }
        let engine =
            squad.kind().map(|kind| &rules.soldiers[kind]).filter(|kind| kind.role.is_engine());
        count.machines +=
            engine.map_or(Fine::ZERO, |kind| Fine::from(kind.weight) * i64::from(squad.alive()));
    }
    count
}

/// Plays at random, and gives the events. The books must balance on every tick.
fn brawl(base: &str, seed: u64, ticks: u32) -> Vec<Event> {
    let mut yard =
        Yard::new(rules(base, BRISK), Terms { robots: 25, soldiers: 150, regrows: false }, 2);
    for (seat, y) in [(US, 15), (THEM, 145)] {
        for (name, x) in [
            ("power_plant", 20),
            ("refinery", 40),
            ("factory", 65),
            ("muster_hall", 95),
            ("research_centre", 115),
            ("power_plant", 135),
        ] {
            let id = yard.erect(seat, name, x, y);
            (0..3).filter(|_| name == "refinery").for_each(|_| _ = yard.gift(id, stock("Mole")));
        }
    }
    let (mut dice, rules) = (Rng::new(seed), yard.view().rules().clone());
    let (first, slack) = (census(yard.world.view_all()), Fine::lit("0.001"));
    let (mut before, mut was) = (first, [Economy::default(), Economy::default()]);
    while yard.world.tick() < ticks && yard.world.outcome().is_none() {
        let told = yard.events.len();
        for seat in
            [US, THEM].into_iter().filter(|_| yard.world.tick() % 4 == 0).collect::<Vec<_>>()
        {
            _ = yard.order(seat, any_order(&yard, seat, &mut dice));
        }
        if dice.below(120) == 0 {
            let buildings: Vec<_> =
                yard.world.view_all().buildings().skip(2).map(|it| it.id()).collect();
            buildings
                .first()
                .map(|_| pick(&mut dice, &buildings))
                .into_iter()
                .for_each(|id| yard.burn(id, dice.below(300).into()));
        }
        yard.play(1);

        let view = yard.world.view_all();
        let (now, books) =
            (census(view), [US, THEM].map(|seat| view.economy_of(seat).unwrap().clone()));
        let when = format!("{base}, seed {seed}, tick {}", view.tick());
        for (seat, ledger) in books.iter().map(|books| books.ledger).enumerate() {
            assert!(books[seat].resource >= 0, "{when}");
            assert_eq!(
                now.resource[seat],
                first.resource[seat] + ledger.earned - ledger.spent,
                "{when}"
            );
            // All that is earned is refined, but for what a command centre at its best yields.
            let refined = ledger.ore_refined / 4 + ledger.scrap_refined / 2;
            let yielded = rules.economy.command.income * 2 * i64::from(view.tick()) / 10;
            assert!(
                (refined - slack..=refined + yielded + slack).contains(&ledger.earned),
                "{when}"
            );
        }
        let sum = |books: &[Economy; 2], of: fn(&Economy) -> Fine| of(&books[0]) + of(&books[1]);
        assert_eq!(
            now.ore + sum(&books, |it| it.ledger.ore_refined + it.ledger.ore_lost),
            0,
            "{when}"
        );

        // Mass appears only as work that is finished or as repairs that are paid for.
        let (mut built, mut founded) = (Fine::ZERO, Fine::ZERO);
        for event in &yard.events[told..] {
            let Event::Finished { building, product } = *event else { continue };
            match product {
                Product::Robot(id) => built += yard.squad(id).model().unwrap().figures.mass,
                Product::Squad(id) | Product::Refill(id) => {
                    built += Fine::from(15 * yard.squad(id).mustered().min(2))
                }
                Product::Embryo(kind) => founded += Fine::from(rules.buildings[kind].mass),
                Product::Worm => founded += Fine::from(40),
                Product::Upgrade => founded += Fine::from(yard.building(building).kind().mass) / 2,
                Product::Research(_) | Product::Repair => {}
            }
        }
        let paid = sum(&books, |it| it.ledger.spent) - sum(&was, |it| it.ledger.spent);
        assert!(
            now.bases <= before.bases + founded + paid / rules.economy.worms.cost + slack,
            "{when}"
        );
        let gone =
            |books: &[Economy; 2]| sum(books, |it| it.ledger.scrap_refined + it.ledger.scrap_lost);
        let metal = |count: Census, gone: Fine| count.machines + count.wrecks + count.scrap + gone;
        assert!(now.scrap + gone(&books) >= before.scrap + gone(&was), "{when}");
        assert!(metal(now, gone(&books)) <= metal(before, gone(&was)) + built + slack, "{when}");
        (before, was) = (now, books);
    }
    let copy: World = decode(&encode(&yard.world)).unwrap();
    assert_eq!((copy.validate(), copy.checksum()), (Ok(()), yard.world.checksum()));
    yard.events
}

#[test]
fn resource_ore_and_mass_are_conserved_through_any_orders_cancellations_and_deaths() {
    let events: Vec<_> = (0..6)
        .into_par_iter()
        .flat_map(|seed| brawl(["standard", "classic"][seed as usize % 2], seed, 2500))
        .collect();
    let made = |which: fn(&Product) -> bool| {
        events
            .iter()
            .any(|event| matches!(event, Event::Finished { product, .. } if which(product)))
    };
    assert!(
        made(|it| matches!(it, Product::Robot(_))) && made(|it| matches!(it, Product::Embryo(_)))
    );
    assert!(
        made(|it| *it == Product::Repair)
            && made(|it| *it == Product::Upgrade)
            && made(|it| *it == Product::Worm)
    );
    assert!(events.iter().filter(|event| matches!(event, Event::SquadLost { .. })).count() > 20);
    assert!(!events.iter().any(|event| matches!(event, Event::Crashed(_))));
}

#[test]
#[ignore = "a soak"]
fn and_through_many_more() {
    (6..60)
        .into_par_iter()
        .for_each(|seed| _ = brawl(["standard", "classic"][seed as usize % 2], seed, 5000));
}
