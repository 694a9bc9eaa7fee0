//! What moves on a castle: the standard over the keep, and ladders that are being raised.

use super::Moment;
use crate::client::art::{Picture, seat_colour};
use crate::client::camera::Camera;
use crate::client::gfx::{Scene, Sprite, ladder};
use crate::map::CellPos;
use crate::math::Vec2;
use crate::rules::TICKS_PER_SECOND;
use crate::sim::{Seat, View};
use egui::{Color32, vec2};

/// The colour of the first seat that attacks in a siege, or of the first that defends.
pub fn colour_of(view: View, attacking: bool) -> Color32 {
    let attackers = view.siege().map(|siege| siege.attackers);
    let seat = view.sides().iter().position(|side| (Some(side.team) == attackers) == attacking);
    seat_colour(Seat(seat.unwrap_or(0) as u8))
}

/// Whether ground is shown as explored. A castle under siege is a landmark to both sides.
pub fn is_familiar(view: View, at: Vec2) -> bool {
    const GROUNDS: i32 = 16;
    let near = |(low, high): (CellPos, CellPos)| {
        let CellPos { x, y } = CellPos::of(at);
        (low.x - GROUNDS..high.x + GROUNDS).contains(&x)
            && (low.y - GROUNDS..high.y + GROUNDS).contains(&y)
    };
    view.has_explored(at) || view.zones().is_some_and(|zones| near(zones.bounds()))
}

/// Adds them to a scene.
pub(super) fn draw(moment: &Moment, camera: &Camera, scene: &mut Scene) {
    let (view, scale) = (moment.view, camera.scale());
    let whole = view.rules().siege.ladders.to_num::<f32>() * TICKS_PER_SECOND as f32;
    for raising in view.ladders().filter(|it| it.raised > view.tick()) {
        let [foot, top] =
            [raising.climb.foot, raising.climb.top].map(|at| camera.to_screen(at.centre()));
        // They lie before the wall, and are pushed up it.
        let (up, done) =
            ((top - foot).normalized() * scale, 1.0 + moment.age(raising.raised) / whole.max(1.0));
        for lane in [-1.0, 0.0, 1.0] {
            let head = foot.lerp(top, done) + up.rot90() * lane * (1.6 - 0.6 * done);
            scene.flying.push(ladder([head - up * 4.8, head], scale));
        }
    }

    let Some(siege) = view.siege() else { return };
    let (pole, side) =
        (camera.to_screen(siege.castle().keep.centre()), (scale * 14.0).clamp(30.0, 190.0));
    let wind = ((view.tick() % 4096) as f32 + moment.blend) * std::f32::consts::TAU / 64.0;
    let angle = -0.25 + wind.sin() * 0.07;
    let at = pole + egui::Vec2::angled(angle) * side * 0.1;
    let colour = colour_of(view, siege.held_since.is_some());
    let flag = |at| {
        Sprite::new(Picture::named("standard"), at, side, colour)
            .turned(angle)
            .narrowed(0.95 + (wind * 3.0).sin() * 0.05)
    };
    // It must not hide the fight beneath it.
    let crowded = view.squads().any(|it| {
        it.is_engaged() && it.centre().within(siege.castle().keep.centre(), it.extent() * 2)
    });
    let opacity = if crowded { 0.45 } else { 1.0 };
    scene.lying.push(flag(at + vec2(0.6, 0.8) * side * 0.2).lit(0.0).faded(0.25));
    scene.aloft.push(flag(at).faded(opacity));
}
