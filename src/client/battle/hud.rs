//! The panels round a battle: commands, speed, the armies' strengths and the news.

use super::alerts::Alerts;
use super::pointer::Pointer;
use super::{Exit, Origin};
use crate::client::art::{seat_colour, seat_name};
use crate::client::keys::{ACTIONS, Action, Bindings};
use crate::client::theme::{FAINT, GOLD, TEXT};
use crate::client::widgets::{action_button, button, dock, floating, gauge, strip};
use crate::driver::Session;
use crate::math::Vec2;
use crate::rules::{NORMAL_SPEED, SEAT_LIMIT};
use crate::sim::{Phase, Seat, Side, SquadId, SquadView, Task, View};
use egui::{Align2, Context, FontId, RichText, Sense, Ui, vec2};
use std::collections::BTreeMap;

/// Ticks of fighting as minutes and seconds at normal speed.
pub fn clock(ticks: u32) -> String {
    let seconds = ticks / NORMAL_SPEED;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// The time that has been fought for, or in a siege the time that is left, in so much height.
pub fn match_clock(ui: &mut Ui, view: View, height: f32) {
    let fought = match view.phase() {
        Phase::Placement => 0,
        Phase::Fighting { since } => view.tick().saturating_sub(since),
        Phase::Over(outcome) => outcome.lasted,
    };
    let (shown, limit) = match view.siege() {
        Some(_) => (view.time_limit().saturating_sub(fought), "The defenders win at 0:00".into()),
        None => (fought, format!("The battle is drawn at {}", clock(view.time_limit()))),
    };
    let time = egui::Label::new(RichText::new(clock(shown)).size(21.0));
    ui.add_sized([66.0, height], time).on_hover_text(limit);
}

/// Two short lines on what is selected.
fn summary(selected: &[SquadView], keys: &Bindings) -> String {
    let count = |robots: bool, noun: &str| {
        let squads = selected.iter().filter(|squad| squad.model().is_some() == robots);
        let count: u32 = squads.map(|squad| u32::from(squad.alive())).sum();
        (count > 0).then(|| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
    };
    match selected {
        [] => format!("Nothing selected\n{} selects the army", keys.label(Action::SelectAll)),
        [squad] => format!("{}\n{} of {}", squad.title(), squad.alive(), squad.mustered()),
        _ => {
            let squads = Some(format!("{} squads", selected.len()));
            let lines = [squads, count(false, "soldier"), count(true, "robot")];
            let lines: Vec<_> = lines.into_iter().flatten().collect();
            lines[lines.len().saturating_sub(2)..].join("\n")
        }
    }
}

/// The buttons for orders, formations and aggression.
pub fn commands(
    ctx: &Context,
    view: View,
    pointer: &Pointer,
    keys: &Bindings,
    actions: &mut Vec<Action>,
) {
    let selected: Vec<_> = pointer.selection.squads(view).collect();
    let is_lit = |action| {
        let holds = |squad: &SquadView| match action {
            Action::Aim(aim) => pointer.aim == Some(aim),
            Action::Hold => squad.tasks().next() == Some(Task::Hold),
            Action::Form(formation) => squad.formation() == formation,
            Action::Temper(aggression) => squad.aggression() == Some(aggression),
            Action::Hand(false) => true,
            Action::Program => squad.programs().next().is_some(),
            _ => false,
        };
        !selected.is_empty() && selected.iter().all(holds)
    };
    let designs = || selected.iter().filter_map(|squad| Some(&squad.model()?.figures));
    let mut row = |ui: &mut Ui, enabled: bool, belongs: &dyn Fn(Action) -> bool| {
        let buttons = ui.horizontal(|ui| {
            ui.add_enabled_ui(enabled && !selected.is_empty(), |ui| {
                for listing in ACTIONS.iter().filter(|listing| belongs(listing.action)) {
                    let (action, icon) = (listing.action, listing.icon());
                    let suited = action.suits().is_none_or(|suits| designs().any(suits));
                    let button =
                        |ui: &mut Ui| action_button(ui, action, &icon, keys, is_lit(action));
                    if ui.add_enabled_ui(suited, button).inner {
                        actions.push(action);
                    }
                }
            });
        });
        buttons.response.rect
    };
    dock(ctx, "commands", Align2::RIGHT_BOTTOM, |ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        let fighting = matches!(view.phase(), Phase::Fighting { .. });
        if designs().next().is_some() {
            row(ui, fighting, &|action| action.suits().is_some());
        }
        row(ui, fighting, &|action| {
            matches!(action, Action::Aim(_) | Action::Hold | Action::Stop)
                && action.suits().is_none()
        });
        let handed = !selected.is_empty() && selected.iter().all(SquadView::is_delegated);
        row(ui, true, &|action| {
            matches!(action, Action::Form(_) | Action::Program) || action == Action::Hand(!handed)
        });
        let bled = view.terms().is_some() && selected.iter().any(super::base::has_bled);
        let last = row(ui, true, &|action| {
            matches!(action, Action::Temper(_)) || (bled && action == Action::Refill)
        });
        let summary = summary(&selected, keys);
        let at = last.right_center() + vec2(6.0, 0.0);
        let painter = ui.painter().with_clip_rect(ui.min_rect());
        painter.text(at, Align2::LEFT_CENTER, summary, FontId::proportional(13.5), FAINT);
    });
}

/// The buttons for speed, pause, the overlay of `zones` and the menu.
pub fn speed(ctx: &Context, speed: u32, zones: bool, keys: &Bindings, actions: &mut Vec<Action>) {
    let pause = if speed == 0 { "play" } else { "pause" };
    let buttons = [
        (Action::Speed(-1), "slower"),
        (Action::Pause, pause),
        (Action::Speed(1), "faster"),
        (Action::Zones, "zones"),
        (Action::Menu, "menu"),
    ];
    dock(ctx, "speed", Align2::RIGHT_TOP, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.horizontal(|ui| {
            let rate = format!("×{:.1}", speed as f32 / NORMAL_SPEED as f32);
            ui.add_sized([40.0, 38.0], egui::Label::new(rate));
            for (action, icon) in buttons {
                if action_button(
                    ui,
                    action,
                    icon,
                    keys,
                    icon == "play" || (action == Action::Zones && zones),
                ) {
                    actions.push(action);
                }
            }
        });
    });
}

/// What a newcomer to conquest is told, and for how many ticks.
const BRIEFING: (&str, u32) = (
    "Destroy the enemy's command centre. Build from the left, and click a building to use it",
    15 * NORMAL_SPEED,
);

/// The notices, with a `hint` among them, and the alerts. Gives the place of one that was clicked.
pub fn news(
    ctx: &Context,
    session: &dyn Session,
    alerts: &Alerts,
    hint: Option<String>,
    keys: &Bindings,
) -> Option<Vec2> {
    let paused =
        format!("Paused. Orders can still be given; {} plays on", keys.label(Action::Pause));
    // The network knows players by their seats, and the window by their colours.
    let coloured =
        |text: String, seat| text.replace(&format!("Seat {seat}"), seat_name(Seat(seat)));
    let notice = session.notice().map(|text| (0..SEAT_LIMIT).fold(text, coloured));
    let notices = notice.into_iter().chain((session.speed() == 0).then_some(paused));
    let view = crate::client::stage::view_of(session);
    let briefing =
        (view.economy().is_some() && view.tick() < BRIEFING.1).then(|| BRIEFING.0.into());
    let top = if view.siege().is_some() { 84.0 } else { 72.0 };
    for (row, notice) in notices.chain(briefing).chain(hint).enumerate() {
        let area =
            floating(&format!("notice {row}"), Align2::CENTER_TOP, [0.0, top + 32.0 * row as f32]);
        area.interactable(false).show(ctx, |ui| strip(ui, &notice, GOLD));
    }
    // A building's panel can take the whole right side, so there they rise from the minimap.
    let (corner, first) = if view.terms().is_some() {
        (Align2::LEFT_BOTTOM, 208.0)
    } else {
        (Align2::RIGHT_TOP, 72.0)
    };
    let mut look = None;
    for (row, (alert, opacity)) in alerts.shown(ctx.time()).enumerate() {
        let area = floating(&format!("alert {row}"), corner, [8.0, first + 30.0 * row as f32])
            .order(egui::Order::Foreground);
        let latest = alert.at.is_some() && alert.at == alerts.latest;
        let key =
            if latest { format!("   [{}]", keys.label(Action::Alert)) } else { String::new() };
        let shown = area.interactable(alert.at.is_some()).sense(Sense::CLICK).show(ctx, |ui| {
            ui.set_opacity(opacity);
            strip(ui, &format!("{}{key}", alert.text), alert.colour);
        });
        if shown.response.clicked() {
            look = alert.at;
        }
    }
    look
}

/// The buttons that leave the test range, or set it up anew.
pub(super) fn range(ctx: &Context, origin: &Origin) -> Option<Exit> {
    dock(ctx, "range", Align2::LEFT_TOP, |ui| {
        ui.set_width(190.0);
        let exit = button(ui, "Back to the designer").then_some(Exit::Menu);
        if button(ui, "Start over") { origin.again() } else { exit }
    })
}

/// The button for a peer whose host is lost. Gives whether it was clicked.
pub fn go_on_alone(ctx: &Context) -> bool {
    let contents = |ui: &mut Ui| {
        ui.set_width(380.0);
        button(ui, "Stop waiting, and play the computer")
    };
    floating("stranded", Align2::CENTER_TOP, [0.0, 140.0]).show(ctx, contents).inner
}

/// What each seat's army is worth, as far as the player knows.
#[derive(Default)]
pub struct Strengths {
    /// The second of play in which they were counted.
    counted: Option<u32>,
    /// For each seat, in tonnes: what is left, and what there was.
    worth: Vec<(u32, u32)>,
    /// What each squad of robots had lost when it was last seen, in tonnes.
    wrecked: BTreeMap<SquadId, u32>,
}

impl Strengths {
    fn count(&mut self, view: View) {
        // An enemy is taken to have spent its whole budget, and to have lost only those seen to fall.
        let ours = view.seat().map(|seat| view.sides()[usize::from(seat.0)].team);
        let whole = |(side, seat): (&Side, u8)| {
            let known = view.squads_and_fallen().filter(|squad| squad.id().seat == Seat(seat));
            if ours.is_none_or(|ours| ours == side.team) {
                known.map(|squad| squad.cost()).sum()
            } else {
                side.budget
            }
        };
        self.worth = view.sides().iter().zip(0..).map(whole).map(|whole| (whole, whole)).collect();
        for squad in view.squads_and_fallen() {
            if let Some(model) = squad.model() {
                let lost = u32::from(squad.mustered() - squad.alive());
                self.wrecked.insert(squad.id(), lost * model.figures.price());
            }
        }
        let price = |kind| u32::from(view.rules().soldiers[kind].cost);
        let fallen = view.dead().map(|(seat, soldier)| (seat, price(soldier.kind)));
        for (seat, lost) in fallen.chain(self.wrecked.iter().map(|(id, &lost)| (id.seat, lost))) {
            let (left, _) = &mut self.worth[usize::from(seat.0)];
            *left = left.saturating_sub(lost);
        }
    }

    fn bar(&self, ui: &mut Ui, seat: Seat, width: f32) {
        let (left, whole) = self.worth[usize::from(seat.0)];
        let (rect, response) = ui.allocate_exact_size(vec2(width, 28.0), Sense::hover());
        let (painter, share) = (ui.painter(), left as f32 / whole.max(1) as f32);
        gauge(painter, rect.with_min_y(rect.max.y - 9.0), share, seat_colour(seat));
        painter.text(rect.min, Align2::LEFT_TOP, seat_name(seat), FontId::proportional(13.5), TEXT);
        if width > 90.0 {
            let percent = format!("{:.0}%", share * 100.0);
            painter.text(
                rect.right_top(),
                Align2::RIGHT_TOP,
                percent,
                FontId::proportional(13.5),
                FAINT,
            );
        }
        response.on_hover_text(format!(
            "{left} t of {whole} t, counting only the losses that you have seen"
        ));
    }

    /// Shows the player's team, the clock, and then everyone else.
    pub fn show(&mut self, ctx: &Context, view: View) {
        let second = view.tick() / NORMAL_SPEED;
        if self.counted.replace(second) != Some(second) {
            self.count(view);
        }
        let sides = view.sides();
        let ours = sides[view.seat().map_or(0, |seat| seat.0.into())].team;
        let bars = |ui: &mut Ui, friendly: bool| {
            for (_, seat) in
                sides.iter().zip(0..).filter(|(side, _)| (side.team == ours) == friendly)
            {
                self.bar(ui, Seat(seat), (480.0 / sides.len() as f32).min(160.0));
            }
        };
        dock(ctx, "strengths", Align2::CENTER_TOP, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.horizontal(|ui| {
                bars(ui, true);
                match_clock(ui, view, 28.0);
                bars(ui, false);
            });
            if view.siege().is_some() {
                super::siege::objective(ui, view);
            }
        });
    }
}
