//! A repair worm's picture.

use crate::client::art::Picture;
use crate::client::gfx::Sprite;
use egui::{Color32, Pos2};

const RINGS: u8 = 5;

/// Adds a worm that is `girth` points thick. `track` gives the place so many girths behind its head.
pub fn worm(
    track: impl Fn(f32) -> Pos2,
    girth: f32,
    beat: f32,
    colour: Color32,
    to: &mut Vec<Sprite>,
) {
    let pictures = ["worm-head", "worm-ring"].map(Picture::named);
    to.extend((0..=RINGS).rev().map(|ring| {
        let behind = f32::from(ring) * 0.52;
        let (at, ahead) = (track(behind), (track(behind - 0.3) - track(behind + 0.3)).normalized());
        let wriggle = ahead.rot90() * (beat * 0.2 - behind * 2.0).sin() * girth * 0.16;
        let side = girth * (1.25 - f32::from(ring) * 0.07);
        Sprite::new(pictures[usize::from(ring > 0)], at + wriggle, side, colour)
            .turned(ahead.angle())
    }));
}
