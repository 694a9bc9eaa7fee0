//! The computer as a person's second in command. It leads the squads that have been handed to it,
//! as `ai:hard` would, and touches no others.

use super::Level;
use super::battle::Battle;
use super::siege::{Castellan, Storm};
use crate::rules::Purpose;
use crate::sim::{Order, Phase, SquadView, View};
use serde::{Deserialize, Serialize};

const LEVEL: Level = Level::Hard;

/// What it remembers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Captain {
    /// The tick of its next batch.
    wakes: u32,
    castellan: Castellan,
    storm: Storm,
    battle: Battle,
}

impl Captain {
    /// Its orders, given its seat's view of a confirmed tick.
    pub fn think(&mut self, view: &View) -> Vec<Order> {
        if view.tick() < self.wakes || !matches!(view.phase(), Phase::Fighting { .. }) {
            return Vec::new();
        }
        let mut orders = Vec::new();
        let own: Vec<_> = view.own().filter(SquadView::is_delegated).collect();
        // Miners and haulers have their chores.
        let troops: Vec<_> =
            own.into_iter().filter(|it| it.chore().is_none() || view.terms().is_none()).collect();
        if troops.is_empty() {
            *self = Self::default();
        } else if view.siege().is_some() {
            self.castellan.command(view, LEVEL, &troops, &mut orders);
        } else {
            self.take_the_field(view, &troops, &mut orders);
        }
        self.wakes = view.tick() + LEVEL.reaction();
        let by_proxy = |order| match order {
            Order::Command { squads, command, queue } => {
                Some(Order::Proxy { squads, command, queue })
            }
            Order::Intend { squads, intent, .. } => {
                Some(Order::Intend { squads, intent, proxy: true })
            }
            // A program is the player's own, and outlasts the captain's command.
            Order::Program { .. } => None,
            order => Some(order),
        };
        orders.into_iter().filter_map(by_proxy).collect()
    }

    fn take_the_field(&mut self, view: &View, own: &[SquadView], orders: &mut Vec<Order>) {
        self.battle.lead(view, LEVEL, own, orders, |objective, troops, enemies, orders| {
            let centres = view
                .landmarks()
                .filter(|it| view.rules().buildings[it.kind].purpose == Purpose::Command);
            let keep = centres.map(|it| it.plot.centre()).min_by_key(|&at| (at - objective).norm());
            keep.is_some_and(|keep| self.storm.command(view, LEVEL, keep, troops, enemies, orders))
        });
    }
}
