//! Where buildings and walls may go, and getting them there.

use crate::*;
use redlamp::rules::Form;
use redlamp::setup::{Mode, Plan, Player};
use redlamp::sim::{Goal, Piece, Stall};

fn found(yard: &mut Yard, name: &str, x: i32, y: i32) -> Result<(), Refusal> {
    let (kind, corner) = (yard.kind(name), CellPos::new(x, y));
    let preview = yard.view().check_site(kind, corner).map(drop);
    assert_eq!(yard.order(US, Order::Found { kind, corner }), preview);
    preview
}

fn lay(yard: &mut Yard, from: (i32, i32), to: (i32, i32), piece: Piece) -> Result<(), Refusal> {
    yard.order(
        US,
        Order::Wall { from: CellPos::new(from.0, from.1), to: CellPos::new(to.0, to.1), piece },
    )
}

#[test]
fn a_bad_site_is_refused_for_the_reason_that_the_preview_gives() {
    let mut yard = standard();
    yard.author().set_cell(CellPos::new(30, 100), Cell::of(CellKindId::WATER));
    assert_eq!(found(&mut yard, "factory", 25, 95), Err(Refusal::BadGround));
    assert_eq!(found(&mut yard, "factory", -3, 20), Err(Refusal::BadGround));
    assert_eq!(found(&mut yard, "factory", i32::MAX, i32::MIN), Err(Refusal::BadGround));
    assert_eq!(found(&mut yard, "factory", 60, 60), Err(Refusal::SiteTaken));
    assert_eq!(found(&mut yard, "factory", 250, 250), Err(Refusal::Unexplored));
    assert_eq!(found(&mut yard, "command_centre", 90, 90), Err(Refusal::OneCommand));
    assert_eq!(found(&mut yard, "factory", 90, 90), Ok(()));
    assert_eq!(found(&mut yard, "refinery", 100, 100), Err(Refusal::SiteTaken));
}

#[test]
fn an_embryo_that_is_not_carried_is_made_and_then_goes_to_its_site() {
    let mut yard = standard();
    yard.erect(US, "power_plant", 20, 20);
    found(&mut yard, "gun_tower", 90, 90).unwrap();
    assert_eq!(yard.view().sites().count(), 1);
    yard.until(1500, |yard| yard.events.iter().any(|event| matches!(event, Event::Unfolded(_))));
    assert_eq!(yard.building(yard.newest()).plot().unwrap().corner, CellPos::new(90, 90));
    assert_eq!((yard.view().sites().count(), yard.economy().ledger.spent), (0, 200.into()));
}

#[test]
fn friends_make_room_on_a_site_and_an_enemy_holds_it_up() {
    let mut yard = standard().without_chores();
    let (centre, kind, site) = (yard.centres[0], yard.kind("factory"), Vec2::metres(107, 107));
    let mut crowd: Vec<_> =
        ["Warden", "Miner", "Hauler"].map(|name| yard.gift(centre, stock(name))).into();
    crowd.push(yard.gift(centre, yard.recruits("spearman")));
    for (&id, n) in crowd.iter().zip([0, -6, 6, 0]) {
        yard.command(id, Command::Move(Goal::Point(site + Vec2::metres(n, n / 2)))).unwrap();
    }
    yard.play(600);
    yard.gift(centre, Work::Embryo { kind, site: None });
    found(&mut yard, "factory", 100, 100).unwrap();
    let factory = yard.newest();
    yard.until(900, |yard| yard.building(factory).operates());
    let plot = yard.building(factory).plot().unwrap();
    assert!(crowd.iter().all(|&id| !plot.contains(CellPos::of(yard.squad(id).centre()))));
    assert!(yard.squad(crowd[3]).soldiers().all(|soldier| !plot.contains(CellPos::of(soldier.at))));

    let mut yard = standard();
    let post = yard.erect(THEM, "factory", 130, 100);
    let spy = yard.gift(post, stock("Scout"));
    yard.command(spy, Command::Move(Goal::Point(site + Vec2::metres(5, 5)))).unwrap();
    yard.gift(centre, Work::Embryo { kind, site: Some(CellPos::new(100, 100)) });
    let factory = yard.newest();
    yard.until(900, |yard| yard.building(factory).stall() == Some(Stall::Blocked));
    yard.command(spy, Command::Move(Goal::Point(site + Vec2::metres(5, 50)))).unwrap();
    yard.until(400, |yard| yard.building(factory).operates());
}

#[test]
fn a_squad_that_is_sent_into_a_building_stands_beside_it_and_raises_no_alarm() {
    let mut yard = standard();
    let factory = yard.erect(US, "factory", 120, 100);
    for work in [stock("Warden"), yard.recruits("swordsman")] {
        let squad = yard.gift(yard.centres[0], work);
        yard.command(squad, Command::Move(Goal::Point(yard.building(factory).at()))).unwrap();
        yard.until(900, |yard| yard.events.contains(&Event::Arrived(squad)));
        assert!(!yard.events.contains(&Event::Unreachable(squad)));
    }
}

#[test]
fn one_order_packs_a_building_moves_it_and_unfolds_it_with_all_that_is_in_it() {
    let mut yard = standard();
    let factory = yard.powered("factory");
    yard.gift(factory, Work::Worm);
    yard.burn(factory, 100.0);
    yard.command(factory, Command::Unfold(CellPos::new(80, 90))).unwrap();
    yard.until(900, |yard| yard.building(factory).plot().is_some_and(|plot| plot.corner.y == 90));
    assert!(yard.building(factory).worms() == 1 && yard.building(factory).mass() < 505);
}

#[test]
fn a_hold_carries_an_embryo_but_under_standard_no_command_centre() {
    for (base, carried) in [("classic", true), ("standard", false)] {
        let mut yard = Yard::new(
            rules(base, "robots.hold.lift = 50\nrobots.hold.transfer = 500"),
            Terms::default(),
            2,
        )
        .without_chores();
        let (centre, kind) = (yard.centres[0], yard.kind("refinery"));
        let crane = yard.gift(centre, design("hull = { type = 'tracked', mass = 200 }\nreactor = { mass = 40 }\nhold = { mass = 60 }"));
        yard.gift(centre, Work::Embryo { kind, site: Some(CellPos::new(90, 90)) });
        let embryo = yard.newest();
        yard.command(embryo, Command::Stop).unwrap();
        yard.command(crane, Command::Lift(embryo)).unwrap();
        yard.until(500, |yard| yard.robot(crane).cargo.robots == 400);
        yard.command(crane, Command::Unload).unwrap();
        yard.until(500, |yard| yard.robot(crane).cargo.robots == 0);
        yard.command(centre, Command::Pack).unwrap();
        yard.until(500, |yard| yard.building(centre).form() == Form::Packed);
        assert_eq!(yard.command(crane, Command::Lift(centre)).is_ok(), carried);
        yard.play(10);
        assert_eq!(yard.world.view(THEM).squad(centre).is_some(), !carried, "everyone sees it");
    }
}

#[test]
fn a_ring_of_wall_costs_3_t_a_cell_and_its_gate_opens_only_for_its_owner() {
    let mut yard = standard();
    let corners = [(35, 35), (85, 35), (85, 85), (35, 85), (35, 35)];
    corners.windows(2).for_each(|side| lay(&mut yard, side[0], side[1], Piece::Wall).unwrap());
    yard.until(1000, |yard| yard.economy().walls.is_empty());
    assert_eq!(yard.economy().ledger.spent, 200 * 3);
    assert!(yard.economy().outlay > 7, "3 t in 0.4 s");
    lay(&mut yard, (85, 56), (85, 57), Piece::Gate).unwrap();
    yard.until(100, |yard| yard.economy().walls.is_empty());
    let gates = (0..400)
        .filter(|&y| yard.view().map().cell(CellPos::new(85, y)).unwrap().kind == CellKindId::GATE);
    assert_eq!(gates.collect::<Vec<_>>(), (56..64).collect::<Vec<_>>());

    let post = yard.erect(THEM, "factory", 130, 100);
    let [ours, theirs] =
        [(yard.centres[0], "Miner"), (post, "Scout")].map(|(at, name)| yard.gift(at, stock(name)));
    yard.command(ours, Command::Move(Goal::Point(Vec2::metres(120, 40)))).unwrap();
    let inside = Command::Move(Goal::Point(Vec2::metres(45, 75)));
    yard.command(theirs, inside).unwrap();
    yard.play(500);
    assert!(yard.robot(ours).at.x > 110 && yard.events.contains(&Event::Unreachable(theirs)));
    lay(&mut yard, (35, 66), (35, 84), Piece::Clear).unwrap();
    yard.command(theirs, inside).unwrap();
    yard.until(900, |yard| yard.robot(theirs).at.within(Vec2::metres(45, 75), fx(1)));
}

#[test]
fn a_slanting_wall_has_no_gaps_and_none_is_laid_far_off_and_friends_make_room() {
    let mut yard = standard();
    assert_eq!(lay(&mut yard, (300, 30), (310, 30), Piece::Wall), Err(Refusal::FarFromBase));
    assert_eq!(lay(&mut yard, (58, 58), (60, 60), Piece::Wall), Err(Refusal::SiteTaken));
    assert_eq!(lay(&mut yard, (20, 20), (30, 20), Piece::Clear), Err(Refusal::NoWall));
    let cells = yard.view().wall_cells(CellPos::new(110, 20), CellPos::new(80, 37), Piece::Wall);
    assert_eq!(cells.len(), 30 + 17 + 1);
    assert!(
        cells
            .windows(2)
            .all(|pair| (pair[0].0.x - pair[1].0.x).abs() + (pair[0].0.y - pair[1].0.y).abs() == 1)
    );

    let warden = yard.gift(yard.centres[0], stock("Warden"));
    yard.play(300);
    let at = CellPos::of(yard.robot(warden).at);
    lay(&mut yard, (at.x, at.y - 10), (at.x, at.y + 10), Piece::Wall).unwrap();
    yard.until(400, |yard| yard.economy().walls.is_empty());
    assert!((CellPos::of(yard.robot(warden).at).x - at.x).abs() >= 3);

    let squad = yard.gift(yard.centres[0], yard.recruits("archer"));
    yard.play(400);
    let at = CellPos::of(yard.squad(squad).centre());
    lay(&mut yard, (at.x - 6, at.y), (at.x + 6, at.y), Piece::Wall).unwrap();
    yard.until(400, |yard| yard.economy().walls.is_empty());
    let kind = |at| yard.view().map().cell(CellPos::of(at)).unwrap().kind;
    assert!(yard.squad(squad).soldiers().all(|soldier| kind(soldier.at) == CellKindId::GRASS));
}

#[test]
fn every_seat_of_every_map_starts_with_a_working_base_under_standard() {
    let rules = Rulebook::standard();
    let generated = (0..12).map(|n| format!("sector:{n}"));
    for (name, n) in Sector::shipped_names().into_iter().map(String::from).chain(generated).zip(0..)
    {
        let sector = Sector::open(&name, None, 2 + n % 7, &rules).unwrap();
        let seats = sector.starts.len();
        let plan = Plan::new(sector, rules.clone(), vec![Player::Human; seats]);
        let mut world = plan.in_mode(Mode::Conquest(Terms::default())).build().unwrap();
        (0..900).for_each(|_| _ = world.step(&[]));
        world.validate().unwrap();
        for view in (0..seats as u8).map(|seat| world.view(Seat(seat))) {
            assert_eq!(
                (view.base().filter(|it| it.operates()).count(), view.head_count()),
                (4, [2, 40]),
                "{name}"
            );
            assert_eq!(view.base().next().unwrap().embryos().len(), 3);
            assert!(
                view.economy().unwrap().ledger.ore_refined >= 100,
                "{name}: {:?} has mined too little",
                view.seat()
            );
        }
    }
}
