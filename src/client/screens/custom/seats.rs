//! The choice of who plays each seat, and on which team.

use super::Custom;
use crate::ai::{Level, shipped_bots};
use crate::client::art::{Picture, seat_colour, seat_name};
use crate::client::library::files_in;
use crate::client::widgets::icon;
use crate::codec::home;
use crate::rules::SEAT_LIMIT;
use crate::setup::Player;
use crate::sim::Seat;
use egui::{ComboBox, Ui};

fn player_title(player: &Player) -> String {
    match player {
        Player::Human => "You".into(),
        Player::Open => "Whoever joins".into(),
        Player::Computer(level) => format!("Computer, {}", level.name()),
        Player::Bot(bot) => format!("Bot, {}", bot.name()),
    }
}

/// The shipped bots and the player's own, each with the text that names it as a seat.
fn bots() -> Vec<(String, String)> {
    let own = home::data().and_then(|home| files_in(&home.join("bots"), "rhai").ok());
    let own = own.into_iter().flatten().filter_map(|file| {
        Some((file.file_name()?.to_str()?.to_owned(), file.to_str()?.to_owned()))
    });
    shipped_bots().map(|(name, _)| (name.into(), name.into())).chain(own).collect()
}

impl Custom {
    pub(super) fn edit_seats(&mut self, ui: &mut Ui) {
        let (mut dropped, spare) = (None, self.seats.len() > 2);
        let people = 1 + u8::from(self.listen.is_some());
        for (seat, (player, team)) in (0..).zip(&mut self.seats) {
            ui.horizontal(|ui| {
                icon(ui, Picture::named("banner"), 24.0, seat_colour(Seat(seat)));
                ui.add_sized([48.0, 26.0], egui::Label::new(seat_name(Seat(seat))));
                ComboBox::from_id_salt(("player", seat))
                    .width(165.0)
                    .selected_text(player_title(player))
                    .show_ui(ui, |ui| {
                        let person = [Player::Human, Player::Open]
                            .into_iter()
                            .nth(usize::from(seat))
                            .filter(|_| seat < people);
                        let computers = Level::ALL
                            .map(Player::Computer)
                            .into_iter()
                            .filter(|_| people == 1 || seat >= people);
                        for choice in person.into_iter().chain(computers) {
                            ui.selectable_value(player, choice.clone(), player_title(&choice));
                        }
                        for (name, bot) in
                            bots().into_iter().filter(|_| people == 1 || seat >= people)
                        {
                            if ui.selectable_label(false, format!("Bot, {name}")).clicked() {
                                match bot.parse() {
                                    Ok(bot) => (*player, self.fault) = (bot, None),
                                    Err(fault) => self.fault = Some(fault),
                                }
                            }
                        }
                    });
                ComboBox::from_id_salt(("team", seat))
                    .width(90.0)
                    .selected_text(format!("Team {team}"))
                    .show_ui(ui, |ui| {
                        (1..=SEAT_LIMIT).for_each(|choice| {
                            _ = ui.selectable_value(team, choice, format!("Team {choice}"))
                        });
                    });
                if seat >= people
                    && spare
                    && ui.button("×").on_hover_text("Remove this player").clicked()
                {
                    dropped = Some(usize::from(seat));
                }
            });
        }
        if let Some(seat) = dropped {
            self.seats.remove(seat);
        }
        if self.ground.seats < SEAT_LIMIT && ui.button("Add a player").clicked() {
            self.seats.push((Player::Computer(Level::Normal), self.ground.seats + 1));
        }
        self.ground.seats = self.seats.len() as u8;
    }
}
