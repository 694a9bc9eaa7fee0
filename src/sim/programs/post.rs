//! The calls that wait, set timers and send messages.

use super::api::{On, Time};
use super::contacts::Unit;
use super::host::{Outcome, Turn, Wait};
use super::{Letter, Reminder, Who};
use crate::codec::Shared;
use crate::script::{Exception, Plain, Value, Values, measures};
use crate::sim::LAST_TICK;

/// The most messages that wait for one program, and the most bytes in one.
pub const MAILBOX_LIMIT: usize = 32;
pub const MESSAGE_LIMIT: u32 = 4096;

/// The most timers that a program has, and the most bytes in the name of one.
pub const TIMER_LIMIT: usize = 8;
const NAME_LIMIT: usize = 64;

/// What putting a message in a mailbox costs.
const POSTAGE: u32 = 30;

impl Turn<'_, '_> {
    /// The tick that is a given number of ticks away, and at least one.
    fn after(&self, ticks: Value) -> Outcome<u32> {
        Ok((self.world.tick + measures::ticks(ticks, LAST_TICK)?).min(LAST_TICK))
    }

    pub fn keep_time(&mut self, call: Time, given: &[Value], values: &mut Values) -> Outcome {
        match call {
            Time::WaitOne => Wait::Until(self.world.tick + 1).block(),
            Time::Wait => Wait::Until(self.after(given[0])?).block(),
            Time::WaitForEnemy | Time::WaitForEnemyUpTo => {
                let until = given.first().map_or(Ok(LAST_TICK), |&ticks| self.after(ticks))?;
                let (foe, work) = self.nearest_enemy(None);
                values.charge(work);
                foe.map_or(Wait::Enemy(until).block(), |foe| Ok(self.contact(foe, values)?.into()))
            }
            Time::SetTimer | Time::Every | Time::CancelTimer => {
                let due = given.get(1).map(|&ticks| self.after(ticks)).transpose()?;
                let (name, now, heard) =
                    (values.text(given[0])?, self.world.tick, self.handles(On::Timer));
                let timers = &mut self.mind().timers;
                timers.retain(|timer| *timer.name != *name);
                let Some(due) = due else { return Ok(().into()) };
                if !heard {
                    return Err(Exception::new(
                        "ErrorFunctionNotFound",
                        "A timer needs a function `on_timer`",
                    ));
                }
                if timers.len() >= TIMER_LIMIT || name.len() > NAME_LIMIT {
                    let limits = format!(
                        "A program has at most {TIMER_LIMIT} timers, with names of up to {NAME_LIMIT} bytes"
                    );
                    return Err(Exception::new("ErrorDataTooLarge", limits));
                }
                timers.push(Reminder {
                    name: name.into(),
                    due,
                    period: if call == Time::Every { due - now } else { 0 },
                });
                Ok(().into())
            }
            Time::Send => {
                let (to, body) = (self.unit(given[0], values)?, message(given[1], values)?);
                let Some(to) = to.and_then(|to| self.reader(to)) else { return Ok(false.into()) };
                let full = || {
                    Exception::new(
                        "ErrorMailboxFull",
                        format!("{MAILBOX_LIMIT} messages are waiting there already"),
                    )
                };
                self.deliver(to, &body).then_some(true.into()).ok_or_else(full)
            }
            Time::Broadcast | Time::BroadcastWithin => {
                let body = message(given[0], values)?;
                let mut readers: Vec<_> = match given.get(1) {
                    Some(&metres) => self
                        .friends_within(metres.num()?.fx(), values)
                        .into_iter()
                        .filter_map(|unit| self.reader(unit))
                        .collect(),
                    None => self
                        .world
                        .crew_of(self.who.squad)
                        .filter(|&who| self.is_reading(who))
                        .collect(),
                };
                readers.sort_unstable();
                readers.dedup();
                readers.retain(|&reader| reader != self.who);
                values.charge(POSTAGE * readers.len() as u32);
                Ok((readers.into_iter().filter(|&to| self.deliver(to, &body)).count() as i64)
                    .into())
            }
        }
    }

    fn is_reading(&self, who: Who) -> bool {
        let alive = self
            .world
            .body(who)
            .is_none_or(|i| self.world.robots[i].status != crate::sim::Status::Lost);
        alive && self.world.mind(who).is_some_and(|mind| mind.fault.is_none())
    }

    /// The program that reads a friend's mail.
    fn reader(&self, unit: Unit) -> Option<Who> {
        let who = match unit {
            Unit::Robot(i) => self.world.pilot_of(i as usize)?,
            Unit::Squad(squad) => Who { squad, slot: 0 },
            Unit::Missile(_) => return None,
        };
        let team = |who: Who| self.world.squads[who.squad as usize].team;
        (team(who) == team(self.who) && self.is_reading(who)).then_some(who)
    }

    fn deliver(&mut self, to: Who, body: &Shared<Plain>) -> bool {
        let letter =
            Letter { sent: self.world.tick, from: self.own_unit().id(), body: body.clone() };
        let mail = &mut self.world.mind_mut(to).mail;
        let room = mail.len() < MAILBOX_LIMIT;
        mail.extend(room.then_some(letter));
        self.world.programs.awake.extend(room.then_some(to));
        room
    }
}

fn message(value: Value, values: &mut Values) -> Outcome<Shared<Plain>> {
    let too_large = |_| {
        Exception::new("ErrorDataTooLarge", format!("A message is at most {MESSAGE_LIMIT} bytes"))
    };
    values.export(value, MESSAGE_LIMIT).map(Shared::new).map_err(too_large)
}
