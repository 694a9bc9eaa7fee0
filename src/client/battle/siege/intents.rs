//! What the computer is trying to do with each squad: a line to the place, and a few words.

use crate::client::art::seat_colour;
use crate::client::battle::cards::doing;
use crate::client::battle::marks::{place_of, tag};
use crate::client::battle::pointer::Field;
use crate::client::theme::{INK, TEXT};
use crate::math::Vec2;
use crate::sim::{SquadView, View};
use egui::{Color32, Painter, Rect, Shape, vec2};

/// The most banners on a screen that are given words.
const CROWD: usize = 300;

/// Its words and its place, if the computer leads it. In the open field the computer notes no
/// intent, and the squad's task speaks for it.
fn purpose(squad: SquadView, view: View) -> Option<(&'static str, Option<Vec2>)> {
    if let Some(intent) = squad.intent() {
        return Some((intent.aim.words(), Some(intent.at)));
    }
    let led = squad.is_delegated() || (view.seat().is_none() && squad.building().is_none());
    let task = squad.tasks().next().filter(|_| led)?;
    let other = squad.foe().or(task.squad()).and_then(|id| view.squad(id)).map(|it| it.centre());
    let at = other.or(task.post().map(|post| post.at)).or(task.cell().map(|cell| cell.centre()));
    Some((doing(squad).0, at))
}

fn colour_for(squad: SquadView) -> Color32 {
    seat_colour(squad.id().seat).lerp_to_gamma(TEXT, 0.55)
}

/// Draws the lines.
pub fn draw(painter: &Painter, field: Field) {
    for squad in field.view.squads() {
        let goal = purpose(squad, field.view).and_then(|purpose| purpose.1);
        let Some((goal, from)) = goal.and_then(|at| Some((at, place_of(field, squad.id())?)))
        else {
            continue;
        };
        let (to, colour) = (field.camera.to_screen(goal), colour_for(squad));
        if to.distance(from) > 24.0 {
            let back = (from - to).normalized() * 9.0;
            painter.line_segment([from, to], (3.5, INK.gamma_multiply(0.3)));
            painter.line_segment([from, to + back], (1.5, colour));
            let head = vec![to, to + back - back.rot90() * 0.5, to + back + back.rot90() * 0.5];
            painter.add(Shape::convex_polygon(head, colour, (0.8, INK)));
        }
    }
}

/// Writes the words beside each banner, where they cover nothing that is `taken`.
pub fn annotate(painter: &Painter, field: Field, taken: &mut Vec<Rect>) {
    for banner in field.banners.iter().take(CROWD) {
        let Some(squad) = field.view.squad(banner.squad) else { continue };
        let Some((words, _)) = purpose(squad, field.view) else { continue };
        let size = vec2(words.len() as f32 * 5.6 + 8.0, 15.0);
        let clear = (banner.rect.size() + size) / 2.0 + vec2(1.0, 1.0);
        let ways = [vec2(0.0, 1.0), vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(-1.0, 0.0)];
        let mut places = ways
            .iter()
            .map(|&way| Rect::from_center_size(banner.rect.center() + way * clear, size));
        if let Some(rect) = places.find(|rect| taken.iter().all(|other| !other.intersects(*rect))) {
            tag(painter, rect.center(), words, colour_for(squad));
            taken.push(rect);
        }
    }
}
