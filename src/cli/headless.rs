//! `redlamp match`: a match with no window, at full speed.

use super::options::MatchOptions;
use super::{Done, Output};
use crate::ai::Level;
use crate::driver::{Report, SyncTest, Table};
use crate::setup::Player;
use clap::Args;

#[derive(Args)]
pub struct Match {
    #[command(flatten)]
    options: MatchOptions,
    /// Stop at this tick if the match has not ended
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    /// Roll back on every tick, and fail if that changes anything
    #[arg(long)]
    sync_test: bool,
    /// Show what programs and bots print and throw, with tick and line
    #[arg(long)]
    log: bool,
}

/// Refuses seats that need a person.
pub fn computers_only(players: &[Player]) -> Done {
    match players.iter().find(|player| player.is_person()) {
        Some(player) => {
            Err(format!("nobody can play the seat `{player}` here: use `play` or `host`").into())
        }
        None => Ok(()),
    }
}

impl Match {
    pub(super) fn run(self, output: Output) -> Done {
        let plan = self.options.plan(&[Level::Normal; 2].map(Player::Computer))?;
        computers_only(&plan.players)?;
        let (mut table, last) = (Table::new(&plan)?, self.ticks.unwrap_or(u32::MAX));
        let mut test = self.sync_test.then(|| SyncTest::new(&table.world));
        while table.world.outcome().is_none() && table.world.tick() < last {
            let orders = table.orders();
            if self.log {
                super::log::show_bots(&table);
            }
            let now = table.world.tick();
            table
                .crashes()
                .filter(|crash| crash.tick == now)
                .for_each(|crash| eprintln!("{crash}"));
            let events = match &mut test {
                Some(test) => test.step(&mut table.world, &orders)?,
                None => table.world.step(&orders),
            };
            table.hear(&events);
            if self.log {
                super::log::show(&table.world, &events);
            }
        }
        output.print(&Report::of(&table.world))
    }
}
