//! Robots. They are commanded as squads of one design, so orders, queues, sight and the choice of
//! a foe are the squads'. Each robot then runs its own errand, aims its own mounts and keeps its
//! own power and cargo.

mod aim;
mod cargo;
mod check;
mod claims;
mod collide;
mod drive;
mod errands;
mod formation;
mod helm;
mod manners;
mod muster;
mod outline;
mod power;
mod rockets;
mod route;
mod soldiers;
mod targets;
mod traffic;
mod weapons;

pub use cargo::Cargo;
pub use claims::Claim;
pub use helm::{Ending, Gunner, Helm};
pub use muster::{ROBOT_LIMIT, ROBOT_SQUAD_LIMIT};
pub use outline::{BERTH, Outline, spiral};
pub use power::each_tick;
pub use rockets::{Fuse, Rocket};
pub use route::Way;
pub use soldiers::Throng;
pub use weapons::{Dent, Shot, Weapon};

use super::World;
use crate::codec::Shared;
use crate::map::{CellPos, Ground, Map};
use crate::math::{Angle, Fine, Fx, Vec2};
use crate::rules::{HullType, Model, Rulebook, Team};
use manners::Manners;
use serde::{Deserialize, Serialize};

/// Something that can be aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// The robot with this index.
    Robot(u32),
    /// The soldier with this index.
    Soldier(u32),
    /// The missile with this number.
    Rocket(u32),
    /// A cell, or the wreck on it.
    Cell(CellPos),
}

/// Whether a robot takes part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// It has power.
    Working,
    /// It has none, and stands until its battery is recharged.
    Dark,
    /// It floats behind the robot with this index, and holds no cell.
    Carried(u32),
    /// It is destroyed.
    Lost,
}

/// What one robot is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Errand {
    /// Keep to a place and face a way, but make room for friends.
    Stand(Vec2, Angle),
    /// Go to a place, and stand there facing a way.
    Go(Vec2, Angle),
    /// Come near enough to fight something.
    Close(Target),
    /// Drive into something.
    Ram(Target),
    /// Mine a cell, and then those round it.
    Mine(CellPos),
    /// Take the wreck on a cell into the hold.
    Salvage(CellPos),
    /// Take the robot with this index into the hold.
    Lift(u32),
    /// Stay in touch with the robot with this index, so that power and cargo can pass.
    Dock(u32),
    /// Set down the robots in the hold.
    Unload,
    /// Turn to a heading and drive at a share of top speed, from -1 to 1, into whatever is there.
    Drive(Angle, Fx),
}

impl Errand {
    /// How a robot breaks what stands on a cell: with its guns if it stands off, else with its hull.
    pub fn breach(cell: CellPos, stands_off: bool) -> Self {
        if stands_off { Self::Close(Target::Cell(cell)) } else { Self::Ram(Target::Cell(cell)) }
    }
}

/// One robot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Robot {
    /// The index of its squad, which has its model.
    pub squad: u32,
    /// These three repeat the squad's, because every neighbour asks for them.
    pub team: Team,
    pub hull: HullType,
    pub radius: Fx,
    /// The size of its plot, if it is a rooted building, and otherwise 0.
    pub plot: [u8; 2],

    pub status: Status,
    pub at: Vec2,
    pub heading: Angle,
    /// Whether it moved on the last tick.
    pub moving: bool,
    pub errand: Errand,
    pub helm: Helm,
    pub gunner: Gunner,
    pub way: Way,
    pub manners: Manners,

    /// In MJ.
    pub shield: Fine,
    pub battery: Fine,
    /// Whether it has gone dark since its battery was last half full.
    pub flagging: bool,
    /// For each [`Weapon`], in MJ.
    pub charges: [Fine; Weapon::COUNT],
    /// Where the cannon and the launcher point. They keep that as the hull turns.
    pub mounts: [Angle; 2],
    /// What the cannon and the launcher are after.
    pub targets: [Option<Target>; 2],
    /// The ticks at which it was last hit, last fired a cannon or a missile, and last rammed.
    pub hit: Option<u32>,
    pub fired: Option<u32>,
    pub rammed: Option<u32>,
    pub cargo: Cargo,
}

impl Robot {
    /// A new robot, with a full shield and battery.
    fn new(squad: u32, team: Team, model: &Model, rules: &Rulebook) -> Self {
        let figures = &model.figures;
        let charge = |weapon: Weapon| {
            let charged = rules.robots.start_charged && weapon.is_on(figures);
            if charged { weapon.gun(figures).shot } else { Fine::ZERO }
        };
        Self {
            squad,
            team,
            hull: model.design.hull.kind,
            radius: figures.radius,
            plot: [0; 2],
            status: Status::Working,
            at: Vec2::ZERO,
            heading: Angle(0),
            moving: false,
            errand: Errand::Stand(Vec2::ZERO, Angle(0)),
            helm: Helm::Squad,
            gunner: Gunner::default(),
            way: Way::default(),
            manners: Manners::default(),
            shield: figures.shield_capacity,
            battery: figures.battery_capacity,
            flagging: false,
            charges: Weapon::ALL.map(charge),
            mounts: [Angle(0); 2],
            targets: [None; 2],
            hit: None,
            fired: None,
            rammed: None,
            cargo: Cargo::default(),
        }
    }

    /// Whether it holds cells, and can be hit.
    #[inline]
    pub fn is_present(&self) -> bool {
        matches!(self.status, Status::Working | Status::Dark)
    }

    /// Whether it can move and use its parts.
    #[inline]
    pub fn works(&self) -> bool {
        self.status == Status::Working
    }

    /// Whether the two are in one layer.
    #[inline]
    pub fn is_level_with(&self, other: &Self) -> bool {
        self.hull.flies() == other.hull.flies()
    }

    #[inline]
    pub fn outline(&self) -> Outline {
        Outline { at: self.at, radius: self.radius }
    }

    /// Whether it is a building that holds a plot. It then bars the way by its cells, as a wall does.
    #[inline]
    pub fn is_rooted(&self) -> bool {
        self.plot[0] > 0
    }

    /// Its outline as something at a point meets it: of a rooted building, the nearest piece of wall.
    #[inline]
    pub fn outline_from(&self, from: Vec2) -> Outline {
        if !self.is_rooted() {
            return self.outline();
        }
        let [width, height] = self.plot.map(|side| i32::from(side) - 2);
        Outline {
            at: self.at + (from - self.at).boxed(Vec2::metres(width, height) / 2),
            radius: Fx::ONE,
        }
    }

    /// How far any of it is from its middle, in metres.
    #[inline]
    pub fn bulk(&self) -> Fx {
        self.radius.max(Fx::from_num(self.plot[0].max(self.plot[1])) * 3 / 4)
    }

    /// The map as its hull finds it.
    pub fn ground<'map>(&self, map: &'map Map) -> Ground<'map> {
        Ground::new(map, self.team).at_gait(self.hull.gait())
    }

    /// Gives it an errand. One that it already has, or one to much the same place, goes on
    /// undisturbed.
    pub fn send(&mut self, errand: Errand, now: u32) {
        match (std::mem::replace(&mut self.errand, errand), errand) {
            (old, new) if old == new => {}
            (Errand::Mine(old), Errand::Mine(new)) if cargo::is_beside(old, new) => {
                let ticket = self.manners.ticket;
                self.set_out(now);
                self.manners.ticket = ticket;
            }
            (Errand::Go(..), Errand::Go(to, _)) if self.way.leads_near(self.at, to) => {
                self.manners.is_ousted = false
            }
            _ => self.set_out(now),
        }
    }

    /// Begins its errand afresh.
    fn set_out(&mut self, now: u32) {
        self.way = Way { asked: self.way.asked, ..Way::default() };
        self.manners.set_out(self.at, now);
        (self.manners.ticket, self.manners.waits_turn) = (None, false);
        self.cargo.progress = Fine::ZERO;
    }

    /// Ends its errand where it is.
    pub fn stop(&mut self, now: u32) {
        self.send(Errand::Stand(self.at, self.heading), now);
    }
}

impl World {
    /// The model of a robot.
    #[inline]
    pub(super) fn model(&self, robot: usize) -> &Shared<Model> {
        self.squads[self.robots[robot].squad as usize].model.as_ref().expect("a squad of robots")
    }

    /// Where a target is and how large, unless it is gone.
    #[inline]
    pub(super) fn locate(&self, target: Target) -> Option<Outline> {
        match target {
            Target::Robot(i) => {
                self.robots.get(i as usize).filter(|robot| robot.is_present()).map(Robot::outline)
            }
            Target::Soldier(i) => self.soldiers.lives(i).then(|| Outline {
                at: self.soldiers.at[i as usize],
                radius: self.rules.soldiers[self.soldiers.kind[i as usize]].radius,
            }),
            Target::Rocket(number) => {
                self.rocket(number).map(|n| Outline::point(self.rockets[n].at))
            }
            Target::Cell(cell) => self.map.contains(cell).then(|| Outline::point(cell.centre())),
        }
    }

    /// The same, as something at a point meets it.
    #[inline]
    pub(super) fn locate_from(&self, target: Target, from: Vec2) -> Option<Outline> {
        let there = self.locate(target)?;
        Some(if let Target::Robot(i) = target {
            self.robots[i as usize].outline_from(from)
        } else {
            there
        })
    }

    /// The index of the squad that a target belongs to.
    #[inline]
    pub(super) fn squad_of(&self, target: Target) -> Option<u32> {
        match target {
            Target::Robot(i) => Some(self.robots.get(i as usize)?.squad),
            Target::Soldier(i) => self.soldiers.squad.get(i as usize).copied(),
            Target::Rocket(_) | Target::Cell(_) => None,
        }
    }

    /// The members of a squad that can be hit, each with its place.
    pub(super) fn members(&self, squad: u32) -> impl Iterator<Item = (Target, Vec2)> {
        let squad = &self.squads[squad as usize];
        let soldiers = self.soldiers.living(squad.soldiers());
        let robots = squad.robots().filter(|&i| self.robots[i].is_present());
        (soldiers.map(|i| (Target::Soldier(i as u32), self.soldiers.at[i])))
            .chain(robots.map(|i| (Target::Robot(i as u32), self.robots[i].at)))
    }
}

/// Degrees a second as the angle turned in a tick.
fn turn_per_tick(degrees: Fx) -> Angle {
    Angle::from_degrees(degrees, crate::rules::TICKS_PER_SECOND)
}
