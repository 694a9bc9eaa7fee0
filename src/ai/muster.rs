//! How a computer player improves on the army that it is dealt. It cannot see the enemy's, and
//! takes that to be like its own.

use super::{Fighter, Force};
use crate::math::Fx;
use crate::rules::{Design, Model};
use crate::sim::{Company, Order, SquadView, View};

/// It changes at most this percentage of its army, and at most so many squads.
const CHANGED: i32 = 22;
const MOST: usize = 8;

/// A squad that could be hired.
struct Offer {
    odds: Fx,
    price: u32,
    order: Order,
}

/// Trades the squads that would do worst for one each of those that would do best. It keeps one
/// of every kind that it has, so the army can only grow more varied.
pub fn improve(view: &View, orders: &mut Vec<Order>) {
    let (own, rules): (Vec<_>, _) = (view.own().collect(), view.rules());
    let usual = Force::of(&own, rules);
    let mut kinds: Vec<(Fighter, Fx)> = Vec::new();
    let mut spare: Vec<(Fx, &SquadView)> = Vec::new();
    for squad in &own {
        let fighter = Fighter::of(squad, rules);
        match kinds.iter().find(|kind| kind.0 == fighter) {
            Some(&(_, odds)) => spare.push((odds, squad)),
            None => kinds.push((fighter, fighter.odds_against(&usual, rules))),
        }
    }
    spare.sort_by_key(|it| it.0);
    let mut spare = spare.into_iter().take(MOST).peekable();
    let (mut purse, mut allowed) = (view.budget_left(), usual.tonnes() / 100 * CHANGED as u32);
    let (mut dismissed, mut hired) = (Vec::new(), Vec::new());
    for offer in offers(view, &usual) {
        let worse = spare.clone().take_while(|it| it.0 < offer.odds);
        if offer.price > allowed || worse.map(|it| it.1.cost()).sum::<u32>() + purse < offer.price {
            continue;
        }
        while let Some((_, squad)) = spare.next_if(|_| purse < offer.price) {
            purse += squad.cost();
            dismissed.push(squad.id());
        }
        (purse, allowed) = (purse - offer.price, allowed - offer.price);
        hired.push(offer.order);
    }
    orders.extend((!dismissed.is_empty()).then_some(Order::Dismiss { squads: dismissed }));
    orders.extend(hired);
    orders.extend(small_change(view, &usual, purse));
}

/// The odds of each kind of soldier that a seat may hire against a force.
fn soldiers(view: &View, enemy: &Force) -> Vec<(Fx, Company)> {
    let (rules, side) = (view.rules(), view.seat().map(|seat| &view.sides()[usize::from(seat.0)]));
    let kinds = side.into_iter().flat_map(|side| rules.soldiers.fielded(side.people));
    let odds = |kind| Fighter::soldier(kind, rules).odds_against(enemy, rules);
    let troops = kinds.filter(|(_, kind)| !kind.role.is_engine());
    troops.map(|(kind, _)| (odds(kind), Company::usual(kind, rules))).collect()
}

/// Soldiers, and the stock robots that need no charging, the best against a force first.
fn offers(view: &View, enemy: &Force) -> Vec<Offer> {
    let rules = view.rules();
    let models = Design::stock().iter().filter_map(|it| Model::new(it.clone(), rules).ok());
    let robots = models.filter(|it| it.figures.endurance().is_none()).map(|model| Offer {
        odds: Fighter::robot(&model).odds_against(enemy, rules),
        price: model.figures.price(),
        order: Order::MusterRobots { design: Box::new(model.design), count: 1 },
    });
    let squads = soldiers(view, enemy).into_iter().map(|(odds, squad)| Offer {
        odds,
        price: squad.cost(rules),
        order: Order::Muster { companies: vec![squad] },
    });
    let mut offers: Vec<_> = robots.chain(squads).filter(|offer| offer.odds > 1).collect();
    offers.sort_by_key(|offer| -offer.odds);
    offers
}

/// What is left buys part of a squad of the best soldiers, if that is a quarter of one.
fn small_change(view: &View, enemy: &Force, purse: u32) -> Option<Order> {
    let (_, usual) = soldiers(view, enemy).into_iter().max_by_key(|it| it.0)?;
    let count =
        (purse / u32::from(view.rules().soldiers[usual.kind].cost)).min(usual.count.into()) as u16;
    (count * 4 >= usual.count)
        .then(|| Order::Muster { companies: vec![Company { count, ..usual }] })
}
