//! A robot's picture, put together from its design, so that what it carries can be read off it.
//! Lengths are in radii of the hull, with x ahead and y to the right. Buildings have their
//! own [`Premises`].

mod fittings;
mod layout;
mod premises;
mod worm;

pub use fittings::Bustle;
pub use premises::Premises;
pub use worm::worm;

use super::art::Picture;
use super::gfx::Sprite;
use egui::emath::Rot2;
use egui::{Color32, Pos2, Vec2, vec2};
use std::f32::consts::TAU;

/// From one cleat of a track to the next.
const CLEAT: f32 = 0.165;
/// The ground that a walker covers in a full stride.
const STRIDE: f32 = 1.9;
/// Below this radius in points, the smallest parts are left out.
const COARSE: f32 = 9.0;

/// How a piece moves.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    Fixed,
    /// Stays the right way up on the screen.
    Upright,
    /// Slides back as the robot goes forward.
    Tread,
    /// Swings about its hip: from this angle, and this far out of step.
    Leg(f32, f32),
    /// Radians a tick, while there is power.
    Spin(f32),
    /// Shines while there is power.
    Glow,
    /// Shortens as the battery drains.
    Charge,
    /// Shakes while it mines.
    Drill,
    Turret,
    /// Kicks back when it fires.
    Barrel(usize),
    Launcher,
    /// Lies on its rail until it is fired.
    Rocket(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Piece {
    picture: Picture,
    motion: Motion,
    /// What it turns about, on the hull, and its middle from there.
    pivot: Vec2,
    offset: Vec2,
    /// Along and across.
    size: Vec2,
}

/// All about a robot that changes its picture from moment to moment. Angles are in radians.
#[derive(Clone, Copy)]
pub struct Stance {
    /// Of the hull.
    pub heading: f32,
    /// Of the turret.
    pub cannon: f32,
    /// Of the rails.
    pub launcher: f32,
    /// How far it has gone, in radii.
    pub travelled: f32,
    /// Ticks, counted from any moment.
    pub beat: f32,
    /// How far each barrel has kicked back, from 0 to 1.
    pub kicks: [f32; 3],
    /// Whether each rail has its missile.
    pub loaded: [bool; 3],
    /// The share of its battery that is full.
    pub battery: f32,
    /// Whether it is out of power.
    pub dark: bool,
    /// Whether its drill is at work.
    pub mining: bool,
    /// Whether its red lamp is lit.
    pub lamp: bool,
}

impl Stance {
    /// At rest and ready, with everything pointing one way.
    pub fn facing(heading: f32) -> Self {
        Self {
            heading,
            cannon: heading,
            launcher: heading,
            travelled: 0.0,
            beat: 0.0,
            kicks: [0.0; 3],
            loaded: [true; 3],
            battery: 1.0,
            dark: false,
            mining: false,
            lamp: false,
        }
    }
}

/// The pieces of one design, from the lowest up.
#[derive(Clone, Debug, PartialEq)]
pub struct Rig {
    pieces: Vec<Piece>,
    /// Which piece is the hull, and which the lamp.
    hull: usize,
    lamp: usize,
    /// How far its picture reaches from its middle, less the thinnest parts.
    pub reach: f32,
}

impl Rig {
    /// Its hull alone, which is also the shape of its shadow.
    pub fn hull(&self, at: Pos2, radius: f32, colour: Color32, heading: f32) -> Sprite {
        let hull = &self.pieces[self.hull];
        Sprite::new(hull.picture, at, hull.size.x * radius, colour).turned(heading)
    }

    /// Where the shot of a barrel leaves it, from the robot's middle.
    pub fn muzzle(&self, barrel: usize, heading: f32, cannon: f32) -> Vec2 {
        let piece = self.pieces.iter().find(|piece| piece.motion == Motion::Barrel(barrel));
        piece.map_or(Vec2::ZERO, |piece| {
            let tip = piece.offset + vec2(piece.size.x / 2.0, 0.0);
            Rot2::from_angle(heading) * piece.pivot + Rot2::from_angle(cannon) * tip
        })
    }

    /// Adds its sprites to a layer, for a hull of this radius in points.
    pub fn dress(
        &self,
        at: Pos2,
        radius: f32,
        colour: Color32,
        stance: &Stance,
        to: &mut Vec<Sprite>,
    ) {
        let (heading, beat) = (stance.heading, if stance.dark { 0.0 } else { stance.beat });
        let (ahead, light) = (Rot2::from_angle(heading), light(radius, stance.dark));
        for (place, piece) in self.pieces.iter().enumerate() {
            let lamp = place == self.lamp && stance.lamp;
            if radius < COARSE && piece.size.x < 0.7 && !lamp {
                continue;
            }
            let (mut offset, mut size, mut light) = (piece.offset, piece.size, light);
            let mut angle = heading;
            match piece.motion {
                Motion::Fixed => {}
                Motion::Upright => angle = 0.0,
                Motion::Tread => {
                    offset.x = (0.5 - (stance.travelled / CLEAT).rem_euclid(1.0)) * CLEAT
                }
                Motion::Leg(rest, lag) => {
                    angle += rest + (stance.travelled / STRIDE * TAU + lag).sin() * 0.42;
                }
                Motion::Spin(rate) => angle += beat * rate + 0.6,
                Motion::Glow if stance.dark => continue,
                Motion::Glow => light += (beat * 0.15).sin() * 0.1,
                Motion::Charge => {
                    size.x *= stance.battery.max(0.01);
                    offset.x = (size.x - piece.size.x) * 0.35;
                }
                Motion::Drill if stance.mining => {
                    offset = Vec2::angled(beat * 2.9) * vec2(0.06, 0.025)
                }
                Motion::Drill => {}
                Motion::Turret => angle = stance.cannon,
                Motion::Barrel(n) => {
                    (angle, offset.x) = (stance.cannon, offset.x - stance.kicks[n] * 0.24)
                }
                Motion::Rocket(n) if !stance.loaded[n] => continue,
                Motion::Launcher | Motion::Rocket(_) => angle = stance.launcher,
            }
            let own = if offset == Vec2::ZERO { offset } else { Rot2::from_angle(angle) * offset };
            let middle = at + (ahead * piece.pivot + own) * radius;
            let sprite = Sprite::new(piece.picture, middle, size.x * radius, colour);
            to.push(sprite.turned(angle).narrowed(size.y / size.x).lit(light));
            if lamp {
                let glow = (radius * (1.35 + (stance.beat * 0.4).sin() * 0.15)).max(14.0);
                to.push(Sprite::new(Picture::named("lamplight"), middle, glow, colour));
            }
        }
    }
}

/// How brightly a robot is drawn. A small one is mostly outline, and needs more light.
pub fn light(radius: f32, dark: bool) -> f32 {
    if dark { 0.5 } else { (1.35 - radius / 80.0).max(1.0) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Design;
    use std::f32::consts::PI;

    fn sprites(design: &Design, stance: Stance) -> Vec<Sprite> {
        let mut sprites = Vec::new();
        Rig::of(design).dress(Pos2::ZERO, 40.0, Color32::BLUE, &stance, &mut sprites);
        sprites
    }

    fn sizes(design: &Design, picture: &str) -> Vec<f32> {
        let pieces = Rig::of(design).pieces.into_iter();
        pieces.filter(|piece| piece.picture == Picture::named(picture)).map(|p| p.size.x).collect()
    }

    #[test]
    fn a_picture_shows_each_part_and_a_heavier_part_is_larger() {
        let parts = [
            ("reactor", "reactor"),
            ("battery", "battery"),
            ("radar", "radar"),
            ("shield", "generator"),
            ("discharger", "discharger"),
            ("drill", "drill"),
            ("hold", "bay"),
        ];
        for design in Design::stock() {
            for (key, picture) in parts {
                let fitted = design.parts().any(|part| part.key == key);
                assert_eq!(!sizes(design, picture).is_empty(), fitted, "{} {key}", design.name);
            }
            let barrels = design.cannon.map_or(0, |cannon| cannon.barrels);
            let rails = design.missiles.map_or(0, |missiles| missiles.rails);
            assert_eq!(
                ["barrel", "rail"].map(|name| sizes(design, name).len() as u16),
                [barrels, rails]
            );
        }
        let warden = Design::named("warden").unwrap();
        let mut heavier = warden.clone();
        heavier.shield.as_mut().unwrap().mass *= 2;
        assert!(sizes(&heavier, "generator") > sizes(warden, "generator"));
    }

    #[test]
    fn the_mount_turns_on_a_still_hull_and_the_lamp_and_a_flat_battery_show() {
        let (warden, rest) = (Design::named("warden").unwrap(), Stance::facing(0.0));
        let (rig, plain) = (Rig::of(warden), sprites(warden, rest));
        assert_eq!(sprites(warden, Stance { cannon: PI, ..rest })[rig.hull], plain[rig.hull]);
        assert!(rig.muzzle(0, 0.0, 0.0).x > 1.0 && rig.muzzle(0, 0.0, PI).x < -0.8);
        assert_eq!(sprites(warden, Stance { lamp: true, ..rest }).len(), plain.len() + 1);
        assert_eq!(
            sprites(warden, Stance { dark: true, ..rest })[rig.hull],
            plain[rig.hull].lit(0.5)
        );
    }
}
