//! Maps from the outside: the grid, the generator, the files, the shipped maps and the commands.

mod commands;
mod deposits;
mod files;
mod generator;
mod import;
mod journeys;
mod shipped;
mod terrain;

use redlamp::codec::text::FileError;
use redlamp::map::{CellPos, Ground, Map, Sector};
use redlamp::math::fx;
use redlamp::rules::{Rulebook, Team};

fn parse(text: &str) -> Result<Sector, FileError> {
    Sector::parse("test.sector", text, &Rulebook::standard())
}

fn generate(number: u64, size: u16, seats: u8) -> Sector {
    Sector::generate(number, size, seats, &Rulebook::standard()).unwrap()
}

/// A sector from rows of the rulebook's symbols, and lines to follow them.
fn drawn(rows: &[&str], more: &str) -> Sector {
    let (width, height, rows) = (rows[0].len(), rows.len(), rows.join("\n"));
    parse(&format!("redlamp sector 1\nsize {width} x {height}\ncells\n{rows}\n{more}\nend"))
        .unwrap()
}

fn cells(map: &Map) -> impl Iterator<Item = CellPos> + use<> {
    let width = map.width();
    (0..width * map.height()).map(move |n| CellPos::new(n % width, n / width))
}

/// The cells whose middles are within `radius` of a cell's.
fn disc(middle: CellPos, radius: i32) -> impl Iterator<Item = CellPos> {
    let square = (-radius..=radius).flat_map(move |y| (-radius..=radius).map(move |x| (x, y)));
    square
        .filter(move |(x, y)| x * x + y * y <= radius * radius)
        .map(move |(x, y)| middle.offset(x, y))
}

/// Whether nothing blocks or slows within `radius` of a cell.
fn is_clear_round(map: &Map, middle: CellPos, radius: i32) -> bool {
    let mut ground = Ground::new(map, Team(0));
    disc(middle, radius).all(|at| ground.passability(at) >= fx(1))
}

fn assert_point_symmetric(Sector { name, map, starts, .. }: &Sector) {
    let mirror = |at: CellPos| CellPos::new(map.width() - 1 - at.x, map.height() - 1 - at.y);
    assert_eq!(cells(map).find(|&at| map.cell(at) != map.cell(mirror(at))), None, "{name}");
    assert_eq!(starts[1].at, mirror(starts[0].at), "{name}");
    assert_eq!(starts[1].facing.unit(), -starts[0].facing.unit(), "{name}");
}

/// Whether a square block `2 * half + 1` cells wide can slide from one cell to another, straying
/// no more than `margin` outside the box round them.
fn slides(map: &Map, from: CellPos, to: CellPos, half: i32, margin: i32) -> bool {
    let corner = CellPos::new(from.x.min(to.x) - margin, from.y.min(to.y) - margin);
    let [width, height] = [from.x - to.x, from.y - to.y].map(|span| span.abs() + 2 * margin + 1);
    let (mut ground, mut seen) =
        (Ground::new(map, Team(0)), vec![false; (width * height) as usize]);
    let mut front = std::collections::BinaryHeap::from([(0, from)]);
    while let Some((_, at)) = front.pop() {
        if at == to {
            return true;
        }
        for (dx, dy) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            let next = at.offset(dx, dy);
            let (x, y) = (next.x - corner.x, next.y - corner.y);
            let mut leading_edge =
                (-half..=half).map(|n| next.offset(dx * half + dy * n, dy * half + dx * n));
            if (0..width).contains(&x)
                && (0..height).contains(&y)
                && !seen[(y * width + x) as usize]
                && leading_edge.all(|cell| ground.is_open(cell))
            {
                seen[(y * width + x) as usize] = true;
                front.push((-(to.centre() - next.centre()).norm(), next));
            }
        }
    }
    false
}
