//! `--log`: what programs print and throw, on standard error.

use crate::driver::Table;
use crate::sim::{Event, Line, Programmed, Seat, World};

/// Shows what the bots printed while they last gave orders.
pub fn show_bots(table: &Table) {
    for (Seat(seat), Line { tick, file, line, text }) in table.lines() {
        eprintln!("tick {tick}, seat {seat}, bot: {file}, line {line}: {text}");
    }
}

/// Shows what the programs did on the tick that has just been played.
pub fn show(world: &World, events: &[Event]) {
    let (view, tick) = (world.view_all(), world.tick() - 1);
    for event in events {
        let (Event::Printed(of) | Event::Crashed(of)) = *event else { continue };
        let Some((program, squad)) = view.program(of).zip(view.squad(of.squad)) else { continue };
        let Programmed { squad: id, robot } = of;
        let number = robot.map_or(format!("squad {}", id.number), |robot| format!("robot {robot}"));
        let who = format!("tick {tick}, seat {}, {number} ({})", id.seat.0, squad.title());
        match program.fault().filter(|_| matches!(event, Event::Crashed(_))) {
            Some(fault) => {
                eprintln!("{who}: stopped: {}", fault.to_string().replace(char::is_control, " "))
            }
            None => {
                for line in program.lines().filter(|line| line.tick == tick) {
                    eprintln!("{who}: {}, line {}: {}", line.file, line.line, line.text);
                }
            }
        }
    }
}
