//! Squads, their members and sides, as the maps that a bot is given.

use crate::math::Vec2;
use crate::rules::TICKS_PER_SECOND;
use crate::script::Plain;
use crate::script::measures::degrees;
use crate::sim::{Action, Seat, SquadId, SquadView, Status, Task, View};

/// A squad's id: its seat in the lowest digit.
pub fn id(id: SquadId) -> Plain {
    (u32::from(id.number) * 10 + u32::from(id.seat.0)).into()
}

/// The opposite, for any number.
pub fn squad_id(id: i64) -> Option<SquadId> {
    Some(SquadId { seat: Seat((id % 10).try_into().ok()?), number: (id / 10).try_into().ok()? })
}

/// A place, with more fields.
pub fn at<'a>(at: Vec2, more: impl IntoIterator<Item = (&'a str, Plain)>) -> Plain {
    Plain::map([("x", at.x.into()), ("y", at.y.into())].into_iter().chain(more))
}

/// The name of an enum's variant in snake case, less anything that it holds.
pub fn word(variant: impl std::fmt::Debug) -> Plain {
    let mut word = String::new();
    for letter in format!("{variant:?}").chars().take_while(char::is_ascii_alphabetic) {
        word.extend((letter.is_ascii_uppercase() && !word.is_empty()).then_some('_'));
        word.push(letter.to_ascii_lowercase());
    }
    word.into()
}

/// Whether a seat is on the viewer's team.
pub fn is_friend(view: &View, seat: Seat) -> bool {
    let team = |seat: Seat| view.sides()[usize::from(seat.0)].team;
    view.seat().map(team) == Some(team(seat))
}

pub fn side(view: &View, seat: Seat) -> Plain {
    let side = &view.sides()[usize::from(seat.0)];
    let more = [
        ("seat", seat.0.into()),
        ("team", side.team.0.into()),
        ("friend", is_friend(view, seat).into()),
        ("facing", degrees(side.start.facing).into()),
        ("zone", side.zone.into()),
        ("ready", side.ready.into()),
        ("resigned", side.resigned.into()),
    ];
    at(side.start.at.centre(), more)
}

pub fn squad(view: &View, squad: SquadView) -> Plain {
    let name = squad.kind().map_or(squad.title(), |kind| view.rules().soldiers.name(kind));
    let building = squad.building().map(|it| view.rules().buildings.name(it.kind_id()));
    let more = [
        ("id", id(squad.id())),
        ("seat", squad.id().seat.0.into()),
        ("name", building.unwrap_or(name).into()),
        ("role", building.map_or_else(|| word(squad.role()), |_| "building".into())),
        ("chore", squad.chore().map(|chore| chore.name()).into()),
        ("count", squad.alive().into()),
        ("strength", squad.strength().into()),
        ("armed", squad.is_armed().into()),
        ("task", squad.tasks().next().map(word).into()),
    ];
    at(squad.centre(), more)
}

fn task(task: Task) -> Plain {
    let more = [("kind", word(task)), ("unit", task.squad().map(id).into())];
    match task.post().map(|post| post.at).or(task.cell().map(|cell| cell.centre())) {
        Some(there) => at(there, more),
        None => Plain::map(more),
    }
}

pub fn details(squad: SquadView) -> Plain {
    Plain::map([
        ("heading", degrees(squad.front().facing).into()),
        ("speed", (squad.speed() * TICKS_PER_SECOND as i32).into()),
        ("range", squad.range().into()),
        ("flies", squad.flies().into()),
        ("engaged", squad.is_engaged().into()),
        ("mustered", squad.mustered().into()),
        ("cost", squad.cost().into()),
        ("formation", word(squad.formation())),
        ("aggression", squad.aggression().map(word).into()),
        ("foe", squad.foe().map(id).into()),
        ("cut_off", squad.is_cut_off().into()),
        ("program", squad.programs().next().map(|it| it.source.name.as_str()).into()),
        ("tasks", squad.tasks().map(task).collect()),
    ])
}

pub fn members(squad: SquadView) -> Plain {
    let soldiers = squad.soldiers().filter(|it| it.action != Action::Dead).map(|it| {
        at(it.at, [("heading", degrees(it.facing).into()), ("health", it.health.into())])
    });
    let robots = squad.robots().filter(|it| it.status != Status::Lost).map(|it| {
        let more = [
            ("heading", degrees(it.heading).into()),
            ("working", (it.status == Status::Working).into()),
            ("shield", it.shield.into()),
            ("battery", it.battery.into()),
            ("ore", it.cargo.ore.into()),
            ("scrap", it.cargo.scrap.into()),
            ("worms", it.cargo.worms.into()),
            ("lamp", it.lamp.into()),
        ];
        at(it.at, more)
    });
    soldiers.chain(robots).collect()
}
