//! The live picture of a design, its payload and power, and what keeps it from being built.

use super::draft::fitted;
use crate::client::art::{Figure, Picture, Pose};
use crate::client::gfx::{ATLAS, Sprite};
use crate::client::rig::{Rig, Stance};
use crate::client::screens::capitalised;
use crate::client::theme::{ALARM, FAINT, FLOOR, GOLD, GREEN, INK, TEXT};
use crate::client::widgets::{gauge, paint_sprites};
use crate::math::{Fine, SLIVER};
use crate::rules::{Design, Figures, Role, Rulebook};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, RichText, Sense, Ui, vec2};
use std::f32::consts::FRAC_PI_2;

/// Metres a second at which the floor goes by.
const FLOOR_SPEED: f32 = 0.6;
const RIVAL: Color32 = Color32::from_rgb(176, 170, 160);

/// A robot that runs on the spot, facing up the screen, and tries its weapons.
fn show_off(
    painter: &Painter,
    design: &Design,
    at: Pos2,
    radius: f32,
    metres: f32,
    colour: Color32,
) {
    let (time, up) = ((painter.ctx().time() % 3600.0) as f32, -FRAC_PI_2);
    let since_shot = |n: usize| (time - n as f32 * 0.25).rem_euclid(2.5);
    let stance = Stance {
        cannon: up + (time * 0.7).sin() * 0.45,
        launcher: up - (time * 0.5).sin() * 0.3,
        travelled: time * FLOOR_SPEED / metres,
        beat: time * 14.0,
        kicks: [0, 1, 2].map(|n| (1.0 - since_shot(n) * 3.0).max(0.0)),
        mining: since_shot(0) < 1.0,
        ..Stance::facing(up)
    };
    let drop = if design.hull.kind.flies() { 0.5 } else { 0.13 } * radius;
    let (rig, mut sprites) = (Rig::of(design), Vec::new());
    let shadow = rig.hull(at + vec2(0.6, 0.8) * drop, radius, colour, up);
    let mut shade = egui::Mesh::with_texture(ATLAS);
    shadow.add_to(&mut shade);
    shade.vertices.iter_mut().for_each(|vertex| vertex.color = Color32::from_black_alpha(90));
    painter.add(shade);
    rig.dress(at, radius, colour, &stance, &mut sprites);
    paint_sprites(painter, sprites);
}

/// Shows a design, and any rival beside it, to one scale on a floor of metre squares.
pub fn picture(ui: &mut Ui, designs: &[&Design], rules: &Rulebook, colour: Color32, height: f32) {
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), height), Sense::hover());
    let rect = response.rect;
    let radius = |design: &Design| design.figures(rules).radius.to_num::<f32>();
    // A heavier robot looks larger, though less so than it is: the floor and the soldier shrink.
    let widest =
        designs.iter().map(|design| radius(design) * Rig::of(design).reach).fold(1.0, f32::max);
    let room = (rect.width() / designs.len() as f32 * 1.1).min(rect.height()) / 2.0;
    let wanted = room / (widest * 1.05 + 0.9);
    let scale = ui.ctx().animate_value_with_time(response.id, wanted, 0.25);

    painter.rect_filled(rect, 5, FLOOR);
    let (line, slid) =
        ((1.0, TEXT.gamma_multiply(0.09)), (ui.ctx().time() * f64::from(FLOOR_SPEED)).fract());
    let lines = (rect.size().max_elem() / scale) as i16 + 1;
    for n in (-lines..=lines).map(f32::from) {
        painter.vline(rect.center().x + n * scale, rect.y_range(), line);
        painter.hline(rect.x_range(), rect.center().y + (n + slid as f32) * scale, line);
    }
    for ((n, design), colour) in (0..).zip(designs).zip([colour, RIVAL]) {
        let across = (f32::from(n as u8) + 0.5) / designs.len() as f32;
        let (at, metres) = (rect.lerp_inside(vec2(across, 0.54)), radius(design));
        show_off(&painter, design, at, metres * scale, metres, colour);
    }
    let pose = Pose::walk((ui.ctx().time() * 0.6).fract() as f32);
    let (side, corner) = (Figure::of(Role::Sword).metres * scale, rect.left_bottom());
    let at = corner + vec2(8.0 + scale * 0.6, -8.0 - scale * 0.5);
    let soldier = Sprite::new(Picture::soldier(Role::Sword, pose), at, side, colour);
    paint_sprites(&painter, [soldier.turned(-FRAC_PI_2)]);
    let (corner, font) = (rect.right_bottom() - vec2(7.0, 4.0), FontId::proportional(12.0));
    painter.text(corner, Align2::RIGHT_BOTTOM, "1 m squares", font, TEXT);
}

/// A bar for how much of a limit is used. What is over the limit shows in `excess`.
fn meter(ui: &mut Ui, title: &str, [used, limit]: [Fine; 2], unit: &str, excess: Color32) {
    let over = used - limit > SLIVER;
    let [used, limit] = [used, limit].map(Fine::to_num::<f32>);
    let tenths = |value: f32| (value * 10.0).round() / 10.0;
    let amounts = format!("{} of {} {unit}", tenths(used), tenths(limit));
    let amounts = RichText::new(amounts).color(if over { excess } else { FAINT });
    egui::Sides::new().height(18.0).show(ui, |ui| ui.label(title), |ui| ui.label(amounts));
    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 9.0), Sense::hover());
    let whole = used.max(limit).max(0.001);
    gauge(ui.painter(), bar, used / whole, if over { excess } else { GREEN });
    if over {
        let within = bar.with_max_x(bar.min.x + bar.width() * limit / whole);
        ui.painter().rect_filled(within, 2, GREEN.lerp_to_gamma(INK, 0.35));
        let mark = Rect::from_center_size(within.right_center(), vec2(2.0, 13.0));
        ui.painter().rect_filled(mark, 0, TEXT);
    }
}

/// What is unwise in a design that can be built.
fn advice(design: &Design, figures: &Figures, rules: &Rulebook) -> Vec<String> {
    let mut advice = Vec::new();
    if let Some(seconds) = figures.endurance() {
        advice.push(format!(
            "At full draw it goes dark after {seconds:.0} s, until a friend recharges it."
        ));
    }
    let (range, sight) = (figures.cannon.range, figures.sight(rules));
    if range > Fine::from(sight) + Fine::ONE {
        advice.push(format!(
            "It shoots {range:.0} m but sees {sight:.0} m: add radar, or bring a scout."
        ));
    }
    let least = Fine::from(rules.robots.interval);
    for (gun, name) in figures.guns().into_iter().zip(["cannon", "launcher", "discharger"]) {
        if gun.shot < gun.reload.saturating_mul(least * 4 / 5) {
            advice.push(format!(
                "No weapon fires twice in {least} s, so the {name} wastes reload power."
            ));
        }
    }
    if design.shield.is_none() {
        advice.push("With no shield generator, a hit or two will destroy it.".into());
    }
    if design.discharger.is_some() && design.hull.kind.flies() {
        advice.push("From the air, a discharger reaches only other helicopters.".into());
    }
    if design.missiles.is_some() && design.radar.is_none() {
        advice.push("With no radar, its missiles fly straight and do not home.".into());
    }
    if figures.drill_rate > 0 && figures.hold_capacity == 0 {
        advice.push("With no hold, it mines only beside a friend that has one.".into());
    }
    advice
}

/// Shows the payload and power bars, the flaws, and the button that mends them.
pub fn verdict(ui: &mut Ui, design: &mut Design, rules: &Rulebook) {
    let (figures, flaws) = (design.figures(rules), design.flaws(rules));
    ui.spacing_mut().item_spacing.y = 4.0;
    meter(ui, "Payload", [figures.load, figures.payload], "t", ALARM);
    let short = if design.battery.is_some() { GOLD } else { ALARM };
    meter(ui, "Power", [figures.full_draw, figures.output], "MW", short);
    ui.add_space(4.0);

    let fit = fitted(design, rules);
    let why_not = match fit {
        Some(_) => "They fit as they are.",
        None => "No hull of this type is large enough: lighten the parts, or try another type.",
    };
    let (hopeless, fit) = (fit.is_none(), fit.filter(|fit| fit != design));
    let button = egui::Button::new("Fit the hull and reactor to the parts");
    let clicked = ui
        .add_enabled(fit.is_some(), button.min_size(vec2(ui.available_width(), 28.0)))
        .on_hover_text("Picks the lightest hull that carries them and, unless there is a battery, the lightest reactor that powers them.")
        .on_disabled_hover_text(why_not)
        .clicked();
    if let Some(fit) = fit.filter(|_| clicked) {
        *design = fit;
    }
    ui.add_space(2.0);
    egui::ScrollArea::vertical().show(ui, |ui| {
        let mut say = |text: &str, colour| ui.label(RichText::new(text).size(14.0).color(colour));
        for flaw in &flaws {
            // No line ends between a mass and its unit.
            let cause = flaw.cause.replace('`', "").replace(" t ", "\u{a0}t ");
            say(&format!("{}.", capitalised(&cause)), ALARM);
        }
        if hopeless {
            say(why_not, GOLD);
        }
        if flaws.is_empty() {
            say("It can be built.", GREEN);
            advice(design, &figures, rules).iter().for_each(|advice| _ = say(advice, GOLD));
        }
    });
}
