//! From fields to cells. The costly fields are worked out every few metres and blended between.

use super::Recipe;
use super::home::Home;
use super::lodes::{self, Lode};
use super::relief::{Lie, Relief};
use super::ways::{Grade, INFLUENCE, Lattice, VERGE, Way};
use crate::map::{CHUNK, Cell, CellPos, Chunk, ChunkPos, PLAIN_ORE, RICH_ORE, Region, Start};
use crate::math::{Fx, Rng, UNIT, Vec2, fx, ratio};
use crate::rules::CellKindId as Kind;

/// Half metres between the posts at which the fields are worked out. In half metres, the middle
/// of every cell is a whole number from the middle of the sector.
const POST: i32 = 12;
/// The most posts along the side of a chunk.
const POSTS: usize = (2 * CHUNK / POST + 3) as usize;
/// Half the width of a road.
const ROAD: Fx = ratio(9, 4);
/// Half the width of a bridge.
const BRIDGE: Fx = fx(5);
/// Bare earth round a deposit.
const SPOIL: Fx = fx(2);
/// Wild deposits keep this far outside the clearings, where they would favour one seat.
const UNCLAIMED: Fx = fx(170);

/// What is left of a walled yard.
struct Ruin {
    at: Vec2,
    half: Vec2,
    wall: Kind,
}

impl Ruin {
    /// Two sites in three have one.
    fn on((at, mut rng): (Vec2, Rng)) -> Option<Self> {
        let half = Vec2::metres(8 + rng.below(8) as i32, 8 + rng.below(8) as i32);
        let wall = *[Kind::STONE_WALL, Kind::BRICK].get(rng.below(3) as usize)?;
        Some(Self { at, half, wall })
    }

    fn kind(&self, point: Vec2, lie: &Lie) -> Option<Kind> {
        let offset = point - self.at;
        let inside = (self.half.x - offset.x.abs()).min(self.half.y - offset.y.abs());
        let stands = inside <= fx(2) && lie.grain > -350;
        (inside > Fx::ZERO).then_some(if stands { self.wall } else { Kind::EARTH })
    }
}

/// What is built near one chunk.
struct Works {
    ways: Vec<Way>,
    ruins: Vec<Ruin>,
    lodes: Vec<Lode>,
}

impl Works {
    /// The distance to the nearest road, trail and track.
    #[inline]
    fn distances(&self, point: Vec2) -> [Fx; 3] {
        let mut nearest = [INFLUENCE; 3];
        for way in &self.ways {
            nearest[way.grade as usize] = nearest[way.grade as usize].min(way.distance(point));
        }
        nearest
    }
}

/// Everything that follows from a recipe, ready to be asked about any cell.
pub(in crate::map) struct Land {
    size: i32,
    middle: Vec2,
    region: Region,
    lattice: Lattice,
    home: Home,
    relief: Relief,
    /// The deposits of the seats.
    lodes: Vec<Lode>,
}

fn half_metres(x: i32, y: i32) -> Vec2 {
    Vec2::from_bits(x * (UNIT / 2), y * (UNIT / 2))
}

impl Land {
    pub fn new(recipe: Recipe) -> Self {
        let (size, region, rng) = (recipe.size.into(), recipe.region, Rng::new(recipe.number));
        let (middle, mut lattice) = (half_metres(size, size), Lattice::new(recipe, rng.fork(1)));
        let mut home = Home::new(recipe, middle, &mut lattice, rng.fork(2));
        let relief = Relief::new(region, &home, rng.fork(3));
        let owned = lodes::of_seats(&home, &lattice, &relief, rng.fork(4));
        let trail =
            |&(start, lode): &(Vec2, Lode)| Way::new(start, lode.at, Grade::Trail, rng.fork(5));
        home.ways.extend(owned.iter().map(trail));
        let lodes = owned.into_iter().map(|(_, lode)| lode).collect();
        Self { size, middle, region, lattice, home, relief, lodes }
    }

    pub fn starts(&self) -> &[Start] {
        &self.home.starts
    }

    /// The middle of the cell of the next junction on the way between two points of the map.
    pub fn stage(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let junction = self.lattice.stage(from - self.middle, to - self.middle)?;
        Some(CellPos::of(junction + self.middle).centre())
    }

    /// The middle cell of each deposit within `reach` of a point of the map, and of a few more.
    pub fn deposits(&self, at: Vec2, reach: Fx) -> Vec<CellPos> {
        let (point, reach) = (at - self.middle, reach + Fx::ONE);
        let lodes = self.lodes(self.lattice.ways_near(point, reach), point, reach);
        lodes.iter().map(|lode| CellPos::of(lode.at + self.middle)).collect()
    }

    /// The deposits within `range` of a point: the seats', and the wild ones beside some ways.
    fn lodes(
        &self,
        ways: impl Iterator<Item = (Way, Option<Rng>)>,
        point: Vec2,
        range: Fx,
    ) -> Vec<Lode> {
        let near = |lode: &Lode| lode.at.within(point, range);
        let wild = ways.filter_map(|(way, luck)| Lode::beside(&way, luck?)).filter(near);
        let wild = wild.filter(|lode| {
            self.home.distance(lode.at) > UNCLAIMED
                && self.lodes.iter().all(|other| !other.at.within(lode.at, 4 * Lode::REACH))
                && lode.has_room(&self.home)
                && lode.is_dry(&self.home, &self.relief)
                && lode.is_in_the_open(&self.home, &self.relief)
                && self.ways_beside(lode) == 1
        });
        self.lodes.iter().copied().filter(near).chain(wild).collect()
    }

    /// The ways whose roads or deposits could touch a deposit.
    fn ways_beside(&self, lode: &Lode) -> usize {
        let ways = self.lattice.ways_near(lode.at, INFLUENCE);
        ways.filter(|(way, _)| way.distance(lode.at) < INFLUENCE).count()
    }

    /// One cell, just as its chunk would have it.
    pub fn cell(&self, at: CellPos) -> Cell {
        let mut found = Cell::default();
        self.paint::<2>(at, 1, |_, cell| found = cell);
        found
    }

    pub fn chunk(&self, at: ChunkPos) -> Chunk {
        let mut chunk = Chunk::filled(Kind::CHASM);
        self.paint::<POSTS>(at.origin(), CHUNK, |at, cell| chunk.set(at, cell));
        chunk
    }

    /// Gives each cell of a square that is on the map. `N` posts must span its side.
    fn paint<const N: usize>(
        &self,
        origin: CellPos,
        side: i32,
        mut put: impl FnMut(CellPos, Cell),
    ) {
        let centred = |cell: i32| 2 * cell + 1 - self.size;
        let (west, north) = (centred(origin.x), centred(origin.y));
        let works = self.works(half_metres(west + side - 1, north + side - 1), fx(side + POST));
        let first = (west.div_euclid(POST) * POST, north.div_euclid(POST) * POST);
        let needed = |from: i32, first: i32| ((from - first + 2 * (side - 1)) / POST + 2) as usize;
        let mut posts = [[Lie::default(); N]; N];
        for (row, line) in posts.iter_mut().enumerate().take(needed(north, first.1)) {
            for (column, lie) in line.iter_mut().enumerate().take(needed(west, first.0)) {
                let post = half_metres(first.0 + column as i32 * POST, first.1 + row as i32 * POST);
                let [road, trail, track] = works.distances(post);
                *lie = self.relief.lie(post, trail.min(road), track, self.home.distance(post));
            }
        }
        let between = |offset: i32| ((offset / POST) as usize, offset % POST);
        for y in origin.y..(origin.y + side).min(self.size) {
            let (row, down) = between(centred(y) - first.1);
            let line: [Lie; N] =
                std::array::from_fn(|n| posts[row][n].blend::<POST>(&posts[row + 1][n], down));
            for x in origin.x..(origin.x + side).min(self.size) {
                let (column, right) = between(centred(x) - first.0);
                let lie = line[column].blend::<POST>(&line[column + 1], right);
                let point = half_metres(centred(x), centred(y));
                let (at, lie) = (CellPos::new(x, y), lie.divided::<{ POST * POST }>());
                let built = self.home.castle.as_ref().and_then(|castle| castle.kind(at));
                put(
                    at,
                    match built {
                        Some(kind) => Cell {
                            ore: PLAIN_ORE,
                            ..Cell::of(kind.unwrap_or(self.plain(&lie, lie.bank())))
                        },
                        None => self.decide(point, &lie, &works),
                    },
                );
            }
        }
    }

    /// All that matters within `range` of a point.
    fn works(&self, point: Vec2, range: Fx) -> Works {
        let junction = Lattice::junction(point);
        let near = |way: &Way| way.passes(point, range + INFLUENCE);
        let wild: Vec<_> =
            self.lattice.ways_near(point, range + INFLUENCE).filter(|(way, _)| near(way)).collect();
        // No road of the middle is longer than this.
        let homely = Vec2::ZERO.within(point, self.home.ring + fx(1500));
        let own = self.home.ways.iter().take_while(|_| homely).copied().filter(near);
        let sites = self.home.sites.iter().copied().chain(self.lattice.site(junction));
        let sites = sites.filter(|(at, _)| at.within(point, range + fx(24)));
        Works {
            ways: wild.iter().map(|&(way, _)| way).chain(own).collect(),
            lodes: self.lodes(wild.into_iter(), point, range + Lode::REACH + SPOIL),
            ruins: sites.filter_map(Ruin::on).collect(),
        }
    }

    #[inline]
    fn decide(&self, point: Vec2, lie: &Lie, works: &Works) -> Cell {
        // Blended distances are up to 4 m out, so exact ones settle what must be open.
        let [road, trail, track] =
            if lie.way < 1400 { works.distances(point) } else { [INFLUENCE; 3] };
        let (cleared, bank) = (lie.home < 500 && self.home.is_cleared(point), lie.bank());
        let lode = works.lodes.iter().find(|lode| lode.covers(point, SPOIL));
        // Shallows between banks and bars of sand.
        let ford = if lie.grain < 600 { Kind::SWAMP } else { Kind::DESERT };
        let kind = match bank {
            ..150 if road <= BRIDGE && !cleared => Kind::BRIDGE,
            _ if road <= ROAD => Kind::ROAD,
            _ if lode.is_some() => Kind::EARTH,
            _ if cleared => self.plain(lie, bank),
            ..0 if trail.min(track) > VERGE => Kind::WATER,
            ..0 => ford,
            ..300 if trail.min(track) <= VERGE => Kind::DESERT,
            _ if trail.min(road) <= VERGE => self.plain(lie, bank),
            _ => match self.wild(point, lie, bank, works) {
                // The shallows spread unevenly, so that they do not look dug.
                Kind::WATER if track <= VERGE || lie.way < 2000 + lie.grain / 4 + lie.bare / 2 => {
                    ford
                }
                Kind::ROCK | Kind::STONE_WALL | Kind::BRICK if track <= VERGE => Kind::EARTH,
                kind => kind,
            },
        };
        let rich = lode.is_some_and(|lode| lode.covers(point, Fx::ZERO));
        Cell { ore: if rich { RICH_ORE } else { PLAIN_ORE }, ..Cell::of(kind) }
    }

    /// Dry ground that neither blocks nor slows.
    #[inline]
    fn plain(&self, lie: &Lie, bank: i32) -> Kind {
        let watered = bank < 900 + lie.grain / 4 - lie.bare / 3 || lie.lake > -550;
        match self.region {
            Region::Desert if watered => Kind::GRASS,
            _ if lie.bare > 0 || lie.rock > -130 => Kind::EARTH,
            Region::Desert => Kind::DESERT,
            Region::Temperate | Region::Snow => Kind::GRASS,
        }
    }

    /// Land that no clearing, way or river claims.
    #[inline]
    fn wild(&self, point: Vec2, lie: &Lie, bank: i32, works: &Works) -> Kind {
        let plain = self.plain(lie, bank);
        let oasis = if self.region == Region::Desert && plain == Kind::GRASS { 900 } else { 0 };
        if lie.lake > 0 {
            Kind::WATER
        } else if lie.rock > 0 {
            Kind::ROCK
        } else if let Some(kind) = works.ruins.iter().find_map(|ruin| ruin.kind(point, lie)) {
            kind
        } else if lie.lake > lie.grain / 10 - lie.bare / 4 - 800 && lie.bare < -900 {
            Kind::SWAMP
        } else if lie.lake > -70 || bank < (lie.bare + 1100) / 4 {
            Kind::DESERT
        } else if lie.wood + oasis > 0 {
            Kind::FOREST
        } else {
            plain
        }
    }
}
