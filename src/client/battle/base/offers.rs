//! What a building offers to make, and the buttons for that.

use super::palette;
use super::words::{HASTE, paint_work, price_ink, terms, title, tonnes};
use crate::client::art::Picture;
use crate::client::battle::picker;
use crate::client::designer;
use crate::client::keys::{Action, Bindings};
use crate::client::library::Library;
use crate::client::theme::{ALARM, FAINT, INK};
use crate::client::widgets::{beside, heading, paint, paint_count, tile};
use crate::rules::Purpose;
use crate::sim::{BuildingView, Company, Refusal, View, Work};
use egui::{Ui, vec2};

/// How many of a thing Shift orders.
pub const BATCH: usize = 5;
const HEIGHT: f32 = 62.0;

/// What a building offers, in the order of its buttons. The stock designs come before the player's,
/// so that they keep their keys.
pub fn of(building: BuildingView, view: View, library: &Library) -> Vec<Work> {
    let rules = view.rules();
    match building.kind().purpose {
        Purpose::Command => {
            palette::kinds(view).into_iter().map(|kind| Work::Embryo { kind, site: None }).collect()
        }
        Purpose::Factory => {
            let own = library.kept.iter().map(|kept| &kept.design);
            let designs = crate::rules::Design::stock().iter().chain(own);
            designs.map(|design| Work::Robot(design.clone().into())).collect()
        }
        Purpose::Muster => {
            let side = &view.sides()[usize::from(building.id().seat.0)];
            let recruits = rules
                .soldiers
                .fielded(side.people)
                .map(|(kind, _)| vec![Company::usual(kind, rules)]);
            let bled = view.own().filter(super::has_bled);
            recruits.map(Work::Recruit).chain(bled.map(|squad| Work::Refill(squad.id()))).collect()
        }
        _ => Vec::new(),
    }
}

fn describe(ui: &mut Ui, building: BuildingView, work: &Work, view: View, key: &str) {
    heading(ui, &title(work, view), key);
    terms(ui, building, work, view);
    match work {
        Work::Robot(design) => {
            designer::particulars(ui, design, &view.researched_rules(), &["cost", "build_seconds"]);
            ui.add_space(4.0);
            let note = format!("In game seconds, {HASTE} to each on the clock");
            ui.label(egui::RichText::new(note).small().color(FAINT));
        }
        Work::Embryo { kind, .. } => {
            palette::figures(ui, view, *kind);
            ui.colored_label(
                FAINT,
                "Makes an embryo to carry, until you place it from the palette.",
            );
        }
        Work::Recruit(companies) => {
            for company in companies {
                ui.label(format!("A squad of {}", company.count));
                picker::particulars(ui, &view.rules().soldiers[company.kind]);
            }
        }
        Work::Refill(id) if let Some(squad) = view.squad(*id) => {
            let (fallen, reach) =
                (squad.mustered() - squad.alive(), view.rules().economy.muster.reach);
            ui.label(format!("Replaces {fallen} fallen. The squad must be within {reach} m."));
            return;
        }
        _ => {}
    }
    ui.colored_label(FAINT, format!("With Shift, {BATCH} of them"));
}

/// Shows a building's offers, if it has any.
pub fn show(
    ui: &mut Ui,
    building: BuildingView,
    view: View,
    library: &Library,
    keys: &Bindings,
    actions: &mut Vec<Action>,
) {
    let offers: Vec<_> =
        (0..=u8::MAX).map(Action::Offer).zip(of(building, view, library)).collect();
    // Designs are many, and have short names.
    let columns = if building.kind().purpose == Purpose::Factory { 4 } else { 3 };
    let gap = ui.spacing().item_spacing.y;
    let size = vec2((ui.available_width() + gap) / columns as f32 - gap, HEIGHT);
    let offer = |ui: &mut Ui, (action, work): &(Action, Work)| {
        let note = match view.quote(building.id(), work) {
            Ok(quote) => (tonnes(quote.price), price_ink(quote.price, view)),
            Err(Refusal::BadDesign) => ("flawed".into(), ALARM),
            Err(_) => ("–".into(), FAINT),
        };
        let name = match work {
            Work::Refill(id) => view.squad(*id).map_or("", |squad| squad.title()).into(),
            _ => title(work, view),
        };
        let (key, seat) = (keys.label(*action), building.id().seat);
        let queued = building.jobs().filter(|job| job.work == *work).count();
        let response = tile(ui, size, &name, note, key, false, |painter, rect| {
            paint_work(painter, work, rect, seat, view);
            if let Work::Robot(design) = work {
                paint(
                    painter,
                    Picture::design_emblem(design),
                    rect.min + vec2(7.0, 7.0),
                    13.0,
                    INK,
                );
            }
        });
        paint_count(ui.painter(), response.rect, queued);
        beside(&response, egui::RectAlign::LEFT_END, |ui| describe(ui, building, work, view, key));
        response.clicked().then_some(*action)
    };
    let rows = offers.len().div_ceil(columns);
    if rows > 0 {
        // Part of a fifth row shows that there are more.
        let height = (rows as f32).min(4.3) * (HEIGHT + gap) - gap;
        let scroll = egui::ScrollArea::vertical().id_salt("offers").max_height(height);
        scroll.min_scrolled_height(height).show_rows(ui, HEIGHT, rows, |ui, shown| {
            for row in offers.chunks(columns).take(shown.end).skip(shown.start) {
                ui.horizontal(|ui| actions.extend(row.iter().filter_map(|each| offer(ui, each))));
            }
        });
    }
}
