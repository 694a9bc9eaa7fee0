//! The one thing that every weapon delivers, and what it does to each kind of target.

use super::{Event, World};
use crate::map::{Cell, CellPos, Detail, Mark};
use crate::math::{Fine, Fx, fx};
use crate::rules::{CellKindId, Hits, SoldierKind};
use serde::{Deserialize, Serialize};

/// What a weapon delivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    /// What it is worth against armour.
    pub penetration: u16,
    /// In MJ.
    pub energy: Fine,
}

impl Hit {
    /// Past this many MJ a hit does a soldier no more harm.
    const MOST: Fx = fx(500);

    /// The hit that takes this much health from a soldier with no armour.
    pub(super) fn of(damage: Fx, penetration: u16, rules: &Hits) -> Self {
        Self { penetration, energy: (damage / rules.health_per_mj).into() }
    }

    /// What a soldier's blow or shot is worth against a robot or a wreck.
    pub(super) fn on_machines(self, rules: &Hits) -> Self {
        Self { energy: self.energy * Fine::from(rules.blows_on_machines), ..self }
    }

    /// The health that it takes from a soldier, after armour has absorbed its share.
    pub(super) fn wound(self, victim: &SoldierKind, rules: &Hits) -> Fx {
        let armour = (victim.armour - fx(self.penetration.into())).max(Fx::ZERO);
        (Fx::saturating_from_num(self.energy).min(Self::MOST) * rules.health_per_mj - armour)
            .max(Fx::ZERO)
    }
}

impl World {
    /// Lands a hit on a cell, or the wreck on it. With no hit points left, the cell becomes empty ground.
    pub(super) fn strike_cell(&mut self, at: CellPos, hit: Hit, events: &mut Vec<Event>) {
        if self.wreck_on(at).is_some() {
            self.wear_wreck(at, hit.energy.saturating_mul(self.rules.hits.tonnes_per_mj));
            return;
        }
        self.change_cell(at, |cell, rules| {
            let kind = &rules.cells[cell.kind];
            if !kind.is_harmed_by(hit.penetration) {
                return;
            }
            let points = hit
                .energy
                .saturating_mul(rules.hits.cell_points_per_mj.into())
                .saturating_round()
                .saturating_to_num();
            cell.detail.damage = cell.detail.damage.saturating_add(points);
            if cell.detail.damage >= kind.hit_points {
                let detail = Detail { mark: Some(Mark::Rubble), ..Detail::default() };
                *cell = Cell { kind: CellKindId::EARTH, ore: cell.ore, detail };
                events.push(Event::CellBroken(at));
            }
        });
    }
}
