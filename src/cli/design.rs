//! `redlamp design`: works out a robot's figures.

use super::{Done, Output};
use crate::codec::text::FileError;
use crate::rules::design::Entry;
use crate::rules::{Design, Model, Rulebook};
use clap::Args;
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::fmt;
use std::path::PathBuf;

/// The command's arguments.
#[derive(Args)]
pub struct WorkOut {
    /// A design file, or the name of a stock design
    #[arg(value_name = "FILE|NAME")]
    design: PathBuf,
    /// The rulebook
    #[arg(long, value_name = "standard|classic|FILE", default_value = "standard")]
    rules: String,
    /// Print the design as a file, to start another from
    #[arg(long, conflicts_with = "json")]
    toml: bool,
}

/// A design with its figures.
struct Sheet {
    design: Design,
    entries: Vec<Entry>,
    as_file: bool,
}

impl WorkOut {
    fn open(&self, rules: &Rulebook) -> Result<Model, FileError> {
        let name = self.design.to_string_lossy();
        if self.design.is_file() || name.contains(['.', '/', '\\']) {
            return Model::open(&self.design, rules);
        }
        let Some(stock) = Design::named(name.trim()) else {
            let names: Vec<_> = Design::stock().iter().map(|design| &*design.name).collect();
            let cause = format!("is neither a file nor a stock design ({})", names.join(", "));
            return Err(FileError::new(name, cause));
        };
        Model::new(stock.clone(), rules).map_err(|flaw| {
            FileError::new(name, format!("cannot be built under `{}`: {flaw}", self.rules))
        })
    }

    /// Prints the figures, or says why the design cannot be built.
    pub fn run(self, output: Output) -> Done {
        let rules = Rulebook::open(&self.rules)?;
        let Model { design, figures } = self.open(&rules)?;
        output.print(&Sheet { design, entries: figures.sheet(&rules), as_file: self.toml })
    }
}

impl Serialize for Sheet {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (mut object, design) = (to.serialize_map(None)?, &self.design);
        object.serialize_entry("name", &design.name)?;
        object.serialize_entry("hull", design.hull.kind.name())?;
        object.serialize_entry("cannon_barrels", &design.cannon.map_or(0, |c| c.barrels))?;
        object.serialize_entry("missile_rails", &design.missiles.map_or(0, |m| m.rails))?;
        for entry in &self.entries {
            let number = entry.value.map(|value| (value.to_num::<f64>() * 1e6).round() / 1e6);
            object.serialize_entry(entry.key, &number)?;
        }
        object.end()
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let design = &self.design;
        if self.as_file {
            return f.write_str(design.to_toml().trim_end());
        }
        writeln!(f, "{}: {}", design.name, design.summary())?;
        if !design.about.is_empty() {
            writeln!(f, "{}", design.about)?;
        }
        let mut present = self.entries.iter().filter(|entry| !entry.is_absent());
        present.try_for_each(|entry| write!(f, "\n{:<22}{}", entry.title, entry.written()))
    }
}
