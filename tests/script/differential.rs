//! The same value as stock Rhai gives, or the same kind of error.

use crate::generator::generate;
use crate::{MODULES, run, run_in, written};
use redlamp::script::Num;
use rhai::module_resolvers::StaticModuleResolver;
use rhai::{Dynamic, Engine, EvalAltResult, Module, OptimizationLevel, Scope};

fn stock() -> Engine {
    let mut engine = Engine::new();
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_max_expr_depths(160, 160)
        .set_max_call_levels(60);
    engine.on_print(|_| ()).on_debug(|_, _, _| ());
    let mut modules = StaticModuleResolver::new();
    for (name, text) in &MODULES[..3] {
        let module =
            Module::eval_ast_as_new(Scope::new(), &engine.compile(text).unwrap(), &engine).unwrap();
        modules.insert(*name, module);
        engine.set_module_resolver(modules.clone());
    }
    engine
}

fn kind(error: &EvalAltResult) -> String {
    format!("{:?}", error.unwrap_inner()).split('(').next().unwrap().into()
}

/// Says how the two differ on a program, if they do.
fn difference(engine: &Engine, text: &str) -> Option<String> {
    let expected = engine.eval::<Dynamic>(text).map_err(|error| kind(&error)).map(|value| {
        match value.as_decimal() {
            Ok(number) => Num::parse(&number.to_string()).unwrap().to_string(),
            Err(_) => engine
                .eval_with_scope(Scope::new().push_dynamic("value", value), "`${value}`")
                .unwrap(),
        }
    });
    // Stock Rhai has no limit on memory here, so what outgrows a robot's is given more.
    let got = run(text).or_else(|error| match error.kind.as_str() {
        "ErrorDataTooLarge" => run_in(64 << 20, text),
        _ => Err(error),
    });
    (got.clone().map_err(|error| error.kind) != expected)
        .then(|| format!("{text}\n  Rhai: {expected:?}\n  ours: {got:?}\n"))
}

fn agree<T: AsRef<str>>(programs: impl Iterator<Item = T>) {
    let engine = stock();
    let mut differences: Vec<_> =
        programs.filter_map(|text| difference(&engine, text.as_ref())).collect();
    differences.sort_by_key(String::len);
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences[..differences.len().min(5)].concat()
    );
}

#[test]
fn written_programs_agree_with_rhai() {
    agree(written());
}

#[test]
fn generated_programs_agree_with_rhai() {
    agree((0..3_000).map(generate));
}

#[test]
#[ignore = "takes a few minutes"]
fn many_more_generated_programs_agree_with_rhai() {
    agree((3_000..100_000).map(generate));
}

#[test]
fn most_generated_programs_run_to_their_end() {
    let ended = (0..300).filter(|&seed| run(&generate(seed)).is_ok()).count();
    assert!(ended > 200, "{ended}");
}

/// Values of each type, with the awkward ones among them.
const SAMPLES: [&str; 25] = [
    "()",
    "true",
    "false",
    "0",
    "1",
    "-2",
    "3",
    "64",
    "9223372036854775807",
    "(-9223372036854775807 - 1)",
    "'l'",
    "'é'",
    "\"\"",
    "\"l\"",
    "\" héllo, wörld \"",
    "\"12\"",
    "[]",
    "[3, 1, 1, 2]",
    "[\"l\", [1], 1]",
    "#{}",
    "#{l: 1, b: [2]}",
    "(1..3)",
    "(0..=2)",
    "(-3..-1)",
    "(5..2)",
];

#[test]
fn every_operator_agrees_on_every_pair_of_types() {
    let operators = ["+", "-", "*", "/", "%", "**", "&", "|", "^", "<<", ">>"];
    let tests = ["==", "!=", "<", "<=", ">", ">=", "in", "..", "..=", "??"];
    let mut programs = Vec::new();
    for (a, b) in SAMPLES.iter().flat_map(|a| SAMPLES.map(|b| (a, b))) {
        let each = operators.iter().chain(&tests).map(|op| format!("r = a {op} b"));
        let assigned = operators.iter().map(|op| format!("r = a; r {op}= b"));
        let others = [
            "r = a[b]",
            "r = a; r[b] = 'x'",
            "r = a; r[b] = 5",
            "r = if a == b { 1 } else if a >= b { 2 }",
        ];
        // Assigning to a backwards range of a string makes Rhai repeat the text between its ends.
        let others = others
            .into_iter()
            .filter(|it| !(it.contains("r[b]") && *b == *"(5..2)" && a.starts_with('"')));
        programs.push(attempts(
            &format!("let a = {a}; let b = {b};"),
            each.chain(assigned).chain(others.map(String::from)),
        ));
    }
    agree(programs.iter());
}

/// One program that tries some statements, and lists `r` or the kind of error after each.
fn attempts(start: &str, statements: impl Iterator<Item = String>) -> String {
    let each = statements.map(|it| {
        format!("try {{ let r; {it}; all.push(r); }} catch (e) {{ all.push(e.error); }}\n")
    });
    format!("{start} let all = [];\n{}all", each.collect::<String>())
}

#[test]
fn standard_functions_agree_at_their_edges() {
    let numbers = ["0", "1", "2", "-1", "-3", "40", "-40", "9223372036854775807"];
    let ranges = ["1..3", "0..=2", "-2..2", "3..1", "2..=2", "2..", "..2", "1..=70"];
    let places: Vec<_> = numbers
        .iter()
        .flat_map(|a| numbers.map(|b| format!("{a}, {b}")))
        .chain(ranges.map(String::from))
        .collect();
    let patterns = ["'l'", "\"l\"", "\"ll\"", "\"\"", "'ö'", "\"zz\""];
    let mut programs = Vec::new();
    let mut add = |subjects: &[&str], calls: &str, arguments: &[String]| {
        for (subject, call) in
            subjects.iter().flat_map(|subject| calls.split("; ").map(move |call| (subject, call)))
        {
            let each = arguments
                .iter()
                .map(|it| format!("let x = {subject}; r = [x.{}, x]", call.replace('?', it)));
            programs.push(attempts("", each));
        }
    };
    let (arrays, strings) =
        (["[]", "[5, 6, 7, 8, 6]"], ["\"\"", "\"hello all\"", "\" héllo wörld \""]);
    let [numbers, patterns] = [&numbers[..], &patterns]
        .map(|all| all.iter().map(|it| it.to_string()).collect::<Vec<_>>());
    add(
        &arrays,
        "get(?); set(?, 0); insert(?, 0); remove(?); truncate(?); chop(?); extract(?); split(?); index_of(6, ?); find(|v| v == 6, ?)",
        &numbers,
    );
    add(&arrays, "extract(?); drain(?); retain(?); splice(?, [0, 1]); splice(?, [])", &places);
    add(
        &strings,
        "get(?); set(?, 'ß'); truncate(?); pop(?); sub_string(?); crop(?); split(?); index_of('l', ?); split('l', ?); split_rev(\"l\", ?)",
        &numbers,
    );
    add(&strings, "sub_string(?); crop(?)", &places);
    add(
        &strings,
        "contains(?); starts_with(?); ends_with(?); index_of(?); remove(?); replace(?, \"__\"); split(?); split_rev(?); pad(16, ?)",
        &patterns,
    );
    add(&["0x5a5a", "-2"], "get_bit(?); set_bit(?, true)", &numbers);
    add(&["0x5a5a", "-2"], "get_bits(?); set_bits(?, 5)", &places);
    agree(programs.iter());
}
