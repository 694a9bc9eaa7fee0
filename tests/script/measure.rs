//! The figures in docs/language.md. The timings only print, and want a release build.

use crate::host::{GUARD, Robot};
use crate::{SMALL, compile, finish, outcome};
use cpu_time::ThreadTime;
use redlamp::script::*;
use std::path::PathBuf;
use std::process::Command;

/// Runs a Lua program under a count hook, and prints its result and its CPU milliseconds.
const METERED_LUA: &str = "local run = assert(loadfile(os.getenv('PROGRAM')))
    debug.sethook(function() end, '', 1000)
    local start = os.clock()
    local result = run()
    print(result, (os.clock() - start) * 1000)";

/// The programs that have a twin in Lua: ours, or those in the folder that `PROGRAMS` names.
fn programs() -> Vec<PathBuf> {
    let ours = PathBuf::from("tests/script/programs");
    let folder = std::env::var_os("PROGRAMS").map_or(ours, PathBuf::from);
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == "rhai"));
    files.sort();
    files
}

#[test]
#[ignore = "a measurement, which needs lua5.4"]
fn against_metered_lua() {
    // As the game does at its start, so that the allocator keeps its pages.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(24 << 20)));
    let mut ratios = Vec::new();
    for file in programs() {
        let program = compile(&std::fs::read_to_string(&file).unwrap()).unwrap();
        let (mut ours, mut theirs) = (f64::MAX, f64::MAX);
        for _ in 0..15 {
            let start = ThreadTime::now();
            let machine = finish(&program, 64 << 20, 1_000, |_| ());
            ours = ours.min(start.elapsed().as_secs_f64() * 1e3);
            let lua = Command::new("lua5.4")
                .args(["-e", METERED_LUA])
                .env("PROGRAM", file.with_extension("lua"))
                .output();
            let printed = String::from_utf8(lua.unwrap().stdout).unwrap();
            let (result, time) = printed.trim().split_once('\t').unwrap();
            assert_eq!(outcome(&machine, &program).unwrap(), result, "{}", file.display());
            theirs = theirs.min(time.parse().unwrap());
        }
        ratios.push(theirs / ours);
        println!(
            "| `{}` | {ours:.1} | {theirs:.1} | {:.1} |",
            file.file_stem().unwrap().display(),
            theirs / ours
        );
    }
    println!(
        "geometric mean {:.2}",
        ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64)
    );
}

/// A host in which every call but `wait` gives `()`.
struct Idle;

impl Host for Idle {
    fn call(&mut self, call: usize, _: &[Value], _: &mut Values) -> Result<Reply, Exception> {
        Ok(if Robot::CALLS[call].name == "wait" { Reply::Block(0) } else { ().into() })
    }
}

#[test]
#[ignore = "a measurement"]
fn copying_and_waking_a_small_machine() {
    let program = compile::<Robot>(GUARD).unwrap();
    let mut machines = vec![Machine::new(&program, SMALL); 2_000];
    let tick = |_| {
        let (mut copies, start) = (Vec::with_capacity(machines.len()), ThreadTime::now());
        copies.extend_from_slice(&machines);
        let copying = start.elapsed();
        for machine in &mut copies {
            machine.resume(&program, Task::Main, Ok(Plain::Unit));
            machine.run(&program, &mut Idle, 10_000);
            assert_eq!(machine.status(), Status::Blocked(Task::Main, 0));
        }
        let waking = start.elapsed() - copying;
        machines = copies;
        (copying / 2_000, waking / 2_000)
    };
    let (copying, waking) = (0..200).map(tick).reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap();
    println!("{} bytes; {copying:?} to copy, {waking:?} to wake", machines[0].size());
}

/// Variables of each type, at a size that `N` stands for.
const SAMPLES: &str = r#"
    fn nothing() {} fn method(a) {} fn int.typed() {} fn down(n) { if n > 0 { down(n - 1) } else { throw 1; } }
    let i = 1234567; let j = 7; let one = 1; let size = N; let f = 12345.678; let g = 0.7; let yes = true; let c = 'é'; let span = 1..N; let r;
    let s = ""; s.pad(N, "ab, c"); let u = ""; u.pad(N, "aΣ ö\n"); let same = ""; same.pad(N, 'a'); let copy = s + ""; let key = "k" + 1; let word = "a" + "";
    let digits = ""; digits.pad(min(N, 9), '1'); let json = "["; json.pad(N / 8 * 8 + 1, `{"a":1},`); json += "1]";
    let a = []; let words = []; let m = #{};
    for n in 0..N / 4 + 2 { a.push(n * 7919 % 1009); if n < 150 { words.push("w" + n * 31 % 97); m["k" + n] = n; } }
    let b = a + []; let rows = []; rows.pad(N / 16 + 1, [1, 2]); let o = #{x: 1, y: #{z: [1]}, act: |v| v}; let kept = 0;
    let p = |v| v; let pair = |v, w| v; let curried = pair.curry(1); let capturing = || kept; let steps = range(0, 9, 1);
"#;

const OPERATIONS: &str = "r = i / j; r = i % j; r = i ** one; r = one ** 4000000000; r = f + g; r = f * g; r = f / g; r = f % g; r = f ** g; r = f * j
    r = 99999999999 * 0.001; r = i << j; r = yes & yes; r = !yes; r = -f; r = f < i; r = yes == yes; r = c < c; r = c + c; r = s + s; r = word + word; r = word + i
    r = word + f; r = word + c; r = `${word}${word}`; r = `${i} ${f}`; r = `${a}`; r = `${m}`; r = `${words}`; r = `${[u]}`; r = `${span}${p}`; r = s - 'a'; r = s == copy; r = word == c
    r = a == b; r = m == m; r = rows == rows; r = a + a; r = m + m; r = i..j; r = []; r = [i, j]; r = #{}; r = #{x: i, y: j}; r = || 1; r = || kept
    r = a[one]; r = a[-1]; r = s[one]; r = u[one]; r = s[span]; r = u[-1]; r = i[j]; r = o.x; r = o.gone; r = m.gone; r = m[key]; r = m[s]; r = s.len; r = i.is_odd
    a[one] = i; a[-1] = i; o.x += 1; o.y.z[0] = i; m[key] = i; m[key] += 1; kept += 1; i[j] = yes; s[one] = 'x'; u[one] = c; { let x = a; x[0] = 1 }; { let x = m; x.k0 = 1 }
    { let x = rows; x[0][0] = 1 }; { let x = #{}; x.a = 1; x[key] = 2 }; { let x = word; x += word; x += word }; { let x = []; x += i; x += i }
    nothing(); i.method(j); o.y.z.method(j); i.typed(); p.call(i); curried.call(i); capturing.call(); o.act(i); i.call(p, j); call(Fn(\"abs\"), i); kept.method(j)
    for v in a {}; for v in u {}; for v in span {}; for v in steps {}; switch word { \"b\" => 1, \"c\" => 2 }; switch a { [1] => 1 }; if word < s {}
    try { throw 1; } catch {}; try { i / 0; } catch {}; try { a[i]; } catch {}; try { i + (); } catch {}; try { parse_int(u); } catch {}; try { down(50); } catch {}";

/// A call of each standard function in the reference, with each sample that suits it.
fn standard_calls() -> Vec<String> {
    let (reference, mut calls) = (reference::language(), Vec::new());
    let cells = reference.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    for signature in cells
        .flat_map(|(signatures, _)| signatures.split("` `"))
        .filter(|it| !it.starts_with("exit"))
    {
        let (name, parameters) = signature.trim_matches(['.', ')']).split_once('(').unwrap();
        let mut lists = vec![Vec::new()];
        for parameter in parameters.split(", ").filter(|it| !it.is_empty()) {
            let samples = |kind| match (kind, lists[0].len()) {
                ("any", _) => &["i", "u", "b"][..],
                ("int", _) => &["one", "size"],
                ("number", _) => &["f", "g"],
                ("bool", _) => &["yes"],
                ("char", _) => &["c"],
                ("string", 0) => &["s", "u", "same", "digits", "json"],
                ("string", _) => &["word", "copy", "\"\""],
                ("array", _) => &["a", "words", "rows"],
                ("map", _) => &["m"],
                ("Fn", _) => &["p", "pair"],
                _ => &["span"],
            };
            let samples: Vec<_> = parameter.split("\\|").flat_map(samples).collect();
            lists = lists
                .iter()
                .flat_map(|list| samples.iter().map(move |&&it| [&list[..], &[it]].concat()))
                .collect();
        }
        for list in lists {
            calls.push(format!("r = {name}({})", list.join(", ")));
        }
    }
    calls
}

/// Nanoseconds for each unit of cost, when a robot does nothing but one statement. None if it fails.
fn time_per_unit(statement: &str, size: u32) -> Option<f64> {
    let text = format!(
        "{} print(); loop {{ {} }}",
        SAMPLES.replace('N', &size.to_string()),
        format!("{statement};").repeat(16)
    );
    let program = compile::<()>(&text).ok()?;
    let mut ready = Machine::new(&program, SMALL);
    ready.run(&program, &mut (), 60_000);
    let times = (0..3).map(|_| {
        let (mut machine, start) = (ready.clone(), ThreadTime::now());
        (0..20).for_each(|_| _ = machine.run(&program, &mut (), 10_000));
        let spent = machine.cost() - ready.cost();
        (machine.status() == Status::Ready && spent > 0)
            .then(|| start.elapsed().as_nanos() as f64 / spent as f64)
    });
    times.min_by(|a, b| a.partial_cmp(b).unwrap())?
}

#[test]
#[ignore = "a measurement"]
fn time_per_unit_of_cost() {
    let arithmetic = || time_per_unit("r = i + j; r = i - j; r = i * j", 4).unwrap();
    let unit = (0..20).map(|_| arithmetic()).fold(f64::MAX, f64::min);
    let operations = OPERATIONS.lines().flat_map(split_statements);
    let mut ratios = Vec::new();
    for statement in operations.chain(standard_calls()) {
        // A function that uses its argument up is also given a fresh one each time.
        let first = statement
            .split_once('(')
            .and_then(|(_, rest)| rest.split([',', ')']).next())
            .filter(|it| !it.is_empty());
        let fresh = first
            .filter(|_| statement.starts_with("r = "))
            .map(|it| format!("{{ let {it} = {it}; {statement} }}"));
        for (statement, size) in
            fresh.iter().chain([&statement]).flat_map(|it| [4, 30, 2_000].map(|size| (it, size)))
        {
            // What looks slow is tried again, in case the machine was busy.
            let first = time_per_unit(statement, size);
            let again = (0..4)
                .filter(|_| first > Some(7.0 * unit))
                .filter_map(|_| time_per_unit(statement, size));
            ratios.extend(first.map(|time| {
                (again.fold(time, f64::min) / unit, format!("{statement} at size {size}"))
            }));
        }
    }
    ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = std::collections::BTreeSet::new();
    let kinds = ratios
        .iter()
        .filter(|(_, it)| seen.insert(it.rsplit("r = ").next().unwrap().split(['(', ';']).next()));
    kinds.take(20).for_each(|(ratio, statement)| println!("{ratio:5.1}  {statement}"));
    println!(
        "arithmetic {unit:.2} ns; {} cases; median {:.1}",
        ratios.len(),
        ratios[ratios.len() / 2].0
    );
}

/// Splits a line at the semicolons that are outside braces.
fn split_statements(line: &str) -> Vec<String> {
    let mut depth = 0;
    let ends = |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ';' && depth == 0
    };
    line.split(ends).map(|it| it.trim().to_string()).collect()
}

#[test]
fn every_operation_that_is_timed_runs() {
    for statement in OPERATIONS.lines().flat_map(split_statements) {
        let text = format!("{} {statement}; 1", SAMPLES.replace('N', "30"));
        assert_eq!(crate::run(&text).as_deref(), Ok("1"), "{statement}");
    }
}
