//! What each team knows of the ground: the map as the match began, and all that it has seen since.
//!
//! A change to a cell only marks its fog cell as stale for every team. Every few ticks a team
//! copies the stale fog cells that it sees, and shares the true chunk if that leaves none of it
//! stale. So ground that nobody changes, or that nobody sees, costs nothing.

use super::check::{Checked, ensure};
use super::{FOG_CELL, Sight, World, Wreck};
use crate::codec::Shared;
use crate::map::{CHUNK, Cell, CellPos, Chunk, ChunkPos, Map};
use crate::math::Vec2;
use crate::rules::{Rulebook, SEAT_LIMIT, Team};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

/// Ticks between a team's looks at the ground.
const GLANCE: u32 = 6;

/// Fog cells along the side of a chunk.
const ACROSS: i32 = CHUNK / FOG_CELL;

/// Some fog cells of a chunk: a bit for each, row by row.
type Patches = u16;

/// The ground as one team last saw it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Chart {
    changed: Shared<BTreeMap<ChunkPos, Shared<Chunk>>>,
    wrecks: Shared<BTreeMap<CellPos, Wreck>>,
    /// A cache: the map with those chunks.
    #[serde(skip)]
    map: OnceLock<Map>,
}

/// Every team's chart, and where each may be out of date.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Charts {
    teams: Vec<Chart>,
    /// For each team, the fog cells that have changed since it saw them.
    stale: Shared<BTreeMap<ChunkPos, [Patches; SEAT_LIMIT as usize]>>,
    /// The fog cells in which a way has just opened or closed. That cannot wait for a glance.
    pressing: BTreeSet<(ChunkPos, Patches)>,
}

/// The fog cell of a cell.
fn patch(at: CellPos) -> Patches {
    let part = |along: i32| along.rem_euclid(CHUNK) / FOG_CELL;
    1 << (part(at.y) * ACROSS + part(at.x))
}

/// The north-west cell of each of some fog cells.
fn corners(chunk: ChunkPos, patches: Patches) -> impl Iterator<Item = CellPos> {
    let set = (0..ACROSS * ACROSS).filter(move |n| patches >> n & 1 == 1);
    set.map(move |n| chunk.origin().offset(n % ACROSS * FOG_CELL, n / ACROSS * FOG_CELL))
}

impl Sight {
    /// Those of some fog cells that it reaches any part of.
    fn reaches(self, chunk: ChunkPos, patches: Patches) -> Patches {
        let touches = |corner: CellPos, side: i32| {
            let half = Vec2::metres(side, side) / 2;
            let middle = Vec2::metres(corner.x, corner.y) + half;
            self.at.within(middle + (self.at - middle).boxed(half), self.radius)
        };
        if patches == 0 || !touches(chunk.origin(), CHUNK) {
            return 0;
        }
        corners(chunk, patches).filter(|&corner| touches(corner, FOG_CELL)).map(patch).sum()
    }
}

impl Charts {
    /// Has every team know the map as it is.
    pub fn of(map: &Map, teams: impl Iterator<Item = Team>) -> Self {
        let chart = Chart { changed: map.changed().clone(), ..Chart::default() };
        let count = teams.map(|team| usize::from(team.0) + 1).max().unwrap_or(0);
        Self { teams: vec![chart; count], ..Self::default() }
    }

    /// Lets go of the map's cache of generated chunks, so that it can be trimmed.
    pub fn drop_caches(&mut self) {
        self.teams.iter_mut().for_each(|chart| chart.map = OnceLock::new());
    }

    /// Notes that a cell of the map, or the wreck with its middle there, has changed.
    pub fn note(&mut self, at: CellPos, pressing: bool) {
        let (chunk, patch, teams) = (ChunkPos::of(at), patch(at), self.teams.len());
        let noted = |stale: &[Patches; _]| stale[..teams].iter().all(|stale| stale & patch != 0);
        if !self.stale.get(&chunk).is_some_and(noted) {
            let stale = self.stale.edit().entry(chunk).or_default();
            stale[..teams].iter_mut().for_each(|stale| *stale |= patch);
        }
        if pressing {
            self.pressing.insert((chunk, patch));
        }
    }
}

impl World {
    /// The map as a team knows it. Orders are checked against this, so that a refusal betrays
    /// nothing; squads meet the truth when they get there.
    pub(super) fn chart(&self, team: Team) -> &Map {
        let chart = &self.charts.teams[usize::from(team.0)];
        chart.map.get_or_init(|| self.map.with_changed(chart.changed.clone()))
    }

    /// The wrecks that a team knows of, by the cell under the middle of each.
    pub(super) fn charted_wrecks(&self, team: Team) -> &BTreeMap<CellPos, Wreck> {
        &self.charts.teams[usize::from(team.0)].wrecks
    }

    /// Changes a cell. Play changes the map in no other way, or no team would learn of it.
    pub(super) fn change_cell(&mut self, at: CellPos, change: impl FnOnce(&mut Cell, &Rulebook)) {
        let underfoot = |cell: &Cell| (cell.kind, cell.detail.owner, cell.detail.holder);
        self.map.change(at, |cell| {
            let before = *cell;
            change(cell, &self.rules);
            if *cell != before {
                self.charts.note(at, underfoot(cell) != underfoot(&before));
            }
        });
    }

    /// A team learns how the ground is at a cell where it has done something.
    pub(super) fn chart_work(&mut self, team: Team, at: CellPos) {
        self.learn(team, ChunkPos::of(at), patch(at));
    }

    /// A team learns all that has changed, wherever it is.
    pub(super) fn chart_all(&mut self, team: Team) {
        for &chunk in self.charts.stale.clone().keys() {
            self.learn(team, chunk, Patches::MAX);
        }
    }

    /// The teams that see where a way has just opened or closed learn of it.
    pub(super) fn chart_news(&mut self) {
        for (chunk, patch) in std::mem::take(&mut self.charts.pressing) {
            for team in (0..self.charts.teams.len() as u8).map(Team) {
                if self.sights(team).any(|sight| sight.of_ground().reaches(chunk, patch) != 0) {
                    self.learn(team, chunk, patch);
                }
            }
        }
    }

    /// The teams whose turn it is learn all that they see.
    #[inline(never)]
    pub(super) fn glance(&mut self) {
        let teams = (0..self.charts.teams.len() as u8).map(Team);
        let now = self.tick;
        for team in teams.filter(|team| (now + u32::from(team.0)).is_multiple_of(GLANCE)) {
            for (chunk, patches) in self.stale_in_sight(team) {
                self.learn(team, chunk, patches);
            }
        }
    }

    fn stale_in_sight(&self, team: Team) -> BTreeMap<ChunkPos, Patches> {
        let (stale, mut found) = (&self.charts.stale, BTreeMap::new());
        for sight in self.sights(team).take_while(|_| !stale.is_empty()).map(Sight::of_ground) {
            let reach = Vec2::new(sight.radius, sight.radius);
            let [first, last] = [sight.at - reach, sight.at + reach]
                .map(|corner| ChunkPos::of(CellPos::of(self.map.clamp(corner))));
            let columns =
                (first.x..=last.x).map(|x| ChunkPos { x, ..first }..=ChunkPos { x, ..last });
            for (&chunk, stale) in columns.flat_map(|column| stale.range(column)) {
                let stale = stale[usize::from(team.0)];
                if stale != 0 {
                    let seen: &mut Patches = found.entry(chunk).or_default();
                    *seen |= sight.reaches(chunk, stale & !*seen);
                }
            }
        }
        found
    }

    /// Brings some fog cells of a team's chart up to date.
    fn learn(&mut self, team: Team, at: ChunkPos, patches: Patches) {
        let (charts, team) = (&mut self.charts, usize::from(team.0));
        let Some(mut stale) = charts.stale.get(&at).copied() else { return };
        let patches = patches & stale[team];
        if patches == 0 {
            return;
        }
        stale[team] &= !patches;
        match stale.iter().any(|&patches| patches != 0) {
            true => charts.stale.edit().insert(at, stale),
            false => charts.stale.edit().remove(&at),
        };

        let (chart, truth) = (&mut charts.teams[team], self.map.chunk(at));
        chart.map = OnceLock::new();
        let known =
            chart.changed.edit().entry(at).or_insert_with(|| self.map.base_chunk(at).clone());
        if stale[team] == 0 {
            *known = truth.clone();
        } else {
            let (known, square) = (known.edit(), 0..FOG_CELL * FOG_CELL);
            let cells =
                |at: CellPos| square.clone().map(move |n| at.offset(n % FOG_CELL, n / FOG_CELL));
            corners(at, patches).flat_map(cells).for_each(|cell| known.set(cell, truth.cell(cell)));
        }

        let there = |wrecks: &BTreeMap<CellPos, Wreck>| -> Vec<(CellPos, Wreck)> {
            let near = wrecks.range(at.origin()..at.origin().offset(CHUNK - 1, CHUNK));
            let inside = |key: CellPos| ChunkPos::of(key) == at && patch(key) & patches != 0;
            near.map(|(&key, &wreck)| (key, wreck)).filter(|found| inside(found.0)).collect()
        };
        let (were, are) = (there(&chart.wrecks), there(&self.wrecks));
        if were != are {
            let known = chart.wrecks.edit();
            known.retain(|key, _| were.iter().all(|was| was.0 != *key));
            known.extend(are);
        }
    }

    /// Whether every team has a chart, and it fits the map.
    pub(super) fn check_charts(&self) -> Checked {
        let Charts { teams, stale, pressing } = &self.charts;
        let mut chunks = stale.keys().chain(pressing.iter().map(|news| &news.0));
        let sound = teams.len() <= usize::from(SEAT_LIMIT)
            && self.sides.iter().all(|side| usize::from(side.team.0) < teams.len())
            && chunks.all(|chunk| self.map.contains(chunk.origin()))
            && teams.iter().all(|chart| self.are_wrecks(&chart.wrecks));
        ensure(sound, "a chart is out of range")?;
        teams.iter().try_for_each(|chart| self.map.with_changed(chart.changed.clone()).validate())
    }
}
