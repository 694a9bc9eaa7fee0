//! A program in a pretend robot: system calls, blocking, handlers, messages and memory.

use crate::{SMALL, compile, restored};
use redlamp::script::*;
use std::collections::VecDeque;

const fn call(name: &'static str, parameters: &'static [&'static str], cost: u32) -> SystemCall {
    SystemCall { name, parameters, cost, doc: "Pretends." }
}

#[derive(Default)]
pub struct Robot {
    shield: i32,
    foe: Option<i32>,
    events: VecDeque<(usize, Plain)>,
    sent: Vec<Plain>,
    log: Vec<String>,
}

const HIT: usize = 0;
const MESSAGE: usize = 1;

impl Interface for Robot {
    const CALLS: &'static [SystemCall] = &[
        call("position", &[], 2),
        call("nearest_enemy", &[], 100),
        call("shield", &[], 1),
        call("shield_capacity", &[], 1),
        call("wait", &[], 1),
        call("wait", &["ticks"], 1),
        call("attack", &["foe"], 10),
        call("move_to", &["place"], 50),
        call("send", &["message"], 20),
        call("echo", &["value"], 1),
    ];
    const HANDLERS: &'static [Handler] = &[
        Handler { name: "on_hit", parameters: &["hit"], doc: "It is hit." },
        Handler { name: "on_message", parameters: &["message"], doc: "A message comes." },
    ];
}

impl Host for Robot {
    fn call(
        &mut self,
        call: usize,
        given: &[Value],
        values: &mut Values,
    ) -> Result<Reply, Exception> {
        Ok(match Self::CALLS[call].name {
            "position" => values.map(&[("x", 3.into()), ("y", Num::parse("4.5").into())])?.into(),
            "nearest_enemy" => self.foe.into(),
            "shield" => self.shield.into(),
            "shield_capacity" => 100.into(),
            "echo" => given[0].into(),
            "send" => {
                values.export(given[0], 1 << 10).map(|message| self.sent.push(message))?.into()
            }
            "move_to" if values.field(given[0], "x")?.num()? < Num(0) => {
                return Err(Exception::new("ErrorNoRoute", "No route"));
            }
            name => {
                let shown =
                    given.iter().map(|&it| values.show(it)).collect::<Result<Vec<_>, _>>()?;
                self.log.push(format!("{name}({})", shown.concat()));
                Reply::Block(call as u64)
            }
        })
    }

    fn event(&mut self, values: &mut Values) -> Result<Option<Event>, Exception> {
        let event = self.events.pop_front();
        event.map(|(handler, plain)| Ok(Event::new(handler, &[values.import(&plain)?]))).transpose()
    }

    fn print(&mut self, text: String, _: &str, line: u32) {
        self.log.push(format!("{line}: {text}"));
    }
}

struct Bench {
    program: Program<Robot>,
    machine: Machine,
    robot: Robot,
    budget: u32,
}

impl Bench {
    /// Runs until there is nothing to do, restoring the machine after every tick. Gives the log.
    fn settle(&mut self) -> String {
        for _ in 0..100_000 {
            self.machine.run(&self.program, &mut self.robot, self.budget);
            self.machine = restored(&self.machine, &self.program);
            let unheard = self.machine.listens() && !self.robot.events.is_empty();
            if self.machine.status() != Status::Ready && !unheard {
                return std::mem::take(&mut self.robot.log).join(" ");
            }
        }
        panic!("it never settles");
    }

    fn event(&mut self, handler: usize, argument: impl Into<Plain>) -> String {
        self.robot.events.push_back((handler, argument.into()));
        self.settle()
    }

    fn resume(&mut self, task: Task, outcome: Result<Plain, Exception>) -> String {
        self.machine.resume(&self.program, task, outcome);
        self.settle()
    }

    fn wake(&mut self) -> String {
        self.resume(Task::Main, Ok(Plain::Unit))
    }

    fn crash(&self) -> String {
        let Status::Crashed(error) = self.machine.status() else { panic!("it has not crashed") };
        error.to_string()
    }
}

fn bench(text: &str, budget: u32) -> Bench {
    let program = compile(text).unwrap();
    Bench {
        machine: Machine::new(&program, SMALL),
        program,
        robot: Robot { shield: 100, ..Robot::default() },
        budget,
    }
}

/// Plays a story at budgets down to 1, at which it must cost the same.
fn check(text: &str, story: impl Fn(&mut Bench)) {
    let costs = [10_000, 13, 1].map(|budget| {
        let mut bench = bench(text, budget);
        story(&mut bench);
        bench.machine.cost()
    });
    assert_eq!(costs, [costs[0]; 3]);
}

pub const GUARD: &str = r#"
fn main() {
    this.post = position();
    loop {
        try {
            let foe = nearest_enemy();
            if foe == () { wait(); } else { attack(foe); }
        } catch {
            move_to(this.post);
        }
    }
}

fn on_hit(hit) {
    if shield() < 0.3 * shield_capacity() { throw "fall back"; }
}"#;

#[test]
fn a_guard_fights_falls_back_when_hurt_and_survives_being_hit_on_the_way() {
    check(GUARD, |it| {
        assert_eq!(it.settle(), "wait()");
        it.robot.foe = Some(7);
        assert_eq!(it.wake(), "attack(7)");
        assert_eq!(it.event(HIT, 1), "");
        it.robot.shield = 20;
        assert_eq!(it.event(HIT, 1), r#"move_to(#{"x": 3, "y": 4.5})"#);
        assert_eq!(it.event(HIT, 1), "");
        assert_eq!(it.wake(), "attack(7)");
    });
}

#[test]
fn a_guard_falls_back_wherever_in_its_loop_the_lamp_has_stopped_it() {
    for ticks in 0..150 {
        let mut it = bench(GUARD, 1);
        it.settle();
        it.machine.resume(&it.program, Task::Main, Ok(Plain::Unit));
        (0..ticks).for_each(|_| _ = it.machine.run(&it.program, &mut it.robot, 1));
        it.robot.shield = 0;
        assert!(it.event(HIT, 1).contains("move_to"), "{ticks}");
    }
}

#[test]
fn statements_run_once_then_main_and_only_then_the_first_handler() {
    let mut it = bench(
        "print(1);\nfn main() { this.n = 2; print(this.n); wait(); }\nfn on_hit() { print(this.n + 1); }",
        10_000,
    );
    assert_eq!(it.event(HIT, 0), "1: 1 2: 2 wait() 3: 3");
}

#[test]
fn a_blocked_call_ends_with_the_hosts_value_or_exception_and_costs_nothing_meanwhile() {
    check(
        "print(wait(3).got);\ntry { wait(); } catch (e) { print([e.error, e.line]); }\nmove_to(#{x: -1})",
        |it| {
            assert_eq!(it.settle(), "wait(3)");
            assert_eq!(it.machine.status(), Status::Blocked(Task::Main, 5));
            it.machine.repay(u64::MAX);
            assert_eq!(it.machine.run(&it.program, &mut it.robot, 10_000), 0);
            assert_eq!(
                it.resume(Task::Main, Ok(Plain::map([("got", "it".into())]))),
                "1: it wait()"
            );
            assert_eq!(
                it.resume(Task::Main, Err(Exception::new("ErrorStuck", "Stuck"))),
                r#"2: ["ErrorStuck", 2]"#
            );
            assert_eq!(it.crash(), "test.rhai, line 3, position 1: No route");
        },
    );
}

#[test]
fn a_call_can_block_inside_a_sort_callback_inside_a_catch() {
    check(
        "try { throw 0; } catch { let a = [2, 1]; a.sort(|p, q| move_to(#{x: p})); print(a); }",
        |it| {
            assert_eq!(it.settle(), r#"move_to(#{"x": 1})"#);
            assert_eq!(it.resume(Task::Main, Ok((-1).into())), "1: [1, 2]");
        },
    );
}

#[test]
fn a_handler_can_block_and_main_resumed_under_it_goes_on_afterwards() {
    check("fn main() { print(wait(1)); } fn on_hit(n) { wait(n); print(n); }", |it| {
        it.settle();
        assert_eq!(it.event(HIT, 2), "wait(2)");
        assert_eq!(it.event(HIT, 3), "");
        assert_eq!(
            (it.machine.status(), it.machine.blocked(Task::Main)),
            (Status::Blocked(Task::Handler, 5), Some(5))
        );
        assert_eq!(it.resume(Task::Main, Ok("main".into())), "");
        assert_eq!(it.resume(Task::Handler, Ok(Plain::Unit)), "1: 2 wait(3)");
        assert_eq!(it.resume(Task::Handler, Ok(Plain::Unit)), "1: 3 1: main");
        assert_eq!(it.event(HIT, 4), "wait(4)");
    });
}

#[test]
fn handlers_and_methods_in_progress_see_each_others_changes_to_memory() {
    let text = "fn main() { this.nav = #{steps: 0, stop: false}; this.travel(); print(this); }
        fn travel() { this.nav.walk(); }
        fn walk() { while !this.stop { let before = this; this.steps += 1; wait(); } }
        fn on_hit(last) { let before = this; this.seen = this.nav.steps; this.nav.stop = last; print(before.nav.stop); }";
    check(text, |it| {
        it.settle();
        assert_eq!(it.event(HIT, false), "4: false");
        it.wake();
        assert_eq!(it.event(HIT, true), "4: false");
        assert_eq!(it.wake(), r#"1: #{"nav": #{"steps": 2, "stop": true}, "seen": 2}"#);
    });
}

#[test]
fn an_argument_from_memory_keeps_its_value_while_a_handler_changes_the_memory() {
    check(
        "fn main() { this.route = [1, 2]; follow(this.route); } fn follow(r) { wait(); print(r); } fn on_hit() { this.route.clear(); }",
        |it| {
            it.settle();
            it.event(HIT, 0);
            assert_eq!(it.wake(), "1: [1, 2]");
        },
    );
}

#[test]
fn an_exception_from_a_handler_that_main_does_not_catch_stops_the_program_at_its_own_line() {
    for main in ["wait();", "", "try { throw 1; } catch { wait(); }"] {
        check(&format!("fn main() {{ {main} }}\nfn on_hit(n) {{\n1 / n }}"), |it| {
            it.settle();
            it.event(HIT, 0);
            assert_eq!(it.crash(), "test.rhai, line 3, position 3: Division by zero: 1 / 0");
            assert!(!it.machine.listens());
        });
    }
    check("fn main() { wait(); } fn on_message(m) { throw m; }", |it| {
        it.settle();
        it.event(MESSAGE, "help");
        assert!(it.crash().ends_with("Runtime error: help"));
    });
}

#[test]
fn the_host_can_ask_whether_main_is_in_a_try_and_throw_there() {
    check(
        "fn idle() { wait(); } fn main() { idle(); try { idle(); } catch (m) { print(m); idle(); } }",
        |it| {
            it.settle();
            assert!(!it.program.handles(MESSAGE) && !it.machine.catches(&it.program));
            it.wake();
            assert!(it.machine.catches(&it.program));
            it.machine.throw(&it.program, Exception::thrown(vec![1.into()].into()));
            assert!(!it.machine.catches(&it.program));
            assert_eq!(it.settle(), "1: [1] wait()");
            assert!(!it.machine.catches(&it.program));
        },
    );
}

#[test]
fn a_handler_interrupts_a_busy_main_from_the_same_budget() {
    let mut it = bench(
        "fn main() { this.n = 0; try { loop { this.n += 1; } } catch (e) { print(e); } } fn on_hit(n) { for i in 0..n {} if n == 0 { throw \"stop\"; } }",
        100,
    );
    it.machine.run(&it.program, &mut it.robot, 100);
    let before = it.machine.memory(&it.program);
    it.robot.events.push_back((HIT, 500.into()));
    assert_eq!(it.machine.run(&it.program, &mut it.robot, 100), 100);
    assert_eq!((it.machine.status(), it.machine.memory(&it.program)), (Status::Ready, before));
    assert_eq!(it.event(HIT, 0), "1: stop");
}

#[test]
fn memory_passes_to_a_new_program_less_its_functions() {
    let mut old = bench(
        "fn fill() { this.push(1.5); this = this + [0..2]; wait(); } fn main() { this.f = || 1; this.list = ['c']; this.list.fill(); }",
        1_000,
    );
    old.settle();
    let mut new = bench("fn main() { print(this); }", 1_000);
    new.machine = Machine::with_memory(&new.program, SMALL, &old.machine.memory(&old.program));
    assert_eq!(new.settle(), r#"1: #{"f": (), "list": [c, 1.5, 0..2]}"#);
}

#[test]
fn a_message_is_a_copy_of_limited_size_and_what_the_host_hands_back_is_a_copy_too() {
    check(
        "let a = [1]; a.send(); let b = echo(a); b.push(2); call(Fn(\"send\"), a); a.pad(100, 0); try { send(a); } catch (e) { print(e.error); }",
        |it| {
            assert_eq!(it.settle(), "1: ErrorDataTooLarge");
            assert_eq!(it.robot.sent, vec![Plain::Array(vec![1.into()]); 2]);
        },
    );
}

#[test]
fn a_system_call_costs_what_its_row_says_and_the_reference_says_so() {
    let cost = |text| {
        let mut it = bench(text, 1_000);
        it.settle();
        it.machine.cost()
    };
    assert_eq!(cost("nearest_enemy(); 1") - cost("1"), 100);
    assert!(
        reference::system_calls(Robot::CALLS).contains("| `nearest_enemy()` | 100 | Pretends. |")
    );
    assert!(reference::handlers::<Robot>().contains("| `on_hit(hit)` | It is hit. |"));
}

#[test]
fn a_misspelt_call_or_handler_is_refused_with_a_suggestion() {
    let refusal = |text| compile::<Robot>(text).unwrap_err().to_string();
    assert_eq!(
        refusal("fn main() {\n  moveto(1);\n}"),
        "test.rhai, line 2, position 3: Function not found: moveto. Did you mean `move_to`?"
    );
    assert!(refusal("wait(1, 2)").ends_with("`wait` takes 0 or 1 arguments, not 2"));
    assert!(refusal("fn on_mesage(m) {}").ends_with("Did you mean the handler `on_message`?"));
    assert!(refusal("fn on_hit(a, b) {}").ends_with("it is called as `on_hit(hit)`"));
}

#[test]
fn a_waiting_guard_stays_small() {
    let mut it = bench(GUARD, 10_000);
    it.settle();
    assert!(it.machine.size() < 400, "{}", it.machine.size());
    for _ in 0..500 {
        it.event(HIT, Plain::map([("damage", 5.into()), ("from", 2.into())]));
        assert!(it.machine.size() < 6_000, "{}", it.machine.size());
    }
}
