//! The panel for the selected buildings, in place of the commands for squads.

use super::tools::{Tool, rallies};
use super::words::{duration, name, paint_building, rate, status, terms};
use super::{Base, offers, palette, queue};
use crate::client::battle::marks::health;
use crate::client::keys::{Action, Bindings};
use crate::client::theme::{FAINT, TEXT};
use crate::client::widgets::{dock, explained_button, gauge, write_within};
use crate::math::Fine;
use crate::rules::{Purpose, Technology};
use crate::sim::{BuildingView, Order, Task, View, Work};
use egui::{Align2, Context, RichText, Sense, Ui, vec2};

/// Of its contents, in points.
const WIDTH: f32 = 289.0;
/// The height of the window that the queue cannot have: that of the speed buttons, and of the rest
/// of the fullest panel.
const TAKEN: f32 = 570.0;

/// The figures of a building that its bars do not show.
fn facts(building: BuildingView, view: View) -> Vec<String> {
    let (kind, rules, mut facts) = (building.kind(), &view.rules().economy, Vec::new());
    if kind.output > 0 {
        facts.push(format!("Gives {:.0} MW", kind.output * building.grade()));
    }
    if kind.draw > 0 {
        facts.push(format!("Draws {} MW at work", kind.draw));
    }
    facts.push(format!("Worms {} of {}", building.worms(), rules.worms.limit));
    if kind.purpose == Purpose::Command && rules.command.income > 0 {
        facts.push(format!("Yields {:.1} t/s", rate(rules.command.income * building.grade())));
    }
    if kind.purpose == Purpose::Refinery {
        let levels = view.economy_of(building.id().seat).map(|economy| economy.levels);
        let pace = building.grade() * levels.unwrap_or_default().factor(Technology::Refining);
        facts.push(format!("Makes up to {:.1} t/s", rate(rules.refinery.rate * pace)));
        facts.push(format!("Ore {:.0} of {} t", building.ore(), rules.refinery.store));
        facts.push(format!("Wreck {:.0} t", building.scrap()));
    }
    if !building.embryos().is_empty() {
        facts.push(format!("Embryos carried: {}", building.embryos().len()));
    }
    facts
}

fn head(ui: &mut Ui, building: BuildingView, others: usize, view: View) {
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, 58.0), Sense::hover());
    let (painter, (words, ink)) = (ui.painter(), status(building));
    let (picture, text) = rect.split_left_right_at_x(rect.min.x + 64.0);
    paint_building(
        painter,
        building.kind().purpose,
        picture.translate(vec2(-3.0, 0.0)),
        building.id().seat,
    );
    let line = |top: f32, height: f32| {
        text.with_min_y(text.min.y + top).with_max_y(text.min.y + top + height)
    };
    let title =
        if others > 0 { format!("{}, and {others} more", name(building)) } else { name(building) };
    write_within(painter, line(0.0, 22.0), Align2::LEFT_CENTER, &title, 18.0, TEXT);
    write_within(painter, line(22.0, 18.0), Align2::LEFT_CENTER, &words, 13.5, ink);
    let (bar, figure) = line(42.0, 15.0).split_left_right_at_x(text.max.x - 84.0);
    if let Some((share, colour)) = view.squad(building.id()).map(health) {
        gauge(painter, bar.shrink2(vec2(0.0, 3.5)), share, colour);
    }
    let mass = format!("{:.0} / {:.0} t", building.mass(), building.full_mass());
    write_within(painter, figure, Align2::RIGHT_CENTER, &mass, 12.5, TEXT);
    response.on_hover_ui(|ui| {
        ui.label(&building.kind().about);
        ui.colored_label(FAINT, "Its mass is its armour. Under half of that, it shuts down.");
    });
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for pair in facts(building, view).chunks(2) {
            ui.columns(2, |columns| {
                for (ui, fact) in columns.iter_mut().zip(pair) {
                    ui.add(egui::Label::new(RichText::new(fact).small().color(FAINT)).extend());
                }
            });
        }
    });
}

/// The work that a button starts, if it starts any.
pub fn work_of(action: Action) -> Option<Work> {
    match action {
        Action::Repair => Some(Work::Repair),
        Action::Upgrade => Some(Work::Upgrade),
        Action::Worm => Some(Work::Worm),
        _ => None,
    }
}

fn explain(ui: &mut Ui, action: Action, building: BuildingView, view: View) {
    let rules = &view.rules().economy;
    if let Some(work) = work_of(action) {
        terms(ui, building, &work, view);
    }
    ui.label(match action {
        Action::Upgrade => {
            let (gain, levels) = (rules.upgrade.gain * 100, rules.upgrade.levels);
            format!("Adds {gain:.0}% of each. It has had {} of {levels} upgrades, and makes nothing during one.", building.level())
        }
        Action::Worm => format!("It restores {:.1} t a second, for {} t of resource a tonne.", rate(rules.worms.rate), rules.worms.cost),
        Action::Pack | Action::Unfold => {
            format!("Packing and unfolding take {} each.", duration(rules.travel.switch.into(), Fine::ONE))
        }
        _ => return,
    });
}

fn buttons(
    ui: &mut Ui,
    selected: &[BuildingView],
    view: View,
    tool: Option<Tool>,
    keys: &Bindings,
    actions: &mut Vec<Action>,
) {
    let (building, purpose) = (selected[0], selected[0].kind().purpose);
    let makes = !matches!(purpose, Purpose::Power | Purpose::Refinery | Purpose::Tower);
    let task = view.squad(building.id()).and_then(|squad| squad.tasks().next());
    let halts = building.plot().is_none() || task.is_some_and(|task| task != Task::Idle);
    let all = [
        (Action::Repair, true, false),
        (Action::Upgrade, true, false),
        (Action::Pack, !halts, false),
        (Action::Halt, halts, false),
        (Action::Unfold, true, matches!(tool, Some(Tool::Unfold(..)))),
        (Action::Repeat, makes, building.repeats()),
        (Action::Rally, rallies(building), tool == Some(Tool::Rally)),
        (Action::Worm, purpose == Purpose::Factory, false),
    ];
    for (action, _, lit) in all.into_iter().filter(|button| button.1) {
        let able = |building: &BuildingView| {
            work_of(action).is_none_or(|work| view.quote(building.id(), &work).is_ok())
        };
        let (icon, more) =
            (action.listing().icon(), |ui: &mut Ui| explain(ui, action, building, view));
        let button = |ui: &mut Ui| explained_button(ui, action, &icon, keys, lit, &more);
        if ui.add_enabled_ui(selected.iter().any(able), button).inner {
            actions.push(action);
        }
    }
}

impl Base {
    /// Shows the panel for the first of some buildings. It grows upwards, so that the offers stay
    /// put as the queue lengthens.
    pub(super) fn panel(
        &mut self,
        ctx: &Context,
        view: View,
        selected: &[BuildingView],
        tool: Option<Tool>,
        keys: &Bindings,
        actions: &mut Vec<Action>,
    ) -> Option<Order> {
        let building = *selected.first()?;
        dock(ctx, "building", Align2::RIGHT_BOTTOM, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            head(ui, building, selected.len() - 1, view);
            let room = (ctx.content_rect().height() - TAKEN).clamp(100.0, 260.0);
            let order = queue::show(ui, building, view, keys, room);
            view.seat()?;
            ui.separator();
            offers::show(ui, building, view, self.library(), keys, actions);
            if building.kind().purpose == Purpose::Research
                && palette::technology(ui, view, keys, self.technology.is_some())
            {
                actions.push(Action::Technology);
            }
            ui.horizontal(|ui| buttons(ui, selected, view, tool, keys, actions));
            order.map(|order| Order::Work { building: building.id(), order })
        })
    }
}
