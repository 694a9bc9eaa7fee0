//! Scouts. Their stock program finds the enemy and keeps it in sight from a safe distance, which
//! shows its camp and little else. So one of them is also sent round the enemy's flanks.

use super::catalogue;
use super::estate::Estate;
use super::purse::Purse;
use crate::ai::{order, task};
use crate::math::{Angle, fx};
use crate::sim::{Command, Goal, Order, Task, stock_source};
use serde::{Deserialize, Serialize};

/// The posts of a round: degrees from the near side of the enemy's start, at so many metres from it.
const ROUND: [i32; 8] = [0, 45, 90, 45, 0, -45, -90, -45];
const RADIUS: i32 = 160;

/// Ticks from one post to the next.
const LEG: u32 = 450;

/// It breaks a leg off for an enemy within so many metres more than that shoots.
const WARY: i32 = 30;

/// What it remembers of its scouts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scouts {
    /// The last tick at which it had all that it wants.
    manned: Option<u32>,
    /// The number of the leg that was last ordered.
    leg: u32,
}

impl Scouts {
    /// Adds this batch's orders.
    pub fn command(&mut self, estate: &Estate, orders: &mut Vec<Order>) {
        let (view, now) = (&estate.view, estate.view.tick());
        if estate.scouts.len() >= wanted(estate) {
            self.manned = Some(now);
        }
        for scout in &estate.scouts {
            if scout.programs().all(|it| it.source.name != "scout") {
                // The program would wait for the march to the camp to end.
                order([*scout], Command::Stop, orders);
                let source = stock_source("scout");
                orders.push(Order::Program { squads: vec![scout.id()], source, whole: false });
                return;
            }
        }
        let start = estate.rivals().map(|it| it.1).min_by_key(|&at| (at - estate.home).norm());
        let rover = estate.scouts.last();
        let Some((&rover, start)) = rover.zip(start) else { return };
        let turn = Angle::degrees(ROUND[(now / LEG) as usize % ROUND.len()]);
        let post = start + (Angle::of(estate.home - start) + turn).unit() * fx(RADIUS);
        let post = view.map().clamp(post);
        let mut known = estate.intel.placed();
        if known.any(|it| it.at.within(rover.centre(), it.range + fx(WARY))) {
            let touring = matches!(task(&rover), Task::Move(to) if to.at.within(post, fx(15)));
            order(touring.then_some(rover), Command::Stop, orders);
        } else if std::mem::replace(&mut self.leg, now / LEG) != now / LEG {
            order([rover], Command::Move(Goal::Point(post)), orders);
        }
    }

    /// Makes a scout, if it is short of one and has been for long enough.
    pub fn hire(&self, estate: &Estate, purse: &mut Purse) {
        let due = |tick: u32| estate.view.tick().saturating_sub(tick) > estate.policy.scouts.1;
        if !estate.miners.is_empty()
            && self.manned.is_none_or(due)
            && let Some(model) = catalogue::first(estate, catalogue::SCOUTS)
            && catalogue::in_the_making(estate, |it| it.radar_range == model.figures.radar_range)
                == 0
        {
            catalogue::make_robot(estate, &model, purse);
        }
    }
}

/// No more than one for each refinery.
fn wanted(estate: &Estate) -> usize {
    estate.policy.scouts.0.min(estate.stage().max(1))
}
