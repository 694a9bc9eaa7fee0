//! The `redlamp` program.

fn main() -> std::process::ExitCode {
    // Once glibc has freed a large block it keeps that much spare memory (see mallopt(3)). If it
    // kept none, a rollback would spend a quarter of its time faulting the same pages in again.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(24 << 20)));
    redlamp::cli::main()
}
