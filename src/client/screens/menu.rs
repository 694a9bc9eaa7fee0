//! The main menu.

use super::{Custom, Join, Next, Screen, fresh_seed};
use crate::ai::Level;
use crate::client::art::{Picture, seat_colour};
use crate::client::battle::Battle;
use crate::client::designer::Designer;
use crate::client::keys::Bindings;
use crate::client::library::Library;
use crate::client::theme::{FAINT, INK, TEXT};
use crate::client::widgets::{button, floating, forward, paint};
use crate::map::{Sector, usual_siege_size, usual_size};
use crate::rules::Rulebook;
use crate::setup::{Mode, Plan, Player};
use crate::sim::{Seat, Terms};
use egui::{Align2, Color32, Context, FontId, Mesh, Painter, Pos2, Rect, Sense, pos2, vec2};

const WIDTH: f32 = 290.0;
const MARGIN: f32 = 64.0;

/// The strokes of the name's letters, each on a grid 4 wide and 8 high.
const LETTERS: [&[&[[u8; 2]]]; 7] = [
    &[&[[0, 8], [0, 0], [3, 0], [4, 1], [4, 3], [3, 4], [0, 4]], &[[2, 4], [4, 6], [4, 8]]],
    &[&[[4, 0], [0, 0], [0, 8], [4, 8]], &[[0, 4], [3, 4]]],
    &[&[[0, 4], [0, 0], [3, 0], [4, 1], [4, 7], [3, 8], [0, 8], [0, 4]]],
    &[&[[0, 0], [0, 8], [4, 8]]],
    &[&[[0, 8], [0, 1], [1, 0], [3, 0], [4, 1], [4, 8]], &[[0, 5], [4, 5]]],
    &[&[[0, 8], [0, 0], [3, 0], [4, 1], [4, 8]], &[[2, 0], [2, 5]]],
    &[&[[0, 8], [0, 0], [3, 0], [4, 1], [4, 4], [3, 5], [0, 5]]],
];

/// A person against the computer, on the usual map.
pub fn quick_plan(seed: u64) -> Plan {
    let rules = Rulebook::standard();
    let sector =
        Sector::open(Sector::DEFAULT, None, 2, &rules).expect("a test loads every shipped map");
    Plan { seed, ..Plan::new(sector, rules, vec![Player::Human, Player::Computer(Level::Normal)]) }
}

/// The same in a conquest, on the sector of that number.
pub fn conquest_plan(seed: u64) -> Plan {
    let plan = quick_plan(seed).in_mode(Mode::Conquest(Terms::default()));
    let sector = Sector::generate(seed % 100_000, usual_size(2), 2, &plan.rules);
    Plan { sector: sector.expect("the usual size has room for two"), ..plan }
}

/// The same in a siege, on either side of the walls.
pub fn siege_plan(seed: u64, attacking: bool) -> Plan {
    let mut plan = quick_plan(seed);
    let sector =
        Sector::generate_castle(seed % 100_000, None, None, usual_siege_size(2), 2, &plan.rules);
    plan.players.rotate_left(usize::from(!attacking));
    Plan { sector: sector.expect("the usual size has room for a castle"), ..plan }
        .in_mode(Mode::Siege)
}

fn paint_name(painter: &Painter, corner: Pos2) {
    const UNIT: f32 = WIDTH / 44.0;
    const PEN: f32 = 6.0;
    for (place, letter) in LETTERS.iter().enumerate() {
        let colour = if place < 3 { Color32::from_rgb(240, 72, 52) } else { TEXT };
        let point = |&[x, y]: &[u8; 2]| {
            corner + vec2(place as f32 * 6.5 + f32::from(x) + 0.5, y.into()) * UNIT
        };
        for stroke in *letter {
            let mut points: Vec<Pos2> = stroke.iter().map(point).collect();
            // Square ends, so that stems reach as far as bars do.
            let last = points.len() - 1;
            for (end, inner) in [(0, 1), (last, last - 1)] {
                let outwards = (points[end] - points[inner]).normalized();
                points[end] += outwards * PEN / 2.0 * f32::from(outwards.x * outwards.y == 0.0);
            }
            painter.line(points, (PEN, colour));
        }
    }
}

/// Darkens the side of the battle that the menu stands on.
fn paint_shade(ctx: &Context) {
    let (mut mesh, height) = (Mesh::default(), ctx.content_rect().height());
    for (column, (x, darkness)) in
        (0..).zip([(0.0, 0.94), (360.0, 0.86), (450.0, 0.45), (540.0, 0.14), (660.0, 0.0)])
    {
        for y in [0.0, height] {
            mesh.colored_vertex(pos2(x, y), INK.gamma_multiply(darkness));
        }
        if column > 0 {
            mesh.indices.extend([0, 1, 2, 1, 2, 3].map(|corner| 2 * (column - 1) + corner));
        }
    }
    let painter = ctx.layer_painter(egui::LayerId::background());
    painter.add(mesh);
    let version = concat!("Version ", env!("CARGO_PKG_VERSION"));
    painter.text(
        pos2(MARGIN, height - 12.0),
        Align2::LEFT_BOTTOM,
        version,
        FontId::proportional(12.5),
        FAINT,
    );
}

/// Shows the menu.
pub fn show(ctx: &Context, keys: &Bindings) -> Option<Next> {
    paint_shade(ctx);
    let contents = |ui: &mut egui::Ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 7.0;
        let (rect, _): (Rect, _) = ui.allocate_exact_size(vec2(WIDTH, 216.0), Sense::hover());
        let glow = 112.0 + 4.0 * (ctx.time() * 1.7).sin() as f32;
        paint(
            ui.painter(),
            Picture::named("lamp"),
            rect.center_top() + vec2(0.0, 56.0),
            glow,
            Color32::WHITE,
        );
        paint_name(ui.painter(), rect.min + vec2(0.0, 120.0));
        let motto = "Build the machine. Hold the line. Break the wall.";
        ui.painter().text(
            rect.center_top() + vec2(0.0, 190.0),
            Align2::CENTER_TOP,
            motto,
            FontId::proportional(14.0),
            FAINT,
        );

        let conquest = forward(ui, "Conquest", keys).then(|| conquest_plan(fresh_seed()));
        let siege = ui.columns_const(|[storm, hold]| {
            let attacking = button(storm, "Storm a castle").then_some(true);
            attacking.or(button(hold, "Hold a castle").then_some(false))
        });
        let siege = siege.map(|attacking| siege_plan(fresh_seed(), attacking));
        let plan =
            conquest.or(siege).or(button(ui, "Quick battle").then(|| quick_plan(fresh_seed())));
        let mut next = plan.map(|plan| {
            let battle = Battle::solo(Box::new(plan)).expect("the usual matches can be set up");
            Next::Battle(Box::new(battle))
        });
        type Opener = fn() -> Screen;
        let screens: [(&str, Opener); _] = [
            ("Custom game", || Screen::Custom(Custom::new())),
            ("Design robots", || {
                Screen::Designer(Designer::new(Library::of_player(), None, seat_colour(Seat(0))))
            }),
            ("Host a game", || Screen::Custom(Custom::hosted())),
            ("Join a game", || Screen::Join(Join::default())),
            ("Keys", || Screen::Keys(Default::default())),
        ];
        for (title, screen) in screens {
            if button(ui, title) {
                next = Some(Next::Screen(screen()));
            }
        }
        next.or(button(ui, "Quit").then_some(Next::Quit))
    };
    floating("menu", Align2::LEFT_CENTER, [MARGIN, 0.0]).show(ctx, contents).inner
}
