//! Missiles in flight, and the dust and chips where things strike.

use super::Moment;
use crate::client::art::Picture;
use crate::client::camera::Camera;
use crate::client::gfx::{Scene, Sprite};
use crate::math::{Vec2, fx};
use crate::sim::{Event, Missile};
use egui::{Color32, vec2};

/// Ticks that a burst lasts.
const BURST: u32 = 26;
const DUST: Color32 = Color32::from_rgb(206, 190, 160);
const STONE: Color32 = Color32::from_rgb(190, 186, 178);
const SHAFT: Color32 = Color32::from_rgb(255, 246, 220);

/// Where something struck.
struct Burst {
    at: Vec2,
    /// In metres.
    radius: f32,
    tick: u32,
}

/// The bursts that have not yet settled.
#[derive(Default)]
pub(super) struct Effects {
    bursts: Vec<Burst>,
}

impl Effects {
    /// Takes in what has happened by a tick.
    pub(super) fn note(&mut self, events: &[Event], tick: u32) {
        self.bursts.retain(|burst| burst.tick + BURST > tick);
        let fresh = events.iter().filter_map(|event| match *event {
            Event::Impact { at, radius } => Some(Burst { at, radius: radius.to_num(), tick }),
            Event::CellBroken(cell) => Some(Burst { at: cell.centre(), radius: 2.0, tick }),
            _ => None,
        });
        for burst in fresh {
            // A charge strikes again and again in one place, and its dust would hide the fight.
            let crowded =
                self.bursts.iter().rev().take(64).any(|old| old.at.within(burst.at, fx(2)));
            if burst.radius > 1.0 || !crowded {
                self.bursts.push(burst);
            }
        }
    }

    /// Adds the missiles and bursts to a scene.
    pub(super) fn draw(&self, moment: &Moment, camera: &Camera, scene: &mut Scene) {
        let pictures @ [_, puff, stone] = ["arrow", "puff", "boulder"].map(Picture::named);
        if camera.scale() < 1.5 {
            return;
        }
        for missile in moment.view.missiles() {
            fly(missile, moment, camera, pictures, scene);
        }
        for burst in &self.bursts {
            let age = (moment.age(burst.tick - 1) / BURST as f32).clamp(0.0, 1.0);
            let (middle, size) =
                (camera.to_screen(burst.at), burst.radius.max(0.5) * camera.scale());
            let spread = 1.0 - (1.0 - age).powi(3);
            let (clouds, thickness) = if burst.radius > 1.0 { (7, 0.5) } else { (3, 0.3) };
            for n in 0..clouds {
                // The golden angle scatters them with no two alike.
                let turn = (n + burst.tick % 16) as f32 * 2.4;
                let way = egui::Vec2::angled(turn) * size * spread * (0.5 + n as f32 * 0.12);
                let cloud = Sprite::new(puff, middle + way, size * (1.0 + spread * 1.3), DUST);
                scene.flying.push(cloud.faded((1.0 - age) * thickness));
                if burst.radius > 1.0 && age < 0.5 {
                    let chip = Sprite::new(stone, middle + way * 1.9, size * 0.28, STONE);
                    scene.flying.push(chip.turned(turn + age * 9.0).faded(2.0 - age * 4.0));
                }
            }
        }
    }
}

/// Draws a missile on its arc. Height shows as a lift up the screen, away from its shadow.
fn fly(
    missile: &Missile,
    moment: &Moment,
    camera: &Camera,
    [arrow, puff, stone]: [Picture; 3],
    scene: &mut Scene,
) {
    let flown =
        moment.age(missile.launched) / missile.lands.saturating_sub(missile.launched).max(1) as f32;
    let (from, to, scale) =
        (camera.to_screen(missile.from), camera.to_screen(missile.to), camera.scale());
    if !(0.0..=1.0).contains(&flown) {
        return;
    }
    let heavy =
        moment.view.rules().soldiers[missile.kind].missile.is_some_and(|shot| shot.blast > 0);
    let apex = from.distance(to) * if heavy { 0.2 } else { 0.1 };
    let height = |flown: f32| 4.0 * flown * (1.0 - flown);
    let place = |flown: f32| from.lerp(to, flown) - vec2(0.0, apex * height(flown));
    let (ground, swell) = (from.lerp(to, flown), 1.0 + height(flown) * 0.45);
    if heavy {
        scene.lying.push(Sprite::new(puff, ground, 1.6 * scale, Color32::BLACK).faded(0.45));
        for n in 1..8 {
            let trail =
                Sprite::new(puff, place((flown - n as f32 * 0.009).max(0.0)), scale * swell, SHAFT);
            scene.flying.push(trail.faded(0.4 - n as f32 * 0.05));
        }
        scene.flying.push(
            Sprite::new(stone, place(flown), 1.2 * scale * swell, STONE).turned(flown * 12.0),
        );
    } else {
        let (length, heading) = (scale.max(9.0), (place(flown + 0.01) - place(flown)).angle());
        scene.lying.push(
            Sprite::new(arrow, ground, length, Color32::BLACK)
                .turned((to - from).angle())
                .faded(0.22),
        );
        scene.flying.push(Sprite::new(arrow, place(flown), length * swell, SHAFT).turned(heading));
    }
}
