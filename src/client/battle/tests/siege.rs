//! A siege, through the mouse and keys.

use super::*;
use crate::map::{Stretch, ZoneId};
use crate::rules::Design;
use crate::setup::Mode;
use crate::sim::{Command, Company, Goal, Post};

impl Desk<Battle> {
    /// A castle of one ring before the battle. Nobody plays the other seat, which is ready.
    fn besieged(attacking: bool, prepare: impl FnOnce(&mut crate::sim::World)) -> Self {
        let rules = Rulebook::standard();
        let sector = Sector::open("sector:4:castle1", None, 2, &rules).unwrap();
        let plan = Plan { budget: 1500, ..Plan::new(sector, rules, vec![Player::Human; 2]) };
        let mut table = Table::new(&plan.in_mode(Mode::Siege)).unwrap();
        prepare(&mut table.world);
        table.world.apply(&[(Seat(attacking.into()), Order::Ready)]);
        let solo = Solo::at(table, Some(Seat((!attacking).into())));
        let battle = Battle::of(Game::Solo(Box::new(solo), Origin::Scenario));
        let keep = battle.view().siege().unwrap().castle().keep;
        let mut desk = Self::at(battle, 4.0, metres(keep.centre()));
        desk.wait(8);
        desk
    }

    /// The stretch of the outer wall with a rampart that is nearest to the attackers' camp.
    fn outer_wall(&self) -> Stretch {
        outer_wall(self.game.view())
    }

    fn look_at(&mut self, at: Vec2) -> Pos2 {
        self.game.stage.camera.look_at(metres(at));
        self.wait(2);
        self.game.stage.camera.to_screen(at)
    }
}

fn outer_wall(view: View) -> Stretch {
    let (zones, camp) = (view.zones().unwrap(), view.sides()[0].start.at.centre());
    let walls = zones
        .stretches()
        .iter()
        .filter(|it| it.outer == zones.field() && it.rampart.is_some() && it.width() > 6);
    walls.min_by_key(|it| (it.middle - camp).norm()).unwrap().clone()
}

#[test]
fn defenders_are_placed_anywhere_in_the_castle_and_banned_designs_are_not_offered() {
    let mut desk = Desk::besieged(false, |_| {});
    assert!(desk.reads("Hold the castle"));
    let (swords, wall) = (desk.all(Role::Sword)[0], desk.outer_wall());
    desk.game.select(vec![swords]);
    let outside = desk.look_at(wall.before(wall.outer, fx(20)));
    desk.click(RIGHT, outside);
    desk.wait(3);
    assert!(desk.was_told("outside your placement zone"));
    let keep = desk.look_at(desk.game.view().siege().unwrap().castle().keep.centre());
    desk.click(RIGHT, keep);
    desk.wait(3);
    assert_eq!(desk.game.view().zones().unwrap().at(desk.squad(swords).centre()), ZoneId::KEEP);

    desk.game.picker.library = Some(Default::default());
    desk.choose("Robots");
    let name = |stock| Design::named(stock).unwrap().name.as_str();
    assert!(desk.reads(name("bastion")) && !desk.reads(name("gunship")));
}

#[test]
fn a_right_click_on_a_ramparts_wall_raises_ladders_and_a_refusal_says_why() {
    let mut desk = Desk::besieged(true, |world| {
        // One squad would not reach a wall that is manned.
        let shooters = world.view(Seat(1)).own().filter(|it| it.range() > 0);
        let squads = shooters.map(|squad| squad.id()).collect();
        world.apply(&[(Seat(1), Order::Dismiss { squads })]);
    });
    desk.press(Key::Enter);
    desk.wait(5);
    assert!(desk.reads("Clear the keep") && desk.reads("14:5"));
    let (swords, wall) = (desk.all(Role::Sword)[0], desk.outer_wall());
    let parapet = desk.look_at(wall.before(wall.outer, -Fx::ONE / 2));
    desk.game.select(vec![swords]);
    desk.click(RIGHT, parapet);
    desk.wait(3);
    assert!(matches!(desk.tasks(swords)[..], [Task::Scale(_)]));

    desk.press(Key::J);
    desk.click(LEFT, desk.game.stage.camera.to_screen(wall.before(wall.outer, fx(20))));
    desk.wait(3);
    assert!(desk.was_told("Ladders need a wall with a rampart"));
    desk.game.select(desk.all(Role::Catapult));
    desk.press(Key::J);
    desk.click(LEFT, parapet);
    desk.wait(3);
    assert!(desk.was_told("Only soldiers on foot"));

    desk.press(Key::P);
    desk.play_until(|view| view.ladders().any(|it| it.raised < view.tick() + 20));
    desk.press(Key::P);
    desk.wait(2);
    let ladder = crate::client::art::Picture::named("ladder");
    assert!(desk.scene.flying.iter().any(|sprite| sprite.picture() == ladder));
    desk.wait(20);
    assert!(desk.was_told("Your ladders are up"));
}

#[test]
fn squads_are_handed_over_shown_with_their_aims_and_taken_back() {
    let mut desk = Desk::besieged(true, |_| {});
    let handed =
        |desk: &Desk<Battle>| desk.game.view().own().filter(|it| it.is_delegated()).count();
    [Key::F2, Key::I, Key::Enter].into_iter().for_each(|key| desk.press(key));
    desk.wait(30);
    assert_eq!(handed(&desk), desk.game.view().own().count());
    assert!(!desk.reads("worth"));
    desk.press(Key::Backtick);
    assert!(desk.reads("the keep") && desk.reads("worth"));
    let engine = desk.all(Role::Catapult)[0];
    desk.look_at(desk.squad(engine).centre());
    assert!(desk.reads(desk.squad(engine).intent().unwrap().aim.words()));

    desk.game.select(vec![engine]);
    desk.press(Key::H);
    desk.wait(30);
    assert_eq!(
        (handed(&desk) + 1, desk.tasks(engine)),
        (desk.game.view().own().count(), vec![Task::Hold])
    );
    [Key::F2, Key::Comma].into_iter().for_each(|key| desk.press(key));
    desk.wait(3);
    assert_eq!(handed(&desk), 0);
}

#[test]
fn a_defender_is_told_of_a_breach_a_lost_zone_and_the_keep_and_why_the_castle_fell() {
    let mut desk = Desk::besieged(false, |world| {
        // One squad is left, on the far rampart.
        let squads: Vec<_> = world.view(Seat(1)).own().map(|squad| squad.id()).collect();
        world.apply(&[(Seat(1), Order::Dismiss { squads: squads[1..].into() })]);
    });
    desk.press(Key::Enter);
    desk.wait(15);
    let (wall, view) = (desk.outer_wall(), desk.game.view());
    let (keep, guard) =
        (view.siege().unwrap().castle().keep.centre(), view.own().next().unwrap().id());
    let spears = Company::usual(view.rules().soldiers.named("swordsman").unwrap(), view.rules());
    let mut world = desk.game.game.session().world().clone();
    world.relocate(guard, wall.before(wall.inner, fx(8))).unwrap();
    world.apply(&[(
        Seat(1),
        Order::Command { squads: vec![guard], command: Command::Hold, queue: false },
    )]);
    wall.cells().for_each(|at| world.set_cell(at, Cell::of(CellKindId::EARTH)));
    let beside = wall.before(wall.inner, fx(8)) + wall.inward().right() * fx(16);
    for at in [beside, beside, beside, keep] {
        let id = world.reinforce(Seat(0), &[spears], Post { at, ..Post::default() }).unwrap();
        world.apply(&[(
            Seat(0),
            Order::Command { squads: vec![id], command: Command::Hold, queue: false },
        )]);
    }
    let solo = Solo::at(Table::round(world, &[]), Some(Seat(1)));
    desk.game.game = Game::Solo(Box::new(solo), Origin::Scenario);
    let mut news = Vec::from([
        "wall of zone 1 is breached",
        "Zone 1 is lost",
        "enemy is in the keep",
        "No defender is left",
    ]);
    for _ in 0..30 {
        desk.wait(1);
        news.retain(|text| !desk.was_told(text));
    }
    assert_eq!(news, [""; 0]);
    assert!(desk.reads("The keep falls in"));
    let away = Command::Move(Goal::Point(
        wall.before(wall.outer, fx(60)) + wall.inward().right() * fx(-150),
    ));
    desk.game.send(Order::Command { squads: vec![guard], command: away, queue: false });
    desk.press(Key::P);
    desk.play_until(|view| matches!(view.phase(), Phase::Over(_)));
    desk.press(Key::P);
    desk.wait(40);
    assert!(desk.reads("Defeat") && desk.reads("The attackers took the keep"));
}

#[test]
fn in_conquest_the_overlay_finds_zones_once_the_command_centre_is_walled_in() {
    let overlaid = |walled: bool| {
        let mut world = crate::client::screens::conquest_plan(1).build().unwrap();
        let home = world.sides()[0].start.at;
        let ring =
            home.square(45).filter(|at| (at.x - home.x).abs().max((at.y - home.y).abs()) == 45);
        ring.filter(|_| walled).for_each(|at| world.set_cell(at, Cell::of(CellKindId::STONE_WALL)));
        world.lift_fog(Seat(0));
        let solo = Solo::at(Table::round(world, &[]), Some(Seat(0)));
        let mut desk = Desk::at(
            Battle::of(Game::Solo(Box::new(solo), Origin::Scenario)),
            4.0,
            metres(home.centre()),
        );
        desk.press(Key::Backtick);
        desk.wait(3);
        [desk.reads("No zones yet"), desk.reads("the keep")]
    };
    assert_eq!([overlaid(false), overlaid(true)], [[true, false], [false, true]]);
}
