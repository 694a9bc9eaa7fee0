//! The programs that new robots are given, so that chores get done with no orders.

use crate::codec::Shared;
use crate::rules::Figures;
use crate::script::{Program, Source};
use crate::sim::{Api, Refusal, Seat, World, stock_source};
use serde::{Deserialize, Serialize};

/// What a robot does by itself in conquest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Chore {
    /// With a drill and a hold: finds ore, and hauls it.
    Miner,
    /// With a hold and no drill or weapon: collects wrecks, and carries worms.
    Hauler,
    /// Any other whose battery runs down: goes and recharges.
    Recharge,
}

impl Chore {
    /// Every chore.
    pub const ALL: [Self; 3] = [Self::Miner, Self::Hauler, Self::Recharge];

    /// The name of its stock program.
    pub fn name(self) -> &'static str {
        ["miner", "hauler", "recharge"][self as usize]
    }

    /// That of a robot with these figures, if it has one.
    pub fn of(figures: &Figures) -> Option<Self> {
        match (figures.hold_capacity > 0, figures.drill_rate > 0) {
            (true, true) => Some(Self::Miner),
            (true, false) if !figures.is_armed() => Some(Self::Hauler),
            _ => figures.endurance().map(|_| Self::Recharge),
        }
    }

    pub(super) fn stock(self) -> Option<Shared<Source>> {
        stock_source(self.name()).map(|source| Shared::new(*source))
    }
}

impl World {
    /// Gives a new robot its side's program for a chore. Says whether it has one.
    pub(super) fn set_to_chore(&mut self, robot: u32, chore: Chore) -> bool {
        let seat = self.id_of(robot).seat;
        let source = self.economy(seat).chores[chore as usize].clone();
        source.is_some_and(|source| self.load_program(seat, &[robot], &source, false).is_ok())
    }

    /// Replaces a side's program for a chore, in new robots and in those that have the old one.
    pub(in crate::sim) fn replace_chore(
        &mut self,
        seat: Seat,
        chore: Chore,
        source: Option<&Source>,
    ) -> Result<(), Refusal> {
        self.check_conquest(seat)?;
        let old = self.economy(seat).chores[chore as usize].as_ref().map(|source| source.digest());
        let at_it = self.army(seat).filter(|squad| {
            squad.alive > 0
                && squad.building.is_none()
                && squad.model.as_ref().and_then(|model| Chore::of(&model.figures)) == Some(chore)
                && squad.crew.as_ref().map(|crew| crew.program) == old
        });
        let robots: Vec<_> = at_it.filter_map(|squad| self.index_of(squad.id)).collect();
        match source {
            Some(source) if robots.is_empty() => {
                Program::<Api>::from_source(source).map_err(|_| Refusal::BadProgram)?;
            }
            Some(source) => self.load_program(seat, &robots, source, false)?,
            None => self.unload_programs(&robots),
        }
        self.bases.economies[usize::from(seat.0)].chores[chore as usize] =
            source.cloned().map(Shared::new);
        Ok(())
    }
}
