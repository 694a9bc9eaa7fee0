//! Where the enemy's bases are, as far as it knows.

use super::estate::Estate;
use crate::map::Zones;
use crate::math::{Angle, Vec2, fx};
use crate::rules::Purpose;
use crate::sim::{Seat, SquadView};

pub fn is_command(squad: &SquadView) -> bool {
    squad.building().is_some_and(|it| it.kind().purpose == Purpose::Command)
}

/// Where an enemy may be hurt.
pub struct Lead {
    pub at: Vec2,
    pub seat: Seat,
}

/// The nearest: a building that it has seen, or a start that it has not. Those that have shut down
/// are left for last.
pub fn nearest(estate: &Estate, from: Vec2) -> Option<Lead> {
    let view = &estate.view;
    let seen = estate.enemies.iter().filter(|it| is_command(it));
    let seen = seen.map(|it| (false, Lead { at: it.centre(), seat: it.id().seat }));
    let remembered = view.landmarks().filter(|it| estate.is_rival(it.id.seat)).map(|it| {
        let command = view.rules().buildings[it.kind].purpose == Purpose::Command;
        (!command && it.health <= 50, Lead { at: it.plot.outside(from, fx(6)), seat: it.id.seat })
    });
    let starts = estate.rivals().filter(|it| !view.has_explored(it.1));
    let starts = starts.map(|(seat, at)| (false, Lead { at, seat }));
    let all = seen.chain(remembered).chain(starts);
    all.min_by_key(|(last, lead)| (*last, (lead.at - from).norm())).map(|it| it.1)
}

/// Where a rival's command centre was last seen, or else its start.
pub fn keep(estate: &Estate, seat: Seat) -> Vec2 {
    let view = &estate.view;
    let mut known = view.landmarks().filter(|it| it.id.seat == seat);
    let centre = known.find(|it| view.rules().buildings[it.kind].purpose == Purpose::Command);
    centre.map_or(view.sides()[usize::from(seat.0)].start.at.centre(), |it| it.plot.centre())
}

/// Whether it has seen a rival's wall on most sides of that. Some may still be under the fog.
pub fn is_walled(estate: &Estate, seat: Seat) -> bool {
    let (view, at, mut ground) = (&estate.view, keep(estate, seat), estate.ground());
    let team = view.sides()[usize::from(seat.0)].team;
    let walled = |&n: &i32| {
        let end = at + Angle::degrees(45 * n).unit() * fx(Zones::BASE_REACH);
        let wall = ground.first(at, end, |ground, cell| {
            ground.kind(cell).is_some_and(|kind| kind.hit_points > 0)
                && view.map().cell(cell).is_some_and(|it| it.detail.owner == Some(team))
        });
        wall.is_some_and(|cell| view.has_explored(cell.centre()))
    };
    (0..8).filter(walled).count() > 4
}
