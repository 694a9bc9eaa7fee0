//! The panels, buttons and icons that screens are made of.

use super::art::Picture;
use super::gfx::{ATLAS, DYED, Sprite};
use super::keys::{Action, Bindings};
use super::rig::{Rig, Stance};
use super::theme::{self, FAINT, GOLD, INK, IRON, LAMP, TEXT};
use crate::rules::Design;
use egui::{Align2, Area, Color32, Context, FontId, Id, Painter, Pos2, Rect, Response, RichText};
use egui::{Sense, StrokeKind, Ui, Vec2, vec2};

/// Something that floats at a side or a corner of the window, so far in from it.
pub fn floating(name: &str, side: Align2, inset: [f32; 2]) -> Area {
    Area::new(Id::unique(name)).anchor(side, -side.to_sign() * Vec2::from(inset)).fade_in(false)
}

/// A panel at a side or a corner of the window.
pub fn dock<R>(ctx: &Context, name: &str, side: Align2, add: impl FnOnce(&mut Ui) -> R) -> R {
    floating(name, side, [8.0; 2]).show(ctx, |ui| theme::panel(7).show(ui, add).inner).inner
}

/// A titled panel in the middle of the window, over everything else.
pub fn dialog<R>(
    ctx: &Context,
    title: impl Into<RichText>,
    width: f32,
    add: impl FnOnce(&mut Ui) -> R,
) -> R {
    let title = title.into().heading();
    let modal = egui::Modal::new(Id::unique(("dialog", title.text()))).frame(theme::panel(22));
    let contents = |ui: &mut Ui| {
        ui.set_width(width);
        ui.horizontal(|ui| {
            icon(ui, Picture::named("lamp"), 34.0, Color32::WHITE);
            ui.label(title);
        });
        ui.separator();
        ui.add_space(4.0);
        add(ui)
    };
    modal.backdrop_color(Color32::from_black_alpha(90)).show(ctx, contents).inner
}

/// Paints a picture from the atlas.
pub fn paint(painter: &Painter, picture: Picture, middle: Pos2, side: f32, tint: Color32) {
    painter.image(ATLAS, Rect::from_center_size(middle, Vec2::splat(side)), picture.uv(), tint);
}

/// Lays out a picture from the atlas.
pub fn icon(ui: &mut Ui, picture: Picture, side: f32, tint: Color32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    paint(ui.painter(), picture, rect.center(), side, tint);
}

/// Paints sprites, which unlike plain pictures may be turned and wear a colour.
pub fn paint_sprites(painter: &Painter, sprites: impl IntoIterator<Item = Sprite>) {
    let mut mesh = egui::Mesh::with_texture(DYED);
    sprites.into_iter().for_each(|sprite| sprite.add_to(&mut mesh));
    painter.add(mesh);
}

/// Paints a robot at rest on a pale ground. It faces along the longer side.
pub fn paint_robot(painter: &Painter, design: &Design, rect: Rect, colour: Color32) {
    let (rig, mut sprites, size) = (Rig::of(design), Vec::new(), rect.size());
    let heading = if size.x > size.y { 0.0 } else { -std::f32::consts::FRAC_PI_2 };
    let radius = (size.min_elem() * 0.47).min(size.max_elem() * 0.53 / rig.reach);
    painter.rect_filled(rect, 3, theme::FLOOR.lerp_to_gamma(TEXT, 0.5));
    rig.dress(rect.center(), radius, colour, &Stance::facing(heading), &mut sprites);
    paint_sprites(&painter.with_clip_rect(rect), sprites);
}

/// A design's row in a list: its picture, its name and a note at the end.
pub fn design_row(
    ui: &mut Ui,
    design: &Design,
    colour: Color32,
    note: RichText,
    lit: bool,
) -> Response {
    let response = plate(ui, vec2(ui.available_width(), 32.0), IRON, lit);
    let rect = response.rect;
    if ui.is_rect_visible(rect) {
        paint_robot(ui.painter(), design, rect.with_max_x(rect.min.x + 46.0).shrink(2.0), colour);
        let text = rect.with_min_x(rect.min.x + 52.0).shrink2(vec2(0.0, 4.0));
        let layout = egui::Layout::right_to_left(egui::Align::Center);
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(text).layout(layout));
        ui.add_space(8.0);
        ui.label(note.size(14.5));
        let name = egui::Label::new(RichText::new(&design.name).size(14.5)).truncate();
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.add(name));
    }
    response
}

/// Paints a bar that is filled to a share of its width.
pub fn gauge(painter: &Painter, rect: Rect, share: f32, colour: Color32) {
    painter.rect_filled(rect, 2, INK);
    painter.rect_filled(
        rect.with_max_x(rect.min.x + rect.width() * share.clamp(0.0, 1.0)),
        2,
        colour,
    );
}

/// The blank face of a button. It never takes the keyboard, which a battle needs for itself.
pub fn plate(ui: &mut Ui, size: Vec2, fill: Color32, lit: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    let pressed = response.is_pointer_button_down_on();
    let glow = if pressed { 0.22 } else { 0.11 * f32::from(response.hovered()) };
    let border = if lit { (1.5, GOLD) } else { (1.0, fill.lerp_to_gamma(TEXT, 0.12 + glow)) };
    ui.painter().rect(rect, 4, fill.lerp_to_gamma(TEXT, glow), border, StrokeKind::Inside);
    response
}

/// A wide button with its key, if it has one, at its end.
fn bar(ui: &mut Ui, text: &str, key: &str, fill: Color32) -> Response {
    let response = plate(ui, vec2(ui.available_width(), 40.0), fill, false);
    let (rect, painter) = (response.rect.shrink(12.0), ui.painter());
    painter.text(
        rect.center(),
        Align2::CENTER_CENTER,
        text,
        FontId::proportional(18.0),
        Color32::WHITE,
    );
    let faint = fill.lerp_to_gamma(TEXT, 0.75);
    painter.text(rect.right_center(), Align2::RIGHT_CENTER, key, FontId::monospace(11.0), faint);
    response
}

/// A wide button.
pub fn button(ui: &mut Ui, text: &str) -> bool {
    bar(ui, text, "", IRON).clicked()
}

fn keyed(ui: &mut Ui, text: &str, keys: &Bindings, action: Action, fill: Color32) -> bool {
    let clicked = bar(ui, text, keys.label(action), fill).clicked();
    // A key that is typed into a field, or that ends the typing, is not meant for the button.
    let typing = ui.ctx().text_edit_focused();
    let typed = ui
        .data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(Id::unique(text)), typing));
    clicked || (ui.is_enabled() && !typing && !typed && take_key(ui.ctx(), keys, action))
}

/// Whether an action's key went down in this frame. If so, nothing else gets to see it.
fn take_key(ctx: &Context, keys: &Bindings, action: Action) -> bool {
    let pressed = keys.was_pressed(ctx, action);
    let other = |event: &egui::Event| keys.pressed(event, action.scope()) != Some(action);
    ctx.input_mut(|input| input.events.retain(other));
    pressed
}

/// The lamp-red button that goes forward, by a click or its key.
pub fn forward(ui: &mut Ui, text: &str, keys: &Bindings) -> bool {
    keyed(ui, text, keys, Action::Begin, LAMP)
}

/// The button that goes back, by a click or its key.
pub fn back(ui: &mut Ui, text: &str, keys: &Bindings) -> bool {
    keyed(ui, text, keys, Action::Menu, IRON)
}

/// A square button for an action, with its icon, its key and a tooltip.
pub fn action_button(ui: &mut Ui, action: Action, icon: &str, keys: &Bindings, lit: bool) -> bool {
    explained_button(ui, action, icon, keys, lit, &|_| {})
}

/// The same, with more in its tooltip.
pub fn explained_button(
    ui: &mut Ui,
    action: Action,
    icon: &str,
    keys: &Bindings,
    lit: bool,
    more: &dyn Fn(&mut Ui),
) -> bool {
    let fill = if lit { IRON.lerp_to_gamma(LAMP, 0.45) } else { IRON };
    let response = plate(ui, Vec2::splat(38.0), fill, lit);
    paint(ui.painter(), Picture::named(icon), response.rect.center() - vec2(2.0, 3.0), 24.0, TEXT);
    paint_key(ui.painter(), response.rect, keys.label(action));
    let tooltip = |ui: &mut Ui| {
        let listing = action.listing();
        heading(ui, listing.title, keys.label(action));
        if !listing.hint.is_empty() {
            ui.colored_label(FAINT, listing.hint);
        }
        more(ui);
    };
    response.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip).clicked()
}

/// Writes a button's key in its corner.
pub fn paint_key(painter: &Painter, button: Rect, key: &str) {
    let corner = button.right_bottom() - vec2(3.0, 1.0);
    // These would be specks at the usual size.
    let (size, drop) = match key {
        "`" => (20.0, 11.0),
        "," | "." => (17.0, 0.0),
        _ => (10.5, 0.0),
    };
    painter.text(
        corner + vec2(0.0, drop),
        Align2::RIGHT_BOTTOM,
        key,
        FontId::monospace(size),
        GOLD,
    );
}

/// Puts a count in a button's corner, unless it is 0.
pub fn paint_count(painter: &Painter, button: Rect, count: usize) {
    if count > 0 {
        let at = button.right_top() + vec2(-8.0, 8.0);
        painter.circle_filled(at, 8.0, GOLD);
        painter.text(at, Align2::CENTER_CENTER, count, FontId::monospace(11.0), INK);
    }
}

/// The first line of a tooltip: what a button is called, and its key.
pub fn heading(ui: &mut Ui, title: &str, key: &str) {
    ui.horizontal(|ui| (ui.label(RichText::new(title).size(17.0)), ui.colored_label(GOLD, key)));
}

/// Shows a tooltip to one side of a button's panel, where it hides none of the other buttons.
pub fn beside(response: &Response, side: egui::RectAlign, add: impl FnOnce(&mut Ui)) {
    let panel = response.ctx.memory(|memory| memory.area_rect(response.layer_id.id));
    let row =
        Rect::from_x_y_ranges(panel.unwrap_or(response.rect).x_range(), response.rect.y_range());
    let mut tooltip = egui::Tooltip::for_enabled(response).gap(6.0);
    tooltip.popup = tooltip.popup.anchor(row).align(side);
    tooltip.show(add);
}

/// Writes one line, cut short if it is wider than its room. Gives what it takes up.
pub fn write_within(
    painter: &Painter,
    room: Rect,
    side: Align2,
    text: &str,
    size: f32,
    colour: Color32,
) -> Rect {
    let mut job =
        egui::text::LayoutJob::simple_singleline(text.into(), FontId::proportional(size), colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(room.width());
    let line = painter.layout_job(job);
    let rect = side.align_size_within_rect(line.size(), room);
    painter.galley(rect.min, line, colour);
    rect
}

/// A button with a picture, a name, a note such as a price, and its key.
pub fn tile(
    ui: &mut Ui,
    size: Vec2,
    name: &str,
    (note, ink): (String, Color32),
    key: &str,
    lit: bool,
    picture: impl FnOnce(&Painter, Rect),
) -> Response {
    let response = plate(ui, size, IRON, lit);
    let (painter, rect) = (ui.painter(), response.rect.shrink2(vec2(2.0, 1.0)));
    let (above, words) = rect.split_top_bottom_at_y(rect.max.y - 27.0);
    picture(painter, above.shrink2(vec2(2.0, 0.0)).with_min_y(above.min.y + 3.0));
    write_within(painter, words, Align2::CENTER_TOP, name, 11.5, TEXT);
    write_within(painter, words.shrink2(vec2(3.0, 0.0)), Align2::LEFT_BOTTOM, &note, 11.5, ink);
    paint_key(painter, response.rect, key);
    response
}

/// A line of news on a dark strip.
pub fn strip(ui: &mut Ui, text: &str, colour: Color32) {
    strips(ui, &[(text.into(), colour)]);
}

/// The same with several lines.
pub fn strips(ui: &mut Ui, lines: &[(String, Color32)]) {
    let frame = egui::Frame::new().fill(INK.gamma_multiply(0.85)).corner_radius(5);
    frame.inner_margin(vec2(10.0, 4.0)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (text, colour) in lines {
            ui.add(egui::Label::new(RichText::new(text).color(*colour)).extend());
        }
    });
}
