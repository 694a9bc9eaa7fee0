//! The command line. Results go to standard output, and progress and errors to standard error.

mod balance;
mod bench;
mod design;
mod headless;
mod log;
mod map;
#[cfg(feature = "webrtc")]
mod net;
mod options;
mod paths;
mod play;
mod scenario;
mod script;
mod tournament;

use clap::{Parser, Subcommand};
use serde::Serialize;
use std::io::Write;
use std::process::ExitCode;

/// Any error; it is shown to the user as it is.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A command's result.
type Done = Result<(), Failure>;

/// A real-time strategy game. With no command, opens the menu.
#[derive(Parser)]
#[command(name = "redlamp", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Open the window straight into a match
    Play(options::MatchOptions),
    /// Open each screen in the window, and save a picture of it
    Screenshots {
        /// The folder for the pictures
        dir: std::path::PathBuf,
    },
    /// Play a match with no window, at full speed
    Match(headless::Match),
    /// Host a match for another player, and print the invite
    #[cfg(feature = "webrtc")]
    Host(net::Host),
    /// Join a hosted match, or take your seat in it back
    #[cfg(feature = "webrtc")]
    Join(net::Join),
    /// Have computer players meet in pairs, on every core
    Tournament(tournament::Tournament),
    /// Play a scenario file, and check what it says must hold
    Scenario(scenario::Play),
    /// Work out a robot's figures
    Design(design::WorkOut),
    /// Have designs and armies meet at equal cost, and search for one that beats them all
    Balance(balance::Balance),
    /// Measure speed and movement
    Bench(bench::Bench),
    /// Check, convert and draw maps
    #[command(subcommand)]
    Map(map::MapCommand),
    /// Check and run programs in the robot language
    #[command(subcommand)]
    Script(script::ScriptCommand),
}

/// How results are printed.
#[derive(Clone, Copy)]
struct Output {
    json: bool,
}

impl Output {
    /// Prints a result: as JSON if that was asked for, and otherwise as people read it.
    fn print(self, result: &(impl Serialize + std::fmt::Display)) -> Done {
        let text = if self.json { serde_json::to_string(result)? } else { result.to_string() };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    match run(cli.command, Output { json: cli.json }) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("redlamp: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Option<Command>, output: Output) -> Done {
    match command {
        Some(Command::Match(command)) => command.run(output),
        #[cfg(feature = "webrtc")]
        Some(Command::Host(command)) => command.run(output),
        #[cfg(feature = "webrtc")]
        Some(Command::Join(command)) => command.run(output),
        Some(Command::Tournament(command)) => command.run(output),
        Some(Command::Scenario(command)) => command.run(output),
        Some(Command::Design(command)) => command.run(output),
        Some(Command::Balance(command)) => command.run(output),
        Some(Command::Bench(command)) => command.run(output),
        Some(Command::Map(command)) => map::run(command, output),
        Some(Command::Script(command)) => script::run(command, output),
        Some(Command::Play(options)) => play::open(play::Opening::Play(options)),
        Some(Command::Screenshots { dir }) => play::open(play::Opening::Screenshots(dir)),
        None => play::open(play::Opening::Menu),
    }
}
