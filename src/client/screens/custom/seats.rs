//! The choice of who plays each seat, and on which team.

use super::Custom;
use crate::ai::{Level, shipped_bots};
use crate::client::art::{Picture, seat_colour, seat_name};
use crate::client::library::files_in;
use crate::client::widgets::icon;
use crate::codec::home;
use crate::map::{CellPos, Sector};
use crate::rules::{SEAT_LIMIT, Team};
use crate::setup::{Mode, Player};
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

/// Whether a team, counted from 1, attacks in a siege.
pub fn attacks(team: u8) -> bool {
    team % 2 == 1
}

impl Custom {
    /// The row and the team of each seat. A siege's attackers come first, whatever their rows.
    pub(super) fn seated(&self) -> Vec<(usize, Team)> {
        let besieging = self.mode == Mode::Siege;
        let team = |team: u8| Team(if besieging { (!attacks(team)).into() } else { team - 1 });
        let mut rows: Vec<_> = self.seats.iter().map(|seat| team(seat.1)).enumerate().collect();
        rows.sort_by_key(|&(_, team)| besieging.then_some(team));
        rows
    }

    /// The places on a sector where armies can begin, each with the seat that does.
    pub(super) fn camps(&self, sector: &Sector) -> Vec<(CellPos, Option<Seat>)> {
        let keep = sector.castle.as_ref().filter(|_| self.mode == Mode::Siege).map(|it| it.keep);
        let outside =
            self.seats.iter().filter(|seat| keep.is_none() || attacks(seat.1)).count() as u8;
        let starts = sector
            .starts
            .iter()
            .zip(0..)
            .map(|(it, seat)| (it.at, (seat < outside).then_some(Seat(seat))));
        starts.chain(keep.map(|keep| (keep, Some(Seat(outside))))).collect()
    }
    pub(super) fn edit_seats(&mut self, ui: &mut Ui) {
        let (mut dropped, spare) = (None, self.seats.len() > 2);
        let mut turned = None;
        let people = 1 + u8::from(self.listen.is_some());
        let (seated, besieging) = (self.seated(), self.mode == Mode::Siege);
        for (seat, (player, team)) in (0..).zip(&mut self.seats) {
            let place = seated.iter().position(|it| it.0 == usize::from(seat));
            let place = Seat(place.unwrap_or_default() as u8);
            ui.horizontal(|ui| {
                icon(ui, Picture::named("banner"), 24.0, seat_colour(place));
                ui.add_sized([48.0, 26.0], egui::Label::new(seat_name(place)));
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
                let title = |team: u8| match besieging {
                    true => if attacks(team) { "Attacks" } else { "Defends" }.into(),
                    false => format!("Team {team}"),
                };
                let teams =
                    ComboBox::from_id_salt(("team", seat)).width(90.0).selected_text(title(*team));
                teams.show_ui(ui, |ui| {
                    for choice in 1..=if besieging { 2 } else { SEAT_LIMIT } {
                        if ui.selectable_value(team, choice, title(choice)).changed() {
                            turned = Some(seat);
                        }
                    }
                });
                if seat >= people
                    && spare
                    && ui.button("×").on_hover_text("Remove this player").clicked()
                {
                    dropped = Some(usize::from(seat));
                }
            });
        }
        // Of two players in a siege, one takes the side that the other leaves.
        if let (Some(seat), [_, _], true) = (turned.map(usize::from), &self.seats[..], besieging) {
            self.seats[1 - seat].1 = 3 - self.seats[seat].1;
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
