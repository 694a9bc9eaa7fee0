//! The cache of tiles. It follows whichever version of the map it is shown, makes tiles on demand
//! and forgets them when memory runs short. No search can tell what it holds.

use super::flood::Flood;
use super::survey::{Front, survey};
use super::tile::{Links, Tile};
use crate::map::{CHUNK, CellPos, Chunk, ChunkPos, Map};
use crate::rules::{SEAT_LIMIT, Team};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// The most chunks of a map that is worked out ahead of time as a whole: 1,280 m square.
const PREPARED_CHUNKS: usize = 1600;

/// The chunks that are prepared on a larger map: as many as a sector of 512 m has.
const PREPARED_NEAR_HOMES: usize = 256;

/// Chunks along the side of a page of the index.
const PAGE: usize = 16;

/// Where a tile is in [`Atlas::tiles`], or one of the two values below.
type Slot = u32;
const UNKNOWN: Slot = Slot::MAX;
const BY_TEAM: Slot = Slot::MAX - 1;

/// Whom a tile is for.
#[derive(Clone, Copy)]
pub struct Traveller {
    /// How wide they are.
    pub front: Front,
    /// Whose gates are open.
    pub team: Team,
}

/// The most memory to hold, in bytes.
#[derive(Clone, Copy)]
struct Limits {
    /// For tiles and their index. Past it the atlas starts afresh.
    tiles: usize,
    /// For floods. Past it the oldest are dropped.
    floods: usize,
}

impl Limits {
    /// A map that is prepared whole is searched again and again, so it is worth keeping. On a wider
    /// one most tiles are crossed once and left behind.
    fn of(map: &Map) -> Self {
        match is_prepared_whole(map) || !map.is_generated() {
            true => Self { tiles: 40 << 20, floods: 48 << 20 },
            false => Self { tiles: 16 << 20, floods: 8 << 20 },
        }
    }
}

/// See the module.
#[derive(Default)]
pub struct Atlas {
    /// Those of the first map that it was shown.
    limits: Option<Limits>,
    /// The version that the index describes. Holding it keeps its chunks from being edited in
    /// place, so comparing addresses is sound.
    map: Option<Map>,
    pages: Vec<Option<Box<[[Slot; PAGE * PAGE]; Front::COUNT]>>>,
    pages_across: usize,
    /// The slots of chunks near a gate.
    by_team: BTreeMap<(ChunkPos, Front), Vec<(Team, Slot)>>,
    /// Chunks that look alike share a tile, and a rollback finds the old one still here.
    by_digest: BTreeMap<u64, Slot>,
    tiles: Vec<Tile>,
    tile_bytes: usize,
    /// The tiles that have a flood, oldest first.
    flooded: VecDeque<usize>,
    flood_bytes: usize,
}

/// Chunks from west to east and from north to south.
pub fn extent(map: &Map) -> (i32, i32) {
    ((map.width() + CHUNK - 1) / CHUNK, (map.height() + CHUNK - 1) / CHUNK)
}

fn is_prepared_whole(map: &Map) -> bool {
    map.places().len() <= PREPARED_CHUNKS
}

/// The chunks that are nearest to where play begins.
fn near_homes(map: &Map) -> Vec<ChunkPos> {
    let (homes, side) = (map.homes(), PREPARED_NEAR_HOMES.isqrt() as i32 + 1);
    let mut steps: Vec<_> =
        (0..side * side).map(|n| (n % side - side / 2, n / side - side / 2)).collect();
    steps.sort_by_key(|&(x, y)| x * x + y * y);
    let cells = steps
        .iter()
        .flat_map(|&(x, y)| homes.iter().map(move |at| at.offset(x * CHUNK, y * CHUNK)));
    let (chunks, mut seen) =
        (cells.filter(|&at| map.contains(at)).map(ChunkPos::of), BTreeSet::new());
    chunks.filter(|&at| seen.insert(at)).take(PREPARED_NEAR_HOMES).collect()
}

impl Atlas {
    /// Forgets where tiles lie wherever `map` differs underfoot from the last one.
    pub fn follow(&mut self, map: &Map) {
        match &self.map {
            Some(old) if old.has_base_of(map) => {
                if old.changed().same(map.changed()) {
                    return;
                }
                let old = old.clone();
                let undone = old.changed().keys().filter(|at| !map.changed().contains_key(at));
                for &at in map.changed().keys().chain(undone) {
                    if !old.chunk(at).same(map.chunk(at)) {
                        self.repair(map, at, old.chunk(at), map.chunk(at));
                    }
                }
                self.map = Some(map.clone());
            }
            _ => self.start_afresh(map),
        }
    }

    fn start_afresh(&mut self, map: &Map) {
        let (across, down) = extent(map);
        let pages_across = (across as usize).div_ceil(PAGE);
        let pages = vec![None; pages_across * (down as usize).div_ceil(PAGE)];
        let (limits, map) = (self.limits.or(Some(Limits::of(map))), Some(map.clone()));
        *self = Self { limits, map, pages, pages_across, ..Self::default() };
    }

    /// Keeps to the limit on memory. Call it between steps, when no tile is in use.
    #[inline]
    pub fn trim(&mut self, map: &Map) {
        if self.limits.is_some_and(|limits| self.tile_bytes > limits.tiles) {
            self.start_afresh(map);
        }
    }

    /// Empties the slots that a changed chunk bears on. Damage, marks and ore bear on none.
    fn repair(&mut self, map: &Map, at: ChunkPos, old: &Chunk, new: &Chunk) {
        if old.is_alike_underfoot(new) {
            return;
        }
        let underfoot = |chunk: &Chunk, cell| {
            let detail = chunk.detail(cell);
            (chunk.kind(cell), detail.owner, detail.holder)
        };
        let changed = at.cells().filter(|&cell| underfoot(old, cell) != underfoot(new, cell));
        let bounds = changed.map(|cell| (cell, cell)).reduce(|(low, high), (cell, _)| {
            let low = CellPos::new(low.x.min(cell.x), low.y);
            (low, CellPos::new(high.x.max(cell.x), cell.y))
        });
        let Some((low, high)) = bounds else { return };
        for front in (0..Front::COUNT).map(Front) {
            let corner = |cell: CellPos, by| {
                ChunkPos::of(CellPos::of(map.clamp(cell.offset(by, by).centre())))
            };
            let (first, last) = (corner(low, -front.reach()), corner(high, front.reach()));
            for y in first.y..=last.y {
                for x in first.x..=last.x {
                    *self.slot(ChunkPos { x, y }, front) = UNKNOWN;
                    self.by_team.remove(&(ChunkPos { x, y }, front));
                }
            }
        }
    }

    /// Links a front's tiles for every team: all of them, which it says, or those near the homes.
    pub fn prepare(&mut self, map: &Map, front: Front) -> bool {
        self.follow(map);
        let whole = is_prepared_whole(map);
        for at in if whole { map.places().collect() } else { near_homes(map) } {
            self.trim(map);
            for team in (0..SEAT_LIMIT).map(Team) {
                self.linked(map, at, Traveller { front, team });
                if *self.slot(at, front) != BY_TEAM {
                    break;
                }
            }
        }
        whole
    }

    /// The page of a chunk, and its entry there.
    #[inline]
    fn address(&self, at: ChunkPos) -> (usize, usize) {
        let (x, y) = (usize::from(at.x), usize::from(at.y));
        (y / PAGE * self.pages_across + x / PAGE, y % PAGE * PAGE + x % PAGE)
    }

    fn slot(&mut self, at: ChunkPos, front: Front) -> &mut Slot {
        let (page, entry) = self.address(at);
        let page = self.pages[page].get_or_insert_with(|| {
            self.tile_bytes += size_of::<Slot>() * PAGE * PAGE * Front::COUNT;
            Box::new([[UNKNOWN; _]; _])
        });
        &mut page[front.0][entry]
    }

    #[inline(always)]
    fn find(&mut self, map: &Map, at: ChunkPos, who: Traveller) -> usize {
        let (page, entry) = self.address(at);
        let slot = self.pages[page].as_ref().map_or(UNKNOWN, |page| page[who.front.0][entry]);
        (if slot < BY_TEAM { slot } else { self.find_slowly(map, at, who) }) as usize
    }

    #[cold]
    fn find_slowly(&mut self, map: &Map, at: ChunkPos, who: Traveller) -> Slot {
        let mut known = self.by_team.get(&(at, who.front)).into_iter().flatten();
        if let Some(&(_, slot)) = known.find(|(team, _)| *team == who.team) {
            return slot;
        }
        let (rates, gated) = survey(map, who.team, at.origin(), who.front);
        let digest = xxhash_rust::xxh3::xxh3_64(&rates);
        let slot = *self.by_digest.entry(digest).or_insert_with(|| {
            self.tile_bytes += size_of::<Tile>();
            self.tiles.push(Tile::new(&rates, digest));
            self.tiles.len() as Slot - 1
        });
        if gated {
            self.by_team.entry((at, who.front)).or_default().push((who.team, slot));
        }
        *self.slot(at, who.front) = if gated { BY_TEAM } else { slot };
        slot
    }

    #[cold]
    fn fill(&mut self, slot: usize) {
        while self.limits.is_some_and(|limits| self.flood_bytes > limits.floods)
            && let Some(oldest) = self.flooded.pop_front()
        {
            self.flood_bytes -= self.tiles[oldest].flood.take().map_or(0, |flood| flood.bytes());
        }
        let tile = &mut self.tiles[slot];
        if tile.links.is_none() {
            self.tile_bytes += size_of::<Links>() + size_of::<u32>() * tile.portals.len().pow(2);
        }
        self.flood_bytes += tile.fill().bytes();
        self.flooded.push_back(slot);
    }

    /// The tile of a chunk.
    #[inline]
    pub fn tile(&mut self, map: &Map, at: ChunkPos, who: Traveller) -> &Tile {
        let slot = self.find(map, at, who);
        &self.tiles[slot]
    }

    /// The tile of a chunk, with its links.
    #[inline]
    pub fn linked(&mut self, map: &Map, at: ChunkPos, who: Traveller) -> (&Tile, &Links) {
        let slot = self.find(map, at, who);
        if self.tiles[slot].links.is_none() {
            self.fill(slot);
        }
        let tile = &self.tiles[slot];
        (tile, tile.links.as_ref().expect("filling links a tile"))
    }

    /// The tile of a chunk, with its flood.
    #[inline]
    pub fn flooded(&mut self, map: &Map, at: ChunkPos, who: Traveller) -> (&Tile, &Flood) {
        let slot = self.find(map, at, who);
        if self.tiles[slot].flood.is_none() {
            self.fill(slot);
        }
        let tile = &self.tiles[slot];
        (tile, tile.flood.as_ref().expect("filling floods a tile"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Cell;
    use crate::math::{Fx, Rng, Vec2};
    use crate::path::{Nav, Request, Search};
    use crate::rules::{CellKindId, Rulebook};

    fn stony_field() -> Map {
        let mut rng = Rng::new(1);
        Map::drawn(256, 256, Rulebook::classic().cells.clone(), |_| {
            Cell::of(if rng.below(30) == 0 { CellKindId::ROCK } else { CellKindId::GRASS })
        })
    }

    #[test]
    fn an_atlas_that_is_short_of_memory_keeps_to_it_and_gives_the_same_routes() {
        let (map, mut roomy, mut cramped) = (stony_field(), Nav::default(), Nav::default());
        cramped.atlas().limits = Some(Limits { tiles: 100_000, floods: 100_000 });
        for row in (0..256).step_by(32) {
            let (from, to) = (Vec2::metres(3, row), Vec2::metres(250, 255 - row));
            let request = Request {
                from,
                to,
                width: Fx::ZERO,
                climbs: true,
                hull: None,
                team: Team(0),
                influences: vec![],
            };
            let [expected, got] = [&mut roomy, &mut cramped].map(|nav| {
                let mut work = u32::MAX;
                (Search::new(request.clone()).advance(nav, &map, &mut work), work)
            });
            assert_eq!(got, expected);
            let atlas = cramped.atlas();
            let floods = atlas.tiles.iter().flat_map(|tile| &tile.flood).map(Flood::bytes);
            assert!(size_of_val(&atlas.tiles[..]) <= 100_000 && floods.sum::<usize>() < 200_000);
        }
        assert!(size_of_val(&roomy.atlas().tiles[..]) > 100_000);
    }

    #[test]
    fn a_new_wall_spoils_only_the_tiles_beside_it_and_damage_spoils_none() {
        let (mut map, mut atlas) = (stony_field(), Atlas::default());
        let mut spoilt = |x, y, change: fn(&mut Cell)| {
            atlas.prepare(&map, Front(0));
            map.change(CellPos::new(x, y), change);
            atlas.follow(&map);
            let chunks = (0..64).map(|n| ChunkPos { x: n % 8, y: n / 8 });
            chunks.filter(|&at| *atlas.slot(at, Front(0)) == UNKNOWN).count()
        };
        assert_eq!(spoilt(80, 80, |cell| cell.kind = CellKindId::BRICK), 1);
        assert_eq!(spoilt(96, 95, |cell| cell.kind = CellKindId::BRICK), 4);
        assert_eq!(spoilt(80, 80, |cell| cell.detail.damage = 9), 0);
    }
}
