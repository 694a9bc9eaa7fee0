//! The battle that the computer fights with itself behind the menu.

use super::quick_plan;
use crate::ai::Level;
use crate::client::camera::metres;
use crate::client::gfx::Scene;
use crate::client::stage::{Stage, thick_of_it, view_of, worth_a_look};
use crate::driver::{Session, Solo};
use crate::math::Vec2;
use crate::setup::{Plan, Player};
use egui::{Context, vec2};

/// Ticks a second: slower than play, to be watched.
const SPEED: u32 = 14;
/// Ticks of a lull that ends the show.
const LULL: u32 = 150;

/// A battle with a camera that follows the fighting.
pub struct Backdrop {
    solo: Solo,
    stage: Stage,
    /// How many came before it.
    round: u64,
    /// The tick at which it gives way to another, unless there is more fighting.
    until: u32,
    focus: Option<Vec2>,
}

impl Backdrop {
    /// A battle at the moment when the armies meet.
    pub fn new(round: u64) -> Self {
        let players = vec![Player::Computer(Level::Rush); 2];
        let plan = Plan { players, budget: 2 * Plan::BUDGET, ..quick_plan(round) };
        let mut solo = Solo::new(&plan).expect("the usual battle can be set up");
        let mut stage = Stage::new(&solo);
        stage.skip(&mut solo, worth_a_look());
        solo.set_speed(SPEED);
        stage.camera.set_scale(13.0);
        Self { until: solo.world().tick() + LULL, solo, stage, round, focus: None }
    }

    /// Plays and draws a frame.
    pub fn draw(&mut self, ctx: &Context, scene: &mut Scene) {
        if self.solo.world().outcome().is_some() || self.solo.world().tick() > self.until {
            *self = Self::new(self.round + 1);
        }
        let (screen, seconds) =
            (ctx.content_rect(), ctx.input(|input| input.unstable_dt).min(0.25));
        self.stage.play(&mut self.solo, ctx.time());
        let (camera, first) = (&mut self.stage.camera, self.focus.is_none());
        camera.advance(screen, seconds);
        if let Some(fighting) = thick_of_it(view_of(&self.solo)) {
            (self.focus, self.until) = (Some(fighting), self.solo.world().tick() + LULL);
        }
        if let Some(focus) = self.focus {
            // The fighting belongs in the middle of what the menu leaves free.
            let off = camera.project(metres(focus)) - screen.center() - vec2(190.0, 0.0);
            camera.pan(if first { off } else { off * seconds * 0.3 });
        }
        self.stage.draw(&self.solo, seconds, &[], scene);
    }
}
