//! Programs in robots and squads. Like every battle here they are rolled back on every tick, and
//! now and then restored from bytes.

mod budget;
mod calls;
mod events;
mod hostile;
mod stock;

use super::{Battle, check};
use redlamp::script::{Program, Source};
use redlamp::sim::{Api, Event, Order, ProgramView};

const FIELD: &str = "map 200 128\nsquad a seat 0 1 warden at 20,64\n";

fn source(text: &str) -> Box<Source> {
    let program = Program::<Api>::compile("test", text, |_| Err("no imports".into()));
    Source::clone(program.unwrap_or_else(|error| panic!("{error}")).source()).into()
}

/// A scenario with a program in every robot, or squad of soldiers, that is named `a`.
fn run(scenario: &str, text: &str) -> Battle {
    check(scenario).load("a", text, false)
}

impl Battle {
    /// Plays a tick in which the squads of a name are given a program.
    fn load(mut self, name: &str, text: &str, whole: bool) -> Self {
        let (squads, source) = (self.scenario.squads(name).to_vec(), Some(source(text)));
        let events = self.order(squads[0].seat.0, Order::Program { squads, source, whole });
        assert!(!events.iter().any(|event| matches!(event, Event::Refused { .. })), "{events:?}");
        self.events.extend(events);
        self
    }

    fn programs(&self, name: &str) -> Vec<ProgramView<'_>> {
        let squads =
            self.scenario.squads(name).iter().filter_map(|&id| self.world.view_all().squad(id));
        squads.flat_map(|squad| squad.programs()).collect()
    }

    /// What the programs of a name have printed, and then what has stopped any of them.
    fn said(&self, name: &str) -> String {
        let programs = self.programs(name);
        let lines =
            programs.iter().flat_map(|program| program.lines().map(|line| line.text.to_string()));
        let faults = programs
            .iter()
            .filter_map(|program| program.fault())
            .map(|fault| format!("{}: {fault}", fault.kind));
        lines.chain(faults).collect::<Vec<_>>().join(" | ")
    }
}
