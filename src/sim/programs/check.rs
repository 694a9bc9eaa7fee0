//! Checks the programs of a world that came from a peer. Their code has already been compiled
//! afresh from its source, as the world was read.

use super::notes::KEPT;
use super::post::{MAILBOX_LIMIT, MESSAGE_LIMIT, TIMER_LIMIT};
use super::schedule::HAPPENING_LIMIT;
use super::{Allowance, Happening, MEMORY_LIMIT, Mind};
use crate::script::Code;
use crate::sim::check::{Checked, ensure};
use crate::sim::{Command, Phase, World};

impl World {
    pub(in crate::sim) fn check_programs(&self) -> Checked {
        let programs = &self.programs;
        let allowed = [programs.allowance.budget, programs.allowance.pool]
            .iter()
            .all(|figure| (1..=Allowance::LIMIT).contains(figure));
        let mut waiting = programs.awake.iter().chain(programs.alarms.iter());
        let exist = waiting
            .all(|who| (who.squad as usize) < self.squads.len() && self.phase != Phase::Placement);
        ensure(allowed && exist, "a program's turn refers to nothing")?;
        let mut memory = programs.accounts.map(|_| 0);
        for squad in &self.squads {
            let Some(crew) = &squad.crew else { continue };
            let code = programs
                .library
                .get(&(squad.id.seat, crew.program))
                .ok_or("a squad's program is missing")?;
            let sound = crew.minds.len() == if crew.whole { 1 } else { squad.robots().len() }
                && crew.minds.iter().all(|mind| self.is_sane(mind, code));
            ensure(sound, "a program's state is damaged")?;
            memory[usize::from(squad.id.seat.0)] += crew.size();
        }
        ensure(
            memory == programs.accounts.map(|account| account.memory),
            "programs' memory does not add up",
        )
    }

    fn is_sane(&self, mind: &Mind, code: &Code) -> bool {
        let on_map = |happening: &Happening| match *happening {
            Happening::Ordered(
                Command::Breach(cell)
                | Command::Scale(cell)
                | Command::Mine(cell)
                | Command::Salvage(cell)
                | Command::Unfold(cell),
            ) => self.map.contains(cell),
            _ => true,
        };
        mind.machine.as_ref().is_none_or(|machine| machine.validate(code, MEMORY_LIMIT).is_ok())
            && mind.ran <= self.tick
            && mind.happenings.len() <= HAPPENING_LIMIT
            && mind.happenings.iter().all(on_map)
            && mind.timers.len() <= TIMER_LIMIT
            && mind.mail.len() <= MAILBOX_LIMIT
            && mind.mail.iter().all(|letter| {
                letter.sent <= self.tick && letter.body.size() <= 2 * u64::from(MESSAGE_LIMIT)
            })
            && mind
                .notes
                .as_ref()
                .is_none_or(|notes| notes.lines.len().max(notes.drawings.len()) <= KEPT)
    }
}
