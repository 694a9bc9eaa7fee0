//! Events, as a bot's handlers are told of them.

use super::api::On;
use super::facts;
use crate::script::Plain;
use crate::sim::{Event, SquadId, View};

/// The handler for an event and its arguments, if there is one and the seat may know.
pub fn of(view: &View, event: &Event) -> Option<(On, Vec<Plain>)> {
    let about = |on: On, id: SquadId| Some((on, vec![facts::squad(view, view.squad(id)?)]));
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
        _ => None,
    };
    news.filter(|_| view.notices(event))
}
