//! Reads a `.sector` file.

use super::lines::{Legend, Line, Lines};
use super::{COMPASS, DRAWN_LIMIT, NAME_LIMIT, as_name, name_of_file, patch, siege};
use crate::codec::text::FileError;
use crate::map::{Cell, Map, PLAIN_ORE, RING_LIMIT, Region, Sector, Start};
use crate::math::Angle;
use crate::rules::{Rulebook, SEAT_LIMIT};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keyword {
    Name,
    Region,
    Size,
    Start,
    Ore,
    Legend,
    Cells,
    Generate,
    Set,
    Keep,
    Clock,
    Budgets,
    Ban,
    Zone,
    End,
}

const KEYWORDS: [(&str, Keyword); 15] = [
    ("name", Keyword::Name),
    ("region", Keyword::Region),
    ("size", Keyword::Size),
    ("start", Keyword::Start),
    ("ore", Keyword::Ore),
    ("legend", Keyword::Legend),
    ("cells", Keyword::Cells),
    ("generate", Keyword::Generate),
    ("set", Keyword::Set),
    ("keep", Keyword::Keep),
    ("clock", Keyword::Clock),
    ("budgets", Keyword::Budgets),
    ("ban", Keyword::Ban),
    ("zone", Keyword::Zone),
    ("end", Keyword::End),
];

/// What a file has said so far.
struct Draft<'rules> {
    rules: &'rules Rulebook,
    name: Option<String>,
    region: Option<Region>,
    size: Option<(u16, u16)>,
    starts: Vec<Start>,
    ore: Option<u16>,
    legend: Legend,
    /// What `cells` or `generate` made, with the name, region and starts that go without saying.
    sector: Option<Sector>,
    /// Cells that `set` lines have covered.
    covered: u64,
    terms: siege::Terms,
}

/// Reads what follows the version line.
pub(super) fn read(mut lines: Lines<'_>, rules: &Rulebook) -> Result<Sector, FileError> {
    let mut draft = Draft {
        rules,
        name: None,
        region: None,
        size: None,
        starts: Vec::new(),
        ore: None,
        legend: [None; 128],
        sector: None,
        covered: 0,
        terms: siege::Terms::default(),
    };
    loop {
        let mut line = lines.statement().ok_or_else(|| lines.cut_off("it has no `end` line"))?;
        let keyword = line.choice(&KEYWORDS)?;
        draft.statement(keyword, &mut line, &mut lines)?;
        line.finish()?;
        if keyword == Keyword::End {
            return match lines.statement() {
                Some(extra) => Err(extra.fault("nothing but comments may follow `end`")),
                None => draft.finish().map_err(|cause| line.fault(cause)),
            };
        }
    }
}

fn once<T>(line: &Line<'_>, what: &str, slot: &mut Option<T>, value: T) -> Result<(), FileError> {
    slot.replace(value).map_or(Ok(()), |_| Err(line.fault(format!("{what} is given twice"))))
}

impl Draft<'_> {
    fn statement(
        &mut self,
        keyword: Keyword,
        line: &mut Line<'_>,
        lines: &mut Lines<'_>,
    ) -> Result<(), FileError> {
        match keyword {
            Keyword::Ore | Keyword::Legend | Keyword::Cells | Keyword::Generate
                if self.sector.is_some() =>
            {
                Err(line.fault("this cannot follow `cells` or `generate`"))
            }
            Keyword::Name => {
                let name = line.remainder();
                if name != as_name(name) {
                    return Err(
                        line.fault(format!("a name is 1 to {NAME_LIMIT} printable characters"))
                    );
                }
                once(line, "the name", &mut self.name, name.into())
            }
            Keyword::Region => {
                let region = line.choice(&Region::ALL)?;
                once(line, "the region", &mut self.region, region)
            }
            Keyword::Size => {
                let sides = line.sides()?;
                once(line, "the size", &mut self.size, sides)
            }
            Keyword::Start => self.start(line),
            Keyword::Ore => {
                let ore = patch::ore(line)?;
                once(line, "the ore", &mut self.ore, ore)
            }
            Keyword::Legend => {
                let (symbol, kind) = (line.symbol()?, patch::kind(line, &self.rules.cells)?);
                once(line, "this symbol", &mut self.legend[usize::from(symbol)], kind)
            }
            Keyword::Cells => self.cells(line, lines),
            Keyword::Generate => self.generate(line),
            Keyword::Set => match &mut self.sector {
                Some(sector) => patch::set(line, &mut sector.map, &mut self.covered),
                None => Err(line.fault("`set` must come after `cells` or `generate`")),
            },
            Keyword::Keep => {
                let at = patch::place(line, self.size(line)?)?;
                once(line, "the keep", &mut self.terms.keep, at)
            }
            Keyword::Clock => {
                let minutes = siege::clock(line)?;
                once(line, "the clock", &mut self.terms.minutes, minutes)
            }
            Keyword::Budgets => {
                let budgets = siege::budgets(line)?;
                once(line, "`budgets`", &mut self.terms.budgets, budgets)
            }
            Keyword::Ban => {
                let banned = siege::bans(line, self.rules)?;
                once(line, "`ban`", &mut self.terms.banned, banned)
            }
            Keyword::Zone => {
                let size = self.size(line)?;
                self.terms.zone(line, size)
            }
            Keyword::End => Ok(()),
        }
    }

    fn size(&self, line: &Line<'_>) -> Result<(u16, u16), FileError> {
        self.size.ok_or_else(|| line.fault("`size` must come before this line"))
    }

    fn start(&mut self, line: &mut Line<'_>) -> Result<(), FileError> {
        if self.starts.len() == usize::from(SEAT_LIMIT) {
            return Err(line.fault(format!("a map has at most {SEAT_LIMIT} starts")));
        }
        let at = patch::place(line, self.size(line)?)?;
        line.accept("facing");
        let wanted = "a facing, such as `north-east` or degrees clockwise from east";
        self.starts.push(Start { at, facing: line.take(wanted, facing)? });
        Ok(())
    }

    fn cells(&mut self, line: &mut Line<'_>, lines: &mut Lines<'_>) -> Result<(), FileError> {
        line.finish()?;
        let (width, height) = self.size(line)?;
        if width.max(height) > DRAWN_LIMIT {
            return Err(line.fault(format!(
                "the size is {width} x {height}, but the limit for a drawn map is {DRAWN_LIMIT} a side"
            )));
        }
        for (_, kind) in self.rules.cells.iter() {
            self.legend[kind.symbol as usize].get_or_insert(kind.id);
        }
        let (kinds, ore) =
            (lines.rows((width, height), &self.legend)?, self.ore.unwrap_or(PLAIN_ORE));
        let map = Map::drawn(width, height, self.rules.cells.clone(), |at| Cell {
            ore,
            ..Cell::of(kinds[at.y as usize * usize::from(width) + at.x as usize])
        });
        let name = name_of_file(lines.file);
        self.sector =
            Some(Sector { name, region: Region::default(), map, starts: Vec::new(), castle: None });
        Ok(())
    }

    fn generate(&mut self, line: &mut Line<'_>) -> Result<(), FileError> {
        let (width, height) = self.size(line)?;
        let number = line.number("the sector's number", 0..=u64::MAX)?;
        let region =
            Region::ALL.into_iter().find(|(name, _)| line.accept(name)).map(|known| known.1);
        let seats =
            if line.accept("seats") { line.number("the seats", 2..=SEAT_LIMIT)? } else { 2 };
        let rings = line
            .accept("rings")
            .then(|| line.number("the castle's rings", 0..=RING_LIMIT))
            .transpose()?;
        if width != height || self.ore.is_some() {
            return Err(line.fault("a generated sector is square, and takes no `ore` line"));
        }
        let sector = match rings {
            Some(_) => Sector::generate_castle(number, region, rings, width, seats, self.rules),
            None => Sector::generate_in(number, region, width, seats, self.rules),
        };
        self.sector = Some(sector.map_err(|error| line.fault(error.cause))?);
        Ok(())
    }

    fn finish(self) -> Result<Sector, &'static str> {
        let Sector { name, region, mut map, starts, castle } =
            self.sector.ok_or("there is no `cells` or `generate` line")?;
        map.settle();
        Ok(Sector {
            castle: self.terms.castle(castle)?,
            name: self.name.unwrap_or(name),
            region: self.region.unwrap_or(region),
            map,
            starts: if self.starts.is_empty() { starts } else { self.starts },
        })
    }
}

/// A point of the compass, or degrees with up to three decimals.
pub(super) fn facing(word: &str) -> Option<Angle> {
    let plain = |word: &str| word.to_lowercase().replace(['-', '_'], "");
    if let Some(eighths) = COMPASS.iter().position(|point| plain(point) == plain(word)) {
        return Some(Angle::degrees(45 * eighths as i32));
    }
    let (whole, decimals) = word.split_once('.').unwrap_or((word, ""));
    let thousandths: i32 = format!("{whole}{decimals:0<3}").parse().ok()?;
    (!whole.is_empty() && decimals.len() <= 3 && (-360_000..=360_000).contains(&thousandths))
        .then(|| Angle((i64::from(thousandths) * 65_536 / 360_000) as u16))
}
