//! Storming a castle. Engines breach the wall that is worth most while the rest wait; infantry
//! clears the zones that can be reached, best first; and the others follow it in.

use super::Skill;
use super::appraisal::{Appraisal, BREACH, Demands};
use super::engines::Mark;
use super::troops::{Arm, Batch, aims, strength};
use crate::ai::{order, task};
use crate::map::{Ground, ZoneId, Zones};
use crate::math::{Fx, Vec2, fx};
use crate::rules::{Gait, Role};
use crate::sim::{Aim, Climb, Command, Goal, Order, Phase, SquadView, Task, View};
use serde::{Deserialize, Serialize};

/// Ticks with no blood drawn and no wall broken after which a plan has failed.
const STALL: u32 = 1500;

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
    /// A sum that changes when anything happens, and the tick at which it last did.
    progress: (u32, u32),
}

/// How far an attack has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prospect {
    /// It is on its way through the walls.
    Working,
    /// Nothing but defenders lies between it and the keep.
    Open,
    /// It has no means of getting further.
    Hopeless,
}

impl Attack {
    /// Adds this batch's orders for some armed squads.
    pub fn command<'w>(
        &mut self,
        view: &View<'w>,
        zones: &Zones,
        skill: Skill,
        troops: &[SquadView<'w>],
        enemies: &[SquadView<'w>],
        orders: &mut Vec<Order>,
    ) -> Prospect {
        let Some(team) = troops.first().map(SquadView::team) else { return Prospect::Hopeless };
        let of = |arm| troops.iter().copied().filter(move |it| Arm::of(it) == arm);
        let (mut engines, mut shooters): (Vec<_>, Vec<_>) =
            (of(Arm::Engine).collect(), of(Arm::Shooter).collect());
        // With no engine that throws, cannons do for them.
        if engines.iter().all(|it| it.range() == Fx::ZERO) {
            engines.extend(shooters.extract_if(.., |it| it.model().is_some()));
        }
        let park = engines
            .iter()
            .chain(troops)
            .max_by_key(|it| engines.iter().any(|e| e.id() == it.id()).then(|| it.range()));
        let park = park.map_or(Vec2::ZERO, SquadView::centre);
        let demands = match engines.is_empty() {
            true => Demands { width: 2, shunned: &[] },
            false => Demands { width: skill.breach.max(BREACH), shunned: &self.failures },
        };
        let mut appraisal = Appraisal::survey(view, zones, team, team, demands);
        appraisal.value_for_attack(view, zones, park, demands);
        let batch =
            &mut Batch { view, zones, appraisal: &appraisal, enemies, orders, taken: Vec::new() };

        let infantry: Vec<_> = of(Arm::Infantry).collect();
        let open =
            troops.iter().any(|it| appraisal.joins(batch.zone_of(it), ZoneId::KEEP, it.gait()));
        let mark = self.pick_wall(batch, &engines, zones.at(park)).filter(|_| !open);
        let goal = mark.map_or(zones[ZoneId::KEEP].middle, |mark| mark.stretch.middle);
        let storming = self.review(batch, skill, &infantry, &engines);
        let front = self.assault.map_or(goal, |it| entrance(batch, it.zone, park).unwrap_or(goal));
        let places = waiting_places(batch, skill, front, mark, zones.at(park));

        let scalers = if mark.is_none() && !open && self.assault.is_none() {
            scale(batch, &infantry)
        } else {
            0
        };
        let mut sent = vec![0; appraisal.zones.len()];
        let unled = strength(&infantry) * 6 < strength(troops);
        for squad in infantry.iter().skip(scalers).copied().chain(of(Arm::Cavalry)) {
            let arm = if unled { Arm::Infantry } else { Arm::of(&squad) };
            let zone = objective(batch, &squad, arm, &sent)
                .filter(|&it| storming || it == batch.zone_of(&squad));
            if skill.spreads {
                let foe = crate::ai::nearest(enemies, squad.centre());
                batch.spread(
                    &squad,
                    foe.is_some_and(|it| !it.centre().within(squad.centre(), fx(25))),
                );
            }
            match zone {
                Some(zone) => {
                    sent[usize::from(zone.0)] += squad.strength();
                    storm(batch, &squad, zone);
                }
                None => self.wait(batch, &squad, &places),
            }
        }
        for engine in &engines {
            let stones =
                skill.bombards && (self.assault.is_some() || false) && batch.bombard(engine, front);
            let exposed = skill.wary
                && engine.role() == Role::Ram
                && engines.iter().any(|it| it.range() > 0)
                && mark.is_some_and(|it| is_under_fire(batch, it.stretch.middle));
            if !stones
                && (exposed || !mark.is_some_and(|mark| batch.breach(engine, mark, skill)))
                && !batch.bombard(engine, front)
            {
                self.wait(batch, engine, &places);
            }
        }
        for squad in &shooters {
            match objective(
                batch,
                squad,
                if unled { Arm::Infantry } else { Arm::Shooter },
                &vec![0; sent.len()],
            ) {
                Some(zone) if storming => storm(batch, squad, zone),
                _ if storming && self.assault.is_some() && cover(batch, squad, skill, front) => {}
                _ => self.wait(batch, squad, &places),
            }
        }
        match (open, mark.is_some() || scalers > 0 || self.assault.is_some()) {
            (true, _) => Prospect::Open,
            (false, true) => Prospect::Working,
            (false, false) => Prospect::Hopeless,
        }
    }

    /// The wall that is worth most, of those that some engine can break. It is loth to leave one.
    fn pick_wall<'a>(
        &mut self,
        batch: &Batch<'a, '_>,
        engines: &[SquadView],
        from: ZoneId,
    ) -> Option<Mark<'a>> {
        let best = engines.iter().max_by_key(|it| it.penetration())?;
        let walls =
            batch.zones.stretches().iter().zip(&batch.appraisal.walls).filter(|it| it.1.value > 0);
        let kept = |middle: Vec2| if self.wall == Some(middle) { 4 } else { 1 };
        let mut walls: Vec<_> =
            walls.map(|(it, wall)| (wall.value.saturating_mul_int(kept(it.middle)), it)).collect();
        walls.sort_by_key(|it| std::cmp::Reverse(it.0));
        let stretch = walls.into_iter().map(|it| it.1).find(|it| batch.can_break(best, it))?;
        self.wall = Some(stretch.middle);
        Some(Mark { stretch, from: batch.appraisal.side_of(stretch, from)? })
    }

    /// Begins, ends or gives up an assault. Says whether the infantry should be going in.
    fn review(
        &mut self,
        batch: &Batch,
        skill: Skill,
        infantry: &[SquadView],
        engines: &[SquadView],
    ) -> bool {
        let (zones, appraisal, now) = (batch.zones, batch.appraisal, batch.view.tick());
        let own = strength(infantry);
        let gaps = appraisal
            .walls
            .iter()
            .filter_map(|it| it.gap)
            .map(|it| u32::from(it.width))
            .sum::<u32>();
        let at_work =
            engines.iter().any(|it| matches!(task(it), Task::Breach(_)) && !it.is_cut_off());
        let sum = appraisal.strength ^ strength(batch.enemies) ^ gaps << 24;
        if sum != self.progress.0 || (at_work && self.assault.is_none()) {
            self.progress = (sum, now);
        }
        let contested = |&(id, _): &(ZoneId, _)| {
            id != zones.field()
                && appraisal.joins(zones.field(), id, Gait::Foot)
                && (appraisal[id].enemies > 0 || id == ZoneId::KEEP)
        };
        let Some((zone, _)) = zones.iter().find(contested) else {
            self.assault = None;
            return true;
        };
        let fresh = Assault { zone, since: now, strengths: [own, 0] };
        let assault = self.assault.filter(|it| it.zone == zone).unwrap_or(fresh);
        let assault = self.assault.insert(assault);
        assault.strengths[1] = assault.strengths[1].max(appraisal[zone].enemies);
        let losses = assault.strengths[0].saturating_sub(own);
        let kills = assault.strengths[1] - appraisal[zone].enemies;
        let bloodied = losses > assault.strengths[0] / 3
            && losses > 3 * kills
            && appraisal[zone].friends < appraisal[zone].enemies;
        if (bloodied && skill.wary) || now > self.progress.1 + STALL {
            let ways = zones
                .stretches()
                .iter()
                .zip(&appraisal.walls)
                .filter(|it| it.0.inner == zone && it.1.breached);
            self.failures.extend(ways.filter_map(|it| Some(it.1.gap?.at)));
            self.failures.drain(..self.failures.len().saturating_sub(FAILURE_LIMIT));
            (self.assault, self.progress.1) = (None, now);
            return engines.is_empty();
        }
        // Stones do the infantry's work for as long as they find a mark and the clock allows.
        let began = if let Phase::Fighting { since } = batch.view.phase() { since } else { now };
        let spare = (began + batch.view.time_limit()).saturating_sub(assault.since)
            / (3 + u32::from(zones[zone].number));
        let softening = skill.bombards
            && now < assault.since + spare.min(1500 as u32)
            && (now < assault.since + 60
                || engines.iter().any(|it| aims(it, Aim::Cover) && it.foe().is_some()))
            && infantry.iter().all(|it| batch.zone_of(it) != zone);
        !softening
    }

    /// Has a squad wait at the best of some places that is free.
    fn wait(&self, batch: &mut Batch, squad: &SquadView, places: &[Vec2]) {
        let zone = batch.zone_of(squad);
        let field =
            Arm::of(squad) == Arm::Cavalry && batch.view.rules().siege.values.open_field > 0;
        let (zones, appraisal) = (batch.zones, batch.appraisal);
        let fits = |&at: &Vec2| {
            appraisal.joins(zone, zones.at(at), squad.gait())
                && (!field || zones.at(at) == zones.field())
        };
        // It keeps a place that is still among the best.
        let kept = squad
            .intent()
            .map(|it| it.at)
            .filter(|at| places.iter().take(batch.taken.len() + 24).any(|it| it == at));
        let Some(at) = batch.claim(kept.into_iter().chain(places.iter().copied()).filter(fits))
        else {
            return;
        };
        let leaves = !self.failures.is_empty()
            && (aims(squad, Aim::Storm) || aims(squad, Aim::Withdraw))
            && !squad.centre().within(at, fx(25));
        let aim = match Arm::of(squad) {
            Arm::Cavalry if field => Aim::Range,
            _ if leaves => Aim::Withdraw,
            Arm::Infantry | Arm::Cavalry => Aim::Gather,
            Arm::Shooter | Arm::Engine => Aim::Follow,
        };
        batch.send(squad, aim, Goal::Point(at));
    }
}

/// The zone that a squad should clear, if one that is worth most to it has anything to fight for.
/// A zone to which enough have been `sent` is worth less.
fn objective(batch: &Batch, squad: &SquadView, arm: Arm, sent: &[u32]) -> Option<ZoneId> {
    let (zones, appraisal, own) = (batch.zones, batch.appraisal, batch.zone_of(squad));
    let wanted = |id: ZoneId| {
        id == ZoneId::KEEP || (appraisal[id].enemies > 0 && !batch.foes_in(id, squad).is_empty())
    };
    let value = |&id: &ZoneId| {
        let value = appraisal.value_to(arm, id, zones, &batch.view.rules().siege.values);
        let enough = id != ZoneId::KEEP && sent[usize::from(id.0)] > 3 * appraisal[id].enemies;
        if enough {
            value / 8
        } else if id == own && wanted(id) {
            value * 2
        } else {
            value
        }
    };
    let reached = zones
        .iter()
        .map(|it| it.0)
        .filter(|&id| squad.flies() || appraisal.joins(own, id, squad.gait()));
    let best = reached.filter(|&id| arm != Arm::Infantry || wanted(id)).max_by_key(value);
    best.filter(|&id| wanted(id))
}

fn storm(batch: &mut Batch, squad: &SquadView, zone: ZoneId) {
    let foes = batch.foes_in(zone, squad);
    if !batch.set_on(squad, Aim::Storm, &foes) {
        let at = batch.claim(batch.zones[zone].spots.iter().copied());
        batch.send(squad, Aim::Storm, Goal::Point(at.unwrap_or(batch.zones[zone].middle)));
    }
}

/// The breach into a zone that is nearest to a point.
fn entrance(batch: &Batch, zone: ZoneId, from: Vec2) -> Option<Vec2> {
    let walls = batch.zones.stretches().iter().zip(&batch.appraisal.walls);
    let gaps = walls.filter(|it| it.0.inner == zone && it.1.breached).filter_map(|it| it.1.gap);
    gaps.map(|gap| gap.at).min_by_key(|&at| (at - from).norm())
}

fn is_under_fire(batch: &Batch, at: Vec2) -> bool {
    batch
        .enemies
        .iter()
        .any(|foe| Arm::of(foe) == Arm::Shooter && foe.centre().within(at, foe.range() + fx(14)))
}

/// Places to wait in for an attack at `front`, best first: in zones that have been cleared, and in
/// the field before the castle. The wary keep out of bowshot.
fn waiting_places(
    batch: &Batch,
    skill: Skill,
    front: Vec2,
    mark: Option<Mark>,
    from: ZoneId,
) -> Vec<Vec2> {
    let (zones, appraisal) = (batch.zones, batch.appraisal);
    let outer =
        zones.stretches().iter().zip(&appraisal.walls).filter(|it| it.0.outer == zones.field());
    let marked = |middle| mark.is_some_and(|mark| mark.stretch.middle == middle);
    let way_in = outer.min_by_key(|(it, wall)| {
        (!wall.breached && !marked(it.middle), (it.middle - front).norm())
    });
    let field = way_in.into_iter().flat_map(|(wall, state)| {
        let grid = (0..10).flat_map(|row| (-4..=4).map(move |file| (row, file)));
        grid.map(move |(row, file)| {
            let at = wall.before(zones.field(), fx(16 + 12 * row))
                + wall.inward().right() * fx(18 * file);
            // A rampart that cannot be seen is taken to be manned.
            (at, row < 5 && wall.rampart.is_some() && !state.breached)
        })
    });
    let cleared = zones
        .iter()
        .filter(|it| appraisal[it.0].enemies == 0 && appraisal.joins(from, it.0, Gait::Foot));
    let wards = cleared.flat_map(|it| &it.1.spots).map(|&at| (at, false));
    let mut ground = Ground::new(batch.view.map(), Default::default());
    let mut places: Vec<_> =
        field.chain(wards).filter(|it| ground.is_open(crate::map::CellPos::of(it.0))).collect();
    places.sort_by_cached_key(|&(at, overlooked)| {
        (
            skill.wary && (overlooked || is_under_fire(batch, at)),
            at.within(front, fx(12)),
            (at - front).norm(),
        )
    });
    places.into_iter().map(|it| it.0).collect()
}

/// Puts shooters where they can help an assault at `front`: on a rampart that has been taken, or
/// else before the breach. False if there is no such place.
fn cover(batch: &mut Batch, squad: &SquadView, skill: Skill, front: Vec2) -> bool {
    let (zones, appraisal, own) = (batch.zones, batch.appraisal, batch.zone_of(squad));
    let clear =
        |zone: ZoneId| appraisal[zone].enemies == 0 && appraisal.joins(own, zone, squad.gait());
    let near = zones
        .stretches()
        .iter()
        .zip(&appraisal.walls)
        .filter(|it| it.0.middle.within(front, fx(45)));
    let mut near: Vec<_> =
        near.filter(|it| it.1.gap.is_none()).map(|it| (it.0, it.1.battered)).collect();
    near.sort_by_key(|it| (it.0.middle - front).norm());
    let ramparts = near
        .iter()
        .filter(|it| skill.bombards && squad.gait() == Gait::Foot && clear(it.0.inner) && !it.1);
    let ramparts: Vec<_> = ramparts.filter_map(|it| Some((it.0.rampart?.centre(), it.0))).collect();
    let ground = near.iter().filter(|it| clear(it.0.outer) && !clear(it.0.inner));
    let ground = ground
        .map(|it| it.0.before(it.0.outer, fx(if it.0.outer == zones.field() { 35 } else { 14 })));
    let Some(at) = batch.claim(ramparts.iter().map(|it| it.0).chain(ground)) else { return false };
    match ramparts.iter().find(|it| it.0 == at) {
        Some(&(_, stretch)) => batch.man(squad, Aim::Cover, stretch),
        None => batch.send(squad, Aim::Cover, Goal::Point(at)),
    }
    true
}

/// With no engines, the first few squads raise ladders at the rampart that is worth most. Says how many.
fn scale(batch: &mut Batch, infantry: &[SquadView]) -> usize {
    let climbers = infantry.iter().take(4).take_while(|it| it.gait() == Gait::Foot);
    let (zones, appraisal) = (batch.zones, batch.appraisal);
    let mut sent = 0;
    for squad in climbers {
        if !matches!(task(squad), Task::Scale(_)) {
            let own = batch.zone_of(squad);
            let leads_in = |outer, inner| {
                appraisal.joins(own, outer, Gait::Foot) && !appraisal.joins(own, inner, Gait::Foot)
            };
            let walls = zones
                .stretches()
                .iter()
                .zip(&appraisal.walls)
                .filter(|it| leads_in(it.0.outer, it.0.inner));
            let mut walls: Vec<_> = walls
                .filter_map(|(it, wall)| Some((wall.enemies / 200, it.rampart?.centre(), it.inner)))
                .collect();
            walls.sort_by_key(|it| {
                (zones[it.2].number, (it.1.distance(squad.centre()) / 20).to_num::<u32>() + it.0)
            });
            let mut ground = Ground::new(batch.view.map(), squad.team());
            let ways = walls.iter().map(|it| it.1).filter(|&at| {
                Climb::find(&mut ground, crate::map::CellPos::of(at), squad.centre()).is_some()
            });
            let Some(at) = batch.claim(ways) else { break };
            batch.intend(squad, Aim::Scale, at);
            order([*squad], Command::Scale(crate::map::CellPos::of(at)), batch.orders);
        }
        sent += 1;
    }
    sent
}
