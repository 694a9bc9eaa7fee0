//! What a siege asks of its player, and why it ended as it did.

use super::attacks;
use crate::client::battle::hud::clock;
use crate::client::stage::colour_of;
use crate::client::theme::{FAINT, TEXT};
use crate::client::widgets::gauge;
use crate::sim::{Outcome, View};
use egui::{Align2, FontId, Sense, Ui, vec2};

/// One line as wide as its panel: the player's aim, or the count for the keep while it runs.
pub fn objective(ui: &mut Ui, view: View) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.min_rect().width(), 18.0), Sense::hover());
    let text = match (view.keep_falls_in().map(clock), attacks(view)) {
        (Some(left), Some(true)) => format!("Hold the keep for {left} more"),
        (Some(left), Some(false)) => format!("The keep falls in {left}: get troops into it"),
        (Some(left), None) => format!("The keep falls in {left}"),
        (None, Some(true)) => format!("Clear the keep and hold it for {}", clock(view.keep_hold())),
        (None, Some(false)) => "Hold the keep until the clock runs out".into(),
        (None, None) => "The attackers must take the keep before the clock runs out".into(),
    };
    let (size, ink) = view.keep_falls_in().map_or((13.5, FAINT), |left| {
        let colour = colour_of(view, true).gamma_multiply(0.7);
        gauge(ui.painter(), rect, 1.0 - left as f32 / view.keep_hold().max(1) as f32, colour);
        (15.0, TEXT)
    });
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(size), ink);
}

/// Why a siege was won.
pub fn verdict(view: View, outcome: Outcome) -> Option<String> {
    let attackers = view.siege()?.attackers;
    let stormed = outcome.winner? == attackers;
    let losers =
        || view.sides().iter().zip(0..).filter(|(side, _)| Some(side.team) != outcome.winner);
    let has_troops = |seat: u8| view.squads().any(|squad| squad.id().seat.0 == seat);
    let fights_on = losers().any(|(side, seat)| !side.resigned && has_troops(seat));
    Some(match (stormed, fights_on, losers().any(|(_, seat)| has_troops(seat))) {
        (true, true, _) => {
            format!("The attackers took the keep, and held it for {}.", clock(view.keep_hold()))
        }
        (true, false, true) => "The defenders gave up the castle.".into(),
        (true, false, false) => "The garrison fell to the last.".into(),
        (false, true, _) => "The castle held until the clock ran out.".into(),
        (false, false, true) => "The attackers gave up the siege.".into(),
        (false, false, false) => "The attack was destroyed.".into(),
    })
}
