//! Hands the mouse and the keys to the camera, the selection and the match.

use super::pointer::DOUBLE;
use super::selection::Sort;
use super::{Battle, ending};
use crate::client::camera::metres;
use crate::client::keys::{ACTIONS, Action};
use crate::client::settings::Settings;
use crate::client::theme::TEXT;
use crate::driver::SPEEDS;
use crate::math::Vec2;
use crate::sim::{Command, Order, Phase};
use egui::{Context, Event, Modifiers, PointerButton, Pos2, vec2};

/// Points a second that keys and the window's edge pan by.
const PAN: f32 = 900.0;
/// How near the window's edge the pointer pans, in points.
const EDGE: f32 = 6.0;
/// Seconds that a still pointer pans a window for: it may have left by that edge, unreported.
const EDGE_PATIENCE: f32 = 1.5;
/// What one notch of the wheel zooms by, and what a key does in a second.
const NOTCH: f32 = 1.25;
const KEY_ZOOM: f32 = 8.0;

/// Whether a point is on the battlefield, with no panel over it.
pub fn is_on_field(ctx: &Context, at: Pos2) -> bool {
    ctx.layer_id_at(at).is_none_or(|layer| layer.order == egui::Order::Background)
}

impl Battle {
    /// Acts on a frame's events in their order, so that none is lost however slow the frame.
    pub(super) fn take_input(&mut self, ctx: &Context, settings: &Settings, seconds: f32) {
        let (events, hover) = ctx.input(|input| (input.events.clone(), input.pointer.hover_pos()));
        let typing = ctx.text_edit_focused();
        for event in &events {
            match *event {
                Event::PointerButton { pos, button: PointerButton::Middle, pressed, .. } => {
                    self.grip = pressed.then_some(pos);
                }
                Event::PointerMoved(pos) if let Some(grip) = &mut self.grip => {
                    self.stage.camera.pan(std::mem::replace(grip, pos) - pos);
                }
                Event::PointerButton { pos, button, pressed: true, .. }
                    if is_on_field(ctx, pos) =>
                {
                    self.pointer.press(self.game.field(&self.stage), button, pos);
                }
                Event::PointerButton { pos, button, pressed: false, modifiers } => {
                    let field = self.game.field(&self.stage);
                    for order in
                        self.pointer.release(field, button, pos, modifiers.shift, self.time)
                    {
                        self.send(order);
                    }
                }
                Event::MouseWheel { delta, .. }
                    if let Some(at) = hover
                        && is_on_field(ctx, at) =>
                {
                    self.stage.camera.zoom(NOTCH.powf(delta.y.clamp(-4.0, 4.0)), at);
                }
                Event::Key { modifiers, .. }
                    if !typing
                        && let scope = self.pointer.selection.scope(self.game.view())
                        && let Some(action) = settings.keys.pressed(event, scope) =>
                {
                    self.act(action, modifiers);
                }
                _ => {}
            }
        }

        let (camera, screen) = (&mut self.stage.camera, ctx.content_rect());
        let held = |action: &Action| {
            !typing && ctx.input(|input| input.key_down(settings.keys.key(*action)))
        };
        for action in ACTIONS.iter().map(|listing| listing.action).filter(held) {
            match action {
                Action::Pan(x, y) if self.base.technology.is_none() => {
                    camera.pan(vec2(x.into(), y.into()) * PAN * seconds)
                }
                Action::Zoom(way) => {
                    camera.zoom(KEY_ZOOM.powf(f32::from(way) * seconds), screen.center())
                }
                _ => {}
            }
        }
        let still = ctx.input(|input| input.pointer.time_since_last_movement());
        if self.grip.is_some() {
            ctx.set_cursor_icon(egui::CursorIcon::Grabbing);
        } else if let Some(at) =
            hover.filter(|_| settings.edge_pan && (settings.fullscreen || still < EDGE_PATIENCE))
        {
            let beyond = at - screen.shrink(EDGE).clamp(at);
            camera.pan(beyond.normalized() * PAN * seconds);
        }
    }

    /// Does what a key or its button stands for.
    pub fn act(&mut self, action: Action, held: Modifiers) {
        let (view, selection) = (self.game.view(), &mut self.pointer.selection);
        let (squads, placing) = (selection.ids().to_vec(), view.phase() == Phase::Placement);
        let commanding = !squads.is_empty() && view.seat().is_some();
        let speed = self.game.session().speed();
        match action {
            Action::Aim(aim) if commanding && !placing => {
                (self.pointer.aim, self.pointer.tool) = (Some(aim), None)
            }
            Action::Hold | Action::Stop | Action::Unload if commanding => {
                let command = match action {
                    Action::Hold => Command::Hold,
                    Action::Stop => Command::Stop,
                    _ => Command::Unload,
                };
                self.send(Order::Command { squads, command, queue: held.shift });
            }
            Action::Form(formation) if commanding => {
                self.send(Order::SetFormation { squads, formation })
            }
            Action::Temper(aggression) if commanding => {
                self.send(Order::SetAggression { squads, aggression })
            }
            Action::Hand(handed) if commanding => {
                let news = if handed {
                    "Handed to the computer. Any order takes a squad back"
                } else {
                    "Taken back from the computer"
                };
                self.alerts.tell(news.into(), TEXT, None, self.time);
                self.send(Order::Delegate { squads, handed })
            }
            Action::Dismiss if commanding && placing => self.send(Order::Dismiss { squads }),
            Action::Begin if placing && view.own().next().is_some() => self.send(Order::Ready),
            Action::SelectAll => {
                let army = view.own().filter(|&squad| Sort::of(squad, view) == Sort::Army);
                selection.select(army.map(|squad| squad.id()), false);
            }
            Action::Group(group) if held.command => selection.keep_group(group),
            Action::Group(group) => {
                selection.recall_group(group, held.shift);
                let last = self.recalled.replace((group, self.time));
                if last.is_some_and(|(last, then)| last == group && self.time - then < DOUBLE) {
                    self.act(Action::Centre, held);
                }
            }
            Action::Centre | Action::Alert => {
                let selected = Vec2::mean(selection.squads(view).map(|squad| squad.centre()));
                let army = Vec2::mean(view.own().map(|squad| squad.centre()));
                if let Some(at) =
                    if action == Action::Alert { self.alerts.latest } else { selected.or(army) }
                {
                    self.stage.camera.look_at(metres(at));
                }
            }
            Action::Pause if speed == 0 => self.game.session_mut().set_speed(self.unpaused),
            Action::Pause => {
                self.unpaused = speed;
                self.game.session_mut().set_speed(0);
            }
            Action::Speed(way) => {
                let now = if speed == 0 { self.unpaused } else { speed };
                let mut speeds = SPEEDS.into_iter();
                let next =
                    if way > 0 { speeds.find(|&s| s > now) } else { speeds.rfind(|&s| s < now) };
                self.game.session_mut().set_speed(next.unwrap_or(now));
            }
            Action::Program if view.seat().is_some() => self.programs.toggle(),
            Action::Zones => self.castles.toggle(),
            Action::Overlay => self.overlay ^= true,
            Action::Menu if self.pointer.cancel() => {}
            Action::Menu if self.base.technology.take().is_some() => {}
            Action::Menu
                if self.programs.is_open() && self.pointer.selection.buildings(view).is_empty() =>
            {
                self.programs.toggle()
            }
            Action::Menu => self.menu = ending::Menu::open(&mut self.game),
            _ if view.base().next().is_some() => self.act_on_base(action, held),
            _ => {}
        }
    }
}
