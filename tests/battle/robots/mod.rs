//! Robots. Expected figures are worked out from the rules, under `classic` unless a test says not.

mod balance;
mod cargo;
mod conduct;
mod figures;
mod missiles;
mod power;
pub mod properties;
mod ramming;
mod traffic;
mod weapons;

use super::{Battle, check_with};
use redlamp::math::Fine;
use redlamp::sim::{RobotView, Wreck};

const CLASSIC: &str = "base = 'classic'";

/// Plays a scenario under `classic` until all that it claims has held.
#[track_caller]
pub fn classic(text: &str) -> Battle {
    check_with(text, CLASSIC, 1)
}

/// A `design` line: a 100 t tracked hull with a 30 t reactor, and more parts.
pub fn tank(name: &str, parts: &str) -> String {
    format!(
        "design {name} hull = {{ type = 'tracked', mass = 100 }}; reactor = {{ mass = 30 }}; {parts}\n"
    )
}

/// A shield of so many MJ that does not recover: under `classic`, one for each tonne.
pub fn shield(capacity: u32) -> String {
    format!("shield = {{ mass = {capacity}, split = {{ capacity = 1, recovery = 0 }} }}")
}

#[track_caller]
fn assert_near(got: Fine, expected: f64) {
    assert!((got.to_num::<f64>() - expected).abs() < 1e-3, "{got}, not {expected}");
}

impl Battle {
    /// The first robot of a squad.
    pub fn robot(&self, name: &str) -> RobotView {
        self.squad(name).robots().next().unwrap()
    }

    pub fn wrecks(&self) -> Vec<Wreck> {
        self.world.view_all().wrecks().copied().collect()
    }

    /// Plays until something holds, which it must within so many more ticks.
    #[track_caller]
    pub fn wait_for(mut self, ticks: u32, holds: impl Fn(&Self) -> bool) -> Self {
        for _ in 0..ticks {
            self.step();
            if holds(&self) {
                return self;
            }
        }
        panic!("it did not happen by tick {}", self.world.tick());
    }
}
