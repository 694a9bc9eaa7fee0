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
        let seat = plan.players.iter().position(|player| *player == Player::Human);
        Ok(Self::at(Table::new(plan)?, seat.map(|seat| Seat(seat as u8))))
    }

    /// Plays a scenario to an onlooker.
    pub fn watching(scenario: Scenario) -> Self {
        let table = Table::round(scenario.world().clone(), &[]);
        Self { scenario: Some(scenario), ..Self::at(table, None) }
    }

    /// Plays a table that is already set, from a seat or as an onlooker.
    pub fn at(table: Table, seat: Option<Seat>) -> Self {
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

    fn announce(&mut self, events: Vec<Event>) {
        self.table.hear(&events);
        self.events.extend(events);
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
            let events = self.table.world.step(&orders);
            self.announce(events);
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
        let events = self.table.world.apply(&[(seat, order)]);
        self.announce(events);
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

    fn notice(&self) -> Option<String> {
        self.table.crashes().next().map(|crash| crash.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Rulebook;
    use crate::sim::{Command, Task};

    fn solo() -> Solo {
        let text = "squad army seat 0 4 swordsman at 20,20";
        let scenario = Scenario::parse("drill", text, &Rulebook::standard(), 1).unwrap();
        Solo::at(Table::round(scenario.world().clone(), &[]), Some(Seat(0)))
    }

    /// The ticks played in the second that begins at `from`, updated sixty-four times.
    fn ticks_in_a_second(solo: &mut Solo, from: u64) -> u32 {
        let before = solo.world().tick();
        for frame in 0..=64 {
            solo.update(Duration::from_secs(from) + Duration::from_secs(frame) / 64);
        }
        solo.world().tick() - before
    }

    #[test]
    fn thirty_ticks_pass_in_a_second_unless_the_speed_is_changed() {
        let mut solo = solo();
        assert_eq!(ticks_in_a_second(&mut solo, 0), 30);
        solo.set_speed(120);
        assert_eq!(ticks_in_a_second(&mut solo, 1), 120);
        assert_eq!(solo.previous().tick() + 1, solo.world().tick());
    }

    #[test]
    fn in_a_pause_orders_are_taken_and_no_time_passes() {
        let mut solo = solo();
        solo.set_speed(0);
        let squads = solo.world().view(Seat(0)).own().map(|squad| squad.id()).collect();
        solo.send(Order::Command { squads, command: Command::Hold, queue: false });
        assert_eq!(ticks_in_a_second(&mut solo, 0), 0);
        assert!(solo.world().view(Seat(0)).own().all(|squad| squad.tasks().eq([Task::Hold])));
    }

    #[test]
    fn a_long_stall_is_not_made_up_for() {
        let mut solo = solo();
        solo.update(Duration::ZERO);
        solo.update(Duration::from_secs(60));
        assert_eq!(solo.world().tick(), CATCH_UP as u32);
    }
}
