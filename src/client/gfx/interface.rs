//! Draws egui's meshes, and keeps its textures.

use super::Frame;
use super::card::{self, Canvas, Card, Program, Stream};
use egui::epaint::{ImageData, Primitive};
use macroquad::miniquad::{
    BufferType, Pipeline, ShaderError, TextureId, UniformType, UniformsSource, VertexFormat,
};
use std::collections::HashMap;

/// How the interface names the atlas of sprites.
pub const ATLAS: egui::TextureId = egui::TextureId::User(0);
/// The same atlas, with its magenta taking the colour of a vertex.
pub const DYED: egui::TextureId = egui::TextureId::User(1);

/// egui's side of the graphics card.
pub struct Interface {
    pipeline: Pipeline,
    vertices: Stream,
    indices: Stream,
    textures: HashMap<egui::TextureId, TextureId>,
    /// Textures that the latest frame is the last to use.
    spent: Vec<egui::TextureId>,
}

impl Interface {
    /// Compiles the shaders.
    pub fn new(card: &mut Card, atlas: TextureId) -> Result<Self, ShaderError> {
        let program = Program {
            source: [
                include_str!("../../../assets/shaders/interface.vert"),
                include_str!("../../../assets/shaders/interface.frag"),
            ],
            attributes: &[
                ("at", VertexFormat::Float2, 0),
                ("texel", VertexFormat::Float2, 0),
                ("tint", VertexFormat::Byte4, 0),
            ],
            uniforms: &[("canvas", UniformType::Float2), ("dyed", UniformType::Float1)],
            images: &["picture"],
            blends: true,
        };
        Ok(Self {
            pipeline: program.build(card)?,
            vertices: Stream::new(BufferType::VertexBuffer),
            indices: Stream::new(BufferType::IndexBuffer),
            textures: HashMap::from([(ATLAS, atlas), (DYED, atlas)]),
            spent: Vec::new(),
        })
    }

    /// Applies a frame's changes to the textures, before that frame is drawn.
    pub fn update_textures(&mut self, card: &mut Card, changes: &mut egui::TexturesDelta) {
        for texture in self.spent.drain(..).filter_map(|id| self.textures.remove(&id)) {
            card.delete_texture(texture);
        }
        self.spent.extend(changes.free.drain());
        for (id, deltas) in changes.set.drain() {
            let new = || card::blank(card, macroquad::miniquad::FilterMode::Linear);
            let texture = *self.textures.entry(id).or_insert_with(new);
            for delta in deltas {
                let ImageData::Color(image) = &delta.image;
                let pixels: Vec<_> = image.pixels().iter().map(egui::Color32::to_array).collect();
                let [width, height] = image.resolution().map(|side| side as i32);
                match delta.pos.map(|at| at.map(|n| n as i32)) {
                    None => card::replace(card, texture, image.width(), &pixels),
                    Some([x, y]) => {
                        card.texture_update_part(
                            texture,
                            x,
                            y,
                            width,
                            height,
                            pixels.as_flattened(),
                        );
                    }
                }
            }
        }
    }

    /// Draws a frame's interface.
    pub fn draw(&mut self, card: &mut Card, canvas: Canvas, frame: &Frame) {
        let [width, height] = frame.pixels.map(|side| side as i32);
        card.apply_pipeline(&self.pipeline);
        for clipped in frame.interface {
            let Primitive::Mesh(mesh) = &clipped.primitive else { continue };
            let Some(&texture) = self.textures.get(&mesh.texture_id) else { continue };
            let clip = clipped.clip_rect * frame.density;
            let [left, right] =
                [clip.min.x, clip.max.x].map(|x| (x.round() as i32).clamp(0, width));
            let [top, bottom] =
                [clip.min.y, clip.max.y].map(|y| (y.round() as i32).clamp(0, height));
            card.apply_scissor_rect(
                left,
                height - bottom,
                (right - left).max(0),
                (bottom - top).max(0),
            );
            let vertices = self.vertices.fill(card, &mesh.vertices);
            let indices = self.indices.fill(card, &mesh.indices);
            card.apply_bindings_from_slice(&[vertices], indices, &[texture]);
            let dyed = f32::from(mesh.texture_id == DYED);
            card.apply_uniforms(UniformsSource::table(&[canvas.0[0], canvas.0[1], dyed]));
            card.draw(0, mesh.indices.len() as i32, 1);
        }
        card.apply_scissor_rect(0, 0, width, height);
    }
}
