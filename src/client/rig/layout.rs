//! Where each part goes on a hull.
//!
//! Parts grow with their share of the robot's mass. Hold, reactor, launcher and turret line up along
//! the spine; generators and batteries go in pairs on the flanks; drill and discharger on the nose.

use super::{Motion, Piece, Rig};
use crate::client::art::Picture;
use crate::math::Fine;
use crate::rules::{Design, HullType, Purpose};
use egui::{Vec2, vec2};
use std::f32::consts::PI;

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

    /// The crawler that a building travels on: `packed` up on its bed, or else as an embryo.
    pub fn crawler(purpose: Purpose, packed: bool) -> Self {
        let mut rig = Self { pieces: Vec::new(), hull: 1, lamp: usize::MAX, reach: 1.15 };
        let (side, bed) = (Deck::of(HullType::Tracked).side, vec2(-0.16, 0.0));
        rig.fit("treads", Motion::Tread, Vec2::ZERO, side);
        rig.fit("crawler", Motion::Fixed, Vec2::ZERO, side);
        if packed {
            rig.fit("foundation", Motion::Fixed, bed, 1.6);
            rig.fit("foundation", Motion::Fixed, bed, 1.6).picture = Picture::building(purpose);
        } else {
            rig.fit("pod", Motion::Fixed, bed, 1.75);
            rig.fit("pod", Motion::Upright, bed, 0.8).picture = Picture::building_emblem(purpose);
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
}

impl Piece {
    fn shape(&mut self, offset: Vec2, breadth: f32) {
        (self.offset, self.size.y) = (offset, self.size.x * breadth);
    }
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
