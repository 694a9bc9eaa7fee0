//! Zones on the battlefield: their tints, numbers and values, and the walls that engines want.

use super::{Castle, team_of};
use crate::ai::siege::{Appraisal, ZoneState};
use crate::client::art::Picture;
use crate::client::battle::pointer::Field;
use crate::client::theme::{ALARM, FAINT, GOLD, GREEN, INK, SHIELD, TEXT};
use crate::client::widgets::paint;
use crate::map::{CellPos, Map, Stretch, ZoneId, Zones};
use crate::math::{Fx, Vec2, fx};
use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, StrokeKind, vec2};

/// How many of the best stretches of wall are marked, and how many of those with their values.
const WANTED: (usize, usize) = (12, 3);
/// Points a metre from which zones have plates, and from which those have room for words.
const PLATES: (f32, f32) = (1.2, 2.9);
const ORANGE: Color32 = Color32::from_rgb(255, 150, 40);

/// The open ground of a castle, as runs of cells along rows: each with its zone, its first cell and
/// its length.
pub struct Floors(Vec<(ZoneId, CellPos, i32)>);

impl Floors {
    pub fn of(zones: &Zones, map: &Map) -> Self {
        let ((low, high), mut runs) = (zones.bounds(), Vec::<(ZoneId, CellPos, i32)>::new());
        for at in low.through(high) {
            let kind = map.cell(at).map(|cell| &map.kinds()[cell.kind]);
            let open = kind.is_some_and(|kind| kind.passability > 0 && !kind.owners_only);
            match runs.last_mut() {
                _ if !open || zones.of(at) == zones.field() => {}
                Some((zone, first, length))
                    if *zone == zones.of(at) && first.offset(*length, 0) == at =>
                {
                    *length += 1
                }
                _ => runs.push((zones.of(at), at, 1)),
            }
        }
        Self(runs)
    }

    fn paint(&self, painter: &Painter, field: Field, tint: impl Fn(ZoneId) -> Color32) {
        let (mut mesh, camera) = (Mesh::default(), field.camera);
        for &(zone, first, length) in &self.0 {
            let corners = [first, first.offset(length, 1)]
                .map(|at| camera.to_screen(Vec2::metres(at.x, at.y)));
            let rect = Rect::from_points(&corners);
            if rect.intersects(camera.screen()) {
                mesh.add_colored_rect(rect, tint(zone));
            }
        }
        painter.add(mesh);
    }
}

/// Shows defenders that all of the castle is theirs to stand in.
pub fn draw_placement(painter: &Painter, field: Field, castle: &Castle) {
    let pulse = 0.2 + 0.04 * (painter.ctx().time() * 2.5).sin() as f32;
    castle.floors.paint(painter, field, |_| SHIELD.gamma_multiply(pulse));
}

/// The word for what has become of a zone, and its colour.
fn plight(zone: ZoneState, defending: bool) -> (&'static str, Color32) {
    match zone {
        ZoneState { retaken: true, .. } => ("to be retaken", GREEN),
        ZoneState { lost: true, .. } => (if defending { "lost" } else { "taken" }, ALARM),
        ZoneState { breached: true, .. } => ("breached", ORANGE),
        ZoneState { besieged: true, .. } => ("besieged", GOLD),
        _ => ("", SHIELD),
    }
}

fn figure(value: Fx) -> String {
    let value = value.to_num::<f32>();
    format!("{value:.*}", usize::from(value.abs() < 9.95))
}

/// Draws a plate with a zone's number and some lines beside it. Gives what it covers.
fn label(
    painter: &Painter,
    at: Pos2,
    number: u8,
    lines: &[(String, Color32)],
    colour: Color32,
) -> Rect {
    let laid = |(text, ink): &(String, Color32)| {
        painter.layout_no_wrap(text.clone(), FontId::proportional(12.5), *ink)
    };
    let lines: Vec<_> = lines.iter().filter(|line| !line.0.is_empty()).map(laid).collect();
    let width = lines.iter().map(|line| line.size().x).fold(0.0, f32::max);
    let height = lines.len() as f32 * 14.0;
    let rect = Rect::from_center_size(at, vec2(width + 36.0, height.max(22.0) + 6.0));
    painter.rect(rect, 6, INK.gamma_multiply(0.82), (1.0, colour), StrokeKind::Inside);
    let middle = rect.left_center() + vec2(15.0, 0.0);
    painter.circle_filled(middle, 10.5, colour);
    painter.text(middle, Align2::CENTER_CENTER, number, FontId::proportional(16.0), INK);
    for (line, row) in lines.into_iter().zip(0u8..) {
        painter.galley(middle + vec2(15.0, f32::from(row) * 14.0 - height / 2.0), line, TEXT);
    }
    rect
}

fn outline(field: Field, stretch: &Stretch) -> Rect {
    let half = stretch.inward() * (stretch.thickness() / 2)
        + stretch.inward().right() * (fx(stretch.width().into()) / 2);
    Rect::from_points(
        &[stretch.middle - half, stretch.middle + half].map(|at| field.camera.to_screen(at)),
    )
}

/// The stretches that engines want most, the best first.
fn wanted(castle: &Castle) -> Vec<(&Stretch, Fx)> {
    let mut walls: Vec<_> = castle.zones.stretches().iter().zip(&castle.attack.walls).collect();
    walls.retain(|(_, wall)| wall.value > 0 && !wall.breached);
    walls.sort_by_key(|(_, wall)| -wall.value);
    walls.into_iter().take(WANTED.0).map(|(stretch, wall)| (stretch, wall.value)).collect()
}

fn label_walls(painter: &Painter, field: Field, castle: &Castle, taken: &mut Vec<Rect>) {
    let mut valued: Vec<Rect> = Vec::new();
    for (stretch, value) in wanted(castle) {
        let plate =
            Rect::from_center_size(field.camera.to_screen(stretch.middle), vec2(50.0, 18.0));
        if valued.len() < WANTED.1 && valued.iter().all(|other| !other.intersects(plate)) {
            valued.push(plate);
            painter.rect_filled(plate, 4, INK.gamma_multiply(0.85));
            paint(
                painter,
                Picture::named("catapult"),
                plate.left_center() + vec2(11.0, 0.0),
                16.0,
                ALARM,
            );
            painter.text(
                plate.right_center() - vec2(5.0, 0.0),
                Align2::RIGHT_CENTER,
                figure(value),
                FontId::proportional(12.5),
                TEXT,
            );
        }
    }
    taken.extend(valued);
    for at in castle.breaches().map(|at| field.camera.to_screen(at)) {
        painter.circle(at, 11.0, INK.gamma_multiply(0.7), (1.5, ORANGE));
        paint(painter, Picture::named("breach"), at, 15.0, ORANGE);
    }
}

impl Castle {
    /// Whether the player attacks it, and the appraisal of the player's side.
    fn for_player(&self, field: Field) -> (bool, &Appraisal) {
        let attacking = team_of(field.view) == Some(self.attackers);
        (attacking, if attacking { &self.attack } else { &self.defence })
    }
}

/// Tints a castle's zones by their states and values, and the walls that engines want.
pub fn draw(painter: &Painter, field: Field, castle: &Castle) {
    let (attacking, own) = castle.for_player(field);
    let best = own.zones.iter().map(|zone| zone.value.to_num::<f32>()).fold(0.01, f32::max);
    castle.floors.paint(painter, field, |zone| {
        let share = (own[zone].value.to_num::<f32>() / best).clamp(0.0, 1.0);
        plight(castle.defence[zone], !attacking).1.gamma_multiply(0.1 + 0.26 * share)
    });
    let walls = wanted(castle);
    for &(stretch, value) in &walls {
        let share = (value.to_num::<f32>() / walls[0].1.to_num::<f32>()).powi(2);
        let rim = (1.0 + share, ALARM.gamma_multiply(0.3 + 0.7 * share));
        painter.rect(
            outline(field, stretch),
            2,
            ALARM.gamma_multiply(0.45 * share),
            rim,
            StrokeKind::Inside,
        );
    }
}

/// Writes the values that the player's side gives them, or both sides' for an onlooker. Adds the
/// room that this takes to what is `taken`.
pub fn annotate(painter: &Painter, field: Field, castle: &Castle, taken: &mut Vec<Rect>) {
    let (zones, team, (attacking, own)) =
        (&castle.zones, team_of(field.view), castle.for_player(field));
    label_walls(painter, field, castle, taken);
    let scale = field.camera.scale();
    for (id, zone) in zones.iter().filter(|_| scale > PLATES.0) {
        let (word, colour) = if id == zones.field() {
            ("the field", FAINT)
        } else {
            plight(castle.defence[id], !attacking)
        };
        let mut lines = match team {
            Some(_) => vec![(format!("worth {}", figure(own[id].value)), TEXT)],
            None => [("attack", &castle.attack), ("defence", &castle.defence)]
                .map(|(side, it)| (format!("{side} {}", figure(it[id].value)), TEXT))
                .into(),
        };
        lines.push((
            if id == ZoneId::KEEP && word.is_empty() { "the keep" } else { word }.into(),
            colour,
        ));
        if scale < PLATES.1 {
            lines = vec![(figure(own[id].value), TEXT)];
        }
        // That of the keep hangs clear of the standard.
        let drop = f32::from(id == ZoneId::KEEP && scale >= PLATES.1) * (12.0 + scale * 4.0);
        taken.push(label(
            painter,
            field.camera.to_screen(zone.middle) + vec2(0.0, drop),
            zone.number,
            &lines,
            colour,
        ));
    }
}
