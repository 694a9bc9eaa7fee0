//! Picking and placing armies before the battle.

use super::squads::{Build, Post, Squad};
use super::{Goal, Refusal, Seat, Side, SquadId, World};
use crate::map::Ground;
use crate::math::{Vec2, fx};
use crate::rules::{Design, KindId, Rulebook, SQUAD_LIMIT, Team};
use serde::{Deserialize, Serialize};

/// The most soldiers in a world.
pub const SOLDIER_LIMIT: usize = 200_000;

/// The most kinds in one squad.
const MIX_LIMIT: usize = 4;

/// So many soldiers of one kind: all or part of a squad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Company {
    /// Their kind.
    pub kind: KindId,
    /// How many.
    pub count: u16,
}

impl Company {
    /// A squad of one kind, at its usual size.
    pub fn usual(kind: KindId, rules: &Rulebook) -> Self {
        Self { kind, count: rules.soldiers[kind].squad }
    }

    /// Its price, in tonnes of resource.
    pub fn cost(self, rules: &Rulebook) -> u32 {
        u32::from(self.count) * u32::from(rules.soldiers[self.kind].cost)
    }
}

impl World {
    /// Puts a squad on the map before the battle, whatever the seat's zone. It stands with the
    /// middle of its front rank at `post`, or on the nearest open ground; 0 files is its usual front.
    pub fn enlist(
        &mut self,
        seat: Seat,
        companies: &[Company],
        post: Post,
    ) -> Result<SquadId, Refusal> {
        self.check_muster(seat, companies)?;
        self.add_soldiers(seat, companies, post)
    }

    /// The same at any time, for companies that have been checked.
    pub(super) fn add_soldiers(
        &mut self,
        seat: Seat,
        companies: &[Company],
        post: Post,
    ) -> Result<SquadId, Refusal> {
        if self.soldiers.len() + companies.iter().map(|c| usize::from(c.count)).sum::<usize>()
            > SOLDIER_LIMIT
        {
            return Err(Refusal::TooManySoldiers);
        }
        let (id, team, index) = self.next_squad(seat)?;

        let squad = Squad::new(id, team, companies, &self.rules, self.soldiers.len() as u32);
        let at = self.open_ground(&squad, post.at).ok_or(Refusal::NoRoom)?;
        self.soldiers.enlist(index, companies, &self.rules);
        self.squads.push(squad);
        self.sides[usize::from(seat.0)].roll.push(Some(index));
        self.stand(index, Post { at, ..post });
        Ok(id)
    }

    /// The id, team and index that a seat's next squad will have.
    pub(super) fn next_squad(&self, seat: Seat) -> Result<(SquadId, Team, u32), Refusal> {
        let side = &self.sides[usize::from(seat.0)];
        let number = u16::try_from(side.roll.len()).map_err(|_| Refusal::TooManySoldiers)?;
        Ok((SquadId { seat, number }, side.team, self.squads.len() as u32))
    }

    /// The side of a seat that may still hire.
    pub(super) fn check_placing(&self, seat: Seat) -> Result<&Side, Refusal> {
        let side = self.sides.get(usize::from(seat.0)).ok_or(Refusal::NotPlaying)?;
        if side.ready { Err(Refusal::AlreadyPlaced) } else { Ok(side) }
    }

    /// Whether the seat may have such a squad, and can pay for it.
    pub(super) fn check_muster(&self, seat: Seat, companies: &[Company]) -> Result<(), Refusal> {
        self.check_placing(seat)?;
        self.check_price(seat, self.check_companies(seat, companies)?)
    }

    /// The price of a squad, if a seat may have such a one.
    pub(super) fn check_companies(
        &self,
        seat: Seat,
        companies: &[Company],
    ) -> Result<u32, Refusal> {
        let side = &self.sides[usize::from(seat.0)];
        let count: u64 = companies.iter().map(|company| u64::from(company.count)).sum();
        if !(1..=MIX_LIMIT).contains(&companies.len()) || count > u64::from(SQUAD_LIMIT) {
            return Err(Refusal::BadSquad);
        }
        for company in companies {
            let kind = self.rules.soldiers.get(company.kind).filter(|_| company.count > 0);
            let kind = kind.ok_or(Refusal::BadSquad)?;
            if !kind.serves(side.people) {
                return Err(Refusal::WrongPeople);
            }
            self.check_allowed(self.rules.soldiers.name(company.kind))?;
            if companies.len() > 1 && (kind.charge.is_some() || kind.role.is_engine()) {
                return Err(Refusal::BadMix);
            }
        }
        Ok(companies.iter().map(|company| company.cost(&self.rules)).sum())
    }

    /// Whether a seat can pay so many tonnes.
    pub(super) fn check_price(&self, seat: Seat, cost: u32) -> Result<(), Refusal> {
        match cost.saturating_sub(self.budget_left(seat)) {
            0 => Ok(()),
            short => Err(Refusal::OverBudget { short }),
        }
    }

    /// The squads that a seat has mustered, living or not.
    pub(super) fn army(&self, seat: Seat) -> impl Iterator<Item = &Squad> {
        let roll = self.sides.get(usize::from(seat.0)).into_iter().flat_map(|side| &side.roll);
        roll.flatten().map(|&index| &self.squads[index as usize])
    }

    /// The indices of the robots in a seat's living squads.
    pub(super) fn robots_of_seat(&self, seat: Seat) -> impl Iterator<Item = usize> {
        self.army(seat).filter(|squad| squad.alive > 0).flat_map(Squad::robots)
    }

    /// What a seat has not yet spent.
    pub(super) fn budget_left(&self, seat: Seat) -> u32 {
        let budget = self.sides.get(usize::from(seat.0)).map_or(0, |side| side.budget);
        self.army(seat).fold(budget, |left, squad| left.saturating_sub(squad.cost))
    }

    /// The point itself if a squad can stand there, or the nearest place where it can.
    pub(super) fn open_ground(&self, squad: &Squad, at: Vec2) -> Option<Vec2> {
        super::squads::open_near(&mut squad.ground(&self.map), self.map.clamp(at), 16)
    }

    /// Hires a squad, and puts it on free ground.
    pub(super) fn muster(&mut self, seat: Seat, companies: &[Company]) -> Result<(), Refusal> {
        self.check_muster(seat, companies)?;
        let shoots = Build::of(companies, &self.rules).mans_ramparts();
        self.enlist(seat, companies, self.free_post(seat, shoots)).map(drop)
    }

    /// The same for robots.
    pub(super) fn muster_robots(
        &mut self,
        seat: Seat,
        design: &Design,
        count: u16,
    ) -> Result<(), Refusal> {
        self.check_robots(seat, design, count)?;
        self.enlist_robots(seat, design, count, self.free_post(seat, false)).map(drop)
    }

    /// The free ground nearest to a seat's start, or a place in its castle for one that `shoots` or not.
    fn free_post(&self, seat: Seat, shoots: bool) -> Post {
        const FILE: i32 = 14;
        const RANK: i32 = 8;
        let side = &self.sides[usize::from(seat.0)];
        if let Some(post) = self.garrison_post(side.team, shoots) {
            return post;
        }
        let (middle, facing) = (side.start.at.centre(), side.start.facing);
        let mut ground = Ground::new(&self.map, side.team);
        let reach = (side.zone.to_num::<i32>() / RANK).min(16);
        let spots =
            (-reach..=reach).flat_map(|rank| (-reach..=reach).map(move |file| (rank, file)));
        let mut spots: Vec<Vec2> = spots.map(|(r, f)| Vec2::metres(r * RANK, f * FILE)).collect();
        spots.sort_by_key(|spot| spot.norm());
        let at = (spots.into_iter().map(|spot| middle + spot.turned(facing)))
            .take_while(|&at| middle.within(at, side.zone))
            .filter(|&at| {
                self.army(seat).all(|squad| !squad.centre.within(at, squad.extent + fx(3)))
            })
            .find(|&at| ground.is_clear(middle, at));
        Post { at: at.unwrap_or(middle), facing, files: 0 }
    }

    /// Removes squads, given in rising order. Before the battle only rolls refer to them.
    pub(super) fn dismiss(&mut self, squads: &[u32]) {
        self.unload_programs(squads);
        for &index in squads.iter().rev() {
            let gone = self.squads.remove(index as usize);
            self.soldiers.remove(gone.soldiers());
            self.robots.drain(gone.robots());
            self.sides[usize::from(gone.id.seat.0)].roll[usize::from(gone.id.number)] = None;
            for (squad, index) in self.squads[index as usize..].iter_mut().zip(index..) {
                if squad.model.is_some() == gone.model.is_some() {
                    squad.first -= u32::from(gone.count);
                }
                self.robots[squad.robots()].iter_mut().for_each(|robot| robot.squad = index);
                self.soldiers.squad.edit()[squad.soldiers()].fill(index);
                self.sides[usize::from(squad.id.seat.0)].roll[usize::from(squad.id.number)] =
                    Some(index);
            }
        }
    }

    /// Moves squads within the seat's zone, at once.
    pub(super) fn place(&mut self, seat: Seat, squads: &[u32], goal: Goal) -> Result<(), Refusal> {
        let side = &self.sides[usize::from(seat.0)];
        let mut posts = self.posts(squads, goal, false);
        for (post, &index) in posts.iter_mut().zip(squads) {
            let open = self.open_ground(&self.squads[index as usize], post.at);
            // The nearest open ground may be on the other side of a wall.
            let crosses = |at| self.siege.is_some() && !self.may_place(side, at);
            if !self.may_place(side, post.at) || open.is_some_and(crosses) {
                return Err(Refusal::OutsideZone);
            }
            post.at = open.ok_or(Refusal::NoRoom)?;
        }
        // Robots may find no room, and then nobody moves.
        let before = (self.squads.clone(), self.robots.clone(), self.soldiers.clone());
        for (n, post) in posts.into_iter().enumerate() {
            if self.squads[squads[n] as usize].model.is_none() {
                self.stand(squads[n], post);
            } else if let Err(why) = self.stand_robots(squads[n], post, &squads[n..]) {
                (self.squads, self.robots, self.soldiers) = before;
                return Err(why);
            }
        }
        Ok(())
    }
}
