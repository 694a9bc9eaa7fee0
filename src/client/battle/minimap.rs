//! The sector in a corner of the window; of a very wide one, the part round the camera.

use super::alerts::Alerts;
use super::blips::{Blips, Deposits};
use super::pointer::{Field, Pointer, Target};
use super::siege::Castle;
use crate::client::art::seat_colour;
use crate::client::chart::{Chart, roughly, whole};
use crate::client::stage::is_familiar;
use crate::client::theme::{GOLD, INK, TEXT};
use crate::client::widgets::dock;
use crate::math::Vec2;
use crate::sim::{Goal, Seat, View};
use egui::{Align2, Color32, Context, Mesh, Pos2, Rect, Sense, StrokeKind, vec2};

/// Its longer side, in points.
const SIDE: f32 = 176.0;
/// The most ground that it shows each way, in metres.
const REACH: f32 = 1536.0;
/// What lies beyond it is shown this many points inside its edge.
const RIM: f32 = 5.0;
/// Cells along each side of its fog.
const FOG: u32 = 32;

/// What a click on the minimap asks for.
pub enum Click<'a> {
    /// To look at a place.
    Look(Vec2),
    /// To give an order.
    Order(Target<'a>),
}

/// The pictures that are kept between frames.
#[derive(Default)]
pub struct Minimap {
    chart: Option<Chart>,
    deposits: Option<Deposits>,
    /// The fog over it, in metres, and the tick, in tens, at which that was made.
    fog: Option<(u32, Mesh)>,
}

fn on_map(at: Pos2) -> Vec2 {
    Vec2::metres(at.x as i32, at.y as i32)
}

/// The part of a map to show round a point. It moves in long steps, since each needs a new chart.
fn area_round(at: Pos2, map: Rect) -> Rect {
    let (size, step) = (map.size().min(egui::Vec2::splat(REACH)), REACH / 3.0);
    let corner = ((at - size / 2.0) / step).round() * step;
    Rect::from_min_size(corner.clamp(Pos2::ZERO, map.max - size), size)
}

/// A point itself if it is in a frame, or else the place on the frame's rim that lies towards it.
fn within(frame: Rect, at: Pos2) -> Pos2 {
    let offset = at - frame.center();
    let over = (offset.abs() / (frame.shrink(RIM).size() / 2.0).max(vec2(1.0, 1.0))).max_elem();
    if frame.contains(at) { at } else { frame.center() + offset / over }
}

fn fog(view: View, area: Rect) -> Mesh {
    let mut mesh = Mesh::default();
    let sights: Option<Vec<_>> = view.sights().map(Iterator::collect);
    for (y, x) in (0..=FOG).flat_map(|y| (0..=FOG).map(move |x| (y, x))) {
        let corner = area.lerp_inside(vec2(x as f32, y as f32) / FOG as f32);
        let at = on_map(corner);
        let seen = sights.as_ref().is_none_or(|all| all.iter().any(|s| s.at.within(at, s.radius)));
        let darkness = if seen { 0 } else { 110 - 45 * u8::from(is_familiar(view, at)) };
        mesh.colored_vertex(corner, Color32::from_black_alpha(darkness));
        if x < FOG && y < FOG {
            let (here, below) = (y * (FOG + 1) + x, (y + 1) * (FOG + 1) + x);
            mesh.indices.extend([here, here + 1, below, here + 1, below, below + 1]);
        }
    }
    mesh
}

impl Minimap {
    /// Shows the minimap.
    pub fn show<'a>(
        &mut self,
        ctx: &Context,
        field: Field<'a>,
        pointer: &Pointer,
        alerts: &Alerts,
        castle: Option<&Castle>,
    ) -> Option<Click<'a>> {
        let (view, map, screen) = (field.view, field.view.map(), field.camera.screen());
        let shown =
            Rect::from_points(&[screen.min, screen.max].map(|at| roughly(field.camera.to_map(at))));
        let area = area_round(shown.center(), whole(map));
        // The ground must not move under a drag, or be drawn anew all through a zoom from far out.
        let pressed = ctx.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let settled = shown.width() < 2.0 * REACH && !pressed;
        if self.chart.take_if(|chart| settled && chart.area != area).is_some() {
            (self.fog, self.deposits) = (None, None);
        }
        // One that is drawn again as the camera travels must be quick to draw.
        let pixels = if area == whole(map) { 2.0 * SIDE } else { SIDE };
        let draw = || Chart::new(ctx, map, view.region(), area, pixels);
        let chart = self.chart.get_or_insert_with(draw);
        let deposits = self.deposits.get_or_insert_with(|| Deposits::within(view, chart.area));
        deposits.revisit(view);
        self.fog.take_if(|(made, _)| *made != view.tick() / 10);
        let (_, fog) = self.fog.get_or_insert_with(|| (view.tick() / 10, fog(view, chart.area)));
        dock(ctx, "minimap", Align2::LEFT_BOTTOM, |ui| {
            let size =
                (chart.area.size() * SIDE / chart.area.size().max_elem()).max(vec2(SIDE, 40.0));
            let (response, painter) = ui.allocate_painter(size, Sense::CLICK | Sense::DRAG);
            let to_screen = chart.paint(&painter, response.rect);
            let place = |at: Vec2| within(*to_screen.to(), to_screen * roughly(at));
            let mut fog = fog.clone();
            fog.vertices.iter_mut().for_each(|vertex| vertex.pos = to_screen * vertex.pos);
            painter.add(fog);

            // Everyone knows where the others began, and under fog that is the only lead.
            for (side, seat) in view.sides().iter().zip(0..) {
                let colour = seat_colour(Seat(seat)).gamma_multiply(0.8);
                painter.circle_stroke(place(side.start.at.centre()), 6.0, (1.5, colour));
            }
            for at in castle.into_iter().flat_map(Castle::breaches) {
                painter.circle(place(at), 2.2, GOLD, (0.8, INK));
            }
            let (scale, selection) = (to_screen.scale().x, &pointer.selection);
            Blips { painter: &painter, place: &place, scale, selection }.draw(view, deposits);
            for (alert, opacity) in alerts.shown(ctx.time()) {
                let Some(at) = alert.at else { continue };
                let ripple = (ctx.time() - alert.time).fract() as f32;
                let stroke = (1.5, alert.colour.gamma_multiply(opacity * (1.0 - ripple)));
                painter.circle_stroke(place(at), 3.0 + ripple * 14.0, stroke);
            }
            painter.rect_stroke(
                to_screen.transform_rect(shown).expand(1.0),
                1,
                (1.0, TEXT),
                StrokeKind::Inside,
            );

            let spot = response.interact_pointer_pos()?;
            // A mark on the rim stands for the distant place that it points to.
            let starts = view.sides().iter().map(|side| side.start.at.centre());
            let mut marks = view.squads().map(|squad| squad.centre()).chain(starts);
            let distant = marks
                .find(|&at| !chart.area.contains(roughly(at)) && place(at).distance(spot) <= RIM);
            let under = map.clamp(on_map(to_screen.inverse().transform_pos_clamped(spot)));
            let ground = distant.filter(|_| !response.dragged()).unwrap_or(under);
            let aimed = pointer.is_aimed();
            if response.secondary_clicked() || (aimed && response.clicked()) {
                return Some(Click::Order(Target { goal: Goal::Point(ground), squad: None }));
            }
            let held = response.clicked() || ui.input(|input| input.pointer.primary_down());
            (held && !aimed).then_some(Click::Look(ground))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use egui::pos2;

    #[test]
    fn it_shows_all_of_a_small_map_and_the_ground_round_the_camera_on_a_wide_one() {
        let [small, wide] =
            [400.0, 65_535.0].map(|side| Rect::from_min_max(Pos2::ZERO, pos2(side, side)));
        assert_eq!(area_round(pos2(390.0, 5.0), small), small);
        for at in [pos2(0.0, 65_535.0), pos2(30_123.0, 777.0)] {
            let area = area_round(at, wide);
            assert!(area.contains(at) && wide.contains_rect(area) && area.width() == REACH);
        }
    }
}
