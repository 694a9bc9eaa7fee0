//! Ladders. Soldiers on foot raise them against a parapet, whose cells they replace while they
//! stand, so that routes and steering need know nothing of them.

use crate::map::{Cell, CellPos, Ground};
use crate::math::{Angle, Fx, Vec2, fx};
use crate::rules::{CellKindId, Gait, SEAT_LIMIT, Team};
use crate::sim::check::{Checked, ensure};
use crate::sim::squads::{Field, Post, Task};
use crate::sim::{Event, Refusal, World, ticks};
use serde::{Deserialize, Serialize};

/// The thickest parapet that ladders reach over, in cells.
const PARAPET: i32 = 3;

/// The most cells of a rampart that a squad stands across.
const RAMPART: i32 = 4;

/// Ladders that are raised at once reach this many cells to either side.
const WING: i32 = 1;

/// A squad raises them once its front is within so many metres of their foot.
const CARRY: Fx = fx(7);

/// Soldiers within so many metres of ladders hold them up, or throw them down.
const GRIP: Fx = fx(4);

/// The most that a team has, standing or being raised.
const LADDER_LIMIT: usize = 128;

/// A way up a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Climb {
    /// The ground before it.
    pub foot: CellPos,
    /// The rampart that it leads to, in the same row or column.
    pub top: CellPos,
}

/// Ladders that stand, or are being raised.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ladder {
    /// Where.
    pub climb: Climb,
    /// Whose.
    pub team: Team,
    /// The tick at which they are up.
    pub raised: u32,
    /// The cells that they have replaced, each with its kind and its damage.
    parapet: Vec<(CellPos, CellKindId, u16)>,
}

impl Climb {
    /// The way up the wall that a cell is part of, from the side that is nearest to a point.
    pub fn find(ground: &mut Ground, wall: CellPos, from: Vec2) -> Option<Self> {
        /// A cell of a rampart is at most this far from the ground before it.
        const DEEPEST: i32 = 8;
        let climbs = [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter().filter_map(|(dx, dy)| {
            let mut back = (1..=DEEPEST).map(|n| wall.offset(-dx * n, -dy * n));
            let foot = back.find(|&cell| is_level(ground, cell))?;
            Self::from_foot(ground, foot, (dx, dy))
        });
        let nearest = climbs.min_by_key(|climb| (climb.foot.centre() - from).norm());
        nearest.filter(|_| !is_level(ground, wall))
    }

    fn from_foot(ground: &mut Ground, foot: CellPos, (dx, dy): (i32, i32)) -> Option<Self> {
        let cell = |n: i32| foot.offset(dx * n, dy * n);
        let thickness = (1..=PARAPET).take_while(|&n| is_parapet(ground, cell(n))).last()?;
        let top = cell(thickness + 1);
        let high = ground.kind(top).is_some_and(|kind| kind.elevated);
        (high && is_level(ground, foot)).then_some(Self { foot, top })
    }

    fn step(self) -> (i32, i32) {
        ((self.top.x - self.foot.x).signum(), (self.top.y - self.foot.y).signum())
    }

    fn middle(self) -> Vec2 {
        self.foot.centre() + (self.top.centre() - self.foot.centre()) / 2
    }

    /// The cells between its ends.
    fn cells(self) -> impl Iterator<Item = CellPos> {
        let (dx, dy) = self.step();
        let cells = (1..=PARAPET).map(move |n| self.foot.offset(dx * n, dy * n));
        cells.take_while(move |&cell| cell != self.top)
    }
}

fn is_level(ground: &mut Ground, cell: CellPos) -> bool {
    ground.kind(cell).is_some_and(|it| it.passability > Fx::ZERO && !it.elevated && !it.owners_only)
}

fn is_parapet(ground: &mut Ground, cell: CellPos) -> bool {
    ground.kind(cell).is_some_and(|kind| {
        kind.id == CellKindId::LADDER || (kind.passability == Fx::ZERO && kind.hit_points > 0)
    })
}

impl World {
    /// The task of scaling a wall, for each squad that can.
    pub(in crate::sim) fn scaling_tasks(
        &self,
        squads: &[u32],
        wall: CellPos,
    ) -> Result<Vec<(u32, Task)>, Refusal> {
        let climbs = |index: &u32| self.squads[*index as usize].gait() == Gait::Foot;
        let first =
            &self.squads[squads.iter().copied().find(climbs).ok_or(Refusal::CannotClimb)? as usize];
        let ground = &mut first.ground(self.chart(first.team));
        let climb = self.map.contains(wall).then(|| Climb::find(ground, wall, first.centre));
        let climb = climb.flatten().ok_or(Refusal::NoRampart)?;
        // Each squad has its own ladders, to the left and right of the first in turn.
        let (dx, dy) = climb.step();
        let mut beside = |n: i32| {
            let aside = (n + 1) / 2 * if n % 2 == 0 { 8 } else { -8 };
            Climb::from_foot(ground, climb.foot.offset(dy * aside, dx * aside), (dx, dy))
        };
        let able = squads.iter().copied().filter(climbs).zip(0..);
        Ok(able.map(|(index, n)| (index, Task::Scale(beside(n).unwrap_or(climb)))).collect())
    }

    /// Takes a squad to the foot of a wall, has it raise ladders there, and sends it up them.
    pub(in crate::sim) fn scale(&mut self, index: u32, climb: Climb, opponent: Option<u32>) {
        if let Some(foe) = opponent {
            return self.engage(index, foe);
        }
        let squad = &mut self.squads[index as usize];
        let (team, facing) = (squad.team, Angle::of(climb.top.centre() - climb.foot.centre()));
        let mut ground = squad.ground(&self.map);
        if climb.cells().all(|cell| ground.is_open(cell)) {
            // Its ranks need the whole depth of the rampart, and as many files as that leaves.
            let (dx, dy) = climb.step();
            let walk = (0..RAMPART).map(|n| climb.top.offset(dx * n, dy * n));
            let walk: Vec<_> =
                walk.take_while(|&cell| ground.kind(cell).is_some_and(|it| it.elevated)).collect();
            let files = squad.alive.div_ceil(walk.len().saturating_sub(1).max(1) as u16);
            let post = Post { at: walk.last().unwrap_or(&climb.top).centre(), facing, files };
            return self.take_up(index, Task::AttackMove(post));
        }
        let (head, foot) = (squad.ranks.head.at, climb.foot.centre());
        let there = head.within(foot, CARRY) && ground.is_clear(head, foot);
        squad.foe = None;
        if Climb::from_foot(&mut ground, climb.foot, climb.step()) != Some(climb)
            || (squad.way.cut_off && !squad.is_marching() && !there)
        {
            return self.finish(index);
        }
        if there
            && self.ladders.iter().filter(|it| it.team == team).count() < LADDER_LIMIT
            && self.ladders.iter().all(|it| it.climb != climb)
        {
            let raised = self.tick + ticks(self.rules.siege.ladders);
            self.ladders.push(Ladder { climb, team, raised, parapet: Vec::new() });
        }
        self.go(index, foot, Some(facing));
    }

    /// Ladders go up when they are due, unless they have been left, and come down when only enemies have hold of them.
    pub(in crate::sim) fn tend_ladders(&mut self, field: &mut Field) {
        let mut ladders = std::mem::take(&mut self.ladders);
        ladders.retain_mut(|ladder| {
            let (mut friends, mut enemies, mut climbers) = (false, false, false);
            let reach = if ladder.parapet.is_empty() { CARRY } else { GRIP };
            field.soldiers.near(ladder.climb.middle(), reach + fx(2), |i, _| {
                let (at, lives) = (self.soldiers.at[i as usize], self.soldiers.lives(i));
                let own = self.soldier_team(i as usize) == ladder.team;
                friends |= lives && own;
                enemies |= lives && !own;
                climbers |= lives && ladder.parapet.iter().any(|it| it.0 == CellPos::of(at));
            });
            if ladder.parapet.is_empty() {
                if friends && self.tick >= ladder.raised {
                    self.raise(ladder, field.events);
                    return !ladder.parapet.is_empty();
                }
                return friends;
            }
            let falls = enemies && !friends && !climbers;
            for &(at, kind, damage) in ladder.parapet.iter().filter(|_| falls) {
                self.change_cell(at, |cell, _| (cell.kind, cell.detail.damage) = (kind, damage));
            }
            field
                .events
                .extend(falls.then_some(Event::Ladders { at: ladder.climb.top, up: false }));
            !falls
        });
        self.ladders = ladders;
    }

    fn raise(&mut self, ladder: &mut Ladder, events: &mut Vec<Event>) {
        let (Climb { foot, top }, (dx, dy)) = (ladder.climb, ladder.climb.step());
        let mut ground = Ground::new(&self.map, ladder.team);
        let lanes = (-WING..=WING)
            .filter_map(|n| Climb::from_foot(&mut ground, foot.offset(dy * n, dx * n), (dx, dy)));
        for at in lanes.flat_map(Climb::cells).collect::<Vec<_>>() {
            self.change_cell(at, |Cell { kind, detail, .. }, _| {
                if *kind != CellKindId::LADDER {
                    ladder.parapet.push((at, *kind, detail.damage));
                    (*kind, detail.damage) = (CellKindId::LADDER, 0);
                }
            });
        }
        events.push(Event::Ladders { at: top, up: true });
    }

    pub(super) fn check_ladders(&self) -> Checked {
        let sound = |ladder: &Ladder| {
            self.is_climb(ladder.climb)
                && ladder.parapet.iter().all(|it| self.rules.cells.contains(it.1))
        };
        ensure(
            self.ladders.len() <= LADDER_LIMIT * usize::from(SEAT_LIMIT)
                && self.ladders.iter().all(sound),
            "a ladder is out of range",
        )
    }

    pub(in crate::sim) fn is_climb(&self, climb: Climb) -> bool {
        self.map.contains(climb.foot) && self.map.contains(climb.top)
    }
}
