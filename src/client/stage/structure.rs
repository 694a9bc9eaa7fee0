//! One building as sprites, with what it is making, its wounds, its worms and its bars.

use super::bodies::{EMBER, SMOKE, bars};
use super::buildings::{Pace, TOKENS};
use super::robots::Brush;
use super::troops::quirk;
use crate::client::art::{Picture, ground_tones, seat_colour};
use crate::client::gfx::{Scene, Sprite};
use crate::client::rig::{Bustle, Premises, Rig, Stance, worm};
use crate::client::theme::{ALARM, GOLD, GREEN, INK, SHIELD};
use crate::rules::{CellKindId, Form};
use crate::sim::{BuildingView, SquadId, Stall, View, Work};
use egui::{Color32, Vec2, vec2};
use std::f32::consts::{FRAC_PI_2, TAU};

/// The most holes in a building, each of which stands for an equal part of its mass.
const HOLES: u32 = 9;
/// How thick a worm is, in metres.
pub(super) const GIRTH: f32 = 0.7;

/// The harm that a building has taken.
#[derive(Clone, Copy)]
pub(super) struct Wear {
    pub(super) id: SquadId,
    /// The share of its mass.
    pub(super) left: f32,
}

/// One building in one frame.
pub(super) struct Structure<'a> {
    pub(super) brush: &'a Brush<'a>,
    pub(super) building: BuildingView<'a>,
    pub(super) premises: Premises,
    pub(super) bustle: Bustle,
    pub(super) pace: Pace,
    pub(super) wear: Wear,
}

impl Wear {
    /// The holes in its roofs, the oldest first: each one's place in the art, and how far it has opened.
    fn holes(self) -> impl Iterator<Item = (Vec2, f32)> {
        let turn = quirk(u32::from(self.id.number) + 1) * TAU;
        let hole = move |n: u32| {
            // The golden angle scatters them with no two alike.
            let at = Vec2::angled(turn + n as f32 * 2.4) * (26.0 + quirk(n + 1) * 42.0);
            (at, ((1.0 - self.left) * HOLES as f32 - n as f32).min(1.0))
        };
        (0..HOLES).map(hole).take_while(|&(_, opened)| opened > 0.0)
    }

    /// Adds the holes, which are all that is remembered of it under fog.
    pub(super) fn scorch(self, premises: &Premises, to: &mut Vec<Sprite>) {
        to.extend(self.holes().map(|(at, opened)| {
            premises.part("scorch", at, 44.0 + opened * 24.0).turned(at.x).faded(opened.sqrt())
        }));
    }

    /// Adds smoke from the time that a quarter of it has gone, and fire once nearly half has.
    fn burn(self, premises: &Premises, beat: f32, scene: &mut Scene) {
        let [smoking, burning] = [0.78, 0.56].map(|from| ((from - self.left) * 10.0).min(1.0));
        for (at, opened) in self.holes().step_by(2).filter(|_| smoking > 0.0) {
            for n in (0..4u8).map(f32::from).filter(|_| burning > 0.0) {
                let risen = (beat * 0.045 + n / 4.0 + at.x).rem_euclid(1.0);
                let place = at + vec2((n * 2.4).sin() * 6.0 + risen * 13.0, -8.0 - risen * 34.0);
                let flame = premises.part("fire", place, 62.0 * opened * (1.0 - risen * 0.7));
                let shine = burning * (risen * 6.0).min(1.0) * (1.0 - risen * risen);
                scene.aloft.push(flame.turned(-1.2).narrowed(0.68).faded(shine));
            }
            let glow = premises.tinted("puff", at, 56.0, EMBER);
            scene
                .driving
                .push(glow.faded(smoking * opened * (0.5 + (beat * 0.4 + at.y).sin() * 0.1)));
            premises.plume(at, 42.0, SMOKE, smoking * opened * 0.8, beat, &mut scene.flying);
        }
    }
}

/// The colour of a sector's bare earth.
pub(super) fn earth(view: View) -> Color32 {
    let [dark, light] = ground_tones(view.map().kinds(), CellKindId::EARTH, view.region());
    dark.lerp_to_gamma(light, 0.5)
}

/// Adds a star for each upgrade, in the south-west corner.
pub(super) fn stars(premises: &Premises, level: u16, light: f32, to: &mut Vec<Sprite>) {
    let side = (15.0 / premises.points(1.0)).clamp(22.0, 48.0);
    to.extend((0..level.min(8)).map(|n| {
        let at = vec2(-96.0 + side * (0.4 + f32::from(n) * 0.8), 96.0 - side * 0.4);
        premises.part("star", at, side).lit(light)
    }));
}

impl Structure<'_> {
    fn colour(&self) -> Color32 {
        seat_colour(self.building.id().seat)
    }

    /// Adds one that stands.
    pub(super) fn stand(&self, scene: &mut Scene) {
        let Self { premises, bustle, wear, .. } = self;
        scene.lying.push(premises.apron(earth(self.brush.moment.view)));
        premises.stand(bustle, &mut scene.driving);
        self.show_work(&mut scene.driving);
        wear.scorch(premises, &mut scene.driving);
        premises.fume(bustle, &mut scene.driving, &mut scene.flying);
        wear.burn(premises, self.brush.beat, scene);
        self.crawl(&mut scene.driving);
        premises.rig_up(Vec2::ONE, self.brush.beat, self.pace.rigged, &mut scene.driving);
        stars(premises, self.building.level(), 1.0, &mut scene.driving);
    }

    /// Adds one that is unfolding from its crawler, or packing into it.
    pub(super) fn unfold(&self, (rig, heading): (&Rig, f32), scene: &mut Scene) {
        let (moment, building, premises) = (self.brush.moment, self.building, &self.premises);
        let was = moment.before.squad(building.id()).and_then(|squad| squad.building());
        let [from, to] = [was.unwrap_or(building), building].map(|b| b.unfolded().to_num::<f32>());
        let hull = building.kind().model(Form::Packed, moment.view.rules()).figures.radius;
        let (radius, mut crawler) = (hull.to_num::<f32>() * self.brush.camera.scale(), Vec::new());
        let progress = egui::lerp(from..=to, moment.blend);
        // It swings round to lie square on its plot.
        let square = (heading / FRAC_PI_2).round() * FRAC_PI_2;
        let stance = Stance::facing(egui::lerp(heading..=square, (progress * 8.0).min(1.0)));
        rig.dress(premises.place(Vec2::ZERO), radius, self.colour(), &stance, &mut crawler);
        scene.lying.push(premises.apron(earth(moment.view)).faded((progress * 3.0).min(1.0)));
        premises.unfold(progress, &self.bustle, &crawler, &mut scene.driving);
    }

    /// What a friend is making takes shape, piece by piece over its own blueprint.
    fn show_work(&self, to: &mut Vec<Sprite>) {
        let begun = self.building.jobs().find(|job| job.purse.is_some());
        let Some(job) = self.building.job().filter(|job| job.purse.is_some()).or(begun) else {
            return;
        };
        let ((at, room), scale) = (self.premises.bay(), self.brush.camera.scale());
        let dress = |colour| {
            let (stance, mut parts) = (Stance::facing(FRAC_PI_2), Vec::new());
            match &job.work {
                Work::Robot(design) => {
                    let (rig, rules) = (Rig::of(design), self.brush.moment.view.rules());
                    let radius = design.figures(rules).radius.to_num::<f32>() * scale;
                    rig.dress(at, radius.min(room * 1.3 / rig.reach), colour, &stance, &mut parts);
                }
                Work::Embryo { kind, .. } => {
                    let purpose = self.brush.moment.view.rules().buildings[*kind].purpose;
                    Rig::crawler(purpose, false).dress(at, room, colour, &stance, &mut parts);
                }
                Work::Worm => {
                    let coil = |behind: f32| at + Vec2::angled(-behind * 1.1) * room * 0.4;
                    worm(coil, room * 0.45, 0.0, colour, &mut parts);
                }
                _ => {}
            }
            parts
        };
        let parts = dress(self.colour());
        let built = job.progress().to_num::<f32>() * parts.len() as f32;
        for ((plan, part), n) in dress(SHIELD).into_iter().zip(parts).zip(0u8..) {
            let solid = (built - f32::from(n)).clamp(0.0, 1.0);
            to.extend((solid < 1.0).then(|| plan.traced().faded(0.4)));
            to.extend((solid > 0.0).then(|| part.lit(self.bustle.light).faded(solid)));
        }
    }

    /// Its worms idle round the edge of its foundation, and swarm over its roofs to mend them.
    fn crawl(&self, to: &mut Vec<Sprite>) {
        let (premises, pace, scale) = (&self.premises, self.pace, self.brush.camera.scale());
        let reach = premises.points(91.0) / scale;
        for n in (0..self.building.worms().min(32)).map(f32::from) {
            let track = |behind: f32| {
                let round = (pace.crawled - behind * GIRTH) / reach + n * 2.4;
                let way = Vec2::angled(round);
                let edge = (way.x.powi(8) + way.y.powi(8)).powf(-0.125) * 93.0;
                let inside = 58.0 + (round * 2.0 + n * 1.7).sin() * 20.0;
                premises.place(way * egui::lerp(edge..=inside, pace.mending))
            };
            worm(track, GIRTH * scale, pace.crawled * 30.0 + n * 9.0, self.colour(), to);
            let size = scale * (1.7 + (self.brush.beat * 2.1 + n).sin() * 0.7);
            let torch = Sprite::new(Picture::named("flare"), track(-0.9), size, GREEN);
            to.extend((pace.mending > 0.0).then(|| torch.turned(size).faded(pace.mending)));
        }
    }

    /// Adds brackets if it is selected, bars for its mass and its work, and a sign for a stall.
    pub(super) fn report(&self, selected: bool, scene: &mut Scene) {
        let (premises, building, left) = (&self.premises, self.building, self.wear.left);
        let near = self.brush.camera.scale() >= TOKENS;
        scene.aloft.extend(selected.then(|| premises.brackets(GOLD)));
        let mass = (selected || left < 0.995).then_some((left, soundness(left)));
        let work = match building.form() {
            Form::Standing => building.job().map(|job| job.progress().to_num()),
            _ => Some(building.unfolded().to_num()),
        };
        let work = work.filter(|_| near).map(|done| (done, SHIELD));
        let top = premises.place(vec2(0.0, 100.0)) + vec2(0.0, 5.0);
        let width = premises.points(130.0).clamp(14.0, 140.0);
        bars(top, width, mass.into_iter().chain(work), &mut scene.aloft);

        if let Some(stall) = building.stall().filter(|_| near) {
            let (rim, want) = match stall {
                Stall::Power => (ALARM, "bolt"),
                Stall::Resource => (GOLD, "resource"),
                _ => (ALARM, "pause"),
            };
            let (at, blink) =
                (premises.place(Vec2::ZERO), (self.brush.beat * 0.15).sin() * 0.2 + 0.8);
            let sign = [("dot", 48.0, rim), ("dot", 40.0, INK), (want, 26.0, GOLD)];
            scene.aloft.extend(sign.map(|(name, side, colour)| {
                Sprite::new(Picture::named(name), at, side * (0.6 + blink * 0.3), colour)
            }));
        }
    }
}

/// The colour for the share of a building's mass that is left. It shuts down below a half.
pub(super) fn soundness(left: f32) -> Color32 {
    [ALARM, GOLD, GREEN][usize::from(left >= 0.5) + usize::from(left > 0.75)]
}
