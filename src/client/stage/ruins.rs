//! What shows of a building that was destroyed. It leaves no wreck, so its ruin soon fades.

use super::Moment;
use super::bodies::{EMBER, SMOKE};
use super::buildings::{TOKENS, on_screen};
use crate::client::camera::Camera;
use crate::client::gfx::Scene;
use crate::client::rig::Premises;
use crate::client::theme::INK;
use crate::math::{Angle, Vec2, fx, ratio};
use crate::rules::Purpose;
use crate::sim::{Event, Plot, SquadId, View};
use egui::vec2;

/// Ticks that a ruin smokes, and that it shows.
const SMOULDER: f32 = 500.0;
const LIFE: f32 = 1800.0;

/// A building that was seen to fall.
#[derive(Clone, Copy)]
pub(super) struct Ruin {
    id: SquadId,
    purpose: Purpose,
    plot: Plot,
    tick: u32,
}

/// The ruins that still show.
#[derive(Default)]
pub(super) struct Ruins(Vec<Ruin>);

impl Ruin {
    /// Those that some events tell of.
    pub(super) fn among(events: &[Event], view: View) -> impl Iterator<Item = Self> {
        events.iter().filter_map(move |event| {
            let Event::SquadLost { squad: id, at } = *event else { return None };
            let kind =
                view.squad(id)?.building().filter(|fallen| fallen.form().is_rooted())?.kind();
            Some(Self { id, purpose: kind.purpose, plot: Plot::round(kind, at), tick: view.tick() })
        })
    }

    /// The blasts that tear through it, each with its tick. The first and the last are the great ones.
    pub(super) fn blasts(self) -> impl Iterator<Item = (Event, u32)> {
        let (middle, side) =
            (self.plot.centre(), fx(self.plot.size[0].max(self.plot.size[1]).into()));
        (0..8u32).map(move |n| {
            let out = Vec2::new(side * ratio(2, 5), fx(0)).turned(Angle::degrees(n as i32 * 137));
            let (at, radius) = match n {
                0 | 7 => (middle, side * ratio(4, 5)),
                _ => (middle + out, side * ratio(2, 5)),
            };
            (Event::Blast { at, radius }, self.tick + n * 3)
        })
    }
}

impl Ruins {
    /// Takes in what has happened by a view's tick. A rollback can raise a building again.
    pub(super) fn note(&mut self, events: &[Event], view: View) {
        self.0.retain(|ruin| {
            let raised = view.squad(ruin.id).is_some_and(|squad| squad.alive() > 0);
            !raised && (view.tick().abs_diff(ruin.tick) as f32) < LIFE
        });
        self.0.extend(Ruin::among(events, view));
    }

    /// Adds them to a scene.
    pub(super) fn draw(&self, moment: &Moment, camera: &Camera, scene: &mut Scene) {
        for ruin in self.0.iter().filter(|_| camera.scale() >= TOKENS) {
            let Some(plot) = on_screen(ruin.plot, camera) else { continue };
            let (premises, age) = (Premises::new(ruin.purpose, plot, INK), moment.age(ruin.tick));
            let heat = (1.0 - age / SMOULDER).clamp(0.0, 1.0);
            let glow = INK.lerp_to_gamma(EMBER, heat * (0.8 + 0.2 * (age * 0.5).sin()));
            let rubble = premises.tinted("ruin", egui::Vec2::ZERO, 260.0, glow);
            scene.lying.push(rubble.faded((3.0 - 3.0 * age / LIFE).min(1.0)));
            for from in [vec2(0.0, 0.0), vec2(-44.0, 30.0), vec2(40.0, -26.0)] {
                premises.plume(from, 40.0, SMOKE, heat * 0.6, age, &mut scene.flying);
            }
        }
    }
}
