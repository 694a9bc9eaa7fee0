//! The robot language: against stock Rhai, under suspension, with a host, and under attack.

mod commands;
mod differential;
mod docs;
mod generator;
mod host;
mod hostile;
mod measure;
mod numbers;
mod refusals;
mod suspension;

use redlamp::codec::{decode, encode};
use redlamp::script::{Error, Interface, Machine, Program, Status};

/// The files that any program here may import.
const MODULES: [(&str, &str); 4] = [
    (
        "sums",
        "export const BASE = 40; let two = 1; two += 1; export two as STEP; fn add(x) { x + global::BASE + hidden() } private fn hidden() { 0 } fn adder(n) { |x| add(x) + n }",
    ),
    (
        "outer",
        "import \"sums\" as sums; export let list = [sums::BASE]; fn twice(x) { sums::add(sums::add(x)) }",
    ),
    ("broken", "fn fail() {\n    1 / 0\n}"),
    ("itself", "import \"itself\";"),
];

/// A robot's share of memory.
const SMALL: u32 = 256 << 10;

fn compile<I: Interface>(text: &str) -> Result<Program<I>, Error> {
    Program::compile("test.rhai", text, |name| {
        let found = MODULES.iter().find(|(module, _)| *module == name);
        found.map(|(_, text)| text.to_string()).ok_or_else(|| "no such file".into())
    })
}

/// A machine as a peer would have it after rejoining.
fn restored<I>(machine: &Machine, program: &Program<I>) -> Machine {
    let copy: Machine = decode(&encode(machine)).unwrap();
    copy.validate(program, u32::MAX).unwrap();
    copy
}

/// Runs to the end, handing the machine to `pause` after every tick.
fn finish(
    program: &Program<()>,
    memory: u32,
    budget: u32,
    mut pause: impl FnMut(&mut Machine),
) -> Machine {
    let mut machine = Machine::new(program, memory);
    while machine.status() == Status::Ready {
        assert!(machine.cost() < 200_000_000, "it does not end");
        machine.run(program, &mut (), budget);
        pause(&mut machine);
    }
    machine
}

fn outcome<I>(machine: &Machine, program: &Program<I>) -> Result<String, Error> {
    match machine.status() {
        Status::Crashed(error) => Err(error.clone()),
        _ => machine.result(program).expect("it has ended"),
    }
}

/// What a program gives, as `print` shows it.
fn run(text: &str) -> Result<String, Error> {
    run_in(SMALL, text)
}

fn run_in(memory: u32, text: &str) -> Result<String, Error> {
    let program = compile(text)?;
    outcome(&finish(&program, memory, 10_000, |_| ()), &program)
}

/// The programs in `cases.txt`, one to a line.
fn written() -> impl Iterator<Item = &'static str> {
    include_str!("cases.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("//"))
}
