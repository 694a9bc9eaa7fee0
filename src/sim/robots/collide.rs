//! Collisions, which only a ram or a hand on the helm brings about.
//!
//! All who drive by hand go where they want at once. Then each overlap sends someone back or
//! destroys someone, and whoever went back is checked again there. Nobody goes back twice, and
//! the places that they came from did not overlap, so it ends.

use super::{BERTH, Target};
use crate::map::CellPos;
use crate::math::{Fine, Vec2};
use crate::sim::programs::Happening;
use crate::sim::squads::Field;
use crate::sim::{Event, Hit, World, ticks};
use std::collections::{BTreeSet, VecDeque};

/// The collisions of one tick.
#[derive(Default)]
struct Pileup {
    unchecked: VecDeque<usize>,
    by_hand: BTreeSet<usize>,
    /// Those destroyed, with what is left of each. Wrecks are laid when all have come to rest.
    wrecks: Vec<(usize, Fine)>,
}

impl World {
    /// Moves the robots that drive by hand, each by its step, and resolves what comes of that.
    #[inline(never)]
    pub(super) fn collide(&mut self, steps: &[(usize, Vec2)], field: &mut Field) {
        let mut pileup = Pileup::default();
        for &(i, step) in steps {
            let from = self.robots[i].at;
            let to = self.map.clamp(from + step);
            if self.robots[i].hull.flies() || self.forces_way(i, to, field) {
                (self.robots[i].at, self.robots[i].moving) = (to, true);
                pileup.by_hand.insert(i);
                pileup.unchecked.push_back(i);
            }
        }
        while let Some(i) = pileup.unchecked.pop_front() {
            let (robot, mut struck) = (&self.robots[i], None::<usize>);
            self.each_hull_near(robot.outline(), BERTH, field, |j, other| {
                if j != i
                    && !other.is_rooted()
                    && other.is_level_with(robot)
                    && other.outline().shares_a_cell(robot.outline())
                {
                    struck = Some(struck.map_or(j, |first| first.min(j)));
                }
            });
            let Some(j) = struck.filter(|_| robot.is_present()) else { continue };
            // Only a damaged snapshot has two that overlap though neither has moved.
            if [i, j].iter().any(|&n| self.robots[n].at != field.starts[n]) {
                self.crash([i, j], &mut pileup, field);
            }
        }
        for (n, mass) in pileup.wrecks {
            self.leave_wreck(self.robots[n].outline(), mass, field);
        }
    }

    /// Whether a robot may ram again, which it is then taken to have done.
    fn spend_ram(&mut self, i: usize) -> bool {
        let (interval, now) = (self.rules.robots.interval, self.tick);
        let rammed = &mut self.robots[i].rammed;
        let ready = interval == 0 || rammed.is_none_or(|last| now >= last + ticks(interval));
        *rammed = if ready { Some(now) } else { *rammed };
        ready
    }

    /// Whether the ground lets a robot move to a place, once it has rammed what is there. A cell
    /// stops it unharmed; a wreck or a building costs it a share of its shield; soldiers are run into.
    fn forces_way(&mut self, i: usize, to: Vec2, field: &mut Field) -> bool {
        let robot = &self.robots[i];
        let (now, then) = (robot.outline(), robot.outline().moved_to(to));
        let (mut barriers, mut soldiers) = (Vec::new(), Vec::new());
        then.each_barrier(&mut robot.ground(&self.map), |cell| {
            barriers.extend((!now.touches(cell)).then_some(cell))
        });
        self.each_soldier_near(to, then.radius + BERTH, field, |j, at| {
            let cell = CellPos::of(at);
            soldiers.extend((then.touches(cell) && !now.touches(cell)).then_some(j));
        });
        if barriers.iter().any(|&cell| !self.is_obstacle(cell)) {
            return false;
        }
        let (team, by, open) = (robot.team, robot.squad, soldiers.is_empty());
        soldiers.retain(|&j| self.soldier_team(j) != team);
        if (barriers.is_empty() && soldiers.is_empty()) || !self.spend_ram(i) {
            return open && barriers.is_empty();
        }
        field.events.push(Event::Collision { at: to + (to - now.at).with_length(now.radius) });
        self.tell(self.pilot_of(i), Happening::Collision);
        for j in soldiers {
            let energy = self.rules.robots.ramming.soldiers.min(self.robots[i].shield);
            self.drain(i, energy, field.events);
            self.strike(Target::Soldier(j as u32), Hit { penetration: 0, energy }, by, field);
        }
        let mut wrecks: Vec<_> = barriers
            .iter()
            .filter_map(|&cell| Some((self.wreck_on(cell)?.outline.at, cell)))
            .collect();
        wrecks.sort_by_key(|wreck| wreck.0.wide());
        wrecks.dedup_by_key(|wreck| wreck.0);
        for (_, cell) in wrecks {
            let loss = self.robots[i].shield * self.rules.robots.ramming.obstacles;
            self.drain(i, loss, field.events);
            self.wear_wreck(cell, loss);
        }
        let buildings: BTreeSet<_> =
            barriers.iter().filter_map(|&cell| self.building_on(cell)).collect();
        for building in buildings {
            self.ram_building(i, building, field);
        }
        open && !barriers.iter().any(|&cell| self.is_obstacle(cell))
    }

    /// Whether a wreck or a building holds a cell.
    fn is_obstacle(&self, cell: CellPos) -> bool {
        self.wreck_on(cell).is_some() || self.building_on(cell).is_some()
    }

    /// A robot loses a share of its shield, and a building a tonne for each MJ of that.
    fn ram_building(&mut self, i: usize, building: u32, field: &mut Field) {
        let loss = self.robots[i].shield * self.rules.robots.ramming.obstacles;
        self.drain(i, loss, field.events);
        self.burn(building, loss, field.events);
    }

    /// Two robots hold one cell. Each loses a share of the smaller shield capacity.
    fn crash(&mut self, pair: [usize; 2], pileup: &mut Pileup, field: &mut Field) {
        let rams = pair.map(|n| pileup.by_hand.contains(&n) && self.spend_ram(n));
        let [a, b] = pair.map(|n| self.robots[n].shield_capacity(&self.model(n).figures));
        let loss = a.min(b) * self.rules.robots.ramming.robots;
        let mut wrecks = [None::<Fine>; 2];
        let travels =
            |&n: &usize| self.squads[self.robots[pair[n]].squad as usize].building.is_some();
        if let Some(n) = (0..2).find(travels) {
            // A building that travels is rammed as one that stands is.
            if rams[1 - n] {
                self.ram_building(pair[1 - n], self.robots[pair[n]].squad, field);
            }
        } else if rams.contains(&true) {
            let [a, b] = pair.map(|n| self.robots[n].outline());
            field.events.push(Event::Collision { at: a.at + (b.at - a.at).with_length(a.radius) });
            for (side, n) in pair.into_iter().enumerate() {
                self.provoke(self.robots[n].squad, self.robots[pair[1 - side]].squad);
                self.tell(self.pilot_of(n), Happening::Collision);
                let shortfall = self.drain(n, loss, field.events);
                wrecks[side] = shortfall.map(|shortfall| self.wreck_mass(n, loss) - shortfall);
            }
        }
        let alone = wrecks.iter().flatten().count() == 1;
        let remains = wrecks.iter().flatten().any(|&mass| mass > 0);
        for (n, wreck) in pair.into_iter().zip(wrecks) {
            // Where one is destroyed it stays at the impact; the other goes on if nothing is left.
            let stays = alone && (wreck.is_some() || !remains);
            if !stays {
                self.robots[n].at = field.starts[n];
            }
            match wreck {
                Some(mass) => {
                    self.destroy(n, field.events);
                    pileup.wrecks.push((n, mass));
                }
                None => pileup.unchecked.push_back(n),
            }
        }
    }
}
