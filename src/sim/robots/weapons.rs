//! Cannon shots and shocks land, and robots suffer the hits that were dealt to them.

use super::{Outline, Robot, Status, Target};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fine, Fx, SLIVER, Vec2};
use crate::rules::{Figures, Gun};
use crate::sim::programs::Happening;
use crate::sim::squads::{Dice, Field, Wound, in_line_of_fire};
use crate::sim::{Event, Hit, World};
use serde::{Deserialize, Serialize};

/// One thing on a robot that charges and fires by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Weapon {
    /// A barrel of the cannon, from 0.
    Barrel(u8),
    /// A rail of the launcher, from 0.
    Rail(u8),
    /// The discharger.
    Discharger,
}

impl Weapon {
    /// The most that a robot has.
    pub const COUNT: usize = 7;

    /// All that a robot could have.
    pub const ALL: [Self; Self::COUNT] = {
        use Weapon::{Barrel, Discharger, Rail};
        [Barrel(0), Barrel(1), Barrel(2), Rail(0), Rail(1), Rail(2), Discharger]
    };

    /// Its place in [`Weapon::ALL`], and so among a robot's charges.
    #[inline]
    pub fn index(self) -> usize {
        match self {
            Self::Barrel(n) => n.into(),
            Self::Rail(n) => 3 + usize::from(n),
            Self::Discharger => 6,
        }
    }

    /// Its figures.
    #[inline]
    pub fn gun(self, figures: &Figures) -> &Gun {
        match self {
            Self::Barrel(_) => &figures.cannon,
            Self::Rail(_) => &figures.missiles,
            Self::Discharger => &figures.discharger,
        }
    }

    /// Whether a design has it.
    #[inline]
    pub fn is_on(self, figures: &Figures) -> bool {
        let number = if let Self::Barrel(n) | Self::Rail(n) = self { n } else { 0 };
        u16::from(number) < self.gun(figures).count
    }
}

/// A cannon shot or a shock that was decided on, and is fired as the next tick begins.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shot {
    pub robot: u32,
    pub weapon: Weapon,
    pub target: Target,
}

/// A hit on a robot.
pub struct Dent {
    pub victim: usize,
    /// In MJ.
    pub energy: Fine,
}

impl Robot {
    /// Whether it has a weapon, and that weapon's charge has reached its shot.
    #[inline]
    pub fn is_ready(&self, weapon: Weapon, figures: &Figures) -> bool {
        let shot = weapon.gun(figures).shot;
        weapon.is_on(figures) && self.charges[weapon.index()] + SLIVER >= shot && shot > 0
    }

    /// Whether a weapon reaches something. A discharger's reach is from the cells that it holds.
    #[inline]
    pub fn reaches(&self, gun: &Gun, target: Outline) -> bool {
        self.outline().is_within(target, Fx::from_num(gun.range))
    }
}

impl World {
    /// Whether a target is in the air.
    #[inline]
    pub(super) fn is_aloft(&self, target: Target) -> bool {
        match target {
            Target::Robot(i) => self.robots[i as usize].hull.flies(),
            Target::Rocket(_) => true,
            Target::Soldier(_) | Target::Cell(_) => false,
        }
    }

    /// The cell that would stop a cannon shot on its way to a target at a place.
    pub(in crate::sim) fn cover(&self, robot: &Robot, target: Target, at: Vec2) -> Option<CellPos> {
        if robot.hull.flies() || self.is_aloft(target) {
            return None;
        }
        let cover = in_line_of_fire(&mut Ground::new(&self.map, robot.team), robot.at, at);
        cover.filter(|&cell| target != Target::Cell(cell))
    }

    /// Whether a robot's cannon points near enough to a place to hit it.
    pub(super) fn bears_on(&self, robot: &Robot, at: Vec2) -> bool {
        let arc = Angle::from_degrees(self.rules.robots.cannon.arc, 1);
        robot.mounts[0].within(Angle::of(at - robot.at), arc)
    }

    /// The shots that were decided on are fired, and land. One that is no longer possible keeps
    /// its charge.
    #[inline(never)]
    pub(in crate::sim) fn fire(&mut self, field: &mut Field) {
        for shot in std::mem::take(&mut self.shots) {
            let Shot { robot: i, weapon, target } = shot;
            let Some(there) = self.locate(target).filter(|_| self.can_fire(shot)) else { continue };
            let (robot, gun) =
                (&self.robots[i as usize], *weapon.gun(&self.model(i as usize).figures));
            if weapon == Weapon::Discharger {
                self.shock(i as usize, target, &gun, field);
            } else {
                let (cover, from, by) =
                    (self.cover(robot, target, there.at), robot.at, robot.squad);
                let hit =
                    Hit { penetration: self.rules.robots.cannon.penetration, energy: gun.shot };
                let mut dice =
                    self.dice(Dice::Battlements).fork(u64::from(i) << 8 | weapon.index() as u64);
                let sheltered = matches!(target, Target::Soldier(_))
                    && !robot.hull.flies()
                    && self.is_sheltered(from, there.at, &mut dice);
                let cover = cover.or(sheltered.then(|| CellPos::of(there.at)));
                self.strike(cover.map_or(target, Target::Cell), hit, by, field);
                let to = cover.map_or(there.at, CellPos::centre);
                field.events.push(Event::Beam { robot: i, weapon, from, to });
                self.robots[i as usize].fired = Some(self.tick);
            }
            self.robots[i as usize].charges[weapon.index()] = Fine::ZERO;
        }
    }

    /// Whether a weapon is ready, and its target is there, in reach and within its arc.
    #[inline]
    pub(in crate::sim) fn can_fire(&self, Shot { robot: i, weapon, target }: Shot) -> bool {
        let (robot, figures) = (&self.robots[i as usize], &self.model(i as usize).figures);
        let gun = weapon.gun(figures);
        let bears = |there: Outline| match weapon {
            Weapon::Discharger => self.can_shock(robot, gun, target),
            _ => robot.reaches(gun, there) && self.bears_on(robot, there.at),
        };
        robot.works() && robot.is_ready(weapon, figures) && self.locate(target).is_some_and(bears)
    }

    /// Whether a target is in a discharger's reach and layer.
    pub(super) fn can_shock(&self, robot: &Robot, gun: &Gun, target: Target) -> bool {
        // Soldiers stand off the hull by the cells that it holds, and are reached across those.
        let spare = Fx::from_num(matches!(target, Target::Soldier(_) | Target::Cell(_)));
        let near =
            |there: Outline| robot.reaches(gun, Outline { radius: there.radius + spare, ..there });
        self.is_aloft(target) == robot.hull.flies()
            && self.locate_from(target, robot.at).is_some_and(near)
    }

    /// A shock at a soldier forks, and is shared with other enemy soldiers in reach.
    fn shock(&mut self, i: usize, target: Target, gun: &Gun, field: &mut Field) {
        let (robot, mut victims) = (&self.robots[i], vec![target]);
        if matches!(target, Target::Soldier(_)) {
            self.each_enemy_in_shock(robot, gun, field, |other| {
                victims.extend(
                    (other != target && matches!(other, Target::Soldier(_))).then_some(other),
                );
            });
            victims.truncate(self.rules.robots.discharger.forks.into());
        }
        let hit = Hit { penetration: 0, energy: gun.shot / victims.len() as i64 };
        let (from, by) = (robot.at, robot.squad);
        for victim in victims {
            let to = self.locate(victim).map_or(from, |there| there.at);
            field.events.push(Event::Beam {
                robot: i as u32,
                weapon: Weapon::Discharger,
                from,
                to,
            });
            self.strike(victim, hit, by, field);
        }
    }

    /// Visits the enemies that a robot could shock: robots, and then soldiers.
    pub(super) fn each_enemy_in_shock(
        &self,
        robot: &Robot,
        gun: &Gun,
        field: &Field,
        mut visit: impl FnMut(Target),
    ) {
        let reach = Fx::from_num(gun.range);
        self.each_hull_near(robot.outline(), reach, field, |j, other| {
            if other.team != robot.team && other.is_level_with(robot) {
                visit(Target::Robot(j as u32));
            }
        });
        self.each_soldier_near(robot.at, robot.radius + reach + Fx::ONE * 3, field, |j, _| {
            let target = Target::Soldier(j as u32);
            if self.soldier_team(j) != robot.team && self.can_shock(robot, gun, target) {
                visit(target);
            }
        });
    }

    /// Deals a robot's hit to a target. `by` is the index of the squad that dealt it.
    pub(super) fn strike(&mut self, target: Target, hit: Hit, by: u32, field: &mut Field) {
        if let Some(squad) = self.squad_of(target) {
            self.provoke(squad, by);
        }
        match target {
            Target::Robot(i) => field.dents.push(Dent { victim: i as usize, energy: hit.energy }),
            Target::Soldier(i) => field.wounds.push(Wound { victim: i as usize, hit }),
            Target::Cell(cell) => self.strike_cell(cell, hit, field.events),
            Target::Rocket(number) => self.shoot_down(number, hit.energy, field.events),
        }
    }

    /// Shields absorb the field's dents. A hit that one cannot absorb destroys its robot.
    #[inline(never)]
    pub(in crate::sim) fn absorb(&mut self, field: &mut Field) {
        for Dent { victim, energy } in std::mem::take(&mut field.dents) {
            let (present, squad) = (self.robots[victim].is_present(), self.robots[victim].squad);
            if present && self.squads[squad as usize].building.is_some() {
                self.hit_building(squad, energy, field.events);
            } else if present && self.drain(victim, energy, field.events).is_some() {
                let mass = self.wreck_mass(victim, energy);
                self.destroy(victim, field.events);
                self.leave_wreck(self.robots[victim].outline(), mass, field);
            }
        }
    }

    /// Takes energy off a robot's shield. Gives the MJ by which it fell short, if it did.
    pub(super) fn drain(
        &mut self,
        i: usize,
        energy: Fine,
        events: &mut Vec<Event>,
    ) -> Option<Fine> {
        let robot = &mut self.robots[i];
        self.squads[robot.squad as usize].take_alarm(robot.at, self.tick, events);
        let shortfall = energy - robot.shield;
        (robot.shield, robot.hit) = ((-shortfall).max(Fine::ZERO), Some(self.tick));
        self.tell(self.pilot_of(i), Happening::Hit(energy));
        (shortfall > SLIVER).then_some(shortfall)
    }

    /// What is left of a robot after a last hit of some energy, in tonnes. It may be less than 0.
    pub(super) fn wreck_mass(&self, i: usize, energy: Fine) -> Fine {
        self.model(i).figures.mass - energy * self.rules.robots.wreck_loss
    }

    /// Ends a robot, and those that it carries.
    pub(in crate::sim) fn destroy(&mut self, i: usize, events: &mut Vec<Event>) {
        let (at, radius) = (self.robots[i].at, self.robots[i].radius);
        events.push(Event::Blast { at, radius: radius * 2 });
        for lost in self.passengers(i).chain([i]).collect::<Vec<_>>() {
            self.write_off(lost);
            let robot = &mut self.robots[lost];
            robot.stop(self.tick);
            (robot.status, robot.cargo, robot.moving) = (Status::Lost, Default::default(), false);
            self.squads[robot.squad as usize].lose_one(at, events);
            self.mourn(lost);
        }
    }
}
