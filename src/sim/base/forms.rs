//! Embryos go to their sites and unfold; buildings pack, travel and unfold again.

use super::sites::is_firm;
use super::{Building, Plot, Stall};
use crate::codec::Shared;
use crate::map::{CellPos, Holder};
use crate::math::{Angle, Fine, Fx, Vec2, fx, ratio};
use crate::rules::{BuildingId, Form, Team};
use crate::sim::squads::{Build, Squad, open_near};
use crate::sim::{Command, Errand, Event, Goal, Refusal, Seat, SquadId, Task, World, ticks};

/// Friends are kept this many metres off a plot that is about to be taken.
const CLEARANCE: Fx = fx(2);

impl Squad {
    /// The cells that it holds, if it is a building that is rooted.
    #[inline]
    pub fn plot(&self) -> Option<Plot> {
        self.building.as_ref()?.plot
    }

    /// Whether it is a building with no gun, which can be left for later.
    #[inline]
    pub fn is_passive(&self) -> bool {
        self.building.is_some() && !self.build.shoots()
    }

    /// Where to go to get at it from a point: the nearest of its spots, or just outside its walls.
    #[inline]
    pub fn edge_near(&self, from: Vec2) -> Vec2 {
        self.plot().map_or_else(|| self.spot_near(from), |plot| plot.outside(from, Fx::ONE))
    }

    /// Whether a command is for it at all. Only packing and unfolding move a rooted building.
    pub fn heeds(&self, command: Command, queue: bool) -> bool {
        let Some(building) = &self.building else {
            return !matches!(command, Command::Pack | Command::Unfold(_));
        };
        let packs = matches!(building.form, Form::Packing(_)) || (queue && self.task == Task::Pack);
        match command {
            Command::Attack(_) => !self.is_passive(),
            Command::Ram(_) => false,
            Command::Pack | Command::Unfold(_) | Command::Stop => true,
            _ => building.plot.is_none() || packs,
        }
    }
}

impl World {
    /// Puts up a whole building at once, from outside play, as the author of a start does.
    pub fn erect(
        &mut self,
        seat: Seat,
        kind: BuildingId,
        corner: CellPos,
    ) -> Result<SquadId, Refusal> {
        self.check_conquest(seat)?;
        let plot = Plot::of(self.rules.buildings.get(kind).ok_or(Refusal::NoSuchWork)?, corner);
        if !self.map.contains(corner)
            || !self.is_vacant(plot)
            || !self.hulls_on(plot, Fx::ZERO).is_empty()
        {
            return Err(Refusal::BadGround);
        }
        let index = self.hatch(seat, kind, plot.centre(), Angle(0))?;
        self.take_root(index, plot, Form::Standing);
        self.chart_news();
        Ok(self.id_of(index))
    }

    /// Puts an embryo on the map, and gives the index of its squad.
    pub(super) fn hatch(
        &mut self,
        seat: Seat,
        kind: BuildingId,
        at: Vec2,
        facing: Angle,
    ) -> Result<u32, Refusal> {
        let model =
            Shared::new(self.rules.buildings[kind].model(Form::Embryo, &self.rules_of(seat)));
        let index = self.add_robot(seat, model, at, facing)?;
        self.squads[index as usize].building = Some(Building::new(kind, &self.rules).into());
        self.bases.buildings.push(index);
        self.survey(index);
        self.commission(index);
        Ok(index)
    }

    /// What packing or unfolding asks of each building that can.
    pub(in crate::sim) fn form_tasks(
        &self,
        squads: &[u32],
        command: Command,
    ) -> Result<Vec<(u32, Task)>, Refusal> {
        let able =
            |&index: &u32| !(self.building(index).shut_down && self.building(index).plot.is_some());
        let mut able = squads.iter().copied().filter(able).peekable();
        let first = *able.peek().ok_or(Refusal::ShutDown)?;
        match command {
            // One site takes one building.
            Command::Unfold(corner) => {
                let (seat, kind) = (self.id_of(first).seat, self.building(first).kind);
                self.check_site(seat, kind, corner, Some(first))?;
                Ok(vec![(first, Task::Unfold(corner))])
            }
            _ => Ok(able.map(|index| (index, Task::Pack)).collect()),
        }
    }

    /// Does what its task asks of a building that is rooted, or that is to pack or unfold.
    pub(in crate::sim) fn pursue_as_building(&mut self, index: u32) {
        let (squad, building) = (&self.squads[index as usize], self.building(index));
        let here = building.plot.map(|plot| plot.corner);
        match (squad.task, building.form) {
            (Task::Idle | Task::Hold, _) | (_, Form::Packing(_)) => {}
            (Task::Unfold(corner), _) if Some(corner) == here => self.finish(index),
            (Task::Pack | Task::Unfold(_), Form::Unfolding(_)) => {}
            (Task::Pack | Task::Unfold(_), Form::Standing) if !building.shut_down => {
                self.reshape(index, Form::Packing(self.switched()))
            }
            (Task::Unfold(corner), Form::Embryo | Form::Packed) if !squad.way.cut_off => {
                let goal = Plot::of(self.kind_of(index), corner).centre();
                let robot = &self.robots[squad.first as usize];
                // One that was pushed off its goal tries again.
                if matches!(robot.errand, Errand::Stand(..)) && building.stall.is_none() {
                    self.squads[index as usize].way.goal = None;
                }
                self.go(index, goal, None);
            }
            (Task::Attack(id), Form::Standing) => {
                let seen = |&foe: &u32| self.squads[foe as usize].is_seen_by(squad.team);
                match self.living(id).filter(seen) {
                    Some(foe) => self.engage_with_robots(index, foe, false),
                    None => self.finish(index),
                }
            }
            _ => self.finish(index),
        }
    }

    /// The tick at which a building that begins to pack or unfold now will have.
    fn switched(&self) -> u32 {
        self.tick + ticks(self.rules.economy.travel.switch)
    }

    /// A building that has reached its site takes root, and one whose time has come stands or leaves.
    pub(super) fn change_form(&mut self, index: u32, events: &mut Vec<Event>) {
        let (squad, now) = (&self.squads[index as usize], self.tick);
        match (self.building(index).form, squad.task) {
            (Form::Unfolding(until), _) if now >= until => {
                self.reshape(index, Form::Standing);
                events.push(Event::Unfolded(self.id_of(index)));
            }
            (Form::Packing(until), task) if now >= until => {
                self.release_plot(index);
                self.reshape(index, Form::Packed);
                self.take_up(index, task);
            }
            (Form::Embryo | Form::Packed, Task::Unfold(corner)) => {
                let (plot, robot) =
                    (Plot::of(self.kind_of(index), corner), &self.robots[squad.first as usize]);
                let stopped = matches!(robot.errand, Errand::Stand(..));
                let there = robot.at.within(plot.centre(), ratio(1, 2))
                    || (stopped && plot.grown(2).contains(CellPos::of(robot.at)));
                if robot.is_present() && plot.is_within(robot.outline(), fx(12)) {
                    self.claim_site(index, plot, there, events);
                }
            }
            (Form::Embryo | Form::Packed, _) => self.note_stall(index, None, events),
            _ => {}
        }
    }

    /// Whether every cell of a plot is firm, and held by nothing.
    fn is_vacant(&self, plot: Plot) -> bool {
        let held = |cell| self.map.cell(cell).is_some_and(|cell| cell.detail.holder.is_some());
        plot.cells().all(|cell| is_firm(&self.map, cell) && !held(cell))
    }

    /// Moves friends off a site, and takes it if the building is `there` and nothing is in the way.
    fn claim_site(&mut self, index: u32, plot: Plot, there: bool, events: &mut Vec<Event>) {
        if !self.is_vacant(plot) {
            events.push(Event::Refused { seat: self.id_of(index).seat, why: Refusal::SiteTaken });
            return self.finish(index);
        }
        let squad = &self.squads[index as usize];
        let clear = self.shoo(plot, squad.team, Some(squad.first as usize));
        if there && clear {
            self.take_root(index, plot, Form::Unfolding(self.switched()));
            self.finish(index);
        }
        self.note_stall(index, (there && !clear).then_some(Stall::Blocked), events);
    }

    /// Has a team's robots, `but` one, leave a plot. Says whether no hull at all is on it.
    pub(super) fn shoo(&mut self, plot: Plot, team: Team, but: Option<usize>) -> bool {
        let mut clear = true;
        for j in self.hulls_on(plot, CLEARANCE).into_iter().filter(|&j| Some(j) != but) {
            let other = &mut self.robots[j];
            clear &= !plot.is_within(other.outline(), Fx::DELTA * 4);
            if other.team == team && other.works() {
                let away = plot.outside(other.at, fx(20)) - other.at;
                other.manners.give_way(Angle::of(away), plot.centre(), u32::MAX, self.tick);
                if matches!(other.errand, Errand::Stand(..)) {
                    other.errand = Errand::Stand(other.at, other.heading);
                    let squad = other.squad;
                    self.settle_here(squad);
                }
            }
        }
        clear
    }

    fn take_root(&mut self, index: u32, plot: Plot, form: Form) {
        for cell in plot.cells() {
            self.change_cell(cell, |cell, _| cell.detail.holder = Some(Holder::Building));
        }
        self.building_mut(index).plot = Some(plot);
        let (i, now) = (self.squads[index as usize].first as usize, self.tick);
        self.release_helm(i);
        let robot = &mut self.robots[i];
        (robot.at, robot.heading, robot.moving) = (plot.centre(), Angle(0), false);
        robot.stop(now);
        self.reshape(index, form);
        self.move_soldiers_off(plot);
    }

    /// Soldiers step out from under a building or a wall, and squads that stood there stand beside it.
    pub(super) fn move_soldiers_off(&mut self, plot: Plot) {
        let mut squads = Vec::new();
        for i in self.soldiers_on(plot) {
            let (at, mut ground) = (self.soldiers.at[i], self.ground_of(i));
            self.soldiers.at[i] = open_near(&mut ground, at, 30).unwrap_or(at);
            squads.push(self.soldiers.squad[i]);
        }
        squads.dedup();
        for index in squads {
            let squad = &self.squads[index as usize];
            if matches!(squad.task, Task::Idle | Task::Hold) {
                let goal = Goal::Point(plot.outside(squad.centre, squad.extent + CLEARANCE));
                self.squads[index as usize].home = self.posts(&[index], goal, false)[0];
            }
        }
    }

    /// Gives up a building's cells.
    pub(super) fn release_plot(&mut self, index: u32) {
        for cell in self.building_mut(index).plot.take().into_iter().flat_map(Plot::cells) {
            self.change_cell(cell, |cell, _| cell.detail.holder = None);
            self.chart_work(self.squads[index as usize].team, cell);
        }
    }

    /// Gives a building a form, and the hull that goes with it.
    pub(super) fn reshape(&mut self, index: u32, form: Form) {
        let rules = self.rules_of(self.id_of(index).seat);
        let model = self.kind_of(index).model(form, &rules);
        let building = self.building_mut(index);
        let changed = std::mem::replace(&mut building.form, form) != form;
        let plot = building.plot.map_or([0; 2], |plot| plot.size);
        let squad = &mut self.squads[index as usize];
        let robot = &mut self.robots[squad.first as usize];
        (robot.radius, robot.plot) = (model.figures.radius, plot);
        squad.build = Build::of_robots(&model, &rules);
        squad.model = Some(Shared::new(model));
        if changed {
            (robot.charges, robot.targets) = ([Fine::ZERO; _], [None; 2]);
            (squad.home.at, squad.explored_from) = (robot.at, None);
            squad.take_post(squad.home, &rules);
            self.survey(index);
            self.squads[index as usize].drift = Vec2::ZERO;
            self.explore(index);
        }
    }
}
