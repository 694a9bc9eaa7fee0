//! Spending. Things are asked for in order of need, and the first that cannot be paid for is saved
//! up for: nothing after it is bought.

use super::estate::Estate;
use crate::ai::order;
use crate::map::CellPos;
use crate::math::{Fine, Vec2};
use crate::rules::{BuildingId, Purpose};
use crate::sim::{BuildingView, Command, Order, Plot, SquadId, Work, WorkOrder};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The lanes round a building, in cells: the widest that the ground allows.
const LANES: [u8; 3] = [8, 5, 2];

/// Ticks before it looks again where it found no site, as a search that fails is a long one.
const RETRY: u32 = 900;

/// Finds sites, and remembers where there were none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Surveyor {
    /// Until when, by the place that was asked for.
    barren: BTreeMap<CellPos, u32>,
}

impl Surveyor {
    fn find(&mut self, estate: &Estate, kind: BuildingId, near: Vec2) -> Option<Plot> {
        let (view, key) = (&estate.view, CellPos::of(near));
        self.barren.retain(|_, until| *until > view.tick());
        if self.barren.contains_key(&key) || estate.is_unsafe(near, 70) {
            return None;
        }
        // A refinery is worth more beside its ore than with room round it.
        let skip = usize::from(view.rules().buildings[kind].purpose == Purpose::Refinery);
        let site = LANES[skip..].iter().find_map(|&lane| view.find_site(kind, near, lane));
        self.barren.extend(site.is_none().then_some((key, view.tick() + RETRY)));
        site
    }
}

/// What one batch has left to spend.
pub struct Purse<'a, 'w> {
    estate: &'a Estate<'w>,
    surveyor: &'a mut Surveyor,
    orders: &'a mut Vec<Order>,
    /// Below 0 once it is saving up.
    left: Fine,
    /// The buildings that this batch has given a job.
    engaged: Vec<SquadId>,
    /// Whether it has taken a site. The view would offer the same one again.
    sited: bool,
}

impl<'a, 'w> Purse<'a, 'w> {
    pub fn new(
        estate: &'a Estate<'w>,
        surveyor: &'a mut Surveyor,
        orders: &'a mut Vec<Order>,
    ) -> Self {
        let jobs = estate.base.iter().filter_map(BuildingView::job);
        let owed: Fine = jobs.filter(|job| job.purse.is_none()).map(|job| job.quote.price).sum();
        let left = estate.economy.resource - owed;
        Self { estate, surveyor, orders, left, engaged: Vec::new(), sited: false }
    }

    /// The tonnes that nothing has a claim on.
    pub fn left(&self) -> Fine {
        self.left
    }

    /// Pays a price, or begins to save up for it.
    fn pay(&mut self, price: Fine) -> bool {
        self.left = self.left.saturating_sub(price);
        self.left >= 0 || price == 0
    }

    /// What a building would charge for some work, if it can take any on in this batch.
    pub fn price(&self, building: BuildingView, work: &Work) -> Option<Fine> {
        let free = !self.engaged.contains(&building.id());
        Some(self.estate.view.quote(building.id(), work).ok().filter(|_| free)?.price)
    }

    /// Has a building start some work.
    pub fn start(&mut self, building: BuildingView, work: Work) {
        if self.price(building, &work).is_some_and(|price| self.pay(price)) {
            self.engaged.push(building.id());
            self.orders
                .push(Order::Work { building: building.id(), order: WorkOrder::Start(work) });
        }
    }

    /// The same for any building that is idle and can do it.
    pub fn make(&mut self, work: Work) {
        let mut idle = work.purpose().into_iter().flat_map(|purpose| self.estate.idle(purpose));
        if let Some(building) = idle.find(|it| !self.engaged.contains(&it.id())) {
            self.start(building, work);
        }
    }

    /// Whether a command centre carries the embryo of a building, which is then free.
    pub fn carries(&self, purpose: Purpose) -> bool {
        let kind = self.estate.view.rules().buildings.for_purpose(purpose);
        let mut centres = self.estate.all(Purpose::Command).filter(BuildingView::operates);
        kind.is_some_and(|kind| centres.any(|it| it.embryos().contains(&kind)))
    }

    /// Founds a building near a place. An embryo is made only when no other is being.
    pub fn found(&mut self, purpose: Purpose, near: Vec2) {
        let (view, carried) = (&self.estate.view, self.carries(purpose));
        let Some(kind) = view.rules().buildings.for_purpose(purpose) else { return };
        let price = Fine::from(view.rules().buildings[kind].price) * i64::from(!carried);
        let able = carried || self.estate.idle(Purpose::Command).next().is_some();
        if !able || !self.pay(price) || self.sited {
            return;
        }
        let site = self.surveyor.find(self.estate, kind, near).map(|plot| plot.corner);
        match site.filter(|&corner| view.check_site(kind, corner).is_ok()) {
            Some(corner) => {
                self.sited = true;
                self.orders.push(Order::Found { kind, corner });
            }
            None => self.left += price,
        }
    }

    /// Sends a building or an embryo to stand near a place.
    pub fn resettle(&mut self, building: BuildingView, near: Vec2) {
        let view = &self.estate.view;
        let site = (!self.sited).then(|| self.surveyor.find(self.estate, building.kind_id(), near));
        if let Some(plot) =
            site.flatten().filter(|it| view.check_move(building.id(), it.corner).is_ok())
        {
            self.sited = true;
            order(view.squad(building.id()), Command::Unfold(plot.corner), self.orders);
        }
    }
}
