//! How a computer player uses the robots that do not simply fight like any other squad: rams,
//! those with no weapon, and those that run on a battery.

use super::{nearest, order, task};
use crate::math::fx;
use crate::rules::Figures;
use crate::sim::{Command, ORDER_SQUAD_LIMIT, Order, SquadView, Status, Task, stock_source};
use std::collections::BTreeMap;

/// How far a ram goes for its quarry, in metres.
const RAM_FROM: i32 = 90;

/// A robot with no weapon is a scout if its radar reaches this many metres.
const SCOUT_SIGHT: i32 = 100;

fn figures<'w>(squad: &SquadView<'w>) -> Option<&'w Figures> {
    squad.model().map(|model| &model.figures)
}

/// Whether a squad is good for nothing but seeing far.
pub fn is_scout(squad: &SquadView) -> bool {
    figures(squad).is_some_and(|it| !it.is_armed() && it.radar_range >= SCOUT_SIGHT)
}

/// The stock program that suits a squad, if any does.
fn program_for(squad: &SquadView) -> Option<&'static str> {
    let figures = figures(squad)?;
    match figures.cannon.count {
        0 if is_scout(squad) => Some("scout"),
        1.. if squad.alive() > 1 => Some("focus_fire"),
        3 => Some("missile_defence"),
        _ => None,
    }
}

/// Starts stock programs in the squads that they suit and that have none.
pub fn program(own: &[SquadView], orders: &mut Vec<Order>) {
    let mut wanted: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for squad in own.iter().filter(|squad| squad.programs().next().is_none()) {
        if let Some(name) = program_for(squad) {
            wanted.entry(name).or_default().push(squad.id());
        }
    }
    for (name, squads) in wanted {
        let order = |squads: &[_]| Order::Program {
            squads: squads.to_vec(),
            source: stock_source(name),
            whole: false,
        };
        orders.extend(squads.chunks(ORDER_SQUAD_LIMIT).map(order));
    }
}

/// Adds their orders, and gives the squads that are left to the general. With `programs`, scouts
/// are left to theirs, and rams to the general, who times their charge.
pub fn command<'w>(
    own: &[SquadView<'w>],
    enemies: &[SquadView<'w>],
    programs: bool,
    orders: &mut Vec<Order>,
) -> Vec<SquadView<'w>> {
    let fighters: Vec<_> = own.iter().copied().filter(SquadView::is_armed).collect();
    let mut rest = Vec::new();
    for &squad in own {
        if programs && !fighters.is_empty() && is_scout(&squad) {
            continue;
        }
        if programs && !fighters.is_empty() && figures(&squad).is_some_and(Figures::is_ram) {
            rest.push(squad);
            continue;
        }
        let command = figures(&squad).and_then(|figures| match figures.is_armed() {
            true => recharge(squad, figures, own),
            false => ram(squad, figures, enemies, fighters.is_empty())
                .or_else(|| Some(Command::Guard(ward(squad, &fighters)?.id()))),
        });
        let under_way = matches!(
            (command, task(&squad)),
            (Some(Command::Ram(_)), Task::Ram(_))
                | (Some(Command::Dock(_)), Task::Dock(_))
                | (Some(Command::Guard(_)), Task::Guard(_) | Task::Ram(_))
        );
        match command {
            Some(_) if under_way => {}
            Some(command) => order([squad], command, orders),
            None => rest.push(squad),
        }
    }
    rest
}

/// One that is nearly flat goes to a friend with power to spare, and stays until it is nearly full.
fn recharge(squad: SquadView, its: &Figures, own: &[SquadView]) -> Option<Command> {
    its.endurance()?;
    let least = squad
        .robots()
        .filter(|robot| robot.status == Status::Working)
        .map(|robot| robot.battery)
        .min()?;
    let percent = if matches!(task(&squad), Task::Dock(_)) { 90 } else { 25 };
    let spare = |friend: &SquadView| {
        figures(friend).is_some_and(|theirs| theirs.output > theirs.full_draw + its.full_draw / 4)
    };
    let donors: Vec<_> = own.iter().copied().filter(spare).collect();
    let donor = nearest(&donors, squad.centre())
        .filter(|_| least * 100 < its.battery_capacity * percent)?;
    Some(Command::Dock(donor.id()))
}

/// A ram goes for the nearest robots. With nobody left to fight for it, anything rams anything.
fn ram(squad: SquadView, its: &Figures, enemies: &[SquadView], last: bool) -> Option<Command> {
    let quarry = |foe: &SquadView| {
        squad.can_harm(foe)
            && (last
                || (foe.model().is_some() && foe.centre().within(squad.centre(), fx(RAM_FROM))))
    };
    let foes: Vec<_> = enemies.iter().copied().filter(quarry).collect();
    let foe = nearest(&foes, squad.centre()).filter(|_| last || its.is_ram())?;
    Some(Command::Ram(foe.id()))
}

/// The friend that one with no weapon stays with: the nearest robots, or else the nearest soldiers.
fn ward<'w>(squad: SquadView, fighters: &[SquadView<'w>]) -> Option<SquadView<'w>> {
    let grounded = fighters.iter().copied().filter(|friend| !friend.flies());
    grounded
        .min_by_key(|friend| (friend.model().is_none(), (friend.centre() - squad.centre()).norm()))
}
