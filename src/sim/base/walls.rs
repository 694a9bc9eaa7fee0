//! Walls and gates. A side plans lines of cells, and they are laid and paid for one by one.

use super::Plot;
use super::sites::is_firm;
use crate::map::{Cell, CellPos, Detail, Holder, Map};
use crate::math::{Fine, Fx};
use crate::rules::{CellKindId, Form, Rulebook, Team};
use crate::sim::{Refusal, Seat, World, ticks};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The most cells in one line, and the most that a side has planned.
const LINE_LIMIT: usize = 256;
pub const PLAN_LIMIT: usize = 4096;

/// What a line of cells is to become.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Piece {
    /// Stone wall.
    Wall,
    /// One gate, which opens for its owner's team. It may replace that team's wall.
    Gate,
    /// Open ground: the team's own walls there are pulled down, and plans dropped.
    Clear,
}

impl Piece {
    /// Of one cell, in tonnes.
    pub fn price(self, rules: &Rulebook) -> Fine {
        let walls = &rules.economy.walls;
        [walls.price, walls.gate_price, Fine::ZERO][self as usize]
    }

    fn kind(self) -> CellKindId {
        [CellKindId::STONE_WALL, CellKindId::GATE, CellKindId::EARTH][self as usize]
    }
}

/// The cells from one to another, each sharing a side with the last.
fn line(from: CellPos, to: CellPos) -> impl Iterator<Item = CellPos> {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    std::iter::successors(Some(from), move |&at| {
        let past = |at: i32, from: i32| i64::from(2 * (at - from).abs() + 1);
        let across =
            past(at.x, from.x) * i64::from(dy.abs()) < past(at.y, from.y) * i64::from(dx.abs());
        (at != to)
            .then(|| if across { at.offset(dx.signum(), 0) } else { at.offset(0, dy.signum()) })
    })
}

/// Whether a team could make a cell of a map into a piece.
fn takes(map: &Map, at: CellPos, piece: Piece, team: Team) -> bool {
    map.cell(at).is_some_and(|cell| {
        let own = cell.detail.owner == Some(team) && cell.detail.holder.is_none();
        cell.kind != piece.kind() && own || (piece != Piece::Clear && is_firm(map, at))
    })
}

impl World {
    /// The cells that an order to lay a piece names, each with why it cannot be laid, if it cannot.
    pub(in crate::sim) fn wall_cells(
        &self,
        seat: Seat,
        from: CellPos,
        to: CellPos,
        piece: Piece,
    ) -> Vec<(CellPos, Result<(), Refusal>)> {
        if self.check_conquest(seat).is_err() || !self.map.contains(from) {
            return Vec::new();
        }
        let (rules, team) = (&self.rules.economy.walls, self.sides[usize::from(seat.0)].team);
        let to =
            CellPos::new(to.x.clamp(0, self.map.width() - 1), to.y.clamp(0, self.map.height() - 1));
        let (dx, dy, width) = (to.x - from.x, to.y - from.y, i32::from(rules.gate_width) - 1);
        let to = match piece {
            Piece::Gate if dy.abs() > dx.abs() => from.offset(0, width * dy.signum()),
            Piece::Gate => from.offset(if dx < 0 { -width } else { width }, 0),
            _ => to,
        };
        let (plots, map) = (self.known_plots(team, None), self.chart(team));
        let standing = self
            .base(seat)
            .map(|index| self.building(index))
            .filter(|building| building.form == Form::Standing);
        let standing: Vec<_> = standing.filter_map(|building| building.plot).collect();
        let planned: BTreeSet<_> =
            self.economy(seat).walls.iter().map(|planned| planned.0).collect();
        let check = |at: CellPos| {
            let near = |plot: &Plot| plot.nearest(at.centre()).within(at.centre(), rules.reach);
            match piece {
                Piece::Clear if planned.contains(&at) || takes(map, at, piece, team) => Ok(()),
                Piece::Clear => Err(Refusal::NoWall),
                _ if !standing.iter().any(near) => Err(Refusal::FarFromBase),
                _ if plots.iter().any(|plot| plot.contains(at)) => Err(Refusal::SiteTaken),
                // A wall that is drawn through a gate leaves it be.
                Piece::Wall if planned.contains(&at) || !is_firm(map, at) => {
                    Err(Refusal::BadGround)
                }
                _ => takes(map, at, piece, team).then_some(()).ok_or(Refusal::BadGround),
            }
        };
        line(from, to).take(LINE_LIMIT).map(|at| (at, check(at))).collect()
    }

    /// Plans the cells of a line that can be laid, or clears them at once.
    pub(in crate::sim) fn plan_wall(
        &mut self,
        seat: Seat,
        from: CellPos,
        to: CellPos,
        piece: Piece,
    ) -> Result<(), Refusal> {
        self.check_conquest(seat)?;
        let all = self.wall_cells(seat, from, to, piece);
        let cells: Vec<_> = all.iter().filter(|cell| cell.1.is_ok()).map(|cell| cell.0).collect();
        if cells.is_empty() {
            return all.first().map_or(Err(Refusal::BadGround), |cell| cell.1);
        }
        let (team, plans) = (
            self.sides[usize::from(seat.0)].team,
            &mut self.bases.economies[usize::from(seat.0)].walls,
        );
        if piece != Piece::Clear && plans.len() + cells.len() > PLAN_LIMIT {
            return Err(Refusal::QueueFull);
        }
        let named: BTreeSet<_> = cells.iter().collect();
        plans.edit().retain(|planned| !named.contains(&planned.0));
        match piece {
            Piece::Clear => cells.into_iter().for_each(|at| {
                if takes(&self.map, at, piece, team) {
                    self.change_cell(at, |cell, _| {
                        *cell = Cell { ore: cell.ore, ..Cell::of(piece.kind()) }
                    });
                }
                self.chart_work(team, at);
            }),
            _ => plans.edit().extend(cells.into_iter().map(|at| (at, piece))),
        }
        Ok(())
    }

    /// Each side lays its next cell, if it can pay. Friends are moved off it; one that is
    /// not free yet goes to the back.
    pub(super) fn lay_walls(&mut self) {
        if !self.tick.is_multiple_of(ticks(self.rules.economy.walls.seconds)) {
            return;
        }
        for seat in 0..self.bases.economies.len() {
            let (economy, team) = (&self.bases.economies[seat], self.sides[seat].team);
            let next = economy.walls.front().copied();
            let Some((at, piece)) =
                next.filter(|next| next.1.price(&self.rules) <= economy.resource)
            else {
                continue;
            };
            let built_on =
                self.map.cell(at).is_some_and(|cell| cell.detail.holder == Some(Holder::Building));
            let (plot, wreck) = (Plot { corner: at, size: [1; 2] }, self.wreck_on(at).is_some());
            let possible = takes(&self.map, at, piece, team) && !built_on;
            let contested = self.soldiers_on(plot).iter().any(|&i| self.soldier_team(i) != team);
            let hulls = possible
                && !self.hulls_on(plot, Fx::DELTA * 4).is_empty()
                && !self.shoo(plot, team, None);
            let waits = wreck || hulls || (possible && contested);
            let economy = &mut self.bases.economies[seat];
            economy.walls.edit().pop_front();
            if waits {
                economy.walls.edit().push_back((at, piece));
            } else if possible {
                economy.spend(piece.price(&self.rules));
                let detail = Detail { owner: Some(team), ..Detail::default() };
                self.change_cell(at, |cell, _| {
                    *cell = Cell { kind: piece.kind(), ore: cell.ore, detail }
                });
                if piece == Piece::Wall {
                    self.move_soldiers_off(plot);
                }
            }
            self.chart_work(team, at);
        }
    }
}
