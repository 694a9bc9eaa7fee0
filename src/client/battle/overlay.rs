//! The debug overlay: routes, slots, and the values behind a squad's choices.

use super::marks::field_painter;
use super::pointer::Field;
use super::selection::Selection;
use crate::client::gfx::Scene;
use crate::client::stage::Stage;
use crate::client::theme::{self, ALARM, FAINT, GOLD, GREEN, INK, TEXT};
use crate::client::widgets::floating;
use crate::math::Fx;
use crate::sim::{Choice, Term, Valued, View};
use egui::{Align2, Color32, Context, FontId, RichText, Ui};

const ROUTE: Color32 = Color32::from_rgb(110, 235, 255);
/// How many of the best targets, and of the best places, the table lists.
const LISTED: usize = 4;
/// With more squads than this on the screen, only the selected ones are traced.
const CROWD: usize = 80;

fn signed(value: Fx) -> RichText {
    let colour = if value < 0 { ALARM } else { GREEN };
    RichText::new(format!("{:+.2}", value.to_num::<f32>())).monospace().color(colour)
}

/// A row for each term, and a column for each choice with its rank.
fn table(ui: &mut Ui, view: View, choices: &[(usize, &Valued)]) {
    let mut terms: Vec<Term> = Vec::new();
    for &(term, _) in choices.iter().flat_map(|(_, valued)| &valued.terms) {
        if !terms.contains(&term) {
            terms.push(term);
        }
    }
    let mut row = |name: String, cell: &dyn Fn(usize, &Valued) -> RichText| {
        ui.label(RichText::new(name).small().color(FAINT));
        choices.iter().for_each(|&(rank, valued)| _ = ui.label(cell(rank, valued).size(12.0)));
        ui.end_row();
    };
    row(String::new(), &|rank, valued| {
        let name = match valued.choice {
            Choice::Attack(id) => view.squad(id).map_or("Unseen", |foe| foe.title()),
            Choice::Stand(_) => "Place",
        };
        format!("{rank} {name}").into()
    });
    for term in terms {
        row(format!("{term:?}"), &|_, valued| {
            let value = valued.terms.iter().find(|(other, _)| *other == term);
            value.map_or_else(RichText::default, |&(_, value)| signed(value))
        });
    }
    row("Total".into(), &|_, valued| signed(valued.total).color(GOLD));
}

/// Shows the overlay, over a scene that a stage has filled.
pub fn show(ctx: &Context, field: Field, selection: &Selection, scene: &Scene, stage: &Stage) {
    let (painter, view, camera) = (field_painter(ctx), field.view, field.camera);
    // In a great host, everyone's routes at once would hide the field.
    let few = field.banners.len() <= CROWD;
    let traced = field.banners.iter().filter(|banner| few || selection.has(banner.squad));
    for squad in traced.filter_map(|banner| view.squad(banner.squad)) {
        let route: Vec<_> = [squad.front().at]
            .into_iter()
            .chain(squad.route())
            .map(|at| camera.to_screen(at))
            .collect();
        for leg in route.windows(2) {
            painter.line_segment([leg[0], leg[1]], (1.5, ROUTE));
            painter.circle_filled(leg[1], 3.0, ROUTE);
        }
        for slot in squad.slots() {
            painter.circle_filled(camera.to_screen(slot), (camera.scale() * 0.14).max(1.0), ROUTE);
        }
    }

    let squad = selection.squads(view).next();
    let choices = squad.map(|squad| squad.choices()).unwrap_or_default();
    for (rank, valued) in choices.iter().enumerate().rev() {
        let (at, colour) = (camera.to_screen(valued.at), if rank == 0 { GOLD } else { TEXT });
        painter.circle(at, 9.0, INK.gamma_multiply(0.8), (1.0, colour));
        painter.text(at, Align2::CENTER_CENTER, rank + 1, FontId::monospace(10.0), colour);
    }
    let contents = |ui: &mut Ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let frame = ctx.input(|input| input.unstable_dt) * 1000.0;
        ui.monospace(format!(
            "tick {}   frame {frame:.0} ms   {:.2} points a metre",
            view.tick(),
            camera.scale()
        ));
        ui.monospace(format!(
            "{} soldiers and {} robots drawn in {:.2} ms",
            scene.standing.len(),
            stage.robots_drawn(),
            stage.cost.as_secs_f32() * 1000.0
        ));
        let Some(squad) = squad.filter(|_| !choices.is_empty()) else {
            ui.colored_label(FAINT, "Select a squad with enemies near it, to see what it values");
            return;
        };
        ui.label(format!("{}: what they value, best first", squad.title()));
        for targets in [true, false] {
            let ranked = (1..)
                .zip(&choices)
                .filter(|(_, valued)| matches!(valued.choice, Choice::Attack(_)) == targets);
            let best: Vec<_> = ranked.take(LISTED).collect();
            if !best.is_empty() {
                egui::Grid::new(targets)
                    .min_row_height(14.0)
                    .spacing([10.0, 2.0])
                    .show(ui, |ui| table(ui, view, &best));
                ui.add_space(4.0);
            }
        }
    };
    let area = floating("overlay", Align2::LEFT_TOP, [8.0, 64.0]).order(egui::Order::Foreground);
    area.interactable(false).show(ctx, |ui| theme::panel(8).show(ui, contents));
}
