//! What a scenario says must hold, and checking that it does.

use super::Scenario;
use crate::codec::text::FileError;
use crate::map::CellPos;
use crate::math::{Fx, Vec2};
use crate::rules::CellKindId;
use crate::sim::{SquadId, SquadView, View, World};

/// Something that is true of a world or not. One about squads is true if it is of all of them.
#[derive(Clone, Debug)]
pub enum Fact {
    Near(Vec<SquadId>, Vec2, Fx),
    Dead(Vec<SquadId>),
    Unhurt(Vec<SquadId>),
    CutOff(Vec<SquadId>),
    Attacks(Vec<SquadId>, Vec<SquadId>),
    Cell(CellPos, CellKindId),
    Not(Box<Fact>),
}

/// A fact that must hold at some tick up to `tick`, or throughout them.
#[derive(Clone, Debug)]
pub struct Claim {
    pub line: u32,
    pub tick: u32,
    pub throughout: bool,
    pub fact: Fact,
}

impl Fact {
    fn holds(&self, view: &View) -> bool {
        let all = |squads: &[SquadId], test: &dyn Fn(SquadView) -> bool| {
            squads.iter().all(|&id| view.squad(id).is_some_and(test))
        };
        let whole = |squad: SquadView| {
            squad
                .soldiers()
                .all(|soldier| soldier.health == view.rules().soldiers[soldier.kind].health)
                && squad.robots().all(|robot| robot.hit.is_none())
        };
        match self {
            Self::Near(squads, at, reach) => {
                all(squads, &|squad| squad.alive() > 0 && squad.centre().within(*at, *reach))
            }
            Self::Dead(squads) => all(squads, &|squad| squad.alive() == 0),
            Self::Unhurt(squads) => all(squads, &whole),
            Self::CutOff(squads) => all(squads, &|squad| squad.is_cut_off()),
            Self::Attacks(squads, foes) => {
                all(squads, &|squad| squad.foe().is_some_and(|foe| foes.contains(&foe)))
            }
            Self::Cell(at, kind) => view.map().cell(*at).is_some_and(|cell| cell.kind == *kind),
            Self::Not(fact) => !fact.holds(view),
        }
    }
}

impl Scenario {
    /// Plays until every claim is settled, and gives the world then, or names a claim that failed.
    /// `step` takes a world on by one tick.
    pub fn check(&self, mut step: impl FnMut(&mut World)) -> Result<World, FileError> {
        let (mut world, mut open) = (self.world.clone(), self.claims.iter().collect::<Vec<_>>());
        while !open.is_empty() {
            step(&mut world);
            let (view, now) = (world.view_all(), world.tick());
            open.retain(|claim| claim.throughout || !claim.fact.holds(&view));
            let broken = |claim: &&&Claim| {
                if claim.throughout { !claim.fact.holds(&view) } else { now >= claim.tick }
            };
            if let Some(claim) = open.iter().find(broken) {
                return Err(FileError::at(
                    &self.file,
                    claim.line,
                    format!("this does not hold at tick {now}"),
                ));
            }
            open.retain(|claim| now < claim.tick);
        }
        Ok(world)
    }
}
