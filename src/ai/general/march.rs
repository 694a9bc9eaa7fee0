//! Where the line goes next: on by a bound, or back from a lost fight.

use super::front::{Front, HORIZON, Unit, tonnes};
use super::line::Line;
use super::{General, HOST, Stance, is_impassable};
use crate::ai::order;
use crate::ai::skill::Skill;
use crate::map::Ground;
use crate::math::{Angle, Fx, Vec2, fx};
use crate::sim::{Command, Goal, Order, SquadView, View};

/// Metres in one bound, and in the shortest that is worth making.
const BOUND: i32 = 40;
const SHORTEST: i32 = 8;

/// A bound that would end in a defile goes on by up to so many steps of so many metres.
const STRETCH: (i32, i32) = (7, 10);

/// A line fans out over the last so many metres of a bound.
const APPROACH: i32 = 18;

/// It gathers so many metres from the enemy.
const STAND_OFF: i32 = 115;

/// Metres by which it falls back.
const FALL_BACK: i32 = 70;

/// Ticks for which it presses on at a place that it has found no way to, before it looks again.
const BARRED: u32 = 600;

impl General {
    /// Takes the line on by a bound, or halts it if that would be too near the enemy. Says whether
    /// it has sent anyone off.
    pub(super) fn advance(
        &mut self,
        view: &View,
        skill: Skill,
        front: &Front,
        free: &[Unit],
        objective: Vec2,
        orders: &mut Vec<Order>,
    ) -> bool {
        let Some(core) = front.core().filter(|_| !free.is_empty()) else { return false };
        let from = self.line.map(|line| line.at).filter(|at| at.within(core.at, fx(BOUND * 2)));
        let (from, formed) = (from.unwrap_or(core.at), self.line.is_some());
        let foes = front.foes.iter().filter(|foe| foe.fights() && !foe.squad.flies());
        let gap = foes.map(|foe| foe.at.distance(from)).min();
        // It does not stand on ceremony with a few, unless it can shoot them down for nothing.
        let wary = self.stance == Stance::Advancing
            && (skill.bombards || tonnes(&front.foes) > tonnes(&front.own) / 3);
        let room = gap.filter(|_| wary).map_or(Fx::MAX, |gap| gap - fx(STAND_OFF));
        if formed && room < SHORTEST {
            self.stance = Stance::Standing(view.tick());
            return false;
        }
        if formed && from.within(objective, fx(BOUND / 4)) {
            return false;
        }
        let Some(route) = self.route(view, free, from, objective, orders) else {
            return self.guide.is_some();
        };
        let (bound, mut ground) =
            (room.clamp(Fx::ZERO, fx(BOUND)), Ground::new(view.map(), core.squad.team()));
        let line_at = |metres: Fx, ground: &mut Ground| {
            let (at, heading) = (along(from, &route, metres), heading(from, &route, metres));
            let facing = if gap.is_some_and(|gap| gap < HORIZON) {
                Angle::of(objective - at)
            } else {
                heading
            };
            Line::fitted(free, along(from, &route, metres - fx(APPROACH)), at, facing, ground)
        };
        // A defile is no place to stop: the bound goes on to the open ground beyond it.
        let mut bounds = (0..=STRETCH.0).map(|step| bound + fx(step * STRETCH.1));
        let open = bounds.find(|&it| line_at(it, &mut ground).has_room(free, &mut ground));
        let metres = open.unwrap_or(bound);
        if formed && metres > room {
            // Better to let the enemy come through it.
            self.stance = Stance::Standing(view.tick());
            return false;
        }
        self.line = Some(line_at(metres, &mut ground).form(free, skill, view.tick(), orders));
        true
    }

    /// The waypoints to an objective. If the way is not straight, one squad is sent ahead, and
    /// its route is read on the next batch.
    fn route(
        &mut self,
        view: &View,
        free: &[Unit],
        from: Vec2,
        to: Vec2,
        orders: &mut Vec<Order>,
    ) -> Option<Vec<Vec2>> {
        let sent = self.guide.take().and_then(|id| view.squad(id));
        let guide = free.iter().min_by_key(|it| (it.is_robot(), (it.at - from).norm()))?.squad;
        if Ground::new(view.map(), guide.team()).first(from, to, is_impassable).is_none() {
            return Some(vec![to]);
        }
        match sent {
            Some(sent) if sent.is_cut_off() => {
                (self.stance, self.line) = (Stance::Barred(view.tick() + BARRED), None);
            }
            Some(sent) => return Some(sent.route().chain([to]).collect()),
            None => {
                self.guide = Some(guide.id());
                order([guide], Command::Move(Goal::Point(to)), orders);
            }
        }
        None
    }

    /// Breaks the fight off, and forms the troops again further from the enemy. Says whether there
    /// was ground to do that on.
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
        let Some(core) = front.core().filter(|_| (1..=HOST).contains(&free.len())) else {
            return false;
        };
        let mut ground = Ground::new(view.map(), core.squad.team());
        let line = [0, 30, -30, 60, -60].into_iter().find_map(|turn| {
            let away = (Angle::of(core.at - enemy) + Angle::degrees(turn)).unit();
            let [approach, at] =
                [FALL_BACK - APPROACH, FALL_BACK].map(|it| core.at + away * fx(it));
            let line = Line::fitted(&free, approach, at, Angle::of(enemy - at), &mut ground);
            let open = ground.first(core.at, at, is_impassable).is_none();
            (open && line.has_room(&free, &mut ground)).then_some(line)
        });
        let Some(line) = line else { return false };
        self.line = Some(line.form(&free, skill, view.tick(), orders));
        self.stance = Stance::Retreating;
        true
    }
}

/// The place so many metres along a route that begins at `from`.
fn along(from: Vec2, route: &[Vec2], metres: Fx) -> Vec2 {
    let (mut at, mut left) = (from, metres.max(Fx::ZERO));
    for &next in route {
        let step = at.distance(next);
        if step > left {
            return at + (next - at).with_length(left);
        }
        (at, left) = (next, left - step);
    }
    at
}

/// The way that it leads there, over a stretch so long that a small bend does not swing the line.
fn heading(from: Vec2, route: &[Vec2], metres: Fx) -> Angle {
    let [before, after] = [-10, 30].map(|more| along(from, route, metres + fx(more)));
    Angle::of(after - if before == after { from } else { before })
}
