//! The calls that move a robot or a squad, and who has the helm.
//!
//! An owner's order always comes first. While one is being carried out, a call that would move the
//! unit waits for it to end and then gives false, unless the program takes command.

use super::api::{Lead, Move};
use super::contacts::{Unit, angle, place, point};
use super::host::{Outcome, Turn, Wait};
use crate::map::CellPos;
use crate::math::{Angle, Fx};
use crate::script::measures::{named, refused};
use crate::script::{Exception, Plain, Reply, Value, Values};
use crate::sim::robots::{Ending, Helm};
use crate::sim::{Aggression, Command, Errand, Formation, Goal, Refusal, Target, Task};

/// What forming up for an order costs for each member of a squad, and a route for each metre.
const DRILL: u32 = 16;
const ROUTE: u32 = 1;

/// What finding room for a hull costs, at the worst.
const BERTHING: u32 = 800;

fn no_route() -> Exception {
    Exception::new("ErrorNoRoute", "There is no way there")
}

impl Turn<'_, '_> {
    /// Whether the program may move its robot or squad.
    pub fn has_the_helm(&self) -> bool {
        let own = self
            .body
            .map_or(self.squad().self_willed, |i| self.world.robots[i].helm != Helm::Squad);
        own || self.squad().task == Task::Idle
    }

    /// How the errand that it waits for has ended, if it has.
    pub fn errand_outcome(&mut self) -> Option<Outcome<Plain>> {
        let Some(i) = self.body else {
            let (idle, cut_off) = (self.squad().task == Task::Idle, self.squad().way.cut_off);
            let escaped =
                self.mind().quarry.is_some_and(|quarry| self.world.living(quarry).is_some());
            return idle.then(|| if cut_off { Err(no_route()) } else { Ok((!escaped).into()) });
        };
        match self.world.robots[i].helm {
            Helm::Awaited => None,
            Helm::Ended(Ending::NoRoute) => Some(Err(no_route())),
            helm => Some(Ok((helm == Helm::Ended(Ending::Done)).into())),
        }
    }

    /// Counts a new errand, which ends any wait for the last, and perhaps waits for this one.
    fn begun(&mut self, blocks: bool) -> Outcome {
        self.world.programs.awake.extend(self.in_handler.then_some(self.who));
        let errands = &mut self.mind().errands;
        *errands = errands.wrapping_add(1);
        if blocks { Wait::Errand(*errands).block() } else { Ok(true.into()) }
    }

    fn send_robot(&mut self, i: usize, errand: Errand, blocks: bool) -> Outcome {
        let (robot, now) = (&mut self.world.robots[i], self.world.tick);
        robot.send(errand, now);
        robot.helm = if blocks { Helm::Awaited } else { Helm::Program };
        self.begun(blocks)
    }

    fn charge_for_drill(&self, values: &mut Values) {
        let each = if self.squad().model.is_some() { BERTHING } else { DRILL };
        values.charge(200 + each * u32::from(self.squad().alive));
    }

    fn order_squad(&mut self, command: Command, blocks: bool, values: &mut Values) -> Outcome {
        self.charge_for_drill(values);
        self.world.command(&[self.who.squad], command, false, |_, _, _| {}).map_err(refused)?;
        self.world.squads[self.who.squad as usize].self_willed = true;
        self.mind().quarry =
            if let Command::Attack(id) | Command::Ram(id) = command { Some(id) } else { None };
        self.begun(blocks)
    }

    pub fn go(&mut self, call: Move, given: &[Value], values: &mut Values) -> Outcome {
        let blocks = !matches!(call, Move::HeadFor | Move::Drive | Move::Stop | Move::TakeCommand);
        if call == Move::Release {
            self.world.release_helm(self.robot()?);
            return self.begun(false);
        }
        if !self.has_the_helm() && call != Move::TakeCommand {
            return if blocks { Wait::Helm.block() } else { Ok(false.into()) };
        }
        let (mut unit, mut there) = (None, self.at());
        match call {
            Move::Drive => {
                let errand =
                    Errand::Drive(angle(given[0])?, given[1].num()?.fx().clamp(-Fx::ONE, Fx::ONE));
                return self.send_robot(self.robot()?, errand, false);
            }
            Move::MoveToXy => there = point(given[0], given[1])?,
            Move::MoveTo
            | Move::HeadFor
            | Move::Breach
            | Move::Scale
            | Move::Mine
            | Move::Salvage => there = place(given[0], values)?,
            Move::Attack | Move::Ram | Move::Lift | Move::Dock => {
                unit =
                    self.unit(given[0], values)?.filter(|unit| !matches!(unit, Unit::Missile(_)));
                if unit.is_none() {
                    return Ok(false.into());
                }
            }
            _ => {}
        }
        let there = self.world.map.clamp(there);
        values.charge(ROUTE * there.distance(self.at()).to_num::<u32>());
        let (cell, squad) = (
            CellPos::of(there),
            unit.and_then(|unit| self.squad_of(unit)).unwrap_or(self.who.squad),
        );
        let id = self.world.squads[squad as usize].id;
        let command = match call {
            Move::Attack => Command::Attack(id),
            Move::Ram => Command::Ram(id),
            Move::Breach => Command::Breach(cell),
            Move::Scale => Command::Scale(cell),
            Move::Mine => Command::Mine(cell),
            Move::Salvage => Command::Salvage(cell),
            Move::Lift => Command::Lift(id),
            Move::Dock => Command::Dock(id),
            Move::Unload => Command::Unload,
            Move::MoveTo | Move::MoveToXy | Move::HeadFor => Command::Move(Goal::Point(there)),
            _ => Command::Stop,
        };
        match self.body {
            Some(i) => {
                let target = unit.and_then(|unit| self.target_of(unit, values));
                let errand = self.errand(i, command, target)?;
                let (robot, map) = (&self.world.robots[i], &self.world.map);
                let tight = matches!(errand, Errand::Go(..))
                    && !robot.outline().moved_to(there).fits(&mut robot.ground(map));
                values.charge(BERTHING * u32::from(tight));
                self.send_robot(i, errand, blocks)
            }
            None => self.order_squad(command, blocks, values),
        }
    }

    /// What a command is for one robot. It is refused as its squad's would be.
    fn errand(&self, i: usize, command: Command, target: Option<Target>) -> Outcome<Errand> {
        let (world, robot) = (&*self.world, &self.world.robots[i]);
        let task = match (command, target) {
            _ if robot.is_rooted() && !self.squad().heeds(command, false) => {
                return Err(refused(Refusal::Rooted));
            }
            (Command::Move(Goal::Point(there)), _) => {
                let facing =
                    if there == robot.at { robot.heading } else { Angle::of(there - robot.at) };
                return Ok(Errand::Go(robot.room_near(there, &world.map), facing));
            }
            // Squad-mates are no other squad, but may dock and lift all the same.
            (Command::Dock(_), Some(Target::Robot(j)))
                if world.robots[j as usize].team == robot.team =>
            {
                return Ok(Errand::Dock(j));
            }
            (Command::Lift(_), Some(Target::Robot(j))) if world.can_lift(i, j as usize) => {
                return Ok(Errand::Lift(j));
            }
            (Command::Dock(_), _) => return Err(refused(Refusal::NoRobot)),
            (Command::Lift(_), _) => return Err(refused(Refusal::CannotLift)),
            _ => world.tasks(&[self.who.squad], command, false).map_err(refused)?[0].1,
        };
        Ok(match (task, target) {
            (Task::Attack(_), Some(target)) => Errand::Close(target),
            (Task::Ram(_), Some(target)) => Errand::Ram(target),
            (Task::Breach(cell), _) => Errand::breach(cell, self.squad().build.stands_off),
            (Task::Mine(cell), _) => Errand::Mine(cell),
            (Task::Salvage(cell), _) => Errand::Salvage(cell),
            (Task::Unload, _) => Errand::Unload,
            _ => Errand::Stand(robot.at, robot.heading),
        })
    }

    pub fn lead(&mut self, call: Lead, given: &[Value], values: &mut Values) -> Outcome {
        if self.body.is_some() {
            return Err(Exception::new(
                "ErrorNotASquad",
                format!("`{}` needs a program that commands a whole squad", self.calling),
            ));
        }
        let (index, blocks) = (self.who.squad, call == Lead::AttackMove);
        let command = match call {
            Lead::Formation => {
                let formation = named(values.text(given[0])?, &Formation::ALL)?;
                if formation != self.squad().formation {
                    self.charge_for_drill(values);
                    self.world.set_formation(index, formation);
                }
                return Ok(().into());
            }
            Lead::Aggression => {
                self.world.set_aggression(index, named(values.text(given[0])?, &Aggression::ALL)?);
                return Ok(().into());
            }
            _ if !self.has_the_helm() => {
                return if blocks { Wait::Helm.block() } else { Ok(Reply::from(false)) };
            }
            Lead::AttackMove => Command::AttackMove(Goal::Point(place(given[0], values)?)),
            Lead::AttackArea => Command::AttackArea(place(given[0], values)?),
            Lead::Patrol => Command::Patrol(place(given[0], values)?),
            Lead::Hold => Command::Hold,
            Lead::Guard => {
                match self.unit(given[0], values)?.and_then(|unit| self.squad_of(unit)) {
                    Some(ward) => Command::Guard(self.world.squads[ward as usize].id),
                    None => return Ok(false.into()),
                }
            }
        };
        self.order_squad(command, blocks, values)
    }
}
