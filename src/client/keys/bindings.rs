//! Which key does what.

use super::{ACTIONS, Action, Scope};
use egui::Key;

/// A key for each action, and never one key for two whose scopes meet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings([Key; ACTIONS.len()]);

impl Default for Bindings {
    fn default() -> Self {
        Self(ACTIONS.each_ref().map(|listing| listing.key))
    }
}

impl Bindings {
    /// The key for an action.
    pub fn key(&self, action: Action) -> Key {
        self.0[action.listed()]
    }

    /// That key, as it is printed on a button. The last buttons of a long list have none.
    pub fn label(&self, action: Action) -> &'static str {
        let Some(place) = action.place() else { return "" };
        match self.0[place] {
            Key::Escape => "Esc",
            Key::Delete => "Del",
            Key::Backspace => "Bksp",
            key @ (Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown) => key.name(),
            key => key.symbol_or_name(),
        }
    }

    /// The actions that have a key and work in a scope.
    fn holders(&self, key: Key, scope: Scope) -> impl Iterator<Item = Action> {
        let bound = ACTIONS.iter().zip(self.0).filter(move |&(_, bound)| bound == key);
        bound.map(|(listing, _)| listing.action).filter(move |action| action.scope().meets(scope))
    }

    /// The action that an event sets off, if it is a fresh press of a bound key.
    pub fn pressed(&self, event: &egui::Event, scope: Scope) -> Option<Action> {
        match *event {
            egui::Event::Key { key, pressed: true, repeat: false, .. } => {
                self.holders(key, scope).next()
            }
            _ => None,
        }
    }

    /// Whether an action's key went down in this frame.
    pub fn was_pressed(&self, ctx: &egui::Context, action: Action) -> bool {
        let does = |event: &egui::Event| self.pressed(event, action.scope()) == Some(action);
        ctx.input(|input| input.events.iter().any(does))
    }

    /// Gives an action a key. An action that is in its way gets this one's old key, or a spare
    /// one if that would be in the way of a third.
    pub fn bind(&mut self, action: Action, key: Key) {
        let ousted: Vec<_> = self.holders(key, action.scope()).filter(|&a| a != action).collect();
        let old = std::mem::replace(&mut self.0[action.listed()], key);
        for other in ousted {
            let spares = [old, Key::Comma, Key::Semicolon, Key::Quote, Key::End, Key::Insert];
            let mut spares = spares.iter().chain(Key::ALL);
            let free = spares.find(|&&spare| self.holders(spare, other.scope()).next().is_none());
            self.0[other.listed()] = *free.expect("there are more keys than a scope has actions");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_one_key_each(keys: &Bindings) {
        for listing in &ACTIONS {
            let action = listing.action;
            assert!(keys.holders(keys.key(action), action.scope()).eq([action]), "{action:?}");
        }
    }

    #[test]
    fn taking_a_key_that_is_in_use_swaps_the_two() {
        let mut keys = Bindings::default();
        assert_one_key_each(&keys);
        keys.bind(Action::Pan(0, 1), Key::S);
        assert_eq!(keys.key(Action::Pan(0, 1)), Key::S);
        assert_eq!(keys.key(Action::Stop), Key::ArrowDown);
        keys.bind(Action::Stop, Key::End);
        assert_eq!(keys.holders(Key::ArrowDown, Scope::Squads).next(), None);
        assert_one_key_each(&keys);
    }

    #[test]
    fn no_run_of_rebindings_gives_a_key_two_meanings_at_once() {
        let mut keys = Bindings::default();
        for (n, listing) in ACTIONS.iter().cycle().take(300).enumerate() {
            let key = ACTIONS[n * 37 % ACTIONS.len()].key;
            keys.bind(listing.action, key);
            assert_eq!(keys.key(listing.action), key);
            assert_one_key_each(&keys);
        }
    }
}
