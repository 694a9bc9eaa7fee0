//! Which squads are selected, and the control groups.

use crate::client::keys::GROUPS;
use crate::sim::{ORDER_SQUAD_LIMIT, SquadId, SquadView, View};

/// The player's selected squads, in order of id.
#[derive(Default)]
pub struct Selection {
    squads: Vec<SquadId>,
    groups: [Vec<SquadId>; GROUPS],
}

impl Selection {
    /// The selected squads.
    pub fn ids(&self) -> &[SquadId] {
        &self.squads
    }

    /// The same, as a view shows them.
    pub fn squads<'w>(&self, view: View<'w>) -> impl Iterator<Item = SquadView<'w>> {
        self.squads.iter().filter_map(move |&id| view.squad(id))
    }

    /// Whether a squad is selected.
    pub fn has(&self, squad: SquadId) -> bool {
        self.squads.binary_search(&squad).is_ok()
    }

    /// Selects squads, instead of the others or as well as them.
    pub fn select(&mut self, squads: impl IntoIterator<Item = SquadId>, add: bool) {
        if !add {
            self.squads.clear();
        }
        self.squads.extend(squads);
        self.squads.sort_unstable();
        self.squads.dedup();
        self.squads.truncate(ORDER_SQUAD_LIMIT);
    }

    /// A click on a squad selects it alone; with Shift, it joins or leaves the selection.
    pub fn click(&mut self, squad: SquadId, shift: bool) {
        if shift && self.has(squad) {
            self.squads.retain(|&other| other != squad);
        } else {
            self.select([squad], shift);
        }
    }

    /// Makes a group of the selection.
    pub fn keep_group(&mut self, group: u8) {
        self.groups[usize::from(group)].clone_from(&self.squads);
    }

    /// Selects a group, unless it is empty.
    pub fn recall_group(&mut self, group: u8, add: bool) {
        let squads = self.groups[usize::from(group)].clone();
        if !squads.is_empty() {
            self.select(squads, add);
        }
    }

    /// The first group that a squad is in.
    pub fn group_of(&self, squad: SquadId) -> Option<u8> {
        self.groups.iter().position(|group| group.contains(&squad)).map(|group| group as u8)
    }

    /// Forgets the squads that have died or been dismissed.
    pub fn prune(&mut self, view: View) {
        for squads in self.groups.iter_mut().chain([&mut self.squads]) {
            squads.retain(|&id| view.squad(id).is_some_and(|squad| squad.alive() > 0));
        }
    }
}
