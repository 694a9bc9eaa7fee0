//! A building's queue, with a row for each job.

use super::words::{duration, paint_work, title, tonnes};
use crate::client::art::Picture;
use crate::client::keys::{Action, Bindings};
use crate::client::theme::{ALARM, FAINT, GOLD, INK, IRON, SHIELD, TEXT};
use crate::client::widgets::{gauge, heading, paint, paint_key, plate, write_within};
use crate::math::Fine;
use crate::sim::{BuildingView, Job, Order, Stall, View, Work, WorkOrder};
use egui::{Align2, Color32, Sense, Ui, vec2};

const ROW: f32 = 32.0;

/// The order that pauses a job, or resumes it.
pub fn toggle(job: &Job) -> WorkOrder {
    if job.paused { WorkOrder::Resume(job.number) } else { WorkOrder::Pause(job.number) }
}

/// The player's jobs for some work, wherever they are queued, the furthest on first.
pub fn jobs_for(view: View<'_>, wanted: impl Fn(&Work) -> bool) -> Vec<(BuildingView<'_>, &Job)> {
    let all = view.base().flat_map(|building| building.jobs().map(move |job| (building, job)));
    let mut jobs: Vec<_> = all.filter(|(_, job)| wanted(&job.work)).collect();
    jobs.sort_by_key(|(_, job)| std::cmp::Reverse(job.progress()));
    jobs
}

/// The order that cancels the last of those.
pub fn call_off(view: View, wanted: impl Fn(&Work) -> bool) -> Option<Order> {
    let (building, job) = jobs_for(view, wanted).pop()?;
    Some(Order::Work { building: building.id(), order: WorkOrder::Cancel(job.number) })
}

/// How a job stands, and the colour for that.
pub fn standing(building: BuildingView, job: &Job, view: View) -> (String, Color32) {
    let in_hand = building.job().is_some_and(|other| other.number == job.number);
    let left = |power: Fine| {
        duration((job.quote.seconds - job.done).max(Fine::ZERO), building.pace(&job.work) * power)
    };
    let economy = view.economy_of(building.id().seat).filter(|_| job.work.purpose().is_some());
    let power = economy.map_or(Fine::ONE, |economy| economy.power());
    match building.stall() {
        _ if job.paused => ("Paused".into(), GOLD),
        Some(Stall::Resource) if in_hand => {
            (format!("{}: {}", Stall::Resource, tonnes(job.quote.price)), ALARM)
        }
        Some(stall) if in_hand => (stall.to_string(), ALARM),
        _ if in_hand && power > 0 && power < 1 => {
            (format!("{} left, short of power", left(power)), ALARM)
        }
        _ if in_hand => (format!("{} left", left(Fine::ONE)), FAINT),
        _ => (format!("{}, {}", tonnes(job.quote.price), left(Fine::ONE)), FAINT),
    }
}

fn button(ui: &mut Ui, icon: &str, title: &str, key: &str, hint: &str) -> bool {
    let response = plate(ui, egui::Vec2::splat(ROW), IRON, false);
    let (rect, lift) = (response.rect, if key.is_empty() { 0.0 } else { 4.0 });
    paint(ui.painter(), Picture::named(icon), rect.center() - vec2(0.0, lift), 17.0, TEXT);
    paint_key(ui.painter(), rect, key);
    response
        .on_hover_ui(|ui| _ = (heading(ui, title, key), ui.colored_label(FAINT, hint)))
        .clicked()
}

/// `keys` are those that pause this job and cancel it, where any do.
fn row(
    ui: &mut Ui,
    building: BuildingView,
    job: &Job,
    view: View,
    keys: [&str; 2],
) -> Option<WorkOrder> {
    let width = ui.available_width() - 2.0 * (ROW + ui.spacing().item_spacing.x);
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::hover());
    let (painter, (words, ink)) = (ui.painter(), standing(building, job, view));
    painter.rect_filled(rect, 3, INK);
    let (picture, text) = rect.split_left_right_at_x(rect.min.x + 36.0);
    gauge(painter, text, job.progress().to_num(), INK.lerp_to_gamma(SHIELD, 0.25));
    paint_work(painter, &job.work, picture.shrink(3.0), building.id().seat, view);
    let (above, below) = text.shrink2(vec2(4.0, 0.0)).split_top_bottom_at_fraction(0.54);
    write_within(painter, above, Align2::LEFT_CENTER, &title(&job.work, view), 13.5, TEXT);
    write_within(painter, below, Align2::LEFT_CENTER, &words, 11.5, ink);
    response.on_hover_text(words);
    let toggled = match job.paused {
        true => button(ui, "play", "Resume", keys[0], "It goes on from where it was."),
        false => button(ui, "pause", "Pause", keys[0], "The jobs behind it go first."),
    };
    let refund = job.purse.map_or("It has cost nothing yet.".into(), |left| {
        format!("You get {} back.", tonnes(left.floor()))
    });
    let cancelled = button(ui, "cancel", "Cancel", keys[1], &refund);
    cancelled.then_some(WorkOrder::Cancel(job.number)).or(toggled.then(|| toggle(job)))
}

/// Shows the queue, in at most so much height. Gives the order for a button that is clicked.
pub fn show(
    ui: &mut Ui,
    building: BuildingView,
    view: View,
    keys: &Bindings,
    room: f32,
) -> Option<WorkOrder> {
    let jobs: Vec<_> = building.jobs().collect();
    let (last, gap, mut order) = (jobs.len().checked_sub(1)?, ui.spacing().item_spacing.y, None);
    let height = (jobs.len() as f32 * (ROW + gap) - gap).min(room);
    let scroll = egui::ScrollArea::vertical().id_salt("queue").max_height(height);
    scroll.min_scrolled_height(height).show_rows(ui, ROW, jobs.len(), |ui, shown| {
        for place in shown {
            let key = |action, of| if place == of { keys.label(action) } else { "" };
            let keys = [key(Action::PauseWork, 0), key(Action::CancelWork, last)];
            order = ui
                .horizontal(|ui| row(ui, building, jobs[place], view, keys))
                .inner
                .or(order.take());
        }
    });
    order
}
