//! What buildings are set to make besides troops and miners: haulers, worms and research.

use super::catalogue;
use super::estate::Estate;
use super::purse::Purse;
use crate::ai::strength;
use crate::math::{Fine, Vec2};
use crate::rules::{Figures, Purpose, Technology};
use crate::sim::{Chore, Order, SquadView, Stall, Work, WorkOrder};

/// What a technology does for a building, in tonnes of troops that it would do as much for.
const WORKS: u32 = 800;

/// Undoes what a player may have left in its queues, drops refills for squads that have marched,
/// and points what makes troops at the camp.
pub fn tidy_queues(estate: &Estate, camp: Option<Vec2>, orders: &mut Vec<Order>) {
    for building in &estate.base {
        let paused =
            building.jobs().filter(|job| job.paused).map(|job| WorkOrder::Resume(job.number));
        let stuck = matches!(building.stall(), Some(Stall::SquadAway | Stall::Worms));
        let dropped = building.job().filter(|_| stuck).map(|job| WorkOrder::Cancel(job.number));
        let musters = matches!(building.kind().purpose, Purpose::Factory | Purpose::Muster);
        let rally = (musters && building.rally() != camp).then_some(WorkOrder::Rally(camp));
        let all = paused
            .chain(dropped)
            .chain(rally)
            .chain(building.repeats().then_some(WorkOrder::Repeat(false)));
        orders.extend(all.map(|order| Order::Work { building: building.id(), order }));
    }
}

/// The tonnes of all that it has that would gain by a technology.
fn gainers(estate: &Estate, technology: Technology) -> u32 {
    use Technology as T;
    let robots = |has: fn(&Figures) -> bool| {
        let all: Vec<_> = estate.army.iter().copied().chain(estate.towers()).collect();
        strength(all.iter().filter(|it| it.model().is_some_and(|it| has(&it.figures))))
    };
    match technology {
        T::Refining => WORKS * estate.stage() as u32,
        T::Mining => strength(&estate.miners) / 2,
        T::Arms | T::Armour => strength(estate.army.iter().filter(|it| it.kind().is_some())),
        T::ShieldCapacity => robots(|it| it.shield_capacity > it.hull_shield),
        T::CannonReload | T::CannonRange => robots(|it| it.cannon.count > 0),
        T::MissileReload => robots(|it| it.missiles.count > 0),
        T::DischargerReload => robots(|it| it.discharger.count > 0),
        _ => 0,
    }
}

/// Raises the technology that adds the most to what it has, if that is well worth its price.
pub fn research(estate: &Estate, purse: &mut Purse) {
    if estate.idle(Purpose::Research).next().is_none() {
        return;
    }
    let rules = estate.view.rules();
    let worth = |it: Technology| {
        let level = estate.economy.levels.of(it);
        let open = it.is_in(rules)
            && level < estate.policy.studies
            && !estate.queued().any(|work| *work == Work::Research(it));
        let gain = || (it.factor(level + 1) - it.factor(level)).abs();
        open.then(|| (gain().saturating_mul_int(gainers(estate, it).into()), it))
    };
    if let Some((worth, technology)) =
        Technology::ALL.into_iter().filter_map(worth).max_by_key(|it| it.0)
        && worth / 3 * 2 >= rules.economy.research.price
    {
        purse.make(Work::Research(technology));
    }
}

/// Once the base has grown: a hauler for wrecks, and then a few worms for it to carry about.
/// One that it has `hauled` with and lost is not replaced.
pub fn support(estate: &Estate, hauled: &mut bool, purse: &mut Purse) {
    *hauled |= !estate.haulers.is_empty();
    if !estate.policy.hauls || !estate.is_comfortable() {
        return;
    }
    if estate.haulers.is_empty() {
        let coming = catalogue::in_the_making(estate, |it| Chore::of(it) == Some(Chore::Hauler));
        let model =
            catalogue::first(estate, catalogue::HAULERS).filter(|_| coming == 0 && !*hauled);
        return model.into_iter().for_each(|model| catalogue::make_robot(estate, &model, purse));
    }
    let carried =
        estate.haulers.iter().flat_map(SquadView::robots).any(|it| it.cargo.worms > Fine::ZERO);
    let worms: usize = estate.base.iter().map(|it| usize::from(it.worms())).sum();
    if !carried
        && worms + estate.queued().filter(|work| **work == Work::Worm).count() < estate.stage()
    {
        purse.make(Work::Worm);
    }
}
