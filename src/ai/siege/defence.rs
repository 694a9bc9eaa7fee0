//! Holding a castle. Squads are shared among the zones by their values; in each, shooters man the
//! ramparts and the rest bar the wall that is in most danger.

use super::appraisal::{Appraisal, WallState};
use super::batch::Batch;
use super::troops::{Arm, aims};
use crate::ai::skill::Skill;
use crate::ai::{nearest, strength};
use crate::map::{Stretch, ZoneId, Zones};
use crate::math::{Fx, Vec2, fx};
use crate::rules::Gait;
use crate::sim::{Aim, Goal, Order, SquadView, View};
use serde::{Deserialize, Serialize};

/// Those who wait keep this many metres from a wall that is being broken.
const CLEAR: Fx = fx(12);

/// What a defender remembers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Defence {
    lost: Vec<ZoneId>,
    /// Where it last saw the enemy who was nearest to the keep.
    enemy: Option<Vec2>,
}

impl Defence {
    /// Adds this batch's orders for some squads.
    pub fn command<'w>(
        &mut self,
        view: &View<'w>,
        zones: &Zones,
        skill: Skill,
        [troops, enemies]: [&[SquadView<'w>]; 2],
        orders: &mut Vec<Order>,
    ) {
        let Some((squad, siege)) = troops.first().zip(view.siege()) else { return };
        let appraisal = Appraisal::of(view, zones, squad.team(), siege.attackers, &self.lost);
        self.lost = appraisal.lost();
        let leader = nearest(enemies, zones[ZoneId::KEEP].middle);
        self.enemy = leader.map(|it| it.centre()).or(self.enemy);
        // Until it knows where the blow will fall, it stays as it was placed.
        if appraisal.zones.iter().all(|it| it.threat == 0 && !it.besieged) {
            return;
        }
        let enemy = self.enemy.unwrap_or(view.sides()[0].start.at.centre());
        let batch = &mut Batch::new(view, zones, &appraisal, skill, enemies, orders);
        let (melee, others): (Vec<_>, Vec<_>) =
            troops.iter().partition(|it| Arm::of(it).is_melee());
        let dangers: Vec<_> = zones.iter().map(|it| batch.weak_point(it.0, enemy)).collect();
        for (squad, zone) in
            [melee, others].iter().flat_map(|it| batch.share_out(it, enemy)).collect::<Vec<_>>()
        {
            match (Arm::of(&squad).is_melee(), dangers[usize::from(zone.0)]) {
                (true, danger) => batch.bar(&squad, zone, danger.filter(|_| skill.deep), enemy),
                (false, danger) => {
                    batch.shoot_from(&squad, zone, danger.map_or(enemy, |it| it.0.middle))
                }
            }
        }
    }
}

impl<'a, 'w> Batch<'a, 'w> {
    /// Gives each squad a zone: again and again, the zone with the most value for the strength that
    /// it has gets the squad that it had before, or else the nearest. Those at the front come first.
    fn share_out(&self, squads: &[SquadView<'w>], enemy: Vec2) -> Vec<(SquadView<'w>, ZoneId)> {
        let (zones, mut given) = (self.zones, Vec::new());
        let had =
            |squad: &SquadView| squad.intent().map_or(self.zone_of(squad), |it| zones.at(it.at));
        let mut free: Vec<_> = squads.iter().map(|squad| (*squad, had(squad))).collect();
        let usual = (strength(squads) / squads.len().max(1) as u32).max(1);
        let (mut shares, mut own) = (vec![usual; zones.iter().len()], vec![0; zones.iter().len()]);
        free.iter().for_each(|it| own[usize::from(it.1.0)] += 1);
        while !free.is_empty() {
            let claim = |&ZoneId(id): &ZoneId| {
                let value = i64::from(self.appraisal[ZoneId(id)].value.to_bits());
                // Archers see far from any wall, and a novice throws everything at the worst danger.
                let value = match (self.skill.deep, Arm::of(&squads[0]).is_melee()) {
                    (true, false) => value.isqrt() << 16,
                    (true, true) => value << 8,
                    (false, _) => value * value.isqrt(),
                };
                value * (2 + i64::from(own[usize::from(id)] > 0))
                    / i64::from(shares[usize::from(id)])
            };
            let Some(zone) = zones.iter().map(|it| it.0).rev().max_by_key(claim) else { break };
            let far =
                |&n: &usize| (free[n].1 != zone, (free[n].0.centre() - zones[zone].middle).norm());
            let (squad, had) = free.swap_remove((0..free.len()).min_by_key(far).unwrap_or(0));
            own[usize::from(had.0)] -= 1;
            shares[usize::from(zone.0)] =
                shares[usize::from(zone.0)].saturating_add(squad.strength());
            given.push((squad, zone));
        }
        given.sort_by_key(|it| (!aims(&it.0, Aim::Plug), (it.0.centre() - enemy).norm()));
        given
    }

    /// Why a squad is on its way to a zone, if it is more than a change of post.
    fn errand(&self, squad: &SquadView, zone: ZoneId) -> Option<Aim> {
        let (own, appraisal) = (self.zone_of(squad), self.appraisal);
        match () {
            () if appraisal[zone].retaken => Some(Aim::Retake),
            () if own == zone => None,
            () if zone == ZoneId::KEEP && appraisal.is_last_stand(self.zones) => Some(Aim::Rally),
            () => (appraisal[own].lost || aims(squad, Aim::FallBack)).then_some(Aim::FallBack),
        }
    }

    /// The stretch of a zone's wall that the enemy is most likely to come through.
    fn weak_point(&self, zone: ZoneId, enemy: Vec2) -> Option<(&'a Stretch, &'a WallState)> {
        let faces_out = |it: &Stretch| {
            it.inner == zone
                || (it.outer == zone && self.zones[it.inner].number == self.zones[zone].number)
        };
        self.walls().filter(|it| faces_out(it.0)).max_by_key(|(stretch, wall)| {
            let width = wall.gap.map_or(0, |gap| i32::from(gap.width));
            let metres = stretch.middle.distance(enemy).to_num::<i32>();
            (2 + 2 * width + 6 * i32::from(wall.battered)) * 10_000 / (40 + metres)
        })
    }

    /// Has a squad that fights hand to hand clear a zone, or else stand where the enemy will come in.
    fn bar(
        &mut self,
        squad: &SquadView,
        zone: ZoneId,
        danger: Option<(&Stretch, &WallState)>,
        enemy: Vec2,
    ) {
        let (errand, mut foes) = (self.errand(squad, zone), self.foes_in(zone, squad));
        let breach = danger.filter(|it| it.1.gap.is_some()).map(|it| it.0);
        if let Some(breach) = breach.filter(|_| errand.is_none()) {
            // Those who are still on the rubble are left to come off it, a few at a time.
            foes.retain(|foe| !foe.centre().within(breach.middle, breach.thickness() / 2 + fx(2)));
        }
        if errand.is_none_or(|it| it == Aim::Retake)
            && self.set_on(squad, errand.unwrap_or(Aim::Hold), &foes)
        {
            return;
        }
        let mouth = danger.map_or(enemy, |it| it.0.before(zone, fx(2)));
        if let Some(breach) =
            breach.filter(|_| squad.gait() == Gait::Foot && !self.taken.contains(&mouth))
        {
            let wing = breach.inward().right() * fx(6);
            self.taken.push(mouth);
            return self.send(
                squad,
                errand.unwrap_or(Aim::Plug),
                Goal::Line(mouth - wing, mouth + wing),
            );
        }
        let spots = self.spots_by(zone, mouth, CLEAR);
        let kept = Self::kept(squad, spots.iter().copied().take(10));
        let at = self.claim(kept.into_iter().chain(spots)).unwrap_or(self.zones[zone].middle);
        self.send(squad, errand.unwrap_or(Aim::Hold), Goal::Point(at));
    }

    /// Puts a shooter on a rampart near the `danger`, or behind the zone's infantry.
    fn shoot_from(&mut self, squad: &SquadView, zone: ZoneId, danger: Vec2) {
        let (appraisal, deep, errand) = (self.appraisal, self.skill.deep, self.errand(squad, zone));
        if self.skill.gunner
            && Arm::of(squad) == Arm::Engine
            && !appraisal[self.zone_of(squad)].lost
            && self.bombard(squad, danger)
        {
            return;
        }
        // Once a zone is besieged, the wall behind it is the better place to shoot into it from.
        let behind = |it: &Stretch| {
            deep && it.outer == zone
                && (appraisal[zone].besieged || appraisal[zone].breached)
                && appraisal[it.inner].enemies == 0
        };
        let sound = |wall: &WallState| wall.gap.is_none() && !(deep && wall.battered);
        let walls = self.walls().filter(|it| (it.0.inner == zone || behind(it.0)) && sound(it.1));
        let mut ramparts: Vec<_> = walls.map(|it| it.0).filter(|it| it.rampart.is_some()).collect();
        let engines: Vec<_> =
            self.enemies.iter().filter(|it| deep && it.range() > squad.range()).collect();
        let scars: Vec<_> = self
            .walls()
            .filter(|it| deep && it.1.battered && !it.1.breached)
            .map(|it| it.0.middle)
            .collect();
        let stoned = |at: Vec2| {
            engines.iter().any(|it| it.centre().within(at, it.range() + fx(15)))
                && self.enemies.iter().all(|it| !it.centre().within(at, squad.range() + fx(25)))
        };
        ramparts.sort_by_cached_key(|it| {
            let (at, overlooks) = (it.middle, behind(it) && it.middle.within(danger, fx(45)));
            let shaken = scars.iter().any(|scar| scar.within(at, CLEAR + fx(2)));
            (stoned(at) || shaken, !overlooks, at.within(danger, CLEAR), (at - danger).norm())
        });
        self.post_shooter(
            squad,
            errand.unwrap_or(Aim::Man),
            &ramparts,
            self.spots_by(zone, danger, fx(22)),
        );
    }
}
