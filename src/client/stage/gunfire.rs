//! What robots' weapons look like: beams, shocks, missiles with their trails, and explosions.

use super::Moment;
use super::robots::{KICK, Robots};
use super::ruins::Ruin;
use super::troops::quirk;
use crate::client::art::{Picture, seat_colour};
use crate::client::camera::Camera;
use crate::client::gfx::{Scene, Sprite};
use crate::math::{Vec2, fx, ratio};
use crate::sim::{Event, Rocket, View, Weapon};
use egui::{Color32, Pos2, vec2};
use std::collections::{BTreeMap, VecDeque};

/// Ticks that an explosion and a missile's trail last.
const BLAST: f32 = 44.0;
const TRAIL: u32 = 22;
/// Below this many points a metre, only the brightest part of each effect is drawn.
const FAR: f32 = 3.0;
const HOT: Color32 = Color32::from_rgb(255, 190, 70);
const ARC: Color32 = Color32::from_rgb(150, 215, 255);
const SMOKE: Color32 = Color32::from_rgb(58, 52, 50);
const VAPOUR: Color32 = Color32::from_rgb(240, 238, 232);

/// The pictures, looked up once in a frame.
struct Kit<'a> {
    camera: &'a Camera,
    beam: Picture,
    flare: Picture,
    fire: Picture,
    wave: Picture,
    shard: Picture,
    puff: Picture,
}

/// The events that still show, and where missiles have been.
#[derive(Default)]
pub(super) struct Gunfire {
    /// Each with the tick at which it was first seen.
    recent: Vec<(Event, u32)>,
    /// For each missile by its number, its latest places and their ticks.
    trails: BTreeMap<u32, VecDeque<(Vec2, u32)>>,
}

/// The ticks for which an event shows.
fn life(event: &Event) -> f32 {
    match event {
        Event::Beam { .. } => KICK,
        Event::Blast { .. } => BLAST,
        Event::ShotDown { .. } | Event::Collision { .. } => BLAST / 2.0,
        _ => 0.0,
    }
}

/// Where a missile was a tick ago and where it is. Those of a salvo follow one line, so each is
/// shown a little to one side of it.
fn last_step(rocket: &Rocket) -> [Vec2; 2] {
    let aside =
        rocket.velocity.right().with_length(ratio(4, 5)) * fx((rocket.number % 3) as i32 - 1);
    [rocket.at - rocket.step() + aside, rocket.at + aside]
}

impl Kit<'_> {
    fn beam(&self, ends: [Pos2; 2], colour: Color32, age: f32, layer: &mut Vec<Sprite>) {
        let (scale, left) = (self.camera.scale().max(FAR), 1.0 - age);
        let glow = colour.lerp_to_gamma(Color32::WHITE, 0.25);
        layer.push(
            Sprite::between(self.beam, ends, scale * (0.25 + 0.75 * left), glow)
                .faded((left * 1.5).min(1.0)),
        );
        if self.camera.scale() > FAR {
            let angle = (ends[1] - ends[0]).angle();
            layer.push(Sprite::new(self.flare, ends[0], scale * 3.0 * left, glow).turned(angle));
            layer.push(
                Sprite::new(self.flare, ends[1], scale * 3.6 * left.sqrt(), HOT)
                    .turned(angle + age),
            );
        }
    }

    /// A shock: a crooked line that takes another way on every other tick.
    fn arc(&self, [from, to]: [Pos2; 2], seed: u32, age: f32, layer: &mut Vec<Sprite>) {
        let (scale, across) = (self.camera.scale(), (to - from).normalized().rot90());
        let from = from.lerp(to, 0.3);
        let point = |n: u32| {
            let kink = if n.is_multiple_of(5) {
                0.0
            } else {
                quirk((seed + n).wrapping_mul(seed | 1) >> 2) - 0.5
            };
            from.lerp(to, n as f32 / 5.0) + across * kink * scale * 1.5
        };
        let left = (2.0 - 2.0 * age).min(1.0);
        layer.extend((0..5).map(|n| {
            Sprite::between(self.beam, [point(n), point(n + 1)], scale * 0.55, ARC).faded(left)
        }));
        layer.push(Sprite::new(self.flare, to, scale * 2.6, ARC).turned(seed as f32).faded(left));
    }

    /// A flash, a ring, fire that turns to smoke, and splinters. `radius` is in metres.
    fn blast(&self, at: Pos2, radius: f32, seed: u32, age: f32, layer: &mut Vec<Sprite>) {
        let (size, spread) = (radius * self.camera.scale(), 1.0 - (1.0 - age).powi(5));
        let clouds = if self.camera.scale() > FAR { 6 } else { 1 };
        // The golden angle scatters them with no two alike.
        let ways =
            (0..clouds).map(|n| (n as f32, egui::Vec2::angled((n + seed % 16) as f32 * 2.4)));
        for (n, way) in ways.clone() {
            let drift = way * size * spread * n * 0.13 + vec2(0.3, -0.7) * size * age;
            let cloud = Sprite::new(self.puff, at + drift, size * (0.9 + spread * 0.9), SMOKE);
            layer.push(cloud.faded((age * 6.0).min(1.0 - age) * 0.65));
        }
        if age > 0.5 {
            return;
        }
        let (burnt, left) = (age * 2.0, 1.0 - age * 2.0);
        layer.push(Sprite::new(self.wave, at, size * 3.4 * spread, VAPOUR).faded(left * left));
        for (n, way) in ways.rev() {
            let side = size * (1.25 - n * 0.11) * (0.45 + spread * 0.75) * left.sqrt();
            let flame = Sprite::new(self.fire, at + way * size * spread * n * 0.12, side, HOT);
            layer
                .push(flame.turned(n + burnt).lit(1.15 - burnt * 0.5).faded((left * 3.0).min(1.0)));
            let shard = Sprite::new(
                self.shard,
                at - way * size * spread * (0.9 + n * 0.16),
                size * 0.2,
                HOT,
            );
            layer.push(shard.turned(n + burnt * 9.0).faded((left * 3.0).min(1.0)));
        }
        layer
            .push(Sprite::new(self.flare, at, size * 3.6, HOT).faded((1.0 - burnt * 4.0).max(0.0)));
    }

    /// The sparks of one hull against another.
    fn sparks(&self, at: Pos2, seed: u32, age: f32, layer: &mut Vec<Sprite>) {
        let (scale, spread) = (self.camera.scale(), 1.0 - (1.0 - age).powi(3));
        layer.push(
            Sprite::new(self.wave, at, scale * 8.0 * spread, VAPOUR).faded((1.0 - age).powi(2)),
        );
        for n in 0..9 {
            let way = egui::Vec2::angled((n + seed % 16) as f32 * 2.4)
                * scale
                * (2.0 + quirk(n + seed) * 3.0);
            let ends = [at + way * spread * (0.5 + age * 0.5), at + way * spread];
            layer.push(Sprite::between(self.beam, ends, scale * 0.4, HOT).faded(1.0 - age));
        }
        layer.push(Sprite::new(self.flare, at, scale * 6.0 * (1.0 - age * 2.5).max(0.0), HOT));
    }
}

impl Gunfire {
    /// Takes in what has happened by a view's tick.
    pub(super) fn note(&mut self, events: &[Event], view: View) {
        let tick = view.tick();
        self.recent.retain(|(event, seen)| (tick.abs_diff(*seen) as f32) < life(event));
        self.recent
            .extend(events.iter().filter(|event| life(event) > 0.0).map(|&event| (event, tick)));
        self.recent.extend(Ruin::among(events, view).flat_map(Ruin::blasts));
        for (_, rocket) in view.rockets() {
            let trail = self.trails.entry(rocket.number).or_default();
            if trail.back().is_none_or(|&(_, seen)| seen < tick) {
                trail.push_back((last_step(rocket)[0], tick));
            }
        }
        self.trails.retain(|_, trail| {
            while trail.pop_front_if(|&mut (_, seen)| seen + TRAIL < tick).is_some() {}
            !trail.is_empty()
        });
    }

    /// Adds it all to a scene whose robots are drawn.
    pub(super) fn draw(
        &self,
        moment: &Moment,
        camera: &Camera,
        robots: &Robots,
        scene: &mut Scene,
    ) {
        let [beam, flare, fire, wave, shard, puff] =
            ["beam", "flare", "fire", "wave", "shard", "puff"].map(Picture::named);
        let kit = Kit { camera, beam, flare, fire, wave, shard, puff };
        if camera.scale() < 0.9 {
            return;
        }
        self.draw_rockets(moment, &kit, scene);
        let (screen, layer) = (camera.screen().expand(camera.scale() * 20.0), &mut scene.flying);
        let shown = |at| Some(camera.to_screen(at)).filter(|&at| screen.contains(at));
        for &(event, seen) in self.recent.iter().filter(|(_, seen)| *seen <= moment.view.tick()) {
            let age = (moment.age(seen.saturating_sub(1)) / life(&event)).clamp(0.0, 1.0);
            match event {
                Event::Beam { robot, weapon, from, to } => {
                    let ends = [from, to].map(|end| camera.to_screen(end));
                    match weapon {
                        _ if !screen.intersects(egui::Rect::from_points(&ends)) => {}
                        Weapon::Barrel(n) => {
                            let muzzles = robots.muzzles.get(&robot);
                            let from = muzzles.map_or(ends[0], |muzzles| muzzles[usize::from(n)]);
                            kit.beam(
                                [from, ends[1]],
                                robots.colour(robot).unwrap_or(HOT),
                                age,
                                layer,
                            );
                        }
                        _ => kit.arc(ends, robot + moment.view.tick() / 2 * 7, age, layer),
                    }
                }
                Event::Blast { at, radius } if let Some(at) = shown(at) => {
                    kit.blast(at, radius.to_num(), seen, age, layer);
                }
                Event::ShotDown { at } if let Some(at) = shown(at) => {
                    kit.blast(at, 1.2, seen, age, layer)
                }
                Event::Collision { at } if let Some(at) = shown(at) => {
                    kit.sparks(at, seen, age, layer)
                }
                _ => {}
            }
        }
    }

    fn draw_rockets(&self, moment: &Moment, kit: &Kit, scene: &mut Scene) {
        let (camera, scale) = (kit.camera, kit.camera.scale());
        let screen = camera.screen().expand(scale * 8.0);
        for trail in self.trails.values().filter(|_| scale > FAR) {
            for (&(from, _), &(to, seen)) in trail.iter().zip(trail.iter().skip(1)) {
                let [start, end] = [from, to].map(|end| camera.to_screen(end));
                // A missile that a rollback or the fog has moved leaves no smoke on the way.
                if screen.contains(start) && from.within(to, fx(20)) {
                    let age = (moment.age(seen - 1) / TRAIL as f32).clamp(0.0, 1.0);
                    let ends = [start.lerp(end, -0.8), start.lerp(end, 1.8)];
                    let cloud = Sprite::between(kit.puff, ends, scale * (0.7 + age * 1.8), VAPOUR);
                    scene.flying.push(cloud.faded((1.0 - age).powi(2) * 0.7));
                }
            }
        }
        let (picture, length) = (Picture::named("rocket"), (scale * 2.2).max(9.0));
        for (squad, rocket) in moment.view.rockets() {
            let [from, to] = last_step(rocket).map(|at| camera.to_screen(at));
            let (at, way) = (from.lerp(to, moment.blend), (to - from).normalized());
            if screen.contains(at) {
                let body =
                    Sprite::new(picture, at, length, seat_colour(squad.seat)).turned(way.angle());
                let mut shadow = body.lit(0.0).faded(0.22);
                shadow.at += vec2(1.2, 1.6) * scale;
                scene.lying.push(shadow);
                let flame = Sprite::new(kit.flare, at - way * length * 0.6, length * 1.3, HOT);
                scene.flying.extend([flame.turned(way.angle()).narrowed(0.55), body]);
            }
        }
    }
}
