//! Plays a battle through the mouse and keys, with no window.

mod buildings;
mod conquest;
mod programs;
mod robots;
mod siege;

use super::*;
use crate::client::desk::{Desk, LEFT, RIGHT};
use crate::map::{Cell, CellPos, Map, Sector, Start};
use crate::math::{Angle, fx};
use crate::rules::{CellKindId, Role, Rulebook};
use crate::setup::Player;
use crate::sim::{Formation, SquadId, SquadView, Task};
use egui::{Key, Modifiers, Pos2, pos2, vec2};

const WALL: CellPos = CellPos::new(100, 70);

impl Desk<Battle> {
    /// A battle, seen at a scale round a place.
    fn at(mut battle: Battle, scale: f32, place: [f64; 2]) -> Self {
        battle.stage.camera.set_scale(scale);
        battle.stage.camera.look_at(place);
        Self::new(battle, |battle, ctx, settings, scene| {
            _ = battle.frame(ctx, settings, true, scene)
        })
    }

    /// An open field with one cell of wall, in the placement phase.
    fn placing() -> Self {
        let rules = Rulebook::standard();
        let kind = |at| if at == WALL { CellKindId::STONE_WALL } else { CellKindId::GRASS };
        let map = Map::drawn(220, 200, rules.cells.clone(), |at| Cell::of(kind(at)));
        let start =
            |x, degrees| Start { at: CellPos::new(x, 100), facing: Angle::degrees(degrees) };
        let starts = vec![start(60, 0), start(160, 180)];
        let sector =
            Sector { name: "Field".into(), region: Default::default(), map, starts, castle: None };
        let players = vec![Player::Human, Player::Computer(crate::ai::Level::Easy)];
        let battle = Battle::solo(Box::new(Plan::new(sector, rules, players))).unwrap();
        let mut desk = Self::at(battle, 5.0, [90.0, 104.0]);
        desk.wait(8);
        desk
    }

    /// The same, just begun and paused.
    fn fighting() -> Self {
        let mut desk = Self::placing();
        desk.press(Key::Enter);
        desk.wait(10);
        desk.press(Key::P);
        assert!(matches!(desk.game.view().phase(), Phase::Fighting { .. }));
        desk
    }

    fn ground(&self, x: i32, y: i32) -> Pos2 {
        self.game.stage.camera.to_screen(CellPos::new(x, y).centre())
    }

    fn all(&self, role: Role) -> Vec<SquadId> {
        self.game.view().own().filter(|squad| squad.role() == role).map(|s| s.id()).collect()
    }

    fn banner(&self, squad: SquadId) -> Pos2 {
        self.game.stage.banners().iter().find(|b| b.squad == squad).unwrap().rect.center()
    }

    /// Clicks the banner of the first squad with a role.
    fn pick(&mut self, role: Role) -> SquadId {
        let squad = self.all(role)[0];
        self.click(LEFT, self.banner(squad));
        squad
    }

    fn squad(&self, squad: SquadId) -> SquadView<'_> {
        self.game.view().squad(squad).unwrap()
    }

    fn tasks(&self, squad: SquadId) -> Vec<Task> {
        self.squad(squad).tasks().collect()
    }

    fn selected(&self) -> &[SquadId] {
        self.game.pointer.selection.ids()
    }

    fn was_told(&self, text: &str) -> bool {
        self.game.alerts.shown(self.time).any(|(alert, _)| alert.text.contains(text))
    }
}

#[test]
fn clicks_shift_clicks_double_clicks_and_boxes_select() {
    let mut desk = Desk::fighting();
    let swords = desk.pick(Role::Sword);
    assert_eq!(desk.selected(), [swords]);
    desk.held = Modifiers::SHIFT;
    let archers = desk.pick(Role::Archer);
    assert_eq!(desk.selected().len(), 2);
    desk.pick(Role::Sword);
    assert_eq!(desk.selected(), [archers]);

    desk.held = Modifiers::NONE;
    desk.pick(Role::Archer);
    desk.pick(Role::Archer);
    assert!(desk.selected().len() > 1 && desk.selected() == desk.all(Role::Archer));
    desk.click(LEFT, desk.ground(105, 100));
    assert_eq!(desk.selected(), []);
    desk.drag(LEFT, desk.ground(5, 50), desk.ground(200, 160));
    assert_eq!(desk.selected().len(), desk.game.view().own().count());
}

#[test]
fn a_group_comes_back_with_its_key() {
    let mut desk = Desk::fighting();
    let swords = desk.pick(Role::Sword);
    desk.held = Modifiers::COMMAND;
    desk.press(Key::Num3);
    desk.held = Modifiers::NONE;
    desk.pick(Role::Archer);
    desk.press(Key::Num3);
    assert_eq!(desk.selected(), [swords]);
}

#[test]
fn a_right_click_moves_attacks_guards_or_breaches_by_what_is_under_it() {
    let mut desk = Desk::fighting();
    let swords = desk.pick(Role::Sword);
    desk.click(RIGHT, desk.ground(WALL.x, WALL.y));
    assert!(matches!(desk.tasks(swords)[..], [Task::Move(_)]), "swords do not hack at walls");
    let foe = desk.game.view().enemies().next().unwrap().id();
    desk.click(RIGHT, desk.banner(foe));
    assert_eq!(desk.tasks(swords), [Task::Attack(foe)]);
    let ward = desk.all(Role::Archer)[0];
    desk.click(RIGHT, desk.banner(ward));
    assert_eq!(desk.tasks(swords), [Task::Guard(ward)]);
    let engines = desk.pick(Role::Catapult);
    desk.click(RIGHT, desk.ground(WALL.x, WALL.y));
    assert_eq!(desk.tasks(engines), [Task::Breach(WALL)]);
}

#[test]
fn a_right_drag_sets_the_front_and_shift_queues() {
    let mut desk = Desk::fighting();
    let swords = desk.pick(Role::Sword);
    desk.drag(RIGHT, desk.ground(105, 90), desk.ground(105, 96));
    desk.held = Modifiers::SHIFT;
    desk.drag(RIGHT, desk.ground(115, 110), desk.ground(115, 90));
    let [Task::Move(narrow), Task::Move(wide)] = desk.tasks(swords)[..] else { panic!() };
    assert!(wide.files > 2 * narrow.files);
    assert!([narrow, wide].iter().all(|post| post.facing.within(Angle(0), Angle::degrees(2))));
}

#[test]
fn an_aimed_order_takes_the_next_click_unless_it_is_called_off() {
    let mut desk = Desk::fighting();
    let (swords, there) = (desk.pick(Role::Sword), desk.ground(105, 100));
    desk.press(Key::A);
    desk.click(RIGHT, there);
    desk.press(Key::T);
    desk.press(Key::Escape);
    assert_eq!(desk.tasks(swords), [Task::Idle]);
    desk.press(Key::A);
    desk.click(LEFT, there);
    assert!(matches!(desk.tasks(swords)[..], [Task::AttackMove(_)]));
    desk.press(Key::G);
    desk.click(LEFT, there);
    assert!(desk.was_told("friendly squad can be guarded"));
}

#[test]
fn a_rebound_key_does_its_job_and_the_old_one_does_not() {
    let mut desk = Desk::fighting();
    desk.settings.keys.bind(Action::Form(Formation::Wedge), Key::K);
    let swords = desk.pick(Role::Sword);
    desk.press(Key::X);
    assert_eq!(desk.squad(swords).formation(), Formation::Line);
    desk.press(Key::K);
    assert_eq!(desk.squad(swords).formation(), Formation::Wedge);
}

#[test]
fn the_minimap_takes_orders_and_moves_the_view_and_no_click_falls_through_it() {
    let mut desk = Desk::fighting();
    let (swords, middle) = (desk.pick(Role::Sword), pos2(104.0, 624.0));
    desk.click(RIGHT, middle);
    let [Task::Move(post)] = desk.tasks(swords)[..] else { panic!() };
    assert!(post.at.within(Vec2::metres(110, 100), fx(8)), "{post:?}");
    desk.click(LEFT, middle + vec2(32.0, 0.0));
    assert!(desk.ground(150, 100).distance(pos2(640.0, 360.0)) < 15.0);
    assert_eq!(desk.selected(), [swords]);
}

#[test]
fn far_across_the_widest_sector_a_mark_on_the_minimaps_rim_leads_back_to_the_army() {
    let rules = Rulebook::standard();
    let sector = Sector::generate(1, u16::MAX, 2, &rules).unwrap();
    let home = sector.starts[0].at;
    let players = vec![Player::Human, Player::Computer(crate::ai::Level::Easy)];
    let battle = Battle::solo(Box::new(Plan::new(sector, rules, players))).unwrap();
    let mut desk = Desk::at(battle, 2.0, metres(home.offset(-20_000, 0).centre()));
    desk.wait(8);
    desk.click(LEFT, pos2(104.0 + 83.0, 616.0));
    assert!(desk.ground(home.x, home.y).distance(pos2(640.0, 360.0)) < 200.0);
}

#[test]
fn squads_are_placed_inside_the_zone_and_refused_outside_it() {
    let mut desk = Desk::placing();
    let swords = desk.pick(Role::Sword);
    desk.click(RIGHT, desk.ground(92, 100));
    desk.click(RIGHT, desk.ground(130, 100));
    assert!(desk.squad(swords).centre().within(Vec2::metres(92, 100), fx(4)));
    assert!(desk.was_told("outside your placement zone"));
}

#[test]
fn a_dismissed_squad_pays_for_a_mixed_one() {
    let mut desk = Desk::placing();
    let swords = desk.pick(Role::Sword);
    let (kind, count) = (desk.squad(swords).kind().unwrap(), desk.game.view().own().count());
    let backing = desk.squad(desk.all(Role::Spear)[0]).kind().unwrap();
    desk.press(Key::Delete);
    assert_eq!(desk.game.view().own().count(), count - 1);
    let companies = picker::squad_of(kind, Some(backing), desk.game.view().rules());
    desk.game.send(Order::Muster { companies });
    let hired = desk.game.view().own().max_by_key(|squad| squad.id()).unwrap();
    assert!([kind, backing].iter().all(|&kind| hired.soldiers().any(|s| s.kind == kind)));
}

#[test]
fn the_menu_pauses_the_battle_and_its_key_resumes_it() {
    let mut desk = Desk::fighting();
    desk.press(Key::P);
    desk.press(Key::Escape);
    let tick = desk.game.view().tick();
    desk.wait(5);
    assert_eq!(desk.game.view().tick(), tick);
    desk.press(Key::Escape);
    desk.wait(5);
    assert!(desk.game.view().tick() > tick);
}

#[test]
fn the_enemy_is_not_drawn_until_it_is_seen() {
    let desk = Desk::placing();
    let own: usize = desk.game.view().own().map(|squad| usize::from(squad.alive())).sum();
    assert_eq!(desk.scene.standing.len() + desk.game.stage.robots_drawn(), own);
}
