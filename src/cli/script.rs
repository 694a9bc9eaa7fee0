//! `redlamp script`: compiling and running a program with no world.

use super::{Done, Failure, Output};
use crate::ai::{BotApi, shipped_bots};
use crate::script::{
    self, Exception, Host, Interface, Machine, Plain, Program, Reply, Status, Value, Values,
};
use crate::setup::{ProgramError, open_bot, open_program};
use crate::sim::{Api, stock_programs, text_named};
use clap::Subcommand;
use serde::Serialize;
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Subcommand)]
pub enum ScriptCommand {
    /// Compile a program or a bot, and report its first mistake
    Check {
        /// The program. It may import files in its own folder and below
        file: PathBuf,
        /// It is a bot [default: whichever it compiles as]
        #[arg(long)]
        bot: bool,
    },
    /// Run a program with no world, tick after tick, to the end
    Run(Run),
    /// Print a stock program, to start your own from; with no name, list them
    Stock {
        /// Which
        name: Option<String>,
        /// The shipped bots instead
        #[arg(long)]
        bot: bool,
    },
    /// Print the system calls and handlers, with their costs, in Markdown
    Reference {
        /// Those of a bot
        #[arg(long)]
        bot: bool,
    },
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
    bot: bool,
    /// The programs and designs that a bot brings.
    brings: Vec<String>,
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} compiles{}", self.file, if self.bot { " as a bot" } else { "" })
    }
}

#[derive(Serialize)]
struct Text {
    text: String,
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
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
        _: &mut Values,
    ) -> Result<Reply, Exception> {
        if !Api::waits(call) {
            let name = Api::CALLS[call].name;
            return Err(Exception::new(
                "ErrorNoWorld",
                format!(
                    "`{name}` needs a world: try the program with `redlamp scenario --program`"
                ),
            ));
        }
        let ticks = arguments.first().map_or(Ok(1), |ticks| ticks.int())?;
        Ok(Reply::Block(ticks.clamp(1, u32::MAX.into()) as u64))
    }

    fn print(&mut self, text: String, _: &str, _: u32) {
        _ = writeln!(std::io::stderr(), "{text}");
    }
}

pub fn run(command: ScriptCommand, output: Output) -> Done {
    match command {
        ScriptCommand::Check { file, bot } => output.print(&check(&file, bot)?),
        ScriptCommand::Stock { name, bot } => {
            let all: Vec<_> =
                if bot { shipped_bots().collect() } else { stock_programs().collect() };
            let names: Vec<_> = all.iter().map(|stock| stock.0).collect();
            let text = match name {
                Some(name) => text_named(all, &name)
                    .ok_or_else(|| format!("`{name}` is not one of {}", names.join(", ")))?
                    .trim_end()
                    .into(),
                None => names.join("\n"),
            };
            output.print(&Text { text })
        }
        ScriptCommand::Reference { bot } => {
            output.print(&Text { text: if bot { BotApi::reference() } else { Api::reference() } })
        }
        ScriptCommand::Run(run) => output.print(&run.run()?),
    }
}

fn load(file: &Path) -> Result<Program<Api>, ProgramError> {
    open_program(file, &file.display().to_string())
}

/// A file that is neither a program nor a bot is taken for the one that it gets further as.
fn check(file: &Path, is_bot: bool) -> Result<Checked, ProgramError> {
    let checked = |source: &script::Source| Checked {
        file: source.name.clone(),
        imports: source.imports.keys().cloned().collect(),
        bot: false,
        brings: Vec::new(),
    };
    let as_bot = || {
        let bot = open_bot(file)?;
        let brings = bot.brings().map(String::from).collect();
        Ok(Checked { bot: true, brings, ..checked(bot.source()) })
    };
    let reached = |fault: &ProgramError| match fault {
        ProgramError::Source(fault) if Path::new(&fault.file) == file => (fault.line, fault.column),
        _ => (u32::MAX, 0),
    };
    match load(file) {
        _ if is_bot => as_bot(),
        Ok(program) => Ok(checked(program.source())),
        Err(first) => as_bot().map_err(|second| std::cmp::max_by_key(second, first, reached)),
    }
}

impl Run {
    fn run(self) -> Result<Ran, Failure> {
        let program = load(&self.file)?;
        let mut machine = Machine::new(&program, self.memory << 20);
        let last = self.ticks.unwrap_or(PATIENCE / u64::from(self.budget.max(100)));
        let (mut ticks, mut waited) = (0, 0);
        while machine.status() == Status::Ready && ticks < last {
            machine.run(&program, &mut Console, self.budget);
            ticks += 1;
            if let Status::Blocked(task, wait) = machine.status() {
                machine.repay((wait - 1) * u64::from(self.budget));
                machine.resume(&program, task, Ok(Plain::Unit));
                waited += wait - 1;
            }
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
            ticks: ticks + waited + machine.debt().div_ceil(self.budget.into()),
        })
    }
}
