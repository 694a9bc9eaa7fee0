//! A running match as a camera sees it. Knows nothing of the player's controls.

mod bodies;
mod buildings;
mod castle;
mod effects;
mod gunfire;
mod plans;
mod robots;
mod ruins;
mod structure;
#[cfg(test)]
mod tests;
mod troops;

pub use castle::{colour_of, is_familiar};
pub use robots::share;
pub use troops::Banner;

use super::camera::{Camera, metres};
use super::gfx::{Fog, Land, Scene};
use crate::driver::Session;
use crate::map::Zones;
use crate::math::{Angle, Vec2, fx};
use crate::sim::{Event, Seat, Sight, SquadView, View, World};
use egui::Rect;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// An angle of the simulation, clockwise from east in radians.
#[inline]
pub fn radians(angle: Angle) -> f32 {
    f32::from(angle.0) * (std::f32::consts::TAU / 65536.0)
}

/// The moment that a frame shows.
#[derive(Clone, Copy)]
struct Moment<'w> {
    view: View<'w>,
    /// The view one tick earlier.
    before: View<'w>,
    /// How far it is from `before` to `view`.
    blend: f32,
    /// Real seconds since the last frame.
    seconds: f32,
}

impl Moment<'_> {
    /// How many ticks ago a tick began; negative if it is yet to come.
    #[inline]
    fn age(&self, tick: u32) -> f32 {
        (i64::from(self.view.tick()) - 1 - i64::from(tick)) as f32 + self.blend
    }
}

/// What the player of a session may see.
pub fn view_of(session: &dyn Session) -> View<'_> {
    seen_by(session.world(), session.seat())
}

fn seen_by(world: &World, seat: Option<Seat>) -> View<'_> {
    seat.map_or_else(|| world.view_all(), |seat| world.view(seat))
}

/// A camera on a match, and what it remembers from frame to frame.
pub struct Stage {
    /// The view.
    pub camera: Camera,
    /// The processor time that filling a scene has lately taken.
    pub cost: Duration,
    serial: u64,
    troops: troops::Troops,
    effects: effects::Effects,
    gunfire: gunfire::Gunfire,
    ruins: ruins::Ruins,
    castle: Option<Rc<Zones>>,
    /// How far the session's clock has been wound on ahead of the window's.
    lead: Duration,
    now: Duration,
}

impl Stage {
    /// Shows the whole of a session's map.
    pub fn new(session: &dyn Session) -> Self {
        static STAGES: AtomicU64 = AtomicU64::new(0);
        let screen = Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0));
        Self {
            camera: Camera::new(view_of(session).map(), screen),
            serial: STAGES.fetch_add(1, Ordering::Relaxed),
            troops: troops::Troops::default(),
            effects: effects::Effects::default(),
            gunfire: gunfire::Gunfire::default(),
            ruins: ruins::Ruins::default(),
            castle: view_of(session).zones().cloned().map(Rc::new),
            cost: Duration::ZERO,
            lead: Duration::ZERO,
            now: Duration::ZERO,
        }
    }

    /// Plays a session up to a time in seconds, and gives the events that its player may know.
    pub fn play(&mut self, session: &mut dyn Session, time: f64) -> Vec<Event> {
        self.now = Duration::from_secs_f64(time);
        let mut events = session.update(self.now + self.lead);
        let view = view_of(session);
        events.retain(|event| view.notices(event));
        self.effects.note(&events, view.tick());
        self.troops.robots.note(&events, view);
        self.gunfire.note(&events, view);
        self.ruins.note(&events, view);
        events
    }

    /// Plays an unpaused session on this machine as fast as it goes, until it is over or `enough`.
    pub fn skip(&mut self, session: &mut dyn Session, mut enough: impl FnMut(View) -> bool) {
        while session.world().outcome().is_none() && !enough(view_of(session)) {
            self.lead += Duration::from_millis(200);
            self.play(session, self.now.as_secs_f64());
        }
    }

    /// The banners of the squads on the screen, as last drawn.
    pub fn banners(&self) -> &[Banner] {
        &self.troops.banners
    }

    /// How many robots were last drawn.
    pub fn robots_drawn(&self) -> usize {
        self.troops.robots.count
    }

    /// Fills a scene with the session as it is now. `selected` squads are ringed.
    pub fn draw(
        &mut self,
        session: &dyn Session,
        seconds: f32,
        selected: &[crate::sim::SquadId],
        scene: &mut Scene,
    ) {
        let began = cpu_time::ThreadTime::now();
        let (view, camera) = (view_of(session), self.camera);
        let before = seen_by(session.previous(), session.seat());
        let moment = Moment { view, before, blend: session.blend(), seconds };
        scene.clear();
        scene.land = Some(Land {
            serial: self.serial,
            map: view.map().clone(),
            castle: self.castle.clone(),
            region: view.region(),
            camera,
        });
        self.ruins.draw(&moment, &camera, scene);
        self.troops.draw(&moment, &camera, selected, scene);
        castle::draw(&moment, &camera, scene);
        self.effects.draw(&moment, &camera, scene);
        self.gunfire.draw(&moment, &camera, &self.troops.robots, scene);
        scene.fog = view.sights().map_or_else(Fog::default, |sights| {
            let explored = |[x, y]: [f64; 2]| is_familiar(view, Vec2::metres(x as i32, y as i32));
            let mut fog = Fog::over(&camera, explored);
            // A squad's own idea of its middle moves in steps, and its banner's glides.
            let glided: HashMap<_, _> =
                self.banners().iter().map(|b| (b.centre.wide(), b.middle)).collect();
            for Sight { at, radius } in sights {
                fog.clear(glided.get(&at.wide()).copied().unwrap_or(metres(at)), radius.to_num());
            }
            fog
        });
        self.cost = self.cost.mul_f32(0.75) + began.elapsed() / 4;
    }
}

/// The squads that are in the thick of it: soldiers hand to hand, and robots that are being hit.
pub fn embroiled(view: View<'_>) -> impl Iterator<Item = SquadView<'_>> {
    let lately = move |tick: u32| tick + 30 > view.tick();
    view.squads().filter(move |squad| match squad.model() {
        Some(_) => squad.robots().any(|robot| robot.hit.is_some_and(lately)),
        None => squad.is_engaged(),
    })
}

/// The squads' places in the thickest fight of a view.
fn thickest(view: View) -> Vec<Vec2> {
    let all: Vec<_> = embroiled(view).map(|squad| squad.centre()).collect();
    let round = |middle: Vec2| all.iter().copied().filter(move |at| at.within(middle, fx(32)));
    let middle = all.iter().max_by_key(|&&middle| round(middle).count());
    middle.map_or_else(Vec::new, |&middle| round(middle).collect())
}

/// Where the fighting in a view is thickest, if there is any.
pub fn thick_of_it(view: View) -> Option<Vec2> {
    Vec2::mean(thickest(view))
}

/// Says when a battle has become worth a look. It settles for less the longer the fighting lasts.
pub fn worth_a_look() -> impl FnMut(View) -> bool {
    const PATIENCE: u32 = 60;
    let mut first_blood = None;
    move |view| {
        let squads = thickest(view).len() as u32;
        first_blood = first_blood.or((squads > 0).then_some(view.tick()));
        let waited = view.tick() - first_blood.unwrap_or(view.tick());
        (squads > 1 && squads + waited / PATIENCE >= 9) || view.tick() > 5000
    }
}
