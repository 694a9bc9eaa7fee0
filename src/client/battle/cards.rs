//! A card for each of the player's squads, along the bottom of the window.

use super::marks::health;
use super::selection::Selection;
use crate::client::art::{Picture, seat_colour};
use crate::client::keys::{Action, Bindings};
use crate::client::theme;
use crate::client::theme::{ALARM, FAINT, GOLD, IRON, TEXT};
use crate::client::widgets::{floating, gauge, paint, plate};
use crate::math::Vec2;
use crate::rules::KindId;
use crate::sim::{self, SquadView, Task, View};
use egui::{Align2, Context, FontId, Rect, Ui, vec2};
use std::collections::BTreeMap;

const HEIGHT: f32 = 62.0;
/// Cards narrow from the first width to the second before they take another row.
const WIDTHS: (f32, f32) = (46.0, 32.0);
const GAP: f32 = 3.0;
/// The width that the minimap and the commands leave to the cards is the window's less this.
const BESIDE: f32 = 530.0;

/// What a squad is doing, in words and as an icon.
fn doing(squad: SquadView) -> (&'static str, Option<&'static str>) {
    match squad.tasks().next() {
        _ if squad.is_engaged() => ("Fighting", Some("attack-move")),
        None | Some(Task::Idle) => ("Standing by", None),
        Some(Task::Hold) => ("Holding", Some("hold")),
        Some(Task::Move(_)) => ("Marching", Some("play")),
        Some(Task::AttackMove(_) | Task::Attack(_)) => ("Attacking", Some("faster")),
        Some(Task::Patrol { .. }) => ("Patrolling", Some("patrol")),
        Some(Task::Breach(_)) => ("Breaking a wall", Some("breach")),
        Some(Task::Guard(_)) => ("Guarding", Some("guard")),
        Some(Task::AttackArea(_)) => ("Attacking an area", Some("attack-area")),
        Some(_) => ("Working", None),
    }
}

fn describe(ui: &mut Ui, view: View, squad: SquadView) {
    let mut living = BTreeMap::<KindId, u16>::new();
    for soldier in squad.soldiers() {
        *living.entry(soldier.kind).or_default() += u16::from(soldier.action != sim::Action::Dead);
    }
    for (kind, count) in living {
        ui.label(format!("{}: {count}", view.rules().soldiers[kind].title));
    }
    ui.colored_label(GOLD, doing(squad).0);
    ui.colored_label(FAINT, squad.about());
}

fn card(
    ui: &mut Ui,
    width: f32,
    squad: SquadView,
    selection: &Selection,
    keys: &Bindings,
) -> egui::Response {
    let selected = selection.has(squad.id());
    let fill = IRON.lerp_to_gamma(seat_colour(squad.id().seat), if selected { 0.45 } else { 0.12 });
    let response = plate(ui, vec2(width, HEIGHT), fill, selected);
    let (rect, painter) = (response.rect.shrink(4.0), ui.painter());
    if !ui.is_rect_visible(rect) {
        return response;
    }
    paint(
        painter,
        Picture::emblem(squad.role()),
        rect.center() - vec2(0.0, 5.0),
        width * 0.64,
        TEXT,
    );
    let count = rect.center_bottom() - vec2(0.0, 4.0);
    painter.text(count, Align2::CENTER_BOTTOM, squad.alive(), FontId::monospace(11.5), TEXT);
    let (share, colour) = health(squad);
    gauge(
        painter,
        Rect::from_min_max(rect.left_bottom() - vec2(0.0, 4.0), rect.max),
        share,
        colour,
    );
    if let (_, Some(icon)) = doing(squad) {
        let tint = if squad.is_engaged() { ALARM } else { FAINT };
        paint(painter, Picture::named(icon), rect.right_top() + vec2(-4.0, 4.0), 12.0, tint);
    }
    if let Some(group) = selection.group_of(squad.id()) {
        let key = keys.label(Action::Group(group));
        painter.text(
            rect.min - vec2(0.0, 2.0),
            Align2::LEFT_TOP,
            key,
            FontId::monospace(11.0),
            GOLD,
        );
    }
    response
}

/// Shows the cards. Gives the place of a squad whose card was double-clicked.
pub fn show(ctx: &Context, view: View, selection: &mut Selection, keys: &Bindings) -> Option<Vec2> {
    let mut squads: Vec<SquadView> = view.own().collect();
    squads.sort_by_key(|squad| (squad.kind(), squad.id()));
    let free = ctx.content_rect().width() - BESIDE;
    let width = (free / squads.len() as f32 - GAP).floor().clamp(WIDTHS.1, WIDTHS.0);
    let room = ((free / (width + GAP)) as usize).max(1);
    let rows: Vec<&[SquadView]> = squads.chunks(room).collect();
    let mut look = None;
    let mut row = |ui: &mut Ui, squads: &[SquadView]| {
        for &squad in squads {
            let response =
                card(ui, width, squad, selection, keys).on_hover_ui(|ui| describe(ui, view, squad));
            if response.double_clicked() {
                look = Some(squad.centre());
            } else if response.clicked() {
                selection.click(squad.id(), ui.input(|input| input.modifiers.shift));
            }
        }
    };
    let left =
        (ctx.content_rect().width() - rows.first()?.len() as f32 * (width + GAP)) / 2.0 - 38.0;
    floating("cards", Align2::LEFT_BOTTOM, [left, 8.0]).show(ctx, |ui| {
        theme::panel(6).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
            let height = rows.len().min(2) as f32 * (HEIGHT + GAP) - GAP;
            let scroll =
                egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            scroll.show_rows(ui, HEIGHT, rows.len(), |ui, shown| {
                for squads in &rows[shown] {
                    ui.horizontal(|ui| row(ui, squads));
                }
            });
        });
    });
    look
}
