//! The few shapes of shader, buffer and texture that everything here is drawn with.

use macroquad::miniquad::*;

/// The graphics card.
pub type Card = dyn RenderingBackend;

/// What shaders multiply a position by: 2 over the target's size, negative where it is upside down.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Canvas(pub [f32; 2]);

impl Canvas {
    /// A rectangle of the target, as its two corners in the card's own coordinates.
    pub fn corners(self, rect: egui::Rect) -> [f32; 4] {
        let place = |at: f32, axis: usize| at * self.0[axis] - self.0[axis].signum();
        [place(rect.min.x, 0), place(rect.min.y, 1), place(rect.max.x, 0), place(rect.max.y, 1)]
    }
}

/// A pair of shaders, and what they are fed.
pub struct Program<'a> {
    /// The vertex and the fragment shader.
    pub source: [&'a str; 2],
    /// Each attribute's name, format and buffer. The second buffer steps once an instance.
    pub attributes: &'a [(&'static str, VertexFormat, usize)],
    /// The uniforms, in the order in which they are handed over.
    pub uniforms: &'a [(&'a str, UniformType)],
    /// The textures, likewise.
    pub images: &'a [&'a str],
    /// Whether it draws premultiplied colour over what is there, or replaces it.
    pub blends: bool,
}

impl Program<'_> {
    /// Compiles it.
    pub fn build(self, card: &mut Card) -> Result<Pipeline, ShaderError> {
        let uniforms = self.uniforms.iter().map(|&(name, kind)| UniformDesc::new(name, kind));
        let meta = ShaderMeta {
            uniforms: UniformBlockLayout { uniforms: uniforms.collect() },
            images: self.images.iter().map(|&name| name.into()).collect(),
        };
        let [vertex, fragment] = self.source;
        let shader = card.new_shader(ShaderSource::Glsl { vertex, fragment }, meta)?;
        let attributes: Vec<_> = (self.attributes.iter())
            .map(|&(name, format, buffer)| VertexAttribute::with_buffer(name, format, buffer))
            .collect();
        let instances = BufferLayout { step_func: VertexStep::PerInstance, ..Default::default() };
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let over = BlendState::new(Equation::Add, BlendFactor::One, behind);
        let params =
            PipelineParams { color_blend: self.blends.then_some(over), ..Default::default() };
        Ok(card.new_pipeline(&[BufferLayout::default(), instances], &attributes, shader, params))
    }
}

/// A square from -0.5 to 0.5, which the attribute `corner` reads.
#[derive(Clone, Copy)]
pub struct Quad {
    /// Its four corners.
    pub corners: BufferId,
    /// Its two triangles.
    pub triangles: BufferId,
}

impl Quad {
    /// How a program names it.
    pub const CORNER: (&str, VertexFormat, usize) = ("corner", VertexFormat::Float2, 0);

    /// Puts one on the card.
    pub fn new(card: &mut Card) -> Self {
        let corners = BufferSource::slice(&[-0.5f32, -0.5, 0.5, -0.5, 0.5, 0.5, -0.5, 0.5]);
        let triangles = BufferSource::slice(&[0u16, 1, 2, 0, 2, 3]);
        Self {
            corners: card.new_buffer(BufferType::VertexBuffer, BufferUsage::Immutable, corners),
            triangles: card.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, triangles),
        }
    }

    /// Draws it once with the current program.
    pub fn draw(self, card: &mut Card, images: &[TextureId], uniforms: &impl Sized) {
        card.apply_bindings_from_slice(&[self.corners], self.triangles, images);
        card.apply_uniforms(UniformsSource::table(uniforms));
        card.draw(0, 6, 1);
    }
}

/// A buffer that is refilled every frame, and grows to fit.
pub struct Stream {
    kind: BufferType,
    buffer: Option<BufferId>,
}

impl Stream {
    /// An empty one.
    pub fn new(kind: BufferType) -> Self {
        Self { kind, buffer: None }
    }

    /// Replaces what it holds.
    pub fn fill<T>(&mut self, card: &mut Card, items: &[T]) -> BufferId {
        if let Some(small) = self.buffer.take_if(|&mut b| card.buffer_size(b) < size_of_val(items))
        {
            card.delete_buffer(small);
        }
        let buffer = *self.buffer.get_or_insert_with(|| {
            let room = BufferSource::empty::<T>(items.len().next_power_of_two());
            card.new_buffer(self.kind, BufferUsage::Stream, room)
        });
        card.buffer_update(buffer, BufferSource::slice(items));
        buffer
    }
}

/// An RGBA texture of one pixel, to be refilled by [`replace`].
pub fn blank(card: &mut Card, filter: FilterMode) -> TextureId {
    let texture = card.new_texture_from_rgba8(1, 1, &[0; 4]);
    card.texture_set_filter(texture, filter, MipmapFilterMode::None);
    texture
}

/// Gives a texture new pixels, in rows of `width`.
pub fn replace(card: &mut Card, texture: TextureId, width: usize, pixels: &[[u8; 4]]) {
    let height = pixels.len() / width;
    card.texture_resize(texture, width as u32, height as u32, Some(pixels.as_flattened()));
}

/// An RGBA texture that stays smooth however small it is drawn.
pub fn mipmapped(card: &mut Card, [width, height]: [usize; 2], pixels: &[u8]) -> TextureId {
    // With the filter set first, a driver leaves room for the mipmaps and need not copy it all.
    let texture = blank(card, FilterMode::Linear);
    card.texture_set_min_filter(texture, FilterMode::Linear, MipmapFilterMode::Linear);
    card.texture_resize(texture, width as u32, height as u32, Some(pixels));
    card.texture_generate_mipmaps(texture);
    texture
}

/// A texture to draw on. Deleting the pass deletes the texture too.
pub fn target(card: &mut Card, [width, height]: [u32; 2]) -> (TextureId, RenderPass) {
    let texture = card.new_render_texture(TextureParams { width, height, ..Default::default() });
    (texture, card.new_render_pass(texture, None))
}
