//! Changes from outside play, as the author of a scenario or a test makes them.

use super::squads::{Field, Wound};
use super::{Company, Hit, Phase, Post, Refusal, Seat, SquadId, World};
use crate::map::{Cell, CellPos};
use crate::math::{Fine, Vec2};

impl World {
    /// Replaces a cell. Before the battle every team knows of it, and later those that see it.
    pub fn set_cell(&mut self, at: CellPos, cell: Cell) {
        self.change_cell(at, |old, _| *old = cell);
        if self.phase == Phase::Placement {
            self.sides.clone().iter().for_each(|side| self.chart_all(side.team));
        }
        self.chart_news();
    }

    /// Gives a seat a squad for nothing, once the battle has begun.
    pub fn reinforce(
        &mut self,
        seat: Seat,
        companies: &[Company],
        post: Post,
    ) -> Result<SquadId, Refusal> {
        self.sides.get(usize::from(seat.0)).ok_or(Refusal::NotPlaying)?;
        self.check_companies(seat, companies)?;
        let id = self.add_soldiers(seat, companies, post)?;
        self.commission(self.squads.len() as u32 - 1);
        Ok(id)
    }

    /// Puts a squad that is no building elsewhere at once.
    pub fn relocate(&mut self, id: SquadId, to: Vec2) -> Result<(), Refusal> {
        let index = self.living(id).ok_or(Refusal::Nobody)?;
        let squad = &self.squads[index as usize];
        let at = self.open_ground(squad, to).ok_or(Refusal::NoRoom)?;
        let post = Post { at, ..squad.home };
        match (&squad.building, &squad.model) {
            (Some(_), _) => return Err(Refusal::Rooted),
            (_, Some(_)) => self.stand_robots(index, post, &[index])?,
            _ => self.stand(index, post),
        }
        Ok(())
    }

    /// Deals a hit to every soldier of a squad.
    pub fn strike_soldiers(&mut self, id: SquadId, hit: Hit) {
        let (Some(index), mut events) = (self.living(id), Vec::new()) else { return };
        let mut field = Field::new(self, &mut events);
        field
            .wounds
            .extend(self.squads[index as usize].soldiers().map(|victim| Wound { victim, hit }));
        self.suffer(&mut field);
        self.survey(index);
    }

    /// Gives a seat of a conquest so many tonnes of resource.
    pub fn grant(&mut self, seat: Seat, tonnes: u32) {
        if let Some(economy) = self.bases.economies.get_mut(usize::from(seat.0)) {
            economy.earn(Fine::saturating_from_num(tonnes));
        }
    }

    /// Shows a seat's team all the ground, and every squad until it next looks about.
    pub fn lift_fog(&mut self, seat: Seat) {
        let Some(team) = self.sides.get(usize::from(seat.0)).map(|side| side.team) else { return };
        self.squads.iter_mut().for_each(|squad| squad.seen_by |= 1 << team.0);
        self.chart_all(team);
    }
}
