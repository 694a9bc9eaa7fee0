//! What conquest adds to a battle's interface. Each button stands for an [`Action`], as a key does.

mod offers;
mod palette;
mod panel;
mod queue;
mod readouts;
mod technology;
mod tools;
mod words;

pub use tools::{Tool, draw_rally, rally};
pub use words::{name, paint_building, status};

use super::{Battle, Exit};
use crate::client::camera::metres;
use crate::client::keys::{Action, Bindings};
use crate::client::library::Library;
use crate::client::theme::GOLD;
use crate::math::fx;
use crate::rules::Purpose;
use crate::sim::{
    BuildingView, Command, Goal, Order, Refusal, SquadId, SquadView, View, Work, WorkOrder,
};
use egui::{Context, Modifiers};

/// What is remembered between frames.
#[derive(Default)]
pub struct Base {
    /// The player's designs. They are read when they are first needed, and again after designing.
    pub(super) library: Option<Library>,
    /// While the technology screen is up, the place of its cursor.
    pub(super) technology: Option<usize>,
    idle: readouts::IdleMiners,
}

impl Base {
    fn library(&mut self) -> &Library {
        self.library.get_or_insert_with(Library::of_player)
    }
}

/// The one that comes after the selected one, going round.
pub fn next_of(all: &[SquadId], selected: &[SquadId]) -> Option<SquadId> {
    let place = all.iter().position(|&id| [id] == selected).map_or(0, |place| place + 1);
    all.get(place).or(all.first()).copied()
}

/// Whether a squad is of soldiers, and some have fallen.
pub fn has_bled(squad: &SquadView) -> bool {
    squad.model().is_none() && squad.alive() < squad.mustered()
}

fn start(building: BuildingView, work: Work) -> Order {
    Order::Work { building: building.id(), order: WorkOrder::Start(work) }
}

/// Has the nearest muster hall refill a squad, which is sent there if it is too far away.
fn refill(squad: SquadView, view: View) -> Option<Vec<Order>> {
    let halls =
        view.base().filter(|hall| hall.kind().purpose == Purpose::Muster && hall.operates());
    let hall = halls.min_by_key(|hall| (hall.at() - squad.centre()).norm())?;
    let reach = view.rules().economy.muster.reach;
    let yard = hall.plot()?.outside(squad.centre(), (reach / 3).min(fx(20)));
    let march = Order::Command {
        squads: vec![squad.id()],
        command: Command::Move(Goal::Point(yard)),
        queue: false,
    };
    let march = (!hall.at().within(squad.centre(), reach)).then_some(march);
    Some(march.into_iter().chain([start(hall, Work::Refill(squad.id()))]).collect())
}

/// Shares so many jobs out among the buildings that do such work, the shortest queue first.
fn share_out(buildings: &[BuildingView], work: &Work, count: usize) -> Vec<Order> {
    let able = buildings.iter().filter(|building| Some(building.kind().purpose) == work.purpose());
    let mut queues: Vec<_> = able.map(|&building| (building.jobs().count(), building)).collect();
    let next = |_| {
        let (length, building) =
            queues.iter_mut().min_by_key(|(length, building)| (!building.operates(), *length))?;
        *length += 1;
        Some(start(*building, work.clone()))
    };
    (0..count).filter_map(next).collect()
}

impl Battle {
    /// Shows conquest's panels.
    pub(super) fn base_panels(
        &mut self,
        ctx: &Context,
        keys: &Bindings,
        orders: &mut Vec<Order>,
        actions: &mut Vec<Action>,
    ) {
        let (view, base, tool) = (self.game.view(), &mut self.base, self.pointer.tool);
        base.idle.watch(view);
        readouts::show(ctx, view, base.idle.ids(view).len(), keys, actions);
        orders.extend(base.panel(
            ctx,
            view,
            &self.pointer.selection.buildings(view),
            tool,
            keys,
            actions,
        ));
        if view.base().next().is_some() {
            orders.extend(palette::show(ctx, view, tool, base.technology.is_some(), keys, actions));
        } else {
            (base.technology, self.pointer.tool) = (None, None);
        }
        if let Some(cursor) = &mut base.technology {
            orders.extend(technology::show(ctx, view, cursor, keys, actions));
        }
    }

    /// Selects a squad alone, and looks at it.
    fn visit(&mut self, squad: Option<SquadId>) {
        if let Some(squad) = squad.and_then(|id| self.game.view().squad(id)) {
            self.pointer.selection.select([squad.id()], false);
            self.stage.camera.look_at(metres(squad.centre()));
        }
    }

    /// Takes a tool in hand, or puts it down if it is there already.
    fn pick_up(&mut self, tool: Option<Tool>) {
        let tool = tool.filter(|_| tool != self.pointer.tool);
        self.pointer.cancel();
        (self.pointer.tool, self.base.technology) = (tool, None);
    }

    /// Does what a key or a button of conquest stands for.
    pub(super) fn act_on_base(&mut self, action: Action, held: Modifiers) {
        let (view, selection) = (self.game.view(), &self.pointer.selection);
        let first = selection.buildings(view).first().copied();
        match action {
            Action::Build(place) => {
                self.pick_up(palette::kinds(view).get(usize::from(place)).copied().map(Tool::Found))
            }
            _ if let Some(tool) = palette::PIECES.iter().find(|tool| tool.0 == action) => {
                self.pick_up(Some(Tool::Lay(tool.1)))
            }
            Action::Unfold => {
                self.pick_up(first.map(|first| Tool::Unfold(first.id(), first.kind_id())))
            }
            Action::Rally => self.pick_up(first.is_some_and(tools::rallies).then_some(Tool::Rally)),
            Action::Technology => self.base.technology = self.base.technology.xor(Some(0)),
            Action::Pan(x, y) => {
                self.base.technology =
                    self.base.technology.map(|cursor| technology::step(cursor, x, y, view))
            }
            Action::Designer => (self.leaving, self.base.library) = (Some(Exit::Designer), None),
            Action::Home | Action::NextBuilding => {
                let wanted = |building: &BuildingView| {
                    action != Action::Home || building.kind().purpose == Purpose::Command
                };
                let all: Vec<_> =
                    view.base().filter(wanted).map(|building| building.id()).collect();
                self.visit(next_of(&all, selection.ids()));
            }
            Action::IdleMiner => self.visit(next_of(&self.base.idle.ids(view), selection.ids())),
            _ => match self.work_orders(action, held) {
                Ok(orders) => orders.into_iter().for_each(|order| self.send(order)),
                Err(why) => self.alerts.tell(why, GOLD, None, self.time),
            },
        }
    }

    /// The orders that an action stands for, or why there can be none.
    fn work_orders(&mut self, action: Action, held: Modifiers) -> Result<Vec<Order>, String> {
        let (view, selection) = (self.game.view(), &self.pointer.selection);
        let (buildings, count) =
            (selection.buildings(view), if held.shift { offers::BATCH } else { 1 });
        let tell = |building: &BuildingView, order| Order::Work { building: building.id(), order };
        Ok(match (action, buildings.first()) {
            (Action::Begin, _) if let Some(cursor) = self.base.technology => {
                let centre = technology::centre(view).ok_or("That takes a research centre")?;
                vec![start(centre, Work::Research(technology::listed(view)[cursor]))]
            }
            (Action::Refill, _) => {
                let bled = selection.squads(view).filter(has_bled);
                let orders: Option<Vec<_>> = bled.map(|squad| refill(squad, view)).collect();
                let orders = orders.ok_or("That takes a working muster hall")?.concat();
                Some(orders)
                    .filter(|orders| !orders.is_empty())
                    .ok_or(Refusal::NoneFallen.to_string())?
            }
            (Action::Offer(place), Some(&first)) => {
                let work =
                    offers::of(first, view, self.base.library()).into_iter().nth(place.into());
                let count = if matches!(work, Some(Work::Refill(_))) { 1 } else { count };
                work.map_or_else(Vec::new, |work| share_out(&buildings, &work, count))
            }
            (Action::Worm, _) => share_out(&buildings, &Work::Worm, count),
            (_, Some(&first)) if let Some(work) = panel::work_of(action) => {
                let able =
                    buildings.iter().filter(|building| view.quote(building.id(), &work).is_ok());
                let able: Vec<_> = able.map(|&building| start(building, work.clone())).collect();
                // The refusal tells the player why none is.
                if able.is_empty() { vec![start(first, work)] } else { able }
            }
            (Action::Pack, Some(_)) => {
                vec![Order::Command {
                    squads: selection.ids().to_vec(),
                    command: Command::Pack,
                    queue: held.shift,
                }]
            }
            (Action::Halt, Some(_)) => {
                vec![Order::Command {
                    squads: selection.ids().to_vec(),
                    command: Command::Stop,
                    queue: false,
                }]
            }
            (Action::Repeat, Some(first)) => buildings
                .iter()
                .map(|each| tell(each, WorkOrder::Repeat(!first.repeats())))
                .collect(),
            (Action::PauseWork, Some(first)) => {
                Vec::from_iter(first.jobs().next().map(|job| tell(first, queue::toggle(job))))
            }
            (Action::CancelWork, Some(first)) => Vec::from_iter(
                first.jobs().last().map(|job| tell(first, WorkOrder::Cancel(job.number))),
            ),
            _ => Vec::new(),
        })
    }
}
