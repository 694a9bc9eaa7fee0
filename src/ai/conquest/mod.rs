//! How a computer player runs a conquest. Each batch starts from the view, so it can take a seat
//! over in any state, and an order that is lost or refused is simply given again.
//!
//! `estate` sorts out what it has and sees, and `policy` holds all that differs
//! between levels. `mines`, `crews`, `builder`, `ring`, `works` and `troops` ask for things in order
//! of need, and `purse` grants what it can pay for. `campaign` shares the army out between `defence`,
//! a `raid` and each `wave`.

mod builder;
mod campaign;
mod catalogue;
mod crews;
mod defeat;
mod defence;
mod estate;
mod leads;
mod mines;
mod policy;
mod purse;
mod raid;
mod ring;
mod scouts;
mod troops;
mod wave;
mod works;

use super::Level;
use super::intelligence::Intelligence;
use crate::sim::{Order, View};
use campaign::Campaign;
use crews::Crews;
use defeat::Defeat;
use estate::Estate;
use mines::Mines;
use policy::Policy;
use purse::{Purse, Surveyor};
use scouts::Scouts;
use serde::{Deserialize, Serialize};
use troops::Roster;

/// What it remembers of a conquest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Conqueror {
    intel: Intelligence,
    mines: Mines,
    crews: Crews,
    surveyor: Surveyor,
    roster: Roster,
    scouts: Scouts,
    campaign: Campaign,
    defeat: Defeat,
    /// Whether it has ever had a hauler.
    hauled: bool,
}

impl Conqueror {
    /// Adds this batch's orders.
    pub fn command(&mut self, view: &View, level: Level, orders: &mut Vec<Order>) {
        let enemies: Vec<_> = view.enemies().collect();
        self.intel.gather_for(Policy::of(level).memory, view, &enemies);
        let Some(estate) = Estate::of(view, level, enemies, &self.intel) else { return };
        let estate = &estate;
        if self.defeat.is_plain(estate) {
            return orders.push(Order::Resign);
        }
        self.mines.prospect(estate);
        self.roster.review(estate);
        self.scouts.command(estate, orders);
        self.crews.staff(estate, &self.mines, orders);
        self.campaign.command(estate, self.mines.unexplored(estate), orders);
        works::tidy_queues(estate, self.campaign.camp(), orders);

        let purse = &mut Purse::new(estate, &mut self.surveyor, orders);
        let arm = |purse: &mut Purse| {
            troops::refill(estate, &self.campaign.guards(estate), purse);

            self.roster.arm(estate, purse);
        };
        self.mines.move_refineries(estate, purse);
        builder::settle_strays(estate, purse);
        builder::mend(estate, purse);
        builder::keep_power(estate, purse);
        self.mines.open_first(estate, purse);
        // With too few miners it would never have the troops that it wants.
        let pits = if estate.raiders.is_empty() { estate.stage().max(1) } else { 1 };
        if estate.miners.len() < 2 * pits {
            crews::hire(estate, &self.mines, purse);
        }
        builder::found_essentials(estate, purse);
        self.scouts.hire(estate, purse);
        let pressed = estate.is_short_of_troops();
        if pressed {
            arm(purse);
        }
        builder::add_makers(estate, purse);
        crews::hire(estate, &self.mines, purse);
        self.mines.expand(estate, purse);
        works::research(estate, purse);
        works::support(estate, &mut self.hauled, purse);
        builder::fortify(estate, purse);
        self.mines.improve(estate, purse);
        if !pressed && self.campaign.has_seen_walls() {
            troops::build_engines(estate, purse);
        }
        ring::wall_in(estate, purse);
        if !pressed && estate.wants_troops() {
            arm(purse);
        }
        builder::spend_surplus(estate, purse);
    }
}
