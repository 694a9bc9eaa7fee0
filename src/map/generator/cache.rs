//! The chunks that have been made from a recipe, kept in two generations so that memory is bounded.

use super::{Land, Recipe};
use crate::codec::Shared;
use crate::map::{CHUNK, Chunk, ChunkPos};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

/// Chunks along the side of a page.
const PAGE: usize = 32;
/// The chunks of a full generation: 7 MiB, and all of a sector of 1,440 m.
const GENERATION: usize = 2048;

type Page = Box<[OnceLock<Shared<Chunk>>]>;

/// The chunks that were asked for in one spell of play.
#[derive(Default)]
struct Generation {
    pages: OnceLock<Box<[OnceLock<Page>]>>,
    count: AtomicUsize,
}

/// A recipe, and the chunks that have been made from it. Only the recipe is state.
#[derive(Serialize, Deserialize)]
pub(in crate::map) struct Generated {
    pub recipe: Recipe,
    #[serde(skip)]
    land: Arc<OnceLock<Land>>,
    #[serde(skip)]
    young: Arc<Generation>,
    /// A chunk that is asked for again moves from here to the young, and is not made again.
    #[serde(skip)]
    old: Arc<Generation>,
}

impl Generated {
    pub fn new(recipe: Recipe) -> Self {
        Self { recipe, land: Arc::default(), young: Arc::default(), old: Arc::default() }
    }

    pub fn land(&self) -> &Land {
        self.land.get_or_init(|| Land::new(self.recipe))
    }

    /// The pages along the side of the map, a chunk's page, and its entry there.
    fn address(&self, at: ChunkPos) -> (usize, usize, usize) {
        let across = usize::from(self.recipe.size).div_ceil(PAGE * CHUNK as usize);
        let (x, y) = (usize::from(at.x), usize::from(at.y));
        (across, y / PAGE * across + x / PAGE, y % PAGE * PAGE + x % PAGE)
    }

    /// A chunk that is on the map, made now if nobody has asked for it lately.
    pub fn chunk(&self, at: ChunkPos) -> &Shared<Chunk> {
        fn empty<T>(side: usize) -> Box<[OnceLock<T>]> {
            (0..side * side).map(|_| OnceLock::new()).collect()
        }
        let (across, page, entry) = self.address(at);
        let pages = self.young.pages.get_or_init(|| empty(across));
        pages[page].get_or_init(|| empty(PAGE))[entry].get_or_init(|| {
            self.young.count.fetch_add(1, Ordering::Relaxed);
            self.glance(at)
        })
    }

    /// The same, but one that has to be made is not kept.
    pub fn glance(&self, at: ChunkPos) -> Shared<Chunk> {
        let (_, page, entry) = self.address(at);
        let mut generations = [&self.young, &self.old].into_iter();
        let kept = generations.find_map(|kept| kept.pages.get()?[page].get()?[entry].get());
        kept.cloned().unwrap_or_else(|| Shared::new(self.land().chunk(at)))
    }

    /// How many chunks it holds, counting twice any that is in both generations.
    pub fn held(&self) -> usize {
        self.young.count.load(Ordering::Relaxed) + self.old.count.load(Ordering::Relaxed)
    }

    /// The same without its old generation, if the young one is over full.
    pub fn aged(&self) -> Option<Self> {
        (self.young.count.load(Ordering::Relaxed) > GENERATION).then(|| Self {
            land: self.land.clone(),
            old: self.young.clone(),
            ..Self::new(self.recipe)
        })
    }
}

impl fmt::Debug for Generated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.recipe.fmt(f)
    }
}
