//! A long march across a generated sector, for the benchmark and the tests.

use crate::map::{CellPos, Sector};
use crate::math::{Vec2, fx};
use crate::rules::Rulebook;
use crate::setup::{Plan, Player, SetupError};
use crate::sim::{Command, Goal, LAST_TICK, Order, Seat, SquadView, World};

/// Whoever is this near to the goal, in metres, is within the army that has formed up there.
const ARRIVED: i32 = 100;

/// The usual army of soldiers and robots, on its way to a distant place.
pub struct Journey {
    /// The match, in which the other army stays at home.
    pub world: World,
    /// Where it is going.
    pub goal: Vec2,
    /// The order that sends it, until that is given.
    order: Option<(Seat, Order)>,
}

impl Journey {
    /// Draws the army up, to go at least so many metres directly away from its enemy.
    pub fn new(sector: Sector, metres: u16) -> Result<Self, SetupError> {
        let plan = Plan::new(sector, Rulebook::standard(), vec![Player::Human; 2]);
        let mut world = Plan { time_limit: LAST_TICK, ..plan.clone() }.build()?;
        world.step(&[(Seat(0), Order::Ready), (Seat(1), Order::Ready)]);
        let [home, enemy] = [0, 1].map(|seat| plan.sector.starts[seat].at.centre());
        let far = home + (home - enemy).with_length(fx(i32::from(metres) + 300));
        // A deposit is sure to be on land that can be reached.
        let deposits = plan.sector.map.deposits_near(far, fx(2000)).into_iter();
        let mut beyond =
            deposits.map(CellPos::centre).filter(|&at| !home.within(at, fx(metres.into())));
        let goal = beyond.next().unwrap_or(far);
        let squads = world.view(Seat(0)).own().map(|squad| squad.id()).collect();
        let order =
            Order::Command { squads, command: Command::Move(Goal::Point(goal)), queue: false };
        Ok(Self { world, goal, order: Some((Seat(0), order)) })
    }

    /// Plays a tick. The first gives the order.
    pub fn step(&mut self) {
        self.world.step(self.order.take().as_slice());
    }

    /// The squads of the army.
    pub fn squads(&self) -> impl Iterator<Item = SquadView<'_>> {
        self.world.view(Seat(0)).own()
    }

    /// Where each squad has its soldiers or robots.
    pub fn places(&self) -> Vec<Vec<Vec2>> {
        self.squads().map(|squad| places(squad).collect()).collect()
    }

    /// The squads that have anyone still on the way.
    pub fn stragglers(&self) -> impl Iterator<Item = SquadView<'_>> {
        self.squads().filter(|&squad| places(squad).any(|at| !at.within(self.goal, fx(ARRIVED))))
    }
}

fn places(squad: SquadView<'_>) -> impl Iterator<Item = Vec2> {
    squad.soldiers().map(|soldier| soldier.at).chain(squad.robots().map(|robot| robot.at))
}
