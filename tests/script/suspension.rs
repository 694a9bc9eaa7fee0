//! Where a program is stopped, saved and restored shows in neither its result nor its cost.

use crate::generator::generate;
use crate::{SMALL, compile, finish, outcome, restored, written};
use redlamp::codec::{checksum, decode, encode};
use redlamp::script::{Machine, Program, Status};

/// Small enough that garbage is collected every few operations.
const TINY: u32 = 16 << 10;

fn check(text: &str, memory: u32) {
    let Ok(program) = compile::<()>(text) else { return };
    let whole = finish(&program, memory, u32::MAX, |_| ());
    for budget in [1, 2, 7, 100] {
        let mut ticks = 0;
        let mut stopped = finish(&program, memory, budget, |machine| {
            ticks += 1;
            // While it only repays debt, there is nothing new to restore.
            if machine.debt() < u64::from(budget) {
                *machine = restored(machine, &program);
            }
        });
        assert_eq!(outcome(&stopped, &program), outcome(&whole, &program), "{budget}: {text}");
        assert_eq!(stopped.cost(), whole.cost(), "{budget}: {text}");
        assert_eq!(
            ticks,
            (stopped.cost() - stopped.debt()).div_ceil(budget.into()),
            "{budget}: {text}"
        );
        stopped.repay(u64::MAX);
        assert_eq!(checksum(&stopped), checksum(&whole), "{budget}: {text}");
    }
}

#[test]
fn written_programs_end_the_same_at_any_budget_when_restored_at_every_stop() {
    written().for_each(|text| check(text, TINY));
}

#[test]
fn generated_programs_end_the_same_at_any_budget_when_restored_at_every_stop() {
    (0..200).for_each(|seed| check(&generate(seed), if seed % 2 == 0 { TINY } else { SMALL }));
}

#[test]
fn collecting_garbage_changes_no_result() {
    for text in (0..600).map(generate) {
        let program = compile::<()>(&text).unwrap();
        let [often, never] = [2 * TINY, 256 << 20]
            .map(|memory| outcome(&finish(&program, memory, 1_000, |_| ()), &program));
        assert!(
            often == never || often.is_err_and(|error| error.message == "Out of memory"),
            "{text}"
        );
    }
}

#[test]
fn a_snapshot_is_untouched_by_what_the_machine_does_next() {
    let program = compile::<()>("let a = []; for i in 0..200 { a.push(#{i: i}); a.sort(|p, q| q.i - p.i); a.truncate(5); } a").unwrap();
    let mut snapshots = Vec::new();
    let last = finish(&program, SMALL, 5_000, |machine| snapshots.push(machine.clone()));
    assert!(snapshots.len() > 5);
    for mut machine in snapshots {
        machine.run(&program, &mut (), u32::MAX);
        assert_eq!(
            (outcome(&machine, &program), machine.cost()),
            (outcome(&last, &program), last.cost())
        );
    }
}

#[test]
fn a_program_travels_as_its_source_and_carries_on_a_machine_from_before() {
    let program =
        compile::<()>("import \"outer\" as o; let n = 0; for i in 0..50 { n += o::twice(i); } n")
            .unwrap();
    let mut machine = Machine::new(&program, SMALL);
    machine.run(&program, &mut (), 100);
    let (sent, mut machine): (Program<()>, Machine) =
        decode(&encode(&(&program, &machine))).unwrap();
    assert_eq!(checksum(&sent), checksum(&program));
    assert_eq!(sent.source().imports.keys().collect::<Vec<_>>(), ["outer", "sums"]);
    machine.run(&sent, &mut (), 10_000);
    assert_eq!(outcome(&machine, &sent).unwrap(), "5225");
}

#[test]
fn a_dear_operation_runs_on_debt_which_later_ticks_repay() {
    let program = compile::<()>("let a = []; a.pad(2000, 0); a.len").unwrap();
    let mut machine = Machine::new(&program, SMALL);
    assert_eq!(machine.run(&program, &mut (), 100), 100);
    let (cost, debt) = (machine.cost(), machine.debt());
    assert!(debt > 1_000 && cost == debt + 100);
    assert_eq!(machine.run(&program, &mut (), 100), 100);
    assert_eq!(
        (machine.status(), machine.cost(), machine.debt()),
        (Status::Ready, cost, debt - 100)
    );
}

#[test]
fn arithmetic_costs_one_and_joining_strings_two() {
    let cost = |text: &str| {
        let program =
            compile(&format!("let a = 7; let b = 1.5; let s = \"ab\"; let r; {text} r")).unwrap();
        finish(&program, SMALL, 1_000, |_| ()).cost()
    };
    for sum in ["a + a", "a - 1", "a * b", "b / 2", "a % 3", "-a", "a < b", "a << 2"] {
        assert_eq!(cost(&format!("r = {sum};")) - cost(""), 1, "{sum}");
    }
    assert_eq!(cost("r = s + s;") - cost(""), 2);
}

#[test]
fn passing_a_list_or_using_it_as_a_queue_does_not_cost_by_its_length() {
    let cost = |len: u32, turns: u32| {
        let text = format!(
            "fn first(list) {{ list[0] }} let a = []; a.pad({len}, 1); for i in 0..{turns} {{ a.push(first(a)); a.shift(); }}"
        );
        finish(&compile(&text).unwrap(), 64 << 20, 10_000, |_| ()).cost()
    };
    let [short, long] = [10, 10_000].map(|len| cost(len, 20_001) - cost(len, 1));
    assert!(long < 2 * short, "{short} {long}");
}

/// Compiling takes nothing from Rhai's hash tables, which differ between engines, in their order.
#[test]
fn compiling_again_gives_the_same_machine_at_every_step() {
    for text in written().filter(|text| text.contains("switch") || text.contains("fn ")) {
        let trace = |_| {
            let mut sums = Vec::new();
            compile::<()>(text)
                .map(|program| finish(&program, SMALL, 5, |machine| sums.push(checksum(machine))))
                .map(|_| sums)
        };
        let [first, second] = [0, 1].map(trace);
        assert_eq!(first, second, "{text}");
    }
}
