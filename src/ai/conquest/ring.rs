//! The wall round its command centre, which stops shots from afar and blows from close by.

use super::estate::Estate;
use super::purse::Purse;
use crate::math::Fine;
use crate::rules::Purpose;
use crate::sim::{Order, Piece};

/// Cells from the command centre to the wall: too far for a spear or a shock to reach over.
const GAP: u8 = 3;

/// Once the base has grown, plans whatever is missing of the ring. Its gate is at the back.
pub fn wall_in(estate: &Estate, purse: &mut Purse) {
    let view = &estate.view;
    let due = estate.policy.walls
        && estate.is_comfortable()
        && estate.economy.walls.is_empty()
        && !estate.is_unsafe(estate.home, 100);
    let Some(plot) = estate.all(Purpose::Command).find_map(|it| it.plot()).filter(|_| due) else {
        return;
    };
    let ring = plot.grown(GAP);
    let [east, south] = ring.size.map(|side| i32::from(side) - 1);
    let corners =
        [(0, 0), (east, 0), (east, south), (0, south)].map(|(x, y)| ring.corner.offset(x, y));
    let mut sides = [0, 1, 2, 3].map(|n| (corners[n], corners[(n + 1) % 4]));
    sides.sort_by_key(|(from, to)| {
        (from.centre() / 2 + to.centre() / 2 - estate.home).along(estate.front.unit())
    });
    let cells = |(from, to, piece)| view.wall_cells(from, to, piece);
    let missing = |line| cells(line).iter().filter(|cell| cell.1.is_ok()).count() as i64;

    // Embryos leave by the gate, so there is no wall without one that opens onto clear ground.
    let width = usize::from(view.rules().economy.walls.gate_width);
    let gate = sides.into_iter().find_map(|(from, to)| {
        let side = cells((from, to, Piece::Wall));
        let middle = side.get(side.len().checked_sub(width)? / 2..)?.get(..width)?;
        let mut ground = estate.ground();
        let clear = middle.iter().all(|(cell, _)| {
            let beyond = plot.outside(cell.centre(), crate::math::fx(12));
            ground.is_clear(cell.centre(), beyond)
        });
        clear.then_some((middle.first()?.0, to, Piece::Gate))
    });
    let Some(gate) = gate else { return };
    let walls = sides.map(|(from, to)| (from, to, Piece::Wall));
    let lines: Vec<_> = [gate].into_iter().chain(walls).filter(|&it| missing(it) > 0).collect();
    let price: Fine = lines.iter().map(|&line| line.2.price(view.rules()) * missing(line)).sum();
    purse.buy(price, lines.into_iter().map(|(from, to, piece)| Order::Wall { from, to, piece }));
}
