//! The calls that only ask: about itself, about what its side sees, and about the ground.

use super::api::{Land, Look, Own, Part, Sum};
use super::contacts::{ANYWHERE, Unit, angle, degrees, number, place, place_value, point};
use super::host::{Outcome, Turn};
use super::nearby::nearest_first;
use crate::map::{CellPos, Ground, PLAIN_ORE};
use crate::math::{Angle, Fine, Fx, Vec2, fx};
use crate::rules::TICKS_PER_SECOND;
use crate::script::measures::{metres, random, towards};
use crate::script::{Num, Value, Values};
use crate::sim::{Errand, Outline, Weapon};

/// How far off it can ask about cells, and how far it can look for ore, in metres. On a generated
/// sector, asking about ground makes it.
const NEARBY: Fx = fx(100);
const PROSPECT: i32 = 60;

/// How far off it can ask for wrecks, in metres.
const SALVAGE: Fx = fx(300);

/// Missiles are listed to this many metres, or to the end of its sight if that is further.
const SKY: Fx = fx(150);

impl Turn<'_, '_> {
    pub fn tell_of_itself(&mut self, call: Own, values: &mut Values) -> Outcome<Value> {
        let (squad, robot) = (self.squad(), self.body.map(|i| &self.world.robots[i]));
        Ok(match call {
            Own::Me => self.contact(self.own_unit(), values)?,
            Own::Id => self.own_unit().id().into(),
            Own::Now => i64::from(self.world.tick).into(),
            Own::Position => place_value(self.at(), values)?,
            Own::Heading => {
                degrees(robot.map_or(squad.ranks.head.heading, |robot| robot.heading)).into()
            }
            Own::Speed => robot
                .and(squad.model.as_ref())
                .map_or(squad.build.speed * TICKS_PER_SECOND as i32, |model| model.figures.speed)
                .into(),
            Own::Sight => squad.build.sight.into(),
            Own::Range => squad.build.stand_off().into(),
            Own::Strength => number(
                Fine::from_num(squad.strength.min(i32::MAX as u32)) / i64::from(squad.cost.max(1)),
            ),
            Own::IsMoving => robot
                .map_or(squad.is_marching(), |robot| {
                    robot.moving || matches!(robot.errand, Errand::Go(..))
                })
                .into(),
            Own::HasOrders => (!self.has_the_helm()).into(),
            Own::Budget => i64::from(self.world.programs.allowance.budget).into(),
        })
    }

    pub fn tell_of_part(&mut self, call: Part, values: &mut Values) -> Outcome<Value> {
        let (i, rules) = (self.robot()?, &*self.world.rules);
        let (robot, figures) = (&self.world.robots[i], &self.world.model(i).figures);
        let charge = |weapon: Weapon| {
            let share = robot.charges[weapon.index()]
                .checked_div(weapon.gun(figures).shot)
                .unwrap_or_default();
            let share = if robot.is_ready(weapon, figures) {
                Fine::ONE
            } else {
                share.min(Fine::lit("0.999"))
            };
            weapon.is_on(figures).then(|| number(share))
        };
        let mut charges = |weapon: fn(u8) -> Weapon| {
            values.array(&(0..3).filter_map(|n| charge(weapon(n))).collect::<Vec<_>>())
        };
        Ok(match call {
            Part::Barrels => charges(Weapon::Barrel)?,
            Part::Rails => charges(Weapon::Rail)?,
            Part::Discharger => charge(Weapon::Discharger).into(),
            Part::Figures => {
                values.charge(200);
                let sheet = figures.sheet(rules).into_iter();
                values.map(
                    &sheet.map(|row| (row.key, row.value.map(number).into())).collect::<Vec<_>>(),
                )?
            }
            Part::Shield => number(robot.shield),
            Part::ShieldCapacity => number(robot.shield_capacity(figures)),
            Part::Battery => number(robot.battery),
            Part::BatteryCapacity => number(figures.battery_capacity),
            Part::PowerDraw => number(robot.draw(figures)),
            Part::HasPower => robot.works().into(),
            Part::Cargo => {
                let parts = [
                    ("ore", robot.cargo.ore),
                    ("scrap", robot.cargo.scrap),
                    ("robots", robot.cargo.robots),
                    ("worms", robot.cargo.worms),
                    ("room", self.world.room(i)),
                ];
                values.map(&parts.map(|(name, mass)| (name, number(mass))))?
            }
            Part::CannonHeading => degrees(robot.mounts[0]).into(),
            Part::LauncherHeading => degrees(robot.mounts[1]).into(),
        })
    }

    pub fn look(&mut self, call: Look, given: &[Value], values: &mut Values) -> Outcome<Value> {
        let (world, squad, at) = (&*self.world, self.squad(), self.at());
        let reach = || given.first().map(|metres| metres.num().map(Num::fx)).transpose();
        let (horizon, sight) = (world.horizon(self.who.squad), squad.build.sight);
        let one = match call {
            Look::NearestEnemy | Look::NearestEnemyWithin => self.nearest_enemy(reach()?),
            Look::NearestThreat => self.nearest_threat(),
            Look::NearestFriend => self.nearest_friend(),
            Look::Contact => (self.unit(given[0], values)?, 0),
            Look::Target => match self.body {
                Some(i) => (
                    world.robots[i]
                        .targets
                        .iter()
                        .flatten()
                        .find_map(|&target| self.unit_of(target)),
                    0,
                ),
                None => (squad.foe.and_then(|foe| self.nearest_of(foe)), 20),
            },
            Look::Attacker => (
                squad
                    .shot_by
                    .filter(|shot| world.tick < shot.1)
                    .and_then(|shot| self.nearest_of(shot.0)),
                20,
            ),
            Look::Wrecks => return self.wrecks(sight, values),
            Look::WrecksWithin => {
                return self.wrecks(reach()?.unwrap_or(sight).clamp(Fx::ZERO, SALVAGE), values);
            }
            _ => {
                let units = match call {
                    Look::Enemies | Look::EnemiesWithin => self.units_within(
                        reach()?.unwrap_or(horizon),
                        |other| other.team != squad.team,
                        values,
                    ),
                    Look::Friends | Look::FriendsWithin => {
                        self.friends_within(reach()?.unwrap_or(sight), values)
                    }
                    Look::Squadmates => {
                        let mates = squad.robots().map(|i| Unit::Robot(i as u32));
                        mates.filter(|&mate| mate != self.own_unit() && self.sees(mate)).collect()
                    }
                    Look::Missiles => {
                        values.charge(world.rockets.len() as u32 / 2);
                        let near = world.rockets.iter().filter(|rocket| {
                            rocket.team != squad.team
                                && rocket.at.within(at, sight.max(SKY))
                                && self.sees(Unit::Missile(rocket.number))
                        });
                        nearest_first(
                            near.map(|rocket| {
                                ((rocket.at - at).norm(), Unit::Missile(rocket.number))
                            })
                            .collect(),
                            values,
                        )
                    }
                    _ => self.units_within(ANYWHERE, |_| true, values),
                };
                return self.contacts(&units, values);
            }
        };
        values.charge(one.1);
        Ok(one.0.map(|unit| self.contact(unit, values)).transpose()?.into())
    }

    fn wrecks(&self, sight: Fx, values: &mut Values) -> Outcome<Value> {
        let (at, all) = (self.at(), self.world.charted_wrecks(self.squad().team));
        let corner = |by: Fx| CellPos::of(at + Vec2::new(by, by));
        let band = all.range(corner(-sight)..=corner(sight));
        values.charge(band.clone().count() as u32);
        let near = band
            // One that is gone cannot be salvaged, and a program would ask for it for ever.
            .filter(|(key, wreck)| {
                wreck.outline.at.within(at, sight) && self.world.wrecks.contains_key(key)
            })
            .map(|(&key, wreck)| ((wreck.outline.at - at).norm(), key));
        let keys = nearest_first(near.collect(), values);
        let wreck = |key: CellPos| {
            let (there, mass) = (all[&key].outline.at, all[&key].mass);
            values.map(&[
                ("x", there.x.into()),
                ("y", there.y.into()),
                ("mass", number(mass)),
                ("distance", there.distance(at).into()),
            ])
        };
        let wrecks = keys.into_iter().map(wreck).collect::<Outcome<Vec<_>>>()?;
        values.array(&wrecks)
    }

    fn ground(&self) -> Ground<'_> {
        self.squad().ground(self.world.chart(self.squad().team))
    }

    pub fn survey(&mut self, call: Land, given: &[Value], values: &mut Values) -> Outcome<Value> {
        let (world, at, squad) = (&*self.world, self.at(), self.squad());
        let explored = &world.explored[usize::from(squad.team.0)];
        Ok(match call {
            Land::Terrain => {
                let there = place(given[0], values)?;
                let spot = CellPos::of(there);
                let Some(cell) = (there.within(at, NEARBY) && explored.contains(there))
                    .then(|| world.chart(squad.team).cell(spot))
                    .flatten()
                else {
                    return Ok(Value::UNIT);
                };
                let kind = values.string(world.rules.cells.name(cell.kind))?;
                let passable = squad.build.flies || self.ground().is_open(spot);
                let [armour, ore] = [world.rules.cells[cell.kind].armour, cell.ore]
                    .map(|figure| i64::from(figure).into());
                let wreck = world.charted_wreck_on(squad.team, spot).is_some().into();
                values.map(&[
                    ("kind", kind),
                    ("passable", passable.into()),
                    ("armour", armour),
                    ("ore", ore),
                    ("wreck", wreck),
                ])?
            }
            Land::FindOre => {
                let (reach, mut looked) = (given[0].num()?.fx().to_num::<i32>().min(PROSPECT), 0);
                let found = self.ground().nearest(at, reach, |ground, cell| {
                    looked += 1;
                    ground.ore(cell) > PLAIN_ORE
                        && ground.is_open(cell)
                        && explored.contains(cell.centre())
                });
                values.charge(looked);
                found.map(|cell| place_value(cell.centre(), values)).transpose()?.into()
            }
            Land::IsClear => {
                let way = (place(given[0], values)? - at).at_most(NEARBY);
                let radius = self.body.map(|i| world.robots[i].radius);
                let across = radius.map_or(1, |radius| 2 + 4 * radius.to_num::<u32>());
                values.charge((way.length().to_num::<u32>() + across) * across);
                let mut ground = self.ground();
                let clear = match radius {
                    _ if squad.build.flies => true,
                    Some(radius) => Outline { at, radius }.clears(&mut ground, at + way),
                    None => ground.is_clear(at, at + way),
                };
                clear.into()
            }
            Land::MapSize => {
                place_value(Vec2::metres(world.map.width(), world.map.height()), values)?
            }
            Land::Starts => {
                let foes = world.sides.iter().filter(|side| side.team != squad.team);
                let starts = foes
                    .map(|side| place_value(side.start.at.centre(), values))
                    .collect::<Outcome<Vec<_>>>()?;
                values.array(&starts)?
            }
            Land::IsExplored => explored.contains(place(given[0], values)?).into(),
        })
    }

    pub fn reckon(&mut self, call: Sum, given: &[Value], values: &mut Values) -> Outcome<Value> {
        let at = self.at();
        Ok(match call {
            Sum::Place => place_value(point(given[0], given[1])?, values)?,
            Sum::Distance => place(given[0], values)?.distance(at).into(),
            Sum::Between => place(given[0], values)?.distance(place(given[1], values)?).into(),
            Sum::Bearing => degrees(Angle::of(place(given[0], values)? - at)).into(),
            Sum::Towards => {
                place_value(towards(at, place(given[0], values)?, metres(given[1])?), values)?
            }
            Sum::Offset => place_value(
                place(given[0], values)? + angle(given[1])?.unit() * metres(given[2])?,
                values,
            )?,
            Sum::Random | Sum::RandomBelow => random(&mut self.mind().luck, given.first())?,
        })
    }
}
