//! What parts come to.

use super::assert_near;
use redlamp::math::{Fine, Rng};
use redlamp::rules::design::{Part, WIDTH_LIMIT};
use redlamp::rules::{Design, Figures, HullType, Model, Rulebook};

fn design(parts: &str) -> Design {
    Design::parse("test", &format!("version = 1\nname = 'Test'\n{}", parts.replace(';', "\n")))
        .unwrap()
}

fn figures(parts: &str) -> Figures {
    design(&format!("hull = {{ type = 'tracked', mass = 100 }}; {parts}"))
        .figures(&Rulebook::classic())
}

fn flaws(parts: &str) -> Vec<String> {
    design(parts).flaws(&Rulebook::classic()).into_iter().map(|flaw| flaw.cause).collect()
}

#[test]
fn a_100_tonne_tracked_hull_carries_50_and_then_draws_3_megawatts() {
    let full = figures("reactor = { mass = 50 }");
    assert_near(full.payload, 50.0);
    assert_near(full.hull_draw, 3.0);
    assert_near(full.cost, 300.0);
    assert_near(full.build_seconds, 300.0);
    let hull = "hull = { type = 'tracked', mass = 100 }";
    assert_eq!(flaws(&format!("{hull}; reactor = {{ mass = 50 }}")), [""; 0]);
    let over = flaws(&format!("{hull}; reactor = {{ mass = 52.5 }}"));
    assert_eq!(over, ["the parts weigh 52.5 t and the hull carries 50 t: 2.5 t too much"]);
}

#[test]
fn a_reactor_gives_a_megawatt_a_tonne_from_30_tonnes() {
    assert_near(figures("reactor = { mass = 42 }").output, 42.0);
    let light = flaws("hull = { type = 'tracked', mass = 100 }; reactor = { mass = 29 }");
    assert_eq!(light, ["a reactor is 30 t or more: this is 1 t too light"]);
}

#[test]
fn a_robot_needs_power_for_all_that_it_draws() {
    let hull = "hull = { type = 'tracked', mass = 100 }; radar = { mass = 10 }";
    assert!(flaws(hull)[0].contains("needs a reactor, a battery or both"));
    // 140 t draw 2.8 MW, and the radar 30.
    assert!(flaws(&format!("{hull}; reactor = {{ mass = 30 }}"))[0].contains("2.8 MW short"));
    assert_eq!(
        flaws(&format!("{hull}; reactor = {{ mass = 30 }}; battery = {{ mass = 1 }}")),
        [""; 0]
    );
}

#[test]
fn a_10_tonne_battery_holds_5000_megajoules_which_is_1000_seconds_at_5_megawatts() {
    // The hull draws 0.02 x 111 = 2.22 MW. With 2.78 more from the radar that makes 5.
    let figures = figures("battery = { mass = 10 }; radar = { mass = 0.9271523 }");
    assert_near(figures.battery_capacity, 5000.0);
    assert_near(figures.endurance().unwrap(), 1000.0);
}

#[test]
fn each_part_buys_what_its_power_is_split_into() {
    let all = figures(
        "shield = { mass = 20, split = { capacity = 0.75, recovery = 0.25 } }; radar = { mass = 2 };\
         cannon = { barrels = 3, barrel_mass = 10, split = { range = 0.5, shot = 0.3, reload = 0.2 } };\
         missiles = { rails = 2, rail_mass = 10, split = { warhead = 0.6, reload = 0.4 } };\
         discharger = { mass = 5, split = { shock = 0.2, reload = 0.8 } };\
         drill = { mass = 4 }; hold = { mass = 6 }",
    );
    // The shield draws 2 MW, the radar 6, a barrel 6, a rail 9 and the discharger 3.
    assert_near(all.parts_draw, 2.0 + 6.0 + 3.0 * 6.0 + 2.0 * 9.0 + 3.0);
    assert_near(all.shield_capacity, 10.0 * 1.5);
    assert_near(all.shield_recovery, 0.2 * 0.5);
    assert_near(all.radar_range, 50.0 * 6.0);
    assert_near(all.cannon.range, 30.0 * 3.0);
    assert_near(all.cannon.shot, 2.0 * 1.8);
    assert_near(all.cannon.reload, 0.15 * 1.2);
    assert_near(all.missiles.shot, 5.0 * 5.4);
    assert_near(all.missiles.reload, 0.05 * 3.6);
    assert_near(all.discharger.shot, 10.0 * 0.6);
    assert_near(all.discharger.reload, 0.5 * 2.4);
    assert_near(all.drill_draw, 0.3 * 4.0);
    assert_near(all.drill_rate, 0.5 * 4.0);
    assert_near(all.hold_capacity, 5.0 * 6.0);
    assert_near(all.full_draw - all.parts_draw - all.hull_draw - all.drill_draw, 0.01 * 30.0);
}

#[test]
fn no_masses_overflow_and_a_design_that_passes_fits_its_hull_and_the_routes() {
    let (mut rng, mut valid) = (Rng::new(1), 0);
    let extreme = "version = 1\n[robots]\ncost = 100\nbuild_rate = 0\nwidth = 3\nhull_shield = 100\n\
        cannon = { draw = 10, range = 1000, shot = 100, reload = 0 }\nbattery.capacity = 10000";
    let books =
        [Rulebook::classic(), Rulebook::standard(), Rulebook::parse("extreme", extreme).unwrap()];
    for _ in 0..20_000 {
        let mut design = Design::stock()[rng.below(Design::stock().len() as u32) as usize].clone();
        design.hull.kind = HullType::ALL[rng.below(5) as usize];
        let mut mass = |usual: Fine| match rng.below(24) {
            0 => [Fine::MIN, Fine::MAX, Fine::ZERO, Fine::DELTA, Fine::from(10_000)]
                [rng.below(5) as usize],
            1..8 => usual * i64::from(rng.below(300)) / 100,
            _ => usual,
        };
        design.hull.mass = mass(design.hull.mass * 2);
        design.battery = Some(Part { mass: mass(Fine::ONE) });
        design
            .reactor
            .iter_mut()
            .chain(&mut design.radar)
            .chain(&mut design.hold)
            .for_each(|part| part.mass = mass(part.mass));
        design.cannon.iter_mut().for_each(|part| {
            (part.barrel_mass, part.split.shot) = (mass(part.barrel_mass), mass(part.split.shot))
        });
        design.shield.iter_mut().for_each(|part| part.mass = mass(part.mass));
        for rules in &books {
            let figures = design.figures(rules);
            assert!(
                figures.damage_rate(rules) >= 0
                    && figures.price() > 0
                    && figures.endurance().is_none_or(|seconds| seconds >= 0)
            );
            if let Ok(Model { figures, .. }) = Model::new(design.clone(), rules) {
                assert!(
                    figures.load <= figures.payload + Fine::from_num(0.001)
                        && figures.radius * 2 <= WIDTH_LIMIT
                );
                valid += 1;
            }
        }
    }
    assert!((2000..40_000).contains(&valid), "{valid}");
}
