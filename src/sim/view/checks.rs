//! Why an order would be refused, before it is given.

use super::View;
use crate::sim::{Command, Order, Phase, Refusal, WorkOrder};

impl View<'_> {
    /// Says why this seat's order would be refused, for the reasons that need no search for room.
    /// Changes nothing.
    pub fn check(&self, order: &Order) -> Result<(), Refusal> {
        let (world, seat) = (self.world, self.seat.ok_or(Refusal::NotPlaying)?);
        match order {
            Order::Command { .. } if world.phase == Phase::Placement => Err(Refusal::NotBegun),
            Order::Command {
                command: Command::Move(_) | Command::AttackMove(_) | Command::AttackArea(_),
                ..
            } if world.bases.terms.is_none() => Ok(()),
            Order::Command { squads, command, queue } => {
                world.tasks(&world.addressed(seat, squads)?, *command, *queue).map(drop)
            }
            Order::Muster { companies } => world.check_muster(seat, companies),
            Order::MusterRobots { design, count } => {
                world.check_robots(seat, design, *count).map(drop)
            }
            Order::Dismiss { .. } => world.check_placing(seat).map(drop),
            Order::Place { squads, goal } => {
                let side = world.check_placing(seat)?;
                let posts = world.posts(&world.addressed(seat, squads)?, *goal, false);
                let inside = posts.iter().all(|post| world.may_place(side, post.at));
                inside.then_some(()).ok_or(Refusal::OutsideZone)
            }
            Order::Found { kind, corner } => self.check_site(*kind, *corner).map(drop),
            Order::Work { building, order } => {
                let jobs = &world.building(world.own_building(seat, *building)?).jobs;
                match order {
                    WorkOrder::Start(work) => self.quote(*building, work).map(drop),
                    WorkOrder::Pause(n) | WorkOrder::Resume(n) | WorkOrder::Cancel(n) => {
                        jobs.iter().find(|job| job.number == *n).map(drop).ok_or(Refusal::NoJob)
                    }
                    WorkOrder::Repeat(_) | WorkOrder::Rally(_) => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }
}
