//! Bots: programs that play a whole side. Like the computer, one stands outside the simulation,
//! reads its seat's [`View`](crate::sim::View) and gives orders. docs/bots.md describes them.
//!
//! `api` is the table of calls, `runner` spends a tick's budget, and `turn` hands each call to
//! `senses`, `commands`, `army`, `estate` or `works`. `facts` and `news` word what a bot is told.

mod api;
mod army;
mod commands;
mod designs;
mod estate;
mod facts;
mod news;
mod runner;
mod senses;
mod turn;
mod works;

pub use api::BotApi;
pub use runner::Runner;

use crate::codec::Shared;
use crate::rules::Design;
use crate::script::{Program, Source};
use crate::sim::{text_named, texts_in};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/bots");

/// The name and text of every shipped bot, in order of name.
pub fn shipped_bots() -> impl Iterator<Item = (&'static str, &'static str)> {
    texts_in(&FILES)
}

/// The text of the shipped bot with a name.
pub fn shipped_bot(name: &str) -> Option<&'static str> {
    text_named(shipped_bots(), name)
}

/// A file that a bot brings with it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Brought {
    /// For its robots or squads.
    Program(Shared<Source>),
    /// For its army or its factories.
    Design(Box<Design>),
}

/// A compiled bot with the files that it brings, so that playing it reads none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bot {
    program: Program<BotApi>,
    files: Shared<BTreeMap<String, Brought>>,
}

impl Bot {
    /// A bot brings each file whose name is a string of its source: one word that ends in `.rhai`
    /// or, for a design, in `.toml`. `read` is given each name, and whether it is a design's.
    pub fn new<E>(
        program: Program<BotApi>,
        mut read: impl FnMut(&str, bool) -> Result<Brought, E>,
    ) -> Result<Self, E> {
        let mut files = BTreeMap::new();
        for name in program.strings().filter(|name| !name.contains(char::is_whitespace)) {
            if let Some((stem, ending @ ("rhai" | "toml"))) = name.rsplit_once('.')
                && !stem.is_empty()
            {
                files.insert(name.to_owned(), read(name, ending == "toml")?);
            }
        }
        Ok(Self { program, files: Shared::new(files) })
    }

    /// Its file as the player named it, or a shipped bot's name.
    pub fn name(&self) -> &str {
        &self.source().name
    }

    /// What it was compiled from.
    pub fn source(&self) -> &Source {
        self.program.source()
    }

    /// The names of the files that it brings.
    pub fn brings(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }
}

impl PartialEq for Bot {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source() && self.files.digest() == other.files.digest()
    }
}

impl Eq for Bot {}
