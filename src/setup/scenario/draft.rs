//! Reads a scenario line by line, and builds its world.

use super::claim::{Claim, Fact};
use super::words::{Read, Words};
use super::{Cue, Fill, SIDE_LIMIT, Scenario};
use crate::codec::{Shared, text::FileError};
use crate::map::{Cell, CellPos, Map, Region, Sector, Start};
use crate::math::{Angle, Fine, Fx, Rng, Vec2, fx};
use crate::rules::{CellKindId, Design, Model, People, Rulebook, Team};
use crate::sim::{Aggression, Command, Company, Formation, LAST_TICK, Order, Post};
use crate::sim::{Seat, Side, SquadId, World, stock_source};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The most squads in a scenario.
const SQUADS_LIMIT: usize = 6000;

/// The most fills that make up its map.
const FILLS_LIMIT: usize = 1000;

/// Keeps a point within the largest map.
fn clamp(at: Vec2) -> Vec2 {
    Vec2::new(at.x.min(fx(SIDE_LIMIT)), at.y.min(fx(SIDE_LIMIT)))
}

/// What a squad is made of.
#[derive(Clone)]
enum Troops {
    Soldiers(Vec<Company>),
    Robots(Rc<Design>, u16),
}

/// A scenario as far as it has been read.
struct Draft<'rules> {
    rules: &'rules Shared<Rulebook>,
    size: (u16, u16),
    fills: Vec<Fill>,
    /// Metres by which the seed may shift each squad.
    jitter: Fx,
    /// Each with its line.
    squads: Vec<(u32, Seat, Troops, Post)>,
    designs: BTreeMap<String, Rc<Design>>,
    names: BTreeMap<String, Vec<SquadId>>,
    /// Given before the battle, so that squads start in them.
    formations: Vec<(Seat, Order)>,
    /// The shield and the battery that robots start with, where those are not full.
    drained: Vec<(SquadId, [Fine; 2])>,
    cues: BTreeMap<u32, Vec<Cue>>,
    claims: Vec<Claim>,
}

impl Scenario {
    /// Reads a scenario. The seed picks its luck, and its arrangement if it has `jitter`.
    pub fn parse(
        file: &str,
        text: &str,
        rules: &Shared<Rulebook>,
        seed: u64,
    ) -> Result<Self, FileError> {
        let mut draft = Draft {
            rules,
            size: (128, 128),
            fills: Vec::new(),
            jitter: Fx::ZERO,
            squads: Vec::new(),
            designs: BTreeMap::new(),
            names: BTreeMap::new(),
            formations: Vec::new(),
            drained: Vec::new(),
            cues: BTreeMap::new(),
            claims: Vec::new(),
        };
        for (line, number) in text.to_lowercase().replace("\r\n", "\n").split(['\n', '\r']).zip(1..)
        {
            let mut words =
                Words(line.split('#').next().unwrap_or_default().split_whitespace().peekable());
            draft.read(&mut words, number).map_err(|cause| FileError::at(file, number, cause))?;
            if let Some(word) = words.0.next() {
                return Err(FileError::at(file, number, format!("`{word}` was not expected")));
            }
        }
        let world = draft.build(file, seed)?;
        Ok(Self {
            file: file.into(),
            world,
            claims: draft.claims,
            names: draft.names,
            cues: draft.cues,
        })
    }
}

impl Draft<'_> {
    fn read(&mut self, words: &mut Words, line: u32) -> Read<()> {
        match words.0.next() {
            None => {}
            Some("version") => match words.number("the version", 1, u32::MAX)? {
                1 => {}
                newer => return Err(format!("version {newer} needs a newer release of Redlamp")),
            },
            Some("map") => {
                let mut side = |what| words.number(what, 1, SIDE_LIMIT as u16);
                self.size = (side("the width")?, side("the height")?);
            }
            Some("jitter") => self.jitter = words.number("the jitter", Fx::ZERO, fx(100))?,
            Some("fill") if self.fills.len() == FILLS_LIMIT => {
                return Err(format!("a scenario's map has at most {FILLS_LIMIT} fills"));
            }
            Some("fill") => self.fills.push(words.fill(self.rules)?),
            Some("design") => self.read_design(words)?,
            Some("squad") => self.read_squad(words, line)?,
            Some(word @ ("by" | "until")) => {
                let (tick, fact) =
                    (words.number("the tick", 1, LAST_TICK)?, self.read_fact(words)?);
                self.claims.push(Claim { line, tick, throughout: word == "until", fact });
            }
            Some("at") => {
                let tick = words.number("the tick", 0, LAST_TICK)?;
                let cue = if words.has("fill") {
                    Cue::Fill(words.fill(self.rules)?)
                } else {
                    self.read_order(words)?
                };
                self.cues.entry(tick).or_default().push(cue);
            }
            Some(word) => {
                return Err(format!(
                    "a line begins with version, map, jitter, fill, design, squad, at, by or until, not `{word}`"
                ));
            }
        }
        Ok(())
    }

    /// The rest of the line is a design file, with semicolons for its line ends.
    fn read_design(&mut self, words: &mut Words) -> Read<()> {
        let name = words.word("the design's name")?;
        let parts = words.0.by_ref().collect::<Vec<_>>().join(" ").replace(';', "\n");
        let text = format!("version = 1\nname = {name:?}\n{parts}");
        let model = Model::parse("", &text, self.rules).map_err(|fault| fault.cause)?;
        self.designs.insert(name.into(), model.design.into());
        Ok(())
    }

    fn read_troops(&self, words: &mut Words) -> Read<Troops> {
        let mut companies = Vec::new();
        while !words.has("at") {
            let count = words.number("the number of soldiers or robots, or `at`,", 1, u16::MAX)?;
            let name = words.word("a soldier kind or a design")?;
            let design = || {
                self.designs
                    .get(name)
                    .cloned()
                    .or_else(|| Some(Design::named(name)?.clone().into()))
            };
            match self.rules.soldiers.named(name).ok_or_else(design) {
                Ok(kind) => companies.push(Company { kind, count }),
                Err(Some(design)) if companies.is_empty() && words.has("at") => {
                    let flaw = design.flaws(self.rules).into_iter().next();
                    return flaw.map_or(Ok(Troops::Robots(design, count)), |flaw| {
                        Err(format!("`{name}` cannot be built: {flaw}"))
                    });
                }
                Err(Some(_)) => return Err("robots do not share a squad with other kinds".into()),
                Err(None) => return Err(format!("`{name}` is not a soldier kind or a design")),
            }
        }
        Ok(Troops::Soldiers(companies))
    }

    fn read_squad(&mut self, words: &mut Words, line: u32) -> Read<()> {
        let name = words.word("the squad's name")?;
        let seat =
            if words.has("seat") { words.seat()? } else { return Err("`seat` is missing".into()) };
        let troops = self.read_troops(words)?;
        let at = words.point()?;
        let facing = if words.has("facing") { words.number("the facing", -360, 360)? } else { 0 };
        let files = if words.has("files") { words.number("the files", 1, 200)? } else { 0 };
        let formation = words.has("in").then(|| words.choice("a formation", &Formation::ALL));
        let (formation, mut places) = (formation.transpose()?, vec![at]);
        let mut left = [Fine::MAX; 2];
        for (part, left) in ["shield", "battery"].into_iter().zip(&mut left) {
            if words.has(part) {
                *left = words.number("the MJ", Fine::ZERO, Fine::from(100_000_000))?;
            }
        }
        while words.has("times") {
            let times = words.number("the number of copies", 1, SQUADS_LIMIT)?;
            let by =
                if words.has("by") { words.point()? } else { return Err("`by` is missing".into()) };
            let copies = places.iter().flat_map(|&at| {
                std::iter::successors(Some(at), move |&at| Some(clamp(at + by))).take(times)
            });
            places = copies.take(SQUADS_LIMIT + 1).collect();
        }
        if self.squads.len() + places.len() > SQUADS_LIMIT {
            return Err(format!("a scenario has at most {SQUADS_LIMIT} squads"));
        }
        let first = self.squads.iter().filter(|squad| squad.1 == seat).count() as u16;
        let ids: Vec<_> =
            (first..).take(places.len()).map(|number| SquadId { seat, number }).collect();
        for at in places {
            self.squads.push((
                line,
                seat,
                troops.clone(),
                Post { at, facing: Angle::degrees(facing), files },
            ));
        }
        self.drained.extend(ids.iter().map(|&id| (id, left)));
        self.names.entry(name.into()).or_default().extend(&ids);
        let orders = formation.into_iter().flat_map(|formation| {
            ids.iter().map(move |&id| Order::SetFormation { squads: vec![id], formation })
        });
        self.formations.extend(orders.map(|order| (seat, order)));
        Ok(())
    }

    fn named(&self, words: &mut Words) -> Read<Vec<SquadId>> {
        let name = words.word("a squad's name")?;
        self.names.get(name).cloned().ok_or_else(|| format!("no squad above is named `{name}`"))
    }

    fn read_fact(&self, words: &mut Words) -> Read<Fact> {
        if words.has("cell") {
            return Ok(Fact::Cell(CellPos::of(words.point()?), words.cell_kind(self.rules)?));
        }
        let squads = self.named(words)?;
        if words.has("not") {
            return Ok(Fact::Not(Box::new(self.read_state(squads, words)?)));
        }
        self.read_state(squads, words)
    }

    fn read_state(&self, squads: Vec<SquadId>, words: &mut Words) -> Read<Fact> {
        Ok(match words.word("what must hold")? {
            "near" => {
                let at = words.point()?;
                let given = words
                    .has("within")
                    .then(|| words.number("the distance", Fx::ZERO, fx(SIDE_LIMIT)));
                Fact::Near(squads, at, given.transpose()?.unwrap_or(fx(3)))
            }
            "dead" => Fact::Dead(squads),
            "unhurt" => Fact::Unhurt(squads),
            "cut-off" => Fact::CutOff(squads),
            "attacks" => Fact::Attacks(squads, self.named(words)?),
            word => return Err(format!("`{word}` is not near, dead, unhurt, cut-off or attacks")),
        })
    }

    fn read_order(&self, words: &mut Words) -> Read<Cue> {
        let (squads, queue) = (self.named(words)?, words.has("then"));
        let seat = squads[0].seat;
        let command = match words.word("an order")? {
            "move" => Command::Move(words.goal()?),
            "attack-move" => Command::AttackMove(words.goal()?),
            "attack-area" => Command::AttackArea(words.point()?),
            "patrol" => Command::Patrol(words.point()?),
            "attack" => Command::Attack(self.named(words)?[0]),
            "guard" => Command::Guard(self.named(words)?[0]),
            "breach" => Command::Breach(CellPos::of(words.point()?)),
            "scale" => Command::Scale(CellPos::of(words.point()?)),
            "ram" => Command::Ram(self.named(words)?[0]),
            "mine" => Command::Mine(CellPos::of(words.point()?)),
            "salvage" => Command::Salvage(CellPos::of(words.point()?)),
            "lift" => Command::Lift(self.named(words)?[0]),
            "dock" => Command::Dock(self.named(words)?[0]),
            "unload" => Command::Unload,
            "hold" => Command::Hold,
            "stop" => Command::Stop,
            "formation" => {
                let formation = words.choice("a formation", &Formation::ALL)?;
                return Ok(Cue::Order(seat, Order::SetFormation { squads, formation }));
            }
            "program" => {
                let name = words.word("a stock program, or `none`,")?;
                let source = stock_source(name);
                if source.is_none() && name != "none" {
                    return Err(format!("`{name}` is not a stock program"));
                }
                return Ok(Cue::Order(
                    seat,
                    Order::Program { squads, source, whole: words.has("whole") },
                ));
            }
            "aggression" => {
                let aggression = words.choice("an aggression level", &Aggression::ALL)?;
                return Ok(Cue::Order(seat, Order::SetAggression { squads, aggression }));
            }
            word => return Err(format!("`{word}` is not an order")),
        };
        Ok(Cue::Order(seat, Order::Command { squads, command, queue }))
    }

    fn build(&self, file: &str, seed: u64) -> Result<World, FileError> {
        let ((width, height), kinds) = (self.size, self.rules.cells.clone());
        // For each cell, the number from 1 of the last fill that covers it.
        let mut paint = vec![vec![0u16; width.into()]; height.into()];
        for (Fill(from, to, _), number) in self.fills.iter().zip(1..) {
            for row in paint.iter_mut().take(to.y as usize + 1).skip(from.y as usize) {
                let end = row.len().min(to.x as usize + 1);
                row[end.min(from.x as usize)..end].fill(number);
            }
        }
        let map =
            Map::drawn(width, height, kinds, |at| match paint[at.y as usize][at.x as usize] {
                0 => Cell::of(CellKindId::GRASS),
                number => self.fills[usize::from(number) - 1].2,
            });
        let seats = self.squads.iter().map(|squad| squad.1.0 + 1).max();
        let seats = seats.ok_or_else(|| FileError::new(file, "a scenario needs a squad"))?;
        let side = |seat: u8| {
            let first = self
                .squads
                .iter()
                .find(|squad| squad.1.0 == seat)
                .map_or(Post::default(), |squad| squad.3);
            let start = Start { at: CellPos::of(map.clamp(first.at)), facing: first.facing };
            Side::new(Team(seat), People::default(), start, Fx::ZERO, u32::MAX)
        };
        let sides = (0..seats).map(side).collect();
        let sector = Sector {
            name: "Scenario".into(),
            region: Region::Temperate,
            map,
            starts: Vec::new(),
            castle: None,
        };
        let (mut world, mut rng) =
            (World::new(&sector, self.rules.clone(), sides, seed, LAST_TICK), Rng::new(seed));
        for (line, seat, troops, post) in &self.squads {
            let at = post.at + Vec2::new(rng.spread(self.jitter), rng.spread(self.jitter));
            let enlisted = match troops {
                Troops::Soldiers(companies) => world.enlist(*seat, companies, Post { at, ..*post }),
                Troops::Robots(design, count) => {
                    world.enlist_robots(*seat, design, *count, Post { at, ..*post })
                }
            };
            enlisted.map_err(|why| FileError::at(file, *line, why))?;
        }
        for &(squad, [shield, battery]) in &self.drained {
            world.drain_robots(squad, shield, battery);
        }
        world.apply(&self.formations);
        world.apply(&(0..seats).map(|seat| (Seat(seat), Order::Ready)).collect::<Vec<_>>());
        world.warm_caches();
        Ok(world)
    }
}
