//! Which buildings a base needs besides refineries, where they go, and keeping them whole.

use super::estate::Estate;
use super::purse::Purse;
use crate::ai::task;
use crate::math::{Fine, Vec2, fx};
use crate::rules::{Form, Purpose};
use crate::sim::{BuildingView, Task, Work};

/// Tonnes in hand that mean that it cannot spend as fast as it earns, for each maker that it has,
/// and those that it has no use for.
const PILE: i32 = 400;
const SURPLUS: i32 = 600;

/// Where the next building of a purpose belongs: those that make troops on the flanks, towers in
/// front, and the rest behind. They go right and left by turns.
fn place_for(estate: &Estate, purpose: Purpose) -> Vec2 {
    let count = estate.count(purpose) as i32;
    let side = 1 - 2 * (count % 2);
    match purpose {
        Purpose::Factory => estate.place(10, 26 * side),
        Purpose::Muster => estate.place(12, -24 * side),
        Purpose::Tower => estate.place(30, 12 * side),
        Purpose::Power | Purpose::Research => estate.place(-24, 10 * count * side),
        Purpose::Command | Purpose::Refinery => estate.home,
    }
}

fn found(estate: &Estate, purpose: Purpose, purse: &mut Purse) {
    purse.found(purpose, place_for(estate, purpose));
}

/// Finds a site for each embryo or packed building that is going to none. One that found no way
/// stays where it has got to.
pub fn settle_strays(estate: &Estate, purse: &mut Purse) {
    for &building in estate.base.iter().filter(|it| !it.form().is_rooted()) {
        let squad = estate.view.squad(building.id());
        if squad.is_some_and(|squad| !matches!(task(&squad), Task::Unfold(_))) {
            purse.resettle(building, building.at());
        }
    }
}

/// Repairs what is damaged, once the enemy has gone. It saves up only for what has shut down.
pub fn mend(estate: &Estate, purse: &mut Purse) {
    let hurt =
        |it: &&BuildingView| it.form() == Form::Standing && it.mass() * 5 < it.full_mass() * 4;
    for &building in estate.base.iter().filter(hurt).filter(|it| !estate.is_unsafe(it.at(), 60)) {
        let price = purse.price(building, &Work::Repair);
        if building.is_shut_down() || price.is_some_and(|price| price <= purse.left()) {
            purse.start(building, Work::Repair);
        }
    }
}

/// Keeps enough power for all that it has or has ordered to work at once.
pub fn keep_power(estate: &Estate, purse: &mut Purse) {
    let spare: Fine = estate.planned().map(|(kind, grade)| kind.output * grade - kind.draw).sum();
    // A command centre draws only now and then, which leaves room for worms and batteries.
    if spare < 0 {
        found(estate, Purpose::Power, purse);
    }
}

/// One of each kind that makes something.
pub fn found_essentials(estate: &Estate, purse: &mut Purse) {
    let studies = estate.stage() > 1 && estate.policy.studies > 0;
    for (purpose, due) in
        [(Purpose::Factory, true), (Purpose::Muster, true), (Purpose::Research, studies)]
    {
        if due && estate.count(purpose) == 0 {
            found(estate, purpose, purse);
        }
    }
}

/// A tower before the command centre, and later one beside each refinery that is far from any.
pub fn fortify(estate: &Estate, purse: &mut Purse) {
    let coming = estate.count(Purpose::Tower)
        > estate.all(Purpose::Tower).filter(|it| it.form().is_rooted()).count();
    if estate.count(Purpose::Tower) == 0 && (purse.carries(Purpose::Tower) || estate.stage() > 1) {
        found(estate, Purpose::Tower, purse);
    } else if !coming && estate.stage() > 2 && !estate.is_short_of_troops() {
        let covered = |at: Vec2| estate.all(Purpose::Tower).any(|it| it.at().within(at, fx(70)));
        let exposed =
            |at: &Vec2| (*at - estate.home).along(estate.front.unit()) > 0 && !covered(*at);
        let working = estate.all(Purpose::Refinery).filter(BuildingView::operates);
        let open = working.map(|it| it.at()).find(exposed);
        if let Some(at) = open.filter(|_| estate.count(Purpose::Tower) <= estate.stage()) {
            purse.found(Purpose::Tower, at + estate.front.unit() * fx(16));
        }
    }
}

/// Another factory or hall, if resource piles up while all of one kind are busy.
pub fn add_makers(estate: &Estate, purse: &mut Purse) {
    let rules = estate.view.rules();
    let rates = [
        (Purpose::Factory, rules.robots.build_rate.saturating_mul(rules.robots.cost)),
        (Purpose::Muster, rules.economy.muster.rate),
    ];
    let outrun = |&(purpose, rate): &(Purpose, Fine)| {
        estate.idle(purpose).next().is_none()
            && rate.saturating_mul_int(estate.count(purpose) as i64) < estate.economy.income * 3 / 4
    };
    let fewest = rates.into_iter().filter(outrun).min_by_key(|it| estate.count(it.0));
    let piled = |it: &(Purpose, Fine)| purse.left() > PILE * estate.count(it.0) as i32;
    if let Some((purpose, _)) = fewest.filter(|it| piled(it) && estate.stage() > 1) {
        found(estate, purpose, purse);
    }
}

/// With more than its queues can spend, it upgrades what is idle.
pub fn spend_surplus(estate: &Estate, purse: &mut Purse) {
    if purse.left() < SURPLUS || estate.stage() < 2 {
        return;
    }
    let purposes = [Purpose::Tower, Purpose::Command, Purpose::Factory, Purpose::Muster];
    let mut idle = purposes.into_iter().flat_map(|purpose| estate.idle(purpose));
    if let Some(building) = idle.find(|&it| purse.price(it, &Work::Upgrade).is_some()) {
        purse.start(building, Work::Upgrade);
    }
}
