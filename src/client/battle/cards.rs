//! A card for each of the player's squads, along the bottom of the window. In conquest, where each
//! robot is a squad, those of one design share a card, and so do buildings of one kind.

use super::base;
use super::marks::{health, mark_handed};
use super::selection::Selection;
use crate::client::art::{Picture, seat_colour};
use crate::client::designer;
use crate::client::keys::{Action, Bindings};
use crate::client::stage::share;
use crate::client::theme;
use crate::client::theme::{ALARM, FAINT, GOLD, GREEN, INK, IRON, SHIELD, TEXT};
use crate::client::widgets::{floating, gauge, paint, paint_robot, plate};
use crate::math::{Fine, Vec2};
use crate::rules::KindId;
use crate::sim::{self, Errand, RobotView, SquadView, Status, Task, View};
use egui::{Align2, Color32, Context, FontId, Ui, vec2};
use std::collections::BTreeMap;

const HEIGHT: f32 = 62.0;
/// Cards narrow from the first width to the second before they take another row.
const WIDTHS: (f32, f32) = (46.0, 32.0);
const GAP: f32 = 3.0;
/// The most buildings that a card's tooltip lists.
const LISTED: usize = 8;
/// The width that the minimap and the commands leave to the cards is the window's less this.
const BESIDE: f32 = 556.0;

fn living(squad: SquadView) -> impl Iterator<Item = RobotView> {
    squad.robots().filter(|robot| robot.status != Status::Lost)
}

/// Something that a squad's robots hold between them.
pub struct Store {
    name: &'static str,
    unit: &'static str,
    colour: Color32,
    amount: Fine,
    capacity: Fine,
}

impl std::fmt::Display for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { name, amount, capacity, unit, .. } = self;
        write!(f, "{name} {amount:.0} of {capacity:.0} {unit}")
    }
}

/// The shield, the battery and the cargo of a squad's living robots, as far as they have them.
pub fn stores(squad: SquadView) -> Vec<Store> {
    let Some(figures) = squad.model().map(|model| &model.figures) else { return Vec::new() };
    let store = |name, unit, colour, each: Fine, of: fn(RobotView) -> Fine| Store {
        name,
        unit,
        colour,
        amount: living(squad).map(of).fold(Fine::ZERO, Fine::saturating_add),
        capacity: each.saturating_mul_int(squad.alive().into()),
    };
    let all = [
        store("Shield", "MJ", SHIELD, figures.shield_capacity, |robot| robot.shield),
        store("Battery", "MJ", GREEN, figures.battery_capacity, |robot| robot.battery),
        store("Cargo", "t", GOLD, figures.hold_capacity, |robot| robot.cargo.mass()),
    ];
    all.into_iter().filter(|store| store.capacity > 0).collect()
}

/// What a squad is doing, in words and as an icon.
pub fn doing(squad: SquadView) -> (&'static str, Option<&'static str>) {
    let all =
        |are: fn(Status) -> bool| squad.model().is_some() && living(squad).all(|r| are(r.status));
    match squad.tasks().next() {
        _ if all(|status| status == Status::Dark) => ("Out of power", Some("dock")),
        _ if all(|status| matches!(status, Status::Carried(_))) => ("Being carried", Some("lift")),
        _ if squad.is_engaged() => ("Fighting", Some("attack-move")),
        None | Some(Task::Idle) => match living(squad).next().and_then(|robot| robot.errand) {
            Some(Errand::Mine(_)) => ("Mining", Some("mine")),
            Some(Errand::Salvage(_)) => ("Salvaging", Some("salvage")),
            Some(Errand::Dock(_)) => ("Docking", Some("dock")),
            _ => ("Standing by", None),
        },
        Some(Task::Hold) => ("Holding", Some("hold")),
        Some(Task::Move(_)) => ("Marching", Some("play")),
        Some(Task::AttackMove(_) | Task::Attack(_)) => ("Attacking", Some("faster")),
        Some(Task::Patrol { .. }) => ("Patrolling", Some("patrol")),
        Some(Task::Breach(_)) => ("Breaking through", Some("breach")),
        Some(Task::Scale(_)) => ("Raising ladders", Some("raise-ladders")),
        Some(Task::Guard(_)) => ("Guarding", Some("guard")),
        Some(Task::AttackArea(_)) => ("Attacking an area", Some("attack-area")),
        Some(Task::Ram(_)) => ("Ramming", Some("ram-robot")),
        Some(Task::Mine(_)) => ("Mining", Some("mine")),
        Some(Task::Salvage(_)) => ("Salvaging", Some("salvage")),
        Some(Task::Lift(_)) => ("Lifting", Some("lift")),
        Some(Task::Dock(_)) => ("Docking", Some("dock")),
        Some(Task::Unload) => ("Unloading", Some("unload")),
        Some(Task::Pack) => ("Packing", Some("pack")),
        Some(Task::Unfold(_)) => ("Going to its site", Some("unfold")),
    }
}

fn describe(ui: &mut Ui, view: View, squads: &[SquadView]) {
    let squad = squads[0];
    if squad.building().is_some() {
        for building in squads.iter().filter_map(SquadView::building).take(LISTED) {
            let (status, ink) = base::status(building);
            ui.horizontal(|ui| (ui.label(base::name(building)), ui.colored_label(ink, status)));
        }
        ui.colored_label(FAINT, "A click selects the next, and a right-click all of them.");
        return;
    }
    if let Some(model) = squad.model() {
        designer::tooltip(ui, &model.design, &view.researched_rules());
        if squads.len() > 1 {
            ui.colored_label(
                GOLD,
                format!("A click selects all {}, and a right-click the next.", squads.len()),
            );
            return;
        }
        ui.add_space(6.0);
        ui.spacing_mut().item_spacing.y = 3.0;
        stores(squad)
            .iter()
            .for_each(|store| _ = ui.colored_label(store.colour, store.to_string()));
        ui.label(format!("{} of {}. {}", squad.alive(), squad.mustered(), doing(squad).0));
        return;
    }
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
    squads: &[SquadView],
    selection: &Selection,
    keys: &Bindings,
) -> egui::Response {
    let chosen = squads.iter().filter(|squad| selection.has(squad.id())).count();
    // The one that is most worth a look stands for them all.
    let urgency = |squad: &&SquadView| {
        let troubled = squad.programs().any(|program| program.lamp() || program.fault().is_some());
        let working = squad.building().is_some_and(|building| building.job().is_some());
        (selection.has(squad.id()), squad.is_engaged(), troubled, working)
    };
    let (squad, selected) =
        (*squads.iter().rev().max_by_key(urgency).unwrap_or(&squads[0]), chosen > 0);
    let fill = IRON.lerp_to_gamma(seat_colour(squad.id().seat), if selected { 0.45 } else { 0.12 });
    let response = plate(ui, vec2(width, HEIGHT), fill, selected);
    let (rect, painter) = (response.rect.shrink(4.0), ui.painter());
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let (middle, mut bars) = (rect.center() - vec2(0.0, 5.0), Vec::new());
    let picture = rect.expand(2.0).with_max_y(rect.min.y + 35.0);
    if let Some(building) = squad.building() {
        base::paint_building(painter, building.kind().purpose, picture, squad.id().seat);
        let ink = if building.stall().is_some() { ALARM } else { SHIELD };
        let progress = |job: &sim::Job| if ink == ALARM { 1.0 } else { job.progress().to_num() };
        bars.extend(building.job().map(|job| (progress(job), ink)));
        bars.extend(squads.iter().map(|&each| health(each)).min_by(|a, b| a.0.total_cmp(&b.0)));
    } else if let Some(model) = squad.model() {
        paint_robot(painter, &model.design, picture, seat_colour(squad.id().seat));
        let all: Vec<_> = squads.iter().flat_map(|&each| stores(each)).collect();
        bars.extend(stores(squad).iter().map(|store| {
            let like = all.iter().filter(|other| other.name == store.name);
            let shares: f32 = like.map(|each| share(each.amount, each.capacity)).sum();
            (shares / squads.len() as f32, store.colour)
        }));
    } else {
        paint(painter, Picture::emblem(squad.role()), middle, width * 0.64, TEXT);
        bars.push(health(squad));
    }
    let thickness = if bars.len() > 1 { 3.0 } else { 4.0 };
    let top = rect.max.y - bars.len() as f32 * thickness;
    for (row, (share, colour)) in (0u8..).zip(bars) {
        let top = top + f32::from(row) * thickness;
        gauge(painter, rect.with_min_y(top).with_max_y(top + thickness), share, colour);
    }
    let count = egui::pos2(rect.center().x, top + 1.0);
    let (alive, size) = match squads.len() {
        1 => (squad.alive().to_string(), 11.5),
        all if selected && chosen < all => (format!("{chosen}/{all}"), 10.0),
        all => (all.to_string(), 11.5),
    };
    painter.text(count, Align2::CENTER_BOTTOM, alive, FontId::monospace(size), TEXT);
    if let (_, Some(icon)) = doing(squad) {
        let tint = if squad.is_engaged() { ALARM } else { FAINT };
        if squad.model().is_some() {
            painter.circle_filled(rect.right_top() + vec2(-4.0, 4.0), 7.0, INK);
        }
        paint(painter, Picture::named(icon), rect.right_top() + vec2(-4.0, 4.0), 12.0, tint);
    }
    if squad.programs().next().is_some() {
        let (at, crashed) =
            (rect.left_center() + vec2(4.0, 2.0), squad.programs().any(|p| p.fault().is_some()));
        painter.circle_filled(at, 7.0, INK);
        match squad.programs().any(|program| program.lamp()) {
            true => paint(painter, Picture::named("lamp"), at, 18.0, Color32::WHITE),
            false => paint(
                painter,
                Picture::named("program"),
                at,
                12.0,
                if crashed { ALARM } else { GREEN },
            ),
        }
    }
    if squads.iter().any(SquadView::is_delegated) {
        painter.rect_stroke(
            response.rect.shrink(f32::from(selected) * 1.5),
            4,
            (1.0, SHIELD),
            egui::StrokeKind::Inside,
        );
        let below = if selection.group_of(squad.id()).is_some() { 13.0 } else { 0.0 };
        mark_handed(painter, rect.min + vec2(4.0, 4.0 + below), 0.9);
    }
    if let Some(group) = selection.group_of(squad.id()) {
        let key = keys.label(Action::Group(group));
        if squad.model().is_some() {
            painter.circle_filled(rect.min + vec2(3.0, 4.0), 6.5, INK);
        }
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
    squads.sort_by_key(|squad| {
        (
            squad.building().map(|building| building.kind_id()),
            squad.kind(),
            squad.title(),
            squad.id(),
        )
    });
    let shared = |a: &SquadView, b: &SquadView| {
        let alike = (a.title(), a.building().is_some()) == (b.title(), b.building().is_some());
        view.terms().is_some() && a.model().is_some() && b.model().is_some() && alike
    };
    let cards: Vec<_> = squads.chunk_by(shared).collect();
    let free = ctx.content_rect().width() - BESIDE;
    let width = (free / cards.len() as f32 - GAP).floor().clamp(WIDTHS.1, WIDTHS.0);
    let room = ((free / (width + GAP)) as usize).max(1);
    let rows: Vec<_> = cards.chunks(room).collect();
    let mut look = None;
    let mut row = |ui: &mut Ui, cards: &[&[SquadView]]| {
        for &squads in cards {
            let response = card(ui, width, squads, selection, keys).on_hover_ui(|ui| {
                describe(ui, view, squads);
                if squads[0].is_delegated() {
                    let aim =
                        squads[0].intent().map(|it| format!(": {}", it.aim.words().to_lowercase()));
                    ui.colored_label(
                        SHIELD,
                        format!("Led by the computer{}", aim.unwrap_or_default()),
                    );
                }
                if let Some(name) = super::programs::name_of(squads[0]) {
                    ui.colored_label(GREEN, format!("Runs {name}"));
                }
            });
            if response.double_clicked() {
                look = squads.iter().find(|squad| selection.has(squad.id())).map(SquadView::centre);
            } else if response.clicked() || response.secondary_clicked() {
                let mut ids: Vec<_> = squads.iter().map(SquadView::id).collect();
                if response.clicked() == squads[0].building().is_some() {
                    ids = Vec::from_iter(base::next_of(&ids, selection.ids()));
                }
                selection.click(&ids, ui.input(|input| input.modifiers.shift));
            }
        }
    };
    let left =
        (ctx.content_rect().width() - rows.first()?.len() as f32 * (width + GAP)) / 2.0 - 62.0;
    floating("cards", Align2::LEFT_BOTTOM, [left, 8.0]).show(ctx, |ui| {
        theme::panel(6).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
            let height = rows.len().min(2) as f32 * (HEIGHT + GAP) - GAP;
            let scroll =
                egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            scroll.show_rows(ui, HEIGHT, rows.len(), |ui, shown| {
                for cards in &rows[shown] {
                    ui.horizontal(|ui| row(ui, cards));
                }
            });
        });
    });
    look
}
