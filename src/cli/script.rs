//! `redlamp script`: compiling and running a program with no world.

use super::{Done, Failure, Output};
use crate::codec::text;
use crate::script::{
    self, Exception, Host, Interface, Machine, Program, Reply, Status, Value, Values,
};
use clap::Subcommand;
use serde::Serialize;
use std::fmt;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

#[derive(Subcommand)]
pub enum ScriptCommand {
    /// Compile a program, and report its first mistake
    Check {
        /// The program. It may import files in its own folder and below
        file: PathBuf,
    },
    /// Run a program with no world, tick after tick, to the end
    Run(Run),
}

#[derive(clap::Args)]
pub struct Run {
    /// The program. It may import files in its own folder and below
    file: PathBuf,
    /// What it may spend each tick
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    budget: u32,
    /// The memory it may use, in MiB
    #[arg(long, default_value_t = 64, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..=i64::from(script::cost::MEMORY >> 20)))]
    memory: u32,
    /// Give up after this many ticks [default: as many as spend 4 billion]
    #[arg(long)]
    ticks: Option<u64>,
}

/// What a program may spend in all, unless told otherwise: some seconds of work.
const PATIENCE: u64 = 4_000_000_000;

#[derive(Serialize)]
struct Checked {
    file: String,
    imports: Vec<String>,
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} compiles", self.file)
    }
}

#[derive(Serialize)]
struct Ran {
    value: String,
    cost: u64,
    ticks: u64,
}

impl fmt::Display for Ran {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { value, cost, ticks } = self;
        let gap = if value.is_empty() { "" } else { "\n" };
        write!(f, "{value}{gap}cost {cost} in {ticks} tick{}", if *ticks == 1 { "" } else { "s" })
    }
}

/// A host with no world. What is printed goes to standard error.
struct Console;

impl Host for Console {
    fn call(
        &mut self,
        call: usize,
        arguments: &[Value],
        values: &mut Values,
    ) -> Result<Reply, Exception> {
        ().call(call, arguments, values)
    }

    fn print(&mut self, text: String, _: &str, _: u32) {
        _ = writeln!(std::io::stderr(), "{text}");
    }
}

pub fn run(command: ScriptCommand, output: Output) -> Done {
    match command {
        ScriptCommand::Check { file } => {
            let source = load::<()>(&file)?.source().clone();
            output.print(&Checked {
                file: source.name.clone(),
                imports: source.imports.keys().cloned().collect(),
            })
        }
        ScriptCommand::Run(run) => output.print(&run.run()?),
    }
}

/// Compiles a file, with imports from its folder.
pub fn load<I: Interface>(file: &Path) -> Result<Program<I>, Failure> {
    let folder =
        file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    Ok(Program::compile(&file.display().to_string(), &text::read(file, 1)?, |name| {
        import(folder, name)
    })?)
}

fn import(folder: &Path, name: &str) -> Result<String, String> {
    const OUTSIDE: &str = "a program may import only from its own folder and below";
    if !Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    {
        return Err(OUTSIDE.into());
    }
    let path = folder.join(format!("{}.rhai", name.strip_suffix(".rhai").unwrap_or(name)));
    // A link could lead out of the folder too.
    let real =
        |path: &Path| path.canonicalize().map_err(|error| format!("{}: {error}", path.display()));
    if !real(&path)?.starts_with(real(folder)?) {
        return Err(OUTSIDE.into());
    }
    text::read(&path, 1).map_err(|error| error.to_string())
}

impl Run {
    fn run(self) -> Result<Ran, Failure> {
        let program = load::<()>(&self.file)?;
        let mut machine = Machine::new(&program, self.memory << 20);
        let last = self.ticks.unwrap_or(PATIENCE / u64::from(self.budget.max(100)));
        let mut ticks = 0;
        while machine.status() == Status::Ready && ticks < last {
            machine.run(&program, &mut Console, self.budget);
            ticks += 1;
        }
        if let Status::Crashed(error) = machine.status() {
            return Err(format!("{error} ({})", error.kind).into());
        }
        let value = machine.result(&program).ok_or_else(|| {
            format!(
                "{}: still running after {ticks} ticks, with the red lamp lit; --ticks allows more",
                self.file.display()
            )
        })??;
        Ok(Ran {
            value,
            cost: machine.cost(),
            ticks: ticks + machine.debt().div_ceil(self.budget.into()),
        })
    }
}
