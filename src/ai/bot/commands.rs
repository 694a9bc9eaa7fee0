//! The calls that give orders to squads. An order is carried out on a later tick, so each is first
//! checked against the view.

use super::Brought;
use super::api::{Drill, Lead};
use super::turn::{Outcome, Turn};
use crate::map::CellPos;
use crate::script::measures::{named, refused};
use crate::script::{Source, Value, Values};
use crate::sim::{
    Aggression, Command, Formation, Goal, ORDER_SQUAD_LIMIT, Order, Refusal, SquadId,
    stock_programs, stock_source,
};

/// What an order costs for each squad that it addresses.
const ADDRESS: u32 = 60;

/// The bytes of a program that are sent and compiled for a cost of 1.
const SOURCE_RATE: usize = 2;

impl Turn<'_> {
    /// The living ones among its own squads that a squad, an id or an array of them names.
    pub fn who(&self, value: Value, values: &mut Values) -> Outcome<Vec<SquadId>> {
        let items = if value.is_array() { values.items(value)? } else { vec![value] };
        if items.len() > ORDER_SQUAD_LIMIT {
            return Err(refused(Refusal::TooManySquads));
        }
        values.charge(ADDRESS * items.len() as u32);
        let mut squads = Vec::new();
        for item in items {
            squads.extend(self.unit(item, values)?.map(|squad| squad.id()));
        }
        let own = squads.iter().all(|id| id.seat == self.seat);
        own.then_some(squads).ok_or_else(|| refused(Refusal::NotYours))
    }

    /// Gives an order, unless the view knows why it would be refused.
    pub fn give(&mut self, order: Order) -> Outcome<bool> {
        self.view.check(&order).map_err(refused)?;
        self.orders.push(order);
        Ok(true)
    }

    /// Gives one to squads, or says that none of them is left.
    pub fn address(
        &mut self,
        who: Value,
        values: &mut Values,
        order: impl FnOnce(Vec<SquadId>) -> Order,
    ) -> Outcome<bool> {
        let squads = self.who(who, values)?;
        if squads.is_empty() { Ok(false) } else { self.give(order(squads)) }
    }

    /// A place, or a line from one to another.
    pub fn goal(&self, given: &[Value], values: &mut Values) -> Outcome<Goal> {
        let mut end = |n: usize| self.on_map(given[n], values);
        Ok(if given.len() > 1 { Goal::Line(end(0)?, end(1)?) } else { Goal::Point(end(0)?) })
    }

    pub fn command(&mut self, who: Value, command: Command, values: &mut Values) -> Outcome<bool> {
        let queue = self.desk.queues[values.task() as usize];
        self.address(who, values, |squads| Order::Command { squads, command, queue })
    }

    pub fn lead(&mut self, call: Lead, given: &[Value], values: &mut Values) -> Outcome<bool> {
        let mut there = || self.on_map(given[1], values);
        let command = match call {
            Lead::MoveTo | Lead::MoveAlong => Command::Move(self.goal(&given[1..], values)?),
            Lead::AttackMove | Lead::AttackAlong => {
                Command::AttackMove(self.goal(&given[1..], values)?)
            }
            Lead::AttackArea => Command::AttackArea(there()?),
            Lead::Patrol => Command::Patrol(there()?),
            Lead::Breach => Command::Breach(CellPos::of(there()?)),
            Lead::Scale => Command::Scale(CellPos::of(there()?)),
            Lead::Mine => Command::Mine(CellPos::of(there()?)),
            Lead::Salvage => Command::Salvage(CellPos::of(there()?)),
            Lead::Unload => Command::Unload,
            Lead::Hold => Command::Hold,
            Lead::Stop => Command::Stop,
            Lead::Attack | Lead::Guard | Lead::Ram | Lead::Lift | Lead::Dock => {
                let id = Self::id(given[1], values)?;
                let remembered = self.view.landmarks().map(|it| it.id).find(|&it| Some(it) == id);
                let seen = self.unit(given[1], values)?.map(|it| it.id());
                let Some(other) = seen.or(remembered.filter(|_| call == Lead::Attack)) else {
                    return Ok(false);
                };
                let command = match call {
                    Lead::Attack => Command::Attack,
                    Lead::Guard => Command::Guard,
                    Lead::Ram => Command::Ram,
                    Lead::Lift => Command::Lift,
                    _ => Command::Dock,
                };
                command(other)
            }
        };
        self.command(given[0], command, values)
    }

    pub fn drill(&mut self, call: Drill, given: &[Value], values: &mut Values) -> Outcome<bool> {
        match call {
            Drill::Queue => {
                self.desk.queues[values.task() as usize] = given[0].bool()?;
                Ok(true)
            }
            Drill::Formation => {
                let formation = named(values.text(given[1])?, &Formation::ALL)?;
                self.address(given[0], values, |squads| Order::SetFormation { squads, formation })
            }
            Drill::Aggression => {
                let aggression = named(values.text(given[1])?, &Aggression::ALL)?;
                self.address(given[0], values, |squads| Order::SetAggression { squads, aggression })
            }
            Drill::Program | Drill::SquadProgram => {
                let (source, whole) = (self.source(given[1], values)?, call == Drill::SquadProgram);
                self.address(given[0], values, |squads| Order::Program { squads, source, whole })
            }
        }
    }

    /// A program that it brings, or a stock one; none for `()`.
    pub fn source(&self, name: Value, values: &mut Values) -> Outcome<Option<Box<Source>>> {
        if name.is_unit() {
            return Ok(None);
        }
        let name = values.text(name)?;
        let source = match self.bot.files.get(name) {
            Some(Brought::Program(source)) => Box::new(Source::clone(source)),
            _ => stock_source(name).ok_or_else(|| {
                let stock: Vec<_> = stock_programs().map(|stock| stock.0).collect();
                refused(format!(
                    "`{name:.40}` is not one of {}, nor a .rhai file that the bot names in full",
                    stock.join(", ")
                ))
            })?,
        };
        let bytes: usize = source.imports.values().chain([&source.text]).map(String::len).sum();
        values.charge((bytes / SOURCE_RATE) as u32);
        Ok(Some(source))
    }
}
