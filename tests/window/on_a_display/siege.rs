//! A siege that is left to the computer, and watched.

use super::*;

/// The mark of a squad that the computer leads, and the number of a zone that is at peace.
const CYAN: [u8; 3] = [110, 226, 244];
const CARDS: Range<i32> = 640..715;

#[test]
#[ignore = "needs a display and xdotool"]
fn a_siege_is_started_from_the_menu_the_army_handed_over_and_the_zones_shown() {
    let _turn = DISPLAY.lock().unwrap_or_else(PoisonError::into_inner);
    let mut game = Game::open();
    let [x, y] = game.see("the menu", |picture| picture.find(LAMP, MENU)?.into_iter().min());
    // "Hold a castle", on the right of the second row.
    game.click(1, [x + 220, y + 15 + ROW]);
    game.see("the button that begins", |picture| picture.find(LAMP, TOP));
    xdotool("key Return");
    let cyan = |picture: &Picture, rows| picture.find(CYAN, rows).map_or(0, |all| all.len());
    let before = game.see("the clock", |picture| {
        picture.find(LAMP, TOP).is_none().then(|| cyan(&picture, CARDS))
    });
    xdotool("key F2 i");
    game.see("marks on the cards", |picture| (cyan(&picture, CARDS) > before + 100).then_some(()));
    // The sector is any, but its keep is in the middle of the minimap. Paused, it stays at peace.
    xdotool("key p");
    game.click(1, [104, 616]);
    let marked = game.see("the keep", |picture| Some(cyan(&picture, FIELD)));
    xdotool("key grave");
    game.see("the zones' numbers", |picture| (cyan(&picture, FIELD) > marked + 200).then_some(()));
}
