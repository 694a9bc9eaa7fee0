//! Spending. Things are asked for in order of need, and the first that cannot be paid for is saved
//! up for: nothing after it is bought.

use super::estate::Estate;
use crate::ai::order;
use crate::map::CellPos;
use crate::math::{Angle, Fine, Vec2, fx};
use crate::rules::{BuildingId, Purpose};
use crate::sim::{BuildingView, Command, Order, Plot, SquadId, Work, WorkOrder};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The lanes round a building, in cells: the widest that the ground allows.
const LANES: [u8; 3] = [8, 5, 2];

/// Tries for one place, and the ticks after the last before it starts afresh.
const TRIES: u8 = 6;
const RETRY: u32 = 900;

/// Finds sites. A search that fails is a long one, so a batch makes one at most: each try takes
/// narrower lanes than the last, and then looks further afield.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Surveyor {
    /// How many tries have failed, and until when that counts, by the place that was asked for.
    failures: BTreeMap<CellPos, (u8, u32)>,
    /// The corners of the sites that it has lately taken, likewise.
    taken: BTreeMap<CellPos, u32>,
}

impl Surveyor {
    fn tries(&mut self, now: u32, near: Vec2) -> u8 {
        self.failures.retain(|_, it| it.1 > now);
        self.taken.retain(|_, until| *until > now);
        self.failures.get(&CellPos::of(near)).map_or(0, |it| it.0)
    }

    /// Whether there is no use in looking near a place for now.
    fn shuns(&mut self, estate: &Estate, near: Vec2) -> bool {
        self.tries(estate.view.tick(), near) >= TRIES || estate.is_unsafe(near, 70)
    }

    fn find(&mut self, estate: &Estate, kind: BuildingId, near: Vec2) -> Option<Plot> {
        let (view, now) = (&estate.view, estate.view.tick());
        let tries = self.tries(now, near);
        // A refinery is worth more beside its ore than with room round it.
        let skip = u8::from(view.rules().buildings[kind].purpose == Purpose::Refinery);
        let lane = LANES[usize::from(tries + skip).min(LANES.len() - 1)];
        let afield = fx(12 * i32::from(tries.saturating_sub(2)));
        let middle = near + Angle::degrees(120 * i32::from(tries)).unit() * afield;
        // One that is still free after it was taken has something on it that cannot be seen.
        let site =
            view.find_site(kind, middle, lane).filter(|it| !self.taken.contains_key(&it.corner));
        match site {
            Some(plot) => drop(self.taken.insert(plot.corner, now + RETRY)),
            None => drop(self.failures.insert(CellPos::of(near), (tries + 1, now + RETRY))),
        }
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
    /// Whether it has looked for a site.
    surveyed: bool,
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
        Self { estate, surveyor, orders, left, engaged: Vec::new(), surveyed: false }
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

    /// Gives some orders that cost so much in all.
    pub fn buy(&mut self, price: Fine, orders: impl Iterator<Item = Order>) {
        if self.pay(price) {
            self.orders.extend(orders);
        }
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
        if able
            && !self.surveyor.shuns(self.estate, near)
            && self.pay(price)
            && let Some(corner) = self.site(kind, near)
            && view.check_site(kind, corner).is_ok()
        {
            self.orders.push(Order::Found { kind, corner });
        }
    }

    /// Sends a building or an embryo to stand near a place.
    pub fn resettle(&mut self, building: BuildingView, near: Vec2) {
        let view = &self.estate.view;
        if !self.surveyor.shuns(self.estate, near)
            && let Some(corner) = self.site(building.kind_id(), near)
            && view.check_move(building.id(), corner).is_ok()
        {
            order(view.squad(building.id()), Command::Unfold(corner), self.orders);
        }
    }

    /// The corner of a site, if this batch has not looked for one yet.
    fn site(&mut self, kind: BuildingId, near: Vec2) -> Option<CellPos> {
        let first = !std::mem::replace(&mut self.surveyed, true);
        Some(first.then(|| self.surveyor.find(self.estate, kind, near))??.corner)
    }
}
