//! Orders: the only way that anyone changes a world.

use super::{Chore, Company, Intent, Piece, SquadId, WorkOrder};
use crate::map::CellPos;
use crate::math::Vec2;
use crate::rules::{BuildingId, Design};
use crate::script::Source;
use serde::{Deserialize, Serialize};

/// The most squads that one order may address.
pub const ORDER_SQUAD_LIMIT: usize = 1000;

/// What a seat asks for. The simulation carries it out if it can, and otherwise says why not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// Gives squads something to do.
    Command {
        /// Who.
        squads: Vec<SquadId>,
        /// What.
        command: Command,
        /// Whether it waits behind what they are doing, or replaces it.
        queue: bool,
    },
    /// Hands squads to the computer, or takes them back, as any command from the player also does.
    Delegate {
        /// Who.
        squads: Vec<SquadId>,
        /// Whether the computer is to have them.
        handed: bool,
    },
    /// The computer's command, for those of the squads that are still handed to it.
    Proxy {
        /// Who.
        squads: Vec<SquadId>,
        /// What.
        command: Command,
        /// Whether it waits behind what they are doing, or replaces it.
        queue: bool,
    },
    /// Notes what the computer means squads to do, for friends and onlookers to see.
    Intend {
        /// Who.
        squads: Vec<SquadId>,
        /// What.
        intent: Option<Intent>,
        /// Whether it is only for those that are still handed to the computer.
        proxy: bool,
    },
    /// Changes how squads stand.
    SetFormation {
        /// Who.
        squads: Vec<SquadId>,
        /// How.
        formation: Formation,
    },
    /// Changes how eager squads are.
    SetAggression {
        /// Who.
        squads: Vec<SquadId>,
        /// How eager.
        aggression: Aggression,
    },
    /// Starts a program in squads, in place of any that they have, or with none ends theirs.
    Program {
        /// Who.
        squads: Vec<SquadId>,
        /// What. It is compiled again.
        source: Option<Box<Source>>,
        /// Whether one copy commands each squad of robots as a whole, as it always does soldiers.
        /// If not, every robot runs its own.
        whole: bool,
    },
    /// In conquest: a command centre sends an embryo to a site, making one first if it carries none.
    Found {
        /// Of what.
        kind: BuildingId,
        /// The north-west cell of its plot.
        corner: CellPos,
    },
    /// In conquest: changes what a building works at.
    Work {
        /// Which.
        building: SquadId,
        /// How.
        order: WorkOrder,
    },
    /// In conquest: plans a line of wall or a gate, or clears one.
    Wall {
        /// Its first cell.
        from: CellPos,
        /// Its last. A gate has its own width, and takes only its direction from this.
        to: CellPos,
        /// What it is to be.
        piece: Piece,
    },
    /// In conquest: replaces the program that the side's robots get for a chore, or ends it.
    Chore {
        /// Which.
        chore: Chore,
        /// What. It is compiled again.
        source: Option<Box<Source>>,
    },
    /// Before the battle: hires a squad, which is put on free ground in the seat's zone.
    Muster {
        /// Its soldiers, from the front ranks to the rear.
        companies: Vec<Company>,
    },
    /// Before the battle: hires a squad of robots, likewise. The design is checked again.
    MusterRobots {
        /// What they are.
        design: Box<Design>,
        /// How many.
        count: u16,
    },
    /// Before the battle: sends squads home, and gets their price back.
    Dismiss {
        /// Who.
        squads: Vec<SquadId>,
    },
    /// Before the battle: puts squads elsewhere in the seat's zone.
    Place {
        /// Who.
        squads: Vec<SquadId>,
        /// Where.
        goal: Goal,
    },
    /// Before the battle: this seat has finished placing. The battle begins when all have.
    Ready,
    /// Gives up.
    Resign,
}

/// Something for squads to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    /// Go there, and stop for nobody.
    Move(Goal),
    /// Go there, and fight whoever is met.
    AttackMove(Goal),
    /// Go to and fro between here and there, and fight whoever is met.
    Patrol(Vec2),
    /// Destroy this squad.
    Attack(SquadId),
    /// Break this cell, or the wreck on it.
    Breach(CellPos),
    /// Soldiers on foot: raise ladders against the wall at this cell, and go up to its rampart.
    Scale(CellPos),
    /// Stay with this friend, and fight whoever comes near it.
    Guard(SquadId),
    /// Go there, and fight round it by your own judgement.
    AttackArea(Vec2),
    /// Robots: drive into this enemy squad until it is gone, and then into the next.
    Ram(SquadId),
    /// Robots with drills: mine this cell, and then those round it.
    Mine(CellPos),
    /// Robots with holds: take in the wreck on this cell.
    Salvage(CellPos),
    /// Robots with holds: take in as many of these robots as fit, or of this building's worms.
    Lift(SquadId),
    /// Robots: stay in touch with these friends or this building, so that power and cargo pass.
    Dock(SquadId),
    /// Robots with holds: set down the robots in them.
    Unload,
    /// A building: pack up, to be moved.
    Pack,
    /// An embryo or a building: go to the plot with this north-west cell, packing first if need be, and unfold.
    Unfold(CellPos),
    /// Stand here, whatever comes.
    Hold,
    /// Drop everything.
    Stop,
}

/// Where squads are to stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    /// Round a point, arranged as they are now.
    Point(Vec2),
    /// With their front along a line, facing away from where they came from.
    Line(Vec2, Vec2),
}

/// How a squad stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Formation {
    /// Wide, in close order.
    Line,
    /// One in front, and one more in each rank behind.
    Wedge,
    /// Narrow and deep.
    Column,
    /// A block that faces outwards on every side.
    Square,
    /// A line with room between soldiers for arrows to miss in.
    Loose,
}

impl Formation {
    /// Every formation.
    pub const ALL: [Self; 5] = [Self::Line, Self::Wedge, Self::Column, Self::Square, Self::Loose];
}

/// How eager a squad is to fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aggression {
    /// Gives enemies a wide berth, and keeps to its slots.
    Low,
    /// Meets enemies that come close.
    Normal,
    /// Is drawn to enemies, and breaks ranks to get at them.
    High,
}

impl Aggression {
    /// Every level, from the lowest.
    pub const ALL: [Self; 3] = [Self::Low, Self::Normal, Self::High];
}
