//! The parts of a building that move, shine and smoke, and where the art has room for each.

use super::Premises;
use crate::client::art::{Picture, Pose};
use crate::client::gfx::Sprite;
use crate::rules::{Purpose, Role};
use egui::emath::Rot2;
use egui::{Color32, Pos2, Vec2, vec2};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

const SOOT: Color32 = Color32::from_rgb(176, 174, 172);
const STEAM: Color32 = Color32::from_rgb(244, 244, 240);
const PLASMA: Color32 = Color32::from_rgb(110, 226, 255);
const MELT: Color32 = Color32::from_rgb(255, 150, 40);
/// How far a tower's gun reaches from its middle.
const MUZZLE: f32 = 144.0;

/// All about a standing building that changes its picture from moment to moment.
#[derive(Clone, Copy)]
pub struct Bustle {
    /// Ticks, counted from any moment. They stand still once it has shut down.
    pub beat: f32,
    /// Ticks of work, which its machinery keeps time by.
    pub worked: f32,
    /// How hard it is working, from 0 to 1.
    pub effort: f32,
    /// Whether its lamps are lit.
    pub live: bool,
    /// Multiplies its brightness.
    pub light: f32,
    /// The share of its store that is full.
    pub store: f32,
    /// The way its gun points, in radians.
    pub gun: f32,
    /// How many barrels that has.
    pub barrels: u16,
    /// How far each has kicked back, from 0 to 1.
    pub kicks: [f32; 3],
}

impl Bustle {
    /// Idle, with its lamps out.
    pub const RESTING: Self = Self {
        beat: 0.0,
        worked: 0.0,
        effort: 0.0,
        live: false,
        light: 1.0,
        store: 0.5,
        gun: -FRAC_PI_4,
        barrels: 2,
        kicks: [0.0; 3],
    };
}

/// One of a building's parts.
#[derive(Clone, Copy)]
enum Fitting {
    Still(&'static str),
    /// Turns by so many radians in a tick of work.
    Wheel(&'static str, f32),
    /// Turns whether or not there is work.
    Scanner,
    /// The red lamp.
    Beacon,
    /// Shines with work, and this brightly without.
    Glow(Color32, f32),
    Chimney(Color32),
    /// Swirls in a furnace.
    Melt,
    /// Grows with what is in store.
    Heap,
    /// Carries ore northwards.
    Belt,
    /// Sparks that circle a dome.
    Orbits,
    /// Sparks that leap to the middle from each corner.
    Arcs,
    /// Recruits at their drill.
    Recruits,
    Pennant,
    Gun,
}

/// A building's parts from the lowest up, each with its place and its side.
fn fittings(purpose: Purpose) -> &'static [(Fitting, [f32; 2], f32)] {
    use Fitting::*;
    match purpose {
        Purpose::Command => &[
            (Wheel("fan", 0.4), [62.0, 61.0], 29.0),
            (Scanner, [62.0, -61.0], 44.0),
            (Beacon, [0.0, -2.0], 56.0),
        ],
        Purpose::Factory => &[
            (Wheel("fan", 0.45), [-70.0, 2.0], 20.0),
            (Wheel("fan", 0.38), [-70.0, 28.0], 20.0),
            (Chimney(SOOT), [66.0, -69.0], 22.0),
            (Chimney(SOOT), [66.0, -42.0], 22.0),
        ],
        Purpose::Refinery => &[
            (Heap, [-37.0, 48.0], 88.0),
            (Belt, [-40.0, 20.0], 17.0),
            (Glow(MELT, 0.0), [-40.0, -48.0], 96.0),
            (Melt, [-40.0, -48.0], 54.0),
            (Chimney(SOOT), [2.0, -76.0], 30.0),
        ],
        Purpose::Power => &[
            (Glow(PLASMA, 0.0), [0.0, 0.0], 170.0),
            (Wheel("impeller", 0.16), [0.0, 0.0], 86.0),
            (Still("bolt"), [0.0, 0.0], 46.0),
            (Arcs, [0.0, 0.0], 66.0),
        ],
        Purpose::Research => &[
            (Glow(PLASMA, 0.0), [-20.0, -20.0], 90.0),
            (Wheel("dish", 0.02), [50.0, 50.0], 80.0),
            (Orbits, [-20.0, -20.0], 52.0),
        ],
        Purpose::Muster => &[
            (Recruits, [0.0, 38.0], 64.0),
            (Pennant, [0.0, -43.0], 50.0),
            (Chimney(STEAM), [55.0, -67.0], 22.0),
        ],
        Purpose::Tower => &[(Gun, [0.0, 0.0], 128.0)],
    }
}

/// The point of a tower's barrel that is so far out.
fn barrel(bustle: &Bustle, n: usize, out: f32) -> Vec2 {
    let across = n as f32 - (f32::from(bustle.barrels.min(3)) - 1.0) / 2.0;
    Rot2::from_angle(bustle.gun) * vec2(out, across * 25.0)
}

impl Premises {
    /// Adds its parts, grown to a share of their size.
    pub(super) fn fit(&self, bustle: &Bustle, grown: f32, to: &mut Vec<Sprite>) {
        let Bustle { beat, worked, effort, light, .. } = *bustle;
        for &(fitting, at, side) in fittings(self.purpose) {
            let (at, side) = (Vec2::from(at), side * grown);
            let part = |name| self.part(name, at, side).lit(light);
            match fitting {
                Fitting::Still(name) => to.push(part(name)),
                Fitting::Wheel(name, rate) => {
                    self.raise(part(name).turned(worked * rate - FRAC_PI_4), side * 0.06, to);
                }
                Fitting::Scanner => self.raise(part("radar").turned(beat * 0.04), 4.0, to),
                Fitting::Beacon if bustle.live => {
                    to.push(part("lamplight").faded(0.75 + (beat * 0.07).sin() * 0.25));
                }
                Fitting::Glow(colour, least) if bustle.live => {
                    let shine = least.max(effort) * (0.88 + (beat * 0.17).sin() * 0.12);
                    let heart = colour.lerp_to_gamma(Color32::WHITE, 0.55);
                    to.push(self.tinted("puff", at, side, colour).faded(shine));
                    to.push(self.tinted("puff", at, side * 0.5, heart).faded(shine));
                }
                Fitting::Melt if effort > 0.0 => {
                    to.push(part("fire").turned(worked * 0.05).faded(effort))
                }
                Fitting::Heap if bustle.store > 0.0 => {
                    let side = side * (0.3 + 0.7 * bustle.store.min(1.0).sqrt());
                    to.push(self.part("heap", at, side).lit(light));
                }
                Fitting::Belt if effort > 0.0 => to.extend([0.0, 0.33, 0.67].map(|lag| {
                    let way = (worked * 0.02 + lag).fract();
                    let lump = self.part("ore", at - vec2(0.0, way * 44.0), side);
                    lump.turned(lag * 9.0).faded(effort * (6.0 * way * (1.0 - way)).min(1.0))
                })),
                Fitting::Orbits if effort > 0.0 => self.orbits(at, side, bustle, to),
                Fitting::Arcs if effort > 0.0 => self.arcs(side, bustle, to),
                Fitting::Recruits if effort > 0.0 => self.recruits(at, side, bustle, to),
                Fitting::Pennant => {
                    let wind = (beat * 0.11).sin() * 0.14 - 0.5;
                    let flag = self.part("pennant", at + Vec2::angled(wind) * side * 0.44, side);
                    let flutter = 0.7 + (beat * 0.29).sin() * 0.08;
                    self.raise(flag.turned(wind).narrowed(flutter).lit(light), 9.0, to);
                }
                Fitting::Gun => {
                    for n in 0..usize::from(bustle.barrels.min(3)) {
                        let middle = barrel(bustle, n, MUZZLE * 0.66 - bustle.kicks[n] * 16.0);
                        let barrel =
                            self.part("barrel", middle * grown, side * 0.78).narrowed(0.26);
                        self.raise(barrel.turned(bustle.gun).lit(light), 12.0, to);
                    }
                    self.raise(part("cupola").turned(bustle.gun), 10.0, to);
                }
                _ => {}
            }
        }
    }

    /// Adds a part over its shadow.
    fn raise(&self, part: Sprite, height: f32, to: &mut Vec<Sprite>) {
        let mut shadow = part.lit(0.0).faded(0.3 * part.opacity());
        shadow.at += vec2(0.6, 0.8) * self.points(height);
        to.extend([shadow, part]);
    }

    fn orbits(&self, at: Vec2, radius: f32, bustle: &Bustle, to: &mut Vec<Sprite>) {
        for (orbit, tail) in (0..3u8).flat_map(|orbit| (0..9u8).map(move |tail| (orbit, tail))) {
            let (orbit, tail) = (f32::from(orbit), f32::from(tail) / 9.0);
            let round = Vec2::angled(bustle.worked * 0.11 + orbit * 2.4 - tail * 1.5);
            let off = Rot2::from_angle(orbit * PI / 3.0) * (round * vec2(1.0, 0.42)) * radius;
            let (name, side) = if tail == 0.0 { ("flare", 36.0) } else { ("puff", 15.0) };
            let spark = self.tinted(name, at + off, side, Color32::from_rgb(20, 190, 255));
            to.push(spark.faded(bustle.effort * (1.0 - tail)));
        }
    }

    fn arcs(&self, reach: f32, bustle: &Bustle, to: &mut Vec<Sprite>) {
        let flicker = (bustle.beat / 2.0).floor();
        for corner in (0..4u8).map(f32::from) {
            let way = Vec2::angled(FRAC_PI_4 + corner * FRAC_PI_2) * reach * 1.414;
            let point = |n: f32| {
                let kink = ((flicker + corner * 7.0) * (n + 1.3) * 2.4).sin() * n.min(1.0);
                self.place(way * (1.0 - n * 0.19) + way.rot90() * kink * 0.07)
            };
            let shine = bustle.effort * (0.6 + (flicker * 0.9 + corner * 2.0).sin() * 0.4);
            to.extend([0.0, 1.0, 2.0].map(|n| {
                let ends = [point(n), point(n + 1.0)];
                Sprite::between(Picture::named("beam"), ends, self.points(9.0), PLASMA).faded(shine)
            }));
            to.push(self.tinted("flare", way, 40.0, PLASMA).faded(shine));
        }
    }

    fn recruits(&self, at: Vec2, side: f32, bustle: &Bustle, to: &mut Vec<Sprite>) {
        let stroke = (bustle.worked * 0.025).fract() * 2.0;
        let pose = if stroke < 1.0 { Pose::swing(stroke) } else { Pose::Stand };
        for (x, y) in [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [(x, 0.0), (x, 1.0)]) {
            let recruit =
                self.picture(Picture::soldier(Role::Sword, pose), at + vec2(x, y) * 26.0, side);
            self.raise(recruit.turned(FRAC_PI_2).faded(bustle.effort), 4.0, to);
        }
    }

    /// A girder whose trolley runs to and fro, and welds.
    pub(super) fn gantry(
        &self,
        (at, angle, length): (Vec2, f32, f32),
        beat: f32,
        [opacity, welding]: [f32; 2],
        to: &mut Vec<Sprite>,
    ) {
        let girder = self.part("gantry", at, length).narrowed(120.0 / length);
        self.raise(girder.turned(angle).faded(opacity), 6.0, to);
        let trolley = at + Vec2::angled(angle) * (beat * 0.057 + angle).sin() * length * 0.24;
        to.push(self.part("rack", trolley, 22.0).turned(angle).faded(opacity));
        let torch = trolley - Vec2::angled(angle).rot90() * 11.0;
        let flash = self.tinted("flare", torch, 30.0 + (beat * 2.3).sin() * 12.0, PLASMA);
        to.extend((welding > 0.0).then(|| flash.turned(beat).faded(welding)));
        for n in (0..5u8).map(f32::from).filter(|_| welding > 0.0) {
            let flown = beat * 0.09 + n / 5.0;
            let at =
                torch + Vec2::angled(n * TAU / 5.0 + flown.floor() * 2.4) * flown.fract() * 24.0;
            to.push(self.tinted("flare", at, 9.0, MELT).faded(welding * (1.0 - flown.fract())));
        }
    }

    /// Where what it makes takes shape, and the radius that there is room for, in points.
    pub fn bay(&self) -> (Pos2, f32) {
        let (south, room) =
            if self.purpose == Purpose::Factory { (28.0, 36.0) } else { (84.0, 17.0) };
        (self.place(vec2(0.0, south)), self.points(room))
    }

    /// Adds what hangs over its roofs and whatever is in its bay: a factory's crane, and smoke.
    pub fn fume(&self, bustle: &Bustle, roofs: &mut Vec<Sprite>, air: &mut Vec<Sprite>) {
        if self.purpose == Purpose::Factory {
            let at = vec2(0.0, 18.0 - (bustle.worked * 0.021).cos() * 30.0);
            let first = roofs.len();
            self.gantry((at, 0.0, 116.0), bustle.worked, [1.0, bustle.effort], roofs);
            roofs[first + 1..].iter_mut().for_each(|part| *part = part.lit(bustle.light));
        }
        for &(fitting, at, side) in fittings(self.purpose) {
            if let Fitting::Chimney(colour) = fitting {
                self.plume(at.into(), side, colour, bustle.effort * 0.8, bustle.beat, air);
            }
        }
    }

    /// Adds smoke that rises from a point, and drifts as that of a wreck does.
    pub fn plume(
        &self,
        from: Vec2,
        side: f32,
        colour: Color32,
        thickness: f32,
        beat: f32,
        air: &mut Vec<Sprite>,
    ) {
        for n in (0..7u8).map(f32::from).filter(|_| thickness > 0.0) {
            let risen = (beat * 0.011 + n / 7.0 + from.y * 0.013).rem_euclid(1.0);
            let drift = vec2(1.7 * risen + (n * 2.4).sin() * 0.45, -3.6) * side * risen;
            let cloud = self.tinted("cloud", from + drift, side * (0.6 + risen * 1.7), colour);
            air.push(
                cloud.turned(n + risen).faded(thickness * (risen * 9.0).min(1.0) * (1.0 - risen)),
            );
        }
    }

    /// Where the shot of one of a tower's barrels leaves it.
    pub fn muzzle(&self, bustle: &Bustle, n: usize) -> Pos2 {
        self.place(barrel(bustle, n, MUZZLE))
    }
}
