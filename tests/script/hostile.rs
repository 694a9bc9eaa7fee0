//! No program, and no snapshot of one, can take more than its share of time or memory.

use crate::generator::generate;
use crate::{SMALL, compile, finish, run, written};
use redlamp::codec::{decode, encode};
use redlamp::math::Rng;
use redlamp::script::{Machine, Plain, Program, Status, cost};

/// Runs a program for many ticks in bounded memory. Gives its error, or "lamp" if it is still going.
fn fate(text: &str) -> String {
    let program = compile::<()>(text).unwrap();
    let mut machine = Machine::new(&program, SMALL);
    for _ in 0..1_000 {
        assert!(machine.run(&program, &mut (), 10_000) <= 10_000);
        assert!(machine.size() <= 4 * u64::from(SMALL), "{} bytes: {text}", machine.size());
        assert!(machine.debt() <= 3 * u64::from(SMALL), "debt of {}: {text}", machine.debt());
    }
    machine.validate(&program, SMALL).unwrap();
    match machine.status() {
        Status::Crashed(error) => error.message.clone(),
        Status::Ready => "lamp".into(),
        _ => machine.result(&program).unwrap().unwrap_or_else(|error| error.message),
    }
}

fn all_end_in(expected: &str, programs: &[&str]) {
    for text in programs {
        let fate = fate(text);
        assert!(fate.contains(expected), "{text}: {fate:.200}");
    }
}

#[test]
fn endless_programs_light_the_lamp() {
    all_end_in(
        "lamp",
        &[
            "loop {}",
            "while true { continue; }",
            "do {} until false",
            "for i in (0..) {}",
            "loop { try { throw 1; } catch {} }",
            "fn f() { try { f() } catch { f() } } f()",
            "[2, 1].sort(|a, b| loop {})",
            "loop { let a = []; a.pad(5000, 0); }",
            "let a = [0]; a.for_each(|| loop { print(this); })",
        ],
    );
}

#[test]
fn cycles_through_closures_are_collected() {
    all_end_in(
        "lamp",
        &[
            "loop { let m = #{}; m.me = || m; m.ballast = [1, 2, 3]; }",
            "loop { let a; let b = || a; a = || b; let text = `${a}`; }",
        ],
    );
}

#[test]
fn deep_recursion_overflows_the_stack() {
    let wide: String = (0..400).map(|n| format!("let v{n} = {n};")).collect();
    all_end_in(
        "Stack overflow",
        &[
            "fn f(n) { f(n + 1) + 1 } f(0)",
            "fn f() { this.f() } 1.f()",
            "fn f(v) { [v].map(f) } f(1)",
            "let f = |g| g.call(g); f.call(f)",
            &format!("fn f() {{ {wide} f() }} f()"),
        ],
    );
}

#[test]
fn growing_without_end_runs_out_of_memory() {
    all_end_in(
        "Out of memory",
        &[
            "let s = \"x\"; loop { s += s; }",
            "let s = \"x\"; loop { s = `${s}${s}${s}`; }",
            "let s = \"xx\"; loop { s.replace(\"x\", s); }",
            "let s = \"\"; s.pad(9223372036854775807, 'é');",
            "let s = \"\"; s.pad(200000, 'x'); s.split(\"\")",
            "let s = \"\"; s.pad(200000, 'x'); s.to_chars()",
            "let a = []; a.pad(9223372036854775807, 0);",
            "let a = [0]; loop { a += a; }",
            "let a = []; loop { a.push([]); }",
            "let a = []; loop { a = [a]; }",
            "let m = #{}; for i in (0..) { m[`${i}`] = i; }",
            "let f = || 0; loop { let g = f; f = || g; }",
            "let a = []; loop { try { a.push(`${a.len} and some more text`); } catch { a = [a, a + []]; } }",
            "let a = []; loop { try { loop { a = [a, 1, 2, 3]; } } catch {} }",
        ],
    );
}

#[test]
fn running_out_of_memory_or_stack_can_be_caught_and_lived_through() {
    let text = "fn f() { f() } let kinds = [];
        for round in 0..20 { try { let a = []; loop { a.push([round]); } } catch (e) { kinds.push(e.error); } }
        try { f() } catch (e) { kinds.push(e.error); }
        kinds.dedup(); kinds";
    assert_eq!(run(text).unwrap(), r#"["ErrorDataTooLarge", "ErrorStackOverflow"]"#);
}

#[test]
fn a_small_value_that_unfolds_into_a_huge_one_is_not_unfolded() {
    let doubled = "let a = [1]; let b = [1]; for i in 0..60 { a = [a, a]; b = [b, b]; }";
    for using in [
        "a == b",
        "a in [b]",
        "a.to_string()",
        "print(a)",
        "#{a: a}.to_json()",
        "[a, b].dedup()",
        "a",
    ] {
        let fate = fate(&format!("{doubled} {using}"));
        assert!(
            fate.contains("too large") || fate.contains("Out of memory"),
            "{using}: {fate:.200}"
        );
    }
    all_end_in(
        "too large",
        &[
            "let s = \"\"; s.pad(100000, 'x'); let a = []; a.pad(5000, s); a.sort()",
            "let s = \"\"; s.pad(100000, 'x'); let a = []; a.pad(1000, s); `${a}`",
        ],
    );
    all_end_in(
        "nested too deeply",
        &[
            "let a = []; for i in 0..3000 { a = [a]; } a == a",
            "let a = []; for i in 0..3000 { a = [a]; } a",
        ],
    );
    all_end_in("recursion limit", &["let s = \"\"; s.pad(5000, '['); parse_json(s)"]);
}

#[test]
fn overflow_is_an_exception() {
    all_end_in(
        "overflow",
        &[
            "let n = 1; loop { n *= 3; }",
            "let n = -1; loop { n += n; }",
            "let x = 1.5; loop { x *= x; }",
            "let x = 1.5; loop { x /= 0.001; }",
            "2 ** 9223372036854775807",
            "1.5 ** 9000000000",
            "9223372036854775807 + 0.5",
            "(-9223372036854775807 - 1) / -1",
        ],
    );
}

#[test]
fn no_standard_function_panics_on_any_arguments() {
    let values = "[(), 0, -1, 65, 9223372036854775807, -9223372036854775807 - 1, 0.000000001, -9223372036.854775807 - 0.000000001, 9223372036.854775807, true, 'é', \"\", \"aé\", [], [[1], 2], #{a: 1}, |v| v, 2..-9223372036854775807, -9223372036854775807 - 1..=9223372036854775807]";
    let reference = redlamp::script::reference::language();
    let names = reference.split('`').filter_map(|it| {
        it.trim_start_matches('.')
            .split_once('(')
            .map(|(name, rest)| (name, rest.split(", ").count()))
    });
    let names: std::collections::BTreeSet<_> =
        names.filter(|(name, _)| !["exit", "Fn"].contains(name)).collect();
    assert!(names.len() > 150);
    let operators = [
        "a + b",
        "a - b",
        "a * b",
        "a / b",
        "a % b",
        "a ** b",
        "a < b",
        "a[b]",
        "{ let x = a; x[b] = a; }",
        "for x in range(a, b, a) { break; }",
    ];
    let calls = names.iter().filter(|(_, count)| *count < 4).map(|(name, count)| {
        (format!("call(Fn(\"{name}\"), {})", ["a", "b", "c"][..*count].join(", ")), *count)
    });
    for (call, count) in calls.chain(operators.map(|it| (it.into(), 2))) {
        let loops = ["for a in all {", "for b in all {", "for c in all {"][..count].concat();
        let program = compile(&format!(
            "let all = {values}; {loops} try {{ {call}; }} catch {{}} {}",
            "}".repeat(count)
        ));
        let Ok(program) = program else { continue };
        assert_eq!(finish(&program, SMALL, 1 << 20, |_| ()).status(), Status::Ended, "{call}");
    }
}

#[test]
fn oversized_and_overnested_source_is_refused() {
    let numbered = |count, form: &str| {
        (0..count).map(|n| form.replace('#', &format!("{n}"))).collect::<String>()
    };
    let doubling = numbered(30, "fn f#() { g!(); g!(); }").replace("g!", "f0!");
    let mut sources = vec![
        (" ".repeat(cost::SOURCE as usize + 1), "larger than the limit"),
        (numbered(5_000, "let v#;"), "variables in scope"),
        (numbered(5_000, "x.f#;"), "different names"),
        (numbered(5_000, "|| #;"), "1024 functions"),
        ("import \"sums\";".repeat(5_000), "64 imports"),
        (format!("fn f({}) {{}}", numbered(100, "p#,")), "only 64 arguments"),
        (format!("max({})", "1,".repeat(300)), "only 64 arguments"),
        (format!("`{}`", "${1}".repeat(62_000)), "too large"),
        (format!("{doubling} f1!()"), "too large"),
        ("import \"itself\";".into(), "imports itself"),
    ];
    for opening in [
        "(",
        "[",
        "{",
        "- ",
        "! ",
        "||",
        "#{a:",
        "`${",
        "if x {",
        "f(",
        "x[",
        "1+",
        "x.",
        "x[0].",
        "x.f().",
        "if x {} else ",
        "switch 1 { _ =>",
        "2**",
    ] {
        sources.push((opening.repeat(15_000) + "x", "nested more than"));
    }
    for (text, cause) in sources {
        let error = compile::<()>(&text).expect_err(cause);
        assert!(error.message.contains(cause), "{text:.40}: {error}");
    }
    let chain =
        Program::<()>::compile("first", "import \"1\";", |name| Ok(format!("import \"{name}1\";")));
    assert!(chain.unwrap_err().message.contains("only 64 files"));
}

#[test]
fn the_deepest_source_that_parses_also_compiles() {
    for (opening, closing) in [
        ("(", ")"),
        ("[", "]"),
        ("{", "}"),
        ("||", ""),
        ("abs(", ")"),
        ("1+", ""),
        ("for i in 0..1 {", "}"),
        ("try {", "} catch {}"),
        ("[0].get(", ")"),
    ] {
        let nested = |depth: usize| {
            compile::<()>(&format!("{}0{}", opening.repeat(depth), closing.repeat(depth)))
        };
        let (depth, error) = (1..).find_map(|depth| Some(depth).zip(nested(depth).err())).unwrap();
        assert!(
            depth > 25 && error.message.contains("nested more than"),
            "{opening} {depth}: {error}"
        );
    }
}

#[test]
fn mangled_source_is_refused_or_runs_without_a_panic() {
    let (mut rng, cases) = (Rng::new(1), written().collect::<Vec<_>>());
    let mut compiled = 0;
    for _ in 0..4_000 {
        let [mut letters, donor]: [Vec<char>; 2] =
            [(); 2].map(|()| cases[rng.below(cases.len() as u32) as usize].chars().collect());
        let [at, from] = [letters.len(), donor.len()].map(|len| rng.below(len as u32) as usize);
        let [cut, added] = [(); 2].map(|()| rng.below(4) as usize);
        letters.splice(at..letters.len().min(at + cut), donor[from..].iter().copied().take(added));
        if let Ok(program) = compile::<()>(&String::from_iter(letters)) {
            Machine::new(&program, SMALL).run(&program, &mut (), 20_000);
            compiled += 1;
        }
    }
    assert!(compiled > 400, "{compiled}");
}

#[test]
fn a_damaged_snapshot_is_refused_or_runs_without_a_panic() {
    let (mut rng, mut accepted, mut refused) = (Rng::new(2), 0, 0);
    for text in written().map(String::from).chain((0..100).map(generate)) {
        let Ok(program) = compile::<()>(&text) else { continue };
        let mut machine = Machine::new(&program, SMALL);
        let cost = finish(&program, SMALL, 1 << 20, |_| ()).cost();
        machine.run(&program, &mut (), rng.below(cost as u32));
        let honest = encode(&machine);
        for _ in 0..300 {
            let mut bytes = honest.clone();
            for _ in 0..=rng.below(2) {
                let bound = [4, 16, 256][rng.below(3) as usize];
                bytes[rng.below(honest.len() as u32) as usize] = rng.below(bound) as u8;
            }
            match decode::<Machine>(&bytes).and_then(|it| it.validate(&program, SMALL).map(|()| it))
            {
                Ok(mut machine) => {
                    machine.run(&program, &mut (), 5_000);
                    _ = (
                        machine.memory(&program),
                        machine.result(&program),
                        machine.catches(&program),
                    );
                    accepted += 1;
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(accepted > 10_000 && refused > 10_000, "{accepted} {refused}");
}

#[test]
fn a_machine_is_refused_with_a_program_it_does_not_fit_or_with_too_much_memory() {
    let [own, other] = ["const A = 1; loop {}", "loop {}"].map(|text| compile::<()>(text).unwrap());
    let mut machine = Machine::new(&own, SMALL);
    machine.run(&own, &mut (), 100);
    assert!(machine.validate(&own, SMALL).is_ok());
    assert!(machine.validate(&own, SMALL / 2).is_err() && machine.validate(&other, SMALL).is_err());
}

#[test]
fn a_message_nested_without_end_is_refused_as_it_is_read() {
    let level = encode(&Plain::Array(vec![Plain::Unit]));
    assert!(decode::<Plain>(&level[..level.len() - 1].repeat(1_000_000)).is_err());
}
