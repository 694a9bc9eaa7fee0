//! How hidden the ground on the screen is, on a grid coarse enough to redo every frame.

use crate::client::camera::Camera;

/// The most cells across the screen.
const ACROSS: f64 = 96.0;
/// The width of the soft edge of a circle of sight, in metres.
const FRINGE: f32 = 14.0;
/// How hidden explored ground is, where unexplored ground is 1.
const REMEMBERED: f32 = 0.62;

/// The fog over the screen. The default hides nothing.
#[derive(Default)]
pub struct Fog {
    /// The grid's least corner, in metres.
    corner: [f64; 2],
    /// A cell's side, in metres.
    step: f64,
    width: usize,
    hidden: Vec<f32>,
}

impl Fog {
    /// Fog over all that a camera shows, thinner where `explored` holds for a point in metres.
    pub fn over(camera: &Camera, explored: impl Fn([f64; 2]) -> bool) -> Self {
        let [least, most] = camera.shown();
        let longest = (most[0] - least[0]).max(most[1] - least[1]);
        // Cells keep their place on the map as the camera moves, or the fog would shimmer.
        let step = (longest / ACROSS).max(8.0).log2().ceil().exp2();
        let corner = least.map(|at| ((at / step).floor() - 2.0) * step);
        let [width, height] = [0, 1].map(|axis| ((most[axis] - corner[axis]) / step) as usize + 3);
        let middle = |axis: usize, n: usize| corner[axis] + (n as f64 + 0.5) * step;
        let mut hidden: Vec<f32> = (0..width * height)
            .map(|n| explored([middle(0, n % width), middle(1, n / width)]))
            .map(|explored| if explored { REMEMBERED } else { 1.0 })
            .collect();
        super::survey::blur(&mut hidden, width, 1);
        Self { corner, step, width, hidden }
    }

    /// Clears a circle, given in metres.
    pub fn clear(&mut self, at: [f64; 2], radius: f32) {
        let step = self.step as f32;
        let [x, y] = [0, 1].map(|axis| ((at[axis] - self.corner[axis]) / self.step - 0.5) as f32);
        let (reach, fringe) = ((radius + FRINGE / 2.0) / step + 0.5, (FRINGE / step).max(1.0));
        let span = |middle: f32, cells: usize| {
            (middle - reach).ceil() as usize..((middle + reach + 1.0) as usize).min(cells)
        };
        for row in span(y, self.hidden.len() / self.width) {
            for column in span(x, self.width) {
                let hidden = &mut self.hidden[row * self.width + column];
                if *hidden > 0.0 {
                    let far = egui::vec2(column as f32 - x, row as f32 - y).length_sq().sqrt();
                    *hidden = hidden.min(((far - reach) / fringe + 1.0).max(0.0));
                }
            }
        }
    }

    /// The grid as a texture: its width and its pixels.
    pub(super) fn pixels(&self) -> (usize, Vec<[u8; 4]>) {
        let mut pixels: Vec<_> =
            self.hidden.iter().map(|share| [(share * 255.0) as u8; 4]).collect();
        pixels.resize(pixels.len().max(1), [0; 4]);
        (self.width.max(1), pixels)
    }

    /// Where a point given in metres is in that texture.
    pub(super) fn uv(&self, at: [f64; 2]) -> [f32; 2] {
        let Some(height) = self.hidden.len().checked_div(self.width) else { return [0.0; 2] };
        let cells = [self.width, height];
        [0, 1].map(|axis| ((at[axis] - self.corner[axis]) / self.step / cells[axis] as f64) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::{Cell, Map};
    use crate::rules::Rulebook;

    #[test]
    fn fog_is_clear_in_sight_thin_where_explored_and_thick_beyond() {
        let map = Map::drawn(400, 400, Rulebook::standard().cells.clone(), |_| Cell::default());
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0));
        let mut fog = Fog::over(&Camera::new(&map, screen), |[x, _]| x < 250.0);
        fog.clear([60.0, 200.0], 70.0);
        fog.clear([-900.0, 9000.0], 70.0);
        let (width, pixels) = fog.pixels();
        let hidden = |x: f64| {
            let [u, v] = fog.uv([x, 200.0]);
            pixels
                [(v * (pixels.len() / width) as f32) as usize * width + (u * width as f32) as usize]
                [0]
        };
        assert_eq!([hidden(10.0), hidden(110.0), hidden(200.0)], [0, 0, 158]);
        assert!((1..158).contains(&hidden(130.0)) && hidden(350.0) > 250);
    }
}
