//! What a seat knows of bases: of its own and its allies', everything; of an enemy's, what shows.

use super::{SquadView, View};
use crate::codec::Shared;
use crate::map::CellPos;
use crate::math::{Fine, Fx, Vec2};
use crate::rules::{BuildingId, BuildingKind, Form, Rulebook, Team};
use crate::sim::base::Building;
use crate::sim::{Chore, Economy, Job, Landmark, Piece, Plot, Quote, Refusal, Seat, Site, SquadId};
use crate::sim::{Stall, Terms, Work, World, ticks};

/// A building or an embryo that is in sight.
#[derive(Clone, Copy)]
pub struct BuildingView<'w> {
    world: &'w World,
    index: u32,
    building: &'w Building,
    friendly: bool,
}

/// What a building is about, in words for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each is described by its message")]
pub enum Condition {
    #[error("Embryo")]
    Embryo,
    #[error("Being built")]
    BeingBuilt,
    #[error("Working")]
    Working,
    #[error("Being repaired")]
    BeingRepaired,
    #[error("Being upgraded")]
    BeingUpgraded,
    #[error("Shut down")]
    ShutDown,
    #[error("Packing")]
    Packing,
    #[error("Packed")]
    Packed,
}

impl<'w> BuildingView<'w> {
    /// Names it.
    pub fn id(&self) -> SquadId {
        self.world.squads[self.index as usize].id
    }

    /// Its kind's place in the rulebook.
    pub fn kind_id(&self) -> BuildingId {
        self.building.kind
    }

    /// Its kind.
    pub fn kind(&self) -> &'w BuildingKind {
        self.world.kind_of(self.index)
    }

    /// Its middle.
    pub fn at(&self) -> Vec2 {
        self.world.robots[self.world.squads[self.index as usize].first as usize].at
    }

    /// Its shape.
    pub fn form(&self) -> Form {
        self.building.form
    }

    /// How far it has unfolded, from 0 while it travels to 1 while it stands.
    pub fn unfolded(&self) -> Fx {
        let whole = ticks(self.world.rules.economy.travel.switch);
        let left = |until: u32| {
            Fx::from_num(until.saturating_sub(self.world.tick).min(whole)) / whole as i32
        };
        match self.form() {
            Form::Embryo | Form::Packed => Fx::ZERO,
            Form::Unfolding(until) => Fx::ONE - left(until),
            Form::Standing => Fx::ONE,
            Form::Packing(until) => left(until),
        }
    }

    /// What it is about.
    pub fn condition(&self) -> Condition {
        let job = self.building.job_in_hand().map(|n| &self.building.jobs[n]);
        match (self.form(), job.filter(|job| job.purse.is_some()).map(|job| &job.work)) {
            (Form::Embryo, _) => Condition::Embryo,
            (Form::Unfolding(_), _) => Condition::BeingBuilt,
            (Form::Packing(_), _) => Condition::Packing,
            (Form::Packed, _) => Condition::Packed,
            (_, Some(Work::Repair)) => Condition::BeingRepaired,
            (_, Some(Work::Upgrade)) => Condition::BeingUpgraded,
            _ if self.building.shut_down => Condition::ShutDown,
            _ => Condition::Working,
        }
    }

    /// Whether it stands and has not shut down.
    pub fn operates(&self) -> bool {
        self.building.operates()
    }

    /// Whether it has fallen below half of its mass, and not been restarted.
    pub fn is_shut_down(&self) -> bool {
        self.building.shut_down
    }

    /// Whether it got anything done on the last tick.
    pub fn is_busy(&self) -> bool {
        self.building.busy
    }

    /// Whether its worms did.
    pub fn is_mending(&self) -> bool {
        self.building.mending
    }

    /// The cells that it holds, unless it travels.
    pub fn plot(&self) -> Option<Plot> {
        self.building.plot
    }

    /// What is left of it, in tonnes.
    pub fn mass(&self) -> Fine {
        self.building.mass
    }

    /// Its mass when whole.
    pub fn full_mass(&self) -> Fine {
        self.building.full_mass(&self.world.rules)
    }

    /// How many upgrades it has had.
    pub fn level(&self) -> u16 {
        self.building.level
    }

    /// What those multiply its rate and mass by.
    pub fn grade(&self) -> Fine {
        self.building.grade(&self.world.rules)
    }

    /// The repair worms on it.
    pub fn worms(&self) -> u16 {
        self.building.worms
    }

    /// The tonnes of ore in it.
    pub fn ore(&self) -> Fine {
        self.building.ore
    }

    /// The tonnes of wreck in it.
    pub fn scrap(&self) -> Fine {
        self.building.scrap
    }

    fn known(&self) -> Option<&'w Building> {
        self.friendly.then_some(self.building)
    }

    /// The embryos that a friend carries.
    pub fn embryos(&self) -> &'w [BuildingId] {
        self.known().map_or(&[], |building| &building.embryos)
    }

    /// A friend's queue.
    pub fn jobs(&self) -> impl Iterator<Item = &'w Job> + use<'w> {
        self.known().into_iter().flat_map(|building| &building.jobs)
    }

    /// The job that a friend is at, or is waiting to begin.
    pub fn job(&self) -> Option<&'w Job> {
        self.known().and_then(|building| building.jobs.get(building.job_in_hand()?))
    }

    /// What multiplies the speed of some work in a friend, power apart.
    pub fn pace(&self, work: &Work) -> Fine {
        self.known().map_or(Fine::ONE, |_| self.world.pace_of(self.index, work))
    }

    /// What holds a friend up.
    pub fn stall(&self) -> Option<Stall> {
        Some(self.known()?.stall?.0)
    }

    /// Whether a friend's finished jobs go to the back of its queue.
    pub fn repeats(&self) -> bool {
        self.known().is_some_and(|building| building.repeats)
    }

    /// The rally point that a friend was given.
    pub fn rally(&self) -> Option<Vec2> {
        self.known()?.rally
    }
}

impl<'w> SquadView<'w> {
    /// The building or embryo that it is, if it is one.
    pub fn building(&self) -> Option<BuildingView<'w>> {
        let building = self.squad.building.as_deref()?;
        let index = self.world.index_of(self.squad.id)?;
        Some(BuildingView { world: self.world, index, building, friendly: self.friendly })
    }

    /// The chore that robots like its own are given in conquest.
    pub fn chore(&self) -> Option<Chore> {
        Chore::of(&self.model().filter(|_| self.squad.building.is_none())?.figures)
    }
}

impl<'w> View<'w> {
    /// The options of the match, if it is a conquest.
    pub fn terms(&self) -> Option<Terms> {
        self.world.bases.terms
    }

    /// This seat's economy, in a conquest.
    pub fn economy(&self) -> Option<&'w Economy> {
        self.economy_of(self.seat?)
    }

    /// A friend's. With no fog, anyone's.
    pub fn economy_of(&self, seat: Seat) -> Option<&'w Economy> {
        let economy = self.world.bases.economies.get(usize::from(seat.0))?;
        self.fog
            .is_none_or(|team| team == self.sides()[usize::from(seat.0)].team)
            .then_some(economy)
    }

    /// The rulebook with this seat's technologies: what its designs are judged by.
    pub fn researched_rules(&self) -> Shared<Rulebook> {
        self.seat.map_or_else(|| self.world.rules.clone(), |seat| self.world.rules_of(seat))
    }

    /// This seat's living robots, and its living soldiers, as the caps count them.
    pub fn head_count(&self) -> [u32; 2] {
        self.seat.map_or([0; 2], |seat| self.world.head_count(seat))
    }

    /// The living buildings and embryos that are in sight, friends' included.
    pub fn buildings(&self) -> impl Iterator<Item = BuildingView<'w>> + use<'w> {
        let (view, world) = (*self, self.world);
        world
            .bases
            .buildings
            .iter()
            .filter_map(move |&index| view.show(&world.squads[index as usize])?.building())
    }

    /// This seat's own.
    pub fn base(&self) -> impl Iterator<Item = BuildingView<'w>> + use<'w> {
        let seat = self.seat;
        self.buildings().filter(move |building| Some(building.id().seat) == seat)
    }

    /// Every enemy building that this seat's team has seen, in sight or not, as it last saw it.
    pub fn landmarks(&self) -> impl Iterator<Item = &'w Landmark> + use<'w> {
        let world = self.world;
        self.fog.into_iter().flat_map(move |team| world.landmarks(team))
    }

    /// Where friends' buildings are going to stand.
    pub fn sites(&self) -> impl Iterator<Item = Site> + use<'w> {
        let (fog, world) = (self.fog, self.world);
        let teams = (0..crate::rules::SEAT_LIMIT).map(Team);
        teams
            .filter(move |&team| fog.is_none_or(|own| own == team))
            .flat_map(move |team| world.sites(team))
    }

    fn player(&self) -> Result<Seat, Refusal> {
        self.seat.ok_or(Refusal::NotPlaying)
    }

    /// The plot that a new building of a kind would take, or why founding it would be refused.
    pub fn check_site(&self, kind: BuildingId, corner: CellPos) -> Result<Plot, Refusal> {
        self.world.founder(self.player()?, kind, corner)?;
        Ok(Plot::of(&self.rules().buildings[kind], corner))
    }

    /// The same for unfolding one of this seat's buildings or embryos there.
    pub fn check_move(&self, building: SquadId, corner: CellPos) -> Result<Plot, Refusal> {
        let index = self.world.own_building(self.player()?, building)?;
        self.world.form_tasks(&[index], crate::sim::Command::Unfold(corner))?;
        Ok(Plot::of(self.world.kind_of(index), corner))
    }

    /// The good site for a kind that is nearest to a point, within 90 m: explored, off the ore, and
    /// with open lanes so many cells wide all round.
    pub fn find_site(&self, kind: BuildingId, near: Vec2, lane: u8) -> Option<Plot> {
        self.world.find_site(self.seat?, kind, near, lane)
    }

    /// What some work would take one of this seat's buildings, or why it would be refused.
    pub fn quote(&self, building: SquadId, work: &Work) -> Result<Quote, Refusal> {
        self.world.check_job(self.world.own_building(self.player()?, building)?, work)
    }

    /// The cells that an order to lay a piece names, each with why it would be left out, if it would.
    pub fn wall_cells(
        &self,
        from: CellPos,
        to: CellPos,
        piece: Piece,
    ) -> Vec<(CellPos, Result<(), Refusal>)> {
        self.seat.map_or_else(Vec::new, |seat| self.world.wall_cells(seat, from, to, piece))
    }
}
