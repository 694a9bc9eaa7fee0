//! The attackers' engines: which wall they go for, and where they work from.

use super::appraisal::WallState;
use super::batch::Batch;
use super::troops::Arm;
use crate::ai::{order, task};
use crate::map::{Ground, Stretch, ZoneId};
use crate::math::{Vec2, fx};
use crate::rules::Gait;
use crate::sim::{Aim, Command, Goal, SquadView, Task};

/// A stretch of wall, and the zone from which it is attacked.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub stretch: &'a Stretch,
    pub from: ZoneId,
}

impl<'a> Batch<'a, '_> {
    /// The wall that is worth most, of those that an engine can break from a zone. The one that the
    /// engines are `at` counts for more, or the army would march to and fro as defenders do.
    pub fn pick_wall(
        &self,
        engine: &SquadView,
        from: ZoneId,
        at: Option<Vec2>,
    ) -> Option<Mark<'a>> {
        let value = |it: &Stretch, wall: &WallState| {
            let kept = if wall.battered { 10 } else { 3 };
            wall.value.saturating_mul_int(if at == Some(it.middle) { kept } else { 1 })
        };
        let walls = self.walls().filter(|it| it.1.value > 0);
        let mut walls: Vec<_> = walls.map(|(it, wall)| (value(it, wall), it)).collect();
        walls.sort_by_key(|it| std::cmp::Reverse(it.0));
        let stretch = walls.into_iter().map(|it| it.1).find(|it| self.can_break(engine, it))?;
        Some(Mark { stretch, from: self.appraisal.side_of(stretch, from)? })
    }

    /// The hit points that are left in a stretch.
    pub fn hit_points(&self, stretch: &Stretch) -> u32 {
        let (kinds, cells) =
            (&self.view.rules().cells, stretch.cells().filter_map(|it| self.view.map().cell(it)));
        cells.map(|it| u32::from(kinds[it.kind].hit_points.saturating_sub(it.detail.damage))).sum()
    }

    /// Whether a squad's weapons can break all that is left of a stretch.
    fn can_break(&self, squad: &SquadView, stretch: &Stretch) -> bool {
        let mut ground = Ground::new(self.view.map(), squad.team());
        let mut kinds = stretch.cells().filter_map(|cell| ground.kind(cell));
        // Ladders bar the way to engines, and cannot be broken.
        kinds.all(|it| (it.hit_points == 0 && !it.elevated) || it.is_harmed_by(squad.penetration()))
    }

    /// Sets an engine, or a robot's guns, on a wall. One that throws works from the best of some
    /// `places`, and if `careful` from none that is under fire. False if it must wait.
    pub fn breach(
        &mut self,
        engine: &SquadView,
        mark: Mark,
        places: &[Vec2],
        careful: bool,
    ) -> bool {
        let Mark { stretch, from } = mark;
        let mut ground = Ground::new(self.view.map(), engine.team()).at_gait(Gait::Level);
        let cell = stretch.next_to_break(&mut ground, from, self.skill.breach);
        let Some(cell) = cell.filter(|_| self.can_break(engine, stretch)) else { return false };
        let (own, reach) = (self.zone_of(engine), engine.range() * 4 / 5);
        let exposed = |at: Vec2| careful && self.is_under_fire(at);
        if !engine.front().at.within(cell.centre(), reach + fx(5)) || exposed(engine.centre()) {
            let fits = |&at: &Vec2| {
                at.within(stretch.middle, reach)
                    && self.admits(self.zones.at(at), engine)
                    && !exposed(at)
            };
            let mut posts: Vec<_> = places.iter().copied().filter(fits).collect();
            posts.sort_by_cached_key(|&at| {
                at.distance(engine.centre()) - at.distance(stretch.middle) * 2
            });
            let weights = &self.view.rules().siege.values;
            let value = |zone| self.appraisal.value_to(Arm::Engine, zone, self.zones, weights);
            let waits = (self.appraisal[from].enemies > 0 && value(from) < value(own))
                || !self.admits(from, engine)
                || exposed(stretch.middle);
            let kept = Self::kept(engine, posts.iter().copied());
            match self.claim(kept.into_iter().chain(posts)) {
                Some(at) => {
                    self.send(engine, Aim::Breach, Goal::Point(at));
                    return true;
                }
                None if waits => return false,
                None => {}
            }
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
}
