//! The army in a conquest. Troops gather in a camp and guard the base, until there are enough for
//! a wave.

use super::estate::{Estate, is_dangerous, strength};
use super::wave::{self, Wave};
use crate::ai::general::General;
use crate::ai::{Level, mechanic, nearest, order, task};
use crate::math::{Vec2, fx};
use crate::rules::{Purpose, SEAT_LIMIT};
use crate::sim::{Command, Goal, Order, SquadId, SquadView, Task, stock_source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The tonnes of troops in the first wave, which is a raid, and the tick before which it stays.
const RAID: (u32, u32) = (500, 2700);

/// The least in a later wave. It rises with each that was not enough.
const WAVE: RangeInclusive<u32> = 2000..=3000;

/// The game seconds of income that an enemy is reckoned to spend while a wave is on its way.
const MARCH: i64 = 150;

/// Troops in camp go whatever their chances, once they have not grown for so many ticks.
const PATIENCE: u32 = 3600;

/// Ticks for which an enemy that is out of sight is reckoned with.
const MEMORY: u32 = 2400;

/// Ticks between scouts.
const SCOUTING: u32 = 4500;

/// Guards that are idle further from the camp than this many metres go back to it.
const CAMP: i32 = 45;

/// What it remembers of the war.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Campaign {
    /// Where troops gather, and where home was when that was chosen.
    camp: Option<(Vec2, Vec2)>,
    waves: Vec<Wave>,
    /// The strength with which the last set out.
    launched: Option<u32>,
    /// The most that the guards have been worth since then, and the tick at which they came to that.
    peak: (u32, u32),
    /// Fights raiders.
    warden: General,
    /// The strength of each armed enemy, and the tick at which it was last seen.
    seen: BTreeMap<SquadId, (u32, u32)>,
    /// The last tick at which it had a scout.
    scouted: Option<u32>,
}

impl Campaign {
    pub fn camp(&self) -> Option<Vec2> {
        self.camp.map(|camp| camp.0)
    }

    pub fn is_barred(&self) -> bool {
        self.waves.iter().any(Wave::is_barred)
    }

    pub fn wants_scout(&self, estate: &Estate) -> bool {
        !estate.miners.is_empty()
            && self.scouted.is_none_or(|tick| estate.view.tick() > tick + SCOUTING)
    }

    /// The troops that are in no wave.
    pub fn guards<'w>(&self, estate: &Estate<'w>) -> impl Iterator<Item = SquadView<'w>> {
        estate.army.iter().copied().filter(|it| !self.waves.iter().any(|wave| wave.has(it)))
    }

    /// Adds this batch's orders. `unexplored` is ground near home that someone should go and see.
    pub fn command(&mut self, estate: &Estate, unexplored: Option<Vec2>, orders: &mut Vec<Order>) {
        self.observe(estate);
        start_programs(estate, orders);
        let camp = self.pitch_camp(estate);
        let guarding = strength(&self.guards(estate).collect::<Vec<_>>());
        // A wave comes back for a raid that the guards cannot stop, if it is not yet far off.
        let overrun = estate.level != Level::Rush && strength(&estate.raiders) > guarding + RAID.0;
        self.waves.retain(|wave| !(overrun && wave.is_nearer_home(estate)));
        wave::merge(&mut self.waves, estate);
        self.waves.retain_mut(|wave| wave.command(estate, camp, orders));

        let guards: Vec<_> = self.guards(estate).collect();
        if guarding > self.peak.0 || !estate.raiders.is_empty() {
            self.peak = (guarding, estate.view.tick());
        }
        if !estate.raiders.is_empty() {
            self.defend(estate, &guards, orders);
        } else if self.is_time(estate, &guards) {
            (self.launched, self.peak) = (Some(strength(&guards)), (0, estate.view.tick()));
            self.waves.push(Wave::of(&guards));
        } else {
            gather(estate, &guards, camp, unexplored, orders);
        }
    }

    fn observe(&mut self, estate: &Estate) {
        let (view, now) = (&estate.view, estate.view.tick());
        let armed = estate.enemies.iter().filter(|it| is_dangerous(it));
        self.seen.extend(armed.map(|foe| (foe.id(), (foe.strength(), now))));
        self.seen.retain(|&id, seen| {
            now < seen.1 + MEMORY && view.squad(id).is_none_or(|it| it.alive() > 0)
        });
        self.scouted = estate.scouts.first().map(|_| now).or(self.scouted);
    }

    /// Open ground in front of the base, off the ore.
    fn pitch_camp(&mut self, estate: &Estate) -> Vec2 {
        self.camp.take_if(|camp| !camp.1.within(estate.home, fx(20)));
        let pitch = || {
            let (view, near) = (&estate.view, estate.place(55, 0));
            let largest = view.rules().buildings.for_purpose(Purpose::Command);
            let site = largest.and_then(|kind| view.find_site(kind, near, 4));
            (site.map_or(near, |plot| plot.centre()), estate.home)
        };
        self.camp.get_or_insert_with(pitch).0
    }

    /// Whether the guards should set out.
    fn is_time(&self, estate: &Estate, guards: &[SquadView]) -> bool {
        let (own, now) = (strength(guards), estate.view.tick());
        let known =
            |seat: u8| self.seen.iter().filter(move |it| it.0.seat.0 == seat).map(|it| it.1.0);
        let foe = (0..SEAT_LIMIT).map(|seat| known(seat).sum::<u32>()).max().unwrap_or(0);
        let recruits = estate.economy.income.saturating_mul_int(MARCH).saturating_to_num::<u32>();
        let Some(last) = self.launched.filter(|_| estate.level != Level::Rush) else {
            return own > 0 && (estate.level == Level::Rush || (own >= RAID.0 && now >= RAID.1));
        };
        let wanted = match estate.level {
            Level::Easy => (WAVE.start() + recruits) / 2,
            _ => (last * 6 / 5)
                .clamp(*WAVE.start(), *WAVE.end())
                .max((foe * 5 / 4).saturating_add(recruits)),
        };
        own >= wanted || (own > 0 && now > self.peak.1 + PATIENCE)
    }

    /// The guards go for the raider that is nearest to home, as one body.
    fn defend(&mut self, estate: &Estate, guards: &[SquadView], orders: &mut Vec<Order>) {
        let guards = mechanic::command(guards, &estate.raiders, false, orders);
        if let Some(first) = nearest(&estate.raiders, estate.home) {
            let (view, foes) = (&estate.view, &estate.raiders);
            self.warden.command(view, estate.level, &guards, foes, first.centre(), orders);
        }
    }
}

/// Gives scouts and gunners the programs that suit them, and workers their chores if they lack them.
fn start_programs(estate: &Estate, orders: &mut Vec<Order>) {
    let idle = |squad: &&SquadView| squad.programs().all(|program| program.fault().is_some());
    let scouts =
        estate.scouts.iter().filter(|it| it.programs().all(|it| it.source.name != "scout"));
    // A scout's program would wait for the march to the camp to end.
    order(scouts.clone().copied(), Command::Stop, orders);
    let workers = estate.miners.iter().chain(&estate.haulers).filter(idle);
    let chores = workers.filter_map(|it| Some((it.id(), it.chore()?.name())));
    for (id, name) in scouts.map(|it| (it.id(), "scout")).chain(chores) {
        orders.push(Order::Program { squads: vec![id], source: stock_source(name), whole: false });
    }
    if matches!(estate.level, Level::Normal | Level::Hard) {
        mechanic::program(&estate.army, orders);
    }
}

/// Calls strays back to the camp. The fastest guard goes to see ground that is wanted.
fn gather(
    estate: &Estate,
    guards: &[SquadView],
    camp: Vec2,
    unexplored: Option<Vec2>,
    orders: &mut Vec<Order>,
) {
    let bound_for = |squad: &SquadView, at: Vec2| match task(squad) {
        Task::AttackMove(post) | Task::Move(post) => post.at.within(at, fx(CAMP)),
        Task::Idle => squad.centre().within(at, fx(CAMP)),
        _ => false,
    };
    let mut guards = guards.to_vec();
    guards.sort_by_key(|it| (it.speed(), std::cmp::Reverse(it.id())));
    if let Some(at) = unexplored
        && let Some(runner) = guards.pop()
        && !bound_for(&runner, at)
    {
        order([runner], Command::AttackMove(Goal::Point(at)), orders);
    }
    guards.retain(|it| !bound_for(it, camp) && !it.is_engaged());
    let wing = estate.front.unit().right() * fx(5 * guards.len().min(6) as i32);
    order(guards, Command::AttackMove(Goal::Line(camp - wing, camp + wing)), orders);
}
