//! A program as the world keeps it: its source, with the compiled code beside it as a cache.

use super::code::Code;
use super::compile::compile;
use super::{Error, Interface};
use crate::codec::Shared;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

/// A program's text, with that of everything it imports.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// What errors call the main file.
    pub name: String,
    /// The main file.
    pub text: String,
    /// The other files, by the name in their `import`.
    pub imports: BTreeMap<String, String>,
}

/// A program compiled against the interface `I`. Cloning it copies two pointers. It is stored and
/// hashed as its source, and compiled again when it is read, so a peer cannot send bad code.
pub struct Program<I> {
    source: Shared<Source>,
    code: Arc<Code>,
    interface: PhantomData<fn() -> I>,
}

impl<I: Interface> Program<I> {
    /// Compiles a main file. `resolve` is asked once for the text of each import, or why there is
    /// none.
    pub fn compile(
        name: &str,
        text: &str,
        mut resolve: impl FnMut(&str) -> Result<String, String>,
    ) -> Result<Self, Error> {
        let mut imports = BTreeMap::new();
        let code = compile(name, text, I::CALLS, I::HANDLERS, &mut |import| {
            resolve(import).inspect(|text| _ = imports.insert(import.into(), text.clone()))
        })?;
        let source = Shared::new(Source { name: name.into(), text: text.into(), imports });
        Ok(Self { source, code: Arc::new(code), interface: PhantomData })
    }

    /// Compiles a source that holds all its imports. Any that it does not use are dropped.
    pub fn from_source(source: &Source) -> Result<Self, Error> {
        Self::compile(&source.name, &source.text, |import| {
            source.imports.get(import).cloned().ok_or_else(|| "there is no such program".into())
        })
    }
}

impl<I> Program<I> {
    /// What it was compiled from. Its digest names the program.
    pub fn source(&self) -> &Shared<Source> {
        &self.source
    }
}

impl<I> Deref for Program<I> {
    type Target = Code;
    fn deref(&self) -> &Code {
        &self.code
    }
}

impl<I> Clone for Program<I> {
    fn clone(&self) -> Self {
        Self { source: self.source.clone(), code: Arc::clone(&self.code), interface: PhantomData }
    }
}

impl<I> fmt::Debug for Program<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.source.name).finish()
    }
}

impl<I> Serialize for Program<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source.serialize(serializer)
    }
}

impl<'de, I: Interface> Deserialize<'de> for Program<I> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_source(&Source::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
