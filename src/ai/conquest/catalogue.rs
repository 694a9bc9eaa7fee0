//! The robots that a computer player builds: stock designs, and its own for rulebooks under which
//! those cannot be built.

use super::estate::Estate;
use super::purse::Purse;
use crate::rules::{Design, Figures, Model};
use crate::sim::Work;
use std::sync::LazyLock;

/// For each job, the names of the designs that would do, the best first.
pub const MINERS: &[&str] = &["Miner", "Mole"];
pub const DREDGERS: &[&str] = &["Dredger", "Miner", "Mole"];
pub const HAULERS: &[&str] = &["Hauler", "Mule"];
pub const SCOUTS: &[&str] = &["Scout", "Ferret"];

/// The Dredger has drill enough to make plain ground pay, once the deposits are gone. The others run
/// on batteries, as under `classic` a reactor outweighs a light hull.
const OWN: [&str; 4] = [
    r#"name = "Dredger"
    hull = { type = "tracked", mass = 44 }
    reactor = { mass = 4.3 }
    shield = { mass = 1.2, split = { capacity = 0.8, recovery = 0.2 } }
    drill = { mass = 7.5 }
    hold = { mass = 9 }"#,
    r#"name = "Ferret"
    hull = { type = "wheeled", mass = 20 }
    battery = { mass = 7 }
    radar = { mass = 0.7 }"#,
    r#"name = "Mule"
    hull = { type = "wheeled", mass = 30 }
    battery = { mass = 2 }
    hold = { mass = 10 }"#,
    r#"name = "Sting"
    hull = { type = "wheeled", mass = 30 }
    battery = { mass = 7 }
    radar = { mass = 0.2 }
    discharger = { mass = 4.8, split = { shock = 0.2, reload = 0.8 } }"#,
];

fn named(name: &str) -> Option<&'static Design> {
    static DESIGNS: LazyLock<[Design; OWN.len()]> = LazyLock::new(|| {
        OWN.map(|text| {
            Design::parse("", &format!("version = 1\n{text}")).expect("tests build them")
        })
    });
    Design::named(name).or_else(|| DESIGNS.iter().find(|design| design.name == name))
}

/// The first of some designs that the rules allow.
pub fn first(estate: &Estate, names: &[&str]) -> Option<Model> {
    names.iter().find_map(|name| Model::new(named(name)?.clone(), estate.view.rules()).ok())
}

/// How many robots that pass a test are in its queues.
pub fn in_the_making(estate: &Estate, wanted: impl Fn(&Figures) -> bool) -> usize {
    let counts =
        |work: &&Work| matches!(work, Work::Robot(it) if wanted(&it.figures(estate.view.rules())));
    estate.queued().filter(counts).count()
}

/// Whether the match allows another robot.
pub fn has_room(estate: &Estate) -> bool {
    let robots = estate.view.head_count()[0] as usize + in_the_making(estate, |_| true);
    estate.view.terms().is_some_and(|terms| robots < usize::from(terms.robots))
}

/// Has an idle factory make a robot, if there is room for it.
pub fn make_robot(estate: &Estate, model: &Model, purse: &mut Purse) {
    if has_room(estate) {
        purse.make(Work::Robot(model.design.clone().into()));
    }
}
