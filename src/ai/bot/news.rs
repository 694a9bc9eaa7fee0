//! Events, as a bot's handlers are told of them.

use super::api::On;
use super::{estate, facts};
use crate::script::Plain;
use crate::sim::{Event, SquadId, View};

/// The handler for an event and its arguments, if there is one and the seat may know.
pub fn of(view: &View, event: &Event) -> Option<(On, Vec<Plain>)> {
    let about = |on: On, id: SquadId| Some((on, vec![facts::squad(view, view.squad(id)?)]));
    let of_building = |on: On, id: SquadId, more: &[Plain]| {
        let building = view.squad(id).filter(|_| Some(id.seat) == view.seat())?.building()?;
        Some((on, [&[estate::building(view, building)], more].concat()))
    };
    let news = match *event {
        Event::Refused { why, .. } => Some((On::Refused, vec![why.to_string().into()])),
        Event::UnderAttack { squad, .. } => about(On::Attacked, squad),
        Event::SquadLost { squad, .. } if Some(squad.seat) == view.seat() => about(On::Lost, squad),
        Event::SquadLost { squad, .. } if !facts::is_friend(view, squad.seat) => {
            about(On::Destroyed, squad)
        }
        Event::Arrived(squad) => about(On::Arrived, squad),
        Event::Unreachable(squad) => about(On::NoRoute, squad),
        Event::PowerLost { squad, .. } => about(On::PowerLost, squad),
        Event::Crashed(of) => {
            let (on, mut given) = about(On::ProgramStopped, of.squad)?;
            given.push(view.program(of)?.fault()?.to_string().into());
            Some((on, given))
        }
        Event::CellBroken(cell) => Some((On::WallBroken, vec![facts::at(cell.centre(), [])])),
        Event::Unfolded(id) => of_building(On::Unfolded, id, &[]),
        Event::Finished { building, product } => {
            of_building(On::Finished, building, &estate::product(view, product))
        }
        Event::Stalled { building, why } => of_building(On::Stalled, building, &[facts::word(why)]),
        Event::ShutDown(id) => of_building(On::ShutDown, id, &[]),
        Event::PowerShort(_) => Some((On::PowerShort, Vec::new())),
        Event::Defeated(seat) => Some((On::Defeated, vec![facts::side(view, seat)])),
        _ => None,
    };
    news.filter(|_| view.notices(event))
}
