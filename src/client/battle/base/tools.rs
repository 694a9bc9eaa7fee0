//! The orders of a base that wait for a click to say where, and their previews.

use super::words::{price_ink, tonnes};
use crate::client::art::Picture;
use crate::client::battle::captions::caption;
use crate::client::battle::marks::{field_painter, tag};
use crate::client::battle::pointer::Field;
use crate::client::gfx::Scene;
use crate::client::rig::Premises;
use crate::client::theme::{ALARM, FAINT, GOLD, GREEN, INK, TEXT};
use crate::client::widgets::paint;
use crate::map::CellPos;
use crate::math::Vec2;
use crate::rules::{BuildingId, CellKindId, Form, Purpose};
use crate::sim::{
    BuildingView, Command, Goal, Order, Piece, Plot, Refusal, SquadId, View, WorkOrder,
};
use egui::{Color32, Context, Painter, Pos2, Shape, StrokeKind, vec2};
use std::collections::BTreeSet;

/// A wall is made straight if it is this many times as long as it is askew.
const STRAIGHT: i32 = 8;
/// How many cells a click may miss a wall by, and still put a gate in it.
const MISS: i32 = 2;

/// What the next click on the ground does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Founds a building.
    Found(BuildingId),
    /// Sends a building or an embryo to unfold.
    Unfold(SquadId, BuildingId),
    /// Lays or clears a line of cells.
    Lay(Piece),
    /// Sets the selected buildings' rally point.
    Rally,
}

/// Whether a building makes things that leave it.
pub fn rallies(building: BuildingView) -> bool {
    matches!(building.kind().purpose, Purpose::Factory | Purpose::Muster)
        && building.plot().is_some()
}

/// Sets the rally point of those buildings that have one. A point on a building clears its own.
pub fn rally(buildings: &[BuildingView], at: Vec2) -> Vec<Order> {
    let order = |building: &BuildingView| {
        let on_it = building.plot().is_some_and(|plot| plot.contains(CellPos::of(at)));
        Order::Work { building: building.id(), order: WorkOrder::Rally((!on_it).then_some(at)) }
    };
    buildings.iter().filter(|&&building| rallies(building)).map(order).collect()
}

/// The ends of the gate near a cell that takes up most of the player's wall, laid or planned.
fn gate_at(view: View, near: CellPos) -> [CellPos; 2] {
    let planned = view.economy().into_iter().flat_map(|economy| economy.walls.iter());
    let planned: BTreeSet<_> = planned.map(|planned| planned.0).collect();
    let is_wall = |at: &CellPos| {
        let laid = |cell: crate::map::Cell| cell.kind == CellKindId::STONE_WALL;
        planned.contains(at) || view.map().cell(*at).is_some_and(laid)
    };
    let width = i32::from(view.rules().economy.walls.gate_width);
    let mut gates = Vec::new();
    for ((x, y), aside) in
        [(0, 1), (1, 0)].into_iter().flat_map(|way| (-MISS..=MISS).map(move |n| (way, n)))
    {
        for back in 0..width {
            let cell = |n: i32| near.offset(x * (n - back) + y * aside, y * (n - back) + x * aside);
            let covered = (0..width).map(cell).filter(is_wall).count();
            gates.push((
                (covered, -aside.abs(), -(back - width / 2).abs()),
                [cell(0), cell(width - 1)],
            ));
        }
    }
    gates.into_iter().max_by_key(|gate| gate.0).map_or([near; 2], |gate| gate.1)
}

/// The ends of the line of a piece that a click or a drag means.
fn ends(view: View, piece: Piece, goal: Goal) -> [CellPos; 2] {
    match goal {
        Goal::Point(at) if piece == Piece::Gate => gate_at(view, CellPos::of(at)),
        Goal::Point(at) => [CellPos::of(at); 2],
        Goal::Line(from, to) => {
            let [from, to] = [from, to].map(CellPos::of);
            let (x, y) = (to.x - from.x, to.y - from.y);
            let kept =
                |this: i32, other: i32| if this.abs() * STRAIGHT <= other.abs() { 0 } else { this };
            [from, from.offset(kept(x, y), kept(y, x))]
        }
    }
}

impl Tool {
    /// The plot that a building would take at a point, and why it cannot, if so.
    fn site(self, view: View, at: Vec2) -> Option<(BuildingId, Plot, Option<Refusal>)> {
        let (Self::Found(kind) | Self::Unfold(_, kind)) = self else { return None };
        let plot = Plot::round(&view.rules().buildings[kind], at);
        let checked = match self {
            Self::Unfold(building, _) => view.check_move(building, plot.corner),
            _ => view.check_site(kind, plot.corner),
        };
        Some((kind, plot, checked.err()))
    }

    /// Whether it is still in hand after a use. One that was refused is, for another try.
    pub fn lasts(self, view: View, goal: Goal, shift: bool) -> bool {
        let (Goal::Point(at) | Goal::Line(_, at)) = goal;
        let refused = self.site(view, at).is_some_and(|site| site.2.is_some());
        refused || matches!(self, Self::Lay(_)) || (shift && matches!(self, Self::Found(_)))
    }

    /// The orders that a use gives, with some buildings selected.
    pub fn orders(
        self,
        view: View,
        selected: &[BuildingView],
        goal: Goal,
        queue: bool,
    ) -> Vec<Order> {
        let (Goal::Point(at) | Goal::Line(_, at)) = goal;
        let corner = |kind| Plot::round(&view.rules().buildings[kind], at).corner;
        vec![match self {
            Self::Found(kind) => Order::Found { kind, corner: corner(kind) },
            Self::Unfold(id, kind) => {
                Order::Command { squads: vec![id], command: Command::Unfold(corner(kind)), queue }
            }
            Self::Lay(piece) => {
                let [from, to] = ends(view, piece, goal);
                Order::Wall { from, to, piece }
            }
            Self::Rally => return rally(selected, at),
        }]
    }

    /// Shows what a use would do, with a caption beside the pointer.
    pub fn preview(
        self,
        ctx: &Context,
        field: Field,
        goal: Goal,
        pointer: Pos2,
        scene: &mut Scene,
    ) {
        let (Goal::Point(at) | Goal::Line(_, at)) = goal;
        let (view, painter) = (field.view, field_painter(ctx));
        if let Self::Lay(piece) = self {
            return caption(ctx, pointer, &preview_line(&painter, field, piece, goal));
        }
        let Some((id, plot, fault)) = self.site(view, at) else {
            return draw_flag(&painter, pointer);
        };
        let (kind, rect) = (&view.rules().buildings[id], field.rect_of(plot));
        let tint = if fault.is_some() { ALARM } else { GREEN };
        Premises::new(kind.purpose, rect, tint).ghost(tint, &mut scene.flying);
        painter.rect(rect, 1, tint.gamma_multiply(0.12), (2.0, tint), StrokeKind::Outside);
        let gun = kind.model(Form::Standing, &view.researched_rules()).figures;
        if gun.is_armed() {
            let metres = gun.cannon.range.to_num::<f32>() + gun.radius.to_num::<f32>();
            painter.circle_stroke(
                rect.center(),
                metres * field.camera.scale(),
                (1.5, GOLD.gamma_multiply(0.6)),
            );
        }
        let mut lines = vec![match self {
            Self::Found(_) if super::palette::carried(view, id) == 0 => {
                (format!("{}, {} t", kind.title, kind.price), price_ink(kind.price.into(), view))
            }
            _ => (kind.title.clone(), TEXT),
        }];
        lines.extend(fault.map(|why| (why.to_string(), ALARM)));
        if fault.is_none() && matches!(self, Self::Found(_)) {
            lines.push(("Shift places several".into(), FAINT));
        }
        caption(ctx, pointer.max(rect.right_center() - vec2(6.0, 40.0)), &lines);
    }
}

/// Marks the cells of a line, and gives the words for it.
fn preview_line(
    painter: &Painter,
    field: Field,
    piece: Piece,
    goal: Goal,
) -> Vec<(String, Color32)> {
    let [from, to] = ends(field.view, piece, goal);
    let cells = field.view.wall_cells(from, to, piece);
    for (corner, checked) in &cells {
        let tint = match (checked, piece) {
            (Ok(()), Piece::Clear) => GOLD,
            (Ok(()), _) => GREEN,
            (Err(_), Piece::Clear) => FAINT.gamma_multiply(0.4),
            (Err(_), _) => ALARM,
        };
        let rect = field.rect_of(Plot { corner: *corner, size: [1; 2] });
        painter.rect(
            rect,
            0,
            tint.gamma_multiply(0.85),
            (1.0, INK.gamma_multiply(0.5)),
            StrokeKind::Middle,
        );
    }
    let count = cells.iter().filter(|cell| cell.1.is_ok()).count();
    let price = piece.price(field.view.rules()) * count as i64;
    let ink = price_ink(price, field.view);
    let mut lines = vec![match (piece, goal) {
        (Piece::Wall, Goal::Point(_)) => ("Drag to lay a wall".into(), TEXT),
        (Piece::Wall, _) => (format!("{count} m of wall, {}", tonnes(price)), ink),
        (Piece::Gate, _) => (format!("Gate, {}", tonnes(price)), ink),
        (Piece::Clear, Goal::Point(_)) => ("Drag along a wall to clear it".into(), TEXT),
        (Piece::Clear, _) => (format!("Clear {count} m"), GOLD),
    }];
    let fault = cells.iter().find_map(|cell| cell.1.err()).filter(|_| piece != Piece::Clear);
    lines.extend(fault.map(|why| (why.to_string(), ALARM)));
    lines.push(("Right-click when done".into(), FAINT));
    lines
}

fn draw_flag(painter: &Painter, foot: Pos2) {
    painter.circle(foot, 4.0, GREEN, (1.0, INK));
    for (offset, tint) in [(vec2(7.5, -9.0), INK), (vec2(6.5, -10.0), GREEN)] {
        paint(painter, Picture::named("rally"), foot + offset, 28.0, tint);
    }
}

/// Draws the way from a building to its rally point, if it has one.
pub fn draw_rally(painter: &Painter, field: Field, building: BuildingView) {
    let Some((plot, to)) = building.plot().zip(building.rally()) else { return };
    let way = [plot.nearest(to), to].map(|at| field.camera.to_screen(at));
    painter.line_segment(way, (4.0, Color32::from_black_alpha(45)));
    // A far point at a close zoom would take dashes without number.
    let dash = (way[0].distance(way[1]) / 400.0).max(8.0);
    painter.extend(Shape::dashed_line(&way, (2.0, GREEN), dash, dash * 0.6));
    draw_flag(painter, way[1]);
    tag(painter, way[1] + vec2(0.0, 14.0), "rally", GREEN);
}
