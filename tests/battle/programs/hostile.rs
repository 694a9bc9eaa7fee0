//! No program can hurt the match.

use super::{run, source};
use crate::{arrangements, check};
use redlamp::codec::encode;
use redlamp::math::Rng;
use redlamp::script::Interface;
use redlamp::sim::{Allowance, Api, Order, Seat};

#[test]
fn each_abuse_ends_in_an_exception_or_a_red_lamp_in_bounded_memory() {
    for (text, ending) in [
        ("loop {}", "lamp"),
        ("fn f(n) { f(n + 1) } f(0);", "ErrorStackOverflow"),
        ("let s = \"x\"; loop { s += s; }", "ErrorDataTooLarge"),
        ("let a = []; a.pad(1000000000, 0);", "ErrorDataTooLarge"),
        ("let all = []; loop { all.push(visible_units()); }", "ErrorDataTooLarge"),
        ("loop { let cell = 0; let f = || cell; cell = f; }", "lamp"),
        ("let n = 1; loop { n *= 3; }", "ErrorArithmetic"),
        ("loop { send(nearest_friend(), 1); }", "ErrorMailboxFull"),
        ("loop { broadcast([1, 2, 3], 1000); }", "lamp"),
        ("let s = \"x\"; s.pad(5000, 'x'); broadcast(s);", "ErrorDataTooLarge"),
        ("fn on_timer() {} for n in 0..9 { every(`${n}`, 1); }", "ErrorDataTooLarge"),
        ("loop { print(now()); draw_text(position(), 1); }", "lamp"),
        (
            "fn main() { every(\"t\", 1); loop { try { wait(100000 - now() * 2); } catch {} } } fn on_timer() { throw 1; }",
            "",
        ),
    ] {
        let battle = run("squad a seat 0 2 scout at 20,64", text).until(200);
        let program = battle.programs("a")[0];
        let ended =
            program.fault().map_or(if program.lamp() { "lamp" } else { "" }, |fault| &fault.kind);
        assert_eq!(ended, ending, "{text}");
        assert!(encode(&battle.world).len() < 2 << 20, "{text}");
    }
}

#[test]
fn a_sides_programs_together_cannot_outgrow_their_memory() {
    let mut world = check("map 400 400\nsquad a seat 0 50 scout at 100,50 times 8 by 0,40").world;
    world.set_allowance(Allowance { budget: 50_000, pool: Allowance::LIMIT });
    let squads = world.view(Seat(0)).own().map(|squad| squad.id()).collect();
    let source = Some(source("let a = []; a.pad(14000, 0); wait(100000);"));
    world.step(&[(Seat(0), Order::Program { squads, source, whole: false })]);
    (0..5).for_each(|_| drop(world.step(&[])));
    let stopped = world
        .view_all()
        .squads()
        .flat_map(|squad| squad.programs())
        .filter_map(|program| program.fault());
    let stopped: Vec<_> = stopped.map(|fault| &fault.message).collect();
    assert!((100..150).contains(&stopped.len()) && stopped[0].contains("64 MiB"), "{stopped:?}");
    assert_eq!(world.validate(), Ok(()));
}

/// Every call, with arguments of any type and size.
fn gibberish(rng: &mut Rng) -> String {
    const VALUES: [&str; 20] = [
        "()",
        "0",
        "1",
        "-1",
        "9223372036854775807",
        "-9223372036854775807",
        "9000000000.0",
        "-9000000000.0",
        "0.0001",
        "true",
        "\"line\"",
        "[]",
        "#{}",
        "#{ x: 9000000000, y: -9000000000 }",
        "#{ id: random(60), x: 1, y: 1 }",
        "place(random(96), random(96))",
        "nearest_threat()",
        "nearest_friend()",
        "me()",
        "missiles().get(0)",
    ];
    let mut calls = |count| {
        let call = |_| {
            let call = Api::CALLS[rng.below(Api::CALLS.len() as u32) as usize];
            let given: Vec<_> =
                call.parameters.iter().map(|_| VALUES[rng.below(20) as usize]).collect();
            format!("try {{ {}({}); }} catch {{}}\n", call.name, given.join(", "))
        };
        (0..count).map(call).collect::<String>()
    };
    let (main, hit, mail) = (calls(150), calls(3), calls(2));
    format!(
        "fn main() {{ loop {{ try {{ every(\"t\", 9); {main} }} catch {{}} }} }}\nfn on_hit() {{ {hit} }} fn on_message() {{ {mail} }} fn on_timer() {{ throw 1; }} fn on_order(o) {{}}"
    )
}

#[test]
fn no_call_with_any_arguments_panics_desyncs_or_makes_hulls_overlap() {
    arrangements(|seed| {
        let (mut rng, mut text) = (
            Rng::new(seed),
            "map 96 96\nfill brick 46,20 to 48,70\nfill earth 10,10 to 14,14 ore 200\n".to_owned(),
        );
        let kinds = [
            "2 warden",
            "2 howler",
            "2 gunship",
            "2 hornet",
            "1 hauler",
            "2 miner",
            "12 archer",
            "3 bull",
        ];
        for (n, kind) in kinds.into_iter().enumerate() {
            text += format!(
                "squad s{n} seat {} {kind} at {},{}\n",
                n % 2,
                20 + 56 * (n % 2),
                14 + 22 * (n / 2)
            )
            .as_str();
        }
        let mut battle = check(&(text + "at 100 s0 move 50,90\nat 150 s1 attack-move 10,10"));
        for n in 0..kinds.len() {
            battle = battle.load(&format!("s{n}"), &gibberish(&mut rng), n == 7);
        }
        let battle = battle
            .watch(300, |battle| crate::robots::properties::assert_nothing_overlaps(&battle.world));
        assert!(battle.programs("s0")[0].cost() > 1000);
    });
}

/// Prints the real time of a unit of cost for each call, against that of arithmetic.
#[test]
#[ignore = "a measurement"]
fn time_for_a_unit_of_cost() {
    let crowd = "map 700 700\nfill earth 5,5 ore 200\nfill water 318,338 to 342,362\nsquad a seat 0 1 howler at 300,300\nsquad men seat 0 100 swordsman at 280,330\n\
        squad f seat 0 10 scout at 250,100 times 20 by 0,25\nsquad b seat 1 10 miner at 400,100 times 20 by 0,25 times 5 by 20,0";
    let start = check(crowd).load("f", "fn on_message() {}", false).until(30);
    let time = |name: &str, body: &str| {
        let (mut world, squads) = (start.world.clone(), start.scenario.squads(name).to_vec());
        world.set_allowance(Allowance { budget: 500_000, pool: 1_000_000 });
        let text = format!(
            "fn on_timer() {{}} let n = 0; let unit = nearest_threat(); let spot = place(330, 350); loop {{ {body} }}"
        );
        world.step(&[(
            Seat(0),
            Order::Program { squads: squads.clone(), source: Some(source(&text)), whole: false },
        )]);
        let cost = |world: &redlamp::sim::World| {
            world.view_all().squad(squads[0]).unwrap().programs().next().unwrap().cost()
        };
        let (before, clock) = (cost(&world), cpu_time::ThreadTime::now());
        (0..20).for_each(|_| drop(world.step(&[])));
        let spent = cost(&world) - before;
        (spent > 5_000_000).then(|| clock.elapsed().as_nanos() as f64 / spent as f64)
    };
    let mut times = Vec::new();
    let arithmetic = time("a", "n = (n * 3 + 1) % 1000;").unwrap();
    for (call, name) in Api::CALLS.iter().flat_map(|call| [(call, "a"), (call, "men")]) {
        let value = |parameter: &&str| match *parameter {
            "unit" | "target" => "unit",
            "place" | "from" | "to" | "at" => "spot",
            "name" if call.name == "formation" => {
                "if n == 0 { n = 1; \"line\" } else { n = 0; \"wedge\" }"
            }
            "name" | "level" | "text" | "message" => "\"low\"",
            "on" | "blast" => "true",
            "rail" | "barrel" => "0",
            _ => "200",
        };
        let body = format!(
            "{}({});",
            call.name,
            call.parameters.iter().map(value).collect::<Vec<_>>().join(", ")
        );
        times.extend(time(name, &body).map(|time| (time / arithmetic, body, name)));
    }
    for body in ["print(n);", "head_for(place(310, 300 + random(9)));"] {
        times.extend(time("a", body).map(|time| (time / arithmetic, body.into(), "a")));
    }
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("arithmetic: {arithmetic:.2} ns");
    times.iter().for_each(|(ratio, body, name)| println!("{ratio:5.1} {name:3} {body}"));
    assert!(times.len() > 100);
}

#[test]
fn one_sides_searches_do_not_keep_anothers_waiting() {
    let mut text = "map 400 400\nfill rock 370,330 to 371,390\nsquad a seat 0 50 scout at 40,60 files 10 times 4 by 0,80\n\
        squad b seat 1 1 miner at 350,360\nat 50 b move 390,360\n".to_owned();
    for n in 0..12 {
        let top = n % 2 * 12;
        text += format!("fill rock {x},{top} to {x},{}\n", top + 387, x = 60 + 20 * n).as_str();
    }
    let battle = run(&text, "loop { head_for(place(320, random(400))); wait(2); }");
    battle.wait_for(450, |battle| battle.robot("b").at.x > 389);
}
