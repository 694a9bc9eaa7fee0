//! The panel that gives the selected squads a program and shows what it prints, and what it draws.

use super::marks::{field_painter, tag};
use super::pointer::Field;
use super::selection::Selection;
use crate::client::library::{files_in, new_file};
use crate::client::theme::{self, ALARM, FAINT, GOLD, GREEN, INK};
use crate::client::widgets::floating;
use crate::codec::home;
use crate::codec::text::{self, FileError};
use crate::script::Source;
use crate::setup::open_program;
use crate::sim::{Chore, Order, Shape, SquadView, View, stock_programs, stock_source};
use egui::{Align2, Button, Color32, Context, FontId, Response, RichText, Sense, Ui};
use std::path::{Path, PathBuf};

const WIDTH: f32 = 330.0;
/// The most printed lines and faults that are shown, and the most programs whose drawings are.
const LINES: usize = 40;
const FAULTS: usize = 3;
const DRAUGHTSMEN: usize = 100;
/// For a program that has picked no colour.
const CHALK: Color32 = Color32::from_rgb(255, 250, 200);

/// The panel's state.
pub struct Programs {
    /// Where the player's own are.
    pub(super) folder: Option<PathBuf>,
    /// Their files, while the panel is open.
    files: Option<Vec<PathBuf>>,
    /// When those were listed, in seconds.
    listed: f64,
    /// Whether one copy is to command each squad of robots as a whole.
    whole: bool,
    /// Whether a program is for every robot that has the selected ones' chore.
    for_chore: bool,
    /// Whether the player's own programs for chores have been looked for.
    chores_read: bool,
    /// What came of the latest click, if that needs saying.
    news: Option<(String, Color32)>,
}

impl Default for Programs {
    fn default() -> Self {
        let folder = home::data().map(|home| home.join("programs"));
        Self {
            folder,
            files: None,
            listed: f64::MIN,
            whole: false,
            for_chore: false,
            chores_read: false,
            news: None,
        }
    }
}

/// The name of a squad's program.
pub fn name_of(squad: SquadView<'_>) -> Option<&str> {
    squad.programs().next().map(|program| &*program.source.name)
}

/// A file of the player's, if it compiles.
fn read(file: &Path, name: &str) -> Result<Box<Source>, String> {
    let program = open_program(file, name).map_err(|error| error.to_string())?;
    Ok(Box::new(Source::clone(program.source())))
}

/// The comment that a program begins with.
fn about(text: &str) -> String {
    text.lines()
        .map_while(|line| line.strip_prefix("//"))
        .map(str::trim)
        .collect::<Vec<_>>()
        .join(" ")
}

/// A button that never takes the keyboard, which the battle needs.
fn chip(ui: &mut Ui, text: &str, lit: bool, hint: &str) -> Response {
    ui.add(Button::new(text).selected(lit).sense(Sense::CLICK)).on_hover_text(hint)
}

/// Shows how the squads' programs stand, and the last lines that they printed.
fn console(ui: &mut Ui, squads: &[SquadView], view: View) {
    let programs = || squads.iter().flat_map(|squad| squad.programs());
    let lamps = programs().filter(|program| program.lamp()).count();
    if lamps > 0 {
        let (all, budget) = (programs().count(), view.allowance().budget);
        ui.colored_label(
            GOLD,
            format!("Red lamp: {lamps} of {all} want more than {budget} a tick"),
        );
    }
    let mut faults = Vec::new();
    for fault in programs().filter_map(|program| program.fault()) {
        if faults.len() < FAULTS && !faults.contains(&fault) {
            faults.push(fault);
            ui.label(
                RichText::new(format!("Stopped: {:.300}", fault.to_string())).small().color(ALARM),
            );
        }
    }
    let mut lines: Vec<_> =
        programs().flat_map(|p| p.lines().map(move |line| (line, p.robot))).collect();
    lines.sort_by_key(|(line, _)| line.tick);
    if lines.is_empty() {
        return;
    }
    egui::Frame::new().fill(INK).corner_radius(4).inner_margin(5).show(ui, |ui| {
        let scroll = egui::ScrollArea::vertical().id_salt("console").auto_shrink([false; 2]);
        scroll.max_height(110.0).min_scrolled_height(110.0).stick_to_bottom(true).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (line, robot) in &lines[lines.len().saturating_sub(LINES)..] {
                let who = robot.map_or("squad".into(), |robot| format!("#{robot}"));
                let text =
                    RichText::new(format!("{who} {}", line.text)).font(FontId::monospace(11.5));
                ui.label(text).on_hover_text(format!(
                    "{}, line {}, tick {}",
                    line.file, line.line, line.tick
                ));
            }
        });
    });
}

impl Programs {
    /// Whether the panel is up.
    pub fn is_open(&self) -> bool {
        self.files.is_some()
    }

    /// Opens the panel, or shuts it.
    pub fn toggle(&mut self) {
        (self.files, self.listed, self.news) = ((!self.is_open()).then(Vec::new), f64::MIN, None);
    }

    /// Once in a conquest: an order for each of the player's files that is named after a chore, or
    /// what is wrong with that file.
    pub fn own_chores(&mut self, view: View) -> Vec<Result<Order, String>> {
        if std::mem::replace(&mut self.chores_read, true) || view.economy().is_none() {
            return Vec::new();
        }
        let own = |chore: Chore| {
            let name = format!("{}.rhai", chore.name());
            let file = Some(self.folder.as_ref()?.join(&name)).filter(|file| file.exists())?;
            let source = read(&file, &name)
                .map_err(|error| format!("{:.100}", error.lines().next().unwrap_or("")));
            Some(source.map(|source| Order::Chore { chore, source: Some(source) }))
        };
        Chore::ALL.into_iter().filter_map(own).collect()
    }

    /// The buttons that say whom a program is for, if the squads have one chore between them.
    fn choose_takers(&mut self, ui: &mut Ui, chore: Chore) {
        let takers = if chore == Chore::Recharge { "battery robot" } else { chore.name() };
        let hint = format!(
            "New ones too. A file of yours called {}.rhai does this at the start of each conquest.",
            chore.name()
        );
        ui.horizontal(|ui| {
            ui.colored_label(FAINT, "Give it to");
            self.for_chore &=
                !chip(ui, "these", !self.for_chore, "Only the selected robots.").clicked();
            self.for_chore |= chip(ui, &format!("every {takers}"), self.for_chore, &hint).clicked();
        });
    }

    /// Writes a stock program to a new file of the player's.
    fn fork(&mut self, name: &str, text: &str) -> Result<PathBuf, FileError> {
        self.listed = f64::MIN;
        let file = new_file(self.folder.as_deref(), &format!("my_{name}"), "rhai")?;
        text::write(&file, text.as_bytes()).map(|()| file)
    }

    /// The buttons for programs. Gives the one that was picked, or `Some(None)` for no program.
    fn choose(&mut self, ui: &mut Ui, squads: &[SquadView]) -> Option<Option<Box<Source>>> {
        let runs = |name: Option<&str>| squads.iter().all(|&squad| name_of(squad) == name);
        let mut picked = chip(ui, "None", runs(None), "They follow orders, and aim by themselves.")
            .clicked()
            .then_some(None);
        for file in self.files.iter().flatten() {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            if chip(ui, &name, runs(Some(&name)), "Yours. Each click reads the file again.")
                .clicked()
            {
                match read(file, &name) {
                    Ok(source) => picked = Some(Some(source)),
                    Err(error) => self.news = Some((error, ALARM)),
                }
            }
        }
        for (name, text) in stock_programs() {
            let hint = format!("{}\nRight-click for a copy of your own to edit.", about(text));
            let chip = chip(ui, &name.replace('_', " "), runs(Some(name)), &hint);
            if chip.clicked() {
                picked = Some(stock_source(name));
            } else if chip.secondary_clicked() {
                self.news = Some(match self.fork(name, text) {
                    Ok(file) => (format!("Copied to {}", file.display()), GREEN),
                    Err(error) => (error.to_string(), ALARM),
                });
            }
        }
        picked.inspect(|_| self.news = None)
    }

    /// Shows the panel, if it is open. Gives the orders for a program that was picked.
    pub fn show(&mut self, ctx: &Context, view: View, selection: &Selection) -> Option<Vec<Order>> {
        let files = self.files.as_mut()?;
        if let Some(folder) = self.folder.as_ref().filter(|_| ctx.time() > self.listed + 1.0) {
            self.listed = ctx.time();
            match files_in(folder, "rhai") {
                Ok(listed) => *files = listed,
                Err(error) => self.news = Some((error.to_string(), ALARM)),
            }
        }
        let squads: Vec<_> = selection.squads(view).collect();
        let chore = squads.first().and_then(SquadView::chore).filter(|&chore| {
            view.terms().is_some() && squads.iter().all(|squad| squad.chore() == Some(chore))
        });
        let contents = |ui: &mut Ui| {
            ui.set_width(WIDTH);
            ui.label(RichText::new("Program").size(18.0));
            if squads.is_empty() {
                ui.colored_label(FAINT, "Select squads, to give them a program.");
                return None;
            }
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
            // The panel grows upwards, so what comes and goes is above the buttons.
            if let Some((news, colour)) = &self.news {
                ui.label(RichText::new(format!("{news:.300}")).small().color(*colour));
            } else if let Some(folder) =
                self.folder.as_ref().filter(|_| self.files == Some(Vec::new()))
            {
                let hint = format!("Put your own .rhai files in {}", folder.display());
                ui.label(RichText::new(hint).small().color(FAINT));
            }
            console(ui, &squads, view);
            let list = egui::ScrollArea::vertical().max_height(88.0).min_scrolled_height(88.0);
            let picked = list
                .show(ui, |ui| ui.horizontal_wrapped(|ui| self.choose(ui, &squads)).inner)
                .inner;
            if let Some(chore) = chore {
                self.choose_takers(ui, chore);
            } else if squads.iter().any(|squad| squad.model().is_some()) {
                ui.horizontal(|ui| {
                    ui.colored_label(FAINT, "Start it in");
                    self.whole &=
                        !chip(ui, "each robot", !self.whole, "Every robot runs its own copy.")
                            .clicked();
                    self.whole |= chip(
                        ui,
                        "each squad",
                        self.whole,
                        "One copy commands a whole squad, as it always does soldiers.",
                    )
                    .clicked();
                });
            }
            picked
        };
        let area = floating("programs", Align2::RIGHT_BOTTOM, [8.0, 192.0]);
        let source = area.show(ctx, |ui| theme::panel(10).show(ui, contents).inner).inner?;
        let for_all = chore
            .filter(|_| self.for_chore)
            .map(|chore| Order::Chore { chore, source: source.clone() });
        let (squads, whole) = (selection.ids().to_vec(), self.whole && chore.is_none());
        Some(for_all.into_iter().chain([Order::Program { squads, source, whole }]).collect())
    }
}

/// Draws what the selected squads' programs have drawn.
pub fn draw(ctx: &Context, field: Field, selection: &Selection) {
    let (painter, camera) = (field_painter(ctx), field.camera);
    let programs = selection.squads(field.view).flat_map(|squad| squad.programs());
    for drawing in programs.take(DRAUGHTSMEN).flat_map(|program| program.drawings()) {
        let colour =
            drawing.colour.map_or(CHALK, |[red, green, blue]| Color32::from_rgb(red, green, blue));
        let at = camera.to_screen(drawing.at);
        match &drawing.shape {
            Shape::Line(to) => _ = painter.line_segment([at, camera.to_screen(*to)], (2.0, colour)),
            Shape::Circle(radius) => {
                _ = painter.circle_stroke(
                    at,
                    radius.to_num::<f32>() * camera.scale(),
                    (2.0, colour),
                );
            }
            Shape::Text(text) => tag(&painter, at, text, colour),
        }
    }
}
