//! The robots that a seat starts with, and where they stand beside its soldiers.

use crate::map::Ground;
use crate::math::{Fx, Vec2, fx};
use crate::rules::{Design, Model, Rulebook};
use crate::sim::{Order, Post, Seat, World};

/// Parts of a budget in a hundred that go on robots.
const SHARE: u32 = 39;

/// The stock designs that are bought, round and round, each with the size of its squad.
const ROSTER: [(&str, u16); 8] = [
    ("Warden", 1),
    ("Scout", 1),
    ("Hornet", 2),
    ("Reaper", 1),
    ("Howler", 1),
    ("Gunship", 1),
    ("Bull", 1),
    ("Longbow", 1),
];

/// Squads of the stock designs that the rules allow, for a share of a budget.
pub fn pick(rules: &Rulebook, budget: u32) -> Vec<(Model, u16)> {
    let mut left = budget / 100 * SHARE;
    // A large army has larger squads, so that there are not too many to command.
    let times = (left / 3000).clamp(1, 6) as u16;
    let model = |&(name, count): &(&str, u16)| {
        Some((Model::new(Design::named(name)?.clone(), rules).ok()?, count * times))
    };
    let roster: Vec<_> = ROSTER.iter().filter_map(model).collect();
    let affordable = roster
        .into_iter()
        .cycle()
        .take_while(|squad| left.checked_sub(price(squad)).inspect(|&rest| left = rest).is_some());
    affordable.collect()
}

/// What a squad costs, in tonnes of resource.
pub fn price((model, count): &(Model, u16)) -> u32 {
    model.figures.price() * u32::from(*count)
}

/// Draws robots up in rows: before the soldiers, or behind them if they shoot from far off or not
/// at all. One for whose hull the map has no room is left unbought.
pub fn deploy(world: &mut World, seat: Seat, squads: &[(Model, u16)]) {
    const RANK: i32 = 10;
    let view = world.view(seat);
    let side = &view.sides()[usize::from(seat.0)];
    let (middle, facing) = (side.start.at.centre(), side.start.facing);
    let depths = || view.own().map(|squad| (squad.centre() - middle).along(facing.unit()));
    let edges = [depths().max(), depths().min()].map(Option::unwrap_or_default);
    let mut ground = Ground::new(view.map(), side.team);
    // For the front and the rear: the row that is being filled, and how much of each wing of it.
    let mut rows = [(1, [Fx::ZERO; 2]); 2];
    let mut post = |(model, count): &(Model, u16)| {
        let figures = &model.figures;
        let rear = figures.missiles.count > 0 || figures.cannon.range > 75;
        let width = (figures.radius * 2 + view.rules().march.hull_gap) * i32::from(*count) + fx(4);
        let (row, wings) = &mut rows[usize::from(rear)];
        if wings[0].min(wings[1]) + width > side.zone * 3 / 4 {
            (*row, *wings) = (*row + 1, [Fx::ZERO; 2]);
        }
        let wing = usize::from(wings[1] < wings[0]);
        wings[wing] += width;
        let ahead = edges[usize::from(rear)] + fx(*row * RANK) * if rear { -1 } else { 1 };
        let across = (wings[wing] - width / 2) * [-1, 1][wing];
        let at = middle + Vec2::new(ahead, across).turned(facing);
        let open = middle.within(at, side.zone) && ground.is_clear(middle, at);
        open.then_some(Post { at, facing, files: *count })
    };
    let posts: Vec<_> = squads.iter().map(&mut post).collect();
    for ((model, count), post) in squads.iter().zip(posts) {
        if post.is_none_or(|post| world.enlist_robots(seat, &model.design, *count, post).is_err()) {
            let design = Box::new(model.design.clone());
            world.apply(&[(seat, Order::MusterRobots { design, count: *count })]);
        }
    }
}
