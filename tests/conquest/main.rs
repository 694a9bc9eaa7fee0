//! Conquest: bases, their economy and their chores.

mod chores;
mod computer;
mod conservation;
mod figures;
mod queues;
mod robustness;
mod sites;
mod storm;
mod war;

use redlamp::codec::Shared;
use redlamp::driver::SyncTest;
use redlamp::map::{Cell, CellPos, Map, PLAIN_ORE, Sector, Start};
use redlamp::math::{Angle, Fine, Vec2, fx};
use redlamp::rules::{BuildingId, CellKindId, Design, People, Rulebook, Team};
use redlamp::sim::{
    BuildingView, Command, Company, Economy, Event, Order, Product, Refusal, RobotView, Seat, Side,
    SquadId, SquadView, Terms, View, Work, WorkOrder, World,
};

const US: Seat = Seat(0);
const THEM: Seat = Seat(1);

/// A plain of 400 m with a command centre for each seat, played beside a twin that is rolled back.
struct Yard {
    world: World,
    test: Option<SyncTest>,
    centres: Vec<SquadId>,
    events: Vec<Event>,
}

fn rules(base: &str, overrides: &str) -> Shared<Rulebook> {
    Rulebook::parse("overrides", &format!("version = 1\nbase = '{base}'\n{overrides}")).unwrap()
}

fn classic() -> Yard {
    Yard::new(Rulebook::classic(), Terms::default(), 2)
}

fn standard() -> Yard {
    Yard::new(Rulebook::standard(), Terms::default(), 2)
}

fn design(parts: &str) -> Work {
    Work::Robot(
        Design::parse("a design", &format!("version = 1\nname = 'It'\n{parts}")).unwrap().into(),
    )
}

fn stock(name: &str) -> Work {
    Work::Robot(Design::named(name).unwrap().clone().into())
}

#[track_caller]
fn about(measured: Fine, expected: f64) {
    assert!((measured.to_num::<f64>() - expected).abs() < 0.001, "{measured} is not {expected}");
}

impl Yard {
    /// It has a deposit at 100,60 and another at 60,130.
    fn new(rules: Shared<Rulebook>, terms: Terms, seats: usize) -> Self {
        let map = Map::drawn(400, 400, rules.cells.clone(), |at| {
            let rich = [(100, 60), (60, 130)]
                .iter()
                .any(|&(x, y)| at.centre().within(Vec2::metres(x, y), fx(5)));
            Cell { ore: if rich { 200 } else { PLAIN_ORE }, ..Cell::of(CellKindId::GRASS) }
        });
        let starts = [(60, 60), (340, 340), (340, 60)]
            .map(|(x, y)| Start { at: CellPos::new(x, y), facing: Angle(0) });
        let sector = Sector {
            name: "Yard".into(),
            region: Default::default(),
            map,
            starts: starts.into(),
            castle: None,
        };
        let side = |n: usize| Side::new(Team(n as u8), People::default(), starts[n], fx(100), 0);
        let mut world = World::new(&sector, rules, (0..seats).map(side).collect(), 1, u32::MAX);
        world.begin_conquest(terms);
        let mut yard = Self { world, test: None, centres: Vec::new(), events: Vec::new() };
        for (start, seat) in starts[..seats].iter().zip(0..) {
            let centre = yard.erect(Seat(seat), "command_centre", start.at.x - 8, start.at.y - 8);
            yard.centres.push(centre);
        }
        yard
    }

    /// The world, for changing from outside play.
    fn author(&mut self) -> &mut World {
        self.test = None;
        &mut self.world
    }

    fn view(&self) -> View<'_> {
        self.world.view(US)
    }

    fn kind(&self, name: &str) -> BuildingId {
        self.view().rules().buildings.named(name).unwrap()
    }

    fn erect(&mut self, seat: Seat, name: &str, x: i32, y: i32) -> SquadId {
        let kind = self.kind(name);
        self.author().erect(seat, kind, CellPos::new(x, y)).unwrap()
    }

    /// One of our own, beside a power plant.
    fn powered(&mut self, name: &str) -> SquadId {
        self.erect(US, "power_plant", 20, 20);
        self.erect(US, name, 76, 80)
    }

    /// Has a building make something for nothing, and gives the new squad, or else the building.
    fn gift(&mut self, building: SquadId, work: Work) -> SquadId {
        match self.author().turn_out(building, &work).unwrap() {
            Product::Robot(id) | Product::Squad(id) => id,
            _ => building,
        }
    }

    fn recruits(&self, name: &str) -> Work {
        let rules = self.view().rules();
        Work::Recruit(vec![Company::usual(rules.soldiers.named(name).unwrap(), rules)])
    }

    /// Burns so many tonnes off a building.
    fn burn(&mut self, id: SquadId, tonnes: f64) {
        let energy = Fine::from_num(tonnes) / self.view().rules().hits.tonnes_per_mj;
        let events = self.author().strike_building(id, energy);
        self.events.extend(events);
    }

    /// Gives an order, with no time passing.
    fn order(&mut self, seat: Seat, order: Order) -> Result<(), Refusal> {
        let orders = [(seat, order)];
        self.test.as_mut().map(|test| test.twin().apply(&orders));
        match self.world.apply(&orders)[..] {
            [Event::Refused { why, .. }] => Err(why),
            _ => Ok(()),
        }
    }

    fn command(&mut self, id: SquadId, command: Command) -> Result<(), Refusal> {
        self.order(id.seat, Order::Command { squads: vec![id], command, queue: false })
    }

    fn tell(&mut self, building: SquadId, order: WorkOrder) -> Result<(), Refusal> {
        self.order(building.seat, Order::Work { building, order })
    }

    /// Queues some work, and gives the job's number.
    #[track_caller]
    fn start(&mut self, building: SquadId, work: Work) -> u32 {
        self.tell(building, WorkOrder::Start(work)).unwrap();
        self.building(building).jobs().map(|job| job.number).max().unwrap()
    }

    /// Takes away the chore programs, so that robots do only what they are told.
    fn without_chores(mut self) -> Self {
        for chore in redlamp::sim::Chore::ALL {
            self.order(US, Order::Chore { chore, source: None }).unwrap();
        }
        self
    }

    fn play(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let test = self.test.get_or_insert_with(|| SyncTest::new(&self.world));
            self.events.extend(test.step(&mut self.world, &[]).unwrap());
        }
        self.world.validate().unwrap();
    }

    /// Plays until something holds, and gives the ticks that it took.
    #[track_caller]
    fn until(&mut self, limit: u32, holds: impl Fn(&Self) -> bool) -> u32 {
        let ticks = (0..limit)
            .take_while(|_| {
                !holds(self) && {
                    self.play(1);
                    true
                }
            })
            .count() as u32;
        assert!(holds(self), "not within {limit} ticks");
        ticks
    }

    /// Plays until a building's queue is empty, and gives the ticks that it took.
    #[track_caller]
    fn finish(&mut self, building: SquadId) -> u32 {
        self.until(20_000, |yard| yard.building(building).jobs().next().is_none())
    }

    fn squad(&self, id: SquadId) -> SquadView<'_> {
        self.world.view_all().squad(id).unwrap()
    }

    fn robot(&self, id: SquadId) -> RobotView {
        self.squad(id).robots().next().unwrap()
    }

    fn building(&self, id: SquadId) -> BuildingView<'_> {
        self.squad(id).building().unwrap()
    }

    fn economy(&self) -> &Economy {
        self.view().economy().unwrap()
    }

    /// Our newest squad.
    fn newest(&self) -> SquadId {
        self.view().own().last().unwrap().id()
    }
}
