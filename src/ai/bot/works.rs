//! The calls that found buildings, set them to work and lay walls.

use super::api::Build;
use super::turn::{Outcome, Turn};
use crate::map::CellPos;
use crate::rules::{BuildingId, Technology};
use crate::script::measures::{among, refused};
use crate::script::{Plain, Value, Values};
use crate::sim::{Chore, Command, Order, Piece, Plot, Refusal, Work, WorkOrder};

/// What planning one cell of a wall costs.
const LAYING: u32 = 20;

/// Whether each job is about something, by its name.
const JOBS: [(&str, bool); 8] = [
    ("embryo", true),
    ("robot", true),
    ("recruit", true),
    ("refill", true),
    ("research", true),
    ("worm", false),
    ("repair", false),
    ("upgrade", false),
];

impl Turn<'_> {
    /// A kind of building by its name, or the first with a purpose by that.
    pub fn building_kind(&self, name: Value, values: &mut Values) -> Outcome<BuildingId> {
        let kinds = &self.view.rules().buildings;
        let purposes = kinds.iter().map(|(id, kind)| (kind.purpose.name(), id));
        among(values.text(name)?, kinds.iter().map(|(id, _)| (kinds.name(id), id)).chain(purposes))
    }

    /// The corner of the plot that has its middle at a place.
    pub fn corner(&self, kind: BuildingId, middle: Value, values: &mut Values) -> Outcome<CellPos> {
        Ok(Plot::round(&self.view.rules().buildings[kind], self.on_map(middle, values)?).corner)
    }

    /// A job's name, and what it is about if anything. `None` for the refill of a squad that is gone.
    fn work(&self, given: &[Value], values: &mut Values) -> Outcome<Option<Work>> {
        let (job, takes_one) = among(values.text(given[0])?, JOBS.map(|job| (job.0, job)))?;
        if takes_one != (given.len() > 1) {
            let wanted = if takes_one { "a third argument" } else { "no third argument" };
            return Err(refused(format!("The job `{job}` takes {wanted}")));
        }
        Ok(Some(match job {
            "embryo" => Work::Embryo { kind: self.building_kind(given[1], values)?, site: None },
            "robot" => Work::Robot(self.possible_design(given[1], values)?.into()),
            "recruit" => Work::Recruit(self.companies(&given[1..], values)?),
            "refill" => return Ok(self.unit(given[1], values)?.map(|it| Work::Refill(it.id()))),
            "research" => {
                let all = Technology::ALL.map(|it| (it.name(), it));
                Work::Research(among(values.text(given[1])?, all)?)
            }
            "worm" => Work::Worm,
            "repair" => Work::Repair,
            _ => Work::Upgrade,
        }))
    }

    pub fn build(&mut self, call: Build, given: &[Value], values: &mut Values) -> Outcome<Plain> {
        self.view.terms().ok_or_else(|| refused(Refusal::NoBases))?;
        let order = match call {
            Build::Found => {
                let kind = self.building_kind(given[0], values)?;
                Order::Found { kind, corner: self.corner(kind, given[1], values)? }
            }
            Build::Pack => return Ok(self.command(given[0], Command::Pack, values)?.into()),
            Build::Wall | Build::Gate | Build::ClearWall => return self.lay(call, given, values),
            Build::Chore => Order::Chore {
                chore: among(values.text(given[0])?, Chore::ALL.map(|it| (it.name(), it)))?,
                source: self.source(given[1], values)?,
            },
            _ => return self.instruct(call, given, values),
        };
        Ok(self.give(order)?.into())
    }

    /// The calls that address one building.
    fn instruct(&mut self, call: Build, given: &[Value], values: &mut Values) -> Outcome<Plain> {
        let Some(squad) = self.unit(given[0], values)? else { return Ok(false.into()) };
        let building = squad.building().ok_or_else(|| refused(Refusal::NoBuilding))?;
        let number = || given[1].int().map(|number| u32::try_from(number).unwrap_or(u32::MAX));
        let order = match call {
            Build::Unfold => {
                let corner = self.corner(building.kind_id(), given[1], values)?;
                return Ok(self.command(given[0], Command::Unfold(corner), values)?.into());
            }
            Build::Pause => WorkOrder::Pause(number()?),
            Build::Resume => WorkOrder::Resume(number()?),
            Build::Cancel => WorkOrder::Cancel(number()?),
            Build::Repeat => WorkOrder::Repeat(given[1].bool()?),
            Build::Rally if given[1].is_unit() => WorkOrder::Rally(None),
            Build::Rally => WorkOrder::Rally(Some(self.on_map(given[1], values)?)),
            _ => {
                let Some(work) = self.work(&given[1..], values)? else { return Ok(false.into()) };
                if matches!(call, Build::Quote | Build::QuoteFor) {
                    let quote = self.view.quote(squad.id(), &work).map_err(refused)?;
                    return Ok(Plain::map([
                        ("price", quote.price.into()),
                        ("seconds", quote.seconds.into()),
                    ]));
                }
                WorkOrder::Start(work)
            }
        };
        Ok(self.give(Order::Work { building: squad.id(), order })?.into())
    }

    fn lay(&mut self, call: Build, given: &[Value], values: &mut Values) -> Outcome<Plain> {
        let piece = match call {
            Build::Wall => Piece::Wall,
            Build::Gate => Piece::Gate,
            _ => Piece::Clear,
        };
        let (from, to) = (self.on_map(given[0], values)?, self.on_map(given[1], values)?);
        let (from, to) = (CellPos::of(from), CellPos::of(to));
        let cells = self.view.wall_cells(from, to, piece);
        values.charge(LAYING * cells.len() as u32);
        let good = cells.iter().filter(|cell| cell.1.is_ok()).count() as u32;
        if good == 0 {
            return Err(refused(
                cells.iter().find_map(|cell| cell.1.err()).unwrap_or(Refusal::BadGround),
            ));
        }
        self.give(Order::Wall { from, to, piece })?;
        Ok(good.into())
    }
}
