//! No rulebook and no damaged snapshot makes a conquest panic.

use crate::storm::{BRISK, pick, rivals, stir};
use crate::*;
use rayon::prelude::*;
use redlamp::codec::{decode, encode};
use redlamp::math::Rng;

#[test]
fn no_rulebook_breaks_a_conquest() {
    // Every figure at one end of its range or the other.
    let economy = "charging 0 10000, regrowth 0 1, start.resource 300 1000000, command.rate 0 10000, \
        command.income 0 1000, command.unique true false, travel.embryo 0.1 9, travel.packed 0.1 9, \
        travel.switch 0.1 3600, refinery.rate 0 1000, refinery.ore 0.1 100, refinery.scrap 0.1 100, \
        refinery.store 0 100000, research.price 0 100000, research.seconds 0 100000, muster.rate 0 10000, \
        muster.reach 0.1 250, worms.mass 1 1000, worms.limit 1 100, worms.idle_draw 0 1000, \
        worms.draw 0 1000, worms.rate 0 100, worms.cost 0 100, repair.rate 0 1000, repair.cost 0 100, \
        upgrade.levels 0 10, upgrade.gain 0 2, upgrade.price 0 10, upgrade.seconds 0 100000, \
        walls.price 0 1000, walls.gate_width 1 24, walls.seconds 0.1 600, walls.reach 0 1000";
    let robots = "cost 0 100, build_rate 0 1000, hold.transfer 0 1000, drill.lean 0 1";
    let building = "price 1 60000, mass 1 60000, width 4 24, height 4 24, draw 0 10000, output 0 10000, sight 0.1 250";
    (0..30).into_par_iter().for_each(|seed| {
        let (mut dice, mut text) = (Rng::new(seed), String::new());
        let kinds =
            ["power_plant", "refinery", "factory", "muster_hall", "research_centre", "gun_tower"];
        let tables = kinds.map(|name| (format!("buildings.{name}"), building));
        for (table, figures) in
            [("economy".into(), economy), ("robots".into(), robots)].into_iter().chain(tables)
        {
            for figure in figures.split(", ").map(|figure| figure.split(' ').collect::<Vec<_>>()) {
                text += &format!("{table}.{} = {}\n", figure[0], pick(&mut dice, &figure[1..]));
            }
        }
        let mut yard = rivals(rules("standard", &text));
        for _ in 0..400 {
            stir(&mut yard, &mut dice);
            yard.world.step(&[]);
            assert_eq!(yard.world.validate(), Ok(()), "seed {seed}");
        }
    });
}

#[test]
fn a_damaged_conquest_is_refused_or_plays_on_without_a_panic() {
    let (mut yard, mut dice) = (rivals(rules("standard", BRISK)), Rng::new(1));
    for _ in 0..900 {
        stir(&mut yard, &mut dice);
        yard.world.step(&[]);
    }
    let whole = encode(&yard.world);
    // The cells come first, and other tests damage those.
    let cells = encode(yard.view().map()).len() + encode(yard.view().rules()).len();
    let plays_on = |seed: u64| {
        let (mut dice, mut bytes) = (Rng::new(seed), whole.clone());
        let at = cells + dice.below((bytes.len() - cells) as u32) as usize;
        bytes[at] = pick(&mut dice, &[0, 1, 127, 250, 255, bytes[at] ^ 1, bytes[at] ^ 64]);
        let mut world = decode::<World>(&bytes).ok().filter(|world| world.validate().is_ok())?;
        (0..12).map(|_| world.step(&[])).last()
    };
    assert!((0..600).into_par_iter().filter_map(plays_on).count() > 100);
}
