//! Computer players in a conquest.

use super::*;
use redlamp::ai::Level;
use redlamp::driver::Table;
use redlamp::setup::{Mode, Plan, Player};

fn plan(map: &str, rules: Shared<Rulebook>, levels: &[Level]) -> Plan {
    let sector = Sector::open(map, None, levels.len() as u8, &rules).unwrap();
    let players = levels.iter().copied().map(Player::Computer).collect();
    Plan::new(sector, rules, players).in_mode(Mode::Conquest(Terms::default()))
}

#[test]
fn the_computer_beats_a_base_that_is_left_alone() {
    let world = plan("sector:1", Rulebook::standard(), &[Level::Normal; 2]).build().unwrap();
    let mut table = Table::round(world, &[Player::Computer(Level::Normal)]);
    table.play_until(20_000);
    assert_eq!(table.world.winning_seat(), Some(US));
}
