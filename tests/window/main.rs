//! The real window. The ignored tests need an X display of their own, and xdotool:
//! `xvfb-run -a -s '-screen 0 1280x720x24 -noreset' cargo test --test window -- --ignored`.
//!
//! They know only what a player does: they read screenshots, and use the mouse and keys.
#![cfg(target_os = "linux")]

use std::process::Command;

fn redlamp(home: &tempfile::TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_redlamp"));
    command.env("REDLAMP_HOME", home.path());
    command
}

#[test]
fn with_no_display_the_window_says_so_and_does_not_panic() {
    let home = tempfile::tempdir().unwrap();
    for arguments in [&[][..], &["play"]] {
        let mut command = redlamp(&home);
        let ended = command
            .args(arguments)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&ended.stderr);
        assert_eq!(ended.status.code(), Some(1), "{said}");
        assert!(said.contains("no window") && !said.contains("panic"), "{said}");
    }
}

#[cfg(feature = "window")]
mod on_a_display {
    mod conquest;
    mod siege;

    use super::*;
    use std::ops::Range;
    use std::path::Path;
    use std::process::Child;
    use std::sync::{Mutex, PoisonError};
    use std::time::{Duration, Instant};

    /// The button that goes forward, the player's banners, and what is selected.
    const LAMP: [u8; 3] = [206, 48, 38];
    const BLUE: [u8; 3] = [47, 134, 255];
    const GOLD: [u8; 3] = [255, 214, 110];
    /// The enemy.
    const RED: [u8; 3] = [232, 64, 28];
    /// The designer's floor, and the first share of a split.
    const FLOOR: [u8; 3] = [104, 118, 126];
    const SHARE: [u8; 3] = [120, 190, 255];
    /// Rows of the window: those of the menu's buttons, of the top panels, and with no panel.
    const MENU: Range<i32> = 260..720;
    const TOP: Range<i32> = 0..70;
    const FIELD: Range<i32> = 110..510;

    /// From one of the menu's buttons to the next.
    const ROW: i32 = 47;

    /// There is one pointer, so tests take turns.
    static DISPLAY: Mutex<()> = Mutex::new(());

    struct Picture {
        width: i32,
        pixels: Vec<u8>,
    }

    impl Picture {
        fn read(path: &Path) -> Option<Self> {
            let mut reader =
                png::Decoder::new(std::fs::File::open(path).ok()?).read_info().unwrap();
            let mut pixels = vec![0; reader.output_buffer_size()];
            let width = reader.next_frame(&mut pixels).unwrap().width as i32;
            Some(Self { width, pixels })
        }

        /// The pixels of a colour within some rows, if there are enough to be a thing.
        fn find(&self, colour: [u8; 3], rows: Range<i32>) -> Option<Vec<[i32; 2]>> {
            let matches =
                (0..).zip(self.pixels.chunks(4)).filter(|(_, pixel)| pixel[..3] == colour);
            let places = matches.map(|(n, _)| [n % self.width, n / self.width]);
            Some(places.filter(|[_, y]| rows.contains(y)).collect::<Vec<_>>())
                .filter(|all| all.len() > 40)
        }

        fn middle_of(&self, colour: [u8; 3], rows: Range<i32>) -> Option<[i32; 2]> {
            let all = self.find(colour, rows)?;
            Some([0, 1].map(|axis| all.iter().map(|at| at[axis]).sum::<i32>() / all.len() as i32))
        }
    }

    fn xdotool(arguments: &str) -> String {
        let ended = Command::new("xdotool")
            .args(arguments.split(' '))
            .output()
            .expect("xdotool is installed");
        String::from_utf8_lossy(&ended.stdout).trim().to_owned()
    }

    fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(120);
        while Instant::now() < deadline {
            if let Some(found) = attempt() {
                return found;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        panic!("gave up waiting for {what}");
    }

    struct Game {
        process: Child,
        home: tempfile::TempDir,
        window: String,
        pictures: u32,
    }

    impl Drop for Game {
        fn drop(&mut self) {
            self.process.kill().and_then(|()| self.process.wait()).expect("the game can be ended");
        }
    }

    impl Game {
        fn open() -> Self {
            Self::with(tempfile::tempdir().unwrap(), "")
        }

        /// Runs the game with some arguments, in a data folder that is also its working one.
        fn with(home: tempfile::TempDir, arguments: &str) -> Self {
            let mut command = redlamp(&home);
            let process =
                command.args(arguments.split_whitespace()).current_dir(&home).spawn().unwrap();
            let mut game = Self { process, home, window: String::new(), pictures: 0 };
            let search = || {
                Some(xdotool("search --onlyvisible --name ^Redlamp$")).filter(|id| !id.is_empty())
            };
            game.window = wait_for("the window", search);
            xdotool(&format!("mousemove --window {} 640 360", game.window));
            game
        }

        fn click(&self, button: u8, [x, y]: [i32; 2]) {
            xdotool(&format!("mousemove --window {} {x} {y} click {button}", self.window));
        }

        /// Clicks one of the menu's buttons, counted from the top.
        fn choose_from_menu(&mut self, row: i32) {
            let [x, y] =
                self.see("the menu", |picture| picture.find(LAMP, MENU)?.into_iter().min());
            self.click(1, [x + 40, y + 15 + ROW * row]);
        }

        /// Takes screenshots until one shows something.
        fn see<T>(&mut self, what: &str, look: impl Fn(Picture) -> Option<T>) -> T {
            wait_for(what, || {
                xdotool("key F12");
                self.pictures += 1;
                let path = self.home.path().join(format!("screenshots/{:04}.png", self.pictures));
                look(wait_for("a screenshot", || Picture::read(&path)))
            })
        }
    }

    #[test]
    #[ignore = "needs a display and xdotool"]
    fn two_clicks_start_a_battle_in_which_a_squad_is_selected_and_marches_where_it_is_sent() {
        let _turn = DISPLAY.lock().unwrap_or_else(PoisonError::into_inner);
        let mut game = Game::open();
        game.choose_from_menu(2);
        let begin = game.see("the placement phase", |picture| picture.middle_of(LAMP, TOP));
        game.click(1, begin);
        // The rearmost squad, which has open ground behind it.
        let [x, y] = game.see("the battle", |picture| {
            picture
                .find(LAMP, TOP)
                .is_none()
                .then(|| picture.find(BLUE, FIELD)?.into_iter().min())?
        });
        game.click(1, [x + 2, y + 2]);
        let before = game.see("a selected squad", |picture| picture.middle_of(GOLD, FIELD));

        let goal = [before[0] - 170, before[1]];
        game.click(3, goal);
        let after = game.see("the squad to arrive", |picture| {
            picture
                .middle_of(GOLD, FIELD)
                .filter(|at| (0..2).all(|axis| (at[axis] - goal[axis]).abs() < 45))
        });
        assert!(before[0] - after[0] > 125, "from {before:?} to {after:?}");
    }

    #[test]
    #[ignore = "needs a display and xdotool"]
    fn a_design_is_changed_tried_on_the_range_and_saved_as_a_file_that_the_command_reads() {
        let _turn = DISPLAY.lock().unwrap_or_else(PoisonError::into_inner);
        let mut game = Game::open();
        let designer =
            |picture: &Picture| picture.find(FLOOR, FIELD).filter(|all| all.len() > 20_000);
        game.choose_from_menu(4);
        // The lowest split is the cannon's, and its first share buys range.
        let [x, y] = game.see("the designer", |picture| {
            designer(&picture)?;
            picture.find(SHARE, 0..720)?.into_iter().max_by_key(|&[x, y]| (y, x))
        });
        game.click(1, [x - 60, y - 3]);
        let test_range = game.see("the change", |picture| {
            let ended =
                picture.find(SHARE, y..y + 1).is_none_or(|row| row.iter().all(|at| at[0] < x - 40));
            picture.middle_of(LAMP, 660..720).filter(|_| ended)
        });
        game.click(1, test_range);
        game.see("selected robots", |picture| {
            picture.find(GOLD, FIELD).filter(|_| designer(&picture).is_none())
        });
        game.click(1, [110, 36]);
        game.see("the designer again", |picture| designer(&picture));

        xdotool("key ctrl+s");
        let file = game.home.path().join("designs/warden-2.toml");
        wait_for("the file", || file.exists().then_some(()));
        let range = |design: &Path| {
            let ended =
                redlamp(&game.home).args(["design", "--json"]).arg(design).output().unwrap();
            let figures: serde_json::Value = serde_json::from_slice(&ended.stdout).unwrap();
            figures["cannon_range"].as_f64().unwrap()
        };
        assert!(range(&file) < range(Path::new("warden")) * 0.8);
    }

    #[test]
    #[ignore = "needs a display"]
    fn every_screen_opens_and_has_its_picture_saved() {
        let _turn = DISPLAY.lock().unwrap_or_else(PoisonError::into_inner);
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("pictures");
        assert!(redlamp(&home).arg("screenshots").arg(&folder).status().unwrap().success());
        let shows = |name: &str, colour| {
            let picture = Picture::read(&folder.join(format!("{name}.png"))).expect(name);
            assert!(picture.find(colour, 0..720).is_some(), "{name} lacks {colour:?}");
        };
        [
            "menu",
            "custom",
            "host",
            "join",
            "designer",
            "compare",
            "placement",
            "result",
            "custom-conquest",
            "custom-siege",
            "siege-placement",
            "siege-result",
            "conquest-result",
        ]
        .into_iter()
        .for_each(|name| shows(name, LAMP));
        [
            "conquest",
            "base",
            "technology",
            "siege",
            "zones",
            "range",
            "programs",
            "battle",
            "overlay",
            "sector",
            "desert",
            "snow",
        ]
        .into_iter()
        .for_each(|name| shows(name, BLUE));
    }
}
