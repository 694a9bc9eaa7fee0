//! One robot or one wreck as sprites, with its shadow, its dust, its cargo and its shield.

use super::Moment;
use super::robots::{Brush, share};
use super::structure::{GIRTH, soundness};
use super::troops::quirk;
use crate::client::art::Picture;
use crate::client::gfx::{Scene, Sprite};
use crate::client::rig::{Rig, Stance, light, worm};
use crate::client::theme::{ALARM, GOLD, GREEN, INK, SHIELD};
use crate::rules::{HullType, Model, TICKS_PER_SECOND};
use crate::sim::{RobotView, Status};
use egui::{Color32, Pos2, Vec2, vec2};
use std::f32::consts::TAU;

/// Below this radius in points a robot is only its hull, and below the second a dot.
const HULLS: f32 = 5.0;
const DOTS: f32 = 3.5;
/// Ticks that a shield shines, and that a wreck smokes.
const FLASH: f32 = 9.0;
const SMOULDER: f32 = 420.0;
const DUST: Color32 = Color32::from_rgb(216, 200, 164);
pub(super) const SMOKE: Color32 = Color32::from_rgb(52, 48, 46);
pub(super) const EMBER: Color32 = Color32::from_rgb(255, 130, 30);
const TRACTOR: Color32 = Color32::from_rgb(156, 245, 200);

/// One robot in one frame.
pub(super) struct Body<'a> {
    pub(super) robot: &'a RobotView,
    pub(super) model: &'a Model,
    pub(super) rig: &'a Rig,
    pub(super) at: Pos2,
    /// In points.
    pub(super) radius: f32,
    pub(super) colour: Color32,
    pub(super) stance: Stance,
    /// Whether it is selected.
    pub(super) ringed: bool,
    /// For a crawler, which has no shield: the share of its mass that is left.
    pub(super) sound: Option<f32>,
}

fn sprite(name: &str, at: Pos2, side: f32, colour: Color32) -> Sprite {
    Sprite::new(Picture::named(name), at, side, colour)
}

impl Body<'_> {
    /// Adds it to a scene, in as much detail as its size is worth.
    pub(super) fn draw(&self, brush: &Brush, scene: &mut Scene) {
        let Self { rig, at, radius, colour, ref stance, .. } = *self;
        let carried = matches!(self.robot.status, Status::Carried(_));
        let (aloft, scale) = (carried || self.model.design.hull.kind.flies(), brush.camera.scale());
        if radius < HULLS {
            let colour = if self.ringed { colour.lerp_to_gamma(GOLD, 0.5) } else { colour };
            let figure = match radius < DOTS {
                true => sprite("dot", at, (radius * 2.6).max(4.0), colour),
                false => {
                    rig.hull(at, radius, colour, stance.heading).lit(light(radius, stance.dark))
                }
            };
            return if aloft { &mut scene.aloft } else { &mut scene.driving }.push(figure);
        }

        // Height shows as the distance to the shadow, in metres.
        let height = match self.robot.status {
            Status::Working if aloft => 3.4 + (stance.beat * 0.09).sin() * 0.3,
            Status::Carried(_) => 1.1,
            _ => 0.55,
        };
        let shadow = rig.hull(at + vec2(0.6, 0.8) * height * scale, radius, colour, stance.heading);
        scene.lying.push(shadow.lit(0.0).faded(if aloft { 0.26 } else { 0.36 }));
        let halo = || sprite("halo", at, radius * 3.4, GOLD).turned(stance.heading + TAU / 8.0);
        scene.lying.extend(self.ringed.then(halo));
        self.raise_dust(scene);

        let layer = if aloft { &mut scene.aloft } else { &mut scene.driving };
        layer.extend(carried.then(|| sprite("puff", at, radius * 3.6, TRACTOR).faded(0.6)));
        self.tow(brush, layer);
        rig.dress(at, if carried { radius * 0.85 } else { radius }, colour, stance, layer);
        self.report(brush.moment, if aloft { &mut scene.aloft } else { &mut scene.flying });
    }

    /// A place on it, in radii ahead and to the right.
    fn place(&self, ahead: f32, right: f32) -> Pos2 {
        self.at
            + egui::emath::Rot2::from_angle(self.stance.heading) * vec2(ahead, right) * self.radius
    }

    /// The dust of its going and its digging.
    fn raise_dust(&self, scene: &mut Scene) {
        let (hull, beat) = (self.model.design.hull.kind, self.stance.beat);
        if self.robot.moving && !matches!(hull, HullType::Walker | HullType::Helicopter) {
            let tone = if hull.floats() { Color32::WHITE } else { DUST };
            for n in 0..4u8 {
                let age = (beat * 0.045 + f32::from(n) / 4.0).fract();
                let at = self.place(-0.9 - age * 1.3, if n % 2 == 0 { 0.7 } else { -0.7 });
                let cloud = sprite("puff", at, self.radius * (0.7 + age * 1.1), tone);
                scene.lying.push(cloud.faded(2.0 * age * (1.0 - age)));
            }
        }
        for n in (0..6u8).filter(|_| self.stance.mining).map(f32::from) {
            let age = (beat * 0.06 + n / 6.0).fract();
            let at = self.place(1.6, 0.0) + Vec2::angled(n * 2.4) * self.radius * age;
            scene
                .flying
                .push(sprite("puff", at, self.radius * (0.5 + age), DUST).faded(0.7 - age * 0.7));
            scene.flying.push(
                sprite("ore", at, self.radius * 0.3, DUST).turned(n + age * 5.0).faded(1.0 - age),
            );
        }
    }

    /// Its ore, scrap and worms, which float behind it on a beam.
    fn tow(&self, brush: &Brush, layer: &mut Vec<Sprite>) {
        let (cargo, scale, mut behind) = (self.robot.cargo, brush.camera.scale(), 1.0);
        if cargo.mass() > 0 {
            let ends = [self.place(-0.4, 0.0), self.place(-1.9, 0.0)];
            layer.push(
                Sprite::between(Picture::named("beam"), ends, self.radius * 0.7, TRACTOR)
                    .faded(0.4),
            );
        }
        for (picture, mass) in
            [("ore", cargo.ore), ("hulk", cargo.scrap)].into_iter().filter(|load| load.1 > 0)
        {
            let side = (0.8 + mass.to_num::<f32>().cbrt() * 0.6) * scale;
            let sway = (self.stance.beat * 0.08 + behind).sin();
            let at = self.place(-behind - side / self.radius * 0.6, sway * 0.08);
            behind += side / self.radius;
            layer.push(sprite("puff", at, side * 1.6, TRACTOR).faded(0.55));
            layer.push(sprite(picture, at, side, SMOKE).turned(self.stance.beat * 0.01));
        }
        let worms = share(cargo.worms, brush.moment.view.rules().economy.worms.mass.into());
        for n in (0..worms.round().min(4.0) as u8).map(f32::from) {
            let (girth, beat) = (GIRTH * scale, self.stance.beat);
            let at = self.place(-behind - (n + 0.6) * girth * 2.6 / self.radius, 0.0);
            let coil = |back: f32| at + Vec2::angled(beat * 0.04 + n - back * 1.2) * girth * 0.8;
            layer.push(sprite("puff", at, girth * 5.0, TRACTOR).faded(0.55));
            worm(coil, girth, beat, self.colour, layer);
        }
    }

    /// Its shield while that takes a hit, and bars for what is not full.
    fn report(&self, moment: &Moment, layer: &mut Vec<Sprite>) {
        let (figures, robot) = (&self.model.figures, &self.robot);
        let shield = share(robot.shield, figures.shield_capacity);
        let tone = ALARM.lerp_to_gamma(SHIELD, (shield * 4.0 - 0.6).clamp(0.0, 1.0));
        if let Some(age) =
            robot.hit.map(|hit| moment.age(hit).max(0.0) / FLASH).filter(|&age| age < 1.0)
        {
            let (name, tone) =
                if self.sound.is_some() { ("puff", EMBER) } else { ("bubble", tone) };
            let bubble = sprite(name, self.at, self.radius * (2.9 + age * 0.2), tone);
            layer.push(bubble.faded((1.0 - age) * 0.85));
        }
        let battery = (figures.battery_capacity > 0).then_some((self.stance.battery, GREEN));
        let first = self.sound.map_or((shield, tone), |left| (left, soundness(left)));
        let shown = [first].into_iter().chain(battery);
        let shown = shown.filter(|&(share, _)| self.ringed || share < 0.97);
        let top = self.at + vec2(0.0, self.radius * 1.2 + 4.0);
        bars(top, (self.radius * 1.5).clamp(14.0, 60.0), shown, layer);
    }
}

/// Adds bars of a width in points, each filled to a share with a colour, from a point downwards.
pub(super) fn bars(
    top: Pos2,
    width: f32,
    shares: impl Iterator<Item = (f32, Color32)>,
    layer: &mut Vec<Sprite>,
) {
    for ((share, colour), row) in shares.zip([0.0, 5.0]) {
        let (left, bar) = (top + vec2(-width / 2.0, row), Picture::named("bar"));
        let span = |from: f32, to: f32| [left + vec2(from, 0.0), left + vec2(to, 0.0)];
        layer.push(Sprite::between(bar, span(-1.0, width + 1.0), 5.0, INK).solid());
        layer.push(Sprite::between(bar, span(0.0, width * share.min(1.0)), 3.0, colour).solid());
    }
}

/// Adds the wrecks to a scene. They cool, and fade as their time runs out.
pub(super) fn draw_wrecks(brush: &Brush, scene: &mut Scene) {
    let (camera, moment) = (brush.camera, brush.moment);
    let burns = moment.view.rules().hits.wreck_burns.to_num::<f32>() * TICKS_PER_SECOND as f32;
    for wreck in moment.view.wrecks() {
        let (at, metres) =
            (camera.to_screen(wreck.outline.at), wreck.outline.radius.to_num::<f32>());
        let (radius, age) = (metres.max(1.0) * camera.scale(), moment.age(wreck.since).max(0.0));
        if radius < DOTS || !camera.screen().expand(radius * 5.0).contains(at) {
            continue;
        }
        let luck = quirk((wreck.outline.at.x + wreck.outline.at.y).to_bits() as u32);
        let heat = (1.0 - age / SMOULDER).max(0.0);
        let glow =
            INK.lerp_to_gamma(EMBER, heat * (0.8 + 0.2 * (brush.beat * 0.5 + luck * 9.0).sin()));
        let left = if burns > 0.0 { ((burns - age) / 60.0).clamp(0.3, 1.0) } else { 1.0 };
        // That of a siege engine holds one cell, and is drawn with the ground.
        if metres >= 1.0 {
            scene.lying.push(sprite("hulk", at, radius * 2.6, glow).turned(luck * TAU).faded(left));
        }
        for n in (0..5u8).filter(|_| heat > 0.0 && radius > HULLS).map(f32::from) {
            let risen = (brush.beat * 0.014 + n / 5.0 + luck).fract();
            let cloud = sprite(
                "puff",
                at + vec2(1.1, -2.6) * radius * risen,
                radius * (0.9 + risen * 2.0),
                SMOKE,
            );
            scene.flying.push(cloud.faded(heat.sqrt() * 2.2 * risen.sqrt() * (1.0 - risen) * 0.7));
        }
    }
}
