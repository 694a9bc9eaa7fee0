//! Mistakes are reported by file, place and cause.

use crate::{compile, run};

#[test]
fn what_is_left_out_or_misspelt_is_refused_before_anything_runs() {
    for (text, column, cause) in [
        ("eval(\"1\")", 1, "`eval` is left out of the language"),
        (
            "let t = timestamp();",
            9,
            "`timestamp` is left out of the language: a program has no clock",
        ),
        ("if false { blob(4) }", 12, "there are no blobs"),
        ("\"a\".to_blob()", 5, "`to_blob` is left out"),
        ("call!(Fn(\"f\"))", 1, "`call!` is left out"),
        ("let name = \"sums\"; import name as s;", 20, "`import` needs a name in quotes"),
        ("import \"nowhere\" as n;", 8, "Module not found: nowhere: no such file"),
        ("sqrtt(2)", 1, "Function not found: sqrtt. Did you mean `sqrt`?"),
        ("[].psuh(1)", 4, "Did you mean `push`?"),
        ("fn patrol() {} Patrol()", 16, "Did you mean `patrol`?"),
        ("let m = #{greet: || 1}; m.gret()", 27, "Did you mean `greet`?"),
        ("fn f(a) {} f()", 12, "`f` takes 1 argument, not 0"),
        ("[].push()", 4, "`push` takes 1 argument, not 0"),
        ("fn int.f() {} f()", 15, "`f` must be called as a method"),
        ("takes(|| 1, 0)", 1, "Function not found: takes"),
        ("let speed = 1; sped", 16, "Variable not found: sped. Did you mean `speed`?"),
        ("const N = 1; fn f() { N }", 23, "In a function, write `global::N`"),
        ("let n = 1; fn f() { n }", 21, "A function cannot see top-level variables"),
        ("import \"sums\" as s; s::ad(1)", 24, "Did you mean `add`?"),
        ("import \"sums\" as s; s::hidden()", 24, "s::hidden is private"),
        ("let x = 12345678901.5;", 9, "too large for a number with a point"),
        ("let x = 1e30;", 9, "too large for a number with a point"),
        ("let x = (1;", 11, "Expecting ')'"),
    ] {
        let error = compile::<()>(&format!("\n{text}")).expect_err(text);
        assert!(
            error.message.contains(cause) && (error.line, error.column) == (2, column),
            "{text}: {error}"
        );
    }
}

#[test]
fn an_uncaught_exception_names_the_line_that_the_player_wrote() {
    for (text, report) in [
        (
            "fn f(a) {\n  a[3]\n}\nf([])",
            "test.rhai, line 2, position 5: Array index 3 out of bounds",
        ),
        (
            "import \"broken\" as b;\nb::fail()",
            "broken, line 2, position 7: Division by zero: 1 / 0",
        ),
        (
            "let a = [1, 2];\na.map(|p, q, r| 0)",
            "test.rhai, line 2, position 3: Function not found",
        ),
        (
            "[1].map(|v| {\n  throw #{code: v};\n})",
            "test.rhai, line 2, position 3: Runtime error: #{\"code\": 1}",
        ),
        ("let foe;\nfoe.x", "test.rhai, line 2, position 5: Unknown property 'x' of ()"),
    ] {
        let error = run(text).unwrap_err().to_string();
        assert!(error.starts_with(report), "{error}");
    }
}

#[test]
fn a_file_from_windows_reads_like_any_other() {
    assert_eq!(
        run("\u{feff}// A comment.\r\nlet text = `a\r\nb`;\r\n\r\ntext.len\r\n").unwrap(),
        "3"
    );
}
