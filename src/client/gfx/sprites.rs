//! Pictures from the atlas, any number in one draw call.

use super::card::{Canvas, Card, Program, Quad, Stream};
use crate::client::art::Picture;
use egui::{Color32, Pos2};
use macroquad::miniquad::{
    BufferType, Pipeline, ShaderError, TextureId, UniformType, UniformsSource, VertexFormat,
};

/// One picture, placed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Sprite {
    /// Its middle.
    pub at: Pos2,
    /// Clockwise from east, in radians.
    pub angle: f32,
    /// Its side.
    pub side: f32,
    picture: f32,
    /// The colour that replaces magenta in the art, and the opacity of the whole.
    tint: [u8; 4],
}

impl Sprite {
    /// An unturned sprite. `colour` must be opaque.
    #[inline]
    pub fn new(picture: Picture, at: Pos2, side: f32, colour: Color32) -> Self {
        Self { at, angle: 0.0, side, picture: picture.0.into(), tint: colour.to_array() }
    }

    /// The same, turned to an angle.
    #[inline]
    pub fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// The same, with an opacity from 0 to 1.
    #[inline]
    pub fn faded(mut self, opacity: f32) -> Self {
        self.tint[3] = (opacity * 255.0) as u8;
        self
    }
}

/// Draws sprites.
pub struct Sprites {
    pipeline: Pipeline,
    quad: Quad,
    instances: Stream,
    atlas: TextureId,
}

impl Sprites {
    /// Compiles the shaders.
    pub fn new(card: &mut Card, atlas: TextureId) -> Result<Self, ShaderError> {
        let program = Program {
            source: [
                include_str!("../../../assets/shaders/sprite.vert"),
                include_str!("../../../assets/shaders/sprite.frag"),
            ],
            attributes: &[
                Quad::CORNER,
                ("place", VertexFormat::Float4, 1),
                ("picture", VertexFormat::Float1, 1),
                ("tint", VertexFormat::Byte4, 1),
            ],
            uniforms: &[
                ("canvas", UniformType::Float2),
                ("shadow", UniformType::Float3),
                ("wash", UniformType::Float1),
            ],
            images: &["atlas"],
            blends: true,
        };
        let instances = Stream::new(BufferType::VertexBuffer);
        Ok(Self { pipeline: program.build(card)?, quad: Quad::new(card), instances, atlas })
    }

    /// Draws sprites in order, over shadows of this length unless it is too short to see.
    pub fn draw(&mut self, card: &mut Card, canvas: Canvas, sprites: &[Sprite], shadow: f32) {
        if sprites.is_empty() {
            return;
        }
        let buffers = [self.quad.corners, self.instances.fill(card, sprites)];
        card.apply_pipeline(&self.pipeline);
        card.apply_bindings_from_slice(&buffers, self.quad.triangles, &[self.atlas]);
        // What casts so short a shadow is tiny, and its outline would drown its colour.
        let wash = if shadow > 0.0 { (0.85 - shadow * 0.3).clamp(0.0, 0.6) } else { 0.0 };
        let shadows = (shadow > 0.7).then_some([shadow * 0.6, shadow * 0.8, 0.34]);
        for [x, y, darkness] in shadows.into_iter().chain([[0.0; 3]]) {
            card.apply_uniforms(UniformsSource::table(&[
                canvas.0[0],
                canvas.0[1],
                x,
                y,
                darkness,
                wash,
            ]));
            card.draw(0, 6, sprites.len() as i32);
        }
    }
}
