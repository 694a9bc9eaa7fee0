//! A building's mass is its armour: losing it, getting it back, and the end of a beaten side.

use super::add;
use crate::map::{CellPos, Holder};
use crate::math::{Fine, SLIVER};
use crate::rules::Form;
use crate::sim::programs::Happening;
use crate::sim::robots::Dent;
use crate::sim::squads::{Field, Wound};
use crate::sim::{Cargo, Event, Hit, Seat, SquadId, World};

impl World {
    /// Lands a hit on a building from outside play, as the author of a test or a mission does.
    pub fn strike_building(&mut self, id: SquadId, energy: Fine) -> Vec<Event> {
        let mut events = Vec::new();
        if let Ok(index) = self.own_building(id.seat, id) {
            self.hit_building(index, energy.max(Fine::ZERO), &mut events);
            self.chart_news();
        }
        events
    }

    /// The index of the building that holds a cell.
    pub(in crate::sim) fn building_on(&self, cell: CellPos) -> Option<u32> {
        self.map.cell(cell).filter(|cell| cell.detail.holder == Some(Holder::Building))?;
        let holds =
            |&index: &u32| self.building(index).plot.is_some_and(|plot| plot.contains(cell));
        self.bases.buildings.iter().copied().find(holds)
    }

    /// A hit of so many MJ lands on a living building.
    pub(in crate::sim) fn hit_building(
        &mut self,
        index: u32,
        energy: Fine,
        events: &mut Vec<Event>,
    ) {
        self.tell(
            self.pilot_of(self.squads[index as usize].first as usize),
            Happening::Hit(energy),
        );
        self.burn(index, energy.saturating_mul(self.rules.hits.tonnes_per_mj), events);
    }

    /// Takes mass off a living building. Below half it shuts down, and with none it is destroyed.
    pub(in crate::sim) fn burn(&mut self, index: u32, tonnes: Fine, events: &mut Vec<Event>) {
        let (full, now) = (self.building(index).full_mass(&self.rules), self.tick);
        let squad = &mut self.squads[index as usize];
        let (id, i) = (squad.id, squad.first as usize);
        squad.take_alarm(self.robots[i].at, now, events);
        self.robots[i].hit = Some(now);
        let building = self.building_mut(index);
        building.mass = building.mass.saturating_sub(tonnes).max(Fine::ZERO);
        if building.mass <= SLIVER {
            self.destroy(i, events);
        } else if building.mass + SLIVER < full / 2
            && !std::mem::replace(&mut building.shut_down, true)
        {
            self.robots[i].charges = [Fine::ZERO; _];
            events.push(Event::ShutDown(id));
        }
    }

    /// Gives a building mass back. At half it starts again, if the rules allow that.
    pub(super) fn mend(&mut self, index: u32, tonnes: Fine) {
        let (full, restarts) =
            (self.building(index).full_mass(&self.rules), self.rules.economy.repair.restarts);
        let building = self.building_mut(index);
        building.mass =
            if building.mass + tonnes + SLIVER >= full { full } else { building.mass + tonnes };
        building.shut_down &= !restarts || building.mass + SLIVER < full / 2;
    }

    /// Writes off what a robot or a building that is destroyed had in it.
    pub(in crate::sim) fn write_off(&mut self, i: usize) {
        let (index, Cargo { mut ore, mut scrap, .. }) =
            (self.robots[i].squad, self.robots[i].cargo);
        if self.bases.terms.is_none() {
            return;
        }
        if self.squads[index as usize].building.is_some() {
            // What its jobs had not used yet was never in it.
            while self.drop_job(index, 0).is_some() {}
            self.release_plot(index);
            self.bases.buildings.retain(|&other| other != index);
            let building = self.building_mut(index);
            (ore, scrap) = (std::mem::take(&mut building.ore), std::mem::take(&mut building.scrap));
            (building.mass, building.worms, building.embryos) = Default::default();
            (building.stall, building.busy, building.mending) = Default::default();
            self.note_landmark(index);
        }
        let ledger = &mut self.economy_mut(index).ledger;
        add(&mut ledger.ore_lost, ore);
        add(&mut ledger.scrap_lost, scrap);
    }

    /// While others fight on, all that a side had falls on the tick after it is out.
    pub(in crate::sim) fn rout_the_beaten(&mut self, field: &mut Field) {
        let hit = Hit { penetration: 1000, energy: Fine::const_from_int(100_000_000) };
        for (seat, economy) in self.bases.economies.iter_mut().enumerate() {
            if !self.sides[seat].resigned || economy.routed {
                continue;
            }
            (economy.walls, economy.routed) = (Default::default(), true);
            for squad in self
                .squads
                .iter()
                .filter(|squad| squad.id.seat == Seat(seat as u8) && squad.alive > 0)
            {
                // One in an ally's hold falls when it is set down.
                economy.routed = false;
                field.wounds.extend(squad.soldiers().map(|victim| Wound { victim, hit }));
                field
                    .dents
                    .extend(squad.robots().map(|victim| Dent { victim, energy: hit.energy }));
            }
        }
    }

    /// Whether everyone sees a squad wherever it is: a packed command centre, where that is unique.
    pub(in crate::sim) fn is_conspicuous(&self, index: u32) -> bool {
        self.squads[index as usize]
            .building
            .as_ref()
            .is_some_and(|building| building.form == Form::Packed)
            && self.is_unique(index)
    }

    /// Whether a building is a command centre that cannot be copied or carried.
    pub(in crate::sim) fn is_unique(&self, index: u32) -> bool {
        self.rules.economy.command.is_unique(self.kind_of(index).purpose)
    }
}
