//! Follows the buildings that hold a plot from frame to frame. Crawlers are drawn as robots are.

use super::robots::{Brush, Robots, share, swung};
use super::structure::{Structure, Wear};
use super::troops::quirk;
use crate::client::art::seat_colour;
use crate::client::camera::Camera;
use crate::client::gfx::Scene;
use crate::client::rig::{Bustle, Premises, Rig};
use crate::math::Vec2;
use crate::rules::{Form, Purpose};
use crate::sim::{BuildingView, Condition, Plot, SquadId, SquadView, View};
use egui::Rect;
use std::collections::BTreeMap;

/// Below this many points a metre a building is a token.
pub(super) const TOKENS: f32 = 2.8;
/// Ticks that machinery takes to run up or down, and that a hit shows for.
const RUN_UP: f32 = 16.0;
const FLASH: f32 = 5.0;
/// How brightly one that has shut down is drawn.
const DARK: f32 = 0.5;

/// How far a building's machinery and worms have got. They keep their place when work stops.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    beat: f32,
    worked: f32,
    effort: f32,
    /// From 0 to 1: how far its lights have gone down, how hard its worms work, and how far the
    /// gantries of a repair or an upgrade are up.
    gloom: f32,
    pub(super) mending: f32,
    pub(super) rigged: f32,
    /// In metres.
    pub(super) crawled: f32,
}

/// What is remembered between frames.
#[derive(Default)]
pub(super) struct Buildings {
    /// Of those that were on the screen in the last frame.
    paces: BTreeMap<SquadId, Pace>,
}

/// A plot on the screen, unless neither it nor its smoke can show.
pub(super) fn on_screen(plot: Plot, camera: &Camera) -> Option<Rect> {
    let corner = Vec2::metres(plot.corner.x, plot.corner.y);
    let rect = Rect::from_center_size(
        camera.to_screen(plot.centre()),
        (camera.to_screen(plot.centre()) - camera.to_screen(corner)) * 2.0,
    );
    camera.screen().intersects(rect.expand(rect.size().max_elem() + 8.0)).then_some(rect)
}

/// How hard a building's own machinery should be working, from 0 to 1.
fn load(building: BuildingView, view: View) -> f32 {
    match building.kind().purpose {
        _ if !building.operates() => 0.0,
        // An enemy's demand is not known, and his plants are shown running.
        Purpose::Power => view.economy_of(building.id().seat).map_or(1.0, |economy| {
            let asked = share(economy.demand, economy.supply).min(1.0);
            if economy.demand > 0 { 0.5 + asked / 2.0 } else { 0.0 }
        }),
        _ => f32::from(building.is_busy() && building.condition() == Condition::Working),
    }
}

impl Pace {
    /// Plays so many ticks. Without `ticks`, it has just come into sight, and is as it should be.
    fn advance(&mut self, building: BuildingView, view: View, ticks: Option<f32>) {
        let most = ticks.map_or(1.0, |ticks| ticks / RUN_UP);
        let close = |now: &mut f32, goal: f32| *now += (goal - *now).clamp(-most, most);
        let rebuilt =
            matches!(building.condition(), Condition::BeingRepaired | Condition::BeingUpgraded);
        close(&mut self.effort, load(building, view));
        close(&mut self.gloom, building.is_shut_down().into());
        close(&mut self.mending, building.is_mending().into());
        close(&mut self.rigged, (rebuilt && building.is_busy()).into());
        let ticks = ticks.unwrap_or(0.0);
        self.beat += ticks * (1.0 - self.gloom);
        self.worked += ticks * self.effort;
        self.crawled += ticks * (0.012 + self.mending * 0.05);
    }
}

impl Buildings {
    /// Adds the buildings in sight that hold a plot to a scene.
    pub(super) fn draw(
        &mut self,
        brush: &Brush,
        selected: &[SquadId],
        robots: &mut Robots,
        scene: &mut Scene,
    ) {
        let (view, before) = (brush.moment.view, std::mem::take(&mut self.paces));
        for building in view.buildings() {
            let id = building.id();
            let plot = building.plot().and_then(|plot| on_screen(plot, brush.camera));
            let (Some(plot), Some(squad)) = (plot, view.squad(id)) else { continue };
            let known = before.get(&id);
            let beat = quirk(u32::from(id.number)) * 400.0;
            let mut pace = known.copied().unwrap_or(Pace { beat, ..Pace::default() });
            pace.advance(building, view, known.map(|_| brush.ticks));
            self.paces.insert(id, pace);

            let premises = Premises::new(building.kind().purpose, plot, seat_colour(id.seat));
            let bustle = bustle(brush, (squad, building), &premises, pace, robots);
            let wear = Wear { id, left: share(building.mass(), building.full_mass()) };
            let structure = Structure { brush, building, premises, bustle, pace, wear };
            if brush.camera.scale() < TOKENS {
                scene.driving.extend(premises.token(bustle.light.min(1.0)));
            } else if building.form() == Form::Standing {
                structure.stand(scene);
            } else {
                let packing = matches!(building.form(), Form::Packing(_));
                let fresh = Rig::crawler(building.kind().purpose, packing);
                let seen = robots.crawler(squad, brush.frame).filter(|_| !packing);
                structure.unfold(seen.unwrap_or((&fresh, 0.0)), scene);
            }
            structure.report(selected.contains(&id), scene);
        }
    }
}

/// All that a building's picture shows. Tells `robots` where its gun's beams begin.
fn bustle(
    brush: &Brush,
    (squad, building): (SquadView, BuildingView),
    premises: &Premises,
    pace: Pace,
    robots: &mut Robots,
) -> Bustle {
    let moment = brush.moment;
    let store = moment.view.rules().economy.refinery.store;
    let mut bustle = Bustle {
        beat: pace.beat,
        worked: pace.worked,
        effort: pace.effort,
        live: building.operates(),
        // A small picture is mostly outline, and needs more light.
        light: egui::lerp((1.16 - brush.camera.scale() / 100.0).max(1.0)..=DARK, pace.gloom),
        store: share(building.ore() + building.scrap(), store),
        barrels: building.kind().cannon.map_or(0, |cannon| cannon.barrels),
        ..Bustle::RESTING
    };
    let earlier = moment.before.squad(squad.id()).unwrap_or(squad);
    for (robot, was) in squad.robots().zip(earlier.robots()) {
        let flash = |hit| (1.0 - moment.age(hit).max(0.0) / FLASH).max(0.0);
        bustle.light += robot.hit.map_or(0.0, flash) * 0.3;
        bustle.gun = swung(was.cannon, robot.cannon, moment.blend);
        bustle.kicks = robots.kicks(robot.index, moment);
        if bustle.kicks != [0.0; 3] {
            robots.muzzles.insert(robot.index, [0, 1, 2].map(|n| premises.muzzle(&bustle, n)));
        }
    }
    bustle
}
