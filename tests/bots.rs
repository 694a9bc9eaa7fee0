//! Bots: programs that play a whole side.

use redlamp::ai::{BotApi, Level};
use redlamp::codec::{decode, encode};
use redlamp::driver::Table;
use redlamp::map::Sector;
use redlamp::math::fx;
use redlamp::rules::Rulebook;
use redlamp::script::Interface;
use redlamp::setup::{Mode, Plan, Player};
use redlamp::sim::{Allowance, Phase, Seat, Task, Terms};
use std::process::Command;
use tempfile::TempDir;

const PAGE: &str = include_str!("../docs/bots.md");
const RUSH: Player = Player::Computer(Level::Rush);

/// A folder of files, each a name and a text.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// The bot that is the first of some files.
fn bot(files: &[(&str, &str)]) -> Player {
    folder(files).path().join(files[0].0).to_str().unwrap().parse().unwrap()
}

fn battle(players: [Player; 2]) -> Plan {
    let rules = Rulebook::standard();
    let sector = Sector::open("mirror_field", None, 2, &rules).unwrap();
    Plan { budget: 1200, ..Plan::new(sector, rules, players.into()) }
}

fn conquest(players: [Player; 2]) -> Plan {
    let rules = Rulebook::standard();
    let sector = Sector::open("sector:1", None, 2, &rules).unwrap();
    Plan::new(sector, rules, players.into()).in_mode(Mode::Conquest(Terms::default()))
}

/// Plays up to a tick, and gives the table with all that was printed.
fn play(plan: &Plan, until: u32) -> (Table, Vec<String>) {
    let (mut table, mut said) = (Table::new(plan).unwrap(), Vec::new());
    while table.world.tick() < until && table.world.outcome().is_none() {
        table.step();
        said.extend(table.lines().map(|(_, line)| line.text.to_string()));
    }
    (table, said)
}

/// A battle against the computer, which the bot must come through with no exception.
fn run(text: &str, until: u32) -> (Table, Vec<String>) {
    let played = play(&battle([bot(&[("bot.rhai", text)]), RUSH]), until);
    assert_eq!(played.0.crashes().next(), None);
    played
}

/// Gives the exit code, standard output and standard error of a command among some files.
fn command(arguments: &str, files: &[(&str, &str)]) -> (i32, String, String) {
    let (mut command, folder) = (Command::new(env!("CARGO_BIN_EXE_redlamp")), folder(files));
    let ended = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    let [out, err] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (ended.status.code().unwrap(), out, err)
}

#[test]
fn a_bot_picks_and_places_an_army() {
    let (table, said) = run(
        r#"dismiss(squads());
           print(funds());
           let bows = hire("archer", 12);
           hire([["swordsman", 10], ["archer", 5]]);
           deploy(bows, offset(me(), 90, 30));
           print(funds());
           ready();
           print(phase());"#,
        8,
    );
    assert_eq!(said, ["1200", "1048", "fighting"]);
    let view = table.world.view(Seat(0));
    let army: Vec<_> = view.own().collect();
    assert_eq!(army.iter().map(|squad| squad.alive()).collect::<Vec<_>>(), [12, 15]);
    let south = army[0].centre().y - view.sides()[0].start.at.centre().y;
    assert!((fx(25)..fx(35)).contains(&south), "{south}");
}

#[test]
fn a_bot_submits_designs_as_maps_files_and_stock_names_and_assigns_programs() {
    let text = r#"
        dismiss(squads());
        let own = #{ name: "Pip \"2\"", hull: #{ type: "wheeled", mass: 20 }, reactor: #{ mass: 4.5 } };
        program(hire_robots(own, 2), "south.rhai");
        squad_program(hire_robots("tank.toml", 1), "guard");
        hire_robots("scout", 1);
        print(figures(own).mass);"#;
    let files = [
        ("bot.rhai", text),
        ("south.rhai", r#"import "far" as far; move_to(offset(position(), 90, far::METRES));"#),
        ("far.rhai", "export const METRES = 25;"),
        ("tank.toml", include_str!("../assets/designs/warden.toml")),
    ];
    let (mut table, said) = play(&battle([bot(&files), RUSH]), 8);
    assert_eq!(said, ["24.5"]);
    let view = table.world.view(Seat(0));
    let army =
        view.own().map(|it| (it.title(), it.programs().map(|it| &*it.source.name).collect()));
    let wanted =
        [("Pip \"2\"", vec!["south.rhai"; 2]), ("Warden", vec!["guard"]), ("Scout", vec![])];
    assert_eq!(army.collect::<Vec<_>>(), wanted);
    let south = |table: &Table| table.world.view(Seat(0)).own().next().unwrap().centre().y;
    let before = south(&table);
    table.play_until(200);
    assert!(south(&table) > before + fx(15));
}

#[test]
fn a_call_that_would_be_refused_says_why() {
    let cases = [
        (r#"hire("swordsman", 200)"#, "more than is left"),
        (r#"hire("dragon")"#, "`dragon` is not one of"),
        (r#"hire("archer", -1)"#, "A squad has 1 to 200"),
        (r#"hire_robots("Tank", 1)"#, "Warden"),
        (r#"hire_robots(#{ name: "A", hull: #{ type: "tracked", mas: 5 } }, 1)"#, "`mas`"),
        (r#"hire_robots(#{ name: "A", hull: #{ type: "tracked", mass: 5 } }, 1)"#, "A cannot be"),
        ("deploy(squads(), enemy_starts()[0])", "outside your placement zone"),
        ("hold(squads())", "has not begun"),
        (r#"program(squads(), "kyte")"#, "kite"),
        (r#"ready(); hire("archer")"#, "already placed"),
        ("mine(squads(), me())", "drill"),
        ("attack(squads(), squads()[0])", "No such enemy"),
    ];
    let text =
        cases.map(|(call, _)| format!("try {{ {call}; }} catch (e) {{ print(e.message); }}"));
    let said = run(&text.join("\n"), 20).1;
    assert_eq!(said.len(), cases.len(), "{said:?}");
    for (said, (call, wanted)) in said.iter().zip(cases) {
        assert!(said.contains(wanted), "{call}: {said}");
    }
}

#[test]
fn a_bot_sees_nothing_through_fog() {
    let (table, said) = run(
        "ready();
         let there = enemy_starts()[0];
         let guessed = [];
         for n in 0..20 { guessed += [squad(10 * n + 1), details(10 * n + 1), members(10 * n + 1)]; }
         print([enemies(), enemies(there, 500), guessed.filter(|it| it != ())]);
         print([is_seen(there), is_explored(there), is_clear(me(), there), attack(squads(), 1)]);
         while enemies().is_empty() { wait(10); }
         let foe = enemies()[0];
         print([foe.id % 10, foe.task, details(foe).tasks, details(foe).foe]);",
        1500,
    );
    assert_eq!(said, ["[[], [], []]", "[false, false, (), false]", "[1, (), [], ()]"]);
    assert!(table.world.tick() > 100);
}

#[test]
fn orders_queue_and_handlers_hear_of_events() {
    let (_, said) = run(
        r#"fn main() {
               ready();
               move_to(squads()[1], offset(squads()[1], 90, 5));
           }
           fn tell(what) { if this[what] == () { this[what] = true; print(what); } }
           fn on_arrived(squad) { this.tell("arrived"); }
           fn on_attacked(squad) { this.tell(`attacked ${squad.seat}`); }
           fn on_lost(squad) { this.tell(`lost ${squad.count}`); }"#,
        4000,
    );
    assert_eq!(said, ["arrived", "attacked 0", "lost 0"]);
    let queued = "ready(); move_to(squads(), me()); queue(true); hold(squads());";
    let table = run(queued, 3).0;
    assert_eq!(table.world.view(Seat(0)).own().next().unwrap().tasks().last(), Some(Task::Hold));
}

#[test]
fn the_budget_holds() {
    let counter = bot(&[("bot.rhai", "let n = 0; while n < 30000 { n += 1; } print(now());")]);
    let done_at = |budget: u32| {
        let allowance = Allowance { budget, ..Allowance::default() };
        play(&Plan { allowance, ..battle([counter.clone(), RUSH]) }, 200).1[0]
            .parse::<u32>()
            .unwrap()
    };
    // Each turn of the loop costs 2 or 3.
    assert!((60..=90).contains(&done_at(1000)), "{}", done_at(1000));
    assert_eq!(done_at(10_000), done_at(1000) / 10);
}

#[test]
fn a_bot_that_is_never_ready_does_not_hold_the_match_up() {
    let began = |text: &str| play(&battle([bot(&[("bot.rhai", text)]), RUSH]), 910).0;
    for (text, since) in [("loop {}", 900), ("wait(1000000);", 900), ("", 0), ("throw 1;", 0)] {
        assert_eq!(began(text).world.view_all().phase(), Phase::Fighting { since }, "{text}");
    }
}

#[test]
fn no_call_panics_whatever_it_is_given() {
    let samples = r#"[(), -1, 9223372036854775807, 9000000000.5, "archer", [], [[]], [1, "a"], #{},
        place(-9000000000, 9000000000), me(), squads(), squads()[0], buildings().get(0), "power", "refill",
        [me(), place(1000000, 0)]]"#;
    let calls = BotApi::CALLS.iter().filter(|it| !["wait", "ready", "resign"].contains(&it.name));
    let tries = calls.map(|call| {
        let given = ["a", "b", "b", "a"][..call.parameters.len()].join(", ");
        format!("try {{ {}({given}); }} catch {{}}\n", call.name)
    });
    let text = format!(
        "let all = {samples}; ready(); for a in all {{ for b in all {{ {} }} }} print(`done`);",
        tries.collect::<String>()
    );
    let allowance = Allowance { budget: 500_000, ..Allowance::default() };
    for mode in [battle, conquest] {
        let plan = Plan { allowance, ..mode([bot(&[("bot.rhai", &text)]), RUSH]) };
        assert_eq!(play(&plan, 300).1, ["done"]);
    }
}

#[test]
fn a_bot_goes_on_the_same_from_its_saved_memory() {
    let (player, seat) = ("marshal".parse::<Player>().unwrap(), Seat(0));
    let mut table = Table::round(battle([RUSH, RUSH]).build().unwrap(), &[Player::Open, RUSH]);
    let mut kept = player.commander(&table.world, seat).unwrap();
    let (mut restored, mut given) = (kept.clone(), 0);
    for tick in 0..300 {
        if tick % 7 == 0 {
            restored = decode(&encode(&restored)).unwrap();
        }
        let orders = kept.think(&table.world.view(seat));
        assert_eq!(orders, restored.think(&table.world.view(seat)));
        given += orders.len();
        table.world.apply(&orders.into_iter().map(|order| (seat, order)).collect::<Vec<_>>());
        table.step();
    }
    assert!(given > 5);
}

#[test]
fn the_shipped_bot_finds_and_beats_an_idle_squad() {
    let idle = bot(&[("idle.rhai", r#"dismiss(squads()); hire("swordsman");"#)]);
    let table = play(&battle(["marshal".parse().unwrap(), idle]), 6000).0;
    assert_eq!((table.world.winning_seat(), table.crashes().next()), (Some(Seat(0)), None));
}

#[test]
fn the_shipped_bot_wins_a_conquest_against_a_base_that_is_left_alone() {
    let (table, said) = play(&conquest(["marshal".parse().unwrap(), Player::Open]), 25_000);
    assert_eq!((table.world.winning_seat(), table.crashes().next()), (Some(Seat(0)), None));
    assert_eq!(said, [""; 0]);
}

#[test]
fn a_bot_runs_a_base() {
    let text = r#"
        fn tell(what) { try { what.call(); } catch (e) { print(e.message); } }
        fn main() {
            let factory = buildings("factory")[0];
            print([mode(), funds(), landmarks(), building(1), quote(factory, "worm").price]);
            tell(|| found("power", me()));
            tell(|| found("power", enemy_starts()[0]));
            tell(|| work(factory, "research", "arms"));
            tell(|| cancel(factory, 7));
            work(factory, "worm");
            work(factory, "robot", #{ name: "Pip", hull: #{ type: "wheeled", mass: 20 }, reactor: #{ mass: 4 } });
            wait(2);
            pause(factory, building(factory).jobs[0].number);
            chore("miner", "digger.rhai");
            let site = find_site("research", me());
            found("research", site);
            wait(2);
            print([sites()[0].name, building(factory).jobs.map(|it| [it.job, it.what, it.paused])]);
            let from = find_site("command", me());
            print([wall(from, offset(from, 0, 4)), deposits(me(), 60)[0].ore > 10000]);
            print(details(squads().find(|it| it.chore == "miner")).program);
        }
        fn on_unfolded(centre) { work(centre, "research", "arms"); }
        fn on_finished(building, job, what) { print([job, if job == "robot" { what.name } else { technologies()[what] }]); }"#;
    let player = bot(&[("bot.rhai", text), ("digger.rhai", "wait(1000);")]);
    let (table, said) = play(&conquest([player, Player::Open]), 2000);
    assert_eq!(table.crashes().next(), None);
    let wanted = [
        r#"["conquest", 1000, [], (), 80.0]"#,
        "Something stands there, or is going to",
        "That ground has not been explored",
        "That building does no such work",
        "That job is no longer in the queue",
        r#"["research_centre", [["worm", (), true], ["robot", "Pip", false]]]"#,
        "[5, true]",
        "digger.rhai",
        r#"["robot", "Pip"]"#,
        r#"["research", 1]"#,
    ];
    assert_eq!(said, wanted);
}

#[test]
fn a_match_of_bots_is_the_same_twice_and_under_the_sync_test() {
    let dice = [(
        "dice.rhai",
        "ready(); loop { move_to(squads(), offset(me(), random(360), 30)); wait(50); }",
    )];
    let play = |more: &str| {
        let line = format!("match --army 900 --ticks 500 --players marshal,dice.rhai --json{more}");
        let (code, out, err) = command(&line, &dice);
        assert_eq!((code, err.as_str()), (0, ""));
        out
    };
    let plain = play("");
    assert_eq!([&plain; 2], [&play(""), &play(" --sync-test")]);
    assert_ne!(plain, play(" --seed 2"));
    assert_eq!(play(" --mode conquest"), play(" --mode conquest --sync-test"));
}

#[test]
fn the_log_has_tick_and_line_and_a_crash_is_always_told() {
    let files = [("bad.rhai", "wait(3);\nprint(\"a\\nb\");\nwait(2);\nsquads()[99];")];
    let line = "match --army 500 --ticks 40 --players ai:rush,bad.rhai";
    let crash = "Seat 1's bot stopped at tick 5: bad.rhai, line 4";
    let (code, out, err) = command(line, &files);
    assert!(code == 0 && out.contains("after 40 ticks") && err.starts_with(crash), "{out}{err}");
    let err = command(&format!("{line} --log"), &files).2;
    assert!(err.starts_with("tick 3, seat 1, bot: bad.rhai, line 2: a b\n"), "{err}");
    let (_, out, err) =
        command("tournament --army 200 --games 1 --players ai:rush,bad.rhai", &files);
    assert!(err.contains(crash) && out.contains("bad.rhai"), "{out}{err}");
}

#[test]
fn bad_files_give_clear_errors() {
    let unit = r#"program(squads(), "unit.rhai");"#;
    let cases: [(&[_], _); 7] = [
        (&[], "bot.rhai: cannot be read"),
        (&[("bot.rhai", "ready();\nlet x = ;")], "bot.rhai, line 2"),
        (&[("bot.rhai", "ready();\nsquds();")], "squads"),
        (&[("bot.rhai", unit)], "bot.rhai: names `unit.rhai`, but"),
        (&[("bot.rhai", unit), ("unit.rhai", "\n\nready();")], "unit.rhai, line 3"),
        (
            &[("bot.rhai", r#"figures("a.toml"); ready();"#), ("a.toml", "version = 1\nnam = 1")],
            "a.toml, line 2",
        ),
        (&[("bot.rhai", r#"program(squads(), "../x.rhai");"#)], "only from its own folder"),
    ];
    for (files, wanted) in cases {
        for line in ["match --players bot.rhai,ai:rush", "script check bot.rhai"] {
            let (code, _, err) = command(line, files);
            assert!((1..=2).contains(&code) && err.contains(wanted), "{line}: {err}");
        }
    }
    assert!(command("match --players marshall,ai:rush", &[]).2.contains("marshal, or a bot's"));
    assert_eq!(command("script check marshal", &[]).1, "marshal compiles as a bot\n");
}

#[test]
fn the_page_has_the_reference_of_the_table_and_its_examples_play() {
    let page = PAGE.replace('\r', "");
    assert!(page.contains(&BotApi::reference()), "update it from `script reference --bot`");
    let standard = redlamp::script::reference::language();
    for call in BotApi::CALLS {
        assert!(!standard.contains(&format!("`{}(", call.name)), "{}", call.name);
    }
    let examples = page.split("```rhai\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    for example in examples {
        assert_ne!(run(example, 100).0.world.view_all().phase(), Phase::Placement);
        if example.contains("conquest") {
            let table = play(&conquest([bot(&[("bot.rhai", example)]), Player::Open]), 1500).0;
            assert!(table.world.view(Seat(0)).own().any(|squad| squad.title() == "Archers"));
            assert_eq!(table.crashes().next(), None);
        }
    }
}
