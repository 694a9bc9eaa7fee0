//! What a program prints and draws for its owner. Only the last few of each are kept.

use super::api::Draw;
use super::contacts::{ANYWHERE, place};
use super::host::{Outcome, Turn};
use crate::math::{Fx, Vec2};
use crate::script::{Value, Values};
use crate::sim::Event;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

/// The most lines and drawings that are kept, and the most characters in a text.
pub const KEPT: usize = 32;
const TEXT_LIMIT: usize = 200;

/// One thing that a program printed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// When.
    pub tick: u32,
    /// The file that printed it.
    pub file: Arc<str>,
    /// The line of that file.
    pub line: u32,
    /// With no control characters.
    pub text: Arc<str>,
}

impl Line {
    /// With its text cut short, and made safe to show on one line.
    pub fn new(tick: u32, file: &str, line: u32, text: &str) -> Self {
        Self { tick, file: tidy(file), line, text: tidy(text) }
    }
}

/// What a drawing shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// A line to another place.
    Line(Vec2),
    /// A circle of this radius.
    Circle(Fx),
    /// Words.
    Text(Arc<str>),
}

/// One thing that a program drew on the map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drawing {
    /// Where.
    pub at: Vec2,
    /// What.
    pub shape: Shape,
    /// Red, green and blue, unless the program left that to the window.
    pub colour: Option<[u8; 3]>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Notes {
    pub lines: VecDeque<Line>,
    pub drawings: VecDeque<Drawing>,
    pub pen: Option<[u8; 3]>,
}

/// A program's text, made safe to show on one line.
fn tidy(text: &str) -> Arc<str> {
    let letters =
        text.chars().take(TEXT_LIMIT).map(|letter| if letter.is_control() { ' ' } else { letter });
    letters.collect::<String>().into()
}

fn keep<T>(list: &mut VecDeque<T>, item: T) {
    if list.len() >= KEPT {
        list.pop_front();
    }
    list.push_back(item);
}

impl Turn<'_, '_> {
    fn notes(&mut self) -> &mut Notes {
        self.mind().notes.get_or_insert_default().edit()
    }

    /// Keeps a printed line, unless it has printed all that is kept on this tick.
    pub fn note(&mut self, text: &str, file: &str, line: u32) {
        let (tick, lines) = (self.world.tick, &mut self.notes().lines);
        if lines.len() >= KEPT && lines[0].tick == tick {
            return;
        }
        let (last, first) = (lines.back(), lines.back().is_none_or(|last| last.tick != tick));
        let file = last
            .filter(|last| *last.file == *file)
            .map_or_else(|| tidy(file), |last| last.file.clone());
        keep(lines, Line { tick, file, line, text: tidy(text) });
        self.field.events.extend(first.then(|| Event::Printed(self.world.programmed(self.who))));
    }

    pub fn draw(&mut self, call: Draw, given: &[Value], values: &mut Values) -> Outcome<()> {
        let shape = match call {
            Draw::Clear => {
                self.notes().drawings.clear();
                return Ok(());
            }
            Draw::Pen => {
                let [red, green, blue] =
                    [0, 1, 2].map(|n| given[n].num().map(|part| part.fx().saturating_to_num()));
                self.notes().pen = Some([red?, green?, blue?]);
                return Ok(());
            }
            Draw::Line => Shape::Line(place(given[1], values)?),
            Draw::Circle => Shape::Circle(given[1].num()?.fx().clamp(Fx::ZERO, ANYWHERE)),
            Draw::Text => Shape::Text(tidy(&values.show(given[1])?)),
        };
        let (at, notes) = (place(given[0], values)?, self.notes());
        keep(&mut notes.drawings, Drawing { at, shape, colour: notes.pen });
        Ok(())
    }
}
