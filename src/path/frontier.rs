//! A* over portals, one crossing at a time. It is state, and trusts nothing that it learnt from a
//! tile: the map may change between any two steps.

use super::aim::Rooms;
use super::cost::{
    Cost, Disc, PLAIN, Rate, STEPS, discs_over, influenced, sides, span, straightened,
};
use super::scout::Scout;
use super::survey::{cell_at, place};
use super::tighten::Walk;
use super::tile::{SEALED, Side, Tile};
use crate::map::{CHUNK, CellPos, ChunkPos, Map};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// How much the distance left is overrated, in sixteenths. It prefers portals nearer the goal as
/// the crow flies, and makes up for the zigzag between portals that tightening takes out later.
const HASTE: u32 = 18;

/// Ends this near each other, in cells, are also joined cell by cell, since portals are too far
/// apart to tell which way round a small obstacle is shorter.
const NEARBY: u32 = 24;

/// Stands for the start where a node is expected.
const START: u32 = u32::MAX;

/// Leaving a tile by one of its portals.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Node {
    cell: CellPos,
    side: Side,
    /// Whether this portal has been passed, in either direction.
    passed: bool,
    cost: Cost,
    /// The node by which this tile was entered.
    parent: u32,
}

/// How a step ended.
pub enum Progress {
    /// There is more to try.
    Searching,
    /// No way can beat the best one.
    Found,
    /// Every portal that the start leads to has been passed.
    Exhausted,
}

/// See the module.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frontier {
    /// Where the route begins.
    pub start: CellPos,
    /// Where it is to end.
    pub target: CellPos,
    /// Steps since one came nearer to the target than any before.
    pub stalled: u32,
    /// Steps in all.
    pub steps: u32,
    /// How many tiles it has come back to and found changed.
    pub upsets: u8,
    nearest: u32,
    /// The rate at which the distance left is reckoned, in sixteenths.
    hope: u8,
    nodes: Vec<Node>,
    /// For each tile entered: its digest then, and the first of its nodes, one to a portal.
    tiles: BTreeMap<ChunkPos, (u64, u32)>,
    /// An estimate of the whole cost in the high half, and a node in the low.
    open: BinaryHeap<Reverse<u64>>,
    /// The cheapest way found: its cost, and its last node.
    best: Option<(Cost, u32)>,
    /// The corners of the way whose last node is [`START`].
    direct: Vec<CellPos>,
}

impl Frontier {
    /// Sets out between two open cells, with `cheapest` the best rate to be hoped for.
    pub fn new(scout: &mut Scout, start: CellPos, target: CellPos, cheapest: Rate) -> Self {
        let mut frontier = Self {
            start,
            target,
            stalled: 0,
            steps: 0,
            upsets: 0,
            nearest: u32::MAX,
            hope: ((u32::from(PLAIN) + u32::from(cheapest)) * HASTE / 2) as u8,
            nodes: Vec::with_capacity(256),
            tiles: BTreeMap::new(),
            open: BinaryHeap::with_capacity(128),
            best: None,
            direct: Vec::new(),
        };
        let (home, room) = scout.room(start);
        let centred = CellPos::new((start.x + target.x) / 2, (start.y + target.y) / 2);
        let squares = [
            (sides(start, target).0 <= NEARBY).then(|| centred.offset(-CHUNK / 2, -CHUNK / 2)),
            (scout.room(target) == (home, room)).then(|| home.origin()),
        ];
        let mut squares = squares.into_iter().flatten();
        if let Some((cost, corners)) = squares.find_map(|at| scout.walk_within(at, start, target)) {
            frontier.best = Some((straightened(cost, start, target), START));
            frontier.direct = corners;
        }
        scout.charge(60);
        let discs = discs_over(scout.discs, home.origin());
        let (tile, flood) = scout.flooded(home);
        let first = frontier.enter(home, tile);
        for portal in 0..tile.portals.len() {
            if let Some(cost) = flood.cost(portal, place(home.origin(), start)) {
                let exit = frontier.nodes[first + portal].cell;
                let cost = hop(straightened(cost, start, exit), &discs, start, exit);
                frontier.offer(first + portal, cost, START);
            }
        }
        frontier
    }

    /// The first node of a tile. One that has changed since it was last entered gets new nodes.
    fn enter(&mut self, at: ChunkPos, tile: &Tile) -> usize {
        if let Some(&(digest, first)) = self.tiles.get(&at)
            && digest == tile.digest
            && first as usize + tile.portals.len() <= self.nodes.len()
        {
            return first as usize;
        }
        let first = self.nodes.len();
        let changed = self.tiles.insert(at, (tile.digest, first as u32)).is_some();
        self.upsets = self.upsets.saturating_add(changed.into());
        self.nodes.extend(tile.portals.iter().map(|portal| Node {
            cell: cell_at(at.origin(), portal.place.into()),
            side: portal.side,
            passed: false,
            cost: Cost::MAX,
            parent: START,
        }));
        first
    }

    #[inline]
    fn offer(&mut self, index: usize, cost: Cost, parent: u32) {
        let node = &mut self.nodes[index];
        if cost < node.cost && !node.passed {
            (node.cost, node.parent) = (cost, parent);
            let left = span(node.cell, self.target) * u32::from(self.hope) / 16;
            self.open.push(Reverse(u64::from(cost.saturating_add(left)) << 32 | index as u64));
        }
    }

    /// Passes the most promising portal, and offers the others of the tile beyond.
    pub fn step(&mut self, scout: &mut Scout) -> Progress {
        let next = self.open.pop().map(|Reverse(key)| ((key >> 32) as Cost, key as u32));
        let index = match (next, self.best) {
            (None, None) => return Progress::Exhausted,
            (Some((estimate, index)), best) if best.is_none_or(|best| estimate < best.0) => index,
            _ => return Progress::Found,
        };
        scout.charge(3);
        let node = self.nodes[index as usize];
        if node.passed {
            return Progress::Searching;
        }
        self.nodes[index as usize].passed = true;
        let cell = node.side.beyond(node.cell);
        let (at, left) = (ChunkPos::of(cell), span(cell, self.target));
        self.stalled = if left < self.nearest { 0 } else { self.stalled.saturating_add(1) };
        (self.nearest, self.steps) = (self.nearest.min(left), self.steps.saturating_add(1));

        let (discs, here) = (discs_over(scout.discs, at.origin()), place(at.origin(), cell));
        let (tile, links) = scout.linked(at);
        let Some(entrance) = tile.entrance(here, node.side) else { return Progress::Searching };
        let (first, count) = (self.enter(at, tile), tile.portals.len());
        self.nodes[first + entrance].passed = true;
        let so_far = node.cost.saturating_add(u32::from(tile.rates[here]) * STEPS);
        for (exit, &cost) in (first..).zip(&links.costs[entrance * count..][..count]) {
            if cost != Cost::MAX && !self.nodes[exit].passed {
                let cost = hop(cost, &discs, cell, self.nodes[exit].cell);
                self.offer(exit, so_far.saturating_add(cost), index);
            }
        }
        scout.charge(6 + (count * (1 + 2 * discs.len())) as u32);
        if at == ChunkPos::of(self.target)
            && let Some(cost) = scout.flooded(at).1.cost(entrance, place(at.origin(), self.target))
        {
            let cost = hop(straightened(cost, cell, self.target), &discs, cell, self.target);
            let way = (so_far.saturating_add(cost), index);
            self.best = Some(self.best.map_or(way, |best| best.min(way)));
        }
        Progress::Searching
    }

    /// The rooms that the search has been in.
    pub fn rooms(&self, scout: &mut Scout) -> Rooms {
        scout.charge(2 * self.nodes.len() as u32);
        let passed = self.nodes.iter().filter(|node| node.passed);
        passed.map(|node| scout.room(node.cell)).filter(|room| room.1 != SEALED).collect()
    }

    /// Adds the best way to a walk that has come to the start; `None` if the map has changed so
    /// that the way is broken.
    pub fn retrace(&self, scout: &mut Scout, walk: &mut Walk) -> Option<()> {
        let (total, last) = self.best?;
        if last == START {
            return walk.pass(scout, self.direct.iter().copied());
        }
        let parents = |node: &&Node| self.nodes.get(node.parent as usize);
        let chain = std::iter::successors(self.nodes.get(last as usize), parents);
        let chain: Vec<&Node> = chain.take(self.nodes.len()).collect();
        let (mut entry, mut paid) = (self.start, 0);
        for node in chain.iter().rev() {
            if walk.go(scout, node.cell.centre(), node.cost.saturating_sub(paid)).is_none() {
                let corners =
                    trace(scout, entry, node.cell, |tile, at| tile.portal(at, node.side))?;
                walk.pass(scout, corners)?;
            }
            (entry, paid) = (node.side.beyond(node.cell), node.cost);
        }
        walk.go(scout, self.target.centre(), total.saturating_sub(paid)).or_else(|| {
            let side = chain[0].side;
            let corners = trace(scout, self.target, entry, |tile, at| tile.entrance(at, side))?;
            walk.pass(scout, corners.into_iter().rev())
        })
    }

    /// Whether going on with it is sure not to panic.
    pub fn is_sound(&self, map: &Map) -> bool {
        let is_node = |index: u32| (index as usize) < self.nodes.len();
        let portals = self.nodes.iter().flat_map(|node| {
            std::iter::once(node.cell).chain(std::iter::once_with(|| node.side.beyond(node.cell)))
        });
        let cells = [self.start, self.target].into_iter().chain(self.direct.iter().copied());
        cells.chain(portals).all(|cell| map.contains(cell))
            && self.open.iter().all(|key| is_node(key.0 as u32))
            && self.best.is_none_or(|(_, last)| last == START || is_node(last))
    }
}

/// The corners of the cheapest walk from a cell to a portal of the same tile.
fn trace(
    scout: &mut Scout,
    from: CellPos,
    to: CellPos,
    portal: impl Fn(&Tile, usize) -> Option<usize>,
) -> Option<Vec<CellPos>> {
    scout.charge(40);
    let at = Some(ChunkPos::of(to)).filter(|&at| at == ChunkPos::of(from))?;
    let ((tile, flood), origin) = (scout.flooded(at), at.origin());
    let corners =
        flood.trace(&tile.rates, portal(tile, place(origin, to))?, place(origin, from))?;
    Some(corners.into_iter().map(|place| cell_at(origin, place)).collect())
}

/// The cost of a walk within a tile, with influences reckoned as if it were straight.
#[inline]
fn hop(ground: Cost, discs: &[Disc], from: CellPos, to: CellPos) -> Cost {
    if discs.is_empty() {
        return ground;
    }
    influenced(ground, discs, from.centre(), to.centre(), span(from, to))
}
