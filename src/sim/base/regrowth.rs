//! Ore that grows back. A chunk that has been mined gains a tonne in each lean cell at fixed
//! intervals, until it is as it was; between those it costs nothing.

use crate::map::{CellPos, ChunkPos};
use crate::math::Fine;
use crate::rules::TICKS_PER_SECOND;
use crate::rules::design::quotient;
use crate::sim::{Timer, World};

impl World {
    /// Starts the ore of a cell that has been mined growing back, if it does in this match.
    pub(in crate::sim) fn sow(&mut self, cell: CellPos) {
        let (chunk, rate) = (ChunkPos::of(cell), self.rules.economy.regrowth);
        if self.bases.terms.is_some_and(|terms| terms.regrows)
            && rate > 0
            && !self.bases.regrowing.contains(&chunk)
        {
            let interval = quotient(Fine::from_num(TICKS_PER_SECOND), rate).round().to_num::<u32>();
            self.bases.regrowing.edit().insert(chunk);
            self.timers.add(self.tick + interval, Timer::Regrow(chunk));
        }
    }

    pub(in crate::sim) fn regrow(&mut self, chunk: ChunkPos) {
        self.bases.regrowing.edit().remove(&chunk);
        let was = self.map.base_chunk(chunk).clone();
        for at in chunk.cells() {
            let (first, mut lean) = (was.cell(at).ore, false);
            self.change_cell(at, |cell, _| {
                cell.ore += u16::from(cell.ore < first);
                lean = cell.ore < first;
            });
            if lean {
                self.sow(at);
            }
        }
    }
}
