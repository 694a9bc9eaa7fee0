//! The calls that ask about bases, and buildings as the maps that a bot is given.

use super::api::Estate;
use super::facts::{self, at, word};
use super::turn::{Outcome, Turn};
use crate::ai::deposits::assay;
use crate::map::Ground;
use crate::math::fx;
use crate::rules::Technology;
use crate::script::measures::{metres, place, refused};
use crate::script::{Plain, Value, Values};
use crate::sim::{BuildingView, Economy, Job, Product, Refusal, View, Work};

/// How far deposits are looked for, in metres, and what counting the ore of one costs.
const PROSPECT: i32 = 600;
const ASSAY: u32 = 1000;

/// The cells that are kept open round a site, unless the bot says.
const LANE: u8 = 6;

/// What searching for a site costs for each metre squared, and how far the search goes.
const SEARCH: u32 = 8;
const SEARCHED: u32 = 90;

/// A squad's map, with all that shows of a building.
pub fn building(view: &View, building: BuildingView) -> Plain {
    let Some(Plain::Map(mut map)) = view.squad(building.id()).map(|it| facts::squad(view, it))
    else {
        return Plain::Unit;
    };
    let embryos = building.embryos().iter().map(|&kind| view.rules().buildings.name(kind));
    let more = [
        ("purpose", building.kind().purpose.name().into()),
        ("form", word(building.form())),
        ("working", building.operates().into()),
        ("mass", building.mass().into()),
        ("full_mass", building.full_mass().into()),
        ("level", building.level().into()),
        ("worms", building.worms().into()),
        ("ore", building.ore().into()),
        ("scrap", building.scrap().into()),
        ("embryos", embryos.collect()),
        ("jobs", building.jobs().map(|it| job(view, it)).collect()),
        ("stall", building.stall().map(word).into()),
        ("repeats", building.repeats().into()),
        ("rally", building.rally().map(|it| at(it, [])).into()),
    ];
    map.extend(more.map(|(name, value)| (name.into(), value)));
    Plain::Map(map)
}

fn job(view: &View, job: &Job) -> Plain {
    let rules = view.rules();
    let what = match &job.work {
        Work::Embryo { kind, .. } => rules.buildings.name(*kind).into(),
        Work::Robot(design) => design.name.as_str().into(),
        Work::Recruit(companies) => companies.first().map(|it| rules.soldiers.name(it.kind)).into(),
        Work::Refill(squad) => facts::id(*squad),
        Work::Research(technology) => technology.name().into(),
        Work::Worm | Work::Repair | Work::Upgrade => Plain::Unit,
    };
    Plain::map([
        ("number", job.number.into()),
        ("job", word(&job.work)),
        ("what", what),
        ("price", job.quote.price.into()),
        ("progress", job.progress().into()),
        ("paused", job.paused.into()),
    ])
}

/// The job that made something, and what it made.
pub fn product(view: &View, product: Product) -> [Plain; 2] {
    let what = match product {
        Product::Embryo(kind) => view.rules().buildings.name(kind).into(),
        Product::Robot(id) | Product::Squad(id) | Product::Refill(id) => {
            view.squad(id).map(|it| facts::squad(view, it)).into()
        }
        Product::Research(technology) => technology.name().into(),
        Product::Worm | Product::Repair | Product::Upgrade => Plain::Unit,
    };
    [if matches!(product, Product::Squad(_)) { "recruit".into() } else { word(product) }, what]
}

impl<'a> Turn<'a> {
    fn economy(&self) -> Outcome<&'a Economy> {
        self.view.economy().ok_or_else(|| refused(Refusal::NoBases))
    }

    pub fn take_stock(&self, call: Estate, given: &[Value], values: &mut Values) -> Outcome<Plain> {
        let (view, kinds) = (&self.view, &self.view.rules().buildings);
        Ok(match call {
            Estate::Economy => {
                let (economy, terms) = (self.economy()?, view.terms().unwrap_or_default());
                let [robots, soldiers] = view.head_count();
                Plain::map([
                    ("resource", economy.resource.into()),
                    ("income", economy.income.into()),
                    ("outlay", economy.outlay.into()),
                    ("earned", economy.ledger.earned.into()),
                    ("spent", economy.ledger.spent.into()),
                    ("supply", economy.supply.into()),
                    ("demand", economy.demand.into()),
                    ("robots", robots.into()),
                    ("soldiers", soldiers.into()),
                    ("robot_cap", terms.robots.into()),
                    ("soldier_cap", terms.soldiers.into()),
                ])
            }
            Estate::Technologies => {
                let levels = self.economy()?.levels;
                let all = Technology::ALL.into_iter().filter(|it| it.is_in(view.rules()));
                Plain::map(all.map(|it| (it.name(), levels.of(it).into())))
            }
            Estate::Kinds => {
                let all = kinds.iter().map(|(id, kind)| {
                    Plain::map([
                        ("name", kinds.name(id).into()),
                        ("purpose", kind.purpose.name().into()),
                        ("price", kind.price.into()),
                        ("mass", kind.mass.into()),
                        ("width", kind.width.into()),
                        ("height", kind.height.into()),
                        ("draw", kind.draw.into()),
                        ("output", kind.output.into()),
                    ])
                });
                all.collect()
            }
            Estate::Buildings => view.base().map(|it| building(view, it)).collect(),
            Estate::BuildingsOf => {
                let kind = self.building_kind(given[0], values)?;
                view.base().filter(|it| it.kind_id() == kind).map(|it| building(view, it)).collect()
            }
            Estate::Building => {
                let found = self.unit(given[0], values)?.and_then(|it| it.building());
                found.map(|it| building(view, it)).into()
            }
            Estate::Landmarks => {
                let all = view.landmarks().map(|it| {
                    let more = [
                        ("id", facts::id(it.id)),
                        ("seat", it.id.seat.0.into()),
                        ("name", kinds.name(it.kind).into()),
                        ("purpose", kinds[it.kind].purpose.name().into()),
                        ("health", it.health.into()),
                        ("level", it.level.into()),
                    ];
                    at(it.plot.centre(), more)
                });
                all.collect()
            }
            Estate::Sites => {
                let named = |it: crate::sim::Site| {
                    [
                        ("name", kinds.name(it.kind).into()),
                        ("seat", it.by.seat.0.into()),
                        ("by", facts::id(it.by)),
                    ]
                };
                view.sites().map(|it| at(it.plot.centre(), named(it))).collect()
            }
            Estate::Walls => {
                let planned = self.economy()?.walls.iter();
                planned.map(|(cell, piece)| at(cell.centre(), [("piece", word(piece))])).collect()
            }
            Estate::Deposits => {
                let reach = metres(given[1])?.clamp(fx(0), fx(PROSPECT));
                let found = view.map().deposits_near(place(given[0], values)?, reach);
                values.charge(reach.to_num::<u32>().pow(2) / 50 + ASSAY * found.len() as u32);
                let mut ground = Ground::new(view.map(), self.side().team);
                let left = found.into_iter().filter_map(|middle| assay(&mut ground, middle));
                left.map(|it| at(it.face.centre(), [("ore", it.ore.into())])).collect()
            }
            Estate::FindSite | Estate::FindSiteWithLane => {
                let (kind, near) =
                    (self.building_kind(given[0], values)?, self.on_map(given[1], values)?);
                let lane =
                    given.get(2).map_or(Ok(LANE), |it| it.int().map(|it| it.clamp(0, 20) as u8))?;
                let found = view.find_site(kind, near, lane).map(|plot| plot.centre());
                let far = found.map_or(SEARCHED, |it| it.distance(near).to_num());
                values.charge(SEARCH * far * far);
                found.map(|it| at(it, [])).into()
            }
            Estate::CheckSite => {
                let kind = self.building_kind(given[0], values)?;
                let checked = view.check_site(kind, self.corner(kind, given[1], values)?);
                checked.err().map(|why| why.to_string()).into()
            }
        })
    }
}
