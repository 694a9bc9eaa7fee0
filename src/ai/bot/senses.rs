//! The calls that only ask: about the match, what the side sees, the ground and the rules.

use super::api::{Book, Land, Look, Match, Sum};
use super::facts::{self, at};
use super::turn::{Outcome, Turn, Wait};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Vec2};
use crate::rules::Design;
use crate::script::measures::{
    angle, degrees, metres, place, place_value, point, random, ticks, towards,
};
use crate::script::{Plain, Reply, Value, Values};
use crate::sim::{LAST_TICK, Order, Phase, Seat, SquadView};

/// What looking at one item of an array of places costs.
const MEASURE: u32 = 4;

impl Turn<'_> {
    pub fn follow(&mut self, call: Match, given: &[Value], values: &mut Values) -> Outcome {
        let (view, now) = (&self.view, self.view.tick());
        let seats = (0..view.sides().len() as u8).map(Seat);
        let told = match call {
            Match::Now => now.into(),
            Match::WaitOne => return Wait::Until(now + 1).block(),
            Match::Wait => return Wait::Until(now + ticks(given[0], LAST_TICK)?).block(),
            Match::Mode => view.terms().map_or("battle", |_| "conquest").into(),
            Match::Phase => facts::word(view.phase()),
            Match::TimeLeft => match view.phase() {
                Phase::Fighting { since } => view.time_limit().saturating_sub(now - since).into(),
                _ => view.time_limit().into(),
            },
            Match::Budget => view.allowance().budget.into(),
            Match::Me => facts::side(view, self.seat),
            Match::Sides => seats.map(|seat| facts::side(view, seat)).collect(),
            Match::Starts => {
                let foes = seats.zip(view.sides()).filter(|(_, it)| it.team != self.side().team);
                foes.filter(|(_, it)| !it.resigned)
                    .map(|(seat, _)| facts::side(view, seat))
                    .collect()
            }
            Match::Resign => {
                self.orders.push(Order::Resign);
                Plain::Unit
            }
        };
        values.import(&told).map(Reply::Value)
    }

    /// The squads in sight that pass a test. Each one in sight is charged for.
    pub fn list(&self, values: &mut Values, wanted: impl Fn(&SquadView) -> bool) -> Plain {
        let seen = self.view.squads().inspect(|_| values.charge(1));
        seen.filter(wanted).map(|squad| facts::squad(&self.view, squad)).collect()
    }

    pub fn look(&self, call: Look, given: &[Value], values: &mut Values) -> Outcome<Plain> {
        let (view, team) = (&self.view, self.side().team);
        let own = |squad: &SquadView| squad.id().seat == self.seat;
        Ok(match call {
            Look::Squads => self.list(values, |it| own(it) && it.building().is_none()),
            Look::Allies => self.list(values, |it| it.team() == team && !own(it)),
            Look::Enemies => self.list(values, |it| it.team() != team),
            Look::EnemiesNear => {
                let (there, reach) = (place(given[0], values)?, metres(given[1])?);
                self.list(values, |it| it.team() != team && it.centre().distance(there) <= reach)
            }
            Look::Squad => self.unit(given[0], values)?.map(|it| facts::squad(view, it)).into(),
            Look::Details => self.unit(given[0], values)?.map(facts::details).into(),
            Look::Members => self.unit(given[0], values)?.map(facts::members).into(),
            Look::CanHarm => {
                let pair = self.unit(given[0], values)?.zip(self.unit(given[1], values)?);
                pair.is_some_and(|(one, other)| one.can_harm(&other)).into()
            }
            Look::Missiles => {
                self.charge_for_sight(values);
                let missiles = view.rockets().map(|(by, it)| {
                    let heading = degrees(Angle::of(it.velocity));
                    at(it.at, [("heading", heading.into()), ("seat", by.seat.0.into())])
                });
                missiles.collect()
            }
            Look::Wrecks => {
                view.wrecks().map(|it| at(it.outline.at, [("mass", it.mass.into())])).collect()
            }
        })
    }

    fn charge_for_sight(&self, values: &mut Values) {
        values.charge(self.view.sights().map_or(0, Iterator::count) as u32);
    }

    pub fn survey(&self, call: Land, given: &[Value], values: &mut Values) -> Outcome<Plain> {
        let (view, map) = (&self.view, self.view.map());
        Ok(match call {
            Land::MapSize => at(Vec2::metres(map.width(), map.height()), []),
            // A sample says nothing of what stands on a cell, and makes no chunk of a sector.
            Land::Terrain => {
                Plain::from(map.sample(CellPos::of(place(given[0], values)?)).map(|(kind, ore)| {
                    Plain::map([
                        ("kind", map.kinds().name(kind).into()),
                        ("passable", (map.kinds().passability(kind) > 0).into()),
                        ("armour", map.kinds()[kind].armour.into()),
                        ("ore", ore.into()),
                    ])
                }))
            }
            Land::IsClear => {
                let (from, to) = (place(given[0], values)?, place(given[1], values)?);
                let (mut ground, mut clear) = (Ground::new(map, self.side().team), true);
                self.charge_for_sight(values);
                let near = |sight: &crate::sim::Sight| {
                    sight.at.within(sight.at.nearest_on(from, to), sight.radius)
                };
                let sights: Vec<_> = view.sights().into_iter().flatten().filter(near).collect();
                let hidden = ground.first(from, to, |ground, cell| {
                    values.charge(1 + sights.len() as u32 / 2);
                    let seen = sights.iter().any(|it| it.at.within(cell.centre(), it.radius));
                    clear &= seen && ground.is_open(cell);
                    !seen
                });
                hidden.is_none().then_some(clear).into()
            }
            Land::IsSeen => {
                self.charge_for_sight(values);
                view.sees(place(given[0], values)?).into()
            }
            Land::IsExplored => view.has_explored(place(given[0], values)?).into(),
        })
    }

    pub fn reckon(&mut self, call: Sum, given: &[Value], values: &mut Values) -> Outcome<Value> {
        let found = match call {
            Sum::Random | Sum::RandomBelow => return random(&mut self.desk.luck, given.first()),
            Sum::Place => point(given[0], given[1])?,
            Sum::Offset => place(given[0], values)? + angle(given[1])?.unit() * metres(given[2])?,
            Sum::Distance | Sum::Bearing | Sum::Towards => {
                let (from, to) = (place(given[0], values)?, place(given[1], values)?);
                match call {
                    Sum::Distance => return Ok(from.distance(to).into()),
                    Sum::Bearing => return Ok(degrees(Angle::of(to - from)).into()),
                    _ => towards(from, to, metres(given[2])?),
                }
            }
            Sum::Nearest | Sum::Middle => {
                let items = values.items(given[0])?;
                values.charge(MEASURE * items.len() as u32);
                let places =
                    items.iter().map(|&it| place(it, values)).collect::<Outcome<Vec<_>>>()?;
                if call == Sum::Nearest {
                    let to = place(given[1], values)?;
                    let nearest = items.into_iter().zip(places).min_by_key(|it| (it.1 - to).norm());
                    return Ok(nearest.map_or(Value::UNIT, |it| values.share(it.0)));
                }
                let Some(mean) = Vec2::mean(places) else { return Ok(Value::UNIT) };
                mean
            }
        };
        place_value(found, values)
    }

    pub fn look_up(&self, call: Book, given: &[Value], values: &mut Values) -> Outcome<Plain> {
        let rules = &*self.view.researched_rules();
        Ok(match call {
            Book::Soldiers => {
                let kinds = rules.soldiers.fielded(self.side().people).map(|(id, kind)| {
                    Plain::map([
                        ("name", rules.soldiers.name(id).into()),
                        ("role", facts::word(kind.role)),
                        ("cost", kind.cost.into()),
                        ("squad", kind.squad.into()),
                        ("health", kind.health.into()),
                        ("speed", kind.speed.into()),
                        (
                            "range",
                            kind.missile.as_ref().map(|it| it.range).unwrap_or_default().into(),
                        ),
                    ])
                });
                kinds.collect()
            }
            Book::Designs => {
                let allowed = Design::stock().iter().filter(|it| it.flaws(rules).is_empty());
                allowed.map(|design| design.name.as_str()).collect()
            }
            Book::Figures => {
                let sheet = self.design(given[0], values)?.figures(rules).sheet(rules);
                Plain::map(sheet.into_iter().map(|row| (row.key, row.value.into())))
            }
            Book::Flaws => {
                self.design(given[0], values)?.flaws(rules).into_iter().map(|it| it.cause).collect()
            }
        })
    }
}
