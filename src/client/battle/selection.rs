//! Which squads are selected, and the control groups.

use crate::client::keys::{GROUPS, Scope};
use crate::sim::{BuildingView, Chore, ORDER_SQUAD_LIMIT, SquadId, SquadView, View};

/// What a squad is to a selection. Of those in a box, only the sort that comes first is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    /// Anything in a battle, and what fights in a conquest.
    Army,
    /// A miner or a hauler.
    Worker,
    /// An embryo or a packed building.
    Crawler,
    /// A building on its plot.
    Rooted,
}

impl Sort {
    /// That of a squad.
    pub fn of(squad: SquadView, view: View) -> Self {
        match (squad.building(), squad.chore()) {
            (Some(building), _) if building.plot().is_some() => Self::Rooted,
            (Some(_), _) => Self::Crawler,
            (_, Some(Chore::Miner | Chore::Hauler)) if view.terms().is_some() => Self::Worker,
            _ => Self::Army,
        }
    }
}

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

    /// The selected buildings and embryos, unless something else is selected too.
    pub fn buildings<'w>(&self, view: View<'w>) -> Vec<BuildingView<'w>> {
        self.squads(view).map(|squad| squad.building()).collect::<Option<_>>().unwrap_or_default()
    }

    /// Which keys work.
    pub fn scope(&self, view: View) -> Scope {
        if self.buildings(view).is_empty() { Scope::Squads } else { Scope::Buildings }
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

    /// A click on squads selects them alone; with Shift, they join or leave the selection.
    pub fn click(&mut self, squads: &[SquadId], shift: bool) {
        if shift && squads.iter().all(|&squad| self.has(squad)) {
            self.squads.retain(|other| !squads.contains(other));
        } else {
            self.select(squads.iter().copied(), shift);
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
