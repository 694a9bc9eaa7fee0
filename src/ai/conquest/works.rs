//! What factories, muster halls and research centres are set to make.

use super::campaign::Campaign;
use super::catalogue;
use super::estate::{Estate, strength};
use super::purse::Purse;
use crate::ai::Level;
use crate::math::{Fine, Vec2};
use crate::rules::{Model, Purpose, Role, Technology};
use crate::sim::{Chore, Company, Order, SquadView, Stall, Work, WorkOrder};

/// Each role's parts in a hundred of the army's price. Robots have the rest.
const ROLES: [(Role, u32); 4] =
    [(Role::Sword, 19), (Role::Archer, 17), (Role::Cavalry, 9), (Role::Spear, 7)];

/// The same for engines, which slow an army, and are bought only when walls are in its way.
const ENGINES: (Role, u32) = (Role::Catapult, 20);

/// What it researches, level by level, in this order.
const STUDIES: [Technology; 8] = [
    Technology::Refining,
    Technology::Arms,
    Technology::Armour,
    Technology::ShieldCapacity,
    Technology::CannonReload,
    Technology::CannonRange,
    Technology::Mining,
    Technology::Building,
];

/// Further levels add too little for their price.
const LEVELS: u8 = 2;

/// The tonnes of troops that gain enough by a first level to repay it.
const REPAYS: u32 = 1200;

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

pub fn scout(estate: &Estate, wanted: bool, purse: &mut Purse) {
    if wanted
        && let Some(model) = catalogue::first(estate, catalogue::SCOUTS)
        && catalogue::in_the_making(estate, |it| it.radar_range == model.figures.radar_range) == 0
    {
        catalogue::make_robot(estate, &model, purse);
    }
}

pub fn research(estate: &Estate, purse: &mut Purse) {
    let level = |technology: Technology| estate.economy.levels.of(technology);
    let open = STUDIES.into_iter().filter(|&it| {
        it.is_in(estate.view.rules())
            && level(it) < LEVELS
            && !estate.queued().any(|work| *work == Work::Research(it))
    });
    let worthwhile = |it: &Technology| {
        *it == STUDIES[0] || strength(&estate.army) > REPAYS * (u32::from(level(*it)) + 1)
    };
    if let Some(technology) = open.filter(worthwhile).min_by_key(|&it| level(it)) {
        purse.make(Work::Research(technology));
    }
}

/// Once the base has grown: a hauler for wrecks, and then a few worms for it to carry about.
pub fn support(estate: &Estate, purse: &mut Purse) {
    let mature = estate.economy.ledger.earned > 3 * estate.view.rules().economy.start.resource;
    if !mature || estate.level == Level::Rush || estate.is_short_of_troops() {
        return;
    }
    if estate.haulers.is_empty() {
        let coming = catalogue::in_the_making(estate, |it| Chore::of(it) == Some(Chore::Hauler));
        let model = catalogue::first(estate, catalogue::HAULERS).filter(|_| coming == 0);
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

/// Something to add to the army.
enum Troops {
    Soldiers(Company),
    Robot(Box<Model>),
}

/// Refills squads that have bled, and then makes whatever the army most lacks.
pub fn arm(estate: &Estate, campaign: &Campaign, purse: &mut Purse) {
    let (view, rules) = (&estate.view, estate.view.rules());
    let cap = view.terms().map_or(0, |terms| u32::from(terms.soldiers));
    let room = cap.saturating_sub(view.head_count()[1]);
    for hall in estate.idle(Purpose::Muster).filter(|_| room > 0) {
        let bled = campaign.guards(estate).find(|it| {
            it.kind().is_some()
                && it.alive() * 4 <= it.mustered() * 3
                && it.centre().within(hall.at(), rules.economy.muster.reach * 7 / 8)
                && !estate.queued().any(|work| *work == Work::Refill(it.id()))
        });
        if let Some(squad) = bled {
            purse.start(hall, Work::Refill(squad.id()));
            break;
        }
    }

    // The less of its share that a kind has with half of one more, the sooner it comes.
    let claim = |has: &dyn Fn(&SquadView) -> bool, price: u32, share: u32| {
        (u64::from(strength(estate.army.iter().filter(|it| has(it)))) + u64::from(price) / 2) * 100
            / u64::from(share)
    };
    let people = view.seat().map(|seat| view.sides()[usize::from(seat.0)].people);
    let roles = ROLES.into_iter().chain(campaign.is_barred().then_some(ENGINES));
    let soldiers = roles.filter_map(|(role, share)| {
        let (kind, _) = rules.soldiers.fielded(people?).find(|(_, it)| it.role == role)?;
        let company = Some(Company::usual(kind, rules)).filter(|it| u32::from(it.count) <= room)?;
        Some((
            claim(&|it| it.role() == role, company.cost(rules), share),
            Troops::Soldiers(company),
        ))
    });
    let robots = catalogue::FIGHTERS.into_iter().filter_map(|(names, share)| {
        let model = catalogue::first(estate, names)?;
        let claim = claim(&|it| it.title() == model.design.name, model.figures.price(), share);
        Some((claim, Troops::Robot(model.into())))
    });
    let firsts = [soldiers.min_by_key(|it| it.0), robots.min_by_key(|it| it.0)];
    let mut wanted: Vec<_> = firsts.into_iter().flatten().collect();
    wanted.sort_by_key(|it| it.0);
    for (_, troops) in wanted {
        match troops {
            Troops::Soldiers(company) => purse.make(Work::Recruit(vec![company])),
            Troops::Robot(model) => catalogue::make_robot(estate, &model, purse),
        }
    }
}
