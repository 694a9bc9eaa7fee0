//! The `redlamp` program.

fn main() -> std::process::ExitCode {
    redlamp::cli::main()
}
