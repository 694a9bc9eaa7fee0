//! How a computer player runs a conquest. Each batch starts from the view, so it can take a seat
//! over in any state, and an order that is lost or refused is simply given again.
//!
//! `estate` sorts out what it has. `mines`, `builder` and `works` ask for things in order of need,
//! and `purse` grants what it can pay for. `campaign` commands the army.

mod builder;
mod campaign;
mod catalogue;
mod estate;
mod mines;
mod purse;
mod wave;
mod works;

use super::Level;
use crate::sim::{Order, View};
use campaign::Campaign;
use estate::Estate;
use mines::Mines;
use purse::{Purse, Surveyor};
use serde::{Deserialize, Serialize};

/// What it remembers of a conquest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Conqueror {
    mines: Mines,
    surveyor: Surveyor,
    campaign: Campaign,
}

impl Conqueror {
    /// Adds this batch's orders.
    pub fn command(&mut self, view: &View, level: Level, orders: &mut Vec<Order>) {
        let Some(estate) = Estate::of(view, level) else { return };
        let estate = &estate;
        self.mines.prospect(estate);
        self.mines.staff(estate, orders);
        self.campaign.command(estate, self.mines.unexplored(estate), orders);
        works::tidy_queues(estate, self.campaign.camp(), orders);
        builder::screen(estate, orders);

        let purse = &mut Purse::new(estate, &mut self.surveyor, orders);
        self.mines.move_refineries(estate, purse);
        builder::settle_strays(estate, purse);
        builder::mend(estate, purse);
        builder::keep_power(estate, purse);
        self.mines.open_first(estate, purse);
        builder::found_essentials(estate, purse);
        works::scout(estate, self.campaign.wants_scout(estate), purse);
        if estate.is_short_of_troops() {
            works::arm(estate, &self.campaign, purse);
        }
        self.mines.hire(estate, purse);
        self.mines.expand(estate, purse);
        works::research(estate, purse);
        works::support(estate, purse);
        builder::fortify(estate, purse);
        self.mines.improve(estate, purse);
        works::arm(estate, &self.campaign, purse);
        builder::spend_surplus(estate, purse);
    }
}
