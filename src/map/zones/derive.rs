//! From walls to zones. The ground round a keep is flooded into pieces; rows and columns that lead
//! from one piece through a wall into another make stretches; and those number the pieces.
//!
//! Whatever can be reached from the keep only by way of the field is field, so a walled yard that
//! stands apart counts for nothing. A castle that reaches past the square that is looked at, or
//! that is closed by a wall over [`THICKEST`], is misjudged.

use super::stretch::Lane;
use super::{Paint, Stretch, Zone, ZoneId, Zones};
use crate::map::{CellPos, Ground, Map};
use crate::math::{Fx, Vec2, fx};
use crate::rules::{CellKind, Team};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// The most cells in a lane.
const THICKEST: u8 = 16;

/// Fewer cells than this make a hollow in a wall, and no zone.
const SMALLEST: usize = 24;

/// The most zones besides the field. Any further out are field.
const ZONE_LIMIT: usize = 64;

/// A piece of ground, before the pieces are put in order.
type Piece = u32;
const FIELD: Piece = 0;
const NONE: Piece = Piece::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Ground,
    Rampart,
    Wall,
    Gate,
    /// Rock or water, which parts zones and cannot be breached.
    Barrier,
}

impl Sort {
    fn of(kind: Option<&CellKind>) -> Self {
        match kind {
            Some(kind) if kind.owners_only => Self::Gate,
            Some(kind) if kind.elevated => Self::Rampart,
            Some(kind) if kind.passability > Fx::ZERO => Self::Ground,
            Some(kind) if kind.hit_points > 0 => Self::Wall,
            _ => Self::Barrier,
        }
    }
}

/// The cells round a keep, row by row, inside a rim of barrier.
struct Survey {
    corner: CellPos,
    width: usize,
    sorts: Vec<Sort>,
    pieces: Vec<Piece>,
}

impl Zones {
    /// The zones of the walls within `reach` metres of a keep, or `None` if they do not part it
    /// from the field: the ground at `outside`, and any that runs on beyond that reach.
    pub fn derive(
        map: &Map,
        keep: CellPos,
        outside: CellPos,
        reach: i32,
        paint: &[Paint],
    ) -> Option<Self> {
        let mut survey = map.contains(keep).then(|| Survey::new(map, keep, reach))?;
        let count = survey.part(map, outside);
        let given = survey.repaint(count, paint);
        let keep = survey.index(keep).map(|index| survey.pieces[index]);
        let keep = keep.filter(|&piece| piece != FIELD && piece != NONE)?;
        let lanes = survey.lanes();
        let order = number(keep, &lanes, &given)?;
        Some(survey.finish(&order, &lanes))
    }
}

/// A lane, with the pieces that it leads from and to and the step that it takes, east or south.
struct Crossing {
    between: [Piece; 2],
    step: (i32, i32),
    lane: Lane,
    gate: bool,
}

/// The pieces that are zones, each with its number, from the keep to the field. `None` if no wall
/// that could be broken leads out.
fn number(
    keep: Piece,
    lanes: &[Crossing],
    given: &BTreeMap<Piece, u8>,
) -> Option<Vec<(Piece, u8)>> {
    let links: BTreeSet<_> =
        lanes.iter().map(|it| it.between).flat_map(|[a, b]| [(a, b), (b, a)]).collect();
    let (mut order, mut waiting) = (Vec::new(), BTreeSet::from([(0u8, keep)]));
    let mut found = BTreeSet::from([keep]);
    while let Some((number, piece)) = waiting.pop_first().filter(|_| order.len() < ZONE_LIMIT) {
        order.push((piece, number));
        for &(_, next) in links.range((piece, 0)..=(piece, NONE)) {
            if found.insert(next) && next != FIELD {
                waiting.insert((given.get(&next).copied().unwrap_or(number + 1), next));
            }
        }
    }
    order.sort_by_key(|&(_, number)| number);
    order.push((FIELD, order.last()?.1 + 1));
    (found.contains(&FIELD) || !waiting.is_empty()).then_some(order)
}

impl Survey {
    fn new(map: &Map, keep: CellPos, reach: i32) -> Self {
        let corner = CellPos::new((keep.x - reach).max(0) - 1, (keep.y - reach).max(0) - 1);
        let right = (keep.x + reach + 1).min(map.width());
        let bottom = (keep.y + reach + 1).min(map.height());
        let width = (right + 1 - corner.x) as usize;
        let mut sorts = vec![Sort::Barrier; width * (bottom + 1 - corner.y) as usize];
        let mut ground = Ground::new(map, Team(0));
        for (row, y) in sorts.chunks_exact_mut(width).skip(1).zip(corner.y + 1..bottom) {
            for (sort, x) in row[1..].iter_mut().zip(corner.x + 1..right) {
                *sort = Sort::of(ground.kind(CellPos::new(x, y)));
            }
        }
        Self { corner, width, pieces: vec![NONE; sorts.len()], sorts }
    }

    fn index(&self, cell: CellPos) -> Option<usize> {
        let x = usize::try_from(cell.x - self.corner.x).ok().filter(|&x| x < self.width)?;
        let index = usize::try_from(cell.y - self.corner.y).ok()? * self.width + x;
        (index < self.sorts.len()).then_some(index)
    }

    fn cell(&self, index: usize) -> CellPos {
        self.corner.offset((index % self.width) as i32, (index / self.width) as i32)
    }

    /// Spreads the pieces of some cells over those of the sorts that they `enter`, nearest first.
    /// Gives all the cells.
    fn flood(&mut self, mut cells: Vec<usize>, enter: impl Fn(Sort) -> bool) -> Vec<usize> {
        let mut done = 0;
        while let Some(&index) = cells.get(done) {
            for next in [index - 1, index + 1, index - self.width, index + self.width] {
                if self.pieces[next] == NONE && enter(self.sorts[next]) {
                    self.pieces[next] = self.pieces[index];
                    cells.push(next);
                }
            }
            done += 1;
        }
        cells
    }

    /// Gives each cell of ground its piece, and says how many there are.
    fn part(&mut self, map: &Map, outside: CellPos) -> Piece {
        let (width, height) = (self.width, self.sorts.len() / self.width);
        let columns = (1..width - 1)
            .flat_map(|x| [(x, x + width), (x + (height - 1) * width, x + (height - 2) * width)]);
        let rows = (1..height - 1).map(|y| y * width);
        let rim =
            columns.chain(rows.flat_map(|at| [(at, at + 1), (at + width - 1, at + width - 2)]));
        let runs_on = rim.filter(|&(rim, _)| map.contains(self.cell(rim))).map(|(_, edge)| edge);
        let mut field: Vec<_> = runs_on.chain(self.index(outside)).collect();
        field.retain(|&index| self.sorts[index] == Sort::Ground);
        field.iter().for_each(|&index| self.pieces[index] = FIELD);
        self.flood(field, |sort| sort == Sort::Ground);

        let mut count = FIELD + 1;
        for index in 0..self.sorts.len() {
            if self.sorts[index] != Sort::Ground || self.pieces[index] != NONE {
                continue;
            }
            self.pieces[index] = count;
            match self.flood(vec![index], |sort| sort == Sort::Ground) {
                hollow if hollow.len() < SMALLEST => hollow
                    .into_iter()
                    .for_each(|it| (self.sorts[it], self.pieces[it]) = (Sort::Wall, NONE)),
                _ => count += 1,
            }
        }
        count
    }

    /// Makes a piece of each letter, after the `count` that there are. Gives their numbers.
    fn repaint(&mut self, count: Piece, paint: &[Paint]) -> BTreeMap<Piece, u8> {
        let piece = |paint: &Paint| count + u32::from(paint.letter);
        for index in (0..self.sorts.len()).filter(|_| !paint.is_empty()) {
            let CellPos { x, y } = self.cell(index);
            let covers = |it: &&Paint| {
                (it.from.x..=it.to.x).contains(&x) && (it.from.y..=it.to.y).contains(&y)
            };
            if let Some(last) = paint.iter().rfind(covers).filter(|_| self.pieces[index] != NONE) {
                self.pieces[index] = piece(last);
            }
        }
        paint.iter().filter_map(|it| Some((piece(it), it.number?.clamp(1, 99)))).collect()
    }

    /// Every lane: those of the rows from north to south, and then those of the columns.
    fn lanes(&self) -> Vec<Crossing> {
        let (width, height) = (self.width, self.sorts.len() / self.width);
        let rows = (0..height).map(|y| (y * width, 1, width, (1, 0)));
        let mut found = Vec::new();
        for (start, stride, length, step) in
            rows.chain((0..width).map(|x| (x, width, height, (0, 1))))
        {
            // The last cell of ground, and the wall that has been passed since.
            let (mut from, mut depth, mut gate) = (None, 0, false);
            for index in (start..).step_by(stride).take(length) {
                match self.sorts[index] {
                    Sort::Ground => {
                        let to = self.pieces[index];
                        if let Some(last) = from.filter(|&last| self.pieces[last] != to) {
                            let lane = Lane { first: self.cell(last + stride), depth };
                            found.push(Crossing {
                                between: [self.pieces[last], to],
                                step,
                                lane,
                                gate,
                            });
                        }
                        (from, depth, gate) = (Some(index), 0, false);
                    }
                    Sort::Barrier => from = None,
                    _ if depth == THICKEST => from = None,
                    sort => (depth, gate) = (depth + 1, gate || sort == Sort::Gate),
                }
            }
        }
        found
    }

    /// Joins lanes that lie side by side and are alike.
    fn stretches(&self, lanes: &[Crossing], id: impl Fn(Piece) -> ZoneId) -> Vec<Stretch> {
        let mut runs: Vec<Stretch> = Vec::new();
        let mut open: VecDeque<usize> = VecDeque::new();
        for &Crossing { between, mut step, mut lane, gate } in lanes {
            let [mut outer, mut inner] = between.map(&id);
            if outer < inner {
                let last = i32::from(lane.depth) - 1;
                lane.first = lane.first.offset(step.0 * last, step.1 * last);
                (outer, inner, step) = (inner, outer, (-step.0, -step.1));
            }
            // How far it is from the last lane of a run, sideways and in depth.
            let apart = |run: &Stretch| {
                let last = run.lanes[run.lanes.len() - 1];
                let (dx, dy) =
                    ((lane.first.x - last.first.x).abs(), (lane.first.y - last.first.y).abs());
                let deeper = i32::from(lane.depth.abs_diff(last.depth));
                if run.step.0 == 0 { (dx, dy.max(deeper)) } else { (dy, dx.max(deeper)) }
            };
            open.retain(|&run| apart(&runs[run]).0 <= 1);
            let joins = |run: &Stretch| {
                (run.outer, run.inner, run.step, run.gate) == (outer, inner, step, gate)
                    && matches!(apart(run), (1, ..=1))
            };
            match open.iter().find(|&&run| joins(&runs[run])) {
                Some(&run) => runs[run].lanes.push(lane),
                None if outer == inner => {}
                None => {
                    open.push_back(runs.len());
                    runs.push(Stretch {
                        outer,
                        inner,
                        gate,
                        rampart: None,
                        middle: Vec2::ZERO,
                        step,
                        lanes: vec![lane],
                    });
                }
            }
        }
        let cut = |run: &Stretch, part: usize, parts: usize| {
            let border = |part: usize| run.lanes.len() * part / parts;
            let lanes = run.lanes[border(part)..border(part + 1)].to_vec();
            let high = |&cell: &CellPos| {
                self.index(cell).is_some_and(|it| self.sorts[it] == Sort::Rampart)
            };
            let rampart = run.cells_of(lanes[lanes.len() / 2]).find(high);
            Stretch { middle: run.middle_of(&lanes), lanes, rampart, ..*run }
        };
        let parts = |run: &Stretch| run.lanes.len().div_ceil(Stretch::WIDTH);
        runs.iter()
            .flat_map(|run| (0..parts(run)).map(move |part| cut(run, part, parts(run))))
            .collect()
    }

    /// Fills in each zone's spots: the roomiest places first, and none near another.
    fn find_spots(&self, zones: &mut [Zone], id: impl Fn(Piece) -> ZoneId) {
        let (field, mut places) = (zones.len() - 1, Vec::new());
        for index in (0..self.sorts.len()).filter(|&it| self.sorts[it] == Sort::Ground) {
            let (cell, piece) = (self.cell(index), self.pieces[index]);
            if piece != FIELD && (cell.x | cell.y) & 1 == 0 && usize::from(id(piece).0) != field {
                let is = |dx, dy| {
                    self.index(cell.offset(dx, dy)).is_some_and(|it| self.pieces[it] == piece)
                };
                let fits = |&n: &i32| {
                    [(n, 0), (0, n), (n, n), (n, -n)].iter().all(|&(x, y)| is(x, y) && is(-x, -y))
                };
                places.push(((1..=7).take_while(fits).count(), id(piece), cell.centre()));
            }
        }
        places.sort_by_key(|it| std::cmp::Reverse(it.0));
        for (room, zone, at) in places {
            let spots = &mut zones[usize::from(zone.0)].spots;
            if spots.is_empty() || (room >= 4 && spots.iter().all(|it| !it.within(at, fx(11)))) {
                spots.push(at);
            }
        }
    }

    fn finish(mut self, order: &[(Piece, u8)], lanes: &[Crossing]) -> Zones {
        let ids: BTreeMap<_, _> =
            order.iter().zip(0..).map(|(it, id)| (it.0, ZoneId(id))).collect();
        let field = ids[&FIELD];
        let id =
            |piece: Piece| if piece == FIELD { field } else { *ids.get(&piece).unwrap_or(&field) };
        let stretches = self.stretches(lanes, id);
        let mut zones: Vec<_> =
            order.iter().map(|it| Zone { number: it.1, ..Zone::default() }).collect();
        self.find_spots(&mut zones, id);
        for (zone, own) in zones.iter_mut().zip((0..).map(ZoneId)) {
            let walls = || stretches.iter().filter(|it| it.outer == own || it.inner == own);
            let neighbours: BTreeSet<_> = walls().map(|it| it.beyond(own)).collect();
            let mean = Vec2::mean(zone.spots.iter().copied()).unwrap_or_default();
            let middle = zone.spots.iter().copied().min_by_key(|&it| (it - mean).norm());
            let gate = walls().max_by_key(|it| it.gate).map(|it| it.before(own, fx(8)));
            zone.middle = middle.or(gate).unwrap_or_default();
            zone.neighbours = neighbours.into_iter().collect();
        }

        let shore = |survey: &Self| {
            let edge = |&it: &usize| {
                survey.pieces[it] != NONE
                    && [it - 1, it + 1, it - survey.width, it + survey.width]
                        .iter()
                        .any(|&next| survey.pieces[next] == NONE)
            };
            (0..survey.sorts.len()).filter(edge).collect()
        };
        let cells = self.flood(shore(&self), |sort| sort == Sort::Rampart);
        self.flood(cells, |sort| sort != Sort::Barrier);
        let inside = (0..self.sorts.len()).filter(|&it| id(self.pieces[it]) != field);
        let (low, high) = inside.map(|it| self.cell(it)).fold(
            (self.cell(self.sorts.len() - 1), self.corner),
            |(low, high), CellPos { x, y }| {
                (
                    CellPos::new(low.x.min(x), low.y.min(y)),
                    CellPos::new(high.x.max(x), high.y.max(y)),
                )
            },
        );
        let cells = low.through(high);
        let cells =
            cells.map(|it| self.index(it).map_or(field, |it| id(self.pieces[it]))).collect();
        Zones { corner: low, width: high.x - low.x + 1, cells, zones, stretches }
    }
}
