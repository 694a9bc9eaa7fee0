//! No cheating: changing anything that a side cannot see changes none of its orders.

use rayon::prelude::*;
use redlamp::ai::Commander;
use redlamp::codec::checksum;
use redlamp::driver::Table;
use redlamp::map::{Cell, CellPos, Detail, Holder, Mark, RICH_ORE, Sector};
use redlamp::math::{Fine, Rng, Vec2, fx};
use redlamp::rules::{CellKindId, Rulebook, Technology};
use redlamp::setup::{Mode, Plan};
use redlamp::sim::{
    Command, Company, FOG_CELL, Goal, Hit, Order, Phase, Piece, Post, Seat, SquadId, SquadView,
    Terms, View, Work, World,
};

/// How far beyond every sight a change must lie, in metres: room for a building or a squad.
const MARGIN: i32 = 3 * FOG_CELL;

fn plan(mode: Mode, map: &str, players: [&str; 2]) -> Plan {
    let rules = Rulebook::standard();
    let sector = Sector::open_with(map, mode == Mode::Siege, None, 2, &rules).unwrap();
    Plan::new(sector, rules, players.map(|name| name.parse().unwrap()).into()).in_mode(mode)
}

fn is_hidden(view: View, at: Vec2) -> bool {
    view.sights().unwrap().all(|sight| !sight.at.within(at, sight.radius + fx(MARGIN)))
}

/// Changes a copy of a world behind one seat's back.
struct Meddler<'w> {
    /// What that seat saw beforehand.
    view: View<'w>,
    foe: Seat,
    world: World,
    luck: &'w mut Rng,
    /// Where the ground was changed.
    places: Vec<CellPos>,
}

impl Meddler<'_> {
    fn pick<T: Copy>(&mut self, from: &[T]) -> Option<T> {
        from.get(self.luck.below(from.len().max(1) as u32) as usize).copied()
    }

    /// An unseen place: often just out of sight, or on a deposit, where it would matter most.
    fn place(&mut self) -> Option<Vec2> {
        let map = self.view.map();
        let mut marks: Vec<_> = self.view.own().map(|squad| squad.centre()).collect();
        marks.extend(self.view.sides().iter().map(|side| side.start.at.centre()));
        let deposits = map.deposits_near(marks[0], fx(400));
        (0..50).find_map(|_| {
            let near = self.pick(&marks)?;
            let [x, y] = [(); 2].map(|()| self.luck.below(400) as i32 - 200);
            let deposit = self.pick(&deposits).filter(|_| x % 3 == 0).map(CellPos::centre);
            let at = map.clamp(deposit.unwrap_or(near + Vec2::metres(x, y)));
            is_hidden(self.view, at).then_some(at)
        })
    }

    fn unseen_squad(&mut self) -> Option<SquadId> {
        let hidden = |squad: &SquadView| {
            let mut places = squad.soldiers().map(|it| it.at).chain(squad.robots().map(|it| it.at));
            self.view.squad(squad.id()).is_none() && places.all(|at| is_hidden(self.view, at))
        };
        let unseen: Vec<_> =
            self.world.view(self.foe).own().filter(hidden).map(|it| it.id()).collect();
        self.pick(&unseen)
    }

    fn ground(&mut self) -> Option<()> {
        let middle = CellPos::of(self.place()?);
        let marked = |detail: Detail| Cell { detail, ..Cell::of(CellKindId::EARTH) };
        let cell = self.pick(&[
            Cell::of(CellKindId::STONE_WALL),
            Cell::of(CellKindId::GATE),
            Cell { ore: RICH_ORE, ..Cell::of(CellKindId::GRASS) },
            marked(Detail { mark: Some(Mark::Rubble), ..Detail::default() }),
            marked(Detail { holder: Some(Holder::Wreck), ..Detail::default() }),
        ])?;
        middle.square(6).for_each(|at| self.world.set_cell(at, cell));
        self.places.push(middle);
        Some(())
    }

    fn squads(&mut self) -> Option<()> {
        let (at, rules) = (self.place()?, self.view.rules());
        let kinds: Vec<_> = rules.soldiers.iter().map(|(kind, _)| kind).collect();
        let company = Company::usual(self.pick(&kinds)?, rules);
        self.world.reinforce(self.foe, &[company], Post { at, ..Post::default() }).ok();
        let id = self.unseen_squad()?;
        self.world.relocate(id, at).ok();
        // From a scratch to death.
        let (id, energy) =
            (self.unseen_squad()?, self.pick(&[0.1, 1.0, 500.0].map(Fine::from_num))?);
        self.world.strike_soldiers(id, Hit { penetration: 100, energy });
        self.world.strike_building(id, energy * 100);
        Some(())
    }

    fn orders(&mut self) -> Option<()> {
        let squads = vec![self.unseen_squad()?];
        let command = Command::AttackMove(Goal::Point(self.place()?));
        let order = Order::Command { squads, command, queue: false };
        self.world.apply(&[(self.foe, order)]);
        Some(())
    }

    fn base(&mut self) -> Option<()> {
        self.view.terms()?;
        self.world.grant(self.foe, 5000);
        let kinds: Vec<_> = self.view.rules().buildings.iter().map(|(kind, _)| kind).collect();
        let (kind, from) = (self.pick(&kinds)?, CellPos::of(self.place()?));
        let built = self.world.erect(self.foe, kind, from.offset(-8, -8)).ok()?;
        self.places.push(from);
        self.world
            .apply(&[(self.foe, Order::Wall { from, to: from.offset(20, 0), piece: Piece::Wall })]);
        // Research shows on the robots that are in sight.
        let technology =
            self.pick(&Technology::ALL).filter(|_| self.view.enemies().count() == 0)?;
        self.world.turn_out(built, &Work::Research(technology)).ok().map(drop)
    }

    fn meddle(&mut self) {
        for _ in 0..4 {
            [Self::ground, Self::squads, Self::orders, Self::base].iter().for_each(|change| {
                change(self);
            });
        }
    }
}

/// What a view says when it is asked about some places.
fn answers(view: View, places: &[CellPos]) -> String {
    let squads: Vec<_> = view.own().map(|squad| squad.id()).collect();
    let kind = view.rules().buildings.iter().next().unwrap().0;
    let about = |&at: &CellPos| {
        let commands =
            [Command::Breach(at), Command::Mine(at), Command::Salvage(at), Command::Scale(at)];
        let checks = commands.map(|command| {
            view.check(&Order::Command { squads: squads.clone(), command, queue: false })
        });
        let preview = view.preview(&squads, Goal::Point(at.centre()), false);
        let sites = (view.check_site(kind, at), view.find_site(kind, at.centre(), 2));
        let walls = view.wall_cells(at, at.offset(9, 0), Piece::Wall);
        format!("{:?}", (checks, preview, sites, walls, view.wreck_on(at)))
    };
    let seen: Vec<_> =
        view.squads_and_fallen().map(|it| (it.id(), it.centre(), it.strength())).collect();
    let (wrecks, landmarks): (Vec<_>, Vec<_>) =
        (view.wrecks().collect(), view.landmarks().collect());
    let whole = (checksum(view.map()), seen, wrecks, landmarks, view.dead().count());
    format!("{whole:?} {}", places.iter().take(2).map(about).collect::<String>())
}

/// Of the times that a match was meddled with, how often that changed something for the other side.
#[derive(Debug, Default)]
struct Tally {
    trials: u32,
    /// Those in which it gave orders.
    batches: u32,
    orders: u32,
    memories: u32,
    answers: u32,
}

/// Plays a match, and meddles with a copy whenever a side gives orders, but no more often than
/// every so many ticks. With `lifted`, that side is then shown both worlds whole.
fn trial(plan: &Plan, ticks: u32, every: u32, lifted: bool) -> Tally {
    let (mut world, seats) = (plan.build().unwrap(), [Seat(0), Seat(1)]);
    let mut commanders =
        seats.map(|seat| plan.players[usize::from(seat.0)].commander(&world, seat).unwrap());
    let (mut luck, mut tally, mut due) = (Rng::new(plan.seed), Tally::default(), [0; 2]);
    while world.outcome().is_none() && world.tick() < ticks {
        let mut orders = Vec::new();
        for (n, seat) in seats.into_iter().enumerate() {
            let fighting = world.view(seat).phase() != Phase::Placement;
            let before = (fighting && world.tick() >= due[n]).then(|| commanders[n].clone());
            let batch = commanders[n].think(&world.view(seat));
            if let Some(commander) =
                before.filter(|_| !batch.is_empty() || world.tick() >= due[n] + every)
            {
                due[n] = world.tick() + every;
                let (view, foe) = (world.view(seat), seats[1 - n]);
                let mut meddler = Meddler {
                    view,
                    foe,
                    world: world.clone(),
                    luck: &mut luck,
                    places: Vec::new(),
                };
                meddler.meddle();
                let mut worlds = [world.clone(), meddler.world];
                assert_ne!(worlds[0].checksum(), worlds[1].checksum());
                worlds.iter_mut().filter(|_| lifted).for_each(|world| world.lift_fog(seat));
                tally.compare(
                    &commander,
                    worlds.each_ref().map(|world| world.view(seat)),
                    &meddler.places,
                );
            }
            orders.extend(batch.into_iter().map(|order| (seat, order)));
        }
        let events = world.step(&orders);
        commanders.iter_mut().zip(seats).for_each(|(it, seat)| it.hear(&world.view(seat), &events));
    }
    tally
}

impl Tally {
    fn compare(&mut self, commander: &Commander, views: [View; 2], places: &[CellPos]) {
        let [a, b] = views.map(|view| {
            let mut commander = commander.clone();
            (commander.think(&view), checksum(&commander), answers(view, places))
        });
        self.trials += 1;
        self.batches += u32::from(!a.0.is_empty());
        self.orders += u32::from(a.0 != b.0);
        self.memories += u32::from(a.1 != b.1);
        self.answers += u32::from(a.2 != b.2);
    }
}

/// Matches in every mode, each with the ticks to play and the ticks between trials.
fn matches() -> Vec<(Plan, u32, u32)> {
    let conquest = Mode::Conquest(Terms::default());
    vec![
        (plan(Mode::Battle, "sector:3", ["ai:hard", "ai:normal"]), 2500, 60),
        (plan(Mode::Battle, "twin_keeps", ["ai:easy", "marshal"]), 2500, 90),
        (plan(Mode::Siege, "sector:4", ["ai:hard", "ai:normal"]), 4000, 100),
        (plan(conquest, "sector:2", ["ai:hard", "ai:normal"]), 12_000, 300),
        (plan(conquest, "sector:5", ["marshal", "ai:rush"]), 6000, 300),
    ]
}

#[test]
fn what_a_side_cannot_see_changes_none_of_its_orders() {
    matches().par_iter().for_each(|(plan, ticks, every)| {
        let tally = trial(plan, *ticks, *every, false);
        println!("{}: {tally:?}", plan.sector.name);
        assert!(tally.batches >= 10, "{tally:?}");
        assert_eq!([tally.orders, tally.memories, tally.answers], [0; 3], "{}", plan.sector.name);
    });
}

#[test]
fn with_the_fog_lifted_the_same_changes_do() {
    let orders = matches().into_par_iter().map(|(plan, ticks, every)| {
        let tally = trial(&plan, ticks / 2, every, true);
        println!("{}, lifted: {tally:?}", plan.sector.name);
        assert!(tally.orders + tally.memories > 0 && tally.answers == tally.trials, "{tally:?}");
        tally.orders
    });
    assert!(orders.sum::<u32>() >= 10);
}

#[test]
fn a_team_knows_the_ground_that_it_sees_and_learns_nothing_of_the_rest() {
    let plan = plan(Mode::Conquest(Terms::default()), "sector:2", ["ai:hard", "ai:rush"]);
    let mut table = Table::new(&plan).unwrap();
    let (mut learnt, mut hidden) = (0, 0);
    for tick in (1000..8000).step_by(1000) {
        table.play_until(tick);
        let earlier = table.world.clone();
        table.play_until(tick + 6);
        let (was, is) = (earlier.view_all().map(), table.world.view_all().map());
        for seat in [Seat(0), Seat(1)].into_iter().filter(|_| table.world.outcome().is_none()) {
            let (then, now) = (earlier.view(seat), table.world.view(seat));
            for at in was.changed().keys().flat_map(|chunk| chunk.cells()) {
                let fresh = now.map().cell(at) == is.cell(at);
                let changed = plan.sector.map.cell(at) != is.cell(at);
                if changed && was.cell(at) == is.cell(at) {
                    assert!(fresh || !then.sees(at.centre()) || !now.sees(at.centre()), "{at:?}");
                    let near = CellPos::default().square(2).any(|step| {
                        now.has_explored(at.offset(step.x * FOG_CELL, step.y * FOG_CELL).centre())
                    });
                    assert!(!fresh || near, "{at:?}");
                    *if fresh { &mut learnt } else { &mut hidden } += 1;
                }
            }
        }
    }
    assert!(learnt > 1000 && hidden > 1000, "{learnt} {hidden}");
    table.world.validate().unwrap();
}

#[test]
fn a_wall_out_of_sight_is_known_to_its_builder_alone() {
    let plan = plan(Mode::Conquest(Terms::default()), "sector:2", ["human"; 2]);
    let mut world = plan.build().unwrap();
    let start = world.sides()[0].start.at;
    let layable = |&at: &CellPos| {
        let view = world.view(Seat(0));
        is_hidden(view, at.centre())
            && view.wall_cells(at, at, Piece::Wall).iter().any(|it| it.1.is_ok())
    };
    let at = start.square(150).step_by(7).find(layable).unwrap();
    world.apply(&[(Seat(0), Order::Wall { from: at, to: at, piece: Piece::Wall })]);
    (0..30).for_each(|_| drop(world.step(&[])));
    let walled =
        |seat: u8| world.view(Seat(seat)).map().cell(at).unwrap().kind == CellKindId::STONE_WALL;
    assert_eq!([walled(0), walled(1)], [true, false]);
}
