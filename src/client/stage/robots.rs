//! Follows robots from frame to frame. They are eased from place to place as soldiers are.

use super::bodies::{Body, draw_wrecks};
use super::troops::{Shown, between, quirk};
use super::{Moment, radians};
use crate::client::art::seat_colour;
use crate::client::camera::Camera;
use crate::client::gfx::Scene;
use crate::client::rig::{Rig, Stance};
use crate::math::{Angle, Fine, SLIVER, UNIT};
use crate::rules::{Figures, Form, Model, Purpose};
use crate::sim::{Event, RobotView, SquadId, SquadView, Status, View, Weapon};
use egui::{Color32, Pos2, Vec2, vec2};
use std::collections::{BTreeMap, HashMap};
use std::f32::consts::TAU;

/// Ticks that a barrel takes to run out again.
pub(super) const KICK: f32 = 9.0;

/// Frames for which the look of a squad that is off the screen is kept.
const KEPT: u16 = 600;

/// A robot as it was last drawn.
#[derive(Clone, Copy, Default)]
struct Drawn {
    shown: Shown,
    /// In radii.
    travelled: f32,
    /// The tick at which each barrel last fired.
    shots: [Option<u32>; 3],
    /// That of its seat, once it has been drawn or seen to fire.
    colour: Option<Color32>,
}

/// A squad as it was last drawn.
struct Look {
    /// What the rig was made for. A rollback can give a squad's id to another.
    figures: Figures,
    /// For a crawler: what it carries, and whether that is packed or an embryo.
    cargo: Option<(Purpose, bool)>,
    rig: Rig,
    /// The robot that the banner hangs over: about the topmost, so that it hides none.
    bearer: u32,
    /// The frame in which it was last needed.
    frame: u16,
}

/// What is remembered between frames.
#[derive(Default)]
pub(super) struct Robots {
    drawn: Vec<Drawn>,
    looks: BTreeMap<SquadId, Look>,
    /// For the robots that have just fired: each barrel's end on the screen.
    pub(super) muzzles: HashMap<u32, [Pos2; 3]>,
    /// How many are in this frame.
    pub(super) count: usize,
}

/// What stays the same for every robot in a frame.
pub(super) struct Brush<'a> {
    pub(super) moment: &'a Moment<'a>,
    pub(super) camera: &'a Camera,
    /// The frame's number, and the ticks since the last one.
    pub(super) frame: u16,
    pub(super) ticks: f32,
    /// The share of a gap that this frame leaves.
    pub(super) left: f32,
    /// Ticks played, as a small number.
    pub(super) beat: f32,
}

/// What share of a whole an amount is; 1 if there is no whole.
pub fn share(amount: Fine, whole: Fine) -> f32 {
    if whole > 0 { amount.to_num::<f32>() / whole.to_num::<f32>() } else { 1.0 }
}

/// An angle between two ticks, in radians.
pub(super) fn swung(from: Angle, to: Angle, blend: f32) -> f32 {
    radians(from) + from.turn_to(to) as f32 * (TAU / 65536.0) * blend
}

impl Drawn {
    /// How far each barrel has kicked back, from 0 to 1.
    fn kicks(&self, moment: &Moment) -> [f32; 3] {
        let kick = |tick: u32| (1.0 - moment.age(tick).abs() / KICK).max(0.0);
        self.shots.map(|shot| shot.map_or(0.0, kick))
    }

    /// Moves on to this frame, and gives the place to draw at.
    fn follow(&mut self, brush: &Brush, [was, robot]: [&RobotView; 2], figures: &Figures) -> Pos2 {
        // Cargo swings wide as its carrier turns.
        let carried = matches!(robot.status, Status::Carried(_));
        let pace = if carried { 1.0 } else { 0.3 + figures.speed.to_num::<f32>() * 0.25 };
        let (place, reach) =
            (between(was.at, robot.at, brush.moment.blend), brush.ticks * pace * UNIT as f32);
        brush.camera.project(self.shown.follow(
            place,
            robot.heading,
            brush.frame,
            reach,
            brush.left,
        ))
    }

    /// Runs its tracks or legs on, and gives all that its picture shows.
    fn stance(
        &mut self,
        brush: &Brush,
        [was, robot]: [&RobotView; 2],
        figures: &Figures,
    ) -> Stance {
        let (moment, heading, step) = (brush.moment, radians(self.shown.facing), robot.at - was.at);
        if robot.status == Status::Working {
            let gone = vec2(step.x.to_num(), step.y.to_num()).dot(Vec2::angled(heading));
            let turned = (swung(was.heading, robot.heading, 1.0) - radians(was.heading)).abs();
            self.travelled += (gone / figures.radius.to_num::<f32>() + turned * 0.5) * brush.ticks;
        }
        let half_loaded =
            |n| robot.charges[Weapon::Rail(n).index()] * 2 + SLIVER >= figures.missiles.shot;
        Stance {
            heading,
            cannon: swung(was.cannon, robot.cannon, moment.blend),
            launcher: swung(was.launcher, robot.launcher, moment.blend),
            travelled: self.travelled,
            beat: brush.beat + quirk(robot.index) * 90.0,
            kicks: self.kicks(moment),
            loaded: [0, 1, 2].map(half_loaded),
            battery: share(robot.battery, figures.battery_capacity),
            dark: robot.status == Status::Dark,
            mining: robot.cargo.mining,
            lamp: robot.lamp,
        }
    }
}

impl Robots {
    fn drawn(all: &mut Vec<Drawn>, index: u32) -> &mut Drawn {
        let index = index as usize;
        all.resize(all.len().max(index + 1), Drawn::default());
        &mut all[index]
    }

    /// Takes in the shots that have been fired by a view's tick.
    pub(super) fn note(&mut self, events: &[Event], view: View) {
        let mut strangers = false;
        for event in events {
            if let Event::Beam { robot, weapon: Weapon::Barrel(n), .. } = *event {
                let drawn = Self::drawn(&mut self.drawn, robot);
                drawn.shots[usize::from(n)] = Some(view.tick().saturating_sub(1));
                strangers |= drawn.colour.is_none();
            }
        }
        for squad in strangers.then(|| view.squads()).into_iter().flatten() {
            for robot in squad.robots() {
                Self::drawn(&mut self.drawn, robot.index).colour =
                    Some(seat_colour(squad.id().seat));
            }
        }
    }

    /// The colour of a robot that has fired, unless it did so out of sight.
    pub(super) fn colour(&self, robot: u32) -> Option<Color32> {
        self.drawn.get(robot as usize)?.colour
    }

    /// How far each of a robot's barrels has kicked back, from 0 to 1.
    pub(super) fn kicks(&self, robot: u32, moment: &Moment) -> [f32; 3] {
        self.drawn.get(robot as usize).map_or([0.0; 3], |drawn| drawn.kicks(moment))
    }

    /// The crawler that a building is unfolding from, if that was seen, and the way it faced.
    pub(super) fn crawler(&mut self, squad: SquadView, frame: u16) -> Option<(&Rig, f32)> {
        let drawn = self.drawn.get(squad.robots().next()?.index as usize)?;
        let look = self.looks.get_mut(&squad.id())?;
        look.frame = frame;
        Some((&look.rig, radians(drawn.shown.facing)))
    }

    /// Starts a frame, by drawing the wrecks.
    pub(super) fn begin(&mut self, brush: &Brush, scene: &mut Scene) {
        self.muzzles.clear();
        self.count = 0;
        // In a conquest each robot is a squad, and there is no end to them.
        self.looks.retain(|_, look| brush.frame.wrapping_sub(look.frame) < KEPT);
        draw_wrecks(brush, scene);
    }

    /// Draws a squad's robots. Gives their middle and the place of the one that bears the banner,
    /// in metres.
    pub(super) fn draw_squad(
        &mut self,
        brush: &Brush,
        (squad, model): (SquadView, &Model),
        ringed: bool,
        scene: &mut Scene,
    ) -> [[f64; 2]; 2] {
        let (camera, moment, figures) = (brush.camera, brush.moment, &model.figures);
        let (building, frame) = (squad.building(), brush.frame);
        let cargo =
            building.map(|building| (building.kind().purpose, building.form() == Form::Packed));
        let lay_out = || {
            let rig = cargo.map(|(purpose, packed)| Rig::crawler(purpose, packed));
            let rig = rig.unwrap_or_else(|| Rig::of(&model.design));
            Look { figures: *figures, cargo, rig, bearer: u32::MAX, frame }
        };
        let sound = building.map(|building| share(building.mass(), building.full_mass()));
        let look = self.looks.entry(squad.id()).or_insert_with(lay_out);
        if look.figures != *figures || look.cargo != cargo {
            *look = lay_out();
        }
        look.frame = frame;
        let (rig, colour) = (&look.rig, seat_colour(squad.id().seat));
        let radius = figures.radius.to_num::<f32>() * camera.scale();
        let (origin, screen) =
            (camera.to_screen(squad.centre()), camera.screen().expand(radius * 4.0));
        let earlier =
            moment.before.squad(squad.id()).filter(|was| was.mustered() == squad.mustered());
        let pairs = squad.robots().zip(earlier.unwrap_or(squad).robots());
        let (mut sum, mut top) = (Vec2::ZERO, (f32::MAX, 0, origin));

        for (robot, was) in pairs.filter(|(robot, _)| robot.status != Status::Lost) {
            let drawn = Self::drawn(&mut self.drawn, robot.index);
            drawn.colour = Some(colour);
            let at = drawn.follow(brush, [&was, &robot], figures);
            sum += at - origin;
            let favour = radius * f32::from(robot.index == look.bearer);
            let depth = at.y + (at.x - origin.x).abs() * 0.3 - favour;
            if depth < top.0 {
                top = (depth, robot.index, at);
            }
            if !screen.contains(at) {
                continue;
            }
            let stance = drawn.stance(brush, [&was, &robot], figures);
            if stance.kicks != [0.0; 3] {
                let muzzle = |n| at + rig.muzzle(n, stance.heading, stance.cannon) * radius;
                self.muzzles.insert(robot.index, [0, 1, 2].map(muzzle));
            }
            Body { robot: &robot, model, rig, at, radius, colour, stance, ringed, sound }
                .draw(brush, scene);
            self.count += 1;
        }
        look.bearer = top.1;
        [origin + sum / f32::from(squad.alive()), top.2].map(|at| camera.unproject(at))
    }
}
