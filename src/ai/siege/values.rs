//! What zones and walls are worth. Each consideration multiplies or divides a worth that falls
//! with the zone's number, and has a weight in the rulebook.

use super::appraisal::{Appraisal, Demands};
use super::troops::Arm;
use crate::map::{Ground, Stretch, ZoneId, Zones};
use crate::math::{Fx, Vec2, fx, ratio};
use crate::rules::{Gait, SiegeValues, Team};
use crate::sim::View;

/// What a consideration multiplies or divides by: 1 if its weight or its cause is 0.
fn by(weight: Fx, cause: Fx) -> Fx {
    Fx::ONE + weight * cause
}

/// The same for a cause that holds or does not.
fn when(holds: bool, weight: Fx, cause: i32) -> Fx {
    by(weight, fx(cause * i32::from(holds)))
}

/// One strength as a multiple of another, up to 4.
fn times(strength: u32, other: u32) -> Fx {
    Fx::from_bits((u64::from(strength) * 4096 / u64::from(other.max(1))).min(4 * 4096) as i32)
}

/// What a zone is worth for its number alone.
fn worth(number: u8) -> Fx {
    fx(100) / (1 + i32::from(number))
}

impl Appraisal {
    /// Values the zones for attacking infantry, and the walls for engines that stand at `park`.
    pub(super) fn value_for_attack(
        &mut self,
        view: &View,
        zones: &Zones,
        park: Vec2,
        demands: Demands,
    ) {
        let weights = &view.rules().siege.values;
        for (id, zone) in zones.iter() {
            self[id].value = worth(zone.number) * self.weakness(id, weights);
        }
        let mut ground = Ground::new(view.map(), Team(0));
        let from = zones.at(park);
        for (n, stretch) in zones.stretches().iter().enumerate() {
            let wall = self.walls[n];
            let Some(side) = self.side_of(stretch, from).filter(|_| !wall.breached) else {
                continue;
            };
            let behind = stretch.beyond(side);
            let inwards = i32::from(zones[side].number) - i32::from(zones[behind].number);
            let joined = self.joins(side, behind, Gait::Level);
            // The hit points that its cells have when whole, against those of a plain wall.
            let lane = stretch
                .cells()
                .filter_map(|cell| ground.kind(cell))
                .map(|kind| i32::from(kind.hit_points));
            let toil = ratio(lane.sum::<i32>() / i32::from(stretch.width()) / 100, 40);
            let (wing, yard) = (stretch.inward().right() * fx(12), stretch.before(behind, fx(8)));
            let cramped = [yard + wing, yard - wing]
                .iter()
                .any(|&end| zones.at(end) != behind || !ground.is_clear(yard, end));
            let depth =
                i32::from(zones[zones.field()].number.saturating_sub(zones[behind].number)).min(8);
            let stand = stretch.before(side, fx(if side == zones.field() { 70 } else { 10 }));
            let merits = [
                self.weakness(behind, weights),
                when(inwards > 0, weights.best_wall, 5),
                by(weights.best_wall, fx(depth - 1).max(Fx::ZERO)),
                when(wall.battered, Fx::ONE, 1),
                when(wall.gap.is_some(), Fx::ONE, 1),
            ];
            let faults = [
                when(inwards < 0, weights.best_wall, 5),
                by(weights.best_wall, times(wall.enemies, self.strength / 4)),
                when(joined, weights.one_breach, 200),
                when(cramped, Fx::ONE, 1),
                when(demands.shuns(stretch.middle) || stretch.width() < 5, Fx::ONE, 50),
                by(ratio(1, 2), toil),
                by(ratio(1, 25), stand.distance(park).min(fx(2000))),
            ];
            let value = merits.into_iter().fold(fx(10), Fx::saturating_mul);
            let value = faults.into_iter().fold(value, |value, fault| value / fault);
            self.walls[n].value = value.max(Fx::DELTA);
        }
    }

    /// The zone from which engines that are in `from` would get at a stretch, if they can.
    pub(super) fn side_of(&self, stretch: &Stretch, from: ZoneId) -> Option<ZoneId> {
        [stretch.outer, stretch.inner].into_iter().find(|&side| self.joins(from, side, Gait::Level))
    }

    /// Fewer defenders, a breach and a siege that has begun each make a zone worth more.
    fn weakness(&self, id: ZoneId, weights: &SiegeValues) -> Fx {
        let zone = &self[id];
        let begun = ratio(i32::from(zone.breached) + i32::from(zone.besieged), 4);
        by(weights.weakness, begun) / by(weights.weakness, times(zone.enemies, self.strength) * 2)
    }

    /// What a zone is worth to one arm of the attack.
    pub(super) fn value_to(
        &self,
        arm: Arm,
        id: ZoneId,
        zones: &Zones,
        weights: &SiegeValues,
    ) -> Fx {
        match arm {
            Arm::Infantry => self[id].value,
            Arm::Cavalry => self[id].value * when(id == zones.field(), weights.open_field, 30),
            Arm::Shooter | Arm::Engine | Arm::Follower => {
                self[id].value / when(self[id].enemies > 0, weights.infantry_first, 30)
            }
        }
    }

    /// Whether a zone next to the keep is lost.
    pub(super) fn is_last_stand(&self, zones: &Zones) -> bool {
        zones.iter().any(|(id, zone)| zone.number == 1 && id != zones.field() && self[id].lost)
    }

    /// Judges which zones are lost, given those that `were`, and values the rest.
    pub(super) fn value_for_defence(
        &mut self,
        zones: &Zones,
        weights: &SiegeValues,
        were: &[ZoneId],
    ) {
        let castle = || zones.iter().filter(|it| it.0 != zones.field());
        for (id, zone) in castle().filter(|it| it.0 != ZoneId::KEEP) {
            let state = self[id];
            let overrun = weights.fall_back > 0
                && Fx::ONE
                    < times(
                        state.enemies.saturating_mul(2).min(state.threat),
                        state.friends + self.strength / 16,
                    ) * weights.fall_back;
            let neighbours = || zone.neighbours.iter().filter(|&&it| it != zones.field());
            let help =
                neighbours().fold(state.friends, |sum, &it| sum.saturating_add(self[it].friends));
            // It is worth having while it shields a zone that is still held.
            let shields = neighbours().any(|&it| zones[it].number < zone.number && !self[it].lost);
            let enough =
                state.enemies == 0 || times(help, state.threat) * weights.retake > ratio(5, 4);
            let retaken = weights.retake > 0 && shields && enough;
            let given_up = overrun || were.contains(&id);
            (self[id].lost, self[id].retaken) = (given_up && !retaken, given_up && retaken);
        }
        let most = castle().map(|it| self[it.0].threat).max().unwrap_or(0);
        for (id, zone) in castle() {
            let state = self[id];
            let outside = || {
                let outer = zone.neighbours.iter().filter(|&&it| zones[it].number >= zone.number);
                outer.map(|&it| &self[it])
            };
            let pressed = |it: &super::ZoneState| it.besieged && !it.lost && it.threat > 0;
            let rallies = id == ZoneId::KEEP && self.is_last_stand(zones);
            let near = times(state.threat, most);
            let merits = [
                by(weights.threat, near * near * 12),
                when(pressed(&state), weights.besieged, 4),
                when(outside().any(pressed), weights.besieged / 2, 1),
                when(outside().any(|it| it.lost), weights.fall_back, 2),
                when(state.retaken, weights.retake, 2),
                when(rallies, weights.rally, 100),
            ];
            let value = merits.into_iter().fold(worth(zone.number) / 10, Fx::saturating_mul);
            self[id].value = if state.lost { Fx::ZERO } else { value };
        }
    }
}
