//! `redlamp map paths`: runs a Moving AI scenario file through the game's pathfinder, and times it.

use crate::codec::text::{self, FileError};
use crate::map::{Cell, CellPos, Ground, Map};
use crate::math::{Fx, Vec2};
use crate::path::{Ending, Nav, Request, Search};
use crate::rules::{CellKindId, Team};
use cpu_time::ThreadTime;
use serde::Serialize;
use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

/// The largest scenario file, in MiB: some 250,000 queries.
const FILE_LIMIT: u64 = 16;

/// How many cells are walled up, one at a time, to time repair.
const REPAIRS: usize = 200;

/// The last seven columns of a query. A bucket and the map's name, which may hold spaces, come
/// before them.
const COLUMNS: [&str; 7] =
    ["map width", "map height", "start x", "start y", "goal x", "goal y", "optimal length"];

/// A line of a scenario file.
struct Query {
    from: CellPos,
    to: CellPos,
    /// The length of the shortest walk in eight directions.
    optimum: f64,
}

impl Query {
    fn parse(line: &str, map: &Map) -> Result<Self, String> {
        let fields: Vec<&str> = line.split_whitespace().collect();
        let Some(([_, _, ..], last)) = fields.split_last_chunk::<7>() else {
            return Err(format!(
                "expected 9 columns between tabs or spaces (bucket, map, {}), but found {}",
                COLUMNS.join(", "),
                fields.len()
            ));
        };
        let wrong = |n: usize, wanted| format!("{} `{}` is not {wanted}", COLUMNS[n], last[n]);
        let whole = |n: usize| last[n].parse::<i32>().map_err(|_| wrong(n, "a whole number"));
        let (width, height) = (whole(0)?, whole(1)?);
        if (width, height) != (map.width(), map.height()) {
            return Err(format!(
                "the query is for a map of {width} x {height} cells, but this one is {} x {}",
                map.width(),
                map.height()
            ));
        }
        let cell = |name, n| match CellPos::new(whole(n)?, whole(n + 1)?) {
            cell if map.contains(cell) => Ok(cell),
            CellPos { x, y } => Err(format!("the {name} ({x}, {y}) is off the map")),
        };
        let optimum = last[6].parse().ok().filter(|length: &f64| (0.0..1e12).contains(length));
        let optimum = optimum.ok_or_else(|| wrong(6, "a length such as 12.5"))?;
        Ok(Self { from: cell("start", 2)?, to: cell("goal", 4)?, optimum })
    }

    /// The start and every waypoint, if one soldier can walk all the way.
    fn solve(&self, nav: &mut Nav, map: &Map) -> Option<Vec<Vec2>> {
        let (mut path, to, team) = (vec![self.from.centre()], self.to.centre(), Team::default());
        Ground::new(map, team).is_open(self.from).then_some(())?;
        loop {
            let from = *path.last()?;
            let mut search = Search::new(Request {
                from,
                to,
                width: Fx::ZERO,
                climbs: true,
                hull: None,
                team,
                influences: Vec::new(),
            });
            let mut work = u32::MAX;
            let route = search.advance(nav, map, &mut work)?;
            let circling = route.waypoints.last().is_some_and(|end| path.contains(end));
            path.extend(route.waypoints);
            match route.ending {
                Ending::Goal => return Some(path),
                Ending::Stage if !circling => {}
                _ => return None,
            }
        }
    }
}

fn read(file: &Path, map: &Map) -> Result<Vec<Query>, FileError> {
    let (text, mut queries) = (text::read(file, FILE_LIMIT)?, Vec::new());
    let lines = text.lines().flat_map(|line| line.split('\r'));
    for (line, number) in lines.map(str::trim).zip(1..) {
        let fault = |cause| FileError::at(file.display(), number, cause);
        match line.to_ascii_lowercase().strip_prefix("version").map(str::trim) {
            Some(version) if version.parse() == Ok(1.0) => {}
            Some(version) => return Err(fault(format!("version `{version}` is not version 1"))),
            None if line.is_empty() || line.starts_with('#') => {}
            None => queries.push(Query::parse(line, map).map_err(fault)?),
        }
    }
    if queries.is_empty() {
        return Err(FileError::new(file.display(), "holds no queries"));
    }
    Ok(queries)
}

/// What a scenario gave. Times are CPU time.
#[derive(Serialize)]
pub(super) struct Report {
    queries: usize,
    solved: usize,
    /// The length of the solved queries' paths over their optimum on the grid.
    length_ratio: Option<f64>,
    /// To work out the navigation data for one soldier.
    prepare_ms: f64,
    mean_us: f64,
    /// To mend that data after one cell changes; null on a map too large to prepare.
    repair_us: Option<f64>,
    /// The same for the data of every width of squad.
    repair_all_widths_us: Option<f64>,
    paths: Vec<Option<Vec<[f64; 2]>>>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "solved {} of {} queries", self.solved, self.queries)?;
        if let Some(ratio) = self.length_ratio {
            write!(f, ", at {ratio:.4} of the grid optimum")?;
        }
        write!(f, "\n{:.1} ms to prepare, {:.1} µs a query", self.prepare_ms, self.mean_us)?;
        if let (Some(one), Some(all)) = (self.repair_us, self.repair_all_widths_us) {
            write!(f, "\n{one:.0} µs to repair after a cell changes ({all:.0} µs for all widths)")?;
        }
        Ok(())
    }
}

/// What some work gives, and the microseconds of CPU that it takes.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = ThreadTime::now();
    (work(), began.elapsed().as_secs_f64() * 1e6)
}

/// The mean time to `prepare` again after a wall is built where a query starts.
fn repair_us(map: &Map, queries: &[Query], prepare: impl Fn(&mut Nav, &Map)) -> f64 {
    let sample = queries.iter().step_by(queries.len().div_ceil(REPAIRS));
    let cells: BTreeSet<CellPos> = sample.map(|query| query.from).collect();
    let mut nav = Nav::default();
    let times = cells.iter().map(|&at| {
        prepare(&mut nav, map);
        let mut walled = map.clone();
        walled.change(at, |cell| *cell = Cell::of(CellKindId::STONE_WALL));
        timed(|| prepare(&mut nav, &walled)).1
    });
    times.sum::<f64>() / cells.len() as f64
}

/// Runs the scenario in a file.
pub(super) fn run(map: &Map, scenario: &Path) -> Result<Report, FileError> {
    let (queries, mut nav) = (read(scenario, map)?, Nav::default());
    let (prepared, prepare_us) = timed(|| nav.prepare_for(map, Fx::ZERO));
    let (paths, total_us): (Vec<_>, _) =
        timed(|| queries.iter().map(|query| query.solve(&mut nav, map)).collect());
    drop(nav);

    let (mut length, mut optimum) = (0.0, 0.0);
    for (path, query) in paths.iter().zip(&queries) {
        if let Some(path) = path {
            length +=
                path.windows(2).map(|leg| leg[0].distance(leg[1]).to_num::<f64>()).sum::<f64>();
            optimum += query.optimum;
        }
    }
    let metres = |path: &Vec<Vec2>| path.iter().map(|at| [at.x.to_num(), at.y.to_num()]).collect();
    let for_one = |nav: &mut Nav, map: &Map| _ = nav.prepare_for(map, Fx::ZERO);
    Ok(Report {
        queries: queries.len(),
        solved: paths.iter().flatten().count(),
        length_ratio: (optimum > 0.0).then(|| length / optimum),
        prepare_ms: prepare_us / 1e3,
        mean_us: total_us / queries.len() as f64,
        repair_us: prepared.then(|| repair_us(map, &queries, for_one)),
        repair_all_widths_us: prepared.then(|| repair_us(map, &queries, Nav::prepare)),
        paths: paths.iter().map(|path| path.as_ref().map(metres)).collect(),
    })
}
