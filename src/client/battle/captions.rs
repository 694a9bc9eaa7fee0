//! The words beside the pointer.

use super::alerts::in_a_sentence;
use super::base;
use super::cards::stores;
use super::pointer::Field;
use crate::client::art::seat_name;
use crate::client::theme::TEXT;
use crate::client::widgets::strips;
use crate::math::Vec2;
use crate::sim::SquadView;
use egui::{Color32, Context, Pos2, vec2};

/// What a squad is, or else the building that is remembered at a point.
pub fn identify(field: Field, squad: Option<SquadView>, at: Vec2) -> Vec<(String, Color32)> {
    let Some(squad) = squad else {
        let remembered = field.landmark_at(at).map(|known| {
            let (side, kind) =
                (seat_name(known.id.seat), &field.view.rules().buildings[known.kind]);
            (
                format!(
                    "{side} {}, {}% whole when last seen",
                    kind.title.to_lowercase(),
                    known.health
                ),
                TEXT,
            )
        });
        return Vec::from_iter(remembered);
    };
    let (side, title) = (seat_name(squad.id().seat), in_a_sentence(squad));
    if let Some(building) = squad.building() {
        let mass =
            format!("{side} {title}, {:.0} of {:.0} t", building.mass(), building.full_mass());
        return vec![(mass, TEXT), base::status(building)];
    }
    let count = format!("{side} {title}, {} of {}", squad.alive(), squad.mustered());
    let stores = stores(squad).into_iter().map(|store| store.to_string());
    [count].into_iter().chain(stores).map(|line| (line, TEXT)).collect()
}

/// Shows some lines beside the pointer.
pub fn caption(ctx: &Context, pointer: Pos2, lines: &[(String, Color32)]) {
    if !lines.is_empty() {
        let area =
            egui::Area::new(egui::Id::unique("caption")).fixed_pos(pointer + vec2(16.0, 18.0));
        area.interactable(false).fade_in(false).show(ctx, |ui| strips(ui, lines));
    }
}
