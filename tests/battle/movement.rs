//! Nobody gets stuck, and squads stand as they were told to.

use super::*;
use redlamp::driver::traffic;
use redlamp::map::{CellPos, Ground};
use redlamp::math::{Angle, fx};
use redlamp::rules::Team;
use redlamp::sim::{Command, Goal};

fn traffic_text(name: &str) -> &'static str {
    traffic::scenarios().find(|(known, _)| *known == name).unwrap().1
}

/// Every squad of a traffic scenario must arrive within `slowest` times its free travel.
fn assert_flows(name: &str, seed: u64, slowest: f64) -> Vec<Event> {
    let scenario = Scenario::parse(name, traffic_text(name), &rules(""), seed).unwrap();
    let (mut test, mut events) = (SyncTest::new(scenario.world()), Vec::new());
    let marches =
        traffic::measure(&scenario, |world| events.extend(step(&scenario, &mut test, world, &[])));
    assert!(!marches.is_empty());
    for march in marches {
        let limit = f64::from(march.free) * slowest;
        assert!(
            march.arrived.is_some_and(|ticks| f64::from(ticks) <= limit),
            "seed {seed}: {march:?}"
        );
    }
    events
}

#[test]
fn fifty_squads_pass_one_gate() {
    assert_flows("gate", 0, 5.0);
}

#[test]
#[ignore = "a soak: takes minutes"]
fn fifty_squads_pass_one_gate_in_every_arrangement() {
    arrangements(|seed| assert_flows("gate", seed, 5.0));
}

#[test]
fn two_columns_pass_in_a_corridor() {
    arrangements(|seed| assert_flows("corridor", seed, 1.3));
}

#[test]
fn squads_pass_a_friend_who_is_parked_against_a_wall() {
    arrangements(|seed| assert_flows("parked", seed, 1.5));
}

#[test]
fn a_wide_squad_rounds_a_corner_and_narrows_through_a_breach() {
    arrangements(|seed| assert_flows("breach", seed, 1.5));
}

#[test]
fn a_route_that_closes_halfway_is_planned_again() {
    arrangements(|seed| assert_flows("closed", seed, 2.3));
}

#[test]
fn a_shortcut_that_opens_is_found_at_the_next_planning() {
    check(
        "map 200 300
         fill stone_wall 100,0 to 100,270
         squad army seat 0 40 swordsman at 20,30
         at 0 army move 180,30
         at 20 fill grass 100,20 to 100,50
         by 1500 army near 180,30",
    );
}

#[test]
fn queued_waypoints_cost_no_pause() {
    arrangements(|seed| {
        assert_flows("waypoints", seed, 1.1);
        let battle =
            check_with(&traffic_text("waypoints").replace(" times 2 by 0,14", ""), "", seed);
        let mut before = battle.soldiers("army");
        battle.watch(1200, |battle| {
            let now = battle.soldiers("army");
            let moving =
                now.iter().zip(&before).filter(|(now, before)| now.at != before.at).count();
            assert!(moving >= 20, "seed {seed}, tick {}: {moving} move", battle.world.tick());
            before = now;
        });
    });
}

#[test]
fn a_goal_out_of_reach_is_approached_and_reported_once() {
    for events in arrangements(|seed| assert_flows("island", seed, 1.0)) {
        assert_eq!(events.iter().filter(|event| matches!(event, Event::Unreachable(_))).count(), 1);
    }
    check(
        "map 160 100
         fill water 90,20 to 149,79
         fill grass 110,40 to 129,59
         squad army seat 0 40 swordsman at 20,50
         at 0 army move 112,50
         by 600 army near 87,50 within 4
         by 600 army cut-off",
    );
}

#[test]
fn a_squad_widens_again_after_a_breach() {
    let battle = check(
        "fill stone_wall 60,0 to 60,127
         fill earth 60,63 to 60,64
         squad army seat 0 40 swordsman at 40,64
         at 0 army move 120,64",
    );
    let mut fronts = Vec::new();
    battle.watch(500, |battle| fronts.push(battle.squad("army").front().files));
    fronts.dedup();
    assert_eq!((fronts[0], fronts.iter().min(), fronts.last()), (10, Some(&2), Some(&10)));
}

#[test]
fn squads_given_one_order_keep_their_arrangement_and_never_cross() {
    arrangements(|seed| {
        let turn = Angle::degrees(18 * seed as i32);
        let (x, y) = metres(Vec2::metres(150, 150) + turn.unit() * fx(100));
        let text = format!(
            "map 300 300
             jitter 1
             squad army seat 0 40 swordsman at 145,122 times 4 by 0,18 times 2 by 14,0
             at 0 army move {x:.1},{y:.1}"
        );
        let centres = |battle: &Battle| {
            battle.world.view_all().squads().map(|squad| squad.centre()).collect::<Vec<_>>()
        };
        let battle = check_with(&text, "", seed);
        let before = centres(&battle);
        let pairs = || (0..8).flat_map(|a| (0..a).map(move |b| (a, b)));
        let battle = battle.watch(1000, |battle| {
            let now = centres(battle);
            for (a, b) in pairs() {
                assert!(
                    now[a].distance(now[b]) > before[a].distance(before[b]) / 2,
                    "seed {seed}: {a} meets {b}"
                );
            }
        });
        let after = centres(&battle);
        assert!(Vec2::mean(after.clone()).unwrap().within(Vec2::metres(x as i32, y as i32), fx(3)));
        for (a, b) in pairs() {
            assert!(
                after[a].distance(after[b]).dist(before[a].distance(before[b])) < 1,
                "seed {seed}"
            );
        }
    });
}

#[test]
fn a_lone_squad_takes_a_road_but_an_army_keeps_its_line() {
    let nearest = |copies: u32| {
        let battle = check(&format!(
            "map 300 140
             fill road 0,64 to 299,75
             squad army seat 0 40 swordsman at 20,42 times {copies} by 0,14
             at 0 army move 280,{}",
            35 + 7 * copies
        ));
        let mut nearest = fx(99);
        battle.watch(1000, |battle| {
            nearest = nearest.min(battle.squad("army").centre().y.dist(fx(70)))
        });
        nearest
    };
    assert!(nearest(1) < 7 && nearest(5) > 26);
}

#[test]
fn a_line_dragged_either_way_faces_away_from_where_the_squad_came_from() {
    arrangements(|seed| {
        let (middle, away) = (Vec2::metres(64, 64), Angle::degrees(18 * seed as i32));
        let (there, half) = (middle + away.unit() * fx(30), away.unit().right() * fx(11));
        for line in [Goal::Line(there - half, there + half), Goal::Line(there + half, there - half)]
        {
            let mut battle =
                check_with("jitter 2\nsquad army seat 0 40 swordsman at 64,64", "", seed);
            let squads = vec![battle.id("army")];
            let preview = battle.world.view(Seat(0)).preview(&squads, line, false).remove(0);
            battle.order(0, Order::Command { squads, command: Command::Move(line), queue: false });
            let battle = battle.until(450);
            assert_eq!(battle.squad("army").front().files, 20);
            for soldier in battle.soldiers("army") {
                assert!(soldier.facing.within(away, Angle::degrees(2)), "seed {seed}");
                assert!(
                    preview.slots.iter().any(|slot| slot.within(soldier.at, fx(1) / 4)),
                    "seed {seed}"
                );
            }
        }
    });
}

#[test]
fn two_hundred_squads_all_start_on_the_tick_of_their_order() {
    arrangements(|seed| {
        let text = "map 400 400
            jitter 1
            fill rock 250,0 to 255,349
            squad army seat 0 8 swordsman at 30,30 times 20 by 0,16 times 10 by 12,0
            at 5 army move 330,200";
        let battle = check_with(text, "", seed).until(5);
        let before = battle.world.clone();
        let battle = battle.until(6);
        for (was, is) in before.view_all().squads().zip(battle.world.view_all().squads()) {
            assert!(was.soldiers().zip(is.soldiers()).any(|(a, b)| a.at != b.at), "seed {seed}");
        }
    });
}

#[test]
fn each_formation_has_its_shape() {
    let ranks = |formation: &str| {
        let battle = check(&format!(
            "squad army seat 0 36 swordsman at 64,64\nat 0 army formation {formation}"
        ))
        .until(200);
        let mut depths: Vec<_> =
            battle.soldiers("army").iter().map(|soldier| metres(soldier.at).0).collect();
        depths.sort_by(|a, b| b.total_cmp(a));
        let sizes: Vec<_> = depths.chunk_by(|a, b| a - b < 0.5).map(<[f64]>::len).collect();
        (sizes, (depths[0] - depths[35]).round())
    };
    assert_eq!(ranks("line"), (vec![12; 3], 2.0));
    assert_eq!(ranks("loose"), (vec![12; 3], 5.0));
    assert_eq!(ranks("square").0, [6; 6]);
    assert_eq!(ranks("column").0, [4; 9]);
    assert_eq!(ranks("wedge").0, [1, 2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn mixed_kinds_keep_their_ranks_through_an_about_turn() {
    let battle =
        check("squad army seat 0 20 swordsman 20 spearman at 100,64\nat 0 army move 40,64")
            .until(500);
    let soldiers = battle.soldiers("army");
    let (swords, spears) = soldiers.split_at(20);
    assert!(swords.iter().all(|sword| spears.iter().all(|spear| sword.at.x < spear.at.x)));
}

#[test]
fn a_squad_marches_at_any_angle_and_turns_before_it_moves_on() {
    let open = check("map 200 200\nsquad army seat 0 40 swordsman at 20,20\nat 0 army move 120,57");
    assert_eq!(open.until(1).squad("army").route().count(), 1);

    let battle = check(
        "fill rock 0,0 to 127,127
         fill grass 10,20 to 73,25
         fill grass 68,20 to 73,120
         squad army seat 0 20 swordsman at 20,23
         at 0 army move 71,80",
    );
    let (mut last, mut wheeled) = (battle.squad("army").front(), 0);
    let battle = battle.watch(900, |battle| {
        let front = battle.squad("army").front();
        if front.at != last.at && front.at.within(last.at, fx(1) / 2) {
            assert!(Angle::of(front.at - last.at).within(front.facing, Angle::degrees(42)));
        }
        wheeled += u32::from(front.facing != last.facing);
        last = front;
    });
    assert!(wheeled > 10 && battle.squad("army").centre().within(Vec2::metres(71, 80), fx(3)));
}

#[test]
fn a_soldier_walled_off_from_its_squad_finds_its_own_way_round() {
    let battle = check(
        "squad army seat 0 40 swordsman at 40,64
         at 0 army move 100,64
         at 1 fill stone_wall 38,44 to 38,84",
    );
    let battle = battle.watch(1200, |battle| {
        let mut ground = Ground::new(battle.world.view_all().map(), Team(0));
        let walled_in =
            battle.soldiers("army").iter().any(|soldier| !ground.is_open(CellPos::of(soldier.at)));
        assert!(!walled_in || battle.world.tick() <= 2);
    });
    assert!(
        battle
            .soldiers("army")
            .iter()
            .all(|soldier| soldier.at.within(Vec2::metres(100, 64), fx(7)))
    );
}

#[test]
fn aggression_draws_a_route_towards_enemies_or_pushes_it_away() {
    let nearest = |aggression: &str| {
        let battle = check(&format!(
            "map 200 140
             squad army seat 0 16 cavalry at 20,70
             squad foe seat 1 40 swordsman at 100,88 facing 180
             at 0 foe hold
             at 0 army aggression {aggression}
             at 10 army move 180,70"
        ));
        let mut nearest = fx(999);
        battle.watch(500, |battle| {
            nearest =
                nearest.min(battle.squad("army").centre().distance(battle.squad("foe").centre()))
        });
        nearest
    };
    let [low, normal, high] = ["low", "normal", "high"].map(nearest);
    assert!(low > normal + fx(3) && high < normal - fx(3), "{low}, {normal}, {high}");
}

#[test]
fn a_squad_sets_off_at_once_for_a_place_far_across_a_huge_sector_and_arrives() {
    let rules = Rulebook::standard();
    let sector = Sector::generate(3, u16::MAX, 2, &rules).unwrap();
    let mut world = Plan::new(sector, rules, vec![Player::Human; 2]).build().unwrap();
    world.step(&[(Seat(0), Order::Ready), (Seat(1), Order::Ready)]);
    let view = world.view(Seat(0));
    let riders = view.own().find(|squad| squad.role() == redlamp::rules::Role::Cavalry).unwrap();
    let home = riders.centre() - view.sides()[1].start.at.centre();
    let mut far = (0..).map(|n| riders.centre() + home.with_length(fx(2500 + 10 * n)));
    let goal = far
        .find(|&at| Ground::new(view.map(), Team(0)).is_clear(at, at + Vec2::metres(20, 20)))
        .unwrap();
    let (id, command) = (riders.id(), Command::Move(Goal::Point(goal)));
    world.step(&[(Seat(0), Order::Command { squads: vec![id], command, queue: false })]);
    assert!((0..12_000).any(|_| world.step(&[]).contains(&Event::Arrived(id))));
    assert!(world.view_all().squad(id).unwrap().front().at.within(goal, fx(10)));
}

#[test]
fn a_squad_sent_into_a_corner_forms_up_before_it_and_comes_to_rest() {
    for (squad, reach) in [("200 swordsman", 25), ("40 swordsman", 12), ("16 cavalry", 14)] {
        let battle = check(&format!("squad army seat 0 {squad} at 70,70\nat 0 army move 127,127"))
            .until(1100);
        let settled = battle.soldiers("army");
        assert!(battle.squad("army").centre().within(Vec2::metres(127, 127), fx(reach)), "{squad}");
        assert_eq!(battle.until(1120).soldiers("army"), settled, "{squad}");
    }
}

#[test]
fn a_line_for_a_mixed_army_puts_archers_in_a_second_row_at_their_usual_depth() {
    let battle = check(
        "squad foot seat 0 40 swordsman at 20,50 times 2 by 0,14
         squad bows seat 0 30 archer at 20,80",
    );
    let squads: Vec<_> = battle.world.view(Seat(0)).own().map(|squad| squad.id()).collect();
    let line = Goal::Line(Vec2::metres(70, 87), Vec2::metres(70, 41));
    let posts = battle.world.view(Seat(0)).preview(&squads, line, false);
    let [north, south, bows] = [0, 1, 2].map(|n| posts[n].post);
    assert_eq!([north.files, south.files, bows.files], [20, 20, 10]);
    assert!(north.at.x == 70 && north.at.y < south.at.y && bows.at.x < 67);
}
