//! Deposits, and the refineries beside them.

use super::estate::Estate;
use super::purse::Purse;
use crate::ai::deposits::{Deposit, SPREAD, assay};
use crate::map::CellPos;
use crate::math::{Fx, Vec2, fx};
use crate::rules::Purpose;
use crate::sim::{BuildingView, Work};
use serde::{Deserialize, Serialize};

/// Ticks between looks at how much ore is left.
const PROSPECT: u32 = 300;

/// How far from home it looks, in metres: further only while it knows too few deposits.
const REACHES: [i32; 3] = [220, 400, 700];

/// The tonnes of ore for which a deposit is worth a refinery.
const WORTHWHILE: u32 = 2500;

/// A refinery serves a deposit within so many metres.
const BESIDE: Fx = fx(45);

/// A refinery with so many tonnes of ore waiting cannot keep up.
const BACKLOG: i32 = 80;

/// What it knows of ore.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mines {
    /// On its own side of the map, nearest first.
    deposits: Vec<Deposit>,
    /// The tick of the next look at them.
    due: u32,
}

impl Mines {
    /// Brings its list of deposits up to date, now and then.
    pub fn prospect(&mut self, estate: &Estate) {
        let (view, home) = (&estate.view, estate.home);
        if view.tick() < self.due {
            return;
        }
        self.due = view.tick() + PROSPECT;
        let mut ground = estate.ground();
        // How its own distance from a deposit may compare with an enemy's.
        let most = if estate.policy.dredges { (2, 3) } else { (5, 4) };
        let ours = |cell: &CellPos| {
            let (at, far) = (cell.centre(), cell.centre().distance(home));
            estate.rivals().all(|(_, start)| far / most.0 < start.distance(at) / most.1)
                && !view.landmarks().any(|it| it.plot.centre().within(at, fx(70)))
        };
        for reach in REACHES {
            let found = view.map().deposits_near(home, fx(reach)).into_iter().filter(ours);
            self.deposits = found.filter_map(|middle| assay(&mut ground, middle)).collect();
            if self.deposits.iter().filter(|it| it.ore >= WORTHWHILE).count()
                >= estate.policy.refineries
            {
                break;
            }
        }
    }

    /// The nearest deposit that is worth a refinery, and has none of its team's.
    fn vacant(&self, estate: &Estate) -> Option<Vec2> {
        let (view, mut worthwhile) =
            (&estate.view, self.deposits.iter().filter(|it| it.ore >= WORTHWHILE));
        let sites = view.sites().map(|site| (site.kind, site.plot));
        let plots = sites.chain(
            view.buildings()
                .filter(|it| !it.is_shut_down() || view.rules().economy.repair.restarts)
                .filter_map(|it| Some((it.kind_id(), it.plot()?))),
        );
        let refineries =
            plots.filter(|it| view.rules().buildings[it.0].purpose == Purpose::Refinery);
        // Each takes only the deposit that is nearest to it.
        let taken: Vec<_> =
            refineries.filter_map(|it| self.beside(it.1.centre())).map(|it| it.middle).collect();
        worthwhile.find(|it| !taken.contains(&it.middle)).map(|it| it.middle.centre())
    }

    /// The deposit that a refinery in some place serves.
    pub fn beside(&self, at: Vec2) -> Option<&Deposit> {
        let nearest = self.deposits.iter().min_by_key(|it| (it.middle.centre() - at).norm());
        nearest.filter(|it| it.middle.centre().within(at, BESIDE))
    }

    /// The deposit that it wants next, if someone must first go and see the ground there.
    pub fn unexplored(&self, estate: &Estate) -> Option<Vec2> {
        self.vacant(estate).filter(|&at| !estate.view.has_explored(at))
    }

    /// Where the next refinery goes: on the home side of a deposit that has been seen.
    fn next_site(&self, estate: &Estate) -> Option<Vec2> {
        let at = self.vacant(estate).filter(|&at| estate.view.has_explored(at))?;
        Some(at + (estate.home - at).with_length(fx(SPREAD)))
    }

    /// A refinery that has used its deposit up packs, and goes to the next.
    pub fn move_refineries(&self, estate: &Estate, purse: &mut Purse) {
        let spent = |it: &BuildingView| it.ore() < 40 && self.beside(it.at()).is_none();
        let staying = |it: &BuildingView| estate.view.sites().all(|site| site.by != it.id());
        if let Some(refinery) = estate.idle(Purpose::Refinery).filter(spent).find(staying)
            && let Some(near) = self.next_site(estate)
        {
            purse.resettle(refinery, near);
        }
    }

    /// A first refinery comes before all else.
    pub fn open_first(&self, estate: &Estate, purse: &mut Purse) {
        if estate.count(Purpose::Refinery) == 0 {
            purse.found(Purpose::Refinery, self.next_site(estate).unwrap_or(estate.home));
        }
    }

    /// Another refinery: at the next deposit, or with none left behind the base, if it dredges.
    pub fn expand(&self, estate: &Estate, purse: &mut Purse) {
        let dredges =
            estate.policy.dredges && self.vacant(estate).is_none() && estate.is_comfortable();
        if estate.count(Purpose::Refinery) < estate.policy.refineries
            && let Some(near) = self.next_site(estate).or(dredges.then(|| estate.place(-45, 55)))
        {
            purse.found(Purpose::Refinery, near);
        }
    }

    /// Once it has all the refineries that it wants, upgrades one that cannot keep up, if the ore
    /// there will repay it.
    pub fn improve(&self, estate: &Estate, purse: &mut Purse) {
        let settled = estate.stage() >= estate.policy.refineries || self.vacant(estate).is_none();
        let lasting = |it: &BuildingView| {
            it.ore() > BACKLOG && self.beside(it.at()).is_some_and(|it| it.ore > 2 * WORTHWHILE)
        };
        if settled
            && estate.policy.studies > 0
            && !estate.queued().any(|work| *work == Work::Upgrade)
            && let Some(refinery) = estate.idle(Purpose::Refinery).find(lasting)
        {
            purse.start(refinery, Work::Upgrade);
        }
    }
}
