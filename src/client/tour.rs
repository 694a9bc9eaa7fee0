//! Visits each screen in turn, for `redlamp screenshots`.

use super::WindowError;
use super::app::App;
use super::art::seat_colour;
use super::battle::Battle;
use super::camera::metres;
use super::designer::Designer;
use super::keys::Action;
use super::library::Library;
use super::screens::{Custom, Join, Next, Screen, conquest_plan, quick_plan, siege_plan};
use super::stage::{embroiled, thick_of_it, worth_a_look};
use crate::map::{CellPos, Region, Sector};
use crate::math::Vec2;
use crate::rules::{Design, Purpose, Technology};
use crate::setup::{Mode, Plan, Range};
use crate::sim::{Command, Goal, Order, Piece, Seat, Work, WorkOrder};
use egui::Modifiers;
use std::path::PathBuf;

/// Frames that a screen gets to settle in, and the seconds that each stands for.
const FRAMES: usize = 8;
const FRAME: f64 = 0.05;

type Visit = fn(&mut App) -> Result<(), WindowError>;

/// Each picture's name, and the way to it from the one before.
const STOPS: &[(&str, Visit)] = &[
    ("menu", |_| Ok(())),
    ("custom-siege", |app| customise(app, Mode::Siege)),
    ("siege-placement", |app| Ok(app.fight(Box::new(castle_plan(false)?))?)),
    ("siege", |app| {
        app.fight(Box::new(castle_plan(true)?))?;
        in_battle(app, storm)
    }),
    ("siege-close", |app| in_battle(app, |battle| look_at_the_fight(battle, 16.0))),
    ("zones", |app| {
        in_battle(app, |battle| battle.act(Action::Zones, Modifiers::NONE))?;
        in_battle(app, |battle| look_at_the_castle(battle, 4.6))
    }),
    ("siege-result", |app| {
        in_battle(app, |battle| battle.skip(|_| false))?;
        in_battle(app, |battle| press(battle, Action::Menu, 3.0))
    }),
    ("custom", |app| customise(app, Mode::Battle)),
    ("custom-conquest", |app| customise(app, Mode::Conquest(Default::default()))),
    ("host", |app| open(app, Screen::Custom(Custom::hosted()))),
    ("join", |app| open(app, Screen::Join(Join::default()))),
    ("keys", |app| open(app, Screen::Keys(Default::default()))),
    ("designer", |app| open(app, Screen::Designer(designer(None)))),
    ("compare", |app| open(app, Screen::Designer(designer(Some("gunship"))))),
    ("range", |app| {
        let range = Range { seed: 1, ..designer(None).range() };
        app.go(Next::Battle(Box::new(Battle::on_range(range)?)));
        in_battle(app, |battle| battle.skip(|view| view.dead().count() > 12))
    }),
    ("programs", |app| in_battle(app, |battle| press(battle, Action::Program, 9.0))),
    ("conquest", |app| Ok(app.fight(Box::new(conquest_plan(1)))?)),
    ("base", |app| in_battle(app, build_up)),
    ("technology", |app| in_battle(app, |battle| press(battle, Action::Technology, 6.0))),
    ("conquest-result", |app| {
        in_battle(app, |battle| battle.act(Action::Technology, Modifiers::NONE))?;
        in_battle(app, |battle| battle.send(Order::Resign))?;
        in_battle(app, |battle| battle.skip(|_| false))?;
        in_battle(app, |battle| press(battle, Action::Menu, 6.0))
    }),
    ("placement", |app| Ok(app.fight(Box::new(quick_plan(1)))?)),
    ("battle", |app| in_battle(app, |battle| clash(battle, 12.0))),
    ("close", |app| in_battle(app, |battle| battle.stage.camera.set_scale(36.0))),
    ("overlay", |app| in_battle(app, |battle| press(battle, Action::Overlay, 7.0))),
    ("sector", |app| in_battle(app, |battle| press(battle, Action::Overlay, 0.0))),
    ("battle-menu", |app| in_battle(app, |battle| press(battle, Action::Menu, 7.0))),
    ("desert", |app| visit(app, Region::Desert)),
    ("snow", |app| visit(app, Region::Snow)),
    ("result", |app| {
        in_battle(app, |battle| battle.skip(|_| false))?;
        in_battle(app, |battle| press(battle, Action::Menu, 7.0))
    }),
];

fn open(app: &mut App, screen: Screen) -> Result<(), WindowError> {
    app.screen = Some(screen);
    Ok(())
}

fn customise(app: &mut App, mode: Mode) -> Result<(), WindowError> {
    let mut custom = Custom::new();
    custom.set_mode(mode);
    app.battle = None;
    open(app, Screen::Custom(custom))
}

/// A siege of a castle that is small enough to be seen whole.
fn castle_plan(attacking: bool) -> Result<Plan, WindowError> {
    let plan = siege_plan(1, attacking);
    Ok(Plan { sector: Sector::open("sector:4:temperate:castle1", None, 2, &plan.rules)?, ..plan })
}

/// Hands the army to the computer, and looks on once it is fighting inside the walls.
fn storm(battle: &mut Battle) {
    for action in [Action::SelectAll, Action::Hand(true), Action::Begin] {
        battle.act(action, Modifiers::NONE);
    }
    battle.select(Vec::new());
    battle.skip(|view| {
        let inside = |at| view.zones().is_some_and(|zones| zones.at(at) != zones.field());
        view.own().filter(|squad| squad.is_engaged() && inside(squad.centre())).count() >= 2
    });
    look_at_the_castle(battle, 5.6);
}

/// Looks at the fight, and a little towards the keep.
fn look_at_the_castle(battle: &mut Battle, scale: f32) {
    let keep = battle.view().siege().map(|siege| siege.castle().keep.centre());
    let middle =
        Vec2::mean(keep.into_iter().chain([thick_of_it(battle.view()); 2].into_iter().flatten()));
    battle.stage.camera.set_scale(scale);
    battle.stage.camera.look_at(metres(middle.unwrap_or_default()));
}

fn look_at_the_fight(battle: &mut Battle, scale: f32) {
    battle.stage.camera.set_scale(scale);
    if let Some(at) = thick_of_it(battle.view()) {
        battle.stage.camera.look_at(metres(at));
    }
}

/// The designer, with none of the player's own designs.
fn designer(rival: Option<&str>) -> Box<Designer> {
    let mut designer = Designer::new(Library::default(), None, seat_colour(Seat(0)));
    designer.compare(rival.and_then(Design::named).cloned());
    designer
}

fn in_battle(app: &mut App, act: impl FnOnce(&mut Battle)) -> Result<(), WindowError> {
    act(app.battle.as_mut().expect("an earlier stop began a battle"));
    Ok(())
}

fn press(battle: &mut Battle, action: Action, scale: f32) {
    battle.act(action, Modifiers::NONE);
    battle.stage.camera.set_scale(scale);
}

fn play_on(battle: &mut Battle, ticks: u32) {
    let until = battle.view().tick() + ticks;
    battle.skip(|view| view.tick() >= until);
}

/// Unfolds the carried embryos, lays a wall, sets the base to work and selects its factory.
fn build_up(battle: &mut Battle) {
    let start = battle.view().sides()[0].start;
    let place = |ahead, right| start.at.centre() + Vec2::metres(ahead, right).turned(start.facing);
    let carried: Vec<_> =
        battle.view().base().flat_map(|building| building.embryos().to_vec()).collect();
    for kind in carried {
        if let Some(plot) = battle.view().find_site(kind, place(5, -20), 5) {
            battle.send(Order::Found { kind, corner: plot.corner });
        }
    }
    let [from, to] = [place(42, -20), place(42, 20)].map(CellPos::of);
    battle.send(Order::Wall { from, to, piece: Piece::Wall });
    play_on(battle, 700);
    let robots = ["warden", "miner", "hornet"].into_iter().filter_map(Design::named);
    let work = robots.map(|design| Work::Robot(design.clone().into()));
    let work = work.chain([Technology::Mining, Technology::CannonRange].map(Work::Research));
    for order in work.map(WorkOrder::Start).chain([WorkOrder::Rally(Some(place(25, 0)))]) {
        let purpose = if let WorkOrder::Start(work) = &order {
            work.purpose()
        } else {
            Some(Purpose::Factory)
        };
        let maker = battle.view().base().find(|building| Some(building.kind().purpose) == purpose);
        if let Some(building) = maker.map(|building| building.id()) {
            battle.send(Order::Work { building, order });
            battle.select(vec![building]);
        }
    }
    play_on(battle, 400);
}

/// Marches the player's army at the enemy, and looks on once the lines have met.
fn clash(battle: &mut Battle, scale: f32) {
    battle.send(Order::Ready);
    let began = battle.view().tick();
    battle.skip(|view| view.tick() > began + 5);
    let view = battle.view();
    let command = Command::AttackMove(Goal::Point(view.sides()[1].start.at.centre()));
    let squads = view.own().map(|squad| squad.id()).collect();
    battle.send(Order::Command { squads, command, queue: false });
    battle.skip(worth_a_look());
    let fighting = embroiled(battle.view()).map(|squad| squad.id()).find(|id| id.seat == Seat(0));
    battle.select(fighting.into_iter().collect());
    look_at_the_fight(battle, scale);
}

/// A battle on the first generated sector of a region.
fn visit(app: &mut App, region: Region) -> Result<(), WindowError> {
    let plan = quick_plan(1);
    let mut sectors = (1..).map(|number| Sector::generate(number, 320, 2, &plan.rules));
    let found =
        sectors.find(|sector| sector.as_ref().ok().is_none_or(|sector| sector.region == region));
    let sector = found.expect("the numbers never end")?;
    app.fight(Box::new(Plan { sector, ..plan }))?;
    in_battle(app, |battle| clash(battle, 8.0))
}

/// How far the tour has got.
pub struct Tour {
    folder: PathBuf,
    frame: usize,
}

impl Tour {
    /// A tour that saves its pictures in a folder.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, frame: 0 }
    }

    /// Gets the game ready for a frame. Gives its time, and where to save it if it is a picture.
    pub fn advance(&mut self, app: &mut App) -> Result<(f64, Option<PathBuf>), WindowError> {
        let (stop, frame) = (self.frame / FRAMES, self.frame % FRAMES);
        self.frame += 1;
        let time = self.frame as f64 * FRAME;
        let Some((name, visit)) = STOPS.get(stop) else {
            app.quitting = true;
            return Ok((time, None));
        };
        if frame == 0 {
            visit(app)?;
        }
        Ok((time, (frame == FRAMES - 1).then(|| self.folder.join(format!("{name}.png")))))
    }
}
