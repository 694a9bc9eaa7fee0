//! Numbers with a point, against exact integers and against the platform's floats.

use crate::run;
use redlamp::math::{Fx, Rng};
use redlamp::script::Num;

fn float(number: Num) -> f64 {
    number.0 as f64 / 1e9
}

/// Numbers of every size, of either sign.
fn samples(seed: u64) -> impl Iterator<Item = Num> {
    let mut rng = Rng::new(seed);
    (0..20_000).map(move |_| Num(rng.bits() as i64 >> rng.below(64)))
}

#[test]
fn they_print_as_they_were_typed() {
    for (text, shown) in [
        ("0.1 + 0.2", "0.3"),
        (
            "[1.0, -0.5, 100.250, 2.0 * 3, 1e-9, 4e-10]",
            "[1.0, -0.5, 100.25, 6.0, 0.000000001, 0.0]",
        ),
        ("[2.0 ** -2, (-2.0) ** 3, 9 ** 0.5, 2.0 ** 33]", "[0.25, -8.0, 3.0, 8589934592.0]"),
        (
            "[sqrt(16), hypot(3, 4), sin(PI() / 2), cos(PI()), ln(E()), log(8, 2)]",
            "[4.0, 5.0, 1.0, -1.0, 1.0, 3.0]",
        ),
        (
            "[to_degrees(PI()), round(to_degrees(atan(1, 1)), 6), round(2.5), round(-2.5), floor(7)]",
            "[180.0, 45.0, 3.0, -3.0, 7]",
        ),
        ("65535.0 * 65535.0 * 2", "8589672450.0"),
        (
            "let e = 1; [2 / 1e3, -1.5E+2, e-1_0e0, 0x1e1, \"é 1e3\", `1e3 ${\n1e3}`] // 2e2",
            "[0.002, -150.0, -9.0, 481, \"é 1e3\", \"1e3 1000.0\"]",
        ),
        ("type_of(1.5)", "f64"),
    ] {
        assert_eq!(run(text).unwrap(), shown);
    }
}

#[test]
fn products_and_quotients_are_the_nearest_step_and_mirror() {
    let nearest = |above: i128, below: i128| {
        let size =
            i64::try_from((2 * above.abs() + below.abs()).checked_div(2 * below.abs())?).ok()?;
        Some(Num(size * (above.signum() * below.signum()) as i64))
    };
    for (a, b) in samples(1).zip(samples(2)) {
        assert_eq!(
            a.times(b),
            nearest(i128::from(a.0) * i128::from(b.0), 1_000_000_000),
            "{a} * {b}"
        );
        assert_eq!(a.over(b), nearest(i128::from(a.0) * 1_000_000_000, b.0.into()), "{a} / {b}");
    }
}

#[test]
fn they_survive_being_text_and_the_games_numbers_survive_being_them() {
    for number in samples(3) {
        assert_eq!(Num::parse(&number.to_string()), Some(number));
        let fx = Fx::from_bits((number.0 as i32).max(-i32::MAX));
        assert_eq!(Num::from(fx).fx(), fx);
    }
    for text in ["", ".", "-", "1e", "1.2.3", "1e30", "x", "１"] {
        assert_eq!(Num::parse(text), None, "{text}");
    }
}

#[test]
fn functions_are_right_to_the_last_place_or_have_no_answer() {
    type Pair = (&'static str, fn(Num, Num) -> Option<Num>, fn(f64, f64) -> f64);
    let pairs: [Pair; 17] = [
        ("sqrt", |x, _| x.sqrt(), |x, _| x.sqrt()),
        ("hypot", Num::hypot, f64::hypot),
        ("sin", |x, _| x.sin(), |x, _| x.sin()),
        ("cos", |x, _| x.cos(), |x, _| x.cos()),
        ("asin", |x, _| Some(x.asin_acos()?.0), |x, _| x.asin()),
        ("acos", |x, _| Some(x.asin_acos()?.1), |x, _| x.acos()),
        ("atan", Num::atan2, f64::atan2),
        ("exp", |x, _| x.exp(), |x, _| x.exp()),
        ("ln", |x, _| x.ln(), |x, _| x.ln()),
        ("pow", Num::pow, f64::powf),
        ("sinh", |x, _| x.sinh(), |x, _| x.sinh()),
        ("cosh", |x, _| x.cosh(), |x, _| x.cosh()),
        ("tanh", |x, _| x.tanh(), |x, _| x.tanh()),
        ("asinh", |x, _| x.asinh(), |x, _| x.asinh()),
        ("acosh", |x, _| x.acosh(), |x, _| x.acosh()),
        ("atanh", |x, _| x.atanh(), |x, _| x.atanh()),
        ("to_radians", |x, _| x.to_radians(), |x, _| x.to_radians()),
    ];
    // Past 100,000 a float no longer holds all nine places of the argument.
    for (x, y) in samples(4).zip(samples(5)).filter(|(x, _)| float(*x).abs() < 1e5) {
        for (name, ours, theirs) in pairs {
            let expected = theirs(float(x), float(y));
            match ours(x, y) {
                Some(got) => assert!(
                    (float(got) - expected).abs() <= 1e-9 + expected.abs() * 1e-13,
                    "{name}({x}, {y}) is {expected}, not {got}"
                ),
                None => assert!(
                    expected.is_nan() || expected.abs() > 9.2e9,
                    "{name}({x}, {y}) is {expected}"
                ),
            }
        }
    }
}
