//! The whole sector in a corner of the window.

use super::alerts::Alerts;
use super::pointer::{Field, Pointer, Target};
use crate::client::art::seat_colour;
use crate::client::camera::metres;
use crate::client::theme::{GOLD, INK, TEXT};
use crate::client::widgets::{chart, dock, paint_chart};
use crate::map::Sector;
use crate::math::Vec2;
use crate::sim::{Goal, View};
use egui::{
    Align2, Color32, Context, Mesh, PointerButton, Pos2, Rect, Sense, StrokeKind, TextureHandle,
    vec2,
};

const SIDE: f32 = 176.0;
/// Cells along each side of its fog.
const FOG: u32 = 32;

/// What a click on the minimap asks for.
pub enum Click<'a> {
    /// To look at a place.
    Look(Vec2),
    /// To give an order.
    Order(Target<'a>),
}

/// The picture of the sector, once it has been made.
#[derive(Default)]
pub struct Minimap {
    chart: Option<TextureHandle>,
    /// The fog over it, from 0 to 1 each way, and the ticks, in tens, at which it was made.
    fog: Option<(u32, Mesh)>,
}

fn fog(view: View) -> Mesh {
    let (mut mesh, map) = (Mesh::default(), view.map());
    let sights: Option<Vec<_>> = view.sights().map(Iterator::collect);
    for (y, x) in (0..=FOG).flat_map(|y| (0..=FOG).map(move |x| (y, x))) {
        let at =
            Vec2::metres(map.width() * x as i32 / FOG as i32, map.height() * y as i32 / FOG as i32);
        let seen = sights.as_ref().is_none_or(|all| all.iter().any(|s| s.at.within(at, s.radius)));
        let darkness = if seen {
            0
        } else if view.has_explored(at) {
            80
        } else {
            125
        };
        mesh.colored_vertex(
            Pos2::new(x as f32, y as f32) / FOG as f32,
            Color32::from_black_alpha(darkness),
        );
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
    ) -> Option<Click<'a>> {
        let (view, map) = (field.view, field.view.map());
        let sector = || Sector {
            name: String::new(),
            region: view.region(),
            map: map.clone(),
            starts: Vec::new(),
        };
        let chart = self.chart.get_or_insert_with(|| chart(ctx, sector()));
        self.fog.take_if(|(made, _)| *made != view.tick() / 10);
        let (_, fog) = self.fog.get_or_insert_with(|| (view.tick() / 10, fog(view)));
        dock(ctx, "minimap", Align2::LEFT_BOTTOM, |ui| {
            let size = chart.resolution_vec2();
            let size = (size * SIDE / size.max_elem()).max(vec2(SIDE, 40.0));
            let (response, painter) = ui.allocate_painter(size, Sense::CLICK | Sense::DRAG);
            let rect = paint_chart(&painter, chart, response.rect);
            let scale = rect.size() / vec2(map.width() as f32, map.height() as f32);
            let place = |[x, y]: [f64; 2]| rect.min + vec2(x as f32, y as f32) * scale;
            let mut fog = fog.clone();
            fog.vertices
                .iter_mut()
                .for_each(|vertex| vertex.pos = rect.lerp_inside(vertex.pos.to_vec2()));
            painter.add(fog);

            // Everyone knows where the others began, and on a wide sector that is the only lead.
            for (side, seat) in view.sides().iter().zip(0..) {
                let colour = seat_colour(crate::sim::Seat(seat)).gamma_multiply(0.8);
                painter.circle_stroke(place(metres(side.start.at.centre())), 6.0, (1.5, colour));
            }
            for squad in view.squads() {
                let rim = if pointer.selection.has(squad.id()) { GOLD } else { INK };
                let dot =
                    Rect::from_center_size(place(metres(squad.centre())), egui::Vec2::splat(3.5));
                painter.rect(dot, 0, seat_colour(squad.id().seat), (0.8, rim), StrokeKind::Outside);
            }
            for (alert, opacity) in alerts.shown(ctx.time()) {
                let ripple = ((ctx.time() - alert.time).fract()) as f32;
                let stroke = (1.5, alert.colour.gamma_multiply(opacity * (1.0 - ripple)));
                alert.at.map(|at| {
                    painter.circle_stroke(place(metres(at)), 3.0 + ripple * 14.0, stroke)
                });
            }
            let shown = Rect::from_points(&field.camera.shown().map(place));
            painter.rect_stroke(shown.expand(1.0), 1, (1.0, TEXT), StrokeKind::Inside);

            let at = response.interact_pointer_pos()?;
            let ground = (rect.clamp(at) - rect.min) / scale;
            let ground = map.clamp(Vec2::metres(ground.x as i32, ground.y as i32));
            let aimed = pointer.aim.is_some();
            if response.secondary_clicked() || (aimed && response.clicked()) {
                return Some(Click::Order(Target { goal: Goal::Point(ground), squad: None }));
            }
            let held = response.clicked()
                || ui.input(|input| input.pointer.button_down(PointerButton::Primary));
            (held && !aimed).then_some(Click::Look(ground))
        })
    }
}
