//! A battle as its player commands it: the stage, the controls and the panels over them.

mod alerts;
mod base;
mod blips;
mod captions;
mod cards;
mod controls;
mod ending;
mod errands;
mod hud;
mod marks;
mod minimap;
mod overlay;
mod picker;
mod pointer;
mod programs;
mod selection;
mod siege;
#[cfg(test)]
mod tests;

use super::camera::metres;
use super::gfx::Scene;
use super::keys::{Action, Scope};
use super::settings::Settings;
use super::stage::{Stage, view_of};
use crate::driver::{Session, Solo, Table};
use crate::math::{Fx, Vec2};
use crate::netplay::Peer;
use crate::rules::NORMAL_SPEED;
use crate::setup::{Plan, Range, Scenario, SetupError};
use crate::sim::{Order, Phase, Seat, View};
use egui::Context;
use pointer::Field;

/// Where the player asks to go from a battle.
pub enum Exit {
    /// To the same battle with other luck.
    Again(Result<Box<Battle>, SetupError>),
    /// To the designer, and then back.
    Designer,
    /// To the Keys screen, and then back.
    Keys,
    /// To the menu; from the test range, to the designer.
    Menu,
    /// Out of the game.
    Quit,
}

/// What a battle on this machine was made from.
enum Origin {
    Plan(Box<Plan>),
    Range(Box<Range>),
    Scenario,
}

impl Origin {
    /// The same battle with other luck, if that can be had.
    fn again(&self) -> Option<Exit> {
        let battle = match self {
            Self::Plan(plan) => {
                Battle::solo(Box::new(Plan { seed: plan.seed.wrapping_add(1), ..*plan.clone() }))
            }
            Self::Range(range) => {
                Battle::on_range(Range { seed: range.seed.wrapping_add(1), ..*range.clone() })
            }
            Self::Scenario => return None,
        };
        Some(Exit::Again(battle.map(Box::new)))
    }
}

/// Who runs the match.
enum Game {
    /// This machine.
    Solo(Box<Solo>, Origin),
    /// This machine and its peers.
    Peer(Box<Peer>),
}

impl Game {
    fn session(&self) -> &dyn Session {
        match self {
            Self::Solo(solo, _) => &**solo,
            Self::Peer(peer) => &**peer,
        }
    }

    fn session_mut(&mut self) -> &mut dyn Session {
        match self {
            Self::Solo(solo, _) => &mut **solo,
            Self::Peer(peer) => &mut **peer,
        }
    }

    fn view(&self) -> View<'_> {
        view_of(self.session())
    }

    fn field<'a>(&'a self, stage: &'a Stage) -> Field<'a> {
        Field { view: self.view(), camera: &stage.camera, banners: stage.banners() }
    }
}

/// A battle, and all that the window remembers about it.
pub struct Battle {
    game: Game,
    /// The camera on it.
    pub stage: Stage,
    pointer: pointer::Pointer,
    alerts: alerts::Alerts,
    base: base::Base,
    castles: siege::Castles,
    marks: marks::Marks,
    minimap: minimap::Minimap,
    picker: picker::Picker,
    programs: programs::Programs,
    strengths: hud::Strengths,
    /// The speed to go back to after a pause.
    unpaused: u32,
    /// The group last recalled, and when.
    recalled: Option<(u8, f64)>,
    /// Where the view was grabbed with the middle button.
    grip: Option<egui::Pos2>,
    overlay: bool,
    menu: ending::Menu,
    /// Whether the player has been told that their side is out.
    told_out: bool,
    /// Where a key or a button has asked to go.
    leaving: Option<Exit>,
    /// The speed to go back to after designing.
    designing: Option<u32>,
    /// The window's clock, in seconds.
    time: f64,
}

impl Battle {
    /// Sets a battle up on this machine.
    pub fn solo(plan: Box<Plan>) -> Result<Self, SetupError> {
        Ok(Self::of(Game::Solo(Box::new(Solo::new(&plan)?), Origin::Plan(plan))))
    }

    /// Opens the test range, with the robots selected and both sides in view.
    pub fn on_range(range: Range) -> Result<Self, SetupError> {
        let solo = Solo::at(Table::round(range.build()?, &range.players()), Some(Seat(0)));
        let mut battle = Self::of(Game::Solo(Box::new(solo), Origin::Range(Box::new(range))));
        battle.act(Action::SelectAll, egui::Modifiers::NONE);
        let starts = battle.view().sides().iter().map(|side| side.start.at.centre());
        let middle = Vec2::mean(starts).unwrap_or_default();
        battle.stage.camera.set_scale(9.0);
        battle.stage.camera.look_at(metres(middle));
        Ok(battle)
    }

    fn is_on_range(&self) -> bool {
        matches!(self.game, Game::Solo(_, Origin::Range(_)))
    }

    /// Plays a scenario to an onlooker.
    pub fn watching(scenario: Scenario) -> Self {
        Self::of(Game::Solo(Box::new(Solo::watching(scenario)), Origin::Scenario))
    }

    /// Takes a seat in a battle between peers.
    pub fn networked(peer: Peer) -> Self {
        Self::of(Game::Peer(Box::new(peer)))
    }

    fn of(game: Game) -> Self {
        let (mut stage, view) = (Stage::new(game.session()), game.view());
        if let Some(middle) = Vec2::mean(view.own().map(|squad| squad.centre())) {
            // The whole army fits between the panels.
            let reach = |axis: fn(Vec2) -> Fx| {
                let reaches =
                    view.own().map(|squad| axis(squad.centre() - middle).abs() + squad.extent());
                reaches.max().unwrap_or(Fx::ONE).to_num::<f32>()
            };
            let fit = (370.0 / reach(|at| at.x)).min(262.0 / reach(|at| at.y));
            // A base needs room to grow.
            let room = if view.terms().is_some() { 0.75 } else { 1.0 };
            stage.camera.set_scale((fit * room).min(11.0));
            stage.camera.look_at(metres(middle));
            stage.camera.pan(egui::vec2(-60.0, 4.0));
        } else if let Some(siege) = view.siege() {
            stage.camera.set_scale(3.0);
            stage.camera.look_at(metres(siege.castle().keep.centre()));
        }
        Self {
            game,
            stage,
            pointer: Default::default(),
            alerts: Default::default(),
            base: Default::default(),
            castles: Default::default(),
            marks: Default::default(),
            minimap: Default::default(),
            picker: Default::default(),
            programs: Default::default(),
            strengths: Default::default(),
            unpaused: NORMAL_SPEED,
            recalled: None,
            grip: None,
            overlay: false,
            menu: ending::Menu::Shut,
            told_out: false,
            leaving: None,
            designing: None,
            time: 0.0,
        }
    }

    /// What the player sees of the match.
    pub fn view(&self) -> View<'_> {
        self.game.view()
    }

    /// Plays on at full speed until the match is over or `enough`.
    pub fn skip(&mut self, enough: impl FnMut(View) -> bool) {
        self.stage.skip(self.game.session_mut(), enough);
        self.marks = Default::default();
    }

    /// Selects squads, as a click would.
    pub fn select(&mut self, squads: Vec<crate::sim::SquadId>) {
        self.pointer.selection.select(squads, false);
    }

    /// Gives an order, and shows at once that it was heard.
    pub fn send(&mut self, order: Order) {
        if let Game::Solo(_, Origin::Range(range)) = &mut self.game
            && let Order::Program { source, whole, .. } = &order
        {
            range.program = source.clone().map(|source| (source, *whole));
        }
        self.marks.acknowledge(&order, self.game.view(), self.time);
        self.game.session_mut().send(order);
    }

    /// Plays whatever is due, and draws nothing.
    pub fn keep_up(&mut self, ctx: &Context) {
        let tick = self.game.view().tick();
        for event in self.stage.play(self.game.session_mut(), ctx.time()) {
            self.alerts.note(event, self.game.view(), ctx.time());
        }
        let view = self.game.view();
        if view.terms().is_some() && view.tick() != tick {
            self.alerts.watch(view, ctx.time());
        }
        self.castles.follow(view, &mut self.alerts, ctx.time());
    }

    /// Plays and draws a frame. Unless it is `in_front`, it takes no input and shows no panels.
    pub fn frame(
        &mut self,
        ctx: &Context,
        settings: &Settings,
        in_front: bool,
        scene: &mut Scene,
    ) -> Option<Exit> {
        let seconds = ctx.input(|input| input.unstable_dt).min(0.25);
        self.time = ctx.time();
        let mut exit = None;
        if in_front {
            self.designing
                .take()
                .into_iter()
                .for_each(|speed| self.game.session_mut().set_speed(speed));
            for chore in self.programs.own_chores(self.game.view()) {
                match chore {
                    Ok(order) => self.send(order),
                    Err(why) => self.alerts.tell(why, super::theme::ALARM, None, self.time),
                }
            }
            exit = self.dialogs(ctx, &settings.keys);
            if self.menu.is_out_of_the_way() {
                self.take_input(ctx, settings, seconds);
            }
        }
        self.keep_up(ctx);
        self.pointer.selection.prune(self.game.view());
        self.stage.camera.advance(ctx.content_rect(), seconds);
        self.stage.draw(self.game.session(), seconds, self.pointer.selection.ids(), scene);
        if in_front {
            self.castles.draw(ctx, self.game.field(&self.stage));
            self.marks.draw(ctx, self.game.field(&self.stage), &self.pointer, scene);
            self.castles.annotate(ctx, self.game.field(&self.stage));
            programs::draw(ctx, self.game.field(&self.stage), &self.pointer.selection);
            if self.overlay {
                let field = self.game.field(&self.stage);
                overlay::show(ctx, field, &self.pointer.selection, scene, &self.stage);
            }
            exit = exit.or(self.panels(ctx, settings)).or(self.leaving.take());
        }
        // A player who is alone loses no time to the designer.
        if let (Some(Exit::Designer), Game::Solo(solo, _)) = (&exit, &mut self.game) {
            self.designing = Some(solo.speed());
            solo.set_speed(0);
        }
        exit
    }

    fn panels(&mut self, ctx: &Context, settings: &Settings) -> Option<Exit> {
        let (keys, mut exit) = (&settings.keys, None);
        let (mut actions, mut orders) = (Vec::new(), Vec::new());
        self.base_panels(ctx, keys, &mut orders, &mut actions);
        let view = self.game.view();
        let building = self.pointer.selection.scope(view) == Scope::Buildings;
        if view.phase() == Phase::Placement {
            exit = self.picker.show(
                ctx,
                view,
                &mut self.pointer.selection,
                keys,
                &mut orders,
                &mut actions,
            );
        } else if view.economy().is_none() {
            self.strengths.show(ctx, view);
        }
        if let Game::Solo(_, origin @ Origin::Range(_)) = &self.game {
            exit = hud::range(ctx, origin);
        }
        hud::speed(ctx, self.game.session().speed(), self.castles.shown, keys, &mut actions);
        let mut look =
            hud::news(ctx, self.game.session(), &self.alerts, self.castles.notice(view), keys);
        if view.seat().is_some() {
            if !building {
                hud::commands(ctx, view, &self.pointer, keys, &mut actions);
                orders.extend(
                    self.programs.show(ctx, view, &self.pointer.selection).unwrap_or_default(),
                );
            }
            look = look.or(cards::show(ctx, view, &mut self.pointer.selection, keys));
        }
        let field = self.game.field(&self.stage);
        match self.minimap.show(
            ctx,
            field,
            &self.pointer,
            &self.alerts,
            self.castles.besieged.as_ref(),
        ) {
            Some(minimap::Click::Look(at)) => look = Some(at),
            Some(minimap::Click::Order(target)) => {
                orders.extend(self.pointer.give(
                    field,
                    target,
                    ctx.input(|input| input.modifiers.shift),
                ));
            }
            None => {}
        }
        if let Game::Peer(peer) = &mut self.game
            && peer.stranded()
            && hud::go_on_alone(ctx)
        {
            peer.go_on_alone();
        }
        if let Some(at) = look {
            self.stage.camera.look_at(metres(at));
        }
        orders.into_iter().for_each(|order| self.send(order));
        let held = ctx.input(|input| input.modifiers);
        actions.into_iter().for_each(|action| self.act(action, held));
        exit
    }
}
