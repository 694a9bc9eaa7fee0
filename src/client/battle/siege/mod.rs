//! Castles as the player knows them: that of a siege, and in conquest the walls round bases.

mod intents;
mod news;
mod tints;
mod words;

pub use words::{objective, verdict};

use super::alerts::Alerts;
use super::marks::field_painter;
use super::pointer::Field;
use crate::ai::siege::Appraisal;
use crate::map::{CellPos, Zones};
use crate::math::Vec2;
use crate::rules::{Purpose, Team};
use crate::sim::{Phase, SquadId, View};
use egui::Context;
use std::collections::BTreeMap;

/// Ticks between appraisals, and between looks at which walls stand round a base.
const APPRAISE: u32 = 15;
const SURVEY: u32 = 300;

/// One castle, and what each side makes of it as far as the player can tell.
pub struct Castle {
    zones: Zones,
    floors: tints::Floors,
    attackers: Team,
    defenders: Team,
    attack: Appraisal,
    defence: Appraisal,
}

/// The player's team.
fn team_of(view: View) -> Option<Team> {
    view.seat().map(|seat| view.sides()[usize::from(seat.0)].team)
}

/// Whether the player attacks in a siege. `None` for an onlooker, and in any other mode.
pub fn attacks(view: View) -> Option<bool> {
    Some(team_of(view)? == view.siege()?.attackers)
}

/// The first team that is not this one.
fn other_than(team: Team, view: View) -> Team {
    view.sides().iter().map(|side| side.team).find(|&other| other != team).unwrap_or(team)
}

impl Castle {
    fn new(view: View, zones: Zones, attackers: Team, defenders: Team) -> Self {
        let (floors, [attack, defence]) =
            (tints::Floors::of(&zones, view.map()), Default::default());
        let mut castle = Self { zones, floors, attackers, defenders, attack, defence };
        castle.appraise(view);
        castle
    }

    /// Values it anew, and gives the attackers' and the defenders' old appraisals.
    fn appraise(&mut self, view: View) -> [Appraisal; 2] {
        let lost = self.defence.lost();
        let of = |team| Appraisal::of(&view, &self.zones, team, self.attackers, &lost);
        let (attack, defence) = (of(self.attackers), of(self.defenders));
        [std::mem::replace(&mut self.attack, attack), std::mem::replace(&mut self.defence, defence)]
    }

    /// The middle of each stretch of wall that attackers have a way through.
    pub fn breaches(&self) -> impl Iterator<Item = Vec2> {
        self.attack.walls.iter().filter(|wall| wall.breached).filter_map(|wall| Some(wall.gap?.at))
    }
}

/// Every castle that the player knows of.
#[derive(Default)]
pub struct Castles {
    /// Whether the overlay is up.
    pub shown: bool,
    /// That of a siege.
    pub besieged: Option<Castle>,
    /// By the command centre in each, with where that stood.
    bases: BTreeMap<SquadId, (Vec2, Castle)>,
    /// The spells of ticks in which they were last appraised, and bases last surveyed.
    appraised: Option<u32>,
    surveyed: Option<u32>,
}

impl Castles {
    /// Shows the overlay, or hides it.
    pub fn toggle(&mut self) {
        (self.shown, self.surveyed) = (!self.shown, None);
    }

    /// Keeps up with the match, and tells the player what has changed in a siege.
    pub fn follow(&mut self, view: View, alerts: &mut Alerts, time: f64) {
        let is_due = |last: &mut Option<u32>, spell| {
            last.replace(view.tick() / spell) != Some(view.tick() / spell)
        };
        if let (None, Some(siege), Some(zones)) = (&self.besieged, view.siege(), view.zones()) {
            let defenders = other_than(siege.attackers, view);
            self.besieged = Some(Castle::new(view, zones.clone(), siege.attackers, defenders));
        }
        if self.shown && view.terms().is_some() && is_due(&mut self.surveyed, SURVEY) {
            self.survey_bases(view);
        }
        if !is_due(&mut self.appraised, APPRAISE) {
            return;
        }
        if let Some(castle) = &mut self.besieged {
            let before = castle.appraise(view);
            for (text, colour, at) in news::since(&before, castle, view) {
                alerts.tell(text, colour, Some(at), time);
            }
        }
        for (_, base) in self.bases.values_mut().filter(|_| self.shown) {
            base.appraise(view);
        }
    }

    /// Finds the zones round each command centre that is known. A breach joins two zones and does
    /// not make them one, so a base keeps the zones that it had until it has as many again.
    fn survey_bases(&mut self, view: View) {
        let commands = |kind| view.rules().buildings[kind].purpose == Purpose::Command;
        let seen = view.buildings().filter(|it| commands(it.kind_id()));
        let seen = seen.filter_map(|it| Some((it.id(), it.plot()?.centre())));
        let known =
            view.landmarks().filter(|it| commands(it.kind)).map(|it| (it.id, it.plot.centre()));
        let centres: BTreeMap<_, _> = known.chain(seen).collect();
        self.bases.retain(|id, (at, _)| centres.get(id) == Some(at));
        for (id, at) in centres {
            let defenders = view.sides()[usize::from(id.seat.0)].team;
            let attackers = team_of(view)
                .filter(|&team| team != defenders)
                .unwrap_or(other_than(defenders, view));
            let outside =
                view.sides().iter().find(|side| side.team == attackers).map(|side| side.start.at);
            let zones = outside.and_then(|outside| {
                Zones::derive(view.map(), CellPos::of(at), outside, Zones::BASE_REACH, &[])
            });
            let had = self.bases.get(&id).map_or(0, |base| base.1.zones.iter().len());
            if let Some(zones) = zones.filter(|zones| zones.iter().len() >= had) {
                self.bases.insert(id, (at, Castle::new(view, zones, attackers, defenders)));
            }
        }
    }

    fn all(&self) -> impl Iterator<Item = &Castle> {
        self.besieged.iter().chain(self.bases.values().map(|base| &base.1))
    }

    /// Draws what goes under banners: the overlay's tints, or else where defenders may be placed.
    pub fn draw(&self, ctx: &Context, field: Field) {
        let (painter, view) = (field_painter(ctx), field.view);
        if self.shown {
            self.all().for_each(|castle| tints::draw(&painter, field, castle));
            intents::draw(&painter, field);
        } else if let Some(castle) = &self.besieged
            && view.phase() == Phase::Placement
            && attacks(view) == Some(false)
        {
            tints::draw_placement(&painter, field, castle);
        }
    }

    /// Writes the overlay's words, which go over banners.
    pub fn annotate(&self, ctx: &Context, field: Field) {
        if self.shown {
            let painter = field_painter(ctx);
            let mut taken: Vec<_> = field.banners.iter().map(|banner| banner.rect).collect();
            self.all().for_each(|castle| tints::annotate(&painter, field, castle, &mut taken));
            intents::annotate(&painter, field, &mut taken);
        }
    }

    /// What the overlay has to say for itself, while it has no zones to show.
    pub fn notice(&self, view: View) -> Option<String> {
        let bare = self.shown && view.terms().is_some() && self.bases.is_empty();
        bare.then(|| "No zones yet: no command centre that you know of is walled in".into())
    }
}
