//! Pictures from the atlas, any number in one draw call.

use super::card::{Canvas, Card, Program, Quad, Stream};
use crate::client::art::Picture;
use egui::epaint::Vertex;
use egui::{Color32, Mesh, Pos2, Vec2};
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
    /// Its side across `angle`, as a share of the other.
    breadth: f32,
    /// Multiplies its brightness.
    light: f32,
    /// The colour that replaces magenta in the art, and the opacity of the whole.
    tint: [u8; 4],
}

impl Sprite {
    /// An unturned sprite. `colour` must be opaque.
    #[inline]
    pub fn new(picture: Picture, at: Pos2, side: f32, colour: Color32) -> Self {
        let (picture, tint) = (picture.0.into(), colour.to_array());
        Self { at, angle: 0.0, side, picture, breadth: 1.0, light: 1.0, tint }
    }

    /// A sprite drawn out from one point to another, and so many points broad.
    #[inline]
    pub fn between(picture: Picture, [from, to]: [Pos2; 2], broad: f32, colour: Color32) -> Self {
        let length = from.distance(to).max(0.01);
        let whole = Self::new(picture, from.lerp(to, 0.5), length, colour);
        whole.turned((to - from).angle()).narrowed(broad / length)
    }

    /// The same, with its breadth as a share of its side.
    #[inline]
    pub fn narrowed(self, breadth: f32) -> Self {
        Self { breadth, ..self }
    }

    /// The same, darker below 1 and brighter above. At 0 it is a shadow.
    #[inline]
    pub fn lit(self, light: f32) -> Self {
        Self { light, ..self }
    }

    /// The same, filled with the colour of its picture's middle, so that a thin one keeps sharp ends.
    pub fn solid(self) -> Self {
        self.narrowed(-self.breadth.abs())
    }

    /// The same, wholly in shades of its colour.
    pub fn traced(self) -> Self {
        self.lit(-1.0)
    }

    /// Adds it, in plain light, to a mesh of the interface whose texture is [`DYED`](super::DYED).
    pub fn add_to(self, mesh: &mut Mesh) {
        let [red, green, blue, opacity] = self.tint;
        let color = Color32::from_rgb(red, green, blue).gamma_multiply_u8(opacity);
        let (ahead, first) = (Vec2::angled(self.angle) * self.side, mesh.vertices.len() as u32);
        let part = self.picture().uv().scale_from_center(0.97);
        for corner in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(Vec2::from) {
            let off = ahead * (corner.x - 0.5) - ahead.rot90() * (corner.y - 0.5) * self.breadth;
            mesh.vertices.push(Vertex { pos: self.at + off, uv: part.lerp_inside(corner), color });
        }
        mesh.indices.extend([0, 1, 2, 1, 2, 3].map(|corner| first + corner));
    }

    /// The same, turned to an angle.
    #[inline]
    pub fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// What it shows.
    pub fn picture(self) -> Picture {
        Picture(self.picture as u16)
    }

    /// From 0 to 1.
    pub fn opacity(self) -> f32 {
        f32::from(self.tint[3]) / 255.0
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
                ("look", VertexFormat::Float3, 1),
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
