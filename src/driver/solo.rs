//! A match on one machine, played in real time.

use super::{Session, Table};
use crate::rules::NORMAL_SPEED;
use crate::setup::{Plan, Player, Scenario, SetupError};
use crate::sim::{Event, Order, Seat, World};
use std::time::Duration;

/// The most ticks played in one update. A machine that cannot keep up slows the game down rather
/// than freeze the window.
const CATCH_UP: f32 = 8.0;

/// One person, or none, against the computer.
pub struct Solo {
    table: Table,
    /// Whose timed orders are played too, if a scenario is being watched.
    scenario: Option<Scenario>,
    previous: World,
    seat: Option<Seat>,
    speed: u32,
    updated: Option<Duration>,
    /// Ticks that are due and not yet played.
    due: f32,
    events: Vec<Event>,
}

impl Solo {
    /// Sets a match up. The first human seat is the one that is played; with none, it is watched.
    pub fn new(plan: &Plan) -> Result<Self, SetupError> {
        let seat = plan.players.iter().position(|&player| player == Player::Human);
        Ok(Self::at(Table::new(plan)?, seat.map(|seat| Seat(seat as u8))))
    }

    /// Plays a scenario to an onlooker.
    pub fn watching(scenario: Scenario) -> Self {
        let table = Table::round(scenario.world().clone(), &[]);
        Self { scenario: Some(scenario), ..Self::at(table, None) }
    }

    fn at(table: Table, seat: Option<Seat>) -> Self {
        let (previous, speed) = (table.world.clone(), NORMAL_SPEED);
        Self {
            table,
            scenario: None,
            previous,
            seat,
            speed,
            updated: None,
            due: 0.0,
            events: Vec::new(),
        }
    }
}

impl Session for Solo {
    fn update(&mut self, now: Duration) -> Vec<Event> {
        let passed = now.saturating_sub(self.updated.replace(now).unwrap_or(now));
        self.due = (self.due + passed.as_secs_f32() * self.speed as f32).min(CATCH_UP);
        while self.due >= 1.0 {
            self.due -= 1.0;
            if self.due < 1.0 {
                self.previous = self.table.world.clone();
            }
            let mut orders = self.table.orders();
            if let Some(scenario) = &self.scenario {
                orders.extend(scenario.cue(&mut self.table.world));
            }
            self.events.extend(self.table.world.step(&orders));
        }
        std::mem::take(&mut self.events)
    }

    fn world(&self) -> &World {
        &self.table.world
    }

    fn previous(&self) -> &World {
        &self.previous
    }

    fn blend(&self) -> f32 {
        self.due
    }

    fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// The order takes effect at once, so it shows even in a pause.
    fn send(&mut self, order: Order) {
        let Some(seat) = self.seat else { return };
        let placing = self.table.world.view(seat).phase() == crate::sim::Phase::Placement;
        self.events.extend(self.table.world.apply(&[(seat, order)]));
        if placing {
            // Placed squads jump, and dismissing one renumbers soldiers: there is nothing to blend.
            self.previous = self.table.world.clone();
        }
    }

    fn speed(&self) -> u32 {
        self.speed
    }

    fn set_speed(&mut self, speed: u32) {
        self.speed = speed;
    }
}
