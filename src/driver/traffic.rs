//! Scores movement, so that "units get stuck" is a number.

use crate::math::{Fx, Vec2, fx};
use crate::setup::Scenario;
use crate::sim::{SquadView, Task, World};

/// The ticks after which a squad that is still on its way counts as stuck.
const PATIENCE: u32 = 12_000;

/// How one squad's march went.
#[derive(Clone, Copy, Debug)]
pub struct March {
    /// The ticks until every soldier stood in its slot at the goal, if they ever did.
    pub arrived: Option<u32>,
    /// The ticks that it would take to walk straight from post to post over empty grass.
    pub free: u32,
}

/// The shipped traffic scenarios, by name.
pub fn scenarios() -> impl Iterator<Item = (&'static str, &'static str)> {
    static FILES: include_dir::Dir =
        include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets/scenarios/traffic");
    FILES
        .files()
        .filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
}

/// Plays a scenario with `step`, which takes the world on by one tick, and scores every squad
/// that its first tick sends somewhere.
pub fn measure(scenario: &Scenario, mut step: impl FnMut(&mut World)) -> Vec<March> {
    let mut world = scenario.world().clone();
    step(&mut world);
    let plan = |squad: SquadView| {
        let posts: Vec<Vec2> = squad.tasks().filter_map(Task::post).map(|post| post.at).collect();
        let legs = [squad.front().at].into_iter().chain(posts.iter().copied()).zip(&posts);
        let length = legs.map(|(from, &to)| from.distance(to)).sum::<Fx>();
        let speed = squad.speed();
        Some((squad.id(), *posts.last()?, March { arrived: None, free: (length / speed).to_num() }))
    };
    let mut marches: Vec<_> = world.view_all().squads().filter_map(plan).collect();
    while world.tick() < PATIENCE && marches.iter().any(|(.., march)| march.arrived.is_none()) {
        step(&mut world);
        for (id, goal, march) in marches.iter_mut().filter(|(.., march)| march.arrived.is_none()) {
            let there = world.view_all().squad(*id).is_some_and(|squad| has_arrived(squad, *goal));
            march.arrived = there.then_some(world.tick());
        }
    }
    marches.into_iter().map(|(.., march)| march).collect()
}

/// Whether a squad is formed up at its goal or, having said that it cannot get there, elsewhere.
fn has_arrived(squad: SquadView, goal: Vec2) -> bool {
    // Robots take the nearest room that there is.
    let slack = fx(2) + squad.model().map_or(Fx::ZERO, |model| model.figures.radius * 4);
    squad.tasks().eq([Task::Idle])
        && (squad.front().at.within(goal, slack) || squad.is_cut_off())
        && squad.soldiers().zip(squad.slots()).all(|(soldier, slot)| soldier.at.within(slot, fx(1)))
}
