//! What a tick tells the world outside. Nothing in the simulation reads these.

use super::{Product, Programmed, Seat, SquadId, Stall, Weapon};
use crate::map::CellPos;
use crate::math::{Fx, Vec2};

/// Something that happened. [`View::notices`](super::View::notices) says who may know of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// An order was not carried out.
    Refused {
        /// Who gave it.
        seat: Seat,
        /// Why not.
        why: Refusal,
    },
    /// Every seat is ready, and the battle has begun.
    Began,
    /// A squad has no way to its goal, and is going as near as it can.
    Unreachable(SquadId),
    /// A squad has finished its last order.
    Arrived(SquadId),
    /// A squad that had been left in peace was hit.
    UnderAttack {
        /// Who.
        squad: SquadId,
        /// Where.
        at: Vec2,
    },
    /// A squad's last member fell.
    SquadLost {
        /// Who.
        squad: SquadId,
        /// Where.
        at: Vec2,
    },
    /// A stone came down, a ram struck a wall or a rider struck a soldier.
    Impact {
        /// Where.
        at: Vec2,
        /// How far it was felt, in metres.
        radius: Fx,
    },
    /// A robot's cannon or discharger fired.
    Beam {
        /// Its index.
        robot: u32,
        /// Which barrel, or the discharger.
        weapon: Weapon,
        /// Its middle.
        from: Vec2,
        /// What was hit.
        to: Vec2,
    },
    /// A missile went off, or a robot was destroyed.
    Blast {
        /// Where.
        at: Vec2,
        /// How far it reached, in metres.
        radius: Fx,
    },
    /// A robot's missile was shot down.
    ShotDown {
        /// Where.
        at: Vec2,
    },
    /// A robot rammed something.
    Collision {
        /// Where.
        at: Vec2,
    },
    /// A robot's battery ran out.
    PowerLost {
        /// Whose.
        squad: SquadId,
        /// Where.
        at: Vec2,
    },
    /// A program printed one line or more on this tick.
    Printed(Programmed),
    /// A program was stopped by an exception.
    Crashed(Programmed),
    /// A cell lost its last hit point.
    CellBroken(CellPos),
    /// Ladders have been raised, or thrown down.
    Ladders {
        /// The rampart that they lead to.
        at: CellPos,
        /// Whether they stand.
        up: bool,
    },
    /// The attackers have the keep to themselves, or have it no longer.
    Keep {
        /// Whether they have it.
        taken: bool,
    },
    /// A building has unfolded, and can work.
    Unfolded(SquadId),
    /// A building has finished a job.
    Finished {
        /// Which.
        building: SquadId,
        /// What it made.
        product: Product,
    },
    /// A building cannot get on.
    Stalled {
        /// Which.
        building: SquadId,
        /// Why not.
        why: Stall,
    },
    /// A building has fallen below half of its mass.
    ShutDown(SquadId),
    /// A base has begun to ask for more power than it has.
    PowerShort(Seat),
    /// A side has lost its last command centre.
    Defeated(Seat),
    /// The match is over.
    Ended,
}

/// Why an order was not carried out, in words for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each is described by its message")]
pub enum Refusal {
    #[error("That seat is not in the battle")]
    NotPlaying,
    #[error("The battle is over")]
    Over,
    #[error("The battle has not begun")]
    NotBegun,
    #[error("Your army is already placed")]
    AlreadyPlaced,
    #[error("That squad is not yours")]
    NotYours,
    #[error("No living squad was named")]
    Nobody,
    #[error("One order cannot address that many squads")]
    TooManySquads,
    #[error("No more orders can be queued")]
    QueueFull,
    #[error("No such enemy is in sight")]
    NoEnemy,
    #[error("Only another friendly squad can be guarded")]
    NoFriend,
    #[error("Nothing there can be broken")]
    Unbreakable,
    #[error("These weapons cannot pierce it: bring a ram or a catapult")]
    TooWeak,
    #[error("Only soldiers on foot climb ladders")]
    CannotClimb,
    #[error("Ladders need a wall with a rampart behind it")]
    NoRampart,
    #[error("Those are not allowed in this siege")]
    Banned,
    #[error("Only soldiers and robots can be handed to the computer")]
    NoTroops,
    #[error("That is outside your placement zone")]
    OutsideZone,
    #[error("There is no room there")]
    NoRoom,
    #[error("That costs {short} t more than is left")]
    OverBudget { short: u32 },
    #[error("A squad has 1 to 200 soldiers of up to 4 known kinds")]
    BadSquad,
    #[error("Riders and engines do not share a squad with other kinds")]
    BadMix,
    #[error("Your people field no such soldiers")]
    WrongPeople,
    #[error("The battle has no room for more soldiers")]
    TooManySoldiers,
    #[error("The battle has no room for more robots")]
    TooManyRobots,
    #[error("A squad has 1 to 50 robots")]
    BadRobotSquad,
    #[error("That design cannot be built under these rules")]
    BadDesign,
    #[error("These weapons cannot reach it")]
    OutOfReach,
    #[error("Only robots ram, and only what is on their own level")]
    CannotRam,
    #[error("That takes a robot with a drill")]
    NoDrill,
    #[error("There is no ore there")]
    NoOre,
    #[error("That takes a robot with a hold")]
    NoHold,
    #[error("There is no wreck there")]
    NoWreck,
    #[error("That takes a robot, and another squad of robots in sight")]
    NoRobot,
    #[error("That takes a hold with room for the whole of a friendly robot")]
    CannotLift,
    #[error("That program does not compile")]
    BadProgram,
    #[error("A side runs at most 64 different programs, in 64 MiB")]
    TooManyPrograms,
    #[error("Only conquest has bases")]
    NoBases,
    #[error("That takes a building")]
    NoBuilding,
    #[error("A building must pack before it can move")]
    Rooted,
    #[error("That building does no such work")]
    NoSuchWork,
    #[error("That job is no longer in the queue")]
    NoJob,
    #[error("That is in the queue already")]
    Queued,
    #[error("An embryo must unfold first")]
    NotUnfolded,
    #[error("That building has shut down")]
    ShutDown,
    #[error("That building is whole")]
    Whole,
    #[error("That is at its highest level")]
    TopLevel,
    #[error("That squad has no soldiers to replace")]
    NoneFallen,
    #[error("That takes a command centre that stands and works")]
    NoCommand,
    #[error("A side has only one command centre")]
    OneCommand,
    #[error("A side has at most 100 buildings")]
    TooManyBuildings,
    #[error("That ground has not been explored")]
    Unexplored,
    #[error("That ground will not bear it")]
    BadGround,
    #[error("Something stands there, or is going to")]
    SiteTaken,
    #[error("That is too far from your buildings")]
    FarFromBase,
    #[error("You have no wall there")]
    NoWall,
    #[error("That takes a hold with room for a worm, and a building of yours that has one")]
    NoWorm,
}
