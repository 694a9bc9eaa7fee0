//! What the guards do: meet raiders in numbers that will do, and otherwise gather in the camp.

use super::estate::{AT_HOME, Estate, LATELY};
use crate::ai::general::General;
use crate::ai::intelligence;
use crate::ai::{mechanic, nearest, order, rush, strength, task};
use crate::math::{Vec2, fx};
use crate::sim::{BuildingView, Command, Goal, Order, SquadView, Task};
use serde::{Deserialize, Serialize};

/// Raiders within so many metres of the foremost are one band.
const BAND: i32 = 90;

/// No more bands than this are met at once.
const BANDS: usize = 3;

/// A band is met with so many times its strength, if there is that much.
const AMPLE: u32 = 3;

/// Raiders this many metres from home, or from most of the guards, are fought whatever the odds, as
/// are those who have the camp in range.
const AT_BAY: (i32, i32) = (60, 45);

/// Guards that are idle further from their post than this many metres go back to it.
const CAMP: i32 = 45;

/// What it remembers of fighting at home.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Defence {
    general: General,
}

impl Defence {
    /// Sends guards against each band of raiders, the nearest to home first. Gives those who are left.
    pub fn command<'w>(
        &mut self,
        estate: &Estate<'w>,
        mut guards: Vec<SquadView<'w>>,
        orders: &mut Vec<Order>,
    ) -> Vec<SquadView<'w>> {
        let mut raiders = estate.raiders.clone();
        if raiders.is_empty() {
            self.general = General::default();
        }
        for n in 0..BANDS {
            let Some(at) = nearest(&raiders, estate.home).map(|it| it.centre()) else { break };
            raiders.retain(|it| !it.centre().within(at, fx(BAND)));
            // Whoever comes behind them is part of the fight.
            let band: Vec<_> =
                estate.foes().filter(|it| it.centre().within(at, fx(BAND))).collect();
            let party = detach(estate, &mut guards, &band, at);
            let party = mechanic::command(&party, &band, false, orders);
            // Forming a line against a few would only give them time.
            if n == 0 && strength(&band) > strength(&party) / 2 {
                self.general.command(&estate.view, estate.level, &party, &band, at, orders);
            } else {
                rush(&party, &band, at, orders);
            }
        }
        if let Some(at) = sniper(estate).filter(|_| estate.raiders.is_empty()) {
            let due = guards.drain(..).filter(|it| !is_bound_for(it, at) && it.foe().is_none());
            order(due, Command::AttackMove(Goal::Point(at)), orders);
        }
        guards
    }
}

/// Takes out the guards who should meet a band: those who can be there soonest. None goes if all
/// of them would lose, as they do better to wait by the towers for recruits.
fn detach<'w>(
    estate: &Estate<'w>,
    guards: &mut Vec<SquadView<'w>>,
    band: &[SquadView<'w>],
    at: Vec2,
) -> Vec<SquadView<'w>> {
    let able = |it: &mut SquadView| band.iter().any(|foe| it.can_harm(foe));
    let mut party: Vec<_> = guards.extract_if(.., able).collect();
    let towers = estate.towers().filter(|it| it.centre().within(at, it.range() + fx(10)));
    let all: Vec<_> = party.iter().copied().chain(towers).collect();
    let known = estate.intel.placed().filter(|it| it.at.within(at, fx(BAND + 30)));
    let menace = estate.menace(&all, &intelligence::force(known));
    let close = |it: &SquadView| {
        let at_home = i32::from(it.centre().within(estate.home, fx(AT_HOME)));
        let reach = |foe| ((estate.reach(foe) + fx(15)) * at_home).max(fx(AT_BAY.1));
        band.iter().any(|foe| foe.centre().within(it.centre(), reach(foe)))
    };
    let cornered = at.within(estate.home, fx(AT_BAY.0))
        || strength(party.iter().filter(|it| close(it))) > strength(&party) / 2;
    let mut enough = party.len();
    // An outpost is not worth an even fight, with the enemy's recruits nearer to it than its own.
    let menace_out = if at.within(estate.home, fx(AT_HOME * 3 / 2)) {
        menace
    } else {
        menace.saturating_add(menace / 2)
    };
    if !cornered && estate.is_daunted(strength(&all), menace_out) {
        enough = 0;
    } else if estate.policy.wary {
        party.sort_by_key(|it| it.centre().distance(at).to_bits() / it.speed().to_bits().max(1));
        let ample = menace.max(strength(band)).saturating_mul(AMPLE);
        enough = (1..enough).find(|&n| strength(&party[..n]) >= ample).unwrap_or(enough);
    }
    guards.extend(party.drain(enough..));
    party
}

/// Where to look for something that shells a building from out of sight.
fn sniper(estate: &Estate) -> Option<Vec2> {
    let view = &estate.view;
    let shelled = |it: &&BuildingView| {
        let mut hits =
            view.squad(it.id()).into_iter().flat_map(|it| it.robots()).flat_map(|it| it.hit);
        hits.any(|tick| view.tick().saturating_sub(tick) < LATELY)
    };
    let at = estate.base.iter().find(shelled)?.at();
    let seen = estate.intel.placed().filter(|it| it.at.within(at, it.range + fx(30)));
    let guess = view.map().clamp(at + estate.front.unit() * fx(50));
    Some(seen.max_by_key(|it| it.range).map_or(guess, |it| it.at))
}

/// Whether a squad is at a place, or on its way there.
pub fn is_bound_for(squad: &SquadView, at: Vec2) -> bool {
    match task(squad) {
        Task::AttackMove(post) | Task::Move(post) => post.at.within(at, fx(CAMP)),
        Task::Idle => squad.centre().within(at, fx(CAMP)),
        _ => false,
    }
}

/// Calls strays back to the camp. The fastest guard goes to see ground that is wanted.
pub fn gather(
    estate: &Estate,
    mut guards: Vec<SquadView>,
    camp: Vec2,
    unexplored: Option<Vec2>,
    orders: &mut Vec<Order>,
) {
    guards.sort_by_key(|it| (it.speed(), std::cmp::Reverse(it.id())));
    if let Some(at) = unexplored
        && let Some(runner) = guards.pop()
        && !is_bound_for(&runner, at)
    {
        order([runner], Command::AttackMove(Goal::Point(at)), orders);
    }
    guards.retain(|it| !is_bound_for(it, camp) && !it.is_engaged());
    let wing = estate.front.unit().right() * fx(5 * guards.len().min(6) as i32);
    // Those who have been kept from a raid must not be drawn into it on their way.
    let command = if estate.raiders.is_empty() { Command::AttackMove } else { Command::Move };
    order(guards, command(Goal::Line(camp - wing, camp + wing)), orders);
}
