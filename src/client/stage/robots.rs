//! Robots and their wrecks as sprites. Robots are eased from place to place as soldiers are.

use super::troops::{Shown, between, quirk};
use super::{Moment, radians};
use crate::client::art::{Picture, seat_colour};
use crate::client::camera::Camera;
use crate::client::gfx::{Scene, Sprite};
use crate::client::rig::{Rig, Stance, light};
use crate::client::theme::{ALARM, GOLD, GREEN, INK, SHIELD};
use crate::math::{Angle, Fine, SLIVER, UNIT};
use crate::rules::{Figures, HullType, Model, TICKS_PER_SECOND};
use crate::sim::{Event, RobotView, SquadId, SquadView, Status, View, Weapon};
use egui::{Color32, Pos2, Vec2, vec2};
use std::collections::{BTreeMap, HashMap};
use std::f32::consts::TAU;

/// Below this radius in points a robot is only its hull, and below the second a dot.
const HULLS: f32 = 5.0;
const DOTS: f32 = 3.5;
/// Ticks that a barrel takes to run out again, that a shield shines, and that a wreck smokes.
pub(super) const KICK: f32 = 9.0;
const FLASH: f32 = 9.0;
const SMOULDER: f32 = 420.0;
const DUST: Color32 = Color32::from_rgb(216, 200, 164);
const SMOKE: Color32 = Color32::from_rgb(52, 48, 46);
const EMBER: Color32 = Color32::from_rgb(255, 130, 30);
const TRACTOR: Color32 = Color32::from_rgb(156, 245, 200);

/// A robot as it was last drawn.
#[derive(Clone, Copy, Default)]
struct Drawn {
    shown: Shown,
    /// In radii.
    travelled: f32,
    /// The tick at which each barrel last fired.
    shots: [Option<u32>; 3],
    /// That of its seat, once it has been seen to fire.
    colour: Option<Color32>,
}

/// A squad as it was last drawn.
struct Look {
    /// What the rig was made for. A rollback can give a squad's id to another.
    figures: Figures,
    rig: Rig,
    /// The robot that the banner hangs over: about the topmost, so that it hides none.
    bearer: u32,
}

/// What is remembered between frames.
#[derive(Default)]
pub(super) struct Robots {
    drawn: Vec<Drawn>,
    looks: BTreeMap<SquadId, Look>,
    /// For the robots that have just fired: each barrel's end on the screen.
    pub(super) muzzles: HashMap<u32, [Pos2; 3]>,
    /// How many are in this frame.
    pub(super) count: usize,
}

/// What stays the same for every robot in a frame.
pub(super) struct Brush<'a> {
    pub(super) moment: &'a Moment<'a>,
    pub(super) camera: &'a Camera,
    /// The frame's number, and the ticks since the last one.
    pub(super) frame: u16,
    pub(super) ticks: f32,
    /// The share of a gap that this frame leaves.
    pub(super) left: f32,
    /// Ticks played, as a small number.
    pub(super) beat: f32,
}

/// One robot in one frame.
struct Body<'a> {
    robot: RobotView,
    model: &'a Model,
    at: Pos2,
    /// In points.
    radius: f32,
    stance: Stance,
}

/// What share of a whole an amount is; 1 if there is no whole.
pub fn share(amount: Fine, whole: Fine) -> f32 {
    if whole > 0 { amount.to_num::<f32>() / whole.to_num::<f32>() } else { 1.0 }
}

fn sprite(name: &str, at: Pos2, side: f32, colour: Color32) -> Sprite {
    Sprite::new(Picture::named(name), at, side, colour)
}

/// An angle between two ticks, in radians.
fn swung(from: Angle, to: Angle, blend: f32) -> f32 {
    radians(from) + from.turn_to(to) as f32 * (TAU / 65536.0) * blend
}

impl Body<'_> {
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

    /// Its ore and scrap, which float behind it on a beam.
    fn tow(&self, scale: f32, layer: &mut Vec<Sprite>) {
        let (cargo, mut behind) = (self.robot.cargo, 1.0);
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
    }

    /// Its shield while that takes a hit, and bars for what is not full.
    fn report(&self, moment: &Moment, ringed: bool, layer: &mut Vec<Sprite>) {
        let (figures, robot) = (&self.model.figures, &self.robot);
        let shield = share(robot.shield, figures.shield_capacity);
        let tone = ALARM.lerp_to_gamma(SHIELD, (shield * 4.0 - 0.6).clamp(0.0, 1.0));
        if let Some(age) =
            robot.hit.map(|hit| moment.age(hit).max(0.0) / FLASH).filter(|&age| age < 1.0)
        {
            let bubble = sprite("bubble", self.at, self.radius * (2.9 + age * 0.2), tone);
            layer.push(bubble.faded((1.0 - age) * 0.85));
        }
        let battery = (figures.battery_capacity > 0).then_some((self.stance.battery, GREEN));
        let bars = [(shield, tone)].into_iter().chain(battery);
        let bars = bars.filter(|&(share, _)| ringed || share < 0.97);
        let (width, bar) = ((self.radius * 1.5).clamp(14.0, 60.0), Picture::named("bar"));
        for ((share, colour), row) in bars.zip([0.0, 5.0]) {
            let left = self.at + vec2(-width / 2.0, self.radius * 1.2 + 4.0 + row);
            let span = |from: f32, to: f32| [left + vec2(from, 0.0), left + vec2(to, 0.0)];
            layer.push(Sprite::between(bar, span(-1.0, width + 1.0), 5.0, INK));
            layer.push(Sprite::between(bar, span(0.0, width * share.min(1.0)), 3.0, colour));
        }
    }
}

impl Robots {
    fn drawn(all: &mut Vec<Drawn>, index: u32) -> &mut Drawn {
        let index = index as usize;
        all.resize(all.len().max(index + 1), Drawn::default());
        &mut all[index]
    }

    /// Takes in the shots that have been fired by a view's tick.
    pub(super) fn note(&mut self, events: &[Event], view: View) {
        let mut strangers = false;
        for event in events {
            if let Event::Beam { robot, weapon: Weapon::Barrel(n), .. } = *event {
                let drawn = Self::drawn(&mut self.drawn, robot);
                drawn.shots[usize::from(n)] = Some(view.tick().saturating_sub(1));
                strangers |= drawn.colour.is_none();
            }
        }
        for squad in strangers.then(|| view.squads()).into_iter().flatten() {
            for robot in squad.robots() {
                Self::drawn(&mut self.drawn, robot.index).colour =
                    Some(seat_colour(squad.id().seat));
            }
        }
    }

    /// The colour of a robot that has fired, unless it did so out of sight.
    pub(super) fn colour(&self, robot: u32) -> Option<Color32> {
        self.drawn.get(robot as usize)?.colour
    }

    /// Starts a frame, by drawing the wrecks.
    pub(super) fn begin(&mut self, brush: &Brush, scene: &mut Scene) {
        self.muzzles.clear();
        self.count = 0;
        let (camera, moment) = (brush.camera, brush.moment);
        let burns = moment.view.rules().hits.wreck_burns.to_num::<f32>() * TICKS_PER_SECOND as f32;
        for wreck in moment.view.wrecks() {
            let (at, metres) =
                (camera.to_screen(wreck.outline.at), wreck.outline.radius.to_num::<f32>());
            let (radius, age) =
                (metres.max(1.0) * camera.scale(), moment.age(wreck.since).max(0.0));
            if radius < DOTS || !camera.screen().expand(radius * 5.0).contains(at) {
                continue;
            }
            let luck = quirk((wreck.outline.at.x + wreck.outline.at.y).to_bits() as u32);
            let heat = (1.0 - age / SMOULDER).max(0.0);
            let glow = INK
                .lerp_to_gamma(EMBER, heat * (0.8 + 0.2 * (brush.beat * 0.5 + luck * 9.0).sin()));
            let left = if burns > 0.0 { ((burns - age) / 60.0).clamp(0.3, 1.0) } else { 1.0 };
            // That of a siege engine holds one cell, and is drawn with the ground.
            if metres >= 1.0 {
                scene
                    .lying
                    .push(sprite("hulk", at, radius * 2.6, glow).turned(luck * TAU).faded(left));
            }
            for n in (0..5u8).filter(|_| heat > 0.0 && radius > HULLS).map(f32::from) {
                let risen = (brush.beat * 0.014 + n / 5.0 + luck).fract();
                let cloud = sprite(
                    "puff",
                    at + vec2(1.1, -2.6) * radius * risen,
                    radius * (0.9 + risen * 2.0),
                    SMOKE,
                );
                scene
                    .flying
                    .push(cloud.faded(heat.sqrt() * 2.2 * risen.sqrt() * (1.0 - risen) * 0.7));
            }
        }
    }

    /// Draws a squad's robots. Gives their middle and the place of the one that bears the banner,
    /// in metres.
    pub(super) fn draw_squad(
        &mut self,
        brush: &Brush,
        (squad, model): (SquadView, &Model),
        ringed: bool,
        scene: &mut Scene,
    ) -> [[f64; 2]; 2] {
        let (camera, moment, figures) = (brush.camera, brush.moment, &model.figures);
        let lay_out = || Look { figures: *figures, rig: Rig::of(&model.design), bearer: u32::MAX };
        let look = self.looks.entry(squad.id()).or_insert_with(lay_out);
        if look.figures != *figures {
            *look = lay_out();
        }
        let (rig, colour, metres) =
            (&look.rig, seat_colour(squad.id().seat), figures.radius.to_num::<f32>());
        let (radius, origin, blend) =
            (metres * camera.scale(), camera.to_screen(squad.centre()), moment.blend);
        let reach = brush.ticks * (0.3 + figures.speed.to_num::<f32>() * 0.25) * UNIT as f32;
        let earlier =
            moment.before.squad(squad.id()).filter(|was| was.mustered() == squad.mustered());
        let (mut sum, screen) = (Vec2::ZERO, camera.screen().expand(radius * 4.0));

        let (pairs, mut top) =
            (squad.robots().zip(earlier.unwrap_or(squad).robots()), (f32::MAX, 0, origin));
        for (robot, was) in pairs.filter(|(robot, _)| robot.status != Status::Lost) {
            let drawn = Self::drawn(&mut self.drawn, robot.index);
            let (place, carried) =
                (between(was.at, robot.at, blend), matches!(robot.status, Status::Carried(_)));
            let reach = if carried { brush.ticks * UNIT as f32 } else { reach };
            let at = camera.project(drawn.shown.follow(
                place,
                robot.heading,
                brush.frame,
                reach,
                brush.left,
            ));
            sum += at - origin;
            let depth = at.y + (at.x - origin.x).abs() * 0.3
                - radius * f32::from(robot.index == look.bearer);
            if depth < top.0 {
                top = (depth, robot.index, at);
            }
            if !screen.contains(at) {
                continue;
            }
            self.count += 1;
            let aloft = carried || squad.flies();
            let (heading, dark) = (radians(drawn.shown.facing), robot.status == Status::Dark);
            let hull = rig.hull(at, radius, colour, heading);
            if radius < HULLS {
                let colour = if ringed { colour.lerp_to_gamma(GOLD, 0.5) } else { colour };
                let dot = sprite("dot", at, (radius * 2.8).max(4.0), colour);
                let figure =
                    if radius < DOTS { dot } else { rig.hull(at, radius, colour, heading) };
                if aloft { &mut scene.aloft } else { &mut scene.driving }
                    .push(figure.lit(if radius < DOTS { 1.0 } else { light(radius, dark) }));
                continue;
            }

            let step = robot.at - was.at;
            let gone = vec2(step.x.to_num(), step.y.to_num()).dot(Vec2::angled(heading));
            let turned = was.heading.turn_to(robot.heading).abs() as f32 * (TAU / 65536.0);
            drawn.travelled += (gone / metres + turned * 0.5) * brush.ticks * f32::from(!carried);
            let kick = |shot: Option<u32>| {
                shot.map_or(0.0, |tick| 1.0 - moment.age(tick).abs() / KICK).max(0.0)
            };
            let stance = Stance {
                heading,
                cannon: swung(was.cannon, robot.cannon, blend),
                launcher: swung(was.launcher, robot.launcher, blend),
                travelled: drawn.travelled,
                beat: brush.beat + quirk(robot.index) * 90.0,
                kicks: drawn.shots.map(kick),
                loaded: [0, 1, 2].map(|n| {
                    robot.charges[Weapon::Rail(n).index()] * 2 + SLIVER >= figures.missiles.shot
                }),
                battery: share(robot.battery, figures.battery_capacity),
                dark,
                mining: robot.cargo.mining,
                lamp: robot.lamp,
            };
            if stance.kicks != [0.0; 3] {
                let ends = [0, 1, 2].map(|n| at + rig.muzzle(n, heading, stance.cannon) * radius);
                self.muzzles.insert(robot.index, ends);
            }

            // Height shows as the distance to the shadow.
            let bob = 1.0 + (stance.beat * 0.09).sin() * 0.08;
            let height = if aloft && !dark { if carried { 1.1 } else { 3.4 * bob } } else { 0.55 };
            let mut shadow = hull.lit(0.0).faded(if aloft { 0.26 } else { 0.36 });
            shadow.at += vec2(0.6, 0.8) * height * camera.scale();
            scene.lying.push(shadow);
            if ringed {
                scene
                    .lying
                    .push(sprite("halo", at, radius * 3.4, GOLD).turned(heading + TAU / 8.0));
            }
            let body = Body { robot, model, at, radius, stance };
            body.raise_dust(scene);
            let layer = if aloft { &mut scene.aloft } else { &mut scene.driving };
            if carried {
                layer.push(sprite("puff", at, radius * 3.6, TRACTOR).faded(0.6));
            }
            body.tow(camera.scale(), layer);
            rig.dress(at, if carried { radius * 0.85 } else { radius }, colour, &stance, layer);
            body.report(moment, ringed, if aloft { &mut scene.aloft } else { &mut scene.flying });
        }
        look.bearer = top.1;
        [origin + sum / f32::from(squad.alive()), top.2].map(|at| camera.unproject(at))
    }
}
