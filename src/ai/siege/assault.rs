//! Going in: through breaches, up ladders, and under the cover of shooters.

use super::batch::Batch;
use super::troops::Arm;
use crate::ai::{order, task};
use crate::map::{CellPos, Ground, ZoneId};
use crate::math::{Vec2, fx};
use crate::rules::Gait;
use crate::sim::{Aim, Climb, Command, Goal, SquadView, Task};

/// The most squads that raise ladders at once.
const SCALERS: usize = 4;

impl Batch<'_, '_> {
    /// The zone that a squad should clear as one `arm`: that which is worth most to it, if there is
    /// anything there to fight for. Stragglers in the field are left alone once they are `hunted`.
    pub fn objective(&self, squad: &SquadView, arm: Arm, hunted: bool) -> Option<ZoneId> {
        let (zones, appraisal, own) = (self.zones, self.appraisal, self.zone_of(squad));
        let wanted = |id: ZoneId| {
            let held = appraisal[id].enemies > 0 && !(hunted && id == zones.field());
            id == ZoneId::KEEP || (held && !self.foes_in(id, squad).is_empty())
        };
        let value = |&id: &ZoneId| {
            let value = appraisal.value_to(arm, id, zones, &self.view.rules().siege.values);
            if id == own && wanted(id) { value * 3 / 2 } else { value }
        };
        let reached = zones
            .iter()
            .map(|it| it.0)
            .filter(|&id| squad.flies() || appraisal.joins(own, id, squad.gait()));
        reached
            .filter(|&id| arm != Arm::Infantry || wanted(id))
            .max_by_key(value)
            .filter(|&id| wanted(id))
    }

    /// Whether a squad may go and stand in a zone: it has a way there, and is not the first in.
    pub fn admits(&self, zone: ZoneId, squad: &SquadView) -> bool {
        let (own, states) = (self.zone_of(squad), &self.appraisal.zones);
        let follows =
            !Arm::of(squad).is_melee() && self.view.rules().siege.values.infantry_first > 0;
        let first = zone != own && zone != self.zones.field() && !self.appraisal[zone].led;
        self.appraisal.joins(own, zone, squad.gait())
            && !(follows && first && states.iter().any(|it| it.led))
    }

    /// The breaches that lead into a zone, each with its width.
    pub fn breaches(&self, zone: ZoneId) -> impl Iterator<Item = (Vec2, u8)> {
        let walls = self.walls().filter(move |it| it.1.breached && it.0.inner == zone);
        walls.filter_map(|it| it.1.gap).map(|gap| (gap.at, gap.width))
    }

    /// The one that is nearest to a point.
    pub fn entrance(&self, zone: ZoneId, from: Vec2) -> Option<Vec2> {
        self.breaches(zone).map(|it| it.0).min_by_key(|&at| (at - from).norm())
    }

    /// How many squads can be on their way into a zone without standing in a crowd before it.
    pub fn room(&self, zone: ZoneId) -> usize {
        let ladders = self.view.ladders().filter(|it| self.zones.of(it.climb.top) == zone).count();
        (self.breaches(zone).map(|it| usize::from(it.1) / 2).sum::<usize>() + ladders).max(3)
    }

    /// Sends a squad into a zone, and against whoever is there.
    pub fn storm(&mut self, squad: &SquadView, zone: ZoneId) {
        let (spots, middle) = (&self.zones[zone].spots, self.zones[zone].middle);
        // It gets through the wall before it picks an enemy, or it would make for the wrong side.
        let way_in = self.entrance(zone, squad.centre()).filter(|_| self.zone_of(squad) != zone);
        if let Some(breach) = way_in {
            let spot = self.spots_by(zone, breach, fx(10)).first().copied();
            self.send(squad, Aim::Storm, Goal::Point(spot.unwrap_or(middle)));
        } else if !self.set_on(squad, Aim::Storm, &self.foes_in(zone, squad)) {
            let kept = Self::kept(squad, spots.iter().copied());
            let at = self.claim(kept.into_iter().chain(spots.iter().copied()));
            self.send(squad, Aim::Storm, Goal::Point(at.unwrap_or(middle)));
        }
    }

    /// Puts shooters where they can help an assault at `front`: on a rampart that has been taken, or
    /// else before the wall. False if there is no such place.
    pub fn cover(&mut self, squad: &SquadView, front: Vec2) -> bool {
        let (appraisal, field) = (self.appraisal, self.zones.field());
        let clear = |zone: ZoneId| appraisal[zone].enemies == 0 && self.admits(zone, squad);
        let mut near: Vec<_> = self
            .walls()
            .filter(|it| it.1.gap.is_none() && it.0.middle.within(front, fx(45)))
            .collect();
        near.sort_by_key(|it| (it.0.middle - front).norm());
        let ramparts: Vec<_> =
            near.iter().filter(|it| clear(it.0.inner) && !it.1.battered).map(|it| it.0).collect();
        let ground = near.iter().map(|it| it.0).filter(|it| clear(it.outer) && !clear(it.inner));
        let ground =
            ground.map(|it| it.before(it.outer, fx(if it.outer == field { 35 } else { 14 })));
        self.post_shooter(squad, Aim::Cover, &ramparts, ground.collect())
    }

    /// Has a few of some squads raise ladders, each at the nearest quiet rampart of the innermost
    /// zone that it has no way into. They are taken off the list. False if none can.
    pub fn scale(&mut self, infantry: &mut Vec<SquadView>) -> bool {
        let scaling = |squad: &SquadView| matches!(task(squad), Task::Scale(_));
        let keep = self.zones[ZoneId::KEEP].middle;
        infantry.sort_by_key(|it| (!scaling(it), it.alive() < 8, (it.centre() - keep).norm()));
        let (before, mut wanted) = (infantry.len(), SCALERS);
        infantry.retain(|squad| {
            let goes = wanted > 0
                && squad.gait() == Gait::Foot
                && (scaling(squad) || self.raise_ladders(squad));
            wanted -= usize::from(goes);
            !goes
        });
        infantry.len() < before
    }

    fn raise_ladders(&mut self, squad: &SquadView) -> bool {
        let (zones, own) = (self.zones, self.zone_of(squad));
        let reached = |zone| self.appraisal.joins(own, zone, Gait::Foot);
        let walls = self.walls().filter(|it| reached(it.0.outer) && !reached(it.0.inner));
        let mut tops: Vec<_> =
            walls.filter_map(|(it, wall)| Some((it.rampart?, it.inner, wall.enemies))).collect();
        tops.sort_by_key(|&(top, zone, enemies)| {
            (
                zones[zone].number,
                top.centre().distance(squad.centre()).to_num::<u32>() / 20 + enemies / 200,
            )
        });
        let mut ground = Ground::new(self.view.map(), squad.team());
        let ways =
            tops.iter().filter(|it| Climb::find(&mut ground, it.0, squad.centre()).is_some());
        let Some(at) = self.claim(ways.map(|it| it.0.centre())) else { return false };
        self.intend(squad, Aim::Scale, at);
        order([*squad], Command::Scale(CellPos::of(at)), self.orders);
        true
    }
}
