//! What is drawn on the battlefield for the player: banners, orders, previews and the zone.

use super::base;
use super::captions::{caption, identify};
use super::controls::is_on_field;
use super::pointer::{Field, Pointer, Target};
use crate::client::art::{Picture, seat_colour};
use crate::client::gfx::{ATLAS, Scene, Sprite};
use crate::client::stage::{Banner, radians, share};
use crate::client::theme::{ALARM, GOLD, GREEN, INK, TEXT};
use crate::client::widgets::paint;
use crate::math::Vec2;
use crate::sim::{
    Command, Goal, Order, Phase, Plot, Posting, SquadId, SquadView, Task, View, WorkOrder,
};
use egui::{Color32, Context, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};

/// Seconds for which an order's acknowledgement shows.
const ECHO: f64 = 0.7;
const ESCORT: Color32 = Color32::from_rgb(140, 200, 255);

/// The latest order, as it is echoed on the ground.
struct Echo {
    at: Vec2,
    postings: Vec<Posting>,
    colour: Color32,
    time: f64,
}

/// What is remembered between frames.
#[derive(Default)]
pub struct Marks {
    echo: Option<Echo>,
}

/// Where an order points, the slots that it leads to, its colour and its icon.
fn sketch(
    order: &Order,
    view: View,
) -> Option<(Vec2, Vec<Posting>, Color32, Option<&'static str>)> {
    let (squads, command, queue) = match order {
        Order::Command { squads, command, queue } => (squads, *command, *queue),
        Order::Place { squads, goal } => (squads, Command::Move(*goal), false),
        Order::Work { order: WorkOrder::Rally(at), .. } => {
            return Some(((*at)?, Vec::new(), GREEN, Some("rally")));
        }
        _ => return None,
    };
    let posted = |goal| {
        let (Goal::Point(at) | Goal::Line(_, at)) = goal;
        (at, view.preview(squads, goal, queue))
    };
    let centre = |id| {
        let remembered =
            || view.landmarks().find(|known| known.id == id).map(|known| known.plot.centre());
        Some((view.squad(id).map(|squad| squad.centre()).or_else(remembered)?, Vec::new()))
    };
    let ((at, postings), colour, icon) = match command {
        Command::Move(goal) => (posted(goal), GREEN, None),
        Command::AttackMove(goal) => (posted(goal), ALARM, Some("attack-move")),
        Command::Patrol(at) => (posted(Goal::Point(at)), ESCORT, Some("patrol")),
        Command::AttackArea(at) => ((at, Vec::new()), ALARM, Some("attack-area")),
        Command::Attack(id) => (centre(id)?, ALARM, Some("attack-move")),
        Command::Guard(id) => (centre(id)?, ESCORT, Some("guard")),
        Command::Breach(cell) => ((cell.centre(), Vec::new()), ALARM, Some("breach")),
        Command::Scale(cell) => ((cell.centre(), Vec::new()), ALARM, Some("raise-ladders")),
        Command::Ram(id) => (centre(id)?, ALARM, Some("ram-robot")),
        Command::Mine(cell) => ((cell.centre(), Vec::new()), GOLD, Some("mine")),
        Command::Salvage(cell) => ((cell.centre(), Vec::new()), GOLD, Some("salvage")),
        Command::Lift(id) => (centre(id)?, ESCORT, Some("lift")),
        Command::Dock(id) => (centre(id)?, ESCORT, Some("dock")),
        Command::Hold | Command::Stop | Command::Unload | Command::Pack | Command::Unfold(_) => {
            return None;
        }
    };
    Some((at, postings, colour, icon))
}

/// The share of its strength that a squad has left, and the colour for that.
pub fn health(squad: SquadView) -> (f32, Color32) {
    let share = match squad.building() {
        Some(building) => share(building.mass(), building.full_mass()),
        None => squad.strength() as f32 / squad.cost().max(1) as f32,
    };
    (share, [ALARM, GOLD, GREEN][usize::from(share > 0.3) + usize::from(share > 0.6)])
}

/// The painter for marks, beneath every panel.
pub fn field_painter(ctx: &Context) -> Painter {
    ctx.layer_painter(egui::LayerId::background())
}

impl Marks {
    /// Echoes an order, without waiting for the simulation to carry it out.
    pub fn acknowledge(&mut self, order: &Order, view: View, time: f64) {
        self.echo = sketch(order, view).map(|(at, postings, colour, _)| Echo {
            at,
            postings,
            colour,
            time,
        });
    }

    /// Draws a frame's marks.
    pub fn draw(&self, ctx: &Context, field: Field, pointer: &Pointer, scene: &mut Scene) {
        let (painter, view, camera) = (field_painter(ctx), field.view, field.camera);
        if view.phase() == Phase::Placement {
            draw_zone(&painter, field);
        }
        for squad in pointer.selection.squads(view) {
            draw_tasks(&painter, field, squad, pointer.selection.ids().len());
            squad
                .building()
                .into_iter()
                .for_each(|building| base::draw_rally(&painter, field, building));
        }
        if let Some(echo) = self.echo.as_ref().filter(|echo| ctx.time() - echo.time < ECHO) {
            let left = (1.0 - (ctx.time() - echo.time) / ECHO) as f32;
            let ring = Stroke::new(2.5, echo.colour.gamma_multiply(left));
            painter.circle_stroke(camera.to_screen(echo.at), 5.0 + 20.0 * left * left, ring);
            draw_slots(field, &echo.postings, echo.colour, left, scene);
        }

        let (at, shift) = ctx.input(|input| (input.pointer.latest_pos(), input.modifiers.shift));
        let held = at.and_then(|at| pointer.target(field, at));
        let free = at.filter(|&at| is_on_field(ctx, at));
        let hovered = free.and_then(|at| field.squad_at(at));
        for banner in field.banners {
            let lit = hovered.is_some_and(|squad| squad.id() == banner.squad);
            draw_banner(&painter, view, banner, pointer.selection.has(banner.squad), lit);
        }
        let Some(at) = at else { return };
        if let Some(rect) = pointer.selection_box(field, at) {
            painter.rect(rect, 2, GOLD.gamma_multiply(0.1), (1.0, GOLD), StrokeKind::Inside);
            return;
        }
        let under = free.map(|at| Target { goal: Goal::Point(camera.to_map(at)), squad: hovered });
        let Some(target) = held.or(under) else { return };
        if let Some(tool) = pointer.tool {
            return tool.preview(ctx, field, target.goal, at, scene);
        }
        let orders = pointer.orders(field, target, shift);
        if let Some((_, postings, colour, icon)) =
            orders.first().and_then(|order| sketch(order, view))
        {
            if held.is_some() {
                let strays = view.phase() == Phase::Placement
                    && postings.iter().any(|posting| !view.may_place(posting.post.at));
                draw_slots(field, &postings, if strays { ALARM } else { colour }, 0.95, scene);
            }
            if let Some(icon) = icon {
                painter.circle_filled(at + vec2(22.0, -14.0), 13.0, INK.gamma_multiply(0.8));
                paint(&painter, Picture::named(icon), at + vec2(22.0, -14.0), 20.0, colour);
            }
        }
        if pointer.aim.is_some() {
            ctx.set_cursor_icon(egui::CursorIcon::Crosshair);
        }
        if held.is_none() {
            caption(ctx, at, &identify(field, hovered, camera.to_map(at)));
        }
    }
}

/// Rings the ground on which the player places an army, unless that is a castle.
fn draw_zone(painter: &Painter, field: Field) {
    let seat = field.view.seat().filter(|_| super::siege::attacks(field.view) != Some(false));
    let Some(side) = seat.map(|seat| &field.view.sides()[usize::from(seat.0)]) else { return };
    let (middle, radius) = (
        field.camera.to_screen(side.start.at.centre()),
        side.zone.to_num::<f32>() * field.camera.scale(),
    );
    let rim =
        |n: u16| middle + egui::Vec2::angled(f32::from(n) * std::f32::consts::TAU / 240.0) * radius;
    painter.add(Shape::closed_line((0..240).map(rim).collect(), (9.0, TEXT.gamma_multiply(0.12))));
    for n in (0..240).step_by(2) {
        painter.line_segment([rim(n), rim(n + 1)], (2.0, TEXT));
    }
}

fn draw_slots(
    field: Field,
    postings: &[Posting],
    colour: Color32,
    opacity: f32,
    scene: &mut Scene,
) {
    let slot = Picture::named("slot");
    // Paler than the order's colour, or a green one would vanish on grass.
    let colour = colour.lerp_to_gamma(Color32::WHITE, 0.45);
    for posting in postings {
        let model = field.view.squad(posting.squad).and_then(|squad| squad.model());
        let metres = model.map_or(1.2, |model| model.figures.radius.to_num::<f32>() * 1.5);
        let side = field.camera.scale().max(6.0) * metres;
        let arrow = |&at: &Vec2| Sprite::new(slot, field.camera.to_screen(at), side, colour);
        let facing = radians(posting.post.facing);
        scene.flying.extend(posting.slots.iter().map(|at| arrow(at).turned(facing).faded(opacity)));
    }
}

/// Where a squad is drawn, or would be if it were on the screen.
pub fn place_of(field: Field, id: SquadId) -> Option<Pos2> {
    let drawn = field.banners.iter().find(|banner| banner.squad == id);
    let stated = || field.view.squad(id).map(|squad| field.camera.to_screen(squad.centre()));
    drawn.map(|banner| field.camera.project(banner.foot)).or_else(stated)
}

/// Writes a few words on the battlefield.
pub fn tag(painter: &Painter, middle: Pos2, text: &str, colour: Color32) {
    let text = painter.layout_no_wrap(text.into(), FontId::proportional(12.0), colour);
    let rect = Rect::from_center_size(middle, text.size());
    painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 4, INK.gamma_multiply(0.7));
    painter.galley(rect.min, text, colour);
}

/// Rings a squad with how far it shoots, and robots also with how far their radar reaches.
fn draw_ranges(painter: &Painter, field: Field, squad: SquadView, middle: Pos2, named: bool) {
    let ring = |name: &str, [metres, hull]: [f32; 2], colour: Color32, bearing: f32| {
        let radius = (metres + hull) * field.camera.scale();
        let rim = |degrees: f32| middle + egui::Vec2::angled(degrees.to_radians()) * radius;
        if metres > 0.0 {
            let points = (0..120u8).map(|n| rim(f32::from(n) * 3.0)).collect();
            painter.add(Shape::closed_line(points, (1.5, colour.gamma_multiply(0.5))));
        }
        // The name goes on the first part of the ring that no panel is likely to cover.
        let (clear, named) =
            (field.camera.screen().shrink(130.0), named && metres > 0.0 && !name.is_empty());
        let mut places = (0..36u8).map(|n| rim(bearing + f32::from(n) * 10.0));
        if let Some(at) = places.find(|&at| named && radius > 60.0 && clear.contains(at)) {
            tag(painter, at, &format!("{name} {metres:.0} m"), colour);
        }
    };
    let Some(figures) = squad.model().map(|model| &model.figures) else {
        return ring("", [squad.range().to_num(), 0.0], GOLD, 0.0);
    };
    let hull = figures.radius.to_num();
    if squad.building().is_none() {
        ring("radar", [figures.radar_range.to_num(), 0.0], TEXT, -12.0);
    }
    ring("missiles", [figures.missiles.range.to_num(), 0.0], ALARM, 6.0);
    ring("cannon", [figures.cannon.range.to_num(), hull], GOLD, -30.0);
}

/// Draws what a squad is doing and has queued, and unless many are `selected`, how far it shoots.
fn draw_tasks(painter: &Painter, field: Field, squad: SquadView, selected: usize) {
    let (camera, Some(mut from)) = (field.camera, place_of(field, squad.id())) else { return };
    if selected <= 3 {
        draw_ranges(painter, field, squad, from, selected == 1);
    }
    for (n, task) in squad.tasks().enumerate() {
        let post =
            |post: crate::sim::Post| (Some(camera.to_screen(post.at)), Some(radians(post.facing)));
        let ((to, facing), colour) = match task {
            Task::Idle | Task::Hold | Task::Unload | Task::Pack => continue,
            Task::Unfold(corner) => {
                let site = squad.building().map(|building| Plot::of(building.kind(), corner));
                ((site.map(|plot| camera.to_screen(plot.centre())), None), GREEN)
            }
            Task::Move(to) => (post(to), GREEN),
            Task::AttackMove(to) | Task::AttackArea(to) => (post(to), ALARM),
            Task::Patrol { to, back } => {
                let beat = [to.at, back.at].map(|end| camera.to_screen(end));
                painter.line_segment(beat, (1.0, ESCORT.gamma_multiply(0.5)));
                (post(to), ESCORT)
            }
            Task::Attack(foe) | Task::Ram(foe) => ((place_of(field, foe), None), ALARM),
            Task::Guard(ward) | Task::Lift(ward) | Task::Dock(ward) => {
                ((place_of(field, ward), None), ESCORT)
            }
            Task::Mine(cell) | Task::Salvage(cell) => {
                ((Some(camera.to_screen(cell.centre())), None), GOLD)
            }
            Task::Breach(cell) => ((Some(camera.to_screen(cell.centre())), None), ALARM),
            Task::Scale(climb) => ((Some(camera.to_screen(climb.top.centre())), None), ALARM),
        };
        let Some(to) = to else { continue };
        let mut way = vec![from];
        if n == 0 && facing.is_some() && squad.foe().is_none() {
            way.extend(squad.route().map(|at| camera.to_screen(at)));
        }
        way.push(to);
        for leg in way.windows(2) {
            painter.line_segment([leg[0], leg[1]], (3.5, Color32::from_black_alpha(45)));
            painter.line_segment([leg[0], leg[1]], (1.5, colour.gamma_multiply(0.85)));
        }
        match facing.map(egui::Vec2::angled) {
            Some(ahead) => {
                let tip = [
                    to + ahead * 9.0,
                    to - ahead * 4.0 - ahead.rot90() * 6.0,
                    to - ahead * 4.0 + ahead.rot90() * 6.0,
                ];
                painter.add(Shape::convex_polygon(tip.into(), colour, (1.0, INK)))
            }
            None => painter.circle_stroke(to, 7.0, (2.0, colour)),
        };
        from = to;
    }
}

/// The colour that reads best on another.
fn legible_on(colour: Color32) -> Color32 {
    if colour.intensity() > 0.6 { INK } else { Color32::WHITE }
}

/// Draws a banner wholly from the atlas, so that all of them make one mesh.
fn draw_banner(painter: &Painter, view: View, banner: &Banner, selected: bool, hovered: bool) {
    let Some(squad) = view.squad(banner.squad) else { return };
    let (middle, colour) = (banner.rect.center(), seat_colour(banner.squad.seat));
    let [cloth, block] = ["banner", "block"].map(Picture::named);
    let (rim, outline) = match (selected, hovered) {
        (true, _) => (38.0, GOLD),
        (false, true) => (36.0, Color32::WHITE),
        (false, false) => (33.0, INK),
    };
    let size = banner.rect.width() / 24.0;
    let design = squad.model().map(|model| Picture::design_emblem(&model.design));
    let emblem = design.unwrap_or_else(|| Picture::emblem(squad.role()));
    let layers = [
        (cloth, vec2(1.0, 1.5), rim + 3.0, Color32::from_black_alpha(130)),
        (cloth, vec2(0.0, 0.0), rim, outline),
        (cloth, vec2(0.0, 0.0), 28.0, colour),
        (emblem, vec2(0.0, 1.0), 17.0, legible_on(colour)),
    ];
    for (picture, offset, side, tint) in layers {
        paint(painter, picture, middle + offset * size, side * size, tint);
    }
    let (share, tint) = health(squad);
    let bar = Rect::from_center_size(middle - vec2(0.0, 10.0) * size, vec2(20.0, 5.0) * size);
    let well = bar.shrink(size);
    let solid = Rect::from_center_size(block.uv().center(), egui::Vec2::ZERO);
    for (rect, tint) in
        [(bar, INK), (well.with_max_x(well.min.x + well.width() * share.min(1.0)), tint)]
    {
        painter.image(ATLAS, rect, solid, tint);
    }
    if squad.is_delegated() {
        mark_handed(painter, middle + vec2(11.0, 10.0) * size, size * 0.9);
    }
}

/// The mark of a squad that the computer leads.
pub fn mark_handed(painter: &Painter, at: Pos2, size: f32) {
    paint(painter, Picture::named("handed"), at, 17.0 * size, Color32::WHITE);
}
