//! The rules of a blow, an arrow and a charge.

use super::*;
use redlamp::math::{Angle, fx};

/// Neither dies, and every blow that hits does its mean damage.
const SPARRING: &str = "melee.luck = 0
    soldiers.swordsman.health = 90000
    soldiers.spearman.health = 90000
    soldiers.berserker.health = 90000
    soldiers.shield_bearer.health = 90000";

fn spar(squads: &str, overrides: &str, ticks: u32) -> Battle {
    check_with(squads, &format!("{SPARRING}\n{overrides}"), 1).until(ticks)
}

fn lost(battle: &Battle, name: &str) -> f64 {
    90_000.0 * battle.soldiers(name).len() as f64 - battle.health(name)
}

/// Ten pairs, far apart: a swordsman, and one who only stands there.
const DRILL: &str = "squad hitter seat 0 1 swordsman at 20,10 times 10 by 0,10
    squad dummy seat 1 1 berserker at 21.2,10 facing 180 times 10 by 0,10";
const DUMMY: &str = "soldiers.berserker.melee = { damage = 0, interval = 60 }";

#[test]
fn the_chance_to_hit_grows_with_attack_over_defence() {
    // The dummy never blocks, so half of its defence of 4 counts. 1,000 blows of 12.5 are swung.
    for (attack, chance) in [(2, 0.5), (7, 0.7), (12, 0.9)] {
        let battle = spar(DRILL, &format!("{DUMMY}\nsoldiers.swordsman.attack = {attack}"), 2000);
        let hits = lost(&battle, "dummy") / 12.5 / 1000.0;
        assert!((hits - chance).abs() < 0.05, "attack {attack}: {hits}");
    }
}

#[test]
fn armour_absorbs_damage_and_penetration_cancels_armour() {
    let lost = |armour: u32, penetration: u32| {
        let figures = format!(
            "soldiers.berserker.armour = {armour}\nsoldiers.swordsman.melee.penetration = {penetration}"
        );
        lost(&spar(DRILL, &format!("{DUMMY}\n{figures}"), 300), "dummy")
    };
    let bare = lost(0, 0);
    assert!((lost(5, 0) / bare - 7.5 / 12.5).abs() < 0.01);
    assert_eq!((lost(5, 5), lost(13, 0)), (bare, 0.0));
}

/// How many swings of one soldier, ringed by six swordsmen, are finished, and whether it blocks.
fn swings_when_ringed(kind: &str, overrides: &str) -> (usize, bool) {
    let text = format!(
        "squad ring seat 0 6 swordsman at 62.5,64
         squad lone seat 1 1 {kind} at 64,64 facing 180
         at 0 ring aggression high"
    );
    let (mut swings, mut blocks) = (0, false);
    spar(&text, overrides, 0).watch(1000, |battle| {
        let lone = battle.soldiers("lone")[0];
        swings += usize::from(lone.action == Action::Swing && lone.until == battle.world.tick());
        blocks |= lone.action == Action::Block;
    });
    (swings, blocks)
}

#[test]
fn a_soldier_under_blows_drops_its_swings_to_block() {
    let (swings, blocks) = swings_when_ringed("shield_bearer", "");
    assert!(blocks && swings < 25, "{swings} of a possible 50");
}

#[test]
fn a_berserker_never_blocks() {
    let (swings, blocks) = swings_when_ringed("berserker", "");
    assert!(!blocks && swings > 55, "{swings} of a possible 62");
}

#[test]
fn a_soldier_ignores_blows_that_its_armour_would_absorb() {
    let (swings, blocks) =
        swings_when_ringed("shield_bearer", "soldiers.shield_bearer.armour = 13");
    assert!(!blocks && swings > 45, "{swings} of a possible 50");
}

#[test]
fn a_spear_pushes_back_at_a_distance_and_is_weak_close_in() {
    let drill = |x: f64, push: f64| {
        let text = format!(
            "squad spears seat 0 1 spearman at 20,10 times 10 by 0,10
             squad dummy seat 1 1 berserker at {x},10 facing 180 times 10 by 0,10
             at 0 dummy aggression low"
        );
        let figures = format!(
            "{DUMMY}\nsoldiers.berserker.speed = 0.1\nmarch.stray_low = 0\nsoldiers.spearman.spear.push = {push}"
        );
        let battle = spar(&text, &figures, 45);
        let gap =
            battle.soldiers("dummy").iter().map(|dummy| metres(dummy.at).0 - x).sum::<f64>() / 10.0;
        (lost(&battle, "dummy"), gap)
    };
    let ((far, _), (close, unmoved), (_, driven)) =
        (drill(22.4, 0.0), drill(21.1, 0.4), drill(22.4, 0.4));
    assert!(close > 0.0 && close < far / 2.0, "{close} close in, {far} at length");
    assert!(driven > 0.1 && unmoved.abs() < 0.05, "{driven}, {unmoved}");
}

#[test]
fn a_charge_shoves_and_hurts_more_the_faster_it_comes() {
    let charge = |speed: f64| {
        let text = "squad rider seat 0 1 cavalry at 20,64
            squad dummy seat 1 1 berserker at 64,64 facing 180
            at 0 dummy hold
            at 0 rider move 120,64";
        let mut battle = spar(
            text,
            &format!(
                "{DUMMY}\nsoldiers.cavalry.speed = {speed}\nsoldiers.cavalry.melee.damage = 0"
            ),
            0,
        );
        while battle.soldiers("dummy")[0].action != Action::Down {
            battle.step();
            assert!(battle.world.tick() < 400);
        }
        (lost(&battle, "dummy"), metres(battle.soldiers("dummy")[0].at).0)
    };
    let ((slow, _), (fast, thrown_to)) = (charge(2.5), charge(5.0));
    assert!((fast - 35.0).abs() < 1.0 && (slow - 17.5).abs() < 1.0, "{slow}, {fast}");
    assert!(thrown_to > 64.3);
}

#[test]
fn a_side_and_a_back_are_easier_to_hit() {
    let first_blows = |facing: i32| {
        let text = format!(
            "map 200 200
             squad hitter seat 0 1 swordsman at 20,10 times 18 by 0,10 times 16 by 10,0
             squad dummy seat 1 1 berserker at 21.2,10 facing {facing} times 18 by 0,10 times 16 by 10,0"
        );
        // The dummies are busy with a swing of their own, so they have not turned when it lands.
        let figures = format!(
            "{DUMMY}\nsoldiers.swordsman.attack = 0\nmelee.swing = 0.1\nmelee.even_chance = 0.3"
        );
        lost(&spar(&text, &figures, 14), "dummy")
    };
    let [front, back] = [180, 0].map(first_blows);
    assert!(back > front * 1.5, "{front} from the front, {back} from behind");
}

#[test]
fn a_soldier_prefers_a_turned_back_and_its_victim_turns_to_face_it() {
    let text = "squad hitter seat 0 1 swordsman at 64,64
        squad facing seat 1 1 berserker at 65,63.3 facing 145
        squad turned seat 1 1 shield_bearer at 65.1,64.75 facing 35
        at 0 turned hold
        at 0 turned aggression low";
    let picks = arrangements(|seed| {
        let battle = check_with(
            text,
            &format!("{SPARRING}\n{DUMMY}\nsoldiers.swordsman.blocks = false"),
            seed,
        );
        let mut first = None;
        let battle = battle.watch(60, |battle| {
            let hitter = battle.soldiers("hitter")[0];
            first = first.or((hitter.action == Action::Swing).then_some(hitter.facing));
        });
        let (hitter, turned) = (battle.soldiers("hitter")[0], battle.soldiers("turned")[0]);
        assert!(turned.facing.within(Angle::of(hitter.at - turned.at), Angle::degrees(20)));
        Angle(0).turn_to(first.unwrap()) >= 0
    });
    assert!(picks.iter().filter(|&&back| back).count() >= 12, "{picks:?}");
}

#[test]
fn aggression_sets_how_far_a_fighter_strays_from_its_slot() {
    let stray = |aggression: &str| {
        let text = format!(
            "squad wide seat 0 40 swordsman at 63,64 files 40
             squad few seat 1 6 shield_bearer at 64.5,64 facing 180
             at 0 wide hold
             at 0 few hold
             at 0 wide aggression {aggression}"
        );
        let battle = spar(&text, "", 300);
        let apart = battle.soldiers("wide").into_iter().zip(battle.squad("wide").slots());
        apart.map(|(soldier, slot)| soldier.at.distance(slot)).max().unwrap()
    };
    let [low, normal, high] = ["low", "normal", "high"].map(stray);
    assert!(low < 3 && normal > low && normal < 7 && high > 9, "{low}, {normal}, {high}");
}

#[test]
fn loose_order_and_small_squads_are_harder_to_shoot() {
    let lost = |target: &str| {
        let text = format!(
            "squad bows seat 0 30 archer at 20,64
             squad mark seat 1 {target}
             at 0 mark hold"
        );
        lost(&spar(&text, "", 400), "mark")
    };
    let close = lost("40 swordsman at 70,64 facing 180");
    assert!(lost("40 swordsman at 70,64 facing 180 in loose") < close * 0.7);
    assert!(lost("3 swordsman at 70,64 facing 180") < close * 0.7);
}

#[test]
fn a_shield_stops_arrows_only_from_the_front() {
    let lost = |facing: i32| {
        let text = format!(
            "squad bows seat 0 30 archer at 20,64
             squad mark seat 1 40 shield_bearer at 70,64 facing {facing}
             at 0 mark hold"
        );
        lost(&spar(&text, "", 400), "mark")
    };
    assert!(lost(180) < lost(0) / 5.0);
}

#[test]
fn soldiers_keep_apart_and_enemies_do_not_walk_through_a_line() {
    let battle = spar(
        "fill rock 0,0 to 127,57
         fill rock 0,70 to 127,127
         squad wall seat 1 44 shield_bearer at 64,64 facing 180 files 11
         squad comers seat 0 40 swordsman at 50,64
         at 0 wall hold
         at 0 comers move 100,64",
        "",
        400,
    );
    let (wall, comers) = (battle.soldiers("wall"), battle.soldiers("comers"));
    assert!(comers.iter().filter(|comer| comer.at.x > 72).count() <= 4);
    assert!(comers.iter().all(|a| wall.iter().all(|b| !a.at.within(b.at, fx(1) * 2 / 5))));
}
