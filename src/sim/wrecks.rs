//! Wrecks: what is left of robots and siege engines. One holds its cells until its mass is gone.

use super::robots::{BERTH, Outline};
use super::squads::{Field, open_near};
use super::{Timer, World, ticks};
use crate::map::{CellPos, Ground, Holder, Map};
use crate::math::{Fine, Fx, SLIVER, fx};
use crate::rules::Team;
use crate::rules::design::WIDTH_LIMIT;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The mass of a wreck that a map's author put on a cell, in tonnes.
const DRAWN: Fine = Fine::const_from_int(10);

/// A wreck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wreck {
    /// That of what it was.
    pub outline: Outline,
    /// In tonnes.
    pub mass: Fine,
    /// The tick at which it was made.
    pub since: u32,
}

/// The recorded wrecks whose outlines touch a cell.
fn over(wrecks: &BTreeMap<CellPos, Wreck>, cell: CellPos) -> impl Iterator<Item = &Wreck> {
    let reach = WIDTH_LIMIT / 2 + 2;
    let columns = (-reach..=reach).map(move |x| cell.offset(x, -reach)..=cell.offset(x, reach));
    let near = columns.flat_map(|column| wrecks.range(column));
    near.map(|(_, wreck)| wreck).filter(move |wreck| wreck.outline.touches(cell))
}

fn holding(map: &Map, wrecks: &BTreeMap<CellPos, Wreck>, cell: CellPos) -> Option<Wreck> {
    map.cell(cell).filter(|cell| cell.detail.holder == Some(Holder::Wreck))?;
    let drawn = Wreck { outline: Outline::point(cell.centre()), mass: DRAWN, since: 0 };
    Some(over(wrecks, cell).next().copied().unwrap_or(drawn))
}

impl World {
    /// The wreck that holds a cell.
    pub(super) fn wreck_on(&self, cell: CellPos) -> Option<Wreck> {
        holding(&self.map, &self.wrecks, cell)
    }

    /// The same, as far as a team knows.
    pub(super) fn charted_wreck_on(&self, team: Team, cell: CellPos) -> Option<Wreck> {
        holding(self.chart(team), self.charted_wrecks(team), cell)
    }

    /// Whether wrecks that came from a peer are in range.
    pub(super) fn are_wrecks(&self, wrecks: &BTreeMap<CellPos, Wreck>) -> bool {
        wrecks.iter().all(|(&key, wreck)| {
            self.on_map(wreck.outline.at)
                && key == CellPos::of(wreck.outline.at)
                && (Fx::ZERO..=fx(WIDTH_LIMIT)).contains(&wreck.outline.radius)
                && wreck.mass > 0
                && wreck.since <= self.tick
        })
    }

    /// Leaves a wreck, if it has any mass, on the open cells of an outline that no hull holds.
    /// Soldiers step out from under it.
    pub(super) fn leave_wreck(&mut self, outline: Outline, mass: Fine, field: &Field) {
        let kinds = &self.rules.cells;
        let firm = |&cell: &CellPos| {
            self.map.cell(cell).is_some_and(|cell| {
                kinds.passability(cell.kind) > 0 && cell.detail.holder != Some(Holder::Building)
            })
        };
        let mut cells: Vec<_> = outline.cells().filter(firm).collect();
        self.each_hull_near(outline, BERTH, field, |_, other| {
            cells.retain(|&cell| other.hull.flies() || !other.outline().touches(cell));
        });
        if mass <= SLIVER || cells.is_empty() {
            return;
        }
        for cell in cells {
            self.change_cell(cell, |cell, _| cell.detail.holder = Some(Holder::Wreck));
        }
        // One that falls on the very middle of another joins it.
        let key = CellPos::of(outline.at);
        let wreck =
            self.wrecks.edit().entry(key).or_insert(Wreck { outline, mass: Fine::ZERO, since: 0 });
        if wreck.outline != outline {
            wreck.outline.radius = wreck.outline.radius.max(outline.radius + BERTH);
        }
        (wreck.mass, wreck.since) = (wreck.mass.saturating_add(mass), self.tick);
        self.charts.note(key, true);
        if self.rules.hits.wreck_burns > Fx::ZERO {
            self.timers.add(self.tick + ticks(self.rules.hits.wreck_burns), Timer::Burnt(key));
        }
        field.soldiers.near(outline.at, outline.radius + BERTH * 2, |i, _| {
            let (i, team) = (i as usize, self.soldier_team(i as usize));
            let at = self.soldiers.at[i];
            if self.soldiers.lives(i as u32) {
                self.soldiers.at[i] =
                    open_near(&mut Ground::new(&self.map, team), at, 8).unwrap_or(at);
            }
        });
    }

    /// Takes mass off the wreck on a cell.
    pub(super) fn wear_wreck(&mut self, cell: CellPos, tonnes: Fine) {
        let Some(wreck) = self.wreck_on(cell) else { return };
        let left = Wreck { mass: wreck.mass.saturating_sub(tonnes), ..wreck };
        if left.mass <= 0 {
            self.clear_wreck(wreck.outline);
        } else if tonnes > 0 {
            self.wrecks.edit().insert(CellPos::of(wreck.outline.at), left);
            self.charts.note(CellPos::of(wreck.outline.at), false);
        }
    }

    /// The wreck with its middle on a cell burns away, if its time is up.
    pub(super) fn burn_wreck(&mut self, key: CellPos) {
        let due = |wreck: &&Wreck| self.tick >= wreck.since + ticks(self.rules.hits.wreck_burns);
        if let Some(wreck) = self.wrecks.get(&key).filter(due) {
            self.clear_wreck(wreck.outline);
        }
    }

    fn clear_wreck(&mut self, outline: Outline) {
        let key = CellPos::of(outline.at);
        if self.wrecks.get(&key).is_some_and(|wreck| wreck.outline == outline) {
            self.wrecks.edit().remove(&key);
            self.charts.note(key, true);
        }
        for cell in outline.cells() {
            if over(&self.wrecks, cell).next().is_none() {
                self.change_cell(cell, |cell, _| {
                    cell.detail.holder.take_if(|holder| *holder == Holder::Wreck);
                });
            }
        }
    }
}
