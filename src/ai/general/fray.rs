//! What each squad does about the enemies near it: whom it takes on, by which way, and when it
//! gets out of harm's way.

use super::front::{Contact, Front, Unit};
use super::is_impassable;
use super::line::Line;
use crate::ai::skill::Skill;
use crate::ai::{order, task};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fx, Vec2, fx, ratio, scale};
use crate::rules::Role;
use crate::sim::{Command, Goal, Order, Status, Task, View, in_line_of_fire};

/// A squad that is keeping the line goes so many metres for an enemy, hand to hand and to shoot.
const SALLY: i32 = 22;
const STEP_UP: i32 = 4;

/// Artillery shoots from at least so many metres, and goes so far to bombard.
const ARTILLERY: i32 = 85;
const BOMBARD: i32 = 25;

/// A target is worth half as much if it takes so many seconds to get at, by the same two ways.
const MELEE_HASTE: i32 = 8;
const SHOOTER_HASTE: i32 = 2;

/// Percentages of its worth: for the target that a squad has, and one that friends shoot at.
const LOYALTY: i32 = 120;
const FOCUS: i32 = 140;

/// Shooters give way to one who would be on them within so many seconds, by so many metres.
const WARNING: i32 = 6;
const GIVE_WAY: i32 = 20;

/// A robot is drained with less than this percentage of its shield, and under fire for so many
/// ticks after a hit.
const DRAINED: i32 = 45;
const UNDER_FIRE: u32 = 40;

/// Riders pass so many metres wide of those who stand in their way.
const WIDE: i32 = 22;

/// One batch's decisions.
pub struct Fray<'a, 'w> {
    front: &'a Front<'w>,
    view: &'a View<'w>,
    skill: Skill,
    /// Whether squads go for any enemy that they heed, or stay near the line.
    loosed: bool,
    line: Option<Line>,

    /// For each foe, the tonnes that have been sent at it hand to hand, and that shoot at it.
    sent: Vec<[u32; 2]>,
}

/// Whether a squad's shots fly over walls.
fn is_lobbed(unit: &Unit, view: &View) -> bool {
    let missile = unit.squad.kind().and_then(|kind| view.rules().soldiers[kind].missile);
    missile.is_some_and(|it| it.lobbed)
        || unit.squad.model().is_some_and(|it| it.figures.missiles.count > 0)
}

/// The share of its shield that the weakest of a squad of robots has left.
fn shield_left(unit: &Unit) -> Option<Fx> {
    let whole = unit.squad.model()?.figures.shield_capacity;
    let least =
        unit.squad.robots().filter(|it| it.status != Status::Lost).map(|it| it.shield).min()?;
    least.min(whole).checked_div(whole).map(Fx::from_num)
}

impl<'a, 'w> Fray<'a, 'w> {
    pub fn new(
        front: &'a Front<'w>,
        view: &'a View<'w>,
        skill: Skill,
        loosed: bool,
        line: Option<Line>,
    ) -> Self {
        let sent = vec![[0; 2]; front.foes.len()];
        Self { front, view, skill, loosed, line, sent }
    }

    /// Adds the orders of the squads that have an enemy to deal with, and gives the others.
    pub fn command(mut self, orders: &mut Vec<Order>) -> Vec<Unit<'w>> {
        let mut free = Vec::new();
        for (unit, contacts) in self.front.own.iter().zip(&self.front.contacts) {
            let command = match self.refuge(unit, contacts) {
                Some(refuge) => Some(Command::Move(Goal::Point(refuge))),
                None => self.target(unit, contacts).map(|foe| self.go_for(unit, foe, contacts)),
            };
            match command {
                Some(command) if is_under_way(unit, command) => {}
                Some(command) => order([unit.squad], command, orders),
                None if unit.is_locked() => {}
                None => free.push(*unit),
            }
        }
        free
    }

    fn ground(&self, unit: &Unit) -> Ground<'w> {
        Ground::new(self.view.map(), unit.squad.team())
    }

    /// The foe that a squad does best to take on, among those that it may leave the line for.
    fn target(&mut self, unit: &Unit, contacts: &[Contact]) -> Option<usize> {
        /// The ground is looked at on the way to only so many of the best.
        const LOOKS: usize = 3;
        let leash = match unit.shoots() {
            _ if unit.squad.role() == Role::Ram => fx(SALLY / 2),

            _ if self.loosed => Fx::MAX,
            true if unit.range >= ARTILLERY && self.skill.bombards => fx(BOMBARD),
            true => fx(STEP_UP),
            false => fx(SALLY),
        };
        let lead = self.line.map_or(Fx::ZERO, |line| line.lead(unit).max(Fx::ZERO));
        let leash = leash.saturating_sub(lead).max(Fx::ZERO);
        let worth = |contact: &Contact| {
            let foe = &self.front.foes[contact.foe];
            let walk = unit.walk_to(foe, contact.distance);
            let able = walk <= leash && unit.squad.can_harm(&foe.squad);
            able.then(|| (self.worth(unit, contact.foe, walk), contact.foe))
        };
        let mut choices: Vec<_> = contacts.iter().filter_map(worth).collect();
        choices.sort_by_key(|choice| -choice.0);
        let mut ground = self.ground(unit);
        let open = choices.iter().take(LOOKS).find(|choice| {
            let foe = &self.front.foes[choice.1];
            match unit.shoots() {
                _ if unit.squad.flies() || foe.squad.flies() || is_lobbed(unit, self.view) => true,
                true => in_line_of_fire(&mut ground, unit.at, foe.at).is_none(),
                false => ground.first(unit.at, foe.at, is_impassable).is_none(),
            }
        });
        let (_, foe) = *open.or(choices.first().filter(|_| self.loosed))?;
        let sent = &mut self.sent[foe][usize::from(unit.shoots())];
        *sent = sent.saturating_add(unit.squad.strength());
        Some(foe)
    }

    /// What a foe is worth to a squad that must go so many metres for it: how fast it would destroy
    /// it, and at what cost.
    fn worth(&self, unit: &Unit, n: usize, walk: Fx) -> Fx {
        let foe = &self.front.foes[n];
        let haste = fx(if unit.shoots() { SHOOTER_HASTE } else { MELEE_HASTE });
        // One that is faster is caught only if it stands.
        let pace = if foe.speed > unit.speed { unit.speed / 2 } else { unit.speed };
        let mut worth = scale(fx(100), haste, haste.saturating_add(scale(Fx::ONE, walk, pace)));
        let mut times = |above: Fx, below: Fx| worth = scale(worth, above, below);
        if task(&unit.squad).squad() == Some(foe.squad.id()) {
            times(fx(LOYALTY), fx(100));
        }
        if self.skill.matches {
            let (dealt, taken) = (self.front.harm(unit, foe), self.front.harm(foe, unit));
            times(dealt, Fx::ONE);

            if !unit.shoots() {
                // One that shoots does so whoever goes for it.
                times(dealt, dealt + if foe.shoots() { taken.min(dealt) / 2 } else { taken });
                let [room, sent] =
                    [foe.squad.strength(), self.sent[n][0]].map(Fx::saturating_from_num);
                times(room, room.saturating_add(sent / 2));
            }
        }
        if self.skill.focuses {
            times(Fx::ONE, shield_left(foe).unwrap_or(Fx::ONE).max(ratio(1, 4)));
            if unit.shoots() && foe.is_robot() && self.sent[n][1] > 0 {
                times(fx(FOCUS), fx(100));
            }
        }
        worth
    }

    /// The command that takes a squad to its target: straight, or for riders round the end of
    /// whatever stands before it.
    fn go_for(&self, unit: &Unit, n: usize, contacts: &[Contact]) -> Command {
        let target = &self.front.foes[n];
        let rides = self.skill.flanks && unit.squad.role() == Role::Cavalry && !unit.is_locked();
        let others =
            contacts.iter().filter(|it| rides && it.foe != n).map(|it| &self.front.foes[it.foe]);
        let screen: Vec<_> =
            others.filter(|it| !it.shoots() && !it.squad.flies() && !it.is_locked()).collect();
        let bars = |to: Vec2| {
            screen.iter().any(|it| {
                let nearest = it.at.nearest_on(unit.at, to);
                nearest != unit.at
                    && nearest != to
                    && nearest.within(it.at, it.squad.extent() + fx(3))
            })
        };
        let across = (target.at - unit.at).right().with_length(fx(WIDE));
        let near = |it: &&&Unit| it.at.within(target.at, fx(3 * WIDE));
        let middle = Vec2::mean(screen.iter().filter(near).map(|it| it.at)).unwrap_or(target.at);
        let outwards = if (unit.at - middle).along(across / WIDE) < 0 { -across } else { across };
        let mut ground = self.ground(unit);
        let mut flanks = [1, -1, 2, -2, 3].into_iter().map(|n| target.at + outwards * fx(n));
        let flank =
            bars(target.at).then(|| flanks.find(|&at| !bars(at) && ground.is_clear(unit.at, at)));
        flank
            .flatten()
            .map_or(Command::Attack(target.squad.id()), |at| Command::Move(Goal::Point(at)))
    }

    /// Where a squad gets out of harm's way, if it should: a shooter from one who is about to
    /// close with it, and a drained robot from those who are shooting at it.
    fn refuge(&self, unit: &Unit, contacts: &[Contact]) -> Option<Vec2> {
        if !self.skill.preserves || !unit.shoots() || unit.is_locked() {
            return None;
        }
        let struck = |tick: u32| tick + UNDER_FIRE > self.view.tick();
        let drained = shield_left(unit).is_some_and(|left| left * 100 < DRAINED)
            && unit.squad.robots().any(|robot| robot.hit.is_some_and(struck))
            && self.front.own.len() > 2;
        let threat = |contact: &Contact| {
            let foe = &self.front.foes[contact.foe];
            let walk = foe.walk_to(unit, contact.distance);
            let closes = !foe.shoots()
                && !foe.is_locked()
                && foe.speed <= unit.speed + ratio(1, 10)
                && walk < foe.speed * WARNING;
            let threatens = foe.fights()
                && foe.squad.can_harm(&unit.squad)
                && (closes || (drained && foe.shoots() && walk < GIVE_WAY));
            threatens.then(|| (unit.at - foe.at).with_length(Fx::ONE))
        };
        let away = Angle::of(Vec2::mean(contacts.iter().filter_map(threat))?);
        let ways =
            [0, 40, -40].map(|turn| unit.at + (away + Angle::degrees(turn)).unit() * fx(GIVE_WAY));
        let mut ground = self.ground(unit);
        ways.into_iter().find(|&at| match unit.squad.flies() {
            true => ground.kind(CellPos::of(at)).is_some(),
            false => ground.is_clear(unit.at, at),
        })
    }
}

/// Whether a squad is doing as good as this already. A new order would only check its stride.
fn is_under_way(unit: &Unit, command: Command) -> bool {
    match (command, task(&unit.squad)) {
        (Command::Attack(foe), Task::Attack(id) | Task::Ram(id)) => foe == id || unit.is_locked(),
        (Command::Move(Goal::Point(to)), Task::Move(post)) => {
            post.at.within(to, fx(GIVE_WAY * 2 / 3))
        }
        _ => false,
    }
}
