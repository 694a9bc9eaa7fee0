//! A few fast troops sent after the enemy's miners. They take what is unguarded, and run from the rest.

use super::estate::Estate;
use crate::ai::intelligence::{self, Sighting};
use crate::ai::{nearest, order, strength, task};
use crate::map::CellPos;
use crate::math::{Vec2, fx, ratio};
use crate::rules::Purpose;
use crate::sim::{Chore, Command, Goal, Order, SquadId, SquadView, Task};
use serde::{Deserialize, Serialize};

/// The tonnes of troops in a raid: the least, and those after which no more are added.
const PARTY: (u32, u32) = (100, 300);

/// Enemies count as guarding a place within so many metres more than they shoot.
const GUARDED: i32 = 35;

/// It goes for miners within so many metres.
const POUNCE: i32 = 90;

/// It weighs so many places, and goes so many metres further for a miner than for a refinery.
const PLACES: usize = 6;
const REFINERY: i32 = 60;

/// Ticks after which it comes home, whatever it has done.
const STAMINA: u32 = 3600;

/// Troops on a raid.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Raid {
    squads: Vec<SquadId>,
    since: u32,
    /// Whether it goes on until it is fired at, however well the enemy is guarded.
    probes: bool,
}

/// Whether a squad is cheap enough to risk, and at 3 m/s can get away from most that it meets.
fn is_fit(squad: &SquadView) -> bool {
    squad.speed() >= ratio(3, 10) && squad.cost() <= PARTY.1
}

/// Where a party is going, and by way of where.
#[derive(Clone, Copy)]
struct Course {
    from: Vec2,
    via: Vec2,
    to: Vec2,
}

impl Course {
    /// The enemies who are known to guard it.
    fn guards<'e>(self, estate: &'e Estate) -> impl Iterator<Item = &'e Sighting> {
        estate.intel.placed().filter(move |it| {
            let legs = [self.from, self.to].map(|end| it.at.nearest_on(end, self.via));
            legs.into_iter().any(|at| at.within(it.at, it.range + fx(GUARDED)))
        })
    }

    /// The least guarded to a place where the enemy mines, straight or by a flank. Unless a
    /// party only probes, it must be able to deal with all who are on it.
    fn best(estate: &Estate, party: &[SquadView], probes: bool) -> Option<Self> {
        let (view, from) = (&estate.view, Vec2::mean(party.iter().map(SquadView::centre))?);
        let refineries = view.landmarks().filter(|it| {
            let works = it.health > 50 && estate.is_rival(it.id.seat);
            works && view.rules().buildings[it.kind].purpose == Purpose::Refinery
        });
        let refineries = refineries.map(|it| (REFINERY, it.plot.outside(from, fx(6))));
        let mut places: Vec<_> =
            estate.intel.miners().map(|at| (0, at)).chain(refineries).collect();
        places.sort_by_key(|it| (it.1 - from).norm());
        places.dedup_by(|later, nearer| later.0 >= nearer.0 && later.1.within(nearer.1, fx(20)));
        let courses = places.into_iter().take(PLACES).flat_map(|(dull, to)| {
            let (half, aside) = (from + (to - from) * ratio(2, 3), (to - from).right() / 3);
            [to, half + aside, half - aside].map(|via| (dull, Self { from, via, to }))
        });
        let mut ground = estate.ground();
        let open =
            courses.filter(|it| it.1.via == it.1.to || ground.is_open(CellPos::of(it.1.via)));
        let (_, best) = open.min_by_key(|&(dull, it)| {
            let guard: u64 = it.guards(estate).map(|it| u64::from(it.strength)).sum();
            (guard, from.distance(it.via) + it.via.distance(it.to) + fx(dull))
        })?;
        let menace = estate.menace(party, &intelligence::force(best.guards(estate)));
        (probes || menace < strength(party)).then_some(best)
    }
}

impl Raid {
    /// The fastest of some guards, if there is anything for them to go for. The first raid of a
    /// game `probes`.
    pub fn of(estate: &Estate, guards: &[SquadView], probes: bool) -> Option<Self> {
        let mut party: Vec<_> = guards.iter().copied().filter(is_fit).collect();
        party.sort_by_key(|it| (std::cmp::Reverse(it.speed()), it.strength()));
        let enough = (1..party.len()).find(|&n| strength(&party[..n]) >= PARTY.1);
        party.truncate(enough.unwrap_or(party.len()));
        (strength(&party) >= PARTY.0 && Course::best(estate, &party, probes).is_some()).then(|| {
            Self {
                squads: party.iter().map(SquadView::id).collect(),
                since: estate.view.tick(),
                probes,
            }
        })
    }

    pub fn has(&self, squad: &SquadView) -> bool {
        self.squads.contains(&squad.id())
    }

    /// Adds its orders, and says whether it goes on. If not, it is gone or on its way to the camp.
    pub fn command(&mut self, estate: &Estate, camp: Vec2, orders: &mut Vec<Order>) -> bool {
        let party: Vec<_> = estate.army.iter().copied().filter(|it| self.has(it)).collect();

        let struck = |it: &SquadView| {
            it.strength() < it.cost() || it.robots().any(|it| it.hit > Some(self.since))
        };
        self.probes &= !party.iter().any(struck);
        let fresh = estate.view.tick().saturating_sub(self.since) < STAMINA
            && !party.iter().all(SquadView::is_cut_off);
        let Some(Course { from: at, via, to: goal }) =
            Course::best(estate, &party, self.probes).filter(|_| fresh)
        else {
            order(party, Command::Move(Goal::Point(camp)), orders);
            return false;
        };
        let within = |it: &SquadView, metres| it.centre().within(goal, fx(metres));
        let prey = |test: &dyn Fn(&SquadView) -> bool| {
            let near =
                |it: &SquadView| it.centre().within(at, fx(POUNCE)) && within(it, 25) && test(it);
            nearest(&estate.enemies.iter().copied().filter(near).collect::<Vec<_>>(), at)
        };
        let victim = prey(&|it| it.chore() == Some(Chore::Miner))
            .or_else(|| prey(&|it| it.building().is_some_and(|it| it.operates())));
        for squad in party {
            let hunting = task(&squad).squad().and_then(|id| estate.view.squad(id));
            match victim.filter(|it| squad.can_harm(it)) {
                _ if hunting.is_some_and(|it| it.building().is_none() && within(&it, 40)) => {}
                Some(it) if task(&squad) == Task::Attack(it.id()) => {}
                Some(it) => order([squad], Command::Attack(it.id()), orders),
                None if task(&squad).post().is_some_and(|it| it.at.within(via, fx(25))) => {}
                None => order([squad], Command::AttackMove(Goal::Point(via)), orders),
            }
        }
        true
    }
}
