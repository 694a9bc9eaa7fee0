//! The options that only a siege has: its budgets and its clock.

use super::{Custom, option};
use crate::map::Castle;
use crate::setup::Plan;
use egui::{DragValue, Ui};

/// What the player has chosen. The rest is left to the map.
#[derive(Clone, Copy, Default)]
pub struct Siege {
    /// What each attacker's army may cost, and each defender's.
    budgets: Option<[u32; 2]>,
    minutes: Option<u32>,
}

impl Siege {
    /// Writes the choices into a castle's terms.
    pub fn amend(self, castle: &mut Castle) {
        castle.budgets = self.budgets.or(castle.budgets);
        castle.minutes = self.minutes.unwrap_or(castle.minutes);
    }
}

impl Custom {
    pub(super) fn edit_siege(&mut self, ui: &mut Ui) {
        let Ok(plan) = self.plan() else { return };
        let (mut budgets, mut minutes) = (plan.siege_budgets(), plan.time_limit / Plan::MINUTE);
        option(ui, "Armies", |ui| {
            for (n, side) in ["Each attacker ", "Each defender "].into_iter().enumerate() {
                let tonnes = DragValue::new(&mut budgets[n]).range(200..=Plan::BUDGET_LIMIT);
                if ui.add(tonnes.speed(25).prefix(side).suffix(" t")).changed() {
                    self.siege.budgets = Some(budgets);
                }
            }
        });
        option(ui, "Clock", |ui| {
            let clock = DragValue::new(&mut minutes).range(Castle::MINUTES).speed(0.1);
            let clock = ui.add(clock.suffix(" minutes"));
            if clock.on_hover_text("The defenders win if they hold out so long").changed() {
                self.siege.minutes = Some(minutes);
            }
        });
    }
}
