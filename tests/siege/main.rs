//! Castles, and sieges of them. Every small siege runs under forced rollback.

mod captain;
mod castles;
mod computer;
mod terms;
mod values;
mod walls;
mod zones;

use redlamp::ai::Level;
use redlamp::codec::Shared;
use redlamp::driver::{SyncTest, Table};
use redlamp::map::{CellPos, Sector, ZoneId, Zones};
use redlamp::math::{Angle, Vec2};
use redlamp::rules::Rulebook;
use redlamp::setup::{Mode, Plan, Player};
use redlamp::sim::{
    Command, Company, Event, Order, Post, Refusal, Seat, SquadId, SquadView, World,
};

const ATTACKER: Seat = Seat(0);
const DEFENDER: Seat = Seat(1);
const NORMAL: Player = Player::Computer(Level::Normal);
const IDLE: Player = Player::Human;

/// Places in the zones of [`fort`].
const KEEP: (i32, i32) = (150, 100);
const NORTH: (i32, i32) = (125, 75);
const SOUTH: (i32, i32) = (125, 125);
const FIELD: (i32, i32) = (20, 100);

/// Gaps in the west wall of each ward.
const NORTH_BREACH: &str = "set 108,74 to 109,83 kind earth\n";
const SOUTH_BREACH: &str = "set 108,117 to 109,126 kind earth\n";

/// The lines for a wall 2 m thick, so many metres from the middle of the keep.
fn ring(half: i32) -> String {
    let (x, y) = KEEP;
    let square = |half: i32, kind| {
        format!("set {},{} to {},{} kind {kind}\n", x - half, y - half, x + half, y + half)
    };
    square(half, "stone_wall") + square(half - 2, "grass").as_str()
}

/// A keep with a gate to the east, in a ring that two cross walls with gates part into wards.
fn fort() -> String {
    let cross = "set 110,99 to 190,101 kind stone_wall\n";
    let gates = "set 120,99 to 127,101 kind gate\nset 161,90 to 162,97 kind gate\n";
    ring(42) + cross + ring(12).as_str() + gates
}

/// `standard`, with some lines of overrides.
fn rules(overrides: &str) -> Shared<Rulebook> {
    Rulebook::parse("overrides", &format!("version = 1\n{overrides}")).unwrap()
}

/// The text of a map of grass with some more lines, and a start in the west.
fn plain(more: &str) -> String {
    let rows = (".".repeat(260) + "\n").repeat(200);
    format!(
        "redlamp sector 1\nsize 260 x 200\nstart 20,100 facing east\ncells\n{rows}{more}\nend\n"
    )
}

/// Such a map with a keep.
fn sector(walls: &str, rules: &Rulebook) -> Sector {
    Sector::parse("fort", &plain(&format!("keep 150,100\n{walls}")), rules).unwrap()
}

fn plan(sector: Sector, rules: Shared<Rulebook>, players: &[Player]) -> Plan {
    Plan::new(sector, rules, players.to_vec()).in_mode(Mode::Siege)
}

/// A siege of a generated castle.
fn generated(spec: &str, players: &[Player]) -> Plan {
    let sector = Sector::open_with(spec, true, None, players.len() as u8, &Rulebook::standard());
    plan(sector.unwrap(), Rulebook::standard(), players)
}

fn at((x, y): (i32, i32)) -> Vec2 {
    CellPos::new(x, y).centre()
}

/// A squad to enlist: whose, of what, how many and where. Attackers face east, and defenders west.
type Troop = (Seat, &'static str, u16, (i32, i32));

/// A small siege being played, beside a twin that is rolled back on every tick.
struct Siege {
    table: Table,
    test: SyncTest,
    ids: Vec<SquadId>,
    events: Vec<Event>,
}

impl Siege {
    fn new(walls: &str, overrides: &str, players: [Player; 2], troops: &[Troop]) -> Self {
        let rules = rules(overrides);
        let mut world = plan(sector(walls, &rules), rules.clone(), &players).build().unwrap();
        for seat in [ATTACKER, DEFENDER] {
            let squads = world.view(seat).own().map(|it| it.id()).collect();
            world.apply(&[(seat, Order::Dismiss { squads })]);
        }
        let enlist = |&(seat, kind, count, place): &Troop| {
            let company = Company { kind: rules.soldiers.named(kind).unwrap(), count };
            let facing = if seat == ATTACKER { Angle(0) } else { Angle::HALF };
            world.enlist(seat, &[company], Post { at: at(place), facing, files: 0 }).unwrap()
        };
        let ids = troops.iter().map(enlist).collect();
        world.apply(&[(ATTACKER, Order::Ready), (DEFENDER, Order::Ready)]);
        let test = SyncTest::new(&world);
        Self { table: Table::round(world, &players), test, ids, events: Vec::new() }
    }

    /// Changes the map to that of some other lines, as a siege would have.
    fn breach(&mut self, walls: &str) {
        let map = sector(walls, self.world().view_all().rules()).map;
        for at in map.places().flat_map(|place| place.cells()) {
            let (old, new) = (self.world().view_all().map().cell(at), map.cell(at));
            if let Some((old, new)) = old.zip(new).filter(|(old, new)| {
                (old.kind, old.detail.damage) != (new.kind, new.detail.damage)
                    && old.detail.owner.is_none()
            }) {
                self.table.world.set_cell(at, redlamp::map::Cell { ore: old.ore, ..new });
            }
        }
        // Everyone looks about before the computer first thinks.
        (0..10).for_each(|_| drop(self.table.world.step(&[])));
        self.test = SyncTest::new(self.world());
    }

    fn world(&self) -> &World {
        &self.table.world
    }

    fn zones(&self) -> &Zones {
        self.world().view_all().zones().unwrap()
    }

    fn squad(&self, n: usize) -> SquadView<'_> {
        self.world().view_all().squad(self.ids[n]).unwrap()
    }

    /// Plays one tick with some more orders, and gives the refusal of any.
    fn step(&mut self, more: &[(Seat, Order)]) -> Option<Refusal> {
        let orders = [self.table.orders(), more.to_vec()].concat();
        let events = self.test.step(&mut self.table.world, &orders).unwrap();
        self.events.extend(&events);
        refusal(&events)
    }

    fn command(&mut self, n: usize, command: Command) -> Option<Refusal> {
        let order = Order::Command { squads: vec![self.ids[n]], command, queue: false };
        self.step(&[(self.ids[n].seat, order)])
    }

    /// Plays until something is so, for at most some ticks. Says whether it came to be.
    fn until(&mut self, ticks: u32, mut holds: impl FnMut(&Self) -> bool) -> bool {
        (0..ticks).any(|_| {
            self.step(&[]);
            holds(self)
        })
    }

    fn play(mut self, ticks: u32) -> Self {
        self.until(ticks, |it| it.world().outcome().is_some());
        self
    }

    /// The zone that a squad is in.
    fn zone_of(&self, n: usize) -> ZoneId {
        self.zones().at(self.squad(n).centre())
    }

    fn is_in(&self, n: usize, place: (i32, i32)) -> bool {
        self.squad(n).alive() > 0 && self.zone_of(n) == self.zones().at(at(place))
    }

    /// How many of a seat's squads are in the zone of a place.
    fn count(&self, seat: Seat, place: (i32, i32)) -> usize {
        (0..self.ids.len()).filter(|&n| self.ids[n].seat == seat && self.is_in(n, place)).count()
    }

    /// The cells that have been broken, in order.
    fn broken(&self) -> impl Iterator<Item = CellPos> {
        self.events.iter().filter_map(|event| {
            if let Event::CellBroken(cell) = event { Some(*cell) } else { None }
        })
    }
}

fn refusal(events: &[Event]) -> Option<Refusal> {
    events
        .iter()
        .find_map(|event| if let Event::Refused { why, .. } = event { Some(*why) } else { None })
}
