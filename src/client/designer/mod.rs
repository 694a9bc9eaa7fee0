//! The designer: the screen on which robots are put together, compared, saved and tried out.

mod draft;
mod figures;
mod keeping;
mod parts;
mod split;
mod stand;
#[cfg(test)]
mod tests;

pub use figures::{particulars, tooltip};
pub use keeping::Wish;

use super::art::Picture;
use super::battle::Battle;
use super::keys::{Bindings, Scope};
use super::library::Library;
use super::screens::{Next, capitalised, fresh_seed};
use super::theme::{self, ALARM, FAINT, GOLD};
use super::widgets::{back, button, floating, forward, icon};
use crate::codec::Shared;
use crate::rules::{Design, Rulebook};
use crate::setup::{Opponents, Range};
use draft::Draft;
use egui::{Align, Align2, Color32, ComboBox, Context, Key, Layout, Modifiers, Rect, RichText};
use egui::{Ui, UiBuilder, vec2};
use keeping::Question;

/// The screen is laid out no larger than this, in points.
const LARGEST: egui::Vec2 = vec2(1500.0, 860.0);
/// The shares of its width that the shelf, the parts, the picture and the figures take.
const COLUMNS: [f32; 4] = [0.17, 0.33, 0.26, 0.24];

/// The designer, with all that has been entered on it.
pub struct Designer {
    library: Library,
    rules: Shared<Rulebook>,
    /// The shipped rulebook that is chosen, unless a battle has brought its own.
    rulebook: Option<&'static str>,
    colour: Color32,
    draft: Draft,
    parts: parts::Parts,
    /// What it is compared with; if nothing, then with itself as it was opened.
    rival: Option<Design>,
    opponents: Opponents,
    /// How many of it go to the test range.
    count: u16,
    question: Option<Question>,
    /// What came of the latest save.
    status: Option<(String, Color32)>,
}

/// A part of the screen to lay things out in.
fn region(ui: &mut Ui, name: &str, rect: Rect, layout: Layout) -> Ui {
    ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect).layout(layout))
}

impl Designer {
    /// Opens on a stock design, under a battle's rules or else the standard ones.
    pub fn new(library: Library, rules: Option<Shared<Rulebook>>, colour: Color32) -> Box<Self> {
        let first = Design::named("warden").unwrap_or(&Design::stock()[0]);
        Box::new(Self {
            library,
            rulebook: rules.is_none().then_some("standard"),
            rules: rules.unwrap_or_else(Rulebook::standard),
            colour,
            draft: Draft::new(first.clone()),
            parts: parts::Parts::new(),
            rival: None,
            opponents: Opponents::Army,
            count: 3,
            question: None,
            status: None,
        })
    }

    /// Sets a design beside the one being worked on.
    pub fn compare(&mut self, rival: Option<Design>) {
        self.rival = rival;
    }

    /// The test range, as it is chosen.
    pub fn range(&self) -> Range {
        Range {
            design: self.draft.design.clone(),
            count: self.count,
            program: None,
            opponents: self.opponents.clone(),
            rules: self.rules.clone(),
            seed: fresh_seed(),
        }
    }

    /// Shows the screen, which fills the window.
    pub fn show(&mut self, ctx: &Context, keys: &Bindings) -> Option<Next> {
        let (asking, before) = (self.question.is_some(), self.draft.design.clone());
        let mut next = self.ask(ctx, keys);
        let answered = self.draft.design != before;
        // The key that closes a list is not meant for Back.
        let keyed = !egui::Popup::is_any_open(ctx) && !asking;
        let size = ctx.content_rect().size().min(LARGEST) - vec2(16.0, 16.0);
        floating("designer", Align2::CENTER_CENTER, [0.0; 2]).show(ctx, |ui| {
            let (whole, _) = ui.allocate_exact_size(size, egui::Sense::hover());
            if asking {
                ui.disable();
            }
            let (head, rest) = whole.split_top_bottom_at_y(whole.min.y + 38.0);
            let (body, foot) = rest.split_top_bottom_at_y(rest.max.y - 48.0);
            self.head(&mut region(ui, "head", head, Layout::left_to_right(Align::Center)));
            self.body(ui, body);
            next = next.take().or(self.foot(ui, foot.with_min_y(foot.min.y + 8.0), keys, keyed));
        });
        let shortcut = |key| ctx.input_mut(|input| input.consume_key(Modifiers::COMMAND, key));
        if !ctx.text_edit_focused() && !ctx.input(|input| input.pointer.any_down()) {
            self.draft.settle();
            if !asking && shortcut(Key::Z) {
                self.draft.undo();
            }
        }
        if self.draft.design != before && self.draft.is_changed() && !answered {
            self.status = None;
        }
        if !asking && shortcut(Key::S) {
            self.save(None);
        }
        next
    }

    fn head(&mut self, ui: &mut Ui) {
        icon(ui, Picture::named("lamp"), 34.0, Color32::WHITE);
        ui.heading("Designer");
        ui.add_space(12.0);
        let unsaved = self.draft.is_changed().then(|| ("Not saved".into(), GOLD));
        let status = self.status.clone().or(unsaved);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for name in ["classic", "standard"]
                .into_iter()
                .filter(|_| self.rulebook.is_some())
                .collect::<Vec<_>>()
            {
                if ui.selectable_value(&mut self.rulebook, Some(name), capitalised(name)).clicked()
                {
                    self.rules = Rulebook::named(name).expect("it is shipped");
                }
            }
            let rules =
                if self.rulebook.is_some() { "Rulebook" } else { "By this battle's rulebook" };
            ui.colored_label(FAINT, rules);
            if let Some((text, colour)) = status {
                let label = egui::Label::new(RichText::new(text).color(colour)).truncate();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(label));
            }
        });
    }

    fn body(&mut self, ui: &mut Ui, rect: Rect) {
        let mut left = rect.min.x;
        let [mut shelf, mut parts, mut stand, mut figures] = COLUMNS.map(|share| {
            let width = (rect.width() + 8.0) * share;
            let panel = Rect::from_x_y_ranges(left..=left + width - 8.0, rect.y_range());
            left += width;
            ui.painter().add(theme::panel(0).paint(panel));
            region(ui, &share.to_string(), panel.shrink(10.0), Layout::top_down(Align::Min))
        });
        self.shelf(&mut shelf);
        let (design, rules) = (&mut self.draft.design, &self.rules);
        egui::ScrollArea::vertical()
            .show(&mut parts, |ui| self.parts.show(ui, design, rules, self.colour));
        let shown: Vec<_> = [&*design].into_iter().chain(&self.rival).collect();
        stand::picture(&mut stand, &shown, rules, self.colour, rect.height() * 0.55);
        stand::verdict(&mut stand, design, rules);
        self.figures(&mut figures);
    }

    fn figures(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.colored_label(FAINT, "Compare with");
            let title = self.rival.as_ref().map_or("Before changes", |rival| &rival.name);
            let list = ComboBox::from_id_salt("rival").width(ui.available_width()).truncate();
            list.selected_text(title).show_ui(ui, |ui| {
                ui.selectable_value(&mut self.rival, None, "Before changes");
                for design in self.library.designs() {
                    ui.selectable_value(&mut self.rival, Some(design.clone()), &design.name);
                }
            });
        });
        let rival = self.rival.as_ref().or(self.draft.is_changed().then_some(&self.draft.opened));
        egui::ScrollArea::vertical()
            .show(ui, |ui| figures::table(ui, &self.draft.design, rival, &self.rules));
    }

    /// The buttons along the bottom. Unless `keyed`, their keys do nothing in this frame.
    fn foot(&mut self, ui: &mut Ui, rect: Rect, keys: &Bindings, keyed: bool) -> Option<Next> {
        if !keyed {
            if ui.input(|input| input.key_pressed(Key::Escape)) {
                egui::Popup::close_all(ui.ctx());
            }
            let unbound = |event: &egui::Event| keys.pressed(event, Scope::Always).is_none();
            ui.input_mut(|input| input.events.retain(unbound));
        }
        let cell = |ui: &mut Ui, width: f32, enabled: bool, add: &dyn Fn(&mut Ui) -> bool| {
            let sized = |ui: &mut Ui| ui.add_enabled_ui(enabled, add).inner;
            ui.allocate_ui_with_layout(vec2(width, 40.0), Layout::top_down(Align::Min), sized).inner
        };
        let (mut next, file) = (None, self.file());
        let left = &mut region(ui, "keep", rect, Layout::left_to_right(Align::Center));
        if cell(left, rect.width() * COLUMNS[0] - 7.0, true, &|ui| back(ui, "Back", keys)) {
            next = self.wish(Wish::Back);
        }
        let width = (rect.width() * COLUMNS[1] - 21.0) / 3.0;
        if cell(left, width, self.draft.is_changed() || file.is_none(), &|ui| button(ui, "Save")) {
            self.save(None);
        }
        if cell(left, width, self.draft.can_undo(), &|ui| button(ui, "Undo")) {
            self.draft.undo();
        }
        if cell(left, width, file.is_some(), &|ui| button(ui, "Delete")) {
            self.question = file.map(Question::Delete);
        }

        let right = &mut region(ui, "test", rect, Layout::right_to_left(Align::Center));
        let sound = self.draft.design.flaws(&self.rules).is_empty();
        if cell(right, 220.0, sound, &|ui| forward(ui, "Test range", keys)) {
            match Battle::on_range(self.range()) {
                Ok(battle) => next = Some(Next::Range(Box::new(battle))),
                Err(error) => self.status = Some((capitalised(&error.to_string()), ALARM)),
            }
        }
        self.choose_opponents(right);
        next
    }

    /// Laid out from right to left.
    fn choose_opponents(&mut self, ui: &mut Ui) {
        let rules = &self.rules;
        let list = ComboBox::from_id_salt("opponents").width(180.0).height(640.0).truncate();
        let chosen = list.selected_text(self.opponents.title(rules)).show_ui(ui, |ui| {
            let sound = self.library.designs().filter(|design| design.flaws(rules).is_empty());
            let robots = sound.map(|design| Opponents::Robots(Box::new(design.clone())));
            let soldiers = Opponents::soldiers(rules);
            for choice in
                [Opponents::Army, Opponents::Targets].into_iter().chain(robots).chain(soldiers)
            {
                let title = choice.title(rules);
                ui.selectable_value(&mut self.opponents, choice, title);
            }
        });
        chosen.response.on_hover_text("As many as cost what your robots do");
        ui.colored_label(FAINT, "against");
        ComboBox::from_id_salt("count").width(56.0).selected_text(self.count.to_string()).show_ui(
            ui,
            |ui| {
                for count in [1, 2, 3, 5, 8, Range::COUNT_LIMIT] {
                    ui.selectable_value(&mut self.count, count, count.to_string());
                }
            },
        );
        ui.colored_label(FAINT, "Try");
    }
}
