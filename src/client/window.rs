//! Opens the window, and runs the game in it frame by frame.

use super::app::App;
use super::art::window_icon;
use super::gfx::{Frame, Renderer, Scene};
use super::input::Input;
use super::tour::Tour;
use super::{Start, theme};
use crate::codec::text::{self, FileError};
use crate::setup::SetupError;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::conf::{Conf, Icon, LinuxBackend, Platform};
use macroquad::miniquad::{CursorIcon, EventHandler, KeyCode, KeyMods, MouseButton, window};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// The shortest frame, for a display that does not pace us itself.
const FRAME: Duration = Duration::from_millis(4);

/// Whether the window has opened. Until then a panic is macroquad's way to say that it cannot.
static OPENED: AtomicBool = AtomicBool::new(false);

/// Why the window could not do its job.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each is described by its message")]
pub enum WindowError {
    #[error(
        "no window could be opened. It needs a desktop (on Linux, DISPLAY or WAYLAND_DISPLAY, and \
         the libraries libX11, libXi, libxkbcommon and libGL). `redlamp match` plays with no window"
    )]
    NoDisplay,
    #[error("the graphics driver refused a shader: {0}")]
    Shader(#[from] macroquad::miniquad::ShaderError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// Opens the window, and returns when it is closed. Call it once, from the main thread.
pub fn run(start: Start) -> Result<(), WindowError> {
    let tour = match &start {
        Start::Screenshots(folder) => Some(Tour::new(folder.clone())),
        _ => None,
    };
    let app = App::new(start)?;
    let conf = Conf {
        window_title: "Redlamp".into(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        icon: Some(Icon { small: window_icon(), medium: window_icon(), big: window_icon() }),
        platform: Platform {
            linux_backend: match std::env::var_os("DISPLAY") {
                None if std::env::var_os("WAYLAND_DISPLAY").is_some() => LinuxBackend::WaylandOnly,
                _ => LinuxBackend::X11Only,
            },
            linux_wm_class: "redlamp",
            ..Platform::default()
        },
        ..Conf::default()
    };

    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if OPENED.load(Ordering::Relaxed) {
            report(panic);
        }
    }));
    let (failures, failure) = mpsc::channel();
    let game = async move {
        OPENED.store(true, Ordering::Relaxed);
        if let Err(error) = play(app, tour).await {
            failures.send(error).expect("`run` outlives the window");
        }
    };
    let ended =
        panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, game)));
    match (OPENED.swap(true, Ordering::Relaxed), ended) {
        (false, _) => Err(WindowError::NoDisplay),
        (true, Err(panic)) => panic::resume_unwind(panic),
        (true, Ok(())) => failure.try_recv().map_or(Ok(()), Err),
    }
}

/// macroquad's main loop, until the player quits.
async fn play(app: App, tour: Option<Tour>) -> Result<(), WindowError> {
    let egui = egui::Context::default();
    theme::apply(&egui);
    let (renderer, input, scene) = (Renderer::new()?, Input::new(), Scene::default());
    let mut window = Window { app, tour, renderer, egui, input, scene, fullscreen: false };
    let subscription = register_input_subscriber();
    macroquad::input::prevent_quit();
    while !window.app.quitting {
        if macroquad::input::is_quit_requested() {
            window.app.ask_to_quit();
        }
        let began = Instant::now();
        repeat_all_miniquad_input(&mut window, subscription);
        window.frame()?;
        std::thread::sleep(FRAME.saturating_sub(began.elapsed()));
        macroquad::window::next_frame().await;
    }
    Ok(())
}

struct Window {
    app: App,
    tour: Option<Tour>,
    renderer: Renderer,
    egui: egui::Context,
    input: Input,
    scene: Scene,

    fullscreen: bool,
}

fn save_png(path: &Path, [width, height]: [u32; 2], pixels: &[u8]) -> Result<(), FileError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let encoded = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
    encoded.map_err(|error| FileError::new(path.display(), error))?;
    super::settings::make_folder_for(path)?;
    text::write(path, &bytes)
}

impl Window {
    fn frame(&mut self) -> Result<(), WindowError> {
        let renderer = &mut self.renderer;
        let pixels = <[f32; 2]>::from(window::screen_size()).map(|side| side.max(1.0));
        let (time, stop) = match &mut self.tour {
            Some(tour) => tour.advance(&mut self.app)?,
            None => (macroquad::time::get_time(), None),
        };
        let input = self.input.take(pixels, window::dpi_scale(), time);
        let mut output = self.egui.run_pass(input, |ctx| self.app.frame(ctx, &mut self.scene));
        renderer.update_textures(&mut output.textures_delta);
        for command in output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                window::clipboard_set(&text);
            }
        }
        window::set_mouse_cursor(match output.platform_output.cursor_icon {
            egui::CursorIcon::Text => CursorIcon::Text,
            egui::CursorIcon::PointingHand => CursorIcon::Pointer,
            egui::CursorIcon::Crosshair => CursorIcon::Crosshair,
            egui::CursorIcon::Grabbing => CursorIcon::Move,
            _ => CursorIcon::Default,
        });

        let density = output.pixels_per_point;
        let interface = &self.egui.tessellate(output.shapes, density);
        let pixels = pixels.map(|side| side as u32);
        let frame = Frame { scene: &self.scene, interface, pixels, density, time };
        if let Some(path) = stop {
            save_png(&path, pixels, &renderer.capture(&frame))?;
        }
        if let Some(path) = self.app.picture_wanted.take() {
            let saved = save_png(&path, pixels, &renderer.capture(&frame));
            self.app.tell(
                saved.map_or_else(
                    |error| error.to_string(),
                    |()| format!("Saved {}", path.display()),
                ),
            );
        }
        if self.tour.is_none() {
            renderer.draw(&frame);
        }

        if self.fullscreen != self.app.settings.fullscreen {
            self.fullscreen = self.app.settings.fullscreen;
            macroquad::window::set_fullscreen(self.fullscreen);
        }

        Ok(())
    }
}

/// macroquad replays its input here, in order.
impl EventHandler for Window {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.input.moved(x, y);
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.input.wheel(x, y);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.input.button(button, x, y, true);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.input.button(button, x, y, false);
    }

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        self.input.typed(character);
    }

    fn key_down_event(&mut self, code: KeyCode, held: KeyMods, _: bool) {
        self.input.key(code, held, true, window::clipboard_get);
    }

    fn key_up_event(&mut self, code: KeyCode, held: KeyMods) {
        self.input.key(code, held, false, window::clipboard_get);
    }

    // macroquad reports a change of focus under these names.
    fn window_minimized_event(&mut self) {
        self.input.focused(false);
    }

    fn window_restored_event(&mut self) {
        self.input.focused(true);
    }
}
