//! A whole conquest, from the first embryo to victory.
//!
//! Each step needs the one before. The side starts with embryos alone and the price of one miner,
//! so all else is paid for with refined ore, and its only gun is too heavy until it has researched.

use super::*;
use redlamp::rules::{Design, Rulebook};

const RULES: &str = r#"
version = 1
base = "standard"
robots.build_rate = 20
buildings.command_centre.mass = 120

[economy]
start = { resource = 120, unfolded = [], robots = [], squads = [] }
command.income = 0
travel = { embryo = 6, switch = 4 }
refinery = { rate = 20, ore = 0.5 }
research.seconds = 10
muster.rate = 40
"#;

/// Its parts weigh 54 t, and its hull carries 50 until Frames is researched.
const CHAMPION: &str = r#"
version = 1
name = "Champion"
hull = { type = "tracked", mass = 100 }
reactor = { mass = 19.5 }
radar = { mass = 0.5 }
shield = { mass = 19, split = { capacity = 0.8, recovery = 0.2 } }
cannon = { barrels = 2, barrel_mass = 7.5, split = { range = 0.5, shot = 0.22, reload = 0.28 } }
"#;

/// Parts of the window, as columns and rows.
type Patch = [Range<i32>; 2];
const ROBOTS: Patch = [640..720, 14..38];
const SOLDIERS: Patch = [750..840, 14..38];
const UPGRADE_BUTTON: Patch = [1019..1047, 668..694];
const FRAMES_LEVEL: Patch = [870..936, 180..202];
const OPEN_GROUND: [i32; 2] = [1150, 100];
const VERDICT: Range<i32> = 200..330;

/// The key of each building in the palette, and its site with the command centre in the middle.
const PLANT: (&str, [i32; 2]) = ("F4", [420, 200]);
const REFINERY: (&str, [i32; 2]) = ("F5", [430, 480]);
const FACTORY: (&str, [i32; 2]) = ("F6", [850, 220]);
const HALL: (&str, [i32; 2]) = ("F7", [640, 160]);
const LABORATORY: (&str, [i32; 2]) = ("F8", [640, 550]);

fn sector() -> String {
    let cells = format!("{}\n", ".".repeat(180)).repeat(120);
    let starts = "start 55,60 facing east\nstart 125,60 facing west";
    format!(
        "redlamp sector 1\nsize 180 x 120\n{starts}\ncells\n{cells}set 14,66 to 24,80 ore 400\nend\n"
    )
}

impl Picture {
    /// The pixels of a patch whose colours pass a test. Text has hardly any of its exact colour.
    fn ink(&self, [columns, rows]: Patch, passes: fn(&[u8]) -> bool) -> Vec<usize> {
        let places =
            rows.flat_map(|y| columns.clone().map(move |x| 4 * (y * self.width + x) as usize));
        places.filter(|&place| passes(&self.pixels[place..place + 3])).collect()
    }

    fn white(&self, patch: Patch) -> Vec<usize> {
        self.ink(patch, |pixel| pixel.iter().all(|&part| part > 170))
    }
}

impl Game {
    /// Drops the selection, and clicks a site until a building that has taken root there is selected.
    fn enter(&mut self, (key, site): (&str, [i32; 2])) {
        for (at, selected) in [(OPEN_GROUND, false), (site, true)] {
            wait_for(&format!("the building of {key} to unfold"), || {
                self.click(1, at);
                let lit = self.see("the field", Some).white(UPGRADE_BUTTON).len() > 30;
                (lit == selected).then_some(())
            });
        }
    }

    /// Presses the key of one of the selected building's offers, and waits for a count to change.
    fn make(&mut self, what: &str, offer: usize, count: Patch) {
        let before = self.see("the readouts", Some).white(count.clone());
        xdotool(&format!("key {}", &"qwerasdfzxcvtygh"[offer..=offer]));
        self.see(what, |picture| {
            let now = picture.white(count.clone());
            let changed = now.iter().filter(|pixel| !before.contains(pixel));
            (changed.count() + before.iter().filter(|pixel| !now.contains(pixel)).count() > 8)
                .then_some(())
        });
    }
}

#[test]
#[ignore = "needs a display and xdotool"]
fn a_conquest_is_won_by_unfolding_mining_refining_researching_building_recruiting_and_attacking() {
    let _turn = DISPLAY.lock().unwrap_or_else(PoisonError::into_inner);
    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir(home.path().join("designs")).unwrap();
    let files = [
        ("quick.toml", RULES),
        ("yard.sector", &sector()),
        ("designs/champion.toml", CHAMPION),
        ("idle.rhai", ""),
    ];
    files
        .into_iter()
        .for_each(|(name, text)| std::fs::write(home.path().join(name), text).unwrap());
    let champion = Design::open(&home.path().join("designs/champion.toml")).unwrap();
    assert!(!champion.flaws(&Rulebook::standard()).is_empty());

    let options =
        "play --mode conquest --map yard.sector --rules quick.toml --players human,idle.rhai";
    let mut game = Game::with(home, options);
    game.see("the command centre", |picture| picture.find(BLUE, FIELD));
    xdotool("key Home equal equal equal");
    for (key, site) in [PLANT, REFINERY, FACTORY, HALL, LABORATORY] {
        xdotool(&format!("key {key}"));
        game.click(1, site);
    }

    game.enter(FACTORY);
    let miner = Design::stock().iter().position(|design| design.name == "Miner").unwrap();
    game.make("a miner", miner, ROBOTS);

    game.enter(LABORATORY);
    xdotool("key F1 Down Right Right Return");
    let green = |pixel: &[u8]| pixel[1] > 150 && pixel[1] - 40 > pixel[0].max(pixel[2]);
    game.see("research paid for with ore", |picture| {
        (picture.ink(FRAMES_LEVEL, green).len() > 20).then_some(())
    });
    xdotool("key Escape");

    game.enter(FACTORY);
    game.make("the researched design", Design::stock().len(), ROBOTS);
    game.enter(HALL);
    game.make("a squad", 0, SOLDIERS);

    // To the enemy's start on the minimap, and at the command centre that stands there.
    xdotool("key F2");
    game.click(1, [16 + 176 * 125 / 180, 645]);
    game.see("the enemy", |picture| {
        picture.middle_of(RED, FIELD).filter(|at| (at[0] - 640).abs() < 60)
    });
    game.click(3, [640, 360]);
    game.see("victory", |picture| {
        picture
            .find(LAMP, 330..520)
            .filter(|button| button.len() > 4000)
            .and(picture.find(GOLD, VERDICT))
    });
}
