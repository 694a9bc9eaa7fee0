//! A small battle written as a few lines of text: a map, some squads, timed orders, and what must
//! hold. For tests, benchmarks and watching; docs/scenarios.md describes the lines.

mod claim;
mod draft;
mod words;

use crate::map::{Cell, CellPos};
use crate::script::Source;
use crate::sim::{Order, Seat, SquadId, World};
use claim::Claim;
use std::collections::BTreeMap;

/// The longest side of a scenario's map, in cells.
const SIDE_LIMIT: i32 = 2048;

/// A world that is ready to fight, and what happens to it when.
#[derive(Clone, Debug)]
pub struct Scenario {
    file: String,
    world: World,
    claims: Vec<Claim>,
    names: BTreeMap<String, Vec<SquadId>>,
    cues: BTreeMap<u32, Vec<Cue>>,
}

#[derive(Clone, Debug)]
enum Cue {
    Order(Seat, Order),
    Fill(Fill),
}

/// A rectangle of like cells, from corner to corner inclusive.
#[derive(Clone, Copy, Debug)]
pub struct Fill(CellPos, CellPos, Cell);

impl Fill {
    fn cells(self) -> impl Iterator<Item = CellPos> {
        let Self(from, to, _) = self;
        (from.y..=to.y).flat_map(move |y| (from.x..=to.x).map(move |x| CellPos::new(x, y)))
    }
}

impl Scenario {
    /// The world at tick 0, with the battle begun.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The squads that were given a name.
    pub fn squads(&self, name: &str) -> &[SquadId] {
        self.names.get(name).map_or(&[], Vec::as_slice)
    }

    /// Has the squads of a name start a program on the first tick, if there are any.
    pub fn program(&mut self, name: &str, source: &Source, whole: bool) -> Option<()> {
        let order = |&id: &SquadId| {
            let source = Some(Box::new(source.clone()));
            Cue::Order(id.seat, Order::Program { squads: vec![id], source, whole })
        };
        let orders = self.names.get(&name.to_lowercase())?.iter().map(order);
        self.cues.entry(0).or_default().splice(..0, orders);
        Some(())
    }

    /// The names that it gives squads.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.keys().map(String::as_str)
    }

    /// Changes the cells that are due to change at the world's tick, and gives that tick's orders.
    pub fn cue(&self, world: &mut World) -> Vec<(Seat, Order)> {
        let mut orders = Vec::new();
        for cue in self.cues.get(&world.tick()).into_iter().flatten() {
            match cue {
                Cue::Order(seat, order) => orders.push((*seat, order.clone())),
                Cue::Fill(fill) => fill.cells().for_each(|at| world.set_cell(at, fill.2)),
            }
        }
        orders
    }
}
