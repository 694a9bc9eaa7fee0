//! Miners: how many each refinery needs, where they dig, and getting them out of a raider's way.

use super::catalogue;
use super::estate::Estate;
use super::mines::Mines;
use super::purse::Purse;
use crate::ai::deposits::{Deposit, SPREAD};
use crate::ai::{order, task};
use crate::map::{CellPos, Ground};
use crate::math::{Angle, Fine, Fx, Rng, Vec2, fx};
use crate::rules::design::quotient;
use crate::rules::{Figures, Form, Purpose, Technology};
use crate::sim::{BuildingView, Chore, Command, Errand, Goal, Order, SquadId, SquadView, Task};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Game seconds that a miner loses on each trip to turning, docking and traffic.
const DELAYS: i64 = 10;

/// The most miners at one deposit. More only get in each other's way.
const AT_A_DEPOSIT: usize = 4;

/// Plain ground is dug from so many metres from the middle of a refinery, to so many.
const YARD: (i32, i32) = (11, 32);

/// A refinery, and the digging for it.
#[derive(Clone, Copy)]
struct Pit {
    refinery: SquadId,
    at: Vec2,
    /// With none, the plain ground round it is dug.
    deposit: Option<Deposit>,
    /// How many miners keep it busy.
    hands: usize,
}

/// The refinery that each miner works for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Crews(BTreeMap<SquadId, SquadId>);

/// The pit of each standing refinery, for miners like these.
fn pits(estate: &Estate, mines: &Mines, miner: &Figures) -> Vec<Pit> {
    let rules = estate.view.rules();
    let (load, refinery) = (miner.hold_capacity, &rules.economy.refinery);
    let pit = |building: BuildingView| {
        let deposit = mines.beside(building.at()).copied();
        let way = deposit.map_or(fx(YARD.0), |it| {
            (it.middle.centre().distance(building.at()) - fx(SPREAD)).max(Fx::ZERO)
        });
        let yield_ = if deposit.is_some() { Fine::ONE } else { rules.robots.drill.lean };
        let trip = [
            quotient(load, miner.drill_rate.saturating_mul(yield_)),
            quotient(load, rules.robots.hold.transfer),
            quotient(Fine::from(way) * 2, miner.speed.into()),
        ];
        let seconds = trip.into_iter().fold(Fine::from_num(DELAYS), Fine::saturating_add);
        let pace = building.grade() * estate.economy.levels.factor(Technology::Refining);
        let appetite = refinery.rate * pace * Fine::from(refinery.ore);
        let hands = quotient(appetite.saturating_mul(seconds), load).saturating_round();
        let most = estate.policy.crew.min(deposit.map_or(usize::MAX, |_| AT_A_DEPOSIT));
        let hands = hands.saturating_to_num::<usize>().clamp(1, most);
        Pit { refinery: building.id(), at: building.at(), deposit, hands }
    };
    let stands = |it: &BuildingView| {
        matches!(it.form(), Form::Standing | Form::Unfolding(_)) && !it.is_shut_down()
    };
    estate.all(Purpose::Refinery).filter(stands).map(pit).collect()
}

impl Pit {
    /// Whether a cell is one of those that its miners should dig.
    fn includes(&self, cell: CellPos) -> bool {
        match self.deposit {
            Some(deposit) => deposit.middle.centre().within(cell.centre(), fx(2 * SPREAD)),
            None => self.at.within(cell.centre(), fx(YARD.1)),
        }
    }

    /// Where a miner should dig now: at the deposit, or at the nearest of some plain cells.
    fn face(&self, estate: &Estate, miner: &SquadView) -> Option<CellPos> {
        let mut ground = Ground::new(estate.view.map(), miner.team());
        if let Some(deposit) = self.deposit {
            return Some(deposit.face).filter(|&face| ground.ore(face) > 0);
        }
        let mut rng = Rng::new(estate.view.tick().into()).fork(miner.id().number.into());
        let mut along = |way: Vec2| {
            let from = self.at + way * fx(YARD.0);
            let end = ground.first(from, self.at + way * fx(YARD.1 - 2), |ground, cell| {
                ground.ore(cell) > 0 || !ground.is_open(cell)
            })?;
            end.square(3).all(|cell| ground.is_open(cell)).then_some(end)
        };
        let faces = (0..6).filter_map(|_| along(Angle(rng.bits() as u16).unit()));
        faces.min_by_key(|cell| (cell.centre() - miner.centre()).norm())
    }
}

impl Crews {
    /// Shares the miners out among the pits that are safe. Their chore does the hauling.
    pub fn staff(&mut self, estate: &Estate, mines: &Mines, orders: &mut Vec<Order>) {
        let Some(model) = estate.miners.last().and_then(|miner| miner.model()) else { return };
        let mut pits = pits(estate, mines, &model.figures);
        pits.retain(|pit| !is_raided(estate, pit.at));
        self.0.retain(|&id, refinery| {
            pits.iter().any(|it| it.refinery == *refinery)
                && estate.miners.iter().any(|it| it.id() == id)
        });
        for miner in &estate.miners {
            if is_raided(estate, miner.centre()) {
                self.0.remove(&miner.id());
                flee(estate, miner, orders);
            } else if let Some((pit, new)) = self.place(miner, &pits) {
                // Its chore would take it to a crowded deposit, or far out on plain ground.
                let astray = miner.robots().any(|it| {
                    it.cargo.ore < 1
                        && matches!(it.errand, Some(Errand::Mine(at)) if !pit.includes(at))
                });
                let face = (new || astray).then(|| pit.face(estate, miner)).flatten();
                face.into_iter().for_each(|face| order([*miner], Command::Mine(face), orders));
            }
        }
    }

    /// A miner's pit, and whether that is new to it. It changes only if that evens things out.
    fn place<'p>(&mut self, miner: &SquadView, pits: &'p [Pit]) -> Option<(&'p Pit, bool)> {
        let short = |pit: &Pit| {
            pit.hands as i32 - self.0.values().filter(|&&it| it == pit.refinery).count() as i32
        };
        // A hand does more at a deposit than on plain ground.
        let need = |pit: &Pit| (short(pit) > 0 && pit.deposit.is_some(), short(pit));
        let neediest = pits.iter().max_by_key(|it| (need(it), -(it.at - miner.centre()).norm()))?;
        let now = pits.iter().find(|it| self.0.get(&miner.id()) == Some(&it.refinery));
        let wasted = |now: &Pit| {
            (short(now) < 0 && short(neediest) > 0) || (now.deposit.is_none() && need(neediest).0)
        };
        if let Some(now) = now.filter(|now| !wasted(now)) {
            return Some((now, false));
        }
        self.0.insert(miner.id(), neediest.refinery);
        Some((neediest, true))
    }
}

/// Whether a level that looks after its miners would keep them from a place.
fn is_raided(estate: &Estate, at: Vec2) -> bool {
    estate.policy.wary && estate.is_overrun(at)
}

/// Sends a miner behind the command centre, or away from the enemy if that is where they are.
fn flee(estate: &Estate, miner: &SquadView, orders: &mut Vec<Order>) {
    let refuges = [estate.place(-22, 0), estate.place(-60, 50), estate.place(-60, -50)];
    let refuge = refuges.into_iter().find(|&at| !estate.is_overrun(at));
    if let Some(at) = refuge.filter(|_| !matches!(task(miner), Task::Move(_))) {
        order([*miner], Command::Move(Goal::Point(at)), orders);
    }
}

/// Makes a miner, if the refineries could take more ore. Half of its robots are left to the army.
pub fn hire(estate: &Estate, mines: &Mines, purse: &mut Purse) {
    let store = estate.view.rules().economy.refinery.store;
    let hungry = estate.all(Purpose::Refinery).any(|it| it.ore() < store / 3);
    if !hungry || estate.idle(Purpose::Factory).next().is_none() {
        return;
    }
    let Some(model) = catalogue::first(estate, estate.policy.miners) else { return };
    let hands: usize = pits(estate, mines, &model.figures).iter().map(|it| it.hands).sum();
    let most = estate.view.terms().map_or(0, |terms| usize::from(terms.robots).div_ceil(2));
    let coming = catalogue::in_the_making(estate, |it| Chore::of(it) == Some(Chore::Miner));
    if estate.miners.len() + coming < hands.min(most) {
        catalogue::make_robot(estate, &model, purse);
    }
}
