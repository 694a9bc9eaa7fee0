//! One tick of one bot: the host that its machine calls, and how arguments name squads.

use super::api::{ALL, Call};
use super::runner::Desk;
use super::{Bot, facts};
use crate::math::Vec2;
use crate::script::measures::place;
use crate::script::{Event, Exception, Host, Reply, Task, Value, Values};
use crate::sim::{Line, Order, Phase, Seat, Side, SquadId, SquadView, View};

pub type Outcome<T = Reply> = Result<T, Exception>;

/// The most lines that are kept of one tick's printing.
const LINE_LIMIT: usize = 256;

/// What a call has blocked for.
#[derive(Clone, Copy)]
pub enum Wait {
    /// This tick.
    Until(u32),
    /// A squad of its own with this number or a later one.
    Hired(u32),
    /// The going of its squad with this number.
    Dismissed(u32),
    /// The end of the placement phase.
    Battle,
}

impl Wait {
    pub fn of(token: u64) -> Self {
        let kinds = [Self::Until, Self::Hired, Self::Dismissed];
        kinds.get((token >> 32) as usize).map_or(Self::Battle, |kind| kind(token as u32))
    }

    pub fn block(self) -> Outcome {
        let (kind, number) = match self {
            Self::Until(tick) => (0, tick),
            Self::Hired(number) => (1, number),
            Self::Dismissed(number) => (2, number),
            Self::Battle => (3, 0),
        };
        Ok(Reply::Block(kind << 32 | u64::from(number)))
    }
}

/// All that a bot has for one tick.
pub struct Turn<'a> {
    pub view: View<'a>,
    pub seat: Seat,
    pub bot: &'a Bot,
    pub desk: &'a mut Desk,
    /// Those that it has given on this tick.
    pub orders: Vec<Order>,
}

impl<'a> Turn<'a> {
    pub fn new(view: View<'a>, seat: Seat, bot: &'a Bot, desk: &'a mut Desk) -> Self {
        Self { view, seat, bot, desk, orders: Vec::new() }
    }

    pub fn side(&self) -> &'a Side {
        &self.view.sides()[usize::from(self.seat.0)]
    }

    /// Says that it is ready, once.
    pub fn get_ready(&mut self) {
        if self.view.phase() == Phase::Placement && !std::mem::replace(&mut self.desk.ready, true) {
            self.orders.push(Order::Ready);
        }
    }

    /// The point of the map that is nearest to a place.
    pub fn on_map(&self, value: Value, values: &mut Values) -> Outcome<Vec2> {
        Ok(self.view.map().clamp(place(value, values)?))
    }

    /// The squad that a squad's map or an id names, unless it is gone or unseen.
    pub fn unit(&self, value: Value, values: &mut Values) -> Outcome<Option<SquadView<'a>>> {
        let squad = Self::id(value, values)?.and_then(|id| self.view.squad(id));
        Ok(squad.filter(|squad| squad.alive() > 0))
    }

    /// The id in a map or a number, whether or not there is such a squad.
    pub fn id(value: Value, values: &mut Values) -> Outcome<Option<SquadId>> {
        if value.is_unit() {
            return Ok(None);
        }
        let id = if value.is_map() { values.field(value, "id")? } else { value };
        Ok(facts::squad_id(id.int().map_err(|_| Exception::mismatch("a squad or an id", value))?))
    }
}

impl Host for Turn<'_> {
    fn call(&mut self, call: usize, given: &[Value], values: &mut Values) -> Outcome {
        let told = match ALL[call] {
            Call::Match(call) => return self.follow(call, given, values),
            Call::Army(call) => return self.raise(call, given, values),
            Call::Sum(call) => return self.reckon(call, given, values).map(Reply::Value),
            Call::Look(call) => self.look(call, given, values)?,
            Call::Land(call) => self.survey(call, given, values)?,
            Call::Book(call) => self.look_up(call, given, values)?,
            Call::Estate(call) => self.take_stock(call, given, values)?,
            Call::Build(call) => self.build(call, given, values)?,
            Call::Lead(call) => self.lead(call, given, values)?.into(),
            Call::Drill(call) => self.drill(call, given, values)?.into(),
        };
        values.import(&told).map(Reply::Value)
    }

    fn event(&mut self, values: &mut Values) -> Outcome<Option<Event>> {
        let Some((on, given)) = self.desk.news.pop_front() else { return Ok(None) };
        self.desk.queues[Task::Handler as usize] = false;
        let given = given.iter().map(|it| values.import(it)).collect::<Outcome<Vec<_>>>()?;
        Ok(Some(Event::new(on as usize, &given)))
    }

    fn print(&mut self, text: String, file: &str, line: u32) {
        if self.desk.lines.len() < LINE_LIMIT {
            self.desk.lines.push(Line::new(self.view.tick(), file, line, &text));
        }
    }
}
