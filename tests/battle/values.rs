//! Each thing that a squad values changes a decision: it chooses one way with the value, and
//! another way with that value's weight at 0.

use super::*;
use redlamp::math::fx;
use redlamp::sim::Choice;

/// The squad named `own` attacks the area round 100,100 while everyone else holds.
fn decide(squads: &str, overrides: &str, seed: u64, ticks: u32) -> Battle {
    let names = squads
        .lines()
        .filter_map(|line| line.split_whitespace().nth(1))
        .filter(|name| *name != "own");
    let holds: String = names.map(|name| format!("at 0 {name} hold\n")).collect();
    let text = format!("map 200 200\njitter 0.5\n{squads}\n{holds}at 10 own attack-area 100,100");
    check_with(&text, overrides, seed).until(10 + ticks)
}

/// With the value, `own` attacks `with`; without it, `without`.
#[track_caller]
fn assert_turns(value: &str, squads: &str, with: &str, without: &str) {
    arrangements(|seed| {
        for (overrides, expected) in
            [(String::new(), with), (format!("values.{value} = 0"), without)]
        {
            let battle = decide(squads, &overrides, seed, 10);
            let own = battle.squad("own");
            assert_eq!(
                own.foe(),
                Some(battle.id(expected)),
                "seed {seed}, `{overrides}`: {:#?}",
                own.choices()
            );
        }
    });
}

/// With the value, `own` chooses to stand at a place, and goes there; without it, it attacks.
#[track_caller]
fn assert_stands(value: &str, squads: &str, place: impl Fn(&Battle, Vec2) -> bool + Sync) {
    arrangements(|seed| {
        let battle = decide(squads, "", seed, 10);
        let (own, choices) = (battle.squad("own"), battle.squad("own").choices());
        assert!(
            own.foe().is_none() && matches!(choices[0].choice, Choice::Stand(_)),
            "seed {seed}: {choices:#?}"
        );
        let mut reached = false;
        battle.watch(250, |battle| reached |= place(battle, battle.squad("own").centre()));
        assert!(reached, "seed {seed}");
        let battle = decide(squads, &format!("values.{value} = 0"), seed, 10);
        assert!(
            battle.squad("own").foe().is_some(),
            "seed {seed}: {:#?}",
            battle.squad("own").choices()
        );
    });
}

fn is_between(battle: &Battle, at: Vec2, friend: &str, foe: &str) -> bool {
    let (friend, foe) = (battle.squad(friend).centre(), battle.squad(foe).centre());
    at.nearest_on(friend, foe).within(at, fx(4)) && !at.within(friend, fx(5))
}

#[test]
fn melee_troops_prefer_a_lone_enemy_to_a_nearer_crowd() {
    let squads = "squad own seat 0 40 swordsman at 70,100
        squad crowd seat 1 40 swordsman at 106,85 facing 180
        squad more seat 1 40 swordsman at 118,78 facing 180 times 2 by 0,12
        squad lone seat 1 40 swordsman at 110,128 facing 180";
    assert_turns("crowd", squads, "lone", "crowd");
}

#[test]
fn shooters_prefer_a_crowd_to_a_nearer_lone_enemy() {
    let squads = "squad own seat 0 30 archer at 70,100
        squad crowd seat 1 40 swordsman at 118,82 facing 180
        squad more seat 1 40 swordsman at 130,75 facing 180 times 2 by 3,8
        squad lone seat 1 40 swordsman at 108,122 facing 180";
    assert_turns("crowd", squads, "crowd", "lone");
}

#[test]
fn a_place_that_enemy_archers_reach_is_worth_less() {
    let squads = "squad own seat 0 40 swordsman at 70,100
        squad eyes seat 0 1 cavalry at 90,20
        squad covered seat 1 40 swordsman at 104,78 facing 180
        squad bows seat 1 60 archer at 142,35 facing 135
        squad open seat 1 40 swordsman at 108,128 facing 180";
    assert_turns("arrows", squads, "open", "covered");
}

#[test]
fn cavalry_passes_over_spearmen_for_a_squad_further_off() {
    let squads = "squad own seat 0 16 cavalry at 60,100
        squad spears seat 1 40 spearman at 95,80 facing 180
        squad swords seat 1 40 swordsman at 115,135 facing 180";
    assert_turns("hunt", squads, "swords", "spears");
}

#[test]
fn cavalry_leaves_archers_who_are_behind_spearmen_for_others_who_are_not() {
    let squads = "squad own seat 0 16 cavalry at 50,100
        squad spears seat 1 40 spearman at 80,85 facing 160
        squad screened seat 1 30 archer at 108,71 facing 160
        squad bare seat 1 30 archer at 118,145 facing 200";
    assert_turns("hunt", squads, "bare", "screened");
}

#[test]
fn spearmen_stand_between_friends_and_cavalry() {
    let squads = "squad own seat 0 40 spearman at 85,112
        squad ward seat 0 40 swordsman at 80,100
        squad riders seat 1 16 cavalry at 140,100 facing 180";
    assert_stands("spear_screen", squads, |battle, at| is_between(battle, at, "ward", "riders"));
}

#[test]
fn a_place_with_no_spears_between_it_and_cavalry_is_worth_less() {
    let squads = "squad own seat 0 40 swordsman at 70,100
        squad spears seat 0 40 spearman at 120,112
        squad riders seat 1 16 cavalry at 138,100 facing 180
        squad bare seat 1 40 swordsman at 100,78 facing 180
        squad screened seat 1 40 swordsman at 100,126 facing 180";
    assert_turns("spear_screen", squads, "screened", "bare");
}

#[test]
fn shield_bearers_stand_between_friends_and_archers() {
    let squads = "squad own seat 0 40 shield_bearer at 80,110
        squad ward seat 0 40 swordsman at 75,100
        squad bows seat 1 40 archer at 140,100 facing 180";
    assert_stands("shield_screen", squads, |battle, at| is_between(battle, at, "ward", "bows"));
}

#[test]
fn melee_troops_go_for_enemy_engines() {
    let squads = "squad own seat 0 40 swordsman at 70,100
        squad swords seat 1 40 swordsman at 100,80 facing 180
        squad rams seat 1 3 ram at 115,130 facing 180";
    assert_turns("escort", squads, "rams", "swords");
}

#[test]
fn melee_troops_go_for_whoever_menaces_their_own_engines() {
    let squads = "squad own seat 0 40 swordsman at 70,100
        squad rams seat 0 2 ram at 95,140
        squad near seat 1 40 swordsman at 100,80 facing 180
        squad menace seat 1 40 swordsman at 112,130 facing 180";
    assert_turns("escort", squads, "menace", "near");
}

#[test]
fn archers_back_away_from_enemies() {
    let squads = "squad own seat 0 30 archer at 100,100
        squad swords seat 1 40 swordsman at 113,100 facing 180";
    assert_stands("distance", squads, |battle, at| {
        !at.within(battle.squad("swords").centre(), fx(24))
    });
}

#[test]
fn squads_finish_off_a_weak_enemy() {
    let squads = "squad own seat 0 40 swordsman at 70,100
        squad strong seat 1 40 swordsman at 100,80 facing 180
        squad weak seat 1 6 swordsman at 110,128 facing 180";
    assert_turns("lopsided", squads, "weak", "strong");
}

#[test]
fn squads_relieve_a_weak_friend() {
    let squads = "squad own seat 0 40 swordsman at 70,100
        squad friend seat 0 8 swordsman at 108.7,128
        squad idle seat 1 40 swordsman at 100,80 facing 180
        squad bully seat 1 40 swordsman at 110,128 facing 180";
    assert_turns("lopsided", squads, "bully", "idle");
}

#[test]
fn a_squad_that_acts_by_itself_routes_round_enemy_arrows() {
    let hurt = |overrides: &str| {
        let text = "map 300 220
            squad own seat 0 40 swordsman at 60,110
            squad eyes seat 0 1 cavalry at 130,130
            squad bows seat 1 80 archer at 150,62 facing 90
            at 0 bows hold
            at 0 eyes hold
            at 10 own attack-area 280,115";
        4000.0 - check_with(text, overrides, 1).until(1200).health("own")
    };
    let (wary, blind) = (hurt("values.arrows = 4"), hurt("values.arrows = 0"));
    assert!(wary < blind / 2.0, "{wary} against {blind}");
}
