//! Where a building may stand. A side is told only what it could know: a building or a wall that it
//! has not seen is found when the embryo gets there.

use super::{BUILDING_LIMIT, Plot, Work};
use crate::map::{CellPos, Ground, Holder, Map, PLAIN_ORE};
use crate::math::{Vec2, fx};
use crate::rules::{BuildingId, Team};
use crate::sim::robots::spiral;
use crate::sim::{Refusal, Seat, SquadId, Task, World};

/// How far from the place that was asked for a site is looked for, in steps of 3 m.
const RINGS: i32 = 30;

/// Where a building is going to stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// What.
    pub kind: BuildingId,
    /// Where.
    pub plot: Plot,
    /// The embryo or packed building that is on its way, or the command centre that is making one.
    pub by: SquadId,
}

/// Whether the ground of a cell would bear a building or a wall, whatever building is on it.
pub(super) fn is_firm(map: &Map, at: CellPos) -> bool {
    map.cell(at).is_some_and(|cell| {
        let kind = &map.kinds()[cell.kind];
        kind.passability > 0
            && kind.armour == 0
            && !kind.elevated
            && cell.detail.holder != Some(Holder::Wreck)
    })
}

impl World {
    fn friendly_buildings(&self, team: Team) -> impl Iterator<Item = u32> {
        let all = self.bases.buildings.iter().copied();
        all.filter(move |&index| self.squads[index as usize].team == team)
    }

    /// Where a team's buildings are going to stand.
    pub(in crate::sim) fn sites(&self, team: Team) -> impl Iterator<Item = Site> {
        self.friendly_buildings(team).flat_map(move |index| {
            let (squad, building) = (&self.squads[index as usize], self.building(index));
            let own = squad.queue.iter().chain([&squad.task]).filter_map(|task| match *task {
                Task::Unfold(corner) => Some((building.kind, corner)),
                _ => None,
            });
            let ordered = building.jobs.iter().filter_map(|job| match job.work {
                Work::Embryo { kind, site } => Some((kind, site?)),
                _ => None,
            });
            own.chain(ordered).map(move |(kind, corner)| Site {
                kind,
                plot: Plot::of(&self.rules.buildings[kind], corner),
                by: squad.id,
            })
        })
    }

    /// The plots that a team knows to be taken.
    pub(in crate::sim) fn standing_plots(&self, team: Team) -> Vec<Plot> {
        let own = self.friendly_buildings(team).filter_map(|index| self.building(index).plot);
        own.chain(self.landmarks(team).map(|landmark| landmark.plot)).collect()
    }

    /// The plots that a team knows to be taken or spoken for, less those of one of its buildings.
    pub(super) fn known_plots(&self, team: Team, but: Option<u32>) -> Vec<Plot> {
        let mut plots = self.standing_plots(team);
        plots.retain(|&plot| Some(plot) != but.and_then(|index| self.building(index).plot));
        let moving = but.map(|index| (self.id_of(index), self.building(index).kind));
        let sites = self.sites(team).filter(|site| Some((site.by, site.kind)) != moving);
        plots.extend(sites.map(|site| site.plot));
        plots
    }

    /// The plot of a kind of building at a corner, if as far as a seat knows it could stand there.
    /// `mover` is the index of the building itself, if there is one yet.
    pub(in crate::sim) fn check_site(
        &self,
        seat: Seat,
        kind: BuildingId,
        corner: CellPos,
        mover: Option<u32>,
    ) -> Result<Plot, Refusal> {
        let plot = Plot::of(self.rules.buildings.get(kind).ok_or(Refusal::NoSuchWork)?, corner);
        let team = self.sides[usize::from(seat.0)].team;
        self.check_plot(seat, plot, &self.known_plots(team, mover)).map(|()| plot)
    }

    fn check_plot(&self, seat: Seat, plot: Plot, taken: &[Plot]) -> Result<(), Refusal> {
        let team = self.sides[usize::from(seat.0)].team;
        let mut walls = self
            .bases
            .economies
            .get(usize::from(seat.0))
            .into_iter()
            .flat_map(|economy| economy.walls.iter());
        if !self.map.contains(plot.corner) {
            Err(Refusal::BadGround)
        } else if !self.explored[usize::from(team.0)].contains(plot.centre()) {
            Err(Refusal::Unexplored)
        } else if taken.iter().any(|other| other.overlaps(plot))
            || walls.any(|&(cell, _)| plot.contains(cell))
        {
            Err(Refusal::SiteTaken)
        } else if !plot.cells().all(|cell| is_firm(self.chart(team), cell)) {
            Err(Refusal::BadGround)
        } else {
            Ok(())
        }
    }

    /// The good site nearest to a point: off the ore, with open lanes so many cells wide all round.
    pub(in crate::sim) fn find_site(
        &self,
        seat: Seat,
        kind: BuildingId,
        near: Vec2,
        lane: u8,
    ) -> Option<Plot> {
        let (kind, team) = (self.rules.buildings.get(kind)?, self.sides[usize::from(seat.0)].team);
        let (taken, lane) = (self.known_plots(team, None), lane.min(20));
        let mut ground = Ground::new(self.chart(team), team);
        spiral(self.map.clamp(near), fx(3), RINGS).map(|at| Plot::round(kind, at)).find(|&plot| {
            !taken.iter().any(|other| other.overlaps(plot.grown(lane)))
                && self.check_plot(seat, plot, &[]).is_ok()
                && plot.grown(lane).cells().all(|cell| is_firm(self.chart(team), cell))
                && plot.grown(lane.max(2)).cells().all(|cell| ground.ore(cell) <= PLAIN_ORE)
        })
    }

    /// Whether a seat may have another building.
    pub(super) fn has_room_for_building(&self, seat: Seat) -> bool {
        self.base(seat).count() < BUILDING_LIMIT
    }
}
