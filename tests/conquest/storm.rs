//! Two bases side by side, under orders given at random.

use crate::*;
use redlamp::math::Rng;
use redlamp::rules::Technology;
use redlamp::sim::{Chore, Goal, Piece};

/// Brisk enough for much to happen in a few thousand ticks.
pub const BRISK: &str = "
robots.build_rate = 30
robots.hold.transfer = 50
hits.wreck_burns = 0
[economy]
start.resource = 6000
command.rate = 100
travel = { embryo = 5, packed = 4, switch = 3 }
research.seconds = 10
muster.rate = 40
upgrade.seconds = 8
repair.rate = 10";

pub fn pick<T: Clone>(dice: &mut Rng, all: &[T]) -> T {
    all[dice.below(all.len() as u32) as usize].clone()
}

/// Any order of conquest. Most are sound, and some name what is not there.
fn any_order(yard: &Yard, seat: Seat, dice: &mut Rng) -> Order {
    let view = yard.world.view_all();
    let all: Vec<_> = view.squads_and_fallen().map(|squad| squad.id()).collect();
    let own = |dice: &mut Rng, building: bool| {
        let squads = view
            .squads()
            .filter(|squad| squad.id().seat == seat && squad.building().is_some() == building);
        let ids: Vec<_> = squads.map(|squad| squad.id()).chain([pick(dice, &all)]).collect();
        pick(dice, &ids)
    };
    let cell = |dice: &mut Rng| match dice.below(30) {
        0 => CellPos::new(dice.bits() as i32, dice.bits() as i32),
        _ => CellPos::new(10 + dice.below(150) as i32, 10 + dice.below(150) as i32),
    };
    let (kind, at, other) = (BuildingId(dice.below(8) as u8), cell(dice), pick(dice, &all));
    let point = Vec2::metres(at.x % 1000, at.y % 1000);
    let (building, unit) = (own(dice, true), own(dice, false));
    let work = match dice.below(12) {
        0 => Work::Embryo { kind, site: None },
        1 => Work::Worm,
        2 => yard.recruits(pick(dice, &["swordsman", "archer", "catapult"])),
        3 => Work::Refill(unit),
        4 => Work::Research(pick(dice, &Technology::ALL)),
        5 | 6 => Work::Repair,
        7 => Work::Upgrade,
        _ => stock(pick(dice, &["Miner", "Mole", "Hauler", "Warden", "Bull", "Howler", "Gunship"])),
    };
    let able = view
        .buildings()
        .filter(|it| it.id().seat == seat && Some(it.kind().purpose) == work.purpose());
    let able = able.map(|it| it.id()).next().unwrap_or(building);
    let jobs =
        view.squad(able).and_then(|squad| squad.building()).into_iter().flat_map(|it| it.jobs());
    let job = pick(dice, &jobs.map(|job| job.number).chain([7]).collect::<Vec<_>>());
    let wreck = view.wrecks().next().map_or(at, |wreck| CellPos::of(wreck.outline.at));
    let tell = |order| Order::Work { building: able, order };
    let command = |id, command| Order::Command { squads: vec![id], command, queue: at.x % 5 == 0 };
    match dice.below(40) {
        0..14 => tell(WorkOrder::Start(work)),
        14 => tell(WorkOrder::Pause(job)),
        15..18 => tell(WorkOrder::Resume(job)),
        18..21 => tell(WorkOrder::Cancel(job)),
        21 => tell(WorkOrder::Repeat(at.x % 2 == 0)),
        22 => tell(WorkOrder::Rally(Some(point))),
        23..26 => Order::Found { kind, corner: at },
        26 => Order::Wall {
            from: at,
            to: CellPos::new(at.x.wrapping_add(9), at.y / 8 * 8),
            piece: pick(dice, &[Piece::Wall, Piece::Gate, Piece::Clear]),
        },
        27 => command(building, Command::Unfold(at)),
        28 if at.y % 3 == 0 => command(building, Command::Pack),
        28 => command(
            building,
            pick(
                dice,
                &[
                    Command::Move(Goal::Point(point)),
                    Command::Stop,
                    Command::Attack(other),
                    Command::Guard(other),
                ],
            ),
        ),
        29 | 30 => command(unit, Command::Lift(building)),
        31 => command(unit, Command::Lift(other)),
        32 | 33 => command(unit, Command::Dock(building)),
        34 => command(unit, Command::Salvage(wreck)),
        35 => command(unit, Command::Ram(other)),
        36 => command(unit, Command::Unload),
        37 if at.x % 20 == 0 => Order::Chore { chore: pick(dice, &Chore::ALL), source: None },
        _ => command(unit, Command::AttackMove(Goal::Point(point))),
    }
}

/// A full base for each seat.
pub fn rivals(book: Shared<Rulebook>) -> Yard {
    let mut yard = Yard::new(book, Terms { robots: 25, soldiers: 150, regrows: false }, 2);
    let names =
        ["power_plant", "refinery", "factory", "muster_hall", "research_centre", "power_plant"];
    for (seat, y) in [(US, 10), (THEM, 145)] {
        let base: Vec<_> = names
            .into_iter()
            .zip(0..)
            .map(|(name, n)| yard.erect(seat, name, 5 + 28 * n, y))
            .collect();
        (0..3).for_each(|_| _ = yard.author().turn_out(base[1], &stock("Mole")));
    }
    yard
}

/// Now and then gives orders, or hits a building.
pub fn stir(yard: &mut Yard, dice: &mut Rng) {
    for seat in [US, THEM] {
        if dice.below(4) == 0 {
            _ = yard.order(seat, any_order(yard, seat, dice));
        }
    }
    if dice.below(120) == 0 {
        let buildings: Vec<_> = yard.world.view_all().buildings().map(|it| it.id()).collect();
        let (id, energy) = (pick(dice, &buildings), Fine::from_num(dice.below(300)));
        let energy = energy.checked_div(yard.view().rules().hits.tonnes_per_mj).unwrap_or(energy);
        yard.author().strike_building(id, energy);
    }
}
