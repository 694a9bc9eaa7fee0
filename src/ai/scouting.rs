//! Where a computer player looks for the enemy.

use crate::map::{CellPos, Ground};
use crate::math::{Fx, Rng, Vec2, fx};
use crate::rules::Team;
use crate::sim::{SquadView, View};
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
}

impl Scouting {
    /// Where the army should go: the nearest body of enemies, the last that was seen, an enemy's
    /// start, or some ground that it has not explored.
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
            (self.lead, self.since) = (Some(self.guess(view, team, army)), view.tick());
        }
        self.lead.unwrap_or(army)
    }

    fn guess(&mut self, view: &View, team: Team, army: Vec2) -> Vec2 {
        let starts = view.sides().iter().zip(0..).filter(|(side, seat)| {
            side.team != team && !side.resigned && self.tried >> seat & 1 == 0
        });
        if let Some((side, seat)) =
            starts.min_by_key(|(side, _)| (side.start.at.centre() - army).norm())
        {
            self.tried |= 1 << seat;
            return side.start.at.centre();
        }
        let starts = || view.sides().iter().map(|side| side.start.at.centre());
        let middle = Vec2::mean(starts()).unwrap_or(army);
        let reach = starts().map(|at| at.distance(middle)).max().unwrap_or(Fx::ZERO) + fx(150);
        let (mut rng, mut ground) = (Rng::new(view.tick().into()), Ground::new(view.map(), team));
        let spots = (0..24)
            .map(|_| view.map().clamp(middle + Vec2::new(rng.spread(reach), rng.spread(reach))));
        let unseen = spots.filter(|&at| ground.is_open(CellPos::of(at)) && !view.sees(at));
        unseen.min_by_key(|&at| (view.has_explored(at), (at - army).norm())).unwrap_or(middle)
    }
}
