//! A building's picture on its plot: standing, unfolding, far away or only planned.
//! Lengths are those of the art, in which a plot runs from -100 to 100 each way.

use super::Bustle;
use crate::client::art::Picture;
use crate::client::gfx::Sprite;
use crate::rules::Purpose;
use egui::emath::easing::{back_out, cubic_in_out};
use egui::{Color32, Pos2, Rect, Vec2, vec2};
use std::f32::consts::FRAC_PI_2;

/// How much of the art a sprite shows: the plot, and a margin.
const SHEET: f32 = 213.4;
/// The corners of a plot, as directions.
const CORNERS: [Vec2; 4] = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
const DUST: Color32 = Color32::from_rgb(216, 200, 164);

/// A building's place on the screen.
#[derive(Clone, Copy)]
pub struct Premises {
    pub(super) purpose: Purpose,
    plot: Rect,
    colour: Color32,
}

/// How far a step that runs from one moment to another has got, from 0 to 1.
fn step(progress: f32, from: f32, to: f32) -> f32 {
    ((progress - from) / (to - from)).clamp(0.0, 1.0)
}

impl Premises {
    /// A building on a plot given in points, wearing a colour.
    pub fn new(purpose: Purpose, plot: Rect, colour: Color32) -> Self {
        Self { purpose, plot, colour }
    }

    /// Where a point of the art is on the screen.
    pub fn place(&self, at: Vec2) -> Pos2 {
        self.plot.center() + at * self.plot.size() / 200.0
    }

    /// A length of the art, in points.
    pub fn points(&self, length: f32) -> f32 {
        length * self.plot.size().min_elem() / 200.0
    }

    /// A picture at a point of the art, in the building's colour.
    pub(super) fn picture(&self, picture: Picture, at: Vec2, side: f32) -> Sprite {
        Sprite::new(picture, self.place(at), self.points(side), self.colour)
    }

    /// The same, by its name.
    pub fn part(&self, name: &str, at: Vec2, side: f32) -> Sprite {
        self.picture(Picture::named(name), at, side)
    }

    /// The same in another colour.
    pub fn tinted(&self, name: &str, at: Vec2, side: f32, colour: Color32) -> Sprite {
        Self { colour, ..*self }.part(name, at, side)
    }

    /// A picture drawn over the plot, or over a share of it each way.
    fn sheet(&self, picture: Picture, share: Vec2) -> Sprite {
        let size = self.plot.size() * share * SHEET / 200.0;
        Sprite::new(picture, self.plot.center(), size.x, self.colour).narrowed(size.y / size.x)
    }

    /// One of the pictures that fit any plot.
    fn cover(&self, name: &str) -> Sprite {
        self.sheet(Picture::named(name), Vec2::ONE)
    }

    fn roofs(&self, share: Vec2) -> Sprite {
        self.sheet(Picture::building(self.purpose), share)
    }

    /// Half the length of its shadow. The small buildings are the taller for their plots.
    fn height(&self) -> f32 {
        if matches!(self.purpose, Purpose::Command | Purpose::Factory) { 12.0 } else { 18.0 }
    }

    /// The shadow of roofs that have risen so far, drawn out from their foot.
    fn shadow(&self, roofs: Sprite, risen: f32) -> [Sprite; 2] {
        [1.0, 2.0].map(|steps| {
            let mut shadow = roofs.lit(0.0).faded(0.2 * risen);
            shadow.at += vec2(0.6, 0.8) * self.points(self.height()) * steps * risen;
            shadow
        })
    }

    /// The earth that is trodden bare round its plot.
    pub fn apron(&self, earth: Color32) -> Sprite {
        Self { colour: earth, ..*self }.sheet(Picture::named("apron"), Vec2::splat(1.36))
    }

    /// Adds it as it stands.
    pub fn stand(&self, bustle: &Bustle, to: &mut Vec<Sprite>) {
        let roofs = self.roofs(Vec2::ONE);
        to.push(self.cover("foundation").lit(bustle.light.min(1.0)));
        to.extend(self.shadow(roofs, 1.0));
        to.push(roofs.lit(bustle.light));
        self.fit(bustle, 1.0, to);
    }

    /// Adds it part of the way from its crawler, at 0, to standing, at 1. Legs reach for the corners,
    /// the foundation slides out, and the roofs open over the `crawler` between two gantries.
    pub fn unfold(&self, progress: f32, bustle: &Bustle, crawler: &[Sprite], to: &mut Vec<Sprite>) {
        let eased = |from, to| cubic_in_out(step(progress, from, to));
        let opened = |first: f32, least: f32| {
            let shares = vec2(eased(first, first + 0.16), eased(first + 0.14, first + 0.3));
            Vec2::splat(least) + shares * (1.0 - least)
        };
        let (slab, reach) = (opened(0.1, 0.2), eased(0.0, 0.12) * 86.0);
        for corner in CORNERS.into_iter().filter(|_| progress < 0.4) {
            let ends = [Vec2::ZERO, corner * reach].map(|end| self.place(end));
            let leg = Sprite::between(Picture::named("gantry"), ends, self.points(130.0), DUST);
            to.extend([leg, self.part("reactor", corner * reach, 24.0)]);
        }
        to.push(self.sheet(Picture::named("foundation"), slab).lit(bustle.light.min(1.0)));
        let stirred = step(progress, 0.08, 0.14) - step(progress, 0.38, 0.48);
        for n in (0..16u8).map(f32::from).filter(|_| stirred > 0.0) {
            let (age, way) = ((bustle.beat * 0.025 + n * 0.37).fract(), Vec2::angled(n * 2.4));
            let at = way / way.abs().max_elem() * slab * (96.0 + age * 22.0);
            let cloud = self.tinted("puff", at, 30.0 + age * 44.0, DUST);
            to.push(cloud.faded(stirred * 2.8 * age * (1.0 - age)));
        }

        let gone = step(progress, 0.5, 0.62);
        to.extend(crawler.iter().filter(|_| gone < 1.0).map(|part| part.faded(1.0 - gone)));
        let (spread, risen) = (opened(0.42, 0.3), eased(0.5, 0.9));
        if progress > 0.38 {
            let roofs = self.roofs(spread * (0.92 + risen * 0.08));
            to.extend(self.shadow(roofs, risen));
            let light = bustle.light * (0.62 + risen * 0.38);
            to.push(roofs.lit(light).faded(step(progress, 0.38, 0.44)));
        }
        if progress > 0.86 {
            self.fit(bustle, back_out(step(progress, 0.86, 0.98)), to);
        }
        let rigged = step(progress, 0.38, 0.44) - step(progress, 0.9, 0.97);
        self.rig_up(spread, bustle.beat, rigged, to);
    }

    /// Adds two gantries that weld their way over a share of its plot.
    pub fn rig_up(&self, spread: Vec2, beat: f32, opacity: f32, to: &mut Vec<Sprite>) {
        for (turn, pace) in [(0.0, 0.023), (FRAC_PI_2, 0.031)].into_iter().filter(|_| opacity > 0.0)
        {
            let at = Vec2::angled(turn).rot90() * spread * (beat * pace).sin() * 74.0;
            self.gantry((at, turn, 206.0), beat, [opacity; 2], to);
        }
    }

    /// The marks at its corners that show it to be selected.
    pub fn brackets(&self, colour: Color32) -> Sprite {
        Self { colour, plot: self.plot.expand(3.0), ..*self }.cover("brackets")
    }

    /// A block of its colour with its emblem, which can be read from however far.
    pub fn token(&self, light: f32) -> [Sprite; 2] {
        let (at, side) = (self.plot.center(), self.plot.size().max_elem().max(9.0) * 1.1);
        let emblem = Sprite::new(Picture::building_emblem(self.purpose), at, side * 0.78, DUST);
        [
            Sprite::new(Picture::named("tile"), at, side, self.colour).lit(light),
            emblem.lit(if self.colour.intensity() > 0.6 { 0.1 } else { light }),
        ]
    }

    /// Its picture at rest, for a button or a card.
    pub fn portrait(&self) -> Vec<Sprite> {
        let mut sprites = vec![self.cover("foundation"), self.roofs(Vec2::ONE)];
        self.fit(&Bustle::RESTING, 1.0, &mut sprites);
        sprites
    }

    /// Adds what it would look like, see-through and all in one tint.
    pub fn ghost(&self, tint: Color32, to: &mut Vec<Sprite>) {
        let plan = Self { colour: tint, ..*self };
        to.push(plan.cover("blueprint"));
        let parts = plan.portrait().into_iter().skip(1);
        to.extend(parts.map(|part| part.traced().faded(part.opacity() * 0.75)));
    }
}
