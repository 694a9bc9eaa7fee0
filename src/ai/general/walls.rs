//! Breaking a wall that bars the way in the field. Castles are stormed by `siege`.

use crate::ai::{order, task};
use crate::map::Ground;
use crate::math::Vec2;
use crate::sim::{Command, Order, SquadView, Task, View};

/// Sets engines on the wall between an objective and the place where troops have been stopped on
/// their way there. Gives the squads that are left for other work.
pub fn batter<'w>(
    view: &View,
    own: &[SquadView<'w>],

    objective: Vec2,
    orders: &mut Vec<Order>,
) -> Vec<SquadView<'w>> {
    let stopped = own.iter().filter(|squad| squad.is_cut_off() && squad.route().next().is_none());
    let stop = stopped.map(SquadView::centre).min_by_key(|&at| (at - objective).norm());
    let mut troops = own.to_vec();
    troops.retain(|squad| {
        if matches!(task(squad), Task::Breach(_)) {
            return false;
        }
        let breakable = |ground: &mut Ground, cell| {
            let pierced =
                ground.kind(cell).is_some_and(|kind| kind.is_harmed_by(squad.penetration()));
            pierced && !ground.is_open(cell)
        };
        let batters = squad.role().is_engine() || (squad.model().is_some() && squad.is_cut_off());
        let wall = stop.filter(|_| batters).and_then(|stop| {
            Ground::new(view.map(), squad.team()).first(stop, objective, breakable)
        });
        wall.map(|wall| order([*squad], Command::Breach(wall), orders)).is_none()
    });
    troops
}
