//! Giving squads a program, and taking it away.

use super::{Allowance, Api, Crew, MEMORY_LIMIT, Mind, PROGRAM_LIMIT, SEAT_MEMORY_LIMIT, Who};
use crate::codec::Shared;
use crate::script::{Interface, Machine, Program, Source};
use crate::sim::squads::Dice;
use crate::sim::{Phase, Refusal, Seat, World};
use std::collections::BTreeSet;

impl World {
    /// Sets what programs may spend, before the match.
    pub fn set_allowance(&mut self, allowance: Allowance) {
        let [budget, pool] =
            [allowance.budget, allowance.pool].map(|figure| figure.clamp(1, Allowance::LIMIT));
        self.programs.allowance = Allowance { budget, pool };
    }

    /// Starts a program in squads, in place of any that they have. Each robot, or each squad, keeps
    /// its memory if it had a program of its own before.
    pub(in crate::sim) fn load_program(
        &mut self,
        seat: Seat,
        squads: &[u32],
        source: &Source,
        whole: bool,
    ) -> Result<(), Refusal> {
        let known = self
            .programs
            .library
            .iter()
            .find(|(key, known)| key.0 == seat && **known.source() == *source);
        let program = match known {
            Some((_, known)) => known.clone(),
            None => Program::<Api>::from_source(source).map_err(|_| Refusal::BadProgram)?,
        };
        let digest = program.source().digest();
        let others = self.army(seat).filter(|squad| {
            squad.alive > 0
                && self
                    .index_of(squad.id)
                    .is_some_and(|index| squads.binary_search(&index).is_err())
        });
        let kept: BTreeSet<_> =
            others.filter_map(|squad| Some(squad.crew.as_ref()?.program)).chain([digest]).collect();
        if kept.len() > PROGRAM_LIMIT {
            return Err(Refusal::TooManyPrograms);
        }
        let handlers =
            (0..Api::HANDLERS.len()).fold(0, |bits, n| bits | u16::from(program.handles(n)) << n);
        let fresh = Shared::new(Machine::new(&program, MEMORY_LIMIT));
        let crew = |&index: &u32| {
            let squad = &self.squads[index as usize];
            let whole = whole || squad.model.is_none();
            let old = squad.crew.as_ref().filter(|old| old.whole == whole);
            let mind = |slot: u16| {
                let machine = old.and_then(|old| {
                    Some((
                        old.minds[usize::from(slot)].machine.as_ref()?,
                        &self.programs.library[&(seat, old.program)],
                    ))
                });
                let machine = machine.map(|(machine, old)| {
                    Machine::with_memory(&program, MEMORY_LIMIT, &machine.memory(old))
                });
                let luck = self.dice(Dice::Program).fork(u64::from(index) << 16 | u64::from(slot));
                Mind::new(machine.map_or_else(|| fresh.clone(), Shared::new), luck, self.tick)
            };
            Crew {
                program: digest,
                whole,
                handlers,
                minds: (0..if whole { 1 } else { squad.count }).map(mind).collect(),
            }
        };
        let crews: Vec<_> = squads.iter().map(crew).collect();
        let freed: u64 = squads.iter().filter_map(|&index| self.crew(index)).map(Crew::size).sum();
        let memory = self.programs.accounts[usize::from(seat.0)].memory - freed
            + crews.iter().map(Crew::size).sum::<u64>();
        if memory > SEAT_MEMORY_LIMIT {
            return Err(Refusal::TooManyPrograms);
        }
        self.programs.library.edit().entry((seat, digest)).or_insert(program);
        for (&index, crew) in squads.iter().zip(crews) {
            self.replace_crew(index, Some(crew));
        }
        self.forget_unused_programs(seat);
        Ok(())
    }

    /// Ends the programs of squads, and with that their memory.
    pub(in crate::sim) fn unload_programs(&mut self, squads: &[u32]) {
        squads.iter().for_each(|&index| self.replace_crew(index, None));
        if let Some(&index) = squads.first() {
            self.forget_unused_programs(self.squads[index as usize].id.seat);
        }
    }

    fn replace_crew(&mut self, index: u32, crew: Option<Crew>) {
        self.crew_of(index).for_each(|who| self.let_go(who));
        let squad = &mut self.squads[index as usize];
        let memory = &mut self.programs.accounts[usize::from(squad.id.seat.0)].memory;
        *memory += crew.as_ref().map_or(0, Crew::size);
        *memory -=
            std::mem::replace(&mut squad.crew, crew.map(Shared::new)).map_or(0, |old| old.size());
        if self.phase != Phase::Placement {
            self.start_programs(index);
        }
    }

    /// Gives a squad's programs their first turn.
    pub(in crate::sim) fn start_programs(&mut self, squad: u32) {
        self.programs.awake.extend(self.crew_of(squad));
    }

    /// Hands a robot or a squad back to its orders, and its weapons to their own aim.
    pub(super) fn let_go(&mut self, who: Who) {
        match self.body(who) {
            Some(i) => {
                self.release_helm(i);
                self.robots[i].gunner = Default::default();
            }
            None if std::mem::take(&mut self.squads[who.squad as usize].self_willed) => {
                self.assign(who.squad, crate::sim::Task::Idle, false);
            }
            None => {}
        }
    }

    fn forget_unused_programs(&mut self, seat: Seat) {
        let dead: Vec<_> = self
            .army(seat)
            .filter(|squad| squad.alive == 0 && squad.crew.is_some())
            .filter_map(|squad| self.index_of(squad.id))
            .collect();
        dead.into_iter().for_each(|index| self.replace_crew(index, None));
        let used: BTreeSet<_> =
            self.army(seat).filter_map(|squad| Some(squad.crew.as_ref()?.program)).collect();
        let unused = |&(owner, digest): &(Seat, u64)| owner == seat && !used.contains(&digest);
        if self.programs.library.keys().any(unused) {
            self.programs.library.edit().retain(|key, _| !unused(key));
        }
    }
}

impl Crew {
    /// The bytes that its machines take.
    pub fn size(&self) -> u64 {
        self.minds
            .iter()
            .filter_map(|mind| mind.machine.as_ref())
            .map(|machine| machine.size())
            .sum()
    }
}

impl Mind {
    fn new(machine: Shared<Machine>, luck: crate::math::Rng, now: u32) -> Self {
        Self {
            machine: Some(machine),
            fault: None,
            luck,
            lamp: false,
            ran: now,
            alarm: 0,
            errands: 0,
            quarry: None,
            watching: false,
            sees: false,
            happenings: Default::default(),
            mail: Default::default(),
            timers: Vec::new(),
            notes: None,
        }
    }
}
