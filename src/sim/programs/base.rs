//! The calls that ask about its side's base, and about where to mine for it.

use super::api::Base;
use super::contacts::{Unit, place, place_value};
use super::host::{Outcome, Turn};
use super::nearby::nearest_first;
use crate::map::{CellPos, PLAIN_ORE};
use crate::math::{Fine, Fx, SLIVER, Vec2, fx};
use crate::rules::{Form, Purpose};
use crate::script::{Value, Values};
use crate::sim::Errand;

/// How far from a refinery a miner goes for ore, in metres.
const HAUL: Fx = fx(250);

/// The rich cells of a deposit are within this many cells of its middle.
const DEPOSIT: i32 = 9;

/// The most deposits that are looked into for one answer.
const WEIGHED: usize = 6;

/// The metres of driving that are as bad as one more miner at a deposit.
const CROWDING: i32 = 20;

/// The tonnes that a deposit must have left for each miner that is already going there.
const SHARE: u32 = 60;

impl Turn<'_, '_> {
    pub fn tell_of_base(
        &mut self,
        call: Base,
        given: &[Value],
        values: &mut Values,
    ) -> Outcome<Value> {
        let (world, at) = (&*self.world, self.at());
        let standing = world
            .base(self.squad().id.seat)
            .filter(|&index| world.building(index).form == Form::Standing);
        let far = |index: u32| ((world.squads[index as usize].centre - at).norm(), index);
        values.charge(world.bases.buildings.len() as u32);
        let base = nearest_first(standing.map(far).collect(), values);
        let mut refineries = base.iter().copied().filter(|&index| {
            world.kind_of(index).purpose == Purpose::Refinery && world.building(index).operates()
        });
        match call {
            Base::Buildings => {
                let all = base
                    .iter()
                    .map(|&index| self.building(index, values))
                    .collect::<Outcome<Vec<_>>>()?;
                values.array(&all)
            }
            Base::NearestRefinery => {
                let i = self.robot()?;
                let found = refineries.find(|&index| {
                    values.charge(self.roll_length());
                    self.has_room_for(i, index)
                });
                Ok(found.map(|index| self.building(index, values)).transpose()?.into())
            }
            Base::FindDeposit | Base::FindDepositBut => {
                let shunned = given
                    .first()
                    .map(|&places| values.items(places))
                    .transpose()?
                    .unwrap_or_default();
                let shunned =
                    shunned.into_iter().map(|at| place(at, values)).collect::<Outcome<Vec<_>>>()?;
                let refineries: Vec<_> =
                    refineries.map(|index| world.squads[index as usize].centre).collect();
                let found = self.find_deposit(&refineries, &shunned, values);
                Ok(found.map(|cell| place_value(cell.centre(), values)).transpose()?.into())
            }
        }
    }

    /// What looking through its side's squads costs.
    fn roll_length(&self) -> u32 {
        self.world.sides[usize::from(self.squad().id.seat.0)].roll.len() as u32
    }

    fn building(&self, index: u32, values: &mut Values) -> Outcome<Value> {
        let (world, squad) = (&*self.world, &self.world.squads[index as usize]);
        let (building, purpose) =
            (world.building(index), values.string(world.kind_of(index).purpose.name())?);
        values.map(&[
            ("id", Unit::Robot(squad.first).id().into()),
            ("x", squad.centre.x.into()),
            ("y", squad.centre.y.into()),
            ("distance", squad.centre.distance(self.at()).into()),
            ("purpose", purpose),
            ("working", building.operates().into()),
            ("damaged", (building.mass < building.full_mass(&world.rules)).into()),
            ("worms", i64::from(building.worms).into()),
        ])
    }

    /// Whether a refinery could take a robot's cargo, after that of those who are going there. A
    /// load larger than the whole store has to make do with an empty one.
    fn has_room_for(&self, i: usize, index: u32) -> bool {
        let (world, store) = (&*self.world, self.world.rules.economy.refinery.store);
        let load = |j: usize| [world.robots[j].cargo.ore, world.robots[j].cargo.scrap];
        let coming = world
            .callers(index, i)
            .map(load)
            .fold([Fine::ZERO; 2], |sum, more| [sum[0] + more[0], sum[1] + more[1]]);
        (0..2).all(|n| {
            load(i)[n] == 0
                || load(i)[n].min(store) + coming[n] <= world.store_room(index)[n] + SLIVER
        })
    }

    /// The nearest rich cell of the deposit that costs the least driving and waiting.
    fn find_deposit(
        &self,
        refineries: &[Vec2],
        shunned: &[Vec2],
        values: &mut Values,
    ) -> Option<CellPos> {
        let (world, at) = (&*self.world, self.at());
        let home = *refineries.first()?;
        let robots = world.robots_of_seat(self.squad().id.seat);
        let sites =
            robots.filter(|&j| Some(j) != self.body).filter_map(|j| match world.robots[j].errand {
                Errand::Mine(site) => Some(site.centre()),
                _ => None,
            });
        let (sites, mut deposits): (Vec<_>, _) =
            (sites.collect(), world.map.deposits_near(home, HAUL));
        values.charge(
            self.roll_length()
                + (deposits.len() * (20 + sites.len() + refineries.len() + shunned.len())) as u32,
        );
        let rivals =
            world.sides.iter().filter(|side| side.team != self.squad().team && !side.resigned);
        deposits.retain(|middle| {
            let far = |from: Vec2| (middle.centre() - from).norm();
            rivals.clone().all(|rival| far(home) <= far(rival.start.at.centre()))
                && !shunned.iter().any(|at| at.within(middle.centre(), fx(2 * DEPOSIT)))
        });
        let crowd = |middle: &CellPos| {
            sites.iter().filter(|site| site.within(middle.centre(), fx(2 * DEPOSIT))).count() as u32
        };
        deposits.sort_by_cached_key(|middle| {
            let there = middle.centre();

            let haul = refineries
                .iter()
                .map(|refinery| refinery.distance(there))
                .min()
                .unwrap_or_default();
            at.distance(there) + haul + fx(CROWDING * (crowd(middle) as i32 - 2).clamp(0, 1000))
        });
        let (mut ground, elbow) = (self.squad().ground(&world.map), self.squad().build.radius * 2);
        let mut rich_cell = |middle: &CellPos| {
            let rich: Vec<_> = middle
                .square(DEPOSIT)
                .filter(|&cell| ground.ore(cell) > PLAIN_ORE && ground.is_open(cell))
                .collect();
            values.charge((4 * DEPOSIT * DEPOSIT) as u32 + (rich.len() * sites.len() / 4) as u32);
            let taken = |cell: &CellPos| sites.iter().any(|site| site.within(cell.centre(), elbow));
            let left: u32 = rich.iter().map(|&cell| u32::from(ground.ore(cell) - PLAIN_ORE)).sum();
            let best =
                rich.into_iter().min_by_key(|cell| (taken(cell), (cell.centre() - at).norm()));
            best.filter(|_| left > SHARE * crowd(middle))
        };
        deposits.iter().take(WEIGHED).find_map(&mut rich_cell)
    }
}
