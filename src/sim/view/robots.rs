//! What a seat knows of robots, their missiles and their wrecks.

use super::{SquadView, View};
use crate::map::CellPos;
use crate::math::{Angle, Fine, Vec2};
use crate::rules::Model;
use crate::sim::{Cargo, Errand, Rocket, SquadId, Status, Weapon, Wreck};

/// One robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RobotView {
    /// Names it from the start of the battle to the end.
    pub index: u32,
    /// Whether it works, is dark, is carried or is lost.
    pub status: Status,
    /// Where it is.
    pub at: Vec2,
    /// The way its hull faces.
    pub heading: Angle,
    /// Whether it moved on the last tick.
    pub moving: bool,
    /// The way its cannon points.
    pub cannon: Angle,
    /// The way its launcher points.
    pub launcher: Angle,
    /// In MJ.
    pub shield: Fine,
    /// In MJ.
    pub battery: Fine,
    /// For each [`Weapon`], in MJ.
    pub charges: [Fine; Weapon::COUNT],
    /// What it carries, and whether it is mining.
    pub cargo: Cargo,
    /// The tick at which it was last hit.
    pub hit: Option<u32>,
    /// The tick at which it last fired a cannon or a missile.
    pub fired: Option<u32>,
    /// What it is about, if it is a friend.
    pub errand: Option<Errand>,
    /// Whether its program has outrun its budget.
    pub lamp: bool,
}

impl<'w> SquadView<'w> {
    /// What its robots are, if it is a squad of robots.
    pub fn model(&self) -> Option<&'w Model> {
        self.squad.model.as_deref()
    }

    /// Its robots, the lost ones too.
    pub fn robots(&self) -> impl Iterator<Item = RobotView> + use<'w> {
        let (all, squad, friendly) = (&self.world.robots, self.squad, self.friendly);
        self.squad.robots().map(move |i| {
            let robot = &all[i];
            RobotView {
                index: i as u32,
                status: robot.status,
                at: robot.at,
                heading: robot.heading,
                moving: robot.moving,
                cannon: robot.mounts[0],
                launcher: robot.mounts[1],
                shield: robot.shield,
                battery: robot.battery,
                charges: robot.charges,
                cargo: robot.cargo,
                hit: robot.hit,
                fired: robot.fired,
                errand: friendly.then_some(robot.errand),
                lamp: robot.status != Status::Lost && Self::lamp(squad, i),
            }
        })
    }

    /// Whether it is in the air layer.
    pub fn flies(&self) -> bool {
        self.squad.build.flies
    }

    /// Whether it could harm another squad, were it near enough.
    pub fn can_harm(&self, other: &Self) -> bool {
        self.squad.can_harm(other.squad)
    }
}

impl<'w> View<'w> {
    /// Robots' missiles that are a friend's or in sight, each with the squad that launched it.
    pub fn rockets(&self) -> impl Iterator<Item = (SquadId, &'w Rocket)> + use<'w> {
        let (fog, world) = (self.fog, self.world);
        let sights: Vec<_> =
            self.sights().into_iter().flatten().filter(|_| !world.rockets.is_empty()).collect();
        let owner = move |rocket: &Rocket| {
            &world.squads[world.robots[rocket.robot as usize].squad as usize]
        };
        let seen = move |rocket: &&Rocket| {
            fog.is_none_or(|team| owner(rocket).is_seen_by(team))
                || sights.iter().any(|sight| sight.at.within(rocket.at, sight.radius))
        };
        world.rockets.iter().filter(seen).map(move |rocket| (owner(rocket).id, rocket))
    }

    /// The wrecks of robots and engines, as this seat's team last saw them.
    pub fn wrecks(&self) -> impl Iterator<Item = &'w Wreck> + use<'w> {
        self.fog.map_or(&*self.world.wrecks, |team| self.world.charted_wrecks(team)).values()
    }

    /// The one of them that holds a cell.
    pub fn wreck_on(&self, cell: CellPos) -> Option<Wreck> {
        self.fog.map_or_else(
            || self.world.wreck_on(cell),
            |team| self.world.charted_wreck_on(team, cell),
        )
    }
}
