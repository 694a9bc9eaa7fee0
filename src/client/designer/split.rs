//! A bar whose dividers share a part's power out, so that the shares always add up.

use super::draft::figure;
use crate::client::theme::{INK, TEXT};
use crate::math::Fine;
use egui::{Align2, Color32, FontId, Rect, Sense, Ui, pos2, vec2};

const TONES: [Color32; 3] = [
    Color32::from_rgb(120, 190, 255),
    Color32::from_rgb(255, 190, 110),
    Color32::from_rgb(160, 220, 150),
];

/// Where each share ends, in hundredths. The last ends at 100, even if a file's did not.
fn ends(shares: &[(&str, &mut Fine)]) -> Vec<i32> {
    let mut reached = 0.0;
    let ends = shares.iter().map(|(_, share)| {
        reached += share.to_num::<f64>();
        (reached * 100.0).round().min(100.0) as i32
    });
    ends.take(shares.len() - 1).chain([100]).collect()
}

/// Moves a divider to so many hundredths. It pushes the others along, and leaves each share one.
fn divide(shares: &mut [(&str, &mut Fine)], divider: usize, to: i32) {
    let (mut ends, count) = (ends(shares), shares.len() as i32);
    let (divider, mut start) = (divider as i32, 0);
    let to = to.clamp(divider + 1, 101 - count + divider);
    for ((n, end), (_, share)) in (0..).zip(&mut ends).zip(shares) {
        let pushed = to + n - divider;
        *end =
            if n < divider { pushed.min(*end) } else { pushed.max(*end * i32::from(n > divider)) };
        *end = (*end).clamp(start + 1, 101 - count + n);
        **share = figure(f64::from(*end - start) / 100.0);
        start = *end;
    }
}

/// Shows the bar, under the names of its shares.
pub fn show(ui: &mut Ui, mut shares: Vec<(&str, &mut Fine)>) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 30.0), Sense::CLICK | Sense::DRAG);
    let bar = rect.with_min_y(rect.max.y - 12.0).shrink2(vec2(3.0, 2.0));
    let dividers = shares.len() - 1;
    // The divider that was nearest to the press is held until the button comes up.
    if let Some(at) = response.interact_pointer_pos() {
        let (to, ends) = (((at.x - bar.min.x) / bar.width() * 100.0).round() as i32, ends(&shares));
        let nearest = (0..dividers).min_by_key(|&n| (ends[n] - to).abs()).unwrap_or(0);
        let held = ui.data_mut(|data| *data.get_temp_mut_or(response.id, nearest));
        divide(&mut shares, held, to);
    } else {
        ui.data_mut(|data| data.remove::<usize>(response.id));
    }

    let (painter, ends) = (ui.painter(), ends(&shares));
    let x = |hundredths: i32| bar.lerp_inside(vec2(hundredths as f32 / 100.0, 0.0)).x;
    for (n, (name, share)) in shares.iter().enumerate() {
        let span = x(n.checked_sub(1).map_or(0, |before| ends[before]))..=x(ends[n]);
        painter.rect_filled(Rect::from_x_y_ranges(span, bar.y_range()), 2, TONES[n]);
        let align = [Align2::LEFT_TOP, Align2::CENTER_TOP, Align2::RIGHT_TOP][n * 2 / dividers];
        let text = format!("{name} {:.0}%", share.to_num::<f32>() * 100.0);
        painter.text(align.pos_in_rect(&rect), align, text, FontId::proportional(13.0), TONES[n]);
    }
    let grown = f32::from(response.hovered() || response.dragged());
    for &end in &ends[..dividers] {
        let grip = Rect::from_center_size(pos2(x(end), bar.center().y), vec2(7.0, 14.0));
        painter.rect(grip.expand(grown), 2, TEXT, (1.5, INK), egui::StrokeKind::Outside);
    }
    response.on_hover_text("Drag a divider to share out this part's power");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wherever_a_divider_is_dragged_the_shares_add_up_and_none_vanishes() {
        for start in [[0.5, 0.22, 0.28], [1.0, 1.0, 1.0], [0.0; 3]] {
            for (divider, to) in (0..2).flat_map(|n| (-20..120).map(move |to| (n, to))) {
                let mut shares = start.map(figure);
                divide(&mut shares.each_mut().map(|share| ("", share)), divider, to);
                let hundredths = shares.map(|share| (share * 100).round().to_num::<i32>());
                assert_eq!(hundredths.iter().sum::<i32>(), 100, "{shares:?}");
                assert!(hundredths.iter().all(|&share| share > 0), "{shares:?}");
                let reached: i32 = hundredths[..=divider].iter().sum();
                assert!(reached == to || !(2..=98).contains(&to), "{to}: {shares:?}");
            }
        }
    }
}
