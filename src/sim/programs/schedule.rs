//! Whose turn it is, what each may spend, and what wakes a program that waits.

use super::api::On;
use super::host::{Turn, Wait};
use super::{Happening, Programmed, SEAT_MEMORY_LIMIT, Who};
use crate::codec::Shared;
use crate::script::{Error, Status, Task};
use crate::sim::squads::Field;
use crate::sim::{Command, Event, Seat, World};

/// What a turn takes from the pool besides what it spends, and the bytes of a program's memory
/// that take 1 more. Both stand for the copy that a snapshot makes it pay for.
const TURN: u64 = 40;
const BYTES: u64 = 64;

/// A pool that runs short is not cut finer than this. Those who get none go first next time.
const LEAST_SHARE: u64 = 100;

/// A program that waits is looked at this many ticks later at most, which bounds the wheel.
const HORIZON: u32 = 1000;

/// The most happenings that wait for a handler. More are dropped.
pub const HAPPENING_LIMIT: usize = 16;

impl World {
    /// Tells a program of something, if it has the handler.
    #[inline]
    pub(in crate::sim) fn tell(&mut self, who: Option<Who>, happening: Happening) {
        if let Some(who) = who.filter(|who| {
            self.crew(who.squad).is_some_and(|crew| crew.handles(happening.handler()))
        }) {
            self.post(who, happening);
        }
    }

    fn post(&mut self, who: Who, happening: Happening) {
        if self.mind(who).is_none_or(|mind| mind.fault.is_some() || mind.machine.is_none()) {
            return;
        }
        let waiting = &mut self.mind_mut(who).happenings;
        let room = waiting.len() < HAPPENING_LIMIT;
        let hits = waiting
            .iter_mut()
            .find_map(|old| if let Happening::Hit(sum) = old { Some(sum) } else { None });
        match (hits, happening) {
            (Some(sum), Happening::Hit(more)) => *sum = sum.saturating_add(more),
            _ if room => waiting.push_back(happening),
            _ => {}
        }
        self.programs.awake.push(who);
    }

    /// Has every program of a squad look at whether its wait is over.
    pub(in crate::sim) fn rouse(&mut self, squad: u32) {
        self.programs.awake.extend(self.crew_of(squad));
    }

    /// A player's order takes a squad and its robots back from their programs.
    pub(in crate::sim) fn overrule(&mut self, squad: u32, command: Command) {
        self.squads[squad as usize].self_willed = false;
        for who in self.crew_of(squad) {
            if let Some(i) = self.body(who) {
                self.release_helm(i);
            }
            let errands = &mut self.mind_mut(who).errands;
            *errands = errands.wrapping_add(1);
            self.tell(Some(who), Happening::Ordered(command));
        }
        self.rouse(squad);
    }

    /// A robot has been destroyed: its program ends, and its squad-mates' hear of it.
    pub(in crate::sim) fn mourn(&mut self, robot: usize) {
        let squad = self.robots[robot].squad;
        self.programs.awake.extend(self.pilot_of(robot));
        self.crew_of(squad)
            .for_each(|who| self.tell(Some(who), Happening::FriendLost(robot as u32)));
    }

    /// On a squad's thought, wakes those of its programs that look out for enemies and see one.
    pub(in crate::sim) fn keep_watch(&mut self, squad: u32, field: &Field) {
        let Some(told) = self.crew(squad).map(|crew| crew.handles(On::EnemySeen)) else { return };
        let mut any = None;
        for who in self.crew_of(squad) {
            let Some(mind) = self.mind(who).filter(|mind| mind.watching || told) else { continue };
            let (watching, saw) = (mind.watching, mind.sees);
            // One look for the squad settles it for all, unless an enemy is about.
            let any = *any.get_or_insert_with(|| self.might_see_an_enemy(squad, field));
            let sees = any && self.sees_an_enemy(who, field);
            if sees != saw && told {
                self.mind_mut(who).sees = sees;
                self.tell(Some(who).filter(|_| sees), Happening::EnemySeen);
            }
            self.programs.awake.extend((sees && watching).then_some(who));
        }
    }

    /// Every program that has something to do takes its turn, seat by seat.
    #[inline(never)]
    pub(in crate::sim) fn run_programs(&mut self, field: &mut Field) {
        let mut awake = std::mem::take(&mut self.programs.awake);
        awake.extend(self.programs.alarms.take(self.tick));
        let pool = u64::from(self.programs.allowance.pool);
        // Whoever has waited longest goes first, and of those whoever has had least.
        let place = |who: Who| {
            let mind = self.mind(who)?;
            let had = mind.machine.as_ref().map_or(0, |machine| machine.cost());
            Some((self.squads[who.squad as usize].id.seat, (mind.ran, had), who))
        };
        let mut queue: Vec<_> = awake.into_iter().filter_map(place).collect();
        queue.sort_unstable();
        queue.dedup();
        for turns in queue.chunk_by(|a, b| a.0 == b.0) {
            self.share_pool(
                turns[0].0,
                pool,
                turns.iter().map(|turn| (turn.2, 0)).collect(),
                field,
            );
        }
        for account in &mut self.programs.accounts {
            account.debt = account.debt.saturating_sub(pool);
        }
    }

    /// Gives each an even share of what is left, and then those who want more a share of the rest.
    /// With each is what it has spent of its own budget.
    fn share_pool(
        &mut self,
        seat: Seat,
        pool: u64,
        mut hungry: Vec<(Who, u32)>,
        field: &mut Field,
    ) {
        let (budget, seat) = (self.programs.allowance.budget, usize::from(seat.0));
        for _ in 0..2 {
            let mut waiting = hungry.len() as u64;
            hungry.retain_mut(|(who, spent)| {
                let left = pool.saturating_sub(self.programs.accounts[seat].debt);
                let share = (left / waiting)
                    .saturating_sub(TURN)
                    .max(LEAST_SHARE)
                    .min((budget - *spent).into());
                waiting -= 1;
                if left > 0 && share > 0 {
                    *spent += self.take_turn(*who, share as u32, field);
                    return self.mind(*who).is_some_and(|mind| mind.lamp);
                }
                true
            });
        }
        for (who, _) in hungry {
            if self
                .mind(who)
                .is_some_and(|mind| !mind.lamp && mind.fault.is_none() && mind.machine.is_some())
            {
                self.mind_mut(who).lamp = true;
            }
            self.programs.awake.push(who);
        }
    }

    /// Ends the waits that are over, and runs a program if it then has something to do. Gives what
    /// it spent of `share`.
    fn take_turn(&mut self, who: Who, share: u32, field: &mut Field) -> u32 {
        let (now, squad) = (self.tick, &self.squads[who.squad as usize]);
        let (seat, body) = (squad.id.seat, self.body(who));
        let lost =
            body.map_or(squad.alive == 0, |i| self.robots[i].status == crate::sim::Status::Lost);
        let Some(digest) = squad.crew.as_ref().map(|crew| crew.program) else { return 0 };
        let (program, budget) =
            (self.programs.library[&(seat, digest)].clone(), self.programs.allowance.budget);
        let mind = self.mind_mut(who);
        let Some(mut machine) = mind.machine.take() else { return 0 };
        let (idle, size, cost) = (now.saturating_sub(mind.ran + 1), machine.size(), machine.cost());
        if lost {
            (mind.lamp, mind.watching, mind.mail, mind.notes) = Default::default();
            self.programs.accounts[usize::from(seat.0)].memory -= size;
            return 0;
        }
        let (rested, faulted) = (!mind.lamp, mind.fault.is_some());
        let (mut turn, mut spent, mut dues) = (Turn::new(self, field, who), 0, 1);
        if !faulted && turn.settle(&mut machine, &program) {
            let machine = machine.edit();
            machine.repay(u64::from(idle * u32::from(rested)) * u64::from(budget));
            spent = machine.run(&program, &mut turn, share);
            dues = TURN + size / BYTES + (machine.cost() - cost);
        }
        let wanting = turn.wants_a_turn(&machine);
        let account = &mut self.programs.accounts[usize::from(seat.0)];
        (account.debt, account.memory) =
            (account.debt.saturating_add(dues), account.memory - size + machine.size());
        let outgrown = account.memory > SEAT_MEMORY_LIMIT && machine.size() > size;
        account.memory -= if outgrown { machine.size() } else { 0 };
        let fault = match machine.status() {
            Status::Crashed(error) => Some(error.clone()).filter(|_| !faulted),
            _ => outgrown.then(|| out_of_memory(&program.source().name)),
        };
        let waits = [Task::Main, Task::Handler].map(|task| machine.blocked(task).map(Wait::of));
        let mind = self.mind_mut(who);
        (mind.machine, mind.ran, mind.lamp) =
            (Some(machine).filter(|_| !outgrown), now, wanting && !outgrown);
        mind.watching =
            waits.iter().flatten().any(|wait| matches!(wait, Wait::Enemy(_))) && !outgrown;
        match fault {
            Some(fault) => self.crash_program(who, fault, field.events),
            None => self.set_alarm(who, waits),
        }
        spent
    }

    fn crash_program(&mut self, who: Who, fault: Error, events: &mut Vec<Event>) {
        let mind = self.mind_mut(who);
        mind.fault = Some(Shared::new(fault));
        (mind.happenings, mind.mail, mind.timers) = Default::default();
        self.let_go(who);
        events.push(Event::Crashed(self.programmed(who)));
    }

    pub(super) fn programmed(&self, who: Who) -> Programmed {
        Programmed {
            squad: self.squads[who.squad as usize].id,
            robot: self.body(who).map(|i| i as u32),
        }
    }

    /// Sees that the wheel wakes a program for the first thing that time alone will bring.
    fn set_alarm(&mut self, who: Who, waits: [Option<Wait>; 2]) {
        let (now, mind) = (self.tick, self.mind_mut(who));
        let ends = waits.into_iter().flatten().filter_map(Wait::deadline);
        let mail = mind.mail.back().map(|letter| letter.sent + 1);
        // What is already due waits for a handler to end, and that will be a turn of its own.
        let times = ends
            .chain(mind.timers.iter().map(|timer| timer.due))
            .chain(mail)
            .filter(|&due| due > now);
        if let Some(due) = times.min().map(|due| due.min(now + HORIZON))
            && (mind.alarm <= now || due < mind.alarm)
        {
            mind.alarm = due;
            self.programs.alarms.add(due, who);
        }
    }
}

fn out_of_memory(file: &str) -> Error {
    let message = format!("Out of memory: a side's programs share {} MiB", SEAT_MEMORY_LIMIT >> 20);
    Error { kind: "ErrorDataTooLarge".into(), message, file: file.into(), line: 0, column: 0 }
}
