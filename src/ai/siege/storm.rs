//! Besieging a base in a conquest, whose zones are derived from such walls as have been seen.

use super::attack::{Attack, Prospect};
use super::wall_before;
use crate::ai::skill::Skill;
use crate::ai::{Level, nearest};
use crate::map::{CellPos, Zones};
use crate::math::{Vec2, fx};
use crate::sim::{Order, SquadView, View};
use serde::{Deserialize, Serialize};

/// Ticks after which it looks again at a place that was not walled in, and at one that was.
const AGAIN: [u32; 2] = [300, 6000];

/// An attack on a base that may be walled in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Storm {
    /// The place that it last looked round, the tick, and the zones that it found.
    survey: Option<(Vec2, u32, Option<Zones>)>,
    attack: Attack,
}

impl Storm {
    /// If walls part some troops from a place, and they can get through, adds the orders that take
    /// them in and says so.
    pub fn command<'w>(
        &mut self,
        view: &View<'w>,
        level: Level,
        keep: Vec2,
        troops: &[SquadView<'w>],
        enemies: &[SquadView<'w>],
        orders: &mut Vec<Order>,
    ) -> bool {
        let Some(leader) = nearest(troops, keep) else { return false };
        self.survey.take_if(|(at, tick, zones)| {
            !at.within(keep, fx(10)) || view.tick() > *tick + AGAIN[usize::from(zones.is_some())]
        });
        let near = leader.centre().within(keep, fx(2 * Zones::BASE_REACH));
        if self.survey.is_none() && near && wall_before(view, &leader, keep).is_some() {
            let outside = CellPos::of(leader.centre());
            let zones =
                Zones::derive(view.map(), CellPos::of(keep), outside, Zones::BASE_REACH, &[]);
            *self = Self { survey: Some((keep, view.tick(), zones)), attack: Attack::default() };
        }
        let Some((_, _, Some(zones))) = &self.survey else { return false };
        let enemies: Vec<_> = enemies.iter().copied().filter(SquadView::is_armed).collect();
        let mut batch = Vec::new();
        let prospect =
            self.attack.command(view, zones, Skill::of(level), [troops, &enemies], &mut batch);
        if prospect == Prospect::Working {
            orders.append(&mut batch);
        } else if troops.iter().any(|it| it.intent().is_some()) {
            orders.push(Order::Intend {
                squads: troops.iter().map(SquadView::id).collect(),
                intent: None,
                proxy: false,
            });
        }
        prospect == Prospect::Working
    }

    /// Whether the place that it last looked at is walled in.
    pub fn is_walled(&self) -> bool {
        self.survey.as_ref().is_some_and(|survey| survey.2.is_some())
    }
}
