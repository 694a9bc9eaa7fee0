//! The palette that is always at hand: buildings, walls, technology and the designer.

use super::queue;
use super::tools::Tool;
use super::words::{duration, paint_building, price_ink, terms, tonnes};
use crate::client::art::Picture;
use crate::client::keys::{Action, Bindings};
use crate::client::theme::{FAINT, GOLD, GREEN, IRON, SHIELD, TEXT};
use crate::client::widgets::{
    action_button, beside, dock, explained_button, gauge, heading, paint, paint_count, paint_key,
    plate, tile,
};
use crate::math::Fine;
use crate::rules::{BuildingId, Purpose};
use crate::sim::{Order, Piece, Seat, View, Work};
use egui::{Align2, Context, FontId, Ui, vec2};

/// As wide as the minimap.
const WIDTH: f32 = 176.0;
const GAP: f32 = 4.0;
const TILE: egui::Vec2 = vec2((WIDTH - GAP) / 2.0, 66.0);
/// The tools for walls.
pub const PIECES: [(Action, Piece, &str); 3] = [
    (Action::Wall, Piece::Wall, "lay-wall"),
    (Action::Gate, Piece::Gate, "lay-gate"),
    (Action::Clear, Piece::Clear, "breach"),
];

/// The kinds that can be founded, in the palette's order. Command centres come last, if at all.
pub fn kinds(view: View) -> Vec<BuildingId> {
    let rules = view.rules();
    let founded =
        rules.buildings.iter().filter(|(_, kind)| !rules.economy.command.is_unique(kind.purpose));
    let mut kinds: Vec<_> = founded.map(|(id, _)| id).collect();
    kinds.sort_by_key(|&id| rules.buildings[id].purpose == Purpose::Command);
    kinds
}

/// How many embryos of a kind the player's command centres carry.
pub fn carried(view: View, kind: BuildingId) -> usize {
    view.base().flat_map(|building| building.embryos()).filter(|&&other| other == kind).count()
}

/// What a kind of building does, for a tooltip.
pub fn figures(ui: &mut Ui, view: View, id: BuildingId) {
    let kind = &view.rules().buildings[id];
    ui.label(&kind.about);
    let power =
        [("gives", kind.output), ("draws", kind.draw)].into_iter().filter(|power| power.1 > 0);
    let power: String = power.map(|(verb, power)| format!(", {verb} {power} MW")).collect();
    ui.colored_label(
        FAINT,
        format!("{} × {} m, {} t of mass{power}", kind.width, kind.height, kind.mass),
    );
}

fn is_embryo(work: &Work, of: BuildingId) -> bool {
    matches!(*work, Work::Embryo { kind, .. } if kind == of)
}

fn building(
    ui: &mut Ui,
    view: View,
    seat: Seat,
    id: BuildingId,
    key: &str,
    lit: bool,
) -> egui::Response {
    let (kind, carried) = (&view.rules().buildings[id], carried(view, id));
    let note = match carried {
        0 => (format!("{} t", kind.price), price_ink(kind.price.into(), view)),
        count => (format!("{count} carried"), GREEN),
    };
    let picture = |painter: &_, rect| paint_building(painter, kind.purpose, rect, seat);
    let response = tile(ui, TILE, &kind.title, note, key, lit, picture);
    let jobs = queue::jobs_for(view, |work| is_embryo(work, id));
    paint_count(ui.painter(), response.rect, jobs.len());
    if let Some((_, job)) = jobs.first() {
        let bar = response.rect.shrink2(vec2(5.0, 29.0));
        gauge(ui.painter(), bar.with_min_y(bar.max.y - 4.0), job.progress().to_num(), SHIELD);
    }
    beside(&response, egui::RectAlign::RIGHT_START, |ui| {
        heading(ui, &kind.title, key);
        let centre = view.base().find(|building| building.kind().purpose == Purpose::Command);
        if carried > 0 {
            ui.colored_label(GREEN, "Your command centre carries its embryo, so this one is free.");
        } else if let Some(centre) = centre {
            terms(ui, centre, &Work::Embryo { kind: id, site: None }, view);
        }
        if let Some(&(centre, job)) = jobs.first() {
            let (words, ink) = queue::standing(centre, job, view);
            ui.colored_label(ink, format!("On order: {words}. A right-click calls one off."));
        }
        figures(ui, view, id);
        let unfolding = duration(view.rules().economy.travel.switch.into(), Fine::ONE);
        ui.colored_label(
            FAINT,
            format!("Click a site. The embryo goes there and unfolds in {unfolding}."),
        );
    });
    response
}

/// The wide button for the technology screen, with the progress of some research.
pub fn technology(ui: &mut Ui, view: View, keys: &Bindings, lit: bool) -> bool {
    let response = plate(ui, vec2(ui.available_width(), 38.0), IRON, lit);
    let (rect, painter) = (response.rect, ui.painter());
    paint(painter, Picture::named("technology"), rect.left_center() + vec2(19.0, 0.0), 24.0, TEXT);
    painter.text(
        rect.left_center() + vec2(38.0, 0.0),
        Align2::LEFT_CENTER,
        "Technology",
        FontId::proportional(15.0),
        TEXT,
    );
    let (listing, key) = (Action::Technology.listing(), keys.label(Action::Technology));
    paint_key(painter, rect, key);
    let mut jobs = view.base().filter_map(|building| building.job());
    if let Some(job) = jobs.find(|job| matches!(job.work, Work::Research(_))) {
        let bar = rect.shrink2(vec2(38.0, 4.0));
        gauge(painter, bar.with_min_y(bar.max.y - 3.0), job.progress().to_num(), SHIELD);
    }
    let tooltip =
        |ui: &mut Ui| _ = (heading(ui, listing.title, key), ui.colored_label(FAINT, listing.hint));
    response.on_hover_ui(tooltip).clicked()
}

fn wall_terms(ui: &mut Ui, view: View, piece: Piece) {
    let walls = &view.rules().economy.walls;
    let (cells, what) = match piece {
        Piece::Wall => (10, "10 m".into()),
        Piece::Gate => (walls.gate_width.into(), format!("a gate {} m wide", walls.gate_width)),
        Piece::Clear => {
            ui.label("It costs nothing, and gives nothing back.");
            return;
        }
    };
    let time = duration(Fine::from(walls.seconds) * cells, Fine::ONE);
    ui.colored_label(
        GOLD,
        format!("{} and {time} for {what}", tonnes(piece.price(view.rules()) * cells)),
    );
    ui.colored_label(FAINT, format!("Within {} m of a building of yours", walls.reach));
}

/// Shows the palette. `researching` is whether the technology screen is up. Gives the order for an
/// embryo that is called off.
pub fn show(
    ctx: &Context,
    view: View,
    tool: Option<Tool>,
    researching: bool,
    keys: &Bindings,
    actions: &mut Vec<Action>,
) -> Option<Order> {
    let (seat, mut order) = (view.seat()?, None);
    dock(ctx, "palette", Align2::LEFT_TOP, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
        let kinds: Vec<_> = (0..=u8::MAX).map(Action::Build).zip(kinds(view)).collect();
        let height = kinds.len().div_ceil(2).min(5) as f32 * (TILE.y + GAP) - GAP;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(
            ui,
            |ui| {
                for row in kinds.chunks(2) {
                    ui.horizontal(|ui| {
                        for &(action, id) in row {
                            let lit = tool == Some(Tool::Found(id));
                            let response = building(ui, view, seat, id, keys.label(action), lit);
                            if response.clicked() {
                                actions.push(action);
                            } else if response.secondary_clicked() {
                                order = queue::call_off(view, |work| is_embryo(work, id));
                            }
                        }
                    });
                }
            },
        );
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = (WIDTH - 4.0 * 38.0) / 3.0;
            for (action, piece, icon) in PIECES {
                let lit = tool == Some(Tool::Lay(piece));
                if explained_button(ui, action, icon, keys, lit, &|ui| wall_terms(ui, view, piece))
                {
                    actions.push(action);
                }
            }
            if action_button(ui, Action::Designer, "design-robots", keys, false) {
                actions.push(Action::Designer);
            }
        });
        if technology(ui, view, keys, researching) {
            actions.push(Action::Technology);
        }
    });
    order
}
