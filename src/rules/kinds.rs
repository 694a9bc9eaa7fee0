//! A rulebook's table of named kinds, which play refers to by number.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The most kinds in one table.
const LIMIT: usize = 64;

/// Something that a rulebook has a table of.
pub trait Kind: Clone {
    /// Its place in the table.
    type Id: Copy + From<u8> + Into<u8>;

    /// Where it comes in the table. Like ones go by name.
    fn rank(&self) -> u8;

    /// What is wrong with it that the ranges of its figures do not rule out.
    fn fault(&self) -> Option<&'static str>;
}

/// Every kind of one sort.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, T>", into = "BTreeMap<String, T>")]
pub struct Kinds<T: Kind>(Vec<(String, T)>);

impl<T: Kind> Kinds<T> {
    /// The kind with a name, such as `swordsman`.
    pub fn named(&self, name: &str) -> Option<T::Id> {
        self.iter().map(|(id, _)| id).find(|&id| self.name(id).eq_ignore_ascii_case(name))
    }

    /// The name of a kind.
    pub fn name(&self, id: T::Id) -> &str {
        &self.0[usize::from(id.into())].0
    }

    /// A kind whose id nobody vouches for.
    pub fn get(&self, id: T::Id) -> Option<&T> {
        self.0.get(usize::from(id.into())).map(|(_, kind)| kind)
    }

    /// Every kind, in order.
    pub fn iter(&self) -> impl Iterator<Item = (T::Id, &T)> {
        self.0.iter().zip(0u8..).map(|((_, kind), id)| (id.into(), kind))
    }
}

impl<T: Kind> std::ops::Index<T::Id> for Kinds<T> {
    type Output = T;
    #[inline]
    fn index(&self, id: T::Id) -> &T {
        &self.0[usize::from(id.into())].1
    }
}

impl<T: Kind> TryFrom<BTreeMap<String, T>> for Kinds<T> {
    type Error = &'static str;

    fn try_from(named: BTreeMap<String, T>) -> Result<Self, Self::Error> {
        if !(1..=LIMIT).contains(&named.len()) {
            return Err("there must be from 1 to 64 kinds");
        }
        if let Some(fault) = named.values().find_map(T::fault) {
            return Err(fault);
        }
        let mut kinds: Vec<_> = named.into_iter().collect();
        kinds.sort_by_key(|(_, kind)| kind.rank());
        Ok(Self(kinds))
    }
}

impl<T: Kind> From<Kinds<T>> for BTreeMap<String, T> {
    fn from(kinds: Kinds<T>) -> Self {
        kinds.0.into_iter().collect()
    }
}

/// Lets an id that wraps a `u8` number the kinds of a table.
macro_rules! numbers_kinds {
    ($id:ident) => {
        impl From<u8> for $id {
            fn from(number: u8) -> Self {
                Self(number)
            }
        }

        impl From<$id> for u8 {
            #[inline]
            fn from(id: $id) -> Self {
                id.0
            }
        }
    };
}

pub(super) use numbers_kinds;
