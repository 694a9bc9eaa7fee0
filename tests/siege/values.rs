//! Each thing that the computer values changes what happens in a siege: every scenario is played
//! with its weight as it is, and again with that weight at 0.

use super::*;
use redlamp::ai::siege::Appraisal;
use redlamp::rules::Team;
use redlamp::sim::Goal;

/// What comes of a scenario with a consideration, and without it. It is given the override.
fn with_and_without<T>(weight: &str, play: impl Fn(&str) -> T) -> [T; 2] {
    [play(""), play(&format!("siege.values.{weight} = 0"))]
}

/// A siege whose zones are those of whole walls, in which `gaps` have since been made.
fn siege(
    walls: &str,
    gaps: &str,
    overrides: &str,
    players: [Player; 2],
    troops: &[Troop],
) -> Siege {
    let mut siege = Siege::new(walls, overrides, players, troops);
    siege.breach(&(walls.to_owned() + gaps));
    siege
}

fn swords(seat: Seat, place: (i32, i32)) -> Troop {
    (seat, "swordsman", 20, place)
}

/// What a seat makes of the zones at some places.
fn values<const N: usize>(siege: &Siege, seat: Seat, places: [(i32, i32); N]) -> [f64; N] {
    let appraisal =
        Appraisal::of(&siege.world().view(seat), siege.zones(), Team(seat.0), Team(0), &[]);
    places.map(|place| appraisal[siege.zones().at(at(place))].value.to_num())
}

#[test]
fn a_zone_is_worth_less_to_both_sides_the_higher_its_number() {
    let siege = Siege::new(
        &(ring(72) + fort().as_str()),
        "",
        [IDLE, IDLE],
        &[swords(ATTACKER, (3, 3)), swords(DEFENDER, (250, 190))],
    );
    for seat in [ATTACKER, DEFENDER] {
        let [keep, inner, outer, field] = values(&siege, seat, [KEEP, NORTH, (90, 100), FIELD]);
        assert!(keep > inner && inner > outer && outer > field);
    }
}

#[test]
fn infantry_storms_the_ward_with_fewer_defenders() {
    let enters_north = |overrides: &str, [north, south]: [u16; 2]| {
        let troops = [
            (ATTACKER, "swordsman", 40, (80, 100)),
            (DEFENDER, "swordsman", north, (130, 78)),
            (DEFENDER, "swordsman", south, (130, 122)),
        ];
        let mut siege = siege(
            &fort(),
            &[NORTH_BREACH, SOUTH_BREACH].concat(),
            overrides,
            [NORMAL, IDLE],
            &troops,
        );
        assert!(siege.until(900, |it| !it.is_in(0, FIELD)));
        siege.is_in(0, NORTH)
    };
    let [with, without] =
        with_and_without("weakness", |it| [enters_north(it, [5, 60]), enters_north(it, [60, 5])]);
    assert_eq!(with, [true, false]);
    assert_eq!(without[0], without[1]);
}

#[test]
fn a_siege_that_has_begun_and_a_breach_each_raise_a_wards_worth() {
    let troops = [swords(ATTACKER, (80, 100)), swords(DEFENDER, (250, 190))];
    let north = |gaps| {
        values(&siege(&fort(), gaps, "", [IDLE, IDLE], &troops).play(20), ATTACKER, [NORTH])[0]
    };
    let battered = "set 108,70 damage 50\n";
    assert!(
        north("") < north(battered) && north(battered) < north(&[battered, NORTH_BREACH].concat())
    );
}

#[test]
fn archers_follow_only_once_infantry_has_cleared_a_ward() {
    let troops = [
        (ATTACKER, "archer", 15, (98, 78)),
        (ATTACKER, "swordsman", 40, (70, 78)),
        (DEFENDER, "swordsman", 15, (135, 70)),
        (DEFENDER, "archer", 1, (155, 105)),
    ];
    let [with, without] = with_and_without("infantry_first", |overrides| {
        let mut siege =
            siege(&fort(), NORTH_BREACH, overrides, [Player::Computer(Level::Easy), IDLE], &troops);
        siege.until(1500, |it| it.is_in(0, NORTH) || it.squad(2).alive() == 0);
        (siege.is_in(0, NORTH), siege.is_in(1, NORTH))
    });
    assert_eq!([with, without], [(false, true), (true, false)]);
}

#[test]
fn cavalry_keeps_to_the_field() {
    let troops = [
        (ATTACKER, "cavalry", 8, (85, 78)),
        (ATTACKER, "swordsman", 30, (60, 78)),
        (DEFENDER, "spearman", 30, (125, 78)),
    ];
    let rides_in = |it: &str| {
        siege(&fort(), NORTH_BREACH, it, [NORMAL, IDLE], &troops)
            .until(700, |it| it.is_in(0, NORTH))
    };
    assert_eq!(with_and_without("open_field", rides_in), [false, true]);
}

/// The first cell that some catapults break.
fn first_broken(gaps: &str, overrides: &str, park: (i32, i32), defenders: Troop) -> CellPos {
    let troops = [(ATTACKER, "catapult", 4, park), defenders];
    let mut siege = siege(&fort(), gaps, overrides, [NORMAL, IDLE], &troops);
    assert!(siege.until(2500, |it| it.broken().next().is_some()));
    siege.broken().next().unwrap()
}

#[test]
fn engines_prefer_a_wall_with_a_low_number_behind_it() {
    let far = (DEFENDER, "archer", 1, (250, 190));
    let broken = with_and_without("best_wall", |it| first_broken(NORTH_BREACH, it, (116, 90), far));
    assert_eq!(
        broken.map(|cell| cell.centre().within(at(KEEP), redlamp::math::fx(18))),
        [true, false],
        "{broken:?}"
    );
}

#[test]
fn engines_prefer_a_wall_with_few_enemies_near_it() {
    let guards = (DEFENDER, "shield_bearer", 60, (113, 72));
    let broken =
        |it: &str| first_broken("", &format!("siege.values.weakness = 0\n{it}"), (40, 72), guards);
    let [with, without] =
        with_and_without("best_wall", broken).map(|cell| cell.centre().distance(at(guards.3)));
    assert!(with > 40 && without < 20, "{with} m and {without} m from them");
}

#[test]
fn engines_leave_the_walls_of_a_ward_that_is_breached_already() {
    let broken = with_and_without("one_breach", |it| {
        first_broken(NORTH_BREACH, it, (40, 66), (DEFENDER, "archer", 1, (250, 190)))
    });
    assert_eq!(broken.map(|cell| cell.x < 110 && cell.y < 99), [false, true], "{broken:?}");
}

/// Eight squads of defenders in the south ward, and some attackers.
fn garrison(attackers: &[Troop]) -> Vec<Troop> {
    let defenders = (0..8).map(|n| (DEFENDER, "swordsman", 10, (116 + 9 * n, 128)));
    attackers.iter().copied().chain(defenders).collect()
}

#[test]
fn defenders_gather_in_the_ward_that_the_enemy_is_near() {
    let mut troops = garrison(&[(ATTACKER, "swordsman", 40, (150, 40))]);
    troops.push((DEFENDER, "cavalry", 1, (150, 70)));
    let [with, without] = with_and_without("threat", |it| {
        Siege::new(&fort(), it, [IDLE, NORMAL], &troops).play(900).count(DEFENDER, NORTH)
    });
    assert!(with >= 4 && with > without, "{with} squads against {without}");
}

#[test]
fn defenders_gather_in_a_besieged_ward_and_value_those_beside_and_behind_it() {
    let troops = garrison(&[swords(ATTACKER, (85, 100))]);
    let [with, without] = with_and_without("besieged", |it| {
        let siege = siege(&fort(), "set 108,92 damage 50\n", it, [IDLE, NORMAL], &troops).play(900);
        (siege.count(DEFENDER, NORTH), values(&siege, DEFENDER, [NORTH, SOUTH, KEEP]))
    });
    assert!(with.0 > without.0, "{with:?} {without:?}");
    let gains = [0, 1, 2].map(|n| with.1[n] / without.1[n]);
    assert!(gains[0] > 4.0 && gains[1..].iter().all(|gain| (1.2..2.0).contains(gain)), "{gains:?}");
}

/// Two rings, with a gate from the outer ward to the north one.
fn rings() -> String {
    ring(72) + fort().as_str() + "set 146,58 to 153,59 kind gate\n"
}

const OUTER: (i32, i32) = (90, 100);

#[test]
fn defenders_fall_back_from_a_ward_that_is_overrun_and_live() {
    let troops = [swords(DEFENDER, (135, 42)), (ATTACKER, "swordsman", 100, (95, 45))];
    let [with, without] = with_and_without("fall_back", |it| {
        let siege = Siege::new(&rings(), it, [IDLE, NORMAL], &troops).play(1200);
        (siege.squad(0).alive(), siege.is_in(0, OUTER))
    });
    assert_eq!([with, without], [(20, false), (0, false)]);
}

#[test]
fn a_lost_ward_is_retaken_when_the_enemy_has_left() {
    let troops = [
        (ATTACKER, "cavalry", 40, (95, 45)),
        swords(DEFENDER, (135, 42)),
        swords(DEFENDER, (150, 70)),
    ];
    let retakes = |it: &str| {
        let mut siege =
            siege(&rings(), "set 78,35 to 79,60 kind earth\n", it, [IDLE, NORMAL], &troops);
        assert!(siege.until(600, |it| it.count(DEFENDER, OUTER) == 0));
        siege.command(0, Command::Move(Goal::Point(at((55, 45)))));
        siege.until(900, |it| it.count(DEFENDER, OUTER) > 0)
    };
    assert_eq!(with_and_without("retake", retakes), [true, false]);
}

#[test]
fn a_lost_ward_is_retaken_by_force_only_when_its_neighbours_hold_enough() {
    let wins = |overrides: &str, squads: i32| {
        let mut troops =
            vec![(ATTACKER, "swordsman", 30, (150, 42)), (ATTACKER, "archer", 1, (3, 190))];
        troops.extend((0..squads).map(|n| swords(DEFENDER, (130 + 12 * n, 70))));
        let siege = Siege::new(&rings(), overrides, [IDLE, NORMAL], &troops).play(2000);
        (siege.squad(0).alive() == 0, siege.squad(0).strength() < siege.squad(0).cost())
    };
    assert_eq!(with_and_without("retake", |it| wins(it, 5)), [(true, true), (false, false)]);
    assert_eq!(wins("", 1), (false, false));
}

#[test]
fn everyone_makes_for_the_keep_when_a_ward_beside_it_is_lost() {
    let troops = garrison(&[(ATTACKER, "swordsman", 150, (125, 70))]);
    let door = "set 146,111 to 153,112 kind gate\n";
    let [with, without] = with_and_without("rally", |it| {
        Siege::new(&(fort() + door), it, [IDLE, NORMAL], &troops).play(900).count(DEFENDER, KEEP)
    });
    assert!(with == 8 && without < 6, "{with} squads against {without}");
}

#[test]
fn of_two_walls_that_lead_further_in_that_before_the_lower_number_is_worth_more() {
    let cross = "set 78,99 to 107,101 kind stone_wall\nset 193,99 to 222,101 kind stone_wall\n";
    let troops = [(ATTACKER, "catapult", 1, (53, 100)), (DEFENDER, "archer", 1, (250, 190))];
    let siege =
        siege(&(rings() + cross), "set 78,74 to 79,83 kind earth\n", "", [IDLE, IDLE], &troops);
    let appraisal =
        Appraisal::of(&siege.world().view(ATTACKER), siege.zones(), Team(0), Team(0), &[]);
    let walls = siege.zones().stretches().iter().zip(&appraisal.walls);
    let best = walls.max_by_key(|it| it.1.value).unwrap().0;
    assert_eq!(siege.zones()[best.inner].number, 1);
}

#[test]
fn the_largest_weights_overflow_nothing() {
    let names =
        "weakness infantry_first open_field best_wall one_breach threat besieged fall_back rally";
    let weights: String = names.split(' ').map(|it| format!("siege.values.{it} = 10\n")).collect();
    let troops =
        garrison(&[(ATTACKER, "swordsman", 150, (125, 70)), (ATTACKER, "catapult", 4, (130, 88))]);
    let mut siege = siege(&fort(), "set 138,92 damage 50\n", &weights, [NORMAL, NORMAL], &troops);
    assert!(siege.until(300, |it| values(it, DEFENDER, [KEEP])[0] > 500_000.0));
    assert_eq!(siege.play(300).world().validate(), Ok(()));
}
