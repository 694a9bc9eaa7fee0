//! The news that the player is told, and where it happened.

use crate::client::theme::{ALARM, GOLD, GREEN, TEXT};
use crate::math::Vec2;
use crate::sim::{Event, SquadId, SquadView, View};
use egui::Color32;

/// Seconds that an alert stays up.
const LIFE: f64 = 6.0;
/// The most alerts shown at once.
const SHOWN: usize = 4;

/// One line of news.
pub struct Alert {
    /// What happened.
    pub text: String,
    /// How bad it is.
    pub colour: Color32,
    /// Where, if anywhere.
    pub at: Option<Vec2>,
    /// When, in seconds.
    pub time: f64,
}

/// The latest news, the oldest first.
#[derive(Default)]
pub struct Alerts {
    recent: Vec<Alert>,
    /// Where the latest alert with a place happened, however long ago.
    pub latest: Option<Vec2>,
}

/// What a squad is called in the middle of a sentence. A design keeps its capitals.
pub fn in_a_sentence(squad: SquadView) -> String {
    if squad.model().is_some() { squad.title().into() } else { squad.title().to_lowercase() }
}

impl Alerts {
    /// Takes in an event, if it is news to the player.
    pub fn note(&mut self, event: Event, view: View, time: f64) {
        // A name, and the form of "to be" that goes with it.
        let called = |id: SquadId| match view.squad(id) {
            Some(s) if s.model().is_some() && s.mustered() > 1 => {
                (format!("{} squad", s.title()), "is")
            }
            Some(s) if s.model().is_some() => (s.title().into(), "is"),
            squad => (squad.map_or("Soldiers", |s| s.title()).to_owned(), "are"),
        };
        let team = |seat: crate::sim::Seat| view.sides()[usize::from(seat.0)].team;
        let Some(seat) = view.seat() else { return };
        let (text, colour, at) = match event {
            Event::Refused { why, .. } => (why.to_string(), GOLD, None),
            Event::Began => ("The battle has begun".into(), TEXT, None),
            Event::Unreachable(id) => {
                let text = format!(
                    "{} can find no way there, and will go as near as possible",
                    called(id).0
                );
                (text, GOLD, view.squad(id).map(|squad| squad.centre()))
            }
            Event::UnderAttack { squad, at } => {
                let (name, is) = called(squad);
                (format!("{name} {is} under attack"), ALARM, Some(at))
            }
            Event::PowerLost { squad, at } => (
                format!("{} has run out of power: dock a reactor to it", called(squad).0),
                GOLD,
                Some(at),
            ),
            Event::Crashed(of) if let Some(fault) = view.program(of).and_then(|p| p.fault()) => {
                let (name, file, line) = (called(of.squad).0, &fault.file, fault.line);
                let text = format!("{name} stopped at {file:.32}, line {line}");
                (text, ALARM, view.squad(of.squad).map(|squad| squad.centre()))
            }
            Event::SquadLost { squad, at } if squad.seat == seat => {
                (format!("{} lost", called(squad).0), ALARM, Some(at))
            }
            Event::SquadLost { squad, at } if team(squad.seat) != team(seat) => {
                let name = view.squad(squad).map_or("soldiers".into(), in_a_sentence);
                (format!("Enemy {name} destroyed"), GREEN, Some(at))
            }
            Event::CellBroken(cell) => ("A wall is breached".into(), TEXT, Some(cell.centre())),
            _ => return,
        };
        self.latest = at.or(self.latest);
        self.recent.retain(|alert| alert.text != text);
        self.recent.push(Alert { text, colour, at, time });
        self.recent.drain(..self.recent.len().saturating_sub(SHOWN));
    }

    /// The alerts that are up at a time, each with its opacity.
    pub fn shown(&self, time: f64) -> impl Iterator<Item = (&Alert, f32)> {
        let opacities = self
            .recent
            .iter()
            .map(move |alert| (alert, (alert.time + LIFE - time).min(1.0) as f32));
        opacities.filter(|&(_, opacity)| opacity > 0.0)
    }
}
