//! What the minimap marks: deposits, buildings seen or remembered, and squads.

use super::selection::Selection;
use crate::client::art::seat_colour;
use crate::client::chart::roughly;
use crate::client::theme::{GOLD, INK, TEXT};
use crate::map::{CellPos, is_rich};
use crate::math::{Fx, Vec2};
use crate::rules::Purpose;
use crate::sim::{Plot, SquadId, View};
use egui::{Color32, Painter, Pos2, Rect, Shape, StrokeKind, vec2};

const ORE: Color32 = Color32::from_rgb(255, 186, 48);
/// A deposit is searched for what is left of it this many cells out from its middle.
const SPREAD: i32 = 6;

/// The deposits in a part of the map. Only a conquest has a use for them.
pub struct Deposits {
    /// Each one's middle, and a cell of it that was rich when last looked at, if any was.
    all: Vec<(CellPos, Option<CellPos>)>,
    /// The one to look at next.
    next: usize,
}

impl Deposits {
    /// Those of an area given in metres.
    pub fn within(view: View, area: Rect) -> Self {
        let middle = Vec2::metres(area.center().x as i32, area.center().y as i32);
        let reach = Fx::saturating_from_num(area.size().length() / 2.0);
        let found = view.terms().into_iter().flat_map(|_| view.map().deposits_near(middle, reach));
        let shown = found.filter(|cell| area.contains(roughly(cell.centre())));
        Self { all: shown.map(|cell| (cell, Some(cell))).collect(), next: 0 }
    }

    /// Sees whether one more of them has been dug out, or has grown back.
    pub fn revisit(&mut self, view: View) {
        self.next = (self.next + 1) % self.all.len().max(1);
        let Some((middle, rich)) = self.all.get_mut(self.next) else { return };
        let mut cells = rich.iter().copied().chain(middle.square(SPREAD));
        *rich = cells.find(|&cell| view.map().sample(cell).is_some_and(|(_, ore)| is_rich(ore)));
    }

    /// The middles of those that have ore left.
    fn left(&self) -> impl Iterator<Item = Vec2> {
        self.all.iter().filter(|(_, rich)| rich.is_some()).map(|(middle, _)| middle.centre())
    }
}

/// Marks things on a minimap.
pub struct Blips<'a> {
    /// What to draw with.
    pub painter: &'a Painter,
    /// Where a point of the map is shown.
    pub place: &'a dyn Fn(Vec2) -> Pos2,
    /// Points a metre.
    pub scale: f32,
    /// What is rimmed with gold.
    pub selection: &'a Selection,
}

impl Blips<'_> {
    /// Draws them all, from the lowest up.
    pub fn draw(&self, view: View, deposits: &Deposits) {
        let radius = (self.scale * 10.0).clamp(1.8, 3.2);
        for at in deposits.left().map(self.place) {
            let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
            let diamond = corners.map(|corner| at + corner * radius).into();
            self.painter.add(Shape::convex_polygon(diamond, ORE, (0.6, INK)));
        }
        for landmark in view.landmarks().filter(|landmark| view.squad(landmark.id).is_none()) {
            let purpose = view.rules().buildings[landmark.kind].purpose;
            self.building(landmark.id, purpose, landmark.plot, 0.3);
        }
        for building in view.buildings() {
            if let Some(plot) = building.plot() {
                self.building(building.id(), building.kind().purpose, plot, 0.0);
            }
        }
        for squad in
            view.squads().filter(|squad| squad.building().is_none_or(|b| b.plot().is_none()))
        {
            // Robots are round, and larger. A conquest has many, each on its own.
            let hull = if view.terms().is_some() { 3.5 } else { 5.0 };
            let (side, corner) = if squad.model().is_some() { (hull, 3) } else { (3.5, 0) };
            let dot = Rect::from_center_size((self.place)(squad.centre()), egui::Vec2::splat(side));
            let (colour, rim) = (seat_colour(squad.id().seat), self.rim(squad.id()));
            self.painter.rect(dot, corner, colour, (0.8, rim), StrokeKind::Outside);
        }
    }

    fn rim(&self, id: SquadId) -> Color32 {
        if self.selection.has(id) { GOLD } else { INK }
    }

    /// A block no smaller than its plot, darkened by a share. A command centre has a light in it.
    fn building(&self, id: SquadId, purpose: Purpose, plot: Plot, darkened: f32) {
        let (at, commands) = ((self.place)(plot.centre()), purpose == Purpose::Command);
        let least = egui::Vec2::splat(if commands { 7.0 } else { 4.5 });
        let size = (egui::Vec2::from(plot.size.map(f32::from)) * self.scale).max(least);
        let colour = seat_colour(id.seat).lerp_to_gamma(INK, darkened);
        let block = Rect::from_center_size(at, size);
        self.painter.rect(block, 0, colour, (1.0, self.rim(id)), StrokeKind::Outside);
        if commands {
            self.painter.circle(at, 1.7, TEXT, (0.6, INK));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::chart::whole;
    use crate::map::{PLAIN_ORE, Sector};
    use crate::rules::Rulebook;
    use crate::setup::{Mode, Plan, Player};
    use crate::sim::Terms;

    #[test]
    fn a_deposit_is_marked_in_a_conquest_until_it_is_dug_out() {
        let rules = Rulebook::standard();
        let sector = Sector::generate(1, 512, 2, &rules).unwrap();
        let (area, mut plan) =
            (whole(&sector.map), Plan::new(sector, rules, vec![Player::Human; 2]));
        assert_eq!(Deposits::within(plan.build().unwrap().view_all(), area).left().count(), 0);

        plan.mode = Mode::Conquest(Terms::default());
        let mut deposits = Deposits::within(plan.build().unwrap().view_all(), area);
        let before: Vec<_> = deposits.left().collect();
        assert!(before.len() >= 8);
        let dug = Plot { corner: CellPos::of(before[0]), size: [1; 2] }.grown(8);
        dug.cells().for_each(|at| plan.sector.map.change(at, |cell| cell.ore = PLAIN_ORE));
        let world = plan.build().unwrap();
        before.iter().for_each(|_| deposits.revisit(world.view_all()));
        assert!(deposits.left().eq(before[1..].iter().copied()));
    }
}
