//! Holding a castle. Squads are shared among the zones by their values; in each, shooters man the
//! ramparts and the rest bar the wall that is in most danger.

use super::Skill;
use super::appraisal::Appraisal;
use super::troops::{Arm, Batch, aims, strength};
use crate::ai::nearest;
use crate::map::{Stretch, ZoneId, Zones};
use crate::math::{Fx, Vec2, fx};
use crate::rules::{Gait, Team};
use crate::sim::{Aim, Goal, Order, SquadView, View};
use serde::{Deserialize, Serialize};

/// What a defender remembers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Defence {
    lost: Vec<ZoneId>,
    /// Where it last saw the enemy.
    enemy: Option<Vec2>,
}

impl Defence {
    /// Adds this batch's orders for some armed squads.
    #[expect(clippy::too_many_arguments, reason = "temporary")]
    pub fn command<'w>(
        &mut self,
        view: &View<'w>,
        zones: &Zones,
        attackers: Team,
        skill: Skill,
        troops: &[SquadView<'w>],
        enemies: &[SquadView<'w>],
        orders: &mut Vec<Order>,
    ) {
        let Some(team) = troops.first().map(SquadView::team) else { return };
        let appraisal = Appraisal::of(view, zones, team, attackers, &self.lost);
        self.lost = appraisal.lost();
        let start =
            view.sides().iter().find(|side| side.team == attackers).map(|it| it.start.at.centre());
        let leader = nearest(enemies, zones[ZoneId::KEEP].middle).map(|it| it.centre());
        self.enemy = leader.or(self.enemy).or(start);
        // Until it knows where the blow will fall, it stays as it was placed.
        if appraisal.zones.iter().all(|it| it.threat == 0 && !it.besieged) {
            return;
        }
        let enemy = self.enemy.unwrap_or_default();
        let batch =
            &mut Batch { view, zones, appraisal: &appraisal, enemies, orders, taken: Vec::new() };
        let (shooters, others): (Vec<_>, Vec<_>) =
            troops.iter().partition(|it| it.range() > Fx::ZERO);
        for (squad, zone) in share_out(batch, &others, skill) {
            bar(batch, &squad, zone, skill, enemy);
        }
        for (squad, zone) in share_out(batch, &shooters, skill) {
            shoot_from(batch, &squad, zone, skill, enemy);
        }
    }
}

/// Gives each squad a zone: again and again, the zone with the most value for the strength that it
/// has gets the squad that is nearest, or that it had before.
fn share_out<'w>(
    batch: &Batch,
    squads: &[SquadView<'w>],
    skill: Skill,
) -> Vec<(SquadView<'w>, ZoneId)> {
    let (zones, mut free, mut given) = (batch.zones, squads.to_vec(), Vec::new());
    let (mut shares, usual) =
        (vec![0u32; zones.iter().len()], strength(squads) / squads.len().max(1) as u32);
    let had = |squad: &SquadView| squad.intent().map_or(batch.zone_of(squad), |it| zones.at(it.at));
    while !free.is_empty() {
        let claim = |&id: &ZoneId| {
            let value = i64::from(batch.appraisal[id].value.to_bits());
            let value = if skill.wary { value * value.isqrt() } else { value * 256 };
            let kept = 2 + i64::from(free.iter().any(|it| had(it) == id));
            value * kept / i64::from(shares[usize::from(id.0)] + usual.max(1))
        };
        let Some(zone) = zones.iter().map(|it| it.0).max_by_key(claim) else { break };
        let far =
            |&n: &usize| (had(&free[n]) != zone, (free[n].centre() - zones[zone].middle).norm());
        let squad = free.remove((0..free.len()).min_by_key(far).unwrap_or(0));
        shares[usize::from(zone.0)] += squad.strength();
        given.push((squad, zone));
    }
    given.sort_by_key(|it| it.0.id());
    given
}

/// Why a squad is on its way to a zone, if it is not there.
fn errand(batch: &Batch, squad: &SquadView, zone: ZoneId) -> Option<Aim> {
    let (own, appraisal) = (batch.zone_of(squad), batch.appraisal);
    let rallies = zone == ZoneId::KEEP
        && batch.zones.iter().any(|it| it.1.number == 1 && appraisal[it.0].lost);
    match () {
        () if appraisal[zone].retaken => Some(Aim::Retake),
        () if own == zone => None,
        () if rallies => Some(Aim::Rally),
        () if appraisal[own].lost || aims(squad, Aim::FallBack) => Some(Aim::FallBack),
        () => None,
    }
}

/// The stretch of a zone's wall that the enemy is most likely to come through.
fn weak_point<'a>(batch: &Batch<'a, '_>, zone: ZoneId, enemy: Vec2) -> Option<(&'a Stretch, bool)> {
    let (zones, appraisal) = (batch.zones, batch.appraisal);
    let walls = zones
        .stretches()
        .iter()
        .zip(&appraisal.walls)
        .filter(|it| it.0.inner == zone || it.0.outer == zone);
    let facing = walls.filter(|it| zones[it.0.beyond(zone)].number >= zones[zone].number);
    let danger = |&(stretch, wall): &(&Stretch, &super::WallState)| {
        let width = wall.gap.map_or(0, |gap| i32::from(gap.width));
        let metres = stretch.middle.distance(enemy).to_num::<i32>();
        (2 + 2 * width + 6 * i32::from(wall.battered)) * 10_000 / (40 + metres)
    };
    facing.max_by_key(danger).map(|(stretch, wall)| (stretch, wall.gap.is_some()))
}

/// A zone's spots, from the nearest to a point.
fn spots_by(batch: &Batch, zone: ZoneId, point: Vec2, clear: Fx) -> Vec<Vec2> {
    let mut spots = batch.zones[zone].spots.clone();
    spots.sort_by_key(|&at| (at.within(point, clear), (at - point).norm()));
    spots
}

/// Has a squad that fights hand to hand clear a zone, or else stand where the enemy will come in.
fn bar(batch: &mut Batch, squad: &SquadView, zone: ZoneId, skill: Skill, enemy: Vec2) {
    let errand = errand(batch, squad, zone);
    let mut foes = batch.foes_in(zone, squad);
    let weak = weak_point(batch, zone, enemy).filter(|_| skill.wary);
    if let Some((stretch, true)) = weak.filter(|_| errand.is_none()) {
        // Those who are still in the breach are left to come out of it, a few at a time.
        foes.retain(|foe| {
            (foe.centre() - stretch.before(zone, Fx::ZERO))
                .along(stretch.before(zone, Fx::ONE) - stretch.before(zone, Fx::ZERO))
                > fx(1)
                || !foe.centre().within(stretch.middle, fx(12))
        });
    }
    let fights = errand.is_none_or(|it| it == Aim::Retake);
    if fights && batch.set_on(squad, errand.unwrap_or(Aim::Hold), &foes) {
        return batch.spread(squad, false);
    }
    let Some((stretch, open)) = weak else {
        let at = batch.claim(spots_by(batch, zone, enemy, Fx::ZERO));
        return batch.send(
            squad,
            errand.unwrap_or(Aim::Hold),
            Goal::Point(at.unwrap_or(batch.zones[zone].middle)),
        );
    };
    let mouth = stretch.before(zone, fx(2));
    let imminent = batch
        .enemies
        .iter()
        .any(|it| Arm::of(it) == Arm::Infantry && it.centre().within(stretch.middle, fx(50)));
    let stands_clear = skill.spreads && !(open && imminent);
    if skill.spreads {
        batch.spread(squad, stands_clear);
    }
    let plug = (open && !stands_clear && squad.gait() == Gait::Foot).then_some(mouth);
    let spots = spots_by(batch, zone, mouth, fx(if stands_clear { 20 } else { 0 }));
    let kept = squad.intent().map(|it| it.at).filter(|at| spots.iter().take(10).any(|it| it == at));
    match batch.claim(plug.into_iter().chain(kept).chain(spots)) {
        Some(at) if Some(at) == plug => {
            let wing = stretch.inward().right() * fx(6);
            batch.send(squad, errand.unwrap_or(Aim::Plug), Goal::Line(at - wing, at + wing));
        }
        at => batch.send(squad, errand.unwrap_or(Aim::Hold), Goal::Point(at.unwrap_or(mouth))),
    }
}

/// Puts a shooter on the zone's rampart that is nearest to the danger, or behind its infantry.
fn shoot_from(batch: &mut Batch, squad: &SquadView, zone: ZoneId, skill: Skill, enemy: Vec2) {
    let (zones, appraisal, errand) = (batch.zones, batch.appraisal, errand(batch, squad, zone));
    let danger = weak_point(batch, zone, enemy).map_or(enemy, |it| it.0.middle);
    let walls = zones.stretches().iter().zip(&appraisal.walls);
    let sound = walls.filter(|it| {
        it.0.inner == zone
            && squad.gait() == Gait::Foot
            && !(skill.wary && it.1.battered)
            && it.1.gap.is_none()
    });
    let mut ramparts: Vec<_> =
        sound.filter_map(|(it, _)| Some((it.rampart?.centre(), it))).collect();
    let shelled = |at: Vec2| {
        skill.spreads
            && false
            && batch.enemies.iter().all(|it| !it.centre().within(at, squad.range() + fx(25)))
            && batch
                .enemies
                .iter()
                .any(|it| it.range() > squad.range() && it.centre().within(at, it.range() + fx(15)))
    };
    ramparts.sort_by_cached_key(|it| {
        (shelled(it.0), it.0.within(danger, fx(12)), (it.0 - danger).norm())
    });
    let kept =
        squad.intent().map(|it| it.at).filter(|at| ramparts.iter().take(14).any(|it| it.0 == *at));
    let ground = spots_by(batch, zone, danger, fx(22));
    let places = kept.into_iter().chain(ramparts.iter().map(|it| it.0)).chain(ground);
    let Some(at) = batch.claim(places) else { return };
    if skill.spreads {
        batch.spread(squad, true);
    }
    match ramparts.iter().find(|it| it.0 == at) {
        Some(&(_, stretch)) => batch.man(squad, errand.unwrap_or(Aim::Man), stretch),
        None => batch.send(squad, errand.unwrap_or(Aim::Hold), Goal::Point(at)),
    }
}
