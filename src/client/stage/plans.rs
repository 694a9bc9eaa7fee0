//! What is not there to be seen: enemy buildings as they were last known, and a side's own plans.

use super::buildings::{TOKENS, on_screen};
use super::structure::{Wear, earth, stars};
use crate::client::art::{Picture, seat_colour};
use crate::client::camera::Camera;
use crate::client::gfx::{Scene, Sprite};
use crate::client::rig::{Bustle, Premises};
use crate::client::theme::{ALARM, GOLD};
use crate::sim::{Piece, View};
use egui::Color32;

/// How brightly a remembered building is drawn: about as the ground under fog is.
const REMEMBERED: f32 = 0.66;
const BLUEPRINT: Color32 = Color32::from_rgb(150, 215, 255);

/// Adds the enemy buildings that are out of sight to a scene.
pub(super) fn draw_landmarks(view: View, camera: &Camera, scene: &mut Scene) {
    for landmark in view.landmarks().filter(|landmark| view.squad(landmark.id).is_none()) {
        let Some(plot) = on_screen(landmark.plot, camera) else { continue };
        let colour = seat_colour(landmark.id.seat).lerp_to_gamma(Color32::GRAY, 0.2);
        let premises = Premises::new(view.rules().buildings[landmark.kind].purpose, plot, colour);
        if camera.scale() < TOKENS {
            scene.driving.extend(premises.token(REMEMBERED));
            continue;
        }
        let bustle = Bustle { light: REMEMBERED, ..Bustle::RESTING };
        scene.lying.push(premises.apron(earth(view)).lit(REMEMBERED));
        premises.stand(&bustle, &mut scene.driving);
        let wear = Wear { id: landmark.id, left: f32::from(landmark.health) / 100.0 };
        wear.scorch(&premises, &mut scene.driving);
        stars(&premises, landmark.level, REMEMBERED, &mut scene.driving);
    }
}

/// Adds the sites of friends' buildings, and the walls that the player has still to lay.
pub(super) fn draw_plans(view: View, camera: &Camera, scene: &mut Scene) {
    for site in view.sites() {
        let Some(plot) = on_screen(site.plot, camera) else { continue };
        let premises = Premises::new(view.rules().buildings[site.kind].purpose, plot, BLUEPRINT);
        let mut ghost = Vec::new();
        premises.ghost(BLUEPRINT, &mut ghost);
        scene.lying.extend(ghost.iter().map(|part| part.faded(part.opacity() * 0.65)));
    }
    let (tile, screen) = (Picture::named("tile"), camera.screen().expand(camera.scale()));
    for &(cell, piece) in view.economy().into_iter().flat_map(|economy| economy.walls.iter()) {
        let colour = match piece {
            Piece::Wall => BLUEPRINT,
            Piece::Gate => GOLD,
            Piece::Clear => ALARM,
        };
        let at = camera.to_screen(cell.centre());
        let plan = Sprite::new(tile, at, camera.scale().max(1.5), colour).traced().faded(0.55);
        scene.lying.extend(screen.contains(at).then_some(plan));
    }
}
