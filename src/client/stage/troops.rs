//! Soldiers as sprites, and a banner for each squad.
//!
//! A soldier is drawn where it is between two ticks, less a gap that closes over a few frames.
//! The gap opens only when it jumps, as after a rollback, so corrections are eased in.

use super::buildings::Buildings;
use super::robots::{self, Robots};
use super::{Moment, plans, radians};
use crate::client::art::{Figure, Picture, Pose, seat_colour};
use crate::client::camera::{Camera, metres};
use crate::client::gfx::{Scene, Sprite};
use crate::client::theme::GOLD;
use crate::math::{Angle, UNIT, Vec2};
use crate::rules::Role;
use crate::sim::{Action, Chore, SoldierView, SquadId, SquadView};
use egui::{Color32, Pos2, Rect, vec2};
use std::collections::BTreeMap;

/// Below this many points a metre a soldier is a dot, and below the second only banners show.
const DOTS: f32 = 3.0;
const BANNERS_ONLY: f32 = 0.9;
/// The share of a gap that is left after a second is e to the minus this.
const EASING: f32 = 14.0;
/// A jump of this many metres is not eased: a rollback has given the index to another.
const STRANGER: f32 = 24.0;
/// Banners are kept this many of their widths apart, unless there are more than so many on the screen.
const ELBOW_ROOM: (f32, usize) = (1.05, 120);
/// Ticks that a fall takes, and that drawing a bow does.
const FALL: f32 = 5.0;
const WIND_UP: f32 = 14.0;
const DUST: Color32 = Color32::from_rgb(216, 200, 164);

/// A squad's marker.
#[derive(Clone, Copy, Debug)]
pub struct Banner {
    /// Whose.
    pub squad: SquadId,
    /// Where it hangs on the screen.
    pub rect: Rect,
    /// The middle of the soldiers as they are drawn, in metres.
    pub middle: [f64; 2],
    /// What it hangs over, in metres: that middle, or one of the robots, which may be far apart.
    pub foot: [f64; 2],
    /// Whether it is drawn. A building on its plot needs none, and those of a base's miners and
    /// haulers would hide it.
    pub hung: bool,
    /// The middle that the simulation gives.
    pub(super) centre: Vec2,
}

/// A soldier as it was last drawn.
#[derive(Clone, Copy, Default)]
pub(super) struct Shown {
    /// Where it truly was, in the simulation's steps, and how far from there it was drawn.
    at: [i32; 2],
    gap: egui::Vec2,
    pub(super) facing: Angle,
    frame: u16,
    /// When the last shot that it was seen to loose leaves it ready again.
    reloaded: u32,
}

/// A kind of soldier, as this frame draws it.
struct Look {
    figure: Figure,
    /// The sides of its picture and of its ring, in points.
    side: f32,
    girth: f32,
    /// Strides a tick.
    pace: f32,
    /// The furthest that it can go of itself in this frame, in the simulation's steps.
    reach: f32,
}

/// What is remembered between frames.
#[derive(Default)]
pub(super) struct Troops {
    shown: Vec<Shown>,
    /// Each banner's middle and foot.
    middles: BTreeMap<SquadId, [[f64; 2]; 2]>,
    frame: u16,
    /// The tick and the blend of the last frame.
    drawn: (u32, f32),
    pub(super) banners: Vec<Banner>,
    pub(super) robots: Robots,
    buildings: Buildings,
}

/// What stays the same for every soldier in a frame.
struct Brush<'a> {
    moment: &'a Moment<'a>,
    camera: &'a Camera,
    looks: Vec<Look>,
    /// The share of a gap that this frame leaves.
    left: f32,
    /// Ticks played, as a small number that the legs keep time by.
    beat: f32,
    ring: Picture,
    dot: Picture,
    puff: Picture,
    spark: Picture,
}

/// A number from 0 to 1 that differs from soldier to soldier.
#[inline]
pub(super) fn quirk(index: u32) -> f32 {
    (index.wrapping_mul(0x9e37_79b9) >> 24) as f32 / 256.0
}

/// A place between two ticks, in the simulation's steps.
#[inline]
pub(super) fn between(from: Vec2, to: Vec2, blend: f32) -> [i32; 2] {
    let axes = [(from.x, to.x), (from.y, to.y)];
    axes.map(|(from, to)| from.to_bits() + ((to - from).to_bits() as f32 * blend) as i32)
}

impl Shown {
    /// Moves on to this frame, and gives the place to draw at, in metres.
    #[inline]
    pub(super) fn follow(
        &mut self,
        at: [i32; 2],
        facing: Angle,
        frame: u16,
        reach: f32,
        left: f32,
    ) -> [f64; 2] {
        let back = vec2((self.at[0] - at[0]) as f32, (self.at[1] - at[1]) as f32);
        if self.frame == frame.wrapping_sub(1)
            && back.length_sq() < (STRANGER * UNIT as f32).powi(2)
        {
            let jumped = back.length_sq() > reach * reach;
            self.gap = (self.gap + if jumped { back } else { egui::Vec2::ZERO }) * left;
            if self.gap.length_sq() < 1.0 {
                self.gap = egui::Vec2::ZERO;
            }
            let turn = (facing.turn_to(self.facing) as f32 * left) as i16;
            self.facing = Angle(facing.0.wrapping_add_signed(turn));
        } else {
            (self.gap, self.facing) = (egui::Vec2::ZERO, facing);
        }
        (self.at, self.frame) = (at, frame);
        [0, 1].map(|axis| (f64::from(at[axis]) + f64::from(self.gap[axis])) / f64::from(UNIT))
    }
}

impl Brush<'_> {
    #[inline]
    fn pose(&self, soldier: &SoldierView, look: &Look, shown: &mut Shown) -> Pose {
        let progress = || {
            self.moment.age(soldier.since)
                / soldier.until.saturating_sub(soldier.since).max(1) as f32
        };
        match soldier.action {
            Action::Walk => Pose::walk(self.beat * look.pace + quirk(soldier.index)),
            Action::Swing => Pose::swing(progress()),
            Action::Block => Pose::Block,
            Action::Down | Action::Dead => Pose::Fallen,
            Action::Shoot => {
                shown.reloaded = soldier.ready;
                Pose::shoot(1.0)
            }
            Action::Stand if shown.reloaded != soldier.ready => Pose::Stand,
            Action::Stand => match self.moment.age(soldier.ready) / WIND_UP {
                early @ -1.0..0.0 => Pose::shoot((1.0 + early) * 0.74),
                _ => Pose::Stand,
            },
        }
    }

    /// The dust behind a rider, and the spark of a blow that is stopped.
    #[inline]
    fn flourish(&self, soldier: &SoldierView, role: Role, sprite: Sprite, scene: &mut Scene) {
        let ahead = |metres: f32| {
            sprite.at + egui::Vec2::angled(sprite.angle) * metres * self.camera.scale()
        };
        if soldier.action == Action::Walk && role == Role::Cavalry {
            let age = (self.beat * 0.07 + quirk(soldier.index)).fract();
            let cloud = Sprite::new(
                self.puff,
                ahead(-1.0 - age * 3.0),
                sprite.side * (0.4 + age * 0.7),
                DUST,
            );
            scene.lying.push(cloud.faded(2.0 * age * (1.0 - age)));
        } else if soldier.action == Action::Block && self.moment.age(soldier.until) > -1.5 {
            let spark =
                Sprite::new(self.spark, ahead(0.6), self.camera.scale() * 0.7, Color32::WHITE);
            scene.flying.push(spark.turned(self.beat));
        }
    }

    fn draw_dead(&self, scene: &mut Scene) {
        let (camera, screen) =
            (self.camera, self.camera.screen().expand(self.camera.scale() * 2.0));
        for (seat, soldier) in self.moment.view.dead() {
            let at = camera.to_screen(soldier.at);
            if !screen.contains(at) {
                continue;
            }
            let look = &self.looks[usize::from(soldier.kind.0)];
            let fallen = (self.moment.age(soldier.since) / FALL).clamp(0.0, 1.0);
            let angle = radians(soldier.facing) + (quirk(soldier.index) - 0.5) * 2.4 * fallen;
            let body = |pose| {
                Sprite::new(
                    Picture::soldier(look.figure.role, pose),
                    at,
                    look.side,
                    seat_colour(seat),
                )
                .turned(angle)
            };
            scene.lying.push(body(Pose::Fallen).faded(fallen * 0.8));
            if fallen < 1.0 {
                scene.standing.push(body(Pose::Block).faded(1.0 - fallen));
            }
        }
    }
}

/// Nudges banners off each other, so that each can be read and clicked in a melee. In a
/// great host there is no room for that, and they shrink instead.
fn part(banners: &mut [Banner]) {
    let ((room, most), pairs) = (ELBOW_ROOM, banners.len());
    if pairs > most {
        let size = (most as f32 / pairs as f32).sqrt().max(0.5);
        return banners
            .iter_mut()
            .for_each(|banner| banner.rect = banner.rect.scale_from_center(size));
    }
    for (a, b) in (0..3).flat_map(|_| (0..pairs).flat_map(|a| (0..a).map(move |b| (a, b)))) {
        let room = room * banners[a].rect.width();
        let apart = banners[a].rect.center() - banners[b].rect.center() + vec2(0.01, 0.0);
        if apart.length_sq() < room * room {
            let push = apart.normalized() * (room - apart.length()) * 0.4;
            banners[a].rect = banners[a].rect.translate(push);
            banners[b].rect = banners[b].rect.translate(-push);
        }
    }
}

impl Troops {
    /// Adds every soldier and robot in sight to a scene, and hangs the banners.
    pub(super) fn draw(
        &mut self,
        moment: &Moment,
        camera: &Camera,
        selected: &[SquadId],
        scene: &mut Scene,
    ) {
        let (view, scale) = (moment.view, camera.scale());
        let (tick, blend) = std::mem::replace(&mut self.drawn, (view.tick(), moment.blend));
        let ticks = (moment.age(tick) + 1.0 - blend).max(0.0);
        self.frame = self.frame.wrapping_add(1).max(2);
        let look = |(_, kind): (_, &crate::rules::SoldierKind)| {
            let (figure, speed) = (Figure::of(kind.role), kind.speed.to_num::<f32>());
            Look {
                figure,
                side: figure.metres * scale,
                girth: kind.radius.to_num::<f32>() * 3.6 * scale,
                pace: speed.sqrt() * 0.055,
                reach: ticks * (0.15 + speed * 0.2) * UNIT as f32,
            }
        };
        let [ring, dot, puff, spark] = ["ring", "dot", "puff", "spark"].map(Picture::named);
        let brush = Brush {
            moment,
            camera,
            looks: view.rules().soldiers.iter().map(look).collect(),
            left: (-EASING * moment.seconds).exp(),
            beat: (view.tick() % 4096) as f32 + moment.blend,
            ring,
            dot,
            puff,
            spark,
        };
        if scale > DOTS {
            brush.draw_dead(scene);
        }
        let (frame, left, beat) = (self.frame, brush.left, brush.beat);
        let machines = robots::Brush { moment, camera, frame, ticks, left, beat };
        self.robots.begin(&machines, scene);
        plans::draw_plans(view, camera, scene);
        plans::draw_landmarks(view, camera, scene);
        self.buildings.draw(&machines, selected, &mut self.robots, scene);

        self.banners.clear();
        let before = std::mem::take(&mut self.middles);
        for squad in view.squads() {
            let reach = (squad.extent().to_num::<f32>() + 12.0) * scale + 40.0;
            if !camera.screen().expand(reach).contains(camera.to_screen(squad.centre())) {
                continue;
            }
            let ringed = selected.contains(&squad.id());
            let rooted = squad.building().is_some_and(|building| building.plot().is_some());
            let works = view.terms().is_some()
                && squad.chore().is_some_and(|chore| chore != Chore::Recharge);
            let hung = !rooted && (ringed || !works);
            let drawn = (!rooted && scale > BANNERS_ONLY).then(|| match squad.model() {
                Some(model) => self.robots.draw_squad(&machines, (squad, model), ringed, scene),
                None => [self.draw_squad(&brush, squad, ringed, scene); 2],
            });
            let mut places = drawn.unwrap_or([metres(squad.centre()); 2]);
            let were = *before.get(&squad.id()).unwrap_or(&places);
            for (now, was) in places.as_flattened_mut().iter_mut().zip(were.as_flattened()) {
                *now += (was - *now) * f64::from(brush.left);
            }
            self.middles.insert(squad.id(), places);
            let [middle, foot] = places;
            // A banner would hide a robot, so it hangs clear of one.
            let hull = squad.model().map_or(0.0, |model| model.figures.radius.to_num::<f32>());
            let lift = 12.0 * (scale / DOTS).min(1.0) + hull * 1.35 * scale;
            let rect = Rect::from_center_size(
                camera.project(foot) - vec2(0.0, lift),
                vec2(24.0, 29.0)
                    * if hull > 0.0 { 0.85 } else { (0.9 + scale / 60.0).clamp(1.0, 1.5) },
            );
            let rect = if hung { rect } else { Rect::from_pos(camera.project(middle)) };
            self.banners.push(Banner {
                hung,
                squad: squad.id(),
                rect,
                middle,
                foot,
                centre: squad.centre(),
            });
        }
        self.banners.sort_by_key(|banner| banner.hung);
        let furled = self.banners.partition_point(|banner| !banner.hung);
        part(&mut self.banners[furled..]);
    }

    /// Draws a squad's living soldiers. Gives their middle, in metres.
    fn draw_squad(
        &mut self,
        brush: &Brush,
        squad: SquadView,
        ringed: bool,
        scene: &mut Scene,
    ) -> [f64; 2] {
        let (camera, moment, colour) = (brush.camera, brush.moment, seat_colour(squad.id().seat));
        let earlier =
            moment.before.squad(squad.id()).filter(|was| was.mustered() == squad.mustered());
        let (origin, dots) = (camera.to_screen(squad.centre()), camera.scale() < DOTS);
        let mut sum = egui::Vec2::ZERO;
        for (soldier, was) in squad.soldiers().zip(earlier.unwrap_or(squad).soldiers()) {
            if soldier.action == Action::Dead {
                continue;
            }
            let (index, look) = (soldier.index as usize, &brush.looks[usize::from(soldier.kind.0)]);
            if index >= self.shown.len() {
                self.shown.resize(index + 1, Shown::default());
            }
            let shown = &mut self.shown[index];
            // A recruit who fills a gap in the ranks does not come from where his forerunner fell.
            let was = if was.action == Action::Dead { soldier } else { was };
            let at: Pos2 = camera.project(shown.follow(
                between(was.at, soldier.at, moment.blend),
                soldier.facing,
                self.frame,
                look.reach,
                brush.left,
            ));
            sum += at - origin;

            if dots {
                let colour = if ringed { colour.lerp_to_gamma(GOLD, 0.5) } else { colour };
                scene.standing.push(Sprite::new(brush.dot, at, look.girth.max(3.0) * 1.1, colour));
                continue;
            }
            let (role, pose) = (look.figure.role, brush.pose(&soldier, look, shown));
            let sprite = Sprite::new(Picture::soldier(role, pose), at, look.side, colour)
                .turned(radians(shown.facing));
            if ringed {
                scene.lying.push(Sprite::new(brush.ring, at, look.girth * 1.2, GOLD));
            }
            if pose == Pose::Fallen { &mut scene.lying } else { &mut scene.standing }.push(sprite);
            brush.flourish(&soldier, role, sprite, scene);
        }
        camera.unproject(origin + sum / f32::from(squad.alive()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_is_drawn_where_it_is_and_a_jump_is_eased_in() {
        let (mut shown, metre) = (Shown::default(), UNIT);
        let mut draw =
            |frame: u16, x: i32| shown.follow([x, 0], Angle(0), frame, 0.3 * UNIT as f32, 0.75)[0];
        assert_eq!(draw(2, 10 * metre), 10.0);
        assert_eq!(draw(3, 10 * metre + metre / 4), 10.25);
        assert_eq!(draw(4, 14 * metre + metre / 4), 11.25);
        let eased: Vec<f64> = (5..45).map(|frame| draw(frame, 14 * metre + metre / 4)).collect();
        assert!(eased.is_sorted() && eased[0] == 12.0 && eased[39] == 14.25);
        assert_eq!(draw(90, 50 * metre), 50.0, "one who comes out of the fog does not slide");
        assert_eq!(draw(91, 120 * metre), 120.0, "nor does one who is given his index");
    }
}
