//! The benchmarks that time ticks. Times are the CPU time of the whole process.

use super::rounded;
use crate::cli::Failure;
use crate::map::{Cell, Ground, Map, Sector};
use crate::math::{Angle, Vec2, fx};
use crate::rules::{CellKindId, NORMAL_SPEED, People, Rulebook, Team};
use crate::script::Source;
use crate::setup::Scenario;
use crate::sim::{
    Action, Command, Company, Goal, ORDER_SQUAD_LIMIT, Order, Post, Seat, Side, SquadId, World,
    stock_programs, stock_source,
};
use cpu_time::ProcessTime;
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::fmt::Write;
use std::hint::black_box;

/// Ticks played before timing begins, so that the fight is in full swing.
const WARM_UP: u32 = 100;
const TICKS: u32 = 900;

/// The most ticks that a late order makes a peer play again, and so the snapshots that it keeps.
const WINDOW: usize = 8;

/// A unit counts as attacking if it swung or shot within this many ticks: one reload of a bow.
const RECENT: u32 = 50;

/// The milliseconds that some work takes.
pub fn timed<R>(work: impl FnOnce() -> R) -> f64 {
    let start = ProcessTime::now();
    black_box(work());
    start.elapsed().as_secs_f64() * 1e3
}

pub fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

pub fn percentile(times: &[f64], percent: usize) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) * percent / 100]
}

/// The most memory that the process has held, where the system says.
pub fn peak_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(rounded(kib.parse::<f64>().ok()? / 1024.0))
}

/// How many soldiers, robots and buildings there are.
pub fn head_count(world: &World) -> u32 {
    world.view_all().squads().map(|squad| u32::from(squad.alive())).sum()
}

/// The figures that every timed benchmark gives, with its own added.
pub fn figures(units: u32, times: &[f64], own: Value) -> Value {
    let mut all = json!({
        "units": units,
        "ticks": times.len(),
        "cpu_ms_per_tick": rounded(mean(times)),
        "p99_ms": rounded(percentile(times, 99)),
        "peak_mib": peak_mib(),
    });
    own.as_object().into_iter().flatten().for_each(|(name, value)| all[name] = value.clone());
    all
}

/// Blocks of two enemy squads of swordsmen who stand in among each other, each block with a squad
/// of archers behind it. Everyone has so much health that the count holds.
fn melee(units: u32, seed: u64) -> Result<World, Failure> {
    const HARDY: &str =
        "version = 1\nsoldiers.swordsman.health = 100000\nsoldiers.archer.health = 100000";
    let (archers, blocks) = (units * 3 / 10, units.div_ceil(114));
    let share = |total: u32, parts: u32, part: u32| (total + part) / parts;
    let across = blocks.isqrt() | 1;
    let mut text = format!("map {} {}\n", 13 * (blocks / across + 1) + 40, 14 * across + 40);
    for block in 0..blocks {
        let (x, y) = (20 + 13 * (block / across), 20 + 14 * (block % across));
        let [west, east] = [0, 1].map(|side| share(units - archers, 2 * blocks, 2 * block + side));
        writeln!(text, "squad west seat 0 {west} swordsman at {}.3,{y} files 10", x + 3)?;
        writeln!(text, "squad east seat 1 {east} swordsman at {x}.55,{y}.55 facing 180 files 10")?;
        let bows = share(archers, blocks, block);
        writeln!(text, "squad bows seat {} {bows} archer at {},{y}", block % 2, x + 9)?;
    }
    warmed_up(&text, HARDY, seed)
}

/// Files of enemy squads that stand in among each other, of four stock designs: tanks, walkers,
/// missile artillery and helicopters. Their shields are so large that the count holds.
fn firefight(units: u32, seed: u64) -> Result<World, Failure> {
    const HARDY: &str = "version = 1\nrobots.shield.recovery = 100\nrobots.hull_shield = 100";
    const DESIGNS: [&str; 5] = ["warden", "reaper", "warden", "howler", "gunship"];
    let squads = units.div_ceil(10);
    let across = (squads * 2 / 5).isqrt() | 1;
    let mut text = format!("map {} {}\n", 20 * (squads / across + 1) + 60, 46 * across + 60);
    for squad in 0..squads {
        let (x, y) = (40 + 20 * (squad / across), 50 + 46 * (squad % across));
        let (seat, count) = (squad / across % 2, (units + squad) / squads);
        let (design, facing) =
            (DESIGNS[(squad % across + squad / across / 2) as usize % 5], 180 * seat);
        writeln!(
            text,
            "squad all seat {seat} {count} {design} at {},{y} facing {facing} files 5",
            x - 9 * seat
        )?;
    }
    warmed_up(&text, HARDY, seed)
}

fn warmed_up(scenario: &str, rules: &str, seed: u64) -> Result<World, Failure> {
    let rules = Rulebook::parse("the benchmark", rules)?;
    let mut world = Scenario::parse("the benchmark", scenario, &rules, seed)?.world().clone();
    (0..WARM_UP).for_each(|_| drop(world.step(&[])));
    Ok(world)
}

pub fn soldiers(units: u32, seed: u64) -> Result<Value, Failure> {
    Ok(fight(melee(units, seed)?, units))
}

pub fn robots(units: u32, seed: u64) -> Result<Value, Failure> {
    Ok(fight(firefight(units, seed)?, units))
}

/// The robots' battle with no programs, with the stock ones dealt out among the squads, and with
/// one in every robot that only waits.
pub fn programs(units: u32, seed: u64) -> Result<Value, Failure> {
    let bare = firefight(units, seed)?;
    let with = |sources: &[Source]| {
        let squads = bare.view_all().squads().map(|squad| squad.id()).zip(sources.iter().cycle());
        let order = |(id, source): (SquadId, &Source)| {
            (
                id.seat,
                Order::Program {
                    squads: vec![id],
                    source: Some(source.clone().into()),
                    whole: false,
                },
            )
        };
        let mut world = bare.clone();
        world.apply(&squads.map(order).collect::<Vec<_>>());
        (0..WARM_UP).for_each(|_| drop(world.step(&[])));
        fight(world, units)
    };
    let stock: Vec<_> =
        stock_programs().filter_map(|stock| Some(*stock_source(stock.0)?)).collect();
    let asleep = Source {
        name: "asleep".into(),
        text: "fn main() { wait(1000000); }".into(),
        ..Source::default()
    };
    let (none, waiting, mut all) = (with(&[]), with(&[asleep]), with(&stock));
    let over_none =
        |run: &Value, figure: &str| Some(rounded(run[figure].as_f64()? / none[figure].as_f64()?));
    all["tick_over_no_programs"] = json!(over_none(&all, "cpu_ms_per_tick"));
    all["no_programs_ms"] = none["cpu_ms_per_tick"].clone();
    all["waiting"] = json!({
    "tick_over_no_programs": over_none(&waiting, "cpu_ms_per_tick"),
    "snapshot_over_no_programs": over_none(&waiting, "snapshot_ms"),
    });
    for source in &stock {
        let alone = with(std::slice::from_ref(source));
        all["each_alone_over_no_programs"][&source.name] =
            json!(over_none(&alone, "cpu_ms_per_tick"));
    }
    Ok(all)
}

/// Times a battle that is all of soldiers or all of robots.
fn fight(mut world: World, units: u32) -> Value {
    let began = world.tick();
    let (mut ticks, mut snapshots, mut checksums) = (Vec::new(), Vec::new(), Vec::new());
    let (mut kept, mut attacked, mut shares) =
        (VecDeque::new(), vec![0; units as usize], Vec::new());
    for tick in 1..=TICKS {
        ticks.push(timed(|| world.step(&[])));
        snapshots.push(timed(|| keep(&mut kept, &world)));
        if tick.is_multiple_of(NORMAL_SPEED) {
            checksums.push(timed(|| world.checksum()));
        }
        // An attack lasts longer than this, so none is missed.
        if tick.is_multiple_of(5) {
            let all = world.view_all().squads().flat_map(|squad| squad.soldiers());
            for soldier in
                all.filter(|soldier| matches!(soldier.action, Action::Swing | Action::Shoot))
            {
                attacked[soldier.index as usize] = tick;
            }
            for robot in world.view_all().squads().flat_map(|squad| squad.robots()) {
                attacked[robot.index as usize] =
                    robot.fired.map_or(0, |fired| fired.saturating_sub(began));
            }
        }
        if tick.is_multiple_of(RECENT) {
            shares.push(
                attacked.iter().filter(|&&at| at + RECENT > tick).count() as f64 / f64::from(units),
            );
        }
    }
    let overhead =
        (snapshots.iter().sum::<f64>() + checksums.iter().sum::<f64>()) / ticks.iter().sum::<f64>();
    let own = json!({
        "attacking": rounded(mean(&shares)),
        "snapshot_ms": rounded(mean(&snapshots)),
        "checksum_ms": rounded(mean(&checksums)),
        "snapshots_and_checksums_add": rounded(overhead),
    });
    figures(head_count(&world), &ticks, own)
}

/// Takes a snapshot, and lets the oldest go.
fn keep(kept: &mut VecDeque<World>, world: &World) {
    kept.truncate(WINDOW);
    kept.push_front(world.clone());
}

pub fn rollback(units: u32, seed: u64) -> Result<Value, Failure> {
    let (mut confirmed, mut kept, mut times) = (melee(units, seed)?, VecDeque::new(), Vec::new());
    for _ in 0..TICKS / WINDOW as u32 {
        times.push(timed(|| {
            let mut world = confirmed.clone();
            for _ in 0..WINDOW {
                world.step(&[]);
                keep(&mut kept, &world);
            }
        }));
        confirmed = kept[0].clone();
    }
    Ok(figures(head_count(&confirmed), &times, json!({})))
}

/// An army is drawn up at one start of a generated sector, and sent to the other; and the same on
/// an empty plain, where ordinary ticks are cheapest and so the order stands out most.
pub fn orders(units: u32, seed: u64) -> Result<Value, Failure> {
    let rules = Rulebook::standard();
    let sector = Sector::generate(seed, 1024, 2, &rules)?;
    let map = Map::drawn(1024, 1024, rules.cells.clone(), |_| Cell::of(CellKindId::GRASS));
    let mut figures = order_army(&sector, 8, units, seed)?;
    figures["plain"] = order_army(&Sector { map, ..sector }, 14, units, seed)?;
    Ok(figures)
}

/// Squads stand `depth` metres behind each other.
fn order_army(sector: &Sector, depth: i32, units: u32, seed: u64) -> Result<Value, Failure> {
    let (rules, seat) = (Rulebook::standard(), Seat(0));
    let (from, to) = (sector.starts[0].at.centre(), sector.starts[1].at.centre());
    let side = Side::new(Team(0), People::default(), sector.starts[0], fx(100), u32::MAX);
    let mut world = World::new(sector, rules.clone(), vec![side], seed, u32::MAX);
    let swordsmen =
        Company::usual(rules.soldiers.named("swordsman").ok_or("no swordsmen")?, &rules);
    let count = units.div_ceil(swordsmen.count.into()) as usize;
    let spots = (-40..=40).flat_map(|y| (-40..=40).map(move |x| Vec2::metres(depth * x, 14 * y)));
    let mut spots: Vec<_> = spots.collect();
    spots.sort_by_key(|spot| spot.norm());
    // They face across the way that they will be sent, so every squad has to form anew.
    let facing = Angle::of(to - from) + Angle::QUARTER;
    let mut ground = Ground::new(&sector.map, Team(0));
    let corners =
        [(1, 6), (1, -6), (-4, 6), (-4, -6)].map(|(x, y)| Vec2::metres(x, y).turned(facing));
    let open = spots.iter().map(|spot| from + spot.turned(facing));
    let open =
        open.filter(|&at| corners.iter().all(|&corner| ground.is_clear(at - corner, at + corner)));
    let enlist = |at| world.enlist(seat, &[swordsmen], Post { at, facing, files: 0 });
    let squads = open.take(count).map(enlist).collect::<Result<Vec<_>, _>>()?;
    world.step(&[(seat, Order::Ready)]);
    world.warm_caches();
    (0..WARM_UP).for_each(|_| drop(world.step(&[])));

    let (before, command) = (world.clone(), Command::Move(Goal::Point(to)));
    let order =
        |squads: &[_]| (seat, Order::Command { squads: squads.to_vec(), command, queue: false });
    let orders: Vec<_> = squads.chunks(ORDER_SQUAD_LIMIT).map(order).collect();
    let mut times = vec![timed(|| world.step(&orders))];
    let pairs = before.view_all().squads().zip(world.view_all().squads());
    let started = pairs
        .filter(|(was, is)| was.soldiers().zip(is.soldiers()).any(|(a, b)| a.at != b.at))
        .count();
    times.extend((1..TICKS).map(|_| timed(|| world.step(&[]))));
    let own = json!({
        "squads": squads.len(),
        "started_next_tick": started,
        "order_tick_ms": rounded(times[0]),
        "median_ms": rounded(percentile(&times, 50)),
        "worst_ms": rounded(percentile(&times, 100)),
    });
    Ok(figures(head_count(&world), &times, own))
}
