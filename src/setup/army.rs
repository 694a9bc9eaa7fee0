//! The army that a seat starts with, and how it is drawn up.

use crate::map::Ground;
use crate::math::{Fx, Vec2, fx};
use crate::rules::{KindId, People, Role, Rulebook};
use crate::sim::{Company, Event, Order, Post, Refusal, Seat, World};

/// Parts of the budget in a hundred.
fn share(role: Role) -> u32 {
    match role {
        Role::Sword => 23,
        Role::Spear => 15,
        Role::Shield => 8,
        Role::Berserker => 7,
        Role::Archer => 21,
        Role::Cavalry => 18,
        Role::Ram => 1,
        Role::Catapult => 7,
        Role::Robot => 1,
    }
}

/// The price of the cheapest soldier: the least budget that buys an army.
pub fn cheapest(rules: &Rulebook) -> u32 {
    rules
        .soldiers
        .fielded(People::default())
        .map(|(_, kind)| kind.cost.into())
        .min()
        .unwrap_or(u32::MAX)
}

/// A balanced army for the open field.
pub fn pick(rules: &Rulebook, people: People, budget: u32) -> Vec<Company> {
    pick_by(rules, people, budget, |kind| share(rules.soldiers[kind].role))
}

/// Again and again, a squad of whichever kind is furthest below its `share`. With 0 it has none.
pub fn pick_by(
    rules: &Rulebook,
    people: People,
    budget: u32,
    share: impl Fn(KindId) -> u32,
) -> Vec<Company> {
    let kinds = || rules.soldiers.fielded(people).filter(|it| share(it.0) > 0);
    let mut spent: Vec<_> = kinds().map(|(kind, _)| (Company::usual(kind, rules), 0)).collect();
    let (mut squads, mut left) = (Vec::new(), budget);
    let claim = |(squad, spent): &&mut (Company, u32)| {
        u64::from(spent + squad.cost(rules) / 2) * 100 / u64::from(share(squad.kind))
    };
    while let Some((squad, spent)) = spent.iter_mut().min_by_key(claim) {
        if squad.cost(rules) > left {
            break;
        }
        *spent += squad.cost(rules);
        left -= squad.cost(rules);
        squads.push(*squad);
    }
    // What is left buys as many of the cheapest as it can.
    if let Some((kind, figures)) = kinds().min_by_key(|(_, kind)| kind.cost) {
        let count = (left / u32::from(figures.cost)).min(figures.squad.into()) as u16;
        squads.extend(
            (count >= 8 || (count > 0 && squads.is_empty())).then_some(Company { kind, count }),
        );
    }
    squads
}

/// Draws an army up round its start: foot in front with riders on the wings, then archers, then
/// engines. A squad whose place is not in the open goes on the nearest ground that is.
pub fn deploy(world: &mut World, seat: Seat, squads: &[Company]) -> Result<(), Refusal> {
    const FILE: i32 = 14;
    const RANK: i32 = 9;
    let view = world.view(seat);
    let (side, rules) = (&view.sides()[usize::from(seat.0)], view.rules());
    let (middle, facing) = (side.start.at.centre(), side.start.facing);
    let abreast = (side.zone.to_num::<i32>() * 2 / FILE).max(1) as usize;

    let mut sorted = squads.to_vec();
    let role = |squad: &Company| rules.soldiers[squad.kind].role;
    let tier =
        |squad: &Company| u8::from(role(squad).is_soft()) + u8::from(role(squad).is_engine());
    // From the middle outwards: shields, then swords, then spears, then riders.
    let wing = |squad: &Company| match role(squad) {
        Role::Spear => 2,
        Role::Cavalry => 3,
        role => i32::from(role != Role::Shield),
    };
    sorted.sort_by_key(|squad| (tier(squad), wing(squad)));
    let rows: Vec<Vec<Company>> = (sorted.chunk_by(|a, b| tier(a) == tier(b)))
        .flat_map(|tier| {
            // Dealt out like cards, so that every row has its share of each kind.
            let rows = tier.len().div_ceil(abreast + 1).max(tier.len() * 5 / 4 / (abreast + 1));
            (0..rows).map(move |row| tier.iter().copied().skip(row).step_by(rows).collect())
        })
        .collect();

    let mut ground = Ground::new(view.map(), side.team);
    let (mut placed, mut crowded_out) = (Vec::new(), Vec::new());
    for (row, depth) in rows.iter().zip(0..) {
        for (&squad, n) in row.iter().zip(0..) {
            let half_files = if n % 2 == 0 { -n } else { n + 1 } - (row.len() as i32 + 1) % 2;
            let ahead = (rows.len() as i32 - 1 - 2 * depth) * RANK / 2;
            let at = middle + Vec2::metres(ahead, half_files * FILE / 2).turned(facing);
            if middle.within(at, side.zone + Fx::ONE) && ground.is_clear(middle, at) {
                placed.push((
                    squad,
                    Post {
                        at: middle + (at - middle).at_most(side.zone - fx(1)),
                        facing,
                        files: 0,
                    },
                ));
            } else {
                crowded_out.push((seat, Order::Muster { companies: vec![squad] }));
            }
        }
    }
    for (squad, post) in placed {
        world.enlist(seat, &[squad], post)?;
    }
    match world.apply(&crowded_out).first() {
        Some(&Event::Refused { why, .. }) => Err(why),
        _ => Ok(()),
    }
}
