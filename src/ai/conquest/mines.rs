//! Deposits, the refineries beside them, and the miners who work them.

use super::catalogue;
use super::estate::Estate;
use super::purse::Purse;
use crate::ai::deposits::{Deposit, SPREAD, assay};
use crate::ai::{Level, order};
use crate::map::{CellPos, Ground};
use crate::math::{Fine, Fx, Vec2, fx};
use crate::rules::{Figures, Form, Purpose, Technology};
use crate::sim::{BuildingView, Chore, Command, Order, SquadId, Work};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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

/// Game seconds that a miner loses on each trip to turning, docking and traffic.
const DELAYS: i64 = 10;

/// The most miners of one refinery. More only get in each other's way.
const CREW_LIMIT: usize = 4;

/// What it knows of ore.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mines {
    /// On its own side of the map, nearest first.
    deposits: Vec<Deposit>,
    /// The tick of the next look at them.
    due: u32,
    /// The deposit that each miner was sent to.
    crews: BTreeMap<SquadId, CellPos>,
}

/// How many refineries a level runs at once.
fn ambition(level: Level) -> usize {
    if matches!(level, Level::Easy | Level::Rush) { 2 } else { 3 }
}

impl Mines {
    /// Brings its list of deposits up to date, now and then.
    pub fn prospect(&mut self, estate: &Estate) {
        let (view, home) = (&estate.view, estate.home);
        let Some(seat) = view.seat().filter(|_| view.tick() >= self.due) else { return };
        self.due = view.tick() + PROSPECT;
        let mut ground = Ground::new(view.map(), view.sides()[usize::from(seat.0)].team);
        let ours = |cell: &CellPos| {
            let (at, far) = (cell.centre(), cell.centre().distance(home));
            estate.enemy_starts().all(|start| far * 4 < start.distance(at) * 5)
                && !view.landmarks().any(|it| it.plot.centre().within(at, fx(70)))
        };
        for reach in REACHES {
            let found = view.map().deposits_near(home, fx(reach)).into_iter().filter(ours);
            self.deposits = found.filter_map(|middle| assay(&mut ground, middle)).collect();
            if self.deposits.iter().filter(|it| it.ore >= WORTHWHILE).count()
                >= ambition(estate.level)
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

    fn nearest(&self, at: Vec2) -> Option<&Deposit> {
        self.deposits.iter().min_by_key(|it| (it.middle.centre() - at).norm())
    }

    fn beside(&self, at: Vec2) -> Option<&Deposit> {
        self.nearest(at).filter(|it| it.middle.centre().within(at, BESIDE))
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

    /// For each standing refinery, its deposit and how many miners like these keep it busy.
    fn needs(&self, estate: &Estate, miner: &Figures) -> Vec<(Deposit, usize)> {
        let rules = estate.view.rules();
        let (load, refinery) = (miner.hold_capacity, &rules.economy.refinery);
        let over = |above: Fine, below: Fine| above.checked_div(below).unwrap_or(Fine::MAX);
        let need = |building: BuildingView| {
            let deposit = *self.nearest(building.at())?;
            let way = (deposit.middle.centre().distance(building.at()) - fx(SPREAD)).max(Fx::ZERO);
            let trip = [
                (load, miner.drill_rate),
                (load, rules.robots.hold.transfer),
                (Fine::from(way) * 2, miner.speed.into()),
            ];
            let seconds = trip.into_iter().fold(Fine::from_num(DELAYS), |sum, (above, below)| {
                sum.saturating_add(over(above, below))
            });
            let pace = building.grade() * estate.economy.levels.factor(Technology::Refining);
            let appetite = refinery.rate * pace * Fine::from(refinery.ore);
            let crew = over(appetite.saturating_mul(seconds), load).saturating_round();
            Some((deposit, crew.saturating_to_num::<usize>().clamp(1, CREW_LIMIT)))
        };
        estate
            .all(Purpose::Refinery)
            .filter(|it| {
                matches!(it.form(), Form::Standing | Form::Unfolding(_)) && !it.is_shut_down()
            })
            .filter_map(need)
            .collect()
    }

    /// Shares the miners out among the deposits that are being worked. Their chore does the rest.
    pub fn staff(&mut self, estate: &Estate, orders: &mut Vec<Order>) {
        let Some(model) = estate.miners.first().and_then(|miner| miner.model()) else { return };
        let needs = self.needs(estate, &model.figures);
        let wanted = |middle: CellPos| -> i32 {
            needs.iter().filter(|it| it.0.middle == middle).map(|it| it.1 as i32).sum()
        };
        self.crews.retain(|&id, &mut middle| {
            wanted(middle) > 0 && estate.miners.iter().any(|it| it.id() == id)
        });
        for miner in &estate.miners {
            let short = |middle| {
                wanted(middle) - self.crews.values().filter(|&&it| it == middle).count() as i32
            };
            let far = |it: &Deposit| (it.middle.centre() - miner.centre()).norm();
            let neediest =
                needs.iter().map(|it| it.0).min_by_key(|it| (-short(it.middle), far(it)));
            let Some(deposit) = neediest else { return };
            // One that has a place changes it only if that evens things out.
            if self
                .crews
                .get(&miner.id())
                .is_none_or(|&now| short(now) < 0 && short(deposit.middle) > 0)
                && let command = Command::Mine(deposit.face)
                && estate
                    .view
                    .check(&Order::Command { squads: vec![miner.id()], command, queue: false })
                    .is_ok()
            {
                self.crews.insert(miner.id(), deposit.middle);
                order([*miner], command, orders);
            }
        }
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

    /// A first refinery and a first miner come before all else.
    pub fn open_first(&self, estate: &Estate, purse: &mut Purse) {
        if estate.count(Purpose::Refinery) == 0 {
            purse.found(Purpose::Refinery, self.next_site(estate).unwrap_or(estate.home));
        } else if estate.miners.len() < 2 {
            self.hire(estate, purse);
        }
    }

    /// Makes a miner, if the refineries could take more ore.
    pub fn hire(&self, estate: &Estate, purse: &mut Purse) {
        let Some(model) = catalogue::first(estate, catalogue::MINERS) else { return };
        let lasting =
            self.needs(estate, &model.figures).into_iter().filter(|it| it.0.ore >= WORTHWHILE);
        let wanted: usize = lasting.map(|it| it.1).sum();
        let coming = catalogue::in_the_making(estate, |it| Chore::of(it) == Some(Chore::Miner));
        let store = estate.view.rules().economy.refinery.store;
        let hungry = estate.all(Purpose::Refinery).any(|it| it.ore() < store / 3);
        if hungry && estate.miners.len() + coming < wanted {
            catalogue::make_robot(estate, &model, purse);
        }
    }

    /// Another refinery, at the next deposit.
    pub fn expand(&self, estate: &Estate, purse: &mut Purse) {
        if estate.count(Purpose::Refinery) < ambition(estate.level)
            && let Some(near) = self.next_site(estate)
        {
            purse.found(Purpose::Refinery, near);
        }
    }

    /// Once it has all the refineries that it wants, upgrades one that cannot keep up, if the ore
    /// there will repay it.
    pub fn improve(&self, estate: &Estate, purse: &mut Purse) {
        let settled = estate.stage() >= ambition(estate.level) || self.vacant(estate).is_none();
        let lasting = |it: &BuildingView| {
            it.ore() > BACKLOG && self.beside(it.at()).is_some_and(|it| it.ore > 2 * WORTHWHILE)
        };
        if settled
            && estate.level != Level::Rush
            && !estate.queued().any(|work| *work == Work::Upgrade)
            && let Some(refinery) = estate.idle(Purpose::Refinery).find(lasting)
        {
            purse.start(refinery, Work::Upgrade);
        }
    }
}
