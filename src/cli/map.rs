//! `redlamp map`: checks, converts and draws maps.

use super::{Done, Output};
use crate::codec::text;
use crate::map::{Passable, Sector};
use crate::rules::Rulebook;
use clap::{Args, Subcommand};
use serde::Serialize;
use std::fmt;
use std::path::PathBuf;

/// What to do with a map.
#[derive(Subcommand)]
pub(super) enum MapCommand {
    /// List what keeps a map from being played; exits with 1 if there is anything
    Check(Source),
    /// Convert a map, such as a Moving AI `.map` file, into a `.sector` file
    Import {
        #[command(flatten)]
        source: Source,
        /// The file to write
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
    /// Draw a picture of a map, with no display
    Render {
        #[command(flatten)]
        source: Source,
        /// The file to write
        #[arg(short, long, value_name = "PNG")]
        output: PathBuf,
        /// The picture's longer side [default: whole pixels to a cell, or 1024 for a huge sector]
        #[arg(long, value_parser = clap::value_parser!(u32).range(16..=4096))]
        pixels: Option<u32>,
    },
    /// Run a Moving AI scenario file through the game's pathfinder, for one soldier, and time it
    Paths {
        #[command(flatten)]
        source: Source,
        /// The `.scen` file
        #[arg(value_name = "SCEN")]
        scenario: PathBuf,
    },
}

/// Which map.
#[derive(Args)]
pub(super) struct Source {
    /// A shipped map's name, a file, or sector:NUMBER[:REGION]
    map: String,
    /// The side of a generated sector, from 128 to 65535 [default: 512 to 1024, by the seats]
    #[arg(long, value_name = "CELLS")]
    size: Option<u16>,
    /// The starts of a generated sector
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(2..=8))]
    seats: u8,
    /// The rulebook that gives the kinds of cell: standard, classic or a file
    #[arg(long, default_value = "standard")]
    rules: String,
}

impl Source {
    fn open(&self) -> Result<Sector, text::FileError> {
        let rules = Rulebook::open(&self.rules)?;
        Sector::open(&self.map, self.size, self.seats, &rules)
    }
}

/// What `map check` found.
#[derive(Serialize)]
struct Checked {
    name: String,
    width: i32,
    height: i32,
    starts: usize,
    /// Null when there are too many cells to count.
    passable: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    passable_estimate: Option<u64>,
    problems: Vec<String>,
}

impl Checked {
    fn new(sector: &Sector) -> Self {
        let (passable, passable_estimate) = match sector.map.passable() {
            Passable::Counted(cells) => (Some(cells), None),
            Passable::Estimated(cells) => (None, Some(cells)),
        };
        Self {
            name: sector.name.clone(),
            width: sector.map.width(),
            height: sector.map.height(),
            starts: sector.starts.len(),
            passable,
            passable_estimate,
            problems: sector.problems().iter().map(ToString::to_string).collect(),
        }
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, width, height, starts, .. } = self;
        write!(f, "{name}: {width} x {height} cells, {starts} starts, ")?;
        if let Some(cells) = self.passable {
            write!(f, "{cells} cells passable")?;
        }
        if let Some(cells) = self.passable_estimate {
            let percent = 100.0 * cells as f64 / f64::from(*width) / f64::from(*height);
            write!(f, "about {percent:.0}% passable (estimated from a sample)")?;
        }
        if self.problems.is_empty() {
            return write!(f, "\nno problems");
        }
        self.problems.iter().try_for_each(|problem| write!(f, "\nproblem: {problem}"))
    }
}

/// A file that was written: a map in cells, or a picture in pixels.
#[derive(Serialize)]
struct Written {
    file: String,
    width: u32,
    height: u32,
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wrote {} ({} x {})", self.file, self.width, self.height)
    }
}

/// Runs a `map` command.
pub(super) fn run(command: MapCommand, out: Output) -> Done {
    let write = |file: PathBuf, width, height, bytes: &[u8]| {
        text::write(&file, bytes)?;
        out.print(&Written { file: file.display().to_string(), width, height })
    };
    match command {
        MapCommand::Check(source) => {
            let checked = Checked::new(&source.open()?);
            out.print(&checked)?;
            match &checked.problems[..] {
                [] => Ok(()),
                [first, ..] => Err(format!("{}: cannot be played: {first}", source.map).into()),
            }
        }
        MapCommand::Import { source, output } => {
            let sector = source.open()?;
            for problem in sector.problems() {
                eprintln!("redlamp: warning: {}: {problem}", source.map);
            }
            let (width, height) = (sector.map.width() as u32, sector.map.height() as u32);
            write(output, width, height, sector.to_text().as_bytes())
        }
        MapCommand::Paths { source, scenario } => {
            out.print(&super::paths::run(&source.open()?.map, &scenario)?)
        }
        MapCommand::Render { source, output, pixels } => {
            let sector = source.open()?;
            let cells = sector.map.width().max(sector.map.height()) as u32;
            let usual = if cells > 2048 { 1024 } else { cells * 768u32.div_ceil(cells) };
            let (width, height, rgba) = sector.picture(pixels.unwrap_or(usual));
            let mut bytes = Vec::new();
            let mut encoder = png::Encoder::new(&mut bytes, width, height);
            encoder.set_color(png::ColorType::Rgba);
            encoder.write_header()?.write_image_data(&rgba)?;
            write(output, width, height, &bytes)
        }
    }
}
