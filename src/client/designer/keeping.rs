//! Opening, saving and deleting designs, and the questions that keep work from being lost.

use super::Designer;
use super::draft::{Draft, blank};
use crate::client::keys::Bindings;
use crate::client::library::same_name;
use crate::client::screens::Next;
use crate::client::theme::{ALARM, FAINT, GOLD, GREEN};
use crate::client::widgets::{back, button, design_row, dialog, forward};
use crate::rules::Design;
use egui::{Context, RichText, Ui};
use std::path::PathBuf;

/// Something that would put the draft away.
#[derive(Clone)]
pub enum Wish {
    /// To work on another design.
    Open(Box<Design>),
    /// To leave the designer.
    Back,
    /// To leave the game.
    Quit,
}

/// What the player is being asked.
#[derive(Clone)]
pub enum Question {
    /// Whether to save first.
    Unsaved(Wish),
    /// Whether to write over a file that does not hold what was opened, and what to do next.
    Replace(PathBuf, Option<Wish>),
    /// Whether to delete a file.
    Delete(PathBuf),
}

impl Designer {
    /// Does what is wished, once the player has said what becomes of any unsaved work.
    pub fn wish(&mut self, wish: Wish) -> Option<Next> {
        if self.draft.is_changed() {
            self.question = Some(Question::Unsaved(wish));
            return None;
        }
        self.grant(wish)
    }

    fn grant(&mut self, wish: Wish) -> Option<Next> {
        match wish {
            Wish::Open(design) => (self.draft, self.status) = (Draft::new(*design), None),
            Wish::Back => return Some(Next::Back),
            Wish::Quit => return Some(Next::Quit),
        }
        None
    }

    /// The file that the draft was opened from or saved to, if it still holds that.
    pub(super) fn file(&self) -> Option<PathBuf> {
        let kept = self.library.kept.iter().find(|kept| kept.design == self.draft.opened);
        kept.map(|kept| kept.file.clone())
    }

    /// Saves the draft under its name, asking first if another design has that.
    pub(super) fn save(&mut self, then: Option<Wish>) -> Option<Next> {
        self.library.refresh();
        let design = &mut self.draft.design;
        design.name = design.name.trim().into();
        if design.name.is_empty() {
            self.status = Some(("Give it a name first".into(), ALARM));
            return None;
        }
        let mut namesakes =
            self.library.kept.iter().filter(|kept| same_name(&kept.design.name, &design.name));
        let own = namesakes.clone().find(|kept| kept.design == self.draft.opened);
        match (own, namesakes.next()) {
            (Some(own), _) => self.write(Some(own.file.clone()), then),
            (None, Some(other)) => {
                self.question = Some(Question::Replace(other.file.clone(), then));
                None
            }
            (None, None) => self.write(None, then),
        }
    }

    /// Writes the draft over a file, or else to a new one under a name that is free.
    fn write(&mut self, over: Option<PathBuf>, then: Option<Wish>) -> Option<Next> {
        let mut design = self.draft.design.clone();
        if over.is_none() {
            design.name = self.library.free_name(&design.name);
        }
        match self.library.save(&design, over.as_deref()).and_then(|file| Design::open(&file)) {
            Ok(saved) => {
                self.status = Some((format!("Saved as {}", saved.name), GREEN));
                (self.draft.design, self.draft.opened) = (saved.clone(), saved);
                self.grant(then?)
            }
            Err(error) => {
                self.status = Some((error.to_string(), ALARM));
                None
            }
        }
    }

    /// Shows the question that is waiting, if one is.
    pub(super) fn ask(&mut self, ctx: &Context, keys: &Bindings) -> Option<Next> {
        let (question, name) = (self.question.clone()?, &self.draft.design.name);
        let (title, text, [yes, other]) = match &question {
            Question::Unsaved(_) => (
                "Save your changes?",
                format!("{name} has changes that are not saved."),
                ["Save", "Discard"],
            ),
            Question::Replace(file, _) => {
                let text = format!("A different design called {name} is in {}.", file.display());
                ("Replace it?", text, ["Keep both", "Replace"])
            }
            Question::Delete(file) => {
                ("Delete it?", format!("{} will be gone for good.", file.display()), ["", "Delete"])
            }
        };
        let [cancelled, otherwise, agreed] = dialog(ctx, title, 480.0, |ui| {
            ui.label(text);
            ui.add_space(10.0);
            ui.columns_const(|[left, middle, right]| {
                let (other_side, safe) =
                    if yes.is_empty() { (right, None) } else { (middle, Some(right)) };
                let agreed = safe.is_some_and(|ui| forward(ui, yes, keys));
                [back(left, "Cancel", keys), button(other_side, other), agreed]
            })
        });
        self.question.take_if(|_| cancelled || otherwise || agreed).filter(|_| !cancelled)?;
        match question {
            Question::Unsaved(wish) if agreed => self.save(Some(wish)),
            Question::Unsaved(wish) => self.grant(wish),
            Question::Replace(file, then) => self.write(otherwise.then_some(file), then),
            Question::Delete(file) => {
                self.status = Some(match self.library.delete(&file) {
                    Ok(()) => ("Deleted. Save would bring it back".into(), GOLD),
                    Err(error) => (error.to_string(), ALARM),
                });
                None
            }
        }
    }

    /// Shows the player's designs, the files that are broken, and the stock designs.
    pub(super) fn shelf(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 3.0;
        let new = egui::Button::new("New design").min_size(egui::vec2(ui.available_width(), 30.0));
        let mut picked = (ui.add(new).clicked())
            .then(|| blank(self.library.free_name("New robot"), &self.rules));
        let mut row = |ui: &mut Ui, design: &Design| {
            let note = match design.flaws(&self.rules).is_empty() {
                true => {
                    RichText::new(format!("{} t", design.figures(&self.rules).price())).color(GOLD)
                }
                false => RichText::new("flawed").color(ALARM),
            };
            let row = design_row(ui, design, self.colour, note, *design == self.draft.opened);
            if row.clicked() {
                picked = Some(design.clone());
            }
        };
        egui::ScrollArea::vertical().show(ui, |ui| {
            ui.add_space(4.0);
            ui.colored_label(FAINT, "Your designs");
            self.library.kept.iter().for_each(|kept| row(ui, &kept.design));
            for error in &self.library.broken {
                let file = std::path::Path::new(&error.file).file_name().unwrap_or_default();
                let brief = crate::codec::text::FileError {
                    file: file.display().to_string(),
                    ..error.clone()
                };
                ui.label(RichText::new(brief.to_string()).small().color(ALARM))
                    .on_hover_text(&error.file);
            }
            if self.library.kept.is_empty() {
                ui.label(RichText::new("Change any design, and save it.").small().color(FAINT));
            }
            ui.add_space(6.0);
            ui.colored_label(FAINT, "Stock designs");
            Design::stock().iter().for_each(|design| row(ui, design));
        });
        if let Some(design) = picked {
            self.wish(Wish::Open(Box::new(design)));
        }
    }
}
