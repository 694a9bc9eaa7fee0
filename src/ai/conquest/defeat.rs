//! When a computer gives up: once it is plainly beaten, and so is every ally.

use super::estate::Estate;
use crate::ai::intelligence::is_dangerous;
use crate::ai::strength;
use crate::math::fx;
use crate::rules::Purpose;
use crate::sim::{Seat, SquadView};
use serde::{Deserialize, Serialize};

/// Enemy troops within so many metres of a command centre have overrun its base.
const OVERRUN: i32 = 130;

/// They must be worth so many times all that it could still field, and at least so many tonnes.
const HOPELESS: (u32, u32) = (4, 600);

/// The same against a base that still mines and makes troops.
const CRUSHING: (u32, u32) = (10, 3000);

/// Ticks for which that must last.
const GRACE: u32 = 300;

/// The tick since which there has been no hope.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Defeat(Option<u32>);

impl Defeat {
    /// Whether it is time to resign.
    pub fn is_plain(&mut self, estate: &Estate) -> bool {
        let (view, now) = (&estate.view, estate.view.tick());
        let seats = view.sides().iter().zip((0..).map(Seat));
        let mut friends = seats.filter(|&(side, seat)| !side.resigned && !estate.is_rival(seat));
        let lost = !estate.raiders.is_empty() && friends.all(|(_, seat)| is_beaten(estate, seat));
        self.0 = lost.then(|| self.0.unwrap_or(now));
        self.0.is_some_and(|since| now.saturating_sub(since) >= GRACE)
    }
}

/// Whether a friendly seat's base is overrun, with no troops that could turn the game.
fn is_beaten(estate: &Estate, seat: Seat) -> bool {
    let view = &estate.view;
    let own: Vec<_> = view.squads().filter(|it| it.id().seat == seat).collect();
    let with = |purpose| {
        own.iter().filter_map(SquadView::building).filter(move |it| it.kind().purpose == purpose)
    };
    // What is on the move may yet be set up somewhere else.
    let has = |purpose| with(purpose).any(|it| !it.is_shut_down());
    let makes = has(Purpose::Factory) || has(Purpose::Muster);
    let works = makes && has(Purpose::Refinery) && has(Purpose::Command);
    let (times, least) = if works { CRUSHING } else { HOPELESS };

    let troops: Vec<_> = own.iter().copied().filter(is_dangerous).collect();
    let funds =
        view.economy_of(seat).filter(|_| makes).map_or(0, |it| it.resource.saturating_to_num());
    let hope = strength(&troops).saturating_add(funds);
    let overrun = with(Purpose::Command).all(|centre| {
        let near = |it: &SquadView| it.centre().within(centre.at(), fx(OVERRUN));
        let foes: Vec<_> = estate.foes().filter(near).collect();
        strength(&foes).min(estate.menace(&troops, &estate.force(&foes)))
            >= hope.saturating_mul(times).max(least)
    });
    // The last of an army can still win a race for the command centres.
    let racing = view.landmarks().any(|it| {
        view.rules().buildings[it.kind].purpose == Purpose::Command
            && troops.iter().any(|squad| squad.centre().within(it.plot.centre(), fx(OVERRUN)))
    });
    overrun && !racing
}
