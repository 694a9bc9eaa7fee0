//! The calls that aim and fire a robot's weapons.

use super::api::Gun;
use super::contacts::{ANYWHERE, angle, place};
use super::host::{Outcome, Turn};
use crate::map::CellPos;
use crate::math::{Angle, Fx};
use crate::script::{Exception, Value, Values};
use crate::sim::robots::Shot;
use crate::sim::{Fuse, Target, Weapon};

impl Turn<'_, '_> {
    /// An enemy in sight, or the cell at a place. Nothing for a friend, or one that is gone.
    fn mark(&self, value: Value, values: &mut Values) -> Outcome<Option<Target>> {
        if value.is_unit() {
            return Ok(None);
        }
        if value.is_map() && values.field(value, "id")?.is_unit() {
            return Ok(Some(CellPos::of(place(value, values)?))
                .filter(|&cell| self.world.map.contains(cell))
                .map(Target::Cell));
        }
        let hostile = |squad: u32| self.world.squads[squad as usize].team != self.squad().team;
        let unit =
            self.unit(value, values)?.filter(|&unit| self.squad_of(unit).is_some_and(hostile));
        Ok(unit.and_then(|unit| self.target_of(unit, values)))
    }

    /// The barrel or rail with a number, or with none the first that is ready and not yet spoken for.
    fn ready(
        &self,
        i: usize,
        kind: fn(u8) -> Weapon,
        number: Option<Value>,
    ) -> Outcome<Option<Weapon>> {
        let (world, figures) = (&*self.world, &self.world.model(i).figures);
        let count = kind(0).gun(figures).count as u8;
        let what = if kind(0) == Weapon::Rail(0) { "rail" } else { "barrel" };
        let numbers = match number.map(Value::int).transpose()? {
            Some(n) if (0..count.into()).contains(&n) => n as u8..n as u8 + 1,
            Some(n) => {
                return Err(Exception::new(
                    "ErrorRefused",
                    format!("There is no {what} {n}: it has {count}, counted from 0"),
                ));
            }
            None => 0..count,
        };
        // Its own shots are the last that were decided on, unless its turn was split.
        let own = || world.shots.iter().rev().take_while(|shot| shot.robot as usize == i);
        let free = |&weapon: &Weapon| {
            world.robots[i].is_ready(weapon, figures) && own().all(|shot| shot.weapon != weapon)
        };
        Ok(numbers.map(kind).find(free).filter(|_| world.robots[i].works()))
    }

    pub fn work_gun(&mut self, call: Gun, given: &[Value], values: &mut Values) -> Outcome<Value> {
        let i = self.robot()?;
        match call {
            Gun::SetTarget => {
                let focus = self.mark(given[0], values)?;
                self.world.robots[i].gunner.focus = focus;
                self.world.take_up_focus(i);
            }
            Gun::HoldFire => self.world.robots[i].gunner.holds = given[0].bool()?,
            Gun::AutoAim => self.world.robots[i].gunner.aims = [None; 2],
            Gun::AimCannon | Gun::AimLauncher => {
                let way = if given[0].is_map() {
                    Angle::of(place(given[0], values)? - self.at())
                } else {
                    angle(given[0])?
                };
                self.world.robots[i].gunner.aims[usize::from(call == Gun::AimLauncher)] = Some(way);
            }
            Gun::CanHit => {
                let (target, world) = (self.mark(given[0], values)?, &*self.world);
                let (robot, gun) = (&world.robots[i], &world.model(i).figures.cannon);
                let near = target
                    .and_then(|target| world.locate(target))
                    .filter(|&there| gun.count > 0 && robot.reaches(gun, there));
                values.charge(near.map_or(0, |there| there.at.distance(robot.at).to_num()));
                return Ok(target
                    .zip(near)
                    .is_some_and(|(target, there)| world.cover(robot, target, there.at).is_none())
                    .into());
            }
            Gun::Fire | Gun::FireBarrel | Gun::Discharge => {
                return self.pull_trigger(i, call, given, values).map(Value::from);
            }
            Gun::Launch | Gun::LaunchRail | Gun::LaunchFused => {
                let number = (call != Gun::Launch).then(|| given[0]);
                let (rail, target) = (
                    self.ready(i, Weapon::Rail, number)?,
                    self.mark(given[usize::from(number.is_some())], values)?,
                );
                let fuse = match given {
                    [_, _, metres, blast] => Some(Fuse {
                        distance: metres.num()?.fx().clamp(Fx::ZERO, ANYWHERE),
                        blast: blast.bool()?,
                    }),
                    _ => None,
                };
                return Ok(matches!(rail, Some(Weapon::Rail(rail)) if self.world.launch(i, rail, target, fuse)).into());
            }
        }
        Ok(Value::UNIT)
    }

    fn pull_trigger(
        &mut self,
        i: usize,
        call: Gun,
        given: &[Value],
        values: &mut Values,
    ) -> Outcome<bool> {
        let kind = if call == Gun::Discharge { |_| Weapon::Discharger } else { Weapon::Barrel };
        let weapon = self.ready(i, kind, (call == Gun::FireBarrel).then(|| given[0]))?;
        let Some((weapon, target)) = weapon.zip(self.mark(given[given.len() - 1], values)?) else {
            return Ok(false);
        };
        let shot = Shot { robot: i as u32, weapon, target };
        let able = self.world.can_fire(shot);
        self.world.shots.extend(able.then_some(shot));
        Ok(able)
    }
}
