//! Sieges: who may stand where and bring what, ladders, and the fight for the keep.

mod ladders;

pub use ladders::{Climb, Ladder};

use super::check::{Checked, ensure};
use super::squads::{Build, Exposure, Post, Squad};
use super::{Event, Refusal, Side, World, ticks};
use crate::codec::Shared;
use crate::map::{Castle, CellPos, Chunk, ChunkPos, Map, ZoneId, Zones};
use crate::math::{Angle, Vec2, fx};
use crate::rules::Team;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// What does not change in a siege.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Setting {
    castle: Castle,
    /// Where the first attacker starts.
    attack: CellPos,
    /// The changes that had been made to the map before play.
    ground: Shared<BTreeMap<ChunkPos, Shared<Chunk>>>,
    /// A cache.
    #[serde(skip)]
    zones: OnceLock<Option<Zones>>,
}

/// A siege, as everyone knows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Siege {
    setting: Shared<Setting>,
    /// Who storms the castle. Everyone else holds it.
    pub attackers: Team,
    /// The tick since which they have had the keep to themselves.
    pub held_since: Option<u32>,
}

impl Siege {
    /// The siege of a castle on a map, by a team whose first seat starts at `attack`.
    pub fn new(castle: Castle, map: &Map, attackers: Team, attack: CellPos) -> Self {
        let setting =
            Setting { castle, attack, ground: map.changed().clone(), zones: OnceLock::new() };
        Self { setting: Shared::new(setting), attackers, held_since: None }
    }

    /// Its keep and its terms.
    pub fn castle(&self) -> &Castle {
        &self.setting.castle
    }

    /// Its zones, given its map as it is at any time. `None` if the keep is not walled in.
    pub fn zones(&self, map: &Map) -> Option<&Zones> {
        let Setting { castle, attack, ground, zones } = &*self.setting;
        zones.get_or_init(|| castle.zones(&map.with_changed(ground.clone()), *attack)).as_ref()
    }

    pub(super) fn drop_caches(&mut self) {
        self.setting =
            Shared::new(Setting { zones: OnceLock::new(), ..Setting::clone(&self.setting) });
    }
}

impl World {
    /// Makes a siege of a match that has not begun.
    pub fn begin_siege(&mut self, siege: Siege) {
        self.siege = Some(siege);
    }

    /// The zones of the castle that a team holds, if it holds one.
    fn castle_of(&self, team: Team) -> Option<&Zones> {
        self.siege.as_ref().filter(|siege| siege.attackers != team)?.zones(&self.map)
    }

    /// Whether a side may put a squad at a point: defenders in their castle, and others round their
    /// start but not in it.
    pub(super) fn may_place(&self, side: &Side, at: Vec2) -> bool {
        let inside = self.is_in_castle(at);
        match self.castle_of(side.team) {
            Some(_) => inside,
            None => !inside && side.start.at.centre().within(at, side.zone),
        }
    }

    /// Whether a point is in the castle, if there is one.
    pub(super) fn is_in_castle(&self, at: Vec2) -> bool {
        let zones = self.siege.as_ref().and_then(|siege| siege.zones(&self.map));
        zones.is_some_and(|zones| zones.at(at) != zones.field())
    }

    /// Refuses a kind of soldier or of hull that the map bans.
    pub(super) fn check_allowed(&self, name: &str) -> Result<(), Refusal> {
        let banned = self.siege.as_ref().is_some_and(|siege| siege.castle().bans(name));
        if banned { Err(Refusal::Banned) } else { Ok(()) }
    }

    /// The free place nearest to the attack for a new squad of defenders: on a rampart if it
    /// `shoots`, and otherwise in a ward.
    pub(super) fn garrison_post(&self, team: Team, shoots: bool) -> Option<Post> {
        let (zones, attack) = (self.castle_of(team)?, self.siege.as_ref()?.setting.attack.centre());
        let ramparts = zones.stretches().iter().filter(|it| shoots && it.outer == zones.field());
        let ramparts = ramparts.filter_map(|it| Some((0, it.rampart?.centre(), -it.inward())));
        let wards = zones.iter().flat_map(|(_, zone)| &zone.spots).map(|&at| (1, at, attack - at));
        let mut places: Vec<_> = ramparts.chain(wards).collect();
        places.sort_by_key(|&(rank, at, _)| (rank, (at - attack).norm()));
        let is_free = |at| !self.squads.iter().any(|squad| squad.centre.within(at, fx(10)));
        let &(_, at, facing) = places
            .iter()
            .find(|it| is_free(it.1))
            .or(places.get(self.squads.len() % places.len().max(1)))?;
        Some(Post { at, facing: Angle::of(facing), files: 0 })
    }

    /// Whether a squad has anyone on the ground in the keep.
    fn is_in_keep(&self, index: u32, zones: &Zones) -> bool {
        let squad = &self.squads[index as usize];
        squad.alive > 0
            && squad.exposure == Exposure::Ground
            && self.members(index).any(|(_, at)| zones.at(at) == ZoneId::KEEP)
    }

    /// Keeps the count for the keep. Gives the attackers once it has run out.
    pub(super) fn judge_keep(&mut self, events: &mut Vec<Event>) -> Option<Team> {
        /// Ticks between looks at who is there.
        const LOOK: u32 = 5;
        let siege = self.siege.as_ref()?;
        let (attackers, mut since) = (siege.attackers, siege.held_since);
        if let Some(zones) = siege.zones(&self.map).filter(|_| self.tick.is_multiple_of(LOOK)) {
            let fights = |squad: &Squad| !self.sides[usize::from(squad.id.seat.0)].resigned;
            let is_there = |attacks: bool| {
                let mut squads = self.squads.iter().zip(0..);
                squads.any(|(squad, index)| {
                    (squad.team == attackers) == attacks
                        && fights(squad)
                        && self.is_in_keep(index, zones)
                })
            };
            let held = is_there(true) && !is_there(false);
            events.extend((held != since.is_some()).then_some(Event::Keep { taken: held }));
            since = held.then(|| since.unwrap_or(self.tick));
        }
        self.siege.as_mut()?.held_since = since;
        (self.tick - since? >= ticks(self.rules.siege.hold)).then_some(attackers)
    }

    /// The team that wins if time runs out.
    pub(super) fn defenders(&self) -> Option<Team> {
        let attackers = self.siege.as_ref()?.attackers;
        self.sides.iter().map(|side| side.team).find(|&team| team != attackers)
    }

    pub(super) fn check_siege(&self) -> Checked {
        self.check_ladders()?;
        let Some(Siege { setting, held_since, .. }) = &self.siege else { return Ok(()) };
        self.map.with_changed(setting.ground.clone()).validate()?;
        let sound = held_since.is_none_or(|since| since <= self.tick)
            && setting.castle.paint.len() <= Castle::PAINT_LIMIT
            && setting.castle.paint.iter().all(|paint| paint.letter.is_ascii())
            && self.map.contains(setting.attack)
            && self.siege.as_ref().is_some_and(|siege| siege.zones(&self.map).is_some());
        ensure(sound, "the siege is out of range")
    }
}

impl Build {
    /// Whether its place in a castle is on the ramparts.
    pub(super) fn mans_ramparts(&self) -> bool {
        self.climbs && self.stands_off
    }
}
