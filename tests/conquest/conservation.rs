//! Nothing comes from nowhere, whatever is ordered, cancelled or destroyed.

use crate::storm::{BRISK, rivals, stir};
use crate::*;
use rayon::prelude::*;
use redlamp::codec::{decode, encode};
use redlamp::math::Rng;
use redlamp::sim::Status;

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
    let mut yard = rivals(rules(base, BRISK));
    let (mut dice, rules) = (Rng::new(seed), yard.view().rules().clone());
    let (first, slack) = (census(yard.world.view_all()), Fine::lit("0.001"));
    let (mut before, mut was) = (first, [Economy::default(), Economy::default()]);
    while yard.world.tick() < ticks && yard.world.outcome().is_none() {
        let told = yard.events.len();
        stir(&mut yard, &mut dice);
        yard.play(1);

        let view = yard.world.view_all();
        let (now, books) =
            (census(view), [US, THEM].map(|seat| view.economy_of(seat).unwrap().clone()));
        let when = format!("{base}, seed {seed}, tick {}", view.tick());
        for (seat, ledger) in books.iter().map(|books| books.ledger).enumerate() {
            assert!(books[seat].resource >= 0, "{when}");
            assert_eq!(
                now.resource[seat],
                first.resource[seat] + ledger.earned - ledger.spent + ledger.refunded,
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
    (6..40)
        .into_par_iter()
        .for_each(|seed| _ = brawl(["standard", "classic"][seed as usize % 2], seed, 5000));
}
