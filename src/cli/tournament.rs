//! `redlamp tournament`: computer players meet in pairs, on every core.

use super::headless::computers_only;
use super::options::MatchOptions;
use super::{Done, Failure, Output};
use crate::ai::Level;
use crate::driver::{Crash, Report, Table};
use crate::setup::{Plan, Player};
use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;
use std::fmt;
use std::ops::RangeInclusive;

#[derive(Args)]
pub struct Tournament {
    #[command(flatten)]
    options: MatchOptions,
    /// How many times each pair meets, swapping sides
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// Play only these game numbers, counted from 0, to share the work between machines
    #[arg(long, value_name = "FIRST-LAST", value_parser = game_numbers)]
    only: Option<RangeInclusive<u32>>,
    /// With --map sector:N, play each pair of games on the next sector: N, N+1, ...
    #[arg(long)]
    tour: bool,
}

fn game_numbers(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("give a game number, or a first and a last such as 0-49"),
    }
}

#[derive(Serialize)]
struct Game {
    number: u32,
    seed: u64,
    /// The name of the map.
    sector: String,
    /// For each seat, a place in the list of players.
    seats: [usize; 2],
    #[serde(flatten)]
    report: Report,
    crashes: Vec<Crash>,
}

#[derive(Serialize)]
struct Standing {
    player: String,
    wins: usize,
    losses: usize,
    draws: usize,
}

#[derive(Serialize)]
struct Results {
    standings: Vec<Standing>,
    /// The games won from each seat, which shows whether the map favours one.
    seat_wins: [usize; 2],
    /// The length of the middle game; of two, the longer.
    median_ticks: u32,
    games: Vec<Game>,
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.standings.iter().map(|it| it.player.chars().count()).fold(12, usize::max);
        writeln!(f, "{:<width$}{:>8}{:>8}{:>8}", "player", "wins", "losses", "draws")?;
        for Standing { player, wins, losses, draws } in &self.standings {
            writeln!(f, "{player:<width$}{wins:>8}{losses:>8}{draws:>8}")?;
        }
        let [first, second] = self.seat_wins;
        writeln!(f, "Of {} games, seat 0 won {first} and seat 1 won {second}", self.games.len())?;
        write!(f, "The median game took {} ticks", self.median_ticks)
    }
}

impl Tournament {
    pub(super) fn run(self, output: Output) -> Done {
        /// The most players, which keeps game numbers small.
        const PLAYER_LIMIT: usize = 64;
        let players = self.options.players(&[Level::Normal, Level::Rush].map(Player::Computer));
        computers_only(&players)?;
        if !(2..=PLAYER_LIMIT).contains(&players.len()) {
            return Err(format!("a tournament takes 2 to {PLAYER_LIMIT} players").into());
        }
        let stop = |steps| self.options.sectors_on(steps)?.plan_for(players[..2].to_vec());
        let plan =
            if self.tour { stop(0)? } else { self.options.plan_for(players[..2].to_vec())? };
        let pairs: Vec<_> =
            (0..players.len()).flat_map(|a| (a + 1..players.len()).map(move |b| [a, b])).collect();
        let last = pairs.len() as u32 * self.games - 1;
        let numbers = self.only.clone().unwrap_or(0..=last);
        if *numbers.end() > last {
            return Err(format!("this tournament's games are numbered 0 to {last}").into());
        }

        let style = ProgressStyle::with_template("{bar:40.red} {pos}/{len} games, {eta} left")?;
        let progress = ProgressBar::new(numbers.clone().count() as u64).with_style(style);
        let play = |number: u32| {
            let (mut seats, round) = (pairs[(number / self.games) as usize], number % self.games);
            seats.rotate_left(round as usize % 2);
            let seed = plan.seed.wrapping_add(round.into());
            let plan = if self.tour { stop(round / 2)? } else { plan.clone() };
            let sector = plan.sector.name.clone();
            let mut table = Table::new(&Plan {
                players: seats.map(|n| players[n].clone()).to_vec(),
                seed,
                ..plan
            })?;
            table.play_until(u32::MAX);
            progress.inc(1);
            if progress.is_hidden() {
                // A log has no bar to redraw.
                eprintln!("game {number}, on {sector}: {}", Report::of(&table.world));
            }
            let crashes: Vec<_> = table.crashes().collect();
            crashes
                .iter()
                .for_each(|crash| progress.suspend(|| eprintln!("game {number}: {crash}")));
            Ok(Game { number, seed, sector, seats, report: Report::of(&table.world), crashes })
        };
        let games = numbers.into_par_iter().map(play).collect::<Result<Vec<_>, Failure>>()?;
        progress.finish_and_clear();
        output.print(&tally(&players, games))
    }
}

fn tally(players: &[Player], games: Vec<Game>) -> Results {
    let standing = |(n, player): (usize, &Player)| {
        let played = games.iter().filter(|game| game.seats.contains(&n));
        let winners =
            played.map(|game| game.report.winner.map(|seat| game.seats[usize::from(seat)] == n));
        let count = |result: Option<bool>| winners.clone().filter(|won| *won == result).count();
        Standing {
            player: player.to_string(),
            wins: count(Some(true)),
            losses: count(Some(false)),
            draws: count(None),
        }
    };
    let mut standings: Vec<_> = players.iter().enumerate().map(standing).collect();
    standings.sort_by_key(|standing| std::cmp::Reverse(2 * standing.wins + standing.draws));
    let seat_wins =
        [0, 1].map(|seat| games.iter().filter(|game| game.report.winner == Some(seat)).count());
    let mut lengths: Vec<_> = games.iter().map(|game| game.report.ticks).collect();
    lengths.sort_unstable();
    Results { standings, seat_wins, median_ticks: lengths[lengths.len() / 2], games }
}
