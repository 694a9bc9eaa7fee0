//! How the computer storms and holds castles.
//!
//! Each batch begins with an [`Appraisal`]: the facts of every zone and wall, and from those their
//! values. `attack` and `defence` then give squads their parts by those values. What a squad is
//! meant to do is noted in the world, so there is little to remember, and a fresh computer carries
//! on where another left off.

mod appraisal;
mod attack;
mod defence;
mod engines;
mod troops;
mod values;

pub use appraisal::{Appraisal, WallState, ZoneState};

use super::battle::rush;
use super::{Level, mechanic, order, task};
use crate::map::{CellPos, Ground, Zones};
use crate::math::{Vec2, fx};
use crate::rules::Gait;
use crate::sim::{Command, Goal, Order, SquadView, Task, View};
use attack::{Attack, Prospect};
use defence::Defence;
use serde::{Deserialize, Serialize};
use troops::{Arm, is_armed, strength};

/// What a level knows of siegecraft.
#[derive(Clone, Copy)]
struct Skill {
    /// The width of the breach that it makes before it goes in, in metres.
    breach: u8,
    /// It waits out of bowshot, breaks off a lost assault, masses its defence and bars breaches.
    wary: bool,
    /// It stones the defenders before and during an assault, and shoots from ramparts that it takes.
    bombards: bool,
    /// It stands loose under fire, and clear of a wall that is being stoned.
    spreads: bool,
}

impl Skill {
    fn of(level: Level) -> Self {
        let (wary, hard) = (level != Level::Easy, level == Level::Hard);
        Self {
            breach: if wary { 7 } else { 3 },
            wary,
            bombards: hard && true,
            spreads: hard && true,
        }
    }
}

/// What the computer remembers of a siege, on either side of the walls.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Castellan {
    attack: Attack,
    defence: Defence,
}

impl Castellan {
    /// Adds this batch's orders for some squads. Says whether they could still win.
    pub fn command<'w>(
        &mut self,
        view: &View<'w>,
        level: Level,
        own: &[SquadView<'w>],
        orders: &mut Vec<Order>,
    ) -> bool {
        let (Some(siege), Some(zones), Some(first)) = (view.siege(), view.zones(), own.first())
        else {
            return true;
        };
        let (attacks, skill) = (first.team() == siege.attackers, Skill::of(level));
        let enemies: Vec<_> = view.enemies().collect();
        let troops = mechanic::command(own, &enemies, false, orders);
        let enemies: Vec<_> = enemies.into_iter().filter(is_armed).collect();
        match (attacks, level) {
            (true, Level::Rush) => rush_in(view, &troops, siege.castle().keep.centre(), orders),
            (false, Level::Rush) => {
                rush(&troops, &enemies, view.sides()[0].start.at.centre(), orders)
            }
            (false, _) => {
                self.defence.command(view, zones, siege.attackers, skill, &troops, &enemies, orders)
            }
            (true, _) => {
                let prospect = self.attack.command(view, zones, skill, &troops, &enemies, orders);
                let spent = strength(own) * 3 < strength(&enemies);
                return !spent && (prospect != Prospect::Hopeless || troops.len() < own.len() / 2);
            }
        }
        true
    }
}

/// The first cell of wall on the straight way from a squad to a place.
pub(super) fn wall_before(view: &View, squad: &SquadView, goal: Vec2) -> Option<CellPos> {
    let mut ground = Ground::new(view.map(), squad.team()).at_gait(Gait::Level);
    ground.first(squad.centre(), goal, |ground, cell| {
        ground.kind(cell).is_some_and(|kind| kind.hit_points > 0) && !ground.is_open(cell)
    })
}

/// Engines break whatever is in their way, and everyone else makes straight for the keep.
fn rush_in(view: &View, troops: &[SquadView], keep: Vec2, orders: &mut Vec<Order>) {
    for squad in troops.iter().filter(|it| task(it) == Task::Idle && it.foe().is_none()) {
        let breaks = Arm::of(squad) == Arm::Engine || squad.model().is_some();
        match wall_before(view, squad, keep).filter(|_| breaks && squad.penetration() > 0) {
            Some(wall) => order([*squad], Command::Breach(wall), orders),
            None => order([*squad], Command::AttackMove(Goal::Point(keep)), orders),
        }
    }
}

/// An attack on a base that may be walled in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Storm {
    /// The place that it last looked round, the tick, and the zones that it found.
    survey: Option<(Vec2, u32, Option<Zones>)>,
    attack: Attack,
}

impl Storm {
    /// If walls part some troops from a place, and they can get through, adds the orders that take
    /// them in and says so.
    pub fn command<'w>(
        &mut self,
        view: &View<'w>,
        level: Level,
        keep: Vec2,
        troops: &[SquadView<'w>],
        enemies: &[SquadView<'w>],
        orders: &mut Vec<Order>,
    ) -> bool {
        /// Ticks after which it looks again at a place that was not walled in, and at one that was.
        const AGAIN: [u32; 2] = [300, 6000];
        let Some(leader) = super::nearest(troops, keep) else { return false };
        self.survey.take_if(|(at, tick, zones)| {
            !at.within(keep, fx(10)) || view.tick() > *tick + AGAIN[usize::from(zones.is_some())]
        });
        let near = leader.centre().within(keep, fx(2 * Zones::BASE_REACH));
        if self.survey.is_none() && near && wall_before(view, &leader, keep).is_some() {
            let outside = CellPos::of(leader.centre());
            let zones =
                Zones::derive(view.map(), CellPos::of(keep), outside, Zones::BASE_REACH, &[]);
            *self = Self { survey: Some((keep, view.tick(), zones)), attack: Attack::default() };
        }
        let Some((_, _, Some(zones))) = &self.survey else { return false };
        let (mut batch, skill) = (Vec::new(), Skill::of(level));
        let troops: Vec<_> = troops.iter().copied().filter(is_armed).collect();
        let enemies: Vec<_> = enemies.iter().copied().filter(is_armed).collect();
        let working = self.attack.command(view, zones, skill, &troops, &enemies, &mut batch)
            == Prospect::Working;
        orders.extend(batch.into_iter().filter(|_| working));
        let meant: Vec<_> = troops
            .iter()
            .filter(|it| !working && it.intent().is_some())
            .map(SquadView::id)
            .collect();
        orders.extend((!meant.is_empty()).then_some(Order::Intend { squads: meant, intent: None }));
        working
    }

    /// Whether the place that it last looked at is walled in.
    pub fn is_walled(&self) -> bool {
        self.survey.as_ref().is_some_and(|survey| survey.2.is_some())
    }
}
