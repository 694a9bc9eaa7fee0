//! The screen on which keys are rebound.

use super::Next;
use crate::client::keys::{ACTIONS, Action, Bindings, Scope};
use crate::client::settings::Settings;
use crate::client::theme::{FAINT, GOLD};
use crate::client::widgets::{back, button, dialog};
use egui::{Button, Context, Event, RichText};

/// The most keys in a column.
const ROWS: usize = 15;

/// How far the player has got on the screen.
#[derive(Default)]
pub struct Keys {
    /// Whose keys are shown.
    page: Scope,
    /// The action that the next key goes to.
    waiting: Option<Action>,
}

/// Shows the screen.
pub fn show(ctx: &Context, settings: &mut Settings, screen: &mut Keys) -> Option<Next> {
    let Keys { page, waiting } = screen;
    if let Some(action) = *waiting {
        // The key is taken out of the frame, or it would do its new job at once.
        ctx.input_mut(|input| {
            input.events.retain(|event| match *event {
                Event::Key { key, pressed: true, .. } if waiting.take().is_some() => {
                    settings.keys.bind(action, key);
                    false
                }
                _ => true,
            });
        });
    }
    dialog(ctx, "Keys", 840.0, |ui| {
        ui.colored_label(FAINT, "Click a key, then press its new one. A key that is in use changes places with it. Ctrl and a group's key makes the group.");
        ui.horizontal(|ui| {
            ui.selectable_value(page, Scope::Always, "At any time");
            ui.selectable_value(page, Scope::Squads, "With squads selected");
            ui.selectable_value(page, Scope::Buildings, "With buildings selected");
        });
        let listed: Vec<_> = ACTIONS.iter().filter(|l| l.action.scope() == *page).collect();
        ui.columns(3, |columns| {
            columns[0].set_min_height(ROWS as f32 * 28.0);
            for (ui, listings) in columns.iter_mut().zip(listed.chunks(listed.len().div_ceil(3))) {
                ui.spacing_mut().item_spacing.y = 2.0;
                for listing in listings {
                    let asked = *waiting == Some(listing.action);
                    let label =
                        if asked { "Press a key" } else { settings.keys.label(listing.action) };
                    let key = Button::new(RichText::new(label).color(GOLD))
                        .selected(asked)
                        .sense(egui::Sense::CLICK);
                    ui.horizontal(|ui| {
                        if ui.add_sized([104.0, 26.0], key).clicked() {
                            *waiting = (!asked).then_some(listing.action);
                        }
                        ui.label(listing.title);
                    });
                }
            }
        });
        ui.add_space(8.0);
        ui.columns_const(|[leave, reset, options]| {
            if button(reset, "Usual keys") {
                settings.keys = Bindings::default();
            }
            options.spacing_mut().interact_size.y = 17.0;
            options.checkbox(&mut settings.edge_pan, "Pan at the window's edge");
            options.checkbox(&mut settings.fullscreen, "Full screen");
            back(leave, "Back", &settings.keys).then_some(Next::Back)
        })
    })
}
