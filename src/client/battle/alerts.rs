//! The news that the player is told, and where it happened.

use super::siege::attacks;
use crate::client::art::seat_name;
use crate::client::stage::embroiled;
use crate::client::theme::{ALARM, GOLD, GREEN, TEXT};
use crate::math::Vec2;
use crate::rules::Purpose;
use crate::sim::{Event, Product, SquadId, SquadView, Stall, View};
use egui::Color32;
use std::collections::BTreeMap;

/// Seconds that an alert stays up.
const LIFE: f64 = 6.0;
/// The most alerts shown at once.
const SHOWN: usize = 4;
/// Seconds before a trouble that goes on is told of again: an attack, and a want of something.
const ATTACK_REST: f64 = 15.0;
const WANT_REST: f64 = 45.0;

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
    /// Where the latest alert with a place happened, however long ago. While bad news is up, no
    /// other kind takes its place.
    pub latest: Option<Vec2>,
    /// The time until which each trouble that has been told of is not told again.
    resting: BTreeMap<String, f64>,
}

/// What a squad is called in the middle of a sentence. A design keeps its capitals.
pub fn in_a_sentence(squad: SquadView) -> String {
    let design = squad.model().is_some() && squad.building().is_none();
    if design { squad.title().into() } else { squad.title().to_lowercase() }
}

/// The words, the colour and the place of an event of a base, if it is news.
fn of_base(event: Event, view: View) -> Option<(String, Color32, Option<Vec2>)> {
    let title = |id| view.squad(id).map_or("", |squad| squad.title());
    let (text, colour, about) = match event {
        Event::UnderAttack { squad, .. } => {
            let text = match view.squad(squad)?.building()?.kind().purpose {
                Purpose::Command => "Your command centre is under attack",
                _ => "Your base is under attack",
            };
            (text.into(), ALARM, squad)
        }
        Event::Unfolded(id) => (format!("{} is finished", title(id)), GREEN, id),
        Event::ShutDown(id) => (format!("{} has shut down: repair it", title(id)), ALARM, id),
        Event::Stalled { building, why: Stall::Resource } => {
            ("Work is waiting for resource".into(), GOLD, building)
        }
        Event::Stalled { building, why } => {
            (format!("{}: {}", title(building), why.to_string().to_lowercase()), GOLD, building)
        }
        Event::Finished { building, product } => match product {
            Product::Robot(id) => (format!("{} is ready", title(id)), TEXT, id),
            Product::Squad(id) => (format!("{} are ready", title(id)), TEXT, id),
            Product::Refill(id) => (format!("{} are refilled", title(id)), TEXT, id),
            Product::Research(technology) => {
                let level = view.economy()?.levels.of(technology);
                (format!("Research done: {}, level {level}", technology.title()), GREEN, building)
            }
            Product::Upgrade => (format!("{} is upgraded", title(building)), GREEN, building),
            Product::Embryo(_) | Product::Worm | Product::Repair => return None,
        },
        Event::PowerShort(_) => {
            return Some(("Power is short: build a power plant".into(), GOLD, None));
        }
        Event::Defeated(seat) => {
            let start = view.sides()[usize::from(seat.0)].start.at.centre();
            return Some((format!("{} is defeated", seat_name(seat)), GOLD, Some(start)));
        }
        _ => return None,
    };
    Some((text, colour, view.squad(about).map(|squad| squad.centre())))
}

/// The same for an event of a siege. One broken cell is no breach there: the zones tell of those.
fn of_siege(event: Event, view: View, attacking: bool) -> Option<(String, Color32, Option<Vec2>)> {
    let (text, stormed, at) = match (event, attacking) {
        (Event::Ladders { at, up: true }, true) => ("Your ladders are up", true, at),
        (Event::Ladders { at, up: true }, false) => ("Ladders are against the wall", true, at),
        (Event::Ladders { at, .. }, _) => ("Ladders are thrown down", false, at),
        (Event::Keep { taken }, _) => {
            let text = if taken {
                "No defender is left in the keep"
            } else {
                "The count for the keep has stopped"
            };
            (text, taken, view.siege()?.castle().keep)
        }
        _ => return None,
    };
    Some((text.into(), if stormed == attacking { GREEN } else { ALARM }, Some(at.centre())))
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
            _ if let Some(news) = of_base(event, view) => news,
            Event::Refused { why, .. } => (why.to_string(), GOLD, None),
            Event::Began if view.siege().is_some() => ("The siege has begun".into(), TEXT, None),
            Event::Ladders { .. } | Event::Keep { .. } | Event::CellBroken(_)
                if let Some(attacking) = attacks(view) =>
            {
                let Some(news) = of_siege(event, view, attacking) else { return };
                news
            }
            Event::Ladders { at, up: true } => ("Ladders are up".into(), TEXT, Some(at.centre())),
            Event::Began => ("The battle has begun".into(), TEXT, None),
            // The computer finds another way for itself.
            Event::Unreachable(id) if view.squad(id).is_some_and(|it| it.is_delegated()) => return,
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
        let rest = match event {
            Event::UnderAttack { .. } | Event::Unreachable(_)
                if view.terms().is_some() || view.siege().is_some() =>
            {
                ATTACK_REST
            }
            Event::Stalled { .. } | Event::PowerShort(_) => WANT_REST,
            _ => return self.tell(text, colour, at, time),
        };
        self.resting.retain(|_, until| *until > time);
        if !self.resting.contains_key(&text) {
            self.resting.insert(text.clone(), time + rest);
            self.tell(text, colour, at, time);
        }
    }

    /// Tells again of buildings that are still being hit, since only the first blow is an event.
    pub fn watch(&mut self, view: View, time: f64) {
        for squad in embroiled(view).filter(|squad| Some(squad.id().seat) == view.seat()) {
            if squad.building().is_some() {
                self.note(Event::UnderAttack { squad: squad.id(), at: squad.centre() }, view, time);
            }
        }
    }

    /// Puts up a line of news.
    pub fn tell(&mut self, text: String, colour: Color32, at: Option<Vec2>, time: f64) {
        let alarmed =
            self.shown(time).any(|(alert, _)| alert.colour == ALARM && alert.at.is_some());
        self.latest = at.filter(|_| colour == ALARM || !alarmed).or(self.latest);
        self.recent.retain(|alert| alert.text != text);
        self.recent.push(Alert { text, colour, at, time });
        if self.recent.len() > SHOWN {
            // Bad news that is still up is the last to be pushed out.
            let spared = |alert: &Alert| alert.colour == ALARM && time < alert.time + LIFE;
            let oldest = self.recent[..SHOWN].iter().position(|alert| !spared(alert));
            self.recent.remove(oldest.unwrap_or(0));
        }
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
