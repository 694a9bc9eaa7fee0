//! Before the battle: hiring and dismissing squads, and the button that begins.

use super::Exit;
use super::selection::Selection;
use crate::client::art::{Picture, seat_colour};
use crate::client::designer;
use crate::client::keys::{Action, Bindings};
use crate::client::library::Library;
use crate::client::theme::{self, ALARM, FAINT, GOLD, IRON, TEXT};
use crate::client::widgets::{action_button, design_row, dock, floating, forward};
use crate::client::widgets::{beside, gauge, paint, plate};
use crate::rules::{KindId, Rulebook, SoldierKind};
use crate::sim::{Company, Order, Seat, Side, SquadId, View};
use egui::{Align2, Context, FontId, RectAlign, RichText, Sense, Ui, vec2};

const WIDTH: f32 = 246.0;

/// What the player has chosen for the next squad.
pub struct Picker {
    /// Whether robots are on offer, and not soldiers.
    robots: bool,
    /// The player's designs. They are read when they are first shown, and again after designing.
    pub(super) library: Option<Library>,
    /// How many robots make a new squad.
    count: u16,
    /// The kind that fills the rear half of new squads on foot.
    backing: Option<KindId>,
    /// The newest squad when one was last hired, until a newer has come to be selected.
    hired_after: Option<Option<SquadId>>,
}

impl Default for Picker {
    fn default() -> Self {
        Self { robots: false, library: None, count: 1, backing: None, hired_after: None }
    }
}

/// The colours of a name and its price, which say whether that can be paid.
fn inks(cost: u32, view: View) -> (egui::Color32, egui::Color32) {
    if cost <= view.budget_left() { (TEXT, GOLD) } else { (FAINT, ALARM.gamma_multiply(0.8)) }
}

/// A list that leaves room for the minimap beneath the picker.
fn list(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui)) {
    let height = ui.ctx().content_rect().height() - 346.0;
    let area = egui::ScrollArea::vertical().id_salt(name).auto_shrink([false; 2]);
    area.max_height(height).min_scrolled_height(height).show(ui, add);
}

/// Whether the map lets a kind of soldier or of hull take part.
fn allows(view: View, name: &str) -> bool {
    view.siege().is_none_or(|siege| !siege.castle().bans(name))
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
    particulars(ui, kind);
}

/// What a kind of soldier is for, and its chief figures.
pub fn particulars(ui: &mut Ui, kind: &SoldierKind) {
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
    let (ink, price) = inks(cost, view);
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
    beside(&response, RectAlign::RIGHT_START, tooltip);
    response.clicked()
}

impl Picker {
    /// The kinds of soldier on offer. Gives the order for one that is clicked.
    fn offer_soldiers(&mut self, ui: &mut Ui, view: View, side: &Side) -> Option<Order> {
        let (rules, mut order) = (view.rules(), None);
        let offered = || {
            rules.soldiers.fielded(side.people).filter(|it| allows(view, rules.soldiers.name(it.0)))
        };
        list(ui, "soldiers", |ui| {
            for (kind, _) in offered() {
                let companies = squad_of(kind, self.backing, rules);
                if offer(ui, view, &companies) {
                    order = Some(Order::Muster { companies });
                }
            }
        });
        ui.horizontal(|ui| {
            ui.colored_label(FAINT, "Rear ranks").on_hover_text(
                "Half of each new squad on foot, such as spearmen who strike over the \
                 swordsmen's shoulders",
            );
            let title =
                |kind: Option<KindId>| kind.map_or("The same", |kind| &rules.soldiers[kind].title);
            egui::ComboBox::from_id_salt("backing")
                .width(160.0)
                .selected_text(title(self.backing))
                .show_ui(ui, |ui| {
                    let kinds = offered().filter(|(_, kind)| mixes(kind)).map(|(id, _)| Some(id));
                    for kind in [None].into_iter().chain(kinds) {
                        ui.selectable_value(&mut self.backing, kind, title(kind));
                    }
                });
        });
        order
    }

    /// The designs on offer. Gives the order for one that is clicked.
    fn offer_robots(&mut self, ui: &mut Ui, view: View, seat: Seat) -> Option<Order> {
        let (rules, count, mut order) = (view.rules(), self.count, None);
        let library = self.library.get_or_insert_with(Library::of_player);
        list(ui, "robots", |ui| {
            for design in library.designs().filter(|it| allows(view, it.hull.kind.name())) {
                let cost = design.figures(rules).price().saturating_mul(count.into());
                let sound = design.flaws(rules).is_empty();
                let note = match sound {
                    true => RichText::new(format!("{cost} t")).color(inks(cost, view).1),
                    false => RichText::new("flawed").color(ALARM),
                };
                let row = design_row(ui, design, seat_colour(seat), note, false);
                beside(&row, RectAlign::RIGHT_START, |ui| designer::tooltip(ui, design, rules));
                if row.clicked() && sound {
                    order = Some(Order::MusterRobots { design: design.clone().into(), count });
                }
            }
            for error in &library.broken {
                ui.label(RichText::new(error.to_string()).small().color(ALARM));
            }
        });
        ui.horizontal(|ui| {
            ui.colored_label(FAINT, "A squad of");
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 8.0;
            for count in [1, 2, 3, 4, 6, 12] {
                ui.selectable_value(&mut self.count, count, count.to_string());
            }
        });
        order
    }

    /// Shows the picker, and the button that begins the battle.
    pub fn show(
        &mut self,
        ctx: &Context,
        view: View,
        selection: &mut Selection,
        keys: &Bindings,
        orders: &mut Vec<Order>,
        actions: &mut Vec<Action>,
    ) -> Option<Exit> {
        let seat = view.seat()?;
        let side = &view.sides()[usize::from(seat.0)];
        if side.ready {
            dock(ctx, "waiting", Align2::CENTER_TOP, |ui| {
                ui.label("Waiting for the others to place their armies")
            });
            return None;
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
                    let (title, hint) = match super::siege::attacks(view) {
                        Some(false) => (
                            "Hold the castle",
                            "Right-click to place squads anywhere in it, ramparts too",
                        ),
                        attacks => (
                            attacks.map_or(view.name(), |_| "Storm the castle"),
                            "Select squads, then right-click or right-drag in the ring",
                        ),
                    };
                    ui.label(RichText::new(title).size(17.0));
                    ui.label(RichText::new(hint).small().color(FAINT));
                });
                ui.allocate_ui(vec2(170.0, 40.0), |ui| {
                    if ui.add_enabled_ui(newest.is_some(), |ui| forward(ui, "Begin", keys)).inner {
                        actions.push(Action::Begin);
                    }
                });
            });
        });

        let mut designing = false;
        let contents = |ui: &mut Ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 4.0;
            let left = RichText::new(format!("{} t left", view.budget_left())).color(GOLD);
            let tabs = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for (robots, title) in [(false, "Soldiers"), (true, "Robots")] {
                    ui.selectable_value(&mut self.robots, robots, RichText::new(title).size(16.0));
                }
            };
            egui::Sides::new().show(ui, tabs, |ui| ui.label(left));
            let (bar, _) = ui.allocate_exact_size(vec2(WIDTH, 6.0), Sense::hover());
            gauge(
                ui.painter(),
                bar,
                1.0 - view.budget_left() as f32 / side.budget.max(1) as f32,
                GOLD,
            );
            let hired = match self.robots {
                true => self.offer_robots(ui, view, seat),
                false => self.offer_soldiers(ui, view, side),
            };
            if let Some(order) = hired {
                orders.push(order);
                self.hired_after = Some(newest);
            }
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
                    0 => ui.colored_label(FAINT, "Dismiss"),
                    _ => ui.label(format!("+{refund} t")),
                };
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    let design = egui::Button::new("Design robots").sense(Sense::CLICK);
                    designing = ui.add_sized([116.0, 38.0], design).clicked();
                });
            });
        };
        floating("picker", Align2::LEFT_TOP, [8.0; 2])
            .show(ctx, |ui| theme::panel(10).show(ui, contents));
        if designing {
            (self.robots, self.library) = (true, None);
        }
        designing.then_some(Exit::Designer)
    }
}
