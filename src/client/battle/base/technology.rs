//! The technology screen. The match goes on round it.

use super::queue::{call_off, jobs_for, standing};
use super::words::{duration, price_ink, tonnes};
use crate::client::keys::{Action, Bindings};
use crate::client::theme::{self, ALARM, FAINT, GOLD, GREEN, IRON, SHIELD, TEXT};
use crate::client::widgets::{floating, gauge, plate, write_within};
use crate::math::Fine;
use crate::rules::{Purpose, Technology};
use crate::sim::{BuildingView, Order, View, Work};
use egui::{Align2, Button, Context, RichText, Sense, Ui, vec2};

const COLUMNS: usize = 3;
const CARD: egui::Vec2 = vec2(236.0, 45.0);
const GAP: f32 = 4.0;

/// The technologies of a match.
pub fn listed(view: View) -> Vec<Technology> {
    Technology::ALL.into_iter().filter(|technology| technology.is_in(view.rules())).collect()
}

/// Where the cursor is after a step by columns and rows.
pub fn step(cursor: usize, x: i8, y: i8, view: View) -> usize {
    let moved = cursor.checked_add_signed(isize::from(x) + isize::from(y) * COLUMNS as isize);
    moved.filter(|&moved| moved < listed(view).len()).unwrap_or(cursor)
}

/// The research centre that would get to a new job first.
pub fn centre(view: View<'_>) -> Option<BuildingView<'_>> {
    let centres = view.base().filter(|building| building.kind().purpose == Purpose::Research);
    centres.min_by_key(|centre| (!centre.operates(), centre.jobs().count()))
}

/// `key` is the one that queues it, if the cursor is on it.
fn card(ui: &mut Ui, view: View, technology: Technology, key: Option<&str>) -> egui::Response {
    let (jobs, rules) = (
        jobs_for(view, |work| *work == Work::Research(technology)),
        &view.rules().economy.research,
    );
    let level = view.economy().map_or(0, |economy| economy.levels.of(technology));
    let fill = IRON.lerp_to_gamma(SHIELD, if jobs.is_empty() { 0.0 } else { 0.16 });
    let response = plate(ui, CARD, fill, key.is_some());
    let (painter, rect) = (ui.painter(), response.rect.shrink2(vec2(8.0, 4.0)));
    let (above, below) = rect.with_max_y(rect.max.y - 2.0).split_top_bottom_at_fraction(0.54);
    let name = write_within(painter, above, Align2::LEFT_CENTER, technology.title(), 15.0, TEXT);
    write_within(
        painter,
        above.with_min_x(name.max.x + 6.0),
        Align2::LEFT_CENTER,
        key.unwrap_or(""),
        10.5,
        GOLD,
    );
    let queued = if jobs.is_empty() { String::new() } else { format!(" +{}", jobs.len()) };
    let ink = if level > 0 { GREEN } else { FAINT };
    write_within(
        painter,
        above,
        Align2::RIGHT_CENTER,
        &format!("level {level}{queued}"),
        13.0,
        ink,
    );
    let [now, next] = [level, level.saturating_add(1)].map(|level| technology.factor(level));
    let gain = write_within(
        painter,
        below,
        Align2::LEFT_CENTER,
        &format!("×{now:.2}, next ×{next:.2}"),
        12.5,
        FAINT,
    );
    let pace = centre(view).map_or(Fine::ONE, |centre| centre.pace(&Work::Research(technology)));
    let terms = format!("{}, {}", tonnes(rules.price), duration(rules.seconds, pace));
    let (words, ink) = match jobs.first() {
        Some(&(building, job)) => {
            gauge(painter, rect.with_min_y(rect.max.y - 2.5), job.progress().to_num(), SHIELD);
            let waits =
                building.job().is_none_or(|other| other.number != job.number) && !job.paused;
            if waits { ("Queued".into(), SHIELD) } else { standing(building, job, view) }
        }
        None => (terms, price_ink(rules.price, view)),
    };
    write_within(
        painter,
        below.with_min_x(gain.max.x + 4.0),
        Align2::RIGHT_CENTER,
        &words,
        12.5,
        ink,
    );
    response
}

/// Shows the screen. A click moves the cursor and asks for `Action::Begin`, as its key does.
/// Gives the order for research that is called off.
pub fn show(
    ctx: &Context,
    view: View,
    cursor: &mut usize,
    keys: &Bindings,
    actions: &mut Vec<Action>,
) -> Option<Order> {
    let mut order = None;
    let contents = |ui: &mut Ui| {
        ui.set_width(COLUMNS as f32 * (CARD.x + GAP) - GAP);
        ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
        let close =
            Button::new(format!("Close  [{}]", keys.label(Action::Technology))).sense(Sense::CLICK);
        let title = |ui: &mut Ui| ui.label(RichText::new("Technology").size(21.0));
        if egui::Sides::new().show(ui, title, |ui| ui.add(close)).1.clicked() {
            actions.push(Action::Technology);
        }
        let (hint, ink) = match centre(view) {
            Some(centre) if centre.operates() => (
                "A click queues a level, and a right-click calls one off. All that you have gains it at once.",
                FAINT,
            ),
            Some(_) => ("Research waits until your research centre stands and works.", GOLD),
            None => ("You have no research centre. Place one from the palette.", ALARM),
        };
        ui.label(RichText::new(hint).size(13.5).color(ink));
        let listed: Vec<_> = listed(view).into_iter().enumerate().collect();
        let mut described = listed[*cursor].1;
        for row in listed.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                for &(place, technology) in row {
                    let response = card(
                        ui,
                        view,
                        technology,
                        (place == *cursor).then(|| keys.label(Action::Begin)),
                    );
                    described = if response.hovered() { technology } else { described };
                    if response.clicked() {
                        *cursor = place;
                        actions.push(Action::Begin);
                    } else if response.secondary_clicked() {
                        order = call_off(view, |work| *work == Work::Research(technology));
                    }
                }
            });
        }
        // A tooltip would hide the cards round it.
        ui.horizontal(|ui| {
            ui.colored_label(GOLD, format!("{}:", described.title()));
            ui.label(format!("multiplies {}", described.about().replacen("The", "the", 1)));
        });
    };
    // Between the palette and a building's panel.
    let area = floating(
        "technology",
        Align2::LEFT_TOP,
        [(ctx.content_rect().width() - 852.0) / 2.0, 70.0],
    );
    area.show(ctx, |ui| theme::panel(10).show(ui, contents));
    order
}
