//! A design's figures, beside those of another.

use crate::client::theme::{ALARM, FAINT, GREEN, TEXT};
use crate::rules::design::Entry;
use crate::rules::{Design, Rulebook};
use egui::{Align2, FontId, Sense, Ui, vec2};
use std::cmp::Ordering;

/// The bars beside the picture show these.
const SHOWN_ELSEWHERE: [&str; 5] = ["load", "payload", "reactor_output", "full_draw", "hull_draw"];
/// The width of the rival's column.
const COLUMN: f32 = 66.0;

fn cell(entry: &Entry, write: fn(&Entry) -> String) -> String {
    if entry.is_absent() { "–".into() } else { write(entry) }
}

/// Shows the table. A figure is green where it beats the rival's, and red where it falls short.
pub fn table(ui: &mut Ui, design: &Design, rival: Option<&Design>, rules: &Rulebook) {
    rows(ui, design, rival, rules, &[]);
}

/// The same, less the figures with some keys.
fn rows(ui: &mut Ui, design: &Design, rival: Option<&Design>, rules: &Rulebook, less: &[&str]) {
    let [ours, theirs] = [design, rival.unwrap_or(design)].map(|d| d.figures(rules).sheet(rules));
    let rows = ours.iter().zip(&theirs).filter(|(ours, theirs)| {
        !(SHOWN_ELSEWHERE.contains(&ours.key)
            || less.contains(&ours.key)
            || ours.is_absent() && theirs.is_absent())
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    for (n, (ours, theirs)) in rows.enumerate() {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 23.0), Sense::hover());
        let painter = ui.painter();
        painter.rect_filled(rect, 3, TEXT.gamma_multiply(0.035 * f32::from(n % 2 == 0)));
        let (rect, font) = (rect.shrink2(vec2(5.0, 0.0)), FontId::proportional(14.0));
        let write = |align: Align2, inset: f32, text: &str, colour| {
            let at = align.pos_in_rect(&rect) - vec2(inset, 0.0);
            painter.text(at, align, text, font.clone(), colour);
        };
        write(Align2::LEFT_CENTER, 0.0, ours.title, FAINT);
        let colour = match ours.against(theirs) {
            Ordering::Greater => GREEN,
            Ordering::Less => ALARM,
            Ordering::Equal => TEXT,
        };
        let inset = if rival.is_some() { COLUMN } else { 0.0 };
        write(Align2::RIGHT_CENTER, inset, &cell(ours, Entry::written), colour);
        if rival.is_some() {
            write(Align2::RIGHT_CENTER, 0.0, &cell(theirs, Entry::rounded), FAINT);
        }
    }
}

/// A design's name, its use and its chief figures, for a tooltip.
pub fn tooltip(ui: &mut Ui, design: &Design, rules: &Rulebook) {
    ui.label(egui::RichText::new(&design.name).size(18.0));
    particulars(ui, design, rules, &[]);
}

/// The same without its name, and less the figures with some keys.
pub fn particulars(ui: &mut Ui, design: &Design, rules: &Rulebook, less: &[&str]) {
    ui.set_width(270.0);
    let about = if design.about.is_empty() { design.summary() } else { design.about.clone() };
    ui.colored_label(FAINT, about);
    match design.flaws(rules).first() {
        Some(flaw) => _ = ui.colored_label(ALARM, format!("It cannot be built here: {flaw}")),
        None => rows(ui, design, None, rules, less),
    }
}
