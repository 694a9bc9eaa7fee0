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
}

/// Refuses seats that need a person.
pub fn computers_only(players: &[Player]) -> Done {
    match players.iter().find(|player| !matches!(player, Player::Computer(_))) {
        Some(player) => {
            Err(format!("nobody can play the seat `{player}` here: use `play` or `host`").into())
        }
        None => Ok(()),
    }
}

impl Match {
    pub(super) fn run(self, output: Output) -> Done {
        let plan = self.options.plan(&[Player::Computer(Level::Normal); 2])?;
        computers_only(&plan.players)?;
        let (mut table, last) = (Table::new(&plan)?, self.ticks.unwrap_or(u32::MAX));
        if self.sync_test {
            let mut test = SyncTest::new(&table.world);
            while table.world.outcome().is_none() && table.world.tick() < last {
                let orders = table.orders();
                test.step(&mut table.world, &orders)?;
            }
        } else {
            table.play_until(last);
        }
        output.print(&Report::of(&table.world))
    }
}
