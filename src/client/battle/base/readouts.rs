//! The bar along the top of a conquest: resource, power, head counts, the clock and idle miners.

use super::words::rate;
use crate::client::art::Picture;
use crate::client::battle::hud::match_clock;
use crate::client::keys::{Action, Bindings};
use crate::client::stage::share;
use crate::client::theme::{ALARM, FAINT, GOLD, GREEN, SHIELD, TEXT};
use crate::client::widgets::{action_button, dock, gauge, paint, paint_count};
use crate::rules::Role;
use crate::sim::{Chore, Economy, Errand, RobotView, SquadId, View};
use egui::{Align2, Color32, Context, FontId, Rect, Response, Sense, Ui, vec2};
use std::collections::BTreeMap;

/// Ticks for which a miner has done nothing before it counts as idle.
const PATIENCE: u32 = 90;

/// For each of the player's miners that is doing nothing, the tick since which it has.
#[derive(Default)]
pub struct IdleMiners(BTreeMap<SquadId, u32>);

impl IdleMiners {
    /// Takes a look at the miners.
    pub fn watch(&mut self, view: View) {
        let stands =
            |robot: RobotView| !robot.moving && matches!(robot.errand, Some(Errand::Stand(..)));
        let idle = view
            .own()
            .filter(|squad| squad.chore() == Some(Chore::Miner) && squad.robots().all(stands));
        let since = |id| (id, self.0.get(&id).copied().unwrap_or(view.tick()));
        self.0 = idle.map(|squad| since(squad.id())).collect();
    }

    /// Those that are idle, in order.
    pub fn ids(&self, view: View) -> Vec<SquadId> {
        let idle =
            self.0.iter().filter(|(_, since)| view.tick().saturating_sub(**since) >= PATIENCE);
        idle.map(|(&id, _)| id).collect()
    }
}

/// An icon with a figure beside it. Gives the room for a small line under the figure.
fn readout(
    ui: &mut Ui,
    width: f32,
    icon: Picture,
    figure: String,
    colour: Color32,
) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 38.0), Sense::hover());
    paint(ui.painter(), icon, rect.left_center() + vec2(14.0, 0.0), 26.0, colour);
    let corner = rect.min + vec2(33.0, 0.0);
    ui.painter().text(corner, Align2::LEFT_TOP, figure, FontId::proportional(18.0), colour);
    (Rect::from_min_max(corner + vec2(0.0, 22.0), rect.max), response)
}

fn note(ui: &Ui, at: egui::Pos2, text: String, colour: Color32) -> Rect {
    ui.painter().text(at, Align2::LEFT_TOP, text, FontId::proportional(12.5), colour)
}

fn resource(ui: &mut Ui, economy: &Economy) {
    let figure = format!("{} t", economy.resource.floor());
    let (under, response) = readout(ui, 132.0, Picture::named("resource"), figure, GOLD);
    let [income, outlay] = [economy.income, economy.outlay].map(|each| rate(each).max(0.0));
    let end = note(ui, under.min, format!("+{income:.1}"), GREEN).right_top() + vec2(5.0, 0.0);
    note(ui, end, format!("−{outlay:.1} t/s"), FAINT);
    response.on_hover_text(format!(
        "Resource pays for everything. Lately you earn {income:.1} t and use {outlay:.1} t in each \
         second on the clock. Miners bring ore to refineries, and a job takes its whole price when \
         it begins."
    ));
}

fn power(ui: &mut Ui, economy: &Economy) {
    let short = economy.power() < 1;
    let figure = format!("{:.0} / {:.0} MW", economy.demand, economy.supply);
    let (under, response) =
        readout(ui, 148.0, Picture::named("dock"), figure, if short { ALARM } else { SHIELD });
    if short {
        note(ui, under.min, format!("Short: {:.0}% speed", (economy.power() * 100).floor()), ALARM);
    } else {
        let used = if economy.supply > 0 { share(economy.demand, economy.supply) } else { 0.0 };
        gauge(
            ui.painter(),
            under.shrink2(vec2(0.0, 5.0)).with_max_x(under.max.x - 12.0),
            used,
            SHIELD,
        );
    }
    response.on_hover_text(
        "The power that your base asks for, and what it has. When it is short, all work slows in \
         proportion: build or upgrade a power plant.",
    );
}

/// Shows the bar.
pub fn show(ctx: &Context, view: View, idle: usize, keys: &Bindings, actions: &mut Vec<Action>) {
    let Some((economy, terms)) = view.economy().zip(view.terms()) else { return };
    dock(ctx, "readouts", Align2::CENTER_TOP, |ui| {
        ui.horizontal(|ui| {
            resource(ui, economy);
            power(ui, economy);
            let caps = [
                (Role::Robot, "robots", terms.robots, 100.0),
                (Role::Sword, "soldiers", terms.soldiers, 122.0),
            ];
            for ((role, name, cap, width), count) in caps.into_iter().zip(view.head_count()) {
                let colour = if count >= u32::from(cap) { ALARM } else { TEXT };
                let (under, response) =
                    readout(ui, width, Picture::emblem(role), format!("{count} / {cap}"), colour);
                note(ui, under.min, name.into(), FAINT);
                response.on_hover_text(format!("This match lets each side have {cap} {name}"));
            }
            match_clock(ui, view, 38.0);
            let button = ui.add_enabled_ui(idle > 0, |ui| {
                action_button(ui, Action::IdleMiner, "mine", keys, idle > 0)
            });
            paint_count(ui.painter(), button.response.rect, idle);
            actions.extend(button.inner.then_some(Action::IdleMiner));
        });
    });
}
