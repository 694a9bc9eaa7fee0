//! One turn of one program: ending its waits, and handing it its events.

use super::api::{ALL, Api, Call, On};
use super::contacts::{Unit, number};
use super::{Happening, Mind, Reminder, Who};
use crate::codec::Shared;
use crate::math::{Fx, Vec2};
use crate::script::{
    Code, Event, Exception, Host, Interface, Machine, Plain, Reply, Status, Task, Value, Values,
};
use crate::sim::squads::Field;
use crate::sim::{Command, Goal, LAST_TICK, World};

pub type Outcome<T = Reply> = Result<T, Exception>;

/// What a call has blocked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// This tick.
    Until(u32),
    /// An enemy, or else this tick.
    Enemy(u32),
    /// The end of the errand with this number.
    Errand(u32),
    /// The end of its owner's orders.
    Helm,
}

impl Wait {
    pub fn of(token: u64) -> Self {
        [Self::Until, Self::Enemy, Self::Errand]
            .get((token >> 32) as usize)
            .map_or(Self::Helm, |kind| kind(token as u32))
    }

    pub fn deadline(self) -> Option<u32> {
        if let Self::Until(tick) | Self::Enemy(tick) = self {
            Some(tick).filter(|&tick| tick < LAST_TICK)
        } else {
            None
        }
    }

    pub fn block(self) -> Outcome {
        let (kind, number) = match self {
            Self::Until(tick) => (0, tick),
            Self::Enemy(tick) => (1, tick),
            Self::Errand(number) => (2, number),
            Self::Helm => (3, 0),
        };
        Ok(Reply::Block(kind << 32 | u64::from(number)))
    }
}

/// The world, as one program has it for a turn. Its machine is out of its mind meanwhile.
pub struct Turn<'a, 'tick> {
    pub world: &'a mut World,
    pub field: &'a mut Field<'tick>,
    pub who: Who,
    /// The index of its robot, unless it commands a squad.
    pub body: Option<usize>,
    /// Whether the call in hand is a handler's, so that `main` may be waiting under it.
    pub in_handler: bool,
    /// The name of that call.
    pub calling: &'static str,
}

impl<'a, 'tick> Turn<'a, 'tick> {
    pub fn new(world: &'a mut World, field: &'a mut Field<'tick>, who: Who) -> Self {
        Self { body: world.body(who), world, field, who, in_handler: false, calling: "" }
    }

    pub fn mind(&mut self) -> &mut Mind {
        self.world.mind_mut(self.who)
    }

    /// The index of its robot, for a call that needs one.
    pub fn robot(&self) -> Outcome<usize> {
        self.body.ok_or_else(|| {
            Exception::new(
                "ErrorNotARobot",
                format!(
                    "`{}` needs a program in a single robot, not in a whole squad",
                    self.calling
                ),
            )
        })
    }

    pub fn at(&self) -> Vec2 {
        self.world.place_of(self.who)
    }

    pub fn handles(&self, on: On) -> bool {
        self.world.crew(self.who.squad).is_some_and(|crew| crew.handles(on))
    }

    fn has_mail(&self) -> bool {
        self.world
            .mind(self.who)
            .and_then(|mind| mind.mail.front())
            .is_some_and(|letter| letter.sent < self.world.tick)
    }

    /// Ends the waits that are over, and throws a message that no handler will take. Says whether
    /// the machine then has something to do.
    pub fn settle(&mut self, machine: &mut Shared<Machine>, code: &Code) -> bool {
        for task in [Task::Main, Task::Handler] {
            if let Some(outcome) =
                machine.blocked(task).and_then(|token| self.outcome(Wait::of(token)))
            {
                machine.edit().resume(code, task, outcome);
            }
        }
        while !self.handles(On::Message) && self.has_mail() {
            if let Some(letter) = self.mind().mail.pop_front().filter(|_| machine.catches(code)) {
                machine.edit().throw(code, Exception::thrown(Plain::clone(&letter.body)));
                // The next is for when it has dealt with this one.
                break;
            }
        }
        self.wants_a_turn(machine)
    }

    pub fn wants_a_turn(&self, machine: &Machine) -> bool {
        let due = |mind: &Mind| mind.timers.iter().any(|timer| timer.due <= self.world.tick);
        let news = || {
            self.world.mind(self.who).is_some_and(|mind| !mind.happenings.is_empty() || due(mind))
                || self.has_mail()
        };
        machine.status() == Status::Ready || (machine.listens() && news())
    }

    /// How a wait ends, if it does now.
    fn outcome(&mut self, wait: Wait) -> Option<Outcome<Plain>> {
        let now = self.world.tick;
        match wait {
            Wait::Until(tick) => (now >= tick).then_some(Ok(Plain::Unit)),
            Wait::Enemy(tick) => match self.nearest_enemy(None).0 {
                Some(foe) => Some(Ok(self.plain_contact(foe))),
                None => (now >= tick).then_some(Ok(Plain::Unit)),
            },
            Wait::Errand(number) if number != self.mind().errands => Some(Ok(false.into())),
            Wait::Errand(_) => self.errand_outcome(),
            Wait::Helm => self.has_the_helm().then_some(Ok(false.into())),
        }
    }

    /// An order, as `on_order` is given it.
    fn describe(&mut self, command: Command, values: &mut Values) -> Outcome<Value> {
        let middle = |goal| match goal {
            Goal::Point(at) => self.world.map.clamp(at),
            Goal::Line(a, b) => {
                Vec2::mean([a, b].map(|end| self.world.map.clamp(end))).unwrap_or_default()
            }
        };
        let (kind, place, squad) = match command {
            Command::Move(goal) => ("move", Some(middle(goal)), None),
            Command::AttackMove(goal) => ("attack_move", Some(middle(goal)), None),
            Command::Patrol(at) => ("patrol", Some(middle(Goal::Point(at))), None),
            Command::AttackArea(at) => ("attack_area", Some(middle(Goal::Point(at))), None),
            Command::Breach(cell) => ("breach", Some(cell.centre()), None),
            Command::Scale(cell) => ("scale", Some(cell.centre()), None),
            Command::Mine(cell) => ("mine", Some(cell.centre()), None),
            Command::Salvage(cell) => ("salvage", Some(cell.centre()), None),
            Command::Attack(id) => ("attack", None, Some(id)),
            Command::Guard(id) => ("guard", None, Some(id)),
            Command::Ram(id) => ("ram", None, Some(id)),
            Command::Lift(id) => ("lift", None, Some(id)),
            Command::Dock(id) => ("dock", None, Some(id)),
            Command::Unload => ("unload", None, None),
            Command::Pack => ("pack", None, None),
            Command::Unfold(corner) => ("unfold", Some(corner.centre()), None),
            Command::Hold => ("hold", None, None),
            Command::Stop => ("stop", None, None),
        };
        let unit = squad.and_then(|id| self.nearest_of(self.world.living(id)?));
        let unit = unit.map(|unit| self.contact(unit, values)).transpose()?;
        let [x, y] =
            [|at: Vec2| at.x, |at: Vec2| at.y].map(|part: fn(Vec2) -> Fx| place.map(part).into());
        let kind = values.string(kind)?;
        values.map(&[("kind", kind), ("x", x), ("y", y), ("unit", unit.into())])
    }
}

impl Host for Turn<'_, '_> {
    fn call(&mut self, call: usize, given: &[Value], values: &mut Values) -> Outcome {
        (self.in_handler, self.calling) = (values.task() == Task::Handler, Api::CALLS[call].name);
        match ALL[call] {
            Call::Own(call) => self.tell_of_itself(call, values).map(Reply::Value),
            Call::Part(call) => self.tell_of_part(call, values).map(Reply::Value),
            Call::Look(call) => self.look(call, given, values).map(Reply::Value),
            Call::Detail(call) => self.detail(call, given[0], values).map(Reply::Value),
            Call::Land(call) => self.survey(call, given, values).map(Reply::Value),
            Call::Base(call) => self.tell_of_base(call, given, values).map(Reply::Value),
            Call::Sum(call) => self.reckon(call, given, values).map(Reply::Value),
            Call::Move(call) => self.go(call, given, values),
            Call::Lead(call) => self.lead(call, given, values),
            Call::Gun(call) => self.work_gun(call, given, values).map(Reply::Value),
            Call::Time(call) => self.keep_time(call, given, values),
            Call::Draw(call) => self.draw(call, given, values).map(Reply::from),
        }
    }

    /// Happenings come first, then timers, then messages.
    fn event(&mut self, values: &mut Values) -> Outcome<Option<Event>> {
        let now = self.world.tick;
        while let Some(happening) = self.mind().happenings.pop_front() {
            let argument = match happening {
                Happening::Hit(energy) => values.map(&[("energy", number(energy))])?,
                Happening::Ordered(command) => self.describe(command, values)?,
                Happening::FriendLost(i) => Unit::Robot(i).id().into(),
                Happening::Collision | Happening::PowerLost => Value::UNIT,
                Happening::EnemySeen | Happening::Missile(_) => {
                    let (unit, work) = match happening {
                        Happening::Missile(number) => {
                            (Some(Unit::Missile(number)).filter(|&unit| self.sees(unit)), 0)
                        }
                        _ => self.nearest_enemy(None),
                    };
                    values.charge(work);
                    // It is gone again, and so is the news.
                    let Some(unit) = unit else { continue };
                    self.contact(unit, values)?
                }
            };
            return Ok(Some(Event::new(happening.handler() as usize, &[argument])));
        }
        let timers = &mut self.mind().timers;
        if let Some(n) = timers.iter().position(|timer| timer.due <= now) {
            let timer = timers.remove(n);
            let again = Reminder { due: now.saturating_add(timer.period), ..timer.clone() };
            timers.extend((timer.period > 0).then_some(again));
            return Ok(Some(Event::new(On::Timer as usize, &[values.string(&timer.name)?])));
        }
        let due = self.handles(On::Message) && self.has_mail();
        let Some(letter) = self.mind().mail.pop_front_if(|_| due) else { return Ok(None) };
        Ok(Some(Event::new(
            On::Message as usize,
            &[values.import(&letter.body)?, letter.from.into()],
        )))
    }

    fn print(&mut self, text: String, file: &str, line: u32) {
        self.note(&text, file, line);
    }
}
