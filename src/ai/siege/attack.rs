//! The plan of an attack. Engines breach the wall that is worth most while the rest wait; infantry
//! clears the zones that can be reached, best first; and the others follow it in. An assault that
//! fails is tried again through another breach, or with no engines left, by ladders.

use super::appraisal::{Appraisal, Demands};
use super::batch::Batch;
use super::camp::Camp;
use super::troops::{Arm, aims};
use crate::ai::skill::Skill;
use crate::ai::strength;
use crate::map::{ZoneId, Zones};
use crate::math::{Fx, Vec2};
use crate::rules::{Gait, Role};
use crate::sim::{Aim, Order, Phase, SquadView, View};
use serde::{Deserialize, Serialize};

/// Ticks with no blood drawn and no wall harmed after which engines stop waiting for a safe way,
/// after which an assault has failed, and after which the whole attack has.
const PATIENCE: [u32; 3] = [600, 1500, 4500];

/// The most ticks for which stones soften a zone before infantry goes in.
const SOFTENING: u32 = 1500;

/// The most failures that it remembers.
const FAILURE_LIMIT: usize = 6;

/// One push into a zone.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Assault {
    zone: ZoneId,
    /// The tick at which the way in was open.
    since: u32,
    /// The strength of its own infantry then, and of the zone's defenders at the most.
    strengths: [u32; 2],
}

/// What an attacker remembers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Attack {
    /// The middle of the stretch that the engines are at.
    wall: Option<Vec2>,
    assault: Option<Assault>,
    /// The breaches at which assaults have failed.
    failures: Vec<Vec2>,
    /// The strength of all in sight and the hit points of the wall, when either last changed much.
    measures: [u32; 2],
    /// The tick at which that was.
    progress: Option<u32>,
}

/// How far an attack has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prospect {
    /// It is on its way through the walls.
    Working,
    /// Nothing but defenders lies between it and the keep.
    Open,
    /// It sees no means of getting further.
    Stuck,
    /// It has seen none for some time.
    Hopeless,
}

/// An attacker's squads.
struct Host<'w> {
    infantry: Vec<SquadView<'w>>,
    engines: Vec<SquadView<'w>>,
    others: Vec<SquadView<'w>>,
    /// Whether there is too little infantry to lead the way.
    unled: bool,
}

impl<'w> Host<'w> {
    fn of(troops: &[SquadView<'w>]) -> Self {
        let mut others = troops.to_vec();
        let infantry: Vec<_> = others.extract_if(.., |it| Arm::of(it) == Arm::Infantry).collect();
        let mut engines: Vec<_> = others.extract_if(.., |it| Arm::of(it) == Arm::Engine).collect();
        // With no engine that throws, cannons do for one.
        if engines.iter().all(|it| it.range() == Fx::ZERO) {
            engines.extend(
                others.extract_if(.., |it| it.model().is_some() && Arm::of(it) == Arm::Shooter),
            );
        }
        let unled = strength(&infantry) < strength(troops) / 6;
        Self { infantry, engines, others, unled }
    }
}

impl Attack {
    /// Adds this batch's orders for some squads.
    pub fn command<'w>(
        &mut self,
        view: &View<'w>,
        zones: &Zones,
        skill: Skill,
        [troops, enemies]: [&[SquadView<'w>]; 2],
        orders: &mut Vec<Order>,
    ) -> Prospect {
        let mut host = Host::of(troops);
        let leader = host.engines.iter().max_by_key(|it| it.range()).or(troops.first());
        let Some((team, park)) = leader.map(|it| (it.team(), it.centre())) else {
            return Prospect::Hopeless;
        };
        let demands = match host.engines.is_empty() {
            true => Demands { width: 0, shunned: &[] },
            false => Demands { width: skill.breach, shunned: &self.failures },
        };
        let mut appraisal = Appraisal::survey(view, zones, team, team, demands);
        appraisal.value_for_attack(view, zones, park, demands);
        let batch = &mut Batch::new(view, zones, &appraisal, skill, enemies, orders);

        let open =
            troops.iter().any(|it| appraisal.joins(batch.zone_of(it), ZoneId::KEEP, it.gait()));
        let strongest = host.engines.iter().max_by_key(|it| it.penetration()).filter(|_| !open);
        let mark = strongest.and_then(|engine| batch.pick_wall(engine, zones.at(park), self.wall));
        self.wall = mark.map(|mark| mark.stretch.middle);
        let idle = self.measure(batch, mark.map_or(0, |mark| batch.hit_points(mark.stretch)));
        let storming = self.review(batch, &host, idle);
        let breach = self.assault.and_then(|it| batch.entrance(it.zone, park));
        let front = breach.or(self.wall).unwrap_or(zones[ZoneId::KEEP].middle);
        let camp = &batch.camp(front, mark.map(|it| it.stretch), zones.at(park), troops.len());

        let stuck = mark.is_none() && !open && self.assault.is_none();
        let scaling = (stuck || idle > PATIENCE[1]) && batch.scale(&mut host.infantry);
        self.lead_infantry(batch, &mut host, camp, front, storming);
        // Rams go under fire only when nothing else will do.
        let throws = host.engines.iter().any(|it| it.range() > Fx::ZERO);
        let stones = skill.gunner
            && self.assault.is_some_and(|it| appraisal[it.zone].enemies > appraisal.strength / 50);
        for engine in &host.engines {
            let careful = skill.wary && throws && idle < PATIENCE[0];
            let busy = (stones && batch.bombard(engine, front))
                || mark.is_some_and(|mark| batch.breach(engine, mark, &camp.safe, careful))
                || (skill.wary && batch.bombard(engine, front));
            if !busy {
                batch.wait(engine, camp, false);
            }
        }
        for squad in &host.others {
            let arm = if host.unled && Arm::of(squad) != Arm::Follower {
                Arm::Infantry
            } else {
                Arm::of(squad)
            };
            let covers = skill.wary && storming && self.assault.is_some() && arm == Arm::Shooter;
            match batch.objective(squad, arm, false).filter(|_| storming && arm != Arm::Follower) {
                Some(zone) => batch.storm(squad, zone),
                None if covers && batch.cover(squad, front) => {}
                None => batch.wait(squad, camp, false),
            }
        }
        match () {
            () if open => Prospect::Open,
            () if idle > PATIENCE[2] => Prospect::Hopeless,
            () if stuck && !scaling && idle > PATIENCE[0] => Prospect::Hopeless,
            () if stuck && !scaling => Prospect::Stuck,
            () => Prospect::Working,
        }
    }

    /// The ticks for which nothing has happened, given the hit points that are left in the `wall`.
    fn measure(&mut self, batch: &Batch, wall: u32) -> u32 {
        let (now, all) =
            (batch.view.tick(), batch.appraisal.strength.saturating_add(strength(batch.enemies)));
        if all.abs_diff(self.measures[0]) > all / 50 || wall != self.measures[1] {
            (self.measures, self.progress) = ([all, wall], Some(now));
        }
        now.saturating_sub(*self.progress.get_or_insert(now))
    }

    /// Begins, ends or gives up an assault. Says whether the infantry should be going in.
    fn review(&mut self, batch: &Batch, host: &Host, idle: u32) -> bool {
        let (zones, appraisal, now) = (batch.zones, batch.appraisal, batch.view.tick());
        let contested = |&id: &ZoneId| {
            id != zones.field()
                && appraisal.joins(zones.field(), id, Gait::Foot)
                && (appraisal[id].enemies > 0 || id == ZoneId::KEEP)
        };
        let Some(zone) = zones.iter().map(|it| it.0).find(contested) else {
            self.assault = None;
            return true;
        };
        let (own, state) = (strength(&host.infantry), appraisal[zone]);
        let fresh = Assault { zone, since: now, strengths: [own, 0] };
        let assault =
            self.assault.insert(self.assault.filter(|it| it.zone == zone).unwrap_or(fresh));
        assault.strengths[1] = assault.strengths[1].max(state.enemies);
        let (losses, kills) =
            (assault.strengths[0].saturating_sub(own), assault.strengths[1] - state.enemies);
        let bloodied = losses > assault.strengths[0] / 3
            && losses / 3 > kills
            && state.friends < state.enemies;
        let lasted = now.saturating_sub(assault.since);
        if !host.engines.is_empty()
            && ((bloodied && batch.skill.wary) || idle.min(lasted) > PATIENCE[1])
        {
            self.failures.extend(batch.breaches(zone).map(|it| it.0));
            self.failures.drain(..self.failures.len().saturating_sub(FAILURE_LIMIT));
            self.assault = None;
            return false;
        }
        // Stones do the infantry's work for as long as they find a mark and the clock allows.
        let began = if let Phase::Fighting { since } = batch.view.phase() { since } else { now };
        let left = began.saturating_add(batch.view.time_limit()).saturating_sub(assault.since);
        let softening = batch.skill.gunner
            && lasted < SOFTENING.min(left / (3 + u32::from(zones[zone].number)))
            && (lasted < 60
                || host.engines.iter().any(|it| aims(it, Aim::Cover) && it.foe().is_some()))
            && host.infantry.iter().all(|it| batch.zone_of(it) != zone);
        !softening
    }

    /// Sends infantry against the zones that are worth most, as far as their breaches have room.
    fn lead_infantry(
        &self,
        batch: &mut Batch,
        host: &mut Host,
        camp: &Camp,
        front: Vec2,
        storming: bool,
    ) {
        let (wary, field) = (batch.skill.wary, batch.zones.field());
        host.infantry.sort_by_key(|it| {
            (!aims(it, Aim::Storm), wary && it.role() != Role::Shield, (it.centre() - front).norm())
        });
        let (mut queues, mut hunters) = (vec![0; batch.appraisal.zones.len()], 0u32);
        for squad in &host.infantry {
            let (own, hunted) =
                (batch.zone_of(squad), hunters / 2 > batch.appraisal[field].enemies);
            let goes = |&zone: &ZoneId| {
                let queue = &mut queues[usize::from(zone.0)];
                *queue += usize::from(zone != own);
                let crowded =
                    wary && batch.appraisal[zone].enemies > 0 && *queue > batch.room(zone);
                zone == own || zone == field || (storming && !crowded)
            };
            match batch.objective(squad, Arm::Infantry, hunted).filter(goes) {
                Some(zone) => {
                    hunters += squad.strength() * u32::from(zone == field);
                    batch.storm(squad, zone);
                }
                None => batch.wait(squad, camp, !self.failures.is_empty()),
            }
        }
    }
}
