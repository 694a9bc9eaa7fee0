//! What a seat knows of programs: of its own and its allies', everything; of an enemy's, the lamp.

use super::{SquadView, View};
use crate::script::{Error, Source};
use crate::sim::programs::Mind;
use crate::sim::{Allowance, Drawing, Line, Programmed};

/// One running copy of a program.
#[derive(Clone, Copy)]
pub struct ProgramView<'w> {
    /// What it is.
    pub source: &'w Source,
    /// The index of its robot, unless it commands the whole squad.
    pub robot: Option<u32>,
    mind: &'w Mind,
}

impl<'w> ProgramView<'w> {
    /// Whether it wanted more than it could spend on its last turn.
    pub fn lamp(&self) -> bool {
        self.mind.lamp
    }

    /// The exception that stopped it, if one has.
    pub fn fault(&self) -> Option<&'w Error> {
        self.mind.fault.as_deref()
    }

    /// All that it has spent.
    pub fn cost(&self) -> u64 {
        self.mind.machine.as_ref().map_or(0, |machine| machine.cost())
    }

    /// The last lines that it printed, the oldest first.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &'w Line> + use<'w> {
        self.mind.notes.iter().flat_map(|notes| &notes.lines)
    }

    /// What it has drawn.
    pub fn drawings(&self) -> impl Iterator<Item = &'w Drawing> + use<'w> {
        self.mind.notes.iter().flat_map(|notes| &notes.drawings)
    }
}

impl<'w> SquadView<'w> {
    /// A friend's program: one copy for each robot, or one for the whole squad.
    pub fn programs(&self) -> impl Iterator<Item = ProgramView<'w>> + use<'w> {
        let (squad, library) = (self.squad, &self.world.programs.library);
        self.known().and_then(|squad| squad.crew.as_ref()).into_iter().flat_map(move |crew| {
            let source = &**library[&(squad.id.seat, crew.program)].source();
            let robot = move |slot: u32| (!crew.whole).then_some(squad.first + slot);
            crew.minds.iter().zip(0..).map(move |(mind, slot)| ProgramView {
                source,
                robot: robot(slot),
                mind,
            })
        })
    }

    /// Whether the red lamp is lit on its robot with this index.
    pub(super) fn lamp(squad: &crate::sim::squads::Squad, robot: usize) -> bool {
        let member = robot - squad.first as usize;
        squad.crew.as_ref().is_some_and(|crew| crew.minds[crew.slot(member)].lamp)
    }
}

impl<'w> View<'w> {
    /// What programs may spend in a tick.
    pub fn allowance(&self) -> Allowance {
        self.world.programs.allowance
    }

    /// The program that an event speaks of, if it is a friend's.
    pub fn program(&self, of: Programmed) -> Option<ProgramView<'w>> {
        self.squad(of.squad)?.programs().find(|program| program.robot == of.robot)
    }
}
