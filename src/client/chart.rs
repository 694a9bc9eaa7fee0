//! A small picture of a map, or of a part of one, for previews and the minimap.

use super::art::ground_tones;
use super::theme::{EDGE, GOLD, INK};
use crate::map::{CellPos, Map, PLAIN_ORE, Region};
use crate::math::Vec2;
use crate::rules::CellKindId;
use egui::{
    Color32, ColorImage, Context, Painter, Pos2, Rect, StrokeKind, TextureHandle, pos2, vec2,
};

/// A picture of some ground.
pub struct Chart {
    /// The ground that it shows, in metres.
    pub area: Rect,
    texture: TextureHandle,
}

/// A point of the map in metres, as closely as a chart needs it.
pub fn roughly(at: Vec2) -> Pos2 {
    pos2(at.x.to_num(), at.y.to_num())
}

/// The whole of a map, in metres.
pub fn whole(map: &Map) -> Rect {
    Rect::from_min_size(Pos2::ZERO, vec2(map.width() as f32, map.height() as f32))
}

impl Chart {
    /// Draws a part of a map, with at most so many pixels along it. Each may take 2 µs.
    pub fn new(ctx: &Context, map: &Map, region: Region, area: Rect, pixels: f32) -> Self {
        let step = (area.size().max_elem() / pixels).max(1.0);
        let [width, height] =
            [area.width(), area.height()].map(|side| (side / step).ceil() as usize);
        let tones = map.kinds().iter().map(|(_, kind)| ground_tones(map.kinds(), kind.id, region));
        let colours: Vec<Color32> =
            tones.map(|[dark, light]| dark.lerp_to_gamma(light, 0.45)).collect();
        let sample = |n: usize| {
            let at = area.min + vec2((n % width) as f32, (n / width) as f32) * step;
            map.sample(CellPos::new(at.x as i32, at.y as i32))
        };
        let cells: Vec<_> = (0..width * height).map(sample).collect();
        let built = |n: usize| {
            cells[n].is_some_and(|(kind, _)| {
                map.kinds()[kind].hit_points > 0 && kind != CellKindId::ROCK
            })
        };
        let pixel = |n: usize| {
            let Some((kind, ore)) = cells[n] else { return INK };
            let colour = colours[usize::from(kind.0)];
            // Walls are light and cast shadows, or at this size they would pass for roads.
            match built(n) {
                true => colour.lerp_to_gamma(Color32::WHITE, 0.25),
                false if (1..=2).any(|far| n.checked_sub(far * (width + 1)).is_some_and(built)) => {
                    colour.lerp_to_gamma(INK, 0.6)
                }
                false => colour.lerp_to_gamma(GOLD, 0.4 * f32::from(ore > 2 * PLAIN_ORE)),
            }
        };
        let image = ColorImage::new([width, height], (0..width * height).map(pixel).collect());
        Self { area, texture: ctx.load_texture("chart", image, egui::TextureOptions::LINEAR) }
    }

    /// Paints it as large as fits in a frame, and gives the way from metres to the screen.
    pub fn paint(&self, painter: &Painter, frame: Rect) -> egui::emath::RectTransform {
        let size = self.area.size();
        let rect = Rect::from_center_size(frame.center(), size * (frame.size() / size).min_elem());
        painter.rect(frame, 2, INK, (1.0, EDGE), StrokeKind::Outside);
        let all = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        painter.image(self.texture.id(), rect, all, Color32::WHITE);
        egui::emath::RectTransform::from_to(self.area, rect)
    }
}
