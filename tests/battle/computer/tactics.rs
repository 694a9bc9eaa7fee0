//! Each art of war, in a scenario that calls for it. The computer has seat 0.

use super::*;
use redlamp::sim::Task;

/// Plays a scenario up to a tick, showing `watch` each one on the way.
fn lead(level: Level, text: &str, ticks: u32, mut watch: impl FnMut(&Battle)) -> Battle {
    let (mut battle, mut computer) = (check(text), Computer::new(level));
    while battle.world.tick() < ticks && battle.world.outcome().is_none() {
        let orders = computer.think(&battle.world.view(Seat(0)));
        let orders: Vec<_> = orders.into_iter().map(|order| (Seat(0), order)).collect();
        step(&battle.scenario, &mut battle.test, &mut battle.world, &orders);
        watch(&battle);
    }
    battle
}

impl Battle {
    fn place_of(&self, name: &str) -> (f64, f64) {
        metres(self.squad(name).centre())
    }

    fn is_whole(&self, name: &str) -> bool {
        self.squad(name).strength() == self.squad(name).cost()
    }

    fn is_sent_at(&self, name: &str, foe: &str) -> bool {
        self.squad(name).tasks().next() == Some(Task::Attack(self.id(foe)))
    }
}

#[test]
fn the_fast_keep_the_line_with_the_slow() {
    let greatest_lead = |level| {
        let mut most = 0f64;
        let text = "map 500 160
            squad foot seat 0 20 swordsman at 40,80
            squad riders seat 0 8 cavalry at 40,100
            squad foe seat 1 20 swordsman at 480,80 facing 180";
        let end = lead(level, text, 1200, |it| {
            most = most.max(it.place_of("riders").0 - it.place_of("foot").0)
        });
        assert!(end.place_of("foot").0 > 140.0, "{level:?}");
        most
    };
    for level in [Level::Easy, Level::Normal, Level::Hard] {
        assert!(greatest_lead(level) < 25.0, "{level:?}");
    }
}

#[test]
fn it_gathers_its_engines_before_it_attacks() {
    let lag = |level| {
        let mut lag = None;
        let text = "map 480 160
            squad foot seat 0 20 swordsman at 100,80 times 3 by 0,14
            squad engines seat 0 2 catapult at 50,80
            squad foe seat 1 20 swordsman at 440,80 facing 180 times 3 by 0,14";
        lead(level, text, 4200, |it| {
            let (foot, engines) = (it.place_of("foot").0, it.place_of("engines").0);
            lag = lag.or((foot > 330.0).then_some(foot - engines));
        });
        lag.unwrap()
    };
    let [easy, normal] = [Level::Easy, Level::Normal].map(lag);
    assert!(normal < 55.0 && easy > 80.0, "{normal} and {easy}");
}

#[test]
fn squads_pass_the_nearest_enemy_by_for_the_one_that_they_counter() {
    let text = "map 200 160
        squad spears seat 0 30 spearman at 80,72
        squad riders seat 0 10 cavalry at 80,88
        squad horse seat 1 10 cavalry at 110,88 facing 180
        squad bows seat 1 25 archer at 110,72 facing 180
        at 0 horse hold";
    let [easy, normal] = [Level::Easy, Level::Normal].map(|level| lead(level, text, 100, |_| {}));
    assert!(normal.is_sent_at("spears", "horse") && normal.is_sent_at("riders", "bows"));
    assert!(easy.is_sent_at("spears", "bows"));
}

#[test]
fn riders_go_round_the_spears_to_the_archers() {
    let left = |level| {
        let text = "map 200 200
            squad riders seat 0 16 cavalry at 60,100 in wedge
            squad spears seat 1 24 spearman at 100,100 facing 180 files 12
            squad bows seat 1 20 archer at 118,100 facing 180
            at 0 spears hold
            at 0 bows hold";
        let (mut widest, mut left) = (0f64, None);
        lead(level, text, 600, |it| {
            if it.is_whole("bows") {
                widest = widest.max((it.place_of("riders").1 - 100.0).abs());
            } else {
                left = left.or(Some(it.is_whole("spears")));
            }
        });
        (widest, left)
    };
    let (widest, spears_untouched) = left(Level::Hard);
    assert!(widest > 12.0 && spears_untouched == Some(true), "{widest} {spears_untouched:?}");
    assert!(left(Level::Normal).0 < widest);
}

#[test]
fn guns_finish_the_weakest_enemy_first() {
    let text = "map 200 160
        squad one seat 0 1 warden at 76,68
        squad other seat 0 1 warden at 76,84
        squad sound seat 1 1 warden at 105,70 facing 180
        squad weak seat 1 1 warden at 115,85 facing 180 shield 120
        at 0 sound hold
        at 0 weak hold";
    let battle = lead(Level::Hard, text, 40, |_| {});
    assert!(battle.is_sent_at("one", "weak") && battle.is_sent_at("other", "weak"));
    assert!(lead(Level::Normal, text, 40, |_| {}).is_sent_at("one", "sound"));
}

#[test]
fn a_gun_gives_way_to_infantry_and_outlives_them() {
    let text = "map 600 200
        squad gun seat 0 1 longbow at 400,100
        squad foe seat 1 30 swordsman at 428,100 facing 180
        at 10 foe attack gun";
    let [normal, hard] = [Level::Normal, Level::Hard].map(|level| lead(level, text, 700, |_| {}));
    assert!(hard.place_of("gun").0 < 370.0);
    assert!(hard.squad("gun").strength() > normal.squad("gun").strength());
}

#[test]
fn a_drained_robot_is_pulled_out_of_the_fire() {
    let text = "map 300 160
        squad drained seat 0 1 warden at 150,80 shield 100
        squad sound seat 0 1 warden at 146,60 times 2 by 0,40
        squad foe seat 1 1 bastion at 205,80 facing 180
        at 10 foe attack drained";
    let [normal, hard] = [Level::Normal, Level::Hard].map(|level| lead(level, text, 130, |_| {}));
    assert!(hard.place_of("drained").0 < 140.0 && normal.place_of("drained").0 > 147.0);
}

#[test]
fn it_bombards_from_beyond_the_enemys_reach_for_as_long_as_that_pays() {
    let text = "map 400 160
        squad foot seat 0 20 swordsman at 100,80
        squad gun seat 0 1 howler at 90,80
        squad foe seat 1 30 archer at 300,70 facing 180 times 2 by 0,20
        at 0 foe hold";
    let battle = lead(Level::Hard, text, 4000, |_| {});
    assert!(battle.won_by(0) && battle.is_whole("foot") && battle.is_whole("gun"));
}

#[test]
fn it_waits_on_its_own_bank_for_the_enemy_and_crosses_if_none_comes() {
    let text = "map 400 200
        fill water 190,0 to 215,199
        fill bridge 190,96 to 215,103
        squad foot seat 0 20 swordsman at 60,85 times 3 by 0,15
        squad eyes seat 0 1 scout at 70,100
        squad foe seat 1 10 swordsman at 275,85 facing 180 times 3 by 0,15";
    let mut waited = 0;
    let battle = lead(Level::Hard, text, 6000, |it| {
        waited += u32::from(
            it.squad("foot").tasks().eq([Task::Hold])
                && (120.0..190.0).contains(&it.place_of("foot").0),
        );
    });
    assert!(waited > 600 && battle.won_by(0), "{waited}");
}

#[test]
fn it_falls_back_from_a_lost_fight_and_faces_about() {
    let text = "map 400 200
        squad foot seat 0 30 swordsman at 200,90 times 2 by 0,20
        squad foe seat 1 30 archer at 250,100 facing 180
        squad foe seat 1 40 swordsman at 246,70 facing 180 times 5 by 0,15
        at 0 foe hold";
    let mut regrouped = false;
    lead(Level::Normal, text, 900, |it| {
        let east = it.squad("foot").front().facing.unit().x > 0.7;
        regrouped |= it.place_of("foot").0 < 160.0 && east && it.squad("foot").alive() > 10;
    });
    assert!(regrouped);
    lead(Level::Easy, text, 400, |it| assert!(it.place_of("foot").0 > 185.0));
}

#[test]
fn a_beaten_computer_resigns_unless_it_has_something_that_cannot_be_harmed() {
    let play = |level, last: &str| {
        let text = format!(
            "map 400 300
            squad doomed seat 0 1 bastion at 200,60 shield 1 times 3 by 0,12
            squad last seat 0 {last} at 130,220
            squad host seat 1 1 mauler at 212,60 facing 180 times 3 by 0,12
            squad more seat 1 40 swordsman at 190,200 facing 180 times 4 by 0,15"
        );
        let battle = lead(level, &text, 250, |_| {});
        assert!(battle.squad("doomed").alive() == 0 && battle.squad("last").alive() > 0);
        battle.world.sides()[0].resigned
    };
    assert!(play(Level::Easy, "10 swordsman") && play(Level::Hard, "10 swordsman"));
    assert!(!play(Level::Hard, "1 gunship") && !play(Level::Rush, "10 swordsman"));
}
