//! Draws a scene and the interface with the graphics card. Knows the map, and nothing of a match.

mod card;
mod fog;
mod interface;
mod masonry;
mod sprites;
mod survey;
mod tiles;

pub use fog::Fog;
pub use interface::{ATLAS, DYED};
pub use masonry::ladder;
pub use sprites::Sprite;

use super::art::{ATLAS_SIDE, atlas};
use super::camera::Camera;
use crate::map::{Map, Region, Zones};
use card::Canvas;
use macroquad::miniquad::{PassAction, RenderPass, ShaderError};

/// All that one frame shows beneath the interface. Sprites are placed in points of the screen.
#[derive(Default)]
pub struct Scene {
    /// The ground, if there is any.
    pub land: Option<Land>,
    /// What is out of sight.
    pub fog: Fog,
    /// What lies on the ground.
    pub lying: Vec<Sprite>,
    /// What stands on it, and casts a shadow.
    pub standing: Vec<Sprite>,
    /// The parts of robots on the ground, whose shadows lie beneath.
    pub driving: Vec<Sprite>,
    /// What is in the air.
    pub flying: Vec<Sprite>,
    /// The parts of helicopters.
    pub aloft: Vec<Sprite>,
}

impl Scene {
    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.land = None;
        let Self { lying, standing, driving, flying, aloft, .. } = self;
        [lying, standing, driving, flying, aloft].into_iter().for_each(Vec::clear);
    }
}

/// A map, as a camera sees it.
pub struct Land {
    /// Differs from one battle to the next, so that old ground is not shown for new.
    pub serial: u64,
    /// Its cells.
    pub map: Map,
    /// The zones of the castle that is besieged on it.
    pub castle: Option<std::rc::Rc<Zones>>,
    /// Its tile set.
    pub region: Region,
    /// The view.
    pub camera: Camera,
}

/// One frame, ready to draw.
pub struct Frame<'a> {
    /// The battlefield.
    pub scene: &'a Scene,
    /// The interface.
    pub interface: &'a [egui::ClippedPrimitive],
    /// The window's size, in pixels.
    pub pixels: [u32; 2],
    /// Pixels a point.
    pub density: f32,
    /// Seconds since the window opened.
    pub time: f64,
}

/// Everything that lives on the graphics card.
pub struct Renderer {
    card: &'static mut card::Card,
    sprites: sprites::Sprites,
    tiles: tiles::Tiles,
    interface: interface::Interface,
}

impl Renderer {
    /// Compiles the shaders and rasterises the art. The window must be open.
    pub fn new() -> Result<Self, ShaderError> {
        #[allow(unsafe_code, reason = "macroquad has no instancing or scissored meshes of its own")]
        // SAFETY: the context lives as long as the window, and is used only inside macroquad's
        // main future, on its thread, where none of its own drawing is under way.
        let card = unsafe { macroquad::window::get_internal_gl() }.quad_context;
        let atlas = card::mipmapped(card, [ATLAS_SIDE; 2], &atlas());
        Ok(Self {
            sprites: sprites::Sprites::new(card, atlas)?,
            tiles: tiles::Tiles::new(card)?,
            interface: interface::Interface::new(card, atlas)?,
            card,
        })
    }

    /// Takes in the textures that egui has made, and drops those it is done with.
    pub fn update_textures(&mut self, changes: &mut egui::TexturesDelta) {
        self.interface.update_textures(&mut *self.card, changes);
    }

    /// Draws a frame in the window.
    pub fn draw(&mut self, frame: &Frame) {
        self.draw_on(None, frame, false);
    }

    /// Draws a frame in full detail, and gives its pixels as RGBA from the top row down.
    pub fn capture(&mut self, frame: &Frame) -> Vec<u8> {
        let (texture, pass) = card::target(&mut *self.card, frame.pixels);
        self.draw_on(Some(pass), frame, true);
        let [width, height] = frame.pixels.map(|side| side as usize);
        let mut pixels = vec![0; width * height * 4];
        self.card.texture_read_pixels(texture, &mut pixels);
        self.card.delete_render_pass(pass);
        pixels.chunks(width * 4).rev().flatten().copied().collect()
    }

    fn draw_on(&mut self, pass: Option<RenderPass>, frame: &Frame, patient: bool) {
        let (card, scene) = (&mut *self.card, frame.scene);
        let [width, height] = frame.pixels.map(|side| side as f32 / frame.density);
        let canvas = Canvas([2.0 / width, -2.0 / height]);
        if let Some(land) = &scene.land {
            self.tiles.bake(card, &mut self.sprites, land, frame.density, patient);
        }
        card.begin_pass(pass, PassAction::clear_color(0.055, 0.058, 0.07, 1.0));
        if let Some(land) = &scene.land {
            self.tiles.draw(card, canvas, land, &scene.fog, frame.time);
            let shadow = land.camera.scale() * 0.26;
            self.sprites.draw(card, canvas, &scene.lying, 0.0);
            self.sprites.draw(card, canvas, &scene.standing, shadow);
            for layer in [&scene.driving, &scene.flying, &scene.aloft] {
                self.sprites.draw(card, canvas, layer, 0.0);
            }
        }
        self.interface.draw(card, canvas, frame);
        card.end_render_pass();
    }
}
