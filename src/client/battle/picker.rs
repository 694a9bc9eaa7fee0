//! Before the battle: hiring and dismissing squads, and the button that begins.

use super::selection::Selection;
use crate::client::art::Picture;
use crate::client::keys::{Action, Bindings};
use crate::client::theme::{self, ALARM, FAINT, GOLD, IRON, TEXT};
use crate::client::widgets::{action_button, dock, floating, forward, gauge, paint, plate};
use crate::rules::{KindId, Rulebook, SoldierKind};
use crate::sim::{Company, Order, SquadId, View};
use egui::{Align2, Context, FontId, RichText, Sense, Ui, vec2};

const WIDTH: f32 = 246.0;

/// What the player has chosen for the next squad.
#[derive(Default)]
pub struct Picker {
    /// The kind that fills the rear half of new squads on foot.
    backing: Option<KindId>,
    /// The newest squad when one was last hired, until a newer has come to be selected.
    hired_after: Option<Option<SquadId>>,
}

fn mixes(kind: &SoldierKind) -> bool {
    kind.charge.is_none() && !kind.role.is_engine()
}

/// The squad that hiring a kind gives: its usual one, or half that with half a squad behind it.
pub fn squad_of(kind: KindId, backing: Option<KindId>, rules: &Rulebook) -> Vec<Company> {
    let half = |kind| Company { kind, count: rules.soldiers[kind].squad.div_ceil(2) };
    match backing {
        Some(rear) if rear != kind && mixes(&rules.soldiers[kind]) => vec![half(kind), half(rear)],
        _ => vec![Company::usual(kind, rules)],
    }
}

fn figures(ui: &mut Ui, kind: &SoldierKind) {
    ui.label(RichText::new(&kind.title).size(18.0));
    ui.colored_label(FAINT, &kind.about);
    let weapon = kind.missile.map_or(kind.melee, |missile| missile.weapon);
    let rows = [
        ("Health", kind.health, ""),
        ("Armour", kind.armour, ""),
        ("Attack", kind.attack, ""),
        ("Defence", kind.defence, ""),
        ("Damage", weapon.damage, ""),
        ("Against arrows", kind.missile_defence, ""),
        ("Reach", kind.missile.map_or(kind.reach, |missile| missile.range), " m"),
        ("Speed", kind.speed, " m/s"),
    ];
    egui::Grid::new("figures").min_row_height(16.0).show(ui, |ui| {
        for pair in rows.chunks(2) {
            for (name, figure, unit) in pair {
                ui.colored_label(FAINT, *name);
                ui.label(format!("{}{unit}", (figure.to_num::<f32>() * 10.0).round() / 10.0));
            }
            ui.end_row();
        }
    });
}

/// A button that hires a squad.
fn offer(ui: &mut Ui, view: View, companies: &[Company]) -> bool {
    let (rules, response) = (view.rules(), plate(ui, vec2(WIDTH, 35.0), IRON, false));
    let (kind, rect, painter) = (&rules.soldiers[companies[0].kind], response.rect, ui.painter());
    let cost: u32 = companies.iter().map(|company| company.cost(rules)).sum();
    let (ink, price) =
        if cost <= view.budget_left() { (TEXT, GOLD) } else { (FAINT, ALARM.gamma_multiply(0.8)) };
    paint(painter, Picture::emblem(kind.role), rect.left_center() + vec2(19.0, 0.0), 24.0, ink);
    let title = format!("{} {}", companies[0].count, kind.title);
    let name = painter.text(
        rect.left_center() + vec2(38.0, 0.0),
        Align2::LEFT_CENTER,
        title,
        FontId::proportional(14.5),
        ink,
    );
    if let Some(rear) = companies.get(1) {
        paint(
            painter,
            Picture::emblem(rules.soldiers[rear.kind].role),
            name.right_center() + vec2(13.0, 0.0),
            16.0,
            FAINT,
        );
    }
    painter.text(
        rect.right_center() - vec2(8.0, 0.0),
        Align2::RIGHT_CENTER,
        format!("{cost} t"),
        FontId::proportional(14.5),
        price,
    );
    let tooltip = |ui: &mut Ui| {
        companies
            .iter()
            .for_each(|c| _ = ui.push_id(c.kind.0, |ui| figures(ui, &rules.soldiers[c.kind])))
    };
    // Beside the list, where it hides none of the other kinds.
    let mut beside = egui::Tooltip::for_enabled(&response).gap(16.0);
    beside.popup = beside.popup.align(egui::RectAlign::RIGHT_START);
    beside.show(tooltip);
    response.clicked()
}

impl Picker {
    /// Shows the picker, and the button that begins the battle.
    pub fn show(
        &mut self,
        ctx: &Context,
        view: View,
        selection: &mut Selection,
        keys: &Bindings,
        orders: &mut Vec<Order>,
        actions: &mut Vec<Action>,
    ) {
        let Some(side) = view.seat().map(|seat| &view.sides()[usize::from(seat.0)]) else { return };
        if side.ready {
            dock(ctx, "waiting", Align2::CENTER_TOP, |ui| {
                ui.label("Waiting for the others to place their armies")
            });
            return;
        }
        let newest = view.own().map(|squad| squad.id()).max();
        if self.hired_after.take_if(|before| newest > *before).is_some() {
            selection.select(newest, false);
        }
        dock(ctx, "begin", Align2::CENTER_TOP, |ui| {
            ui.horizontal(|ui| {
                ui.add_space(4.0);
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    ui.label(RichText::new(view.name()).size(17.0));
                    ui.label(
                        RichText::new("Select squads, then right-click or right-drag in the ring")
                            .small()
                            .color(FAINT),
                    );
                });
                ui.allocate_ui(vec2(170.0, 40.0), |ui| {
                    if ui.add_enabled_ui(newest.is_some(), |ui| forward(ui, "Begin", keys)).inner {
                        actions.push(Action::Begin);
                    }
                });
            });
        });

        let rules = view.rules();
        let fielded = || {
            rules
                .soldiers
                .iter()
                .filter(|(_, kind)| kind.people.is_none_or(|only| only == side.people))
        };
        let contents = |ui: &mut Ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 4.0;
            let left = RichText::new(format!("{} t left", view.budget_left())).color(GOLD);
            egui::Sides::new().show(
                ui,
                |ui| ui.label(RichText::new("Hire squads").size(18.0)),
                |ui| ui.label(left),
            );
            let (bar, _) = ui.allocate_exact_size(vec2(WIDTH, 6.0), Sense::hover());
            gauge(
                ui.painter(),
                bar,
                1.0 - view.budget_left() as f32 / side.budget.max(1) as f32,
                GOLD,
            );
            egui::ScrollArea::vertical().max_height(ctx.content_rect().height() - 380.0).show(
                ui,
                |ui| {
                    for (kind, _) in fielded() {
                        let companies = squad_of(kind, self.backing, rules);
                        if offer(ui, view, &companies) {
                            orders.push(Order::Muster { companies });
                            self.hired_after = Some(newest);
                        }
                    }
                },
            );
            ui.horizontal(|ui| {
                let about = "Half of each new squad on foot, such as spearmen who strike over the swordsmen's shoulders";
                ui.colored_label(FAINT, "Rear ranks").on_hover_text(about);
                let title = |kind: Option<KindId>| kind.map_or("The same", |kind| &rules.soldiers[kind].title);
                egui::ComboBox::from_id_salt("backing").width(160.0).selected_text(title(self.backing)).show_ui(ui, |ui| {
                    let kinds = fielded().filter(|(_, kind)| mixes(kind)).map(|(id, _)| Some(id));
                    for kind in [None].into_iter().chain(kinds) {
                        ui.selectable_value(&mut self.backing, kind, title(kind));
                    }
                });
            });
            ui.horizontal(|ui| {
                let refund: u32 = selection.squads(view).map(|squad| squad.cost()).sum();
                if ui
                    .add_enabled_ui(refund > 0, |ui| {
                        action_button(ui, Action::Dismiss, "dismiss", keys, false)
                    })
                    .inner
                {
                    actions.push(Action::Dismiss);
                }
                match refund {
                    0 => ui.colored_label(FAINT, "Select squads to dismiss"),
                    _ => ui.label(format!("Dismiss for {refund} t")),
                };
            });
        };
        floating("picker", Align2::LEFT_TOP, [8.0; 2])
            .show(ctx, |ui| theme::panel(10).show(ui, contents));
    }
}
