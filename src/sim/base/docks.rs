//! Robots at a building's walls: where each berths, and what passes between hold and building.

use crate::math::{Fine, Fx, SLIVER, Vec2, ratio};
use crate::rules::{Form, Purpose};
use crate::sim::{BERTH, Errand, World};

/// Metres between a berth and the wall: well within touch.
const FENDER: Fx = ratio(6, 5);

impl World {
    /// The tonnes of ore, and of wreck, more that a building would store.
    pub(in crate::sim) fn store_room(&self, index: u32) -> [Fine; 2] {
        let building = self.building(index);
        let takes = self.kind_of(index).purpose == Purpose::Refinery && building.operates();
        let store = self.rules.economy.refinery.store * i64::from(takes);
        [building.ore, building.scrap].map(|held| (store - held).max(Fine::ZERO))
    }

    pub(in crate::sim) fn worm_mass(&self) -> Fine {
        self.rules.economy.worms.mass.into()
    }

    /// Whether a robot has a worm that a building would take.
    fn has_worm_for(&self, i: usize, index: u32) -> bool {
        let building = self.building(index);
        self.robots[i].cargo.worms >= self.worm_mass()
            && building.form == Form::Standing
            && building.worms < self.rules.economy.worms.limit
    }

    /// Whether a robot has anything to unload at a rooted building, or a battery to fill there.
    pub(in crate::sim) fn has_business_at(&self, i: usize, index: u32) -> bool {
        let (robot, building) = (&self.robots[i], self.building(index));
        let refines = self.kind_of(index).purpose == Purpose::Refinery && building.operates();
        let powered =
            self.rules.economy.charging == 0 || self.economy(self.id_of(index).seat).supply > 0;
        let flat = robot.battery * 100 < self.model(i).figures.battery_capacity * 98;
        (refines && robot.cargo.ore + robot.cargo.scrap > SLIVER)
            || self.has_worm_for(i, index)
            || (flat && powered && building.operates())
    }

    /// A robot that touches a building unloads for a tick: ore, then wreck, then worms.
    pub(in crate::sim) fn unload_at(&mut self, i: usize, index: u32, flow: Fine) {
        let ([ore_room, scrap_room], cargo) = (self.store_room(index), self.robots[i].cargo);
        let ore = flow.min(cargo.ore).min(ore_room);
        let scrap = (flow - ore).min(cargo.scrap).min(scrap_room);
        let (worm, worms) = (self.worm_mass(), self.has_worm_for(i, index));
        let cargo = &mut self.robots[i].cargo;
        (cargo.ore, cargo.scrap) = (cargo.ore - ore, cargo.scrap - scrap);
        cargo.progress += (flow - ore - scrap).min(worm - cargo.progress) * i64::from(worms);
        let moved = worms && cargo.progress + SLIVER >= worm;
        if moved {
            (cargo.worms, cargo.progress) = (cargo.worms - worm, Fine::ZERO);
        }
        let building = self.building_mut(index);
        (building.ore, building.scrap) = (building.ore + ore, building.scrap + scrap);
        building.worms += u16::from(moved);
    }

    /// Moves a worm from a building into a robot's hold.
    pub(in crate::sim) fn take_worm(&mut self, i: usize, index: u32) {
        let worm = self.worm_mass();
        self.building_mut(index).worms -= 1;
        self.robots[i].cargo.worms += worm;
    }

    /// The robots, other than one, that are docking at a building or fetching from it.
    pub(in crate::sim) fn callers(&self, index: u32, but: usize) -> impl Iterator<Item = usize> {
        let hull = self.squads[index as usize].first;
        let robots = self.robots_of_seat(self.id_of(index).seat);
        robots.filter(move |&j| {
            j != but && matches!(self.robots[j].errand, Errand::Dock(to) | Errand::Lift(to) if to == hull)
        })
    }

    /// The nearest place at a building's walls where a robot fits, and if it can be, one that no
    /// other is making for and that is not `tried`.
    pub(in crate::sim) fn berth_at(
        &self,
        i: usize,
        index: u32,
        tried: Option<Vec2>,
    ) -> Option<Vec2> {
        let (robot, plot) = (&self.robots[i], self.building(index).plot?);
        let mut ground = robot.ground(&self.map);
        let mut berths = plot.berths(robot.radius + FENDER, robot.at);
        berths.retain(|&at| robot.hull.flies() || robot.outline().moved_to(at).fits(&mut ground));
        let others = self.callers(index, i).map(|j| &self.robots[j]);
        let taken: Vec<_> = (others.filter(|other| other.is_level_with(robot)))
            .map(|other| other.outline().moved_to(other.manners.berth.unwrap_or(other.at)))
            .chain(tried.map(|at| robot.outline().moved_to(at)))
            .collect();
        let free = |&at: &Vec2| {
            !taken.iter().any(|other| other.is_within(robot.outline().moved_to(at), BERTH))
        };
        berths.iter().copied().find(free).or(berths.first().copied()).map(|at| self.map.clamp(at))
    }
}
