//! Tactics that come out of the mechanics, each over twenty arrangements.

use super::*;

/// A shipped duel, with the names `winner` and `loser`, must end as it says nearly always.
#[track_caller]
fn assert_wins(name: &str) {
    let path = format!("{}/assets/scenarios/tactics/{name}.scenario", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap().replace("by 4000 loser dead", "");
    let battle = check(&text);
    assert_eq!(battle.squad("winner").cost(), battle.squad("loser").cost());
    let wins = wins(&text, "");
    assert!(wins >= 18, "{name}: {wins} of 20");
}

fn wins(text: &str, overrides: &str) -> usize {
    let won = arrangements(|seed| check_with(text, overrides, seed).until(5000).won_by(0));
    let wins = won.into_iter().filter(|&won| won).count();
    println!("{wins} of 20");
    wins
}

#[test]
fn spearmen_beat_cavalry_from_the_front() {
    assert_wins("spears_stop_cavalry");
}

#[test]
fn cavalry_beats_archers() {
    assert_wins("cavalry_rides_down_archers");
}

#[test]
fn archers_beat_unshielded_infantry_in_the_open() {
    assert_wins("archers_shoot_swordsmen");
}

#[test]
fn archers_lose_to_shield_bearers() {
    assert_wins("shields_reach_archers");
}

#[test]
fn swordsmen_backed_by_spearmen_beat_either_alone() {
    assert_wins("mixed_ranks_beat_swords");
    assert_wins("mixed_ranks_beat_spears");
}

#[test]
fn swordsmen_beat_spearmen_by_closing_in() {
    assert_wins("swords_close_in_on_spears");
}

#[test]
fn a_wedge_rides_through_where_a_line_stalls() {
    let through = |formation: &str| {
        let text = format!(
            "map 240 120
             jitter 2
             squad riders seat 0 16 cavalry at 80,60 in {formation}
             squad foot seat 1 75 swordsman at 120,60 facing 180 files 15
             at 0 foot hold
             at 0 riders move 170,60"
        );
        let beyond = |battle: Battle| {
            battle.soldiers("riders").iter().filter(|rider| rider.at.x > 130).count()
        };
        arrangements(|seed| beyond(check_with(&text, "", seed).until(200))).iter().sum::<usize>()
    };
    let (wedge, line) = (through("wedge"), through("line"));
    println!("of 320 riders, {wedge} get through in a wedge and {line} in a line");
    assert!(wedge > 320 * 2 / 3 && line < 320 / 4, "{wedge} in a wedge, {line} in a line");
}

#[test]
fn a_flank_attack_beats_the_same_attack_from_the_front() {
    let margins = |from: &str| {
        let text = format!(
            "map 240 120
             jitter 1
             squad attacker seat 0 40 swordsman at {from}
             squad defender seat 1 40 swordsman at 120,60 facing 180
             at 0 defender hold
             at 10 attacker attack defender"
        );
        let margin = |battle: Battle| battle.health("attacker") - battle.health("defender");
        arrangements(|seed| margin(check_with(&text, "", seed).until(5000)))
    };
    let (front, flank) = (margins("90,60"), margins("122,30 facing 90"));
    let better = flank.iter().zip(&front).filter(|(flank, front)| flank > front).count();
    let mean = |margins: &[f64]| margins.iter().sum::<f64>() / 20.0;
    println!("better in {better} of 20; health left {} against {}", mean(&flank), mean(&front));
    assert!(better >= 17 && mean(&flank) > mean(&front) + 500.0, "{flank:?} against {front:?}");
}

#[test]
fn thirty_weak_soldiers_pin_and_kill_five_elite_ones() {
    // Two swordsmen with other figures, at equal cost.
    let kinds = "soldiers.swordsman = { health = 70, attack = 9, defence = 6, armour = 0, melee = { damage = 10 } }
        soldiers.shield_bearer = { cost = 30, health = 175, attack = 16, defence = 14, armour = 2, weight = 1, melee = { damage = 32 }, blocks = true }";
    let text = "map 240 120
        jitter 3
        squad weak seat 0 30 swordsman at 100,60
        squad elite seat 1 5 shield_bearer at 140,60 facing 180
        at 10 weak attack elite
        at 10 elite attack weak";
    assert!(wins(text, kinds) >= 18);
    // It is the blocking that dooms them: with the same defence and no need to block, they win.
    let unpinned =
        format!("melee.unguarded = 1\n{}", kinds.replace("blocks = true", "blocks = false"));
    assert!(wins(text, &unpinned) <= 2);
}
