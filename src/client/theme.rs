//! The interface's colours and measures: dark iron, parchment text, and lamp red.

use egui::{Color32, CornerRadius, FontId, Frame, Shadow, Stroke, TextStyle, vec2};

/// The accent, and the one button on a screen that goes forward.
pub const LAMP: Color32 = Color32::from_rgb(206, 48, 38);
/// Text.
pub const TEXT: Color32 = Color32::from_rgb(242, 236, 224);
/// Text that matters less.
pub const FAINT: Color32 = Color32::from_rgb(172, 170, 168);
/// What is selected, and prices.
pub const GOLD: Color32 = Color32::from_rgb(255, 214, 110);
/// Moves, and health.
pub const GREEN: Color32 = Color32::from_rgb(158, 230, 140);
/// Attacks, and bad news.
pub const ALARM: Color32 = Color32::from_rgb(255, 122, 100);
/// Shields.
pub const SHIELD: Color32 = Color32::from_rgb(110, 226, 244);
/// Wells and outlines.
pub const INK: Color32 = Color32::from_rgb(13, 14, 18);
/// Buttons.
pub const IRON: Color32 = Color32::from_rgb(43, 46, 55);
/// What a robot's picture stands on.
pub const FLOOR: Color32 = Color32::from_rgb(104, 118, 126);
/// Borders.
pub const EDGE: Color32 = Color32::from_rgb(68, 71, 82);

const PANEL: Color32 = Color32::from_rgba_premultiplied(21, 22, 28, 244);
const SHADOW: Shadow =
    Shadow { offset: [0, 3], blur: 12, spread: 0, color: Color32::from_black_alpha(90) };

/// The frame of a panel, with so much room inside it.
pub fn panel(margin: i8) -> Frame {
    Frame::new()
        .fill(PANEL)
        .stroke(Stroke::new(1.0, EDGE))
        .corner_radius(7)
        .inner_margin(margin)
        .shadow(SHADOW)
}

/// Dresses a context in the theme.
pub fn apply(ctx: &egui::Context) {
    ctx.set_theme(egui::Theme::Dark);
    ctx.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A second pass would act on each click twice.
        options.max_passes = std::num::NonZeroUsize::MIN;
    });
    ctx.global_style_mut(|style| {
        let sizes = [
            (TextStyle::Small, 12.5),
            (TextStyle::Body, 15.0),
            (TextStyle::Button, 15.0),
            (TextStyle::Heading, 26.0),
        ];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.interact_size.y = 26.0;
        style.spacing.tooltip_width = 300.0;
        style.spacing.combo_height = 320.0;
        style.spacing.scroll =
            egui::style::ScrollStyle { foreground_color: true, ..egui::style::ScrollStyle::thin() };
        style.spacing.icon_width = 18.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.3;

        let look = &mut style.visuals;
        (look.window_fill, look.panel_fill, look.extreme_bg_color) =
            (PANEL.to_opaque(), PANEL, INK);
        (look.window_stroke, look.popup_shadow) = (Stroke::new(1.0, EDGE), SHADOW);
        (look.weak_text_color, look.error_fg_color) = (Some(FAINT), ALARM);
        look.selection.bg_fill = IRON.lerp_to_gamma(LAMP, 0.6);
        look.selection.stroke = Stroke::new(1.0, TEXT);
        look.slider_trailing_fill = true;
        let widgets = &mut look.widgets;
        for (widget, fill, border) in [
            (&mut widgets.noninteractive, PANEL, IRON),
            (&mut widgets.inactive, IRON, EDGE),
            (&mut widgets.hovered, EDGE, FAINT),
            (&mut widgets.open, EDGE, FAINT),
            (&mut widgets.active, IRON.lerp_to_gamma(LAMP, 0.5), LAMP),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
            (widget.bg_stroke, widget.fg_stroke) =
                (Stroke::new(1.0, border), Stroke::new(1.5, TEXT));
            (widget.corner_radius, widget.expansion) = (CornerRadius::same(4), 0.0);
        }
    });
}
