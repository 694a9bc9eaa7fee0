//! How a computer player fights with one body of troops.
//!
//! The troops advance in a `line`, by bounds, and halt short of the enemy to gather. They stay
//! there while the `toll` is in their favour or the enemy is coming to them, and otherwise close.
//! At close quarters the line is let go. In the `fray` each squad has a target of its own, from
//! what `front` says of who is near it and who harms whom.

mod fray;
mod front;
mod line;
mod toll;

use super::skill::Skill;
use super::{Level, order, rush, task};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fx, Vec2, fx};
use crate::rules::Role;
use crate::sim::{
    Command, Formation, Goal, ORDER_SQUAD_LIMIT, Order, SquadId, SquadView, Task, View,
};
use fray::Fray;
use front::{Contact, Front, HORIZON, Unit, tonnes};
use line::Line;
use serde::{Deserialize, Serialize};
use toll::Toll;

/// Metres in one bound of the line.
const BOUND: i32 = 40;

/// A line fans out over the last so many metres of a bound.
const APPROACH: i32 = 18;

/// It gathers so many metres from the enemy, and lets the line go at so many.
const STAND_OFF: i32 = 115;
const CLOSE_QUARTERS: i32 = 55;

/// It forms the line again when the enemy has got so many metres away.
const PURSUIT: i32 = 75;

/// Ticks for which it stands and waits, while it gains nothing by it: as a rule, and if it bombards.
const PATIENCE: i32 = 300;
const LONG_PATIENCE: i32 = 900;

/// Likewise, the percentage of its troops that it stands to lose, if that is more than the enemy does.
const GALLING: i32 = 2;
const LONG_GALLING: i32 = 5;

/// Metres by which it falls back from a lost fight.
const FALL_BACK: i32 = 70;

/// Ticks with no blood drawn after which it stops manoeuvring, and forces a fight.
const STALEMATE: u32 = 1800;

/// Ticks for which it presses on at a place that it has found no way to, before it looks again.
const BARRED: u32 = 600;

/// What the troops are about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Stance {
    /// Coming up to the enemy.
    #[default]
    Advancing,
    /// Drawn up before it, and gaining nothing by that since a tick.
    Standing(u32),
    /// Going in, still in line.
    Closing,
    /// Each squad for itself.
    Loosed,
    /// With no way to the objective, pressing as near as they can until a tick.
    Barred(u32),
    /// Falling back, until they have formed again.
    Retreating,
}

/// What it remembers of the battle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct General {
    stance: Stance,
    line: Option<Line>,
    /// The squad that has been sent towards the objective, so that its route shows the way.
    guide: Option<SquadId>,
    toll: Toll,
}

impl General {
    /// Adds this batch's orders.
    pub fn command(
        &mut self,
        view: &View,
        level: Level,
        own: &[SquadView],
        enemies: &[SquadView],
        objective: Vec2,
        orders: &mut Vec<Order>,
    ) {
        // A place in the line may be out of reach, though the objective is not.
        let halted = |squad: &&SquadView| {
            self.line.is_none() && squad.is_cut_off() && squad.route().next().is_none()
        };
        let stop = own
            .iter()
            .filter(halted)
            .map(SquadView::centre)
            .min_by_key(|&at| (at - objective).norm());
        let troops = batter_walls(view, own, stop, objective, orders);
        let (front, skill) = (&Front::new(&troops, enemies, view.rules()), Skill::of(level));
        self.toll.count(view, front);
        if view.tick() > self.toll.blood + STALEMATE {
            self.line = None;
            return rush(&troops, enemies, objective, orders);
        }
        self.stance = self.next_stance(front, skill, view.tick());
        if skill.spreads {
            spread_out(front, orders);
        }
        let free =
            Fray::new(front, view, skill, self.stance == Stance::Loosed, self.line).command(orders);
        if matches!(self.stance, Stance::Loosed | Stance::Barred(_)) {
            self.line = None;
            let idle = free.iter().map(|unit| unit.squad);
            let idle = idle.filter(|squad| !matches!(task(squad), Task::AttackMove(_)));
            return order(idle, Command::AttackMove(Goal::Point(objective)), orders);
        }
        let halted = matches!(self.stance, Stance::Standing(_) | Stance::Retreating);
        let engines = skill.gathers && self.stance != Stance::Closing;
        let due =
            self.line.is_none_or(|line| !halted && line.is_formed(&free, engines, view.tick()));
        if !(due && self.advance(view, skill, front, &free, objective, orders))
            && let Some(line) = self.line
        {
            let firm = skill.gathers && front.contacts.iter().any(|near| !near.is_empty());
            free.iter().for_each(|unit| line.keep(unit, firm, orders));
        }
    }

    /// Whether troops are at close quarters, and losing more than the enemy and more than a few.
    pub fn is_worsted(&self, own: &[SquadView]) -> bool {
        let few = own.iter().map(|squad| squad.strength() / 12).fold(0, u32::saturating_add);
        self.stance == Stance::Loosed && self.toll.suffered > self.toll.dealt.max(few)
    }

    /// Breaks the fight off, and forms the troops again further from the enemy.
    /// Says whether there was ground to do that on.
    pub fn retreat(
        &mut self,
        view: &View,
        skill: Skill,
        own: &[SquadView],
        enemy: Vec2,
        orders: &mut Vec<Order>,
    ) -> bool {
        let front = Front::new(own, &[], view.rules());
        let free: Vec<_> = front.own.iter().copied().filter(|unit| !unit.is_locked()).collect();
        let Some(core) = front.core() else { return false };
        let (away, mut ground) =
            (Angle::of(core.at - enemy), Ground::new(view.map(), core.squad.team()));
        let line = [0, 30, -30, 60, -60].into_iter().find_map(|turn| {
            let at = core.at + (away + Angle::degrees(turn)).unit() * fx(FALL_BACK);
            let line = Line::fitted(
                &free,
                at + (core.at - at).at_most(fx(APPROACH)),
                at,
                Angle::of(enemy - at),
                &mut ground,
            );
            (ground.first(core.at, at, is_impassable).is_none()
                && line.has_room(&free, &mut ground))
            .then_some(line)
        });
        let Some(line) = line else { return false };
        self.line = Some(line.form(&free, skill, view.tick(), orders));
        self.stance = Stance::Retreating;
        true
    }

    fn next_stance(&self, front: &Front, skill: Skill, now: u32) -> Stance {
        let (ours, about) = (tonnes(&front.own), front.foes_within(HORIZON));
        let met = front.foes_within(CLOSE_QUARTERS) > about.min(ours) / 4
            && front.troops_within(CLOSE_QUARTERS) > about.min(ours) / 5;
        let (suffered, dealt) = (self.toll.suffered, self.toll.dealt);
        let (patience, galling) =
            if skill.bombards { (LONG_PATIENCE, LONG_GALLING) } else { (PATIENCE, GALLING) };
        let galled = suffered > dealt && suffered > ours / 100 * galling as u32;
        let gaining = skill.bombards && dealt > suffered.saturating_mul(2) && dealt > 10;
        let formed = || self.line.is_none_or(|line| line.is_formed(&front.own, false, now));
        match self.stance {
            Stance::Retreating if !formed() => Stance::Retreating,
            Stance::Retreating => Stance::Standing(now),
            _ if met => Stance::Loosed,
            Stance::Barred(until) if now < until => self.stance,
            Stance::Loosed if front.foes_within(PURSUIT) > 0 => Stance::Loosed,
            Stance::Loosed | Stance::Barred(_) => Stance::Advancing,
            _ if galled => Stance::Closing,
            Stance::Standing(_) if gaining => Stance::Standing(now),
            Stance::Standing(since) if now < since + patience as u32 => self.stance,
            _ if about == 0 => Stance::Advancing,
            Stance::Standing(_) | Stance::Closing => Stance::Closing,
            Stance::Advancing if !skill.gathers => Stance::Closing,
            Stance::Advancing => Stance::Advancing,
        }
    }

    /// Takes the line on by a bound, or halts it if that would be too near. Says whether it gave
    /// any orders.
    fn advance(
        &mut self,
        view: &View,
        skill: Skill,
        front: &Front,
        free: &[Unit],
        objective: Vec2,
        orders: &mut Vec<Order>,
    ) -> bool {
        let (Some(core), now) = (front.core().filter(|_| !free.is_empty()), view.tick()) else {
            return false;
        };
        let mut ground = Ground::new(view.map(), core.squad.team());
        let from = self.line.map(|line| line.at).filter(|at| at.within(core.at, fx(BOUND * 2)));
        let from = from.unwrap_or(core.at);
        let mut foes = front.foes.iter().filter(|foe| foe.fights() && !foe.squad.flies());
        let gap = foes.clone().map(|foe| foe.at.distance(from)).min().unwrap_or(Fx::MAX);
        // It does not stand on ceremony with a few.
        let wary = self.stance == Stance::Advancing
            && foes.next().is_some()
            && (skill.bombards || tonnes(&front.foes) > tonnes(&front.own) / 3);
        let bound = if wary { (gap - fx(STAND_OFF)).min(fx(BOUND)) } else { fx(BOUND) };
        if self.line.is_some() && bound < 8 {
            self.stance = Stance::Standing(now);
            return false;
        }
        if self.line.is_some() && from.within(objective, fx(BOUND / 4)) {
            return false;
        }
        let guide = self.guide.take().and_then(|id| view.squad(id));
        let route: Vec<_> = match guide {
            _ if ground.first(from, objective, is_impassable).is_none() => vec![objective],
            Some(guide) if guide.is_cut_off() => {
                (self.stance, self.line) = (Stance::Barred(now + BARRED), None);
                return false;
            }
            Some(guide) => guide.route().chain([objective]).collect(),
            None => {
                let Some(guide) =
                    free.iter().min_by_key(|it| (it.is_robot(), (it.at - from).norm()))
                else {
                    return false;
                };
                self.guide = Some(guide.squad.id());
                order([guide.squad], Command::Move(Goal::Point(objective)), orders);
                return true;
            }
        };
        // A defile is no place to stop: the bound goes on to the open ground beyond it.
        let mut lines = (0..8).map(|further| {
            let metres = bound.max(Fx::ZERO) + fx(10 * further);
            let (at, facing) = line::along(from, &route, metres);
            let approach = line::along(from, &route, (metres - fx(APPROACH)).max(Fx::ZERO)).0;
            let facing = if gap < HORIZON { Angle::of(objective - at) } else { facing };
            let line = Line::fitted(free, approach, at, facing, &mut ground);
            (line, line.has_room(free, &mut ground), further)
        });
        let Some(first) = lines.next() else { return false };
        let (line, _, further) = [first].into_iter().chain(lines).find(|it| it.1).unwrap_or(first);
        // Better to let the enemy come through it.
        if wary && self.line.is_some() && further > 0 && gap < bound + fx(10 * further + STAND_OFF)
        {
            self.stance = Stance::Standing(now);
            return false;
        }

        self.line = Some(line.form(free, skill, now, orders));
        true
    }
}

/// Puts archers in loose order while an enemy that shoots is about, so that less falls on them.
fn spread_out(front: &Front, orders: &mut Vec<Order>) {
    let exposed = |(unit, contacts): &(&Unit, &Vec<Contact>)| {
        unit.squad.role() == Role::Archer
            && unit.squad.formation() == Formation::Line
            && !unit.is_locked()
            && contacts.iter().any(|it| front.foes[it.foe].shoots())
    };
    let exposed = front.own.iter().zip(&front.contacts).filter(exposed);
    let squads: Vec<_> = exposed.map(|it| it.0.squad.id()).take(ORDER_SQUAD_LIMIT).collect();
    if !squads.is_empty() {
        orders.push(Order::SetFormation { squads, formation: Formation::Loose });
    }
}

/// Whether a cell is water, rock or wall. A wreck or a building is soon gone round.
fn is_impassable(ground: &mut Ground, cell: CellPos) -> bool {
    !ground.is_open(cell) && !ground.is_held(cell)
}

/// Sets engines on the wall between an objective and the `stop` that troops have come to on their
/// way there. Gives the squads that are left for other work.
fn batter_walls<'w>(
    view: &View,
    own: &[SquadView<'w>],
    stop: Option<Vec2>,
    objective: Vec2,
    orders: &mut Vec<Order>,
) -> Vec<SquadView<'w>> {
    let mut troops = own.to_vec();
    troops.retain(|squad| {
        if matches!(task(squad), Task::Breach(_)) {
            return false;
        }
        let breakable = |ground: &mut Ground, cell| {
            let pierced =
                ground.kind(cell).is_some_and(|kind| kind.is_harmed_by(squad.penetration()));
            pierced && !ground.is_open(cell)
        };
        let batters = squad.role().is_engine() || (squad.model().is_some() && squad.is_cut_off());
        let wall = stop.filter(|_| batters).and_then(|stop| {
            Ground::new(view.map(), squad.team()).first(stop, objective, breakable)
        });
        wall.map(|wall| order([*squad], Command::Breach(wall), orders)).is_none()
    });
    troops
}
