//! The army in a conquest. Troops gather in a camp and guard the base, until there are enough for
//! a wave. Meanwhile a few go raiding.

use super::defence::{self, Defence};
use super::estate::Estate;
use super::leads;
use super::raid::Raid;
use super::wave::{self, Wave};
use crate::ai::intelligence::{self, Sighting};
use crate::ai::{Level, mechanic, strength};
use crate::math::{Vec2, fx};
use crate::rules::Purpose;
use crate::sim::{Order, SquadView, stock_source};
use serde::{Deserialize, Serialize};

/// The game seconds of income that an enemy is reckoned to spend while a wave is on its way.
const MARCH: i64 = 120;

/// Ticks of waiting for each hundredth by which it lowers the margin that it asks of a wave.
const RESTLESS: u32 = 150;

/// The same for ticks that its build-up has still to run, and each hundredth by which it raises it.
const CAUTIOUS: u32 = 80;

/// The tonnes of troops that are worth sending after a wave, or calling one back for.
const HANDFUL: u32 = 500;

/// Ticks between looks at whether to set out.
const COUNCIL: u32 = 90;

/// What it remembers of the war.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Campaign {
    /// Where troops gather, and where home was when that was chosen.
    camp: Option<(Vec2, Vec2)>,
    defence: Defence,
    waves: Vec<Wave>,
    raid: Option<Raid>,
    /// The last ticks at which it had a wave out, or else took the seat, and a raid.
    waged: Option<u32>,
    raided: Option<u32>,
    /// The tick of the next look at whether to set out.
    council: u32,
    /// Whether the base that it would go for was walled in, at the last.
    walls: bool,
}

impl Campaign {
    pub fn camp(&self) -> Option<Vec2> {
        self.camp.map(|camp| camp.0)
    }

    pub fn has_seen_walls(&self) -> bool {
        self.walls || self.waves.iter().any(Wave::is_barred)
    }

    /// The troops that are in no wave or raid.
    pub fn guards<'w>(&self, estate: &Estate<'w>) -> Vec<SquadView<'w>> {
        let away = |it: &SquadView| {
            self.waves.iter().any(|wave| wave.has(it)) || self.raid.iter().any(|raid| raid.has(it))
        };
        estate.army.iter().copied().filter(|it| !away(it)).collect()
    }

    /// Adds this batch's orders. `unexplored` is ground near home that someone should go and see.
    pub fn command(&mut self, estate: &Estate, unexplored: Option<Vec2>, orders: &mut Vec<Order>) {
        let (now, camp) = (estate.view.tick(), self.pitch_camp(estate));
        start_programs(estate, orders);
        self.recall(estate);
        wave::merge(&mut self.waves, estate);
        self.waged = self.waged.filter(|_| self.waves.is_empty()).or(Some(now));
        self.raided = self.raid.as_ref().map(|_| now).or(self.raided);

        // Whoever turns back in this batch has its orders, and is a guard from the next.
        let guards = self.guards(estate);
        self.waves.retain_mut(|wave| wave.command(estate, camp, orders));
        self.raid.take_if(|raid| !raid.command(estate, camp, orders));
        let guards = self.defence.command(estate, guards, orders);
        // A pest must not keep the whole army at home.
        let calm = strength(&estate.raiders) <= strength(&guards) / 8;
        if now >= self.council && calm {
            self.council = now + COUNCIL;
            self.walls =
                leads::nearest(estate, camp).is_some_and(|it| leads::is_walled(estate, it.seat));
            if self.set_out(estate, &guards, camp) {
                return;
            }
        }
        defence::gather(estate, guards, camp, unexplored, orders);
    }

    /// Troops come back for a raid that the guards cannot stop, if they are not yet far off.
    fn recall(&mut self, estate: &Estate) {
        let guarding = strength(&self.guards(estate));
        if estate.level != Level::Rush && strength(&estate.raiders) > guarding + HANDFUL {
            self.waves.retain(|wave| !wave.is_nearer_home(estate));
            self.raid = None;
        }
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

    /// Makes a wave or a raid of the guards, if it is time for one, and says whether it has.
    fn set_out(&mut self, estate: &Estate, guards: &[SquadView], camp: Vec2) -> bool {
        let (now, (first, between)) = (estate.view.tick(), estate.policy.raids);
        let gathered =
            |it: &SquadView| estate.level == Level::Rush || it.centre().within(camp, fx(70));
        let ready: Vec<_> = guards.iter().copied().filter(gathered).collect();
        if self.is_time(estate, &ready, camp) {
            self.waves.push(Wave::of(&ready));
            return true;
        }
        let due = self.raided.map_or(first, |tick| tick.saturating_add(between));
        if now >= due && self.raid.is_none() {
            self.raid = Raid::of(estate, &ready, self.raided.is_none());
            return self.raid.is_some();
        }
        false
    }

    /// Whether some troops, with the waves that are out, are enough for what they would meet.
    fn is_time(&self, estate: &Estate, ready: &[SquadView], camp: Vec2) -> bool {
        let (policy, now) = (&estate.policy, estate.view.tick());
        let waited = now.saturating_sub(self.waged.unwrap_or(now).max(policy.build_up)) / RESTLESS;

        if self.waves.iter().any(Wave::is_barred) && ready.iter().any(|it| it.role().is_engine()) {
            return true;
        }
        let least = if self.waves.is_empty() { policy.wave } else { policy.wave.min(HANDFUL) };
        let least = least - least / 100 * waited.min(100);
        if ready.is_empty() || now < policy.truce || strength(ready) < least {
            return false;
        }
        let Some(lead) = leads::nearest(estate, camp) else { return true };
        let meets = |it: &&Sighting| match it.is_building {
            true => it.at.within(lead.at, fx(90)),
            false => it.seat == lead.seat || it.at.within(lead.at, fx(150)),
        };
        let out = estate.army.iter().filter(|it| self.waves.iter().any(|wave| wave.has(it)));
        let own: Vec<_> = ready.iter().chain(out).copied().collect();
        let recruits = estate.economy.income.saturating_mul_int(MARCH).saturating_to_num::<u32>();
        let menace = estate.menace(&own, &intelligence::force(estate.intel.all().filter(meets)));
        // With no scout it cannot tell that the enemy is weak.
        let blind = if estate.scouts.is_empty() { strength(&own) / 2 } else { 0 };
        let menace = menace.max(blind);
        let early = policy.build_up.saturating_sub(now) / CAUTIOUS;
        let margin = u64::from((policy.margin + early).saturating_sub(waited));
        u64::from(strength(&own)) * 100 >= u64::from(menace.saturating_add(recruits)) * margin
    }
}

/// Gives gunners the programs that suit them, and workers their chores if they lack them.
fn start_programs(estate: &Estate, orders: &mut Vec<Order>) {
    let idle = |squad: &&SquadView| squad.programs().all(|program| program.fault().is_some());
    let workers = estate.miners.iter().chain(&estate.haulers).filter(idle);
    let chores = workers.filter_map(|it| Some((it.id(), it.chore()?.name())));
    for (id, name) in chores {
        orders.push(Order::Program { squads: vec![id], source: stock_source(name), whole: false });
    }
    if matches!(estate.level, Level::Normal | Level::Hard) {
        mechanic::program(&estate.army, orders);
    }
}
