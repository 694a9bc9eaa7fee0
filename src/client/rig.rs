//! A robot's picture, put together from its design, so that what it carries can be read off it.
//!
//! Lengths are in radii of the hull, with x ahead and y to the right. Parts grow with their share
//! of the robot's mass. Hold, reactor, launcher and turret line up along the spine; generators and
//! batteries go in pairs on the flanks; drill and discharger go on the nose.

use super::art::Picture;
use super::gfx::Sprite;
use crate::math::Fine;
use crate::rules::{Design, HullType};
use egui::emath::Rot2;
use egui::{Color32, Pos2, Vec2, vec2};
use std::f32::consts::{PI, TAU};

/// From one cleat of a track to the next.
const CLEAT: f32 = 0.165;
/// The ground that a walker covers in a full stride.
const STRIDE: f32 = 1.9;
/// Below this radius in points, the smallest parts are left out.
const COARSE: f32 = 9.0;

/// Where a hull type has room.
struct Deck {
    /// The side of the hull's picture.
    side: f32,
    /// The rear and the front of its spine.
    spine: [f32; 2],
    /// How far out its flanks are, and how far forward its nose is.
    flank: f32,
    nose: f32,
    /// Multiplies the size of its parts.
    scale: f32,
}

impl Deck {
    fn of(hull: HullType) -> Self {
        let (side, spine, flank, nose, scale) = match hull {
            HullType::Tracked => (2.4, [-0.95, 0.72], 0.7, 1.0, 1.0),
            HullType::Wheeled => (2.4, [-0.98, 0.56], 0.54, 1.05, 0.95),
            HullType::Walker => (2.4, [-0.84, 0.62], 0.56, 0.95, 0.85),
            HullType::Hover => (2.4, [-0.9, 0.6], 0.58, 1.02, 0.95),
            HullType::Helicopter => (3.4, [-0.74, 0.78], 0.62, 1.1, 0.85),
        };
        Self { side, spine, flank, nose, scale }
    }
}

/// How a piece moves.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    Fixed,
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
    /// Lays a design out. It need not be one that can be built.
    pub fn of(design: &Design) -> Self {
        let (kind, deck) = (design.hull.kind, Deck::of(design.hull.kind));
        let masses = design.parts().map(|part| part.total_mass()).chain([design.hull.mass]);
        let whole = masses.map(Fine::to_num::<f32>).sum::<f32>().max(0.001);
        // An overloaded design is still drawn on its hull.
        let bulk = |mass: Fine| (mass.to_num::<f32>() / whole).clamp(0.0, 0.4).sqrt() * deck.scale;
        let bulk_of =
            |key| design.parts().find(|part| part.key == key).map(|p| bulk(p.total_mass()));
        let mut rig = Self { pieces: Vec::new(), hull: 0, lamp: 0, reach: 1.15 };
        rig.fit_hull(kind, &deck);

        for side in [-deck.flank, deck.flank] {
            if let Some(size) = bulk_of("battery").map(|bulk| 0.36 + bulk * 0.9) {
                let at = vec2(if kind.flies() { 0.42 } else { -0.3 }, side);
                rig.fit("battery", Motion::Fixed, at, size);
                rig.fit("cells", Motion::Charge, at, size);
            }
            if let Some(bulk) = bulk_of("shield") {
                let ahead = if design.battery.is_some() && !kind.flies() { 0.24 } else { -0.02 };
                rig.fit("generator", Motion::Fixed, vec2(ahead, side), 0.2 + bulk * 1.05);
            }
        }
        if let Some(size) = bulk_of("drill").map(|bulk| 0.6 + bulk * 1.6) {
            rig.fit("drill", Motion::Drill, vec2(deck.nose + size * 0.2, 0.0), size);
        }
        if let Some(size) = bulk_of("discharger").map(|bulk| 0.55 + bulk * 1.8) {
            rig.fit("discharger", Motion::Fixed, vec2(deck.nose - 0.05, 0.0), size);
        }

        let spine = [
            ("hold", 0.3, 1.7),
            ("reactor", 0.25, 1.4),
            ("missiles", 0.45, 1.5),
            ("cannon", 0.5, 1.5),
        ]
        .map(|(key, least, rate)| bulk_of(key).map_or(0.0, |bulk| least + bulk * rate));
        let [hold, reactor, launcher, turret] = line_up(spine, deck.spine);
        if let Some((at, size)) = hold {
            rig.fit("bay", Motion::Fixed, at, size);
        }
        if let Some((at, size)) = reactor {
            rig.fit("reactor", Motion::Fixed, at, size);
            rig.fit("core", Motion::Glow, at, size);
        }
        if let Some(bulk) = bulk_of("radar") {
            let at = vec2(deck.spine[0] + 0.2, -deck.flank * if kind.flies() { 0.6 } else { 0.85 });
            rig.fit("radar", Motion::Spin(0.07), at, (0.3 + bulk * 2.8).min(1.1));
        }
        if let Some(((at, size), missiles)) = launcher.zip(design.missiles) {
            rig.fit("rack", Motion::Launcher, at, size);
            let length = (0.6 + bulk(missiles.rail_mass) * 2.6) * size / spine[2];
            for (n, across) in abreast(missiles.rails, length * 0.26) {
                rig.fit("rail", Motion::Launcher, at, length).shape(vec2(0.0, across), 0.24);
                rig.fit("rocket", Motion::Rocket(n), at, length).shape(vec2(0.08, across), 1.0);
            }
        }
        let mut roof = (Motion::Fixed, vec2(deck.spine[1] - 0.12, 0.0), Vec2::ZERO);
        if let Some(((at, size), cannon)) = turret.zip(design.cannon) {
            // A barrel is as long as it shoots far, and as thick as it hits hard.
            let share = |share: Fine| bulk(cannon.barrel_mass.saturating_mul(share));
            let length = 0.5 + share(cannon.split.range) * 4.0;
            let bore = 0.13 + share(cannon.split.shot) * 0.75;
            for (n, across) in abreast(cannon.barrels, bore * 0.95) {
                let middle = vec2(size * 0.3 + length / 2.0, across);
                rig.fit("barrel", Motion::Barrel(n), at, length).shape(middle, bore / length);
            }
            rig.fit("turret", Motion::Turret, at, size);
            rig.reach = rig.reach.max((at.x + size * 0.3 + length) * 0.8);
            roof = (Motion::Turret, at, vec2(size * -0.14, 0.0));
        } else if launcher.is_some() || hold.is_some() {
            roof.1.y = deck.flank * 0.7;
        }
        rig.lamp = rig.pieces.len();
        rig.fit("bulb", roof.0, roof.1, 0.25).shape(roof.2, 1.0);
        if kind.flies() {
            rig.fit("rotor", Motion::Spin(0.83), vec2(-0.08, 0.0), 2.9);
        }
        rig
    }

    fn fit_hull(&mut self, kind: HullType, deck: &Deck) {
        if kind == HullType::Tracked {
            self.fit("treads", Motion::Tread, Vec2::ZERO, deck.side);
        }
        if kind == HullType::Walker {
            // Legs that are across from each other by a corner keep in step.
            for (end, side) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
                let swing = Motion::Leg(vec2(end, side).angle(), PI * f32::from(end < 0.0));
                self.fit("leg", swing, vec2(0.44 * end, 0.46 * side), 0.95)
                    .shape(vec2(0.4, 0.0), 1.55);
            }
        }
        self.hull = self.pieces.len();
        self.fit(kind.name(), Motion::Fixed, Vec2::ZERO, deck.side);
        if kind == HullType::Hover {
            for side in [-0.556, 0.556] {
                self.fit("fan", Motion::Spin(0.9), vec2(-0.763, side), 0.48);
            }
        }
        if kind.flies() {
            self.reach = 1.55;
        }
    }

    fn fit(&mut self, picture: &str, motion: Motion, pivot: Vec2, side: f32) -> &mut Piece {
        let (picture, size) = (Picture::named(picture), Vec2::splat(side));
        self.pieces.push_mut(Piece { picture, motion, pivot, offset: Vec2::ZERO, size })
    }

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

impl Piece {
    fn shape(&mut self, offset: Vec2, breadth: f32) {
        (self.offset, self.size.y) = (offset, self.size.x * breadth);
    }
}

/// How brightly a robot is drawn. A small one is mostly outline, and needs more light.
pub fn light(radius: f32, dark: bool) -> f32 {
    if dark { 0.5 } else { (1.35 - radius / 80.0).max(1.0) }
}

/// The places, across a mount, of up to three things so far apart.
fn abreast(count: u16, apart: f32) -> impl Iterator<Item = (usize, f32)> {
    let count = usize::from(count.min(3));
    (0..count).map(move |n| (n, (n as f32 - (count - 1) as f32 / 2.0) * apart))
}

/// Spreads things of these sizes evenly along a spine, shrinking them if they do not fit. Gives
/// each its place and size, unless its size is 0.
fn line_up<const N: usize>(sizes: [f32; N], [rear, front]: [f32; 2]) -> [Option<(Vec2, f32)>; N] {
    // Pictures have margins, which may overlap.
    const SOLID: f32 = 0.85;
    let (wanted, room) = (sizes.iter().sum::<f32>() * SOLID, front - rear);
    let count = sizes.iter().filter(|&&size| size > 0.0).count();
    let (shrink, gap) = ((room / wanted).min(1.0), (room - wanted).max(0.0) / (count + 1) as f32);
    let mut reached = rear;
    sizes.map(|size| {
        let size = Some(size * shrink).filter(|&size| size > 0.0)?;
        reached += gap + size * SOLID;
        Some((vec2(reached - size * SOLID / 2.0, 0.0), size))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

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
