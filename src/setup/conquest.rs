//! The base that a seat begins a conquest with.

use super::SetupError;
use crate::math::{Vec2, fx};
use crate::rules::{Design, Purpose};
use crate::sim::{Company, Plot, Seat, Work, World};

/// The lanes between buildings, in cells: the widest that the ground allows.
const LANES: [u8; 4] = [9, 6, 3, 1];

/// How far from its start a side's first refinery goes to be near ore, in metres.
const NEAR_ORE: i32 = 80;

/// Puts up a seat's command centre, and all else that the rulebook starts it with.
pub fn settle(world: &mut World, seat: Seat) -> Result<(), SetupError> {
    let view = world.view(seat);
    let (rules, start) = (view.rules().clone(), view.sides()[usize::from(seat.0)].start);
    let cramped = SetupError::Cramped { name: view.name().into(), seat: usize::from(seat.0) + 1 };
    let unknown = |what: &'static str, name: &str| SetupError::Start { what, name: name.into() };
    let kind_for = |purpose: Purpose| {
        rules.buildings.for_purpose(purpose).ok_or_else(|| unknown("building", purpose.name()))
    };

    let (middle, command) = (start.at.centre(), kind_for(Purpose::Command)?);
    let ore = view.map().deposits_near(middle, fx(NEAR_ORE)).first().map(|cell| cell.centre());
    let on_the_start = Plot::round(&rules.buildings[command], middle);
    let centre = world.erect(seat, command, on_the_start.corner).ok().or_else(|| {
        let beside = world.view(seat).find_site(command, middle, 1)?;
        world.erect(seat, command, beside.corner).ok()
    });
    let Some(centre) = centre else {
        return Err(cramped);
    };

    let mut carried: Vec<_> = rules.buildings.iter().map(|(kind, _)| kind).collect();
    carried.retain(|&kind| !rules.economy.command.is_unique(rules.buildings[kind].purpose));
    let mut unfolded = rules.economy.start.unfolded.clone();
    // The refinery has the most need of its place.
    unfolded.sort_by_key(|&purpose| purpose != Purpose::Refinery);
    let mut yard = centre;
    for purpose in unfolded {
        let place =
            |ahead: i32, right: i32| middle + Vec2::metres(ahead, right).turned(start.facing);
        let near = match (purpose, ore) {
            (Purpose::Refinery, Some(ore)) => ore + (middle - ore).with_length(fx(10)),
            (Purpose::Factory, _) => place(18, 22),
            _ => place(-24, 0),
        };
        let kind = kind_for(purpose)?;
        let site = LANES.iter().find_map(|&lane| world.view(seat).find_site(kind, near, lane));
        // With no room, it stays an embryo.
        if let Some(id) = site.and_then(|plot| world.erect(seat, kind, plot.corner).ok()) {
            carried.retain(|&other| other != kind);
            yard = if purpose == Purpose::Refinery { id } else { yard };
        }
    }

    let mut work: Vec<_> =
        carried.into_iter().map(|kind| (centre, Work::Embryo { kind, site: None })).collect();
    for name in &rules.economy.start.robots {
        let design = Design::named(name).ok_or_else(|| unknown("stock design", name))?;
        work.push((yard, Work::Robot(design.clone().into())));
    }
    for name in &rules.economy.start.squads {
        let kind = rules.soldiers.named(name).ok_or_else(|| unknown("kind of soldier", name))?;
        work.push((centre, Work::Recruit(vec![Company::usual(kind, &rules)])));
    }
    for (building, work) in work {
        world.turn_out(building, &work)?;
    }
    Ok(())
}
