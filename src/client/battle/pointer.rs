//! What the mouse means on the battlefield: clicks and drags in, a selection and orders out.

use super::base::{Tool, rally};
use super::errands;
use super::selection::{Selection, Sort};
use crate::client::camera::Camera;
use crate::client::keys::Aim;
use crate::client::stage::Banner;
use crate::map::CellPos;
use crate::math::{Fx, Vec2, fx};
use crate::sim::{
    Action, Command, Goal, Landmark, Order, Phase, Plot, SquadId, SquadView, Status, View,
};
use egui::{PointerButton, Pos2, Rect};

/// How far the pointer moves before a click is a drag, in points.
const DRAG: f32 = 9.0;
/// The longest wait between the halves of a double click or a double press, in seconds.
pub const DOUBLE: f64 = 0.4;

/// The battlefield as the player sees it.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// The match.
    pub view: View<'a>,
    /// The camera.
    pub camera: &'a Camera,
    /// The banners on the screen, the topmost last.
    pub banners: &'a [Banner],
}

impl<'a> Field<'a> {
    /// Where each living soldier or robot of a squad is, and its radius.
    fn members(&self, squad: SquadView<'a>) -> impl Iterator<Item = (Vec2, Fx)> {
        let hull = squad.model().map_or(Fx::ZERO, |model| model.figures.radius);
        let soldiers = squad.soldiers().filter(|soldier| soldier.action != Action::Dead);
        let robots = squad.robots().filter(|robot| robot.status != Status::Lost);
        let soldiers = soldiers.map(|s| (s.at, self.view.rules().soldiers[s.kind].radius));
        soldiers.chain(robots.map(move |robot| (robot.at, hull)))
    }

    /// Where a plot is on the screen.
    pub fn rect_of(&self, plot: Plot) -> Rect {
        let corners = [plot.centre() - plot.half(), plot.centre() + plot.half()];
        Rect::from_points(&corners.map(|corner| self.camera.to_screen(corner)))
    }

    /// The enemy building that is remembered to stand at a point.
    pub fn landmark_at(&self, at: Vec2) -> Option<&'a Landmark> {
        self.view.landmarks().find(|landmark| landmark.plot.contains(CellPos::of(at)))
    }

    /// The squad whose banner is under a point, or else the one with a member nearest to it, or else
    /// the building on whose plot it is.
    pub fn squad_at(&self, at: Pos2) -> Option<SquadView<'a>> {
        if let Some(banner) =
            self.banners.iter().rfind(|banner| banner.hung && banner.rect.contains(at))
        {
            return self.view.squad(banner.squad);
        }
        let (point, slack) =
            (self.camera.to_map(at), Fx::saturating_from_num(0.5 + 4.0 / self.camera.scale()));
        let gap = |squad: SquadView<'a>| {
            let gaps = self.members(squad).map(|(at, radius)| at.distance(point) - radius);
            Some((gaps.min().filter(|&gap| gap < slack)?, squad))
        };
        let near = self.view.squads().filter(|squad| {
            squad.model().is_some() || squad.centre().within(point, squad.extent() + slack + fx(6))
        });
        let mobile = near.filter(|&squad| Sort::of(squad, self.view) != Sort::Rooted);
        let covers = |plot| self.rect_of(plot).expand(2.0).contains(at);
        let building =
            || self.view.buildings().find(|building| building.plot().is_some_and(covers));
        let nearest = mobile.filter_map(gap).min_by_key(|&(gap, _)| gap);
        nearest.map(|(_, squad)| squad).or_else(|| self.view.squad(building()?.id()))
    }

    /// Whether a squad is on the player's team.
    pub fn is_friend(&self, squad: SquadView) -> bool {
        self.view
            .seat()
            .is_some_and(|seat| self.view.sides()[usize::from(seat.0)].team == squad.team())
    }

    /// Whether the player may select a squad. An onlooker may select any.
    fn may_select(&self, squad: SquadId) -> bool {
        self.view.seat().is_none_or(|seat| seat == squad.seat)
    }

    /// The selectable squads that have a banner or a member in a part of the screen.
    fn squads_in(&self, rect: Rect) -> impl Iterator<Item = SquadView<'a>> {
        let banners = self.banners.iter().filter(|banner| self.may_select(banner.squad));
        banners.filter_map(move |banner| {
            let squad = self.view.squad(banner.squad)?;
            let inside = rect.contains(banner.rect.center())
                || self.members(squad).any(|(at, _)| rect.contains(self.camera.to_screen(at)));
            inside.then_some(squad)
        })
    }

    /// Those of them that a box takes.
    fn boxed(&self, rect: Rect) -> Vec<SquadId> {
        let all: Vec<_> = self.squads_in(rect).map(|s| (Sort::of(s, self.view), s.id())).collect();
        let taken = all.iter().map(|(sort, _)| *sort).min().filter(|&sort| sort != Sort::Rooted);
        all.into_iter().filter(|&(sort, _)| Some(sort) == taken).map(|(_, id)| id).collect()
    }
}

/// What an order is pointed at.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// The ground.
    pub goal: Goal,
    /// The squad that stands there.
    pub squad: Option<SquadView<'a>>,
}

/// A button that is held down.
#[derive(Clone, Copy)]
struct Press {
    button: PointerButton,
    /// The ground where it went down, in metres; the view may move before it comes up.
    ground: [f64; 2],
}

/// The state of the player's hand.
#[derive(Default)]
pub struct Pointer {
    /// The selected squads.
    pub selection: Selection,
    /// The order that the next click gives, if one was picked.
    pub aim: Option<Aim>,
    /// The same for a base. There is never both.
    pub tool: Option<Tool>,
    press: Option<Press>,
    /// The squad last clicked, and when.
    clicked: Option<(SquadId, f64)>,
}

impl Pointer {
    /// A button has gone down on the battlefield. The other button calls a drag or an aim off.
    pub fn press(&mut self, field: Field, button: PointerButton, at: Pos2) {
        let cancels = button == PointerButton::Secondary && self.disarm();
        if self.press.take().is_none_or(|held| held.button == button) && !cancels {
            self.press = Some(Press { button, ground: field.camera.unproject(at) });
        }
    }

    /// Whether the next click gives an order.
    pub fn is_aimed(&self) -> bool {
        self.aim.is_some() || self.tool.is_some()
    }

    fn disarm(&mut self) -> bool {
        self.aim.take().is_some() | self.tool.take().is_some()
    }

    /// Drops any drag, aim and tool, and says whether there was one.
    pub fn cancel(&mut self) -> bool {
        self.press.take().is_some() | self.disarm()
    }

    fn is_ordering(&self, press: Press) -> bool {
        press.button == PointerButton::Secondary || self.is_aimed()
    }

    /// The box that is being dragged out, with the pointer at a point.
    pub fn selection_box(&self, field: Field, at: Pos2) -> Option<Rect> {
        let from =
            field.camera.project(self.press.filter(|&press| !self.is_ordering(press))?.ground);
        (from.distance(at) > DRAG).then(|| Rect::from_two_pos(from, at))
    }

    /// What the order being given would be pointed at, if the button came up at a point.
    pub fn target<'a>(&self, field: Field<'a>, at: Pos2) -> Option<Target<'a>> {
        let from =
            field.camera.project(self.press.filter(|&press| self.is_ordering(press))?.ground);
        let (start, end) = (field.camera.to_map(from), field.camera.to_map(at));
        let drag = if self.tool.is_some() { DRAG } else { 2.0 * DRAG };
        Some(if from.distance(at) > drag && matches!(self.aim, None | Some(Aim::AttackMove)) {
            Target { goal: Goal::Line(start, end), squad: None }
        } else {
            Target { goal: Goal::Point(start), squad: field.squad_at(from) }
        })
    }

    /// A button has come up, at a time in seconds. Gives the orders that this makes.
    pub fn release(
        &mut self,
        field: Field,
        button: PointerButton,
        at: Pos2,
        shift: bool,
        time: f64,
    ) -> Vec<Order> {
        let (target, dragged) = (self.target(field, at), self.selection_box(field, at));
        if self.press.take_if(|press| press.button == button).is_none() {
            return Vec::new();
        }
        if let Some(target) = target {
            return self.give(field, target, shift);
        }
        let clicked = field.squad_at(at).filter(|squad| field.may_select(squad.id()));
        let again =
            |id| self.clicked.is_some_and(|(last, then)| last == id && time - then < DOUBLE);
        match (dragged, clicked) {
            (Some(rect), _) => self.selection.select(field.boxed(rect), shift),
            (None, Some(squad)) if again(squad.id()) => {
                let alike = field
                    .squads_in(field.camera.screen())
                    .filter(|s| (s.kind(), s.title()) == (squad.kind(), squad.title()));
                self.selection.select(alike.map(|s| s.id()), shift);
            }
            (None, Some(squad)) => self.selection.click(&[squad.id()], shift),
            (None, None) => self.selection.select([], shift),
        }
        self.clicked = clicked.map(|squad| (squad.id(), time));
        Vec::new()
    }

    /// Gives the orders for a target. An aim is used up, unless orders are being queued.
    pub fn give(&mut self, field: Field, target: Target, queue: bool) -> Vec<Order> {
        let orders = self.orders(field, target, queue);
        self.aim = self.aim.filter(|_| queue);
        self.tool = self.tool.filter(|tool| tool.lasts(field.view, target.goal, queue));
        orders
    }

    /// What a target would be given: the tool's orders, rally points, or the selection's order.
    pub fn orders(&self, field: Field, target: Target, queue: bool) -> Vec<Order> {
        let buildings = self.selection.buildings(field.view);
        let (Goal::Point(at) | Goal::Line(_, at)) = target.goal;
        match (self.tool, rally(&buildings, at)) {
            (Some(tool), _) => tool.orders(field.view, &buildings, target.goal, queue),
            (None, rallies) if !rallies.is_empty() && field.view.seat().is_some() => rallies,
            _ => Vec::from_iter(self.order(field, target, queue)),
        }
    }

    /// The order that the selection would get for a target: the one aimed, or the obvious one.
    fn order(&self, field: Field, target: Target, queue: bool) -> Option<Order> {
        let (squads, view, goal) = (self.selection.ids().to_vec(), field.view, target.goal);
        let first = *squads.first().filter(|_| view.seat().is_some())?;
        if view.phase() == Phase::Placement {
            return Some(Order::Place { squads, goal });
        }
        let (Goal::Point(at) | Goal::Line(_, at)) = goal;
        let foe = target.squad.filter(|&squad| !field.is_friend(squad)).map(|foe| foe.id());
        let remembered =
            field.landmark_at(at).filter(|_| target.squad.is_none() && goal == Goal::Point(at));
        let foe = foe.or(remembered.map(|landmark| landmark.id));
        let ward =
            target.squad.filter(|&squad| field.is_friend(squad) && !self.selection.has(squad.id()));
        let wall = matches!(goal, Goal::Point(_)) && bars_the_way(view, at);
        let selected: Vec<_> = self.selection.squads(view).collect();
        let engines = selected.iter().any(|squad| squad.role().is_engine())
            || selected.iter().all(|s| s.model().is_some() && s.penetration() > 0 && !s.flies());
        // With nobody pointed at, the simulation's refusal tells the player what to click.
        let pointed = target.squad.map_or(first, |squad| squad.id());
        let command = match (self.aim, foe, ward) {
            (None, ..) if let Some(errand) = errands::obvious(field, &selected, target) => errand,
            (None | Some(Aim::AttackMove), Some(foe), _) => Command::Attack(foe),
            (None, _, Some(ward)) if selected.iter().all(|squad| squad.building().is_none()) => {
                Command::Guard(ward.id())
            }
            (None, ..) if wall && engines => Command::Breach(CellPos::of(at)),
            (None, ..) if wall && would_scale(view, &selected, at) => {
                Command::Scale(CellPos::of(at))
            }
            (None, ..) => Command::Move(goal),
            (Some(Aim::AttackMove), ..) if wall => Command::Breach(CellPos::of(at)),
            (Some(Aim::AttackMove), ..) => Command::AttackMove(goal),
            (Some(Aim::Patrol), ..) => Command::Patrol(at),
            (Some(Aim::AttackArea), ..) => Command::AttackArea(at),
            (Some(Aim::Scale), ..) => Command::Scale(CellPos::of(at)),
            (Some(Aim::Guard), ..) => Command::Guard(pointed),
            (Some(Aim::Ram), ..) => Command::Ram(pointed),
            (Some(Aim::Lift), ..) => Command::Lift(pointed),
            (Some(Aim::Dock), ..) => Command::Dock(pointed),
            (Some(Aim::Mine), ..) => Command::Mine(CellPos::of(at)),
            (Some(Aim::Salvage), ..) => Command::Salvage(CellPos::of(at)),
        };
        Some(Order::Command { squads, command, queue })
    }
}

/// Whether the cell at a point can be broken, and is shut to the player's team.
fn bars_the_way(view: View, at: Vec2) -> bool {
    let Some(seat) = view.seat() else { return false };
    let mut ground = crate::map::Ground::new(view.map(), view.sides()[usize::from(seat.0)].team);
    !ground.is_open(CellPos::of(at))
        && ground.kind(CellPos::of(at)).is_some_and(|kind| kind.hit_points > 0)
}

/// Whether some of these squads could put ladders to the wall at a point, and it is not their own.
fn would_scale(view: View, squads: &[SquadView], at: Vec2) -> bool {
    let squads = squads.iter().map(SquadView::id).collect();
    let order = Order::Command { squads, command: Command::Scale(CellPos::of(at)), queue: false };
    super::siege::attacks(view) != Some(false) && view.check(&order).is_ok()
}
