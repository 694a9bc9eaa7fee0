//! The column in which a design's hull, masses and splits are chosen.

use super::draft::{catalogue, figure};
use super::split;
use crate::client::art::Picture;
use crate::client::gfx::Sprite;
use crate::client::screens::capitalised;
use crate::client::theme::{FAINT, IRON, LAMP, TEXT};
use crate::client::widgets::{paint, paint_sprites, plate};
use crate::math::{Fine, decimal};
use crate::rules::design::{ABOUT_LIMIT, MOUNT_LIMIT, NAME_LIMIT};
use crate::rules::{Design, HullType, Rulebook};
use egui::{Align2, Color32, FontId, RichText, Slider, SliderClamping, TextEdit, Ui, vec2};

/// The width of what names a row.
const LEAD: f32 = 118.0;
const ROW: f32 = 26.0;

fn hull_hint(kind: HullType, rules: &Rulebook) -> String {
    let hull = &rules.robots.hulls[kind];
    let character = match kind {
        HullType::Tracked => "Steady on rough ground.",
        HullType::Wheeled => "Fast on firm ground, and faster on roads.",
        HullType::Walker => "No ground slows it.",
        HullType::Hover => "Crosses water.",
        HullType::Helicopter => "Flies over everything, out of reach of swords.",
    };
    let [speed, payload] = [hull.speed.into(), hull.payload].map(decimal);
    format!("{character}\n{speed} m/s. Each tonne of hull carries {payload} t of parts.")
}

/// A slider for a mass, from the first bound to the second. A file's mass may lie beyond them.
fn mass(ui: &mut Ui, mass: &mut Fine, bounds: [Fine; 2]) {
    let ([least, most], mut tonnes) = (bounds.map(Fine::to_num::<f64>), mass.to_num::<f64>());
    ui.spacing_mut().interact_size.x = 72.0;
    ui.spacing_mut().button_padding.x = 4.0;
    ui.spacing_mut().slider_width = ui.available_width() - 82.0;
    let slider = Slider::new(&mut tonnes, least.max(0.05)..=most.max(0.1))
        .logarithmic(true)
        .clamping(SliderClamping::Edits)
        .custom_formatter(|tonnes, _| decimal(figure(tonnes)))
        .suffix(" t");
    if ui.add(slider).changed() {
        *mass = figure(tonnes);
    }
}

/// The buttons that say how many barrels or rails there are.
fn count(ui: &mut Ui, count: &mut u16, unit: &str) {
    for number in 1..=MOUNT_LIMIT {
        let response = plate(ui, vec2((LEAD - 16.0) / 3.0, 24.0), IRON, *count == number);
        let (middle, font) = (response.rect.center(), FontId::proportional(14.0));
        ui.painter().text(middle, Align2::CENTER_CENTER, format!("×{number}"), font, TEXT);
        if response.on_hover_text(format!("How many {unit}. The mass is that of each.")).clicked() {
            *count = number;
        }
    }
}

/// What a row shows of a part that is fitted.
#[derive(Default)]
struct Controls<'a> {
    count: Option<(&'a mut u16, &'static str)>,
    split: Vec<(&'static str, &'a mut Fine)>,
}

/// The rows of the parts.
struct Rows<'a> {
    ui: &'a mut Ui,
    colour: Color32,
    /// The least and the most that a slider offers.
    bounds: [Fine; 2],
}

impl Rows<'_> {
    /// A part's switch and, if it is on, its controls. `spare` is what switching it on fits.
    fn part<P>(
        &mut self,
        [title, picture, hint]: [&str; 3],
        part: &mut Option<P>,
        spare: &mut Option<P>,
        controls: impl FnOnce(&mut P) -> (&mut Fine, Controls<'_>),
    ) where
        P: Copy,
    {
        let (colour, bounds, fitted) = (self.colour, self.bounds, part.is_some());
        *spare = part.or(*spare);
        let row = self.ui.horizontal(|ui| {
            let fill = if fitted { IRON.lerp_to_gamma(LAMP, 0.4) } else { IRON };
            let switch = plate(ui, vec2(LEAD, ROW), fill, false);
            let (left, ink) = (switch.rect.left_center(), if fitted { TEXT } else { FAINT });
            let pictures = picture.split(' ').map(Picture::named);
            paint_sprites(
                ui.painter(),
                pictures.map(|p| Sprite::new(p, left + vec2(16.0, 0.0), 22.0, colour)),
            );
            let font = FontId::proportional(14.5);
            ui.painter().text(left + vec2(33.0, 0.0), Align2::LEFT_CENTER, title, font, ink);
            let act = if fitted { "Click to take it off." } else { "Click to fit it." };
            if switch.on_hover_text(format!("{hint}\n{act}")).clicked() {
                *part = spare.filter(|_| !fitted);
            }
            let Some((tonnes, more)) = part.as_mut().map(controls) else {
                let hint = RichText::new(hint).small().color(FAINT.gamma_multiply(0.8));
                ui.add(egui::Label::new(hint).truncate());
                return Controls::default();
            };
            ui.push_id(title, |ui| mass(ui, tonnes, bounds));
            more
        });
        let Controls { count: counted, split } = row.inner;
        if !split.is_empty() {
            self.ui.horizontal(|ui| {
                match counted {
                    Some((number, unit)) => count(ui, number, unit),
                    None => ui.add_space(LEAD + 8.0),
                }
                split::show(ui, split);
            });
        }
    }
}

/// The controls, and the parts that they last took off.
pub struct Parts {
    spares: Design,
}

impl Parts {
    /// With the usual spares.
    pub fn new() -> Self {
        Self { spares: catalogue(String::new()) }
    }

    /// Shows the controls for a design.
    pub fn show(&mut self, ui: &mut Ui, design: &mut Design, rules: &Rulebook, colour: Color32) {
        ui.spacing_mut().item_spacing.y = 4.0;
        let name = TextEdit::singleline(&mut design.name).font(FontId::proportional(21.0));
        ui.add(name.hint_text("Name").char_limit(NAME_LIMIT).desired_width(f32::INFINITY));
        let about = TextEdit::multiline(&mut design.about).font(egui::TextStyle::Small);
        let about = about.desired_rows(2).return_key(None).char_limit(ABOUT_LIMIT);
        if ui.add(about.hint_text("What it is good for").desired_width(f32::INFINITY)).changed() {
            // What is pasted may have line ends.
            design.about = design.about.replace(char::is_control, " ");
        }
        ui.add_space(2.0);
        hull(ui, design, rules);
        ui.separator();

        let hull = &rules.robots.hulls[design.hull.kind];
        let (most, spares) = (hull.max_mass * hull.payload, &mut self.spares);
        let mut rows = Rows { ui, colour, bounds: [rules.robots.reactor.min_mass, most] };
        fn plain(part: &mut crate::rules::design::Part) -> (&mut Fine, Controls<'_>) {
            (&mut part.mass, Controls::default())
        }
        let about = ["Reactor", "reactor core", "Gives power for ever."];
        rows.part(about, &mut design.reactor, &mut spares.reactor, plain);
        rows.bounds[0] = figure(0.1);
        let about = ["Battery", "battery cells", "Makes up what the reactor lacks."];
        rows.part(about, &mut design.battery, &mut spares.battery, plain);
        let about = ["Radar", "radar", "Sees far, and guides missiles."];
        rows.part(about, &mut design.radar, &mut spares.radar, plain);
        let about = ["Shield", "generator", "Absorbs hits. When it fails, the robot dies."];
        rows.part(about, &mut design.shield, &mut spares.shield, |part| {
            (&mut part.mass, Controls { count: None, split: part.split.shares_mut() })
        });
        let about = ["Cannon", "turret", "Hits at once, and shoots missiles down."];
        rows.part(about, &mut design.cannon, &mut spares.cannon, |part| {
            let count = Some((&mut part.barrels, "barrels"));
            (&mut part.barrel_mass, Controls { count, split: part.split.shares_mut() })
        });
        let about = ["Missiles", "rocket", "Fly far, over walls, and blast an area."];
        rows.part(about, &mut design.missiles, &mut spares.missiles, |part| {
            let count = Some((&mut part.rails, "rails"));
            (&mut part.rail_mass, Controls { count, split: part.split.shares_mut() })
        });
        let about = ["Discharger", "discharger", "Shocks whatever is next to the hull."];
        rows.part(about, &mut design.discharger, &mut spares.discharger, |part| {
            (&mut part.mass, Controls { count: None, split: part.split.shares_mut() })
        });
        let about = ["Drill", "drill", "Mines ore into a hold."];
        rows.part(about, &mut design.drill, &mut spares.drill, plain);
        let about = ["Hold", "bay", "Carries ore, wrecks or another robot."];
        rows.part(about, &mut design.hold, &mut spares.hold, plain);
    }
}

fn hull(ui: &mut Ui, design: &mut Design, rules: &Rulebook) {
    let bounds = |kind| [rules.robots.hulls[kind].min_mass, rules.robots.hulls[kind].max_mass];
    let width = (ui.available_width() - 4.0 * 4.0) / 5.0;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for kind in HullType::ALL {
            let chosen = design.hull.kind == kind;
            let fill = if chosen { IRON.lerp_to_gamma(LAMP, 0.4) } else { IRON };
            let response = plate(ui, vec2(width, 50.0), fill, chosen);
            let (rect, painter, font) = (response.rect, ui.painter(), FontId::proportional(13.0));
            paint(painter, Picture::hull_emblem(kind), rect.center() - vec2(0.0, 8.0), 30.0, TEXT);
            let foot = rect.center_bottom() - vec2(0.0, 3.0);
            painter.text(foot, Align2::CENTER_BOTTOM, capitalised(kind.name()), font, TEXT);
            if response.on_hover_text(hull_hint(kind, rules)).clicked() {
                let [least, most] = bounds(kind);
                (design.hull.kind, design.hull.mass) =
                    (kind, design.hull.mass.max(least).min(most));
            }
        }
    });
    ui.horizontal(|ui| {
        ui.add_sized([LEAD, ROW], egui::Label::new("Hull mass"));
        mass(ui, &mut design.hull.mass, bounds(design.hull.kind));
    });
}
