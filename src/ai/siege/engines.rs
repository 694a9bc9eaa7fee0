//! What the attackers' engines do: breach the wall that is worth most, and stone its defenders.

use super::Skill;
use super::troops::{Arm, Batch};
use crate::ai::{order, task};
use crate::map::{Ground, Stretch, ZoneId};
use crate::math::{Fx, Vec2, fx};
use crate::rules::Gait;
use crate::sim::{Aim, Command, SquadView, Task};

/// A stretch of wall, and the zone from which it is attacked.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub stretch: &'a Stretch,
    pub from: ZoneId,
}

impl<'w> Batch<'_, 'w> {
    /// Whether a squad's weapons can break all that is left of a stretch.
    pub fn can_break(&self, squad: &SquadView, stretch: &Stretch) -> bool {
        let mut ground = Ground::new(self.view.map(), squad.team());
        let mut kinds = stretch.cells().filter_map(|cell| ground.kind(cell));
        squad.penetration() > 0
            && kinds.all(|it| it.hit_points == 0 || it.is_harmed_by(squad.penetration()))
    }

    /// Sets an engine, or a robot's guns, on a wall. False if it must wait for infantry to clear
    /// the ground that it would work from.
    pub fn breach(&mut self, engine: &SquadView, mark: Mark, skill: Skill) -> bool {
        let Mark { stretch, from } = mark;
        let mut ground = Ground::new(self.view.map(), engine.team()).at_gait(Gait::Level);
        let Some(cell) = stretch.next_to_break(&mut ground, from, skill.breach) else {
            return false;
        };
        let weights = &self.view.rules().siege.values;
        let value = |zone| self.appraisal.value_to(Arm::Engine, zone, self.zones, weights);
        let own = self.zone_of(engine);
        let in_range = engine.centre().within(cell.centre(), engine.range());
        if !self.can_break(engine, stretch) || (!in_range && value(from) < value(own)) {
            return false;
        }
        self.intend(engine, Aim::Breach, stretch.middle);
        let at_work = match task(engine) {
            Task::Breach(old) => !ground.is_open(old) && stretch.cells().any(|it| it == old),
            _ => false,
        };
        if !at_work {
            order([*engine], Command::Breach(cell), self.orders);
        }
        true
    }

    /// Has an engine throw at the best of the enemies round a place that it can reach with few
    /// steps. False if there are none.
    pub fn bombard(&mut self, engine: &SquadView, round: Vec2) -> bool {
        let reaches = |foe: &&SquadView| {
            engine.range() > Fx::ZERO
                && engine.can_harm(foe)
                && foe.centre().within(engine.centre(), engine.range() + fx(12))
        };
        let worth = |foe: &&SquadView| {
            let kept = 2 + u32::from(task(engine) == Task::Attack(foe.id()));
            let shoots = 1 + u32::from(foe.range() > Fx::ZERO);
            let metres = foe.centre().distance(round).to_num::<u32>();
            u64::from(foe.strength()) * u64::from(100 * kept * shoots) / u64::from(30 + metres)
        };
        let best = self.enemies.iter().filter(reaches).max_by_key(worth).copied();
        self.set_on(engine, Aim::Cover, best.as_slice())
    }
}
