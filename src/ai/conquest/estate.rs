//! All that a seat has and sees, sorted out once for a batch of orders.

use super::policy::Policy;
use crate::ai::counters::Force;
use crate::ai::intelligence::{Intelligence, is_dangerous};
use crate::ai::mechanic::is_scout;
use crate::ai::{Level, strength};
use crate::map::Ground;
use crate::math::{Angle, Fine, Fx, Vec2, fx};
use crate::rules::Purpose;
use crate::sim::{
    BuildingView, Chore, Economy, Errand, RobotView, Seat, SquadView, Status, View, Work,
};

/// An armed enemy this many metres from a building or a miner is a raid.
const NEAR_BASE: i32 = 70;
const NEAR_MINER: i32 = 45;

/// So is one that can shoot at troops who are within so many metres of home.
pub const AT_HOME: i32 = 100;

/// Ticks for which a shot is kept in mind.
pub const LATELY: u32 = 200;

/// One seat's side of a conquest.
pub struct Estate<'w> {
    pub view: View<'w>,
    pub level: Level,
    pub policy: Policy,
    pub intel: &'w Intelligence,
    pub economy: &'w Economy,
    /// Where its command centre is, and the way from there to the nearest enemy's start.
    pub home: Vec2,
    pub front: Angle,
    /// Its buildings and embryos, less those that have shut down for good.
    pub base: Vec<BuildingView<'w>>,
    pub miners: Vec<SquadView<'w>>,
    pub haulers: Vec<SquadView<'w>>,
    pub scouts: Vec<SquadView<'w>>,
    pub army: Vec<SquadView<'w>>,
    /// The enemies in sight, buildings too.
    pub enemies: Vec<SquadView<'w>>,
    /// Those of them that threaten its base or its miners.
    pub raiders: Vec<SquadView<'w>>,
}

/// Whether a robot can take no orders, or has gone to recharge and should be given none.
fn is_away(robot: RobotView) -> bool {
    robot.status != Status::Working || matches!(robot.errand, Some(Errand::Dock(_)))
}

impl<'w> Estate<'w> {
    /// `None` unless the seat is in a conquest, and has a command centre.
    pub fn of(
        view: &View<'w>,
        level: Level,
        enemies: Vec<SquadView<'w>>,
        intel: &'w Intelligence,
    ) -> Option<Self> {
        let home = view.base().find(|it| it.kind().purpose == Purpose::Command)?.at();
        let restarts = view.rules().economy.repair.restarts;
        let mut estate = Self {
            view: *view,
            level,
            policy: Policy::at(level, view.tick()),
            intel,
            economy: view.economy()?,
            home,
            front: Angle::default(),
            base: view.base().filter(|it| restarts || !it.is_shut_down()).collect(),
            miners: Vec::new(),
            haulers: Vec::new(),
            scouts: Vec::new(),
            army: Vec::new(),
            enemies,
            raiders: Vec::new(),
        };
        let rival = estate.rivals().map(|it| it.1).min_by_key(|&at| (at - home).norm());
        estate.front = Angle::of(rival.unwrap_or_default() - home);
        for squad in view.own().filter(|squad| squad.building().is_none()) {
            match squad.chore() {
                Some(Chore::Miner) => estate.miners.push(squad),
                Some(Chore::Hauler) => estate.haulers.push(squad),
                _ if is_scout(&squad) => estate.scouts.push(squad),
                _ if !squad.robots().all(is_away) || squad.model().is_none() => {
                    estate.army.push(squad)
                }
                _ => {}
            }
        }
        let places = estate.army.iter().map(SquadView::centre);
        let at_home: Vec<_> = places.filter(|at| at.within(home, fx(AT_HOME))).collect();
        let raids = |foe: &SquadView| {
            let (at, far) = (foe.centre(), estate.reach(foe).max(fx(NEAR_BASE)) + fx(10));
            estate.base.iter().any(|building| building.at().within(at, far))
                || estate.miners.iter().any(|miner| miner.centre().within(at, fx(NEAR_MINER)))
                || at_home.iter().any(|guard| guard.within(at, estate.reach(foe) + fx(15)))
        };
        estate.raiders = estate.foes().filter(raids).collect();
        Some(estate)
    }

    /// Whether a seat is an enemy that is still in the game.
    pub fn is_rival(&self, seat: Seat) -> bool {
        let side = |seat: Seat| &self.view.sides()[usize::from(seat.0)];
        !side(seat).resigned
            && self.view.seat().is_some_and(|own| side(own).team != side(seat).team)
    }

    /// Those seats, each with its start.
    pub fn rivals(&self) -> impl Iterator<Item = (Seat, Vec2)> {
        let starts = self.view.sides().iter().map(|side| side.start.at.centre());
        (0..).map(Seat).zip(starts).filter(|it| self.is_rival(it.0))
    }

    /// How far an enemy is a threat. Artillery that stands idle in its own camp is none from afar.
    pub fn reach(&self, foe: &SquadView) -> Fx {
        let lately = |tick: u32| self.view.tick().saturating_sub(tick) < LATELY;
        let fires = foe.robots().any(|it| it.fired.is_some_and(lately));
        if fires { foe.range() } else { foe.range().min(fx(NEAR_BASE)) }
    }

    /// The enemy troops that are in sight.
    pub fn foes(&self) -> impl Iterator<Item = SquadView<'w>> {
        self.enemies.iter().copied().filter(|it| it.building().is_none() && is_dangerous(it))
    }

    /// Its towers that work.
    pub fn towers(&self) -> impl Iterator<Item = SquadView<'w>> {
        self.all(Purpose::Tower).filter_map(|it| self.view.squad(it.id())).filter(is_dangerous)
    }

    /// The ground as its team finds it.
    pub fn ground(&self) -> Ground<'w> {
        let seat = self.view.seat().map_or(0, |seat| usize::from(seat.0));
        Ground::new(self.view.map(), self.view.sides()[seat].team)
    }

    pub fn force(&self, squads: &[SquadView]) -> Force {
        Force::of(squads, self.view.rules())
    }

    /// The tonnes of troops like `own` that would be a match for an enemy.
    pub fn menace(&self, own: &[SquadView], enemy: &Force) -> u32 {
        if own.is_empty() || enemy.tonnes() == 0 {
            return enemy.tonnes();
        }
        let odds = self.force(own).odds_against(enemy, self.view.rules());
        (Fine::saturating_from_num(strength(own)).saturating_div(odds.into())).saturating_to_num()
    }

    /// Whether it would sooner not fight so many tonnes with so many.
    pub fn is_daunted(&self, own: u32, menace: u32) -> bool {
        u64::from(menace) * 100 > u64::from(own.max(1)) * u64::from(self.policy.nerve)
    }

    /// A place so many metres from home towards the enemy, and to the right of that line.
    pub fn place(&self, ahead: i32, right: i32) -> Vec2 {
        self.view.map().clamp(self.home + Vec2::metres(ahead, right).turned(self.front))
    }

    /// Its buildings with a purpose, in any form.
    pub fn all(&self, purpose: Purpose) -> impl Iterator<Item = BuildingView<'w>> + Clone {
        self.base.iter().copied().filter(move |it| it.kind().purpose == purpose)
    }

    /// Those of them that work and have nothing to do.
    pub fn idle(&self, purpose: Purpose) -> impl Iterator<Item = BuildingView<'w>> {
        self.all(purpose).filter(|it| it.operates() && it.jobs().next().is_none())
    }

    /// All that is in its queues.
    pub fn queued(&self) -> impl Iterator<Item = &'w Work> {
        self.base.iter().flat_map(BuildingView::jobs).map(|job| &job.work)
    }

    /// The kind of each building that it has or has ordered, with the grade of those that it has.
    pub fn planned(&self) -> impl Iterator<Item = (&'w crate::rules::BuildingKind, Fine)> {
        let kinds = &self.view.rules().buildings;
        let ordered = self.queued().filter_map(move |work| match *work {
            Work::Embryo { kind, site: Some(_) } => Some((&kinds[kind], Fine::ONE)),
            _ => None,
        });
        self.base.iter().map(|it| (it.kind(), it.grade())).chain(ordered)
    }

    /// How many of those have a purpose.
    pub fn count(&self, purpose: Purpose) -> usize {
        self.planned().filter(|(kind, _)| kind.purpose == purpose).count()
    }

    /// How many refineries work. It is the measure of how far the base has come.
    pub fn stage(&self) -> usize {
        self.all(Purpose::Refinery).filter(BuildingView::operates).count()
    }

    /// Whether an armed enemy is within so many metres of a place.
    pub fn is_unsafe(&self, at: Vec2, metres: i32) -> bool {
        self.enemies.iter().any(|foe| foe.centre().within(at, fx(metres)) && is_dangerous(foe))
    }

    /// Whether enemies who could soon hit a place outweigh the troops and towers that cover it.
    pub fn is_overrun(&self, at: Vec2) -> bool {
        let near = self
            .intel
            .placed()
            .filter(|it| it.at.within(at, it.range.min(fx(NEAR_MINER)) + fx(NEAR_MINER)));
        let foes: u64 = near.map(|it| u64::from(it.strength)).sum();
        let covers = |it: &SquadView| it.centre().within(at, it.range().max(fx(NEAR_MINER / 2)));
        let friends = self.army.iter().copied().chain(self.towers()).filter(covers);
        foes > 0 && foes > friends.map(|it| u64::from(it.strength())).sum::<u64>()
    }

    /// The tonnes of troops that it has seen of the rival who has the most.
    fn rival_army(&self) -> u32 {
        let army = |seat: Seat| {
            let troops = self.intel.all().filter(|it| it.seat == seat && !it.is_building);
            troops.fold(0, |sum: u32, it| sum.saturating_add(it.strength))
        };
        self.rivals().map(|it| army(it.0)).max().unwrap_or(0)
    }

    /// Whether troops must come before growth: it has few for its income, for the enemy's army or
    /// for a raid.
    pub fn is_short_of_troops(&self) -> bool {
        let wanted = self.economy.income.saturating_mul_int(self.policy.guard).saturating_to_num();
        let wanted = (self.rival_army() / 100 * self.policy.parity).max(wanted);
        // A wave that is far off is no help against raiders.
        let at_hand = self.army.iter().filter(|it| it.centre().within(self.home, fx(2 * AT_HOME)));
        !self.miners.is_empty()
            && (strength(&self.army) < wanted
                || strength(at_hand) < strength(&self.raiders) / 2 * 3)
    }

    /// Whether its level would have a larger army by now.
    pub fn wants_troops(&self) -> bool {
        /// In ticks.
        const MINUTE: u32 = 1800;
        strength(&self.army) < self.policy.levy.saturating_mul(self.view.tick() / MINUTE + 1)
    }

    /// Whether it can spare something for what does not fight or earn.
    pub fn is_comfortable(&self) -> bool {
        self.stage() > 1 && strength(&self.army) > self.rival_army().max(self.policy.wave)
    }
}
