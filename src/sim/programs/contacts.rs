//! Units as programs know them: ids, contacts and places.

use super::api::Detail;
use super::host::{Outcome, Turn};
use crate::math::{Angle, Fine, Fx, Vec2};
use crate::rules::TICKS_PER_SECOND;
pub use crate::script::measures::{ANYWHERE, angle, degrees, number, place, place_value, point};
use crate::script::{Exception, Plain, Value, Values};
use crate::sim::squads::Squad;
use crate::sim::{Status, Target};

/// The fields of a contact. With more, a map takes twice the room, and programs keep many.
const FIELDS: usize = 8;

/// Something with an id. Robots are known one by one, and soldiers by the squad.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Robot(u32),
    Squad(u32),
    Missile(u32),
}

impl Unit {
    pub fn id(self) -> i64 {
        let (index, tag) = match self {
            Self::Robot(index) => (index, 1),
            Self::Squad(index) => (index, 2),
            Self::Missile(number) => (number, 3),
        };
        i64::from(index) * 4 + tag
    }

    fn of(id: i64) -> Option<Self> {
        let kind =
            [Self::Robot, Self::Squad, Self::Missile].get(usize::try_from(id % 4 - 1).ok()?)?;
        Some(kind(u32::try_from(id / 4).ok()?))
    }
}

/// One field of a contact.
#[derive(Clone, Copy)]
enum Fact {
    Int(i64),
    Number(Fx),
    Truth(bool),
    Text(&'static str),
}

impl Turn<'_, '_> {
    pub fn squad(&self) -> &Squad {
        &self.world.squads[self.who.squad as usize]
    }

    pub fn own_unit(&self) -> Unit {
        self.body.map_or(Unit::Squad(self.who.squad), |i| Unit::Robot(i as u32))
    }

    /// The index of the squad that a unit is of, or that launched it.
    pub fn squad_of(&self, unit: Unit) -> Option<u32> {
        let world = &*self.world;
        match unit {
            Unit::Robot(i) => world
                .robots
                .get(i as usize)
                .filter(|robot| robot.status != Status::Lost)
                .map(|robot| robot.squad),
            Unit::Squad(index) => {
                world.squads.get(index as usize).filter(|squad| squad.alive > 0).map(|_| index)
            }
            Unit::Missile(number) => {
                Some(world.robots[world.rockets[world.rocket(number)?].robot as usize].squad)
            }
        }
    }

    /// Whether a unit exists, and its side knows where it is.
    pub fn sees(&self, unit: Unit) -> bool {
        let near = || {
            matches!(unit, Unit::Missile(_))
                && self.whereabouts(unit).within(self.at(), self.squad().build.sight)
        };
        self.squad_of(unit).is_some_and(|squad| {
            self.world.squads[squad as usize].is_seen_by(self.squad().team) || near()
        })
    }

    /// For one that exists.
    pub fn whereabouts(&self, unit: Unit) -> Vec2 {
        match unit {
            Unit::Robot(i) => self.world.robots[i as usize].at,
            Unit::Squad(index) => self.world.squads[index as usize].centre,
            Unit::Missile(number) => {
                self.world.rocket(number).map_or(Vec2::ZERO, |n| self.world.rockets[n].at)
            }
        }
    }

    /// The unit that a contact or an id names, unless it is gone or unseen.
    pub fn unit(&self, value: Value, values: &mut Values) -> Outcome<Option<Unit>> {
        if value.is_unit() {
            return Ok(None);
        }
        let id = if value.is_map() { values.field(value, "id")? } else { value };
        let id = id.int().map_err(|_| Exception::mismatch("a contact or an id", value))?;
        // Robots are known one by one, unless a program commands their squad.
        let known = |squad: u32| {
            self.world.crew(squad).is_some_and(|crew| crew.whole)
                && self.world.squads[squad as usize].team == self.squad().team
        };
        let unit = Unit::of(id).filter(|&unit| self.sees(unit));
        Ok(unit.filter(|unit| !matches!(*unit, Unit::Squad(squad) if self.world.squads[squad as usize].model.is_some() && !known(squad))))
    }

    /// What a weapon aims at to hit a unit: of a squad, the nearest member.
    pub fn target_of(&self, unit: Unit, values: &mut Values) -> Option<Target> {
        match unit {
            Unit::Robot(i) => Some(Target::Robot(i)),
            Unit::Missile(number) => Some(Target::Rocket(number)),
            Unit::Squad(index) => {
                values.charge(self.world.squads[index as usize].count.into());
                self.world
                    .members(index)
                    .min_by_key(|member| (member.1 - self.at()).norm())
                    .map(|member| member.0)
            }
        }
    }

    /// The unit that a target is, or is one of.
    pub fn unit_of(&self, target: Target) -> Option<Unit> {
        let unit = match target {
            Target::Robot(i) => Unit::Robot(i),
            Target::Rocket(number) => Unit::Missile(number),
            _ => Unit::Squad(self.world.squad_of(target)?),
        };
        Some(unit).filter(|&unit| self.sees(unit))
    }

    /// The nearest unit of a squad, if that is in sight.
    pub fn nearest_of(&self, squad: u32) -> Option<Unit> {
        let members = self.world.members(squad).take(crate::sim::ROBOT_SQUAD_LIMIT.into());
        self.unit_of(members.min_by_key(|member| (member.1 - self.at()).norm())?.0)
    }

    /// The fields of a contact, for a unit that exists.
    fn facts(&self, unit: Unit) -> [(&'static str, Fact); FIELDS] {
        use Fact::{Int, Number, Text, Truth};
        let (world, at) = (&*self.world, self.whereabouts(unit));
        let squad = &world.squads[self.squad_of(unit).unwrap_or(self.who.squad) as usize];
        let (kind, shield, range) = match unit {
            Unit::Robot(_) if squad.building.is_some() => {
                ("building", Fine::ZERO, squad.build.stand_off())
            }
            Unit::Robot(i) => ("robot", world.robots[i as usize].shield, squad.build.stand_off()),
            Unit::Squad(_) => ("squad", Fine::ZERO, squad.build.stand_off()),
            Unit::Missile(_) => ("missile", Fine::ZERO, Fx::ZERO),
        };
        [
            ("id", Int(unit.id())),
            ("x", Number(at.x)),
            ("y", Number(at.y)),
            ("distance", Number(at.distance(self.at()))),
            ("kind", Text(kind)),
            ("friend", Truth(squad.team == self.squad().team)),
            ("shield", Number(Fx::saturating_from_num(shield))),
            ("range", Number(range)),
        ]
    }

    /// What a contact leaves out, or `()` for a unit that is gone or unseen.
    pub fn detail(&self, call: Detail, unit: Value, values: &mut Values) -> Outcome<Value> {
        let (world, unit) = (&*self.world, self.unit(unit, values)?);
        let Some((unit, squad)) =
            unit.and_then(|unit| Some((unit, &world.squads[self.squad_of(unit)? as usize])))
        else {
            return Ok(Value::UNIT);
        };
        let (heading, speed, count) = match unit {
            Unit::Robot(i) => {
                let robot = &world.robots[i as usize];
                (robot.heading, world.model(i as usize).figures.speed * i32::from(robot.moving), 1)
            }
            Unit::Squad(_) => (
                squad.ranks.head.heading,
                squad.drift.length() * TICKS_PER_SECOND as i32,
                squad.alive,
            ),
            Unit::Missile(number) => (
                world.rocket(number).map_or(Angle(0), |n| Angle::of(world.rockets[n].velocity)),
                world.rules.robots.missiles.speed,
                1,
            ),
        };
        Ok(match call {
            Detail::Name if matches!(unit, Unit::Missile(_)) => values.string("missile")?,
            Detail::Name => {
                let name = squad.model.as_ref().map(|model| model.design.name.as_str());
                values.string(
                    name.or(squad.build.kind.map(|kind| world.rules.soldiers.name(kind)))
                        .unwrap_or_default(),
                )?
            }
            Detail::Heading => degrees(heading).into(),
            Detail::Speed => speed.into(),
            Detail::Count => i64::from(count).into(),
            Detail::Flies => (matches!(unit, Unit::Missile(_)) || squad.build.flies).into(),
        })
    }

    pub fn contact(&self, unit: Unit, values: &mut Values) -> Outcome<Value> {
        let mut fields = [("", Value::UNIT); FIELDS];
        for (field, (name, fact)) in fields.iter_mut().zip(self.facts(unit)) {
            let value = match fact {
                Fact::Int(int) => int.into(),
                Fact::Number(number) => number.into(),
                Fact::Truth(truth) => truth.into(),
                Fact::Text(text) => values.string(text)?,
            };
            *field = (name, value);
        }
        values.map(&fields)
    }

    /// The same, for a call that blocked.
    pub fn plain_contact(&self, unit: Unit) -> Plain {
        Plain::map(self.facts(unit).map(|(name, fact)| match fact {
            Fact::Int(int) => (name, int.into()),
            Fact::Number(number) => (name, number.into()),
            Fact::Truth(truth) => (name, truth.into()),
            Fact::Text(text) => (name, text.into()),
        }))
    }

    pub fn contacts(&self, units: &[Unit], values: &mut Values) -> Outcome<Value> {
        let contacts =
            units.iter().map(|&unit| self.contact(unit, values)).collect::<Outcome<Vec<_>>>()?;
        values.array(&contacts)
    }
}
