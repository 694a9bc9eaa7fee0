//! Where a computer player looks for the enemy.

use super::{order, task};
use crate::map::{CellPos, Ground};
use crate::math::{Fx, Rng, Vec2, fx};
use crate::rules::Team;
use crate::sim::{Command, Goal, Order, SquadView, Task, View};
use serde::{Deserialize, Serialize};

/// What it knows of the enemy's whereabouts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scouting {
    /// Where the enemy was last seen, or is guessed to be.
    lead: Option<Vec2>,
    /// A bit for each seat whose start it has been to.
    tried: u8,
    /// The tick at which it took up the lead.
    since: u32,
    /// Whether it has run out of leads.
    pub sweeping: bool,
}

impl Scouting {
    /// Where the army should go: the nearest body of enemies, the last that was seen, or an enemy's
    /// start.
    pub fn objective(
        &mut self,
        view: &View,
        team: Team,
        own: &[SquadView],
        enemies: &[SquadView],
    ) -> Vec2 {
        /// Ticks after which a lead that it cannot get near is given up.
        const PATIENCE: u32 = 600;
        let army = Vec2::mean(own.iter().map(SquadView::centre)).unwrap_or_default();
        if let Some(first) = super::nearest(enemies, army) {
            let body = enemies
                .iter()
                .map(SquadView::centre)
                .filter(|at| at.within(first.centre(), fx(60)));
            (self.lead, self.since) = (Vec2::mean(body), view.tick());
        } else if let Some(lead) = self.lead {
            let there = own.iter().any(|squad| squad.centre().within(lead, fx(30)));
            let barred =
                own.iter().any(SquadView::is_cut_off) && view.tick() > self.since + PATIENCE;
            if there || barred {
                self.lead = None;
            }
        }
        if self.lead.is_none() {
            (self.lead, self.since) = (self.next_start(view, team, army), view.tick());
        }
        self.sweeping = self.lead.is_none();
        self.lead.unwrap_or(army)
    }

    fn next_start(&mut self, view: &View, team: Team, army: Vec2) -> Option<Vec2> {
        let starts = view.sides().iter().zip(0..).filter(|(side, seat)| {
            side.team != team && !side.resigned && self.tried >> seat & 1 == 0
        });
        let (side, seat) = starts.min_by_key(|(side, _)| (side.start.at.centre() - army).norm())?;
        self.tried |= 1 << seat;
        Some(side.start.at.centre())
    }
}

/// With no lead left the army splits up, and each squad searches ground that is out of sight.
pub fn sweep(view: &View, own: &[SquadView], orders: &mut Vec<Order>) {
    let starts = || view.sides().iter().map(|side| side.start.at.centre());
    let middle = Vec2::mean(starts()).unwrap_or_default();
    let reach = starts().map(|at| at.distance(middle)).max().unwrap_or(Fx::ZERO) + fx(200);
    let sights: Vec<_> = view.sights().into_iter().flatten().take(64).collect();
    let mut rng = Rng::new(view.tick().into());
    for squad in own.iter().filter(|squad| !matches!(task(squad), Task::AttackMove(_))) {
        let mut ground = Ground::new(view.map(), squad.team());
        let spots = (0..8)
            .map(|_| view.map().clamp(middle + Vec2::new(rng.spread(reach), rng.spread(reach))));
        let unseen = spots.filter(|&at| {
            ground.is_open(CellPos::of(at))
                && !sights.iter().any(|sight| sight.at.within(at, sight.radius))
        });
        if let Some(at) =
            unseen.min_by_key(|&at| (view.has_explored(at), (at - squad.centre()).norm()))
        {
            order([*squad], Command::AttackMove(Goal::Point(at)), orders);
        }
    }
}
