//! One body of troops on its way to destroy a command centre. The general fights its battles.

use super::estate::Estate;
use super::leads::{self, is_command};
use crate::ai::general::General;
use crate::ai::intelligence::{self, Sighting, is_dangerous};
use crate::ai::siege::{Storm, wall_before};
use crate::ai::{Level, mechanic, nearest, order, rush, scouting, strength, task};
use crate::map::Zones;
use crate::math::{Vec2, fx};
use crate::sim::{Command, Goal, Order, SquadId, SquadView, Task};
use serde::{Deserialize, Serialize};

/// It takes notice of enemies within so many metres of any of its squads.
const HORIZON: i32 = 90;

/// It reckons with troops within so many metres, when it judges whether to go on.
const OUTLOOK: i32 = 120;

/// Waves whose middles come this near become one.
const TOGETHER: i32 = 60;

/// It leaves its ranks to raze what is within so many metres of its middle.
const RAZE: i32 = 55;

/// It does not turn aside for enemies that it outweighs so many times.
const TRIFLE: u32 = 8;

/// Troops that attack together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wave {
    squads: Vec<SquadId>,
    general: General,
    storm: Storm,
    /// Whether it was working its way through walls in the last batch.
    storming: bool,
}

/// Makes one of any two waves that have met.
pub fn merge(waves: &mut Vec<Wave>, estate: &Estate) {
    waves.dedup_by(|later, earlier| {
        let middles = later.middle(estate).zip(earlier.middle(estate));
        let met = middles.is_some_and(|(one, other)| one.within(other, fx(TOGETHER)));
        earlier.squads.extend(later.squads.iter().filter(|_| met));
        met
    });
}

/// Whether some troops should turn back from all that they know to be near. It is too late for
/// that once much of the enemy is upon them: those who turn their backs in a melee are cut down.
fn is_lost(estate: &Estate, troops: &[SquadView], middle: Vec2) -> bool {
    let near = |it: &&Sighting| {
        let reach = if it.is_building { it.range + fx(25) } else { fx(OUTLOOK) };
        troops.iter().any(|squad| squad.centre().within(it.at, reach))
    };
    let foes = intelligence::force(estate.intel.placed().filter(near));
    let helps = |it: &SquadView| it.centre().within(middle, fx(HORIZON)) && is_dangerous(it);
    let friends = estate.view.squads().filter(|it| !estate.is_rival(it.id().seat) && helps(it));
    let others = friends.filter(|it| troops.iter().all(|squad| squad.id() != it.id()));
    let own: Vec<_> = troops.iter().copied().chain(others).collect();
    let pinned = strength(troops.iter().filter(|it| it.is_engaged()));
    pinned < strength(troops) / 3 && estate.is_daunted(strength(&own), estate.menace(&own, &foes))
}

impl Wave {
    pub fn of(squads: &[SquadView]) -> Self {
        Self {
            squads: squads.iter().map(SquadView::id).collect(),
            general: General::default(),
            storm: Storm::default(),
            storming: false,
        }
    }

    pub fn has(&self, squad: &SquadView) -> bool {
        self.squads.contains(&squad.id())
    }

    fn troops<'w>(&self, estate: &Estate<'w>) -> impl Iterator<Item = SquadView<'w>> {
        estate.army.iter().copied().filter(|squad| self.has(squad))
    }

    fn middle(&self, estate: &Estate) -> Option<Vec2> {
        Vec2::mean(self.troops(estate).map(|squad| squad.centre()))
    }

    /// Whether it has come to a walled base.
    pub fn is_barred(&self) -> bool {
        self.storm.is_walled()
    }

    /// Whether it is nearer to home than to where it is going.
    pub fn is_nearer_home(&self, estate: &Estate) -> bool {
        let Some(at) = self.middle(estate) else { return true };
        leads::nearest(estate, at)
            .is_none_or(|goal| (at - estate.home).norm() < (at - goal.at).norm())
    }

    /// Adds its orders, and says whether it goes on. If not, it is gone or on its way to the camp.
    pub fn command(&mut self, estate: &Estate, camp: Vec2, orders: &mut Vec<Order>) -> bool {
        let troops: Vec<_> = self.troops(estate).collect();
        let Some(middle) = self.middle(estate) else { return false };
        if is_lost(estate, &troops, middle) {
            let free = troops.into_iter().filter(|it| !it.is_engaged() || it.model().is_some());
            order(free, Command::Move(Goal::Point(camp)), orders);
            return false;
        }
        let within = |foe: &SquadView, metres| {
            troops.iter().any(|it| it.centre().within(foe.centre(), fx(metres)) && it.can_harm(foe))
        };
        let (foes, prey): (Vec<_>, Vec<_>) =
            estate.enemies.iter().copied().filter(|it| within(it, OUTLOOK)).partition(is_dangerous);
        let near: Vec<_> = foes.iter().copied().filter(|it| within(it, HORIZON)).collect();
        let troops = mechanic::command(&troops, &near, false, orders);
        let Some(lead) = leads::nearest(estate, middle) else {
            scouting::sweep(&estate.view, &troops, orders);
            return true;
        };
        let pressing = |foe: &SquadView| {
            strength(&near) >= strength(&troops) / TRIFLE || foe.centre().within(middle, fx(RAZE))
        };
        let foe = nearest(&near, middle).filter(pressing);
        let target = victim(&prey, middle).filter(|_| foe.is_none());
        let objective = foe.or(target).map_or(lead.at, |it| it.centre());

        let keep = leads::keep(estate, lead.seat);
        let walled_off = |at: Vec2| {
            let first = nearest(&troops, at).filter(|_| at.within(keep, fx(Zones::BASE_REACH)));
            first.is_some_and(|it| wall_before(&estate.view, &it, at).is_some())
        };
        self.storming = ((self.storming && foe.is_none()) || walled_off(objective))
            && self.storm.command(&estate.view, estate.level, keep, &troops, &foes, orders);
        match target {
            _ if self.storming => {}
            Some(target) => {
                let due =
                    |it: &SquadView| it.can_harm(&target) && task(it) != Task::Attack(target.id());
                order(troops.into_iter().filter(due), Command::Attack(target.id()), orders);
                // The ranks are broken, so they are formed afresh.
                self.general = General::default();
            }
            None if estate.level == Level::Rush => rush(&troops, &near, objective, orders),
            None => {
                // The general leaves alone whoever has a foe, and a building is none to stay with.
                let razing = |it: &SquadView| {
                    task(it).squad().is_some_and(|id| prey.iter().any(|it| it.id() == id))
                };
                let (razers, troops): (Vec<_>, Vec<_>) =
                    troops.into_iter().partition(|it| foe.is_some() && razing(it));
                order(razers, Command::AttackArea(objective), orders);
                self.general.command(&estate.view, estate.level, &troops, &foes, objective, orders);
            }
        }
        true
    }
}

/// The nearest worker or working building that is within reach. A command centre is worth razing
/// to the end, and counts as twice as near.
fn victim<'w>(prey: &[SquadView<'w>], from: Vec2) -> Option<SquadView<'w>> {
    let works =
        |it: &SquadView| it.building().map_or(it.chore().is_some(), |it| !it.is_shut_down());
    let worth =
        |it: &SquadView| (works(it) || is_command(it)) && it.centre().within(from, fx(RAZE));
    let far = |it: &SquadView| (it.centre() - from).norm() / if is_command(it) { 4 } else { 1 };
    prey.iter().copied().filter(worth).min_by_key(far)
}
