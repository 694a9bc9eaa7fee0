//! What the stages of one tick hand to each other. None of it outlives the tick.

use super::bodies::Bodies;
use super::formation::RankLine;
use super::wounds::Wound;
use crate::math::{Fx, Vec2};
use crate::sim::grid::Grid;
use crate::sim::robots::{Dent, Throng};
use crate::sim::{Event, World};

/// What random numbers are drawn for, so that no two uses share them.
#[derive(Clone, Copy)]
pub enum Dice {
    Begin,
    Think,
    Replan,
    Landing,
    Blow,
    Clash,
    Aim,
    Precedence,
    Target,
    Program,
    Battlements,
}

/// How a soldier moves this tick, which decides how it gives way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    /// Staying where it is.
    Still,
    /// Making for its slot: slips past friends.
    Marching,
    /// The same with enemies near: does not push through its own squad.
    Pressing,
    /// Making for an enemy: has to go round friends.
    Closing,
    /// Riding fast enough to shove.
    Charging,
    /// On the ground.
    Lying,
}

impl Gait {
    /// Whether it is that of one who is making for its slot.
    #[inline]
    pub fn marches(self) -> bool {
        matches!(self, Self::Marching | Self::Pressing | Self::Charging)
    }
}

/// The working memory of a tick.
pub struct Field<'tick> {
    pub events: &'tick mut Vec<Event>,
    /// Living soldiers, where they stood when the tick began, in 1 m squares.
    pub soldiers: Grid,
    pub throng: Throng,
    /// Robots that hold cells, where they were when the tick began, in 8 m squares.
    pub hulls: Grid,
    /// For each robot, where that was.
    pub starts: Vec<Vec2>,
    /// The largest radius of any of them.
    pub stoutest: Fx,
    /// The spots of living squads, in 32 m squares. A scattered one is there more than once.
    pub squads: Grid,
    /// The largest radius of any of those.
    pub widest: Fx,
    /// The largest radius of any squad's sight.
    pub keenest: Fx,
    /// For each soldier, the step that it wants, with any shove that it was given.
    pub steps: Vec<Vec2>,
    pub gaits: Vec<Gait>,
    /// For each point of `soldiers`.
    pub bodies: Bodies,
    /// The ranks of the squad in hand.
    pub lines: Vec<RankLine>,
    /// Hits that have been dealt and not yet suffered, so that two can kill each other.
    pub wounds: Vec<Wound>,
    pub dents: Vec<Dent>,
}

impl<'tick> Field<'tick> {
    /// Sorts the world into its grids.
    pub fn new(world: &World, events: &'tick mut Vec<Event>) -> Self {
        let all = &world.soldiers;
        let (mut soldiers, mut squads) = (Vec::with_capacity(all.len()), Vec::new());
        let (mut widest, mut keenest) = (Fx::ZERO, Fx::ZERO);
        for (squad, index) in world.squads.iter().zip(0..).filter(|(squad, _)| squad.alive > 0) {
            soldiers.extend(all.living(squad.soldiers()).map(|i| (all.at[i], i as u32)));
            squads.extend(squad.spots().iter().map(|&spot| (spot, index)));
            (widest, keenest) = (widest.max(squad.spot_radius()), keenest.max(squad.sight()));
        }
        let present = world.robots.iter().zip(0..).filter(|(robot, _)| robot.is_present());
        let hulls: Vec<_> = present.clone().map(|(robot, i)| (robot.at, i)).collect();
        Self {
            events,
            throng: Throng::new(if hulls.is_empty() { &[] } else { &soldiers }),
            hulls: Grid::new(3, &hulls),
            starts: world.robots.iter().map(|robot| robot.at).collect(),
            stoutest: present.map(|(robot, _)| robot.bulk()).max().unwrap_or_default(),
            dents: Vec::new(),
            soldiers: Grid::new(0, &soldiers),
            squads: Grid::new(5, &squads),
            widest,
            keenest,
            steps: vec![Vec2::ZERO; all.len()],
            gaits: vec![Gait::Still; all.len()],
            bodies: Bodies::default(),
            lines: Vec::new(),
            wounds: Vec::new(),
        }
    }
}
