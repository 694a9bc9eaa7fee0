//! What one seat knows of a world. Players, the computer and the window read nothing else.

mod base;
mod checks;
mod programs;
mod robots;
mod siege;

pub use base::{BuildingView, Condition};
pub use programs::ProgramView;
pub use robots::RobotView;

use super::squads::{Squad, Valued};
use super::{Action, Aggression, Event, Formation, Goal, Missile, Phase, Post, Seat, Side, Sight};
use super::{Errand, SquadId, Status, Task, World};
use crate::map::{Map, Region};
use crate::math::{Angle, Fx, Vec2};
use crate::rules::{KindId, Role, Rulebook, Team};

/// A world as one seat sees it, or as an onlooker does.
#[derive(Clone, Copy)]
pub struct View<'w> {
    world: &'w World,
    seat: Option<Seat>,
    /// Whose fog applies, if anyone's. The fog lifts when the match ends, and in conquest for a team
    /// that is out.
    fog: Option<Team>,
}

/// A squad that is in sight.
#[derive(Clone, Copy)]
pub struct SquadView<'w> {
    world: &'w World,
    squad: &'w Squad,
    /// Whether its orders are known too.
    friendly: bool,
}

/// One soldier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoldierView {
    /// Names it from the start of the battle to the end.
    pub index: u32,
    /// Its kind.
    pub kind: KindId,
    /// Where it is.
    pub at: Vec2,
    /// The way it faces.
    pub facing: Angle,
    /// Health left.
    pub health: Fx,
    /// What it is doing.
    pub action: Action,
    /// The tick at which it began that.
    pub since: u32,
    /// The tick at which that ends, for a swing, a block, a shot or a fall.
    pub until: u32,
    /// The tick from which it can attack again.
    pub ready: u32,
}

/// Where an order would put a squad.
#[derive(Clone, Debug)]
pub struct Posting {
    /// Which squad.
    pub squad: SquadId,
    /// Its front.
    pub post: Post,
    /// A place for each of its soldiers.
    pub slots: Vec<Vec2>,
}

impl<'w> View<'w> {
    pub(super) fn new(world: &'w World, seat: Option<Seat>) -> Self {
        let team = seat.map(|seat| world.sides[usize::from(seat.0)].team);
        let out = |&team: &Team| world.sides.iter().all(|side| side.team != team || side.resigned);
        let watches = |team: &Team| world.bases.terms.is_some() && out(team);
        Self { world, seat, fog: team.filter(|team| world.outcome().is_none() && !watches(team)) }
    }

    /// Whose view this is; `None` for an onlooker.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// Ticks played so far.
    pub fn tick(&self) -> u32 {
        self.world.tick
    }

    /// How far the match has got.
    pub fn phase(&self) -> Phase {
        self.world.phase
    }

    /// Ticks of fighting after which the match is drawn.
    pub fn time_limit(&self) -> u32 {
        self.world.time_limit
    }

    /// The figures that the match is played by.
    pub fn rules(&self) -> &'w Rulebook {
        &self.world.rules
    }

    /// The ground as it was when the match began, with the changes that this seat's team has seen.
    pub fn map(&self) -> &'w Map {
        self.fog.map_or(&self.world.map, |team| self.world.chart(team))
    }

    /// The sector's name.
    pub fn name(&self) -> &'w str {
        &self.world.name
    }

    /// The sector's climate.
    pub fn region(&self) -> Region {
        self.world.region
    }

    /// Every seat's team, start and zone, in order of seat.
    pub fn sides(&self) -> &'w [Side] {
        &self.world.sides
    }

    /// What this seat has not yet spent on its army.
    pub fn budget_left(&self) -> u32 {
        self.seat.map_or(0, |seat| self.world.budget_left(seat))
    }

    fn show(&self, squad: &'w Squad) -> Option<SquadView<'w>> {
        let friendly = self.fog.is_none_or(|team| team == squad.team);
        let seen = self.fog.is_none_or(|team| squad.is_seen_by(team));
        seen.then_some(SquadView { world: self.world, squad, friendly })
    }

    /// The living squads that are in sight, friends included.
    pub fn squads(&self) -> impl Iterator<Item = SquadView<'w>> + use<'w> {
        self.squads_and_fallen().filter(|squad| squad.alive() > 0)
    }

    /// The same, with the squads that were seen to die.
    pub fn squads_and_fallen(&self) -> impl Iterator<Item = SquadView<'w>> + use<'w> {
        let view = *self;
        self.world.squads.iter().filter_map(move |squad| view.show(squad))
    }

    /// This seat's own living squads.
    pub fn own(&self) -> impl Iterator<Item = SquadView<'w>> + use<'w> {
        let seat = self.seat;
        self.squads().filter(move |squad| Some(squad.id().seat) == seat)
    }

    /// The living enemy squads that are in sight.
    pub fn enemies(&self) -> impl Iterator<Item = SquadView<'w>> + use<'w> {
        self.squads().filter(|squad| !squad.friendly)
    }

    /// One squad, living or not, if it is in sight.
    pub fn squad(&self, id: SquadId) -> Option<SquadView<'w>> {
        self.show(&self.world.squads[self.world.index_of(id)? as usize])
    }

    /// The soldiers that were seen to fall, though their squad may have gone out of sight.
    pub fn dead(&self) -> impl Iterator<Item = (Seat, SoldierView)> + use<'w> {
        let (view, world) = (*self, self.world);
        let bled = world.squads.iter().filter(|squad| squad.alive < squad.count);
        bled.flat_map(move |squad| {
            let all = SquadView { world, squad, friendly: false }.soldiers();
            let known = move |s: &SoldierView| {
                view.fog.is_none_or(|team| {
                    world.soldiers.witnesses[s.index as usize] >> team.0 & 1 == 1
                })
            };
            all.filter(move |s| s.action == Action::Dead && known(s)).map(|s| (squad.id.seat, s))
        })
    }

    /// The missiles in the air that friends shot or are about to feel, or whose shooter is seen.
    pub fn missiles(&self) -> impl Iterator<Item = &'w Missile> + use<'w> {
        let (fog, squads) = (self.fog, &self.world.squads);
        self.world
            .missiles
            .iter()
            .filter(move |missile| fog.is_none_or(|team| missile.is_seen_by(team, squads)))
    }

    /// The circles of ground in sight, or `None` if there is no fog.
    pub fn sights(&self) -> Option<impl Iterator<Item = Sight> + use<'w>> {
        Some(self.world.sights(self.fog?))
    }

    /// Whether a point is in sight now.
    pub fn sees(&self, at: Vec2) -> bool {
        self.sights().is_none_or(|mut sights| sights.any(|sight| sight.at.within(at, sight.radius)))
    }

    /// Whether the fog cell under a point has ever been in sight.
    pub fn has_explored(&self, at: Vec2) -> bool {
        self.fog.is_none_or(|team| self.world.explored[usize::from(team.0)].contains(at))
    }

    /// Whether this seat gets to know of an event.
    pub fn notices(&self, event: &Event) -> bool {
        let own = |seat: Seat| self.seat.is_none_or(|own| own == seat);
        match *event {
            Event::Began | Event::Ended | Event::Defeated(_) | Event::Keep { .. } => true,
            Event::Refused { seat, .. } | Event::PowerShort(seat) => own(seat),
            Event::Unfolded(building)
            | Event::ShutDown(building)
            | Event::Finished { building, .. }
            | Event::Stalled { building, .. } => own(building.seat),
            Event::Unreachable(squad) | Event::Arrived(squad) => own(squad.seat),
            Event::UnderAttack { squad, .. } | Event::PowerLost { squad, .. } => own(squad.seat),
            Event::Printed(of) | Event::Crashed(of) => own(of.squad.seat),
            Event::SquadLost { squad, .. } => self.squad(squad).is_some(),
            Event::Impact { at, .. }
            | Event::Blast { at, .. }
            | Event::ShotDown { at }
            | Event::Collision { at } => self.sees(at),
            Event::Beam { robot, to, .. } => {
                let squad = self
                    .world
                    .robots
                    .get(robot as usize)
                    .map(|robot| &self.world.squads[robot.squad as usize]);
                squad.and_then(|squad| self.show(squad)).is_some() || self.sees(to)
            }
            Event::CellBroken(cell) | Event::Ladders { at: cell, .. } => self.sees(cell.centre()),
        }
    }

    /// Where a move, or a placing, would put this seat's squads. Changes nothing.
    pub fn preview(&self, squads: &[SquadId], goal: Goal, queue: bool) -> Vec<Posting> {
        let world = self.world;
        let mut squads =
            self.seat.and_then(|seat| world.addressed(seat, squads).ok()).unwrap_or_default();
        squads
            .retain(|&index| world.squads[index as usize].heeds(super::Command::Move(goal), queue));
        let posts = squads.iter().zip(world.posts(&squads, goal, queue));
        let posting = |(&index, post): (&u32, Post)| {
            let squad = &world.squads[index as usize];
            let slots = match squad.model {
                Some(_) => world.hull_places(squad, post, self.map()),
                None => squad.slots_at(post, self.map(), &world.rules),
            };
            Posting { squad: squad.id, post, slots }
        };
        posts.map(posting).collect()
    }
}

impl<'w> SquadView<'w> {
    /// Names it.
    pub fn id(&self) -> SquadId {
        self.squad.id
    }

    /// Whom it fights with.
    pub fn team(&self) -> Team {
        self.squad.team
    }

    /// The kind that most of it was when it was mustered, if it is of soldiers.
    pub fn kind(&self) -> Option<KindId> {
        self.squad.build.kind
    }

    /// What players call it: the title of that kind, or the name of its design.
    pub fn title(&self) -> &'w str {
        let kind = self.kind().map(|kind| &self.world.rules.soldiers[kind].title);
        kind.or(self.model().map(|model| &model.design.name)).map_or("", String::as_str)
    }

    /// One line on what it is good for.
    pub fn about(&self) -> &'w str {
        let kind = self.kind().map(|kind| &self.world.rules.soldiers[kind].about);
        kind.or(self.model().map(|model| &model.design.about)).map_or("", String::as_str)
    }

    /// Its top speed, in metres a tick.
    pub fn speed(&self) -> Fx {
        self.squad.build.speed
    }

    /// What it is for.
    pub fn role(&self) -> Role {
        self.squad.build.role
    }

    /// Soldiers alive.
    pub fn alive(&self) -> u16 {
        self.squad.alive
    }

    /// Soldiers that it was mustered with.
    pub fn mustered(&self) -> u16 {
        self.squad.count
    }

    /// What it cost, in tonnes of resource.
    pub fn cost(&self) -> u32 {
        self.squad.cost
    }

    /// What is left of that cost, counting wounds.
    pub fn strength(&self) -> u32 {
        self.squad.strength
    }

    /// The middle of its soldiers, as of its last look about, at most a few ticks ago.
    pub fn centre(&self) -> Vec2 {
        self.squad.centre
    }

    /// How far its soldiers are spread from the centre, in metres.
    pub fn extent(&self) -> Fx {
        self.squad.extent
    }

    /// The middle of its front rank, the way it faces, and how many stand abreast now.
    pub fn front(&self) -> Post {
        self.squad.ranks.post()
    }

    /// How it stands.
    pub fn formation(&self) -> Formation {
        self.squad.formation
    }

    /// How far it shoots, in metres; 0 if it does not.
    pub fn range(&self) -> Fx {
        self.squad.build.range
    }

    /// Whether it has weapons, as all soldiers do.
    pub fn is_armed(&self) -> bool {
        self.model().is_none_or(|model| model.figures.is_armed())
    }

    /// The best penetration among its weapons.
    pub fn penetration(&self) -> u16 {
        self.squad.build.penetration
    }

    /// Whether it is fighting hand to hand.
    pub fn is_engaged(&self) -> bool {
        self.squad.engaged > 0
    }

    /// Its soldiers, living and dead.
    pub fn soldiers(&self) -> impl Iterator<Item = SoldierView> + use<'w> {
        let all = &self.world.soldiers;
        self.squad.soldiers().map(|i| SoldierView {
            index: i as u32,
            kind: all.kind[i],
            at: all.at[i],
            facing: all.facing[i],
            health: all.health[i],
            action: all.deed[i].action,
            since: all.deed[i].since,
            until: all.deed[i].until,
            ready: all.ready[i],
        })
    }

    fn known(&self) -> Option<&'w Squad> {
        self.friendly.then_some(self.squad)
    }

    /// How eager it is, if it is a friend.
    pub fn aggression(&self) -> Option<Aggression> {
        self.known().map(|squad| squad.aggression)
    }

    /// What a friend is doing, and then what it has queued.
    pub fn tasks(&self) -> impl Iterator<Item = Task> + use<'w> {
        self.known()
            .into_iter()
            .flat_map(|squad| [squad.task].into_iter().chain(squad.queue.iter().copied()))
    }

    /// The squad that a friend is attacking.
    pub fn foe(&self) -> Option<SquadId> {
        Some(self.world.squads[self.known()?.foe? as usize].id)
    }

    /// The waypoints that a friend has still to pass.
    pub fn route(&self) -> impl Iterator<Item = Vec2> + use<'w> {
        let robots = &self.world.robots;
        self.known().into_iter().flat_map(move |squad| {
            let leader = robots[squad.robots()].iter().find(|robot| robot.works());
            leader
                .map_or(&[][..], |robot| robot.waypoints())
                .iter()
                .chain(&squad.way.waypoints)
                .copied()
        })
    }

    /// Whether a friend found no way to its last goal.
    pub fn is_cut_off(&self) -> bool {
        self.known().is_some_and(|squad| squad.way.cut_off)
    }

    /// Where each of a friend's living soldiers or robots should be now.
    pub fn slots(&self) -> Vec<Vec2> {
        let place = |robot: RobotView| match robot.errand? {
            Errand::Stand(at, _) | Errand::Go(at, _) if robot.status == Status::Working => Some(at),
            _ => None,
        };
        let soldiers =
            self.known().map_or_else(Vec::new, |squad| squad.slots(&self.world.soldiers));
        soldiers.into_iter().chain(self.robots().filter_map(place)).collect()
    }

    /// What a friend would choose among if it acted by itself now, best first.
    pub fn choices(&self) -> Vec<Valued> {
        self.known().map_or_else(Vec::new, |squad| self.world.choices_of(squad))
    }
}
