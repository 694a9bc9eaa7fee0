//! The screen on which a match's mode, map, players and rules are chosen.

mod seats;
mod siege;

use super::ground::{Ground, Loaded, PREVIEW, Source};
use super::{Next, fresh_seed, network};
use crate::ai::Level;
use crate::client::art::{Picture, seat_colour};
use crate::client::battle::Battle;
use crate::client::chart::roughly;
use crate::client::keys::Bindings;
use crate::client::theme::{ALARM, FAINT, INK};
use crate::client::widgets::{back, dialog, forward, paint};
use crate::codec::text::FileError;
use crate::map::Sector;
use crate::netplay::DEFAULT_LISTEN;
use crate::rules::Rulebook;
use crate::setup::{Mode, Plan, Player};
use crate::sim::{Allowance, Terms};
use egui::{Context, DragValue, Sense, Slider, TextEdit, Ui};
use seats::attacks;
use std::error::Error;

const RULEBOOKS: [&str; 2] = ["standard", "classic"];

/// The options as they stand.
pub struct Custom {
    ground: Ground,
    /// The ground that was last read, and what came of it.
    loaded: Option<(Ground, Loaded)>,
    /// Each seat's player, and its team counted from 1. In a siege the odd teams attack.
    seats: Vec<(Player, u8)>,
    /// A conquest's terms are in `terms`, so that they outlast a look at another mode.
    mode: Mode,
    /// The options of a conquest, of a siege and of a battle.
    terms: Terms,
    siege: siege::Siege,
    budget: u32,
    allowance: Allowance,
    /// Whether wrecks burn away, unless that is left to the rulebook.
    burning: Option<bool>,
    /// Where to wait for the other player, if this battle is hosted.
    listen: Option<String>,
    /// Why the battle last failed to start.
    fault: Option<String>,
}

/// The same text, with a capital first.
pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A row of options, under a name.
fn option(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.add_sized([80.0, 26.0], egui::Label::new(name));
        add(ui);
    });
}

impl Custom {
    /// Chooses a mode. Each has its usual ground, unless another was picked.
    pub fn set_mode(&mut self, mode: Mode) {
        let usual = |mode| {
            if mode == Mode::Battle { Source::Shipped(Sector::DEFAULT) } else { Source::Generated }
        };
        if self.ground.source == usual(self.mode) {
            self.ground.source = usual(mode);
        }
        (self.mode, self.ground.castle) = (mode, mode == Mode::Siege);
    }

    fn edit_mode(&mut self, ui: &mut Ui) {
        let modes = [
            (Mode::Battle, "Battle", "Ready armies meet in the field."),
            (
                Mode::Siege,
                "Siege",
                "One side storms a castle, and the other holds it until the clock runs out.",
            ),
            (
                Mode::Conquest(Terms::default()),
                "Conquest",
                "Mine, build, research and recruit, and destroy the enemy's command centre.",
            ),
        ];
        ui.horizontal(|ui| {
            for (mode, title, _) in modes {
                if ui
                    .selectable_label(self.mode == mode, egui::RichText::new(title).size(18.0))
                    .clicked()
                {
                    self.set_mode(mode);
                }
            }
            let chosen = modes.iter().find(|it| it.0 == self.mode);
            ui.colored_label(FAINT, chosen.map_or("", |it| it.2));
        });
    }

    /// The usual battle against the computer.
    pub fn new() -> Box<Self> {
        let ground = Ground {
            source: Source::Shipped(Sector::DEFAULT),
            number: 1,
            size: None,
            region: None,
            file: String::new(),
            rules: RULEBOOKS[0].into(),
            seats: 2,
            castle: false,
            rings: None,
        };
        let seats = vec![(Player::Human, 1), (Player::Computer(Level::Normal), 2)];
        Box::new(Self {
            ground,
            loaded: None,
            seats,
            mode: Mode::Battle,
            terms: Terms::default(),
            siege: Default::default(),
            budget: Plan::BUDGET,
            allowance: Allowance::default(),
            burning: None,
            listen: None,
            fault: None,
        })
    }

    /// The usual battle against a friend.
    pub fn hosted() -> Box<Self> {
        let mut custom = Self::new();
        (custom.seats[1].0, custom.listen) = (Player::Open, Some(DEFAULT_LISTEN.into()));
        custom
    }

    fn preview(&self, ui: &mut Ui) {
        let (frame, _) = ui.allocate_exact_size(egui::Vec2::splat(PREVIEW), Sense::hover());
        let Some((_, Ok((sector, _, chart)))) = &self.loaded else {
            ui.painter().rect_filled(frame, 2, INK);
            ui.label("");
            return;
        };
        let (to_screen, map) = (chart.paint(ui.painter(), frame), &sector.map);
        for (cell, seat) in self.camps(sector) {
            let at = to_screen * roughly(cell.centre());
            let colour = seat.map_or(FAINT.gamma_multiply(0.4), seat_colour);
            paint(ui.painter(), Picture::named("banner"), at, 25.0, INK);
            paint(ui.painter(), Picture::named("banner"), at, 20.0, colour);
        }
        let (width, height, starts) = (map.width(), map.height(), sector.starts.len());
        ui.colored_label(
            FAINT,
            format!("{:?}, {width} × {height} m, {starts} starts", sector.region),
        );
    }

    fn edit_terms(&mut self, ui: &mut Ui) {
        if self.mode == Mode::Siege {
            self.edit_siege(ui);
        } else if self.mode != Mode::Battle {
            option(ui, "At most", |ui| {
                ui.add(DragValue::new(&mut self.terms.robots).range(0..=1000).suffix(" robots"));
                ui.add(
                    DragValue::new(&mut self.terms.soldiers)
                        .range(0..=10_000)
                        .speed(5)
                        .suffix(" soldiers"),
                );
                ui.checkbox(&mut self.terms.regrows, "Ore regrows");
            });
        } else {
            option(ui, "Army", |ui| {
                ui.spacing_mut().slider_width = 200.0;
                ui.add(
                    Slider::new(&mut self.budget, 200..=Plan::BUDGET_LIMIT)
                        .logarithmic(true)
                        .suffix(" t"),
                );
            });
        }
        option(ui, "Rulebook", |ui| {
            for name in RULEBOOKS {
                ui.selectable_value(&mut self.ground.rules, name.into(), capitalised(name));
            }
            let field = ui.add(TextEdit::singleline(&mut self.ground.rules).desired_width(130.0));
            field.on_hover_text("A shipped rulebook, or the path of your own");
        });
        option(ui, "Programs", |ui| {
            for (name, budget) in Allowance::BUDGETS {
                let choice =
                    ui.selectable_value(&mut self.allowance.budget, budget, capitalised(name));
                choice.on_hover_text(format!("Each program may spend {budget} in a tick"));
            }
        });
        option(ui, "Wrecks", |ui| {
            for (burning, title) in
                [(None, "By the rulebook"), (Some(true), "Burn"), (Some(false), "Stay")]
            {
                ui.selectable_value(&mut self.burning, burning, title);
            }
        });
        if let Some(listen) = &mut self.listen {
            option(ui, "Listen on", |ui| {
                ui.text_edit_singleline(listen)
                    .on_hover_text("An address of this machine, or 0.0.0.0 for all, and a port");
            });
        }
    }

    /// The battle as it is chosen, or what is wrong with the choice.
    fn plan(&self) -> Result<Plan, String> {
        let Some((_, loaded)) = &self.loaded else { return Err(String::new()) };
        let (sector, rules, _) = loaded.as_ref().map_err(FileError::to_string)?;
        if self.mode == Mode::Siege {
            sector
                .castle
                .as_ref()
                .ok_or("This map has no castle; every generated sector has one")?;
            if self.seats.iter().all(|seat| attacks(seat.1) == attacks(self.seats[0].1)) {
                return Err("A siege needs someone to attack, and someone to defend".into());
            }
        } else if sector.starts.len() < self.seats.len() {
            return Err(format!(
                "This map has room for {} players; a generated sector has room for all",
                sector.starts.len()
            ));
        }
        let (players, teams) =
            self.seated().into_iter().map(|(row, team)| (self.seats[row].0.clone(), team)).unzip();
        let rules = self.burning.into_iter().fold(rules.clone(), Rulebook::with_burning);
        let (budget, allowance) = (self.budget, self.allowance);
        let mut plan =
            Plan { teams, budget, allowance, ..Plan::new(sector.clone(), rules, players) };
        plan.sector.castle.iter_mut().for_each(|castle| self.siege.amend(castle));
        Ok(plan.in_mode(if let Mode::Conquest(_) = self.mode {
            Mode::Conquest(self.terms)
        } else {
            self.mode
        }))
    }

    fn start(&self, plan: Plan) -> Result<Next, Box<dyn Error>> {
        let plan = Box::new(Plan { seed: fresh_seed(), ..plan });
        match &self.listen {
            Some(listen) => network::host(&plan, listen.trim()),
            None => Ok(Next::Battle(Box::new(Battle::solo(plan)?))),
        }
    }

    /// Shows the screen.
    pub fn show(&mut self, ctx: &Context, keys: &Bindings) -> Option<Next> {
        let (title, go) = match self.listen {
            Some(_) => ("Host a game", "Get an invite"),
            None => ("Custom game", "To the field"),
        };
        dialog(ctx, title, 790.0, |ui| {
            self.edit_mode(ui);
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    self.ground.edit(ui);
                    self.preview(ui);
                });
                ui.add_space(16.0);
                ui.vertical(|ui| {
                    self.edit_seats(ui);
                    ui.separator();
                    self.edit_terms(ui);
                });
            });
            // A number that is being dragged is read when it is let go.
            let settled = !ui.input(|input| input.pointer.any_down());
            if settled && self.loaded.as_ref().is_none_or(|(ground, _)| *ground != self.ground) {
                (self.loaded, self.fault) =
                    (Some((self.ground.clone(), self.ground.load(ctx))), None);
            }
            let plan = self.plan();
            let fault = plan.as_ref().err().or(self.fault.as_ref());
            ui.colored_label(ALARM, fault.map_or("", String::as_str));
            ui.columns_const(|[leave, _, start]| {
                if start.add_enabled_ui(plan.is_ok(), |ui| forward(ui, go, keys)).inner {
                    match self.start(plan.ok()?) {
                        Ok(next) => return Some(next),
                        Err(fault) => self.fault = Some(capitalised(&fault.to_string())),
                    }
                }
                back(leave, "Back", keys).then_some(Next::Back)
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::desk::{Desk, LEFT};

    #[test]
    fn the_terms_that_are_clicked_are_those_of_the_battle() {
        let mut desk = Desk::new(Custom::new(), |custom, ctx, settings, _| {
            _ = custom.show(ctx, &settings.keys)
        });
        desk.wait(4);
        assert!(desk.game.plan().unwrap().rules.hits.wreck_burns > 0);
        desk.choose("Blitz");
        desk.choose("Stay");
        let world = desk.game.plan().unwrap().build().unwrap();
        assert_eq!(world.view_all().allowance().budget, Allowance::BUDGETS[0].1);
        assert_eq!(world.view_all().rules().hits.wreck_burns, 0);
        assert_eq!(world.view_all().terms(), None);

        ["Conquest", "Ore regrows", "Computer, normal", "Bot, marshal"]
            .into_iter()
            .for_each(|text| desk.choose(text));
        let plan = desk.game.plan().unwrap();
        assert!(matches!(plan.players[1], Player::Bot(_)));
        assert_eq!(
            plan.build().unwrap().view_all().terms(),
            Some(Terms { regrows: true, ..Terms::default() })
        );
    }

    #[test]
    fn a_siege_has_the_sides_and_the_rings_that_are_clicked_and_needs_a_castle() {
        let mut desk = Desk::new(Custom::hosted(), |custom, ctx, settings, _| {
            _ = custom.show(ctx, &settings.keys)
        });
        desk.wait(4);
        ["Siege", "3", "Attacks", "Defends"].into_iter().for_each(|text| desk.choose(text));
        let usual = desk.game.plan().unwrap();
        for figure in [usual.time_limit / Plan::MINUTE, usual.siege_budgets()[0]] {
            let at = desk.find(&figure.to_string()).center();
            desk.drag(LEFT, at, at + egui::vec2(40.0, 0.0));
        }
        let plan = desk.game.plan().unwrap();
        assert!(plan.time_limit > usual.time_limit);
        assert_eq!(plan.players, [Player::Open, Player::Human]);
        let world = plan.build().unwrap();
        let (zones, sides) = (world.view_all().zones().unwrap(), world.sides());
        assert!(zones[zones.field()].number >= 4 && sides[0].budget > usual.siege_budgets()[0]);
        assert_eq!(world.view_all().siege().unwrap().attackers, sides[0].team);

        ["A generated sector", "Mirror field"].into_iter().for_each(|text| desk.choose(text));
        assert!(desk.reads("This map has no castle"));
    }
}
