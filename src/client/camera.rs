//! Which ground the window shows, and the way between the map's metres and the screen's points.
//!
//! A sector is too wide for `f32` to place a soldier in it, so only offsets from the camera are.

use crate::map::Map;
use crate::math::{UNIT, Vec2};
use egui::{Pos2, Rect, vec2};

/// The closest zoom, in points a metre.
const CLOSEST: f64 = 72.0;
/// How quickly a zoom closes on its goal, per second.
const ZOOM_RATE: f64 = 16.0;

/// A point of the map, in metres.
pub fn metres(at: Vec2) -> [f64; 2] {
    [at.x.to_num(), at.y.to_num()]
}

/// A view straight down on a map.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// The point in the middle of the screen, in metres.
    centre: [f64; 2],
    /// Points a metre.
    scale: f64,
    /// The scale that a zoom is heading for, and the point of the screen that stays put.
    zoom: (f64, Pos2),
    screen: Rect,
    /// The map's size, in metres.
    bounds: [f64; 2],
}

impl Camera {
    /// A camera that shows the whole map.
    pub fn new(map: &Map, screen: Rect) -> Self {
        let bounds = [map.width().into(), map.height().into()];
        let centre = bounds.map(|side: f64| side / 2.0);
        let mut camera = Self { centre, scale: 0.0, zoom: (0.0, Pos2::ZERO), screen, bounds };
        camera.set_scale(0.0);
        camera
    }

    /// Points a metre.
    pub fn scale(&self) -> f32 {
        self.scale as f32
    }

    /// The window, in points.
    pub fn screen(&self) -> Rect {
        self.screen
    }

    /// Where a point given in metres is on the screen.
    #[inline]
    pub fn project(&self, at: [f64; 2]) -> Pos2 {
        let offset = |axis: usize| ((at[axis] - self.centre[axis]) * self.scale) as f32;
        self.screen.center() + vec2(offset(0), offset(1))
    }

    /// Where a point of the map is on the screen.
    #[inline]
    pub fn to_screen(self, at: Vec2) -> Pos2 {
        self.project(metres(at))
    }

    /// What is under a point of the screen, in metres. It may be off the map.
    pub fn unproject(&self, at: Pos2) -> [f64; 2] {
        let offset = at - self.screen.center();
        [0, 1].map(|axis| self.centre[axis] + f64::from(offset[axis]) / self.scale)
    }

    /// The point of the map that is under a point of the screen, or nearest to it.
    pub fn to_map(self, at: Pos2) -> Vec2 {
        let (at, unit) = (self.unproject(at), f64::from(UNIT));
        let bits = |axis: usize| (at[axis] * unit).clamp(0.0, self.bounds[axis] * unit - 1.0);
        Vec2::from_bits(bits(0) as i32, bits(1) as i32)
    }

    /// The least and the greatest corner of the map's part that is on the screen, in metres.
    pub fn shown(&self) -> [[f64; 2]; 2] {
        [self.screen.min, self.screen.max].map(|corner| metres(self.to_map(corner)))
    }

    /// Puts a point given in metres in the middle of the screen, or as near as the map's edge lets.
    pub fn look_at(&mut self, at: [f64; 2]) {
        self.centre = [0, 1].map(|axis| {
            // The map may slide in from the screen's edge far enough to clear the panels.
            let reach = f64::from(self.screen.size()[axis]) * 0.25 / self.scale;
            let reach = reach.min(self.bounds[axis] / 2.0);
            at[axis].clamp(reach, self.bounds[axis] - reach)
        });
    }

    /// Moves the view by so many points.
    pub fn pan(&mut self, by: egui::Vec2) {
        self.look_at([0, 1].map(|axis| self.centre[axis] + f64::from(by[axis]) / self.scale));
    }

    fn allowed(&self, scale: f64) -> f64 {
        let fit = |axis: usize| f64::from(self.screen.size()[axis]) * 0.72 / self.bounds[axis];
        scale.max(fit(0).min(fit(1))).min(CLOSEST)
    }

    /// Zooms at once, about the middle of the screen.
    pub fn set_scale(&mut self, scale: f32) {
        self.scale = self.allowed(scale.into());
        self.zoom.0 = self.scale;
    }

    /// Starts a zoom that keeps the ground under `anchor` where it is.
    pub fn zoom(&mut self, factor: f32, anchor: Pos2) {
        self.zoom = (self.allowed(self.zoom.0 * f64::from(factor)), anchor);
    }

    /// Follows the window's size, and plays so many seconds of any zoom.
    pub fn advance(&mut self, screen: Rect, seconds: f32) {
        self.screen = screen;
        let (goal, anchor) = (self.allowed(self.zoom.0), self.zoom.1);
        let held = self.unproject(anchor);
        let left = (self.scale / goal).powf((-ZOOM_RATE * f64::from(seconds)).exp());
        self.scale = if (left - 1.0).abs() < 0.002 { goal } else { goal * left };
        self.pan(self.project(held) - anchor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Sector;
    use crate::math::ratio;
    use crate::rules::Rulebook;
    use egui::pos2;

    const SCREEN: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1280.0, 720.0));

    fn over_the_widest_sector() -> Camera {
        Camera::new(&Sector::generate(1, u16::MAX, 2, &Rulebook::standard()).unwrap().map, SCREEN)
    }

    #[test]
    fn zooming_keeps_the_ground_under_the_cursor() {
        let (mut camera, cursor) = (over_the_widest_sector(), pos2(900.0, 200.0));
        camera.set_scale(4.0);
        let ground = camera.to_map(cursor);
        camera.zoom(5.0, cursor);
        for _ in 0..60 {
            camera.advance(SCREEN, 1.0 / 60.0);
            assert!(camera.to_screen(ground).distance(cursor) < 0.05);
        }
        assert_eq!(camera.scale(), 20.0);
    }

    #[test]
    fn zoom_runs_from_the_whole_sector_to_a_millimetre_in_its_far_corner() {
        let mut camera = over_the_widest_sector();
        assert_eq!(camera.shown().map(|corner| corner.map(f64::round)), [[0.0; 2], [65535.0; 2]]);
        let corner = Vec2::metres(65_500, 65_500);
        camera.set_scale(f32::MAX);
        camera.look_at(metres(corner));
        let nudged = corner + Vec2::new(ratio(1, 1024), ratio(0, 1));
        let moved = camera.to_screen(nudged).x - camera.to_screen(corner).x;
        assert!((moved - 72.0 / 1024.0).abs() < 0.001, "{moved}");
    }

    #[test]
    fn panning_never_loses_the_map() {
        let mut camera = over_the_widest_sector();
        camera.set_scale(10.0);
        camera.pan(vec2(-1e9, 1e9));
        assert!(SCREEN.contains(camera.to_screen(Vec2::metres(0, 65_535))));
        assert_eq!(camera.to_map(Pos2::ZERO).x, 0);
    }
}
